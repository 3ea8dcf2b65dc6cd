"""Statistics of data, which are written as those of random variables are."""

from collections.abc import Sequence

from proofs.formula import SCALAR, Expr, is_vector, name_in
from proofs.notation.errors import unreadable
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.syntax import Kind, is_group, items, letters, nodes

_DATA = frozenset("xyz")


def note_data(ctx: Context, formula: Expr) -> None:
    """Beside x̄ or the x_i, Var(x) may be the variance of the data, and x no random number of its own."""
    for var in sorted((each for each in formula.free if each.random), key=lambda each: each.name):
        name = var.name
        if name not in _DATA or ctx.scope.knows(name):
            continue
        written = list(nodes(ctx.root))
        if not any(part.text == name for each in written if is_group(each, "()", "[]") for part in items(each.args[0])):
            continue
        for node in written:
            averaged = node.kind == Kind.CALL and node.args[0].text == "overline" and name in letters(node)
            member = node.kind == Kind.SUB and node.args[0].text == name and node.args[1].text in conventions.INDICES
            if averaged or (member and var.shape == SCALAR) or node.text == rf"\bar{{{name}}}":
                ctx.presumed.append(name)


def refuse_data(ctx: Context, values: Sequence[Expr]) -> None:
    """What is said of a vector x that no given makes random may be said of its entries, as of a sample."""
    known = (ctx.scope.letters.get(name_in(each)) for each in values if is_vector(each))
    if any(each and not each.var.random and each.var.name in _DATA for each in known):
        raise unreadable(
            "this may be said of a random vector or of data: write its formula",
            "ceci peut se dire d'un vecteur aléatoire ou de données : écrivez sa formule",
        )


def may_be_weighted(ctx: Context, data: str) -> bool:
    """Whether counts or frequencies stand beside the data, so that their mean may be Σ f_i x_i."""
    indexed = (each.args for each in nodes(ctx.root) if each.kind == Kind.SUB)
    return any(
        base.text != data and base.text in conventions.FREQUENCIES and index.text in conventions.INDICES
        for base, index in indexed
    )
