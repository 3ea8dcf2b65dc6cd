"""Matrix algebra: a formula as a combination of words, whose coefficients are SymPy's."""

from functools import reduce
from itertools import product

import sympy

from proofs.budget import spend
from proofs.derivations.engine import layout, products, sums
from proofs.derivations.engine.bridge import Bridge
from proofs.derivations.engine.facts import Facts
from proofs.derivations.engine.functions import Scalar
from proofs.derivations.engine.shorten import shortest
from proofs.derivations.engine.words import (
    ONE,
    Terms,
    Word,
    column_index,
    flipped,
    ink,
    is_entrywise,
    plus,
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
    Expr,
    Named,
    Num,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    identity,
    is_op,
    num,
    size,
    substitute,
    with_children,
)
from proofs.formula.operators import ENTRYWISE

# Their arguments are dimensions, which must stay as they are spelt for shapes to agree.
_UNTOUCHED = (Op.IDENTITY, Op.ONES, Op.ZEROS, Op.REALS, Op.RANGE, Op.CUBE, Op.ROWS, Op.COLUMNS, Op.AT, Op.TOWARDS)


class Algebra(Bridge):
    """With `deep`, products are distributed and sums split. With `matrices`, sums over an index become products."""

    def __init__(self, facts: Facts, *sources: Expr, deep: bool = False, matrices: bool = False) -> None:
        super().__init__(facts)
        self.deep, self.matrices = deep, matrices
        self.words: dict[Scalar, Word] = {}  # the letters that stand for a row times a column
        self._terms: dict[Expr, Terms] = {}
        self.word_values: dict[Word, Scalar] = {}
        self._letter_values: list[tuple[Var | None, Expr, Scalar]] = []
        for source in sources:
            self.notice(source)
        for source in sources:
            if source.sort == Sort.VALUE:
                self.terms(source)
        for part in facts.parts:
            self._learn(part, None)
        self._terms.clear()

    def _learn(self, equation: Expr, index: Var | None) -> None:
        """Take XᵀX = I, or X_jᵀX_j = 1 for all j, as a rewriting rule."""
        match equation:
            case Bind(Binder.FORALL, var, _, where, body) if where == TRUE:
                self._learn(body, var)
            case Apply(Op.EQ, (left, right)) if left.sort == Sort.VALUE and not isinstance(left, Var):
                terms, value = self.terms(left), self.terms(right)
                if (
                    len(terms) == 1
                    and not any(value)
                    and all(isinstance(self.trees[s], Var) for v in value.values() for s in v.free_symbols)
                ):
                    ((word, coefficient),) = terms.items()
                    number, power = coefficient.as_coeff_Mul()
                    letter, exponent = power.as_base_exp()
                    constant = value.get((), sympy.S.Zero)
                    if len(word) > 1:
                        self.word_values[word] = constant / coefficient
                    elif not word and letter.is_Symbol and (exponent == 1 or letter.is_nonnegative):
                        self._letter_values.append((index, self.trees[letter], (constant / number) ** (1 / exponent)))

    def atom(self, tree: Expr) -> Scalar:
        for index, known, value in self._letter_values:
            if known == tree or (index and any(substitute(known, {index: k}) == tree for k in tree.free if k.integer)):
                return value
        return self.symbol(tree)

    def tidy(self, tree: Expr) -> Expr:
        if tree.sort != Sort.VALUE:
            return self._inside(tree)
        return self.build(self.terms(tree), tree.shape)

    def _inside(self, tree: Expr) -> Expr:
        if isinstance(tree, Named):
            return with_children(tree, [*map(self.tidy, tree.args), tree.body])
        return tree if is_op(tree, *_UNTOUCHED) else with_children(tree, [self.tidy(child) for child in tree.children])

    def scalar(self, tree: Expr) -> Scalar:
        return self.terms(tree).get((), sympy.S.Zero)

    def leaf(self, tree: Expr) -> Scalar:
        if tree.sort != Sort.VALUE:
            return self.symbol(self._inside(tree))
        terms = self._structure(tree) if tree.shape == SCALAR else self.terms(tree)
        if tree.shape == SCALAR:
            return terms.get((), sympy.S.Zero)
        return sympy.Add(*(c * self._entrywise_letter(word, tree.shape) for word, c in terms.items()))

    def _entrywise_letter(self, word: Word, shape: Shape) -> Scalar:
        if len(word) == 1 and is_entrywise(word[0]):
            return self.lower(word[0])
        if word and is_op(word[0], Op.DIAG) and shape.cols == 1:
            return self.lower(word[0].children[0]) * self._entrywise_letter(word[1:], shape)
        return self.symbol(spelt(word) if word else identity(shape.rows))

    def terms(self, tree: Expr) -> Terms:
        if tree not in self._terms:
            spend(50)
            self._terms[tree] = plus({(): self._lowered(tree)}) if tree.shape == SCALAR else self._structure(tree)
        return self._terms[tree]

    def _lowered(self, tree: Expr) -> Scalar:
        value = self.lower(tree)
        return value.replace(self._is_squared_norm, self._inner_product) if self.deep else value

    def _is_squared_norm(self, value: Scalar) -> bool:
        match self.trees.get(value.base) if value.is_Pow and value.exp == 2 else None:
            case Apply(Op.NORM, (Apply(Op.ADD) as vector, Num(2))):
                return vector.shape.cols == 1
        return False

    def _inner_product(self, square: Scalar) -> Scalar:
        vector = self.trees[square.base].children[0]
        return self.leaf(apply(Op.MUL, flipped(vector), vector))

    def _structure(self, tree: Expr) -> Terms:
        match tree:
            case Apply(Op.ADD, args):
                return plus(*map(self.terms, args))
            case Apply(Op.NEG, (arg,)):
                return scaled(self.terms(arg), -ONE)
            case Apply(Op.MUL, (left, right)) if SCALAR in (left.shape, right.shape):
                scale, matrix = (left, right) if left.shape == SCALAR else (right, left)
                return self._scaled(self.scalar(scale), matrix)
            case Apply(Op.DIV, (matrix, scale)) if scale.shape == SCALAR:
                return self._scaled(1 / self.scalar(scale), matrix)
            case Apply(Op.MUL, (left, right)):
                return self.multiply(self.grouped(left), self.grouped(right))
            case Apply(Op.TRANSPOSE, (arg,)):
                return {self.transposed(word): coefficient for word, coefficient in self.grouped(arg).items()}
            case Apply(Op.IDENTITY):
                return {(): ONE}
            case Apply(Op.ZEROS):
                return {}
            case Apply(Op.ENTRY | Op.ROW | Op.COLUMN) if column_index(tree) is None:
                return self._selected(tree)
            case Apply(Op.INVERSE, (arg,)) | Apply(Op.MATRIX_POWER, (arg, Num(-1) | Apply(Op.NEG, (Num(1),)))):
                return self._inverse(arg)
            case Apply(Op.MATRIX_POWER, (arg, Num(power))) if power in range(1, 5):
                return reduce(self.multiply, [self.grouped(arg)] * int(power))
            case Apply(Op.DIAG, (arg,)):
                return self.diagonal(arg if arg.shape.cols == 1 else flipped(arg))
            case Apply(Op.TRACE, (arg,)):
                return {(): sympy.Add(*(c * self._trace(word, arg.shape) for word, c in self.terms(arg).items()))}
            case Apply(Op.NORM, (arg, order)):
                return {(): self._norm(self.terms(arg), arg.shape, order)}
            case Apply(Op.EXPECT, (arg,)) if arg.shape == SCALAR:
                return {(): sums.expected(self, arg)}
            case Bind(Binder.SUM):
                return sums.summed(self, tree)
            case Bind(Binder.PRODUCT, index, _, _, body) if index not in body.free and (count := sums.extent(tree)):
                return {(): self.scalar(body) ** self.scalar(size(count))}
            case Bind(Binder.STACK) if (stacked := sums.stacked(self, tree)) is not None:
                return stacked
            case Apply(op) if tree.shape != SCALAR and (op in ENTRYWISE or op == Op.HADAMARD) and op != Op.FLOOR:
                return self.entrywise(self.lower(tree), tree.shape)
        tree = self._inside(tree)
        return {(): self.atom(tree)} if tree.shape == SCALAR else {(tree,): ONE}

    def _scaled(self, scale: Scalar, matrix: Expr) -> Terms:
        terms = scaled(self.terms(matrix) if scale in (1, -1) else self.grouped(matrix), scale)
        return plus(*(self._unbracketed(word, coefficient) for word, coefficient in terms.items()))

    def _unbracketed(self, word: Word, coefficient: Scalar) -> Terms:
        idle = len(word) == 1 and is_op(word[0], Op.ADD) and coefficient in (1, -1)
        return scaled(self.terms(word[0]), coefficient) if idle else {word: coefficient}

    def grouped(self, tree: Expr) -> Terms:
        return self.as_factor(self.terms(tree), tree.shape)

    def as_factor(self, terms: Terms, shape: Shape) -> Terms:
        """The terms, ready to be multiplied: a sum stays in its brackets unless the algebra is deep."""
        return terms if self.deep else self.bracketed(terms, shape)

    def bracketed(self, terms: Terms, shape: Shape) -> Terms:
        if len(terms) < 2:
            return terms
        content = sympy.Add(*(c * sympy.Dummy() for c in terms.values())).as_content_primitive()[0]
        if all(c.could_extract_minus_sign() for c in terms.values()):
            content = -content
        first = next(iter(terms.values()))
        scales = [content]
        if (
            first.is_nonzero
            or sympy.fraction(first)[0].is_Number
            or len({(c / first).is_Number for c in terms.values()}) == 1
        ):
            scales.append(-first if first.could_extract_minus_sign() != (content < 0) else first)
        forms = {scale: self.build(scaled(terms, 1 / scale), shape) for scale in scales}
        scale = min(forms, key=lambda scale: ink(forms[scale]))
        if is_op(forms[scale], Op.ADD, Op.ABOVE):
            return {(forms[scale],): scale}
        return scaled(self.terms(forms[scale]), scale)

    def entrywise(self, value: Scalar, shape: Shape) -> Terms:
        """The terms of an expression whose letters may be vectors, multiplied entry by entry."""
        if value == 0:
            return {}
        number, powers = self.factors(shortest(value))
        scale = number * sympy.Mul(*(base**exponent for base, exponent in powers if self.is_scalar(base**exponent)))
        parts = [base**exponent for base, exponent in powers if not self.is_scalar(base**exponent)]
        linear = [part for part in parts if part.is_polynomial() and sympy.total_degree(part) == 1]
        weights = [part for part in linear if isinstance(self.trees.get(part), Var)]
        if len(parts) == len(linear) == 2 and weights and shape.cols == 1:  # w ⊙ (y − Xβ) is diag(w)(y − Xβ)
            weight = min(weights, key=str)
            rest = self.as_factor(self.entrywise(sympy.Mul(*parts) / weight, shape), shape)
            return self.multiply({(apply(Op.DIAG, self.trees[weight]),): scale}, rest)
        tree = self.lift(sympy.Mul(*parts), shape)
        if len(parts) == 1 and parts[0].is_Symbol:
            return scaled(self.terms(tree), scale)
        return self._scaled(scale, tree) if len(parts) == 1 and parts[0].is_Add else {(tree,): scale}

    def _selected(self, tree: Apply) -> Terms:
        whole, *places = tree.args
        places = [self.tidy(place) for place in places]
        terms = self.terms(whole)
        if tree.op == Op.ROW or (tree.op == Op.ENTRY and (len(places) == 2 or whole.shape.cols == 1)):
            place = places.pop(0)
            if whole.shape.rows != 1:
                terms = self.multiply({(flipped(unit(place, whole.shape.rows)),): ONE}, terms)
        if places and whole.shape.cols != 1:
            return self.multiply(terms, {(unit(places[0], whole.shape.cols),): ONE})
        return terms

    def _inverse(self, matrix: Expr) -> Terms:
        if matrix.shape == SCALAR:
            return {(): 1 / self.scalar(matrix)}
        terms = self.bracketed(self.terms(matrix), matrix.shape)
        if len(terms) != 1:
            return {(apply(Op.INVERSE, matrix),): ONE}
        ((word, scale),) = terms.items()
        if len(word) == 1 and is_op(word[0], Op.INVERSE):
            return scaled(self.terms(word[0].children[0]), 1 / scale)
        return {(apply(Op.INVERSE, spelt(word)),) if word else (): 1 / scale}

    def diagonal(self, vector: Expr) -> Terms:
        if vector.shape == SCALAR:
            return self.terms(vector)
        found = self.bracketed(self.terms(vector), vector.shape).items()
        return {
            () if is_op(word[0], Op.ONES) and len(word) == 1 else (apply(Op.DIAG, spelt(word)),): c for word, c in found
        }

    def _trace(self, word: Word, shape: Shape) -> Scalar:
        if not word:
            return self.lower(size(shape.rows))
        cut = next((place for place, factor in enumerate(word) if factor.shape.rows == 1), None)
        if cut is not None:
            return products.reduced(self, word[cut:] + word[:cut]).get((), sympy.S.Zero)
        return self.atom(apply(Op.TRACE, spelt(word)))

    def _norm(self, terms: Terms, shape: Shape, order: Expr) -> Scalar:
        if not terms:
            return sympy.S.Zero
        ((word, scale), *others) = (terms if self.deep else self.bracketed(terms, shape)).items()
        if others or not word or order == num(0) or not (scale.is_positive or scale.is_negative):
            return self.atom(apply(Op.NORM, self.build(terms, shape), order))
        if len(word) == 1 and column_index(word[0]) is not None:
            return abs(scale)
        return abs(scale) * self.atom(apply(Op.NORM, spelt(word), order))

    def transposed(self, word: Word) -> Word:
        return tuple(factor if self._is_symmetric(factor) else flipped(factor) for factor in reversed(word))

    def _is_symmetric(self, factor: Expr) -> bool:
        if factor.shape.rows != factor.shape.cols:
            return False
        if factor in self.facts.symmetric or is_op(factor, Op.DIAG, Op.ONES):
            return True
        match factor:
            case (
                Apply(Op.INVERSE | Op.MATRIX_POWER, (inner, *_)) | Named(_, _, inner) | Bind(Binder.SUM, _, _, _, inner)
            ):
                pass
            case Apply(Op.ADD):
                inner = factor
            case _:
                return False
        terms = self.terms(inner)
        return terms == {self.transposed(word): coefficient for word, coefficient in terms.items()}

    def multiply(self, left: Terms, right: Terms) -> Terms:
        pairs = product(left.items(), right.items())
        return plus(*(scaled(products.reduced(self, first + second), a * b) for (first, a), (second, b) in pairs))

    def build(self, terms: Terms, shape: Shape) -> Expr:
        return layout.build(self, terms, shape)
