"""Reading a formula in a scope."""

import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import permutations

from proofs.budget import spend
from proofs.formula import (
    INFINITY,
    SCALAR,
    TRUE,
    Bind,
    Binder,
    Call,
    Expr,
    Op,
    Problem,
    Shape,
    ShapeError,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    indices,
    is_binder,
    is_op,
    meaning,
    operands,
    substitute,
    template_in,
    transform,
    variables,
    walk,
)
from proofs.formula.operators import ORDERS
from proofs.formula.ties import OPTIMA
from proofs.notation.domains import within_domains
from proofs.notation.errors import MAX_DEPTH, NotationError, past_limit, too_deep
from proofs.notation.glued import fused
from proofs.notation.meaning import conventions, laws, statistics
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.implicit import settle_implicit
from proofs.notation.meaning.letters import whole_of
from proofs.notation.meaning.randomness import settle_responses
from proofs.notation.meaning.search import solutions
from proofs.notation.meaning.substitutions import check_labels
from proofs.notation.names import mean_of
from proofs.notation.parser import parse_text
from proofs.notation.pointwise import with_arguments
from proofs.notation.scope import Fact, Scope, Standing
from proofs.notation.syntax import Node
from proofs.notation.unsaid import with_conventions
from proofs.notation.variants import in_each_variant


@dataclass(frozen=True)
class Reading:
    """`scope` has the letters whose shape was inferred. `ranges` keep free indices within their arrays.

    A `remote` reading goes against a firm convention that a likelier reading follows. `varied` are the hypotheses
    that it reads in another way than the likeliest. `presumed` are names to which it gives one of their usual meanings.
    """

    formula: Expr
    scope: Scope
    ranges: tuple[Expr, ...] = ()
    remote: bool = False
    varied: tuple[Expr, ...] = ()
    written: Node | None = field(default=None, compare=False, repr=False)
    presumed: tuple[str, ...] = ()
    source: str = field(default="", compare=False, repr=False)

    @property
    def shown(self) -> Expr:
        """What tells this reading from the others."""
        premises = self.varied and self.formula.sort == Sort.TRUTH
        return apply(Op.IMPLIES, conjunction(self.varied), self.formula) if premises else self.formula

    @property
    def undeclared(self) -> frozenset[str]:
        """The letters and functions that no declaration or hypothesis mentions. Indices and sizes are not counted."""
        names = {var.name for var in self.formula.free if not var.integer}
        names |= {node.name for node in walk(self.formula) if isinstance(node, Call)}
        return frozenset(name for name in names if not self.scope.knows(name))

    @property
    def guessed(self) -> frozenset[str]:
        """The undeclared letters that were taken for vectors or matrices."""
        return frozenset(var.name for var in self.formula.free if var.shape != SCALAR) & self.undeclared

    def problem(self) -> Problem:
        """A hypothesis on a free index that the claim shares is about that index, and only presumed of the others.

        One on the law or the moments of X_i is about the whole sample.
        """
        hypotheses, presumed = [], []
        for fact in self.scope.facts:
            fact = _guarded(fact, self.scope, self.formula) if fact.indices else fact
            sample = any(var.random for var in fact.statement.free)
            if fact.indices and not sample and self.formula.free.issuperset(fact.indices):
                hypotheses += [*fact.ranges, *fact.parts]
                presumed.append(fact.formula)
            else:
                hypotheses += map(fact.closed, fact.parts)
                if self.formula.free.issuperset(fact.indices):
                    hypotheses += (each for each in fact.ranges if is_op(each, Op.NE))
        for column in (node for node in walk(self.formula) if is_op(node, Op.COLUMN)):
            matrix, index = column.children
            hypotheses, presumed = (_by_columns(each, matrix, index, self.scope) for each in (hypotheses, presumed))
        shapes = {var.name: var.shape for var in self.formula.free}
        hypotheses, presumed = ([each for each in part if _agrees(each, shapes)] for part in (hypotheses, presumed))
        problem = Problem(self.formula, tuple(dict.fromkeys([*self.ranges, *hypotheses])), tuple(presumed))
        return within_domains(with_conventions(problem, self.scope), self.scope)


def _agrees(hypothesis: Expr, shapes: Mapping[str, Shape]) -> bool:
    """One that was read when a letter was a number is not about the array that now has its name."""
    return all((shapes.get(var.name, var.shape) == SCALAR) == (var.shape == SCALAR) for var in hypothesis.free)


def _guarded(fact: Fact, scope: Scope, claim: Expr) -> Fact:
    """With what other givens say of its indices, such as i ≠ j. That goes without saying in X_i ⊥ X_j.

    A condition on just one of them is about the claim, if that has the same index.
    """
    by_name = {index.name: index for index in fact.indices}
    guards = []
    for other in (part for each in scope.facts if not each.indices for part in each.parts):
        own = {var: by_name[var.name] for var in other.free if var.name in by_name}
        limits = len(own) > 1 or (own and claim.free.isdisjoint(own.values()))
        if limits:
            guards.append(substitute(other, own))
    if len(fact.indices) == 2 and all(_compares_members(part, *fact.indices) for part in fact.parts):
        guards.append(apply(Op.NE, *fact.indices))
    return replace(fact, ranges=tuple(dict.fromkeys([*fact.ranges, *guards]))) if guards else fact


def _compares_members(statement: Expr, first: Var, second: Var) -> bool:
    """Whether it ties two members of one array in a way that would be absurd of a member and itself."""
    picked = [node.children for node in walk(statement) if is_op(node, Op.ENTRY, Op.COLUMN, Op.ROW)]
    if not any(each[1:] == (first,) and (each[0], second) in picked for each in picked):
        return False
    fixed = any(side.free.isdisjoint((first, second)) for side in statement.children)
    return is_op(statement, Op.INDEPENDENT, Op.NE) or (fixed and is_op(statement, Op.EQ, Op.LT, Op.GT))


def _by_columns(hypotheses: list[Expr], matrix: Expr, index: Expr, scope: Scope) -> list[Expr]:
    """A bare X_i was taken for a row where nothing told. If the claim shows it to be a column, it is one throughout."""
    row = apply(Op.ROW, matrix, index)
    sources = [fact.source for fact in scope.facts if isinstance(index, Var) and row in walk(fact.statement)]
    if not sources or any(re.search(r"_\{[^{}]*(?::|\\cdot|\\bullet|\.)", source) for source in sources):
        return hypotheses
    rows, columns = map(indices, matrix.shape)

    def turned(node: Expr) -> Expr:
        if node == row:
            return apply(Op.TRANSPOSE, apply(Op.COLUMN, matrix, index))
        if isinstance(node, Bind) and node.var == index and node.domain == rows:
            return bind(node.binder, node.var, columns, node.body, node.where)
        return apply(Op.IN, index, columns) if node == apply(Op.IN, index, rows) else node

    own = apply(Op.IN, index, rows)
    try:
        return [transform(each, turned) if each == own or row in walk(each) else each for each in hypotheses]
    except ShapeError:
        return hypotheses


def parse(text: str, scope: Scope | None = None) -> Node:
    """The syntax of a formula. The scope only says which runs of letters, such as `loss`, are one name."""
    try:
        return parse_text(text, scope.long_names, scope.french) if scope else parse_text(text)
    except RecursionError:
        error: NotationError = too_deep()
    except NotationError as found:
        error = found
    error.source = text
    raise error


def read(text: str, scope: Scope, node: Node | None = None) -> Reading:
    """The likeliest reading of `text`, or of the part `node` of its syntax."""
    return next(_readings(text, scope, node))


def readings(text: str, scope: Scope, node: Node | None = None) -> list[Reading]:
    """Every fair reading of the text and of the hypotheses that bear on it, likeliest first."""
    found: dict[Hashable, Reading] = {}
    for reading in sorted(_readings(text, scope, node), key=lambda each: each.remote):
        random = frozenset(name for name, letter in reading.scope.letters.items() if letter.var.random)
        found.setdefault((reading.formula, reading.varied, random), reading)
    return list(found.values())


def _readings(text: str, scope: Scope, node: Node | None) -> Iterator[Reading]:
    for reading, remote in in_each_variant(node or parse(text, scope), scope, not node, partial(_of_tree, text, scope)):
        yield replace(reading, remote=True) if remote else reading


def _of_tree(text: str, scope: Scope, root: Node) -> Iterator[Reading]:
    root = fused(with_arguments(root, scope) if scope.opaque else root, scope.fused)

    def work(ctx: Context) -> Expr:
        formula = check_labels(ctx, _shallow(laws.law_or_value(ctx, root)))
        statistics.note_data(ctx, formula)
        settle_implicit(ctx)
        for fact in _bearing(scope, ctx.used):
            for key, ambiguity in fact.ambiguities:
                ctx.note(key, ambiguity)
        return formula

    forced = None
    for ctx, formula in solutions(scope, root, text, work):
        forced = ctx.remote_choices if forced is None else forced
        known, remote = learnt(ctx, formula), not ctx.remote_choices <= forced
        reading = Reading(formula, known, ranges_of(ctx, formula), remote, (), root, tuple(ctx.presumed), text)
        yield _with_choices(reading, ctx.guess.choices) if ctx.guess.choices else reading


def _bearing(scope: Scope, names: set[str]) -> list[Fact]:
    """The hypotheses with several readings that share a letter with the formula, or with another that does."""
    if not any(fact.ambiguities for fact in scope.facts):
        return []
    reached: set[str] = set()
    while names != reached:
        spend(len(scope.facts))
        reached = names
        names = reached.union(*(fact.uses for fact in scope.facts if not reached.isdisjoint(fact.uses)))
    return [fact for fact in scope.facts if fact.ambiguities and not reached.isdisjoint(fact.uses)]


def _with_choices(reading: Reading, choices: Mapping[Hashable, int]) -> Reading:
    """The reading with its hypotheses read under the same choices, where they then speak of the same letters."""
    scope, facts, varied = reading.scope, list(reading.scope.facts), []
    for at, fact in enumerate(facts):
        chosen = {key: choices[key] for key, _ in fact.ambiguities if key in choices}
        if fact.node is None or not chosen:
            continue
        with suppress(NotationError):
            ctx, other = supposed(fact.source, scope, fact.node, chosen)
            if other.statement != fact.statement and all(ctx.letters[k] == each for k, each in scope.letters.items()):
                facts[at] = other
                varied.append(other.formula)
    return replace(reading, scope=replace(scope, facts=tuple(facts)), varied=tuple(varied)) if varied else reading


def _shallow(formula: Expr) -> Expr:
    level = [formula]
    for _ in range(MAX_DEPTH):
        if not (level := list({id(child): child for node in level for child in node.children}.values())):
            return formula
    raise past_limit("the depth of the formula", "la profondeur de la formule", MAX_DEPTH)


def ranges_of(ctx: Context, formula: Expr) -> tuple[Expr, ...]:
    free = set(variables(formula)) if ctx.ranges else set()
    return tuple(each for each in dict.fromkeys(ctx.ranges) if not free.isdisjoint(each.children[0].free or each.free))


def learnt(ctx: Context, *formulas: Expr) -> Scope:
    """The scope with what reading found out about letters, and with its hypotheses brought up to date."""
    scope = ctx.scope
    changed = {name: letter for name, letter in ctx.letters.items() if scope.letters.get(name) != letter}
    if not changed:
        return scope
    free = {var.name for var in variables(*formulas)}
    kept = {
        name: letter
        for name, letter in changed.items()
        if name in free or name in scope.letters or letter.arguments or letter.var.shape != SCALAR
    }
    scope = scope.with_letters(kept)
    entries = {name for name in scope.letters if whole_of(scope.letters, name) in kept}
    means = {mean_of(name) for name, letter in kept.items() if letter.var.shape != SCALAR}
    return refreshed(scope, {*kept, *entries, *means})


def with_fused(scope: Scope, names: frozenset[str]) -> Scope:
    """The scope in which these runs of letters are names, in the givens as well."""
    definitions = {
        name: tuple(replace(each, body=fused(each.body, names)) for each in found)
        for name, found in scope.definitions.items()
    }
    facts = tuple(replace(fact, node=fact.node and fused(fact.node, names)) for fact in scope.facts)
    return refreshed(replace(scope, definitions=definitions, facts=facts, fused=names), {*scope.letters, *definitions})


def read_as_names(reading: Reading, names: frozenset[str]) -> Reading:
    assert reading.written is not None
    return next(_of_tree(reading.source, with_fused(reading.scope, names), reading.written))


def refreshed(scope: Scope, names: set[str]) -> Scope:
    """Read again the hypotheses about letters whose meaning has changed."""
    facts = list(scope.facts)
    for at, fact in enumerate(facts):
        if fact.node is not None and not names.isdisjoint(fact.uses):
            ctx, facts[at] = supposed(fact.source, scope, fact.node)
            scope = scope.with_letters({name: ctx.letters[name] for name in scope.letters})
    return replace(scope, facts=tuple(facts))


def supposed(text: str, scope: Scope, node: Node, chosen: Mapping[Hashable, int] | None = None) -> tuple[Context, Fact]:
    def work(ctx: Context) -> Expr:
        ctx.supposing = True
        statement = check_labels(ctx, ctx.truth(node))
        settle_responses(ctx, [statement])
        return statement

    ctx, statement = next(solutions(scope, node, text, work, chosen))
    ranges = ranges_of(ctx, statement)
    indices = [var for var in sorted(statement.free, key=lambda var: var.name) if _is_free_index(ctx, var, ranges)]
    if indices:
        pinned = optimal_indices(statement).union(*(optimal_indices(each.statement) for each in scope.facts))
        indices = [var for var in indices if var.name not in pinned]
    own = tuple(each for each in ranges if not each.free.isdisjoint(indices))
    others = [each for each in ranges if each not in own]
    statement = conjunction([*others, statement]) if others and statement != TRUE else statement
    # A choice that is already made, be it because the first option has no meaning, is no longer open.
    open_ = tuple((key, each) for key, each in ctx.ambiguities.items() if each.fair and key not in ctx.guess.choices)
    return ctx, Fact(statement, tuple(indices), own, text, node, frozenset(ctx.used), open_, frozenset(ctx.general))


def optimal_indices(statement: Expr) -> set[str]:
    """The j of `j = argmax_i x_i` or of `x_j = max_i x_i`. It is one index, and not each of them."""
    found: set[str] = set()
    for part in operands(Op.AND, statement):
        if isinstance(part, Bind) and part.binder == Binder.FORALL and is_op(part.body, *ORDERS):  # ∀j, x_k ≥ x_j
            arrays = [_arrays(side) for side in part.body.children]
            found |= {var.name for var in part.free if var.name in conventions.INDICES and arrays[0] & arrays[1]}
    for part in (each for each in operands(Op.AND, statement) if is_op(each, Op.IN, Op.EQ)):
        for side, other in permutations(part.children):
            is_extreme = (is_op(other, Op.NORM) and INFINITY in other.children) or template_in(other).endswith(
                "_{(#1)}"
            )
            if is_extreme and _arrays(side) & _arrays(other):
                found |= {var.name for var in side.free - other.free if var.name in conventions.INDICES}
            if is_binder(optimum := meaning(other), *OPTIMA):
                own = side.free - optimum.free
                if isinstance(side, Var) or side.free - own == optimum.body.free - {optimum.var}:
                    found |= {var.name for var in own if var.name in conventions.INDICES}
    return found


def _arrays(formula: Expr) -> set[Var]:
    return {var for var in formula.free if var.shape != SCALAR}


def _is_free_index(ctx: Context, var: Var, ranges: tuple[Expr, ...]) -> bool:
    """An index that no given fixes. `i ≠ j` alone does not fix i."""
    letter = ctx.letters.get(var.name)
    loose = letter is not None and letter.standing <= (Standing.BOUNDED if var.name in ("i", "j") else Standing.GUESSED)
    indexes = any(var in each.children[0].free for each in ranges)
    return var.integer and loose and indexes and bool(ctx.extents.get(var) or var.name in conventions.INDICES)
