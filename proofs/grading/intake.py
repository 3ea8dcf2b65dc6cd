"""Submissions, from whatever the platform gave."""

from collections.abc import Collection
from pathlib import Path

from proofs.files import read_bytes
from proofs.grading.archive import SOLUTIONS, lone_table, open_zip, read_folder, read_zip
from proofs.grading.columns import count_known, find_roles
from proofs.grading.key import Key
from proofs.grading.responses import read_responses
from proofs.grading.submission import Intake, Student, Submission
from proofs.grading.table import read_table
from proofs.language import InputError, Text


def read_submissions(path: Path, key: Key, ignore: Collection[Path] = ()) -> Intake:
    suffix = path.suffix.lower()
    if path.is_dir():
        intake = read_folder(path, ignore)
    elif suffix == ".zip" and path.is_file():
        with open_zip(path, str(path)) as archive:
            table = lone_table(archive)
            intake = read_zip(archive) if table is None else read_responses(table, str(path), key)
    elif suffix in (".xls", ".ods", ".numbers"):
        raise InputError(Text(f"save {path} as XLSX or CSV first", f"enregistrez d'abord {path} en XLSX ou en CSV"))
    elif suffix in SOLUTIONS and not _is_table(path, key):
        intake = Intake((Submission(Student(path.stem, path.stem), files={path.name: read_bytes(path)}),))
    else:
        intake = read_responses(read_bytes(path), str(path), key)
    if not intake.submissions:
        raise InputError(Text(f"{path} holds no submission", f"{path} ne contient aucune copie"))
    return intake


def _is_table(path: Path, key: Key) -> bool:
    """Excel saves "Unicode text" tables as .txt, and Moodle downloads a table as a page."""
    if path.suffix.lower() not in (".html", ".htm"):
        return path.suffix.lower() == ".txt"
    data = read_bytes(path)
    if b"<tr" not in data.lower():
        return False
    header = read_table(data, str(path), lambda header: count_known(header, key)).header
    return 0 < len(find_roles(header)) < count_known(header, key)
