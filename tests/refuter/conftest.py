import pytest

from proofs.library import read_problem


@pytest.fixture
def pose():
    """A problem from `claim ## given ;; given`, where RR stands for the reals."""

    def read(line):
        claim, _, given = line.replace("RR", r"\mathbb{R}").partition("##")
        return read_problem(claim.strip(), [each.strip() for each in given.split(";;") if each.strip()])

    return read
