"""Each spelling on the left is read as the plain LaTeX on the right."""

import pytest

from proofs.formula import unfold
from proofs.notation import read, spellings
from proofs.notation.lexer import tokenize
from proofs.notation.tokens import T

LATEX = [
    (r"\left\lVert y \right\rVert^2_2", r"\|y\|_2^2"),
    (r"\lVert y \lVert + ||y|| + \left|\left| y \right|\right|", r"\|y\|_2 + \|y\|_2 + \|y\|_2"),
    (r"||x| - |t||", r"\left| \left|x\right| - \left|t\right| \right|"),
    (r"|x||t| - 2|x|", r"\operatorname{abs}(x) \operatorname{abs}(t) - 2 \operatorname{abs}(x)"),
    (r"X^{\mathsf T} y + X^\intercal y + X' y + {}^tX y", r"X^\top y + X^\top y + X^\top y + X^\top y"),
    (r"\mathbf{X} \bm\beta", r"X \beta"),
    (r"\tfrac12 + {x \over t} + \frac\lambda2", r"\frac{1}{2} + \frac{x}{t} + \frac{\lambda}{2}"),
    (r"\mbox{tr}\, A + {\rm Tr}[A] + \text{trace}(A)",
     r"\operatorname{tr}(A) + \operatorname{tr}(A) + \operatorname{tr}(A)"),
    (r"\ln x + \exp\{t\} + \mathrm{e}^t", r"\log(x) + \exp(t) + \exp(t)"),
    (r"\sin^2 x + \cos(x)^2", r"(\sin(x))^2 + (\cos(x))^2"),
    (r"\underbrace{x^2}_{\text{a square}} \overset{(a)}{\geq} \boxed{0} \; .", r"x^2 \geq 0"),
    (r"x \!=\! \Big{(} t \Big{)} \label{eq:one} \nonumber", "x = t"),
    (r"\begin{align*} x &= t \\ &\quad + 1 \\ &\leq 2 \end{align*}", r"x = t + 1 \leq 2"),
    (r"x \in ]0, 1] \cup [2; +\infty[", r"x \in (0, 1] \cup [2, \infty)"),
    (r"0{,}25 x + \frac{1,5}{t}", r"0.25 x + \frac{1.5}{t}"),
    (r"[x]_+ + x^+", r"\max(x, 0) + \max(x, 0)"),
    (r"\mathbb{1}\{x > 0\} + I(x > 0) + \mathbf{1}_{[0, 1]}(x)", r"1_{x > 0} + 1_{x > 0} + 1_{x \in [0, 1]}"),
    (r"\left\{\begin{array}{ll} x & \text{si $x > 0$,} \\ 0 & \text{sinon.} \end{array}\right.",
     r"\begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}"),
    (r"\begin{vmatrix} x & 1 \\ 1 & t \end{vmatrix}", r"\det \begin{pmatrix} x & 1 \\ 1 & t \end{pmatrix}"),
    (r"|A| + \langle \beta, v \rangle + \beta \cdot v", r"\det(A) + \beta^\top v + \beta^\top v"),
    (r"\sum y_i + \Sigma_{i=1}^n y_i + \sum_{1 \le i \le n} y_i",
     r"\sum_{i=1}^n y_i + \sum_{i=1}^n y_i + \sum_{i=1}^n y_i"),
    (r"y_1 + y_2 + \dots + y_n", r"\sum_{i=1}^n y_i"),
    (r"y_1 y_2 \cdots y_n", r"\prod_{i=1}^n y_i"),
    (r"(y_1, \ldots, y_n)", "y"),
    (r"\sum_{\substack{j=1 \\ j \ne k}}^p v_j", r"\sum_{j \neq k} v_j"),
    (r"\sum_{i=1}^k y_i", r"\sum_{i \in \{1, \dots, k\}} y_i"),
    (r"\sum_{k \geq 0} x^k", r"\sum_{k=0}^\infty x^k"),
    (r"\sum_i y_i + X_{i1} + \lambda", r"\sum_i (y_i + X_{i,1}) + \lambda"),
    (r"\arg\min_x x^2 / 2 + t x", r"\operatorname*{argmin}_{x \in \mathbb{R}} \left\{ \frac{x^2}{2} + t x \right\}"),
    (r"\min_v \|v\| \text{ s.t. } X v = y", r"\min_{v \in \mathbb{R}^p, X v = y} \|v\|"),
    (r"\min \{ \|v\| : v \in \mathbb{R}^p, X v = y \}", r"\min_{v \in \mathbb{R}^p, X v = y} \|v\|"),
    (r"\partial (x t) / \partial x", r"\frac{d}{dx} (x t)"),
    (r"\frac{\partial^2 \|v\|^2}{\partial v \partial v^\top}", r"\nabla_v^2 \|v\|^2"),
    (r"(x^2 + 1)'", r"\frac{d}{dx} (x^2 + 1)"),
    (r"\int_0^1 x + 1 \, \mbox{d$x$}", r"\int_0^1 (x + 1) dx"),
    (r"e^{-x} \xrightarrow[x \to +\infty]{} 0", r"\lim_{x \to \infty} e^{-x} = 0"),
    (r"\lim_{x \downarrow 0} x", r"\lim_{x \to 0^+} x"),
    (r"y_i > 0 \text{ pour tout } i", r"\forall i \in \{1, \dots, n\}, y_i > 0"),
    (r"y_i > 0, \quad i = 1, \dots, n", r"\forall i \in [n] : y_i > 0"),
    (r"\{u \in \mathbb{R}^p, u_j = 1 \text{ si } v_j > 0\}",
     r"\{u \in \mathbb{R}^p \mid \forall j, v_j > 0 \implies u_j = 1\}"),
    (r"X_{\cdot j} + X_{:,j}", "X_j + X_j"),
    (r"\sum_i X_i^\top \beta", r"\sum_{i=1}^n X_{i,:} \beta"),
    (r"a_{jk}", "A_{jk}"),
    (r"\lambda_* + \hat{\bm\beta}^{*T} v", r"\lambda_\star + (\bm{\hat\beta}^\star)^\top v"),
    (r"\mathbb{V}\mathrm{ar}[Z] + V(Z) + \E Z + E|Z|",
     r"\operatorname{Var}(Z) + \operatorname{Var}(Z) + \mathbb{E}[Z] + \mathbb{E}[|Z|]"),
    (r"\Pr(Z > 0 | U = 1)", r"\mathbb{E}[\mathbf{1}_{Z > 0} \mid U = 1]"),
    (r"1_{|x|<t} + t\,1_{|x|>t}", r"\mathbf{1}_{|x| < t} + t \mathbf{1}_{|x| > t}"),
    (r"x ={} & t {}+ 1", "x = t + 1"),
    (r"X^+ y + \operatorname{pinv}(X) y", r"X^\dagger y + X^\dagger y"),
    (r"v \in \mathbb{R}^p \setminus \{0\}", r"v \in \mathbb{R}^p \setminus \{\mathbf{0}_p\}"),
    (r"\lambda_{\max}(\begin{pmatrix} 1 & x \\ x & 1 \end{pmatrix})", r"\lambda_{\max}([1, x; x, 1])"),
    (r"A \succeq t", r"A \succeq t I_p"),
    (r"y - \bar y", r"y - \bar y \mathbf{1}"),
    (r"C_n^k", r"\binom{n}{k}"),
]  # fmt: skip
TYPED = [
    ("inv(X'X + lambda*I) X'y", r"(X^\top X + \lambda I_p)^{-1} X^\top y"),
    ("np.linalg.solve(X.T @ X + lambda_*np.eye(p), v)", r"(X^\top X + \lambda I_p)^{-1} v"),
    ("2*t(X) %*% (X %*% beta)", r"2 X^\top (X \beta)"),
    ("X.T.dot(y * y)", r"X^\top (y \odot y)"),
    (r"(X'*X) \ v", r"(X^\top X)^{-1} v"),
    ("XT y + ^tX y", r"X^\top y + X^\top y"),
    ("Xbeta + beta_hat[j] * y", r"X \beta + \hat\beta_j y"),
    ("sum(y) + sum_i=1^n y[i] + sum(y_i, i=1..n)", r"\sum_i y_i + \sum_i y_i + \sum_i y_i"),
    ("x**2**3 + e^-x + e^2t + x^1/2", r"x^{2^3} + \exp(-x) + \exp(2t) + x^{1/2}"),
    ("1/2 x + 1/n sum_i y_i", r"\frac12 x + \frac1n \sum_i y_i"),
    ("1e-2 + exp(-0,5*x) + max(0,1) + max(0; 1,5)", r"0.01 + \exp(-0.5 x) + \max(0, 1) + \max(0, 1.5)"),
    ("(x > 0) * (abs(x) - t)+", r"\mathbf{1}_{x > 0} (|x| - t)_+"),
    ("x if x > 0 else 0", r"\begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}"),
    ("x si x > 0, 0 sinon", r"\begin{cases} x & x > 0 \\ 0 & \text{otherwise} \end{cases}"),
    ("[[1, x], [t, 0]] + [1, x; t, 0]",
     r"\begin{pmatrix} 1 & x \\ t & 0 \end{pmatrix} + \begin{bmatrix} 1 & x \\ t & 0 \end{bmatrix}"),
    ("x >= 0 and t != 1", r"x \geq 0 \land t \neq 1"),
    ("2 <beta, v>", r"2 \langle \beta, v \rangle"),
    ("x = ±1", r"x = 1 \lor x = -1"),
    ("(XᵀX + λI)⁻¹Xᵀy", r"(X^\top X + \lambda I_p)^{-1} X^\top y"),
    ("½‖y − Xβ̂‖₂² + √2·𝜆", r"\frac12 \|y - X \hat\beta\|_2^2 + \sqrt{2} \lambda"),
    ("∑ᵢ yᵢ² + Σ y_i", r"\sum_i y_i^2 + \sum_i y_i"),
    ("x\u00a0≤\u202f2 ⇔ x ∈ ]−∞; 2]", r"x \leq 2 \iff x \in (-\infty, 2]"),
    (r"$\(x\)$", "x"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "plain"), LATEX + TYPED)
def test_a_spelling_means_its_plain_form(scope, text, plain):
    assert unfold(read(text, scope).formula) == unfold(read(plain, scope).formula)


def test_no_spelling_in_the_tables_is_shadowed():
    for table in (spellings.SYMBOLS, spellings.OPENING, spellings.CLOSING, spellings.BARS, spellings.LETTERS):
        for spelling, canonical in table.items():
            assert [token.text for token in tokenize(spelling)] == [canonical], spelling
    for spelling, canonical in spellings.WORDS.items():
        first = tokenize(spelling + "(")[0]
        assert (first.kind, first.text) == (T.WORD, canonical), spelling
