"""A TOML key drafted from the teacher's correction, for the teacher to edit."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from proofs.checking.answers.results import Result, results_of
from proofs.checking.document import check_document
from proofs.documents.sources import Document, Prose, load
from proofs.files import StrPath
from proofs.grading.key import Question
from proofs.grading.numbering import split
from proofs.language import InputError, Lang, Text

_SHOW_THAT = re.compile(
    r"\b((d[ée])?montre[rz]|prouve[rz]|v[ée]rifie[rz]|[ée]tabli(r|ssez)|show|prove|verify)\s+(que?|that)\b",
    re.IGNORECASE,
)
_PREFACE = Text(
    "Drafted from {}. Each key is the last result of its question: check it, and set the points.\n"
    'Write kind = "proof" wherever the sheet prints the result.',
    "Rédigé d'après {}. Chaque key est le dernier résultat de sa question : vérifiez-le, et fixez les points.\n"
    'Écrivez kind = "proof" partout où l\'énoncé donne le résultat.',
)


def draft_key(path: StrPath, context: Sequence[StrPath] = (), lang: Lang = "en") -> str:
    correction = check_document(path, context)
    results = list(results_of(correction))
    if not results:
        raise InputError(
            Text(
                f"{path} has no formula to draft a key from. A key file's name must end in .toml",
                f"{path} n'a aucune formule d'où tirer un barème. Le nom d'un barème doit finir par .toml",
            )
        )
    draft, questions = tomlkit.document(), tomlkit.aot()
    for line in _PREFACE.say(lang).format(" ".join(Path(path).name.split())).splitlines():
        draft.add(tomlkit.comment(line))
    draft.add(tomlkit.nl())
    to_show = _to_show([correction.document, *map(load, context)], [_id(result) for result in results])
    for result in results:
        questions.append(_question(result, _id(result) in to_show, lang))
    draft.add("question", questions)
    return tomlkit.dumps(draft)


def _id(result: Result) -> str:
    return str(result.question) or "1"


def _to_show(documents: Sequence[Document], ids: Sequence[str]) -> set[str | None]:
    """The questions that say "show that", and so print their result."""
    return {
        id
        for document in documents
        for id, blocks in split(document.blocks, [Question(id, "") for id in ids]).items()
        if any(isinstance(block, Prose) and _SHOW_THAT.search(block.text.text) for block in blocks)
    }


def _question(result: Result, is_shown: bool, lang: Lang) -> Any:
    table, expected = tomlkit.table(), result.expected
    table.add("id", _id(result))
    for remark in _remarks(result):
        table.add(tomlkit.comment(" ".join(remark.say(lang).split())))
    # A result that comes after a slip, and that nothing can be checked against, marks nobody.
    unsafe = bool(result.slips) and not expected.of and not (result.conclusion and result.conclusion.status.passed)
    if is_shown or unsafe or not result.is_value:
        table.add("kind", "proof")
    if expected.given:
        table.add("given", tomlkit.array().multiline(True))
        table["given"].extend(map(_literal, expected.given))
    for name, formula in (("of", expected.of), ("key", expected.key)):
        if formula:
            table.add(name, _literal(formula))
    return table.add("points", 1)


def _remarks(result: Result) -> Iterator[Text]:
    for step in result.slips:
        repair = step.verdict.suggestion
        en, fr = (f"; try {repair}", f" ; essayez {repair}") if repair else ("", "")
        yield Text(
            f"Line {step.line} of the correction is wrong{en}", f"La ligne {step.line} de la correction est fausse{fr}"
        )
    if last := result.conclusion:
        yield Text(f"From line {last.line} ({last.status}).", f"D'après la ligne {last.line} ({last.status}).")


def _literal(formula: str) -> Any:
    """Between single quotes, backslashes stay as the teacher writes them."""
    if "'''" in formula or formula.endswith("'") or not formula.isprintable():
        return formula
    return tomlkit.string(formula, literal=True, multiline="'" in formula)
