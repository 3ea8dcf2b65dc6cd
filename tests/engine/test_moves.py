"""Each move, on formulas whose usual form is known."""

import numpy as np
import pytest

from proofs.derivations import engine
from proofs.derivations.engine import Facts, NoClosedFormError, UncertifiedError, evaluate, to_sympy
from proofs.formula import Op, apply
from proofs.formula.printer import latex
from proofs.library import scope_of
from proofs.notation import read

MODEL = (
    r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^n", r"b \in \mathbb{R}^p",
    r"v \in \mathbb{R}^p", r"A \in \mathbb{R}^{p \times p}", r"j \in \{1, \dots, p\}", r"\lambda > 0",
    r"g(t) = \frac{1}{1 + e^{-t}}",
)  # fmt: skip


def formula(text, *given):
    return read(text, scope_of(MODEL + given)).formula


def move(name, *texts, given=(), names=()):
    facts = Facts(tuple(scope_of(MODEL + given).hypotheses), tuple(formula(text, *given) for text in names))
    return getattr(engine, name)(*(formula(text, *given) for text in texts), facts)


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("gradient", [r"\|y - Xb\|_2^2 + \lambda\|b\|_2^2", "b"], r"-2X^\top(y - Xb) + 2\lambda b"),
        ("gradient", [r"3\|y - Xb\|_2^2 + \lambda\|b\|_2^2/2", "b"], r"-6X^\top(y - Xb) + \lambda b"),
        ("gradient", [r"\log\det A", "A"], r"(A^{-1})^\top"),
        ("gradient", [r"\sum_{k=1}^p b_k v_k", "b"], "v"),
        ("gradient", [r"\log g(t)", "t"], "1 - g(t)"),
        ("hessian", [r"\|y - Xb\|_2^2 + \lambda\|b\|_2^2", "b"], r"2X^\top X + 2\lambda I_p"),
        ("partial", [r"\|y - Xb\|_2^2", "b", "j"], r"-2X_j^\top(y - Xb)"),
        ("partial", [r"\sum_{j=1}^p b_j^2", "b", "j"], "2b_j"),
        ("matrix_form", [r"\sum_{i=1}^n w_i X_{i,\cdot}^\top X_{i,\cdot}"], r"X^\top \operatorname{diag}(w) X"),
        ("matrix_form", [r"\sum_{i=1}^n (y_i - \sum_{k=1}^p X_{ik} b_k)^2"], r"\|y - Xb\|_2^2"),
        ("tidy", [r"X^\top y - X^\top X b"], r"X^\top(y - Xb)"),
        ("tidy", [r"\sum_{i=1}^n y_i - \sum_{k=1}^n y_k"], "0"),
        ("tidy", [r"A^{-1} A b"], "b"),
        ("expand", [r"\|X(b + v)\|_2^2 + \|X(b - v)\|_2^2 - 2\|Xb\|_2^2"], r"2\|Xv\|_2^2"),
        ("solve", [r"\sum_{i=1}^n (y_i - t) = 0", "t"], r"\frac{1}{n}\sum_{i=1}^n y_i"),
        ("solve", [r"g(1 - t) \geq 1/2", "t"], r"t \leq 1"),
        ("solve", [r"X^\top X b = X^\top y", "b"], r"(X^\top X)^{-1} X^\top y"),
        ("limit", [r"g(1 + \lambda t)", "t", r"-\infty"], "0"),
        ("subdifferential", [r"\|b\|_2^2", "b"], r"\{2b\}"),
        ("antiderivative", ["g(-t)", "t"], r"t - \log(1 + e^t)"),
    ],
)
def test_a_move_gives_the_usual_form(name, arguments, expected):
    assert latex(move(name, *arguments)) == latex(formula(expected))


@pytest.mark.parametrize(
    ("weight", "expected"),
    [("", r"\lambda"), ("3", r"3\lambda"), (r"\frac{1}{2}", r"\frac{\lambda}{2}")],
)
def test_the_threshold_follows_the_objective(weight, expected):
    solution = move("minimise", rf"\frac12(t - x)^2 + {weight}\lambda|t|", "t")
    assert latex(solution.formula) == latex(formula(rf"\operatorname{{sign}}(x)(|x| - {expected})_+"))
    assert latex(solution.cases[1][0]) == latex(formula(rf"|x| \leq {expected}"))
    assert len(solution.cases) == 3


def test_a_coordinate_update_uses_the_hypotheses_and_definitions():
    given = (r"X_j^\top X_j = 1", r"R_j = X_j^\top(y - \sum_{k \neq j} X_k b_k)")
    solution = move("coordinate_update", r"\|y - Xb\|_2^2 + \lambda\|b\|_2^2", "b", "j", given=given, names=["R_j"])
    assert latex(solution.formula) == latex(formula(r"\frac{R_j}{1 + \lambda}", *given))


@pytest.mark.parametrize(
    ("objective", "var"),
    [
        ("t^3 - 3t", "t"),  # only a local minimum
        ("-t^2", "t"),
        ("e^t", "t"),
        ("t^2 + e^t", "t"),
        (r"\|b - v\|_2^2 + \lambda\|b\|_0", "b"),  # the gradient does not see the jumps
        (r"\|y - Xb\|_2^2 + \lambda\|b\|_1", "b"),
    ],
)
def test_no_minimiser_is_made_up(objective, var):
    with pytest.raises(NoClosedFormError):
        move("minimise", objective, var)


def test_a_wrong_formula_never_becomes_a_result():
    function, wrong = formula(r"\|y - Xb\|_2^2"), formula(r"2X^\top(y - Xb)")
    with pytest.raises(UncertifiedError) as raised:
        engine.certify(wrong, apply(Op.EQ, engine.derivative_of(function, formula("b")), wrong))
    assert raised.value.verdict.status == "refuted"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"(A^\top A)^{-1} b", lambda a, b: np.linalg.solve(a.T @ a, b)),
        (r"\sum_{k \neq j} A_k b_k", lambda a, b: a @ b - a[:, 1] * b[1]),
        (r"\|b\|_1 + \operatorname{tr}(A) + \det A", lambda a, b: np.abs(b).sum() + np.trace(a) + np.linalg.det(a)),
        (r"\operatorname{diag}(b) \exp(Ab)", lambda a, b: b * np.exp(a @ b)),
        (r"\max_{1 \leq k \leq p} b_k", lambda a, b: b.max()),
        (r"\forall k \in \{1, \dots, p\}, |b_k| \leq \|b\|_2", lambda a, b: True),
    ],
)
def test_the_sympy_form_has_the_formulas_value(text, expected):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(3, 3)), rng.normal(size=3)
    found = evaluate(to_sympy(formula(text)), {"A": a, "b": b, "j": 2})
    assert np.squeeze(found) == pytest.approx(expected(a, b))
