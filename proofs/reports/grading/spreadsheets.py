"""The table of marks, as CSV and as XLSX. Nothing that a student wrote can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from proofs.grading.grades import Grades
from proofs.language import Lang, Text
from proofs.reports.grading.wording import brief, number, tone
from proofs.reports.typeset import printable

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_LONGEST_CELL = 32_000  # Excel's limit is 32,767


def inert(text: str) -> str:
    line = printable(text[:_LONGEST_CELL])
    return f"'{line}" if _FORMULA.match(line) else line


def csv_text(rows: Iterable[Sequence[str]], delimiter: str, quoting: int = csv.QUOTE_MINIMAL) -> str:
    """With a byte-order mark, without which Excel garbles accents."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(rows)  # type: ignore[arg-type]
    return "\ufeff" + text.getvalue()


def grades_csv(grades: Grades, lang: Lang) -> str:
    """French Excel splits at semicolons and reads decimal commas."""
    rows = (
        [_one_cell(cell) if isinstance(cell, str) else number(cell, lang) for cell in row]
        for row in _rows(grades, lang)
    )
    return csv_text(rows, ";" if lang == "fr" else ",", csv.QUOTE_ALL)


def _one_cell(text: str) -> str:
    """An Excel of the other language splits inside quotes, so no separator may stand before a formula's first sign."""
    return re.sub(r'([,;])(?=[\s"]*[-=+@＝＋－＠])', r"\1'", inert(text))


def grades_xlsx(grades: Grades, lang: Lang) -> bytes:
    """The same table, in the one format that Excel reads alike in every language."""
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.active
    for row in _rows(grades, lang):
        sheet.append([inert(cell) if isinstance(cell, str) else cell for cell in row])
    sheet.freeze_panes = "B2"
    sheet.column_dimensions["A"].width = sheet.column_dimensions["B"].width = 28
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _rows(grades: Grades, lang: Lang) -> Iterator[list[str | float | None]]:
    student, email = Text("student", "étudiant").say(lang), Text("email", "courriel").say(lang)
    last = [Text("out of", "sur"), Text("to review", "à revoir"), Text("comments", "commentaires")]
    ids = [question.id for question in grades.key.questions]
    yield [student, email, *ids, "total", *(heading.say(lang) for heading in last), "alias"]
    for copy in grades.students:
        reasons = " | ".join(
            brief(answer, lang) for answer in copy.answers if tone(answer) != "right" or answer.comment
        )
        yield [
            *(copy.student.name, copy.student.email),
            *(answer.points for answer in copy.answers),
            *(copy.total, grades.key.points, " ".join(copy.to_review), reasons, copy.student.alias),
        ]
