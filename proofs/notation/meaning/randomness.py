"""Which letters are random."""

from collections.abc import Iterable

from proofs.formula import (
    SCALAR,
    Apply,
    Expr,
    Op,
    Sort,
    Var,
    is_matrix,
    is_op,
    operands,
    walk,
)
from proofs.formula.operators import ORDERS
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.names import stem
from proofs.notation.scope import Standing


def make_random(ctx: Context, value: Expr, surely: bool = False) -> None:
    """Mark the letters that are random by convention. `surely`: something in the value has to be."""
    found = sorted((var for var in value.free if may_be_random(ctx, var)), key=lambda var: var.name)
    found = [var for var in found if surely or not _is_tolerance(ctx, var, value)]
    usual = [var for var in found if stem(var.name) in conventions.RANDOM and _is_no_design(ctx, var)]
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


def settle_responses(ctx: Context, facts: Iterable[Expr]) -> None:
    """The y of y = xβ + ε is random once ε is. Were y constant, the model would make ε so too.

    A document goes on to treat y as data, and solves equations in it that no random y could meet.
    """
    random = {name for name, letter in ctx.letters.items() if letter.var.random and not ctx.scope.opaque}
    for part in (part for fact in facts for part in operands(Op.AND, fact)) if random else ():
        match part:
            case Apply(Op.EQ, (Var() as response, Apply(Op.ADD, terms))) if may_be_random(ctx, response):
                plain = (term for term in terms if not any(is_op(node, Op.EXPECT) for node in walk(term)))
                if any(var.name in random for term in plain for var in term.free):
                    ctx.retype([response], random=True)


def _is_tolerance(ctx: Context, var: Var, value: Expr) -> bool:
    """Whether an ε is the small number of P(|X| ≥ ε) or of ε > 0, and no noise."""
    if stem(var.name) not in conventions.TOLERANCES or var.shape != SCALAR or value.free == {var}:
        return False
    if ctx.letters[var.name].standing == Standing.BOUNDED:
        return True
    bounds = (node for node in walk(value) if is_op(node, *ORDERS))
    sides = [side for node in bounds for side in node.children if var in side.free]
    # A noise is added to something, or measured.
    return (
        bool(sides)
        and not any(is_op(side, Op.ABS) or any(each != var and _may_vary(each) for each in side.free) for side in sides)
        and any(each != var and _may_vary(each) for each in value.free)
    )


def _may_vary(var: Var) -> bool:
    return var.random or stem(var.name) in conventions.RANDOM or var.name.startswith("\\hat")


def may_be_random(ctx: Context, var: Var) -> bool:
    letter = ctx.letters.get(var.name)
    if letter is None or letter.var != var or var.random or var in ctx.limits or var.name in ctx.scope.constants:
        return False
    size = any(var in each.var.shape for each in ctx.letters.values())
    return not var.integer or (letter.declared and stem(var.name).isupper() and not size)


def _is_no_design(ctx: Context, var: Var) -> bool:
    """A matrix is a fixed design, unless it gathers a family of vectors."""
    return (not is_matrix(var) or ctx.letters[var.name].family) and (ctx.is_open(var) or stem(var.name) not in "NRT")


def is_variate(ctx: Context, name: str) -> bool:
    """Whether a letter is known to be a random number, or is an undeclared X, Y or Z."""
    known = ctx.letters.get(ctx.spelled(name))
    if known is not None and (known.var.random or known.declared):
        return known.var.random and known.var.sort == Sort.VALUE
    defined = ctx.scope.definitions.get(name, ())
    if defined:
        return any(ctx.letters[each].var.random for found in defined for each in found.uses if each in ctx.letters)
    return stem(name) in conventions.VARIATES and name not in ctx.bound and (not known or known.var.shape == SCALAR)
