"""What brackets enclose: a plain group, a tuple, an interval, a set, a norm, a matrix or a list of cases."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from proofs.formula import SCALAR, TRUE, Binder, Dim, Expr, Num, Op, Shape, Sort, apply, conjunction, is_op, is_vector
from proofs.notation import algebra
from proofs.notation.binomials import binomial_of, is_count
from proofs.notation.errors import unknown_notation
from proofs.notation.meaning import binders, norms, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.definitions import library
from proofs.notation.meaning.ellipses import folded
from proofs.notation.meaning.rounding import numeral
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.meaning.signs import double_signs
from proofs.notation.syntax import DOTS, Kind, Node, core, is_group, is_statement, items, letters, nodes, over, parts_of


def group(ctx: Context, node: Node) -> Expr:
    if not node.args:
        raise unknown_notation()
    content = node.args[0]
    parts = items(content)
    match node.text:
        case "∈":
            return sets.of(ctx, content)
        case ",":
            return sequence(ctx, node)
        case "||":
            return norms.absolute(ctx, content)
        case "‖‖":
            return norms.norm(ctx, content, None)
        case "⌊⌋":
            return apply(Op.FLOOR, ctx.value(content))
        case "⌈⌉":
            return library(ctx, "ceil", ctx.value(content))
        case "⟨⟩" if _is_tuple(ctx, node):
            return sequence(ctx, node)
        case "⟨⟩" if len(parts) == 2 or content.text == "|":
            values = [ctx.value(part) for part in content.args]
            for value in values:
                expect_array(ctx, value)
            return algebra.inner(*values)
        case "⟦⟧" if len(parts) == 2:
            return apply(Op.RANGE, *map(ctx.integer, parts))
        case "{}" if table := content.kind == Kind.LIST and inline_cases(content):
            return ctx.read(table)
        case "{}" if _is_fractional_part(ctx, node, as_value=False):
            return _fractional_part(ctx, content)
        case "{}":
            return sets.braces(ctx, content)
        case "[]" | "⟦⟧" if is_statement(content) and not ctx.choose("brackets", node, fair=False):
            return ctx.read(content) if node.text == "[]" else apply(Op.INDICATOR, ctx.truth(content))
        case "()" if content.kind == Kind.INFIX and content.text == "|" and is_vector(ctx.value(content.args[0])):
            return algebra.inner(*map(ctx.value, content.args))
        case "[]" if is_group(content, "[]") and content.args[0].text == ";" and len(content.args[0].args) == 2:
            return sets.of(ctx, node)
        case "[]" if _is_integer_part(ctx, node):
            return apply(Op.FLOOR, ctx.value(content))
        case "()" | "[]" if len(parts) == 1 or any(map(is_statement, parts)):
            return ctx.read(content)
        case "[]" if content.text == "," and all(is_group(part, "[]") for part in parts):
            return _blocks(ctx, [items(part.args[0]) for part in parts])
        case "[]" if content.text == ";" and (len(parts) > 2 or any(part.kind == Kind.LIST for part in parts)):
            if ctx.typed and any(part.kind == Kind.TERM and part.args[1].kind != Kind.SYMBOL for part in parts):
                raise unknown_notation()
            return _blocks(ctx, [items(part) for part in parts])
        case "()" | "[]" if len(parts) == 2 and DOTS not in parts and _is_interval(ctx, node):
            return sets.of(ctx, node)
        case "()" | "[]":
            return sequence(ctx, node)
        case "[)" | "(]" | "][" | "[[" | "]]" if len(parts) == 2:
            return sets.of(ctx, node)
    raise unknown_notation()


def _is_tuple(ctx: Context, angles: Node) -> bool:
    """Some books write a vector as ⟨a, b⟩."""
    parts = items(angles.args[0])
    if len(parts) != 2:
        return len(parts) > 2
    known = (ctx.scope.letters.get(name) for name in letters(angles))
    if any(each and each.var.shape != SCALAR for each in known):
        return False
    has_number = any(numeral(part) and part.text != "0" for part in parts)
    is_chosen = ctx.choose("angles", angles, fair=angles is ctx.root, remote=True) != has_number
    return is_chosen and all(ctx.value(part).shape == SCALAR for part in parts)


def _is_integer_part(ctx: Context, node: Node) -> bool:
    """Square brackets that group nothing, around a whole side of a relation, may take the integer part."""
    is_side = ctx.root.kind == Kind.CHAIN and any(side is node for side in ctx.root.args)
    if not is_side or node.args[0].kind not in (Kind.NUMBER, Kind.NAME) or ctx.value(node.args[0]).shape != SCALAR:
        return False
    return ctx.choose("square brackets", None, remote=True) == 1


def _is_fractional_part(ctx: Context, braces: Node, as_value: bool) -> bool:
    """Braces are one beside a floor, and where they hold so little that they have nothing to group."""
    content = braces.args[0]
    if content.kind in (Kind.LIST, Kind.INFIX) or is_statement(content) or double_signs(content) or ctx.unfolding:
        return False
    is_short = content.kind == Kind.NAME or (content.kind == Kind.NUMBER and not content.text.isdigit())
    has_floor = any(is_group(each, "⌊⌋") and each.args[0] == content for each in nodes(ctx.root))
    beside = [
        side
        for each in nodes(ctx.root)
        if each.kind == Kind.CHAIN and braces in each.args and {sign.text for sign in each.args[1::2]} <= set("=<≤>≥")
        for side in each.args[::2]
    ]
    has_sets = any(
        each.kind in (Kind.BIG, Kind.LIST, Kind.INFIX, Kind.TABLE) for side in beside for each in nodes(side)
    )
    if not (is_short or has_floor if as_value else beside and (has_floor or not has_sets)):
        return False
    value = ctx.read(content)
    if value.sort != Sort.VALUE or value.shape != SCALAR or algebra.is_integer(value):
        return False
    is_likely = has_floor or as_value or any(map(numeral, beside))
    return ctx.choose("fractional part", None, remote=True) != is_likely


def _fractional_part(ctx: Context, content: Node) -> Expr:
    value = ctx.value(content)
    return algebra.add([value, algebra.negated(apply(Op.FLOOR, value))])


def _is_interval(ctx: Context, pair: Node) -> bool:
    """`[a, b]` is an interval and `(a, b)` a vector, unless only the other fits, or it is the whole formula."""
    if any(ctx.value(end).shape != SCALAR for end in pair.args[0].args):
        return False
    if any(each.text in ("∞", "inf") for each in nodes(pair)):
        return True
    if _decreases(pair):
        return False
    return _has_an_image(ctx, pair) or ctx.choose("pair", pair, fair=pair is ctx.root) != (pair.text == "[]")


def _has_an_image(ctx: Context, pair: Node) -> bool:
    """Outside code, `f([a, b])` and `[a, b]²` are about an interval, where f is a function of one number."""
    if pair.text != "[]" or "np." in ctx.source:
        return False
    for each in nodes(ctx.written):
        if each.kind == Kind.SUP and each.args[0] is pair and each.args[1].kind == Kind.NUMBER:
            return True
        for head, following in pairwise(parts_of(each, Kind.TERM)):
            if is_group(following, "()") and following.args[0] is pair:
                return _takes_a_number(ctx, head)
    return False


def _takes_a_number(ctx: Context, function: Node) -> bool:
    if function.kind != Kind.NAME:
        return core(function).text in ("sin", "cos", "tan", "cosh", "abs", "sign")
    if defined := ctx.scope.definitions.get(function.text):
        return any(each.scalars == {0} and each.form == (0, 1) for each in defined)
    known = ctx.scope.letters.get(function.text)
    return known.arguments == (SCALAR,) if known else function.text in ("f", "g", "h")


def _decreases(pair: Node) -> bool:
    """Nobody writes the empty interval as `[3, 1]`."""
    low, high = map(numeral, pair.args[0].args)
    return low is not None and high is not None and (low.value > high.value or (low == high and pair.text == "()"))


def are_intervals(ctx: Context, left: Node, right: Node) -> bool:
    """Pairs of numbers that are compared, and whose brackets differ, are no vectors."""
    pairs = [each for each in (left, right) if each.kind == Kind.GROUP and each.args and each.text[0] in "([]"]
    if len(pairs) < 2 or left.text == right.text or any(len(items(each.args[0])) != 2 for each in pairs):
        return False
    ends = [end for each in pairs for end in each.args[0].args]
    plain = not any(end.kind == Kind.LIST or end == DOTS or is_statement(end) for end in ends)
    return plain and not any(map(_decreases, pairs)) and all(ctx.value(end).shape == SCALAR for end in ends)


def operand(ctx: Context, node: Node) -> Expr:
    """A term or a factor, where braces only group and `[x > 0]` is an indicator."""
    if is_group(node, "{}") and node.args[0].kind not in (Kind.LIST, Kind.INFIX):
        is_part = _is_fractional_part(ctx, node, as_value=True)
        found = _fractional_part(ctx, node.args[0]) if is_part else ctx.read(node.args[0])
    else:
        found = ctx.read(node)
    if is_op(found, Op.INTERVAL) and node.text == "[]" and ctx.typed and not ctx.choose("interval", node):
        return sequence(ctx, node)
    if found.sort == Sort.TRUTH and node.kind == Kind.GROUP:
        return apply(Op.INDICATOR, found)
    if found.sort not in (Sort.VALUE, Sort.SET):
        raise unknown_notation(node.span)
    return found


def sequence(ctx: Context, node: Node) -> Expr:
    """`(a, b, c)` is a column, or a row where only that fits. Columns in a list stand side by side."""
    parts = items(node.args[0])
    values = folded(ctx, Binder.STACK, parts, ctx.value)
    first = ctx.value(parts[0]) if DOTS in parts and len(values) == 1 and values[0].shape.cols == 1 else None
    scalars = first is not None or any(value.shape == SCALAR for value in values)
    if scalars or all(value.shape.rows == 1 for value in values):
        if not scalars:
            return _joined(Op.ABOVE, values)
        column = _joined(Op.ABOVE, [algebra.as_column(value) for value in values])
        return (
            algebra.transposed(column) if ctx.choose("row", node, fair=core(ctx.root) is node, remote=True) else column
        )
    return _joined(
        Op.ABOVE if node.args[0].text == ";" or ctx.choose("stacked", node, fair=False) else Op.BESIDE, values
    )


def _joined(op: Op, blocks: Sequence[Expr]) -> Expr:
    return blocks[0] if len(blocks) == 1 else apply(op, *blocks)


def table(ctx: Context, node: Node) -> Expr:
    if node.text == "cases":
        return _cases(ctx, [row.args for row in node.args])
    rows = [row.args for row in node.args]
    if any(DOTS in row for row in rows):
        return _dotted(ctx, rows)
    if [len(row) for row in rows] == [1, 1] and _is_binomial(ctx, node):
        return ctx.read(binomial_of(rows[0][0], rows[1][0]))
    return _blocks(ctx, rows)


def _is_binomial(ctx: Context, column: Node) -> bool:
    """Word and some authors set a binomial coefficient as a matrix of two rows."""
    top, bottom = (row.args[0] for row in column.args)
    if not (is_count(top) and is_count(bottom)) or "bmatrix" in ctx.source or ctx.unfolding:
        return False
    if top.text.isdigit() and bottom.text.isdigit() and not max(2, int(bottom.text) - 1) < int(top.text):
        return False
    is_likely = not letters(top).isdisjoint("nN") or (top.text.isdigit() and "k" in letters(bottom))
    return ctx.choose("binomial", None, remote=True) != is_likely


def _dotted(ctx: Context, rows: Sequence[Sequence[Node]]) -> Expr:
    if len(rows) == 1:
        values = folded(ctx, Binder.STACK, rows[0], ctx.value)
        return _joined(
            Op.BESIDE,
            [
                algebra.transposed(value) if value.shape.cols == 1 and ctx.value(rows[0][0]).shape == SCALAR else value
                for value in values
            ],
        )
    lines = [
        DOTS if all(cell == DOTS for cell in row) else over(Kind.TABLE, [over(Kind.LIST, row, ",")], "matrix")
        for row in rows
    ]
    if any(ctx.value(line).shape.rows != 1 for line in lines[:1]):
        raise unknown_notation()
    return _joined(Op.ABOVE, folded(ctx, Binder.STACK, lines, ctx.value))


def _blocks(ctx: Context, rows: Sequence[Sequence[Node]]) -> Expr:
    """A 0 among blocks takes its size from its row and its column."""
    cells = [[ctx.value(cell) for cell in row] for row in rows]
    for column in zip(*cells, strict=True) if len(set(map(len, cells))) == 1 else ():
        if any(ctx.is_unknown(cell.shape.cols) for cell in column):
            _joined(Op.ABOVE, [cell for cell in column if not isinstance(cell, Num)])  # a clash gives I its size

    def lone_height(node: Node) -> Dim:
        """A 0 with nothing beside it, under or over an array, may be as tall as the rest of the formula needs."""
        is_block = node.text == "0" and any(cell.shape.rows != 1 for row in cells for cell in row)
        return ctx.size_from_context(node) if is_block and ctx.choose("zero block", node, fair=False) else 1

    def fitted(cell: Expr, row: Sequence[Expr], k: int, first: Node) -> Expr:
        height = next((each.shape.rows for each in row if not isinstance(each, Num)), None) or lone_height(first)
        width = next((line[k].shape.cols for line in cells if k < len(line) and not isinstance(line[k], Num)), 1)
        return algebra.fitted(cell, Shape(height, width))

    lines = zip(cells, rows, strict=True)
    return _joined(
        Op.ABOVE,
        [_joined(Op.BESIDE, [fitted(cell, row, k, line[0]) for k, cell in enumerate(row)]) for row, line in lines],
    )


def _cases(ctx: Context, rows: Sequence[Sequence[Node]]) -> Expr:
    if all(len(row) == 1 and is_statement(row[0]) for row in rows):
        return conjunction([ctx.truth(row[0]) for row in rows])
    if any(len(row) < 2 for row in rows):
        raise unknown_notation()
    for found in (binders.conditions(row[1:]) for row in rows):
        if _are_alternatives(found):
            raise unknown_notation(over(Kind.LIST, found).span)
    tests = [
        TRUE if row[1].text == "otherwise" else conjunction([*map(ctx.truth, binders.conditions(row[1:]))])
        for row in rows
    ]
    return cases(tests, [ctx.read(row[0]) for row in rows])


def _are_alternatives(found: Sequence[Node]) -> bool:
    """In `x = 1, x = 3` and `x < 0, x > 1` the comma may mean "or"."""
    if len(found) != 2 or any(each.kind != Kind.CHAIN or len(each.args) != 3 for each in found):
        return False
    return found[0].args[0] == found[1].args[0] and all(each.args[1].text in "=<≤>≥" for each in found)


def cases(tests: Sequence[Expr], values: Sequence[Expr]) -> Expr:
    """Where one case is a set, a value stands for the set that holds only it."""
    if all(value.sort == Sort.TRUTH for value in values) and TRUE not in tests:
        return conjunction([apply(Op.IMPLIES, test, value) for test, value in zip(tests, values, strict=True)])
    shape = next((value.shape for value in values if value.shape != SCALAR), SCALAR)
    values = [algebra.fitted(value, shape) for value in values]
    if any(value.sort == Sort.SET for value in values):
        values = [apply(Op.FINITE, value) if value.sort == Sort.VALUE else value for value in values]
    pairs = sorted(zip(tests, values, strict=True), key=lambda pair: pair[0] == TRUE)
    return apply(Op.CASES, *(each for pair in pairs for each in pair))


def inline_cases(node: Node) -> Node | None:
    """`a if c, b otherwise` as a table."""
    rows = [
        replace(each, kind=Kind.LIST, text=",")
        for each in parts_of(node, Kind.LIST)
        if each.kind == Kind.INFIX and each.text == "if"
    ]
    if len(rows) < 2 or len(rows) != len(node.args) or any(is_statement(row.args[0]) for row in rows[1:]):
        return None
    first = rows[0].args[0]
    if first.kind != Kind.CHAIN:
        return over(Kind.TABLE, rows, "cases")
    rows[0] = replace(rows[0], args=(first.args[-1], rows[0].args[1]))
    return over(Kind.CHAIN, [*first.args[:-1], over(Kind.TABLE, rows, "cases")])
