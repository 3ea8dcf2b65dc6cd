"""Limits, series and integrals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import islice, pairwise
from operator import add
from typing import TYPE_CHECKING

from flint import arb, fmpq

from proofs.formula import SCALAR, Binder, Expr, Op, apply, is_binder, is_op, walk
from proofs.refuter.arithmetic import expansions, pieces, polyhedra, quadrature
from proofs.refuter.arithmetic.duals import Dual
from proofs.refuter.arithmetic.matrices import Matrix, Value, count_of, entries, entrywise, equal, shaped, size_of
from proofs.refuter.arithmetic.polyhedra import Span
from proofs.refuter.arithmetic.quadrature import Integrand
from proofs.refuter.arithmetic.scalars import (
    ONE,
    TOLERANCE,
    ZERO,
    Scalar,
    Symbolic,
    ball,
    centre,
    compare,
    divide,
    elementary,
    integer,
    power,
    total,
)
from proofs.refuter.arithmetic.tails import Horizon, Tail
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    DivergentError,
    NoValueError,
    UndefinedError,
    UnknownError,
    confirmed,
)
from proofs.refuter.meaning import enclosures, scales
from proofs.refuter.meaning.descent import blurred
from proofs.refuter.meaning.frames import ENCLOSE, Bound, Frame
from proofs.refuter.meaning.sets import Cube, Interval

if TYPE_CHECKING:
    from proofs.refuter.meaning.evaluator import Evaluator

Function = Callable[[Scalar], Value]

Terms = list[tuple[tuple[int, ...], Scalar]]

FAR = fmpq(2**70)
NEAR = 50  # an estimate from a few hundred terms or points is worth nothing with numbers beyond this
ORDERS = (3, 8)
MAX_PIECES = 40
NEIGHBOURS = 12  # far out, so that every phase of a short period is seen


def _expanded_limit(function: Function, whole: bool, rough: bool) -> Value:
    def settle(x: Scalar) -> Scalar:
        value = x.limit() if type(x) is Tail and x.horizon is horizon else x
        if isinstance(value, Symbolic):
            raise UnknownError
        if type(value) is arb and not rough and not value.rad() < TOLERANCE**3 * (1 + abs(value).lower()):
            raise UnknownError
        return value

    for order in ORDERS:
        horizon = Horizon(FAR, order, whole)
        with suppress(UnknownError):
            value = function(horizon.variable())
            return entrywise(settle, value)
    raise UnknownError


def _extrapolated(values: list[Value]) -> Value:
    """Richardson's limit of values at n, 2n, 4n, …, for an error that is a series in 1/n."""
    for k in range(1, len(values)):
        values = [entrywise(lambda a, b, k=k: b + (b - a) / (2**k - 1), *pair) for pair in pairwise(values)]
    return values[0]


def _swing(function: Function, start: int, step: Scalar) -> Scalar:
    """How far the next few values stray from the one at `start`."""
    first, *later = (entries(entrywise(ball, function(start + k * step))) for k in range(4))
    return total([abs(a - b) for values in later for a, b in zip(first, values, strict=True)])


def _trend(function: Function, whole: bool, doublings: range) -> Value:
    """Where the values seem to go. It proves nothing."""
    # A real variable must leave the integers, where sin(πt) and t − ⌊t⌋ vanish.
    step = ONE if whole else fmpq(355, 1009)
    far = [*(10**14 + k * step for k in range(NEIGHBOURS)), 10**14 + 7919 * step, fmpq(10**18)]
    try:
        first, *later = [entrywise(ball, function(t)) for t in far]
        if any(0 < 2 * abs(a) < abs(b) for a, b in zip(entries(first), entries(later[-1]), strict=True)):
            raise DivergentError  # however small it still is, it grows
    except UnknownError:  # too many terms to add up so far out
        if not doublings:
            raise
        values = [entrywise(ball, function(fmpq(2**k))) for k in doublings]
        # Powers of 2 may all fall on one phase of a period.
        early, late = (_swing(function, 2**k, step) for k in (doublings[-5], doublings[-3]))
        if late > early / 2 + TOLERANCE:
            raise DivergentError from None
        first, *later = [_extrapolated(values), _extrapolated(values[:-1])]
        if equal(entrywise(blurred, values[-1]), values[-2]) >= LIKELY:
            first, later = values[-1], []
    first = entrywise(blurred, first)
    agreement = min((equal(first, other) for other in later), default=LIKELY)
    if agreement < LIKELY:
        raise DivergentError if agreement == FALSE else UnknownError
    return first


def _rescaled_limit(place: Function, bound: Bound) -> Value:
    """With eᵗ or exp(t²) for t, slow scales become powers; in the logarithm, fast ones do."""
    evaluator, node = bound.evaluator, bound.node
    for degree, in_logarithm in (
        ((0, True), (1, False), (1, True), (2, False), (2, True)) if node.shape == SCALAR else ()
    ):
        body = scales.logarithm(node.body) if in_logarithm else node.body

        def at(t: Scalar, degree: int = degree, body: Expr = body) -> Value:
            x = place(elementary(Op.EXP, power(t, fmpq(degree))) if degree else t)
            return evaluator.run(body, {**bound.frame, node.var.name: x})

        with suppress(NoValueError):
            value = _expanded_limit(at, False, evaluator.rough)
            if not in_logarithm:
                return value
            return (value if value > 0 else ZERO) if type(value) is float else elementary(Op.EXP, value)
    raise UnknownError


def _limit_at_infinity(place: Function, bound: Bound, whole: bool) -> Value:
    """Of the body at place(t)."""
    node = bound.node
    with suppress(UnknownError):
        return _expanded_limit(lambda t: bound.at(place(t)), whole, bound.evaluator.rough)
    if scales.is_elementary(node.body):
        with suppress(UnknownError):
            return _rescaled_limit(place, bound)
    if bound.evaluator.rough or scales.may_settle_late(bound):
        raise UnknownError
    bound.estimated()
    # A sample of n random values costs too much to be made long.
    doublings = range(5) if is_op(node.body, Op.UNDER) and whole else range(2, 10)
    if scales.has_number_beyond(bound, NEAR):
        doublings = range(0)
    return _trend(lambda t: bound.at(place(t)), whole, doublings)


def limit(bound: Bound) -> Value:
    point, side = bound.domain
    if bound.symbolic or type(point) is Matrix:
        raise UnknownError
    size = bound.evaluator.size(bound.node.var.shape)(bound.frame)
    if size is not None:
        raise UnknownError
    branch, whole = bound.evaluator.branch, bound.node.var.integer
    if type(point) is float:
        step, start = (2, branch) if whole and branch is not None else (1, 0)
        return _finite_entries(_limit_at_infinity(lambda t: t * (step if point > 0 else -step) + start, bound, whole))

    def approach(way: int, t: Scalar) -> Value:
        return point + divide(ONE * way, t)

    limits = []
    for way in [integer(side)] if integer(side) else [1, -1] if branch is None else [1 - 2 * branch]:
        try:
            limits.append(_limit_at_infinity(partial(approach, way), bound, False))
        except DivergentError:
            raise
        except UndefinedError:  # as for x·log x at 0, the limit is taken within the domain
            continue
    if not limits:
        raise UndefinedError
    if equal(limits[0], limits[-1]) < LIKELY:
        raise DivergentError
    return _finite_entries(limits[0])


def _finite_entries(value: Value) -> Value:
    """A number may tend to ±∞. An array with such an entry has no limit."""
    if type(value) is Matrix and float in map(type, value.data):
        raise DivergentError
    return value


def _part(function: Function, pick: Callable[[Value], Sequence[Value]], count: int, k: int, x: Scalar) -> Value:
    if len(parts := pick(function(x))) != count:
        raise UnknownError
    return parts[k]


def by_parts(
    function: Function, sample: Scalar, operation: Callable[[Integrand], Scalar], estimated: Callable[[], None]
) -> Value:
    """A linear operation on a function whose values may be matrices or dual numbers, as seen at `sample`."""
    value = function(sample)
    if type(value) in (fmpq, arb):
        return operation(function)
    if type(value) not in (Matrix, Dual):
        raise UnknownError
    pick = value.step.split if type(value) is Dual else entries
    count = len(pick(value))
    parts = [by_parts(partial(_part, function, pick, count, k), sample, operation, estimated) for k in range(count)]
    if float in map(type, parts):
        raise DivergentError
    if type(value) is Matrix:
        return shaped(size_of(value), parts)
    estimated()  # nothing here shows that the derivative may go inside
    return Dual(parts[0], parts[1], value.step)


def series(bound: Bound) -> Value:
    def term(k: Scalar) -> Value:
        return bound.at(k) if confirmed(bound.meets(k)) else bound.zero()

    def add_up(function: Integrand, first: int) -> Scalar:
        for attempt in (quadrature.add_up, quadrature.add_up_in_pairs):
            with suppress(UnknownError):
                if type(value := attempt(function, first)) is not arb or value.rad() < TOLERANCE * (1 + abs(value)):
                    return value
        if scales.has_number_beyond(bound, NEAR):
            raise UnknownError
        bound.estimated()
        return _accelerated(function, first)

    low, high = bound.domain.ends()
    halves = [] if type(high) is not float else [(term, 0 if type(low) is float else low)]
    halves += [] if type(low) is not float else [(lambda k: term(-k), 1 if type(high) is float else -high)]
    sums = [by_parts(f, fmpq(k + 7), partial(add_up, first=k), bound.estimated) for f, k in halves]
    if len(sums) > 1 and float in map(type, sums):
        raise UnknownError
    return reduce(add, sums)


def infinite_product(bound: Bound) -> Scalar:
    """Of positive factors."""
    if bound.is_filtered or bound.symbolic:
        raise UnknownError
    try:
        logarithm = quadrature.add_up(lambda k: elementary(Op.LOG, bound.at(k)), integer(bound.domain.low))
    except UndefinedError:
        raise UnknownError from None
    if type(logarithm) is float and logarithm > 0:
        raise UnknownError
    return ZERO if type(logarithm) is float else elementary(Op.EXP, logarithm)


def long_sum(bound: Bound) -> Scalar:
    """A sum whose last index tends to infinity, inside a limit."""
    low, high = bound.domain.low, bound.domain.high
    if bound.is_filtered or not high.horizon.whole or bound.node.shape != SCALAR:
        raise UnknownError
    with suppress(UnknownError):
        return enclosures.partial_sum(bound.at, integer(low), high)
    if not bound.evaluator.rough:
        raise UnknownError
    return enclosures.riemann_sum(bound.at, low, high)


def _accelerated(term: Integrand, first: int) -> Scalar:
    """An estimate from partial sums, averaged in pairs again and again so that an alternating series settles."""
    terms = [ball(term(fmpq(first + k))) for k in range(160)]
    if not abs(terms[-1]) + abs(terms[-2]) <= (abs(terms[80]) + abs(terms[81])) * fmpq(9, 10) + TOLERANCE**2:
        raise DivergentError
    estimates = []
    for count in (100, 160):
        sums = [total(terms[: count - k]) for k in range(20)]
        while len(sums) > 1:
            sums = [(a + b) / 2 for a, b in pairwise(sums)]
        estimates.append(blurred(sums[0]))
    if equal(*estimates) < LIKELY:
        raise UnknownError
    return estimates[-1]


def _polynomial(terms: Terms, x: Scalar) -> Scalar:
    return total([c * power(x, ONE * k) for (k,), c in terms])


def _antiderivative(terms: Terms, low: Scalar, high: Scalar) -> Scalar:
    return total([c * (power(high, k + ONE) - power(low, k + ONE)) * fmpq(1, k + 1) for (k,), c in terms])


def _polynomial_pieces(function: Function, whole: Interval) -> list[tuple[Scalar, Scalar, Terms]] | None:
    """The ends and the terms of each piece, if the function is piecewise polynomial with rational coefficients."""
    found = []
    cells = pieces.cells(1, lambda data: function(data[0]) if confirmed(whole.contains(data[0])) else None)
    for count, (cell, value) in enumerate(islice(cells, MAX_PIECES + 1)):
        if value is None or cell.region.zero:
            continue
        if cell.loose or count == MAX_PIECES or type(value) not in (fmpq, pieces.Polynomial):
            return None
        low, high = polyhedra.span_of(cell.region)
        found.append(
            (whole.low if low is None else low, whole.high if high is None else high, pieces.monomials(value, 1))
        )
    return [piece for piece in found if any(c for _, c in piece[2])]


def integrate(
    function: Function, low: Scalar, high: Scalar, estimated: Callable[[], None], weight: Integrand | None = None
) -> Value:
    """Of function·weight, from low to high. The weight is smooth between them."""
    if weight is None:
        with suppress(UnknownError):
            (x,) = expansions.unknowns(1)
            return entrywise(lambda value: x.primitive(value, high) - x.primitive(value, low), function(x))
    for end, way in ((high, 1), (low, -1)):
        if type(end) is Dual:  # Leibniz's rule
            inner = integrate(function, *((low, end.value) if way > 0 else (end.value, high)), estimated, weight)
            if type(inner) is float:
                raise DivergentError
            edge = Dual(ZERO, end.slope * way, end.step)
            return inner + entrywise(
                lambda y, edge=edge, end=end: y * edge * (weight(end) if weight else 1), function(end)
            )
    if any(type(end) not in (fmpq, arb, float) for end in (low, high)):
        raise UnknownError
    if compare(low, high, (0,)) == TRUE:
        return entrywise(lambda _: ZERO, function(ONE / 7 if type(low) is float else low))
    if not confirmed(compare(low, high, (-1,))):
        return -integrate(function, high, low, estimated, weight)

    def numerically(f: Function, a: Scalar, b: Scalar) -> Value:
        sample = Span(*(None if type(end) is float else centre(end) for end in (a, b))).near(fmpq(355, 1009))
        weighted = f if weight is None else lambda x: entrywise(lambda y: y * weight(x), f(x))
        return by_parts(weighted, sample, lambda g: quadrature.integrate(g, a, b), estimated)

    parts = _polynomial_pieces(function, Interval(low, high, False, False))
    if parts is None or (weight is None and any(float in (type(a), type(b)) for a, b, _ in parts)):
        return numerically(function, low, high)
    if weight is None:
        return total([_antiderivative(terms, a, b) for a, b, terms in parts])
    values = [numerically(partial(_polynomial, terms), a, b) for a, b, terms in parts]
    if len(values) > 1 and float in map(type, values):
        raise DivergentError
    return total(values)


def enclosing(frame: Frame, function: Function) -> Function:
    """The function, allowed to give hulls across jumps when its argument is a real ball."""

    def enclosed(x: Scalar) -> Value:
        if type(x) is arb:
            frame[ENCLOSE] = True
        else:
            frame.pop(ENCLOSE, None)
        return function(x)

    return enclosed


def _by_gauss(function: Function, low: Scalar, high: Scalar) -> Scalar:
    """An estimate from real points alone, as an integrand that is itself an integral needs."""
    if not all(type(end) in (fmpq, arb) for end in (low, high)):
        raise UnknownError
    middle, radius, estimates = (low + high) / 2, (high - low) / 2, []
    for count in (10, 14):
        nodes = [arb.legendre_p_root(count, k, weight=True) for k in range(count)]
        values = [(function(centre(middle + radius * x)), weight) for x, weight in nodes]
        if not all(type(value) in (fmpq, arb) for value, _ in values):
            raise UnknownError
        estimates.append(blurred(total([value * weight for value, weight in values]) * radius))
    if equal(*estimates) < LIKELY:
        raise UnknownError
    return estimates[-1]


def moves_a_jump(nodes: Sequence[Expr], evaluator: Evaluator, frame: Frame) -> bool:
    """Whether a derivative is being taken in a letter on which a jump may depend: it may not go inside an integral."""
    jumping = (each for node in nodes for each in walk(node) if is_op(each, Op.INDICATOR, Op.CASES, Op.SIGN, Op.FLOOR))
    moving = {name for name, value in frame.items() if any(type(x) is Dual for x in entries(value))}
    return bool(moving) and any(not moving.isdisjoint(evaluator.traits(each).letters) for each in jumping)


def integral(bound: Bound) -> Value:
    domain, size = bound.domain, bound.domain.size
    side = domain.side if isinstance(domain, Cube) else domain
    parts = [bound.node.body, apply(Op.INDICATOR, bound.node.where)]
    if not isinstance(side, Interval) or moves_a_jump(parts, bound.evaluator, bound.frame):
        raise UnknownError

    def body(x: Value) -> Value:
        inside = bound.meets(x)
        if abs(inside) != TRUE and ENCLOSE in bound.frame:
            return entrywise(lambda y: ball(y).union(arb(0)), bound.at(x))
        return bound.at(x) if confirmed(inside) else bound.zero()

    def iterated(done: list[Scalar]) -> Value:
        if len(done) == count_of(size):
            return body(shaped(size, done))
        function = enclosing(bound.frame, lambda x: iterated([*done, x]))
        if bound.evaluator.rough:
            return enclosures.integral(function, side.low, side.high)
        try:
            return integrate(function, side.low, side.high, bound.estimated)
        except UnknownError:
            if not any(is_binder(node, Binder.INTEGRAL) for node in walk(bound.node.body)):
                raise
        if scales.has_number_beyond(bound, NEAR):
            raise UnknownError
        bound.estimated()
        return _by_gauss(function, side.low, side.high)

    return iterated([])
