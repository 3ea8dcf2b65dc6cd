"""The condition that a minimiser satisfies: Fermat's rule, with no feasible direction of descent at a constraint."""

from proofs.derivations.engine.derivatives import gradient
from proofs.derivations.engine.facts import NO_FACTS, Facts, bounds_in
from proofs.derivations.engine.minimisers import new_index
from proofs.derivations.engine.subgradients import (
    Multiplier,
    for_some,
    implies,
    is_closed,
    is_differentiable,
    new_letter,
    pairing,
    subgradient,
)
from proofs.derivations.engine.tidying import entry, matrix_form, tidy
from proofs.formula import (
    SCALAR,
    Binder,
    Expr,
    Op,
    Var,
    apply,
    bind,
    conjunction,
    indices,
    minus,
    num,
    ones,
    replaced,
    space,
    substitute,
    times,
    zeros,
)


def optimality(function: Expr, var: Var, facts: Facts = NO_FACTS, matrices: bool = False) -> Expr:
    """What a minimiser satisfies, given that it meets the constraints."""
    closed = [part for part in facts.about(var) if is_closed(part, var)]
    known = facts.without(var)
    multipliers: list[Multiplier]
    if closed and is_differentiable(function, var, facts):
        slope, multipliers = gradient(function, var, known.assuming(*_entry_bounds(closed, var))), []
        slope = matrix_form(slope, known) if matrices else slope
    else:
        slope, multipliers = subgradient(function, var, facts, matrices)
    if closed:
        return for_some(multipliers, _no_feasible_descent(slope, var, facts, closed))
    if len(multipliers) == 1 and (norm := multipliers[0].norm) is not None and norm.children[0] == var:
        return _thresholded(slope, multipliers[0].var, norm, var, known)
    return for_some(multipliers, apply(Op.EQ, slope, zeros(slope.shape)))


def _entry_bounds(constraints: list[Expr], var: Var) -> list[Expr]:
    return [part for part in constraints if any(b.subject == var and var not in b.value.free for b in bounds_in(part))]


def _entrywise(var: Var, *formulas: Expr) -> Var | None:
    return None if var.shape == SCALAR else new_index(var, *formulas)


def _at(vector: Expr, index: Var | None, facts: Facts) -> Expr:
    return vector if index is None or vector.shape == SCALAR else entry(vector, index, facts)


def _for_each(index: Var | None, var: Var, parts: list[Expr]) -> Expr:
    return (
        conjunction(parts) if index is None else bind(Binder.FORALL, index, indices(var.shape.rows), conjunction(parts))
    )


def _thresholded(slope: Expr, s: Var, norm: Expr, var: Var, facts: Facts) -> Expr:
    """g + λs = 0, with the multiplier eliminated: −g is λ times the direction of β, or of size λ at most if β = 0."""
    pull = tidy(apply(Op.NEG, substitute(slope, {s: zeros(s.shape)})), facts, slope)
    index = _entrywise(var, slope) if norm.children[1] == num(1) else None
    push = tidy(apply(Op.ADD, slope, pull), facts, slope)
    weight = (
        tidy(substitute(_at(push, index, facts), {s: ones(s.shape)}), facts)
        if norm.children[1] == num(1)
        else _coefficient(push, s, facts)
    )
    own, pull = _at(var, index, facts), _at(pull, index, facts)
    direction = apply(Op.SIGN, own) if own.shape == SCALAR else apply(Op.DIV, own, norm)
    at_zero = replaced(pull, own, zeros(own.shape))
    reach = apply(Op.ABS, at_zero) if own.shape == SCALAR else apply(Op.NORM, at_zero, num(2))
    moving = implies(
        apply(Op.NE, own, zeros(own.shape)),
        apply(Op.EQ, pull, direction if weight == num(1) else times(weight, direction)),
    )
    return _for_each(
        index,
        var,
        [moving, implies(apply(Op.EQ, own, zeros(own.shape)), apply(Op.LE, tidy(reach, facts, slope), weight))],
    )


def _coefficient(multiple: Expr, s: Var, facts: Facts) -> Expr:
    """λ, in λs."""
    return tidy(apply(Op.DIV, pairing(s, multiple), pairing(s, s)), facts)


def _no_feasible_descent(slope: Expr, var: Var, facts: Facts, closed: list[Expr]) -> Expr:
    known = facts.without(var)
    if var.shape.cols == 1 and _entry_bounds(closed, var) == closed:
        index, parts = _entrywise(var, slope), []
        own, rate = _at(var, index, known), _at(slope, index, known)
        bounds = [bound for part in closed for bound in bounds_in(part) if bound.subject == var and not bound.strict]
        for above, room, sign in ((True, Op.GT, Op.LE), (False, Op.LT, Op.GE)):
            rooms = [apply(room, own, _at(bound.value, index, known)) for bound in bounds if bound.above == above]
            parts.append(implies(conjunction(rooms), apply(sign, rate, num(0))) if rooms else apply(sign, rate, num(0)))
        return _for_each(index, var, parts)
    other = new_letter(var.shape, slope, *facts.hypotheses, letters=("z", "u", "w"))
    feasible = substitute(conjunction(facts.about(var)), {var: other})
    return bind(
        Binder.FORALL, other, space(var.shape), apply(Op.GE, pairing(slope, minus(other, var)), num(0)), feasible
    )
