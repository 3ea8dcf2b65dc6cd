"""No result is typed in: with another coefficient in the problem, another result is derived, certified and printed."""

import math

import numpy as np
import pytest

from numerics import logistic, penalised
from numerics.derivatives import gradient, hessian
from proofs.derivations.engine import evaluate
from proofs.derivations.topics import (
    derivation,
    elastic_net,
    l1_projection,
    lasso,
    logistic_classifier,
    logistic_likelihood,
    logistic_risk,
    soft_threshold,
)
from proofs.reports.handout.latex import LatexWriter

STEEPER = r"\frac{e^{2t}}{1 + e^{2t}}"
X, Y = np.array([[0.6, 0.0], [0.8, 1.0]]), np.array([5.0, -4.0])


def changed(topic, other, name):
    """The result in the other derivation, which must be printed there and differ from the usual one."""
    result = other.results[name]
    assert result.latex != derivation(topic).results[name].latex
    assert result.latex in LatexWriter(other.exercises, "en").document()
    return lambda values: np.squeeze(evaluate(result.sympy, values))


def test_lasso():
    dual = changed("lasso", lasso.derive(fit=r"3\|Y - X\beta\|_2^2"), "dual")
    beta = penalised.lasso(X, Y, 1 / 3)
    assert dual({"X": X, "Y": Y, r"\hat{\beta}": beta, r"\lambda": 1}) == pytest.approx(np.sign(beta))


def test_soft_threshold():
    solution = changed("soft-threshold", soft_threshold.derive(weight=r"3\lambda"), "solution")
    assert solution({r"\beta": [-4], r"\lambda": 1, "j": 1}) == pytest.approx(penalised.lasso([[1]], [-4], 3)[0])


def test_l1_projection():
    threshold = changed("l1-projection", l1_projection.derive(weight=r"4\lambda"), "threshold")
    found = threshold({r"\beta": Y, "R": 3, r"J_{\star}": 2})
    assert np.abs(penalised.lasso(np.eye(2), Y, 4 * found)).sum() == pytest.approx(3)


def test_elastic_net():
    other = elastic_net.derive(smooth=r"\|Y - X\beta\|_2^2 + 3\lambda\|\beta\|_2^2")
    update, beta = changed("elastic-net", other, "update"), penalised.elastic_net(X, Y, l1=1, l2=3)
    assert update({"X": X, "Y": Y, r"\beta": beta, r"\lambda": 1, r"\mu": 1, "j": 2}) == pytest.approx(beta[1])


def test_logistic_classifier():
    slope = changed("logistic-classifier", logistic_classifier.derive(STEEPER), "slope")
    assert slope({"t": 0.3}) == pytest.approx(gradient(lambda t: logistic.probability(2 * t[0]), [0.3])[0])


def test_logistic_risk():
    area = changed("logistic-risk", logistic_risk.derive(STEEPER), "area")
    assert area({}) == pytest.approx(math.log(2) / 2)


def test_logistic_likelihood():
    found = changed("logistic-likelihood", logistic_likelihood.derive(STEEPER), "hessian")
    expected = hessian(lambda beta: logistic.negative_log_likelihood(2 * X, [0, 1], beta), [0.5, -1])
    assert found({"x": X.T, "y": [0, 1], r"\beta": [0.5, -1]}) == pytest.approx(expected)
