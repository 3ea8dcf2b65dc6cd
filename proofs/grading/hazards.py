"""What an export may have done to an answer without leaving a trace. Such an answer may be right, but gets no zero."""

import re
from collections.abc import Iterable, Iterator

from proofs.grading.columns import RESPONSE, Columns
from proofs.grading.key import Key
from proofs.grading.submission import Note, folded
from proofs.grading.table import Row, Table
from proofs.language import Text

_ORDER = r"[<>≤≥]|\\[lg](?:eq?|t|eqslant)(?![a-z])"
_IN_CASES = re.compile(rf"{_ORDER}|\\in\b|∈|cases|m(?:ax|in)\b|si?gn|abs|(?<!\\)\||_\{{?\+|\\lvert")
_WITHOUT_CASES = re.compile(r"max|min|si?gn|abs|\)_\{?\+")
# What the key has, and the sign that Windows puts for it in a file that cannot hold it.
_REPLACED = [
    (_ORDER, "="),
    (r"\\infty|∞", "8"),
    (r"\\pi\b|π", r"\bp\b"),
    (r"\\sqrt|√", r"\bv"),
    (r"\\sigma|σ", r"\bs\b"),
]

_CUT = Text(
    "Moodle's CSV and XLSX downloads cut an answer at its “<”: download the responses as an HTML table.",
    "Les exports CSV et XLSX de Moodle coupent une réponse à son « < » : téléchargez les réponses en table HTML.",
)
_RECODED = Text(
    "This file was not saved as UTF-8, which turns signs such as ≤ into others: use the file as it was downloaded.",
    "Ce fichier n'est pas en UTF-8, ce qui change des signes comme ≤ en d'autres : prenez le fichier tel que "
    "téléchargé.",
)
_RANDOM = Text(
    "The students were not all asked the same question here, as with random questions, and the key has only one.",
    "Les étudiants n'ont pas tous eu la même question (questions aléatoires), et le barème n'en a qu'une.",
)


class Hazards:
    def __init__(self, table: Table, columns: Columns, key: Key) -> None:
        self._questions = {each.id: each for each in key.questions}
        names = [folded(heading[:100]) for heading in table.header]
        labels = {id: found[1] for id, at in columns.answers.items() if (found := RESPONSE.fullmatch(names[at]))}
        statements = {id: names.index(name) for id, label in labels.items() if (name := f"question {label}") in names}
        self._varied = {
            id: at for id, at in statements.items() if len({folded(row[at]) for row in table.rows} - {""}) > 1
        }
        # One "<" that has come through shows that none was cut.
        is_whole = any(re.search(r"<\S", row[at]) for row in table.rows for at in columns.answers.values())
        self._may_be_cut = bool(labels) and table.form != "page" and not is_whole
        self._is_recoded = table.form == "ansi" or (table.form == "ascii" and table.delimiter == ";")

    def of(self, row: Row, id: str, text: str) -> Text | None:
        question = self._questions[id]
        if id in self._varied and folded(row[self._varied[id]]) != folded(question.title):
            return _RANDOM
        if question.kind == "proof":
            return None
        if self._is_recoded and any(re.search(had, question.key) and re.search(put, text) for had, put in _REPLACED):
            return _RECODED
        is_exposed = re.search(_ORDER, question.key) or not _WITHOUT_CASES.search(text)
        return _CUT if self._may_be_cut and _IN_CASES.search(question.key) and is_exposed else None


def notes_on(reasons: Iterable[tuple[str, Text]]) -> Iterator[Note]:
    """One for each of these causes, among the reasons that the questions' answers were given."""
    met = dict.fromkeys(reasons)
    for why in (_CUT, _RECODED, _RANDOM):
        if ids := ", ".join(sorted(id for id, each in met if each == why)):
            yield Note(Text(f"{ids}: {why.en}", f"{ids} : {why.fr}"))
