"""From a file of any format to prose and formulas, each character with its place in that file."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath

from proofs.documents.sources.blocks import (
    Begin,
    Block,
    Break,
    Directive,
    Document,
    End,
    Heading,
    Item,
    Macro,
    Math,
    Notice,
    Prose,
    Skipped,
)
from proofs.documents.sources.includes import MAX_SOURCE_BYTES, TEX_SUFFIXES, Includes
from proofs.documents.sources.places import Place, Region, Source, Traced
from proofs.documents.sources.references import with_references
from proofs.documents.sources.tex import TexReader
from proofs.files import MAX_FILE_BYTES, StrPath, read_text
from proofs.language import InputError, Text

__all__ = [
    "Begin", "Block", "Break", "Directive", "Document", "End", "Heading", "Item", "Macro", "Math", "Notice", "Place",
    "Prose", "Region", "Skipped", "Source", "Traced", "load", "load_text", "load_with",
]  # fmt: skip

_TYPESET_SUFFIXES = (".pdf", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".ps", ".dvi")


def load(path: StrPath, macros: Mapping[str, Macro] | None = None, root: StrPath | None = None) -> Document:
    """Read a file in the format that its suffix names. With `root`, no file outside that folder is included."""
    name, suffix = os.fspath(path), PurePath(path).suffix.lower()
    if suffix in _TYPESET_SUFFIXES:
        raise InputError(
            Text(
                f"{name}: give the source of this document, as LaTeX, Markdown or a notebook",
                f"{name} : donnez la source de ce document, en LaTeX, en Markdown ou en notebook",
            )
        )
    text = read_text(path, MAX_FILE_BYTES if suffix == ".ipynb" else MAX_SOURCE_BYTES)  # notebooks hold pictures
    return _read(Includes(Source(name, text), root=None if root is None else Path(root)), macros or {})


def load_with(path: StrPath, context: Sequence[StrPath]) -> tuple[Document, list[Document]]:
    """A document and the files that go with it, each read with the macros of those before."""
    documents: list[Document] = []
    for each in (*context, path):
        documents.append(load(each, documents[-1].macros if documents else None))
    return documents[-1], documents[:-1]


def load_text(
    text: str,
    name: str = "text.md",
    macros: Mapping[str, Macro] | None = None,
    files: Mapping[str, bytes] | None = None,
    is_copy: bool = False,
) -> Document:
    """Read a text as if it were the file `name`. It can include only `files`, and never reaches the disk.

    In a student's copy, formulas may also be typed without dollars.
    """
    return _read(Includes(Source(name, text), memory=files or {}), macros or {}, is_copy)


def _read(includes: Includes, macros: Mapping[str, Macro], is_copy: bool = False) -> Document:
    source, reader = includes.main, TexReader(includes, macros, is_copy)
    suffix = PurePath(source.name).suffix.lower()
    if suffix == ".ipynb":
        from proofs.documents.sources.notebook import text_cells

        source, parts = text_cells(source.name, source.text)
    elif suffix in (".html", ".htm"):
        from proofs.documents.sources.webpage import page_text

        parts = [page_text(source)]
    else:
        parts = [source.traced()]
    if sum(map(len, parts)) > MAX_SOURCE_BYTES:
        size = MAX_SOURCE_BYTES // 1_000_000
        en, fr = f"its text is over the limit of {size} MB", f"son texte dépasse la limite de {size} Mo"
        raise InputError(Text(f"{source.name}: {en}", f"{source.name} : {fr}"))
    if suffix in TEX_SUFFIXES or source.text.lstrip().startswith(r"\documentclass"):
        reader.read_file(parts[0])
    else:
        from proofs.documents.sources.markdown import MarkdownReader

        for part in parts:
            reader.add(Break(part.region(0, 0)))
            MarkdownReader(reader, part).read()
    return Document(source, tuple(with_references(reader.finished())), reader.tex.macros)
