"""Binders over a parameter of a law, or over the size of a sample.

For each value of the bound letter, the tied letters are taken anew so that the statements of `Op.UNDER` hold. The body
is therefore rewritten in a model of its own, and must come out as a formula in which no trace of those letters is left.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from proofs.formula import (
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    Var,
    apply,
    bind,
    conjunction,
    conjuncts,
    is_op,
    is_scalar,
    minus,
    num,
    random_letters,
    size,
    substitute,
    variables,
    walk,
    zeros,
)
from proofs.kernel.analysis import laws
from proofs.kernel.analysis.closed import ONE, ZERO, polynomial
from proofs.kernel.analysis.elementary import extended, power, read
from proofs.kernel.analysis.expectation import Model
from proofs.kernel.analysis.facts import Facts, NoRuleError, has_moments, is_infinite, is_random, links
from proofs.kernel.analysis.hypotheses import eliminated, take_in
from proofs.kernel.analysis.independence import sources, whole
from proofs.kernel.analysis.limits import limit
from proofs.kernel.analysis.moments import replaced_free
from proofs.kernel.analysis.reach import is_analytic
from proofs.kernel.analysis.statements import Statement, statements
from proofs.kernel.analysis.surroundings import surroundings

if TYPE_CHECKING:
    from proofs.kernel.analysis.rewriting import Rewriting

# These run over the values for which the law exists. Any other binder needs it at each value that it reaches.
_NARROWED = frozenset(
    {Binder.MAXIMUM, Binder.MINIMUM, Binder.SUPREMUM, Binder.INFIMUM, Binder.ARGMAX, Binder.ARGMIN}
    | {Binder.FORALL, Binder.EXISTS}
)


def without_tie(rules: Rewriting, node: Bind, facts: Facts) -> Bind:
    """An equal binder whose body is not under statements."""
    # A size stands in shapes, where it cannot be renamed. What is known of the free letter of that name is put aside.
    is_size = _sizes(node.var, node.body)
    var = node.var if is_size else facts.fresh(node.var.integer, node.var.shape)
    if is_random(node.where) or is_analytic(node.where) or var in variables(node.domain):
        raise NoRuleError
    body, *said = substitute(node.body, {node.var: var}).children
    known = _apart_from(var, facts)
    inside = known.binding(var).assuming(*surroundings(node, var, known))
    body, said = _with_links_solved(body, said, var, inside)
    body, said = eliminated(body, said)

    needs = [each for each in dict.fromkeys(_needs(said, var, rules, inside)) if not inside.holds(each)]
    domain, where = node.domain, substitute(node.where, {node.var: var})
    if needs and node.binder in _NARROWED:
        where = conjunction([*conjuncts(where), *needs])
    elif needs and node.binder == Binder.LIMIT:
        domain = _approach(conjunction(needs), var, domain, known)
    elif needs:
        raise NoRuleError

    letters = frozenset(each for each in rules.letters if not each.random and var not in variables(each))
    anew = replace(rules, letters=letters, model=Model(), origins={})
    inside = take_in(anew, said, inside.assuming(*needs))
    # The second pass closes the sums over a sample that the first one leaves.
    value = anew.rewritten(anew.rewritten(body, inside), inside)
    if is_random(value) or has_moments(value) or _sizes(var, value):
        raise NoRuleError
    return bind(node.binder, var, domain, value, where)


def _sizes(var: Var, expr: Expr) -> bool:
    """Whether the shape of some part depends on the letter."""
    return any(var in size(dim).free for node in walk(expr) for dim in node.shape)


def _apart_from(var: Var, facts: Facts) -> Facts:
    """The facts that speak neither of the letter, nor of random letters or their moments."""
    parts = (link for hypothesis in facts.hypotheses for link in links(hypothesis))
    kept = (each for each in parts if not is_random(each) and var not in variables(each))
    return Facts(facts.record, facts.letters).assuming(*(each for each in kept if not has_moments(each)))


def _with_links_solved(body: Expr, said: list[Expr], var: Var, facts: Facts) -> tuple[Expr, list[Expr]]:
    """Given np = λ, with λ/n for p, provided that p alone can be the letter that moves."""
    equations = [each for each in said if is_op(each, Op.EQ) and not is_random(each)]
    if not equations:
        return body, said
    others = [each for each in said if each not in equations]
    moving = (equations[0].free - {var}) & {letter for each in (body, *others) for letter in each.free}
    if len(equations) > 1 or len(moving) != 1 or not is_scalar(equations[0].children[0]):
        raise NoRuleError
    (letter,) = moving
    facts = _apart_from(letter, facts)
    line = read(minus(*equations[0].children), facts).affine(letter)
    if line is None or letter.integer:
        raise NoRuleError
    value = {letter: (-line[1] * power(line[0], -1, facts)).formula}
    return substitute(body, value), [substitute(each, value) for each in others]


def _needs(said: list[Expr], var: Var, rules: Rewriting, facts: Facts) -> Iterator[Expr]:
    """Statements on `var` that hold exactly where some letters meet the tie's statements.

    The free letters meet them at one value. So only those that change with `var` can fail, and they must be laws of
    separate letters, which can be drawn independently.
    """
    if any(not letter.random and _sizes(var, letter) for each in said for letter in each.free):
        raise NoRuleError
    drawn: set[Var] = set()
    constrained: set[Var] = set()
    for each in (each for part in said for each in statements(part, facts)):
        match each.formula:
            case formula if not is_random(formula):
                yield from conjuncts(each.saying(formula))
            case Apply(Op.INDEPENDENT | Op.IID, args) if _are_separate(args):
                pass
            case Apply(Op.FOLLOWS, (subject, law)) if not _is_unchanged(each, var, rules):
                if is_random(law) or not _are_separate((subject,)) or not drawn.isdisjoint(random_letters(subject)):
                    raise NoRuleError
                drawn |= random_letters(subject)
                for need in _range_of(law):
                    yield each.saying(need) if any(index.var in need.free for index in each.over) else need
            case formula if _is_unchanged(each, var, rules):
                constrained |= random_letters(formula)
            case _:
                raise NoRuleError
    if drawn & constrained:
        raise NoRuleError


def _are_separate(args: tuple[Expr, ...]) -> bool:
    """Whether each is a random letter or a member of one, and no letter comes twice."""
    found = [whole(arg) for arg in args]
    return None not in found and len({source.var for source in found if source}) == len(args)


def _is_unchanged(said: Statement, var: Var, rules: Rewriting) -> bool:
    """Whether the free letters meet the statement for every `var`, with copies of one member for a longer sample."""
    indices = [index.var for index in said.over]
    if var in said.formula.free or not {v for v in said.saying(said.formula).free if not v.random} <= {
        *rules.letters,
        var,
    }:
        return False
    if not _sizes(var, said.formula):
        return var not in said.saying(said.formula).free
    members = [source for source in sources(said.formula) if _sizes(var, source.var)]
    if len(indices) > 1 or any(source.index != (indices[0] if indices else num(1)) for source in members):
        return False
    rest = said.formula
    for source in members:
        rest = replaced_free(rest, source.formula, Var("#member", shape=source.formula.shape, random=True))
    return rest.free.isdisjoint(indices) and not _sizes(var, rest)


def _range_of(law: Expr) -> list[Expr]:
    """What a law asks of its parameters."""
    if found := laws.density(law, num(0)):
        return [link for each in found.parameters for link in links(each)]
    match law:
        case Apply(Op.NORMAL, (_, covariance)):
            return [apply(Op.SUCCEQ, covariance, zeros(covariance.shape))]
    raise NoRuleError


def _approach(need: Expr, var: Var, towards: Expr, facts: Facts) -> Expr:
    """The same limit, from the sides on which the need is eventually met: λ → 0 is λ → 0⁺ for a rate."""
    point, side = towards.children[0], int(polynomial(towards.children[1]).offset)
    share = partial(limit, apply(Op.INDICATOR, need), var, extended(point, facts), facts=facts)
    shares = {each: share(each) for each in ([side] if side or is_infinite(point) else [-1, 1])}
    sides = [each for each, value in shares.items() if value == ONE]
    if not sides or not set(shares.values()) <= {ZERO, ONE}:
        raise NoRuleError
    return apply(Op.TOWARDS, point, num(sum(sides)))
