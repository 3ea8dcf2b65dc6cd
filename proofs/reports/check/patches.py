"""Repairs carried back into the author's file, in the author's own macros, with every other byte kept."""

import difflib
import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from proofs.checking.edits import glued
from proofs.checking.steps import CheckedDocument, Step
from proofs.documents.sources import Math, Region, Source, Traced
from proofs.files import decode, encode_like, read_bytes, write_atomically
from proofs.formula import Span
from proofs.language import InputError, Text
from proofs.notation import NotationError, parse
from proofs.notation.syntax import nodes

NEIGHBOURS = 200  # formulas in which the author's spelling of a symbol is looked for


@dataclass(frozen=True)
class Patch:
    step: Step
    changes: tuple[tuple[Region, str], ...]

    @property
    def extent(self) -> Region:
        return self.changes[0][0] | self.changes[-1][0]


def patches(checked: CheckedDocument, only_unique: bool) -> list[Patch]:
    """A repair is left out if it falls inside a macro's definition, or touches an earlier one."""
    author = _Author(checked)
    found: list[Patch] = []
    for step in checked.findings:
        wanted = step.repair and (not only_unique or step.repair.unique)
        if wanted and (patch := author.patch(step)) and not any(_touch(patch.extent, each.extent) for each in found):
            found.append(patch)
    return found


def _touch(first: Region, second: Region) -> bool:
    return first.source is second.source and first.start <= second.end and second.start <= first.end


def patched(found: Iterable[Patch]) -> dict[Source, str]:
    texts: dict[Source, str] = {}
    changes = [change for patch in found for change in patch.changes]
    for region, new in sorted(changes, key=lambda change: change[0].start, reverse=True):
        text = texts.get(region.source, region.source.text)
        texts[region.source] = glued(glued(text[: region.start], new), text[region.end :])
    return texts


def diff(found: Sequence[Patch]) -> Iterator[str]:
    """The lines of a unified diff, without their last line feed."""
    for source, text in patched(found).items():
        before, after = (re.findall(r"[^\n]*\n|[^\n]+", each) for each in (source.text, text))
        for line in difflib.unified_diff(before, after, source.name, source.name, n=1):
            yield line.removesuffix("\n")
            if not line.endswith("\n"):
                yield r"\ No newline at end of file"


def write(found: Sequence[Patch]) -> None:
    for source, text in patched(found).items():
        original = read_bytes(source.name)
        if decode(original, source.name) != source.text:
            raise InputError(
                Text(
                    f"{source.name} changed during the check, and was left as it is",
                    f"{source.name} a changé pendant la vérification, et n'a pas été modifié",
                )
            )
        write_atomically(source.name, encode_like(text, original))


class _Author:
    def __init__(self, checked: CheckedDocument) -> None:
        self.formulas = [(block.region, block.text) for block in checked.document.blocks if isinstance(block, Math)]
        self.claims = [(step.region, step.claim) for step in checked.steps]

    def patch(self, step: Step) -> Patch | None:
        edit = step.repair and step.repair.edit
        if not edit:
            return None
        changes = []
        for span, new in edit.changes:
            region = self._place(step.claim, span, edit.part)
            if region is None:
                return None
            changes.append((region, self._spelled(new, step)))
        return Patch(step, tuple(sorted(changes, key=lambda change: change[0].start)))

    def _place(self, claim: Traced, span: Span, part: Span) -> Region | None:
        start, end = span
        if start < end:
            return self._whole(claim, start, end)
        # An insertion leans on the shortest piece beside it that the author wrote as a whole.
        if start == part.start:
            after = next(filter(None, (self._whole(claim, start, k + 1) for k in range(start, part.end))), None)
            return after and Region(after.source, after.start, after.start)
        before = next(filter(None, (self._whole(claim, k, end) for k in reversed(range(part.start, end)))), None)
        return before and Region(before.source, before.end, before.end)

    def _whole(self, text: Traced, start: int, end: int) -> Region | None:
        """The region that gives this piece of a formula and nothing else, if there is one."""
        region = text.region(start, end)
        made: list[str] = []
        covered: set[int] = set()
        for place, formula in self.formulas:
            if _touch(place, region):
                for char, first, last in zip(formula.text, formula.starts, formula.ends, strict=True):
                    if region.start <= first and last <= region.end:
                        made.append(char)
                        covered.update(range(first, last))
        is_all = all(char.isspace() or at in covered for at, char in enumerate(region.text, region.start))
        return region if is_all and "".join("".join(made).split()) == "".join(text.text[start:end].split()) else None

    def _spelled(self, new: str, step: Step) -> str:
        """As the author wrote the same thing nearby, or else as it is."""
        source, piece = step.region.source, new.strip()
        near = [each for each in [*self.claims, *self.formulas] if each[0].source is source]
        near.sort(key=lambda each: abs(each[0].start - step.region.start))
        for text, span in _occurrences(piece, [step.claim, *(text for _, text in near[:NEIGHBOURS])]):
            if (region := self._whole(text, *span)) and region.line == region.end_line:
                return new.replace(piece, region.text)
        if source.name.lower().endswith((".html", ".htm")):
            return html.escape(new, quote=False)
        return json.dumps(new)[1:-1] if source.cells else new


def _occurrences(piece: str, texts: Iterable[Traced]) -> Iterator[tuple[Traced, Span]]:
    try:
        wanted = parse(piece)
    except NotationError:
        return
    for text in texts if re.search("[a-zA-Z]", piece) else ():
        with suppress(NotationError):
            for node in nodes(parse(text.text)):
                # A node's span may leave out the braces that close it.
                if node == wanted and parse(text.text[slice(*node.span)]) == wanted:
                    yield text, node.span
