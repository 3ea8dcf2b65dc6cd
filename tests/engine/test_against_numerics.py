"""Each printed result, evaluated, against a numeric derivative or a solver that knows no formula."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from numerics import derivatives
from proofs.derivations.engine import evaluate
from proofs.derivations.engine.objective import read_objective
from proofs.derivations.engine.study import Part, study

N, P = 6, 3
MODEL = [r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n", r"b \in \mathbb{R}^p"]
POINTS = [r"v \in \mathbb{R}^p", r"b \in \mathbb{R}^p"]
SAMPLE = [r"w \in \mathbb{R}^n", "w_i > 0"]
HUBER = r"H(r) = \begin{cases} r^2/2 & |r| \leq c \\ c(|r| - c/2) & \text{otherwise} \end{cases}"
DEFINITE = [r"W \in \mathbb{R}^{n \times n}", r"W \succ 0"]


def squares(vector):
    return float(np.sum(vector**2))


# The objective in b, its givens, the same function in NumPy, and the parts that it must have.
SMOOTH = {
    "ridge": (r"\frac{1}{2n}\|y - Xb\|_2^2 + c\|b\|_2^2", [*MODEL, "c > 0"],
              lambda b, d: squares(d.y - d.X @ b) / (2 * N) + d.c * squares(b), "ghm"),
    "generalised": (r"(y - Xb)^\top W^{-1} (y - Xb)", MODEL + DEFINITE,
                    lambda b, d: (d.y - d.X @ b) @ np.linalg.solve(d.W, d.y - d.X @ b), "ghm"),
    "weighted": (r"\sum_{i=1}^n w_i \left(y_i - \sum_{j=1}^p X_{ij} b_j\right)^2", MODEL + SAMPLE,
                 lambda b, d: d.w @ (d.y - d.X @ b) ** 2, "ghm"),
    "logistic": (r"\sum_{i=1}^n \left(\log(1 + e^{(Xb)_i}) - y_i (Xb)_i\right)", MODEL,
                 lambda b, d: np.sum(np.logaddexp(0, d.X @ b) - d.y * (d.X @ b)), "gh"),
    "margins": (r"\sum_{i=1}^n \log(1 + e^{-y_i (Xb)_i})", MODEL,
                lambda b, d: np.sum(np.logaddexp(0, -d.y * (d.X @ b))), "gh"),
    "poisson": (r"\sum_{i=1}^n \left(e^{(Xb)_i} - y_i (Xb)_i\right)", MODEL,
                lambda b, d: np.sum(np.exp(d.X @ b) - d.y * (d.X @ b)), "gh"),
    "log-sum-exp": (r"\log \sum_{j=1}^p e^{b_j}", POINTS, lambda b, d: special.logsumexp(b), "gh"),
    "huber": (r"\sum_{i=1}^n H(y_i - (Xb)_i)", [*MODEL, "c > 0", HUBER],
              lambda b, d: np.sum(special.huber(d.c, d.y - d.X @ b)), "g"),
    "squared hinge": (r"\sum_{i=1}^n \max(0, 1 - y_i (Xb)_i)^2", MODEL,
                      lambda b, d: squares(np.maximum(0, 1 - d.y * (d.X @ b))), "g"),
}  # fmt: skip

# The penalty added to ½‖b − v‖², the constraints, and both for cvxpy.
PROXES = {
    "l1": (r"+ c\|b\|_1", [], lambda cp, b, c: (c * cp.norm1(b), [])),
    "elastic net": (r"+ c\|b\|_1 + 3\|b\|_2^2", [], lambda cp, b, c: (c * cp.norm1(b) + 3 * cp.sum_squares(b), [])),
    "group": (r"+ c\|b\|_2", [], lambda cp, b, c: (c * cp.norm2(b), [])),
    "non-negative": ("", [r"b \geq 0"], lambda cp, b, c: (0, [b >= 0])),
    "non-negative l1": (r"+ c\|b\|_1", [r"b \geq 0"], lambda cp, b, c: (c * cp.norm1(b), [b >= 0])),
    "box": ("", [r"b \in [-c, 1]^p"], lambda cp, b, c: (0, [b >= -c, b <= 1])),
    "ball": ("", [r"\|b\|_2 \leq c"], lambda cp, b, c: (0, [cp.norm2(b) <= c])),
    "hinge": (r"+ c\sum_{j=1}^p \max(0, 1 - b_j)", [], lambda cp, b, c: (c * cp.sum(cp.pos(1 - b)), [])),
}

LIKELIHOODS = {
    "poisson": (r"\sum_{i=1}^n (b - w_i \log b)", lambda b, w: np.sum(b - w * np.log(b))),
    "exponential": (r"-\log \prod_{i=1}^n b e^{-b w_i}", lambda b, w: np.sum(b * w - np.log(b))),
    "variance": (r"n \log b + \frac{1}{b} \sum_{i=1}^n w_i^2", lambda b, w: N * np.log(b) + squares(w) / b),
    "pareto": (r"-n \log b + b \sum_{i=1}^n \log(1 + w_i)", lambda b, w: b * np.log1p(w).sum() - N * np.log(b)),
}

seeds = given(seed=st.integers(0, 10**6))
few = settings(max_examples=8, derandomize=True, deadline=None, database=None)


@cache
def results(objective, *givens):
    return study(read_objective(objective, "b", givens)).results


def instance(seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(N, N))
    return SimpleNamespace(
        X=rng.normal(size=(N, P)), y=rng.normal(size=N), b=rng.normal(size=P) / 2, v=2 * rng.normal(size=P),
        w=rng.uniform(0.5, 2, size=N), W=root @ root.T + np.eye(N), c=rng.uniform(0.5, 2), n=N, p=P,
    )  # fmt: skip


def value(result, data):
    return np.squeeze(evaluate(result.sympy, vars(data)))


@pytest.mark.parametrize("name", SMOOTH)
@few
@seeds
def test_derivatives_and_minimiser_of_a_smooth_objective(name, seed):
    objective, givens, function, parts = SMOOTH[name]
    found, data = results(objective, *givens), instance(seed)

    def at(b):
        return function(b, data)

    step = derivatives.STEP if "h" in parts else 1e-5
    assert value(found[Part.GRADIENT], data) == pytest.approx(derivatives.gradient(at, data.b, step), abs=1e-4)
    assert (Part.HESSIAN in found, Part.MINIMISER in found) == ("h" in parts, "m" in parts)
    if "h" in parts:
        assert value(found[Part.HESSIAN], data) == pytest.approx(derivatives.hessian(at, data.b), abs=1e-4)
    if "m" in parts:
        assert value(found[Part.MINIMISER], data) == pytest.approx(optimize.minimize(at, data.b).x, abs=1e-3)


@pytest.mark.parametrize("name", PROXES)
@few
@seeds
def test_prox_agrees_with_a_convex_solver(name, seed):
    import cvxpy

    penalty, constraints, model = PROXES[name]
    found, data = results(r"\frac12\|b - v\|_2^2" + penalty, *POINTS, "c > 0", *constraints), instance(seed)
    data.v[seed % P] = [data.c, -data.c, 0][seed // P % 3]  # on a threshold
    b = cvxpy.Variable(P)
    cost, feasible = model(cvxpy, b, data.c)
    cvxpy.Problem(cvxpy.Minimize(cvxpy.sum_squares(b - data.v) / 2 + cost), feasible).solve(cvxpy.CLARABEL)
    assert value(found[Part.MINIMISER], data) == pytest.approx(b.value, abs=2e-3)


@pytest.mark.parametrize("name", LIKELIHOODS)
@few
@seeds
def test_estimator_agrees_with_a_line_search(name, seed):
    objective, function = LIKELIHOODS[name]
    found, data = results(objective, *SAMPLE, "b > 0"), instance(seed)
    best = optimize.minimize_scalar(function, args=(data.w,), bounds=(1e-3, 50), method="bounded")
    assert value(found[Part.MINIMISER], data) == pytest.approx(best.x, abs=1e-4)


@few
@seeds
def test_coordinate_descent_on_the_derived_update_meets_the_derived_optimality_condition(seed):
    found, data = results(r"\|y - Xb\|_2^2 + c\|b\|_1 + 9\|b\|_2^2", *MODEL, "c > 0"), instance(seed)
    assert not evaluate(found[Part.OPTIMALITY].sympy, vars(data))
    for step in range(25 * P):
        data.j = step % P + 1
        data.b[step % P] = value(found[Part.COORDINATE_UPDATE], data)
    assert evaluate(found[Part.OPTIMALITY].sympy, vars(data))
    left, right = derivatives.slopes(
        lambda b: squares(data.y - data.X @ b) + data.c * np.abs(b).sum() + 9 * squares(b), data.b, 1e-5
    )
    assert np.all(left < 1e-4)
    assert np.all(right > -1e-4)
