"""Data with two indices: the margins of a table, and the means of groups."""

from dataclasses import replace
from itertools import pairwise

from proofs.formula import Expr, is_matrix, named
from proofs.notation.errors import UnreadableError, unreadable
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.definitions import subscript_parts
from proofs.notation.names import FAMILY
from proofs.notation.scope import Standing
from proofs.notation.syntax import Kind, Node, letters, nodes, over, scripts

_COUNTED = ("n", "N", "p", "f", r"\pi")


def _is_dot(node: Node) -> bool:
    return node.kind == Kind.SYMBOL and node.text == "·"


def _parts(index: Node) -> tuple[Node, ...]:
    return (replace(index, text="·"),) * 2 if index.text == "··" else subscript_parts(index)


def _cells(node: Node, name: str) -> list[Node]:
    """Where the letter is written with two indices."""
    indexed = (each for each in nodes(node) if each.kind == Kind.SUB and each.args[0].text == name)
    return [each for each in indexed if [part.kind for part in subscript_parts(each.args[1])] == [Kind.NAME, Kind.NAME]]


def is_mean(ctx: Context, text: str) -> bool:
    """Whether the name is Ȳ, and Y is known as Y_ij, not as a declared matrix or through vectors Y_i."""
    if not text.startswith("\\bar{") or not text.endswith("}"):
        return False
    known = ctx.scope.letters.get(name := text[5:-1])
    if known is None:
        return bool(_cells(ctx.written, name))
    return known.standing != Standing.DECLARED and not known.family and 1 not in known.var.shape


def margin(ctx: Context, base: Node, index: Node) -> Expr | None:
    """n_i• is the total of a row of counts, and not the row."""
    parts, known = _parts(index), ctx.scope.letters.get(base.text)
    if base.text not in _COUNTED or len(parts) != 2 or not any(map(_is_dot, parts)) or ctx.definitions(base.text):
        return None
    if known and known.standing == Standing.DECLARED and is_matrix(known.var):
        return None
    unused = iter(sorted(conventions.INDICES - letters(index) - ctx.bound.keys(), reverse=True))
    filled = [Node(Kind.NAME, next(unused, ""), (), index.span) if _is_dot(part) else part for part in parts]
    total = over(Kind.SUB, [base, over(Kind.LIST, filled, ",")])
    for each in (each for each in filled if each not in parts):
        total = over(Kind.CALL, [over(Kind.SUB, [Node(Kind.BIG, "sum", (), base.span), each]), total])
    return ctx.read(total)


def group_mean(ctx: Context, base: Node, index: Node) -> Expr | None:
    """Ȳ_i and Ȳ_i• are the mean of the Y_ij, over the values of j that a sum of the formula gives."""
    if not base.text.startswith("\\bar{") or ctx.scope.knows(base.text) or ctx.scope.knows(base.text + FAMILY):
        return None
    parts = _parts(index)
    group, *rest = parts
    terms = (each.args for each in nodes(ctx.written) if each.kind == Kind.TERM and all(map(_is_dot, rest)))
    found = {
        (operator, cell): last
        for args in terms
        for operator, summed in pairwise(args)
        for sign, first, last in [scripts(operator)]
        if sign.text == "sum" and first and last and [each.text for each in first.args[1:]] == ["=", "1"]
        for cell in _cells(summed, base.text[5:-1])
        if subscript_parts(cell.args[1]) == (group, first.args[0]) and first.args[0] != group
    }
    if len(set(found.values())) == 1:
        (operator, cell), last = next(iter(found.items()))
        mean = ctx.value(over(Kind.FRACTION, [over(Kind.CALL, [operator, cell]), last]))
        return named(base.text + "_{#1}", [ctx.integer(group)], mean)
    if any(map(_is_dot, parts)):
        raise unknown_mean()
    return None


def unknown_mean() -> UnreadableError:
    return unreadable("nothing says what this mean runs over", "rien n'indique sur quoi porte cette moyenne")
