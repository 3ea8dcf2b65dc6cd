"""What the text shows of its letters short of a premise: that some are matrices, and that some are not understood."""

from collections.abc import Iterable

from proofs.documents.narrative import Remark, Statement
from proofs.documents.outline import EXERCISE, Boundary, Part
from proofs.documents.survey import matrices_in


class Hints:
    def __init__(self) -> None:
        self.matrices: set[str] = set()
        self.supposing = False  # whether the sentence in hand supposes something in words that were not understood
        self._obscure: set[str] = set()
        self._unread = False  # whether this part supposes something in words that were not understood
        self._unread_in: set[str] = set()  # the exercises of a question sheet that do

    def cross(self, boundary: Boundary, answering: bool) -> None:
        if boundary.ends <= EXERCISE and boundary.part != Part.SOLUTION:
            self._unread = False
        if boundary.part == Part.EXERCISE and not answering:
            self._obscure, self.matrices = set(), set()

    def hear(self, remark: Remark, exercise: str | None) -> None:
        """`exercise` is that of the question sheet in which the remark stands, if it stands in one."""
        self._obscure |= remark.obscure
        self._unread |= remark.unread
        self.supposing = remark.unread
        if remark.unread and exercise is not None:
            self._unread_in.add(exercise)
        self.see(remark.mentions)

    def see(self, texts: Iterable[str]) -> None:
        self.matrices.update(name for text in texts for name in matrices_in(text))

    def define(self, name: str) -> None:
        self._obscure.discard(name)

    def obscure(self, letters: frozenset[str], statement: Statement, exercise: str) -> frozenset[str]:
        """Those of a statement's letters that words which were not understood may concern."""
        unread = self._unread or statement.restricted or exercise in self._unread_in
        return letters if unread else letters & self._obscure
