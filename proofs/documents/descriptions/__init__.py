"""What the prose of a sentence says of its letters, as formulas. Each formula of the sentence stands as `⟦k⟧`."""

from proofs.documents.descriptions.clauses import FORMULA, Describer, Description, Reading
from proofs.documents.descriptions.lexicon import DENSITY, OPTIMUM

__all__ = ["DENSITY", "FORMULA", "OPTIMUM", "Describer", "Description", "Reading"]
