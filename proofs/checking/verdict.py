"""What a check returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from proofs.formula import Problem, Span
from proofs.formula.printer import latex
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


@dataclass(frozen=True)
class Example:
    """A counterexample as it is shown: each letter's value and what each side comes to, all in LaTeX."""

    values: dict[str, str]
    sides: tuple[str, ...]


@dataclass(frozen=True)
class Verdict:
    """Formulas in it are LaTeX; inside `why` they stand between dollars."""

    status: Status
    why: Text = field(repr=False)
    counterexample: Example | None = None
    repair: str | Callable[[], str | None] | None = field(default=None, repr=False, compare=False)
    conditions: tuple[str, ...] = ()
    mistake: Mistake | None = None
    theorems: tuple[Text, ...] = field(default=(), repr=False)  # the textbook theorems that a proof rests on
    problem: Problem | None = field(default=None, repr=False, compare=False)  # the claim as it was understood
    evidence: "Counterexample | None" = field(default=None, repr=False, compare=False)
    span: Span | None = field(default=None, repr=False)  # the part of the claim's text that is at fault
    lang: Lang = field(default="en", repr=False)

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
        # The refuter's exact numbers stay in the process that found them.
        return {**self.__dict__, "evidence": None, "repair": self.suggestion}

    def as_json(self, lang: Lang) -> dict[str, Any]:
        example = self.counterexample
        return {
            "status": self.status.value,
            "reason": self.why.say(lang),
            "counterexample": example and {"values": example.values, "sides": list(example.sides)},
            "suggestion": self.suggestion,
            "conditions": list(self.conditions),
            "mistake": self.mistake and self.mistake.value,
            "theorems": [name.say(lang) for name in self.theorems],
            "reading": self.reading,
        }
