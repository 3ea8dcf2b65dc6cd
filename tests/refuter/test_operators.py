"""Each operator and binder against NumPy and SciPy."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import integrate, linalg, optimize, special, stats

from proofs.formula import TRUE, Binder, Op, Problem, Shape, Sort, Var, apply, bind, indices, num, space, walk
from proofs.formula.operators import LAWS
from proofs.refuter import NoValueError, search, value_of

n, p = Var("n", integer=True), Var("p", integer=True)
s, t, i = Var("s"), Var("t"), Var("i", integer=True)
u, v = Var("u", shape=Shape(n, 1)), Var("v", shape=Shape(n, 1))
A, S, X = Var("A", shape=Shape(n, n)), Var("S", shape=Shape(n, n)), Var("X", shape=Shape(n, p))
J = Var("J", sort=Sort.SET)
INFINITY, HALF = apply(Op.INFINITY), num(Fraction(1, 2))


def draw(seed):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(3, 3))
    return {
        "s": rng.uniform(0.5, 3),
        "u": rng.normal(size=(3, 1)),
        "v": rng.uniform(0.5, 2, size=(3, 1)),
        "A": rng.normal(size=(3, 3)),
        "S": np.round(root @ root.T + np.eye(3), 3),
        "X": rng.normal(size=(3, 2)),
        "J": [1, 3],
        "n": 3,
    }


def interval(low, high):
    return apply(Op.INTERVAL, low, high, TRUE, TRUE)


def finite(*numbers):
    return apply(Op.FINITE, *map(num, numbers))


def size_of(whole):
    return apply(Op.CARD, whole)


POSITIVE, NEGATIVE = apply(Op.GT, s, num(0)), apply(Op.LT, s, num(0))
OPERATORS = [
    (apply(Op.PI), lambda **_: math.pi),
    (apply(Op.ADD, u, v, u), lambda u, v, **_: 2 * u + v),
    (apply(Op.NEG, X), lambda X, **_: -X),
    (apply(Op.HADAMARD, u, v), lambda u, v, **_: u * v),
    (apply(Op.DIV, u, v), lambda u, v, **_: u / v),
    (apply(Op.DIV, s, v), lambda s, v, **_: s / v),
    (apply(Op.POW, v, u), lambda u, v, **_: v**u),
    (apply(Op.POW, u, num(-3)), lambda u, **_: u**-3),
    (apply(Op.POW, num(0), num(0)), lambda **_: 1),
    (apply(Op.SQRT, v), lambda v, **_: np.sqrt(v)),
    (apply(Op.EXP, X), lambda X, **_: np.exp(X)),
    (apply(Op.LOG, v), lambda v, **_: np.log(v)),
    (apply(Op.ABS, u), lambda u, **_: abs(u)),
    (apply(Op.SIGN, u), lambda u, **_: np.sign(u)),
    (apply(Op.SIGN, num(0)), lambda **_: 0),
    (apply(Op.SIN, u), lambda u, **_: np.sin(u)),
    (apply(Op.COS, u), lambda u, **_: np.cos(u)),
    (apply(Op.ARCTAN, u), lambda u, **_: np.arctan(u)),
    (apply(Op.ERF, u), lambda u, **_: special.erf(u)),
    (apply(Op.FLOOR, u), lambda u, **_: np.floor(u)),
    (apply(Op.FACTORIAL, v), lambda v, **_: special.gamma(v + 1)),
    (apply(Op.MAX, u, v, s), lambda s, u, v, **_: np.maximum(np.maximum(u, v), s)),
    (apply(Op.MIN, u, num(0)), lambda u, **_: np.minimum(u, 0)),
    (apply(Op.MUL, A, X), lambda A, X, **_: A @ X),
    (apply(Op.MUL, X, s), lambda s, X, **_: s * X),
    (apply(Op.TRANSPOSE, X), lambda X, **_: X.T),
    (apply(Op.INVERSE, A), lambda A, **_: linalg.inv(A)),
    (apply(Op.INVERSE, apply(Op.EXP, A)), lambda A, **_: linalg.inv(np.exp(A))),
    (apply(Op.MATRIX_POWER, A, num(-3)), lambda A, **_: np.linalg.matrix_power(A, -3)),
    (apply(Op.MATRIX_POWER, S, HALF), lambda S, **_: linalg.sqrtm(S)),
    (apply(Op.TRACE, A), lambda A, **_: np.trace(A)),
    (apply(Op.DET, A), lambda A, **_: linalg.det(A)),
    (apply(Op.DET, apply(Op.EXP, A)), lambda A, **_: linalg.det(np.exp(A))),
    (apply(Op.RANK, apply(Op.MUL, X, apply(Op.TRANSPOSE, X))), lambda X, **_: np.linalg.matrix_rank(X @ X.T)),
    (apply(Op.DIAG, u), lambda u, **_: np.diagflat(u)),
    (apply(Op.DIAGONAL, A), lambda A, **_: np.diag(A)[:, None]),
    *[(apply(Op.NORM, u, num(k)), lambda u, k=k, **_: linalg.norm(u[:, 0], k)) for k in (0, 1, 2, 3)],
    (apply(Op.NORM, u, INFINITY), lambda u, **_: abs(u).max()),
    (apply(Op.NORM, X, num(2)), lambda X, **_: linalg.norm(X, "fro")),
    (apply(Op.SPECTRAL_NORM, X), lambda X, **_: linalg.norm(X, 2)),
    (apply(Op.EIG_MIN, S), lambda S, **_: linalg.eigvalsh(S)[0]),
    (apply(Op.EIG_MAX, apply(Op.ARCTAN, S)), lambda S, **_: linalg.eigvalsh(np.arctan(S))[-1]),
    (apply(Op.EIGENVALUES, S), lambda S, **_: linalg.eigvalsh(S)[::-1, None]),
    (apply(Op.EIGENVALUES, apply(Op.ONES, n, n)), lambda **_: np.array([[3], [0], [0]])),
    (apply(Op.SINGULAR_VALUES, X), lambda X, **_: linalg.svdvals(X)[:, None]),
    (apply(Op.SINGULAR_VALUES, apply(Op.TRANSPOSE, X)), lambda X, **_: linalg.svdvals(X)[:, None]),
    (apply(Op.SPECTRAL_RADIUS, A), lambda A, **_: np.abs(linalg.eigvals(A)).max()),
    (apply(Op.PSEUDO_INVERSE, X), lambda X, **_: linalg.pinv(X)),
    (
        apply(Op.PSEUDO_INVERSE, apply(Op.MUL, X, apply(Op.TRANSPOSE, X))),
        lambda X, **_: linalg.pinv(X @ X.T, rtol=1e-9),
    ),
    (apply(Op.MATRIX_EXP, A), lambda A, **_: linalg.expm(A)),
    (apply(Op.KRONECKER, X, A), lambda X, A, **_: np.kron(X, A)),
    (apply(Op.VEC, X), lambda X, **_: X.reshape(-1, 1, order="F")),
    (apply(Op.ERF_INVERSE, HALF), lambda **_: special.erfinv(0.5)),
    (apply(Op.IDENTITY, n), lambda **_: np.eye(3)),
    (apply(Op.ONES, n, num(2)), lambda **_: np.ones((3, 2))),
    (apply(Op.ZEROS, num(1), n), lambda **_: np.zeros((1, 3))),
    (apply(Op.ENTRY, X, num(3), num(1)), lambda X, **_: X[2, 0]),
    (apply(Op.ROW, X, num(2)), lambda X, **_: X[[1]]),
    (apply(Op.COLUMN, X, num(2)), lambda X, **_: X[:, [1]]),
    (apply(Op.ROWS, X, J), lambda X, **_: X[[0, 2]]),
    (apply(Op.COLUMNS, A, J), lambda A, **_: A[:, [0, 2]]),
    (apply(Op.BESIDE, X, u), lambda X, u, **_: np.hstack([X, u])),
    (apply(Op.ABOVE, u, s), lambda s, u, **_: np.vstack([u, s])),
    (apply(Op.SORTED, u), lambda u, **_: np.sort(u, axis=0)),
    (apply(Op.SORTED_DOWN, u), lambda u, **_: -np.sort(-u, axis=0)),
    (apply(Op.SORTED_ABS, u), lambda u, **_: u[np.argsort(-abs(u[:, 0]))]),
    (apply(Op.CASES, NEGATIVE, u, POSITIVE, v, TRUE, u), lambda v, **_: v),
    (apply(Op.INDICATOR, apply(Op.LT, s, num(2))), lambda s, **_: s < 2),
    (apply(Op.EQ, u, v), lambda **_: False),
    (apply(Op.NE, u, v), lambda **_: True),
    (apply(Op.LE, u, v), lambda u, v, **_: (u <= v).all()),
    (apply(Op.GE, v, num(1)), lambda v, **_: (v >= 1).all()),
    (apply(Op.SUCC, S, apply(Op.DIAG, v)), lambda S, v, **_: linalg.eigvalsh(S - np.diagflat(v))[0] > 0),
    (apply(Op.SUCCEQ, apply(Op.MUL, X, apply(Op.TRANSPOSE, X)), apply(Op.ZEROS, n, n)), lambda **_: True),
    (apply(Op.AND, POSITIVE, NEGATIVE), lambda **_: False),
    (apply(Op.OR, NEGATIVE, POSITIVE), lambda **_: True),
    (apply(Op.NOT, NEGATIVE), lambda **_: True),
    (apply(Op.IMPLIES, NEGATIVE, apply(Op.GT, apply(Op.LOG, apply(Op.NEG, s)), s)), lambda **_: True),
    (apply(Op.IFF, NEGATIVE, POSITIVE), lambda **_: False),
    (apply(Op.IN, u, apply(Op.REALS, n, num(1))), lambda **_: True),
    (apply(Op.IN, s, apply(Op.INTEGERS)), lambda **_: False),
    (apply(Op.IN, v, apply(Op.CUBE, interval(num(1), num(2)), n, num(1))), lambda v, **_: (v >= 1).all()),
    (apply(Op.SUBSET, J, indices(n)), lambda **_: True),
    (apply(Op.SUBSET, interval(num(0), s), interval(num(0), num(2))), lambda s, **_: s <= 2),
    (size_of(apply(Op.RANGE, num(3), num(1))), lambda **_: 0),
    (size_of(apply(Op.UNION, J, finite(3, 4))), lambda **_: 3),
    (size_of(apply(Op.INTERSECTION, interval(num(2), num(9)), J)), lambda **_: 1),
    (apply(Op.THE, apply(Op.DIFFERENCE, indices(n), J)), lambda **_: 2),
]


def at(point):
    return apply(Op.AT, point)


def entry(vector):
    return apply(Op.ENTRY, vector, i)


def times(a, b):
    return apply(Op.MUL, a, b)


w = Var("w", shape=Shape(n, 1))
LINE = space(t.shape)
BOWL = apply(Op.ADD, apply(Op.EXP, t), apply(Op.NEG, times(s, t)))
DISTANCES = bind(Binder.SUM, i, indices(n), apply(Op.ABS, apply(Op.ADD, entry(u), apply(Op.NEG, t))))
BELL = apply(Op.EXP, apply(Op.NEG, times(s, times(t, t))))
BINDERS = [
    (bind(Binder.SUM, i, indices(n), entry(u), apply(Op.NE, i, num(2))), lambda u, **_: u[0] + u[2]),
    (
        bind(Binder.SUM, i, apply(Op.RANGE, num(1), INFINITY), apply(Op.POW, apply(Op.ADD, i, s), num(-3))),
        lambda s, **_: special.zeta(3, s + 1),
    ),
    (bind(Binder.PRODUCT, i, J, entry(u)), lambda u, **_: u[0] * u[2]),
    (bind(Binder.MAXIMUM, i, indices(n), entry(u)), lambda u, **_: u.max()),
    (bind(Binder.MINIMUM, t, LINE, DISTANCES), lambda u, **_: abs(u - np.median(u)).sum()),
    (bind(Binder.SUPREMUM, t, LINE, t, apply(Op.LT, t, s)), lambda s, **_: s),
    (bind(Binder.INFIMUM, t, LINE, BOWL), lambda s, **_: optimize.minimize_scalar(lambda x: np.exp(x) - s * x).fun),
    (apply(Op.THE, bind(Binder.ARGMAX, i, indices(n), entry(u))), lambda u, **_: u.argmax() + 1),
    (apply(Op.THE, bind(Binder.ARGMIN, t, LINE, DISTANCES)), lambda u, **_: np.median(u)),
    (size_of(bind(Binder.SET, i, indices(n), apply(Op.SIGN, entry(u)))), lambda u, **_: len(set(np.sign(u).flat))),
    (bind(Binder.STACK, i, indices(n), apply(Op.ROW, X, i)), lambda X, **_: X),
    (
        bind(Binder.FORALL, t, LINE, apply(Op.GE, apply(Op.ADD, times(t, t), num(2)), times(s, t))),
        lambda s, **_: s * s <= 8,
    ),
    (bind(Binder.EXISTS, i, indices(n), apply(Op.GT, entry(u), num(1))), lambda u, **_: (u > 1).any()),
    (bind(Binder.CONVEX, t, LINE, BELL), lambda **_: False),
    (bind(Binder.STRICTLY_CONVEX, t, LINE, apply(Op.EXP, t)), lambda **_: True),
    (bind(Binder.INTEGRAL, t, LINE, BELL), lambda s, **_: math.sqrt(math.pi / s)),
    (
        bind(Binder.INTEGRAL, t, interval(s, num(-1)), apply(Op.ABS, apply(Op.SIN, t))),
        lambda s, **_: -integrate.quad(lambda x: abs(np.sin(x)), -1, s, points=[0])[0],
    ),
    (
        bind(Binder.LIMIT, t, apply(Op.TOWARDS, num(0), num(0)), apply(Op.DIV, apply(Op.ARCTAN, times(s, t)), t)),
        lambda s, **_: s,
    ),
    (bind(Binder.DERIVATIVE, w, at(u), times(A, apply(Op.SIN, w))), lambda A, u, **_: A * np.cos(u).T),
    (bind(Binder.DERIVATIVE, S, at(A), apply(Op.DET, S)), lambda A, **_: linalg.det(A) * linalg.inv(A).T),
    (
        apply(Op.THE, bind(Binder.SUBDIFFERENTIAL, w, at(u), apply(Op.NORM, w, num(1)))),
        lambda u, **_: np.sign(u),
    ),
]
THIRD = num(Fraction(1, 3))
NAMED_LAWS = [
    (apply(Op.NORMAL, num(1), num(4)), stats.norm(1, 2)),
    (apply(Op.BERNOULLI, THIRD), stats.bernoulli(1 / 3)),
    (apply(Op.BINOMIAL, num(5), THIRD), stats.binom(5, 1 / 3)),
    (apply(Op.POISSON, num(3)), stats.poisson(3)),
    (apply(Op.GEOMETRIC, THIRD), stats.geom(1 / 3)),
    (apply(Op.EXPONENTIAL, num(3)), stats.expon(scale=1 / 3)),
    (apply(Op.UNIFORM, interval(num(-1), num(3))), stats.uniform(-1, 4)),
    (apply(Op.GAMMA, num(Fraction(5, 2)), num(2)), stats.gamma(2.5, scale=1 / 2)),
    (apply(Op.BETA, HALF, num(3)), stats.beta(0.5, 3)),
    (apply(Op.LAPLACE, num(1), num(2)), stats.laplace(1, 2)),
    (apply(Op.CAUCHY, num(1), num(2)), stats.cauchy(1, 2)),
    (apply(Op.STUDENT, num(5)), stats.t(5)),
    (apply(Op.LOG_NORMAL, HALF, num(Fraction(1, 4))), stats.lognorm(0.5, scale=math.exp(0.5))),
    (
        apply(Op.CATEGORICAL, apply(Op.ABOVE, num(Fraction(1, 4)), num(Fraction(3, 4)))),
        stats.rv_discrete(values=([1, 2], [0.25, 0.75])),
    ),
]


def name(case):
    return getattr(case, "op", None) or getattr(case, "binder", "")


@pytest.mark.parametrize(("expr", "expected"), OPERATORS + BINDERS, ids=name)
def test_value_agrees_with_numpy(expr, expected):
    for seed in range(3):
        values = draw(seed)
        reference = np.atleast_2d(expected(**values)).astype(float)
        np.testing.assert_allclose(value_of(expr, values), reference, rtol=1e-7, atol=1e-9, strict=True)


@pytest.mark.parametrize(("law", "reference"), NAMED_LAWS, ids=name)
def test_moments_and_probabilities_agree_with_scipy(law, reference):
    Z, bound = Var("Z", random=True), num(Fraction(3, 4) if law.op is Op.BETA else Fraction(3, 2))
    cube, below = apply(Op.POW, Z, num(3)), apply(Op.INDICATOR, apply(Op.LE, Z, bound))
    for observed, expected in ((cube, reference.moment(3)), (below, reference.cdf(float(bound.value)))):
        if math.isnan(expected):  # Cauchy's law has no moment
            continue
        error = apply(Op.ABS, apply(Op.ADD, apply(Op.EXPECT, observed), num(-Fraction(float(expected)))))
        follows = (apply(Op.FOLLOWS, Z, law),)
        assert search(Problem(apply(Op.GT, error, num(Fraction(1, 10**6))), follows), False).counterexample


def test_every_operator_and_binder_is_tested():
    tested = {name(node) for expr, _ in OPERATORS + BINDERS + NAMED_LAWS for node in walk(expr)}
    by_claims = {Op.EXPECT, Op.FOLLOWS, Op.INDEPENDENT, Op.IID, Op.UNDER}
    assert tested | by_claims >= {*Op, *Binder, *LAWS}


@pytest.mark.parametrize(
    "expr",
    [
        apply(Op.DIV, num(1), num(0)),
        apply(Op.LOG, num(0)),
        apply(Op.SQRT, num(-1)),
        apply(Op.POW, num(-8), THIRD),
        apply(Op.POW, num(0), num(-1)),
        apply(Op.INVERSE, apply(Op.ONES, n, n)),
        apply(Op.EIG_MIN, A),
        apply(Op.ENTRY, u, num(4)),
        apply(Op.THE, J),
        apply(Op.CASES, NEGATIVE, s),
        bind(Binder.DERIVATIVE, t, at(num(0)), apply(Op.ABS, t)),
        bind(Binder.DERIVATIVE, t, at(num(0)), apply(Op.SIGN, t)),
        bind(Binder.MAXIMUM, t, LINE, t, apply(Op.LT, t, s)),
        bind(Binder.LIMIT, t, apply(Op.TOWARDS, num(0), num(0)), apply(Op.SIGN, t)),
        bind(Binder.LIMIT, t, apply(Op.TOWARDS, INFINITY, num(0)), apply(Op.SIN, t)),
        bind(Binder.INTEGRAL, t, interval(num(-1), num(1)), apply(Op.DIV, num(1), t)),
    ],
    ids=name,
)
def test_what_has_no_meaning_has_no_value(expr):
    with pytest.raises(NoValueError):
        value_of(expr, draw(0))
