"""A handout as Markdown with formulas between dollars."""

import re
from collections.abc import Callable, Sequence
from textwrap import indent

from proofs.derivations.figure import Figure
from proofs.derivations.handout import Exercise
from proofs.language import Lang
from proofs.reports.handout.drawing import svg
from proofs.reports.handout.writer import Writer


class MarkdownWriter(Writer):
    def __init__(self, exercises: Sequence[Exercise], lang: Lang, keep: Callable[[int, str], str]) -> None:
        """`keep` stores a figure, given its number and its SVG, and returns its address."""
        super().__init__(exercises, lang)
        self.keep = keep

    def document(self) -> str:
        return re.sub(r"\n{3,}", "\n\n", self.body())

    def heading(self, level: int, title: str) -> str:
        return f"{'#' * level} {title}"

    def question(self, number: int, title: str, blocks: list[str]) -> str:
        return _item(f"{number}. ", f"*{title}.* " + "\n\n".join(blocks))

    def bullets(self, items: list[str]) -> str:
        return "\n\n".join(_item("- ", item) for item in items)

    def inline(self, latex: str) -> str:
        return f"${latex}$"

    def display(self, latex: str, mark: str) -> str:
        tag = mark and rf" \tag*{{{mark}}}"
        return f"\n\n$$\n{latex}{tag}\n$$\n\n"

    def figure(self, figure: Figure, caption: str) -> str:
        address = self.keep(self.figures, svg(figure.plot, self.lang, figure.caption.say(self.lang)))
        return f"![Figure {self.figures}]({address})\n\n{caption}"

    def small_print(self, title: str, lines: list[str]) -> str:
        return f"---\n\n**{title}.** " + "\n\n".join(lines)


def _item(marker: str, content: str) -> str:
    return marker + indent(content, " " * len(marker)).lstrip()
