"""The order in which moves are tried on a goal: cheap and often enough first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from proofs.budget import at_most
from proofs.kernel.binders import at_entry
from proofs.kernel.context import Context, Tactic
from proofs.kernel.convexity import for_indices
from proofs.kernel.functions import exp, log
from proofs.kernel.logic import (
    YES,
    Exists,
    Is,
    Literal,
    implies,
    literal,
    negation,
    nonnegative,
    nonzero,
    positive,
    some,
    zero,
)
from proofs.kernel.terms import ONE, ZERO, Kind, UnsupportedError, add, cleared
from proofs.kernel.words import INVERSES
from proofs.tactics import growth, instances, matrices, sums
from proofs.tactics.focus import all_atoms, closed_atoms, closed_terms, has_equations, related

DEPTH = 3
MOVE_STEPS = 300_000
_PIECES = (Kind.ABS, Kind.POS, Kind.ZERO)
_DONE = object()

# A move gets the context and the depth that is left for its subgoals.
Move = Callable[[Context, int], Iterator[None]]


def search(context: Context, depth: int = DEPTH, give_up: Callable[[], bool] = lambda: False) -> Iterator[None]:
    for least, move in _MOVES:
        steps = move(context, depth - 1) if depth >= least else iter(())
        while context.goal != YES:
            if give_up():
                return
            moved = False
            with suppress(UnsupportedError), at_most(MOVE_STEPS):
                moved = next(steps, _DONE) is not _DONE
            if not moved:
                break
            yield
        if context.goal == YES:
            yield
            return


def _below(depth: int) -> Tactic:
    return partial(search, depth=depth)


def _goal(context: Context) -> Literal | None:
    return context.goal if isinstance(context.goal, Literal) else None


def _products(context: Context, depth: int, everywhere: bool = False) -> Iterator[None]:
    near = related(context) if everywhere else [context.goal]
    inverses = all_atoms(near, *INVERSES)
    if inverses or (all_atoms(near, Kind.SUM) and has_equations(context.known)):
        context.rewrite_products(everywhere)
    yield


def _witness(context: Context, depth: int) -> Iterator[None]:
    if isinstance(goal := context.goal, Exists):
        for value in instances.witnesses(context, goal):
            if context.exhibit(goal, value, _below(depth + 1)):
                yield
        context.deny()


def _definitions(context: Context, depth: int) -> Iterator[None]:
    # The second round is for a maximum inside a maximum.
    for _ in range(2):
        near = related(context)
        for atom in closed_atoms(near, Kind.MAXIMUM, Kind.SUPREMUM, Kind.ARGMAX, Kind.POWER):
            context.define(atom)
    for atom in all_atoms(near, Kind.RANKED):
        if not any(name.startswith("#") for name in atom.scoped[0].free - {atom.bound[0].name}):
            context.define(at_entry(atom, [ZERO]).atoms[0])  # the order of all its entries
            if atom.arg in (ONE, atom.symbol.limit):
                context.define(atom)
    matrices.spectra(context, near)
    growth.use_circle(context, (atom.arg for atom in closed_atoms(near, Kind.SIN, Kind.COS)))
    yield


def _settle(context: Context, depth: int) -> Iterator[None]:
    if all_atoms([context.goal], *_PIECES):
        before = context.goal
        context.settle()
        if context.goal != before:
            yield from _products(context, depth)
            yield from _term_by_term(context, depth)


def _growth(context: Context, depth: int) -> Iterator[None]:
    at = growth.points(closed_terms(related(context)))
    for use in (growth.use_monotony, growth.use_tangents) if at else ():
        use(context, at)
        yield


def _term_by_term(context: Context, depth: int, inner: int = 0) -> Iterator[None]:
    if goal := _goal(context):
        for term in dict.fromkeys((goal.term, cleared(goal.term)[0])):
            yield from sums.term_by_term(context, term, goal.relation, _below(inner))


def _signs(context: Context, depth: int) -> Iterator[None]:
    near = related(context)
    sums.signs(context, near, _below(0))
    yield
    sums.cauchy_schwarz(context, near)
    sums.weigh(context, near, _below(0))
    yield


def _instances(context: Context, depth: int) -> Iterator[None]:
    near = related(context)
    if any(any(instances.universals(fact)) for fact in near):
        yield from instances.instantiate(context, near)
        yield from _products(context, depth, everywhere=True)
        yield from _definitions(context, depth)
        yield from _signs(context, depth)
        yield from matrices.forms(context, near, _below(2))


def _equations(context: Context, depth: int) -> Iterator[None]:
    if has_equations(near := related(context)):
        matrices.contract(context, near, _below(0))
        matrices.square_gradient(context, _below(0))
        yield from _products(context, depth, everywhere=True)
        yield from _signs(context, depth)


def _inverses(context: Context, depth: int) -> Iterator[None]:
    if matrices.supports(context, _below(0)):
        yield from _products(context, depth)
    yield from matrices.by_injectivity(context, related(context), _below(0))
    if (goal := _goal(context)) and goal.relation is not Is.ZERO and depth >= 2:
        yield from matrices.by_change_of_variable(context, _below(2))


def _lengths(context: Context, depth: int) -> Iterator[None]:
    """A vector is 0 if it has no length. A strict goal may be plain where a vector is 0, and its length do the rest."""
    goal = _goal(context)
    if goal and goal.relation is Is.ZERO and all_atoms([goal], Kind.SUM):
        sums.by_length(context, goal.term, _below(1))
        yield
    if goal and goal.relation in (Is.POSITIVE, Is.NONZERO):
        for vector in islice(sums.squared_vectors(context, related(context)), 2):
            if context.establish(implies(for_indices(vector.indices, zero(vector.body)), goal), _when_zero):
                context.sum_up(vector.indices, vector.body**2, Is.NONNEGATIVE, _below(0))
                yield


def _when_zero(context: Context) -> Iterator[None]:
    yield from _products(context, 0, everywhere=True)
    for fact in related(context)[1:]:
        for universal in instances.universals(fact):
            for v in matrices.vectors([context.goal])[:2]:
                if v.dims == universal.symbol.dims:
                    context.instantiate(fact, universal.symbol, matrices.as_array(context, v))
    yield from _products(context, 0, everywhere=True)


def _cases(context: Context, depth: int) -> Iterator[None]:
    """Split on a kink that z3 cannot see through, or that hides a sum or an exponential from the other moves."""
    goal = context.goal
    plain = not all_atoms([goal], Kind.SUM, Kind.EXP, Kind.LOG)
    top = {atom for term in closed_terms([goal]) for atom in term.atoms}
    for atom in sorted((a for a in closed_atoms([goal], *_PIECES) if a not in top or not plain), key=len)[:1]:
        u = atom.arg
        splits = {Kind.ZERO: (zero(u), nonzero(u)), Kind.POS: (positive(u), nonnegative(-u))}
        cases = splits.get(atom.kind, (nonnegative(u), positive(-u)))
        if all(context.establish(implies(case, goal), _below(depth + 1)) for case in cases):
            yield


def _contrapositive(context: Context, depth: int) -> Iterator[None]:
    """Where the sums are in an assumption and not in the goal, refute that assumption instead."""
    goal = _goal(context)
    if goal and not sums.limits(goal.term.atoms):
        for fact in [f for f in context.assumed if isinstance(f, Literal) and sums.limits(f.term.atoms)][-1:]:
            if fact.relation is not Is.ZERO and context.establish(some([goal, negation(fact)]), _below(1)):
                yield


def _squared(context: Context, depth: int) -> Iterator[None]:
    """Compare powers of the positive and negative parts, to be rid of a root."""
    goal = _goal(context)
    if goal and any(e % 1 for monomial in goal.term.parts for _, e in monomial) and all_atoms([goal], Kind.SUM):
        above = add(part for part in goal.term.monomials() if part.lead > 0)
        order = max(e.denominator for monomial in goal.term.parts for _, e in monomial)
        if context.establish(literal(above**order - (above - goal.term) ** order, goal.relation), _below(depth)):
            yield


def _other_scale(context: Context, depth: int) -> Iterator[None]:
    """Take the exponential of a goal that has a sum under a logarithm, or the logarithm of one with a sum under exp."""
    goal = _goal(context)
    for atom in goal.term.atoms if goal and depth >= 2 else ():
        if goal and atom.kind in (Kind.LOG, Kind.EXP) and sums.limits(atom.arg.atoms):
            above = add(part for part in goal.term.monomials() if part.lead > 0)
            u = goal.term if atom.kind is Kind.LOG else log(above) - log(above - goal.term)
            if context.establish(literal(exp(u) - 1 if atom.kind is Kind.LOG else u, goal.relation), _below(2)):
                growth.use_monotony(context, [u])
                yield
            return


def _jensen(context: Context, depth: int) -> Iterator[None]:
    goal = _goal(context)
    if goal and goal.relation is not Is.ZERO and all_atoms([goal], Kind.EXP, Kind.LOG):
        sums.sum_tangents(context, goal.term, _below(0))
        yield


def _harder_sums(context: Context, depth: int) -> Iterator[None]:
    goal = _goal(context)
    if goal is None or not sums.limits(goal.term.atoms):
        return
    if goal.relation in (Is.POSITIVE, Is.NONZERO):
        sums.strictly(context, goal.term, _below(0))
        yield
    for term in list(sums.with_constraints(goal.term, related(context)[1:]))[:4]:
        yield from sums.term_by_term(context, term, goal.relation, _below(0))
    sums.all_at_once(context, goal.term, goal.relation, _below(0))
    yield


def _induction(context: Context, depth: int) -> Iterator[None]:
    """On a size that bounds sums of plain numbers, or that is an exponent."""
    atoms = closed_atoms([context.goal], Kind.SUM, Kind.POWER, Kind.EXP)
    if _goal(context) and depth >= 2 and not any(atom.args for atom in all_atoms([context.goal], Kind.ENTRY)):
        letters = {a.symbol: None for a in all_atoms([context.goal], Kind.ENTRY)}
        letters |= {i.limit.atoms[0].symbol: None for atom in atoms for i in atom.bound if i.limit and i.limit.atoms}
        for n in (n for n in letters if n.integer and any(n.name in atom.free for atom in atoms)):
            context.induct(n, _below(1))
            yield


def _calculus(context: Context, depth: int) -> Iterator[None]:
    goal = _goal(context)
    if goal is None or goal.relation is Is.ZERO or not all_atoms([goal], *growth.TRANSCENDENTAL):
        return
    for x, centre in growth.centres(context, goal.term) if depth >= 2 else ():
        for order in (2, 1):
            if context.establish(goal, partial(growth.by_taylor, x=x, centre=centre, order=order, inner=_below(0))):
                yield
    if not all_atoms([goal], Kind.SUM):
        growth.use_taylor(context, growth.points([goal.term]))
        yield


# Each move, with the least depth at which it is worth its cost.
_MOVES: tuple[tuple[int, Move], ...] = (
    (0, _products),
    (0, _witness),
    (0, _definitions),
    (0, _growth),
    (1, _term_by_term),
    (1, _settle),
    (1, _signs),
    (2, _jensen),
    (2, _other_scale),
    (2, _calculus),
    (2, _induction),
    (2, _contrapositive),
    (2, _instances),
    (2, _equations),
    (2, _inverses),
    (2, _lengths),
    (1, _cases),
    (2, _squared),
    (2, partial(_term_by_term, inner=1)),
    (2, _harder_sums),
)
