"""What to say of a step that nothing confirmed: a finding, a doubt, or why it is left open."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofs.budget import at_most
from proofs.checking.document import evidence, findings, numbers
from proofs.checking.document.attempts import Ground, Sides
from proofs.checking.document.numbers import Agreement
from proofs.checking.document.outcomes import Outcome, assumed, places_used, repaired
from proofs.checking.document.posing import functions, unknowns
from proofs.checking.document.search import Search
from proofs.checking.document.slips import confirmed, survivors
from proofs.checking.document.trials import Trial
from proofs.checking.repairs import Repair
from proofs.checking.verdict import Cause, Mistake, Status, Verdict, unchecked
from proofs.documents.heads import (
    head,
    is_chance,
    is_literal,
    is_marked,
    is_moment,
    is_number,
    names,
    size,
    stem_of,
    stems,
    syntax,
)
from proofs.documents.premises import Reach, Use
from proofs.documents.roles import Role
from proofs.documents.tasks import Stance, Task
from proofs.formula import is_vector
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.notation import ClashError, IllFormedError, Kind
from proofs.notation.meaning.conventions import MATRICES
from proofs.notation.names import without_font

LEAST_DOUBT = 1  # the weight from which a false step is worth a look
_SHAPELESS = re.compile(r"(?:matrix\}|&|\\\\)\s*0\s*(?:&|\\\\|\\end)|=\s*\\(?:operatorname\*?\{)?arg")
_NEXT_ITERATE = re.compile(r"[^-+()]+\^\{?\+\}?")  # w⁺ is as well a positive part
_OWN = (Ground.PLAIN, Ground.VALUES, Ground.BARE)
_MISSPELLINGS = (Mistake.ORDER, Mistake.TRANSPOSE, Mistake.SHAPE, Mistake.WRONG_SYMBOL)
_NOT_AN_IDENTITY = Text(
    "It does not hold for all values: it may be an equation, or rest on a hypothesis that was not read.",
    "Ce n'est pas vrai pour toutes les valeurs : c'est peut-être une équation, ou une hypothèse n'a pas été lue.",
)
_WARNED = Text(
    "It does not hold, and the text around it suggests that this is meant.",
    "C'est faux, et le texte qui l'entoure laisse penser que c'est voulu.",
)
NOT_EXACT = Text(
    "Approximations, proportions and limits written with an arrow are not checked.",
    "Les approximations, les proportions et les limites écrites avec une flèche ne sont pas vérifiées.",
)
_LOOSE_SHAPES = Text(
    "The shapes do not fit as they were declared, but the declarations may be loose.",
    "Les tailles déclarées ne concordent pas, mais les déclarations sont peut-être approximatives.",
)
_LONE = Text(
    "It is given as a result, and nothing before it was found to lead to it.",
    "C'est donné comme un résultat, et rien de ce qui précède n'a permis d'y aboutir.",
)
_FROM_DATA = Text(
    "It rests on values that were not found in the text.", "Cela repose sur des valeurs absentes du texte."
)


def unconfirmed(task: Task, sides: Sides, search: Search) -> Outcome:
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
    first = search.unread[0] if search.unread else None
    if first and first.attempt.ground == Ground.PLAIN and isinstance(first.error, IllFormedError | ClashError):
        clash = _meaningless(task, sides, search.unread)
        if clash.verdict.status.flagged:
            return clash
    if not search.failed:
        # A trial that was set aside has not been through the rule for findings, nor through that for proofs.
        verdicts = (each.verdict for each in search.undecided[:1] if each.verdict.status == Status.UNCHECKED)
        return next(map(Outcome, verdicts), None) or left_open(task, None)
    if task.warned:
        return Outcome(unchecked(Cause.CONTEXT, _WARNED))
    case = findings.weigh(task, sides, search.failed, search.settled)
    trial = case.trial
    settling = r" \land ".join(map(latex, case.excuse))
    if (case.is_finding or case.weight >= LEAST_DOUBT) and trial.verdict.status == Status.REFUTED:
        case = replace(case, repair=None) if _changes_the_question(task, case.repair) else case
        verdict = repaired(trial.verdict, case.repair) if case.is_finding else _doubt(trial.verdict, case.repair)
        return Outcome(
            verdict, Role.CLAIM, trial.attempt.ground, places_used(task, trial), case.repair, case.weight, settling,
            () if case.is_finding or case.repair or case.balanced else _missing(search.failed[0]),
        )  # fmt: skip
    if settling:
        en = f"It holds if ${settling}$, which was not found among the hypotheses."
        fr = f"C'est vrai si ${settling}$, ce qui n'a pas été trouvé parmi les hypothèses."
        return Outcome(unchecked(Cause.CONTEXT, Text(en, fr)), settling=settling)
    return left_open(task, search.failed[0])


def _changes_the_question(task: Task, repair: Repair | None) -> bool:
    """An edit of what is being computed, as of Σk² into Σk³, shows that there is a slip but does not mend it."""
    edit = repair.edit if repair else None
    return edit is not None and edit.changes[0][0].start < len(task.left) + 1 and edit.kind not in _MISSPELLINGS


def _doubt(verdict: Verdict, repair: Repair | None) -> Verdict:
    return replace(repaired(verdict, repair), status=Status.UNCHECKED, cause=Cause.DOUBT)


def left_open(task: Task, trial: Trial | None) -> Outcome:
    """It is false for some values, or says nothing that could be checked, and nothing suggests a slip."""
    if task.stance == Stance.NAMING:
        return Outcome(unchecked(Cause.CONTEXT, _LONE)) if task.boxed else assumed(Role.DEFINITION)
    if task.stance in (Stance.VALUE, Stance.SUPPOSED):
        return assumed(Role.HYPOTHESIS)
    if task.stance in (Stance.EQUATION, Stance.CONDITION):
        return assumed(Role.EQUATION)
    if task.relation == "≈":
        return Outcome(unchecked(Cause.UNREAD, NOT_EXACT), Role.APPROXIMATION)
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
    # The value of a lone letter that is only given may well be that of another application.
    worked_out = task.stance == Stance.VALUE and (size(task.left) > 1 or head(task.left, task.right) is None)
    worked_out = worked_out and all(each.reach <= Reach.ENDED for each in trial.used if each.use == Use.VALUE)
    solved = trial.attempt.ground == Ground.SOLUTION and (task.stance != Stance.VALUE or task.concluded)
    if task.stance != Stance.ASSERTED and not solved and not worked_out:
        return left_open(task, None)
    if task.warned or trial.verdict.status != Status.REFUTED or trial.attempt.ground in (Ground.ABOVE, Ground.DISTANT):
        return Outcome(unchecked(Cause.CONTEXT, _WARNED if task.warned else _FROM_DATA))
    # In "X = 1 for heads" and in "we find β̂ = 2", a random letter takes a value and is not given one.
    valued = [each.name for each in trial.used if is_number(each.right)]
    drawn = is_chance(trial.text) and any(name[:1].isupper() or is_marked(name) for name in valued)
    drawn = drawn or (is_moment(task.left) and not names(task.left).isdisjoint(valued))  # it is that of data
    # In "for k = 3", the letter is no longer the function k(x, z).
    drawn = drawn or any(each.form[1] and each.name == task.left.strip() for each in trial.used)
    general = not (is_number(task.left) or is_number(task.right) or task.concluded or numbers.has_rounding(task.text))
    defined = any(each.left == task.left for each in trial.used)
    drawn = drawn or (bool(_NEXT_ITERATE.fullmatch(task.left.strip())) and not defined)
    if drawn or (general and task.first and not task.frame) or evidence.is_misleading(trial.text):
        return Outcome(unchecked(Cause.CONTEXT, _NOT_AN_IDENTITY))
    own = is_number(task.left) and is_number(task.right)
    near = all(
        each.reach == Reach.OPEN or (each.use not in (Use.VALUE,) and each.reach == Reach.ENDED) for each in trial.used
    )
    worked = size(task.left) > 1 or not own
    near = near and (trial.attempt.ground != Ground.SOLUTION or trial.attempt.rests[0].cited)
    near = near and not (task.first and (_is_given_anew(task, trial) or _may_be_data(task, trial)))
    based = r"\log" in trial.text and numbers.holds_in_another_base(trial, task.relation == "≈")
    sure = agreement == Agreement.APART and worked and near and not based and not (task.loose and task.relation == "=")
    verdict = trial.verdict if sure and (own or task.stance != Stance.NAMING) else _doubt(trial.verdict, None)
    return Outcome(verdict, Role.APPROXIMATION, trial.attempt.ground, places_used(task, trial), weight=5)


def _may_be_data(task: Task, trial: Trial) -> bool:
    """Whether a first link has the form of a new value or of an equation to solve. Only its words could tell."""
    if not is_number(task.right) or (trial.attempt.ground == Ground.SOLUTION and trial.attempt.rests[0].cited):
        return False
    found, left = head(task.left, task.right), syntax(task.left)
    if found and not found.parameters:
        return True
    is_equation = left is not None and left.kind == Kind.SUM and stems(task.left) - {"e"} and task.relation == "="
    return bool(is_equation) and is_literal(task.right) and not numbers.has_rounding(task.right)


def _is_given_anew(task: Task, trial: Trial) -> bool:
    """Whether its left side only had another value before: nothing was worked out, and the example may be a new one."""
    own = [each for each in trial.used if each.left and syntax(each.left) == syntax(task.left)]
    if any(is_number(each.right) for each in own):
        return True
    return bool(own) and all(each.reach > Reach.OPEN for each in trial.used)


def _meaningless(task: Task, sides: Sides, trials: Sequence[Trial]) -> Outcome:
    """A clash of shapes is a finding if mending one product makes the step true."""
    trial = trials[0]
    certain = isinstance(trial.error, IllFormedError)
    verdict = trial.verdict
    if task.stance in (Stance.VALUE, Stance.EQUATION, Stance.CONDITION):
        return left_open(task, None)
    if (certain or isinstance(trial.error, ClashError)) and not (task.warned or task.loose or _is_loose(trial)):
        drawn = [each for each in trials if each.attempt.ground in (Ground.SOLUTION, Ground.CONSEQUENCE)]
        tied = [each for each in trials if each.attempt.ground in (Ground.CUSTOM, Ground.MEANING)]
        for each in (trial, *drawn[:certain], *tied[:1]):
            if repair := _mended_product(task, sides, each):
                found = repaired(replace(verdict, status=Status.ILL_FORMED, cause=None), repair)
                return Outcome(found, used=places_used(task, trial), repair=repair)
    if task.stance == Stance.NAMING:
        return Outcome(replace(verdict, status=Status.UNCHECKED, cause=verdict.cause or Cause.UNREAD), Role.DEFINITION)
    return Outcome(unchecked(Cause.CONTEXT, _LOOSE_SHAPES) if certain else verdict)


def _is_loose(trial: Trial) -> bool:
    """Authors say of a matrix that it is in ℝᵖ, when its rows are. A zero block or an optimum may have any shape."""
    if any(_SHAPELESS.search(text) for text in (trial.text, *(each.text for each in trial.used))):
        return True
    vectors = {name for name, each in trial.scope.letters.items() if is_vector(each.var) and stem_of(name) in MATRICES}
    return any(without_font(name) in names(trial.text) for name in vectors)


def _mended_product(task: Task, sides: Sides, trial: Trial) -> Repair | None:
    # The value of a derivative is fixed by its left side, so there one letter may also stand for another.
    kinds = _MISSPELLINGS if task.computing else _MISSPELLINGS[:3]
    with at_most(findings.REPAIR_STEPS * (5 if task.rivals else 1)):
        found = survivors(trial, sides, only=kinds)
        for edit, problem in found:
            hollow = evidence.is_hollow(problem.claim, None) or functions(problem.claim)
            swapped = edit.kind == Mistake.WRONG_SYMBOL and edit.part.start > len(task.left)
            mends = swapped or evidence.mends_a_product(edit)
            if mends and not hollow and (repair := confirmed(edit, problem, sides)):
                return replace(repair, unique=task.rivals and next(found, None) is None)
    return None
