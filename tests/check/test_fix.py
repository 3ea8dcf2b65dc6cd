import json
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("mark", "codec", "ending"),
    [("", "utf-8", "\n"), ("\ufeff", "utf-8", "\r\n"), ("", "cp1252", "\r\n"), ("\ufeff", "utf-16-be", "\n")],
)
def test_fix_writes_the_authors_macro_and_keeps_every_other_byte(check, notes, mark, codec, ending):
    text = mark + notes.replace("\n", ending)
    Path("a.tex").write_bytes(text.encode(codec))
    assert check("a.tex", "--fix").status == 0
    assert Path("a.tex").read_bytes() == text.replace("( z ", r"( \yv ").encode(codec)


def test_diff_changes_nothing(check, notes):
    Path("a.tex").write_text(notes, encoding="utf-8")
    result = check("a.tex", "--diff")
    assert (result.status, Path("a.tex").read_text(encoding="utf-8")) == (1, notes)
    assert "\n+  &= -2 \\Xm^\\top ( \\yv  - \\Xm\\beta )  % à revoir\n" in result.out


def test_a_notebook_stays_valid(check, notes):
    def notebook(text):
        return json.dumps({"cells": [{"cell_type": "markdown", "source": text.splitlines(True)}]}, indent=1)

    wrong = notes.replace(r"-2 \Xm^\top ( z", r"-2 \Xm ( \yv")
    Path("a.ipynb").write_text(notebook(wrong))
    assert "(cell 1)" in check("a.ipynb").out
    check("a.ipynb", "--fix")
    assert Path("a.ipynb").read_text() == notebook(notes.replace("( z", r"( \yv"))


def test_a_slip_inside_a_macro_is_reported_and_left_alone(check, notes):
    text = r"\newcommand{\res}{z - \Xm\beta}" + notes.replace(r"z  - \Xm\beta", r"\res")
    Path("a.tex").write_text(text, encoding="utf-8")
    assert check("a.tex", "--fix").status == 1
    assert Path("a.tex").read_text(encoding="utf-8") == text


def test_an_ambiguous_repair_is_shown_and_not_applied(check):
    text = "Let $x \\in \\mathbb{R}^n$. We have\n\n$$\\nabla_x \\|x\\|_2^2 = -2x.$$\n"
    Path("a.md").write_text(text)
    assert "+$$\\nabla_x \\|x\\|_2^2 = 2x.$$" in check("a.md", "--diff").out
    assert (check("a.md", "--fix").status, Path("a.md").read_text()) == (1, text)
