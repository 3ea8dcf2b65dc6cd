"""A bound letter that is a parameter of a law, and also the size of an array."""

import pytest

from proofs.checking.claims import check_claim

GIVEN = [r"Y \sim N(m, 1)", r"v \in \mathbb{R}^m"]


@pytest.mark.parametrize(
    "claim",
    [
        r"\forall m \in \mathbb{R}, E[Y] + m^2 > 0",
        r"\exists m \in \mathbb{R}, E[Y] = m + 1",
        r"\frac{d}{dm} E[mY] = m",
        r"\lim_{m \to 0} (E[Y] + m) \geq 1",
        r"\int_0^1 m E[Y] dm \geq 1/2",
        r"\sum_{m=1}^3 m E[Y] = 6m",
    ],
)
def test_what_is_false_when_the_law_moves_does_not_pass(claim):
    assert not check_claim(claim, GIVEN).status.passed


@pytest.mark.parametrize(
    "claim",
    [
        r"\forall m \in \mathbb{R}, E[Y] = m",
        r"\frac{d}{dm} E[mY] = 2m",
        r"\lim_{m \to 0} (E[Y] + m) = 0",
        r"\int_0^1 m E[Y] dm = 1/3",
        r"\min_{m \in \mathbb{R}} (E[Y^2] + m^2) = 1",
        r"\sum_{m=1}^3 m E[Y] = 14",
    ],
)
def test_what_is_true_when_the_law_moves_is_not_refuted(claim):
    assert not check_claim(claim, GIVEN).status.flagged


@pytest.mark.parametrize(
    "claim",
    [
        r"\forall m' \in \mathbb{R}, E[Y + m'] = m + m'",
        r"\min_{m \in \mathbb{R}} E[(Y - m)^2] = 1",
        r"\forall m \in \mathbb{R}, \|m v\|_2 = |m| \|v\|_2",
    ],
)
def test_a_letter_that_only_shares_the_name_is_still_decided(claim):
    assert check_claim(claim, GIVEN).status.passed
