"""What a document leaves out though none of its steps is false: a case, or a point where a formula is undefined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from proofs.checking.claims import guarded
from proofs.checking.document.posing import pose, unknowns
from proofs.checking.document.scopes import scope_in
from proofs.checking.document.trials import decided
from proofs.checking.verdict import Status
from proofs.documents.heads import names
from proofs.documents.plan import Plan
from proofs.documents.premises import Premise, Use
from proofs.documents.roles import Role
from proofs.documents.sources.places import Region
from proofs.formula import SCALAR, Apply, Bind, Expr, Named, Num, Op, Sort, apply, meaning, num, size, walk
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.notation import NotationError, Reading, Scope, read
from proofs.notation.names import FAMILY, without_font

MOST_CASES = 8

_COMPARISONS = (Op.LT, Op.EQ, Op.GT)
_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE)


@dataclass(frozen=True)
class Split:
    """The conditions of the cases of one question, and what was in force before them."""

    conditions: tuple[str, ...]
    environment: tuple[Premise, ...]


@dataclass(frozen=True)
class Side:
    """A formula, all of whose letters may be `known`: elsewhere a denominator is tacitly not zero."""

    text: str
    environment: tuple[Premise, ...]
    known: frozenset[str]
    entries_only: bool


def places(plan: Plan) -> Iterator[tuple[Split | Side, Region]]:
    """Where a gap could be."""
    for cases, end in plan.splits:
        conditions = tuple(case.chain.text.text for case in cases[:MOST_CASES])
        yield Split(conditions, cases[0].environment), cases[0].chain.region | end
    for entry in plan.entries if plan.stated else ():
        supposed = (names(each.text) for each in entry.environment if each.use == Use.HYPOTHESIS)
        given = entry.role in (Role.DEFINITION, Role.HYPOTHESIS) and entry.chain[1:2] == ("=",)
        for side in entry.chain[-1:] if given else entry.chain[-3::2]:
            if any(mark in side for mark in (("frac", "/", "+") if given else ("+",))) and not entry.directive:
                yield Side(side, entry.environment, frozenset(plan.stated).union(*supposed), not given), entry.region


def gaps_at(place: Split | Side) -> tuple[Text, ...]:
    found = guarded(lambda: tuple(_missed_case(place) if isinstance(place, Split) else _undefined_points(place)))
    return found if isinstance(found, tuple) else ()


def _missed_case(split: Split) -> Iterator[Text]:
    """Two or more cases on one quantity that exclude each other, and do not cover everything that may happen."""
    scope = scope_in(split.environment, split.conditions)

    def status(text: str) -> Status:
        return decided(pose(read(text, scope))).status

    for cases in _groups(split.conditions, scope):
        texts = list(cases.values())
        if not all(status(rf"\neg \left( {a} \land {b} \right)").passed for a, b in combinations(texts, 2)):
            continue
        if status(r" \lor ".join(f"({text})" for text in texts)) != Status.REFUTED:
            continue
        for text in dict.fromkeys(latex(apply(op, *each.children)) for each in cases for op in _COMPARISONS):
            apart = all(status(rf"\neg \left( {text} \land {other} \right)").passed for other in texts)
            if apart and status(rf"\neg \left( {text} \right)") == Status.REFUTED:
                yield Text(f"the case ${text}$ is not treated", f"le cas ${text}$ n'est pas traité")
                return
        yield Text("the cases do not cover every value", "les cas ne couvrent pas toutes les valeurs")
        return


def _groups(conditions: Sequence[str], scope: Scope) -> Iterator[dict[Expr, str]]:
    """The cases that compare the same letters, other than a list of particular values."""
    groups: dict[frozenset[Expr], dict[Expr, str]] = {}
    for text in conditions:
        try:
            formula = read(text, scope).formula
        except NotationError:
            continue
        if isinstance(formula, Apply) and formula.op in _ORDERS and formula.args[0].shape == SCALAR:
            groups.setdefault(frozenset(formula.free), {}).setdefault(formula, text)
    for group in groups.values():
        if len(group) > 1 and any(isinstance(each, Apply) and each.op != Op.EQ for each in group):
            yield group


def _undefined_points(side: Side) -> Iterator[Text]:
    """Where the hypotheses let a formula divide by zero, or name an entry that does not exist."""
    reading = read(side.text, scope_in(side.environment, [side.text]))
    letters = {without_font(name.removesuffix(FAMILY)) for name in unknowns(reading.formula)}
    if reading.formula.sort != Sort.VALUE or not letters <= side.known:
        return
    # A free index ranges over the entries that exist. One that has a definition is what it is.
    ranges = tuple(each for each in reading.ranges if not any(isinstance(node, Named) for node in walk(each)))
    for condition, why in dict(_hazards(reading.formula)).items():
        wanted = not (side.entries_only and isinstance(condition, Apply) and condition.op == Op.NOT)
        if wanted and decided(pose(Reading(condition, reading.scope, ranges))).status.flagged:
            yield why


def _hazards(formula: Expr) -> Iterator[tuple[Expr, Text]]:
    """Only what is written outside every binder and every case: inside, a condition may guard it."""
    # The k-th largest entry is written with a name of its own.
    ranked = isinstance(formula, Named) and formula.template.endswith("_{(#1)}")
    match meaning(formula) if ranked else formula:
        case Bind() | Apply(Op.CASES):
            return
        case Apply(Op.DIV, (_, bottom)) if bottom.shape == SCALAR and bottom.free:
            zero = apply(Op.EQ, _vanishing(bottom), num(0))
            shown = latex(zero)
            why = Text(f"the formula is undefined where ${shown}$", f"la formule n'est pas définie lorsque ${shown}$")
            yield apply(Op.NOT, zero), why
        case Apply(Op.ENTRY, (vector, Apply(Op.ADD) as index)) if vector.shape.cols == 1:
            entry, beyond = latex(formula), latex(apply(Op.GT, index, size(vector.shape.rows)))
            why = Text(f"${entry}$ does not exist where ${beyond}$", f"${entry}$ n'existe pas lorsque ${beyond}$")
            yield apply(Op.LE, index, size(vector.shape.rows)), why
    for part in formula.args if isinstance(formula, Named) else formula.children:
        yield from _hazards(part)


def _vanishing(value: Expr) -> Expr:
    """A simpler formula with the same zeros."""
    match value:
        case Apply(Op.MUL, (Num(), rest)) | Apply(Op.ABS | Op.NEG | Op.SQRT, (rest,)) | Apply(Op.POW, (rest, Num())):
            return _vanishing(rest)
    return value
