"""g is a subgradient of f at x when f(y) ≥ f(x) + g·(y − x) for every y.

The slopes at x settle that only if f is convex.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product

from flint import fmpq

from proofs.budget import at_most
from proofs.formula import Binder, bind, space
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Value, count_of, dot, entries, equal, identity, scale, shaped, size_of
from proofs.refuter.arithmetic.scalars import compare
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    UNKNOWN,
    DivergentError,
    NoValueError,
    Truth,
    UndefinedError,
    UnknownError,
    confirmed,
)
from proofs.refuter.meaning import sets
from proofs.refuter.meaning.convexity import Is, surely
from proofs.refuter.meaning.derivatives import Function, Subdifferential, restricted
from proofs.refuter.meaning.frames import Bound, is_symbolic

EXACT_STEPS = 8_000
NEAR = fmpq(1, 10**9)
DISTANCES = (fmpq(1), fmpq(1, 100), fmpq(5), fmpq(1000))


class Supporting(sets.Set):
    """Those of the local subgradients whose plane stays below the graph, over all the points that are admitted."""

    convex = closed = True

    def __init__(self, local: Subdifferential, admits: Callable[[Value], Truth]) -> None:
        self.local, self.size, self.admits = local, local.size, admits
        self.height = local.function.at(local.point)

    def _dips(self, g: Value, y: Value) -> Truth:
        if (inside := self.admits(y)) == FALSE:
            return FALSE
        plane = self.height + dot(entries(g), entries(y - self.local.point))
        return min(inside, compare(self.local.function.at(y), plane, (-1,)))

    def _others(self) -> Iterator[Value]:
        dice = Dice(0)
        for direction, distance in product([dice.value(self.size, Style.GENERIC) for _ in range(2)], DISTANCES):
            yield from (self.local.point + scale(distance * side, direction) for side in (1, -1))

    def _supports(self, g: Value) -> Truth:
        if is_symbolic([g, self.local.point, self.height]):
            raise UnknownError
        for y in self._others():
            with suppress(NoValueError):
                if self._dips(g, y) == TRUE:
                    return FALSE
        dips = UNKNOWN
        with at_most(EXACT_STEPS), suppress(NoValueError):
            dips = sets.exists(lambda y: self._dips(g, shaped(self.size, y.data)), (count_of(self.size), 1))
        return -dips if abs(dips) == TRUE else LIKELY

    def contains(self, x: Value) -> Truth:
        locally = self.local.contains(x)
        return FALSE if locally == FALSE else min(locally, self._supports(x))

    def members(self) -> list[Value] | None:
        if (candidates := self.local.members()) is not None:
            return [g for g in candidates if confirmed(self._supports(g))]
        inside = [g for g in self.landmarks() if self.contains(g) == TRUE]
        if not any(equal(g, inside[0]) == FALSE for g in inside):
            raise UnknownError
        return None  # it holds the segment between two of them

    def draw(self, dice: Dice) -> Value:
        if self._supports(g := self.local.draw(dice)) != TRUE:
            raise UnknownError
        return g

    def landmarks(self) -> list[Value]:
        return self.local.landmarks()


def _is_at_an_edge(function: Function, point: Value) -> bool:
    try:
        for axis, step in product(identity(len(entries(point))).lines(), (NEAR, -NEAR)):
            function.at(point + scale(step, shaped(size_of(point), axis)))
    except UndefinedError:
        return True
    return False


def subdifferential(bound: Bound) -> sets.Set:
    node, (function, point) = bound.node, restricted(bound)
    try:
        local = Subdifferential(function, point)
    except NoValueError as error:
        function.at(point)
        if not isinstance(error, UndefinedError) and not _is_at_an_edge(function, point):
            raise
        # Where the function has a value, the set exists: at an edge or a concave kink, it may be empty.
        raise DivergentError from None
    everywhere = bound.evaluator.bound(bind(Binder.CONVEX, node.var, space(node.var.shape), node.body), bound.frame)
    _, *indices = bound.domain

    def admits(y: Value) -> Truth:
        return UNKNOWN if indices and bound.is_filtered else bound.meets(y)

    return local if surely(everywhere, Is.CONVEX) else Supporting(local, admits)
