"""The search for one small edit that makes a false step true."""

from collections.abc import Iterator
from itertools import islice

from proofs import refuter
from proofs.budget import at_most
from proofs.checking.document.attempts import Sides
from proofs.checking.document.trials import Trial, decided, is_broken, is_likely
from proofs.checking.edits import Edit, edits
from proofs.checking.repairs import Repair, says_nothing
from proofs.formula import Problem, Span
from proofs.notation import NotationError

MOST_EDITS = 200
SCREENING_STEPS = 60_000  # for one edit


def confirmed(edit: Edit, problem: Problem, sides: Sides) -> Repair | None:
    verdict = decided(problem)
    return Repair(edit.apply(" ".join(sides)), edit, None, verdict) if verdict.status.passed else None


def survivors(trial: Trial, sides: Sides, start: int = 0) -> Iterator[tuple[Edit, Problem]]:
    """The edits of the text from `start` on that no point breaks, likeliest first."""
    scope = trial.readings[0].scope if trial.readings else trial.scope
    points = trial.points if trial.readings else ()
    seen = {each.formula for each in trial.readings[:1]}
    inside = (edit for edit in edits(" ".join(sides), scope) if edit.changes[0][0].start >= start)
    for edit in islice(inside, MOST_EDITS):
        problem = None
        with at_most(SCREENING_STEPS):
            reading = trial.reading_of(edited(sides, edit))
            if reading is None or reading.formula in seen or says_nothing(reading.formula):
                continue
            seen.add(reading.formula)
            if any(refuter.approximate(reading.formula, point) is False for point in points[:1]):
                continue
            try:
                posed = trial.pose(reading)
            except NotationError:
                continue
            if not is_broken(posed, points) and is_likely(posed):
                problem = None if refuter.search(posed, thorough=False).counterexample else posed
        if problem:
            yield edit, problem


def edited(sides: Sides, edit: Edit) -> Sides:
    parts, start = [], 0
    for part in sides:
        end = start + len(part)
        own = [(Span(a - start, b - start), new) for (a, b), new in edit.changes if start <= a and b <= end]
        parts.append(Edit(edit.kind, tuple(own), edit.part).apply(part))
        start = end + 1
    return Sides(*parts)
