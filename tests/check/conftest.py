from pathlib import Path
from types import SimpleNamespace

import pytest

from proofs.cli import main


@pytest.fixture
def check(capsys, tmp_path, monkeypatch):
    """Run `corrige check` in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        status = main(["check", *map(str, arguments)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def notes():
    """One slip, on line 6: the data vector is \\yv, and not z."""
    return r"""\newcommand{\Xm}{\mathbf{X}} \newcommand{\yv}{\mathbf{y}} \newcommand{\sq}[1]{\|#1\|_2^2}
Soient $\Xm \in \mathbb{R}^{n \times p}$, $\yv \in \mathbb{R}^n$ et $\beta \in \mathbb{R}^p$. On a déjà
\begin{align*}
\nabla_\beta \sq{\yv - \Xm\beta}
  &= \nabla_\beta (\yv^\top\yv - 2\yv^\top\Xm\beta + \beta^\top\Xm^\top\Xm\beta) \\
  &= -2 \Xm^\top ( z  - \Xm\beta )  % à revoir
\end{align*}
"""
