"""Each derived expression of the logistic sheet, against the numeric model."""

from functools import cache

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose
from scipy.integrate import quad

import proofs
from numerics import logistic
from numerics.derivatives import gradient, hessian
from proofs.derivations.engine import evaluate

examples = settings(
    max_examples=30, derandomize=True, deadline=None, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
)
derived = cache(proofs.derive)

# Quarters are exact in binary, so that points fall on the boundary between the classes.
INPUTS = st.integers(-4, 4).map(lambda k: k / 4)
PARAMETERS = st.integers(-24, 24).map(lambda k: k / 4)


def vectors(shape, entries):
    return arrays(float, shape, elements=entries, fill=st.nothing())


def value(topic, name, **letters):
    names = {"alpha": r"\alpha", "beta": r"\beta", "gamma": r"\gamma", "x1": "x_{1}", "x2": "x_{2}"}
    names |= {"beta1": r"\beta_{1}", "beta2": r"\beta_{2}"}
    return evaluate(derived(f"logistic-{topic}")[name], {names.get(k, k): v for k, v in letters.items()})


@examples
@given(PARAMETERS)
def test_exercise_1_question_1_the_slope_of_the_sigmoid(t):
    expected = gradient(lambda point: logistic.probability(point)[0], [t])[0]
    assert value("classifier", "slope", t=t) == pytest.approx(expected)


@pytest.mark.parametrize(("name", "t"), [("lower_limit", -1e3), ("centre", 0), ("upper_limit", 1e3)])
def test_exercise_1_question_1_the_ends_and_the_centre_of_the_sigmoid(name, t):
    assert value("classifier", name) == pytest.approx(logistic.probability(t))


@examples
@given(INPUTS)
def test_exercise_1_questions_2_to_4_the_classes_on_the_segment(x):
    assert value("classifier", "threshold", t=x) == logistic.classify(x)
    for name, score in (("rising", x), ("falling", 1 - x)):
        assert value("classifier", name, x=x) == logistic.classify(score)
        assert (x in derived("logistic-classifier")[f"{name}_class"]) == logistic.classify(score)


@examples
@given(PARAMETERS, INPUTS.filter(bool), st.sampled_from([("plus", 1e6), ("minus", -1e6)]))
def test_exercise_1_questions_5_and_6_the_limits_in_beta(alpha, x, end):
    name = f"{'right' if x > 0 else 'left'}_at_{end[0]}_infinity"
    assert value("classifier", name) == pytest.approx(logistic.probability(alpha + end[1] * x))


@examples
@given(INPUTS, INPUTS, PARAMETERS, PARAMETERS, PARAMETERS)
def test_exercise_2_the_classes_on_the_square(x1, x2, alpha, beta1, beta2):
    assert value("classifier", "vertical", x1=x1) == logistic.classify(x1)
    assert value("classifier", "oblique", x1=x1, x2=x2) == logistic.classify(1 + 2 * x1 - x2)
    found = value("classifier", "half_plane", x1=x1, x2=x2, alpha=alpha, beta1=beta1, beta2=beta2)
    assert found == logistic.classify(alpha + beta1 * x1 + beta2 * x2)


@st.composite
def models(draw):
    size = draw(st.integers(2, 3))
    return draw(vectors(size, PARAMETERS)), draw(vectors(size, INPUTS))


def integral(name, beta, gamma):
    def integrand(nodes):
        return [value("risk", name, beta=beta, gamma=gamma, x=x) for x in nodes]

    return logistic.cube_mean(integrand, beta.size, log2_nodes=8)


@settings(examples, max_examples=4)
@given(models())
def test_exercise_3_the_integrals_are_the_risks_by_quadrature_and_by_monte_carlo(model):
    beta, gamma = model
    own, other, excess = (integral(name, *model) for name in ("conditional_risk", "other_conditional_risk", "excess"))
    for estimate in (logistic.risk, logistic.simulated_risk):
        assert own == pytest.approx(estimate(beta, beta), abs=0.01)
        assert other == pytest.approx(estimate(beta, gamma), abs=0.02)
        assert excess == pytest.approx(estimate(beta, gamma) - estimate(beta, beta), abs=0.02)


@examples
@given(PARAMETERS)
def test_exercise_3_question_2_the_area_under_the_tail(t):
    def tail(u):
        return logistic.probability(-u)

    assert value("risk", "primitive", t=t) - value("risk", "primitive", t=0) == pytest.approx(quad(tail, 0, t)[0])
    assert value("risk", "area") == pytest.approx(quad(tail, 0, np.inf)[0])


@examples
@given(models(), st.sampled_from([1, 10]))
def test_exercise_3_question_2_the_risk_is_below_its_bound_and_vanishes(model, scale):
    beta = scale * model[0]
    assume(beta.any())
    assert logistic.risk(beta, beta) <= value("risk", "bound", beta=beta) + 1e-3
    assert logistic.risk(1e6 * beta, beta) == pytest.approx(value("risk", "limit"), abs=1e-3)


@examples
@given(models())
def test_exercise_3_question_4_no_other_parameter_has_a_smaller_risk(model):
    beta, gamma = model
    assert logistic.risk(beta, beta) <= logistic.risk(beta, gamma) + 1e-12


@st.composite
def samples(draw):
    n, d = draw(st.integers(1, 5)), draw(st.integers(1, 4))
    design, labels = draw(vectors((n, d), INPUTS)), draw(vectors(n, st.sampled_from([0.0, 1.0])))
    if draw(st.booleans()):
        design[:, -1] = design[:, 0]
    return design, labels, draw(vectors(d, PARAMETERS)) * draw(st.sampled_from([1, 1, 10]))


def at(name, design, labels, beta):
    return value("likelihood", name, x=design.T, y=labels, beta=beta)


def loss_of(design, labels):
    return lambda beta: logistic.negative_log_likelihood(design, labels, beta)


@examples
@given(samples())
def test_exercise_4_question_1_the_likelihood(sample):
    design, labels, beta = sample
    loss = loss_of(design, labels)(beta)
    assert at("likelihood", *sample) == pytest.approx(np.exp(-loss))
    assert at("loss", *sample) == pytest.approx(loss, abs=1e-9)
    assert value("likelihood", "at_zero", n=len(labels)) == pytest.approx(loss_of(design, labels)(0 * beta))


@examples
@given(samples())
def test_exercise_4_question_2_the_gradient_and_both_forms_of_the_hessian(sample):
    design, labels, beta = sample
    assert_allclose(np.ravel(at("gradient", *sample)), gradient(loss_of(design, labels), beta), atol=1e-8)
    for name in ("hessian", "hessian_matrix"):
        assert_allclose(at(name, *sample), hessian(loss_of(design, labels), beta), atol=1e-6)


@examples
@given(samples())
def test_exercise_4_question_3_the_curvature_is_at_least_c(sample):
    design, labels, beta = sample
    least = np.linalg.eigvalsh(hessian(loss_of(design, labels), beta))[0]
    assert -1e-9 <= at("curvature", *sample) <= least + 1e-6


@settings(examples, max_examples=10)
@given(samples())
def test_exercise_4_question_4_the_fit_is_one_point_at_which_the_gradient_vanishes(sample):
    design, labels, start = sample
    # Each axis is seen with both labels, which makes the loss coercive.
    axes = np.eye(start.size)
    design, labels = np.vstack([design, axes, axes]), np.concatenate([labels, 0 * start, 0 * start + 1])
    fit = logistic.fit(design, labels)
    assert_allclose(logistic.fit(design, labels, np.sign(start)), fit, atol=1e-5)
    assert_allclose(at("gradient", design, labels, fit), 0, atol=1e-6)
    assert at("curvature", design, labels, fit) > 0
