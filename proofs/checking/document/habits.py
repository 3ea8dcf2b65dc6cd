"""Hypotheses that authors leave in their prose, or unsaid. A step that one of them makes true is not an error."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from proofs.documents.heads import stem_of
from proofs.formula import SCALAR, Expr, Op, Problem, Sort, Var, apply, num, size
from proofs.notation import Scope
from proofs.notation.scope import Standing

# Letters that are positive wherever a course does not say otherwise.
_SCALES = frozenset("\\" + name for name in ("sigma", "lambda", "tau", "eta", "gamma", "rho", "kappa"))
_SIZES = ("n", "N")
_RESIDUALS = ("e", "r", "u", r"\epsilon")


def _is_square(var: Var) -> bool:
    return var.shape.rows == var.shape.cols != 1


def _is_matrix(var: Var) -> bool:
    return 1 not in var.shape


def _is_vector(var: Var) -> bool:
    return 1 in var.shape and var.shape != SCALAR


def _gram(var: Var) -> Expr:
    return apply(Op.MUL, apply(Op.TRANSPOSE, var), var)


def _symmetric(var: Var) -> Expr:
    return apply(Op.EQ, apply(Op.TRANSPOSE, var), var)


def _total(var: Var, value: int) -> Expr:
    rows = apply(Op.MUL, apply(Op.ONES, num(1), size(var.shape.rows)), var)
    return apply(Op.EQ, apply(Op.MUL, rows, apply(Op.ONES, size(var.shape.cols), num(1))), num(value))


def _among(var: Var, *values: int) -> Expr:
    members = apply(Op.FINITE, *map(num, values))
    return apply(Op.IN, var, members if var.shape == SCALAR else apply(Op.CUBE, members, *map(size, var.shape)))


def _positive(var: Var) -> Expr:
    return apply(Op.GT, var, num(0))


def _of_columns(var: Var, square: Expr) -> Expr:
    """That each column has this squared norm."""
    ones = apply(Op.ONES, size(var.shape.cols), num(1))
    return apply(Op.EQ, apply(Op.DIAGONAL, _gram(var)), apply(Op.MUL, square, ones))


def _of_mean_zero(var: Var) -> Expr:
    return apply(Op.EQ, apply(Op.EXPECT, var), apply(Op.MUL, num(0), apply(Op.EXPECT, var)))


def _is_residual(var: Var) -> bool:
    return _is_vector(var) and stem_of(var.name) in _RESIDUALS


def _is_share(var: Var) -> bool:
    return _is_vector(var) and stem_of(var.name) in ("w", "p", r"\pi")


def _is_label(var: Var) -> bool:
    return stem_of(var.name) in ("y", "Y", "t", "z", "x", "X", "s") and not _is_matrix(var)


@dataclass(frozen=True)
class _Habit:
    """It is tried where the prose has a word for its topic, and `always` on letters that are not declared."""

    topic: str
    fits: Callable[[Var], bool]
    says: Callable[[Var], Expr]
    always: bool = False
    together: bool = False  # of all the letters that it fits at once


_HABITS = [
    _Habit("positive", lambda var: var.shape == SCALAR, _positive, always=True, together=True),
    _Habit("positive", _is_vector, _positive),
    _Habit("symmetric", _is_square, _symmetric, always=True, together=True),
    _Habit("definite", _is_square, lambda var: apply(Op.SUCC, var, apply(Op.MUL, num(0), var)), together=True),
    _Habit("orthogonal", _is_matrix, lambda var: apply(Op.EQ, _gram(var), apply(Op.IDENTITY, size(var.shape.cols)))),
    _Habit("projection", _is_square, lambda var: apply(Op.EQ, _gram(var), var)),
    _Habit("diagonal", _is_square, lambda var: apply(Op.EQ, var, apply(Op.DIAG, apply(Op.DIAGONAL, var)))),
    _Habit("unit", _is_vector, lambda var: apply(Op.EQ, apply(Op.NORM, var, num(2)), num(1))),
    _Habit("centred", _is_vector, lambda var: _total(var, 0)),
    _Habit("residuals", _is_residual, lambda var: _total(var, 0)),
    _Habit("weights", _is_vector, lambda var: apply(Op.AND, _positive(var), _total(var, 1))),
    _Habit("weights", _is_share, lambda var: apply(Op.AND, _positive(var), _total(var, 1)), always=True),
    _Habit("labels", _is_label, lambda var: _among(var, 0, 1)),
    _Habit("labels", _is_label, lambda var: _among(var, -1, 1)),
    _Habit("noise", lambda var: var.random, _of_mean_zero),
]


def usual(problem: Problem, scope: Scope, topics: Collection[tuple[str, str]]) -> Iterator[tuple[Expr, ...]]:
    """Each set of hypotheses that the words of the document leave open."""
    letters = _letters(problem)

    def is_mentioned(topic: str, var: Var) -> bool:
        return (topic, stem_of(var.name)) in topics or (topic, "") in topics

    for habit in _HABITS:
        fitting = [
            var
            for var in letters
            if habit.fits(var) and (is_mentioned(habit.topic, var) or (habit.always and not _declared(scope, var)))
        ]
        if not habit.together:
            yield from ((habit.says(var),) for var in fitting)
        if len(fitting) > (not habit.together):
            yield tuple(map(habit.says, fitting))
    counts = [var for var in problem.claim.free if var.name in _SIZES and var.shape == SCALAR]
    for var in (each for each in letters if stem_of(each.name) in ("x", "X") and _is_matrix(each)):
        if is_mentioned("unit", var) or not _declared(scope, var):
            yield from ((_of_columns(var, square),) for square in (num(1), *counts[:1]))
    if any(topic == "independent" for topic, _ in topics) and (random := [var for var in letters if var.random]):
        yield (apply(Op.INDEPENDENT, *random),)


def understood(problem: Problem, scope: Scope) -> tuple[Expr, ...]:
    """What goes without saying: a variance, a penalty or a size is positive, and a covariance is symmetric."""
    letters = [var for var in _letters(problem) if not var.random]
    scales = [var for var in letters if var.shape == SCALAR and (stem_of(var.name) in _SCALES or var.name in _SIZES)]
    spreads = [var for var in letters if _is_square(var) and stem_of(var.name) == r"\Sigma"]
    found = (*(_positive(var) for var in scales if not _declared(scope, var)), *map(_symmetric, spreads))
    return tuple(each for each in found if each not in problem.hypotheses)


def _letters(problem: Problem) -> list[Var]:
    return sorted(
        (var for var in problem.claim.free if not var.integer and var.sort == Sort.VALUE), key=lambda var: var.name
    )


def _declared(scope: Scope, var: Var) -> bool:
    letter = scope.letters.get(var.name)
    return letter is not None and letter.standing == Standing.DECLARED
