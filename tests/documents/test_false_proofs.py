"""Wrong steps that a looser reading of their premises would prove."""

import pytest

from proofs.checking.document import check_loaded
from proofs.documents.sources import load_text


def last(text):
    return check_loaded(load_text(text, "notes.md"), []).steps[-1]


@pytest.mark.parametrize(
    ("opening", "wrong", "right"),
    [
        ("Let $A$ and $B$ be square matrices. We have", "(A+B)^2 = A^2 + 2AB + B^2", "(A+B)^2 = A^2 + AB + BA + B^2"),
        ("Soient $U$ et $V$ deux matrices symétriques. On a", "(U-V)(U+V) = U^2 - V^2", "(U+V)^\\top = V + U"),
        ("Let $u$ and $v$ be vectors. Then", r"(u^\top v)^2 = \|u\|^2 \|v\|^2", r"u^\top v = v^\top u"),
    ],
)
def test_a_shape_given_in_words_is_kept(opening, wrong, right):
    assert not last(f"{opening} ${wrong}$.").status.passed
    assert last(f"{opening} ${right}$.").status == "proved"


def test_a_result_keeps_the_hypothesis_of_its_question_as_a_condition():
    step = last("Question 1. Suppose $x > 0$. Then $|x| = x$.\n\nQuestion 2. We have $\\sqrt{x^2} = x$.")
    assert step.verdict.conditions == ("x > 0",)


def test_a_variable_with_a_law_is_not_tested_without_it():
    text = r"Let $X \sim \mathcal{B}(200, 0.08)$. Then $P(X < 20) = P(X < 20.5)$."
    assert not last(text).status.passed


def test_the_value_of_a_sum_does_not_replace_the_start_of_a_longer_one():
    opening = r"Let $c = \sum_i a_i y_i$. We know that $\sum_i a_i y_i = 0$. Hence "
    assert not last(opening + r"$c + \sum_i a_i y_i x_i = c$.").status.passed
    assert last(opening + r"$b + 2\sum_i a_i y_i = b$.").status.passed


@pytest.mark.parametrize(("exact", "shown"), [(r"\frac14 + \frac12", "0.74"), (r"\frac{11}{5}", "2.1")])
def test_a_whole_unit_is_not_cut_off(exact, shown):
    assert not last(f"We get ${exact} = {shown}$.").status.passed


@pytest.mark.parametrize(
    "opening",
    [
        "Question 1. Enfin $t^* = 0$ si et seulement si $|z| \\leq c$.\n\nQuestion 2. On a",
        "(a) So $u = 0$ exactly when $|z| \\leq c$.\n\n(b) We have",
    ],
)
def test_one_side_of_an_equivalence_is_no_fact(opening):
    assert not last(opening + r" $g = 2\max(|z| - c, 0) = 3\max(|z| - c, 0)$.").status.passed
    assert last(opening + r" $g = 2\max(|z| - c, 0) = \max(2|z| - 2c, 0)$.").status.passed


def test_a_former_definition_does_not_stand_in_for_the_value_in_hand():
    opening = "Exercise 1. Let $h = 1/L$.\n\nExercise 2. Let $r = 1 - h m$. The best step is $h = 0.2$. Then "
    assert not last(opening + r"$r = \frac{L - m}{L}$.").status.passed


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (r"\int x \, dx = \int (1 - x) \, dx", r"\int 2x \, dx = 2 \int x \, dx"),
        (r"\int 3t^2 \, dt = \int 2t \, dt", r"\int (3t^2 + 1) \, dt = \int 3t^2 \, dt + \int 1 \, dt"),
    ],
)
def test_primitives_that_agree_on_one_range_need_not_be_equal(wrong, right):
    assert not last(f"We have ${wrong}$.").status.passed
    assert last(f"We have ${right}$.").status.passed


@pytest.mark.parametrize(("matrix", "other"), [("P", "Q"), ("H", "M")])
def test_what_is_added_to_the_identity_is_a_matrix(matrix, other):
    opening = f"The gap is $I - {matrix}$, and then $I + {other}$. We have "
    assert not last(f"{opening}${matrix}{other} - {other}{matrix} + {matrix} = {matrix}$.").status.passed
    assert last(f"{opening}$({matrix} + {other}){matrix} = {matrix}^2 + {other}{matrix}$.").status.passed


def test_a_matrix_that_fits_no_shape_is_not_taken_for_a_number():
    opening = r"Let $v \in \mathbb{R}^n$. Suppose that $v = v Q$. Hence "
    assert not last(opening + "$(I - Q) v = 0$.").status.passed
    assert last(opening.replace("v Q", "Q v") + "$(I - Q) v = v - Q v$.").status.passed


def test_a_declared_pi_is_not_the_constant():
    assert not last(r"Let $\pi$ be a vector. Take $a = 2$. Then $a \pi \approx 6.28$.").status.passed
    assert last(r"Take $a = 2$. Then $a \pi \approx 6.28$.").status.passed
