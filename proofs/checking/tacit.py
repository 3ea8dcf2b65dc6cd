"""Hypotheses that authors leave in their prose, or unsaid. A step that one of them makes true is not an error."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from proofs.documents.cues import words
from proofs.documents.heads import stem_of
from proofs.formula import SCALAR, Expr, Op, Var, apply, num, size
from proofs.notation import Reading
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


def _of_mean_zero(var: Var) -> Expr:
    return apply(Op.EQ, apply(Op.EXPECT, var), apply(Op.MUL, num(0), apply(Op.EXPECT, var)))


def _is_residual(var: Var) -> bool:
    return _is_vector(var) and stem_of(var.name) in _RESIDUALS


def _is_label(var: Var) -> bool:
    return stem_of(var.name) in ("y", "Y", "t", "z", "x", "X", "s") and not _is_matrix(var)


@dataclass(frozen=True)
class _Habit:
    """It is tried where the document has one of these words, and `always` on letters that are not declared."""

    cue: re.Pattern[str]
    fits: Callable[[Var], bool]
    says: Callable[[Var], Expr]
    always: bool = False
    together: bool = False  # of all the letters that it fits at once


_POSITIVE = words(r"positi\w+", r"non-?negative", r"variances?", r"eigenvalues", r"valeurs propres")
_DEFINITE = words(r"definite", r"d[ée]finies? positives?", r"covariances?", r"p\.?s\.?d")
_SYMMETRIC = words(r"symm?[ée]tri\w+", r"precision", r"hessi\w+", r"gram", r"kernels?", _DEFINITE.pattern)
_ORTHOGONAL = words(r"ortho\w+", r"unitary", r"svd", r"singular value", r"eigen\w+", r"propres?", r"rotations?")
_PROJECTION = words(r"idempot\w+", r"project\w+", r"hat matrix", r"cent(?:e?ring|rage)")
_UNIT = words(r"unit(?:aires?)?", r"normali[sz]\w+", r"normée?s?", r"orthonorm\w+", r"sph[eè]re", r"standardi[sz]\w+")
_CENTRED = words(r"cent(?:e?red|r[ée]e?s?)", r"zero[- ]mean", r"mean zero", r"(?:moyenne|esp[ée]rance) nulle")
_WEIGHTS = words(r"probabilit\w+", r"simplexe?", r"one-hot", r"sums? (?:up )?to", r"weights", r"poids", r"softmax")
_LABELS = words(r"bina(?:ry|ires?)", r"bernoulli", r"rademacher", r"labels?", r"[ée]tiquettes?", r"class\w*")
_INDEPENDENCE = words(r"ind[ée]pend\w+", r"i\.?i\.?d\.?", r"\w*corr[ée]l\w+", r"samples?", r"[ée]chantillons?")

_HABITS = [
    _Habit(_POSITIVE, lambda var: var.shape == SCALAR, _positive, always=True, together=True),
    _Habit(_POSITIVE, _is_vector, _positive),
    _Habit(_SYMMETRIC, _is_square, _symmetric, always=True, together=True),
    _Habit(_DEFINITE, _is_square, lambda var: apply(Op.SUCC, var, apply(Op.MUL, num(0), var)), together=True),
    _Habit(_ORTHOGONAL, _is_matrix, lambda var: apply(Op.EQ, _gram(var), apply(Op.IDENTITY, size(var.shape.cols)))),
    _Habit(_PROJECTION, _is_square, lambda var: apply(Op.EQ, _gram(var), var)),
    _Habit(words(r"diagonal\w*"), _is_square, lambda var: apply(Op.EQ, var, apply(Op.DIAG, apply(Op.DIAGONAL, var)))),
    _Habit(_UNIT, _is_vector, lambda var: apply(Op.EQ, apply(Op.NORM, var, num(2)), num(1))),
    _Habit(_CENTRED, _is_vector, lambda var: _total(var, 0)),
    _Habit(words(r"residuals?", r"r[ée]sidus?"), _is_residual, lambda var: _total(var, 0)),
    _Habit(_WEIGHTS, _is_vector, lambda var: apply(Op.AND, _positive(var), _total(var, 1))),
    _Habit(_LABELS, _is_label, lambda var: _among(var, 0, 1)),
    _Habit(_LABELS, _is_label, lambda var: _among(var, -1, 1)),
    _Habit(words("noise", "bruit", _CENTRED.pattern), lambda var: var.random, _of_mean_zero),
]


class Habits:
    """The usual hypotheses that the words of one document leave open."""

    def __init__(self, prose: str) -> None:
        self._mentioned = [bool(habit.cue.search(prose)) for habit in _HABITS]
        self._independence = bool(_INDEPENDENCE.search(prose))

    def candidates(self, reading: Reading, oblong: Collection[str]) -> Iterator[tuple[Expr, ...]]:
        letters = [var for var in _letters(reading) if not (_is_square(var) and var.name in oblong)]
        for habit, mentioned in zip(_HABITS, self._mentioned, strict=True):
            fitting = [
                var
                for var in letters
                if habit.fits(var) and (mentioned or (habit.always and not _declared(reading, var)))
            ]
            if habit.together and fitting:
                yield tuple(map(habit.says, fitting))
            elif not habit.together:
                yield from ((habit.says(var),) for var in fitting)
                yield from [tuple(map(habit.says, fitting))] * (len(fitting) > 1)
        if self._independence and (random := [var for var in letters if var.random]):
            yield (apply(Op.INDEPENDENT, *random),)

    def understood(self, reading: Reading) -> tuple[Expr, ...]:
        """What goes without saying: a variance, a penalty or a size is positive, and a covariance is symmetric."""
        letters = [var for var in _letters(reading) if not var.random]
        scales = [
            var for var in letters if var.shape == SCALAR and (stem_of(var.name) in _SCALES or var.name in _SIZES)
        ]
        spreads = [var for var in letters if _is_square(var) and stem_of(var.name) == r"\Sigma"]
        return (
            *(apply(Op.GT, var, num(0)) for var in scales if not _declared(reading, var)),
            *map(_symmetric, spreads),
        )


def _letters(reading: Reading) -> list[Var]:
    return sorted((var for var in reading.formula.free if not var.integer), key=lambda var: var.name)


def _declared(reading: Reading, var: Var) -> bool:
    letter = reading.scope.letters.get(var.name)
    return letter is not None and letter.standing == Standing.DECLARED
