"""Input that is far too large, or damaged, gets a clear answer from every command that can take it."""

import csv
import json

import pytest

PAST_A_LIMIT = {
    "brackets": "(" * 20_000 + "x" + ")" * 20_000,
    "braces": "{" * 2_000 + "x" + "}" * 2_000,
    "bars": "|x" * 200 + "|",
    "primes": "x" + "'" * 300,
    "inverses": "(" * 5 + "x" + ("^{-1}" * 30 + ")") * 5,
    "tower": "9^{9^{9^9}}",
    "matrix": r"x \det(I_{100000})",
}
monsters = pytest.mark.parametrize("formula", PAST_A_LIMIT.values(), ids=list(PAST_A_LIMIT))


@monsters
def test_each_command_names_the_limit_in_a_few_lines(corrige, tmp_path, formula):
    (tmp_path / "a.tex").write_text(f"We have $${formula} = x$$")
    for expected, arguments in [
        (0, ["check", "--claim", f"{formula} = x"]),
        (0, ["check", "a.tex"]),
        (0, ["compare", formula, "x"]),
        (2, ["derive", "--objective", formula, "--wrt", "x"]),
    ]:
        status, text = corrige(*arguments)
        assert (status, "past the limit of" in " ".join(text.split())) == (expected, True), arguments[:2]
        assert len(text) < 1_000


def test_in_a_class_they_go_to_review_and_the_others_are_marked(corrige, tmp_path, key):
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("student", "q1"), *PAST_A_LIMIT.items(), ("right", "2(x - 1)")])
    assert corrige("grade", key, "a.csv", "-o", "out")[0] == 0
    students = json.loads((tmp_path / "out/grades.json").read_text("utf-8"))["students"]
    points = {each["student"]: each["answers"][0]["points"] for each in students}
    assert points == dict.fromkeys(PAST_A_LIMIT) | {"right": 1}


def test_a_long_sum_to_a_high_power_is_never_multiplied_out(corrige):
    power = "(a + b + c + d + x)^{400}"
    assert corrige("check", "--claim", f"{power} = x")[0] == 1
    assert corrige("compare", power, "(x + d + c + b + a)^{400}")[1].startswith(("proved", "tested"))


@pytest.mark.parametrize(
    "number", ["((9^{999})^{999})^{999}", r"\Gamma(10^{100})", r"\binom{10^{100}}{10^{50}}", "2^{a + 10^{300}}"]
)
def test_an_objective_keeps_a_huge_number_as_written(corrige, number):
    status, text = corrige("derive", "--objective", f"x^2 + {number}", "--wrt", "x", "--format", "json")
    assert status == 0
    assert json.loads(text)["gradient"] in ("2 x", None)


@pytest.mark.parametrize(
    ("name", "content", "status", "phrase"),
    [
        ("a.tex", r"\def\a{\a\a} $\a = 1$ and $1 + 1 = 2$", 0, "1 proved"),
        ("a.tex", r"\input{a} $1 + 1 = 2$", 0, "includes itself"),
        ("a.tex", "", 0, "nothing was checked"),
        ("a.md", ">" * 20_000, 0, "nothing was checked"),
        ("a.ipynb", "", 2, "cut short"),
        ("a.ipynb", '{"cells": [{"cell_type": "markdown", "source": ["$1 =', 2, "cut short"),
        ("a.ipynb", "[" * 100_000, 2, "damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_damaged_file(corrige, tmp_path, name, content, status, phrase):
    (tmp_path / name).write_text(content)
    found, text = corrige("check", name)
    assert found == status
    assert phrase in text
