"""The search for one small edit that makes a false step true."""

import math
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from proofs import refuter
from proofs.budget import at_most
from proofs.checking.document.attempts import Sides
from proofs.checking.document.trials import Trial, decided, is_broken, is_likely
from proofs.checking.edits import Edit, edits
from proofs.checking.repairs import Repair, says_nothing
from proofs.checking.verdict import Mistake
from proofs.documents.heads import syntax
from proofs.formula import Problem, Span, is_matrix, is_square
from proofs.notation import Kind, NotationError
from proofs.notation.syntax import parts_of

MOST_EDITS = 200
MOST_AFRESH = 16  # edits that the step's own points let through, and that need points of their own
SCREENING_STEPS = 60_000  # for one edit


def confirmed(edit: Edit, problem: Problem, sides: Sides) -> Repair | None:
    verdict = decided(problem)
    return Repair(edit.apply(" ".join(sides)), edit, None, verdict) if verdict.status.passed else None


def survivors(
    trial: Trial, sides: Sides, start: int = 0, turned: bool = False, only: Collection[Mistake] = (*Mistake,)
) -> Iterator[tuple[Edit, Problem]]:
    """The edits of the text from `start` on that no point breaks, likeliest first. If `turned`, of its relation."""
    scope = trial.readings[0].scope if trial.readings else trial.scope
    points = trial.points if trial.readings else ()
    seen, afresh = {each.formula for each in trial.readings[:1]}, 0
    end = len(sides.left) + len(sides.sign) + 1 if turned else math.inf
    start = len(sides.left) + 1 if turned else start
    inside = (edit for edit in edits(" ".join(sides), scope) if start <= edit.changes[0][0].start < end)
    inside = (edit for edit in inside if edit.kind in only)
    shared = _shared(sides)
    oblong = {
        var.name for each in trial.readings[:1] for var in each.formula.free if is_matrix(var) and not is_square(var)
    }
    # A term that stands unchanged on both sides is seldom where the slip is.
    ordered = sorted(
        islice(inside, 4 * MOST_EDITS),
        key=lambda edit: any(
            (a < edit.part.start and edit.part.end <= b) or (a <= edit.part.start and edit.part.end < b)
            for a, b in shared
        ),
    )
    if sides.sign == r"\Leftrightarrow":  # what is solved for stands last
        ordered.sort(key=lambda edit: edit.part.start < len(" ".join(sides).rpartition("=")[0]))
    for edit in ordered[:MOST_EDITS]:
        problem = None
        with at_most(SCREENING_STEPS), suppress(NotationError):
            reading = trial.reading_of(edited(sides, edit))
            # Where the left side is a guess of ours, the right may well be the same formula.
            if reading is None or reading.formula in seen or (says_nothing(reading.formula) and not trial.attempt.left):
                continue
            seen.add(reading.formula)
            if any(is_square(var) and var.name in oblong for var in reading.formula.free):
                continue  # it fits only square matrices, with which a fit is exact and much else holds
            if is_broken(Problem(reading.formula), points):
                continue
            posed = trial.pose(reading)
            if posed.claim != reading.formula and is_broken(posed, points):
                continue
            afresh += 1
            if is_likely(posed) and not refuter.search(posed, thorough=False).counterexample:
                problem = posed
        if problem:
            yield edit, problem
        if afresh >= MOST_AFRESH:
            return


def _shared(sides: Sides) -> list[Span]:
    root = syntax(" ".join(sides))
    if root is None or root.kind != Kind.CHAIN:
        return []
    left, right = (parts_of(root.args[at], Kind.SUM) for at in (0, -1))
    return [term.span for terms, others in ((left, right), (right, left)) for term in terms if term in others]


def edited(sides: Sides, edit: Edit) -> Sides:
    parts, start = [], 0
    for part in sides:
        end = start + len(part)
        own = [(Span(a - start, b - start), new) for (a, b), new in edit.changes if start <= a and b <= end]
        parts.append(Edit(edit.kind, tuple(own), edit.part).apply(part))
        start = end + 1
    return Sides(*parts)
