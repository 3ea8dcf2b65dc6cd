"""Signs that look like relations, and systems that look like one value."""

import pytest

from proofs.documents.chains import Chain, cut
from proofs.documents.sources.places import Source


def sides(formula):
    pieces = cut(Source("notes.tex", formula).traced())
    return [[" ".join(side.text.split()) for side in each.sides] for each in pieces if isinstance(each, Chain)]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"a = 1 - <u, \sum_{i=1}^n v_i> + b", [["a", r"1 - <u, \sum_{i=1}^n v_i> + b"]]),
        (r"b=1-<u,v>=2", [["b", "1-<u,v>", "2"]]),
        (r"< u, v > = 0", [["< u, v >", "0"]]),
        (r"a < b, c > d", [["a", "b"], ["c", "d"]]),
        (r"0 <x, y> 0", [["0", "x"], ["y", "0"]]),
        (
            r"\begin{cases} u = 1 & \text{if } t > 0, \\ |u| \le 1 & \text{if } t = 0. \end{cases}",
            [["u", "1"], ["t", "0"], ["|u|", "1"], ["t", "0"]],
        ),
        (r"\begin{cases} u + v = 1 \\ u = v \end{cases}", [[r"\begin{cases} u + v = 1 \\ u = v \end{cases}"]]),
        (r"\begin{cases} 1 & \text{if } t > 0 \end{cases}", [[r"\begin{cases} 1 & \text{if } t > 0 \end{cases}"]]),
    ],
)
def test_a_formula_is_cut_at_its_true_relations(formula, expected):
    assert sides(formula) == expected
