"""Exercise 1 of the Lasso sheet, against the quadratic-programming solver."""

import numpy as np
import pytest

import proofs
from numerics import penalised
from numerics.derivatives import slopes

GIVEN = [r"X \in \mathbb{R}^{n \times p}", r"Y \in \mathbb{R}^n", r"\beta \in \mathbb{R}^p", r"\lambda > 0"]
LASSO = [*GIVEN, r"\mathcal{L}(\beta) = \|Y - X\beta\|_2^2 + \lambda\|\beta\|_1"]
SOLVED = [*LASSO, r"\hat\beta \in \operatorname{argmin}_{\beta \in \mathbb{R}^p} \mathcal{L}(\beta)"]


@pytest.fixture(scope="module")
def derived():
    return proofs.derive("lasso")


def solution(case):
    return penalised.lasso(case.x, case.y, case.lam)


def at_solution(case, formula):
    return case.value(formula, **{r"\hat{\beta}": solution(case)})


def is_the_gap_in_convexity(case, gap):
    first, second = case.beta, solution(case)
    ends = [penalised.objective(case.x, case.y, point) for point in (first, second, (first + second) / 2)]
    found = case.value(gap, **{r"\delta": (first - second) / 2})
    assert found == case.near((ends[0] + ends[1]) / 2 - ends[2], power=2)


def spans_the_one_sided_slopes(case, subdifferential):
    multiplier, _, _, member = subdifferential.args
    left, right = slopes(lambda b: penalised.objective(case.x, case.y, b, case.lam), case.beta, 1e-3 * case.scale)
    for side, expected in ((-1, left), (1, right)):
        corner = np.where(case.beta == 0, side, np.sign(case.beta))
        assert case.value(member, T=case.y + case.scale, **{multiplier.name: corner}) == case.near(expected.squeeze())


def is_a_subgradient_at(point):
    def comparison(case, dual):
        beta, z = point(case), np.atleast_1d(at_solution(case, dual))
        assert np.abs(z).max() <= 1 + 1e-6
        assert z @ beta == case.near(np.abs(beta).sum())

    return comparison


def test_question_1_the_midpoint_gains_the_derived_gap(derived, confirm):
    confirm(is_the_gap_in_convexity, derived["gap"])


def test_question_1_all_solutions_have_the_same_fitted_values(confirm):
    def comparison(case):
        mirrored = penalised.lasso(case.x[:, ::-1], case.y, case.lam)[::-1]  # favours the other repeated column
        assert case.x @ mirrored == case.near(case.x @ solution(case))

    confirm(comparison)


def test_question_1_line_9_multiplies_in_the_wrong_order():
    given = [*GIVEN, r"a, b \in \mathbb{R}^p", r"\hat\beta = \frac{a + b}{2}", r"Xa \neq Xb"]
    mean = r"\frac12\|Y - Xa\|_2^2 + \frac12\|Y - Xb\|_2^2"
    assert proofs.check_claim(rf"\|Y - \hat\beta X\|_2^2 < {mean}", given).status == "ill-formed"
    assert proofs.check_claim(rf"\|Y - X\hat\beta\|_2^2 < {mean}", given).status == "proved"


def test_question_2_the_subdifferential_is_right(derived, confirm):
    confirm(spans_the_one_sided_slopes, derived["subdifferential"])


def test_question_2_line_19_has_t_for_y(printed, confirm, reject):
    wrong = r"\{-2X^T(T - X\beta) + \lambda z : z \in \partial\|\beta\|_1\}"
    repaired, given = wrong.replace("(T", "(Y"), [*LASSO, r"T \in \mathbb{R}^n"]
    reject(spans_the_one_sided_slopes, printed(wrong, given))
    confirm(spans_the_one_sided_slopes, printed(repaired, given))
    assert proofs.check_claim(rf"\partial\mathcal{{L}}(\beta) = {wrong}", given).status == "refuted"
    assert proofs.check_claim(rf"\partial\mathcal{{L}}(\beta) = {repaired}", given).status == "proved"


def test_question_2_the_optimality_condition_holds_at_the_solution(derived, confirm):
    confirm(is_a_subgradient_at(solution), derived["dual"])


def test_question_2_line_27_lacks_the_hat_on_beta(derived, reject):
    reject(is_a_subgradient_at(lambda case: case.beta), derived["dual"])
    claim = r"\frac{2}{\lambda}X^T(Y - X\hat\beta) \in \partial\|%s\|_1"
    assert proofs.check_claim(claim % r"\beta", SOLVED).status == "refuted"
    assert proofs.check_claim(claim % r"\hat\beta", SOLVED).status == "proved"


def test_question_2_the_support_lies_where_the_correlation_reaches_lambda(derived, confirm):
    def comparison(case, correlation):
        found = at_solution(case, correlation)
        assert (
            found == case.near(case.lam)
            if abs(solution(case)[case.j]) > 1e-9 * case.scale
            else found <= case.lam * (1 + 1e-6)
        )

    confirm(comparison, derived["correlation"])


def test_question_3_independent_columns_determine_the_solution(derived, confirm):
    compared = []

    def comparison(case, coefficients):
        beta = solution(case)
        active = np.isclose(2 * np.abs(case.x.T @ (case.y - case.x @ beta)), case.lam, rtol=1e-8, atol=0)
        # The formula holds the definition of J, and is slow to evaluate on the larger designs.
        if case.x.size <= 9 and case.scale >= 1 and 0 < active.sum() == np.linalg.matrix_rank(case.x[:, active]):
            compared.append(active.sum())
            assert np.atleast_1d(at_solution(case, coefficients)) == case.near(beta[active])

    confirm(comparison, derived["coefficients"])
    assert max(compared) > 1
