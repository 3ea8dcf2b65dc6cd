"""One small case of each kind of crash that benchmarks/fuzz.py has met."""

import pytest

import proofs
from proofs.budget import limit
from proofs.formula.printer import latex
from proofs.library import read_problem


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"x \succeq b_j", [r"b \in \mathbb{R}^p", r"Z \sim \mathcal{N}(0, 1)"], "refuted"),
        (r"2 Z \succeq 0", [r"Z \in \mathbb{R}^{p \times p}", r"Z \sim \mathcal{N}(0, 1)"], "unchecked"),
        (r"B B^\top + c I_Z", [r"B \in \mathbb{R}^{m \times d}", "c > 0"], "ill-formed"),
        (r"\frac{d}{dx} \int_{-\infty}^x e^{-t} dt = e^{-x}", [], "unchecked"),
        (r"1 \succeq \infty", [], "refuted"),
        ("f" + "'" * 300 + "(x) = 0", ["f(t) = e^t"], "unchecked"),
        ("A" + "^{-1}" * 150 + " = A", [r"A \in \mathbb{R}^{p \times p}"], "unchecked"),
        (r"\frac{d}{dx}" * 20 + r"e^{x^2} \sin x = x", [], "unchecked"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_claim(claim, given, status):
    assert proofs.check_claim(claim, given).as_json("en")["status"] == status


def test_a_tower_is_printed_without_trying_every_form():
    tower = read_problem("e^" * 30 + "x > 0").claim
    with limit(steps=10_000):
        assert latex(tower).count(r"\exp") == 29


def test_a_script_cut_short_by_a_box(tmp_path):
    (tmp_path / "a.md").write_text(r"We have $$\boxed{1 + 1 = 2^}$$")
    assert [step.status for step in proofs.check_document(tmp_path / "a.md").steps] == ["unchecked"]
