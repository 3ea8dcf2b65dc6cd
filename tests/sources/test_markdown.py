import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.documents.sources import Directive, Heading, Item, Math, Prose, load_text
from proofs.language import InputError


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$a$ and $$b$$, \\(c\\), \\[d\\] for \\$5, or $5 and $6", ["a", "b", "c", "d"]),
        ("$$\na\n+ b\n- c\n=\nd\n$$", ["a+b-c=d"]),
        ("`$a$`\n```r\ndf$x + df$y\n```\n<!-- $b$ -->\n\n    df$x + df$y\n\n$c$", ["c"]),
        ("Text\n\n    $$a = b$$", ["a=b"]),
        ("$$a$$\n---\n", ["a"]),
        ("\\begin{align*}\na &= b % c\n\\end{align*}", ["a&=b"]),
        ("$$\\newcommand{\\x}{y}$$\n\n\\def\\z{w}\n\n$\\x\\z$", ["yw"]),
        ("---\ntitle: $t$\nheader-includes:\n  - \\newcommand{\\x}{y}\n---\n$\\x$", ["y"]),
        ("````{note}\n$a$\n```python\n$b$\n```\n````\n```{math}\n:label: e\nc\n```", ["a", "c"]),
        ("> $$a\n> = b$$", ["a=b"]),
        ("$$ a\n\nThen we have $b$\n\n$$c$$", ["b", "c"]),
        ("{{< include _m.qmd >}}\n\n```{r child='c.Rmd'}\n```\n$\\x$", ["c", "y"]),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_formulas_are_found_and_code_is_not(formulas, text, expected, ending):
    files = {"_m.qmd": rb"$$\def\x{y}$$", "c.Rmd": b"$c$"}
    assert formulas(text.replace("\n", ending), "a.md", files=files) == expected


def test_structure_and_prose():
    blocks = load_text("## **One** $x$\n\n3. A **bold** [link](u) on λ_*\n   - b <!-- corrige: skip -->\n").blocks
    assert [(block.level, block.title) for block in blocks if isinstance(block, Heading)] == [(2, "One $x$")]
    assert [(block.number, block.depth) for block in blocks if isinstance(block, Item)] == [(3, 1), (None, 2)]
    assert [block.text.text.strip() for block in blocks if isinstance(block, Prose)] == ["A bold link on λ_*", "b"]
    assert [block.kind for block in blocks if isinstance(block, Directive)] == ["skip"]


def test_a_notebook_is_placed_as_it_was_saved():
    cells = [
        {"cell_type": "code", "source": ["'$a$'"]},
        {"cell_type": "markdown", "source": ["é 😀\n", "$\\beta = 1$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    (formula,) = [block for block in load_text(text, "a.ipynb").blocks if isinstance(block, Math)]
    assert (formula.text.text, formula.region.text) == (r"\beta = 1", r"\\beta = 1")
    assert (formula.region.line, formula.region.place.cell) == (13, 2)
    with pytest.raises(InputError, match="cut short"):
        load_text(text[:-30], "a.ipynb")


def test_online_text(formulas):
    assert formulas(r"<p>So \(a &lt; b\)</p><script>$c$</script><ol><li>$$d&nbsp;= e$$</li></ol>", "a.html") == [
        "a<b",
        "d=e",
    ]


PIECES = r"$ $$ { } [ ] \[ \] \def \newcommand \a #1 \begin \end {align} {frame} \item \section \if \else \fi % ``` - x"
PIECES += r" \input \let \frac \only <1> \intertext \text \ensuremath \csname \' <!-- --> ::: # <p> &#1"


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n", "corrige: assume "])),
    st.sampled_from(["tex", "md", "html"]),
)
def test_any_text_is_read_and_placed_within_itself(pieces, suffix):
    text = "".join(pieces)
    assert all(
        0 <= block.region.start <= block.region.end <= len(text) for block in load_text(text, f"a.{suffix}").blocks
    )
