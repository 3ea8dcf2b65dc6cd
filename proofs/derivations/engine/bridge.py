"""Formula trees to SymPy and back, with no text in between.

SymPy sees only the entrywise part of a formula. Any other subtree (x_iᵀβ, a sum, a whole vector) is a letter to it,
so it can neither capture an index nor misdifferentiate a matrix.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

import sympy

from proofs.budget import spend
from proofs.derivations.engine.facts import Facts, NoClosedFormError, whole_of
from proofs.derivations.engine.functions import FUNCTIONS, OPERATORS, Absolute, Cases, Indicator, Larger, Scalar, Sign
from proofs.derivations.engine.shorten import scalar_ink
from proofs.derivations.engine.words import clipped_below
from proofs.formula import (
    SCALAR,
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
    is_binder,
    is_op,
    num,
    ones,
    shown_parts,
    substitute,
    times,
    walk,
    zeros,
)
from proofs.language import Text

MAX_EXACT_EXPONENT = 1000  # SymPy works out powers of numbers at once, and cannot be interrupted
MAX_EXACT_BITS = 10_000


def _constant_size(value: Scalar) -> Scalar:
    return abs(value.as_coeff_Add(rational=True)[0])


def _is_huge(base: Scalar, power: Scalar) -> bool:
    bits = max((max(abs(number.p), number.q).bit_length() for number in base.atoms(sympy.Rational)), default=0)
    size = _constant_size(power)
    return bool(size > MAX_EXACT_EXPONENT or size * bits > MAX_EXACT_BITS)


class Bridge:
    """Letters are numbered as they appear, so that results come back in the author's order."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.trees: dict[Scalar, Expr] = {}
        self._symbols: dict[Expr, Scalar] = {}
        self._written: dict[Scalar, tuple[Scalar, ...]] = {}  # each sum as it was first met, with its terms in order
        self._dimensions = set(facts.dimensions)

    def symbol(self, tree: Expr) -> Scalar:
        key = _without_index_name(tree)
        if key not in self._symbols:
            sign = self._sign(tree)
            symbol = sympy.Symbol(f"a{len(self._symbols):04}", real=True, **({sign: True} if sign else {}))
            self._symbols[key], self.trees[symbol] = symbol, tree
        return self._symbols[key]

    def notice(self, formula: Expr) -> None:
        """Learn which letters are dimensions, and so positive."""
        for node in walk(formula):
            self._dimensions.update(dim for dim in node.shape if isinstance(dim, Var))
            if is_op(node, Op.RANGE) and node.children[0] == num(1):
                self._dimensions.add(node.children[1])

    def _sign(self, tree: Expr) -> str | None:
        if tree in self._dimensions or is_op(tree, Op.EXP):
            return "positive"
        found = "nonnegative" if is_op(tree, Op.NORM, Op.CARD, Op.SPECTRAL_NORM) else None
        for bound in self.facts.bounds:
            about = bound.subject in (tree, whole_of(tree))
            if (
                about
                and isinstance(bound.value, Num)
                and (bound.above == (bound.value.value > 0) or not bound.value.value)
            ):
                if bound.strict or bound.value.value:
                    return "positive" if bound.above else "negative"
                found = "nonnegative" if bound.above else "nonpositive"
        if is_binder(tree, Binder.SUM) and tree.shape == SCALAR:
            term = self.lower(tree.body)
            whole = not tree.where.children and self._dimensions.intersection(tree.domain.children[1:])
            return "positive" if term.is_positive and whole else "nonnegative" if term.is_nonnegative else found
        return found

    def turned(self, difference: Scalar) -> Scalar:
        """The opposite, which is from now on the way to write it."""
        self._written[-difference] = ()
        return -difference

    def leaf(self, tree: Expr) -> Scalar:
        return self.symbol(tree)

    def lower(self, tree: Expr) -> Scalar:
        spend(30)
        match tree:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Apply(Op.PI):
                return sympy.pi
            case Apply(Op.INFINITY):
                return sympy.oo
            case Apply(Op.ONES | Op.ZEROS as op):
                return sympy.Integer(op == Op.ONES)
            case Apply(Op.ADD, args):
                terms = tuple(map(self.lower, args))
                total = sympy.Add(*terms)
                if total.is_Add and -total not in self._written:
                    self._written.setdefault(total, terms)
                return total
            case Apply(Op.NEG, (arg,)):
                return -self.lower(arg)
            case Apply(op, args) if op == Op.HADAMARD or (op == Op.MUL and SCALAR in (args[0].shape, args[1].shape)):
                return sympy.Mul(*map(self.lower, args))
            case Apply(Op.DIV, (top, bottom)):
                return self.lower(top) / self.lower(bottom)
            case Apply(Op.POW, (base, exponent)):
                lowered, power = self.lower(base), self.lower(exponent)
                if power == 2 and whole_of(base) in self.facts.signs:
                    return sympy.S.One
                return self.symbol(tree) if _is_huge(lowered, power) else lowered**power
            case Apply(Op.SQRT, (arg,)):
                return sympy.sqrt(self.lower(arg)).replace(sympy.Abs, Absolute)
            case Apply(Op.NORM, (arg, _)) if arg.shape == SCALAR:
                return Absolute(self.lower(arg))
            case Named(_, (arg,), Apply(Op.MAX, args)) if set(args) == {arg, num(0)}:
                return Larger(self.lower(arg), 0)
            case Apply(Op.MAX | Op.MIN as op, args):
                return reduce(FUNCTIONS[op], map(self.lower, args))
            case Apply(Op.FACTORIAL, (arg,)) if _constant_size(self.lower(arg)) > MAX_EXACT_EXPONENT:
                return self.symbol(tree)
            case Apply(op, args) if op in FUNCTIONS and (tree.sort == Sort.VALUE or _compares_scalars(tree)):
                return FUNCTIONS[op](*map(self.lower, args))
        return self.leaf(tree)

    def letters(self, value: Scalar, var: Var | None = None) -> list[Scalar]:
        """The letters of an expression in order, or only those that depend on `var`."""
        return [s for s in sorted(value.free_symbols, key=str) if var is None or var in self.trees[s].free]

    def is_scalar(self, value: Scalar) -> bool:
        return all(self.trees[letter].shape == SCALAR for letter in value.free_symbols)

    def lift(self, value: Scalar, shape: Shape = SCALAR) -> Expr:
        """The tree of an expression; a scalar is repeated to fill `shape`."""
        spend(30)
        if shape != SCALAR and self.is_scalar(value):
            return zeros(shape) if value == 0 else self.product(value, ones(shape))
        if value.is_Symbol:
            return self.trees[value]
        if value.is_Add:
            content, rest = value.primitive()
            if content != 1 and value not in self._written and (rest in self._written or -rest in self._written):
                return self.product(value)
            return self._sum(value)
        if (
            value.is_Mul
            or (value.is_Pow and value.exp.is_negative)
            or (value.is_Rational and (value < 0 or value.q > 1))
        ):
            return self.product(value)
        return self._factor(value)

    def _sum(self, value: Scalar) -> Expr:
        def rank(term: Scalar) -> tuple[bool, bool, bool, list[str]]:
            return (
                term.could_extract_minus_sign(),
                bool(term.free_symbols),
                self.is_parameter(term),
                sorted(map(str, term.free_symbols)),
            )

        terms = self._written.get(value, ())
        awkward = (
            len(terms) == 2 and terms[0].could_extract_minus_sign() and scalar_ink(terms[0]) <= scalar_ink(terms[1]) + 4
        )
        if awkward or set(terms) != set(value.args) or len(terms) != len(value.args):
            terms = tuple(sorted(value.args, key=rank))
        shape = next((self.trees[s].shape for s in self.letters(value) if not self.is_scalar(s)), SCALAR)
        return apply(Op.ADD, *(self.lift(term, shape) for term in terms))

    def _factor(self, value: Scalar) -> Expr:
        if value.is_Symbol:
            return self.trees[value]
        if value.is_Add:
            return self._sum(value)
        if value.is_Rational:
            return num(Fraction(value.p, value.q))
        if value in (sympy.pi, sympy.oo, -sympy.oo):
            constant = apply(Op.PI if value == sympy.pi else Op.INFINITY)
            return constant if value > 0 else apply(Op.NEG, constant)
        if value == sympy.E:
            return apply(Op.EXP, num(1))
        if value.is_Pow:
            base = self.lift(value.base)
            return apply(Op.SQRT, base) if value.exp == sympy.S.Half else apply(Op.POW, base, self.lift(value.exp))
        if value.func == Larger and 0 in value.args:
            return clipped_below(self.lift(sum(value.args)))
        if isinstance(value, Indicator) and not self.is_scalar(value):  # Only numbers can be compared.
            test = value.args[0]
            gap = test.args[0] - test.args[1]
            return self._factor(Larger(Sign(gap if OPERATORS[test.func] == Op.GT else -gap), 0))
        if value.func in OPERATORS:
            return apply(OPERATORS[value.func], *map(self.lift, value.args))
        raise NoClosedFormError(
            Text(
                "the result needs a function that has no notation here",
                "le résultat demande une fonction sans notation ici",
            )
        )

    def factors(self, value: Scalar) -> tuple[Scalar, list[tuple[Scalar, Scalar]]]:
        """A number, and powers of bases. A sum among them is turned as the author wrote it, or else to save a sign."""
        number, free = sympy.S.One, []
        powers: list[tuple[Scalar, Scalar]] = []
        for factor in sympy.Mul.make_args(value):
            base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
            if factor.is_Rational:
                number *= factor
                continue
            if base.is_Add and exponent.is_Integer and base not in self._written:
                content, base = base.primitive()
                number *= content**exponent
                negative = [term.could_extract_minus_sign() for term in base.args]
                if base not in self._written and (-base in self._written or all(negative)):
                    base, number = -base, number * (-1) ** exponent
                elif base not in self._written and any(negative) and exponent.is_odd:
                    free.append(len(powers))
            powers.append((base, exponent))
        if number < 0 and free:
            place = max(free, key=lambda place: -1 in powers[place][0].args)
            powers[place], number = (-powers[place][0], powers[place][1]), -number
        return number, powers

    def product(self, value: Scalar, tail: Expr | None = None) -> Expr:
        """The expression as a product or a fraction, times the matrix `tail`."""
        number, powers = self.factors(value)
        roots = [base ** (2 * exponent) for base, exponent in powers if abs(exponent) == sympy.S.Half]
        if len(roots) > 1:
            powers = [power for power in powers if abs(power[1]) != sympy.S.Half] + [(sympy.Mul(*roots), sympy.S.Half)]
        powers.sort(key=lambda power: self._rank(power[0]))
        top = [self._power(base, exponent) for base, exponent in powers if not exponent.is_negative]
        bottom = [self._power(base, -exponent) for base, exponent in powers if exponent.is_negative]
        if number.q != 1:
            bottom.insert(0, num(number.q))
        # Sums, norms and vectors stand after a small fraction, not on top of it.
        after = [part for part in top if _is_large(part)] if not any(map(_is_large, bottom)) else []
        top = [part for part in top if part not in after]
        lead = [num(abs(number.p))] if abs(number.p) != 1 else []
        if any(part.shape != SCALAR for part in bottom):
            after = [
                apply(
                    Op.DIV,
                    _times([p for p in top if p.shape != SCALAR]),
                    _times([p for p in bottom if p.shape != SCALAR]),
                )
            ]
            top, bottom = ([part for part in parts if part.shape == SCALAR] for parts in (top, bottom))
        front = [apply(Op.DIV, _times(lead + top), _times(bottom))] if bottom else lead + top
        whole = _times(front + after)
        if tail is not None:
            whole = apply(Op.MUL, whole, tail) if front or after else tail
        return apply(Op.NEG, whole) if number < 0 else whole

    def _power(self, base: Scalar, exponent: Scalar) -> Expr:
        return self._factor(base if exponent == 1 else sympy.Pow(base, exponent, evaluate=False))

    def is_parameter(self, value: Scalar) -> bool:
        """Whether the expression is made of plain letters of known sign, as 1 + λ is."""
        return all(
            isinstance(self.trees[s], Var) and self.is_scalar(s) and s.is_nonnegative for s in value.free_symbols
        )

    def _rank(self, base: Scalar) -> tuple[int, list[str]]:
        """Factors stand in the order of 2n λ (1 + μ) y_i x_iᵀβ sign(t) (t − λ)₊ log(t) Σ…"""
        tree = self.trees.get(base)
        kinds = [
            not base.free_symbols,
            tree in self._dimensions,
            isinstance(tree, Var),
            base.is_Add and self.is_parameter(base),
            is_op(tree, Op.ENTRY),
            isinstance(tree, Apply) or (isinstance(tree, Named) and all(isinstance(arg, Var) for arg in tree.args)),
            base.is_Function and base.func not in (Larger, sympy.log, Indicator, Cases),
            base.is_Add or base.func == Larger or isinstance(tree, Named),
            not isinstance(tree, Bind),
            True,
        ]
        return kinds.index(True), sorted(map(str, base.free_symbols))


def _compares_scalars(statement: Expr) -> bool:
    return all(arg.shape == SCALAR and arg.sort != Sort.SET for arg in statement.children)


def _is_large(part: Expr) -> bool:
    return part.shape != SCALAR or _is_tall(part)


def _is_tall(part: Expr) -> bool:
    return isinstance(part, Bind) or is_op(part, Op.NORM, Op.TRACE) or any(map(_is_tall, shown_parts(part)))


def _times(parts: Sequence[Expr]) -> Expr:
    scalars = [part for part in parts if part.shape == SCALAR]
    others = [part for part in parts if part.shape != SCALAR]
    if others:
        scalars.append(reduce(lambda left, right: apply(Op.HADAMARD, left, right), others))
    return times(*scalars)


def _without_index_name(tree: Expr) -> Expr:
    """Sums that differ only by the name of their index are one letter."""
    if not isinstance(tree, Bind) or not tree.var.integer:
        return tree
    index = Var(f"#{sum(isinstance(node, Bind) for node in walk(tree))}", integer=True)
    where, body = (substitute(part, {tree.var: index}) for part in (tree.where, tree.body))
    return Bind(tree.binder, index, tree.domain, where, body, shape=tree.shape, sort=tree.sort)
