"""What is printed looks as a teacher would write it, and reads back."""

import math
import random
from fractions import Fraction

import pytest

from proofs.formula import SCALAR, TRUE, Binder, Num, Op, Var, apply, bind, indices, num, space
from proofs.formula.printer import latex
from proofs.notation import read

HANDOUT = [
    r"-2 X^\top(y - X \beta) + \lambda \operatorname{sign}(\beta)",
    r"(X^\top X + \lambda I_p)^{-1} X^\top y",
    r"\frac{1}{2} \|y - X \hat{\beta}\|_2^2 + \lambda \|\beta^\star\|_1 - \log 2",
    r"\operatorname{sign}(\beta_j)(|\beta_j| - \lambda)_+",
    r"\left( 1 - \frac{\lambda}{|x|} \right)_+ e^{-x^2/2}",
    r"\sum_{i=1}^n \left( y_i - \sum_{k \neq j} X_{ik} \beta_k \right)^2",
    r"\left( \sum_{i=1}^n y_i \right) \prod_{j=1}^p v_j",
    r"\operatorname*{argmin}_{v \in \mathbb{R}^p, \|v\|_1 \leq t} \{\|v\|_2^2 - v_1\} = \beta",
    r"\max\{j \in \{1, \dots, p\} : v_j > 0\}",
    r"\partial \|v\|_1 = \{u + v : u \in [-1, 1]^p\}",
    r"\frac{\partial^2}{\partial v_j \, \partial v_k} f(v) = (\nabla^2 f(v))_{jk} + \nabla f(v)^\top v + g''(x)",
    r"\left. \nabla_v \|v\|_2 \right|_{v = 2 \beta}",
    r"\begin{cases} x - 1 & \text{if } 0 < x \leq 1 \\ 0.001 & \text{otherwise} \end{cases}",
    r"\begin{pmatrix} A & v \\ v^\top & t \end{pmatrix} \succeq 0",
    r"\lim_{t \to 0^+} \int_{-\infty}^t e^x \, \mathrm{d}x",
    r"\mathbb{P}(Z > 0 \mid U = 1) \leq \mathbb{E}[Z^2 \mid U] + \operatorname{Cov}(Z, U)",
    r"\forall s > 0,\ x \notin (0, s] \implies x \leq 0 \text{ or } x > s",
    r"x \mapsto |x| \text{ is convex on } [0, 1]",
]


@pytest.mark.parametrize("text", HANDOUT)
def test_a_well_written_formula_prints_as_it_was_written(shown, text):
    assert shown(text) == text


class Generator:
    """Random formulas over the letters of a scope."""

    def __init__(self, seed, scope):
        self.dice = random.Random(seed)
        self.letters = {name: letter.var for name, letter in scope.letters.items()}
        self.p = self.letters["p"]

    def pick(self, depth, leaves, *rules):
        return (
            self.dice.choice(rules)(depth - 1) if depth > 0 and self.dice.random() < 0.85 else self.dice.choice(leaves)
        )

    def scalar(self, depth, index=None):
        def part(depth):
            return self.scalar(depth, index)

        def bound(binder, depth):
            j = Var("k" if index else "j", integer=True)
            return bind(
                binder, j, indices(self.p), apply(Op.MUL, apply(Op.ENTRY, self.vector(depth), j), self.scalar(depth, j))
            )

        def in_x(binder, domain, depth):
            x = self.letters["x"]
            return bind(binder, x, domain, apply(Op.ADD, part(depth), apply(Op.POW, x, num(2))))

        leaves = [self.letters[name] for name in ("x", "t", r"\lambda")] + [num(2), num(Fraction(1, 3)), apply(Op.PI)]
        unary = [Op.NEG, Op.SQRT, Op.EXP, Op.LOG, Op.ABS, Op.SIGN, Op.SIN, Op.FLOOR]
        return self.pick(
            depth,
            leaves + ([apply(Op.ENTRY, self.letters["v"], index)] if index else []),
            lambda d: apply(self.dice.choice(unary), part(d)),
            lambda d: apply(self.dice.choice([Op.DIV, Op.POW, Op.MAX]), part(d), part(d)),
            lambda d: apply(Op.ADD, part(d), part(d), apply(Op.NEG, part(d))),
            lambda d: apply(Op.MUL, part(d), part(d)),
            lambda d: apply(Op.MUL, part(d), part(d)),
            lambda d: apply(Op.MUL, apply(Op.TRANSPOSE, self.vector(d)), self.vector(d)),
            lambda d: apply(Op.NORM, self.vector(d), num(self.dice.choice([1, 2]))),
            lambda d: apply(self.dice.choice([Op.TRACE, Op.DET]), self.matrix(d)),
            lambda d: apply(Op.CASES, apply(Op.LT, part(d), part(d)), part(d), TRUE, part(d)),
            lambda d: apply(Op.INDICATOR, apply(Op.GE, part(d), part(d))),
            lambda d: bound(self.dice.choice([Binder.SUM, Binder.PRODUCT, Binder.MAXIMUM]), 0 if index else d),
            lambda d: in_x(Binder.DERIVATIVE, apply(Op.AT, self.letters["x"]), d),
            lambda d: in_x(Binder.MINIMUM, space(SCALAR), d),
            lambda d: in_x(Binder.INTEGRAL, apply(Op.INTERVAL, num(0), self.letters["t"], TRUE, TRUE), d),
        )

    def vector(self, depth):
        return self.pick(
            depth,
            [self.letters["v"], self.letters[r"\beta"]],
            lambda d: apply(Op.ADD, self.vector(d), apply(Op.NEG, self.vector(d))),
            lambda d: apply(Op.MUL, self.scalar(d), self.vector(d)),
            lambda d: apply(Op.MUL, self.matrix(d), self.vector(d)),
            lambda d: apply(Op.HADAMARD, self.vector(d), self.vector(d)),
            lambda d: apply(self.dice.choice([Op.EXP, Op.ABS]), self.vector(d)),
        )

    def matrix(self, depth):
        return self.pick(
            depth,
            [self.letters["A"], apply(Op.IDENTITY, self.p)],
            lambda d: apply(self.dice.choice([Op.TRANSPOSE, Op.INVERSE]), self.matrix(d)),
            lambda d: apply(self.dice.choice([Op.ADD, Op.MUL]), self.matrix(d), self.matrix(d)),
            lambda d: apply(Op.MUL, self.vector(d), apply(Op.TRANSPOSE, self.vector(d))),
            lambda d: apply(Op.DIAG, self.vector(d)),
        )


def normal(formula):
    """The formula without what print does not show: how products associate, and where their signs stand."""
    match formula:
        case Num(value):
            return value
        case Var(name):
            return name
    op = getattr(formula, "op", None)
    if op in (Op.MUL, Op.NEG):
        sign, factors = flattened(formula)
        return factors[0] if sign == 1 and len(factors) == 1 else (sign, factors)
    parts = tuple(map(normal, formula.children))
    if op == Op.DIV and all(isinstance(part, Fraction) and part.denominator == 1 for part in parts):
        return parts[0] / parts[1]
    return (op or (formula.binder, formula.var.name), parts)


def flattened(formula):
    if getattr(formula, "op", None) not in (Op.MUL, Op.NEG):
        return 1, (normal(formula),)
    signs, factors = zip(*map(flattened, formula.args), strict=True)
    return math.prod(signs) * (-1 if formula.op == Op.NEG else 1), sum(factors, ())


@pytest.mark.parametrize("seed", range(8))
def test_printing_then_reading_gives_the_same_formula(scope, seed):
    generator = Generator(seed, scope)
    for _ in range(150):
        formula = generator.dice.choice([generator.scalar, generator.scalar, generator.vector, generator.matrix])(3)
        assert normal(read(latex(formula), scope).formula) == normal(formula), latex(formula)
