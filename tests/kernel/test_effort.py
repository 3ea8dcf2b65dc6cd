import pytest

from proofs import refuter, tactics
from proofs.budget import limit, meter
from proofs.checking.claims import decide
from proofs.checking.verdict import Status
from proofs.library import read_problem

VECTORS = [r"u \in \mathbb{R}^p", r"v \in \mathbb{R}^p"]


def steps_of(work):
    with limit(steps=10**8):
        spent = meter()
        work()
        return spent()


def test_a_proof_costs_the_same_steps_each_time():
    problem = read_problem(r"|u^\top v| \leq \|u\|_1 \|v\|_\infty", VECTORS)
    assert len({steps_of(lambda: tactics.prove(problem)) for _ in range(3)}) == 1


def test_a_long_search_gives_up_on_a_claim_that_is_known_to_be_false(monkeypatch):
    monkeypatch.setattr(tactics, "PATIENCE", 0)
    problem = read_problem(r"\|u + v\|_1 \leq \|u\|_2 + \|v\|_2", VECTORS)
    assert 2 * steps_of(lambda: tactics.prove(problem, lambda: True)) < steps_of(lambda: tactics.prove(problem))


def test_no_proof_is_sought_under_hypotheses_that_nothing_meets(monkeypatch):
    monkeypatch.setattr(tactics, "prove", lambda *_: pytest.fail("a proof was sought"))
    assert decide(read_problem("a^2 = 3", ["a > 1", "a < 0"])).status == Status.UNCHECKED


def test_a_search_that_was_cut_short_is_made_up_by_the_next():
    searches = refuter.Searches(read_problem(r"\|u + v\|_1 \leq \|u\|_1 + \|v\|_1", VECTORS))
    with limit(steps=10):
        assert not searches.longer.passed
    assert searches.thorough.convincing
