"""Numerical applications: two numbers are equal if they differ by no more than their rounding."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from typing import TYPE_CHECKING

from proofs import refuter
from proofs.checking.document.posing import functions
from proofs.checking.document.trials import Trial, decided
from proofs.checking.verdict import Verdict
from proofs.documents.heads import is_number
from proofs.formula import (
    INFINITY,
    SCALAR,
    Apply,
    Expr,
    Num,
    Op,
    Problem,
    Sort,
    apply,
    is_op,
    minus,
    num,
    replaced,
    transform,
    walk,
)
from proofs.language import Text

if TYPE_CHECKING:
    import numpy as np

_DECIMAL = re.compile(r"(?<![\d.])(\d*)(?:\.|,|\{,\})(\d{1,15})(?!\d)")
_PERCENT = re.compile(r"(?<![\d.,}])(\d{1,3})(?:(?:\.|,|\{,\})(\d{1,9}))?(?:\s|~|\\[,; ])*\\?%")
_WRITTEN_OUT = (Op.NEG, Op.ABOVE, Op.BESIDE, Op.TRANSPOSE)
_ARITHMETIC = (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.SQRT, Op.LOG, Op.EXP)
_ROUNDED = Text("The value is right to the digits shown.", "La valeur est juste à la précision affichée.")
APPROXIMATE = 0.1  # the share of its value by which one after ≈ may be off before it is a finding


class Agreement(Enum):
    EXACT = auto()
    ROUNDED = auto()
    CLOSE = auto()  # only if every number in it was rounded, or cut short
    APART = auto()


def is_numeric(trial: Trial) -> bool:
    claim = trial.problem.claim
    numbers = is_op(claim, Op.EQ) and all(side.sort == Sort.VALUE for side in _sides(claim))
    return numbers and not claim.free and not functions(claim)


def _sides(claim: Expr) -> tuple[Expr, ...]:
    """Two intervals of one kind are compared by their ends, and a percentage is one number."""
    left, right = claim.children
    match right:
        case Apply(Op.DIV, (Num(share), Num(100))):
            right = num(share / 100)
    if is_op(left, Op.INTERVAL) and is_op(right, Op.INTERVAL) and left.args[2:] == right.args[2:]:
        return tuple(apply(Op.ABOVE, *side.args[:2]) for side in (left, right))
    return left, right


def holds_in_another_base(trial: Trial, approximate: bool) -> bool:
    def in_base(base: int) -> Expr:
        unit = apply(Op.LOG, num(base))
        return transform(trial.problem.claim, lambda node: apply(Op.DIV, node, unit) if is_op(node, Op.LOG) else node)

    found = (compared(trial, approximate, in_base(base)) for base in (2, 10))
    return any(each is None or each[0] != Agreement.APART for each in found)


def compared(trial: Trial, approximate: bool, claim: Expr | None = None) -> tuple[Agreement, float] | None:
    """How well the two sides agree, and the largest gap between them."""
    import numpy as np

    left, right = _sides(claim or trial.problem.claim)
    values = [_value(side) for side in (left, right)]
    if values[0] is None or values[1] is None:
        return None
    gap, size = np.abs(values[0] - values[1]), np.maximum(np.abs(values[0]), np.abs(values[1]))
    if np.all(gap <= 1e-13 * size):
        return Agreement.EXACT, 0.0
    digits = _digits([trial.text, *(each.right for each in trial.used)])

    def slack(side: Expr, least: int, finest: int = 0) -> "np.ndarray":
        """How far the side moves if each number with so many digits, and so many decimals, was rounded."""
        centre, total = _value(side), np.zeros_like(gap)
        for number in {node for node in walk(side) if isinstance(node, Num) and abs(node.value) in digits}:
            unit = Fraction(1, 10 ** digits[abs(number.value)])
            if abs(number.value) >= unit * 10 ** (least - 1) and digits[abs(number.value)] >= finest:
                moved = _value(replaced(side, number, num(number.value + unit / 2)))
                total += np.abs(moved - centre) if moved is not None else 0
        return total

    shown = slack(right, 0) if _is_written_out(right) else slack(right, 3)
    is_whole = isinstance(right, Num) and right.value.denominator == 1 and not np.any(shown)
    unit = 0.5 * (is_whole and (approximate or bool(digits)))
    strict = slack(left, 3 - approximate) + shown + unit * (approximate or bool(np.all(size >= 10)))
    cut = (
        _is_written_out(right) and np.all(np.abs(values[0]) >= np.abs(values[1])) and np.all(values[0] * values[1] > 0)
    )
    # A value that was cut short is off by less than one unit of its last digit.
    if np.all(gap <= strict * 1.001 + shown * cut * 0.997):
        return Agreement.ROUNDED, float(np.max(gap))
    # Nobody rounds the terms of a sum to fewer decimals than the result has.
    finest = max((digits.get(abs(node.value), 0) for node in walk(right) if isinstance(node, Num)), default=0)
    finest *= not approximate and not any(is_op(node, Op.DIV, Op.SQRT, Op.LOG, Op.EXP) for node in walk(left))
    # Where the left side is plain arithmetic, ≈ before three digits means a rounding, and no rough guess.
    plain = all(is_op(node, *_ARITHMETIC) or isinstance(node, Num) for node in walk(left)) and not trial.used
    shows = (
        isinstance(right, Num) and abs(right.value) in digits and right.value * 10 ** digits[abs(right.value)] >= 100
    )
    share = APPROXIMATE / 20 if plain and shows else APPROXIMATE
    generous = slack(left, 2, finest) + np.maximum(1.999 * shown, slack(right, 2)) + unit + share * approximate * size
    worked = any(not is_number(each.right) for each in trial.used)
    generous += 0.02 * size * bool(digits and worked)  # values on the way may have been rounded too
    return Agreement.CLOSE if np.all(gap <= generous) else Agreement.APART, float(np.max(gap))


def rounded(trial: Trial, gap: float) -> Verdict:
    """The verdict on the two sides being this close."""
    difference = minus(*_sides(trial.problem.claim))
    size = apply(Op.ABS, difference) if difference.shape == SCALAR else apply(Op.NORM, difference, INFINITY)
    verdict = decided(Problem(apply(Op.LE, size, num(Fraction(f"{1.1 * gap:.2g}")))))
    return replace(verdict, why=_ROUNDED, conditions=()) if verdict.status.passed else verdict


def has_rounding(text: str) -> bool:
    return any(len((whole + part).lstrip("0")) > 1 for whole, part in _DECIMAL.findall(text))


def _digits(texts: Sequence[str]) -> dict[Fraction, int]:
    """The decimals that each number shows. 78 % shows two."""
    found = [(Fraction(f"0{whole}.{part}"), len(part)) for text in texts for whole, part in _DECIMAL.findall(text)]
    shares = (pair for text in texts for pair in _PERCENT.findall(text))
    found += [(Fraction(f"{whole}.{part}0") / 100, len(part) + 2) for whole, part in shares]
    return dict(sorted(found, key=lambda pair: pair[1]))


def _is_written_out(side: Expr) -> bool:
    return isinstance(side, Num) or (is_op(side, *_WRITTEN_OUT) and all(map(_is_written_out, side.args)))


def _value(side: Expr) -> "np.ndarray | None":
    points = refuter.instances((), [side], 1)
    value = refuter.approximate(side, points[0]) if points else None
    return None if isinstance(value, bool) else value
