"""What may be assumed or called tested: each false claim has a true neighbour that still passes."""

import pytest

from proofs.checking.claims import check_claim

COINS = r"U \sim \mathcal{B}(1/2) ;; V \sim \mathcal{B}(1/2) ;; W \sim \mathcal{B}(1/2)"
SQUARE = r"M \in \mathbb{R}^{d \times d} ;; N \in \mathbb{R}^{d \times d}"
SAMPLE = r"Y_1, \dots, Y_m \overset{iid}{\sim} \mathcal{N}(0,1)"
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
        r"\forall t \in (0, \infty), \operatorname{Var}(N) \ge 1 ;; N \sim \mathcal{P}(t) ;; t \in \mathbb{N}^*",
        r"\forall m \in \mathbb{R}, E[Y]^2 \ge E[Y] ;; Y \sim \mathcal{N}(m, 1) ;; m \in \mathbb{Z}",
        r"\min_{m \in [0, 1]} (E[Y]^2 - E[Y]) = 0 ;; Y \sim \mathcal{N}(m, 1) ;; m \in \mathbb{Z}",
        r"\neg (\exists m \in \mathbb{R}, 2 E[Y] = 1) ;; Y \sim \mathcal{N}(m, 1) ;; m \in \mathbb{Z}",
        r"c > 0 \implies \forall m \in \mathbb{R}, c E[Y]^2 \ge c E[Y] ;; Y \sim \mathcal{N}(m, 1) ;; m \in \mathbb{Z}",
        r"\forall m \in \mathbb{R}, E[Y] \ge 1 ;; Y \sim \mathcal{N}(m, 1) ;; v \in \mathbb{R}^m ;; \|v\| = 1",
        r"\forall m \in \mathbb{R}, E[Y] > 0 ;; Y \sim N(m, 1) ;; m \in \mathbb{N}^* ;; v \in \mathbb{R}^5 ;; v_m = 1",
        r"\forall t > 0, E[N] \le 1 ;; N \sim \mathcal{P}(t) ;; B \sim \mathcal{B}(t)",
        r"\forall t \in \mathbb{R}, E[Y] \ge 0 ;; Y \sim \mathcal{N}(t, 1) ;; v \in \mathbb{R}^d ;; \|v\|^2 \le t",
        r"\forall q \in [0, 1], E[B] < 1 ;; B \sim \mathcal{B}(q) ;; q < 1/2",
        rf"\forall m \ge 1, \operatorname{{Var}}(\bar Y) < 1 ;; {SAMPLE} ;; j \in \{{3, \dots, m\}}",
        r"\partial g(t) \ne \emptyset ;; g(t) = -\sqrt{2 - t} ;; t \le 2",
        r"P(U > 0 \mid V = W) = P(U > 0) ;; U \perp V ;; U \perp W",
        r"g \text{ is concave} ;; g(t) = \sqrt{\cos(t/3)}",
        r"\min_{a, b} ((ab - 2)^2 + 3a^2 + 1) = 1",
        r"\min_{w \in \mathbb{R}^2} ((w_1 w_2 - 1)^2 + w_1^2) = 0",
        r"E[\max_j Y_j] \le 12 ;; Y_1, \dots, Y_m \overset{iid}{\sim} \mathcal{E}(2)",
        r"\lim_{k \to \infty} \cos(t)^{2k} = 0 ;; t > 0",
        rf"\forall m \in (0, \infty), \operatorname{{Var}}(\bar Y) \le 1/2 ;; {SAMPLE} ;; m \ge 2",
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
        r"\forall t \in (0, \infty), \operatorname{Var}(N) = t ;; N \sim \mathcal{P}(t) ;; t \in \mathbb{N}^*",
        r"\forall q \in [0, 1], \operatorname{Var}(B) \le 1/4 ;; B \sim \mathcal{B}(q) ;; q < 1/2",
        rf"\forall m \ge 1, \operatorname{{Var}}(\bar Y) = 1/m ;; {SAMPLE} ;; m \ge 3",
        r"\partial g(t) \ne \emptyset ;; g(t) = -\sqrt{2 - t} ;; t < 2",
        r"\operatorname{Cov}(U, V + W) = 0 ;; U \perp V ;; U \perp W",
        r"g \text{ is concave on } (0, 3) ;; g(t) = \log(\sin t)",
        r"g \text{ is convex} ;; g(t) = t \log t - \sqrt{t}",
        r"\min_{a, b} ((ab - 1)^2 + (a - 1)^2) = 0",
        r"E[\max_j Y_j] \le m ;; Y_1, \dots, Y_m \overset{iid}{\sim} \mathcal{E}(2)",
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


def test_a_bound_vector_is_not_the_size_that_shares_its_name():
    given = [r"w \in \mathbb{R}^p", r"S \in \mathbb{R}^{p \times p}"]
    assert check_claim(r"\max_{p \in \mathbb{R}^p} w^\top S w = w^\top S w", given).cause != "internal"


@pytest.mark.parametrize(
    "line",
    [
        r"t^2 \in \mathbb{N} \implies t \in \mathbb{Z} ;; t > 0",
        r"3^t \in \mathbb{N} \implies t \in \mathbb{N}",
        r"\lfloor t \rfloor = t ;; \lfloor t^3 \rfloor = t^3",
        r"|\operatorname{sign}(t^2 - 3)| = 1",
        r"|\operatorname{sign}(\cos t)| = 1",
        r"M = I ;; M \in \mathbb{R}^{2 \times 2} ;; M^7 = I",
        r"\operatorname{Cov}(U, V) = 0 ;; U + W \perp V",
    ],
)
def test_a_claim_that_fails_only_where_no_instance_lies_is_not_tested(line):
    assert not status(line).passed


@pytest.mark.parametrize(
    "line",
    [
        r"E[V \mid |U|] = 2U ;; E[V \mid U] = 2U",
        r"\det(2 B_J^\top B_J) = 2^d \det(B_J^\top B_J) ;; B \in \mathbb{R}^{m \times d} ;; J \subseteq [d] ;; d > 60",
    ],
)
def test_the_search_goes_beyond_constant_conditions_and_large_subsets(line):
    assert status(line) == "refuted"


def test_a_sample_too_long_to_draw_takes_no_memory():
    assert status(rf"E[Y_N] = E[Y_1] ;; {SAMPLE} ;; N = \arg\max_j Y_j") == "unchecked"
