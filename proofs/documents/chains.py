"""A formula cut into its chains, and the arrows and words between them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import TypeAlias

from proofs.documents.marks import Mark, Sign, marks
from proofs.documents.sources.numbering import NUMBER, plain_name
from proofs.documents.sources.places import Region, Traced
from proofs.documents.sources.references import reference

_PLAIN = {"=": "=", "=!": "=", ":=": "=", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "⇐": r"\Leftarrow"}
_INSEPARABLE = re.compile(r"\W*(?:or|ou|s\.? ?[tc]\.?|subject to|sous (?:la |les )?contraintes?)\W*", re.IGNORECASE)
_REFERENCE = re.compile(r"\(?\\(?:eq|c|auto)?ref\s*\{([^{}]*)\}\)?")
_CITED = re.compile(rf"{_REFERENCE.pattern}|\(({NUMBER})\)")
# A bracket that runs over two rows is closed and opened again by invisible ones.
_BROKEN_BRACKET = re.compile(r"\\right\.(?P<between>(?:[-+\s&]|\\\\|\\q?quad|\\times|\\cdot){0,80})\\left\.")
_BREAK = r"\\\\(?:\[[\d.]+[a-z]{2}\])?(?:[\s&]|\\q?quad){0,80}"
_IN_A_TERM = re.compile(rf"{_BREAK}(?=[-+]|\\times|\\cdot\b)|(?<=[-+])\s?{_BREAK}|(?<!\\)&(?=\s*[-+])")
_LOOK_AHEAD = 300  # marks, so that a long row costs no more than its length
_LAYOUT = (Sign.SPACE, Sign.COLUMN, Sign.ROW)
_TRAILING = (*_LAYOUT, Sign.COMMA, Sign.COLON, Sign.STOP)


@dataclass(frozen=True)
class Relation:
    symbol: str
    text: Traced
    cites: tuple[str, ...] = ()  # the names of the equations that are written over or under it
    note: str = ""  # the relation as it was written, if something stands over or under it

    @staticmethod
    def plain(symbol: str, region: Region) -> Relation:
        return Relation(symbol, Traced.standing_for(_PLAIN[symbol], region))


@dataclass(frozen=True)
class Chain:
    """Sides with relations between them. A lone expression has one; a chain that goes on has an empty first one."""

    sides: tuple[Traced, ...]
    relations: tuple[Relation, ...] = ()

    def link(self, index: int) -> Chain:
        return Chain(self.sides[index : index + 2], self.relations[index : index + 1])

    @property
    def text(self) -> Traced:
        text = self.sides[0]
        for relation, side in zip(self.relations, self.sides[1:], strict=True):
            text = _spaced(_spaced(text, relation.text), side)
        return text

    @property
    def region(self) -> Region:
        return reduce(or_, [side.region() for side in self.sides if side.text] or [self.sides[0].region()])


@dataclass(frozen=True)
class Arrow:
    symbol: str


Piece: TypeAlias = Chain | Arrow | str


def _spaced(left: Traced, right: Traced) -> Traced:
    start = right.region().start
    return Traced.join([left, Traced.standing_for(" ", Region(right.source, start, start)), right])


def cut(text: Traced) -> list[Piece]:
    """The pieces in order, with each row that starts with a relation joined to the chain that it continues."""
    pieces: list[Piece] = []
    main: int | None = None
    for row in _rows(marks(text.text)):
        first = True
        for piece in _pieces(text, row):
            if isinstance(piece, Chain) and not piece.sides[0].text and main is not None:
                above = pieces[main]
                assert isinstance(above, Chain)
                pieces[main] = Chain(above.sides + piece.sides[1:], above.relations + piece.relations)
                first = False
                continue
            if isinstance(piece, Chain) and (first or isinstance(pieces[-1], Arrow)):
                main, first = len(pieces), False
            pieces.append(piece)
    return pieces


def _has_relation(run: Sequence[Mark]) -> bool:
    return any(mark.sign == Sign.RELATION for mark in run)


def _rows(found: list[Mark]) -> list[list[Mark]]:
    """The rows, each with the lines that merely go on with its last side."""
    lines: list[list[Mark]] = [[]]
    for mark in found:
        if mark.sign == Sign.ROW:
            lines.append([])
        else:
            lines[-1].append(mark)
    rows: list[list[Mark]] = []
    for line in lines:
        shown = [mark for mark in line if mark.sign not in _LAYOUT]
        if not shown or all(mark.sign == Sign.DOTS for mark in shown):
            continue
        if rows and _goes_on(rows[-1], line, shown):
            rows[-1] += line[line.index(shown[0]) :]
        else:
            rows.append(line[: line.index(shown[-1]) + 1])
    return rows


def _goes_on(above: list[Mark], line: list[Mark], shown: list[Mark]) -> bool:
    last = next(mark for mark in reversed(above) if mark.sign not in _LAYOUT)
    if last.sign in (Sign.OPERATOR, Sign.RELATION):
        return True
    if shown[0].sign == Sign.OPERATOR:
        return shown[0].text != "-" or not _has_relation(line) or line[0].sign in _LAYOUT
    if shown[0].sign == Sign.WORDS:
        return bool(_INSEPARABLE.fullmatch(shown[0].text))
    return shown[0].sign == Sign.OPERAND and last.sign not in _TRAILING and not _has_relation(line)


def _pieces(text: Traced, row: list[Mark]) -> Iterator[Piece]:
    run: list[Mark] = []
    quantified = whole = False
    for at, mark in enumerate(row):
        rest = row[at + 1 : at + _LOOK_AHEAD]
        between: list[Piece]
        if mark.sign == Sign.WORDS and run and _INSEPARABLE.fullmatch(mark.text):
            return (yield from _inseparable(text, run, mark, row[at + 1 :]))
        if mark.sign == Sign.BAR and _has_relation(run) and _annotates(run, rest):
            break
        if mark.sign == Sign.WORDS:
            between = _words(text[mark.start : mark.end])
        elif mark.sign == Sign.CUE:
            between = [f" {mark.text} "]
        elif mark.sign == Sign.QUANTIFIER:
            between = [" for all " if mark.text == "∀" else " there exists "]
        elif mark.sign == Sign.ARROW or (mark.text == "→" and _implies(run, rest)):
            between = [Arrow("⇒" if mark.text == "→" else mark.text)]
        elif not whole and _separates(run, mark, rest, quantified):
            between = [", "]
        else:
            whole = mark.sign == Sign.DOTS or (whole and mark.sign == Sign.COMMA)
            run.append(mark)
            continue
        yield from _chain(text, run)
        yield from between
        run, quantified = [], mark.sign == Sign.QUANTIFIER
    yield from _chain(text, run)


def _inseparable(text: Traced, run: list[Mark], word: Mark, rest: list[Mark]) -> Iterator[Piece]:
    """A constraint belongs to the last side, and an alternative makes one statement of the whole row."""
    while rest and rest[-1].sign in _TRAILING:
        rest = rest[:-1]
    start = text.text.rfind("\\", 0, word.start)
    tail = Mark(Sign.OPERAND, "", start, rest[-1].end + (rest[-1].sign == Sign.WORDS) if rest else word.end + 1)
    if word.text.strip().lower() in ("or", "ou"):
        return _chain(text, [Mark(Sign.OPERAND, "", run[0].start, tail.end)])
    return _chain(text, [*run, tail])


def _annotates(run: list[Mark], rest: list[Mark]) -> bool:
    r"""Whether a bar sets off a note on the step, as in `\quad | \cdot 2` or `\Big| \text{expand}`."""
    following = next((mark for mark in rest if mark.sign not in _LAYOUT), None)
    if sum(mark.sign == Sign.BAR for mark in run) % 2:
        return False
    alone = not any(mark.sign == Sign.BAR for mark in rest)
    return following is not None and alone and (run[-1].sign in _LAYOUT or following.sign == Sign.WORDS)


def _implies(run: list[Mark], rest: list[Mark]) -> bool:
    """Whether a simple arrow stands between two statements."""
    ahead = _until(rest, Sign.COMMA, Sign.WORDS, Sign.CUE, Sign.ARROW)
    starts = all(mark.sign in _LAYOUT for mark in run)
    return (starts or _has_relation(run)) and any(mark.text == "=" for mark in ahead)


def _until(run: list[Mark], *signs: Sign) -> list[Mark]:
    return run[: next((at for at, mark in enumerate(run) if mark.sign in signs), len(run))]


def _separates(run: list[Mark], mark: Mark, rest: list[Mark], quantified: bool) -> bool:
    if mark.sign not in _TRAILING or not any(each.sign == Sign.OPERAND for each in run):
        return False
    ahead = _until(rest, Sign.WORDS, Sign.CUE, Sign.ARROW, Sign.QUANTIFIER)
    shown = [each for each in ahead if each.sign not in _LAYOUT]
    if not _has_relation(ahead) or shown[0].sign in (Sign.RELATION, Sign.DOTS):
        return False
    if quantified:
        return mark.sign != Sign.COMMA or _has_relation(run) or len(_until(shown, Sign.RELATION, Sign.COMMA)) > 1
    last = next(each for each in reversed(run) if each.sign not in _LAYOUT)
    if mark.sign == Sign.COLON or last.sign in (Sign.RELATION, Sign.OPERATOR):
        return False
    if not _has_relation(run):  # the cells of a table are not factors
        cell = mark.sign == Sign.COLUMN and ahead[0].sign in _LAYOUT and shown[0].sign == Sign.OPERAND
        return cell and any(each.sign == Sign.COLUMN for each in ahead[ahead.index(shown[0]) :])
    return mark.sign == Sign.COMMA or (mark.sign != Sign.STOP and shown[0].sign != Sign.OPERATOR)


def _words(words: Traced) -> list[Piece]:
    """Words, and the formulas that stand between dollars among them."""
    pieces: list[Piece] = []
    for part in re.finditer(r"\$([^$]*)\$|[^$]+", words.text):
        pieces += (
            cut(words[slice(*part.span(1))])
            if part[1]
            else [f" {_REFERENCE.sub(lambda found: reference(found[1]), part[0])} "]
        )
    return pieces


def _chain(text: Traced, run: list[Mark]) -> Iterator[Piece]:
    end = len(run)
    while end and run[end - 1].sign in _TRAILING:
        end -= 1
    start = next((at for at in range(end) if run[at].sign not in _TRAILING), end)
    sides: list[list[Mark]] = [[]]
    relations = []
    for mark in run[start:end]:
        if mark.sign == Sign.RELATION:
            relations.append(_relation(mark.text.replace("=:", ":="), text[mark.start : mark.end]))
            sides.append([])
        elif mark.sign not in _LAYOUT:
            sides[-1].append(mark)
    if [mark.text for mark in run if mark.sign == Sign.RELATION] == ["=:"] and all(sides):
        sides.reverse()
    if start < end:
        yield Chain(tuple(_side(text, side, run[start].start) for side in sides), tuple(relations))
    if any(mark.sign == Sign.STOP for mark in run[end:]):
        yield ". "
    elif any(mark.sign == Sign.COMMA for mark in run[end:]):
        yield ", "


def _relation(symbol: str, written: Traced) -> Relation:
    cites = tuple(label.strip() or plain_name(number) for label, number in _CITED.findall(written.text))
    note = written.text if "{" in written.text else ""
    if braced := re.match(r"\\(?:under|over)brace\s*\{([^{}]*)\}", written.text):
        written = written[braced.start(1) : braced.end(1)].strip()
    annotated = written.text.startswith((r"\overset", r"\stackrel", r"\underset", "=")) or symbol == ":="
    relation = Relation.plain(symbol, written.region()) if annotated and symbol in _PLAIN else Relation(symbol, written)
    return replace(relation, cites=cites, note=note)


def _side(text: Traced, run: list[Mark], default: int) -> Traced:
    """The marks as they were written, with a space for any layout between them."""
    if not run:
        return text[default:default]
    parts, start = [], run[0].start
    for before, after in pairwise(run):
        if re.search(r"&|\\\\|[{}]|\\q?quad", text.text[before.end : after.start]):
            parts.append(text[start : before.end])
            start = after.start
    side = reduce(_spaced, [*parts, text[start : run[-1].end]])
    if r"\begin" in side.text or r"\substack" in side.text:
        return side
    return side.sub(_BROKEN_BRACKET, lambda found: found["between"]).sub(_IN_A_TERM, " ")
