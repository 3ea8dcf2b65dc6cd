"""Canonical names of letters: one spelling for each font, accent and label."""

import re
from dataclasses import replace
from functools import lru_cache

from proofs.notation.errors import unknown_notation
from proofs.notation.syntax import Kind, Node, bare, is_group

_ACCENTED = re.compile(r"((?:\\(?:hat|bar|tilde|check|d?dot|breve)\{)*)(.*)")
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|mathcal|mathfrak)\{(\\?[a-zA-Z]+)\}")
_BOLD = re.compile(r"\\(?:mathbf|boldsymbol)\{(\\?[a-zA-Z]+)\}")
_DECORATION = re.compile(r"\\(?:hat|bar|tilde|check|d?dot|breve|mathbf|boldsymbol)\{|[_^'}].*")
_LABELS = {"*": r"\star", "**": r"\star\star", "+": "+", "-": "-", "∞": r"\infty", "⊥": r"\perp", "∘": r"\circ"}
SQUARED = "^{2}"
FAMILY = r"_{\bullet}"


def accented(node: Node, accent: str) -> Node:
    node = bare(node)
    if node.kind == Kind.NAME:
        return replace(node, text=f"\\{accent}{{{node.text}}}")
    # The estimate of a power is not the power of the estimate. For a variance, both spellings are one custom.
    is_power = node.kind == Kind.SUP and node.args[1].kind == Kind.NUMBER and accent != "bar"
    if is_power and not any(each.text in (r"\sigma", "s", "S") for each in (node.args[0], *node.args[0].args[:1])):
        raise unknown_notation(node.span)
    if node.kind == Kind.SUB or (node.kind == Kind.SUP and accent != "bar"):
        return replace(node, args=(accented(node.args[0], accent), node.args[1]))
    if accent == "bar":
        return Node(Kind.CALL, "", (Node(Kind.WORD, "overline", (), node.span), node), node.span)
    raise unknown_notation(node.span)


def in_font(node: Node, font: str) -> Node:
    if node.kind == Kind.NUMBER and node.text == "1":
        return replace(node, kind=Kind.NAME, text=r"\mathbf{1}")
    if node.kind in (Kind.SUB, Kind.SUP):
        return replace(node, args=(in_font(node.args[0], font), node.args[1]))
    if node.kind != Kind.NAME:
        return replace(node, args=tuple(in_font(arg, font) if arg.kind != Kind.NUMBER else arg for arg in node.args))
    found = _ACCENTED.fullmatch(node.text)
    accents = found[1] if found else ""
    depth = accents.count("{")
    letter = node.text[len(accents) : len(node.text) - depth]
    if "{" not in letter:
        letter = f"\\{'boldsymbol' if font == 'mathbf' and letter.startswith(chr(92)) else font}{{{letter}}}"
    return replace(node, text=accents + letter + "}" * depth)


@lru_cache(maxsize=4096)
def without_font(name: str) -> str:
    """What is the same for the spellings that authors drift between."""
    return _FONT.sub(r"\1", name).replace("\\var", "\\")


def are_variants(first: str, second: str) -> bool:
    """Whether two names differ only by a font other than bold, which authors put on and off an array freely."""
    return without_font(first) == without_font(second) and _BOLD.sub(r"\1", first) != _BOLD.sub(r"\1", second)


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    r"""The letter under its accents, bold face and labels: `\beta` for `\hat{\beta}^{(1)}`."""
    return name if name.startswith(("\\mathrm", "\\mathcal", "\\mathbb")) else _DECORATION.sub("", name)


def mean_of(name: str) -> str:
    return rf"\bar{{{name.removesuffix(FAMILY)}}}"


def label(node: Node) -> str | None:
    """The LaTeX of a script that may be part of a name."""
    match node.kind:
        case Kind.NAME | Kind.NUMBER:
            return node.text
        case Kind.SYMBOL:
            return _LABELS.get(node.text)
        case Kind.WORD | Kind.BIG if node.text.isascii():
            return rf"\mathrm{{{node.text}}}"
        case Kind.SUB | Kind.SUP | Kind.POSTFIX:
            return name_of(node)
    parts = [label(arg) for arg in node.args]
    found = [part for part in parts if part is not None]
    if len(found) < len(parts):
        return None
    match node.kind:
        case Kind.GROUP if node.text in ("()", "[]") and found:
            return node.text[0] + found[0] + node.text[1]
        case Kind.SIGNED if node.text == "-":
            return "-" + found[0]
        case Kind.SUM:
            return "+".join(found).replace("+-", "-")
        case Kind.LIST:
            return ",".join(found)
        case Kind.TERM:
            return "".join(part + " " * (part[0] == "\\" and part[-1] != "}") for part in found).strip()
    return None


def is_upper_label(node: Node) -> bool:
    r"""Whether a superscript names, as `*`, `(k)` and `\text{ridge}` do, where others are powers."""
    if node.kind == Kind.NAME:
        return node.text.startswith("\\mathrm")
    if node.kind == Kind.SYMBOL:
        return node.text in ("*", "**", "∘")
    return is_group(node, "()", "[]") or node.kind == Kind.BIG


def name_of(node: Node) -> str | None:
    """The name that a letter with its scripts and primes has if it is one object."""
    if node.kind == Kind.NAME:
        return node.text
    if node.kind not in (Kind.SUB, Kind.SUP, Kind.POSTFIX) or (base := name_of(node.args[0])) is None:
        return None
    if node.kind == Kind.POSTFIX:
        return base + "'" if node.text == "'" else None
    script = label(node.args[1])
    if script is None or (node.kind == Kind.SUP and not is_upper_label(node.args[1])):
        return None
    return f"{base}{'_' if node.kind == Kind.SUB else '^'}{{{script}}}"


def signed_name(node: Node) -> str | None:
    """The name of w⁺ where it is a letter, such as the next iterate, and no positive part."""
    is_signed = node.kind == Kind.SUP and node.args[1].kind == Kind.SYMBOL and node.args[1].text in ("+", "-")
    base = name_of(node.args[0]) if is_signed else None
    return base and f"{base}^{{{node.args[1].text}}}"


def squared_name(node: Node) -> str | None:
    """The name of σ² where it is one variable."""
    root = name_of(node.args[0]) if node.kind == Kind.SUP and node.args[1].text == "2" else None
    return root and root + SQUARED
