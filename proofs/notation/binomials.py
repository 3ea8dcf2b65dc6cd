"""A binomial coefficient and a column of two entries look alike, and each is written for the other."""

from proofs.notation.doubts import Doubts
from proofs.notation.errors import unknown_notation
from proofs.notation.syntax import Kind, Node, letters, nodes, over

_COUNTS = frozenset("nNmkijpr")
_COORDINATES = frozenset("xyzuv")


def binomial_of(top: Node, bottom: Node) -> Node:
    return over(Kind.CALL, [Node(Kind.WORD, "binom", (), top.span), over(Kind.LIST, [top, bottom], ",")])


def is_count(node: Node) -> bool:
    """Whether it is built from whole numbers and the usual letters for them."""
    kinds = (Kind.SUM, Kind.SIGNED, Kind.TERM)
    return node.kind != Kind.SIGNED and all(
        each.kind in kinds or each.text.isdigit() or each.text in _COUNTS for each in nodes(node)
    )


def as_binomial(top: Node, bottom: Node, doubts: Doubts) -> Node:
    r"""Some authors set a column with `\binom`."""
    if top.text.isdigit() and bottom.kind == Kind.NUMBER and not bottom.text.isdigit():
        raise unknown_notation(bottom.span)  # the 3,3 of a multinomial coefficient is no decimal
    is_column = all(letters(each) & _COORDINATES for each in (top, bottom))
    is_plain = is_count(top) and is_count(bottom) and (letters(top) or letters(bottom))
    if not is_plain and doubts.otherwise("column", remote=True) != is_column:
        return over(Kind.TABLE, [over(Kind.LIST, [each], ",") for each in (top, bottom)], "matrix")
    return binomial_of(top, bottom)
