"""Numeric derivatives against those that SciPy knows exactly."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import rosen, rosen_der, rosen_hess

from numerics.derivatives import gradient, hessian, slopes


@pytest.mark.parametrize("point", [[0.0, 0.0], [1.5, -2.0, 0.3], [1.0, 1.0, 1.0, 1.0]])
def test_rosenbrock(point):
    assert_allclose(gradient(rosen, point), rosen_der(np.array(point)), atol=1e-8)
    assert_allclose(hessian(rosen, point), rosen_hess(np.array(point)), atol=1e-6)


def test_a_function_that_is_no_polynomial():
    point = np.array([0.3, -1.2])
    assert_allclose(gradient(lambda x: np.exp(x).sum(), point), np.exp(point), atol=1e-11)
    assert_allclose(hessian(lambda x: np.exp(x).sum(), point), np.diag(np.exp(point)), atol=1e-9)


def test_slopes_differ_at_a_kink_alone():
    left, right = slopes(lambda x: x @ x + 3 * np.abs(x).sum(), [0.0, -2.0])
    assert_allclose(left, [-3, -7])
    assert_allclose(right, [3, -7])
