"""Binders over a letter that the hypotheses tie to the binder's body.

Given X ∼ N(μ, σ²), the tree of E[X²] holds no σ, so a limit in σ would take it for a constant. The same goes for a
vector under a binder over its size. Here such a body is wrapped in `Op.UNDER`, with the statements that tie it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from proofs.budget import spend
from proofs.formula.build import apply, bind, num
from proofs.formula.operators import ORDERS, Binder, Op
from proofs.formula.queries import conjuncts, is_binder, is_op, meaning, name_in, random_letters
from proofs.formula.rewrite import fresh, substitute, transform, variables, walk
from proofs.formula.tree import INFINITY, SCALAR, TRUE, Bind, Expr, Problem, Var

CHANCE = (Op.EXPECT, Op.FOLLOWS, Op.INDEPENDENT, Op.IID)
_QUANTIFIERS = (Binder.FORALL, Binder.EXISTS)
_FOLDS = (Binder.SUM, Binder.PRODUCT, Binder.STACK, Binder.SET)
LOCAL = (Binder.DERIVATIVE, Binder.SUBDIFFERENTIAL)
OPTIMA = (Binder.MAXIMUM, Binder.MINIMUM, Binder.SUPREMUM, Binder.INFIMUM, Binder.ARGMAX, Binder.ARGMIN)


class _Tie(NamedTuple):
    letter: Var  # the bound letter, as the hypotheses and the shapes know it
    statements: tuple[Expr, ...]
    certain: bool  # if not, the bound letter may only share its name, as μ does in min_μ E[(X − μ)²]
    var: Var  # what stands for both: the binder's own letter, so a real stays a real, unless shapes hold the other


def tied(problem: Problem) -> Problem:
    """The problem with every tie written out. A leading ∀ over a tied letter becomes a hypothesis on it."""
    if not _may_be_tied(problem):
        return problem
    hypotheses = list(conjuncts(*problem.hypotheses))
    claim = meaning(problem.claim)
    if is_binder(claim, Binder.FORALL) and (tie := _tie(claim, hypotheses)) and not tie.letter.random:
        return tied(_opened(problem, claim, tie, hypotheses))

    def wrapped(node: Expr) -> Expr:
        if not isinstance(node, Bind) or (tie := _tie(node, hypotheses)) is None:
            return node
        where, *parts = _merged(node, tie, (node.where, node.body, *tie.statements))
        return bind(node.binder, tie.var, node.domain, apply(Op.UNDER, *parts), where, node.span)

    return replace(
        problem,
        claim=transform(problem.claim, wrapped),
        hypotheses=tuple(transform(each, wrapped) for each in problem.hypotheses),
    )


def untied(problem: Problem) -> tuple[Problem, bool] | None:
    """The other reading, if bound letters may only share their names with parameters: they are renamed.

    The flag says that this is what nearly everybody means, as under a minimum.
    """
    if not _may_be_tied(problem):
        return None
    hypotheses = list(conjuncts(*problem.hypotheses))
    binders = []

    def renamed(node: Expr) -> Expr:
        if not isinstance(node, Bind) or (tie := _tie(node, hypotheses)) is None or tie.certain:
            return node
        binders.append(node.binder)
        primed = Var(node.var.name + "'")  # `_name` would tie it again
        var = fresh(node.var, node.var, primed, node.where, node.body, *hypotheses)
        where, body = (substitute(part, {node.var: var}) for part in (node.where, node.body))
        return bind(node.binder, var, node.domain, body, where, node.span)

    other = replace(
        problem,
        claim=transform(problem.claim, renamed),
        hypotheses=tuple(transform(each, renamed) for each in problem.hypotheses),
    )
    return (other, all(binder in OPTIMA for binder in binders)) if binders else None


def tying(node: Bind, hypotheses: Sequence[Expr]) -> tuple[Expr, ...]:
    """The statements that `tied` puts with the body of this binder."""
    return tie.statements if (tie := _tie(node, hypotheses)) else ()


def with_binders(problem: Problem, change: Callable[[Bind], Bind]) -> Problem:
    """The problem with each binder changed: the same object if none is."""
    if all(change(node) is node for node in _survey(problem)[0]):
        return problem
    before = (problem.claim, *problem.hypotheses)
    claim, *hypotheses = (transform(each, lambda x: change(x) if isinstance(x, Bind) else x) for each in before)
    return replace(problem, claim=claim, hypotheses=tuple(hypotheses))


@lru_cache(maxsize=8)
def _survey(problem: Problem) -> tuple[list[Bind], set[Var]]:
    """Its binders and its sizes. Each second reading and each engine asks, and one walk serves them all."""
    nodes = [node for formula in (problem.claim, *problem.hypotheses) for node in walk(formula)]
    return [node for node in nodes if isinstance(node, Bind)], _sizes(nodes)


def _may_be_tied(problem: Problem) -> bool:
    """A quick test that nearly every problem fails."""
    binders, sizes = _survey(problem)
    linking = (each for each in conjuncts(*problem.hypotheses) if random_letters(each) or _is_link(each))
    bound = {name for node in binders for name in (node.var.name, _name(node))}
    return bool(bound) and not bound.isdisjoint(var.name for var in sizes.union(*(each.free for each in linking)))


def _merged(node: Bind, tie: _Tie, formulas: Sequence[Expr]) -> tuple[Expr, ...]:
    values = {old: tie.var for old in (node.var, tie.letter) if old != tie.var}
    return tuple(substitute(each, values) for each in formulas)


def _opened(problem: Problem, claim: Bind, tie: _Tie, hypotheses: Sequence[Expr]) -> Problem:
    """What else was said of the letter would narrow the ∀, so a proof may not use it."""
    used = variables(claim.body, *tie.statements)

    def is_kept(each: Expr) -> bool:
        is_index = is_op(each, Op.IN) and is_op(each.args[1], Op.RANGE) and tie.letter not in each.args[0].free
        return each in tie.statements or tie.letter not in variables(each) or (is_index and each.children[0] in used)

    where, body, *kept = _merged(claim, tie, (claim.where, claim.body, *filter(is_kept, hypotheses)))
    guards = [apply(Op.IN, tie.var, claim.domain), *([] if where == TRUE else [where])]
    presumed = [*problem.presumed, *(each for each in hypotheses if not is_kept(each))]
    if tie.var != tie.letter:  # a size cannot be replaced
        presumed = [each for each in presumed if tie.letter not in _sizes(list(walk(each)))]
    return replace(problem, claim=body, hypotheses=(*kept, *guards), presumed=_merged(claim, tie, presumed))


def _name(node: Bind) -> str:
    """The reader primes a letter that has the name of a size, so a primed letter may stand for the plain one."""
    if _is_idle(node):
        return node.var.name.rstrip("'")
    plain = node.var.name.removesuffix("'")
    return node.var.name if plain != node.var.name and plain in {var.name for var in node.body.free} else plain


def _is_idle(node: Bind) -> bool:
    """Whether the body lacks the real letter that is bound, which makes sense only if they are tied."""
    return not node.var.integer and node.binder not in _FOLDS and node.var not in node.body.free


def _tie(node: Bind, hypotheses: Sequence[Expr]) -> _Tie | None:
    name = _name(node)
    if name == node.var.name or _is_idle(node):
        return _tie_by_name(node, name, hypotheses)
    if tie := _tie_by_name(node, node.var.name, hypotheses):
        return tie
    # The prime may also be the author's, so both readings are kept.
    tie = _tie_by_name(node, name, hypotheses, resizes=False)
    return tie._replace(certain=False) if tie and tie.letter.integer else None


def _tie_by_name(node: Bind, name: str, hypotheses: Sequence[Expr], resizes: bool = True) -> _Tie | None:
    body = node.body
    if is_op(body, Op.UNDER) or node.var.random:
        return None
    nodes = list(walk(body))
    spend(len(nodes))
    chances = [each for each in nodes if is_op(each, *CHANCE)]
    # Under any other binder, a sample that stands outside every expectation is data, as in a likelihood.
    everywhere = node.binder in (Binder.LIMIT, *_QUANTIFIERS)
    laws = _about({var for each in ([body] if everywhere else chances) for var in random_letters(each)}, hypotheses)
    is_index = any(is_op(each, Op.ENTRY, Op.ROW, Op.COLUMN) and node.var in each.args[1:] for each in nodes)
    sizes = [var for var in _sizes([*nodes, *(n for each in laws for n in walk(each))]) if var.name == name]
    sizes = [var for var in sizes if resizes and var.shape == node.var.shape]
    if sizes and (node.binder == Binder.LIMIT or not is_index):
        arrays = {var for var in body.free if sizes[0] in variables(var) and var != sizes[0]}
        said = [each for each in hypotheses if each in laws or not arrays.isdisjoint(each.free)]
        return _Tie(sizes[0], (*said, apply(Op.GE, sizes[0], num(1))), certain=True, var=sizes[0])
    stated = [part for each in laws for part in _parameters(each)] if node.binder in _FOLDS else laws
    links = _links(node, set(variables(body, *laws)), hypotheses)
    found = (var for each in (*stated, *links) for var in each.free)
    letter = next((var for var in found if var.name == name and var.shape == node.var.shape), None)
    if letter is None:
        return None
    inside = any(node.var in each.free for each in chances) or (node.var in body.free and not chances)
    var = letter if sizes or letter.random else node.var
    return _Tie(letter, (*laws, *links), certain=node.binder == Binder.LIMIT or not inside, var=var)


def _sizes(nodes: Sequence[Expr]) -> set[Var]:
    """The letters in the shape of any node: `sizes_in` looks at letters alone, and misses the n of Iₙ."""
    dims = {dim for node in nodes for dim in node.shape if not isinstance(dim, int)}
    return {var for dim in dims for var in dim.free if var.integer}


def _about(letters: set[Var], hypotheses: Sequence[Expr]) -> list[Expr]:
    """The hypotheses on these random letters, and on those that such a hypothesis joins to them."""

    def on(reached: set[Var]) -> list[Expr]:
        return [each for each in hypotheses if not reached.isdisjoint(each.free)]

    return on(random_letters(*led_to(on(letters), lambda found: on(random_letters(*found)))))


def led_to(first: Sequence[Expr], joined: Callable[[Sequence[Expr]], Sequence[Expr]]) -> list[Expr]:
    """These statements, then those that are `joined` to the ones found so far, until there are no more."""
    found = list(dict.fromkeys(first))
    while found and (more := [each for each in joined(found) if each not in found]):
        spend(len(found) + len(more))
        found += more
    return found


def _parameters(hypothesis: Expr) -> list[Var]:
    """The free letters of the laws that it names."""
    laws = (node.args[1] for node in walk(hypothesis) if is_op(node, Op.FOLLOWS))
    return [var for law in laws for var in law.free if var in hypothesis.free]


def _is_link(hypothesis: Expr) -> bool:
    """Whether it is an equation or an inequality between several letters, none of them random."""
    return is_op(hypothesis, Op.EQ, *ORDERS) and len(hypothesis.free) > 1 and not random_letters(hypothesis)


def _links(node: Bind, letters: set[Var], hypotheses: Sequence[Expr]) -> list[Expr]:
    """Hypotheses such as np = λ and p + q = 1, by which other letters of the body move with the bound one."""
    links = [each for each in hypotheses if _is_link(each)]
    equations = [each for each in links if is_op(each, Op.EQ)]
    own = [each for each in links if any(var.name == node.var.name for var in each.free)]
    if node.binder == Binder.LIMIT:
        own = [each for each in own if not holds_near_the_limit(node, each)]
    elif node.binder in OPTIMA:
        # Between arrays, an equation is a model or a constraint on one point, and the binder's letter is another.
        equations = [each for each in equations if all(var.shape == SCALAR for var in each.free)]
        own = [each for each in own if each in equations]
    else:
        return []
    found = led_to(own, lambda found: [each for each in equations if any(each.free & other.free for other in found)])
    moved = {var for each in found for var in each.free if var.name != node.var.name}
    return [] if moved.isdisjoint(letters) else found


def holds_near_the_limit(limit: Bind, link: Expr) -> bool:
    """Whether it leaves the other letters fixed, as k ≤ n does when n grows, and x > a when x tends to a."""
    if not is_op(link, *ORDERS):
        return False
    point, (low, high) = limit.domain.children[0], link.args[:: 1 if link.op in (Op.LT, Op.LE) else -1]
    if point == INFINITY:
        return name_in(high) == limit.var.name and high not in low.free
    return any(name_in(one) == limit.var.name and other == point for one, other in ((low, high), (high, low)))
