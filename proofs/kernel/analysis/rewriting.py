"""Replacing each limit, integral, series and expectation of a formula by an equal, elementary formula."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from proofs.budget import spend
from proofs.formula import (
    FALSE,
    TRUE,
    Apply,
    Bind,
    Binder,
    Expr,
    Num,
    Op,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    conjuncts,
    fresh,
    is_op,
    num,
    substitute,
    variables,
    with_children,
)
from proofs.kernel.analysis.arrays import evaluated
from proofs.kernel.analysis.closed import INFINITIES, INFINITY, polynomial
from proofs.kernel.analysis.elementary import read
from proofs.kernel.analysis.expectation import Model
from proofs.kernel.analysis.facts import SIGNS, Facts, NoRuleError, is_infinite, is_random, links
from proofs.kernel.analysis.integrals import CONTINUOUS, is_continuous
from proofs.kernel.analysis.moments import Given
from proofs.kernel.analysis.reach import is_analytic, is_plain_sum, needs_analysis

_TOTAL = (CONTINUOUS - {Op.DIV, Op.LOG, Op.INVERSE}) | {*SIGNS, Op.PI, Op.INDICATOR, Op.AND, Op.OR, Op.NOT, Op.SIGN}
_INDEX_BINDERS = (Binder.SUM, Binder.PRODUCT, Binder.STACK, Binder.FORALL)


def rewritten_from_top(expr: Expr, images: Mapping[Expr, Expr]) -> Expr:
    return images.get(expr) or with_children(expr, [rewritten_from_top(child, images) for child in expr.children])


def _is_total(expr: Expr) -> bool:
    match expr:
        case Apply(Op.POW, (base, Num(k))) if k >= 0 and k.denominator == 1:
            return _is_total(base)
        case Apply(Op.DIV, (top, Num(k))) if k:
            return _is_total(top)
    return (
        not isinstance(expr, Bind)
        and (not isinstance(expr, Apply) or expr.op in _TOTAL)
        and all(map(_is_total, expr.children))
    )


def _fixed_parts(expr: Expr, var: Var) -> Iterator[Expr]:
    """The largest values and quotients that do not depend on `var`, and that no case guards."""
    if var not in expr.free and expr.sort == Sort.VALUE:
        yield expr
    elif isinstance(expr, Apply) and expr.op not in (Op.CASES, Op.INDICATOR):
        if expr.op == Op.DIV and var not in expr.args[1].free:
            yield apply(Op.DIV, num(1), expr.args[1])
        for child in expr.args:
            yield from _fixed_parts(child, var)


@dataclass
class Rewriting:
    letters: frozenset[Var]  # the problem's own, in which a condition may be stated
    by_ratio: bool  # whether "given X = x" is an event of positive probability, or a value of E[· | X]
    model: Model = field(default_factory=Model)
    parameters: set[str] = field(default_factory=set)  # the letters on which the laws may depend
    frozen: bool = False  # no condition may be added any more

    origins: dict[Expr, Expr] = field(default_factory=dict)  # the expectation that a value came from

    def shown(self, condition: Expr) -> Expr:
        """In the problem's own terms."""
        return self.model.moments.restored(rewritten_from_top(condition, self.origins))

    def condition(self, condition: Expr, facts: Facts) -> Facts:
        shown = self.shown(condition)
        # Under a law, "almost surely X > 0" is true or false, and cannot be a condition.
        decided = self.model.has_law(condition)
        if condition not in facts.record.conditions and (self.frozen or decided or not shown.free <= self.letters):
            raise NoRuleError
        facts.record.conditions[condition] = None
        return facts.assuming(condition)

    def defining(self, expr: Expr, facts: Facts) -> Facts:
        """With the conditions under which a part of the problem is defined."""
        if _is_total(expr):
            return facts
        found = facts.theorem(apply(Op.IFF if expr.sort == Sort.TRUTH else Op.EQ, expr, expr))
        if found is None:
            raise NoRuleError
        for condition in found.conditions:
            facts = self.condition(condition, facts)
        return facts

    def rewritten(self, expr: Expr, facts: Facts, may_be_infinite: bool = False) -> Expr:
        """An equal formula. A limit, an integral or a sum for which there is no rule is left in place."""
        spend(10)
        if not needs_analysis(expr):
            return expr
        match expr:
            case Apply(op, (left, right)) if op in SIGNS:
                sides = [self.rewritten(side, facts, True) for side in (left, right)]
                if any(map(is_infinite, sides)) and any(map(self.model.moments.occur_in, sides)):
                    # That unknown moments are finite is taken for granted, so it must not be concluded.
                    raise NoRuleError
                return _compared(op, *sides)
            case Apply(Op.IMPLIES, (premise, conclusion)) if not is_random(premise):
                premise = self.rewritten(premise, facts)
                return apply(Op.IMPLIES, premise, self.rewritten(conclusion, facts.assuming(premise)))
            case Apply(Op.EXPECT, args) if is_random(args[0]):
                value = self._expectation(*(self.rewritten(arg, facts) for arg in args), facts=facts)
                if expr.free <= self.letters and self.model.moments.occur_in(value):
                    self.origins.setdefault(value, expr)
                return value
            case Apply(Op.EXPECT):
                # Nothing in it is known to be random, so it has probably been misread.
                raise NoRuleError
            case Bind():
                node = self._opened(expr, facts)
                try:
                    value = self._evaluated(node, facts)
                except NoRuleError:
                    return node
                return value if may_be_infinite or not any(map(is_infinite, _branches(value).values())) else node
        return with_children(expr, [self.rewritten(child, facts) for child in expr.children])

    def _expectation(self, body: Expr, *known: Expr, facts: Facts) -> Expr:
        for part in (body, *known):
            facts = self.defining(part, facts)
        if all(each.sort == Sort.VALUE for each in known):
            return self.model.expectation(body, Given(known, known), facts)
        event = conjunction([e if e.sort == Sort.TRUTH else FALSE for e in known])
        if FALSE in conjuncts(event):
            raise NoRuleError
        pairs = [e.args for e in conjuncts(event) if is_op(e, Op.EQ)]
        points = [(subject, value) for subject, value in pairs if is_random(subject) and not is_random(value)]
        if not self.by_ratio and len(points) == len([*conjuncts(event)]) == len(dict(points)):
            return self.model.expectation(body, Given(*zip(*points, strict=True)), facts)
        share = apply(Op.INDICATOR, event)
        top, bottom = (self.model.expectation(e, Given(), facts) for e in (apply(Op.MUL, share, body), share))
        if not facts.has(read(bottom, facts), Op.NE):
            if not self.model.moments.occur_in(bottom):
                raise NoRuleError
            self.origins.setdefault(bottom, apply(Op.EXPECT, share))
            self.condition(apply(Op.GT, bottom, num(0)), facts)
        return apply(Op.DIV, top, bottom)

    def _opened(self, node: Bind, facts: Facts) -> Bind:
        """With its parts rewritten, under what is known of the bound variable."""
        varies = node.binder not in _INDEX_BINDERS and node.var.name in self.parameters
        if (varies and is_random(node.body)) or any(node.var in dim.free for dim in _dimensions(node.body)):
            raise NoRuleError
        var = fresh(node.var, *facts.letters, *variables(node))
        domain = self.rewritten(node.domain, facts)
        where, body = (substitute(part, {node.var: var}) for part in (node.where, node.body))
        inside = facts.binding(var).assuming(
            *(e for e in (where, *_surroundings(var, domain, facts)) if not is_random(e))
        )
        return bind(node.binder, var, domain, self.rewritten(body, inside), self.rewritten(where, facts.binding(var)))

    def _evaluated(self, node: Bind, facts: Facts) -> Expr:
        if (
            node.where != TRUE
            or is_analytic(node.body)
            or not (node.binder in (Binder.LIMIT, Binder.INTEGRAL) or is_plain_sum(node))
        ):
            raise NoRuleError
        for part in _fixed_parts(node.body, node.var):
            facts = self.defining(part, facts)
        var = facts.fresh(node.var.integer or node.binder == Binder.SUM, node.var.shape)
        return evaluated(node.binder, substitute(node.body, {node.var: var}), var, node.domain, facts)


def _dimensions(expr: Expr) -> list[Expr]:
    return [dim for var in expr.free for dim in var.shape if not isinstance(dim, int)]


def _surroundings(var: Var, domain: Expr, facts: Facts) -> Iterator[Expr]:
    """What holds of the variable at all the values on which the binder depends."""
    match domain:
        case Apply(Op.TOWARDS, (point, _)) if is_infinite(point):
            yield apply(Op.GE, apply(Op.MUL, num(INFINITIES[polynomial(point)]), var), num(2))
        case Apply(Op.TOWARDS, (point, Num(side))):
            yield apply(Op.GT if side > 0 else Op.LT if side < 0 else Op.NE, var, point)
        case Apply(Op.AT, (Var() as point, *_)):
            # A strict inequality between continuous functions still holds nearby.
            for link in (link for hypothesis in facts.hypotheses for link in links(hypothesis)):
                strict = is_op(link, Op.LT, Op.GT) and point in link.free
                if strict and all(is_continuous(side, point) for side in link.children):
                    yield substitute(link, {point: var})
        case Apply(Op.INTERVAL, (low, high, _, _)):
            # An integral is oriented, so its variable need not be a member of the interval as written.
            if polynomial(low) == -INFINITY or polynomial(high) == INFINITY or facts.holds(apply(Op.LE, low, high)):
                yield from links(apply(Op.IN, var, domain))
        case _ if domain.sort == Sort.SET:
            yield apply(Op.IN, var, domain)


def _branches(value: Expr) -> dict[Expr, Expr]:
    if is_op(value, Op.CASES):
        return dict(zip(value.args[::2], value.args[1::2], strict=True))
    return {TRUE: value}


def _compared(op: Op, left: Expr, right: Expr) -> Expr:
    """The relation, with no infinite side."""
    for k, side in enumerate((left, right)):
        if len(_branches(side)) > 1 and any(map(is_infinite, (*_branches(side).values(), left, right))):
            parts = list(side.children)
            parts[1::2] = [_compared(op, *((value, right), (left, value))[k]) for value in parts[1::2]]
            return apply(Op.CASES, *parts)
    if not (is_infinite(left) or is_infinite(right)):
        return apply(op, left, right)
    a, b = (INFINITIES[polynomial(side)] if is_infinite(side) else 0 for side in (left, right))
    defined = [apply(Op.EQ, side, side) for side in (left, right) if not is_infinite(side)]
    return apply(Op.AND, *defined, TRUE if (a > b) - (a < b) in SIGNS[op] else FALSE)
