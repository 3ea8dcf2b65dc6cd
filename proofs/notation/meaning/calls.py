"""Calls of definitions and of functions that are only named, and what a prime means."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofs.formula import SCALAR, Call, Expr, Op, Shape, Var, apply, is_matrix, is_vector, named, num
from proofs.language import Text
from proofs.notation import algebra
from proofs.notation.errors import IllFormedError, undefined_function, unknown_notation, unreadable, wrong_count
from proofs.notation.meaning import (
    analysis,
    conventions,
    customs,
    definitions,
    derivatives,
    events,
    groups,
    letters,
    operators,
    powers,
    probability,
    sets,
    subscripts,
    unstated,
)
from proofs.notation.meaning.callees import (
    INDICATORS,
    PROBABILITIES,
    has_order,
    has_variate_below,
    is_bare_function,
    is_constraint,
    is_deviation,
    is_expectation,
    is_from_r,
    is_function,
    is_probabilistic,
    is_set_indicator,
    undecorated,
)
from proofs.notation.meaning.context import Context, Revision
from proofs.notation.meaning.functions import OF_MATRIX, SPECIAL, built_in, inverse_function
from proofs.notation.meaning.randomness import is_variate
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.names import name_of, stem, without_font
from proofs.notation.scope import Definition, Letter, Standing
from proofs.notation.syntax import (
    HOLE,
    Kind,
    Node,
    all_items,
    arguments_in,
    call_of,
    core,
    is_group,
    is_statement,
    items,
    joined,
    nodes,
    over,
    rewritten,
    scripts,
)

# Landau's symbols, densities and laws are not arbitrary functions.
_RESERVED = ("O", "o", "p", "P", "N")
_ALONG_AN_AXIS = re.compile(r"\b(?:np|numpy)\.a?m(?:ax|in)\(")
_RESERVED_FONTS = ("\\mathrm", "\\mathbb", "\\mathcal{N", "\\mathcal{O")


def call(ctx: Context, node: Node) -> Expr:
    head, argument = node.args
    base = core(head)
    if head.kind == Kind.FRACTION:
        bare = derivatives.is_bare_derivative(ctx, head)
        return derivatives.derivative(ctx, head, argument if bare else None, None if bare else argument)
    is_pair = is_group(argument, "()") and argument.args[0].kind == Kind.LIST
    if base.text in ("max", "min") and is_pair and _ALONG_AN_AXIS.search(ctx.source):
        raise unknown_notation(node.span)  # the second argument is an axis
    if base.kind == Kind.BIG or base.text == "Hess":
        special = {
            "∇": derivatives.gradient,
            "∂": derivatives.gradient,
            "Hess": derivatives.gradient,
            "int": analysis.integral,
            "lim": analysis.limit,
        }
        return special.get(base.text, operators.operated)(ctx, head, argument)
    content = (
        argument.args[0]
        if is_group(argument, "()", "[]", "{}") and not (base.text == "card" and argument.text == "{}")
        else argument
    )
    arguments = arguments_in(content) if base.kind == Kind.NAME else all_items(content)
    if base.kind == Kind.GROUP:
        return _combination(ctx, head, argument)
    function, primes, power = undecorated(ctx, head)
    if has_order(ctx, function) or _is_dotted(ctx, function):
        raise undefined_function(head.span)  # a derivative of some order, or a label: no arbitrary function
    if primes:
        value = derivatives.primed(ctx, function, arguments, primes)
    elif power is not None and power.kind == Kind.SIGNED:
        return inverse_function(ctx, function, power, arguments)
    else:
        value = _applied(ctx, function, argument, content, arguments)
    return value if power is None else powers.raised(ctx, value, power)


def _is_dotted(ctx: Context, head: Node) -> bool:
    return head.text.startswith(("\\dot{", "\\ddot{")) and not is_function(ctx, head)


def _combination(ctx: Context, head: Node, argument: Node) -> Expr:
    function, primes, _ = undecorated(ctx, head)
    if primes and head.text == "'":
        return derivatives.primed(ctx, function, items(argument.args[0]), primes)

    def at(node: Node) -> Node:
        if node.kind == Kind.TERM and node.args[1].text == "∘":
            inner = at(joined(Kind.TERM, node.args[2:]))
            return call_of(node.args[0], inner)
        primed = node.kind == Kind.POSTFIX and node.text == "'"
        if (node.kind == Kind.NAME or primed) and core(node).kind == Kind.NAME and is_bare_function(ctx, core(node)):
            return over(Kind.CALL, [node, argument])
        return replace(node, args=tuple(map(at, node.args)))

    return ctx.read(rewritten(head, {HOLE: argument}) if HOLE in nodes(head) else at(head))


def _applied(ctx: Context, head: Node, argument: Node, content: Node, arguments: Sequence[Node]) -> Expr:
    base, lower, _ = scripts(head)
    name = head.text if head.kind == Kind.WORD else ctx.spelled(name_of(head) or "")
    own = ctx.definitions(base.text if base.kind == Kind.WORD else ctx.spelled(base.text)) or ctx.definitions(name)
    if (
        not own
        and not ctx.is_described(name)
        and base.text in probability.MOMENTS
        and (base.kind == Kind.WORD or is_probabilistic(ctx, head, over(Kind.GROUP, [content])))
    ):
        return probability.moment(ctx, head, probability.MOMENTS[base.text], content)
    if (found := _defined(ctx, head, arguments)) is not None:
        return found
    if ctx.is_described(name):
        return _named(ctx, head, arguments)
    if name == r"\rho" and len(arguments) == 2 and all(is_variate(ctx, core(each).text) for each in arguments):
        return probability.moment(ctx, head, "Corr", content)
    if is_expectation(ctx, head) and unstated.is_integer_part(ctx, head, argument):
        return apply(Op.FLOOR, ctx.value(content))
    if is_expectation(ctx, head):
        return probability.expectation(ctx, head, content)
    if (
        base.text in (*PROBABILITIES, "p")
        and not customs.is_derived(ctx, head)
        and is_probabilistic(ctx, head, over(Kind.GROUP, [content]))
    ):
        return probability.probability(ctx, head, content)
    if (
        base.kind == Kind.NAME
        and (found := customs.usual(ctx, head, name, arguments, argument.text == "{}")) is not None
    ):
        return found
    if name in OF_MATRIX and len(arguments) == 1:
        expect_array(ctx, value := ctx.value(content), matrix=name != "transpose")
        return algebra.transposed(value) if name == "transpose" else apply(OF_MATRIX[name], value)
    if lower is not None and is_constraint(ctx, head):
        point, members = ctx.value(content), sets.of(ctx, lower)
        return named(r"\iota_{#1}(#2)", [members, point], subscripts.barrier(apply(Op.IN, point, members)))
    if base.kind == Kind.WORD:
        return built_in(ctx, head, arguments)
    if base.text == "I" and lower is None and events.is_known(ctx, content):
        return apply(Op.INDICATOR, events.event(ctx, content))
    if base.text == "I" and not is_statement(content) and not is_set_indicator(ctx, head):
        if is_function(ctx, head):
            return _named(ctx, head, arguments)
        raise undefined_function(head.span)
    if base.text in INDICATORS:
        return apply(
            Op.INDICATOR, ctx.truth(content) if lower is None else apply(Op.IN, ctx.value(content), sets.of(ctx, lower))
        )
    if content.text == r"\mathbb{R}" and lower is not None:
        return (
            sets.matrices(ctx, lower)
            if without_font(base.text) == "M"
            else sets.numbers(ctx, base.text, scripts(head)[2], lower)
        )
    if is_from_r(ctx, name, content):
        return algebra.transposed(ctx.value(content)) if name == "t" else groups.sequence(ctx, argument)
    known = ctx.value_of(name)
    if argument.text == "[]" or (known is not None and known.shape != SCALAR):
        if not ctx.typed:
            raise IllFormedError(
                Text(
                    f"${name}$ is not a function: an entry is written with a subscript",
                    f"${name}$ n'est pas une fonction : une coordonnée s'écrit en indice",
                )
            )
        return ctx.read(over(Kind.SUB, [head, content]))
    if name == r"\sigma" and not is_function(ctx, head) and is_deviation(ctx, content):
        return probability.moment(ctx, head, "sd", content)
    if lower is not None and has_variate_below(ctx, head) and name not in ctx.letters:
        return probability.of_law(ctx, base.text, lower, arguments)
    if (
        lower is not None
        and (found_function := definitions.find(ctx, base, len(arguments)))
        and all(each in found_function[0].parameters for each in definitions.subscript_parts(lower))
    ):
        derivatives.refuse_composite(ctx, base, definitions.subscript_parts(lower), argument)
        return derivatives.differentiated(ctx, definitions.subscript_parts(lower), over(Kind.CALL, [base, argument]))
    if name == r"\sigma" and len(arguments) == 1 and unstated.is_softmax(ctx, content):
        return definitions.library(ctx, "softmax", ctx.value(content))
    if name and ctx.scope.library(name):
        return definitions.library(ctx, name, *map(ctx.value, arguments))
    if content.text == "|" and not is_function(ctx, head):
        raise undefined_function(head.span)
    if len(arguments) == 1 and (found := unstated.function(ctx, name, head, content)) is not None:
        return found
    return _named(ctx, head, arguments)


def _defined(ctx: Context, head: Node, arguments: Sequence[Node]) -> Expr | None:
    if (
        len(arguments) == 1
        and arguments[0].text == ":"
        and (found := definitions.find(ctx, head, None))
        and found[0].source
    ):
        return definitions.whole(ctx, found[0])
    found = definitions.find(ctx, head, len(arguments))
    if found is not None and (found[0].source or found[0].name not in SPECIAL):
        definition, subscripts = found
        values = ctx.values(arguments, entrywise=definition.name in ("pos", "relu", "softmax"))
        for formal, value, written in zip(definition.parameters, values, arguments, strict=True):
            if not definition.source and formal.text in ("u", "v", "A", "B"):
                if _may_be_an_entry(ctx, written):
                    ctx.presumed.append(name_of(written) or written.args[0].text)
                expect_array(ctx, value, matrix=formal.text.isupper())
        values = [_sized_zero(ctx, formal, value) for formal, value in zip(definition.parameters, values, strict=True)]
        return definitions.use(ctx, definition, definitions.subscript_values(ctx, definition, subscripts), values)
    for definition in ctx.definitions(ctx.spelled(name_of(head) or "")):
        if (
            definition.subscripts
            and len(definition.parameters) == len(arguments)
            and all(definitions.is_index(each, definition.body) for each in definition.subscripts)
        ):
            values = [ctx.value(each) for each in arguments]
            slots = ", ".join(f"#{k + 1}" for k in range(len(values)))
            return named(f"{definition.name}({slots})", values, definitions.array(ctx, definition, values))
    if found is None and definitions.find(ctx, head, None) and head.kind != Kind.WORD:
        if len(arguments) > 1 and definitions.find(ctx, head, 1):
            return _defined(ctx, head, [over(Kind.GROUP, [over(Kind.LIST, arguments, ",")], "()")])
        if (
            len(arguments) == 1
            and (found := definitions.find(ctx, head, None))
            and len(found[0].scalars) == len(found[0].parameters)
        ):
            return _spread(ctx, found[0], found[1], ctx.value(arguments[0]))
        raise wrong_count()
    return None


def _may_be_an_entry(ctx: Context, argument: Node) -> bool:
    """Authors write softmax(z_i) for an entry of softmax(z). Only a given can say that each z_i is a vector."""
    if argument.kind != Kind.SUB or argument.args[1].text not in conventions.INDICES:
        return False
    known = ctx.scope.letters.get(argument.args[0].text)
    return known is None or not is_matrix(known.var)


def _spread(ctx: Context, definition: Definition, subscripts: Sequence[Node], point: Expr) -> Expr:
    """u(x), where u(x_1, x_2) is defined."""
    count = len(definition.parameters)
    expect_array(ctx, point)
    point = _passed(definition.name, point, Shape(count, 1))
    entries = [apply(Op.ENTRY, point, num(k + 1)) for k in range(count)]
    value = definitions.use(ctx, definition, definitions.subscript_values(ctx, definition, subscripts), entries)
    return value if subscripts else named(definition.name + "(#1)", [point], value)


def _sized_zero(ctx: Context, formal: Node, value: Expr) -> Expr:
    """f(0) is the value at the zero vector, where f takes a vector."""
    letter = ctx.letters.get(formal.text)
    if letter is None:
        return value
    options = 2 if value == num(0) and letter.var.shape != SCALAR else 1
    return value if ctx.choose("zero", None, options, fair=False) else algebra.fitted(value, letter.var.shape)


def _named(ctx: Context, head: Node, arguments: Sequence[Node]) -> Expr:
    """A function that has a name and nothing else. Its subscript, if an index, is one more argument."""
    base, lower, upper = scripts(head)
    indexed = lower is not None and upper is None and (lower.text in conventions.INDICES or lower.text in ctx.bound)
    name = ctx.spelled(name_of(base if indexed else head) or "")
    letter = ctx.letters.get(name)
    usual = name not in _RESERVED and not name.startswith(_RESERVED_FONTS)
    if (
        not name
        or any(each.kind == Kind.INFIX or is_statement(each) for each in arguments)
        or not (usual or (letter and letter.declared))
    ):
        raise undefined_function(head.span)
    values = [ctx.value(each) for each in arguments]
    if indexed and lower is not None:
        return Call(name + "_{#1}", (ctx.integer(lower), *values))
    if letter is not None and letter.arguments is None:
        raise unreadable(
            "this letter is both a number and a function",
            "cette lettre est à la fois un nombre et une fonction",
            head.span,
        )
    ctx.used.add(name)
    shapes = tuple(value.shape for value in values)
    if letter is None:
        letter = ctx.letters[name] = Letter(Var(name), Standing.GUESSED, arguments=shapes)
    if letter.arguments == (SCALAR,) != shapes and letter.standing == Standing.DECLARED and len(values) == 1:
        return algebra.each_entry(lambda each: Call(name, tuple(each)), values, [0])
    if (
        letter.arguments != shapes
        and letter.standing != Standing.DECLARED
        and name not in ctx.guess.letters
        and SCALAR not in shapes
    ):
        raise Revision(ctx.guess.with_letters({name: replace(letter, arguments=shapes)}))
    if len(letter.arguments or ()) != len(values):
        raise wrong_count()
    values = [_passed(name, value, shape) for value, shape in zip(values, letter.arguments or (), strict=True)]
    return Call(name, tuple(values), shape=letter.var.shape)


def _passed(name: str, value: Expr, shape: Shape) -> Expr:
    value = algebra.fitted(value, shape)
    apply(Op.EQ, value, Call(name, (), shape=shape))  # reports an argument of the wrong shape
    return value


def postfix(ctx: Context, node: Node) -> Expr:
    base = node.args[0]
    if node.text == "!":
        return powers.factorial(ctx, base)
    if node.text == "%":
        return algebra.divide(ctx.value(base), num(100))
    if node.text != "'":
        function = Node(Kind.BIG if node.text == ".sum" else Kind.WORD, node.text[1:], (), node.span)
        return ctx.read(call_of(function, *node.args))
    name = name_of(node)
    if name is not None and ctx.knows(ctx.spelled(name)):
        return letters.letter(ctx, name, node)
    function, primes, _ = undecorated(ctx, node)
    if found := definitions.find(ctx, function, 1):
        return derivatives.primed(ctx, function, found[0].parameters, primes)
    if is_bare_function(ctx, function):
        return ctx.read(letters.at_x(node))
    value = ctx.value(base)
    if name is not None and value.shape == SCALAR and (rate := unstated.rate(ctx, function, primes, base, value)):
        return rate
    if name is not None and (value.shape == SCALAR or _is_beside_itself(ctx, node)):
        if stem(name) in conventions.MATRICES:
            expect_array(ctx, value)
        return letters.letter(ctx, name, node)
    if value.shape == SCALAR and all(var.shape == SCALAR for var in value.free):
        if any(stem(var.name) in conventions.MATRICES for var in value.free) or "'" in ctx.source[node.span.end :][:1]:
            expect_array(ctx, value)
        return derivatives.of_formula(ctx, base, value)
    return algebra.transposed(value)


def _is_beside_itself(ctx: Context, primed: Node) -> bool:
    """In `x − x'` and `k(x, x')`, where x is a vector, x' is another point."""
    lists = (each.args for each in nodes(ctx.root) if each.kind in (Kind.SUM, Kind.LIST))
    unsigned = ({part.args[0] if part.kind == Kind.SIGNED else part for part in parts} for parts in lists)
    return is_vector(ctx.value(primed.args[0])) and any({primed, primed.args[0]} <= parts for parts in unsigned)
