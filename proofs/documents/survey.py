"""What a document shows as a whole: its language, how often it writes each letter, and which ones are matrices."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from proofs.documents import cues
from proofs.documents.heads import names, stems, syntax
from proofs.documents.narrative import Event, Remark, Statement
from proofs.language import Lang
from proofs.notation import Kind, name_of
from proofs.notation.names import stem, without_font
from proofs.notation.syntax import bare, core, is_transposing, nodes

_FRENCH = re.compile(r"\b(?:les?|la|des|du|une|est|et|donc|soit|pour|que|où)\b")
_ENGLISH = re.compile(r"\b(?:the|of|is|and|we|for|that|let|with|to)\b")
_OF_MATRICES = ("tr", "det", "rank")


class Survey:
    def __init__(self, events: Sequence[Event], lang: Lang) -> None:
        prose = " ".join(event.words for event in events if isinstance(event, Remark))
        self.french = len(_FRENCH.findall(prose)) + (lang == "fr") > len(_ENGLISH.findall(prose))
        self._topics = frozenset(_topics(events))
        written = [side.text for event in events if isinstance(event, Statement) for side in event.chain.sides]
        written += [text for event in events if isinstance(event, Remark) for text in event.mentions]
        counts = Counter(name for text in written for name in names(text))
        self.rare = frozenset(name for name, count in counts.items() if count == 1)

    def topics(self, letters: frozenset[str]) -> frozenset[tuple[str, str]]:
        """Each usual hypothesis with each of these letters that a sentence on it has, or with "" if it has none."""
        return frozenset(pair for pair in self._topics if not pair[1] or pair[1] in letters)


def _topics(events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    sentences: list[tuple[str, list[str]]] = []
    for event in events:
        if isinstance(event, Remark):
            sentences.append((event.words, [*event.mentions]))
        elif isinstance(event, Statement) and sentences:
            sentences[-1][1].extend(side.text for side in event.chain.sides)
    for words, formulas in sentences:
        for topic in (topic for topic, pattern in cues.TOPICS.items() if pattern.search(words)):
            yield from ((topic, letter) for letter in frozenset().union(*map(stems, formulas)) or [""])


def matrices_in(text: str) -> Iterator[str]:
    """The capitals that are transposed or added to I, or whose trace, determinant or rank is taken."""
    root = syntax(text)
    for node in nodes(root) if root else ():
        found = []
        if node.kind == Kind.SUP and is_transposing(node.args[1]):
            found = [node.args[0]]
        elif node.kind == Kind.SUM:
            terms = [each.args[0] if each.kind == Kind.SIGNED else each for each in node.args]
            others = [each for each in terms if without_font(core(each).text) != "I"]
            found = others if len(others) == 1 < len(terms) else []
        elif node.kind == Kind.TERM:
            pairs = zip(node.args, node.args[1:], strict=False)
            found = [bare(operand) for word, operand in pairs if word.kind == Kind.WORD and word.text in _OF_MATRICES]
        for name in filter(None, map(name_of, found)):
            if stem(without_font(name)).lstrip("\\")[:1].isupper():
                yield without_font(name)
