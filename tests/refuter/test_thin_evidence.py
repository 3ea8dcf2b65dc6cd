"""What may be assumed or called tested: each false claim has a true neighbour that still passes."""

import pytest

from proofs.checking.claims import check_claim

COINS = r"U \sim \mathcal{B}(1/2) ;; V \sim \mathcal{B}(1/2) ;; W \sim \mathcal{B}(1/2)"
SQUARE = r"M \in \mathbb{R}^{d \times d} ;; N \in \mathbb{R}^{d \times d}"
VECTORS = r"u \in \mathbb{R}^d ;; c \in \mathbb{R}^d"


@pytest.fixture(autouse=True)
def strict(monkeypatch):
    monkeypatch.setenv("CORRIGE_STRICT", "1")


def status(line):
    claim, *given = line.split(" ;; ")
    return check_claim(claim, given).status


@pytest.mark.parametrize(
    "line",
    [
        r"\exists v, v = \frac{1}{u - 7.3}",
        r"\exists v, v + 1 = \ln u",
        r"\exists v, h'(c) = v ;; h(u) = |u + 2|",
        r"\sqrt{u} \in \mathbb{R}",
        r"\frac{1}{u} < \infty",
        r"\int_0^\infty e^{-c u^5} du \in [0, +\infty) ;; c \ge 0",
        r"\int_2^\infty h(u) du \ne +\infty",
        r"\exists v, \min_u (u^3 - u) = v",
        r"\exists v, \min_u (c u^4 - u) = v ;; c \ge 0",
        r"\exists u, h'(u) = 0 ;; h is strictly convex",
        r"h is strictly convex ;; h(u) = \ln(1 + e^{(c - 7.3) u})",
        r"E[UV] \ge 1/4 ;; U \sim \mathcal{E}(2) ;; V \sim \mathcal{E}(2)",
        rf"E[UVW] = 1/8 ;; {COINS} ;; U \perp V ;; V \perp W ;; U \perp W",
        r"\min_{u, v} (u^2 + v^2 - u^2 v^2/5000) = 0",
        r"\lim_{s \to 0^+} (B^\top B + s I)^{-1} B^\top B = I ;; B \in \mathbb{R}^{m \times d}",
    ],
)
def test_a_false_claim_does_not_pass(line):
    assert not status(line).passed


@pytest.mark.parametrize(
    "line",
    [
        r"(1 + u/s)^s \le e^u ;; s > 25",
        r"(1 - u/s)^{s} \le e^{-u} ;; s^2 > 200 ;; s > 0",
        r"\inf_{u > 0} (2u + 0.002 \ln u) \ge -1",
        r"\min_{u \in \mathbb{R}^2} (u_1^2 + u_2^2 + u_1 u_2^3/5000) = 0",
        rf"\operatorname{{rank}}(MN) = \operatorname{{rank}}(NM) ;; {SQUARE}",
        rf"M^2 = 0 ;; M^5 = 0 ;; {SQUARE}",
        rf"\min_u \|u - c\|_2^2 = 1 ;; {VECTORS}",
    ],
)
def test_a_false_claim_is_refuted(line):
    assert status(line) == "refuted"


@pytest.mark.parametrize(
    "line",
    [
        r"\exists v, v = \frac{1}{u - 7.3} ;; u > 8",
        r"\sqrt{u} \in \mathbb{R} ;; u \ge 0",
        r"\int_0^\infty e^{-c u} du < \infty ;; c > 0",
        r"\exists v, \min_u (u^4 - 3u) = v",
        r"u/u = 1",
        r"(1 + u/s)^s \le e^u ;; s > 25 ;; u > -s",
        r"h is strictly convex ;; h(u) = \ln(1 + e^{c u}) + u^2",
        rf"E[UVW] = 1/8 ;; {COINS} ;; U, V, W \text{{ independent}}",
        r"\inf_{u > 0} (u - \ln u) = 1",
        rf"\operatorname{{rank}}(MN) \le \operatorname{{rank}}(N) ;; {SQUARE}",
    ],
)
def test_a_true_claim_passes(line):
    assert status(line).passed


def test_an_equation_on_a_vector_may_constrain_an_optimum_over_it():
    assert status(rf"\min_u \|u\|_2^2 = 4/\|c\|_2^2 ;; c^\top u = 2 ;; {VECTORS}") == "unchecked"


def test_integrals_of_a_gradient_are_compared_point_by_point():
    inner, lengths = r"\int_0^2 \nabla h(s u)^\top c \, ds", r"\int_0^2 \|\nabla h(s u)\|_2 \|c\|_2 \, ds"
    given = rf"{VECTORS} ;; h : \mathbb{{R}}^d \to \mathbb{{R}}"
    assert status(rf"{inner} \le {lengths} ;; {given}") == "proved"
    assert status(rf"{inner} < {lengths} ;; {given}") == "refuted"
