import pytest

from proofs.documents.sources import Begin, Directive, Heading, Item, Math, Notice, Prose, load, load_text


def blocks(text, kind, **options):
    return [block for block in load_text(text, "a.tex", **options).blocks if isinstance(block, kind)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a$$b$ $$c$$ \(d\) \[e\] \$5", ["a", "b", "c", "d", "e"]),
        (r"\newcommand{\f}[2][n]{#2_#1} $\f{x} + \f[k]y$", ["x_n+y_k"]),
        (r"\def\p(#1,#2){#1^#2} $\p(a,b)$", ["a^b"]),
        (r"\DeclareMathOperator*{\tr}{tr} $\tr A$", [r"\operatorname{tr}A"]),
        (r"\DeclarePairedDelimiter\abs{|}{|} $\abs*{x} \abs[\big]{y}$", [r"\left|x\right|\left|y\right|"]),
        (r"\DeclarePairedDelimiterX\ip[2]{<}{>}{#1,#2} $\ip{a}{b}$", [r"\left<a,b\right>"]),
        (r"\NewDocumentCommand\E{o m}{E\IfValueT{#1}{_#1}[#2]} $\E{X} \E[q]{Y}$", ["E[X]E_q[Y]"]),
        (r"\def\n{\@ifnextchar[{\a}{\b}}\def\a[#1]{A#1}\def\b{B} $\n[1] \n$", ["A1B"]),
        (r"\let\old\phi \renewcommand\phi{\old_0} $\phi$", [r"\phi_0"]),
        (r"\def\a{x+y}\def\b{z} $\frac\a\b$", [r"\frac{x+y}{z}"]),
        (r"\def\a{x}\providecommand\a{y}\begin{proof}\def\a{z}$\a$\end{proof}$\a$", ["z", "x"]),
        (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=b \ee", ["a=b"]),
        (r"\newenvironment{eq}{\begin{align*}}{\end{align*}} \begin{eq}a&=b\end{eq} $c$", ["a&=b", "c"]),
        (r"\newcommand\cor[1]{\textcolor{blue}{#1}} \cor{So $a=b$.}", ["a=b"]),
        (r"\newif\ifsol \solfalse \ifsol $a$ \fi \iffalse $b$ \else $c \iff d$ \fi", ["a", r"c\iffd"]),
        (r"\ifdefined\N \def\N{a} \else \def\N{b} \fi $\N$", ["b"]),
        ("$a % + b\n+ c$ % $d$\n\\verb|$e$| \\begin{verbatim}$f$\\end{verbatim}", ["a+c"]),
        (r"\begin{tikzpicture}\node{$a$};\end{tikzpicture} $b$", ["b"]),
        (r"\begin{align}a&=b\label{x}\nonumber\\ \intertext{so $c$} &=d\end{align}", [r"a&=b\\", "c", "&=d"]),
        (r"$a \text{ if $b$} \textcolor{red}{- c} \pause$", [r"a\text{if$b$}-c"]),
        (r"$a = \only<1>{b}\only<2->{c}$", ["a=c"]),
        (r"\title{$a$}$b$\begin{document}$c$\end{document}$d$", ["c"]),
        ("", []),
    ],
)
def test_formulas_are_what_tex_would_typeset(formulas, text, expected):
    assert formulas(text) == expected


def test_places_are_those_before_expansion():
    (formula,) = blocks("\\newcommand{\\norm}[1]{\\|#1\\|}\r\n\r\nSo $1 + \\norm{xy}$.", Math)
    assert formula.text.text == r"1 + \|xy\|"
    assert formula.text.region(4, 6).text == r"\norm{xy}"
    assert formula.text.region(6, 8).place[:2] == (3, 15)


def test_structure_and_prose():
    text = r"""\newtheorem{exo}{Exercice}\section*{Le $\ell_1$}\begin{exo}[Ridge]\begin{enumerate}
        \item<2-> O\`u \emph{d\'ej\`a}~vu\label{a}\item[b)] \end{enumerate}\end{exo}"""
    assert [block.title for block in blocks(text, Heading)] == [r"Le $\ell_1$"]
    assert [(block.name, block.title) for block in blocks(text, Begin)] == [("exercice", "Ridge"), ("enumerate", "")]
    assert [(block.number, block.label) for block in blocks(text, Item)] == [(1, ""), (2, "b)")]
    assert [block.text.text.strip() for block in blocks(text, Prose)] == ["Où déjà vu"]


def test_a_directive_comes_before_its_formula():
    text = "\\def\\l{\\lambda}\n% corrige: assume $\\l > 0$\n$a$\n$b$. % corrige: false\n$c$"
    found = [getattr(block, "kind", "") + block.text.text for block in blocks(text, Directive | Math)]
    assert found == [r"assume\lambda > 0", "a", "false", "b", "c"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"\def\a{\a} $\a$", "without end"),
        (r"\def\a#1{\a{#1#1}} \a x", "without end"),
        (r"\def\a#1{#1#1} $\a\a$", "without end"),
        (r"\input{a}", "includes itself"),
        (r"\input{nowhere}", "not found"),
        ("$a = b\n\n", "never closed"),
        ("% corrige: asume x\n", "unknown directive"),
    ],
)
def test_a_fault_costs_only_its_own_place(formulas, text, message):
    document = load_text(text + " $z$", "a.tex", files={"a.tex": b""})
    assert [message in block.why.en for block in document.blocks if isinstance(block, Notice)] == [True]
    assert formulas(document) == ["z"]


def test_inputs_packages_and_the_main_file_give_macros(tmp_path, formulas):
    (tmp_path / "parts").mkdir()
    (tmp_path / "own.sty").write_text(r"\newcommand\x{y} $unseen$")
    (tmp_path / "parts/one.tex").write_text("% !TeX root = ../main.tex\n$\\x$")
    (tmp_path / "main.tex").write_text(r"\usepackage{amsmath,own}\begin{document}\input parts/one $b$\end{document}")
    document = load(tmp_path / "main.tex")
    assert formulas(document) == ["y", "b"]
    first = next(block for block in document.blocks if isinstance(block, Math))
    assert (first.region.source.name[-7:], first.region.line) == ("one.tex", 2)
    assert formulas(load(tmp_path / "parts/one.tex")) == ["y"]


def test_only_sources_are_included_and_only_from_where_it_is_allowed(tmp_path, formulas):
    (tmp_path / "in").mkdir()
    (tmp_path / "key.tex").write_text("$key$")
    (tmp_path / "in/notes.cfg").write_text("$cfg$")
    (tmp_path / "in/a.tex").write_text(r"\input{../key}\input{notes.cfg}")
    assert formulas(load(tmp_path / "in/a.tex")) == ["key"]
    assert formulas(load(tmp_path / "in/a.tex", root=tmp_path / "in")) == []
    assert formulas(rf"\input{{{(tmp_path / 'key').as_posix()}}}\input{{b}}", files={"b.tex": b"$b$"}) == ["b"]
