"""Givens that fix the shapes of letters and of functions."""

from collections.abc import Sequence
from dataclasses import replace

from proofs.formula import SCALAR, Expr, Op, Shape, Var, size, variables
from proofs.notation import algebra
from proofs.notation.defining import definition_of
from proofs.notation.errors import unknown_notation
from proofs.notation.hypotheses import known_spelling
from proofs.notation.meaning import binders, conventions, definitions, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.ellipses import run_of
from proofs.notation.meaning.search import solutions
from proofs.notation.names import FAMILY, name_of, stem
from proofs.notation.reading import learnt, refreshed
from proofs.notation.scope import Letter, Scope, Standing
from proofs.notation.syntax import DOTS, Kind, Node, bare, core, is_group, items, nodes, over


def with_declaration(text: str, scope: Scope, member: Node, whole: Node) -> tuple[Scope, bool]:
    """The scope with the shapes that `x ∈ S` gives, and whether that is all it says."""
    subject, _, right = member.args
    if subject.kind == Kind.SUP and subject.args[1].text == "i":
        subject = over(Kind.SUB, subject.args)
    factors = (
        [each for each in right.args if each.text != "×"]
        if right.kind == Kind.TERM and right.args[1].text == "×"
        else []
    )
    if is_group(subject, "()") and DOTS not in (parts := items(subject.args[0])):
        if len(factors) != len(parts):
            return scope, False
        for part, factor in zip(parts, factors, strict=True):
            scope = with_declaration(text, scope, binders.relation(part, "∈", factor), whole)[0]
        return scope, False
    count = None
    if subject.kind == Kind.LIST and DOTS in subject.args:
        run = run_of(subject.args)
        subject, count = run.term, run.last
    elif whole.kind == Kind.QUANTIFIED:
        ranges = [each.args[2] for each in binders.conditions(items(whole.args[0])) if binders.is_membership(each)]
        count = (
            items(ranges[0].args[0])[-1]
            if len(ranges) == 1 and ranges[0].kind == Kind.GROUP and ranges[0].args
            else None
        )
    if subject.kind == Kind.TERM and (found := definition_of(subject, right, text)) and not scope.knows(found.name):
        return _with_values(text, scope, subject.args[0], found.parameters, right)
    if name_of(subject) is None or (
        any(each.kind == Kind.BIG for each in nodes(right)) and scope.knows(known_spelling(scope, core(subject).text))
    ):
        return scope, False

    def work(ctx: Context) -> tuple[Expr, Expr | None]:
        return sets.of(ctx, right), size(ctx.dimension(count)) if count else None

    ctx, (members, last) = next(solutions(scope, member, text, work))
    scope = learnt(ctx, members, *([last] if last else []))
    sizes = {
        var.name
        for var in variables(Var("", shape=members.shape), *([last] if last else []))
        if var.name in scope.letters
    }
    scope = replace(
        scope,
        letters={
            name: replace(letter, standing=Standing.DECLARED) if name in sizes else letter
            for name, letter in scope.letters.items()
        },
    )
    integer = algebra.holds_integers(members) and not algebra.is_op(members, Op.FINITE)
    return _with_letter(ctx, scope, subject, members.shape, integer, last), algebra.is_op(members, Op.REALS)


def _with_values(text: str, scope: Scope, head: Node, parameters: Sequence[Node], members: Node) -> tuple[Scope, bool]:
    """`f(x) ∈ S` names a function."""
    ctx, found = next(solutions(scope, members, text, lambda ctx: [sets.of(ctx, members), *map(ctx.value, parameters)]))
    scope, name = learnt(ctx, found[0]), name_of(head) or ""
    function = Letter(
        Var(name, shape=found[0].shape), Standing.MENTIONED, arguments=tuple(each.shape for each in found[1:])
    )
    return replace(scope, letters={**scope.letters, name: function}), algebra.is_op(found[0], Op.REALS)


def _with_letter(ctx: Context, scope: Scope, subject: Node, shape: Shape, integer: bool, last: Expr | None) -> Scope:
    index = subject.args[1] if subject.kind in (Kind.SUB, Kind.SUP) else None
    parts = definitions.subscript_parts(bare(index)) if index is not None else ()
    name = name_of(subject) or ""
    family = (
        bool(parts)
        and all(part.text in conventions.INDICES for part in parts)
        and (subject.kind == Kind.SUB or parts[0].text != "k")
    )
    if family:
        name = ctx.spelled(name_of(subject.args[0]) or "")
        old = scope.letters.get(name + FAMILY) or scope.letters.get(name)
        if old and old.declared and old.var.shape != SCALAR and _has_members(old.var, shape, len(parts)):
            return scope
        if shape.cols != 1 or (len(parts) == 2 and shape != SCALAR):
            raise unknown_notation(subject.span)
        count = algebra.dimension_of(last) if last is not None else ctx.unknown(name)
        name += FAMILY * (name in scope.letters and scope.letters[name].declared and not scope.letters[name].family)
        shape = (
            Shape(count, ctx.unknown(name, "m"))
            if len(parts) == 2
            else Shape(count, 1)
            if shape == SCALAR
            else Shape(shape.rows, count)
        )
    elif (
        subject.kind == Kind.SUB
        and (whole_letter := scope.letters.get(ctx.spelled(name_of(subject.args[0]) or "")))
        and index is not None
        and index.text.isdigit()
        and index.text != "0"
        and whole_letter.var.shape != SCALAR
        and _has_members(whole_letter.var, shape, 1)
    ):
        return scope
    old = scope.letters.get(name)
    changes: dict[str, Letter] = {}
    if old and old.family and not family and old.declared and old.var.shape.cols != 1:
        if shape.rows == old.var.shape.rows and shape.cols != 1 and stem(name)[0].isupper():
            old = None
        else:
            changes[name + FAMILY], old = replace(old, var=replace(old.var, name=name + FAMILY)), None
    if old and old.standing == Standing.DECLARED and old.var.shape != shape and not (old.family and shape.cols == 1):
        scope, old = scope.forget(name), None
    integer = shape == SCALAR and (integer or bool(old and old.var.integer))
    changes[name] = Letter(
        Var(name, shape=shape, integer=integer, random=bool(old and old.var.random)), family=family and len(parts) == 1
    )
    if scope.letters.get(name) == changes[name]:
        return scope
    return refreshed(replace(scope, letters={**scope.letters, **changes}), {name})


def _has_members(array: Var, shape: Shape, axes: int) -> bool:
    if shape == SCALAR:
        return algebra.is_matrix(array) == (axes == 2)
    return algebra.is_matrix(array) and axes == 1 and shape.cols == 1 and shape.rows in array.shape


def with_signature(text: str, scope: Scope, heads: Sequence[Node], arrow: Node) -> Scope:
    domain = arrow.args[0]
    factors = (
        [each for each in domain.args if each.text != "×"]
        if domain.kind == Kind.TERM and domain.args[1].text == "×"
        else [domain]
    )
    ctx, found = next(
        solutions(scope, arrow, text, lambda ctx: [sets.of(ctx, each) for each in (*factors, arrow.args[2])])
    )
    scope = learnt(ctx, *found)
    shapes = tuple(each.shape for each in found[:-1])
    functions = {
        name: Letter(Var(name, shape=found[-1].shape), arguments=shapes) for head in heads if (name := name_of(head))
    }
    return refreshed(replace(scope, letters={**scope.letters, **functions}), set(functions))
