"""Sums over groups that no given describes: a named set of indices, or a size for each group."""

from collections.abc import Iterator, Sequence

from proofs.formula import Binder, Expr, Op, Sort, Var, apply, bind, indices, is_op, length, named
from proofs.notation import algebra
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.names import FAMILY, name_of, without_font
from proofs.notation.scope import Letter, Standing
from proofs.notation.syntax import Kind, Node, core, letters, nodes, scripts

_NAMES = frozenset("ABCGIJST")


def unknown(ctx: Context, membership: Node) -> Var | None:
    """The S of Σ_{i ∈ S} or the C_k of Σ_{i ∈ C_k}, as any set of indices. It cannot vary with a bound k."""
    index, _, members = membership.args
    name, letter = name_of(members), core(members).text
    if name is None or index.text not in conventions.INDICES or without_font(letter) not in _NAMES:
        return None
    if members.kind not in (Kind.NAME, Kind.SUB) or not letters(members).isdisjoint(ctx.bound):
        return None
    var = Var(name, sort=Sort.SET, integer=True)
    if any(ctx.scope.knows(each) for each in (name, ctx.spelled(letter), letter + FAMILY)):
        return None
    if ctx.letters.setdefault(name, Letter(var, Standing.GUESSED)).var != var:
        return None
    ctx.used.add(name)
    ctx.presumed.append(name)
    return var


def cardinal(ctx: Context, base: Node, index: Node) -> Expr | None:
    """Beside a sum over C_k, an n_k that no given mentions is the number of its terms."""
    if base.text not in ("n", "N") or ctx.scope.knows(base.text + FAMILY) or ctx.definitions(base.text):
        return None
    below = (scripts(each)[1] for each in nodes(ctx.written) if each.kind == Kind.SUB and core(each).text == "sum")
    memberships = (each for each in below if each and [part.text for part in each.args[1::2]] == ["∈"])
    found = {unknown(ctx, each) for each in memberships if scripts(each.args[2])[1] == index}
    members = found.pop() if len(found) == 1 else None
    return members and named(base.text + members.name[members.name.index("_") :], (), apply(Op.CARD, members))


def group_sizes(index: Var, places: Expr, conditions: Sequence[Expr]) -> Iterator[Expr]:
    """In Σ_{j=1}^{n_i} Y_ij, each n_i is a whole number, and the array Y is wide enough for it."""
    for each in conditions:
        if is_op(each, Op.LE) and each.args[0] == index and is_op(last := each.args[1], Op.ENTRY) and not last.args[2:]:
            sizes = last.args[0]
            group = algebra.new_index(sizes, places)
            yield bind(Binder.FORALL, group, indices(length(sizes)), apply(Op.IN, algebra.entry(sizes, group), places))
