"""The mean of a product of random factors, from the laws that they follow."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from proofs.formula import (
    TRUE,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Num,
    Op,
    Var,
    apply,
    bind,
    is_binder,
    is_op,
    minus,
    num,
    random_letters,
    size,
    substitute,
    walk,
    with_children,
)
from proofs.kernel.analysis import laws, theorems
from proofs.kernel.analysis.arrays import evaluated
from proofs.kernel.analysis.closed import HALF, ONE, ZERO, Atom, Form, Monomial, multiplied, opaque, polynomial, total
from proofs.kernel.analysis.elementary import MAX_DEGREE, exp, power, read
from proofs.kernel.analysis.entries import Entries, Index, entry, position, within
from proofs.kernel.analysis.facts import Facts, NoRuleError, is_infinite, is_random
from proofs.kernel.analysis.independence import Source, sources
from proofs.kernel.analysis.moments import Given, replaced_free
from proofs.kernel.analysis.reach import is_analytic, is_plain_sum

if TYPE_CHECKING:
    from proofs.kernel.analysis.expectation import Model

_BOUNDED = (Op.INDICATOR, Op.SIN, Op.COS, Op.ARCTAN, Op.ERF)


def is_gaussian(model: Model, expr: Expr, facts: Facts) -> bool:
    """Whether the formula is an affine function of independent Gaussian letters."""
    if expr.shape.cols != 1:
        return False
    letters = sorted(random_letters(expr), key=lambda var: var.name)
    for var in letters:
        over, member = position(var.shape.rows if var.shape.cols == 1 else var.shape.cols, facts)
        own = model.law(var, facts)
        if own is None and model.independence.in_family([var]):
            own = model.law(Source(var, member).formula, within(over, facts))
        if not isinstance(own, Apply) or own.op != Op.NORMAL:
            return False
    rows, i = position(expr.shape.rows, facts)
    for term in Entries(is_random, facts).of(expr, i, num(1)):
        for part in read(term.body, within(rows + term.over, facts)).collect(is_random):
            if part and (len(part) > 1 or part[0][1] != 1 or not _place(part[0][0].formula)):
                return False
    return len(model.independence.blocks(letters, facts)) == len(letters)


def _by_stein(model: Model, monomial: Monomial, facts: Facts) -> Form | None:
    """E[X_a g(X)] = μ_a E[g(X)] + Σ_b Σ_ab E[∂_b g(X)], for a product g of entries."""
    places = [_place(atom.formula) for atom, k in monomial if 0 < k <= MAX_DEGREE / len(monomial) and k % 1 == 0]
    for options in zip(*places, strict=False) if len(places) == len(monomial) else ():
        subject, a = options[0]
        law = model.law(subject, facts) if all(each == subject for each, _ in options) else None
        if is_op(law, Op.NORMAL):
            facts.cite(theorems.STEIN)
            rest = Form.of([*monomial, (monomial[0][0], Fraction(-1))])
            value = read(entry(law.args[0], a, a), facts) * model.mean(rest, Given(), facts)
            for n, ((atom, k), (_, b)) in enumerate(zip(monomial, options, strict=True)):
                if count := k - (n == 0):
                    slope = model.mean(rest.times(((atom, Fraction(-1)),), count), Given(), facts)
                    value += read(entry(law.args[1], a, b), facts) * slope
            return value
    return None


def _over_members(model: Model, monomial: Monomial, facts: Facts) -> Form | None:
    """E[Π g(X_i)] = Π E[g(X_i)] in an independent family."""
    found = _as_product(monomial)
    if found is None:
        return None
    node, body, complement = found
    member = facts.fresh(integer=True)
    body, over = substitute(body, {node.var: member}), (Index(member, node.domain),)
    match node.domain:
        case Apply(Op.RANGE, (Num(1), count)) if node.where == TRUE and not is_random(count) and not is_infinite(count):
            if not model.independence.is_draw(body, member):
                return None
        case _:
            return None
    facts.cite(theorems.INDEPENDENCE)
    factor = model.expectation(body, Given(), within(over, facts))
    if member in factor.free:
        value = opaque(bind(Binder.PRODUCT, member, node.domain, factor))
    else:
        facts.need(size := read(count, facts), Op.GE)
        if not size.is_integer:
            return None
        value = power(read(factor, facts), size, facts)
    return ONE - value if complement else value


def _of_gaussian(model: Model, monomial: Monomial, facts: Facts) -> Form | None:
    """E[g(L)] for an affine function L of several Gaussian letters."""
    atom, is_exponential = monomial[0][0], all(atom.op == Op.EXP for atom, _ in monomial)
    if not is_exponential and (len(monomial) > 1 or monomial[0][1] != 1 or atom.op not in (Op.INDICATOR, Op.ABS)):
        return None
    inner = total(atom.inner * k for atom, k in monomial).formula
    parts = [part for part in atom.inner.atoms if is_random(part.formula)]
    if atom.op == Op.INDICATOR and len(parts) == 1 and parts[0].op == Op.ABS:
        inner = parts[0].inner.formula  # a two-sided tail
    if not is_random(inner) or not is_gaussian(model, inner, facts):
        return None
    facts.cite(theorems.GAUSSIAN_IMAGE)
    mean = _with_sums_closed(model.expectation(inner, Given(), facts), facts)
    variance = _with_sums_closed(model.expectation(apply(Op.POW, minus(inner, mean), num(2)), Given(), facts), facts)
    if is_exponential:
        return exp(read(mean, facts) + read(variance, facts) * HALF, facts)
    x = facts.fresh()
    body = replaced_free(atom.formula, inner, x)
    if is_random(body):
        return None
    return laws.average(body, x, apply(Op.NORMAL, mean, variance), facts.assuming(apply(Op.GE, variance, num(0))))


def _with_sums_closed(expr: Expr, facts: Facts) -> Expr:
    """The moments of a sample mean come as sums over the sample, whose sign is plain only once they are closed."""
    if not is_binder(expr, Binder.SUM):
        is_open = isinstance(expr, Apply) and expr.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV)
        return with_children(expr, [_with_sums_closed(each, facts) for each in expr.children]) if is_open else expr
    index = Index(facts.fresh(integer=True), expr.domain)
    if is_plain_sum(expr) and not is_analytic(expr):
        body = _with_sums_closed(substitute(expr.body, {expr.var: index.var}), within([index], facts))
        with suppress(NoRuleError):
            return evaluated(Binder.SUM, body, index.var, expr.domain, facts)
    return expr


def _by_law(model: Model, monomial: Monomial, facts: Facts) -> Form | None:
    """A sum or an integral against the density of one letter, or of two independent ones in turn."""
    form = Form.of(monomial)
    found = list(dict.fromkeys(sources(form.formula)))
    has_own_law = len(found) == 1 and model.law(found[0].formula, facts)
    if not has_own_law and len({source.var for source in found}) == 1 and model.law(found[0].var, facts):
        found = [Source(found[0].var)]
    subject, others = found[0].formula, [source.formula for source in found[1:]]
    law = model.law(subject, facts)
    if law is None or (_oscillates(form.formula) and not is_tame(form)) or (others and not is_tame(form)):
        return None
    if others and (len(others) > 1 or len(model.independence.blocks([subject, *others], facts)) == 1):
        return None
    x = laws.draw(law, subject.shape, facts)
    body = replaced_free(form.formula, subject, x)
    if others:
        return _iterated(model, body, x, law, others[0], facts)
    return None if is_random(body) else laws.average(body, x, law, facts)


def _iterated(model: Model, body: Expr, x: Var, law: Expr, other: Expr, facts: Facts) -> Form:
    """The mean over x with the independent `other` held fixed, then the mean of that."""
    own = model.law(other, facts)
    y = laws.draw(own, other.shape, facts)
    body = replaced_free(body, other, y)
    if is_random(body):
        raise NoRuleError
    inside = facts.binding(y).assuming(*(laws.consequences(y, own) if own else ()))
    inner = inside.piecewise(partial(laws.average, body, x, law))
    facts.cite(theorems.FUBINI)
    if own is None:
        return model.mean(read(substitute(inner, {y: other}), facts), Given(), facts)
    return laws.average(inner, y, own, facts)


def _of_statistic(model: Model, monomial: Monomial, facts: Facts) -> Form | None:
    """E[h(S)], where S is the sum, the maximum or the minimum of an iid sample whose law is known."""
    formula, found = Form.of(monomial).formula, list(dict.fromkeys(sources(Form.of(monomial).formula)))
    sample = found[0].var
    if found != [Source(sample)] or sample.shape.cols != 1 or not model.independence.in_family([sample]):
        return None
    over, i = position(sample.shape.rows, facts)
    law = model.law(apply(Op.ENTRY, sample, i), within(over, facts)) if over else None
    node = next((node for node in walk(formula) if isinstance(node, Bind) and is_random(node)), None)
    if not law or i in law.free or not node or (node.domain, node.where) != (over[0].domain, TRUE):
        return None
    x, n = laws.draw(law, law.shape, facts), size(sample.shape.rows)
    member = apply(Op.ENTRY, sample, node.var)
    slope, level = read(replaced_free(node.body, member, x), facts).affine(x) or (ONE, ONE)
    body = replaced_free(formula, node, (slope * opaque(x)).formula)
    if level or node.var in slope.free or is_random(body) or _oscillates(formula):
        return None
    facts.cite(theorems.STATISTICS)
    if node.binder == Binder.SUM:
        return laws.average(body, x, laws.of_sum(law, n), facts)
    if node.binder not in (Binder.MAXIMUM, Binder.MINIMUM) or slope != ONE or laws.is_discrete(law):
        return None
    return laws.average(multiplied([body, laws.of_extreme(law, n, x, node.binder, facts)]), x, law, facts)


RULES = (_by_stein, _by_law, _over_members, _of_gaussian, _of_statistic)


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
            exceeds = atom.formula == apply(Op.INDICATOR, apply(Op.GT, atom.inner.formula, num(0)))
            if exceeds and weight.number and node.binder in (Binder.MAXIMUM, Binder.MINIMUM):
                # A maximum is positive unless no term is, and a minimum if every term is.
                is_maximum = (node.binder == Binder.MAXIMUM) == (weight.offset > 0)
                return node, apply(Op.INDICATOR, apply(Op.LE if is_maximum else Op.GT, term, num(0))), is_maximum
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


def is_tame(form: Form) -> bool:
    """Whether it grows no faster than a polynomial in the random letters, so that each usual law gives it a mean."""

    def tame(atom: Atom) -> bool:
        if atom.op in (Op.ADD, Op.ABS):
            return is_tame(atom.inner)
        return atom.op in _BOUNDED or isinstance(atom.formula, Call) or bool(_place(atom.formula))

    return all(not is_random(atom.formula) or (k > 0 and tame(atom)) for part in form.terms for atom, k in part)
