import pytest

from proofs.documents.sources import Math, Prose, load_text


def maths(text, name="a.tex"):
    return [block for block in load_text(text, name).blocks if isinstance(block, Math)]


def names(text, name="a.tex"):
    """Each name, with the last character of its row."""
    return " ".join(f"{mark}:{each.text.text[at]}" for each in maths(text, name) for at, mark in each.marks)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\begin{align}\label{x} a&=b \\ &=c\nonumber\\ &=d\tag{$\ast$}\\ &=e\end{align}", "x:b 1:b *:d 2:e"),
        (r"\begin{equation}\begin{split}a\\b\end{split}\end{equation}\begin{equation*}c\end{equation*}", "1:}"),
        (r"\begin{gather}\sum_{\substack{i\\j}}a\\b\end{gather}\begin{multline}c\\d\end{multline}", "1:a 2:b 3:d"),
        (r"\numberwithin{equation}{section}\section{A}\section*{B}\section{C}\begin{align}a\end{align}", "2.1:a"),
        (
            r"\begin{subequations}\begin{align}a\\b\end{align}\end{subequations}\begin{align}c\end{align}",
            "1a:a 1b:b 2:c",
        ),
        (r"\[a=b \quad (2)\] \[c=d \qquad\text{(3.1)}\] $$e=f \eqno(\star)$$", r"2:b 3.1:d \star:f"),
        (r"\begin{align*}a&=b && (1)\\ (2)\quad c&=d\end{align*} \[e=f (*)\]", "1:b 2:d *:f"),
        ("$a=b$ \\hfill (4)\n\nand $c$ (5) or", "4:b"),
        (r"\[a = 3 (2)\] \[n \cdots (1)\] \begin{eqnarray*}a &=& (2)\end{eqnarray*} \[x^{(*)}\]", ""),
        (r"\[\begin{pmatrix}a & (2)\end{pmatrix}\] \[a \quad (x > 0)\]", ""),
    ],
)
def test_each_name_is_on_its_row(text, expected):
    assert names(text) == expected


def test_names_in_markdown(formulas):
    text = "$$a$$ {#eq-x}\n\n$$b$$ (y)\n\n```{math}\n---\nlabel: z\n---\nc\n```\n\\begin{align}d (\\#eq:w)\\end{align}"
    assert names(text, "a.md") == "eq-x:a y:b z:c eq:w:d"
    assert formulas(text, "a.md") == list("abcd")


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.tex", r"By \eqref{e:x}, (\ref{y}) and $\eqref{z}$", "By (ref:e:x), (ref:y) and (ref:z)"),
        ("a.tex", r"D'après (2) et $(\ast)$, ou ($*$)", "D'après (ref:2) et (ref:*), ou (ref:*)"),
        ("a.tex", "(2) Take f(2), (3) and question (2)", "(2) Take f(2), (3) and question (2)"),
        ("a.tex", "(2) gives equation 2", "(ref:2) gives equation (ref:2)"),
        ("a.md", r"By @eq-x, {eq}`y`, \@ref(eq:z) and (*).", "By (ref:eq-x), (ref:y), (ref:eq:z) and (ref:*)."),
    ],
)
def test_references_have_one_form(name, text, expected):
    blocks = load_text("$$a \\tag{2}$$ $$b \\tag{*}$$\n\n" + text, name).blocks
    assert [block.text.text for block in blocks if isinstance(block, Prose)] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a = \boxed{\frac{b}{\{c\}}} + d$", [r"\frac{b}{\{c\}}"]),
        (r"\fbox{So $a=b$} $c$ \boxed{d=e} \[\fbox{$f=g$}\]", ["a=b", "d=e", "f=g"]),
        (r"\begin{align}\Aboxed{a&=b}\end{align}", ["a&=b"]),
        (r"\begin{empheq}[box=\fbox]{align*}a=b\end{empheq}\begin{empheq}{align}c\end{empheq}", ["a=b"]),
        (r"\begin{framed}\[a=b\]\end{framed}\begin{framed}$a$ $b$ $c$ $d$\end{framed}", ["a=b"]),
    ],
)
def test_boxes(text, expected):
    assert [each.text.text[start:end] for each in maths(text) for start, end in each.boxed] == expected
