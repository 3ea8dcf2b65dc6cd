"""Values for a random letter that follow from what is stated of it: a formula, or the law of each of its parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from proofs.formula import Apply, Bind, Binder, Expr, Op, Var, is_op, meaning, random_letters
from proofs.refuter.arithmetic import matrices
from proofs.refuter.arithmetic.matrices import Size, Value, count_of, entries, shaped
from proofs.refuter.arithmetic.scalars import ZERO
from proofs.refuter.arithmetic.truth import UnknownError
from proofs.refuter.meaning.derivatives import offset, position
from proofs.refuter.meaning.frames import OUTCOME, Frame, instantiated
from proofs.refuter.meaning.laws import Atoms, Law
from proofs.refuter.meaning.probability import Outcome, Source, Variate, drawn_from, sources_of

if TYPE_CHECKING:
    from proofs.refuter.meaning.evaluator import Evaluator


class Request(NamedTuple):
    places: list[int]  # among the entries of the letter
    law: Law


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


def stated_laws(
    var: Var, size: Size, formulas: Sequence[Expr], evaluator: Evaluator, frame: Frame
) -> Iterator[Request | None]:
    """For each part of the formulas, the law that it gives to entries of the letter; None if it says anything else."""
    count_of(size)  # refuses a letter with too many entries
    for formula in formulas:
        for part, inner in instantiated(formula, evaluator, frame):
            if is_op(part, Op.FOLLOWS) and (places := _places(part.args[0], var, size, evaluator, inner)):
                if random_letters(part.args[1]):
                    raise UnknownError
                yield Request(places, evaluator.run(part.args[1], inner))
            else:
                yield None


def completed(requests: Sequence[Request], size: Size, filler: Law) -> list[Request]:
    """With this law for each entry that has none."""
    covered = {place for request in requests for place in request.places}
    return [*requests, *(Request([place], filler) for place in range(count_of(size)) if place not in covered)]


def assembled(size: Size, parts: Sequence[tuple[list[int], Variate]]) -> Variate:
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


def independent(requests: Sequence[Request], size: Size, source_for: Callable[[Source], Source] = copy) -> Variate:
    """Independent parts with these laws. Each entry must have just one."""
    if sorted(place for request in requests for place in request.places) != list(range(count_of(size))):
        raise UnknownError
    if len(requests) == 1 and not isinstance(requests[0].law, Atoms):
        return drawn_from(requests[0].law, size, source_for)
    return assembled(
        size, [(places, drawn_from(law, (len(places), 1) if size else None, source_for)) for places, law in requests]
    )


def only_names_laws(node: Expr, letter: Var) -> bool:
    """Whether it just gives the law of the letter, or of each of its entries, rows or columns."""
    while isinstance(node, Bind) and node.binder is Binder.FORALL:
        node = meaning(node.body)
    match node:
        case Apply(Op.FOLLOWS, (target, law)) if letter not in law.free:
            part = meaning(target)
            is_part = isinstance(part, Apply) and part.op in (Op.ENTRY, Op.ROW, Op.COLUMN)
            return (meaning(part.children[0]) if is_part else part) == letter
    return False
