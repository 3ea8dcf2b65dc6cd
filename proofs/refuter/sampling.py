"""Plain floats, for the callers that only need to tell formulas apart or to compare with NumPy."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, cycle, islice
from typing import TYPE_CHECKING, Any

from flint import arb, fmpq

from proofs.budget import OutOfBudgetError, limit
from proofs.formula import SCALAR, Expr, Sort, Var
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Matrix, Value
from proofs.refuter.arithmetic.scalars import ball, centre, precision
from proofs.refuter.arithmetic.truth import UNKNOWN, NoValueError
from proofs.refuter.building.builder import Recipe
from proofs.refuter.building.setting import Setting
from proofs.refuter.confirming.constraints import Letter, analyse
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import OUTCOME, Frame
from proofs.refuter.meaning.sets import Finite

if TYPE_CHECKING:
    import numpy as np

STEPS = 200_000
RECIPES = (Recipe((2, 3, 4), Style.GENERIC), Recipe((3, 2, 4), Style.NEAR), Recipe((3, 2, 4), Style.GENERIC))
_SMALL = (Recipe((2,), Style.GENERIC), Recipe((3, 2), Style.NEAR))


@dataclass(frozen=True)
class Point:
    """An instance, with the values of the subformulas already worked out on it. It serves one thread."""

    frame: Frame
    letters: dict[str, Letter]
    evaluator: Evaluator


@precision()
def instances(
    hypotheses: Sequence[Expr], letters: Sequence[Expr], count: int, steps: int = STEPS, largest: Collection[str] = ()
) -> list[Point]:
    """Up to `count` generic instances of the hypotheses, which give a value to the letters of these formulas.

    In the first few, the dimension that `largest` names exceeds the others.
    """
    found: list[Point] = []
    with suppress(OutOfBudgetError), limit(steps):
        builder, dice = Setting(hypotheses, letters).builder(), Dice(7)
        names = sorted(builder.counts & set(largest))[-1:]
        tall = [(each, {name: fmpq(max(each.sizes) + 1)}) for name in names for each in _SMALL]
        for recipe, fixed in islice(chain(tall, ((each, {}) for each in cycle(RECIPES))), 3 * count + 12):
            if len(found) < count and (instance := builder.build(recipe, dice, fixed)):
                found.append(Point(instance.frame, builder.letters, Evaluator()))
    return found


def _floats(value: Value) -> np.ndarray:
    import numpy as np

    if type(value) is Matrix:
        return np.array([float(ball(x)) for x in value.data]).reshape(value.rows, value.cols)
    return np.array([[value if type(value) is float else float(ball(value))]])


@precision()
def approximate(expr: Expr, point: Point) -> np.ndarray | bool | None:
    """A value as a two-dimensional array, or whether a statement seems to hold; None if it has neither there."""
    evaluator = point.evaluator
    with suppress(NoValueError):
        needed = evaluator.traits(expr).letters - {OUTCOME}
        if not needed <= point.letters.keys() or any(
            point.letters[var.name] != var for var in expr.free if var.name in needed
        ):
            return None
        if expr.sort is Sort.TRUTH:
            truth = evaluator.holds(expr, point.frame)
            return None if truth == UNKNOWN else truth > UNKNOWN
        if expr.sort is Sort.VALUE and OUTCOME not in evaluator.traits(expr).letters:
            return _floats(evaluator.run(expr, point.frame))
    return None


def frame_of(expr: Expr, values: Mapping[str, Any]) -> Frame:
    """The dimensions are read off the arrays. A set is given as a list of its members."""
    import numpy as np

    frame: Frame = {OUTCOME: {}}
    letters = [letter for letter in analyse(expr).letters.values() if isinstance(letter, Var)]
    for letter in [letter for letter in letters if letter.name in values]:
        array = np.asarray(values[letter.name], dtype=float)
        data = [centre(arb(float(x))) for x in array.flat]
        if letter.sort is Sort.SET or letter.shape == SCALAR:
            frame[letter.name] = Finite(data) if letter.sort is Sort.SET else data[0]
            continue
        rows, cols = array.shape if array.ndim == 2 else (1, len(data)) if letter.shape.rows == 1 else (len(data), 1)
        frame[letter.name] = Matrix(rows, cols, data)
        for dim, length in zip(letter.shape, (rows, cols), strict=True):
            if isinstance(dim, Var):
                frame.setdefault(dim.name, fmpq(length))
    return frame


@precision()
def value_of(expr: Expr, values: Mapping[str, Any]) -> np.ndarray:
    """A two-dimensional array of floats; a statement gives 1 or 0. Raises NoValueError where there is no value."""
    value = Evaluator().run(expr, frame_of(expr, values))
    if expr.sort is Sort.TRUTH:
        if value == UNKNOWN:
            raise NoValueError
        value = fmpq(value > UNKNOWN)
    return _floats(value)
