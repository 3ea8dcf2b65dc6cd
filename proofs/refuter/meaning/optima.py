"""Minima, maxima and the sets where they are attained."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, reduce
from itertools import product

from flint import fmpq

from proofs.budget import OutOfBudgetError, limit, spend
from proofs.formula import Binder, Op, is_binder, is_op, walk
from proofs.formula.ties import OPTIMA
from proofs.refuter.arithmetic import polyhedra, roots
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.line import holds_on_line
from proofs.refuter.arithmetic.matrices import (
    Value,
    count_of,
    entries,
    entrywise,
    equal,
    identity,
    is_moderate,
    scale,
    shaped,
    zeros,
)
from proofs.refuter.arithmetic.scalars import Scalar, ball, centre, compare, minimum
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    UNKNOWN,
    UNLIKELY,
    DivergentError,
    NoValueError,
    Truth,
    UndefinedError,
    UnknownError,
    confirmed,
    every,
)
from proofs.refuter.meaning import crossings, descent, multipliers, programs
from proofs.refuter.meaning.convexity import Is, surely
from proofs.refuter.meaning.derivatives import Function, Subdifferential, derivative
from proofs.refuter.meaning.frames import Bound, is_symbolic
from proofs.refuter.meaning.sets import Finite, Interval, Range, Set, admitted

EXACT_STEPS = 100_000
MAXIMISING = frozenset({Binder.MAXIMUM, Binder.SUPREMUM, Binder.ARGMAX})
TWIN_STARTS, SAME_DEPTH, APART = 10, 1e-10, fmpq(1, 20)
PERIODIC, REMOTE = (Op.SIN, Op.COS, Op.FLOOR), fmpq(1000)
JUMP = fmpq(1, 1000)  # of a cost, between a minimiser's estimate and the simple fraction beside it
STEP_LENGTHS = (fmpq(1), fmpq(1, 16), fmpq(1, 2**20))
DISTANCES = tuple(fmpq(10) ** k for k in (4, 15, 2, 3, 6, 9, 40, 200))  # in several variables, the first two
GAPS = tuple(fmpq(10) ** -k for k in (9, 40, 600))


class Optimisers(Set):
    """Works on the minimum of `cost`, which is minus the body for a maximum."""

    def __init__(self, bound: Bound) -> None:
        self.bound, self.size = bound, bound.domain.size
        self.sense = -1 if bound.node.binder in MAXIMISING else 1
        self.feasible = admitted(bound)
        self.options = bound.members()
        self._hints: list[Value] = []  # points that a claim says are optimal
        if self.options is None and bound.symbolic:
            raise UnknownError

    def cost(self, x: Value) -> Scalar:
        return self.bound.at(x) if self.sense > 0 else -self.bound.at(x)

    @cached_property
    def _costs(self) -> list[Scalar]:
        return [self.cost(x) for x in self.options or ()]

    @cached_property
    def _exact(self) -> programs.Solution | None:
        def objective(data: list[Scalar]) -> Scalar | None:
            x = shaped(self.size, data)
            return self.cost(x) if confirmed(self.bound.admits(x)) else None

        node, traits = self.bound.node, self.bound.evaluator.traits
        continuous = self.bound.domain.closed and not (traits(node.body).jumps or traits(node.where).open)
        try:
            with limit(EXACT_STEPS):
                return programs.minimise(count_of(self.size), objective, continuous)
        except NoValueError:
            return None
        except OutOfBudgetError:
            spend(0)
            raise UnknownError from None

    @cached_property
    def _convex(self) -> bool:
        return surely(self.bound, Is.CONVEX if self.sense > 0 else Is.CONCAVE)

    @cached_property
    def _stationary(self) -> Value | None:
        """The only minimiser of a smooth convex problem."""
        if not self._convex:
            return None
        starts = [x for x in self.feasible.probes(6) if all(entries(x))][:2] or [Dice(2).value(self.size, Style.UNIT)]
        with suppress(NoValueError):  # a linear cost is least where the gradient points away
            starts += [-derivative(Function(self.cost), starts[0])] if self.bound.is_filtered else []
        return multipliers.minimiser(self.bound, self.cost, [*self._hints, *starts[::-1]])

    @cached_property
    def estimate(self) -> Value | None:
        """A point that is nearly optimal and nearly feasible, as far as floats can tell."""
        if self.bound.evaluator.hurried:
            return None
        found = descent.descend(self.bound, self.cost, self.feasible, () if self._convex else self._promising())
        if not found or self._is_beaten_far_out(descent.blurred(self.cost(found[0][1]))):
            return None
        return found[0][1]

    @cached_property
    def _distant(self) -> list[Scalar]:
        """The costs of feasible points far out, where a cost that is not convex may fall again."""
        costs = []
        is_nested = any(is_binder(each, *OPTIMA) and not each.var.integer for each in walk(self.bound.node.body))
        for x in () if self._convex else self._far_points():
            try:
                if self.bound.admits(x) == TRUE:
                    costs.append(self.cost(x))
            except NoValueError as error:
                if is_nested and isinstance(error, UndefinedError):
                    raise UnknownError from None  # the inner optimum may be infinite there
        return costs

    def _far_points(self) -> Iterator[Value]:
        """Far from 0, or very near an end of the domain, where a logarithm falls slowly."""
        count, domain = count_of(self.size), self.bound.domain
        slanted = [[fmpq(1)] * count, [fmpq((-1) ** k) for k in range(count)]] if count > 1 else []
        lines = [*identity(count).lines(), *slanted]
        for distance, line, side in product(DISTANCES if count == 1 else DISTANCES[:2], lines, (1, -1)):
            yield scale(side * distance, shaped(self.size, line))
        if self.size is None:
            ends = [end for end in (domain.low, domain.high) if type(end) is fmpq] if type(domain) is Interval else []
            yield from (end + side * gap for end in ends or [fmpq(0)] for gap in GAPS for side in (1, -1))

    def _is_beaten_far_out(self, cost: Scalar) -> bool:
        return any(compare(far, cost, (-1,)) == TRUE for far in self._distant)

    def _promising(self) -> list[Value]:
        """A cost of one variable may have a narrow or distant valley at one of its own constants."""
        marks = crossings.marks(self.bound) if self.size is None else []
        # The valley of (x/3 − 20)² lies at a product of two of them.
        marks += sorted({a * b for a in marks for b in marks if a != b and abs(a * b) > 20})
        with suppress(NoValueError):
            return [x for x in marks if abs(x) < descent.FAR_MARK and self.bound.admits(x) == TRUE]
        return []

    def _has_twin(self, x: Value) -> bool:
        """Whether another valley seems to be as deep."""
        if self._convex:
            return False
        here, height = entrywise(centre, x), float(ball(self.cost(x)))
        others = [-here, shaped(self.size, entries(here)[::-1]), *self._promising()]
        others += [here + fmpq(3 * k, 2) for k in range(-5, 6) if k and self.size is None]
        node = self.bound.node
        if any(is_op(each, *PERIODIC) and node.var in each.free for each in (*walk(node.body), *walk(node.where))):
            # A period may be of any length, so only a small domain can be searched.
            axes = [shaped(self.size, row) for row in identity(count_of(self.size)).lines()]
            if any(self.bound.admits(here + scale(far, axis)) != FALSE for axis in axes for far in (REMOTE, -REMOTE)):
                return True
            others += [here + scale(fmpq(5, 4) ** k * side, axes[0]) for k in range(4, 31) for side in (1, -1)]
        others = [other for other in others if self.bound.admits(other) == TRUE]
        return any(
            least <= height + SAME_DEPTH * (1 + abs(height)) and any(abs(gap) > APART for gap in entries(place - here))
            for least, place in descent.descend(self.bound, self.cost, self.feasible, others, TWIN_STARTS)
        )

    def value(self, attained: bool) -> Scalar:
        """The optimum, which may be ±∞ unless it has to be attained."""
        if self.options is not None:
            least, reached = reduce(minimum, self._costs) if self.options else math.inf, bool(self.options)
        elif isinstance(self.bound.domain, Range):
            least, reached = self._over_integers(), True
        elif self._exact:
            least, reached = self._exact.least, bool(self._exact.regions)
        elif self._stationary is not None:
            least, reached = self.cost(self._stationary), True
        elif self.estimate is not None:
            self.bound.estimated()
            least, reached = descent.blurred(self.cost(self.estimate)), True
            if attained and self._runs_away(self.estimate):
                raise DivergentError
        else:
            raise UnknownError
        if attained and not reached:
            raise UndefinedError
        return least if self.sense > 0 else -least

    def _runs_away(self, x: Value) -> bool:
        """Whether the optimum seems only to be approached, at infinity, at an open end or beside a jump."""
        rounded = entrywise(lambda entry: roots.simple_fraction(entry, 1000), x)
        if self.bound.domain.contains(rounded) == FALSE:
            return True
        if self.bound.admits(rounded) == TRUE and self._jumps(x, rounded):
            return True
        farther = scale(fmpq(2), rounded)
        is_far = any(abs(entry) > 5 for entry in entries(rounded)) and self.bound.admits(farther) == TRUE
        return is_far and compare(self.cost(farther), self.cost(x), (-1,)) == TRUE

    def _jumps(self, x: Value, beside: Value) -> bool:
        try:
            return compare(self.cost(beside), self.cost(x) + JUMP * (1 + abs(self.cost(x))), (1,)) == TRUE
        except UndefinedError:
            return True

    def _over_integers(self) -> Scalar:
        """The least integer that meets a condition is found by counting up; nothing else can be."""
        start = self.bound.domain.ends()[0 if self.sense > 0 else 1]
        if self.bound.node.body == self.bound.node.var and type(start) is int:
            for k in range(200):
                if confirmed(self.bound.admits(x := fmpq(start + self.sense * k))):
                    return self.cost(x)
        raise UnknownError

    def members(self) -> list[Value] | None:
        if self.options is not None:
            return [x for x, cost in zip(self.options, self._costs, strict=True) if confirmed(self._is_least(cost))]
        if self._exact:
            points = [programs.single_point(region) for region in self._exact.regions]
            return None if None in points else Finite([shaped(self.size, x) for x in points if x]).members()
        return None if self._stationary is None else [self._stationary]

    def only(self) -> Value:
        """The one optimiser, estimated if need be."""
        members = self.members()
        if members is None and not self._exact and self.estimate is not None:
            self.bound.estimated()
            if self._has_twin(self.estimate):
                raise DivergentError
            return entrywise(lambda x: descent.blurred(x, position=True), self.estimate)
        if members is None or len(members) != 1:
            raise UndefinedError if members is not None or self._exact else UnknownError
        return members[0]

    def _is_least(self, cost: Scalar) -> Truth:
        return every(compare(cost, other, (-1, 0)) for other in self._costs)

    def draw(self, dice: Dice) -> Value:
        if self.options is None and self._exact and self._exact.regions:
            found = polyhedra.point(dice.pick(self._exact.regions), lambda _, span: span.near(dice.number()))
            return shaped(self.size, found or ())
        if self.options is None and not self._exact and self._stationary is None:
            if not self._convex:
                raise UnknownError
            guesses = [zeros(self.size)]
            if self.estimate is not None:
                guesses.append(entrywise(lambda x: roots.simple_fraction(x, 300), self.estimate))
            for guess in guesses:
                if self.bound.admits(guess) == TRUE and self._is_critical(guess) == TRUE:
                    return guess
            raise UnknownError
        return super().draw(dice)

    def _is_critical(self, x: Value) -> Truth:
        """Whether the cost is convex and has 0 for a subgradient at x."""
        with suppress(NoValueError):
            if self._convex:
                return Subdifferential(Function(self.cost), x).contains(zeros(self.size))
        return UNKNOWN

    def rivals(self, x: Value) -> Iterator[Value]:
        """Feasible points other than x, near it and far from it."""
        base, dice = entrywise(centre, x), Dice(2)
        axes = [shaped(self.size, row) for row in identity(count_of(self.size)).lines()]
        directions = axes + [-axis for axis in axes] + [dice.value(self.size, Style.GRID) for _ in axes[1:] * 3]
        directions += [other - base for other in self.feasible.probes(8)] + [-base, scale(fmpq(-2), base)]
        for length in STEP_LENGTHS:
            for direction in directions:
                with suppress(NoValueError):
                    if any(entries(direction)) and self.bound.admits(y := base + scale(length, direction)) == TRUE:
                        yield y

    def _unbeaten(self, x: Value, allowed: tuple[int, ...]) -> Truth:
        self._hints = [x]
        if self._stationary is not None:
            return equal(x, self._stationary)
        cost, seen, tied = self.cost(x), 0, False
        if self._is_beaten_far_out(cost):
            return FALSE
        for rival in self.rivals(x):
            with suppress(NoValueError):
                if equal(rival, x) == FALSE and (truth := compare(cost, self.cost(rival), allowed)) < UNKNOWN:
                    if truth == FALSE:
                        return FALSE
                    tied = tied or is_moderate(rival - entrywise(centre, x))
                seen += 1
        if tied:
            return UNLIKELY
        if self._convex and not self.bound.is_filtered:
            return LIKELY if seen > 5 else UNKNOWN
        if self._is_critical(x) >= LIKELY:
            return LIKELY
        # Steps can miss a narrow way down along a constraint, or a distant valley.
        if self.estimate is None:
            return UNKNOWN
        for rival in descent.feasible_near(self.estimate, self.feasible):
            if compare(cost, self.cost(rival), (-1, 0)) == FALSE:
                return FALSE
        return LIKELY if compare(cost, descent.blurred(self.cost(self.estimate)), (-1, 0)) >= LIKELY else UNKNOWN

    def contains(self, x: Value) -> Truth:
        feasible = self.bound.admits(x)
        if feasible == FALSE:
            return FALSE
        if self.options is not None:
            return min(feasible, self._is_least(self.cost(x)))
        if self._exact:
            return min(feasible, compare(self.cost(x), self._exact.least, (-1, 0)))
        if is_symbolic([x]):
            raise UnknownError
        return feasible if self._is_critical(x) == TRUE else min(feasible, self._unbeaten(x, (-1, 0)))

    def is_just(self, x: Value) -> Truth:
        """Whether x is the one optimiser."""
        if self.options is not None or self._exact:
            members = self.members()
            return FALSE if members is None or len(members) != 1 else equal(members[0], x)
        if is_symbolic([x]):
            raise UnknownError
        feasible = self.bound.admits(x)
        truth = FALSE if feasible == FALSE else min(feasible, self._unbeaten(x, (-1,)))
        return UNLIKELY if truth >= LIKELY and self._has_twin(x) else truth

    def beats(self, value: Scalar) -> bool:
        """Whether some feasible point is confirmed to do strictly better than this value."""
        start = self.estimate if self.estimate is not None else next(self.feasible.probes(3), None)
        if start is None or type(value) is float or is_symbolic([value]):
            return False
        if self._is_beaten_far_out(value * self.sense):
            return True
        for rival in (*descent.feasible_near(start, self.feasible), *self.rivals(start)):
            with suppress(NoValueError):
                if compare(self.cost(rival), value * self.sense, (-1,)) == TRUE:
                    return True
        return False

    def falls_short(self, value: Scalar) -> bool:
        """Whether a cost of one variable is confirmed to stay clear of this value, on the worse side."""
        if self.size is not None or self.estimate is None or type(value) is float or is_symbolic([value]):
            return False
        claimed, seen = value * self.sense, self.cost(self.estimate)
        floor = centre((claimed + seen) / 2)

        def is_above(x: Scalar) -> bool:
            with suppress(NoValueError):
                return self.bound.admits(x) == FALSE or compare(self.cost(x), floor, (1,)) == TRUE
            return False

        return compare(floor, claimed, (1,)) == TRUE and holds_on_line(is_above)
