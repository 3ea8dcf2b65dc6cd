"""The logistic model from its definition: likelihood, fit, and the risk of a linear classifier."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from scipy.stats import qmc

from numerics.arrays import Array, floats
from numerics.derivatives import gradient, hessian

# The largest slope left at a point that is accepted as the fit.
FIT_TOLERANCE = 1e-6


def probability(scores: ArrayLike) -> Array:
    """The probability of class 1."""
    return expit(floats(scores))


def classify(scores: ArrayLike) -> Array:
    """The likelier class, and 1 in a tie."""
    return floats(probability(scores) >= 0.5)


def negative_log_likelihood(design: ArrayLike, labels: ArrayLike, point: ArrayLike) -> float:
    """Minus the logarithm of the probability of the labels, which are 0 or 1."""
    scores = floats(design) @ floats(point)
    return float(-log_expit(np.where(floats(labels) == 1, scores, -scores)).sum())


def fit(design: ArrayLike, labels: ArrayLike, start: ArrayLike | None = None) -> Array:
    """A maximiser of the likelihood, by Newton's method on numeric derivatives. The classes must overlap."""
    x, y = floats(design), floats(labels)

    def loss(beta: Array) -> float:
        return negative_log_likelihood(x, y, beta)

    found = minimize(
        loss,
        np.zeros(x.shape[1]) if start is None else floats(start),
        method="trust-exact",
        jac=lambda beta: gradient(loss, beta),
        hess=lambda beta: hessian(loss, beta),
        options={"gtol": FIT_TOLERANCE / 100},
    )
    margins = (2 * y - 1) * (x @ found.x)
    if margins.min() > 0:
        raise ValueError("the classes are separable, so the likelihood has no maximiser")
    if np.abs(found.jac).max() > FIT_TOLERANCE:
        raise ArithmeticError(f"the logistic fit did not converge: {found.message}")
    return found.x


def cube_mean(function: Callable[[Array], Array], dimension: int, log2_nodes: int = 14) -> float:
    """The mean over [−1, 1]^d of a function of rows, by Sobol's quadrature, which tolerates jumps."""
    nodes = qmc.Sobol(dimension, seed=0).random_base2(log2_nodes)
    return float(np.mean(function(2 * nodes - 1)))


def risk(truth: ArrayLike, direction: ArrayLike) -> float:
    """The probability that the classifier of parameter `direction` errs under the model `truth`, by quadrature."""
    beta, gamma = floats(truth), floats(direction)
    return cube_mean(lambda x: np.abs(classify(x @ gamma) - probability(x @ beta)), beta.size)


def simulated_risk(truth: ArrayLike, direction: ArrayLike, draws: int = 100_000, seed: int = 0) -> float:
    """The same probability, as the share of errors on labelled points drawn from the model."""
    beta, generator = floats(truth), np.random.default_rng(seed)
    x = generator.uniform(-1, 1, (draws, beta.size))
    labels = generator.random(draws) < probability(x @ beta)
    return float(np.mean(classify(x @ floats(direction)) != labels))
