"""Text that remembers where in the author's file each of its characters came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

LINE_END = re.compile(r"\r\n?|\n")


class Place(NamedTuple):
    """Lines, columns and a notebook's cells count from 1."""

    line: int
    column: int
    cell: int | None = None


@dataclass(frozen=True, eq=False)
class Source:
    """A file as it was saved, line endings included. `cells` holds the offset at which each notebook cell starts."""

    name: str
    text: str = field(repr=False)
    cells: tuple[int, ...] = field(default=(), repr=False)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in LINE_END.finditer(self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(line, offset - self._line_starts[line - 1] + 1, bisect_right(self.cells, offset) or None)

    def line(self, number: int) -> Region:
        """One line, without its ending."""
        start = self._line_starts[number - 1]
        ending = LINE_END.search(self.text, start)
        return Region(self, start, ending.start() if ending else len(self.text))

    def traced(self) -> Traced:
        return Traced(self.text, self, range(len(self.text)), range(1, len(self.text) + 1))


@dataclass(frozen=True)
class Region:
    """A stretch of the author's file; the end is excluded."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def end_line(self) -> int:
        return self.source.place(max(self.start, self.end - 1)).line

    def __or__(self, other: Region) -> Region:
        """The smallest region that holds both. Across two files, the first stands for both."""
        if other.source is not self.source:
            return self
        return Region(self.source, min(self.start, other.start), max(self.end, other.end))


@dataclass(frozen=True, eq=False)
class Traced:
    """`text[i]` stands for `source.text[starts[i]:ends[i]]`: itself, or the whole call of the macro that made it."""

    text: str
    source: Source = field(repr=False)
    starts: Sequence[int] = field(repr=False)
    ends: Sequence[int] = field(repr=False)

    @staticmethod
    def standing_for(text: str, region: Region) -> Traced:
        return Traced(text, region.source, [region.start] * len(text), [region.end] * len(text))

    @staticmethod
    def join(parts: Sequence[Traced]) -> Traced:
        """One or more texts end to end. Those of another file than the last are placed where the last begins."""
        last = parts[-1]
        if len(parts) == 1:
            return last
        parts = [
            part if part.source is last.source else Traced.standing_for(part.text, last.region(0, 1)) for part in parts
        ]
        starts, ends = chain(*(part.starts for part in parts)), chain(*(part.ends for part in parts))
        return Traced("".join(part.text for part in parts), last.source, list(starts), list(ends))

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> Traced:
        return Traced(self.text[part], self.source, self.starts[part], self.ends[part])

    def __add__(self, other: Traced | str) -> Traced:
        """A plain string is placed at the end of this text."""
        if isinstance(other, str):
            end = self.region().end
            other = Traced.standing_for(other, Region(self.source, end, end))
        return Traced.join([self, other])

    def strip(self, characters: str | None = None) -> Traced:
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : start + len(self.text.strip(characters))]

    def region(self, start: int = 0, end: int | None = None) -> Region:
        """Where the author wrote `text[start:end]`."""
        starts, ends = self.starts[start:end], self.ends[start:end]
        if starts:
            return Region(self.source, min(starts), max(ends))
        edge = self.starts[start] if start < len(self.starts) else self.ends[-1] if self.ends else 0
        return Region(self.source, edge, edge)

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str] = "") -> Traced:
        """Each match replaced by a literal text, or by what a function makes of it, which stands for it."""
        found = list(pattern.finditer(self.text))
        if not found:
            return self
        parts = [self[: found[0].start()]]
        for match, following in pairwise([*found, None]):
            assert match is not None
            new = replacement if isinstance(replacement, str) else replacement(match)
            old = self[match.start() : match.end()]
            parts.append(old if new == old.text else Traced.standing_for(new, self.region(*match.span())))
            parts.append(self[match.end() : following.start() if following else None])
        return Traced.join(parts)
