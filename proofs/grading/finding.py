"""What the checks found in one answer, before any mark is given."""

from collections.abc import Hashable
from dataclasses import dataclass

from proofs.checking.verdict import Cause, Verdict, unchecked
from proofs.language import Text


@dataclass(frozen=True)
class Remark:
    """One step of a written solution. It `follows` if it is false only because an earlier step is."""

    file: str
    line: int
    cell: int | None
    claim: str
    verdict: Verdict
    follows: bool = False


@dataclass(frozen=True)
class Finding:
    """`answer` is as the student wrote it and `latex` as it was read. A blank has no verdict.

    Equivalent answers share a `fingerprint`. `work` holds the paragraphs of a written solution, and `cites` the
    questions that it refers to.
    """

    answer: str = ""
    verdict: Verdict | None = None
    latex: str = ""
    fingerprint: Hashable = None
    steps: tuple[Remark, ...] = ()
    work: tuple[str, ...] = ()
    cites: frozenset[str] = frozenset()

    @property
    def stands_alone(self) -> bool:
        """Whether it must be marked on the whole solution, and so belongs to no group."""
        return bool(self.work) and self.status == "unchecked" and self.fingerprint is None

    @property
    def group_name(self) -> str:
        """A text that means the same with nothing around it, for an entry of the marks file."""
        return "" if self.stands_alone else (self.work and self.latex) or self.answer

    @property
    def status(self) -> str:
        return self.verdict.status.value if self.verdict else "blank"

    @property
    def slips(self) -> list[Remark]:
        return [step for step in self.steps if step.verdict.status.flagged and not step.follows]


def undecided(cause: Cause, why: Text, answer: str = "") -> Finding:
    return Finding(answer, unchecked(cause, why))
