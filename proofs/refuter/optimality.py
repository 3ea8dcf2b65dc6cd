"""Statements on convexity and optimality that samples are too few to vouch for."""

from __future__ import annotations

from collections.abc import Sequence

from proofs.formula import Bind, Binder, Expr, Op, bind, is_binder, is_op, num, random_letters, space, walk
from proofs.refuter.meaning import scales
from proofs.refuter.meaning.evaluator import Evaluator

_GLOBAL = (Binder.CONVEX, Binder.STRICTLY_CONVEX, Binder.SUBDIFFERENTIAL, Binder.ARGMIN, Binder.ARGMAX)
_GLOBAL_VALUES = (Binder.MINIMUM, Binder.MAXIMUM, Binder.INFIMUM, Binder.SUPREMUM)
REACHED = 4  # samples and small dimensions get past a constant up to this


def _has_distant_jump(node: Bind, evaluator: Evaluator) -> bool:
    moving = [each for part in (node.where, node.body) for each in walk(part) if node.var in each.free]
    if any(is_op(each, Op.RANK) for each in moving):  # an optimum is found only where the rank plays no part
        return True
    counts = any(is_op(each, Op.FLOOR, Op.CARD) or (is_op(each, Op.NORM) and each.args[1] == num(0)) for each in moving)
    tests = [each.args[0] for each in moving if is_op(each, Op.INDICATOR)]
    tests += [test for each in moving if is_op(each, Op.CASES) for test in each.args[::2]]
    if random_letters(*tests) and any(is_op(each, Op.EQ, Op.NE) for test in tests for each in walk(test)):
        return True  # it jumps at a single point, which moves with the outcome
    return any(scales.reach(test, evaluator, {}) > REACHED for test in (*tests, *([node.where] if counts else [])))


def has_distant_jump(formulas: Sequence[Expr], evaluator: Evaluator) -> bool:
    """Whether something is said of all of a function's values, and it jumps where samples may never go."""
    return any(
        is_binder(node, *_GLOBAL, *_GLOBAL_VALUES) and not node.var.integer and _has_distant_jump(node, evaluator)
        for formula in formulas
        for node in walk(formula)
    )


def presumed_convexity(claim: Expr) -> list[Expr]:
    """Samples cannot vouch for a subgradient of a function that is not convex."""
    found = [node for node in walk(claim) if is_binder(node, Binder.SUBDIFFERENTIAL) and node.free <= claim.free]
    return [bind(Binder.CONVEX, node.var, space(node.var.shape), node.body) for node in found]
