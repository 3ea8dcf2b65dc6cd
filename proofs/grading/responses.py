"""A table of responses as submissions: Moodle's report, a form's export, or a column for each question."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from proofs.grading.columns import Columns, count_known, find_columns
from proofs.grading.hazards import Hazards
from proofs.grading.key import Key
from proofs.grading.submission import Cell, Intake, Note, Student, Submission, folded
from proofs.grading.table import Row, Table, read_table
from proofs.language import InputError, Text

_MONTHS = (
    "jan",
    "f[eé][bv]",
    "mar",
    "a[pv]r",
    "ma[yi]",
    "jun|juin",
    "jul|juil",
    "aug|ao[uû]",
    "sep",
    "oct",
    "nov",
    "d[eé]c",
)
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-zéû]{{0,6}}\.?"
_NO_HANDLE = ("n a", "na", "none", "null", "aucun", "aucune", "inconnu", "unknown")
_GUARD = re.compile(r"['’‘](?=\s*[-=+@−–])")
_UNFINISHED = re.compile(r"in progress|en cours|overdue|en retard|never submitted|jamais (remise?|envoyee?)|abandon.*")

_DAMAGE = {
    r"#(NAME\?|NOM\s?\?|VALUE!|VALEUR!|REF!|DIV/0!|N/A|NUM!|NOMBRE!|NULL?!|ERROR!|SPILL!|#+)|Err\s?:\s?\d+": Text(
        "A spreadsheet replaced this answer with an error code.",
        "Un tableur a remplacé cette réponse par un code d'erreur.",
    ),
    rf"\d\d?[-/ ]{_MONTH}([-/ ]\d+)?|{_MONTH}-\d\d|\d\d?/\d\d?/\d{{4}}( [\d:]+)?|\d{{4}}-\d\d-\d\d([ T][\d:]+)?": Text(
        "A spreadsheet turned this answer into a date.", "Un tableur a changé cette réponse en date."
    ),
    r"(?=.*[\w(]).*[?\ufffd].*[^?\s]\s*|.*([-+*/(^]\s*\?|\ufffd)\s*": Text(
        "Some characters of this answer were lost when the file was saved.",
        "Des caractères de cette réponse ont été perdus à l'enregistrement du fichier.",
    ),
}
_DOUBT = {
    r"=.*": Text(
        "A spreadsheet may have taken this answer for a formula and changed it.",
        "Un tableur a pu prendre cette réponse pour une formule et la modifier.",
    ),
    r"-?\d+([.,]\d{8,}|([.,]\d+)?E[-+]\d\d)": Text(
        "A spreadsheet may have rounded this answer.", "Un tableur a pu arrondir cette réponse."
    ),
}
_LONGEST_DAMAGED = 300
_BROKEN = Text(
    "A stray quote or separator in this row leaves it unsure where each answer ends.",
    "Un guillemet ou un séparateur égaré dans cette ligne empêche de savoir où finit chaque réponse.",
)
_NO_COLUMN = Text("The table has no column for this question.", "Le tableau n'a pas de colonne pour cette question.")


_Attempt = tuple[tuple[int, ...], Submission]  # with the time when it began


def read_responses(data: bytes, name: str, key: Key) -> Intake:
    table = read_table(data, name, lambda header: count_known(header, key))
    columns = find_columns(table.header, key)
    if "online text" in columns.roles and not columns.answers:
        return Intake(tuple(_online_text(row, columns) for row in table.rows))
    if not columns.answers:
        found, ids = ", ".join(table.header)[:300], ", ".join(question.id for question in key.questions)
        raise InputError(
            Text(
                f"{name}: no column is headed by a question's id ({ids}) or by Response N. The headings are: {found}",
                f"{name} : aucune colonne n'a pour titre l'id d'une question ({ids}) ni Réponse N. Titres : {found}",
            )
        )
    hazards = Hazards(table, columns, key)
    attempts = _kept_apart(list(_attempts(table, columns, key, hazards)))
    if all(started for started, _ in attempts):
        places = {attempt.student.id: place for place, (_, attempt) in reversed(list(enumerate(attempts)))}
        attempts.sort(key=lambda each: (places[each[1].student.id], each[0]))
    return Intake(tuple(attempt for _, attempt in attempts), tuple(_notes(table, columns, key)))


def identify(row: Row, roles: dict[str, int]) -> Student:
    def field(role: str) -> str:
        written = row[roles.get(f"{role}2")] or row[roles.get(role)]
        value = unicodedata.normalize("NFC", " ".join(_unguarded(written).split()))
        is_handle = role in ("email", "number")
        return "" if folded(value) in ("anonymous", "anonyme", "", *_NO_HANDLE * is_handle) else value

    name = field("student") or field("name") or f"{field('first')} {field('last')}".strip()
    email, identifier = field("email"), field("participant")
    number = re.fullmatch(r"Participant\s*(\d+)", identifier)
    participant = number[1] if number else ""
    id = participant or email.lower() or identifier or field("number") or name or f"#{row.line}"
    return Student(id, name or email or identifier or id, email, participant)


def _online_text(row: Row, columns: Columns) -> Submission:
    text = row[columns.roles["online text"]]
    return Submission(identify(row, columns.roles), files={"onlinetext.html": text.encode()} if text.strip("-") else {})


def _kept_apart(attempts: list[_Attempt]) -> list[_Attempt]:
    """Two names under one address or number are two students."""
    names: dict[str, set[frozenset[str]]] = {}
    for _, each in attempts:
        if each.student.name not in (each.student.email, each.student.id):
            names.setdefault(each.student.id, set()).add(frozenset(folded(each.student.name).split()))

    def apart(student: Student) -> Student:
        is_shared = any(not (a <= b or b <= a) for a, b in pairwise(sorted(names.get(student.id, ()), key=sorted)))
        own = " ".join(sorted(folded(student.name).split()))
        return replace(student, id=f"{student.id} {own}", email="") if is_shared else student

    found = {student: apart(student) for student in {each.student for _, each in attempts}}
    return [(started, replace(each, student=found[each.student])) for started, each in attempts]


def _attempts(table: Table, columns: Columns, key: Key, hazards: Hazards) -> Iterator[_Attempt]:
    """Moodle's "all tries" report spreads an attempt over rows: the first has the email, and the last has the state."""
    roles = columns.roles
    held: _Attempt | None = None
    open_ended = False
    for row in table.rows:
        student, state = identify(row, roles), folded(row[roles.get("state")])
        if folded(student.name) in ("overall average", "moyenne globale"):
            continue
        cells = {question.id: _cell(row, columns.answers.get(question.id)) for question in key.questions}
        cells = {id: replace(cell, doubt=cell.doubt or hazards.of(row, id, cell.text)) for id, cell in cells.items()}
        attempt = Submission(student, cells, finished=not _UNFINISHED.fullmatch(state))
        if held and open_ended and not student.email and student.name in (held[1].student.name, f"#{row.line}"):
            cells = {id: cell if cell.text else held[1].cells[id] for id, cell in cells.items()}
            held = held[0], replace(attempt, student=held[1].student, cells=cells)
        else:
            if held:
                yield held
            held = moment(row[roles.get("started")]), attempt
        open_ended = "state" in roles and not row[roles["state"]]
    if held:
        yield held


def moment(text: str) -> tuple[int, ...]:
    """A date with a named month or the year first, in an order that sorts. 04/12/2025 is ambiguous, and gives none."""
    time = r"\D+(\d\d?)[:h](\d\d)(?::(\d\d))?\s*([ap]m)?"
    if found := re.search(rf"(\d\d?)\s+({_MONTH})\s+(\d{{4}}){time}", text.lower()):
        month = next(rank for rank, stem in enumerate(_MONTHS, 1) if re.match(stem, found[2]))
        date = int(found[3]), month, int(found[1])
    elif found := re.match(rf"(\d{{4}})[-/](\d\d)[-/](\d\d){time}", text.lower()):
        date = int(found[1]), int(found[2]), int(found[3])
    else:
        return ()
    hour = int(found[4]) % 12 + 12 * (found[7] == "pm") if found[7] else int(found[4])
    return (*date, hour, int(found[5]), int(found[6] or 0))


def _unguarded(text: str) -> str:
    return text[1:].strip() if _GUARD.match(text) else text


def _cell(row: Row, column: int | None) -> Cell:
    if column is None:
        return Cell("", damage=_NO_COLUMN)
    if row.broken:
        return Cell(_unguarded(row[column]), damage=_BROKEN)
    text = _unguarded(row[column])
    if text in ("-", "−", "–", "—"):
        return Cell("")
    # What Moodle guarded has not been through a spreadsheet's hands.
    return Cell(text, _cause(_DAMAGE, text), _cause(_DOUBT, row[column]))


def _cause(causes: dict[str, Text], text: str) -> Text | None:
    if len(text) > _LONGEST_DAMAGED:
        return None
    return next((cause for pattern, cause in causes.items() if re.fullmatch(pattern, text, re.IGNORECASE)), None)


def _notes(table: Table, columns: Columns, key: Key) -> Iterator[Note]:
    if not columns.roles.keys() & {"student", "participant", "email", "number", "name", "last", "first"}:
        yield Note(
            Text(
                "no column names the student, so each is named by the number of their line: head one with `student`",
                "aucune colonne ne nomme l'étudiant, désigné donc par son numéro de ligne : intitulez-en une `student`",
            )
        )
    if columns.guessed:
        pairs = "; ".join(f"{id} ← {table.header[column].strip()}" for id, column in columns.answers.items())
        yield Note(
            Text(
                f"the columns were matched to the questions by their order: {pairs}",
                f"les colonnes ont été associées aux questions dans l'ordre : {pairs}",
            )
        )
    if missing := ", ".join(question.id for question in key.questions if question.id not in columns.answers):
        yield Note(Text(f"no column for {missing}: left to review", f"pas de colonne pour {missing} : à revoir"))
    if unused := ", ".join(columns.unused):
        yield Note(Text(f"columns that were not marked: {unused}", f"colonnes non notées : {unused}"))
    if guarded := sum(bool(_GUARD.match(row[column])) for row in table.rows for column in columns.answers.values()):
        yield Note(
            Text(
                f"answers whose leading apostrophe, added by the export, was removed: {guarded}",
                f"réponses dont l'apostrophe initiale, ajoutée par l'export, a été retirée : {guarded}",
            )
        )
