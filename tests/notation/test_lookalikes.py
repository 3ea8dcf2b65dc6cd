"""Text that looks like a product, a decimal or an equation, and may be something else."""

import pytest

import proofs

UNCHECKED = [
    r"t^2 < 1 \text{ for } t = 0,1",
    r"t^2 = t \quad (t = 0,1)",
    r"m^2 < 2 \text{ pour } m = 1,3",
    r"q \ne 0,1 \implies q(1 - q) \ne 0",
    r"10 \equiv 2 [5]",
    r"11 = 1 \ [5]",
    r"11 \equiv 1 \ (5)",
    r"11 \equiv_5 1",
    r"11 = 1 \ (\mathrm{mod}\ 5)",
    "t > 0 ≡ 2t > 0",
    r"4 \wedge 6 = 4",
    "4 ∧ 6 = 2",
    "Re(3) = 3",
    "rk(A) = 1",
    "0.8(3) = 5/6",
    r"\frac{\cancel{6}^3}{\cancel{2}} = 3",
]
TRUE = [
    r"2p = 0,2 \text{ pour } p = 0,1",
    r"(t + 1)^2 \equiv t^2 + 2t + 1",
    r"2[t + 1] = 2t + 2",
    r"s \wedge t \le s",
    "ch(t)^2 - sh(t)^2 = 1",
    "th(t) = sh(t)/ch(t)",
    "ch(t) = h(t) c",
    "kt(1 + s) = kt + k t s",
    "0.(27) = 3/11",
    r"0.8\overline{3} = 5/6",
    "0.5(4) + 1 = 3",
    r"t = 3 \therefore t^2 = 9",
    r"\pi \doteq 3.14",
]
FALSE = ["sh(t)/ch(t) = s/c", "0.(3) = 1/4", "t.2 = 3t", "t = 3 ∴ t^2 = 6"]


@pytest.mark.parametrize("claim", UNCHECKED)
def test_a_claim_with_another_meaning_is_unchecked(claim):
    assert proofs.check_claim(claim).status == proofs.Status.UNCHECKED


@pytest.mark.parametrize("claim", TRUE)
def test_a_true_neighbour_passes(claim):
    assert proofs.check_claim(claim).status.passed


@pytest.mark.parametrize("claim", FALSE)
def test_a_false_neighbour_is_flagged(claim):
    assert proofs.check_claim(claim).status.flagged


@pytest.mark.parametrize(
    ("claim", "given"), [("2t = 5.5", ["t = 2,750"]), ("10t = 1", ["t = 0,1"]), (r"t^2 \text{ positive}", [])]
)
def test_french_settles_a_reading(claim, given):
    assert proofs.check_claim(claim, given, lang="fr").status.passed
    assert not proofs.check_claim(claim, given).status.passed


def test_french_settles_the_comma_of_an_answer():
    assert proofs.compare("2,750", "11/4", lang="fr").status.passed
    assert proofs.compare("2,750", "11/4").status == proofs.Status.UNCHECKED
