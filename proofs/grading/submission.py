"""What a student handed in, whatever it came from."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field

from proofs.language import Text

_DELIMITED = re.compile(r"\$\$.{1,2000}?\$\$|\$.{1,2000}?\$|\\\(.{1,2000}?\\\)|\\\[.{1,2000}?\\\]", re.DOTALL)


def formulas_in(text: str) -> list[str]:
    """The formulas between delimiters, in the first pages of a typed answer."""
    return _DELIMITED.findall(text[:10_000])


def is_essay(text: str) -> bool:
    """Whether a typed answer holds several formulas, or words around one."""
    formulas = formulas_in(text)
    return len(formulas) > 1 or any(re.search(r"\w\w|:", text.replace(formula, "")) for formula in formulas)


def folded(text: str) -> str:
    """A name or a heading as it is matched: no case, accents or punctuation."""
    letters = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", letters.casefold()))


@dataclass(frozen=True)
class Student:
    """`id` is the same on every run; `name` is what people see; `participant` is Moodle's number for one assignment."""

    id: str
    name: str
    email: str = ""
    participant: str = ""

    @property
    def alias(self) -> str:
        """Stands for the name while names are hidden."""
        return "S-" + hashlib.sha256(self.id.encode(errors="replace")).hexdigest()[:8]


@dataclass(frozen=True)
class Cell:
    """A typed answer. With `damage` it is not judged; with `doubt` it may be found right, but not wrong."""

    text: str
    damage: Text | None = None
    doubt: Text | None = None


@dataclass(frozen=True)
class Submission:
    """Either `cells`, by question, or `files`, by name. `unread` names the files that a person must open."""

    student: Student
    cells: dict[str, Cell] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    unread: dict[str, Text] = field(default_factory=dict)
    finished: bool = True


@dataclass(frozen=True)
class Note:
    """Something that the grader should know. The student is kept apart from the text, so that names can be hidden."""

    text: Text
    student: Student | None = None


@dataclass(frozen=True)
class Intake:
    """Every attempt of every student, each student's in the order in which they were made."""

    submissions: tuple[Submission, ...]
    notes: tuple[Note, ...] = ()
