"""SymPy as a source of proposals. Only its algebraic methods are used, on small input, as they always end soon."""

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term
from sympy.integrals.rationaltools import ratint
from sympy.integrals.trigonometry import trigintegrate
from sympy.polys.polyerrors import BasePolynomialError

from proofs.budget import spend
from proofs.formula import Apply, Expr, Num, Op, Var, apply, is_op, num, walk
from proofs.kernel.analysis.closed import multiplied
from proofs.kernel.analysis.facts import NoRuleError

MAX_NODES = 60
MAX_DEGREE = 4
MAX_PARAMETERS = 2
MAX_COEFFICIENT = 12
CALL_STEPS = 100_000

_FUNCTIONS = {
    Op.EXP: sympy.exp,
    Op.LOG: sympy.log,
    Op.SIN: sympy.sin,
    Op.COS: sympy.cos,
    Op.ARCTAN: sympy.atan,
    Op.FACTORIAL: sympy.factorial,
    Op.POW: sympy.Pow,
    Op.ADD: sympy.Add,
}
_OPERATORS: dict[Op, Callable[..., Any]] = {
    Op.NEG: operator.neg,
    Op.MUL: operator.mul,
    Op.DIV: operator.truediv,
    Op.SQRT: sympy.sqrt,
}


class _Translation:
    def __init__(self, formula: Expr, var: Var) -> None:
        nodes = list(walk(formula))
        large = any(is_op(n, Op.POW) and abs(getattr(n.args[1], "value", 0)) > MAX_DEGREE for n in nodes)
        if large or len(nodes) > MAX_NODES or len(formula.free) > MAX_PARAMETERS + 1:
            raise NoRuleError
        spend(CALL_STEPS)
        self.var, self.symbols = var, {var: sympy.Symbol("x", real=True)}
        self.x, self.value = self.symbols[var], self._sympy(formula)

    symbols: dict[Expr, Any]

    def _sympy(self, expr: Expr) -> Any:
        match expr:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Apply(op, args) if op in _FUNCTIONS or op in _OPERATORS:
                return (_FUNCTIONS | _OPERATORS)[op](*map(self._sympy, args))
        if expr != self.var and self.var in expr.free:
            raise NoRuleError
        return self.symbols.setdefault(expr, sympy.Symbol(f"c{len(self.symbols)}", positive=True))

    def formula(self, value: Any) -> Expr:
        if value.is_Rational:
            return num(Fraction(value.p, value.q))
        if value == sympy.E:
            return apply(Op.EXP, num(1))
        if value.is_Symbol:
            return next(expr for expr, symbol in self.symbols.items() if symbol == value)
        args = [self.formula(arg) for arg in value.args]
        if value.is_Mul:
            return multiplied(args)
        if value.func == sympy.log:
            return apply(Op.LOG, apply(Op.ABS, *args))
        for op, function in _FUNCTIONS.items():
            if value.func == function:
                return apply(op, *args)
        raise NoRuleError


def integrate(body: Expr, var: Var) -> Iterator[Expr]:
    """For a rational function of x, of √x or of one exponential, and for a polynomial in sine and cosine."""
    problem = _Translation(body, var)
    f, x, u = problem.value, problem.x, sympy.Symbol("u", positive=True)
    if f.has(sympy.sin, sympy.cos):
        found = [
            term and trigintegrate(part, x) for term, part in (t.as_independent(x) for t in sympy.Add.make_args(f))
        ]
        if None not in found and not any(each.has(sympy.Integral, sympy.Piecewise) for each in found):
            weights = [term.as_independent(x)[0] for term in sympy.Add.make_args(f)]
            yield problem.formula(sum(map(operator.mul, weights, found)))
        return
    rates = sorted(
        {sympy.diff(each.args[0], x) for each in f.atoms(sympy.exp) if each.has(x)}, key=sympy.default_sort_key
    )
    changes = [
        (u, x),
        (u**2, sympy.sqrt(x)),
        *((sympy.log(u) / rate, sympy.exp(rate * x)) for rate in rates if not rate.has(x)),
    ]
    for forth, back in changes:
        changed = sympy.together(sympy.expand_power_exp(f.subs(x, forth)) * sympy.diff(forth, u))
        if changed.is_rational_function(u) and _factors_are_small(changed, u):
            try:
                yield problem.formula(ratint(changed, u, real=True).subs(u, back))
            except BasePolynomialError:
                return
            return


def _factors_are_small(fraction: Any, u: Any) -> bool:
    bottom = sympy.denom(fraction)
    small = sympy.degree(bottom, u) <= 2 * MAX_DEGREE
    return small and all(sympy.degree(factor, u) <= 2 for factor, _ in sympy.factor_list(bottom)[1])


def antidifference(body: Expr, var: Var) -> Iterator[Expr]:
    """Gosper's algorithm, for a hypergeometric term."""
    problem = _Translation(body, var)
    # Its work grows with the distance between the roots of the term's factors.
    if any(abs(number) > MAX_COEFFICIENT for number in problem.value.atoms(sympy.Rational)):
        return
    try:
        ratio = gosper_term(problem.value, problem.x)
    except BasePolynomialError:
        return
    if ratio is not None:
        yield problem.formula(sympy.factor(ratio * problem.value))
