"""No mark reaches the wrong student, and no student is lost, from the export to the upload."""

import csv
import io
import zipfile

import pytest
from openpyxl import Workbook

MOODLE = ("Nom de famille", "Prénom", "Réponse 1", "Réponse 2")
SHEET = (
    "Identifiant", "Nom complet", "Groupe", "Note", "Note maximale", "Dernière modification (note)",
    "Feedback par commentaires",
)  # fmt: skip
BOUND = (
    "given = ['x \\in \\mathbb{R}']\n[[question]]\nid = 'q1'\nkey = 'x \\le 2'\n[[question]]\nid = 'q2'\nkey = 'x^2'"
)


def uploaded(desk):
    return {row[1]: row for row in csv.reader(io.StringIO(desk.read("upload.csv")))}


def sheet(desk, *rows):
    return desk.table(*rows, header=SHEET, name="sheet.csv")


@pytest.mark.parametrize("email", ["n/a", "famille@example.org"])
def test_two_names_under_one_address_are_two_students(desk, email):
    rows = ["Ana Gil", email, "2x - 2", ""], ["Tom Roy", email, "x", ""]
    points = desk.points(desk.table(*rows, header=("student", "email", "q1", "q2")))
    assert points == {"Ana Gil": [2, 0], "Tom Roy": [0, 0]}


def test_one_name_in_two_spellings_under_one_address_is_one_student(desk):
    rows = ["Ana Gil", "ana@example.org", "x", ""], ["gil ana", "ana@example.org", "2x - 2", ""]
    assert desk.points(desk.table(*rows, header=("student", "email", "q1", "q2"))) == {"Ana Gil": [2, 0]}


def test_a_form_may_ask_for_a_name_that_it_also_collects(desk):
    book = Workbook()
    for row in [("Name", "Last name2", "First name", "q1"), (None, "Gil", "Ana", "2x - 2"), (None, "Roy", "Ana", "x")]:
        book.active.append(row)
    book.save(desk.folder / "form.xlsx")
    assert desk.points(desk.folder / "form.xlsx") == {"Ana Gil": [2, None], "Ana Roy": [0, None]}


@pytest.mark.parametrize("sign", ["<", "&lt;"])
def test_an_html_table_keeps_its_inequalities(desk, sign):
    desk.write("key.toml", BOUND)
    rows = [MOODLE, ("Gil", "Ana", f"x{sign}=2", "x^2"), ("Roy", "Tom", f"x{sign}=3", "-")]
    cells = "".join("<tr>" + "".join(f"<td>{each}</td>" for each in row) + "</tr>" for row in rows)
    page = desk.write("responses.html", f"<!DOCTYPE html><html><body><table border=1>{cells}</table></body></html>")
    assert desk.points(page) == {"Ana Gil": [1, 1], "Tom Roy": [0, 0]}


def test_an_answer_that_moodle_may_have_cut_gets_no_zero(desk):
    desk.write("key.toml", BOUND)
    assert desk.points(desk.table(["Gil", "Ana", "x>0", "x"], header=MOODLE)) == {"Ana Gil": [None, 0]}
    assert "HTML" in desk.notes
    whole = desk.table(["Gil", "Ana", "x>0", "x"], ["Roy", "Tom", "x<=2", "x"], header=MOODLE)
    assert desk.points(whole) == {"Ana Gil": [0, 0], "Tom Roy": [1, 0]}


@pytest.mark.parametrize(("encoding", "points"), [("cp1252", None), ("utf-8", 0)])
def test_an_equals_sign_may_be_what_is_left_of_an_inequality(desk, encoding, points):
    desk.write("key.toml", BOUND)
    assert desk.points(desk.write("a.csv", "élève;q1;q2\nAna;x = 2;x\n".encode(encoding))) == {"Ana": [points, 0]}


@pytest.mark.parametrize(("other", "points"), [("Dériver x^3", None), ("Dériver (x-1)^2", 0)])
def test_a_student_who_was_asked_another_question_gets_no_zero(desk, other, points):
    header = ("Nom", "Question 1", "Réponse 1", "Réponse 2")
    table = desk.table(["Gil", "Dériver (x-1)^2", "2x - 2", "-"], ["Roy", other, "3x^2", "-"], header=header)
    assert desk.points(table) == {"Gil": [2, 0], "Roy": [points, 0]}
    assert ("random" in desk.notes) == (points is None)


@pytest.mark.parametrize("ids", [("1a", "1b", "2"), ("q1", "q2", "q3")])
def test_responses_may_bear_the_teachers_own_numbers(desk, ids):
    desk.write("key.toml", "".join(f"[[question]]\nid = '{id}'\nkey = '{at}'\n" for at, id in enumerate(ids, 5)))
    table = desk.table(["Gil", "5", "6", "7"], header=("Nom", "Réponse 1a", "Réponse 1b", "Réponse 2"))
    assert desk.points(table) == {"Gil": [1, 1, 1]}


def teams(desk):
    with zipfile.ZipFile(desk.folder / "class.zip", "w") as file:
        file.writestr("Trio Nord_12_assignsubmission_file/a.md", "Q1. $2x - 2$\n\nQ2. $x^2 + 1$")
        file.writestr("Trio Sud_11_assignsubmission_file/a.md", "Q1. $x$\n\nQ2. Non traitée")
    return desk.folder / "class.zip"


def test_a_teams_grade_and_feedback_reach_each_member(desk):
    members = [(11, "Ana Gil", "Trio Nord"), (12, "Tom Roy", "Trio Sud"), (13, "Li_Wu", "Trio Nord")]
    rows = ([f"Participant{number}", name, team, "", "20,00", "-", ""] for number, name, team in members)
    desk.grade(teams(desk), "--worksheet", sheet(desk, *rows))
    assert [uploaded(desk)[name][3] for _, name, _ in members] == ["20,00", "0,00", "20,00"]
    with zipfile.ZipFile(desk.out / "feedback.zip") as file:
        pages = {name.removesuffix("_assignfeedback_file/corrige.html"): file.read(name) for name in file.namelist()}
    assert {name: b"Trio Nord" in page for name, page in pages.items()} == {
        "Ana Gil_11": True,
        "Tom Roy_12": False,
        "Li Wu_13": True,
    }


def test_a_teams_number_is_not_taken_for_a_participants(desk):
    desk.grade(teams(desk), "--worksheet", sheet(desk, ["Participant11", "Ana Gil", "", "", "20,00", "-", ""]))
    assert uploaded(desk)["Ana Gil"][3] == ""


@pytest.mark.parametrize(
    ("comment", "is_kept"),
    [
        ("Bien (12/20) : à revoir ensemble", True),
        ("q1 (2/2) : juste Passez me voir.", True),
        ("q1 (0/2) : résultat faux<br>q2 (1/1) : juste", False),
    ],
)
def test_a_second_upload_keeps_the_teachers_words_and_has_a_date_that_moodle_reads(desk, comment, is_kept):
    row = ["Participant11", "Ana Gil", "", "5,00", "20,00", "jeudi 5 mars 2026, 09:20", comment]
    desk.grade(desk.table(["Ana Gil", "2x - 2", "x^2 + 1"]), "--worksheet", sheet(desk, row))
    *_, grade, _, date, feedback = uploaded(desk)["Ana Gil"]
    assert (grade, date, feedback == comment) == ("20,00", "2026-03-05 09:20:00", is_kept)


def own_letters(desk):
    for name, value in {"a": "x - 1", "b": "x + 1", "c": "x + 3"}.items():
        desk.write(f"class/{name}.md", f"Q1. Soit $u = {value}$. On trouve $2u$.\n\nQ2.")
    desk.write("class/d.md", "Q1. Let $v = 2x$. The answer is $v + 2$.\n\nQ2.")
    return desk.folder / "class"


def test_a_groups_mark_goes_by_meaning(desk):
    desk.mark("question = 'q1'\nanswer = '2(x + 1)'\npoints = 0.5")
    assert {name: each[0] for name, each in desk.points(own_letters(desk)).items()} == {
        "a": 2,
        "b": 0.5,
        "c": 0,
        "d": 0.5,
    }


def test_a_mark_whose_text_means_several_things_is_reported_and_not_applied(desk):
    desk.mark("question = 'q1'\nanswer = '2u'\npoints = 0.5")
    assert [each[0] for each in desk.points(own_letters(desk)).values()] == [2, 1, 0, 1]
    assert "may mean something else" in desk.notes


@pytest.mark.parametrize(("bonus", "total"), [("", 2), ("bonus = 0.5", 2.5), ("bonus = 4", 3)])
def test_points_above_the_maximum_count_only_as_a_bonus_of_the_key(desk, bonus, total):
    desk.write("key.toml", f"[[question]]\nid = 'q1'\nkey = 'x'\npoints = 2\n{bonus}")
    desk.mark("question = 'q1'\nstudent = 'Ana'\npoints = 3")
    desk.grade(desk.table(["Ana", "x"], header=("student", "q1")))
    assert desk.json["students"][0]["total"] == total


@pytest.mark.parametrize(
    ("partial", "share"), [("", 1), ("partial = { carried = 1 }", 2), ("partial = { carried = 0 }", 0)]
)
def test_a_carried_error_keeps_the_share_that_the_key_sets(desk, partial, share):
    first = "given = ['a > 0', 'x \\in \\mathbb{R}']\n[[question]]\nid = 'q1'\nkey = '2x - a'\n"
    desk.write("key.toml", f"{first}[[question]]\nid = 'q2'\nkey = 'a/2'\npoints = 2\n{partial}")
    table = desk.table(["Ana", "2x + a^2", "-a^2/2"], ["Tom", "2x - a", "-a^2/2"])
    assert desk.points(table) == {"Ana": [0, share], "Tom": [1, 0]}
    desk.mark("question = 'q2'\nanswer = '-a^2/2'\ncarried = false\npoints = 0.25")
    assert desk.points(table) == {"Ana": [0, share], "Tom": [1, 0.25]}


def test_the_fence_around_a_pasted_table_is_no_student(desk):
    assert desk.points(desk.write("a.csv", "```\nstudent,q1,q2\nAna,2x - 2,\n```\n")) == {"Ana": [2, 0]}
