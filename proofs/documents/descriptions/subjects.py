"""What a description can be about, and what the nouns and pronouns of later sentences stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from proofs.documents.chains import Chain
from proofs.documents.heads import names, size, stem_of, syntax
from proofs.notation import Kind
from proofs.notation.meaning import conventions
from proofs.notation.syntax import core, parts_of

_DOTS = r"(?:\\[lc]?dots[a-z]?|\.\.\.|…)"
_TRANSPOSE = re.compile(
    r"\{\}\^\{?(?:t|\\top|\\mathrm\{t\})\}?(?:\\!)?|'|\^\{?(?:\\! ?)?(?:T|t|\\top|\\intercal|\\math\w+ ?\{?T\}?)\}?"
)
_BRACED = re.compile(r"\{((?:[^{}]|\{[^{}]*\})+)\}")
_FIRST = re.compile(rf"(?P<letter>[^,_]+?)_\{{?[01]\}}?\s*(?:,|\\[gl]eq?|[<>]).*{_DOTS}.*", re.DOTALL)
_INDEXED = re.compile(r"(?P<letter>[^,_]+?)_(?:[ijkl]|\{[ijkl](?:,? ?[ijkl])?\})")
_BRACKETED = re.compile(r"(?:\\left)?\(([^()]*?)(?:\\right)?\)(?:_\{[^{}]*\}|_\w)?")
_SEQUENCE = re.compile(r"\(([A-Z])_n\)(?:_\{[^{}]*\}|_n)?")
_COMMA = re.compile(r",(?![^(){}]*[)}])(?:\s|\\[, ;])*")
_NOISE = re.compile(r"\+\s*((?:\\\w+\s*\{?)?\s*(?:\\(?:var)?epsilon|\\xi|\be|\bu)\}?(?:_\w|_\{[\w, ]+\})?)\s*$")
_SHAPED = re.compile(r"\\times|\\mathcal\s*\{?[MS]")
SHORT = 80  # characters; a longer formula is not taken apart


@dataclass(frozen=True)
class Subject:
    text: str  # such as `A`, `x_i` or `x_1, \dots, x_n`
    chain: Chain  # the formula that it is written in
    bracketed: bool = False  # a list in brackets, which may be one vector

    @property
    def listed(self) -> bool:
        return len(self.text) < SHORT and bool(_FIRST.fullmatch(self.text))

    @property
    def family(self) -> bool:
        return self.listed or bool(_INDEXED.fullmatch(self.text))

    @property
    def letter(self) -> str:
        found = self.family and (_FIRST.fullmatch(self.text) or _INDEXED.fullmatch(self.text))
        return found["letter"].strip() if found else self.text

    @property
    def member(self) -> str:
        return f"{self.letter}_i" if self.listed else self.text

    @property
    def is_letter(self) -> bool:
        return size(self.member) == 1 and bool(names(self.member))

    @property
    def names(self) -> frozenset[str]:
        """Its own, without those of its subscripts."""
        return frozenset(name for name in names(self.member) if self.stem in name) - conventions.INDICES

    @property
    def stem(self) -> str:
        node = syntax(self.member)
        return stem_of(core(parts_of(node, Kind.TERM)[0]).text) if node else ""

    @property
    def equated(self) -> bool:
        return bool(self.chain.relations) and self.chain.relations[0].symbol in ("=", ":=")

    def untransposed(self) -> "Subject":
        text = _TRANSPOSE.sub("", self.text).strip()
        return replace(self, text=braced[1] if (braced := _BRACED.fullmatch(text)) else text)


def is_oblong(shape: str) -> bool:
    found = re.search(r"(\w+)\s*(?:\\times|×|,)\s*(\w+)", shape[:SHORT])
    return found is not None and found[1] != found[2]


def subjects_in(chain: Chain) -> list[Subject]:
    """Those on its left side."""
    text, symbols = chain.sides[0].text.strip(), [each.symbol for each in chain.relations]
    if "↦" in symbols and not re.search(r":|\\colon", text):
        return []
    if sequence := _SEQUENCE.fullmatch(text):
        return [Subject(f"{sequence[1]}_i", chain, bracketed=True)]
    if len(text) < SHORT:
        if len(chain.sides) > 2 and re.fullmatch(_DOTS, chain.sides[-2].text.strip()):
            return [Subject(chain.text.text, chain)]
        if len(symbols) > 1 and not {"=", ":=", "→", "∈"} & set(symbols):
            return []
        text = re.split(r":|\\colon", text)[0].strip() if chain.relations else text
        inner = _BRACKETED.fullmatch(text)
        if inner and (each := Subject(inner[1].strip(), chain, bracketed=True)).family:
            return [each]
    if len(text) >= SHORT or re.search(_DOTS, text):
        return [Subject(text, chain)]
    return [
        Subject(each, chain)
        for each in _COMMA.split(text)
        if each and not (symbols and each != text and each in conventions.INDICES)
    ]


@dataclass
class Referents:
    """What has been met since the exercise or the section began."""

    roles: dict[str, Subject] = field(default_factory=dict)  # by the name of their noun in the lexicon
    matrices: dict[str, Subject] = field(default_factory=dict)
    oblong: set[str] = field(default_factory=set)  # the matrices that were given two different sizes
    columns: dict[str, str] = field(default_factory=dict)  # the matrix of which each letter names the columns
    defined: set[str] = field(default_factory=set)  # the subjects that a formula gives a value to
    distributed: set[str] = field(default_factory=set)  # the letters that have a law
    written: set[str] = field(default_factory=set)
    law: str = ""  # one that no letter was given, and that the next sample is drawn from
    topic: Sequence[Subject] = ()  # what "it" and "they" stand for
    last: Chain | None = None  # the equation that "this quantity" stands for

    def hear(self, chain: Chain) -> None:
        symbol = chain.relations[0].symbol if chain.relations else ""
        if len(chain.text.text) < SHORT:
            self.written |= names(chain.text.text)
        for subject in subjects_in(chain) if symbol else ():
            if symbol == "∈" and _SHAPED.search(chain.sides[1].text):
                self.matrices[subject.text] = subject
                if is_oblong(chain.sides[1].text):
                    self.oblong.add(subject.text)
            elif symbol.startswith("∼"):
                self.distributed.add(subject.letter)
            elif subject.equated:
                self.defined.add(subject.member.partition("(")[0])
                noise = _NOISE.search(chain.sides[1].text[-SHORT:])
                if noise and subject.stem in ("y", "Y", "x", "X") and syntax(noise[1]):
                    self.roles["noise"] = Subject(noise[1], Chain(chain.sides[1:2]))

    def is_defined(self, subject: Subject) -> bool:
        return subject.member.partition("(")[0] in self.defined

    def matrix(self) -> list[Subject]:
        """The one that "the columns" are those of, if there is no doubt."""
        if "columns" in self.roles:
            return [self.roles["columns"]]
        return list(self.matrices.values()) if len(self.matrices) == 1 else []
