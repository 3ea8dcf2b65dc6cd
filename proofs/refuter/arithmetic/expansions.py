"""Polynomials whose coefficients may be any scalars, for integrating term by term."""

from __future__ import annotations

from collections.abc import Iterable
from operator import add
from typing import TypeAlias

from proofs.budget import spend
from proofs.refuter.arithmetic.pieces import MAX_DEGREE
from proofs.refuter.arithmetic.scalars import (
    ONE,
    ZERO,
    Scalar,
    Signs,
    Symbolic,
    is_integer,
    is_zero,
    next_level,
    repeated_product,
)
from proofs.refuter.arithmetic.truth import UnknownError

Powers: TypeAlias = tuple[int, ...]


class Expansion(Symbolic):
    __slots__ = ("terms", "width")

    def __init__(self, terms: dict[Powers, Scalar], width: int, level: int) -> None:
        self.terms, self.width, self.level = terms, width, level

    def terms_of(self, x: Scalar) -> dict[Powers, Scalar]:
        """The terms of any number, as a polynomial in the same unknowns."""
        if isinstance(x, Symbolic) and x.level >= self.level:
            if type(x) is not Expansion or x.level != self.level:
                raise UnknownError
            return x.terms
        return {(0,) * self.width: x}

    def _made(self, terms: Iterable[tuple[Powers, Scalar]]) -> Scalar:
        merged: dict[Powers, Scalar] = {}
        for powers, coefficient in terms:
            merged[powers] = merged[powers] + coefficient if powers in merged else coefficient
        merged = {powers: c for powers, c in merged.items() if not is_zero(c)}
        return Expansion(merged, self.width, self.level) if any(map(any, merged)) else sum(merged.values(), ZERO)

    def plus(self, other: Scalar) -> Scalar:
        spend(3 + len(self.terms))
        return self._made([*self.terms.items(), *self.terms_of(other).items()])

    def times(self, other: Scalar) -> Scalar:
        theirs = self.terms_of(other).items()
        spend(3 + 2 * len(self.terms) * len(theirs))
        return self._made((tuple(map(add, m, n)), c * d) for m, c in self.terms.items() for n, d in theirs)

    def power(self, exponent: Scalar) -> Scalar:
        if not is_integer(exponent) or not 0 < exponent <= MAX_DEGREE:
            raise UnknownError
        return repeated_product(self, int(exponent.p))

    def sign(self, wish: Signs = ()) -> int:
        raise UnknownError


def unknowns(width: int) -> list[Expansion]:
    level = next_level()
    return [Expansion({tuple(int(i == k) for i in range(width)): ONE}, width, level) for k in range(width)]
