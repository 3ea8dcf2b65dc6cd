"""Formulas as LaTeX that can be handed out, and that reads back to the same formula."""

from proofs.formula.printer.binders import bound
from proofs.formula.printer.leaves import leaf
from proofs.formula.printer.operators import applied
from proofs.formula.printer.pieces import latex, typeset

for _printer in (leaf, applied, bound):
    typeset.register(_printer)

__all__ = ["latex"]
