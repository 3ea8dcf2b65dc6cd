"""Objects that a document uses and never defines. The algebra around them can still be checked."""

import re

from proofs.formula import Call, Expr
from proofs.notation.errors import UndefinedError
from proofs.notation.meaning.context import Context, Rule
from proofs.notation.meaning.letters import letter
from proofs.notation.names import name_of
from proofs.notation.syntax import DOTS, Kind, Node, core, letters

_LAYOUT = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-z])|\\[,;! ]|~")


def or_opaque(rule: Rule) -> Rule:
    def read(ctx: Context, node: Node) -> Expr:
        try:
            return rule(ctx, node)
        except UndefinedError:
            if not ctx.scope.opaque or ctx.unfolding or not node.span.end:
                raise
            density = node.kind == Kind.CALL and core(node.args[0]).kind == Kind.NAME
            if not density and not letters(node).isdisjoint(ctx.bound):
                raise
            return _density(ctx, node) if density else letter(ctx, _written(ctx.source[slice(*node.span)]), node)

    return read


def _written(text: str) -> str:
    return re.sub(
        r"(\\[a-zA-Z]+) (?=[a-zA-Z])| ",
        lambda space: space[0] if space[1] else "",
        " ".join(_LAYOUT.sub(" ", text).split()),
    )


def _density(ctx: Context, node: Node) -> Expr:
    """A function of the letters in its brackets. How they are laid out is part of its name."""
    arguments = _letters_in(node.args[1])
    text, start = ctx.source[slice(*node.span)], node.span.start
    for k, argument in reversed([*enumerate(arguments)]):
        text = f"{text[: argument.span.start - start]}#{k + 1}{text[argument.span.end - start :]}"
    return Call(_written(text.replace(r"\mid", "|")), tuple(map(ctx.value, arguments)))


def _letters_in(node: Node) -> list[Node]:
    if name_of(node):
        return [node]
    return [each for arg in node.args if arg != DOTS for each in _letters_in(arg)]
