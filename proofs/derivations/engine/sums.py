"""Sums over an index: what comes out of them, and when they are a product of matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy

from proofs.derivations.engine.functions import STATEMENTS, Absolute, Cases, Indicator, Scalar
from proofs.derivations.engine.shorten import expanded, shortest
from proofs.derivations.engine.words import (
    ONE,
    Terms,
    Word,
    column_index,
    flipped,
    plus,
    row_index,
    scaled,
    spelt,
    unit,
)
from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Dim,
    Expr,
    Named,
    Op,
    Shape,
    Var,
    apply,
    bind,
    dimension,
    indices,
    is_op,
    named,
    num,
    substitute,
    unfold,
)

if TYPE_CHECKING:
    from proofs.derivations.engine.algebra import Algebra


def extent(over: Bind) -> Dim | None:
    """n, if the index runs over all of 1, …, n."""
    whole = is_op(over.domain, Op.RANGE) and over.domain.children[0] == num(1) and over.where == TRUE
    return dimension(over.domain.children[1]) if whole else None


def as_sum(stack: Bind) -> Bind:
    basis, body = unit(stack.var, dimension(stack.domain.children[1])), stack.body
    term = apply(Op.MUL, basis, body) if body.shape.rows == 1 else apply(Op.MUL, body, flipped(basis))
    return bind(Binder.SUM, stack.var, stack.domain, term)


def stacked(algebra: Algebra, stack: Bind) -> Terms | None:
    total = as_sum(stack)
    parts = [_contracted(algebra, total, word, c) for word, c in algebra.terms(total.body).items()]
    return None if None in parts else plus(*filter(None, parts))


def summed(algebra: Algebra, total: Bind) -> Terms:
    match total.where:
        case Apply(Op.NE, (index, other) | (other, index)) if (
            algebra.deep and index == total.var and index not in other.free
        ):
            whole = bind(Binder.SUM, total.var, total.domain, total.body)
            return plus(algebra.terms(whole), scaled(algebra.terms(substitute(total.body, {total.var: other})), -ONE))
    parts = []
    for word, coefficient in algebra.terms(total.body).items():
        split = algebra.deep or any(_selector(algebra, total, part) for part in coefficient.atoms(Indicator))
        pieces = sympy.Add.make_args(_split(algebra, coefficient, total.var)) if split else [shortest(coefficient)]
        parts += [_sum_of_term(algebra, total, word, piece) for piece in pieces]
    return plus(*parts)


def expected(algebra: Algebra, value: Expr) -> Scalar:
    """Like a sum, an expectation is linear."""
    total, body = sympy.S.Zero, algebra.scalar(value)
    random = [
        letter
        for letter in algebra.letters(body)
        if any(var.random for var in algebra.trees[letter].free) and not is_op(algebra.trees[letter], Op.EXPECT)
    ]
    for term in sympy.Add.make_args(expanded(body)) if algebra.deep else [sympy.factor_terms(body)]:
        constant, varying = term.as_independent(*random, as_Add=False)
        total += constant * (1 if varying == 1 else algebra.atom(apply(Op.EXPECT, algebra.lift(varying))))
    return total


def _split(algebra: Algebra, value: Scalar, index: Var) -> Scalar:
    """Expand, but keep whole the parts that are the same in every term of the sum."""
    constant = {
        part: sympy.Dummy()
        for part in sorted(value.atoms(sympy.Pow, sympy.Function), key=str)
        if not algebra.letters(part, index) and part.func not in STATEMENTS.values()
    }
    spread = sympy.expand_power_exp(expanded(value.xreplace(constant)))
    return spread.xreplace({letter: part for part, letter in constant.items()})


def _selector(algebra: Algebra, total: Bind, factor: Scalar) -> Expr | None:
    """j, if the factor is 1 where the index is j and 0 elsewhere."""
    if isinstance(factor, Indicator) and factor.args[0].func == STATEMENTS[Op.EQ] and extent(total) is not None:
        for index, other in (factor.args[0].args, factor.args[0].args[::-1]):
            if algebra.trees.get(index) == total.var and other.is_Atom and not algebra.letters(other, total.var):
                return algebra.lift(other)
    return None


def _sum_of_term(algebra: Algebra, total: Bind, word: Word, coefficient: Scalar) -> Terms:
    index = total.var
    for factor in sympy.Mul.make_args(coefficient):
        if (place := _selector(algebra, total, factor)) is not None:
            return algebra.terms(substitute(algebra.build({word: coefficient / factor}, total.shape), {index: place}))
    number, powers = algebra.factors(coefficient)
    factors = [base**exponent for base, exponent in powers]
    differences = [
        place for place, factor in enumerate(factors) if _is_difference(factor) and algebra.letters(factor, index)
    ]
    if number == -1 and differences:  # Σ (σ − y) x, rather than −Σ (y − σ) x
        number, factors[differences[0]] = ONE, algebra.turned(factors[differences[0]])
    inside = sympy.Mul(*(factor for factor in factors if algebra.letters(factor, index)))
    outside = number * sympy.Mul(*(factor for factor in factors if not algebra.letters(factor, index)))
    moving = [place for place, factor in enumerate(word) if index in factor.free]
    if inside == 1 and not moving:
        return scaled({word: _count(algebra, total)}, outside)
    bare = bool(moving) and (column_index(word[0]) == index or row_index(word[-1]) == index)
    if (algebra.matrices or bare) and (contracted := _contracted(algebra, total, word, inside)) is not None:
        return scaled(contracted, outside)
    # A matrix stays beside the basis vector that picks its row or column.
    start = max(moving[0] - (column_index(word[moving[0]]) is not None), 0) if moving else len(word)
    end = moving[-1] + 1 + (row_index(word[moving[-1]]) is not None) if moving else len(word)
    body = algebra.product(inside, spelt(word[start:end])) if moving else algebra.lift(inside)
    if (
        bare
        and len(word[start:end]) == 1
        and column_index(word[start]) == index
        and extent(total) == word[start].shape.rows
    ):
        kept = bind(Binder.STACK, index, total.domain, algebra.lift(inside))
    else:
        kept = bind(Binder.SUM, index, total.domain, body, total.where)
    if kept.shape == SCALAR:
        return {word: outside * algebra.atom(kept)}
    return {(*word[:start], algebra.trees[algebra.symbol(kept)], *word[end:]): outside}


def _is_difference(value: Scalar) -> bool:
    return (
        value.is_Add
        and sorted(term.could_extract_minus_sign() for term in value.args) == [False, True]
        and 1 not in value.args
    )


def _count(algebra: Algebra, total: Bind) -> Scalar:
    if total.where != TRUE:
        return algebra.atom(bind(Binder.SUM, total.var, total.domain, num(1), total.where))
    if is_op(total.domain, Op.RANGE):
        low, high = map(algebra.scalar, total.domain.children)
        return high - low + 1
    return algebra.atom(apply(Op.CARD, total.domain))


def _contracted(algebra: Algebra, total: Bind, word: Word, weight: Scalar) -> Terms | None:
    """Σ w_i A e_i = A w, and Σ w_i A e_i e_iᵀ B = A diag(w) B."""
    index, length = total.var, extent(total)
    if length is None:
        return None
    moving = [place for place, factor in enumerate(word) if index in factor.free]
    if not moving:
        product = _inner_product(algebra, weight, index, length)
        return None if product is None else plus({word: product})
    basis, shape = unit(index, length), Shape(length, 1)
    forms = {(basis,): lambda w: w, (flipped(basis),): flipped, (basis, flipped(basis)): lambda w: apply(Op.DIAG, w)}
    form, vector = forms.get(word[moving[0] : moving[-1] + 1]), spread(algebra, weight, index, length)
    if form is None or vector is None:
        return None
    middle = form(algebra.build(algebra.entrywise(vector, shape), shape))
    if len(word) == len(moving):
        return algebra.terms(middle)
    return algebra.multiply(
        algebra.multiply({word[: moving[0]]: ONE}, algebra.grouped(middle)), {word[moving[-1] + 1 :]: ONE}
    )


def _inner_product(algebra: Algebra, term: Scalar, index: Var, length: Dim) -> Scalar | None:
    """Σ u_i v_i = uᵀv, Σ u_i² = ‖u‖², Σ |u_i| = ‖u‖₁. A plain Σ u_i reads better than 1ᵀu."""
    vector = spread(algebra, term, index, length)
    if vector is None:
        return None
    if isinstance(vector, Absolute) or (vector.is_Pow and vector.exp == 2):
        order = num(2 if vector.is_Pow else 1)
        return algebra.scalar(apply(Op.POW, apply(Op.NORM, algebra.lift(vector.args[0]), order), order))
    if vector.is_Mul and vector.args[0].is_Symbol:
        left, right = algebra.lift(vector.args[0]), algebra.lift(vector / vector.args[0])
        return algebra.scalar(apply(Op.MUL, flipped(left), right)) if left.shape == right.shape else None
    return None


def spread(algebra: Algebra, value: Scalar, index: Var, length: Dim) -> Scalar | None:
    """The entrywise expression of the vector whose entry at `index` is `value`."""
    if any(algebra.letters(part, index) for part in value.atoms(Cases, Indicator)):
        return None
    vectors = {letter: _vector(algebra, letter, index, length) for letter in algebra.letters(value, index)}
    return None if None in vectors.values() else value.xreplace({s: algebra.lower(v) for s, v in vectors.items() if v})


def _vector(algebra: Algebra, letter: Scalar, index: Var, length: Dim) -> Expr | None:
    tree, word = algebra.trees[letter], algebra.words.get(letter, ())
    if isinstance(tree, Named):
        parts = [*tree.args, unfold(tree.body)]
        if not tree.args or any(part.shape != SCALAR or part == index for part in parts):
            return None
        values = [spread(algebra, algebra.scalar(part), index, length) for part in parts]
        if None in values:
            return None
        *args, body = map(algebra.lift, values)
        return named(tree.template, args, body)
    for turned in (word, algebra.transposed(word)):
        if turned and turned[0] == flipped(unit(index, length)) and not any(index in f.free for f in turned[1:]):
            return spelt(turned[1:])
    return None


def vector_of(algebra: Algebra, entry: Expr, index: Var, length: Dim) -> Expr:
    """The vector whose entry at `index` is `entry`."""
    vector = spread(algebra, algebra.scalar(entry), index, length)
    if vector is None:
        return bind(Binder.STACK, index, indices(length), entry)
    return algebra.lift(vector, Shape(length, 1))
