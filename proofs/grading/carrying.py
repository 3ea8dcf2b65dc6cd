"""An error is paid for once: a wrong answer is tried against the student's own earlier results."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from proofs.checking.answers.carried import Carry, carries
from proofs.checking.answers.cautions import RESTATED
from proofs.checking.answers.conclusions import UNFINISHED
from proofs.checking.answers.subjects import Sheet, is_used_in, subjects_of
from proofs.checking.verdict import Cause, Mistake, unchecked
from proofs.checking.workers import parallel_map
from proofs.grading.finding import Finding
from proofs.grading.key import Key
from proofs.language import Text

_NEAR = 2  # a result is most often used within this many questions, and without a word

_Task = tuple[int, str, tuple[tuple[int, str], ...]]


def with_carried(key: Key, copies: Sequence[dict[str, Finding]], jobs: int | None) -> list[dict[str, Finding]]:
    plans = [_tasks(key, copy) for copy in copies]
    tasks = list(dict.fromkeys(task for plan in plans for task in plan))
    results = parallel_map(partial(_run, key.sheet), tasks, lost=_lost, few=60, jobs=jobs)
    done = dict(zip(tasks, results, strict=True))
    return [
        copy | {key.questions[task[0]].id: _named(key, task[0], copy, done[task]) for task in plan}
        for copy, plan in zip(copies, plans, strict=True)
    ]


def _tasks(key: Key, copy: dict[str, Finding]) -> list[_Task]:
    tasks, earlier = [], list[tuple[int, str]]()
    for place, question in enumerate(key.questions):
        finding = copy[question.id]
        if finding.verdict and finding.verdict.status.flagged and earlier:
            tasks.append((place, finding.latex, tuple(earlier)))
        if (
            question.kind != "proof"
            and finding.verdict
            and not finding.verdict.status.passed
            and finding.verdict.why not in (RESTATED, UNFINISHED)
        ):
            earlier.append((place, finding.latex))
    return tasks


def _run(sheet: Sheet, task: _Task) -> dict[int, Carry]:
    return carries(sheet, task[0], task[1], dict(task[2]))


def _lost(task: _Task) -> dict[int, Carry]:
    return {at: Carry.MAYBE for at, _ in task[2]}


def _named(key: Key, place: int, copy: dict[str, Finding], found: dict[int, Carry]) -> Finding:
    """A written solution that may rest on a wrong result gets no zero. A bare formula says nothing of its source."""
    finding = copy[key.questions[place].id]
    assert finding.verdict is not None
    if ids := ", ".join(key.questions[at].id for at, each in found.items() if each == Carry.YES):
        why = Text(
            f"The answer follows from the wrong result of {ids}.", f"La réponse découle du résultat faux de {ids}."
        )
        steps = tuple(replace(step, follows=step.follows or step.verdict.status.flagged) for step in finding.steps)
        return replace(finding, verdict=replace(finding.verdict, why=why, mistake=Mistake.CARRIED), steps=steps)
    said, subjects = " ".join([key.questions[place].title, *finding.work]), subjects_of(key.sheet)

    def is_suspect(at: int) -> bool:
        is_cited = key.questions[at].id in finding.cites or place - at <= _NEAR
        is_used = (subject := subjects[at]) is not None and is_used_in(subject.name, said)
        is_used = is_used or is_used_in(copy[key.questions[at].id].answer.partition(" = ")[0], said, exactly=True)
        return found[at] == Carry.MAYBE or is_used or (found[at] == Carry.UNRELATED and is_cited)

    suspects = list(filter(is_suspect, found)) if finding.work else []
    if not suspects:
        return finding
    ids = ", ".join(key.questions[at].id for at in suspects)
    why = Text(
        f"The answer is wrong, but perhaps only because that of {ids} is.",
        f"La réponse est fausse, mais peut-être seulement parce que celle de {ids} l'est.",
    )
    return replace(finding, verdict=unchecked(Cause.CONTEXT, why), fingerprint=None)
