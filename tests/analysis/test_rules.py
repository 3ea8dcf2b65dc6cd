"""Each rule against numbers, on generated formulas. ANALYSIS_ROUNDS multiplies their count."""

import itertools
import os
import random
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats

from proofs import budget, refuter
from proofs.formula import Binder, Op, Shape, Var, apply, bind, indices, num
from proofs.kernel.analysis import laws
from proofs.kernel.analysis.closed import INFINITY, ONE, ZERO, constant, opaque
from proofs.kernel.analysis.elementary import derivative, read
from proofs.kernel.analysis.expectation import Model
from proofs.kernel.analysis.facts import SIGNS, NoRuleError
from proofs.kernel.analysis.integrals import integral
from proofs.kernel.analysis.limits import limit
from proofs.kernel.analysis.moments import Given
from proofs.kernel.analysis.series import summed
from proofs.kernel.analysis.statements import statements
from proofs.library import read_problem

ROUNDS = int(os.environ.get("ANALYSIS_ROUNDS", "1"))
x, a, k, n = Var("x"), Var("a"), Var("k", integer=True), Var("n", integer=True)
LEAVES = [x, a, x, x, num(1), num(2), num(Fraction(-1, 2))]
RING = [Op.ADD, Op.ADD, Op.MUL, Op.MUL, Op.NEG, Op.DIV, Op.POW]
SMOOTH = [*RING, Op.EXP, Op.LOG, Op.SQRT, Op.ARCTAN]
KINKS = [Op.ABS, Op.MAX, Op.MIN, Op.SIGN, Op.INDICATOR]
POINTS = (-2, -1, -0.5, 0, 0.5, 1, 3)


def results(count, make, rule):
    """The generated formulas to which the rule applies, which must be many, each with its result."""
    rng, found = random.Random(0), []
    for _ in range(count * ROUNDS):
        formula = make(rng)
        try:
            with budget.limit(150_000):
                found.append((formula, rule(formula)))
        except (NoRuleError, budget.OutOfBudgetError):
            continue
    assert len(found) > count * ROUNDS / 4
    return found


def close(found, expected, tolerance=1e-9):
    return abs(found - expected) <= tolerance * (1 + abs(expected))


def test_a_closed_form_has_the_value_and_the_sign_of_its_formula(value, generate, facts_about):
    facts = facts_about(x, a, hypotheses=[apply(Op.GT, a, num(0))])
    ops = [*SMOOTH, *KINKS, Op.SIN, Op.COS, Op.FACTORIAL]
    for formula, form in results(70, lambda rng: generate(rng, LEAVES, ops, 3), lambda e: read(e, facts)):
        allowed = (
            [signs for op, signs in SIGNS.items() if op != Op.EQ and facts.has(form, op)] if len(form.terms) < 3 else []
        )
        for at in ({x: u, a: v} for u in POINTS for v in (0.5, 1, 3)):
            with mpmath.workdps(60):
                expected = value(formula, at)
                assert close(value(form.formula, at), expected), formula
                assert abs(expected) < 1e-40 or all(mpmath.sign(expected) in signs for signs in allowed), formula


def test_derivatives(value, generate, facts_about):
    facts = facts_about(x, a, hypotheses=[apply(Op.GT, a, num(0)), apply(Op.GT, x, num(0))])
    make = partial(generate, leaves=LEAVES, ops=[*SMOOTH, Op.SIN, Op.COS, Op.ERF], depth=3)
    for formula, slope in results(80, make, lambda e: derivative(read(e, facts), x, facts)):
        with mpmath.workdps(40):
            expected = mpmath.diff(lambda t, formula=formula: value(formula, {x: t, a: 1.5}), 0.7)
            assert close(value(slope.formula, {x: 0.7, a: 1.5}), expected), formula


@pytest.mark.parametrize(
    ("point", "side", "near"), [(INFINITY, 0, "1e60"), (-INFINITY, 0, "-1e60"), (ZERO, 1, "1e-60")]
)
def test_limits(point, side, near, value, generate, facts_about):
    facts = facts_about(a)
    make = partial(generate, leaves=LEAVES, ops=[*SMOOTH, *KINKS], depth=3)
    for formula, found in results(50, make, lambda e: facts.piecewise(lambda case: limit(e, x, point, side, case))):
        for v in POINTS:
            with mpmath.workdps(500):
                try:
                    far, farther = (value(formula, {x: t, a: v}) for t in (near, near.replace("60", "90")))
                except OverflowError:
                    continue
                claimed = value(found, {a: v})
                if mpmath.isinf(claimed):
                    assert (farther - far) * claimed > 0, formula
                else:
                    # Powers of the logarithm converge slowly.
                    assert close(farther, claimed, 1e-6) or abs(farther - claimed) < 0.95 * abs(far - claimed), formula


@pytest.mark.parametrize(("low", "high"), [(ZERO, ONE), (-ONE, opaque(a)), (ONE, INFINITY)])
def test_integrals(low, high, value, generate, facts_about):
    facts = facts_about(a)
    weight = apply(Op.EXP, apply(Op.MUL, num(-4), x)) if high == INFINITY else num(1)

    def make(rng):
        return apply(Op.MUL, weight, generate(rng, LEAVES, [*SMOOTH, *KINKS], 2))

    for formula, found in results(20, make, lambda e: facts.piecewise(lambda case: integral(e, x, low, high, case))):
        for v in (-2, 0, 0.5):
            start, end, claimed = (value(each, {a: v}) for each in (low.formula, high.formula, found))
            if not mpmath.isinf(claimed):
                f = partial(lambda t, formula, v: float(value(formula, {x: t, a: v})), formula=formula, v=v)
                # An irrational cut keeps the nodes off the simple points at which the formula may be undefined.
                inner = float(start + min(end - start, 1) / np.e)
                pieces = ((float(start), inner), (inner, float(min(end, 40))))
                expected = sum(integrate.quad(f, *piece, epsabs=1e-5, epsrel=1e-5)[0] for piece in pieces)
                assert close(claimed, expected, 2e-3), formula


def test_finite_sums(value, generate, facts_about):
    facts = facts_about(a, n)
    leaves = [k, k, a, num(2), apply(Op.POW, num(-2), k), apply(Op.EXP, apply(Op.MUL, a, k))]
    make = partial(generate, leaves=leaves, ops=[Op.ADD, Op.MUL, Op.NEG], depth=2)
    for formula, found in results(
        25, make, lambda e: facts.piecewise(lambda c: summed(e, k, constant(2), opaque(n), c))
    ):
        for v, last in itertools.product((-1, 0, 0.5), (-1, 1, 2, 6)):
            expected = sum(value(formula, {k: j, a: v}) for j in range(2, last + 1))
            assert close(value(found, {a: v, n: last}), expected), formula


LAWS = [
    (r"\mathcal{N}(1, 4)", stats.norm(1, 2)),
    (r"\mathrm{Bernoulli}(1/3)", stats.bernoulli(1 / 3)),
    (r"\mathcal{B}(60, 1/20)", stats.binom(60, 1 / 20)),
    (r"\mathrm{Poisson}(3)", stats.poisson(3)),
    (r"\mathcal{G}(1/3)", stats.geom(1 / 3)),
    (r"\mathcal{E}(3)", stats.expon(scale=1 / 3)),
    (r"\mathcal{U}([-1, 3])", stats.uniform(-1, 4)),
    (r"\mathcal{U}(\{1, \dots, 6\})", stats.randint(1, 7)),
    (r"\mathrm{Gamma}(3, 2)", stats.gamma(3, scale=1 / 2)),
    (r"\mathrm{Beta}(3, 2)", stats.beta(3, 2)),
    (r"\mathrm{Laplace}(1, 2)", stats.laplace(1, 2)),
]


@pytest.mark.parametrize(("text", "reference"), LAWS)
def test_laws_agree_with_scipy(text, reference, value, facts_about):
    law = read_problem(rf"X \sim {text}", []).claim.args[1]
    t = k if laws.is_discrete(law) else x
    bodies = [(apply(Op.POW, t, num(j)), reference.moment(j) if j else 1) for j in range(4)]
    for body, expected in [*bodies, (apply(Op.INDICATOR, apply(Op.LE, t, num(2))), reference.cdf(2))]:
        assert close(value(laws.average(body, t, law, facts_about()).formula, {}), expected, 1e-7)


def test_the_mean_over_a_sample_is_the_mean_over_its_outcomes(generate, facts_about):
    sample, w = Var("X", shape=Shape(n, 1), random=True), Var("w", shape=Shape(n, 1))
    member = apply(Op.ENTRY, sample, k)
    law = apply(Op.FOLLOWS, member, apply(Op.UNIFORM, apply(Op.FINITE, num(-1), num(0), num(3))))
    facts, model = facts_about(n, w, hypotheses=[apply(Op.GE, n, num(1))]), Model()
    model.laws += statements(bind(Binder.FORALL, k, indices(n), law), facts)
    model.independence.learn(Op.IID, (sample,))
    leaves = [
        apply(Op.ENTRY, sample, num(1)),
        apply(Op.MUL, apply(Op.TRANSPOSE, w), sample),
        apply(Op.POW, apply(Op.NORM, apply(Op.ADD, sample, w), num(2)), num(2)),
        bind(Binder.SUM, k, indices(n), apply(Op.ABS, member)),
        num(2),
    ]
    make = partial(generate, leaves=leaves, ops=[Op.ADD, Op.MUL, Op.NEG], depth=2)
    for formula, mean in results(12, make, lambda e: model.expectation(e, Given(), facts)):
        for weights in ([2.0], [1.0, -2.0, 0.5]):
            fixed = {"w": np.array(weights), "n": len(weights)}
            outcomes = itertools.product([-1.0, 0.0, 3.0], repeat=len(weights))
            expected = np.mean([refuter.value_of(formula, {**fixed, "X": np.array(each)}) for each in outcomes])
            assert np.allclose(refuter.value_of(mean, fixed), expected), formula
