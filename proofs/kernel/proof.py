"""From a problem to a Theorem, by a tactic that the kernel need not trust."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from proofs.budget import at_most, spend
from proofs.formula import (
    TRUE,
    Apply,
    Call,
    Expr,
    Num,
    Op,
    Problem,
    Shape,
    ShapeError,
    Sort,
    Var,
    apply,
    conjuncts,
    dimension,
    meaning,
    num,
    size,
    substitute,
    variables,
    walk,
)
from proofs.kernel.conditions import Condition, Conditions
from proofs.kernel.context import Context, Tactic
from proofs.kernel.logic import NO
from proofs.kernel.memory import remembering
from proofs.kernel.statements import Side
from proofs.kernel.terms import UnsupportedError
from proofs.kernel.theorem import Theorem, certify
from proofs.library.axioms import Axiom

# A condition that is not proved this quickly is listed, which is true all the same.
CONDITION_STEPS, SMOOTHNESS_STEPS = 20_000, 300_000


class Instance(NamedTuple):
    axiom: Axiom
    values: dict[Var, Expr]


def _start(problem: Problem, hypotheses: list[Expr]) -> Context:
    nodes = [node for formula in (problem.claim, *hypotheses) for node in walk(formula)]
    spend(len(nodes))
    shapes = {node.shape: None for node in nodes if isinstance(node, Var | Call)}
    ranges = {}
    for hypothesis in hypotheses:
        match hypothesis:
            case Apply(Op.IN, (place, Apply(Op.RANGE, (low, high)))) if low == num(1):
                ranges[place] = high
    return Context.start([dim for shape in shapes for dim in shape if isinstance(dim, Var)], Conditions(ranges))


def _is_met(context: Context, condition: Condition, tactic: Tactic) -> bool:
    for way in filter(None, (condition.unless, condition.holds)):
        goal = context.reader.statement(way, {}, Side.GOAL)
        with suppress(UnsupportedError), at_most(CONDITION_STEPS if condition.necessary else SMOOTHNESS_STEPS):
            if goal != NO and context.establish(goal, tactic):
                return True
    return False


def _suppose(context: Context, hypothesis: Expr, tactic: Tactic) -> None:
    reader = context.reader
    match hypothesis:
        case Apply(Op.SUBSET, (Var(sort=Sort.SET) as members, Apply(Op.RANGE) as whole)):
            reader.confine(members, whole)
    # A hypothesis that holds is defined. Where the kernel asks more than that, it must check, or do without it.
    for condition in reader.conditions.of(hypothesis):
        if condition.necessary:
            context.suppose(reader.statement(condition.holds, {}, Side.GIVEN))
        elif not _is_met(context, condition, tactic):
            return
    context.suppose(reader.statement(hypothesis, {}, Side.GIVEN))


def _prepared(problem: Problem, tactic: Tactic) -> tuple[Context, dict[Expr, bool]]:
    """A context that holds the hypotheses and the claim's conditions, and those that had to be supposed."""
    hypotheses = list(map(meaning, conjuncts(*problem.hypotheses)))
    context = _start(problem, hypotheses)
    reader = context.reader
    # Short hypotheses give signs and ranges, which the longer ones are then read with.
    for hypothesis in sorted(hypotheses, key=lambda h: sum(1 for _ in walk(h))):
        with suppress(UnsupportedError):
            _suppose(context, hypothesis, tactic)
    granted = [c.holds for value in problem.granted for c in reader.conditions.of(value) if c.necessary]
    for holds in granted:
        context.suppose(reader.statement(holds, {}, Side.GIVEN))
    listed: dict[Expr, bool] = {}
    for condition in reader.conditions.of(problem.claim):
        if condition.holds not in (*listed, *granted, TRUE) and not _is_met(context, condition, tactic):
            listed[condition.holds] = condition.necessary
            context.suppose(reader.statement(condition.holds, {}, Side.GIVEN))
    return context, listed


def open_conditions(problem: Problem, tactic: Tactic) -> list[Expr]:
    """What keeps the claim defined and does not follow from the hypotheses."""
    with remembering():
        return list(_prepared(problem, tactic)[1])


def _use(context: Context, instance: Instance, tactic: Tactic) -> None:
    """Add an axiom at some formulas, if its hypotheses and its conditions can be proved there."""
    problem, values = instance.axiom.problem, instance.values
    for letter in variables(problem.claim):
        sizes = [dimension(substitute(size(dim), values)) for dim in letter.shape]
        is_size = not letter.integer or values[letter] in context.reader.dimensions or isinstance(values[letter], Num)
        if Shape(*sizes) != values[letter].shape or not is_size:
            return
    claim, *premises = (substitute(formula, values) for formula in (problem.claim, *problem.hypotheses))
    needs = [*(Condition(premise, necessary=False) for premise in premises), *context.reader.conditions.of(claim)]
    if all(_is_met(context, replace(need, necessary=False), tactic) for need in needs):
        context.suppose(context.reader.statement(claim, {}, Side.GIVEN))
        context.theorems[instance.axiom.name] = None


def prove(problem: Problem, tactic: Tactic, instances: Sequence[Instance] = ()) -> Theorem | None:
    with suppress(UnsupportedError), remembering():
        context, conditions = _prepared(problem, tactic)
        for instance in instances:
            with suppress(ShapeError):
                _use(context, instance, tactic)
        context.goal = context.reader.statement(problem.claim, {}, Side.GOAL)
        for members, chosen in list(context.reader.chosen.items()):
            context.suppose(context.reader.statement(apply(Op.IN, chosen, members), {}, Side.GIVEN))
        if context.goal != NO and context.establish(context.goal, tactic):
            used = [*context.reader.theorems, *context.theorems]
            return certify(problem.claim, problem.hypotheses, conditions, used, tight=all(conditions.values()))
    return None
