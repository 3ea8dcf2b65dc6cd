"""Scalar terms: polynomials with rational coefficients and exponents, over atoms.

Rules such as x/x = 1 hold where the formula is defined. An indicator is never cancelled against a
denominator, so a branch of a piecewise formula may be undefined where its indicator is 0.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import IntEnum, StrEnum
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from proofs.budget import spend
from proofs.kernel.memory import remembered
from proofs.lazy import lazy

MAX_EXPONENT = 2000
MAX_FACTORED_TERMS = 200


class UnsupportedError(Exception):
    """The formula is outside what the kernel can represent, so nothing is claimed about it."""


class Kind(StrEnum):
    ENTRY = ""  # of a symbol
    BASE = "base"  # an irreducible polynomial; only as a denominator
    ROOT = "root"  # a polynomial that is ≥ 0 where the formula is defined; exponent in (0, 1)
    NORM = "norm"  # the same, for a sum of squares, which is ≥ 0 everywhere
    ABS = "abs"  # exponent in (0, 2)
    POS = "pos"  # the indicator of u > 0
    ZERO = "zero"  # the indicator of u = 0, and so Kronecker's delta
    EXP = "exp"  # of one monomial
    LOG = "log"  # log |u|
    SIN = "sin"
    COS = "cos"
    ARCTAN = "arctan"
    ERF = "erf"
    FLOOR = "floor"
    FACTORIAL = "factorial"
    POWER = "power"  # an integer power of a base of unknown sign
    SUM = "sum"
    PRODUCT = "product"
    MAXIMUM = "maximum"  # scopes the indicator of its domain, then its body
    SUPREMUM = "supremum"
    ARGMAX = "argmax"  # an entry of the only maximiser
    RANKED = "ranked"  # the index of a vector's k-th largest entry
    INVERSE = "inverse"
    PSEUDO_INVERSE = "pinv"
    MATRIX_ROOT = "matrixroot"
    DET = "det"
    EIG_MAX = "eigmax"
    RANK = "rank"
    CALL = "call"  # a function that is only named, or one of its partial derivatives
    OPAQUE = "opaque"  # some value that depends on its arguments alone


class Sign(IntEnum):
    UNKNOWN = 0
    NONNEGATIVE = 1
    POSITIVE = 2


@dataclass(frozen=True)
class Symbol:
    """An unknown scalar, or array if it has `dims`. An index runs from 1 to its `limit`."""

    name: str
    dims: tuple[Term, ...] = field(default=(), compare=False)
    sign: Sign = Sign.UNKNOWN
    integer: bool = False
    symmetric: bool = False
    limit: Term | None = None

    @lazy
    def key(self) -> str:
        flags = "?+!"[self.sign] + "z" * self.integer + "s" * self.symmetric
        return f"{self.name}<{self.limit.key}>" if self.limit is not None else f"{self.name}{flags}"

    @lazy
    def _scalar(self) -> Term:
        return of(Atom(Kind.ENTRY, symbol=self))

    def __hash__(self) -> int:
        return hash(self.key)

    def named(self, name: str) -> Symbol:
        return _named(self, name, self.dims)

    def __call__(self, *at: Term) -> Term:
        if not at:
            return self._scalar
        return of(Atom(Kind.ENTRY, sorted(at, key=str) if self.symmetric else at, symbol=self))


@lru_cache(maxsize=4096)
def _named(symbol: Symbol, name: str, dims: tuple[Term, ...]) -> Symbol:
    return replace(symbol, name=name, dims=dims)


def index(name: str, limit: Term) -> Symbol:
    return Symbol(name, sign=Sign.POSITIVE, integer=True, limit=limit)


class Atom(str):
    """It is its own canonical spelling, so that equality, hashing and order cost no Python.

    `bound` is bound in `scoped`, under names that no free symbol has: see `binders.close`.
    """

    kind: Kind
    args: tuple[Term, ...]
    symbol: Symbol
    bound: tuple[Symbol, ...]
    scoped: tuple[Term, ...]
    free: frozenset[str]
    height: int

    def __new__(
        cls,
        kind: Kind,
        args: Iterable[Term] = (),
        symbol: Symbol = Symbol(""),
        bound: tuple[Symbol, ...] = (),
        scoped: tuple[Term, ...] = (),
    ) -> Atom:
        args = tuple(args)
        key = kind + symbol.key + "(" + ",".join([arg.key for arg in args]) + ")"
        if scoped:
            key += "{" + ",".join([each.key for each in bound]) + "|" + ",".join([body.key for body in scoped]) + "}"
        if kind is not Kind.ENTRY or args:
            spend(8 + len(key) // 40)
        self = super().__new__(cls, key)
        self.kind, self.args, self.symbol, self.bound, self.scoped = kind, args, symbol, bound, scoped
        free, height = {symbol.name} if kind is Kind.ENTRY else set(), 0
        for term in (*args, *scoped, *(each.limit for each in (symbol, *bound) if each.limit is not None)):
            free |= term.free
            height = max(height, term.height)
        self.free = frozenset(free.difference([each.name for each in bound]))
        self.height = height + bool(scoped)
        return self

    @property
    def arg(self) -> Term:
        return self.args[0]

    @property
    def sign(self) -> Sign:
        return self.symbol.sign


Exponent: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple[Atom, Exponent], ...]
Number: TypeAlias = "int | Fraction | fmpq"
INDICATORS = (Kind.POS, Kind.ZERO)
_UNIT = fmpq(1)
SIGNED = {sign: Symbol("", sign=sign) for sign in Sign}
_PERIODS = {Kind.ABS: 2, Kind.ROOT: 1, Kind.NORM: 1}
_REDUCIBLE = frozenset({*_PERIODS, *INDICATORS, Kind.BASE, Kind.COS})


class Term:
    def __init__(self, parts: dict[Monomial, fmpq]) -> None:
        self.parts = parts

    @lazy
    def key(self) -> str:
        return "+".join(
            [
                str(c) + "".join([f"*{a}" if e == 1 else f"*{a}^{e}" for a, e in m])
                for m, c in sorted(self.parts.items())
            ]
        )

    @lazy
    def atoms(self) -> tuple[Atom, ...]:
        return tuple({atom: None for monomial in self.parts for atom, _ in monomial})

    @lazy
    def free(self) -> frozenset[str]:
        return frozenset().union(*[atom.free for atom in self.atoms])

    @lazy
    def height(self) -> int:
        return max([atom.height for atom in self.atoms], default=0)

    @lazy
    def sign(self) -> Sign:
        """What the atoms' own signs show, with no search."""
        best = Sign.NONNEGATIVE
        for monomial, coefficient in self.parts.items():
            if coefficient < 0 or any(not atom.sign and e % 2 for atom, e in monomial):
                return self._integer_sign()
            if all(atom.sign is Sign.POSITIVE for atom, _ in monomial):
                best = Sign.POSITIVE
        return best

    def _integer_sign(self) -> Sign:
        """For a sum of sizes and indices, each at least 1, and each index at most its limit."""
        if not all(
            len(m) == 1 and m[0][1] == 1 and m[0][0].symbol.integer and m[0][0].sign > 1 for m in self.parts if m
        ):
            return Sign.UNKNOWN
        for monomial, coefficient in self.parts.items():
            if monomial and coefficient < 0:
                atom = monomial[0][0]
                return (
                    Sign.UNKNOWN
                    if atom.symbol.limit is None
                    else (self + (atom.symbol.limit - of(atom)) * coefficient).sign
                )
        least = sum(self.parts.values())
        return Sign.POSITIVE if least > 0 else Sign(least == 0)

    @property
    def integer(self) -> bool:
        return all(
            c.q == 1 and all((a.symbol.integer or a.kind in INDICATORS) and e > 0 and e % 1 == 0 for a, e in m)
            for m, c in self.parts.items()
        )

    @property
    def value(self) -> Fraction | None:
        """The number that it is, if it is one."""
        return None if self.atoms else as_fraction(self.parts.get((), fmpq()))

    @lazy
    def atom(self) -> Atom | None:
        """The atom that it is, if it is one."""
        return (
            self.atoms[0]
            if len(self.atoms) == 1 and len(self.parts) == 1 and self.parts.get(((self.atoms[0], 1),)) == 1
            else None
        )

    @property
    def lead(self) -> fmpq:
        return self.parts[min(self.parts)]

    def monomials(self) -> Iterator[Term]:
        return (Term({monomial: coefficient}) for monomial, coefficient in self.parts.items())

    @lazy
    def _inside(self) -> tuple[Atom, ...]:
        found: dict[Atom, None] = {}
        for atom in self.atoms:
            found[atom] = None
            for term in (*atom.args, *atom.scoped):
                found |= dict.fromkeys(term.inside())
        return tuple(found)

    def inside(self) -> tuple[Atom, ...]:
        """Its atoms, and theirs, at every depth."""
        return self._inside

    def __repr__(self) -> str:
        return self.key or "0"

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.parts == other.parts

    def __bool__(self) -> bool:
        return bool(self.parts)

    def __add__(self, other: Term | Number) -> Term:
        return add((self, _term(other)))

    def __neg__(self) -> Term:
        return Term({monomial: -coefficient for monomial, coefficient in self.parts.items()})

    def __sub__(self, other: Term | Number) -> Term:
        return self + -_term(other)

    def __rsub__(self, other: Number) -> Term:
        return -self + other

    def __mul__(self, other: Term | Number) -> Term:
        other = _term(other)
        if self is ONE or other is ONE:
            return other if self is ONE else self
        spend(2 + 5 * len(self.parts) * len(other.parts))
        parts: dict[Monomial, fmpq] = {}
        for left, a in self.parts.items():
            for right, b in other.parts.items():
                if not (left and right) or left[-1][0] < right[0][0]:
                    monomial = left + right
                    parts[monomial] = parts[monomial] + a * b if monomial in parts else a * b
                    continue
                merged, overflow = dict(left), []
                for atom, e in right:
                    if atom not in merged:
                        merged[atom] = e
                    elif atom.kind in _REDUCIBLE:
                        overflow.append(power(atom, merged.pop(atom) + e))
                    elif total := merged.pop(atom) + e:
                        merged[atom] = total
                monomial = tuple(sorted(merged.items()))
                if overflow:
                    for reduced, c in product([Term({monomial: a * b}), *overflow]).parts.items():
                        parts[reduced] = parts.get(reduced, 0) + c
                else:
                    parts[monomial] = parts[monomial] + a * b if monomial in parts else a * b
        return Term({monomial: c for monomial, c in parts.items() if c})

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: Term | Number) -> Term:
        return self * _term(other) ** -1

    def __pow__(self, exponent: int) -> Term:
        if abs(exponent) > MAX_EXPONENT:
            raise UnsupportedError
        if exponent < 0:
            return by_cases(self, lambda term: _from_factors(*factors(term), exponent) if term else UNDEFINED)
        if len(self.parts) == 1 and exponent != 1:
            ((monomial, coefficient),) = self.parts.items()
            return _from_factors(coefficient, dict(monomial), exponent)
        return product([self] * exponent)


def as_fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def constant(value: Number) -> Term:
    value = fmpq(value.numerator, value.denominator) if isinstance(value, Fraction) else fmpq(value)
    return Term({(): value} if value else {})


def _term(value: Term | Number) -> Term:
    return value if isinstance(value, Term) else constant(value)


def of(atom: Atom, exponent: Exponent = 1) -> Term:
    return Term({((atom, exponent),): _UNIT})


ZERO, ONE = constant(0), constant(1)
UNDEFINED = of(Atom(Kind.OPAQUE, symbol=Symbol("undefined")))


def add(terms: Iterable[Term]) -> Term:
    terms = list(terms)
    if len(terms) == 1:
        return terms[0]
    parts: dict[Monomial, fmpq] = {}
    for term in terms:
        spend(1 + len(term.parts))
        for monomial, coefficient in term.parts.items():
            parts[monomial] = parts[monomial] + coefficient if monomial in parts else coefficient
    return Term({monomial: c for monomial, c in parts.items() if c})


def product(terms: Iterable[Term]) -> Term:
    return math.prod(terms, start=ONE)


def power(atom: Atom, exponent: Exponent) -> Term:
    """A fractional exponent needs an atom that is ≥ 0."""
    exponent = int(exponent) if exponent % 1 == 0 else exponent
    if not -MAX_EXPONENT <= exponent <= MAX_EXPONENT:
        raise UnsupportedError
    if exponent == 0:
        return ONE
    if atom.kind in INDICATORS:
        return of(atom)
    if atom.kind is Kind.BASE and exponent > 0:
        return atom.arg ** int(exponent)
    if atom.kind is Kind.COS and exponent >= 2:
        return (1 - of(Atom(Kind.SIN, atom.args), 2)) * power(atom, exponent - 2)
    if (period := _PERIODS.get(atom.kind)) and not 0 < exponent < period:
        return atom.arg ** int(exponent // period * period) * power(atom, exponent % period)
    return of(atom, exponent)


def _from_factors(coefficient: fmpq, found: dict[Atom, Exponent], exponent: int) -> Term:
    spend(coefficient.height_bits() * abs(exponent) // 8)
    return product([constant(coefficient**exponent), *(power(atom, e * exponent) for atom, e in found.items())])


def fix(term: Term, truths: dict[Atom, bool]) -> Term:
    """The term with some of its indicators set to 0 or 1."""
    return add(
        Term({tuple(factor for factor in monomial if factor[0] not in truths): coefficient})
        for monomial, coefficient in term.parts.items()
        if all(truths.get(atom, True) for atom, _ in monomial)
    )


def by_cases(term: Term, function: Callable[[Term], Term]) -> Term:
    """f(term), with f applied in each case of the term's indicators, so that it sees none."""
    indicators = [atom for atom in term.atoms if atom.kind in INDICATORS]
    if not indicators:
        return function(term)
    first = min(indicators)
    # u > 0, u < 0 and u = 0 exclude each other.
    excluded = {other: False for other in indicators if other.arg in (first.arg, -first.arg)}
    where_true = by_cases(fix(term, excluded | {first: True}), function)
    where_false = by_cases(fix(term, {first: False}), function)
    return where_false + of(first) * (where_true - fix(where_false, excluded))


def cleared(term: Term) -> tuple[Term, dict[Atom, Exponent]]:
    """A numerator without negative exponents, and the denominator's factors."""
    lowest: dict[Atom, Exponent] = {}
    for monomial in term.parts:
        for atom, e in monomial:
            if e < lowest.get(atom, 0):
                lowest[atom] = e
    if not lowest:
        return term, {}
    groups: dict[Monomial, dict[Monomial, fmpq]] = {}
    for monomial, coefficient in term.parts.items():
        below = tuple(factor for factor in monomial if factor[0] in lowest)
        groups.setdefault(below, {})[tuple(factor for factor in monomial if factor[0] not in lowest)] = coefficient
    numerator = add(
        product([power(atom, dict(below).get(atom, 0) - e) for atom, e in lowest.items()]) * Term(parts)
        for below, parts in groups.items()
    )
    return numerator, {atom: -e for atom, e in lowest.items()}


def vanishes(term: Term) -> bool:
    return not cleared(term)[0]


def content(term: Term) -> dict[Atom, Exponent]:
    """The greatest monomial that divides a nonzero term."""
    powers = [dict(monomial) for monomial in term.parts]
    return {atom: e for atom in term.atoms if (e := min([each.get(atom, 0) for each in powers]))}


def without(term: Term, divisor: dict[Atom, Exponent]) -> Term:
    """The term over part of its `content`."""
    parts = {}
    for monomial, coefficient in term.parts.items():
        powers = dict(monomial)
        for atom, e in divisor.items():
            powers[atom] = powers.get(atom, 0) - e
        parts[tuple(sorted(factor for factor in powers.items() if factor[1]))] = coefficient
    return Term(parts)


def factors(term: Term) -> tuple[fmpq, dict[Atom, Exponent]]:
    """A term as a number times powers of atoms, each irreducible polynomial standing as a BASE."""
    numerator, denominator = cleared(term)
    if not numerator:
        raise UnsupportedError
    found = content(numerator)
    rest = without(numerator, found)
    for atom, e in denominator.items():
        found[atom] = found.get(atom, 0) - e
    spend(20 * len(rest.parts))
    coefficient, polynomials = remembered(("factors", rest), lambda: _irreducibles(rest))
    for polynomial, e in polynomials:
        atom = Atom(Kind.BASE, [polynomial], SIGNED[polynomial.sign])
        found[atom] = found.get(atom, 0) + e
    return coefficient, {atom: e for atom, e in found.items() if e}


def _whole(exponent: Fraction) -> Exponent:
    return int(exponent) if exponent.denominator == 1 else exponent


def _scale(exponents: list[Exponent]) -> Fraction:
    """What makes the exponents whole. A large common step goes too: the factors of 1 + e³⁰ᵘ are of no use."""
    step = math.gcd(*(e.numerator for e in exponents))
    return Fraction(math.lcm(*(e.denominator for e in exponents)), step if step > 4 else 1)


def _irreducibles(term: Term) -> tuple[fmpq, list[tuple[Term, int]]]:
    if not term.atoms:
        return term.lead, []
    atoms = sorted(term.atoms)
    powers = [dict(monomial) for monomial in term.parts]
    scales = [_scale([each.get(atom, 0) for each in powers]) for atom in atoms]
    rows = [tuple(int(each.get(atom, 0) * scale) for atom, scale in zip(atoms, scales, strict=True)) for each in powers]
    polynomial = fmpq_mpoly_ctx.get(("x", len(atoms))).from_dict(dict(zip(rows, term.parts.values(), strict=True)))
    # Factoring cannot be interrupted, so large polynomials stay whole.
    small = len(rows) <= MAX_FACTORED_TERMS and max(map(sum, rows)) <= 40
    coefficient, found = polynomial.factor() if small else (fmpq(1), [(polynomial, 1)])
    result = []
    for factor, multiplicity in found:
        parts = {
            tuple((atom, _whole(int(e) / scale)) for atom, scale, e in zip(atoms, scales, row, strict=True) if e): c
            for row, c in factor.terms()
        }
        if parts[min(parts)] < 0:
            parts, coefficient = {m: -c for m, c in parts.items()}, coefficient * (-1) ** multiplicity
        result.append((Term(parts), int(multiplicity)))
    return coefficient, result


def partial_fractions(term: Term) -> Term:
    """Divide each monomial by its denominators, so that eᵘ/(1 + eᵘ) and 1 − 1/(1 + eᵘ) are spelled alike."""
    for _ in range(12):
        reduced = [_divided(monomial) for monomial in term.monomials()]
        if all(each is None for each in reduced):
            break
        term = add(old if new is None else new for old, new in zip(term.monomials(), reduced, strict=True))
    return term


def _divided(term: Term) -> Term | None:
    (monomial,) = term.parts
    powers = dict(monomial)
    for base in (atom for atom, _ in monomial if atom.kind is Kind.BASE):
        parts = base.arg.parts
        # The pivot is chosen by its shape first, so that renaming an index seldom changes it.
        pivot = max(parts, key=lambda m: (sum(e for _, e in m), sum(len(a) for a, _ in m), m))
        if all(powers.get(atom, 0) >= e for atom, e in pivot):
            quotient = without(term, dict(pivot)) * (1 / parts[pivot])
        elif () in parts and len(parts) == 2 and any(powers.get(atom, 0) < 0 for atom, _ in pivot):
            quotient = term * (1 / parts[()])
        else:
            continue
        return term + without(quotient, {base: -1}) - quotient * base.arg
    return None
