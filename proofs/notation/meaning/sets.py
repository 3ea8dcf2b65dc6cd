"""Sets of numbers, intervals, finite sets and set-builders."""

from collections.abc import Sequence
from dataclasses import replace

from proofs.formula import (
    INFINITY,
    SCALAR,
    Binder,
    Expr,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    cube,
    fresh,
    indices,
    is_binder,
    is_op,
    meaning,
    named,
    num,
    size,
    space,
)
from proofs.notation import algebra
from proofs.notation.algebra import interval
from proofs.notation.errors import unknown_notation
from proofs.notation.meaning import binders
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.definitions import library
from proofs.notation.meaning.ellipses import along, run_of
from proofs.notation.meaning.signs import values_of
from proofs.notation.names import name_of, without_font
from proofs.notation.syntax import DOTS, Kind, Node, bare, is_group, is_statement, items, joined, parts_of, scripts

_GROUPS = {"O": "orthogonal", "GL": "invertible"}
_SIGNS = {"+": "≥", "++": ">", "-": "≤", "--": "<", "+*": ">", "*+": ">", "-*": "<", "*": "≠"}


def numbers(ctx: Context, name: str, lower: Node | None, upper: Node | None) -> Expr:
    """ℝ, ℕ, ℤ and the symmetric matrices, with their signs and sizes."""
    marks = "".join(each.text for each in (lower, upper) if each is not None and each.kind == Kind.SYMBOL)
    sign = _SIGNS.get(marks, "")
    if lower is not None and lower.kind == Kind.CHAIN and lower.args[2].text == "0":
        sign = lower.args[1].text
    elif lower is not None and lower.text == "0" and name == r"\mathbb{N}":
        sign = "≥"
    elif (marks and not sign) or (lower is not None and lower.kind != Kind.SYMBOL):
        raise unknown_notation()
    exponent = upper if upper is not None and upper.kind != Kind.SYMBOL else None
    if name.rstrip("}").endswith("S") and exponent is not None and not sign and (whole := _one_more(exponent)):
        return _vectors(ctx, "unit vector", r"\mathbb{S}^{#1 - 1}", whole)
    if name.rstrip("}").endswith("S") and exponent is not None and sign in ("", "≥", ">"):
        return _symmetric(ctx, exponent, sign)
    # ℕ⁺ has no 0. Authors do not agree on ℤ⁺, and the French ℤ₊ has it.
    if marks == "+" and (name == r"\mathbb{N}" or (name == r"\mathbb{Z}" and ctx.choose("positive integers", None))):
        sign = ">"
    members = _SCALARS.get((name, sign))
    if members is None:
        raise unknown_notation()
    return members if exponent is None else raised(ctx, members, exponent)


_REALS = space(SCALAR)
_BELOW = apply(Op.NEG, INFINITY)
_NATURALS, _COUNTS = (apply(Op.RANGE, num(first), INFINITY) for first in (0, 1))
_SCALARS = {
    (r"\mathbb{R}", ""): _REALS,
    (r"\mathbb{R}", "≥"): interval(num(0), INFINITY),
    (r"\mathbb{R}", ">"): interval(num(0), INFINITY, closed_low=False),
    (r"\mathbb{R}", "≤"): interval(_BELOW, num(0)),
    (r"\mathbb{R}", "<"): interval(_BELOW, num(0), closed_high=False),
    (r"\mathbb{R}", "≠"): apply(Op.DIFFERENCE, _REALS, apply(Op.FINITE, num(0))),
    (r"\mathbb{Z}", ""): algebra.INTEGERS,
    (r"\mathbb{Z}", "≠"): apply(Op.DIFFERENCE, algebra.INTEGERS, apply(Op.FINITE, num(0))),
    **{(name, "≥"): _NATURALS for name in (r"\mathbb{Z}", r"\mathbb{N}")},
    **{(name, ">"): _COUNTS for name in (r"\mathbb{Z}", r"\mathbb{N}")},
    (r"\mathbb{N}", ""): _NATURALS,
    (r"\mathbb{N}", "≠"): _COUNTS,
}


def _one_more(exponent: Node) -> Node | None:
    """The n of n − 1, which as an exponent is the dimension of a sphere or a simplex in ℝⁿ."""
    match exponent:
        case Node(Kind.SUM, _, (whole, Node(Kind.SIGNED, "-", (Node(Kind.NUMBER, "1"),)))):
            return whole
    return None


def _vectors(ctx: Context, quality: str, template: str, count: Node) -> Expr:
    point = Var("u", shape=Shape(n := ctx.dimension(count), 1))
    condition = library(ctx, quality, point).children[-1]
    return named(template, [size(n)], bind(Binder.SET, point, space(point.shape), point, condition))


def cartesian(ctx: Context, factors: Sequence[Node]) -> Expr:
    """Of sets of numbers."""
    sides = [of(ctx, each) for each in factors]
    if any(side.shape != SCALAR for side in sides):
        raise unknown_notation()
    point = fresh(Var("z", shape=Shape(len(sides), 1)), *sides)
    inside = [apply(Op.IN, apply(Op.ENTRY, point, num(k + 1)), side) for k, side in enumerate(sides)]
    return bind(Binder.SET, point, space(point.shape), point, conjunction(inside))


def _symmetric(ctx: Context, exponent: Node, sign: str) -> Expr:
    n = ctx.dimension(exponent)
    matrix = Var("M", shape=Shape(n, n))
    zero = algebra.fitted(num(0), matrix.shape)
    condition = (
        apply(Op.SUCC if sign == ">" else Op.SUCCEQ, matrix, zero)
        if sign
        else apply(Op.EQ, matrix, algebra.transposed(matrix))
    )
    template = r"\mathbb{S}" + {"": "", "≥": "_{+}", ">": "_{++}"}[sign] + "^{#1}"
    return named(template, [size(n)], bind(Binder.SET, matrix, space(matrix.shape), matrix, condition))


def matrices(ctx: Context, sizes: Node) -> Expr:
    """The French M_{n,p}(ℝ) and M_n(ℝ)."""
    dims = [ctx.dimension(part) for item in items(sizes) for part in parts_of(item, Kind.TERM) if part.text != "×"]
    if len(dims) > 2:
        raise unknown_notation()
    return space(Shape(dims[0], dims[-1]))


def raised(ctx: Context, members: Expr, exponent: Node) -> Expr:
    """A complement, or the arrays with their entries in a set."""
    if exponent.text in ("c", "C") and not ctx.scope.knows(exponent.text):
        return (
            apply(Op.NOT, members)
            if members.sort == Sort.TRUTH
            else named("#1^{c}", [members], apply(Op.DIFFERENCE, _universe(ctx, members), members))
        )
    if members.sort != Sort.SET or members.shape != SCALAR:
        raise unknown_notation()
    parts = parts_of(bare(exponent), Kind.TERM)
    cut = next((k for k, part in enumerate(parts) if part.text in ("×", "*", "x") and 0 < k < len(parts) - 1), 0)
    axes = [joined(Kind.TERM, parts[:cut]), joined(Kind.TERM, parts[cut + 1 :])] if cut else list(items(bare(exponent)))
    if len(axes) > 2:
        raise unknown_notation()
    shape = Shape(*[*map(ctx.dimension, axes), 1][:2])
    if shape == SCALAR:
        return members
    return space(shape) if is_op(members, Op.REALS) else cube(members, shape)


def _universe(ctx: Context, members: Expr) -> Expr:
    found = meaning(members)
    if is_binder(found, Binder.SET) and found.var == found.body:
        return found.domain
    for fact in ctx.scope.facts:
        if (
            is_op(fact.statement, Op.SUBSET)
            and fact.statement.children[0] == members
            and algebra.holds_integers(members)
        ):
            return fact.statement.children[1]
    if algebra.holds_integers(members):
        raise unknown_notation()
    return space(members.shape)


def with_open_infinities(node: Node) -> Node:
    """`[0, +∞]` as those who write it loosely mean it."""
    if not is_group(node, "[]", "[)", "(]") or len(ends := items(node.args[0])) != 2:
        return node
    low, high = ("∞" in (end.text, *(each.text for each in end.args[:1] if end.kind == Kind.SIGNED)) for end in ends)
    return replace(node, text=("(" if low else node.text[0]) + (")" if high else node.text[1]))


def _is_range_of_a_number(ctx: Context, node: Node) -> bool:
    """Whether the text is a given `x ∈ node`. A capital may be a random time, which is often infinite."""
    match ctx.root:
        case Node(Kind.CHAIN, _, (Node(Kind.NAME, name), Node(_, "∈"), members)):
            return ctx.supposing and members is node and name.islower() and name != r"\tau"
    return False


def of(ctx: Context, node: Node) -> Expr:
    """A formula in a place that needs a set, where `(a, b)` is an interval and `[n]` is {1, …, n}."""
    node = with_open_infinities(node) if _is_range_of_a_number(ctx, node) else node
    if node.kind == Kind.GROUP and node.args and node.text[0] in "([]" and len(ends := items(node.args[0])) == 2:
        return interval(ctx.value(ends[0]), ctx.value(ends[1]), node.text[0] == "[", node.text[1] == "]")
    if is_group(node, "[]") and is_group(node.args[0], "[]") and len(ends := items(node.args[0].args[0])) == 2:
        return apply(Op.RANGE, *map(ctx.integer, ends))
    if is_group(node, "[]") and node.args[0].text == ":":
        return of(ctx, node.args[0])
    if is_group(node, "[]", "⟦⟧") and node.args[0].kind in (Kind.NAME, Kind.NUMBER):
        return indices(ctx.dimension(node.args[0]))
    if is_group(node, "()"):
        return of(ctx, node.args[0])
    if node.kind == Kind.INFIX and node.text == ":":
        return apply(Op.RANGE, *map(ctx.integer, node.args))
    if node.kind == Kind.SUP and node.args[0].kind == Kind.GROUP:
        return raised(ctx, of(ctx, node.args[0]), node.args[1])
    simplex = node.kind in (Kind.SUB, Kind.SUP) and node.args[0].text == r"\Delta"
    if simplex and not ctx.knows(r"\Delta") and not ctx.knows(name_of(node) or ""):
        return _vectors(ctx, "stochastic", r"\Delta_{#1}", _one_more(node.args[1]) or node.args[1])
    if (matrices_ := _classical(ctx, node)) is not None:
        return matrices_
    base = node.args[0] if node.kind == Kind.SUP else node
    if (
        base.kind == Kind.NAME
        and base.text in ("R", "N", "Z", r"\mathbf{R}", r"\mathbf{N}")
        and not _is_set(ctx, base.text)
    ):
        return numbers(ctx, rf"\mathbb{{{base.text.rstrip('}')[-1]}}}", None, node.args[1] if node.args else None)
    if (
        base.kind == Kind.NAME
        and node.args
        and base.text in ("S", r"\mathcal{S}", r"\mathbf{S}")
        and node.args[1].kind == Kind.NAME
        and node.args[1].text != "c"
    ):
        return numbers(ctx, base.text, None, node.args[1])
    found = ctx.read(node)
    if found.sort != Sort.SET:
        raise unknown_notation(node.span)
    return found


def _classical(ctx: Context, node: Node) -> Expr | None:
    """O(n), and the French O_n(ℝ), GL_n(ℝ) and S_n^+(ℝ)."""
    *heads, brackets = parts_of(node, Kind.TERM)
    if not heads or not is_group(brackets, "()"):
        return None
    base, lower, upper = scripts(heads[-1])
    name = "".join(without_font(each.text) for each in (*heads[:-1], base)).removeprefix("\\mathrm{").rstrip("}")
    order = brackets.args[0] if lower is None else lower if brackets.args[0].text == r"\mathbb{R}" else None
    if order is None or ctx.knows(name):
        return None
    if name == "S" and lower is not None and (upper is None or upper.text in ("+", "++")):
        return _symmetric(ctx, order, _SIGNS[upper.text] if upper else "")
    if name not in _GROUPS or upper is not None:
        return None
    matrix = Var("M", shape=Shape(n := ctx.dimension(order), n))
    members = bind(Binder.SET, matrix, space(matrix.shape), matrix, library(ctx, _GROUPS[name], matrix).children[-1])
    return named(rf"\mathrm{{{name}}}_{{#1}}(\mathbb{{R}})", [size(n)], members)


def _is_set(ctx: Context, name: str) -> bool:
    return name in ctx.scope.definitions or (name in ctx.letters and ctx.letters[name].var.sort == Sort.SET)


def braces(ctx: Context, content: Node) -> Expr:
    if content.kind == Kind.INFIX and content.text in (":", "|"):
        return _builder(ctx, content.args[0], items(content.args[1]))
    parts = items(content)
    if any(map(is_statement, parts)):
        return _builder(ctx, parts[0], parts[1:]) if parts[1:] else ctx.truth(content)
    if DOTS not in parts:
        return apply(Op.FINITE, *(ctx.value(each) for part in parts for each in values_of(ctx, part)[::-1]))
    if parts[-1] == DOTS and [part.text for part in parts[:-1]] in (
        ["0", "1"],
        ["0", "1", "2"],
        ["1", "2"],
        ["1", "2", "3"],
    ):
        return apply(Op.RANGE, ctx.value(parts[0]), INFINITY)
    run = run_of(parts)
    index, domain, term = along(ctx, run, ctx.value, interval=True)
    if run.before or run.after:
        raise unknown_notation()
    return domain if term == index else bind(Binder.SET, index, domain, term)


def _builder(ctx: Context, head: Node, conditions: Sequence[Node]) -> Expr:
    """`{x ∈ S : …}`, `{x : …}` or `{f(z) : z ∈ S, …}`."""
    if head.kind == Kind.CHAIN:
        head, conditions = head.args[0], [head, *conditions]
    found = binders.conditions(conditions)
    bound = [head] if head.kind == Kind.NAME else [each.args[0] for each in found if binders.is_membership(each)]
    if not bound:
        bound = binders.subjects(ctx, found, [head])[:1]
    binders.refuse_strays(ctx, bound, found, [head])
    with binders.variables(ctx, bound, found, [head]) as variables:
        value = ctx.value(head)
    if len(variables.bound) == 1:
        return variables.bind(Binder.SET, value)
    member = ctx.new_variable("u", Var("u", shape=value.shape), captures=False)
    return bind(
        Binder.SET,
        member,
        space(member.shape),
        member,
        variables.bind(Binder.EXISTS, conjunction([apply(Op.EQ, member, value)])),
    )
