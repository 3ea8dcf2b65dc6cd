"""What grading returns."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from proofs.checking.verdict import Mistake, Verdict
from proofs.grading.finding import Finding, Remark
from proofs.grading.key import Key, Question
from proofs.grading.submission import Note, Student
from proofs.language import Lang, Text


@dataclass(frozen=True)
class Answer:
    """`points` is None until someone has decided. `by_grader` says that they come from the marks file."""

    student: Student
    question: Question = field(repr=False)
    finding: Finding
    points: float | None
    review: bool
    mistake: Mistake | None = None
    comment: str = ""
    by_grader: bool = False
    group: Hashable = field(default=None, repr=False)

    @property
    def status(self) -> str:
        return self.finding.status

    def as_json(self, lang: Lang) -> dict[str, Any]:
        verdict, steps, slips = self.finding.verdict, self.finding.steps, self.finding.slips
        return (
            {"question": self.question.id, "answer": self.finding.answer, "status": self.status}
            | (verdict.as_json(lang) if verdict else {"reason": BLANK.say(lang), "cause": None})
            | {"reading": self.finding.latex or None}
            | {"mistake": self.mistake and self.mistake.value, "points": self.points, "review": self.review}
            | {"comment": self.comment, "by_grader": self.by_grader}
            | ({"steps": [_step_json(step, lang) for step in steps]} if steps else {})
            | ({"first_wrong_step": _step_json(slips[0], lang)} if slips else {})
        )


BLANK = Text("no answer", "pas de réponse")


def _step_json(step: Remark, lang: Lang) -> dict[str, Any]:
    place = {"file": step.file, "line": step.line, "claim": step.claim, "follows": step.follows}
    return place | step.verdict.as_json(lang)


@dataclass(frozen=True)
class Copy:
    """One student's marked work. `total` leaves out the answers that have no points yet."""

    student: Student
    answers: tuple[Answer, ...]
    unread: dict[str, Text] = field(default_factory=dict)

    @property
    def total(self) -> float:
        return round(float(sum(answer.points or 0 for answer in self.answers)), 4)

    @property
    def to_review(self) -> list[str]:
        return [answer.question.id for answer in self.answers if answer.review]


@dataclass(frozen=True)
class Summary:
    """How the class did on one question. `check` is the verdict on the key itself."""

    question: Question
    check: Verdict
    answers: tuple[Answer, ...]

    @cached_property
    def groups(self) -> list[list[Answer]]:
        """Equivalent answers together, the largest group first, and in each its commonest form first."""
        found: dict[Hashable, list[Answer]] = {}
        forms = Counter(answer.finding.answer for answer in self.answers)
        for answer in sorted(self.answers, key=lambda each: (-forms[each.finding.answer], len(each.finding.answer))):
            found.setdefault((answer.group, answer.mistake == Mistake.CARRIED), []).append(answer)
        return sorted(found.values(), key=len, reverse=True)

    @property
    def mistakes(self) -> list[tuple[Mistake, int]]:
        return Counter(answer.mistake for answer in self.answers if answer.mistake).most_common()

    @property
    def points(self) -> list[float]:
        return [answer.points for answer in self.answers if answer.points is not None]


@dataclass(frozen=True)
class Grades:
    key: Key = field(repr=False)
    checks: dict[str, Verdict] = field(repr=False)
    students: tuple[Copy, ...] = field(repr=False)
    notes: tuple[Note, ...] = ()

    @cached_property
    def questions(self) -> list[Summary]:
        return [
            Summary(question, self.checks[question.id], tuple(copy.answers[rank] for copy in self.students))
            for rank, question in enumerate(self.key.questions)
        ]

    @property
    def notes_by_text(self) -> dict[Text, list[Student]]:
        found: dict[Text, list[Student]] = {}
        for note in self.notes:
            found.setdefault(note.text, []).extend(filter(None, [note.student]))
        return found

    def as_json(self, lang: Lang = "en") -> dict[str, Any]:
        return {
            "students": [
                {
                    "student": copy.student.name,
                    "email": copy.student.email or None,
                    "alias": copy.student.alias,
                    "total": copy.total,
                    "answers": [answer.as_json(lang) for answer in copy.answers],
                    "by_hand": list(copy.unread),
                }
                for copy in self.students
            ],
            "questions": [
                {
                    "id": question.id,
                    "points": question.points,
                    "key": question.key,
                    "verified": self.checks[question.id].status.passed,
                    "check": self.checks[question.id].as_json(lang),
                }
                for question in self.key.questions
            ],
            "notes": [
                {"student": note.student and note.student.name, "text": note.text.say(lang)} for note in self.notes
            ],
        }
