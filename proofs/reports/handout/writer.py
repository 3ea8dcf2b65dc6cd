"""What a handout says, and in which order. A subclass gives the markup of one format."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import groupby

from proofs.derivations.figure import Figure
from proofs.derivations.handout import Block, Citation, Exercise, Formula, Layout, Paragraph
from proofs.language import Lang, Text
from proofs.reports.handout.legend import TITLE, Legend

_EXERCISE = Text("Exercise", "Exercice")
_CORRECTION = Text("solutions", "corrigé")
_FRENCH_WORDS = {"if": "si", "otherwise": "sinon", "and": "et", "or": "ou", "for all": "pour tout", "rank": "rg"}


class Writer(ABC):
    def __init__(self, exercises: Sequence[Exercise], lang: Lang) -> None:
        self.exercises, self.lang = exercises, lang
        self.legend = Legend([])  # of the sheet that is being written
        self.figures = 0

    @abstractmethod
    def heading(self, level: int, title: str) -> str: ...

    @abstractmethod
    def question(self, number: int, title: str, blocks: list[str]) -> str: ...

    @abstractmethod
    def bullets(self, items: list[str]) -> str: ...

    @abstractmethod
    def inline(self, latex: str) -> str: ...

    @abstractmethod
    def display(self, latex: str, mark: str) -> str: ...

    @abstractmethod
    def figure(self, figure: Figure, caption: str) -> str: ...

    @abstractmethod
    def small_print(self, title: str, lines: list[str]) -> str: ...

    def paragraph(self, text: str) -> str:
        return text

    def questions(self, items: list[str]) -> str:
        return "\n\n".join(items)

    def aside(self, mark: str) -> str:
        """The mark of a step, in running text."""
        return f"\N{NO-BREAK SPACE}{mark}"

    def words(self, text: str) -> str:
        text = tied(text.replace("'", "’"), "\N{NO-BREAK SPACE}")
        return re.sub(r" (?=[:;?!])", "\N{NO-BREAK SPACE}", text) if self.lang == "fr" else text

    @property
    def title(self) -> str:
        return " — ".join(dict.fromkeys(exercise.sheet.say(self.lang) for exercise in self.exercises))

    def body(self) -> str:
        self.figures = 0
        return "\n\n".join(self._sheets()) + "\n"

    def _sheets(self) -> Iterator[str]:
        for sheet, group in groupby(self.exercises, lambda exercise: exercise.sheet):
            exercises = list(group)
            self.legend = Legend(exercises)
            yield self.heading(1, f"{self._phrase(sheet)} ({_CORRECTION.say(self.lang)})")
            for exercise in exercises:
                yield self.heading(2, f"{_EXERCISE.say(self.lang)} {exercise.number}. {self._phrase(exercise.title)}")
                yield from self._blocks(exercise.opening)
                yield self.questions(
                    [self.question(q.number, self._phrase(q.title), self._blocks(q.blocks)) for q in exercise.questions]
                )
            yield self.small_print(TITLE.say(self.lang), [*map(self.words, self.legend.lines(self.lang))])

    def _blocks(self, blocks: Sequence[Block]) -> list[str]:
        written = []
        for bullet, group in groupby(blocks, lambda block: isinstance(block, Paragraph) and block.bullet):
            if bullet:
                written.append(self.bullets([self._runs(item) for item in group if isinstance(item, Paragraph)]))
            else:
                written += map(self._block, group)
        return written

    def _block(self, block: Block) -> str:
        if isinstance(block, Paragraph):
            return self.paragraph(self._runs(block))
        self.figures += 1
        return self.figure(block, f"Figure {self.figures}. {self._phrase(block.caption)}")

    def _phrase(self, text: Text) -> str:
        return self._runs(Paragraph(text))

    def _runs(self, paragraph: Paragraph) -> str:
        runs, written = paragraph.runs(self.lang), ""
        for k, run in enumerate(runs):
            if isinstance(run, str):
                written += self.words(run)
                continue
            mark = self.legend.mark(run.evidence)
            if isinstance(run, Citation):
                written += self.aside(mark)
            elif run.layout == Layout.INLINE:
                written += self.inline(self._translated(run.latex)) + (mark and self.aside(mark))
            else:
                # The punctuation that follows a display belongs inside it.
                after = str(runs[k + 1])
                stop = after[:1] if after[:1] in ".," else ""
                runs[k + 1] = after.removeprefix(stop).lstrip()
                written = written.rstrip(" ") + self.display(self._translated(_displayed(run, stop)), mark)
        return written.strip()

    def _translated(self, latex: str) -> str:
        if self.lang == "en":
            return latex
        return re.sub(
            r"(\\(?:text|operatorname)\{ *)([a-z ]*[a-z])", lambda m: m[1] + _FRENCH_WORDS.get(m[2], m[2]), latex
        )


def tied(text: str, space: str) -> str:
    """With an unbreakable space before the number in "question 2" or "class 0"."""
    return re.sub(r"(question|exerci[sc]e|classe?) (?=\d)", rf"\1{space}", text)


def _displayed(formula: Formula, stop: str) -> str:
    if len(formula.pieces) > 1:
        first, *rest = formula.pieces
        return (
            "\\begin{aligned}\n" + first + " " + " \\\\\n".join(f"&{row}" for row in rest) + stop + "\n\\end{aligned}"
        )
    if formula.layout == Layout.BOXED:
        return rf"\boxed{{{formula.latex}}}" + (stop and rf"\,{stop}")
    if formula.latex.endswith(r"\end{cases}"):
        return formula.latex.removesuffix(r"\end{cases}").rstrip() + stop + r" \end{cases}"
    return formula.latex + stop
