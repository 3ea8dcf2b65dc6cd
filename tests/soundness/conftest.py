"""CORRIGE_SOUNDNESS multiplies the number of generated cases, for a long run."""

import os

SCALE = int(os.environ.get("CORRIGE_SOUNDNESS", "1"))


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", range(metafunc.module.CASES * SCALE))
