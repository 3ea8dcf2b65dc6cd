"""Untrusted proof search: whatever it does, only the kernel makes a Theorem."""

from collections.abc import Sequence
from contextlib import suppress

from proofs.budget import at_most
from proofs.formula import Expr, Problem
from proofs.kernel import Theorem, proof
from proofs.kernel.analysis.reach import is_analytic, needs_analysis
from proofs.kernel.terms import UnsupportedError
from proofs.tactics import triggers
from proofs.tactics.search import search

ALGEBRA_STEPS = 1_200_000
ANALYSIS_STEPS = 1_500_000


def _prove_algebraic(problem: Problem, instances: Sequence[proof.Instance] = ()) -> Theorem | None:
    with at_most(ALGEBRA_STEPS):
        return proof.prove(problem, search, instances)
    return None


def prove(problem: Problem) -> Theorem | None:
    if needs_analysis(problem.claim) or any(map(is_analytic, problem.hypotheses)):
        from proofs.tactics.analysis import prove_analytic

        with at_most(ANALYSIS_STEPS):
            if theorem := prove_analytic(problem, _prove_algebraic):
                return theorem
    if theorem := _prove_algebraic(problem):
        return theorem
    instances = triggers.instances(problem.claim)
    with at_most(ALGEBRA_STEPS // 2):
        return _prove_algebraic(problem, instances) if instances else None
    return None


def conditions(problem: Problem) -> list[Expr]:
    """Where a claim is defined, for one that has no proof."""
    with suppress(UnsupportedError), at_most(ALGEBRA_STEPS // 4):
        return proof.open_conditions(problem, search)
    return []
