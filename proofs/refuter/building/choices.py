"""Choosing one letter's value so that the constraints which it completes are confirmed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from flint import fmpq

from proofs.budget import OutOfBudgetError, limit, spend
from proofs.formula import Apply, Binder, Call, Op, Sort, Var, meaning
from proofs.refuter.arithmetic import roots
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.line import LADDER, between
from proofs.refuter.arithmetic.matrices import Matrix, Value, count_of, entries, is_exact, scale, shaped
from proofs.refuter.arithmetic.scalars import ONE, centre
from proofs.refuter.arithmetic.truth import TRUE, NoValueError, Truth, UnknownError, every, known
from proofs.refuter.building import variates
from proofs.refuter.building.variates import Template
from proofs.refuter.confirming import conditional, recurrences
from proofs.refuter.confirming.constraints import Constraint, Letter, residuals
from proofs.refuter.confirming.constructions import (
    Construction,
    Defined,
    Drawn,
    Member,
    Recurrent,
    Regressed,
    Root,
    Tossed,
)
from proofs.refuter.confirming.witness import fits, record, surely
from proofs.refuter.meaning import drawing, functions, sets
from proofs.refuter.meaning.drawing import only_names_laws
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import OUTCOME, Frame
from proofs.refuter.meaning.probability import Variate

MAX_DIMENSION = 8
SOLVING_STEPS = 8_000
_ORDERS = frozenset({Op.SUCC, Op.SUCCEQ})
_SPECIAL_STYLES = (Style.GRID, Style.BITS, Style.WHOLE)


class Offer(NamedTuple):
    value: Value
    built: Construction | None = None


Method = Callable[[], Iterator[Offer]]


class Choice:
    """The frame holds every other letter of the constraints."""

    def __init__(
        self,
        key: str,
        letter: Letter,
        constraints: Sequence[Constraint],
        evaluator: Evaluator,
        frame: Frame,
        dice: Dice,
        kinks: bool = False,
    ) -> None:
        """With `kinks`, a function that is only named need not be smooth."""
        self.kinks = kinks
        self.key, self.letter, self.constraints = key, letter, constraints
        self.evaluator, self.frame, self.dice = evaluator, frame, dice
        self.size = evaluator.size(letter.shape)(frame) if isinstance(letter, Var) else None
        spend(count_of(self.size))

    @property
    def _has_equation(self) -> bool:
        return any(constraint.is_equation for constraint in self.constraints)

    def meets(self, value: Value, built: Construction | None = None) -> Truth:
        self.frame[self.key] = value
        if built:
            record(built, self.frame)
        return every(
            surely(c.formula, self.evaluator, self.frame)
            for c in self.constraints
            if not built or c not in built.constraints
        )

    def accepts(self, offer: Offer) -> bool:
        try:
            if not fits(self.letter, offer.value, self.evaluator, self.frame):
                return False
            return self.meets(offer.value, offer.built) == TRUE
        except NoValueError:
            return False

    def any_value(self) -> Offer | None:
        """The short way for a real letter that nothing constrains."""
        letter = self.letter
        if isinstance(letter, Var) and letter.sort is Sort.VALUE and not (letter.random or letter.integer):
            return offer if fits(letter, (offer := next(self._plain())).value, self.evaluator, self.frame) else None
        return None

    def methods(self) -> list[Method]:
        """The most general first: a special value must not stand in for a general one."""
        letter, operators = self.letter, {op for c in self.constraints for op in c.operators}
        if isinstance(letter, Call):
            return [self._recurrent, self._functions]
        given = [self._defined] if any(self.key in c.sources for c in self.constraints) else []
        if letter.random:
            return [*given, self._lawful, self._conditional, self._unnamed]
        if letter.sort is not Sort.VALUE:
            return [*given, self._sets if letter.sort is Sort.SET else self._truths]
        if given and any(
            self.key in c.sources and c.formula.children[0].sort is c.formula.children[1].sort for c in self.constraints
        ):
            return given
        if letter.integer:
            return [*given, self._integers, self._solved, self._far_integers]
        square = [self._symmetric] if self.size and letter.shape.rows == letter.shape.cols else []
        forms = [partial(self._formed, form) for form in (self.dice.forms(*self.size) if self.size else ())]
        if operators & _ORDERS:
            return [*given, self._ordered, self._plain, *forms, self._signed, self._stretched]
        if not self._has_equation:
            return [*given, self._plain, self._signed, *([] if given else [self._solved]), self._stretched, *forms]
        return [*given, self._plain, *square, self._solved, *forms, self._newton]

    def _made(self, construction: Construction) -> Offer:
        return Offer(construction.value(self.evaluator, self.frame), construction)

    def _defined(self) -> Iterator[Offer]:
        dice, is_random = self.dice, isinstance(self.letter, Var) and self.letter.random
        for constraint in self.constraints:
            if (source := constraint.sources.get(self.key)) is None:
                continue
            is_fixed = OUTCOME not in self.evaluator.traits(source).letters
            if source.sort is self.letter.sort:
                if is_fixed or is_random:
                    yield self._made(Defined(self.letter, [constraint]))
            elif is_fixed and not is_random:
                for _ in range(4 if len(self.constraints) > 1 else 1):
                    seed = dice.getrandbits(30)
                    yield self._made(Member(self.letter, [constraint], seed, dice.style, tuple(dice.constants)))

    def _plain(self) -> Iterator[Offer]:
        dice = self.dice
        if self.size and min(self.size) > 0 and dice.style in _SPECIAL_STYLES and dice.random() < 0.3:
            yield Offer(dice.degenerate(self.size))
        if self.size and min(self.size) == 1 and dice.style in (Style.UNIT, Style.POSITIVE) and self._has_equation:
            yield Offer(dice.stochastic(*self.size))
        yield Offer(value := dice.value(self.size))
        yield Offer(shaped(self.size, [abs(x) for x in entries(value)]))

    def _signed(self) -> Iterator[Offer]:
        styles = [Style.POSITIVE, Style.UNIT, Style.GENERIC]
        for style in styles if self.dice.random() < 0.5 else styles[::-1]:
            yield Offer(self.dice.value(self.size, style))

    def _stretched(self) -> Iterator[Offer]:
        for style in (Style.NEAR, Style.WIDE, Style.LANDMARKS, Style.WIDE, Style.GRID, Style.EXTREME):
            yield Offer(value := self.dice.value(self.size, style))
            yield Offer(shaped(self.size, [abs(x) for x in entries(value)]))
        for factor in (fmpq(1, 10), fmpq(1, 1000), fmpq(30)):
            yield Offer(scale(factor, self.dice.value(self.size, Style.UNIT)))

    def _integers(self) -> Iterator[Offer]:
        dice = self.dice
        if self.size:
            yield from (Offer(dice.value(self.size, style)) for style in _SPECIAL_STYLES)
            return
        yield Offer(fmpq(max(-60, min(dice.number().round(), 60))))
        near = list(range(MAX_DIMENSION + 1))
        dice.shuffle(near)
        yield from (Offer(fmpq(k)) for k in (*near, -1, -2))

    def _far_integers(self) -> Iterator[Offer]:
        """At or just past a distant threshold."""
        low = fmpq(MAX_DIMENSION)
        for high in () if self.size or self._has_equation else LADDER[2:-3]:
            if self.accepts(Offer(high)):
                while high - low > 1:
                    middle = fmpq(between(low, high).floor())
                    low, high = (low, middle) if self.accepts(Offer(middle)) else (middle, high)
                yield from (Offer(high + self.dice.pick((0, 0, 1, 2, 3, 5, 8, 13, 100))), Offer(high))
                return
            low = high

    def _ordered(self) -> Iterator[Offer]:
        """Just above or below a matrix that bounds the letter."""
        for constraint in self.constraints if self.size else ():
            match constraint.formula:
                case Apply(Op.SUCC | Op.SUCCEQ, sides):
                    for side, (mine, other) in ((ONE, sides), (-ONE, sides[::-1])):
                        if meaning(mine) == self.letter and self.letter not in other.free:
                            bound = self.evaluator.run(other, self.frame)
                            for factor in (side, side, side / 10):
                                form = self.dice.pick((self.dice.gram, self.dice.gram, self.dice.spectral))
                                yield Offer(bound + form(bound.rows, bound.cols).scaled(factor))

    def _symmetric(self) -> Iterator[Offer]:
        for _ in range(1 if len(self.constraints) == 1 else 6):
            yield Offer(self.dice.symmetric(*self.size or (1, 1)))

    def _formed(self, form: Callable[[int, int], Matrix]) -> Iterator[Offer]:
        rows, cols = self.size or (1, 1)
        if rows and cols:
            yield Offer(value := form(rows, cols))
            if self._has_equation:
                yield from self._solve(Template([ONE], lambda factor: value.scaled(factor[0])))
            else:
                yield from (Offer(value.scaled(factor)) for factor in (-ONE, fmpq(1, 100), fmpq(20)))

    def _entries(self) -> Template:
        return Template(entries(self.dice.value(self.size)), partial(shaped, self.size))

    def _solved(self) -> Iterator[Offer]:
        return self._solve(self._entries())

    def _solve(self, template: Template) -> Iterator[Offer]:
        size, point = (len(template.start), 1), None
        with suppress(OutOfBudgetError), limit(SOLVING_STEPS):
            point = next(sets.solutions(lambda x: self.meets(template.make(x.data)), size, self.dice), None)
        if point is not None:
            yield Offer(template.make(point.data))

    def _newton(self) -> Iterator[Offer]:
        far = [] if self.size else [Style.WIDE, Style.LANDMARKS]
        usual = [Style.NEAR, Style.POSITIVE]
        for style in far + usual if self.dice.style in far else usual + far:
            with suppress(NoValueError):
                yield self._root(Template(entries(self.dice.value(self.size, style)), partial(shaped, self.size)))

    def _root(self, template: Template) -> Offer:
        equations = [
            c for c in self.constraints if c.is_equation and OUTCOME not in self.evaluator.traits(c.formula).letters
        ]
        order = list(range(len(template.start)))
        self.dice.shuffle(order)
        found = roots.zero_of(
            lambda data: residuals(equations, self.evaluator, {**self.frame, self.key: template.make(data)}),
            [centre(x) for x in template.start],
            order,
        )
        return Offer(template.make(found), None if is_exact(found) else Root(self.letter, equations))

    def _recurrent(self) -> Iterator[Offer]:
        for constraint in self.constraints:
            term = recurrences.defined_term(constraint.formula)
            for _ in range(4 if term and Evaluator.function_key(term.name) == self.key else 0):
                yield self._made(Recurrent(self.letter, [constraint], self.dice.getrandbits(30), self.dice.style))

    def _functions(self) -> Iterator[Offer]:
        dice = self.dice
        if self.kinks:
            yield Offer(functions.StandIn(dice.pick(functions.KINKED), 0, plain=True))
        if dice.style is Style.BITS:
            yield Offer(
                functions.StandIn(dice.pick((functions.LINEAR, functions.SQUARE, functions.CONSTANT)), 0, plain=True)
            )
        if dice.random() < 0.5:
            yield Offer(functions.StandIn(functions.GENERAL, dice.getrandbits(30)))
        for family in dice.sample(functions.FAMILIES, len(functions.FAMILIES)):
            seed = dice.getrandbits(30)
            yield Offer(functions.StandIn(family, seed))
            yield Offer(functions.StandIn(family, seed, gain=fmpq(1, 100)))  # flat enough for a bound on its slope

    def _truths(self) -> Iterator[Offer]:
        first = self.dice.random() < 0.5
        return (Offer(known(value)) for value in (first, not first))

    def _sets(self) -> Iterator[Offer]:
        dice = self.dice
        for constraint in self.constraints:
            match constraint.formula:
                case Apply(Op.SUBSET, (part, whole)) if meaning(part) == self.letter and self.letter not in whole.free:
                    members = self.evaluator.run(whole, self.frame).members()
                    for _ in range(6 if members is not None else 0):
                        # A part of a large set is made small too, or it would always outnumber the other sizes.
                        share = dice.pick((0.6, 2 / len(members))) if len(members) > MAX_DIMENSION else 0.6
                        yield Offer(sets.Finite([x for x in members if dice.random() < share]))
        counted = any(Op.CARD in c.operators or Binder.SUM in c.operators for c in self.constraints)
        for _ in range(6):
            if self.size is None and (counted or dice.random() < 0.7):
                yield Offer(sets.Finite([fmpq(k) for k in range(1, dice.randint(2, 4)) if dice.random() < 0.7]))
            elif dice.random() < 0.4:
                yield Offer(sets.Finite([dice.value(self.size) for _ in range(dice.randint(1, 3))]))
            else:
                side = sets.Interval(low := dice.number(), low + abs(dice.number(Style.GENERIC)))
                yield Offer(sets.Cube(side, self.size) if self.size else side)

    def _lawful(self) -> Iterator[Offer]:
        assert isinstance(self.letter, Var)
        drawn = partial(
            variates.lawful, self.letter, self.size, self.constraints, self.evaluator, self.frame, self.dice
        )
        if self.dice.random() < 0.6:
            yield from map(Offer, drawn(tied=True))
        if named := [c for c in self.constraints if only_names_laws(c.formula, self.letter)]:
            with suppress(UnknownError):
                yield self._made(Drawn(self.letter, named, self.dice.pick(variates.STANDARD)))
        yield from map(Offer, drawn(tied=False))

    def _conditional(self) -> Iterator[Offer]:
        for constraint, kind in product(self.constraints, (Regressed, Tossed)):
            with suppress(UnknownError):
                yield self._made(kind(self.letter, [constraint]))
        for constraint in self.constraints:
            found = conditional.stated_mean(constraint.formula)
            if found and found[0] == self.letter and self.dice.random() < 0.6:
                yield Offer(variates.around(drawing.defined(found[1], self.evaluator, self.frame), self.dice))

    def _unnamed(self) -> Iterator[Offer]:
        assert isinstance(self.letter, Var)
        if any(only_names_laws(c.formula, self.letter) for c in self.constraints):
            return
        supports = [
            c.sources[self.key]
            for c in self.constraints
            if self.key in c.sources and c.sources[self.key].sort is Sort.SET
        ]
        support = self.evaluator.run(supports[0], self.frame) if supports and count_of(self.size) else None
        laws = variates.Unnamed(self.letter, self.size, support, self.constraints, self.frame, self.dice)
        for template in laws.templates():
            variate: Variate = template.make(template.start)
            yield Offer(variate)
            if template.start:
                with suppress(NoValueError):
                    yield from self._solve(template)
