"""Whether brackets after a letter hold its arguments or a factor."""

from itertools import pairwise

from proofs.formula import SCALAR, Op, Sort, is_matrix, is_op
from proofs.notation import algebra
from proofs.notation.errors import undefined_function, unreadable
from proofs.notation.meaning import conventions, customs, definitions, derivatives, events, letters
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.functions import OF_MATRIX
from proofs.notation.meaning.randomness import is_variate
from proofs.notation.names import is_upper_label, name_of, stem, without_font
from proofs.notation.scope import PLAIN, Standing
from proofs.notation.syntax import (
    HOLE,
    Kind,
    Node,
    core,
    is_group,
    is_statement,
    is_transposing,
    items,
    nodes,
    over,
    scripts,
)

_EXPECTATIONS = (r"\mathbb{E}", "E", r"\mathbf{E}")
PROBABILITIES = (r"\mathbb{P}", "P", r"\mathbf{P}")
_SIGMA = Node(Kind.NAME, r"\sigma")
_OF_SIGMOIDS = ("|", "∼", "'", "e", "exp", "log", "tanh", "logit", "∂", "∇", *conventions.WEIGHTS)
_OF_DEVIATIONS = ("Var", "V", r"\mathbb{V}", "Cov", "Corr", "sd", "sqrt", "||")
INDICATORS = ("1", letters.ONE, *letters.IDENTITY)


def is_expectation(ctx: Context, head: Node) -> bool:
    text = core(head).text
    return text == r"\mathbb{E}" or (text in _EXPECTATIONS and not ctx.knows(ctx.spelled(text)))


def is_prefix(head: Node) -> bool:
    """Whether the letter is a function even with no brackets after it."""
    return core(head).text == r"\mathbb{E}" or head.text in customs.PREFIXES


def is_function(ctx: Context, head: Node) -> bool:
    if definitions.find(ctx, head, None):
        return True
    letter = ctx.letters.get(ctx.spelled(name_of(head) or ""))
    return letter is not None and letter.arguments is not None


def undecorated(ctx: Context, head: Node) -> tuple[Node, int, Node | None]:
    """The function, the order of its derivative, and the power written on it."""
    power = None
    if head.kind == Kind.SUP and not is_upper_label(head.args[1]):
        head, power = head.args
    match head:
        case Node(Kind.SUP, _, (function, Node(Kind.GROUP, "()", (Node(Kind.NUMBER, order),)))) if order.isdigit():
            if (
                has_order(ctx, head)
                and int(order) <= derivatives.MAX_ORDER
                and (order > "1" or _is_known(ctx, function))
            ):
                return function, int(order), power
    primes = 0
    while head.kind == Kind.POSTFIX and head.text == "'" and not definitions.find(ctx, head, None):
        head, primes = head.args[0], primes + 1
    return head, primes, power


def _is_known(ctx: Context, function: Node) -> bool:
    builtin = function.text in (r"\sigma", r"\Phi", r"\Gamma") and not ctx.knows(function.text)
    return builtin or function.kind == Kind.WORD or is_function(ctx, function)


def has_order(ctx: Context, head: Node) -> bool:
    """Whether the head is f⁽ⁿ⁾, which no given makes a function of its own."""
    if head.kind != Kind.SUP or not is_group(head.args[1], "()") or is_function(ctx, head):
        return False
    return _is_known(ctx, head.args[0]) or is_bare_function(ctx, head.args[0])


def is_call(ctx: Context, head: Node, brackets: Node) -> bool:
    """Whether brackets after `head` hold its arguments, and not a factor."""
    base, round_ = core(head), brackets.text == "()"
    if brackets.text not in ("()", "[]", "{}"):
        return False
    if base.kind == Kind.WORD:
        return not (base.text == "card" and brackets.text == "{}")
    if head.text in customs.HULLS and brackets.text == "{}":
        return True
    if base.text == "I" and round_ and _is_information(ctx, head, brackets.args[0]):
        return True
    if base.text in INDICATORS:
        return is_statement(brackets.args[0]) if head is base else is_set_indicator(ctx, head)
    if head.kind == Kind.FRACTION:
        top = head.args[0].args
        return round_ and derivatives.is_derivative(ctx, head) and len(top) == 2 and is_function(ctx, top[1])
    if base.kind == Kind.GROUP:
        return round_ and (HOLE in nodes(head) or combines_functions(ctx, head))
    if base.kind != Kind.NAME:
        return False
    return (
        (round_ and (is_constraint(ctx, head) or customs.is_derived(ctx, head)))
        or is_probabilistic(ctx, head, brackets)
        or _is_letter_called(ctx, head, brackets)
    )


def _is_letter_called(ctx: Context, head: Node, brackets: Node) -> bool:
    function, primes, power = undecorated(ctx, head)
    name, content = ctx.spelled(name_of(function) or ""), brackets.args[0]
    value = ctx.value_of(name)
    if brackets.text == "()" and not is_transposing(power) and is_function(ctx, function) and name not in ctx.bound:
        # Beside a function p, a declared number p makes `p(1 − p)` either.
        return (
            value is None
            or not ctx.letters[name].declared
            or not ctx.choose("call", over(Kind.CALL, [head, content]), remote=True)
        )
    if function == _SIGMA and brackets.text == "()" and not primes and is_deviation(ctx, content):
        return True
    if head is function and _is_array(ctx, name) and all(part.text.isdigit() for part in items(content)):
        raise unreadable(
            "write an entry with a subscript, from 1", "écrivez une coordonnée en indice, à partir de 1", brackets.span
        )
    if brackets.text != "()" or is_transposing(power):
        return (
            brackets.text == "[]" and ctx.typed and head.span.end == brackets.span.start and _is_indexing(ctx, content)
        )
    if (
        name in OF_MATRIX
        or has_order(ctx, function)
        or (without_font(core(head).text) in ("M", "S") and content.text == r"\mathbb{R}")
    ):
        return True
    if value is not None and value.shape != SCALAR:
        return head is function and _is_indexing(ctx, content)
    if content.text == "|" or (head is function and is_from_r(ctx, name, content)):
        return True
    if content.kind == Kind.LIST and not ctx.scope.knows(name) and (head is function or primes):
        return True
    if _is_function_without_variable(ctx, function, content) or _may_be_equated_function(ctx, name, brackets):
        raise undefined_function(head.span)
    declared = (
        name in ctx.bound
        or ctx.scope.knows(name)
        or (function.kind == Kind.SUB and _is_array(ctx, ctx.spelled(core(function).text)))
    )
    return not declared and _is_undeclared_called(ctx, head, function, content)


def _is_function_without_variable(ctx: Context, function: Node, content: Node) -> bool:
    """After `f ≥ 0` or `y = eˣ`, f(t) and y(0) are no products."""
    name = function.text
    if name not in ("f", "g", "h", "F", "y", "u") or name in ctx.bound or not ctx.scope.knows(name):
        return False
    letter = ctx.scope.letters.get(name)
    lone = content.kind == Kind.NUMBER or content.text in conventions.VARIABLES
    return lone and not (letter and letter.standing == Standing.DECLARED)


def _may_be_equated_function(ctx: Context, name: str, brackets: Node) -> bool:
    """`S = 1 − F` may tie numbers or functions, so it does not make S(t) a product."""
    scope = ctx.scope
    if name in ctx.bound or (name not in scope.letters and name not in scope.definitions) or _is_number(ctx, name):
        return False
    plain = (each for found in scope.definitions.values() for each in found if each.form == PLAIN)
    equations = [(each.name, each.uses) for each in plain]
    equations += [("", fact.uses) for fact in scope.facts if is_op(fact.statement, Op.EQ)]
    ties = [(head, uses) for head, uses in equations if name == head or name in uses]
    if any(head == name and not uses for head, uses in ties) or any(not head and uses == {name} for head, uses in ties):
        return False  # it has a numerical value
    if any(uses and all(_is_named_as_function(ctx, each) for each in uses) for _, uses in ties):
        return True
    content = brackets.args[0]
    if not ties or any(each.kind == Kind.SUP and each.args[0] == brackets for each in nodes(ctx.written)):
        return False
    if content.kind in (Kind.NUMBER, Kind.NAME):
        return True
    return _is_named_as_function(ctx, name) and all(each.kind != Kind.SUM for each in nodes(content))


def _is_number(ctx: Context, name: str) -> bool:
    letter = ctx.letters.get(name)
    return letter is not None and (letter.standing == Standing.DECLARED or letter.var.random or letter.var.integer)


def _is_named_as_function(ctx: Context, name: str) -> bool:
    return not _is_number(ctx, name) and (name.endswith("'") or stem(name) in conventions.CURVES)


def _is_information(ctx: Context, head: Node, content: Node) -> bool:
    """I(θ) and I(X; Y) are functions, and I(A) an indicator: nobody brackets these to multiply them by the identity."""
    if is_function(ctx, head) or is_function(ctx, undecorated(ctx, head)[0]):
        return True
    lone = content.kind == Kind.NUMBER or stem(name_of(content) or "") in (*conventions.PARAMETERS, "x", "t", "a")
    return not ctx.knows("I") and (lone or content.kind == Kind.LIST or events.is_known(ctx, content))


def is_constraint(ctx: Context, head: Node) -> bool:
    """Convex analysis writes ι_C(x) for 0 on C and +∞ elsewhere."""
    if head.kind != Kind.SUB or head.args[0].text not in (r"\iota", r"\chi", r"\delta") or is_function(ctx, head):
        return False
    return head.args[0].text == r"\iota" or (not ctx.knows(head.args[0].text) and is_set_indicator(ctx, head))


def is_set_indicator(ctx: Context, head: Node) -> bool:
    if head.kind != Kind.SUB:
        return False
    index = head.args[1]
    if index.kind == Kind.GROUP:
        return (
            len(items(index.args[0])) > 1 and not any(map(is_statement, items(index.args[0]))) if index.args else False
        )
    return core(index).text.startswith("\\mathbb") or (
        index.text in ctx.scope.definitions and ctx.read(index).sort == Sort.SET
    )


def is_probabilistic(ctx: Context, head: Node, brackets: Node) -> bool:
    text, content = core(head).text, brackets.args[0]
    if text in (r"\mathbb{E}", r"\mathbb{P}", r"\mathbb{V}"):
        return True
    if text in PROBABILITIES and not is_function(ctx, head):
        inside = content.args[0] if content.text == "|" else content
        if any(map(is_statement, items(inside))) or events.is_known(ctx, inside):
            return True
        if ctx.knows(ctx.spelled(text)):
            return False
        if content.kind in (Kind.INFIX, Kind.SUP) or stem(content.text).isupper():
            return True
        # Where P also stands alone, P(A + B) is a product of matrices.
        built = events.is_event(ctx, content) or events.around_slash(ctx, content) is not None
        return built and not _stands_alone(ctx, core(head))
    if text == "p" and not ctx.knows(text):
        return events.is_known(ctx, content.args[0] if content.text == "|" else content)
    if text == "V" and not ctx.knows(text):
        names = [each.text for each in nodes(content) if each.kind == Kind.NAME]
        return any(_looks_random(each) or is_variate(ctx, each) for each in names)
    return is_expectation(ctx, head)


def _looks_random(name: str) -> bool:
    """As X, a noise and an estimator do."""
    return stem(name) in (*conventions.VARIATES, r"\epsilon", r"\varepsilon") or name.startswith(r"\hat")


def _stands_alone(ctx: Context, function: Node) -> bool:
    return sum(each == function for each in nodes(ctx.root)) > len(_bracketed_after(ctx.root, function))


def is_deviation(ctx: Context, content: Node) -> bool:
    """Whether σ(…) of a random number is its standard deviation. If not, it is the sigmoid, or a product."""
    names = [each.text for each in nodes(content) if each.kind == Kind.NAME]
    if not any(is_variate(ctx, each) for each in names) or ctx.value(content).shape != SCALAR:
        return False
    written = list(nodes(ctx.written))
    texts = {each.text for each in written}
    squashes = not texts.isdisjoint(_OF_SIGMOIDS) or any(_is_averaged(ctx, each) for each in written)
    random = any(var.random for var in ctx.value(content).free) or not texts.isdisjoint(_OF_DEVIATIONS)
    factor = ctx.scope.knows(r"\sigma") and not all(
        is_variate(ctx, name_of(each) or "") for each in _bracketed_after(ctx.written, _SIGMA)[:1]
    )
    usual = random and not squashes and not factor
    return ctx.choose("deviation", None, remote=True) != usual


def _is_averaged(ctx: Context, node: Node) -> bool:
    """Whether the node is an expectation or a variance with a σ inside, which would then be a constant."""
    pairs = pairwise(node.args) if node.kind == Kind.TERM else ()
    heads = (*_EXPECTATIONS, *PROBABILITIES, "Var", "Cov")
    return any(core(head).text in heads and _SIGMA in nodes(inside) for head, inside in pairs)


def _is_indexing(ctx: Context, content: Node) -> bool:
    """`x[i]`, or a vector called like a function: `β(j)`."""

    def is_index(part: Node) -> bool:
        value = ctx.value_of(part.text)
        return algebra.is_integer(value) if value is not None else part == HOLE or part.text in conventions.INDICES

    return len(items(content)) <= 2 and all(map(is_index, items(content)))


def _is_undeclared_called(ctx: Context, head: Node, function: Node, content: Node) -> bool:
    """f(x + 1) is a call, a(x + 1) a product, and b(y) either. A letter that also stands alone is a number."""
    name = ctx.spelled(name_of(function) or "")
    if name == "e" or (name == r"\pi" and content.kind != Kind.NAME):
        return False
    arguments = _bracketed_after(ctx.root, function)
    alone = _stands_alone(ctx, function)
    if ctx.scope.library(name):
        return not (alone or name in ctx.scope.letters) or bool(
            ctx.choose("call", over(Kind.CALL, [head, content]), remote=True)
        )
    if stem(name) in conventions.SPECTRA and content.kind != Kind.SUM and is_matrix(ctx.value(content)):
        if head is function and customs.usual(ctx, head, name, [content]) is not None:
            return True
        raise undefined_function(head.span)
    primed = head.text == "'" and stem(name).islower() and content.kind == Kind.NAME
    if head is function and function in nodes(content) and not _bracketed_after(content, function):
        return False  # h(1 − h)
    if primed or _is_function_by_its_name(name) or (_is_of_a_law(ctx, function, content) and not alone):
        return name not in ctx.scope.letters
    if name == r"\zeta" and not alone and all(each.kind != Kind.NAME for each in nodes(content)):
        if customs.usual(ctx, head, name, [content]) is None:
            raise undefined_function(head.span)  # Riemann's function, where its series does not give it
        return True
    if alone or name in ctx.letters or head is not function or stem(name) in conventions.COUNTS:
        return False
    simple = content.kind == Kind.NUMBER or name_of(content) is not None
    return ctx.choose(("call", name), None, fair=simple, remote=True) != (simple or any(map(name_of, arguments)))


def has_variate_below(ctx: Context, head: Node) -> bool:
    lower = scripts(head)[1]
    return lower is not None and (
        lower.text in conventions.VARIATES or (lower.text.isupper() and is_variate(ctx, lower.text))
    )


def _is_of_a_law(ctx: Context, function: Node, content: Node) -> bool:
    """S_X(t) is a function of the law of X. Only a usual parameter, as in σ_X(a + b), is a factor."""
    if not has_variate_below(ctx, function):
        return False
    return stem(core(function).text) not in conventions.OF_VARIATES or (
        core(function).text == "m" and content.kind != Kind.SUM
    )


def _is_function_by_its_name(name: str) -> bool:
    return name in ("O", "o") or name.startswith(("\\mathrm", "\\mathcal")) or stem(name) in conventions.FUNCTIONS


def _is_array(ctx: Context, name: str) -> bool:
    """Whether a subscript on this letter gives a number, which is then a factor."""
    letter = ctx.letters.get(name)
    return any(each.subscripts and not each.parameters for each in ctx.definitions(name)) or (
        letter is not None and letter.var.shape != SCALAR
    )


def is_from_r(ctx: Context, name: str, content: Node) -> bool:
    """R's `c(1, 2)` and `t(X)`. Nobody brackets a lone letter to multiply it by a number t."""
    if not ctx.typed or name in ctx.scope.definitions:
        return False
    if name == "c":
        return content.kind == Kind.LIST
    meant = not ctx.scope.knows(name) or content.kind == Kind.NAME or "%*%" in ctx.source
    return name == "t" and meant and content.kind != Kind.LIST and ctx.value(content).shape != SCALAR


def _bracketed_after(root: Node, function: Node) -> list[Node]:
    pairs = (pair for term in nodes(root) if term.kind == Kind.TERM for pair in pairwise(term.args))
    return [
        core(second).args[0]
        for first, second in pairs
        if function in (first, core(first)) and is_group(core(second), "()")
    ]


def combines_functions(ctx: Context, head: Node) -> bool:
    """`(fg)`, `(f + g)'` or `(f ∘ g)`, with no argument inside."""
    inside = list(nodes(core(head)))[1:]
    names = [each for each in inside if each.kind == Kind.NAME]
    functions = [each for each in names if is_bare_function(ctx, each)]
    return (
        bool(functions)
        and not any(each.kind == Kind.GROUP for each in inside)
        and (len(functions) > 1 or head.text == "'")
    )


def is_bare_function(ctx: Context, node: Node) -> bool:
    return is_function(ctx, node) or (node.text in conventions.FUNCTIONS and not ctx.knows(node.text))
