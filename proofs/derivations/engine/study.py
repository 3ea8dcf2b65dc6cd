"""All that the moves can say about one objective, each part with its verdict."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto

from proofs.budget import OutOfBudgetError, limit
from proofs.checking.verdict import Status, Verdict
from proofs.derivations.engine.derivatives import gradient, hessian, partial
from proofs.derivations.engine.facts import Facts, NoClosedFormError, is_op, zero
from proofs.derivations.engine.kinks import is_continuous
from proofs.derivations.engine.line import Solution
from proofs.derivations.engine.minimisers import coordinate_update, minimise, new_index
from proofs.derivations.engine.objective import Objective
from proofs.derivations.engine.results import (
    Result,
    UncertifiedError,
    argmin_of,
    certify,
    certify_any,
    derivative_of,
    over_feasible,
    subdifferential_of,
    verdict_on,
)  # fmt: skip
from proofs.derivations.engine.stationarity import optimality
from proofs.derivations.engine.subgradients import is_closed, is_differentiable, new_letter, subdifferential
from proofs.derivations.engine.tidying import matrix_form
from proofs.derivations.engine.words import times, unit
from proofs.formula import (
    SCALAR,
    Binder,
    Expr,
    Op,
    ShapeError,
    Var,
    apply,
    conjunction,
    indices,
    minus,
    substitute,
    walk,
)  # fmt: skip
from proofs.formula.printer import latex
from proofs.language import InputError, Text
from proofs.notation import read

SECONDS = 30  # for the whole study
STEPS_PER_PART = 8_000_000


class Part(StrEnum):
    GRADIENT = auto()
    SUBDIFFERENTIAL = auto()
    HESSIAN = auto()
    OPTIMALITY = auto()
    MINIMISER = auto()
    MAXIMISER = auto()
    COORDINATE_UPDATE = auto()


@dataclass
class Study:
    """A part is either in `results`, or in `missing` with the reason, or does not apply."""

    objective: Objective
    results: dict[Part, Result] = field(default_factory=dict)
    missing: dict[Part, Text] = field(default_factory=dict)
    solutions: dict[Part, Solution] = field(default_factory=dict)
    convexity: Verdict | None = None
    concave: bool = False
    coordinate: Expr | None = None  # the entry that the coordinate update sets

    @property
    def convex(self) -> bool | None:
        status = self.convexity.status if self.convexity else Status.UNCHECKED
        return True if status.passed else False if status == Status.REFUTED else None


_KINKED = Text("the objective is not differentiable everywhere", "l’objectif n’est pas différentiable partout")
_ONCE = Text(
    "the objective is not twice differentiable everywhere", "l’objectif n’est pas deux fois différentiable partout"
)
_SLOW = Text("the computation reached its limit", "le calcul a atteint sa limite")
_UNCONFIRMED = Text("the formula that was found could not be confirmed", "la formule trouvée n’a pas pu être confirmée")
_CONCAVE = Text("the objective is concave", "l’objectif est concave")


def study(objective: Objective) -> Study:
    with limit(seconds=SECONDS):
        return _Student(objective).work()


class _Student:
    def __init__(self, objective: Objective) -> None:
        self.objective, self.study = objective, Study(objective)
        self.function, self.var, self.facts = objective.function, objective.var, objective.facts
        self.known = self.facts.without(self.var)
        # Derivatives are stated at every point of the domain, whether or not it is feasible.
        self.inside = self.known.assuming(*(c for c in self.facts.about(self.var) if not is_closed(c, self.var)))
        self.smooth = False
        written = [self.function, *self.facts.hypotheses]
        self.families = _families(written)

    def attempt(self, part: Part, work: Callable[[], Result]) -> None:
        try:
            with limit(steps=STEPS_PER_PART):
                self.study.results[part] = work()
        except NoClosedFormError as error:
            self.study.missing[part] = error.text
        except OutOfBudgetError:
            self.study.missing[part] = _SLOW
        except (UncertifiedError, ShapeError):
            self.study.missing[part] = _UNCONFIRMED

    def work(self) -> Study:
        found, index = self.study, self.objective.index
        self.attempt(Part.GRADIENT, self.gradient)
        self.attempt(Part.HESSIAN, self.hessian)
        found.convexity = self.convexity(self.function)
        if index is not None:
            self.attempt(Part.COORDINATE_UPDATE, lambda: self.coordinate_update(index))
            return found
        if not self.smooth and found.convex is not False:
            self.attempt(Part.SUBDIFFERENTIAL, self.subdifferential)
        opposite = apply(Op.NEG, self.function)
        found.concave = found.convex is False and self.convexity(opposite).status.passed
        if self.smooth or Part.SUBDIFFERENTIAL in found.results:
            self.attempt(Part.OPTIMALITY, self.optimality)
        if found.concave:
            found.missing[Part.MINIMISER] = _CONCAVE
        else:
            self.attempt(Part.MINIMISER, lambda: self.extremum(Part.MINIMISER, self.function))
        if Part.MINIMISER not in found.results and found.convex is False:
            self.attempt(Part.MAXIMISER, lambda: self.extremum(Part.MAXIMISER, opposite))
        if (
            Part.MINIMISER not in found.results
            and found.convex
            and self.var.shape.cols == 1
            and self.var.shape != SCALAR
        ):
            self.attempt(
                Part.COORDINATE_UPDATE, lambda: self.coordinate_update(new_index(self.function, *self.facts.hypotheses))
            )
        return found

    def is_fit(self, formula: Expr) -> bool:
        """Whether the formula is in the user's symbols, and reads back."""
        if _families([formula]) & self.families != self.families & formula.free:
            return False
        try:
            return read(latex(formula), self.objective.scope).formula.shape == formula.shape
        except InputError:
            return False

    def forms(self, compute: Callable[[bool], Expr]) -> Iterator[Expr]:
        """In matrix notation if that suits the user's symbols, then with the sums kept."""
        if self.var.shape != SCALAR and self.is_fit(compact := compute(True)):
            yield compact
        yield compute(False)

    def first_certified(self, compute: Callable[[bool], Expr], check: Callable[[Expr], Result]) -> Result:
        failures: dict[Expr, UncertifiedError] = {}
        for formula in self.forms(compute):
            if formula not in failures:
                try:
                    return check(formula)
                except UncertifiedError as error:
                    failures[formula] = error
        raise failures[formula]

    def derivative(self, formula: Expr, stated: Expr) -> Result:
        return self.first_certified(
            lambda matrices: matrix_form(formula, self.inside) if matrices else formula,
            lambda form: certify(form, apply(Op.EQ, stated, form), self.inside.hypotheses),
        )

    def gradient(self) -> Result:
        function, var, index = self.function, self.var, self.objective.index
        slope = gradient(function, var, self.inside)
        self.smooth = is_differentiable(function, var, self.inside)
        if not self.smooth:
            raise NoClosedFormError(_KINKED)
        return self.derivative(
            slope if index is None else partial(function, var, index, self.inside), derivative_of(function, var, index)
        )

    def hessian(self) -> Result:
        function, var, index = self.function, self.var, self.objective.index
        if not self.smooth:
            raise NoClosedFormError(self.study.missing.get(Part.GRADIENT, _KINKED))
        if index is None:
            curvature = hessian(function, var, self.inside)
        else:
            curvature = partial(partial(function, var, index, self.inside), var, index, self.inside)
        if not is_continuous(curvature, var, self.inside):
            raise NoClosedFormError(_ONCE)
        return self.derivative(curvature, derivative_of(derivative_of(function, var, index), var, index))

    def convexity(self, function: Expr) -> Verdict:
        """On the whole domain, or failing that where the constraints hold."""
        verdict = verdict_on(over_feasible(Binder.CONVEX, function, self.var, self.inside), self.known.hypotheses)
        if verdict.status.passed or self.inside.about(self.var) == self.facts.about(self.var):
            return verdict
        return verdict_on(over_feasible(Binder.CONVEX, function, self.var, self.facts), self.known.hypotheses)

    def subdifferential(self) -> Result:
        function, var = self.function, self.var
        return self.first_certified(
            lambda matrices: subdifferential(function, var, self.facts, matrices),
            lambda form: certify(form, apply(Op.EQ, subdifferential_of(function, var), form), self.inside.hypotheses),
        )

    def optimality(self) -> Result:
        var = self.var
        function = apply(Op.NEG, self.function) if self.study.concave else self.function
        optimal = apply(Op.IN, var, argmin_of(function, var, self.facts))
        link = Op.IFF if self.study.convex or self.study.concave else Op.IMPLIES
        free = self.inside.about(var) == self.facts.about(var)

        def claims(condition: Expr) -> Iterator[Expr]:
            yield apply(link, optimal, condition)
            if free and self.smooth:
                yield apply(Op.IFF, apply(Op.EQ, derivative_of(function, var), zero(var)), condition)
            elif free:
                yield apply(Op.IFF, apply(Op.IN, zero(var), subdifferential_of(function, var)), condition)

        return self.first_certified(
            lambda matrices: optimality(self.function if free else function, var, self.facts, matrices),
            lambda condition: certify_any(condition, claims(condition), self.facts.hypotheses),
        )

    def extremum(self, part: Part, function: Expr) -> Result:
        var, solutions = self.var, {}

        def compute(matrices: bool) -> Expr:
            solution = minimise(function, var, self.facts, matrices)
            solutions[solution.formula] = solution
            return solution.formula

        def check(point: Expr) -> Result:
            solution, feasible = solutions[point], conjunction(self.facts.about(var))
            lowest = apply(Op.LE, substitute(function, {var: point}), function)
            claims = [
                apply(Op.IN, point, argmin_of(function, var, self.facts)),
                conjunction(
                    [substitute(feasible, {var: point}), over_feasible(Binder.FORALL, lowest, var, self.facts)]
                ),
            ]
            result = certify_any(point, claims, (*self.known.hypotheses, *solution.conditions))
            self.study.solutions[part] = solution
            return result

        return self.first_certified(compute, check)

    def coordinate_update(self, index: Expr) -> Result:
        var, length = self.var, self.var.shape.rows
        solution = coordinate_update(self.function, var, index, self.facts)
        own, t = (
            apply(Op.ENTRY, var, index),
            new_letter(SCALAR, self.function, *self.facts.hypotheses, letters=("t", "u", "b")),
        )
        moved = {var: apply(Op.ADD, var, times(minus(t, own), unit(index, length)))}
        along = Facts(tuple(substitute(constraint, moved) for constraint in self.facts.about(var)))
        claim = apply(Op.IN, solution.formula, argmin_of(substitute(self.function, moved), t, along))
        hypotheses = self.facts.assuming(apply(Op.IN, index, indices(length)), *solution.conditions).hypotheses
        result = certify(solution.formula, claim, hypotheses)
        self.study.solutions[Part.COORDINATE_UPDATE], self.study.coordinate = solution, own
        return result


def _families(formulas: list[Expr]) -> set[Var]:
    """The lower-case letters that are written only as vectors x_i: the matrix x is not one of the user's symbols."""
    nodes = [node for formula in formulas for node in walk(formula)]
    picked = {node.children[0] for node in nodes if is_op(node, Op.COLUMN)}
    whole = {child for node in nodes if not is_op(node, Op.COLUMN, Op.ENTRY, Op.IN) for child in node.children}
    return {var for var in picked - whole if isinstance(var, Var) and var.name == var.name.lower()}
