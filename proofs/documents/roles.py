"""What a formula is for, and where it stands in a sheet of exercises."""

from enum import StrEnum, auto
from typing import NamedTuple


class Role(StrEnum):
    CLAIM = auto()
    DEFINITION = auto()
    HYPOTHESIS = auto()
    EQUATION = auto()  # to be solved
    UPDATE = auto()
    APPROXIMATION = auto()


class Question(NamedTuple):
    """Numbers as the author wrote them, or "" outside any: `Question("2", "3.a")`."""

    exercise: str = ""
    number: str = ""

    def __str__(self) -> str:
        return ".".join(part for part in self if part)
