"""What authors write around their mathematics does not reach the checker."""

import pytest

from proofs.documents.chains import Arrow, Chain, cut
from proofs.documents.sources import Math, load_text


def pieces(formula, preamble=""):
    blocks = load_text(rf"{preamble}\[{formula}\]", "a.tex").blocks
    return [piece for block in blocks if isinstance(block, Math) for piece in cut(block.text)]


def shown(piece):
    if isinstance(piece, Chain):
        return "@".join("".join(side.text.split()) for side in piece.sides)
    return piece.symbol if isinstance(piece, Arrow) else piece.strip()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"a {=} b \mathrel{=} c {}={} d {\color{red}\leq} e \mathop{=}\limits^{x} f", ["a@b@c@d@e@f"]),
        (r"a {\color{red} = b} \underbrace{\leq}_{\text{Jensen}} c", ["a@b@c"]),
        (r"a \mathbf{= b}^2", ["a@b^2"]),
        (r"\mathbf{y} \mathbf{= Xb}", [r"\mathbf{y}@\mathbf{Xb}"]),
        (r"\mathbf{Ax = b}", [r"\mathbf{Ax}@\mathbf{b}"]),
        (r"a = \mathbb{1}{x > 0} + 2{b + c}", [r"a@\mathbb{1}{x>0}+2{b+c}"]),
        (r"a = {}^t B", ["a@{}^tB"]),
        (r"\therefore a = b \quad \because c = d", ["therefore", "a@b", "because", "c@d"]),
        (r"\text{ i.e. }(a) = b", ["i.e.", "(a)@b"]),
        (r"\text{donc }(a) = \text{Var}(b)", ["donc", r"(a)@\text{Var}(b)"]),
        (r"a = b \quad (x > 0)", ["a@b", "for", "x@0"]),
        (r"a &= b && (\text{Jensen}) \\ &= c", ["a@b@c", "", "Jensen"]),
        (r"a = b + \quad (c > 0)", ["a@b+(c>0)"]),
        (r"a &= b \\ {\small\text{(by Bayes)}} &= c", ["a@b@c", "(by Bayes)"]),
        (r"a = b \quad \text{by \eqref{e}}", ["a@b", "by (ref:e)"]),
        (r"a = b \;\;\; c = d\;\; e", ["a@b", ",", r"c@d\;\;e"]),
        (r"a = \int f \;\; dx = 1", [r"a@\intf\;\;dx@1"]),
        (r"a = \left(b \\ c\right)", [r"a@\left(b\\c\right)"]),
        (r"a \mathrel{\mathop{\sim}\limits^{iid}} b", ["a@b"]),
        (r"\exists! a > 3\si{g}", ["there exists", r"a@3\,\mathrm{g}"]),
        (r"a = 0 \xRightarrow{x} b = 1", ["a@0", "⇒", "b@1"]),
        (r"a &= \left[b \right. \\ &\quad \left. + c\right]", [r"a@\left[b+c\right]"]),
        (r"a &= (b \\ &+ c)", ["a@(b+c)"]),
        (r"b = 1 - <w, x> = 2", [r"b@1-\langlew,x\rangle@2"]),
        (r"a < b, c > -1", ["a@b", ",", "c@-1"]),
        (r"P(X < a, Y > b) = 0", ["P(X<a,Y>b)@0"]),
        (r"E[Y~|~x] = a \mkern-2mu b \checkmark", ["E[Y|x]@ab"]),
        (r"x^\textcolor{red}{ab} = \cancelto{0}{c}", [r"x^{ab}@\cancel{c}"]),
        (r"t \in \mathopen]0, 1\mathclose[", ["t@]0,1["]),
    ],
)
def test_statements_are_found_under_their_layout(formula, expected):
    assert [shown(piece) for piece in pieces(formula)] == expected


def test_a_relation_keeps_what_it_cites():
    (chain,) = pieces(r"a \overset{\eqref{x}}{=} b \stackrel{(2)}{\leq} c = d")
    assert [relation.cites for relation in chain.relations] == [("x",), ("2",), ()]


@pytest.mark.parametrize(
    ("preamble", "formula", "expected"),
    [
        ("", r"\dv{x} x^3", r"\frac{\mathrm{d}}{\mathrm{d}x}x^3"),
        ("", r"\dv[2]{f}{x}", r"\frac{\mathrm{d}^{2}f}{\mathrm{d}x^{2}}"),
        ("", r"\pdv{f}{x}{y}", r"\frac{\partial^2f}{\partialx\partialy}"),
        (r"\providecommand\dv{v}", r"\dv", "v"),
        (
            r"\usepackage{physics}",
            r"\qty(a)\qty[b]\qty{c}\abs*{d}\dd{x}",
            r"(a)[b]\left\{c\right\}\left|d\right|\mathrm{d}{x}",
        ),
        (r"\usepackage{physics}", r"\mqty(a & b)", r"\begin{pmatrix}a&b\end{pmatrix}"),
        ("", r"\vb + x", r"\vb+x"),
        (
            r"\usepackage{siunitx}",
            r"\num[a=b]{2}\SI{5}{\percent}\qty{3}{\kilo\gram}",
            r"\num{2}\num{5}\%\num{3}\,\mathrm{kg}",
        ),
        (r"\def\up#1#2{\raisebox{\depth}{$\m@th#1\intercal$}}\def\T{{\mathpalette\up{}}}", r"A^\T", r"A^{\intercal}"),
    ],
)
def test_commands_of_packages(preamble, formula, expected):
    assert [shown(piece) for piece in pieces(formula, preamble)] == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It costs $5, so $a = b$.", ["a=b"]),
        ("Il coûte 12 $ par jour.\nOn a $ a = b $ et $c$.", ["a=b", "c"]),
        ("From 3 $ to 4 $, or $5, $x$.", ["x"]),
        ("Take df$x and $y$", ["y"]),
        ("$2 xy $, $ a b $ and $3 + x $then $ab$", ["2xy", "ab", "3+x", "ab"]),
        (r"So \\( a\_i \\) and \\[ \\{b\\} \\\\ c \\]", ["a_i", r"\{b\}\\c"]),
        ("$$a \\\\[2pt] b \\\\(c)$$", [r"a\\[2pt]b\\(c)"]),
        ("So {$$}a{/$$}, {$$}\nb\n{/$$} {% math %}c{% endmath %}", ["a", "b", "c"]),
        ("```{asis, echo=TRUE}\n$a$\n```\n```{lemma, name='L'}\n$b$\n```\n```{caution}\n$c$\n```", ["a", "b", "c"]),
        (":::{math}\n:label: e\na\n\nb\n:::\n```{math} c\n```", [r"a\\b", "c"]),
        ("---\nmath:\n  '\\h': '\\bar{#1}'\n  \"\\\\k\": \"\\\\pi\"\n---\n$\\h x\\k$", [r"\bar{x}\pi"]),
        ("$n = `r n`$ and $a &lt; b$", [r"n=\Sexpr", "a<b"]),
        ("\\begin{aligned}a&=b\\end{aligned}", [r"\begin{aligned}a&=b\end{aligned}"]),
    ],
)
def test_dialects_of_markdown(formulas, text, expected):
    assert formulas(text, "a.md") == expected


def test_formulas_in_scripts_and_in_mathml(formulas):
    assert formulas('<script type="math/tex">a<b</script><math alttext="c"><mi>c</mi></math>', "a.html") == ["a<b", "c"]
