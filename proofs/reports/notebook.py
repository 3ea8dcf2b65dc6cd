"""`proofs.derive`: a topic's results as SymPy objects, shown in a notebook as the handout."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from proofs.derivations.handout import Derivation
from proofs.derivations.topics import derivation
from proofs.files import StrPath
from proofs.language import Lang
from proofs.reports.handout import save
from proofs.reports.handout.latex import LatexWriter
from proofs.reports.handout.markdown import MarkdownWriter

if TYPE_CHECKING:
    import sympy


class Solutions(Mapping[str, "sympy.Basic"]):
    """The results of a topic by name. Each is the object that the handout prints."""

    def __init__(self, topic: str, derived: Derivation, lang: Lang) -> None:
        self.topic, self.derivation, self.lang = topic, derived, lang

    @property
    def results(self) -> dict[str, "sympy.Basic"]:
        return dict(self)

    def __getitem__(self, name: str) -> "sympy.Basic":
        return self.derivation.results[name].sympy

    def __iter__(self) -> Iterator[str]:
        return iter(self.derivation.results)

    def __len__(self) -> int:
        return len(self.derivation.results)

    def __repr__(self) -> str:
        return f"<{self.topic}: {', '.join(self)}>"

    def latex(self, name: str | None = None) -> str:
        """One result as it is printed, or the whole document."""
        if name is None:
            return LatexWriter(self.derivation.exercises, self.lang).document()
        return self.derivation.results[name].latex

    def save(self, path: StrPath) -> None:
        save(self.derivation.exercises, self.lang, path)

    def _repr_markdown_(self) -> str:
        def embedded(_: int, picture: str) -> str:
            return "data:image/svg+xml;base64," + b64encode(picture.encode()).decode()

        return MarkdownWriter(self.derivation.exercises, self.lang, embedded).document()

    def _repr_html_(self) -> str:
        from proofs.reports.handout.page import PageWriter

        return PageWriter(self.derivation.exercises, self.lang).fragment()


def derive(topic: str, lang: Lang = "en") -> Solutions:
    """Compute and certify the answers of one topic, such as "soft-threshold"."""
    return Solutions(topic, derivation(topic), lang)
