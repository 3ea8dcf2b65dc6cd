"""Where to look: the premises of a claim, and the borders at which its sides or its hypotheses may turn."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    conjuncts,
    fresh,
    is_binder,
    is_op,
    meaning,
    num,
    random_letters,
    substitute,
    variables,
    walk,
    zeros,
)
from proofs.refuter.arithmetic.scalars import ALLOWED
from proofs.refuter.confirming.constraints import dimensions
from proofs.refuter.meaning.frames import is_over_indices

MAX_BORDERS = 14
_QUANTIFIERS = (Binder.FORALL, Binder.EXISTS)


@dataclass(frozen=True)
class Goal:
    """A claim with its leading ∀ and ⇒ taken off: `conclusion` must hold wherever the `premises` do."""

    premises: tuple[Expr, ...]
    conclusion: Expr

    @property
    def formula(self) -> Expr:
        return apply(Op.IMPLIES, conjunction(self.premises), self.conclusion) if self.premises else self.conclusion


def opened(claim: Expr, hypotheses: Sequence[Expr]) -> Goal:
    """A ∀ that the claim asserts becomes a free letter, which the whole search can then move."""
    taken = {var.name for var in variables(claim, *hypotheses)}

    def freed(node: Bind) -> tuple[list[Expr], Expr] | None:
        """The conditions on the new letter, and the body in terms of it."""
        var, where, body = node.var, node.where, node.body
        sizes = {size.name for each in walk(node) for size in dimensions(each)}
        if var.name in sizes or is_op(body, Op.UNDER):
            return None
        if var.name in taken:
            written = {each.name for formula in (claim, *hypotheses) for each in walk(formula) if isinstance(each, Var)}
            var = fresh(var, *map(Var, taken | written))
            where, body = (substitute(part, {node.var: var}) for part in (where, body))
        taken.add(var.name)
        return [apply(Op.IN, var, node.domain), *([] if where == TRUE else [where])], body

    def goal_of(statement: Expr, leading: bool) -> Goal:
        """Inside a connective, a ∀ over indices is left as it is: the evaluator goes through them all."""
        premises: list[Expr] = []
        match node := _universal(statement):
            case Apply(Op.IMPLIES, (premise, conclusion)):
                premises = [premise]
            case Bind(Binder.FORALL) if (leading or not is_over_indices(node)) and (found := freed(node)):
                premises, conclusion = found
            case Apply(Op.AND | Op.OR as op, parts) if any(is_binder(each, *_QUANTIFIERS) for each in walk(node)):
                return Goal((), apply(op, *(goal_of(part, False).formula for part in parts), span=node.span))
            case _:
                return Goal((), statement)
        rest = goal_of(conclusion, leading)
        return Goal((*premises, *rest.premises), rest.conclusion)

    return goal_of(claim, leading=True)


def _universal(statement: Expr) -> Expr:
    """¬∃x P as ∀x ¬P."""
    match meaning(statement):
        case Apply(Op.NOT, (inner,)) if is_binder(node := meaning(inner), Binder.EXISTS):
            return bind(Binder.FORALL, node.var, node.domain, apply(Op.NOT, node.body), node.where, statement.span)
        case node:
            return node


def equivalences(conclusion: Expr) -> list[Expr]:
    """One side of each equivalence, which has to be seen false as well as true."""
    return [part.args[0] for part in map(meaning, conjuncts(conclusion)) if is_op(part, Op.IFF)]


def alternatives(conditions: Sequence[Expr]) -> list[Expr]:
    """The parts of each `or` among the conditions, of which chance might meet only the widest."""
    return [each for part in map(meaning, conjuncts(*conditions)) if is_op(part, Op.OR) for each in part.args]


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
    elif node.op is Op.POW and is_op(meaning(first), Op.ADD) and first.shape == SCALAR and not is_hypothesis:
        yield first, num(0)
    elif node.op in (Op.MAX, Op.MIN) and len(node.args) > 1:
        yield from (pair for pair in combinations(node.args, 2) if pair[0].shape == pair[1].shape)
    elif node.op is Op.IN and isinstance(whole := meaning(node.args[1]), Apply) and whole.op is Op.INTERVAL:
        yield from (
            (first, end) for end, included in zip(whole.args[:2], whole.args[2:], strict=True) if included == TRUE
        )


def real_powers(goal: Goal) -> list[tuple[Expr, Expr]]:
    """The base and the exponent of each power that has a value at a negative base only if the exponent is whole."""
    powers = dict.fromkeys(node for node in walk(goal.formula) if is_op(node, Op.POW) and node.shape == SCALAR)
    sides = (node.args for node in powers if node.free <= goal.formula.free and not random_letters(node))
    real = [(base, power) for base, power in sides if base.free and not all(var.integer for var in power.free)]
    return real[:MAX_BORDERS]


def negative_bases(base: Expr, power: Expr, whole: int) -> list[Expr]:
    """Any negative base, a large one and a small one, at this value of the exponent."""
    places = [apply(Op.LT, base, num(0)), *(apply(Op.EQ, base, num(x)) for x in (-30, Fraction(-1, 30)))]
    return [conjunction([apply(Op.EQ, power, num(whole)), place]) for place in places]


def borders(goal: Goal, hypotheses: Sequence[Expr]) -> list[Expr]:
    """Equations that chance would seldom meet."""
    return [apply(Op.EQ, *pair) for pair in compared(goal, hypotheses) if not random_letters(*pair)]


def compared(goal: Goal, hypotheses: Sequence[Expr]) -> list[tuple[Expr, Expr]]:
    """The pairs of values whose order matters."""
    claim = goal.formula
    free = claim.free.union(*(hypothesis.free for hypothesis in hypotheses))
    # Where the two sides of a claimed equation agree is no border.
    settled = [part for part in map(meaning, conjuncts(goal.conclusion)) if is_op(part, Op.EQ)]
    pairs = [
        pair
        for formula in (claim, *hypotheses)
        for node in walk(formula)
        if node.free and node.free <= free and node not in settled
        for pair in _ties(node, formula is not claim)
    ]
    finite = [pair for pair in dict.fromkeys(pairs) if not any(_is_infinite(side) for side in pair)]
    return sorted(finite, key=lambda pair: bool(random_letters(*pair)))[:MAX_BORDERS]


def _is_infinite(side: Expr) -> bool:
    return any(is_op(node, Op.INFINITY) for node in (side, *side.children))


def near_borders(goal: Goal, hypotheses: Sequence[Expr]) -> list[Expr]:
    """Equations that put a comparison in a hypothesis or in a condition just off its border, on each side."""
    conditions = [*hypotheses, *goal.premises, *antecedents(goal.conclusion)]
    pairs = [
        (part.args[0], part.args[1])
        for part in map(meaning, conjuncts(*conditions))
        if isinstance(part, Apply) and part.op in (Op.LT, Op.LE, Op.GT, Op.GE) and not random_letters(part)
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
