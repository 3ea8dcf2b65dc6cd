"""The state of one attempt at reading a formula, under one set of guesses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from proofs.budget import spend
from proofs.formula import (
    INFINITY,
    SCALAR,
    Dim,
    Expr,
    Num,
    Op,
    Shape,
    ShapeError,
    Sort,
    Var,
    apply,
    fresh,
    indices,
    is_op,
    meaning,
    name_in,
    walk,
)
from proofs.formula.operators import ORDERS
from proofs.notation import algebra
from proofs.notation.errors import MAX_DIMENSION, MAX_NODES, NotationError, past_limit, unknown_notation, unreadable
from proofs.notation.meaning import conventions
from proofs.notation.names import FAMILY, are_variants, stem, without_font
from proofs.notation.scope import Ambiguity, Definition, Letter, Scope, Standing
from proofs.notation.syntax import Kind, Node, letters, nodes, ordered_letters
from proofs.notation.tokens import is_typed

Rule = Callable[["Context", Node], Expr]


@dataclass(frozen=True)
class Guess:
    """What is supposed beyond the scope. Reading starts again each time that this changes."""

    letters: Mapping[str, Letter] = field(default_factory=dict)
    sizes: Mapping[str, Dim] = field(default_factory=dict)  # the value found for each unknown size
    choices: Mapping[Hashable, int] = field(default_factory=dict)  # at each ambiguity; 0 is the likeliest
    scalars: frozenset[str] = frozenset()  # letters that are not to become arrays

    def with_letters(self, letters: Mapping[str, Letter]) -> Guess:
        return replace(self, letters={**self.letters, **letters})

    def with_size(self, unknown: Var, value: Dim) -> Guess:
        sizes = {name: value if dim == unknown else dim for name, dim in self.sizes.items()}
        return replace(self, sizes={**sizes, unknown.name: value})

    def with_choice(self, key: Hashable, option: int) -> Guess:
        return replace(self, choices={**self.choices, key: option})


class Revision(Exception):
    """A use of a letter contradicts the guess. These are the guesses to try instead, likeliest first."""

    def __init__(self, *guesses: Guess) -> None:
        super().__init__()
        self.guesses = guesses


class Context:
    def __init__(self, scope: Scope, guess: Guess, root: Node, source: str, rules: Mapping[Kind, Rule]) -> None:
        self.scope, self.guess, self.root, self.rules = scope, guess, root, rules
        self.typed = is_typed(source)
        self.source = source
        self.letters = {**scope.letters, **guess.letters}
        if guess.sizes:
            self.letters = {name: self._sized(letter) for name, letter in self.letters.items()}
        self.bound: dict[str, Expr] = {}  # the values of bound letters and of parameters
        self.held: frozenset[str] = frozenset()  # bound letters that definitions do not see
        # Each binding has its own copy of these two, so what is added to them lasts as long as the innermost.
        self.dummies: set[str] = set()  # the letters of sums, integrals, quantifiers, optima and sets
        self.contested: set[str] = set()  # those that the definition being read has in its arguments
        self.unfolding: tuple[Definition, ...] = ()
        self.given: tuple[Expr, ...] = ()  # what expectations are conditioned on, inside Var(· | ·)
        self.entrywise = False  # inside a function that acts on each entry
        self.supposing = False
        self.used: set[str] = set()
        self.extents: dict[Var, list[Dim]] = {}  # the sizes that each index runs along
        self.limits: dict[Var, Expr] = {}  # the last value of each bound index
        self.stated: set[Var] = set()  # the bound letters whose range is written
        self.ranges: list[Expr] = []  # what free indices and undeclared bounds must meet
        self.ambiguities: dict[Hashable, Ambiguity] = {}
        self.elastic: list[Var] = []  # the sizes of I and 1 that nothing has fixed yet
        self.real: set[Hashable] = set()  # the uses of i and j that were found not to be the imaginary unit
        self.presumed: list[str] = []  # the names that were given one of several usual meanings
        self.general: set[str] = set()  # the letters that stand for every value of a random variable
        self.count = 0

    def _sized(self, letter: Letter) -> Letter:
        def sized(shape: Shape) -> Shape:
            return Shape(*(self.guess.sizes.get(dim.name, dim) if isinstance(dim, Var) else dim for dim in shape))

        arguments = letter.arguments and tuple(map(sized, letter.arguments))
        if sized(letter.var.shape) == letter.var.shape and arguments == letter.arguments:
            return letter
        return replace(letter, var=replace(letter.var, shape=sized(letter.var.shape)), arguments=arguments)

    # Reading

    def read(self, node: Node) -> Expr:
        self.count += 1
        if self.count % 64 == 0:
            spend(640)
            if self.count > MAX_NODES:
                raise past_limit("the formula's size", "la taille de la formule", MAX_NODES)
        return self.placed(node, self.rules[node.kind])

    def placed(self, node: Node, rule: Rule) -> Expr:
        """What the rule makes of the node, with the node's span on the result or on the error."""
        if self.unfolding:
            return rule(self, node)
        try:
            expr = rule(self, node)
        except (ShapeError, NotationError) as error:
            error.span = error.span or node.span
            raise
        return expr if node.kind == Kind.GROUP and node.text == "()" and expr.span else _placed(expr, node)

    def of_sort(self, sort: Sort, node: Node) -> Expr:
        expr = self.read(node)
        expr = algebra.point(expr) if sort == Sort.VALUE and expr.sort != sort else expr
        if expr.sort != sort:
            raise unknown_notation(node.span)
        return expr

    def value(self, node: Node) -> Expr:
        return self.of_sort(Sort.VALUE, node)

    def values(self, nodes: Sequence[Node], entrywise: bool) -> list[Expr]:
        """The arguments of a function. If it acts on each entry, so do the sums inside them."""
        outer, self.entrywise = self.entrywise, self.entrywise or entrywise
        found = [self.value(node) for node in nodes]
        self.entrywise = outer
        return found

    def truth(self, node: Node) -> Expr:
        return self.of_sort(Sort.TRUTH, node)

    def integer(self, node: Node, by_custom: bool = True, is_size: bool = False) -> Expr:
        """A value that must be an integer. So is the x of x + 1, and by custom the n of 2n, but not the x of 2x."""
        expr = self.value(node)
        if not algebra.is_integer(expr):
            usual = [var for var in _plain_letters(expr) if by_custom and self._is_usually_whole(var, expr, is_size)]
            for found in (usual, _whole_with(expr)):
                self.retype([var for var in found if self.is_open(var, Standing.BOUNDED)], integer=True)
        return expr

    def _is_usually_whole(self, var: Var, expr: Expr, is_size: bool) -> bool:
        name = stem(var.name)
        products = (each.children for each in walk(expr) if is_op(each, Op.MUL) and var in each.children)
        if name in ("p", "q") and any(name_in(factor) in conventions.COUNTS for each in products for factor in each):
            return False  # np may be a mean
        if name in conventions.WHOLE:
            return True
        return name in conventions.SIZES and not self.scope.knows(var.name) and (is_size or not self._is_bounded(var))

    def _is_bounded(self, var: Var) -> bool:
        """By a given that is yet to be read, or by a premise."""
        match self.root:
            case Node(Kind.INFIX, "if", (_, premise)) | Node(Kind.LOGIC, _, (premise, Node(_, "⇒"), _)):
                if any(var.name in ordered_letters(each) for each in nodes(premise)):
                    return True
        return var.name in self.scope.bounded

    def likely_integer(self, node: Node) -> Expr:
        """A value that is most often an integer, but has a meaning otherwise, as the exponent of a matrix has."""
        doubtful = [var for var in self._unsettled(node) if var.name in conventions.REALS]
        return self.value(node) if doubtful and self.choose("real letters", None) else self.count_or_power(node)

    def count_or_power(self, node: Node) -> Expr:
        """An integer in a place where its letters need not be integers. Remotely they are, as in (−1)^{2x}."""
        expr = self.integer(node)
        found = _plain_letters(expr, Op.DIV, Op.POW)
        others = [var for var in found if self.is_open(var, Standing.BOUNDED) and not var.integer]
        if others and self.choose("whole letters", None, remote=True):
            self.retype(others, integer=True)
        return expr

    def questioned(self, node: Node) -> Expr:
        """A value that is claimed to be an integer. That does not make it one, though a usual count may be one."""
        counts = [var for var in self._unsettled(node) if stem(var.name) in conventions.INDICES | conventions.COUNTS]
        if counts and not self.choose("real letters", None):
            self.retype(counts, integer=True)
        return self.value(node)

    def _unsettled(self, node: Node) -> list[Var]:
        """The letters of a sum or a product that the givens allow to be integers, and do not make so."""
        whole = [each.var for each in self.scope.letters.values() if each.var.integer]
        found = _plain_letters(self.value(node))
        return [var for var in found if self.is_open(var, Standing.BOUNDED) and var not in whole]

    def dimension(self, node: Node) -> Dim:
        expr = self.integer(node, is_size=True)
        if isinstance(expr, Num) and expr.value > MAX_DIMENSION:
            raise past_limit("this size", "cette taille", MAX_DIMENSION, node.span)
        if not algebra.is_integer(expr) or (isinstance(expr, Num) and expr.value < 1):
            raise unreadable("a size must be a positive integer", "une taille est un entier positif", node.span)
        return algebra.dimension_of(expr)

    def choose(
        self, topic: Hashable, node: Node | None, options: int = 2, fair: bool = True, remote: bool = False
    ) -> int:
        """Which of several readings to follow here. Without a node, the choice holds for the whole formula.

        An author is consistent: a fair choice is the same wherever the same text stands, in the givens too.
        """
        place = node if fair or node is None else (node.span, self.unfolding[-1].name if self.unfolding else "")
        if options > 1:
            self.note((topic, place), Ambiguity(options, fair, remote))
        return min(self.guess.choices.get((topic, place), 0), options - 1)

    def note(self, key: Hashable, found: Ambiguity) -> None:
        """One choice may be met at several places. It is as open as it is at any of them."""
        old = self.ambiguities.get(key, found)
        remote = all(each.remote for each in (old, found) if each.fair)
        fair = old.fair or found.fair
        self.ambiguities[key] = Ambiguity(max(old.options, found.options), fair, fair and remote)

    @property
    def remote_choices(self) -> frozenset[Hashable]:
        """The places where this attempt goes against a firm convention."""
        return frozenset(key for key, each in self.ambiguities.items() if each.remote and self.guess.choices.get(key))

    # Letters

    @property
    def in_library(self) -> bool:
        return bool(self.unfolding) and not self.unfolding[-1].source

    @property
    def written(self) -> Node:
        """The text that is being read: the body of a definition, or else the whole formula."""
        return self.unfolding[-1].body if self.unfolding else self.root

    def knows(self, name: str) -> bool:
        """The library does not see the author's letters: its Φ is the normal law's, whatever the author calls Φ."""
        return name in self.bound or (not self.in_library and (name in self.letters or name in self.scope.definitions))

    def is_described(self, name: str) -> bool:
        """Whether the givens name a function so. It then has no built-in meaning."""
        letter = self.letters.get(name)
        return letter is not None and letter.declared and letter.arguments is not None and not self.in_library

    def value_of(self, name: str) -> Expr | None:
        """What a bound or known letter stands for, unless it names a function."""
        letter = None if self.in_library else self.letters.get(name)
        return self.bound.get(name) or (letter.var if letter and letter.arguments is None else None)

    def spelled(self, name: str) -> str:
        """The name under which a letter is known, where only its font differs."""
        if self.knows(name) or name + FAMILY in self.letters:
            return name
        plain = without_font(name)
        other = self.scope.spellings.get(plain) or next(
            (each for each in self.bound if without_font(each) == plain), ""
        )
        # Script capitals are sets and laws as often as they are another font, and bold x is not the scalar x.
        if not other or (other not in self.scope.definitions and "\\mathcal" in name + other):
            return name
        if self.scope.variants_apart and are_variants(name, other):
            return name
        known = self.value_of(other)
        if known is not None and known.shape == SCALAR and ("bf{" in name + other or "symbol{" in name + other):
            return name
        return other

    def definitions(self, name: str) -> tuple[Definition, ...]:
        if self.in_library:
            return self.scope.library(name)
        return self.scope.definitions.get(name, ())

    def introduce(self, name: str, shape: Shape = SCALAR, family: bool = False, integer: bool = False) -> Var:
        self.letters[name] = Letter(Var(name, shape=shape, integer=integer), Standing.GUESSED, family)
        self.used.add(name)
        return self.letters[name].var

    def is_open(self, var: Var, standing: Standing = Standing.MENTIONED) -> bool:
        """Whether the variable is a letter that no declaration fixes."""
        letter = self.letters.get(var.name)
        return (
            letter is not None
            and letter.var == var
            and letter.standing <= standing
            and var.name not in self.guess.scalars
        )

    def retype(self, found: Sequence[Var], **changes: Any) -> None:
        """Start again with these letters made integer, random, or of another sort."""
        if changes.get("integer"):  # whoever writes a ≥ 1/2 has a real number in mind
            found = [var for var in found if not any(_has_fraction(var, each) for each in self.scope.hypotheses)]
        revised = {
            var.name: replace(self.letters[var.name], var=new)
            for var in found
            if (new := replace(var, **changes)) != var
        }
        if revised:
            raise Revision(self.guess.with_letters(revised))

    # Sizes

    def unknown(self, name: str, axis: str = "n") -> Dim:
        dim = unknown_size(name, axis)
        return self.guess.sizes.get(dim.name, dim)

    def size_from_context(self, node: Node) -> Dim:
        dim = self.unknown(f"{node.text},{node.span.start}{self.unfolding[-1].name if self.unfolding else ''}", "d")
        if isinstance(dim, Var) and dim.name.startswith("d_{") and self.is_unknown(dim):
            self.elastic.append(dim)
        return dim

    def is_unknown(self, dim: Dim) -> bool:
        return isinstance(dim, Var) and dim.name[1:3] == "_{" and dim.name not in self.letters

    def runs_along(self, index: Expr, dim: Dim) -> None:
        """Note that `index` picks among `dim` places."""
        for var in index.free:
            last = self.limits.get(var)
            if last is not None and isinstance(dim, Var) and self.is_unknown(dim):
                found = algebra.dimension_of(
                    last.children[0] if is_op(last, Op.ADD) and is_op(last.children[-1], Op.NEG) else last
                )
                if (
                    found != dim
                    and (isinstance(found, int) or found.free.isdisjoint(self.limits))
                    and not is_op(last, Op.INFINITY)
                ):
                    raise Revision(self.guess.with_size(dim, found))
        if isinstance(index, Var):
            self.extents.setdefault(index, []).append(dim)
        bound = {var for value in self.bound.values() for var in value.free if not self._is_free(var)}
        if index.free and index.free.isdisjoint(bound) and index != dim and not isinstance(meaning(index), Num):
            inside = apply(Op.IN, index, indices(dim))
            if inside not in self.ranges and all(self._is_free(var) for var in index.free):
                self.ranges.append(inside)

    def _is_free(self, var: Var) -> bool:
        return var not in self.limits and var.name in self.letters

    # Binding

    def new_variable(self, name: str, like: Var, captures: bool = True, resizes: bool = False) -> Var:
        """A variable for a binder, renamed where it would capture a letter that it does not stand for.

        A binder that `resizes` stands for the size of that name, so that the arrays of this size vary with it.
        """
        var = replace(like, name=name, span=None)
        others = [value for key, value in self.bound.items() if key != name]
        sizes = [dim for letter in self.letters.values() for dim in letter.var.shape if not isinstance(dim, int)]
        outer = [Var(name)] if not captures and (self.knows(name) or name in letters(self.root)) else []
        sizes = [] if resizes and var in sizes else sizes
        if var in sizes and any(letter.var.random for letter in self.letters.values()):
            var = replace(var, name=name + "'")  # a law may depend on it, and `ties` knows it by this name
        return fresh(var, *others, *sizes, *outer, *self.given)

    @contextmanager
    def binding(self, values: Mapping[str, Expr], held: frozenset[str] = frozenset()) -> Iterator[None]:
        outer = self.bound, self.held, self.dummies, self.contested
        self.bound, self.held = {**self.bound, **values}, (self.held - values.keys()) | held
        self.dummies, self.contested = self.dummies - values.keys(), self.contested - values.keys()
        try:
            yield
        finally:
            self.bound, self.held, self.dummies, self.contested = outer

    @contextmanager
    def running(self, index: Var, last: Expr = INFINITY) -> Iterator[list[Dim]]:
        """Inside a binder of `index`. The list fills with the sizes that it runs along."""
        outer = self.limits, self.extents.pop(index, None)
        self.limits = {**self.limits, index: last}
        try:
            yield self.extents.setdefault(index, [])
        finally:
            self.limits = outer[0]
            self.extents[index] = outer[1] or []

    @contextmanager
    def inside(self, definition: Definition) -> Iterator[None]:
        """Reading the body of a definition. Its faults are shown at the place where it is used."""
        if any(definition is outer for outer in self.unfolding):
            raise unreadable("this definition refers to itself", "cette définition se réfère à elle-même")
        outer = self.bound, self.unfolding, self.typed, self.entrywise
        self.bound = {name: value for name, value in self.bound.items() if name not in self.held}
        if not definition.source:  # the values are kept, so that no new variable captures theirs
            self.bound = {f"#outer {name}": value for name, value in self.bound.items()}
        self.unfolding, self.entrywise = (*self.unfolding, definition), False
        self.typed = bool(definition.source) and is_typed(definition.source)
        try:
            yield
        except (ShapeError, NotationError) as error:
            error.span = None
            raise
        finally:
            self.bound, self.unfolding, self.typed, self.entrywise = outer


def unknown_size(name: str, axis: str = "n") -> Var:
    """A size that later uses may fix. Until then it is a dimension of its own."""
    return Var(f"{axis}_{{{name.removesuffix(FAMILY)}}}", integer=True)


def _has_fraction(var: Var, hypothesis: Expr) -> bool:
    """Whether it bounds the letter by a number that is not whole."""
    sides = hypothesis.children if is_op(hypothesis, *ORDERS) else ()
    return var in sides and any(
        not side.free and (is_op(each, Op.DIV) or (isinstance(each, Num) and each.value.denominator > 1))
        for side in sides
        for each in walk(side)
    )


def _placed(expr: Expr, node: Node) -> Expr:
    # `dataclasses.replace` would take a third of the time of a reading.
    placed = object.__new__(type(expr))
    placed.__dict__.update(expr.__dict__, span=node.span)
    return placed


def _plain_letters(expr: Expr, *also: Op) -> list[Var]:
    """Those that are reached through sums and products, and `also` through these operators."""
    if isinstance(expr, Var):
        return [expr] if expr.shape == SCALAR else []
    parts = expr.children if is_op(expr, Op.ADD, Op.NEG, Op.MUL, *also) else ()
    return [var for part in parts for var in _plain_letters(part, *also)]


def _whole_with(expr: Expr) -> list[Var]:
    """The letter that is an integer exactly when the expression is, if there is one."""
    if isinstance(expr, Var):
        return [expr] if expr.shape == SCALAR else []
    others = [term for term in expr.children if not algebra.is_integer(term)]
    return _whole_with(others[0]) if is_op(expr, Op.ADD, Op.NEG) and len(others) == 1 else []
