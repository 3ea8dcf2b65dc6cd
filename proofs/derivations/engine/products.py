"""What cancels or contracts inside a product of matrices."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import sympy

from proofs.budget import spend
from proofs.derivations.engine.functions import STATEMENTS, Indicator, Scalar
from proofs.derivations.engine.words import (
    ONE,
    Terms,
    Word,
    column_index,
    flipped,
    is_entrywise,
    plus,
    row_index,
    spelt,
)
from proofs.formula import Apply, Bind, Binder, Expr, Num, Op, Var, apply, is_op, num, size, substitute

if TYPE_CHECKING:
    from proofs.derivations.engine.algebra import Algebra


def reduced(algebra: Algebra, word: Word) -> Terms:
    """The word with its inner products taken out as scalars, and whatever cancels cancelled."""
    spend(20 * len(word))
    for start, end, terms in _rewritings(algebra, word):
        if len(word) > end - start:
            return algebra.multiply(algebra.multiply({word[:start]: ONE}, terms), {word[end:]: ONE})
        return terms
    return {word: ONE}


def _rewritings(algebra: Algebra, word: Word) -> Iterator[tuple[int, int, Terms]]:
    for start, factor in enumerate(word):
        for known, value in algebra.word_values.items():
            if word[start : start + len(known)] == known:
                yield start, start + len(known), plus({(): value})
        if is_op(factor, Op.INVERSE):
            inner = algebra.bracketed(algebra.terms(factor.children[0]), factor.shape)
            for inverted, scale in inner.items():
                if word[start + 1 : start + 1 + len(inverted)] == inverted:
                    yield start, start + 1 + len(inverted), {(): 1 / scale}
                if start >= len(inverted) and word[start - len(inverted) : start] == inverted:
                    yield start - len(inverted), start + 1, {(): 1 / scale}
        if start + 1 < len(word) and (pair := _pair(algebra, factor, word[start + 1])) is not None:
            yield start, start + 2, pair
    for start, factor in enumerate(word):
        end = next((end for end in range(start, len(word)) if word[end].shape.cols == 1), None)
        if factor.shape.rows == 1 and end is not None:
            yield start, end + 1, plus({(): _inner(algebra, word[start : end + 1])})


def _pair(algebra: Algebra, left: Expr, right: Expr) -> Terms | None:
    if left.shape.cols == 1:
        return None
    row, column = row_index(left), column_index(right)
    if row is not None and column is not None:
        gap = algebra.scalar(row) - algebra.scalar(column)
        same = Indicator(STATEMENTS[Op.EQ](algebra.scalar(row), algebra.scalar(column)))
        return plus({(): sympy.Integer(gap == 0) if gap.is_Number else same})
    if column is not None and (is_op(left, Op.DIAG) or (is_op(left, Op.TRANSPOSE) and left.shape.rows == 1)):
        mirrored = _pair(algebra, flipped(right), *algebra.transposed((left,)))
        return None if mirrored is None else {algebra.transposed(word): c for word, c in mirrored.items()}
    if is_op(left, Op.DIAG) and (
        is_op(right, Op.DIAG) or (right.shape.cols == 1 and is_entrywise(right) and not is_op(right, Op.ADD))
    ):
        joined = apply(Op.HADAMARD, left.children[0], right.children[0] if is_op(right, Op.DIAG) else right)
        return algebra.diagonal(joined) if is_op(right, Op.DIAG) else algebra.terms(joined)
    if row is None:
        return None
    match right:
        case Apply(Op.DIAG, (vector,)):
            return plus({(left,): algebra.scalar(apply(Op.ENTRY, vector, row))})
        case Apply(Op.ADD):
            return algebra.multiply({(left,): ONE}, algebra.terms(right))
        case Apply(Op.ABOVE, rows) if (
            isinstance(row, Num) and len(rows) == right.shape.rows and 1 <= row.value <= len(rows)
        ):
            return algebra.terms(rows[int(row.value) - 1])
        case Bind(Binder.STACK, index, _, _, body) if body.shape.rows == 1:
            return algebra.terms(substitute(body, {index: row}))
    if right.shape.cols == 1 and is_entrywise(right):
        value = algebra.lower(right)
        vectors = [letter for letter in algebra.letters(value) if not algebra.is_scalar(letter)]
        return plus({(): value.xreplace({v: algebra.scalar(apply(Op.ENTRY, algebra.trees[v], row)) for v in vectors})})
    return None


def _inner(algebra: Algebra, word: Word) -> Scalar:
    """The letter for a row times a column. It is the same for the transposed word."""
    mirror, half = algebra.transposed(word), len(word) // 2
    if word == mirror and len(word) % 2 == 0:
        if len(word) == 2 and is_op(word[1], Op.ONES):
            return algebra.lower(size(word[1].shape.rows))
        return algebra.atom(apply(Op.NORM, spelt(word[half:]), num(2))) ** 2
    if mirror in algebra.words.values():
        word = mirror
    letter = algebra.atom(spelt(word))
    if letter.is_Symbol and not isinstance(algebra.trees[letter], Var):
        algebra.words.setdefault(letter, word)
    return letter
