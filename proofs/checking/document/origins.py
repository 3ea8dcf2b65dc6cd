"""Several findings that one slip in a definition would explain are one finding."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from proofs.checking.claims import guarded
from proofs.checking.document.attempts import Sides, attempts
from proofs.checking.document.trials import Trial, fails_otherwise, is_likely, trial_of
from proofs.checking.edits import edits
from proofs.documents.premises import Premise
from proofs.documents.tasks import Task

MOST_EDITS = 60


@dataclass(frozen=True)
class Suspect:
    """A definition, and false steps that use it."""

    definition: Premise
    tasks: tuple[Task, ...]


def common_repair(suspect: Suspect) -> str:
    """The definition after an edit of its right side that mends all the steps. Empty if none was found."""
    definition = suspect.definition

    def search() -> str:
        # Most edits leave the shortest step false at the points that it already has.
        short = min(suspect.tasks, key=lambda task: len(task.text))
        screen = _trial(short)
        inside = (edit for edit in edits(definition.text) if edit.changes[0][0].start > len(definition.left))
        for text in (edit.apply(definition.text) for edit in islice(inside, MOST_EDITS)):
            new = replace(definition, text=text, right=text.partition("=")[2])
            if screen.readings and fails_otherwise(screen, definition, new, short.french):
                continue
            if all(
                _holds(task, [new if each.text == definition.text else each for each in task.premises])
                for task in suspect.tasks
            ):
                return text
        return ""

    return found if isinstance(found := guarded(search), str) else ""


def _trial(task: Task) -> Trial:
    return trial_of(task, next(attempts(task)), Sides(task.left, task.sign, task.right))


def _holds(task: Task, premises: Sequence[Premise]) -> bool:
    trial = _trial(replace(task, premises=tuple(premises)))
    return bool(trial.readings) and is_likely(trial.problem) and trial.verdict.status.passed
