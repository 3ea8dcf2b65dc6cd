import pytest

from proofs import refuter, tactics
from proofs.kernel import Theorem
from proofs.library import read_problem
from proofs.library.axioms import AXIOMS
from proofs.library.axioms_matrices import TRIGGERED


@pytest.mark.claims("T")
def test_a_true_claim_is_proved(claim, given):
    assert tactics.prove(read_problem(claim, given))


@pytest.mark.claims("F")
def test_a_false_twin_is_not_proved(claim, given):
    assert tactics.prove(read_problem(claim, given)) is None


@pytest.mark.parametrize("axiom", [*AXIOMS, *TRIGGERED], ids=lambda axiom: axiom.claim)
def test_an_axiom_holds_on_instances(axiom):
    search = refuter.search(axiom.problem, thorough=True)
    assert search.counterexample is None
    assert search.passed > 0


def test_only_the_kernel_makes_a_theorem():
    with pytest.raises(TypeError):
        Theorem(read_problem("0 = 1").claim, (), (), ())
