"""Formulas as MathML, in which no text of the user's can become markup."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from proofs.reports.typeset.plain import printable
from proofs.reports.typeset.tree import FORMULA, SPACED, text_of, tree_of

# Layout only: nothing that links, styles or runs.
_ATTRIBUTES = frozenset(
    {"display", "displaystyle", "scriptlevel", "stretchy", "fence", "form", "accent", "accentunder", "movablelimits"}
    | {"linethickness", "minsize", "maxsize", "width", "lspace", "rspace", "columnalign", "mathvariant", "notation"}
)
_WITH_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_TAKE_LIMITS = ("∑", "∏", "min", "max", "argmin", "argmax", "sup", "inf", "lim")
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT"}


def mathml(latex: str, display: bool = False) -> Markup:
    """A formula that cannot be typeset is shown as its source."""
    tree = tree_of(latex, display)
    return Markup("<code>{}</code>").format(printable(latex)) if tree is None else Markup(_serialise(tree))


def marked_mathml(latex: str, display: bool, marks: Sequence[tuple[int, int, int]]) -> Markup:
    """Each mark is a start, an end and a number, which that piece of the formula gets as its `data-step`."""
    marked = latex
    for start, end, number in sorted(marks, reverse=True):
        marked = rf"{marked[:start]}\class{{{number}}}{{{marked[start:end]}}}{marked[end:]}"
    tree = None if r"\class" in latex else tree_of(marked, display)
    return mathml(latex, display) if tree is None else Markup(_serialise(tree, marked=True))


def prose_html(text: str) -> Markup:
    """A sentence whose formulas stand between dollars."""
    parts = FORMULA.split(text)
    return Markup().join(mathml(part) if k % 2 else escape(printable(part)) for k, part in enumerate(parts))


def _serialise(node: Element, marked: bool = False, before: Element | None = None) -> str:
    """The converter's own serialiser unescapes its output, which would let text become markup."""
    text = "".join(_in_alphabet(char, node.get("mathvariant", "")) for char in text_of(node))
    attributes = {name: value for name, value in node.attrib.items() if name in _ATTRIBUTES}
    tag = "mo" if node.tag == "mi" and text in (*SPACED, ":") else node.tag
    if node.tag in _WITH_LIMITS and len(node) and text_of(node[0]) in _TAKE_LIMITS:
        tag = _WITH_LIMITS[node.tag]
    if tag == "mo" and text in _TAKE_LIMITS:
        attributes["movablelimits"] = "true"
    if tag == "mo":
        attributes |= _spacing(text, attributes, before)
    if (side := attributes.get("columnalign")) in ("left", "right"):  # Chromium ignores the attribute
        attributes["style"] = f"text-align: {side}; text-align: -webkit-{side}"
    if marked and "class" in node.attrib:
        attributes["data-step"] = node.attrib["class"]
    children = "".join(_serialise(child, marked, left) for left, child in pairwise([None, *node]) if child is not None)
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{escape(text)}{children}</{tag}>"


def _spacing(operator: str, attributes: dict[str, str], before: Element | None) -> dict[str, str]:
    """TeX's spaces, where a browser's differ."""
    tight = {"lspace": "0", "rspace": "0"}
    previous = "(" if before is None else text_of(before)
    if operator in ("|", "‖", "(", ")", "[", "]", "/") and attributes.get("fence") != "true":
        return {"stretchy": str("minsize" in attributes).lower(), **tight}
    if operator in ("−", "+") and before is not None and previous in (*SPACED, *"([{,"):
        return tight
    if operator.isalpha():
        return {"lspace": "0" if previous in (*SPACED, *"([{,+−") else "0.17em", "rspace": "0.1em"}
    return {"lspace": "0.28em", "rspace": "0.28em"} if operator in (":", "⟺") else {}


def _in_alphabet(char: str, variant: str) -> str:
    """Browsers ignore `mathvariant`, and want Unicode's mathematical letters."""
    if variant not in _ALPHABETS:
        return char
    letter = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(char, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {_ALPHABETS[variant]} {letter}")
    except KeyError:
        return char
