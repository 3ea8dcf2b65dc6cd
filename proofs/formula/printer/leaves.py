"""Numbers, letters, and uses of definitions."""

import re
from collections.abc import Sequence
from fractions import Fraction

from proofs.formula.printer.pieces import Level, Piece, bracketed, enclosed, latex, listed, tidy
from proofs.formula.tree import Call, Expr, Named, Num, Var


def leaf(expr: Num | Var | Named | Call) -> Piece:
    match expr:
        case Num(value):
            return _number(value)
        case Var(name):
            return _letter(name)
        case Named(template, args):
            return _filled(template, args)
    count = expr.name.count("#")
    arguments = expr.args[count:]
    return Piece(_filled(expr.name, expr.args[:count]).text + (enclosed(listed(arguments)) if arguments else ""))


def _number(value: Fraction) -> Piece:
    if value < 0:
        return Piece("-" + _number(-value).text, Level.SIGNED)
    places = next((k for k in range(20) if 10**k % value.denominator == 0), None)
    if places == 0:
        return Piece(str(value))
    if places and value.denominator > 20 and value.denominator % 5 == 0:
        whole, rest = divmod(int(value * 10**places), 10**places)
        return Piece(f"{whole}.{rest:0{places}}")
    return Piece(rf"\frac{{{value.numerator}}}{{{value.denominator}}}", Level.FRACTION)


def _letter(name: str) -> Piece:
    return Piece(tidy(name), Level.POWER if re.search(r"\^\{.*\}$|'$", name) else Level.ATOM)


def _filled(template: str, args: Sequence[Expr]) -> Piece:
    if not args:
        return _letter(template)
    if not all(isinstance(arg, Var) and len(arg.name) == 1 for arg in args[:2]):
        template = template.replace("#1#2", "#1,#2")
    text = re.sub(r"#(\d+)", lambda slot: _slot(template, slot, args[int(slot[1]) - 1]), template)
    sized = (
        re.fullmatch(r"([^()]*)\((.*)\)(_[+-])?", text) if template.count("(") == 1 and "_{(" not in template else None
    )
    if sized and sized[1].count("{") == sized[1].count("}"):
        text = sized[1] + enclosed(sized[2]) + (sized[3] or "")
    return Piece(tidy(text), Level.POWER if re.search(r"\^\{[^{}]*\}$", template) else Level.ATOM)


def _slot(template: str, slot: re.Match[str], arg: Expr) -> str:
    return bracketed(arg, Level.ATOM) if template[slot.end() : slot.end() + 1] in ("^", "_") else latex(arg)
