"""A formula with one slip made or undone, at each place where it could be."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations

from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Expr,
    Named,
    Num,
    Op,
    Sort,
    Var,
    apply,
    bind,
    head,
    num,
    operands,
    size,
    times,
    transform,
    walk,
    with_children,
)
from proofs.formula.operators import MIRRORED, ORDERS

Variation = Callable[[], Expr]  # built on demand, and may raise ShapeError

_LINEAR = (
    Op.MUL,
    Op.DIV,
    Op.NEG,
    Op.TRANSPOSE,
    Op.INVERSE,
    Op.HADAMARD,
    Op.TRACE,
    Op.DIAG,
    Op.ENTRY,
    Op.SIGN,
    Binder.SUM,
)
_SELECTING = (Op.ENTRY, Op.ROW, Op.COLUMN)
_MEASURES = (Op.NORM, Op.DET, Op.TRACE)
_WIDER = {Op.LT: Op.LE, Op.GT: Op.GE}


@dataclass(frozen=True)
class Site:
    """A part of a formula. `put` gives the whole, with another part in its place."""

    node: Expr
    put: Callable[[Expr], Expr]
    parent: Op | Binder | None = None

    def becoming(self, op: Op, *args: Expr) -> Variation:
        return lambda: self.put(apply(op, *args))


def is_symbol(node: Expr) -> bool:
    """A letter, or one with indices."""
    match node:
        case Var():
            return True
        case Named(_, args):
            return all(isinstance(arg, Var) and arg.integer for arg in args)
        case Apply(op, (base, *_)):
            return op in _SELECTING and is_symbol(base)
    return False


def spelled_out(formula: Expr) -> Expr:
    """With each defined function opened, since a slip may hide inside one."""
    return transform(formula, lambda node: node.body if isinstance(node, Named) and not is_symbol(node) else node)


class Variations:
    """What `other` holds too is taken to be right, and is not opened."""

    def __init__(self, formula: Expr, other: Expr) -> None:
        self.formula, self.other = formula, other
        self._shared = set(walk(other))

    @cached_property
    def sites(self) -> list[Site]:
        found = [Site(self.formula, lambda node: node)]
        for site in found:
            node = site.node
            if is_symbol(node) or (node in self._shared and site.parent and _is_large(node)):
                continue
            for place in _open_places(node):
                found.append(Site(node.children[place], partial(_put, site, place), head(node)))
        return found

    @cached_property
    def terms(self) -> list[Site]:
        """The values to which a sign or a factor can belong: within one product, every place is the same."""
        return [
            site
            for site in self.sites
            if site.node.sort == Sort.VALUE and site.parent not in _LINEAR and site.node != num(0)
        ]

    def signs(self) -> Iterator[Variation]:
        for site in self.terms:
            yield site.becoming(Op.NEG, site.node)
        for letter in _symbols(self.formula):
            if letter.shape == SCALAR and not _is_index(letter):
                yield partial(_renamed, self.formula, {letter: apply(Op.NEG, letter)})
        for site in self.sites:
            match site.node:
                case Apply(op, args) if op in ORDERS:
                    yield site.becoming(MIRRORED[op], *args)
                case Apply(Op.DIV, (top, bottom)) if site.parent == Op.LOG:
                    yield site.becoming(Op.DIV, bottom, top)

    def boundaries(self) -> Iterator[Variation]:
        """With strict inequalities for wide ones, or the reverse."""
        for table in (_WIDER, {wide: strict for strict, wide in _WIDER.items()}):
            yield partial(transform, self.formula, partial(_compared, table))

    def transposes(self) -> Iterator[Variation]:
        for site in self.sites:
            rows, cols = site.node.shape
            if (
                rows == cols != 1
                and site.parent != Op.TRANSPOSE
                and (is_symbol(site.node) or not site.parent or head(site.node) == Op.TRANSPOSE)
            ):
                yield site.becoming(Op.TRANSPOSE, site.node)

    def orders(self) -> Iterator[Variation]:
        for site in self.sites:
            if head(site.node) == Op.MUL and site.parent != Op.MUL:
                factors = operands(Op.MUL, site.node)
                arrays = [place for place, factor in enumerate(factors) if factor.shape != SCALAR]
                for order in reorderings(len(arrays)):
                    moved = dict(zip(arrays, (factors[arrays[place]] for place in order), strict=True))
                    yield partial(_multiplied, site, [moved.get(place, each) for place, each in enumerate(factors)])

    def omissions(self) -> Iterator[Variation]:
        """The formula without one term. A factor under a logarithm is a term, and so is one index of a sum."""
        for site in self.sites:
            match site.node:
                case Apply(Op.ADD, terms):
                    for place in range(len(terms)):
                        rest = terms[:place] + terms[place + 1 :]
                        yield partial(site.put, rest[0]) if len(rest) == 1 else site.becoming(Op.ADD, *rest)
                case Apply(Op.LOG, (Apply(Op.MUL | Op.DIV) as product,)):
                    yield from (site.becoming(Op.LOG, part) for part in _without_a_factor(product))
            if site.parent in (*ORDERS, Op.EQ) and site.node.sort == Sort.VALUE and not isinstance(site.node, Num):
                yield site.becoming(Op.MUL, num(0), site.node)

    def completions(self) -> Iterator[Variation]:
        """The formula with the terms that one of its sums leaves out."""
        for site in self.sites:
            match site.node:
                case Bind(Binder.SUM, var, domain, where, body) if where != TRUE:
                    yield partial(site.put, bind(Binder.SUM, var, domain, body))

    def symbols(self) -> Iterator[Variation]:
        """One symbol for another: everywhere, in exchange, or at one place."""
        own = [site for site in self.sites if is_symbol(site.node) and site.parent not in (*_SELECTING, Op.SIGN)]
        ours, theirs = _symbols(self.formula), _symbols(self.other)
        for old in ours:
            for new in theirs:
                if old.shape == new.shape and new not in ours:
                    yield partial(_renamed, self.formula, {old: new})
        for first, second in combinations(ours, 2):
            if first.shape == second.shape:
                yield partial(_renamed, self.formula, {first: second, second: first})
        for site in own:
            for new in theirs:
                if new.shape == site.node.shape and new != site.node and _is_index(new) == _is_index(site.node):
                    yield partial(site.put, new)

    def rescalings(self) -> Iterator[Variation]:
        """One scalar letter scaled or left out, wherever it stands."""
        multipliers, own = self.multipliers(), _symbols(self.formula)
        factors = [num(2), *(each for each in multipliers if _is_index(each) and each in _symbols(self.other))]
        for letter in (each for each in multipliers if each in own):
            scaled = (apply(op, letter, factor) for factor in factors for op in (Op.DIV, Op.MUL))
            yield from (partial(_renamed, self.formula, {letter: new}) for new in (*scaled, num(1)))

    def multipliers(self) -> list[Expr]:
        """The scalar letters, norms and sizes of either formula."""
        symbols = _symbols(self.formula) + _symbols(self.other)
        sizes = [size(dim) for symbol in symbols for dim in symbol.shape if not isinstance(dim, int)]
        symbols += [node for each in (self.formula, self.other) for node in walk(each) if head(node) in _MEASURES]
        free = self.formula.free | self.other.free
        return list(dict.fromkeys([*(each for each in symbols if each.shape == SCALAR and each.free <= free), *sizes]))


def reorderings(count: int) -> Iterator[list[int]]:
    """Each way to move one factor elsewhere, and the reverse order."""
    seen = [list(range(count))]
    moves = sorted(((a, b) for a in range(count) for b in range(count)), key=lambda move: abs(move[0] - move[1]))
    for source, target in moves if count <= 6 else moves[: 3 * count]:
        order = list(range(count))
        order.insert(target, order.pop(source))
        if order not in seen:
            seen.append(order)
            yield order
    if seen[0][::-1] not in seen:
        yield seen[0][::-1]


def _compared(table: dict[Op, Op], node: Expr) -> Expr:
    return apply(table[node.op], *node.args) if isinstance(node, Apply) and node.op in table else node


def _is_index(node: Expr) -> bool:
    return isinstance(node, Var) and node.integer


def _is_large(node: Expr) -> bool:
    return any(child.children and not is_symbol(child) for child in node.children)


def _open_places(node: Expr) -> Sequence[int]:
    match node:
        case Bind():
            return [2]
        case Apply(Op.IDENTITY | Op.ONES | Op.ZEROS):
            return []
        case Apply(Op.NORM | Op.MATRIX_POWER | Op.ENTRY | Op.ROW | Op.COLUMN) | Apply(Op.POW, (_, Num())):
            return [0]
        case Apply(_, args):
            return range(len(args))
    return []


def _put(site: Site, place: int, node: Expr) -> Expr:
    children = site.node.children
    return site.put(with_children(site.node, (*children[:place], node, *children[place + 1 :])))


def _multiplied(site: Site, factors: Sequence[Expr]) -> Expr:
    return site.put(times(*factors))


def _without_a_factor(product: Apply) -> Iterator[Expr]:
    left, right = product.args
    yield left
    yield right if product.op == Op.MUL else apply(Op.DIV, num(1), right)


def _symbols(formula: Expr) -> list[Expr]:
    found: dict[Expr, None] = {}
    stack = [formula]
    while stack:
        node = stack.pop()
        if is_symbol(node):
            found[node] = None
        else:
            stack.extend(node.children[place] for place in reversed(_open_places(node)))
    return list(found)


def _renamed(formula: Expr, names: dict[Expr, Expr]) -> Expr:
    if formula in names:
        return names[formula]
    places = () if is_symbol(formula) else _open_places(formula)
    children = [_renamed(child, names) if place in places else child for place, child in enumerate(formula.children)]
    return with_children(formula, children)
