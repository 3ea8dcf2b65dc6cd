"""`corrige derive` and `proofs.derive`, as a teacher calls them."""

import re
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
import sympy

import proofs
from proofs.cli import main
from proofs.derivations.handout import Evidence, Exercise, Formula, Paragraph, Question, Standing, blocks, merged, steps
from proofs.derivations.topics import TOPICS, derivation, derivations
from proofs.language import InputError, Text
from proofs.reports.handout import pdf
from proofs.reports.handout.latex import LatexWriter

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
languages = pytest.mark.parametrize("lang", ["en", "fr"])


@pytest.fixture(scope="module")
def exercises():
    return merged([derivation(name) for name in TOPICS])


def written(path, *arguments):
    assert main(["derive", *arguments, "-o", str(path)]) == 0
    return path


def test_all_26_questions_are_numbered_as_on_the_sheets(exercises):
    numbers = [(exercise.number, [question.number for question in exercise.questions]) for exercise in exercises]
    counts = [(1, 3), (2, 3), (3, 3), (1, 6), (2, 3), (3, 4), (4, 4)]
    assert numbers == [(exercise, list(range(1, count + 1))) for exercise, count in counts]


def test_every_step_is_proved_or_names_its_theorem(exercises):
    weak = [part for part, evidence in steps(exercises) if evidence.standing > Standing.CITED]
    assert not weak
    assert all(evidence.cited for _, evidence in steps(exercises) if evidence.standing == Standing.CITED)


def test_only_the_steps_that_are_not_proved_are_marked_and_each_kind_is_counted():
    cited = Text("a theorem", "un théorème")
    evidence = [Evidence(standing, cited=(cited,) * (standing == Standing.CITED)) for standing in Standing]
    parts = tuple(Formula((letter,), evidence=each) for letter, each in zip("abcd", evidence, strict=True))
    question = Question(1, cited, (Paragraph(Text("#1 #2 #3 #4.", "#1 #2 #3 #4."), parts),))
    text = LatexWriter([Exercise(cited, 1, cited, (), (question,))], "en").body()
    assert r"$a$ $b$\checked{[1]} $c$\checked{[t]} $d$\checked{[?]}." in text
    assert text.count(": 1.") == 4 and "[1] A theorem." in text


def test_no_claim_hides_in_the_prose(exercises):
    for paragraph in (block for block in blocks(exercises) if isinstance(block, Paragraph)):
        for words in paragraph.text:
            assert not re.search(r"[=<>]|\\(?:leq|geq|neq|in)\b", words)


@pytest.mark.parametrize("topic", TOPICS)
def test_each_result_is_a_sympy_object_printed_in_a_checked_step(topic):
    solutions = proofs.derive(topic)
    claims = [part.latex for part, _ in steps(solutions.derivation.exercises) if isinstance(part, Formula)]
    assert solutions
    for name, result in solutions.items():
        assert isinstance(result, sympy.Basic)
        assert any(solutions.latex(name) in claim for claim in claims)


def test_a_derivation_renders_in_a_notebook():
    solutions = proofs.derive("soft-threshold", lang="fr")
    assert "<math" in solutions._repr_html_() and "<svg" in solutions._repr_html_()
    assert "Exercice 2" in solutions._repr_markdown_() and "data:image/svg+xml" in solutions._repr_markdown_()


def test_two_topics_of_one_exercise_share_its_heading_in_any_order(capsys):
    assert main(["derive", "l1-projection", "soft-threshold", "l1-projection"]) == 0
    printed = capsys.readouterr().out
    assert printed.count("Exercise 2") == 1
    assert re.findall(r"\\item\[\\textbf\{(\d)", printed) == ["1", "2", "3"]


@languages
def test_the_document_is_read_back_with_nothing_flagged_and_nine_claims_in_ten_proved(tmp_path, lang):
    report = proofs.check_document(written(tmp_path / "all.tex", "--lang", lang))
    counts = Counter(step.verdict.status for step in report.steps if step.verdict.status != "assumed")
    assert not [step for step in report.steps if step.verdict.status.flagged]
    assert not report.gaps
    assert counts["proved"] >= 0.9 * counts.total() > 80


@needs_tex
@languages
def test_the_document_compiles_alone_and_nothing_runs_into_the_margin(tmp_path, lang):
    source = written(tmp_path / "all.tex", "--lang", lang)
    run = subprocess.run(["pdflatex", "-halt-on-error", source.name], cwd=tmp_path, input=b"", capture_output=True)
    assert run.returncode == 0
    assert b"Overfull" not in run.stdout


@needs_tex
def test_a_pdf_is_written_and_nothing_else(tmp_path):
    assert written(tmp_path / "mon corrigé.PDF", "lasso").read_bytes().startswith(b"%PDF")
    assert len(list(tmp_path.iterdir())) == 1


@needs_tex
def test_a_missing_tex_package_is_named():
    with pytest.raises(InputError, match=r"absent\.sty"):
        pdf.compiled(r"\documentclass{article}\usepackage{absent}\begin{document}\end{document}")


def test_without_tex_a_pdf_gets_a_message(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["derive", "-o", str(tmp_path / "all.pdf")]) == 2
    assert "pdflatex" in capsys.readouterr().err


@languages
def test_the_page_is_typeset_and_needs_nothing_else(tmp_path, lang):
    page = written(tmp_path / "all.html", "--lang", lang).read_text(encoding="utf-8")
    assert page.count("<svg") == 7
    assert not re.search(r"<script|<link|<code|src=|href=|\\[a-z]|\$", page)


def test_markdown_has_its_figures_beside_it(tmp_path):
    text = written(tmp_path / "my notes.md", "soft-threshold", "--lang", "fr").read_text(encoding="utf-8")
    assert "(my%20notes-figure-1.svg)" in text
    assert r"\text{si }" in text and r"\text{if" not in text
    assert ElementTree.parse(tmp_path / "my notes-figure-1.svg").getroot().tag.endswith("svg")


def test_the_topics_are_listed(capsys):
    assert main(["derive", "--list"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(TOPICS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["laso"], "Did you mean lasso?"),
        (["laso", "--lang", "fr"], "Vouliez-vous dire lasso"),
        (["-o", "notes.docx"], ".tex, .md, .html, .pdf"),
        (["--objective", "x^2"], "--wrt"),
        (["--wrt", "x"], "--objective"),
        (["lasso", "--objective", "x^2", "--wrt", "x"], "no topic"),
    ],
)
def test_a_wrong_call_gets_a_message(capsys, arguments, message):
    assert main(["derive", *arguments]) == 2
    assert message in capsys.readouterr().err


def test_topics_derived_in_workers_are_those_derived_here(monkeypatch):
    here = derivation("soft-threshold")
    monkeypatch.setattr("proofs.derivations.topics._derived", {})
    (there,) = derivations(["soft-threshold"], few=0)
    assert there is not here
    assert there.exercises == here.exercises
