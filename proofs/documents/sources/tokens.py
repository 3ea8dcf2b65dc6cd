"""TeX's tokens, each with its place, and the reading of a command's arguments."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from proofs.documents.sources.places import Region, Traced
from proofs.language import InputError, Text

MAX_TOKENS = 4_000_000  # handled in one document, those that macros make included
_LONGEST_AHEAD = 200

DIRECTIVE = re.compile(r"\s*corrige\s*:\s*(?P<kind>[^\W\d]+)[ \t:]*(?P<text>.*?)\s*\Z", re.DOTALL | re.IGNORECASE)

_CODE = "verbatim|Verbatim|lstlisting|minted|alltt|filecontents|semiverbatim|pycode|Sinput|Soutput"
_TOKEN = re.compile(
    rf"""
      (?P<code> (?<!\{{) \\begin\s*\{{(?P<name>(?:{_CODE})\*?)\}} .*? (?:\\end\s*\{{(?P=name)\}}|\Z)
              | (?<![^\n\r]) <<[^\n\r]*>>= .*? (?:[\n\r]@|\Z)
              | \\(?:verb\*?|lstinline) (?P<bar>[^\sa-zA-Z{{\[]) [^\n\r]{{0,500}}? (?P=bar)
              | \\(?:url|href|lstinline) \{{[^{{}}\n\r]*\}} )
    | (?P<comment> %(?P<remark>[^\n\r]*) (?:(?>\r\n?|\n)(?![ \t]*[\n\r])[ \t]*)? )
    | \\[a-zA-Z@]+ | \\\r\n | \\. | \s+ | [^\W_]+ | \#+\d? | .
    """,
    re.VERBOSE | re.DOTALL,
)


class Token(NamedTuple):
    """It was read at `origin[at:]`, or was made by the macro whose call is the region `origin`."""

    text: str
    origin: Traced | Region
    at: int = 0

    @property
    def made(self) -> bool:
        return isinstance(self.origin, Region)

    @property
    def region(self) -> Region:
        origin = self.origin
        return origin if isinstance(origin, Region) else origin.region(self.at, self.at + len(self.text))

    @property
    def ends_paragraph(self) -> bool:
        return self.text == r"\par" or (self.text.isspace() and max(map(self.text.count, "\n\r")) > 1)

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"

    def becomes(self, text: str) -> "Token":
        return Token(text, self.region)


def tokenize(text: Traced) -> list[Token]:
    """Code and comments are left out, but for the comments that are addressed to us."""
    tokens = []
    for found in _TOKEN.finditer(text.text):
        if found.lastgroup is None:
            tokens.append(Token(found[0], text, found.start()))
        elif found["comment"] and DIRECTIVE.match(found["remark"].lstrip("%")):
            tokens.append(Token("%" + found["remark"], text, found.start()))
    return tokens


def split(body: str) -> list[str]:
    return [found[0] for found in _TOKEN.finditer(body) if found.lastgroup is None]


def _needs_space(before: str, after: str) -> bool:
    return before[:1] == "\\" and before[-1].isalpha() and after[0].isalpha()


def spelled(tokens: Iterable[Token]) -> str:
    texts = [token.text for token in tokens if token.text[0] != "%"]
    return "".join(" " * _needs_space(before, text) + text for before, text in zip(["", *texts], texts, strict=False))


def traced(tokens: Sequence[Token], home: Region) -> Traced:
    """The tokens end to end. Any that come from another file than `home` are placed there."""
    text: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for word, origin, at in tokens:
        if text and _needs_space(text[-1], word):
            text.append(" ")
            starts.append(starts[-1])
            ends.append(ends[-1])
        text.append(word)
        if origin.source is not home.source:
            origin = home
        if isinstance(origin, Region):
            starts += [origin.start] * len(word)
            ends += [origin.end] * len(word)
        else:
            starts += origin.starts[at : at + len(word)]
            ends += origin.ends[at : at + len(word)]
    return Traced("".join(text), home.source, starts, ends)


class Stream:
    """The tokens that remain to be read, as they were written."""

    def __init__(self) -> None:
        self.pending: list[Token] = []  # the next one is last
        self.last: Token | None = None
        self._handled = 0

    def push(self, tokens: Sequence[Token]) -> None:
        self._handled += len(tokens)
        if self._handled > MAX_TOKENS:
            raise InputError(
                Text(
                    f"with its macros and included files, the document is over the limit of {MAX_TOKENS} tokens",
                    f"avec ses macros et ses fichiers inclus, le document dépasse la limite de {MAX_TOKENS} lexèmes",
                )
            )
        self.pending += reversed(tokens)

    def pop(self) -> Token:
        self.last = self.pending.pop()
        return self.last

    def peek(self) -> str:
        """The next token after any spaces within the paragraph; empty at the end."""
        for token in reversed(self.pending):
            if not token.text.isspace() or token.ends_paragraph:
                return token.text
        return ""

    def take(self, text: str) -> bool:
        """Read `text` if it comes next."""
        if self.peek() != text:
            return False
        while self.pop().text != text:
            pass
        return True

    def until(self, closing: str) -> list[Token] | None:
        """The tokens before the next `closing` outside braces, which is read too. If there is none, nothing is read."""
        tokens: list[Token] = []
        depth = 0
        while self.pending and depth >= 0:
            token = self.pop()
            if token.text == closing and depth == 0:
                return tokens
            tokens.append(token)
            depth += (token.text == "{") - (token.text == "}")
            if closing in ("]", ">") and depth == 0 and token.ends_paragraph:
                break
        self.push(tokens)
        return None

    def argument(self) -> list[Token]:
        """A group without its braces, or one character or command."""
        if self.take("{"):
            return self.until("}") or []
        following = self.peek()
        if following in ("", "}") or following.isspace():
            return []
        self.take(following)
        assert self.last is not None
        text, origin, at = self.last
        if text.isalnum() and len(text) > 1:
            self.pending.append(Token(text[1:], origin, at + 1))
            self.last = Token(text[0], origin, at)
        return [self.last]

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        if not self.take(opening):
            return None
        bracket = self.last
        assert bracket is not None
        tokens = self.until(closing)
        if tokens is None:
            self.pending.append(bracket)
        return tokens

    def group_ahead(self) -> list[Token] | None:
        """What the braces that come next hold, if it is short. Nothing is read."""
        if self.peek() != "{":
            return None
        tokens: list[Token] = []
        depth = 0
        for token in islice(reversed(self.pending), _LONGEST_AHEAD):
            if depth == 1 and token.text == "}":
                return tokens
            if depth:
                tokens.append(token)
            depth += (token.text == "{") - (token.text == "}")
        return None

    def skip_characters(self, count: int) -> None:
        while count > 0 and self.pending:
            text, origin, at = self.pop()
            if len(text) > count:
                self.pending.append(Token(text[count:], origin, at + count))
            count -= len(text)

    def name(self) -> str:
        return spelled(self.argument()).strip()

    def overlay(self) -> str:
        """The slides on which beamer shows what follows, as in `<2->`."""
        ahead = "".join(token.text for token in self.pending[:-20:-1])
        is_overlay = re.match(r"<(?:[a-z]+[:@])?[\d+.-][-+.,()|@:\w ]*>", ahead)
        return spelled(self.optional("<", ">") or []) if is_overlay else ""

    def skip(self, signature: str) -> None:
        """Read arguments and drop them: `m` is a mandatory one, `o` an optional one, `s` a star, `<` an overlay."""
        for kind in signature:
            match kind:
                case "m":
                    self.argument()
                case "o":
                    self.optional()
                case "s":
                    self.take("*")
                case "<":
                    self.overlay()
