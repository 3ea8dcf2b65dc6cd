"""The document typeset as one offline page, each step coloured by its verdict."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from markupsafe import Markup, escape

from proofs.checking.steps import CheckedDocument, Step
from proofs.checking.verdict import Cause, Status
from proofs.documents.outline import Part, caption
from proofs.documents.sources import Begin, Block, Break, End, Heading, Item, Math, Notice, Prose, Region, Source
from proofs.language import Lang, Text
from proofs.reports.check import wording
from proofs.reports.templates import environment_of
from proofs.reports.typeset import marked_mathml, printable, prose_html

SIGNS = {
    Status.PROVED: "✓",
    Status.TESTED: "≈",
    Status.REFUTED: "✗",
    Status.ILL_FORMED: "✗",
    Status.UNCHECKED: "?",
    Status.ASSUMED: "·",
}
_UNTITLED = ("enumerate", "itemize", "description", "frame", "questions", "parts", "subparts", "tasks")
_ROW_TOKEN = re.compile(r"\\(?:begin|end|left|right)(?![a-zA-Z])|\\\\(?:\[[^\]]*\])?|\\.|[{}&]", re.DOTALL)


def page(documents: Sequence[CheckedDocument], lang: Lang) -> str:
    firsts = [sum(len(each.steps) for each in documents[:k]) for k in range(len(documents))]
    sheets = [_Sheet(checked, first, lang) for checked, first in zip(documents, firsts, strict=True)]
    template = environment_of(__package__, lang).get_template("page.html")
    return template.render(
        sheets=sheets, wording=wording, signs=SIGNS, kind=_kind, label=_label, sign=_sign, printable=printable
    )


def _kind(step: Step) -> str:
    """Its class in the style sheet."""
    return "doubt" if step.verdict.cause == Cause.DOUBT else step.status.value


def _label(step: Step) -> Text:
    return wording.DOUBT if step.verdict.cause == Cause.DOUBT else wording.STATUSES[step.status]


def _sign(step: Step) -> str:
    return "!" if step.verdict.cause == Cause.DOUBT else SIGNS[step.status]


class _Sheet:
    """One document. Steps are numbered through the whole page."""

    def __init__(self, checked: CheckedDocument, first: int, lang: Lang) -> None:
        self.checked, self.lang = checked, lang
        self.steps = dict(enumerate(checked.steps, first))
        self.starts: dict[Source, list[tuple[int, int]]] = {}
        for number, step in sorted(self.steps.items(), key=lambda entry: entry[1].region.start):
            self.starts.setdefault(step.region.source, []).append((step.region.start, number))

    def doubts(self) -> list[tuple[int, Step]]:
        """With their numbers, the likeliest slip first."""
        numbers = {id(step): number for number, step in self.steps.items()}
        return [(numbers[id(step)], step) for step in self.checked.doubts]

    def place(self, region: Region) -> str:
        if region.source is self.checked.document.source:
            return f"{Text('line', 'ligne').say(self.lang)} {region.line}"
        return f"{printable(region.source.name)}:{region.line}"

    def paragraphs(self) -> Iterator[Markup]:
        line: list[Markup] = []
        gaps = list(self.checked.gaps)
        for block in (*self.checked.document.blocks, None):
            if block is None or isinstance(block, Break | Heading | Begin | End | Item | Notice):
                if line:
                    yield Markup('<div class="paragraph">{}</div>').format(Markup().join(line))
                line = []
                for gap in [gap for gap in gaps if block is None or _follows(block.region, gap.region)]:
                    gaps.remove(gap)
                    yield self._remark(wording.GAP, gap.why)
            if isinstance(block, Heading):
                yield Markup("<h{0}>{1}</h{0}>").format(min(block.level + 1, 4), prose_html(block.title))
            elif isinstance(block, Notice):
                yield self._remark(wording.NOT_READ, block.why)
            elif block and (shown := self._inline(block)):
                line.append(shown)

    def _remark(self, label: Text, why: Text) -> Markup:
        return Markup('<p class="remark">{}</p>').format(
            prose_html(wording.labelled(label, why.say(self.lang), self.lang))
        )

    def _inline(self, block: Block) -> Markup | None:
        match block:
            case Prose(text) if (found := caption(text.text)) and found.kind != Part.QUESTION and len(text) < 100:
                return Markup("<b>{}</b>").format(printable(text.text))
            case Prose(text):
                return escape(printable(text.text))
            case Item(number, label):
                return Markup("<b>{}</b> ").format(prose_html(label) or (f"{number}." if number else "•"))
            case Begin(name, title) if name not in _UNTITLED:
                return Markup("<b>{}</b> ").format(prose_html(name.capitalize() + (f" ({title})." if title else ".")))
            case Math():
                return self._formula(block)
        return None

    def _formula(self, block: Math) -> Markup:
        region, text = block.region, block.text
        starts = self.starts.get(region.source, [])
        numbers = [
            number
            for _, number in starts[bisect_left(starts, (region.start, 0)) : bisect_left(starts, (region.end, 0))]
        ]
        owners: list[int | None] = [None] * len(text)
        for number in numbers:
            place = self.steps[number].region
            for at, (start, end) in enumerate(zip(text.starts, text.ends, strict=True)):
                if place.start <= start and end <= place.end:
                    owners[at] = number
        before, after = ("", "")
        if block.display and len(list(_cells(text.text))) > 1:
            before, after = r"\begin{aligned}", r"\end{aligned}"
        marks = [(len(before) + start, len(before) + end, number) for start, end, number in _runs(text.text, owners)]
        formula = marked_mathml(before + _one_tab_stop(text.text) + after, block.display, marks)
        badges = Markup().join(
            Markup('<button data-step="{}" title="{}">{}</button>').format(
                number, _label(step).say(self.lang), _sign(step)
            )
            for number in numbers
            if (step := self.steps[number]).status != Status.ASSUMED
        )
        kind = "display" if block.display else "inline"
        return Markup('<span class="{}"><span class="formula">{}</span><span>{}</span></span>').format(
            kind, formula, badges
        )


def _one_tab_stop(latex: str) -> str:
    """`eqnarray` has one on each side of the relation. Offsets are kept."""
    return re.sub(r"(&\s*(?:[=<>]|\\(?:leq?|geq?|approx|iff)\b)\s*)&", r"\1 ", latex)


def _follows(region: Region, other: Region) -> bool:
    return region.source is other.source and region.start >= other.end


def _cells(latex: str) -> Iterator[tuple[int, int]]:
    r"""The stretches between the outermost `&` and `\\`. There are none if brackets do not balance."""
    cells, depth, start = [], 0, 0
    for found in _ROW_TOKEN.finditer(latex):
        depth += (found[0] in ("{", r"\begin", r"\left")) - (found[0] in ("}", r"\end", r"\right"))
        if depth < 0:
            return
        if depth == 0 and (found[0] == "&" or found[0].startswith("\\\\")):
            cells.append((start, found.start()))
            start = found.end()
    if depth == 0:
        yield from [*cells, (start, len(latex))]


def _runs(latex: str, owners: list[int | None]) -> Iterator[tuple[int, int, int]]:
    """The pieces of each step that can stand in a group of their own."""
    start = 0
    for owner, run in groupby(owners):
        end = start + len(list(run))
        if owner is not None:
            yield from (
                (start + a, start + b, owner)
                for a, b in _cells(latex[start:end])
                if latex[start + a : start + b].strip()
            )
        start = end
