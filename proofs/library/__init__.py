"""Definitions and axioms, as data written in LaTeX."""

from proofs.library.scopes import has_twins, read_problem, scope_of, standard_scope

__all__ = ["has_twins", "read_problem", "scope_of", "standard_scope"]
