"""Untrusted proof search: whatever it does, only the kernel makes a Theorem."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from proofs.budget import at_most, limit, meter
from proofs.formula import Problem
from proofs.kernel import Theorem, proof
from proofs.kernel.analysis.reach import is_analytic, needs_analysis
from proofs.kernel.terms import UnsupportedError
from proofs.tactics import triggers
from proofs.tactics.search import search

STEPS = 1_800_000
ALGEBRA_STEPS = 1_200_000
PATIENCE = 120_000  # most proofs are over by then, and a search that is not may be after something false


class _FalseError(Exception):
    """The claim has been refuted in the meantime."""


def _prove_algebraic(
    problem: Problem,
    instances: Sequence[proof.Instance] = (),
    is_false: Callable[[], bool] = lambda: False,
    patience: float = PATIENCE,
) -> Theorem | None:
    with at_most(ALGEBRA_STEPS):
        spent = meter()
        return proof.prove(problem, partial(search, give_up=lambda: spent() > patience and is_false()), instances)
    return None


def _prove_analytic(problem: Problem, is_false: Callable[[], bool], patience: float) -> Theorem | None:
    from proofs.tactics.analysis import prove_analytic

    used = 0.0

    @cache  # each case and each term asks the same side conditions again
    def elementary(goal: Problem) -> Theorem | None:
        nonlocal used
        if used > patience and is_false():
            raise _FalseError
        with limit(STEPS):
            spent = meter()
            try:
                return _prove_algebraic(goal, (), is_false, patience - used)
            finally:
                used += spent()

    with suppress(_FalseError), at_most(STEPS * 0.8):
        return prove_analytic(problem, elementary)
    return None


def _attempts(problem: Problem, is_false: Callable[[], bool], patience: float) -> Iterator[Theorem | None]:
    if needs_analysis(problem.claim) or any(map(is_analytic, problem.hypotheses)):
        yield _prove_analytic(problem, is_false, patience)
    yield _prove_algebraic(problem, (), is_false, patience)
    if instances := triggers.instances(problem.claim):
        yield _prove_algebraic(problem, instances, is_false, patience)


def prove(problem: Problem, is_false: Callable[[], bool] = lambda: False, steps: float = STEPS) -> Theorem | None:
    """A long search asks `is_false` between its moves, and gives up if it is."""
    with at_most(steps):
        return next(filter(None, _attempts(problem, is_false, min(PATIENCE, steps / 5))), None)
    return None


def conditions(problem: Problem) -> proof.OpenConditions:
    """Where a claim is defined, for one that has no proof."""
    with suppress(UnsupportedError), at_most(ALGEBRA_STEPS // 4):
        return proof.open_conditions(problem, search)
    return proof.OpenConditions()
