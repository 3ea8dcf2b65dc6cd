import shutil
from pathlib import Path

import pytest

from proofs.reports.typeset import mathml, readable, readable_prose

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "chrome"])), None)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\|y - \mathbf{X}\hat{\beta}\|_2^2", "‖y − Xβ̂‖₂²"),
        (r"X^\top \in \mathbb{R}^{p \times n}", "Xᵀ ∈ ℝ^{p×n}"),
        (r"\frac{a + b}{2} c", "(a + b)/2 c"),
        (r"\begin{pmatrix}1 & -2 \\ 3 & 4\end{pmatrix}", "(1, −2; 3, 4)"),
        ("x^", "x^"),
    ],
)
def test_formulas_for_a_terminal(latex, expected):
    assert readable(latex) == expected


@pytest.mark.parametrize("latex", [r"\text{<img src=x>}", r"\href{javascript:f()}{x}", r"\text{&#x3c;img}", "<img ^"])
def test_text_never_becomes_markup(latex):
    assert "<img" not in mathml(latex) and "href=" not in mathml(latex)


def test_control_characters_never_reach_a_terminal():
    assert readable_prose("a\x1b[2J $\\text{\x07}$\u202e").isprintable()


def test_the_page_says_what_was_not_read(check):
    Path("a.tex").write_text(r"\input{missing} We have $1 + 1 = 2$.", encoding="utf-8")
    assert '<p class="remark">not read: the included file missing' in check("a.tex", "--format", "html").out


@pytest.mark.skipif(BROWSER is None, reason="no Chromium on the PATH")
def test_steps_are_coloured_and_a_click_shows_why(check, notes):
    playwright = pytest.importorskip("playwright.sync_api")
    Path("a.tex").write_text(notes + "Fin <script>alert(1)</script>.", encoding="utf-8")
    Path("a.html").write_text(check("a.tex", "--format", "html").out, encoding="utf-8")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=BROWSER).new_page()
        events = []
        for kind in ("request", "pageerror", "dialog"):
            page.on(kind, lambda event: events.append(event))
        page.goto(Path("a.html").resolve().as_uri())
        wrong, right = page.locator("math .refuted"), page.locator("math .proved")
        colours = {each.evaluate("step => getComputedStyle(step).backgroundColor") for each in (wrong, right)}
        assert len(colours) == 2
        assert not page.locator("aside .refuted").is_visible()
        wrong.click()
        assert "the two sides differ" in page.locator("aside").inner_text()
        assert "<script>alert(1)</script>" in page.locator("main").inner_text()
        assert len(events) == 1  # the page itself
