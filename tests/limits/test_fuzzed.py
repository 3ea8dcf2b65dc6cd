"""One small case of each kind of crash that benchmarks/fuzz.py has met."""

import pytest

import proofs


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"x \succeq b_j", [r"b \in \mathbb{R}^p", r"Z \sim \mathcal{N}(0, 1)"], "refuted"),
        (r"2 Z \succeq 0", [r"Z \in \mathbb{R}^{p \times p}", r"Z \sim \mathcal{N}(0, 1)"], "unchecked"),
    ],
)
def test_a_claim(claim, given, status):
    assert proofs.check_claim(claim, given).status == status
