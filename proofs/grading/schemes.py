"""A copy that heads its answers in a way of its own: "Task 3", "(iii)", "3 -", or the name of what is asked.

No list holds every such way. The one that recurs at the start of lines, and names no question twice, is taken.
"""

import re
from collections.abc import Iterator, Sequence

from proofs.documents.outline import SERIES
from proofs.documents.sources import Begin, Block, Break, Heading, Item, Math, Prose
from proofs.grading.key import Question
from proofs.grading.numbering import numbered
from proofs.grading.submission import folded

_MARK = re.compile(
    r"[^\w(\n]*(?:(?P<word>[^\W\d_]{1,12})\.? ?(?:n[°o] ?)?(?P<after>\d\d?)\b"
    r"|\(?(?P<alone>\d\d?|[ivx]{1,4}|[IVX]{1,4})(?:(?= ?[-–—.):/°])|(?<=#\d)))(?![.,]\d)(?P<closing> ?[-–—.):/°]*)"
)
_OF_STEPS = re.compile(r"etape|step|cas|case|methode?|page|figure|table|essai")
_LONGEST_TOPIC = 60  # characters

_Marks = dict[int, tuple[str, int]]  # for a line, the question that it opens and where its mark ends


def by_own_scheme(blocks: Sequence[Block], questions: Sequence[Question]) -> dict[str | None, list[Block]] | None:
    """As `numbering.split`, without the marks. None if the copy has no such scheme."""
    lines = list(_lines(blocks))
    texts = {at: text for at, block in enumerate(lines) if (text := _opening(block, lines[at - 1] if at else None))}
    schemes = [*_counting(texts, questions), _by_topic(lines, texts, questions)]
    marks = max((each for each in schemes if len({id for id, _ in each.values()}) == len(each)), key=len, default={})
    if len(marks) < 2:
        return None
    parts: dict[str | None, list[Block]] = {None: []}
    current = parts[None]
    for at, block in enumerate(lines):
        if at in marks:
            current = parts.setdefault(marks[at][0], [Break(block.region)])
            block = Prose(block.text[marks[at][1] :]) if isinstance(block, Prose) else block
        current.append(block)
    return parts


def _lines(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Prose):
            yield from (
                Prose(block.text[slice(*line.span())]) for line in re.finditer(r"\n*[^\n]+|\n+", block.text.text)
            )
        else:
            yield block


def _opening(block: Block, before: Block | None) -> str:
    match block:
        case Heading(title=text) | Begin(title=text) | Item(label=text):
            return text
        case Prose(text) if not isinstance(before, Math | Prose) or text.text.startswith("\n"):
            return text.text.replace("\n", " ")
    return ""


def _counting(texts: dict[int, str], questions: Sequence[Question]) -> list[_Marks]:
    schemes: dict[tuple[str, bool], _Marks] = {}
    for at, text in texts.items():
        if (found := _MARK.match(text)) and not _OF_STEPS.fullmatch(word := folded(found["word"] or "")):
            written = (found["after"] or found["alone"]).lower()
            number = str(SERIES[1].index(written) + 1) if written in SERIES[1] else written
            if id := numbered(number, questions, False):
                schemes.setdefault((word or found["closing"], written.isdigit()), {})[at] = id, found.end()
    return list(schemes.values())


def _by_topic(lines: Sequence[Block], texts: dict[int, str], questions: Sequence[Question]) -> _Marks:
    """A line by itself, whose words are in the title of one question alone."""
    titles = {each.id: {*folded(re.sub(r"\$[^$]*\$", " ", each.title)).split()} for each in questions}
    marks = {}
    for at, text in texts.items():
        following = lines[at + 1] if at + 1 < len(lines) else None
        is_alone = not isinstance(following, Math) or following.region.line > lines[at].region.line + text.startswith(
            " "
        )
        words = {word for word in folded(text[:_LONGEST_TOPIC]).split() if len(word) > 3}
        ids = [id for id, title in titles.items() if words and words <= title]
        if is_alone and len(text) <= _LONGEST_TOPIC and len(ids) == 1:
            marks[at] = ids[0], len(text)
    return marks
