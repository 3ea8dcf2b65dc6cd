"""Expectations, probabilities and laws, and which letters are random."""

from collections.abc import Sequence
from fractions import Fraction

from proofs.formula import (
    SCALAR,
    Expr,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    conjunction,
    identity,
    is_matrix,
    is_op,
    meaning,
    minus,
    name_in,
    named,
    num,
    template_in,
)
from proofs.notation import algebra
from proofs.notation.errors import undefined_function, unknown_notation, unreadable
from proofs.notation.meaning import conventions, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.definitions import bound_to, library
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.names import name_of, stem, without_font
from proofs.notation.scope import Standing
from proofs.notation.syntax import Kind, Node, is_group, is_statement, items, letters, nodes, over, parts_of, scripts

MOMENTS = {r"\mathbb{V}": "Var", "V": "Var", "Var": "Var", "Cov": "Cov", "Corr": "Corr", "sd": "sd"}
_LAWS = {
    ("Normal", 2): Op.NORMAL, ("N", 2): Op.NORMAL, ("Bernoulli", 1): Op.BERNOULLI, ("B", 1): Op.BERNOULLI,
    ("Binomial", 2): Op.BINOMIAL, ("B", 2): Op.BINOMIAL, ("Poisson", 1): Op.POISSON, ("P", 1): Op.POISSON,
    ("Geometric", 1): Op.GEOMETRIC, ("G", 1): Op.GEOMETRIC, ("Exponential", 1): Op.EXPONENTIAL,
    ("E", 1): Op.EXPONENTIAL, ("exp", 1): Op.EXPONENTIAL, ("GammaLaw", 2): Op.GAMMA, (r"\Gamma", 2): Op.GAMMA,
    (r"\gamma", 2): Op.GAMMA, ("Beta", 2): Op.BETA, (r"\beta", 2): Op.BETA, ("Laplace", 2): Op.LAPLACE,
    ("Cauchy", 2): Op.CAUCHY, ("Student", 1): Op.STUDENT, ("t", 1): Op.STUDENT, ("T", 1): Op.STUDENT,
    ("LogNormal", 2): Op.LOG_NORMAL, ("Categorical", 1): Op.CATEGORICAL,
}  # fmt: skip


def make_random(ctx: Context, value: Expr, surely: bool = False) -> None:
    """Mark the letters that are random by convention. `surely`: something in the value has to be."""
    found = sorted((var for var in value.free if _may_be_random(ctx, var)), key=lambda var: var.name)
    usual = [var for var in found if stem(var.name) in conventions.RANDOM and _is_variate(ctx, var)]
    usual += [var for var in found if var.name.startswith("\\hat") and ctx.is_open(var)]
    if not usual and not any(var.random for var in value.free):
        observed = [var for name in conventions.OBSERVED for var in found if stem(var.name) == name]
        undeclared = [var for var in observed if ctx.is_open(var)]
        others = [var for var in found if stem(var.name) not in conventions.CONSTANTS]
        # Only a lone letter is taken for a constant: E[c] = c, but E[s²] and Var(a + b) are about random letters.
        constant = isinstance(value, Var) and stem(value.name) in conventions.CONSTANTS
        loose = [
            var for var in found if surely or (ctx.is_open(var) and var.name not in ctx.scope.letters and not constant)
        ]
        usual = undeclared or observed[:1] or others or loose
    ctx.retype(usual, random=True)


def _may_be_random(ctx: Context, var: Var) -> bool:
    letter = ctx.letters.get(var.name)
    if letter is None or letter.var != var or var.random or var in ctx.limits or var.name in ctx.scope.constants:
        return False
    size = any(var in each.var.shape for each in ctx.letters.values())
    return not var.integer or (letter.declared and stem(var.name).isupper() and not size)


def _is_variate(ctx: Context, var: Var) -> bool:
    """A matrix is a fixed design, unless it gathers a family of vectors."""
    return (not is_matrix(var) or ctx.letters[var.name].family) and (ctx.is_open(var) or stem(var.name) not in "NRT")


def _split(ctx: Context, content: Node) -> tuple[Node, list[Expr]]:
    """What stands before the bar, and what it is conditioned on."""
    # Outside a regression, where it is the design matrix, X is a random number or vector.
    if {stem(name) for name in letters(ctx.root)}.isdisjoint(conventions.REGRESSION):
        found = [
            ctx.letters[name].var if name in ctx.letters else ctx.introduce(name)
            for name in "XYZ"
            if name in letters(content)
            and name not in ctx.bound
            and name not in ctx.scope.definitions
            and ctx.spelled(name) == name
            and not _is_indexed(content, name)
        ]
        ctx.retype(
            [var for var in found if var.shape == SCALAR and ctx.is_open(var) and _may_be_random(ctx, var)], random=True
        )
    if content.kind != Kind.INFIX or content.text != "|":
        return content, list(ctx.given)
    condition = content.args[1]
    if any(map(is_statement, items(condition))) or is_event(ctx, condition):
        return content.args[0], [event(ctx, condition)]
    values = [ctx.value(each) for each in items(condition)]
    for value in values:
        make_random(ctx, value, surely=True)
    return content.args[0], values


def _is_indexed(content: Node, name: str) -> bool:
    return any(each.kind == Kind.SUB and each.args[0].text == name for each in nodes(content))


def is_event(ctx: Context, node: Node) -> bool:
    if node.kind == Kind.INFIX or node.kind == Kind.SUP:
        return is_event(ctx, node.args[0])
    plain = node.text.removeprefix("\\bar{").removesuffix("}")
    if node.kind == Kind.NAME and plain in ctx.letters and ctx.letters[plain].var.sort == Sort.TRUTH:
        return True
    return node.kind == Kind.NAME and plain in tuple("ABCDEFH") and not ctx.scope.knows(plain)


def event(ctx: Context, node: Node) -> Expr:
    """A statement about random values, or letters that name events, with ∩, ∪ and complements."""
    if is_group(node, "()", "{}", "[]"):
        return event(ctx, node.args[0])
    if node.kind == Kind.INFIX and (node.text in "∩∪∖" or (node.text in ("and", "or") and is_event(ctx, node))):
        left, right = (event(ctx, each) for each in node.args)
        return apply(
            Op.OR if node.text in ("∪", "or") else Op.AND, left, apply(Op.NOT, right) if node.text == "∖" else right
        )
    if node.kind == Kind.LIST and all(is_event(ctx, each) for each in node.args):
        return conjunction([event(ctx, each) for each in node.args])
    if node.kind == Kind.SUP and node.args[1].text in ("c", "C"):
        return apply(Op.NOT, event(ctx, node.args[0]))
    if node.kind == Kind.NAME and node.text.startswith("\\bar{") and not ctx.knows(node.text):
        return apply(Op.NOT, event(ctx, Node(Kind.NAME, node.text[5:-1], (), node.span)))
    if node.kind == Kind.CALL and node.args[0].text == "overline":
        return apply(Op.NOT, event(ctx, node.args[1]))
    if node.kind == Kind.LIST and not any(map(is_statement, node.args)):
        raise undefined_function(node.span)
    found = ctx.read(node)
    if (
        isinstance(found, Var)
        and found.sort == Sort.VALUE
        and ctx.is_open(found)
        and stem(found.name).isupper()
        and not found.random
    ):
        ctx.retype([found], sort=Sort.TRUTH, random=True)
    if found.sort != Sort.TRUTH:
        raise undefined_function(node.span)
    for part in found.children if is_op(found, Op.AND, Op.OR) else [found]:
        make_random(ctx, part)
    return found


def _averaged(ctx: Context, head: Node, value: Expr) -> None:
    """A subscript on E names the law's parameter, or else it must name all that is random."""
    if any(f"{letter}_{{{var.name}}}" in ctx.scope.definitions for var in value.free for letter in "fpF"):
        raise unreadable(
            "a law that is given by a formula is not read here: write the integral or the sum",
            "une loi donnée par une formule n'est pas lue ici : écrivez l'intégrale ou la somme",
        )
    _, lower, upper = scripts(head)
    if upper is not None or (lower is not None and not all(map(name_of, items(lower)))):
        raise unknown_notation(head.span)
    names = {stem(ctx.spelled(name_of(each) or "")) for each in items(lower)} if lower else set()
    if names <= conventions.PARAMETERS:
        return make_random(ctx, value)
    ctx.retype([var for var in value.free if stem(var.name) in names and _may_be_random(ctx, var)], random=True)
    if {
        stem(var.name)
        for var in value.free
        if var.random or (stem(var.name) in conventions.RANDOM and ctx.is_open(var))
    } != names:
        raise undefined_function(head.span)
    return None


def expectation(ctx: Context, head: Node, content: Node) -> Expr:
    inside, given = _split(ctx, content)
    value = ctx.value(inside)
    _averaged(ctx, head, value)
    return apply(Op.EXPECT, value, *given)


def probability(ctx: Context, head: Node, content: Node) -> Expr:
    inside, given = _split(ctx, content)
    happens = event(ctx, inside)
    _averaged(ctx, head, happens)
    return named(
        _conditioned(r"\mathbb{P}(#1)", 1, given),
        [happens, *given],
        apply(Op.EXPECT, apply(Op.INDICATOR, happens), *given),
    )


def moment(ctx: Context, head: Node, name: str, content: Node) -> Expr:
    inside, given = _split(ctx, content)
    values = [ctx.value(each) for each in items(inside)]
    if (
        ctx.typed
        and ctx.source[head.span.start : head.span.end].islower()
        and not ctx.unfolding
        and any(each.shape != SCALAR and not any(var.random for var in each.free) for each in values)
    ):
        raise unreadable("this may divide by n or by n − 1", "ceci peut diviser par n ou par n − 1")
    for value in values:
        _averaged(ctx, head, value)
    outer, ctx.given = ctx.given, tuple(given)
    found = library(ctx, name, *values)
    ctx.given = outer
    return named(_conditioned(template_in(found), len(values), given), [*values, *given], found.children[-1])


def _conditioned(template: str, count: int, given: Sequence[Expr]) -> str:
    slots = ", ".join(f"#{count + 1 + k}" for k in range(len(given)))
    return f"{template[:-1]} \\mid {slots})" if given else template


def law(ctx: Context, node: Node, shape: Shape) -> Expr:
    head, *rest = parts_of(node, Kind.TERM)
    base, lower, upper = scripts(head)
    name = without_font(base.text)
    if len(rest) > 1 or (rest and rest[0].kind not in (Kind.GROUP, Kind.SUP)):
        raise unknown_notation(node.span)
    if name in ("U", "Uniform") and (rest or lower):
        support = rest[0] if rest else lower or node
        if is_group(support, "()") and len(items(support.args[0])) == 2:
            support = over(Kind.GROUP, support.args, "[]")
        return apply(Op.UNIFORM, sets.of(ctx, support))
    if name == "Rademacher" and not rest:
        return apply(Op.UNIFORM, apply(Op.FINITE, apply(Op.NEG, num(1)), num(1)))
    arguments = items(rest[0].args[0]) if rest and is_group(rest[0], "()", "[]") else ()
    if (
        name == r"\chi"
        and upper is not None
        and upper.text == "2"
        and len(degrees := [lower] if lower else arguments) == 1
    ):
        count = ctx.integer(degrees[0])
        return named(r"\chi^{2}(#1)", [count], apply(Op.GAMMA, apply(Op.DIV, count, num(2)), num(Fraction(1, 2))))
    if name in ("t", "T") and lower is not None and not rest:
        arguments, lower = (lower,), None
    if name == "Cauchy" and head is base and not rest:
        return apply(Op.CAUCHY, num(0), num(1))
    op = _LAWS.get((name, len(arguments)))
    if op is None or upper is not None or (lower is not None and op != Op.NORMAL):
        raise unknown_notation(node.span)
    values = [ctx.integer(each) if op == Op.BINOMIAL and not k else ctx.value(each) for k, each in enumerate(arguments)]
    if op == Op.NORMAL:
        mean, variance = values
        if shape != SCALAR or mean.shape != SCALAR or stem(name_in(variance)) == r"\Sigma":
            expect_array(ctx, variance, matrix=True, standing=Standing.MENTIONED)
        if mean.shape != SCALAR and variance == num(1):
            variance = identity(mean.shape.rows)
        values = [algebra.fitted(mean, Shape(variance.shape.rows, 1)), variance]
    if op == Op.CATEGORICAL:
        expect_array(ctx, values[0])
    if op == Op.GAMMA and ctx.choose("scale", None):
        values[1] = apply(Op.DIV, num(1), values[1])
    return apply(op, *values)


def conditional_law(ctx: Context, subject: Node, condition: Sequence[Node], node: Node) -> Expr:
    """`Y | X ∼ law` and `Y | X = x ∼ law`, for the two laws of regression."""
    value, given = ctx.value(subject), ctx.value(condition[0])
    for each in (value, given):
        make_random(ctx, each, surely=True)
    if [part.text for part in condition[1::2]] not in ([], ["="]):
        raise unknown_notation()
    with bound_to(ctx, condition[2:], [given][: len(condition) // 2]):
        found = law(ctx, node, value.shape)
    if is_op(found, Op.BERNOULLI):
        binary = apply(Op.IN, value, apply(Op.FINITE, num(0), num(1)))
        return conjunction([binary, apply(Op.EQ, apply(Op.EXPECT, value, given), found.children[0])])
    if not is_op(found, Op.NORMAL) or any(var.random for var in found.children[1].free):
        raise unknown_notation()
    return _regression(value, given, *found.children)


def _regression(value: Expr, given: Expr, mean: Expr, variance: Expr) -> Expr:
    noise = algebra.add([value, algebra.negated(mean)])
    centred = apply(Op.NORMAL, algebra.fitted(num(0), mean.shape), variance)
    return conjunction([apply(Op.FOLLOWS, noise, centred), apply(Op.INDEPENDENT, noise, given)])


def normal_pair(first: Expr, second: Expr, mean: Expr, covariance: Expr) -> Expr:
    """`(X, Y) ∼ N(m, Σ)`, as the law of X and the regression of Y on X."""
    m, n = (_written_entry(mean, k, 0) for k in (0, 1))
    a, b, c, d = (_written_entry(covariance, i, j) for i in (0, 1) for j in (0, 1))
    slope = b if a == num(1) else apply(Op.DIV, b, a)
    line = apply(Op.ADD, n, apply(Op.MUL, slope, minus(first, m)))
    regression = _regression(second, first, line, minus(d, apply(Op.MUL, slope, b)))
    symmetry = [apply(Op.EQ, b, c)] * (b != c)
    return conjunction([*symmetry, apply(Op.FOLLOWS, first, apply(Op.NORMAL, m, a)), *regression.children])


def _written_entry(array: Expr, i: int, j: int) -> Expr:
    """Of a 2×1 or a 2×2 array."""
    whole = meaning(array)
    if is_op(whole, Op.ZEROS, Op.IDENTITY):
        return num(int(i == j and is_op(whole, Op.IDENTITY)))
    row = whole.children[i] if is_op(whole, Op.ABOVE) else whole
    if row.shape == SCALAR or (row is not whole and is_op(row, Op.BESIDE)):
        return row if row.shape == SCALAR else row.children[j]
    return apply(Op.ENTRY, array, num(i + 1), *[num(j + 1)] * (array.shape.cols != 1))


def of_law(ctx: Context, name: str, subject: Node, arguments: Sequence[Node]) -> Expr:
    """F_X and M_X. Other functions of a law, such as a density, are not arbitrary, and cannot be written here."""
    make_random(ctx, value := ctx.value(subject), surely=True)
    return library(ctx, f"{name} of a law", *map(ctx.value, arguments), subscripts=[value])
