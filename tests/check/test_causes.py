"""Why a verdict is unchecked, and that our own failure or a busy machine never passes for a verdict."""

import json
import time

import pytest

from proofs import budget, check_claim, check_document, tactics
from proofs.checking.ambiguity import Interpretation, settle
from proofs.checking.verdict import Cause, Status
from proofs.cli import main


@pytest.fixture
def broken_prover(monkeypatch):
    monkeypatch.delenv("CORRIGE_STRICT")
    monkeypatch.setattr(tactics, "prove", lambda *_: 1 / 0)


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        (r"\unheardof{x} = 1", [], Cause.UNREAD),
        ("x + 1", [], Cause.UNREAD),
        ("x = 2", ["x^2 < -1"], Cause.UNDECIDED),
        (r"\sum_{i=1}^n x_{i+2} = 0", [r"x \in \mathbb{R}^n"], Cause.UNDECIDED),
        (r"1/2x = x/2", [], Cause.CONTEXT),
        (r"1/2x = \frac{1}{2x}", [], Cause.CONTEXT),
        ("x = x", [], None),
        ("x = 2x", [], None),
    ],
)
def test_only_an_unchecked_verdict_has_a_cause(claim, given, cause):
    verdict = check_claim(claim, given)
    assert (verdict.status == Status.UNCHECKED, verdict.cause) == (cause is not None, cause)
    assert verdict.as_json("en")["cause"] == cause


def test_a_doubt_carries_its_counterexample(tmp_path):
    (path := tmp_path / "notes.md").write_text("Hence $|t|^3 + 2 t^2 |t| = 5 t^4 + t + 7$.")
    (step,) = check_document(path).steps
    assert step.verdict.cause == Cause.DOUBT
    assert step.verdict.counterexample.values


def test_two_readings_that_disagree_are_both_shown():
    verdict = check_claim("1/2x = x/2")
    assert len(set(verdict.readings)) == 2
    assert all(reading in verdict.reason for reading in verdict.readings)


@pytest.mark.parametrize(
    ("first", "second", "remote", "status"),
    [
        ("1 = 1", "2 = 2", False, "proved"),
        ("1 = 2", "2 = 3", False, "refuted"),
        ("1 = 1", "1 = 2", False, "unchecked"),
        ("1 = 2", "1 = 1", False, "unchecked"),
        ("1 = 1", "1 = 2", True, "proved"),
        ("1 = 2", "1 = 1", True, "unchecked"),
        ("1 = 2", "1 +", True, "unchecked"),
    ],
)
def test_the_rule_for_two_readings(first, second, remote, status):
    likeliest = Interpretation(lambda: first, lambda: check_claim(first))
    assert settle([likeliest, Interpretation(lambda: second, lambda: check_claim(second), remote)]).status == status


@pytest.mark.usefixtures("broken_prover")
def test_our_own_failure_exits_3(tmp_path, capsys):
    assert main(["check", "--claim", "x + x = 2x", "--format", "json"]) == 3
    assert json.loads(capsys.readouterr().out)["cause"] == "internal"
    assert main(["compare", "x + x", "2x"]) == 3
    assert main(["derive", "--objective", "x^2", "--wrt", "x"]) == 3
    (path := tmp_path / "notes.md").write_text("We have $(x + 1)^2 = x^2 + 2x + 1$.")
    capsys.readouterr()
    assert main(["check", str(path), "--format", "json"]) == 3
    assert [step["cause"] for step in json.loads(capsys.readouterr().out)["steps"]] == ["internal"]


@pytest.mark.usefixtures("broken_prover")
def test_a_refuted_claim_still_exits_1():
    assert main(["check", "--claim", "x + x = 3x"]) == 1


def test_time_spent_waiting_for_the_processor_changes_no_verdict(monkeypatch):
    clock = iter(range(0, 10**12, 60))
    monkeypatch.setattr(time, "monotonic", lambda: next(clock))
    assert check_claim(r"x^2 + y^2 \geq 2xy").status == "proved"


def test_the_net_still_stops_work_that_takes_processor_time():
    with pytest.raises(budget.OutOfBudgetError), budget.limit(seconds=0.01):
        while True:
            budget.spend()
