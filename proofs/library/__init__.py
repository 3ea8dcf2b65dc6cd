"""Definitions and axioms, as data written in LaTeX."""

from proofs.library.scopes import read_problem, scope_of, standard_scope

__all__ = ["read_problem", "scope_of", "standard_scope"]
