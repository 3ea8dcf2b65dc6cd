"""Check, derive and grade the mathematics of statistics and machine-learning courses."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `corrige --help` loads no mathematics.
_HOMES = {
    "Status": "proofs.checking.verdict",
    "Verdict": "proofs.checking.verdict",
    "check_claim": "proofs.checking.claims",
    "compare": "proofs.checking.answers",
    "check_document": "proofs.checking.document",
    "derive": "proofs.reports.notebook",
    "grade": "proofs.grading.marking",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'proofs' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
