"""Bytes to text and back, with every fault turned into a message."""

import os
import shutil
import uuid
from pathlib import Path
from typing import TypeAlias

from proofs.language import InputError, Text

StrPath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 100_000_000


def decode(data: bytes, name: str = "") -> str:
    """UTF-8, UTF-16 with its mark, or Windows-1252 (which holds Latin-1). Line endings are kept."""
    from charset_normalizer import from_bytes

    # Formulas look like noise to the library's statistics, so it is given no sample: the first codec that fits wins.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(
            Text(
                f"{name or 'this'} is not a text file: save it as UTF-8",
                f"{name or 'ceci'} n'est pas un fichier texte : enregistrez-le en UTF-8",
            )
        )
    return str(match)


def encode_like(text: str, original: bytes) -> bytes:
    """`text` in the encoding of `original`, with the same byte-order mark."""
    before = decode(original)
    for codec in ("utf-8", "cp1252", "utf-16-le", "utf-16-be"):
        for mark in ("", "\ufeff"):
            if (mark + before).encode(codec, "replace") == original:
                return (mark + text).encode(codec)
    raise UnicodeError("the file's encoding does not give its bytes back")


def read_bytes(path: StrPath, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        cause = _cause(error, path)
        raise InputError(Text(f"cannot read {path}: {cause.en}", f"impossible de lire {path} : {cause.fr}")) from error
    if len(data) > limit:
        size = limit // 1_000_000
        raise InputError(Text(f"{path} is over the limit of {size} MB", f"{path} dépasse la limite de {size} Mo"))
    return data


def read_text(path: StrPath, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Write all of it or nothing, text as UTF-8. Missing folders are made; links and permissions are kept."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        cause = _cause(error, path)
        raise InputError(
            Text(f"cannot write {path}: {cause.en}", f"impossible d'écrire {path} : {cause.fr}")
        ) from error


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):  # a rename would replace it all the same
        raise PermissionError
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: OSError, path: StrPath) -> Text:
    match error:
        case _ if os.path.isdir(path):
            return Text("it is a folder", "c'est un dossier")
        case FileNotFoundError():
            return Text("no such file", "ce fichier n'existe pas")
        case PermissionError():
            return Text("permission denied", "accès refusé")
        case NotADirectoryError() | FileExistsError():
            return Text("a part of its path is not a folder", "une partie de son chemin n'est pas un dossier")
    return Text(error.strerror or str(error), error.strerror or str(error))
