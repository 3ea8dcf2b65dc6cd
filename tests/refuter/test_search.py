import pytest

from proofs import budget
from proofs.formula import Op, Problem, Shape, Var, apply, num
from proofs.formula.printer import latex
from proofs.library import read_problem
from proofs.refuter import approximate, holds_at, instances, satisfiable, search


@pytest.mark.claims("T")
def test_a_true_claim_passes_convincingly(claim, given):
    found = search(read_problem(claim, given), thorough=True)
    assert found.counterexample is None
    assert found.convincing


@pytest.mark.claims("F")
def test_a_false_claim_is_refuted(claim, given):
    assert search(read_problem(claim, given), thorough=True).counterexample


@pytest.mark.parametrize(
    ("line", "values", "sides"),
    [
        (r"\operatorname{sign}(t)^2 = 1", {"t": "0"}, ("0", "1")),
        (r"t^2 \geq t", {"t": r"\frac{1}{2}"}, (r"\frac{1}{4}", r"\frac{1}{2}")),
        (r"|v_j| = v_j ## v \in RR^p", {"v_j": "-1"}, ("1", "-1")),
        (r"2a = a ## b > 3 ;; c^2 = 4 ;; a \in RR", {"a": "1"}, ("2", "1")),
        (r"t \geq -37 \iff t > -37", {"t": "-37"}, (r"-37 \geq -37", "-37 > -37")),
        (r"e^t = 1 + t ## t \in RR", {"t": "1"}, (r"\approx 2.718", "2")),
    ],
)
def test_the_counterexample_is_the_simplest_and_shows_only_what_matters(pose, line, values, sides):
    found = search(pose(line), thorough=True).counterexample
    assert (found.values, found.sides) == (values, sides)


def test_sides_that_differ_look_different(pose):
    left, right = search(pose(r"\pi = 3.14159265 + \frac{1}{3^{70}}"), thorough=False).counterexample.sides
    assert left != right


def test_the_failing_link_of_a_chain_is_named(pose):
    found = search(pose(r"(a+b)^2 = a^2 + 2ab + b^2 = a^2 + b^2"), thorough=False).counterexample
    assert latex(found.link) == latex(pose(r"a^2 + 2ab + b^2 = a^2 + b^2").claim)


@pytest.mark.parametrize(
    "line",
    [
        r"t = 1 ## t > 2 ;; t < 1",
        r"t = 1 ## a > 0 ;; a < 0",
        r"t = 1 ## X \in RR^{n \times p} ;; X^\top X \succ 0 ;; n < p",
        r"t = 1 ## e^a = 0",
    ],
)
def test_contradictory_hypotheses_give_no_instance(pose, line):
    problem = pose(line)
    found = search(problem, thorough=True)
    assert (found.met, found.counterexample, found.convincing) == (0, None, False)
    assert not satisfiable(problem.hypotheses)


def test_an_instance_where_the_claim_is_undefined_is_no_counterexample(pose):
    found = search(pose(r"\frac{t}{t} = 1"), thorough=True)
    assert found.counterexample is None
    assert found.undefined > 0


@pytest.mark.parametrize(
    "line",
    [
        r"t^2 < 0 \implies t = 5",
        r"\ln(e^t) < t ## t > 0",
        r"\lim_{x \to 0} \frac{|x|}{x} = 1",
        r"\lim_{k \to \infty} q^k = 0 ## q \geq -1 ;; q < 1",
    ],
)
def test_what_was_not_really_put_to_the_test_is_not_convincing(pose, line):
    assert not search(pose(line), thorough=True).convincing


def test_a_trend_may_pass_but_never_refutes(pose):
    assert search(pose(r"\lim_{n \to \infty} \frac{1}{n} \sum_{k=1}^n \frac{k}{n} = \frac12"), thorough=True).convincing
    wrong = search(pose(r"\lim_{n \to \infty} \frac{1}{n} \sum_{k=1}^n \frac{k}{n} = 0.501"), thorough=True)
    assert (wrong.counterexample, wrong.convincing) == (None, False)


def test_a_counterexample_meets_what_is_presumed(pose):
    claim, presumed = pose(r"|t| = t").claim, pose(r"t \geq 0").claim
    assert search(Problem(claim, presumed=(presumed,)), thorough=True).counterexample is None


def test_other_statements_can_be_tried_at_a_counterexample(pose):
    found = search(pose(r"|t| = t"), thorough=True).counterexample
    assert [holds_at(pose(line).claim, found) for line in ("|t| = -t", "t > 0", "t = z")] == [True, False, None]


def test_generic_instances_meet_the_hypotheses(pose):
    problem = pose(r"X^\top X \succ 0 ## X \in RR^{n \times p} ;; X^\top X = I_p")
    points = instances(problem.hypotheses, [problem.claim], 3)
    assert [approximate(problem.claim, point) for point in points] == [True] * 3


def test_huge_inputs_end_cleanly():
    tower = num(9)
    for _ in range(3):
        tower = apply(Op.POW, num(9), tower)
    huge = Var("A", shape=Shape(100_000, 100_000))
    for claim in (apply(Op.EQ, tower, num(1)), apply(Op.EQ, apply(Op.TRACE, huge), num(0))):
        assert not search(Problem(claim), thorough=True).convincing


def test_a_search_that_runs_out_of_budget_is_not_convincing(pose):
    problem = pose(r"(a+b)^2 = a^2 + 2ab + b^2")
    with budget.limit(steps=1500):
        assert not search(problem, thorough=True).convincing
