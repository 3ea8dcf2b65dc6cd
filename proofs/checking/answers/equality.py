"""The verdict on one reading of an answer against one reading of its key."""

from dataclasses import replace

from proofs.checking.answers import cautions, mistakes
from proofs.checking.answers.constants import Antiderivatives, antiderivatives
from proofs.checking.answers.expected import Target
from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.roundings import may_be_rounded
from proofs.checking.answers.sides import Sides, head_of
from proofs.checking.claims import decide
from proofs.checking.verdict import Cause, Mistake, Status, Verdict, unchecked
from proofs.formula import Op, Sort, apply, is_op, is_scalar
from proofs.formula.build import describe
from proofs.language import Text
from proofs.notation.syntax import core

_ANTIDERIVATIVES = frozenset("FGHIJ")
_SOLUTIONS = frozenset("fghuvxyzUV")
_HEADINGS = frozenset(["antiderivative", "primitive", "integral", "integrale"])

OTHER_SORT = Text(
    "The answer and the key are not of one kind: a value, a set, a law or a statement.",
    "La réponse et le corrigé ne sont pas de même nature : valeur, ensemble, loi ou énoncé.",
)
_EQUAL = Text("The answer equals the key.", "La réponse est égale au corrigé.")
_EQUIVALENT = Text("The answer is equivalent to the key.", "La réponse équivaut au corrigé.")
_DIFFERENT = Text("The answer differs from the key.", "La réponse diffère du corrigé.")
_NOT_EQUIVALENT = Text(
    "The answer and the key do not allow the same values.",
    "La réponse et le corrigé n'admettent pas les mêmes valeurs.",
)
_OTHER_LAW = Text("The answer and the key are different laws.", "La réponse et le corrigé sont des lois différentes.")
_OTHER_FAMILY = Text(
    "The answer and the key are laws of two families, which may coincide here.",
    "La réponse et le corrigé sont des lois de deux familles, qui coïncident peut-être ici.",
)
_ROUNDED = Text(
    "The answer and the key differ, but by no more than a rounding.",
    "La réponse et le corrigé diffèrent, mais d'un arrondi seulement.",
)
_UP_TO_A_CONSTANT = Text(
    "The answer equals the key up to a constant of integration.",
    "La réponse est égale au corrigé à une constante d'intégration près.",
)
_MAY_BE_A_CONSTANT = Text(
    "The answer is right only if an added constant makes no difference.",
    "La réponse n'est juste que si l'ajout d'une constante est sans importance.",
)
_OTHER_SLOPE = Text(
    "The answer and the key do not have the same derivative.", "La réponse et le corrigé n'ont pas la même dérivée."
)


def weighed(pair: Pair, sides: Sides, target: Target) -> Verdict:
    """What the engines find, unless there is a reason to leave it to a person."""
    if family := antiderivatives(pair):
        pair, verdict = family.rest, _up_to_a_constant(family, sides, target)
    else:
        verdict = decided(pair)
    caution = None
    if verdict.status.passed:
        caution = cautions.against_accepting(pair, sides, target, verdict)
    elif verdict.status.flagged:
        caution = cautions.against_rejecting(pair, sides, target)
    if caution:
        return unchecked(Cause.CONTEXT, caution, problem=verdict.problem)
    if verdict.status == Status.REFUTED and may_be_rounded(pair, sides, target.sides):
        return replace(verdict, status=Status.UNCHECKED, cause=Cause.DOUBT, why=_ROUNDED)
    return verdict


def decided(pair: Pair) -> Verdict:
    if pair.answer.sort != pair.key.sort:
        return unchecked(Cause.CONTEXT, OTHER_SORT)
    if not pair.comparable:
        a, b = describe(pair.answer.shape), describe(pair.key.shape)
        why = Text(
            f"The answer has shape {a}, where {b} is expected.", f"La réponse est de taille {a}, au lieu de {b}."
        )
        return Verdict(Status.ILL_FORMED, why)
    verdict = _by_their_parts(pair) or decide(pair.problem())
    if pair.key.sort == Sort.LAW:
        is_other = verdict.status == Status.REFUTED
        return replace(verdict, why=_OTHER_LAW, span=None) if is_other else unchecked(Cause.UNDECIDED, _OTHER_FAMILY)
    is_statement = pair.key.sort == Sort.TRUTH
    match verdict.status:
        case Status.PROVED:
            return replace(verdict, why=_EQUIVALENT if is_statement else _EQUAL)
        case Status.REFUTED:
            return replace(verdict, why=_NOT_EQUIVALENT if is_statement else _DIFFERENT, span=None)
    return verdict


def _by_their_parts(pair: Pair) -> Verdict | None:
    """Two intervals with the same brackets are equal if their ends are, which is easier to prove."""
    answer, key = pair.answer, pair.key
    if not (is_op(answer, Op.INTERVAL) and is_op(key, Op.INTERVAL)) or answer.args[2:] != key.args[2:]:
        return None
    ends = [(ours, theirs) for ours, theirs in zip(answer.args[:2], key.args[:2], strict=True) if ours != theirs]
    if not ends or any(is_op(node, Op.INFINITY) for both in ends for end in both for node in (end, *end.children)):
        return None
    ours, theirs = (apply(Op.ABOVE, *each) if len(each) > 1 else each[0] for each in zip(*ends, strict=True))
    verdict = decide(replace(pair, answer=ours, key=theirs).problem())
    return verdict if verdict.status.passed else None


def mistake_in(pair: Pair) -> Mistake:
    if pair.key.sort == Sort.LAW:
        return Mistake.OTHER
    return mistakes.name(family.rest if (family := antiderivatives(pair)) else pair)


def _up_to_a_constant(family: Antiderivatives, sides: Sides, target: Target) -> Verdict:
    """A constant that the key has and the answer forgets costs what the teacher decides."""
    verdict = decided(family.rest)
    is_same = verdict.status.passed
    if not is_same:
        verdict = decide(family.same_slopes())
    if verdict.status == Status.REFUTED:
        return replace(verdict, why=_OTHER_SLOPE, span=None)
    if not verdict.status.passed or (is_same and family.is_alike):
        return verdict
    is_added = is_same and family.is_added and target.asked is None and not target.has_a_subject
    is_family = family.is_family and (is_same or _differ_by_a_number(family))
    if (is_added or is_family) and _may_be_an_antiderivative(sides, target, is_family):
        return replace(verdict, why=_UP_TO_A_CONSTANT)
    return unchecked(Cause.CONTEXT, _MAY_BE_A_CONSTANT, problem=verdict.problem)


def _differ_by_a_number(family: Antiderivatives) -> bool:
    """For two functions with the same slopes in the usual variables."""
    others = family.other_letters
    if family.may_jump or any(var.integer or var.random or not is_scalar(var) for var in others):
        return False
    if (claim := family.has_no_new_gap()) and decide(claim).status != Status.PROVED:
        return False
    return not others or decide(family.same_slopes(others)).status.passed


def _may_be_an_antiderivative(sides: Sides, target: Target, is_family: bool) -> bool:
    """Whether every label and heading is one that antiderivatives have. A key with a constant may solve y′ = …."""
    names = _ANTIDERIVATIVES | _SOLUTIONS if is_family else _ANTIDERIVATIVES
    heads = [head_of(label) for label in (sides.label, target.sides.label) if label]
    are_usual = all(core(head).text == "int" or head.text in names for head in heads)
    return are_usual and sides.heading | target.sides.heading <= _HEADINGS
