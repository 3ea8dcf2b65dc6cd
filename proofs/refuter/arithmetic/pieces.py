"""Evaluation on unknowns. A piecewise polynomial formula is run once for each cell on which all its signs are fixed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx, fmpq_poly

from proofs.budget import spend
from proofs.refuter.arithmetic import polyhedra
from proofs.refuter.arithmetic.matrices import Matrix
from proofs.refuter.arithmetic.polyhedra import Polyhedron, Row, Span
from proofs.refuter.arithmetic.scalars import (
    HALF,
    ONE,
    ZERO,
    Scalar,
    Signs,
    Symbolic,
    centre,
    is_integer,
    next_level,
    power,
    sign,
)
from proofs.refuter.arithmetic.spectra import pivots_positive
from proofs.refuter.arithmetic.truth import NoValueError, UnknownError

MAX_DEGREE = 24
MAX_UNKNOWNS = 40


class Polynomial(Symbolic):
    """Never constant, and with rational coefficients."""

    __slots__ = ("path", "terms")

    def __init__(self, terms: Any, path: _Path) -> None:
        self.terms, self.path, self.level = terms, path, path.level

    def _operand(self, other: Scalar) -> Any:
        if type(other) is Polynomial and other.path is self.path:
            spend(3 + len(self.terms) * len(other.terms) / 8)
            return other.terms
        if type(other) not in (fmpq, int):
            raise UnknownError
        return other

    def _made(self, terms: Any) -> Scalar:
        if terms.is_constant():
            return terms.leading_coefficient() if len(terms) else ZERO
        return Polynomial(terms, self.path)

    def plus(self, other: Scalar) -> Scalar:
        return self._made(self.terms + self._operand(other))

    def times(self, other: Scalar) -> Scalar:
        if type(other) is Root:
            return other.times(self)
        return self._made(self.terms * self._operand(other))

    def power(self, exponent: Scalar) -> Scalar:
        if type(exponent) is fmpq and exponent == HALF and self.path.sign(self.terms, (1,)) >= 0:
            return Root(ONE, self)
        if not is_integer(exponent) or not 0 < exponent * int(self.terms.total_degree()) <= MAX_DEGREE:
            raise UnknownError
        result: Scalar = self
        for _ in range(int(exponent.p) - 1):
            result = result * self
        return result

    def sign(self, wish: Signs = ()) -> int:
        return self.path.sign(self.terms, wish)


class Root(Symbolic):
    """factor·√square + rest, where `rest` is a rational or another root. Enough to compare Euclidean norms."""

    __slots__ = ("factor", "rest", "square")

    def __init__(self, factor: fmpq, square: Polynomial, rest: Scalar = ZERO) -> None:
        self.factor, self.square, self.rest, self.level = factor, square, rest, square.level

    def plus(self, other: Scalar) -> Scalar:
        if type(other) is fmpq or (type(other) is Root and other.rest == 0 and self.rest == 0):
            return Root(self.factor, self.square, self.rest + other)
        raise UnknownError

    def times(self, other: Scalar) -> Scalar:
        if type(other) not in (fmpq, int):
            raise UnknownError
        return Root(self.factor * other, self.square, self.rest * other)

    def power(self, exponent: Scalar) -> Scalar:
        if self.rest != 0 or exponent != 2:
            raise UnknownError
        return self.square * self.factor**2

    def sign(self, wish: Signs = ()) -> int:
        mine = self.square.sign() * (1 if self.factor > 0 else -1)
        rooted = type(self.rest) is Root
        theirs = self.rest.sign() if rooted else (self.rest > 0) - (self.rest < 0)
        if mine * theirs >= 0:
            return mine or theirs
        gap = self.square * self.factor**2 - (self.rest.power(2) if rooted else self.rest**2)
        return mine * (gap.sign() if type(gap) is Polynomial else (gap > 0) - (gap < 0))


def monomials(x: Scalar, width: int) -> list[tuple[tuple[int, ...], fmpq]]:
    """The exponents and coefficient of each term of a polynomial or a rational."""
    if type(x) is fmpq:
        return [((0,) * width, x)]
    if type(x) is not Polynomial or x.terms.context().nvars() != width:
        raise UnknownError
    return _monomials(x.terms)


def _monomials(terms: Any) -> list[tuple[tuple[int, ...], fmpq]]:
    spend(len(terms) * (2 + terms.context().nvars() / 2))
    return [(tuple(map(int, powers)), coefficient) for powers, coefficient in terms.terms()]


def quadratic_form(terms: list[tuple[tuple[int, ...], fmpq]], width: int) -> Matrix:
    """The symmetric M for which the polynomial is (x, 1)ᵀ M (x, 1)."""
    data = [ZERO] * (width + 1) ** 2
    for powers, coefficient in terms:
        if sum(powers) > 2:
            raise UnknownError
        i, j, *_ = [k for k, exponent in enumerate(powers) for _ in range(exponent)] + [width, width]
        data[i * (width + 1) + j] += coefficient / 2
        data[j * (width + 1) + i] += coefficient / 2
    return Matrix(width + 1, width + 1, data)


class Cell(NamedTuple):
    """`loose` says that a curved condition was left out of `region`, which is then too large."""

    region: Polyhedron
    loose: bool = False
    signs: tuple[tuple[Any, int], ...] = ()


def point_on_line(cell: Cell) -> Scalar | None:
    """A point of a cell in one unknown, curved conditions included; None if it has none. A ball holds a root."""
    spend(100 * len(cell.signs))
    signed = []
    for terms, side in cell.signs:
        coefficients = {powers[0]: c for powers, c in _monomials(terms)}
        signed.append((fmpq_poly([coefficients.get(k, 0) for k in range(max(coefficients) + 1)]), side))
    # The polynomials are irreducible and distinct, so no two share a root.
    zeros = [
        (-poly[0] / poly[1] if poly.degree() == 1 else root.real, poly)
        for poly, _ in signed
        for root, _ in poly.complex_roots()
        if root.imag == 0
    ]
    marks = sorted(centre(root) for root, _ in zeros) or [ZERO]
    between = [Span(low, high).near(ZERO) for low, high in pairwise([None, *marks, None]) if low != high]
    if len(between) != len(marks) + 1:
        raise UnknownError
    for x, own in [*((x, None) for x in between), *zeros]:
        values = [
            ZERO if poly is own else sum((c * power(x, ONE * k) for k, c in enumerate(poly.coeffs())), ZERO)
            for poly, _ in signed
        ]
        if all(sign(value) == side for value, (_, side) in zip(values, signed, strict=True)):
            return x
    return None


class _Path:
    """Gives each polynomial a sign that agrees with the earlier ones, and notes the other choices for later runs."""

    def __init__(self, cell: Cell, later: list[Cell], rng: Random | None) -> None:
        self.cell, self.later, self.rng, self.level = cell, later, rng, next_level()

    def sign(self, terms: Any, wish: Signs) -> int:
        spend(10 + len(self.cell.signs))
        lead = terms.leading_coefficient()
        flip, terms = (1 if lead > 0 else -1), terms / lead
        for known, side in self.cell.signs:
            if known == terms:
                return flip * side
        if terms.total_degree() > 1:
            spend(40 + 5 * len(terms))
            unit, factors = terms.factor()
            if len(factors) > 1 or factors[0][1] > 1:
                side = flip if unit > 0 else -flip
                for factor, multiplicity in factors:
                    side *= self.sign(factor, ()) ** int(multiplicity)
                return side
        sides = [1, -1, 0]
        if self.rng:
            self.rng.shuffle(sides)
        sides.sort(key=lambda side: flip * side not in wish)
        options = self._options(terms, sides)
        while not _possible(chosen := options.pop(0), self.cell if options else None):
            pass
        self.later.extend(reversed(options))
        self.cell = chosen
        return flip * chosen.signs[-1][1]

    def _options(self, terms: Any, sides: list[int]) -> list[Cell]:
        region, loose, signs = self.cell
        width, degree = region.width, terms.total_degree()
        if degree == 1:
            row: Row = [ZERO] * (width + 1)
            for powers, coefficient in _monomials(terms):
                row[powers.index(1) if 1 in powers else width] = coefficient
            return [Cell(region.cut(row, side), loose, (*signs, (terms, side))) for side in sides]
        if degree == 2 and pivots_positive(form := quadratic_form(_monomials(terms), width), strictly=False):
            # A sum of squares is never negative, and vanishes on an affine space.
            flat = Cell(region._replace(zero=(*region.zero, *form.lines())), loose, (*signs, (terms, 0)))
            return [Cell(region, True, (*signs, (terms, 1))) if side else flat for side in sides if side >= 0]
        return [Cell(region, True, (*signs, (terms, side))) for side in sides]


def _possible(cell: Cell, parent: Cell | None) -> bool:
    """Whether a cell cut from a non-empty parent has a point. Without a parent, it is the last choice and must."""
    if parent is None or cell.region is parent.region:
        return True
    return polyhedra.point(cell.region) is not None


def cells(width: int, run: Callable[[list[Scalar]], Any], rng: Random | None = None) -> Iterator[tuple[Cell, Any]]:
    """Each cell, with what `run` gives there for the unknowns, or the NoValueError that it raises."""
    if not 0 < width <= MAX_UNKNOWNS:
        raise UnknownError
    generators = fmpq_mpoly_ctx.get(("x", width), "deglex").gens()
    later = [Cell(Polyhedron(width))]
    while later:
        spend(20 + 3 * width)
        cell = later.pop()
        if not cell.signs or polyhedra.point(cell.region) is not None:
            path = _Path(cell, later, rng)
            try:
                result = run([Polynomial(generator, path) for generator in generators])
            except NoValueError as error:
                result = error
            if isinstance(result, Symbolic) and result.level != path.level:
                result = UnknownError()
            yield path.cell, result
