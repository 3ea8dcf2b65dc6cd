"""What has been said so far, each thing with the part of the document that it lasts for."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from proofs.documents.heads import names, size, syntax
from proofs.documents.narrative import Remark
from proofs.documents.outline import EXERCISE, PARAGRAPH, SENTENCE, Boundary, Part
from proofs.documents.premises import Form, Premise, Reach, Use, is_about, letters_of, needed
from proofs.documents.roles import Question
from proofs.documents.tasks import Origin

MOST_KEPT = 250  # of the things said, the oldest that are not in force are forgotten first
MOST_RESULTS = 8  # earlier results that one step is tried with
MOST_HYPOTHESES = 30
MOST_REMARKS = 4
LONGEST_TOLD = 2000  # characters
NEARBY = 30  # statements since a name was last written

_NAMING = (Use.DEFINITION, Use.VALUE, Use.RESULT)


@dataclass(eq=False)
class Said:
    premise: Premise
    level: int
    origin: Origin = field(default_factory=Origin)
    question: Question = field(default_factory=Question)
    local: bool = False  # it is gone for good when its part ends
    labels: tuple[str, ...] = ()
    stated: bool = False  # by a question sheet or by the user
    goal: bool = False  # announced by a theorem, so that its proof may not use it
    given: bool = False  # a value that the text chooses, and does not work out
    varying: bool = False  # a value that follows another, and so may change again in the next paragraph


class Memory:
    def __init__(self) -> None:
        self.said: list[Said] = []
        self._written: dict[str, int] = {}  # the last statement in which each name stands
        self._count = 0
        self.kernel: tuple[str, ...] = ()  # the last density that was found up to a constant, and its values
        self.kernel_steps: tuple[int, ...] = ()  # the places of the entries that found it
        self.remarks: deque[Remark] = deque(maxlen=MOST_REMARKS)  # those since the sentence that found it
        self.told = ""  # the last words of the exercise in hand
        self.variables: set[str] = set()  # the letters that some function takes as its argument

    def add(self, said: Said) -> Said:
        if said.premise.use == Use.VALUE:
            self._replace_value(said)
        self.said.append(said)
        if said.premise.form[1]:
            self.variables |= names(said.premise.left) - {said.premise.name}
        if len(self.said) > MOST_KEPT:
            self.said.remove(max(self.said[: MOST_KEPT // 2], key=_staleness))
        return said

    def hear(self, texts: Iterable[str]) -> None:
        """One more statement has been read."""
        self._count += 1
        self._written.update(dict.fromkeys(frozenset().union(*map(names, texts)), self._count))

    def note(self, remark: Remark) -> None:
        self.remarks.append(remark)
        self.told = f"{self.told} {remark.words}"[-LONGEST_TOLD:]

    def recognise(self, density: str, values: Sequence[str], goes_on: bool, steps: Iterable[int]) -> None:
        self.kernel_steps = (*self.kernel_steps * goes_on, *steps)
        self.kernel = (*(self.kernel if goes_on and self.kernel else (density,)), *values)
        self.remarks = deque([*self.remarks][-1:], MOST_REMARKS)

    def cross(self, boundary: Boundary) -> None:
        if boundary.ends <= EXERCISE:
            self.kernel = ()
        if boundary.ends <= EXERCISE and boundary.part == Part.EXERCISE:
            self.told = ""
        self.end(lambda each: each.level >= boundary.ends)
        self.end(lambda each: each.varying and boundary.ends <= PARAGRAPH, Reach.NEARBY)
        # A case may go on in the next paragraph, but not in the next question, nor after the sentence that it closes.
        over = SENTENCE if boundary.ends >= PARAGRAPH else PARAGRAPH
        self.said = [each for each in self.said if each.level < over]
        if boundary.ends <= EXERCISE and boundary.part in (Part.SECTION, Part.EXERCISE):
            for each in self.said:
                if each.premise.reach != Reach.OPEN:
                    recent = any(self._count - self._written.get(name, -NEARBY) < NEARBY for name in _subjects(each))
                    near = recent and boundary.part == Part.SECTION and each.premise.reach != Reach.FAR
                    each.premise = replace(each.premise, reach=Reach.NEARBY if near else Reach.FAR)

    def end(self, ended: Callable[[Said], bool], reach: Reach = Reach.ENDED) -> None:
        for each in [each for each in self.said if each.premise.reach < reach and ended(each)]:
            each.premise = replace(each.premise, reach=reach)
            if each.local or (each.level >= PARAGRAPH and each.premise.use != Use.HYPOTHESIS):
                self.said.remove(each)

    def _replace_value(self, new: Said) -> None:
        """A second value starts another example or another pass. What came of the first may no longer accuse."""
        values = (each for each in reversed(self.said) if each.premise.use == Use.VALUE)
        old = next((each for each in values if syntax(each.premise.left) == syntax(new.premise.left)), None)
        if (
            old is None
            or old.premise.right == new.premise.right
            or not (old.premise.reach == Reach.OPEN or old.varying)
        ):
            return
        new.varying = True
        if old.origin.line == new.origin.line:  # of values that are listed together, a later step may mean any
            new.premise = replace(new.premise, reach=Reach.NEARBY)
        later = (each for each in self.said[self.said.index(old) :] if each.origin.line > old.origin.line)
        stale = [old, *(each for each in later if each.premise.use in _NAMING and new.given)]
        self.end(stale.__contains__, Reach.NEARBY)

    def reach_of(self, name: str, form: Form) -> Reach | None:
        """That of the nearest definition of the name."""
        same = (each.premise for each in self.said if each.premise.key == (name, form))
        return min((each.reach for each in same if each.use == Use.DEFINITION), default=None)

    def is_optimum(self, name: str) -> bool:
        """Whether a hypothesis in force makes it a minimiser or a maximiser."""
        members = (each.text.partition(r"\in") for each in self.in_force() if each.use == Use.HYPOTHESIS)
        return any("arg" in among and size(left) == 1 and name in names(left) for left, _, among in members)

    def is_piece(self, name: str, form: Form) -> bool:
        """Whether the function was last written out in one case, and another case is now in hand."""
        same = [each.premise for each in self.said if each.premise.key == (name, form)]
        pieces = [each for each in same if each.use == Use.DEFINITION][-1:]
        held = {each.text for each in self.in_force() if each.supposed}
        return bool(held) and any(not held.issuperset(each.under) for each in pieces)

    def supposed_of(self, text: str) -> tuple[str, ...]:
        return tuple(each.text for each in self.in_force() if each.supposed and is_about(each, letters_of(text)))

    def in_force(self) -> tuple[Premise, ...]:
        return tuple(each.premise for each in self.said if is_in_force(each.premise))

    def bearing(self, texts: Sequence[str], cited: Sequence[Said], among: Sequence[Said]) -> list[Said]:
        """What a step with these sides could rest on, in the order in which it was said."""
        among = _without_replaced(among)
        named = _latest([each for each in among if each.premise.name and each.premise.use in _NAMING])
        definitions = [each.premise for each in named]
        letters = needed(texts, definitions)[0]
        results = [
            each
            for each in among
            if each.premise.use in (Use.RESULT, Use.EQUATION, Use.VALUE)
            and each.premise.reach <= (Reach.ENDED if each.premise.use == Use.VALUE else Reach.NEARBY)
            and is_about(each.premise, letters)
        ]
        equations = [each for each in results if each.premise.use == Use.EQUATION][-MOST_RESULTS // 2 :]
        unnamed = [each for each in results if not each.premise.name and each.premise.use != Use.EQUATION]
        functions = [each for each in named if each.premise.form[1] and is_about(each.premise, letters)][-2:]
        kept = {*cited, *equations, *functions, *unnamed[-2 * MOST_RESULTS :], *results[-MOST_RESULTS:]}
        supposed = [each for each in among if each.premise.use in (Use.HYPOTHESIS, Use.MODEL, Use.DECLARATION)]
        for _ in range(2):  # a hypothesis may bring in letters that have their own
            letters, used = needed([*texts, *(each.premise.text for each in kept)], definitions)
            letters |= {each.name for each in definitions if is_about(each, letters)}
            about = [each for each in supposed if is_about(each.premise, letters)]
            kept.update(sorted(about, key=lambda each: -each.premise.reach)[-MOST_HYPOTHESES:])
        used = needed([*texts, *(each.premise.text for each in kept)], definitions)[1]
        kept.update(each for each in named if each.premise in used)
        return [each for each in among if each in kept]


def is_in_force(premise: Premise) -> bool:
    """Definitions and declarations outlast their part. Hypotheses do not."""
    if premise.use in (Use.DECLARATION, Use.DEFINITION):
        return premise.reach <= Reach.NEARBY
    return premise.use in (Use.HYPOTHESIS, Use.MODEL) and premise.reach == Reach.OPEN


def _staleness(said: Said) -> tuple[bool, Reach]:
    return said.premise.use in (Use.RESULT, Use.EQUATION, Use.VALUE), said.premise.reach


def _subjects(said: Said) -> frozenset[str]:
    return frozenset([said.premise.name]) if said.premise.name else names(said.premise.text)


def _without_replaced(said: Sequence[Said]) -> list[Said]:
    """A definition ends the results and the values that its name had before it."""
    last = {each.premise.key: at for at, each in enumerate(said) if each.premise.use == Use.DEFINITION}
    return [
        each
        for at, each in enumerate(said)
        if not (each.premise.name and each.premise.use in (Use.RESULT, Use.VALUE))
        or at > last.get(each.premise.key, -1)
    ]


def _latest(named: Sequence[Said]) -> list[Said]:
    """For each name and use, the last that was said, and the last that is in an open part."""
    found: dict[tuple[object, ...], Said] = {}
    for each in named:
        premise = each.premise
        found[premise.key, premise.use] = each
        if premise.reach == Reach.OPEN and premise.use == Use.DEFINITION:
            found[premise.key, Reach.OPEN] = each
    kept = set(found.values())
    return [each for each in named if each in kept]
