"""Derivatives from values alone, by extrapolated finite differences."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from numerics.arrays import Array, Objective, floats

# The step at which the truncation and rounding errors of a sixth-order rule balance, on a function of unit scale.
STEP = 1e-2
_HALVINGS = 3


def gradient(function: Objective, point: ArrayLike, step: float = STEP) -> Array:
    x = floats(point)
    axes = np.eye(x.size)

    def quotients(h: float) -> Array:
        return floats([function(x + h * axis) - function(x - h * axis) for axis in axes]) / (2 * h)

    return _extrapolated(quotients, step, order=2)


def hessian(function: Objective, point: ArrayLike, step: float = STEP) -> Array:
    x = floats(point)
    axes = np.eye(x.size)

    def difference(u: Array, v: Array) -> float:
        return function(x + u + v) - function(x + u - v) - function(x - u + v) + function(x - u - v)

    def quotients(h: float) -> Array:
        return floats([[difference(h * u, h * v) for v in axes] for u in axes]) / (4 * h * h)

    return _extrapolated(quotients, step, order=2)


def slopes(function: Objective, point: ArrayLike, step: float = STEP) -> tuple[Array, Array]:
    """The derivatives from the left and from the right along each axis. No other kink may lie within `step`.

    For a smooth function plus a separable convex one, they are the corners of the subdifferential.
    """
    x = floats(point)
    value = function(x)

    def quotients(h: float) -> Array:
        return floats([function(x + h * axis) - value for axis in np.eye(x.size)]) / h

    return _extrapolated(quotients, -step, order=1), _extrapolated(quotients, step, order=1)


def _extrapolated(quotients: Callable[[float], Array], step: float, order: int) -> Array:
    """Richardson's limit at 0 of quotients whose error is a series in step ** order."""
    table = [quotients(step / 2**k) for k in range(_HALVINGS)]
    for k in range(1, _HALVINGS):
        gain = 2 ** (order * k)
        table = [(gain * fine - coarse) / (gain - 1) for coarse, fine in pairwise(table)]
    return table[0]
