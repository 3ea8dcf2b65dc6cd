"""The search for a way in which a step is right."""

from collections.abc import Sequence
from dataclasses import replace

from proofs import refuter
from proofs.checking.document import evidence, numbers
from proofs.checking.document.attempts import Attempt, Ground, Sides
from proofs.checking.document.numbers import Agreement
from proofs.checking.document.outcomes import Outcome, places_used
from proofs.checking.document.posing import is_random
from proofs.checking.document.solving import GAP
from proofs.checking.document.trials import POINTS, Trial, points_of, trial_of, vanishes
from proofs.checking.verdict import Status, Verdict
from proofs.documents.heads import is_zero, names, size
from proofs.documents.memory import is_in_force
from proofs.documents.premises import Premise, Reach, Use
from proofs.documents.roles import Role
from proofs.documents.tasks import Task
from proofs.formula import SCALAR, Expr, Named, Op, Sort, Var
from proofs.formula.printer import latex
from proofs.notation.names import without_font

MOST_UNDECIDED = 2  # such trials of one step; each costs a whole search
_WITHOUT_LAWS = (Ground.NUMBERS, Ground.FEWER, Ground.BARE)
_FAR_FETCHED = (Ground.CONSEQUENCE, Ground.DISTANT)


class Search:
    """The trials of one step."""

    def __init__(self, task: Task, sides: Sides) -> None:
        self.task, self.sides = task, sides
        self.failed: list[Trial] = []
        self.undecided: list[Trial] = []
        self.unread: list[Trial] = []
        self.apart: list[tuple[Trial, Agreement]] = []  # those between numbers
        self._decisions = 0
        self._seen: set[object] = set()
        self._kinds: dict[str, Var] | None = None  # the matrices and random variables that open hypotheses speak of

    def confirmed(self, attempt: Attempt) -> Outcome | None:
        trial = trial_of(self.task, attempt, self.sides)
        if not trial.readings or any(text.startswith(GAP) for text in trial.unread):
            self.unread.append(trial)
            return None
        if attempt.ground == Ground.NUMBERS and not trial.used:
            return None
        if trial.problem in self._seen or self._narrows(trial):
            return None
        self._seen.add(trial.problem)
        if numbers.is_numeric(trial) and (found := numbers.compared(trial, self.task.relation == "≈")):
            if found[0] == Agreement.ROUNDED:
                return replace(self._outcome(trial, numbers.rounded(trial, found[1])), role=Role.APPROXIMATION)
            if found[0] != Agreement.EXACT:
                self.apart.append((trial, found[0]))
                return None
        if trial.fails:
            self.failed.append(trial)
            return None
        if attempt.control and not self._is_constraint(attempt):
            return None
        if self._decisions >= MOST_UNDECIDED + (attempt.ground in (Ground.FEWER, Ground.BARE)) or not (
            trial.points or (attempt.ground == Ground.PLAIN and attempt.light)
        ):
            self.undecided.append(trial)
            return None
        if self._is_from_another_case(trial):
            return None
        if _is_degenerate(trial):
            self.undecided.append(trial)
            return None
        self._decisions += 1
        # What goes without saying is shown as a condition, if the step needs it.
        bare = trial_of(self.task, replace(attempt, tacit=False), self.sides)
        tacit = [each for each in trial.problem.hypotheses if each not in bare.problem.hypotheses]
        if tacit and not bare.fails and not refuter.search(bare.problem, thorough=False).counterexample:
            trial, tacit = (trial, tacit) if bare.verdict.status == Status.REFUTED else (bare, [])
        # What fails under its law is not saved by a few other laws, which may all miss the event.
        thin = trial.verdict.status == Status.TESTED and attempt.ground in _WITHOUT_LAWS and self.failed
        if trial.verdict.status.passed and not (thin and is_random(trial.problem.claim)):
            return self._outcome(trial, trial.verdict, tacit)
        (self.failed if trial.verdict.status == Status.REFUTED else self.undecided).append(trial)
        return None

    @property
    def settled(self) -> bool:
        """Whether nothing suggests that it holds. Far premises that no point could be found for suggest nothing."""
        return not any(each.points or each.attempt.ground not in _FAR_FETCHED for each in self.undecided)

    def _is_constraint(self, attempt: Attempt) -> bool:
        """Whether the equation that it solves fails somewhere. No law matters to that."""
        supposed = tuple(each for each in attempt.supposed if r"\sim" not in each.text)
        return trial_of(self.task, replace(attempt, frame=attempt.control, supposed=supposed), self.sides).fails

    def _lapsed(self, trial: Trial) -> list[str]:
        """What was supposed where the results that it uses were drawn, and no longer is."""
        held = {each.text for each in self.task.premises if each.reach == Reach.OPEN}
        return [text for each in trial.used for text in each.under if text not in held]

    def _is_from_another_case(self, trial: Trial) -> bool:
        """Whether it uses a result of a case that the one in hand rules out."""
        if trial.attempt.ground == Ground.CUSTOM or not trial.points or not (lapsed := self._lapsed(trial)):
            return False
        held = [each for each in self.task.premises if each.reach == Reach.OPEN and each.supposed]
        supposed = (*trial.attempt.supposed, *held, *(Premise(text, Use.HYPOTHESIS) for text in lapsed))
        both = trial_of(self.task, replace(trial.attempt, supposed=tuple(dict.fromkeys(supposed))), self.sides)
        return bool(held and both.readings) and not both.points

    def _narrows(self, trial: Trial) -> bool:
        """Whether, for want of a premise, it takes a matrix or a random variable for a number, where more is true."""
        free = trial.readings[0].formula.free
        declared = (each.text for each in self.task.premises if each.use == Use.DECLARATION and is_in_force(each))
        if any(text.startswith(r"\pi ") for text in declared) and evidence.has_operator(trial.problem.claim, Op.PI):
            return True
        if self._kinds is None:
            said = (each for each in trial.premises if each.reach == Reach.OPEN and each.use != Use.DEFINITION)
            letters = frozenset().union(*(names(each.text) for each in said))
            self._kinds = {var.name: var for var in free if without_font(var.name) in letters}
        pairs = ((var, self._kinds[var.name]) for var in free if var.name in self._kinds)
        return any(var.shape == SCALAR != first.shape or var.random < first.random for var, first in pairs)

    def _outcome(self, trial: Trial, verdict: Verdict, tacit: Sequence[Expr] = ()) -> Outcome:
        supposed = [each for each in trial.used if each.use in (Use.HYPOTHESIS, Use.MODEL)]
        lapsed = [each.text for each in supposed if each.reach > Reach.OPEN]
        lapsed += self._lapsed(trial)
        conditions = (*verdict.conditions, *map(latex, tacit), *dict.fromkeys(lapsed))
        solving = trial.attempt.ground in (Ground.SOLUTION, Ground.CONSEQUENCE) and self.task.first
        role = Role.EQUATION if solving or self.task.relation == "⇔" else Role.CLAIM
        return Outcome(
            replace(verdict, conditions=conditions), role, trial.attempt.ground, places_used(self.task, trial)
        )


def _is_degenerate(trial: Trial) -> bool:
    """Whether the premises together force one of its letters to vanish, which none of them says. Much holds there."""
    if not trial.problem.hypotheses or not trial.points:
        return False
    points = points_of(trial.problem, POINTS)
    nil = [each.left for each in trial.premises if is_zero(each.right) and each.reach == Reach.OPEN]
    labels = frozenset().union(
        *(each.free for each in trial.problem.hypotheses if evidence.has_operator(each, Op.FINITE))
    )
    for node in (each for each in evidence.parts_written(trial.problem.claim) if each not in labels):
        is_letter = isinstance(node, Var) or (isinstance(node, Named) and not node.args)
        suspect = is_letter and node.sort == Sort.VALUE and not any(size(left) == 1 for left in nil)
        if suspect and len(points) > 1 and vanishes(node, points):
            return True
    return False
