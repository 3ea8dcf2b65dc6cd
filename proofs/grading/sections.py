"""The part of a written solution that answers one question."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from proofs.checking.answers.subjects import quantity_in
from proofs.documents.outline import caption
from proofs.documents.sources import (
    Block,
    Break,
    Document,
    Heading,
    Item,
    Math,
    Notice,
    Prose,
    Region,
    Skipped,
    Traced,
)
from proofs.documents.sources.omissions import STRUCK, UNSEEN
from proofs.grading.key import Question
from proofs.grading.numbering import named_by, numbered, split
from proofs.grading.schemes import by_own_scheme
from proofs.grading.submission import folded

_LONGEST_SHOWN = 20_000
_NOTHING = re.compile(
    r"(?:(?:question )?(?:non|pas) (?:encore )?(?:traitee?|faite?|abordee?|repondue?)|(?:pas de|sans) reponse|je "
    r"passe|rien|pas (?:compris|eu le temps|su faire)"
    r"|skip(?:ped)?|not (?:done|attempted|answered)|no answer|left blank|n a"
    r"|(?:votre|ta|your) (?:reponse|answer|solution)(?: ici| here| goes here)?|reponse|answer)?"
)
_CITING = re.compile(
    r"\b(?:questions?|q|d apres|from|en|in|au|de|with|avec)(?: la| le)? ?(\d+[a-h]?)(?: (?:et|and) q?(\d+))?"
)
_CROSSED_OUT = re.compile(r"\s*\\[bx]?cancel\s*\{.*=.*\}\s*", re.DOTALL)
_OPEN_ENDED, _GOING_ON = re.compile(r"[-+=/*]\s*$"), re.compile(r"\s*[-+=/]")


@dataclass(frozen=True)
class Section:
    """It `hides` something if its text has a picture or some code, which leave no block."""

    document: Document
    blocks: tuple[Block, ...]
    hides: bool

    @staticmethod
    def whole(document: Document) -> "Section":
        return Section(document, _tidied(document.blocks), bool(UNSEEN.search(document.source.text)))

    def holds(self, region: Region) -> bool:
        places = (each.region for each in self.blocks if isinstance(each, Math))
        return any(
            region.source is each.source and region.start < each.end and each.start < region.end for each in places
        )

    @property
    def is_all_read(self) -> bool:
        return not self.hides and not any(isinstance(each, Notice | Skipped) for each in self.blocks)

    def is_blank(self, question: Question) -> bool:
        """Whether it has nothing but headings, or says that it is skipped."""
        is_filled = (
            isinstance(each, Math | Notice | Skipped) or (isinstance(each, Heading) and "=" in each.title)
            for each in self.blocks
        )
        if self.hides or any(is_filled):
            return False
        said = " ".join(each.text.text for each in self.blocks if isinstance(each, Prose))
        found = caption(said) if self.blocks and isinstance(self.blocks[0], Prose) else None
        if any(unicodedata.category(char) == "Sm" for char in said):  # as ∞ and ∅ are
            return False
        said = folded(said[found.rest_offset :] if found else said)
        return bool(_NOTHING.fullmatch(said.removeprefix(folded(question.id)).strip()))

    def cited(self, questions: Sequence[Question]) -> Iterator[str]:
        """The ids of the questions that its words refer to."""
        said = folded(" ".join(each.text.text for each in self.blocks if isinstance(each, Prose)))
        numbers = (number for found in _CITING.findall(said) for number in found if number)
        yield from filter(None, (numbered(number, questions, False) for number in numbers))

    def paragraphs(self) -> tuple[str, ...]:
        """The text as the grader reads it, with its formulas between dollars."""
        text = ""
        for block in self.blocks:
            match block:
                case Prose():
                    text += block.text.text.replace("$", "＄")
                case Math(display=True):
                    rows = r"\\" in block.text.text and block.environment
                    text += (
                        "\0$"
                        + (rf"\begin{{aligned}}{block.text.text}\end{{aligned}}" if rows else block.text.text)
                        + "$\0"
                    )
                case Math():
                    text += f"${block.text.text}$"
                case Break() | Item() | Heading():
                    text += "\0"
            if len(text) > _LONGEST_SHOWN:
                text = text[:_LONGEST_SHOWN] + "…"
                break
        return tuple(filter(None, map(str.strip, text.split("\0"))))


def sections_of(
    documents: Sequence[Document], questions: Sequence[Question]
) -> tuple[list[Section], dict[str, Section]]:
    """What comes before the first question of each file, and the part of each question that is found."""
    openings, sections = [], dict[str, Section]()
    for document in _outermost(documents):
        for id, section in _parts(document, questions).items():
            if id is None:
                openings.append(section)
            elif earlier := sections.get(id):
                sections[id] = replace(
                    earlier, blocks=earlier.blocks + section.blocks, hides=earlier.hides or section.hides
                )
            elif id:
                sections[id] = section
    return openings, sections


def _outermost(documents: Sequence[Document]) -> list[Document]:
    """Those that no other one includes."""
    parts = {(each.source.name, block.region.source.name) for each in documents for block in each.blocks}
    included = {inner for outer, inner in parts if inner != outer and (inner, outer) not in parts}
    return [each for each in documents if each.source.name not in included]


def _parts(document: Document, questions: Sequence[Question]) -> dict[str | None, Section]:
    """A file that is named after a question answers it alone, and so does any file where there is only one."""
    found = split(document.blocks, questions)
    if not any(found):
        found = by_own_scheme(document.blocks, questions) or found
    whole = named_by(PurePosixPath(document.source.name).stem, questions)
    if whole is None and len(questions) == len(found) == 1:
        whole = questions[0]
    if whole:
        return {whole.id: Section.whole(document)}
    starts = [blocks[0].region for blocks in found.values() if blocks]

    def hides(blocks: list[Block]) -> bool:
        first, last = blocks[0].region, blocks[-1].region
        ends = (
            each.start
            for each in starts
            if each.source is first.source and each.start > max(first.start, last.start - 1)
        )
        return bool(UNSEEN.search(first.source.text, first.start, min(ends, default=len(first.source.text))))

    return {id: Section(document, _tidied(blocks), hides(blocks)) for id, blocks in found.items() if blocks}


def _tidied(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Students open and close their dollars anywhere, as in `Bias $= 0$` and `$f'(x)$ = 2x`."""
    found: list[Block] = []
    for block in blocks:
        last = found[-1] if found else None
        if not isinstance(block, Math) or last is None:
            found.append(block)
        elif _CROSSED_OUT.fullmatch(block.text.text):
            found.append(Skipped(STRUCK, block.region))
        elif isinstance(last, Math) and _is_one_formula(last, block):
            found[-1] = replace(last, text=Traced.join([last.text + " ", block.text]), boxed=last.boxed or block.boxed)
        elif isinstance(last, Prose) and block.text.text.lstrip().startswith("=") and (word := _last_quantity(last)):
            label = Traced.standing_for(rf"\text{{{word[0].strip()}}} ", last.text.region(*word.span()))
            whole = Traced.join([label, block.text])
            found[-1:] = [
                Prose(last.text[: word.start()]),
                replace(block, text=whole, boxed=((0, len(whole)),) * bool(block.boxed)),
            ]
        else:
            found.append(block)
    return tuple(found)


def _is_one_formula(first: Math, second: Math) -> bool:
    is_joined = _OPEN_ENDED.search(first.text.text[-20:]) or _GOING_ON.match(second.text.text)
    return bool(is_joined) and first.region.end_line == second.region.line and not (first.display or second.display)


def _last_quantity(words: Prose) -> re.Match[str] | None:
    found = re.compile(r"\b\w+\s*$").search(words.text.text, max(len(words.text) - 40, 0))
    return (
        found if found and quantity_in(words.text.text[-40:].rpartition(",")[2]) and len(found[0].strip()) > 2 else None
    )
