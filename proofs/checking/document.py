"""Checking a whole document."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike

from proofs.checking.reader import Reader
from proofs.checking.steps import CheckedDocument
from proofs.documents.census import Census
from proofs.documents.narrative import Event, narrate
from proofs.documents.sheets import Sheet
from proofs.documents.sources import Document, Notice, load_with
from proofs.language import Lang

Path = str | PathLike[str]


def check_document(
    path: Path, context: Path | Sequence[Path] = (), *, lang: Lang = "en", progress: bool = False
) -> CheckedDocument:
    """Check each step of a file. The `context` files give macros, definitions and hypotheses, and are not checked."""
    document, sheets = load_with(path, [context] if isinstance(context, str | PathLike) else context)
    return check_loaded(document, sheets, lang=lang, progress=progress)


def check_loaded(
    document: Document,
    context: Sequence[Document] = (),
    *,
    given: Sequence[str] = (),
    lang: Lang = "en",
    progress: bool = False,
) -> CheckedDocument:
    """The same for documents that are already loaded. Each of `given` is in force throughout."""
    events = narrate(document.blocks)
    sheets = [narrate(each.blocks) for each in context]
    census = Census([*(event for sheet in sheets for event in sheet), *events], given)
    reader = Reader(census, [Sheet(sheet, events) for sheet in sheets], given)
    pairs = list(zip(events, [*events[1:], None], strict=False))
    for event, following in _with_bar(pairs, document.source.name) if progress else pairs:
        reader.take(event, following)
    reader.finish()
    files = list(dict.fromkeys(step.region.source for step in reader.steps))
    ordered = sorted(reader.steps, key=lambda step: (files.index(step.region.source), step.region.start))
    steps = tuple(replace(step, verdict=replace(step.verdict, lang=lang)) for step in ordered)
    notices = tuple(block for each in (*context, document) for block in each.blocks if isinstance(block, Notice))
    return CheckedDocument(document, steps, tuple(reader.gaps.found), notices)


def _with_bar(pairs: list[tuple[Event, Event | None]], name: str) -> Iterable[tuple[Event, Event | None]]:
    from tqdm import tqdm

    # With `disable=None` the bar shows on a terminal only.
    return tqdm(pairs, desc=name, disable=None, leave=False, delay=1, unit="")
