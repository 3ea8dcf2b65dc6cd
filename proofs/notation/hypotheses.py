"""Givens that constrain letters."""

from dataclasses import replace

from proofs.formula import TRUE, Op, variables
from proofs.notation import algebra
from proofs.notation.meaning.context import Context, Guess
from proofs.notation.reading import learnt, supposed
from proofs.notation.scope import Scope, Standing
from proofs.notation.syntax import DOTS, Node


def known_spelling(scope: Scope, name: str) -> str:
    return Context(scope, Guess(), DOTS, "", {}).spelled(name)


def with_fact(text: str, scope: Scope, node: Node) -> Scope:
    ctx, fact = supposed(text, scope, node)
    scope = learnt(
        ctx,
        fact.statement,
        *(ctx.letters[name].var for name in ctx.used if name in ctx.letters and fact.statement == TRUE),
    )
    names = {var.name for var in variables(fact.statement) if var not in fact.indices} | (
        ctx.used if fact.statement == TRUE else set()
    )
    ordered = any(
        algebra.is_op(each, Op.LT, Op.LE, Op.GT, Op.GE) for each in (fact.statement, *fact.statement.children)
    )
    standing = Standing.BOUNDED if ordered and len(names) < 3 else Standing.MENTIONED
    bounded = {
        name: replace(letter, standing=max(standing, letter.standing))
        for name, letter in scope.letters.items()
        if name in names
    }
    kept = {name: letter for name, letter in {**scope.letters, **bounded}.items() if letter.var not in fact.indices}
    return replace(scope, letters=kept, facts=scope.facts + (fact,) * (fact.statement != TRUE))
