"""The key to one question: how it is read, and how it is checked before anyone is marked by it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from proofs.checking.answers.sides import Sides, head_of, is_differential, letters_in, operates, readings_of, sides_of
from proofs.checking.claims import check_claim, decide, guarded
from proofs.checking.verdict import Cause, Status, Verdict, unchecked
from proofs.formula import Call, Expr, Op, Sort, Var, is_op, is_scalar, walk
from proofs.formula.printer import latex
from proofs.language import InputError, Text
from proofs.lazy import lazy
from proofs.library import scope_of
from proofs.notation import Node, NotationError, Reading, Scope, assume, name_of, read, readings
from proofs.notation.meaning.conventions import COUNTS
from proofs.notation.scope import Standing
from proofs.notation.syntax import Kind, bare, core, is_statement, letters

_STATISTICS = frozenset([r"\sigma", r"\chi", r"\tau", r"\rho", r"\eta", "s", "r"])  # their squares are names


@dataclass(frozen=True)
class Expected:
    """`of` is what the question asks for, and so what the key must equal. A key `to_prove` must itself be true.

    A key that is not `posed` belongs to no question: it is only a formula to compare another with.
    """

    key: str
    given: tuple[str, ...] = ()
    of: str = ""
    to_prove: bool = False
    posed: bool = True


@dataclass(frozen=True, eq=False)
class Target:
    """The fair readings of a key, likeliest first.

    `h = 2/t` is both a value and a relation; `∇L = 2β` is only a value, and `t > 0` only a relation.
    """

    expected: Expected
    sides: Sides
    values: tuple[Reading, ...]
    relations: tuple[Reading, ...]
    asked: Expr | None = None

    @property
    def value(self) -> Reading | None:
        return self.values[0] if self.values else None

    @property
    def relation(self) -> Reading | None:
        return self.relations[0] if self.relations else None

    @property
    def readings(self) -> tuple[Reading, ...]:
        return self.values or self.relations

    @property
    def main(self) -> Reading:
        return self.readings[0]

    @property
    def has_a_subject(self) -> bool:
        """Whether the givens define an object, or give a law or a value, where others only declare and bound."""
        scope = self.main.scope
        facts = (node for each in scope.hypotheses for node in walk(each))
        return bool(scope.definitions) or any(is_op(node, Op.EQ, Op.FOLLOWS) for node in facts)

    @lazy
    def letters(self) -> frozenset[str]:
        """Those of the key and of the givens."""
        scope = self.main.scope
        own = (name for each in (*self.values, *self.relations) for name in (*each.undeclared, *each.scope.letters))
        defined = (name for found in scope.definitions.values() for each in found for name in (each.name, *each.uses))
        return frozenset([*own, *defined])


@lru_cache(maxsize=256)
def target_of(expected: Expected, scope: Scope) -> Target:
    """The conditions that end a key, as in `1/x, x > 0`, are givens."""
    sides = sides_of(expected.key, scope)
    values, relations = (tuple(map(_settled, each)) for each in _forms(sides, under(sides, sides.conditions, scope)))
    target = Target(expected, sides, values, relations)
    if expected.of:
        asked = _attempt(expected.of, target.main.scope)
    else:
        has_left_side = not relations and sides.whole.kind == Kind.CHAIN and target.main.formula.sort != Sort.LAW
        left_side = sides.label or next(iter(sides.values), None)
        asked = _attempt(sides.text, target.main.scope, left_side) if has_left_side else []
    return replace(target, asked=asked[0].formula if asked else None)


def own_templates(scope: Scope, expected: Expected) -> set[str]:
    """Those of the definitions that the student has added to the question's."""
    given = {*scope_of(expected.given).definitions, *letters_in(expected.key)}
    return {each.template for name, found in scope.definitions.items() if name not in given for each in found}


def under(sides: Sides, conditions: Iterable[Node], scope: Scope) -> Scope:
    """The scope with these conditions. "For all x" and "C ∈ ℝ" say nothing new."""
    for each in conditions:
        is_real = each.kind == Kind.CHAIN and [part.text for part in each.args[1:]] == ["∈", r"\mathbb{R}"]
        if is_statement(each) and not is_real:
            scope = assume(sides.text, scope, each)
    return scope


def _forms(sides: Sides, scope: Scope) -> tuple[list[Reading], list[Reading]]:
    """The key as a value and as a relation. An identity is no relation, or any other identity would match it."""
    text, label = sides.text, sides.label
    if not sides.values:
        return _by_sort(readings(text, scope, sides.whole))
    values = readings_of(text, scope, sides.values[-1], sides.is_law)
    if label is None and len(sides.values) == 1:
        return _by_sort(values)
    relations = _attempt(text, scope, sides.whole) if label else readings(text, scope, sides.whole)
    if not relations or values[0].formula.sort == Sort.LAW or always_holds(relations[0]):
        return values, []
    if label and is_differential(label):  # ∇L = 0 is a condition, and ∇L = 2β a value
        return ([], relations) if bare(sides.values[-1]).text == "0" else (values, [])
    is_value = label is not None and not _is_to_be_solved(label, values[0], relations[0], scope)
    return (values if is_value else []), relations


def _is_to_be_solved(label: Node, value: Reading, relation: Reading, scope: Scope) -> bool:
    """Whether the label is a known function of an unknown: x² = 4, or f(x) = 0 for a given f, but not σ² = 4."""
    if name_of(label) or not (operates(label) or label.text == "!" or core(head_of(label)).text in scope.definitions):
        return False
    alone = relation.formula.free - value.formula.free
    unknowns = {var.name for var in alone if is_scalar(var) and not var.random} & letters(label)
    if value.formula.free:
        return not unknowns.isdisjoint("xyzt")
    return any(name.islower() and name not in _STATISTICS and "{" not in name for name in unknowns)


def _by_sort(found: list[Reading]) -> tuple[list[Reading], list[Reading]]:
    relations = [each for each in found if each.formula.sort == Sort.TRUTH]
    return [each for each in found if each.formula.sort != Sort.TRUTH], relations


def _settled(reading: Reading) -> Reading:
    """A letter that a hypothesis bounds keeps its shape: no answer can turn λ > 0 into a matrix.

    A usual count stays open, since an answer may sum up to the n of n ≥ 1.
    """
    letters = {
        name: replace(letter, standing=Standing.DECLARED) if letter.declared and name not in COUNTS else letter
        for name, letter in reading.scope.letters.items()
    }
    return replace(reading, scope=replace(reading.scope, letters=letters))


@lru_cache(maxsize=256)
def always_holds(relation: Reading) -> bool:
    return decide(relation.problem()).status.passed


def _attempt(text: str, scope: Scope, node: Node | None = None) -> list[Reading]:
    try:
        return readings(text, scope, node)
    except NotationError:
        return []


@lru_cache(maxsize=256)
def typeset_form(text: str, given: tuple[str, ...]) -> str:
    """LaTeX for a key, which may have been typed."""
    if "\\" in text:
        return text.strip("$ ")
    try:
        return latex(read(text, scope_of(given)).formula)
    except InputError:
        return text


_NO_KEY = Text("The question has no key.", "La question n'a pas de corrigé.")
_NO_OF = Text("There is no “of” to check it against.", "Il n'y a pas de champ « of » auquel le confronter.")
_OPEN = Text(
    "What it should equal is not defined by the givens.", "Les hypothèses ne définissent pas ce qu'il doit valoir."
)
_DIFFERENT = Text("It is not what the question asks for.", "Ce n'est pas ce que demande la question.")


def verify_key(expected: Expected) -> Verdict:
    """The verdict on "the key is what the question asks for". A key such as ∇L = 2β states its own `of`."""
    verdict = guarded(lambda: _verified(expected)) if expected.key else unchecked(Cause.CONTEXT, _NO_KEY)
    return replace(verdict, why=_DIFFERENT) if verdict.status == Status.REFUTED and not expected.to_prove else verdict


def _verified(expected: Expected) -> Verdict:
    target = target_of(expected, scope_of(expected.given))
    if expected.to_prove and not expected.of and (target.relation or target.asked):
        sides = target.sides
        reading = read(sides.text, under(sides, sides.conditions, scope_of(expected.given)), sides.whole)
        verdict = decide(reading.problem())
        return unchecked(Cause.CONTEXT, _OPEN) if verdict.status.flagged and reading.undeclared else verdict
    if expected.of:
        read(expected.of, target.main.scope)  # for its error, if it has one
    asked = target.asked
    if asked is None:
        return unchecked(Cause.CONTEXT, _NO_OF)
    unknown = {node.name for node in walk(asked) if isinstance(node, Call)} - target.main.undeclared
    constrained = {var for fact in target.main.scope.hypotheses if is_op(fact, Op.EQ, Op.IN) for var in fact.free}
    if (isinstance(asked, Var) and asked not in constrained) or any(
        not target.main.scope.knows(name) for name in unknown
    ):
        return unchecked(Cause.CONTEXT, _OPEN)
    key = (target.relation if asked.sort == Sort.TRUTH else target.value) or target.main
    # Read together, the two settle each other's open shapes, as that of I.
    joint = r"\left({}\right) \iff \left({}\right)" if asked.sort == Sort.TRUTH else "{} = {}"
    conditions = [target.sides.text[slice(*each.span)] for each in target.sides.conditions if is_statement(each)]
    return check_claim(joint.format(latex(key.formula), latex(asked)), [*expected.given, *conditions])
