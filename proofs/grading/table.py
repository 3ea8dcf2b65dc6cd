"""A CSV, XLSX or HTML file as rows of text, from its header down."""

import codecs
import csv
import html
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal
from xml.etree.ElementTree import ParseError

from proofs.files import MAX_FILE_BYTES, decode
from proofs.grading.archive import open_zip
from proofs.language import InputError, Text

MAX_TITLE_ROWS = 30

Form = Literal["page", "workbook", "unicode", "ascii", "ansi"]

_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype|html|table|meta|body)\b", re.IGNORECASE)
_ATTRIBUTES = r"""(?:\s+[\w-]+=(?:"[^"]*"|'[^']*'|\w+))*\s*/?"""
_ROW, _CELL = (re.compile(rf"<{tag}{_ATTRIBUTES}>", re.IGNORECASE) for tag in ("tr", "t[dh]"))
_CLOSING = re.compile(r"</t(?:[dhr]|able)>", re.IGNORECASE)
_MARKUP = re.compile(rf"<(?P<line>br|/p|/div){_ATTRIBUTES}>|<(?:p|div|/?span|/?a){_ATTRIBUTES}>|(?P<sign>&#?\w+;)")


@dataclass(frozen=True)
class Row:
    """In a `broken` row, a stray quote or separator leaves it unsure where each cell ends."""

    line: int
    cells: tuple[str, ...]
    broken: bool = False

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    delimiter: str
    form: Form


def read_table(data: bytes, name: str, recognised: Callable[[Sequence[str]], int]) -> Table:
    """The separator, the sheet and the header row are those with the most `recognised` headings."""
    form = _form(data)
    layouts = list({"workbook": _sheets, "page": _pages}.get(form, _delimited)(data, name))
    headers = [
        (row, delimiter, rows)
        for delimiter, rows in layouts
        for row in islice(rows(), MAX_TITLE_ROWS)
        if any(row.cells)
    ]
    if not headers:
        raise InputError(Text(f"{name} is empty", f"{name} est vide"))
    header, delimiter, rows = max(headers, key=lambda each: recognised(each[0].cells))
    width = len(header.cells)
    body = (
        Row(row.line, row.cells, row.broken or any(row[column] for column in range(width, len(row.cells))))
        for row in rows()
        if row.line > header.line and row.cells != header.cells and any(cell.strip("` \t\r\n") for cell in row.cells)
    )
    return Table(header.cells, tuple(body), delimiter, form)


_Layout = tuple[str, Callable[[], Iterator[Row]]]


def _form(data: bytes) -> Form:
    if data.startswith(b"PK\3\4"):
        return "workbook"
    if _PAGE.match(data):
        return "page"
    is_marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return (
        "ascii"
        if data.isascii()
        else "unicode"
        if is_marked or data.decode(errors="ignore").encode() == data
        else "ansi"
    )


def _pages(data: bytes, name: str) -> Iterator[_Layout]:
    """Moodle may leave an answer's `<` unescaped, where a parser of HTML would take it for a tag."""

    def text(cell: str) -> str:
        inside = _CLOSING.split(cell, 1)[0]
        return _MARKUP.sub(lambda found: "\n" if found["line"] else html.unescape(found["sign"] or ""), inside)

    rows = enumerate(_ROW.split(decode(data, name))[1:], 1)
    yield ",", [Row(line, tuple(map(text, _CELL.split(row)[1:]))) for line, row in rows].__iter__


def _delimited(data: bytes, name: str) -> Iterator[_Layout]:
    if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.replace(b"\0", b"?")  # one student's stray byte must not make the whole table binary
    lines = list(io.StringIO(decode(data, name), newline=""))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    for delimiter in ",;\t|":
        yield delimiter, lambda delimiter=delimiter: _records(lines, delimiter)  # type: ignore[misc]


def _records(lines: list[str], delimiter: str) -> Iterator[Row]:
    """A quote that never closes costs its own line, where a lenient reader would swallow the students below."""
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[place] for place in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                yield Row(done + 1, tuple(cells))
                done = start + reader.line_num
        except csv.Error:
            yield Row(done + 1, tuple(next(csv.reader([lines[done].rstrip()], delimiter=delimiter))), broken=True)
            done += 1


def _sheets(data: bytes, name: str) -> Iterator[_Layout]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    open_zip(io.BytesIO(data), name).close()
    try:
        # A cell that Excel took for a formula is read as that formula, which is what the student typed.
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), read_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some exports state a wrong size
                rows = [
                    Row(line, tuple("" if value is None else unescape(str(value)) for value in values))
                    for line, values in enumerate(sheet.iter_rows(values_only=True), 1)
                ]
                yield ",", rows.__iter__
    except (zipfile.BadZipFile, zlib.error, ParseError, LookupError, ValueError, TypeError, OSError) as error:
        raise InputError(
            Text(
                f"{name} is not a readable XLSX workbook: export it again, as XLSX or CSV",
                f"{name} n'est pas un classeur XLSX lisible : exportez-le de nouveau, en XLSX ou en CSV",
            )
        ) from error
