"""What a check returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from proofs.formula import Problem, Span
from proofs.formula.printer import latex
from proofs.kernel import Theorem
from proofs.language import Lang, Text
from proofs.lazy import lazy

if TYPE_CHECKING:
    from proofs.refuter import Counterexample


class Status(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    UNCHECKED = "unchecked"
    ASSUMED = "assumed"

    @property
    def passed(self) -> bool:
        return self in (Status.PROVED, Status.TESTED)

    @property
    def flagged(self) -> bool:
        return self in (Status.REFUTED, Status.ILL_FORMED)


class Cause(StrEnum):
    """Why a verdict is `unchecked`."""

    DOUBT = "doubt"  # false as read and worth a look, so it carries its counterexample
    CONTEXT = "context"  # it may rest on something unsaid, such as which of two readings is meant
    UNREAD = "unread"
    UNDECIDED = "undecided"
    INTERNAL = "internal"  # our own failure


class Mistake(StrEnum):
    SIGN = "sign"
    FACTOR = "factor"
    MISSING_TERM = "missing-term"
    EXTRA_TERM = "extra-term"
    TRANSPOSE = "transpose"
    ORDER = "order"
    SHAPE = "shape"
    WRONG_SYMBOL = "wrong-symbol"
    MISSING_CASE = "missing-case"
    OTHER = "other"
    CARRIED = "carried"  # right, given the student's own wrong answer to an earlier question


@dataclass(frozen=True)
class Example:
    """A counterexample as it is shown: each letter's value and what each side comes to, all in LaTeX."""

    values: dict[str, str]
    sides: tuple[str, ...]


@dataclass(frozen=True)
class Verdict:
    """Formulas in it are LaTeX; inside `why` they stand between dollars.

    There is no `proved` without the kernel's Theorem, and no `refuted` without the refuter's Counterexample.
    """

    status: Status
    why: Text = field(repr=False)
    counterexample: Example | None = None
    repair: str | Callable[[], str | None] | None = field(default=None, repr=False, compare=False)
    conditions: tuple[str, ...] = ()
    mistake: Mistake | None = None
    theorems: tuple[Text, ...] = field(default=(), repr=False)  # the textbook theorems that a proof rests on
    problem: Problem | None = field(default=None, repr=False, compare=False)  # the claim as it was understood
    evidence: "Theorem | Counterexample | None" = field(default=None, repr=False, compare=False)
    span: Span | None = field(default=None, repr=False)  # the part of the claim's text that is at fault
    lang: Lang = field(default="en", repr=False)
    cause: Cause | None = None
    readings: tuple[str, ...] = ()  # two fair readings with different verdicts

    def __post_init__(self) -> None:
        if (self.cause is not None) != (self.status == Status.UNCHECKED):
            raise TypeError("an unchecked verdict has a cause, and no other has")
        if self.status == Status.PROVED and not isinstance(self.evidence, Theorem):
            raise TypeError("a proved verdict holds its Theorem")
        if (self.status == Status.REFUTED or self.cause == Cause.DOUBT) and self.refutation is None:
            raise TypeError("a refuted verdict and a doubt hold their Counterexample")

    @property
    def refutation(self) -> "Counterexample | None":
        if self.evidence is None:
            return None
        from proofs.refuter import Counterexample

        return self.evidence if isinstance(self.evidence, Counterexample) else None

    @property
    def reason(self) -> str:
        return self.why.say(self.lang)

    @lazy
    def suggestion(self) -> str | None:
        """A nearby claim that holds. Finding one costs more than the verdict did, so it waits until it is asked for."""
        return self.repair() if callable(self.repair) else self.repair

    @property
    def reading(self) -> str | None:
        """The claim as it was understood, in LaTeX."""
        return latex(self.problem.claim) if self.problem else None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "repair": self.suggestion}

    def as_json(self, lang: Lang) -> dict[str, Any]:
        example = self.counterexample
        return {
            "status": self.status.value,
            "reason": self.why.say(lang),
            "counterexample": example and {"values": example.values, "sides": list(example.sides)},
            "suggestion": self.suggestion,
            "conditions": list(self.conditions),
            "cause": self.cause and self.cause.value,
            "mistake": self.mistake and self.mistake.value,
            "theorems": [name.say(lang) for name in self.theorems],
            "reading": self.reading,
            "readings": list(self.readings),
        }


def unchecked(cause: Cause, why: Text, **details: Any) -> Verdict:
    return Verdict(Status.UNCHECKED, why, cause=cause, **details)
