"""What the document has said so far that is still in force, and what has lapsed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from proofs.documents.heads import names, stems
from proofs.documents.outline import PARAGRAPH, SLIDE, Boundary, Part
from proofs.documents.sources.places import Region
from proofs.formula import SCALAR
from proofs.library import scope_of
from proofs.notation import NotationError, Reading, Scope, assume
from proofs.notation.defining import Role
from proofs.notation.names import FAMILY, without_font
from proofs.notation.scope import Standing

MOST_REMEMBERED = 40  # results, and hypotheses that have lapsed; older ones are forgotten


class Use(Enum):
    DECLARATION = auto()
    DEFINITION = auto()
    HYPOTHESIS = auto()
    RESULT = auto()  # an equation to solve, or a statement that later steps may follow from
    ZERO = auto()  # a derivative that was worked out, set to zero
    SLIP = auto()  # a step that was flagged: never assumed, but later steps that only repeat it are not flagged again


@dataclass(frozen=True, eq=False)
class Given:
    text: str
    use: Use
    level: int
    region: Region | None = None
    name: str = ""  # of what it defines
    stated: bool = False  # by the question sheet or by the user, and not by the text under check
    announced: bool = False  # by a theorem, so that its proof may not use it
    doubtful: bool = False  # a claim that was not confirmed, and that may as well be wrong
    borrowed: bool = False  # it gives a value to a letter that was free before, and is free again after its part
    supposed: bool = False  # perhaps for a contradiction

    @property
    def role(self) -> Role:
        return "definition" if self.use == Use.DEFINITION else "hypothesis"


class Context:
    """Definitions and declarations outlast their part, until they are replaced; hypotheses and results do not."""

    def __init__(self, given: Sequence[str] = ()) -> None:
        self._given = tuple(given)
        self.scope = scope_of(given)
        self.givens: list[Given] = []  # those that the scope holds
        self.results: list[Given] = []
        self.lapsed: list[Given] = []
        self.stale: set[Given] = set()  # the definitions and declarations of parts that have ended
        self.obscure: set[str] = set()  # the letters that prose describes in words that were not understood
        self.unread = False  # whether a hypothesis of this exercise was not understood
        self._shadows: set[Given] = set()

    @property
    def texts(self) -> tuple[str, ...]:
        return (*self._given, *(given.text for given in self.givens))

    def stated(self) -> frozenset[str]:
        """The letters, in no font, that the question sheet or the user has given."""
        texts = (*self._given, *(given.text for given in self.givens if given.stated and given not in self.stale))
        return frozenset().union(*map(names, texts))

    def settles(self, letters: Iterable[str]) -> bool:
        """Whether all that the author assumes of these letters is known, because a question sheet lists it."""
        known = self.stated().union(*(names(given.text) for given in self.givens if given.use == Use.HYPOTHESIS))
        plain = {without_font(name.removesuffix(FAMILY)) for name in letters}
        return bool(self.stated()) and not self.unread and plain <= known and plain.isdisjoint(self.obscure)

    def is_current(self, name: str) -> bool:
        """Whether the name was not defined in a part that has ended."""
        same = [given for given in self.givens if without_font(given.name) == without_font(name)]
        return not same or same[-1] not in self.stale

    def add(self, given: Given) -> None:
        """Raises NotationError if it cannot be read, even with its letters given new shapes."""
        if given.use in (Use.RESULT, Use.ZERO, Use.SLIP):
            self.results = [*(old for old in self.results if old.text != given.text), given][-MOST_REMEMBERED:]
            return
        try:
            scope = assume(given.text, self.scope, role=given.role)
        except NotationError:
            scope = assume(given.text, self.unguessed(), role=given.role)
        if given.use == Use.DEFINITION and scope.definitions is self.scope.definitions:
            # A minimiser is described by its definition, and cannot be computed from it.
            given = replace(given, use=Use.HYPOTHESIS)
            self.lapse(old for old in self.givens if old.name == given.name and old.level >= given.level)
            scope = assume(given.text, self.scope, role=given.role)
        elif given.name:
            self._replace(given)
        self.obscure.discard(without_font(given.name))
        self.scope = scope
        self.givens.append(given)

    def _replace(self, given: Given) -> None:
        """What was said of the name at this level is over. What was said further out comes back afterwards."""
        name = without_font(given.name)
        same = [old for old in self.givens if without_font(old.name) == name and old.use == given.use]
        about = any(given.name in fact.uses for fact in self.scope.facts)
        if (about and given.level >= SLIDE) or any(old.level < given.level and old not in self.stale for old in same):
            self._shadows.add(given)
        self.results = [old for old in self.results if not old.name or without_font(old.name) != name]

    def forget(self, name: str, form: tuple[int, int]) -> None:
        """The name is about to have a new meaning, or has one that could not be read."""
        definitions = {
            known: kept
            for known, found in self.scope.definitions.items()
            if (kept := tuple(each for each in found if without_font(known) != without_font(name) or each.form != form))
        }
        self.scope = replace(self.scope, definitions=definitions)

    def prolong(self, given: Given, level: int) -> None:
        self.givens = [replace(each, level=level) if each is given else each for each in self.givens]

    def learn(self, reading: Reading) -> None:
        """Keep the shapes that a step forced on undeclared letters."""
        if reading.guessed and reading.scope.definitions is self.scope.definitions:
            sources = {fact.source for fact in self.scope.facts}
            letters = {
                name: letter
                for name, letter in reading.scope.letters.items()
                if name in self.scope.letters or letter.var.shape != SCALAR or letter.var.name in _sizes(reading.scope)
            }
            facts = tuple(fact for fact in reading.scope.facts if fact.source in sources)
            self.scope = replace(self.scope, letters=letters, facts=facts)

    def unguessed(self) -> Scope:
        """The scope without the shapes that earlier steps suggested, and the letters of parts that have ended."""
        scope = self.scope
        base = scope_of(self._given).letters
        used = {name for fact in scope.facts for name in fact.uses}
        current = set().union(*(stems(each.text) for each in self.givens if each not in self.stale and not each.name))
        letters = {
            name: letter
            for name, letter in scope.letters.items()
            if name in used
            or name in base
            or (letter.standing == Standing.DECLARED and not stems(name).isdisjoint(current))
        }
        old = {
            each.name for each in self.givens if each.name and not _is_function(each) and not self.is_current(each.name)
        }
        definitions = {name: each for name, each in scope.definitions.items() if name not in old}
        same = len(letters) == len(scope.letters) and len(definitions) == len(scope.definitions)
        return scope if same else replace(scope, letters=letters, definitions=definitions)

    def lapse(self, ended: Iterable[Given]) -> None:
        ended = list(ended)
        self.results = [given for given in self.results if given not in ended]
        if gone := [given for given in ended if given.use in (Use.HYPOTHESIS, Use.RESULT)]:
            self.givens = [given for given in self.givens if given not in gone]
            self.lapsed = [*self.lapsed, *(given for given in gone if not given.doubtful)][-MOST_REMEMBERED:]
            sources = {given.text for given in gone} - set(self.texts)
            self.scope = replace(
                self.scope, facts=tuple(each for each in self.scope.facts if each.source not in sources)
            )

    def withdraw(self, gone: Iterable[Given]) -> None:
        """As if these had never been said."""
        gone = set(gone)
        self.results = [given for given in self.results if given not in gone]
        if not gone.isdisjoint(self.givens):
            self._rebuild([given for given in self.givens if given not in gone])

    def cross(self, boundary: Boundary) -> None:
        ended = [given for given in self.givens if given.level >= boundary.ends and given not in self.stale]
        if boundary.part == Part.EXERCISE:
            # Only functions carry over to another exercise, which has its own letters.
            kept = [given for given in self.givens if given.level < boundary.ends or _is_function(given)]
            self.results, self.lapsed, self.obscure, self.unread = [], [], set(), False
            self.stale.update(ended)
            self._rebuild(kept)
            return
        if boundary.part == Part.PROOF:
            self.withdraw(given for given in (*self.givens, *self.results) if given.announced)
        self.lapse([*ended, *(given for given in self.results if given.level >= boundary.ends)])
        self.withdraw(given for given in ended if given in self._shadows or given.borrowed or given.level >= PARAGRAPH)
        self.stale.update(ended)
        if boundary.part != Part.TEXT and boundary.ends not in (SLIDE - 1, SLIDE):
            used = {name for fact in self.scope.facts for name in fact.uses} | set(scope_of(self._given).letters)
            letters = self.scope.letters.items()
            known = {name: each for name, each in letters if each.standing == Standing.DECLARED or name in used}
            self.scope = replace(self.scope, letters=known)

    def _rebuild(self, givens: list[Given]) -> None:
        self.scope, self.givens = scope_of(self._given), []
        for given in givens:
            try:
                self.scope = assume(given.text, self.scope, role=given.role)
            except NotationError:
                continue  # it was read with shapes that are gone
            self.givens.append(given)


def _is_function(given: Given) -> bool:
    return given.use == Use.DEFINITION and given.text.partition("=")[0].rstrip().endswith(")")


def _sizes(scope: Scope) -> set[str]:
    dims = (dim for letter in scope.letters.values() for dim in letter.var.shape if not isinstance(dim, int))
    return {var.name for dim in dims for var in dim.free}
