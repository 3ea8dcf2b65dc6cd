"""Exercise 3 of the Lasso sheet, against numeric derivatives and the quadratic-programming solver."""

from copy import copy
from itertools import islice, pairwise

import numpy as np
import pytest

import proofs
from numerics import penalised
from numerics.derivatives import slopes
from proofs.derivations.topics.elastic_net import coordinate_descent

GIVEN = [
    r"\lambda > 0",
    r"\mu > 0",
    r"r \in \mathbb{R}",
    r"b = \frac{r}{1 + \lambda}\left(1 - \frac{\mu}{2|r|}\right)_+",
    "b > 0",
]


@pytest.fixture(scope="module")
def derived():
    return proofs.derive("elastic-net")


def normalised(comparison):
    """Give the columns unit norm, and λ no unit."""

    def adapted(case, *formulas):
        case = copy(case)
        x = np.where(case.x.any(axis=0), case.x, 1.0)
        case.x, case.lam = x / np.linalg.norm(x, axis=0), case.lam / case.scale
        comparison(case, *formulas)

    return adapted


def one_sided(case, point, l1):
    left, right = slopes(lambda b: penalised.objective(case.x, case.y, b, l1, case.lam), point, 1e-3 * case.scale)
    return left[case.j], right[case.j]


def residual(case):
    return case.y - np.delete(case.x, case.j, axis=1) @ np.delete(case.beta, case.j)


def best_coordinate(case):
    return penalised.elastic_net(case.x[:, [case.j]], residual(case), case.mu, case.lam)[0]


def with_coordinate(case, value):
    return np.where(np.arange(case.beta.size) == case.j, value, case.beta)


def is_the_minimiser_where(applies):
    @normalised
    def comparison(case, update):
        if applies(best_coordinate(case)):
            assert case.value(update) == case.near(best_coordinate(case))

    return comparison


@pytest.mark.parametrize("name", ["partial", "reduced"])
def test_question_1_the_partial_derivative_is_right_away_from_zero(derived, confirm, name):
    @normalised
    def comparison(case, partial):
        if case.beta[case.j] != 0:
            assert one_sided(case, case.beta, case.mu) == case.near((case.value(partial),) * 2)

    confirm(comparison, derived[name])


def test_question_2_the_subdifferential_is_right_at_zero_too(derived, confirm):
    @normalised
    def comparison(case, slope):
        sign = np.sign(case.beta[case.j])
        expected = tuple(case.value(slope) + case.mu * (sign or side) for side in (-1, 1))
        assert one_sided(case, case.beta, case.mu) == case.near(expected)

    confirm(comparison, derived["slope"])


@pytest.mark.parametrize("name", ["update", "cases"])
def test_question_2_the_update_minimises_in_one_coordinate(derived, confirm, name):
    confirm(is_the_minimiser_where(lambda _: True), derived[name])


def test_question_2_the_positive_case_is_right(derived, confirm):
    confirm(is_the_minimiser_where(lambda best: best > 0), derived["positive"])


def test_question_2_the_negative_case_that_the_correction_omits_is_right(derived, confirm):
    confirm(is_the_minimiser_where(lambda best: best < 0), derived["negative"])


def test_question_2_the_zero_case_has_its_subgradient(derived, confirm):
    @normalised
    def comparison(case, subgradient):
        if best_coordinate(case) == 0:
            assert abs(case.value(subgradient)) <= 1 + 1e-9
            assert case.mu * case.value(subgradient) == case.near(-one_sided(case, with_coordinate(case, 0), 0)[0])

    confirm(comparison, derived["subgradient"])


def test_question_2_the_minimiser_is_zero_where_the_printed_update_divides_by_zero(derived):
    assert float(derived["at_zero"]) == penalised.elastic_net([[1], [0]], [0, 2], 1, 1)[0] == 0


def test_question_2_line_87_lacks_a_minus_sign(printed, confirm, reject):
    @normalised
    def is_half_the_slope_at_the_minimiser(case, middle):
        if (best := best_coordinate(case)) > 1e-2 * case.scale:
            slope = one_sided(case, with_coordinate(case, best), case.mu)[1]
            assert case.value(middle, r=case.x[:, case.j] @ residual(case)) == case.near(slope / 2)

    wrong = r"\frac{\mu}{2}\frac{r}{|r|} + \frac{\mu}{2}\operatorname{sign}(r)"
    reject(is_half_the_slope_at_the_minimiser, printed(wrong, GIVEN))
    confirm(is_half_the_slope_at_the_minimiser, printed(f"-{wrong}", GIVEN))
    line = r"(1 + \lambda)b - r + \frac{\mu}{2}\operatorname{sign}(b) = %s = 0"
    assert proofs.check_claim(line % wrong, GIVEN).status == "refuted"
    assert proofs.check_claim(line % f"-{wrong}", GIVEN).status == "proved"


def test_question_3_coordinate_descent_on_the_derived_update_reaches_the_solver(derived, confirm):
    @normalised
    def comparison(case, update):
        case.lam += 1  # so that a few sweeps are enough
        sweeps = islice(coordinate_descent(update, case.x, case.y, case.mu, case.lam), 200)
        limit = next(new for old, new in pairwise(sweeps) if np.abs(new - old).max() < 1e-8 * case.scale)
        assert limit == case.near(penalised.elastic_net(case.x, case.y, case.mu, case.lam))

    confirm(comparison, derived["update"])
