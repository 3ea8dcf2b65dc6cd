"""Each kind of step, right and then with one slip. `«right¦wrong»` marks the place."""

import re

import pytest

from proofs.checking.document import check_loaded
from proofs.documents.sources import load_text

CHOICE = re.compile("«(.*?)¦(.*?)»")
DATA = r"Let $A \in \mathbb{R}^{m \times d}$, $b \in \mathbb{R}^m$ and $w \in \mathbb{R}^d$. "
LOSS = DATA + r"Define $J(w) = \|Aw - b\|_2^2$." + "\n\n"
SHRINK = (
    r"Soient $u \in \mathbb{R}$ et $\tau > 0$. On pose $T(u) = \operatorname{sign}(u) \max(|u| - \tau, 0)$." + "\n\n"
)

TWINS = {
    "gradient": LOSS + r"Then $\nabla J(w) = «2¦»A^\top(Aw - b)$.",
    "gradient as a row": LOSS + r"Then $\frac{\partial J(w)}{\partial w} = 2(Aw «-¦+» b)^\top A$.",
    "order of a product": DATA + r"We have $\|b - «Aw¦wA»\|_2^2 = b^\top b - 2b^\top Aw + w^\top A^\top A w$.",
    "columns of an index set": DATA + r"Let $K = \{j \in \{1, \dots, d\} : w_j \neq 0\}$. "
    r"Then $A_K^\top A w = A_K^\top A_K w_K «+ 0 \cdot¦+» w_K$.",
    "lost transpose": r"$$\nabla_c (z - Mc)^\top (z - Mc) = 2 M^\top M c - 2 M«^\top¦» z$$",
    "stray letter": LOSS + r"Hence $\nabla J(w) = 2A^\top(Aw - «b¦q»)$.",
    "undeclared shapes": r"$$(z - Mc)^T (z - Mc) = z^T z «-¦+» 2 c^T M^T z + c^T M^T M c$$",
    "case in French": SHRINK + r"Lorsque $u > \tau$, on trouve $T(u) = u - «\tau¦1»$.",
    "case in unknown words": SHRINK + r"Plaçons-nous dans la zone $u < -\tau$. Il vient $T(u) = u «+¦-» \tau$.",
    "closing condition": SHRINK + r"On a $T(u) = u «-¦+» \tau$ si $u > \tau$.",
    "definition after its use": r"We get $\frac{d}{dt} \log(1 + e^t) = «g(t)¦g(-t)»$, where $g(t) = "
    r"\frac{1}{1 + e^{-t}}$.",
    "map": r"Soit $h : t \mapsto t^3 e^{2t}$. Sa dérivée est $h'(t) = (3t^2 + «2¦»t^3) e^{2t}$.",
    "derivative with two slips": r"Let $h(t) = t \sin t$. Then $h''(t) = «2\cos t - t \sin t¦\cos t + t^2 \sin t»$.",
    "rule for any function": r"$$k(t) = f(t)g(t) \rightarrow k'(t) = f'(t)g(t) «+¦-» f(t)g'(t)$$",
    "middle row": "\\begin{align*}\n(s+t)^3 &= (s+t)(s+t)^2 \\\\\n&= (s+t)(«s^2 + 2st + t^2¦s^2 + t^3») \\\\\n"
    "&= s^3 + 3s^2t + 3st^2 + t^3\n\\end{align*}",
    "row that goes on": "\\begin{align*}\n(s+t)^2 + (s-t)^2 &= s^2 + 2st + t^2 \\\\ &\\quad + s^2 «-¦+» "
    "2st + t^2\n\\end{align*}",
    "chain across displays": "$$(s+t)^2 - t^2$$\n\n$$= s^2 «+¦-» 2st$$",
    "derivative set to zero": LOSS
    + "The gradient is $\\nabla J(w) = 2A^\\top(Aw - b)$. It vanishes at the optimum, so\n\n"
    r"$$\hat w = (A^\top A)^{«-1¦\top»} A^\top b.$$",
    "successive equations": "On résout\n\\begin{align*}\n3(t - s) + r t &= 2s + r \\\\\n(3 + r) t &= "
    "«5¦4» s + r\n\\end{align*}",
    "equivalence": r"$2t + 6 = 0 \iff t = «-3¦3»$",
    "numbers": r"The total is $3 \cdot 4 + 5 = «17¦18»$.",
    "rounding": r"So $\frac{2}{9} \approx «0.22¦0.32»$.",
    "inequality turned round": r"For $s, t \in \mathbb{R}$ we have $(s + t)^2 «\leq¦\geq» 2s^2 + 2t^2$.",
    "symmetric in words": r"Let $Q \in \mathbb{R}^{d \times d}$ be symmetric and $v \in \mathbb{R}^d$. "
    r"Then $\nabla_v (v^\top Q v) = «2¦»Qv$.",
    "theorem and its proof": "**Theorem.** The minimum is reached at\n\n$$t^* = \\frac{a}{«1 + c¦1 - c»}.$$\n\n"
    "**Proof.** With $F(t) = (t - a)^2 + c t^2$,\n\n$$F'(t) = 2(t - a) + 2ct.$$\n\nSetting it to zero gives\n\n"
    "$$t^* = \\frac{a}{c + 1}.$$",
}


def check(text):
    return check_loaded(load_text(text, "notes.md"))


def slip_line(text):
    return text[: CHOICE.search(text).start()].count("\n") + 1


@pytest.mark.parametrize("name", TWINS)
def test_the_right_step_is_confirmed(name):
    result = check(CHOICE.sub(r"\1", TWINS[name]))
    here = [step for step in result.steps if step.line <= slip_line(TWINS[name]) <= step.end_line]
    assert not result.findings
    assert any(step.status.passed for step in here)
    assert not [step.claim.text for step in here if step.status == "unchecked"]


@pytest.mark.parametrize("name", TWINS)
def test_the_slip_gives_one_finding_on_its_line(name):
    (finding,) = check(CHOICE.sub(r"\2", TWINS[name])).findings
    assert finding.line <= slip_line(TWINS[name]) <= finding.end_line


def test_the_steps_after_a_slip_are_still_checked():
    result = check(r"$$(s+t)^2 - t^2 = s^2 - 2st = s(s + 2t) = s^2 + 2ts$$")
    assert [step.status for step in result.steps] == ["refuted", "proved", "proved"]


def test_a_slip_that_is_copied_down_is_flagged_once():
    result = check(r"$$(s+t)^2 - t^2 = s^2 - 2st = s(s - 2t)$$")
    assert [step.status for step in result.steps] == ["refuted", "proved"]


def test_a_refuted_step_is_never_assumed():
    # Were the first claim assumed, τ would be 1 and the second would follow.
    result = check(SHRINK + r"Si $u > \tau$, alors $T(u) = u - 1$. Donc $\tau^2 T(u) + \tau u = u + T(u)$.")
    assert result.findings[0].claim.text == "T(u) = u - 1"
    assert not result.steps[-1].status.passed


def test_a_proof_may_not_use_its_theorem():
    result = check("**Theorem.** We have $r = 2a + 1$.\n\n**Proof.** Clearly $r - 1 = 2a$.")
    assert not any(step.status.passed for step in result.steps)


def test_a_finding_carries_its_repair():
    (finding,) = check(LOSS + r"Then $\nabla J(w) = 2A^\top(Aw + b)$.").findings
    assert finding.verdict.suggestion == r"\nabla J(w) = 2A^\top(Aw - b)"
    assert finding.verdict.counterexample is not None


def test_a_slip_is_found_in_the_row_that_is_given_a_name():
    text = r"Let $e \in \mathbb{R}^n$. Define $$R = \sum_{i=1}^n e_i = e^\top e$$"
    assert len(check_loaded(load_text(text, "notes.md")).findings) == 1
    assert not check_loaded(load_text(text.replace("e_i", "e_i^2"), "notes.md")).findings


def test_a_boxed_result_that_nothing_leads_to_is_not_a_definition():
    (step,) = check_loaded(load_text(r"Finalement $$\boxed{r = \frac{a + b}{c}}$$", "notes.md")).steps
    assert step.status == "unchecked"
