"""Tries to break a claim on small instances, in exact or interval arithmetic. It shares no algebra with the kernel."""

from proofs.refuter.arithmetic.truth import NoValueError
from proofs.refuter.counterexample import Counterexample, holds_at
from proofs.refuter.sampling import Point, approximate, instances, value_of
from proofs.refuter.searching import Search, Searches, satisfiable, search

__all__ = [
    "Counterexample",
    "NoValueError",
    "Point",
    "Search",
    "Searches",
    "approximate",
    "holds_at",
    "instances",
    "satisfiable",
    "search",
    "value_of",
]
