"""`corrige derive --objective`, as a user sees it."""

import json
import shutil
import subprocess

import pytest

import proofs
from proofs.language import InputError
from proofs.reports.objective import report

MODEL = [r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n", r"\beta \in \mathbb{R}^p", r"\lambda > 0"]
POINTS = [r"x \in \mathbb{R}^p", r"v \in \mathbb{R}^p"]
SAMPLE = [r"x \in \mathbb{R}^n", "x_i > 0", r"\theta > 0"]
MATRICES = [r"S \in \mathbb{R}^{p \times p}", r"S \succ 0", r"K \in \mathbb{R}^{p \times p}", r"K \succ 0"]
LASSO = r"\|y - X\beta\|_2^2 + \lambda\|\beta\|_1"


def fields(objective, wrt, given):
    return json.loads(report(objective, wrt, given, "json"))


@pytest.mark.parametrize(
    ("objective", "wrt", "given", "expected"),
    [
        (r"L(\beta) = \|y - X\beta\|^2 + \lambda\|\beta\|^2", r"\beta", MODEL,
         {"hessian": r"2(X^\top X + \lambda I)", "minimiser": r"(X^\top X + \lambda I)^{-1} X^\top y"}),
        (r"\|y - X\beta\|^2", r"\beta_j", MODEL, {"gradient": r"2X_j^\top(X\beta - y)", "hessian": r"2X_j^\top X_j"}),
        (r"\min_{x \geq 0} \|x - v\|^2", "x", POINTS, {"minimiser": r"\max(v, 0)"}),
        (r"\sum_{i=1}^n \|x_i - v\|^2", "v", [r"x_i \in \mathbb{R}^p", POINTS[1]],
         {"minimiser": r"\frac1n \sum_{i=1}^n x_i"}),
        (r"\operatorname{tr}(SK) - \log\det K", "K", MATRICES, {"gradient": "S - K^{-1}", "minimiser": "S^{-1}"}),
        (r"n\log\sigma + \frac{1}{2\sigma^2}\sum_{i=1}^n x_i^2", r"\sigma^2", [*SAMPLE[:2], r"\sigma > 0"],
         {"gradient": r"\frac{n}{2\sigma^2} - \frac{\|x\|^2}{2\sigma^4}", "minimiser": r"\|x\|^2 / n"}),
        (r"x_1^2 + 3x_1x_2 + 4x_2^2", "x", [r"x \in \mathbb{R}^2"], {"gradient": "(2x_1 + 3x_2, 3x_1 + 8x_2)"}),
        (r"\mathbb{E}[(Y - c)^2]", "c", [], {"hessian": "2", "minimiser": r"\mathbb{E}[Y]"}),
        (r"n\log\theta - \theta\sum_{i=1}^n x_i", r"\theta", SAMPLE, {"maximiser": r"n / \sum_{i=1}^n x_i"}),
    ],
)  # fmt: skip
def test_the_json_reads_back_as_the_known_result(objective, wrt, given, expected):
    found = fields(objective, wrt, given)
    for name, key in expected.items():
        assert proofs.check_claim(f"{found[name]} = {key}", given).status.passed, found[name]


def test_a_sum_over_the_rows_of_a_matrix_is_printed_as_a_product():
    found = fields(r"\sum_{i=1}^n \left(e^{(X\beta)_i} - y_i (X\beta)_i\right)", r"\beta", MODEL)
    assert r"\sum" not in found["gradient"] + found["hessian"]
    assert (found["convex"], found["minimiser"]) == (True, None)
    assert "closed form" in found["notes"]["minimiser"]


def test_a_family_of_vectors_is_never_printed_as_a_matrix():
    found = fields(r"\sum_{i=1}^n (Z_i^\top v)^2", "v", [r"Z_1, \dots, Z_n \in \mathbb{R}^p", POINTS[1]])
    assert found["hessian"] == r"2 \sum_{i=1}^n Z_i Z_i^\top"


def test_a_subdifferential_says_which_direction_is_cited():
    assert list(fields(LASSO, r"\beta", MODEL)["cited"]) == ["subdifferential"]


def test_an_objective_too_large_to_expand_is_not_given_a_minimiser():
    found = fields("(t + a + b + c + d)^{40} + t", "t", [])
    assert found["minimiser"] is None
    assert found["notes"]["minimiser"]


def test_a_kinked_objective_has_a_subdifferential_and_no_gradient():
    found = fields(LASSO, r"\beta", MODEL)
    assert [name for name, value in found.items() if value is None] == ["gradient", "hessian", "minimiser", "maximiser"]


def test_a_minimiser_shows_what_it_needs():
    assert r"X^\top X \succ 0" in fields(r"\|y - X\beta\|^2", r"\beta", MODEL)["conditions"]["minimiser"]


def test_a_box_must_not_be_empty():
    assert fields("(t - v)^2", "t", [r"a \leq t \leq b"])["conditions"]["minimiser"] == [r"a \leq b"]


def test_a_non_convex_objective_is_said_to_be_so():
    found = fields("t^3 - 3t", "t", [])
    assert (found["convex"], found["minimiser"], found["maximiser"]) == (False, None, None)


@pytest.mark.parametrize(
    ("objective", "wrt", "words", "place"),
    [
        (r"\|y - \beta\|^2", r"\beta", "cannot be added", r"y - \beta"),
        (r"y - X\beta", r"\beta", "must be a number", r"y - X\beta"),
        (r"\|X\beta\|^2 = 1", r"\beta", "not a statement", r"\|X\beta\|^2 = 1"),
        (r"\|y\|^2", r"\beta", "does not depend", r"\|y\|^2"),
        (r"\|X\beta\|^2", r"X\beta", "the variable must be", r"X\beta"),
    ],
)
def test_a_bad_objective_is_pointed_at(objective, wrt, words, place):
    with pytest.raises(InputError, match=words) as raised:
        report(objective, wrt, MODEL)
    *_, line, carets = str(raised.value).splitlines()
    assert line[carets.index("^") : len(carets)] == place


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs TeX")
@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_latex_compiles(lang, tmp_path):
    body = report(LASSO, r"\beta", MODEL, "latex", lang)
    source = rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "page.tex").write_text(source, encoding="utf-8")
    run = subprocess.run(["pdflatex", "-interaction=nonstopmode", "page.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0
    assert b"Overfull" not in run.stdout
