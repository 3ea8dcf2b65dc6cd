"""Matrix products as words in noncommuting letters, reduced by Knuth–Bendix completion of the known equations.

Scalars stay commuting coefficients, and a rule is divided by one only where that is known not to be 0.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, count
from typing import NamedTuple, TypeAlias

from proofs.budget import spend
from proofs.kernel.binders import (
    Array,
    at_entry,
    determinant,
    fresh,
    inverse,
    limit_of,
    map_atoms,
    opened,
    rebuild,
    substitute,
    total,
)
from proofs.kernel.facts import under_indices
from proofs.kernel.functions import is_zero
from proofs.kernel.logic import Is, Literal, Some, Statement, indicator, map_terms, negation, terms_of
from proofs.kernel.terms import (
    INDICATORS,
    ONE,
    ZERO,
    Atom,
    Kind,
    Symbol,
    Term,
    add,
    index,
    of,
    product,
    vanishes,
)

MAX_RULES, MAX_WORD = 60, 12
INVERSES = (Kind.INVERSE, Kind.PSEUDO_INVERSE, Kind.MATRIX_ROOT)  # matrices that an equation defines
_ROW, _COL = "$row", "$col"


class Letter(NamedTuple):
    """A matrix by its entry. A vector has one side ONE; a diagonal matrix holds only its diagonal."""

    weight: int
    key: str
    rows: Term
    cols: Term
    entry: Term
    diagonal: bool = False

    def at(self, i: Term, j: Term) -> Term:
        return substitute(self.entry, {_ROW: Array((), i), _COL: Array((), j)})


Word: TypeAlias = tuple[Letter, ...]
Sum: TypeAlias = dict[Word, Term]


def _letter(entry: Term, i: Symbol | None, j: Symbol | None, diagonal: bool = False) -> Letter:
    rows, cols = (ONE if k is None else limit_of(k) for k in (i, j))
    names = {k.name: index(name, limit_of(k)) for k, name in ((j, _COL), (i, _ROW)) if k is not None}
    entry = substitute(entry, names)
    # Inverses are rewritten away first, and vectors last, so that a rule seldom begins with an outer product.
    weight = 1 if None in (i, j) else 12 if any(a.kind is Kind.INVERSE for a in entry.atoms) else 10
    return Letter(weight, f"{rows}×{cols}{diagonal}{entry.key}", rows, cols, entry, diagonal)


def _transposed(word: Word) -> Word:
    def flipped(a: Letter) -> Letter:
        i, j = (None if side == ONE else index(name, side) for name, side in ((_ROW, a.rows), (_COL, a.cols)))
        return a if a.diagonal else _letter(a.entry, j, i)

    return tuple(map(flipped, reversed(word)))


def _order(word: Word) -> tuple[int, list[tuple[int, str]]]:
    return sum(a.weight for a in word), [a[:2] for a in word]


def _vector_last(label: Term) -> tuple[object, ...]:
    """Of the factors at one index, indicators and weights are diagonal matrices sooner than the vector at the end."""
    atom = label.atoms[0]
    marked = atom.symbol.name.startswith("$end")
    return marked, atom.kind not in INDICATORS, not label.sign, len(atom.args), atom.kind is Kind.ENTRY, label.key


def _path(atom: Atom) -> tuple[Word, Term] | None:
    """A connected sum as c·(row · matrices · column), or as c·trace(matrices). None if its indices branch."""
    bound, (body,) = opened(atom)
    if len(body.parts) != 1:
        return None
    ((monomial, coefficient),) = body.parts.items()
    labels: dict[Symbol, list[Term]] = {i: [] for i in bound}
    edges: list[tuple[Term, list[Symbol]]] = []
    for factor, e in monomial:
        ends, copies = [i for i in bound if i.name in factor.free], int(e) if e > 0 and e % 1 == 0 else 0
        if len(ends) not in (1, 2):
            return None
        pieces = [of(factor)] * copies or [of(factor, e)]
        if len(ends) == 1:
            labels[ends[0]] += pieces
        else:
            edges += [(piece, ends) for piece in pieces]
    degrees = {i: sum(i in ends for _, ends in edges) for i in bound}
    if max(degrees.values()) > 2:
        return None
    here, closed = min(bound, key=degrees.__getitem__), min(degrees.values()) == 2
    word: list[Letter] = []

    def end(i: Symbol) -> Iterator[Letter]:
        """The vector at one end, as a column. X_{ik} with k free is X times a unit vector."""
        label = labels[i].pop() if labels[i] else ONE
        entry = label.atom
        if entry and entry.kind in (Kind.ENTRY, *INVERSES) and len(entry.args) == 2:
            for side in (0, 1):
                other = entry.args[1 - side]
                dims = entry.symbol.dims or tuple(map(limit_of, entry.bound))
                if (
                    entry.args[side] == i()
                    and i.name not in other.free
                    and other.atom
                    and other.atom.symbol.limit == dims[1 - side]
                ):
                    (k,) = fresh([index("", dims[1 - side])], label.free)
                    at = [i(), k()] if side == 0 else [k(), i()]
                    matrix = entry.symbol(*at) if not entry.scoped else rebuild(entry, at, *opened(entry, [k.name]))
                    yield from (_letter(matrix, i, k), _letter(is_zero(k() - other), k, None))
                    return
        yield _letter(label, i, None)

    for pieces in labels.values():
        pieces.sort(key=_vector_last)
    if not closed:
        word += _transposed(tuple(end(here)))
    while True:
        step = next((edge for edge in edges if here in edge[1]), None)
        last = [] if step or closed else list(end(here))
        word += [_letter(label, here, here, diagonal=True) for label in labels[here]] + last
        labels[here] = []
        if step is None:
            return tuple(word), ONE * coefficient
        edges.remove(step)
        there = step[1][step[1][0] == here]
        word.append(_letter(step[0], here, there))
        here = there


def _value(word: Word, trace_over: Term | None = None) -> Term:
    """A word from a row to a column, or its trace."""
    taken = frozenset().union(*(a.entry.free for a in word))
    names = (name for k in count() if (name := f"@{k}") not in taken)
    first = None if trace_over is None else index(next(names), trace_over)
    here, result = first, ONE
    for a in word:
        there = here if a.diagonal else None if a.cols == ONE else index(next(names), a.cols)
        result *= a.at(ONE if here is None else here(), ONE if there is None else there())
        if here is not None and here not in (there, first):
            result = total([here], result)
        here = there
    if first is None or here is None:
        return result
    return total([first], result if here == first else Array((here,), result)(first()))


def _joined(*parts: Word) -> tuple[Word, Term]:
    """Words end to end. A scalar that appears inside, from a row to a column, moves to the coefficient."""
    word, scale = tuple(chain(*parts)), ONE
    for start, a in enumerate(word):
        if a.rows == ONE:
            stop = next((k + 1 for k in range(start, len(word)) if word[k].cols == ONE), None)
            if stop is not None and (start, stop) != (0, len(word)):
                rest, scale = _joined(word[:start], word[stop:])
                return rest, scale * _value(word[start:stop])
    return word, scale


def _accumulate(into: Sum, word: Word, coefficient: Term) -> None:
    into[word] = into.get(word, ZERO) + coefficient
    if vanishes(into[word]):
        del into[word]


def _around(left: Word, middle: Sum, right: Word) -> Sum:
    result: Sum = {}
    for word, coefficient in middle.items():
        joined, scale = _joined(left, word, right)
        _accumulate(result, joined, coefficient * scale)
    return result


def _as_words(term: Term, bound: Sequence[Symbol]) -> Sum | None:
    """A vector or a matrix, given by its entry, as a sum of words. Its ends are found by marking them."""
    marks = [Symbol(f"$end{k}") for k in range(len(bound))]
    result: Sum = {}
    for monomial, coefficient in total(
        bound, product([term, *(m(i()) for m, i in zip(marks, bound, strict=True))])
    ).parts.items():
        pieces, scale = {}, ONE * coefficient
        for atom, e in monomial:
            if not any(mark.name in atom.free for mark in marks):
                scale *= of(atom, e)
                continue
            path = _path(atom) if atom.kind is Kind.SUM and e == 1 else None
            if path is None or path[0][0].rows != ONE:
                return None
            word, scale = path[0], scale * path[1]
            if marks[0].name in word[-1].entry.free or (marks[1:] and marks[1].name in word[0].entry.free):
                word = _transposed(word)
            pieces[marks[0].name not in atom.free] = word
        word = tuple(a for _, piece in sorted(pieces.items()) for a in piece)
        word = word[1:-1] if marks[1:] else word[1:]
        if any(mark.name in a.entry.free for a in word for mark in marks):
            return None
        _accumulate(result, word, scale)
    return result


def _equation(fact: Statement) -> tuple[Term, tuple[Symbol, ...]] | None:
    """A fact as "this vector or matrix is 0". A guard on its entries becomes an indicator."""
    bound, fact = under_indices(fact)
    parts = fact.parts if isinstance(fact, Some) else (fact,)
    last = parts[-1] if parts else None
    if len(bound) not in (1, 2) or not isinstance(last, Literal) or last.relation is not Is.ZERO:
        return None
    if not all(isinstance(part, Literal) for part in parts):
        return None
    return product([last.term, *(indicator(negation(part)) for part in parts[:-1])]), bound


def _penrose(
    a: Callable[[Term, Term], Term], p: Callable[[Term, Term], Term], row: Symbol, col: Symbol, taken: frozenset[str]
) -> Iterator[tuple[Term, tuple[Symbol, ...]]]:
    """APA = A and PAP = P, and AP and PA are symmetric."""
    for first, second, sides in ((a, p, (row, col)), (p, a, (col, row))):
        i, j, k, m = fresh([*sides, *sides], taken)
        yield total([k, m], first(i(), m()) * second(m(), k()) * first(k(), j())) - first(i(), j()), (i, j)
        yield total([m], first(i(), m()) * second(m(), k()) - first(k(), m()) * second(m(), i())), (i, k)


class Premises(NamedTuple):
    """The known equations between arrays, and the matrices that have an equation of their own."""

    equations: tuple[tuple[Term, tuple[Symbol, ...]], ...]
    matrices: tuple[Atom, ...]


def premises(facts: Sequence[Statement], goal: Statement) -> Premises:
    equations = [found for fact in facts if (found := _equation(fact))]
    atoms = [a for t in [*terms_of(goal), *(t for t, _ in equations)] for a in t.inside()]
    if equations:
        atoms += [fact.term.atom for fact in facts if isinstance(fact, Literal) and fact.term.atom]
    matrices = {}
    for atom in (atom for atom in atoms if atom.kind in (Kind.DET, *INVERSES)):
        kind = Kind.INVERSE if atom.kind is Kind.DET else atom.kind
        matrices[kind, atom.bound, atom.scoped] = at_entry(atom, [ONE] * len(atom.args)).atoms[0]
    return Premises(tuple(equations), tuple(sorted(matrices.values())))


class Rules:
    def __init__(self, given: Premises, is_nonzero: Callable[[Term], bool]) -> None:
        self.is_nonzero = cache(is_nonzero)
        self.rules: dict[Word, Sum] = {}
        self._images: dict[Atom, Term | None] = {}
        equations = [*given.equations, *(found for atom in given.matrices for found in self._defining(atom))]
        self._complete([words for term, bound in equations if (words := _as_words(term, bound))])

    def __bool__(self) -> bool:
        return bool(self.rules)

    def _defining(self, atom: Atom) -> Iterator[tuple[Term, tuple[Symbol, ...]]]:
        if any(name.startswith("#") for name in atom.scoped[0].free - {i.name for i in atom.bound}):
            return
        (i, j), (body,) = opened(atom)
        matrix, (k,) = Array((i, j), body), fresh([i], {i.name, j.name, *body.free})
        if atom.kind is Kind.PSEUDO_INVERSE:
            yield from _penrose(lambda r, c: matrix(c, r), lambda r, c: at_entry(atom, [r, c]), j, i, body.free)
        elif atom.kind is Kind.MATRIX_ROOT:
            halves = [rebuild(atom, at, (i, j), [body]) for at in ([i(), k()], [k(), j()])]
            yield total([k], product(halves)) - body, (i, j)
        elif self.is_nonzero(determinant(matrix)):
            yield total([k], matrix(i(), k()) * inverse(matrix, k(), j())) - is_zero(i() - j()), (i, j)
            yield total([k], inverse(matrix, i(), k()) * matrix(k(), j())) - is_zero(i() - j()), (i, j)

    def _complete(self, waiting: list[Sum]) -> None:
        waiting += [{_transposed(word): c for word, c in words.items()} for words in waiting]
        diagonals = {a: None for words in waiting for word in words for a in word if a.diagonal}
        waiting += [{(a, a): ONE, (a,): -ONE} for a in diagonals if a.entry * a.entry == a.entry]
        added = 0
        while waiting and added < MAX_RULES:
            waiting.sort(key=lambda words: -max(map(len, words), default=0))
            words = self._reduced(waiting.pop())
            lead = max(words, key=_order, default=())
            if not lead or len(lead) > MAX_WORD or not self.is_nonzero(words[lead]):
                continue
            scale = -(words.pop(lead) ** -1)
            for old in [old for old in self.rules if any(old[k : k + len(lead)] == lead for k in range(len(old)))]:
                waiting.append({old: -ONE, **self.rules.pop(old)})
            self.rules[lead], added = {word: c * scale for word, c in words.items()}, added + 1
            if len(lead) == 2 and list(words) == [()] and lead[0].rows == lead[0].cols == lead[1].cols != ONE:
                # A square matrix's left inverse is its right inverse.
                waiting += [{lead[::-1]: -ONE, **self.rules[lead]}] if self.is_nonzero(words[()]) else []
            for other in self.rules:
                waiting += chain(self._overlaps(lead, other), self._overlaps(other, lead) if other != lead else ())

    def _overlaps(self, left: Word, right: Word) -> Iterator[Sum]:
        for size in range(1, min(len(left), len(right))):
            if left[-size:] == right[:size] and len(left) + len(right) - size <= MAX_WORD:
                difference = _around((), self.rules[left], right[size:])
                for word, coefficient in _around(left[:-size], self.rules[right], ()).items():
                    _accumulate(difference, word, -coefficient)
                yield difference

    def _step(self, word: Word) -> Sum | None:
        spend(2 + len(word) * len(self.rules) // 4)
        for start in range(len(word)):
            for lead, rest in self.rules.items():
                if word[start] == lead[0] and word[start : start + len(lead)] == lead:
                    return _around(word[:start], rest, word[start + len(lead) :])
        return None

    def _reduced(self, words: Sum) -> Sum:
        words, result = dict(words), {}
        while words:
            coefficient = words.pop(word := max(words, key=_order))
            if (step := self._step(word)) is None:
                result[word] = coefficient
            for smaller, c in (step or {}).items():
                _accumulate(words, smaller, coefficient * c)
        return result

    def _image(self, atom: Atom) -> Term | None:
        if atom not in self._images:
            self._images[atom] = None  # reopening a sum can lead back to it, and it then stays as it is
            self._images[atom] = self._rewritten(atom)
        return self._images[atom]

    def _rewritten(self, atom: Atom) -> Term | None:
        if atom.kind is Kind.INVERSE and all(
            at.atom and at.atom.symbol.limit == atom.bound[0].limit for at in atom.args
        ):
            i, j = fresh(atom.bound, atom.free)
            matrix = _letter(rebuild(atom, [i(), j()], *opened(atom, [i.name, j.name])), i, j)
            ends = _letter(is_zero(i() - atom.args[0]), None, i), _letter(is_zero(j() - atom.args[1]), j, None)
            path: tuple[Word, Term] | None = (ends[0], matrix, ends[1]), ONE
        else:
            path = _path(atom) if atom.kind is Kind.SUM else None
        if path is not None:
            word, scale = path
            turns = [word] if word[0].rows == ONE else [word[k:] + word[:k] for k in range(len(word))]
            for turn in turns:
                if (step := self._step(turn)) is not None:
                    side = None if turn[0].rows == ONE else turn[0].rows
                    return scale * add(c * _value(w, side) for w, c in self._reduced(step).items())
        if atom.kind in (Kind.ENTRY, Kind.OPAQUE, Kind.INVERSE, Kind.DET) or any(i.limit is None for i in atom.bound):
            return None
        bound, scoped = opened(atom) if atom.scoped else ((), [])
        args, inner = [self.reduce(arg) for arg in atom.args], [self.reduce(body) for body in scoped]
        return None if (args, inner) == (list(atom.args), scoped) else rebuild(atom, args, bound, inner)

    def reduce(self, term: Term) -> Term:
        for _ in range(4):
            term, before = map_atoms(term, self._image), term
            if term is before:
                break
        return term

    def reduce_statement(self, statement: Statement) -> Statement:
        return map_terms(statement, self.reduce)
