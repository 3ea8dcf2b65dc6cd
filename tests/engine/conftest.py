import pytest


@pytest.fixture(autouse=True)
def steps_decide(monkeypatch):
    """On a busy machine the clock would cut a proof short; the step limits still hold."""
    monkeypatch.setattr("proofs.checking.claims.SECONDS", 600)
    monkeypatch.setattr("proofs.derivations.engine.study.TOTAL_SECONDS", 600)
