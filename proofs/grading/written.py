"""Written solutions: each question's final answer, and the steps that lead to it. A copy is read as one document."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from proofs.checking.answers import judge
from proofs.checking.answers.carried import follows
from proofs.checking.answers.conclusions import Conclusion, conclude
from proofs.checking.answers.subjects import Rank, subjects_of
from proofs.checking.claims import guarded
from proofs.checking.document import check_loaded
from proofs.checking.steps import Step
from proofs.checking.verdict import Cause, Status, Verdict, unchecked
from proofs.documents import roles
from proofs.documents.narrative import Event, narrate, narrate_givens
from proofs.documents.outline import ITEM, PARAGRAPH, Boundary, Part
from proofs.documents.replies import Reply, reply_in
from proofs.documents.sources import Document, Math, Notice, load_text
from proofs.files import decode
from proofs.grading.archive import SOLUTIONS
from proofs.grading.finding import Finding, Remark, undecided
from proofs.grading.key import Key, Question
from proofs.grading.sections import Section, sections_of
from proofs.language import InputError, Text

MAX_FORMULAS = 300  # in one answer
_FEWEST_HEADED = 3  # questions, before a missing heading is taken for a blank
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
_PARTLY_READ = Text("A part of the solution could not be read.", "Une partie de la solution n'a pas pu être lue.")


def examine_essays(key: Key, texts: Mapping[str, str]) -> dict[str, Finding]:
    """The answers that one student typed in the cells of a table, by question."""
    loaded = {id: guarded(partial(_document, "", text.encode(errors="replace"), {})) for id, text in texts.items()}
    sections = {id: Section.whole(each) for id, each in loaded.items() if isinstance(each, Document)}
    found = {id: Finding("", each) for id, each in loaded.items() if isinstance(each, Verdict)} | _examine(
        key, [], sections, is_files=False
    )
    return {id: replace(finding, answer=texts[id]) for id, finding in found.items()}


def examine_files(key: Key, files: Mapping[str, bytes], more: bool) -> dict[str, Finding]:
    """`more` says that the student also gave files that were not read."""
    names = [name for name in files if name.lower().endswith(SOLUTIONS)]
    loaded = [guarded(partial(_document, name, files[name], files)) for name in names]
    documents = [each for each in loaded if isinstance(each, Document)]
    faults = [each.why for each in loaded if isinstance(each, Verdict)]
    faults += [_PARTLY_READ for each in documents for block in each.blocks if isinstance(block, Notice)]
    missing = undecided(Cause.UNREAD, _BY_HAND if more else faults[0] if faults else _NOT_FOUND)
    found = _examine(key, *sections_of(documents, key.questions))
    kept = {id: each for id, each in found.items() if each.verdict or not (more or faults)}
    return {each.id: kept.get(each.id, missing) for each in key.questions}


def _document(name: str, data: bytes, files: Mapping[str, bytes]) -> Document | Verdict:
    try:
        return load_text(decode(data, name), name, files=files, is_copy=True)
    except InputError as error:  # its message holds the file's name, which may be the student's
        nameless = (said.replace(name, f"*{PurePosixPath(name).suffix}") if name else said for said in error.text)
        return unchecked(Cause.UNREAD, Text(*nameless))


def _examine(
    key: Key, openings: Sequence[Section], sections: Mapping[str, Section], is_files: bool = True
) -> dict[str, Finding]:
    def told(section: Section | None) -> list[Event]:
        fits = section is not None and sum(isinstance(each, Math) for each in section.blocks) <= MAX_FORMULAS
        return narrate(section.blocks) if section and fits else []

    def read() -> tuple[list[Event], dict[str, list[Event]], list[Reply]]:
        opening = [event for each in openings for event in told(each)]
        parts = {each.id: told(sections.get(each.id)) for each in key.questions}
        return opening, parts, [reply_in(each) for each in (opening, *parts.values())]

    if isinstance(whole := guarded(read), Verdict):
        return {id: Finding("", whole, work=section.paragraphs()) for id, section in sections.items()}
    opening, parts, replies = whole
    documents = [each.document for each in sections.values()]
    steps = guarded(lambda: _steps(key, documents[0], opening, parts)) if sections else []
    found = {}
    for place, question in enumerate(key.questions):
        if (section := sections.get(question.id)) is None:
            is_whole = len(sections) >= max(len(parts) / 2, _FEWEST_HEADED) and all(
                each.is_all_read for each in (*openings, *sections.values())
            )
            if finding := _elsewhere(key, place, replies, is_whole) if is_files else None:
                found[question.id] = finding
            continue
        if section.is_blank(question):
            found[question.id] = Finding(work=section.paragraphs())
        elif isinstance(steps, Verdict) and steps.cause == Cause.INTERNAL:
            found[question.id] = Finding("", steps, work=section.paragraphs())
        elif not parts[question.id]:
            found[question.id] = Finding("", unchecked(Cause.UNREAD, _TOO_LONG), work=section.paragraphs())
        else:
            own = [] if isinstance(steps, Verdict) else [each for each in steps if section.holds(each.region)]
            remarks = tuple(_remarks(own))
            finding = _finding(key, place, replies, any(isinstance(each, Notice) for each in section.blocks))
            cites = frozenset(section.cited(key.questions))
            found[question.id] = replace(finding, steps=remarks, work=section.paragraphs(), cites=cites)
    return found


def _elsewhere(key: Key, place: int, replies: Sequence[Reply], is_whole: bool) -> Finding | None:
    """An answer with no heading may end the part before, and counts if it is named and right.

    It is a blank if the copy `is_whole`, the part before ends on its own result, and no part speaks of this one.
    """
    subjects, host = subjects_of(key.sheet), max((at for at in range(place + 1) if replies[at].sentences), default=0)

    def concluded(at: int, question: int) -> Conclusion | None:
        subject, moved = subjects[question], [*replies[: question + 1], replies[at], *replies[question + 2 :]]
        if subject is None or key.questions[question].kind == "proof":
            return None
        return (
            found if isinstance(found := guarded(partial(conclude, moved, question + 1, subject)), Conclusion) else None
        )

    found = concluded(host, place)
    if found and found.rank >= Rank.IMPLIED and (judged := found.judgement).verdict.status.passed:
        return Finding(found.answer, judged.verdict, judged.latex, judged.fingerprint, work=(f"${found.answer}$",))
    if not is_whole or not host or not (own := concluded(host, host - 1)) or not own.is_last:
        return None
    if own.answer and own.rank < Rank.IMPLIED:
        return None
    everywhere = (concluded(at, place) for at in range(len(replies)))
    return Finding() if all(each and each.rank < Rank.IMPLIED for each in everywhere) else None


def _finding(key: Key, place: int, replies: Sequence[Reply], is_partly_read: bool) -> Finding:
    question = key.questions[place]
    if question.kind == "proof":
        return undecided(Cause.UNDECIDED, _PROOF)
    if (subject := subjects_of(key.sheet)[place]) is None:
        return Finding("", judge("?", question.expected).verdict)  # which says what is wrong with the key
    concluded: Conclusion | Verdict = guarded(partial(conclude, replies, place + 1, subject))
    if isinstance(concluded, Verdict):
        return Finding("", concluded)
    judged = concluded.judgement
    if judged.verdict.status.flagged and is_partly_read:
        return undecided(Cause.UNREAD, _PARTLY_READ, concluded.answer)
    fingerprint = None if judged.foreign else judged.fingerprint
    return Finding(concluded.answer, judged.verdict, judged.latex, fingerprint)


def _steps(key: Key, document: Document, opening: list[Event], parts: Mapping[str, list[Event]]) -> Sequence[Step]:
    """The key's questions take the place of the student's own numbering, each with its givens."""
    common = [each for each in key.questions[0].given if all(each in other.given for other in key.questions)]

    def within(question: Question, events: list[Event]) -> Iterator[Event]:
        place = roles.Question("", question.id)
        yield Boundary(Part.QUESTION, ITEM, ITEM, place)
        yield from narrate_givens([each for each in question.given if each not in common])
        for event in events:
            yield Boundary(Part.TEXT, max(event.ends, PARAGRAPH), ITEM, place) if isinstance(event, Boundary) else event

    events = [*opening, *(event for each in key.questions if parts[each.id] for event in within(each, parts[each.id]))]
    return check_loaded(replace(document, blocks=()), given=common, events=events, brief=True, jobs=1).steps


def _remarks(steps: Sequence[Step]) -> Iterator[Remark]:
    slips: list[Step] = []
    for step in steps:
        carried = step.status in _IN_DOUBT and any(follows(step, slip) for slip in slips[-3:])
        slips += [step] * step.status.flagged
        here, verdict = step.region, replace(step.verdict, problem=None)
        yield Remark(here.source.name, here.line, here.place.cell, step.claim.text, verdict, carried)
