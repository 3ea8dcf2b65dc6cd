"""Numeric solvers that know no symbolic formula: an opinion independent of the derivations."""
