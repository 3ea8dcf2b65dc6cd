"""What is known where a formula is read: letters, definitions and hypotheses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import cached_property

from proofs.formula import Binder, Expr, Op, Shape, Var, conjunction, is_op, operands, variables
from proofs.notation.algebra import closed
from proofs.notation.names import FAMILY, without_font
from proofs.notation.syntax import Node

PLAIN = (0, 0)  # the form of a definition with no subscript and no parameter


class Standing(IntEnum):
    GUESSED = auto()  # its shape is what its uses force
    MENTIONED = auto()  # the same, but a hypothesis is about it
    BOUNDED = auto()  # met in an inequality: real, unless it is later indexed, transposed or measured
    DECLARED = auto()


@dataclass(frozen=True)
class Letter:
    var: Var
    standing: Standing = Standing.DECLARED
    family: bool = False  # known through its members x_i, which are the entries or columns of `var`
    arguments: tuple[Shape, ...] | None = None  # of a function that is only named; `var` has the shape of its values

    @property
    def declared(self) -> bool:
        return self.standing != Standing.GUESSED


@dataclass(frozen=True)
class Definition:
    """`name_{subscripts}(parameters)_{entry} = body`. The body is read again at each use, with the use's shapes."""

    name: str
    subscripts: tuple[Node, ...]
    parameters: tuple[Node, ...]
    entry: tuple[Node, ...]
    body: Node
    template: str
    source: str = ""
    scalars: frozenset[int] = frozenset()  # the parameters that an array is passed to entry by entry
    uses: frozenset[str] = frozenset()  # the letters that it depends on, parameters aside
    conditions: tuple[Node, ...] = ()  # it says nothing where these fail

    @property
    def form(self) -> tuple[int, int]:
        return len(self.subscripts), len(self.parameters)


@dataclass(frozen=True)
class Ambiguity:
    options: int
    fair: bool  # if not, the other options are tried only when the first has no meaning
    remote: bool  # nearly everybody means the first option


@dataclass(frozen=True)
class Fact:
    """A hypothesis. It holds for every value of its free `indices` that meets `ranges`."""

    statement: Expr
    indices: tuple[Var, ...] = ()
    ranges: tuple[Expr, ...] = ()
    source: str = ""
    node: Node | None = None
    uses: frozenset[str] = frozenset()
    ambiguities: tuple[tuple[Hashable, Ambiguity], ...] = ()  # where its text has other fair readings
    general: frozenset[str] = frozenset()  # letters that stand for every value, as the x of Y | X = x ∼ law

    @cached_property
    def formula(self) -> Expr:
        return conjunction([self.closed(part) for part in self.parts])

    @cached_property
    def parts(self) -> tuple[Expr, ...]:
        return tuple(operands(Op.AND, self.statement))

    def closed(self, part: Expr) -> Expr:
        indices = [index for index in self.indices if index in part.free]
        return closed(Binder.FORALL, indices, [each for each in self.ranges if not each.free.isdisjoint(indices)], part)


def _no_library(name: str) -> tuple[Definition, ...]:
    return ()


@dataclass(frozen=True, eq=False)
class Scope:
    letters: Mapping[str, Letter] = field(default_factory=dict)
    definitions: Mapping[str, tuple[Definition, ...]] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()
    orders: Mapping[str, Op] = field(default_factory=dict)  # how x_(1), …, x_(n) are sorted
    domains: Mapping[str, tuple[Expr, ...]] = field(default_factory=dict)  # the sets in a function's signature
    signatures: frozenset[str] = frozenset()  # the functions that have one
    unsigned: frozenset[str] = frozenset()  # letters that are declared in the whole of ℝ or ℝⁿ
    bounded: frozenset[str] = frozenset()  # letters that some given bounds, though it may not have been read yet
    constants: frozenset[str] = frozenset()  # letters that are said not to be random
    sequences: Mapping[str, int] = field(default_factory=dict)  # letters that a recurrence ties, with their first index
    counters: tuple[Node, ...] = ()  # what the givens say of the letters that may count its steps
    library: Callable[[str], tuple[Definition, ...]] = _no_library
    opaque: bool = False  # whether a density or a derivative that nothing defines is an undeclared object
    row_gradients: bool = False  # whether the derivative of a scalar in a vector may be a row
    fused: frozenset[str] = frozenset()  # runs of letters that are read as one name, though no given says so
    variants_apart: bool = False  # whether ϵ and ε, or L and ℒ, are two letters
    french: bool = False  # whether the author is known to write in French

    @cached_property
    def hypotheses(self) -> tuple[Expr, ...]:
        return tuple(part for fact in self.facts for part in operands(Op.AND, fact.formula))

    @cached_property
    def spellings(self) -> Mapping[str, str]:
        """The known name for each spelling without a font, where there is only one."""
        found: dict[str, str] = {}
        for name in {**self.letters, **self.definitions}:
            plain, name = without_font(name.removesuffix(FAMILY)), name.removesuffix(FAMILY)
            found[plain] = name if found.get(plain, name) == name else ""
        return found

    @cached_property
    def long_names(self) -> frozenset[str]:
        """The known names that the parser would otherwise take for a product, a sum sign or an acronym's letters.

        With them are the single letters, which it might take for a part of a name.
        """
        names = (
            name.removeprefix("\\mathrm{")
            for name in {**self.letters, **self.definitions}
            if name.startswith("\\mathrm{")
        )
        singles = {name for name in self.spellings if len(name) == 1}
        return frozenset(name.partition("}")[0] for name in names) | ({r"\Sigma"} & self.spellings.keys()) | singles

    def knows(self, name: str) -> bool:
        """Whether the name is declared or defined, and not merely used."""
        return name in self.definitions or (name in self.letters and self.letters[name].declared)

    def restricts(self, name: str) -> bool:
        """Whether a given defines or bounds the letter, or has it for a size or for a parameter of a law."""
        parts = (part for fact in self.facts for part in fact.parts)
        said = [each for each in parts if is_op(each, Op.FOLLOWS) or not any(var.random for var in each.free)]
        shapes = [each.var for key, each in self.letters.items() if key != name]
        return name in self.definitions or any(var.name == name for var in variables(*said, *shapes))

    def with_letters(self, letters: Mapping[str, Letter]) -> Scope:
        return replace(self, letters={**self.letters, **letters})

    def declare(self, var: Var) -> Scope:
        """With this letter, and the dimensions of its shape."""
        return self.with_letters({each.name: Letter(each) for each in variables(var)})

    def forget(self, *names: str) -> Scope:
        """Without these letters, their definitions, and the hypotheses about them."""
        gone = {*names, *(name + FAMILY for name in names)}
        return replace(
            self,
            letters={name: letter for name, letter in self.letters.items() if name not in gone},
            definitions={name: found for name, found in self.definitions.items() if name not in gone},
            facts=tuple(fact for fact in self.facts if gone.isdisjoint(fact.uses)),
            domains={name: domain for name, domain in self.domains.items() if name not in gone},
            orders={name: order for name, order in self.orders.items() if name not in gone},
        )
