"""Checking a whole document, in two passes.

The first (`proofs.documents.plan`) calls no solver. It turns the text into tasks, each with the premises that it may
rest on. The second decides each task on its own (`outcomes`), so that the work can be shared between cores and kept
from one run to the next. `sequence` then goes through the outcomes in order, and `findings` says what is an error.
"""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from os import PathLike
from typing import Any

from proofs.checking.document import cache, gaps, origins
from proofs.checking.document.outcomes import Outcome
from proofs.checking.document.sequence import in_sequence
from proofs.checking.document.steps import outcome_of
from proofs.checking.steps import CheckedDocument, Gap, Step
from proofs.checking.verdict import Cause
from proofs.checking.workers import shared_map
from proofs.documents.narrative import Event, narrate, narrate_givens
from proofs.documents.plan import plan
from proofs.documents.sources import Document, Notice, Skipped, load_with
from proofs.documents.tasks import Entry, Task
from proofs.language import Lang

Path = str | PathLike[str]
Job = Task | origins.Suspect | gaps.Split | gaps.Side


def check_document(
    path: Path,
    context: Path | Sequence[Path] = (),
    *,
    lang: Lang = "en",
    progress: bool = False,
    jobs: int | None = None,
) -> CheckedDocument:
    """Check each step of a file. The `context` files give macros, definitions and hypotheses, and are not checked."""
    document, sheets = load_with(path, [context] if isinstance(context, str | PathLike) else context)
    return check_loaded(document, sheets, lang=lang, progress=progress, jobs=jobs)


def check_loaded(
    document: Document,
    context: Sequence[Document] = (),
    *,
    given: Sequence[str] = (),
    events: Sequence[Event] | None = None,
    lang: Lang = "en",
    progress: bool = False,
    jobs: int | None = None,
    cached: bool = False,
    rivals: bool = False,
    brief: bool = False,
    notify: Callable[[Step], None] = lambda step: None,
) -> CheckedDocument:
    """The same for documents that are already loaded. Each of `given` is in force throughout.

    `notify` hears of each step as soon as it is decided. With `rivals`, each repair says if it is the only one.
    `events` stand for the document's own, where the caller has rearranged them. A `brief` check spends little on each
    step, and looks for no gap.
    """
    events = narrate(document.blocks) if events is None else events
    planned = plan(events, [narrate(each.blocks) for each in context], narrate_givens(given), lang)
    entries = [
        replace(each, task=replace(each.task, rivals=rivals, brief=brief)) if each.task else each
        for each in planned.entries
    ]
    places = [] if brief else list(gaps.places(planned))
    tasks = [entry.task for entry in entries if entry.task]
    results = _Results(cache.recall(document.source.name) if cached else {})
    steps = []
    with closing(results.of_all([*tasks, *(place for place, _ in places)], jobs)) as found:
        outcomes = zip(entries, in_sequence(entries, found, results.of), strict=True)
        for entry, outcome in _with_bar(outcomes, document.source.name, len(entries)) if progress else outcomes:
            steps.append(_step(entry, outcome, lang))
            notify(steps[-1])
        missed = {
            why: Gap(region, why) for (_, region), whys in [*zip(places, found, strict=True)][::-1] for why in whys
        }
    if cached:
        cache.keep(document.source.name, results.used)
    files = list(dict.fromkeys(step.region.source for step in steps))
    steps.sort(key=lambda step: (files.index(step.region.source), step.region.start))
    notices = tuple(block for each in (*context, document) for block in each.blocks if isinstance(block, Notice))
    unread = {each.region for each in notices}
    skipped = [each for each in document.blocks if isinstance(each, Skipped) and each.region not in unread]
    ordered = tuple(sorted(missed.values(), key=lambda gap: gap.region.start))
    return CheckedDocument(document, tuple(steps), ordered, notices, (*skipped, *planned.skipped))


class _Results:
    """Each job is done once, unless an earlier run did it."""

    def __init__(self, earlier: dict[Job, Any]) -> None:
        self._earlier = earlier
        self.used: dict[Job, Any] = {}

    def of(self, job: Job) -> Any:
        result = self._earlier[job] if job in self._earlier else _done(job)
        if not _is_failure(result):
            self.used[job] = self._earlier[job] = result
        return result

    def of_all(self, wanted: Sequence[Job], jobs: int | None) -> Generator[Any, None, None]:
        new = [job for job in dict.fromkeys(wanted) if job not in self._earlier]
        with closing(shared_map(_done, new, jobs)) as fresh:
            waiting = set(new)
            for job in wanted:
                # Our own failure is met again here, where the caller is watching for it.
                if job in waiting and not _is_failure(result := next(fresh)):
                    self._earlier[job] = result
                waiting.discard(job)
                yield self.of(job)


def _done(job: Job) -> Any:
    if isinstance(job, origins.Suspect):
        return origins.common_repair(job)
    return outcome_of(job) if isinstance(job, Task) else gaps.gaps_at(job)


def _is_failure(result: object) -> bool:
    return isinstance(result, Outcome) and result.verdict.cause == Cause.INTERNAL


def _step(entry: Entry, outcome: Outcome, lang: Lang) -> Step:
    return Step(
        entry.region, entry.claim, outcome.role, replace(outcome.verdict, lang=lang), entry.question,
        outcome.repair, outcome.missing, entry.chain, entry.environment, outcome.weight, outcome.settling,
    )  # fmt: skip


def _with_bar(outcomes: Iterable[tuple[Entry, Outcome]], name: str, total: int) -> Iterable[tuple[Entry, Outcome]]:
    from tqdm import tqdm

    # With `disable=None` the bar shows on a terminal only.
    return tqdm(outcomes, desc=name, total=total, disable=None, leave=False, delay=1, unit="")
