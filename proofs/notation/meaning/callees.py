"""Whether brackets after a letter hold its arguments or a factor."""

from proofs.formula import SCALAR, Sort
from proofs.notation import algebra
from proofs.notation.errors import unreadable
from proofs.notation.meaning import conventions, definitions, derivatives, letters
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.functions import OF_MATRIX
from proofs.notation.names import is_upper_label, name_of, stem, without_font
from proofs.notation.syntax import Kind, Node, core, is_group, is_statement, items, nodes

_EXPECTATIONS, PROBABILITIES = (r"\mathbb{E}", "E", r"\mathbf{E}"), (r"\mathbb{P}", "P", r"\mathbf{P}")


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


def undecorated(ctx: Context, head: Node) -> tuple[Node, int, Node | None]:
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
        and (is_function(ctx, head.args[0]) or head.args[0].text in conventions.FUNCTIONS)
    ):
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
            and derivatives.is_derivative(ctx, head)
            and len(head.args[0].args) == 2
            and is_function(ctx, head.args[0].args[1])
        )
    if brackets.text not in ("()", "[]", "{}"):
        return False
    if base.text == "1" or base.text in (letters.ONE, "I", r"\mathbb{I}", r"\mathbf{I}"):
        return is_statement(content) if head is base else head.kind == Kind.SUB and _is_set_indicator(ctx, head)
    if is_constraint(ctx, head):
        return brackets.text == "()"
    if base.kind != Kind.NAME:
        holed = any(each == Node(Kind.SYMBOL, ":") for each in nodes(head))
        return brackets.text == "()" and base.kind == Kind.GROUP and (holed or combines_functions(ctx, head))
    if is_probabilistic(ctx, head, brackets):
        return True
    function, primes, power = undecorated(ctx, head)
    if (
        brackets.text in ("[]", "()")
        and head is function
        and all(part.text.isdigit() for part in items(content))
        and _is_array(ctx, ctx.spelled(name_of(head) or ""))
    ):
        if not is_function(ctx, head):
            raise unreadable(
                "write an entry with a subscript, from 1",
                "écrivez une coordonnée en indice, à partir de 1",
                brackets.span,
            )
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
        name in OF_MATRIX
        or name in (r"\sigma_{\mathrm{min}}",)
        or (without_font(base.text) in "MS" and content.text == r"\mathbb{R}")
    ):
        return True
    if value is not None and value.shape != SCALAR and head is function:
        return _is_indexing(ctx, head, content)
    return _is_named_call(ctx, function, head, content, primes > 0 and (value is None or value.shape == SCALAR))


def is_constraint(ctx: Context, head: Node) -> bool:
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


def is_probabilistic(ctx: Context, head: Node, brackets: Node) -> bool:
    text, content = core(head).text, brackets.args[0]
    if text in (r"\mathbb{E}", r"\mathbb{P}", r"\mathbb{V}"):
        return True
    if text in PROBABILITIES and not is_function(ctx, head):
        statement = any(map(is_statement, items(content.args[0] if content.text == "|" else content)))
        return statement or (
            not ctx.knows(ctx.spelled(text))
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
    declared = name in ctx.bound or ctx.scope.knows(name) or (function.kind == Kind.SUB and _is_array(ctx, letter))
    if (
        content.kind == Kind.LIST
        and len(content.args) > 1
        and not ctx.scope.knows(name)
        and (head is function or primed)
    ):
        return True
    if content.kind == Kind.INFIX and content.text == "|":
        return True
    if head is function and is_from_r(ctx, name, content):
        return True
    if (
        not declared
        and stem(name) in conventions.SPECTRA
        and not ctx.scope.library(name)
        and content.kind != Kind.SUM
        and algebra.is_matrix(ctx.value(content))
    ):
        raise unreadable("this function is not defined", "cette fonction n'est pas définie", head.span)
    if declared or (name == r"\pi" and content.kind != Kind.NAME) or name == "e":
        return False
    if ctx.scope.library(name) and function.kind == Kind.NAME:
        alone = (
            sum(each == function for each in nodes(ctx.root)) > _calls_of(ctx.root, function)
            or name in ctx.scope.letters
        )
        return ctx.choose("call", head) == alone if alone else True
    if name in ("O", "o") or (
        function.kind == Kind.SUB and function.args[1].text in tuple("XYZ") and letter in tuple("FMfp")
    ):
        return True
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
