"""Numeric solvers."""
