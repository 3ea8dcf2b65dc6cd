import json
from pathlib import Path

import pytest

RIGHT = "Let $a, b \\in \\mathbb{R}$. We have $(a + b)^2 = a^2 + 2ab + b^2$.\n\n"
UNCONFIRMED = "Then $\\Psi(a) + \\Psi(b) \\leq \\Psi(ab)$.\n"


def test_only_strict_fails_on_an_unconfirmed_step(check):
    Path("a.tex").write_text(RIGHT + UNCONFIRMED, encoding="utf-8")
    usual, strict = check("a.tex"), check("a.tex", "--strict")
    assert (usual.status, strict.status) == (0, 1)
    assert "--strict" in usual.out and "corrige: assume" not in usual.out
    assert r"a.tex:3: % corrige: assume $\Psi(a) + \Psi(b) \leq \Psi(ab)$" in strict.out


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
@pytest.mark.parametrize(
    "step", [UNCONFIRMED, "Hence $a b \\leq a^2$.\n", "Therefore $|a + b| = |a| + |b|$.\n", "So $\\oint_C z = 3$.\n"]
)
def test_the_offered_comment_settles_the_step(check, name, step):
    Path(name).write_text(RIGHT + step, encoding="utf-8")
    (comment,) = [
        each["comment"] for each in json.loads(check(name, "--format", "json").out)["steps"] if each["comment"]
    ]
    Path(name).write_text(f"{RIGHT}{comment}\n{step}", encoding="utf-8")
    assert check(name, "--strict").status == 0


def test_strict_fails_on_a_file_that_was_not_read(check):
    Path("a.tex").write_text(RIGHT + r"\input{missing}", encoding="utf-8")
    assert (check("a.tex").status, check("a.tex", "--strict").status) == (0, 1)
