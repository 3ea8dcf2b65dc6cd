"""Sets, known by their members where those are finitely many and by membership otherwise."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from flint import fmpq

from proofs.budget import spend
from proofs.formula import Op
from proofs.refuter.arithmetic import matrices, pieces, polyhedra
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Size, Value, count_of, entries, equal, is_exact, shaped, zeros
from proofs.refuter.arithmetic.polyhedra import Span
from proofs.refuter.arithmetic.scalars import HALF, ZERO, Scalar, centre, compare, elementary, integer, is_integer
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    UNKNOWN,
    NoValueError,
    Truth,
    UndefinedError,
    UnknownError,
    confirmed,
    every,
    known,
    some,
)
from proofs.refuter.meaning.frames import Bound, is_symbolic

MAX_MEMBERS = 20_000
MAX_CELLS = 60
MAX_CURVED = 3
PROBE_STYLES = (Style.GRID, Style.GENERIC, Style.NEAR, Style.WHOLE, Style.WIDE, Style.GENERIC, Style.UNIT)


class Set:
    size: Size = None  # of a member
    convex = False  # known to be
    closed = False
    is_cut = False  # by a condition, which may change at points that no landmark or sample finds

    def contains(self, x: Value) -> Truth:
        raise NotImplementedError

    def members(self) -> list[Value] | None:
        """All of them, each once; None unless they are known to be finitely many."""
        return None

    def draw(self, dice: Dice) -> Value:
        """A member, for sure. Raises NoValueError if it finds none."""
        members = self.members()
        if members is None:
            return satisfying(self.contains, self.size, dice)
        if not members:
            raise UnknownError
        return dice.pick(members)

    def landmarks(self) -> list[Value]:
        """Points where membership may change."""
        return []

    def probes(self, count: int) -> Iterator[Value]:
        """Members, the same on every run."""
        dice = Dice(count)
        for k in range(count):
            dice.style = PROBE_STYLES[k % len(PROBE_STYLES)]
            with suppress(NoValueError):
                yield self.draw(dice)


def solutions(holds: Callable[[Value], Truth], size: Size, dice: Dice) -> Iterator[Value]:
    """Points of the cells on which a piecewise linear condition holds. Curved conditions are left to the caller."""
    order = list(range(count_of(size)))
    dice.shuffle(order)
    cells = pieces.cells(len(order), lambda unknowns: holds(shaped(size, unknowns)), dice)
    curved = 0
    for cell, truth in islice(cells, MAX_CELLS):
        if isinstance(truth, UnknownError) or truth == UNKNOWN or (curved := curved + cell.loose) > MAX_CURVED:
            return
        if truth == TRUE and cell.loose and len(order) == 1:
            if type(x := pieces.point_on_line(cell)) is fmpq:
                yield shaped(size, [x])
        elif truth == TRUE and (found := polyhedra.point(cell.region, lambda _, span: span.near(dice.number()), order)):
            yield shaped(size, found)


def satisfying(holds: Callable[[Value], Truth], size: Size, dice: Dice) -> Value:
    def guesses() -> Iterator[Value]:
        yield dice.value(size)
        yield dice.value(size, Style.NEAR)
        yield from islice(solutions(holds, size, dice), 2)
        if size and min(size):
            yield from (form(*size) for form in dice.forms(*size))
        for shrink in (2, 5, 30):
            yield matrices.scale(fmpq(1, shrink), dice.value(size, Style.NEAR))

    for guess in guesses():
        with suppress(NoValueError):
            if holds(guess) == TRUE:
                return guess
    raise UnknownError


class Finite(Set):
    closed = True

    def __init__(self, listed: Sequence[Value]) -> None:
        self.listed = listed
        self.size = matrices.size_of(listed[0]) if listed else None

    def contains(self, x: Value) -> Truth:
        spend(len(self.listed))
        return some(equal(x, member) for member in self.listed)

    def members(self) -> list[Value]:
        distinct: list[Value] = []
        for x in self.listed:
            if not confirmed(Finite(distinct).contains(x)):
                distinct.append(x)
        return distinct


class Interval(Set):
    convex = True

    def __init__(self, low: Scalar, high: Scalar, has_low: bool = True, has_high: bool = True) -> None:
        self.low, self.high, self.has_low, self.has_high = low, high, has_low, has_high
        self.closed = (has_low or type(low) is float) and (has_high or type(high) is float)

    def contains(self, x: Scalar) -> Truth:
        above = compare(x, self.low, (1, 0) if self.has_low else (1,))
        return FALSE if above == FALSE else min(above, compare(x, self.high, (-1, 0) if self.has_high else (-1,)))

    def members(self) -> list[Scalar] | None:
        if is_symbolic((self.low, self.high)) or compare(self.low, self.high, (1, 0)) != TRUE:
            return None
        return [self.low] if type(self.low) is not float and confirmed(self.contains(self.low)) else []

    def draw(self, dice: Dice) -> Scalar:
        ends = [end for end, included in ((self.low, self.has_low), (self.high, self.has_high)) if included]
        ends = [end for end in ends if type(end) is not float]
        if ends and dice.random() < (0.5 if dice.style in (Style.GRID, Style.BITS, Style.LANDMARKS) else 0.05):
            x = dice.pick(ends)
        else:
            x = Span(*(None if type(end) is float else centre(end) for end in (self.low, self.high))).near(
                dice.number()
            )
        if self.contains(x) != TRUE:
            raise UnknownError
        return x

    def landmarks(self) -> list[Scalar]:
        ends = [end for end in (self.low, self.high) if type(end) is not float]
        return [end + shift for end in ends for shift in (ZERO, fmpq(1, 10**6), fmpq(-1, 10**6), HALF, -HALF)]


LINE = Interval(-math.inf, math.inf, False, False)


class Range(Set):
    closed = True

    def __init__(self, low: Scalar, high: Scalar) -> None:
        self.low, self.high = low, high

    def contains(self, x: Scalar) -> Truth:
        between = Interval(self.low, self.high).contains(x)
        if between == FALSE or type(x) is fmpq:
            return min(between, known(type(x) is fmpq and is_integer(x)))
        if type(x) is float:
            return FALSE
        return min(between, compare(x, elementary(Op.FLOOR, x + HALF), (0,)))

    def ends(self) -> tuple[float, float]:
        low = self.low if type(self.low) is float else -integer(elementary(Op.FLOOR, -self.low))
        return low, self.high if type(self.high) is float else integer(elementary(Op.FLOOR, self.high))

    def members(self) -> list[Scalar] | None:
        low, high = self.ends()
        if type(low) is float or type(high) is float or high - low > MAX_MEMBERS:
            return None
        spend(max(0, high - low) / 4)
        return list(map(fmpq, range(int(low), int(high) + 1)))

    def draw(self, dice: Dice) -> Scalar:
        low, high = self.ends()
        if high < low:
            raise UnknownError
        step = int(dice.number().round())
        if type(low) is float:
            return fmpq(step if type(high) is float else int(high) - abs(step))
        return fmpq(int(low) + abs(step) if type(high) is float else dice.randint(int(low), int(high)))

    def landmarks(self) -> list[Scalar]:
        return Interval(self.low, self.high).landmarks()


class Cube(Set):
    def __init__(self, side: Set, size: tuple[int, int]) -> None:
        self.side, self.size, self.convex, self.closed = side, size, side.convex, side.closed
        self.is_cut = side.is_cut

    def contains(self, x: Value) -> Truth:
        if matrices.size_of(x) != self.size:
            return FALSE
        return TRUE if self.side is LINE else every(map(self.side.contains, x.data))

    def members(self) -> list[Value] | None:
        side, count = self.side.members(), count_of(self.size)
        if side is None or len(side) ** count > MAX_MEMBERS:
            return None
        spend(len(side) ** count)
        return [shaped(self.size, data) for data in product(side, repeat=count)]

    def draw(self, dice: Dice) -> Value:
        if self.side is LINE:
            return dice.value(self.size)
        return shaped(self.size, [self.side.draw(dice) for _ in range(count_of(self.size))])

    def landmarks(self) -> list[Value]:
        return [shaped(self.size, [x] * count_of(self.size)) for x in self.side.landmarks()]


class Union(Set):
    def __init__(self, parts: Sequence[Set]) -> None:
        self.parts, self.size, self.closed = parts, parts[0].size, all(part.closed for part in parts)
        self.is_cut = any(part.is_cut for part in parts)

    def contains(self, x: Value) -> Truth:
        return some(part.contains(x) for part in self.parts)

    def members(self) -> list[Value] | None:
        lists = [part.members() for part in self.parts]
        return (
            None if any(each is None for each in lists) else Finite([x for each in lists for x in each or ()]).members()
        )

    def draw(self, dice: Dice) -> Value:
        return dice.pick(self.parts).draw(dice)

    def landmarks(self) -> list[Value]:
        return [x for part in self.parts for x in part.landmarks()]


class Filtered(Set):
    """The members of `whole` that pass a test. `others` are the sets that the test looks at."""

    is_cut = True

    def __init__(self, whole: Set, test: Callable[[Value], Truth], others: Sequence[Set] = ()) -> None:
        self.whole, self.test, self.others, self.size = whole, test, others, whole.size

    def contains(self, x: Value) -> Truth:
        inside = self.whole.contains(x)
        return FALSE if inside == FALSE else min(inside, self.test(x))

    def members(self) -> list[Value] | None:
        members = self.whole.members()
        return members and [x for x in members if confirmed(self.test(x))]

    def draw(self, dice: Dice) -> Value:
        for _ in range(3):
            if self.test(x := self.whole.draw(dice)) == TRUE:
                return x
        return super().draw(dice)

    def landmarks(self) -> list[Value]:
        marks = [x for part in (self.whole, *self.others) for x in part.landmarks() + (part.members() or [])[:20]]
        return [*marks, zeros(self.size)]


def intersection(parts: Sequence[Set]) -> Set:
    first, *rest = sorted(parts, key=lambda part: not isinstance(part, Finite | Range))
    return Filtered(first, lambda x: every(part.contains(x) for part in rest), rest)


def difference(whole: Set, removed: Set) -> Set:
    return Filtered(whole, lambda x: -removed.contains(x), [removed])


def admitted(bound: Bound) -> Set:
    """The values that a binder's variable takes."""
    return Filtered(bound.domain, bound.meets) if bound.is_filtered else bound.domain


class Image(Set):
    def __init__(self, bound: Bound, size: Size) -> None:
        self.bound, self.source, self.size = bound, admitted(bound), size
        self.is_cut = self.source.is_cut

    def members(self) -> list[Value] | None:
        members = self.source.members()
        return members and Finite([self.bound.at(x) for x in members]).members()

    def draw(self, dice: Dice) -> Value:
        return self.bound.at(self.source.draw(dice))

    def landmarks(self) -> list[Value]:
        return [self.bound.at(x) for x in self.source.landmarks()]

    def contains(self, x: Value) -> Truth:
        sources = self.source.members()
        if sources is not None:
            return some(equal(x, self.bound.at(source)) for source in sources)
        if self.bound.symbolic or is_symbolic([x]):
            raise UnknownError

        def is_source(candidate: Value) -> Truth:
            sent = equal(self.bound.at(candidate), x)
            return FALSE if sent == FALSE else min(sent, self.source.contains(candidate))

        decided = exists(is_source, self.source.size)
        if decided == UNKNOWN and self.source.size == self.size:
            return min(LIKELY, is_source(self._secant_preimage(x))) if not is_exact(entries(x)) else UNKNOWN
        return decided

    def _secant_preimage(self, x: Value) -> Value:
        """Right if the map is affine. It serves where irrational coefficients rule out the exact way."""
        count = count_of(self.size)
        origin, *images = (
            matrices.Matrix(count, 1, entries(self.bound.at(shaped(self.size, corner))))
            for corner in [[ZERO] * count, *matrices.identity(count).lines()]
        )
        slopes = matrices.beside([image - origin for image in images])
        self.bound.estimated()
        return shaped(self.size, (matrices.inverse(slopes) * (matrices.Matrix(count, 1, entries(x)) - origin)).data)


def exists(holds: Callable[[Value], Truth], size: Size) -> Truth:
    """Decides whether a piecewise polynomial condition can be met, or gives UNKNOWN."""
    result = FALSE
    for index, (cell, truth) in enumerate(pieces.cells(count_of(size), lambda data: holds(shaped(size, data)))):
        if type(truth) is not int or abs(truth) != TRUE or index > 10 * MAX_CELLS:
            return UNKNOWN
        if truth == TRUE and cell.loose and cell.region.width == 1:
            if pieces.point_on_line(cell) is not None:
                return TRUE
        elif truth == TRUE:
            if not cell.loose:
                return TRUE
            found = polyhedra.point(cell.region, lambda k, span: span.near(fmpq(k + 2, 3)))
            if found and holds(shaped(size, found)) == TRUE:
                return TRUE
            result = UNKNOWN
    return result


def the(whole: Set) -> Value:
    members = whole.members()
    if members is None:
        raise UnknownError
    if len(members) != 1:
        raise UndefinedError
    return members[0]


def cardinal(whole: Set) -> Scalar:
    members = whole.members()
    if members is None:
        raise UnknownError
    return fmpq(len(members))


def subset(part: Set, whole: Set) -> Truth:
    members = part.members()
    if members is not None:
        return every(map(whole.contains, members))
    if isinstance(part, Interval) and isinstance(whole, Interval):
        low = compare(
            part.low, whole.low, (1, 0) if whole.has_low or not part.has_low or type(part.low) is float else (1,)
        )
        tight = whole.has_high or not part.has_high or type(part.high) is float
        return min(low, compare(part.high, whole.high, (-1, 0) if tight else (-1,)))
    seen = 0
    for x in part.landmarks() + whole.landmarks():
        if part.contains(x) == TRUE and whole.contains(x) == FALSE:
            return FALSE
    for x in part.probes(10):
        inside = whole.contains(x)
        if inside < LIKELY:
            return inside
        seen += 1
    with suppress(NoValueError):
        if count_of(part.size) <= 2 and (escapes := exists(difference(part, whole).contains, part.size)) != UNKNOWN:
            return -escapes
    return LIKELY if seen > 3 and not (part.is_cut or whole.is_cut) else UNKNOWN
