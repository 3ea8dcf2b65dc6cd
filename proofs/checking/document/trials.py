"""One attempt at a step. A few exact points screen it, and the prover runs only on what survives them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from proofs import refuter
from proofs.budget import apart, at_most, spend
from proofs.checking.claims import TOO_LONG, decide, decide_readings, guarded
from proofs.checking.document import habits
from proofs.checking.document.attempts import Attempt, Ground, Sides
from proofs.checking.document.posing import pose
from proofs.checking.document.scopes import READING_STEPS, Built, Given, built, chosen, givens_of
from proofs.checking.document.solving import GAP
from proofs.checking.verdict import Cause, Verdict, unchecked
from proofs.documents.heads import names
from proofs.documents.premises import Premise, needed
from proofs.documents.tasks import Task
from proofs.formula import SCALAR, Expr, Named, Op, Problem, Sort, apply, is_op, is_vector, num, transform, walk
from proofs.notation import ClashError, NotationError, Reading, Scope, assume, read, readings
from proofs.notation.errors import UndefinedError, unknown_notation
from proofs.notation.names import without_font

POINTS = 3
POINT_STEPS = 25_000
DECIDING_STEPS = 1_200_000
PROOF_STEPS = 150_000  # a document has many steps, and one that is tested is confirmed too

_SIZES = frozenset("nN")
_UNIT = ((Op.GT, 0), (Op.LT, 1))


@dataclass
class Trial:
    """`readings` are the fair ones, likeliest first. With none, `error` says why."""

    attempt: Attempt
    text: str
    premises: list[Premise]  # those that it was read with
    scope: Scope
    unread: frozenset[str]  # the premises that could not be
    readings: Sequence[Reading] = ()
    error: NotationError | None = None

    def pose(self, reading: Reading) -> Problem:
        problem = pose(reading, self.attempt.light, [each.text for each in self.attempt.rests])
        problem = replace(problem, hypotheses=(*problem.hypotheses, *self.understood(problem)))
        return replace(problem, claim=transform(problem.claim, _without_gap)) if GAP in self.text else problem

    def understood(self, problem: Problem) -> tuple[Expr, ...]:
        return habits.understood(problem, self.readings[0].scope) if self.attempt.tacit and self.readings else ()

    @cached_property
    def problem(self) -> Problem:
        return self.pose(self.readings[0])

    @cached_property
    def points(self) -> Sequence[refuter.Point]:
        """One that breaks the step comes first, if there is one."""
        first = points_of(self.problem)
        if not first or is_broken(self.problem, first):
            return first
        return sorted(points_of(self.problem, POINTS), key=lambda point: not is_broken(self.problem, [point]))

    @cached_property
    def fails(self) -> bool:
        """Whether each fair reading is false at some point."""
        return bool(self.readings) and all(is_broken(self.pose(each)) for each in self.readings)

    @cached_property
    def verdict(self) -> Verdict:
        def work() -> Verdict:
            if self.error:
                raise self.error
            return decide_readings(self.readings, self.pose, decided)

        return guarded(work)

    @property
    def used(self) -> list[Premise]:
        """What its outcome may depend on: the definitions that it unfolds, and what it was told to rest on."""
        defining = self.attempt.defining
        unfolded = needed([self.text], [each for each in self.premises if each in defining])[1]
        return [
            each for each in self.premises if each in unfolded or (each in self.attempt.rests and each not in defining)
        ]

    def reading_of(self, sides: Sides) -> Reading | None:
        """Of the step after an edit, which keeps the shapes that its letters were found to have."""
        text = self.attempt.claim(sides)[0]
        spend(1_000 + 20 * len(text))
        # Most edits fit no shapes, and guessing anew would take most of the search.
        with at_most(8_000 + 40 * len(text) if self.readings else READING_STEPS), suppress(NotationError):
            # A new n may be the size of a sum. Counting letters spares most edits a second parse.
            added = {each for each in _SIZES - names(self.text) if text.count(each) > self.text.count(each)}
            same = self.readings and not (added and added & names(text))
            return read(text, self.readings[0].scope if same else self.scope)
        return None


def fails_otherwise(trial: Trial, old: Premise, new: Premise, french: bool) -> bool:
    """Whether the step also fails at its own points once a definition is changed."""
    givens = givens_of(trial.premises, trial.attempt.defining, trial.text)
    changed = tuple(each._replace(text=new.text) if each.text == old.text else each for each in givens)
    scope, unread = built(changed, french)
    with at_most(READING_STEPS), suppress(NotationError):
        return new.text in unread or is_broken(Problem(read(trial.text, scope).formula), trial.points)
    return False


def trial_of(task: Task, attempt: Attempt, sides: Sides) -> Trial:
    text, written = attempt.claim(sides)
    premises = chosen([text], attempt.defining, attempt.supposed)
    givens = givens_of(premises, attempt.defining, text)
    if attempt.ground == Ground.NUMBERS:
        pairs = [attempt.with_numbers(each) for each in premises]
        givens = tuple(given._replace(text=new) for given, (new, _) in zip(givens, pairs, strict=True))
        written += [each for _, rules in pairs for each in rules]
    scope, unread, found, error = _read(text, givens, task.french, task.matrices)
    sources = [*written, *attempt.rests[:1]] if GAP in text else written
    return Trial(attempt, text, [*premises, *sources], scope, unread, found, error)


def definition_error(task: Task, attempt: Attempt, sides: Sides) -> NotationError | None:
    """Why the step cannot be read as a definition. One that uses a name defined after it is read where it is used."""
    text = " ".join(sides)
    premises = chosen([sides.right], attempt.defining, attempt.supposed)
    givens = givens_of(premises, attempt.defining)
    scope = built(givens, task.french).scope
    if text in built((*givens, Given(text, task.defines)), task.french).unread:
        with apart(READING_STEPS):
            try:
                assume(text, scope, role="definition")
            except NotationError as error:
                return None if isinstance(error, UndefinedError | ClashError) else error
    return None


@lru_cache(maxsize=256)
def _read(
    text: str, givens: tuple[Given, ...], french: bool, matrices: frozenset[str]
) -> tuple[Scope, frozenset[str], Sequence[Reading], NotationError | None]:
    base = built(givens, french)
    try:
        found = _fair(text, base)
    except NotationError as error:
        return *base, (), error
    # A proof that takes a matrix for a number is no proof: products of matrices do not commute.
    scope, free = found[0].scope, sorted(found[0].formula.free, key=lambda var: var.name)
    # Nobody writes I for the number 1, so beside it even a premise does not make a letter a number.
    unit = any(is_op(node, Op.IDENTITY) and node.shape == SCALAR for node in walk(found[0].formula))
    numbers = [var.name for var in free if var.shape == SCALAR and not var.integer]
    numbers = [name for name in numbers if unit or not scope.knows(name)]
    shaped = [Given(rf"{name} \text{{ matrix}}") for name in numbers if without_font(name) in matrices]
    # A premise that was read as one about numbers is read again, where the step shows that they are arrays.
    taken = {var.name for fact in scope.facts for var in fact.statement.free if var.shape == SCALAR}
    arrays = (var for var in free if var.name in taken and var.shape != SCALAR and var.shape.rows != 1)
    shaped += [Given(rf"{var.name} \text{{ {'vector' if is_vector(var) else 'matrix'}}}") for var in arrays]
    if shaped:
        with suppress(NotationError):
            other = built((*shaped, *givens), french)
            if other.unread <= base.unread:
                return *other, _fair(text, other), None
        if unit:
            return *base, (), unknown_notation()
    return *base, found, None


def _fair(text: str, base: Built) -> list[Reading]:
    """What is transposed or measured in the likeliest reading is no number in another."""
    with apart(2 * READING_STEPS):
        found = readings(text, base.scope)
        return [each for each in found if each.guessed >= found[0].guessed]
    raise unknown_notation()


def _without_gap(node: Expr) -> Expr:
    return node.body if isinstance(node, Named) and node.template.startswith(GAP) else node


@lru_cache(maxsize=64)
def points_of(problem: Problem, count: int = 1) -> Sequence[refuter.Point]:
    """Where a logarithm or a root has no value at the first point, they are drawn between 0 and 1.

    The first have more observations than variables, without which XᵀX has no inverse.
    """
    hypotheses, steps = [*problem.hypotheses, *problem.presumed], (count + 1) * POINT_STEPS
    with apart():
        points = refuter.instances(hypotheses, [problem.claim], count, steps, _SIZES)
        partial = points and any(is_op(node, Op.LOG, Op.SQRT, Op.POW) for node in walk(problem.claim))
        if partial and _truth(problem.claim, points[0]) is None:
            reals = [var for var in problem.claim.free if var.sort == Sort.VALUE and not (var.integer or var.random)]
            bounds = [apply(op, var, num(end)) for var in sorted(reals, key=lambda var: var.name) for op, end in _UNIT]
            return refuter.instances([*hypotheses, *bounds], [problem.claim], count, steps, _SIZES) or points
        return points


def _truth(claim: Expr, point: refuter.Point) -> bool | None:
    with at_most(2 * POINT_STEPS):
        truth = refuter.approximate(claim, point)
        return truth if isinstance(truth, bool) else None
    return None


def vanishes(term: Expr, points: Sequence[refuter.Point]) -> bool:
    values = (refuter.approximate(term, point) for point in points)
    return all(value is not None and not isinstance(value, bool) and abs(value).max() < 1e-12 for value in values)


def is_broken(problem: Problem, points: Sequence[refuter.Point] | None = None) -> bool:
    if problem.claim.sort != Sort.TRUTH:
        return False
    if points is None:
        # Most false steps fail at the first point.
        first = points_of(problem)
        return bool(first) and (is_broken(problem, first) or is_broken(problem, points_of(problem, POINTS)[1:]))
    return any(_truth(problem.claim, point) is False for point in points)


def is_likely(problem: Problem) -> bool:
    """Whether it holds at an ordinary point, and fails at none. One that holds only where it has no value does not."""
    points = [] if is_broken(problem) else points_of(problem, POINTS)
    return any(_truth(problem.claim, point) for point in points)


@lru_cache(maxsize=256)
def decided(problem: Problem) -> Verdict:
    with apart(DECIDING_STEPS):
        return decide(problem, PROOF_STEPS)
    return unchecked(Cause.UNDECIDED, TOO_LONG)
