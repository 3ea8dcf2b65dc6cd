"""Minimisers in closed form. Each method recognises a structure of the gradient, and solves for it."""

from collections.abc import Callable
from copy import copy

import sympy

from proofs.derivations.engine.algebra import Algebra
from proofs.derivations.engine.derivatives import jacobian, prepared, raw_gradient
from proofs.derivations.engine.facts import NO_FACTS, Facts, NoClosedFormError, bounds_in
from proofs.derivations.engine.functions import Larger, Scalar, Smaller
from proofs.derivations.engine.kinks import is_continuous
from proofs.derivations.engine.line import Line, Segment, Solution
from proofs.derivations.engine.linear import matrix_root
from proofs.derivations.engine.shorten import expanded, shortest
from proofs.derivations.engine.sums import vector_of
from proofs.derivations.engine.tidying import fold, matrix_form, tidy
from proofs.derivations.engine.words import ONE, clipped_below, flipped, ink, plus, unit
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    Var,
    apply,
    bind,
    fresh,
    indices,
    is_binder,
    is_op,
    minus,
    num,
    substitute,
    times,
    transform,
    walk,
    zeros,
)
from proofs.language import Text

NO_FORMULA = Text(
    "no closed form was found for the solution of the optimality condition",
    "aucune forme explicite n’a été trouvée pour la solution de la condition d’optimalité",
)


def minimise(function: Expr, var: Var, facts: Facts = NO_FACTS, matrices: bool = False) -> Solution:
    """The hypotheses about `var` are the constraints. With `matrices`, sums become products where they can."""
    problem = _Minimisation(function, var, facts, matrices)
    methods: list[Callable[[], Solution | None]] = [problem.scalar]
    if var.shape != SCALAR:
        methods = [problem.quadratic, problem.separable, problem.radial, problem.shrunk, problem.matrix_equation]
    for method in methods:
        if (solution := method()) is not None:
            return _folded(solution, facts)
    raise NoClosedFormError(NO_FORMULA)


def coordinate_update(function: Expr, var: Var, index: Expr, facts: Facts = NO_FACTS) -> Solution:
    """The minimiser in the entry at `index`, the other entries being fixed."""
    return _folded(_Minimisation(function, var, facts, True).coordinate(index), facts)


def new_index(*formulas: Expr) -> Var:
    bound = [node.var for formula in formulas for node in walk(formula) if isinstance(node, Bind)]
    return fresh(Var("j", integer=True), *formulas, *(var for var in bound if var.name != "j"))


def _rewritten(solution: Solution, rule: Callable[[Expr], Expr]) -> Solution:
    cases = tuple((rule(condition), rule(value)) for condition, value in solution.cases)
    return Solution(rule(solution.formula), cases, tuple(map(rule, solution.conditions)), solution.index)


def _folded(solution: Solution, facts: Facts) -> Solution:
    return _rewritten(solution, lambda formula: fold(formula, facts))


class _Minimisation:
    def __init__(self, function: Expr, var: Var, facts: Facts, matrices: bool) -> None:
        self.var, self.matrices = var, matrices
        self.function, self.constraints = prepared(function, var), facts.about(var)
        self.known = Facts(facts.without(var).hypotheses)
        self.bounds = [[bound for bound in bounds_in(part) if var not in bound.value.free] for part in self.constraints]
        # Bounds on the entries give signs. Other constraints must not be used to simplify the gradient.
        self.facts = self.known.assuming(
            *(c for c, b in zip(self.constraints, self.bounds, strict=True) if any(x.subject == var for x in b))
        )
        if not is_continuous(function, var, self.facts):
            raise NoClosedFormError(Text("the objective is not continuous", "l’objectif n’est pas continu"))
        self.slope = self.tidy(raw_gradient(function, var, self.facts))

    def tidy(self, formula: Expr) -> Expr:
        formula = tidy(formula, self.facts, self.function)
        return matrix_form(formula, self.facts) if self.matrices else formula

    def algebra(self, deep: bool) -> Algebra:
        return Algebra(self.facts, self.function, deep=deep, matrices=self.matrices)

    def segment(self, algebra: Algebra, subject: Expr, index: Expr | None = None) -> Segment | None:
        """The values left to `subject`, if the constraints do nothing but bound it."""
        segment = Segment()
        for bounds in self.bounds:
            mine = [bound for bound in bounds if bound.subject in (subject, apply(Op.POW, subject, num(2)))]
            if not mine:
                return None
            for bound in mine:
                end = algebra.scalar(
                    bound.value if bound.value.shape == SCALAR or index is None else apply(Op.ENTRY, bound.value, index)
                )
                if bound.subject != subject:
                    if not is_op(subject, Op.NORM):
                        return None
                    end = sympy.sqrt(end)
                segment = segment.within(end, bound.above, bound.strict)
        return segment

    def on_line(self, algebra: Algebra, slope: Scalar, t: Scalar, index: Expr | None = None) -> Solution | None:
        segment = self.segment(algebra, self.var, index)
        if segment is None or any(letter != t for letter in algebra.letters(slope, self.var)):
            return None
        return Line(algebra, slope, t, segment, self.known).solution()

    def scalar(self) -> Solution | None:
        found = []
        for deep in (False, True):
            algebra = self.algebra(deep)
            factors = sympy.Mul.make_args(sympy.factor_terms(algebra.scalar(self.slope)))
            # A likelihood is positive, and so does not change the sign of its own derivative.
            slope = sympy.Mul(*(f for f in factors if not is_binder(algebra.trees.get(f), Binder.PRODUCT)))
            if solution := self.on_line(algebra, slope, algebra.symbol(self.var)):
                found.append(solution)
                if not any(isinstance(node, Bind) and is_op(node.body, Op.ADD) for node in walk(solution.formula)):
                    break  # Splitting the sums would not shorten it.
        return min(found, key=lambda solution: ink(solution.formula), default=None)

    def separable(self) -> Solution | None:
        if self.var.shape.cols != 1:
            return None
        index, length = new_index(self.function, *self.known.hypotheses), self.var.shape.rows
        for deep in (False, True):
            algebra = self.algebra(deep)
            slope, t = (algebra.scalar(apply(Op.ENTRY, vector, index)) for vector in (self.slope, self.var))
            if solution := self.on_line(algebra, slope, t, index):
                conditions = (
                    bind(Binder.FORALL, index, indices(length), c) if index in c.free else c
                    for c in solution.conditions
                )
                return Solution(
                    vector_of(algebra, solution.formula, index, length), solution.cases, tuple(conditions), index
                )
        return None

    def coordinate(self, index: Expr) -> Solution:
        """Write the variable as others + t e_j. Each product in the partial derivative must be affine in t."""
        var, length = self.var, self.var.shape.rows
        others, own = Var("#others", shape=var.shape), apply(Op.ENTRY, var, index)
        algebra = Algebra(
            self.facts.assuming(apply(Op.EQ, apply(Op.ENTRY, others, index), num(0))), self.function, matrices=True
        )
        slope, t = algebra.scalar(apply(Op.ENTRY, self.slope, index)), algebra.scalar(own)
        moved = {}
        for letter in algebra.letters(slope, var):
            if letter != t:
                part = algebra.trees[letter]
                if not is_continuous(raw_gradient(part, var, self.facts), var, self.facts):
                    raise NoClosedFormError(NO_FORMULA)
                rate = self.tidy(apply(Op.ENTRY, raw_gradient(part, var, self.facts), index))
                if var in rate.free or not is_continuous(part, var, self.facts):
                    raise NoClosedFormError(NO_FORMULA)
                moved[letter] = algebra.scalar(substitute(part, {var: others})) + algebra.scalar(rate) * t
        solution = self.on_line(algebra, slope.xreplace(moved), t, index)
        if solution is None:
            raise NoClosedFormError(NO_FORMULA)
        k = fresh(Var("k", integer=True), self.function, index)

        def spelt_out(node: Expr) -> Expr:
            if not (is_op(node, Op.MUL) and node.children[1] == others):
                return node
            term = tidy(times(node.children[0], unit(k, length)), self.known)
            return bind(Binder.SUM, k, indices(length), times(term, apply(Op.ENTRY, var, k)), apply(Op.NE, k, index))

        rest = minus(var, times(own, unit(index, length)))
        return _rewritten(solution, lambda formula: substitute(transform(formula, spelt_out), {others: rest}))

    def required(self, *conditions: Expr) -> tuple[Expr, ...]:
        return tuple(condition for condition in conditions if not self.known.imply(condition))

    def definite(self, matrix: Expr) -> tuple[Expr, ...]:
        """That the matrix is positive definite, said of it without its positive factor."""
        algebra = self.algebra(False)
        ((word, scale),) = algebra.grouped(matrix).items()
        if not word:
            return () if scale.is_positive else self.required(apply(Op.GT, algebra.lift(scale), num(0)))
        core = algebra.build({word: ONE if scale.is_positive else scale}, matrix.shape)
        return self.required(apply(Op.SUCC, core, zeros(core.shape)))

    def constant_jacobian(self, field: Expr) -> Expr | None:
        """None unless the field is affine."""
        try:
            matrix = self.tidy(jacobian(field, self.var, self.facts))
        except NoClosedFormError:
            return None
        return matrix if self.var not in matrix.free and is_continuous(field, self.var, self.facts) else None

    def quadratic(self) -> Solution | None:
        """One Newton step from 0, then Lagrange's correction for a linear constraint."""
        var = self.var
        if var.shape.cols != 1 or len(self.constraints) > 1:
            return None
        curvature = self.constant_jacobian(self.slope)
        if curvature is None or curvature == zeros(curvature.shape):
            return None
        inverse, conditions = apply(Op.INVERSE, curvature), self.definite(curvature)
        point = self.tidy(apply(Op.NEG, times(inverse, self.tidy(substitute(self.slope, {var: zeros(var.shape)})))))
        match self.constraints:
            case []:
                return Solution(self.without_common_factor() or point, conditions=conditions)
            case [Apply(Op.EQ | Op.LE | Op.GE as op, (left, right))] if (
                left.shape == right.shape and left.shape.cols == 1 and (op == Op.EQ or left.shape == SCALAR)
            ):
                excess = minus(right, left) if op == Op.GE else minus(left, right)
                normals = self.constant_jacobian(excess)
                if normals is None:
                    return None
                gram, over = (
                    self.tidy(times(flipped(normals), inverse, normals)),
                    self.tidy(substitute(excess, {var: point})),
                )
                over = over if op == Op.EQ else clipped_below(over)
                step = times(inverse, normals, apply(Op.INVERSE, gram), over)
                return Solution(self.tidy(minus(point, step)), conditions=conditions + self.definite(gram))
        return None

    def without_common_factor(self) -> Expr | None:
        """K((K + λI)α − y) vanishes at (K + λI)⁻¹y, which is simpler than the Newton step."""
        algebra = self.algebra(True)
        terms = algebra.terms(self.slope)
        first, *others = {word[0] for word in terms}
        if others or first.shape.rows != first.shape.cols or not isinstance(first, Var):
            return None
        rest = algebra.build({word[1:]: coefficient for word, coefficient in terms.items()}, self.var.shape)
        found = matrix_root(algebra, rest, self.var)
        return found and self.tidy(found)

    def radial(self) -> Solution | None:
        """If the gradient is c(‖β‖) β − b, the minimiser lies along b, and only its length is unknown."""
        algebra, norm = self.algebra(True), apply(Op.NORM, self.var, num(2))
        terms, t = dict(algebra.terms(self.slope)), algebra.scalar(norm)
        rate, segment = terms.pop((self.var,), sympy.S.Zero), self.segment(algebra, norm)
        if segment is None or not terms or any(letter != t for letter in algebra.letters(rate, self.var)):
            return None
        light = self.algebra(False)
        ((word, scale),) = light.grouped(apply(Op.NEG, algebra.build(terms, self.var.shape))).items()
        scale_tree = light.lift(scale if scale.is_positive else -scale if scale.is_negative else ONE)
        direction = light.build({word: scale / light.scalar(scale_tree)}, self.var.shape)
        if self.var in direction.free | scale_tree.free:
            return None
        reach = algebra.symbol(light.tidy(apply(Op.NORM, direction, num(2))))
        segment = segment._replace(low=sympy.S.Zero, has_low=True) if segment.low.is_infinite else segment
        line = Line(algebra, expanded(rate * t) - algebra.scalar(scale_tree) * reach, t, segment, self.known)
        if (radius := line.compact()) is None:
            return None
        factor = _divided(radius, reach)
        nonzero = self.required(apply(Op.NE, direction, zeros(direction.shape))) if factor.has(1 / reach) else ()
        return Solution(times(algebra.lift(factor), direction), conditions=(*line.conditions, *nonzero))

    def shrunk(self) -> Solution | None:
        """μ‖β‖₂ on top of a separable problem whose kinks and bounds are all at 0: solve that one, then shrink it."""
        algebra, norm = self.algebra(True), apply(Op.NORM, self.var, num(2))
        t = algebra.scalar(norm)
        rate = expanded(algebra.terms(self.slope).get((self.var,), sympy.S.Zero))
        weight, curvature = rate.coeff(t, -1), rate.coeff(t, 0)
        kinks = [node.children[0] for node in walk(self.slope) if is_op(node, Op.SIGN)]
        conic = set(kinks) <= {self.var} and all(bound.value == num(0) for bounds in self.bounds for bound in bounds)
        if weight == 0 or not conic or not curvature.is_positive or expanded(rate - weight / t - curvature) != 0:
            return None
        rest = copy(self)
        rest.slope = self.tidy(
            algebra.build(plus(algebra.terms(self.slope), {(self.var,): -weight / t}), self.var.shape)
        )
        if (inner := rest.separable()) is None:
            return None
        reach = algebra.symbol(apply(Op.NORM, inner.formula, num(2)))
        point = times(algebra.lift(Larger(1 - weight / curvature / reach, 0)), inner.formula)
        return Solution(point, conditions=(*inner.conditions, apply(Op.NE, inner.formula, zeros(point.shape))))

    def matrix_equation(self) -> Solution | None:
        if any(not is_op(constraint, Op.SUCC, Op.SUCCEQ, Op.EQ) for constraint in self.constraints):
            return None
        algebra = Algebra(self.known.assuming(*self.constraints), self.function, deep=True, matrices=self.matrices)
        if (found := matrix_root(algebra, self.slope, self.var)) is None:
            return None
        point = self.tidy(found)
        definite = [node.children[0] for node in walk(point) if is_op(node, Op.INVERSE)]
        if any(is_op(constraint, Op.SUCC) for constraint in self.constraints) and not definite:
            definite = [point]
        return Solution(point, conditions=tuple(dict.fromkeys(c for matrix in definite for c in self.definite(matrix))))


def _divided(radius: Scalar, reach: Scalar) -> Scalar:
    """The quotient: (‖b‖ − λ)₊/‖b‖ is (1 − λ/‖b‖)₊, and min(‖b‖, r)/‖b‖ is r/max(‖b‖, r), defined even at 0."""
    if radius.func == Smaller and not (rate := radius.args[0] / reach).has(reach):
        return radius.args[1] / Larger(reach, shortest(radius.args[1] / rate))
    for factor in sympy.Mul.make_args(radius):
        if factor.func == Larger and 0 in factor.args:
            excess = sympy.Add(*factor.args)
            scale = excess.diff(reach)
            return radius / factor * scale * Larger(expanded(excess / reach / scale), 0)
    return shortest(radius / reach)
