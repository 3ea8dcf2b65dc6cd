"""Wrong calls, and text as keyboards and word processors leave it."""

import errno
import sys

import openpyxl
import pytest

import proofs

GIVEN = [r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n"]


@pytest.mark.parametrize("claim", ["\frac{1}{2} = 0.5", "X^\top = X^T", "\nabla_x x^2 = 2x", "2 \times 3 = 6"])
def test_a_string_without_its_r_is_not_misread(claim):
    verdict = proofs.check_claim(claim)
    assert verdict.status == "unchecked"
    assert "r'…'" in verdict.reason


def test_tabs_and_line_breaks_are_still_spaces():
    assert proofs.check_claim("a (b + c) =\n\tab +\nac").status == "proved"


@pytest.mark.parametrize("wrong", [None, b"x", 2, float("nan")])
def test_a_formula_that_is_not_text_is_a_type_error(wrong):
    with pytest.raises(TypeError, match="claim: expected a formula as str"):
        proofs.check_claim(wrong)
    with pytest.raises(TypeError, match="answer"):
        proofs.compare(wrong, "x")
    with pytest.raises(TypeError, match="given"):
        proofs.compare("x", "x", [wrong])


@pytest.mark.parametrize(("given", "status"), [("x > 1", "proved"), ({"x > 1"}, "proved"), (None, "refuted")])
def test_given_is_one_formula_or_several_or_none(given, status):
    assert proofs.check_claim("x > 0", given).status == status


@pytest.mark.parametrize("answer", ["X’y", "X`y", "`X'y`", "X'\xa0y", "X'\u202fy", "\u200eX'\xady", "−X′(–y)"])
def test_typography_changes_no_verdict(answer):
    assert proofs.compare(answer, r"X^\top y", GIVEN).status == "proved"


def test_a_key_with_french_spaces(corrige, tmp_path):
    (tmp_path / "k.toml").write_text("[[question]]\nid\u202f=\xa0'q1'\nkey = '2x − 2'\n", "utf-8")
    assert corrige("compare", "2(x - 1)", "k.toml", "--question", "q1")[1].startswith("proved")
    assert corrige("compare", "2(x - 1)", "k.toml") == (2, "corrige: a key file needs --question ID\n")


def test_a_message_cannot_steer_the_terminal(corrige):
    assert corrige("grade", "\x1b[2J.toml") == (2, "corrige: cannot read \ufffd[2J.toml: no such file\n")


def test_any_name_leaves_the_workbook_readable(corrige, tmp_path, key):
    (tmp_path / "a.csv").write_text("student,q1\nAda\uffff,2x - 2\n", "utf-8")
    corrige("grade", key, "a.csv", "-o", "out")
    assert openpyxl.load_workbook(tmp_path / "out/grades.xlsx").active["A2"].value == "Ada\ufffd"


def test_a_full_disk_is_a_message(corrige, tmp_path, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with (tmp_path / "out").open("w") as file, monkeypatch.context() as patch:
        patch.setattr(file, "write", refuse)
        patch.setattr(sys, "stdout", file)
        assert corrige("compare", "x", "x") == (2, f"corrige: [Errno {errno.ENOSPC}] No space left on device\n")


def test_fix_leaves_a_read_only_file_alone(corrige, tmp_path, monkeypatch):
    text = r"We have $$\frac{d}{dx} x^3 = 2x^2$$"
    (tmp_path / "a.tex").write_text(text)
    monkeypatch.setattr("os.access", lambda *_: False)  # root may write to anything, whatever its mode
    assert corrige("check", "a.tex", "--fix") == (2, "corrige: cannot write a.tex: permission denied\n")
    assert (tmp_path / "a.tex").read_text() == text


def test_an_accented_name_is_printed_as_text(corrige):
    _, text = corrige("derive", "--objective", r"x^2 + a_{\text{été}} x", "--wrt", "x")
    assert r"a_{\text{été}}" in text
    assert r"\mathrm" not in text
