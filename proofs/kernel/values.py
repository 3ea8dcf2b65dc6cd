"""From the formula tree to terms: each value becomes its entry (i, j), for symbolic i and j."""

from __future__ import annotations

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import count
from typing import TypeAlias

from proofs.budget import spend
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Call,
    Dim,
    Expr,
    Named,
    Num,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    meaning,
    num,
    size,
    unfold,
    walk,
)
from proofs.kernel import functions
from proofs.kernel.binders import (
    Array,
    close,
    determinant,
    diagonal_of,
    inverse,
    limit_of,
    multiplied,
    positive_product,
    substitute,
    total,
    unrolled,
)
from proofs.kernel.conditions import is_integer, rational
from proofs.kernel.derivative import Move
from proofs.kernel.facts import definedness
from proofs.kernel.functions import HALF, absolute, is_positive, is_zero, maximum, root
from proofs.kernel.logic import Statement, every, forall, indicator, nonnegative, positive
from proofs.kernel.terms import (
    ONE,
    SIGNED,
    ZERO,
    Atom,
    Kind,
    Sign,
    Symbol,
    Term,
    UnsupportedError,
    add,
    constant,
    index,
    of,
    product,
)

Entry: TypeAlias = Callable[[Term, Term], Term]
Env: TypeAlias = Mapping[Var, Entry]

_SCALAR_FUNCTIONS: dict[Op, Callable[..., Term]] = {
    Op.ADD: lambda *terms: add(terms),
    Op.NEG: lambda u: -u,
    Op.HADAMARD: lambda *terms: product(terms),
    Op.DIV: lambda a, b: a / b,
    Op.SQRT: root,
    Op.EXP: functions.exp,
    Op.ABS: absolute,
    Op.SIGN: functions.sign,
    Op.SIN: functions.sin,
    Op.COS: functions.cos,
    Op.ARCTAN: functions.arctan,
    Op.ERF: functions.erf,
    Op.FLOOR: functions.floor,
    Op.FACTORIAL: functions.factorial,
    Op.MAX: lambda *terms: reduce(maximum, terms),
    Op.MIN: lambda *terms: -reduce(maximum, [-term for term in terms]),
    Op.PI: lambda: functions.PI,
    Op.ZEROS: lambda *_: ZERO,
    Op.ONES: lambda *_: ONE,
}
_RANKINGS: dict[Op, Callable[[Term], Term]] = {
    Op.SORTED: lambda u: -u,
    Op.SORTED_DOWN: lambda u: u,
    Op.SORTED_ABS: absolute,
}
_EXTREMA = {
    Binder.MAXIMUM: (Kind.MAXIMUM, 1),
    Binder.MINIMUM: (Kind.MAXIMUM, -1),
    Binder.SUPREMUM: (Kind.SUPREMUM, 1),
    Binder.INFIMUM: (Kind.SUPREMUM, -1),
    Binder.ARGMAX: (Kind.ARGMAX, 1),
    Binder.ARGMIN: (Kind.ARGMAX, -1),
}


def fixed(term: Term) -> Entry:
    return lambda i, j: term


def places(shape: Shape, i: Term, j: Term) -> list[Term]:
    """The indices that a symbol of this shape takes."""
    return [place for place, dim in zip((i, j), shape, strict=True) if dim != 1]


def entries(array: Callable[..., Term], shape: Shape) -> Entry:
    return lambda i, j: array(*places(shape, i, j))


class Values(ABC):
    """An index into X_J runs over X's own range, and counts only where it lies in J."""

    def __init__(self, dimensions: Iterable[Var], entails: Callable[[Statement], bool]) -> None:
        self.dimensions, self.entails = set(dimensions), entails
        self.symbols: dict[Var, Symbol] = {}
        self.known: dict[str, Array | Symbol] = {}  # what the hypotheses say that symbols are
        self.measured: dict[Term, Array] = {}  # a hint for tactics: each squared length, and its vector
        self._counter, self._depth = count(), 0
        self._squares: dict[Expr, Array] = {}
        self._closed: dict[Expr, Term] = {}

    @abstractmethod
    def exactly(self, statement: Expr, env: Env) -> Statement: ...

    @abstractmethod
    def contains(self, members: Expr, env: Env, point: Entry) -> Statement: ...

    @abstractmethod
    def variable(self, node: Bind, env: Env) -> tuple[Symbol, Env, Statement, Expr]:
        """A symbol for the bound variable, the scope inside, what the symbol must meet, and the body."""

    def renamed(self, symbol: Symbol) -> Symbol:
        return replace(symbol, name=f"{symbol.name.partition('·')[0]}·{next(self._counter)}")

    def unknown(self, name: str, shape: Shape, env: Env, integer: bool = False) -> Symbol:
        dims = tuple(self.extent(dim, env) for dim in shape if dim != 1)
        return self.renamed(Symbol(name, dims, integer=integer))

    def index(self, limit: Term) -> Symbol:
        return self.renamed(index("i", limit))

    def extent(self, dim: Dim, env: Env) -> Term:
        if dim == 1:
            return ONE
        match meaning(size(dim)):
            case Apply(Op.CARD, (members,)):
                return self.ambient(members, env)
        return self.scalar(size(dim), env)

    def ambient(self, members: Expr, env: Env) -> Term:
        """The last index of a range from 1 that holds the set."""
        match meaning(members):
            case Apply(Op.RANGE, (low, high)) if self.scalar(low, env).sign is Sign.POSITIVE:
                return self.scalar(high, env)
            case Bind(Binder.SET, var, domain, _, body) if body == var:
                return self.ambient(domain, env)
            case Apply(Op.DIFFERENCE | Op.INTERSECTION, (first, *_)):
                return self.ambient(first, env)
            case Var() as letter if self.symbol(letter).dims:
                return self.symbol(letter).dims[0]
        raise UnsupportedError

    def present(self, dim: Dim, env: Env, place: Term) -> Term:
        if isinstance(dim, int | Var):
            return ONE
        match meaning(dim):
            case Apply(Op.CARD, (members,)):
                return indicator(self.contains(members, env, fixed(place)))
        return ONE

    def over(self, dims: Sequence[Dim], env: Env, summand: Callable[..., Term]) -> Term:
        if not dims:
            return summand()
        limit, dim = self.extent(dims[0], env), dims[0]

        def at(place: Term) -> Term:
            return self.present(dim, env, place) * self.over(dims[1:], env, lambda *rest: summand(place, *rest))

        if (listed := unrolled(limit)) is not None:
            return add(map(at, listed))
        # Named by depth, equal sums meet under equal names, and are worked out once.
        i = index(f"~{self._depth}", limit)
        self._depth += 1
        try:
            return total([i], at(i()))
        finally:
            self._depth -= 1

    def symbol(self, var: Var) -> Symbol:
        if var not in self.symbols:
            symbol = self.unknown(var.name, var.shape, {}, var.integer)
            self.symbols[var] = replace(symbol, sign=Sign.POSITIVE) if var in self.dimensions else symbol
        return self.symbols[var]

    def confine(self, members: Var, whole: Expr) -> None:
        self.symbols[members] = replace(self.symbol(members), dims=(self.ambient(whole, {}),))

    def scalar(self, expr: Expr, env: Env) -> Term:
        if not expr.children or not expr.free.isdisjoint(env):
            return self._entry(expr, env, ONE, ONE)
        if expr not in self._closed:
            self._closed[expr] = self._entry(expr, env, ONE, ONE)
        return self._closed[expr]

    def learn(self, values: Mapping[str, Array | Symbol]) -> None:
        """From now on, read these symbols as these values."""
        for name, old in self.known.items():
            if isinstance(old, Array):
                self.known[name] = Array(old.indices, substitute(old.body, values))
            elif old.name in values:
                self.known[name] = values[old.name]
        self.known = {**values, **self.known}
        self._closed.clear()
        self._squares.clear()

    def entry(self, expr: Expr, env: Env, i: Term, j: Term) -> Term:
        return self.scalar(expr, env) if expr.shape == SCALAR else self._entry(expr, env, i, j)

    def value(self, expr: Expr, env: Env) -> Entry:
        return lambda i, j: self.entry(expr, env, i, j)

    def array(self, entry: Entry, shape: Shape, env: Env) -> Array:
        bound = [None if dim == 1 else self.index(self.extent(dim, env)) for dim in shape]
        return Array(tuple(filter(None, bound)), entry(*(ONE if i is None else i() for i in bound)))

    def _entry(self, expr: Expr, env: Env, i: Term, j: Term) -> Term:
        spend(8)
        if expr.sort != Sort.VALUE:
            raise UnsupportedError
        match expr:
            case Num(value):
                return constant(value)
            case Var():
                if expr in env:
                    return env[expr](i, j)
                symbol = self.symbol(expr)
                return self.known.get(symbol.name, symbol)(*places(expr.shape, i, j))
            case Named(body=body):
                return self.entry(body, env, i, j)
            case Call(name, args):
                return self._applied(Kind.CALL, name, args, env, [ZERO, i, j])
            case Apply(op, args) if op in _SCALAR_FUNCTIONS:
                return _SCALAR_FUNCTIONS[op](*(self.entry(arg, env, i, j) for arg in args))
            case Apply():
                return self._operator(expr, env, i, j)
        assert isinstance(expr, Bind)
        return self._binder(expr, env, i, j)

    def _applied(self, kind: Kind, name: str, args: Sequence[Expr], env: Env, at: list[Term]) -> Term:
        bound, scoped = [], []
        for arg in args:
            i, j = (self.index(self.extent(dim, env)) for dim in arg.shape)
            bound += [i, j]
            scoped.append(self.entry(arg, env, *(ONE if k.limit == ONE else k() for k in (i, j))))
        return close(kind, bound, scoped, at, Symbol(name)) if args else of(Atom(kind, at, Symbol(name)))

    def _opaque(self, expr: Expr, env: Env, i: Term, j: Term) -> Term:
        spend(30 * sum(1 for _ in walk(expr)))
        if any(var.random and var in env for var in expr.free):
            raise UnsupportedError
        letters = sorted((v for v in expr.free if not v.random and v.sort == Sort.VALUE), key=lambda var: var.name)
        return self._applied(Kind.OPAQUE, _fingerprint(unfold(expr), {}), letters, env, [i, j])

    def _operator(self, node: Apply, env: Env, i: Term, j: Term) -> Term:
        def of_vector(vector: Expr, place: Term) -> Term:
            return self.entry(vector, env, *((ONE, place) if vector.shape.rows == 1 else (place, ONE)))

        match node.op, node.args:
            case Op.MUL, (a, b) if SCALAR in (a.shape, b.shape):
                return self.entry(a, env, i, j) * self.entry(b, env, i, j)
            case Op.MUL, (a, b):
                return self.over([a.shape.cols], env, lambda k: self.entry(a, env, i, k) * self.entry(b, env, k, j))
            case Op.LOG, (arg,):
                return self._log(self.entry(arg, env, i, j))
            case Op.POW, (base, exponent):
                return self._power(meaning(base), exponent, env, i, j)
            case Op.TRANSPOSE, (a,):
                return self.entry(a, env, j, i)
            case Op.IDENTITY, _:
                return is_zero(i - j)
            case Op.DIAG, (a,):
                return is_zero(i - j) * of_vector(a, i)
            case Op.DIAGONAL, (a,):
                return self.entry(a, env, i, i)
            case Op.TRACE, (a,):
                return self.over([a.shape.rows], env, lambda k: self.entry(a, env, k, k))
            case Op.ENTRY | Op.ROW | Op.COLUMN, (a, *at):
                if any(isinstance(dim, Apply) and dim.op == Op.CARD for dim in a.shape):
                    raise UnsupportedError
                k, *rest = (self.scalar(place, env) for place in at)
                if node.op == Op.ENTRY:
                    return self.entry(a, env, k, *rest) if rest else of_vector(a, k)
                return self.entry(a, env, k, j) if node.op == Op.ROW else self.entry(a, env, i, k)
            case Op.ROWS | Op.COLUMNS, (a, members):
                if self.ambient(members, env) != self.scalar(size(a.shape[node.op == Op.COLUMNS]), env):
                    raise UnsupportedError
                return self.entry(a, env, i, j)
            case Op.ABOVE | Op.BESIDE, blocks:
                return self._block(blocks, node.op == Op.BESIDE, env, i, j)
            case op, (a,) if op in _RANKINGS:
                k = self.index(self.scalar(size(a.shape[a.shape.rows == 1]), env))
                at_rank = [j if a.shape.rows == 1 else i]
                return of_vector(
                    a, close(Kind.RANKED, [k], [_RANKINGS[op](of_vector(a, k()))], at_rank, index("", limit_of(k)))
                )
            case Op.NORM, (a, order):
                return self._norm(a, order, env)
            case Op.CASES, args:
                result, remaining = ZERO, ONE
                for guard, value in zip(args[::2], args[1::2], strict=True):
                    if taken := remaining * indicator(self.exactly(guard, env)):
                        result, remaining = result + taken * self.entry(value, env, i, j), remaining - taken
                return result
            case Op.INDICATOR, (statement,):
                return indicator(self.exactly(statement, env))
            case Op.CARD, _:
                return self.over([node], env, lambda k: ONE)
            case Op.THE, (members,) if isinstance(inner := meaning(members), Bind) and inner.binder in _EXTREMA:
                return self._extremum(inner, env, places(node.shape, i, j))
            case Op.EXPECT, _:
                return self._opaque(node, env, i, j)
            case _, (a, *rest) if a.sort == Sort.VALUE:
                return self._matrix_function(node.op, meaning(a), rest, env, i, j)
        raise UnsupportedError

    def _log(self, term: Term) -> Term:
        # A product that has a logarithm has no factor 0.
        logarithm = functions.log(term)
        for atom in logarithm.atoms:
            if atom.kind is Kind.LOG and (inner := atom.arg.atom) and inner.kind is Kind.PRODUCT:
                i = self.renamed(inner.bound[0])
                spread = total([i], functions.log(substitute(inner.scoped[0], {inner.bound[0].name: i})))
                logarithm += (spread - of(atom)) * logarithm.parts.get(((atom, 1),), 0)
            elif atom.kind is Kind.LOG and inner and inner.kind is Kind.POWER and inner.args[1].integer:
                spread = inner.args[1] * functions.log(inner.arg)
                logarithm += (spread - of(atom)) * logarithm.parts.get(((atom, 1),), 0)
        return logarithm

    def _power(self, base: Expr, exponent: Expr, env: Env, i: Term, j: Term) -> Term:
        value = rational(exponent)
        match base:
            case Apply(Op.NORM, (a, Num(order))) if value is not None and order > 1 and (value / order) % 1 == 0:
                return self._powers(a, order, env) ** int(value / order)
        term = self.entry(base, env, i, j)
        if value is not None:
            return term ** int(value) if value % 1 == 0 else root(term, value)
        power = self.entry(exponent, env, i, j)
        whole = is_integer(exponent) and exponent.shape == base.shape == SCALAR
        if whole and (power.value is not None or not self.entails(positive(term))):
            return functions.integer_power(term, power)
        return functions.exp(power * functions.log(term))

    def _powers(self, a: Expr, order: Fraction, env: Env) -> Term:
        array = self.array(self.value(a, env), a.shape, env)

        def summand(i: Term, j: Term) -> Term:
            entry = array(*places(a.shape, i, j))
            return entry ** int(order) if order % 2 == 0 else absolute(entry, order)

        result = self.over(a.shape, env, summand)
        if order == 2:
            self.measured[result] = array
        return result

    def _norm(self, a: Expr, order: Expr, env: Env) -> Term:
        if a.shape == SCALAR and rational(order) != 0:
            return absolute(self.scalar(a, env))
        if meaning(order) == apply(Op.INFINITY):
            largest = self.array(
                lambda i, j: (
                    self.present(a.shape.rows, env, i)
                    * self.present(a.shape.cols, env, j)
                    * absolute(self.entry(a, env, i, j))
                ),
                a.shape,
                env,
            )
            return reduce(lambda body, k: largest_over(k, ONE, body), largest.indices, largest.body)
        value = rational(order)
        if value is None or value < 0:
            raise UnsupportedError
        if value == 0:
            return self.over(a.shape, env, lambda i, j: 1 - is_zero(self.entry(a, env, i, j)))
        powers = self._powers(a, value, env)
        return powers if value == 1 else functions.norm(powers) if value == 2 else root(powers, 1 / value)

    def _block(self, blocks: Sequence[Expr], across: bool, env: Env, i: Term, j: Term) -> Term:
        place, start, parts = j if across else i, ZERO, []
        for block in blocks:
            length = self.scalar(size(block.shape[across]), env)
            if length != self.extent(block.shape[across], env):
                raise UnsupportedError
            inner = place - start
            inside = is_zero(inner - 1) if length == ONE else is_positive(inner) * is_positive(length + 1 - inner)
            if inside:
                inner = ONE if length == ONE else inner
                parts.append(inside * self.entry(block, env, *((i, inner) if across else (inner, j))))
            start += length
        return add(parts)

    def _square(self, a: Expr, env: Env, padded: bool = False) -> Array:
        """A matrix over part of a range is padded with the identity, which keeps its determinant and inverse."""
        if padded and a in self._squares and a.free.isdisjoint(env):
            return self._squares[a]
        i, j = (self.index(self.extent(dim, env)) for dim in a.shape)
        row, col = self.present(a.shape.rows, env, i()), self.present(a.shape.cols, env, j())
        if not padded and row * col != ONE:
            raise UnsupportedError
        matrix = Array((i, j), row * col * self.entry(a, env, i(), j()) + (1 - row) * is_zero(i() - j()))
        if a.free.isdisjoint(env):
            self._squares[a] = matrix
        return matrix

    def _matrix_function(self, op: Op, a: Expr, rest: Sequence[Expr], env: Env, i: Term, j: Term) -> Term:
        match op, a:
            case Op.INVERSE | Op.DET | Op.EIG_MAX | Op.EIG_MIN, _ if a.shape == SCALAR:
                return self.scalar(a, env) ** (-1 if op == Op.INVERSE else 1)
            case Op.INVERSE, Apply(Op.INVERSE, (b,)):
                return self.entry(b, env, i, j)
            case Op.DET, Apply(Op.INVERSE, (b,)):
                return self.scalar(apply(op, b), env) ** -1
            case Op.INVERSE | Op.DET, Apply(Op.MUL, (b, c)) if SCALAR in (b.shape, c.shape) or b.shape == c.shape:
                first, second = (self.scalar(apply(op, f), env) if op == Op.DET else ONE for f in (b, c))
                if op == Op.INVERSE:
                    return self.entry(apply(Op.MUL, apply(op, c), apply(op, b)), env, i, j)
                n = self.scalar(size(a.shape.rows), env)
                pair = zip((b, c), (first, second), strict=True)
                return product(functions.integer_power(d, n) if f.shape == SCALAR else d for f, d in pair)
            case Op.INVERSE, _:
                return inverse(self._square(a, env, padded=True), i, j)
            case Op.DET, _:
                return determinant(self._square(a, env, padded=True))
            case Op.EIG_MAX | Op.EIG_MIN | Op.RANK, _:
                matrix, side = self._square(a, env), -1 if op == Op.EIG_MIN else 1
                if op == Op.RANK:
                    return close(
                        Kind.RANK, matrix.indices, [matrix.body], (), Symbol("", sign=Sign.NONNEGATIVE, integer=True)
                    )
                return close(Kind.EIG_MAX, matrix.indices, [matrix.body * side]) * side
            case Op.SPECTRAL_NORM, _:
                gram = apply(Op.MUL, apply(Op.TRANSPOSE, a), a)
                return functions.norm(self.scalar(apply(Op.EIG_MAX, gram), env))
            case Op.MATRIX_POWER, _ if (value := rational(rest[0])) is not None and abs(value) <= 8:
                return self._matrix_power(a, value, env, i, j)
        raise UnsupportedError

    def _matrix_power(self, a: Expr, k: Fraction, env: Env, i: Term, j: Term) -> Term:
        if k % 1 and (diagonal := diagonal_of(self._square(a, env))):
            return is_zero(i - j) * root(diagonal(i), k)
        if k == 0:
            return is_zero(i - j)
        if k == HALF:
            matrix = self._square(a, env)
            return close(
                Kind.MATRIX_ROOT, matrix.indices, [matrix.body], sorted([i, j], key=str), Symbol("", symmetric=True)
            )
        if (2 * k) % 1:
            raise UnsupportedError
        step, rest = (a, k - 1) if k > 0 else (apply(Op.INVERSE, a), k + 1)
        return self.over(
            [a.shape.rows], env, lambda m: self.entry(step, env, i, m) * self._matrix_power(a, rest, env, m, j)
        )

    def _binder(self, node: Bind, env: Env, i: Term, j: Term) -> Term:
        infinite = apply(Op.INFINITY) in node.domain.children
        match node.binder:
            case Binder.DERIVATIVE:
                x, function, move, point = self.differentiated(node, env, i, j)
                return substitute(move.slope(function), {x.name: point})
            case Binder.STACK:
                if node.body.shape.rows == 1:
                    return self.entry(node.body, {**env, node.var: fixed(i)}, ONE, j)
                return self.entry(node.body, {**env, node.var: fixed(j)}, i, ONE)
            case Binder.SUM | Binder.PRODUCT if not infinite:
                return self._fold(node, env, i, j)
            case binder if binder in _EXTREMA:
                return self._extremum(node, env, [])
        return self._opaque(node, env, i, j)

    def _fold(self, node: Bind, env: Env, i: Term, j: Term) -> Term:
        k, inner, guard, body = self.variable(node, env)
        if k.limit is None or body is not node.body:
            raise UnsupportedError
        counted, term = indicator(guard), self.entry(body, inner, i, j)
        match meaning(node.domain):
            case Apply(Op.RANGE, (low, high)) if counted != ONE and not (low == num(1) and self.scalar(high, env).atom):
                # The terms that are left out are added, then taken away, so they must exist.
                if not self.entails(forall(k, definedness(term))):
                    raise UnsupportedError
        if node.binder == Binder.SUM:
            return total([k], counted * term)
        factor = counted * term + 1 - counted
        if unrolled(k.limit) is None and k.name in factor.free and self.entails(forall(k, positive(factor))):
            return positive_product(k, factor)
        return multiplied(k, factor)

    def _extremum(self, node: Bind, env: Env, at: list[Term]) -> Term:
        kind, side = _EXTREMA[node.binder]
        x, inner, guard, body = self.variable(node, env)
        allowed, term = indicator(guard), self.scalar(body, inner) * side
        if x.limit is not None and kind is not Kind.ARGMAX:
            return largest_over(x, allowed, term) * side
        return close(kind, [x], [allowed, term], at) * (1 if kind is Kind.ARGMAX else side)

    def around(self, node: Bind, env: Env) -> tuple[Symbol, Env, Array]:
        """A new symbol for the variable of a derivative, the scope of its body, and the point that it stands for."""
        shape = node.var.shape
        point = self.array(self.value(node.domain.children[0], env), shape, env)
        x = self.unknown(node.var.name, shape, env)
        if node.var.integer or any(self.present(dim, env, ONE) != ONE for dim in shape):
            raise UnsupportedError
        x = replace(x, sign=Sign.POSITIVE) if point.body.sign is Sign.POSITIVE else x
        return x, {**env, node.var: entries(x, shape)}, point

    def unit(self, x: Symbol, at: Sequence[Term]) -> Move:
        bound = tuple(self.index(dim) for dim in x.dims)
        return Move(x, Array(bound, product(is_zero(k() - place) for k, place in zip(bound, at, strict=True))))

    def differentiated(self, node: Bind, env: Env, i: Term, j: Term) -> tuple[Symbol, Term, Move, Array]:
        """What the entry (i, j) of a derivative is the slope of, and along which axis."""
        x, inner, point = self.around(node, env)
        at = [self.scalar(place, env) for place in node.domain.children[1:]]
        if at or not x.dims:
            return x, self.entry(node.body, inner, i, j), self.unit(x, at), point
        if node.body.shape == SCALAR:
            return x, self.scalar(node.body, inner), self.unit(x, places(node.var.shape, i, j)), point
        component = (ONE, i) if node.body.shape.rows == 1 else (i, ONE)
        return x, self.entry(node.body, inner, *component), self.unit(x, [j]), point

    def ranged(self, node: Bind, env: Env, low: Term, high: Term) -> tuple[Symbol, Term, Statement]:
        """An index from 1 that covers the integers from low to high, the integer it stands for, and what it must meet."""
        if low.sign is Sign.POSITIVE:
            for limit in self._limits(node, env, high):
                if limit.sign is Sign.POSITIVE and (limit == high or self.entails(nonnegative(limit - high))):
                    k = self.index(limit)
                    return (
                        k,
                        k(),
                        every(
                            [
                                positive(k() - low + 1) if low != ONE else every([]),
                                positive(high + 1 - k()) if limit != high else every([]),
                            ]
                        ),
                    )
        if not self.entails(nonnegative(high - low + 1)):
            raise UnsupportedError
        k = self.index(high - low + 1)
        return k, k() + low - 1, every([])

    def _limits(self, node: Bind, env: Env, high: Term) -> Iterable[Term]:
        if (
            high.atom
            and not high.atom.symbol.limit
            and any(self.symbols.get(d) == high.atom.symbol for d in self.dimensions)
        ):
            yield high
        for part in walk(node.body):
            if isinstance(part, Apply) and part.op in (Op.ENTRY, Op.ROW, Op.COLUMN) and node.var in part.args[1:]:
                rows, cols = part.args[0].shape
                across = part.op == Op.COLUMN or rows == 1 or part.args.index(node.var) == 2
                yield self.extent(cols if across else rows, env)
        yield from (atom.symbol.limit for atom in high.atoms if atom.symbol.limit)
        yield high


def largest_over(i: Symbol, allowed: Term, body: Term) -> Term:
    if allowed == ONE and (listed := unrolled(limit_of(i))) and len(listed) <= 4:
        return reduce(maximum, map(Array((i,), body), listed))
    tag = index("", limit_of(i)) if body == i() else replace(SIGNED[body.sign], integer=body.integer)
    return close(Kind.MAXIMUM, [i], [allowed, body], (), tag)


def _fingerprint(expr: Expr, depths: dict[Var, int]) -> str:
    """The same for formulas that differ only in the names of their bound variables."""
    spend(5)
    match expr:
        case Var() if expr in depths:
            head = f"#{depths[expr]}"
        case Bind(binder, var, domain, where, body):
            inner = {**depths, var: max(depths.values(), default=0) + 1}
            head = f"{binder}{var.integer}{_fingerprint(domain, depths)}{_fingerprint(where, inner)}{_fingerprint(body, inner)}"
        case Apply(name, args) | Call(name, args):
            head = f"{type(expr).__name__}{name}{[_fingerprint(arg, depths) for arg in args]}"
        case _:
            head = repr(expr)
    return hashlib.blake2b(head.encode(), digest_size=12).hexdigest()
