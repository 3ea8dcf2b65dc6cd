"""Minimising a function of one real variable from its derivative, case by case at its kinks and bounds."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import sympy

from proofs.derivations.engine.algebra import Algebra
from proofs.derivations.engine.facts import Facts, NoClosedFormError
from proofs.derivations.engine.functions import Absolute, Larger, Scalar, Sign, Smaller, positive_part
from proofs.derivations.engine.pieces import Piece, pieces, sign_of
from proofs.derivations.engine.shorten import expanded, shortest
from proofs.derivations.engine.solving import NO_ROOT, comparison, roots
from proofs.formula import FALSE, TRUE, Expr, Op, Var, apply, conjunction
from proofs.formula.operators import MIRRORED
from proofs.language import Text

UNATTAINED = Text("the objective has no minimum", "l’objectif n’atteint pas de minimum")


@dataclass(frozen=True)
class Solution:
    """A minimiser that holds under `conditions`. For a vector, `cases` describes its entry at `index`."""

    formula: Expr
    cases: tuple[tuple[Expr, Expr], ...] = ()
    conditions: tuple[Expr, ...] = ()
    index: Var | None = None


class Segment(NamedTuple):
    low: Scalar = -sympy.oo
    high: Scalar = sympy.oo
    has_low: bool = False
    has_high: bool = False

    def within(self, end: Scalar, above: bool, strict: bool) -> "Segment":
        """The part that lies above `end`, or below it."""
        old, closed = (self.low, self.has_low) if above else (self.high, self.has_high)
        new = end if old.is_infinite else (Larger if above else Smaller)(old, end)
        if new != old:
            closed = not strict
        elif end == old:
            closed = closed and not strict
        return self._replace(low=new, has_low=closed) if above else self._replace(high=new, has_high=closed)


class Line:
    """The function falls and then rises, as a convex one does: its minimiser is where `slope` changes sign."""

    def __init__(self, algebra: Algebra, slope: Scalar, t: Scalar, segment: Segment, known: Facts) -> None:
        """`known` leaves out the bounds on the variable, which would hide the need for low ≤ high."""
        self.known = known
        self.algebra, self.t, self.segment = algebra, t, segment
        self.conditions: list[Expr] = []
        self.bends: list[Scalar] = []  # second derivatives at a root, of which the sign is not known
        try:
            self.pieces = pieces(algebra, slope, t, segment.low, segment.high)
        except NoClosedFormError:  # The bounds may lie on either side of a kink: solve without them, then clip.
            self.pieces = pieces(algebra, slope, t)
        self.roots = [self._root(piece) for piece in self.pieces]

    def _require(self, op: Op, value: Scalar) -> None:
        condition = comparison(self.algebra, op, value)
        if condition == FALSE:
            raise NoClosedFormError(UNATTAINED)
        if condition != TRUE and not self.known.assuming(*self.conditions).imply(condition):
            self.conditions.append(condition)

    def _root(self, piece: Piece) -> Scalar:
        """Where the piece's derivative vanishes; ±∞ if the function only falls, or only rises."""
        curvature = expanded(piece.value.diff(self.t))
        if curvature != 0 and not curvature.has(self.t):
            if sign_of(self.algebra, curvature) == -1:
                raise NoClosedFormError(UNATTAINED)
            self._require(Op.GT, curvature)
            return shortest(-piece.value.subs(self.t, 0) / curvature)
        found = roots(self.algebra, piece.value, self.t)
        if not found:
            sign = sign_of(self.algebra, shortest(piece.value))
            if sign is None:
                raise NoClosedFormError(NO_ROOT)
            return -sign * sympy.oo
        if len(found) > 1:
            found = [root for root in found if not self._is_outside(root, piece)]
        if len(found) != 1:
            raise NoClosedFormError(Text("there are several critical points", "il y a plusieurs points critiques"))
        bend = shortest(curvature.subs(self.t, found[0]))
        if (sign := sign_of(self.algebra, bend)) == -1:
            raise NoClosedFormError(UNATTAINED)
        if sign is None and len(self.pieces) == 1 and sign_of(self.algebra, shortest(piece.value.diff(self.t))) is None:
            self.bends.append(bend)
        return shortest(found[0])

    def _is_outside(self, root: Scalar, piece: Piece) -> bool:
        sides = ((piece.low, root - piece.low), (piece.high, piece.high - root))
        gaps = [gap for end, gap in sides if not end.is_infinite]
        return any(gap == 0 or sign_of(self.algebra, gap) == -1 for gap in gaps)

    def _at(self, piece: Piece, point: Scalar) -> Scalar:
        return piece.value.subs(self.t, point)

    def compact(self) -> Scalar | None:
        """One expression for all the cases, if there is a usual one."""
        if len(self.pieces) == 1:
            return self._clipped(self.roots[0])
        if len(self.pieces) > 2 or any(root.is_infinite for root in self.roots):
            return None
        (left, right), kink = self.pieces, self.pieces[0].high
        jump, curvature = expanded(right.value - left.value), expanded(right.value.diff(self.t))
        if jump.has(self.t) or curvature.has(self.t):
            below, above = self.roots
            return self._clipped(kink + Larger(shortest(above - kink), 0) - Larger(shortest(kink - below), 0))
        scale, pull = positive_part(sympy.together(-self._at(left, kink) - jump / 2))
        pull = shortest(pull)
        if pull.is_Add and any(map(self.algebra.is_parameter, pull.args)):  # a lopsided kink
            return self._clipped(Smaller(self.roots[0], Larger(self.roots[1], kink)))
        shrunk = Sign(pull) * Larger(Absolute(pull) - shortest(jump / 2 / scale), 0)
        return self._clipped(kink + shrunk / shortest(curvature / scale))

    def _clipped(self, point: Scalar) -> Scalar:
        low, high, has_low, has_high = self.segment
        # An end at which the derivative is infinite, as that of −log t at 0, is never reached.
        has_low = has_low and not self._at(self.pieces[0], low).has(sympy.zoo, sympy.nan, sympy.oo)
        has_high = has_high and not self._at(self.pieces[-1], high).has(sympy.zoo, sympy.nan, sympy.oo)
        if point.is_infinite:
            if not (has_high if point > 0 else has_low):
                raise NoClosedFormError(UNATTAINED)
            return high if point > 0 else low
        for end, closed, side in ((low, has_low, 1), (high, has_high, -1)):
            if not closed and not end.is_infinite:
                self._require_inside(side * (point - end))
        if has_low and has_high:
            self._require(Op.GE, high - low)
        if has_low and sign_of(self.algebra, point - low) != 1:
            scale, rest = positive_part(sympy.together(point)) if low == 0 else (1, point)
            point = scale * Larger(shortest(rest), low)
        return Smaller(point, high) if has_high and sign_of(self.algebra, high - point) != 1 else point

    def _require_inside(self, gap: Scalar) -> None:
        if gap.is_positive:
            return
        if gap.is_Pow and gap.exp.is_Rational:
            gap = gap.base
        top, bottom = sympy.fraction(sympy.together(gap))
        for side in (top, bottom):
            if sign := sign_of(self.algebra, side):
                self._require(Op.GT, sign * top)
                self._require(Op.GT, sign * bottom)
                return
        self._require(Op.GT, gap)

    def cases(self) -> list[tuple[Expr, Expr]]:
        """From right to left: inside each piece, and at each corner between two pieces or at a bound."""
        low, high, has_low, has_high = self.segment
        if (self.pieces[0].low, self.pieces[-1].high) != (low, high) or (
            len(self.pieces) == 1 and not has_low and not has_high
        ):
            return []
        walls = [Piece(low, low, -sympy.oo), *self.pieces, Piece(high, high, sympy.oo)]
        corners = [expanded(self._at(b, a.high) - self._at(a, a.high)) != 0 for a, b in pairwise(walls)]
        found = []
        for place, (left, right) in enumerate(pairwise(walls)):
            point, edge = left.high, place in (0, len(self.pieces))
            if corners[place] and (not edge or (has_high if place else has_low)):
                found.append((self._between(self._at(left, point), self._at(right, point), Op.LE, Op.GE), point))
            if place < len(self.pieces) and not self.roots[place].is_infinite:
                start = self._at(right, right.low) if place or has_low else -sympy.oo
                end = self._at(right, right.high) if place < len(self.pieces) - 1 or has_high else sympy.oo
                found.append((self._between(start, end, Op.LT if corners[place] else Op.LE, Op.GT), self.roots[place]))
        return [(condition, self.algebra.lift(value)) for condition, value in reversed(found) if condition != FALSE]

    def _between(self, falling: Scalar, rising: Scalar, below: Op, above: Op) -> Expr:
        """`falling` is below 0 and `rising` above it."""
        sides = [
            comparison(self.algebra, op, v)
            for op, v in ((below, falling), (above, rising))
            if not v.has(sympy.oo, -sympy.oo, sympy.zoo)
        ]
        if FALSE in sides:
            return FALSE
        sides = [side for side in sides if side != TRUE]
        if len(sides) == 2 and sides[0].children[0] == sides[1].children[0]:
            subject, ends = sides[0].children[0], [self.algebra.scalar(side.children[1]) for side in sides]
            if expanded(sum(ends)) == 0 and (below, above) == (Op.LE, Op.GE):
                return apply(
                    Op.LE,
                    apply(Op.ABS, subject),
                    self.algebra.lift(max(ends, key=lambda end: not end.could_extract_minus_sign())),
                )
            if sides[0].op in (Op.GT, Op.GE):  # so that it prints as a chain
                sides[0] = apply(MIRRORED[sides[0].op], *reversed(sides[0].args))
        return conjunction(sides)

    def solution(self) -> Solution:
        compact, cases = self.compact(), tuple(self.cases())
        if compact is None and not cases:
            raise NoClosedFormError(NO_ROOT)
        if compact is not None:
            formula = self.algebra.lift(compact)
            for logarithm in sorted(compact.atoms(sympy.log), key=str):
                self._require_inside(logarithm.args[0])
            for denominator in sorted({p.base for p in compact.atoms(sympy.Pow) if p.exp.is_negative}, key=str):
                if not denominator.is_nonzero:
                    self._require(Op.NE, denominator)
        else:
            formula = apply(Op.CASES, *(part for case in cases for part in case))
        for bend in self.bends:
            self._require(Op.GT, bend)
        return Solution(formula, cases, tuple(self.conditions))
