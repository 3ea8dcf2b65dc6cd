"""Expectations, probabilities, moments and conditional laws."""

from collections.abc import Sequence

from proofs.formula import (
    SCALAR,
    TRUE,
    Expr,
    Op,
    apply,
    conjunction,
    is_op,
    is_vector,
    length,
    meaning,
    minus,
    name_in,
    named,
    num,
    size,
    template_in,
    walk,
)
from proofs.notation import algebra
from proofs.notation.errors import law_at_a_point, undefined_function, unknown_notation, unreadable
from proofs.notation.meaning import conventions, statistics
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.definitions import bound_to, library
from proofs.notation.meaning.events import conditioned, event, is_event
from proofs.notation.meaning.laws import law
from proofs.notation.meaning.randomness import make_random, may_be_random
from proofs.notation.names import name_of, stem, without_font
from proofs.notation.syntax import Kind, Node, is_statement, items, letters, nodes, scripts

MOMENTS = {r"\mathbb{V}": "Var", "V": "Var", "Var": "Var", "Cov": "Cov", "Corr": "Corr", "sd": "sd"}


def _split(ctx: Context, content: Node) -> tuple[Node, list[Expr]]:
    """What stands before the bar, and what it is conditioned on."""
    _refuse_captured(ctx, content)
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
            [var for var in found if var.shape == SCALAR and ctx.is_open(var) and may_be_random(ctx, var)], random=True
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


def _refuse_captured(ctx: Context, content: Node) -> None:
    """After m(x) = E[Y | X = x], the X of m(X) is not averaged over. The Z of V(Z) = E[Z²] is."""
    if ctx.in_library or not ctx.bound:
        return
    written = letters(content)
    written = written.union(*(each.uses for name in written for each in ctx.scope.definitions.get(name, ())))
    for name in written & ctx.bound.keys():
        if stem(name) not in conventions.RANDOM and not name.startswith("\\hat"):
            _refuse_random(ctx.bound[name])


def _refuse_random(argument: Expr) -> None:
    if any(var.random for var in argument.free):
        raise unreadable(
            "a function that holds an expectation or a probability cannot be taken at a random point",
            "une fonction qui contient une espérance ou une probabilité ne peut pas être prise en un point aléatoire",
        )


def _is_indexed(content: Node, name: str) -> bool:
    return any(each.kind == Kind.SUB and each.args[0].text == name for each in nodes(content))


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
        if lower and not all(_is_own_parameter(ctx, ctx.spelled(name_of(each) or "")) for each in items(lower)):
            raise unreadable(
                "this subscript may name another law than the given one: name a random letter for each law",
                "cet indice peut désigner une autre loi que celle donnée : nommez une variable pour chaque loi",
                head.span,
            )
        return make_random(ctx, value)
    ctx.retype([var for var in value.free if stem(var.name) in names and may_be_random(ctx, var)], random=True)
    if {
        stem(var.name)
        for var in value.free
        if var.random or (stem(var.name) in conventions.RANDOM and ctx.is_open(var))
    } != names:
        raise undefined_function(head.span)
    return None


def _is_own_parameter(ctx: Context, name: str) -> bool:
    """Whether it is that of a given law, or a plain letter that no given law writes otherwise."""
    if name in ctx.bound and name_in(ctx.bound[name]) != name:
        return False
    laws = (node.args[1] for each in ctx.scope.hypotheses for node in walk(each) if is_op(node, Op.FOLLOWS))
    given = {var.name for each in laws for var in each.free if stem(var.name) == stem(name)}
    return name in given if given else without_font(name) == stem(name)


def expectation(ctx: Context, head: Node, content: Node) -> Expr:
    inside, given = _split(ctx, content)
    value = ctx.value(inside)
    _averaged(ctx, head, value)
    return apply(Op.EXPECT, value, *given)


def probability(ctx: Context, head: Node, content: Node) -> Expr:
    head, content = conditioned(ctx, head, content)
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
    if not given and name in ("Var", "Cov") and (found := _of_data(ctx, values)) is not None:
        return found
    if name in ("sd", "Corr"):
        statistics.refuse_data(ctx, values)
    for value in values:
        _averaged(ctx, head, value)
    outer, ctx.given = ctx.given, tuple(given)
    found = library(ctx, name, *values)
    ctx.given = outer
    return named(_conditioned(template_in(found), len(values), given), [*values, *given], found.children[-1])


def _of_data(ctx: Context, values: Sequence[Expr]) -> Expr | None:
    """Of a vector x that no given makes random, Var(x) may be the variance of its entries, over n or n − 1."""
    known = [ctx.scope.letters.get(name_in(each)) for each in values]
    if len(values) > 2 or not all(each and not each.var.random and each.var.name in ("x", "y") for each in known):
        return None
    if not all(map(is_vector, values)) or not (way := ctx.choose("variance of data", None, 3, remote=True)):
        return None
    first, last = (
        algebra.add([each, algebra.negated(library(ctx, "mean", each))], repeat=True)
        for each in (values[0], values[-1])
    )
    return apply(Op.DIV, algebra.inner(first, last), algebra.shifted(size(length(first)), 1 - way))


def _conditioned(template: str, count: int, given: Sequence[Expr]) -> str:
    slots = ", ".join(f"#{count + 1 + k}" for k in range(len(given)))
    return f"{template[:-1]} \\mid {slots})" if given else template


def conditional_law(ctx: Context, subject: Node, condition: Sequence[Node], node: Node) -> Expr:
    """`Y | X ∼ law` and `Y | X = x ∼ law`, for the two laws of regression."""
    value, given = ctx.value(subject), ctx.value(condition[0])
    for each in (value, given):
        make_random(ctx, each, surely=True)
    if [part.text for part in condition[1::2]] not in ([], ["="]):
        raise unknown_notation()
    for point in condition[2:]:
        if not _is_any_value(ctx, point, condition[0], node):
            raise law_at_a_point()
        ctx.general.add(ctx.spelled(name_of(point) or ""))
    with bound_to(ctx, condition[2:], [given][: len(condition) // 2]):
        found = law(ctx, node, value.shape)
    if is_op(found, Op.BERNOULLI):
        binary = apply(Op.IN, value, apply(Op.FINITE, num(0), num(1)))
        return conjunction([binary, apply(Op.EQ, apply(Op.EXPECT, value, given), found.children[0])])
    if not is_op(found, Op.NORMAL) or any(var.random for var in found.children[1].free):
        raise unknown_notation()
    return _regression(value, given, *found.children)


def _is_any_value(ctx: Context, point: Node, variate: Node, written_law: Node) -> bool:
    """Whether the x of `Y | X = x ∼ law` stands for every value of X, and not for one or a few."""
    name = ctx.spelled(name_of(point) or "")
    plain, letter = without_font(name), ctx.letters.get(name)
    if not name or ctx.scope.restricts(name) or (letter and letter.var.random):
        return False
    uses = list(nodes(written_law)).count(point)
    ranges = items(ctx.root.args[0]) if ctx.root.kind == Kind.QUANTIFIED and ctx.root.text == "∀" else ()
    uses += sum(each == point or [part.text for part in each.args] == [name, "∈", r"\mathbb{R}"] for each in ranges)
    if list(nodes(ctx.root)).count(point) > uses + 1:
        return False  # the same text may put a condition on it
    if plain == without_font(name_of(variate) or "").lower():
        return True
    is_variable = plain == stem(plain) and plain.islower() and plain not in ("e", r"\pi")
    return is_variable and (uses > 0 or plain in conventions.DUMMIES)


def _regression(value: Expr, given: Expr, mean: Expr, variance: Expr) -> Expr:
    noise = algebra.add([value, algebra.negated(mean)])
    centred = apply(Op.NORMAL, algebra.fitted(num(0), mean.shape), variance)
    return conjunction([apply(Op.FOLLOWS, noise, centred), apply(Op.INDEPENDENT, noise, given)])


def normal_pair(first: Expr, second: Expr, mean: Expr, covariance: Expr) -> Expr:
    """`(X, Y) ∼ N(m, Σ)`, as the law of X and the regression of Y on X."""
    m, n = (_written_entry(mean, k, 0) for k in (0, 1))
    a, b, c, d = (_written_entry(covariance, i, j) for i in (0, 1) for j in (0, 1))
    slope = b if a == num(1) or b == num(0) else apply(Op.DIV, b, a)
    degenerate = []
    if slope is not b and a.free:
        # A hypothesis is supposed to have a value, so a bare quotient would rule out a constant X.
        slope = apply(Op.CASES, apply(Op.NE, a, num(0)), slope, TRUE, num(0))
        degenerate = [apply(Op.IMPLIES, apply(Op.EQ, a, num(0)), apply(Op.EQ, b, num(0)))]
    line = apply(Op.ADD, n, apply(Op.MUL, slope, minus(first, m)))
    regression = _regression(second, first, line, minus(d, apply(Op.MUL, slope, b)))
    symmetry = [apply(Op.EQ, b, c)] * (b != c)
    return conjunction([*symmetry, *degenerate, apply(Op.FOLLOWS, first, apply(Op.NORMAL, m, a)), *regression.children])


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
    points = [ctx.value(each) for each in arguments]
    for each in points:
        _refuse_random(each)
    return library(ctx, f"{name} of a law", *points, subscripts=[value])
