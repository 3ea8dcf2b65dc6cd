"""Claims that words make of two formulas, right and then with one slip. `«right¦wrong»` marks the place."""

import re

import pytest

from proofs.checking.document import check_loaded
from proofs.documents.sources import load_text

CHOICE = re.compile("«(.*?)¦(.*?)»")
POISSON = r"The likelihood is $L(\mu) = \mu^{k} e^{-m \mu}$." + "\n\n"
MEAN = (
    r"Let $Y_1, \dots, Y_n$ be i.i.d. with mean $a$ and variance $v$. Define $T = \frac{2}{n} \sum_{i=1}^n Y_i$."
    "\n\n$T$ is a poor estimator. "
)
LATER = "\n\n## Details\n\n" r"$$\mathbb{V}[T] = \frac{4}{n^2} \cdot n v = \frac{4v}{n}$$"

TWINS = {
    "root in words": r"We find $g'(t) = 3ct - 6$. The derivative vanishes at $t = «\frac{2}{c}¦3c + 1»$.",
    "root after a comma": r"We find $g'(t) = 3ct - 6$, which vanishes at $t = «2/c¦c/2»$.",
    "root in French": r"On a $h'(u) = e^u - 2$, qui s'annule en $u = «\ln 2¦e^2»$.",
    "deferred value in words": MEAN + r"Its variance is $\frac{«4¦2»v}{n}$ (see the calculation below)." + LATER,
    "misplaced bracket": r"$$(1 - q) e^t + q t^2 + t = «(1 - q) e^t¦(1 - q e^t)» + t (q t + 1)$$",
    "sign of an exponent": r"$$\frac{e^t}{1 + e^t} + t^2 = \frac{1}{1 + e^{«-t¦t»}} + t^2$$",
    "shapes in a solution": "Let $A \\in \\mathbb{R}^{m \\times d}$. We solve\n"
    r"$$A^\top A w = A^\top b \Rightarrow w = (A^\top A)^{-1} A«^\top¦» b$$",
    "power inside and outside": r"$$0 \leq («s - t¦s^2 - t^2»)^2 = s^2 - 2st + t^2$$",
}
LOGARITHM = POISSON + r"The log-likelihood is $\ell(\mu) = k \ln \mu «-¦+» m \mu$."
RIGHT = {
    "logarithm": CHOICE.sub(r"\1", LOGARITHM),
    "constant dropped": r"The likelihood is $L(\mu) = 2 \mu^{k} e^{-m \mu}$. The log-likelihood is "
    r"$\ell(\mu) = k \ln \mu - m \mu$.",
    "sign changed": r"The likelihood is $L(\mu) = e^{-m \mu^2}$. The log-likelihood is $\ell(\mu) = m \mu^2$.",
    "one observation, then the sample": r"The likelihood is $L(\mu) = \mu e^{-\mu x}$. The log-likelihood is "
    r"$\ell(\mu) = n \ln \mu - \mu \sum_{i=1}^n x_i$.",
    "two names for the sample size": r"The likelihood is $L(\mu) = \mu^N e^{-\mu (t_1 + \dots + t_N)}$. "
    r"The log-likelihood is $\ell(\mu) = n \ln \mu - \mu (t_1 + \dots + t_N)$. Then $\ell'(\mu) = "
    r"\frac{n}{\mu} - (t_1 + \dots + t_N)$, which vanishes at $\mu = 1 / \bar t$.",
    "averaged": r"The likelihood is $L(\mu) = \mu^n e^{-n \mu s}$. "
    r"The log-likelihood is $\ell(\mu) = \ln \mu - \mu s$.",
    "root of another function": r"We find $g'(t) = 2t$. Now shift it by one. The derivative vanishes at $t = 1$.",
    "rescaled": r"The likelihood is $L(\mu) = e^{-(s - \mu)^2 / 8}$. The log-likelihood is $\ell(\mu) = -(s - \mu)^2$.",
    "data that are 0 or 1": r"The likelihood is $L(p) = y p + (1 - y)(1 - p)$. "
    r"The log-likelihood is $\ell(p) = y \ln p + (1 - y) \ln(1 - p)$.",
    "root of a later formula": r"We find $g'(t) = t e^t + 3$. Write $h(t) = t - 1$, which vanishes at $t = 1$.",
    "root with a letter defined in words": r"We find $g'(t) = 3ct - 6$. The derivative vanishes at $t = r$.",
    "root of a special case": r"We find $g'(t) = 2t - b$. Without a bias the derivative vanishes at $t = 0$.",
    "rounded root": r"We find $g'(t) = 3t - 1$. The derivative vanishes at $t = 0.33$.",
    "root of the first derivative": r"We find $g'(t) = 3t^2 - 3$ and $g''(t) = 6t$. "
    r"The derivative vanishes at $t = 1$.",
    "root of the function": r"Let $g(t) = t^2 - 1$, so $g'(t) = 2t$. It vanishes at $t = 1$.",
    "name given another meaning": MEAN + r"Its variance is $\frac{4v}{n}$ (see the calculation below)."
    "\n\n## Another\n\n"
    r"Define $T = \frac{1}{n} \sum_{i=1}^n Y_i$. Then $\mathbb{V}[T] = \frac{1}{n^2} \cdot n v = \frac{v}{n}$.",
}


def check(text):
    return check_loaded(load_text(text, "notes.md"))


def slip_line(text):
    return text[: CHOICE.search(text).start()].count("\n") + 1


@pytest.mark.parametrize("name", TWINS)
def test_the_right_claim_is_confirmed(name):
    result = check(CHOICE.sub(r"\1", TWINS[name]))
    assert not result.findings
    assert any(step.status.passed for step in result.steps if step.line == slip_line(TWINS[name]))


@pytest.mark.parametrize("text", [*TWINS.values(), LOGARITHM], ids=[*TWINS, "logarithm"])
def test_the_slip_gives_one_finding_on_its_line(text):
    (finding,) = check(CHOICE.sub(r"\2", text)).findings
    assert finding.line == slip_line(text)


@pytest.mark.parametrize("name", RIGHT)
def test_nothing_is_flagged(name):
    result = check(RIGHT[name])
    assert result.steps
    assert [step.claim.text for step in result.findings] == []


def test_a_mistyped_definition_gives_one_finding_and_a_doubt_that_names_it():
    text = (
        r"Put $h(t) = t^2 «-¦+» 3t$."
        "\n\n"
        r"Then $h'(t) = 2t - 3$."
        "\n\n"
        r"Also $h(t) + 3t + c^2 = t^2 + c^2$."
    )
    assert [step.status for step in check(CHOICE.sub(r"\1", text)).steps] == ["assumed", "proved", "proved"]
    result = check(CHOICE.sub(r"\2", text))
    assert [step.line for step in result.findings] == [3]
    assert result.steps[-1].verdict.cause == "doubt"
    assert "definition of line 1: with $h(t) = t^2 - 3t$" in result.steps[-1].verdict.reason


def test_two_slips_that_no_definition_explains_stay_two():
    text = r"Put $h(t) = t^3 + 3t$. Then $h'(t) = 3t^2 - 3$. Also $h(t) + c^2 = t^3 + 3t + 2c^2$."
    assert len(check(text).findings) == 2


@pytest.mark.parametrize(("last", "gaps"), [("d", 1), ("d - 1", 0)])
def test_a_defined_index_that_may_pass_the_last_entry_is_a_gap(last, gaps):
    text = rf"Let $K = \max \{{k \in \{{1, \dots, {last}\}} : u_k > c\}}$. Then $u_{{K+1}} - c \leq |u_{{K+1}}| - c$."
    result = check_loaded(load_text(text, "notes.md"), given=[r"u \in \mathbb{R}^d", "c > 0"])
    assert [gap.why.en for gap in result.gaps] == [r"$u_{K + 1}$ does not exist where $K + 1 > d$"] * gaps
