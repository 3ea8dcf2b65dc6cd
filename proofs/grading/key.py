"""The key: what each question expects, and what it is worth."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from proofs.checking.answers import Expected
from proofs.checking.verdict import Mistake
from proofs.grading.fields import Fields
from proofs.grading.submission import folded

if TYPE_CHECKING:
    from proofs.checking.answers.subjects import Sheet


@dataclass(frozen=True)
class Question:
    """`given` includes the hypotheses common to the whole key. A proof may have no `key`.

    `bonus` is how far above `points` the grader's own mark may go.
    """

    id: str
    key: str
    given: tuple[str, ...] = ()
    of: str = ""
    kind: Literal["answer", "proof"] = "answer"
    points: float = 1
    title: str = ""
    column: str = ""
    bonus: float = 0
    partial: dict[Mistake, float] = field(default_factory=dict, compare=False)
    comments: dict[Mistake, str] = field(default_factory=dict, compare=False)

    @property
    def expected(self) -> Expected:
        return Expected(self.key, self.given, self.of, self.kind == "proof")


@dataclass(frozen=True)
class Key:
    questions: tuple[Question, ...]
    title: str = ""

    @property
    def sheet(self) -> "Sheet":
        from proofs.checking.answers.subjects import Asked  # a lone answer needs no reader of documents

        return tuple(Asked(each.expected, each.title) for each in self.questions)

    @property
    def points(self) -> float:
        return round(sum(question.points for question in self.questions), 4)


def parse_key(text: str, name: str) -> Key:
    top = Fields.parse(text, name)
    top.allow(("title", "given", "question"))
    questions: dict[str, Question] = {}
    for fields in top.tables("question"):
        question = _question(fields, top.formulas("given"))
        if questions.setdefault(folded(question.id), question) is not question:
            raise fields.fault(f"the id {question.id!r} is used twice", f"l'id {question.id!r} sert deux fois")
    if not questions:
        raise top.fault("the key has no [[question]]", "le barème n'a aucune [[question]]")
    return Key(tuple(questions.values()), top.text("title"))


def _question(fields: Fields, given: tuple[str, ...]) -> Question:
    fields.allow(("id", "title", "kind", "given", "key", "of", "points", "partial", "comments", "column", "bonus"))
    kind = fields.text("kind").lower() or "answer"
    if kind not in ("answer", "proof"):
        raise fields.fault('kind must be "answer" or "proof"', 'kind doit valoir "answer" ou "proof"')
    partial, comments, points = fields.table("partial"), fields.table("comments"), fields.number("points")
    for by_mistake in (partial, comments):
        by_mistake.allow([mistake.value for mistake in Mistake])
    return Question(
        id=fields.text("id", required=True),
        key=fields.formula("key", required=kind == "answer"),
        given=given + fields.formulas("given"),
        of=fields.formula("of"),
        kind="proof" if kind == "proof" else "answer",
        points=1.0 if points is None else points,
        title=fields.text("title"),
        column=fields.text("column"),
        bonus=fields.number("bonus") or 0,
        partial={Mistake(name): partial.number(name, most=1) or 0.0 for name in partial.values},
        comments={Mistake(name): comments.text(name) for name in comments.values},
    )
