"""In a file of claims, each line is one of these. RR stands for the reals.

T claim ## hypothesis ;; hypothesis    a true claim, with any hypotheses of its own
F claim ## hypothesis ;; hypothesis    a false or meaningless one
given hypothesis ;; hypothesis         for all the claims until the next such line
# comment
"""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from proofs.library import read_problem

# An internal error, which users would see as `unchecked`, fails the test that meets it.
os.environ["CORRIGE_STRICT"] = "1"

# No test touches the user's own cache. platformdirs reads the first on Linux and macOS, the second on Windows.
_CACHE = tempfile.TemporaryDirectory()
os.environ["XDG_CACHE_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = _CACHE.name

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def _hypotheses(text):
    return [each.strip() for each in text.split(";;") if each.strip()]


def _stated(text):
    claim, _, given = text.replace("RR", r"\mathbb{R}").partition("##")
    return claim.strip(), _hypotheses(given)


def _claims(path, label):
    """The line number, the claim and the hypotheses of each line with this label."""
    shared = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        first, _, rest = line.partition(" ")
        assert first in ("T", "F", "given", "#", ""), f"{path}:{number}"
        if first == "given":
            shared = _stated("##" + rest)[1]
        elif first == label:
            claim, own = _stated(rest)
            yield number, claim, shared + own


def pytest_generate_tests(metafunc):
    """A test marked `claims("T")` gets each such `claim`, with its `given`, from the files of its own folder."""
    for mark in metafunc.definition.iter_markers("claims"):
        folder = metafunc.definition.path.parent
        rows = [
            pytest.param(claim, given, id=f"{path.stem}:{number}")
            for path in sorted([*folder.glob("claims.txt"), *folder.glob("claims/*.txt")])
            for number, claim, given in _claims(path, *mark.args)
        ]
        assert rows, f"no claims in {folder}"
        metafunc.parametrize(("claim", "given"), rows)


@pytest.fixture(scope="session")
def truths():
    """The true claims that the tests of soundness vary, each with its hypotheses."""
    return [(claim, given) for _, claim, given in _claims(Path(__file__).parent / "soundness/truths.txt", "T")]


@pytest.fixture
def pose():
    """A problem from `claim ## hypothesis ;; hypothesis`."""
    return lambda text: read_problem(*_stated(text))
