"""The derivations as a handout: LaTeX, Markdown, HTML or PDF."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from proofs.derivations.handout import Exercise
from proofs.files import StrPath, write_atomically
from proofs.language import InputError, Lang, Text
from proofs.reports.handout.latex import LatexWriter
from proofs.reports.handout.markdown import MarkdownWriter
from proofs.reports.handout.pdf import compiled, find_pdflatex

SUFFIXES = (".tex", ".md", ".html", ".pdf")


def format_of(path: StrPath) -> str:
    """The suffix of a file that we can write. Cheap, so that a bad name is refused before any work."""
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        known = ", ".join(SUFFIXES)
        raise InputError(
            Text(
                f"cannot write {path}: its name must end in one of {known}",
                f"impossible d'écrire {path} : son nom doit finir par l'un de {known}",
            )
        )
    if suffix == ".pdf":
        find_pdflatex()
    return suffix


def save(exercises: Sequence[Exercise], lang: Lang, path: StrPath) -> None:
    """Write the handout in the format of the suffix. Markdown has its figures beside it, as NAME-figure-1.svg, …"""
    target = Path(path)

    def keep(number: int, picture: str) -> str:
        beside = target.with_name(f"{target.stem}-figure-{number}.svg")
        write_atomically(beside, picture)
        return quote(beside.name)

    content: str | bytes
    match format_of(path):
        case ".tex":
            content = LatexWriter(exercises, lang).document()
        case ".pdf":
            content = compiled(LatexWriter(exercises, lang).document())
        case ".md":
            content = MarkdownWriter(exercises, lang, keep).document()
        case _:
            from proofs.reports.handout.page import PageWriter

            content = PageWriter(exercises, lang).document()
    write_atomically(path, content)
