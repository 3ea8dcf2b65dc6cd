"""What a document is made of, whatever its format."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from proofs.documents.sources.places import Region, Source, Traced
from proofs.language import Text


@dataclass(frozen=True)
class Heading:
    """A marked heading, or a slide's title. Level 1 is the highest. Formulas in the title stand between dollars."""

    level: int
    title: str
    region: Region
    content: "tuple[Prose | Math, ...]" = ()  # the title as blocks, if it holds a formula


@dataclass(frozen=True)
class Begin:
    """An environment or a list opens: `theorem`, `proof`, `frame`, `enumerate`, `itemize`, a Quarto div's class."""

    name: str
    title: str
    region: Region
    content: "tuple[Prose | Math, ...]" = ()  # as a heading's


@dataclass(frozen=True)
class End:
    name: str
    region: Region


@dataclass(frozen=True)
class Item:
    """An item of the innermost open list. `number` is None for a bullet; `label` is the author's own mark."""

    number: int | None
    label: str
    depth: int
    region: Region


@dataclass(frozen=True)
class Break:
    """The end of a paragraph."""

    region: Region


@dataclass(frozen=True)
class Prose:
    """The words between two other blocks, spaces and single line ends included, with the markup taken out.

    A reference to an equation or to anything else that has a label is written `(ref:LABEL)`.
    """

    text: Traced

    @property
    def region(self) -> Region:
        return self.text.region()


@dataclass(frozen=True)
class Math:
    r"""A formula without its delimiters, comments, labels and tags, and with the author's macros expanded.

    `environment` is the outer one (`align`, `eqnarray`, `gather`), unstarred, whose `&` and `\\` stay in the text.
    `marks` holds each label, tag and number, with the offset of the last character of the row that it names.
    `boxed` holds the start and the end of each framed part of the text.
    """

    text: Traced
    display: bool
    environment: str = ""
    labels: tuple[str, ...] = ()
    marks: tuple[tuple[int, str], ...] = ()
    boxed: tuple[tuple[int, int], ...] = ()

    @property
    def region(self) -> Region:
        return self.text.region()

    def called(self, name: str) -> "Math":
        """With one more name, for the whole formula."""
        return replace(self, labels=(*self.labels, name), marks=(*self.marks, (len(self.text) - 1, name)))


@dataclass(frozen=True)
class Directive:
    """A comment `corrige: assume …`, `corrige: false` or `corrige: skip`. It comes before the formula that it is about.

    `text` is the hypothesis of `assume`: LaTeX, with macros expanded and without dollars.
    """

    kind: Literal["assume", "false", "skip"]
    text: Traced
    region: Region


@dataclass(frozen=True)
class Notice:
    """A part that could not be read, such as a missing file or a macro that loops. The rest of the document was."""

    why: Text
    region: Region


@dataclass(frozen=True)
class Skipped:
    """Mathematics that is left unread on purpose, such as the labels of a drawing or a branch that is not printed."""

    why: Text
    region: Region


Block: TypeAlias = Heading | Begin | End | Item | Break | Prose | Math | Directive | Notice | Skipped


class Parameter(NamedTuple):
    """`text` is an optional argument's default, or the token that ends a delimited one or that must come next."""

    kind: Literal["mandatory", "optional", "star", "group", "parenthesised", "delimited", "literal"]
    text: str = ""


@dataclass(frozen=True)
class Macro:
    body: str
    parameters: tuple[Parameter, ...] = ()


@dataclass(frozen=True)
class Document:
    """The blocks in reading order, those of included files among them, and the macros known at the end."""

    source: Source
    blocks: tuple[Block, ...]
    macros: dict[str, Macro] = field(repr=False, compare=False)
