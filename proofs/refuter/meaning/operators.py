"""The operators whose value depends on the values of their arguments alone."""

import math
from collections.abc import Callable
from functools import partial, reduce
from operator import add, mul, neg
from typing import Any

from flint import arb, fmpq

from proofs.formula import Op
from proofs.refuter.arithmetic import matrices, scalars, spectra
from proofs.refuter.arithmetic.matrices import Matrix, Value, as_matrix, entries, shaped, size_of, tabulate
from proofs.refuter.arithmetic.scalars import ONE, ZERO, Scalar, integer
from proofs.refuter.arithmetic.truth import FALSE, Truth, UndefinedError, UnknownError, confirmed
from proofs.refuter.meaning import laws, sets
from proofs.refuter.meaning.derivatives import offset, position
from proofs.refuter.meaning.optima import Optimisers

Rule = Callable[..., Any]

ON_ENTRIES: dict[Op, Rule] = {
    Op.DIV: scalars.divide,
    Op.POW: scalars.power,
    Op.SQRT: scalars.sqrt,
    Op.ABS: scalars.absolute,
    Op.SIGN: lambda x: fmpq(scalars.sign(x)),
    Op.MAX: lambda *values: reduce(scalars.maximum, values),
    Op.MIN: lambda *values: reduce(scalars.minimum, values),
    Op.HADAMARD: lambda *values: reduce(mul, values),
    **{op: partial(scalars.elementary, op) for op in scalars.ELEMENTARY},
}


def length(dim: Scalar) -> int:
    if integer(dim) < 0:
        raise UndefinedError
    return integer(dim)


def _entry(value: Value, *indices: Scalar) -> Scalar:
    matrix = as_matrix(value)
    return matrix.data[offset(matrix, indices)]


def _rows(a: Matrix, chosen: sets.Set) -> Matrix:
    members = chosen.members()
    if members is None:
        raise UnknownError
    indices = sorted(position(i, a.rows) for i in members)
    return Matrix(len(indices), a.cols, [x for i in indices for x in a.row(i)])


def _sorted(key: Rule) -> Rule:
    return lambda value: shaped(size_of(value), matrices.ordered(entries(value), key))


def _filled(entry: Scalar) -> Rule:
    return lambda rows, cols: tabulate(length(rows), length(cols), lambda i, j: entry)


# The first argument of these is made a matrix, even where it is 1×1.
ON_MATRICES: dict[Op, Rule] = {
    Op.TRANSPOSE: Matrix.transposed,
    Op.INVERSE: matrices.inverse,
    Op.PSEUDO_INVERSE: matrices.pseudo_inverse,
    Op.MATRIX_POWER: spectra.matrix_power,
    Op.TRACE: lambda a: scalars.total(matrices.diagonal(a)),
    Op.DET: matrices.determinant,
    Op.RANK: lambda a: fmpq(matrices.rank(a)),
    Op.DIAG: lambda a: matrices.diagonal_matrix(a.data),
    Op.DIAGONAL: lambda a: Matrix(a.rows, 1, matrices.diagonal(a)),
    Op.NORM: lambda a, order: matrices.norm(a.data, order),
    Op.SPECTRAL_NORM: spectra.spectral_norm,
    Op.EIG_MIN: partial(spectra.extreme_eigenvalue, largest=False),
    Op.EIG_MAX: partial(spectra.extreme_eigenvalue, largest=True),
    Op.EIGENVALUES: spectra.real_spectrum,
    Op.SINGULAR_VALUES: spectra.singular_values,
    Op.SPECTRAL_RADIUS: spectra.spectral_radius,
    Op.MATRIX_EXP: spectra.matrix_exp,
    Op.KRONECKER: lambda a, b: matrices.kronecker(a, as_matrix(b)),
    Op.VEC: lambda a: Matrix(a.rows * a.cols, 1, a.transposed().data),
    Op.ROW: lambda a, i: Matrix(1, a.cols, a.row(position(i, a.rows))),
    Op.COLUMN: lambda a, j: Matrix(a.rows, 1, a.column(position(j, a.cols))),
    Op.ROWS: _rows,
    Op.COLUMNS: lambda a, chosen: _rows(a.transposed(), chosen).transposed(),
}

ON_VALUES: dict[Op, Rule] = {
    Op.PI: arb.pi,
    Op.ADD: lambda *terms: reduce(add, terms),
    Op.ERF_INVERSE: scalars.erf_inverse,
    Op.NEG: neg,
    Op.ENTRY: _entry,
    Op.IDENTITY: lambda n: matrices.identity(length(n)),
    Op.ONES: _filled(ONE),
    Op.ZEROS: _filled(ZERO),
    Op.BESIDE: lambda *blocks: matrices.beside(list(map(as_matrix, blocks))),
    Op.ABOVE: lambda *blocks: matrices.above(list(map(as_matrix, blocks))),
    Op.SORTED: _sorted(lambda x: x),
    Op.SORTED_DOWN: _sorted(neg),
    Op.SORTED_ABS: _sorted(lambda x: -scalars.absolute(x)),
    Op.INTEGERS: lambda: sets.Range(-math.inf, math.inf),
    Op.RANGE: sets.Range,
    Op.INTERVAL: lambda low, high, *included: sets.Interval(low, high, *map(confirmed, included)),
    Op.FINITE: lambda *listed: sets.Finite(listed),
    Op.UNION: lambda *parts: sets.Union(parts),
    Op.INTERSECTION: lambda *parts: sets.intersection(parts),
    Op.DIFFERENCE: sets.difference,
    Op.CARD: sets.cardinal,
    Op.THE: lambda whole: whole.only() if isinstance(whole, Optimisers) else sets.the(whole),
    Op.AT: lambda *parts: parts,
    Op.TOWARDS: lambda *parts: parts,
    **laws.LAWS,
}


def same_set(a: sets.Set, b: sets.Set) -> Truth:
    for best, other in ((a, b), (b, a)):
        if isinstance(best, Optimisers) and isinstance(other, sets.Finite) and len(other.listed) == 1:
            return best.is_just(other.listed[0])
    forward = sets.subset(a, b)
    return forward if forward == FALSE else min(forward, sets.subset(b, a))


RELATIONS: dict[Op, Rule] = {
    **{op: partial(matrices.related, allowed=allowed) for op, allowed in scalars.ALLOWED.items()},
    Op.NE: lambda a, b: -matrices.equal(a, b),
    Op.SUCC: lambda a, b: spectra.definite(as_matrix(a - b), strictly=True),
    Op.SUCCEQ: lambda a, b: spectra.definite(as_matrix(a - b), strictly=False),
    Op.IN: lambda x, whole: whole.contains(x),
    Op.SUBSET: sets.subset,
}
SET_RELATIONS: dict[Op, Rule] = {Op.EQ: same_set, Op.NE: lambda a, b: -same_set(a, b)}
