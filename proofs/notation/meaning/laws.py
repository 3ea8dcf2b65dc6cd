"""The usual laws, by their names and their letters."""

from collections.abc import Sequence
from fractions import Fraction

from proofs.formula import (
    SCALAR,
    Expr,
    Num,
    Op,
    Shape,
    apply,
    identity,
    name_in,
    named,
    num,
)
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation
from proofs.notation.meaning import conventions, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.randomness import is_variate
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.names import stem, without_font
from proofs.notation.scope import Standing
from proofs.notation.syntax import (
    Kind,
    Node,
    all_items,
    core,
    is_group,
    is_statement,
    items,
    letters,
    nodes,
    over,
    parts_of,
    scripts,
)

_LAWS = {
    ("Normal", 2): Op.NORMAL, ("N", 2): Op.NORMAL, ("Bernoulli", 1): Op.BERNOULLI, ("B", 1): Op.BERNOULLI,
    ("Binomial", 2): Op.BINOMIAL, ("B", 2): Op.BINOMIAL, ("Poisson", 1): Op.POISSON, ("P", 1): Op.POISSON,
    ("Geometric", 1): Op.GEOMETRIC, ("G", 1): Op.GEOMETRIC, ("Exponential", 1): Op.EXPONENTIAL,
    ("E", 1): Op.EXPONENTIAL, ("exp", 1): Op.EXPONENTIAL, ("GammaLaw", 2): Op.GAMMA, (r"\Gamma", 2): Op.GAMMA,
    (r"\gamma", 2): Op.GAMMA, ("Beta", 2): Op.BETA, (r"\beta", 2): Op.BETA, ("Laplace", 2): Op.LAPLACE,
    ("Cauchy", 2): Op.CAUCHY, ("Student", 1): Op.STUDENT, ("t", 1): Op.STUDENT, ("T", 1): Op.STUDENT,
    ("LogNormal", 2): Op.LOG_NORMAL, ("Categorical", 1): Op.CATEGORICAL,
}  # fmt: skip
_NAMES = {name for name, _ in _LAWS} | {"U", "Uniform", "Rademacher", r"\chi"}
_CHANCES = ("p", "q", r"\pi", r"\theta")
_MEANS = (r"\theta", r"\beta", r"\mu", r"\tau", "s")  # letters that some authors keep for a scale, and not a rate


def law_or_value(ctx: Context, node: Node) -> Expr:
    """A whole formula. Alone, `B(n, p)` or `Exp(λ)` may be a law or a value: the key that it answers will tell."""
    head, *rest = parts_of(node, Kind.TERM)
    base = core(head)
    name = without_font(base.text)
    if name not in _NAMES or ctx.knows(base.text) or rest[1:] or not all(each.kind == Kind.GROUP for each in rest):
        return ctx.read(node)
    written = ctx.source[base.span.start : base.span.end]
    if name == "exp" and "E" not in written:
        return ctx.read(node)
    usual = _is_usually_a_law(base, head, rest)
    if (
        name in ("E", "P")
        and not usual
        and not (rest and is_group(rest[0], "()") and _is_parameter(ctx, rest[0].args[0]))
    ):
        return ctx.read(node)  # an expectation or a probability
    if not (rest or usual or (name == "t" and head.kind == Kind.SUB)):
        return ctx.read(node)
    # The name of a law has no other meaning, and its script letter hardly any.
    if ctx.choose("law", None, fair=not usual or name == base.text == "B") != usual:
        return law(ctx, node, SCALAR)
    return ctx.read(node)


def _is_parameter(ctx: Context, node: Node) -> bool:
    return not is_statement(node) and not any(stem(name).isupper() or is_variate(ctx, name) for name in letters(node))


def _is_usually_a_law(base: Node, head: Node, rest: Sequence[Node]) -> bool:
    arguments = items(rest[0].args[0]) if rest and rest[0].args else ()
    match base.text, len(arguments):
        case "B", 2:
            count, chance = arguments
            fraction = chance.kind in (Kind.FRACTION, Kind.TERM) or chance.text.startswith("0.")
            return (count.text in conventions.COUNTS or count.text.isdigit()) and (fraction or chance.text in _CHANCES)
        case "N" | "U", 2:
            return True
        case "\\chi", _:
            return head.kind == Kind.SUP and (bool(rest) or head.args[0].kind == Kind.SUB)
    if base.kind == Kind.WORD:
        return base.text != "exp"
    return bool(rest) and base.text.startswith("\\mathcal")


def law(ctx: Context, node: Node, shape: Shape) -> Expr:
    head, *rest = parts_of(node, Kind.TERM)
    base, lower, upper = scripts(head)
    name = without_font(base.text)
    if len(rest) > 1 or (rest and rest[0].kind not in (Kind.GROUP, Kind.SUP)):
        raise unknown_notation(node.span)
    if name in ("U", "Uniform") and (rest or lower):
        support = rest[0] if rest else lower or node
        while is_group(support, "()") and support.args[0].kind == Kind.GROUP:
            support = support.args[0]
        if is_group(support, "[]") and is_group(support.args[0], "[]"):
            support = over(Kind.GROUP, support.args[0].args, "⟦⟧")
        if is_group(support, "()") and len(items(support.args[0])) == 2:
            support = over(Kind.GROUP, support.args, "[]")
        if _may_be_ends(ctx, support) and ctx.choose("ends of a uniform law", None):
            support = over(Kind.GROUP, support.args, "⟦⟧")
        return apply(Op.UNIFORM, sets.of(ctx, support))
    if name == "Rademacher" and not rest:
        return apply(Op.UNIFORM, apply(Op.FINITE, apply(Op.NEG, num(1)), num(1)))
    arguments = all_items(rest[0].args[0]) if rest and is_group(rest[0], "()", "[]") else []
    if (
        name == r"\chi"
        and upper is not None
        and upper.text == "2"
        and len(degrees := [lower, *arguments] if lower else arguments) == 1
    ):
        count = ctx.likely_integer(degrees[0])
        return named(r"\chi^{2}(#1)", [count], apply(Op.GAMMA, apply(Op.DIV, count, num(2)), num(Fraction(1, 2))))
    if name in ("t", "T") and lower is not None and not rest:
        arguments, lower = [lower], None
    if name == "Cauchy" and head is base and not rest:
        return apply(Op.CAUCHY, num(0), num(1))
    op = Op.BETA if name == "B" and _are_shapes(ctx, arguments) else _LAWS.get((name, len(arguments)))
    if op is None or upper is not None or (lower is not None and (op != Op.NORMAL or not _is_order(lower))):
        raise unknown_notation(node.span)
    values = [
        _trials(ctx, each) if op == Op.BINOMIAL and not k else ctx.value(each) for k, each in enumerate(arguments)
    ]
    if op in (Op.NORMAL, Op.LOG_NORMAL) and values[1].shape == SCALAR and _is_deviation(ctx, arguments[1]):
        values[1] = apply(Op.POW, values[1], num(2))
    if op == Op.NORMAL:
        mean, variance = values
        if shape != SCALAR or mean.shape != SCALAR or stem(name_in(variance)) == r"\Sigma":
            expect_array(ctx, variance, matrix=True, standing=Standing.MENTIONED)
        if mean.shape != SCALAR and variance == num(1):
            variance = identity(mean.shape.rows)
        values = [algebra.fitted(mean, Shape(variance.shape.rows, 1)), variance]
    if op == Op.CATEGORICAL:
        expect_array(ctx, values[0])
    if op in (Op.GAMMA, Op.EXPONENTIAL) and _is_scale(ctx, op, arguments[-1]):
        values[-1] = apply(Op.DIV, num(1), values[-1])
    return apply(op, *values)


def _trials(ctx: Context, count: Node) -> Expr:
    """The p of B(10p, ½) may be a share: only 10p has to be an integer."""
    return ctx.integer(count, by_custom=letters(count).isdisjoint(conventions.SIZES))


def _may_be_ends(ctx: Context, support: Node) -> bool:
    """U{1, 6} is on two points, or on the integers from 1 to 6. U{−1, 1} is a random sign."""
    if not is_group(support, "{}") or len(ends := items(support.args[0])) != 2:
        return False
    if ends[0].kind == Kind.SIGNED and ends[0].args[0] == ends[1]:
        return False
    low, high = map(ctx.value, ends)
    if ends[0].text in ("0", "1") and ends[1].text in conventions.COUNTS:
        high = ctx.integer(ends[1])
    apart = not (isinstance(low, Num) and isinstance(high, Num)) or high.value > low.value + 1
    return apart and algebra.is_integer(low) and algebra.is_integer(high)


def _is_order(subscript: Node) -> bool:
    """The d of N_d. Any other subscript makes another law, such as a truncated one."""
    return subscript.kind in (Kind.NAME, Kind.NUMBER, Kind.SUM) and not subscript.text.startswith("\\math")


def _are_shapes(ctx: Context, arguments: Sequence[Node]) -> bool:
    """B(α, β) and B(2, 3) are beta laws: these are no count and no probability."""
    if len(arguments) != 2:
        return False
    first, second = arguments
    if second.kind == Kind.NUMBER:
        return Fraction(second.text) > 1
    count = ctx.value_of(first.text)
    return (first.text, second.text) in (("a", "b"), (r"\alpha", r"\beta")) and not (
        count and algebra.is_integer(count)
    )


def _is_deviation(ctx: Context, spread: Node) -> bool:
    """French schools and R write N(m, σ), and mean the standard deviation. A σ under a square is no such thing."""
    written = list(nodes(spread))
    squared = any(each.kind == Kind.SUP and each.args[1].text == "2" for each in written)
    return not squared and r"\sigma" in letters(spread) and ctx.choose("deviation in a law", None) == 1


def _is_scale(ctx: Context, op: Op, parameter: Node) -> bool:
    """The gamma and exponential laws are given by their rate, but some authors give its inverse."""
    if r"\lambda" in letters(parameter) or (op == Op.EXPONENTIAL and parameter.text not in _MEANS):
        return False
    return ctx.choose(("scale", op), None, remote=True) == 1
