"""The logistic solver against scikit-learn and cvxpy, and the two estimates of the risk against each other."""

import cvxpy as cp
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from numerics import logistic


def sample(columns):
    generator = np.random.default_rng(columns)
    x = generator.uniform(-1, 1, (60, columns))
    return x, generator.binomial(1, logistic.probability(x.sum(axis=1)))


@pytest.mark.parametrize("columns", [1, 2, 4])
def test_fit_and_likelihood_match_scikit_learn(columns):
    x, y = sample(columns)
    model = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-12, solver="newton-cholesky").fit(x, y)
    found = logistic.fit(x, y)
    assert_allclose(found, model.coef_[0], atol=1e-6)
    assert logistic.negative_log_likelihood(x, y, found) == pytest.approx(60 * log_loss(y, model.predict_proba(x)))
    assert np.array_equal(logistic.classify(x @ found), model.predict(x))


def test_fit_matches_cvxpy():
    x, y = sample(3)
    beta = cp.Variable(3)
    cp.Problem(cp.Minimize(cp.sum(cp.logistic(x @ beta)) - y @ x @ beta)).solve(solver=cp.CLARABEL)
    assert_allclose(logistic.fit(x, y), beta.value, atol=1e-3)


def test_separable_classes_have_no_fit():
    with pytest.raises(ValueError, match="separable"):
        logistic.fit([[1.0], [-1.0]], [1, 0])


def test_likelihood_does_not_overflow():
    assert logistic.negative_log_likelihood([[1.0]], [0], [1e4]) == pytest.approx(1e4)


def test_risk_on_a_line_matches_adaptive_quadrature():
    expected = quad(lambda x: 1 / (1 + np.exp(3 * x)), 0, 1)[0]
    assert logistic.risk([3.0], [1.0]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("truth", "direction"), [([2, -1], [2, -1]), ([2, -1], [0, 1]), ([5, 0, 1], [-1, 1, 1])])
def test_quadrature_and_simulation_agree(truth, direction):
    assert logistic.risk(truth, direction) == pytest.approx(logistic.simulated_risk(truth, direction), abs=6e-3)
