"""The built-in functions. Those that a formula can define are in the library."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from proofs.formula import (
    SCALAR,
    TRUE,
    Binder,
    Expr,
    Op,
    Shape,
    Var,
    apply,
    bind,
    fresh,
    is_matrix,
    is_vector,
    length,
    num,
    size,
    zeros,
)
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation
from proofs.notation.meaning import conventions, counts, definitions, groups, norms, powers, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.syntax import (
    DOTS,
    HOLE,
    Kind,
    Node,
    call_of,
    core,
    is_group,
    items,
    letters,
    nodes,
    over,
    parts_of,
    rewritten,
    scripts,
)

_ENTRYWISE = {
    "log": Op.LOG, "exp": Op.EXP, "sqrt": Op.SQRT, "abs": Op.ABS, "sign": Op.SIGN, "sin": Op.SIN, "cos": Op.COS,
    "arctan": Op.ARCTAN, "erf": Op.ERF, "floor": Op.FLOOR, "factorial": Op.FACTORIAL,
}  # fmt: skip

_POWER_OF_A_BASE = re.compile(r"10+|0\.0*1|2|4|8|16|32|64|128|256|512|1024")

OF_MATRIX = {
    "tr": Op.TRACE, "det": Op.DET, "rank": Op.RANK, "inv": Op.INVERSE, "solve": Op.INVERSE, "transpose": Op.TRANSPOSE,
    "pinv": Op.PSEUDO_INVERSE, "eigvals": Op.EIGENVALUES, "svdvals": Op.SINGULAR_VALUES, "expm": Op.MATRIX_EXP,
    r"\lambda_{\mathrm{min}}": Op.EIG_MIN, r"\lambda_{\mathrm{max}}": Op.EIG_MAX,
    r"\sigma_{\mathrm{max}}": Op.SPECTRAL_NORM,
}  # fmt: skip


def _diag(ctx: Context, arguments: Sequence[Node]) -> Expr:
    from_r = ctx.typed and len(arguments) == 2 and isinstance(order := ctx.value(arguments[1]), Var) and order.integer
    if (
        from_r
        and (scale := ctx.value(arguments[0])).shape == SCALAR
        and not ctx.choose("diag", arguments[1], fair=False)
    ):
        return apply(Op.MUL, scale, apply(Op.IDENTITY, order))
    if arguments[1:] and DOTS not in arguments and any(map(is_matrix, blocks := [*map(ctx.value, arguments)])):
        rows = [
            [block if i == j else zeros(Shape(block.shape.rows, other.shape.cols)) for j, other in enumerate(blocks)]
            for i, block in enumerate(blocks)
        ]
        return apply(Op.ABOVE, *(apply(Op.BESIDE, *row) for row in rows))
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
    return apply(Op.DIAGONAL if is_matrix(value) else Op.DIAG, value)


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
    if is_vector(left) and left.shape.rows != 1:
        return (
            algebra.inner(left, right) if not is_matrix(right) else algebra.multiply([algebra.transposed(right), left])
        )
    return algebra.multiply([left, right])


def _array(ctx: Context, arguments: Sequence[Node]) -> Expr:
    flat = is_group(arguments[0], "[]") and not is_group(items(arguments[0].args[0])[0], "[]")
    return groups.sequence(ctx, arguments[0]) if flat else ctx.value(arguments[0])


def _norm(ctx: Context, arguments: Sequence[Node]) -> Expr:
    order = arguments[1] if arguments[1:] else None
    if order is not None:
        expect_array(ctx, value := ctx.value(arguments[0]))
        if value.shape == SCALAR:
            raise unknown_notation()  # the two may be the coordinates of a vector
    return norms.norm(ctx, arguments[0], order)


def _mean(ctx: Context, arguments: Sequence[Node]) -> Expr:
    free = [each for each in nodes(arguments[0]) if each.text in conventions.INDICES and each.text not in ctx.bound]
    value = definitions.gathered(ctx, free[:1], arguments[0])
    expect_array(ctx, value)
    if not is_vector(value):
        raise unknown_notation()
    return definitions.library(ctx, "mean", value)


def _overline(ctx: Context, arguments: Sequence[Node]) -> Expr:
    """A bar over `xy` or `x²` is the mean of x_i y_i or of x_i²."""
    index = Node(Kind.NAME, "i", (), arguments[0].span)
    vectors = {
        each
        for each in nodes(arguments[0])
        if each.kind == Kind.NAME and each != index and (each.text in "xyXY" or is_vector(ctx.value(each)))
    }
    indexed = index in nodes(arguments[0])
    return _mean(
        ctx,
        [
            arguments[0]
            if indexed
            else rewritten(arguments[0], {each: over(Kind.SUB, [each, index]) for each in vectors})
        ],
    )


def _length(ctx: Context, arguments: Sequence[Node]) -> Expr:
    """The number of entries of a vector, or inside the library, of vectors in a family."""
    expect_array(ctx, value := ctx.value(arguments[0]))
    if value.shape == SCALAR or (is_matrix(value) and not ctx.unfolding):
        raise unknown_notation()
    return size(value.shape.cols if is_matrix(value) else length(value))


# The functions whose meaning depends on sorts or on syntax, with their numbers of arguments. Others are library data.
SPECIAL: dict[str, tuple[Sequence[int], Callable[[Context, Sequence[Node]], Expr]]] = {
    "diag": (range(1, 100), _diag),
    "eye": ((1,), _filled(Op.IDENTITY)),
    "ones": ((1, 2), _filled(Op.ONES)),
    "zeros": ((1, 2), _filled(Op.ZEROS)),
    "dot": ((2,), _dot),
    "array": ((1,), _array),
    "norm": ((1, 2), _norm),
    "overline": ((1,), _overline),
    "mean": ((1,), _mean),
    "binom": ((2,), lambda ctx, args: counts.binomial(ctx, *args)),
    "maximum": ((2,), lambda ctx, args: powers.entrywise(ctx, Op.MAX, *args)),
    "minimum": ((2,), lambda ctx, args: powers.entrywise(ctx, Op.MIN, *args)),
    "pow": ((2,), lambda ctx, args: apply(Op.POW, *map(ctx.value, args))),
    "kron": ((2,), lambda ctx, args: apply(Op.KRONECKER, *map(ctx.value, args))),
    "erfinv": ((1,), lambda ctx, args: apply(Op.ERF_INVERSE, ctx.value(args[0]))),
    "len": ((1,), _length),
    "sort": ((1,), lambda ctx, args: apply(Op.SORTED, ctx.value(args[0]))),
    "sortdown": ((1,), lambda ctx, args: apply(Op.SORTED_DOWN, ctx.value(args[0]))),
    "sortabs": ((1,), lambda ctx, args: apply(Op.SORTED_ABS, ctx.value(args[0]))),
    "card": ((1,), lambda ctx, args: apply(Op.CARD, sets.of(ctx, args[0]))),
    "indicator": ((1,), lambda ctx, args: apply(Op.INDICATOR, ctx.truth(args[0]))),
    "where": ((3,), lambda ctx, args: groups.cases([ctx.truth(args[0]), TRUE], [*map(ctx.value, args[1:])])),
}


def built_in(ctx: Context, head: Node, arguments: Sequence[Node]) -> Expr:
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
            return proximal(ctx, base.text, lower, ctx.value(arguments[0]))
    if head is not base:
        raise unknown_notation(head.span)
    if base.text == "log" and len(arguments) == 1 and (radix := _radix(ctx, base)):
        return definitions.library(ctx, "log base", ctx.value(arguments[0]), subscripts=[num(radix)])
    if base.text in ("sin", "cos") and len(arguments) == 1 and _is_in_degrees(ctx):
        angle = apply(Op.DIV, apply(Op.MUL, apply(Op.PI), ctx.value(arguments[0])), num(180))
        return apply(_ENTRYWISE[base.text], angle)
    if base.text in _ENTRYWISE and len(arguments) == 1:
        return powers.entrywise(ctx, _ENTRYWISE[base.text], *arguments)
    numbers, build = SPECIAL.get(base.text, ((), _dot))
    if len(arguments) not in numbers:
        raise unknown_notation()
    return build(ctx, arguments)


def _radix(ctx: Context, word: Node) -> int | None:
    """Where numbers hint at it, "log" may be a calculator's, or count bits. None is the natural one."""
    source = ctx.unfolding[-1].source if ctx.unfolding else ctx.source
    if "og" not in source[slice(*word.span)]:
        return None
    claim = ctx.root
    while claim.kind == Kind.QUANTIFIED:
        claim = claim.args[1]
    sides = claim.args[::2] if claim.kind == Kind.CHAIN else ()
    terms = [term for side in sides for term in parts_of(side, Kind.SUM)]
    if terms and "ln" not in source and all(sum(each.text == "log" for each in nodes(term)) == 1 for term in terms):
        return None  # another base would only scale every term
    gives_a_value = all(each.text in ("=", "≈") for each in claim.args[1::2]) and "e" not in letters(claim)
    numbers = [side for side in sides if not letters(side) and side.text != "0"]
    is_worked_out = numbers and (gives_a_value or not letters(claim))
    if is_worked_out or any(_POWER_OF_A_BASE.fullmatch(each) for each in _numerals_under(ctx.root, ("log",))):
        return (None, 10, 2)[ctx.choose("radix", None, 3, remote=True)]
    return None


def _is_in_degrees(ctx: Context) -> bool:
    """An angle of ten or more, with no π in sight, may be."""
    angles = _numerals_under(ctx.root, ("sin", "cos", "tan", "cot", "sec", "csc"))
    if r"\pi" in letters(ctx.root) or all(len(each.partition(".")[0]) < 2 for each in angles):
        return False
    return bool(ctx.choose("degrees", None, remote=True))


def _numerals_under(root: Node, functions: Sequence[str]) -> list[str]:
    """Those in what directly follows one of these functions. An exponent is left out."""

    def numerals(node: Node) -> list[str]:
        parts = node.args[:1] if node.kind in (Kind.SUB, Kind.SUP) else node.args
        return [node.text] if node.kind == Kind.NUMBER else [text for part in parts for text in numerals(part)]

    pairs = (pair for each in nodes(root) for pair in pairwise(each.args))
    return [text for head, argument in pairs if core(head).text in functions for text in numerals(argument)]


def inverse_function(ctx: Context, function: Node, power: Node, arguments: Sequence[Node]) -> Expr:
    known = {
        "tan": "arctan",
        "tanh": "artanh",
        "sin": "arcsin",
        "cos": "arccos",
        "sigmoid": "logit",
        r"\sigma": "logit",
        r"\Phi": "probit",
        "sinh": "arsinh",
        "erf": "erfinv",
    }
    own = function.text in ctx.scope.definitions or ctx.is_described(function.text)
    if power.args[0].text != "1" or function.text not in known or own:
        raise unknown_notation()
    return ctx.read(over(Kind.CALL, [Node(Kind.WORD, known[function.text], (), function.span), *arguments[:1]]))


def _takes_arrays(ctx: Context, function: Node) -> bool:
    if found := definitions.find(ctx, function, 1):
        return bool(found[0].source) and not found[0].scalars
    known = ctx.letters.get(function.text)
    return known is not None and known.arguments not in (None, (SCALAR,))


def proximal(ctx: Context, name: str, lower: Node, point: Expr) -> Expr:
    """prox_{λf}(v) minimises λf(u) + ‖u − v‖²/2, and proj_C(v) minimises the distance on C."""
    if name == "prox" and any(_takes_arrays(ctx, each) for each in parts_of(lower, Kind.TERM)):
        expect_array(ctx, point)
    hole = Node(Kind.NAME, "#u", (), lower.span)
    var = fresh(ctx.new_variable("u", Var("u", shape=point.shape), captures=False), point)
    distance = definitions.library(ctx, "half squared distance", var, point).children[-1]
    if name == "proj":
        domain, objective = sets.of(ctx, lower), distance
    else:
        dotted = HOLE in nodes(lower)
        *scale, function = lower.args if lower.kind == Kind.TERM else items(lower)[::-1]
        if [each.text for each in scale[1:]] == ["/"] and scale[0].kind == Kind.NAME:  # g/L
            scale, function = [over(Kind.FRACTION, [Node(Kind.NUMBER, "1", (), lower.span), function])], scale[0]
        body = rewritten(lower, {HOLE: hole}) if dotted else over(Kind.TERM, [*scale, call_of(function, hole)])
        with ctx.binding({hole.text: var}):
            domain, objective = algebra.everything(var), apply(Op.ADD, ctx.value(body), distance)
    return apply(Op.THE, bind(Binder.ARGMIN, var, domain, objective))
