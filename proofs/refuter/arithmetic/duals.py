"""Dual numbers a + bε, for ε > 0 as small as need be. They give one-sided derivatives, exactly, even at a kink."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb

from proofs.budget import spend
from proofs.formula import Op
from proofs.refuter.arithmetic.scalars import (
    ONE,
    TWO,
    ZERO,
    Scalar,
    Signs,
    Symbolic,
    absolute,
    ball,
    divide,
    elementary,
    is_integer,
    next_level,
    power,
    sign,
)
from proofs.refuter.arithmetic.truth import UnknownError


class Step:
    """One ε. `kinked` records that a sign depended on it, so that the other side may give another slope."""

    __slots__ = ("kinked", "level")

    def __init__(self) -> None:
        self.level, self.kinked = next_level(), False

    def split(self, x: Scalar) -> tuple[Scalar, Scalar]:
        return (x.value, x.slope) if type(x) is Dual and x.step is self else (x, ZERO)


_DERIVATIVES: dict[Op, Callable[[Scalar, Scalar], Scalar]] = {
    Op.EXP: lambda x, image: image,
    Op.LOG: lambda x, image: divide(ONE, x),
    Op.SIN: lambda x, image: elementary(Op.COS, x),
    Op.COS: lambda x, image: -elementary(Op.SIN, x),
    Op.ARCTAN: lambda x, image: divide(ONE, x * x + 1),
    Op.ERF: lambda x, image: elementary(Op.EXP, -x * x) * (2 / arb.pi().sqrt()),
    Op.FACTORIAL: lambda x, image: image * (ball(x) + 1).digamma(),
}


class Dual(Symbolic):
    __slots__ = ("slope", "step", "value")
    value: Scalar

    def __init__(self, value: Scalar, slope: Scalar, step: Step) -> None:
        if type(value) is Dual and type(value.value) is Dual:
            spend(4)  # each further derivative triples the work of one operation
        self.value, self.slope, self.step, self.level = value, slope, step, step.level

    def plus(self, other: Scalar) -> Scalar:
        if type(other) is Dual and other.step is self.step:
            return Dual(self.value + other.value, self.slope + other.slope, self.step)
        return Dual(self.value + other, self.slope, self.step)

    def times(self, other: Scalar) -> Scalar:
        if type(other) is Dual and other.step is self.step:
            return Dual(self.value * other.value, self.value * other.slope + self.slope * other.value, self.step)
        return Dual(self.value * other, self.slope * other, self.step)

    def __neg__(self) -> Scalar:
        return Dual(-self.value, -self.slope, self.step)

    def sign(self, wish: Signs = ()) -> int:
        if side := sign(self.value):
            return side
        self.step.kinked = True
        if side := sign(self.slope):
            return side
        raise UnknownError  # it turns on terms in ε²

    def magnitude(self) -> Scalar:
        if side := sign(self.value):
            return self if side > 0 else -self
        self.step.kinked = True
        return Dual(ZERO, absolute(self.slope), self.step)

    def power(self, exponent: Scalar) -> Scalar:
        if not is_integer(exponent) and self.sign() < 0:
            raise UnknownError
        lower = self.value if exponent is TWO else power(self.value, exponent - 1)
        return Dual(lower * self.value, lower * exponent * self.slope, self.step)

    def through(self, op: Op) -> Scalar:
        image = elementary(op, self.value)
        if op is Op.FLOOR:
            return image if sign(self - image) > 0 else image - 1
        return Dual(image, _DERIVATIVES[op](self.value, image) * self.slope, self.step)
