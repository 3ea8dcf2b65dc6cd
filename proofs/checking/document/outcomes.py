"""The second pass: the outcome of one task, which depends on nothing but that task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from proofs import refuter
from proofs.budget import at_most, spend
from proofs.checking import failures
from proofs.checking.claims import guarded, unreadable
from proofs.checking.document import evidence, findings, numbers, standard
from proofs.checking.document.attempts import Attempt, Ground, Sides, attempts
from proofs.checking.document.masking import masked
from proofs.checking.document.numbers import Agreement
from proofs.checking.document.posing import functions, unknowns
from proofs.checking.document.slips import confirmed, edited, survivors
from proofs.checking.document.solving import GAP
from proofs.checking.document.trials import POINTS, Trial, definition_error, points_of, trial_of
from proofs.checking.edits import edits
from proofs.checking.repairs import Repair
from proofs.checking.verdict import Cause, Mistake, Status, Verdict, unchecked
from proofs.documents.heads import is_number, is_zero, names, size, stem_of, syntax
from proofs.documents.premises import Reach, Use
from proofs.documents.roles import Role
from proofs.documents.tasks import Stance, Task
from proofs.formula import Expr, Named, Op, Sort, Var, is_vector
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.notation import ClashError, IllFormedError
from proofs.notation.meaning.conventions import MATRICES
from proofs.notation.names import without_font

MOST_UNDECIDED = 2  # such trials of one step; each costs a whole search
MOST_MASKS = 4
LEAST_DOUBT = 1  # the weight from which a false step is worth a look

_OWN = (Ground.PLAIN, Ground.VALUES, Ground.BARE)
_MISSPELLINGS = (Mistake.ORDER, Mistake.TRANSPOSE, Mistake.SHAPE, Mistake.WRONG_SYMBOL)
_CHECKED = frozenset(["=", ":=", "=!", "≈", "≠", "<", "≤", ">", "≥", "≺", "⪯", "≻", "⪰", "∈", "∉", "⊂", "⊃", "⇔"])
_ASSUMED = {
    Role.DEFINITION: Text("a definition", "une définition"),
    Role.EQUATION: Text("an equation to solve", "une équation à résoudre"),
    Role.UPDATE: Text("an update", "une mise à jour"),
    Role.HYPOTHESIS: Text("a hypothesis", "une hypothèse"),
}
_NOT_AN_IDENTITY = Text(
    "It does not hold for all values: it may be an equation, or rest on a hypothesis that was not read.",
    "Ce n'est pas vrai pour toutes les valeurs : c'est peut-être une équation, ou une hypothèse n'a pas été lue.",
)
_WARNED = Text(
    "It does not hold, and the text around it suggests that this is meant.",
    "C'est faux, et le texte qui l'entoure laisse penser que c'est voulu.",
)
_NOT_EXACT = Text(
    "Approximations, proportions and limits written with an arrow are not checked.",
    "Les approximations, les proportions et les limites écrites avec une flèche ne sont pas vérifiées.",
)
_LOOSE_SHAPES = Text(
    "The shapes do not fit as they were declared, but the declarations may be loose.",
    "Les tailles déclarées ne concordent pas, mais les déclarations sont peut-être approximatives.",
)
_FROM_DATA = Text(
    "It rests on values that were not found in the text.", "Cela repose sur des valeurs absentes du texte."
)


@dataclass(frozen=True)
class Outcome:
    """`used` are the places, among the task's premises, of those that the verdict rests on."""

    verdict: Verdict
    role: Role = Role.CLAIM
    ground: Ground = Ground.PLAIN
    used: tuple[int, ...] = ()
    repair: Repair | None = None
    weight: int = 0  # of a doubt
    settling: str = ""  # a hypothesis under which it would hold
    missing: tuple[str, ...] = ()  # the symbols for want of whose definition it is unchecked
    wanted: tuple[int, ...] = ()  # the places of the definitions that it could not use
    carried: bool = False  # it only repeats an earlier slip


def assumed(role: Role) -> Outcome:
    return Outcome(Verdict(Status.ASSUMED, _ASSUMED.get(role, _ASSUMED[Role.HYPOTHESIS])), role)


def outcome_of(task: Task) -> Outcome:
    def work() -> Outcome:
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
        return Outcome(unchecked(Cause.UNREAD, _NOT_EXACT), role)
    sides = Sides(task.left, "=" if task.relation == "≈" else task.sign, task.right)
    if task.stance == Stance.DEFINITION:
        return _definition(task, sides)
    search = _Search(task, sides)
    parses = all(syntax(side) or task.french or task.frame for side in (task.left, task.right))
    for attempt in islice(attempts(task), None if parses else 1):
        if found := search.confirmed(attempt):
            return found
    errors = [] if search.failed or search.undecided or search.apart else [each.error for each in search.unread]
    if errors and errors[0] and not isinstance(errors[0], IllFormedError | ClashError) and masks < MOST_MASKS:
        if found_mask := masked(task, errors[0].span if errors[0].source == task.text else None):
            inner = _with_mask(_outcome(found_mask[0], masks + 1), *found_mask[1:])
            return inner if inner.verdict.cause != Cause.UNREAD else _unconfirmed(task, sides, search)
    # A definition that could not be read may yet be mended, and the step tried again.
    unread = {text for each in (*search.failed, *search.undecided, *search.unread) for text in each.unread}
    wanted = [at for at, each in enumerate(task.premises) if each.use == Use.DEFINITION and each.text in unread]
    return replace(_unconfirmed(task, sides, search), wanted=tuple(wanted))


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
    repair = edit and Repair(edit.apply(task.text), edit, None, assumed(Role.DEFINITION).verdict)
    return Outcome(_repaired(verdict, repair), Role.DEFINITION, repair=repair)


def _with_mask(outcome: Outcome, letter: str, piece: str) -> Outcome:
    """The places of a repair are those of the masked text, so none is offered."""
    verdict = outcome.verdict
    if verdict.status == Status.ASSUMED:
        return outcome
    en, fr = (
        f"{verdict.why.en} Here ${letter}$ stands for `{piece}`.",
        f"{verdict.why.fr} Ici ${letter}$ désigne `{piece}`.",
    )
    return replace(outcome, verdict=replace(verdict, why=Text(en, fr), repair=None, span=None), repair=None, missing=())


class _Search:
    """The trials of one step."""

    def __init__(self, task: Task, sides: Sides) -> None:
        self.task, self.sides = task, sides
        self.failed: list[Trial] = []
        self.undecided: list[Trial] = []
        self.unread: list[Trial] = []
        self.apart: list[tuple[Trial, Agreement]] = []  # those between numbers
        self._decisions = 0
        self._seen: set[object] = set()

    def confirmed(self, attempt: Attempt) -> Outcome | None:
        trial = trial_of(self.task, attempt, self.sides)
        if not trial.readings or any(text.startswith(GAP) for text in trial.unread):
            self.unread.append(trial)
            return None
        if trial.problem in self._seen:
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
        if attempt.control and not trial_of(self.task, replace(attempt, frame=attempt.control), self.sides).fails:
            return None
        if self._decisions >= MOST_UNDECIDED + (attempt.ground == Ground.BARE) or not (
            trial.points or (attempt.ground == Ground.PLAIN and attempt.light)
        ):
            self.undecided.append(trial)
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
        if trial.verdict.status.passed:
            return self._outcome(trial, trial.verdict, tacit)
        (self.failed if trial.verdict.status == Status.REFUTED else self.undecided).append(trial)
        return None

    def _outcome(self, trial: Trial, verdict: Verdict, tacit: Sequence[Expr] = ()) -> Outcome:
        supposed = [each for each in trial.used if each.use in (Use.HYPOTHESIS, Use.MODEL)]
        lapsed = [each.text for each in supposed if each.reach > Reach.OPEN]
        conditions = (*verdict.conditions, *map(latex, tacit), *lapsed)
        solving = trial.attempt.ground in (Ground.SOLUTION, Ground.CONSEQUENCE) and self.task.first
        role = Role.EQUATION if solving or self.task.relation == "⇔" else Role.CLAIM
        return Outcome(replace(verdict, conditions=conditions), role, trial.attempt.ground, _used(self.task, trial))


def _is_degenerate(trial: Trial) -> bool:
    """Whether the premises together force one of its letters to vanish, which none of them says. Much holds there."""
    if not trial.problem.hypotheses or not trial.points:
        return False
    points, nil = points_of(trial.problem, POINTS), [each.left for each in trial.premises if is_zero(each.right)]
    for node in evidence.parts_written(trial.problem.claim):
        is_letter = isinstance(node, Var) or (isinstance(node, Named) and not node.args)
        if is_letter and node.sort == Sort.VALUE and not any(size(left) == 1 for left in nil):
            values = [refuter.approximate(node, point) for point in points]
            if len(values) > 1 and all(value is not None and not abs(value).max() for value in values):
                return True
    return False


def _used(task: Task, trial: Trial) -> tuple[int, ...]:
    used = trial.used
    return tuple(at for at, each in enumerate(task.premises) if each in used)


def _unconfirmed(task: Task, sides: Sides, search: _Search) -> Outcome:
    if task.stance == Stance.SUPPOSED:
        return assumed(Role.HYPOTHESIS)
    if search.apart:
        return _between_numbers(task, sides, *search.apart[0])
    plain = [each for each in (*search.failed, *search.undecided) if each.attempt.ground in _OWN]
    if (
        not plain
        and search.unread
        and search.unread[0].error
        and not (search.failed and task.stance != Stance.ASSERTED)
    ):
        return _meaningless(task, sides, search.unread)
    if not search.failed:
        return Outcome(search.undecided[0].verdict) if search.undecided else _left_open(task, None)
    if task.warned:
        return Outcome(unchecked(Cause.CONTEXT, _WARNED))
    case = findings.weigh(task, sides, search.failed, not search.undecided)
    trial = case.trial
    settling = r" \land ".join(map(latex, case.excuse))
    if (case.is_finding or case.weight >= LEAST_DOUBT) and trial.verdict.status == Status.REFUTED:
        case = replace(case, repair=None) if _changes_the_question(task, case.repair) else case
        verdict = _repaired(trial.verdict, case.repair) if case.is_finding else _doubt(trial.verdict, case.repair)
        return Outcome(
            verdict, Role.CLAIM, trial.attempt.ground, _used(task, trial), case.repair, case.weight, settling
        )
    if settling:
        en = f"It holds if ${settling}$, which was not found among the hypotheses."
        fr = f"C'est vrai si ${settling}$, ce qui n'a pas été trouvé parmi les hypothèses."
        return Outcome(unchecked(Cause.CONTEXT, Text(en, fr)), settling=settling)
    return _left_open(task, search.failed[0])


def _changes_the_question(task: Task, repair: Repair | None) -> bool:
    """An edit of what is being computed, as of Σk² into Σk³, shows that there is a slip but does not mend it."""
    edit = repair and repair.edit
    return bool(edit) and edit.changes[0][0].start < len(task.left) + 1 and edit.kind not in _MISSPELLINGS  # type: ignore[union-attr]


def _repaired(verdict: Verdict, repair: Repair | None) -> Verdict:
    return replace(verdict, repair=repair.claim, mistake=repair.edit and repair.edit.kind) if repair else verdict


def _doubt(verdict: Verdict, repair: Repair | None) -> Verdict:
    return replace(_repaired(verdict, repair), status=Status.UNCHECKED, cause=Cause.DOUBT)


def _left_open(task: Task, trial: Trial | None) -> Outcome:
    """It is false for some values, or says nothing that could be checked, and nothing suggests a slip."""
    if task.stance == Stance.NAMING:
        return assumed(Role.DEFINITION)
    if task.stance == Stance.VALUE:
        return assumed(Role.HYPOTHESIS)
    if task.stance in (Stance.EQUATION, Stance.CONDITION):
        return assumed(Role.EQUATION)
    if task.relation == "≈":
        return Outcome(unchecked(Cause.UNREAD, _NOT_EXACT), Role.APPROXIMATION)
    why = _FROM_DATA if is_number(task.right) and task.relation == "=" and size(task.right) > 1 else _NOT_AN_IDENTITY
    return Outcome(unchecked(Cause.CONTEXT, why), missing=_missing(trial) if trial else ())


def _missing(trial: Trial) -> tuple[str, ...]:
    """The symbols that a step may be waiting for: a function that is only named, or the letters of its poorer side."""
    reading = trial.readings[0]
    left, right = map(unknowns, evidence.sides(reading.formula) or (reading.formula,) * 2)
    left, right = (left - right) & reading.undeclared, (right - left) & reading.undeclared
    fewer = min(left, right, key=lambda letters: (not letters, len(letters)))
    return tuple(sorted(name.replace("#1", "i") for name in functions(reading.formula) & (left | right) or fewer))


def _between_numbers(task: Task, sides: Sides, trial: Trial, agreement: Agreement) -> Outcome:
    # A value that is only given may well be that of another application.
    given = task.stance == Stance.VALUE and not any(each.use == Use.VALUE for each in trial.used)
    if (
        task.stance != Stance.ASSERTED
        and trial.attempt.ground != Ground.SOLUTION
        and not (given and size(task.left) > 1)
    ):
        return _left_open(task, None)
    if task.warned or trial.verdict.status != Status.REFUTED or trial.attempt.ground in (Ground.ABOVE, Ground.DISTANT):
        return Outcome(unchecked(Cause.CONTEXT, _WARNED if task.warned else _FROM_DATA))
    own = is_number(task.left) and is_number(task.right)
    near = all(
        each.reach == Reach.OPEN or (each.use not in (Use.VALUE,) and each.reach == Reach.ENDED) for each in trial.used
    )
    worked = size(task.left) > 1 or not own
    near = near and (trial.attempt.ground != Ground.SOLUTION or trial.attempt.rests[0].cited)
    based = r"\log" in trial.text and evidence.has_operator(trial.problem.claim, Op.LOG)  # its base may be 2 or 10
    sure = agreement == Agreement.APART and worked and near and not based and not (task.loose and task.relation == "=")
    verdict = trial.verdict if sure and (own or task.stance != Stance.NAMING) else _doubt(trial.verdict, None)
    return Outcome(verdict, Role.APPROXIMATION, trial.attempt.ground, _used(task, trial), weight=5)


def _meaningless(task: Task, sides: Sides, trials: Sequence[Trial]) -> Outcome:
    """A clash of shapes is a finding if mending one product makes the step true."""
    trial = trials[0]
    certain = isinstance(trial.error, IllFormedError)
    verdict = trial.verdict
    if task.stance in (Stance.VALUE, Stance.EQUATION, Stance.CONDITION):
        return _left_open(task, None)
    if (certain or isinstance(trial.error, ClashError)) and not (task.warned or task.loose or _is_loose(trial)):
        drawn = [each for each in trials if each.attempt.ground in (Ground.SOLUTION, Ground.CONSEQUENCE)]
        for each in (trial, *drawn[:certain]):
            if repair := _mended_product(task, sides, each):
                found = _repaired(replace(verdict, status=Status.ILL_FORMED, cause=None), repair)
                return Outcome(found, used=_used(task, trial), repair=repair)
    if task.stance == Stance.NAMING:
        return Outcome(replace(verdict, status=Status.UNCHECKED, cause=verdict.cause or Cause.UNREAD), Role.DEFINITION)
    return Outcome(unchecked(Cause.CONTEXT, _LOOSE_SHAPES) if certain else verdict)


def _is_loose(trial: Trial) -> bool:
    """Authors say of a matrix that it is in ℝᵖ, when its rows are."""
    vectors = {name for name, each in trial.scope.letters.items() if is_vector(each.var) and stem_of(name) in MATRICES}
    return any(without_font(name) in names(trial.text) for name in vectors)


def _mended_product(task: Task, sides: Sides, trial: Trial) -> Repair | None:
    with at_most(findings.REPAIR_STEPS * (5 if task.rivals else 1)):
        found = survivors(trial, sides, only=(Mistake.ORDER, Mistake.TRANSPOSE, Mistake.SHAPE))
        for edit, problem in found:
            hollow = evidence.is_hollow(problem.claim, None) or functions(problem.claim)
            if evidence.mends_a_product(edit) and not hollow and (repair := confirmed(edit, problem, sides)):
                return replace(repair, unique=task.rivals and next(found, None) is None)
    return None
