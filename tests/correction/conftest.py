"""A comparison sets a formula against a solver on one instance. The same one confirms a result and rejects a slip."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from proofs.derivations.engine import evaluate, to_sympy
from proofs.library import scope_of
from proofs.notation import read

# Halves give zeros, ties and |β_j| = λ; hundredths stand for generic values.
ENTRIES = st.integers(-6, 6).map(lambda k: k / 2) | st.integers(-300, 300).map(lambda k: k / 100)
WEIGHTS = st.sampled_from([0.5, 1.0, 2.0, 3.0]) | st.integers(1, 500).map(lambda k: k / 100)


class Instance(SimpleNamespace):
    """Data in units of `scale`, with a free vector `beta` and a coordinate `j` that counts from 0."""

    def value(self, formula, **others):
        letters = {
            "X": self.x,
            "Y": self.y,
            r"\beta": self.beta,
            r"\lambda": self.lam,
            r"\mu": self.mu,
            "R": self.radius,
        }
        return np.squeeze(evaluate(formula, letters | {"j": self.j + 1, "p": self.beta.size} | others))

    def near(self, expected, power=1):
        return pytest.approx(expected, rel=1e-6, abs=1e-6 * self.scale**power)


def instance(x, y, beta, lam=1.0, mu=1.0, radius=1.0, j=0, scale=1.0):
    x, y, beta = (np.array(each, dtype=float) for each in (x, y, beta))
    return Instance(
        x=x, y=scale * y, beta=scale * beta, lam=scale * lam, mu=scale * mu, radius=scale * radius, j=j, scale=scale
    )


@st.composite
def instances(draw):
    n, p = draw(st.integers(1, 5)), draw(st.integers(1, 5))
    x, y, beta = (draw(arrays(float, shape, elements=ENTRIES, fill=st.nothing())) for shape in ((n, p), n, p))
    if draw(st.booleans()):
        x[:, -1] = x[:, 0]
    weights = [draw(WEIGHTS) for _ in range(3)]
    return instance(x, y, beta, *weights, draw(st.integers(0, p - 1)), draw(st.sampled_from([1.0, 1.0, 1e-4, 1e6])))


EDGES = {
    "p > n, a repeated column, a zero and a tie": instance([[1, 1, -2], [2, 2, 1]], [3, 1], [2, 0, -2], j=1),
    "|β_j| = λ": instance([[1, 0], [0, 1]], [1, -3], [2, -3], lam=2),
    "|R_j| = μ/2": instance([[1, 0], [0, 1]], [1, -3], [2, -3], mu=2),
    "R_j = 0": instance([[1, 0], [0, 1]], [0, 2], [1, 1]),
    "all zero": instance([[1, 2]], [0], [0, 0]),
    "on the sphere": instance([[1, 2]], [1], [1, -2], radius=3),
    "a coordinate at the threshold": instance([[1, 2, 3]], [1], [3, -2, 1], radius=3),
    "every coordinate survives": instance([[1, 2, 3]], [1], [3, -3, 2], radius=7),
    "a large scale": instance([[1, -1], [2, 1], [0, 1]], [-3, 1, 2], [-3, 1], scale=1e8),
}


@pytest.fixture(scope="session")
def confirm():
    def run(comparison, *formulas):
        def holds(case):
            comparison(case, *formulas)

        for edge in EDGES.values():
            holds = example(edge)(holds)
        options = settings(
            max_examples=50,
            derandomize=True,
            deadline=None,
            phases=[Phase.explicit, Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=[HealthCheck.too_slow],
        )
        options(given(instances())(holds))()

    return run


@pytest.fixture(scope="session")
def reject(confirm):
    def run(comparison, *formulas):
        with pytest.raises(AssertionError):
            confirm(comparison, *formulas)

    return run


@pytest.fixture(scope="session")
def printed():
    """A formula of the teacher's correction, as the same kind of object as a derived result."""
    return lambda latex, given: to_sympy(read(latex, scope_of(given)).formula)
