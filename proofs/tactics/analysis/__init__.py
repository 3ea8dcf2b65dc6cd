"""Proof search for limits, integrals, series and probability. It only proposes: the kernel checks each step."""

from proofs.formula import Op, Problem, Sort, is_op, unfold, walk
from proofs.kernel import Theorem
from proofs.kernel.analysis.facts import Prove
from proofs.kernel.analysis.proof import by_analysis
from proofs.tactics.analysis.cuts import cuts
from proofs.tactics.analysis.pointwise import pointwise
from proofs.tactics.analysis.primitives import antiderivatives, antidifferences


class Proposals:
    cuts = staticmethod(cuts)
    antiderivatives = staticmethod(antiderivatives)
    antidifferences = staticmethod(antidifferences)
    pointwise = staticmethod(pointwise)


def prove_analytic(problem: Problem, prove: Prove) -> Theorem | None:
    """`prove` decides elementary goals, and must not call this function."""
    found = by_analysis(problem, prove, Proposals())
    if found is None and _conditions_on_a_value(problem):
        return by_analysis(problem, prove, Proposals(), by_ratio=True)
    return found


def _conditions_on_a_value(problem: Problem) -> bool:
    nodes = [node for formula in (problem.claim, *problem.hypotheses) for node in walk(unfold(formula))]
    events = [e for node in nodes if is_op(node, Op.EXPECT) for e in node.args[1:]]
    return any(is_op(n, Op.EQ) for e in events if e.sort == Sort.TRUTH for n in walk(e))
