"""What a document has said that a step may rest on, and which of it bears on a given formula."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from proofs.documents.heads import entered, names, stems
from proofs.notation.meaning import conventions

Form = tuple[int, int]  # the number of subscripts and of parameters

# Nearly every formula has these, so that sharing one ties nothing together.
COUNTERS = conventions.INDICES | {"n", "N", "e", "d"}


class Use(Enum):
    DECLARATION = auto()
    DEFINITION = auto()
    HYPOTHESIS = auto()
    MODEL = auto()  # y = Xβ + ε: a hypothesis, which most steps have no need of
    VALUE = auto()  # a number for a letter, in a numerical application
    RESULT = auto()  # what an earlier step states
    EQUATION = auto()  # it is there to be solved, and holds at its solutions alone


class Reach(IntEnum):
    """How far from the step it was said. What is distant may confirm a step, but may not accuse it."""

    OPEN = auto()  # in a part that has not ended
    ENDED = auto()  # in an earlier question of the same exercise, or an earlier block of the same section
    NEARBY = auto()  # in another section, about a name that is still in use
    FAR = auto()


@dataclass(frozen=True)
class Premise:
    """`left` and `right` are the sides of an equation. `name` is the letter, in no font, that it gives a value to."""

    text: str
    use: Use
    left: str = ""
    right: str = ""
    name: str = ""
    form: Form = (0, 0)
    reach: Reach = Reach.OPEN
    cited: bool = False  # the step refers to it, or comes straight after it
    supposed: bool = False  # perhaps for a contradiction
    implied: bool = False  # a derivative that the text works out, and does not itself set to zero
    under: tuple[str, ...] = ()  # what was supposed of its letters where a result was drawn

    @property
    def key(self) -> tuple[str, Form]:
        return self.name, self.form


def letters_of(text: str) -> frozenset[str]:
    return names(text) | stems(text)


def needed(texts: Iterable[str], definitions: Sequence[Premise]) -> tuple[frozenset[str], list[Premise]]:
    """The letters of the texts and of the definitions that they use, however indirectly, and those definitions."""
    texts = list(texts)
    written = set().union(*map(names, texts))
    written |= frozenset().union(*map(entered, texts)) - {each.name.upper() for each in definitions if each.form[0]}
    found: dict[Premise, None] = {}
    while more := [each for each in definitions if each.name in written and each not in found]:
        found.update(dict.fromkeys(more))
        written.update(*(names(each.text) for each in more))
    letters = written.union(*map(stems, texts), *(stems(each.text) for each in found))
    return frozenset(letters), [each for each in definitions if each in found]


def is_about(premise: Premise, letters: frozenset[str]) -> bool:
    own = letters_of(premise.text)
    return not letters.isdisjoint(own - COUNTERS or own)
