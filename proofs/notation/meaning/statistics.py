"""Statistics of data, which are written as those of random variables are."""

from proofs.formula import SCALAR, Expr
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


def may_be_weighted(ctx: Context, data: str) -> bool:
    """Whether counts or frequencies stand beside the data, so that their mean may be Σ f_i x_i."""
    indexed = (each.args for each in nodes(ctx.root) if each.kind == Kind.SUB)
    return any(
        base.text != data and base.text in conventions.FREQUENCIES and index.text in conventions.INDICES
        for base, index in indexed
    )
