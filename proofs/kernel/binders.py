"""Atoms that bind an index (finite sums, matrix functions, extrema), and substitution, which rebuilds them.

A binder is always opened with fresh names before it is worked on, so no index is ever captured.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count, groupby, islice, permutations
from itertools import product as combinations

from flint import fmpq

from proofs.kernel import functions
from proofs.kernel.functions import absolute, is_positive, is_zero, root
from proofs.kernel.memory import remembered
from proofs.kernel.terms import (
    ONE,
    SIGNED,
    UNDEFINED,
    ZERO,
    Atom,
    Exponent,
    Kind,
    Sign,
    Symbol,
    Term,
    UnsupportedError,
    add,
    constant,
    content,
    index,
    of,
    partial_fractions,
    power,
    product,
    without,
)
from proofs.lazy import lazy

MAX_UNROLLED = 12
MAX_LABELLINGS = 120
_ARRAYS = (Kind.ENTRY, Kind.RANKED)


@dataclass(frozen=True)
class Array:
    """A term as a function of some indices: a scalar, a vector or a matrix."""

    indices: tuple[Symbol, ...]
    body: Term

    def __call__(self, *at: Term) -> Term:
        moved = {i.name: Array((), t) for i, t in zip(self.indices, at, strict=True) if i() != t}
        return substitute(self.body, moved)

    @lazy
    def key(self) -> str:
        return f"{[i.key for i in self.indices]}{self.body.key}"

    @lazy
    def free(self) -> frozenset[str]:
        return self.body.free.difference(i.name for i in self.indices)


Values = Mapping[str, "Array | Symbol"]


def fresh(symbols: Sequence[Symbol], taken: Iterable[str]) -> tuple[Symbol, ...]:
    taken = set(taken)
    names = (name for k in count() if (name := f"@{k}") not in taken)
    return tuple(symbol.named(name) for symbol, name in zip(symbols, names, strict=False))


def fresh_index(limit: Term, *near: Term) -> Symbol:
    return fresh([index("", limit)], chain(*(term.free for term in near)))[0]


def array(dims: Sequence[Term], entry: Callable[..., Term], taken: Iterable[str]) -> Array:
    indices = fresh([index("", dim) for dim in dims], taken)
    return Array(indices, entry(*(i() for i in indices)))


def names_in(values: Values) -> set[str]:
    return set(values).union(*({v.name} if isinstance(v, Symbol) else v.free for v in values.values()))


def moved_symbol(symbol: Symbol, values: Values) -> Symbol:
    if symbol.limit is None or symbol.limit.free.isdisjoint(values):
        return symbol
    return replace(symbol, limit=substitute(symbol.limit, values))


def opened(
    atom: Atom, taken: Iterable[str] = (), values: Values | None = None
) -> tuple[tuple[Symbol, ...], list[Term]]:
    """Its bound symbols under fresh names, and what it scopes, with `values` substituted on the way."""
    values = values or {}
    bound = fresh([moved_symbol(symbol, values) for symbol in atom.bound], chain(taken, atom.free, names_in(values)))
    renaming = {**values, **{old.name: new for old, new in zip(atom.bound, bound, strict=True)}}
    return bound, [substitute(body, renaming) for body in atom.scoped]


def _canonical(bound: Sequence[Symbol], scoped: Sequence[Term]) -> tuple[tuple[Symbol, ...], tuple[Term, ...]]:
    # Named by height, a binder's symbols differ from those of every binder inside it.
    height = max(body.height for body in scoped)
    renaming = {symbol.name: symbol.named(f"#{height}.{k}") for k, symbol in enumerate(bound)}
    return tuple(renaming.values()), tuple(substitute(body, renaming) for body in scoped)


def close(
    kind: Kind, bound: Sequence[Symbol], scoped: Sequence[Term], args: Sequence[Term] = (), tag: Symbol | None = None
) -> Term:
    return of(Atom(kind, args, tag or SIGNED[Sign.UNKNOWN], *_canonical(bound, scoped)))


def raised(term: Term, exponent: Exponent) -> Term:
    return term ** int(exponent) if exponent % 1 == 0 else root(term, exponent)


def map_atoms(term: Term, image: Callable[[Atom], Term | None]) -> Term:
    """The term with each atom replaced by its image, where it has one."""
    images = {atom: new for atom in term.atoms if (new := image(atom)) is not None}
    if not images:
        return term
    parts = []
    for monomial, coefficient in term.parts.items():
        moved = [(atom, e) for atom, e in monomial if atom in images]
        if not moved:
            parts.append(Term({monomial: coefficient}))
        elif len(monomial) == 1 and moved[0][1] == 1 and coefficient == 1:
            parts.append(images[moved[0][0]])
        # Where an indicator has become 0, the other factors need not be defined.
        elif all(images[atom] or e < 0 for atom, e in moved):
            kept = Term({tuple(factor for factor in monomial if factor[0] not in images): coefficient})
            parts.append(product([kept, *(_raised_image(atom, images[atom], e) for atom, e in moved)]))
    return add(parts)


def _raised_image(atom: Atom, image: Term, exponent: Exponent) -> Term:
    if exponent == 1:
        return image
    if atom.kind is Kind.NORM and (2 * exponent) % 1 == 0:
        return functions.norm(image) ** int(2 * exponent)
    return power(image.atom, exponent) if image.atom and (image.sign or exponent % 1 == 0) else raised(image, exponent)


def substitute(term: Term, values: Values) -> Term:
    """Replace symbols by arrays, or by other symbols."""
    if term.free.isdisjoint(values):
        return term

    def image(atom: Atom) -> Term | None:
        if atom.free.isdisjoint(values):
            return None
        if atom.kind is Kind.ENTRY and not atom.args:
            return compute(atom)
        return remembered(
            (atom, *[(name, v.key) for name, v in values.items() if name in atom.free]), lambda: compute(atom)
        )

    def compute(atom: Atom) -> Term:
        args = [substitute(arg, values) for arg in atom.args]
        if atom.kind is Kind.ENTRY:
            name = atom.symbol.name
            return values[name](*args) if name in values else moved_symbol(atom.symbol, values)(*args)
        if not atom.scoped:
            return rebuild(atom, args)
        inner = {name: value for name, value in values.items() if name in atom.free}
        if atom.args and all(t.free.isdisjoint(inner) for t in (*atom.scoped, *(i.limit or ONE for i in atom.bound))):
            return at_entry(atom, args)
        return rebuild(atom, args, *opened(atom, (), inner))

    return map_atoms(term, image)


_FUNCTIONS: dict[Kind, Callable[..., Term]] = {
    **dict.fromkeys((Kind.BASE, Kind.ROOT, Kind.NORM), lambda u: u),
    Kind.ABS: absolute,
    Kind.POS: is_positive,
    Kind.ZERO: is_zero,
    Kind.EXP: functions.exp,
    Kind.LOG: functions.log,
    Kind.SIN: functions.sin,
    Kind.COS: functions.cos,
    Kind.ARCTAN: functions.arctan,
    Kind.ERF: functions.erf,
    Kind.FLOOR: functions.floor,
    Kind.FACTORIAL: functions.factorial,
    Kind.POWER: functions.integer_power,
}


def rebuild(atom: Atom, args: Sequence[Term], bound: Sequence[Symbol] = (), scoped: Sequence[Term] = ()) -> Term:
    """The value of an atom of the same kind over other parts, in normal form."""
    match atom.kind:
        case Kind.ENTRY:
            return atom.symbol(*args)
        case Kind.SUM:
            return total(bound, scoped[0])
        case Kind.INVERSE:
            return inverse(Array(tuple(bound), scoped[0]), *args)
        case Kind.DET:
            return determinant(Array(tuple(bound), scoped[0]))
        case Kind.MATRIX_ROOT:
            args = sorted(args, key=str)
        case Kind.CALL:
            args = call_arguments(args)
        case kind if kind in _FUNCTIONS:
            return _FUNCTIONS[kind](*args)
    tag = atom.symbol if atom.symbol.limit is None else replace(atom.symbol, limit=bound[0].limit)
    return close(atom.kind, bound, scoped, args, tag) if scoped else of(Atom(atom.kind, args, tag))


def at_entry(atom: Atom, args: Sequence[Term]) -> Term:
    """Another entry of the same array."""
    args = call_arguments(args) if atom.kind is Kind.CALL else sorted(args, key=str) if atom.symbol.symmetric else args
    return of(Atom(atom.kind, args, atom.symbol, atom.bound, atom.scoped))


def call_arguments(args: Sequence[Term]) -> list[Term]:
    """Triples (argument, row, column): the entry of the result, then the derivatives taken, which commute."""
    triples = [args[k : k + 3] for k in range(0, len(args), 3)]
    return list(chain(triples[0], *sorted(triples[1:], key=str)))


def limit_of(symbol: Symbol) -> Term:
    assert symbol.limit is not None
    return symbol.limit


def unrolled(limit: Term) -> list[Term] | None:
    value = limit.value
    return None if value is None or value > MAX_UNROLLED else [constant(k) for k in range(1, int(value) + 1)]


def within(place: Term, limit: Term) -> Term:
    """The indicator of 1 ≤ place ≤ limit, for an integer."""
    if place.atom and place.atom.symbol.limit == limit:
        return ONE
    return is_positive(place) * is_positive(limit + 1 - place)


def total(indices: Sequence[Symbol], term: Term) -> Term:
    """The sum of a term over indices, as a polynomial in connected sums with canonical names."""
    for i in reversed(indices):
        if (places := unrolled(limit_of(i))) is not None:
            term = add(Array((i,), term)(place) for place in places)
            continue
        if _has_a_last_term(i, term):
            shorter = limit_of(i) - 1
            k, summand = index(i.name, shorter), Array((i,), term)
            term = total([k], substitute(term, {i.name: k})) + summand(shorter + 1)
            continue
        outer: dict[Term, list[Term]] = {}
        for monomial, coefficient in term.parts.items():
            inner = Term({tuple(factor for factor in monomial if i.name in factor[0].free): fmpq(1)})
            rest = tuple(factor for factor in monomial if i.name not in factor[0].free)
            outer.setdefault(inner, []).append(Term({rest: coefficient}))
        term = add(remembered((i, inner), partial(_sum, i, inner)) * add(rest) for inner, rest in outer.items())
    return term


def _has_a_last_term(i: Symbol, term: Term) -> bool:
    """A sum to n + 1 gives up its last term, unless n + 1 is the size of the arrays in it."""
    limit = limit_of(i)
    if not (0 < limit.parts.get((), 0) <= MAX_UNROLLED and limit.atoms and (limit - 1).sign):
        return False
    return not any(
        limit in (*a.symbol.dims, a.symbol.limit if a.symbol != i else None, *(k.limit for k in a.bound))
        for a in term.inside()
    )


def _solved(i: Symbol, u: Term) -> tuple[Term, int] | None:
    """The integer t and the sign s with u = s (i − t)."""
    slope = u.parts.get(next(iter(i().parts)), 0)
    if slope not in (1, -1) or not u.integer:
        return None
    place = i() - u * slope
    return None if i.name in place.free else (place, int(slope))


def _sum(i: Symbol, body: Term) -> Term:
    """The sum of one monomial, all of whose factors hold i."""
    limit = limit_of(i)
    if body == ONE:
        return limit
    if (reduced := partial_fractions(body)) != body and partial_fractions(reduced) == reduced:
        return total([i], reduced)
    for atom in body.atoms:
        if atom.kind is Kind.ZERO and (solved := _solved(i, atom.arg)):
            contracted = Array((i,), without(body, {atom: 1}))(solved[0])
            if UNDEFINED.atoms[0] in contracted.inside():
                raise UnsupportedError
            return within(solved[0], limit) * contracted
    for atom in body.atoms:
        if atom.kind is Kind.POS and (solved := _solved(i, atom.arg)) and (step := _comparison(i, *solved)):
            return total([i], step * without(body, {atom: 1}))
    top = (body.atom.arg + i()).atom if body.atom and body.atom.kind is Kind.POS else None
    if top and top.symbol.limit == limit and i.name not in top.free:
        return of(top) - 1
    if shift := _offset(i, body):
        # Σ f(i + 1) = Σ f(i) + f(n + 1) − f(1), so that sums telescope.
        f = Array((i,), body)
        if shift > 0:
            return total([i], f(i() - 1)) + f(limit) - f(ZERO)
        return total([i], f(i() + 1)) + f(ONE) - f(limit + 1)
    if (unsorted := _unsorted(i, body)) is not None:
        return total([i], unsorted)
    bound, parts = [i], []
    for atom, e in next(iter(body.parts)):
        if atom.kind is Kind.SUM and e > 0 and e % 1 == 0:
            for _ in range(int(e)):
                inner, (summand,) = opened(atom, chain(body.free, (k.name for k in bound)))
                bound += inner
                parts.append(summand)
        else:
            parts.append(of(atom, e))
    return _ordered(bound, product(parts))


def _offset(i: Symbol, body: Term) -> int:
    """The least c among the entries taken at i + c, in a summand that is defined at every integer."""
    inner = [atom for atom in body.inside() if i.name in atom.free]
    if any(a.kind not in (Kind.ENTRY, Kind.SUM, Kind.CALL, Kind.ABS, Kind.EXP, Kind.ZERO, Kind.RANKED) for a in inner):
        return 0
    if any(e < 0 for t in (body, *(s for a in inner for s in (*a.args, *a.scoped))) for m in t.parts for _, e in m):
        return 0
    offsets = [(at - i()).value for atom in inner if atom.kind in _ARRAYS for at in atom.args if i.name in at.free]
    least = min((c for c in offsets if c is not None), default=0)
    return int(least) if -MAX_UNROLLED <= least <= MAX_UNROLLED else 0


def _comparison(i: Symbol, place: Term, direction: int) -> Term | None:
    """[i > t] or [i < t] in terms of deltas and of [i < t] with no constant in t; None if it is in that form."""
    below, shift = is_positive(place - i()), int(place.parts.get((), 0))
    if direction > 0:
        return 1 - below - is_zero(i() - place)
    if place == limit_of(i):
        return 1 - is_zero(i() - place)
    if 0 < shift <= MAX_UNROLLED:
        return is_positive(place - 1 - i()) + is_zero(place - 1 - i())
    if -MAX_UNROLLED <= shift < 0 and place.atoms:
        return is_positive(place + 1 - i()) - is_zero(place - i())
    return None


def _unsorted(i: Symbol, body: Term) -> Term | None:
    """A summand that holds i only through one permutation of its range, with that permutation left out."""
    ranked = next((a for a in body.inside() if a.kind is Kind.RANKED and a.arg == i()), None)
    if ranked is None or ranked.symbol.limit != i.limit or i.name in ranked.scoped[0].free:
        return None
    j = fresh_index(limit_of(i), body)

    def image(atom: Atom) -> Term | None:
        if atom == ranked:
            return j()
        if i.name not in atom.free:
            return None
        bound, scoped = opened(atom, [j.name])
        return rebuild(atom, [map_atoms(a, image) for a in atom.args], bound, [map_atoms(s, image) for s in scoped])

    moved = map_atoms(body, image)
    return None if i.name in moved.free else substitute(moved, {j.name: i})


def _ordered(bound: list[Symbol], body: Term) -> Term:
    """A connected sum. Where it compares two of its indices, [k < j] + [j < k] + [j = k] = 1 picks one spelling."""
    result = _labelled(bound, body)
    for j, k in permutations(bound, 2) if any(atom.kind is Kind.POS for atom in body.atoms) else ():
        if j.limit == k.limit and (before := is_positive(k() - j()).atom) in body.atoms and len(body.parts) == 1:
            rest = without(body, {before: 1})
            for alone, number in ((j, k() - 1), (k, limit_of(k) - j())):
                if alone.name not in rest.free:
                    return total([i for i in bound if i != alone], rest * number)
            if before == min(atom for atom in body.atoms if atom.kind is Kind.POS):
                mirror = _labelled(bound, rest * is_positive(j() - k()))
                if mirror.key <= result.key and not any(atom.kind is Kind.POS for atom in rest.atoms):
                    both = total(bound, rest * (1 - is_zero(j() - k())))
                    return both / 2 if mirror == result else both - mirror
    return result


def _colour(term: Term, marks: dict[str, str]) -> str:
    """A spelling in which the marked indices' own names play no part."""

    def shade(atom: Atom) -> str:
        if atom.free.isdisjoint(marks):
            return atom
        parts = [_colour(part, marks) for part in (*atom.args, *atom.scoped)]
        ordered = atom.kind is Kind.ENTRY and not atom.symbol.symmetric
        return f"{atom.kind}{marks.get(atom.symbol.name, atom.symbol.name)}{parts if ordered else sorted(parts)}"

    return "+".join(sorted("*".join(sorted(f"{shade(atom)}^{e}" for atom, e in m)) for m in term.parts))


def _labelled(bound: list[Symbol], body: Term) -> Term:
    blank = {i.name: "∘" for i in bound}
    colours = {i: (limit_of(i).key, _colour(body, blank | {i.name: "•"}) if bound[1:] else "") for i in bound}
    classes = [list(same) for _, same in groupby(sorted(bound, key=colours.__getitem__), key=colours.__getitem__)]
    orders = islice(combinations(*(islice(permutations(same), MAX_LABELLINGS) for same in classes)), MAX_LABELLINGS)
    names, (best,) = min(
        (_canonical(list(chain(*order)), [body]) for order in orders), key=lambda c: sorted(c[1][0].parts)
    )
    if not best:
        return ZERO
    unit = best * (1 / best.lead)
    nonempty = all(limit_of(i).sign is Sign.POSITIVE for i in bound)
    sign = unit.sign if nonempty else min(unit.sign, Sign.NONNEGATIVE)
    return of(Atom(Kind.SUM, (), SIGNED[sign], names, (unit,))) * best.lead


def multiplied(i: Symbol, body: Term) -> Term:
    """The product of a term over an index."""
    if (places := unrolled(limit_of(i))) is not None:
        return product(Array((i,), body)(place) for place in places)
    if i.name not in body.free:
        return functions.integer_power(body, limit_of(i))
    return positive_product(i, body) if body.sign is Sign.POSITIVE else close(Kind.PRODUCT, [i], [body])


def positive_product(i: Symbol, body: Term) -> Term:
    return functions.exp(total([i], functions.log(body)))


def diagonal_of(matrix: Array) -> Array | None:
    i, j = matrix.indices
    delta = is_zero(i() - j()).atom
    if delta is None or not matrix.body or delta not in content(matrix.body):
        return None
    return Array((i,), matrix(i(), i()))


def _scaled(matrix: Array) -> tuple[Term, Array, bool]:
    """c, M and whether the matrix is c Mᵀ and not c M, for one M among its positive multiples and their transposes."""
    i, j = matrix.indices
    options = []
    for flipped, order in ((False, (i, j)), (True, (j, i))):
        bound, (body,) = _canonical(order, [matrix.body])
        names = {k.name for k in bound}
        first = min(body.parts, key=lambda m: ([f for f in m if not names.isdisjoint(f[0].free)], m), default=())
        outside = tuple((a, e) for a, e in first if a.sign is Sign.POSITIVE and names.isdisjoint(a.free))
        scale = Term({outside: body.parts.get(first, fmpq(1))})
        options.append(((body / scale).key, flipped, scale, order))
    _, flipped, scale, order = min(options, key=lambda option: option[:2])
    return scale, Array(order, matrix.body / scale), flipped


def _cofactors(rows: list[list[Term]]) -> Term:
    if not rows:
        return ONE
    return add(
        entry * (-1) ** k * _cofactors([row[:k] + row[k + 1 :] for row in rows[1:]])
        for k, entry in enumerate(rows[0])
        if entry
    )


def _written_out(matrix: Array) -> list[list[Term]] | None:
    places = unrolled(limit_of(matrix.indices[0]))
    return None if places is None or len(places) > 4 else [[matrix(i, j) for j in places] for i in places]


def determinant(matrix: Array) -> Term:
    if (rows := _written_out(matrix)) is not None:
        return _cofactors(rows)
    if diagonal := diagonal_of(matrix):
        return multiplied(diagonal.indices[0], diagonal.body)
    scale, unit, _ = _scaled(matrix)
    return functions.integer_power(scale, limit_of(matrix.indices[0])) * close(Kind.DET, unit.indices, [unit.body])


def inverse(matrix: Array, row: Term, col: Term) -> Term:
    """An entry of the inverse of an invertible matrix."""
    if diagonal := diagonal_of(matrix):
        return is_zero(row - col) / diagonal(row)
    if (rows := _written_out(matrix)) is not None:
        adjugate = add(
            at * (-1) ** (i + j) * _cofactors([r[:i] + r[i + 1 :] for r in rows[:j] + rows[j + 1 :]])
            for i, j in combinations(range(len(rows)), repeat=2)
            if (at := is_zero(row - (i + 1)) * is_zero(col - (j + 1)))
        )
        return adjugate / _cofactors(rows)
    scale, atom, flipped = remembered(("inverse", matrix.key), partial(_inverse_atom, matrix))
    return at_entry(atom, [col, row] if flipped else [row, col]) / scale


def _inverse_atom(matrix: Array) -> tuple[Term, Atom, bool]:
    scale, unit, flipped = _scaled(matrix)
    symmetric = unit(*(i() for i in reversed(unit.indices))) == unit.body
    return scale, close(Kind.INVERSE, unit.indices, [unit.body], (), Symbol("", symmetric=symmetric)).atoms[0], flipped
