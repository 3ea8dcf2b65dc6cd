"""UnicodeMath, the linear format of Word's equations (Unicode Technical Note 28), as the tokens of LaTeX."""

from dataclasses import replace

from proofs.notation.tokens import NOTHING, Mark, T, Token

_TABLES = {"■": "matrix", "⒨": "matrix", "ⓢ": "matrix", "⒱": "determinant", "█": "lines", "Ⓒ": "cases"}
_DEGREES = {"∛": "3", "∜": "4"}
SIGNS = frozenset([*_TABLES, *_DEGREES, "¦", "√"])


def with_structures(tokens: list[Token]) -> list[Token]:
    """`√(3&x)`, `∛x`, `■(a&b@c&d)`, `█(…)` and `(n¦k)`. Inner ones come first, so each sees only its own marks."""
    for at in reversed(range(len(tokens))):
        sign = tokens[at]
        end = _closing(tokens, at + 1) if sign.text in SIGNS else None
        if sign.text == "¦":
            tokens[at] = replace(sign, kind=T.COMMAND, text="choose")
        elif sign.text in _TABLES and end:
            tokens[at : end + 1] = _table(sign, tokens[at + 2 : end], tokens[end])
        elif sign.text in _DEGREES:
            if (number := tokens[at + 1 : at + 2]) and number[0].kind == T.NUMBER:  # TeX's root takes one digit
                span = number[0].span
                tokens[at + 1 : at + 2] = [Token(T.OPEN, "(", *span), *number, Token(T.CLOSE, ")", *span)]
            tokens[at : at + 1] = _root(sign, [replace(sign, kind=T.NUMBER, text=_DEGREES[sign.text], gap=0)])
        elif sign.text == "√" and end and (cuts := _outer(tokens[at + 2 : end], "&")):
            cut = at + 2 + cuts[0]
            tokens[at : cut + 1] = [*_root(sign, tokens[at + 2 : cut]), replace(tokens[cut], kind=T.OPEN, text="(")]
    return tokens


def _closing(tokens: list[Token], at: int) -> int | None:
    depth = 0
    for k in range(at, len(tokens)):
        depth += (tokens[k].text == "(") - (tokens[k].text == ")")
        if depth <= 0:
            return k if k > at else None
    return None


def _outer(tokens: list[Token], text: str) -> list[int]:
    found, depth = [], 0
    for at, token in enumerate(tokens):
        if token.text in ("(", ")", *_TABLES.values()):
            depth += 1 if token.kind == T.OPEN else -1
        elif depth == 0 and token.text == text:
            found.append(at)
    return found


def _root(sign: Token, degree: list[Token]) -> list[Token]:
    opening, closing = Token(T.OPEN, "[", *sign.span), Token(T.CLOSE, "]", *sign.span)
    return [replace(sign, kind=T.COMMAND, text="sqrt"), opening, *degree, closing]


def _table(sign: Token, inside: list[Token], closing: Token) -> list[Token]:
    for at in _outer(inside, "@"):
        inside[at] = replace(inside[at], text="\\\\")
    kind = _TABLES[sign.text]
    return [replace(sign, kind=T.OPEN, text=kind), *inside, replace(closing, text=kind)]


def with_invisible_brackets(tokens: list[Token]) -> list[Token]:
    """Word puts 〖〗 around what a script was typed on: `〖2x〗^2` shows as 2x². A `{` before `█` opens cases."""
    stack: list[int] = []
    for at, token in enumerate(tokens):
        after = tokens[at + 1] if at + 1 < len(tokens) else NOTHING
        if token.kind == T.OPEN and token.text in ("tex", "〖"):
            stack.append(at)
        elif token.kind == T.CLOSE and stack and (token.text in ("tex", "〗") or tokens[stack[-1]].text == "tex"):
            opening = tokens[stack[-1]]
            if token.text == "〗":
                opening.text = token.text = "tex"
                opening.mark = Mark.INVISIBLE if after.text in ("^", "_") else None
            elif token.text == "." and tokens[stack[-1] + 1].text in _TABLES:
                opening.text = "{"
            elif token.text != "tex":
                continue
            stack.pop()
    return tokens
