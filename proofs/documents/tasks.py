"""What the first pass makes of a document: one immutable task for each step, which can be decided on its own."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from proofs.documents.heads import is_derivative, is_zero
from proofs.documents.premises import Premise
from proofs.documents.roles import Question, Role
from proofs.documents.sources.places import Region, Traced
from proofs.library.formulas import Standard


class Stance(Enum):
    """What the text makes of a relation."""

    ASSERTED = auto()
    DEFINITION = auto()
    NAMING = auto()  # a new name and its value: a definition, unless it follows from what comes before
    SOLUTION = auto()  # a letter and the value at which the words say that something vanishes or is least
    VALUE = auto()  # a number, which may be data or be worked out from them
    EQUATION = auto()  # to be solved
    CONDITION = auto()  # said to be equivalent to something in words, so that it need not hold
    SUPPOSED = auto()


@dataclass(frozen=True)
class Task:
    """All that the verdict on one link depends on. It holds no line number, so that it survives edits elsewhere."""

    left: str
    sign: str  # the relation as it is written
    right: str
    relation: str  # its canonical symbol
    stance: Stance = Stance.ASSERTED
    premises: tuple[Premise, ...] = ()
    first: bool = True  # of its chain
    named: bool = False  # its left side is what the row before defines a name as
    concluded: bool = False  # words, an arrow or a box draw it as a consequence
    boxed: bool = False
    vanishing: bool = False  # the words say that something is zero there, and not what
    loose: bool = False  # the words near it speak of an approximation or a dropped constant
    warned: bool = False  # they speak of something false
    above: tuple[str, ...] = ()  # the earlier sides that the chain makes equal to the left one, nearest first
    below: str = ""  # the next side, if the chain makes it equal to the right one
    meanings: tuple[str, ...] = ()  # what the words suggest that the left side is
    standards: tuple[Standard, ...] = ()  # the standard formulas that it may be restating
    frame: str = ""  # the claim that it stands for, with `#1` and `#2` for its sides, if it is no plain relation
    obscure: frozenset[str] = frozenset()  # letters that words or formulas which were not understood concern
    matrices: frozenset[str] = frozenset()  # letters that the document treats as matrices somewhere near
    rare: frozenset[str] = frozenset()  # letters that are written nowhere else
    topics: frozenset[tuple[str, str]] = frozenset()  # usual hypotheses, with the letters that the prose ties to them
    defines: str = ""  # the name, if it is a definition
    stated: bool = False  # whether a question sheet gives some of its letters
    french: bool = False
    rivals: bool = False  # whether to find out if its repair is the only one
    brief: bool = False  # whether to leave it unchecked, unless it is plainly asserted and soon decided

    @property
    def text(self) -> str:
        return f"{self.left} {self.sign} {self.right}"

    @property
    def computing(self) -> bool:
        """Whether it works out a derivative, and does not set one to zero."""
        return self.relation == "=" and is_derivative(self.left) and not is_zero(self.right)


class Origin(NamedTuple):
    """Where a premise was said, and the places of the entries that must be right for it to hold."""

    line: int = 0
    entries: tuple[int, ...] = ()


@dataclass(frozen=True)
class Entry:
    """A step at its place. One with no task is assumed, or is set aside by its `directive`."""

    region: Region
    claim: Traced
    role: Role
    question: Question
    chain: tuple[str, ...]  # the sides and relations of its chain, up to its own right-hand side
    task: Task | None = None
    origins: tuple[Origin, ...] = ()  # one for each premise of the task
    environment: tuple[Premise, ...] = field(default=(), repr=False)  # all that is in force
    directive: str = ""
    basis: Origin = field(default_factory=Origin)  # that of the density which its meanings may be read from
    announced: bool = False  # before its proof, whose results are among its premises

    @property
    def names(self) -> bool:
        """Whether it may do no more than give a name to its right side."""
        return self.role == Role.DEFINITION or (self.task is not None and self.task.stance == Stance.NAMING)
