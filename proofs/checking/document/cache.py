"""The outcomes of the last check of a file, so that the next one decides only the steps that changed."""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from proofs.files import write_atomically

# Beyond either limit, the least recently checked files are forgotten.
MOST_FILES = 200
MOST_BYTES = 100_000_000

_PACKAGE = Path(__file__).parents[2]
_ENGINES = ("python-flint", "sympy", "z3-solver")
_SEAL_BYTES = hashlib.sha256().digest_size


def recall(name: str) -> dict[Any, Any]:
    """A cache that is damaged, or that other code wrote, is an empty one."""
    with suppress(Exception):  # no fault of the cache may stop a check, and pickle can raise anything
        data = _path(name).read_bytes()
        seal, content = data[:_SEAL_BYTES], data[_SEAL_BYTES:]
        if seal == _seal(content):
            return pickle.loads(content)
    return {}


def keep(name: str, outcomes: dict[Any, Any]) -> None:
    with suppress(Exception):
        path, content = _path(name), pickle.dumps(outcomes)
        write_atomically(path, _seal(content) + content)
        _trim(path.parent)


def _path(name: str) -> Path:
    """The folder is the user's alone: it quotes their documents, and to load a pickle is to trust its author."""
    folder = user_cache_path("corrige") / "checks"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":
        status = folder.lstat()
        if status.st_uid != os.getuid() or folder.is_symlink():
            raise PermissionError(folder)
        if status.st_mode & 0o077:
            for each in folder.glob("*.pickle"):
                each.unlink()
            folder.chmod(0o700)
    return folder / f"{hashlib.sha256(os.fsencode(os.path.realpath(name))).hexdigest()[:32]}.pickle"


def _seal(content: bytes) -> bytes:
    return hashlib.sha256(_code() + content).digest()


@cache
def _code() -> bytes:
    """A digest of all that reaches a verdict. It reads the sources, as some installers give every file one date."""
    digest = hashlib.sha256(sys.version.encode())
    for engine in _ENGINES:
        with suppress(PackageNotFoundError):
            digest.update(f"{engine} {version(engine)}".encode())
    for source in sorted(_PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.digest()


def _trim(folder: Path) -> None:
    total = 0
    for count, path in enumerate(sorted(folder.glob("*.pickle"), key=os.path.getmtime, reverse=True), 1):
        total += path.stat().st_size
        if count > MOST_FILES or total > MOST_BYTES:
            path.unlink(missing_ok=True)
