"""Untrusted proof search: whatever it does, only the kernel makes a Theorem."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from proofs.budget import at_most, meter
from proofs.formula import Problem
from proofs.kernel import Theorem, proof
from proofs.kernel.analysis.reach import is_analytic, needs_analysis
from proofs.kernel.terms import UnsupportedError
from proofs.tactics import triggers
from proofs.tactics.search import search

STEPS = 1_800_000
ALGEBRA_STEPS = 1_200_000
PATIENCE = 120_000  # most proofs are over by then, and a search that is not may be after something false


def _prove_algebraic(
    problem: Problem, instances: Sequence[proof.Instance] = (), is_false: Callable[[], bool] = lambda: False
) -> Theorem | None:
    with at_most(ALGEBRA_STEPS):
        spent = meter()
        return proof.prove(problem, partial(search, give_up=lambda: spent() > PATIENCE and is_false()), instances)
    return None


def _attempts(problem: Problem, is_false: Callable[[], bool]) -> Iterator[Theorem | None]:
    if needs_analysis(problem.claim) or any(map(is_analytic, problem.hypotheses)):
        from proofs.tactics.analysis import prove_analytic

        found = None
        with at_most(STEPS * 0.8):
            found = prove_analytic(problem, _prove_algebraic)
        yield found
    yield _prove_algebraic(problem, is_false=is_false)
    if instances := triggers.instances(problem.claim):
        yield _prove_algebraic(problem, instances, is_false)


def prove(problem: Problem, is_false: Callable[[], bool] = lambda: False, steps: float = STEPS) -> Theorem | None:
    """A long search asks `is_false` between its moves, and gives up if it is."""
    with at_most(steps):
        return next(filter(None, _attempts(problem, is_false)), None)
    return None


def conditions(problem: Problem) -> proof.OpenConditions:
    """Where a claim is defined, for one that has no proof."""
    with suppress(UnsupportedError), at_most(ALGEBRA_STEPS // 4):
        return proof.open_conditions(problem, search)
    return proof.OpenConditions()
