"""Expectations, laws and independence. Each random letter is a function of a few independent sources of chance."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from functools import partial, reduce
from itertools import combinations_with_replacement, product
from operator import add
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from flint import fmpq

from proofs.budget import spend
from proofs.formula import Apply, Expr, Op, Sort, Var, meaning
from proofs.refuter.arithmetic import expansions, matrices, quadrature
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Matrix, Value, as_matrix, entries, entrywise, equal, scale, shaped, zeros
from proofs.refuter.arithmetic.polyhedra import Span
from proofs.refuter.arithmetic.scalars import ONE, ZERO, Scalar, ball, centre, compare, divide, integer, sign, total
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    UNKNOWN,
    DivergentError,
    Truth,
    UndefinedError,
    UnknownError,
    confirmed,
    every,
    known,
)
from proofs.refuter.meaning import calculus, laws, sets
from proofs.refuter.meaning.frames import ENCLOSE, OUTCOME, Code, Frame
from proofs.refuter.meaning.laws import Atoms, Coin, Gaussian, Law, Spread

if TYPE_CHECKING:
    from proofs.refuter.meaning.evaluator import Evaluator

Source: TypeAlias = Atoms | Spread
Outcome: TypeAlias = dict[Source, Any]
Observable: TypeAlias = Callable[[Frame], Value]

OPERATORS = frozenset({Op.EXPECT, Op.FOLLOWS, Op.INDEPENDENT, Op.IID, *laws.LAWS})
MOMENTS_COMPARED = 4
SAMPLES = 6


class Variate(NamedTuple):
    """The value of a random letter. `reveals` says that knowing it is knowing the outcome of each of its sources."""

    sources: tuple[Source, ...]
    at: Callable[[Outcome], Value]
    reveals: bool = False
    law: Law | None = None  # of each part, where it was drawn from a named one
    locate: Callable[[Value], Outcome] | None = None  # the outcome at which it takes a value, for a density


def letter(name: str) -> Code:
    return lambda frame: value.at(frame[OUTCOME]) if type(value := frame[name]) is Variate else value


def averages(node: Apply) -> bool:
    """Whether the node's value is the same for every outcome."""
    if node.op is Op.EXPECT:
        return all(given.sort is Sort.TRUTH for given in node.args[1:])
    return node.op in (Op.FOLLOWS, Op.INDEPENDENT, Op.IID)


def sources_of(nodes: Sequence[Expr], frame: Frame) -> list[Source]:
    names = sorted({var.name for node in nodes for var in node.free if var.random})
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


def _spread(sources: Sequence[Source]) -> list[Spread]:
    return [source for source in sources if isinstance(source, Spread)]


class Chance:
    """Averages over some sources, at given values of the letters."""

    def __init__(
        self, evaluator: Evaluator, frame: Frame, sources: Sequence[Source], fixed: Outcome | None = None
    ) -> None:
        self.evaluator, self.frame, self.fixed = evaluator, dict(frame), fixed or {}
        self.sources = [source for source in sources if source not in self.fixed]
        self.frame.pop(ENCLOSE, None)

    def observe(self, observable: Observable, outcome: Outcome) -> Value:
        self.frame[OUTCOME] = {**self.fixed, **outcome}
        return observable(self.frame)

    def expanded(
        self, observable: Observable, outcome: Outcome
    ) -> tuple[Value, list[Spread], expansions.Expansion | None]:
        """The value as a polynomial in the infinite sources that `outcome` leaves out."""
        spread = [source for source in _spread(self.sources) if source not in outcome]
        unknowns = expansions.unknowns(sum(source.width for source in spread))
        pool = iter(unknowns)
        symbols: Outcome = {source: [next(pool) for _ in range(source.width)] for source in spread}
        return self.observe(observable, {**outcome, **symbols}), spread, next(iter(unknowns), None)

    def _by_moments(self, observable: Observable, outcome: Outcome) -> Value:
        value, spread, unknown = self.expanded(observable, outcome)
        if unknown is None:
            return value

        def moment(powers: tuple[int, ...]) -> Scalar:
            rest = iter(powers)
            return math.prod(
                (source.moment(tuple(next(rest) for _ in range(source.width))) for source in spread), start=ONE
            )

        return entrywise(lambda x: total([c * moment(powers) for powers, c in unknown.terms_of(x).items()]), value)

    def _estimated(self) -> None:
        self.evaluator.estimates += 1

    def _over_spread(self, observable: Observable, outcome: Outcome) -> Value:
        with suppress(UnknownError):
            return self._by_moments(observable, outcome)
        # One source is integrated numerically, if the rest is polynomial.
        for source in _spread(self.sources):

            def given(x: Scalar, source: Spread = source) -> Value:
                return self._by_moments(observable, {**outcome, source: [x]})

            try:
                for k in range(3 if source.width == 1 else 0):
                    given(_typical(source, Dice(k))[0])
            except UnknownError:
                continue
            if source.width == 1:
                return self._against(given, source)
        raise UnknownError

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
        if _spread(self.sources):
            raise UnknownError
        return [
            (weight * self.tossed(outcome), self.observe(observable, outcome))
            for weight, outcome in finite_outcomes(self.sources)
        ]


def _weighted(value: Value, law: Spread, k: Scalar) -> Value:
    return value if matrices.is_zero(value) else scale(law.density(k), value)


def _typical(source: Spread, dice: Dice) -> list[Scalar]:
    """An outcome that is in no way special."""
    if isinstance(source.support, sets.Range):
        return [source.support.draw(dice)]
    span = Span(*(None if type(end) is float else centre(end) for end in (source.support.low, source.support.high)))
    return [span.near(dice.number(Style.GENERIC) + fmpq(dice.randint(1, 200), 1009)) for _ in range(source.width)]


def _charged(node: Expr, evaluator: Evaluator) -> Observable:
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
                    closure = sets.Interval(source.support.low, source.support.high)  # type: ignore[union-attr]
                    if not confirmed(every(map(closure.contains, point))):
                        raise UndefinedError
                return outcome
    return {}


def _expectation(node: Apply, evaluator: Evaluator) -> Code:
    value, *givens = node.args
    body, conditions = _charged(value, evaluator), [_charged(given, evaluator) for given in givens]
    nothing = evaluator.size(node.shape)

    def expectation(frame: Frame) -> Value:
        fixed: Outcome = {}
        tests: list[Callable[[Frame], Truth]] = []
        for given, condition in zip(givens, conditions, strict=True):
            if given.sort is Sort.TRUTH:
                located = _located(given, evaluator, frame)
                fixed.update(located)
                tests += [] if located else [condition]
            elif variate := _revealed(given, frame):
                fixed.update({source: frame[OUTCOME][source] for source in variate.sources})
            elif _spread(sources_of([given], frame)):
                raise UnknownError
            else:
                tests.append(partial(_agrees, condition, condition(frame)))
        chance = Chance(evaluator, frame, sources_of(node.args, frame), fixed)
        if not tests:
            return chance.mean(body)

        def on_event(observable: Observable, otherwise: Value, inner: Frame) -> Value:
            happens = every(test(inner) for test in tests)
            if abs(happens) != TRUE and ENCLOSE in inner:
                return entrywise(lambda x: ball(x).union(ZERO), observable(inner))
            return observable(inner) if confirmed(happens) else otherwise

        probability = chance.mean(partial(on_event, lambda _: ONE, ZERO))
        weighted = chance.mean(partial(on_event, body, zeros(nothing(frame))))
        if type(weighted) is float:
            raise DivergentError
        return scale(divide(ONE, probability), weighted)

    return expectation


def _agrees(observable: Observable, seen: Value, frame: Frame) -> Truth:
    return equal(observable(frame), seen)


def almost_surely(statement: Expr, evaluator: Evaluator, frame: Frame) -> Truth:
    sources = sources_of([statement], frame)
    spread, dice = _spread(sources), Dice(4)
    chance, test, least = Chance(evaluator, frame, sources), _charged(statement, evaluator), TRUE
    if any(isinstance(s, Gaussian) and s.width > 1 and matrices.rank(s.covariance) < s.width for s in spread):
        raise UnknownError  # a typical point would lie outside the support
    for _, outcome in finite_outcomes(sources):
        for _ in range(SAMPLES if spread else 1):
            whole = {**outcome, **{source: _typical(source, dice) for source in spread}}
            least = min(least, chance.observe(test, whole) if sign(chance.tossed(whole)) else TRUE)
            if least == FALSE:
                return FALSE
        if spread and least >= LIKELY:
            least = min(least, _on_support(partial(chance.observe, test), outcome, spread))
    return least


def _on_support(test: Callable[[Outcome], Truth], outcome: Outcome, spread: list[Spread]) -> Truth:
    def fails(point: Matrix) -> Truth:
        pool = iter(point.data)
        values: Outcome = {source: [next(pool) for _ in range(source.width)] for source in spread}
        hulls = [
            (sets.Interval(s.support.low, s.support.high, *[isinstance(s.support, sets.Range)] * 2), s) for s in spread
        ]
        inside = every(hull.contains(x) for hull, source in hulls for x in values[source])
        return FALSE if inside == FALSE else min(inside, -test({**outcome, **values}))

    found = sets.exists(fails, (sum(source.width for source in spread), 1))
    return {FALSE: TRUE, UNKNOWN: LIKELY, TRUE: UNKNOWN}[found]


def drawn_from(law: Law, size: matrices.Size) -> Variate:
    """A variate of this law, on sources of its own."""
    if isinstance(law, Atoms):
        atoms = copy(law)
        return Variate((atoms,), lambda outcome: atoms.values[outcome[atoms]], True, law)
    if isinstance(law, Spread):
        source = copy(law)
        locate = (lambda value: {source: entries(value)}) if isinstance(law.support, sets.Interval) else None
        return Variate((source,), lambda outcome: shaped(size, outcome[source]), True, law, locate)
    parts = [drawn_from(law.law, None) for _ in range(law.count)]
    sources = tuple(source for part in parts for source in part.sources)
    locate = (lambda value: {s: [x] for s, x in zip(sources, entries(value), strict=True)}) if parts[0].locate else None
    return Variate(sources, lambda outcome: shaped(size, [part.at(outcome) for part in parts]), True, law.law, locate)


def _distribution(table: Sequence[tuple[Scalar, Value]]) -> dict[str, Scalar]:
    """The weight of each value. Values have to be exact, to be told apart."""
    weights: dict[str, Scalar] = {}
    for weight, value in table:
        data = [fmpq(x) if type(x) is int else x for x in entries(value)]
        if not matrices.is_exact(data):
            raise UnknownError
        weights[str(data)] = weights.get(str(data), ZERO) + weight
    return weights


def _same_distribution(a: dict[str, Scalar], b: dict[str, Scalar]) -> Truth:
    return every(compare(a.get(key, ZERO), b.get(key, ZERO), (0,)) for key in {**a, **b})


def _moments(chance: Chance, observable: Observable, order: int) -> Value:
    def monomials(frame: Frame) -> Value:
        data = entries(observable(frame))
        products = [
            math.prod(part, start=ONE) for k in range(1, order + 1) for part in combinations_with_replacement(data, k)
        ]
        return Matrix(len(products), 1, products)

    return chance.mean(monomials)


def _linear_parts(chance: Chance, observable: Observable) -> list[set[int]] | None:
    """For each entry, the infinite coordinates that it depends on, if it is affine in them and in nothing else."""
    if len(_spread(chance.sources)) < len(chance.sources):
        return None
    with suppress(UnknownError):
        value, _, unknown = chance.expanded(observable, {})
        terms = [unknown.terms_of(x) if unknown else {} for x in entries(value)]
        if all(sum(powers) <= 1 for each in terms for powers in each):
            return [{powers.index(1) for powers in each if 1 in powers} for each in terms]
    return None


def _same_law(first: Chance, observed: Observable, second: Chance, model: Observable) -> Truth:
    with suppress(UnknownError):
        return _same_distribution(_distribution(first.table(observed)), _distribution(second.table(model)))
    sides = ((first, observed), (second, model))
    affine = all(_linear_parts(*side) is not None for side in sides)
    if affine and all(isinstance(source, Gaussian) for source in first.sources + second.sources):
        return equal(_moments(first, observed, 2), _moments(second, model, 2))
    width = len(entries(second.expanded(model, {s: 0 for s in second.sources if isinstance(s, Atoms)})[0]))
    order = MOMENTS_COMPARED if width <= 2 else 2
    agree = equal(_moments(first, observed, order), _moments(second, model, order))
    return agree if agree != TRUE or (affine and _one_family(sides)) else LIKELY


def _one_family(sides: Sequence[tuple[Chance, Observable]]) -> bool:
    """Whether each side is one coordinate of a source, affinely changed, and those sources have the same law."""
    found = []
    for chance, observable in sides:
        parts = _linear_parts(chance, observable) or []
        if len(parts) != 1 or len(parts[0]) != 1:
            return False
        found.append([source for source in _spread(chance.sources) for _ in range(source.width)][min(parts[0])])
    a, b = found
    same = every(compare(x, y, (0,)) for x, y in zip(a.parameters, b.parameters, strict=False))
    return a.op is b.op and (a.op in (Op.UNIFORM, Op.LAPLACE) or same == TRUE)


def _follows(node: Apply, evaluator: Evaluator) -> Code:
    value, law = _charged(node.args[0], evaluator), evaluator.code(node.args[1])
    size = evaluator.size(node.args[0].shape)

    def follows(frame: Frame) -> Truth:
        model = drawn_from(law(frame), size(frame))
        mine = Chance(evaluator, frame, sources_of(node.args[:1], frame))
        return _same_law(mine, value, Chance(evaluator, frame, model.sources), lambda inner: model.at(inner[OUTCOME]))

    return follows


def _pieces(node: Apply, evaluator: Evaluator, frame: Frame) -> list[Observable]:
    """The things that are said to be independent."""
    codes = [_charged(arg, evaluator) for arg in node.args]
    if node.op is Op.INDEPENDENT and len(codes) > 1:
        return codes
    sizes = [evaluator.size(arg.shape)(frame) or (1, 1) for arg in node.args]
    by_entry = all(arg.shape.cols == 1 for arg in node.args[:1])
    count = sizes[0][0] if by_entry else sizes[0][1]

    def piece(k: int, inner: Frame) -> Value:
        values = [as_matrix(code(inner)) for code in codes]
        data = [
            x
            for arg, a in zip(node.args, values, strict=True)
            for x in (a.row(k) if arg.shape.cols == 1 else a.column(k))
        ]
        return Matrix(len(data), 1, data)

    if any(
        (rows if arg.shape.cols == 1 else cols) != count for arg, (rows, cols) in zip(node.args, sizes, strict=True)
    ):
        raise UnknownError
    return [partial(piece, k) for k in range(count)]


def _used(chance: Chance, observable: Observable) -> set[Source]:
    """The sources that a value really depends on; all of them where that cannot be told."""
    if any(isinstance(source, Coin) for source in chance.sources):
        return set(chance.sources)
    used: set[Source] = set()
    first: dict[tuple[Source, str], str] = {}
    for _, outcome in finite_outcomes(chance.sources):
        try:
            value, spread, unknown = chance.expanded(observable, outcome)
            terms = [unknown.terms_of(x) if unknown else {(): x} for x in entries(value)]
        except UnknownError:
            return set(chance.sources)
        owners = [source for source in spread for _ in range(source.width)]
        used.update(owners[k] for each in terms for powers in each for k, exponent in enumerate(powers) if exponent)
        if not all(type(c) in (fmpq, int) for each in terms for c in each.values()):
            used.update(outcome)
        for source in outcome:
            others = str([k for other, k in outcome.items() if other is not source])
            if first.setdefault((source, others), shown := str(terms)) != shown:
                used.add(source)
    return used


def _independent(chance: Chance, parts: list[Observable]) -> Truth:
    used = [_used(chance, part) for part in parts]
    if sum(map(len, used)) == len(set().union(*used)):
        return TRUE

    def joined(frame: Frame) -> Value:
        data = [x for part in parts for x in entries(part(frame))]
        return Matrix(len(data), 1, data)

    if not _spread(chance.sources):
        margins, table = [_distribution(chance.table(part)) for part in parts], chance.table(joined)
        if math.prod(map(len, margins)) != len(joint := _distribution(table)):
            return FALSE
        rows = zip(table, *(chance.table(part) for part in parts), strict=True)
        return every(
            compare(
                joint[next(iter(_distribution([whole])))],
                math.prod(
                    (margin[next(iter(_distribution([each])))] for margin, each in zip(margins, apart, strict=True)),
                    start=ONE,
                ),
                (0,),
            )
            for whole, *apart in rows
        )
    gaussian = _linear_parts(chance, joined) is not None and all(isinstance(s, Gaussian) for s in chance.sources)
    factorised = every(
        _uncorrelated(chance, a, b, 1 if gaussian else 2) for k, a in enumerate(parts) for b in parts[:k]
    )
    return factorised if gaussian else min(factorised, LIKELY)


def _uncorrelated(chance: Chance, first: Observable, second: Observable, order: int) -> Truth:
    def powers(observable: Observable, frame: Frame) -> Matrix:
        data = [math.prod([x] * k, start=ONE) for x in entries(observable(frame)) for k in range(1, order + 1)]
        return Matrix(len(data), 1, data)

    a, b = partial(powers, first), partial(powers, second)
    return equal(
        chance.mean(lambda frame: a(frame) * b(frame).transposed()), chance.mean(a) * chance.mean(b).transposed()
    )


def compiled(node: Apply, evaluator: Evaluator) -> Code:
    if node.op is Op.EXPECT:
        return _expectation(node, evaluator)
    if node.op is Op.FOLLOWS:
        return _follows(node, evaluator)
    if node.op in laws.LAWS:
        codes = list(map(evaluator.code, node.args))
        return lambda frame: laws.LAWS[node.op](*[code(frame) for code in codes])

    def independence(frame: Frame) -> Truth:
        chance, parts = Chance(evaluator, frame, sources_of(node.args, frame)), _pieces(node, evaluator, frame)
        truth = _independent(chance, parts) if len(parts) > 1 else known(True)
        if node.op is Op.IID and truth != FALSE:
            return min(truth, every(_same_law(chance, parts[0], chance, part) for part in parts[1:]))
        return truth

    return independence
