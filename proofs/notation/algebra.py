"""Operations on typed formulas, with the liberties that writers take: 0 for a zero vector, a point plus a set."""

from collections.abc import Callable, Sequence
from functools import reduce

from proofs.formula import (
    FALSE,
    INFINITY,
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Dim,
    Expr,
    Named,
    Num,
    Op,
    Shape,
    ShapeError,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    dimension,
    fresh,
    identity,
    indices,
    is_binder,
    is_matrix,
    is_op,
    is_square,
    is_vector,
    length,
    meaning,
    minus,
    num,
    ones,
    space,
    substitute,
    times,
    zeros,
)
from proofs.formula.operators import ENTRYWISE
from proofs.notation.errors import unreadable

INTEGERS = apply(Op.INTEGERS)


def is_integer(expr: Expr) -> bool:
    match meaning(expr):
        case Num(value):
            return value.denominator == 1
        case Var() as var:
            return var.integer
        case Apply(Op.ADD | Op.NEG | Op.MUL | Op.MAX | Op.MIN, args):
            return all(map(is_integer, args))
        case Bind(Binder.MAXIMUM | Binder.MINIMUM, body=body):
            return is_integer(body)
        case other:
            return is_op(other, Op.CARD, Op.FLOOR, Op.RANK)


def holds_integers(members: Expr) -> bool:
    match meaning(members):
        case Apply(Op.FINITE, args):
            return all(map(is_integer, args))
        case Apply(Op.DIFFERENCE | Op.INTERSECTION | Op.UNION as op, args):
            return all(map(holds_integers, args)) if op == Op.UNION else holds_integers(args[0])
        case Bind(Binder.SET, body=body):
            return is_integer(body)
        case Var() as var:
            return var.integer
        case other:
            return is_op(other, Op.RANGE, Op.INTEGERS)


def shifted(expr: Expr, by: int) -> Expr:
    if isinstance(expr, Num):
        return num(expr.value + by)
    return apply(Op.ADD, expr, num(by) if by > 0 else apply(Op.NEG, num(-by))) if by else expr


def interval(low: Expr, high: Expr, closed_low: bool | None = None, closed_high: bool | None = None) -> Expr:
    """An end of which nothing is said is included if it is finite."""

    def included(end: Expr, closed: bool | None) -> Expr:
        infinite = end in (INFINITY, apply(Op.NEG, INFINITY))
        if closed and infinite:
            raise unreadable(
                "an interval that holds ∞ is not read: open this end if you mean real numbers",
                "un intervalle qui contient ∞ n'est pas lu : ouvrez cette borne s'il s'agit de réels",
            )
        return FALSE if infinite or closed is False else TRUE

    return apply(Op.INTERVAL, low, high, included(low, closed_low), included(high, closed_high))


def everything(var: Var) -> Expr:
    return INTEGERS if var.integer else space(var.shape)


def closed(binder: Binder, bound: Sequence[Var], conditions: Sequence[Expr], body: Expr) -> Expr:
    """Bind each variable, over the set that a condition puts it in and under the conditions that mention it."""
    left = list(conditions)
    for position, var in reversed(list(enumerate(bound))):
        own = [each for each in left if var in each.free or position == 0]
        left = [each for each in left if each not in own]
        member = next(
            (
                each
                for each in own
                if is_op(each, Op.IN) and each.children[0] == var and var not in each.children[1].free
            ),
            None,
        )
        domain = member.children[1] if member else everything(var)
        body = bind(binder, var, domain, body, conjunction([each for each in own if each is not member]))
    return body


def transposed(expr: Expr) -> Expr:
    if is_op(expr, Op.TRANSPOSE) and is_op(expr.children[0], Op.ABOVE, Op.ROW):
        return expr.children[0]
    return expr if expr.shape == SCALAR else apply(Op.TRANSPOSE, expr)


def filled(scalar: Expr, shape: Shape) -> Expr:
    if scalar == num(0):
        return zeros(shape)
    return ones(shape) if scalar == num(1) else times(scalar, ones(shape))


def fitted(expr: Expr, shape: Shape) -> Expr:
    """A written 0 takes the shape that is needed, and so does {0}."""
    if is_op(expr, Op.FINITE) and expr.children == (num(0),):
        return apply(Op.FINITE, fitted(num(0), shape))
    return filled(expr, shape) if shape != SCALAR and expr == num(0) else expr


def _is_literal(expr: Expr) -> bool:
    return isinstance(expr, Num) or (is_op(expr, Op.NEG) and _is_literal(expr.children[0]))


def is_entrywise(expr: Expr) -> bool:
    """Whether an array comes from a function applied to each entry, so that the text works entry by entry."""
    if expr.shape == SCALAR:
        return False
    match expr:
        case Named(args=args, body=body) if args:
            return is_entrywise(body) or is_binder(body, Binder.STACK)
        case Apply(Op.NEG | Op.ADD | Op.HADAMARD | Op.DIV, args):
            return any(map(is_entrywise, args)) or (expr.op == Op.DIV and args[1].shape != SCALAR)
        case Apply(Op.MUL, args):
            return SCALAR in (args[0].shape, args[1].shape) and any(map(is_entrywise, args))
    return isinstance(expr, Apply) and expr.op in ENTRYWISE


def add(terms: Sequence[Expr], repeat: bool = False) -> Expr:
    """A number is repeated along a vector, and so is any scalar where the text works entry by entry."""
    if any(term.sort == Sort.SET for term in terms):
        return pointwise(add, terms)
    array = next((term for term in terms if term.shape != SCALAR), None)
    if array is not None:
        repeat = repeat or any(map(is_entrywise, terms))
        _refuse_broadcasting(terms)
        terms = [_repeated(term, array, repeat) if term.shape == SCALAR else term for term in terms]
    return apply(Op.ADD, *terms)


def _refuse_broadcasting(terms: Sequence[Expr]) -> None:
    """Code adds a bias to each row or column of a table. Beside a square matrix, that is a fault of algebra."""
    table = next((term for term in terms if is_matrix(term) and not is_square(term)), None)
    if table is not None and any(is_vector(term) and length(term) in table.shape for term in terms):
        raise unreadable(
            "a vector may be added to each row or column of this matrix: write its product with a vector of ones",
            "un vecteur s'ajoute peut-être à chaque ligne ou colonne : écrivez son produit avec un vecteur de uns",
        )


def _repeated(term: Expr, array: Expr, repeat: bool) -> Expr:
    if term == num(1) and is_square(array) and not repeat:
        return identity(array.shape.rows)
    if not (repeat or term == num(0) or (_is_literal(term) and is_vector(array))):
        return term
    return apply(Op.NEG, filled(term.children[0], array.shape)) if is_op(term, Op.NEG) else filled(term, array.shape)


def negated(expr: Expr) -> Expr:
    return pointwise(lambda parts: apply(Op.NEG, *parts), [expr])


def pointwise(operation: Callable[[Sequence[Expr]], Expr], operands: Sequence[Expr]) -> Expr:
    """An operation on values, extended to sets: all the values that it takes on their members."""
    points: list[Expr] = []
    members: list[tuple[Var, Expr]] = []
    for operand in operands:
        if operand.sort == Sort.SET and not is_minimiser(operand):
            members.append((fresh(Var("z", shape=operand.shape), *operands, *points), operand))
        points.append(members[-1][0] if members and members[-1][1] is operand else point(operand))
    value = operation(points)
    if len(members) < 2:
        return bind(Binder.SET, *members[0], value) if members else value
    result = fresh(Var("u", shape=value.shape), value, *operands)
    reached = closed(
        Binder.EXISTS,
        [var for var, _ in members],
        [apply(Op.IN, *pair) for pair in members],
        apply(Op.EQ, result, value),
    )
    return bind(Binder.SET, result, space(result.shape), result, reached)


def is_minimiser(expr: Expr) -> bool:
    return is_binder(meaning(expr), Binder.ARGMIN, Binder.ARGMAX)


def point(expr: Expr) -> Expr:
    return apply(Op.THE, expr) if is_minimiser(expr) else expr


def multiply(factors: Sequence[Expr]) -> Expr:
    """Left to right, except that a 1×1 product may stand anywhere as a scalar."""
    if any(factor.sort == Sort.SET for factor in factors):
        return pointwise(multiply, factors)
    try:
        return reduce(_times, factors)
    except ShapeError:
        for start in range(1, len(factors) - 1):
            stop = next(
                (k for k in range(start + 1, len(factors)) if factors[k].shape.cols == 1 != factors[k].shape.rows), 0
            )
            if stop and factors[start].shape.rows == 1 != factors[start].shape.cols:
                return multiply([*factors[:start], reduce(_times, factors[start : stop + 1]), *factors[stop + 1 :]])
        raise


def _times(left: Expr, right: Expr) -> Expr:
    if left.shape == right.shape and is_vector(left) and is_entrywise(left) and is_entrywise(right):
        return apply(Op.HADAMARD, left, right)
    return apply(Op.MUL, left, right)


def divide(top: Expr, bottom: Expr) -> Expr:
    if is_square(bottom) and not is_entrywise(bottom) and top.shape in (SCALAR, bottom.shape):
        raise unreadable("a division by a matrix is ambiguous", "une division par une matrice est ambiguë", bottom.span)
    if isinstance(top, Num) and isinstance(bottom, Num) and bottom.value > 1:
        ratio = top.value / bottom.value
        if (ratio.numerator, ratio.denominator) == (top.value, bottom.value):
            return num(ratio)
    return pointwise(lambda parts: apply(Op.DIV, *parts), [top, bottom])


def inner(left: Expr, right: Expr) -> Expr:
    if is_matrix(left) and is_matrix(right):
        return apply(Op.TRACE, apply(Op.MUL, transposed(left), right))
    if SCALAR in (left.shape, right.shape) and left.shape != right.shape:
        apply(Op.ADD, left, right)  # reports the clash, which a product would hide
    return apply(Op.MUL, transposed(as_column(left)), as_column(right))


def distance(a: Expr, b: Expr) -> Expr:
    return apply(Op.ABS, minus(a, b)) if a.shape == SCALAR else apply(Op.NORM, minus(a, b), num(2))


def as_column(vector: Expr) -> Expr:
    return transposed(vector) if vector.shape.rows == 1 else vector


def stack(index: Var, count: Dim, body: Expr) -> Expr:
    """The array of the `body`'s values; simply x where these are the entries or columns of x."""
    match body:
        case Apply(Op.ENTRY | Op.COLUMN | Op.ROW as op, (whole, at)) if at == index and index not in whole.free:
            if count == {Op.ENTRY: length(whole), Op.ROW: whole.shape.rows, Op.COLUMN: whole.shape.cols}[op]:
                return as_column(whole) if op == Op.ENTRY else whole
    return bind(Binder.STACK, index, indices(count), body)


def satisfying(var: Var, members: Expr, condition: Expr) -> Expr:
    """The members that meet a condition on `var`."""
    if is_op(members, Op.REALS) and is_op(condition, Op.IN) and condition.children[0] == var:
        return condition.children[1]
    return bind(Binder.SET, var, members, var, condition)


def new_index(*avoid: Expr, name: str = "i") -> Var:
    return fresh(Var(name, integer=True), *avoid)


def entry(array: Expr, *at: Expr) -> Expr:
    match meaning(array):
        case Bind(Binder.STACK, index, body=Apply(Op.CASES, (Apply(Op.EQ, (k, j)), value, *_))):
            if k == index and at == (j,):
                return substitute(value, {index: j})
    return apply(Op.ENTRY, array, *at)


def with_entry(vector: Expr, at: Expr, value: Expr) -> Expr:
    """The vector with one entry replaced."""
    k = new_index(vector, at, value, name="k")
    return bind(
        Binder.STACK, k, indices(length(vector)), apply(Op.CASES, apply(Op.EQ, k, at), value, TRUE, entry(vector, k))
    )


def each_entry(
    function: Callable[[Sequence[Expr]], Expr], args: Sequence[Expr], spread: Sequence[int], *avoid: Expr
) -> Expr:
    """A function of scalars, applied to the entries of the arguments at the positions `spread`."""
    shape = apply(Op.MAX, *(args[k] for k in spread)).shape
    i = new_index(*args, *avoid)
    j = new_index(*args, *avoid, i, name="j")
    at = (i,) if 1 in shape else (i, j)
    value = function([entry(arg, *at) if k in spread else arg for k, arg in enumerate(args)])
    apply(Op.INTERVAL, value, value, TRUE, TRUE)  # reports a value that is not a scalar
    if 1 not in shape:
        return stack(j, shape.cols, stack(i, shape.rows, value))
    column = stack(i, length(args[spread[0]]), value)
    return column if shape.cols == 1 else transposed(column)


def dimension_of(expr: Expr) -> Dim:
    return dimension(meaning(expr))
