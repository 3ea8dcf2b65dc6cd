"""Candidate values for a random letter: its named law, or a small finite law that may depend on the other letters."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from flint import fmpq

from proofs.formula import SCALAR, Apply, Expr, Op, Sort, Var, meaning, walk
from proofs.refuter.arithmetic import matrices
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Size, Value, count_of, entries, shaped
from proofs.refuter.arithmetic.scalars import HALF, ONE, ZERO, Scalar, divide, sqrt
from proofs.refuter.arithmetic.truth import NoValueError, UnknownError, known
from proofs.refuter.building.constraints import Constraint, instantiated
from proofs.refuter.meaning.derivatives import offset, position
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import OUTCOME, Frame
from proofs.refuter.meaning.laws import Atoms, Gaussian, Law, Spread
from proofs.refuter.meaning.probability import Outcome, Source, Variate, drawn_from, sources_of
from proofs.refuter.meaning.sets import Set

MAX_OUTCOMES = 40


def _law(weights: str, values: str) -> Atoms:
    return Atoms([fmpq(word) for word in weights.split()], [fmpq(word) for word in values.split()])


# Each has mean 0 and variance 1, so that a shift and a scale meet any first two moments.
STANDARD = (
    _law("1/2 1/2", "-1 1"),
    _law("4/5 1/5", "-1/2 2"),
    _law("1/10 9/10", "-3 1/3"),
    _law("1/8 3/4 1/8", "-2 0 2"),
)
WEIGHTS = ("1/2 1/2", "1/3 2/3", "1/3 1/3 1/3", "1/4 1/4 1/2", "1/6 1/3 1/2", "1/4 1/4 1/4 1/4", "1/10 1/5 3/10 2/5")


class Template(NamedTuple):
    """A family of values, for the solvers to choose from."""

    start: list[Scalar]
    make: Callable[[Sequence[Scalar]], Value]


def defined(expr: Expr, evaluator: Evaluator, frame: Frame) -> Variate:
    code, values = evaluator.code(expr), dict(frame)
    return Variate(tuple(sources_of([expr], frame)), lambda outcome: code({**values, OUTCOME: outcome}))


def _places(target: Expr, var: Var, size: Size, evaluator: Evaluator, frame: Frame) -> list[int] | None:
    """Which entries of the letter a part such as Xᵢ stands for."""
    whole = matrices.as_matrix(shaped(size, range(count_of(size))))
    match meaning(target):
        case Var() as found if found == var:
            return whole.data
        case Apply(Op.ENTRY, (base, *indices)) if meaning(base) == var:
            return [offset(whole, [evaluator.run(index, frame) for index in indices])]
        case Apply(Op.COLUMN, (base, index)) if meaning(base) == var:
            return whole.column(position(evaluator.run(index, frame), whole.cols))
        case Apply(Op.ROW, (base, index)) if meaning(base) == var:
            return whole.row(position(evaluator.run(index, frame), whole.rows))
    return None


def _requests(
    var: Var, size: Size, constraints: Sequence[Constraint], evaluator: Evaluator, frame: Frame
) -> list[tuple[list[int], Law]]:
    found: list[tuple[list[int], Law]] = []
    for constraint in constraints:
        for part, inner in (
            instantiated(constraint.formula, evaluator, frame) if Op.FOLLOWS in constraint.operators else ()
        ):
            if isinstance(part, Apply) and part.op is Op.FOLLOWS:
                places = _places(part.args[0], var, size, evaluator, inner)
                if places and not any(set(places) & set(taken) for taken, _ in found):
                    if any(letter.random for letter in part.args[1].free):
                        raise UnknownError
                    found.append((places, evaluator.run(part.args[1], inner)))
    return found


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
        and law.width == source.width == 1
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


def _assembled(size: Size, parts: Sequence[tuple[list[int], Variate]]) -> Variate:
    if size is None:
        return parts[0][1]

    def at(outcome: Outcome) -> Value:
        data = [ZERO] * count_of(size)
        for places, part in parts:
            for place, x in zip(places, entries(part.at(outcome)), strict=True):
                data[place] = x
        return shaped(size, data)

    return Variate(
        tuple(dict.fromkeys(s for _, part in parts for s in part.sources)), at, all(part.reveals for _, part in parts)
    )


def lawful(
    var: Var, size: Size, constraints: Sequence[Constraint], evaluator: Evaluator, frame: Frame, dice: Dice
) -> Iterator[Variate]:
    """First, now and then, one that is tied to the others; then an independent one."""
    requests = _requests(var, size, constraints, evaluator, frame)
    if not requests:
        return
    covered = {place for places, _ in requests for place in places}
    requests += [([place], dice.pick(STANDARD)) for place in range(count_of(size)) if place not in covered]
    for tied in (True, False) if dice.random() < 0.6 else (False,):
        others = [value for value in frame.values() if type(value) is Variate and value.law]
        parts: list[tuple[list[int], Variate]] = []
        for places, law in requests:
            part = None
            if tied and others and len(places) == 1:
                with suppress(NoValueError):
                    part = _coupled(law, dice.pick(others), dice)
            parts.append((places, part or drawn_from(law, (len(places), 1) if len(places) > 1 else None)))
            others.append(parts[-1][1]) if parts[-1][1].law else None
        yield _assembled(size, parts)


def _source(dice: Dice) -> Atoms:
    simple = dice.style in (Style.BITS, Style.GRID)
    return Atoms([fmpq(word) for word in dice.pick(WEIGHTS[:3] if simple else WEIGHTS).split()])


def _table(sources: Sequence[Atoms], draw: Callable[[], Value]) -> Variate:
    atoms = {key: draw() for key in product(*(range(len(source.weights)) for source in sources))}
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


def unnamed(
    var: Var, size: Size, support: Set | None, constraints: Sequence[Constraint], frame: Frame, dice: Dice
) -> Iterator[Template]:
    """From the most dependent on the other letters to the least, and from the freest law to the most regular."""

    def draw(piece: Size = size) -> Value:
        if var.sort is Sort.TRUTH:
            return known(dice.random() < 0.5)
        if support is None:
            return dice.value(piece, style)
        return shaped(piece, (entries(support.draw(dice)) * count_of(piece))[: count_of(piece)])

    def offer(base: Variate, alike: bool = False) -> Template:
        if support is None and var.sort is Sort.VALUE and moments:
            return _affine(base, size, dice, alike)
        return Template([], lambda _: base)

    others = [value for value in frame.values() if type(value) is Variate]
    earlier: list[Source] = list(dict.fromkeys(source for other in others for source in other.sources))
    finite = [source for source in earlier if isinstance(source, Atoms)]
    operators = {op for constraint in constraints for op in constraint.operators}
    moments = Op.EXPECT in operators and Op.EQ in operators
    apart = size is not None and any(
        isinstance(node, Apply)
        and (node.op is Op.IID or (node.op is Op.INDEPENDENT and len(node.args) == 1))
        and var in node.free
        for constraint in constraints
        for node in walk(constraint.formula)
    )
    bounds = operators & {Op.LT, Op.LE, Op.GT, Op.GE}
    for style in (dice.style, Style.POSITIVE, Style.UNIT) if bounds else (dice.style,):
        if not apart:
            if finite and dice.random() < 0.85:
                chosen = dice.sample(finite, min(len(finite), 2))
                yield offer(
                    _table([*chosen, _source(dice)] if len(chosen[0].weights) == 2 == 3 - len(chosen) else chosen, draw)
                )
                yield offer(_table([dice.pick(finite), _law("1/2 1/2", "0 1")], draw))
            if len(finite) < len(earlier) and support is None and var.sort is Sort.VALUE:
                yield offer(
                    _leaning(_table([_source(dice)], draw), dice.pick([s for s in earlier if isinstance(s, Spread)]))
                )
            if not moments or dice.random() < 0.4:
                yield offer(_table([_source(dice)], draw))
        if size is not None:
            is_vector = var.shape.cols == 1
            count = size[0] if is_vector else size[1]
            twins = [
                other.sources
                for other in others
                if len(other.sources) == count
                and all(isinstance(s, Atoms) and s.weights == other.sources[0].weights for s in other.sources)
            ]  # type: ignore[union-attr]
            if twins:
                yield offer(_by_columns(size, is_vector, dice, draw, dice.pick(twins)), alike=True)
            if Op.IID not in operators and is_vector and not moments:
                yield offer(
                    _assembled(size, [([k], _table([Atoms([HALF, HALF])], lambda: draw(None))) for k in range(count)])
                )
            if not moments or support is not None:
                yield offer(_by_columns(size, is_vector, dice, draw, None), alike=True)
    if support is None and var.sort is Sort.VALUE:
        law = dice.pick(STANDARD[:3] if count_of(size) > 2 else STANDARD)
        base = _assembled(size, [([k], drawn_from(law, None)) for k in range(count_of(size))])
        yield _affine(base, size, dice, alike=Op.IID in operators or var.shape == SCALAR)


def _leaning(base: Variate, source: Spread) -> Variate:
    """The same, plus a coordinate of an infinite source."""
    return Variate(
        (*base.sources, source), lambda outcome: matrices.entrywise(lambda x: x + outcome[source][0], base.at(outcome))
    )
