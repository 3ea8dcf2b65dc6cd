"""The one rule that says which false steps are findings, and which are doubts.

A step is a finding if the text asserts it, if every fair reading of it has an exact counterexample under all that
bears on it, and if nothing unsaid is likely to save it. That is so where it is *closed*: each letter is defined or
stands on both sides, and nothing that was not understood concerns it. It is also so where *one small edit* makes it
true, which a missing hypothesis seldom does. In neither case may a usual hypothesis, such as symmetry, make it true.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from proofs import refuter
from proofs.budget import at_most
from proofs.checking.document import evidence, habits, numbers
from proofs.checking.document.attempts import Attempt, Ground, Sides
from proofs.checking.document.posing import functions, is_random, unknowns
from proofs.checking.document.rewriting import places
from proofs.checking.document.slips import confirmed, edited, survivors
from proofs.checking.document.trials import POINTS, Trial, is_likely, points_of, trial_of, vanishes
from proofs.checking.edits import Edit
from proofs.checking.repairs import Repair
from proofs.checking.verdict import Mistake
from proofs.documents.heads import (
    entered,
    head,
    is_chance,
    is_derivative,
    is_marked,
    is_number,
    is_zero,
    names,
    size,
    stem_of,
    stems,
    syntax,
)
from proofs.documents.premises import COUNTERS, Reach, Use, letters_of
from proofs.documents.tasks import Stance, Task
from proofs.formula import (
    INFINITY,
    Binder,
    Expr,
    Op,
    Problem,
    ShapeError,
    Sort,
    apply,
    is_matrix,
    is_op,
    is_square,
    walk,
)
from proofs.formula.operators import ORDERS

REPAIR_STEPS = 300_000  # for one trial
MOST_SURVIVORS = 4
MOST_SEARCHED = 4  # trials
SMALLEST_SLIP = 6  # letters and numbers; a shorter equation is one edit from an identity by chance

_ALONE = (Ground.PLAIN, Ground.FEWER, Ground.BARE)
_GUESSED = (Ground.SOLUTION, Ground.MEANING)
_ORDERS = frozenset("<≤>≥≺⪯≻⪰")


@dataclass(frozen=True)
class Case:
    """What speaks against a step, and for it, under one trial."""

    trial: Trial
    closed: bool = False
    balanced: bool = False  # it would be closed, but for words or premises that were not understood
    repair: Repair | None = None
    sides: Sides | None = None  # after that repair
    telling: bool = False  # whether that repair is one that no missing hypothesis would explain
    excuse: tuple[Expr, ...] = ()  # a usual hypothesis under which it seems to hold
    certain: bool = True  # whether it is meant to be exact, and what it rests on is near
    drawn: bool = False  # whether the text draws it from the line before

    @property
    def is_finding(self) -> bool:
        return self.certain and not self.excuse and (self.closed or self.telling)

    @property
    def weight(self) -> int:
        """How much it is worth a look, from 0."""
        reasons = 4 * self.closed + 4 * self.telling + 2 * self.balanced + (self.repair is not None)
        least = int(self.drawn and self.certain)
        return int(self.telling) if self.excuse else max(least, reasons - 2 * (not self.certain))


def weigh(task: Task, sides: Sides, failed: Sequence[Trial], settled: bool) -> Case:
    """The strongest case against a step that no trial confirmed. It is `settled` if none was left undecided."""
    best: Case | None = None
    searched: set[object] = set()
    for trial in _accusers(task, failed):
        balanced = _is_balanced(task, trial)
        understood = settled and not _is_obscure(task, trial)
        closed = balanced and trial.attempt.ground not in _ALONE[1:] and _is_closed(task, sides, trial, understood)
        closed = closed and not task.frame  # a frame is itself a guess
        # A lone name may have been given to something else, so only a repair can accuse its value.
        closed = closed and not (task.first and size(task.left) == 1 and trial.attempt.ground != Ground.SOLUTION)
        closed = closed or (task.relation in "<>" and syntax(task.left) == syntax(task.right) is not None)
        drawn = not task.first or (task.concluded and trial.attempt.ground != Ground.PLAIN)
        drawn = drawn and task.stance == Stance.ASSERTED and understood and not is_number(task.right)
        drawn = drawn and trial.attempt.ground not in _GUESSED and _is_within_reach(task, trial)
        case = Case(trial, closed, balanced, certain=_is_certain(task, trial), drawn=drawn)
        # The same claim under hypotheses that tie no letters has the same repairs, unless they make it converge.
        idle = () if INFINITY in walk(trial.problem.claim) else ORDERS
        sought = trial.problem.claim, tuple(each for each in trial.problem.hypotheses if not is_op(each, *idle))
        hopeful = (
            case.certain
            or _are_conditions(task, trial, Reach.ENDED)
            or task.loose
            or task.relation == "≈"
            or numbers.has_rounding(task.text)
        )
        if hopeful and (balanced or _is_within_reach(task, trial)) and len(searched) < MOST_SEARCHED:
            case = case if sought in searched else _with_repair(task, sides, case, settled)
            searched.add(sought)
        if case.telling and not case.certain:  # what one edit makes exact was not rounded
            case = replace(case, certain=_is_certain(task, trial, rounded=False))
        case = replace(case, excuse=_excuse(task, case, _bounds(failed))) if case.weight else case
        if case.excuse and trial.attempt.ground in (*_ALONE, Ground.VALUES):
            return case
        if best is None or (case.is_finding, case.weight) > (best.is_finding, best.weight):
            best = case
        if best.is_finding and best.repair:
            break
    return best or Case(failed[0], certain=False)


def _accusers(task: Task, failed: Sequence[Trial]) -> Iterator[Trial]:
    """For each ground that may accuse, the trial that knows most."""
    by_ground: dict[Ground, list[Trial]] = {ground: [] for ground in Ground}
    for trial in failed:
        by_ground[trial.attempt.ground].append(trial)
    named = task.stance in (Stance.NAMING, Stance.SOLUTION)
    if task.stance == Stance.ASSERTED:
        # An edit that makes it true with no premise at all is the surest, and the cheapest to find.
        free = (each for ground in _ALONE[:0:-1] for each in by_ground[ground] if not each.used)
        bare = [each for each in free if _has_same_letters(each) and _is_unconstrained(each)][:1]
        yield from bare
        yield from by_ground[Ground.PLAIN][-1:] or by_ground[Ground.FEWER][:1] or by_ground[Ground.BARE] * (not bare)
    if task.stance == Stance.SOLUTION:
        yield from _distinct(by_ground[Ground.SOLUTION])
    if task.stance == Stance.ASSERTED or named:
        valued = by_ground[Ground.VALUES]
        yield from valued[:1]
        yield from [each for each in valued[1:] if each.attempt.supposed != valued[0].attempt.supposed][-1:]
        yield from by_ground[Ground.CUSTOM][:1]
        yield from by_ground[Ground.MEANING]
    if task.stance not in (Stance.SOLUTION, Stance.VALUE):
        yield from _distinct(by_ground[Ground.SOLUTION])
    drawn = by_ground[Ground.CONSEQUENCE] if task.stance != Stance.NAMING else []
    widest = sorted(drawn, key=lambda each: len(each.problem.hypotheses))[-1:]
    yield from {id(each): each for each in (*_distinct(drawn)[:1], *widest)}.values()
    # An inequality in a letter is to be solved for it, whatever value the letter had before.
    yield from by_ground[Ground.NUMBERS][:1] if task.stance == Stance.ASSERTED and task.relation == "=" else ()


def _is_unconstrained(trial: Trial) -> bool:
    return trial.attempt.ground == Ground.BARE or all(each.use == Use.DECLARATION for each in trial.attempt.supposed)


def _has_same_letters(trial: Trial) -> bool:
    pair = evidence.sides(trial.problem.claim)
    return pair is not None and evidence.has_same_letters(*pair)


def _distinct(trials: Sequence[Trial]) -> list[Trial]:
    """For each of the first equations, the trial with the latest values."""
    return list({each.attempt.rests[0]: each for each in trials}.values())[:2]


def _is_certain(task: Task, trial: Trial, rounded: bool = True) -> bool:
    if entered(task.text) & ({each.name for each in task.premises} - {each.name for each in trial.used}):
        return False
    if any(each.text in trial.unread and each.name for each in trial.used):
        return False  # a letter that has a definition was taken to be free
    if evidence.is_misleading(task.text) or (
        size(task.left) == size(task.right) == 1 and task.relation == "=" and not trial.attempt.frame
    ):
        return False
    if task.first and task.left.strip().isdigit() and task.right.strip().isdigit():
        return False  # "so 4 ≤ 2" ends a proof by contradiction
    claim = trial.problem.claim
    if trial.attempt.ground == Ground.CONSEQUENCE and is_random(claim):
        return False  # other moments seldom fix the law that it is worked out under
    arbitrary = {stem_of(name) for name in functions(claim)}
    if any(each.form[1] and each.name in arbitrary for each in trial.used):
        return False  # a function that is given by recursion was taken to be free
    if trial.attempt.ground == Ground.SOLUTION and not arbitrary <= stems(trial.attempt.rests[0].text):
        return False  # the solution is given a name that has yet to be defined
    if task.relation == "=" and size(task.left) <= 3 and not task.computing and places(task.right, task.left):
        return False  # an equation for its left side, as E[X] = −E[X] is
    if evidence.has_binder(claim, Binder.INTEGRAL) and any(
        "(" in each.left and is_number(each.right) for each in trial.used
    ):
        return False  # f(x) = 1 is said of the support alone
    if evidence.misses_a_call(claim, trial.text, trial.attempt.left or task.left):
        return False
    exact = not task.loose and not task.warned and task.relation not in "≠≈"
    exact = exact and not (rounded and numbers.has_rounding(trial.text))
    if trial.attempt.ground in (Ground.SOLUTION, Ground.CONSEQUENCE):
        led = task.concluded or task.stance == Stance.SOLUTION or any(each.cited for each in trial.attempt.rests)
        is_open = trial.attempt.ground == Ground.SOLUTION and trial.attempt.rests[0].reach == Reach.OPEN
        led = led or (is_open and not _has_rival(task))
        led = led or (task.stance == Stance.CONDITION and _are_conditions(task, trial, Reach.OPEN))
        exact = exact and (led or not task.first)
    return exact and not (evidence.has_density(claim) or evidence.has_hidden_dependence(claim, trial.text))


def _has_rival(task: Task) -> bool:
    """Whether another estimate of the same letter has been given, as θ̂ is before an unbiased θ*."""
    others = (each.left for each in task.premises if each.name and syntax(each.left) != syntax(task.left))
    own = stems(task.left) - COUNTERS
    return any(is_marked(other) and stems(other) - COUNTERS == own for other in others)


def _are_conditions(task: Task, trial: Trial, reach: Reach) -> bool:
    """Whether it is an inequality after "if and only if", tried against one other that is no farther than this."""
    rests = [each for each in trial.attempt.rests if each.use == Use.EQUATION and not each.left]
    return task.stance == Stance.CONDITION and task.relation in _ORDERS and len(rests) == 1 and rests[0].reach <= reach


def _is_balanced(task: Task, trial: Trial) -> bool:
    """Whether it is written as an identity is: with the same letters on both sides."""
    claim, ground = trial.problem.claim, trial.attempt.ground
    if ground == Ground.SOLUTION:
        source = trial.attempt.rests[0]
        alone = names(task.right) - COUNTERS <= letters_of(source.text) and not is_number(task.right)
        return (
            task.stance == Stance.SOLUTION and source.cited and source.use == Use.EQUATION and (alone or not claim.free)
        )
    pair = evidence.sides(claim)
    if ground not in (*_ALONE, Ground.VALUES) or pair is None or task.stance != Stance.ASSERTED:
        return False
    if task.relation in _ORDERS:
        return not claim.free and not unknowns(claim)
    worked = not task.first or task.computing or task.concluded or evidence.is_calculus(pair[0])
    worked = worked or size(task.left) + size(task.right) >= 2 * SMALLEST_SLIP
    long = size(task.left) + size(task.right) >= SMALLEST_SLIP or evidence.is_calculus(pair[0])
    within = evidence.is_calculus(pair[0]) and unknowns(pair[1]) <= unknowns(pair[0]) and not is_zero(task.right)
    # A number may be its value at one point.
    within = within and bool(task.frame or unknowns(pair[1]) or not unknowns(pair[0]))
    return task.relation == "=" and worked and long and (within or evidence.has_same_letters(*pair))


def _is_obscure(task: Task, trial: Trial) -> bool:
    """Whether something that was not understood, or that is far away, may concern one of its letters."""
    claim = trial.problem.claim
    letters = (evidence.letters(claim) | names(trial.text)) - COUNTERS
    unread = [each for each in trial.premises if each.text in trial.unread]
    unused = [each for each in task.premises if each.reach >= Reach.NEARBY and each.use == Use.DEFINITION]
    if is_random(claim) or not letters.isdisjoint(task.obscure) or evidence.has_operator(claim, *evidence.KINKS):
        return True
    return any(not letters.isdisjoint(names(each.text) - COUNTERS) for each in unread) or any(
        each.name in letters for each in unused
    )


def _is_closed(task: Task, sides: Sides, trial: Trial, understood: bool) -> bool:
    """The rows around it vouch for the reading, or cast doubt on it: what is misread fails from one row to the next."""
    if trial.attempt.ground == Ground.SOLUTION:
        return understood

    def holds(left: str, right: str) -> bool:
        other = trial_of(task, trial.attempt, sides._replace(left=left, right=right))
        return bool(other.readings) and is_likely(other.problem)

    if task.below and not is_random(trial.problem.claim) and holds(task.left, task.below):
        return True
    if any(each.reach > Reach.OPEN and each.use == Use.RESULT and not each.cited for each in trial.used):
        return False
    alone = not task.below or holds(task.right, task.below)
    return understood and alone and evidence.is_plain(trial.problem.claim)


def _is_within_reach(task: Task, trial: Trial) -> bool:
    """Whether one edit could make it true. The search for that edit is what costs most."""
    pair = evidence.sides(trial.problem.claim)
    if trial.attempt.ground == Ground.SOLUTION:
        return True
    if trial.attempt.ground == Ground.CONSEQUENCE:
        tied = frozenset().union(*map(unknowns, trial.problem.hypotheses))
        return len(unknowns(trial.problem.claim) - tied) <= 1 and len(unknowns(trial.problem.claim) & tied) > 0
    if pair is None:
        return False
    left, right = (unknowns(a) - unknowns(b) for a, b in (pair, pair[::-1]))
    tied = frozenset().union(*(unknowns(each) for each in trial.problem.hypotheses if len(unknowns(each)) > 1))
    # A derivative or a definition has many letters that its value need not keep.
    spare = 9 if evidence.is_worked(pair[0]) else 1 + (not right - tied)
    return len(left - tied) <= spare and len(right - tied) <= 1


def _with_repair(task: Task, sides: Sides, case: Case, settled: bool) -> Case:
    trial = case.trial
    replaced = trial.attempt.ground in _GUESSED
    weak = None
    likely = case.balanced or task.computing or not task.first
    likely = likely or (trial.attempt.ground == Ground.MEANING and _has_same_letters(trial))
    with at_most(REPAIR_STEPS * (2 if likely else 1) * (5 if task.rivals else 1)):
        # Nearly any edit weakens some bound, so only those that could be telling are tried on one.
        turned = task.relation in _ORDERS and (
            trial.attempt.ground != Ground.CONSEQUENCE or not trial.attempt.rests[0].cited
        )
        # The left side has been checked against the row before, unless that row only gives it a name.
        checked = not task.first and not task.named
        found = survivors(
            trial, sides, len(task.left) + 1 if replaced or checked or task.relation == "⇔" else 0, turned
        )
        for edit, problem in islice(found, MOST_SURVIVORS):
            copied = task.concluded and task.first and (trial.attempt.ground not in _ALONE or size(task.left) <= 3)
            copied = copied or (not task.first and trial.attempt.ground not in _ALONE)
            copied = copied or (trial.attempt.ground == Ground.MEANING and _has_one_scale(task, trial))
            if not copied and evidence.is_hollow(problem.claim, trial.problem.claim):
                continue
            if _is_circular(task, edit, edited(sides, edit)):
                continue
            if not _is_telling(task, trial, edit, problem, settled):
                weak = weak or (edit, problem)
            elif repair := confirmed(edit, problem, sides):
                case = replace(case, repair=repair, sides=edited(sides, edit), telling=True)
                alone = task.rivals and task.relation not in _ORDERS and weak is None and next(found, None) is None
                return replace(case, repair=replace(repair, unique=alone))
    if case.telling:
        return case
    return replace(case, repair=confirmed(*weak, sides)) if weak and task.relation not in _ORDERS else case


def _is_circular(task: Task, edit: Edit, mended: Sides) -> bool:
    """Whether a letter that is put in or taken out makes a lone letter or number equal itself: x = 1·x, 1 = x / x."""
    if task.relation == "=" and size(task.left) == 1 and names(task.left) <= names(mended.right) > names(task.right):
        return not is_number(task.left)
    if task.relation != "=" or min(size(mended.left), size(mended.right)) > 1 or edit.kind == Mistake.SIGN:
        return False
    if any(is_chance(side) or is_derivative(side) or not syntax(side) for side in (mended.left, mended.right)):
        return False
    if size(mended.left) + size(mended.right) > SMALLEST_SLIP:
        return False
    trial = trial_of(task, Attempt(Ground.BARE, (), ()), mended)
    return bool(trial.readings) and bool(trial.problem.claim.free) and is_likely(trial.problem)


def _is_telling(task: Task, trial: Trial, edit: Edit, repaired: Problem, settled: bool) -> bool:
    written, ground = trial.problem.claim, trial.attempt.ground
    # With t² for t on both sides it is another claim, and no repair of this one.
    if edit.part.start < len(task.left) < edit.part.end and not evidence.mends_a_product(edit):
        return False
    known = frozenset(name for each in trial.premises for name in names(each.text)) - task.obscure
    if not evidence.accounts_for_letters(edit, written, repaired.claim, task.rare, known):
        return False
    if evidence.merges(written, repaired.claim, defined=not task.obscure):
        return False
    if evidence.changes_an_event(trial.problem, repaired.claim) or (is_random(written) and not settled):
        return False
    if task.obscure and ground not in _ALONE[1:] and evidence.drops_a_function(written, repaired.claim):
        return False
    # Two equations of one system may well differ by one symbol.
    if (not task.concluded or task.stance == Stance.EQUATION) and task.first and evidence.is_restated(repaired):
        return False
    if ground == Ground.CONSEQUENCE and task.relation in _ORDERS and _is_equivalent(trial, repaired):
        return task.concluded or not task.first or task.stance != Stance.ASSERTED  # or it is one more constraint
    if task.stance == Stance.CONDITION and task.relation in _ORDERS:
        return False  # a condition need not follow from anything
    # An equation in β̂ is not mended by making it one in β.
    tied = ground not in _ALONE or is_zero(task.right)
    if tied and edit.kind == Mistake.WRONG_SYMBOL and edit.part.end <= len(task.left):
        return False
    if is_zero(task.right) and task.first and edit.kind == Mistake.MISSING_TERM:
        return False  # an equation to solve is not mended by copying a term across
    if is_zero(task.right) and task.first and functions(written):
        return False  # a constraint on a function that is only named
    if task.relation == "∈" and "[" in task.right:  # a wider interval is a weaker bound
        return False
    if ground == Ground.CONSEQUENCE and _is_one_point(trial) and not (task.concluded and trial.attempt.rests[0].cited):
        return False
    if task.relation == "⇔":
        # One way often holds where the other waits for a hypothesis.
        return edit.changes[0][0].start > len(task.left) + len(task.sign)
    if task.relation in _ORDERS:
        # "Hence ‖x‖² ≤ 0" is how many proofs end.
        bounds = any(each.use == Use.RESULT and each.reach == Reach.OPEN and not each.left for each in task.premises)
        drawn = task.first and task.concluded and bounds and ground in _ALONE
        sure = (settled or ground == Ground.PLAIN) and not drawn
        return sure and evidence.is_sharp(edit, written, repaired.claim) and size(task.left) + size(task.right) >= 4
    if ground == Ground.MEANING:
        return is_chance(task.left) or _has_one_scale(task, trial) or not evidence.is_rescaled(written, repaired.claim)
    length = size(task.left) + size(task.right) + all(map(evidence.is_worked, evidence.sides(written) or ()))
    long = length >= SMALLEST_SLIP or ground not in _ALONE
    return long or not task.first or task.computing or (task.concluded and evidence.is_worked(written))


def _has_one_scale(task: Task, trial: Trial) -> bool:
    """An objective may be halved or negated at will. A penalty λ_max, or a term of a sequence, may not."""
    found, meaning = head(task.left, task.left), trial.attempt.left
    if found is None or found.parameters or is_derivative(meaning):
        return False
    return "max" in found.name or stem_of(found.name) in stems(meaning)


def _is_one_point(trial: Trial) -> bool:
    """Where the premises leave a single point, some edit holds there by chance."""
    return len(unknowns(trial.problem.claim)) <= sum(is_op(each, Op.EQ) for each in trial.problem.hypotheses) == 1


def _is_equivalent(trial: Trial, repaired: Problem) -> bool:
    """Whether the repaired inequality says just what the earlier one does, and not less."""
    sources = {
        each.text for each in trial.attempt.rests if each not in trial.attempt.defining + trial.attempt.rewriting
    }
    earlier = [fact.statement for fact in trial.readings[0].scope.facts if fact.source in sources]
    if len(earlier) != 1 or earlier[0].sort != Sort.TRUTH:
        return False
    # As it was posed: one with a free index holds for them all.
    earlier = [each for each in repaired.hypotheses if earlier[0] in walk(each)][:1] or earlier
    free = earlier[0].free.union(repaired.claim.free, *(each.free for each in repaired.hypotheses))
    if len({var.name for var in free}) < len(free):
        return False  # the edit gave a letter another shape
    others = tuple(each for each in repaired.hypotheses if not each.free >= earlier[0].free)
    both = Problem(apply(Op.IFF, earlier[0], repaired.claim), others)
    if not refuter.search(Problem(earlier[0], others), thorough=False).counterexample:
        return False
    return is_likely(both) and not refuter.search(both, thorough=False).counterexample


def _has_idle_term(problem: Problem) -> bool:
    """Whether the hypotheses make something vanish that the author took the trouble to write on the right."""
    pair, points = evidence.sides(problem.claim), points_of(problem, POINTS)
    terms = [
        node for node in (evidence.parts_written(pair[1]) if pair else ()) if node.sort == Sort.VALUE and node.free
    ]
    return bool(points) and any(vanishes(term, points) for term in terms)


def _bounds(failed: Sequence[Trial]) -> list[Expr]:
    """Those that the hypotheses in force put on single letters."""
    held = (each for trial in failed[:1] if trial.attempt.ground == Ground.PLAIN for each in trial.problem.hypotheses)
    return [each for each in held if is_op(each, *ORDERS) and len(each.free) == 1]


def _excuse(task: Task, case: Case, bounds: Sequence[Expr]) -> tuple[Expr, ...]:
    """A hypothesis that authors often leave out and that fits the `bounds`, under which no point breaks the step."""
    problem = case.trial.problem
    kept = (each for each in bounds if each.free <= problem.claim.free and each not in problem.hypotheses)
    problem = replace(problem, hypotheses=(*problem.hypotheses, *kept))
    if case.trial.attempt.ground == Ground.SOLUTION and not any(map(is_matrix, problem.claim.free)):
        return ()
    # A lost transpose forces a matrix to be square. That it might then be symmetric is no excuse.
    repaired = trial_of(task, case.trial.attempt, case.sides).readings[:1] if case.sides else ()
    oblong = {var.name for each in repaired for var in each.formula.free if var.shape.rows != var.shape.cols}
    for granted in habits.usual(problem, case.trial.readings[0].scope, task.topics):
        if any(var.name in oblong and is_square(var) for each in granted for var in each.free):
            continue
        try:
            stronger = replace(problem, hypotheses=(*problem.hypotheses, *granted))
        except ShapeError:
            continue
        if (
            is_likely(stronger)
            and not _has_idle_term(stronger)
            and not refuter.search(stronger, thorough=case.telling).counterexample
        ):
            return granted
    return ()
