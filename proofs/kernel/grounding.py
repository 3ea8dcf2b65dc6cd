"""What z3 is asked: universal facts taken at the indices in play, and only those that bear on the question."""

from collections.abc import Callable, Iterable, Sequence

from proofs.budget import spend
from proofs.kernel.binders import Array
from proofs.kernel.logic import (
    YES,
    Every,
    Exists,
    Forall,
    Literal,
    Statement,
    every,
    free,
    implies,
    in_range,
    instance,
    map_parts,
    positive,
    terms_of,
)
from proofs.kernel.solver import is_decided, unknowns
from proofs.kernel.terms import Atom, Kind, Symbol, Term, of

MAX_PLACES = 8
_INDEXED = (Kind.ENTRY, Kind.RANKED, Kind.INVERSE)


def conjuncts(statement: Statement) -> tuple[Statement, ...]:
    return statement.parts if isinstance(statement, Every) else (statement,)


def skolemised(statement: Statement, rename: Callable[[Symbol], Symbol]) -> Statement:
    """Each ∃ that is under no ∀ gets a new symbol."""
    if isinstance(statement, Literal | Forall):
        return statement
    if isinstance(statement, Exists):
        witness = rename(statement.symbol)
        exists = YES if witness.limit is None else positive(witness.limit)
        return every([exists, skolemised(instance(statement, witness), rename)])
    return map_parts(statement, lambda part: skolemised(part, rename))


def places_in(statements: Iterable[Statement]) -> list[Term]:
    """The integers at which entries are taken, outside all quantifiers."""
    atoms: dict[Atom, None] = {}

    def visit(statement: Statement) -> None:
        if isinstance(statement, Literal):
            atoms.update(dict.fromkeys(statement.term.inside()))
        for part in getattr(statement, "parts", ()):
            visit(part)

    for statement in statements:
        visit(statement)
    found: list[Term] = []
    for atom in atoms:
        if atom.kind in _INDEXED:
            found += atom.args
        if atom.symbol.limit is not None:
            found.append(of(atom))
    return [place for place in dict.fromkeys(found) if not any(name.startswith("#") for name in place.free)]


class Grounder:
    """It remembers each instance, so that its witnesses stay the same from one question to the next."""

    def __init__(self, rename: Callable[[Symbol], Symbol]) -> None:
        self.rename = rename
        self._instances: dict[tuple[Forall, Term], Statement] = {}

    def at(self, statement: Statement, places: Sequence[Term]) -> Statement:
        if isinstance(statement, Literal):
            return statement
        if not isinstance(statement, Forall | Exists):
            return map_parts(statement, lambda part: self.at(part, places))
        if isinstance(statement, Exists) or not statement.symbol.integer or statement.symbol.dims:
            return statement if is_decided(statement) else YES
        limit = statement.symbol.limit
        fitting = [t for t in places if limit is None or t.atom is None or t.atom.symbol.limit in (None, limit)]
        if any(
            atom.kind is Kind.RANKED and statement.symbol.name in atom.free
            for t in terms_of(statement)
            for atom in t.inside()
        ):
            fitting = [t for t in fitting if not (t.atom and t.atom.kind is Kind.RANKED)]
        return every(self.at(self._instance(statement, place), places) for place in fitting[:MAX_PLACES])

    def _instance(self, fact: Forall, place: Term) -> Statement:
        spend(10)
        if (fact, place) not in self._instances:
            body = skolemised(instance(fact, Array((), place)), self.rename)
            self._instances[fact, place] = implies(in_range(fact.symbol, place), body)
        return self._instances[fact, place]

    def question(self, focus: Sequence[Statement], facts: Sequence[Statement]) -> list[Statement]:
        """Consequences of the focus and of the facts that are linked to it."""
        letters = frozenset().union(*map(free, focus))
        chosen = [
            *focus,
            *(fact for fact in facts if not isinstance(fact, Forall) and not letters.isdisjoint(free(fact))),
        ]
        places = None
        for _ in range(3):
            found = list(dict.fromkeys([*(places or ()), *places_in(chosen)]))
            if found == places:
                break
            places = found
            grounded = ([part for s in group for part in conjuncts(self.at(s, found))] for group in (focus, facts))
            chosen = _linked(*grounded)
        return chosen


def _linked(focus: list[Statement], facts: list[Statement]) -> list[Statement]:
    chosen, reached = list(focus), unknowns(term for statement in focus for term in terms_of(statement))
    waiting = {fact: unknowns(terms_of(fact)) for fact in facts}
    while True:
        spend(len(waiting))
        # Entries of one array may turn out to be the same entry.
        arrays = {atom.symbol.name for atom in reached if atom.kind is Kind.ENTRY and atom.args}
        near = [
            f
            for f, atoms in waiting.items()
            if not atoms or any(a in reached or a.symbol.name in arrays for a in atoms)
        ]
        if not near:
            return chosen
        for fact in near:
            chosen.append(fact)
            reached |= waiting.pop(fact)
