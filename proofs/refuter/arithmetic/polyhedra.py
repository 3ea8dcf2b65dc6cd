"""A point of a small rational polyhedron, by Fourier–Motzkin elimination."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from flint import fmpq

from proofs.budget import spend
from proofs.refuter.arithmetic.matrices import dot
from proofs.refuter.arithmetic.scalars import ONE, ZERO

Row: TypeAlias = list[fmpq]  # (a₁, …, aₙ, c) stands for a·x + c


class Polyhedron(NamedTuple):
    width: int
    zero: tuple[Row, ...] = ()
    positive: tuple[Row, ...] = ()
    nonnegative: tuple[Row, ...] = ()

    def cut(self, row: Row, side: int) -> "Polyhedron":
        """The part where the row has this sign."""
        if side == 0:
            return self._replace(zero=(*self.zero, row))
        return self._replace(positive=(*self.positive, row if side > 0 else [-x for x in row]))


class Span(NamedTuple):
    """The values left to one coordinate. An end is None where there is none."""

    low: fmpq | None
    high: fmpq | None

    def near(self, wanted: fmpq) -> fmpq:
        """`wanted` if it lies strictly inside, else a simple number that does."""
        low, high = self
        if (low is None or low < wanted) and (high is None or wanted < high):
            return wanted
        if low is None or high is None:
            reach = abs(wanted) or ONE
            return low + reach if high is None else high - reach
        share = abs(wanted) / (1 + abs(wanted)) or ONE / 2
        return low + (high - low) * (share if wanted > 0 else 1 - share)


def _cancel(row: Row, pivot: Row, k: int) -> Row:
    if not row[k]:
        return row
    spend(len(row) / 2)
    factor = row[k] / pivot[k]
    return [x - factor * y for x, y in zip(row, pivot, strict=True)]


def point(
    region: Polyhedron,
    choose: Callable[[int, Span], fmpq] = lambda k, span: span.near(ZERO),
    order: Sequence[int] | None = None,
) -> list[fmpq] | None:
    """None if the region is empty. Coordinates early in `order` are the ones that equations are solved for."""
    equations = list(region.zero)
    bounds = [(row, True) for row in region.positive] + [(row, False) for row in region.nonnegative]
    stages: list[tuple[int, list[Row], list[Row]]] = []
    for k in order or range(region.width):
        spend(3 + len(equations) + len(bounds))
        pivot = next((row for row in equations if row[k]), None)
        if pivot is not None:
            equations = [_cancel(row, pivot, k) for row in equations if row is not pivot]
            bounds = [(_cancel(row, pivot, k), strict) for row, strict in bounds]
            stages.append((k, [pivot], [pivot]))
            continue
        lower, upper = [each for each in bounds if each[0][k] > 0], [each for each in bounds if each[0][k] < 0]
        bounds = [each for each in bounds if not each[0][k]]
        bounds += [(_cancel(a, b, k), first or second) for a, first in lower for b, second in upper]
        stages.append((k, [row for row, _ in lower], [row for row, _ in upper]))
    if any(row[-1] for row in equations) or any(row[-1] < 0 or (strict and not row[-1]) for row, strict in bounds):
        return None
    found = [ZERO] * region.width + [ONE]
    for k, below, over in reversed(stages):
        low = max((-dot(row, found) / row[k] for row in below), default=None)
        high = min((-dot(row, found) / row[k] for row in over), default=None)
        found[k] = low if low is not None and low == high else choose(k, Span(low, high))
    return found[:-1]


def span_of(region: Polyhedron) -> Span:
    """The ends of a non-empty region of the line."""
    spans: list[Span] = []

    def note(_: int, span: Span) -> fmpq:
        spans.append(span)
        return span.near(ZERO)

    (only,) = point(region, note) or [None]
    return spans[0] if spans else Span(only, only)
