"""What a handout says, and in which order. A subclass gives the markup of one format."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from proofs.derivations.figure import Figure
from proofs.derivations.handout import Block, Citation, Evidence, Exercise, Formula, Layout, Paragraph, Standing, steps
from proofs.language import Lang, Text

_EXERCISE = Text("Exercise", "Exercice")
_CORRECTION = Text("solutions", "corrigé")
_CHECKS = Text("How these solutions were checked", "Vérification de ce corrigé")
_SIGNS = {Standing.TESTED: "t", Standing.UNCHECKED: "?"}
_LEGEND = {
    Standing.PROVED: Text(
        "Steps proved by the program corrige, in every dimension: {}. "
        "A number in brackets gives a textbook theorem that a step uses.",
        "Étapes démontrées par le logiciel corrige, en toute dimension : {}. "
        "Un numéro entre crochets renvoie à un théorème du cours utilisé par l'étape.",
    ),
    Standing.CITED: Text(
        "Steps that rest on a cited theorem, applied without a machine proof and marked with a star: {}.",
        "Étapes qui reposent sur un théorème cité, appliqué sans preuve par la machine, et marquées d'une étoile : {}.",
    ),
    Standing.TESTED: Text(
        "Steps only tested on examples, marked [t]: {}.",
        "Étapes seulement testées sur des exemples, marquées [t] : {}.",
    ),
    Standing.UNCHECKED: Text("Steps not checked, marked [?]: {}.", "Étapes non vérifiées, marquées [?] : {}."),
}
_PROSE = Text(
    "The sentences between the formulas are not checked.", "Les phrases entre les formules ne sont pas vérifiées."
)
_FRENCH_WORDS = {"if": "si", "otherwise": "sinon", "and": "et", "or": "ou", "for all": "pour tout"}


class Writer(ABC):
    def __init__(self, exercises: Sequence[Exercise], lang: Lang) -> None:
        self.exercises, self.lang = exercises, lang
        self.evidence = [evidence for _, evidence in steps(exercises)]
        self.theorems = list(dict.fromkeys(name for evidence in self.evidence for name in evidence.theorems))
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
        return "\n\n".join([*self._sheets(), self.small_print(_CHECKS.say(self.lang), self._legend())]) + "\n"

    def _sheets(self) -> Iterator[str]:
        for sheet, exercises in groupby(self.exercises, lambda exercise: exercise.sheet):
            yield self.heading(1, f"{self._phrase(sheet)} ({_CORRECTION.say(self.lang)})")
            for exercise in exercises:
                yield self.heading(2, f"{_EXERCISE.say(self.lang)} {exercise.number}. {self._phrase(exercise.title)}")
                yield from self._blocks(exercise.opening)
                yield self.questions(
                    [self.question(q.number, self._phrase(q.title), self._blocks(q.blocks)) for q in exercise.questions]
                )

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
            mark = self._mark(run.evidence)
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
        return re.sub(r"(\\text\{ *)([a-z ]*[a-z])", lambda m: m[1] + _FRENCH_WORDS.get(m[2], m[2]), latex)

    def _mark(self, evidence: Evidence | None) -> str:
        if evidence is None:
            return ""
        signs = [str(number) for number in sorted(self.theorems.index(name) + 1 for name in evidence.theorems)]
        signs += _SIGNS.get(evidence.standing, "")
        return f"[{', '.join(signs)}]{'*' * (evidence.standing == Standing.CITED)}" if signs else ""

    def _legend(self) -> list[str]:
        counts = Counter(evidence.standing for evidence in self.evidence)
        sentences = [_LEGEND[kind].say(self.lang).format(counts[kind]) for kind in Standing if counts[kind]]
        names = [self._phrase(name) for name in self.theorems]
        return [
            self.words(" ".join([*sentences, _PROSE.say(self.lang)])),
            *(f"[{k}] {name[0].upper()}{name[1:]}." for k, name in enumerate(names, 1)),
        ]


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
