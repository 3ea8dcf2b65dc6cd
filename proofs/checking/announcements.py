"""The formulas that a theorem or a sentence announces, compared with those that the proof arrives at."""

from dataclasses import dataclass, replace
from functools import partial

from proofs.checking import evidence
from proofs.checking.claims import guarded
from proofs.checking.judge import Judge
from proofs.checking.links import Ruling
from proofs.checking.steps import Step
from proofs.checking.trials import is_random, unknowns
from proofs.checking.verdict import Status
from proofs.documents.assertions import quantity
from proofs.documents.chains import Chain
from proofs.documents.heads import names, size, syntax
from proofs.documents.roles import Role
from proofs.language import Text


@dataclass
class _Announcement:
    """`step` is the place of `link` among the document's steps. `ruling` is what the proof has shown of it so far."""

    step: int
    link: Chain
    ruling: Ruling | None = None
    meaning: frozenset[object] | None = None  # of its letters, if its proof may stand anywhere later

    def compare(self, judge: Judge, derived: Chain, last: Ruling) -> None:
        """Take account of a chain of the proof, if it gives a value to the same quantity."""
        subject, announced = self.link.sides
        if quantity(subject.text) != quantity(derived.sides[0].text) or (self.ruling and self.ruling.status.passed):
            return
        if self.meaning is not None and self.meaning != _meaning(judge, subject.text):
            return
        self.ruling = None
        if not last.status.passed:
            return
        value = derived.sides[-1]
        claim = Chain((value, announced), self.link.relations).text
        trial = judge.court.fully(claim.text, judge.court.plainly(claim.text))
        line, why = value.region().line, trial.verdict.why
        if trial.passed:
            why = Text(f"It is what the proof finds on line {line}.", f"C'est ce que la preuve obtient ligne {line}.")
            self.ruling = Ruling(replace(trial.verdict, why=why), claim)
        elif trial.refuted and trial.reading and (pair := evidence.sides(trial.reading.formula)):
            # A proof may stop short and end in words; then the statement is the simpler, and has fewer letters.
            found, stated = map(unknowns, pair)
            comparable = stated == found or (stated < found and last.role == Role.EQUATION)
            alike = 2 * size(announced.text) > size(value.text) and not is_random(trial.reading.formula)
            if comparable and alike and not judge.prosecutor.excuse(claim.text, trial):
                en, fr = (
                    f"The proof finds another value on line {line}.",
                    f"La preuve obtient une autre valeur ligne {line}.",
                )
                self.ruling = Ruling(replace(trial.verdict, why=Text(f"{en} {why.en}", f"{fr} {why.fr}")), claim)


def _meaning(judge: Judge, text: str) -> frozenset[object]:
    """The definitions in force of the plain names in a text."""
    givens = judge.court.context.givens
    latest = {
        each.name: each.text for each in givens if each.name in names(text) and "(" not in each.text.split("=")[0]
    }
    return frozenset(map(syntax, latest.values()))


class Announcements:
    """Those of the theorem whose proof is being read, or those whose proof is left for later."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._open: list[_Announcement] = []

    def add(self, at: int, step: Step, chain: Chain) -> None:
        if step.status in (Status.ASSUMED, Status.UNCHECKED) and [each.symbol for each in chain.relations] == ["="]:
            self._open.append(_Announcement(at, chain))

    def defer(self, at: int, step: Step, chain: Chain) -> None:
        """Only a quantity that has a definition can be recognised further on."""
        meaning = _meaning(self._judge, chain.sides[0].text)
        if meaning and step.status == Status.UNCHECKED and [each.symbol for each in chain.relations] == ["="]:
            self._open.append(_Announcement(at, chain, meaning=meaning))

    def compare(self, derived: Chain, last: Ruling) -> None:
        for each in self._open:
            guarded(partial(each.compare, self._judge, derived, last))

    def settle(self, steps: list[Step]) -> None:
        """Give the theorem's steps the verdicts that its proof has brought."""
        for each in self._open:
            if ruling := each.ruling:
                changes = replace(steps[each.step], claim=ruling.claim, verdict=ruling.verdict)
                steps[each.step] = replace(changes, role=Role.CLAIM, missing=())
        self._open = []
