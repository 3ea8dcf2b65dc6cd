"""Candidate values for a random letter: its named law, or a small finite law that may depend on the other letters."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from itertools import product
from typing import NamedTuple

from flint import fmpq

from proofs.formula import Apply, Op, Sort, Var, walk
from proofs.refuter.arithmetic import matrices
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Size, Value, count_of, entries, shaped
from proofs.refuter.arithmetic.scalars import HALF, ONE, ZERO, Scalar, divide, sqrt
from proofs.refuter.arithmetic.truth import FALSE, TRUE, NoValueError, UndefinedError, confirmed, known
from proofs.refuter.confirming.constraints import Constraint
from proofs.refuter.meaning.drawing import Request, assembled, completed, stated_laws
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import Frame
from proofs.refuter.meaning.laws import Atoms, Gaussian, Law, Spread
from proofs.refuter.meaning.probability import Outcome, Source, Variate, drawn_from, finite_outcomes
from proofs.refuter.meaning.sets import Interval, Set


def _law(weights: str, values: str) -> Atoms:
    return Atoms([fmpq(word) for word in weights.split()], [fmpq(word) for word in values.split()])


# Each has mean 0 and variance 1, so that a shift and a scale meet any first two moments.
STANDARD = (
    _law("1/2 1/2", "-1 1"),
    _law("4/5 1/5", "-1/2 2"),
    _law("1/10 9/10", "-3 1/3"),
    _law("1/8 3/4 1/8", "-2 0 2"),
)
RARE = ("99/100 1/100", "999999/1000000 1/1000000")
WEIGHTS = ("1/2 1/2", "1/3 2/3", "1/3 1/3 1/3", "1/4 1/4 1/2", "1/6 1/3 1/2", "1/4 1/4 1/4 1/4", "1/10 1/5 3/10 2/5")
_FAR_STYLES = (Style.WIDE, Style.EXTREME)


class Template(NamedTuple):
    """A family of values, for the solvers to choose from."""

    start: list[Scalar]
    make: Callable[[Sequence[Scalar]], Value]


def _coupled(law: Law, other: Variate, dice: Dice) -> Variate | None:
    """A variate of this law that is a function of another, of the same family."""
    (source, *more), model = other.sources, other.law
    if more or model is None:
        return None
    if isinstance(law, Atoms) and isinstance(source, Atoms) and law.weights == source.weights:
        return Variate((source,), lambda outcome: law.values[outcome[source]], True, law)
    if isinstance(law, Atoms) and isinstance(source, Atoms) and len(law.weights) == 2 == len(source.weights):
        # Refine the first source: the second letter takes its first value as often as it can when the first does.
        (a, _), (b, _) = source.weights, law.weights
        if matrices.is_exact([a, b]):
            share = min(ONE, b / a)
            coins = [Atoms([p, 1 - p], law.values) for p in (share, (b - share * a) / (1 - a))]
            return Variate((source, *coins), lambda outcome: (coin := coins[outcome[source]]).values[outcome[coin]])
    if not (
        isinstance(law, Spread)
        and isinstance(source, Spread)
        and law.op is source.op
        and law.op not in (Op.STUDENT, Op.LOG_NORMAL)  # an affine image leaves these families
        and law.width == source.width == 1
        and not law.is_degenerate
    ):
        return None
    (mean, variance), (own_mean, own_variance) = (
        (each.moment((1,)), each.moment((2,)) - each.moment((1,)) ** 2) for each in (source, law)
    )
    slope = sqrt(divide(own_variance, variance)) * (
        dice.pick((1, -1)) if law.op in (Op.NORMAL, Op.UNIFORM, Op.LAPLACE) else 1
    )
    if isinstance(law, Gaussian) and type(slope) is not fmpq and type(variance) is fmpq is type(own_variance):
        slope = min(ONE, own_variance / variance) / 2
        noise = Gaussian(ZERO, own_variance - slope * slope * variance)
        return Variate(
            (source, noise), lambda outcome: own_mean + slope * (outcome[source][0] - mean) + outcome[noise][0]
        )
    return Variate((source,), lambda outcome: own_mean + slope * (outcome[source][0] - mean), True, law)


def lawful(
    var: Var, size: Size, constraints: Sequence[Constraint], evaluator: Evaluator, frame: Frame, dice: Dice, tied: bool
) -> Iterator[Variate]:
    """One whose parts have their stated laws, and are functions of one another or of the other letters if `tied`."""
    formulas = [c.formula for c in constraints if Op.FOLLOWS in c.operators]
    requests: list[Request] = []
    for request in stated_laws(var, size, formulas, evaluator, frame):
        if request and not any(set(request.places) & set(taken.places) for taken in requests):
            requests.append(request)
    others = [value for value in frame.values() if type(value) is Variate and value.law]
    if not requests or (tied and not others and len(requests) == 1):
        return
    requests = completed(requests, size, dice.pick(STANDARD))
    parts: list[tuple[list[int], Variate]] = []
    for places, law in requests:
        part = None
        if tied and others and len(places) == 1:
            with suppress(NoValueError):
                part = _coupled(law, dice.pick(others), dice)
        parts.append((places, part or drawn_from(law, (len(places), 1) if size else None)))
        others += [parts[-1][1]] if parts[-1][1].law else []
    yield assembled(size, parts)


def _source(dice: Dice) -> Atoms:
    if dice.style is Style.TIES:
        return Atoms([HALF, HALF])
    if dice.style in _FAR_STYLES:
        return Atoms([fmpq(word) for word in dice.pick(RARE).split()])
    simple = dice.style in (Style.BITS, Style.GRID)
    return Atoms([fmpq(word) for word in dice.pick(WEIGHTS[:3] if simple else WEIGHTS).split()])


def _extremal(dice: Dice) -> Atoms | None:
    """Of mean 0 and variance 1, with as much weight at ±c, or at c, as can be: it makes a bound on tails tight."""
    if dice.style not in (Style.LANDMARKS, *_FAR_STYLES):
        return None
    marks = [abs(c) for c in dice.constants if abs(c) > 1 and dice.style is Style.LANDMARKS]
    c = dice.pick(marks or (fmpq(3), fmpq(10), fmpq(100)))
    if dice.random() < 0.6:
        return Atoms([1 / (2 * c * c), 1 - 1 / (c * c), 1 / (2 * c * c)], [-c, ZERO, c])
    c *= dice.pick((1, -1))
    return Atoms([1 / (1 + c * c), c * c / (1 + c * c)], [c, -1 / c])


def _table(sources: Sequence[Atoms], draw: Callable[[], Value]) -> Variate:
    keys = list(product(*(range(len(source.weights)) for source in sources)))
    for _ in range(2):  # a constant would test little
        atoms = {key: draw() for key in keys}
        if len({str(entries(atom)) for atom in atoms.values()}) > 1:
            break
    return Variate(tuple(sources), lambda outcome: atoms[tuple(outcome[source] for source in sources)])


def _affine(base: Variate, size: Size, dice: Dice, alike: bool) -> Template:
    """shift + scale·base, with one shift for all the entries if they are to be alike."""

    def make(parameters: Sequence[Scalar]) -> Variate:
        factor, *shift = parameters
        centre = shaped(size, shift * count_of(size) if alike else shift)
        return Variate(base.sources, lambda outcome: centre + matrices.scale(factor, base.at(outcome)))

    start = [abs(dice.number()) or ONE, *(dice.number() for _ in range(1 if alike else count_of(size)))]
    return Template(start, make)


def _by_columns(
    size: tuple[int, int], is_vector: bool, dice: Dice, draw: Callable[[Size], Value], sources: Sequence[Atoms] | None
) -> Variate:
    """The entries of a vector, or the columns of a matrix, as copies of one table, each on a source of its own."""
    rows, cols = size
    count, piece = (rows, None) if is_vector else (cols, (rows, 1))
    weights = sources[0].weights if sources else [HALF, HALF] if count > 2 else _source(dice).weights[:3]
    weights = [*weights[:-1], 1 - sum(weights[:-1], ZERO)]
    atoms = [draw(piece) for _ in weights]
    own = sources or [Atoms(weights) for _ in range(count)]

    def at(outcome: Outcome) -> Value:
        data = [x for source in own for x in entries(atoms[outcome[source]])]
        return matrices.Matrix(rows, 1, data) if is_vector else matrices.Matrix(cols, rows, data).transposed()

    return Variate(tuple(own), at)


class Unnamed:
    """Small finite laws for a letter that has no named one."""

    def __init__(
        self, var: Var, size: Size, support: Set | None, constraints: Sequence[Constraint], frame: Frame, dice: Dice
    ) -> None:
        self.var, self.size, self.support, self.dice, self.style = var, size, support, dice, dice.style
        self.others = [value for value in frame.values() if type(value) is Variate]
        self.operators = {op for constraint in constraints for op in constraint.operators}
        self.has_moments = {Op.EXPECT, Op.EQ} <= self.operators
        self.is_free = support is None and var.sort is Sort.VALUE  # it may be shifted and scaled
        self.has_independent_parts = size is not None and any(
            var in node.free and (node.op is Op.IID or (node.op is Op.INDEPENDENT and len(node.args) == 1))
            for constraint in constraints
            for node in walk(constraint.formula)
            if isinstance(node, Apply)
        )

    def _atom(self, size: Size) -> Value:
        if self.var.sort is Sort.TRUTH:
            return known(self.dice.random() < 0.5)
        if self.support is None:
            return self.dice.value(size, self.style)
        return shaped(size, (entries(self.support.draw(self.dice)) * count_of(size))[: count_of(size)])

    def _joint(self) -> Iterator[Variate]:
        dice, atom = self.dice, partial(self._atom, self.size)
        earlier = list(dict.fromkeys(source for other in self.others for source in other.sources))
        finite = [source for source in earlier if type(source) is Atoms]
        infinite = [source for source in earlier if isinstance(source, Spread)]
        if dice.style is Style.TIES and Op.INDEPENDENT in self.operators and finite:
            # Two fair coins and their parity are independent in pairs, and not mutually.
            coins = finite if len(finite) == 2 else [Atoms([HALF, HALF])]
            faces = (FALSE, TRUE) if self.var.sort is Sort.TRUTH else (atom(), atom())
            yield Variate(tuple(coins), lambda outcome: faces[sum(outcome[coin] for coin in coins) % 2])
        if finite and dice.random() < 0.85:
            chosen = dice.sample(finite, min(len(finite), 2))
            # On two outcomes alone, every letter would be an affine function of the others.
            few = math.prod(len(source.weights) for source in chosen) <= 2
            yield _table([*chosen, _source(dice)] if few else chosen, atom)
            yield _table([dice.pick(finite), Atoms([HALF, HALF])], atom)
        if finite and self.is_free and self.has_moments:
            yield _modulated(_table([dice.pick(finite)], atom), drawn_from(dice.pick(STANDARD[:2]), None))
        if infinite and self.is_free:
            yield _leaning(_table([_source(dice)], atom), dice.pick(infinite))
        if not self.has_moments or dice.random() < 0.4:
            yield _table([_source(dice)], atom)

    def _alike(self, size: tuple[int, int]) -> Iterator[Variate]:
        is_vector = self.var.shape.cols == 1
        count = size[0] if is_vector else size[1]
        twins = [other.sources for other in self.others if len(other.sources) == count and _are_copies(other.sources)]
        if twins and self.dice.random() < 0.4:
            # Tied to another sample at the first index alone.
            first, *rest = self.dice.pick(twins)
            yield _by_columns(size, is_vector, self.dice, self._atom, [first, *map(copy, rest)])
        if twins:
            yield _by_columns(size, is_vector, self.dice, self._atom, self.dice.pick(twins))
        if Op.IID not in self.operators and is_vector and not self.has_moments:
            parts = [([k], _table([Atoms([HALF, HALF])], partial(self._atom, None))) for k in range(count)]
            yield assembled(size, parts)
        if not self.has_moments or self.support is not None:
            yield _by_columns(size, is_vector, self.dice, self._atom, None)

    def _template(self, base: Variate, alike: bool) -> Template:
        adjustable = self.is_free and self.has_moments
        return _affine(base, self.size, self.dice, alike) if adjustable else Template([], lambda _: base)

    def templates(self) -> Iterator[Template]:
        """From the most dependent on the other letters to the least, and from the freest law to the most regular."""
        dice, size, support = self.dice, self.size, self.support
        is_bounded = self.operators & {Op.LT, Op.LE, Op.GT, Op.GE}
        for style in (dice.style, Style.POSITIVE, Style.UNIT) if is_bounded else (dice.style,):
            self.style = style
            yield from (self._template(base, False) for base in (() if self.has_independent_parts else self._joint()))
            yield from (self._template(base, True) for base in (self._alike(size) if size else ()))
        values = [FALSE, TRUE] if self.var.sort is Sort.TRUTH else support.members() if support and not size else None
        if self.has_moments and values and len(values) == 2:
            finite = [other for other in self.others if all(type(source) is Atoms for source in other.sources)]
            yield _coins(finite[-2:], values, dice)
        if self.is_free:
            law = _extremal(dice) or dice.pick(STANDARD[:3] if count_of(size) > 2 else STANDARD)
            if size and not self.has_independent_parts and dice.random() < 0.4:
                common = drawn_from(law, None)
                yield _affine(assembled(size, [([k], common) for k in range(count_of(size))]), size, dice, alike=False)
            base = assembled(size, [([k], drawn_from(law, None)) for k in range(count_of(size))])
            yield _affine(base, size, dice, alike=Op.IID in self.operators)


def _are_copies(sources: Sequence[Source]) -> bool:
    weights = [source.weights if type(source) is Atoms else None for source in sources]
    return all(each is not None and each == weights[0] for each in weights)


def _coins(others: Sequence[Variate], values: Sequence[Value], dice: Dice) -> Template:
    """One of two values, with a probability left open for each joint value of the other letters."""
    sources = tuple(dict.fromkeys(source for other in others for source in other.sources))

    def seen(outcome: Outcome) -> str:
        return str([entries(other.at(outcome)) for other in others])

    cases = list(dict.fromkeys(seen(outcome) for _, outcome in finite_outcomes(sources)))

    def make(chances: Sequence[Scalar]) -> Variate:
        if not all(confirmed(Interval(ZERO, ONE, False, False).contains(p)) for p in chances):
            raise UndefinedError
        coins = {case: Atoms([1 - p, p]) for case, p in zip(cases, chances, strict=True)}
        return Variate((*sources, *coins.values()), lambda outcome: values[outcome[coins[seen(outcome)]]])

    return Template([dice.number(Style.UNIT) for _ in cases], make)


def _modulated(base: Variate, noise: Variate) -> Variate:
    """Centred whatever the other letters are, and yet not independent of them."""
    return Variate((*base.sources, *noise.sources), lambda outcome: matrices.scale(noise.at(outcome), base.at(outcome)))


def around(mean: Variate, dice: Dice) -> Variate:
    """The same, plus a centred noise that is independent of everything else."""
    noise = drawn_from(dice.pick(STANDARD[:2]), None)
    return Variate((*mean.sources, *noise.sources), lambda outcome: mean.at(outcome) + noise.at(outcome))


def _leaning(base: Variate, source: Spread) -> Variate:
    """The same, plus a coordinate of an infinite source."""
    return Variate(
        (*base.sources, source), lambda outcome: matrices.entrywise(lambda x: x + outcome[source][0], base.at(outcome))
    )
