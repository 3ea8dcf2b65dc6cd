"""A computed formula with the verdict on the claim that states it. Nothing else is ever printed as a result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from proofs.checking.claims import decide, guarded
from proofs.checking.verdict import Verdict
from proofs.derivations.engine.export import to_sympy
from proofs.derivations.engine.facts import NO_FACTS, Facts
from proofs.formula import Binder, Expr, Op, Problem, Var, apply, bind, conjunction, space
from proofs.formula.printer import latex


class UncertifiedError(Exception):
    """A move gave a formula that the checker neither proves nor tests."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(f"{verdict.status}: {verdict.reason} {verdict.reading or ''}")
        self.verdict = verdict


@dataclass(frozen=True)
class Result:
    formula: Expr
    claim: Expr
    hypotheses: tuple[Expr, ...]
    verdict: Verdict

    def __post_init__(self) -> None:
        if not self.verdict.status.passed:
            raise UncertifiedError(self.verdict)

    @cached_property
    def latex(self) -> str:
        return latex(self.formula)

    @cached_property
    def sympy(self) -> Any:
        return to_sympy(self.formula)

    def _repr_latex_(self) -> str:
        return f"${self.latex}$"


def verdict_on(claim: Expr, hypotheses: Sequence[Expr]) -> Verdict:
    return guarded(lambda: decide(Problem(claim, tuple(hypotheses))))


def certify(formula: Expr, claim: Expr, hypotheses: Sequence[Expr] = ()) -> Result:
    return Result(formula, claim, tuple(hypotheses), verdict_on(claim, hypotheses))


def derivative_of(function: Expr, var: Var, index: Expr | None = None) -> Expr:
    return bind(Binder.DERIVATIVE, var, apply(Op.AT, var, *([] if index is None else [index])), function)


def subdifferential_of(function: Expr, var: Var) -> Expr:
    return bind(Binder.SUBDIFFERENTIAL, var, apply(Op.AT, var), function)


def over_feasible(binder: Binder, body: Expr, var: Var, facts: Facts) -> Expr:
    """The binder over the values of `var` that the hypotheses about it allow."""
    return bind(binder, var, space(var.shape), body, conjunction(facts.about(var)))


def argmin_of(function: Expr, var: Var, facts: Facts = NO_FACTS) -> Expr:
    return over_feasible(Binder.ARGMIN, function, var, facts)
