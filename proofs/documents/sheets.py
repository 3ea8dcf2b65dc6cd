"""The part of a question sheet that belongs with each part of its correction."""

from collections import Counter
from collections.abc import Sequence

from proofs.documents.heads import head
from proofs.documents.narrative import Event, Remark, Statement
from proofs.documents.outline import Boundary
from proofs.documents.roles import Question


class Sheet:
    """Exercises and questions are matched by their numbers, where both documents have them."""

    def __init__(self, events: Sequence[Event], correction: Sequence[Event]) -> None:
        asked = {event.question for event in events if isinstance(event, Boundary)}
        self._answered = {event.question for event in correction if isinstance(event, Boundary)}
        exercises = {question.exercise for question in asked} - {""}
        treated = {question.exercise for question in self._answered} - {""}
        self._by_exercise = bool(exercises and treated)
        self._parts: dict[Question, list[Statement | Remark]] = {}
        question = Question()
        for event in events:
            if isinstance(event, Boundary):
                merged = not self._by_exercise and len(exercises) <= 1
                question = event.question._replace(exercise="") if merged else event.question
            else:
                self._parts.setdefault(question, []).append(event)

    def part(self, question: Question) -> list[Statement | Remark]:
        """What comes into force there: its own text, and the definitions of the parts within it that match nothing."""
        key = self._key(question)
        if key != question and not question.number:
            return []
        answered = set(map(self._key, self._answered))
        within = [
            each for each in self._parts if each.exercise == key.exercise or not (self._by_exercise or key.exercise)
        ]
        unmatched = [event for each in within if each not in answered and each != key for event in self._parts[each]]
        return [*self._parts.get(key, []), *([] if key.number else _unambiguous_definitions(unmatched))]

    def _key(self, question: Question) -> Question:
        return question if self._by_exercise else question._replace(exercise="")


def _unambiguous_definitions(events: Sequence[Statement | Remark]) -> list[Statement]:
    named = [
        (found.name, event)
        for event in events
        if isinstance(event, Statement)
        and [relation.symbol for relation in event.chain.relations[:1]] in (["="], [":="])
        and (found := head(event.chain.sides[0].text, event.chain.sides[1].text))
        and (found.parameters or found.subscripts)
    ]
    counts = Counter(name for name, _ in named)
    return [event for name, event in named if counts[name] == 1]
