"""A folder or a zip of written solutions as submissions. Nothing is unpacked to disk, and no link is followed."""

import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from proofs.grading.submission import Intake, Note, Student, Submission
from proofs.language import InputError, Text

MAX_UNPACKED_BYTES = 500_000_000
MAX_MEMBERS = 100_000
MAX_SOLUTION_BYTES = 20_000_000

SOLUTIONS = (".tex", ".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb", ".html", ".htm")
_STYLES = (".sty", ".cls")
_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini|.*\.(aux|log|out|toc|synctex\.gz|fls|fdb_latexmk)")
_MOODLE = re.compile(r"(?P<name>.+)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, RuntimeError, ValueError)

_BY_HAND = Text("this kind of file is not read", "ce type de fichier n'est pas lu")
_LINK = Text("links are not followed", "les liens ne sont pas suivis")
_UNREADABLE = Text("the file is damaged or locked", "le fichier est abîmé ou verrouillé")
_TOO_LARGE = Text(
    f"the file is over the limit of {MAX_SOLUTION_BYTES // 10**6} MB",
    f"le fichier dépasse la limite de {MAX_SOLUTION_BYTES // 10**6} Mo",
)


@dataclass(frozen=True)
class _Member:
    """A folder's last part is empty. A link cannot be opened."""

    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None


def open_zip(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    """zipfile stops each member at the size that it declares, so the declared sizes bound the work."""
    try:
        archive = zipfile.ZipFile(file)
    except _ZIP_FAULTS as error:
        raise InputError(
            Text(
                f"{name} is damaged or incomplete: download it again",
                f"{name} est abîmé ou incomplet : retéléchargez-le",
            )
        ) from error
    members = archive.infolist()
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        archive.close()
        size = MAX_UNPACKED_BYTES // 10**6
        raise InputError(
            Text(
                f"{name} unpacks to more than the limit of {size} MB or {MAX_MEMBERS} files. "
                "If you trust it, unpack it and give the folder",
                f"{name} dépasse une fois décompressé la limite de {size} Mo ou de {MAX_MEMBERS} fichiers. "
                "S'il est sûr, décompressez-le et donnez le dossier",
            )
        )
    return archive


def lone_table(archive: zipfile.ZipFile) -> bytes | None:
    """Google Forms wraps its CSV in a zip."""
    match archive.namelist():
        case [name] if name.lower().endswith(".csv") and not _MOODLE.match(name):
            with suppress(*_ZIP_FAULTS):
                return archive.read(name)
    return None


def read_zip(archive: zipfile.ZipFile) -> Intake:
    members, outside = [], 0
    for info in archive.infolist():
        parts = tuple(part for part in re.split(r"[/\\]", _name(info)) if part != ".")
        if ".." in parts or not parts or not parts[0] or parts[0].endswith(":"):
            outside += 1
            # The student must still appear, with a file to look at.
            if owner := next((part for part in parts if _MOODLE.fullmatch(part)), None):
                members.append(_Member((owner, parts[-1]), None))
        elif not any(map(_CLUTTER.fullmatch, parts)):
            members.append(
                _Member(parts, None if stat.S_ISLNK(info.external_attr >> 16) else partial(archive.open, info))
            )
    # Zipping a folder puts everything under its name.
    roots = {member.parts[0] for member in members}
    if len(roots) == 1 and all(len(member.parts) > 1 for member in members) and not _MOODLE.fullmatch(min(roots)):
        members = [_Member(member.parts[1:], member.open) for member in members if member.parts[1]]
    note = Text(
        f"files of the zip that were not read because their path leads outside it: {outside}",
        f"fichiers du zip non lus parce que leur chemin mène hors de celui-ci : {outside}",
    )
    return Intake(_gather(members), (Note(note),) if outside else ())


def read_folder(folder: Path, ignore: Collection[Path] = ()) -> Intake:
    """`ignore` holds the grader's own files, should they lie in the folder."""
    return Intake(_gather(_walk(folder, {path.resolve() for path in ignore})))


def _name(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without the flag that says so."""
    try:
        return info.filename if info.flag_bits & 0x800 else info.filename.encode("cp437").decode()
    except UnicodeError:
        return info.filename


def _walk(folder: Path, ignore: set[Path]) -> Iterator[_Member]:
    for parent, folders, files in os.walk(folder.resolve()):
        above = Path(parent).relative_to(folder.resolve()).parts
        for name in sorted(folders + files):
            path = Path(parent, name)
            if _CLUTTER.fullmatch(name) or path in ignore:
                folders[:] = [other for other in folders if other != name]
            elif path.is_symlink() or not (path.is_dir() or path.is_file()):
                yield _Member((*above, name), None)
            elif path.is_dir():
                yield _Member((*above, name, ""), None if os.access(path, os.R_OK) else partial(_open, path))
            else:
                yield _Member((*above, name), partial(_open, path))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _gather(members: Iterable[_Member]) -> tuple[Submission, ...]:
    listed = sorted(members, key=lambda member: member.parts)
    from_moodle = any(_MOODLE.fullmatch(part) for member in listed for part in member.parts)
    submissions: dict[str, Submission] = {}
    for member in listed:
        parts = [unicodedata.normalize("NFC", part.encode(errors="replace").decode()) for part in member.parts]
        if from_moodle and not parts[-1] and not any(map(_MOODLE.fullmatch, parts)):
            continue
        student, name = _owner(parts)
        submission = submissions.setdefault(student.id, Submission(student))
        if parts[-1] or member.open:
            content = _content(member, name, sum(map(len, submission.files.values())))
            if isinstance(content, bytes):
                submission.files[name] = content
            else:
                submission.unread[name or "."] = content
    return tuple(submissions.values())


def _owner(parts: list[str]) -> tuple[Student, str]:
    """The student, and the file's name within their submission."""
    for depth, part in enumerate(parts):
        if found := _MOODLE.fullmatch(part):
            number = found["number"]
            name = f"Participant {number}" if found["name"] == "Participant" else found["name"]
            return Student(number, name, participant=number), "/".join(
                filter(None, [found["file"], *parts[depth + 1 :]])
            )
    name = parts[0] if len(parts) > 1 else Path(parts[0]).stem
    return Student(name, name), "/".join(parts[1:] or parts)


def _content(member: _Member, name: str, held: int) -> bytes | Text:
    if member.open is None:
        return _LINK
    if not name.lower().endswith(SOLUTIONS + _STYLES):
        return _BY_HAND
    try:
        with member.open() as file:
            data = file.read(MAX_SOLUTION_BYTES - held + 1)
    except _ZIP_FAULTS:
        return _UNREADABLE
    return data if held + len(data) <= MAX_SOLUTION_BYTES else _TOO_LARGE
