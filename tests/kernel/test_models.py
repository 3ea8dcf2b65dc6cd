import random

import pytest

from proofs.kernel import solver
from proofs.kernel.models import has_plain_model

UNKNOWNS = ["x0", "x1", "x2"]


@pytest.mark.parametrize(
    ("facts", "is_met"),
    [
        ([], True),
        (["(> x0 0.0)", "(distinct (+ x0 (* (- 1.0) x1)) 0.0)"], True),
        (["(> (* (- (/ 1.0 2.0)) x0) 0.0)", "(= (let ((u x0)) (ite (>= u 0.0) u (- u))) 1.0)"], True),
        (["(> x0 0.0)", "(>= (- x0) 0.0)"], False),
        (["(< 3.14159265 x0 3.14159266)"], False),
        (["(= x0 (to_real x0n))"], False),
        (["(forall ((q0 Real)) (> q0 0.0))"], False),
    ],
)
def test_a_point_counts_only_if_it_meets_every_fact(facts, is_met):
    assert has_plain_model(UNKNOWNS, facts) is is_met


def test_z3_finds_no_contradiction_where_a_point_is_found():
    dice = random.Random(0)

    def term(depth):
        if not depth:
            return dice.choice([*UNKNOWNS, "0.0", "(- 2.0)", "(/ 1.0 3.0)"])
        a, b = term(depth - 1), term(depth - 1)
        return dice.choice([f"(+ {a} {b})", f"(* 2.0 {a})", f"(let ((u {a})) (ite (>= u 0.0) u (- u)))"])

    def fact():
        a, b = (f"({dice.choice(['>', '>=', '=', 'distinct'])} {term(2)} 0.0)" for _ in range(2))
        return dice.choice([a, f"(or {a} {b})", f"(and {a} {b})", f"(=> {a} {b})"])

    questions = [[fact() for _ in range(3)] for _ in range(80)]
    met = [facts for facts in questions if has_plain_model(UNKNOWNS, facts)]
    assert 10 < len(met) < len(questions)
    for facts in met:
        text = "".join([*(f"(declare-const {x} Real)" for x in UNKNOWNS), *(f"(assert {each})" for each in facts)])
        assert solver._ask(text, "smt", 100_000) == "sat"
