"""Which files a document may pull in."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from proofs.documents.sources.places import Source
from proofs.files import decode, read_text
from proofs.language import InputError, Text

MAX_SOURCE_BYTES = 5_000_000
MAX_INCLUDES = 2_000
MAX_INCLUDE_DEPTH = 30

TEX_SUFFIXES = (".tex", ".sty", ".cls", ".ltx", ".latex", ".rnw", ".def", ".inc")
MARKDOWN_SUFFIXES = (".md", ".qmd", ".rmd", ".markdown")


@dataclass
class Includes:
    """Files come from `memory` if it is given, and else from the disk, under `root` if that is given."""

    main: Source
    root: Path | None = None
    memory: Mapping[str, bytes] | None = None
    reading: list[str] = field(default_factory=list)  # the included files that are open, outermost first
    _count: int = 0

    def find(self, name: str, beside: Source, suffixes: Sequence[str]) -> str | None:
        """The file that `name` refers to. It has one of the suffixes; the first may be left out."""
        folders = [posixpath.dirname(source.name.replace("\\", "/")) for source in (self.main, beside)]
        paths = (posixpath.join(folder, name + ending) for folder in folders for ending in (suffixes[0], ""))
        return next((path for path in map(posixpath.normpath, paths) if self._allowed(path, suffixes)), None)

    def _allowed(self, path: str, suffixes: Sequence[str]) -> bool:
        if self.memory is not None:
            return path in self.memory and PurePath(path).suffix.lower() in suffixes
        if path.startswith("//") and not self.main.name.replace("\\", "/").startswith("//"):
            return False  # on Windows, even asking about such a path contacts another machine
        real = Path(os.path.realpath(path))
        inside = self.root is None or real.is_relative_to(os.path.realpath(self.root))
        return inside and real.suffix.lower() in suffixes and os.path.isfile(real)

    def open(self, path: str) -> Source:
        """Read a file that `find` gave. It counts as open until `close`."""
        self._count += 1
        if self._identity(path) in map(self._identity, [self.main.name, *self.reading]):
            raise InputError(Text(f"{path} includes itself", f"{path} s'inclut lui-même"))
        if self._count > MAX_INCLUDES or len(self.reading) >= MAX_INCLUDE_DEPTH:
            raise InputError(
                Text(
                    f"{path} was not read: the limit is {MAX_INCLUDES} included files, {MAX_INCLUDE_DEPTH} deep",
                    f"{path} n'est pas lu : la limite est de {MAX_INCLUDES} inclusions, {MAX_INCLUDE_DEPTH} niveaux",
                )
            )
        text = read_text(path, MAX_SOURCE_BYTES) if self.memory is None else decode(self.memory[path], path)
        self.reading.append(path)
        return Source(path, text)

    def close(self) -> None:
        del self.reading[-1:]

    def _identity(self, path: str) -> str:
        return os.path.realpath(path) if self.memory is None else posixpath.normpath(path)


def not_found(name: str) -> Text:
    return Text(
        f"the included file {name} was not found, or is not a source file that may be read",
        f"le fichier inclus {name} est introuvable, ou n'est pas un fichier source lisible d'ici",
    )
