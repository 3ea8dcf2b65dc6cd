"""What a document leaves out though none of its steps is false: a case, or a point where a formula is undefined."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from proofs.checking.claims import guarded
from proofs.checking.steps import Gap, Step
from proofs.checking.trials import Court, Setting, unknowns
from proofs.checking.verdict import Verdict
from proofs.documents.chains import Chain
from proofs.documents.sources.places import Region, Traced
from proofs.formula import SCALAR, Apply, Bind, Expr, Named, Num, Op, apply, meaning, num, size, walk
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.notation import NotationError, Reading, Scope, read

MOST_CASES = 8

_COMPARISONS = (Op.LT, Op.EQ, Op.GT)
_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE, Op.EQ, Op.NE)


@dataclass(frozen=True)
class Case:
    """A condition that steps were drawn from, and the scope in which it was opened."""

    text: str
    region: Region
    scope: Scope


class GapFinder:
    def __init__(self, court: Court) -> None:
        self.found: list[Gap] = []
        self.complete = False  # whether the prose of this question covers the cases that it does not spell out
        self._court = court
        self._cases: list[Case] = []

    def open_case(self, condition: Chain) -> None:
        self._cases.append(Case(condition.text.text, condition.region, self._court.context.scope))
        if condition.relations[0].symbol == "=":
            self.look_at(condition.sides[1])

    def close_cases(self, steps: Sequence[Step]) -> None:
        if len(self._cases) > 1 and not self.complete and steps:
            self._keep(guarded(lambda: [_missed_case(self._court, self._cases, steps[-1].region)]))
        self._cases, self.complete = [], False

    def look_at(self, side: Traced, entries_only: bool = False) -> None:
        """Only where a question sheet gives every hypothesis: elsewhere a denominator is tacitly not zero."""
        context = self._court.context

        def search() -> list[Gap | None]:
            reading = read(side.text, context.scope)
            if not context.settles(unknowns(reading.formula)):
                return []
            return list(_undefined_points(self._court, reading, context.scope, side.region(), entries_only))

        if context.stated():
            self._keep(guarded(search))

    def _keep(self, gaps: list[Gap | None] | Verdict) -> None:
        recent = {gap.why for gap in self.found[-MOST_CASES:]}
        self.found += [] if isinstance(gaps, Verdict) else [gap for gap in gaps if gap and gap.why not in recent]


def _missed_case(court: Court, cases: Sequence[Case], end: Region) -> Gap | None:
    """Two or more cases on one quantity that exclude each other, and do not cover everything that may happen."""
    for split in _splits(cases[:MOST_CASES]):
        texts = [case.text for case, _ in split]
        setting = Setting(split[0][0].scope)
        overlaps = (rf"\neg \left( {a} \land {b} \right)" for a, b in combinations(texts, 2))
        if not all(court.attempt(each, setting).passed for each in overlaps):
            continue
        if not court.attempt(r" \lor ".join(f"({text})" for text in texts), setting).refuted:
            continue
        candidates = dict.fromkeys(latex(apply(op, *each.children)) for _, each in split for op in _COMPARISONS)
        missed = [
            text
            for text in candidates
            if all(court.attempt(rf"\neg \left( {text} \land {other} \right)", setting).passed for other in texts)
            and court.attempt(rf"\neg \left( {text} \right)", setting).refuted
        ]
        why = Text("the cases do not cover every value", "les cas ne couvrent pas toutes les valeurs")
        if missed:
            why = Text(f"the case ${missed[0]}$ is not treated", f"le cas ${missed[0]}$ n'est pas traité")
        return Gap(split[0][0].region | end, why)
    return None


def _splits(cases: Sequence[Case]) -> Iterator[list[tuple[Case, Expr]]]:
    """The cases that compare the same letters, other than a list of particular values."""
    groups: dict[frozenset[Expr], dict[Expr, Case]] = {}
    for case in cases:
        try:
            formula = read(case.text, case.scope).formula
        except NotationError:
            continue
        if isinstance(formula, Apply) and formula.op in _ORDERS and formula.args[0].shape == SCALAR:
            groups.setdefault(frozenset(formula.free), {}).setdefault(formula, case)
    for group in groups.values():
        if len(group) > 1 and any(isinstance(each, Apply) and each.op != Op.EQ for each in group):
            yield [(case, formula) for formula, case in group.items()]


def _undefined_points(
    court: Court, reading: Reading, scope: Scope, region: Region, entries_only: bool
) -> Iterator[Gap]:
    """Where the hypotheses let a formula divide by zero, or name an entry that does not exist."""
    setting = Setting(scope)
    # A free index ranges over the entries that exist. One that has a definition is what it is.
    ranges = tuple(each for each in reading.ranges if not any(isinstance(node, Named) for node in walk(each)))
    for condition, why in dict(_hazards(reading.formula)).items():
        if entries_only and isinstance(condition, Apply) and condition.op == Op.NOT:
            continue
        problem = setting.pose(Reading(condition, reading.scope, ranges))
        if court.decide(problem).status.flagged:
            yield Gap(region, why)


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
