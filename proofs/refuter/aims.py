"""Where to look: the premises of a claim, and the borders at which its sides or its hypotheses may turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    Sort,
    apply,
    conjunction,
    conjuncts,
    is_op,
    meaning,
    num,
    variables,
    walk,
    zeros,
)
from proofs.refuter.arithmetic.scalars import ALLOWED

MAX_BORDERS = 14


@dataclass(frozen=True)
class Goal:
    """A claim with its leading ∀ and ⇒ taken off: `conclusion` must hold wherever the `premises` do."""

    premises: tuple[Expr, ...]
    conclusion: Expr

    @property
    def formula(self) -> Expr:
        return apply(Op.IMPLIES, conjunction(self.premises), self.conclusion) if self.premises else self.conclusion


def opened(claim: Expr, hypotheses: Sequence[Expr]) -> Goal:
    premises: list[Expr] = []
    while True:
        match meaning(claim):
            case Apply(Op.IMPLIES, (premise, claim)):
                premises.append(premise)
            case Bind(Binder.FORALL, var, domain, where, body) if _is_new(var.name, claim, *premises, *hypotheses):
                premises += [apply(Op.IN, var, domain), *([] if where == TRUE else [where])]
                claim = body
            case _:
                return Goal(tuple(premises), claim)


def _is_new(name: str, *formulas: Expr) -> bool:
    return all(var.name != name for var in variables(*formulas))


def antecedents(conclusion: Expr) -> list[Expr]:
    """The conditions that have to be met for the rest of a statement to be put to the test."""
    found: list[Expr] = []
    for part in map(meaning, conjuncts(conclusion)):
        match part:
            case Apply(Op.IMPLIES, (premise, _)):
                found.append(premise)
            case Apply(Op.IFF, sides):
                found += sides
    return found


def _ties(node: Expr, is_hypothesis: bool) -> Iterator[tuple[Expr, Expr]]:
    if not isinstance(node, Apply) or not node.args or node.args[0].sort is not Sort.VALUE:
        return
    first = node.args[0]
    if node.op in ALLOWED and first.shape == node.args[1].shape:
        if not is_hypothesis or node.op in (Op.LE, Op.GE):
            yield first, node.args[1]
    elif node.op in (Op.ABS, Op.SIGN, Op.NORM, Op.SQRT) and not is_hypothesis:
        yield first, zeros(first.shape)
    elif node.op in (Op.MAX, Op.MIN) and len(node.args) > 1 and first.shape == node.args[1].shape:
        yield first, node.args[1]
    elif node.op is Op.IN and isinstance(whole := meaning(node.args[1]), Apply) and whole.op is Op.INTERVAL:
        yield from (
            (first, end) for end, included in zip(whole.args[:2], whole.args[2:], strict=True) if included == TRUE
        )


def borders(goal: Goal, hypotheses: Sequence[Expr]) -> list[Expr]:
    """Equations that chance would seldom meet."""
    claim = goal.formula
    free = claim.free.union(*(hypothesis.free for hypothesis in hypotheses))
    # Where the two sides of a claimed equation agree is no border.
    settled = [part for part in map(meaning, conjuncts(goal.conclusion)) if is_op(part, Op.EQ)]
    pairs = [
        pair
        for formula in (claim, *hypotheses)
        for node in walk(formula)
        if node.free and node.free <= free and node not in settled and not any(var.random for var in node.free)
        for pair in _ties(node, formula is not claim)
    ]
    finite = [pair for pair in dict.fromkeys(pairs) if not any(_is_infinite(side) for side in pair)]
    return [apply(Op.EQ, *pair) for pair in finite[:MAX_BORDERS]]


def _is_infinite(side: Expr) -> bool:
    return any(is_op(node, Op.INFINITY) for node in (side, *side.children))


def near_borders(goal: Goal, hypotheses: Sequence[Expr]) -> list[Expr]:
    """Equations that put a comparison in a hypothesis or in a condition just off its border, on each side."""
    conditions = [*hypotheses, *goal.premises, *antecedents(goal.conclusion)]
    pairs = [
        (part.args[0], part.args[1])
        for part in map(meaning, conjuncts(*conditions))
        if isinstance(part, Apply)
        and part.op in (Op.LT, Op.LE, Op.GT, Op.GE)
        and not any(var.random for var in part.free)
    ]
    for part in map(meaning, conjuncts(*conditions)):
        if (
            isinstance(part, Apply)
            and part.op is Op.IN
            and isinstance(whole := meaning(part.args[1]), Apply)
            and whole.op is Op.INTERVAL
        ):
            pairs += [(part.args[0], end) for end in whole.args[:2]]
    scalar = [pair for pair in dict.fromkeys(pairs) if all(s.shape == SCALAR and not _is_infinite(s) for s in pair)]
    return [
        apply(Op.EQ, left, apply(Op.ADD, right, num(Fraction(side, 10**digits))))
        for digits in (3, 12)
        for left, right in scalar[: MAX_BORDERS // 2]
        for side in (1, -1)
    ]
