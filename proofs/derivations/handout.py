"""A correction as data: exercises, questions, sentences in both languages, and what stands behind each formula."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum, auto
from typing import TYPE_CHECKING, TypeAlias

from proofs.derivations.figure import Figure
from proofs.language import Lang, Text

if TYPE_CHECKING:
    from proofs.derivations.engine import Result

_PLACE = re.compile(r"#(\d)|\$([^$]+)\$")


class Standing(IntEnum):
    """From the strongest to the weakest. A step is as weak as the weakest step that it uses."""

    PROVED = auto()  # by the kernel, which may use textbook theorems
    CITED = auto()  # by a named theorem that the kernel does not apply itself
    TESTED = auto()
    UNCHECKED = auto()


@dataclass(frozen=True)
class Evidence:
    standing: Standing
    theorems: tuple[Text, ...] = ()  # that the kernel used
    cited: tuple[Text, ...] = ()  # that the prose applies


class Layout(StrEnum):
    INLINE = auto()
    DISPLAY = auto()
    BOXED = auto()


@dataclass(frozen=True)
class Formula:
    """LaTeX, in the pieces at which a long display may break. Only a claim has evidence."""

    pieces: tuple[str, ...]
    layout: Layout = Layout.INLINE
    evidence: Evidence | None = None

    @property
    def latex(self) -> str:
        return " ".join(self.pieces)


@dataclass(frozen=True)
class Citation:
    """The name of a theorem, at the place where the prose applies it."""

    theorem: Text

    @property
    def evidence(self) -> Evidence:
        return Evidence(Standing.CITED, cited=(self.theorem,))


Part: TypeAlias = Formula | Citation


@dataclass(frozen=True)
class Paragraph:
    """In `text`, #1 stands for the first part, and LaTeX between dollars names something and claims nothing."""

    text: Text
    parts: tuple[Part, ...] = ()
    bullet: bool = False

    def __post_init__(self) -> None:
        for words in self.text:
            if sorted(int(n) for n, _ in _PLACE.findall(words) if n) != list(range(1, len(self.parts) + 1)):
                raise ValueError(f"each of the {len(self.parts)} parts must be placed once in: {words}")

    def runs(self, lang: Lang) -> list[str | Part]:
        """Words and parts by turns, beginning and ending with words, which may be empty."""
        cut = _PLACE.split(self.text.say(lang))
        runs: list[str | Part] = [cut[0]]
        for number, mention, words in zip(cut[1::3], cut[2::3], cut[3::3], strict=True):
            runs += [self.parts[int(number) - 1] if number else Formula((mention,)), words]
        return runs


Block: TypeAlias = Paragraph | Figure


@dataclass(frozen=True)
class Question:
    number: int
    title: Text
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Exercise:
    sheet: Text
    number: int
    title: Text
    opening: tuple[Block, ...]
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Derivation:
    exercises: tuple[Exercise, ...]
    results: dict[str, "Result"]


def merged(derivations: Sequence[Derivation]) -> list[Exercise]:
    """The exercises in order. Two topics that share an exercise share its heading and its opening."""
    exercises: dict[tuple[Text, int], Exercise] = {}
    for exercise in (each for derivation in derivations for each in derivation.exercises):
        first = exercises.setdefault(key := (exercise.sheet, exercise.number), exercise)
        if first is not exercise:
            exercises[key] = replace(first, questions=first.questions + exercise.questions)
    return list(exercises.values())


def blocks(exercises: Sequence[Exercise]) -> Iterator[Block]:
    for exercise in exercises:
        yield from exercise.opening
        for question in exercise.questions:
            yield from question.blocks


def steps(exercises: Sequence[Exercise]) -> Iterator[tuple[Part, Evidence]]:
    for block in blocks(exercises):
        if isinstance(block, Paragraph):
            yield from ((part, part.evidence) for part in block.parts if part.evidence)
