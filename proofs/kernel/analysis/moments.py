"""Moments that no law gives. Each is an unknown function of its indices and parameters, until it is stated."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import permutations

from proofs.budget import spend
from proofs.formula import (
    Apply,
    Bind,
    Call,
    Expr,
    Op,
    Sort,
    Var,
    apply,
    conjunction,
    num,
    substitute,
    transform,
    walk,
    with_children,
)
from proofs.kernel.analysis.closed import Form, Monomial, multiplied, opaque
from proofs.kernel.analysis.elementary import read
from proofs.kernel.analysis.entries import Index
from proofs.kernel.analysis.facts import MOMENT, Facts, is_random
from proofs.kernel.analysis.statements import Statement

_INDEXING = (Op.ENTRY, Op.ROW, Op.COLUMN)


def replaced_free(expr: Expr, old: Expr, new: Expr) -> Expr:
    """With `new` for each `old`, but not where a binder hides one of the letters of either."""
    if expr == old:
        return new
    if not old.free <= expr.free or (isinstance(expr, Bind) and expr.var in old.free | new.free):
        return expr
    return with_children(expr, [replaced_free(child, old, new) for child in expr.children])


@dataclass(frozen=True)
class Given:
    """Random values on which an expectation is conditioned, and what each is taken to be: itself, or a point."""

    subjects: tuple[Expr, ...] = ()
    values: tuple[Expr, ...] = ()

    def moves(self, expr: Expr) -> bool:
        """Whether the formula is still random."""
        if expr in self.subjects and self.values[self.subjects.index(expr)] == expr:
            return False
        if isinstance(expr, Bind) and any(expr.var in subject.free for subject in self.subjects):
            return is_random(expr)
        return is_random(expr) and (isinstance(expr, Var) or any(map(self.moves, expr.children)))


@dataclass(frozen=True)
class Pattern:
    """A formula whose indices and parameters have been replaced by numbered slots."""

    formula: Expr
    slots: tuple[Var, ...]

    @staticmethod
    def of(expr: Expr, given: Given) -> "tuple[Pattern, tuple[Expr, ...]]":
        filled: dict[Var, Expr] = {}

        def visit(node: Expr, bound: frozenset[Var], is_index: bool = False) -> Expr:
            fixed = node.sort == Sort.VALUE and not given.moves(node) and node.free.isdisjoint(bound)
            if fixed and (is_index or node.free):
                slot = Var(f"#slot{len(filled)}", shape=node.shape, integer=is_index)
                filled[slot] = node
                return slot
            if node.sort == Sort.SET:
                return node
            if isinstance(node, Bind):
                return with_children(node, [node.domain, *(visit(c, bound | {node.var}) for c in node.children[1:])])
            indexed = isinstance(node, Apply) and node.op in _INDEXING
            return with_children(node, [visit(c, bound, indexed and k > 0) for k, c in enumerate(node.children)])

        formula = visit(expr, frozenset())
        # A letter that is left, such as the bound of a sum, is a parameter all the same.
        for var in sorted(formula.free - set(filled), key=lambda var: var.name):
            if not var.random:
                filled[var] = var
        return Pattern(formula, tuple(filled)), tuple(filled.values())


@dataclass(frozen=True)
class Kind:
    """The mean of a product of `factors`, given the `subjects`. Its arguments are the slots, then the values."""

    factors: tuple[Pattern, ...]
    subjects: tuple[Pattern, ...]

    def cut(self, args: tuple[Expr, ...]) -> tuple[list[tuple[Expr, ...]], tuple[Expr, ...]]:
        rest = iter(args)
        return [tuple(next(rest) for _ in each.slots) for each in self.factors + self.subjects], tuple(rest)

    def filled(self, args: tuple[Expr, ...]) -> tuple[Expr, Given]:
        groups, values = self.cut(args)
        parts = [
            substitute(each.formula, dict(zip(each.slots, group, strict=True)))
            for each, group in zip(self.factors + self.subjects, groups, strict=True)
        ]
        return multiplied(parts[: len(self.factors)]), Given(tuple(parts[len(self.factors) :]), values)

    def orders(self, args: tuple[Expr, ...]) -> Iterator[tuple[Expr, ...]]:
        """The arguments of the same moment, with like factors exchanged."""
        groups, values = self.cut(args)
        moved = [k for k, each in enumerate(self.factors) if each.slots and self.factors.count(each) > 1]
        for order in permutations(moved):
            spend(10)
            if all(self.factors[a] == self.factors[b] for a, b in zip(moved, order, strict=True)):
                source = dict(zip(moved, order, strict=True))
                yield (*(arg for k in range(len(groups)) for arg in groups[source.get(k, k)]), *values)


@dataclass
class Moments:
    kinds: dict[str, Kind] = field(default_factory=dict)
    rules: list[Statement] = field(default_factory=list)  # each is `moment = value`

    def symbol(self, monomial: Monomial, given: Given) -> Call:
        factors: list[Expr] = []
        for atom, k in monomial:
            spend(10 * abs(int(k)))
            factors += [atom.formula] * int(k) if k > 0 and k % 1 == 0 else [apply(Op.POW, atom.formula, num(k))]
        parts = sorted((Pattern.of(factor, given) for factor in factors), key=lambda part: repr(part[0]))
        subjects = [Pattern.of(subject, Given()) for subject in given.subjects]
        kind = Kind(tuple(pattern for pattern, _ in parts), tuple(pattern for pattern, _ in subjects))
        name = next((name for name, other in self.kinds.items() if other == kind), f"{MOMENT}{len(self.kinds)}")
        self.kinds[name] = kind
        return Call(name, (*(arg for _, args in parts + subjects for arg in args), *given.values))

    def kind(self, expr: Expr) -> Kind | None:
        return self.kinds.get(expr.name) if isinstance(expr, Call) else None

    def occur_in(self, expr: Expr) -> bool:
        return any(map(self.kind, walk(expr)))

    def _orders(self, call: Call) -> list[Call]:
        return [replace(call, args=args) for args in dict.fromkeys(self.kinds[call.name].orders(call.args))]

    def stated(self, call: Call, facts: Facts) -> Form | None:
        for rule in self.rules:
            for order in self._orders(call):
                if (value := rule.about(order, facts)) is not None:
                    return read(value, facts)
        return None

    def is_ruled(self, call: Call) -> bool:
        return any(self.kind(rule.formula.children[0]) == self.kind(call) for rule in self.rules)

    def learn(self, over: tuple[Index, ...], zero: Form) -> Call | None:
        """Solve `zero = 0` for its moment of highest degree."""
        calls = [atom.formula for atom in zero.atoms if isinstance(atom.formula, Call) and self.kind(atom.formula)]
        for call in sorted(calls, key=lambda call: -len(self.kinds[call.name].factors)):
            (monomial,) = opaque(call).terms
            if weight := zero.terms.get(monomial):
                value = (opaque(call) - zero * (1 / weight)).formula
                if not any(self.kind(node) == self.kind(call) for node in walk(value)):
                    self.rules.append(Statement(over, apply(Op.EQ, call, value)))
                    return call
        return None

    def symmetric(self, expr: Expr) -> Expr:
        """Each moment as the mean of its orders, so that a prover need not know that they are equal."""

        def rule(node: Expr) -> Expr:
            if isinstance(node, Call) and self.kind(node) and len(orders := self._orders(node)) > 1:
                return apply(Op.DIV, apply(Op.ADD, *orders), num(len(orders)))
            return node

        return transform(expr, rule)

    def restored(self, expr: Expr) -> Expr:
        """With the moments written as expectations again."""

        def rule(node: Expr) -> Expr:
            if not (kind := self.kind(node)):
                return node
            body, given = kind.filled(node.children)
            if given.values == given.subjects:
                return apply(Op.EXPECT, self.restored(body), *given.subjects)
            events = [apply(Op.EQ, *pair) for pair in zip(given.subjects, given.values, strict=True)]
            return apply(Op.EXPECT, self.restored(body), conjunction(events))

        return transform(expr, rule)
