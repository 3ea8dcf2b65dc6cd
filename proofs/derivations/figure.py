"""Figures as data, in the coordinates of the mathematics. The reports lay them out and draw them."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, TypeAlias

from proofs.language import Text

Point: TypeAlias = tuple[float, float]
Side: TypeAlias = Literal["centre", "above", "below", "left", "right"]


class Colour(StrEnum):
    """Blue and orange stay distinct to colour-blind readers."""

    BLACK = "222222"
    GREY = "8A8A8A"
    BLUE = "0060A8"
    ORANGE = "C85200"
    PALE_BLUE = "CFE2F3"
    PALE_ORANGE = "FDF0E3"


@dataclass(frozen=True)
class Line:
    points: tuple[Point, ...]
    colour: Colour = Colour.BLUE
    style: Literal["thick", "thin", "dashed"] = "thick"


@dataclass(frozen=True)
class Area:
    points: tuple[Point, ...]
    colour: Colour = Colour.PALE_BLUE


@dataclass(frozen=True)
class Dots:
    points: tuple[Point, ...]
    colour: Colour = Colour.BLUE


@dataclass(frozen=True)
class Label:
    """Words, with formulas between dollars, on one side of a point. A string is the same in both languages."""

    point: Point
    text: Text | str
    side: Side = "centre"
    colour: Colour = Colour.BLACK


Mark: TypeAlias = Line | Area | Dots | Label


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: dict[float, str]  # LaTeX
    title: Text | str


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    size: Point = (8.0, 4.0)  # of the frame, in centimetres


@dataclass(frozen=True)
class Figure:
    plot: Plot
    caption: Text


def points(xs: Iterable[float], ys: Iterable[float]) -> tuple[Point, ...]:
    return tuple((float(x), float(y)) for x, y in zip(xs, ys, strict=True))


def numbered(*values: int) -> dict[float, str]:
    return {value: str(value) for value in values}
