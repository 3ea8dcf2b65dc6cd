"""Using a definition: its body is read with the arguments in place of the parameters."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from proofs.formula import (
    SCALAR,
    TRUE,
    Call,
    Dim,
    Expr,
    Named,
    Op,
    Sort,
    Var,
    apply,
    conjunction,
    is_matrix,
    is_op,
    is_vector,
    named,
)
from proofs.formula.rewrite import with_children
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.substitutions import check_substitution, passing
from proofs.notation.names import SQUARED, name_of, squared_name
from proofs.notation.scope import PLAIN, Definition, Scope
from proofs.notation.syntax import Kind, Node, is_group, is_statement, items, letters, nodes, parts_of, scripts


def subscript_parts(node: Node | None) -> tuple[Node, ...]:
    """The indices in `i,j` or `ij`."""
    if node is None:
        return ()
    glued = parts_of(node, Kind.TERM)
    is_pair = len(glued) == 2 and glued[0].kind == Kind.NAME and glued[1].kind in (Kind.NAME, Kind.NUMBER)
    return glued if is_pair else items(node)


def find(ctx: Context, head: Node, arguments: int | None) -> tuple[Definition, tuple[Node, ...]] | None:
    """The definition that `head` names, with the subscripts to pass to it. `None` arguments means any number but 0."""
    whole = head.text if head.kind == Kind.WORD else name_of(head)
    options: list[tuple[str, tuple[Node, ...]]] = [(whole, ())] if whole else []
    base, lower, upper = scripts(head)
    if lower is not None:
        plain = base if upper is None else Node(Kind.SUP, "", (base, upper))
        if name := plain.text if plain.kind == Kind.WORD else name_of(plain):
            options += [(name, subscript_parts(lower)), (name, (lower,)), (name, parts_of(lower, Kind.TERM))]
    for name, subscripts in options:
        name = ctx.spelled(name)
        found = ctx.definitions(name) or (ctx.scope.library(name) if base.kind == Kind.WORD else ())
        for definition in found:
            count = len(definition.parameters)
            if len(definition.subscripts) == len(subscripts) and (count == arguments or (arguments is None and count)):
                return definition, subscripts
    return None


def library(ctx: Context, name: str, *args: Expr, subscripts: Sequence[Expr] = ()) -> Expr:
    for definition in ctx.scope.library(name):
        if definition.form == (len(subscripts), len(args)):
            return use(ctx, definition, subscripts, args)
    raise unknown_notation()


def subscript_values(ctx: Context, definition: Definition, subscripts: Sequence[Node]) -> list[Expr]:
    def counts(formal: Node, node: Node) -> bool:
        """The k of g_k(x) = kx is an index by its name alone, and that says nothing of the a of g_a."""
        usual = letters(node) <= conventions.WHOLE or is_used_as_index(formal, definition.body)
        return usual and is_index(formal, definition.body)

    pairs = zip(definition.subscripts, subscripts, strict=True)
    return [ctx.integer(node) if counts(formal, node) else ctx.value(node) for formal, node in pairs]


def is_index(letter: Node, body: Node, functions: Collection[str] = ()) -> bool:
    """By its name or by its use."""
    if letter.kind != Kind.NAME or (letter.text.startswith("\\") and letter.text != "\\ell"):
        return False
    return letter.text in "ijkl" or is_used_as_index(letter, body, functions)


def is_used_as_index(letter: Node, body: Node, functions: Collection[str] = ()) -> bool:
    """As a subscript, other than that of one of these `functions`, or as a bound of a sum."""
    stack = [(body, "")]
    while stack:
        node, place = stack.pop()
        if node == letter and (place == "subscript" or (place == "bound" and letter.text not in ("x", "y"))):
            return True
        # In 1_{t ≥ 1}, Π_{[−r, r]} and x_{⌊t⌋}, the letter is any number.
        if (place == "subscript" and is_statement(node)) or (node.kind == Kind.GROUP and node.text != "()"):
            place = place if is_group(node, "{}", "⟦⟧") and place == "bound" else ""
        base, inner = scripts(node)[0], place
        if node.kind == Kind.SUB and base.kind == Kind.NAME and base.text not in functions:
            inner = "subscript"
        elif node.kind in (Kind.SUB, Kind.SUP) and base.text in ("sum", "prod"):
            inner = "bound"
        stack.extend((arg, inner if k == 1 else place) for k, arg in enumerate(node.args))
    return False


def use(ctx: Context, definition: Definition, subscripts: Sequence[Expr], args: Sequence[Expr]) -> Expr:
    ctx.used.add(definition.name)
    if definition.name == "softmax" and any(map(is_matrix, args)):
        raise unreadable(
            "the softmax of a matrix may be by rows or by columns",
            "le softmax d'une matrice peut être par lignes ou par colonnes",
        )
    spread = [k for k in sorted(definition.scalars) if args[k].shape != SCALAR]
    if spread:
        value = algebra.each_entry(
            lambda each: use(ctx, definition, subscripts, each), args, spread, *subscripts, *ctx.bound.values()
        )
    elif definition.entry and args[0].shape == SCALAR:
        raise unknown_notation()
    else:
        own = {
            name: value
            for each, value in zip(definition.parameters, args, strict=True)
            if (name := numbered(each, definition.body))
        }
        formals, actuals = [*definition.subscripts, *definition.parameters], [*subscripts, *args]
        with ctx.inside(definition), passing(ctx, actuals), ctx.binding(own), bound_to(ctx, formals, actuals):
            value = gathered(ctx, definition.entry, definition.body) if definition.entry else ctx.read(definition.body)
            check_substitution(ctx, formals, actuals, definition.body, value)
            conditions = [ctx.truth(each) for each in definition.conditions]
        if args and value.sort == Sort.SET:
            value = algebra.point(value)
        if conditions:
            if value.sort != Sort.VALUE:
                raise unknown_notation()
            # Another given may well say what the value is elsewhere.
            elsewhere = [TRUE, Call(definition.template, (*subscripts, *args), shape=value.shape)]
            wider = ctx.supposing or _reaches_outside(ctx, definition, [*subscripts, *args])
            value = apply(Op.CASES, conjunction(conditions), value, *(elsewhere if wider else ()))
    declared = ctx.letters.get(definition.name)
    if declared and ctx.elastic and definition.form == PLAIN and value.sort == Sort.VALUE:
        apply(Op.EQ, declared.var, value)  # gives I and 1 the size that the letter was declared with
    return named(definition.template, [*subscripts, *args], value)


def _reaches_outside(ctx: Context, definition: Definition, args: Sequence[Expr]) -> bool:
    """A claim may be about the values that the conditions leave out, by its range or through other givens."""
    name, scope = definition.name, ctx.scope
    ranged = any(not ctx.stated.isdisjoint(each.free) for each in args)
    known = name in scope.signatures or any(name in fact.uses for fact in scope.facts)
    return (ranged or known) and bool(ctx.choose(("outside", name), None))


def guarded(scope: Scope, use: Expr, supposed: bool = False) -> tuple[Expr, Expr] | None:
    """The condition, and the use without it, if this is a use of a definition that is kept to one."""
    if not isinstance(use, Named) or not is_op(cases := use.children[-1], Op.CASES):
        return None
    if len(cases.children) > 2 and not supposed:
        return None
    if not any(
        each.conditions and each.template == use.template for found in scope.definitions.values() for each in found
    ):
        return None
    return cases.children[0], with_children(use, [*use.args, cases.children[1]])


def numbered(parameter: Node, body: Node) -> str | None:
    """The name of a parameter such as x_1, which is a letter of its own whatever x is outside."""
    if parameter.kind == Kind.SUB and parameter.args[1].kind == Kind.NUMBER and parameter in nodes(body):
        return name_of(parameter)
    return None


def whole(ctx: Context, definition: Definition) -> Expr:
    """A defined name on its own: `L` for L(β), or `p` for the vector of the p_i."""
    if (
        definition.subscripts
        and all(is_index(each, definition.body) and not _is_size(ctx, each) for each in definition.subscripts)
        and not definition.parameters
    ):
        return named(definition.name, (), array(ctx, definition, ()))
    return use(ctx, definition, [*map(ctx.value, definition.subscripts)], [*map(ctx.value, definition.parameters)])


def member(ctx: Context, name: str) -> tuple[Definition, Expr] | None:
    """The definition of x_i, and its value at some index, if x has no other and the x_i are vectors."""
    match ctx.definitions(name):
        case [found] if found.form == (1, 0) and is_index(found.subscripts[0], found.body):
            if any(found is outer for outer in ctx.unfolding):
                return None
            with ctx.running(index := algebra.new_index(*ctx.bound.values())):
                value = use(ctx, found, [index], [])
            return (found, value) if value.sort == Sort.VALUE and is_vector(value) else None
    return None


def array(ctx: Context, definition: Definition, args: Sequence[Expr]) -> Expr:
    """The vector or matrix whose entries a definition with subscripts gives."""
    declared = ctx.letters.get(definition.name)
    sizes = [dim for dim in declared.var.shape if dim != 1] if declared else []

    def stacked(chosen: tuple[Var, ...]) -> Expr:
        if len(chosen) == len(definition.subscripts):
            return use(ctx, definition, chosen[::-1], args)
        formal = definition.subscripts[-1 - len(chosen)]
        index = algebra.new_index(*chosen, *args, *ctx.bound.values(), name=formal.text)
        with ctx.running(index) as extents:
            body = stacked((*chosen, index))
        stated = sizes[-1 - len(chosen) :][:1] if len(sizes) == len(definition.subscripts) else []
        return algebra.stack(index, extent([*stated, *extents]), body)

    return stacked(())


def _is_size(ctx: Context, letter: Node) -> bool:
    return letter.text not in "ijkl" and letter.text in ctx.letters and letter.text in ("n", "N")


def gathered(ctx: Context, formals: Sequence[Node], body: Node) -> Expr:
    """The array whose entry at the indices `formals` is `body`."""
    if not formals:
        return ctx.value(body)
    index = ctx.new_variable(formals[-1].text, Var("i", integer=True))
    with ctx.binding({formals[-1].text: index}), ctx.running(index) as extents:
        value = gathered(ctx, formals[:-1], body)
    return algebra.stack(index, extent(extents), value)


def extent(sizes: Sequence[Dim]) -> Dim:
    if not sizes:
        raise unreadable("nothing says how far this index runs", "rien n'indique jusqu'où va cet indice")
    return sizes[0]


def entry_of(ctx: Context, node: Node) -> tuple[str, Expr, Expr] | None:
    """The name, value and index of the vector of which `node` is written as an entry."""
    name = name_of(node.args[0]) if node.kind == Kind.SUB else None
    if name is None or ctx.knows(name_of(node) or ""):
        return None
    found = ctx.value(node)
    if not is_op(found, Op.ENTRY) or len(found.children) != 2:
        return None
    return ctx.spelled(name), *found.children


@contextmanager
def bound_to(
    ctx: Context, formals: Sequence[Node], values: Sequence[Expr], held: frozenset[str] = frozenset()
) -> Iterator[None]:
    """Let letters, or entries of a vector such as β_j, stand for these values."""
    with ExitStack() as stack:
        for formal, value in zip(formals, values, strict=True):
            stack.enter_context(ctx.binding(_bindings(ctx, formal, value), held))
        yield


def value_at(ctx: Context, body: Node, formals: Sequence[Node], values: Sequence[Expr]) -> Expr:
    with bound_to(ctx, formals, values):
        value = ctx.value(body)
    check_substitution(ctx, formals, values, body, value)
    return value


def _bindings(ctx: Context, formal: Node, value: Expr) -> dict[str, Expr]:
    base = name_of(formal.args[0]) if formal.kind == Kind.SUB else None
    vector = base is not None and ctx.knows(ctx.spelled(base)) and is_vector(ctx.read(formal.args[0]))
    if vector and value.shape == SCALAR and (found := entry_of(ctx, formal)):
        changed = algebra.with_entry(found[1], found[2], value)
        return {found[0]: named(found[0], (), changed) if value == Var(name_of(formal) or "") else changed}
    if square := squared_name(formal):
        root, side = square.removesuffix(SQUARED), apply(Op.SQRT, value)
        return {square: value, ctx.spelled(root): named(root, (), side) if value == Var(square) else side}
    if (name := name_of(formal)) is None:
        raise unknown_notation(formal.span)
    return {name: value} if ctx.in_library else {name: value, ctx.spelled(name): value}
