"""The chain rule and the tidying, on compositions that nobody chose."""

import random

import numpy as np
import pytest

from numerics import derivatives
from proofs import refuter
from proofs.derivations.engine import evaluate, gradient, hessian, matrix_form, to_sympy
from proofs.formula.printer import latex
from proofs.library import scope_of
from proofs.notation import read

GIVEN = (r"A \in \mathbb{R}^{p \times p}", r"b \in \mathbb{R}^p", r"v \in \mathbb{R}^p")
# V stands for a vector and S for a number.
FORMS = {
    "V": [r"A(V)", r"A^\top(V)", r"(V) - (V)", r"(S)(V)", r"\exp(V)", r"(V) \odot (V)", r"\operatorname{diag}(V)(V)"],
    "S": [
        r"(V)^\top(V)", r"\|V\|_2^2", r"\log(1 + (S)^2)", r"(S)(S)", r"(S) - 3(S)", r"\frac{S}{1 + e^{S}}",
        r"\sum_{k=1}^p v_k (V)_k^2", r"\sum_{k=1}^p \sin((V)_k)", r"\operatorname{tr}(A(V)(V)^\top)",
    ],
}  # fmt: skip
LEAVES = {"V": ["b", "b", "v"], "S": [r"v^\top b", "c"]}


def grown(kind, depth, rng):
    if depth == 0:
        return rng.choice(LEAVES[kind])
    return "".join(grown(char, depth - 1, rng) if char in FORMS else char for char in rng.choice(FORMS[kind]))


@pytest.mark.parametrize("seed", range(25))
def test_derivatives_of_a_random_objective_read_back_and_match_finite_differences(seed):
    scope, rng = scope_of(GIVEN), np.random.default_rng(seed)
    function = read(grown("S", 2 + seed % 2, random.Random(seed)) + r" + v^\top b", scope).formula
    var = read("b", scope).formula
    values = {"A": rng.normal(size=(2, 2)) / 2, "b": rng.normal(size=2) / 2, "v": rng.normal(size=2) / 2, "c": 0.7}

    def at(point):
        return np.asarray(refuter.value_of(function, values | {"b": point})).item()

    for move, numeric in ((gradient, derivatives.gradient), (hessian, derivatives.hessian)):
        printed = latex(matrix_form(move(function, var)))
        found = evaluate(to_sympy(read(printed, scope).formula), values | {"p": 2})
        assert np.allclose(np.squeeze(found), numeric(at, values["b"]), rtol=1e-4, atol=1e-5), printed
