"""Subdifferentials of convex functions.

A kinked term is a maximum of linear ones: |u| = max s·u over |s| ≤ 1. Its subgradients are the gradients of s·u for the
multipliers s that attain the maximum.
"""

from dataclasses import dataclass, field

from proofs.derivations.engine.derivatives import gradient, prepared
from proofs.derivations.engine.facts import NO_FACTS, Facts, NoClosedFormError, bounds_in
from proofs.derivations.engine.kinks import is_continuous
from proofs.derivations.engine.minimisers import new_index
from proofs.derivations.engine.results import subdifferential_of
from proofs.derivations.engine.sums import extent
from proofs.derivations.engine.tidying import entry, matrix_form, tidy
from proofs.derivations.engine.words import flipped
from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Expr,
    Num,
    Op,
    Shape,
    Var,
    apply,
    bind,
    conjunction,
    cube,
    indices,
    is_op,
    minus,
    num,
    space,
    times,
    variables,
    walk,
    zeros,
)
from proofs.language import Text

_LETTERS = ("s", "u", "v", "z", "g", r"\xi", r"\zeta", r"\omega")


@dataclass(frozen=True)
class Multiplier:
    """It runs over the members of `domain` that meet `where`. `norm` is the norm that it stands for, if any."""

    var: Var
    domain: Expr
    where: Expr = TRUE
    norm: Expr | None = None

    @property
    def is_box(self) -> bool:
        return is_op(self.domain, Op.CUBE, Op.INTERVAL)


def is_differentiable(function: Expr, var: Var, facts: Facts = NO_FACTS) -> bool:
    try:
        return is_continuous(function, var, facts) and is_continuous(gradient(function, var, facts), var, facts)
    except NoClosedFormError:
        return False


def new_letter(shape: Shape, *formulas: Expr, letters: tuple[str, ...] = _LETTERS) -> Var:
    taken = {var.name for var in variables(*formulas)}
    taken |= {node.var.name for formula in formulas for node in walk(formula) if isinstance(node, Bind)}
    names = [letter + "'" * primes for primes in range(len(taken) + 1) for letter in letters]
    return Var(next(name for name in names if name not in taken), shape=shape)


def implies(premise: Expr, conclusion: Expr) -> Expr:
    return apply(Op.IMPLIES, premise, conclusion)


def _box(low: int, shape: Shape) -> Expr:
    return cube(apply(Op.INTERVAL, num(low), num(1), TRUE, TRUE), shape)


def _is_sign(multiplier: Expr, value: Expr) -> Expr:
    return implies(apply(Op.NE, value, num(0)), apply(Op.EQ, multiplier, apply(Op.SIGN, value)))


def pairing(multiplier: Expr, value: Expr) -> Expr:
    product = times(multiplier if value.shape == SCALAR else flipped(multiplier), value)
    return product if product.shape == SCALAR else apply(Op.TRACE, product)


def _is_linear(term: Expr, var: Var) -> bool:
    """Whether the term is a sum, an opposite, or a constant multiple."""
    match term:
        case Apply(Op.MUL, (left, right)):
            return left.shape == SCALAR and var not in left.free & right.free
        case Apply(Op.DIV, (_, bottom)):
            return var not in bottom.free
    return is_op(term, Op.ADD, Op.NEG)


@dataclass
class _Linearised:
    """The function with a multiplier in place of each kink."""

    function: Expr
    var: Var
    facts: Facts
    multipliers: list[Multiplier] = field(default_factory=list)

    def letter(self, shape: Shape) -> Var:
        return new_letter(shape, self.function, *self.facts.hypotheses, *(m.var for m in self.multipliers))

    def of(self, term: Expr, over: Bind | None = None) -> Expr | None:
        """None if the term, which is under the sum `over`, has a kink of no known kind."""
        var = self.var
        if var not in term.free or is_differentiable(term, var, self.facts):
            return term
        match term:
            case Apply(Op.ABS | Op.NORM | Op.MAX, args) if not all(map(self._is_smooth, args)):
                pass  # a kink inside a kink
            case Apply(op, args) if _is_linear(term, var):
                parts = [self.of(arg, over) for arg in args]
                return None if None in parts else apply(op, *filter(None, parts))
            case Bind(Binder.SUM, index, domain, _, body) if over is None and extent(term) is not None:
                count = len(self.multipliers)
                if (inner := self.of(body, term)) is not None:
                    return bind(Binder.SUM, index, domain, inner)
                del self.multipliers[count:]
            case Apply(Op.ABS, (value,)) | Apply(Op.NORM, (value, _)) if value.shape == SCALAR:
                s, at = self._indexed(over)
                self._add(s, -1, _is_sign(at, tidy(value, self.facts)), over, apply(Op.NORM, value, num(1)))
                return times(value, at)
            case Apply(Op.MAX, (first, second)):
                first, second = (second, first) if var not in first.free else (first, second)
                s, at = self._indexed(over)
                ends = [
                    implies(apply(op, first, second), apply(Op.EQ, at, num(end)))
                    for op, end in ((Op.GT, 1), (Op.LT, 0))
                ]
                self._add(s, 0, conjunction(ends), over, None)
                return apply(Op.ADD, second, times(minus(first, second), at))
            case Apply(Op.NORM, (value, Num(1))) if over is None and value.shape.cols == 1:
                s, j = self.letter(value.shape), new_index(self.function)
                signs = _is_sign(apply(Op.ENTRY, s, j), entry(value, j, self.facts))
                self.multipliers.append(
                    Multiplier(s, _box(-1, s.shape), bind(Binder.FORALL, j, indices(s.shape.rows), signs), term)
                )
                return pairing(s, value)
            case Apply(Op.NORM, (value, Num(2))) if over is None:
                s = self.letter(value.shape)
                aligned = implies(apply(Op.NE, value, zeros(value.shape)), apply(Op.EQ, s, apply(Op.DIV, value, term)))
                inside = apply(Op.LE, apply(Op.NORM, s, num(2)), num(1))
                self.multipliers.append(Multiplier(s, space(s.shape), conjunction([inside, aligned]), term))
                return pairing(s, value)
        if over is not None:
            return None
        s = self.letter(var.shape)
        self.multipliers.append(Multiplier(s, subdifferential_of(term, var)))
        return pairing(s, var)

    def _is_smooth(self, part: Expr) -> bool:
        return part.shape != SCALAR or self.var not in part.free or is_differentiable(part, self.var, self.facts)

    def _indexed(self, over: Bind | None) -> tuple[Var, Expr]:
        s = self.letter(SCALAR if over is None else Shape(extent(over) or 1, 1))
        return s, s if over is None else apply(Op.ENTRY, s, over.var)

    def _add(self, s: Var, low: int, where: Expr, over: Bind | None, norm: Expr | None) -> None:
        if over is not None:
            where = bind(Binder.FORALL, over.var, over.domain, where)
            is_column = self.var.shape.cols == 1
            own = is_column and norm is not None and norm.children[0] == apply(Op.ENTRY, self.var, over.var)
            norm = apply(Op.NORM, self.var, num(1)) if own else None
        self.multipliers.append(Multiplier(s, _box(low, s.shape), where, norm))


def subgradient(function: Expr, var: Var, facts: Facts, matrices: bool) -> tuple[Expr, list[Multiplier]]:
    """Any subgradient, in terms of multipliers."""
    # At a bound the function goes on outside the constraints, and may have a kink there.
    strict = [part for part in facts.about(var) if not is_closed(part, var)]
    facts = facts.without(var).assuming(*strict)
    linearised = _Linearised(function, var, facts)
    slope = gradient(linearised.of(prepared(function, var)) or function, var, facts.naming(function))
    return matrix_form(slope, facts) if matrices else slope, linearised.multipliers


def is_closed(constraint: Expr, var: Var) -> bool:
    """Whether a minimiser may lie on the edge of the constraint."""
    if is_op(constraint, Op.LT, Op.GT, Op.NE, Op.SUCC) or (
        Facts((constraint,)).symmetric == {var} and is_op(constraint, Op.EQ)
    ):
        return False
    bounds = [bound for bound in bounds_in(constraint) if var in bound.subject.free]
    return not bounds or not all(bound.strict for bound in bounds)


def subdifferential(function: Expr, var: Var, facts: Facts = NO_FACTS, matrices: bool = False) -> Expr:
    return set_of(*subgradient(function, var, facts, matrices), function, *facts.hypotheses)


def set_of(slope: Expr, multipliers: list[Multiplier], *avoid: Expr) -> Expr:
    match multipliers:
        case [only] if slope == only.var and isinstance(only.domain, Bind):
            raise NoClosedFormError(
                Text("the kinks are of no known kind", "les points anguleux ne sont pas d’un type connu")
            )
        case []:
            return apply(Op.FINITE, slope)
        case [only]:
            return bind(Binder.SET, only.var, only.domain, slope, only.where)
    member = new_letter(slope.shape, slope, *avoid)
    return bind(Binder.SET, member, space(slope.shape), member, for_some(multipliers, apply(Op.EQ, member, slope)))


def for_some(multipliers: list[Multiplier], statement: Expr) -> Expr:
    for each in reversed(multipliers):
        statement = bind(
            Binder.EXISTS,
            each.var,
            each.domain,
            statement if each.where == TRUE else conjunction([each.where, statement]),
        )
    return statement
