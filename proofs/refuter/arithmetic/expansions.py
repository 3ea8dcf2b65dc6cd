"""Sums of c·xᵏ·exp(r·x) whose coefficients may be any scalars, for integrating term by term."""

from __future__ import annotations

from collections.abc import Iterable
from operator import add
from typing import Any, TypeAlias

from flint import fmpq

from proofs.budget import spend
from proofs.formula import Op
from proofs.refuter.arithmetic.pieces import MAX_DEGREE
from proofs.refuter.arithmetic.scalars import (
    ONE,
    ZERO,
    Scalar,
    Signs,
    Symbolic,
    divide,
    elementary,
    is_integer,
    is_zero,
    next_level,
    power,
    repeated_product,
)
from proofs.refuter.arithmetic.truth import UnknownError

Powers: TypeAlias = tuple[int, ...]
Key: TypeAlias = tuple[Any, ...]  # the power k of each unknown, then the rational rate r of each


class Expansion(Symbolic):
    __slots__ = ("terms", "width")

    def __init__(self, terms: dict[Key, Scalar], width: int, level: int) -> None:
        self.terms, self.width, self.level = terms, width, level

    def terms_of(self, x: Scalar) -> dict[Key, Scalar]:
        """The terms of any number, in the same unknowns."""
        if isinstance(x, Symbolic) and x.level >= self.level:
            if type(x) is not Expansion or x.level != self.level:
                raise UnknownError
            return x.terms
        return {(0,) * (2 * self.width): x}

    def polynomial_of(self, x: Scalar) -> dict[Powers, Scalar]:
        terms = self.terms_of(x)
        if any(any(key[self.width :]) for key in terms):
            raise UnknownError
        return {key[: self.width]: c for key, c in terms.items()}

    def _made(self, terms: Iterable[tuple[Key, Scalar]]) -> Scalar:
        merged: dict[Key, Scalar] = {}
        for key, coefficient in terms:
            merged[key] = merged[key] + coefficient if key in merged else coefficient
        merged = {key: c for key, c in merged.items() if not is_zero(c)}
        return Expansion(merged, self.width, self.level) if any(map(any, merged)) else sum(merged.values(), ZERO)

    def plus(self, other: Scalar) -> Scalar:
        spend(5 + 2 * len(self.terms))
        return self._made([*self.terms.items(), *self.terms_of(other).items()])

    def times(self, other: Scalar) -> Scalar:
        theirs = self.terms_of(other).items()
        spend(5 + 3 * len(self.terms) * len(theirs))
        return self._made((tuple(map(add, m, n)), c * d) for m, c in self.terms.items() for n, d in theirs)

    def power(self, exponent: Scalar) -> Scalar:
        if not is_integer(exponent) or not 0 < exponent <= MAX_DEGREE:
            raise UnknownError
        return repeated_product(self, int(exponent.p))

    def sign(self, wish: Signs = ()) -> int:
        raise UnknownError

    def through(self, op: Op) -> Scalar:
        terms, none = self.polynomial_of(self), (0,) * self.width
        slopes = {powers.index(1): c for powers, c in terms.items() if sum(powers) == 1 and type(c) is fmpq}
        if op is not Op.EXP or len(slopes) + (none in terms) < len(terms):
            raise UnknownError
        key = (*none, *(slopes.get(k, 0) for k in range(self.width)))
        return Expansion({key: elementary(op, terms.get(none, ZERO))}, self.width, self.level)

    def primitive(self, integrand: Scalar, end: Scalar) -> Scalar:
        """An antiderivative in the one unknown, at a point that may be infinite."""
        result = ZERO
        for (k, rate), c in self.terms_of(integrand).items():
            if type(end) is float:
                if not is_zero(c) and (not rate or (rate > 0) == (end > 0)):
                    raise UnknownError
            elif not rate:
                result += c * power(end, k + ONE) * fmpq(1, k + 1)
            else:
                factor = c * elementary(Op.EXP, end * rate)
                for i in range(k, -1, -1):  # by parts
                    factor = divide(factor, rate)
                    result, factor = result + factor * power(end, ONE * i), factor * -i
        return result


def unknowns(width: int) -> list[Expansion]:
    level = next_level()
    return [Expansion({tuple(int(i == k) for i in range(2 * width)): ONE}, width, level) for k in range(width)]
