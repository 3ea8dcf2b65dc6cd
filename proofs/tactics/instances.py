"""Where to take the facts that hold for all vectors or all reals, and the axioms on matrices."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from proofs.kernel.binders import Array, limit_of, opened, substitute, total
from proofs.kernel.context import Context, Tactic
from proofs.kernel.convexity import for_indices
from proofs.kernel.derivative import degree
from proofs.kernel.facts import under_indices
from proofs.kernel.functions import HALF, is_zero
from proofs.kernel.grounding import conjuncts, places_in
from proofs.kernel.logic import Every, Forall, Is, Literal, Some, Statement, instance, parts_of, zero
from proofs.kernel.solver import is_decided
from proofs.kernel.terms import ONE, ZERO, Atom, Kind, Symbol, of
from proofs.library.axioms import INJECTIVE, POSITIVE_DETERMINANT, RAYLEIGH, SINGULAR, Axiom
from proofs.tactics.focus import all_atoms, closed_atoms, closed_terms
from proofs.tactics.sums import cuts

MAX_INSTANCES = 8


def universals(fact: Statement) -> Iterator[Forall]:
    """The outermost ∀ that neither z3 nor the choice of indices takes care of."""
    if isinstance(fact, Forall) and not fact.symbol.integer and not is_decided(fact):
        yield fact
    for part in fact.parts if isinstance(fact, Every | Some) else ():
        yield from universals(part)


def _solutions(universal: Forall) -> Iterator[Array]:
    """The values that make an equation in the body hold, as for z in g = a + λz."""
    x = universal.symbol
    bound = {part.symbol.name: part.symbol for part in parts_of(universal.body) if hasattr(part, "symbol")}
    for part in parts_of(universal.body):
        if isinstance(part, Literal) and part.relation in (Is.ZERO, Is.NONZERO) and degree(part.term, x) == 1:
            holding = [atom for atom in part.term.atoms if x.name in atom.free]
            at = tuple(place.atom.symbol for place in holding[0].args if place.atom)
            if len(holding) == 1 and holding[0].kind is Kind.ENTRY and len(at) == len(x.dims):
                offset = substitute(part.term, {x.name: Array(at, ZERO)})
                slope = substitute(part.term, {x.name: Array(at, ONE)}) - offset
                if (value := Array(at, -offset / slope)).free.isdisjoint(bound):
                    yield value


def _candidates(context: Context, x: Symbol, near: Sequence[Statement]) -> list[Array]:
    at = tuple(context.reader.index(dim) for dim in x.dims)
    symbols = {atom.symbol: None for atom in all_atoms(near, Kind.ENTRY) if not atom.symbol.integer}
    names = set().union(*(term.free for term in closed_terms(near)), *(a.free for a in closed_atoms(near, Kind.SUM)))
    basic = [s(*(i() for i in at)) for s in symbols if s.dims == x.dims and s.name in names and s.name != "π"]
    for call in closed_atoms(near, Kind.CALL):
        bound, scoped = opened(call)
        for k, body in enumerate(scoped):
            own = tuple(i for i in bound[2 * k : 2 * k + 2] if i.limit != ONE)
            if tuple(map(limit_of, own)) == x.dims:
                basic.insert(0, Array(own, body)(*(i() for i in at)))
    extra = [ZERO, ONE] if at else [ZERO, ONE, ONE * HALF]
    if len(at) == 1:
        (i,) = at
        for atom in closed_atoms(near, Kind.SUM)[:8]:
            extra += [
                of(leg)
                for cut in cuts(atom, i)
                for leg in cut.atoms
                if i.name in leg.free and leg.kind is not Kind.ENTRY
            ]
        extra += [
            vector(i())
            for vector in context.reader.measured.values()
            if [k.limit for k in vector.indices] == [i.limit] and vector.free <= names
        ]
        units = [is_zero(i() - place) for place in places_in(near) if place.atom and place.atom.symbol.limit == i.limit]
        basic += units[:2]
    basic = list(dict.fromkeys(basic))[:5]
    mixed = [value for a, b in combinations([*basic, *extra[2:4]][:5], 2) for value in (a - b, b - a, a + b)]
    halves = [(a + b) * HALF for a, b in combinations(basic[:3], 2)] + [
        (a - b) * HALF for a in basic[:3] for b in basic[:3] if a != b
    ]
    return [Array(at, value) for value in dict.fromkeys([*basic, *extra, *(-a for a in basic), *mixed, *halves])]


def _unknowns(statements: Sequence[Statement]) -> set[Atom]:
    return set(closed_atoms(statements, Kind.SUM, Kind.CALL, Kind.INVERSE))


def _fit(taken: Statement, wanted: set[Atom], known: set[Atom]) -> tuple[int, int]:
    """An instance is worth having if it speaks of the goal's sums, and of few others."""
    atoms = _unknowns([taken])
    return len(atoms - known), -len(atoms & wanted)


def instantiate(context: Context, near: Sequence[Statement], reduce: bool) -> None:
    wanted, known = _unknowns([context.goal, *context.assumed]), _unknowns(near)
    waiting = [(fact, 0) for fact in near if fact != context.goal]
    while waiting:
        fact, depth = waiting.pop(0)
        for universal in universals(fact):
            values = list(_solutions(universal))[:1]
            if not values:
                options = [
                    (_fit(instance(universal, v), wanted, known), k, v)
                    for k, v in enumerate(_candidates(context, universal.symbol, near))
                ]
                nested = any(True for _ in universals(universal.body))
                kept = [
                    option
                    for option in sorted(options, key=lambda o: o[:2])
                    if nested or reduce or not wanted or option[0][1]
                ]
                values = [v for *_, v in (sorted(kept, key=lambda o: o[1])[:3] if nested else kept[:MAX_INSTANCES])]
            for value in values:
                taken = context.instantiate(fact, universal.symbol, value)
                waiting += [
                    (part, depth + 1) for part in conjuncts(taken) if depth < 2 and any(True for _ in universals(part))
                ]


def contract(context: Context, near: Sequence[Statement], inner: Tactic) -> None:
    """Multiply each vector equation by the vectors in play, as XᵀXv = 0 is by v."""
    for fact in near[1:]:
        bound, body = under_indices(fact)
        if len(bound) == 1 and isinstance(body, Literal) and body.relation is Is.ZERO:
            vectors = {a.symbol: None for a in all_atoms(near, Kind.ENTRY) if a.symbol.dims == (limit_of(bound[0]),)}
            for v in list(vectors)[:4]:
                context.sum_up(bound, body.term * v(bound[0]()), Is.ZERO, inner)


def square_gradient(context: Context, inner: Tactic) -> None:
    """For a projector P, vᵀPv is ‖Pv‖²."""
    if isinstance(context.goal, Literal):
        term = context.goal.term
        vectors = {a.symbol: None for a in all_atoms([context.goal], Kind.ENTRY) if len(a.symbol.dims) == 1}
        for v in [v for v in vectors if degree(term, v) == 2][:2]:
            i = context.reader.index(v.dims[0])
            context.sum_up([i], context.reader.unit(v, [i()]).slope(term) ** 2, Is.NONNEGATIVE, inner)


def _use_on_matrix(context: Context, axiom: Axiom, atom: Atom, **others: Array) -> None:
    bound, (body,) = opened(atom)
    context.use(axiom, {"A": Array(bound, body), "n": Array((), limit_of(bound[0])), **others})


def spectra(context: Context, near: Sequence[Statement]) -> None:
    for atom in closed_atoms(near, Kind.EIG_MAX):
        _use_on_matrix(context, RAYLEIGH, atom)
    if isinstance(context.goal, Literal):
        for atom in context.goal.term.atoms:
            if atom.kind is Kind.DET:
                _use_on_matrix(context, SINGULAR if context.goal.relation is Is.NONZERO else POSITIVE_DETERMINANT, atom)


def by_injectivity(context: Context, near: Sequence[Statement], inner: Tactic) -> Iterator[None]:
    """An entry is 0 if an invertible matrix sends its whole vector to 0."""
    goal = context.goal
    if not isinstance(goal, Literal) or goal.relation is not Is.ZERO:
        return
    free = [place.atom.symbol for place in places_in([goal]) if place.atom and place.atom.kind is Kind.ENTRY]
    matrices = {atom.scoped: atom for atom in all_atoms(near, Kind.INVERSE, Kind.DET)}
    for atom in sorted(matrices.values(), key=lambda a: -len(a.scoped[0].key))[:3]:
        for i in (i for i in free if i.limit == atom.bound[0].limit):
            bound, (body,) = opened(atom, goal.term.free)
            for order in dict.fromkeys((bound, bound[::-1])):
                k, m = (context.reader.index(limit_of(i)) for _ in range(2))
                vector = Array((i,), goal.term)
                image = total([m], Array(order, body)(k(), m()) * vector(m()))
                if context.establish(for_indices((k,), zero(image)), inner):
                    context.use(INJECTIVE, {"A": Array(order, body), "b": vector, "n": Array((), limit_of(i))})
                    yield
