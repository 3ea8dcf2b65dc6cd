"""The left-hand side of an answer: a mere name, a part of an equation, or a claim that may be false."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from proofs import refuter
from proofs.checking.answers.equality import OTHER_SORT, decided
from proofs.checking.answers.expected import Target
from proofs.checking.answers.headings import qualifies
from proofs.checking.answers.namesakes import derivative_in, same_derivative, same_name
from proofs.checking.answers.pairs import pairs_of
from proofs.checking.answers.probes import Probes
from proofs.checking.answers.quantities import are_rivals, asked_for
from proofs.checking.answers.sides import Sides, arguments_of, head_of, is_differential, is_mapping, operates
from proofs.checking.answers.variations import is_symbol
from proofs.checking.claims import decide_readings, guarded
from proofs.checking.verdict import Verdict
from proofs.formula import Call, Op, Sort, apply, is_op, is_scalar, meaning, random_letters, substitute, walk
from proofs.language import Text
from proofs.notation import Kind, Node, NotationError, name_of, read, readings
from proofs.notation.names import stem
from proofs.notation.syntax import bare, core, letters

_UNEVEN = Text(
    "The last side equals the key, but another side of the equality may not.",
    "Le dernier membre est égal au corrigé, mais peut-être pas les autres membres de l'égalité.",
)
_OTHER_UNKNOWN = Text(
    "The value is right, but its left-hand side is not the key's.",
    "La valeur est juste, mais son membre de gauche n'est pas celui du corrigé.",
)
_SET_TO_ZERO = Text(
    "The answer is an equation, where a value is expected.",
    "La réponse est une équation, alors qu'on attend une valeur.",
)
_FALSE_LABEL = Text(
    "The value is right, but it is not that of its left-hand side.",
    "La valeur est juste, mais ce n'est pas celle de son membre de gauche.",
)


def gives_a_value(sides: Sides, target: Target) -> bool:
    """Whether the last side is the answer. If not, the whole is."""
    if not sides.values or target.value is None:
        return False
    if target.value.formula.sort == Sort.SET and sides.whole.kind == Kind.CHAIN:
        is_equation = operates(sides.label) if sides.label else True
        if is_equation and sides.values[-1].kind not in (Kind.GROUP, Kind.INFIX):  # x² = 4, against {−2, 2}
            return False
    if target.relation is None or (sides.label is None and len(sides.values) == 1):
        return True
    if sides.label is None or _is_equation_in_the_unknown(sides.label, target):
        return False
    is_in_the_key = name_of(sides.label) in target.value.undeclared
    return _same_unknown(sides, target) or not (is_in_the_key or _is_known(sides.label, target))


def _is_equation_in_the_unknown(label: Node, target: Target) -> bool:
    """`ln y = 2x` and `y² = 4` say something about the y of the key `y = …`, and do not give its value."""
    theirs = target.sides.label
    if theirs is None or label == theirs:
        return False
    if label.kind == Kind.TERM and theirs in label.args and all(map(name_of, label.args)):  # XY = 1, for Y = 1/X
        return True
    return (operates(label) or operates(theirs)) and letters(label) - {"e"} == letters(theirs) - {"e"}


def _is_known(label: Node, target: Target) -> bool:
    return target.main.scope.knows(name_of(label) or core(label).text)


def _same_unknown(sides: Sides, target: Target) -> bool:
    """Whether the two left-hand sides are one, but for a hat or a star that the givens do not tell apart."""
    ours, theirs = sides.label, target.sides.label
    if ours == theirs or ours is None or theirs is None:
        return True
    if is_mapping(sides) or is_mapping(target.sides):
        return _has_the_same_arguments(sides, target)
    if target.main.formula.sort == Sort.SET and core(ours).text in ("S", r"\mathcal{S}"):  # the set of solutions
        return True
    if (arguments_of(sides) and name_of(theirs)) or (
        arguments_of(target.sides) and name_of(ours)
    ):  # y(x) or f(x) for y
        ours, theirs = (head_of(label) for label in (ours, theirs))
        if {ours.text, theirs.text} == {"y", "f"}:
            return True
    first, second = name_of(ours), name_of(theirs)
    if first and second and same_name(first, second):
        return not (_is_known(ours, target) and _is_known(theirs, target))
    return ours == theirs


def _has_the_same_arguments(sides: Sides, target: Target) -> bool:
    """Beside ↦ one function has no name, so only what it is a function of can be compared."""
    ours, theirs = arguments_of(sides), arguments_of(target.sides)
    if not ours:
        return not is_mapping(sides) and sides.label is not None and name_of(sides.label) is not None
    if theirs:
        return ours == theirs
    free = {var.name for var in target.main.formula.free}
    return not free or any(each.text in free for each in ours)


def _names_the_key(sides: Sides, ours: Node, target: Target) -> bool:
    """Whether the left-hand side is known to be harmless, where the key or the question has one to compare it with."""
    if is_mapping(sides) or is_mapping(target.sides):
        return _has_the_same_arguments(sides, target)
    theirs = target.sides.label
    if theirs is None:
        theirs = asked_for(target)
        if theirs is None or not (sides.is_law or (derivative_in(ours) and derivative_in(theirs))):
            return True
    elif _same_unknown(sides, target):
        return True
    if ours == theirs or same_derivative(ours, theirs):
        return True
    if target.relation:
        return False
    if _is_new_name(ours, arguments_of(sides), theirs, target):
        return True
    if sides.is_law:
        return _are_equal(sides.text, ours, theirs, target)
    return guarded(partial(_side, sides.text, ours, target)).status.passed


def _is_new_name(ours: Node, arguments: tuple[Node, ...], theirs: Node, target: Target) -> bool:
    """Whether it is the student's own letter for a formula, as Z is for (X − μ)/σ and F(x) for an integral."""
    if name_of(theirs) or is_differential(theirs) or derivative_in(theirs) or are_rivals(ours, theirs):
        return False
    if ours.kind == Kind.SUP and ours.args[1].text == "2" and core(ours).text == r"\sigma":
        letter = ours.args[0]
    else:
        letter = head_of(ours) if arguments and all(each.text.islower() for each in arguments) else ours
    taken = target.letters | letters(theirs)
    return name_of(letter) is not None and not any(same_name(core(letter).text, each) for each in taken)


def _are_equal(text: str, ours: Node, theirs: Node, target: Target) -> bool:
    """Whether two random variables are one, as X + Y and Y + X are."""

    def verdict() -> Verdict:
        key = read(target.sides.text, target.main.scope, theirs)
        return decided(pairs_of(text, ours, replace(target, values=(key,), relations=()))[0])

    return guarded(verdict).status.passed


def _has_another_law(sides: Sides, label: Node, target: Target) -> bool:
    """Whether the givens tell of every letter on the left of ∼, and refute what the answer says of them."""
    if label == target.sides.label or not all(map(target.main.scope.knows, letters(label))) or not target.has_a_subject:
        return False
    return guarded(lambda: decide_readings(readings(sides.text, target.main.scope, sides.whole))).status.flagged


def doubt(sides: Sides, target: Target, verdict: Verdict) -> Text | None:
    """What the rest of an equality says against the verdict on its last side."""
    *earlier, last = sides.values
    if verdict.status.flagged:
        is_equation = earlier and bare(last).text == "0"
        return _SET_TO_ZERO if is_equation or _is_solved_by_the_key(sides, target) else None
    if not verdict.status.passed:
        return None
    if sides.is_law and target.main.formula.sort != Sort.LAW:
        return OTHER_SORT
    if sides.label and not _names_the_key(sides, sides.label, target):
        return _OTHER_UNKNOWN
    if sides.label and qualifies(core(sides.label).text):
        return _FALSE_LABEL
    if sides.label and not sides.is_law and _has_another_value(sides.text, sides.label, target):
        return _FALSE_LABEL
    if sides.label and not sides.is_law and not is_mapping(sides) and _is_ruled_out(sides.text, sides.label, target):
        return _FALSE_LABEL
    if sides.label and sides.is_law and _has_another_law(sides, sides.label, target):
        return _FALSE_LABEL
    agree = (guarded(partial(_side, sides.text, node, target)).status.passed for node in earlier)
    return None if all(agree) else _UNEVEN


def _side(text: str, node: Node, target: Target) -> Verdict:
    """An earlier side, which may well restate the question."""
    return decided(pairs_of(text, node, target)[0])


def _is_solved_by_the_key(sides: Sides, target: Target) -> bool:
    """Whether the answer is an equation in one more letter, as `2x = 4` is for the key `2`."""
    key = target.main.formula
    if key.sort != Sort.VALUE or (len(sides.values) == 1 and not (sides.label and operates(sides.label))):
        return False
    with suppress(NotationError):
        equation = read(sides.text, target.main.scope, sides.whole)
        for unknown in equation.formula.free - key.free:
            if unknown.shape == key.shape and not unknown.integer and not unknown.random:
                problem = replace(equation, formula=substitute(equation.formula, {unknown: key})).problem()
                search = refuter.search(problem, thorough=False)
                if search.passed and not search.counterexample:
                    return True
    return False


def _is_ruled_out(text: str, label: Node, target: Target) -> bool:
    """Whether the givens bound the left-hand side, and no values are found that let it equal the key."""
    hypotheses = target.main.scope.hypotheses
    if letters(label).isdisjoint(var.name for each in hypotheses for var in each.free if not var.random):
        return False
    try:
        pair = pairs_of(text, label, target)[0]
    except NotationError:
        return False
    if pair.foreign or not pair.comparable or not is_scalar(pair.key) or not pair.answer.free.isdisjoint(pair.key.free):
        return False
    if any(isinstance(node, Call) or is_op(node, Op.INFINITY) for node in (*walk(pair.answer), *walk(pair.key))):
        return False
    equation = apply(Op.EQ, pair.answer, pair.key)
    return not random_letters(equation) and not refuter.satisfiable([*hypotheses, equation])


def _has_another_value(text: str, label: Node, target: Target) -> bool:
    """Whether the givens fix the left-hand side, as they fix Var(X) or f(x), and it is nowhere the key."""
    scope = target.main.scope
    fixed = {var for fact in scope.hypotheses if is_op(fact, Op.EQ) and len(fact.free) == 1 for var in fact.free}
    name = name_of(label)
    settled = {*scope.definitions, *(var.name for var in fixed)}
    # The givens fix the x₁ and the x̄ of a defined x too.
    if label == target.sides.label or (name and settled.isdisjoint((name, stem(name), name.rstrip("'")))):
        return False
    try:
        pair = pairs_of(text, label, target)[0]
    except NotationError:
        return False
    derivative = derivative_in(label)
    is_stranger = pair.foreign and not (derivative and derivative.function in scope.definitions)
    if is_stranger or not pair.comparable or pair.key.sort != Sort.VALUE:
        return False
    if is_symbol(meaning(pair.answer)) and not pair.answer.free <= fixed:
        return False
    tied = {var for fact in pair.context.scope.hypotheses if random_letters(fact) for var in fact.free}
    is_derivative = is_differential(label) or derivative
    is_open = not pair.answer.free <= pair.key.free | tied | fixed and not is_derivative
    if is_open or any(isinstance(node, Call) for node in walk(pair.answer)):
        return False
    probes = Probes(pair)
    agreements = (probes.agree(pair.answer, pair.key, place) for place in probes.places)
    known = (same for same in agreements if same is not None)
    return not next(known, True) and not any(known)
