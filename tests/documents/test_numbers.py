"""Numerical applications, and how far their rounding may go."""

import pytest

from proofs.checking.document import check_loaded
from proofs.documents.sources import load_text


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"Thus $\frac{90/2}{17/8} \approx VALUE$.", "21.2", "22.1"),
        (r"On trouve $\frac{3}{7} \approx VALUE$.", "0{,}43", "0{,}34"),
        (r"Avec $n = 25$ et $s = 3$, on a $\frac{s}{\sqrt{n}} = VALUE$.", "0,6", "0,12"),
    ],
)
def test_a_value_is_right_to_its_rounding(text, right, wrong):
    def last(value):
        return check_loaded(load_text(text.replace("VALUE", value), "notes.md"), []).steps[-1].status

    assert last(right).passed
    assert last(wrong).flagged


@pytest.mark.parametrize(
    ("opening", "right", "wrong"),
    [
        ("On développe : $(3 - t)^2 - 1{,}2^2 = t^2 - ", "6t + 7{,}56$.", "3t + 7{,}56$."),
        ("Expanding, we get $(x + 1.5)^2 + x = x^2 ", "+ 4x + 2.25$.", "- 4x + 2.25$."),
    ],
)
def test_exact_decimals_hide_no_slip(opening, right, wrong):
    assert check_loaded(load_text(opening + right, "notes.md")).steps[-1].status.passed
    assert check_loaded(load_text(opening + wrong, "notes.md")).findings
