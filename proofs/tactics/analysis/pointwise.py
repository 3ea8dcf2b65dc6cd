"""Inequalities that may hold almost surely, and whose expectations would help to prove a claim."""

from collections.abc import Iterator
from itertools import combinations, permutations, product

from proofs.formula import (
    Apply,
    Binder,
    Expr,
    Num,
    Op,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    is_op,
    is_scalar,
    minus,
    num,
    substitute,
    walk,
    zeros,
)
from proofs.kernel.analysis.closed import multiplied
from proofs.kernel.analysis.facts import SIGNS, Facts, is_random, links
from proofs.kernel.analysis.moments import replaced_free
from proofs.kernel.analysis.proof import cauchy_schwarz

MAX_EVENTS = 4
MAX_BODIES = 5
ZERO = num(0)


def pointwise(claim: Expr, facts: Facts) -> Iterator[list[Expr]]:
    """Batches of proposals `E[a] relation E[b]`, the likeliest first."""
    nodes = [node for node in walk(claim) if is_op(node, Op.EXPECT)]
    if not nodes:
        return
    known = tuple(each for each in nodes[0].args[1:] if each.sort == Sort.VALUE)
    bodies = list(dict.fromkeys(node.args[0] for node in nodes))[:MAX_BODIES]
    scalars = [body for body in bodies if is_scalar(body) and not _is_indicator(body)]
    events = list(dict.fromkeys(event for node in nodes for arg in node.args for event in _events(arg)))

    def averaged(batch: Batch) -> list[Expr]:
        return [apply(op, apply(Op.EXPECT, a, *known), apply(Op.EXPECT, b, *known)) for op, a, b in batch]

    yield averaged(_whole(claim))
    yield averaged(_cells(events))
    if is_op(claim, Op.EQ):
        return
    yield averaged(_tails(events, scalars))
    roots = _roots(scalars)
    yield (
        averaged(_squares(roots)) + averaged(_ranges(facts)) + [cauchy_schwarz(u, v) for u, v in combinations(roots, 2)]
    )
    yield averaged(_signs(bodies)) + averaged(_tangents(scalars))
    yield averaged(_comparisons(scalars))


def _is_indicator(expr: Expr) -> bool:
    return is_op(expr, Op.INDICATOR)


Batch = Iterator[tuple[Op, Expr, Expr]]


def _is_fixed(expr: Expr) -> bool:
    """Whether every random letter stands inside an expectation."""
    if is_op(expr, Op.EXPECT):
        return True
    return not is_random(expr) or (not isinstance(expr, Var) and all(map(_is_fixed, expr.children)))


def _stripped(expr: Expr) -> Expr:
    """A formula of which this one is the expectation."""
    match expr:
        case Apply(Op.EXPECT, (body,)):
            return body
        case Apply(Op.ADD | Op.NEG as op, args):
            return apply(op, *map(_stripped, args))
        case Apply(Op.MUL, (left, right)):
            return (
                apply(Op.MUL, _stripped(left), right) if not is_random(right) else apply(Op.MUL, left, _stripped(right))
            )
        case Apply(Op.DIV, (top, bottom)):
            return apply(Op.DIV, _stripped(top), bottom)
    return expr


def _whole(claim: Expr) -> Batch:
    match claim:
        case Apply(op, (left, right)) if op in SIGNS or op == Op.SUCCEQ:
            yield op, _stripped(left), _stripped(right)


def _events(expr: Expr) -> Iterator[Expr]:
    match expr:
        case Apply(Op.INDICATOR | Op.AND | Op.OR | Op.NOT, args):
            for arg in args:
                yield from _events(arg)
        case _ if expr.sort == Sort.TRUTH:
            yield expr


def _cells(events: list[Expr]) -> Batch:
    """Each combination of the events has a probability, which is zero if they exclude each other."""
    if 0 < len(events) <= MAX_EVENTS:
        for choice in product(*((event, apply(Op.NOT, event)) for event in events)):
            cell = apply(Op.INDICATOR, conjunction(choice))
            yield from ((op, cell, ZERO) for op in (Op.GE, Op.LE)[: 1 + (not all(isinstance(e, Var) for e in events))])


def _signs(bodies: list[Expr]) -> Batch:
    for body in bodies:
        if is_scalar(body):
            yield from ((op, body, ZERO) for op in (Op.GE, Op.GT))
        elif body.shape.rows == body.shape.cols:
            yield Op.SUCCEQ, body, zeros(body.shape)


def _comparisons(bodies: list[Expr]) -> Batch:
    for body in bodies:
        yield Op.GE, _square(minus(body, apply(Op.EXPECT, body))), ZERO
    for a, b in permutations(bodies, 2):
        yield from ((Op.LE, side, b) for side in (a, apply(Op.NEG, a)))


def _square(value: Expr) -> Expr:
    return apply(Op.POW, value, num(2))


def _tails(events: list[Expr], bodies: list[Expr]) -> Batch:
    """Markov's inequality for u ≥ a, applied to u, to its square, and to each body as a function of u."""
    for event in events:
        if is_op(event, Op.GE, Op.GT, Op.LE, Op.LT) and all(map(is_scalar, event.args)):
            u, a = event.args[:: 1 if _is_fixed(event.args[1]) else -1]
            plain = u.args[0] if is_op(u, Op.ABS) else u
            levels = [(u, a), (_square(plain), _square(a))]
            levels += [(body, replaced_free(body, u, a)) for body in bodies if _is_fixed(replaced_free(body, u, a))]
            for (value, level), tail in product(levels, (event, apply(Op.NOT, event))):
                yield Op.LE, multiplied([level, apply(Op.INDICATOR, tail)]), value


def _tangents(bodies: list[Expr]) -> Batch:
    """Jensen's inequality: a convex or concave function of u against its tangent at E[u]."""
    for body, u in permutations(bodies, 2):
        t = Var("#tangent")
        curve = replaced_free(body, u, t)
        if t in curve.free and not is_random(curve):
            mean = apply(Op.EXPECT, u)
            slope = bind(Binder.DERIVATIVE, t, apply(Op.AT, mean), curve)
            line = apply(Op.ADD, substitute(curve, {t: mean}), multiplied([slope, minus(u, mean)]))
            yield from ((op, body, line) for op in (Op.GE, Op.LE))


def _roots(bodies: list[Expr]) -> list[Expr]:
    """The scalars whose squares are among the bodies."""
    roots = []
    for body in bodies:
        match body:
            case Apply(Op.POW, (base, Num(2))):
                roots.append(base)
            case Apply(Op.MUL, (left, right)) if is_scalar(left) and right in (left, apply(Op.TRANSPOSE, left)):
                roots.append(left)
    return list(dict.fromkeys(roots))


def _ranges(facts: Facts) -> Batch:
    """(X − a)(b − X) ≥ 0 for a letter that lies between a and b."""
    gaps = [
        minus(*link.args[:: 1 if link.op in (Op.GE, Op.GT) else -1])
        for hypothesis in facts.hypotheses
        for link in links(hypothesis)
        if isinstance(link, Apply)
        and link.op in (Op.GE, Op.GT, Op.LE, Op.LT)
        and is_random(link)
        and all(map(is_scalar, link.args))
    ]
    for pair in combinations(gaps[:MAX_BODIES], 2):
        yield Op.GE, multiplied(pair), ZERO


def _squares(roots: list[Expr]) -> Batch:
    pairs = [apply(Op.ADD, u, side) for u, v in combinations(roots, 2) for side in (v, apply(Op.NEG, v))]
    for value in (*roots, *pairs):
        yield Op.GE, _square(value), ZERO
