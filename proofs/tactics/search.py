"""The order in which moves are tried on a goal: cheap and often enough first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from proofs.budget import at_most
from proofs.kernel.context import Context
from proofs.kernel.logic import YES, Exists, Is, Literal, implies, literal, nonnegative, nonzero, positive, zero
from proofs.kernel.terms import Kind, UnsupportedError, add, cleared
from proofs.tactics import growth, instances, sums
from proofs.tactics.focus import all_atoms, closed_atoms, closed_terms, has_equations, related

DEPTH = 3
MOVE_STEPS = 300_000
_PIECES = (Kind.ABS, Kind.POS, Kind.ZERO)

# A move gets the context and the depth that is left for its subgoals.
Move = Callable[[Context, int], Iterator[None]]


def search(context: Context, depth: int = DEPTH) -> Iterator[None]:
    for least, move in _MOVES:
        steps = move(context, depth - 1) if depth >= least else iter(())
        while context.goal != YES:
            moved = False
            with suppress(UnsupportedError), at_most(MOVE_STEPS):
                moved = next(steps, _DONE) is not _DONE
            if not moved:
                break
            yield
        if context.goal == YES:
            yield
            return


_DONE = object()


def _below(depth: int) -> Callable[[Context], Iterator[None]]:
    return partial(search, depth=depth)


def _goal(context: Context) -> Literal | None:
    return context.goal if isinstance(context.goal, Literal) else None


def _products(context: Context, depth: int, everywhere: bool = False) -> Iterator[None]:
    near = related(context) if everywhere else [context.goal]
    if all_atoms(near, Kind.SUM, Kind.INVERSE) and (
        has_equations(context.known) or all_atoms(near, Kind.INVERSE, Kind.MATRIX_ROOT)
    ):
        context.rewrite_products(everywhere)
    yield


def _definitions(context: Context, depth: int) -> Iterator[None]:
    if isinstance(context.goal, Exists):
        context.deny()
    near = related(context)
    rankings = {
        a.scoped: a
        for a in all_atoms(near, Kind.RANKED)
        if not any(n.startswith("#") for n in a.scoped[0].free - {a.bound[0].name})
    }
    for atom in [*closed_atoms(near, Kind.MAXIMUM, Kind.SUPREMUM, Kind.ARGMAX), *rankings.values()]:
        context.define(atom)
    instances.spectra(context, near)
    growth.use_circle(context, (atom.arg for atom in closed_atoms(near, Kind.SIN, Kind.COS)))
    yield


def _settle(context: Context, depth: int) -> Iterator[None]:
    if all_atoms([context.goal], *_PIECES):
        context.settle()
        yield from _products(context, depth)


def _growth(context: Context, depth: int) -> Iterator[None]:
    at = growth.points(closed_terms(related(context)))
    for use in (growth.use_monotony, growth.use_tangents) if at else ():
        use(context, at)
        yield


def _taylor(context: Context, depth: int) -> Iterator[None]:
    growth.use_taylor(context, growth.points(closed_terms([context.goal])))
    yield


def _term_by_term(context: Context, depth: int) -> Iterator[None]:
    if goal := _goal(context):
        for term in dict.fromkeys((goal.term, cleared(goal.term)[0])):
            yield from sums.term_by_term(context, term, goal.relation, _below(min(depth, 1)))


def _signs(context: Context, depth: int) -> Iterator[None]:
    near = related(context)
    sums.signs(context, near, _below(0))
    yield
    sums.cauchy_schwarz(context, near)
    yield


def _instances(context: Context, depth: int) -> Iterator[None]:
    near = related(context)
    if any(True for fact in near for _ in instances.universals(fact)):
        instances.instantiate(context, near, reduce=bool(all_atoms(near, Kind.INVERSE)))
        yield from _products(context, depth, everywhere=True)
        yield from _signs(context, depth)


def _equations(context: Context, depth: int) -> Iterator[None]:
    if has_equations(near := related(context)):
        instances.contract(context, near, _below(0))
        instances.square_gradient(context, _below(0))
        yield from _products(context, depth, everywhere=True)
        yield from _signs(context, depth)


def _injective(context: Context, depth: int) -> Iterator[None]:
    yield from instances.by_injectivity(context, related(context), _below(0))


def _cases(context: Context, depth: int) -> Iterator[None]:
    """Split on a kink that z3 cannot see through, or that hides a sum from the other moves."""
    goal = context.goal
    top = {atom for term in closed_terms([goal]) for atom in term.atoms}
    hidden = [
        a
        for a in closed_atoms([goal], *_PIECES)
        if a not in top or sums.limits(a.arg.atoms) or all_atoms([goal], Kind.SUM, Kind.EXP, Kind.LOG)
    ]
    for atom in sorted(hidden, key=len)[:1]:
        u = atom.arg
        cases = {Kind.ZERO: (zero(u), nonzero(u)), Kind.POS: (positive(u), nonnegative(-u))}.get(
            atom.kind, (nonnegative(u), positive(-u))
        )
        if all(context.establish(implies(case, goal), _below(depth + 1)) for case in cases):
            yield


def _squared(context: Context, depth: int) -> Iterator[None]:
    """Compare the squares of the parts with and without a square root."""
    goal = _goal(context)
    roots = [a for a in goal.term.atoms if a.kind in (Kind.NORM, Kind.ROOT)] if goal else []
    if goal and roots and all_atoms([goal], Kind.SUM):
        above = add(part for part in goal.term.monomials() if part.lead > 0)
        below = above - goal.term
        if context.establish(literal(above**2 - below**2, goal.relation), _below(depth)):
            yield


def _harder_sums(context: Context, depth: int) -> Iterator[None]:
    goal = _goal(context)
    if goal is None or not sums.limits(goal.term.atoms):
        return
    if goal.relation in (Is.POSITIVE, Is.NONZERO):
        sums.strictly(context, goal.term, _below(0))
        yield
    if all_atoms([goal], Kind.EXP, Kind.LOG):
        sums.sum_tangents(context, goal.term, _below(0))
        yield
    for term in list(sums.with_constraints(goal.term, related(context)[1:]))[:4]:
        yield from sums.term_by_term(context, term, goal.relation, _below(min(depth, 1)))
    sums.all_at_once(context, goal.term, goal.relation, _below(0))
    yield


# Each move, with the least depth at which it is worth its cost.
_MOVES: tuple[tuple[int, Move], ...] = (
    (0, _products),
    (0, _definitions),
    (0, _growth),
    (1, _settle),
    (1, _term_by_term),
    (1, _signs),
    (2, _instances),
    (2, _equations),
    (2, _injective),
    (1, _cases),
    (2, _squared),
    (2, _harder_sums),
    (2, _taylor),
)
