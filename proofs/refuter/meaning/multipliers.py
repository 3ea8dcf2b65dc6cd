"""The minimiser of a smooth convex problem, confirmed by the Karush–Kuhn–Tucker conditions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import combinations

from flint import fmpq

from proofs.formula import Apply, Expr, Op, meaning, minus
from proofs.refuter.arithmetic import matrices, roots
from proofs.refuter.arithmetic.matrices import Matrix, Value, count_of, dot, entries, entrywise, shaped
from proofs.refuter.arithmetic.scalars import ALLOWED, ONE, ZERO, Scalar, centre, compare
from proofs.refuter.arithmetic.spectra import pivots_positive
from proofs.refuter.arithmetic.truth import TRUE, NoValueError, every
from proofs.refuter.meaning.convexity import Is, surely
from proofs.refuter.meaning.derivatives import Function, derivative
from proofs.refuter.meaning.frames import Bound

MAX_ACTIVE_SETS = 4


def comparisons(where: Expr) -> list[Apply] | None:
    """The comparisons of which `where` is the conjunction; None if it is something else."""
    match meaning(where):
        case Apply(Op.AND, parts):
            each = [comparisons(part) for part in parts]
            return None if None in each else [condition for part in each for condition in part or ()]
        case Apply(op) as comparison if op in ALLOWED:
            return [comparison]
    return None


def excess(comparison: Apply, bound: Bound, x: Value) -> list[Scalar]:
    """By how much each entry breaks the comparison: at most 0 where an inequality holds."""
    frame = {**bound.frame, bound.node.var.name: x}
    left, right = (bound.evaluator.run(side, frame) for side in comparison.args)
    return entries(entrywise(lambda a, b: b - a if comparison.op in (Op.GT, Op.GE) else a - b, left, right))


def _is_convex(comparison: Apply, bound: Bound) -> bool:
    low, high = comparison.args[::-1] if comparison.op in (Op.GT, Op.GE) else comparison.args
    if comparison.op is Op.EQ:
        return surely(bound, Is.AFFINE, minus(low, high))
    return surely(bound, Is.CONVEX, low) and surely(bound, Is.CONCAVE, high)


def _solved(bound: Bound, cost: Callable[[Value], Scalar], active: Sequence[Apply], start: list[fmpq]) -> Value | None:
    size, count = bound.domain.size, len(start)

    def excesses(data: Sequence[Scalar]) -> list[Scalar]:
        return [gap for comparison in active for gap in excess(comparison, bound, shaped(size, data))]

    def gradient(data: Sequence[Scalar], weights: Sequence[Scalar]) -> Matrix:
        lagrangian = Function(lambda x: cost(shaped(size, x.data)) + dot(weights, excesses(x.data)))
        return derivative(lagrangian, Matrix(count, 1, list(data)))

    def system(data: list[Scalar]) -> list[Scalar]:
        return gradient(data[:count], data[count:]).data + excesses(data[:count])

    kinds = [comparison.op for comparison in active for _ in excess(comparison, bound, shaped(size, start))]
    found = roots.zero_of(system, start + [ONE] * len(kinds), range(count + len(kinds)))
    point, weights = found[:count], found[count:]
    pushing = every(compare(w, ZERO, (1, 0)) for w, op in zip(weights, kinds, strict=True) if op is not Op.EQ)
    # The Lagrangian is convex: if it curves upwards along the active constraints, no other point is a minimiser.
    hessian = derivative(Function(lambda x: gradient(x.data, weights)), Matrix(count, 1, point))
    if kinds:
        normals = derivative(Function(lambda x: Matrix(len(kinds), 1, excesses(x.data))), Matrix(count, 1, point))
        held = [row for row, w, op in zip(normals.lines(), weights, kinds, strict=True) if op is Op.EQ or w > 0]
        hessian = hessian + matrices.tabulate(
            count, count, lambda i, j: dot([r[i] for r in held], [r[j] for r in held])
        )
    return shaped(size, point) if pushing == TRUE and pivots_positive(hessian, strictly=True) else None


def minimiser(bound: Bound, cost: Callable[[Value], Scalar], starts: Sequence[Value]) -> Value | None:
    """The only minimiser of a cost that is known to be convex, if Newton's method finds it from one of the starts."""
    conditions = comparisons(bound.node.where)
    equations = [each for each in conditions or () if each.op is Op.EQ]
    if not all(_is_convex(each, bound) for each in equations):
        return None
    closed = [each for each in conditions or () if each.op in (Op.LE, Op.GE) and _is_convex(each, bound)]
    choices = [chosen for count in range(len(closed) + 1) for chosen in combinations(closed, count)]
    for start in starts if count_of(bound.domain.size) else ():
        for chosen in choices[:MAX_ACTIVE_SETS]:
            active = [*equations, *chosen]
            with suppress(NoValueError):
                x = _solved(bound, cost, active, [centre(entry) for entry in entries(start)])
                if x is not None and bound.domain.contains(x) == TRUE:
                    frame = {**bound.frame, bound.node.var.name: x}
                    others = [bound.node.where] if conditions is None else [c for c in conditions if c not in active]
                    if every(bound.evaluator.run(each, frame) for each in others) == TRUE:
                        return x
    return None
