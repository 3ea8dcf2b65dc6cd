"""Putting a value in place of a letter changes a formula only where the letter is written."""

import re
from collections.abc import Sequence

from proofs.budget import spend
from proofs.formula import SCALAR, Bind, Binder, Expr, Op, is_op, name_in, sizes_in, walk
from proofs.formula.links import is_parameter
from proofs.notation.errors import unreadable
from proofs.notation.meaning.context import Context
from proofs.notation.names import name_of, stem
from proofs.notation.syntax import Node, letters

_MOMENTS = (r"\mu", r"\sigma", r"\Sigma")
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


def check_labels(ctx: Context, formula: Expr) -> Expr:
    """The formula, unless a name that stays fixed has a moving letter in its subscript, as r_t has under ∫dt."""
    if any("_" in var.name for var in formula.free):
        for each in (each for each in walk(formula) if isinstance(each, Bind) and not each.var.integer):
            if each.binder == Binder.FORALL and not ctx.supposing:
                continue  # what holds of any value holds of each r_t
            if any(_is_labelled(var.name, each.var.name) for var in each.body.free - {each.var} if not var.integer):
                raise unreadable(
                    "a subscript holds a letter that varies here: write a function, as r(t) for r_t",
                    "un indice contient une lettre qui varie ici : écrivez une fonction, comme r(t) pour r_t",
                )
    return formula


def _is_labelled(name: str, letter: str) -> bool:
    """μ_x and σ_x are the moments of x, and do not move with it."""
    base, _, subscript = name.partition("_")
    return letter in _LETTER.findall(subscript) and not (stem(base) in _MOMENTS and letter not in ("s", "t", "u"))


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
