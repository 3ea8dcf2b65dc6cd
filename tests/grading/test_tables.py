import datetime
import io
import zipfile

import pytest
from openpyxl import Workbook

from proofs.grading.attempts import contenders
from proofs.grading.intake import read_submissions
from proofs.grading.responses import read_responses
from proofs.language import InputError


@pytest.fixture
def read(key):
    def run(data, rule="last"):
        intake = read_responses(data.encode() if isinstance(data, str) else data, "class.csv", key)
        return {each.student.name: each.cells for each in contenders(intake.submissions, rule)[0]}

    return run


def texts(students):
    return {name: [cell.text for cell in cells.values()] for name, cells in students.items()}


def workbook(*rows):
    book = Workbook()
    book.active.append(["Notice"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        'student,q1,q2\nZoé Roy,-2x,"max(0, x)"\n',
        "\ufeffQ2;Étudiant;Q1\r\nmax(0, x);Zoé Roy;'-2x\r\n;;\r\n",
        "Devoir 3\n\nstudent;q1;q2\nZoé Roy;-2x;max(0, x)\n".encode("cp1252"),
        "student\tq1\tq2\r\nZoé\xa0Roy\t-2x\tmax(0, x)\r\n".encode("utf-16"),
        'sep=;\nstudent;q1;q2\n Zoé Roy ; -2x ; "max(0, x)"\n',
        'Surname,"First name","Email address",State,Grade/10.00,'
        '"Question 1","Response 1","Right answer 1","Response 2"\n'
        'Roy,Zoé,z@example.org,Finished,-,Derive,\'-2x,2,"max(0, x)"\n',
        'Nom,Prénom,État,"Note/10,00","Réponse 1","Réponse 2"\nRoy,Zoé,Terminé,-,\'-2x,"max(0, x)"\n',
        'Horodateur,Nom complet,"Q1. La dérivée\n ",Q1. La dérivée [Score],Q2 (carré)\n'
        '1/2/2026,Zoé Roy,-2x,0,"max(0, x)"\n',
        'Timestamp,Your name,The derivative,The square\n2026/03/05 9:20:11 AM,Zoé Roy,-2x,"max(0, x)"\n',
        workbook(
            ["ID", "Start time", "Email", "Name", "Question 1", "Points - Question 1", "Question 2"],
            [1, datetime.datetime(2026, 3, 5), "anonymous", "Zoé Roy", "-2x", 0, "max(0, x)"],
        ),
    ],
    ids=["plain", "french", "title", "utf16", "spaces", "moodle", "moodle-fr", "google", "in-order", "xlsx"],
)
def test_every_export_gives_the_same_answers(read, data):
    assert texts(read(data)) == {"Zoé Roy": ["-2x", "max(0, x)"]}


def test_a_form_export_may_come_zipped(desk, key):
    with zipfile.ZipFile(desk.folder / "form.csv.zip", "w") as archive:
        archive.writestr("form.csv", "student,q1,q2\na,1,2\n")
    [submission] = read_submissions(desk.folder / "form.csv.zip", key).submissions
    assert submission.cells["q2"].text == "2"


@pytest.mark.parametrize("text", ["#NOM?", "#NAME?", "Err:508", "01-févr", "2-Jan", "01/02/2026", "2*?*x", "x - ?"])
def test_a_damaged_cell_is_not_judged(read, text):
    assert read(f"student,q1,q2\na,{text},1/2\n")["a"]["q1"].damage
    assert not read(f"student,q1,q2\na,{text},1/2\n")["a"]["q2"].damage


def test_a_cell_that_excel_took_for_a_formula_or_a_date_is_never_wrong(desk):
    rows = [["student", "q1", "q2"], ["a", "=2*x-2", datetime.date(2026, 2, 1)], ["b", "=2*x-3", 0.333333333333]]
    assert desk.points(desk.write("class.xlsx", workbook(*rows))) == {"a": [2, None], "b": [None, None]}


def test_a_broken_row_costs_only_itself(read):
    students = read('student,q1,q2\na,"2x,1\nb,max(0, x),1\nc,x\0,1\nd,2x,1\n')
    assert list(students) == ["a", "b", "c", "d"]
    assert students["a"]["q1"].damage and students["b"]["q2"].damage
    assert texts(students)["d"] == ["2x", "1"]
    assert not students["d"]["q1"].damage


ATTEMPTS = """Nom,Prénom,Adresse de courriel,État,Commencé le,Réponse 1,Réponse 2
Roy,Zoé,z@example.org,Terminé,"1 février 2026  14:00",second,-
Roy,Zoé,z@example.org,En cours,"3 février 2026  9:00",unfinished,-
Roy,Zoé,z@example.org,Terminé,"31 janvier 2026  9:00",first,-
Roy,Zoé,other@example.org,Terminé,"31 janvier 2026  9:00",namesake,-
"""


@pytest.mark.parametrize(("rule", "kept"), [("last", "second"), ("first", "first")])
def test_attempts_go_by_date_and_namesakes_stay_apart(read, rule, kept):
    assert texts(read(ATTEMPTS, rule)) == {
        "Zoé Roy (z@example.org)": [kept, ""],
        "Zoé Roy (other@example.org)": ["namesake", ""],
    }


def test_the_best_attempt_can_count(desk):
    table = desk.table(["a", "2x - 2", "0"], ["a", "0", "x^2 + 1"])
    assert desk.points(table) == {"a": [0, 1]}
    assert "2 attempts" in desk.notes
    assert desk.points(table, "--attempt", "best") == {"a": [2, 0]}


def test_all_tries_of_one_attempt_are_one_submission(read):
    data = "Surname,First name,Email address,State,Response 1,Response 2\n"
    data += "Roy,Zoé,z@example.org,,try 1,kept\n,,,Finished,try 2,-\nAli,Bo,b@example.org,Finished,1,2\n"
    assert texts(read(data)) == {"Zoé Roy": ["try 2", "kept"], "Bo Ali": ["1", "2"]}


def test_a_missing_column_is_no_silent_zero(desk):
    assert desk.points(desk.table(["a", "2x - 2", "?"], header=["student", "q1", "remark"])) == {"a": [2, None]}
    assert "no column for q2" in desk.notes and "remark" in desk.notes


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        ("student,a,b,c\nx,1,2,3\n", "no column"),
        ("student,Q1 work,Q1 result\nx,1,2\n", "both fit"),
        (b"PK\3\4 cut short", "damaged"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)
