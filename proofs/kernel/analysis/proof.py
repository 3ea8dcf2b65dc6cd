"""From a problem to a theorem: take in the hypotheses, rewrite the claim, and prove what is left."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from proofs.formula import (
    Apply,
    Bind,
    Binder,
    Expr,
    Named,
    Op,
    Problem,
    ShapeError,
    Sort,
    Var,
    apply,
    conjuncts,
    is_op,
    is_scalar,
    minus,
    num,
    substitute,
    unfold,
    variables,
    walk,
)
from proofs.formula.existence import asserts_a_value
from proofs.formula.ties import tied
from proofs.kernel.analysis import laws, theorems
from proofs.kernel.analysis.by_laws import is_gaussian
from proofs.kernel.analysis.elementary import indicator, read, resolve_kinks
from proofs.kernel.analysis.facts import SIGNS, Facts, Hints, NoRuleError, Prove, Record, is_infinite, is_random
from proofs.kernel.analysis.hints import proposed
from proofs.kernel.analysis.hypotheses import eliminated, take_in
from proofs.kernel.analysis.integrals import integrand_goal
from proofs.kernel.analysis.reach import is_analytic
from proofs.kernel.analysis.rewriting import Rewriting, rewritten_from_top
from proofs.kernel.continuity import movable_letters, passes_to_limits
from proofs.kernel.theorem import Theorem, certify

_KEPT_BY_EXPECTATION = (Op.LE, Op.GE, Op.LT, Op.GT, Op.EQ, Op.SUCCEQ)


def by_analysis(problem: Problem, prove: Prove, hints: Hints, by_ratio: bool = False) -> Theorem | None:
    """`prove` decides elementary goals. With `by_ratio`, "given X = x" is read as an event of positive probability."""
    problem = tied(problem)
    claim, hypotheses = unfold(problem.claim), [unfold(each) for each in problem.hypotheses]
    letters = frozenset(variables(claim, *hypotheses))
    record = Record(prove, hints)
    sizes = [dim for var in variables(claim, *hypotheses) for dim in var.shape if isinstance(dim, Var)]
    facts = Facts(record, letters).assuming(*(apply(Op.GE, dim, num(1)) for dim in dict.fromkeys(sizes)))
    movable = movable_letters(claim, hypotheses) if passes_to_limits(claim, hypotheses) else frozenset()
    proof = _Proof(Rewriting(letters, by_ratio, claim, movable))
    try:
        proof.show(claim, hypotheses, facts)
    except (NoRuleError, ShapeError):
        return None
    if record.conditions and asserts_a_value(claim):
        return None
    nodes = [node for formula in (problem.claim, *problem.hypotheses) for node in walk(formula)]
    names = {unfold(node): node for node in nodes if isinstance(node, Named)} if record.conditions else {}
    conditions = [rewritten_from_top(proof.rules.shown(condition), names) for condition in record.conditions]
    if not set(variables(*conditions)) <= set(variables(problem.claim, *problem.hypotheses)):
        return None
    return certify(problem, conditions, record.axioms)


@dataclass
class _Proof:
    rules: Rewriting

    def show(self, claim: Expr, hypotheses: list[Expr], facts: Facts) -> None:
        match claim:
            case Bind(Binder.FORALL, var, domain, where, body) if not var.random and not is_op(body, Op.UNDER):
                new = facts.fresh(var.integer, var.shape)
                guards = [apply(Op.IN, new, domain), substitute(where, {var: new})]
                self.show(substitute(body, {var: new}), [*hypotheses, *guards], facts.binding(new))
            case Apply(Op.IMPLIES, (premise, conclusion)):
                self.show(conclusion, [*hypotheses, premise], facts)
            case _:
                claim, parts = eliminated(claim, list(conjuncts(*hypotheses)))
                facts = take_in(self.rules, parts, facts)
                for link in conjuncts(claim):
                    self.show_link(link, facts)

    def show_link(self, link: Expr, facts: Facts) -> None:
        if is_op(link, Op.FOLLOWS):
            self._show_law(link.args[0], link.args[1], facts)
            return
        goal = self.rules.model.moments.symmetric(self.rules.rewritten(link, facts))
        if any(_asserts_finiteness(node) and self.rules.model.moments.occur_in(node) for node in walk(goal)):
            raise NoRuleError
        facts = facts.assuming(*facts.record.conditions)
        if not self._settled(goal, facts):
            facts = self._with_lemmas(link, goal, facts)
        if not facts.assuming(*facts.record.conditions).are_consistent():
            raise NoRuleError

    def _with_lemmas(self, link: Expr, goal: Expr, facts: Facts) -> Facts:
        """The facts, with as many inequalities between expectations as it took to settle the goal."""
        for proposals in proposed(facts.record.hints.pointwise, link, facts=facts):
            before = facts.hypotheses
            for proposal in proposals:
                facts = facts.assuming(*map(self.rules.model.moments.symmetric, self._lemma(proposal, facts)))
            if facts.hypotheses != before and self._settled(goal, facts):
                facts.cite(theorems.MONOTONICITY)
                return facts
        raise NoRuleError

    def _show_law(self, subject: Expr, law: Expr, facts: Facts) -> None:
        subject = self.rules.rewritten(subject, facts)
        facts = self.rules.defining(subject, facts)
        if is_random(law) or is_analytic(law):
            raise NoRuleError
        if is_op(law, Op.NORMAL) and is_gaussian(self.rules.model, subject, facts):
            facts.cite(theorems.GAUSSIAN_IMAGE)
            centred = minus(subject, law.args[0])
            for body, value in zip(
                (subject, apply(Op.MUL, centred, apply(Op.TRANSPOSE, centred))), law.args, strict=True
            ):
                self.show_link(apply(Op.EQ, apply(Op.EXPECT, body), value), facts)
            return
        t, x = facts.fresh(), laws.draw(law, law.shape, facts)
        if (density := laws.density(law, x)) is None or not all(map(facts.holds, density.parameters)):
            raise NoRuleError
        facts = facts.binding(t).assuming(apply(Op.LT, t, num(0)), *density.parameters)
        transform = facts.piecewise(partial(laws.average, apply(Op.EXP, apply(Op.MUL, t, x)), x, law))
        facts.cite(theorems.LAPLACE)
        self.show_link(apply(Op.EQ, apply(Op.EXPECT, apply(Op.EXP, apply(Op.MUL, t, subject))), transform), facts)

    def _lemma(self, proposal: Expr, facts: Facts) -> list[Expr]:
        """The proposal in elementary terms, if a theorem gives it. It may bring no condition with it."""
        rules = replace(self.rules, frozen=True)
        with suppress(NoRuleError):
            match proposal:
                case Apply(op, (Apply(Op.EXPECT, (a, *known)), Apply(Op.EXPECT, (b, *same)))) if known == same:
                    # What holds almost surely may fail given X = x, so only random values may be given.
                    if any(each.sort != Sort.VALUE for each in known):
                        return []
                    if op in _KEPT_BY_EXPECTATION and facts.holds(rules.rewritten(apply(op, a, b), facts)):
                        sides = [apply(Op.EXPECT, side, *known) if is_random(side) else side for side in (a, b)]
                        return [rules.rewritten(apply(op, *sides), facts)]
                case Apply(Op.LE, (Apply(Op.POW, (Apply(Op.EXPECT, (Apply(Op.MUL, (u, v)),)), _)), _)):
                    if is_scalar(u) and is_scalar(v) and proposal == cauchy_schwarz(u, v):
                        facts.cite(theorems.CAUCHY_SCHWARZ)
                        return [rules.rewritten(proposal, facts)]
        return []

    def _settled(self, goal: Expr, facts: Facts) -> bool:
        try:
            match goal:
                case Apply(op, (left, right)) if op in SIGNS and is_scalar(left) and is_scalar(right):
                    if is_analytic(goal):
                        return self._proved(*integrand_goal(minus(left, right), op, facts))
                    if not any(
                        isinstance(node, Bind) or not is_scalar(node)
                        for node in walk(minus(left, right))
                        if node.sort == Sort.VALUE
                    ):
                        facts.cases(lambda case: _by_closed_form(op, minus(left, right), case))
                        return True
        except NoRuleError:
            pass
        return self._proved(goal, facts)

    def _proved(self, goal: Expr, facts: Facts) -> bool:
        if found := facts.theorem(goal):
            facts.cite(*found.axioms)
            for condition in found.conditions:
                self.rules.condition(condition, facts)
        return found is not None


def cauchy_schwarz(u: Expr, v: Expr) -> Expr:
    uv, uu, vv = (apply(Op.EXPECT, apply(Op.MUL, *pair)) for pair in ((u, v), (u, u), (v, v)))
    return apply(Op.LE, apply(Op.POW, uv, num(2)), apply(Op.MUL, uu, vv))


def _asserts_finiteness(node: Expr) -> bool:
    """That unknown moments are finite is taken for granted, so it must not be concluded."""
    match node:
        case Bind(Binder.EXISTS) | Apply(Op.IN, (_, Apply(Op.REALS))):
            return True
        case Apply(Op.IN, (_, members)):
            return any(map(is_infinite, walk(members)))
    return False


def _choose_cases(expr: Expr, facts: Facts) -> None:
    """Ask for the signs that pick one branch of each piecewise formula."""

    def is_met(event: Expr) -> bool:
        resolve_kinks(share := indicator(event, facts), facts)
        return bool(share)

    parts = expr.children
    if is_op(expr, Op.CASES):
        met = (value for case, value in zip(parts[::2], parts[1::2], strict=True) if all(map(is_met, conjuncts(case))))
        parts = tuple(islice(met, 1))
    for part in parts:
        _choose_cases(part, facts)


def _by_closed_form(op: Op, gap: Expr, facts: Facts) -> None:
    """For a formula of scalars alone, whose closed form therefore hides no undefined part."""
    _choose_cases(gap, facts)
    form = read(gap, facts)
    if not facts.has(form, op):
        resolve_kinks(form, facts)
        raise NoRuleError
