"""Penalised least squares and the projection on the ℓ¹ ball, as quadratic programs.

Each is reduced to non-negative least squares, whose active-set method gives exact zeros. Nothing here thresholds or
sorts, since those are the formulas that these solvers are there to confirm.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq, lsq_linear

from numerics.arrays import Array, floats


def objective(design: ArrayLike, response: ArrayLike, point: ArrayLike, l1: float = 0.0, l2: float = 0.0) -> float:
    """‖y − Xβ‖₂² + l2 ‖β‖₂² + l1 ‖β‖₁."""
    beta = floats(point)
    residual = floats(response) - floats(design) @ beta
    return float(residual @ residual + l2 * beta @ beta + l1 * np.abs(beta).sum())


def lasso(design: ArrayLike, response: ArrayLike, l1: float) -> Array:
    """One minimiser of ‖y − Xβ‖₂² + l1 ‖β‖₁.

    The dual problem seeks the shortest fit u with |Xᵀ(y − u)| ≤ l1/2, and β is its vector of multipliers.
    """
    if l1 < 0:
        raise ValueError("the weight of the ℓ¹ penalty must not be negative")
    x, y = floats(design), floats(response)
    x_scale, y_scale = np.abs(x).max(), np.abs(y).max()
    if x_scale == 0 or y_scale == 0:
        return np.zeros(x.shape[1])
    signed = np.hstack([x, -x]) / x_scale
    bounds = signed.T @ y / y_scale - l1 / (2 * x_scale * y_scale)
    weights = _nearest_to_last_axis(np.vstack([signed, bounds]))
    positive, negative = np.split(weights / (1 - bounds @ weights), 2)
    return (positive - negative) * y_scale / x_scale


def elastic_net(design: ArrayLike, response: ArrayLike, l1: float, l2: float) -> Array:
    """The minimiser of ‖y − Xβ‖₂² + l2 ‖β‖₂² + l1 ‖β‖₁: a Lasso with one more observation for each column."""
    if l2 < 0:
        raise ValueError("the weight of the ℓ² penalty must not be negative")
    x = floats(design)
    columns = x.shape[1]
    return lasso(np.vstack([x, np.sqrt(l2) * np.eye(columns)]), np.append(floats(response), np.zeros(columns)), l1)


def l1_prox(point: ArrayLike, threshold: float) -> Array:
    """The minimiser in α of ½‖point − α‖₂² + threshold ‖α‖₁."""
    target = floats(point)
    return lasso(np.eye(target.size), target, 2 * threshold)


def l1_projection(point: ArrayLike, radius: float) -> Array:
    """The nearest point of the ℓ¹ ball, found as a convex combination of its vertices."""
    if radius <= 0:
        raise ValueError("the radius must be positive")
    target = floats(point)
    vertices = radius * np.hstack([np.eye(target.size), -np.eye(target.size)])
    offsets = vertices - target[:, None]
    weights = _nearest_to_last_axis(np.vstack([offsets / np.abs(offsets).max(), np.ones(2 * target.size)]))
    return vertices @ weights / weights.sum()


def l1_threshold(point: ArrayLike, radius: float) -> float:
    """The least threshold at which the prox of `point` lies in the ℓ¹ ball, by root-finding."""
    if radius <= 0:
        raise ValueError("the radius must be positive")
    target = floats(point)

    def excess(threshold: float) -> float:
        return float(np.abs(l1_prox(target, threshold)).sum() - radius)

    if excess(0.0) <= 0:
        return 0.0
    largest = np.abs(target).max()
    return float(brentq(excess, 0.0, largest, xtol=1e-14 * largest))


def _nearest_to_last_axis(matrix: Array) -> Array:
    """The weights w ≥ 0 that bring `matrix` @ w nearest to (0, …, 0, 1)."""
    # Not scipy.optimize.nnls, which in SciPy 1.17 can stop far from the optimum when the data have exact ties.
    axis = np.eye(len(matrix))[-1]
    found = lsq_linear(matrix, axis, bounds=(0, np.inf), method="bvls", tol=1e-14, max_iter=100 * matrix.shape[1])
    return np.where(found.active_mask == 0, found.x, 0.0)
