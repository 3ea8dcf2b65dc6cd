"""What the refuter breaks, the kernel never proves."""

from fractions import Fraction
from random import Random

from proofs import refuter, tactics
from proofs.budget import OutOfBudgetError, limit
from proofs.formula import (
    Apply,
    Binder,
    Num,
    Op,
    Problem,
    Shape,
    ShapeError,
    Var,
    apply,
    bind,
    indices,
    num,
    transform,
    walk,
)
from proofs.formula.printer import latex
from proofs.library import read_problem

CASES = 36
PROOF_STEPS = 60_000

n, i = Var("n", integer=True), Var("i", integer=True)
a, b = Var("a"), Var("b")
u, v = Var("u", shape=Shape(n, 1)), Var("v", shape=Shape(n, 1))
A, B = Var("A", shape=Shape(n, n)), Var("B", shape=Shape(n, n))

# Pairs that a careless rule would take for equal. Some are, and some only under a condition.
SCALAR_PAIRS = [
    r"\sqrt{x^2} = x",
    r"\sqrt{x^2} = |x|",
    r"\sqrt{xy} = \sqrt{x}\sqrt{y}",
    r"\ln(x^2) = 2\ln|x|",
    r"\ln(e^x) = x",
    r"(x^2)^{1/2} = x",
    r"(x^2)^{3/2} = x^3",
    r"\operatorname{sign}(x)^2 = 1",
    r"|xy| = |x| y",
    r"|x + y| = |x| + |y|",
    r"\max(x, y) + \min(x, y) = x + y",
    r"\max(xy, 0) = x \max(y, 0)",
    r"\frac{x}{|x|} = \operatorname{sign}(x)",
    r"\mathbf{1}_{x > y} + \mathbf{1}_{x < y} = 1",
    r"x^2 > 0",
    r"x^2 \geq x",
    r"e^x > x",
    r"x \leq y \implies x^2 \leq y^2",
    r"x < y \iff \frac1y < \frac1x",
    r"xy = 0 \implies x = 0",
    r"0^{|x|} = 0",
    r"\lfloor x + y \rfloor = \lfloor x \rfloor + \lfloor y \rfloor",
]
SWAPS = {Op.LE: Op.LT, Op.GE: Op.GT, Op.LT: Op.GT, Op.GT: Op.GE, Op.SUCCEQ: Op.SUCC, Op.MAX: Op.MIN, Op.IMPLIES: Op.IFF}


def matrix(rng, depth):
    if depth <= 0:
        return rng.choice([A, B])
    inner = matrix(rng, depth - 1)
    return rng.choice(
        [
            apply(rng.choice([Op.TRANSPOSE, Op.INVERSE]), inner),
            apply(rng.choice([Op.MUL, Op.ADD, Op.HADAMARD]), inner, matrix(rng, 0)),
            apply(Op.DIAG, rng.choice([u, v])),
        ]
    )


def vector(rng, depth):
    if depth <= 0:
        return rng.choice([u, v])
    inner = vector(rng, depth - 1)
    return rng.choice([apply(Op.MUL, matrix(rng, depth - 1), inner), apply(rng.choice([Op.ABS, Op.NEG]), inner)])


def scalar(rng, depth):
    if depth <= 0:
        return rng.choice([a, a, b, b, num(rng.choice([0, 1, -1, 2, Fraction(1, 2)]))])
    inner = scalar(rng, depth - 1)
    return rng.choice(
        [
            inner,
            apply(rng.choice([Op.ABS, Op.SIGN, Op.EXP, Op.LOG, Op.SQRT, Op.NEG]), inner),
            apply(rng.choice([Op.ADD, Op.MUL, Op.DIV, Op.MAX, Op.MIN, Op.POW]), inner, scalar(rng, depth - 1)),
            apply(Op.POW, inner, num(2)),
            apply(rng.choice([Op.TRACE, Op.DET]), matrix(rng, depth - 1)),
            apply(Op.NORM, vector(rng, depth - 1), num(rng.choice([1, 2]))),
            apply(Op.MUL, apply(Op.TRANSPOSE, u), vector(rng, depth - 1)),
            bind(rng.choice([Binder.SUM, Binder.PRODUCT]), i, indices(n), apply(Op.ADD, apply(Op.ENTRY, u, i), inner)),
            bind(Binder.DERIVATIVE, a, apply(Op.AT, a), inner),
        ]
    )


def edits(node, rng):
    """Small changes to one node."""
    match node:
        case Num(value):
            return [num(value + 1), num(value - 1), num(-value)]
        case Apply(op, (only,)):
            return [only] if op is not Op.NEG or rng.random() < 0.8 else []
        case Apply(op, (left, right)):
            return [(op, right, left), (SWAPS.get(op, op), left, right), left, right]
        case Var():
            return [(Op.NEG, node), (Op.ABS, node), (Op.TRANSPOSE, node)]
    return []


def mutated(formula, rng):
    for _ in range(50):
        target = rng.choice(list(walk(formula)))
        try:
            edit = rng.choice(edits(target, rng) or [target])
            new = apply(*edit) if isinstance(edit, tuple) else edit
            if (new.sort, new.shape) == (target.sort, target.shape) and new != target:
                return transform(formula, lambda node, old=target, new=new: new if node is old else node)
        except ShapeError:
            continue
    return formula


def assert_engines_agree(problem):
    try:
        with limit(PROOF_STEPS):
            theorem = tactics.prove(problem)
    except OutOfBudgetError:
        return
    if theorem is not None:
        within = Problem(problem.claim, (*problem.hypotheses, *theorem.conditions))
        found = refuter.search(problem if theorem.tight else within, thorough=True).counterexample
        assert found is None, (latex(problem.claim), [latex(each) for each in within.hypotheses], found.values)


def test_a_mutated_true_claim_that_fails_is_never_proved(truths, seed):
    rng = Random(seed)
    problem = read_problem(*truths[seed % len(truths)])
    claim, hypotheses = problem.claim, list(problem.hypotheses)
    if hypotheses and rng.random() < 0.4:
        weakened = hypotheses.pop(rng.randrange(len(hypotheses)))
        hypotheses += [mutated(weakened, rng)] if rng.random() < 0.5 else []
    else:
        claim = mutated(claim, rng)
    assert_engines_agree(Problem(claim, tuple(hypotheses)))


def test_a_generated_formula_is_never_proved_equal_to_a_different_one(seed):
    rng = Random(seed)
    formula = scalar(rng, 3)
    assert_engines_agree(Problem(apply(rng.choice([Op.EQ, Op.EQ, Op.LE]), formula, mutated(formula, rng))))


def test_a_tempting_rule_is_proved_only_where_it_holds(seed):
    rng = Random(seed)
    values = {"x": scalar(rng, rng.choice([0, 1, 2])), "y": scalar(rng, rng.choice([0, 1]))}
    rule = read_problem(SCALAR_PAIRS[seed % len(SCALAR_PAIRS)], []).claim
    claim = transform(rule, lambda node: values.get(node.name, node) if isinstance(node, Var) else node)
    hypotheses = [apply(rng.choice([Op.GT, Op.GE, Op.NE]), rng.choice([a, b]), num(0)) for _ in range(rng.randrange(3))]
    assert_engines_agree(Problem(claim, tuple(hypotheses)))
