"""Declarations, definitions and hypotheses."""

from dataclasses import replace
from itertools import permutations

import pytest

from proofs.formula import Op, unfold, walk
from proofs.formula.printer import latex
from proofs.library import read_problem, scope_of, standard_scope
from proofs.notation import UnreadableError, assume, read, readings

VECTOR = r"v \in \mathbb{R}^p"


def unfolded(text, *given):
    return latex(unfold(read(text, scope_of(given)).formula))


def hypotheses(claim, *given):
    return [latex(each) for each in read_problem(claim, given).hypotheses]


@pytest.mark.parametrize(
    ("given", "text", "meaning"),
    [
        (["f(x) = x^2"], "f(t + 1)", "(t + 1)^2"),
        ([r"f : x \mapsto x^2"], "f(2)", "2^2"),
        (["loss(w) = w^2", "MSE = 2a"], "loss(MSE)", "(2 a)^2"),
        ([r"C_{\alpha, \beta_1}(x) = \alpha + \beta_1 x"], "C_{0,2}(t)", "0 + 2 t"),
        ([VECTOR, r"r_j = v_j - \sum_k v_k"], "r_k", r"v_k - \sum_{l=1}^p v_l"),
        ([VECTOR, "r_j = v_j^2"], "r", r"(v_j^2)_{1 \leq j \leq p}"),
        ([VECTOR, "g(t) = t^2"], "g(v)", r"(v_i^2)_{1 \leq i \leq p}"),
        ([VECTOR, "T(v)_j = 2 v_j"], "T(v)", r"(2 v_j)_{1 \leq j \leq p}"),
        ([r"S^2 = a + b"], "S^2", "a + b"),
        (["f(x) = x^2", "g(x) = f(x) + 1"], "g(x + 1)", "(x + 1)^2 + 1"),
        ([r"\sigma(t) = t"], r"\sigma(3)", "3"),
        ([], r"\sigma(3)", r"\frac{1}{1 + e^{-3}}"),
        ([r"\sigma > 0"], r"\sigma(3 + x)", r"\sigma \cdot (3 + x)"),
        ([r"L(a \mid x) = a x"], "L(2; 3)", r"2 \cdot 3"),
        (["u(a, b) = a b", r"x \in \mathbb{R}^2"], "u(x)", "x_1 x_2"),
        (["q = t^2"], r"\frac{d}{dt} q", r"\frac{\partial}{\partial t} t^2"),
        ([r"F(x) = \int_0^x t \, dt"], "F(t)", r"\int_0^t t' \, \mathrm{d}t'"),
        ([VECTOR, r"v_{(1)} \geq \dots \geq v_{(p)}"], "v_{(1)}", r"(\operatorname{sortdown}(v))_1"),
    ],
)
def test_a_definition_is_unfolded_where_it_is_used(given, text, meaning):
    assert unfolded(text, *given) == meaning


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([r"A \in \mathbb{R}^{n \times n}", "A = A^T"], [r"A = A^\top"]),
        (["A is symmetric and invertible"], [r"A = A^\top", r"\det(A) \neq 0"]),
        ([r"$A$ est définie positive"], [r"A \succ 0"]),
        ([r"A \in \mathbb{S}^n_{+}"], [r"A \succeq 0"]),
        (["a, b > 0"], ["a > 0", "b > 0"]),
        ([r"k \in \mathbb{N}^*"], [r"k \in \mathbb{N}^*"]),
        (["X, Y independent"], [r"X \perp\!\!\!\perp Y"]),
        ([r"X_1, \dots, X_n \overset{iid}{\sim} \mathcal{P}(\lambda)"],
         [r"X \text{ iid}", r"\forall i \in \{1, \dots, n\},\ X_i \sim \operatorname{Poisson}(\lambda)"]),
        ([r"Y \mid X \sim \mathcal{B}(X)"], [r"Y \in \{0, 1\}", r"\mathbb{E}[Y \mid X] = X"]),
        ([r"f : \mathbb{R}^d \to \mathbb{R}", "f is convex"], [r"x \mapsto f(x) \text{ is convex on } \mathbb{R}^d"]),
        ([r"m = \arg\min_x |x|"], [r"m \in \operatorname*{argmin}_{x \in \mathbb{R}} |x|"]),
        ([r"y = a x + \varepsilon"], [r"y = a x + \varepsilon"]),
        ([r"y \in C", r"C = \{0, 1\}"], [r"y \in C"]),
        ([r"Z \sim (0, s)"], [r"\mathbb{E}[Z] = 0", r"\operatorname{Var}(Z) = s"]),
        (["g(a) = b"], ["g(a) = b"]),
        ([VECTOR, "v_j > 0"], [r"\forall j \in \{1, \dots, p\},\ v_j > 0"]),
    ],
)  # fmt: skip
def test_a_given_that_constrains_is_a_hypothesis(given, expected):
    assert hypotheses("0 = 0", *given) == expected


def test_a_hypothesis_on_the_claims_index_is_only_presumed_of_the_others():
    problem = read_problem("v_j^3 > 0", [VECTOR, "v_j > 0"])
    assert [latex(each) for each in problem.hypotheses] == [r"j \in \{1, \dots, p\}", "v_j > 0"]
    assert [latex(each) for each in problem.presumed] == [r"\forall j \in \{1, \dots, p\},\ v_j > 0"]


def test_givens_may_come_in_any_order():
    given = [VECTOR, r"s = \|v\|", "g(t) = s t", "g(1) > 2"]
    assert len({read_problem("g(2) > 4", order) for order in permutations(given)}) == 1


def test_a_hypothesis_follows_what_the_claim_shows_of_its_letters():
    problem = read_problem(r"\|x\| > 0", [r"x \neq 0"])
    assert problem.hypotheses[0].free >= problem.claim.free
    assert next(iter(problem.claim.free)).shape.rows != 1


def test_a_family_gets_its_count_from_the_first_sum():
    reading = read(r"\sum_{i=1}^m x_i", scope_of([r"x_i \in \mathbb{R}^d"]))
    assert [latex(dim) for dim in reading.scope.letters["x"].var.shape] == ["d", "m"]


def test_a_function_of_one_coordinate_keeps_the_others():
    given = [VECTOR, r"L(v) = \|v\|^2", "L_j(v_j) = L(v)"]
    formula = unfold(read("L_j(0)", scope_of(given)).formula)
    assert any(getattr(node, "op", None) == Op.CASES for node in walk(formula))
    assert {var.name for var in formula.free} == {"v", "j", "p"}


def test_a_definition_under_a_binder_of_its_letter_has_both_readings():
    found = readings(r"\min_x (x - z)^2", scope_of(["z = 2x"]))
    assert [sorted(var.name for var in each.formula.free) for each in found] == [["x"], []]


def test_a_definition_can_be_replaced_or_forgotten():
    scope = assume("f(x) = x^3", assume("f(x) = x^2", standard_scope()), role="definition")
    assert latex(unfold(read("f(2)", scope).formula)) == "2^3"
    assert not scope.forget("f").knows("f")


def test_forgetting_a_letter_drops_the_hypotheses_about_it():
    assert [latex(each) for each in scope_of(["a > 0", "b > 0"]).forget("a").hypotheses] == ["b > 0"]


def test_gradients_may_be_rows_only_on_request():
    scope, text = scope_of([VECTOR]), r"\frac{\partial}{\partial v} \|v\|^2"
    assert [len(readings(text, each)) for each in (scope, replace(scope, row_gradients=True))] == [1, 2]


def test_an_unreadable_given_is_the_source_of_its_error():
    with pytest.raises(UnreadableError) as caught:
        read_problem("x > 0", ["x > 1", r"x \in \mathfrak{g}"])
    assert caught.value.source == r"x \in \mathfrak{g}"


def test_an_undefined_density_is_an_undeclared_object_only_on_request():
    text = r"p(y_i \mid \theta) - p\left(y_i | \theta\right) + \nabla f"
    with pytest.raises(UnreadableError):
        read(text, standard_scope())
    reading = read(text, replace(standard_scope(), opaque=True))
    first, second, _ = reading.formula.args
    assert first == second.args[0]
    assert r"\nabla f" in reading.undeclared


def test_a_hypothesis_on_the_moments_of_a_sample_holds_for_every_index():
    found = hypotheses("E[X_i X_j] = m^2", r"i \neq j", r"X_1, \dots, X_n \text{ independent}", "E[X_i] = m")
    assert r"i \neq j" in found
    assert r"\forall i \in \{1, \dots, n\},\ \mathbb{E}[X_i] = m" in found
