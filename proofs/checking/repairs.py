"""A true claim near a false one: one small edit of its text, or one more hypothesis, checked in turn."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from proofs import refuter
from proofs.budget import OutOfBudgetError, at_most, limit, spend
from proofs.checking.edits import Edit, edits
from proofs.checking.verdict import Mistake, Status, Verdict
from proofs.formula import SCALAR, Apply, Expr, Op, Problem, Sort, Span, size, variables
from proofs.formula.operators import RELATIONS
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.notation import NotationError, Reading, Scope, read

MAX_EDITS = 240
MAX_DECISIONS = 6
STEPS = 2_000_000  # for a search that looks for rivals
QUICK_STEPS = 200_000
_STEPS_TO_READ = 8_000
_STEPS_TO_SCREEN = 60_000  # for one candidate

_ORDERS = (Op.LT, Op.LE, Op.GT, Op.GE, Op.SUCC, Op.SUCCEQ, Op.NE, Op.SUBSET)


@dataclass
class _Unrivalled:
    """True if the rest of a search finds nothing. That costs more than the repair did, so it waits to be asked."""

    rivals: Iterator[str]

    @cached_property
    def _holds(self) -> bool:
        with suppress(OutOfBudgetError), limit(STEPS):
            return next(self.rivals, None) is None
        return False

    def __bool__(self) -> bool:
        return self._holds

    def __reduce__(self) -> tuple[type[bool], tuple[bool]]:
        return bool, (self.__dict__.get("_holds", False),)  # a search cannot leave its process


@dataclass(frozen=True)
class Repair:
    """`claim` is the repaired text, and `verdict` is its own. It is `unique` if no other small edit would do."""

    claim: str
    edit: Edit | None
    hypothesis: str | None
    verdict: Verdict
    unique: bool | _Unrivalled = field(default=False, repr=False, compare=False)

    def help(self, written: str) -> Text:
        """What to change in the text as it was `written`."""
        outcome = {
            Status.PROVED: Text("the step is proved", "l'étape est démontrée"),
            Status.TESTED: Text("the step passes every test", "l'étape passe tous les tests"),
        }.get(self.verdict.status, Text("the formula has a meaning", "la formule a un sens"))
        if self.edit is None:
            return Text(f"if ${self.hypothesis}$, {outcome.en}", f"si ${self.hypothesis}$, {outcome.fr}")
        old, new = self.edit.before_and_after(written)
        return Text(f"with ${new}$ for ${old}$, {outcome.en}", f"avec ${new}$ au lieu de ${old}$, {outcome.fr}")


def suggest(
    text: str,
    scope: Scope,
    verdict: Verdict,
    decide: Callable[[Problem], Verdict],
    *,
    pose: Callable[[Reading], Problem] = Reading.problem,
    within: Span | None = None,
    hypotheses: bool = True,
    rivals: bool = True,
) -> Repair | None:
    """The likeliest repair of a refuted or ill-formed claim, among those that change only the text `within`.

    Without `rivals` the search is a short one, and what it finds is not called unique.
    """
    with suppress(OutOfBudgetError), limit(STEPS if rivals else QUICK_STEPS):
        written = _reading(text, scope)
        survivors = _survivors(text, scope, written, verdict, pose, within or Span(0, len(text)))
        for edit, problem in islice(survivors, MAX_DECISIONS):
            if (outcome := decide(problem)).status.passed:
                rest = (
                    other.apply(text)
                    for other, posed in survivors
                    if _is_tight(other, posed.claim) and not decide(posed).status.flagged
                )
                is_candidate = rivals and _is_tight(edit, problem.claim)
                return Repair(edit.apply(text), edit, None, outcome, _Unrivalled(rest) if is_candidate else False)
        if hypotheses and written:
            return _with_hypothesis(text, written, verdict, decide, pose)
    return None


def _reading(text: str, scope: Scope) -> Reading | None:
    spend(1_000 + 20 * len(text))
    try:
        return read(text, scope)
    except NotationError:
        return None


def _near_reading(text: str, written: Reading) -> Reading | None:
    """An edit keeps nearly all the shapes. Most edits fit none, and guessing anew would take most of the search."""
    with at_most(_STEPS_TO_READ + 40 * len(text)):
        return _reading(text, written.scope)
    return None


def _survivors(
    text: str, scope: Scope, written: Reading | None, verdict: Verdict, pose: Callable[[Reading], Problem], within: Span
) -> Iterator[tuple[Edit, Problem]]:
    """The edits that a quick search cannot break. Each counterexample that is found also screens the next ones."""
    examples = [verdict.refutation] if verdict.refutation else []
    seen = {written.formula} if written else set()
    inside = (
        edit
        for edit in edits(text, written.scope if written else scope)
        if all(within.start <= start and end <= within.end for (start, end), _ in edit.changes)
    )
    for edit in islice(inside, MAX_EDITS):
        problem = None
        with at_most(_STEPS_TO_SCREEN), suppress(NotationError):
            reading = _near_reading(edit.apply(text), written) if written else _reading(edit.apply(text), scope)
            if reading is None or reading.formula in seen or says_nothing(reading.formula):
                continue
            seen.add(reading.formula)
            posed = pose(reading)
            if any(refuter.holds_at(posed.claim, example) is False for example in examples):
                continue
            search = refuter.search(posed, thorough=False)
            if search.counterexample:
                examples.append(search.counterexample)
            elif search.passed or not search.undefined:
                problem = posed
        if problem:
            yield edit, problem


def says_nothing(claim: Expr) -> bool:
    match claim:
        case Apply(Op.AND, parts):
            return any(map(says_nothing, parts))
        case Apply(op, (left, right)) if op in RELATIONS or op in (Op.IMPLIES, Op.IFF):
            return left == right
    return claim.sort != Sort.TRUTH


def _is_tight(edit: Edit, claim: Expr) -> bool:
    """Many edits make an inequality true by weakening it, and the author alone knows which bound was meant."""
    is_bound = isinstance(claim, Apply) and claim.op in _ORDERS
    return not is_bound or edit.kind in (Mistake.ORDER, Mistake.TRANSPOSE, Mistake.SHAPE)


def _with_hypothesis(
    text: str,
    written: Reading,
    verdict: Verdict,
    decide: Callable[[Problem], Verdict],
    pose: Callable[[Reading], Problem],
) -> Repair | None:
    problem, decisions = pose(written), 0
    for hypothesis in _usual_hypotheses(problem.claim):
        extra = _reading(hypothesis, written.scope)
        if extra is None or (verdict.refutation and refuter.holds_at(extra.formula, verdict.refutation)):
            continue
        stronger = replace(problem, hypotheses=(*problem.hypotheses, extra.formula))
        search = refuter.search(stronger, thorough=False)
        if search.counterexample or not search.passed or extra.formula == problem.claim:
            continue
        if (outcome := decide(stronger)).status.passed:
            return Repair(rf"{hypothesis} \Rightarrow \left({text}\right)", None, hypothesis, outcome)
        if (decisions := decisions + 1) == MAX_DECISIONS:
            break
    return None


def _usual_hypotheses(claim: Expr) -> Iterator[str]:
    """What courses most often leave unsaid, the weakest first."""
    free = [var for var in variables(claim) if var in claim.free and not var.integer][:5]
    scalars = [latex(var) for var in free if var.shape == SCALAR]
    vectors = [latex(var) for var in free if var.shape.cols == 1 != var.shape.rows]
    matrices = [var for var in free if 1 not in var.shape]
    squares = [latex(var) for var in matrices if var.shape.rows == var.shape.cols]
    yield from (rf"{name} \neq 0" for name in scalars + vectors)
    yield from (f"{{{name}}}^\\top = {name}" if "^" in name else rf"{name}^\top = {name}" for name in squares)
    yield from (f"{name} {relation} 0" for name in scalars for relation in (r"\geq", ">"))
    yield from (rf"{name} {relation} 0" for name in squares for relation in (r"\succeq", r"\succ"))
    if len(scalars) > 1:
        yield r" \land ".join(rf"{name} \geq 0" for name in scalars)
    if len(squares) == 2:
        yield f"{squares[0]} {squares[1]} = {squares[1]} {squares[0]}"
    yield from (rf"\operatorname{{rank}}({latex(var)}) = {latex(size(var.shape.cols))}" for var in matrices)
    yield from (rf"{latex(var)}^\top {latex(var)} = I" for var in matrices)
    yield from (rf"\|{name}\|_2 = 1" for name in vectors)
    if len(vectors) == 2:
        yield rf"{vectors[0]}^\top {vectors[1]} = 0"
    yield from (rf"{name} \geq 0" for name in vectors)
