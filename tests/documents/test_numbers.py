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
