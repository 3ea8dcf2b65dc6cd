"""The outcomes of the last check of a file, so that the next one decides only the steps that changed."""

import hashlib
import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from proofs.files import write_atomically
from proofs.language import InputError

MOST_FILES = 200  # the least recently checked are forgotten


def recall(name: str) -> dict[Any, Any]:
    """A cache that cannot be read is an empty one."""
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        return pickle.loads(_path(name).read_bytes())
    return {}


def keep(name: str, outcomes: dict[Any, Any]) -> None:
    with suppress(OSError, InputError):
        path = _path(name)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(path, pickle.dumps(outcomes))
        for old in sorted(path.parent.glob("*.pickle"), key=os.path.getmtime)[:-MOST_FILES]:
            old.unlink()


def _path(name: str) -> Path:
    """Another version of the code may reach other verdicts, so it has other files."""
    sources = sorted(Path(__file__).parents[2].rglob("*.py"))
    stamps = [(each.st_size, each.st_mtime_ns) for each in map(os.stat, sources)]
    digest = hashlib.sha256(repr((os.path.realpath(name), stamps)).encode(errors="replace")).hexdigest()
    return user_cache_path("corrige") / "checks" / f"{digest[:32]}.pickle"
