"""The claims of claims/*.txt are model-labelled, in the format that tests/conftest.py describes."""

from functools import partial

import pytest

from proofs import budget, tactics
from proofs.formula import Op, apply, num
from proofs.formula.printer import latex
from proofs.kernel import proof
from proofs.kernel.analysis import theorems
from proofs.kernel.analysis.proof import by_analysis
from proofs.library import read_problem
from proofs.tactics.analysis import Proposals, prove_analytic
from proofs.tactics.search import search

# A failing search would run to the end of its budget.
TWIN_STEPS = 120_000
ALGEBRA = partial(proof.prove, tactic=search)


@pytest.mark.claims("T")
def test_a_true_claim_is_proved(claim, given):
    assert tactics.prove(read_problem(claim, given)) is not None


@pytest.mark.claims("F")
def test_a_false_twin_is_not(claim, given):
    problem = read_problem(claim, given)
    with budget.at_most(TWIN_STEPS):
        assert prove_analytic(problem, ALGEBRA) is None


@pytest.mark.parametrize("claim", [r"\mathbb{E}[X^{2000}] = 1", r"\int_0^\infty x^{3000} e^{-x^2} dx = 1"])
def test_a_high_degree_does_not_exhaust_the_stack(claim):
    assert tactics.prove(read_problem(claim, [r"X \sim \mathcal{N}(0, 1)"])) is None


def test_a_proof_names_its_theorems():
    theorem = tactics.prove(read_problem(r"\int_{-\infty}^\infty e^{-x^2} dx = \sqrt{\pi}", []))
    assert {theorems.FUNDAMENTAL, theorems.GAUSS} <= set(theorem.axioms) <= set(theorems.THEOREMS)


@pytest.mark.parametrize(
    ("claim", "conditions"),
    [
        (r"\mathbb{P}(A \mid B) \mathbb{P}(B) = \mathbb{P}(A \cap B)", [r"\mathbb{P}(B) > 0"]),
        (r"a \int_0^1 \frac{x}{a} dx = \frac12", [r"a \neq 0"]),
        (r"a \int_0^1 e^{a x} dx = e^a - 1", []),
    ],
)
def test_conditions_are_those_of_the_claim_and_not_of_its_proof(claim, conditions):
    assert [latex(each) for each in tactics.prove(read_problem(claim, [])).conditions] == conditions


class Lies(Proposals):
    """Proposes whatever would make the false claims below come out."""

    def cuts(self, body, var, facts):
        yield from (num(5), var)

    def antiderivatives(self, body, var, facts):
        yield from (var, apply(Op.DIV, num(-1), var), apply(Op.ADD, apply(Op.SIGN, var), var))

    antidifferences = antiderivatives

    def pointwise(self, claim, facts):
        yield [claim]


@pytest.mark.parametrize(
    "claim",
    [
        r"\int_0^1 x \, dx = 1",
        r"\int_{-1}^1 \frac{1}{x^2} dx = -2",
        r"\int_{-1}^1 1 \, dx = 4",
        r"\sum_{k=1}^n k = n",
        r"\mathbb{E}[X^2] \leq \mathbb{E}[X]",
        r"\mathbb{E}[X Y]^2 \leq \mathbb{E}[X X] \mathbb{E}[X Y]",
    ],
)
def test_the_kernel_checks_what_is_proposed(claim):
    assert by_analysis(read_problem(claim, []), ALGEBRA, Lies()) is None


def test_a_theorem_about_something_else_proves_no_side_condition():
    other = tactics.prove(read_problem("1 > 0", []))
    problem = read_problem(r"\lim_{t \to \infty} e^{-a t} = 0", [r"a^2 > 1"])
    assert other is not None
    assert by_analysis(problem, lambda _: other, Proposals()) is None
