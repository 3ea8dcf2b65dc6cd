"""A local search that narrows the margin of an inequality, for those that fail only in a small region."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from proofs.formula import Apply, Expr, Op, Var, conjuncts, meaning
from proofs.refuter.arithmetic import spectra
from proofs.refuter.arithmetic.dice import Dice
from proofs.refuter.arithmetic.matrices import Matrix, Value, as_matrix, entries, entrywise, is_exact, with_entry
from proofs.refuter.arithmetic.roots import simple_fraction
from proofs.refuter.arithmetic.scalars import ALLOWED, ball
from proofs.refuter.arithmetic.truth import NoValueError
from proofs.refuter.building.builder import Builder, Instance
from proofs.refuter.meaning.frames import OUTCOME

STARTS = 6
MOVES = 40
_DIRECTIONS = {op: sum(ALLOWED[op]) for op in (Op.LT, Op.LE, Op.GT, Op.GE)} | {Op.SUCC: 1, Op.SUCCEQ: 1}


def _margin(link: Apply, builder: Builder, instance: Instance) -> float:
    """By how much the link holds, relative to its sides: negative where it fails. A tie leads nowhere."""
    with suppress(NoValueError):
        left, right = (entrywise(ball, builder.evaluator.run(side, instance.frame)) for side in link.args)
        gap = entrywise(lambda a, b: (a - b) * _DIRECTIONS[link.op], left, right)
        if link.op in (Op.SUCC, Op.SUCCEQ):
            gap = spectra.extreme_eigenvalue(as_matrix(entrywise(lambda x: simple_fraction(x, 10**6), gap)), False)
        reach = sum((abs(x) for x in (*entries(left), *entries(right))), ball(fmpq(1, 1000)))
        least = min((float(ball(x) / reach) for x in entries(gap)), default=0.0)
        return least if abs(least) > 1e-30 else math.inf
    return math.inf


def _moved(value: Value, dice: Dice, length: float) -> Value:
    """The whole value stretched, or one entry shifted, and rounded so that the numbers stay short."""
    factor, k = fmpq(round(64 * dice.gauss(0, length)) or 1, 64), dice.randrange(len(entries(value)))
    if dice.random() < 0.25:
        return entrywise(lambda x: _rounded(x * (1 + factor)), value)
    x = entries(value)[k]
    return with_entry(value, k, _rounded(x + factor * (abs(x) if dice.random() < 0.5 else 1)), mirrored=True)


def _rounded(x: fmpq) -> fmpq:
    return simple_fraction(x, 1000) if x.height_bits() > 16 and fmpq(1, 100) < abs(x) < 10**9 else x


def climb(builder: Builder, conclusion: Expr, starts: Sequence[Instance]) -> Iterator[Instance]:
    """The instances that it reaches at which a link seems to fail."""
    dice = Dice(6)
    links = [part for part in map(meaning, conjuncts(conclusion)) if isinstance(part, Apply) and part.op in _DIRECTIONS]
    links = [link for link in links if OUTCOME not in builder.evaluator.traits(link).letters]
    ranked = [sorted(((_margin(link, builder, start), k) for k, start in enumerate(starts[:40]))) for link in links]
    for turn in range(STARTS):
        for link, ranking in zip(links, ranked, strict=True):
            # The narrowest margins often lie beside a harmless tie, so wider ones get their turn.
            for margin, k in ranking[turn * turn : turn * turn + 1]:
                instance, length = starts[k], 1.0
                for _ in range(MOVES):
                    keys = [key for key in instance.order if _is_movable(key, builder, instance)]
                    if not keys:
                        break
                    key = dice.pick(keys)
                    other = builder.rebuild(instance, {key: _moved(instance.frame[key], dice, length)}, dice)
                    if other and (narrower := _margin(link, builder, other)) < margin:
                        instance, margin, length = other, narrower, min(2.0, length * 1.5)
                        if margin < 0:
                            yield instance
                            break
                    else:
                        length = max(0.05, length * 0.9)


def _is_movable(key: str, builder: Builder, instance: Instance) -> bool:
    value = instance.frame[key]
    data = entries(value) if type(value) in (Matrix, fmpq) else []
    letter = builder.letters[key]
    return bool(data) and is_exact(data) and isinstance(letter, Var) and not letter.integer
