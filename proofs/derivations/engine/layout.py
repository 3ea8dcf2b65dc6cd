"""From a combination of words back to a tree."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import sympy

from proofs.derivations.engine.shorten import expanded, shortest
from proofs.derivations.engine.words import ONE, Terms, column_index, flipped, ink, plus, spelt, unit
from proofs.formula import SCALAR, Expr, Num, Op, Shape, apply, identity, is_op, num

if TYPE_CHECKING:
    from proofs.derivations.engine.algebra import Algebra

MAX_EXPLICIT_SIZE = 12  # a vector of known length up to this is written out entry by entry


def build(algebra: Algebra, terms: Terms, shape: Shape) -> Expr:
    """The tree of a combination, with common factors taken out where that is shorter."""
    terms = plus(
        {
            word: expanded(c) if algebra.deep and not c.is_Atom and expanded(c) == 0 else shortest(c)
            for word, c in terms.items()
        }
    )
    if shape == SCALAR or not terms:
        return algebra.lift(terms.get((), sympy.S.Zero), shape)
    if all(isinstance(dim, int) and dim <= MAX_EXPLICIT_SIZE for dim in shape) and any(
        word and isinstance(column_index(word[0]), Num) for word in terms
    ):
        return _explicit(algebra, terms, shape)
    words = sorted(terms, key=lambda word: not word)  # XᵀX + λI
    parts = [algebra.product(terms[word], spelt(word) if word else identity(shape.rows)) for word in words]
    if [is_op(part, Op.NEG) for part in parts] == [True, False]:
        long_column = shape.cols == 1 and ink(parts[0]) > ink(parts[1]) + 1  # −2Xᵀ(y − Xβ) + 2λβ stays as it is
        parts = parts if long_column else parts[::-1]
    elif len(parts) > 2 and is_op(parts[0], Op.NEG) and ink(parts[0]) <= ink(parts[1]):
        parts.append(parts.pop(0))
    plain = parts[0] if len(parts) == 1 else apply(Op.ADD, *parts)
    return plain if algebra.deep else min([plain, *_collected(algebra, terms, shape)], key=ink)


def _explicit(algebra: Algebra, terms: Terms, shape: Shape) -> Expr:
    def entry(row: int, column: int) -> Expr:
        part = terms if shape.rows == 1 else algebra.multiply({(flipped(unit(num(row), shape.rows)),): ONE}, terms)
        return build(
            algebra,
            part if shape.cols == 1 else algebra.multiply(part, {(unit(num(column), shape.cols),): ONE}),
            SCALAR,
        )

    assert isinstance(shape.rows, int) and isinstance(shape.cols, int)
    rows = [[entry(i + 1, j + 1) for j in range(shape.cols)] for i in range(shape.rows)]
    return apply(Op.ABOVE, *(row[0] if len(row) == 1 else apply(Op.BESIDE, *row) for row in rows))


def _collected(algebra: Algebra, terms: Terms, shape: Shape) -> Iterator[Expr]:
    """Xᵀa + Xᵀb as Xᵀ(a + b), and Ax + Bx as (A + B)x."""
    for side in (0, -1):
        for factor in dict.fromkeys(word[side] for word in terms if len(word) > 1):
            sharing = [word for word in terms if len(word) > 1 and word[side] == factor]
            if len(sharing) > 1 and (factor.shape.cols if side == 0 else factor.shape.rows) != 1:
                rest = Shape(factor.shape.cols, shape.cols) if side == 0 else Shape(shape.rows, factor.shape.rows)
                inner = algebra.bracketed(
                    {(word[1:] if side == 0 else word[:-1]): terms[word] for word in sharing}, rest
                )
                joined = {((factor, *word) if side == 0 else (*word, factor)): c for word, c in inner.items()}
                if len(joined) < len(sharing):
                    others = [
                        joined if word == sharing[0] else {} if word in sharing else {word: c}
                        for word, c in terms.items()
                    ]
                    yield build(algebra, plus(*others), shape)
                break
