"""Where a formula is defined. This is read off the tree, before any algebra can cancel it away."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from proofs.budget import spend
from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Call,
    Dim,
    Expr,
    Num,
    Op,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    fresh,
    indices,
    meaning,
    minus,
    num,
    size,
    substitute,
    walk,
)
from proofs.formula.operators import RELATIONS
from proofs.formula.tree import Named

DIFFERENTIABLE = "differentiable"
_ZERO = num(0)
_FOLDS = (Binder.SUM, Binder.PRODUCT)
_OPTIMA = (Binder.MAXIMUM, Binder.MINIMUM, Binder.SUPREMUM, Binder.INFIMUM, Binder.ARGMAX, Binder.ARGMIN)
# These run over the points where their body is defined.
ON_THEIR_DOMAIN = (*_OPTIMA, Binder.CONVEX, Binder.STRICTLY_CONVEX)


@dataclass(frozen=True)
class Condition:
    """`holds` keeps the formula defined. It is not needed where `unless` can be proved."""

    holds: Expr
    unless: Expr | None = None
    necessary: bool = True  # a formula that is defined meets it
    firm: bool = False  # the kernel relies on it even in a branch that is not taken

    def map(self, change: Callable[..., Expr], exact: bool = True) -> "Condition":
        return Condition(change(self.holds), self.unless and change(self.unless), self.necessary and exact, self.firm)


def rational(expr: Expr) -> Fraction | None:
    match expr:
        case Num(value):
            return value
        case Named(body=body):
            return rational(body)
        case Apply(Op.NEG, (arg,)) if (inner := rational(arg)) is not None:
            return -inner
        case Apply(Op.DIV, (a, b)) if (top := rational(a)) is not None and (bottom := rational(b)):
            return top / bottom
    return None


def is_integer(expr: Expr) -> bool:
    match expr:
        case Var():
            return expr.integer
        case Named(body=body):
            return is_integer(body)
        case Apply(Op.ADD | Op.NEG | Op.MUL | Op.ENTRY | Op.ABS, args):
            return all(map(is_integer, args))
        case Apply(Op.CARD | Op.INDICATOR | Op.FLOOR):
            return True
        case Bind(Binder.SUM, body=body):
            return is_integer(body)
    return (value := rational(expr)) is not None and value.denominator == 1


def _nonzero(value: Expr) -> Expr:
    if value.shape == SCALAR:
        return apply(Op.NE, value, _ZERO)
    if value.shape.cols != 1 or not isinstance(value.shape.rows, Var):
        return apply(Op.GT, apply(Op.ABS, value), _ZERO)
    k = fresh(Var("k", integer=True), value, value.shape.rows)
    return bind(Binder.FORALL, k, indices(value.shape.rows), _nonzero(apply(Op.ENTRY, value, k)))


def _zeros(like: Expr) -> Expr:
    return _ZERO if like.shape == SCALAR else apply(Op.ZEROS, size(like.shape.rows), size(like.shape.cols))


def _under(guard: Expr, found: list[Condition], firm: bool = False) -> list[Condition]:
    if guard == TRUE:
        return found
    return [
        Condition(c.holds, c.unless, False, True) if firm or c.firm else c.map(lambda p: apply(Op.IMPLIES, guard, p))
        for c in found
    ]


class Conditions:
    """`ranges` holds the indices that are known to run from 1 to a dimension."""

    def __init__(self, ranges: dict[Expr, Expr]) -> None:
        self.ranges = ranges
        self._seen: dict[tuple[Expr, tuple[Var, ...]], list[Condition]] = {}

    def of(self, expr: Expr, moving: tuple[Var, ...] = ()) -> list[Condition]:
        """`moving` are the variables of the derivatives around the formula."""
        if not expr.children:
            return []
        if (expr, moving) not in self._seen:
            spend(5)
            self._seen[expr, moving] = list(dict.fromkeys(self._collect(expr, moving)))
        return self._seen[expr, moving]

    def domain(self, node: Bind) -> list[Expr]:
        """The conditions that narrow the domain of an extremum or of a convex function."""
        found = self._within(node).of(node.body) if node.binder in ON_THEIR_DOMAIN else []
        return [c.holds for c in found if _narrows(node, c)]

    def _within(self, node: Bind) -> "Conditions":
        kept = {i: dim for i, dim in self.ranges.items() if node.var not in i.free | dim.free}
        if isinstance(node.domain, Apply) and node.domain.op == Op.RANGE and node.domain.args[0] == num(1):
            kept[node.var] = node.domain.args[1]
        return self if kept == self.ranges else Conditions(kept)

    def _collect(self, expr: Expr, moving: tuple[Var, ...]) -> Iterator[Condition]:
        match expr:
            case Named(body=body):
                yield from self.of(body, moving)
            case Bind():
                yield from self.of(expr.domain, moving)
                yield from self._binder(expr, moving)
            case Apply(Op.CASES, args):
                earlier: list[Expr] = []
                for guard, value in zip(args[::2], args[1::2], strict=True):
                    yield from _under(conjunction(earlier), self.of(guard))
                    taken = conjunction(earlier + [guard] * (guard != TRUE))
                    # Under a sum, the branch for i ≠ j is added over all i, and its j-th term taken away.
                    on_indices = any(_is_index_test(t) and not t.free.isdisjoint(self.ranges) for t in args[::2])
                    yield from _under(taken, self.of(value, moving), firm=on_indices)
                    earlier.append(apply(Op.NOT, guard))
                if TRUE not in args[::2]:
                    yield Condition(apply(Op.OR, *args[::2]))
            case Apply(Op.AND | Op.IMPLIES, args):
                # A chain's earlier links are claims, and guard nothing.
                for k, arg in enumerate(args):
                    guards = [g for g in args[:k] if set(g.children).isdisjoint(arg.children[:1]) or expr.op != Op.AND]
                    yield from _under(conjunction(guards), self.of(arg))
            case Apply(Op.EQ, sides) if optimum := next(filter(_is_optimum, sides), None):
                # To prove that an optimum has a value is to prove that it exists.
                own = _attained(node) if isinstance(node := meaning(optimum), Bind) else _unique(node.children[0])
                yield from (c for side in sides for c in self.of(side) if c.holds != own)
            case _:
                for child in expr.children:
                    yield from self.of(child, moving)
                if isinstance(expr, Apply):
                    yield from self._operator(expr, not expr.free.isdisjoint(moving))

    def _operator(self, node: Apply, moved: bool) -> Iterator[Condition]:
        match node.op, node.args:
            case Op.DIV, (_, below) if not rational(below):
                yield Condition(_nonzero(below))
            case Op.LOG, (arg,):
                yield Condition(apply(Op.GT, arg, _ZERO))
            case Op.SQRT, (arg,):
                yield Condition(apply(Op.GT if moved else Op.GE, arg, _ZERO))
            case Op.FACTORIAL, (arg,):
                yield Condition(apply(Op.GE, arg, _ZERO) if is_integer(arg) else apply(Op.GT, arg, num(-1)))
            case Op.POW, (base, exponent):
                value = rational(exponent)
                if value is None and is_integer(exponent) and exponent.shape == base.shape == SCALAR:
                    yield Condition(apply(Op.OR, apply(Op.GE, exponent, _ZERO), _nonzero(base)))
                elif value is None:
                    yield Condition(apply(Op.GT, base, _ZERO), necessary=False)
                elif value.denominator > 1:
                    yield Condition(apply(Op.GT if moved or value < 0 else Op.GE, base, _ZERO))
                elif value < 0:
                    yield Condition(_nonzero(base))
            case Op.INVERSE, (matrix,):
                yield _invertible(matrix)
            case Op.DET, (matrix,) if moved:
                yield Condition(_invertible(matrix).holds, necessary=False, firm=True)
            case Op.MATRIX_POWER, (matrix, exponent) if (value := rational(exponent)) is not None:
                if value.denominator > 1:
                    yield Condition(apply(Op.SUCCEQ, matrix, _zeros(matrix)), firm=True)
                if value < 0:
                    yield _invertible(matrix)
            case Op.EIG_MIN | Op.EIG_MAX, (matrix,):
                yield Condition(apply(Op.EQ, matrix, apply(Op.TRANSPOSE, matrix)), firm=True)
            case Op.EXPECT, _:
                yield Condition(_finite(node))
            case Op.THE, (members,):
                yield Condition(_unique(members), firm=True)
            case Op.ENTRY | Op.ROW | Op.COLUMN | Op.AT, (value, *places):
                rows, cols = value.shape
                across = node.op == Op.COLUMN or (node.op != Op.ROW and len(places) == 1 and rows == 1)
                for place, dim in zip(places, (cols,) if across else (rows, cols), strict=False):
                    if not self._in_range(place, dim):
                        yield Condition(apply(Op.IN, place, indices(dim)))

    def _in_range(self, place: Expr, dim: Dim) -> bool:
        return self.ranges.get(place) == size(dim) or (place == num(1) and isinstance(dim, int | Var))

    def _binder(self, node: Bind, moving: tuple[Var, ...]) -> Iterator[Condition]:
        inner, var = self._within(node), node.var
        if node.binder in (Binder.DERIVATIVE, Binder.SUBDIFFERENTIAL):
            point = {var: node.domain.children[0]}
            for found in inner.of(node.body, (*moving, var)):
                yield found.map(lambda p: substitute(p, point))
            if node.binder == Binder.DERIVATIVE:
                smooth = Call(DIFFERENTIABLE, (node,), sort=Sort.TRUTH)
                for kink in _kinks(node.body, var, node.domain.children[1:]):
                    yield Condition(substitute(kink, point), unless=smooth, necessary=False)
            return
        if node.binder in (Binder.LIMIT, Binder.INTEGRAL) or (
            node.binder in _FOLDS and apply(Op.INFINITY) in node.domain.children
        ):
            yield Condition(_finite(node))
            yield from (c for c in inner.of(node.body) if var not in c.holds.free)
            return
        # A sum over k ≠ j is the whole sum less its j-th term, which must therefore exist.
        excludes = node.binder in _FOLDS and _is_index_test(node.where)
        found_inside = [c for c in inner.of(node.body, moving) if not _narrows(node, c)]
        for found in [*inner.of(node.where), *found_inside]:
            if var not in found.holds.free and (found.unless is None or var not in found.unless.free):
                sure = node.where == TRUE and _nonempty(node)
                yield found.map(lambda p: p, exact=sure)
                continue
            in_range = isinstance(found.holds, Apply) and found.holds.op == Op.IN
            guarded = found in found_inside and not found.firm and (in_range or not excludes)
            where = node.where if guarded else TRUE
            yield found.map(lambda p, w=where: _for_all(node, p, w), exact=guarded or node.where == TRUE)
        if node.binder in _OPTIMA[:4] and not (node.where == TRUE and _nonempty(node) and var.integer):
            yield Condition(_attained(node), firm=True)


def _is_index_test(statement: Expr) -> bool:
    """Whether some part of it compares integers alone."""
    tests = (part for part in walk(statement) if isinstance(part, Apply) and part.op in RELATIONS)
    return any(all(var.integer for var in test.free) for test in tests)


def _narrows(node: Bind, found: Condition) -> bool:
    return node.binder in ON_THEIR_DOMAIN and not node.var.integer and node.var in found.holds.free and found.necessary


def _nonempty(node: Bind) -> bool:
    match node.domain:
        case Apply(Op.RANGE, (Num(low), Var())):
            return low <= 1
        case Apply(Op.RANGE, (Num(low), Num(high))):
            return low <= high
        case Apply(Op.REALS):
            return True
    return False


def _for_all(node: Bind, statement: Expr, where: Expr) -> Expr:
    return bind(Binder.FORALL, node.var, node.domain, statement, where) if node.var in statement.free else statement


def _is_optimum(expr: Expr) -> bool:
    match meaning(expr):
        case Bind(binder, var):
            return binder in _OPTIMA[:4] and not var.integer
        case Apply(op):
            return op == Op.THE
    return False


def _unique(members: Expr) -> Expr:
    return apply(Op.EQ, apply(Op.CARD, meaning(members)), num(1))


def _attained(node: Bind) -> Expr:
    domain = node.domain.body if isinstance(node.domain, Named) else node.domain
    listed = domain.domain if isinstance(domain, Bind) and domain.binder == Binder.SET else domain
    if isinstance(listed, Apply) and listed.op in (Op.RANGE, Op.FINITE) and apply(Op.INFINITY) not in listed.args:
        return bind(Binder.EXISTS, node.var, node.domain, node.where)
    return _finite(node)


def _finite(node: Expr) -> Expr:
    return apply(Op.LT, apply(Op.ABS, node), apply(Op.INFINITY))


def _invertible(matrix: Expr) -> Condition:
    return Condition(_nonzero(matrix if matrix.shape == SCALAR else apply(Op.DET, matrix)), firm=True)


def _kinks(expr: Expr, var: Var, at: tuple[Expr, ...] = ()) -> list[Expr]:
    """Statements that keep a point away from every kink and jump in `var`, or in its entry `at`."""
    if var not in expr.free:
        return []
    match expr:
        case Named(body=body):
            return _kinks(body, var, at)
        case Apply(Op.POW, (Apply(Op.ABS, (arg,)) | Apply(Op.NORM, (arg, Num(2))), Num(value))) if value % 2 == 0:
            return _kinks(arg, var, at)
        case Apply(Op.NORM, (arg, Num(1))) | Apply(Op.ABS, (Apply(Op.ENTRY, (arg, *_)),)) if at and arg == var:
            return [_nonzero(apply(Op.ENTRY, var, *at))]
        case Bind(Binder.DERIVATIVE | Binder.SUBDIFFERENTIAL):
            point = {expr.var: expr.domain.children[0]}
            inner = _kinks(expr.body, expr.var) + (_kinks(expr.body, var) if var != expr.var else [])
            return _kinks(expr.domain, var) + [substitute(kink, point) for kink in inner]
        case Bind():
            inner = _kinks(expr.where, var, at) + _kinks(expr.body, var, at) if var != expr.var else []
            return _kinks(expr.domain, var) + [_for_all(expr, kink, TRUE) for kink in inner]
    found = [kink for child in expr.children for kink in _kinks(child, var, at)]
    match expr:
        case Apply(Op.NORM, (arg, Num(2))):
            found.append(apply(Op.NE, arg, _zeros(arg)))
        case Apply(Op.ABS | Op.SIGN | Op.NORM, (arg, *_)):
            found.append(_nonzero(arg))
        case Apply(Op.MAX | Op.MIN | Op.EQ | Op.NE | Op.LT | Op.LE | Op.GT | Op.GE, args):
            found += [_apart(a, b) for k, a in enumerate(args) for b in args[k + 1 :]]
        case Apply(Op.IN, (arg, members)):
            ends = [end for part in walk(members) if isinstance(part, Apply) for end in part.args[:2]]
            found += [_apart(arg, e) for e in ends if e.sort == Sort.VALUE and apply(Op.INFINITY) not in walk(e)]
    return found


def _apart(a: Expr, b: Expr) -> Expr:
    if a.shape == b.shape == SCALAR:
        return apply(Op.NE, a, b)
    large, small = (a, b) if a.shape != SCALAR else (b, a)
    if small == _ZERO:
        return _nonzero(large)
    ones = apply(Op.ONES, size(large.shape.rows), size(large.shape.cols))
    return _nonzero(minus(large, small if small.shape == large.shape else apply(Op.MUL, small, ones)))
