"""A function that is given as a combination of others, with no argument written: `F = f + λg`."""

from proofs.notation.meaning import conventions
from proofs.notation.scope import Scope
from proofs.notation.syntax import Kind, Node, letters, nodes, over, rewritten

_ARITHMETIC = (Kind.SUM, Kind.SIGNED, Kind.TERM, Kind.FRACTION, Kind.NAME, Kind.NUMBER)


def with_arguments(node: Node, scope: Scope) -> Node:
    """`F(x) = f(x) + λg(x)`, where F is new and f is a function that is only named. Any other node is kept."""
    if node.kind != Kind.CHAIN or len(node.args) != 3 or node.args[1].text not in ("=", ":="):
        return node
    head, _, body = node.args
    if head.kind != Kind.NAME or scope.knows(head.text) or any(each.kind not in _ARITHMETIC for each in nodes(body)):
        return node
    written = letters(body)
    described = {name for name in written if name in scope.letters and len(scope.letters[name].arguments or ()) == 1}
    defined = {name for name in written for each in scope.definitions.get(name, ()) if each.form == (0, 1)}
    if not described or head.text in written or not written.isdisjoint(("x", "y", "z", "t")):
        return node
    functions = described | defined | {name for name in written & {"f", "g", "h"} if not scope.knows(name)}
    if (written - functions) & conventions.FUNCTIONS:
        return node
    point = Node(Kind.GROUP, "()", (Node(Kind.NAME, "x", (), head.span),), head.span)
    called = (each for each in nodes(body) if each.text in functions)
    value = rewritten(body, {each: over(Kind.CALL, [each, point]) for each in called})
    return over(Kind.CHAIN, [over(Kind.TERM, [head, point]), node.args[1], value])
