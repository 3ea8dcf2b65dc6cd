"""What a document says as a whole, wherever it says it."""

from collections import defaultdict
from collections.abc import Sequence

from proofs.documents.heads import names
from proofs.documents.narrative import Event, Remark, Statement
from proofs.notation.names import without_font


class Census:
    def __init__(self, events: Sequence[Event], given: Sequence[str] = ()) -> None:
        self.prose = " ".join(event.words for event in events if isinstance(event, Remark))
        formulas = [event.chain.sides for event in events if isinstance(event, Statement)]
        written = [[side.text for side in sides] for sides in formulas]
        written += [[text] for event in events if isinstance(event, Remark) for text in event.mentions]
        written += [[text] for text in given]
        self._places: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for formula, sides in enumerate(written):
            for side, text in enumerate(sides):
                for name in names(text):
                    self._places[name].add((formula, side))

    def _of(self, name: str) -> set[tuple[int, int]]:
        return self._places.get(without_font(name), set())

    def count(self, name: str) -> int:
        """The number of sides of formulas in which the letter is written."""
        return len(self._of(name))

    def has_spelling(self, written: str, repaired: str) -> bool:
        """Whether a change of spelling gives a symbol that the document uses elsewhere."""
        new = names(repaired) - names(written)
        return bool(new) and all(self.count(name) for name in new)

    def tells_apart(self, first: str, second: str) -> bool:
        """Whether two letters meet in more than one formula, so that they are not two spellings of one thing."""
        return len({formula for formula, _ in self._of(first)} & {formula for formula, _ in self._of(second)}) > 1
