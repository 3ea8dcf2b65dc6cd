"""Convexity: confirmed by composition rules or a constant Hessian, and refuted by a chord."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from enum import Flag, auto
from functools import reduce
from itertools import combinations, product
from operator import and_, or_

from flint import fmpq

from proofs.budget import spend
from proofs.formula import SCALAR, Apply, Bind, Binder, Call, Expr, Named, Op, Var, head, meaning, num, operands, walk
from proofs.refuter.arithmetic import matrices, pieces
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Matrix, Value, count_of, entries, related, scale, shaped
from proofs.refuter.arithmetic.scalars import HALF, ONE, ZERO, compare, is_integer
from proofs.refuter.arithmetic.spectra import pivots_positive
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    UNKNOWN,
    NoValueError,
    Truth,
    UndefinedError,
    UnknownError,
    known,
)
from proofs.refuter.meaning import crossings
from proofs.refuter.meaning.frames import Bound, Frame
from proofs.refuter.meaning.sets import Cube, Interval, admitted


class Is(Flag):
    """What is known of each entry of an expression, as a function on the whole space or the positive orthant."""

    CONVEX = auto()
    CONCAVE = auto()
    NONNEGATIVE = auto()
    LOG_CONVEX = auto()
    AFFINE = CONVEX | CONCAVE


NOTHING = Is(0)
_REARRANGING = {Op.TRANSPOSE, Op.ENTRY, Op.ROW, Op.COLUMN, Op.ROWS, Op.COLUMNS, Op.DIAGONAL, Op.TRACE}
_ANALYTIC = {Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW, Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.ARCTAN, Op.ERF, Binder.SUM}


def _negated(facts: Is) -> Is:
    return (Is.CONCAVE if Is.CONVEX in facts else NOTHING) | (Is.CONVEX if Is.CONCAVE in facts else NOTHING)


def _weighted(factor: Value, facts: Is) -> Is:
    if related(factor, ZERO, (1, 0)) == TRUE:
        return facts
    return _negated(facts) if Is.AFFINE in facts or related(factor, ZERO, (-1, 0)) == TRUE else NOTHING


class _Rules:
    def __init__(self, bound: Bound) -> None:
        self.bound, self.var, self.evaluator = bound, bound.node.var, bound.evaluator

    def constant(self, node: Expr, frame: Frame) -> Value | None:
        return None if self.var in node.free else self.evaluator.code(node)(frame)

    def of(self, node: Expr, frame: Frame) -> Is:
        spend(10)
        node = meaning(node)
        if (value := self.constant(node, frame)) is not None:
            positive = related(value, ZERO, (1, 0)) == TRUE
            return Is.AFFINE | Is.NONNEGATIVE | Is.LOG_CONVEX if positive else Is.AFFINE
        if node == self.var:
            return Is.AFFINE | Is.NONNEGATIVE if _is_positive(self.bound) else Is.AFFINE
        facts = self._composed(node, frame)
        if facts & Is.AFFINE or node.shape != SCALAR:
            return facts
        hessian = constant_hessian(self.bound, node, frame)
        if hessian is None:
            return NOTHING
        return (Is.CONVEX if pivots_positive(hessian, False) else NOTHING) | (
            Is.CONCAVE if pivots_positive(-hessian, False) else NOTHING
        )

    def _product(self, factor: Value, node: Expr, frame: Frame) -> Is:
        return _weighted(factor, self.of(node, frame))

    def _composed(self, node: Expr, frame: Frame) -> Is:
        match node:
            case Bind(Binder.SUM | Binder.STACK | Binder.MAXIMUM) if self.var not in node.domain.free | node.where.free:
                members = self.evaluator.bound(node, frame).members()
                terms = [self.of(node.body, {**frame, node.var.name: x}) for x in members or ()]
                facts = reduce(and_, terms) if terms else NOTHING
                return facts & ~Is.CONCAVE if node.binder is Binder.MAXIMUM else facts
            case Call(name, args) if all(Is.AFFINE in self.of(arg, frame) for arg in args):
                curvature = frame[self.evaluator.function_key(name)].family.curvature
                return {1: Is.CONVEX, -1: Is.CONCAVE, 0: NOTHING}[curvature]
            case Apply(Op.ADD | Op.ABOVE | Op.BESIDE | Op.MAX | Op.MIN as op, args):
                each = [self.of(arg, frame) for arg in args]
                if op is Op.MAX:
                    return reduce(and_, each) & Is.CONVEX | reduce(or_, each) & Is.NONNEGATIVE
                return reduce(and_, each) & (Is.CONCAVE if op is Op.MIN else ~NOTHING)
            case Apply(Op.MUL | Op.HADAMARD, (a, b)) if self.var not in a.free & b.free:
                fixed, moving = (b, a) if self.var in a.free else (a, b)
                return self._product(self.constant(fixed, frame), moving, frame)
            case Apply(Op.MUL, (a, Apply(Op.LOG, (b,)))) if a == b and Is.AFFINE in self.of(a, frame):
                return Is.CONVEX
            case Apply(Op.DIV, (a, b)) if self.var not in a.free:
                if (Is.CONCAVE | Is.NONNEGATIVE) in self.of(b, frame):
                    return _weighted(self.constant(a, frame), Is.CONVEX | Is.NONNEGATIVE)
            case Apply(op, (first, *rest)) if not any(self.var in arg.free for arg in rest):
                if op is Op.DIV:
                    return self._product(self.constant(rest[0], frame), first, frame)
                if op in _REARRANGING:
                    return self.of(first, frame)
                if op in (Op.POW, Op.NORM):
                    return self._raised(op, self.of(first, frame), self.evaluator.extended(rest[0])(frame))
                if first.sort is node.sort and not rest:
                    return self._image(op, self.of(first, frame))
        return NOTHING

    @staticmethod
    def _raised(op: Op, facts: Is, order: Value) -> Is:
        if type(order) is Matrix or compare(order, ONE, (1, 0)) != TRUE:
            return NOTHING
        even = op is Op.NORM or is_integer(order / 2)
        return (
            Is.CONVEX | Is.NONNEGATIVE
            if (Is.CONVEX | Is.NONNEGATIVE) in facts or (even and Is.AFFINE in facts)
            else NOTHING
        )

    @staticmethod
    def _image(op: Op, facts: Is) -> Is:
        match op:
            case Op.NEG:
                return _negated(facts)
            case Op.ABS | Op.SPECTRAL_NORM if Is.AFFINE in facts:
                return Is.CONVEX | Is.NONNEGATIVE
            case Op.EXP if Is.CONVEX in facts:
                return Is.CONVEX | Is.NONNEGATIVE | Is.LOG_CONVEX
            case Op.LOG if Is.LOG_CONVEX in facts:
                return Is.CONVEX
            case Op.LOG | Op.SQRT if Is.CONCAVE in facts:  # on their domain, which is then convex
                return Is.CONCAVE
        return NOTHING


def constant_hessian(bound: Bound, node: Expr, frame: Frame) -> Matrix | None:
    """Half the Hessian of a polynomial of degree 2 at most; None for anything else."""
    size, code, name = bound.domain.size, bound.evaluator.code(node), bound.node.var.name
    width = count_of(size)
    with suppress(NoValueError):
        cell, value = next(pieces.cells(width, lambda data: code({**frame, name: shaped(size, data)})))
        if not cell.signs and not isinstance(value, NoValueError):
            form = pieces.quadratic_form(pieces.monomials(value, width), width)
            return matrices.tabulate(width, width, lambda i, j: form.data[i * (width + 1) + j])
    return None


def _is_positive(bound: Bound) -> bool:
    """Whether the variable is kept from being negative."""
    side = bound.domain.side if isinstance(bound.domain, Cube) else bound.domain
    if isinstance(side, Interval) and compare(side.low, ZERO, (1, 0)) == TRUE:
        return True
    where = meaning(bound.node.where)
    parts = where.args if isinstance(where, Apply) and where.op is Op.AND else (where,)
    var, zero = bound.node.var, num(0)
    orders = {Op.GT: (var, zero), Op.GE: (var, zero), Op.LT: (zero, var), Op.LE: (zero, var)}
    return any(isinstance(part, Apply) and orders.get(part.op) == part.args for part in parts)


def surely(bound: Bound, wanted: Is, part: Expr | None = None) -> bool:
    """Whether the body, or another function of the variable, has this curvature wherever it is defined."""
    try:
        return wanted in _Rules(bound).of(part or bound.node.body, bound.frame)
    except NoValueError:
        return False


def _chords(bound: Bound) -> Iterator[tuple[Value, Value]]:
    dice, size = Dice(1), bound.domain.size
    points = list(admitted(bound).probes(14))
    for k, x in enumerate(points):
        yield x, points[k - 1]
        yield x, scale(HALF, x)
        yield x, -x
        for direction in (
            dice.value(size, Style.GRID),
            dice.value(size, Style.GENERIC),
            shaped(size, [ONE] * count_of(size)),
        ):
            yield x, x + scale(fmpq(1, 50), direction)
        yield x, x + (dice.sparse(*size) if size else ONE)
    # A dent may be narrow, or far out.
    for x, factor in product(points[:3], (fmpq(1, 10**4), fmpq(30), fmpq(10**4), fmpq(10**12))):
        yield scale(factor, x), scale(2 * factor, x)
    for mark, width in product(() if size else (ZERO, *crossings.marks(bound)), (ONE, fmpq(1, 10**4))):
        yield mark - width, mark + width


def _is_total(bound: Bound) -> bool:
    """The rules say nothing of where the body is defined, so a few points are tried."""
    try:
        for x in admitted(bound).probes(8):
            bound.at(x)
    except NoValueError:
        return False
    return True


def convex(bound: Bound, strictly: bool) -> Truth:
    if bound.symbolic:
        raise UnknownError
    whole = admitted(bound)
    hessian = constant_hessian(bound, bound.node.body, bound.frame)
    if hessian is not None and whole.convex:
        curved = pivots_positive(hessian, strictly)
        if curved or whole.members() is None:
            return known(curved)
    if not strictly and whole.convex and _is_total(bound) and surely(bound, Is.CONVEX):
        return TRUE
    seen = 0
    for x, y in _chords(bound):
        middle = scale(HALF, x + y)
        with suppress(NoValueError):
            if entries(x) != entries(y) and all(bound.admits(point) == TRUE for point in (x, y, middle)):
                below = compare(bound.at(middle) * 2, bound.at(x) + bound.at(y), (-1,) if strictly else (-1, 0))
                if below == FALSE:
                    return FALSE
                seen += 1 if below >= LIKELY else -10
    return LIKELY if seen > 20 and not (strictly and _may_be_flat(bound)) and not _has_gap(bound) else UNKNOWN


def _has_gap(bound: Bound) -> bool:
    """Whether the body has no value between two points that have one, so that its domain is not convex."""

    def is_defined(x: Value) -> Truth:
        try:
            if bound.admits(x) != TRUE:
                return UNKNOWN
            bound.at(x)
        except NoValueError as error:
            return FALSE if isinstance(error, UndefinedError) else UNKNOWN
        return TRUE

    far = () if bound.domain.size else (fmpq(2 * k + 1, 2) * fmpq(3, 2) ** abs(k) for k in range(-8, 9))
    points = [x for x in (*admitted(bound).probes(6), *far) if is_defined(x) == TRUE]
    return any(is_defined(scale(HALF, x + y)) == FALSE for x, y in combinations(points, 2))


def _may_be_flat(bound: Bound) -> bool:
    """Whether a convex body may be affine on a segment that no chord lies on: in some direction, between kinks,
    or for one value of a parameter.
    """
    node, body = bound.node, meaning(bound.node.body)
    for term in operands(Op.ADD, body):
        hessian = constant_hessian(bound, term, bound.frame)
        if hessian is not None and pivots_positive(hessian, True):
            others = (each for each in operands(Op.ADD, body) if each is not term)
            if all(surely(bound, Is.CONVEX, each) for each in others):
                return False
    moving = (each for each in walk(body) if node.var in each.free and not isinstance(each, Var | Call | Named))
    if not all(var.integer for var in node.free):
        return True
    return count_of(bound.domain.size) > 1 or not all(head(each) in _ANALYTIC for each in moving)
