"""What a proof may assume of a condition: it must leave out no point where the claim has a value and may be false."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from proofs.formula import (
    SCALAR,
    Bind,
    Binder,
    Expr,
    Op,
    Problem,
    Var,
    apply,
    bind,
    conjunction,
    is_binder,
    is_op,
    num,
    walk,
)
from proofs.kernel.conditions import Condition, Conditions
from proofs.kernel.continuity import core, has_thin_border, movable_letters, passes_to_limits, runs_over_an_interval
from proofs.kernel.numbers import rational


def _asking(condition: Expr, asked: Expr) -> Expr:
    """The condition with another `core`."""
    if is_binder(condition, Binder.FORALL):
        return bind(Binder.FORALL, condition.var, condition.domain, _asking(condition.body, asked), condition.where)
    if is_op(condition, Op.IMPLIES):
        return apply(Op.IMPLIES, condition.args[0], _asking(condition.args[1], asked))
    return asked


@dataclass
class LeftOut:
    problem: Problem
    conditions: Conditions
    proves: Callable[[Expr], bool]

    def assumption(self, condition: Condition) -> Expr | None:
        """The condition itself, a weaker statement that serves as well, or None if nothing may be assumed."""
        twins = [each for each in self._all if each.holds == condition.holds]
        if any(each.necessary for each in twins) or any(map(self._is_harmless, twins)):
            return condition.holds
        if self._necessary and self._follows(condition.holds):
            return condition.holds
        # Twins are listed once, so each needs its say.
        if all(each.weaker and (not each.provided or self.proves(each.provided)) for each in twins):
            return conjunction([each.weaker for each in twins if each.weaker])
        return None

    @cached_property
    def _all(self) -> list[Condition]:
        return self.conditions.of(self.problem.claim)

    @cached_property
    def _extends(self) -> bool:
        return passes_to_limits(self.problem.claim, self.problem.hypotheses)

    @cached_property
    def _necessary(self) -> list[Expr]:
        """The necessary conditions that can be read without any of the others."""
        found = (each.holds for each in self._all if each.necessary)
        return [holds for holds in found if all(each.necessary for each in self.conditions.of(holds))]

    @cached_property
    def _movable(self) -> frozenset[Var]:
        return movable_letters(self.problem.claim, self.problem.hypotheses)

    def _follows(self, goal: Expr) -> bool:
        return self.proves(apply(Op.IMPLIES, conjunction(self._necessary), goal))

    def _is_harmless(self, condition: Condition) -> bool:
        holds, asked = condition.holds, core(condition.holds)
        if not is_op(asked, Op.NE, Op.GT):
            return False
        if not (self._extends and has_thin_border(holds, self._movable)) and not self._has_no_value_at_zero(condition):
            return False
        return (
            asked.op == Op.NE
            or self._is_fractional(condition.exponent)
            or self._follows(_asking(holds, apply(Op.GE, *asked.args)))
        )

    def _has_no_value_at_zero(self, condition: Condition) -> bool:
        asked, exponent = core(condition.holds), condition.exponent
        if exponent is None or asked.children[0].shape != SCALAR:
            return False
        ways = [apply(Op.NE, *asked.children)]
        bound = {node.var for node in walk(self.problem.claim) if isinstance(node, Bind)}
        if exponent.shape == SCALAR and bound.isdisjoint(exponent.free):
            ways.append(apply(Op.LT, exponent, num(0)))
        return self._follows(_asking(condition.holds, apply(Op.OR, *ways)))

    def _is_fractional(self, exponent: Expr | None) -> bool:
        """Whether a negative base is ruled out. An exponent that runs over an interval is taken to rule it out."""
        if exponent is None:
            return False
        if not exponent.free:
            return rational(exponent) is not None or is_op(exponent, Op.PI) or exponent == apply(Op.EXP, num(1))
        return runs_over_an_interval(exponent, self._movable)
