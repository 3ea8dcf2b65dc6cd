"""Several fonts are read as one, which is wrong where they tell two letters apart."""

import re
from collections.abc import Iterator, Mapping

from proofs.notation.errors import unreadable
from proofs.notation.names import name_of
from proofs.notation.syntax import Kind, Node

# The commands that give a letter each look. Italics are the look of a plain letter.
_LOOKS = {
    command: look
    for look, commands in {
        "upright": "mathrm textrm text textnormal textup mbox",
        "sans": "mathsf textsf",
        "typewriter": "mathtt texttt",
        "bold": "textbf",
        "arrow": "vec overrightarrow",
        "underlined": "underline",
        "script": "mathscr",
    }.items()
    for command in commands.split()
}
# A word, as in x_{\text{old}}, is the same in any font.
_DRESSED = re.compile(rf"\\({'|'.join(_LOOKS)})(?![a-z])(?!\s*\{{\s*[\w.-]{{2}})")
# These are a differential, a constant or an operator beside the letter, and their place tells which.
_SIGNS = re.compile(r"\\[a-z]+\s*\{\s*(?:[de]\s*\}|[A-Z]\s*\}\s*(?:\\left|\\[bB]igg?l?)?[(\[])")


def is_upright(source: str, node: Node) -> bool:
    found = _DRESSED.match(source, *node.span)
    return found is not None and _LOOKS[found[1]] == "upright"


def refuse_two_fonts(givens: Mapping[str, Node]) -> None:
    """A claim may drift between fonts. Givens that do may well introduce two letters."""
    if not any(map(_DRESSED.search, givens)):
        return
    seen: dict[str, list[str]] = {}
    for text, root in givens.items():
        for name, node in _names(root):
            looks = [_LOOKS[found[1]] for found in _DRESSED.finditer(text, *node.span)]
            if not _SIGNS.match(text, node.span.start) and seen.setdefault(name, looks) != looks:
                error = unreadable(
                    "the givens write this letter in two fonts: keep to one, or take another letter",
                    "les données écrivent cette lettre dans deux polices : gardez-en une, ou changez de lettre",
                    node.span,
                )
                error.source = text
                raise error


def _names(node: Node) -> Iterator[tuple[str, Node]]:
    """Each name with its labels. Other scripts, such as the T of a transposition, are left out."""
    if name := name_of(node):
        yield name, node
    else:
        for each in node.args[:1] if node.kind in (Kind.SUB, Kind.SUP) else node.args:
            yield from _names(each)
