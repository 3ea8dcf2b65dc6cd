"""One attempt for each student, and one name that no other student has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from proofs.grading.submission import Note, Student, Submission
from proofs.language import Text

Rule = Literal["last", "first", "best"]

_RULES = {
    "last": Text("the last", "la dernière"),
    "first": Text("the first", "la première"),
    "best": Text("the best", "la meilleure"),
}


def contenders(submissions: Sequence[Submission], rule: Rule) -> tuple[list[Submission], list[Note]]:
    """The attempts to judge, each student's together. An empty or unfinished one counts only for want of another."""
    if rule not in _RULES:
        raise ValueError(f"attempt: expected one of {', '.join(_RULES)}, not {rule!r}")
    by_student: dict[str, list[Submission]] = {}
    for submission in submissions:
        by_student.setdefault(submission.student.id, []).append(submission)
    namesakes = Counter(attempts[0].student.name for attempts in by_student.values())
    chosen, notes = [], []
    for attempts in by_student.values():
        student = attempts[0].student
        if namesakes[student.name] > 1:
            student = replace(student, name=f"{student.name} ({student.id})")
        begun = [each for each in attempts if each.files or any(cell.text for cell in each.cells.values())] or attempts
        fit = [each for each in begun if each.finished] or begun
        kept = {"last": fit[-1:], "first": fit[:1], "best": fit}[rule]
        chosen += [replace(each, student=student) for each in kept]
        if len(attempts) > 1:
            notes.append(_several(student, len(attempts), len(attempts) - len(fit), _RULES[rule]))
        if not kept[0].finished:
            text = Text(
                "the attempt was never finished, and is marked as it stands",
                "la tentative, inachevée, est notée telle quelle",
            )
            notes.append(Note(text, student))
    return chosen, notes


def _several(student: Student, count: int, unfit: int, rule: Text) -> Note:
    en, fr = (f" ({unfit} empty or unfinished)", f" (dont {unfit} vide ou inachevée)") if unfit else ("", "")
    others = Text(" of the others", " des autres") if unfit else Text("", "")
    return Note(
        Text(
            f"{count} attempts{en}: {rule.en}{others.en} is marked",
            f"{count} tentatives{fr} : {rule.fr}{others.fr} est notée",
        ),
        student,
    )
