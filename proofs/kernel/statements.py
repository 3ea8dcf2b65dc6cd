"""From the formula tree to first-order statements: relations, sets and quantifiers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import partial

from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Num,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    meaning,
    minus,
    num,
    random_letters,
    size,
    substitute,
)
from proofs.kernel import binders
from proofs.kernel.binders import Array, unrolled
from proofs.kernel.conditions import (
    DIFFERENTIABLE,
    FOLLOWED,
    VALUED,
    Condition,
    Conditions,
    existence,
    implies_its_conditions,
    optimum_side,
)
from proofs.kernel.convexity import Objective, attempt
from proofs.kernel.facts import existence_of
from proofs.kernel.functions import floor
from proofs.kernel.letters import Entry, Env, entries, fixed, places
from proofs.kernel.logic import (
    NO,
    YES,
    Statement,
    assign,
    either,
    every,
    exists,
    forall,
    implies,
    negation,
    nonnegative,
    nonzero,
    positive,
    some,
    zero,
)
from proofs.kernel.terms import ONE, Symbol, Term, UnsupportedError
from proofs.kernel.values import Values
from proofs.language import Text
from proofs.library.axioms import CONVEX_SLOPES, DUAL_NORM, FERMAT


class Side(IntEnum):
    """A goal may be replaced by more than it says, and a hypothesis by less."""

    GIVEN = -1
    EXACT = 0
    GOAL = 1

    @property
    def other(self) -> "Side":
        return Side(-self)


_INFINITY = apply(Op.INFINITY)
_ORDERS: dict[Op, tuple[Callable[[Term], Statement], int]] = {
    Op.GT: (positive, 1),
    Op.GE: (nonnegative, 1),
    Op.LT: (positive, -1),
    Op.LE: (nonnegative, -1),
}
_DUALS: dict[Expr, Expr] = {num(2): num(2), _INFINITY: num(1)}
_DIRECTIONS = {Binder.INFIMUM: 1, Binder.SUPREMUM: -1} | {
    Binder.MINIMUM: 1,
    Binder.ARGMIN: 1,
    Binder.MAXIMUM: -1,
    Binder.ARGMAX: -1,
}


def _is_likelihood(expr: Expr) -> bool:
    """A product with an exponential, a variable power or many factors in it."""
    match meaning(expr):
        case Apply(Op.MUL | Op.DIV, factors):
            return any(map(_is_likelihood, factors))
        case Apply(Op.POW, (_, exponent)):
            return bool(exponent.free)
        case Apply(Op.EXP) | Bind(Binder.PRODUCT):
            return True
    return False


def _factors_positive(expr: Expr) -> Expr:
    match meaning(expr):
        case Apply(Op.MUL | Op.DIV, factors) if all(factor.shape == SCALAR for factor in factors):
            return apply(Op.AND, *map(_factors_positive, factors))
        case Apply(Op.POW, (base, _)):
            return _factors_positive(base)
        case Bind(Binder.PRODUCT, i, domain, where, body):
            return bind(Binder.FORALL, i, domain, _factors_positive(body), where)
    return apply(Op.GT, expr, num(0))


def _infinite(expr: Expr) -> bool:
    return meaning(expr) in (_INFINITY, apply(Op.NEG, _INFINITY))


class Statements(Values):
    """`smooth` names the functions that the problem differentiates, and so takes to be smooth."""

    def __init__(self, dimensions: Iterable[Var], entails: Callable[[Statement], bool], smooth: Iterable[str]) -> None:
        super().__init__(dimensions, entails)
        self.conditions, self.smooth = Conditions({}), frozenset(smooth)
        self.theorems: dict[Text, None] = {}

    def exactly(self, statement: Expr, env: Env) -> Statement:
        return self.statement(statement, env, Side.EXACT)

    def contains(self, members: Expr, env: Env, point: Entry) -> Statement:
        return self.member(members, env, point, Side.EXACT)

    def statement(self, expr: Expr, env: Env, side: Side) -> Statement:
        if side is Side.EXACT:
            return self._statement(meaning(expr), env, side)
        return attempt(lambda: self._statement(meaning(expr), env, side), NO if side is Side.GOAL else YES)

    def _where_defined(self, expr: Expr, needs: Sequence[Condition], env: Env, side: Side, sure: bool) -> Statement:
        """A statement with the conditions that stay inside it: it has a value, and is true.

        As a hypothesis it gives its necessary conditions if it is `sure` to have a value. Otherwise it speaks only
        of the points that meet them all.
        """
        holds = self.statement(expr, env, side)
        if not needs:
            return holds
        sure = sure and implies_its_conditions(expr)
        implied = [c for c in needs if c.necessary and sure]
        others = [c for c in needs if c not in implied]
        if side is Side.EXACT and others:
            raise UnsupportedError
        met = every(self._met(c, env) for c in others)
        holds = every([met, holds]) if side is Side.GOAL else implies(met, holds)
        return every([*(self.statement(c.holds, env, side) for c in implied), holds])

    def _met(self, need: Condition, env: Env) -> Statement:
        return either(self.statement(way, env, Side.GOAL) for way in (need.unless, need.holds) if way)

    def _part(self, node: Bind, part: Expr, env: Env, side: Side) -> Statement:
        """The `where` of a binder, or the body of a quantifier. A ∀ may mean all the points, or all with a value."""
        sure = part is node.where or node.binder != Binder.FORALL
        return self._where_defined(part, self.conditions.inside(node, part), env, side, sure)

    def _statement(self, expr: Expr, env: Env, side: Side) -> Statement:
        match expr:
            case Apply(Op.AND, parts):
                return every(self.statement(part, env, side) for part in parts)
            case Apply(Op.OR, parts):
                shared = self.conditions.of(expr)
                own = ([c for c in self.conditions.of(part) if c not in shared] for part in parts)
                return some(self._where_defined(*pair, env, side, True) for pair in zip(parts, own, strict=True))
            case Apply(Op.LT, (Apply(Op.ABS, (Bind(binder) as optimum,)), bound)) if (
                bound == _INFINITY and binder in VALUED
            ):
                return every(map(existence_of, self.scalar(optimum, env).atoms))
            case Apply(Op.EQ, (Apply(Op.CARD, (Bind(Binder.ARGMIN | Binder.ARGMAX) as optimisers,)), Num(1))):
                at = places(optimisers.shape, ONE, ONE)
                return existence_of(self._extremum(optimisers, env, at).atoms[0])
            case Apply(Op.NOT, (part,)):
                return negation(self.statement(part, env, side.other))
            case Apply(Op.IMPLIES, (premise, conclusion)):
                return implies(self.statement(premise, env, side.other), self.statement(conclusion, env, side))
            case Apply(Op.IFF, (a, b)):
                return every(self.statement(apply(Op.IMPLIES, *pair), env, side) for pair in ((a, b), (b, a)))
            case Apply(Op.NE, args):
                return negation(self.statement(apply(Op.EQ, *args), env, side.other))
            case Apply(Op.EQ | Op.SUBSET as op, (a, b)) if a.sort == Sort.SET:
                return self._sets(meaning(a), meaning(b), op == Op.EQ, env, side)
            case Apply(Op.EQ, (a, b)):
                return self._equal(a, b, env, side)
            case Apply(op, (a, b)) if op in _ORDERS:
                test, way = _ORDERS[op]
                shape = b.shape if a.shape == SCALAR else a.shape
                return self.each(
                    shape, env, lambda i, j: test((self.entry(a, env, i, j) - self.entry(b, env, i, j)) * way)
                )
            case Apply(Op.SUCC | Op.SUCCEQ as op, (a, b)):
                nothing = isinstance(b, Apply) and b.op == Op.ZEROS
                return self._definite(a if nothing else minus(a, b), op == Op.SUCC, env, side)
            case Apply(Op.IN, (point, members)):
                return self.member(members, env, self.value(point, env), side)
            case Bind(Binder.FORALL | Binder.EXISTS as binder):
                if binder == Binder.EXISTS and not expr.var.random and random_letters(expr):
                    raise UnsupportedError  # the witness would be allowed to be random
                x, inner, guard, body = self.variable(expr, env, side.other if binder == Binder.FORALL else side)
                holds = self._part(expr, body, inner, side)
                return forall(x, implies(guard, holds)) if binder == Binder.FORALL else exists(x, every([guard, holds]))
            case Bind(Binder.CONVEX | Binder.STRICTLY_CONVEX as binder) if side is not Side.EXACT:
                objective, strict = self._objective(expr, env), binder == Binder.STRICTLY_CONVEX
                self.theorems[CONVEX_SLOPES] = None
                if side is Side.GOAL:
                    return objective.convex(strict)
                return every([objective.chords(strict), attempt(objective.tangents, YES)])
            case Call(name, (Bind() as derivative,)) if name == DIFFERENTIABLE:
                return self.each(derivative.shape, env, lambda i, j: self._differentiable(derivative, env, i, j))
            case Call(name, (Bind() as derivative,)) if name == FOLLOWED:
                return self.each(derivative.shape, env, lambda i, j: self._followed(derivative, env, i, j))
        raise UnsupportedError

    def each(self, shape: Shape, env: Env, holds: Callable[[Term, Term], Statement]) -> Statement:
        def along(axis: int, inner: Callable[[Term], Statement]) -> Statement:
            def at(place: Term) -> Statement:
                return implies(nonzero(self.present(shape[axis], env, place)), inner(place))

            limit = self.extent(shape[axis], env)
            if (listed := unrolled(limit)) is not None:
                return every(map(at, listed))
            return forall(k := self.index(limit), at(k()))

        return holds(ONE, ONE) if shape == SCALAR else along(0, lambda i: along(1, lambda j: holds(i, j)))

    def same(self, shape: Shape, env: Env, a: Entry, b: Entry) -> Statement:
        return self.each(shape, env, lambda i, j: zero(a(i, j) - b(i, j)))

    def _equal(self, a: Expr, b: Expr, env: Env, side: Side) -> Statement:
        if (k := optimum_side(apply(Op.EQ, a, b))) is not None:
            return self._is_optimum(meaning((a, b)[k]), (b, a)[k], env, side)
        ways = []
        for node, other in ((meaning(a), b), (meaning(b), a)):
            match node:
                case Apply(Op.RANK, (matrix,)) if other in (sizes := [size(dim) for dim in matrix.shape]):
                    pair = (apply(Op.TRANSPOSE, matrix), matrix)[:: 1 if other == sizes[1] else -1]
                    return self._definite(apply(Op.MUL, *pair), True, env, side)
                case Bind(binder) if side is Side.GOAL and binder in _DIRECTIONS and node.sort == Sort.VALUE:
                    ways.append(self._has_value(node, other, env))
        return either([self.same(a.shape, env, self.value(a, env), self.value(b, env)), *reversed(ways)])

    def _is_optimum(self, optimum: Expr, value: Expr, env: Env, side: Side) -> Statement:
        """It exists, and has this value. A hypothesis says so of its atom too, which then stands for it elsewhere."""
        if isinstance(optimum, Bind):
            spelled = partial(self._has_value, optimum, value, env)
        else:
            spelled = partial(self.statement, apply(Op.EQ, optimum.children[0], apply(Op.FINITE, value)), env, side)
        if side is Side.EXACT:
            return spelled()

        def by_atom() -> Statement:
            same = self.same(optimum.shape, env, self.value(optimum, env), self.value(value, env))
            return every([self.statement(existence(optimum), env, side), same])

        if side is Side.GOAL:
            return either([attempt(spelled, NO), attempt(by_atom, NO)])
        return every([attempt(by_atom, YES), YES if isinstance(optimum, Bind) else attempt(spelled, YES)])

    def _has_value(self, optimum: Bind, value: Expr, env: Env) -> Statement:
        """The value is a bound, and is reached; or, for an infimum, approached."""
        x, inner, domain, body = self.variable(optimum, env)
        gap = (self.scalar(body, inner) - self.scalar(value, env)) * _DIRECTIONS[optimum.binder]
        reached = exists(x, every([domain, zero(gap)]))
        if optimum.binder in (Binder.INFIMUM, Binder.SUPREMUM):
            near = self.renamed(Symbol("ε"))
            close = exists(x, every([domain, positive(near() - gap)]))
            reached = either([reached, forall(near, implies(positive(near()), close))])
        return every([forall(x, implies(domain, nonnegative(gap))), reached])

    def _definite(self, matrix: Expr, strict: bool, env: Env, side: Side) -> Statement:
        n = matrix.shape.rows
        v = self.unknown("v", Shape(n, 1), env)
        at = entries(v, Shape(n, 1))
        array = self.array(self.value(matrix, env), matrix.shape, env)
        entry = entries(array, matrix.shape)
        form = self.over([n, n], env, lambda i, j: at(i, ONE) * entry(i, j) * at(j, ONE))
        length = self.over([n], env, lambda i: at(i, ONE) ** 2)
        parts = [self.same(matrix.shape, env, entry, lambda i, j: entry(j, i))]
        if not strict or side is Side.GIVEN:
            parts.append(forall(v, nonnegative(form)))
        if strict:
            parts.append(forall(v, implies(positive(length), positive(form))))
        if side is Side.GIVEN:
            # The determinant is the product of the eigenvalues.
            parts.append((positive if strict else nonnegative)(self.scalar(apply(Op.DET, matrix), env)))
        return every(parts)

    def _differentiable(self, node: Bind, env: Env, i: Term, j: Term) -> Statement:
        x, function, forward, point = self.differentiated(node, env, i, j)
        backward = forward.backwards()
        agree = zero(forward.slope(function) + backward.slope(function))
        return assign(every([forward.regular(function), backward.regular(function), agree]), {x.name: point})

    def _followed(self, node: Bind, env: Env, i: Term, j: Term) -> Statement:
        """Enough for `_differentiable` to fail only where the derivative has no value."""
        x, function, forward, point = self.differentiated(node, env, i, j)
        return assign(every(move.follows(function) for move in (forward, forward.backwards())), {x.name: point})

    def variable(self, node: Bind, env: Env, side: Side = Side.EXACT) -> tuple[Symbol, Env, Statement, Expr]:
        var, domain, filters = node.var, meaning(node.domain), [node]
        while isinstance(domain, Bind) and domain.binder == Binder.SET and domain.body == domain.var:
            if var != domain.var and var in domain.where.free:
                break
            filters.append(bind(Binder.SET, var, domain.domain, var, substitute(domain.where, {domain.var: var})))
            domain = meaning(domain.domain)
        match domain:
            case Apply(Op.RANGE, (low, high)) if not (_infinite(low) or _infinite(high)):
                x, place, guard = self.ranged(node, env, self.whole(low, env), self.whole(high, env))
                value = fixed(place)
            case Var() | Apply(Op.DIFFERENCE | Op.INTERSECTION) if var.integer and node.binder != Binder.FORALL:
                x = self.index(self.ambient(domain, env))
                guard = self.member(domain, env, value := fixed(x()), side)
            case _:
                x = self._over_set(var, domain, env)
                guard = self.member(domain, env, value := entries(x, var.shape), side)
        inner = {**env, var: value}
        guards = [guard, *(self._part(each, each.where, inner, side) for each in filters)]
        if node.body.sort != Sort.TRUTH:
            guards.append(self._where_defined(TRUE, self.conditions.inside(node, node.body), inner, side, True))
        return x, inner, every(guards), node.body

    def _over_set(self, var: Var, domain: Expr, env: Env) -> Symbol:
        try:
            return self.index(self.ambient(domain, env))
        except UnsupportedError:
            return self.unknown(var.name, var.shape, env, var.integer)

    def _objective(self, node: Bind, env: Env) -> Objective:
        x, inner, guard, body = self.variable(node, env)
        if x.integer or any(self.present(dim, env, ONE) != ONE for dim in node.var.shape):
            raise UnsupportedError
        return Objective(
            x, self.scalar(body, inner) * _DIRECTIONS.get(node.binder, 1), guard, self.renamed, self.smooth
        )

    def _optimal(self, objective: Objective, point: Array, side: Side, strict: bool = False) -> Statement:
        if side is Side.EXACT:
            return objective.lowest(point, strict)
        self.theorems[FERMAT] = None
        if side is Side.GOAL:
            return objective.minimal(point, strict)
        return every([objective.below_all(point, strict), objective.stationary(point)])

    def _optimum(self, node: Bind, env: Env, point: Array, side: Side, strict: bool = False) -> Statement:
        objective = self._objective(node, env)
        direct = self._optimal(objective, point, side, strict)
        if side is not Side.GOAL or not _is_likelihood(node.body):
            return direct
        # A positive function has the same optimisers as its logarithm.
        body, inner = node.body, {**env, node.var: entries(objective.x, node.var.shape)}
        above = self.statement(
            bind(Binder.FORALL, node.var, node.domain, _factors_positive(body), node.where), env, side
        )
        logarithm = replace(objective, term=self.scalar(apply(Op.LOG, body), inner) * _DIRECTIONS[node.binder])
        return either([every([above, self._optimal(logarithm, point, side, strict)]), direct])

    def _norm_subgradient(self, node: Bind, env: Env, slope: Entry, side: Side) -> Statement | None:
        """The subgradients of a norm at x are the g of dual norm at most 1 with ⟨g, x⟩ = ‖x‖."""
        match meaning(node.body), node.domain.children:
            case Apply(Op.NORM, (x, order)), (point,) if x == node.var and order in _DUALS and x.shape.cols == 1:
                g = Var("g·", shape=x.shape)
                aligned = apply(Op.EQ, apply(Op.MUL, apply(Op.TRANSPOSE, g), point), apply(Op.NORM, point, order))
                small = apply(Op.LE, apply(Op.NORM, g, _DUALS[order]), num(1))
                self.theorems[DUAL_NORM] = None
                return self.statement(apply(Op.AND, small, aligned), {**env, g: slope}, side)
        return None

    def _subgradient(self, node: Bind, env: Env, slope: Entry, side: Side) -> Statement:
        x, inner, point = self.around(node, env)
        x = Symbol(x.name, x.dims)
        inner = {**inner, node.var: entries(x, node.var.shape)}
        needs = [c for c in self.conditions.of(node.body) if c.mentions(node.var)]
        # What is asked for beyond a value must hold everywhere, or it would narrow the function's domain.
        if not self.entails(forall(x, every(self._met(c, inner) for c in needs if not c.necessary))):
            raise UnsupportedError
        term = self.scalar(node.body, inner)
        domain = self.exactly(conjunction([c.holds for c in needs if c.necessary]), inner)
        if at := [self.scalar(place, env) for place in node.domain.children[1:]]:
            t, axis = self.renamed(Symbol("t")), self.unit(x, at).direction
            line = {x.name: Array(axis.indices, point(*(k() for k in axis.indices)) + t() * axis.body)}
            x, term, domain, point = t, binders.substitute(term, line), assign(domain, line), Array((), ONE * 0)
        objective = Objective(x, term, domain, self.renamed, self.smooth).tilted(self.array(slope, node.shape, env))
        general = self._optimal(objective, point, side)
        dual = self._norm_subgradient(node, env, slope, side)
        return general if dual is None else either([dual, general]) if side is Side.GOAL else every([dual, general])

    def member(self, members: Expr, env: Env, point: Entry, side: Side) -> Statement:
        members, shape = meaning(members), members.shape
        match members:
            case Apply(Op.REALS):
                return YES
            case Apply(Op.INTEGERS):
                return zero(point(ONE, ONE) - floor(point(ONE, ONE)))
            case Apply(Op.RANGE | Op.INTERVAL as op, (low, high, *included)):
                value, closed = point(ONE, ONE), [end == TRUE for end in included or [TRUE, TRUE]]
                return every(
                    [zero(value - floor(value)) if op == Op.RANGE else YES]
                    + [
                        (nonnegative if shut else positive)((value - self.scalar(end, env)) * way)
                        for end, shut, way in zip((low, high), closed, (1, -1), strict=True)
                        if meaning(end) != (_INFINITY if way < 0 else apply(Op.NEG, _INFINITY))
                    ]
                )
            case Apply(Op.FINITE, values):
                return some(self.same(shape, env, point, self.value(value, env)) for value in values)
            case Apply(Op.CUBE, (base, *_)):
                return self.each(shape, env, lambda i, j: self.member(base, env, fixed(point(i, j)), side))
            case Apply(Op.UNION | Op.INTERSECTION as op, parts):
                return (some if op == Op.UNION else every)(self.member(part, env, point, side) for part in parts)
            case Apply(Op.DIFFERENCE, (kept, removed)):
                return every(
                    [self.member(kept, env, point, side), negation(self.member(removed, env, point, side.other))]
                )
            case Apply(Op.CASES, args):
                guards = [self.exactly(guard, env) for guard in args[::2]]
                return every(
                    implies(every([*map(negation, guards[:k]), guards[k]]), self.member(part, env, point, side))
                    for k, part in enumerate(args[1::2])
                )
            case Var() if shape == SCALAR:
                return nonzero(self.symbol(members)(point(ONE, ONE)))
            case Bind(Binder.SET, var, domain, where, body) if body == var:
                whole = self.member(apply(Op.INTEGERS), env, point, side) if var.integer and shape == SCALAR else YES
                chosen = self._part(members, where, {**env, var: point}, side)
                return every([whole, self.member(domain, env, point, side), chosen])
            case Bind(Binder.SET):
                x, inner, guard, body = self.variable(members, env, side)
                return exists(x, every([self.same(shape, env, point, self.value(body, inner)), guard]))
            case Bind(Binder.ARGMIN | Binder.ARGMAX):
                return self._optimum(members, env, self.array(point, shape, env), side)
            case Bind(Binder.SUBDIFFERENTIAL):
                return self._subgradient(members, env, point, side)
        raise UnsupportedError

    def _sets(self, a: Expr, b: Expr, both_ways: bool, env: Env, side: Side) -> Statement:
        if a == b:
            return YES
        for optimum, single in ((a, b), (b, a)) if both_ways else ():
            match optimum, single:
                case Bind(Binder.ARGMIN | Binder.ARGMAX) as node, Apply(Op.FINITE, (only,)):
                    point = self.array(self.value(only, env), only.shape, env)
                    return self._optimum(node, env, point, side, strict=True)
        return every(self._included(*pair, env, side) for pair in [(a, b), (b, a)][: 1 + both_ways])

    def _included(self, part: Expr, whole: Expr, env: Env, side: Side) -> Statement:
        match part:
            case Apply(Op.FINITE, values):
                return every(self.member(whole, env, self.value(value, env), side) for value in values)
            case Bind(Binder.SET):
                x, inner, guard, body = self.variable(part, env, side.other)
                return forall(x, implies(guard, self.member(whole, env, self.value(body, inner), side)))
        x = self.unknown("g", part.shape, env)
        point = entries(x, part.shape)
        return forall(x, implies(self.member(part, env, point, side.other), self.member(whole, env, point, side)))
