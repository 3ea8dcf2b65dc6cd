"""What a keyboard has no key for: matrices, the sign ×, and binomial coefficients."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from proofs.notation import spellings as sp
from proofs.notation.doubts import Doubts
from proofs.notation.errors import unreadable
from proofs.notation.tokens import (
    T,
    Token,
    closing_of,
    ends_operand,
    is_spaced_out,
    is_typed,
    starts_operand,
    token_at,
)


def with_matrices(tokens: list[Token], doubts: Doubts) -> list[Token]:
    """Matlab's `[a b; c d]` and `[1 -2 3]`, where spaces separate the entries."""
    for at in reversed(range(len(tokens))):
        end = closing_of(tokens, at) if tokens[at].text == "[" else at
        rows = _rows(tokens[at + 1 : end]) if tokens[end].text == "]" and end > at else []
        if len({len(row) for row in rows}) != 1 or len(rows[0]) < 2 or not _is_matrix(rows, doubts):
            continue
        out = [replace(tokens[at], text="matrix")]
        for row in rows:
            for k, cell in enumerate(row):
                out += [*cell, Token(T.SYMBOL, "&" if k + 1 < len(row) else "\\\\", cell[-1].end, cell[-1].end)]
        tokens[at : end + 1] = [*out, replace(tokens[end], text="matrix")]
    return tokens


def _is_matrix(rows: list[list[list[Token]]], doubts: Doubts) -> bool:
    """Two rows may be the ends of a French interval: `[m - 2 s; m + 2 s]`, `[1 200; 1 500]`."""
    cells, later = [cell for row in rows for cell in row], [cell for row in rows for cell in row[1:]]
    if len(rows) == 2 and all(re.fullmatch(r"[0-9]{3}", cell[0].text) for cell in later):
        return doubts.otherwise("spaced matrix")
    are_numerals = all(len(cell) < 3 and cell[-1].kind == T.NUMBER for cell in cells)
    if len(rows) > 2 or are_numerals or any(cell[0].kind == T.NUMBER for cell in later):
        return True  # no product has a number after a space
    is_signed = all(cell[0].text in ("+", "-") for cell in later)
    is_spaced = any(a.end < b.start for cell in cells for a, b in pairwise(cell))
    return len(rows) == 2 and doubts.otherwise("spaced matrix", remote=True) == (is_signed or is_spaced)


def _rows(inside: list[Token]) -> list[list[list[Token]]]:
    """Empty if there are commas or relations, which make it something else."""
    rows: list[list[list[Token]]] = [[]]
    at = 0
    while at < len(inside):
        token, before, end = inside[at], token_at(inside, at - 1), closing_of(inside, at) + 1
        if token.text == "," or token.text in sp.RELATIONS or token.kind == T.BAR or token.kind == T.BIG:
            return []
        is_signed = token.text in ("-", "+") and token_at(inside, at + 1).start == token.end
        is_apart = before.end < token.start and ends_operand(before) and before.kind != T.WORD
        if token.text == ";":
            rows.append([])
        elif not rows[-1] or (is_apart and (starts_operand(token) or is_signed)):
            rows[-1].append(inside[at:end])
        else:
            rows[-1][-1] += inside[at:end]
        at = end
    return rows


def with_crosses(tokens: list[Token], source: str, doubts: Doubts) -> list[Token]:
    """The letter x as the sign ×: in `0.3 x 0.7` and `2x3`, and perhaps in `n x p`."""
    places = [at for at, token in enumerate(tokens) if token.text in ("x", "X") and token.kind == T.NAME]
    if (
        not places
        or not all(_is_between_operands(tokens, at) for at in places)
        or (is_spaced_out(source) and "{" in source)
    ):
        return tokens
    is_lost = [token_at(tokens, at + 1).start == token_at(tokens, at + 1).end for at in places]  # the `_` of a typed x3
    is_numeric = all(each.kind != T.NAME or each.text in ("x", "X", "e", r"\pi") for each in tokens)
    before_numbers = all(tokens[at + 1 + lost].kind == T.NUMBER for at, lost in zip(places, is_lost, strict=True))
    if not (is_typed(source) or is_numeric) or (any(is_lost) and not is_numeric):
        return tokens
    is_sure = before_numbers and not any(is_lost)
    is_indexed = all(lost and tokens[at + 2].text in ("1", "2", "3") for at, lost in zip(places, is_lost, strict=True))
    is_likely = is_numeric and not is_indexed
    if not is_sure and doubts.otherwise("cross", True, "" if is_likely else tokens[places[0]].text) == is_likely:
        return tokens
    for at, lost in reversed([*zip(places, is_lost, strict=True)]):
        tokens[at : at + 1 + lost] = [replace(tokens[at], kind=T.SYMBOL, text="×")]
    return tokens


def _is_between_operands(tokens: list[Token], at: int) -> bool:
    """With a space on both sides, or on neither side and before a number or between brackets."""
    before, token, after = token_at(tokens, at - 1), tokens[at], token_at(tokens, at + 1)
    after = token_at(tokens, at + 2) if after.text == "_" and after.start == after.end else after
    if not ends_operand(before) or before.kind in (T.WORD, T.BIG) or not starts_operand(after) or after.text == "d":
        return False
    if before.end < token.start:
        return token.end < after.start
    return (
        token.end == after.start
        and before.kind != T.NAME
        and (after.kind == T.NUMBER or before.text + after.text == ")(")
    )


def with_counts(tokens: list[Token], names: Collection[str], doubts: Doubts) -> list[Token]:
    """`C(6, 2)`, `6C2`, `6 nCr 2`, `2 parmi 6` and perhaps `(n k)` as calls of the binomial coefficient."""
    for at in reversed(range(len(tokens))):
        token, before, after = tokens[at], token_at(tokens, at - 1), token_at(tokens, at + 1)
        if _is_stacked(tokens, at) and doubts.otherwise("stacked pair", remote=True):
            head = Token(T.COMMAND, "binom", token.start, token.start, token.gap)
            tokens[at : at + 4] = [head, *_braced(after, token.start), *_braced(tokens[at + 2], tokens[at + 3].end)]
            continue
        is_letter = token.text == "C" and "C" not in names
        if is_letter and after.text == "(":
            inside = tokens[at + 2 : closing_of(tokens, at + 1)]
            counts = all(each.text.isdigit() or each.text in "nkmijprN,;+-" for each in inside)
            if counts and sum(each.text in ",;" for each in inside) == 1:
                tokens[at] = replace(token, kind=T.WORD, text="binom")
            continue
        lost = after.text == "_" and after.start == after.end
        after = token_at(tokens, at + 1 + lost)
        is_infix = token.text in ("binom", "among") and token.kind == T.WORD and before.end <= token.start
        is_infix = is_infix and {before.kind, after.kind} <= {T.NUMBER, T.NAME} and after.start > token.end
        glued = is_letter and before.text.isdigit() and after.text.isdigit() and int(before.text) >= int(after.text)
        is_scripted = token_at(tokens, at - 2).text in ("^", "_")
        if not is_scripted and token.text not in names and _is_calculator_key(before, token, after):
            if token.text == "P" or before.text in ("k", "r") or (before.text.isdigit() and not after.text.isdigit()):
                raise unreadable(
                    "this may be a count or a product: write it with factorials, or with spaces",
                    "ceci peut être un dénombrement ou un produit : écrivez des factorielles, ou des espaces",
                )
            glued = glued or not before.text.isdigit()
        if (is_infix or glued) and not is_scripted:
            if glued and lost and before.text.isdigit() and doubts.otherwise("combinations", remote=True):
                continue
            top, bottom = (after, before) if token.text == "among" else (before, after)
            head = Token(T.COMMAND, "binom", before.start, before.start, before.gap)
            tokens[at - 1 : at + 2 + lost] = [head, *_braced(top, before.start), *_braced(bottom, after.end)]
    return tokens


def _is_calculator_key(before: Token, token: Token, after: Token) -> bool:
    """Whether it is the C of `nCk`, or the P of `5P2`."""
    if token.text not in ("C", "P") or before.end != token.start or token.end != after.start:
        return False
    return all(each.text.isdigit() or each.text in ("n", "N", "m", "k", "r") for each in (before, after))


def _is_stacked(tokens: list[Token], at: int) -> bool:
    """Whether brackets hold two counts with a space between them."""
    if tokens[at].text != "(" or token_at(tokens, at + 3).text != ")":
        return False
    opener, top, bottom = tokens[at : at + 3]
    are_counts = top.text in ("n", "N", "m") and (bottom.text in set("kijprxnm") or bottom.text.isdigit())
    return are_counts and opener.end == top.start and top.end < bottom.start


def _braced(token: Token, place: int) -> list[Token]:
    return [Token(T.OPEN, "tex", place, place), replace(token, gap=0), Token(T.CLOSE, "tex", place, place)]
