"""What a move may take for granted, and how it says that it cannot go on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from proofs import tactics
from proofs.budget import at_most
from proofs.formula import (
    TRUE,
    Apply,
    Bind,
    Binder,
    Expr,
    Named,
    Num,
    Op,
    Problem,
    Var,
    apply,
    conjuncts,
    is_binder,
    is_op,
    meaning,
    num,
    variables,
    walk,
)
from proofs.kernel import Theorem
from proofs.language import Text

# In steps. A move asks many questions to which the answer is no, and must not wait long for it.
SIDE_PROOF = 60_000
SHORT_PROOF = 250_000


class NoClosedFormError(Exception):
    """The move has no result that a formula can state."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.en)
        self.text = text


class Bound(NamedTuple):
    """Every entry of `subject` lies above `value`, or below it."""

    subject: Expr
    above: bool
    strict: bool
    value: Expr


@dataclass(frozen=True)
class Facts:
    """The hypotheses, and the uses of definitions (`R_j`, `σ(t)`) that results should be written with."""

    hypotheses: tuple[Expr, ...] = ()
    names: tuple[Expr, ...] = ()

    def assuming(self, *hypotheses: Expr) -> "Facts":
        return replace(self, hypotheses=tuple(dict.fromkeys((*self.hypotheses, *hypotheses))))

    def naming(self, formula: Expr) -> "Facts":
        used = [node for node in walk(formula) if isinstance(node, Named)]
        return replace(self, names=tuple(dict.fromkeys((*self.names, *used))))

    def about(self, var: Var) -> tuple[Expr, ...]:
        """The hypotheses that constrain `var`."""
        return tuple(part for part in self.parts if var in part.free)

    def without(self, var: Var) -> "Facts":
        return replace(self, hypotheses=tuple(part for part in self.parts if var not in part.free))

    def prove(self, claim: Expr, steps: int = SHORT_PROOF) -> Theorem | None:
        with at_most(steps):
            return tactics.prove(Problem(claim, self.hypotheses))
        return None

    def imply(self, claim: Expr) -> bool:
        theorem = self.prove(claim, SIDE_PROOF)
        return theorem is not None and not theorem.conditions

    @cached_property
    def parts(self) -> tuple[Expr, ...]:
        return tuple(part for hypothesis in self.hypotheses for part in conjuncts(hypothesis))

    @cached_property
    def bounds(self) -> tuple[Bound, ...]:
        return tuple(bound for part in self.parts for bound in bounds_in(part))

    @cached_property
    def dimensions(self) -> frozenset[Expr]:
        return frozenset(dim for var in variables(*self.parts) for dim in var.shape if isinstance(dim, Var))

    @cached_property
    def signs(self) -> frozenset[Expr]:
        """The letters whose entries are all ±1."""
        found = set()
        for part in self.parts:
            match part.body if is_binder(part, Binder.FORALL) else part:
                case Apply(Op.IN, (member, Apply(Op.CUBE, (Apply(Op.FINITE, values), *_)) | Apply(Op.FINITE, values))):
                    if set(values) <= {num(1), num(-1), apply(Op.NEG, num(1))}:
                        found.add(whole_of(member))
        return frozenset(found)

    @cached_property
    def symmetric(self) -> frozenset[Expr]:
        found: set[Expr] = set()
        for part in self.parts:
            match part:
                case Apply(Op.SUCC | Op.SUCCEQ, sides):
                    found.update(sides)
                case Apply(Op.EQ, (Apply(Op.TRANSPOSE, (a,)), b) | (b, Apply(Op.TRANSPOSE, (a,)))) if a == b:
                    found.add(a)
        return frozenset(found)


NO_FACTS = Facts()


def bounds_in(statement: Expr) -> Iterator[Bound]:
    match meaning(statement):
        case Apply(Op.AND, parts):
            for part in parts:
                yield from bounds_in(part)
        case Apply(Op.LT | Op.LE as op, (Apply(Op.ABS, (inner,)) | Apply(Op.NORM, (inner, Apply(Op.INFINITY))), reach)):
            yield Bound(inner, True, op == Op.LT, apply(Op.NEG, reach))
            yield Bound(inner, False, op == Op.LT, reach)
        case Apply(Op.LT | Op.LE | Op.GT | Op.GE as op, (left, right)):
            above, strict = op in (Op.GT, Op.GE), op in (Op.LT, Op.GT)
            for subject, side, value in ((left, above, right), (right, not above, left)):
                yield Bound(subject, side, strict, num(0) if is_op(value, Op.ZEROS) else value)
        case Apply(Op.IN, (member, members)):
            yield from _bounds_of_members(member, meaning(members))
        case Bind(Binder.FORALL, index, _, where, body) if where == TRUE:
            for bound in bounds_in(body):
                if is_op(bound.subject, Op.ENTRY) and index in bound.subject.children[1:]:
                    value = bound.value
                    if is_op(value, Op.ENTRY) and value.children[1:] == (index,):
                        value = value.children[0]
                    if index not in value.free:
                        yield bound._replace(subject=bound.subject.children[0], value=value)
                elif index not in bound.subject.free | bound.value.free:
                    yield bound


def _bounds_of_members(member: Expr, members: Expr) -> Iterator[Bound]:
    match members:
        case Apply(Op.CUBE, (entries, _, _)):
            yield from _bounds_of_members(member, meaning(entries))
        case Apply(Op.INTERVAL | Op.RANGE, (low, high, *included)):
            for end, above, closed in zip((low, high), (True, False), included or (TRUE, TRUE), strict=True):
                if not any(is_op(node, Op.INFINITY) for node in walk(end)):
                    yield Bound(member, above, closed != TRUE, end)
        case Apply(Op.FINITE, values) if values and all(isinstance(value, Num) for value in values):
            numbers = [value.value for value in values if isinstance(value, Num)]
            yield Bound(member, True, False, num(min(numbers)))
            yield Bound(member, False, False, num(max(numbers)))


def whole_of(expr: Expr) -> Expr:
    """The vector or matrix of which this is an entry; else the formula itself."""
    return expr.children[0] if is_op(expr, Op.ENTRY) else expr
