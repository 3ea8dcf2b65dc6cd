"""A true claim near a false one: one small edit of its text, or one more hypothesis, checked in turn."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from proofs import refuter
from proofs.budget import OutOfBudgetError, at_most, limit, spend
from proofs.checking.edits import Edit, edits
from proofs.checking.verdict import Status, Verdict
from proofs.formula import SCALAR, Apply, Expr, Op, Problem, Sort, size, variables
from proofs.formula.operators import RELATIONS
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.notation import NotationError, Reading, Scope, read

MAX_EDITS = 240
MAX_DECISIONS = 6
STEPS = 200_000
_STEPS_TO_READ = 8_000
_STEPS_TO_SCREEN = 60_000  # for one candidate


@dataclass(frozen=True)
class Repair:
    """`claim` is the repaired text, and `verdict` is its own. It is `unique` if no other small edit would do."""

    claim: str
    edit: Edit | None
    hypothesis: str | None
    verdict: Verdict
    unique: bool = field(default=False, repr=False, compare=False)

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


def suggest(text: str, scope: Scope, verdict: Verdict, decide: Callable[[Problem], Verdict]) -> Repair | None:
    """The likeliest repair of a refuted or ill-formed claim."""
    with suppress(OutOfBudgetError), limit(STEPS):
        written = _reading(text, scope)
        for edit, problem in islice(_survivors(text, scope, written, verdict), MAX_DECISIONS):
            if (outcome := decide(problem)).status.passed:
                return Repair(edit.apply(text), edit, None, outcome)
        if written:
            return _with_hypothesis(text, written, verdict, decide)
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


def _survivors(text: str, scope: Scope, written: Reading | None, verdict: Verdict) -> Iterator[tuple[Edit, Problem]]:
    """The edits that a quick search cannot break. Each counterexample that is found also screens the next ones."""
    examples = [verdict.refutation] if verdict.refutation else []
    seen = {written.formula} if written else set()
    for edit in islice(edits(text, written.scope if written else scope), MAX_EDITS):
        problem = None
        with at_most(_STEPS_TO_SCREEN), suppress(NotationError):
            reading = _near_reading(edit.apply(text), written) if written else _reading(edit.apply(text), scope)
            if reading is None or reading.formula in seen or says_nothing(reading.formula):
                continue
            seen.add(reading.formula)
            posed = reading.problem()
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


def _with_hypothesis(
    text: str, written: Reading, verdict: Verdict, decide: Callable[[Problem], Verdict]
) -> Repair | None:
    problem, decisions = written.problem(), 0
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
