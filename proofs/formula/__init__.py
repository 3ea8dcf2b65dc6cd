"""A small immutable tree with shapes, binders and source spans."""

from proofs.formula.build import (
    ShapeError,
    apply,
    bind,
    conjunction,
    dimension,
    indices,
    minus,
    named,
    num,
    size,
    space,
)
from proofs.formula.operators import Binder, Op
from proofs.formula.rewrite import fresh, meaning, substitute, transform, unfold, variables, walk, with_children
from proofs.formula.tree import (
    FALSE,
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Call,
    Dim,
    Expr,
    Named,
    Num,
    Problem,
    Shape,
    Sort,
    Span,
    Var,
)

__all__ = [
    "FALSE", "SCALAR", "TRUE", "Apply", "Bind", "Binder", "Call", "Dim", "Expr", "Named", "Num", "Op", "Problem", "Shape",
    "ShapeError", "Sort", "Span", "Var", "apply", "bind", "conjunction", "dimension", "fresh", "indices", "meaning",
    "minus", "named", "num", "size", "space", "substitute", "transform", "unfold", "variables", "walk", "with_children",
]  # fmt: skip
