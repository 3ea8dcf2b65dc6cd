"""SymPy's counterpart of each entrywise operator.

The functions with kinks are our own: SymPy's split into real and imaginary parts, or bring in Dirac masses. Their
derivatives hold away from the kinks, which `kinks.py` finds on the formula itself.
"""

from typing import Any, TypeAlias

import sympy

from proofs.formula import Op

Scalar: TypeAlias = Any  # a SymPy expression; a statement is the use of one of STATEMENTS

STATEMENTS = {op: sympy.Function(op.name) for op in (Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE, Op.AND, Op.OR, Op.NOT)}
ALWAYS = STATEMENTS[Op.AND]()


def known_sign(value: Scalar) -> int | None:
    """1 if the value is surely ≥ 0, −1 if it is surely ≤ 0."""
    return 1 if value.is_nonnegative else -1 if value.is_nonpositive else None


def positive_part(value: Scalar) -> tuple[Scalar, Scalar]:
    """The value as a positive factor times the rest."""
    factors = sympy.Mul.make_args(sympy.factor_terms(value))
    scale = sympy.Mul(*(abs(f) if f.is_Number else f for f in factors if (f.is_Number and f != 0) or f.is_positive))
    rest = sympy.Mul(*(sympy.sign(f) if f.is_Number else f for f in factors if f.is_Number or not f.is_positive))
    return scale, rest


class Absolute(sympy.Function):
    is_real = is_nonnegative = True

    @classmethod
    def eval(cls, value: Scalar) -> Scalar:
        if sign := known_sign(value):
            return sign * value
        scale, rest = positive_part(value)
        if scale != 1:
            return scale * cls(rest)
        return cls(-value) if value.is_Mul and value.could_extract_minus_sign() else None

    def fdiff(self, argindex: int = 1) -> Scalar:
        return Sign(self.args[0])

    def _eval_power(self, exponent: Scalar) -> Scalar:
        return self.args[0] ** exponent if exponent.is_even else None


class Sign(sympy.Function):
    is_real = True

    @classmethod
    def eval(cls, value: Scalar) -> Scalar:
        if value.is_positive or value.is_negative or value.is_zero:
            return sympy.sign(value)
        scale, rest = positive_part(value)
        if scale != 1:
            return cls(rest)
        return -cls(-value) if value.is_Mul and value.could_extract_minus_sign() else None

    def fdiff(self, argindex: int = 1) -> Scalar:
        return sympy.S.Zero


class Indicator(sympy.Function):
    is_real = is_nonnegative = True

    def _eval_derivative(self, symbol: Scalar) -> Scalar:
        return sympy.S.Zero


class Larger(sympy.Function):
    is_real = True
    wins = Op.GT

    @classmethod
    def eval(cls, first: Scalar, second: Scalar) -> Scalar:
        if first == 0 and second != 0:
            return cls(second, first)
        sign = known_sign(first - second)
        return None if sign is None else first if (sign > 0) == (cls.wins == Op.GT) else second

    def fdiff(self, argindex: int = 1) -> Scalar:
        return Indicator(STATEMENTS[self.wins](self.args[argindex - 1], self.args[2 - argindex]))


class Smaller(Larger):
    wins = Op.LT


class Cases(sympy.Function):
    """Conditions and values in turn, as in `Op.CASES`."""

    is_real = True

    @classmethod
    def eval(cls, *args: Scalar) -> Scalar:
        return args[1] if len(set(args[1::2])) == 1 else None

    def _eval_derivative(self, symbol: Scalar) -> Scalar:
        return Cases(*(arg.diff(symbol) if place % 2 else arg for place, arg in enumerate(self.args)))


SMOOTH = {
    Op.EXP: sympy.exp,
    Op.LOG: sympy.log,
    Op.SIN: sympy.sin,
    Op.COS: sympy.cos,
    Op.ARCTAN: sympy.atan,
    Op.ERF: sympy.erf,
    Op.FACTORIAL: sympy.factorial,
}
KINKED = {Op.ABS: Absolute, Op.SIGN: Sign, Op.MAX: Larger, Op.MIN: Smaller, Op.INDICATOR: Indicator, Op.CASES: Cases}
FUNCTIONS = SMOOTH | KINKED | STATEMENTS
OPERATORS = {function: op for op, function in FUNCTIONS.items()}
