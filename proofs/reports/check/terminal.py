"""Findings for a person at a terminal. Every text of the user's goes through `printable`."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from proofs.checking.verdict import Cause, Status, Verdict
from proofs.language import Lang, Text
from proofs.reports.check import wording
from proofs.reports.check.wording import STATUSES, labelled
from proofs.reports.typeset import printable, readable, readable_prose

if TYPE_CHECKING:
    from proofs.checking.steps import CheckedDocument, Step
    from proofs.documents.sources import Region, Skipped

MOST_LINES = 4  # of the source, for one finding
MOST_WANTED = 5  # definitions that are asked for

_RED, _GREEN, _YELLOW, _BLUE = "1;31", "1;32", "1;33", "1;34"


@dataclass(frozen=True)
class Terminal:
    lang: Lang = "en"
    colour: bool = False
    width: int = 120

    def claim(self, text: str, verdict: Verdict) -> Iterator[str]:
        yield self._title(STATUSES[verdict.status], wording.headline(verdict, self.lang), _tint(verdict.status))
        if (span := verdict.span) and not verdict.status.passed and span.start < span.end <= len(text):
            yield from self._underlined("  ", text, span.start, span.end, _RED)
        advice = (
            verdict.suggestion and Text("this holds: ", "ceci est vrai : ").say(self.lang) + f"${verdict.suggestion}$"
        )
        yield from self._notes("  ", wording.notes(verdict, advice, self.lang))

    def finding(self, step: Step) -> Iterator[str]:
        yield self._title(STATUSES[step.status], wording.headline(step.verdict, self.lang), _RED)
        notes = wording.notes(step.verdict, wording.advice_for(step, self.lang), self.lang)
        yield from self._excerpt(wording.culprit(step), _RED, notes)

    def rest(self, checked: CheckedDocument, strict: bool = False) -> Iterator[str]:
        """What follows the findings, which are shown as they come."""
        for step in checked.doubts:
            yield self._title(wording.DOUBT, wording.headline(step.verdict, self.lang), _YELLOW)
            yield from self._excerpt(step.region, _YELLOW, wording.doubt_notes(step, self.lang))
        for gap in checked.gaps:
            yield self._title(wording.GAP, gap.why.say(self.lang), _YELLOW)
            yield from self._excerpt(gap.region, _YELLOW)
        for notice in checked.notices:
            yield self._title(wording.NOT_READ, notice.why.say(self.lang), _YELLOW)
            yield from self._excerpt(notice.region, _YELLOW)
        conditional = [step for step in checked.steps if step.status.passed and step.verdict.conditions]
        unchecked = [step for step in checked.steps if step.verdict.cause not in (None, Cause.DOUBT)]
        yield from self._listed(
            Text("holds only where it is defined", "vrai seulement là où c'est défini"),
            [(step, ", ".join(f"${each}$" for each in step.verdict.conditions)) for step in conditional],
            checked,
        )
        yield from self._listed(
            STATUSES[Status.UNCHECKED], [(step, step.verdict.why.say(self.lang)) for step in unchecked], checked
        )
        yield from self._listed(wording.SKIPPED, [(each, each.why.say(self.lang)) for each in checked.skipped], checked)
        yield from self._comments(checked, strict)
        yield from self._wanted(checked)
        name = printable(checked.document.source.name)
        yield labelled(Text(name, name), wording.summary(checked.summary, len(checked.gaps), self.lang), self.lang)

    def _paint(self, text: str, tint: str) -> str:
        return f"\x1b[{tint}m{text}\x1b[0m" if self.colour else text

    def _title(self, label: Text, text: str, tint: str) -> str:
        return self._paint(labelled(label, "", self.lang), tint) + readable_prose(text)

    def _excerpt(self, region: Region, tint: str, notes: Iterable[str] = ()) -> Iterator[str]:
        place, margin = region.place, " " * len(str(region.end_line))
        cell = f" ({Text('cell', 'cellule').say(self.lang)} {place.cell})" if place.cell else ""
        yield f"{margin}{self._paint('-->', _BLUE)} {printable(region.source.name)}:{place.line}:{place.column}{cell}"
        numbers = range(region.line, region.end_line + 1)
        for number in numbers if len(numbers) <= MOST_LINES else [numbers[0], numbers[-1]]:
            line = region.source.line(number)
            if number == numbers[-1] and len(numbers) > MOST_LINES:
                yield f"{margin} {self._paint('⋮', _BLUE)}"
            if line.text.strip():
                start = max(region.start - line.start, len(line.text) - len(line.text.lstrip()))
                end = min(region.end, line.end) - line.start
                yield from self._underlined(str(number).rjust(len(margin)), line.text, start, end, tint)
        yield from self._notes(margin, notes)
        yield ""

    def _underlined(self, number: str, line: str, start: int, end: int, tint: str) -> Iterator[str]:
        """A line that is too long is cut around the place."""
        room = max(self.width - len(number) - 5, 30)
        first = 0 if end <= room else max(0, start - max(10, (room - (end - start)) // 2))
        before, marked = "…" * (first > 0) + line[first:start], line[start : min(end, first + room)]
        shown = "…" * (first > 0) + line[first : first + room] + "…" * (len(line) > first + room)
        yield f"{self._paint(f'{number} |', _BLUE)} {printable(shown)}"
        carets = self._paint("^" * max(1, _columns(marked)), tint)
        yield f"{self._paint(' ' * len(number) + ' |', _BLUE)} {' ' * _columns(before)}{carets}"

    def _notes(self, margin: str, notes: Iterable[str]) -> Iterator[str]:
        for note in notes:
            yield from self._wrapped(f"{margin} = ", readable_prose(note))

    def _wrapped(self, lead: str, text: str) -> list[str]:
        return textwrap.wrap(
            text, self.width, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
        )

    def _listed(
        self, title: Text, steps: Sequence[tuple[Step | Skipped, str]], checked: CheckedDocument
    ) -> Iterator[str]:
        """One entry for each reason, with the lines that share it."""
        lines: dict[str, dict[str, None]] = {}
        for step, reason in steps:
            source, line = step.region.source, step.region.line
            place = str(line) if source is checked.document.source else f"{printable(source.name)}:{line}"
            lines.setdefault(reason, {})[place] = None
        if lines:
            yield self._title(title, "", _YELLOW).rstrip()
            for reason, places in lines.items():
                label = Text("line", "ligne").say(self.lang) + "s" * (len(places) > 1) + " " + ", ".join(places)
                first, *rest = self._wrapped("    ", labelled(Text(label, label), readable_prose(reason), self.lang))
                yield from (first[2:], *rest)
            yield ""

    def _comments(self, checked: CheckedDocument, strict: bool) -> Iterator[str]:
        """They are not wrapped, so that they can be copied."""
        unchecked = [step for step in checked.steps if step.status == Status.UNCHECKED]
        if unchecked and strict:
            yield self._title(wording.HELP, wording.SETTLE.say(self.lang), _YELLOW)
            for step in unchecked:
                yield f"  {printable(step.region.source.name)}:{step.line}: {printable(step.comment)}"
            yield ""
        elif unchecked:
            yield from self._wrapped(labelled(wording.HELP, "", self.lang), wording.TRY_STRICT.say(self.lang))

    def _wanted(self, checked: CheckedDocument) -> Iterator[str]:
        wanted = checked.missing[:MOST_WANTED]
        if wanted:
            names = ", ".join(f"{readable(symbol)} ({count})" for symbol, count in wanted)
            advice = Text(
                f"unchecked steps wait for a definition of {names}. "
                "Write a file to fill in with --template definitions.md, then pass it to --with.",
                f"des étapes non vérifiées attendent la définition de {names}. "
                "Créez un fichier à remplir avec --template definitions.md, puis passez-le à --with.",
            )
            yield from self._wrapped(labelled(wording.HELP, "", self.lang), advice.say(self.lang))
            yield ""


def _tint(status: Status) -> str:
    return _RED if status.flagged else _GREEN if status.passed else _YELLOW


def _columns(text: str) -> int:
    return sum(0 if unicodedata.combining(char) else 1 + (unicodedata.east_asian_width(char) == "W") for char in text)
