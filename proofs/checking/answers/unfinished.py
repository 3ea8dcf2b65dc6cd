"""Answers that equal the key only because they leave the work to the reader.

One rule: an operation that a question can ask for, such as a derivative, an expectation or the determinant of a
matrix written out, may stand in the answer only if it still stands in the key. Where no question is in view, an
integral and its value are merely equal, but a derivative, a limit or a minimiser is a question by itself.
"""

from collections import Counter
from collections.abc import Hashable

from proofs.checking.answers.expected import Target, own_templates
from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.sides import Sides
from proofs.formula import (
    INFINITY,
    SCALAR,
    Apply,
    Bind,
    Binder,
    Expr,
    Named,
    Op,
    Sort,
    Var,
    head,
    is_op,
    meaning,
    shown_parts,
    template_in,
    unfold,
    walk,
)
from proofs.notation import Scope
from proofs.notation.syntax import is_group, nodes, scripts

_QUESTIONS = {Binder.DERIVATIVE, Binder.SUBDIFFERENTIAL, Binder.ARGMIN, Binder.ARGMAX, Binder.LIMIT}
# These have many forms, so a key that keeps one allows another.
_LOOSE = {Binder.SUM, Binder.PRODUCT, Binder.INTEGRAL, Binder.SET, Binder.FORALL, Binder.EXISTS}
_ON_INDICES = {Binder.SUM, Binder.PRODUCT, Binder.MAXIMUM, Binder.MINIMUM, Binder.FORALL, Binder.EXISTS}
_NOTATIONS = {Binder.STACK, Binder.CONVEX, Binder.STRICTLY_CONVEX}
_ON_MATRICES = {
    Op.DET, Op.TRACE, Op.RANK, Op.INVERSE, Op.PSEUDO_INVERSE, Op.MATRIX_POWER, Op.MATRIX_EXP, Op.NORM, Op.KRONECKER,
    Op.SPECTRAL_NORM, Op.SPECTRAL_RADIUS, Op.EIG_MIN, Op.EIG_MAX, Op.EIGENVALUES, Op.SINGULAR_VALUES,
}  # fmt: skip
_EVALUATED = (Op.TRACE, Op.DET, Op.RANK)
_SELECTING = (Op.ENTRY, Op.ROW, Op.COLUMN)


def restates(pair: Pair, sides: Sides, target: Target) -> bool:
    if (target.asked is not None and _repeats(pair, target.asked)) or _is_unsolved(pair):
        return True
    work = _Work(pair.context.scope, is_op(meaning(pair.key_written), Op.FINITE))
    work.functions -= own_templates(pair.context.scope, target.expected)
    left, allowed = work.left_in(pair.written), work.allowed_by(pair.key_written)
    undone = [node for node, mark in left if mark not in allowed]
    if not (target.expected.posed or target.asked is not None or target.has_a_subject):
        return any(head(each) in _QUESTIONS for node in undone for each in walk(node))
    ours, theirs = (
        [mark for _, mark in each].count(Binder.INTEGRAL) for each in (left, work.left_in(pair.key_written))
    )
    is_bracketed = _is_between_bounds(sides) and not _is_between_bounds(target.sides)
    return bool(undone) or ours > theirs > 0 or is_bracketed or _names_a_number(pair)


def _is_between_bounds(sides: Sides) -> bool:
    """Whether the last side holds a `[F(x)]_a^b`, which is read as the difference that it stands for."""
    parts = (scripts(node) for side in sides.values[-1:] for node in nodes(side))
    return any(lower and upper and is_group(base, "[]", ".|") for base, lower, upper in parts)


def _names_a_number(pair: Pair) -> bool:
    """Whether the key is a number, and the answer a formula in the question's letters that comes to it."""
    key, answer = pair.key_written, pair.written
    if key.sort != Sort.VALUE or answer.sort != Sort.VALUE or key.free:
        return False
    given = {each.template for found in pair.context.scope.definitions.values() for each in found}
    ours, theirs = ({template_in(node) for node in walk(each)} & given for each in (answer, key))
    return bool(answer.free or ours) and not theirs


def _repeats(pair: Pair, asked: Expr) -> bool:
    """A key and an answer may both write out the definition of a quantity that the question names."""
    if asked in walk(pair.key):
        return False
    # One trace for another is no progress, where the key has none.
    operation = head(meaning(asked))
    if operation in _EVALUATED and operation in {*map(head, walk(pair.answer))} - {*map(head, walk(pair.key))}:
        return True
    return asked in walk(pair.answer) or unfold(pair.key) != unfold(asked) == unfold(pair.answer)


class _Work:
    def __init__(self, scope: Scope, is_listed: bool) -> None:
        self.is_listed = is_listed  # the key lists the members of a set
        self.functions = {
            each.template
            for name, found in scope.definitions.items()
            for each in found
            if each.parameters and not scope.library(name)  # a given σ is the sigmoid, and as well known as exp
        }

    def allowed_by(self, key: Expr) -> set[Hashable]:
        """What a definition that the key uses rests on is allowed too."""
        return {mark for node in walk(key) if (mark := self._mark(node)) is not None}

    def left_in(self, formula: Expr) -> list[tuple[Expr, Hashable]]:
        """The operations that a reader sees, or that a defined letter hides, each with its mark."""
        found, stack = [], [formula]
        while stack:
            node = stack.pop()
            if (mark := self._mark(node)) is not None:
                found.append((node, mark))
            is_letter = isinstance(node, Named) and not node.args
            stack += node.children if is_letter else shown_parts(node)
        return found

    def _mark(self, node: Expr) -> Hashable:
        """What two operations share if one is no more work than the other; None if the node is no work."""
        match node:
            case Named(template) if template in self.functions or (not node.args and _is_written_out(node)):
                return template
            case Named(_, args, body) if args and any(self._is_hard(each) for each in walk(body)):
                return _ingredients(node)
            case Bind(binder) if self._is_hard(node):
                return binder if binder in _LOOSE else _ingredients(node)
            case Apply(op, args) if op == Op.EXPECT or (op in _ON_MATRICES and _is_written_out(args[0])):
                return _ingredients(node)
            case Apply(Op.CARD, (Apply(Op.FINITE) | Bind(),)):
                return Op.CARD
            case Apply(Op.MUL, args) if all(each.shape != SCALAR and _is_written_out(each) for each in args):
                return Op.MUL
        return None

    def _is_hard(self, node: Expr) -> bool:
        """A sum or a maximum over the entries of an array is a way to write, and has nothing to work out."""
        if not isinstance(node, Bind):
            return is_op(node, Op.EXPECT)
        if node.binder == Binder.SET:
            return self.is_listed
        if node.binder in _ON_INDICES and node.var.integer and INFINITY not in node.domain.children:
            return not any(_is_indexed_by(each, node.var) for each in walk(node.body))
        return node.binder not in _NOTATIONS


def _is_indexed_by(node: Expr, index: Var) -> bool:
    return is_op(node, *_SELECTING) and any(index in each.free for each in node.args[1:])


def _is_written_out(array: Expr) -> bool:
    """Whether it is made from a matrix that is given entry by entry."""
    node = meaning(array)
    if node.shape == SCALAR or not isinstance(node, Apply):
        return False
    if node.op in (Op.ABOVE, Op.BESIDE):
        return all(each.shape == SCALAR or _is_written_out(each) for each in node.args)
    return any(map(_is_written_out, node.args))


def _ingredients(operation: Expr) -> Hashable:
    """Its symbols, in any order and with any names for the bound letters."""
    found: Counter[Hashable] = Counter()
    stack = [operation]
    while stack:
        node = stack.pop()
        is_bound = isinstance(node, Var) and node not in operation.free
        found[None if is_bound else node.template if isinstance(node, Named) else head(node) or _leaf(node)] += 1
        stack += shown_parts(node)
    return frozenset(found.items())


def _leaf(node: Expr) -> Hashable:
    return getattr(node, "name", node)


def _is_unsolved(pair: Pair) -> bool:
    """Whether the key lists the roots, and the answer is an equation that has them, as `x² = 4` is."""
    key = meaning(pair.key_written)
    lists_roots = is_op(key, Op.FINITE) or (is_op(key, Op.OR) and all(map(_gives_a_root, key.args)))
    equations = [node for node in walk(pair.written) if is_op(node, Op.EQ)]
    return lists_roots and pair.written.sort == pair.key.sort and not all(map(_gives_a_root, equations))


def _gives_a_root(statement: Expr) -> bool:
    if is_op(statement, Op.OR):
        return all(map(_gives_a_root, statement.args))
    sides = statement.args if is_op(statement, Op.EQ) else ()
    return any(isinstance(side, Var) and side not in other.free for side, other in zip(sides, sides[::-1], strict=True))
