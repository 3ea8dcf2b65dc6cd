"""Givens that fix the shapes of letters and of functions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofs.formula import (
    SCALAR,
    Dim,
    Expr,
    Op,
    Shape,
    Sort,
    Var,
    is_matrix,
    is_op,
    size,
    variables,
)
from proofs.notation import algebra
from proofs.notation.defining import definition_of
from proofs.notation.errors import unknown_notation
from proofs.notation.hypotheses import known_spelling, with_fact
from proofs.notation.meaning import binders, conventions, definitions, sets
from proofs.notation.meaning.context import Context, unknown_size
from proofs.notation.meaning.ellipses import run_of
from proofs.notation.meaning.search import solutions
from proofs.notation.meaning.sets import with_open_infinities
from proofs.notation.names import FAMILY, name_of, stem
from proofs.notation.reading import learnt, refreshed
from proofs.notation.scope import Letter, Scope, Standing
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    bare,
    call_of,
    cartesian_factors,
    core,
    is_group,
    items,
    joined,
    letters,
    nodes,
    over,
)


def _sets(text: str, scope: Scope, written: Sequence[Node], sizes: Sequence[Node] = ()) -> tuple[Scope, list[Expr]]:
    """These sets, then these sizes, and the scope in which their dimensions are declared."""

    def work(ctx: Context) -> list[Expr]:
        return [*(sets.of(ctx, each) for each in written), *(size(ctx.dimension(each)) for each in sizes)]

    ctx, found = next(solutions(scope, over(Kind.LIST, written), text, work))
    scope = learnt(ctx, *found)
    dimensions = variables(*(Var("", shape=each.shape) for each in found), *found[len(written) :])
    return scope.with_letters({var.name: Letter(var) for var in dimensions if var.name in scope.letters}), found


def with_member(text: str, scope: Scope, subject: Node, right: Node, whole: Node) -> tuple[Scope, bool]:
    """The scope with the shapes that `subject ∈ right` gives, and whether that is all it says."""
    if is_group(subject, "()") and DOTS not in (parts := items(subject.args[0])):
        factors = cartesian_factors(right)
        for part, factor in zip(parts, factors, strict=True) if len(factors) == len(parts) > 1 else ():
            scope = with_member(text, scope, part, factor, whole)[0]
        return scope, False
    if subject.kind == Kind.TERM and (found := definition_of(subject, right, text)) and not scope.knows(found.name):
        return _with_values(text, scope, subject.args[0], found.parameters, right)
    subject, last = _general_member(subject, whole)
    computed = any(each.kind == Kind.BIG for each in nodes(right))
    if name_of(subject) is None or (computed and scope.knows(known_spelling(scope, core(subject).text))):
        return scope, False
    scope, (members, *count) = _sets(text, scope, [with_open_infinities(right)], last)
    integer = algebra.holds_integers(members) and not is_op(members, Op.FINITE)
    if indices := _indices(subject):
        scope = _with_family(
            scope, subject, len(indices), members.shape, algebra.dimension_of(*count) if count else None
        )
    elif not _is_known_member(scope, subject, members.shape):
        scope = _with_letter(scope, Letter(Var(name_of(subject) or "", shape=members.shape, integer=integer)))
    return scope, is_op(members, Op.REALS)


def _general_member(subject: Node, whole: Node) -> tuple[Node, Sequence[Node]]:
    """x_i, with the last value of i if that is written, as in `x_1, …, x_n` and `x_i, i = 1, …, n`."""
    last: Sequence[Node] = ()
    if subject.kind == Kind.LIST and DOTS in subject.args:
        run = run_of(subject.args)
        subject, last = run.term, [run.last]
    elif whole.kind == Kind.QUANTIFIED:
        match binders.conditions(items(whole.args[0])):
            case [Node(Kind.CHAIN, _, (_, Node(_, "∈"), Node(Kind.GROUP, _, (listed,))))]:
                last = items(listed)[-1:]
    return over(Kind.SUB, subject.args) if subject.kind == Kind.SUP and subject.args[1].text == "i" else subject, last


def _indices(subject: Node) -> Sequence[Node]:
    """The indices that make the subject a member of a family. The k of x^{(k)} counts iterations."""
    if subject.kind not in (Kind.SUB, Kind.SUP):
        return ()
    parts = definitions.subscript_parts(bare(subject.args[1]))
    indexed = all(part.text in conventions.INDICES for part in parts)
    return parts if indexed and (subject.kind == Kind.SUB or parts[0].text != "k") else ()


def _is_known_member(scope: Scope, subject: Node, shape: Shape) -> bool:
    """x_1, where x is a declared array."""
    if subject.kind != Kind.SUB or not subject.args[1].text.lstrip("0").isdigit():
        return False
    whole = scope.letters.get(known_spelling(scope, name_of(subject.args[0]) or ""))
    return whole is not None and _has_members(whole.var, shape, 1)


def _has_members(array: Var, shape: Shape, axes: int) -> bool:
    if shape == SCALAR:
        return array.shape != SCALAR and is_matrix(array) == (axes == 2)
    return is_matrix(array) and axes == 1 and shape.cols == 1 and shape.rows in array.shape


def _with_family(scope: Scope, subject: Node, axes: int, shape: Shape, count: Dim | None) -> Scope:
    name = known_spelling(scope, name_of(subject.args[0]) or "")
    old = scope.letters.get(name + FAMILY) or scope.letters.get(name)
    if old and old.declared and _has_members(old.var, shape, axes):
        return scope
    if shape.cols != 1 or (axes > 1 and shape != SCALAR) or axes > 2:
        raise unknown_notation(subject.span)
    count = count or unknown_size(name)
    entries = Shape(count, unknown_size(name, "m") if axes == 2 else 1)
    whole = entries if shape == SCALAR else Shape(shape.rows, count)
    taken = scope.knows(name) and name in scope.letters and not scope.letters[name].family
    return _with_letter(scope, Letter(Var(name + FAMILY * taken, shape=whole), family=axes == 1))


def _with_letter(scope: Scope, letter: Letter) -> Scope:
    """A letter that is declared again keeps what is known of it, unless its shape changes."""
    var = letter.var
    old = scope.letters.get(var.name)
    if old and old.family and old.declared and not letter.family and is_matrix(old.var):
        # X may gather the vectors X_j. A small x is another object than the x_i.
        if not (var.shape.rows == old.var.shape.rows and is_matrix(var) and stem(var.name)[0].isupper()):
            scope = scope.with_letters({var.name + FAMILY: replace(old, var=replace(old.var, name=var.name + FAMILY))})
    elif (
        old
        and old.standing == Standing.DECLARED
        and old.var.shape != var.shape
        and not (old.family and var.shape.cols == 1)
    ):
        scope = scope.forget(var.name)
    elif old:
        var = replace(var, integer=var.integer or old.var.integer, random=old.var.random)
    letter = replace(letter, var=replace(var, integer=var.integer and var.shape == SCALAR))
    return scope if letter == old else refreshed(scope.with_letters({var.name: letter}), {var.name})


def with_subset(text: str, scope: Scope, name: str, superset: Node) -> Scope:
    scope, (members,) = _sets(text, scope, [superset])
    return scope.declare(Var(name, shape=members.shape, sort=Sort.SET, integer=algebra.holds_integers(members)))


def _with_values(text: str, scope: Scope, head: Node, parameters: Sequence[Node], right: Node) -> tuple[Scope, bool]:
    """`f(x) ∈ S` names a function."""
    scope, (members,) = _sets(text, scope, [right])
    _, shapes = next(solutions(scope, right, text, lambda ctx: tuple(ctx.value(each).shape for each in parameters)))
    name = name_of(head) or ""
    function = Letter(Var(name, shape=members.shape), Standing.MENTIONED, arguments=shapes)
    return scope.with_letters({name: function}), is_op(members, Op.REALS)


def with_signature(text: str, scope: Scope, heads: Sequence[Node], arrow: Node) -> Scope:
    scope, (*domains, values) = _sets(text, scope, [*cartesian_factors(arrow.args[0]), arrow.args[2]])
    shapes = tuple(each.shape for each in domains)
    functions = {
        name: Letter(Var(name, shape=values.shape), arguments=shapes) for head in heads if (name := name_of(head))
    }
    kept = {name: domain for name, domain in scope.domains.items() if name not in functions}
    if not all(is_op(each, Op.REALS) for each in domains):
        kept |= dict.fromkeys(functions, tuple(domains))
    scope = replace(scope, signatures=scope.signatures.union(functions))
    scope = refreshed(replace(scope.with_letters(functions), domains=kept), set(functions))
    for head in heads if not is_op(values, Op.REALS) else ():
        scope = with_fact(text, scope, _takes_values(head, arrow))
    return scope


def _takes_values(function: Node, arrow: Node) -> Node:
    """What `f : S → T` says of the values of f."""
    sources = cartesian_factors(arrow.args[0])
    unused = [name for name in "xyzuvw" if name not in letters(arrow)]
    formals = [Node(Kind.NAME, name, (), function.span) for name in unused[: len(sources)]]
    if len(formals) < len(sources):
        raise unknown_notation(arrow.span)
    among = [binders.relation(formal, "∈", source) for formal, source in zip(formals, sources, strict=True)]
    member = binders.relation(call_of(function, *formals), "∈", arrow.args[2])
    return over(Kind.QUANTIFIED, [joined(Kind.LIST, among, ","), member], "∀")
