"""What the check of a document returns."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from proofs.checking.verdict import Cause, Status, Verdict
from proofs.documents.premises import Premise
from proofs.documents.roles import Question, Role
from proofs.documents.sources.blocks import Document, Notice, Skipped
from proofs.documents.sources.includes import TEX_SUFFIXES
from proofs.documents.sources.places import Region, Traced
from proofs.language import Text

if TYPE_CHECKING:
    from proofs.checking.repairs import Repair
    from proofs.notation import Scope


@dataclass(frozen=True)
class Step:
    """One link of a chain, or one statement.

    `region` is where its right-hand side stands. The verdict's span and the repair's edit are offsets into `claim`.
    """

    region: Region
    claim: Traced
    role: Role
    verdict: Verdict
    question: Question = field(default_factory=Question)
    repair: Repair | None = None
    missing: tuple[str, ...] = ()  # the symbols for want of whose definition it is unchecked
    chain: tuple[str, ...] = ()  # the sides and relations of its chain, up to its own right-hand side
    environment: tuple[Premise, ...] = field(default=(), repr=False)  # what is in force
    weight: int = 0  # of a doubt: the more, the likelier that it is a slip
    settling: str = ""  # a hypothesis under which it would hold

    @property
    def given(self) -> tuple[str, ...]:
        """The declarations, definitions and hypotheses in force, as LaTeX."""
        return tuple(each.text for each in self.environment)

    @cached_property
    def scope(self) -> Scope:
        from proofs.checking.document.scopes import scope_in

        return scope_in(self.environment)

    @property
    def comment(self) -> str:
        """The comment that would settle an unchecked step, in the syntax of its file."""
        words = f"corrige: assume ${' '.join((self.settling or self.claim.text).split())}$"
        return f"% {words}" if self.region.source.name.lower().endswith(TEX_SUFFIXES) else f"<!-- {words} -->"

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def line(self) -> int:
        return self.region.line

    @property
    def end_line(self) -> int:
        return self.region.end_line


@dataclass(frozen=True)
class Gap:
    """Something that is left out, though no step is false: a case, or a point where a formula is undefined."""

    region: Region
    why: Text


@dataclass(frozen=True)
class CheckedDocument:
    document: Document = field(repr=False)
    steps: tuple[Step, ...]
    gaps: tuple[Gap, ...] = ()
    notices: tuple[Notice, ...] = ()
    skipped: tuple[Skipped, ...] = ()  # formulas that state something, and gave no step

    @property
    def findings(self) -> list[Step]:
        return [step for step in self.steps if step.status.flagged]

    @property
    def doubts(self) -> list[Step]:
        """The steps that are false as read but short of a finding, the likeliest slip first."""
        return sorted((step for step in self.steps if step.verdict.cause == Cause.DOUBT), key=lambda step: -step.weight)

    @property
    def summary(self) -> dict[Status, int]:
        counts = Counter(step.status for step in self.steps)
        return {status: counts[status] for status in Status}

    @property
    def missing(self) -> list[tuple[str, int]]:
        """Each undefined symbol and the number of unchecked steps that wait for it, the most wanted first."""
        return Counter(symbol for step in self.steps for symbol in step.missing).most_common()

    @property
    def questions(self) -> dict[Question, list[Step]]:
        """The steps of each question, in the document's order."""
        found: dict[Question, list[Step]] = {}
        for step in self.steps:
            found.setdefault(step.question, []).append(step)
        return found

    def conclusion(self, question: Question) -> Step | None:
        """The last step of a question that is not a hypothesis. Its chain runs from `chain[0]` to `chain[-1]`."""
        steps = reversed(self.questions.get(question, []))
        return next((step for step in steps if step.role != Role.HYPOTHESIS), None)
