"""The names of equations: labels, tags, numbers typed by hand and those that LaTeX gives."""

import re
from dataclasses import dataclass

from proofs.documents.sources.places import Traced

NOTE = "\0"  # stands on both sides of a kind and a name in a formula's text, until `named` takes them out
LABEL, TAG, UNNUMBERED = "L", "T", "N"

SIGN = r"(?:[*∗⋆★†]|\\(?:ast|star|bigstar|dagger|ddagger|diamond|triangle|square|\w+suit)(?![a-zA-Z]))"
NUMBER = rf"(?:\d{{1,3}}(?:\.\d{{1,3}}){{0,2}}[a-z]?'*|(?:{SIGN}\s*){{1,4}}|[ivx]{{2,4}}|[IV]{{2,3}}|[A-Z][_.]?\d|E'*)"
_WIDE = r"\\(?:q?quad|hfill)(?![a-zA-Z])|\\hspace\*?\{[^{}]*\}|(?:(?:\\[;:, ]|~)\s*){2}|&"
_GAP = rf"(?:{_WIDE})(?:{_WIDE}|\\[;:, ]|[~\s]|\\[lc]?dots|\.\.\.){{0,40}}+"
_UPRIGHT = r"\\(?:text(?:rm|bf|it)?|mbox|math(?:rm|bf))\s*\{\s*"
_BRACKETED = rf"(?:\\left)?\(\s*\$?(?:[Eé]q\.? ?)?{NUMBER}\$?\s*(?:\\right)?\)"
_TYPED = rf"(?:{_UPRIGHT}{_BRACKETED}\s*\}}|{_BRACKETED})"
_ROW_END = r"(?=[\s.,]*(?:\\\\|\\end\{|\0|\Z))"
_PART = re.compile(
    r"\0(?P<note>[^\0]*)\0|\(\\#(?P<bookdown>[^()\s]+)\)|(?P<row>\\\\)"
    r"|(?P<opening>\{|\\begin\{(?P<name>[^{}]*)\})|(?P<closing>\}|\\end\{[^{}]*\})"
    rf"|(?:{_GAP}|\\l?eqno\s*)(?P<after>{_TYPED}){_ROW_END}|(?P<before>{_TYPED})\s*(?::\s*|(?=\\q?quad))"
    rf"|(?P<sign>\((?:\s*{SIGN}){{1,4}}\s*\)){_ROW_END}|\\.",
    re.DOTALL,
)
_AWAITS_AN_OPERAND = re.compile(r"(?:[-+=<>/^_(]|\\(?:[lg]eq?|approx|times|cdot|in|sim|to))[\s&]*\Z")
_BY_ROW = ("align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray")


@dataclass
class Counter:
    """LaTeX's equation counter. `within` is the level of the headings that start it again, or 0."""

    value: int = 0
    within: int = 0
    headings: tuple[int, ...] = (0, 0, 0)
    letter: int | None = None  # inside `subequations`

    def heading(self, level: int) -> None:
        if level <= len(self.headings):
            self.headings = (*self.headings[: level - 1], self.headings[level - 1] + 1, 0, 0)[:3]
        if level <= self.within:
            self.value = 0

    def step(self) -> str:
        if self.letter is None:
            self.value += 1
        else:
            self.letter += 1
        above = [count for level, count in enumerate(self.headings[: self.within]) if count or level]
        return ".".join(map(str, [*above, self.value])) + (chr(96 + min(self.letter, 26)) if self.letter else "")


def plain_name(written: str) -> str:
    r"""One spelling for a tag and for the references to it: `$(\ast)$` is `*`."""
    bare = re.sub(r"\\(?:text\w*|mbox|math(?:rm|bf)|left|right)(?![a-zA-Z])|[Eé]q\.|[\s$(){}_]", "", written)
    return re.sub(r"[⋆★]|\\bigstar", r"\\star", re.sub(r"\\ast|∗", "*", bare))


def named(text: Traced, environment: str, counter: Counter | None) -> tuple[Traced, tuple[tuple[int, str], ...]]:
    """The formula without its names, and each name with the offset of the last character of its row."""
    if not counter and not re.search(r"\0|\((?:\s*[\dEA-Z$*∗⋆★†\\é]|[ivx]{2})", text.text):
        return text.strip(), ()
    parts: list[Traced] = []
    rows: list[tuple[int, str]] = []
    levels: list[tuple[str, list[str]]] = [("", [])]  # each open group, with the notes of its current row
    done = removed = row_start = 0

    def end_row(at: int, automatic: bool) -> None:
        notes = levels[-1][1]
        if counter and automatic and all(note[0] == LABEL for note in notes):
            notes.append(TAG + counter.step())
        rows.extend((at - removed, note[1:]) for note in notes if note[1:])
        notes.clear()

    for found in _PART.finditer(text.text):
        kind, start = found.lastgroup, found.start()
        if kind == "opening":
            levels.append((found["name"] or "{", []))
            row_start = found.end() if found["name"] else row_start
        elif kind == "closing" and len(levels) > 1:
            if levels[-1][0] != "{":
                end_row(start, False)
            notes = levels.pop()[1]
            levels[-1][1].extend(notes)
        elif kind == "row":
            end_row(start, len(levels) == 1 and environment in _BY_ROW)
            row_start = found.end()
        elif kind and (note := _note(found, kind, row_start, levels[-1][0])):
            levels[-1][1].append(note)
            parts += [text[done:start], Traced.standing_for(" ", text.region(start, start))]
            done, removed = found.end(), removed + len(found[0]) - 1
    levels[:] = [("", [note for _, notes in levels for note in notes])]
    end_row(len(text), environment not in _BY_ROW or bool(text.text[row_start:].strip()))
    whole = Traced.join([*parts, text[done:]]) if parts else text
    margin = len(whole) - len(whole.text.lstrip())
    return whole.strip(), tuple((max(_last_before(whole.text, end) - margin, 0), name) for end, name in rows)


def _note(found: re.Match[str], kind: str, row_start: int, group: str) -> str:
    """What a match says about its row; nothing if it is part of the mathematics."""
    if kind in ("note", "bookdown"):
        return found[kind] if kind == "note" else LABEL + found[kind]
    before = found.string[max(row_start, found.start() - 60) : found.start()]
    is_first = not before.strip("& \t\r\n")
    if kind == "closing" or "matrix" in group or group == "{" or is_first != (kind == "before"):
        return ""
    if _AWAITS_AN_OPERAND.search(before) or (found[0][0] == "&" and group == "array"):
        return ""
    return TAG + plain_name(found[kind])


def _last_before(text: str, end: int) -> int:
    while end and text[end - 1].isspace():
        end -= 1
    return end - 1
