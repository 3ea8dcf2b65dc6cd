import json
from pathlib import Path

import pytest


def test_a_false_claim_shows_its_counterexample(check):
    result = check("--claim", "-(a + b) = -a + b")
    assert result.status == 1
    assert result.out.startswith("refuted: the two sides differ")
    assert "for all a ∈ ℝ, b ∈ ℝ" in result.out and "left side is" in result.out


def test_a_claim_as_json(check):
    result = check("--claim", "|x| = x", "--given", "x > 0", "--format", "json")
    assert (result.status, json.loads(result.out)["steps"][0]["status"]) == (0, "proved")


@pytest.mark.parametrize(
    ("lang", "phrases"),
    [
        ("en", ["refuted: the two sides differ", "help: with y for z", "2 steps: 1 refuted, 1 proved"]),
        (
            "fr",
            ["réfuté : les deux membres diffèrent", "aide : avec y au lieu de z", "2 étapes : 1 réfutée, 1 démontrée"],
        ),
    ],
)
def test_a_finding_points_into_the_file(check, notes, lang, phrases):
    Path("a.tex").write_text(notes, encoding="utf-8")
    result = check("a.tex", "--lang", lang)
    assert result.status == 1
    assert (
        "--> a.tex:6:6\n6 |   &= -2 \\Xm^\\top ( z  - \\Xm\\beta )  % à revoir\n  |      " + "^" * 29 + "\n"
        in result.out
    )
    assert [phrase for phrase in phrases if phrase not in result.out] == []


def test_unchecked_steps_are_listed_and_never_called_right(check):
    Path("a.md").write_text("We have\n\n$$\\mystery{x} + 1 = 2 x \x1b[2J$$\n", encoding="utf-8")
    result = check("a.md")
    assert result.status == 0
    assert "line 3: " in result.out and "1 unchecked (unchecked steps may be wrong)" in result.out
    assert "\x1b" not in result.out


def test_an_unreadable_file_does_not_stop_the_others(check):
    Path("empty.tex").write_text("")
    result = check("absent.tex", "empty.tex")
    assert result.status == 2
    assert "cannot read absent.tex" in result.err and "nothing was checked" in result.out


@pytest.mark.parametrize("arguments", [[], ["a.tex", "--claim", "1=1"], ["--claim", "1=1", "--fix"], ["a.pdf"]])
def test_a_wrong_call(check, arguments):
    result = check(*arguments)
    assert (result.status, result.out, result.err[:8]) == (2, "", "corrige:")


def test_github_annotations(check, notes):
    Path("a,b.tex").write_text(notes, encoding="utf-8")
    error, summary = check("a,b.tex", "--format", "github").out.splitlines()
    assert error.startswith("::error file=a%2Cb.tex,line=6,endLine=6,col=6,")
    assert summary.startswith("::notice ")


def test_the_template_filled_in_unlocks_the_steps(check):
    Path("a.md").write_text("Let $x \\in \\mathbb{R}$. We have\n\n$$2 g(x) - 2 = 2x^2$$\n")
    assert "definition of g" in check("a.md", "--template", "more.md").out
    template = Path("more.md").read_text()
    assert "1 unchecked" in check("a.md", "--with", "more.md").out
    assert check("a.md", "--template", "more.md").status == 2
    Path("more.md").write_text(template.replace("<!-- Define $g(x) = $. -->", "Define $g(x) = x^2 + 1$."))
    assert "1 proved, 0 tested, 0 unchecked" in check("a.md", "--with", "more.md").out


def test_the_example_has_its_four_slips_found_and_no_other(check, examples):
    result = check(examples / "lasso-correction.txt", "--with", examples / "lasso-questions.txt", "--format", "json")
    report = json.loads(result.out)
    flagged = [step for step in report["steps"] if step["status"] in ("refuted", "ill-formed")]
    assert [step["line"] for step in flagged] == [9, 15, 21, 38]
    assert all(step["suggestion"] for step in flagged)
    assert any(r"\beta_j < 0" in gap["reason"] for gap in report["gaps"])
