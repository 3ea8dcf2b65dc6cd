"""Untrusted proof search: whatever it does, only the kernel makes a Theorem."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from proofs.budget import at_most
from proofs.formula import Expr, Problem
from proofs.kernel import Theorem, proof
from proofs.kernel.analysis.reach import is_analytic, needs_analysis
from proofs.kernel.terms import UnsupportedError
from proofs.tactics import triggers
from proofs.tactics.search import search

STEPS = 1_800_000
ALGEBRA_STEPS = 1_200_000


def _prove_algebraic(problem: Problem, instances: Sequence[proof.Instance] = ()) -> Theorem | None:
    with at_most(ALGEBRA_STEPS):
        return proof.prove(problem, search, instances)
    return None


def _attempts(problem: Problem) -> Iterator[Theorem | None]:
    if needs_analysis(problem.claim) or any(map(is_analytic, problem.hypotheses)):
        from proofs.tactics.analysis import prove_analytic

        found = None
        with at_most(STEPS * 0.8):
            found = prove_analytic(problem, _prove_algebraic)
        yield found
    yield _prove_algebraic(problem)
    if instances := triggers.instances(problem.claim):
        yield _prove_algebraic(problem, instances)


def prove(problem: Problem) -> Theorem | None:
    with at_most(STEPS):
        return next(filter(None, _attempts(problem)), None)
    return None


def conditions(problem: Problem) -> list[Expr]:
    """Where a claim is defined, for one that has no proof."""
    with suppress(UnsupportedError), at_most(ALGEBRA_STEPS // 4):
        return proof.open_conditions(problem, search)
    return []
