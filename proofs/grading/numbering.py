"""The question that each heading or number of a written solution stands for."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from proofs.documents.outline import Outline, Part, caption, environment
from proofs.documents.sources import Begin, Block, Heading, Item, Math, Prose
from proofs.grading.key import Question
from proofs.grading.submission import folded

_LOOSE = re.compile(r"\s*(?:(?:Q\.|Questions )(\d\d?)\b|(\d\d?)(?:/|°\)?|\.\))(?=\s|$)(?!\s*\d)|([①-⑨]))")
_CITED = re.compile(r"\(question (\d+[a-h]?)\)", re.IGNORECASE)
_UNNUMBERED = re.compile(r"\s*Question\s+\.")  # the number was a counter of the author's
_IN_A_PART = re.compile(r"\s*[A-F]\.\d+\b")
_NEXT = "next"


def named_by(title: str, questions: Sequence[Question]) -> Question | None:
    """The question whose id a heading starts with, or whose title it is."""
    name = folded(title[:200])
    for question in sorted(questions, key=lambda each: -len(each.id)):
        own = folded(question.id)
        by_id = not own.replace(" ", "").isdigit() and re.fullmatch(rf"((question|exerci[cs]e) )?{own}( .*)?", name)
        if by_id or (name and name == folded(question.title)):
            return question
    return None


def split(blocks: Sequence[Block], questions: Sequence[Question]) -> dict[str | None, list[Block]]:
    """The blocks of each question. Those before the first question are under None."""
    marks = [(block, _mark(block, before, questions)) for before, block in zip([None, *blocks], blocks, strict=False)]
    exercises = {mark[1] for _, mark in marks if isinstance(mark, tuple) and mark[0] == Part.EXERCISE}
    parts: dict[str | None, list[Block]] = {None: []}
    outline, current, titled = Outline(), None, False
    for block, mark in marks:
        if isinstance(mark, tuple) and mark[1] == _NEXT:
            ids = [each.id for each in questions]
            mark = questions[min(ids.index(current) + 1 if current and current in ids else 0, len(ids) - 1)]
        match mark:
            case Question():
                current, titled = mark.id, True
            case (Part.EXERCISE, number, _):
                current, titled = numbered(str(outline.exercise(number).question), questions, False), False
            case (_, number, depth) if depth == 0 or not titled:  # under a question's heading, a list holds its steps
                place = outline.item(number, depth).question
                current, titled = (
                    numbered(str(place), questions, bool(place.exercise) and len(exercises) == 1),
                    not depth,
                )
            case (_, number, depth):
                numbers = _numbers(str(outline.item(number, depth).question))
                current = _by_numbers(questions).get(numbers, current) if len(numbers) > 1 else current
        parts.setdefault(current, []).append(block)
    return parts


def _mark(block: Block, before: Block | None, questions: Sequence[Question]) -> Question | tuple[Part, str, int] | None:
    """The question that a block names, or the kind, number and depth of the part that it opens."""
    match block:
        case Item(number, label, depth) if label or number is not None:
            return (
                named_by(label, questions)
                or _captioned(label, depth)
                or (Part.QUESTION, label or str(number), depth or 1)
            )
        case Begin(name, title) if (part := environment(name)) in (Part.EXERCISE, Part.QUESTION):
            return named_by(title, questions) or (part, title if title.isdigit() else "", 0)
        case Heading(_, title):
            counted = re.fullmatch(r"\s*(\d+(?:\.\d+)*)\b.*", title)
            if cited := _CITED.search(title):
                return Part.QUESTION, cited[1], 0
            if _IN_A_PART.match(title) and not named_by(title, questions):
                return Part.QUESTION, _NEXT, 0
            return named_by(title, questions) or _captioned(title, 0) or (counted and (Part.QUESTION, counted[1], 0))
        case Prose(text) if not isinstance(before, Math | Prose) or before.region.end_line < text.strip().region().line:
            lead = re.match(r"\s*([^\n:.)]+(?:\.\d+)*)\s*(?:[:.)\n]|$)", text.text)
            named = lead and named_by(lead[1], questions)
            return named if lead and named and folded(lead[1]).endswith(folded(named.id)) else _captioned(text.text, 1)
    return None


def _captioned(text: str, depth: int) -> tuple[Part, str, int] | None:
    if loose := _LOOSE.match(text):
        number = loose[1] or loose[2] or str(unicodedata.digit(loose[3]))
        return Part.QUESTION, number, 0 if loose[1] else depth
    if _UNNUMBERED.match(text):
        return Part.QUESTION, _NEXT, 0
    found = caption(text)
    if found is None or found.kind not in (Part.EXERCISE, Part.QUESTION) or not found.number:
        return None
    worded = text.lstrip()[0] in "Qq"
    return found.kind, found.number, 0 if worded else depth + found.number.isalpha()


def _numbers(label: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+|(?:(?<=\d)|(?<=\d\W))[a-h]\b", label.lower()))


def _by_numbers(questions: Sequence[Question]) -> dict[tuple[str, ...], str]:
    """Where the ids hold no numbers that tell them apart, question N is the key's Nth."""
    by_id = {_numbers(question.id): question.id for question in questions}
    if len(by_id) == len(questions) and () not in by_id:
        return by_id
    return {(str(rank),): question.id for rank, question in enumerate(questions, 1)}


def numbered(label: str, questions: Sequence[Question], only_exercise: bool) -> str:
    """The id of the question with this label, or "" where the key has none."""

    def readings(numbers: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        for length in range(len(numbers), 0, -1):
            yield numbers[:length]
            if only_exercise:
                yield numbers[1:length]

    known = _by_numbers(questions)
    # Letters may count the questions of a sheet that has no others.
    if (letter := re.fullmatch(r"(?:1\W)?([a-h])" if only_exercise else "([a-h])", label)) and all(
        len(each) == 1 for each in known
    ):
        label = str(ord(letter[1]) - ord("a") + 1)
    return next((known[numbers] for numbers in readings(_numbers(label)) if numbers in known), "")
