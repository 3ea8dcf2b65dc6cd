"""Products of matrices as words.

Rows, columns and entries are products with a basis vector: X_j is X e_j, and β_j is e_jᵀβ. One set of rules then
serves for index notation and matrix notation alike.
"""

from typing import TypeAlias

import sympy

from proofs.derivations.engine.functions import Scalar
from proofs.formula import Apply, Dim, Expr, Named, Op, apply, identity, is_op, named, num, times
from proofs.formula.operators import ENTRYWISE

Word: TypeAlias = tuple[Expr, ...]  # no factor is a scalar; the empty word is 1, or the identity
Terms: TypeAlias = dict[Word, Scalar]  # a linear combination of words
ONE = sympy.S.One


def unit(index: Expr, dim: Dim) -> Expr:
    return apply(Op.COLUMN, identity(dim), index)


def flipped(factor: Expr) -> Expr:
    return factor.children[0] if is_op(factor, Op.TRANSPOSE) else apply(Op.TRANSPOSE, factor)


def column_index(factor: Expr) -> Expr | None:
    """j, if the factor is e_j."""
    match factor:
        case Apply(Op.COLUMN, (Apply(Op.IDENTITY), index)):
            return index
    return None


def row_index(factor: Expr) -> Expr | None:
    """j, if the factor is e_jᵀ."""
    return column_index(factor.children[0]) if is_op(factor, Op.TRANSPOSE) else None


def clipped_below(value: Expr) -> Expr:
    """(value)₊"""
    return named("(#1)_+", [value], apply(Op.MAX, value, num(0)))


def plus(*summands: Terms) -> Terms:
    total: Terms = {}
    for terms in summands:
        for word, coefficient in terms.items():
            total[word] = total.get(word, 0) + coefficient
    return {word: coefficient for word, coefficient in total.items() if coefficient != 0}


def scaled(terms: Terms, scale: Scalar) -> Terms:
    return plus({word: scale * coefficient for word, coefficient in terms.items()})


def spelt(word: Word) -> Expr:
    """The product, with each basis vector turned into a subscript of its neighbour."""
    factors: list[Expr] = []
    for factor in word:
        last = factors[-1] if factors else None
        if last is not None and (index := row_index(last)) is not None and factor.shape.rows != 1:
            factors[-1] = _row(factor, index)
        elif last is not None and (index := column_index(factor)) is not None and last.shape.cols != 1:
            factors[-1] = _column(last, index)
        else:
            factors.append(factor)
    return times(*factors)


def _row(matrix: Expr, index: Expr) -> Expr:
    if matrix.shape.cols == 1:
        return apply(Op.ENTRY, matrix, index)
    if is_op(matrix, Op.TRANSPOSE):
        return flipped(apply(Op.COLUMN, flipped(matrix), index))
    return apply(Op.ROW, matrix, index)


def _column(matrix: Expr, index: Expr) -> Expr:
    match matrix:
        case Apply(Op.ROW, (whole, row)):
            return apply(Op.ENTRY, whole, row, index)
        case Apply(Op.TRANSPOSE, (Apply(Op.COLUMN, (whole, column)),)):
            return apply(Op.ENTRY, whole, index, column)
        case Apply(Op.TRANSPOSE, (whole,)):
            return _row(whole, index) if whole.shape.cols == 1 else flipped(_row(whole, index))
    return apply(Op.ENTRY if matrix.shape.rows == 1 else Op.COLUMN, matrix, index)


def ink(tree: Expr) -> float:
    """Roughly, the room that a formula takes on the page."""
    if isinstance(tree, Named):
        return 1 + sum(map(ink, tree.args))
    if is_op(tree, Op.IDENTITY, Op.ONES, Op.ZEROS):
        return 1.5
    return sum(map(ink, tree.children)) + (
        0 if is_op(tree, Op.MUL) else 0.3 if is_op(tree, Op.NEG, Op.TRANSPOSE) else 1
    )


def is_entrywise(tree: Expr) -> bool:
    return is_op(tree, Op.ADD, Op.HADAMARD, Op.ONES, *ENTRYWISE) and not is_op(tree, Op.FLOOR)
