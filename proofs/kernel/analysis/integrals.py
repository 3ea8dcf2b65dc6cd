"""Integrals: in closed form over an interval, and compared through their integrands over a compact set."""

from fractions import Fraction
from functools import partial

from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Num,
    Op,
    Var,
    apply,
    is_binder,
    num,
    size,
    substitute,
    walk,
)
from proofs.kernel.analysis import theorems
from proofs.kernel.analysis.closed import INFINITIES, INFINITY, ONE, ZERO, Form, Monomial, multiplied, total
from proofs.kernel.analysis.elementary import (
    at,
    compare,
    derivative,
    exp,
    extended,
    extended_total,
    factorial,
    log,
    power,
    read,
)
from proofs.kernel.analysis.facts import Facts, NoRuleError, first, has_moments, is_infinite
from proofs.kernel.analysis.hints import proposed
from proofs.kernel.analysis.limits import limit
from proofs.kernel.analysis.reach import is_analytic

# Each is continuous wherever it is defined, and is defined on an open set.
CONTINUOUS = frozenset(
    {Op.ADD, Op.NEG, Op.MUL, Op.HADAMARD, Op.DIV, Op.EXP, Op.LOG, Op.ABS, Op.MAX, Op.MIN, Op.SIN, Op.COS, Op.ARCTAN}
    | {Op.ERF, Op.TRANSPOSE, Op.INVERSE, Op.TRACE, Op.DET, Op.DIAG}
)
_CONTINUOUS_IN_FIRST = frozenset({Op.ENTRY, Op.ROW, Op.COLUMN, Op.NORM})
_KEEP_BOUNDED = frozenset({Op.ADD, Op.NEG, Op.MUL, Op.ABS, Op.MAX, Op.MIN})


def ends(domain: Expr, facts: Facts) -> tuple[Form, Form]:
    match domain:
        case Apply(Op.INTERVAL, (low, high, _, _)):
            return extended(low, facts), extended(high, facts)
        case Apply(Op.REALS) if domain.shape == SCALAR:
            return -INFINITY, INFINITY
    raise NoRuleError


def integral(body: Expr, var: Var, low: Form, high: Form, facts: Facts) -> Form:
    """The oriented, possibly improper, integral of a scalar formula. It may be ±INFINITY."""
    if facts.evident(high - low) != {1} and low not in INFINITIES and high not in INFINITIES:
        try:
            # A primitive on the whole line needs no case on the order of the ends.
            primitive = _primitive(read(body, facts), var, facts)
            return at(primitive, var, high, facts) - at(primitive, var, low, facts)
        except NoRuleError:
            pass
    if low == high and low in INFINITIES:
        raise NoRuleError
    sign = compare(high, low, facts)
    return _piece(body, var, *((low, high) if sign > 0 else (high, low)), facts) * sign if sign else ZERO


def _piece(body: Expr, var: Var, low: Form, high: Form, facts: Facts) -> Form:
    inside = facts.between(var, low, high, Op.GT)
    for proposal in proposed(facts.record.hints.cuts, body, var, facts=inside):
        cut = read(proposal, facts)
        if var not in cut.free and compare(cut, low, facts) > 0 and compare(high, cut, facts) > 0:
            return extended_total([_piece(body, var, low, cut, facts), _piece(body, var, cut, high, facts)])
    integrand = read(body, inside)

    def by_primitive() -> Form:
        primitive = _primitive(integrand, var, inside).formula
        return extended_total([limit(primitive, var, high, -1, facts), -limit(primitive, var, low, 1, facts)])

    def by_table() -> Form:
        return total(rest * _eulerian(part, var, low, high, facts) for part, rest in integrand.by(var).items())

    return first([by_table, by_primitive])


def _primitive(integrand: Form, var: Var, inside: Facts) -> Form:
    def checked(proposal: Expr) -> Form:
        primitive = read(proposal, inside)
        inside.need(derivative(primitive, var, inside) - integrand, Op.EQ)
        inside.cite(theorems.FUNDAMENTAL)
        return primitive

    proposals = proposed(inside.record.hints.antiderivatives, integrand, var, facts=inside)
    return first(partial(checked, each) for each in proposals)


def _eulerian(monomial: Monomial, var: Var, low: Form, high: Form, facts: Facts) -> Form:
    """∫ (x − l)^(a−1) e^(−rx) from l to ∞, and ∫ (x − l)^(a−1) (h − x)^(b−1) from l to h."""
    if low in INFINITIES:
        raise NoRuleError
    a, b, rate, logarithm = ONE, ONE, ZERO, ZERO
    powers: list[tuple[Form, Form]] = []
    for atom, k in monomial:
        if atom.op != Op.EXP:
            powers.append((atom.value, ONE * k))
            continue
        for part, rest in (atom.inner * k).by(var).items():
            match part:
                case ((inner, 1),) if inner.formula == var:
                    rate -= rest
                case ((inner, 1),) if inner.op == Op.LOG:
                    powers.append((inner.inner, rest))
                case _:
                    raise NoRuleError
    for base, exponent in powers:
        slope, intercept = base.affine(var) or (ZERO, ONE)
        if not (slope * low + intercept).numerator:
            a, logarithm = a + exponent, logarithm + exponent * log(slope, facts)
        elif high != INFINITY and not (slope * high + intercept).numerator:
            b, logarithm = b + exponent, logarithm + exponent * log(-slope, facts)
        else:
            raise NoRuleError
    value = exp(logarithm - rate * low, facts) * factorial(a - 1, facts)
    if high == INFINITY:
        facts.need(rate, Op.GT)
        value *= power(rate, -a, facts)
    elif rate or b == ONE:
        raise NoRuleError
    else:
        value *= factorial(b - 1, facts) * power(factorial(a + b - 1, facts), -1, facts)
        value *= power(high - low, a + b - 1, facts)
    facts.cite(theorems.EULER)
    return value


def is_continuous(expr: Expr, var: Var, named_functions: bool = False) -> bool:
    """Whether the formula is defined on an open set of values of `var`, and continuous there."""
    if var not in expr.free:
        return True
    match expr:
        case Var():
            return True
        case Apply(Op.POW, (inner, Num(k))) if k.denominator == 1:
            parts: tuple[Expr, ...] = (inner,)
        case Apply(op, (inner, *rest)) if op in _CONTINUOUS_IN_FIRST and not any(var in each.free for each in rest):
            parts = (inner,)
        case Apply(op, args) if op in CONTINUOUS:
            parts = args
        case Call(_, args) if named_functions:
            parts = args
        case Bind(Binder.DERIVATIVE, moved, domain, _, Call(_, args)) if named_functions and args == (moved,):
            parts = domain.children  # a function that is only named is as smooth as its derivatives need
        case Bind(Binder.SUM, _, Apply(Op.RANGE, (_, high)) as domain, where, inner) if not is_infinite(high):
            return var not in domain.free | where.free and is_continuous(inner, var, named_functions)
        case _:
            return False
    return all(is_continuous(part, var, named_functions) for part in parts)


def _is_bounded(expr: Expr, var: Var, inside: Facts) -> bool:
    """Whether the formula is bounded on the compact set over which `inside` runs the variable."""
    if is_continuous(expr, var, named_functions=not has_moments(expr)):
        return inside.holds(apply(Op.EQ, expr, expr))
    match expr:
        case Apply(Op.INDICATOR | Op.SIGN):
            return inside.holds(apply(Op.EQ, expr, expr))
        case Apply(Op.CASES, args):
            return inside.holds(apply(Op.EQ, expr, expr)) and all(_is_bounded(arg, var, inside) for arg in args[1::2])
        case Apply(Op.DIV, (top, bottom)):
            return (
                _is_bounded(top, var, inside)
                and is_continuous(bottom, var)
                and inside.holds(apply(Op.NE, bottom, num(0)))
            )
        case Apply(Op.POW, (inner, Num(k))) if k.denominator == 1 and k >= 0:
            return _is_bounded(inner, var, inside)
        case Apply(op, args) if op in _KEEP_BOUNDED:
            return all(_is_bounded(arg, var, inside) for arg in args)
    return False


def box(domain: Expr, facts: Facts) -> tuple[Expr, Form]:
    """The closure of a bounded interval or cube that is not empty, and its volume."""
    match domain:
        case Apply(Op.INTERVAL, (low, high, _, _)):
            facts.need(length := read(high, facts) - read(low, facts), Op.GT)
            return apply(Op.INTERVAL, low, high, TRUE, TRUE), length
        case Apply(Op.CUBE, (side, rows, cols)):
            closure, length = box(side, facts)
            count = read(multiplied(map(size, domain.shape)), facts)
            return apply(Op.CUBE, closure, rows, cols), power(length, count, facts)
    raise NoRuleError


def integrand_goal(gap: Expr, op: Op, facts: Facts) -> tuple[Expr, Facts]:
    """A statement about every point, which implies `gap op 0` for a combination of integrals over one box."""
    groups = read(gap, facts).collect(lambda formula: is_binder(formula, Binder.INTEGRAL))
    rest = groups.pop((), ZERO)
    nodes = [part[0][0].formula for part in groups if len(part) == 1 and part[0][1] == Fraction(1)]
    integrals = [node for node in nodes if isinstance(node, Bind) and node.where == TRUE]
    # One that cancels out would go unexamined, though it may not exist.
    unexamined = [node for node in walk(gap) if isinstance(node, Bind) and is_analytic(node) and node not in integrals]
    if op == Op.NE or not groups or len(integrals) < len(groups) or unexamined:
        raise NoRuleError
    closure, volume = box(integrals[0].domain, facts)
    point = facts.fresh(shape=closure.shape)
    inside = facts.binding(point).assuming(apply(Op.IN, point, closure))
    terms = [(rest * power(volume, -1, facts)).formula]
    for node, weight in zip(integrals, groups.values(), strict=True):
        body = substitute(node.body, {node.var: point})
        if box(node.domain, facts)[0] != closure or not _is_bounded(body, point, inside):
            raise NoRuleError
        terms.append(multiplied([weight.formula, body]))
    facts.cite(theorems.INTEGRAL_ORDER)
    return apply(op, apply(Op.ADD, *terms), num(0)), inside
