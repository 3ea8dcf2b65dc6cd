"""What a step stands for: a standard formula, a quantity named in words, a proportion. `«right¦wrong»` marks a slip."""

import re

import pytest

from proofs.checking.document import check_loaded
from proofs.documents.sources import load_text

CHOICE = re.compile("«(.*?)¦(.*?)»")

# The last step is confirmed, and with its slip it is the one finding.
CONFIRMED = [
    r"We start from $g(u) = \frac{1}{\sqrt{2\pi}\,\sigma} e^{-(u-a)^2/(2\sigma«^2¦»)}$.",
    r"Soit $f(t) = \frac{1}{\sqrt{2\pi v}} \exp\left(«-¦»\frac{(t - \mu)^2}{2v}\right)$ la densité.",
    r"Let $p(y \mid w) = (2\pi\sigma^2)^{-1/2} \exp\left(-\frac{1}{«2¦»\sigma^2}(y - w x)^2\right)$.",
    r"The density is $p(z) = \frac{1}{(2\pi)^{d/2} |C|«^{1/2}¦»} \exp\left(-\frac12 (z-m)^\top C^{-1} (z-m)\right)$.",
    r"For a Poisson count, $p(j) = \frac{r^j e^{«-¦»r}}{j!}$.",
    r"La loi binomiale est $p(j) = \binom{m}{j} q^j (1-q)^{m«-¦+»j}$.",
    r"La densité exponentielle est $f(t) = a e^{«-¦»a t} \mathbf{1}_{t > 0}$.",
    r"The prior is $p(t) = \frac{b^a}{\Gamma(a)} t^{a«-¦+»1} e^{-bt}$.",
    r"The Laplace density is $f(u) = \frac{1}{«2¦»b} \exp(-|u - c|/b)$.",
    r"Define the sigmoid $s(u) = \frac{1}{1 + e^{«-¦»u}}$.",
    r"On pose $\mathrm{logit}(q) = \ln(q / (1 «-¦+» q))$.",
    r"By Bayes' rule, $r_c = \frac{w_c g_c(u)}{\sum_{j=1}^C w_«j¦c» g_j(u)}$.",
    r"Le softmax est $q_k = \frac{e^{a_k}}{\sum_{j=1}^K e^{«¦-»a_j}}$.",
    r"Let $\bar u = «\frac1m¦» \sum_{j=1}^m u_j$.",
    r"Let $S_{yy} = \sum_{i=1}^n (y_i - \bar «y¦x»)^2$.",
    r"Let $S_{XX} = \sum_{i=1}^n («X_i - \bar X¦Y_i - \bar Y»)^2$.",
    r"Let $f(x) = \frac{1}{s\sqrt{2\pi}} e^{-\frac12 \left(\frac{x-c}{s}\right)«^2¦»}$.",
    r"The pooled variance is $s^2 = \frac{(n_1-1)s_1^2 + (n_2-1)s_2«^2¦»}{n_1+n_2-2}$.",
    r"The loss is $J = -\frac1n \sum_{i=1}^n \left[y_i \log q_i + (1-y_i) \log(1«-¦+»q_i)\right]$.",
    r"La log-vraisemblance est $\ell(b) = \sum_{i=1}^n \left(y_i b^\top x_i «-¦+» \ln(1 + e^{b^\top x_i})\right)$.",
    r"The entropy is $H = «-¦»\sum_{k=1}^K q_k \log q_k$.",
    r"Let $\text{Recall} = \frac{TP}{TP + «FN¦FP»}$.",
    r"Soft thresholding is $T(u) = \operatorname{sign}(u) \max(|u| «-¦+» c, 0)$.",
    r"The density is $f(x) = 3 a x^2 e^{-a x^3}$, with $a > 0$. The log-likelihood is "
    r"$\ell(a) = n \ln(3a) + 2 \sum_{i=1}^n \ln x_i «-¦+» a \sum_{i=1}^n x_i^3$.",
    r"Soit $a > 0$ et $g(t) = a e^{-at} \mathbf{1}_{t > 0}$. On pose $S = \sum_{j=1}^m T_j$. "
    r"La vraisemblance est $L(a) = a^m e^{«-¦»aS}$.",
    r"Let $X_i \sim \mathcal{N}(\mu, \sigma^2)$. The log-likelihood is "
    r"$\ell(\mu) = -\frac{n}{2} \log(2\pi\sigma^2) - \frac{1}{«2¦»\sigma^2} \sum_{i=1}^n (x_i - \mu)^2$.",
    r"Soit $Y_i \sim \mathcal{P}(r)$. À une constante près, "
    r"$\ell(r) = \ln(r) \sum_{i=1}^n y_i - «n¦» r$.",
    r"The likelihood is $L(q) = \prod_{j=1}^m q e^{-q t_j}$, for $q > 0$. "
    r"Taking logs, $\ell(q) = m \log q «-¦+» q \sum_{j=1}^m t_j$.",
    r"We have $p(\tau \mid y) \propto \tau^{a+k-1} e^{-(b+m)\tau}$. This is a gamma law, so "
    r"$\operatorname{Var}(\tau \mid y) = \frac{a+k}{«(b+m)^2¦b+m»}$.",
    r"On a $\pi(\theta \mid k) \propto \theta^{k} (1-\theta)^{m-k}$. On reconnaît la loi $\mathrm{Beta}(k+1, m-k+1)$, "
    r"donc $\mathbb{E}[\theta \mid k] = \frac{k+1}{m+«2¦1»}$.",
    r"We have $\mathbb{E}[T] = \frac{n}{n+2}\theta$. Its bias is $b(T) = -\frac{2\theta}{n«+¦-»2}$.",
    r"On a $\mathbb{E}[T] = c\mu$ et $\operatorname{Var}(T) = c^2 v$. Le risque est $R(c) = c^2 v + (c-1)«^2¦»\mu^2$.",
    r"$$p(\theta \mid y) \propto \theta^y e^{-\theta} \cdot b \theta^{a-1} e^{-b\theta} \propto "
    r"\theta^{a+y-1} e^{-(b«+¦-»1)\theta}$$",
    r"$$p(\mu \mid y) \propto e^{-(y-\mu)^2/2} e^{-\mu^2/2} = e^{-\mu^2 + «¦2»y\mu}$$",
    r"$$\log q(w) = -\frac12 (w - a)^2 - \frac12 w^2 = -w^2 «+¦-» a w + \text{const}$$",
    r"We have $\ln(1 + h) = h «-¦+» \frac{h^2}{2} + o(h^2)$.",
    r"Par Taylor, $e^{2t} = 1 + 2t + «2¦»t^2 + O(t^3)$.",
    r"On a $\frac{2n + 1}{n + 3} \xrightarrow[n \to \infty]{} «2¦1»$.",
    r"When $n \to \infty$, we get $\left(1 - \frac{a}{n}\right)^n \to e^{«-¦»a}$.",
    r"We have $\int (u + a)^2 g(u) \, du = \int u^2 g(u) \, du + «2¦»a \int u g(u) \, du + a^2 \int g(u) \, du$.",
    r"On a $\int t e^{t} \, dt = (t «-¦+» 1) e^{t} + C$.",
    r"On pose $s = \sqrt{t}$, soit $t = s^2$, $dt = «2¦»s\,ds$.",
    r"On a $\mathbb{E}[T] - \mu = (c-1)\mu$ et $\operatorname{Var}(T) = c^2 v$. "
    r"L'erreur quadratique moyenne vaut $R(c) = c«^2¦» v + (c-1)^2\mu^2$.",
    r"The softmax gives $q_k = \frac{\exp(w_k^\top x)}{\sum_{j=1}^K \exp(w_«j¦k»^\top x)}$.",
    r"The OLS estimator is $\hat w = (A^\top A)^{-1} A«^\top¦» y$.",
    r"The log-likelihood is $\ell(w) = -\frac{n}{2} \log(2\pi\sigma^2) «-¦+» \frac{1}{2\sigma^2} \|y - Aw\|_2^2$.",
    r"La log-vraisemblance est $\ell(w) = -\frac n2 \ln(2\pi) - n \ln\sigma "
    r"- \frac{1}{2\sigma«^2¦»} \sum_{i=1}^n (y_i - w x_i)^2$.",
    r"Let $X_i \sim \mathcal{N}(\mu, \sigma)$. The log-likelihood is "
    r"$\ell(\mu, \sigma) = -n \log(\sigma) «-¦+» \frac{1}{2\sigma^2} \sum_{i=1}^n (x_i - \mu)^2 + C$.",
    r"Let $A \in \mathbb{R}^{m \times d}$ and $f(w) = \|Aw - b\|^2$. "
    r"Then $f(w+h) = f(w) + «2¦»h^\top A^\top(Aw-b) + o(\|h\|)$.",
    r"Donc la perte vaut $J = -\sum_{i=1}^n \left[y_i \ln q_i «+¦-» (1-y_i) \ln(1-q_i)\right]$.",
]
# Authors differ on these, so that the right one is only let pass.
ACCEPTED = [
    r"Let $s^2 = \frac{1}{m-1} \sum_{j=1}^m (u_j - \bar u)«^2¦»$.",
    r"L'écart-type est $s = \sqrt{\frac1n \sum_{i=1}^n (x_i «-¦+» \bar x)^2}$.",
    r"The ridge estimator is $\hat w = (A^\top A «+¦-» c I)^{-1} A^\top y$.",
    r"The test statistic is $T = \frac{\bar X - \mu_0}{S / «\sqrt{n}¦n»}$.",
]
# Each is right, and near a standard formula.
OTHERS = [
    r"The half-normal density is $f(x) = \frac{2}{\sqrt{2\pi}} e^{-x^2/2}$.",
    r"The density is $f(x) = \frac{1}{\sqrt{4\pi}} e^{-x^2/4}$.",
    r"The density is $f(x) = \frac{1}{x \sigma \sqrt{2\pi}} e^{-(\ln x - \mu)^2/(2\sigma^2)}$.",
    r"Let $g(x) = \frac{x}{\sqrt{2\pi}} e^{-x^2/2}$.",
    r"For the exponential distribution, $P(X > t) = e^{-a t}$.",
    r"Let $\hat\sigma^2 = \frac{1}{n-3} \sum_{i=1}^n (y_i - \hat y_i)^2$.",
    r"Let $\bar x = \sum_{i=1}^n w_i x_i$.",
    r"Let $\bar x = \frac{1}{n+1} \sum_{i=0}^n x_i$.",
    r"The softmax with a temperature is $q_k = \frac{e^{a_k/T}}{\sum_{j=1}^K e^{a_j/T}}$.",
    r"The loss is $J = \sum_{i=1}^n y_i \log q_i + (1-y_i) \log(1-q_i)$.",
    r"The ridge estimator is $\hat w = (A^\top A + 2 c I)^{-1} A^\top y$.",
    r"Let $S_{xy} = \sum_{i=1}^n (x_i - \bar x) y_i$.",
    r"The loss is $J = -\sum_i y_i \log q_i + (1-y_i) \log(1-q_i)$.",
    r"$$p(y \mid q) = \binom{n}{y} q^y (1-q)^{n-y} \propto q^y (1-q)^{n-y}$$",
    r"We have $\int g(u - a) \, du = \int g(u) \, du$.",
    r"We have $\int u^2 e^{-u^2/2} \, du = \int e^{-u^2/2} \, du$.",
    r"We have $\int u e^{-u} \, du = \int e^{-u} \, du$.",
    r"On a $\bar X_n \xrightarrow[n \to \infty]{P} \mu$.",
    r"We have $x^2 + x + 1 = x^2 + O(x)$.",
    r"We have $p(t \mid y) \propto t^{a-1} e^{-t/b}$. It is $\Gamma(a, b)$, so $\mathbb{E}[t \mid y] = a b$.",
    r"Thus $\frac{k}{n} \to 1$ as $n \to \infty$.",
    r"Thus $\frac{p}{n+p} \to \frac12$ as $n \to \infty$.",
    r"The posterior mean is $m_k = \frac{r_k x_k}{\sum_{j=1}^K r_j x_k}$.",
    r"The least-squares fit is $w = (A A^\top)^{-1} A y$.",
    r"The log-likelihood is $\ell(w) = -\frac{n}{2} \log(\sigma^2) - \frac{1}{2\sigma^2} \|y - Aw\|^2$.",
    r"Let $h(u) = \frac{1}{1 + e^{u}}$.",
]


def check(text, choice=r"\1"):
    return check_loaded(load_text(CHOICE.sub(choice, text), "notes.md"))


@pytest.mark.parametrize("text", CONFIRMED)
def test_the_right_step_is_confirmed(text):
    result = check(text)
    assert not result.findings
    assert result.steps[-1].status.passed, result.steps[-1].verdict.reason


@pytest.mark.parametrize("text", CONFIRMED + ACCEPTED)
def test_the_slip_is_found(text):
    result = check(text, r"\2")
    assert list(result.findings) == [result.steps[-1]], result.steps[-1].verdict.reason


@pytest.mark.parametrize("text", ACCEPTED + OTHERS)
def test_a_variant_is_no_finding(text):
    assert not check(text).findings


def test_a_finding_names_the_formula_and_mends_it():
    (finding,) = check(r"Define the sigmoid $s(u) = \frac{1}{1 - e^{-u}}$.").findings
    assert "the sigmoid" in finding.verdict.reason
    assert finding.verdict.suggestion == r"s(u) = \frac{1}{1 + e^{-u}}"


def test_the_variable_of_a_limit_may_come_after_it():
    text = r"Donc $\frac{t}{t + 3} \to «1¦2»$ quand $t \to +\infty$."
    assert [step.status for step in check(text).steps] == ["proved", "assumed"]
    assert [step.status for step in check(text, r"\2").steps] == ["refuted", "assumed"]


def test_the_steps_after_a_wrong_definition_are_not_accused():
    result = check(
        r"Define the sigmoid $s(u) = \frac{1}{1 + e^{u}}$. "
        r"Then $s'(u) = \frac{e^{-u}}{(1 + e^{-u})^2}$."
    )
    assert [step.claim.text[:4] for step in result.findings] == ["s(u)"]
