"""Expectations. Each random letter is a function of a few independent sources of chance."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial, reduce
from itertools import islice, product
from operator import add
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from flint import fmpq

from proofs.budget import spend
from proofs.formula import SCALAR, Apply, Expr, Op, Sort, Var, apply, is_op, meaning, random_letters
from proofs.refuter.arithmetic import expansions, matrices, quadrature
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Matrix, Value, entries, entrywise, equal, scale, shaped, zeros
from proofs.refuter.arithmetic.polyhedra import Span
from proofs.refuter.arithmetic.scalars import (
    HALF,
    ONE,
    ZERO,
    Scalar,
    ball,
    centre,
    divide,
    elementary,
    integer,
    is_integer,
    is_zero,
    power,
    sign,
    total,
)
from proofs.refuter.arithmetic.truth import (
    TRUE,
    DivergentError,
    HoleError,
    LogOfZeroError,
    Truth,
    UndefinedError,
    UnknownError,
    confirmed,
    every,
)
from proofs.refuter.meaning import calculus, enclosures, events, sets
from proofs.refuter.meaning.frames import ENCLOSE, OUTCOME, Code, Frame
from proofs.refuter.meaning.laws import Atoms, Coin, Gaussian, Law, Spread

if TYPE_CHECKING:
    from proofs.refuter.meaning.evaluator import Evaluator

Source: TypeAlias = Atoms | Spread
Outcome: TypeAlias = dict[Any, Any]  # by source
Observable: TypeAlias = Callable[[Frame], Value]

_FAR = tuple(fmpq(2) ** k + fmpq(1, 7) for k in (3, 5, 8, 16, 64, 1024))


class Variate(NamedTuple):
    """The value of a random letter. `reveals` says that knowing it is knowing the outcome of each of its sources."""

    sources: tuple[Source, ...]
    at: Callable[[Outcome], Value]
    reveals: bool = False
    law: Law | None = None  # of each part, where it was drawn from a named one
    locate: Callable[[Value], Outcome] | None = None  # the outcome at which it takes a value, for a density


def letter(name: str) -> Code:
    def read(frame: Frame) -> Value:
        value = frame[name]
        if type(value) is not Variate:
            return value
        if value.sources and not frame[OUTCOME]:  # a rule that knows nothing of chance is looking inside an expectation
            raise UnknownError
        return value.at(frame[OUTCOME])

    return read


def averages(node: Apply) -> bool:
    """Whether the node's value is the same for every outcome."""
    if node.op is Op.EXPECT:
        return all(given.sort is Sort.TRUTH for given in node.args[1:])
    return node.op in (Op.FOLLOWS, Op.INDEPENDENT, Op.IID)


def sources_of(nodes: Sequence[Expr], frame: Frame) -> list[Source]:
    names = sorted({var.name for var in random_letters(*nodes)})
    return list(
        dict.fromkeys(source for name in names if type(frame[name]) is Variate for source in frame[name].sources)
    )


def finite_outcomes(sources: Sequence[Source]) -> Iterator[tuple[Scalar, Outcome]]:
    finite = [source for source in sources if isinstance(source, Atoms)]
    for indices in product(*(range(len(source.weights)) for source in finite)):
        spend(4 + 2 * len(finite))
        outcome: Outcome = dict(zip(finite, indices, strict=True))
        weight = math.prod((source.weights[k] for source, k in zip(finite, indices, strict=True)), start=ONE)
        yield weight, outcome


def spread_of(sources: Sequence[Source]) -> list[Spread]:
    return [source for source in sources if isinstance(source, Spread)]


class Chance:
    """Averages over some sources, at given values of the letters."""

    def __init__(
        self, evaluator: Evaluator, frame: Frame, sources: Sequence[Source], fixed: Outcome | None = None
    ) -> None:
        self.evaluator, self.frame, self.fixed = evaluator, dict(frame), fixed or {}
        self.sources = [source for source in sources if source not in self.fixed]
        self.frame.pop(ENCLOSE, None)
        self.is_chance = False  # whether all that is averaged lies in [0, 1]
        self.is_smooth = True  # whether a derivative may go inside an integral or an enclosure

    def observe(self, observable: Observable, outcome: Outcome) -> Value:
        self.frame[OUTCOME] = {**self.fixed, **outcome}
        return observable(self.frame)

    def expanded(
        self, observable: Observable, outcome: Outcome
    ) -> tuple[Value, list[Spread], expansions.Expansion | None]:
        """The value as a polynomial in the infinite sources that `outcome` leaves out."""
        spread = [source for source in spread_of(self.sources) if source not in outcome]
        unknowns = expansions.unknowns(sum(source.width for source in spread))
        symbols = spread_over(spread, Matrix(len(unknowns), 1, unknowns))
        return self.observe(observable, {**outcome, **symbols}), spread, next(iter(unknowns), None)

    def _by_moments(self, observable: Observable, outcome: Outcome) -> Value:
        value, spread, unknown = self.expanded(observable, outcome)
        if unknown is None:
            return value

        def moment(key: expansions.Key) -> Scalar:
            result, start = ONE, 0
            for source in spread:
                powers, rates = (key[shift + start : shift + start + source.width] for shift in (0, unknown.width))
                result *= self._tilted_moment(source, powers, rates) if any(rates) else source.moment(powers)
                start += source.width
            return result

        return entrywise(lambda x: total([c * moment(key) for key, c in unknown.terms_of(x).items()]), value)

    def _tilted_moment(self, source: Spread, powers: tuple[int, ...], rates: tuple[Scalar, ...]) -> Scalar:
        """E[Xᵏ exp(r·X)]. Tilting a normal law only shifts its mean."""
        if isinstance(source, Gaussian):
            shift = [matrices.dot(row, rates) for row in source.covariance.lines()]
            tilted = Gaussian(Matrix(source.width, 1, list(map(add, source.mean, shift))), source.covariance)
            exponent = matrices.dot(source.mean, rates) + matrices.dot(shift, rates) * HALF
            return elementary(Op.EXP, exponent) * tilted.moment(powers)
        value = self._against(lambda x: power(x, ONE * powers[0]) * elementary(Op.EXP, x * rates[0]), source)
        if type(value) is float:
            raise UnknownError
        return value

    def _estimated(self) -> None:
        self.evaluator.estimates += 1

    def _over_spread(self, observable: Observable, outcome: Outcome) -> Value:
        with suppress(UnknownError):
            return self._by_moments(observable, outcome)
        spread = spread_of(self.sources)
        if not self.is_smooth or any(source.is_degenerate for source in spread):
            raise UnknownError
        with suppress(UnknownError):
            return events.mean(lambda values: self.observe(observable, {**outcome, **values}), spread)
        if self.is_chance and len(spread) > 1 and all(isinstance(source.support, sets.Range) for source in spread):
            return enclosures.chance_on_lattice(lambda values: self.observe(observable, {**outcome, **values}), spread)
        if self.evaluator.rough:
            return self._enclosed(observable, outcome)
        # One source is integrated numerically, if the rest is polynomial.
        for source in spread_of(self.sources):

            def given(x: Scalar, source: Spread = source) -> Value:
                return self._by_moments(observable, {**outcome, source: [x]})

            try:
                for k in range(3 if source.width == 1 else 0):
                    given(typical(source, Dice(k))[0])
            except UnknownError:
                continue
            if source.width == 1:
                return self._against(given, source)
        raise UnknownError

    def _enclosed(self, observable: Observable, outcome: Outcome) -> Scalar:
        spread = spread_of(self.sources)

        def on_box(sides: list[Scalar]) -> Scalar:
            self.frame[ENCLOSE] = True
            try:
                return self.observe(observable, {**outcome, **{s: [x] for s, x in zip(spread, sides, strict=True)}})
            finally:
                self.frame.pop(ENCLOSE)

        return enclosures.mean(on_box, spread, self.is_chance)

    def _against(self, function: calculus.Function, law: Spread) -> Value:
        low, high = law.support.low, law.support.high
        if isinstance(law.support, sets.Interval):
            return calculus.integrate(calculus.enclosing(self.frame, function), low, high, self._estimated, law.density)
        add_up = partial(quadrature.add_up, first=integer(low))
        return calculus.by_parts(lambda k: _weighted(function(k), law, k), low + 1, add_up, self._estimated)

    def tossed(self, outcome: Outcome) -> Scalar:
        """The part of an outcome's probability that `finite_outcomes` leaves out."""
        return math.prod((source.weight(outcome) for source in self.sources if isinstance(source, Coin)), start=ONE)

    def mean(self, observable: Observable) -> Value:
        if any(isinstance(source, Coin) for source in self.sources):
            observable = partial(self._tilted, observable)
        terms = [(weight, self._over_spread(observable, outcome)) for weight, outcome in finite_outcomes(self.sources)]
        if any(type(value) is float for _, value in terms):
            if len(terms) > 1:
                raise DivergentError
            return terms[0][1]
        return reduce(add, [scale(weight, value) for weight, value in terms])

    def _tilted(self, observable: Observable, frame: Frame) -> Value:
        return scale(self.tossed(frame[OUTCOME]), observable(frame))

    def table(self, observable: Observable) -> list[tuple[Scalar, Value]]:
        if spread_of(self.sources):
            raise UnknownError
        weighted = [(weight * self.tossed(outcome), outcome) for weight, outcome in finite_outcomes(self.sources)]
        return [(weight, self.observe(observable, outcome)) for weight, outcome in weighted if not is_zero(weight)]


def _weighted(value: Value, law: Spread, k: Scalar) -> Value:
    return value if matrices.is_zero(value) else scale(law.density(k), value)


def typical(source: Spread, dice: Dice) -> list[Scalar]:
    """An outcome that is in no way special."""
    if isinstance(source.support, sets.Range):
        return [source.support.draw(dice)]
    span = Span(*(None if type(end) is float else centre(end) for end in (source.support.low, source.support.high)))
    return [span.near(dice.number(Style.GENERIC) + fmpq(dice.randint(1, 200), 1009)) for _ in range(source.width)]


def _remote(source: Spread, far: fmpq, side: int) -> Scalar:
    """Far out on one side of the support, or close to its end."""
    low, high = source.support.low, source.support.high
    end, other = (high, low) if side > 0 else (low, high)
    if isinstance(source.support, sets.Range):
        return low + fmpq(min(far, _FAR[2]).floor()) if type(end) is float else end
    if type(end) is float:
        return (ZERO if type(other) is float else other) + side * far
    return end + divide(fmpq(-side) if type(other) is float else other - end, far)


def remote_outcomes(spread: Sequence[Spread]) -> Iterator[Outcome]:
    """Outcomes in the tails: with all the coordinates on one side, and on alternate sides."""
    width = sum(source.width for source in spread)
    for far, side, turn in product(_FAR, (1, -1), (1, -1) if width > 1 else (1,)):
        places = iter(range(width))
        yield {s: [_remote(s, far + k, side * turn**k) for k in islice(places, s.width)] for s in spread}


def charged(node: Expr, evaluator: Evaluator) -> Observable:
    code, cost = evaluator.code(node), evaluator.traits(node).cost

    def observable(frame: Frame) -> Value:
        spend(2 * cost)
        return code(frame)

    return observable


def _revealed(given: Expr, frame: Frame) -> Variate | None:
    node = meaning(given)
    return (
        frame[node.name]
        if isinstance(node, Var) and type(frame[node.name]) is Variate and frame[node.name].reveals
        else None
    )


def _located(event: Expr, evaluator: Evaluator, frame: Frame) -> Outcome:
    """For the event X = x where X has a density, the outcome that it stands for. Else nothing."""
    match meaning(event):
        case Apply(Op.EQ, (random, value)) if OUTCOME not in evaluator.traits(value).letters:
            if (variate := _revealed(random, frame)) and variate.locate:
                outcome = variate.locate(evaluator.code(value)(frame))
                for source, point in outcome.items():
                    if source.is_degenerate:
                        raise UnknownError
                    closure = sets.Interval(source.support.low, source.support.high)
                    if not confirmed(every(map(closure.contains, point))):
                        raise UndefinedError
                return outcome
    return {}


def _normal_level(event: Expr, evaluator: Evaluator, frame: Frame) -> tuple[Expr, Value] | None:
    """G and g, for the event G = g where G depends on normal sources alone."""
    match meaning(event):
        case Apply(Op.EQ, (random, value)) if OUTCOME not in evaluator.traits(value).letters and random.shape == SCALAR:
            sources = sources_of([random], frame)
            if sources and all(isinstance(source, Gaussian) for source in sources):
                with suppress(UnknownError):
                    _slopes(random, evaluator, frame)
                    return random, evaluator.code(value)(frame)
    return None


def _slopes(given: Expr, evaluator: Evaluator, frame: Frame) -> dict[Gaussian, list[Scalar]]:
    """Of an affine function of normal sources."""
    sources = sources_of([given], frame)
    normal = [source for source in sources if isinstance(source, Gaussian)]
    if len(normal) < len(sources):
        raise UnknownError
    value, _, unknown = Chance(evaluator, frame, sources).expanded(charged(given, evaluator), {})
    terms = unknown.polynomial_of(value) if unknown else {}
    if any(sum(powers) > 1 for powers in terms):
        raise UnknownError
    width = sum(source.width for source in normal)
    pool = (terms.get(tuple(int(i == k) for i in range(width)), ZERO) for k in range(width))
    return {source: [next(pool) for _ in range(source.width)] for source in normal}


def _given_affine(node: Apply, body: Observable, given: Expr, seen: Value, evaluator: Evaluator, frame: Frame) -> Value:
    """Given G(Z) = g, a normal Z has the law of Z + K (g − G(Z)), where K = Cov(Z, G) / Var(G)."""
    slopes, observed = _slopes(given, evaluator, frame), charged(given, evaluator)
    gains = {source: [matrices.dot(row, a) for row in source.covariance.lines()] for source, a in slopes.items()}
    variance = total([matrices.dot(slopes[source], gain) for source, gain in gains.items()])
    # A coin's weight would be taken before the shift.
    if not sign(variance) or any(isinstance(each, Coin) for each in sources_of(node.args, frame)):
        raise UnknownError

    def moved(inner: Frame) -> Value:
        step, outcome = divide(seen - observed(inner), variance), inner[OUTCOME]
        shifted = {s: [x + k * step for x, k in zip(outcome[s], gain, strict=True)] for s, gain in gains.items()}
        return body({**inner, OUTCOME: {**outcome, **shifted}})

    return Chance(evaluator, frame, sources_of(node.args, frame)).mean(moved)


def _point_mass(value: Expr, evaluator: Evaluator, frame: Frame) -> Scalar | None:
    """The mean of 1{X = k}, where X was drawn from an infinite law on the integers."""
    match meaning(value):
        case Apply(Op.INDICATOR, (Apply(Op.EQ, (random, point)),)) if OUTCOME not in evaluator.traits(point).letters:
            variate = _revealed(random, frame) if random.shape == SCALAR else None
            law = variate.sources[0] if variate else None
            if variate and isinstance(law, Spread) and isinstance(law.support, sets.Range):
                k = evaluator.code(point)(frame)
                if is_integer(k) and variate.at({law: [k]}) is k:
                    return law.density(k) if confirmed(law.support.contains(k)) else ZERO
    return None


def expectation(node: Apply, evaluator: Evaluator) -> Code:
    value, *givens = node.args
    body, conditions = charged(value, evaluator), [charged(given, evaluator) for given in givens]
    nothing = evaluator.size(node.shape)

    def mean(frame: Frame) -> Value:
        if not givens and (mass := _point_mass(value, evaluator, frame)) is not None:
            return mass
        fixed: Outcome = {}
        tests: list[Callable[[Frame], Truth]] = []
        for given, condition in zip(givens, conditions, strict=True):
            if given.sort is Sort.TRUTH:
                located = _located(given, evaluator, frame)
                if not located and len(givens) == 1 and (level := _normal_level(given, evaluator, frame)):
                    return _given_affine(node, body, *level, evaluator, frame)
                fixed.update(located)
                tests += [] if located else [condition]
            elif variate := _revealed(given, frame):
                fixed.update({source: frame[OUTCOME][source] for source in variate.sources})
            elif spread_of(sources_of([given], frame)):
                if len(givens) > 1 or given.shape != SCALAR:
                    raise UnknownError
                return _given_affine(node, body, given, condition(frame), evaluator, frame)
            else:
                tests.append(partial(_agrees, condition, condition(frame)))
        chance = Chance(evaluator, frame, sources_of(node.args, frame), fixed)
        if is_continuous := _has_continuum(chance.sources):
            parts = [value, *(apply(Op.INDICATOR, given) for given in givens if given.sort is Sort.TRUTH)]
            chance.is_smooth = not calculus.moves_a_jump(parts, evaluator, frame)
        chance.is_chance = is_op(meaning(value), Op.INDICATOR)
        if not tests:
            return chance.mean(body)

        def on_event(observable: Observable, otherwise: Value, inner: Frame) -> Value:
            happens = every(test(inner) for test in tests)
            if abs(happens) != TRUE and ENCLOSE in inner:
                return entrywise(lambda x: ball(x).union(ZERO), observable(inner))
            return observable(inner) if confirmed(happens) else otherwise

        probability = chance.mean(partial(on_event, lambda _: ONE, ZERO))
        if is_continuous and is_zero(probability):
            raise UnknownError  # a density may give a meaning to this condition
        weighted = chance.mean(partial(on_event, body, zeros(nothing(frame))))
        if type(weighted) is float:
            raise DivergentError
        return scale(divide(ONE, probability), weighted)

    def mean_or_undefined(frame: Frame) -> Value:
        try:
            return mean(frame)
        except (HoleError, LogOfZeroError):
            if _has_continuum(sources_of(node.args, frame)):
                raise UndefinedError from None  # the hole may have no probability, so the mean may yet exist
            raise

    return mean_or_undefined


def _has_continuum(sources: Sequence[Source]) -> bool:
    return any(isinstance(source.support, sets.Interval) for source in spread_of(sources))


def _agrees(observable: Observable, seen: Value, frame: Frame) -> Truth:
    return equal(observable(frame), seen)


def spread_over(sources: Sequence[Spread], value: Value) -> Outcome:
    """The outcome at which the coordinates of the sources, in turn, are the entries of the value."""
    pool = iter(entries(value))
    return {source: [next(pool) for _ in range(source.width)] for source in sources}


def drawn_from(law: Law, size: matrices.Size, source_for: Callable[[Any], Any] = copy) -> Variate:
    """A variate of this law, on sources of its own."""
    if isinstance(law, Atoms):
        atoms = source_for(law)
        return Variate((atoms,), lambda outcome: atoms.values[outcome[atoms]], True, law)
    if isinstance(law, Spread):
        source = source_for(law)
        has_density = isinstance(law.support, sets.Interval)
        locate = partial(spread_over, [source]) if has_density else None
        return Variate((source,), lambda outcome: shaped(size, outcome[source]), True, law, locate)
    parts = [drawn_from(law.law, None, source_for) for _ in range(law.count)]
    sources = tuple(source for part in parts for source in part.sources)
    locate = partial(spread_over, spread_of(sources)) if parts[0].locate else None
    return Variate(sources, lambda outcome: shaped(size, [part.at(outcome) for part in parts]), True, law.law, locate)
