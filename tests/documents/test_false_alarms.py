"""Right texts in which some formula is false when it is taken out of its context."""

import pytest

from proofs.checking.document import check_loaded
from proofs.documents.sources import load_text

RIGHT = {
    "two signs, each after words": r"Let $H \in \mathbb{R}^{d \times d}$. If all its eigenvalues are $\geq 0$ "
    r"($\Leftrightarrow H \succeq 0$), it curves up. If they are all negative ($\Leftrightarrow H \preceq 0$), down.",
    "a count for another model": r"Soit $c = 2m + 1$. Pour $m = 3$, $c = 7$. Sans la constante, $c = 3 + 3 = 6$.",
    "new data for a name": r"Let $a = 3$ and $V = 2a$. Then $V^2 = 36$. To practise, $$V = 8$$",
    "an equation in a letter that had a value": r"Pour $x = 4$, on trouve $3x + 1 = 13$. Le seuil : $3x + 1 = 22$.",
    "pi as a weight": r"The estimate solves $5\pi^2 - 3\pi - 1 = 0$. Hence $\pi = 4/5$ is close.",
    "a name for another quantity": r"Let $R = \frac{c^2}{m + 1}$. At best, $R = \frac{c^2}{m(m + 5) + 7}$.",
    "a second estimator": r"Soit $\ell(\theta) = n \ln \theta - \theta S$. On a $\ell'(\theta) = n/\theta - S$, qui "
    r"s'annule en $\hat\theta = n/S$. L'estimateur $\tilde\theta = \frac{n-1}{S}$ est sans biais.",
    "another estimate": r"Let $g(a) = m \log a - a T$, so that $g'(a) = m/a - T$. Hence $\hat a = m/T$."
    r" The unbiased version is $a^* = (m - 1)/T$.",
    "named columns": r"Let $B \in \mathbb{R}^{r \times s}$ have columns $u_1, \dots, u_s$, and $t \in \mathbb{R}^s$."
    "\n\n"
    r"Then $\frac{\partial}{\partial t_k} \|Bt\|^2 = 2 u_k^\top B t$.",
    "words before an arrow": r"Soit $L(u) = a u^2 - 2bu$. $$L'(u) = 2au - 2b$$ Au sommet $\iff au = b$.",
    "data after a local equality": "1. Dans cette question $b = a$, et $a + b = 2a$.\n2. A.N. : $a = 2$, $b = 8$.",
    "function that is not known": r"So $J(0) = 3$. Also $$J'(0) = (0.5)(-1) + (0.5)(1) + (-0.5)(2)$$",
    "estimate and its variance": r"On trouve $\hat\beta = 20/8 = 2{,}5$, d'où $\operatorname{Var}(\hat\beta) = 1/8$.",
    "two halves of a condition": r"It is a minimum iff $$a + 2b + c \geq 0 \quad\text{and}\quad a + 2b + c \leq 4$$",
    "words as a left side": r"We have $P(T > c) = \alpha$. We reject when the p-value $< \alpha$.",
    "another example": "The first law has $E[X] = m + c$.\n\nIt is known.\n\nThe second has $E[X] = 2m + c$.",
    "next example": "- One law has $E[X] = t$.\n- The other has $E[X] = t n$.",
    "equation for a mean": r"The law is the same on both sides, so $\mathbb{E}(X) = -\mathbb{E}(X) = 0$.",
    "examples in a list": r"On a par exemple, pour $c = 1400$, $c = 1410$, $c = 1420$.",
    "two examples in a sentence": r"On pose $N = 2^n$. Pour $n = 5$ cela fait $N = 32$, pour $n = 15$ cela fait plus.",
    "approximations in brackets": r"So $c = 10^2$ is large, and the other is small ($\approx 1$).",
    "constant in an unknown letter": r"$$L = -\log s - \frac{c^2}{s} + \text{const} = -\frac{c^2}{s} + \text{const}$$",
    "mean of a process": r"So $$E(X_t) = E(E(X_t \mid X_{t-1})) = E(2N \frac{X_{t-1}}{2N})$$",
    "density in the plane": r"On a $f(u, v) = \frac{1}{2\pi} \exp\left(-\frac{u^2 + v^2}{2}\right)$.",
    "values in a row": r"We find $$\bar y_i = 120 \qquad \bar y_i = 130$$",
    "prior up to a constant": r"That is, $$p(\sigma^2) \propto \frac{1}{\sigma^2}$$",
    "shapes": r"We get $$[1 \times p] = [1 \times n] \times [n \times p]$$",
    "value at a point": r"Let $f(u) = e^u + u^2$. With $f''(a) = 3$ we go on.",
    "weights of a mixture": r"So $$\sum_{i=1}^k w_i (m_i^2 + s^2) = \sum_{i=1}^k w_i m_i^2 + s^2$$",
    "supposed in words": r"Suppose the slope is always the same: "
    r"$$x - \sum_{j=0}^t c^j g(x^{[j]}) = x - g(x^{[t]}) \sum_{j=0}^t c^j$$",
    "next iterate": r"On part de $w = 0$, d'où $w^+ = 0 + 1/2{,}5$.",
    "equation": r"The circle $s^2 + t^2 = 1$ meets the line $s - t = 0$ twice.",
    "system": "Consider\n\\begin{align*}\n2s + 3t - r &= 1 \\\\\n2s - 3t - r &= 1\n\\end{align*}",
    "system without a cue": "\\begin{align*}\n2s + 3t - r &= 4q \\\\\n2s - 3t - r &= 4q\n\\end{align*}",
    "eigenvector": r"Then $Mv = \lambda v$, so $v^\top M v = \lambda v^\top v$.",
    "stationary point": r"Let $h(t) = t^3 - 3t$. Extrema lie where $h'(t) = 0$, that is $3t^2 - 3 = 0$.",
    "identity until its last link": r"Let $h(t) = t^2 - 4t$. We get $h'(t) = 2t - 4 = 0$.",
    "optimum named by its variable": r"Let $\hat t \in \operatorname{argmin}_t (t - c)^2$. At the "
    r"optimum we have $2(t - c) + c - t = 0$.",
    "symmetric, said elsewhere": "All our matrices are symmetric.\n\nHence $\\nabla_v (v^\\top Q v) = 2Qv$.",
    "orthonormal, said elsewhere": "The columns of $U$ are orthonormal.\n\nSo $(U^\\top U)^{-1} U^\\top "
    "z + z^\\top z\\, U^\\top z = (1 + z^\\top z) U^\\top z$.",
    "binary labels": r"With binary labels, $\sum_{i=1}^n (y_i - q)^2 = \sum_{i=1}^n y_i - 2q "
    r"\sum_{i=1}^n y_i + n q^2$.",
    "positive, unsaid": r"$$\sqrt{4 c^2 t^2} + c + t = 2 c t + c + t$$",
    "letter defined in words": "Write $m$ for the average of the sample.\n\nThen $\\sum_{i=1}^n (x_i - "
    "m)^2 = \\sum_{i=1}^n x_i^2 - n m^2$.",
    "letter named in French": r"On écrit $m$ pour le centre du nuage. Donc $\sum_{i=1}^n (x_i - m)^2 = "
    r"\sum_{i=1}^n x_i^2 - n m^2$.",
    "cells of a table": r"\begin{align} \frac{s^2}{t^2} & \quad s^2 = t^2 & F & = \frac{a}{b} \end{align}",
    "variable that counts": r"We find $$P(N > 2) = 1 - P(N = 1) - P(N = 2)$$",
    "variable that is continuous": r"Hence $P(\min(U, V) < 3) = 1 - P(\min(U, V) > 3)$.",
    "values that a variable takes": r"Score $W = 1$ for a win. Then $$1 \times P(W = 1) + 0 \times P(W = 0) = 1/4$$",
    "name of two letters": r"Let $L(t) = t^3 (1 - t)$. Thus $LL(t) = \ln(L(t))$.",
    "bold type dropped": r"Thus $2 M_a \mathbf{u} - 2 M_a \mathbf{v} = 2 \mathbf{M}_a (\mathbf{u} - \mathbf{v})$.",
    "number with a space": r"The gap is $0. 75 - 0.25 = 0.5$.",
    "three lines": r"The triangle lies between the lines $y = 0$, $x = y$ and $x = 4 - y$.",
    "equivalence that is to be checked": r"So $2 a - c z = 0 \iff z = 2a / c$. It remains to check the bound: "
    r"$|2a| \leq 1 \iff |a| \leq 1/2$.",
    "example without its index": r"Let $f(\mathbf{x}^{(i)} | \mathbf{w}) = \mathbf{w}^\top \mathbf{x}$. Thus "
    r"$\frac{\partial f(\mathbf{x}^{(i)} | \mathbf{w})}{\partial \mathbf{w}} = (\mathbf{x}^{(i)})^\top$.",
    "end of a proof of uniqueness": r"We saw that $$G(m) + \|A d\|^2 \leq (G(u) + G(v)) / 2$$ But $G(u) \leq G(m)$, "
    r"and likewise for the other. Hence $\|A d\|^2 \leq 0$.",
    "unbiased": r"The estimator is unbiased: $\mathbb{E}[\hat\theta] = \theta$.",
    "same law": r"$$\mathbb{E}[X_1 + X_2] + \mathbb{E}[X_1] = 2\mathbb{E}[X_1] + \mathbb{E}[X_1]$$",
    "function reused": "Take $f(t) = t^2 + t$, so $f'(t) = 2t + 1$.\n\nAnother one is $f(t) = t^2 - t$, "
    "and $f'(t) = 2t - 1$.",
    "function reused in another form": "## One\n\nHere $f(t) = t^2 + t$.\n\n## Two\n\nNow $f(t) = t(t - 1)$.",
    "redefinition that cannot be read": "Let $f(t) = t^2$.\n\nLet $f(t) = \\mystery{t}$. Then $f'(t) = 3t$.",
    "update": r"Each round does $w = w - \eta (w - c)$, or $w \leftarrow w - \eta (w + c)$.",
    "constant dropped": r"Up to a constant, $\log(2 e^{-t^2} e^{s t}) = -t^2 + s t$.",
    "added constant": r"$$-\log(3 e^{-(t - s)^2}) = (t - s)^2 + C$$",
    "argmin": r"$$\arg\min_t \frac{1}{2}(t - c)^2 + 3 = \arg\min_t (t - c)^2$$",
    "Taylor": r"Near zero $e^t \approx 1 + t + \frac{t^2}{2}$.",
    "rounded": r"This gives $\frac{2}{9} = 0.22$ and $\frac{1}{3} = 0,33$.",
    "false on purpose": r"A common mistake is to write $(s + t)^2 = s^2 + st + t^2$.",
    "refuted by the next sentence": r"One might write $(s + t)^2 = s^2 + st + t^2$. C'est faux.",
    "question": r"Does $(s + t)^2 = s^2 - 2st + t^2$ hold?",
    "marked": "<!-- corrige: false -->\n$$(s + t)^2 = s^2 + st + t^2$$",
    "does not commute": r"In general $AB \neq BA$.",
    "abstract inequality": r"By smoothness, $f(y) \leq f(x) + f'(x)(y - x) + \frac{L}{2}(y - x)^2$.",
    "densities": r"Let $p(x) = 2x$. Then $p(x, y) = p(y) p(x) + p(y)$.",
    "case that has ended": "For $t > 0$ things are simple.\n\nNothing else is needed.\n\nThus "
    "$\\frac{d}{dt}(|t| + t^2) = 1 + 2t$.",
    "other case in words": r"If $t > 0$ then $|t| + 3t^2 = t + 3t^2$. Otherwise $|t| + 3t^2 = -t + 3t^2$.",
    "unbalanced bracket": r"$$(s + t)^2 = (s^2 + 2st + t^2$$",
    "loose declaration": r"Let $M \in \mathbb{R}^d$ hold the data and $c \in \mathbb{R}^d$. Then $\|z - "
    r"Mc\|^2 = (z - Mc)^\top (z - Mc)$.",
    "model": r"In the model $z = c\,t + \varepsilon$, put $R(c) = (z - c t)^2$. Then $R'(c) = -2t(z - ct)$.",
    "logarithm in base two": r"A fair coin has entropy $-2 \cdot \frac12 \log \frac12 = 1$.",
    "modular arithmetic": r"Modulo five, $3 \cdot 4 = 2$.",
    "gradient for one example": r"Let $J(w) = \sum_{i=1}^n (y_i - w x_i)^2$. "
    r"For one example, $J'(w) = 2 x_i (w x_i - y_i)$.",
    "one side of a kink": r"On the active units, $\frac{d}{dw} \max(0, w^2 c - 1) = 2 w c$.",
    "contradiction": r"Soit $t \in \mathbb{R}$. Supposons $t^2 < 0$. Alors $t^2 + 1 < 1$, ce qui est absurde.",
}


@pytest.mark.parametrize("name", RIGHT)
def test_nothing_is_flagged(name):
    result = check_loaded(load_text(RIGHT[name], "notes.md"))
    assert result.steps
    assert [(step.claim.text, step.verdict.reason) for step in result.findings] == []


SHEET = r"Soient $a \in \mathbb{R}^n$ et $b \in \mathbb{R}^n$, ainsi que $c > 0$. On pose $h(t) = c\|t - a\|^2$."


@pytest.mark.parametrize(
    "text",
    [
        r"Raisonnons par l'absurde avec $a \neq b$. Il vient alors $2 a^\top b < \|a\|^2 + \|b\|^2$.",
        r"Vérifions que $b_k = \frac{a_k}{1 + c}$ convient. On a alors $(1 + c) b_k - a_k + c = c$.",
        r"On a $|c| \, \|a\| + c = c (\|a\| + 1)$.",
        r"Soit $u \in \mathbb{R}^n$ un vecteur unitaire. Alors $u u^\top u = u$.",
        r"Soit $m$ un minimiseur de $h$. Alors $h(m) \leq h(b)$.",
    ],
)
def test_what_the_prose_supposes_is_in_force(text):
    result = check_loaded(load_text(text, "notes.md"), [load_text(SHEET, "sheet.md")])
    assert result.steps[-1].status == "proved"
    assert not result.findings


@pytest.mark.parametrize(
    "text",
    [
        "Let $g(t) = t$ for $t > 0$. We have\n\n$$h(s) = s^3.$$\n\nSo $h'(s) = 3s^2$.",
        "Let $h(s) = s^2$.\n\nLet $h(a, b) = a^2 b$. Then $\\frac{\\partial h}{\\partial a} = 2ab$.",
        "Let $h(a, b) = a^2 b$. Then $\\frac{\\partial h(\\cdot)}{\\partial a} = 2ab$.",
    ],
)
def test_a_function_is_its_latest_definition(text):
    assert check_loaded(load_text(text, "notes.md")).steps[-1].status == "proved"


@pytest.mark.parametrize(("shown", "right"), [("0.67", True), ("0.66", True), ("0.6", True), ("0.8", False)])
def test_a_decimal_is_rounded_or_cut(shown, right):
    (step,) = check_loaded(load_text(rf"This gives $\frac{{2}}{{3}} = {shown}$.", "notes.md")).steps
    assert step.status.passed == right


def test_a_last_digit_is_not_rounded_up_from_a_tenth_of_it():
    (step,) = check_loaded(load_text(r"This gives $\frac{1}{1000} = 0.01$.", "notes.md")).steps
    assert not step.status.passed


def test_a_count_that_is_defined_in_words_is_not_chosen_freely():
    text = r"Let $K$ be the size of the support. Then $\sum_{k=1}^n a_k^2 + c \, n = \sum_{k=1}^K a_k^2 + c \, n$."
    assert not check_loaded(load_text(text, "notes.md"), [load_text(SHEET, "sheet.md")]).findings


def test_the_conclusion_of_one_case_does_not_prove_that_of_another():
    text = "Let $w \\in \\mathbb{R}^n$.\n\nIf $c > 1$, then $w_k = c - 1$.\n\nIf $c < -1$, then $w_k = c - 1$."
    assert not check_loaded(load_text(text, "notes.md")).steps[-1].status.passed


def test_a_hypothesis_that_would_do_is_named_and_the_step_is_not_confirmed():
    (step,) = check_loaded(load_text(RIGHT["symmetric, said elsewhere"], "notes.md")).steps
    assert step.status == "unchecked"
    assert r"Q^\top = Q" in step.verdict.reason


def test_a_hypothesis_that_has_lapsed_is_shown_as_a_condition():
    text = "If $t > 0$ then $|t| = t$.\n\nThus $|t| + 3t^2 = t + 3t^2$."
    step = check_loaded(load_text(text, "notes.md")).steps[-1]
    assert step.status.passed
    assert step.verdict.conditions == ("t > 0",)


def test_a_moment_is_not_accused_by_a_wrong_density():
    text = (
        r"$$\pi(t \mid x) \propto t^{a-1} e^{-bt} \, t^s e^{-nt} \propto t^{a+s-1} e^{-(b-n)t}$$ "
        r"C'est une loi Gamma, donc $E[t \mid x] = \frac{a+s}{b+n}$."
    )
    result = check_loaded(load_text(text, "notes.md"))
    assert [*result.findings] == [result.steps[-2]]


def test_a_formula_in_prose_that_is_mostly_not_understood_is_only_a_doubt():
    last = r"Let $a$ be the usual thing. Then $(a + b)^2 = a^2 + ab + b^2$."
    unread = "".join(f"Then $\\mystery {letter}^2 + {letter} = 7$.\n\n" for letter in "cghmqrs")
    assert len(check_loaded(load_text(last, "notes.md")).findings) == 1
    result = check_loaded(load_text(unread + last, "notes.md"))
    assert not result.findings
    assert result.steps[-1] in result.doubts


@pytest.mark.parametrize(
    "text",
    [
        r"So $\mathbb{P}(N) \leq \sum_{q \in \mathbb{N}^*} \mathbb{P}(C_q)$.",
        r"Each has a weight (e.g. $W_i = \rho_{i:T(i)-1}$).",
    ],
)
def test_an_odd_size_is_no_internal_error(text):
    assert [step.verdict.cause != "internal" for step in check_loaded(load_text(text, "notes.md")).steps] == [True]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $k(x, z) = (1 + xz)^2$. Take $x = 1$, $z = 1$. There are $286$ features for $d = 10$, $k = 3$.",
        r"Soit $m(a) = 2a$. Prenons $a = 3$. On trouve $56$ modèles pour $p = 8$, $m = 3$.",
        r"Suppose it were a kernel. That would give $k(1, 2)^2 \le k(1, 1) k(2, 2)$, that is $4 \le 2$. So no.",
        r"Si c'était le cas, on aurait donc $1 < 0$.",
        "Take $\\lambda = 1$.\nThus $f(x) = \\min(x, 2)$.\n\nNow the other kernel, with $\\lambda = 0.1$. "
        "So $f(0) \\approx 0.80$.",
        "Prenons $c = 2$.\nOn trouve $a = 3 + 4 = 7$.\n\nAutre échantillon, avec $c = 5$. Il vient $2a \\approx 3.1$.",
        r"D'où $\gamma(h) = \phi\,\gamma(h-1) = \phi^h\gamma(0)$.",
        r"Therefore $u(m) = r\,u(m-1) = r^m u(0)$.",
        r"Supposons-les séparés : \[ a+c+b\ge1,\quad -a-c+b\ge1,\quad a-c+b\le-1,\quad -a+c+b\le-1. \]",
        r"Soit $f(t) = \frac12(t-z)^2 + \lambda|t|$. Bref, "
        r"\[ t^* = S_\lambda(z) = \operatorname{sign}(z)(|z|-\lambda)_+. \]",
        "Let $C(q) = (q - p)^2$. It is minimised at $q = p$. For $p = 0.7$, $q = 0.5$: $C(q) = 0.04$.",
        "Soit $h(u) = (u - a)^2$. Le minimum est atteint en $u = a$.\n\nSi $0$ est entre eux, $|2a| \\le 2|a - u|$.",
        r"Let $z = (2, 1, 0)$. A unit step on the scores gives $z = (1.335, 1.755, -0.090)$.",
        r"On trouve $R = 0.16 + 0.04 = 0.2$. Avec une autre moyenne, on obtient $R = 0.16 + 0.36$.",
        "First pass: we get $a b = 4$.\n\nSecond pass: we get $a b = 2.5$.\n\nAt convergence, $(a b)^{-1} = 0.45$.",
        r"Or $\|x_i - x_j\|^2 = 2(1 - \rho)$ avec $\rho = x_i^T x_j$.",
        r"The columns are scaled, so $\frac1n x_j^\top(r + x_j b) = b + \frac1n x_j^\top r$.",
        r"Soit $b = (X'X + \lambda I)^{-1}X'Y$. Si l'on divise par $n$, on trouve $b = (X'X + n\lambda I)^{-1}X'Y$.",
        r"Let $t = s / (1 + c)$. If we multiply the penalty by two, we get $t = s / (1 + 2c)$.",
        r"Soit $f(x) = x^2 + ax$. En dérivant le lagrangien, $\lambda = -(2x + a)$.",
        r"Let $f(x) = x^2$ and $h(x) = x$. Each round sets $f = f + \lambda h$.",
        r"We have \[ \lambda I \preceq \frac1n X^T W X + \lambda I. \]",
        r"The iterates are $v = 5$, then $v = 29$, then $v = 173$. After one step, $2v + 1 = 11$.",
        r"The group $v = (3, 4)$ goes to $0.6v = (1.8, 2.4)$, while $v = (1, -1)$ is killed.",
        "Si le minimiseur est positif, $b - z + c = 0$, donc $b = z - c$.\n\nS'il est négatif, $b = z + c$.",
        r"Soient $\beta^1, \beta^2$ deux solutions. Donc $X\beta^1 = X\beta^2$.",
        r"Soit $\ell(t) = yt - \log(1 + e^t)$. Avec d'autres étiquettes, $-\ell(t) = \log(1 + e^{-yt})$, "
        r"et $\ell'(t) = \frac{y}{1 + e^{yt}}$.",
        r"On trouve $c = (2, -2, 0, 0)$, de variance $8/4 = 2$.",
        r"Ici $s^2 = 0.2$, et $se = \sqrt{0.2/5}$.",
        r"On a $c(\lambda) = \frac{1+\lambda}{2}$. Elle atteint la borne $\lambda$ en $\lambda_2 = 1$.",
    ],
)
def test_a_letter_or_a_formula_that_is_put_to_another_use_is_no_finding(text):
    assert not check_loaded(load_text(text, "notes.md")).findings
