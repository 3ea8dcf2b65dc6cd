"""Moodle's offline grading worksheet, filled in. Nothing else in it changes meaning, so that it uploads as it is."""

import html
import os
import re
from collections import Counter
from dataclasses import dataclass

from proofs.files import StrPath, read_bytes
from proofs.grading.columns import find_roles
from proofs.grading.grades import Copy, Grades
from proofs.grading.responses import identify, moment
from proofs.grading.submission import Note, Student, folded
from proofs.grading.table import Row, Table, read_table
from proofs.language import InputError, Lang, Text
from proofs.reports.grading.spreadsheets import csv_text, inert
from proofs.reports.grading.wording import brief, brief_pattern

_ABSENT = Text(
    "not in the worksheet, so their grade is not uploaded", "absent du formulaire d'évaluation : note non transmise"
)
_PENDING = Text(
    "no grade in the worksheet until their answers are reviewed",
    "pas de note dans le formulaire d'évaluation tant qu'il reste des réponses à revoir",
)
_LOCKED = Text("the grade is locked in Moodle, and was left alone", "la note, verrouillée dans Moodle, est inchangée")
_KEPT = Text("the worksheet's own comment was kept", "le commentaire du formulaire d'évaluation a été conservé")
_REPLACED = Text(
    "the worksheet held another grade, now replaced", "le formulaire d'évaluation portait une autre note, remplacée"
)
_CAPPED = Text("the grade was lowered to Moodle's maximum", "la note a été ramenée au maximum de Moodle")


@dataclass(frozen=True)
class Worksheet:
    table: Table
    roles: dict[str, int]


def read_worksheet(path: StrPath) -> Worksheet:
    name = os.fspath(path)
    table = read_table(read_bytes(path), name, lambda header: len(find_roles(header)))
    roles = find_roles(table.header)
    if not {"participant", "grade", "maximum"} <= roles.keys():
        raise InputError(
            Text(
                f"{name} is not a Moodle grading worksheet marked in points: it needs Identifier, "
                "Grade and Maximum Grade",
                f"{name} n'est pas un formulaire d'évaluation Moodle noté en points : il faut Identifiant, "
                "Note et Note maximale",
            )
        )
    for row in table.rows:
        if row.broken or not re.fullmatch(r"\d+([.,]\d+)?", row[roles["maximum"]]):
            raise InputError(
                Text(
                    f"{name}: line {row.line} is damaged: download the worksheet again",
                    f"{name} : la ligne {row.line} est abîmée : retéléchargez le formulaire d'évaluation",
                )
            )
    return Worksheet(table, roles)


@dataclass(frozen=True)
class Filled:
    """The file to upload, and what the grader should know of it. `graded` has each person whose grade it gives."""

    text: str
    notes: list[Note]
    graded: list[tuple[Student, Copy]]


def fill(worksheet: Worksheet, grades: Grades, lang: Lang) -> Filled:
    table, roles, matched = worksheet.table, worksheet.roles, _match(worksheet, grades)
    rows, notes = {row.line: list(row.cells) + [""] * (len(table.header) - len(row.cells)) for row in table.rows}, []
    graded = []
    for copy in grades.students:
        notes += [Note(_ABSENT, copy.student)] * (copy.student not in matched)
        for row in matched.get(copy.student, []):
            changes, remarks = _changes(row, roles, copy, grades.key.points, lang)
            notes += [Note(remark, copy.student) for remark in remarks]
            graded += [(identify(row, roles), copy)] * bool(changes)
            for column, value in changes.items():
                rows[row.line][column] = value
    if table.delimiter != ",":
        en, fr = (
            "the worksheet is not separated by commas",
            "le formulaire d'évaluation n'est pas séparé par des virgules",
        )
        notes.append(
            Note(Text(f"{en}: choose its separator when you upload", f"{fr} : choisissez son séparateur au dépôt"))
        )
    return Filled(csv_text([table.header, *rows.values()], table.delimiter), [*dict.fromkeys(notes)], graded)


def _match(worksheet: Worksheet, grades: Grades) -> dict[Student, list[Row]]:
    """A team's copy bears its group's name, and a number that is no participant's."""
    listed = {row: identify(row, worksheet.roles) for row in worksheet.table.rows}
    groups: dict[str, list[Row]] = {}
    for row in listed:
        groups.setdefault(folded(row[worksheet.roles.get("group")]), []).append(row)
    students = [copy.student for copy in grades.students]
    teams = {each: rows for each in students if (rows := groups.get(folded(each.name) or "-"))}
    taken = {row for rows in teams.values() for row in rows}
    free = {row: student for row, student in listed.items() if row not in taken}
    return teams | {
        student: [row] for student, row in _people(free, [each for each in students if each not in teams]).items()
    }


def _people(listed: dict[Row, Student], everyone: list[Student]) -> dict[Student, Row]:
    """By participant number, then email, then name. A handle that two people share matches nobody."""
    matched: dict[Student, Row] = {}
    for rank in range(3):
        taken = set(matched.values())
        rows = [(_handles(student)[rank], row) for row, student in listed.items() if row not in taken]
        students = [(_handles(each)[rank], each) for each in everyone if each not in matched]
        shared = Counter(handle for handle, _ in rows) | Counter(handle for handle, _ in students)
        by_handle = {handle: row for handle, row in rows if handle and shared[handle] == 1}
        matched |= {
            student: by_handle[handle]
            for handle, student in students
            # Namesakes in two assignments, or with two addresses, are two people.
            if handle in by_handle and not (student.participant and rank == 2)
            if not (rank == 2 and student.email and listed[by_handle[handle]].email)
            if rank > 0 or _may_be_one(student, listed[by_handle[handle]])
        }
    return matched


def _may_be_one(ours: Student, listed: Student) -> bool:
    """Under two names, one number is a team's or another assignment's. Blind marking hides the names."""
    first, second = ({*folded(each.name).split()} for each in (ours, listed))
    return first <= second or second <= first or any(each.name.startswith("Participant") for each in (ours, listed))


def _handles(student: Student) -> tuple[str, str, str]:
    email = student.email or (student.name if "@" in student.name else "")
    return student.participant, email.lower(), " ".join(sorted(folded(student.name).split()))


def _changes(
    row: Row, roles: dict[str, int], copy: Copy, points: float, lang: Lang
) -> tuple[dict[int, str], list[Text]]:
    if folded(row[roles.get("unlocked")]) in ("no", "non"):
        return {}, [_LOCKED]
    if copy.to_review:
        return {}, [_PENDING]
    maximum, share = row[roles["maximum"]], copy.total / points if points else 0
    grade = f"{min(share, 1) * float(maximum.replace(',', '.')):.2f}"
    # Moodle reads numbers in the uploader's language, which is the worksheet's.
    changes = {roles["grade"]: grade.replace(".", ",") if "," in maximum else grade}
    remarks = [_CAPPED] * (share > 1) + [_REPLACED] * (row[roles["grade"]] not in ("", "-", changes[roles["grade"]]))
    # Moodle cannot read back its own French dates, and then skips everyone who already has a grade.
    is_english = re.search(r"day\b", row[roles.get("graded")])
    if "graded" in roles and not is_english and (when := moment(row[roles["graded"]])):
        changes[roles["graded"]] = "{:04}-{:02}-{:02} {:02}:{:02}:{:02}".format(*when)
    if "feedback" in roles:
        if _has_own_words(row[roles["feedback"]], copy):
            remarks.append(_KEPT)
        else:  # Moodle shows this cell as HTML
            lines = (html.escape(brief(answer, lang), quote=False) for answer in copy.answers)
            changes[roles["feedback"]] = inert("<br>".join(lines))
    return changes, remarks


def _has_own_words(cell: str, copy: Copy) -> bool:
    """Whether the cell has anything beside the lines that an earlier run may have put there."""
    rest = html.unescape(re.sub(r"<br ?/?>|</?p>", "\n", cell))
    for answer in copy.answers:
        rest = brief_pattern(answer).sub("", rest)
    return bool(rest.strip(" \n\r'-"))
