"""The second pass: the outcome of one task, which depends on nothing but that task."""

import math
from dataclasses import replace
from itertools import islice

from proofs.budget import limit, spend
from proofs.checking import failures
from proofs.checking.claims import guarded, unreadable
from proofs.checking.document import standard
from proofs.checking.document.attempts import Ground, Sides, attempts
from proofs.checking.document.masking import masked
from proofs.checking.document.outcomes import Outcome, assumed, repaired
from proofs.checking.document.search import Search
from proofs.checking.document.slips import edited
from proofs.checking.document.trials import definition_error, trial_of
from proofs.checking.document.unconfirmed import NOT_EXACT, left_open, unconfirmed
from proofs.checking.edits import edits
from proofs.checking.repairs import Repair
from proofs.checking.verdict import Cause, Mistake, Status, Verdict, unchecked
from proofs.documents.heads import is_chance, is_marked, syntax
from proofs.documents.premises import Use
from proofs.documents.roles import Role
from proofs.documents.tasks import Stance, Task
from proofs.language import Text
from proofs.notation import ClashError, IllFormedError

MOST_MASKS = 4
BRIEF_STEPS, BRIEF_ATTEMPTS = 130_000, 5
_CHECKED = frozenset(["=", ":=", "=!", "≈", "≠", "<", "≤", ">", "≥", "≺", "⪯", "≻", "⪰", "∈", "∉", "⊂", "⊃", "⇔"])


def outcome_of(task: Task) -> Outcome:
    def work() -> Outcome:
        if task.brief and (task.stance not in (Stance.ASSERTED, Stance.DEFINITION) or task.relation == "≈"):
            return left_open(task, None)
        with limit(BRIEF_STEPS if task.brief else math.inf):
            found = _with_standards(task, _outcome(task))
            spend(0)  # a finding whose excuses were cut short is none
        return found

    with failures.watching() as failed:
        outcome = guarded(work)
    outcome = Outcome(outcome) if isinstance(outcome, Verdict) else outcome
    # The trial that failed might have confirmed the step.
    if failed and not outcome.verdict.status.passed:
        return Outcome(unchecked(Cause.INTERNAL, failed[0]))
    return outcome


def _with_standards(task: Task, outcome: Outcome) -> Outcome:
    """What the document itself says of a step comes before what is usual."""
    status = outcome.verdict.status
    if not task.standards or status.passed or status.flagged or not (found := standard.judged(task)):
        return outcome
    verdict, repair = found
    if verdict.status.passed and outcome.verdict.cause == Cause.DOUBT:
        return outcome
    return Outcome(verdict, ground=Ground.MEANING, repair=repair)


def _outcome(task: Task, masks: int = 0) -> Outcome:
    if task.relation not in _CHECKED and not task.frame:
        if task.stance == Stance.SUPPOSED:
            return assumed(Role.HYPOTHESIS)
        role = Role.APPROXIMATION if task.relation == "∝" else Role.CLAIM
        return Outcome(unchecked(Cause.UNREAD, NOT_EXACT), role)
    sides = Sides(task.left, "=" if task.relation == "≈" else task.sign, task.right)
    if task.stance == Stance.DEFINITION:
        return _definition(task, sides)
    search = Search(task, sides)
    parses = all(syntax(side) or task.french or task.frame for side in (task.left, task.right))
    for count, attempt in enumerate(islice(attempts(task), None if parses else 1)):
        # The moments of an estimator have the most readings. A later one might confirm it, so it is no finding.
        if task.brief and count == BRIEF_ATTEMPTS and is_chance(task.left) and is_marked(task.left):
            return left_open(task, None)
        if found := search.confirmed(attempt):
            return found
    errors = [] if search.failed or search.undecided or search.apart else [each.error for each in search.unread]
    error = errors[0] if errors and masks < MOST_MASKS else None
    unknown = error and not isinstance(error, IllFormedError | ClashError)
    if error and unknown and (mask := masked(task, error.span if error.source == task.text else None)):
        inner = _with_mask(_outcome(mask[0], masks + 1), *mask[1:])
        return inner if inner.verdict.cause != Cause.UNREAD else unconfirmed(task, sides, search)
    # A definition that could not be read may yet be mended, and the step tried again.
    unread = {text for each in (*search.failed, *search.undecided, *search.unread) for text in each.unread}
    wanted = [at for at, each in enumerate(task.premises) if each.use == Use.DEFINITION and each.text in unread]
    return replace(unconfirmed(task, sides, search), wanted=tuple(wanted))


def _definition(task: Task, sides: Sides) -> Outcome:
    """It claims nothing that could prove a repair. So it is ill-formed only where a question sheet gives the shapes."""
    plain = next(attempts(task))
    error = definition_error(task, plain, sides)
    if error is None:
        return assumed(Role.DEFINITION)
    verdict = unreadable(error)
    if verdict.status != Status.ILL_FORMED or not task.stated or task.warned:
        return Outcome(replace(verdict, status=Status.UNCHECKED, cause=Cause.UNREAD), Role.DEFINITION)
    mending = (edit for edit in edits(task.text, trial_of(task, plain, sides).scope) if edit.kind == Mistake.SHAPE)
    edit = next((each for each in mending if not definition_error(task, plain, edited(sides, each))), None)
    repair = Repair(edit.apply(task.text), edit, None, assumed(Role.DEFINITION).verdict) if edit else None
    return Outcome(repaired(verdict, repair), Role.DEFINITION, repair=repair)


def _with_mask(outcome: Outcome, letter: str, piece: str) -> Outcome:
    """The places of a repair are those of the masked text, so none is offered."""
    verdict = outcome.verdict
    if verdict.status == Status.ASSUMED:
        return outcome
    if verdict.status == Status.REFUTED and outcome.repair is None:  # the piece may be 0, or an identity
        verdict = replace(verdict, status=Status.UNCHECKED, cause=Cause.DOUBT)
    en, fr = (
        f"{verdict.why.en} Here ${letter}$ stands for `{piece}`.",
        f"{verdict.why.fr} Ici ${letter}$ désigne `{piece}`.",
    )
    return replace(outcome, verdict=replace(verdict, why=Text(en, fr), repair=None, span=None), repair=None, missing=())
