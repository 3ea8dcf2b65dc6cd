"""What is taken for a copy's answer, and what it earns. Each rule has another wording, and a false twin."""

import pytest

from proofs import compare
from proofs.documents.sources.typed import formulas_in
from proofs.grading.judging import examine
from proofs.grading.key import Question, parse_key
from proofs.grading.marking import mark_one
from proofs.grading.submission import Student, Submission

KEY = parse_key(
    r"""
given = ['X \in \mathbb{R}^{n \times p}', 'y \in \mathbb{R}^n', 'w \in \mathbb{R}^p', '\mu > 0']

[[question]]
id = "q1"
title = 'Calculer le gradient de $J$.'
given = ['J(w) = \frac12 \|y - Xw\|_2^2 + \mu \|w\|_2^2']
of = '\nabla_w \left( \frac12 \|y - Xw\|_2^2 + \mu \|w\|_2^2 \right)'
key = 'X^\top (Xw - y) + 2\mu w'

[[question]]
id = "q2"
title = 'En déduire le minimiseur $\hat w$.'
of = '\arg\min_w \frac12 \|y - Xw\|_2^2 + \mu \|w\|_2^2'
key = '(X^\top X + 2\mu I_p)^{-1} X^\top y'

[[question]]
id = "q3"
title = 'Avec $y = Xw + \varepsilon$, calculer le biais de $\hat w$.'
given = ['\varepsilon \sim \mathcal{N}(0, I_n)', 'y = Xw + \varepsilon']
of = '\mathbb{E}[(X^\top X + 2\mu I_p)^{-1} X^\top y] - w'
key = '-2\mu (X^\top X + 2\mu I_p)^{-1} w'

[[question]]
id = "q4"
title = 'Calculer la trace $T$ de la matrice de lissage.'
given = ['d \in \mathbb{R}^p', 'D = \operatorname{diag}(d)']
of = '\operatorname{tr}(D^2 (D^2 + 2\mu I_p)^{-1})'
key = '\sum_j \frac{d_j^2}{d_j^2 + 2\mu}'
""",
    "key.toml",
)
GRADIENT = r"\nabla J(w) = X^\top (Xw - y) + 2\mu w"
RIGHT, WRONG = (rf"\hat w = (X^\top X + {each} I)^{{-1}} X^\top y" for each in (r"2\mu", r"\mu"))
TRACE = r"T = \sum_j \frac{d_j^2}{d_j^2 + 2\mu}"


def outcomes(text, name="copy.md"):
    [found] = examine(KEY, [Submission(Student("a", "a"), files={name: text.encode()})], None, 1)

    def outcome(verdict):
        if verdict is None or verdict.mistake == "carried":
            return "carried" if verdict else "blank"
        return "right" if verdict.status.passed else "wrong" if verdict.status.flagged else "review"

    return [outcome(each.verdict) for each in found.values()]


def answered(*replies):
    return outcomes("".join(f"## Question {at}\n\n{each}\n\n" for at, each in enumerate(replies, 1)))[len(replies) - 1]


@pytest.mark.parametrize(
    ("replies", "due"),
    [
        # A student's own letters
        ([r"Soit $A = X^\top X + 2\mu I$.", r"$\hat w = A^{-1} X^\top y$"], "right"),
        ([rf"${GRADIENT}$. Soit $A = X^\top X - 2\mu I$.", r"$\hat w = A^{-1} X^\top y$"], "wrong"),
        (["", r"$\hat w = B^{-1} X^\top y$, en appelant $B$ la matrice $X^\top X + 2\mu I$."], "right"),
        (["", r"$\hat w = M X^\top y$, where $M$ denotes the inverse of $X^\top X + 2\mu I$."], "right"),
        (["", r"$\hat w = A^{-1} X^\top y$"], "review"),
        (["", r"Let $A = X^\top X + \nu I$. Then $\hat w = A^{-1} X^\top y$."], "review"),
        ([r"$\nabla J(w) = 2\mu w - X^\top r$, où $r$ est le résidu."], "right"),
        ([r"$\nabla J(w) = 2\mu w - X^\top e$, where $e$ is the residual vector $y - Xw$."], "right"),
        ([r"$\nabla J(w) = \mu w - X^\top r$, où $r$ est le résidu."], "wrong"),
        ([r"$\nabla J(w) = 2\mu w + X^\top r$, où $r$ est le résidu."], "review"),
        (["", "", "", r"Avec $d_j = 1$, $T = \sum_j \frac{d_j}{d_j^2 + 2\mu}$."], "review"),
        ([r"$\nabla^2 J = X^\top X + 2\mu I =: M$", r"$\hat w = M^{-1} X^\top y$"], "right"),
        # Which formula is the answer
        (["", rf"${RIGHT}$. Pour $\mu = 0$ on a $\hat w = (X^\top X)^{{-1}} X^\top y$."], "right"),
        (["", rf"${RIGHT}$. Sanity check: $\hat w = X^\top y$ for a tiny penalty and an orthogonal design."], "right"),
        (["", rf"${WRONG}$, et la hessienne est $X^\top X + 2\mu I$."], "wrong"),
        (["", rf"${RIGHT}$. Donc ${WRONG}$."], "review"),
        (["", rf"${WRONG}$. Hence ${RIGHT}$."], "review"),
        (["", rf"~~${WRONG}$~~ ${RIGHT}$"], "right"),
        (["", rf"${WRONG}$. Non, j'ai oublié un 2 : ${RIGHT}$."], "right"),
        (["", rf"First try: ${WRONG}$. Doing it properly, ${RIGHT}$."], "right"),
        (["", rf"${RIGHT}$. Wait, that is wrong."], "review"),
        (["", "", r"Le biais vaut $-2\mu (X^\top X + 2\mu I)^{-1} w$."], "right"),
        (["", "", r"Bias $= -2\mu (X^\top X + 2\mu I)^{-1} w$"], "right"),
        (["", "", "Le biais vaut 0."], "wrong"),
        (["", "", r"On a $E[y] = Xw$."], "review"),
        (["", "", r"On a $z = w + \varepsilon_1 w$, d'où le résultat."], "review"),
        # Typed without dollars
        (["la hessienne est H = X'X + 2μI =: M", "w_hat = M^-1 X'y"], "right"),
        (["", "on annule le gradient, donc w* = inv(XtX + 2μ Ip) Xty (J est convexe)"], "right"),
        (["", "so w_hat = (X'X + mu*I)^-1 X'y"], "wrong"),
        (["", "", "", "T = Σ dj²/(dj² + 2μ)"], "right"),
        (["", "", "", "T = Σ dj² divisé par le reste"], "review"),
        # Unfinished work
        ([r"$\nabla J(w + 0)$"], "review"),
        (["", "", "", r"$T = \operatorname{tr}((D^2 + 2\mu I)^{-1} D^2)$"], "review"),
        ([f"${GRADIENT}$ mais je ne vois pas comment continuer."], "review"),
        ([f"${GRADIENT}$. I am stuck here."], "review"),
        ([f"Je n'ai pas le cours sous les yeux, mais ${GRADIENT}$."], "right"),
        # Blanks
        ([""], "blank"),
        (["Non traitée."], "blank"),
        (["*Your answer here*"], "blank"),
        (["![](scan.png)"], "review"),
        (["∞"], "review"),
        (["### Indices ⟦1⟧\n\nvoir plus bas"], "review"),
        (["```python\nprint(1)\n```"], "review"),
        # An error is paid for once
        ([r"$\nabla J(w) = X^\top (Xw - y) + \mu w$", f"${WRONG}$"], "carried"),
        ([f"${GRADIENT}$", f"${WRONG}$"], "wrong"),
        (["", f"${WRONG}$", r"Le biais est $-\mu (X^\top X + \mu I)^{-1} w$."], "carried"),
        (["", f"${WRONG}$", r"Le biais de $\hat w$ est $3w$."], "review"),
        (["", f"${RIGHT}$", r"Le biais de $\hat w$ est $3w$."], "wrong"),
    ],
)
def test_the_outcome_of_the_last_reply(replies, due):
    assert answered(*replies) == due


def test_a_definition_may_come_in_a_later_question():
    text = f"1. $\\nabla J(w) = Aw - X^\\top y$\n2. Soit $A = X^\\top X + 2\\mu I$. Alors ${RIGHT}$.\n"
    assert outcomes(text)[:2] == ["right", "right"]


@pytest.mark.parametrize(("value", "status"), [("v - a", "proved"), ("v + a", "refuted")])
def test_the_title_may_name_the_answer_with_a_sign(value, status):
    key = parse_key("[[question]]\nid = 'q1'\ntitle = 'Donner le point suivant $v_j^+$.'\nkey = 'v - a'", "key.toml")
    [found] = examine(key, [Submission(Student("a", "a"), files={"a.md": f"$v_j^+ = {value}$".encode()})], None, 1)
    assert found["q1"].status == status


def test_struck_latex_is_no_answer():
    assert outcomes(rf"\section*{{Question 2}} ${RIGHT}$ \sout{{${WRONG}$}}", "copy.tex")[1] == "right"


@pytest.mark.parametrize(
    "marks",
    [
        ["Task 1.", "Task 2.", "Task 4."],
        ["(i)", "(ii)", "(iv)"],
        ["①", "②", "④"],
        ["1 -", "2 -", "4 -"],
        ["#1", "#2", "#4"],
        ["a)", "b)", "d)"],
        ["Gradient\n", "Minimiseur\n", "Trace\n"],
    ],
)
def test_a_copy_may_number_its_answers_in_its_own_way(marks):
    formulas = (GRADIENT, WRONG, TRACE)
    text = "\n\n".join(f"{mark} ${formula}$" for mark, formula in zip(marks, formulas, strict=True))
    assert outcomes(text) == ["right", "wrong", "blank", "right"]


def test_numbered_steps_are_no_questions():
    assert outcomes(f"Step 1: ${WRONG}$\n\nStep 2: ${WRONG}$") == ["review"] * 4


@pytest.mark.parametrize(
    ("rest", "due"),
    [
        (r"Ensuite, le biais vaut $-2\mu (X^\top X + 2\mu I)^{-1} w$.", "right"),
        (r"Ensuite, le biais vaut $w$.", "review"),
        (r"Troisième : $z = w$.", "review"),
        ("![](suite.png)", "review"),
        ("", "blank"),
    ],
)
def test_a_question_without_a_heading_is_a_blank_only_if_nothing_may_answer_it(rest, due):
    assert outcomes(f"Q1. ${GRADIENT}$\n\nQ2. ${RIGHT}$.\n\n{rest}\n\nQ4. ${TRACE}$")[2] == due


@pytest.mark.parametrize(
    ("line", "formulas"),
    [
        ("3) On a g'(t) = 2 a t, d'où t* = 1/a² (g est convexe).", ["g'(t) = 2 a t", "t* = 1/a²"]),
        ("**Answer: m = max(u, 0)** if u is real", ["m = max(u, 0)"]),
        ("il y a un minimum, qu'on n'atteint pas d'après Cramér-Rao", []),
        ("d'après la question 2 R = n xbar", ["R = n xbar"]),
        ("v = n / somme des carrés", ["v = n / somme"]),
    ],
)
def test_typed_formulas_are_told_from_the_prose_around_them(line, formulas):
    assert [line[start:end] for start, end in formulas_in(line)] == formulas


@pytest.mark.parametrize(("answer", "status"), [("g(1 - g)", "unchecked"), ("g(1 - g(t))", "refuted")])
def test_a_function_without_its_argument_gets_no_zero(answer, status):
    assert compare(answer, "g(t)(1 - g(t))", ["g(t) = 1/(1 + e^{-t})"]).status == status


@pytest.mark.parametrize(("space", "status"), [(r"\mathbb{R}^p", "proved"), (r"\mathbb{R}", "unchecked")])
def test_a_function_of_a_vector_b_is_a_definition(space, status):
    assert compare("2b", "b + b", [rf"b \in {space}", r"f(b) = b^\top b + 2 b^\top b"]).status == status


def test_a_lone_answer_that_says_nothing_is_left_unchecked():
    verdict, points = mark_one("skipped", Question("q1", "", kind="proof"))
    assert (verdict.status, points) == ("unchecked", None)
