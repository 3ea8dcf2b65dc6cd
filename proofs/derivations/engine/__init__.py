"""The moves by which results are computed from a formula, for symbolic dimensions.

A move takes trees and gives a tree, and is not trusted: `certify` turns its output into a `Result`.
"""

from proofs.derivations.engine.derivatives import gradient, hessian, partial
from proofs.derivations.engine.export import evaluate, to_sympy
from proofs.derivations.engine.facts import Facts, NoClosedFormError
from proofs.derivations.engine.line import Solution
from proofs.derivations.engine.minimisers import coordinate_update, minimise
from proofs.derivations.engine.results import (
    Result,
    UncertifiedError,
    argmin_of,
    certify,
    derivative_of,
    subdifferential_of,
)
from proofs.derivations.engine.solving import antiderivative, limit, solve
from proofs.derivations.engine.stationarity import optimality
from proofs.derivations.engine.subgradients import subdifferential
from proofs.derivations.engine.tidying import entry, expand, matrix_form, tidy

__all__ = [
    "Facts", "NoClosedFormError", "Result", "Solution", "UncertifiedError", "antiderivative", "argmin_of", "certify",
    "coordinate_update", "derivative_of", "entry", "evaluate", "expand", "gradient", "hessian", "limit", "matrix_form",
    "minimise", "optimality", "partial", "solve", "subdifferential", "subdifferential_of", "tidy", "to_sympy",
]  # fmt: skip
