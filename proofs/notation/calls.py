"""Calls: of built-in functions, of definitions, and of functions that are only named."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from proofs.formula import SCALAR, TRUE, Binder, Call, Expr, Op, Shape, Sort, Var, apply, bind, fresh, named, num, size
from proofs.language import Text
from proofs.notation import (
    algebra,
    calculus,
    conventions,
    definitions,
    groups,
    letters,
    norms,
    operators,
    probability,
    sets,
)
from proofs.notation.context import Context, Revision
from proofs.notation.errors import IllFormedError, unknown_notation, unreadable
from proofs.notation.names import is_upper_label, name_of, stem, without_font
from proofs.notation.scope import Letter, Standing
from proofs.notation.shapes import expect_array
from proofs.notation.syntax import DOTS, Kind, Node, core, is_group, is_statement, items, joined, nodes, over, scripts

_ENTRYWISE = {
    "log": Op.LOG, "exp": Op.EXP, "sqrt": Op.SQRT, "abs": Op.ABS, "sign": Op.SIGN, "sin": Op.SIN, "cos": Op.COS,
    "arctan": Op.ARCTAN, "erf": Op.ERF, "floor": Op.FLOOR, "factorial": Op.FACTORIAL,
}  # fmt: skip
_OF_MATRIX = {
    "tr": Op.TRACE, "det": Op.DET, "rank": Op.RANK, "inv": Op.INVERSE, "solve": Op.INVERSE, "transpose": Op.TRANSPOSE,
    r"\lambda_{\mathrm{min}}": Op.EIG_MIN, r"\lambda_{\mathrm{max}}": Op.EIG_MAX, r"\sigma_{\mathrm{max}}": Op.SPECTRAL_NORM,
}  # fmt: skip
_EXPECTATIONS, _PROBABILITIES = (r"\mathbb{E}", "E", r"\mathbf{E}"), (r"\mathbb{P}", "P", r"\mathbf{P}")


def _diag(ctx: Context, arguments: Sequence[Node]) -> Expr:
    if len(arguments) > 1:
        return apply(Op.DIAG, groups.sequence(ctx, over(Kind.GROUP, [over(Kind.LIST, arguments, ",")], "()")))
    free = [
        each
        for each in nodes(arguments[0])
        if each.text in ("i", "j") and each.text not in ctx.bound and each.kind == Kind.NAME
    ]
    value = (
        definitions.gathered(ctx, free[:1], arguments[0])
        if free and ctx.value(arguments[0]).shape == SCALAR
        else ctx.value(arguments[0])
    )
    expect_array(ctx, value)
    if ctx.typed and isinstance(value, Var) and value.integer:
        return apply(Op.IDENTITY, value)
    return apply(Op.DIAGONAL if algebra.is_matrix(value) else Op.DIAG, value)


def _filled(op: Op) -> Callable[[Context, Sequence[Node]], Expr]:
    def build(ctx: Context, arguments: Sequence[Node]) -> Expr:
        parts = items(arguments[0].args[0]) if is_group(arguments[0], "()") else arguments
        if len(parts) > (1 if op == Op.IDENTITY else 2):
            raise unknown_notation()
        sizes = [size(ctx.dimension(each)) for each in parts]
        return apply(op, *(sizes if op == Op.IDENTITY else [*sizes, num(1)][:2]))

    return build


def _dot(ctx: Context, arguments: Sequence[Node]) -> Expr:
    left, right = map(ctx.value, arguments)
    if algebra.is_vector(left) and left.shape.rows != 1:
        return (
            algebra.inner(left, right)
            if not algebra.is_matrix(right)
            else algebra.multiply([algebra.transposed(right), left])
        )
    return algebra.multiply([left, right])


def _array(ctx: Context, arguments: Sequence[Node]) -> Expr:
    flat = is_group(arguments[0], "[]") and not is_group(items(arguments[0].args[0])[0], "[]")
    return groups.sequence(ctx, arguments[0]) if flat else ctx.value(arguments[0])


def _norm(ctx: Context, arguments: Sequence[Node]) -> Expr:
    order = arguments[1] if arguments[1:] else None
    return norms.norm(ctx, arguments[0], order)


def _mean(ctx: Context, arguments: Sequence[Node]) -> Expr:
    free = [each for each in nodes(arguments[0]) if each.text in conventions.INDICES and each.text not in ctx.bound]
    value = definitions.gathered(ctx, free[:1], arguments[0])
    expect_array(ctx, value)
    if not algebra.is_vector(value):
        raise unknown_notation()
    return definitions.library(ctx, "mean", value)


def _length(ctx: Context, arguments: Sequence[Node]) -> Expr:
    """The number of entries of a vector, or inside the library, of vectors in a family."""
    expect_array(ctx, value := ctx.value(arguments[0]))
    if value.shape == SCALAR or (algebra.is_matrix(value) and not ctx.unfolding):
        raise unknown_notation()
    return size(value.shape.cols if algebra.is_matrix(value) else algebra.length(value))


def _binomial(ctx: Context, arguments: Sequence[Node]) -> Expr:
    return definitions.library(ctx, "binom", *map(ctx.integer, arguments))


# The functions whose meaning depends on sorts or on syntax, with their numbers of arguments. Others are library data.
_SPECIAL: dict[str, tuple[Sequence[int], Callable[[Context, Sequence[Node]], Expr]]] = {
    "diag": (range(1, 100), _diag),
    "eye": ((1,), _filled(Op.IDENTITY)),
    "ones": ((1, 2), _filled(Op.ONES)),
    "zeros": ((1, 2), _filled(Op.ZEROS)),
    "dot": ((2,), _dot),
    "array": ((1,), _array),
    "norm": ((1, 2), _norm),
    "mean": ((1,), _mean),
    "binom": ((2,), _binomial),
    "maximum": ((2,), lambda ctx, args: letters.entrywise(ctx, Op.MAX, *args)),
    "minimum": ((2,), lambda ctx, args: letters.entrywise(ctx, Op.MIN, *args)),
    "pow": ((2,), lambda ctx, args: apply(Op.POW, *map(ctx.value, args))),
    "len": ((1,), _length),
    "sort": ((1,), lambda ctx, args: apply(Op.SORTED, ctx.value(args[0]))),
    "sortdown": ((1,), lambda ctx, args: apply(Op.SORTED_DOWN, ctx.value(args[0]))),
    "sortabs": ((1,), lambda ctx, args: apply(Op.SORTED_ABS, ctx.value(args[0]))),
    "card": ((1,), lambda ctx, args: apply(Op.CARD, sets.of(ctx, args[0]))),
    "indicator": ((1,), lambda ctx, args: apply(Op.INDICATOR, ctx.truth(args[0]))),
    "where": ((3,), lambda ctx, args: groups.cases([ctx.truth(args[0]), TRUE], [*map(ctx.value, args[1:])])),
}


def is_expectation(ctx: Context, head: Node) -> bool:
    text = core(head).text
    return text == r"\mathbb{E}" or (text in _EXPECTATIONS and not ctx.knows(ctx.spelled(text)))


def is_prefix(head: Node) -> bool:
    """Whether the letter is a function even with no brackets after it."""
    return core(head).text == r"\mathbb{E}"


def is_function(ctx: Context, head: Node) -> bool:
    if definitions.find(ctx, head, None):
        return True
    letter = ctx.letters.get(ctx.spelled(name_of(head) or ""))
    return letter is not None and letter.arguments is not None


def _undecorated(ctx: Context, head: Node) -> tuple[Node, int, Node | None]:
    """The function, its number of primes, and the power written on it."""
    power = None
    if head.kind == Kind.SUP and not is_upper_label(head.args[1]):
        head, power = head.args
    primes = 0
    if (
        head.kind == Kind.SUP
        and is_group(label := head.args[1], "()")
        and label.args[0].text in ("2", "3", "4")
        and not is_function(ctx, head)
    ):
        if is_function(ctx, head.args[0]) or head.args[0].text in conventions.FUNCTIONS:
            return head.args[0], int(label.args[0].text), power
    while head.kind == Kind.POSTFIX and head.text == "'" and not definitions.find(ctx, head, None):
        head, primes = head.args[0], primes + 1
    return head, primes, power


def is_call(ctx: Context, head: Node, brackets: Node) -> bool:
    """Whether brackets after `head` hold its arguments, and not a factor."""
    base, content = core(head), brackets.args[0]
    if base.kind == Kind.WORD:
        return brackets.text in ("()", "[]", "{}") and not (base.text == "card" and brackets.text == "{}")
    if head.kind == Kind.FRACTION:
        return (
            brackets.text == "()"
            and calculus.is_derivative(ctx, head)
            and len(head.args[0].args) == 2
            and is_function(ctx, head.args[0].args[1])
        )
    if brackets.text not in ("()", "[]", "{}"):
        return False
    if base.text == "1" or base.text in (letters.ONE, "I", r"\mathbb{I}", r"\mathbf{I}"):
        return is_statement(content) if head is base else head.kind == Kind.SUB and _is_set_indicator(ctx, head)
    if _is_constraint(ctx, head):
        return brackets.text == "()"
    if base.kind != Kind.NAME:
        holed = any(each == Node(Kind.SYMBOL, ":") for each in nodes(head))
        return brackets.text == "()" and base.kind == Kind.GROUP and (holed or _combines_functions(ctx, head))
    if _is_probabilistic(ctx, head, brackets):
        return True
    function, primes, power = _undecorated(ctx, head)
    if brackets.text == "[]":
        return ctx.typed and head.span.end == brackets.span.start and _is_indexing(ctx, head, content)
    if brackets.text != "()" or (power is not None and power.text in ("⊤", "T")):
        return False
    name = ctx.spelled(name_of(function) or "")
    value = ctx.bound.get(name) or (
        ctx.letters[name].var if name in ctx.letters and ctx.letters[name].arguments is None else None
    )
    if is_function(ctx, function) and name not in ctx.bound:
        # A dimension p beside a density p(x): `p(1 − p)` may be either.
        return value is None or not ctx.letters[name].declared or not ctx.choose("call", head)
    if (
        name in _OF_MATRIX
        or name in (r"\sigma_{\mathrm{min}}",)
        or without_font(base.text) in "MS"
        and content.text == r"\mathbb{R}"
    ):
        return True
    if value is not None and value.shape != SCALAR and head is function:
        return _is_indexing(ctx, head, content)
    return _is_named_call(ctx, function, head, content, primes > 0 and (value is None or value.shape == SCALAR))


def _is_constraint(ctx: Context, head: Node) -> bool:
    """Convex analysis writes ι_C(x) for 0 on C and +∞ elsewhere."""
    if head.kind != Kind.SUB or head.args[0].text not in (r"\iota", r"\chi", r"\delta") or is_function(ctx, head):
        return False
    return head.args[0].text == r"\iota" or (not ctx.knows(head.args[0].text) and _is_set_indicator(ctx, head))


def _is_set_indicator(ctx: Context, head: Node) -> bool:
    index = head.args[1]
    if index.kind == Kind.GROUP:
        return (
            len(items(index.args[0])) > 1 and not any(map(is_statement, items(index.args[0]))) if index.args else False
        )
    return core(index).text.startswith("\\mathbb") or (
        index.text in ctx.scope.definitions and ctx.read(index).sort == Sort.SET
    )


def _is_probabilistic(ctx: Context, head: Node, brackets: Node) -> bool:
    text, content = core(head).text, brackets.args[0]
    if text in (r"\mathbb{E}", r"\mathbb{P}", r"\mathbb{V}"):
        return True
    if text in _PROBABILITIES and not is_function(ctx, head):
        statement = any(map(is_statement, items(content.args[0] if content.text == "|" else content)))
        return (
            statement
            or not ctx.knows(ctx.spelled(text))
            and (content.kind in (Kind.INFIX, Kind.SUP) or stem(content.text).isupper())
        )
    if text == "V" and not ctx.knows(text):
        return any(stem(each.text) in tuple("XYZ") for each in nodes(content) if each.kind == Kind.NAME)
    return is_expectation(ctx, head)


def _is_indexing(ctx: Context, head: Node, content: Node) -> bool:
    """`x[i]`, or a vector called like a function: `β(j)`."""
    parts = items(content)
    if len(parts) > 2 or not all(part.kind == Kind.NAME or part.text == ":" for part in parts):
        return False
    values = [ctx.bound.get(part.text) or getattr(ctx.letters.get(part.text), "var", None) for part in parts]
    return all(
        algebra.is_integer(value) if value is not None else part.text in conventions.INDICES or part.text == ":"
        for part, value in zip(parts, values, strict=True)
    )


def _is_named_call(ctx: Context, function: Node, head: Node, content: Node, primed: bool) -> bool:
    """An undeclared letter before brackets: f(x + 1) is a call, a(x + 1) a product, and b(y) either."""
    name, letter = ctx.spelled(name_of(function) or ""), ctx.spelled(core(function).text)
    declared = (
        name in ctx.bound
        or ctx.scope.knows(name)
        or (function.kind == Kind.SUB and ctx.scope.knows(letter) and letter not in conventions.FUNCTIONS)
    )
    if (
        content.kind == Kind.LIST
        and len(content.args) > 1
        and not ctx.scope.knows(name)
        and (head is function or primed)
    ):
        return True
    if content.kind == Kind.INFIX and content.text == "|":
        return True
    if (
        ctx.typed
        and name in ("t", "c")
        and head is function
        and (name == "t" and content.kind != Kind.NUMBER or content.kind == Kind.LIST)
    ):
        if name == "c" or (not declared and ctx.value(content).shape != SCALAR):
            return True
    if (
        not declared
        and stem(name) in conventions.SPECTRA
        and not ctx.scope.library(name)
        and content.kind != Kind.SUM
        and algebra.is_matrix(ctx.value(content))
    ):
        raise unreadable("this function is not defined", "cette fonction n'est pas définie", head.span)
    if declared or name == r"\pi" and content.kind != Kind.NAME or name == "e":
        return False
    if ctx.scope.library(name) and function.kind == Kind.NAME:
        alone = (
            sum(each == function for each in nodes(ctx.root)) > _calls_of(ctx.root, function)
            or name in ctx.scope.letters
        )
        return ctx.choose("call", head) == alone if alone else True
    if (
        name.startswith("\\mathrm")
        or stem(name) in conventions.FUNCTIONS
        or letter.startswith("\\mathcal")
        or (primed and stem(name).islower() and content.kind == Kind.NAME)
    ):
        return name not in ctx.scope.letters
    if name in ctx.letters or sum(each == function for each in nodes(ctx.root)) > _calls_of(ctx.root, function):
        return False
    simple = content.kind == Kind.NUMBER or name_of(content) is not None
    return (
        head is function
        and stem(name) not in conventions.COUNTS
        and ctx.choose(("call", name), None, fair=simple) != (simple or _is_called_simply(ctx.root, function))
    )


def _followers(root: Node, function: Node) -> list[Node]:
    pairs = (
        pair for term in nodes(root) if term.kind == Kind.TERM for pair in zip(term.args, term.args[1:], strict=False)
    )
    return [
        core(second) for first, second in pairs if function in (first, core(first)) and is_group(core(second), "()")
    ]


def _calls_of(root: Node, function: Node) -> int:
    return len(_followers(root, function))


def _is_called_simply(root: Node, function: Node) -> bool:
    return any(name_of(each.args[0]) for each in _followers(root, function))


def call(ctx: Context, node: Node) -> Expr:
    head, argument = node.args
    base = core(head)
    if head.kind == Kind.FRACTION:
        bare = calculus.is_bare_derivative(ctx, head)
        return calculus.derivative(ctx, head, argument if bare else None, None if bare else argument)
    if base.kind == Kind.BIG or base.text == "Hess":
        special = {
            "∇": calculus.gradient,
            "∂": calculus.gradient,
            "Hess": calculus.gradient,
            "int": calculus.integral,
            "lim": calculus.limit,
        }
        return special.get(base.text, operators.operated)(ctx, head, argument)
    content = (
        argument.args[0]
        if is_group(argument, "()", "[]", "{}") and not (base.text == "card" and argument.text == "{}")
        else argument
    )
    arguments = [part for item in items(content) for part in items(item)]
    if base.kind == Kind.GROUP:
        return _combination(ctx, head, argument)
    function, primes, power = _undecorated(ctx, head)
    if DOTS in arguments and base.kind == Kind.NAME and not any(map(is_statement, arguments)):
        groups_of = content.args if content.text == ";" else [content]
        arguments = [over(Kind.GROUP, [each], "()") if DOTS in each.args else each for each in groups_of]
    if primes:
        value = calculus.primed(ctx, function, arguments, primes)
    elif power is not None and power.kind == Kind.SIGNED:
        return _inverse(ctx, function, power, arguments)
    else:
        value = _applied(ctx, function, argument, content, arguments)
    return value if power is None else letters.raised(ctx, value, power)


def _combines_functions(ctx: Context, head: Node) -> bool:
    """`(fg)`, `(f + g)'` or `(f ∘ g)`, with no argument inside."""
    inside = list(nodes(core(head)))[1:]
    names = [each for each in inside if each.kind == Kind.NAME]
    functions = [each for each in names if _is_bare_function(ctx, each)]
    return (
        bool(functions)
        and not any(each.kind == Kind.GROUP for each in inside)
        and (len(functions) > 1 or head.text == "'")
    )


def _is_bare_function(ctx: Context, node: Node) -> bool:
    return is_function(ctx, node) or (node.text in conventions.FUNCTIONS and not ctx.knows(node.text))


def _combination(ctx: Context, head: Node, argument: Node) -> Expr:
    function, primes, _ = _undecorated(ctx, head)
    if primes and head.text == "'":
        return calculus.primed(ctx, function, items(argument.args[0]), primes)

    def at(node: Node) -> Node:
        if node.kind == Kind.TERM and node.args[1].text == "∘":
            inner = at(joined(Kind.TERM, node.args[2:]))
            return over(Kind.CALL, [node.args[0], over(Kind.GROUP, [inner], "()")])
        if node.kind == Kind.NAME and _is_bare_function(ctx, node):
            return over(Kind.CALL, [node, argument])
        return replace(node, args=tuple(map(at, node.args)))

    return ctx.read(
        at(head) if _combines_functions(ctx, head) or _filled_in(head, argument) == head else _filled_in(head, argument)
    )


def _filled_in(node: Node, argument: Node) -> Node:
    return (
        argument
        if node == Node(Kind.SYMBOL, ":")
        else replace(node, args=tuple(_filled_in(each, argument) for each in node.args))
    )


def _inverse(ctx: Context, function: Node, power: Node, arguments: Sequence[Node]) -> Expr:
    known = {
        "tan": "arctan",
        "tanh": "artanh",
        "sin": "arcsin",
        "cos": "arccos",
        "sigmoid": "logit",
        r"\sigma": "logit",
    }
    if power.args[0].text != "1" or function.text not in known or function.text in ctx.scope.definitions:
        raise unknown_notation()
    return ctx.read(over(Kind.CALL, [Node(Kind.WORD, known[function.text], (), function.span), *arguments[:1]]))


def _applied(ctx: Context, head: Node, argument: Node, content: Node, arguments: Sequence[Node]) -> Expr:
    base, lower, _ = scripts(head)
    name = head.text if head.kind == Kind.WORD else ctx.spelled(name_of(head) or "")
    own = ctx.definitions(base.text if base.kind == Kind.WORD else ctx.spelled(base.text)) or ctx.definitions(name)
    if (
        not own
        and base.text in probability.MOMENTS
        and (base.kind == Kind.WORD or _is_probabilistic(ctx, head, over(Kind.GROUP, [content])))
    ):
        return probability.moment(ctx, head, probability.MOMENTS[base.text], content)
    if (found := _defined(ctx, head, arguments)) is not None:
        return found
    if is_expectation(ctx, head):
        return probability.expectation(ctx, head, content)
    if base.text in _PROBABILITIES and _is_probabilistic(ctx, head, over(Kind.GROUP, [content])):
        return probability.probability(ctx, head, content)
    if name in _OF_MATRIX and len(arguments) == 1:
        expect_array(ctx, value := ctx.value(content), matrix=name != "transpose")
        return algebra.transposed(value) if name == "transpose" else apply(_OF_MATRIX[name], value)
    if lower is not None and _is_constraint(ctx, head):
        point, members = ctx.value(content), sets.of(ctx, lower)
        return named(r"\iota_{#1}(#2)", [members, point], letters.barrier(apply(Op.IN, point, members)))
    if base.kind == Kind.WORD:
        return _built_in(ctx, head, arguments)
    if base.text in ("1", letters.ONE, "I", r"\mathbb{I}", r"\mathbf{I}"):
        return apply(
            Op.INDICATOR, ctx.truth(content) if lower is None else apply(Op.IN, ctx.value(content), sets.of(ctx, lower))
        )
    if content.text == r"\mathbb{R}" and lower is not None:
        return (
            sets.matrices(ctx, lower)
            if without_font(base.text) == "M"
            else sets.numbers(ctx, base.text, scripts(head)[2], lower)
        )
    if ctx.typed and name in ("t", "c") and not ctx.scope.knows(name):
        if name == "t" and len(arguments) == 1 and ctx.value(content).shape != SCALAR:
            return algebra.transposed(ctx.value(content))
        if name == "c" and len(arguments) > 1:
            return groups.sequence(ctx, argument)
    known = ctx.bound.get(name) or (
        ctx.letters[name].var if name in ctx.letters and ctx.letters[name].arguments is None else None
    )
    if argument.text == "[]" or (known is not None and known.shape != SCALAR):
        if not ctx.typed:
            raise IllFormedError(
                Text(
                    f"${name}$ is not a function: an entry is written with a subscript",
                    f"${name}$ n'est pas une fonction : une coordonnée s'écrit en indice",
                )
            )
        return ctx.read(over(Kind.SUB, [head, content]))
    if (
        name == r"\sigma"
        and content.text in tuple("XYZ")
        and ctx.choose("deviation", None) != any(var.random for var in ctx.value(content).free)
    ):
        return probability.moment(ctx, head, "sd", content)
    if (
        lower is not None
        and (found_function := definitions.find(ctx, base, len(arguments)))
        and lower in found_function[0].parameters
    ):
        return calculus.differentiated(ctx, [lower], over(Kind.CALL, [base, argument]))
    if name and ctx.scope.library(name):
        return definitions.library(ctx, name, *map(ctx.value, arguments))
    return _named(ctx, head, arguments)


def _defined(ctx: Context, head: Node, arguments: Sequence[Node]) -> Expr | None:
    found = definitions.find(ctx, head, len(arguments))
    if found is not None and (found[0].source or found[0].name not in _SPECIAL):
        definition, subscripts = found
        outer, ctx.entrywise = ctx.entrywise, ctx.entrywise or definition.name in ("pos", "relu")
        values = [ctx.value(each) for each in arguments]
        ctx.entrywise = outer
        for formal, value in zip(definition.parameters, values, strict=True):
            if not definition.source and formal.text in ("u", "v", "A", "B"):
                expect_array(ctx, value, matrix=formal.text.isupper())
        values = [_sized_zero(ctx, formal, value) for formal, value in zip(definition.parameters, values, strict=True)]
        return definitions.use(ctx, definition, definitions.subscript_values(ctx, definition, subscripts), values)
    for definition in ctx.definitions(ctx.spelled(name_of(head) or "")):
        if definition.subscripts and len(definition.parameters) == len(arguments):
            if all(definitions.is_index(each, definition.body) for each in definition.subscripts):
                values = [ctx.value(each) for each in arguments]
                slots = ", ".join(f"#{k + 1}" for k in range(len(values)))
                return named(f"{definition.name}({slots})", values, definitions.array(ctx, definition, values))
    if found is None and definitions.find(ctx, head, None) and head.kind != Kind.WORD:
        if len(arguments) > 1 and definitions.find(ctx, head, 1):
            return _defined(ctx, head, [over(Kind.GROUP, [over(Kind.LIST, arguments, ",")], "()")])
        raise unreadable(
            "this function takes another number of arguments", "cette fonction prend un autre nombre d'arguments"
        )
    return None


def _sized_zero(ctx: Context, formal: Node, value: Expr) -> Expr:
    """f(0) is the value at the zero vector, where f takes a vector."""
    letter = ctx.letters.get(formal.text)
    return (
        algebra.fitted(value, letter.var.shape)
        if letter
        and not ctx.choose("zero", None, 2 if value == num(0) and letter.var.shape != SCALAR else 1, fair=False)
        else value
    )


def _built_in(ctx: Context, head: Node, arguments: Sequence[Node]) -> Expr:
    base, lower, upper = scripts(head)
    if lower is not None and upper is None and len(arguments) == 1:
        if base.text == "log":
            value = ctx.value(arguments[0])
            return (
                apply(Op.LOG, value)
                if lower.text == "e"
                else definitions.library(ctx, "log base", value, subscripts=[ctx.value(lower)])
            )
        if base.text in ("prox", "proj"):
            return _proximal(ctx, base.text, lower, ctx.value(arguments[0]))
    if head is not base:
        raise unknown_notation(head.span)
    if base.text in _ENTRYWISE and len(arguments) == 1:
        return letters.entrywise(ctx, _ENTRYWISE[base.text], *arguments)
    counts, build = _SPECIAL.get(base.text, ((), _dot))
    if len(arguments) not in counts:
        raise unknown_notation()
    return build(ctx, arguments)


def _proximal(ctx: Context, name: str, lower: Node, point: Expr) -> Expr:
    """prox_{λf}(v) minimises λf(u) + ‖u − v‖²/2, and proj_C(v) minimises the distance on C."""
    hole = Node(Kind.NAME, "#u", (), lower.span)
    var = fresh(ctx.new_variable("u", Var("u", shape=point.shape), captures=False), point)
    distance = definitions.library(ctx, "half squared distance", var, point).children[-1]
    if name == "proj":
        domain, objective = sets.of(ctx, lower), distance
    else:
        dotted = any(each == Node(Kind.SYMBOL, ":") for each in nodes(lower))
        *scale, function = lower.args if lower.kind == Kind.TERM else items(lower)[::-1]
        body = (
            _filled_in(lower, hole)
            if dotted
            else over(Kind.TERM, [*scale, over(Kind.CALL, [function, over(Kind.GROUP, [hole], "()")])])
        )
        with ctx.binding({hole.text: var}):
            domain, objective = algebra.everything(var), apply(Op.ADD, ctx.value(body), distance)
    return apply(Op.THE, bind(Binder.ARGMIN, var, domain, objective))


def _named(ctx: Context, head: Node, arguments: Sequence[Node]) -> Expr:
    """A function that has a name and nothing else. Its subscript, if an index, is one more argument."""
    base, lower, upper = scripts(head)
    indexed = lower is not None and upper is None and (lower.text in conventions.INDICES or lower.text in ctx.bound)
    name = ctx.spelled(name_of(base if indexed else head) or "")
    letter = ctx.letters.get(name)
    usual = not name.startswith(("\\mathrm", "\\mathbb", "\\mathcal{N", "\\mathcal{O")) and name not in (
        "O",
        "o",
        "p",
        "P",
        "N",
    )
    if (
        not name
        or any(each.kind == Kind.INFIX or is_statement(each) for each in arguments)
        or not (usual or (letter and letter.declared))
    ):
        raise unreadable("this function is not defined", "cette fonction n'est pas définie", head.span)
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
        raise unreadable(
            "this function takes another number of arguments", "cette fonction prend un autre nombre d'arguments"
        )
    values = [_passed(name, value, shape) for value, shape in zip(values, letter.arguments or (), strict=True)]
    return Call(name, tuple(values), shape=letter.var.shape)


def _passed(name: str, value: Expr, shape: Shape) -> Expr:
    value = algebra.fitted(value, shape)
    apply(Op.EQ, value, Call(name, (), shape=shape))  # reports an argument of the wrong shape
    return value


def postfix(ctx: Context, node: Node) -> Expr:
    base = node.args[0]
    if node.text == "!":
        return letters.factorial(ctx, base)
    if node.text == "%":
        return algebra.divide(ctx.value(base), num(100))
    if node.text != "'":
        function = Node(Kind.BIG if node.text == ".sum" else Kind.WORD, node.text[1:], (), node.span)
        return ctx.read(
            over(
                Kind.CALL,
                [function, over(Kind.GROUP, [over(Kind.LIST, node.args, ",") if node.args[1:] else base], "()")],
            )
        )
    name = name_of(node)
    if name is not None and ctx.knows(ctx.spelled(name)):
        return letters.letter(ctx, name, node)
    function, primes, _ = _undecorated(ctx, node)
    if found := definitions.find(ctx, function, 1):
        return calculus.primed(ctx, function, found[0].parameters, primes)
    if core(base).text in conventions.FUNCTIONS and not ctx.scope.knows(core(base).text):
        raise unreadable("this function needs an argument", "cette fonction attend un argument")
    value = ctx.value(base)
    if name is not None and (value.shape == SCALAR or ctx.choose(("point", name), None, fair=False)):
        if stem(name) in conventions.MATRICES:
            expect_array(ctx, value)
        return letters.letter(ctx, name, node)
    if value.shape == SCALAR and all(var.shape == SCALAR for var in value.free):
        if any(stem(var.name) in conventions.MATRICES for var in value.free) or "'" in ctx.source[node.span.end :][:1]:
            expect_array(ctx, value)
        return calculus.of_formula(ctx, base, value)
    return algebra.transposed(value)
