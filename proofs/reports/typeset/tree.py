"""LaTeX as a tree of MathML elements, which both kinds of output start from."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

MAX_TYPESET_LENGTH = 20_000

FORMULA = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$", re.DOTALL)
_DEFINITION = re.compile(r"\\(?:def|(?:re)?newcommand|newenvironment|DeclareMathOperator)")
_FAULTS = (LookupError, ValueError, TypeError, AttributeError, StopIteration, RuntimeError)
# Spellings that the converter lacks, and the nearest that it has.
_RESPELLINGS = {
    r"\\(begin|end)\{(?:aligned|align|split|alignedat|flalign|eqnarray)\}": r"\\\1{align*}",
    r"\\(begin|end)\{(?:gathered|gather|multline)\}": r"\\\1{matrix}",
    r"\\(begin|end)\{dcases\}": r"\\\1{cases}",
    r"\\operatorname\s*\*": r"\\operatorname",
    r"\\(?:mathds|mathbbm)\b": r"\\mathbb",
    r"\\bm\b": r"\\boldsymbol",
    r"\\arg(min|max)(?![a-zA-Z])": r"\\operatorname{arg\1}",
    r"(?<=\{arg)\\[, ]": "",
    r"\\(?:no)?limits(?![a-zA-Z])": " ",
    r"\\coloneqq\b": ":=",
}

SPACED = frozenset("=≠<>≤≥⩽⩾≈∼∈∉⊂⊆≻⪰≺⪯⇒⇔⟹⟺→←↦∣∪∩∧∨⊙")


@lru_cache(maxsize=1024)
def tree_of(latex: str, display: bool) -> Element | None:
    # The converter would expand definitions with no limit on their size.
    if len(latex) > MAX_TYPESET_LENGTH or _DEFINITION.search(latex):
        return None
    for pattern, replacement in _RESPELLINGS.items():
        latex = re.sub(pattern, replacement, latex)
    # Imported here, since a report to the terminal often needs no MathML.
    from latex2mathml import exceptions
    from latex2mathml.converter import convert_to_element

    faults: tuple[type[Exception], ...] = (
        *_FAULTS,
        *(kind for kind in vars(exceptions).values() if isinstance(kind, type)),
    )
    try:
        tree = convert_to_element(latex, display="block" if display else "inline")
    except faults:
        return None
    return tree if _depth(tree) < 100 else None


def _depth(tree: Element) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [child for node in level for child in node]
    return depth


def text_of(node: Element) -> str:
    return re.sub(r"&#x[0-9A-Fa-f]+;", lambda entity: html.unescape(entity[0]), node.text or "")
