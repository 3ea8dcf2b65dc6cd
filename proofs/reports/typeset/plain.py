"""Formulas as one line of Unicode, for terminals and spreadsheets."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from proofs.reports.typeset.tree import FORMULA, SPACED, text_of, tree_of

_SUPERSCRIPTS = dict(zip("0123456789+−()nipkdTc⊤⊺′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵖᵏᵈᵀᶜᵀᵀ′*", strict=True))
_SUBSCRIPTS = dict(zip("0123456789+−⋆", "₀₁₂₃₄₅₆₇₈₉₊₋⋆", strict=True))
_ACCENTS = {"^": "\u0302", "~": "\u0303", "¯": "\u0304", "―": "\u0304", "→": "\u20d7", "˙": "\u0307"}


def printable(text: str) -> str:
    """One line, with each character that could steer a terminal replaced by one that cannot."""
    return "".join(" " if char.isspace() else "\ufffd" if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in ("Cc", "Cf", "Cs") or char in "\ufffe\uffff"  # XML forbids these two


def readable(latex: str) -> str:
    tree = tree_of(latex, False)
    return printable(latex) if tree is None else " ".join(printable(_linear(tree)).split())


def readable_prose(text: str) -> str:
    return "".join(readable(part) if k % 2 else printable(part) for k, part in enumerate(FORMULA.split(text)))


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
    text = "".join(unicodedata.normalize("NFKC", c) if "BOLD" in unicodedata.name(c, "") else c for c in text_of(node))
    if text in SPACED:
        return f" {text} "
    return f"{text} " if text in (",", ";") else text


def _row(tags: list[str], parts: list[str]) -> str:
    line = ""
    for before, tag, part in zip(["", *tags], tags, parts, strict=False):
        previous = line.rstrip()[-1:]
        if part in ("+", "−") and previous and previous not in SPACED and previous not in "([{,":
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
