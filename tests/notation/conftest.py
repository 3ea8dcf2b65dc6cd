import pytest

from proofs.formula.printer import latex
from proofs.library import scope_of
from proofs.notation import read

REGRESSION = (
    r"X \in \mathbb{R}^{n \times p}",
    r"A \in \mathbb{R}^{p \times p}",
    r"y \in \mathbb{R}^n",
    r"\beta, v \in \mathbb{R}^p",
    r"x, t \in \mathbb{R}",
    r"\lambda > 0",
)


@pytest.fixture(scope="session")
def scope():
    return scope_of(REGRESSION)


@pytest.fixture(scope="session")
def shown():
    """How a text is read under some givens, as LaTeX."""
    return lambda text, *given: latex(read(text, scope_of(given or REGRESSION)).formula)
