"""The marks that give a formula its structure: relations, arrows, separators and words outside every bracket.

The formula parser is not used here, because one side that it cannot read must cost that side alone.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from proofs.documents.sources.references import reference
from proofs.notation import spellings
from proofs.notation.lexer import angles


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
    CUE = auto()  # a sign that stands for words, which are its text


@dataclass(frozen=True)
class Mark:
    """`text` is the canonical symbol. An operand may be a whole bracket. Words span what their braces hold."""

    sign: Sign
    text: str
    start: int
    end: int


_SYMBOLS = {spelling: text for spelling, text in spellings.SYMBOLS.items() if spelling not in ("~", "!=", "~=", "<>")}
_SYMBOLS |= dict.fromkeys(["=:", r"\eqqcolon", r"\eqcolon", "≕"], "=:")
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
    for name in [
        "text",
        "textrm",
        "textit",
        "textbf",
        "textsf",
        "textnormal",
        "textup",
        "mbox",
        "hbox",
        "emph",
        "mathrm",
    ]
}
_NOISE = {"\\" + name for name in (*spellings.IGNORED, *spellings.SPACES, "square", "blacksquare", "Box")} | {"~"}
_WRAPPERS = {r"\boxed", r"\displaystyle", r"\small", r"\footnotesize", r"\scriptstyle"}
_ANNOTATIONS = {"!": "=!", "?": "=!", "def": ":=", "déf": ":=", "Delta": ":=", "triangle": ":=", "d": "≈", "loi": "≈"}
_SIGNS = {
    **dict.fromkeys(spellings.RELATIONS, Sign.RELATION), **dict.fromkeys(spellings.ARROWS, Sign.ARROW),
    **dict.fromkeys("+-±·×/", Sign.OPERATOR), **dict.fromkeys("∀∃", Sign.QUANTIFIER),
    **dict.fromkeys(",;", Sign.COMMA),
    "=:": Sign.RELATION,
    ":": Sign.COLON, ".": Sign.STOP, "…": Sign.DOTS, "&": Sign.COLUMN, "|": Sign.BAR, "⊥": Sign.OPERAND,
}  # fmt: skip
_CUES = {
    **dict.fromkeys([r"\therefore", "∴"], "therefore"), **dict.fromkeys([r"\because", "∵"], "because"), r"\&": "and",
}  # fmt: skip
_LONG_ARROWS = {r"\xrightarrow": "→", r"\xRightarrow": "⇒", r"\xLeftrightarrow": "⇔", r"\xLeftarrow": "⇐"}
_THIN = {"\\;", "\\:", "\\ ", "~", r"\enspace"}
# Two thin spaces also set factors apart, so they make a wide one only before words, a bracket or a lone name.
_STARTS_ANEW = re.compile(
    r"\s*(?:\\text|\(|(?:\\[a-zA-Z]+|[a-zA-Z])(?:[_^](?:\w|\{\w+\}))*\s*(?:[=<>]|\\(?:[lg]eq?|in|neq)(?![a-z])))"
)
_CONNECTIVE = re.compile(
    r"(?:i\. ?e|e\. ?g|ie|c\.?-?[àa]\.?-?d|c'est-à-dire|so|thus|hence|therefore|since|because|by|that is|donc|d'où|car"
    r"|soit|puis|ainsi|puisque|par)\b.*|.*[,:]|\(.* .*\)",
    re.IGNORECASE | re.DOTALL,
)
_FUNCTION_NAME = re.compile(r"arg ?m(?:in|ax)|[^\W_]+")


def marks(text: str) -> list[Mark]:
    tokens = list(_TOKEN.finditer(_with_angles(text)))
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
        if name == "cases" and (last < 0 or (not found and _is_system(tokens, at, last, partners))):
            partners[last] = -1
            at += 1
            continue
        if name in _LAYOUTS or (name == "array" and _is_layout(tokens, at, last, found)):
            at = argument(at + 1) + 1 if name in _WITH_COLUMNS and token.startswith(r"\begin") else at + 1
            continue
        if token == "{" and last > at and _is_wrapper(tokens, at, last, partners, found):
            partners[last] = -1
            at += 1
            continue
        if last > at and (cue := _remark(tokens, at, last, found)) is not None:
            found.append(Mark(Sign.CUE, cue, *tokens[at].span()))
            partners[last] = -1
            at += 1
            continue
        if (
            token in _THIN
            and at
            and tokens[at - 1][0] in _THIN
            and found
            and _STARTS_ANEW.match(text, tokens[at].end())
        ):
            found.append(Mark(Sign.SPACE, token, *tokens[at].span()))
        if last < 0 or token in _WRAPPERS or (token in _NOISE and "quad" not in token):
            at += 1
            continue
        if token in (r"\quad", r"\qquad"):
            sign = Sign.SPACE
        elif symbol == "∃" and any(following[0] == "!" for following in tokens[at + 1 : at + 2]):
            last = at + 1
        elif token in _CUES:
            sign, symbol = Sign.CUE, _CUES[token]
        elif token in (r"\eqref", r"\ref"):
            last = argument(at + 1)
            sign, symbol = Sign.CUE, reference(text[tokens[at].end() : tokens[last].end()].strip("{} "))
        elif token == r"\bullet" and (not found or found[-1].sign == Sign.ROW):
            sign = Sign.SPACE
        elif (
            token in (r"\underbrace", r"\overbrace") and partners.get(at + 1) == at + 3 and _is_relation(tokens[at + 2])
        ):
            last, sign, symbol = at + 3, Sign.RELATION, _SYMBOLS[tokens[at + 2][0]]
        elif token[1:] in spellings.IGNORED_WITH_ARGUMENT and token != r"\textcolor":
            last, sign = argument(at + 1), Sign.SPACE
            if token != r"\hspace":
                at = last + 1
                continue
        elif token.startswith("\\\\") or symbol == "\\\\":
            sign = Sign.ROW
        elif token in ("^", "_") and not any(following[0] == "=" for following in tokens[at + 1 : at + 2]):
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
        elif token in _LONG_ARROWS:
            last = argument(at + 1)
            last = argument(last + 1) if tokens[last][0] == "]" else last
            sign, symbol = _SIGNS[_LONG_ARROWS[token]], _LONG_ARROWS[token]
        elif token in _TEXT and at + 1 in partners:
            last = argument(at + 1)
            start, end = tokens[at + 1].end(), tokens[last].start()
            if _is_prose(token, text[start:end], found, text[tokens[last].end() : tokens[last].end() + 80]):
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


def _with_angles(text: str) -> str:
    """The text, of the same length, with the brackets ⟨ and ⟩ where < and > stand for them."""
    shown = list(text)
    for sign in re.finditer(r"(?<!\\left)<", text):
        if pair := angles(text, sign.start()):
            shown[pair.start()], shown[pair.end() - 1] = "⟨⟩"
    return "".join(shown)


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


def _is_system(tokens: list[re.Match[str]], at: int, last: int, partners: dict[int, int]) -> bool:
    """Whether `cases` is the whole formula, and each of its rows is a statement, then words that say when."""
    if last <= at or any(token[0] not in (*_NOISE, ".", ",") for token in tokens[last + 1 :]):
        return False
    rows = [""]
    while (at := at + 1) < last:
        if tokens[at][0].startswith("\\\\"):
            rows.append("")
        elif _is_relation(tokens[at]):
            rows[-1] += "="
        elif tokens[at][0] in _TEXT and tokens[at - 1][0] in ("&", r"\quad", r"\qquad"):
            rows[-1] += "w"
        at = max(partners.get(at, at), at)
    return any(rows) and all(re.match("=+w", row) for row in rows if row)


def _is_layout(tokens: list[re.Match[str]], at: int, last: int, before: list[Mark]) -> bool:
    """An array that stands alone lays out equations; any other is a matrix."""
    if tokens[at][0].startswith(r"\end"):
        return True
    return not before and all(token[0] in ".," or token[0] in _NOISE for token in tokens[last + 1 :])


def _is_relation(token: re.Match[str]) -> bool:
    return _SIGNS.get(_SYMBOLS.get(token[0], "")) in (Sign.RELATION, Sign.ARROW)


def _is_wrapper(tokens: list[re.Match[str]], at: int, last: int, partners: dict[int, int], before: list[Mark]) -> bool:
    """Whether these braces only box or style a statement, a relation or some words."""
    is_free = not before or before[-1].sign != Sign.OPERAND or tokens[at - 1][0] in _WRAPPERS
    if last == at + 1:
        return any(map(_is_relation, tokens[last + 1 : last + 2])) or (
            bool(at)
            and _is_relation(tokens[at - 1])
            and not any(token[0] in "^_" for token in tokens[last + 1 : last + 2])
        )
    if _is_relation(tokens[at + 1]) or (_is_relation(tokens[last - 1]) and is_free):
        return True
    if not is_free:
        return False
    first = next((inner for inner in range(at + 1, last) if tokens[inner][0] != "{"), at)
    if tokens[first][0] in _TEXT and partners.get(first + 1) == last - (first - at):
        return not before or before[-1].sign not in (Sign.RELATION, Sign.OPERATOR)
    inner = at + 1
    while inner < last:
        if _is_relation(tokens[inner]) or tokens[inner][0].partition("{")[2].rstrip("*}") in (*_LAYOUTS, "array"):
            return True
        inner = max(partners.get(inner, inner), inner) + 1
    return False


def _remark(tokens: list[re.Match[str]], at: int, last: int, before: list[Mark]) -> str | None:
    """The words that a bracket stands for, if it ends the row after a wide space and holds a reason or a condition."""
    if tokens[at][0].removeprefix(r"\left").strip() not in ("(", "[") or not before:
        return None
    shown = next((mark for mark in reversed(before) if mark.sign not in (Sign.SPACE, Sign.COLUMN)), None)
    if not shown or shown is before[-1] or shown.sign not in (Sign.OPERAND, Sign.COMMA, Sign.STOP, Sign.BAR):
        return None
    following = next((token[0] for token in tokens[last + 1 : last + 9] if token[0] not in (*_NOISE, ".", ",")), "")
    if following and not following.startswith(("\\\\", r"\end")):
        return None
    inside = tokens[at + 1 : last]
    if not inside or _is_relation(inside[0]):
        return None
    if inside[0][0] in (*_CUES, r"\eqref", r"\ref", r"\forall") or (
        inside[0][0] in _TEXT and inside[0][0] != r"\mathrm"
    ):
        return ""
    return "for" if any(map(_is_relation, inside)) else None


def _is_prose(command: str, content: str, before: list[Mark], after: str) -> bool:
    """Whether upright letters are words of the sentence, and not the name of a function or a quantity."""
    word = re.sub(r"~|\\(?:[ ,;]|q?quad)", " ", content).strip()
    if word in spellings.KEYWORDS and word not in spellings.WORDS and word not in ("in", "on"):
        return True
    if not word or word in spellings.WORDS or word in spellings.BIG or command == r"\mathrm":
        return False
    awaited = bool(before) and before[-1].sign in (Sign.RELATION, Sign.OPERATOR)
    if not awaited and (_CONNECTIVE.fullmatch(word) or word.lstrip(",; ") in spellings.KEYWORDS.keys() - {"in", "on"}):
        return True
    if awaited or re.match(r"\s*(?:&\s*)?(?:[_^(\[=+]|:=|\\sim|\\left|\\big)", after):
        return False
    spaced = bool(before) and before[-1].sign in (Sign.SPACE, Sign.COLUMN, Sign.COMMA, Sign.BAR, Sign.CUE)
    return not _FUNCTION_NAME.fullmatch(word) or (len(word) > 1 and (spaced or word != content))
