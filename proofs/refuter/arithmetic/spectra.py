"""Eigenvalues, the semidefinite order and powers of symmetric matrices."""

from functools import reduce
from itertools import combinations

from flint import acb, acb_mat, arb, arb_mat, fmpq

from proofs.budget import spend
from proofs.refuter.arithmetic import matrices, scalars
from proofs.refuter.arithmetic.matrices import Matrix, identity, is_exact
from proofs.refuter.arithmetic.scalars import ONE, TOLERANCE, ZERO, Scalar, ball, sign
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    UNKNOWN,
    UNLIKELY,
    Truth,
    UndefinedError,
    UnknownError,
    known,
)

MAX_EXPONENT = 2000


def symmetric(a: Matrix) -> Truth:
    return matrices.equal(a, a.transposed())


def eigenvalues(a: Matrix) -> list[Scalar]:
    """Of a symmetric matrix; for rational entries each comes once, and is rational if it can be."""
    symmetry = symmetric(a)
    if symmetry < LIKELY:
        raise UndefinedError if symmetry == FALSE else UnknownError
    if a.rows <= 1:
        return a.data
    spend(30 * a.rows**2)
    if not is_exact(a.data):
        try:
            roots = acb_mat(arb_mat(a.rows, a.cols, [ball(x) for x in a.data])).eig(multiple=True)
        except ValueError:
            raise UnknownError from None
        return [root.real for root in roots]
    found = []
    for factor, _ in matrices.exact(a).charpoly().factor()[1]:
        found += [-factor[0] / factor[1]] if factor.degree() == 1 else [x.real for x, _ in factor.complex_roots()]
    return found


def _complex_spectrum(a: Matrix) -> list[Scalar]:
    """With multiplicities. A root that is surely real is a rational or a real ball."""
    if a.rows <= 1:
        return a.data
    if not is_exact(a.data):
        if symmetric(a) < LIKELY:
            raise UnknownError
        return eigenvalues(a)
    spend(30 * a.rows**2)
    found = []
    for factor, count in matrices.exact(a).charpoly().factor()[1]:
        roots = [x.real if x.imag.is_zero() else x for x, _ in factor.complex_roots()] if factor.degree() > 1 else []
        found += (roots or [-factor[0] / factor[1]]) * count
    return found


def real_spectrum(a: Matrix) -> Matrix:
    roots = _complex_spectrum(a)
    if acb in map(type, roots):
        raise UnknownError
    # Equal irrational roots cannot be compared, but a network of maxima and minima encloses each in its place.
    roots = list(roots)
    for i, j in combinations(range(len(roots)), 2):
        roots[i], roots[j] = scalars.maximum(roots[i], roots[j]), scalars.minimum(roots[i], roots[j])
    return Matrix(len(roots), 1, roots)


def singular_values(a: Matrix) -> Matrix:
    squares = real_spectrum(a.transposed() * a if a.cols <= a.rows else a * a.transposed())
    return matrices.entrywise(scalars.sqrt, squares)


def spectral_radius(a: Matrix) -> Scalar:
    return reduce(
        scalars.maximum, [abs(x) if type(x) is acb else scalars.absolute(x) for x in _complex_spectrum(a)], ZERO
    )


def matrix_exp(a: Matrix) -> Matrix:
    if not all(type(x) in (fmpq, arb) and abs(x) < MAX_EXPONENT for x in a.data):
        raise UnknownError
    spend(60 * a.rows**2)
    return Matrix(a.rows, a.cols, arb_mat(a.rows, a.cols, [ball(x) for x in a.data]).exp().entries())


def extreme_eigenvalue(a: Matrix, largest: bool) -> Scalar:
    if not a.rows:
        raise UndefinedError
    return reduce(scalars.maximum if largest else scalars.minimum, eigenvalues(a))


def spectral_norm(a: Matrix) -> Scalar:
    if min(a.rows, a.cols) <= 1:
        return matrices.norm(a.data, scalars.TWO)
    return scalars.sqrt(extreme_eigenvalue(a.transposed() * a, largest=True))


def pivots_positive(a: Matrix, strictly: bool) -> bool:
    """Whether a symmetric matrix is positive (semi)definite, by Schur complements."""
    rows = a.lines()
    while rows:
        spend(2 * len(rows) ** 2)
        (pivot, *first), *rest = rows
        side = sign(pivot, (1,))
        if side < 0 or (side == 0 and (strictly or any(map(sign, first)))):
            return False
        factors = [scalars.divide(row[0], pivot) if side else ZERO for row in rest]
        rows = [[x - f * y for x, y in zip(row[1:], first, strict=True)] for f, row in zip(factors, rest, strict=True)]
    return True


def definite(a: Matrix, strictly: bool) -> Truth:
    symmetry = symmetric(a)
    if symmetry == FALSE:
        return FALSE
    try:
        return min(symmetry, known(pivots_positive(a, strictly)))
    except UnknownError:
        # A pivot is too near 0 to have a sign: look just above the matrix.
        if not pivots_positive(a + identity(a.rows).scaled(TOLERANCE**2), strictly=True):
            return FALSE
        return min(symmetry, UNLIKELY if strictly else LIKELY) if symmetry > UNKNOWN else UNKNOWN


def matrix_power(a: Matrix, exponent: Scalar) -> Matrix:
    if type(exponent) is not fmpq or abs(exponent) > MAX_EXPONENT:
        raise UnknownError
    if exponent.q == 1:
        base = matrices.inverse(a) if exponent < 0 else a
        spend(abs(int(exponent.p)) * len(a.data))
        result = scalars.repeated_product(base, abs(int(exponent.p))) if exponent else identity(a.rows)
        return matrices.entrywise(scalars.bounded, result)
    # f(A) is the value at A of the polynomial that agrees with f on the spectrum.
    spectrum, unit = eigenvalues(a), identity(a.rows)
    result = unit.scaled(ZERO)
    for i, root in enumerate(spectrum):
        term = unit.scaled(scalars.power(root, exponent))
        for other in spectrum[:i] + spectrum[i + 1 :]:
            term = term * (a - unit.scaled(other)).scaled(scalars.divide(ONE, root - other))
        result = result + term
    return result
