"""Whether random values follow a law, share one, or are independent."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement, product
from typing import TYPE_CHECKING

from flint import fmpq

from proofs.budget import spend
from proofs.formula import Apply, Op
from proofs.refuter.arithmetic import matrices
from proofs.refuter.arithmetic.matrices import Matrix, Value, as_matrix, entries, equal
from proofs.refuter.arithmetic.scalars import ONE, ZERO, Scalar, compare, sign
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    UNKNOWN,
    NoValueError,
    Truth,
    UnknownError,
    every,
)
from proofs.refuter.meaning.frames import OUTCOME, Code, Frame
from proofs.refuter.meaning.laws import Atoms, Coin, Gaussian
from proofs.refuter.meaning.probability import (
    Chance,
    Observable,
    Source,
    charged,
    drawn_from,
    finite_outcomes,
    remote_outcomes,
    sources_of,
    spread_of,
)
from proofs.refuter.meaning.sets import Interval

if TYPE_CHECKING:
    from proofs.refuter.meaning.evaluator import Evaluator

MOMENTS_COMPARED = 4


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


def _monomials(observable: Observable, order: int, frame: Frame) -> Matrix:
    data = entries(observable(frame))
    products = [
        math.prod(part, start=ONE) for k in range(1, order + 1) for part in combinations_with_replacement(data, k)
    ]
    return Matrix(len(products), 1, products)


def _moments(chance: Chance, observable: Observable, order: int) -> Value:
    with suppress(UnknownError):
        return chance.mean(partial(_monomials, observable, order))
    if not spread_of(chance.sources):
        raise UnknownError

    def power(k: int, frame: Frame) -> Value:
        if type(value := observable(frame)) is Matrix:
            raise UnknownError
        return math.prod([value] * k, start=ONE)

    # A value that is given piece by piece, such as a minimum, is averaged one power at a time.
    means = [chance.mean(partial(power, k + 1)) for k in range(order)]
    if float in map(type, means):
        raise UnknownError
    return Matrix(order, 1, means)


def _linear_parts(chance: Chance, observable: Observable) -> list[set[int]] | None:
    """For each entry, the infinite coordinates that it depends on, if it is affine in them and in nothing else."""
    if len(spread_of(chance.sources)) < len(chance.sources):
        return None
    with suppress(UnknownError):
        value, _, unknown = chance.expanded(observable, {})
        terms = [unknown.polynomial_of(x) if unknown else {} for x in entries(value)]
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
    if agree < LIKELY or (affine and _one_family(sides)):
        return agree
    return LIKELY if order == MOMENTS_COMPARED and _have_like_tails(first, observed, second, model) else UNKNOWN


def _have_like_tails(first: Chance, observed: Observable, second: Chance, model: Observable) -> bool:
    """Moments hardly see the tails. Far out, both must have an atom or neither, and the model must have each sign."""

    def tails(chance: Chance, observable: Observable) -> tuple[bool, set[int]]:
        spread, is_flat, sides = spread_of(chance.sources), False, set()
        is_dense = any(isinstance(source.support, Interval) for source in spread)
        for (_, outcome), far in product(finite_outcomes(chance.sources), remote_outcomes(spread)):
            with suppress(NoValueError):
                value = chance.observe(observable, {**outcome, **far})
                moved = {s: [x * (1 - fmpq(k + 1, 2**1100)) for x in far[s]] for k, s in enumerate(spread)}
                is_flat |= not is_dense or equal(value, chance.observe(observable, {**outcome, **moved})) == TRUE
                sides |= {sign(x) for x in entries(value)} - {0}
        return is_flat, sides

    if bool(spread_of(first.sources)) != bool(spread_of(second.sources)):
        return False
    (is_flat, sides), (is_model_flat, model_sides) = tails(first, observed), tails(second, model)
    return is_flat == is_model_flat and sides <= model_sides


def _one_family(sides: Sequence[tuple[Chance, Observable]]) -> bool:
    """Whether each side is one coordinate of a source, affinely changed, and those sources have the same law."""
    found = []
    for chance, observable in sides:
        parts = _linear_parts(chance, observable) or []
        if len(parts) != 1 or len(parts[0]) != 1:
            return False
        found.append([source for source in spread_of(chance.sources) for _ in range(source.width)][min(parts[0])])
    a, b = found
    same = every(compare(x, y, (0,)) for x, y in zip(a.parameters, b.parameters, strict=False))
    return a.op is b.op and (a.op in (Op.UNIFORM, Op.LAPLACE) or same == TRUE)


def _follows(node: Apply, evaluator: Evaluator) -> Code:
    value, law = charged(node.args[0], evaluator), evaluator.code(node.args[1])
    size = evaluator.size(node.args[0].shape)

    def follows(frame: Frame) -> Truth:
        model = drawn_from(law(frame), size(frame))
        mine = Chance(evaluator, frame, sources_of(node.args[:1], frame))
        return _same_law(mine, value, Chance(evaluator, frame, model.sources), lambda inner: model.at(inner[OUTCOME]))

    return follows


def _pieces(node: Apply, evaluator: Evaluator, frame: Frame) -> list[Observable]:
    """The things that are said to be independent."""
    codes = [charged(arg, evaluator) for arg in node.args]
    if node.op is Op.INDEPENDENT and len(codes) > 1:
        return codes
    sizes = [evaluator.size(arg.shape)(frame) or (1, 1) for arg in node.args]
    by_entry = all(arg.shape.cols == 1 for arg in node.args[:1])
    count = sizes[0][0] if by_entry else sizes[0][1]
    spend(count)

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
            terms = [unknown.polynomial_of(x) if unknown else {(): x} for x in entries(value)]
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

    if not spread_of(chance.sources):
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
    if gaussian:
        return factorised
    # A few moments say nothing of three parts together, and little of values that are not polynomials.
    return min(factorised, LIKELY if len(parts) == 2 and _is_polynomial(chance, joined) else UNKNOWN)


def _is_polynomial(chance: Chance, observable: Observable) -> bool:
    if len(spread_of(chance.sources)) == len(chance.sources):
        with suppress(UnknownError):
            value, _, unknown = chance.expanded(observable, {})
            terms = [unknown.polynomial_of(x) for x in entries(value)] if unknown else []
            return bool(terms)
    return False


def _uncorrelated(chance: Chance, first: Observable, second: Observable, order: int) -> Truth:
    a, b = partial(_monomials, first, order), partial(_monomials, second, order)
    return equal(
        chance.mean(lambda frame: a(frame) * b(frame).transposed()), chance.mean(a) * chance.mean(b).transposed()
    )


def _independence(node: Apply, evaluator: Evaluator) -> Code:
    def independence(frame: Frame) -> Truth:
        chance, parts = Chance(evaluator, frame, sources_of(node.args, frame)), _pieces(node, evaluator, frame)
        truth = _independent(chance, parts) if len(parts) > 1 else TRUE
        if node.op is Op.IID and truth != FALSE:
            return min(truth, every(_same_law(chance, parts[0], chance, part) for part in parts[1:]))
        return truth

    return independence


STATEMENTS = {Op.FOLLOWS: _follows, Op.INDEPENDENT: _independence, Op.IID: _independence}
