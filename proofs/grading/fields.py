"""The TOML files that graders edit, read field by field, with each fault named and placed."""

import math
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from proofs.language import InputError, Text

_QUOTES = Text(
    "write formulas between straight single quotes, as in '\\beta', or between ''' if they hold an apostrophe",
    "écrivez les formules entre apostrophes droites, comme '\\beta', ou entre ''' si elles contiennent une apostrophe",
)
# What "\beta", "\frac", "\top" and "\rho" turn into between double quotes; and "\nabla", "\ne", "\nu" in a formula.
_ESCAPED = re.compile(r"[\b\f]|[\t\r](?=[a-z])")
_ESCAPED_IN_FORMULA = re.compile(r"\n(?:abla|eq?|u|ot|otin)(?![a-zA-Z])")


@dataclass(frozen=True)
class Fields:
    """One TOML table. `place` names it in messages."""

    values: dict[str, Any]
    place: str

    @staticmethod
    def parse(text: str, name: str) -> "Fields":
        try:
            return Fields(tomllib.loads(re.sub(r"\r\n?", "\n", re.sub("[\xa0\u202f]", " ", text))), name)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(
                Text(
                    f"{name} is not valid TOML: {error}. Write numbers as 1.5, and {_QUOTES.en}",
                    f"{name} n'est pas du TOML valide : {error}. Écrivez les nombres comme 1.5, et {_QUOTES.fr}",
                )
            ) from error

    def fault(self, en: str, fr: str) -> InputError:
        return InputError(Text(f"{self.place}: {en}", f"{self.place} : {fr}"))

    def allow(self, names: Collection[str]) -> None:
        """A misspelt field would silently change marks, so it is refused."""
        for name in self.values:
            if name not in names:
                known = ", ".join(get_close_matches(name, names, n=1) or names)
                raise self.fault(
                    f"unknown field {name!r} (known: {known})", f"champ inconnu {name!r} (connu : {known})"
                )

    def text(self, name: str, required: bool = False) -> str:
        value = self.values.get(name, "")
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise self.fault(f"{name} must be a text", f"{name} doit être un texte")
        if required and not str(value).strip():
            raise self.fault(f"{name} is missing", f"il manque {name}")
        return str(value).strip()

    def formula(self, name: str, required: bool = False) -> str:
        written = str(self.values.get(name, ""))
        if _ESCAPED.search(written) or _ESCAPED_IN_FORMULA.search(written):
            raise self.fault(
                f"double quotes have swallowed a backslash in {name}: {_QUOTES.en}",
                f"les guillemets ont avalé une barre oblique dans {name} : {_QUOTES.fr}",
            )
        return self.text(name, required)

    def formulas(self, name: str) -> tuple[str, ...]:
        value = self.values.get(name, [])
        listed = value if isinstance(value, list) else [value]
        return tuple(Fields({name: each}, self.place).formula(name, required=True) for each in listed)

    def number(self, name: str, most: float = math.inf) -> float | None:
        value = self.values.get(name)
        if value is None:
            return None
        if not re.fullmatch(r"\d{1,9}([.,]\d+)?", str(value)) or (number := float(str(value).replace(",", "."))) > most:
            limit = "" if most == math.inf else f", ≤ {most:g}"
            raise self.fault(
                f"{name} must be a number ≥ 0{limit}, not {value!r}",
                f"{name} doit être un nombre ≥ 0{limit}, et non {value!r}",
            )
        return number

    def flag(self, name: str) -> bool | None:
        value = self.values.get(name)
        if not isinstance(value, bool | None):
            raise self.fault(f"{name} must be true or false", f"{name} doit valoir true ou false")
        return value

    def table(self, name: str) -> "Fields":
        value = self.values.get(name, {})
        if not isinstance(value, dict):
            raise self.fault(f"write {name} = {{ name = value }}", f"écrivez {name} = {{ nom = valeur }}")
        return Fields(value, f"{self.place}, {name}")

    def tables(self, name: str) -> list["Fields"]:
        value = self.values.get(name, [])
        if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
            raise self.fault(f"start each entry with [[{name}]]", f"commencez chaque entrée par [[{name}]]")
        return [Fields(each, f"{self.place}, [[{name}]] {rank}") for rank, each in enumerate(value, 1)]
