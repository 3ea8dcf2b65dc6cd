"""Hidden solutions are read, and what is not read is listed."""

import pytest

from proofs.documents.sources import Begin, Break, Heading, Math, Skipped, load_text


def tex(preamble, body):
    return rf"{preamble}\begin{{document}}{body} $z$\end{{document}}"


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\def\v{full}\def\s#1{\ifthenelse{\equal{\v}{full}}{#1}{}}", r"\s{So $a$.}"),
        (r"\def\v{short}\def\s#1{\ifthenelse{\equal{\v}{full}}{#1}{}}", r"\s{So $a$.}"),
        (r"\def\s#1{\ifthenelse{\boolean{blank}}{\vspace{2cm}}{#1}}", r"\s{\[a\]}"),
        (r"\def\s#1{\ifthenelse{\boolean{b}}{\emph{#1}}{#1}}", r"\s{$a$}"),
        (r"\newtoggle{k}\togglefalse{k}", r"\iftoggle{k}{$a$}{}"),
        (r"\newif\ifcorrige\ifcorrige\def\s#1{#1}\else\def\s#1{}\fi", r"\s{$a$}"),
        (r"\newcommand\reponse[1]{}", r"\reponse{$a$}"),
        (r"\newcommand\ifsol[1]{#1}", r"\ifsol{$a$}"),
        (r"", r"\ifdefined\full $a$\fi"),
        (r"\def\k{0}", r"\ifnum\k=1 $a$\fi"),
        (r"\def\k{0}", r"\if\k1 $a$\fi"),
        (r"\newif\ifsolution", r"$\ifsolution a\else\dots\fi$"),
        (r"\newenvironment{s}{\iffalse}{\fi}", r"\begin{s}$a$\end{s}"),
        (r"\newenvironment{s}{\begin{comment}}{\end{comment}}", r"\begin{s}$a$\end{s}"),
        (r"\excludecomment{s}", r"\begin{s}$a$\end{s}"),
        (r"", r"\begin{comment}\textbf{Corrigé.} $a$\end{comment}"),
        (r"\newcommand\f[1][]{\ifthenelse{\equal{#1}{}}{$a$}{$a_{#1}$}}", r"\f"),
        (r"\newboolean{b}\ifthenelse{\boolean{b}}{\def\x{c}}{\def\x{a}}", r"$\x$"),
    ],
)
def test_a_hidden_solution_is_read_once(formulas, preamble, body):
    document = load_text(tex(preamble, body), "a.tex")
    assert formulas(document) == ["a", "z"]
    assert not any(isinstance(block, Skipped) for block in document.blocks)


@pytest.mark.parametrize(
    ("name", "text", "skipped"),
    [
        ("a.tex", r"\iffalse old $a$ \fi \iffalse words \fi", ["old $a$"]),
        ("a.tex", r"\begin{comment} draft $a$ { \end{comment}", ["draft $a$ {"]),
        ("a.tex", r"\def\hide#1{} \hide{$a$} \hide{b}", ["$a$"]),
        ("a.tex", r"\begin{tikzpicture}\node{$a$};\end{tikzpicture}", [r"\node{$a$};"]),
        ("a.tex", r"\begin{own}\frac12 = \sqrt x\end{own}", [r"\frac12 = \sqrt"]),
        ("a.tex", "$a = b\n\n", ["$"]),
        ("a.tex", "% $a$\n\\verb|$b$|", []),
        ("a.md", "% old: $a$\n", [" old: $a$"]),
        ("a.md", "So $x = 1\n\n", ["$"]),
        ("a.md", "\\begin{align} a\n\n", [r"\begin{align}"]),
        ("a.md", "```{mine}\n$a$\n```\n```{r}\nd$a + d$b\n```\n```latex\n$a$\n```\n", ["$a$\n"]),
        ("a.html", "<math><mi>x</mi></math>", ["<"]),
    ],
)
def test_what_is_not_read_is_listed(formulas, name, text, skipped):
    document = load_text(text + "\n$z$", name)
    assert [block.region.text for block in document.blocks if isinstance(block, Skipped)] == skipped
    assert formulas(document) == ["z"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", r"\begin{tabular}{c|c} if $a$ & $|b|$ \\[2pt] \hline $c$ \end{tabular} $d$ & $e$"),
        ("a.md", "| if $a$ | $|b|$ |\n|:--|--|\n| $c$ | |\n\n$d$ | $e$"),
    ],
)
def test_each_cell_is_a_paragraph(name, text):
    blocks = [block for block in load_text(text, name).blocks if isinstance(block, Math | Break)]
    assert "".join(block.text.text if isinstance(block, Math) else " " for block in blocks).split() == [
        "a", "|b|", "c", "de",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.tex", r"\section{Put $a=b$}"), ("a.tex", r"\begin{lemma}[Put $a=b$]"), ("a.md", "# Put $a=b$")],
)
def test_a_title_keeps_its_formulas(name, text):
    (titled,) = [block for block in load_text(text, name).blocks if isinstance(block, Heading | Begin | Math)]
    assert [block.region.text.strip() for block in titled.content] == ["Put", "a=b"]
