"""What is said of random values: that they follow a law, or are independent."""

from collections.abc import Sequence
from itertools import combinations

from proofs.formula import (
    SCALAR,
    Binder,
    Expr,
    Op,
    Shape,
    Sort,
    apply,
    conjunction,
    is_matrix,
    is_op,
    num,
)
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import binders, conventions, definitions, events, laws, probability
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.ellipses import folded
from proofs.notation.meaning.randomness import make_random
from proofs.notation.names import name_of, stem
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    call_of,
    is_group,
    items,
    letters,
)


def follows(ctx: Context, left: Node, right: Node) -> Expr:
    value = ctx.value(left)
    make_random(ctx, value, surely=True)
    if is_group(right, "()") and len(moments := items(right.args[0])) == 2:
        # `ε ∼ (0, σ²I)` gives a mean and a variance, and no law.
        heads = (Node(Kind.NAME, r"\mathbb{E}", (), left.span), Node(Kind.WORD, "Var", (), left.span))
        return conjunction(
            [
                ctx.truth(binders.relation(call_of(head, left), "=", each))
                for head, each in zip(heads, moments, strict=True)
            ]
        )
    if is_matrix(value):
        raise unreadable("give the law of a row or of an entry", "donnez la loi d'une ligne ou d'un coefficient")
    law = laws.law(ctx, right, value.shape)
    if is_op(value, Op.ABOVE) and is_op(law, Op.NORMAL) and law.shape == value.shape == Shape(2, 1):
        return probability.normal_pair(*value.children, *law.children)
    return apply(Op.FOLLOWS, value, law)


def perpendicular(ctx: Context, *sides: Node) -> Expr:
    """Independence, or orthogonality between vectors that are not random. A chain relates all its sides."""
    if any(ctx.read(each).sort == Sort.TRUTH for each in sides):
        return independence(ctx, Op.INDEPENDENT, sides)
    values = [ctx.value(each) for each in sides]
    fixed = not any(
        var.random or (stem(var.name) in conventions.RANDOM and var.shape.cols == 1)
        for value in values
        for var in value.free
    )
    if fixed and all(value.shape != SCALAR for value in values):
        return orthogonal(values)
    if not any(var.random for value in values for var in value.free):
        small = all(var.name in ("u", "v", "w") and ctx.is_open(var) for value in values for var in value.free)
        if small or (all(value.shape != SCALAR for value in values) and not any(map(_is_variate, values))):
            raise unknown_notation(sides[0].span)  # orthogonal, or independent
    return independence(ctx, Op.INDEPENDENT, sides)


def _is_variate(value: Expr) -> bool:
    return any(stem(var.name) in conventions.RANDOM - {"U", "V", "W"} for var in value.free)


def orthogonal(values: Sequence[Expr]) -> Expr:
    products = (algebra.multiply([algebra.transposed(a), b]) for a, b in combinations(values, 2))
    return conjunction([apply(Op.EQ, each, algebra.fitted(num(0), each.shape)) for each in products])


def independence(ctx: Context, op: Op, subjects: Sequence[Node]) -> Expr:
    if all(events.is_event(ctx, each) for each in subjects):
        return apply(op, *(apply(Op.INDICATOR, events.event(ctx, each)) for each in subjects))
    index = [
        Node(Kind.NAME, name) for name in sorted(letters(subjects[0]) & conventions.INDICES) if name not in ctx.bound
    ]
    if DOTS in subjects or (len(subjects) == 1 and index):
        columns = _coordinates(subjects)
        values = [
            value
            for column in columns
            for value in (
                folded(ctx, Binder.STACK, column, ctx.value)
                if DOTS in column
                else [definitions.gathered(ctx, index[:1], column[0])]
            )
        ]
        if len(values) != len(columns) or (len(values) > 1 and op != Op.IID):
            raise unknown_notation()
    else:
        values = [ctx.value(each) for each in subjects]
    for value in values:
        make_random(ctx, value, surely=True)
    if op == Op.IID and len(values) > 1 and DOTS not in subjects:
        values = [apply(Op.ABOVE if values[0].shape == SCALAR else Op.BESIDE, *values)]
    # Said of one vector, the word may be about its entries, or about the variables that were named before it.
    if len(values) == 1 and (
        values[0].shape == SCALAR or (name_of(subjects[0]) and op != Op.IID and not index and DOTS not in subjects)
    ):
        raise unknown_notation()
    return apply(op, *values)


def _coordinates(subjects: Sequence[Node]) -> list[list[Node]]:
    """`(X_1, Y_1), …, (X_n, Y_n)` as the list of the X_i and that of the Y_i."""
    widths = {len(items(each.args[0])) if is_group(each, "()") else 0 for each in subjects if each != DOTS}
    if subjects[0] == DOTS or len(widths) > 1 or 0 in widths:
        return [list(subjects)]
    return [[each if each == DOTS else items(each.args[0])[k] for each in subjects] for k in range(min(widths))]
