"""Letters that a given makes random without saying so, as d − X = 1 does d."""

from collections.abc import Iterator
from dataclasses import replace

from proofs.budget import spend
from proofs.formula import Expr, Op, Var, is_matrix, is_op, meaning, operands, unsigned, walk
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context, Revision
from proofs.notation.meaning.randomness import may_be_random
from proofs.notation.names import FAMILY, name_of, stem
from proofs.notation.syntax import Kind, core

_TOPIC = "random through a given"


def settle_implicit(ctx: Context) -> None:
    """They are random, and remotely constant. A proof for a random letter covers a constant one too.

    A document goes on to treat its random letters as data, and solves equations in them.
    """
    if ctx.scope.opaque or not any(letter.var.random for letter in ctx.letters.values()):
        return
    random = {name for name, letter in ctx.letters.items() if letter.var.random or _is_usually_random(ctx, letter.var)}
    parts = (part for fact in ctx.scope.facts for part in fact.parts)
    names = {*_noises(ctx, random), *(name for part in parts for name in _implied(part, random))}
    found = {name: each for name, each in ctx.letters.items() if name in names and _may_vary(ctx, each.var)}
    key = (_TOPIC, None)
    # Once the letters are random none is found, and the choice must still be met.
    if (found or key in ctx.guess.choices) and not ctx.choose(_TOPIC, None, remote=True) and found:
        revised = {name: replace(each, var=replace(each.var, random=True)) for name, each in found.items()}
        raise Revision(ctx.guess.with_letters(revised).with_choice(key, 0))


def _may_vary(ctx: Context, var: Var) -> bool:
    """A matrix is a fixed design."""
    return not is_matrix(var) and may_be_random(ctx, var)


def _is_usually_random(ctx: Context, var: Var) -> bool:
    return stem(var.name) in conventions.VARIATES and _may_vary(ctx, var)


def _noises(ctx: Context, random: set[str]) -> Iterator[str]:
    """The last term of a model, such as the u of Y = βX + u."""
    models = [(each.body, each.uses) for found in ctx.scope.definitions.values() for each in found]
    models += [
        (fact.node.args[2], fact.uses)
        for fact in ctx.scope.facts
        if fact.node and fact.node.kind == Kind.CHAIN and fact.node.args[1].text == "="
    ]
    for body, uses in models:
        last = body.args[-1] if body.kind == Kind.SUM and uses & random else None
        if last and name_of(last) and (letter := core(last).text) in conventions.DISTURBANCES:
            yield from uses & {name_of(last), letter, letter + FAMILY}


def _implied(statement: Expr, random: set[str]) -> Iterator[str]:
    chances = _outside_means(statement) & random
    for equation in filter(_is_equation, walk(statement)) if chances else ():
        if found := _determined(equation, random, alone=len(chances) == 1):
            yield from found | chances


def _determined(equation: Expr, random: set[str], alone: bool) -> set[str]:
    """Constants would leave a random letter that is `alone` no room to vary. Beside several, they may be parameters."""
    first, second = equation.children
    left, right = _outside_means(first), _outside_means(second)
    if _gives_a_variate(first, random):
        return set()
    if left.isdisjoint(random) and (isinstance(first, Var) or is_op(first, Op.ABOVE)):
        return left
    if right and right.isdisjoint(random) and left <= random:
        is_result = isinstance(second, Var) and stem(second.name) in conventions.RESULTS
        return right if is_result else set()  # X + Y = c says that the sum is constant
    return {name for name in (left | right) - random if alone or _is_a_residual(name, equation)}


def _is_equation(node: Expr) -> bool:
    """An interval leaves room for a constant, as an inequality does."""
    if is_op(node, Op.IN):
        return not is_op(meaning(node.args[1]), Op.INTERVAL) and bool(node.args[1].free)
    return is_op(node, Op.EQ)


def _gives_a_variate(side: Expr, random: set[str]) -> bool:
    """The other letters of X = a + bZ or of E[Y | X] = a + bX are parameters."""
    whole = side.children[0] if is_op(side, Op.ENTRY, Op.COLUMN) else side
    return (isinstance(whole, Var) and whole.name in random) or any(is_op(node, Op.EXPECT) for node in walk(side))


def _is_a_residual(name: str, equation: Expr) -> bool:
    terms = (unsigned(term) for side in equation.children for term in operands(Op.ADD, side))
    return stem(name) in conventions.RESIDUALS and any(isinstance(each, Var) and each.name == name for each in terms)


def _outside_means(formula: Expr) -> set[str]:
    """The names of its free letters, but for those that only stand under an expectation."""
    spend(1)
    formula = meaning(formula)
    if isinstance(formula, Var):
        return {formula.name}
    inner = () if is_op(formula, Op.EXPECT) else formula.children
    return {name for each in inner for name in _outside_means(each)} & {var.name for var in formula.free}
