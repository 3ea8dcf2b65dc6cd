"""Checking a whole document, in two passes.

The first (`proofs.documents.plan`) calls no solver. It turns the text into tasks, each with the premises that it may
rest on. The second decides each task on its own (`outcomes`), so that the work can be shared between cores and kept
from one run to the next. `sequence` then goes through the outcomes in order, and `findings` says what is an error.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from os import PathLike

from proofs.checking.document.outcomes import outcome_of
from proofs.checking.document.sequence import in_sequence
from proofs.checking.steps import CheckedDocument, Step
from proofs.documents.narrative import narrate, narrate_givens
from proofs.documents.plan import plan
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
    planned = plan(narrate(document.blocks), [narrate(each.blocks) for each in context], narrate_givens(given))
    entries = planned.entries
    first = (outcome_of(entry.task) for entry in entries if entry.task)
    steps = [
        Step(
            entry.region, entry.claim, outcome.role, replace(outcome.verdict, lang=lang), entry.question,
            outcome.repair, outcome.missing, entry.chain, entry.environment, outcome.weight, outcome.settling,
        )
        for entry, outcome in zip(entries, in_sequence(entries, first, outcome_of), strict=True)
    ]  # fmt: skip
    files = list(dict.fromkeys(step.region.source for step in steps))
    steps.sort(key=lambda step: (files.index(step.region.source), step.region.start))
    notices = tuple(block for each in (*context, document) for block in each.blocks if isinstance(block, Notice))
    return CheckedDocument(document, tuple(steps), (), notices)
