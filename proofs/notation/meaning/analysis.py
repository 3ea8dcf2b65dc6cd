"""Integrals and limits."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from proofs.formula import INFINITY, SCALAR, Binder, Expr, Num, Op, Var, apply, bind, is_op, num, space, walk
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import binders, conventions, derivatives, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.groups import operand
from proofs.notation.meaning.substitutions import check_defined_variable
from proofs.notation.names import name_of
from proofs.notation.syntax import (
    Kind,
    Node,
    coordinate_sets,
    core,
    is_group,
    is_statement,
    items,
    joined,
    letters,
    nodes,
    parts_of,
    rewritten,
    scripts,
)

_LINE = algebra.interval(apply(Op.NEG, INFINITY), INFINITY)
_CONSTANTS = ("C", "K", "c", r"\mathrm{cste}", r"\mathrm{cst}", r"\mathrm{const}")


def without_differential(term: Node) -> tuple[Node, tuple[Node, ...]]:
    """A term, and the `dx` that ends it."""
    if term.kind == Kind.SIGNED:
        inner, differential = without_differential(term.args[0])
        return replace(term, args=(inner,)), differential
    factors = parts_of(term, Kind.TERM)
    if (
        factors[0].kind == Kind.FRACTION
        and len(factors) == 1
        and (found := parts_of(term.args[0], Kind.TERM))[-2:-1]
        and found[-2].text == "d"
    ):
        top = joined(Kind.TERM, found[:-2]) if found[:-2] else Node(Kind.NUMBER, "1", (), term.span)
        return replace(term, args=(top, term.args[1])), found[-2:]
    at = next((k for k in range(len(factors) - 2, -1, -1) if factors[k].text == "d" and name_of(factors[k + 1])), None)
    if at is None:
        return term, ()
    inside = [each for k, each in enumerate(factors[:at]) if k < at - 1 or each.kind != Kind.SYMBOL]
    return joined(Kind.TERM, inside) if inside else Node(Kind.NUMBER, "1", (), term.span), factors[at:]


def integral_end(factors: Sequence[Node], at: int) -> int:
    depth = 0
    for k in range(at, len(factors) - 1):
        depth += core(factors[k]).text == "int"
        if factors[k].text == "d" and name_of(factors[k + 1]) and (depth := depth - 1) == 0:
            end = k + 2
            while end + 1 < len(factors) and factors[end].text == "d" and name_of(factors[end + 1]):
                end += 2
            return end
    return len(factors)


def as_derivative(ctx: Context, left: Node, right: Node) -> Expr | None:
    """`∫ f dx = F + C` says that F′ = f. Without the constant, the integral may be over the whole space."""
    sign, *rest = parts_of(left, Kind.TERM)
    if (sign.kind, sign.text) != (Kind.BIG, "int") or not rest or right.kind != Kind.SUM:
        return None
    *terms, constant = right.args
    body, differential = without_differential(joined(Kind.TERM, rest))
    if constant.text not in _CONSTANTS or ctx.scope.knows(constant.text) or constant.text in letters(left):
        return None
    if len(differential) != 2:
        return None
    slope = derivatives.differentiated(ctx, differential[1:], joined(Kind.SUM, terms))
    return apply(Op.EQ, slope, operand(ctx, body))


def _multiple(ctx: Context, region: Node, body: Node, variables: Sequence[Node]) -> Expr:
    """∬ f dx dy over a product of intervals, or over the points that meet a condition."""
    tested = is_statement(condition := region.args[0] if is_group(region, "{}") else region)
    if tested:
        sides: list[Expr] = [space(SCALAR)] * len(variables)
    else:
        sides = [sets.of(ctx, each) for each in coordinate_sets(region, len(variables))]
    names = [ctx.spelled(name_of(each) or "") for each in variables]
    # With dy dx, the first side may be that of x or of y.
    if len(sides) != len(variables) or (len(set(sides)) > 1 and names != sorted(names) and "\\" not in "".join(names)):
        raise unknown_notation(region.span)
    bound = {name: ctx.new_variable(name, Var(name)) for name in names}
    with ctx.binding(bound):
        ctx.dummies.update(bound)
        value = operand(ctx, body)
        value = apply(Op.MUL, value, apply(Op.INDICATOR, ctx.truth(condition))) if tested else value
    for name, side in zip(names, sides, strict=True):
        value = bind(Binder.INTEGRAL, bound[name], _LINE if side == space(SCALAR) else side, value)
    return value


def integral(ctx: Context, operator: Node, operand_: Node) -> Expr:
    _, lower, upper = scripts(operator)
    body, differential = without_differential(operand_)
    if len(differential) != 2 or lower is None:
        raise unreadable(
            "an integral needs its bounds and its variable", "il faut à une intégrale ses bornes et sa variable"
        )
    variable = differential[1]
    named = [end.args[0] for end in (lower, upper) if end and end.kind == Kind.CHAIN and end.args[1].text == "="]
    if any(each != variable for each in named) or _is_a_measure(ctx, variable):
        raise unknown_notation(operator.span)
    if upper is None and not any(core(each).text == "int" for each in parts_of(body, Kind.TERM)):
        variables = [variable]
        while len((inner := without_differential(body))[1]) == 2:
            body, variables = inner[0], [inner[1][1], *variables]
        if variables[1:]:
            return _multiple(ctx, lower, body, variables)
    if upper is None:
        domain = sets.of(ctx, sets.with_open_infinities(lower.args[2] if binders.is_membership(lower) else lower))
    else:
        low, high = (ctx.value(end.args[-1] if end.kind == Kind.CHAIN else end) for end in (lower, upper))
        domain = algebra.interval(low, high)
    if domain == space(SCALAR):
        domain = _LINE
    name = ctx.spelled(name_of(variable) or "")
    var = ctx.new_variable(name, Var(name, shape=domain.shape))
    with ctx.binding({name: var}):
        ctx.dummies.add(name)
        integrand = operand(ctx, body)
    check_defined_variable(ctx, name, integrand)
    value = bind(Binder.INTEGRAL, var, domain, integrand)
    # An integral is oriented by its ends, and a set is not: over [a, b], it is read only where a ≤ b.
    ends = domain.args[:2] if upper is None and is_op(domain, Op.INTERVAL) else ()
    if not ends or any(INFINITY in walk(end) for end in ends) or _are_in_order(*ends):
        return value
    return apply(Op.CASES, apply(Op.LE, *ends), value)


def _is_a_measure(ctx: Context, variable: Node) -> bool:
    """As in ∫ x dF(x)."""
    pairs = (pair for each in nodes(ctx.written) if each.kind == Kind.TERM for pair in pairwise(each.args))
    called = any(name is variable and is_group(after, "()") and name_of(after.args[0]) for name, after in pairs)
    return called and variable.text not in conventions.VARIABLES


def _are_in_order(low: Expr, high: Expr) -> bool:
    return isinstance(low, Num) and isinstance(high, Num) and low.value <= high.value


def limit(ctx: Context, operator: Node, body: Node) -> Expr:
    _, lower, upper = scripts(operator)
    parts = items(lower) if lower is not None and upper is None else ()
    if (
        not parts
        or parts[0].kind != Kind.CHAIN
        or len(parts[0].args) != 3
        or parts[0].args[1].text not in ("→", "↓", "↑")
    ):
        raise unknown_notation(operator.span)
    variable, arrow, target = parts[0].args
    side = {"→": 0, "↓": 1, "↑": -1}[arrow.text]
    sign = target
    while sign.kind in (Kind.SIGNED, Kind.TERM, Kind.SUM):  # the mark of 2π⁻ stands on its last factor
        sign = sign.args[-1]
    if sign.kind in (Kind.SUP, Kind.SUB) and sign.args[1].text in ("+", "-"):
        side, target = 1 if sign.args[1].text == "+" else -1, rewritten(target, {sign: sign.args[0]})
    last = parts_of(target, Kind.SUM)[-1]
    source = ctx.unfolding[-1].source if ctx.unfolding else ctx.source
    if last.kind == Kind.SIGNED and last.text == "-" and last.args[0].text == "0":
        side = -1
    elif last.text == "0" and source[: last.span.start].rstrip().endswith("+"):
        side = 1  # x → +0 and x → a + 0
    for extra in parts[1:]:
        if (
            extra.kind != Kind.CHAIN
            or extra.args[::2] != (variable, target)
            or extra.args[1].text not in ("<", ">", "≠")
        ):
            raise unknown_notation(extra.span)
        side = {"<": -1, ">": 1, "≠": 0}[extra.args[1].text]
    name = name_of(variable)
    if name is None:
        raise unknown_notation(variable.span)
    point, name = ctx.value(target), ctx.spelled(name)
    known = ctx.letters.get(name)
    if known is not None and known.var.shape != SCALAR:
        raise unknown_notation(variable.span)
    integer = known.var.integer if known and known.declared else name in conventions.COUNTS
    var = ctx.new_variable(name, Var(name, integer=integer and point == INFINITY), resizes=True)
    with ctx.binding({name: var}), ctx.running(var):
        value = operand(ctx, body)
    if known is not None and var != known.var and any(known.var in each.shape for each in walk(value)):
        raise unreadable(
            "the size of an array cannot vary here", "la taille d'un tableau ne peut pas varier ici", variable.span
        )
    check_defined_variable(ctx, name, value)
    return bind(Binder.LIMIT, var, apply(Op.TOWARDS, point, num(side)), value)
