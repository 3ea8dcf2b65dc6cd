"""Sums, products and powers, with no more brackets than they need."""

import re

from proofs.formula import is_op
from proofs.formula.operators import Op
from proofs.formula.printer.pieces import Level, Piece, base_of, bracketed, enclosed, latex, piece_of, script
from proofs.formula.tree import SCALAR, Apply, Expr, Num

_CALLABLE = re.compile(r"(?:[fghFGEPV]|\\(?:sigma|phi|varphi|psi|ell|Phi|Gamma))$")


def summed(expr: Apply) -> Piece:
    if len(expr.args) < 2:
        return piece_of(expr.args[0]) if expr.args else Piece("0")
    text = ""
    for at, term in enumerate(expr.args):
        piece = piece_of(term)
        later = {var.name for each in expr.args[at + 1 :] for var in each.free}
        swallows = at + 1 < len(expr.args) and (piece.open == "*" or piece.open in later)
        written = enclosed(piece.text) if piece.level < Level.SIGNED or swallows else piece.text
        text += written if not at else f" - {written[1:]}" if written[0] == "-" else f" + {written}"
    return Piece(text, Level.SUM)


def negation(expr: Apply) -> Piece:
    piece = piece_of(expr.args[0])
    if piece.level <= Level.SIGNED:
        return Piece("-" + enclosed(piece.text), Level.SIGNED)
    return Piece("-" + piece.text, Level.SIGNED, piece.open)


def _factors(expr: Expr, arrays: bool) -> list[Expr]:
    """The factors in order. Among arrays, a 1×1 product of arrays stays whole."""
    if not is_op(expr, Op.MUL):
        return [expr]
    if arrays and expr.shape == SCALAR and expr.args[0].shape != SCALAR:
        return [expr]
    return [each for arg in expr.args for each in _factors(arg, arrays)]


def product(expr: Apply) -> Piece:
    factors = [each for arg in expr.args for each in _factors(arg, expr.shape != SCALAR)]
    text, level, piece = "", Level.PRODUCT, Piece("")
    for at, factor in enumerate(factors):
        piece, last = piece_of(factor), at == len(factors) - 1
        if not last and re.fullmatch(r"\\log [0-9.]+", piece.text):
            piece = Piece(rf"\log({piece.text[5:]})")
        leading = not at and piece.level == Level.SIGNED and not piece.open
        whole = piece.level > Level.PRODUCT or (last and piece.level == Level.PRODUCT and piece.open) or leading
        piece = piece if whole else Piece(enclosed(piece.text))
        level = Level.SIGNED if leading else level
        bracket = piece.text.startswith(("(", r"\left("))
        if not at:
            text = piece.text
        elif (
            piece.text[0].isdigit()
            or (bracket and _CALLABLE.search(text))
            or (text[-1].isdigit() and isinstance(factor, Num))
        ):
            text += r" \cdot " + piece.text
        else:
            text += (
                r" \, " if piece.text.startswith("|") and text.endswith("|") else "" if bracket else " "
            ) + piece.text
    return Piece(text, level, piece.open)


def power(base: Expr, exponent: str) -> Piece:
    return Piece(base_of(base) + script("^", exponent), Level.POWER)


def transpose(expr: Apply) -> Piece:
    piece = piece_of(expr.args[0])
    gradient = piece.level == Level.FRACTION and piece.text.startswith(r"\nabla")
    return Piece(piece.text + r"^\top", Level.FRACTION) if gradient else power(expr.args[0], r"\top")


def inline(expr: Expr) -> str:
    """A small fraction in an exponent is written with a slash."""
    match expr:
        case Num(value) if value.denominator > 1 and value > 0:
            return str(value)
        case Apply(Op.DIV, (top, bottom)) if piece_of(top).level >= Level.SIGNED and not piece_of(top).open:
            return f"{latex(top)}/{bracketed(bottom, Level.POWER)}"
        case Apply(Op.NEG, (Num() | Apply(Op.DIV) as inner,)):
            return "-" + inline(inner) if not inline(inner).startswith("-") else latex(expr)
    return latex(expr)


def exponential(expr: Apply) -> Piece:
    exponent = inline(expr.args[0])
    long = len(exponent) > 45 or any(word in exponent for word in (r"\sum", r"\frac", r"\begin", "e^"))
    shadowed = any(var.name == "e" for var in expr.free) or exponent in ("T", r"\top")
    if long or shadowed or expr.shape != SCALAR:
        return Piece(r"\exp" + enclosed(latex(expr.args[0])))
    return Piece("e" + script("^", exponent), Level.POWER)
