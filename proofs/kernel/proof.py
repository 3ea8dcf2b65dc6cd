"""From a problem to a Theorem, by a tactic that the kernel need not trust."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from proofs.budget import at_most, spend
from proofs.formula import (
    FALSE,
    TRUE,
    Apply,
    Binder,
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
    is_binder,
    meaning,
    num,
    size,
    sizes_in,
    substitute,
    variables,
    walk,
)
from proofs.formula.existence import asserts_a_value
from proofs.formula.ties import tied
from proofs.kernel.conditions import Condition, Conditions, existence, implies_its_conditions
from proofs.kernel.context import Context
from proofs.kernel.handle import Tactic
from proofs.kernel.left_out import LeftOut
from proofs.kernel.logic import NO
from proofs.kernel.memory import remembering
from proofs.kernel.statements import Side
from proofs.kernel.terms import UnsupportedError
from proofs.kernel.theorem import Theorem, certify
from proofs.library.axioms import Axiom
from proofs.library.axioms_matrices import TRIGGERED

# A condition that is not proved this quickly is listed, which is true all the same.
CONDITION_STEPS, SMOOTHNESS_STEPS = 20_000, 300_000


class Instance(NamedTuple):
    axiom: Axiom
    values: dict[Var, Expr]


class OpenConditions(NamedTuple):
    """What keeps a problem defined, and does not follow from its hypotheses."""

    of_claim: tuple[Expr, ...] = ()
    kinked: bool = False  # a derivative has kinks that no plain condition leaves out
    of_hypotheses: tuple[Expr, ...] = ()  # these may be true elsewhere too, where neither engine can tell


def _start(problem: Problem, hypotheses: list[Expr]) -> tuple[Context, Conditions]:
    nodes = [node for formula in (problem.claim, *hypotheses) for node in walk(formula)]
    spend(len(nodes))
    sizes = [dim for dim in sizes_in(problem.claim, *hypotheses) if isinstance(dim, Var)]
    ranges = {}
    for hypothesis in hypotheses:
        match hypothesis:
            case Apply(Op.IN, (place, Apply(Op.RANGE, (low, high)))) if low == num(1):
                ranges[place] = high
    derivatives = (node for node in nodes if is_binder(node, Binder.DERIVATIVE))
    smooth = [part.name for d in derivatives for part in walk(d.body) if isinstance(part, Call) and d.var in part.free]
    return Context.start(sizes, smooth), Conditions(ranges)


def _is_met(context: Context, condition: Condition, tactic: Tactic) -> bool:
    for way in filter(None, (condition.unless, condition.holds)):
        goal = context.reader.statement(way, {}, Side.GOAL)
        with suppress(UnsupportedError), at_most(CONDITION_STEPS if condition.necessary else SMOOTHNESS_STEPS):
            if goal != NO and context.establish(goal, tactic):
                return True
    return False


def _suppose(context: Context, conditions: Conditions, hypothesis: Expr, tactic: Tactic) -> None:
    reader = context.reader
    match hypothesis:
        case Apply(Op.SUBSET, (Var(sort=Sort.SET) as members, Apply(Op.RANGE) as whole)):
            reader.confine(members, whole)
    # A hypothesis that holds is defined. Where the kernel asks more than that, it must check, or do without it.
    for condition in conditions.of(hypothesis):
        if condition.necessary and implies_its_conditions(hypothesis):
            context.suppose(reader.statement(condition.holds, {}, Side.GIVEN))
        elif not _is_met(context, condition, tactic):
            return
    context.suppose(reader.statement(hypothesis, {}, Side.GIVEN))


def _prepared(problem: Problem, tactic: Tactic) -> tuple[Context, Conditions, list[Condition], bool]:
    """A context that holds the hypotheses and the claim's conditions, those that had to be supposed, and whether a
    proof in it covers all the points where the claim has a value.
    """
    hypotheses = list(map(meaning, conjuncts(*problem.hypotheses)))
    context, conditions = _start(problem, hypotheses)
    reader = context.reader
    # Short hypotheses give signs and ranges, which the longer ones are then read with.
    for hypothesis in sorted(hypotheses, key=lambda h: sum(1 for _ in walk(h))):
        with suppress(UnsupportedError):
            _suppose(context, conditions, hypothesis, tactic)
    granted = [c.holds for value in problem.granted for c in conditions.of(value) if c.necessary]
    for holds in granted:
        context.suppose(reader.statement(holds, {}, Side.GIVEN))
    listed: dict[Expr, Condition] = {}
    left_out = LeftOut(problem, conditions, lambda goal: _is_met(context, Condition(goal), tactic))
    covers = True
    for condition in conditions.of(problem.claim):
        if condition.holds not in (*listed, *granted, TRUE) and not _is_met(context, condition, tactic):
            listed[condition.holds] = condition
            assumed = left_out.assumption(condition) if covers and condition.assumable else None
            covers &= assumed is not None
            if condition.assumable:
                context.suppose(reader.statement(assumed or condition.holds, {}, Side.GIVEN))
    return context, conditions, list(listed.values()), covers


def open_conditions(problem: Problem, tactic: Tactic) -> OpenConditions:
    problem = tied(problem)
    with remembering():
        context, conditions, listed, _ = _prepared(problem, tactic)
        ours = (c for hypothesis in problem.hypotheses for c in conditions.of(hypothesis) if c.ours)
        return OpenConditions(
            tuple(c.holds for c in listed if c.assumable or c.ours),
            any(c.holds == FALSE for c in listed),
            tuple(c.holds for c in ours if not _is_met(context, c, tactic)),
        )


def _use(context: Context, conditions: Conditions, instance: Instance, tactic: Tactic) -> None:
    """Add an axiom at some formulas, if its hypotheses and its conditions can be proved there."""
    if instance.axiom not in TRIGGERED:
        return
    problem, values = instance.axiom.problem, instance.values
    for letter in variables(problem.claim):
        sizes = [dimension(substitute(size(dim), values)) for dim in letter.shape]
        is_size = not letter.integer or values[letter] in context.reader.dimensions or isinstance(values[letter], Num)
        if Shape(*sizes) != values[letter].shape or not is_size:
            return
    claim, *premises = (substitute(formula, values) for formula in (problem.claim, *problem.hypotheses))
    needs = [*(Condition(premise, necessary=False) for premise in premises), *conditions.of(claim)]
    if all(_is_met(context, replace(need, necessary=False), tactic) for need in needs):
        context.suppose(context.reader.statement(claim, {}, Side.GIVEN))
        context.theorems[instance.axiom.name] = None


def prove(problem: Problem, tactic: Tactic, instances: Sequence[Instance] = ()) -> Theorem | None:
    problem = tied(problem)
    with suppress(UnsupportedError), remembering():
        context, conditions, listed, covers = _prepared(problem, tactic)
        if not covers or (listed and asserts_a_value(problem.claim)):
            return None
        for instance in instances:
            with suppress(ShapeError):
                _use(context, conditions, instance, tactic)
        context.goal = context.reader.statement(problem.claim, {}, Side.GOAL)
        _describe_chosen(context, [condition.holds for condition in listed])
        if context.goal != NO and not context.is_contradictory() and context.establish(context.goal, tactic):
            used, tight = [*context.reader.theorems, *context.theorems], all(c.necessary for c in listed)
            return certify(problem, [condition.holds for condition in listed], used, tight)
    return None


def _describe_chosen(context: Context, assumed: Sequence[Expr]) -> None:
    """The letter for "the" member of a set lies in it, if it is known that there is one."""
    reader = context.reader
    for members, chosen in list(reader.chosen.items()):
        unique = existence(apply(Op.THE, members))
        if unique in assumed or context.entails(reader.statement(unique, {}, Side.GOAL)):
            context.suppose(reader.statement(apply(Op.IN, chosen, members), {}, Side.GIVEN))
