"""Givens that constrain letters."""

from dataclasses import replace

from proofs.formula import TRUE, is_op, variables
from proofs.formula.operators import ORDERS
from proofs.notation.meaning.context import Context, Guess
from proofs.notation.reading import learnt, optimal_indices, refreshed, supposed
from proofs.notation.scope import Scope, Standing
from proofs.notation.syntax import DOTS, Node


def known_spelling(scope: Scope, name: str) -> str:
    return Context(scope, Guess(), DOTS, "", {}).spelled(name)


def with_fact(text: str, scope: Scope, node: Node) -> Scope:
    """A remark such as "f is smooth" adds no statement, but its letters count as known."""
    ctx, fact = supposed(text, scope, node)
    remark = fact.statement == TRUE
    about = [ctx.letters[name].var for name in ctx.used & ctx.letters.keys()] if remark else [fact.statement]
    scope = learnt(ctx, *about)
    names = {var.name for var in variables(*about) if var not in fact.indices}
    ordered = any(is_op(each, *ORDERS) for each in fact.parts)
    standing = Standing.BOUNDED if ordered and len(names) < 3 else Standing.MENTIONED
    letters = {
        name: replace(letter, standing=max(standing, letter.standing)) if name in names else letter
        for name, letter in scope.letters.items()
        if letter.var not in fact.indices
    }
    scope = replace(scope, letters=letters, facts=scope.facts if remark else (*scope.facts, fact))
    pinned = optimal_indices(fact.statement)
    return refreshed(scope, pinned) if pinned else scope
