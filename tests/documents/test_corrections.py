"""A correction read with its question sheet: scopes, gaps and what is missing."""

from proofs import check_document
from proofs.checking.document import check_loaded
from proofs.documents.roles import Question
from proofs.documents.sources import load_text

SHEET = r"""Dans tout le sujet, $a \in \mathbb{R}$, $t \in \mathbb{R}$ et $c > 0$.

Exercice 1

On pose $G(t) = (t - a)^2 + c t^2$.

Exercice 2

On pose $G(t) = (t - a)^2 + 2c |t|$.
"""


def check(text, sheet=SHEET, **options):
    return check_loaded(load_text(text, "c.md"), [load_text(sheet, "s.md")] if sheet else [], **options)


def statuses(result):
    return [step.status for step in result.steps if step.status != "assumed"]


def test_each_exercise_takes_its_own_definitions():
    answer = "1. On a $G'(t) = 2(t - a) + 2ct$.\n\n"
    result = check(f"Exercice 1\n\n{answer}Exercice 2\n\n{answer}")
    assert statuses(result) == ["proved", "unchecked"]
    assert result.steps[-1].verdict.cause == "doubt"  # at a kink, words often pick a side


def test_a_slip_of_several_tokens_in_a_closed_step_is_a_finding():
    text = "Exercice 1\n\nDonc $(t - a)^2 + c t^2 = t^3 + a^4 + c$."
    assert statuses(check(text)) == ["refuted"]
    assert statuses(check(text, sheet="")) == ["refuted"]


def test_a_hypothesis_in_unknown_words_withholds_that_finding():
    sheet = SHEET.replace("Exercice 1\n", "Exercice 1\n\nOn suppose le système à l'équilibre.\n")
    assert statuses(check("Exercice 1\n\nDonc $(t - a)^2 + c t^2 = t^3 + a^4 + c$.", sheet)) == ["unchecked"]


def test_a_question_gives_back_the_name_that_it_borrowed():
    text = "Exercice 1\n\n1. Posons $G(t) = t^3$. Alors $G'(t) = 3t^2$.\n2. On a $G(0) = a^2$.\n"
    assert statuses(check(text)) == ["proved", "proved"]


CASES = "Exercice 2\n\n1. Si $t > 0$, alors $G(t) = (t - a)^2 + 2ct$.\n\nSi $t = 0$, alors $G(t) = a^2$.\n"


def test_a_missed_case_is_named():
    (gap,) = check(CASES).gaps
    assert (gap.region.line, gap.region.end_line, gap.why.en) == (3, 5, "the case $t < 0$ is not treated")


def test_no_gap_where_the_cases_are_complete_or_the_prose_covers_the_rest():
    assert not check(CASES + "\nSi $t < 0$, alors $G(t) = (t - a)^2 - 2ct$.\n").gaps
    assert not check(CASES + "\nLe dernier cas se traite de même.\n").gaps


def test_a_denominator_that_may_vanish_is_a_gap():
    (gap,) = check("Exercice 2\n\nPosons $r = \\frac{c}{2|a|}$ et $s = \\frac{a}{1 + c}$.").gaps
    assert gap.why.en == "the formula is undefined where $a = 0$"


def test_the_definition_that_most_steps_wait_for_comes_first():
    result = check("On a $2H(t) = 2t^2 + 4$. Puis $H(t) t = t^5 + 7$. Enfin $K(t) + 1 = t$.", sheet="")
    assert result.missing == [("H", 2), ("K", 1)]


def test_givens_hold_throughout():
    assert statuses(check("Then $|s| + s^2 = s + s^2$.", sheet="", given=["s > 0"])) == ["proved"]


def test_a_comment_gives_a_hypothesis():
    assert statuses(check("<!-- corrige: assume s > 0 -->\n\nThen $|s| + s^2 = s + s^2$.", sheet="")) == ["proved"]


def test_each_question_has_its_conclusion():
    result = check("Exercice 1\n\n1. On a $G(0) = (0 - a)^2 = a^2$.\n2. On a $G(a) = c a^2$.\n")
    assert result.conclusion(Question("1", "1")).chain == ("G(0)", "=", "(0 - a)^2", "=", "a^2")
    assert result.conclusion(Question("1", "3")) is None


def test_files_on_disk_in_french(tmp_path):
    (tmp_path / "s.txt").write_text(SHEET, "utf-8")
    (tmp_path / "c.txt").write_text("Exercice 1\n\nOn a\n$$G'(t) = 2(t + a) + 2ct.$$\n", "utf-8")
    (finding,) = check_document(tmp_path / "c.txt", context=[tmp_path / "s.txt"], lang="fr").findings
    assert finding.line == 4
    assert "membre de gauche" in finding.verdict.reason


def test_a_case_ends_with_its_bullet():
    text = (
        "Let $f(s) = s^2$ and $g(s) = s^4$.\n\n- If $g(s) = f(s)$, then $s^6 = s^2$.\n"
        "- If $s = 1$, then nothing at all is left to prove.\n\nIn all cases $f(s) g(s) = s^6$.\n"
    )
    result = check(text, sheet="")
    assert statuses(result) == ["proved", "proved"]
    assert result.steps[-1].given == ("f(s) = s^2", "g(s) = s^4")


def test_a_letter_keeps_its_conditions_in_the_next_question():
    text = "1. Soit $r > 0$ tel que $r^2 = s + 3$.\n2. On trouve $\\sqrt{s + 3} + 2s + |r| = 2r + 2s$.\n"
    last = check(text, sheet="").steps[-1]
    assert last.status.passed
    assert "r > 0" in last.verdict.conditions


def test_for_all_makes_a_hypothesis_hold_at_every_index():
    text = (
        r"Soit $M \in \mathbb{R}^{m \times d}$, avec $M_j \in \mathbb{R}^m$. On suppose $M_j^T M_j = 1$ pour tout $j$."
    )
    assert statuses(check(text + r" Alors $\operatorname{tr}(M^T M) = d$.", sheet="")) == ["proved"]
