"""Functions that a text uses without defining them. The name counts only with arguments of the usual shapes."""

from collections.abc import Callable, Sequence
from functools import partial

from proofs.formula import (
    SCALAR,
    Binder,
    Expr,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    bind,
    fresh,
    indices,
    is_matrix,
    is_square,
    is_vector,
    length,
    minus,
    name_in,
    named,
    num,
    size,
    space,
    template_in,
)
from proofs.notation import algebra
from proofs.notation.errors import UnreadableError, undefined_function
from proofs.notation.meaning import definitions, derivatives, groups, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.entries import entry_at
from proofs.notation.meaning.functions import proximal
from proofs.notation.names import name_of, squared_name
from proofs.notation.scope import PLAIN
from proofs.notation.syntax import Kind, Node, call_of, is_group, items, over, parts_of, scripts

Test = Callable[[Expr], bool]


def _upright(words: str) -> list[str]:
    return [rf"\mathrm{{{word}}}" for word in words.split()]


KERNELS, IMAGES = _upright("ker Ker null Null"), _upright("Im im range Range col Col ran")
HULLS = _upright("conv Conv co")
PREFIXES = (*KERNELS[:2], *IMAGES[:2], *_upright("dim vec"))  # these need no brackets


def _row(name: str) -> Callable[..., Expr]:
    return lambda ctx, *values: definitions.library(ctx, name, *values)


def _information(name: str, ctx: Context, *laws: Expr) -> Expr:
    """An entropy or a divergence is in nats, or else in bits. It is meant for probabilities alone."""
    stated = {name for fact in ctx.scope.facts for name in fact.uses}
    loose = (each.name for each in laws if isinstance(each, Var) and each.name in ctx.letters)
    ctx.presumed += [each for each in loose if each not in stated]
    value = definitions.library(ctx, name, *laws)
    return apply(Op.DIV, value, apply(Op.LOG, num(2))) if ctx.choose("bits", None, remote=True) else value


def _operator(op: Op, ctx: Context, value: Expr) -> Expr:
    return apply(op, value)


def _least_singular_value(ctx: Context, matrix: Expr) -> Expr:
    """A wide matrix has as many singular values as rows for some authors, and as columns for others."""
    by_columns = is_square(matrix) or not ctx.choose("singular values", None)
    return definitions.library(ctx, "least stretch" if by_columns else "least singular value", matrix)


def _source(matrix: Expr) -> Var:
    return fresh(Var("z", shape=Shape(matrix.shape.cols, 1)), matrix)


def _kernel(ctx: Context, matrix: Expr) -> Expr:
    image = apply(Op.MUL, matrix, z := _source(matrix))
    vanishes = apply(Op.EQ, image, algebra.fitted(num(0), image.shape))
    return named(r"\ker(#1)", [matrix], bind(Binder.SET, z, space(z.shape), z, vanishes))


def _image(ctx: Context, matrix: Expr) -> Expr:
    z = _source(matrix)
    return named(r"\operatorname{Im}(#1)", [matrix], bind(Binder.SET, z, space(z.shape), apply(Op.MUL, matrix, z)))


def _support(ctx: Context, vector: Expr) -> Expr:
    j = algebra.new_index(vector, name="j")
    active = apply(Op.NE, algebra.entry(vector, j), num(0))
    return named(r"\operatorname{supp}(#1)", [vector], bind(Binder.SET, j, indices(length(vector)), j, active))


def _is_scalar(value: Expr) -> bool:
    return value.shape == SCALAR


def _is_distribution(value: Expr) -> bool:
    return is_vector(value) and (name_in(value) or template_in(value)) in ("p", "q", r"\pi")


_ROWS: list[tuple[list[str], list[Test], Callable[..., Expr]]] = [
    ([r"\kappa", r"\kappa_{2}", *_upright("cond")], [is_matrix], _row("condition number")),
    ([r"\rho"], [is_square], partial(_operator, Op.SPECTRAL_RADIUS)),
    ([r"\sigma_{\mathrm{min}}"], [is_matrix], _least_singular_value),
    (_upright("vec Vec"), [lambda value: value.shape != SCALAR], partial(_operator, Op.VEC)),
    (KERNELS, [is_matrix], _kernel),
    (IMAGES, [is_matrix], _image),
    (_upright("supp Supp"), [is_vector], _support),
    (_upright("median med Med médiane méd"), [is_vector], _row("median")),
    ([*_upright("KL"), r"D_{\mathrm{KL}}"], [is_vector, is_vector], partial(_information, "divergence")),
    (["H"], [_is_distribution], partial(_information, "entropy")),
    (["B"], [_is_scalar, _is_scalar], _row("beta function")),
    ([r"\mathcal{N}"], [_is_scalar] * 3, _row("normal density")),
    ([r"\zeta"], [lambda value: _is_scalar(value) and not value.free], _row("zeta")),
    (_upright("GELU gelu"), [_is_scalar], _row("GELU")),
    (_upright("erfc"), [_is_scalar], _row("erfc")),
]
_USUAL = {name: (tests, build) for names, tests, build in _ROWS for name in names}


def _is_function(ctx: Context, node: Node) -> bool:
    known = ctx.letters.get(node.text)
    return bool(definitions.find(ctx, node, None) or (known and known.arguments))


def _is_set(ctx: Context, node: Node) -> bool:
    if node.kind != Kind.NAME:
        return is_group(node, "[]") and len(items(node.args[0])) == 2
    plain = any(each.form == PLAIN for each in ctx.definitions(node.text)) or ctx.value_of(node.text) is not None
    return plain and node.text[0].isupper() and ctx.read(node).sort == Sort.SET


def is_derived(ctx: Context, head: Node) -> bool:
    """Whether the head is made from a known function or set: J_f, H_f, f*, Π_C, N_C, d_C."""
    if head.kind not in (Kind.SUB, Kind.SUP) or ctx.knows(name_of(head) or "") or definitions.find(ctx, head, None):
        return False
    base, script = head.args
    if head.kind == Kind.SUP:
        return script.text == "*" and _is_function(ctx, base)
    if base.text in ("J", "H"):
        return _is_function(ctx, script)
    return base.text in _OF_SETS and not ctx.knows(base.text) and _is_set(ctx, script)


def _derived(ctx: Context, head: Node, arguments: Sequence[Node]) -> Expr:
    base, script = head.args
    if base.text in ("J", "H") and head.kind == Kind.SUB:
        return _derivative(ctx, base, script, arguments)
    if len(arguments) != 1:
        raise undefined_function(head.span)
    point = ctx.value(arguments[0])
    return _conjugate(ctx, base, point) if head.kind == Kind.SUP else _OF_SETS[base.text](ctx, script, point)


def _conjugate(ctx: Context, function: Node, slope: Expr) -> Expr:
    """Fenchel's. Of a function that is only named, the star may as well mark the true or the best one."""
    if not definitions.find(ctx, function, 1):
        raise undefined_function(function.span)
    hole, z = Node(Kind.NAME, "#z", (), function.span), _point_like(ctx, "z", slope)
    with ctx.binding({hole.text: z}):
        gain = minus(algebra.inner(slope, z), ctx.value(call_of(function, hole)))
    return bind(Binder.SUPREMUM, z, space(z.shape), gain)


def _point_like(ctx: Context, name: str, *others: Expr) -> Var:
    return fresh(ctx.new_variable(name, Var(name, shape=others[0].shape), captures=False), *others)


def _projection(ctx: Context, region: Node, point: Expr) -> Expr:
    return proximal(ctx, "proj", region, point)


def _distance(ctx: Context, region: Node, point: Expr) -> Expr:
    members = sets.of(ctx, region)
    z = _point_like(ctx, "z", point, members)
    return bind(Binder.INFIMUM, z, members, algebra.distance(point, z))


def _segment(ctx: Context, start: Expr, end: Expr) -> Expr:
    t = _point_like(ctx, "t", num(0), start, end)
    start, end = algebra.fitted(start, end.shape), algebra.fitted(end, start.shape)
    return bind(
        Binder.SET, t, algebra.interval(num(0), num(1)), apply(Op.ADD, start, apply(Op.MUL, t, minus(end, start)))
    )


def _normal_cone(ctx: Context, region: Node, point: Expr) -> Expr:
    members = sets.of(ctx, region)
    z, g = (_point_like(ctx, name, point, members) for name in "zg")
    obtuse = bind(Binder.FORALL, z, members, apply(Op.LE, algebra.inner(g, minus(z, point)), num(0)))
    return bind(Binder.SET, g, space(g.shape), g, apply(Op.AND, apply(Op.IN, point, members), obtuse))


_OF_SETS = {
    **dict.fromkeys((r"\Pi", r"\pi", "P", r"\mathcal{P}"), _projection),
    **dict.fromkeys(("d", *_upright("dist")), _distance),
    **dict.fromkeys(("N", r"\mathcal{N}"), _normal_cone),
}


def usual(ctx: Context, head: Node, name: str, arguments: Sequence[Node], listed: bool = False) -> Expr | None:
    """The value of the call, if custom gives it one. `listed` arguments stand between braces."""
    if is_derived(ctx, head):
        return _derived(ctx, head, arguments)
    if name in ("d", *_upright("dist")) and len(arguments) == 2 and not ctx.knows(name) and _is_set(ctx, arguments[1]):
        return _distance(ctx, arguments[1], ctx.value(arguments[0]))
    if name in HULLS and len(arguments) == 2 and not ctx.knows(name) and listed:
        return _segment(ctx, *map(ctx.value, arguments))
    if name == r"\mathcal{N}" and not (
        arguments[2:] and (arguments[2].kind == Kind.NUMBER or squared_name(arguments[2]))
    ):
        return None  # any other variance may be a matrix that nothing declares
    base, lower, upper = scripts(head)
    ranked = base.text in (r"\lambda", r"\sigma") and lower is not None and upper is None and len(arguments) == 1
    if ctx.knows(name) or not (ranked or name in _USUAL or name == r"\mathrm{dim}"):
        return None
    if name == r"\mathrm{dim}":
        return _dimension(ctx, arguments[0])
    try:
        values = [ctx.value(each) for each in arguments]
    except UnreadableError:
        return None
    if name not in _USUAL:
        return _ranked(ctx, base.text, lower, values[0]) if lower and is_matrix(values[0]) else None
    tests, build = _USUAL[name]
    if tests == [is_vector] and values[1:] and all(map(_is_scalar, values)):
        values = [groups.sequence(ctx, over(Kind.GROUP, [over(Kind.LIST, arguments, ",")], "()"))]
    fits = len(tests) == len(values) and all(test(value) for test, value in zip(tests, values, strict=True))
    return build(ctx, *values) if fits else None


def _derivative(ctx: Context, letter: Node, function: Node, arguments: Sequence[Node]) -> Expr:
    found = derivatives.of_function(ctx, function, arguments, 1 + (letter.text == "H"), Binder.DERIVATIVE)
    is_row = letter.text == "J" and ctx.value(call_of(function, *arguments)).shape == SCALAR
    return algebra.transposed(found) if is_row else found


def _ranked(ctx: Context, letter: str, place: Node, matrix: Expr) -> Expr | None:
    """λ_k(A) and σ_k(A). Singular values decrease, but authors sort eigenvalues either way."""
    if place.text.startswith("\\mathrm") or place.kind in (Kind.WORD, Kind.BIG, Kind.SYMBOL):
        return None
    spectrum = apply(Op.EIGENVALUES if letter == r"\lambda" else Op.SINGULAR_VALUES, matrix)
    if letter == r"\lambda" and ctx.choose("eigenvalues", None, remote=True):
        spectrum = apply(Op.SORTED, spectrum)
    rank = ctx.integer(place)
    return named(letter + "_{#1}(#2)", [rank, matrix], entry_at(ctx, spectrum, rank))


def _dimension(ctx: Context, subspace: Node) -> Expr | None:
    name = parts_of(subspace.args[0] if subspace.kind == Kind.CALL else subspace, Kind.TERM)[0].text
    if name not in (*KERNELS, *IMAGES):
        return None
    found = ctx.read(subspace)
    if not found.children or not is_matrix(matrix := found.children[0]):
        return None
    rank = apply(Op.RANK, matrix)
    return named(r"\dim(#1)", [found], rank if name in IMAGES else minus(size(matrix.shape.cols), rank))
