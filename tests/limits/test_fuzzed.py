"""One small case of each kind of crash that benchmarks/fuzz.py has met."""

import pytest

import proofs


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"x \succeq b_j", [r"b \in \mathbb{R}^p", r"Z \sim \mathcal{N}(0, 1)"], "refuted"),
        (r"2 Z \succeq 0", [r"Z \in \mathbb{R}^{p \times p}", r"Z \sim \mathcal{N}(0, 1)"], "unchecked"),
        (r"B B^\top + c I_Z", [r"B \in \mathbb{R}^{m \times d}", "c > 0"], "ill-formed"),
        (r"1 \succeq \infty", [], "refuted"),
        ("f" + "'" * 300 + "(x) = 0", ["f(t) = e^t"], "unchecked"),
        ("A" + "^{-1}" * 150 + " = A", [r"A \in \mathbb{R}^{p \times p}"], "unchecked"),
        (r"\frac{d}{dx}" * 20 + r"e^{x^2} \sin x = x", [], "unchecked"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_claim(claim, given, status):
    assert proofs.check_claim(claim, given).as_json("en")["status"] == status
