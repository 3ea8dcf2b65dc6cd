"""Pieces of LaTeX, with how tightly each binds."""

import re
from collections.abc import Sequence
from contextvars import ContextVar
from enum import IntEnum, auto
from functools import singledispatch
from typing import NamedTuple

from proofs.budget import spend
from proofs.formula.tree import Expr

_TALL = re.compile(r"\\(?:frac|sum|prod|int|begin|left|binom)(?![a-z])")
_SIMPLE_SCRIPT = re.compile(r"([_^])\{([a-zA-Z0-9]|\\[a-zA-Z]+)\}(?![a-zA-Z0-9])")
_NEEDS_BRACES = re.compile(r"\\(?:min|max|sup|inf|log|exp)$")


class Level(IntEnum):
    QUANTIFIED = auto()
    ARROW = auto()
    OR = auto()
    AND = auto()
    RELATION = auto()
    UNION = auto()
    SUM = auto()
    SIGNED = auto()
    HADAMARD = auto()
    PRODUCT = auto()
    FRACTION = auto()
    POWER = auto()
    ATOM = auto()


class Piece(NamedTuple):
    """`open` is set where the text ends in an operator's operand, which would swallow what follows.

    Every later factor would be swallowed. Of later terms: those with that variable, all for "*", and none for "-".
    """

    text: str
    level: Level = Level.ATOM
    open: str = ""


def enclosed(text: str, left: str = "(", right: str = ")", tall: bool = False) -> str:
    if tall or _TALL.search(re.sub(r"[_^]\{[^{}]*\}", "", text)):
        return rf"\left{left.strip()} {text} \right{right.strip()}"
    return left + text + right


def script(mark: str, text: str) -> str:
    return tidy(f"{mark}{{{text}}}")


def tidy(text: str) -> str:
    """Without the braces around a script of one symbol. Accented words are text, which LaTeX's math fonts lack."""
    text = text if text.isascii() else re.sub(r"\\mathrm(?=\{\w*[^\x00-\x7f])", r"\\text", text)
    return _SIMPLE_SCRIPT.sub(lambda found: found[0] if _NEEDS_BRACES.match(found[2]) else found[1] + found[2], text)


@singledispatch
def typeset(expr: Expr) -> Piece:
    """Each kind of node has its own module."""
    raise TypeError(expr)


_printed: ContextVar[dict[Expr, Piece] | None] = ContextVar("printed", default=None)


def piece_of(expr: Expr) -> Piece:
    """Remembered within one formula: a part may be tried in two forms, and a tower would double that at each storey."""
    spend(5)
    if (printed := _printed.get()) is None:
        token = _printed.set({})
        try:
            return typeset(expr)
        finally:
            _printed.reset(token)
    if expr not in printed:
        printed[expr] = typeset(expr)
    return printed[expr]


def latex(expr: Expr) -> str:
    return piece_of(expr).text


def bracketed(expr: Expr, level: Level) -> str:
    """The formula, in brackets if it binds less tightly than `level`."""
    piece = piece_of(expr)
    return piece.text if piece.level >= level else enclosed(piece.text)


def listed(args: Sequence[Expr]) -> str:
    return ", ".join(map(latex, args))


def base_of(expr: Expr) -> str:
    return bracketed(expr, Level.ATOM)
