"""An answer's sides, and the left-hand side that only names what was asked for."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from proofs.formula import Apply, Op
from proofs.notation import Kind, Node, NotationError, Reading, Scope, UnreadableError, parse, read, readings
from proofs.notation.syntax import bare, core, is_group, is_statement, letters, nodes, over

_EQUALS = ("=", ":=", "←", "↦", "∼")
# Words before the first sign, such as "Answer:" or "the gradient =", with no arithmetic among them.
_HEADING = re.compile(r"[\s$]*(?:[^\W\d](?:[\w\s'’^\\{}(),.]){0,80})?[:=](?!=)|\s*\\[\[(]\s*=|[\s$]*\\[^=+\-<>]{1,80}=")


@dataclass(frozen=True)
class Sides:
    """`values` is empty unless the whole is a lone value or a chain of equalities. Spans are offsets into `text`."""

    text: str
    whole: Node
    label: Node | None
    values: tuple[Node, ...]


def sides_of(text: str, scope: Scope) -> Sides:
    try:
        whole = _unwrapped(parse(text, scope))
    except UnreadableError as error:
        heading = _HEADING.match(text)
        if not heading or not error.span or error.span.start >= heading.end():
            raise
        text = text[heading.end() :].strip().removesuffix(r"\)").removesuffix(r"\]").replace("$", "")
        whole = _unwrapped(parse(text, scope))
    if whole.kind != Kind.CHAIN:
        return Sides(text, whole, None, (whole,))
    if any(symbol.text not in _EQUALS for symbol in whole.args[1::2]):
        return Sides(text, whole, None, ())
    first, *others = whole.args[::2]
    if _names(first) or whole.args[1].text == "∼":
        return Sides(text, whole, first, tuple(others))
    return Sides(text, whole, None, (first, *others))


def _unwrapped(node: Node) -> Node:
    """Without the brackets around a whole statement. Those of `(a, b)` are part of the value."""
    return bare(node) if is_statement(node) else node


def _names(node: Node) -> bool:
    """Whether a side names a quantity, as β̂, L(β), ∇L, dL/dβ and Var(X) do, and does no arithmetic on it."""
    match node.kind, node.args:
        case Kind.NAME, _:
            return True
        case ((Kind.SUB | Kind.POSTFIX | Kind.CALL), (base, *_)):
            return _names(bare(base)) or base.kind == Kind.WORD or is_group(base, "[]")
        case Kind.SUP, (base, power):
            return _names(bare(base)) and power.kind != Kind.SIGNED
        case Kind.FRACTION, (top, _):
            return is_differential(top)
        case Kind.TERM, (first, *others):
            applied = _names(first) and all(is_group(other, "()", "[]") for other in others)
            return (
                applied or core(first).kind in (Kind.BIG, Kind.WORD) or is_differential(first) or is_differential(node)
            )
    return False


def is_differential(node: Node) -> bool:
    """Whether it starts as a derivative does: with ∂ or ∇, or with the d of dL or dL/dβ."""
    first = next(each for each in nodes(node) if not each.args).text
    if first == "d" and node.kind == Kind.TERM and len(node.args) > 2:
        return any(a.text == "/" and core(b).text == "d" for a, b in pairwise(node.args))
    return first in ("d", "∂", "∇") and node.kind not in (Kind.SUM, Kind.SIGNED, Kind.NAME)


def readings_of(text: str, scope: Scope, node: Node) -> list[Reading]:
    """The fair readings of one side. A law is known for one only after ∼, so it is read after a stand-in letter."""
    try:
        return readings(text, scope, node)
    except UnreadableError as error:
        variable, follows = Node(Kind.NAME, r"\mathrm{variable}", (), node.span), Node(Kind.SYMBOL, "∼", (), node.span)
        with suppress(NotationError):
            match read(text, scope, over(Kind.CHAIN, [variable, follows, node])).formula:
                case Apply(Op.FOLLOWS, (_, law)):
                    return [Reading(law, scope)]
        raise error


def letters_in(text: str, scope: Scope | None = None) -> frozenset[str]:
    """The letters that are written; none if the text cannot be parsed."""
    try:
        return letters(parse(text, scope))
    except NotationError:
        return frozenset()
