"""Exact integrals of polynomials times exponentials over a polyhedron, one variable after another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from proofs.budget import spend
from proofs.formula import Op
from proofs.refuter.arithmetic import polyhedra
from proofs.refuter.arithmetic.polyhedra import Polyhedron, Row
from proofs.refuter.arithmetic.scalars import ZERO, Scalar, elementary, total
from proofs.refuter.arithmetic.truth import UnknownError


class Term(NamedTuple):
    """factor·polynomial(x)·exp(rates·(x, 1)). The polynomial is an `fmpq_mpoly`."""

    factor: Scalar
    polynomial: Scalar
    rates: Row


def _affine(row: Row, generators: Sequence[Scalar]) -> Scalar:
    return sum(c * x for c, x in zip(row, generators, strict=False)) + row[-1]


def _antiderivative(term: Term, k: int) -> Term:
    rate, polynomial = term.rates[k], term.polynomial
    if not rate:
        return term._replace(polynomial=polynomial.integral(k))
    result = polynomial * 0
    while polynomial != 0:  # by parts
        spend(10 + len(polynomial))
        polynomial = polynomial / rate
        result, polynomial = result + polynomial, -polynomial.derivative(k)
    return term._replace(polynomial=result)


def _at(term: Term, k: int, end: Row | None, side: int) -> list[Term]:
    """±term where xₖ is an affine function of the others, or infinite on that side."""
    if end is None:
        if term.rates[k] * side >= 0:
            raise UnknownError
        return []
    spend(20 + 5 * len(term.polynomial))
    generators = list(term.polynomial.context().gens())
    values = [*generators[:k], _affine(end, generators), *generators[k + 1 :]]
    rates = [ZERO if i == k else rate + term.rates[k] * end[i] for i, rate in enumerate(term.rates)]
    return [Term(term.factor, term.polynomial.compose(*values) * side, rates)]


def _slices(rows: Sequence[Row], k: int) -> Iterator[tuple[Row | None, Row | None, list[Row]]]:
    """For each choice of the tightest lower and upper bound on xₖ, those two and where they are the tightest."""

    def ends(side: int) -> list[Row]:
        found = [[ZERO if i == k else -c / row[k] for i, c in enumerate(row)] for row in rows if row[k] * side > 0]
        return [end for i, end in enumerate(found) if end not in found[:i]]

    def gap(high: Row, low: Row) -> Row:
        return [a - b for a, b in zip(high, low, strict=True)]

    lows, highs = ends(1), ends(-1)
    unbounded: list[Row] = [[]]
    for low, high in product(lows or unbounded, highs or unbounded):
        rest = [row for row in rows if not row[k]] + ([gap(high, low)] if low and high else [])
        rest += [gap(low, other) for other in lows if other is not low]
        rest += [gap(other, high) for other in highs if other is not high]
        yield low or None, high or None, rest


def integral(terms: Sequence[Term], rows: Sequence[Row], k: int) -> Scalar:
    """Over the variables up to xₖ, where every row is positive."""
    if k < 0:
        constants = [(term, term.polynomial.leading_coefficient()) for term in terms if term.polynomial != 0]
        return total([term.factor * c * elementary(Op.EXP, term.rates[-1]) for term, c in constants])
    primitives, result = [_antiderivative(term, k) for term in terms if term.polynomial != 0], ZERO
    for low, high, rest in _slices(rows, k) if primitives else ():
        if polyhedra.point(Polyhedron(len(primitives[0].rates) - 1, positive=tuple(rest))) is not None:
            inner = [end for term in primitives for end in _at(term, k, high, 1) + _at(term, k, low, -1)]
            result += integral(inner, rest, k - 1)
    return result
