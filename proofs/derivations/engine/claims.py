"""The claims that state each result of a study, in the wordings that the checker may decide, quickest first."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from proofs.checking.verdict import Status
from proofs.derivations.engine.facts import Facts, bounds_in
from proofs.derivations.engine.results import Result, argmin_of, subdifferential_of, verdict_on
from proofs.derivations.engine.subgradients import Multiplier, new_letter, pairing
from proofs.derivations.engine.words import unit
from proofs.formula import SCALAR, TRUE, Expr, Op, Var, apply, conjunction, minus, num, substitute, times, zeros
from proofs.language import Text
from proofs.library.axioms import FERMAT, MEAN_VALUE

CALCULUS = Text("the sum and chain rules for subdifferentials", "règles de calcul des sous-différentiels")
FIRST_ORDER = Text(
    "the first-order condition under convex constraints", "condition du premier ordre sous contraintes convexes"
)


class Wording(NamedTuple):
    """Claims that together give the result. If they give only one direction, the other rests on the theorem `cited`."""

    claims: tuple[Expr, ...]
    given: tuple[Expr, ...] = ()
    by: Text | None = None  # the theorem that turns the claims into the result
    cited: Text | None = None


def certify_any(formula: Expr, wordings: Iterable[Wording], facts: Facts) -> tuple[Result, Wording]:
    """By the first wording that can be decided. Its verdict is that of its weakest claim."""
    for wording in wordings:
        hypotheses = facts.assuming(*wording.given).hypotheses
        verdicts = []
        for claim in wording.claims:
            verdicts.append(verdict_on(claim, hypotheses))
            if not verdicts[-1].status.passed:
                break
        weakest = min(
            verdicts, key=lambda each: (each.status.passed, each.status == Status.PROVED, not each.conditions)
        )
        if weakest.status != Status.UNCHECKED:
            break
    return Result(formula, conjunction(wording.claims), hypotheses, weakest), wording


def of_subgradient(
    function: Expr, var: Var, slope: Expr, multipliers: list[Multiplier], facts: Facts
) -> Iterator[Wording]:
    given = tuple(part for m in multipliers for part in (apply(Op.IN, m.var, m.domain), m.where) if part != TRUE)
    other = new_letter(var.shape, function, slope, *facts.hypotheses, letters=("z", "w"))
    tangent = apply(Op.ADD, function, pairing(slope, minus(other, var)))
    inside = tuple(substitute(part, {var: other}) for part in facts.about(var))
    above = Wording((apply(Op.GE, substitute(function, {var: other}), tangent),), given + inside, cited=CALCULUS)
    member = Wording((apply(Op.IN, slope, subdifferential_of(function, var)),), given, cited=CALCULUS)
    yield from (member, above) if all(m.is_box for m in multipliers) else (above, member)


def of_optimality(function: Expr, var: Var, condition: Expr, facts: Facts, convex: bool) -> Iterator[Wording]:
    optimal = apply(Op.IN, var, argmin_of(function, var, facts))
    yield Wording((apply(Op.IFF if convex else Op.IMPLIES, optimal, condition),))
    if convex:
        yield Wording((apply(Op.IMPLIES, condition, optimal),), cited=FIRST_ORDER)


def of_minimiser(
    function: Expr, var: Var, point: Expr, facts: Facts, convex: bool, slope: Expr | None, curvature: Expr | None
) -> Iterator[Wording]:
    """`slope` and `curvature` are the certified gradient and Hessian, if the gradient must vanish at a minimiser."""
    needed = [substitute(part, {var: point}) for part in facts.about(var)]
    if slope is not None:
        needed.append(apply(Op.EQ, substitute(slope, {var: point}), zeros(var.shape)))
        if convex:
            yield Wording(tuple(needed), by=FERMAT)
        elif curvature is not None and var not in curvature.free and var.shape != SCALAR:
            # A quadratic that is convex under the conditions of its minimiser.
            yield Wording((*needed, apply(Op.SUCCEQ, curvature, zeros(curvature.shape))), by=FERMAT)
        elif var.shape == SCALAR and all(any(b.subject == var for b in bounds_in(part)) for part in facts.about(var)):
            # On an interval, the function falls until the point and rises after it.
            turning = apply(Op.GE, times(minus(var, point), slope), num(0))
            yield Wording((*needed, turning), facts.about(var), by=MEAN_VALUE)
    member = Wording((apply(Op.IN, point, argmin_of(function, var, facts)),))
    lowest = apply(Op.LE, substitute(function, {var: point}), function)
    direct = Wording((*needed, lowest), facts.about(var))
    yield from (member, direct) if convex else (direct,)


def of_coordinate(function: Expr, var: Var, index: Expr, value: Expr, facts: Facts) -> Expr:
    t = new_letter(SCALAR, function, *facts.hypotheses, letters=("t", "u", "b"))
    step = times(minus(t, apply(Op.ENTRY, var, index)), unit(index, var.shape.rows))
    moved = {var: apply(Op.ADD, var, step)}
    along = Facts(tuple(substitute(constraint, moved) for constraint in facts.about(var)))
    return apply(Op.IN, value, argmin_of(substitute(function, moved), t, along))
