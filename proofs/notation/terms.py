"""Sums and products: how far each operator reaches, and whether brackets after a letter are a call."""

from collections.abc import Sequence
from dataclasses import replace

from proofs.formula import SCALAR, Binder, Expr, Op, Sort, apply
from proofs.notation import algebra, calculus, calls, conventions
from proofs.notation.context import Context
from proofs.notation.ellipses import folded
from proofs.notation.errors import unknown_notation
from proofs.notation.groups import operand
from proofs.notation.names import name_of, stem
from proofs.notation.operators import bound_letters
from proofs.notation.shapes import expect_matrices
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    core,
    is_group,
    is_statement,
    items,
    joined,
    letters,
    nodes,
    over,
    parts_of,
    scripts,
    with_core,
)

_TO_THE_END = ("argmin", "argmax", "min", "max", "sup", "inf", "lim")


def signed(ctx: Context, node: Node) -> Expr:
    if node.text == "±":
        raise unknown_notation()
    return algebra.negated(operand(ctx, node.args[0]))


def fraction(ctx: Context, node: Node) -> Expr:
    if calculus.is_derivative(ctx, node):
        return calculus.derivative(ctx, node, None)
    return algebra.divide(operand(ctx, node.args[0]), operand(ctx, node.args[1]))


def summed(ctx: Context, node: Node) -> Expr:
    terms = list(node.args)
    for k in reversed(range(len(terms) - 1)):
        terms[k:] = _extended(ctx, terms[k], terms[k + 1 :])
    if any(term.args == (DOTS,) for term in terms):
        terms = [
            DOTS if term.args == (DOTS,) and terms[k - 1].kind == Kind.SIGNED else term for k, term in enumerate(terms)
        ]
    values = folded(ctx, Binder.SUM, terms, lambda term: operand(ctx, term))
    return values[0] if len(values) == 1 else algebra.add(values, repeat=ctx.entrywise)


def _extended(ctx: Context, term: Node, rest: list[Node]) -> list[Node]:
    """The terms, with those that an operator in `term` reaches moved under it."""
    if term.kind == Kind.SIGNED:
        inner, *left = _extended(ctx, term.args[0], rest)
        return [
            over(Kind.SIGNED, [replace(inner, span=inner.span._replace(start=term.span.start))], term.text)
            if len(left) < len(rest)
            else term,
            *left,
        ]
    factors = parts_of(term, Kind.TERM)
    for at, factor in enumerate(factors[:-1]):
        if core(factor).kind == Kind.BIG and (count := _reach(ctx, factor, factors[at + 1 :], rest)):
            if core(factor).text == "int":
                *taken, last = rest[:count]
                inside, differential = calculus.without_differential(last)
                body = over(Kind.SUM, [joined(Kind.TERM, factors[at + 1 :]), *taken, inside])
                return [over(Kind.TERM, [*factors[: at + 1], body, *differential]), *rest[count:]]
            body = over(Kind.SUM, [joined(Kind.TERM, factors[at + 1 :]), *rest[:count]])
            return [over(Kind.TERM, [*factors[: at + 1], body]), *rest[count:]]
    return [term, *rest]


def _reach(ctx: Context, operator: Node, body: Sequence[Node], rest: Sequence[Node]) -> int:
    """How many of the following terms lie under the operator: those up to the last that needs its variable."""
    name = core(operator).text
    if name == "int":
        ends = [k for k, term in enumerate([joined(Kind.TERM, body), *rest]) if calculus.without_differential(term)[1]]
        return ends[0] if ends else 0
    lower = scripts(operator)[1]
    if name not in ("sum", "prod", *_TO_THE_END) or (lower is None and name in _TO_THE_END):
        return 0
    bound = bound_letters(ctx, operator, body)
    needing = [k + 1 for k, term in enumerate(rest) if any(_needs(ctx, term, each) for each in bound)]
    if name in ("argmin", "argmax") and not is_group(body[0], "{}"):
        return len(rest) if not any(core(each).text == name for term in rest for each in nodes(term)) else 0
    if not needing:
        return 0
    # A letter that is also free elsewhere may be that one, and not the operator's.
    closed = len(body) == 1 and body[0].kind == Kind.GROUP and body[0].text in ("()", "[]", "{}")
    outer = any(
        ctx.scope.knows(each) or each in ctx.bound or _is_free_elsewhere(ctx, each, operator, rest) for each in bound
    )
    reaches = name in _TO_THE_END and not closed
    if (
        outer
        and ctx.choose(
            "reach", operator, fair=not reaches or any(_is_free_elsewhere(ctx, each, operator, rest) for each in bound)
        )
        == reaches
    ):
        return 0
    return needing[-1]


def _needs(ctx: Context, node: Node, letter: str) -> bool:
    """Whether a letter is free in the node, be it through a definition."""
    if node.kind == Kind.TERM:
        for at, factor in enumerate(node.args):
            if (
                core(factor).kind == Kind.BIG
                and core(factor).text in ("sum", "prod", *_TO_THE_END)
                and letter in bound_letters(ctx, factor, node.args[at + 1 :])
            ):
                return any(_needs(ctx, each, letter) for each in node.args[:at])
    if node.kind == Kind.SUM:
        # The terms after an operator that binds the letter lie under it if they use it.
        for each in node.args:
            if _needs(ctx, each, letter) or letter in letters(each):
                return _needs(ctx, each, letter)
    if node.kind == Kind.NAME:
        return node.text == letter or any(letter in each.uses for each in ctx.scope.definitions.get(node.text, ()))
    return (node.kind in (Kind.SUB, Kind.SUP) and name_of(node) == letter) or any(
        _needs(ctx, arg, letter) for arg in node.args
    )


def _is_free_elsewhere(ctx: Context, letter: str, operator: Node, rest: Sequence[Node]) -> bool:
    if ctx.unfolding:
        return False
    start, end = operator.span.start, rest[-1].span.end

    def outside(node: Node) -> bool:
        if node.span.end <= start or node.span.start >= end:
            return _needs(ctx, node, letter)
        return not (start <= node.span.start and node.span.end <= end) and any(map(outside, node.args))

    return outside(ctx.root)


def term(ctx: Context, node: Node) -> Expr:
    factors = calculus.with_fractions(ctx, node.args)
    if DOTS in factors:
        return _dotted(ctx, factors)
    parts: list[Node] = []
    at = 0
    while at < len(factors):
        part, at = _factor(ctx, factors, at)
        parts.append(part)
    return ctx.read(parts[0]) if len(parts) == 1 else _product(ctx, parts)


def _dotted(ctx: Context, factors: Sequence[Node]) -> Expr:
    runs, _ = _split(factors)
    if len(runs) == 1:
        at = factors.index(DOTS)
        width = len(factors) - at - 1
        runs = [list(factors[max(k - width, 0) : k]) for k in range(at, 0, -max(width, 1))][::-1] + [
            [DOTS],
            list(factors[at + 1 :]),
        ]
    if not all(runs) or any(each.text == "/" for each in factors):
        raise unknown_notation()
    return algebra.multiply(folded(ctx, Binder.PRODUCT, [joined(Kind.TERM, run) for run in runs], ctx.value))


def _is_operator(node: Node) -> bool:
    return node.kind == Kind.SYMBOL and node.text not in ("∞", "…", "∅")


def _factor(ctx: Context, factors: Sequence[Node], at: int) -> tuple[Node, int]:
    """The factor that starts at `at`, with the operand that it takes, and where the next one starts."""
    head = factors[at]
    if at + 1 == len(factors) or _is_operator(head):
        return head, at + 1
    base, following = core(head), factors[at + 1]
    if head.kind == Kind.SUB and is_group(base, ".|") and calculus.is_bare_derivative(ctx, base.args[0]):
        return with_core(head, over(Kind.GROUP, [over(Kind.TERM, [base.args[0], *factors[at + 1 :]])], ".|")), len(
            factors
        )
    if base.kind == Kind.BIG or calculus.is_bare_derivative(ctx, head):
        return _operated(ctx, factors, at)
    if _is_operator(following):
        return head, at + 1
    brackets = core(following)
    if brackets.kind == Kind.GROUP and brackets.args and calls.is_call(ctx, head, brackets):
        return _called(ctx, head, following), at + 2
    if (
        base.kind == Kind.WORD
        or calls.is_prefix(head)
        or (calls.is_expectation(ctx, head) and brackets.text in (*"XYZ", "||", "‖‖"))
    ):
        end = _argument_end(ctx, factors, at)
        return over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 : end])]), end
    if head.kind == Kind.POSTFIX and head.text == "'" and _is_transposed(ctx, head):
        return Node(Kind.SUP, "", (head.args[0], Node(Kind.SYMBOL, "⊤", (), head.span)), head.span), at + 1
    return head, at + 1


def _called(ctx: Context, head: Node, following: Node) -> Node:
    """`f(x)^2` squares the value, but `log(x)^2` and `E(X − μ)^2` may square the argument."""
    brackets = core(following)
    if following.kind == Kind.SUP and following.args[0] is brackets and following.args[1].text not in ("⊤", "T"):
        inside = calls.is_expectation(ctx, head) and brackets.text == "()" and brackets.args[0].kind == Kind.SUM
        if (inside or (core(head).text in ("log", "det", "tr") and not ctx.typed)) and ctx.choose(
            "power", following
        ) != inside:
            return over(Kind.CALL, [head, following])
    if (
        following is not brackets
        and calls.is_prefix(head)
        and brackets.text == "()"
        and following.args[-1].text in ("⊤", "T")
    ):
        if ctx.choose("power", following, fair=False):
            return over(Kind.CALL, [head, following])
    return with_core(following, over(Kind.CALL, [head, brackets]))


def _is_transposed(ctx: Context, primed: Node) -> bool:
    """A prime before another factor transposes an undeclared letter: X'X."""
    name = name_of(primed.args[0])
    return (
        name is not None
        and not ctx.knows(name + "'")
        and not ctx.scope.knows(name)
        and stem(name) not in conventions.FUNCTIONS | {"u", "v"}
    )


def _argument_end(ctx: Context, factors: Sequence[Node], at: int) -> int:
    """`log 2x` takes the plain factors that follow, or only the first, or all."""
    if _is_operator(factors[at + 1]):
        raise unknown_notation(factors[at + 1].span)
    ends = [_factor(ctx, factors, at + 1)[1]]
    usual = ends[0]
    while ends[-1] < len(factors) and not _is_operator(following := factors[ends[-1]]):
        if core(following).text == core(factors[at]).text or (
            calls.is_prefix(following) and calls.is_prefix(factors[at])
        ):
            break
        plain = (
            usual == ends[-1] and core(following).kind in (Kind.NAME, Kind.NUMBER) and core(factors[at]).text != "sqrt"
        )
        ends.append(_factor(ctx, factors, ends[-1])[1])
        usual = ends[-1] if plain and ends[-1] == ends[-2] + 1 else usual
    options = [*dict.fromkeys([usual, ends[0], ends[-1] if core(factors[at]).text == "log" else usual])]
    if len(ends) == 1 and factors[usual : usual + 1] and factors[usual].text == "/":
        options.append(_factor(ctx, factors, usual + 1)[1])
    return options[ctx.choose("argument", factors[at], len(options))]


def _operated(ctx: Context, factors: Sequence[Node], at: int) -> tuple[Node, int]:
    head, following = factors[at], factors[at + 1]
    base, lower, _ = scripts(head)
    if _is_operator(following):
        if following.text != "*" or not ctx.typed or at + 2 == len(factors):
            raise unknown_notation(following.span)
        return _operated(ctx, [*factors[: at + 1], *factors[at + 2 :]], at)[0], len(factors)
    bracketed = core(following).kind == Kind.GROUP and core(following).text in ("()", "{}", "[]")
    spelled = (
        ctx.source[base.span.start : base.span.start + 1].isalpha()
        and base.span.start < base.span.end
        and not ctx.unfolding
    )
    if (
        lower is None
        and is_group(following, "()", "{}")
        and is_statement(items(following.args[0])[0])
        and at + 2 < len(factors)
    ):
        bounded = over(Kind.SUB, [head, following.args[0]])
        part, end = _operated(ctx, [*factors[:at], bounded, *factors[at + 2 :]], at)
        return part, end + 1
    if (
        lower is None
        and bracketed
        and (base.text in ("max", "min", "sup", "inf") or (base.text in ("sum", "prod") and spelled))
    ):
        return with_core(following, over(Kind.CALL, [head, core(following)])), at + 2
    if base.text == "int":
        end = calculus.integral_end(factors, at)
        if end == at + 3 < len(factors):
            raise unknown_notation(head.span)
    elif base.kind != Kind.BIG or base.text in ("∇", "∂"):
        return _differentiated(ctx, factors, at)
    else:
        end = _operand_end(ctx, factors, at)
    return over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 : end])]), end


def _operand_end(ctx: Context, factors: Sequence[Node], at: int) -> int:
    """An operator takes the rest of the term, up to another one that has no use for its variable."""
    name = core(factors[at]).text
    bound = bound_letters(ctx, factors[at], factors[at + 1 :])
    stops = [
        k
        for k in range(at + 2, len(factors))
        if _is_operator(factors[k]) or (core(factors[k]).kind == Kind.BIG and not _is_operator(factors[k - 1]))
    ]
    if name not in ("sum", "prod"):
        stops = [k for k in stops if core(factors[k + _is_operator(factors[k])]).text == name]
    for k in stops:
        if any(core(each).kind == Kind.BIG for each in factors[k - 1 : k]):
            continue
        if bound and not any(_needs(ctx, over(Kind.TERM, factors[k:]), each) for each in bound):
            if any(_needs(ctx, over(Kind.TERM, factors[at + 1 : k]), each) for each in bound) and not any(
                core(each).kind == Kind.BIG for each in factors[at + 1 : k]
            ):
                return (
                    len(factors)
                    if name == "prod" and _is_operator(factors[k]) and ctx.choose("operand", factors[at])
                    else k
                )
    return len(factors)


def _differentiated(ctx: Context, factors: Sequence[Node], at: int) -> tuple[Node, int]:
    """`∇f(x)^T d` differentiates f alone. `∇_x x^T A x` differentiates the whole product."""
    head, following = factors[at], factors[at + 1]
    first, end = _factor(ctx, factors, at + 1)
    if (
        core(first).kind == Kind.CALL
        and core(core(first).args[0]).kind == Kind.NAME
        and not calls.is_prefix(core(first).args[0])
    ):
        whole = first.kind == Kind.CALL or (
            first.kind == Kind.SUP and first.args[1].text not in ("⊤", "T") and first.args[1].kind != Kind.SIGNED
        )
        transposed = with_core(first, over(Kind.CALL, [head, core(first)]))
        alone = over(Kind.CALL, [head, first]) if whole else transposed
        explicit = head.kind == Kind.FRACTION or scripts(head)[1] is not None
        chained = any(
            each.text in ("·", "×", "'") or calculus.is_derivative(ctx, each) or core(each).text == "∇"
            for each in factors[end:]
        )
        if end == len(factors) or not explicit or chained or ctx.choose("operand", head) == whole:
            return alone, end
    elif calls.is_function(ctx, following) and end < len(factors):
        return with_core(following, over(Kind.CALL, [head, core(following)])), end
    elif end < len(factors) and any(each.text == ":" for each in nodes(following)) and is_group(factors[end], "()"):
        return over(Kind.CALL, [head, over(Kind.CALL, [following, factors[end]])]), end + 1
    elif end < len(factors):
        # A second operator, or a `·`, starts a new factor: the chain rule is written so.
        later = [
            k
            for k in range(end, len(factors))
            if factors[k].text in ("·", "×") or calculus.is_derivative(ctx, factors[k]) or core(factors[k]).text == "∇"
        ]
        stop = later[0] if later else len(factors)
        closed = following.kind == Kind.GROUP and following.text in ("()", "[]", "{}") and stop > end
        stop = end if closed and ctx.choose("operand", head) else stop
        return over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 : stop])]), stop
    return over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 :])]), len(factors)


def _split(parts: Sequence[Node]) -> tuple[list[list[Node]], list[Node]]:
    runs: list[list[Node]] = [[]]
    symbols = []
    for part in parts:
        if _is_operator(part):
            symbols.append(part)
            runs.append([])
        else:
            runs[-1].append(part)
    return runs, symbols


def _product(ctx: Context, parts: Sequence[Node]) -> Expr:
    """Factors side by side bind tighter than a written operator, but `a/bc` may be `(a/b)c`."""
    runs, symbols = _split(parts)
    if not all(runs):
        raise unknown_notation()
    factors = [operand(ctx, part) for part in runs[0]]
    for symbol, before, run in zip(symbols, runs, runs[1:], strict=False):
        values = [operand(ctx, part) for part in run]
        if symbol.text == "/":
            spaced = len(run) > 1 and run[0].kind == Kind.NUMBER and run[0].span.end < run[1].span.start
            cut = (
                1
                if len(run) > 1
                and ctx.choose("divisor", symbol, fair=not (spaced and ctx.typed)) == _is_tight(before, run)
                else len(run)
            )
            factors = [algebra.divide(_multiplied(ctx, factors), _multiplied(ctx, values[:cut])), *values[cut:]]
        else:
            factors = _combined(ctx, symbol, factors, values)
    return _multiplied(ctx, factors)


def _is_tight(before: Sequence[Node], divisor: Sequence[Node]) -> bool:
    numbers = before[-1].kind == divisor[0].kind == Kind.NUMBER
    return not numbers and divisor[0].span.end == divisor[1].span.start and core(divisor[1]).kind == Kind.NAME


def _multiplied(ctx: Context, factors: Sequence[Expr]) -> Expr:
    expect_matrices(ctx, factors)
    return algebra.multiply(factors)


def _combined(ctx: Context, symbol: Node, left: list[Expr], right: list[Expr]) -> list[Expr]:
    if symbol.text == "⊗" or (symbol.text == "×" and left[-1].sort == right[0].sort == Sort.SET):
        raise unknown_notation(symbol.span)
    if symbol.text == "⧵":
        return [apply(Op.INVERSE, _multiplied(ctx, left)), *right]
    if symbol.text == "@" or all(each.shape == SCALAR for each in left) or all(each.shape == SCALAR for each in right):
        if symbol.text == "∘" and any(
            getattr(each, "name", "") in conventions.FUNCTIONS or hasattr(each, "template") for each in left
        ):
            raise unknown_notation(symbol.span)
        return left + right
    first = _multiplied(ctx, left)
    if symbol.text in ("⊙", "∘"):
        second = _multiplied(ctx, right)
        return [first, second] if SCALAR in (first.shape, second.shape) else [apply(Op.HADAMARD, first, second)]
    if first.shape == SCALAR:
        return [first, *right]
    if (
        symbol.text in ("·", ".")
        and algebra.is_vector(first)
        and first.shape == (second := _multiplied(ctx, right)).shape
    ):
        entrywise = algebra.is_entrywise(first) and algebra.is_entrywise(second)
        return [
            apply(Op.HADAMARD, first, second)
            if ctx.choose("dot", symbol, fair=False) != entrywise
            else algebra.inner(first, second)
        ]
    if symbol.text == "*" and first.shape == (second := _multiplied(ctx, right)).shape:
        # NumPy and R multiply entry by entry; Matlab and handwriting do not.
        if (
            not algebra.is_square(first)
            or ("@" in ctx.source or "%*%" in ctx.source)
            and not ctx.choose("star", symbol)
        ):
            return [apply(Op.HADAMARD, first, second)]
    return left + right
