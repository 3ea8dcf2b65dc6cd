"""How long what is said lasts: to the end of its case, its question or its exercise, and again in their answers."""

import re
from dataclasses import replace

from proofs.documents.heads import is_number, stems
from proofs.documents.memory import Memory, Said
from proofs.documents.outline import DOCUMENT, ITEM, PARAGRAPH, SENTENCE, SERIES, Boundary, Part
from proofs.documents.premises import Reach, Use
from proofs.documents.roles import Question

_ORDINALS = {label: str(rank) for labels in SERIES for rank, label in enumerate(labels, 1)}


class Extents:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.part = Boundary(Part.SECTION, DOCUMENT, DOCUMENT, Question())
        self.answering = False  # whether a solution has begun, so that a question's number brings back its text
        self._asked: dict[Question, list[Said]] = {}
        self._conditions: list[Said] = []  # of the case in hand
        self._drawn = False  # whether anything has been drawn from them
        self._worked = False  # whether anything has been drawn in this question
        self._unworked = 0  # the questions since the first of their series, if nothing was drawn in them
        self._worded = False  # whether their sentence goes on in words
        self._headings: list[Said] = []  # the conditions that had a paragraph to themselves
        self._opening: list[Said] = []  # what a solution says before its first numbered answer

    def add(self, said: Said) -> Said:
        said.question = self.part.question
        if self.part.part == Part.SOLUTION:
            self._opening.append(said)
        if said.level < PARAGRAPH and said.premise.use not in (Use.EQUATION, Use.RESULT):
            self._asked.setdefault(_key(said.question), []).append(replace(said))
        return self.memory.add(said)

    def cross(self, boundary: Boundary) -> None:
        if boundary.ends <= PARAGRAPH and self.part.part == Part.QUESTION and not self._worked:
            # In "do it for n = 15" the number is the data of the question.
            for said in (each for each in self._conditions if each.premise.name and is_number(each.premise.right)):
                said.premise, said.level = replace(said.premise, use=Use.VALUE, supposed=False), self.part.level
                self._asked.setdefault(_key(said.question), []).append(replace(said))
        if boundary.ends <= PARAGRAPH:
            # "Case 1: x > 0." in a paragraph of its own holds for what follows.
            if boundary.ends == PARAGRAPH and not (self._drawn or self._worded):
                for said in self._conditions:
                    said.level = self.part.level
                self._headings += self._conditions
            self._conditions, self._drawn = [], False
        self.memory.cross(boundary)
        if boundary.part == Part.TEXT:
            return
        self.answering = self.answering or boundary.part == Part.SOLUTION or self._starts_again(boundary)
        self._worked = self._worked and boundary.question == self.part.question
        if boundary.part == Part.QUESTION and _order(boundary.question) == (1,):
            for said in self._opening:
                said.question = boundary.question._replace(number="")
        before, self.part, self._opening = self.part.question, boundary, []
        if boundary.question != before or boundary.part == Part.EXERCISE:
            self._recall(boundary.question)

    def _starts_again(self, boundary: Boundary) -> bool:
        """Whether the numbers start again after several questions in which nothing was worked out."""
        same = boundary.part == Part.QUESTION and boundary.question.exercise == self.part.question.exercise
        if same and _order(boundary.question) == (1,):
            asked, self._unworked = self._unworked, 0
            return asked > 1
        self._unworked += same
        return False

    def open_correction(self, numbered: bool) -> None:
        """The question sheets are over. Their exercises are matched by number, where both documents have one."""
        exercises = {question.exercise for question in self._asked} - {""}
        if len(exercises) == 1 and not numbered:
            asked: dict[Question, list[Said]] = {}
            for question, said in self._asked.items():
                asked.setdefault(question._replace(exercise=""), []).extend(said)
            self._asked = asked
        elif numbered and not exercises:
            self._asked = {question._replace(exercise="*"): said for question, said in self._asked.items()}
        self.memory.end(lambda each: each.premise.use != Use.RESULT or each.level > DOCUMENT, Reach.FAR)
        self.part, self.answering = Boundary(Part.SECTION, DOCUMENT, DOCUMENT, Question()), True
        self._revive([*self._asked.pop(Question(), []), *self._asked.pop(Question("*"), [])], DOCUMENT)

    def _recall(self, question: Question) -> None:
        """An answer is read under the text of its own question, and not under that of the later ones."""
        asked = self._asked.pop(_key(question), None) or self._asked.get(_key(question)._replace(exercise="*"))
        if not self.answering or not (question.exercise or question.number):
            self._asked.setdefault(_key(question), asked or [])
            return
        order = _order(question)
        self.memory.end(
            lambda each: each.question.exercise == question.exercise and order <= _order(each.question) > (), Reach.FAR
        )
        self._revive(asked or [], self.part.level)

    def _revive(self, asked: list[Said], level: int) -> None:
        for said in asked:
            self.memory.add(replace(said, level=level if said.level >= ITEM or not level else min(level, said.level)))

    # Cases

    @property
    def in_case(self) -> bool:
        """Whether a condition is open, other than one that names a domain or closes its own sentence."""
        return any(each.level < SENTENCE and each.premise.supposed for each in self._conditions)

    def open_case(self, said: Said, worded: bool) -> None:
        """It ends a case on the same letters that had a paragraph to itself."""
        rivals = [each for each in self._headings if stems(each.premise.text) == stems(said.premise.text)]
        self.memory.end(rivals.__contains__)
        self._conditions.append(self.add(said))
        self._worded = worded

    def draw(self, worked: bool = False) -> None:
        """Something is stated under the open conditions, so that the next condition starts another case."""
        self._drawn = bool(self._conditions)
        if worked:
            self._worked, self._unworked = True, 0

    def next_case(self, always: bool = False, about: frozenset[str] | None = None) -> None:
        """A condition that closes a sentence is `about` some letters, and leaves a case on other letters open."""
        wider = [each for each in self._conditions if each.level < SENTENCE]
        if about and wider and all(about.isdisjoint(stems(each.premise.text)) for each in wider):
            if self._drawn:
                self.memory.end(lambda each: each.level >= SENTENCE)
        elif self._drawn or always:
            self.memory.end(lambda each: each.level >= PARAGRAPH)
            self._conditions, self._drawn = [], False


def _key(question: Question) -> Question:
    return question._replace(number=".".join(map(str, _order(question))))


def _order(question: Question) -> tuple[int, ...]:
    """Question (b) may be answered as 2, or as (ii)."""
    labels = (_ORDINALS.get(label, label) for label in question.number.split("."))
    return tuple(int(digits[0]) for label in labels if (digits := re.match(r"\d{1,4}", label)))
