"""∀ and ∃: by enumeration, by cells where the condition is piecewise polynomial, and else by sampling."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from flint import fmpq

from proofs.formula import Apply, Bind, Binder, Op, is_op, meaning, walk
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Matrix, Value, count_of, entries, scale, shaped, size_of, zeros
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    TRUE,
    UNKNOWN,
    NoValueError,
    Truth,
    UndefinedError,
    UnknownError,
)
from proofs.refuter.meaning import sets
from proofs.refuter.meaning.frames import Bound

SAMPLES = 24
INNER_SAMPLES = 8


def quantify(bound: Bound) -> Truth:
    sense = 1 if bound.node.binder is Binder.FORALL else -1  # ∃ is ¬∀¬
    members = bound.domain.members()
    if members is not None:
        return sense * _over_members(bound, members, sense)
    if bound.symbolic:
        raise UnknownError
    with suppress(NoValueError):
        if (fails := _has_exception(bound, sense)) != UNKNOWN:
            return -sense * fails
    return sense * _sampled(bound, sense)


def surely_all(bound: Bound) -> Truth:
    """∀ without the samples, which could never confirm it."""
    if bound.domain.members() is not None:
        return quantify(bound)
    return UNKNOWN if bound.symbolic else -_has_exception(bound, 1)


def _holds(bound: Bound, x: Value, sense: int, admitted: Truth) -> Truth:
    return TRUE if admitted == FALSE else max(-admitted, sense * bound.at(x))


def _over_members(bound: Bound, members: list[Value], sense: int) -> Truth:
    least, undefined = TRUE, False
    for x in members:
        try:
            least = min(least, _holds(bound, x, sense, bound.meets(x)))
        except UndefinedError:
            undefined = True
        if least == FALSE:
            return FALSE
    if undefined:
        raise UndefinedError
    return least


def _has_exception(bound: Bound, sense: int) -> Truth:
    """Nested quantifiers of one kind over real variables are decided together."""
    nodes = [bound.node]
    while (
        isinstance(inner := meaning(nodes[-1].body), Bind)
        and inner.binder is bound.node.binder
        and not inner.var.integer
    ):
        nodes.append(inner)
    evaluator = bound.evaluator
    sizes = [evaluator.size(node.var.shape)(bound.frame) for node in nodes]
    ends = list(accumulate(map(count_of, sizes), initial=0))

    def fails(point: Matrix) -> Truth:
        frame, admitted = bound.frame, TRUE
        for k, node in enumerate(nodes):
            layer, x = evaluator.bound(node, frame), shaped(sizes[k], point.data[ends[k] : ends[k + 1]])
            admitted = min(admitted, layer.admits(x))
            if admitted == FALSE:
                return FALSE
            frame = {**frame, node.var.name: x}
        return -_holds(layer, x, sense, admitted)

    return sets.exists(fails, (ends[-1], 1))


def _samples(bound: Bound) -> Iterator[Value]:
    size = bound.domain.size
    nested = any(
        isinstance(node, Bind) and node.binder is bound.node.binder and not node.var.integer
        for node in walk(bound.node.body)
    )
    yield zeros(size)
    for var in sorted(bound.node.free, key=lambda var: var.name):
        value = bound.frame[var.name]
        if size_of(value) == size and all(type(x) is fmpq for x in entries(value)):
            yield from (value, -value, value + shaped(size, [fmpq(1)] * count_of(size)), scale(fmpq(1, 2), value))
    yield from sets.admitted(bound).probes(INNER_SAMPLES if nested else SAMPLES)
    yield from bound.domain.landmarks()
    dice = Dice(3, constants=bound.evaluator.constants)
    for style in (Style.EXTREME, Style.LANDMARKS) * (1 if nested else 6):
        yield dice.value(size, style)


def _sampled(bound: Bound, sense: int) -> Truth:
    seen, doubt = 0, 0
    for x in _samples(bound):
        with suppress(NoValueError):
            if (admitted := bound.admits(x)) != FALSE:
                truth = _holds(bound, x, sense, admitted)
                if truth == FALSE:
                    return FALSE
                seen, doubt = seen + (truth >= LIKELY), doubt + (truth < LIKELY)
    return LIKELY if seen > 5 + 2 * doubt and not _is_thin(bound.node, sense) else UNKNOWN


def _is_thin(node: Bind, sense: int) -> bool:
    """Whether an exception would have to solve an equation, which samples would miss."""
    match meaning(node.body):
        case Apply(Op.IMPLIES, (premise, _)) if sense > 0:
            return any(is_op(part, Op.EQ) for part in walk(premise))
        case body:
            thin = Op.NE if sense > 0 else Op.EQ
            return any(isinstance(part, Apply) and part.op is thin for part in walk(body))
