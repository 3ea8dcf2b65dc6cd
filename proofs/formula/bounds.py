"""Binders over a letter that the hypotheses keep within bounds.

Given T > 0, a limit as T → 0 is taken from the right. Given x > 0, min_x may run over the positive numbers alone.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from proofs.formula.build import apply, bind, conjunction, num
from proofs.formula.operators import ORDERS, Binder, Op
from proofs.formula.queries import conjuncts, is_binder, is_op, meaning, premises_and_conclusion, random_letters
from proofs.formula.rewrite import substitute, walk
from proofs.formula.ties import LOCAL, OPTIMA, with_binders
from proofs.formula.tree import SCALAR, TRUE, Apply, Bind, Expr, Num, Problem, Var

_OVER_A_SET = (*OPTIMA, Binder.CONVEX, Binder.STRICTLY_CONVEX, Binder.SUBDIFFERENTIAL)


def one_sided(problem: Problem) -> Problem:
    """The problem with each limit at the very edge of a bound taken from within."""

    def sided(node: Bind) -> Bind:
        sides = {side for end, side in _ends(node, problem) if end == _point(node)} if _is_two_sided(node) else set()
        return _from_side(node, sides.pop()) if len(sides) == 1 else node

    return with_binders(problem, sided)


def narrowed(problem: Problem) -> list[Problem]:
    """The other readings, in which the bounds on a letter also hold of the bound letter of that name."""

    def within(side: int, node: Bind) -> Bind:
        if _is_two_sided(node) and _may_be_at_an_edge(node, problem):
            return _from_side(node, side)
        if node.binder not in _OVER_A_SET or (node.var.integer and is_op(node.domain, Op.RANGE)):
            return node
        own = [] if node.where == TRUE else list(conjuncts(node.where))
        inside = [] if node.binder in LOCAL else [apply(Op.IN, node.var, node.domain)]
        more = [each for each in _bounds(node, problem) if each not in (*own, *inside)]
        return bind(node.binder, node.var, node.domain, node.body, conjunction(own + more), node.span) if more else node

    right = with_binders(problem, partial(within, 1))
    return [] if right is problem else list(dict.fromkeys((right, with_binders(problem, partial(within, -1)))))


def loose_bounds(problem: Problem) -> list[Expr]:
    """Bounds on the number in an optimum, by letters that the claim does not fix: x² + y² ≤ 1 for min_x x²."""
    fixed = problem.claim.free
    return [
        bound
        for node in walk(problem.claim)
        if is_binder(node, *OPTIMA) and node.var.shape == SCALAR and not node.var.integer and node.var not in fixed
        for bound in _bounds(node, problem)
        if any(not var.integer for var in bound.free - fixed - {node.var})
    ]


def _point(limit: Bind) -> Expr:
    return meaning(limit.domain.children[0])


def _is_two_sided(node: Bind) -> bool:
    if node.binder != Binder.LIMIT or node.var.shape != SCALAR or node.domain.children[1] != num(0):
        return False
    return not any(is_op(each, Op.INFINITY) for each in walk(_point(node)))


def _from_side(limit: Bind, side: int) -> Bind:
    place = apply(Op.TOWARDS, limit.domain.children[0], num(side))
    return bind(limit.binder, limit.var, place, limit.body, limit.where, limit.span)


def _may_be_at_an_edge(limit: Bind, problem: Problem) -> bool:
    """A bound is plainly no edge only where its ends and the point are different numbers."""
    point = _number(_point(limit))
    for bound in _bounds(limit, problem):
        ends = [_number(end) for end, _ in _ends_of(bound, limit.var)]
        if not is_op(bound, Op.NE) and (not ends or point is None or None in ends or point in ends):
            return True
    return False


def _number(expr: Expr) -> Fraction | float | None:
    match meaning(expr):
        case Num(value):
            return value
        case Apply(Op.INFINITY):
            return math.inf
        case Apply(Op.NEG, (inner,)) if (opposite := _number(inner)) is not None:
            return -opposite
    return None


def _ends(node: Bind, problem: Problem) -> list[tuple[Expr, int]]:
    return [end for bound in _bounds(node, problem) for end in _ends_of(bound, node.var)]


def _ends_of(bound: Expr, var: Var) -> list[tuple[Expr, int]]:
    """Each end, with the side of it on which the letter lies."""
    if is_op(bound, *ORDERS):
        low, high = map(meaning, bound.args[:: 1 if bound.op in (Op.LT, Op.LE) else -1])
        return [(low, 1)] if high == var else [(high, -1)] if low == var else []
    if is_op(bound, Op.IN) and meaning(bound.args[0]) == var and is_op(span := meaning(bound.args[1]), Op.INTERVAL):
        return [(meaning(span.args[0]), 1), (meaning(span.args[1]), -1)]
    return []


def _bounds(node: Bind, problem: Problem) -> list[Expr]:
    """What is given of the letter with the binder's name, said of the binder's own."""
    premises, _ = premises_and_conclusion(problem.claim)
    given = list(map(meaning, conjuncts(*problem.hypotheses, *problem.presumed, *premises)))
    found = [each for each in given if _is_bound(each)]
    if node.binder == Binder.LIMIT or (node.where == TRUE and is_op(node.domain, Op.REALS)):
        found += _parameter_ranges(given)
    return [
        substitute(each, {var: node.var})
        for each in dict.fromkeys(found)
        for var in each.free
        if (var.name, var.shape) == (node.var.name, node.var.shape)
    ]


def _is_bound(statement: Expr) -> bool:
    if is_binder(statement, Binder.FORALL) and statement.var.integer:
        return all(_is_bound(meaning(each)) for each in conjuncts(statement.body))
    if is_op(statement, Op.OR):
        return all(_is_bound(meaning(each)) for each in conjuncts(*statement.args))
    # To be an optimiser, or to have a given slope, is said of one point.
    return (
        is_op(statement, Op.EQ, Op.IN, Op.NE, Op.SUCC, Op.SUCCEQ, *ORDERS)
        and not random_letters(statement)
        and not any(is_binder(each, Binder.ARGMIN, Binder.ARGMAX, *LOCAL) for each in walk(statement))
    )


def _parameter_ranges(statements: Sequence[Expr]) -> Iterator[Expr]:
    laws = (meaning(node.args[1]) for each in statements for node in walk(each) if is_op(node, Op.FOLLOWS))
    for law in laws:
        if not isinstance(law, Apply) or random_letters(law):
            continue
        if law.op in (Op.BERNOULLI, Op.BINOMIAL, Op.GEOMETRIC):
            yield from (apply(Op.GE, law.args[-1], num(0)), apply(Op.LE, law.args[-1], num(1)))
        elif law.op == Op.UNIFORM and is_op(span := meaning(law.args[0]), Op.INTERVAL):
            yield apply(Op.LT, *span.args[:2])
        elif law.op not in (Op.UNIFORM, Op.CATEGORICAL):
            is_located = law.op in (Op.NORMAL, Op.LOG_NORMAL, Op.LAPLACE, Op.CAUCHY)
            yield from (apply(Op.GT, each, num(0)) for each in law.args[is_located:] if each.shape == SCALAR)
