"""The tokens that the lexer makes and the parser reads."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from proofs.formula import Span
from proofs.notation.errors import UnreadableError, unreadable


class T(Enum):
    NUMBER = auto()
    NAME = auto()
    WORD = auto()
    BIG = auto()
    SYMBOL = auto()
    OPEN = auto()
    CLOSE = auto()
    BAR = auto()  # until `brackets.paired` finds which side it is
    COMMAND = auto()
    ACCENT = auto()
    FONT = auto()
    MARK = auto()  # an accent that follows its letter
    PROPERTY = auto()
    PROSE = auto()  # unknown words: an error, unless they only annotate
    END = auto()


@dataclass(slots=True)
class Token:
    kind: T
    text: str
    start: int
    end: int
    gap: int = 0  # the widest explicit space before it

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def is_typed(text: str) -> bool:
    """Whether the text has no LaTeX command, so that the habits of Python, R and Matlab apply."""
    return "\\" not in text or re.search(r"\\[^\s()\[\]X]", text) is None


def unexpected(token: Token, source: str) -> UnreadableError:
    if token.kind == T.END:
        return unreadable("the formula ends too early", "la formule s'arrête trop tôt", token.span)
    shown = source[token.start : token.end][:40].replace("$", "")
    return unreadable(f"“{shown}” is not understood here", f"« {shown} » n'est pas compris ici", token.span)
