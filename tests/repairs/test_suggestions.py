import pytest

from proofs.budget import limit
from proofs.checking.claims import check_claim, decide
from proofs.checking.edits import edits
from proofs.checking.repairs import suggest
from proofs.library import scope_of

GIVEN = [
    r"X \in \mathbb{R}^{n \times p}",
    r"y \in \mathbb{R}^n",
    r"\beta \in \mathbb{R}^p",
    r"A \in \mathbb{R}^{p \times p}",
    r"\lambda > 0",
]


def repair(claim, given=GIVEN):
    verdict = check_claim(claim, given)
    assert verdict.status.flagged
    return suggest(claim, scope_of(given), verdict, decide)


@pytest.mark.parametrize(
    ("left", "wrong", "right", "kind"),
    [
        (r"\nabla_\beta \|y - X\beta\|^2", r"2X^\top(y - X\beta)", r"-2X^\top(y - X\beta)", "sign"),
        (r"\nabla_\beta \|y - X\beta\|^2", r"-X^\top(y - X\beta)", r"-2X^\top(y - X\beta)", "factor"),
        (r"\nabla_\beta \|y - X\beta\|^2", r"-2X(y - X\beta)", r"-2X^\top(y - X\beta)", "transpose"),
        (r"\nabla_\beta \|y - X\beta\|^2", r"-2X^T(y - \beta X)", r"-2X^T(y - X \beta)", "order"),
        (r"\nabla_\beta \|y - X\beta\|^2", r"-2X^T(z - X\beta)", r"-2X^T(y - X\beta)", "wrong-symbol"),
        (r"\nabla_\beta \lambda \|\beta\|^2", r"2\beta", r"2\lambda\beta", "factor"),
        (r"\nabla_\beta^2 \|X\beta\|^2", r"2XX^T", r"2X^TX", "transpose"),
        (r"\beta^\top \beta", r"\|\beta\|_2", r"\|\beta\|_2^2", "other"),
        (r"A^{-1} A \beta", r"A^\top A A^{-1} A \beta", r"A^{-1} A A^{-1} A \beta", "other"),
        (r"\log(\lambda e^a)", r"\log \lambda + \exp a", r"\log \lambda + a", "other"),
        (r"\prod_{i=1}^n \lambda y_i", r"\lambda \prod_{i=1}^n y_i", r"\lambda^n \prod_{i=1}^n y_i", "other"),
        ("(a + 1)^2", "b^2 + 2b + 1", "a^2 + 2a + 1", "wrong-symbol"),
        ("(a - b)^2", "a^2 + b^2", "a^2 + b^2 - 2ab", "missing-term"),
    ],
)
def test_a_slip_is_mended_in_the_authors_own_text(left, wrong, right, kind):
    found = repair(f"{left} = {wrong}")
    assert (found.claim, found.edit.kind) == (f"{left} = {right}", kind)
    assert found.verdict.status.passed


def test_an_extra_term_is_removed():
    found = repair("(a + b)(a - b) = a^2 - b^2 + ab", given=[])
    assert (found.claim, found.edit.kind) == ("(a + b)(a - b) = a^2 - b^2", "extra-term")


def test_a_bound_is_turned_round():
    assert repair(r"\|\beta\|_1 \leq \|\beta\|_2").claim == r"\|\beta\|_1 \geq \|\beta\|_2"


def test_a_missing_hypothesis_is_offered_as_a_claim_that_holds():
    claim = r"\nabla_\beta \beta^\top A \beta = 2A\beta"
    found = repair(claim)
    assert found.hypothesis == r"A^\top = A"
    assert check_claim(found.claim, GIVEN).status == "proved"


def test_a_claim_is_not_mended_by_making_it_say_nothing():
    assert repair(r"\sin(x) + 7 = \sin(x) - 7") is None


def test_a_spent_budget_gives_no_repair_and_no_error():
    verdict = check_claim("2(a + b) = 2a + b")
    with limit(steps=10):
        assert suggest("2(a + b) = 2a + b", scope_of([]), verdict, decide) is None


def test_an_array_called_like_a_function_is_indexed():
    text = r"|\beta(J)| > \lambda"
    assert r"|\beta_{(J)}| > \lambda" in [edit.apply(text) for edit in edits(text, scope_of(GIVEN))]
    assert list(edits(r"\frac{a}{")) == []
