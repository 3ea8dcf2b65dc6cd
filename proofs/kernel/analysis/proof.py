"""From a problem to a theorem: take in the hypotheses, rewrite the claim, and prove what is left."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from proofs.formula import (
    TRUE,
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
    bind,
    conjuncts,
    indices,
    is_op,
    is_scalar,
    minus,
    num,
    substitute,
    unfold,
    variables,
    walk,
)
from proofs.kernel.analysis import laws, theorems
from proofs.kernel.analysis.by_laws import is_gaussian
from proofs.kernel.analysis.closed import total
from proofs.kernel.analysis.elementary import indicator, read, resolve_kinks
from proofs.kernel.analysis.entries import Entries, position, within
from proofs.kernel.analysis.facts import SIGNS, Facts, Hints, NoRuleError, Prove, Record, is_infinite, is_random
from proofs.kernel.analysis.integrals import integrand_goal
from proofs.kernel.analysis.moments import replaced_free
from proofs.kernel.analysis.reach import is_analytic
from proofs.kernel.analysis.rewriting import Rewriting, rewritten_from_top
from proofs.kernel.analysis.statements import Statement, statements
from proofs.kernel.theorem import Theorem, certify

_KEPT_BY_EXPECTATION = (Op.LE, Op.GE, Op.LT, Op.GT, Op.EQ, Op.SUCCEQ)


def by_analysis(problem: Problem, prove: Prove, hints: Hints, by_ratio: bool = False) -> Theorem | None:
    """`prove` decides elementary goals. With `by_ratio`, "given X = x" is read as an event of positive probability."""
    claim, hypotheses = unfold(problem.claim), [unfold(each) for each in problem.hypotheses]
    letters = frozenset(variables(claim, *hypotheses))
    record = Record(prove, hints)
    sizes = [dim for var in variables(claim, *hypotheses) for dim in var.shape if isinstance(dim, Var)]
    facts = Facts(record, letters).assuming(*(apply(Op.GE, dim, num(1)) for dim in dict.fromkeys(sizes)))
    proof = _Proof(Rewriting(letters, by_ratio))
    try:
        proof.show(claim, hypotheses, facts)
    except (NoRuleError, ShapeError):
        return None
    nodes = [node for formula in (problem.claim, *problem.hypotheses) for node in walk(formula)]
    names = {unfold(node): node for node in nodes if isinstance(node, Named)} if record.conditions else {}
    conditions = [rewritten_from_top(proof.rules.shown(condition), names) for condition in record.conditions]
    return certify(problem.claim, problem.hypotheses, conditions, record.axioms)


@dataclass
class _Proof:
    rules: Rewriting

    def show(self, claim: Expr, hypotheses: list[Expr], facts: Facts) -> None:
        match claim:
            case Bind(Binder.FORALL, var, domain, where, body) if not var.random:
                new = facts.fresh(var.integer, var.shape)
                guards = [apply(Op.IN, new, domain), substitute(where, {var: new})]
                self.show(substitute(body, {var: new}), [*hypotheses, *guards], facts.binding(new))
            case Apply(Op.IMPLIES, (premise, conclusion)):
                self.show(conclusion, [*hypotheses, premise], facts)
            case _:
                claim, parts = _eliminated(claim, [part for each in hypotheses for part in conjuncts(each)])
                facts = self.take_in(parts, facts)
                for link in conjuncts(claim):
                    self.show_link(link, facts)

    def take_in(self, parts: list[Expr], facts: Facts) -> Facts:
        model = self.rules.model
        self.rules.parameters.update(var.name for part in parts if is_random(part) for var in variables(part))
        facts, later = facts.assuming(*parts), []
        for said in (said for part in parts if is_analytic(part) for said in statements(part, facts)):
            match said.formula:
                case Apply(Op.FOLLOWS, (_, Apply(Op.CAUCHY | Op.STUDENT))):
                    raise NoRuleError  # the rules take a named law to have every moment
                case Apply(Op.FOLLOWS, (subject, law)):
                    model.laws.append(said)
                    facts = facts.assuming(*map(said.saying, laws.consequences(subject, law)))
                    if not said.over and (marginal := laws.of_entries(law)) and isinstance(subject, Var):
                        over, i = position(subject.shape.rows, facts)
                        model.laws.append(Statement(over, apply(Op.FOLLOWS, apply(Op.ENTRY, subject, i), marginal)))
                        model.independence.learn(Op.IID, (subject,))
                case Apply(Op.INDEPENDENT | Op.IID as op, args) if not said.over:
                    model.independence.learn(op, args)
                case Apply(Op.LT, (_, Apply(Op.INFINITY))):
                    pass
                case formula if any(map(is_infinite, formula.children)) and is_random(formula):
                    # The rules take every moment to be finite.
                    raise NoRuleError
                case _:
                    later.append(said)
        # A mean is stated in fewer symbols than the variance that rests on it.
        for said in sorted(later, key=lambda said: sum(1 for _ in walk(said.formula))):
            try:
                facts = facts.assuming(*self._learnt(said, facts))
            except NoRuleError:
                continue
        return facts

    def _learnt(self, said: Statement, facts: Facts) -> list[Expr]:
        """The hypothesis in elementary terms, or what is left of it once it has become the value of a moment."""
        moments, inside = self.rules.model.moments, within(said.over, facts)
        formula = self.rules.rewritten(said.formula, inside)
        if not (is_op(formula, Op.EQ) and moments.occur_in(formula)):
            return [said.saying(formula)]
        gap = minus(*formula.args)
        (rows, i), (cols, j) = (position(dim, facts) for dim in gap.shape)
        terms = Entries(moments.occur_in, facts).of(gap, i, j)
        zero = total(read(term.formula, within(rows + cols, inside)) for term in terms)
        earlier = [*facts.hypotheses, *(rule.formula for rule in moments.rules)]
        solved = moments.learn(said.over + rows + cols, zero)
        if not solved or any(moments.kind(node) == moments.kind(solved) for each in earlier for node in walk(each)):
            return [said.saying(formula)]
        if rows and cols and gap.shape.rows == gap.shape.cols and isinstance(matrix := formula.args[1], Var):
            # Such as a covariance matrix: the equation may tell that it is symmetric.
            mine = Entries(moments.occur_in, facts).of(formula.args[0], i, j)
            one = moments.symmetric(total(read(term.formula, inside) for term in mine).formula)
            if within(rows + cols, inside).has(
                read(minus(one, substitute(one, {rows[0].var: j, cols[0].var: i})), inside), Op.EQ
            ):
                return [said.saying(apply(Op.EQ, apply(Op.TRANSPOSE, matrix), matrix))]
        return []

    def show_link(self, link: Expr, facts: Facts) -> None:
        if is_op(link, Op.FOLLOWS):
            self._show_law(link.args[0], link.args[1], facts)
            return
        goal = self.rules.model.moments.symmetric(self.rules.rewritten(link, facts))
        if any(_asserts_finiteness(node) and self.rules.model.moments.occur_in(node) for node in walk(goal)):
            raise NoRuleError
        facts = facts.assuming(*facts.record.conditions)
        if self._settled(goal, facts):
            return
        for proposals in facts.record.hints.pointwise(link, facts):
            before = facts.hypotheses
            for proposal in proposals:
                facts = facts.assuming(*map(self.rules.model.moments.symmetric, self._lemma(proposal, facts)))
            if facts.hypotheses != before and self._settled(goal, facts):
                facts.cite(theorems.MONOTONICITY)
                return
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
        t, x = facts.fresh(), facts.fresh(laws.is_discrete(law))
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


def _definition(hypothesis: Expr) -> dict[Var, Expr]:
    """The letter that the hypothesis sets equal to a random formula, whole or entry by entry."""
    match hypothesis:
        case Apply(Op.EQ, (Var() as var, value)):
            pass
        case Bind(Binder.FORALL, i, domain, where, Apply(Op.EQ, (Apply(Op.ENTRY, (Var() as var, j)), member))) if (
            i == j and where == TRUE and var.shape.cols == 1 and domain == indices(var.shape.rows)
        ):
            value = bind(Binder.STACK, i, domain, member)
        case _:
            return {}
    return {var: value} if is_random(value) and var not in value.free and not is_analytic(value) else {}


def _eliminated(claim: Expr, hypotheses: list[Expr]) -> tuple[Expr, list[Expr]]:
    """Without the letters that a model such as Y = Xβ + ε defines, unless a law is stated of them."""
    nodes = [node for each in hypotheses for node in walk(each) if isinstance(node, Apply)]
    kept = {var for node in nodes if node.op in (Op.FOLLOWS, Op.INDEPENDENT, Op.IID) for var in node.free if var.random}
    for hypothesis in hypotheses:
        match hypothesis:
            case Apply(Op.FOLLOWS, (Apply(Op.ADD, (Var(random=True) as var, rest)) as noise, _)) if (
                var not in rest.free
            ):
                # The noise Y − m has a law, so it gets a letter, and Y is m more than that.
                letter = replace(var, name=f"#noise {var.name}")
                renamed = [
                    substitute(replaced_free(e, noise, letter), {var: minus(letter, rest)})
                    for e in (claim, *hypotheses)
                ]
                return _eliminated(renamed[0], renamed[1:])
        if (values := _definition(hypothesis)) and kept.isdisjoint(values):
            others = [substitute(each, values) for each in hypotheses if each is not hypothesis]
            return _eliminated(substitute(claim, values), others)
    return claim, hypotheses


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
