"""A function of one real variable, cut at its kinks."""

from typing import NamedTuple

import sympy

from proofs.budget import spend
from proofs.derivations.engine.algebra import Algebra
from proofs.derivations.engine.facts import NoClosedFormError
from proofs.derivations.engine.functions import (
    ALWAYS,
    OPERATORS,
    STATEMENTS,
    Absolute,
    Cases,
    Indicator,
    Larger,
    Scalar,
    Sign,
)
from proofs.derivations.engine.shorten import expanded
from proofs.formula import Op, apply, num
from proofs.language import Text

NEVER = STATEMENTS[Op.OR]()
_TRUE_FOR = {Op.LT: (-1,), Op.LE: (-1, 0), Op.GT: (1,), Op.GE: (0, 1), Op.EQ: (0,), Op.NE: (-1, 1)}
_UNORDERED = Text(
    "the hypotheses do not say in which order the kinks come",
    "les hypothèses ne donnent pas l’ordre des points anguleux",
)


class Piece(NamedTuple):
    """The function is `value` strictly between the two ends, which may be infinite."""

    low: Scalar
    high: Scalar
    value: Scalar


def sign_of(algebra: Algebra, value: Scalar) -> int | None:
    """1 if the hypotheses make the value ≥ 0, −1 if they make it ≤ 0."""
    if value.is_extended_nonnegative or value.is_extended_nonpositive:
        return 1 if value.is_extended_nonnegative else -1
    if value.has(sympy.oo, -sympy.oo):
        return 1 if value.has(sympy.oo) else -1
    tree = algebra.lift(value)
    return next((sign for sign, op in ((1, Op.GE), (-1, Op.LE)) if algebra.facts.imply(apply(op, tree, num(0)))), None)


def _switch(node: Scalar) -> Scalar | None:
    """The quantity whose sign chooses the branch."""
    if isinstance(node, Absolute | Sign):
        return node.args[0]
    return node.args[0] - node.args[1] if isinstance(node, Larger) or OPERATORS.get(node.func) in _TRUE_FOR else None


def _branch(node: Scalar, sign: int) -> Scalar:
    if isinstance(node, Absolute | Sign):
        return sign * node.args[0] if isinstance(node, Absolute) else sympy.Integer(sign)
    if isinstance(node, Larger):
        return node.args[0 if sign in _TRUE_FOR[node.wins] else 1]
    return ALWAYS if sign in _TRUE_FOR[OPERATORS[node.func]] else NEVER


def _settled(node: Scalar) -> Scalar:
    """The node, once some of its conditions are known."""
    op = OPERATORS.get(node.func)
    if op in (Op.AND, Op.OR) and node.args:
        decisive, idle = (NEVER, ALWAYS) if op == Op.AND else (ALWAYS, NEVER)
        return decisive if decisive in node.args else node.func(*(arg for arg in node.args if arg != idle))
    if op in (Op.NOT, Op.INDICATOR, Op.CASES) and node.args[0] in (ALWAYS, NEVER):
        holds = node.args[0] == ALWAYS
        if op == Op.CASES:
            return node.args[1] if holds else _settled(Cases(*node.args[2:])) if len(node.args) > 2 else sympy.nan
        return sympy.Integer(holds) if isinstance(node, Indicator) else NEVER if holds else ALWAYS
    return node


def pieces(algebra: Algebra, value: Scalar, t: Scalar, low: Scalar = -sympy.oo, high: Scalar = sympy.oo) -> list[Piece]:
    spend(2000)
    node = next((n for n in sympy.postorder_traversal(value) if n.has(t) and _switch(n) is not None), None)
    if node is None:
        return [Piece(low, high, value)]
    switch = expanded(_switch(node))
    slope = switch.diff(t)
    if slope.has(t) or (direction := sign_of(algebra, slope)) is None:
        raise NoClosedFormError(_UNORDERED)
    kink = sympy.cancel(-switch.subs(t, 0) / slope)
    after_low, before_high = (
        sympy.oo if end.is_infinite else expanded(gap) for end, gap in ((low, kink - low), (high, high - kink))
    )
    if after_low == 0 or sign_of(algebra, after_low) == -1:
        sides = [(low, high, direction)]
    elif before_high == 0 or sign_of(algebra, before_high) == -1:
        sides = [(low, high, -direction)]
    elif sign_of(algebra, after_low) and sign_of(algebra, before_high):
        sides = [(low, kink, -direction), (kink, high, direction)]
    else:
        raise NoClosedFormError(_UNORDERED)
    found: list[Piece] = []
    for start, end, sign in sides:
        chosen = sympy.bottom_up(value.xreplace({node: _branch(node, sign)}), _settled)
        for piece in pieces(algebra, chosen, t, start, end):
            if found and expanded(found[-1].value - piece.value) == 0:
                piece = piece._replace(low=found.pop().low)
            found.append(piece)
    return found
