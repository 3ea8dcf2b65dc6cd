"""Expectations: by linearity down to products, then by conditioning, independence and the laws."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from proofs.budget import spend
from proofs.formula import (
    SCALAR,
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
    minus,
    num,
    substitute,
    transform,
    walk,
)
from proofs.kernel.analysis import laws, theorems
from proofs.kernel.analysis.closed import HALF, ONE, ZERO, Atom, Form, Monomial, opaque, polynomial, product, total
from proofs.kernel.analysis.elementary import exp, power, read
from proofs.kernel.analysis.entries import Entries, Index, Term, added, entry, position, tabulated, within
from proofs.kernel.analysis.facts import Facts, NoRuleError, UnknownSignError, is_infinite, is_random
from proofs.kernel.analysis.independence import Independence, Source, sources, undecided
from proofs.kernel.analysis.moments import Given, Moments, replaced
from proofs.kernel.analysis.statements import Statement

_BOUNDED = (Op.INDICATOR, Op.SIN, Op.COS, Op.ARCTAN, Op.ERF)


@dataclass
class Model:
    """What the hypotheses say about the random letters."""

    laws: list[Statement] = field(default_factory=list)
    independence: Independence = field(default_factory=Independence)
    moments: Moments = field(default_factory=Moments)

    def has_law(self, expr: Expr) -> bool:
        return any(var.random and var in each.formula.children[0].free for var in expr.free for each in self.laws)

    def law(self, subject: Expr, facts: Facts) -> Expr | None:
        found = (each.about(subject, facts) for each in self.laws)
        return next((law for law in found if law is not None and not is_random(law)), None)

    def is_gaussian(self, expr: Expr, facts: Facts) -> bool:
        """Whether the formula is an affine function of independent Gaussian letters."""
        letters = sorted((var for var in expr.free if var.random), key=lambda var: var.name)
        for var in letters:
            over, member = position(var.shape.rows if var.shape.cols == 1 else var.shape.cols, facts)
            own = self.law(var, facts)
            if own is None and self.independence.in_family([var]):
                own = self.law(Source(var, member).formula, within(over, facts))
            if not isinstance(own, Apply) or own.op != Op.NORMAL:
                return False
        rows, i = position(expr.shape.rows, facts)
        for term in Entries(is_random, facts).of(expr, i, num(1)):
            for part in read(term.body, within(rows + term.over, facts)).collect(is_random):
                if part and (len(part) > 1 or part[0][1] != 1 or not _place(part[0][0].formula)):
                    return False
        return len(self.independence.blocks(letters, facts)) == len(letters)

    def expectation(self, body: Expr, given: Given, facts: Facts) -> Expr:
        facts.cite(theorems.LINEARITY, *[theorems.CONDITIONING] * bool(given.subjects))
        for subject, value in zip(given.subjects, given.values, strict=True):
            body = replaced(body, subject, value)

        def summand(term: Term, outside: Facts) -> Term:
            value = within(term.over, outside).piecewise(lambda case: self.mean(read(term.body, case), given, case))
            return Term(term.over, value)

        def value_at(i: Expr, j: Expr, inside: Facts) -> Expr:
            return added([summand(term, inside) for term in Entries(given.moves, inside).of(body, i, j)])

        return tabulated(body.shape, facts, value_at)

    def mean(self, form: Form, given: Given, facts: Facts) -> Form:
        groups = self._affine_in_labels(form, given, facts).collect(given.moves)
        return total(rest * (self._moment(part, given, facts) if part else ONE) for part, rest in groups.items())

    def _affine_in_labels(self, form: Form, given: Given, facts: Facts) -> Form:
        """h(Y) = h(0) + (h(1) − h(0)) Y, for each Y that is 0 or 1."""
        listed = [h for h in facts.hypotheses if any(isinstance(n, Apply) and n.op == Op.FINITE for n in walk(h))]
        for source in dict.fromkeys(sources(form.formula)) if listed else ():
            y = source.formula
            likely = y.shape == SCALAR and y.sort == Sort.VALUE and any(source.var in each.free for each in listed)
            if likely and given.moves(y) and facts.holds(apply(Op.IN, y, apply(Op.FINITE, num(0), num(1)))):
                low, high = (read(replaced(form.formula, y, num(k)), facts) for k in (0, 1))
                form = low + (high - low) * opaque(y)
        return form

    def _moment(self, monomial: Monomial, given: Given, facts: Facts) -> Form:
        spend(50)
        for rule in (self._stated, self._tower, self._by_indices, self._factored):
            if (value := rule(monomial, given, facts)) is not None:
                return value
        if not given.subjects:
            for single in (
                self._gaussian,
                self._by_conditioning,
                self._by_law,
                self._over_members,
                self._first_draw,
                self._of_gaussian,
            ):
                try:
                    if (value := single(monomial, facts)) is not None:
                        return value
                except UnknownSignError:
                    raise
                except NoRuleError:
                    continue
        if self.has_law(Form.of(monomial).formula) and not _is_tame(Form.of(monomial)):
            raise NoRuleError
        return opaque(self.moments.symbol(monomial, given))

    def _stated(self, monomial: Monomial, given: Given, facts: Facts) -> Form | None:
        return self.moments.stated(self.moments.symbol(monomial, given), facts) if self.moments.rules else None

    def _tower(self, monomial: Monomial, given: Given, facts: Facts) -> Form | None:
        """E[k(X) E[Y | X]] = E[k(X) Y], also when some of X is given."""
        for atom, k in monomial:
            if k >= 1 and k % 1 == 0 and (kind := self.moments.kind(atom.formula)):
                body, inner = kind.filled(atom.formula.children)
                rest = Form.of([*monomial, (atom, Fraction(-1))])
                finer = inner.values == inner.subjects and set(given.subjects) <= set(inner.subjects)
                if finer and given.values == given.subjects and inner.subjects and not inner.moves(rest.formula):
                    facts.cite(theorems.TOWER)
                    return self.mean(rest * read(body, facts), given, facts)
        return None

    def _by_conditioning(self, monomial: Monomial, facts: Facts) -> Form | None:
        """E[k(X) Y] = E[k(X) m(X)], where a hypothesis gives m(X) = E[Y | X]."""
        for subjects in self._conditioned(monomial):
            given = Given(subjects, subjects)
            ((part, rest),) = Form.of(monomial).collect(given.moves).items()
            if part and (value := self._stated(part, given, facts)) is not None:
                facts.cite(theorems.TOWER)
                return self.mean(rest * value, Given(), facts)
        return None

    def _conditioned(self, monomial: Monomial) -> Iterator[tuple[Expr, ...]]:
        """What the hypotheses condition on, at each index that the monomial has."""
        members = [source.index for source in sources(Form.of(monomial).formula) if source.index is not None]
        for rule in self.moments.rules:
            call = rule.formula.children[0]
            if (kind := self.moments.kind(call)) and (subjects := kind.filled(call.children)[1].subjects):
                open_indices = [index.var for index in rule.over if any(index.var in s.free for s in subjects)]
                for member in dict.fromkeys(members) if open_indices else [num(1)]:
                    yield tuple(substitute(subject, dict.fromkeys(open_indices, member)) for subject in subjects)

    def _by_indices(self, monomial: Monomial, given: Given, facts: Facts) -> Form | None:
        """Two indices are equal or they differ."""
        formula = Form.of(monomial).formula
        if not self.independence.in_family([formula]) and not self.moments.is_ruled(
            self.moments.symbol(monomial, given)
        ):
            return None
        if not (pair := undecided([formula, *given.subjects], facts)):
            return None
        var, other = pair
        merged = Given(*(tuple(substitute(e, {var: other}) for e in part) for part in (given.subjects, given.values)))
        same = self.mean(read(substitute(formula, {var: other}), facts), merged, facts)
        apart = self._moment(monomial, given, facts.assuming(apply(Op.NE, var, other)))
        return apart + (same - apart) * opaque(apply(Op.INDICATOR, apply(Op.EQ, var, other)))

    def _factored(self, monomial: Monomial, given: Given, facts: Facts) -> Form | None:
        formulas = [atom.formula for atom, _ in monomial]
        if given.subjects:
            # The last formula ties together all that is given.
            formulas.append(apply(Op.AND, *(apply(Op.EQ, subject, subject) for subject in given.subjects)))
        blocks = self.independence.blocks(formulas, facts)
        if len(blocks) == 1:
            return None
        facts.cite(theorems.INDEPENDENCE)
        parts = [(Form.of(monomial[k] for k in block if k < len(monomial)), len(monomial) in block) for block in blocks]
        return product(self.mean(part, given if tied else Given(), facts) for part, tied in parts)

    def _first_draw(self, monomial: Monomial, facts: Facts) -> Form | None:
        formula = Form.of(monomial).formula
        drawn = self.independence.sampled(formula)
        if not drawn or (index := drawn[0].index) == num(1):
            return None
        letters = {source.var for source in drawn}

        def first(node: Expr) -> Expr:
            if isinstance(node, Apply) and node.op in (Op.ENTRY, Op.COLUMN) and node.args[0] in letters:
                return apply(node.op, *node.args[:-1], num(1)) if node.args[-1] == index else node
            return node

        return self.mean(read(transform(formula, first), facts), Given(), facts)

    def _gaussian(self, monomial: Monomial, facts: Facts) -> Form | None:
        """E[X_a g(X)] = μ_a E[g(X)] + Σ_b Σ_ab E[∂_b g(X)], for a product g of entries."""
        places = [_place(atom.formula) for atom, k in monomial if k > 0 and k % 1 == 0]
        for options in zip(*places, strict=False) if len(places) == len(monomial) else ():
            subject, a = options[0]
            law = self.law(subject, facts) if all(each == subject for each, _ in options) else None
            if isinstance(law, Apply) and law.op == Op.NORMAL:
                facts.cite(theorems.STEIN)
                rest = Form.of([*monomial, (monomial[0][0], Fraction(-1))])
                value = read(entry(law.args[0], a, a), facts) * self.mean(rest, Given(), facts)
                for n, ((atom, k), (_, b)) in enumerate(zip(monomial, options, strict=True)):
                    if count := k - (n == 0):
                        slope = self.mean(rest.times(((atom, Fraction(-1)),), count), Given(), facts)
                        value += read(entry(law.args[1], a, b), facts) * slope
                return value
        return None

    def _over_members(self, monomial: Monomial, facts: Facts) -> Form | None:
        """E[Π g(X_i)] = Π E[g(X_i)] in an independent family."""
        found = _as_product(monomial)
        if found is None:
            return None
        node, body, complement = found
        member = facts.fresh(integer=True)
        body, over = substitute(body, {node.var: member}), (Index(member, node.domain),)
        match node.domain:
            case Apply(Op.RANGE, (Num(1), count)) if (
                node.where == TRUE and not is_random(count) and not is_infinite(count)
            ):
                if not self.independence.is_draw(body, member):
                    return None
            case _:
                return None
        facts.cite(theorems.INDEPENDENCE)
        factor = self.expectation(body, Given(), within(over, facts))
        if member in factor.free:
            value = opaque(bind(Binder.PRODUCT, member, node.domain, factor))
        else:
            facts.need(size := read(count, facts), Op.GE)
            value = power(read(factor, facts), size, facts)
        return ONE - value if complement else value

    def _of_gaussian(self, monomial: Monomial, facts: Facts) -> Form | None:
        """E[g(L)] for an affine function L of several Gaussian letters."""
        atom, is_exponential = monomial[0][0], all(atom.op == Op.EXP for atom, _ in monomial)
        if not is_exponential and (len(monomial) > 1 or monomial[0][1] != 1 or atom.op not in (Op.INDICATOR, Op.ABS)):
            return None
        inner = total(atom.inner * k for atom, k in monomial).formula
        if not is_random(inner) or not self.is_gaussian(inner, facts):
            return None
        facts.cite(theorems.GAUSSIAN_IMAGE)
        mean = self.expectation(inner, Given(), facts)
        variance = self.expectation(apply(Op.POW, minus(inner, mean), num(2)), Given(), facts)
        if is_exponential:
            return exp(read(mean, facts) + read(variance, facts) * HALF, facts)
        x = facts.fresh()
        body = replaced(atom.formula, atom.inner.formula, x)
        return laws.average(body, x, apply(Op.NORMAL, mean, variance), facts.assuming(apply(Op.GE, variance, num(0))))

    def _by_law(self, monomial: Monomial, facts: Facts) -> Form | None:
        form = Form.of(monomial)
        found = list(dict.fromkeys(sources(form.formula)))
        if len({source.var for source in found}) == 1 and self.law(found[0].var, facts):
            found = [Source(found[0].var)]
        subject, others = found[0].formula, [source.formula for source in found[1:]]
        law = self.law(subject, facts)
        if law is None or (_oscillates(form.formula) and not _is_tame(form)) or (others and not _is_tame(form)):
            return None
        if others and (len(others) > 1 or len(self.independence.blocks([subject, *others], facts)) == 1):
            return None
        x = facts.fresh(laws.is_discrete(law), subject.shape)
        body = replaced(form.formula, subject, x)
        if others:
            return self._iterated(body, x, law, others[0], facts)
        return None if is_random(body) else laws.average(body, x, law, facts)

    def _iterated(self, body: Expr, x: Var, law: Expr, other: Expr, facts: Facts) -> Form:
        """The mean over x with the independent `other` held fixed, then the mean of that."""
        own = self.law(other, facts)
        y = facts.fresh(own is not None and laws.is_discrete(own), other.shape)
        body = replaced(body, other, y)
        if is_random(body):
            raise NoRuleError
        inside = facts.binding(y).assuming(*(laws.consequences(y, own) if own else ()))
        inner = inside.piecewise(partial(laws.average, body, x, law))
        facts.cite(theorems.FUBINI)
        if own is None:
            return self.mean(read(substitute(inner, {y: other}), facts), Given(), facts)
        return laws.average(inner, y, own, facts)


def _place(formula: Expr) -> list[tuple[Expr, Expr]]:
    """The ways to see a scalar as one entry of a vector, the scalar itself first."""
    match formula:
        case Var():
            return [(formula, num(1))]
        case Apply(Op.ENTRY, (Var() as var, *where)) if not any(map(is_random, where)):
            return [(formula, num(1)), (var if len(where) == 1 else apply(Op.COLUMN, var, where[1]), where[0])]
    return []


def _as_product(monomial: Monomial) -> tuple[Bind, Expr, bool] | None:
    """(binder, g, complement): the monomial is the product of g over the binder's range, or one less that product."""
    atom, k = monomial[0]
    groups = atom.inner.collect(is_random)
    rest = groups.pop((), ZERO)
    inner, weight = next(((Form.of(part).formula, weight) for part, weight in groups.items()), (None, ZERO))
    match atom.formula, inner:
        case _ if len(monomial) > 1 or len(groups) > 1:
            return None
        case Bind(Binder.PRODUCT) as node, _ if k == 1:
            return node, node.body, False
        case Apply(Op.INDICATOR, (Bind(Binder.FORALL) as node,)), _:
            return node, apply(Op.INDICATOR, node.body), False
        case _, Bind() as node if node.var not in weight.free | rest.free:
            term = (opaque(node.body) * weight + rest).formula
            if atom.op == Op.EXP and node.binder == Binder.SUM and not rest:
                return node, apply(Op.EXP, apply(Op.MUL, num(k), term)), False
            if (
                atom.op == Op.INDICATOR
                and atom.formula.children[0] == apply(Op.GT, atom.inner.formula, num(0))
                and weight.number
            ):
                if node.binder == (Binder.MAXIMUM if weight.offset > 0 else Binder.MINIMUM):
                    return node, apply(Op.INDICATOR, apply(Op.LE, term, num(0))), True
                if node.binder in (Binder.MAXIMUM, Binder.MINIMUM):
                    return node, apply(Op.INDICATOR, apply(Op.GT, term, num(0))), False
    return None


def _oscillates(formula: Expr) -> bool:
    """Whether an improper integral or a series of it might converge without converging absolutely."""
    for node in walk(formula):
        match node:
            case Apply(Op.SIN | Op.COS):
                return True
            case Apply(Op.POW, (base, exponent)) if is_random(exponent) and (polynomial(base).number or 0) < 0:
                return True
    return False


def _is_tame(form: Form) -> bool:
    """Whether it grows no faster than a polynomial in the random letters, so that each usual law gives it a mean."""

    def tame(atom: Atom) -> bool:
        if atom.op in (Op.ADD, Op.ABS):
            return _is_tame(atom.inner)
        return atom.op in _BOUNDED or bool(_place(atom.formula))

    return all(not is_random(atom.formula) or (k > 0 and tame(atom)) for part in form.terms for atom, k in part)
