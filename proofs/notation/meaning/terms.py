"""Which of the factors in a term are the operand of a function or of an operator."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from proofs.budget import spend
from proofs.formula import SCALAR, Expr
from proofs.notation import algebra
from proofs.notation.errors import undefined_function, unknown_notation
from proofs.notation.meaning import analysis, arguments, callees, conventions, derivatives, sums
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.groups import operand
from proofs.notation.meaning.operators import bound_letters
from proofs.notation.meaning.products import dotted_product, is_operator, product
from proofs.notation.names import name_of, stem
from proofs.notation.syntax import (
    DOTS,
    HOLE,
    Kind,
    Node,
    call_of,
    core,
    is_group,
    is_statement,
    is_transposing,
    items,
    joined,
    letters,
    nodes,
    over,
    parts_of,
    scripts,
    with_core,
)

_DELTA = Node(Kind.NAME, r"\Delta")


def fraction(ctx: Context, node: Node) -> Expr:
    if derivatives.is_derivative(ctx, node):
        return derivatives.derivative(ctx, node, None)
    return algebra.divide(operand(ctx, node.args[0]), operand(ctx, node.args[1]))


def summed(ctx: Context, node: Node) -> Expr:
    """In `d/dx x² + 3x` the derivative takes one term, but the author may have left out the brackets."""
    first, *rest = node.args
    head, *body = derivatives.with_fractions(ctx, parts_of(first, Kind.TERM))
    operator = derivatives.is_bare_derivative(ctx, head) or (core(head).text in ("∇", "∂") and head.kind != Kind.BIG)
    if operator and body and not (len(body) == 1 and is_group(body[0], "()", "[]", "{}")):
        inside = over(Kind.SUM, [joined(Kind.TERM, body), *rest])
        others = any(each.text in ("∇", "∂", "d", "'") for each in nodes(inside))
        if not others and ctx.choose("reach of a derivative", node, remote=True):
            return ctx.read(over(Kind.CALL, [head, over(Kind.GROUP, [inside], "()")]))
    return sums.summed(ctx, node)


def term(ctx: Context, node: Node) -> Expr:
    factors = derivatives.with_fractions(ctx, _with_increments(ctx, _with_indices(ctx, node.args)))
    if is_operator(factors[-1]):
        raise unknown_notation(factors[-1].span)
    if DOTS in factors:
        return dotted_product(ctx, factors)
    parts: list[Node] = []
    at = 0
    while at < len(factors):
        part, at = _factor(ctx, factors, at)
        parts.append(part)
    return ctx.read(parts[0]) if len(parts) == 1 else product(ctx, parts)


def _with_indices(ctx: Context, factors: Sequence[Node]) -> list[Node]:
    """Typed text may drop the underscore of x_j, where x is known to be an array and j to be no real number."""
    found: list[Node] = []
    for node in factors:
        base = found[-1] if found else node
        letter, *power = node.args if node.kind == Kind.SUP else (node,)
        glued = ctx.typed and base.kind == letter.kind == Kind.NAME and base.span.end == node.span.start
        array, index = ctx.scope.letters.get(base.text), ctx.scope.letters.get(letter.text)
        if glued and letter.text in "ijk" and array and array.var.shape != SCALAR and (not index or index.var.integer):
            entry = over(Kind.SUB, [base, letter])
            found[-1] = over(Kind.SUP, [entry, *power]) if power else entry
        else:
            found.append(node)
    return found


def _factor(ctx: Context, factors: Sequence[Node], at: int) -> tuple[Node, int]:
    """The factor that starts at `at`, with the operand that it takes, and where the next one starts."""
    spend(10)
    head = factors[at]
    if at + 1 == len(factors) or is_operator(head):
        return head, at + 1
    base, following = core(head), factors[at + 1]
    if head.kind == Kind.SUB and is_group(base, ".|") and derivatives.is_bare_derivative(ctx, base.args[0]):
        evaluated = over(Kind.GROUP, [over(Kind.TERM, [base.args[0], *factors[at + 1 :]])], ".|")
        return with_core(head, evaluated), len(factors)
    if base.kind == Kind.BIG or derivatives.is_bare_derivative(ctx, head):
        return _operated(ctx, factors, at)
    if head.text == r"\Delta" and not ctx.knows(head.text) and callees.is_function(ctx, following):
        return _laplacian(ctx, factors, at)
    if base.text == r"\Delta" and not ctx.knows(base.text) and _is_increment(factors[at:]):
        raise undefined_function(head.span)
    if longer := _longer_exponent(ctx, head, factors[at + 1 :]):
        return longer[0], at + 1 + longer[1]
    if is_operator(following):
        return head, at + 1
    brackets = core(following)

    def step(start: int) -> int:
        return _factor(ctx, factors, start)[1]

    if brackets.kind == Kind.GROUP and brackets.args and callees.is_call(ctx, head, brackets):
        # E(X − a)₊ is the mean of the positive part.
        if callees.is_expectation(ctx, head) and following.kind == Kind.SUB and following.args[1].text in ("+", "-"):
            return call_of(head, following), at + 2
        if (end := arguments.end_after_brackets(ctx, factors, at, step)) == at + 2:
            return _called(ctx, head, following), end
        return call_of(head, joined(Kind.TERM, factors[at + 1 : end])), end
    if (
        base.kind == Kind.WORD
        or callees.is_prefix(head)
        or (callees.is_expectation(ctx, head) and brackets.text in (*"XYZ", "||", "‖‖"))
    ):
        end = arguments.end_without_brackets(ctx, factors, at, step)
        return over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 : end])]), end
    if _is_unknown_operator(ctx, head):
        raise undefined_function(head.span)
    if head.kind == Kind.POSTFIX and head.text == "'" and _is_transposed(ctx, head):
        return Node(Kind.SUP, "", (head.args[0], Node(Kind.SYMBOL, "⊤", (), head.span)), head.span), at + 1
    return head, at + 1


def _is_unknown_operator(ctx: Context, head: Node) -> bool:
    """A word that nothing declares, set before a factor, as in `conv S`. An acronym is a number."""
    word = core(head).text
    if word == "d" and not ctx.unfolding and not ctx.scope.knows(word):  # an upright d is a differential
        return ctx.source.startswith("\\", core(head).span.start) or _relates_differentials(ctx)
    is_word = word.startswith("\\mathrm{") and not word.removeprefix("\\mathrm").isupper()
    return is_word and not any(ctx.scope.knows(each) or each in ctx.bound for each in (word, name_of(head) or ""))


def _relates_differentials(ctx: Context) -> bool:
    """`dy = 2x dx` and `d(uv) = u dv + v du`, where no a, b or c makes d one more coefficient."""
    if ctx.root.kind != Kind.CHAIN or not letters(ctx.root).isdisjoint("abc"):
        return False
    first, *rest = parts_of(ctx.root.args[0], Kind.TERM)
    pairs = (pair for each in nodes(ctx.root.args[-1]) if each.kind == Kind.TERM for pair in pairwise(each.args))
    return (
        first.text == "d"
        and len(rest) == 1
        and any(a.text == "d" and b.text in conventions.VARIABLES for a, b in pairs)
    )


def _with_increments(ctx: Context, factors: Sequence[Node]) -> Sequence[Node]:
    """Δx is one letter, where Δ is written before letters alone."""
    if _DELTA not in factors or ctx.scope.knows(_DELTA.text) or _DELTA.text in ctx.bound:
        return factors

    def is_increment(sign: Node, letter: Node) -> bool:
        name = core(letter)
        return (
            sign == _DELTA
            and name.kind == Kind.NAME
            and not callees.is_bare_function(ctx, name)
            and name.text not in ctx.bound
            and name.text not in ctx.scope.definitions
        )

    written = list(nodes(ctx.written))
    pairs = (pair for each in written if each.kind == Kind.TERM for pair in pairwise(each.args))
    if sum(is_increment(*pair) for pair in pairs) < written.count(_DELTA):
        return factors
    found: list[Node] = []
    for node in factors:
        if found and is_increment(found[-1], node):
            name = core(node)
            whole = replace(name, text=f"{_DELTA.text} {name.text}", span=over(Kind.TERM, [found[-1], name]).span)
            found[-1] = with_core(node, whole)
        else:
            found.append(node)
    return found


def _laplacian(ctx: Context, factors: Sequence[Node], at: int) -> tuple[Node, int]:
    """Δf is the trace of the Hessian. In one variable it may as well be an increment."""
    value, end = _factor(ctx, factors, at + 1)
    trace, hessian = (Node(Kind.WORD, word, (), factors[at].span) for word in ("tr", "Hess"))
    matrix = over(Kind.CALL, [hessian, value])
    if ctx.value(matrix).shape == SCALAR:
        raise undefined_function(factors[at].span)
    return call_of(trace, matrix), end


def _longer_exponent(ctx: Context, head: Node, rest: Sequence[Node]) -> tuple[Node, int] | None:
    """Typed without brackets, `XT`, `e^2t` and `x^1/2` may hold more in the exponent than they seem to."""
    if not ctx.typed or ctx.unfolding or head.span.end != rest[0].span.start:
        return None
    if rest[0].text == "T" and not ctx.knows("T") and head.kind == Kind.NAME and ctx.value(head).shape != SCALAR:
        return over(Kind.SUP, [head, rest[0]]), 1
    if head.kind != Kind.SUP or ctx.source[head.span.end - 1] in ")}" or not ctx.source[head.span.end - 1].isascii():
        return None
    base, exponent = head.args
    half = rest[0].text == "/" and core(exponent.args[0] if exponent.kind == Kind.SIGNED else exponent).text == "1"
    if half and rest[1].kind == Kind.NUMBER and ctx.choose("exponent", head) == (exponent.kind == Kind.SIGNED):
        return over(Kind.SUP, [base, over(Kind.TERM, [exponent, *rest[:2]])]), 2
    if (
        base.text == "e"
        and core(rest[0]).kind == Kind.NAME
        and core(rest[0]).text != "e"
        and not ctx.choose("exponent", head)
    ):
        return over(Kind.SUP, [base, over(Kind.TERM, [exponent, rest[0]])]), 1
    return None


def _called(ctx: Context, head: Node, following: Node) -> Node:
    """`f(x)^2` squares the value, but `log(x)^2` and `E(X − μ)^2` may square the argument."""
    brackets = core(following)
    if following.kind == Kind.SUP and following.args[0] is brackets and not is_transposing(following.args[1]):
        inside = callees.is_expectation(ctx, head) and brackets.text == "()" and brackets.args[0].kind == Kind.SUM
        if (inside or (core(head).text in ("log", "det", "tr") and not ctx.typed)) and ctx.choose(
            "power", over(Kind.CALL, [head, following]), remote=True
        ) != inside:
            return over(Kind.CALL, [head, following])
    if (
        following is not brackets
        and callees.is_prefix(head)
        and brackets.text == "()"
        and is_transposing(following.args[-1])
        and ctx.choose("power", following, fair=False)
    ):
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


def _is_increment(factors: Sequence[Node]) -> bool:
    """Δ(uv) and Δ²y take differences. In AΔ(B ∪ C), the sign stands between two sets."""
    head, following = factors[:2]
    if head.kind == Kind.SUP:
        return not is_operator(following)
    return head.kind == Kind.NAME and is_group(following, "()") and not any(map(str.isupper, letters(following)))


def _operated(ctx: Context, factors: Sequence[Node], at: int) -> tuple[Node, int]:
    head, following = factors[at], factors[at + 1]
    base, lower, _ = scripts(head)
    if is_operator(following):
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
        if _is_power_inside(ctx, head, following):
            return over(Kind.CALL, [head, following]), at + 2
        return with_core(following, over(Kind.CALL, [head, core(following)])), at + 2
    if base.text == "int":
        end = analysis.integral_end(factors, at)
        if end == at + 3 < len(factors):
            raise unknown_notation(head.span)
    elif base.kind != Kind.BIG or base.text in ("∇", "∂"):
        return _differentiated(ctx, factors, at)
    else:
        end = _operand_end(ctx, factors, at)
    return over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 : end])]), end


def _is_power_inside(ctx: Context, head: Node, following: Node) -> bool:
    """`sum(x_i - m)^2` is Σ(x_i − m)² written by hand, and `sum(x)^2` is code."""
    if head.text != "sum" or following.kind != Kind.SUP or is_transposing(following.args[1]):
        return False
    content = core(following).args[0]
    if letters(content).isdisjoint(conventions.INDICES) or content.kind == Kind.LIST:
        return False
    return ctx.choose("power of a sum", following, remote=content.kind == Kind.SUM) != (content.kind == Kind.SUM)


def _operand_end(ctx: Context, factors: Sequence[Node], at: int) -> int:
    """An operator takes the rest of the term, up to another one that has no use for its variable."""
    name = core(factors[at]).text
    bound = bound_letters(ctx, factors[at], factors[at + 1 :])

    def uses(part: Sequence[Node]) -> bool:
        return any(sums.needs(ctx, over(Kind.TERM, part), each) for each in bound)

    for k in range(at + 2, len(factors)):
        if core(factors[k - 1]).kind == Kind.BIG:
            break
        if _may_end_before(ctx, name, bound, factors[k:]) and uses(factors[at + 1 : k]) and not uses(factors[k:]):
            whole = name == "prod" and is_operator(factors[k]) and _has_other_operand(ctx, factors[at:])
            return len(factors) if whole else k
    # A last factor that has no use for the variable may have been meant outside.
    for k in range(at + 2, len(factors)) if name != "sum" else ():
        if not is_operator(factors[k - 1]) and uses(factors[at + 1 : k]) and not uses(factors[k:]):
            return k if _has_other_operand(ctx, factors[at:]) else len(factors)
    return len(factors)


def _has_other_operand(ctx: Context, factors: Sequence[Node], remote: bool = True) -> bool:
    return bool(ctx.choose("operand", joined(Kind.TERM, factors), remote=remote))


def _may_end_before(ctx: Context, name: str, bound: Sequence[str], rest: Sequence[Node]) -> bool:
    """A constant factor may as well stay under a sum, but under a product or a maximum it changes the value."""
    written = is_operator(rest[0])
    following, *operand = rest[written:] or rest
    if name == "sum":
        again = core(following).text == "sum" and not set(bound).isdisjoint(bound_letters(ctx, following, operand))
        return again or rest[0].text == "/"
    return (written and name == "prod") or (core(following).kind == Kind.BIG and following.kind != Kind.BIG)


def _differentiated(ctx: Context, factors: Sequence[Node], at: int) -> tuple[Node, int]:
    """`∇f(x)^T d` differentiates f alone. `∇_x x^T A x` differentiates the whole product."""
    head, following = factors[at], factors[at + 1]
    first, end = _factor(ctx, factors, at + 1)
    if end < len(factors) and HOLE in nodes(following) and is_group(factors[end], "()"):
        return over(Kind.CALL, [head, over(Kind.CALL, [following, factors[end]])]), end + 1
    if end < len(factors) and core(first).kind != Kind.CALL and callees.is_function(ctx, following):
        return over(Kind.CALL, [head, following]), end
    # Another derivative starts a new factor: the chain rule is written so.
    stop = next(
        (k - is_operator(factors[k - 1]) for k in range(end, len(factors)) if _is_derivative(ctx, factors[k])),
        len(factors),
    )
    explicit = head.kind == Kind.FRACTION or scripts(head)[1] is not None
    if stop < len(factors) and (explicit or first.kind == Kind.NAME):
        firm = is_group(following, "()", "[]", "{}") or _is_next_link(head, factors[stop:])
        if ctx.choose("derivative of a derivative", joined(Kind.TERM, factors[at:]), remote=firm):
            return over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 :])]), len(factors)
    product = over(Kind.CALL, [head, joined(Kind.TERM, factors[at + 1 : stop])]), stop
    call = core(first).args[0] if core(first).kind == Kind.CALL else None
    if call is None or core(call).kind != Kind.NAME or callees.is_prefix(call):
        closed = stop > end and (is_group(following, "()", "[]", "{}") or factors[end].text in ("·", "×"))
        # The product rule is written `d/dx(u) v`, but brackets side by side are one product.
        firm = not closed or following.kind != Kind.GROUP or core(factors[end]).kind == Kind.GROUP or not explicit
        short = closed and _has_other_operand(ctx, factors[at:stop], firm or factors[end].text == "/")
        return (over(Kind.CALL, [head, first]), end) if short else product
    # A power is differentiated with the call. A transpose, an index, or an inverse after ∇ is of the derivative.
    inside = first.kind == Kind.CALL or (
        first.kind == Kind.SUP
        and not is_transposing(first.args[1])
        and (first.args[1].kind != Kind.SIGNED or head.kind == Kind.FRACTION)
    )
    alone = over(Kind.CALL, [head, first]) if inside else with_core(first, over(Kind.CALL, [head, core(first)]))
    return product if stop > end and explicit and _has_other_operand(ctx, factors[at:stop]) != inside else (alone, end)


def _is_next_link(head: Node, rest: Sequence[Node]) -> bool:
    """Whether a written operator, or a derivative in another variable, sets the rest apart."""
    if rest[0].kind == head.kind == Kind.FRACTION:
        return letters(rest[0].args[1]) != letters(head.args[1])
    return is_operator(rest[0]) or core(rest[0]).text == "∇"


def _is_derivative(ctx: Context, factor: Node) -> bool:
    primed = factor.text == "'" and callees.is_bare_function(ctx, core(factor))
    return primed or core(factor).text == "∇" or derivatives.is_derivative(ctx, factor)
