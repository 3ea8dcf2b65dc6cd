"""Putting a value in place of a letter changes a formula only where the letter is written."""

import re
from collections.abc import Sequence

from proofs.budget import spend
from proofs.formula import SCALAR, Expr, Op, is_op, name_in, sizes_in
from proofs.formula.links import is_parameter
from proofs.notation.errors import unreadable
from proofs.notation.meaning.context import Context
from proofs.notation.names import name_of
from proofs.notation.syntax import Node, letters

_LETTER = re.compile(r"\\mathrm\{\w+\}|\\?[a-zA-Z]+")


def check_substitution(ctx: Context, formals: Sequence[Node], args: Sequence[Expr], body: Node, value: Expr) -> None:
    """Refuse it where the formula also depends on the letter through a law or a size, as P(X > 1) does on θ."""
    if ctx.in_library:
        return
    own = value.free.difference(*(arg.free for arg in args))
    subscripts = [var.name.partition("_")[2] for var in own if var.random or not var.integer]
    for formal, arg in zip(formals, args, strict=True):
        name = name_of(formal)
        if name is None or name == name_in(arg):
            continue
        is_size = name not in letters(body) and name in map(name_in, sizes_in(value))
        is_label = name in letters(body) and any(name in _LETTER.findall(each) for each in subscripts)
        if is_size or is_label or is_parameter(name, value, ctx.scope.hypotheses):
            raise unreadable(
                "a law, a size or a name depends on this letter, so no other value can be put for it",
                "une loi, une taille ou un nom dépend de cette lettre : on ne peut pas lui substituer une autre valeur",
            )
        if not _tied_to(ctx, name).isdisjoint(var.name for var in own):
            raise unreadable(
                "an equation ties this letter to another, which may move with it: define the other one with :=",
                "une équation lie cette lettre à une autre, qui peut varier avec elle : définissez l'autre avec :=",
            )


def _tied_to(ctx: Context, name: str) -> set[str]:
    """The numbers that the given equations lead to from this one, unless they speak of what is being defined."""
    defined = {each.name for each in ctx.unfolding}
    equations = [
        {var.name for var in part.free}
        for fact in ctx.scope.facts
        if defined.isdisjoint(fact.uses)
        for part in fact.parts
        if is_op(part, Op.EQ) and all(var.shape == SCALAR and not var.random for var in part.free)
    ]
    reached = {name}
    while more := {each for names in equations if names & reached for each in names} - reached:
        spend(len(equations))
        reached |= more
    return reached - {name}
