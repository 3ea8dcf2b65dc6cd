import json
import os
import zipfile

import pytest

from proofs.grading import archive

RIGHT = "## Question 1\n\nWe get $2x - 2$.\n\n## Question 2\n\n$$x^2 + 1$$\n"


def zipped(desk, members):
    with zipfile.ZipFile(desk.folder / "class.zip", "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return desk.folder / "class.zip"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", RIGHT),
        ("a.md", "1. $f'(x) = 2x - 2$ for all $x$.\n2. $x^2 + 1$, where $x > 0$.\n"),
        ("a.txt", "Exercice 1\n\n1. On trouve $2x - 2$.\n\n2. On trouve $x^2 + 1$.\n"),
        ("a.md", "**Q2.** $x^2 + 1$\n\n**Q1.**\n\n1. First $2x$.\n2. Then $2x - 2$.\n"),
        ("a.md", "q1: $2u$ where $u = x - 1$\n\nq2: Let $v = x^2$. We get $v + 1$.\n"),
        (
            "a.tex",
            r"\newcommand\sq[1]{#1^2}\section*{Question 1}\[\boxed{2x - 2}\] so $x = 1$. \section*{q2}$\sq x + 1$",
        ),
        ("a.tex", r"\begin{enumerate}\item $2x - 2$ \item $x^2 + 1$\end{enumerate}"),
        ("a.html", r"<p><b>Question 1</b></p><p>\(2x - 2\)</p><p>Question 2 : \(x^2 + 1\)</p>"),
        ("a.ipynb", json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": [RIGHT]}]})),
    ],
)
def test_each_questions_final_answer_is_found(desk, name, text):
    desk.write(f"class/{name}", text)
    assert desk.points(desk.folder / "class") == {"a": [2, 1]}


def test_a_solution_may_be_in_several_files(desk):
    desk.write("class/a/main.tex", r"\section{Question 1}\input{part}\section{Question 2}$x^2 + 1$")
    desk.write("class/a/part.tex", "$2x - 2$")
    desk.write("class/b/q1.md", "$2x - 2$")
    desk.write("class/b/Q2.md", "$x^2$")
    (desk.folder / "class/c").mkdir()
    assert desk.points(desk.folder / "class") == {"a": [2, 1], "b": [2, 0], "c": [0, 0]}


def test_the_first_wrong_step_is_shown_and_not_counted_again(desk):
    steps = [r"\frac{d}{dx}(x - 1)^2 = \frac{d}{dx}(x^2 - 2x + 1) = 2 - 2x", r"\frac{d}{dx}(x - 1)^2 = 2(1 - x)"]
    desk.write("class/a.md", "## Question 1\n\nWe have\n$$" + "$$\n\nHence\n$$".join(steps) + "$$\n")
    answer = desk.grade(desk.folder / "class")["a"]["q1"]
    assert (answer["mistake"], answer["points"], answer["first_wrong_step"]["line"]) == ("sign", 1, 4)
    assert [(step["status"], step["follows"]) for step in answer["steps"][:2]] == [
        ("proved", False),
        ("refuted", False),
    ]
    assert answer["steps"][2]["follows"]


def test_a_right_result_after_a_wrong_step_is_shown_to_the_grader(desk):
    desk.write("class/a.md", "## Question 1\n\nWe have $(x - 1)^2 = x^2 - 2x - 1$, so the answer is $2x - 2$.")
    answer = desk.grade(desk.folder / "class")["a"]["q1"]
    assert (answer["points"], answer["review"]) == (2, True)


@pytest.mark.parametrize(
    "text",
    [
        "## Question 1\n\nIt is $2x - 2$, which at two is $2$.",
        "## Question 1\n\nEither $2 - 2x$ or $2x - 2$.",
        "## Question 1\n\nIt is $x - 1$ times two.",
        "## Question 1\n\nI ran out of time.",
        "The answer is $2 - 2x$.",
    ],
)
def test_an_answer_that_is_hard_to_find_is_never_a_zero(desk, text):
    desk.write("class/a.md", text)
    assert desk.points(desk.folder / "class") == {"a": [None, None]}


def test_cases_spread_over_a_sentence_are_put_together(desk):
    desk.write("key.toml", "[[question]]\nid = 'q1'\nkey = '|x|'")
    desk.write("class/a.md", "It is $y = x$ if $x > 0$, and $y = -x$ otherwise.")
    desk.write("class/b.md", "Si $x < 0$, $y = -x$ ; sinon $y = x$.")
    desk.write("class/c.md", "If $x > 0$, $y = x$.")
    desk.write("class/d.md", "It is $y = x$ if $x > 0$, and $y = 0$ otherwise.")
    assert desk.points(desk.folder / "class") == {"a": [1], "b": [1], "c": [None], "d": [None]}


def test_a_students_assumption_cannot_make_an_answer_right(desk):
    desk.write("class/a.md", "## Question 1\n\nLet $x = 1$. The answer is $3x - 3$.")
    assert desk.points(desk.folder / "class")["a"][0] == 0


def test_a_moodle_zip_keeps_every_student(desk):
    members = {
        "Zoé Roy_11_assignsubmission_file/devoir.md": RIGHT,
        "Bo Ali_12_assignsubmission_onlinetext_/onlinetext.html": r"<p>Question 1 : \(2 - 2x\)</p>",
        "Li Wu_13_assignsubmission_file_scan.pdf": "%PDF",
        "Al Ba_14_assignsubmission_file/cut.ipynb": '{"cells": [',
        "Ed Om_15_assignsubmission_file/loop.tex": r"\def\a{\a\a}\section{Question 1}$\a$\input{loop}",
        "__MACOSX/._junk": "",
    }
    assert desk.points(zipped(desk, members)) == {
        "Al Ba": [None, None],
        "Bo Ali": [1, None],
        "Ed Om": [None, None],
        "Li Wu": [None, None],
        "Zoé Roy": [2, 1],
    }
    assert [each["by_hand"] for each in desk.json["students"] if each["by_hand"]] == [["scan.pdf"]]
    assert "scan.pdf" in desk.read("report.html")


def test_online_text_is_read_from_the_worksheet(desk):
    header = ["Identifier", "Full name", "Grade", "Online text"]
    table = desk.table(["Participant 7", "Zoé Roy", "", r"<p>Q1: \(2x - 2\)</p>"], header=header)
    assert desk.points(table) == {"Zoé Roy": [2, None]}


def test_a_submission_reads_nothing_outside_itself(desk):
    outside = desk.write("outside.tex", "$2x - 2$")
    desk.write("class/b/answer.tex", r"\section{Question 1}$2x - 2$")
    for student, path in {"a": outside.as_posix(), "c": "../b/answer", "d": "../../outside"}.items():
        desk.write(f"class/{student}/main.tex", rf"\section{{Question 1}}\input{{{path}}}")
    if os.name == "posix":
        (desk.folder / "class/e.tex").symlink_to(desk.folder / "class/b/answer.tex")
    points = desk.points(desk.folder / "class")
    assert {student for student, (first, _) in points.items() if first is not None} == {"b"}


def test_a_path_that_leaves_the_zip_is_not_read(desk):
    members = {"a.md": RIGHT, "../b.md": RIGHT, "Li Wu_13_assignsubmission_file/../../c.md": RIGHT}
    assert desk.points(zipped(desk, members)) == {"Li Wu": [None, None], "a": [2, 1]}
    assert "leads outside" in desk.notes


def test_a_zip_past_the_limit_is_refused_and_a_large_file_is_left_to_the_grader(desk, monkeypatch, capsys):
    path = zipped(desk, {"a.md": RIGHT, "b.md": RIGHT + " " * 5000})
    monkeypatch.setattr(archive, "MAX_SOLUTION_BYTES", 1000)
    assert desk.points(path) == {"a": [2, 1], "b": [None, None]}
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 4000)
    assert desk.run(path) == 2
    assert "limit" in capsys.readouterr().err
