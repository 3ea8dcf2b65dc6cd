"""The normal forms of the scalar functions."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial as exact_factorial

from flint import fmpq, fmpz

from proofs.kernel.terms import (
    INDICATORS,
    ONE,
    SIGNED,
    UNDEFINED,
    ZERO,
    Atom,
    Exponent,
    Kind,
    Sign,
    Symbol,
    Term,
    UnsupportedError,
    add,
    as_fraction,
    by_cases,
    cleared,
    constant,
    content,
    factors,
    of,
    partial_fractions,
    power,
    product,
    vanishes,
    without,
)

HALF = Fraction(1, 2)
PI = Symbol("π", sign=Sign.POSITIVE)()
_NONNEGATIVE, _POSITIVE = SIGNED[Sign.NONNEGATIVE], SIGNED[Sign.POSITIVE]


def same_sign(term: Term) -> Term:
    """A simpler term with the same sign: its positive factors and denominators are gone."""
    positive = {atom: e for atom, e in content(term).items() if atom.sign is Sign.POSITIVE}
    if any(atom.kind is Kind.BASE for atom in positive):
        term = add(
            product([constant(c), *(power(atom, e) for atom, e in m)]) for m, c in without(term, positive).parts.items()
        )
    elif positive:
        term = without(term, positive)
    if not term:
        return term
    scale = fmpq(0)
    for coefficient in term.parts.values():
        scale = scale.gcd(coefficient)
    return term if scale == 1 else term * (1 / scale)


def is_positive(term: Term) -> Term:
    def atom(u: Term) -> Term:
        u = same_sign(u)
        if u.sign is Sign.POSITIVE:
            return ONE
        return ZERO if (-u).sign or vanishes(u) else of(Atom(Kind.POS, [u], _NONNEGATIVE))

    return by_cases(term, atom)


def is_zero(term: Term) -> Term:
    def atom(u: Term) -> Term:
        u = same_sign(u)
        if vanishes(u):
            return ONE
        u = u if u.lead > 0 else -u
        return ZERO if u.sign is Sign.POSITIVE else of(Atom(Kind.ZERO, [u], _NONNEGATIVE))

    return by_cases(term, atom)


def sign(term: Term) -> Term:
    return is_positive(term) - is_positive(-term)


def _primes(value: fmpq) -> dict[Term, int]:
    """The factors of |value|; a number too long to factor stands whole."""
    found = {}
    for part, direction in ((abs(value.p), 1), (value.q, -1)):
        for prime, e in fmpz(part).factor() if part.bit_length() < 64 else [(part, 1)]:
            found[constant(prime)] = int(e) * direction
    return found


def value_of(atom: Atom) -> Term:
    return atom.arg if atom.kind is Kind.BASE else of(atom)


def _root_of(base: Term, exponent: Exponent) -> Term:
    return power(Atom(Kind.ROOT, [base], SIGNED[max(base.sign, Sign.NONNEGATIVE)]), exponent)


def _magnitude(coefficient: fmpq, found: dict[Atom, Exponent], exponent: Exponent) -> Term:
    """|coefficient · Π found| to a power."""
    if exponent % 1 == 0:
        parts = [constant(abs(coefficient)) ** int(exponent)]
    else:
        parts = [_root_of(prime, e * exponent) for prime, e in _primes(coefficient).items()]
    for atom, e in found.items():
        if not atom.sign:
            parts.append(power(Atom(Kind.ABS, [value_of(atom)], _NONNEGATIVE), e * exponent))
        else:
            parts.append(_root_of(atom.arg, e * exponent) if atom.kind is Kind.BASE else power(atom, e * exponent))
    return product(parts)


def absolute(term: Term, exponent: Exponent = 1) -> Term:
    nothing = ZERO if exponent > 0 else UNDEFINED
    return by_cases(term, lambda u: nothing if vanishes(u) else _magnitude(*factors(u), exponent))


def maximum(left: Term, right: Term) -> Term:
    return (left + right + absolute(left - right)) * HALF


def root(term: Term, exponent: Exponent = HALF) -> Term:
    """A fractional power of a term that is ≥ 0."""

    def positive_part(u: Term) -> Term:
        if vanishes(u):
            return absolute(u, exponent)
        coefficient, found = factors(u)
        odd = [atom for atom, e in found.items() if not atom.sign and e % 2]
        if len(odd) != 1:
            return _magnitude(coefficient, found, exponent)
        # The only factor of unknown sign has the sign of the coefficient.
        signed = _root_of(value_of(odd[0]) * (1 if coefficient > 0 else -1), found.pop(odd[0]) * exponent)
        return signed * _magnitude(coefficient, found, exponent)

    return by_cases(term, positive_part)


def norm(squares: Term) -> Term:
    """The square root of a sum of squares."""

    def atom(u: Term) -> Term:
        if not u or cleared(u)[1]:
            return root(u)
        coefficient, found = factors(u)
        odd = [atom for atom, e in found.items() if e % 2 and atom.sign is not Sign.POSITIVE]
        if len(odd) != 1 or any(not atom.free.isdisjoint(odd[0].free) for atom in found if atom is not odd[0]):
            return root(u)
        rest = value_of(odd[0]) * (1 if coefficient > 0 else -1)
        kept = power(Atom(Kind.NORM, [rest], _NONNEGATIVE), found.pop(odd[0]) * HALF)
        return kept * _magnitude(coefficient, found, HALF)

    # An indicator's impossible cases need not be sums of squares.
    return root(squares) if any(a.kind in INDICATORS for a in squares.atoms) else atom(squares)


def exp(term: Term) -> Term:
    def split(u: Term) -> Term:
        parts = []
        for monomial, coefficient in partial_fractions(u).parts.items():
            unit = Term({monomial: fmpq(1)})
            if (atom := unit.atom) and atom.kind is Kind.LOG:
                parts.append(absolute(atom.arg, as_fraction(coefficient)))
            else:
                parts.append(power(Atom(Kind.EXP, [unit], _POSITIVE), as_fraction(coefficient)))
        return product(parts)

    return by_cases(term, split)


def log(term: Term) -> Term:
    """log |term|, which splits over a product whatever the factors' signs."""

    def of_atom(atom: Atom) -> Term:
        if atom.kind is Kind.EXP:
            return atom.arg
        if atom.kind in (Kind.ABS, Kind.ROOT, Kind.NORM):
            return log(atom.arg)
        return of(Atom(Kind.LOG, [value_of(atom)]))

    def split(u: Term) -> Term:
        if vanishes(u):
            return UNDEFINED
        coefficient, found = factors(u)
        numbers = [of(Atom(Kind.LOG, [prime], _POSITIVE)) * e for prime, e in _primes(coefficient).items()]
        return add([*numbers, *(of_atom(atom) * e for atom, e in found.items())])

    return by_cases(term, split)


def integer_power(base: Term, exponent: Term) -> Term:
    if (value := exponent.value) is not None:
        return base ** int(value)
    if base.sign is Sign.POSITIVE:
        return exp(exponent * log(base))
    if any(atom.kind in INDICATORS for atom in exponent.atoms):
        return by_cases(exponent, lambda e: integer_power(base, e))
    if exponent.sign is Sign.POSITIVE:
        return base * integer_power(base, exponent - 1)
    return of(Atom(Kind.POWER, [base, exponent], SIGNED[base.sign]))


def _odd(kind: Kind) -> Callable[[Term], Term]:
    def function(u: Term) -> Term:
        return ZERO if not u else of(Atom(kind, [u])) if u.lead > 0 else -of(Atom(kind, [-u]))

    return lambda term: by_cases(term, function)


def _circle(angle: Term) -> tuple[Term, Term]:
    """Cosine and sine, by the addition formulas."""
    cosine, sine = ONE, ZERO
    for monomial, coefficient in angle.parts.items():
        unit, turns = Term({monomial: fmpq(1, coefficient.q)}), int(coefficient.p)
        if abs(turns) > 12:
            unit, turns = unit * abs(turns), turns // abs(turns)
        c, s = of(Atom(Kind.COS, [unit])), of(Atom(Kind.SIN, [unit]))
        for part, known in _SPECIAL_ANGLES.items():
            if unit * part == PI:
                c, s = (root(constant(square)) * side for square, side in known)
        for _ in range(abs(turns)):
            step = s if turns > 0 else -s
            cosine, sine = cosine * c - sine * step, sine * c + cosine * step
    return cosine, sine


# π over the key has this cosine and sine, each as its square and its sign.
_SPECIAL_ANGLES = {
    1: ((1, -1), (0, 1)),
    2: ((0, 1), (1, 1)),
    3: ((Fraction(1, 4), 1), (Fraction(3, 4), 1)),
    4: ((HALF, 1), (HALF, 1)),
    6: ((Fraction(3, 4), 1), (Fraction(1, 4), 1)),
}


def cos(term: Term) -> Term:
    return by_cases(term, lambda u: _circle(u)[0])


def sin(term: Term) -> Term:
    return by_cases(term, lambda u: _circle(u)[1])


def floor(term: Term) -> Term:
    if (value := term.value) is not None:
        return constant(value // 1)
    whole = add(part for part in term.monomials() if part.integer)
    return term if whole == term else whole + of(Atom(Kind.FLOOR, [term - whole], Symbol("", integer=True)))


def factorial(term: Term) -> Term:
    """Γ(term + 1), for term > −1."""

    def shifted(u: Term) -> Term:
        shift = int(u.parts.get((), fmpq()).floor())
        if abs(shift) > 200:
            raise UnsupportedError
        if not u - shift:
            return constant(exact_factorial(shift)) if shift >= 0 else UNDEFINED
        # Γ(x + 1) = x Γ(x). Shifting down could leave the domain, unless what remains is ≥ 0.
        if shift > 0 and not (u - shift).sign:
            return of(Atom(Kind.FACTORIAL, [u], _POSITIVE))
        base = u - shift
        start = root(PI) * HALF if base.value == HALF else of(Atom(Kind.FACTORIAL, [base], _POSITIVE))
        if shift >= 0:
            return start * product([base + k for k in range(1, shift + 1)])
        return start / product([base - k for k in range(-shift)])

    return by_cases(term, shifted)


arctan, erf = _odd(Kind.ARCTAN), _odd(Kind.ERF)
