"""Questions about one node: what heads it, what it joins, and what shape it has."""

from collections.abc import Iterator
from typing import TypeGuard

from proofs.formula.operators import Binder, Op
from proofs.formula.tree import SCALAR, Apply, Bind, Call, Dim, Expr, Named, Sort, Var


def meaning(expr: Expr) -> Expr:
    """The formula with the definitions at its root unfolded."""
    while isinstance(expr, Named):
        expr = expr.body
    return expr


def is_op(expr: Expr | None, *ops: Op) -> TypeGuard[Apply]:
    return isinstance(expr, Apply) and expr.op in ops


def is_binder(expr: Expr | None, *binders: Binder) -> TypeGuard[Bind]:
    return isinstance(expr, Bind) and expr.binder in binders


def head(expr: Expr) -> Op | Binder | None:
    return expr.op if isinstance(expr, Apply) else expr.binder if isinstance(expr, Bind) else None


def unsigned(expr: Expr) -> Expr:
    return expr.args[0] if is_op(expr, Op.NEG) else expr


def name_in(expr: Expr) -> str:
    """The name of a letter or of a function that is only named; empty for any other node."""
    return expr.name if isinstance(expr, Var | Call) else ""


def template_in(expr: Expr) -> str:
    """How a use of a definition is written; empty for any other node."""
    return expr.template if isinstance(expr, Named) else ""


def shown_parts(expr: Expr) -> tuple[Expr, ...]:
    """The children that a reader sees: of a definition's use, its arguments and not its meaning."""
    return expr.args if isinstance(expr, Named) else expr.children


def conjuncts(*formulas: Expr) -> Iterator[Expr]:
    """The statements that the formulas join by "and", inside definitions too."""
    for formula in formulas:
        if is_op(inner := meaning(formula), Op.AND):
            yield from conjuncts(*inner.children)
        else:
            yield formula


def operands(op: Op, expr: Expr) -> list[Expr]:
    """What nested uses of `op` join, left to right: the factors of a product, say. Definitions stay closed."""
    return [each for arg in expr.args for each in operands(op, arg)] if is_op(expr, op) else [expr]


def random_letters(*formulas: Expr) -> set[Var]:
    return {var for formula in formulas for var in formula.free if var.random}


def is_scalar(expr: Expr) -> bool:
    return expr.sort == Sort.VALUE and expr.shape == SCALAR


def is_vector(expr: Expr) -> bool:
    return expr.shape != SCALAR and 1 in expr.shape


def is_matrix(expr: Expr) -> bool:
    return 1 not in expr.shape


def is_square(expr: Expr) -> bool:
    return expr.shape.rows == expr.shape.cols != 1


def length(vector: Expr) -> Dim:
    return vector.shape.cols if vector.shape.rows == 1 else vector.shape.rows


def premises_and_conclusion(claim: Expr) -> tuple[list[Expr], Expr]:
    """Of A ⇒ (B ⇒ C), the conjuncts of A and B, and C."""
    premises: list[Expr] = []
    while is_op(whole := meaning(claim), Op.IMPLIES):
        premises += conjuncts(whole.args[0])
        claim = whole.args[1]
    return premises, claim
