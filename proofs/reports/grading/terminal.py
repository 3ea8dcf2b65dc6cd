"""Grading on the terminal: the outcome of a run, a key as a marking scheme, and one answer's verdict."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from proofs.checking.answers import typeset_form
from proofs.checking.verdict import Verdict
from proofs.grading.grades import Grades
from proofs.grading.key import Key
from proofs.language import Lang, Text
from proofs.reports.grading.wording import MISTAKES, assignment, key_state, number, tones
from proofs.reports.typeset import printable, readable, readable_prose

_MOST_NAMES = 3


def outcome(grades: Grades, folder: Path, lang: Lang, hide_names: bool) -> Iterator[str]:
    headings = Text(
        "question right wrong blank review mean key", "question justes fausses vides à\xa0revoir moyenne corrigé"
    )
    rows = [headings.say(lang).split(" ")]
    for summary in grades.questions:
        mean = number(round(fmean(summary.points), 2), lang) if summary.points else "-"
        counts = map(str, tones(summary.answers).values())
        state = key_state(summary.check).say(lang) if summary.question.key else "-"
        out_of = number(summary.question.points, lang)
        rows.append([printable(summary.question.id), *counts, f"{mean}/{out_of}", state])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *middle, last in rows:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, middle, widths[1:]), last]).replace("\xa0", " ")
    yield ""
    for summary in grades.questions:
        if summary.check.status.flagged:
            yield from _check(printable(summary.question.id), summary.check, lang)
    for text, students in grades.notes_by_text.items():
        names = [student.alias if hide_names else student.name for student in students]
        more = f" + {len(names) - _MOST_NAMES}" if len(names) > _MOST_NAMES else ""
        yield printable(f"- {text.say(lang)}" + (f" — {', '.join(names[:_MOST_NAMES])}{more}" if names else ""))
    count, waiting = len(grades.students), sum(len(copy.to_review) for copy in grades.students)
    yield Text(
        f"Students: {count}. Answers to review: {waiting}. Open {folder / 'report.html'}",
        f"Étudiants : {count}. Réponses à revoir : {waiting}. Ouvrez {folder / 'report.html'}",
    ).say(lang)


def scheme(key: Key, checks: dict[str, Verdict], page: Path, lang: Lang) -> Iterator[str]:
    for question in key.questions:
        yield printable(f"{question.id}  [{number(question.points, lang)}]  ") + readable_prose(question.title)
        if question.kind == "proof":
            yield "    " + Text("proof, marked by the grader", "démonstration, notée par le correcteur").say(lang)
        if question.key:
            yield "    " + readable(typeset_form(question.key, question.given))
            yield from _check("   ", checks[question.id], lang)
        for mistake, share in question.partial.items():
            yield f"    {MISTAKES[mistake].say(lang)} → {number(round(share * question.points, 2), lang)}"
    yield f"total  [{number(key.points, lang)}]"
    yield Text(f"To print: {page}", f"À imprimer : {page}").say(lang)


def _check(prefix: str, check: Verdict, lang: Lang) -> Iterator[str]:
    state, reason = key_state(check), readable_prose(check.why.say(lang))
    yield Text(f"{prefix} key {state.en}: {reason}", f"{prefix} corrigé {state.fr} : {reason}").say(lang)
    yield from (f"    {line}" for line in _example(check, Text("the key gives", "le corrigé donne"), None, lang))


def answer(verdict: Verdict, points: tuple[float | None, float] | None, lang: Lang) -> Iterator[str]:
    yield f"{verdict.status.value}{Text(': ', ' : ').say(lang)}{readable_prose(verdict.why.say(lang))}"
    details = []
    if verdict.reading:
        details.append(Text("read as: ", "lu comme : ").say(lang) + readable(verdict.reading))
    if verdict.mistake:
        details.append(
            Text("mistake: ", "erreur : ").say(lang) + f"{verdict.mistake} ({MISTAKES[verdict.mistake].say(lang)})"
        )
    details += _example(verdict, Text("the answer gives", "la réponse donne"), Text("the key", "le corrigé"), lang)
    details += [Text("provided that ", "à condition que ").say(lang) + readable(each) for each in verdict.conditions]
    details += [Text("by: ", "par : ").say(lang) + readable_prose(name.say(lang)) for name in verdict.theorems]
    if points:
        details.append(f"{number(points[0], lang) or '?'}/{number(points[1], lang)}")
    yield from (f"  = {line}" for line in details)


def _example(verdict: Verdict, first: Text, second: Text | None, lang: Lang) -> Iterator[str]:
    if example := verdict.counterexample:
        if example.values:
            values = (readable(assignment(name, value)) for name, value in example.values.items())
            yield Text("at ", "pour ").say(lang) + ", ".join(values)
        if len(example.sides) == 2:
            other = Text(f"and {second.en}", f"et {second.fr}") if second else Text("instead of", "au lieu de")
            yield f"{first.say(lang)} {readable(example.sides[0])} {other.say(lang)} {readable(example.sides[1])}"
