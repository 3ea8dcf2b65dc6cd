"""The text cells of a Jupyter notebook, placed in the file as it was saved."""

import json
import json.decoder
import json.scanner
import re
from dataclasses import dataclass
from typing import Any

from proofs.documents.sources.places import Source, Traced
from proofs.language import InputError, Text

_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)


@dataclass(frozen=True)
class _String:
    """A string of the JSON text; `start` and `end` are inside its quotes."""

    text: str
    start: int
    end: int


def _located(text: str, start: int, strict: bool) -> tuple[_String, int]:
    value, end = json.decoder.scanstring(text, start, strict)  # type: ignore[attr-defined]
    return _String(value, start, end - 1), end


def _parse(name: str, text: str) -> Any:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _located
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise InputError(
            Text(
                f"{name}:{line}: the notebook is cut short or damaged here: it is not valid JSON",
                f"{name}:{line} : le notebook est tronqué ou abîmé à cet endroit : ce n'est pas du JSON valide",
            )
        ) from error


def text_cells(name: str, text: str) -> tuple[Source, list[Traced]]:
    match _parse(name, text):
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:
            found = [each for cell in cells if (each := _cell(cell))]
        case _:
            raise InputError(
                Text(f"{name} is not a notebook: it has no cells", f"{name} n'est pas un notebook : aucune cellule")
            )
    source = Source(name, text, tuple(min(string.start for string in [kind, *lines]) for kind, lines in found))
    is_text = ("markdown", "raw")
    return source, [_traced(lines, source) for kind, lines in found if kind.text in is_text]


def _cell(cell: Any) -> tuple[_String, list[_String]] | None:
    match cell:
        case {"cell_type": _String() as kind, "source": _String() as whole}:
            return kind, [whole]
        case {"cell_type": _String() as kind, "source": list(lines)}:
            return kind, [line for line in lines if isinstance(line, _String)]
    return None


def _traced(lines: list[_String], source: Source) -> Traced:
    spans = [found.span() for line in lines for found in _CHARACTER.finditer(source.text, line.start, line.end)]
    return Traced(
        "".join(line.text for line in lines), source, [span[0] for span in spans], [span[1] for span in spans]
    )
