"""The ways to meet a hypothesis that balls alone could not confirm, such as x² = 2 or X ∼ Γ(√2, 1).

A construction makes a letter's value from those of the letters before it. It may be given any `hint`, and any
hypotheses: it either returns a value that meets them, or raises NoValueError.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass

from flint import arb, fmpq

from proofs.formula import Apply, Bind, Op, Var, is_op, random_letters
from proofs.refuter.arithmetic import roots
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Size, Value, entries, shaped, size_of
from proofs.refuter.arithmetic.scalars import Scalar
from proofs.refuter.arithmetic.truth import TRUE, NoValueError, UnknownError
from proofs.refuter.confirming import conditional, recurrences
from proofs.refuter.confirming.constraints import Constraint, Letter, residuals
from proofs.refuter.meaning import drawing
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import OUTCOME, Frame
from proofs.refuter.meaning.laws import Atoms, Law, Spread
from proofs.refuter.meaning.probability import Source, Variate, drawn_from, finite_outcomes

TERMS_UNROLLED = 30


@dataclass(frozen=True)
class Construction:
    letter: Letter
    constraints: Sequence[Constraint]  # those that it meets

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        raise NotImplementedError

    @property
    def _only(self) -> Constraint:
        _require(len(self.constraints) == 1)
        return self.constraints[0]

    @property
    def _var(self) -> Var:
        if not isinstance(self.letter, Var):
            raise UnknownError
        return self.letter

    def _size(self, evaluator: Evaluator, frame: Frame) -> Size:
        return evaluator.size(self.letter.shape)(frame)


def _require(condition: object) -> None:
    if not condition:
        raise UnknownError


class Defined(Construction):
    """x = a formula in the other letters."""

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        _require(is_op(self._only.formula, Op.EQ) and self._var.name in self._only.sources)
        source = self._only.sources[self._var.name]
        if OUTCOME not in evaluator.traits(source).letters:
            return evaluator.run(source, frame)
        _require(self._var.random)
        variate = drawing.defined(source, evaluator, frame)
        if all(isinstance(each, Atoms) for each in variate.sources):
            # X = log U fails where U may be 0. Too many outcomes to list leave that open.
            with suppress(UnknownError):
                for _, outcome in finite_outcomes(variate.sources):
                    variate.at(outcome)
        return variate


@dataclass(frozen=True)
class Member(Construction):
    """x ∈ a set that the other letters give."""

    seed: int
    style: Style
    constants: Sequence[fmpq]

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        _require(is_op(self._only.formula, Op.IN) and self._var.name in self._only.sources)
        source = self._only.sources[self._var.name]
        _require(OUTCOME not in evaluator.traits(source).letters)
        whole, before = evaluator.run(source, frame), evaluator.estimates
        with suppress(NoValueError):
            if hint is not None and whole.contains(hint) == TRUE and evaluator.estimates == before:
                return hint
        evaluator.estimates = before  # the failed test plays no part
        return whole.draw(Dice(self.seed, self.style, self.constants))


class Root(Construction):
    """Equations, solved in the entries that the hint gives as balls."""

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        _require(all(c.is_equation and OUTCOME not in evaluator.traits(c.formula).letters for c in self.constraints))
        size, data = size_of(hint), entries(hint)

        def system(point: list[Scalar]) -> list[Scalar]:
            return residuals(self.constraints, evaluator, {**frame, self._var.name: shaped(size, point)})

        moved = [k for k, x in enumerate(data) if type(x) is arb]
        return shaped(size, roots.enclosed_zero(system, [x.mid() if type(x) is arb else x for x in data], moved))


@dataclass(frozen=True)
class Recurrent(Construction):
    """A sequence whose terms follow from the earlier ones."""

    seed: int
    style: Style

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        formula = self._only.formula
        term = recurrences.defined_term(formula)
        if term is None or not isinstance(formula, Bind) or term.name != self.letter.name:
            raise UnknownError
        sequence, unrolled = (
            recurrences.Recurrence(formula, term, evaluator, frame, self.seed, self.style) for _ in range(2)
        )
        if hint is not None:  # a rule such as u ↦ log u soon leaves its domain, and then no sequence obeys it
            with suppress(UnknownError):
                unrolled.at([fmpq(TERMS_UNROLLED)], self._size(evaluator, frame))
        return sequence


def _numbers(source: Source) -> list[Scalar]:
    if isinstance(source, Spread):
        return list(source.parameters)
    return [*source.weights, *(x for value in source.values for x in entries(value))]


def _encloses(source: Source, law: Source) -> bool:
    """Whether the source may stand for one of this law."""
    if type(source) is not type(law) or (isinstance(law, Spread) and getattr(source, "op", None) is not law.op):
        return False
    mine, stated = _numbers(source), _numbers(law)
    pairs = zip(mine, stated, strict=False)
    return len(mine) == len(stated) and all(a.contains(b) if type(a) is arb else a == b for a, b in pairs)


def _reusing(hint: Value, frame: Frame) -> Callable[[Source], Source]:
    """Later letters may be functions of the hint's own sources, so those are kept once their laws are checked."""
    if type(hint) is not Variate:
        return copy
    taken = {source for value in frame.values() if type(value) is Variate for source in value.sources}
    pool = (source for source in dict.fromkeys(hint.sources) if source not in taken)

    def source_for(law: Source) -> Source:
        if (source := next(pool, None)) is None or not _encloses(source, law):
            raise UnknownError
        return source

    return source_for


@dataclass(frozen=True)
class Drawn(Construction):
    """X, or each of some of its entries, rows or columns, follows a named law."""

    filler: Atoms  # for the other entries

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        size = self._size(evaluator, frame)
        stated = list(drawing.stated_laws(self._var, size, [c.formula for c in self.constraints], evaluator, frame))
        _require(self._var.random and all(stated) and self.filler.is_law)
        requests = drawing.completed([each for each in stated if each], size, self.filler)
        return drawing.independent(requests, size, _reusing(hint, frame))


class Regressed(Construction):
    """Y + m follows a named law: Y is a fresh noise of that law, less m."""

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        match self._only.formula:
            case Apply(Op.FOLLOWS, (Apply(Op.ADD, (target, rest)), stated)) if target == self.letter:
                _require(self._var.random and target not in rest.free and not random_letters(stated))
                law: Law = evaluator.run(stated, frame)
                noise = drawn_from(law, self._size(evaluator, frame), _reusing(hint, frame))
                shift = drawing.defined(rest, evaluator, frame)
                return Variate((*shift.sources, *noise.sources), lambda outcome: noise.at(outcome) - shift.at(outcome))
        raise UnknownError


class Tossed(Construction):
    """P(Y = 1 | X) is a formula in X."""

    def value(self, evaluator: Evaluator, frame: Frame, hint: Value = None) -> Value:
        if (label := conditional.toss(self._var, self._only.formula, evaluator, frame)) is None:
            raise UnknownError
        return label
