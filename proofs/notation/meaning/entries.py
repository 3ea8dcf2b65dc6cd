"""Entries, rows, columns and blocks of an array."""

from proofs.formula import (
    SCALAR,
    Dim,
    Expr,
    Num,
    Op,
    Sort,
    Var,
    apply,
    indices,
    is_matrix,
    is_op,
    is_square,
    is_vector,
    length,
    name_in,
    num,
)
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import definitions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.names import stem
from proofs.notation.syntax import Kind, Node, bare, items


def in_range(ctx: Context, index: Expr, dim: Dim) -> Expr:
    if isinstance(index, Num) and (index.value < 1 or (isinstance(dim, int) and index.value > dim)):
        raise unreadable("this index is out of range", "cet indice est hors des bornes", index.span)
    if isinstance(index, Num) and index.value > 1 and not isinstance(dim, int):
        ctx.ranges.append(apply(Op.LE, index, dim))
    ctx.runs_along(index, dim)
    return index


def entry_at(ctx: Context, array: Expr, *at: Expr) -> Expr:
    for index, dim in zip(at, array.shape if len(at) == 2 else [length(array)], strict=True):
        in_range(ctx, index, dim)
    return algebra.entry(array, *at)


def part_of(ctx: Context, array: Expr, index: Node) -> Expr:
    """An entry, row, column or block of an array."""
    parts = definitions.subscript_parts(bare(index) if len(items(bare(index))) == 2 else index)
    if is_matrix(array) and index.kind == Kind.NUMBER and len(index.text) == 2:
        parts = tuple(Node(Kind.NUMBER, digit, (), index.span) for digit in index.text)
    expect_array(ctx, array, matrix=len(parts) == 2)
    if len(parts) == 2 and is_vector(array) and isinstance(array, Var):
        expect_array(ctx, apply(Op.ENTRY, array, num(1)))
    if array.shape == SCALAR or len(parts) > 2 or (len(parts) == 2 and not is_matrix(array)):
        raise unreadable("this subscript picks nothing here", "cet indice ne désigne rien ici")
    if len(parts) == 2:
        first, second = parts[::-1] if _is_member_first(ctx, array, parts) else parts
        row, column = _selection(ctx, first, array.shape.rows), _selection(ctx, second, array.shape.cols)
        if row is not None and column is not None and row.sort == column.sort == Sort.VALUE:
            return entry_at(ctx, array, row, column)
        return _select(ctx, _select(ctx, array, row, rows=True), column, rows=False)
    chosen = _selection(ctx, parts[0], array.shape.cols if is_matrix(array) else length(array))
    if chosen is None:
        raise unknown_notation()
    if is_vector(array):
        if chosen.sort == Sort.VALUE:
            return entry_at(ctx, array, chosen)
        return _select(ctx, array, chosen, array.shape.cols == 1)
    return _row_or_column(ctx, array, chosen, index)


def _is_member_first(ctx: Context, array: Expr, parts: tuple[Node, ...]) -> bool:
    """x_ij is entry j of the vector x_i. But where the X_j are the columns of X, X_ij is entry i of X_j."""
    if not isinstance(array, Var) or array.name not in ctx.letters or not ctx.letters[array.name].family:
        return False
    if any(part.kind == Kind.SYMBOL for part in parts):
        return False
    return stem(array.name).islower() or array.shape.rows != Var("n", integer=True)


def _selection(ctx: Context, node: Node, dim: Dim) -> Expr | None:
    """An index, a set of indices, or None for all of them."""
    if node.kind == Kind.SYMBOL and node.text in (":", "·", "*"):
        return None
    if node.kind == Kind.INFIX and node.text == ":":
        return apply(Op.RANGE, *map(ctx.integer, node.args))
    if node.kind == Kind.SIGNED and node.args[0].kind == Kind.NAME:
        left_out = ctx.read(node.args[0])
        left_out = (
            left_out if left_out.sort == Sort.SET else apply(Op.FINITE, in_range(ctx, ctx.integer(node.args[0]), dim))
        )
        return apply(Op.DIFFERENCE, indices(dim), left_out)
    if node.kind == Kind.SUP and node.args[1].text in ("c", "C") and ctx.read(node.args[0]).sort == Sort.VALUE:
        raise unreadable("this set of indices is not defined", "cet ensemble d'indices n'est pas défini", node.span)
    found = ctx.read(node)
    if found.sort == Sort.SET:
        return found
    if (
        isinstance(found, Var)
        and found.name[0].isupper()
        and ctx.is_open(found)
        and found.name in "JSIA"
        and not found.integer
    ):
        raise unreadable(
            "this may be an index or a set of indices", "ceci peut être un indice ou un ensemble", node.span
        )
    if not algebra.is_integer(found := ctx.integer(node)):
        raise unreadable("an index must be an integer", "un indice doit être entier", node.span)
    return found


def _select(ctx: Context, array: Expr, chosen: Expr | None, rows: bool) -> Expr:
    if chosen is None:
        return array
    if chosen.sort == Sort.SET:
        return apply(Op.ROWS if rows else Op.COLUMNS, array, chosen)
    return apply(Op.ROW if rows else Op.COLUMN, array, in_range(ctx, chosen, array.shape[0 if rows else 1]))


def _row_or_column(ctx: Context, matrix: Expr, chosen: Expr, node: Node) -> Expr:
    """X_j is a column. X_i is a row where i counts the rows, and may then be written as a column."""
    letter = ctx.letters.get(matrix.name) if isinstance(matrix, Var) else None
    if (letter and letter.family) or chosen.sort == Sort.SET:
        return _select(ctx, matrix, chosen, rows=False)
    last = ctx.limits.get(chosen) if isinstance(chosen, Var) else None
    runs = algebra.dimension_of(last) if last is not None and not is_op(last, Op.INFINITY) else None
    counted = runs in matrix.shape and not is_square(matrix)
    rows = runs == matrix.shape.rows if counted else node.text == "i" and not is_square(matrix)
    layouts = ["upright", "row", "column"] if rows else ["column", "upright", "row"]
    options = 2 if counted and rows else 1 if counted else 3
    layout = layouts[ctx.choose(("layout", name_in(matrix), rows), None, options, fair=False)]
    found = _select(ctx, matrix, chosen, rows=layout != "column")
    return algebra.transposed(found) if layout == "upright" else found
