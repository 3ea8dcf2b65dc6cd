"""LaTeX to PDF, through the TeX that is installed."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from proofs.language import InputError, Text

MAX_TEX_SECONDS = 120

_INSTEAD = Text("or ask for a .tex or .html file", "ou demandez un fichier .tex ou .html")


def find_pdflatex() -> str:
    program = shutil.which("pdflatex")
    if program is None:
        raise InputError(
            Text(
                f"a PDF needs pdflatex, which was not found: install TeX Live or MiKTeX, {_INSTEAD.en}",
                f"un PDF demande pdflatex, qui est introuvable : installez TeX Live ou MiKTeX, {_INSTEAD.fr}",
            )
        )
    return program


def compiled(source: str) -> bytes:
    command = [find_pdflatex(), "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "handout.tex"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "handout.tex").write_text(source, encoding="utf-8")
        try:
            run = subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=MAX_TEX_SECONDS, check=False
            )
        except (subprocess.TimeoutExpired, OSError) as error:
            raise _failure(str(error)) from error
        pdf = Path(folder, "handout.pdf")
        if run.returncode or not pdf.exists():
            log = (run.stdout + run.stderr).decode("utf-8", "replace").splitlines()
            raise _failure(next((line for line in log if line.startswith("!")), log[-1] if log else "?").strip("! ."))
        return pdf.read_bytes()


def _failure(cause: str) -> InputError:
    return InputError(
        Text(
            f"pdflatex failed ({cause}): install any package that it lacks, {_INSTEAD.en}",
            f"pdflatex a échoué ({cause}) : installez les paquets qui lui manquent, {_INSTEAD.fr}",
        )
    )
