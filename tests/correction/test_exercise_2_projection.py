"""Exercise 2 of the Lasso sheet, against solvers that neither threshold nor sort."""

import numpy as np
import pytest

import proofs
from numerics import penalised
from numerics.derivatives import slopes
from proofs.derivations.engine import evaluate

GIVEN = [
    r"\beta \in \mathbb{R}^p",
    r"\lambda > 0",
    r"S_\lambda(\beta)_j = \operatorname{sign}(\beta_j)(|\beta_j| - \lambda)_+",
]
OUTSIDE = [*GIVEN, "R > 0", r"\lambda_\star > 0", r"\|S_{\lambda_\star}(\beta)\|_1 = R"]


@pytest.fixture(scope="module")
def prox():
    return proofs.derive("soft-threshold")


@pytest.fixture(scope="module")
def projection():
    return proofs.derive("l1-projection")


def is_the_prox_where(applies):
    def comparison(case, coordinate):
        if applies(case.beta[case.j], case.lam):
            assert case.value(coordinate) == case.near(penalised.l1_prox(case.beta, case.lam)[case.j])

    return comparison


def outside(comparison):
    """Restrict a comparison to points outside the ball, and give it the solver's threshold."""

    def restricted(case, *formulas):
        if np.abs(case.beta).sum() > case.radius * (1 + 1e-9):
            comparison(case, penalised.l1_threshold(case.beta, case.radius), *formulas)

    return restricted


@outside
def is_the_radius(case, threshold, norm):
    assert case.value(norm, **{r"\lambda_{\star}": threshold}) == case.near(case.radius)


@pytest.mark.parametrize("name", ["solution", "cases"])
def test_question_1_soft_thresholding_is_the_prox(prox, confirm, name):
    confirm(is_the_prox_where(lambda *_: True), prox[name])


def test_question_1_each_case_is_right(prox, confirm):
    def balances_the_slope(case, subgradient):
        if penalised.l1_prox(case.beta, case.lam)[case.j] == 0:
            _, slope = slopes(lambda a: np.sum((case.beta - a) ** 2), 0 * case.beta, 1e-3 * case.scale)
            assert abs(case.value(subgradient)) <= 1 + 1e-9
            assert 2 * case.lam * case.value(subgradient) == case.near(-slope[case.j])

    confirm(is_the_prox_where(lambda entry, lam: entry > lam), prox["positive"])
    confirm(is_the_prox_where(lambda entry, lam: entry < -lam), prox["negative"])
    confirm(balances_the_slope, prox["subgradient"])


def test_question_1_the_subdifferential_is_right(prox, confirm):
    def comparison(case, subdifferential):
        multiplier, _, _, member = subdifferential.args
        alpha, identity = case.beta[::-1], np.eye(case.beta.size)
        sides = slopes(lambda a: penalised.objective(identity, case.beta, a, 2 * case.lam), alpha, 1e-3 * case.scale)
        for side, expected in zip((-1, 1), sides, strict=True):
            corner = np.where(alpha == 0, side, np.sign(alpha))
            assert case.value(member, **{r"\alpha": alpha, multiplier.name: corner}) == case.near(expected.squeeze())

    confirm(comparison, prox["subdifferential"])


def test_question_1_line_39_lacks_lambda(printed, confirm, reject):
    wrong, repaired = r"\beta_j - \text{sign}(\beta_j)", r"\beta_j - \lambda\text{sign}(\beta_j)"
    comparison, given = is_the_prox_where(lambda entry, lam: abs(entry) > lam), [*GIVEN, r"|\beta_j| > \lambda"]
    reject(comparison, printed(wrong, given))
    confirm(comparison, printed(repaired, given))
    assert proofs.check_claim(rf"S_\lambda(\beta)_j = {wrong}", given).status == "refuted"
    assert proofs.check_claim(rf"S_\lambda(\beta)_j = {repaired}", given).status == "proved"


def test_question_2_the_projection_is_a_soft_thresholding(prox, confirm):
    @outside
    def comparison(case, threshold, coordinate):
        expected = penalised.l1_projection(case.beta, case.radius)[case.j]
        assert case.value(coordinate, **{r"\lambda": threshold}) == case.near(expected)

    confirm(comparison, prox["solution"])


def test_question_2_a_point_of_the_ball_is_its_own_projection(confirm):
    def comparison(case):
        assert penalised.l1_projection(case.beta, np.abs(case.beta).sum() + case.radius) == case.near(case.beta)

    confirm(comparison)


def test_question_3_j_star_counts_the_coordinates_that_survive(projection, confirm):
    @outside
    def comparison(case, threshold, count):
        # Rounding may put a coordinate that equals the threshold on either side.
        fewest, most = (np.sum(np.abs(case.beta) > threshold + margin * case.scale) for margin in (1e-8, -1e-8))
        assert fewest <= case.value(count) <= most

    confirm(comparison, projection["count"])
    assert evaluate(projection["count"], {r"\beta": [3, -2, 1], "R": 3}) == 2


def test_question_3_lambda_star_is_the_root_that_the_solver_finds(projection, confirm):
    @outside
    def comparison(case, expected, count, threshold):
        assert case.value(threshold, **{r"J_{\star}": case.value(count)}) == case.near(expected)

    confirm(comparison, projection["count"], projection["threshold"])


def test_question_3_the_sequence_that_gives_j_star_never_falls(projection, confirm):
    def comparison(case, rise):
        levels = sorted(np.abs(case.beta), reverse=True)
        norms = [np.abs(penalised.l1_prox(case.beta, level)).sum() for level in levels]
        for count, expected in enumerate(np.diff(norms), 1):
            assert 0 <= case.value(rise, J=count) == case.near(expected)

    confirm(comparison, projection["rise"])


def test_question_3_inside_the_ball_the_formula_gives_a_negative_threshold(projection):
    values = {r"\beta": [1, 0.5], "R": 3, r"J_{\star}": 2}
    assert evaluate(projection["threshold"], values) == -0.75
    assert penalised.l1_threshold([1, 0.5], 3) == 0


def test_question_3_line_53_calls_a_vector_like_a_function():
    given = [*GIVEN, r"J \in \{1, \dots, p\}"]
    assert proofs.check_claim(r"|\beta(J)| \leq \|\beta\|_\infty", given).status == "ill-formed"
    assert proofs.check_claim(r"|\beta_{(J)}| \leq \|\beta\|_\infty", given).status.passed


def test_question_3_line_55_has_lambda_for_lambda_star(printed, confirm, reject):
    norm = r"\sum_{j, |\beta_j| > \lambda_\star} |\beta_j| \left(1 - \frac{%s}{|\beta_j|}\right)"
    wrong, repaired = norm % r"\lambda", norm % r"\lambda_\star"
    reject(is_the_radius, printed(wrong, OUTSIDE))
    confirm(is_the_radius, printed(repaired, OUTSIDE))
    assert proofs.check_claim(f"R = {wrong}", OUTSIDE).status == "refuted"
    assert proofs.check_claim(f"R = {repaired}", OUTSIDE).status.passed
