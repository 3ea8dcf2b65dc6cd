"""The marks that give a formula its structure: relations, arrows, separators and words outside every bracket.

The formula parser is not used here, because one side that it cannot read must cost that side alone.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from proofs.notation import spellings


class Sign(Enum):
    OPERAND = auto()
    OPERATOR = auto()
    RELATION = auto()
    ARROW = auto()
    QUANTIFIER = auto()
    COMMA = auto()
    COLON = auto()
    STOP = auto()
    DOTS = auto()
    BAR = auto()
    SPACE = auto()  # a wide one
    COLUMN = auto()
    ROW = auto()
    WORDS = auto()


@dataclass(frozen=True)
class Mark:
    """`text` is the canonical symbol. An operand may be a whole bracket. Words span what their braces hold."""

    sign: Sign
    text: str
    start: int
    end: int


_SYMBOLS = {spelling: text for spelling, text in spellings.SYMBOLS.items() if spelling not in ("~", "!=", "~=", "<>")}
_LONG = sorted((s for s in _SYMBOLS if (len(s) > 1 and s[0] not in "\\&%*.") or s in ("...", "..")), key=len)
_TOKEN = re.compile(
    r"\\(?:begin|end)\s*\{[a-zA-Z]+\*?\}|\\\\\*?(?:\[-?[\d.]* ?\\?[a-z]+\])?"
    r"|\\(?:left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|\d+(?:[.,]\d+)?|\.\d+|"
    + "|".join(map(re.escape, reversed(_LONG)))
    + r"|\S",
    re.DOTALL,
)
_LAYOUTS = {name for name, kind in spellings.ENVIRONMENTS.items() if kind == "lines"} | {"multlined", "subequations"}
_WITH_COLUMNS = {"array", "alignat", "alignedat"}
_TEXT = {
    "\\" + name
    for name in ["text", "textrm", "textit", "textbf", "textsf", "textnormal", "mbox", "hbox", "emph", "mathrm"]
}
_NOISE = {"\\" + name for name in (*spellings.IGNORED, *spellings.SPACES, "square", "blacksquare", "Box")} | {"~"}
_WRAPPERS = {r"\boxed", r"\displaystyle", r"\small", r"\footnotesize", r"\scriptstyle"}
_ANNOTATIONS = {"!": "=!", "?": "=!", "def": ":=", "déf": ":=", "Delta": ":=", "triangle": ":=", "d": "≈", "loi": "≈"}
_SIGNS = {
    **dict.fromkeys(spellings.RELATIONS, Sign.RELATION), **dict.fromkeys(spellings.ARROWS, Sign.ARROW),
    **dict.fromkeys("+-±·×/", Sign.OPERATOR), **dict.fromkeys("∀∃", Sign.QUANTIFIER),
    **dict.fromkeys(",;", Sign.COMMA),
    ":": Sign.COLON, ".": Sign.STOP, "…": Sign.DOTS, "&": Sign.COLUMN, "|": Sign.BAR, "⊥": Sign.OPERAND,
}  # fmt: skip
_FUNCTION_NAME = re.compile(r"arg ?m(?:in|ax)|[^\W_]+")


def marks(text: str) -> list[Mark]:
    tokens = list(_TOKEN.finditer(text))
    partners = _partners([token[0] for token in tokens])
    found: list[Mark] = []
    at = 0

    def argument(first: int) -> int:
        """The last token of the argument that starts at `first`."""
        return min(max(partners.get(first, first), first), len(tokens) - 1)

    while at < len(tokens):
        token, last = tokens[at][0], partners.get(at, at)
        name = token.partition("{")[2].rstrip("*}") if token.startswith((r"\begin", r"\end")) else ""
        sign, symbol = _SIGNS.get(_SYMBOLS.get(token, ""), Sign.OPERAND), _SYMBOLS.get(token, token)
        if name in _LAYOUTS or (name == "array" and _is_layout(tokens, at, last, found)):
            at = argument(at + 1) + 1 if name in _WITH_COLUMNS and token.startswith(r"\begin") else at + 1
            continue
        if token == "{" and last > at and _is_wrapper(tokens, at, last, partners):
            partners[last] = -1
            at += 1
            continue
        if last < 0 or token in _WRAPPERS or (token in _NOISE and "quad" not in token):
            at += 1
            continue
        if token in (r"\quad", r"\qquad"):
            sign = Sign.SPACE
        elif token[1:] in spellings.IGNORED_WITH_ARGUMENT and token != r"\textcolor":
            last, sign = argument(at + 1), Sign.SPACE
            if token != r"\hspace":
                at = last + 1
                continue
        elif token.startswith("\\\\") or symbol == "\\\\":
            sign = Sign.ROW
        elif token in ("^", "_"):
            last = argument(at + 1)
            last = argument(last + 1) if tokens[last][0] in _TEXT else last
            if found and found[-1].sign == Sign.RELATION:
                found[-1] = Mark(Sign.RELATION, found[-1].text, found[-1].start, tokens[last].end())
                at = last + 1
                continue
        elif token in (r"\overset", r"\stackrel", r"\underset"):
            note = argument(at + 1)
            last = argument(note + 1)
            inner = _SYMBOLS.get(text[tokens[note].end() : tokens[last].end()].strip("{} \n"), "")
            if _SIGNS.get(inner) in (Sign.RELATION, Sign.ARROW):
                word = re.sub(r"text|mathrm|[^\w!?]", "", text[tokens[at].end() : tokens[note].end()])
                numbered = "(" in text[tokens[at].end() : tokens[note].end()]
                sign, symbol = _SIGNS[inner], _ANNOTATIONS.get(word, inner) if inner == "=" and not numbered else inner
        elif token == r"\not" and at + 1 < len(tokens):
            last, sign = at + 1, Sign.RELATION
            symbol = spellings.NEGATED.get(_SYMBOLS.get(tokens[last][0], ""), "≈")
        elif token in (r"\xrightarrow", r"\xRightarrow"):
            last = argument(at + 1)
            last = argument(last + 1) if tokens[last][0] == "]" else last
            sign, symbol = Sign.RELATION, "→"
        elif token in _TEXT and at + 1 in partners:
            last = argument(at + 1)
            start, end = tokens[at + 1].end(), tokens[last].start()
            if _is_prose(token, text[start:end], found, text[tokens[last].end() :]):
                found.append(Mark(Sign.WORDS, text[start:end], start, end))
                at = last + 1
                continue
        elif spellings.SIZES.fullmatch(token[1:]) and at + 1 < len(tokens) and tokens[at + 1][0] in ("|", r"\vert"):
            last, sign = at + 1, Sign.BAR
        elif token in ("|", r"\vert"):
            sign = Sign.BAR
        found.append(Mark(sign, symbol, tokens[at].start(), tokens[last].end()))
        at = last + 1
    return found


def _partners(tokens: list[str]) -> dict[int, int]:
    """Where each bracket closes. TeX balances braces and environments; other brackets count only if they pair up."""
    partners: dict[int, int] = {}
    groups: list[tuple[int, list[int]]] = [(-1, [])]
    for at, token in enumerate(tokens):
        brackets = groups[-1][1]
        if token == "{" or token.startswith(r"\begin"):
            groups.append((at, []))
        elif token == "}" or token.startswith(r"\end"):
            if len(groups) > 1:
                partners[groups.pop()[0]] = at
        elif token in spellings.OPENING or re.match(r"\\left(?![a-z])", token):
            brackets.append(at)
        elif brackets and (token in spellings.CLOSING or re.match(r"\\right(?![a-z])", token)):
            partners[brackets.pop()] = at
        elif token == "&" and _SIGNS.get(_SYMBOLS.get("".join(tokens[at + 1 : at + 2]), "")) == Sign.RELATION:
            brackets.clear()
    return partners


def _is_layout(tokens: list[re.Match[str]], at: int, last: int, before: list[Mark]) -> bool:
    """An array that stands alone lays out equations; any other is a matrix."""
    if tokens[at][0].startswith(r"\end"):
        return True
    return not before and all(token[0] in ".," or token[0] in _NOISE for token in tokens[last + 1 :])


def _is_wrapper(tokens: list[re.Match[str]], at: int, last: int, partners: dict[int, int]) -> bool:
    """Whether these braces only box or style a whole statement."""
    if at and tokens[at - 1][0] not in _WRAPPERS:
        return False
    inner = at + 1
    while inner < last:
        if _SIGNS.get(_SYMBOLS.get(tokens[inner][0], "")) == Sign.RELATION or tokens[inner][0].startswith(r"\begin"):
            return True
        inner = max(partners.get(inner, inner), inner) + 1
    return False


def _is_prose(command: str, content: str, before: list[Mark], after: str) -> bool:
    """Whether upright letters are words of the sentence, and not the name of a function or a quantity."""
    word = content.replace("~", " ").replace("\\ ", " ").strip()
    if word in spellings.KEYWORDS and word not in spellings.WORDS and word not in ("in", "on"):
        return True
    if not word or word in spellings.WORDS or word in spellings.BIG or command == r"\mathrm":
        return False
    awaited = bool(before) and before[-1].sign in (Sign.RELATION, Sign.OPERATOR)
    if awaited or re.match(r"\s*(?:&\s*)?(?:[_^(\[=+]|:=|\\left|\\big)", after):
        return False
    spaced = bool(before) and before[-1].sign in (Sign.SPACE, Sign.COLUMN, Sign.COMMA, Sign.BAR)
    return not _FUNCTION_NAME.fullmatch(word) or (len(word) > 1 and (spaced or word != content))
