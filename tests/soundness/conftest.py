"""CORRIGE_SOUNDNESS multiplies the number of generated cases, for a long run."""

import os
from pathlib import Path

import pytest

SCALE = int(os.environ.get("CORRIGE_SOUNDNESS", "1"))


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.module.CASES * SCALE))


@pytest.fixture(scope="session")
def truths():
    """True claims, each with its givens."""
    lines = Path(__file__).with_name("truths.txt").read_text(encoding="utf-8").splitlines()
    pairs = [line.replace("RR", r"\mathbb{R}").partition("##")[::2] for line in lines if not line.startswith("#")]
    return [(claim.strip(), [each.strip() for each in given.split(";;") if each.strip()]) for claim, given in pairs]
