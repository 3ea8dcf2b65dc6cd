"""Written solutions: each question's final answer, and the steps that lead to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from proofs.checking.answers import Judgement
from proofs.checking.answers.conclusions import conclude, follows
from proofs.checking.claims import guarded
from proofs.checking.document import check_loaded
from proofs.checking.steps import Step
from proofs.checking.verdict import Cause, Status, Verdict, unchecked
from proofs.documents.sources import Block, Break, Document, Heading, Item, Math, Notice, Prose, load_text
from proofs.files import decode
from proofs.grading.archive import SOLUTIONS
from proofs.grading.finding import Finding, Remark, undecided
from proofs.grading.key import Key, Question
from proofs.grading.sections import named_by, split
from proofs.grading.submission import formulas_in
from proofs.language import InputError, Text

MAX_FORMULAS = 300  # in one answer
_LONGEST_SHOWN = 20_000
_JOINED_BEFORE = re.compile(r"(\b(or|ou|ou bien|not|pas|minus|moins|times|fois)|[-+*/−])\s*$")
_JOINED_AFTER = re.compile(r"\s*([+*/^]|(or|ou|plus|minus|moins|times|fois|divided|divisé)\b)")
_IN_DOUBT = (Status.REFUTED, Status.ILL_FORMED, Status.UNCHECKED)

_PROOF = Text("A proof is marked by the grader.", "Une démonstration est notée par le correcteur.")
_BY_HAND = Text(
    "The answer may be in a file to mark by hand.", "La réponse est peut-être dans un fichier à corriger à la main."
)
_NOT_FOUND = Text(
    "No part of the solution is headed by this question.",
    "Aucune partie de la copie ne porte le titre de cette question.",
)
_TOO_LONG = Text("The solution is too long to check.", "La solution est trop longue pour être vérifiée.")
_ENTANGLED = Text(
    "The words beside the final answer may change it.",
    "Les mots qui entourent la réponse finale la modifient peut-être.",
)
_PARTLY_READ = Text("A part of the solution could not be read.", "Une partie de la solution n'a pas pu être lue.")


@dataclass(frozen=True)
class _Section:
    """The blocks of one question. `opening` holds those before the first question, whose definitions count."""

    document: Document
    opening: tuple[Block, ...]
    blocks: tuple[Block, ...]


def examine_essay(question: Question, text: str) -> Finding:
    lines = (f"$${line}$$" if re.search(r"[=<>≤≥]", line) else line for line in text.splitlines())
    marked = text if formulas_in(text) else "\n\n".join(lines)  # typed line by line, with no dollars
    document = guarded(partial(_document, "", marked.encode(errors="replace"), {}))
    if isinstance(document, Verdict):
        return Finding(text, document)
    return replace(_examine(question, _Section(document, (), document.blocks)), answer=text)


def examine_files(key: Key, files: Mapping[str, bytes], more: bool) -> dict[str, Finding]:
    """`more` says that the student also gave files that were not read."""
    names = [name for name in files if name.lower().endswith(SOLUTIONS)]
    loaded = [guarded(partial(_document, name, files[name], files)) for name in names]
    documents = [each for each in loaded if isinstance(each, Document)]
    sections: dict[str, _Section] = {}
    for document in _outermost(documents):
        for id, section in _sections(document, key.questions).items():
            sections[id] = replace(section, blocks=sections[id].blocks + section.blocks) if id in sections else section
    faults = [each.why for each in loaded if isinstance(each, Verdict)]
    faults += [_PARTLY_READ for each in documents for block in each.blocks if isinstance(block, Notice)]
    missing = undecided(Cause.UNREAD, _BY_HAND if more else faults[0] if faults else _NOT_FOUND)
    return {each.id: _examine(each, sections[each.id]) if each.id in sections else missing for each in key.questions}


def _document(name: str, data: bytes, files: Mapping[str, bytes]) -> Document | Verdict:
    try:
        return load_text(decode(data, name), name, files=files)
    except InputError as error:  # its message holds the file's name, which may be the student's
        nameless = (said.replace(name, f"*{PurePosixPath(name).suffix}") if name else said for said in error.text)
        return unchecked(Cause.UNREAD, Text(*nameless))


def _outermost(documents: Sequence[Document]) -> list[Document]:
    """Those that no other one includes."""
    parts = {(each.source.name, block.region.source.name) for each in documents for block in each.blocks}
    included = {inner for outer, inner in parts if inner != outer and (inner, outer) not in parts}
    return [each for each in documents if each.source.name not in included]


def _sections(document: Document, questions: Sequence[Question]) -> dict[str, _Section]:
    """A file that is named after a question answers it alone, and so does any file where there is only one."""
    found = split(document.blocks, questions)
    opening = tuple(found.pop(None))
    whole = named_by(PurePosixPath(document.source.name).stem, questions)
    if whole is None and len(questions) == 1 and not found:
        whole = questions[0]
    if whole:
        return {whole.id: _Section(document, (), document.blocks)}
    return {id: _Section(document, opening, tuple(blocks)) for id, blocks in found.items() if id}


def _examine(question: Question, section: _Section) -> Finding:
    formulas, work = _formulas(section.blocks), tuple(_paragraphs(section.blocks))
    if len(formulas) + len(_formulas(section.opening)) > MAX_FORMULAS:
        return Finding("", unchecked(Cause.UNREAD, _TOO_LONG), work=work)
    steps = guarded(lambda: tuple(_remarks(question, section)))
    if isinstance(steps, Verdict):
        return Finding("", steps, work=work)
    if question.kind == "proof":
        return Finding("", unchecked(Cause.UNDECIDED, _PROOF), steps=steps, work=work)
    concluded = guarded(lambda: conclude(_formulas(section.opening), formulas, question.expected))
    answer, judged = ("", Judgement(concluded)) if isinstance(concluded, Verdict) else concluded
    if judged.verdict.status.flagged and any(isinstance(block, Notice) for block in section.blocks):
        judged = Judgement(unchecked(Cause.UNREAD, _PARTLY_READ))
    elif judged.verdict.status != Status.UNCHECKED and _is_entangled(section.blocks, answer):
        judged = Judgement(unchecked(Cause.CONTEXT, _ENTANGLED))
    return Finding(answer, judged.verdict, judged.latex, judged.fingerprint, steps, work)


def _is_entangled(blocks: Sequence[Block], answer: str) -> bool:
    """Whether the words beside the answer offer an alternative to it, or go on with its arithmetic."""
    last = answer.rpartition("=")[2].strip()
    words = ["", *(block.text.text if isinstance(block, Prose) else "" for block in blocks), ""]
    return any(
        _JOINED_BEFORE.search(words[place][-20:]) or _JOINED_AFTER.match(words[place + 2])
        for place, block in enumerate(blocks)
        if isinstance(block, Math) and last in block.text.text
    )


def _formulas(blocks: Sequence[Block]) -> list[Math]:
    return [block for block in blocks if isinstance(block, Math)]


def _remarks(question: Question, section: _Section) -> Iterator[Remark]:
    document = replace(section.document, blocks=section.opening + section.blocks)
    regions = [formula.region for formula in _formulas(section.blocks)]
    slips: list[Step] = []
    for step in check_loaded(document, given=question.given, jobs=1).steps:
        here = step.region
        if any(here.source is each.source and here.start < each.end and each.start < here.end for each in regions):
            carried = step.status in _IN_DOUBT and any(follows(step, slip) for slip in slips[-3:])
            slips += [step] * step.status.flagged
            verdict = replace(step.verdict, problem=None)
            yield Remark(here.source.name, here.line, here.place.cell, step.claim.text, verdict, carried)


def _paragraphs(blocks: Sequence[Block]) -> Iterator[str]:
    """The text as the grader reads it, with its formulas between dollars."""
    text = ""
    for block in blocks:
        match block:
            case Prose():
                text += block.text.text.replace("$", "＄")
            case Math(display=True):
                rows = r"\\" in block.text.text and block.environment
                text += (
                    "\0$" + (rf"\begin{{aligned}}{block.text.text}\end{{aligned}}" if rows else block.text.text) + "$\0"
                )
            case Math():
                text += f"${block.text.text}$"
            case Break() | Item() | Heading():
                text += "\0"
        if len(text) > _LONGEST_SHOWN:
            text = text[:_LONGEST_SHOWN] + "…"
            break
    return filter(None, map(str.strip, text.split("\0")))
