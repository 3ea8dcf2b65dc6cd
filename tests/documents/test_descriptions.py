"""What prose says of letters: the formulas that it stands for, and what it leaves unknown."""

import pytest

from proofs import check_claim
from proofs.documents.cues import Mood
from proofs.documents.narrative import Remark, Statement, narrate
from proofs.documents.sources import load_text

MODEL = r"We have $y_i = a x_i + \varepsilon_i$. "
DESIGN = r"Let $X \in \mathbb{R}^{n \times p}$. "


def events(text, kind):
    return [event for event in narrate(load_text(text, "notes.md").blocks) if isinstance(event, kind)]


def spoken(text):
    return [each.chain.text.text for each in events(text, Statement) if each.spoken]


def obscure(text):
    return set().union(*(each.obscure for each in events(text, Remark)))


# Several wordings, a claim that each makes true, and one that it does not.
MEANINGS = [
    (
        [r"$A$ est une matrice réelle à $m$ lignes et $d$ colonnes, de rang $d$.",
         r"Let $A$ be an $m \times d$ matrix of full column rank.",
         r"Soit $A$ de format $m \times d$, dont les colonnes sont linéairement indépendantes."],
        r"(A^\top A)^{-1} A^\top A = I_d", r"A (A^\top A)^{-1} A^\top = I_m",
    ),
    (
        [r"La matrice $A$, dont les lignes sont les $a_i'$, est de taille $m \times d$.",
         r"Let $A$ be the $m \times d$ matrix with rows $a_1^\top, \dots, a_m^\top$.",
         r"$A$ has $m$ rows and $d$ columns, and $a_i^T$ denotes the $i$-th row of $A$."],
        r"A^\top A = \sum_i a_i a_i^\top", r"A^\top A = 2 \sum_i a_i a_i^\top",
    ),
    (
        [DESIGN + "On suppose les colonnes orthonormées.", DESIGN + "Assume that $X$ has orthonormal columns.",
         r"Let $X$ be an $n \times p$ matrix whose columns are orthonormal."],
        r"X^\top X = I", r"X X^\top = I",
    ),
    (
        [DESIGN + "On suppose les colonnes centrées.",
         DESIGN + r"On désigne par $x_1, \dots, x_p$ ses colonnes, que l'on suppose centrées."],
        r"\sum_i X_{ij} = 0", r"\sum_j X_{ij} = 0",
    ),
    (
        [r"The entries of $z$ are independent standard normals.",
         r"Les $z_i$ sont i.i.d. de loi normale centrée réduite."],
        r"E[(z_1 + z_2)^2] = 2", r"E[(z_1 + z_2)^2] = 4",
    ),
    (
        [DESIGN + "The columns have unit norm.", DESIGN + "Les colonnes de $X$ sont centrées et de norme 1."],
        r"\|X_{:,1}\| = 1", r"\|X\|_F = 1",
    ),
    (
        [r"Soit $t$ un réel strictement positif.", "Let $t$ be positive.", "Le paramètre $t$ est strictement positif."],
        "t > 0", "t > 1",
    ),
    (["Soit $t$ un réel positif.", "Let $t$ be a non-negative number."], r"|t| = t", "t > 0"),
    (["On prend $n$ au moins égal à 3.", "Let $n$ be an integer greater than 2."], "n > 2", "n > 3"),
    (["Soit $c$ compris entre 0 et 1.", "Suppose $c$ lies between $0$ and $1$."], r"c^2 \leq c", "c^2 < c"),
    (
        ["On dispose d'étiquettes $y_i$ valant $+1$ ou $-1$.", "The labels $y_i$ are either $-1$ or $1$."],
        "y_k^2 = 1", "y_k = 1",
    ),
    (
        [r"Soient $p_1, \dots, p_K$ des réels positifs de somme 1.",
         r"Let $p_1, \dots, p_K$ be nonnegative weights summing to one.",
         "Chaque classe a pour poids $p_k$ ; les poids sont positifs et leur somme vaut un."],
        r"\sum_k 2 p_k = 2", r"\sum_k p_k^2 = 1",
    ),
    (
        ["Let $H$ be a symmetric matrix whose smallest eigenvalue is $m$.",
         "Soit $H$ symétrique. On note $m$ sa plus petite valeur propre.",
         "Let $H$ be symmetric, and let $m$ and $M$ be the smallest and largest eigenvalues of $H$."],
        r"x^\top H x \geq m \|x\|^2", r"x^\top H x \leq m \|x\|^2",
    ),
    (
        ["Soit $K$ symétrique positive de taille $n$.", r"Let $K$ be an $n \times n$ covariance matrix."],
        r"x^\top K x \geq 0", r"x^\top K x \geq \|x\|^2",
    ),
    (
        [r"Let $u_1, \dots, u_k$ be orthonormal vectors.", r"Les $u_j$ sont des vecteurs unitaires."],
        r"u_j^\top u_j = 1", r"u_j^\top u_j = 2",
    ),
    (
        ["$f$ is convex and differentiable, and its gradient is Lipschitz with constant $L$.",
         "Soit $f$ une fonction convexe à gradient $L$-lipschitzien.", r"Assume $\nabla f$ is $L$-Lipschitz."],
        r"f(y) \le f(x) + \nabla f(x)^\top (y-x) + \frac{L}{2}\|y-x\|^2", r"|f(x) - f(y)| \leq L \|x - y\|",
    ),
    (
        [r"Soit $X_1, \dots, X_n$ un $n$-échantillon de loi de Poisson de paramètre $\lambda$.",
         r"Let $X_1, \dots, X_n$ be i.i.d. Poisson random variables with mean $\lambda$.",
         r"Les $X_i$ sont indépendantes, de même espérance $\lambda$ et de variance $\lambda$."],
        r"Var(\sum_{i=1}^n X_i) = n \lambda", r"Var(\sum_{i=1}^n X_i) = n^2 \lambda",
    ),
    (
        [r"Soit $X$ gaussienne de moyenne $m$ et de variance $s^2$.",
         r"Let $X$ be normally distributed with mean $m$ and standard deviation $s$."],
        r"E[(X - m)^4] = 3 s^4", r"Var(X) = s",
    ),
    (
        [MODEL + r"Les erreurs sont centrées, non corrélées et de même variance $\sigma^2$.",
         MODEL + r"The errors are independent with mean zero and common variance $\sigma^2$."],
        r"E[\varepsilon_1 \varepsilon_2 + \varepsilon_1^2] = \sigma^2", r"E[\varepsilon_1 \varepsilon_2] = \sigma^2",
    ),
]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "right", "wrong"), [(text, right, wrong) for texts, right, wrong in MEANINGS for text in texts]
)
def test_each_wording_has_the_meaning_intended(text, right, wrong):
    given = [r"X \in \mathbb{R}^{n \times p}"] * text.startswith(DESIGN) + spoken(text)
    assert check_claim(right, given).status.passed
    assert not check_claim(wrong, given).status.passed
    assert not obscure(text)


@pytest.mark.parametrize(
    "text",
    [
        "$X$ est-elle inversible ?", "Is $A$ symmetric?", "Montrer que $A$ est symétrique.",
        "Show that $A$ is symmetric and $B$ is invertible.", "Déterminer si $A$ est inversible.",
        "It remains to check that $A$ is symmetric.", "Il suffit que $A$ soit inversible.",
        "On ne suppose pas $X$ inversible.", "We do not assume that $A$ is symmetric.", "$A$ need not be invertible.",
        "Let $A$ be a non symmetric matrix.", "Let $A$ be a block diagonal matrix.", "$A$ est diagonale par blocs.",
        r"$A$ is invertible if and only if $\det A \neq 0$.", r"$A$ est inversible, si $\lambda > 0$.",
        r"If $\lambda > 0$, then $A$ is invertible.", r"For $\lambda > 0$, the matrix $A + B$ is invertible.",
        "$A$ is symmetric or skew-symmetric.", "On dit que $A$ est symétrique si $A = A^T$.",
        "The product of $A$ and $B$ is symmetric.", "The Hessian of $f$ is positive definite.",
        "Let $x$ be a positive multiple of $y$.", "Let $d$ be the diagonal of $A$.", "$f$ is convex on $[0, 1]$.",
        "$f$ is convex on compact sets.", "$f$ est convexe en $x$.", "Soient $n$ réels positifs.",
        "$X$ and $Y$ are independent given $Z$.", r"Sachant $\theta$, $X$ suit une loi de Poisson de moyenne $\theta$.",
        r"Soit $(X_1, \dots, X_n)$ un vecteur de $\mathbb{R}^n$.", "On cherche à minimiser $f$.",
        r"Let $\hat\beta$ be a minimiser of $F$ over $C$.", "Soit $k$ symétrique.", "Les erreurs sont centrées.",
        "Un des $x_i$ est non nul.", "Le produit des $x_i$ est positif.", "Some $x_i$ is nonzero.",
        "No $x_i$ is negative.", r"The nonzero coefficients $\beta_j$ are few.", "The largest $x_i$ is positive.",
        "Let $X$ and $Y$ have covariance $c$.", DESIGN + "Suppose $X$ is orthogonal.",
        r"Let $A$ and $B$ be of size $m \times n$ and $n \times p$ respectively.",
        DESIGN + r"On suppose les colonnes normalisées de sorte que $\|x_j\|^2 = n$.",
    ],
)  # fmt: skip
def test_what_is_asked_denied_restricted_or_said_of_something_else_is_not_assumed(text):
    assert spoken(text) == []


@pytest.mark.parametrize(
    ("text", "moods"),
    [
        ("If $A$ is symmetric and $B$ is diagonal, $C$ is invertible.", [Mood.IF, Mood.IF]),
        ("On suppose $A$ symétrique.", [Mood.SUPPOSE]),
        ("Donc $A$ est inversible.", [Mood.THEN]),
        ("Donc $t$ est strictement positif.", []),
    ],
)
def test_conditions_suppositions_and_conclusions_are_told_apart(text, moods):
    assert [each.mood for each in events(text, Statement)] == moods


def test_a_conclusion_does_not_justify_the_step_that_it_comes_from():
    found = events(r"On a $v^\top A v > 0$, donc $A$ est définie positive.", Statement)
    assert [each.spoken for each in found] == [False, True]


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        (r"On note $\hat\beta$ un minimiseur de $F(\beta) = \beta^2$.",
         r"\hat\beta \in \operatorname{argmin} F(\beta)"),
        (r"On note $\bar X_n$ la moyenne des $X_i$.", r"\bar X_n = \frac{1}{n} \sum_{i=1}^{n} X_i"),
        ("Find the minimiser $w^*$ of $J$.", r"w^* \in \operatorname{argmin} J"),
        (r"Elle s'annule pour $m = a/b$ ; on note $\hat m$ cette valeur.", r"\hat m = a/b"),
        (r"Soient $\mu_1, \dots, \mu_n$ les valeurs propres de $K$.", r"\mu_i = \operatorname{eigvals}(K)_i"),
        ("Let $W$ be the diagonal matrix with entries $p_i$.", r"W = \operatorname{diag}(p_i)"),
    ],
)  # fmt: skip
def test_names_given_in_words(text, formula):
    assert spoken(text) == [formula]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Let $T = X + Y$. The variance of $T$ is $2 v$.", r"\operatorname{Var}(T) = 2 v"),
        ("On pose $T = X + Y$. $T$ est sans biais. Sa variance vaut $2 v$.", r"\operatorname{Var}(T) = 2 v"),
        (r"Soit $\theta > 0$. $\hat\theta$ est biaisé, de biais $\theta/n$.",
         r"\mathbb{E}[\hat\theta] - \theta = \theta/n"),
        ("On a $B = A + I$, de déterminant $8$.", r"\det(B) = 8"),
        (r"So $s = 1/t$. This quantity tends to $0$ as $t \to \infty$.", r"\lim_{t \to \infty} \left( 1/t \right) = 0"),
        ("Suppose that the variance of $T$ is $2 v$.", None),
        ("Let $T = X + Y$. We scale it to make its variance $1/n$.", None),
        ("$T$ est sans biais. La moyenne empirique est meilleure. Sa variance vaut $v/n$.", None),
        (r"Soit $\theta^* > 0$ et $\theta > 0$. $\hat\theta$ est biaisé, de biais $\theta^*/n$.", None),
    ],
)  # fmt: skip
def test_claims_in_words_are_steps(text, claim):
    written = [each for each in events(text, Statement) if not each.spoken and not each.lead]
    assert [each.chain.text.text for each in written if each.mood == Mood.THEN] == [claim] * bool(claim)


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("Let $s$ be the step that brings the line closest to the origin.", {"s"}),
        ("Soit $Z$ une variable de Student.", {"Z"}), ("On a $a = r$, où $r$ est le résidu.", {"r"}),
        ("Consider the maximiser $t$.", {"t"}),
        ("Consider the residual $r$.", {"r"}), ("Let $p$ be a density.", {"p"}),
        ("Suppose $A$ is symmetric and stochastic.", {"A"}), ("Ici $c$ normalise la somme.", {"c"}),
        (DESIGN + "Les colonnes sont standardisées.", {"X"}),
        ("Let $u$ and $v$ be real numbers.", set()), (r"Let $\eta$ be the step size.", set()),
        (r"Soit $\lambda$ le paramètre de régularisation.", set()), ("Calculer $b$.", set()),
        ("On pose $r = y - x$. Ainsi $r$ est le résidu.", set()),
    ],
)  # fmt: skip
def test_letters_described_in_unknown_words_are_obscure(text, letters):
    assert obscure(text) == letters


@pytest.mark.parametrize(
    ("text", "unread"),
    [
        ("Suppose that the data are separable.", True),
        ("On pose $d = a - b$ et l'on suppose les classes égales.", True),
        ("On suppose les colonnes orthogonales.", True), (DESIGN + "On suppose les colonnes orthogonales.", False),
        ("On suppose la variance connue.", False), ("Assume that $a > 0$.", False),
        ("La fonction admet un minimum.", False), ("By assumption, the claim holds.", False),
    ],
)  # fmt: skip
def test_a_supposition_in_unknown_words_is_noted(text, unread):
    assert events(text, Remark)[-1].unread == unread
