"""Limits, integrals and series of formulas that hold vectors, matrices or finite sums."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    Var,
    apply,
    is_op,
    is_scalar,
    num,
    substitute,
    walk,
    with_children,
)
from proofs.kernel.analysis import theorems
from proofs.kernel.analysis.closed import Form, multiplied, polynomial
from proofs.kernel.analysis.elementary import extended, read
from proofs.kernel.analysis.entries import Entries, Term, added, tabulated, within
from proofs.kernel.analysis.facts import Facts, NoRuleError, first, is_infinite
from proofs.kernel.analysis.integrals import CONTINUOUS, ends, integral, is_continuous
from proofs.kernel.analysis.limits import limit
from proofs.kernel.analysis.series import summed


def evaluated(binder: Binder, body: Expr, var: Var, domain: Expr, facts: Facts) -> Expr:
    """The value of a LIMIT, an INTEGRAL or a SUM, with cases where it turns on a sign."""
    bounds = domain.children
    continuous = binder == Binder.LIMIT and not var.integer and is_continuous(body, var)
    if continuous and not is_infinite(bounds[0]) and bounds[0].shape == var.shape:
        with suppress(NoRuleError):
            return _at_the_limit(substitute(body, {var: bounds[0]}), facts)
    if var.shape != SCALAR:
        raise NoRuleError

    def of_scalar(expr: Expr, case: Facts) -> Form:
        if binder == Binder.INTEGRAL:
            return integral(expr, var, *ends(domain, case), case)
        if binder == Binder.SUM:
            return summed(expr, var, read(bounds[0], case), extended(bounds[1], case), case)
        return limit(expr, var, extended(bounds[0], case), int(polynomial(bounds[1]).offset), case)

    passage = _Passage(var, of_scalar, facts)
    attempts: list[Callable[[], Expr]] = [partial(passage.whole, body, facts)] if body.shape == SCALAR else []
    if any(var in node.free and (isinstance(node, Bind) or node.shape != SCALAR) for node in walk(body)):
        attempts.append(partial(passage.termwise, body))
        if binder == Binder.LIMIT:
            return first([*attempts, lambda: _at_the_limit(passage.by_parts(body, num(1)), facts)])
    return first(attempts)


def _at_the_limit(value: Expr, facts: Facts) -> Expr:
    if not facts.holds(apply(Op.EQ, value, value)):
        raise NoRuleError
    facts.cite(theorems.CONTINUITY)
    return value


@dataclass
class _Passage:
    var: Var
    of_scalar: Callable[[Expr, Facts], Form]
    facts: Facts

    def moves(self, expr: Expr) -> bool:
        return self.var in expr.free

    def whole(self, expr: Expr, facts: Facts) -> Expr:
        return facts.piecewise(partial(self.of_scalar, self._flattened(expr, facts)))

    def finite(self, expr: Expr, facts: Facts) -> Expr:
        value = self.whole(expr, facts)
        if any(map(is_infinite, walk(value))):
            raise NoRuleError
        return value

    def _flattened(self, expr: Expr, facts: Facts) -> Expr:
        """With the variable taken out of inner products and finite sums: (tβ)ᵀx becomes t Σ β_k x_k."""
        if not self.moves(expr):
            return expr
        if isinstance(expr, Apply) and all(child.shape == SCALAR for child in expr.args) and not _is_square_norm(expr):
            return with_children(expr, [self._flattened(child, facts) for child in expr.args])
        parts = []
        with suppress(NoRuleError):
            for term in Entries(self.moves, facts).of(expr, num(1), num(1)) if is_scalar(expr) else ():
                for monomial, rest in read(term.body, within(term.over, facts)).by(self.var).items():
                    if any(index.var in Form.of(monomial).free for index in term.over):
                        return expr
                    parts.append(multiplied([Form.of(monomial).formula, Term(term.over, rest.formula).formula]))
            return apply(Op.ADD, *parts) if parts else expr
        return expr

    def termwise(self, expr: Expr) -> Expr:
        def value_at(i: Expr, j: Expr, inside: Facts) -> Expr:
            terms = Entries(self.moves, inside).of(expr, i, j)
            return added([Term(term.over, self.finite(term.body, within(term.over, inside))) for term in terms])

        return tabulated(expr.shape, self.facts, value_at)

    def by_parts(self, expr: Expr, scale: Expr) -> Expr:
        """The limit of scale · expr from the finite limits of its parts, provided that the result is defined."""
        match expr:
            case _ if not self.moves(expr):
                return multiplied([self.finite(scale, self.facts), expr])
            case Apply(Op.ADD | Op.NEG | Op.TRANSPOSE | Op.TRACE as op, args) if not is_scalar(args[0]):
                return apply(op, *(self.by_parts(arg, scale) for arg in args))
            case Apply(Op.MUL, (a, b)) if is_scalar(a) and not is_scalar(b):
                return self.by_parts(b, multiplied([scale, a]))
            case Apply(Op.MUL, (a, b)) if not is_scalar(a):
                scales = (scale, num(1)) if self.moves(a) else (num(1), scale)
                return apply(Op.MUL, *map(self.by_parts, (a, b), scales))
            case Apply(Op.INVERSE, (a,)):
                # s A⁻¹ = (s / r) (A / r)⁻¹, where r is the size of A.
                return first(partial(self._inverse, a, scale, size) for size in (num(1), self.var))
        with suppress(NoRuleError):
            return self.termwise(multiplied([scale, expr]))
        if not isinstance(expr, Apply) or expr.op not in CONTINUOUS:
            raise NoRuleError
        return multiplied(
            [self.finite(scale, self.facts), apply(expr.op, *(self.by_parts(a, num(1)) for a in expr.args))]
        )

    def _inverse(self, matrix: Expr, scale: Expr, size: Expr) -> Expr:
        inverse = apply(Op.INVERSE, self.by_parts(matrix, apply(Op.DIV, num(1), size)))
        return multiplied([self.finite(apply(Op.DIV, scale, size), self.facts), inverse])


def _is_square_norm(expr: Apply) -> bool:
    return expr.op == Op.POW and is_op(expr.args[0], Op.NORM)
