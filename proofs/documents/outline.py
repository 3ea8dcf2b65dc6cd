"""The parts of a document, which bound what its hypotheses hold for: sections, exercises, questions, paragraphs."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import pairwise
from typing import NamedTuple

from proofs.documents.roles import Question

# A part ends every part of its own level or a deeper one. Headings have the levels from 1 to 6.
DOCUMENT, SLIDE, EXERCISE, BLOCK, ITEM, PARAGRAPH, SENTENCE = 0, 6, 7, 8, 10, 20, 21
SERIES = (tuple("abcdefgh"), ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii"))


class Part(StrEnum):
    SECTION = auto()
    EXERCISE = auto()
    QUESTION = auto()
    THEOREM = auto()
    PROOF = auto()
    EXAMPLE = auto()
    SOLUTION = auto()
    TEXT = auto()


_NAMES = {
    Part.EXERCISE: r"exerci[cs]e|exo|probl[èe]me?|aufgabe|(?:solution|correction|corrig[ée])(?: (?:de l'|du |to |of )"
    r"(?:exerci[cs]e|probl[èe]me?))?(?= *(?:n[°o] *)?\d)",
    Part.QUESTION: r"question|q(?=\.? ?\d)",
    Part.THEOREM: r"th[ée]or[èe]me?|thm|lemm[ae]|lem|proposition|prop|corolla(?:ry|ire)|cor|propri[ée]t[ée]|claim",
    Part.PROOF: r"proof|preuve|d[ée]monstration",
    Part.EXAMPLE: r"ex[ae]mple|remar(?:k|que)",
    Part.SOLUTION: r"(?:[ée]l[ée]ments de )?(?:solution|correction|corrig[ée]|r[ée]ponse|answer)s?|corr?|sol|rep",
}
_CAPTION = re.compile(
    r"\s*(?:" + "|".join(f"(?P<{part}>{names})" for part, names in _NAMES.items()) + r")(?![^\W\d])"
    r"(?:\.(?= ?\d))? *(?:n[°o] *)?(?P<number>\d+(?:\.\d+)*[a-z]?\b|(?-i:[IVX]+)\b)?(?P<closing> *(?:[:.()–—-]|\n|$))?",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\s*(?:\(?(\d{1,2})\)|(\d{1,2})\.|\(?([a-h]|[iv]{1,4})\)|([a-h])\.)(?=\s|$)")
_ANSWER_TO = re.compile(
    rf"\s*(?:{_NAMES[Part.SOLUTION]}) (?:to|of|for|de|à|du) (?:la question |question |part |partie )?\(?([a-h]|\d+)\b",
    re.IGNORECASE,
)


class Caption(NamedTuple):
    kind: Part
    number: str
    rest_offset: int


def caption(text: str) -> Caption | None:
    """The heading that a paragraph starts with, though it is not marked as one: "Exercice 2", "Proof.", "3)"."""
    if found := _NUMBERED.match(text):
        return Caption(Part.QUESTION, found[1] or found[2] or found[3] or found[4], found.end())
    found = _CAPTION.match(text)
    if found is None or text.lstrip()[0].islower():
        return None
    kind = next(part for part in _NAMES if found[part])
    # "Theorem 2 shows that" starts a sentence, and "Exercise 2 Ridge" does not.
    titled = found["number"] and not text[found.end() :].lstrip()[:1].islower()
    if found["closing"] is None and not titled:
        return None
    return Caption(kind, found["number"] or "", found.end())


def environment(name: str) -> Part | None:
    return next((part for part, names in _NAMES.items() if re.fullmatch(rf"(?:{names})s?\*?", name.lower())), None)


@dataclass(frozen=True)
class Boundary:
    """What was said at `ends` or deeper stops here. What follows is said at `level`."""

    part: Part
    ends: int
    level: int
    question: Question


class Outline:
    """Where the reader stands."""

    def __init__(self) -> None:
        self.level = DOCUMENT
        self._section = self._outer = DOCUMENT
        self._exercise, self._exercise_level, self._exercises = "", DOCUMENT, 0
        self._items = 0  # in the list of questions in hand
        self._listed = False  # whether a list of several has just ended
        self._numbers: dict[int, str] = {}

    def heading(self, level: int, title: str) -> Boundary:
        found = caption(title)
        if found and found.kind == Part.QUESTION and not found.number and not self._exercise:
            return self.exercise("", level)
        if answer := _ANSWER_TO.match(title):
            return self.opening(Part.QUESTION, answer[1])
        if found and found.kind == Part.QUESTION and (self._exercise or not title.strip()[0].isdigit()):
            return self.opening(Part.QUESTION, found.number) if found.number.isalpha() else self.item(found.number, 0)
        if found and found.kind in (Part.THEOREM, Part.PROOF, Part.SOLUTION):
            return self.opening(found.kind)
        if found and found.kind == Part.EXERCISE:
            return self.exercise(found.number, level)
        if self._exercise and level <= self._exercise_level < EXERCISE:
            self._exercise = ""
        self._section = level
        return self._start(Part.SECTION, level, level)

    def exercise(self, number: str, level: int = EXERCISE) -> Boundary:
        if number and number == self._exercise:
            return self._start(Part.SOLUTION, ITEM, self._section)
        self._exercises += 1
        self._exercise, self._exercise_level, self._section = number or str(self._exercises), level, level
        return self._start(Part.EXERCISE, level, level)

    def item(self, number: str, depth: int) -> Boundary:
        self._items, self._listed = self._items + 1, False
        depth = min(depth, PARAGRAPH - ITEM - 1)
        self._numbers = {outer: label for outer, label in self._numbers.items() if outer < depth} | {depth: number}
        return self._start(Part.QUESTION, ITEM + depth, ITEM + depth)

    def opening(self, part: Part, number: str = "") -> Boundary:
        """A proof goes on under the hypotheses of its theorem."""
        match part:
            case Part.EXERCISE:
                return self.exercise(number)
            case Part.QUESTION:
                return self.item(number or str(len(self._numbers) + 1), 2 if number.isalpha() else 1)
            case Part.SOLUTION if self._listed and self.level >= ITEM:
                return self._start(part, ITEM, self._outer)
            case Part.SOLUTION:
                return self._start(part, PARAGRAPH, self.level)
        if self.level >= ITEM:
            return self.text()
        return self._start(part, ITEM if part == Part.PROOF else BLOCK, BLOCK)

    def is_next(self, label: str) -> bool:
        """Whether it starts a series of questions, or goes on with the one in hand."""
        last = next(reversed(self._numbers.values()), "")
        return label in ("a", "i") or any(pair == (last, label) for each in SERIES for pair in pairwise(each))

    def closing(self, part: Part) -> Boundary:
        if part in (Part.PROOF, Part.EXAMPLE) and self.level == BLOCK:
            return self._start(Part.SECTION, BLOCK, self._section)
        return self.text()

    def close_list(self) -> None:
        """What follows may still belong to its last item, unless it is the solution of them all."""
        self._listed = self._items > 1
        self._items = 0

    def text(self, ends: int = PARAGRAPH) -> Boundary:
        return self._start(Part.TEXT, ends, self.level)

    def _start(self, part: Part, ends: int, level: int) -> Boundary:
        self.level = level
        if level < ITEM:
            self._numbers, self._outer = {}, level
        return Boundary(part, ends, level, Question(self._exercise, ".".join(self._numbers.values())))
