"""Guessing the shapes of undeclared letters from what their uses force."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Call,
    Dim,
    Expr,
    Named,
    Num,
    Op,
    Shape,
    ShapeError,
    Sort,
    Var,
    dimension,
    is_matrix,
    is_op,
    num,
    operands,
    size,
    unsigned,
    walk,
)
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context, Guess, Revision
from proofs.notation.names import FAMILY, stem
from proofs.notation.scope import Letter, Standing

_Change = dict[str, Letter]


def expect_array(ctx: Context, expr: Expr, matrix: bool = False, standing: Standing = Standing.BOUNDED) -> None:
    """The text transposes or measures `expr`, which nobody does to a number: its letters had better be arrays."""
    if expr.shape == SCALAR and not ctx.in_library and (changes := _promotions(ctx, expr, matrix, standing)):
        kept = replace(ctx.guess, scalars=ctx.guess.scalars.union(*changes))
        raise Revision(*map(ctx.guess.with_letters, changes), kept)


def expect_matrices(ctx: Context, factors: Sequence[Expr]) -> None:
    """What follows a row or a matrix is an array, and an undeclared A that multiplies an array is a matrix."""
    for left, right in pairwise(factors):
        name = stem(right.name) if isinstance(right, Var) else ""
        if left.shape.cols == 1 or right.shape != SCALAR or name in conventions.SCALARS:
            continue
        if name in conventions.VARIABLES and (changes := _promotions(ctx, right, False, Standing.MENTIONED)):
            raise Revision(*map(ctx.guess.with_letters, changes))
        if name or is_op(right, Op.ENTRY, Op.ADD):
            expect_array(ctx, right, standing=Standing.MENTIONED)
    if any(factor.shape != SCALAR for factor in factors):
        for base in (factor.children[0] if is_op(factor, Op.POW) else factor for factor in factors):
            if isinstance(base, Var) and not base.random and stem(base.name) in conventions.MATRICES:
                expect_array(ctx, base, matrix=True, standing=Standing.MENTIONED)


def _promotions(ctx: Context, expr: Expr, matrix: bool, standing: Standing) -> list[_Change]:
    """The ways to make a scalar formula an array, likeliest first."""
    match expr:
        case Var(name) if ctx.is_open(expr, standing) and not expr.integer:
            vector, table = Shape(ctx.unknown(name), 1), Shape(ctx.unknown(name), ctx.unknown(name, "m"))
            tabular = matrix or (stem(name) in conventions.MATRICES and not expr.random)
            return [_reshaped(ctx, expr, shape) for shape in ((table, vector) if tabular else (vector, table))]
        case Apply(Op.ENTRY, (Var(name) as whole, _)) if ctx.is_open(whole, standing) and ctx.letters[name].family:
            return [_reshaped(ctx, whole, Shape(ctx.unknown(name, "m"), whole.shape.rows))]
        case (
            Apply(Op.NEG | Op.DIV | Op.EXPECT | Op.FINITE, (first, *_))
            | Named(body=first)
            | Bind(Binder.SUM, body=first)
        ):
            return _promotions(ctx, first, matrix, standing)
        case Bind(Binder.ARGMIN | Binder.ARGMAX | Binder.DERIVATIVE, var):
            return _promotions(ctx, var, matrix, standing)
        case Apply(Op.POW, (base, _)) if matrix or (isinstance(base, Var) and stem(base.name) in conventions.MATRICES):
            return _promotions(ctx, base, True, standing)
        case Apply(Op.ADD, terms):
            return next(filter(None, (_promotions(ctx, term, matrix, standing) for term in terms)), [])
        case Apply(Op.MUL) if all(factor.shape == SCALAR for factor in operands(Op.MUL, expr)):
            factors = operands(Op.MUL, expr)[::-1]
            factors.sort(key=lambda each: isinstance(each, Var) and stem(each.name) in conventions.SCALARS)
            return [change for factor in factors for change in _promotions(ctx, factor, matrix, standing)]
    return []


def _reshaped(ctx: Context, var: Var, shape: Shape) -> _Change:
    return {var.name: replace(ctx.letters[var.name], var=replace(var, shape=shape, span=None))}


def repairs(ctx: Context, error: ShapeError) -> Iterator[Guess]:
    """The other guesses under which the operands might fit, likeliest first."""
    guess = ctx.guess
    dims = _without_shared_terms(error.clash) if error.clash else ()
    unknown = sorted(
        (dim for dim in dims if isinstance(dim, Var) and ctx.is_unknown(dim)), key=lambda dim: dim not in ctx.elastic
    )
    other = next((dim for dim in dims if unknown and dim != unknown[0]), None)
    if other is not None and other != 1:
        yield guess.with_size(unknown[0], other)
    for var in (
        node
        for operand in error.operands
        for node in [operand, *operand.children[: not is_op(operand, Op.ENTRY, Op.COLUMN)]]
        if isinstance(node, Var)
    ):
        if (
            ctx.is_open(var, Standing.BOUNDED)
            and ctx.letters[var.name].family
            and var.name + FAMILY not in ctx.letters
            and any(operand.shape == SCALAR for operand in error.operands)
            and not var.name.endswith(FAMILY)
        ):
            yield apart(ctx, var, SCALAR)
    wanted = any(map(is_matrix, error.operands))
    for operand in error.operands:
        if operand.shape == SCALAR:
            yield from map(guess.with_letters, _promotions(ctx, operand, wanted, Standing.MENTIONED))
    for operand in error.operands:
        *before, last = operands(Op.MUL, unsigned(operand))
        if before and last.shape == SCALAR and operand.shape.cols != 1:
            yield from map(guess.with_letters, _promotions(ctx, last, False, Standing.MENTIONED))
        if before and before[0].shape == SCALAR and operand.shape.rows == 1 != operand.shape.cols:
            yield from map(guess.with_letters, _promotions(ctx, before[0], False, Standing.MENTIONED))
        for var in (each for each in operands(Op.MUL, operand) if isinstance(each, Var)):
            if (
                var.shape.cols == 1 != var.shape.rows
                and ctx.is_open(var)
                and not ctx.letters[var.name].family
                and operand is error.operands[0]
                and 1 in dims
                and stem(var.name)[0].isupper()
            ):
                yield guess.with_letters(_reshaped(ctx, var, Shape(var.shape.rows, ctx.unknown(var.name, "m"))))
    loose = unknown or [
        dim for operand in error.operands for dim in reversed(operand.shape) if not dims and ctx.is_unknown(dim)
    ]
    if (
        loose
        and other in (1, None)
        and isinstance(loose[0], Var)
        and (loose[0] in ctx.elastic or loose[0].name[0] == "m")
    ):
        yield guess.with_size(loose[0], 1)


def _without_shared_terms(dims: Sequence[Dim]) -> Sequence[Dim]:
    """The sizes n + k and n + p agree if k and p do."""
    terms = [Counter(operands(Op.ADD, size(dim))) for dim in dims]
    rests = [list((own - other).elements()) for own, other in zip(terms, terms[::-1], strict=True)]
    return [dimension(rest[0]) for rest in rests] if all(len(rest) == 1 for rest in rests) else dims


def apart(ctx: Context, var: Var, shape: Shape) -> Guess:
    """The guess that x, of this shape, is another object than the family of the x_i."""
    members = replace(ctx.letters[var.name], var=replace(var, name=var.name + FAMILY, span=None))
    return ctx.guess.with_letters(
        {var.name + FAMILY: members, var.name: Letter(Var(var.name, shape=shape), Standing.GUESSED)}
    )


def is_certain(ctx: Context, error: ShapeError) -> bool:
    """Whether the clash is between declared shapes, so that no declaration could remove it."""
    if error.clash is None or _is_loose_notation(error) or _may_be_equal(ctx, error.clash):
        return False
    for node in (node for operand in error.operands for node in walk(operand)):
        letter = ctx.letters.get(node.name) if isinstance(node, Var | Call) else None
        if (
            letter
            and letter.standing <= Standing.MENTIONED
            and not letter.var.integer
            and letter.var.name not in ctx.bound
        ):
            return False
        if any(map(ctx.is_unknown, node.shape)) and not (isinstance(node, Var) and letter and letter.declared):
            return False
    return True


def _is_loose_notation(error: ShapeError) -> bool:
    """A bare 0 or 1 may stand for an array, and a set or a law of numbers may be said of each entry."""
    if not any(operand.shape == SCALAR for operand in error.operands):
        return False
    terms = [unsigned(operand) for operand in error.operands]
    return any(term.sort != Sort.VALUE or term in (num(0), num(1)) for term in terms)


def _may_be_equal(ctx: Context, sizes: tuple[Dim, Dim]) -> bool:
    """Sizes are compared as they are written, which misses n + p = p + n, n = 2, and a hypothesis that n = p."""
    if any(ctx.is_unknown(dim) or isinstance(dim, Apply | Bind) for dim in sizes):
        return True
    if sum(isinstance(dim, int) for dim in sizes) == 1 and 1 not in sizes:
        return True
    equations = (each for each in ctx.scope.hypotheses if is_op(each, Op.EQ))
    return any(
        all(isinstance(side, Var | Num) for side in each.children) and not each.free.isdisjoint(sizes)
        for each in equations
    )
