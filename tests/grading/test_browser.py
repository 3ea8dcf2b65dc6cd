import shutil

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "chrome"])), None)
pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium on the PATH")

MARKUP = "<img src=x onerror=document.title='run'><script>document.title='run'</script>"
CLASS = [
    ["Zoé Roy", "2x - 2", r"\frac{x^4 - 1}{x^2 - 1}"],
    ["Bo Ali", "2 - 2x", MARKUP],
    ["Li Wu", "-2*(x - 1)", rf"\text{{{MARKUP}}}"],
    [MARKUP, 'it\'s "hard"', rf"So $\href{{javascript:0}}{{x}} = \text{{{MARKUP}}}$"],
]


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser, desk):
    desk.grade(desk.table(*CLASS))
    page, events = browser.new_page(offline=True), []
    page.on("request", lambda request: request.is_navigation_request() or events.append(request.url))
    page.on("pageerror", events.append)
    page.on("console", lambda message: events.append(message.text))
    page.goto((desk.out / "report.html").as_uri())
    yield page
    page.close()
    assert events == []


def test_the_report_is_typeset_with_the_largest_group_first(page):
    assert "2 × wrong sign" in page.locator("#q1 .card").first.inner_text()
    top, bottom = (part.bounding_box() for part in page.locator("#q2 .card.right mfrac > *").all())
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.locator("#q1 .queue li").count() == 1


def test_students_text_stays_text(page, desk):
    for path in [desk.out / "report.html", *(desk.out / "feedback").iterdir()]:
        page.goto(path.as_uri())
        assert page.title() != "run"
        assert page.locator("img, [onerror], [href^=javascript], p script, h1 script").count() == 0


def test_names_can_be_hidden_and_shown(page):
    page.check("#hide")
    assert "Zoé Roy" not in page.inner_text("body")
    page.uncheck("#hide")
    assert "Zoé Roy" in page.inner_text("body")


def test_marks_typed_in_the_report_make_a_valid_marks_file(page, desk):
    for button, points in [("#q1-1 > p > button", "1,5"), ("#q1 .card.review .members button", "0.25")]:
        page.click(button)
        page.keyboard.type(points)
        page.keyboard.press("Tab")
        page.keyboard.type('See "\\beta".')
    desk.write("out/marks.toml", desk.read("marks.toml") + page.input_value("#marks textarea"))
    graded = desk.grade(desk.table(*CLASS))
    assert [answers["q1"]["points"] for answers in graded.values()] == [2, 1.5, 1.5, 0.25]
    assert graded["Li Wu"]["q1"]["comment"] == 'See "\\beta".'
