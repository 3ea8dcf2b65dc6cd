"""The quadratic solvers against scikit-learn and cvxpy."""

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Lasso

from numerics import penalised

SHAPES = [(8, 3), (5, 5), (3, 7), (1, 4), (4, 1)]


def regression(shape, repeated=False):
    generator = np.random.default_rng(shape)
    x = generator.normal(size=shape)
    if repeated:
        x[:, -1] = x[:, 0]
    return x, 3 * generator.normal(size=shape[0])


def convex_minimum(size, cost, constraints=lambda _: []):
    variable = cp.Variable(size)
    problem = cp.Problem(cp.Minimize(cost(variable)), constraints(variable))
    problem.solve(solver=cp.CLARABEL, tol_gap_abs=1e-11, tol_gap_rel=1e-11, tol_feas=1e-11)
    return variable.value, problem


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("l1", [0.1, 2.0, 500.0])
def test_lasso_matches_scikit_learn(shape, l1):
    x, y = regression(shape)
    model = Lasso(alpha=l1 / (2 * len(y)), fit_intercept=False, tol=1e-13, max_iter=10**6).fit(x, y)
    found = penalised.lasso(x, y, l1)
    assert_allclose(found, model.coef_, atol=1e-7)
    assert np.array_equal(found == 0, model.coef_ == 0)


@pytest.mark.parametrize("shape", SHAPES)
def test_lasso_with_a_repeated_column_reaches_the_minimum_of_cvxpy(shape):
    x, y = regression(shape, repeated=True)
    _, problem = convex_minimum(shape[1], lambda b: cp.sum_squares(y - x @ b) + cp.norm1(b))
    assert penalised.objective(x, y, penalised.lasso(x, y, 1.0), l1=1.0) == pytest.approx(problem.value)


@pytest.mark.parametrize(("x_scale", "y_scale"), [(1e8, 1.0), (1.0, 1e8), (1e-8, 1e8), (1e-8, 1e-8)])
def test_lasso_follows_a_change_of_units(x_scale, y_scale):
    x, y = regression((3, 7))
    scaled = penalised.lasso(x_scale * x, y_scale * y, x_scale * y_scale)
    assert_allclose(scaled * x_scale / y_scale, penalised.lasso(x, y, 1.0), atol=1e-10)


def test_lasso_of_nothing_is_zero():
    assert not penalised.lasso(np.zeros((2, 3)), [1, 2], 1.0).any()
    assert not penalised.lasso(np.ones((2, 3)), [0, 0], 1.0).any()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("l1", "l2"), [(0.5, 0.1), (4.0, 3.0)])
def test_elastic_net_matches_scikit_learn(shape, l1, l2):
    x, y = regression(shape, repeated=True)
    weight = l1 / 2 + l2
    model = ElasticNet(alpha=weight / len(y), l1_ratio=l1 / 2 / weight, fit_intercept=False, tol=1e-13, max_iter=10**6)
    assert_allclose(penalised.elastic_net(x, y, l1, l2), model.fit(x, y).coef_, atol=1e-7)


POINTS = [[3.0, -1.0, 0.0, 0.5], [2.0, -2.0, 2.0], [1.0, 0.5], [-7.0], [0.0, 0.0]]


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("threshold", [0.25, 1.0, 10.0])
def test_prox_matches_cvxpy(point, threshold):
    expected, _ = convex_minimum(len(point), lambda a: cp.sum_squares(a - point) / 2 + threshold * cp.norm1(a))
    assert_allclose(penalised.l1_prox(point, threshold), expected, atol=1e-5)


@pytest.mark.parametrize("point", POINTS)
@pytest.mark.parametrize("radius", [0.2, 2.0, 5.0])
def test_projection_and_its_multiplier_match_cvxpy(point, radius):
    expected, problem = convex_minimum(
        len(point), lambda a: cp.sum_squares(a - point) / 2, lambda a: [cp.norm1(a) <= radius]
    )
    assert_allclose(penalised.l1_projection(point, radius), expected, atol=1e-5)
    assert penalised.l1_threshold(point, radius) == pytest.approx(problem.constraints[0].dual_value, abs=1e-5)


@pytest.mark.parametrize(
    "call",
    [
        lambda: penalised.lasso([[1]], [1], -1),
        lambda: penalised.elastic_net([[1]], [1], 1, -1),
        lambda: penalised.l1_projection([1], 0),
        lambda: penalised.l1_threshold([1], -1),
    ],
)
def test_a_problem_that_is_not_convex_or_is_empty_is_refused(call):
    with pytest.raises(ValueError, match="must"):
        call()


def test_exact_ties_do_not_stop_the_active_set_method_early():
    assert_allclose(penalised.l1_projection([4, 3, -2, -3], 1), [1, 0, 0, 0], atol=1e-12)
    x, y = np.array([[-1, 0, 1], [2, -1, -2]]), np.array([-1, -4])
    _, problem = convex_minimum(3, lambda b: cp.sum_squares(y - x @ b) + 4 * cp.norm1(b))
    assert penalised.objective(x, y, penalised.lasso(x, y, 4), l1=4) == pytest.approx(problem.value)
