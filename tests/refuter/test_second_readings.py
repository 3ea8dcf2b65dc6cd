import pytest

from proofs.checking.claims import check_claim


def status(line):
    claim, *given = line.split(" ;; ")
    return check_claim(claim, given).status


@pytest.mark.parametrize(
    "line",
    [
        r"\lim_{s \to 0} e^{-3/s} = 0 ;; s > 0",
        r"\lim_{s \to 2} \frac{|s - 2|}{s - 2} = -1 ;; s \in (0, 2)",
        r"\lim_{q \to 0} \frac{1}{q} = +\infty ;; Z \sim \mathcal{B}(q)",
        r"\frac{d}{du} (u v) = v ;; u < v",
        r"\lim_{m \to \infty} \frac{j}{m} = 0 ;; j \le m",
        r"\partial h(0) = [-2, 2] ;; h(t) = 2|t|",
        r"\lim_{n \to \infty} \frac{1}{n^2} \sum_{k=1}^n k = \frac12",
        r"\arg\max_{t \in [0, 3]} \sin t = \pi/2",
        r"E[(U + V)^2] \le 4 ;; U \sim \mathcal{N}(0, 1) ;; V \sim \mathcal{N}(0, 1)",
        r"\{u : e^u \le 5\} = (-\infty, \ln 5]",
        r"h is strictly convex ;; h(u) = |u| + u^2",
        r"\min_u (u^4 - 2u^2) = -1",
        r"u^r u^s = u^{r+s}",
        r"h''(0) = 6 ;; r > 0 ;; h(u) = \min(3u^2, r)",
    ],
)
def test_a_true_claim_passes(line):
    assert status(line).passed


@pytest.mark.parametrize(
    "line",
    [
        r"\min_u (u + 4/u) = 4 ;; u > 0",
        r"\min_u u^2 = 1 ;; u \in [1, 5]",
        r"\lim_{s \to 0} \frac{|s|}{s} = 1 ;; 3s > 0",
        r"\int_0^3 (u + v) \, du = 9 ;; u + v = 3",
        r"\lim_{m \to \infty} u = 0 ;; u \in [0, 2/m]",
        r"\frac{d}{du} (u v) = 3 - 2u ;; u + v = 3",
        r"\partial h(1) = \emptyset ;; h(t) = 1 - t^4",
        r"0 \notin \partial h(1) ;; h(t) = (t - 1)^3",
        r"\exists u < 0, u^{1/5} = -1",
        r"\exists u \in \{0, 1/2\}, u \log u = 0",
        r"\exists u \in \{-3/2, 3\}, \Gamma(u) > 2",
        r"E[\max_{s \in [0,2]} \mathbb{1}\{Z = s\}] = 1 ;; Z \sim \mathcal{U}([0,2])",
        r"\min_u (u - 3)^2 = 4 ;; u^2 + v^2 = 1",
        r"\min_u u^2 = 4 - v^2 ;; u^2 + v^2 = 4",
        r"\min_u (u - 3)^2 = 4 ;; u^2 + v^2 \le 1",
        r"\max_u (-(u - 3)^2) = -4 ;; u^2 = 1",
    ],
)
def test_a_true_claim_is_not_flagged(line):
    assert not status(line).flagged


@pytest.mark.parametrize(
    "line",
    [
        r"\lim_{s \to 0} e^{-3/s} = 1 ;; s > 0",
        r"\lim_{s \to 0} \frac{|s|}{s} = 1 ;; s > -1",
        r"\min_u (u - 2)^2 = 1 ;; u > 0",
        r"\frac{d}{du} u^2 = u ;; u + v = 3",
        r"0 \in \partial h(0) ;; h(t) = t^3",
        r"\partial h(0) = [0, 2] ;; h(t) = 2|t|",
        r"\exists u \in \{-1, 0\}, 1/u > 0",
        r"\exists u \in \{-1, 4\}, \sqrt{u} = 1",
        r"\min_u (u - v)^2 = -1 ;; u \ge v",
        r"\min_u (u^2 - u^4/10^8) = 0",
        r"\arg\min_u (u^2 - u^3/5000) = 0",
        r"\max_u (\log(1 + u^2)/50 - \arctan(u^2)) = 0",
        r"u^{5r/11} \ge 0 ;; r \in (2, 3)",
    ],
)
def test_a_false_claim_is_flagged(line):
    assert status(line).flagged


@pytest.mark.parametrize(
    "line",
    [
        r"\lim_{m \to \infty} \sum_{j=1}^m 3 (-1)^j = 0",
        r"\lim_{m \to \infty} \sin(\pi m/8) \sin(\pi (m-1)/8) = 0",
        r"\frac{d}{du} (u + v) = 1 ;; u + v = 3",
        r"\lim_{m \to \infty} \frac{j}{m} = 0 ;; j \in [m, 2m]",
        r"\lim_{m \to \infty} \frac{j}{m} = 0 ;; m \le r ;; r < j",
        r"\lim_{m \to \infty} \frac{d}{m} = 0 ;; A \in \mathbb{R}^{m \times d} ;; A A^\top \succ 0",
        r"\arg\max_u \cos(u/30) = 0",
        r"\arg\max_{u \in [0, 100]} \sin(\pi u/20) = 10",
        r"E[U^2 V] = 0 ;; U \sim \mathcal{N}(0, 1) ;; V \sim \mathcal{N}(0, 4)",
        r"h'(u) < 0 ;; h : \mathbb{R} \to \mathbb{R} ;; h is strictly decreasing",
        r"\lim_{u \to \infty} u h(u) = 0 ;; \lim_{u \to \infty} h(u) = 0",
        r"\lim_{s \to \infty} s^3 P(Z > s) = 0 ;; E[Z^2] = 2",
        r"\exists \sigma > 0, \operatorname{Var}(Z) = 0 ;; Z \sim \mathcal{N}(1, \sigma^2)",
        r"E[Z_m] = E[Z_1] ;; Z_1, \dots, Z_{m-1} \text{ iid} ;; m \ge 3",
        r"E[Z \mid Z \ne \sqrt{3}] = E[Z]",
        r"E[\max_{s \in [0,2]} \mathbb{1}\{Z = s\}] = 0 ;; Z \sim \mathcal{U}([0,2])",
        r"\{u : e^u \le 5\} = \{u : e^u < 5\}",
        r"\{u : \sin u < 1\} = \mathbb{R}",
        r"h''(0) = 6 ;; r \ge 0 ;; h(u) = \min(3u^2, r)",
        r"h'(\pi) = 1 ;; r \le \pi ;; s \ge \pi ;; h(u) = \max(\min(u, s), r)",
        r"\{u \in \mathbb{R}^3 : \|u\|_2 \le 2\} \subseteq \{u \in \mathbb{R}^3 : \|u\|_2 < 2\}",
        r"h is strictly convex ;; h(u) = \max(u^2, 9u - 20)",
        r"u \mapsto e^{u_1 + \sqrt{3} u_2} \text{ is strictly convex} ;; u \in \mathbb{R}^2",
        r"Cov(\bar U, \bar V) = Cov(U_1, V_1)/n ;; U_1, \dots, U_n iid N(0,1) ;; V_1, \dots, V_n iid N(0,1)",
    ],
)
def test_a_false_claim_does_not_pass(line):
    assert not status(line).passed


def test_a_point_beyond_the_given_bounds_refutes_no_subgradient():
    assert status(r"\partial h(t) = \{-2/t^2\} ;; h(t) = 2/t ;; t > 0") != "refuted"
    assert status(r"0 \in \partial h(2) ;; h(t) = t + 4/t ;; t > 0") != "refuted"
    assert status(r"\partial h(t) = \{-1\} ;; h(t) = |t| ;; t > 0") == "refuted"
    assert status(r"1 \in \partial h(2) ;; h(t) = t + 4/t ;; t > 0") == "refuted"
