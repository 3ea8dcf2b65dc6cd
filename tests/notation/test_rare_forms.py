"""Notation that few texts use. Each claim is true, and its twin false, only if it is read as it is meant."""

import pytest

import proofs

GIVEN = [r"x \in \mathbb{R}^n", r"A \in M_n(\mathbb{R})", r"a \in \mathbb{R}", "f(t) = t^2", "g(t) = t + 1"]


@pytest.mark.parametrize(
    ("start", "right", "wrong"),
    [
        (r"(f \circ g)(a) =", "(a + 1)^2", "a^2 + 1"),
        ("(f + g)'(a) =", "2a + 1", "2a"),
        ("(fg)(a) =", "a^2 (a + 1)", "(a + 1)^2"),
        (r"\begin{pmatrix} x_1 \\ \vdots \\ x_n \end{pmatrix} =", "x", "-x"),
        (r"\begin{pmatrix} x_1 & \cdots & x_n \end{pmatrix} =", r"x^\top", r"-x^\top"),
        (r"(2x_i)_{1 \leq i \leq n} =", "2x", "x"),
        (r"(A_{ji})_{1 \leq i, j \leq n} =", r"A^\top", "A"),
        ("[t^2]_0^a =", "a^2", "-a^2"),
        (r"\left[ t^3 \right]_{t=1}^{t=2} =", "7", "9"),
        (r"\operatorname{argmin}_{u, v} (u - 1)^2 + (v - a)^2 =", "(1, a)", "(a, 1)"),
        (r"x_1 \leq \dots \leq x_n \implies", r"\forall i \in \{2, \dots, n\}, x_{i-1} \leq x_i", r"x_n \leq x_1"),
        (r"0 \in \partial_a |a| \iff", "a = 0", r"a \geq 0"),
        (r"\text{if } a > 1 \text{ then }", "a > 0", "a > 2"),
        (r"\iota_{[0, 1]}(1) =", "0", "1"),
        ("np.array([1, 2]) =", "(1, 2)", "(2, 1)"),
    ],
)
def test_it_is_read_as_it_is_meant(start, right, wrong):
    assert proofs.check_claim(f"{start} {right}", GIVEN).status.passed
    assert proofs.check_claim(f"{start} {wrong}", GIVEN).status == "refuted"
