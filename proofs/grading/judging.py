"""A finding for every answer of a class, on all cores, with equal answers judged once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from proofs.checking.answers import judge
from proofs.checking.verdict import Cause, unchecked
from proofs.checking.workers import LOST, parallel_map
from proofs.grading.finding import Finding, undecided
from proofs.grading.key import Key, Question
from proofs.grading.submission import Cell, Submission, is_essay

_FEW_ANSWERS = 100
_COST_OF_A_DOCUMENT = 25  # in answers


@dataclass(frozen=True)
class _Typed:
    question: Question
    text: str


@dataclass(frozen=True)
class _Essays:
    texts: tuple[tuple[str, str], ...]  # by question


@dataclass(frozen=True)
class _Written:
    files: tuple[tuple[str, bytes], ...]
    more: bool  # some files were not read, and may hold the answers that these lack


_Task = _Typed | _Essays | _Written


def examine(
    key: Key, submissions: Sequence[Submission], progress: str | None, jobs: int | None
) -> list[dict[str, Finding]]:
    """For each submission, the finding for each question."""
    plans = [_plan(key, submission) for submission in submissions]
    tasks = list(dict.fromkeys(task for plan in plans for task in plan))
    few = _FEW_ANSWERS // (_COST_OF_A_DOCUMENT if not all(isinstance(task, _Typed) for task in tasks) else 1)
    results = parallel_map(partial(_run, key), tasks, lost=partial(_lost, key), progress=progress, few=few, jobs=jobs)
    done = dict(zip(tasks, results, strict=True))
    found = []
    for submission, plan in zip(submissions, plans, strict=True):
        findings = {question.id: Finding() for question in key.questions}
        for task in plan:
            findings |= done[task]
        found.append(findings | {id: _heeding(cell, findings[id]) for id, cell in submission.cells.items()})
    if len(key.questions) == 1:
        return found
    from proofs.grading.carrying import with_carried

    return with_carried(key, found, jobs)


def _plan(key: Key, submission: Submission) -> list[_Task]:
    if submission.files or submission.unread:
        return [_Written(tuple(submission.files.items()), bool(submission.unread))]
    cells = ((question, submission.cells.get(question.id)) for question in key.questions)
    texts = {question: cell.text for question, cell in cells if cell and cell.text and not cell.damage}
    essays = {question.id: text for question, text in texts.items() if question.kind == "proof" or is_essay(text)}
    typed = [_Typed(question, text) for question, text in texts.items() if question.id not in essays]
    return [*typed, _Essays(tuple(essays.items()))] if essays else [*typed]


def _run(key: Key, task: _Task) -> dict[str, Finding]:
    if isinstance(task, _Typed):
        judged = judge(task.text, task.question.expected)
        return {task.question.id: Finding(task.text, judged.verdict, judged.latex, judged.fingerprint)}

    from proofs.grading import written  # a class of bare formulas needs no reader of documents

    if isinstance(task, _Essays):
        return written.examine_essays(key, dict(task.texts))
    return written.examine_files(key, dict(task.files), task.more)


def _lost(key: Key, task: _Task) -> dict[str, Finding]:
    if isinstance(task, _Typed):
        return {task.question.id: undecided(Cause.INTERNAL, LOST, task.text)}
    if isinstance(task, _Essays):
        return {id: undecided(Cause.INTERNAL, LOST, text) for id, text in task.texts}
    return {question.id: undecided(Cause.INTERNAL, LOST) for question in key.questions}


def _heeding(cell: Cell, finding: Finding) -> Finding:
    if cell.damage:
        return undecided(Cause.UNREAD, cell.damage, cell.text)
    if cell.doubt and finding.verdict and not finding.verdict.status.passed:
        return replace(finding, verdict=unchecked(Cause.CONTEXT, cell.doubt))
    return finding
