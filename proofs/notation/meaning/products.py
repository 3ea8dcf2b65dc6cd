"""Products and quotients, written with or without an operator."""

from collections.abc import Sequence
from itertools import pairwise

from proofs.formula import SCALAR, Binder, Expr, Named, Op, Shape, Sort, apply, is_matrix, is_square, is_vector, name_in
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation
from proofs.notation.meaning import conventions, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.ellipses import folded
from proofs.notation.meaning.groups import operand, sequence
from proofs.notation.meaning.shapes import expect_array, expect_matrices
from proofs.notation.syntax import DOTS, Kind, Node, core, is_group, items, joined

_BULLETS = (r"\bullet", "•", "∙")


def is_operator(node: Node) -> bool:
    return node.kind == Kind.SYMBOL and node.text not in ("∞", "…", "∅")


def _split(parts: Sequence[Node]) -> tuple[list[list[Node]], list[Node]]:
    runs: list[list[Node]] = [[]]
    symbols = []
    for part in parts:
        if is_operator(part):
            symbols.append(part)
            runs.append([])
        else:
            runs[-1].append(part)
    return runs, symbols


def product(ctx: Context, parts: Sequence[Node]) -> Expr:
    """Factors side by side bind tighter than a written operator, but `a/bc` may be `(a/b)c`."""
    runs, symbols = _split(parts)
    if not all(runs):
        raise unknown_notation()
    if symbols and all(each.text == "×" for each in symbols) and _are_sets(runs):
        return sets.cartesian(ctx, [run[0] for run in runs])
    if _may_be_vectors(parts) and ctx.choose("pairs in brackets", None, remote=True):
        return algebra.inner(sequence(ctx, parts[0]), sequence(ctx, parts[2]))
    factors = [operand(ctx, part) for part in runs[0]]
    for at, (symbol, after) in enumerate(pairwise(symbols)):
        is_mixed = symbol.text in ("/", "*") and ctx.source[slice(*after.span)] == "%*%"
        if is_mixed and all(operand(ctx, run[-1]).shape != SCALAR for run in runs[at + (symbol.text == "/") : at + 2]):
            raise unknown_notation(after.span)  # R takes %*% first, and other languages go from the left
    for symbol, before, run in zip(symbols, runs, runs[1:], strict=False):
        values = [operand(ctx, part) for part in run]
        if symbol.text == "/":
            cut = _divisor_length(ctx, symbol, before, run)
            factors = [algebra.divide(_multiplied(ctx, factors), _multiplied(ctx, values[:cut])), *values[cut:]]
        else:
            factors = _combined(ctx, symbol, factors, values)
    return _multiplied(ctx, factors)


def _may_be_vectors(parts: Sequence[Node]) -> bool:
    """`[a, b] · [c, d]`."""
    if len(parts) != 3 or parts[1].text != "·":
        return False
    return all(is_group(each, "[]") and len(items(each.args[0])) == 2 for each in parts[::2])


def _are_sets(runs: Sequence[Sequence[Node]]) -> bool:
    """Each is in braces or is an interval, and one at least cannot be a factor in brackets."""
    if any(len(run) > 1 or not is_group(run[0], "{}", "[]", "[)", "(]", "][", "[[", "]]") for run in runs):
        return False
    return any(run[0].args[0].kind == Kind.LIST for run in runs)


def _divisor_length(ctx: Context, slash: Node, before: Sequence[Node], run: Sequence[Node]) -> int:
    """`a/bc` divides by bc, and `1/2x` by 2, but either may be meant. `1/n Σ…` and a typed `1/2 x` are clear."""
    if len(run) == 1:
        return 1
    glued = run[0].span.end == run[1].span.start
    numbers = before[-1].kind == run[0].kind == Kind.NUMBER
    tight = glued and not numbers and core(run[1]).kind == Kind.NAME
    operated = run[1].kind == Kind.CALL and core(run[1].args[0]).kind == Kind.BIG
    clear = operated or (ctx.typed and not glued and run[0].kind == Kind.NUMBER)
    firm = (
        tight
        or (ctx.typed and not glued)
        or (numbers and (not glued or run[1].kind == Kind.GROUP or core(run[1]).text in ("||", "‖‖")))
    )
    quotient = joined(Kind.TERM, [before[-1], slash, *run])
    return 1 if ctx.choose("divisor", quotient, fair=not clear, remote=firm) == tight else len(run)


def _multiplied(ctx: Context, factors: Sequence[Expr]) -> Expr:
    expect_matrices(ctx, factors)
    return algebra.multiply(factors)


def _combined(ctx: Context, symbol: Node, left: list[Expr], right: list[Expr]) -> list[Expr]:
    if symbol.text == "×" and left[-1].sort == right[0].sort == Sort.SET:
        raise unknown_notation(symbol.span)
    if symbol.text == "⊗":
        return [_tensor(ctx, symbol, _multiplied(ctx, left), _multiplied(ctx, right))]
    if symbol.text == "⧵":
        return [apply(Op.INVERSE, _multiplied(ctx, left)), *right]
    if symbol.text == "@" and (row := _as_row(ctx, left, right)):
        return row
    if symbol.text == "@" or all(each.shape == SCALAR for each in left) or all(each.shape == SCALAR for each in right):
        if symbol.text == "∘" and any(
            name_in(each) in conventions.FUNCTIONS or isinstance(each, Named) for each in left
        ):
            raise unknown_notation(symbol.span)
        return left + right
    first = _multiplied(ctx, left)
    if symbol.text in ("⊙", "∘"):
        second = _multiplied(ctx, right)
        return [first, second] if SCALAR in (first.shape, second.shape) else [apply(Op.HADAMARD, first, second)]
    if first.shape == SCALAR:
        return [first, *right]
    if is_matrix(first) and ctx.source[slice(*symbol.span)].strip() in _BULLETS:
        second = _multiplied(ctx, right)
        if is_matrix(second) and ctx.choose("bullet", None, remote=True):
            return [algebra.inner(first, second)]
    if symbol.text == "×" and first.shape == _multiplied(ctx, right).shape == Shape(3, 1):
        raise unknown_notation(symbol.span)  # a cross product
    if symbol.text == "·" and first.shape.cols == 1 and any(map(ctx.is_unknown, first.shape)):
        other = _multiplied(ctx, right)
        if other.shape.cols == 1 != other.shape.rows:
            apply(Op.EQ, first, other)  # gives two undeclared vectors one size
    if symbol.text in ("·", ".") and is_vector(first) and first.shape == (second := _multiplied(ctx, right)).shape:
        entrywise = algebra.is_entrywise(first) and algebra.is_entrywise(second)
        return [
            apply(Op.HADAMARD, first, second)
            if ctx.choose("dot", symbol, fair=False) != entrywise
            else algebra.inner(first, second)
        ]
    if symbol.text == "*" and first.shape == (second := _multiplied(ctx, right)).shape:
        # NumPy and R multiply entry by entry; Matlab and handwriting do not.
        coded = "@" in ctx.source or "%*%" in ctx.source
        if not is_square(first) or (coded and not ctx.choose("star", None, remote=True)):
            return [apply(Op.HADAMARD, first, second)]
    return left + right


def _tensor(ctx: Context, symbol: Node, left: Expr, right: Expr) -> Expr:
    """Kronecker's product. Between two columns it may also be the outer product."""
    for each in (left, right):
        expect_array(ctx, each, matrix=True)
    if SCALAR in (left.shape, right.shape):
        raise unknown_notation(symbol.span)
    if left.shape.cols == right.shape.cols == 1 and ctx.choose("outer product", None):
        return apply(Op.MUL, left, apply(Op.TRANSPOSE, right))
    return apply(Op.KRONECKER, left, right)


def _as_row(ctx: Context, left: list[Expr], right: list[Expr]) -> list[Expr] | None:
    """A vector of NumPy or R has no orientation: it is a row on the left of a product, and the result is a vector."""
    vector, other = _multiplied(ctx, left), _multiplied(ctx, right)
    if vector.shape.cols != 1 or vector.shape == SCALAR or other.shape.rows != vector.shape.rows:
        return None
    return [apply(Op.MUL, apply(Op.TRANSPOSE, other), vector)]


def dotted_product(ctx: Context, factors: Sequence[Node]) -> Expr:
    runs, symbols = _split(factors)
    runs = [part for run in runs for part in _around_dots(run)]
    if not all(runs) or any(each.text not in ("·", "×", "*", ".", "@") for each in symbols):
        raise unknown_notation()
    return algebra.multiply(folded(ctx, Binder.PRODUCT, [joined(Kind.TERM, run) for run in runs], ctx.value))


def _around_dots(run: list[Node]) -> list[list[Node]]:
    """The terms of `a_1 b_1 a_2 b_2 ⋯ a_n b_n`. Each has as many factors as the last."""
    if DOTS not in run or run == [DOTS]:
        return [run]
    at = run.index(DOTS)
    last = run[at + 1 :]
    width = len(last) or at
    before = [run[max(end - width, 0) : end] for end in range(at, 0, -width)]
    return [*before[::-1], [DOTS], *([last] if last else [])]
