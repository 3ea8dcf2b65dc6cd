import mpmath
import pytest

from proofs import tactics
from proofs.formula import Apply, Num, Op, Var, apply, num
from proofs.kernel.analysis.facts import Facts, Record
from proofs.tactics.analysis import Proposals


class UndefinedError(Exception):
    pass


def _real(value):
    if isinstance(value, mpmath.mpc) or not mpmath.isfinite(value):
        raise UndefinedError
    return value


def _exp(x):
    if abs(x) > 1e100:
        raise OverflowError
    return mpmath.exp(x)


def _add(*terms):
    """Rounding must not break a tie."""
    total = mpmath.fsum(terms)
    return total if abs(total) > 100 * mpmath.eps * max(map(abs, terms)) else mpmath.mpf(0)


def _cases(*parts):
    return next(value() for case, value in zip(parts[::2], parts[1::2], strict=True) if case())


MEANINGS = {
    Op.PI: lambda: +mpmath.pi,
    Op.ADD: _add,
    Op.NEG: lambda a: -a,
    Op.MUL: lambda a, b: a * b,
    Op.DIV: lambda a, b: a / b,
    Op.POW: lambda a, b: _exp(b * mpmath.log(a)) if a > 0 and abs(b) > 1000 else a**b,
    Op.SQRT: mpmath.sqrt,
    Op.EXP: _exp,
    Op.LOG: mpmath.log,
    Op.ABS: abs,
    Op.SIGN: mpmath.sign,
    Op.SIN: mpmath.sin,
    Op.COS: mpmath.cos,
    Op.ARCTAN: mpmath.atan,
    Op.ERF: mpmath.erf,
    Op.FACTORIAL: lambda a: mpmath.factorial(a) if a > -1 else mpmath.nan,
    Op.MAX: max,
    Op.MIN: min,
    Op.INDICATOR: mpmath.mpf,
    Op.GT: lambda a, b: a > b,
    Op.LT: lambda a, b: a < b,
    Op.LE: lambda a, b: a <= b,
    Op.EQ: lambda a, b: a == b,
}


def _value(expr, at):
    match expr:
        case Num(number):
            return mpmath.mpf(number.numerator) / number.denominator
        case Var():
            return mpmath.mpf(at[expr])
        case Apply(Op.INFINITY):
            return mpmath.inf
        case Apply(Op.NEG, (Apply(Op.INFINITY),)):
            return -mpmath.inf
        case Apply(Op.AND, parts):
            return all(_value(part, at) for part in parts)
        case Apply(Op.CASES, args):
            return _cases(*(lambda arg=arg: _value(arg, at) for arg in args))
    try:
        return _real(MEANINGS[expr.op](*(_value(arg, at) for arg in expr.args)))
    except ZeroDivisionError:
        raise UndefinedError from None


@pytest.fixture
def value():
    """An evaluator in high precision that shares nothing with the kernel. It raises where a formula is undefined."""
    return _value


@pytest.fixture
def facts_about():
    def make(*letters, hypotheses=()):
        return Facts(Record(tactics.prove, Proposals()), frozenset(letters)).assuming(*hypotheses)

    return make


@pytest.fixture
def generate():
    def formula(rng, leaves, ops, depth):
        if depth == 0 or rng.random() < 0.15:
            return rng.choice(leaves)
        op = rng.choice(ops)
        if op == Op.POW:
            exponent = rng.choice([num(2), num(3), num(-1), apply(Op.DIV, num(1), num(2)), *leaves[:2]])
            return apply(op, formula(rng, leaves, ops, depth - 1), exponent)
        count = 2 if op in (Op.ADD, Op.MUL, Op.DIV, Op.MAX, Op.MIN, Op.INDICATOR) else 1
        args = [formula(rng, leaves, ops, depth - 1) for _ in range(count)]
        return apply(op, apply(rng.choice([Op.LE, Op.GT]), *args)) if op == Op.INDICATOR else apply(op, *args)

    return formula
