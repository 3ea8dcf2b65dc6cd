"""Derivatives, gradients and subdifferentials."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from proofs.formula import (
    SCALAR,
    Bind,
    Binder,
    Call,
    Expr,
    Named,
    Op,
    Sort,
    Var,
    apply,
    bind,
    fresh,
    is_matrix,
    is_op,
    is_vector,
    num,
    substitute,
)
from proofs.language import Text
from proofs.notation import algebra
from proofs.notation.errors import UndefinedError, no_variable, past_limit, unknown_notation, unreadable
from proofs.notation.meaning import conventions, definitions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.groups import operand
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.meaning.substitutions import check_defined_variable
from proofs.notation.names import name_of, squared_name, stem
from proofs.notation.syntax import (
    HOLE,
    Kind,
    Node,
    arguments_in,
    bare,
    call_of,
    core,
    is_group,
    is_transposing,
    joined,
    letters,
    nodes,
    over,
    parts_of,
    rewritten,
    scripts,
)

MAX_ORDER = 6


def _is_d(node: Node) -> bool:
    return scripts(node)[0].text in ("∂", "d") and scripts(node)[1] is None


def is_derivative(ctx: Context, node: Node) -> bool:
    if node.kind != Kind.FRACTION:
        return False
    top, bottom = (parts_of(each, Kind.TERM) for each in node.args)
    if not (_is_d(top[0]) and _is_d(bottom[0]) and len(bottom) > 1):
        return False
    return core(bottom[0]).text == "∂" or (
        core(bare(bottom[1])).kind == Kind.NAME and (len(bottom) == 2 or "d" not in ctx.letters)
    )


def is_bare_derivative(ctx: Context, node: Node) -> bool:
    """`∂/∂x`, which takes what follows, or `∂f/∂x` before the point where it is taken."""
    return is_derivative(ctx, node) and node.args[0].kind != Kind.TERM


def with_fractions(ctx: Context, factors: Sequence[Node]) -> Sequence[Node]:
    """The factors with `∂f/∂x` and `d/dx` as fractions."""
    for slash, factor in enumerate(factors[:-2]):
        if factor.text == "/" and _is_d(factors[slash + 1]):
            start = next(
                (k for k in range(slash - 1, -1, -1) if _is_d(factors[k]) or factors[k].kind == Kind.SYMBOL), None
            )
            end = slash + 1
            while (
                end + 1 < len(factors)
                and _is_d(factors[end])
                and (end == slash + 1 or (start is not None and factors[start].kind == Kind.SUP))
            ):
                end += 2
            if start is not None and _is_d(factors[start]):
                fraction = over(
                    Kind.FRACTION, [joined(Kind.TERM, factors[start:slash]), over(Kind.TERM, factors[slash + 1 : end])]
                )
                if is_derivative(ctx, fraction):
                    return [*factors[:start], fraction, *with_fractions(ctx, factors[end:])]
    return factors


def _order(node: Node | None) -> int:
    if node is not None and not node.text.isdigit():
        raise unknown_notation(node.span)
    if node is not None and not 0 < int(node.text) <= MAX_ORDER:
        raise past_limit("the order of this derivative", "l'ordre de cette dérivée", MAX_ORDER, node.span)
    return 1 if node is None else int(node.text)


def derivative(ctx: Context, fraction: Node, body: Node | None, at: Node | None = None) -> Expr:
    """`∂²f/∂x∂y`, applied to `body` if the numerator has none."""
    top, bottom = (parts_of(each, Kind.TERM) for each in fraction.args)
    body = joined(Kind.TERM, top[1:]) if top[1:] else body
    if body is None or len(bottom) % 2 or not all(map(_is_d, bottom[::2])):
        raise unknown_notation()
    order = _order(scripts(top[0])[2])
    variables: list[Node] = []
    for sign, variable in zip(bottom[::2], bottom[1::2], strict=True):
        repeats = _order(scripts(sign)[2])
        if (
            variable.kind == Kind.SUP
            and variable.args[1].text.isdigit()
            and order > 1
            and repeats == 1
            and len(bottom) // 2 + int(variable.args[1].text) - 1 <= order
        ):
            variable, repeats = variable.args[0], _order(variable.args[1])
        variables += [bare(variable)] * repeats
    if len(variables) != order and not (order == 1 and len(variables) == 2):
        raise unknown_notation()
    if at is not None:
        refuse_composite(ctx, body, variables, at)
        body = over(Kind.CALL, [body, at])
    flipped = [(each.kind == Kind.SUP and is_transposing(each.args[1])) or each.text == "'" for each in variables]
    found = differentiated(
        ctx, [each.args[0] if flip else each for each, flip in zip(variables, flipped, strict=True)], body
    )
    if core(bottom[0]).text == "d" and isinstance(found, Bind):  # ∂ says that the other letters stay fixed
        check_defined_variable(ctx, ctx.spelled(name_of(variables[0]) or ""), found.body, at_a_point=True)
    return _laid_out(ctx, algebra.transposed(found) if flipped == [True] and is_vector(found) else found)


def refuse_composite(ctx: Context, function: Node, variables: Sequence[Node], at: Node) -> None:
    """df/dx(2x) is f′ at 2x for most authors, and the derivative of f(2x) for some."""
    arguments = arguments_in(at.args[0]) if is_group(at, "()") and at.args else []
    found = definitions.find(ctx, function, len(arguments))
    formals = found[0].parameters if found else ()
    for variable in variables:
        displaced = variable in formals and variable in arguments and arguments[formals.index(variable)] != variable
        moved = [each for each in arguments if variable in nodes(each)]
        plain = [each for each in moved if name_of(each) or squared_name(each)]
        if len(plain) < len(moved) or arguments.count(variable) > 1 or displaced:
            raise unreadable(
                "this may be the derivative at that point, or that of the composite: write f′(2x) or d/dx [f(2x)]",
                "ce peut être la dérivée en ce point, ou celle de la composée : écrivez f′(2x) ou d/dx [f(2x)]",
                at.span,
            )


def _laid_out(ctx: Context, found: Expr) -> Expr:
    if ctx.scope.row_gradients and found.shape != SCALAR and ctx.choose("rows", None, remote=True):
        return algebra.transposed(found)
    return found


def differentiated(ctx: Context, variables: Sequence[Node], body: Node, binder: Binder = Binder.DERIVATIVE) -> Expr:
    """The derivative in each variable in turn, the last one first."""
    if moved := _taken_elsewhere(ctx, variables, body):
        formals, values, body = moved
        with definitions.bound_to(ctx, formals, values):
            return differentiated(ctx, variables, body, binder)
    variable = variables[0]
    if binder == Binder.DERIVATIVE and not variables[1:] and (found := _in_member(ctx, variable, body)) is not None:
        return found
    place, formal = _place(ctx, variable)
    point = place.children[0]
    name = ctx.spelled(name_of(formal) or squared_name(formal) or "")
    var = ctx.new_variable(name, Var(name, shape=point.shape))
    if variables[1:] and formal.kind == Kind.NAME and not ctx.in_library:
        formal = replace(formal, text=name)  # the next variable must still find the bold w of a plain w_k
    with definitions.bound_to(ctx, [formal], [var]):
        value = differentiated(ctx, variables[1:], body) if variables[1:] else operand(ctx, body)
    if value.sort != Sort.VALUE:
        raise unknown_notation(body.span)
    if var not in value.free and (
        core(bare(body)).kind == Kind.NAME
        or any(ctx.is_open(each) or each.name.startswith(name) for each in value.free if not each.integer)
    ):
        why = Text("nothing says how this depends on the variable", "rien n'indique comment ceci dépend de la variable")
        raise UndefinedError(why, body.span)
    return bind(binder, var, place, value)


def _in_member(ctx: Context, variable: Node, body: Node) -> Expr | None:
    """The gradient in w_k, a vector of a family, is a column of the gradient in the whole family."""
    name = ctx.spelled(variable.args[0].text) if variable.kind == Kind.SUB else ""
    if name not in ctx.letters or not ctx.letters[name].family or not is_op(member := ctx.value(variable), Op.COLUMN):
        return None
    family, index = member.children
    var = ctx.new_variable(name, Var(name, shape=family.shape))
    with ctx.binding({name: var}):
        value = operand(ctx, body)
    if var != family or var not in value.free or value.shape != SCALAR:
        return None
    return apply(Op.COLUMN, bind(Binder.DERIVATIVE, var, apply(Op.AT, family), value), index)


def _place(ctx: Context, variable: Node) -> tuple[Expr, Node]:
    """Where a derivative is taken, and the letter that moves: β for ∂/∂β_j."""
    value = ctx.value(variable)
    if variable.kind == Kind.SUB and is_op(value, Op.ENTRY):
        array, letter = value.children[0], variable.args[0]
        if isinstance(array, Var) and stem(array.name).isupper() and stem(letter.text).islower():
            letter = replace(letter, text=array.name)  # a_ij moves A
        elif definitions.member(ctx, ctx.spelled(letter.text)):
            raise unknown_notation(variable.span)
        return apply(Op.AT, *value.children), letter
    if squared_name(variable) and core(variable).text in conventions.ALGEBRA:
        raise unknown_notation(variable.span)  # x is not the positive root of x², as σ is that of σ²
    if not squared_name(variable) and (
        name_of(variable) is None or (is_op(value, Op.COLUMN, Op.ROW, Op.TRANSPOSE) and variable.kind != Kind.NAME)
    ):
        raise unknown_notation(variable.span)
    return apply(Op.AT, value), variable


def _taken_elsewhere(
    ctx: Context, variables: Sequence[Node], body: Node
) -> tuple[Sequence[Node], list[Expr], Node] | None:
    """In `∂L(β̂)/∂β` the variable is the function's parameter, and the argument is the point."""
    head, arguments = _call_parts(body)
    found = definitions.find(ctx, head, len(arguments)) if head is not None else None
    if head is None or found is None:
        return None
    formals = found[0].parameters
    moving = {ctx.spelled(core(each).text) for each in variables} | {name_of(each) for each in variables}
    names = {name_of(each) for each in formals}
    written = {
        ctx.spelled(name)
        for each in arguments
        for name in (name_of(each), *(letters(each) if name_of(each) is None or each.kind == Kind.SUB else ()))
        if name
    }
    through = {letter for name in written for each in ctx.scope.definitions.get(name, ()) for letter in each.uses}
    if (
        moving.isdisjoint(names)
        or not moving.isdisjoint(written)
        or (not moving.isdisjoint(through) and ctx.choose("point", body, remote=True))
    ):
        return None
    return (
        formals,
        [ctx.value(each) for each in arguments],
        call_of(head, *(replace(each, span=body.span) for each in formals)),
    )


def _call_parts(node: Node) -> tuple[Node | None, tuple[Node, ...]]:
    if node.kind in (Kind.CALL, Kind.TERM) and len(node.args) == 2 and is_group(node.args[1], "()"):
        return node.args[0], tuple(arguments_in(node.args[1].args[0]))
    return None, ()


def gradient(ctx: Context, operator: Node, body: Node) -> Expr:
    """`∇`, `∇²`, `∂_x`, and `∂` alone for a subdifferential."""
    base, lower, upper = scripts(operator)
    order = 2 if base.text == "Hess" else _order(upper)
    if lower is None:
        found = _in_its_variable(ctx, operator, body, order)
    else:
        variables = _subscripted_variables(ctx, base.text, lower, body, order)
        subdifferential = (
            base.text == "∂"
            and order == 1
            and ctx.choose("subdifferential", operator, fair=False) != _is_among_sets(ctx)
        )
        found = differentiated(ctx, variables, body, Binder.SUBDIFFERENTIAL if subdifferential else Binder.DERIVATIVE)
    # A gradient may be written as a row, but one in a matrix has the shape of that matrix.
    shaped = isinstance(found, Bind) and is_matrix(found.var) and base.text == "∇"
    return _laid_out(ctx, found) if order == 1 and found.sort == Sort.VALUE and not shaped else found


def _subscripted_variables(ctx: Context, symbol: str, lower: Node, body: Node, order: int) -> list[Node]:
    arguments = _call_parts(body)[1]
    if lower.text in conventions.INDICES and len(arguments) == 1:
        return [over(Kind.SUB, [arguments[0], lower])] * order
    variables = list(definitions.subscript_parts(lower))
    if symbol == "∇" and len(variables) > 1 and (order == 1 or variables[0] != variables[1]):
        raise unknown_notation()
    if symbol == "∇" and name_of(variables[0]) and variables[0].kind != Kind.SUB:
        expect_array(ctx, ctx.value(variables[0]))
    return variables * order if len(variables) == 1 else variables


def _in_its_variable(ctx: Context, operator: Node, body: Node, order: int) -> Expr:
    """With no subscript, the variable is the function's argument, what stands between bars, or the usual letter."""
    binder = Binder.SUBDIFFERENTIAL if core(operator).text == "∂" else Binder.DERIVATIVE
    head, arguments = _call_parts(body)
    if head is not None and HOLE in nodes(head):
        return _at_point(ctx, lambda each: ctx.value(rewritten(head, {HOLE: each[0]})), arguments, order, binder)
    if head is not None and core(head).kind in (Kind.NAME, Kind.WORD):
        if core(operator).text == "∇" and len(arguments) == 1 and not definitions.find(ctx, head, 1):
            expect_array(ctx, ctx.value(arguments[0]))
        return of_function(ctx, head, arguments, order, binder)
    if found := definitions.find(ctx, body, None):
        return of_function(ctx, body, found[0].parameters, order, binder)
    bars = scripts(body)[0]
    if is_group(bars, "||", "‖‖") and (name_of(bars.args[0]) or not letters(bars)):
        return _at_point(
            ctx, lambda each: ctx.value(rewritten(body, {bars.args[0]: each[0]})), bars.args, order, binder
        )
    usual = [name for name in conventions.VARIABLES if name in map(ctx.spelled, letters(body))]
    # Beside a parameter, x and y are more likely the data.
    usual.sort(key=lambda name: name in ("x", "y") and not conventions.WEIGHTS.isdisjoint(usual))
    if not usual:
        raise no_variable()
    variable = Node(Kind.NAME, usual[ctx.choose("variable", None, min(len(usual), 2), remote=True)], (), operator.span)
    return differentiated(ctx, [variable] * order, body, binder)


def _is_among_sets(ctx: Context) -> bool:
    """`∂_x f` is a subdifferential where something belongs to it or where it equals a set."""
    sides = [ctx.root.args[k : k + 2] for k in range(1, len(ctx.root.args), 2)] if ctx.root.kind == Kind.CHAIN else []
    return any(
        symbol.text in "∈⊂" or is_group(side, "{}") or (is_group(side, "[]") and side.args[0].kind == Kind.LIST)
        for symbol, side in sides
    )


def of_function(
    ctx: Context, head: Node, arguments: Sequence[Node], order: int, binder: Binder = Binder.DERIVATIVE
) -> Expr:
    """The derivative of a function, at its arguments."""

    def call(each: Sequence[Node]) -> Expr:
        return ctx.value(call_of(head, *each))

    found = definitions.find(ctx, head, len(arguments))
    usual = name_of(found[0].parameters[0]) if found and found[0].parameters[0].kind == Kind.NAME else None
    return _at_point(ctx, call, arguments, order, binder, usual)


def _at_point(
    ctx: Context,
    function: Callable[[Sequence[Node]], Expr],
    arguments: Sequence[Node],
    order: int,
    binder: Binder,
    name: str | None = None,
) -> Expr:
    plain = function(arguments)
    points = [ctx.value(each) for each in arguments]
    if points == [num(0)] and isinstance(plain, Named | Call):
        points = [plain.args[-1]]
    if len(points) > 1 and any(point.shape != SCALAR for point in points):
        raise no_variable()
    point = points[0] if len(points) == 1 else apply(Op.ABOVE, *points)
    own = point if isinstance(point, Var) and not point.integer and not point.random else None
    if own and own.name == name:
        var, value = replace(own, span=None), plain
    else:
        usual = own.name if own and name is None else name if name and len(points) == 1 else "t"
        holes = [Node(Kind.NAME, f"#{k}", (), each.span) for k, each in enumerate(arguments)]
        marker = Var(f"#{len(ctx.bound)}", shape=point.shape)
        values: list[Expr] = (
            [marker] if len(points) == 1 else [apply(Op.ENTRY, marker, num(k + 1)) for k in range(len(points))]
        )
        with definitions.bound_to(ctx, holes, values):
            value = function(holes)
        var = fresh(Var(usual, shape=point.shape), value)
        value = substitute(value, {marker: var})
    for _ in range(order - 1):
        value = bind(binder, var, apply(Op.AT, var), value)
    return bind(binder, var, apply(Op.AT, point), value)


def primed(ctx: Context, head: Node, arguments: Sequence[Node], order: int) -> Expr:
    """`f'(x)`. Of a vector, a function of numbers is differentiated at each entry."""
    if len(arguments) != 1:
        raise unknown_notation()
    point = ctx.value(arguments[0])
    if point.shape == SCALAR or ctx.value(call_of(head, *arguments)).shape == SCALAR:
        return of_function(ctx, head, arguments, order)
    hole = Node(Kind.NAME, "#entry", (), arguments[0].span)

    def at(entries: Sequence[Expr]) -> Expr:
        with ctx.binding({hole.text: entries[0]}):
            return of_function(ctx, head, [hole], order)

    return algebra.each_entry(at, [point], [0])


def of_formula(ctx: Context, node: Node, value: Expr) -> Expr:
    """`(x² + 1)'`: the derivative in the usual variable."""
    names = [var.name for var in value.free]
    name = names[0] if len(names) == 1 else next((each for each in ("x", "t") if each in names), None)
    if name is None:
        raise unknown_notation()
    return differentiated(ctx, [Node(Kind.NAME, name, (), node.span)], node)
