"""Each rule about prose in two wordings. `«right¦wrong»` marks the place of a slip in the last step."""

import re

import pytest

from proofs.checking.document import check_loaded
from proofs.documents.sources import load_text

CHOICE = re.compile("«(.*?)¦(.*?)»")

WORDINGS = {
    "a mistake of a classifier is no warning": (
        r"The stump makes two mistakes. Each other point has weight $0.1 \times 0.5 / 0.8 = «0.0625¦0.0825»$.",
        r"A mistake on this point costs $(a + 1)^2 - a^2 = «2¦»a + 1$.",
    ),
    "a name on the right of =:": (
        r"Write $t^2 + 1 =: q(t)$. Then $q(2t) = «4¦2»t^2 + 1$.",
        r"On pose $a + b \eqqcolon s$. Alors $s^2 - a^2 = «2¦»ab + b^2$.",
    ),
    "an equivalence with the formula before": (
        r"Soit $c > 0$. On cherche quand $2t + c \geq 0$, ce qui équivaut à $t «\geq¦\leq» -c/2$.",
        r"Let $c > 0$. We need $ct - 1 < 0$, which holds if and only if $t «<¦>» 1/c$.",
    ),
    "the sign of what was just worked out": (
        r"Soit $g(t) = t^2 - 6t$. On a $g'(t) = 2t - 6$. Cette dérivée est positive si et seulement si "
        r"$t «\geq¦\leq» 3$.",
        r"Let $g(t) = e^t - 2t$. Then $g'(t) = e^t - 2$. This vanishes if and only if $t = «\log 2¦\log 3»$.",
    ),
    "an interval before a formula": (
        r"Soit $h(t) = |t| + t^2$. Sur $]0, +\infty[$, $h'(t) = 2t «+¦-» 1$.",
        r"Let $h(u) = 3|u| + u^3$. On the interval $(-\infty, 0)$, $h'(u) = 3u^2 «-¦+» 3$.",
    ),
    "a reason after the claim": (
        r"On a $|a| + ab = a(«1¦2» + b)$ car $a > 0$.",
        r"Hence $\sqrt{c^2} \, t + c = c(«1 - t¦1 + t»)$, because $c < 0$.",
    ),
    "a conclusion after other words": (
        r"Soit $u = a + b$ et $v = a - b$, si bien que $uv = a^2 «-¦+» b^2$.",
        r"Let $u = 2a + b$ and $v = 2a - b$, whence $u + v = «4¦2»a$.",
    ),
    "a density in words": (
        r"Soit $X$ de densité $3x^2$ sur $[0, 1]$. Alors $E(X) = «\frac{3}{4}¦\frac{1}{4}»$.",
        r"Let $\theta > 0$ and let $Y$ have density $\frac{2y}{\theta^2}$ on $[0, \theta]$. "
        r"Then $\mathbb{E}[Y^2] = \frac{\theta^2}{«2¦4»}$.",
    ),
    "a law before its sample": (
        r"Le nombre de pannes suit une loi de Poisson de paramètre $\lambda$. Soit $X_1, \dots, X_n$ un échantillon "
        r"i.i.d. Alors $E(X_1^2) = \lambda «+¦-» \lambda^2$.",
        r"The waiting time follows an exponential distribution with rate $\mu$. Let $T_1, \dots, T_n$ be i.i.d. "
        r"Then $E[T_1^2] = \frac{«2¦1»}{\mu^2}$.",
    ),
    "the next term of a sequence": (
        r"On pose $x_{k+1} = x_k - \eta (x_k - a)$ et $e_k = x_k - a$. Alors $e_{k+1} = (1 «-¦+» \eta) e_k$.",
        r"Let $w^{(t+1)} = \frac{w^{(t)} + c}{2}$ and $d^{(t)} = w^{(t)} - c$. Then $d^{(t+1)} = d^{(t)} / «2¦4»$.",
    ),
    "a derivative in a new variable": (
        r"Soit $\ell(\sigma) = -n \log \sigma - \frac{s}{2\sigma^2}$. On pose $v = \sigma^2$. Alors "
        r"$\frac{\partial \ell}{\partial v} = -\frac{n}{2v} + \frac{s}{«2¦»v^2}$.",
        r"Let $F(a) = a^4 + c a^2$ and put $u = a^2$. Then $\frac{\partial F}{\partial u} = «2¦4»u + c$.",
    ),
    "a condition after such that": (
        r"Soit $a$ un réel tel que $a > 2$. Alors $|a - 2| + a^2 = a^2 + a «-¦+» 2$.",
        r"Let $c$ be a real number such that $c < 0$. Then $|c| t + c = c(1 «-¦+» t)$.",
    ),
    "a case in brackets": (
        r"Soit $f(t) = |t|$. (Si $t < 0$, $f(t) = -t$.) On a $f(t)^2 + f(t) = t^2 «+¦-» |t|$.",
        r"Let $g(u) = \max(u, 0)$. (If $u > 0$, $g(u) = u$.) We have $2 g(u) - u + c = c «+¦-» |u|$.",
    ),
    "a constant that is said to be one": (
        r"Soit $F(w) = (w - a)^2$. On a $F(w) = w^2 «-¦+» 2aw + C$, où $C$ ne dépend pas de $w$.",
        r"Let $G(t) = (b + 2t)^2$. Then $G(t) = 4t^2 + «4¦2»bt + K$ for a constant $K$.",
    ),
    "moments after where": (
        r"Soit $Y = a + \varepsilon$, où $E(\varepsilon) = 0$ et $V(\varepsilon) = \sigma^2$. "
        r"Alors $E(Y^2) = a^2 «+¦-» \sigma^2$.",
        r"Let $Z = 2U + c$, where $\mathbb{E}[U] = m$. Then $\mathbb{E}[Z] = «2¦»m + c$.",
    ),
    "a gradient in a matrix": (
        r"Let $W \in \mathbb{R}^{k \times d}$, $x \in \mathbb{R}^d$ and $u \in \mathbb{R}^k$. "
        r"Then $\nabla_W (u^\top W x) = «¦2»u x^\top$.",
        r"Soient $A \in \mathbb{R}^{n \times p}$ et $B \in \mathbb{R}^{n \times p}$. "
        r"On a $\nabla_A \operatorname{tr}(B^\top A) = «B¦B^\top»$.",
    ),
    "questions that run on": (
        r"(a) Si $t > 0$, on a $|t| = t$. (b) Si $t < 0$, on a $|t| + t^2 = t^2 «-¦+» t$.",
        r"(i) Suppose $c > 1$. Then $|c - 1| = c - 1$. (ii) Suppose $c < 1$. Then $|c - 1| + 2c = «1 + c¦3c - 1»$.",
    ),
    "a function given piece by piece": (
        "Pour $0 \\leq x \\leq 1$ : $F(x) = \\int_0^x 2 \\, du = 2x$.\n"
        r"Pour $1 < x \leq 2$ : $F(x) = \int_{x-1}^1 2 \, du = 4 «-¦+» 2x$.",
        "If $s < 0$, $H(s) = \\int_s^0 r \\, dr = -s^2/2$.\n\nIf $s > 0$, $H(s) = \\int_0^s 4r \\, dr = «2¦4»s^2$.",
    ),
    "words on the left of an arrow": (
        r"Soit $g(t) = t^2 - 2at$. On a $g'(t) = 2t - 2a$. Dérivée nulle $\iff 3t = «3¦-3»a$.",
        r"Let $h(u) = e^u - cu$. Then $h'(u) = e^u - c$. The slope is zero $\Leftrightarrow 2e^u = «2¦4»c$.",
    ),
    "the zero of a derivative, after when": (
        r"Soit $g(t) = e^t + c e^{-t}$. On a $g'(t) = e^t - c e^{-t}$. La dérivée s'annule quand $e^{2t} = «¦-»c$.",
        r"Let $h(u) = u^3 - 3au$, so $h'(u) = 3u^2 - 3a$. The derivative vanishes when $u^2 = «¦3»a$.",
    ),
    "a solution with a label": (
        r"On résout $a + b\lambda = \lambda$ : $$\lambda_2 = \frac{a}{1 «-¦+» b}$$",
        r"The two meet when $2t + c = ct$, which happens at $$\boxed{t_{\max} = \frac{c}{c «-¦+» 2}}$$",
    ),
    "an expression that is said to vanish": (
        r"Le mode annule $\frac{a - 1}{\theta} - b$, ce qui donne $\hat\theta = \frac{a «-¦+» 1}{b}$.",
        r"Setting $2(w - c) + 2\lambda w$ to zero gives $w^* = \frac{c}{1 «+¦-» \lambda}$.",
    ),
    "a closing condition inside a case": (
        r"Soit $h(t) = t^2 - 2zt + 2c|t|$. Pour $t > 0$, $h'(t) = 2t - 2z + 2c$, qui s'annule en "
        r"$t_+ = z «-¦+» c$, valable si $z > c$.",
        r"Let $g(u) = u^2/2 - bu + c|u|$. If $u < 0$, $g'(u) = u - b - c$, which vanishes at "
        r"$u_- = b «+¦-» c$ provided $b < -c$.",
    ),
    "a usual name after the word": (
        "Soit $J(w) = w^4 + cw^2$.\n\n## Calculer la hessienne\n\nOn dérive deux fois. $$H = 12w^2 «+¦-» 2c$$",
        "Let $F(v) = \\|Av - b\\|^2$.\n\n1. Find the gradient. It is easy. $$g = «2¦-2»A^\\top(Av - b)$$",
    ),
    "the information": (
        r"Soit $\ell(a) = n \ln a - aT$. L'information de l'échantillon est $I_n(a) = n / a^{«2¦3»}$.",
        r"With $\ell(t) = n \log t - tS$, one observation has Fisher information $I(t) = «¦-»1 / t^2$.",
    ),
    "a step of Newton's method": (
        r"Soit $f(x) = x^4 + cx$. La méthode de Newton donne $x_{k+1} = x_k «-¦+» \frac{4x_k^3 + c}{12x_k^2}$.",
        r"Let $J(w) = e^w - aw$. Newton's update is $$w^{+} = w «-¦+» (e^w - a) / e^w$$",
    ),
    "a function called P": (
        r"On pose $P(x) = x^2 + c$. Alors $P(2u) = «4¦2»u^2 + c$.",
        r"Let $P(\beta) := (\beta - a)^2$. Then $P(a + 3h) = «9¦3»h^2$.",
    ),
    "rows that go without saying": (
        r"Soit $X \in \mathbb{R}^{n \times p}$ et $x_i \in \mathbb{R}^p$. On a "
        r"$\sum_{i=1}^n x_i x_i^\top + c I = X^\top X «+¦-» c I$.",
        r"Let $A \in \mathbb{R}^{n \times d}$, $a_i \in \mathbb{R}^d$ and $v \in \mathbb{R}^d$. Then "
        r"$\sum_{i=1}^n (a_i^\top v)^2 = «¦2»\|Av\|^2$.",
    ),
    "a moment under a model": (
        r"Modèle : $Y_i = \beta x_i + \varepsilon_i$, avec des bruits centrés. On a "
        r"$E[\sum_{i=1}^n x_i Y_i] = \beta \sum_{i=1}^n x_i«^2¦»$.",
        r"The model is $y_i = a + \epsilon_i$, with $n > 2$, $E(\epsilon_i) = 0$ and $V(\epsilon_i) = s^2$."
        "\n\n"
        r"Then $E[\sum_{i=1}^n y_i^2] = n(a^2 «+¦-» s^2)$.",
    ),
    "a sample with a noun of its own": (
        r"On note les temps d'attente $X_1, \dots, X_n$, supposés indépendants et de loi uniforme sur $[0, \theta]$. "
        r"On a $E(X_1^2) = \theta^2 / «3¦2»$.",
        r"We record the numbers of claims $Y_1, \dots, Y_n$, independent and Poisson with mean $\mu$. "
        r"Then $E[Y_1 Y_2] = «¦2»\mu^2$.",
    ),
    "a sign between two formulas": (
        r"On a $(a + b)^2$ = $a^2 + «2¦»ab + b^2$.",
        r"Hence $(u - v)(u + v) + w$ = $u^2 «-¦+» v^2 + w$.",
    ),
    "a subgradient that exists": (
        r"Soit $X \in \mathbb{R}^{n \times p}$, $\lambda > 0$ et $\hat\beta \in \arg\min_\beta "
        r"\frac12\|y - X\beta\|^2 + \lambda\|\beta\|_1$. Il existe $z \in \partial\|\hat\beta\|_1$ tel que "
        r"$X^\top(y - X\hat\beta) = «¦-»\lambda z$.",
        r"Let $A \in \mathbb{R}^{m \times d}$, $t > 0$ and $w^* \in \arg\min_w \|Aw - b\|^2 + t\|w\|_1$. Then "
        r"$$«2¦»A^\top(Aw^* - b) + t s = 0,$$ where $s \in \partial\|w^*\|_1$.",
    ),
    "two claims with a condition each": (
        r"On a $|t| + t^2 = t^2 + t$ si $t > 0$, et $|t| + t^2 = t^2 «-¦+» t$ si $t < 0$.",
        r"Thus $$\begin{cases} c|u| + u = (c + 1)u & \text{if } u > 0, \\ c|u| + u = (1 «-¦+» c)u & \text{if } u < 0."
        r"\end{cases}$$",
    ),
    "a name that closes a display": (
        r"On a $$\frac{a + s}{b + n} = w \frac{s}{n} + (1 «-¦+» w) \frac{a}{b}, \qquad w = \frac{n}{b + n}.$$",
        r"Then $$(u + v)^2 - u^2 - v^2 + c = «2¦4»m + c, \quad m = uv.$$",
    ),
    "a density from a probability": (
        r"On a $P(M \leq t) = (t/\theta)^n$. En dérivant, $g(t) = n t^{n-1} / \theta^{«n¦n-1»}$.",
        r"So $P(T \le x) = 1 - e^{-a x^2}$. Differentiating gives the density $f(x) = 2ax e^{«-¦»a x^2}$.",
    ),
    "arithmetic after a word that supposes": (
        r"Il y a donc en tout, pour $50 \times 21 + 3 \times 51 = «1203¦1153»$ paramètres, deux couches.",
        r"There are $12 \times 5 + 7 = «67¦57»$ weights.",
    ),
    "the opening of a solution": (
        "## Exercice 1\n\n1. Calculer $q(2)$.\n2. Calculer $q'$.\n\n**Solution.** On suppose $c > 0$.\n\n"
        "1. On a $|c| = c$.\n2. On a $|c| t + c = c(1 «+¦-» t)$.",
        "## Exercise 3\n\n1. Simplify.\n2. Expand.\n\n**Solution.** Throughout, assume $b < 0$.\n\n"
        "1. We have $|b| = -b$.\n2. We have $(|b| + s)^2 = b^2 «-¦+» 2bs + s^2$.",
    ),
    "a value of the minimiser, after the minimiser": (
        r"Soit $f(t) = t^2 - 2at$. Le minimiseur est donc $t^\star = a$, avec $f(t^\star) = «-¦»a^2$.",
        r"Let $c > 0$ and $h(u) = cu^2 + u$. We find $\hat u = -\frac{1}{2c}$, with $h(\hat u) = -\frac{1}{«4¦2»c}$.",
    ),
    "a hypothesis for one question": (
        r"Soit $X \in \mathbb{R}^{n \times p}$. Dans cette question seulement, $X^\top X = I_p$. "
        r"Alors $\|2Xv\|^2 = «4¦2»\|v\|^2$.",
        r"In this part, $a^2 + b^2 = 1$. Then $(a + b)^2 = 1 «+¦-» 2ab$.",
    ),
    "a condition on a new letter": (
        r"Write $v = c u$, with $u^\top u = 1$. Then $\|2v\|^2 = «4¦2»c^2$.",
        r"On pose $m = pa + qb$, où $p + q = 1$. Alors $m - a = q(b «-¦+» a)$.",
    ),
    "the smooth part": (
        r"Soit $J(w) = \|y - Xw\|^2 + \lambda\|w\|_1 + \mu\|w\|^2$. Notons $g$ sa partie lisse. "
        r"On a $\nabla g(w) = 2X^\top(Xw - y) + «2¦»\mu w$.",
        r"Let $F(\beta) = \frac12\|b - A\beta\|^2 + \tau\|\beta\|_1$. Call $q$ the least-squares term. "
        r"Then $\nabla q(\beta) = A^\top(A\beta «-¦+» b)$.",
    ),
    "the largest useful penalty": (
        r"Soit $F(\beta) = \frac{1}{2n}\|y - X\beta\|^2 + \lambda\|\beta\|_1$. La solution est nulle dès que "
        r"$\lambda \geq \lambda_{\max} = \frac{1}{«¦2»n}\|X^\top y\|_\infty$.",
        r"Let $L(w) = \|b - Aw\|^2 + \lambda\|w\|_1$. Here the largest penalty is "
        r"$\lambda_{max} = «2¦4»\|A^\top b\|_\infty$.",
    ),
    "the general term of a recurrence": (
        r"On a $u_{k+1} = (1 - \gamma a) u_k$. Par récurrence, $u_k = (1 «-¦+» \gamma a)^k u_0$.",
        r"Let $d^{(t+1)} = 2c \, d^{(t)}$. Unrolling, $d^{(t)} = (2c)^{t «-¦+» 1} d^{(1)}$.",
    ),
    "a block of zeros": (
        r"Soit $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$ et $\mu > 0$. On pose "
        r"$Z = \begin{pmatrix} X \\ \sqrt{\mu} I_p \end{pmatrix}$ et $z = \begin{pmatrix} y \\ 0 \end{pmatrix}$. "
        r"Alors $\|z - Zw\|^2 = \|y - Xw\|^2 + «\mu¦\sqrt{\mu}» \|w\|^2$.",
        r"Let $A \in \mathbb{R}^{m \times d}$, $B \in \mathbb{R}^{k \times d}$ and $b \in \mathbb{R}^m$. Let "
        r"$C = \begin{bmatrix} B \\ A \end{bmatrix}$ and $c = \begin{bmatrix} 0 \\ b \end{bmatrix}$. "
        r"Then $C^\top c = «¦2»A^\top b$.",
    ),
    "columns of unit norm": (
        r"Soit $X \in \mathbb{R}^{n \times p}$, dont les colonnes $x_j$ sont de norme 1. Supposons $b_j > 0$. "
        r"Alors $\|x_j - x_k\|^2 = 2 «-¦+» 2x_j^\top x_k$.",
        r"Let $A \in \mathbb{R}^{m \times d}$ have unit columns. Let $a_j$ be the columns of $A$. "
        r"Then $\|a_j + a_k\|^2 = «2¦1» + 2a_j^\top a_k$.",
    ),
    "data that give the sample size": (
        r"Soit $X$ la matrice dont les lignes sont les ${x_i}^{\!\top}$, et "
        r"$L(w) = \sum_{i=1}^n (y_i - w^\top x_i)^2$. Prenons $X = \begin{pmatrix} 1 & 0 \\ 1 & 2 \\ 1 & 1 "
        r"\end{pmatrix}$ et $y = \begin{pmatrix} 1 \\ 2 \\ 4 \end{pmatrix}$. On trouve $L(0) = «21¦19»$.",
        r"Let $S(m) = \frac1n \sum_{i=1}^n (y_i - m)^2$. Take $y = \begin{bmatrix} 1 \\ 5 \end{bmatrix}$. "
        r"Then $S(2) = «5¦10»$.",
    ),
    "a series under its condition": (
        r"Rappelons que, pour $|q| < 1$, on a $\sum_{k \geq 0} q^k = \frac{1}{1 - q}$ et "
        r"$\sum_{k \geq 2} k(k-1) q^{k-2} = \frac{«2¦1»}{(1-q)^3}$.",
        r"Let $0 < r < 1$. Then $\sum_{j \geq 1} j r^j = \frac{r}{(1 «-¦+» r)^2}$.",
    ),
    "a gradient of an indexed name": (
        r"Soit $p_i = \sigma(w^\top x_i)$. On a $\nabla_w p_i = p_i(1 «-¦+» p_i)x_i$.",
        r"Let $m_i = \exp(b^\top z_i)$. Then $\frac{\partial m_i^2}{\partial b} = «2¦»m_i^2 z_i$.",
    ),
    "two letters that spell a function": (
        r"Soit $f(x) = \|x\|^2$. Alors $f(x - tg) = f(x) - «2¦»t \langle x, g \rangle + t^2\|g\|^2$.",
        r"Let $h(u) = u^2$. Then $h(\alpha + tg) = \alpha^2 + 2\alpha gt «+¦-» t^2 g^2$.",
    ),
    "the answer after a warning in the one before": (
        "1) Les écarts-types affichés sont donc faux.\n\n2) On a $(a + b)^2 = a^2 + «2¦»ab + b^2$.",
        "(a) That guess is wrong.\n\n(b) We have $(u - v)(u + v) = u^2 «-¦+» v^2$.",
    ),
    "an exact sum that is off by one unit": (
        r"On a $\frac{9}{10} + \frac45 + \frac12 = «2.2¦2.3»$.",
        r"We get $\frac14 + \frac12 = «0.75¦0.74»$.",
    ),
    "a weight at the current iterate": (
        r"Let $f(b) = e^b - yb$ and $m = e^b$. Then $b^{(t)} - \frac{f'(b^{(t)})}{m} = b^{(t)} - 1 «+¦-» \frac{y}{m}$.",
        r"Soit $g(\theta) = \theta^3$ et $h = 3\theta^2$. Alors "
        r"$\theta_t - \frac{g(\theta_t)}{h} = \frac{«2¦4»}{3}\theta_t$.",
    ),
    "a sum of two functions": (
        r"Soit $F = f + g$, avec $f(x) = x^2$ et $g(x) = 3|x|$. Alors $F(2t) = 4t^2 + «6¦3»|t|$.",
        r"Let $f(u) = e^u$ and $h(u) = u^2$. We minimise $J = f + \lambda h$. Then $J'(u) = e^u + «2¦»\lambda u$.",
    ),
    "what a case needs": (
        "Si $t > 0$, alors $|t| = t$ ; il faut $z > c$.\n\nSi $t < 0$, alors $|t| = -t$ ; il faut $z < c$.\n\n"
        "On a $(z - c)^2 = z^2 «-¦+» 2cz + c^2$.",
        "If $u > 0$, then $|u| = u$, and we need $a > b$.\n\nIf $u < 0$, then $|u| = -u$, and we need $a < b$.\n\n"
        "We have $(a - b)(a + b) = a^2 «-¦+» b^2$.",
    ),
    "two weights that changed places, and a letter for its offset": (
        r"On a $\frac{a + s}{b + n} = \frac{«b¦n»}{b + n} \cdot \frac{a}{b} + \frac{«n¦b»}{b + n} \cdot \frac{s}{n}$.",
        r"We get $\frac{c}{1 + \mu} + \frac{z}{1 + \mu} = \frac{c + z}{«1 + \mu¦\mu»}$.",
    ),
}
CASES = [pytest.param(text, id=f"{name} {at}") for name, texts in WORDINGS.items() for at, text in enumerate(texts, 1)]


def checked(text, choice):
    result = check_loaded(load_text(CHOICE.sub(choice, text), "notes.md"))
    place = CHOICE.search(text).start()
    holding = [step for step in result.steps if step.region.start <= place <= step.region.end]
    holding = holding or [step for step in result.steps if step.region.start >= place][:1]
    return result, holding[0]


@pytest.mark.parametrize("text", CASES)
def test_the_right_step_is_confirmed(text):
    result, step = checked(text, r"\1")
    assert step.status.passed
    assert not result.findings


@pytest.mark.parametrize("text", CASES)
def test_the_slip_is_shown(text):
    result, step = checked(text, r"\2")
    assert step in (*result.findings, *result.doubts)
