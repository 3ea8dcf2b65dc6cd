"""Pieces of a formula's own text."""

import re
from collections.abc import Sequence

from proofs.documents.heads import syntax
from proofs.notation.syntax import Kind, Node, arguments_in, is_group, nodes

_DRESS = re.compile(r"\\(?:math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm|left|right|[bB]igg?[lr]?|[,;! ])|[{}\s]")
_SUPPORT = re.compile(
    r"(?:\\[,;]|\\cdot|\s)*\\(?:math(?:bb|bf|ds)|bm|boldsymbol)\w*\s*\{?[1I]\}?\s*(?:_|\(|\\\{|\\left).*"
)


def undressed(text: str) -> str:
    """Without spaces, braces, fonts or the sizes of brackets."""
    return _DRESS.sub("", text)


def without_support(density: str) -> str:
    """Without the indicator that ends it."""
    return _SUPPORT.sub("", density)


def part(text: str, node: Node) -> str:
    return text[slice(*node.span)].strip()


def inside(call: str) -> Node | None:
    """What stands between the brackets that end `f(x | θ)`."""
    node = syntax(call)
    if node is None or node.kind not in (Kind.TERM, Kind.CALL) or not is_group(node.args[-1], "()", "[]"):
        return None
    return node.args[-1].args[0]


def arguments(call: str) -> list[str]:
    content = inside(call)
    return [part(call, each) for each in arguments_in(content)] if content else []


def with_value(text: str, letter: str, value: str) -> str:
    root, old = syntax(text), syntax(letter)
    for start, end in sorted((each.span for each in nodes(root) if each == old), reverse=True) if root else ():
        text = f"{text[:start]}{{{value}}}{text[end:]}"
    return text


def filled(form: str, values: Sequence[str]) -> str:
    """With the values, in brackets unless they are single symbols, for `#1`, `#2`…"""
    wrapped = [f"{{{each}}}" if re.fullmatch(r"\\?\w+", undressed(each)) else f"({each})" for each in values]
    return re.sub(r"#(\d)", lambda slot: wrapped[int(slot[1]) - 1], form)
