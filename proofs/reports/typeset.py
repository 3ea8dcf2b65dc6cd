"""LaTeX formulas as MathML for pages and as Unicode for terminals. Any text at all may be given."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

MAX_TYPESET_LENGTH = 20_000

_FORMULA = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$", re.DOTALL)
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
# Layout only: nothing that links, styles or runs.
_ATTRIBUTES = frozenset(
    {"display", "displaystyle", "scriptlevel", "stretchy", "fence", "form", "accent", "accentunder", "movablelimits"}
    | {"linethickness", "minsize", "maxsize", "width", "lspace", "rspace", "columnalign", "mathvariant", "notation"}
)
_WITH_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_TAKE_LIMITS = ("∑", "∏", "min", "max", "argmin", "argmax", "sup", "inf", "lim")
_ALPHABETS = {"bold": "BOLD", "bold-italic": "BOLD ITALIC", "double-struck": "DOUBLE-STRUCK", "script": "SCRIPT"}

_SUPERSCRIPTS = dict(zip("0123456789+−()nipkdTc⊤⊺′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵖᵏᵈᵀᶜᵀᵀ′*", strict=True))
_SUBSCRIPTS = dict(zip("0123456789+−⋆", "₀₁₂₃₄₅₆₇₈₉₊₋⋆", strict=True))
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "―": "\u0304", "→": "\u20d7", "˙": "\u0307"}
_SPACED = frozenset("=≠<>≤≥⩽⩾≈∼∈∉⊂⊆≻⪰≺⪯⇒⇔⟹⟺→←↦∣∪∩∧∨⊙")


def printable(text: str) -> str:
    """One line, with each character that could steer a terminal replaced by one that cannot."""
    return "".join(" " if char.isspace() else "\ufffd" if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cf", "Cs") or char in "\ufffe\uffff"  # XML forbids these two


def mathml(latex: str, display: bool = False) -> Markup:
    """A formula that cannot be typeset is shown as its source."""
    tree = _tree(latex, display)
    return Markup("<code>{}</code>").format(printable(latex)) if tree is None else Markup(_serialise(tree))


def marked_mathml(latex: str, display: bool, marks: Sequence[tuple[int, int, int]]) -> Markup:
    """Each mark is a start, an end and a number, which that piece of the formula gets as its `data-step`."""
    marked = latex
    for start, end, number in sorted(marks, reverse=True):
        marked = rf"{marked[:start]}\class{{{number}}}{{{marked[start:end]}}}{marked[end:]}"
    tree = None if r"\class" in latex else _tree(marked, display)
    return mathml(latex, display) if tree is None else Markup(_serialise(tree, marked=True))


def prose_html(text: str) -> Markup:
    """A sentence whose formulas stand between dollars."""
    parts = _FORMULA.split(text)
    return Markup().join(mathml(part) if k % 2 else escape(printable(part)) for k, part in enumerate(parts))


def readable(latex: str) -> str:
    tree = _tree(latex, False)
    return printable(latex) if tree is None else " ".join(printable(_linear(tree)).split())


def readable_prose(text: str) -> str:
    return "".join(readable(part) if k % 2 else printable(part) for k, part in enumerate(_FORMULA.split(text)))


@lru_cache(maxsize=1024)
def _tree(latex: str, display: bool) -> Element | None:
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


def _content(node: Element) -> str:
    return re.sub(r"&#x[0-9A-Fa-f]+;", lambda entity: html.unescape(entity[0]), node.text or "")


def _serialise(node: Element, marked: bool = False, before: Element | None = None) -> str:
    """The converter's own serialiser unescapes its output, which would let text become markup."""
    text = "".join(_in_alphabet(char, node.get("mathvariant", "")) for char in _content(node))
    attributes = {name: value for name, value in node.attrib.items() if name in _ATTRIBUTES}
    tag = "mo" if node.tag == "mi" and text in (*_SPACED, ":") else node.tag
    if node.tag in _WITH_LIMITS and len(node) and _content(node[0]) in _TAKE_LIMITS:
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
    previous = "(" if before is None else _content(before)
    if operator in ("|", "‖", "(", ")", "[", "]", "/") and attributes.get("fence") != "true":
        return {"stretchy": str("minsize" in attributes).lower(), **tight}
    if operator in ("−", "+") and before is not None and previous in (*_SPACED, *"([{,"):
        return tight
    if operator.isalpha():
        return {"lspace": "0" if previous in (*_SPACED, *"([{,+−") else "0.17em", "rspace": "0.1em"}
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


def _linear(node: Element) -> str:
    parts = [_linear(child) for child in node]
    match node.tag, parts:
        case "mfrac", [top, bottom]:
            return f"{top}, {bottom}" if node.get("linethickness") == "0" else f"{_grouped(top)}/{_grouped(bottom)}"
        case "mover", [base, mark] if mark.strip() in _ACCENTS:
            return _grouped(base) + _ACCENTS[mark.strip()]
        case "msub" | "munder", [base, low]:
            return _scripted(base, _script(low, "_", _SUBSCRIPTS))
        case "msup" | "mover", [base, high]:
            return _scripted(base, _script(high, "^", _SUPERSCRIPTS))
        case "msubsup" | "munderover", [base, low, high]:
            return _scripted(base, _script(low, "_", _SUBSCRIPTS) + _script(high, "^", _SUPERSCRIPTS))
        case "msqrt", _:
            return "√" + _grouped("".join(parts))
        case "mroot", [base, degree]:
            return f"{_grouped(base)}^(1/{_grouped(degree)})"
        case "mtable", _:
            return "; ".join(part.strip() for part in parts)
        case "mtr", _:
            return ", ".join(part.strip(" ,") for part in parts if part.strip())
        case "mspace", _:
            return "" if node.get("width", "").startswith(("-", "negative")) else " "
        case "mphantom", _:
            return ""
        case _, []:
            return _leaf(node)
    return _row([child.tag for child in node], parts)


def _leaf(node: Element) -> str:
    # Few terminal fonts have bold mathematical letters.
    text = "".join(unicodedata.normalize("NFKC", c) if "BOLD" in unicodedata.name(c, "") else c for c in _content(node))
    if text in _SPACED:
        return f" {text} "
    return f"{text} " if text in (",", ";") else text


def _row(tags: list[str], parts: list[str]) -> str:
    line = ""
    for before, tag, part in zip(["", *tags], tags, parts, strict=False):
        previous = line.rstrip()[-1:]
        if part in ("+", "−") and previous and previous not in _SPACED and previous not in "([{,":
            part = f" {part} "
        elif (part[:1].isalnum() and re.search(r"[_^]\w$|[a-z]{3}$", line)) or (
            previous.isalnum() and re.match(r"[a-z]{3}", part)
        ):
            part = f" {part}"
        elif (before == "mfrac" and part[:1] not in ")]},") or (tag == "mfrac" and previous not in "([{−"):
            part = f" {part}"  # 1/2 x, not 1/2x
        line += part
    return line


def _grouped(text: str) -> str:
    text = text.strip()
    plain = "".join(char for char in text if not unicodedata.combining(char))
    return text if re.fullmatch(r"\d+|∂|∂?\w(_\w|[₀-₉⋆²])*|\|[^|]*\||\([^()]*\)", plain) else f"({text})"


def _scripted(base: str, scripts: str) -> str:
    return (f"({base})" if "/" in base and not base.endswith(")") else base.rstrip()) + scripts


def _script(text: str, mark: str, small: dict[str, str]) -> str:
    text = text.replace(" ", "")
    if all(char in small for char in text):
        return "".join(small[char] for char in text)
    return mark + (text if len(text) == 1 or re.fullmatch(r"\([^()]*\)", text) else f"{{{text}}}")
