"""Lists with dots. The terms on each side of the dots give the general term."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from proofs.formula import Binder, Expr, Op, Var, apply, bind, num
from proofs.notation import algebra
from proofs.notation.errors import UnreadableError, unreadable
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.directions import goes_up
from proofs.notation.meaning.samples import sample
from proofs.notation.syntax import DOTS, Kind, Node, bare, is_group, letters, nodes, over, parts_of, rewritten

_STARTS = 12  # how many values of the last term's letter are tried as the first


@dataclass(frozen=True)
class Run:
    """`before`, then `term` for `index` from `first` to `last`, then `after`."""

    before: tuple[Node, ...]
    term: Node
    index: Node
    first: Node
    last: Node
    after: tuple[Node, ...]


def _unclear() -> UnreadableError:
    return unreadable("the dots hide no clear general term", "les points ne cachent pas de terme général clair")


def run_of(parts: Sequence[Node]) -> Run:
    at = parts.index(DOTS)
    if parts.count(DOTS) > 1 or not 0 < at < len(parts) - 1:
        raise _unclear()
    if any(each.kind == Kind.SUB and each.args[1].text == "11" for part in parts[:at] for each in nodes(part)):
        parts = [_with_two_indices(part) for part in parts]
    taken = frozenset().union(*map(letters, parts))
    index = Node(Kind.NAME, next(name for name in (*"ikjlrs", r"\iota") if name not in taken), (), parts[at].span)
    ends: set[tuple[Node, Node]] = set()
    term = _general(parts[at - 1], parts[at + 1], index, ends)
    if len(ends) != 1:
        raise _unclear()
    first, last = ends.pop()
    before, after = list(parts[: at - 1]), list(parts[at + 2 :])
    _check_steps(before, term, index, first, last)
    while before and first.text.isdigit() and before[-1] == rewritten(term, {index: _numeral(int(first.text) - 1)}):
        first = replace(first, text=str(int(first.text) - 1))
        before.pop()
    # `x_1, …, x_{n-1}, x_n` and `x_1, …, x_n, y` both end with the last item that fits the pattern.
    if (
        after
        and last.kind == Kind.SUM
        and last.args[1:] == (Node(Kind.SIGNED, "-", (_numeral(1),)),)
        and after[0] == rewritten(term, {index: last.args[0]})
    ):
        last, after = last.args[0], after[1:]
    for neighbour in (*before[-1:], *after[:1]):
        others: set[tuple[Node, Node]] = set()
        _general(term, neighbour, index, others)
        if all(end == index for end, _ in others):
            raise _unclear()
    if not first.text.isdigit() and (last.text.isdigit() or first.text in ("n", "N")):
        raise _unclear()
    if first.text.isdigit() and last.text.isdigit() and int(first.text) > int(last.text):
        raise _unclear()
    return Run(tuple(before), term, index, first, last, tuple(after))


def _check_steps(before: Sequence[Node], term: Node, index: Node, first: Node, last: Node) -> None:
    """The index must go up by 1: the terms that are written have to show it, or leave no other way."""
    if not first.text.isdigit():
        if not _is_offset(first) or not all(
            _is_offset(each) or _is_multiple(each) for each in parts_of(last, Kind.SUM)
        ):
            raise _unclear()
        if before and not _is_apart(before[-1], term, index, first):
            raise _unclear()
        return
    written = [int(first.text)]
    for each in reversed(before):
        if sample(each, {}) == sample(term, {index.text: written[0] - 1}):
            written.insert(0, written[0] - 1)
        elif _is_apart(each, term, index, _numeral(written[0])):
            break
        else:
            raise _unclear()
    # In 2 + … + 2n and in 1 + 2 + … + 2ⁿ, it may be n that goes up by 1.
    for start in range(-1, _STARTS) if not _is_offset(last) else ():
        if all(sample(last, dict.fromkeys(letters(last), start + k)) == at for k, at in enumerate(written)):
            raise _unclear()


def _is_offset(node: Node) -> bool:
    """Letters and numbers that are only added or subtracted."""
    if node.kind in (Kind.SUM, Kind.SIGNED) or is_group(node, "()"):
        return all(map(_is_offset, node.args))
    return node.kind in (Kind.NAME, Kind.NUMBER, Kind.SUB)


def _is_multiple(node: Node) -> bool:
    return [each.kind for each in node.args] == [Kind.NUMBER, Kind.NAME] and node.kind == Kind.TERM


def _is_apart(neighbour: Node, term: Node, index: Node, first: Node) -> bool:
    """Whether a term is plainly none of the run: it has another letter, or stands before x_1 and is no x."""
    own, others = _marks(term) - {(index.text, False)}, _marks(neighbour)
    if {name for name, _ in others} - letters(term) - letters(first):
        return True
    picks = any(each.kind == Kind.SUB and index in nodes(each.args[1]) for each in nodes(term))
    return picks and own != others and (first.text in ("0", "1") or own.isdisjoint(others))


def _marks(node: Node) -> set[tuple[str, bool]]:
    """The letters, and whether each has a subscript."""
    if node.kind == Kind.SUB:
        return {(name, True) for name in letters(node.args[0])}
    return {(node.text, False)} if node.kind == Kind.NAME else set().union(*map(_marks, node.args))


def _with_two_indices(node: Node) -> Node:
    """a_{11} and a_{nn} as a_{1,1} and a_{n,n}, so that they can be matched."""
    if node.kind != Kind.SUB:
        return replace(node, args=tuple(map(_with_two_indices, node.args)))
    base, index = node.args
    digits = [replace(index, text=digit) for digit in index.text] if index.kind == Kind.NUMBER else []
    pair = index.args if index.kind == Kind.TERM else digits
    return replace(node, args=(base, over(Kind.LIST, pair, ","))) if len(pair) == 2 else node


def _numeral(value: int) -> Node:
    return Node(Kind.NUMBER, str(value))


def _general(left: Node, right: Node, index: Node, ends: set[tuple[Node, Node]]) -> Node:
    if left == right:
        return left
    if (
        left.args
        and (left.kind, left.text, len(left.args)) == (right.kind, right.text, len(right.args))
        and (left.kind != Kind.SUM or left.args[0] == right.args[0] or left.args[0].kind != Kind.NAME)
    ):
        return replace(
            left, args=tuple(_general(a, b, index, ends) for a, b in zip(left.args, right.args, strict=True))
        )
    ends.add((bare(left), bare(right)))
    return index


def ends_of(ctx: Context, run: Run, interval: bool = False) -> tuple[Expr, Expr]:
    first, last = ctx.integer(run.first), ctx.integer(run.last)
    if not (algebra.is_integer(first) and algebra.is_integer(last)):
        raise _unclear()
    if not goes_up(ctx, first, last, interval):
        raise unreadable(
            "these dots may go down: write them from the least index to the greatest, and say which that is",
            "ces points peuvent descendre : écrivez-les du plus petit indice au plus grand, et dites lequel c'est",
        )
    return first, last


def along(ctx: Context, run: Run, read: Callable[[Node], Expr], interval: bool = False) -> tuple[Var, Expr, Expr]:
    """The index, its range, and the general term."""
    first, last = ends_of(ctx, run, interval)
    at_least(ctx, last, first)
    index = ctx.new_variable(run.index.text, Var("i", integer=True), captures=not ctx.knows(run.index.text))
    with ctx.binding({run.index.text: index}, frozenset({run.index.text})), ctx.running(index, last):
        return index, apply(Op.RANGE, first, last), read(run.term)


def at_least(ctx: Context, last: Expr, first: Expr) -> None:
    """Whoever writes 1, …, n has n ≥ 1 in mind."""
    sizes = {dim for letter in ctx.letters.values() for dim in letter.var.shape}
    if (
        isinstance(last, Var)
        and ctx.is_open(last)
        and last not in ctx.limits
        and (first in (num(0), num(1), num(2)) or not ctx.scope.knows(last.name))  # the givens have the last word
        and not first.free
        and (condition := apply(Op.GE, last, first)) not in ctx.ranges
        and not (last in sizes and first in (num(0), num(1)))
    ):
        ctx.ranges.append(condition)


def folded(ctx: Context, binder: Binder, parts: Sequence[Node], read: Callable[[Node], Expr]) -> list[Expr]:
    """The operands of a sum, product, maximum or conjunction, with the dots and their neighbours as one."""
    if DOTS not in parts:
        return [read(part) for part in parts]
    run = run_of(parts)
    index, domain, term = along(ctx, run, read)
    if binder == Binder.STACK:
        if domain.children[0] != num(1):
            return _restarted(ctx, run, read)
        whole = algebra.stack(index, algebra.dimension_of(domain.children[1]), term)
    else:
        whole = bind(binder, index, domain, term)
    return [*map(read, run.before), whole, *map(read, run.after)]


def _restarted(ctx: Context, run: Run, read: Callable[[Node], Expr]) -> list[Expr]:
    """`(β_0, …, β_p)` is β_0, then the run from 1."""
    if run.first != _numeral(0):
        raise _unclear()
    parts = [rewritten(run.term, {run.index: end}) for end in (_numeral(1), run.last)]
    start = rewritten(run.term, {run.index: run.first})
    return [*map(read, (*run.before, start)), *folded(ctx, Binder.STACK, [parts[0], DOTS, parts[1], *run.after], read)]
