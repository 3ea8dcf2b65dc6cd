"""The statement of each question of a correction, apart from its solution, and the things that it asks for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from proofs.documents.chains import Chain
from proofs.documents.cues import words
from proofs.documents.descriptions import FORMULA
from proofs.documents.narrative import Event, Remark, narrate
from proofs.documents.outline import Boundary, Part, caption
from proofs.documents.roles import Question
from proofs.documents.sources import Document, Heading, Prose

LONGEST_OPENING = 4  # sentences that may set the scene before a request, where nothing marks the solution

_SHOW = (
    r"(?:d[ée])?montre[rz]|prouve[rz]|v[ée]rifie[rz]|justifie[rz]|[ée]tabli(?:r|ssez)|show|prove|verify|justify"
    r"|(?:d[ée]dui(?:re|sez)|conclu(?:re|ez)|deduce|conclude|check)(?= (?:que?|that)\b)"
)
_GIVE = (
    r"(?:calcul|donn|d[ée]termin|exprim|(?:re)?trouv|explicit|pr[ée]cis|form|estim|[ée]valu|major|minor|encadr|effectu"
    r"|simplifi|d[ée]riv|maximis|minimis|propos|situ|class)e[rz]|(?:r[ée])?[ée]cri(?:re|vez)|d[ée]dui(?:re|sez)"
    r"|r[ée]so(?:udre|lvez)|fai(?:re|tes)|(?:mettre|mettez) à jour|compute|calculate|give|deduce|derive|find|express"
    r"|determine|evaluate|estimate|solve|simplify|state|bound|classify|m(?:ax|in)imi[sz]e|differentiate|perform"
    r"|carry out|do(?= (?:one|two|an?|the)\b)|write(?! ⟦\d+⟧ (?:for|and)\b| ⟦\d+⟧ ?[.,])"
)
# An order opens its clause: "il suffit de calculer" and "we find" give none.
_ORDER = re.compile(
    r"(?:^|[,;:.] |\b(?:et|puis|and|then|now|hence) )(?:(?:en|l[ae]|les|y) |l')?"
    rf"(?:(?P<show>{_SHOW})|(?P<give>{_GIVE}))(?![\w-])"
    r"|que l'on (?P<later>(?:calcul|d[ée]termin|exprim|pr[ée]cis|donn)era)"
)
_NEXT_THING = re.compile(r",|;|\b(?:et|puis|and|then|ainsi que)\b")
_MEANS = words(
    r"en fonction d\w*", r"[àa] l'aide d\w*", r"[àa] partir d\w*", "in terms of", "as a function of", "using", "from",
    "lorsque", "quand", "when", "where", "où", "avec", "with", "pour", "selon", "along", "by", "par", "si", "if",
)  # fmt: skip
_OF = re.compile(r"\b(?:de|du|of|en|in|at|minimi[sz]es?|maximi[sz]es?)\s*$")
_VALUE_OF = re.compile(r"\b(?:valeur|value|expression|formule|formula) \w+\s*$")
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class Request:
    """One thing that is asked for. It may go by one of `names`, and be that of one of `objects`."""

    words: str
    names: tuple[str, ...] = ()
    objects: tuple[str, ...] = ()
    to_show: bool = False
    claims: tuple[Chain, ...] = ()  # what there is to show


@dataclass
class Wording:
    statement: list[Event] = field(default_factory=list)
    solution: list[Event] = field(default_factory=list)
    title: str = ""

    @property
    def requests(self) -> list[Request]:
        return [request for each in self.statement if isinstance(each, Remark) for request in _requests(each)]


def wordings_of(correction: Document, sheets: Sequence[Document]) -> dict[Question, Wording]:
    """In the order in which the questions are first met. What opens an exercise is all statement."""
    found: dict[Question, Wording] = {}
    for document in (*sheets, correction):
        visits = _visits(narrate(document.blocks))
        last = {question: at for at, (question, _) in enumerate(visits)}
        divided = {question.exercise for question in last if question.number}
        for at, (question, events) in enumerate(visits):
            wording = found.setdefault(question, Wording())
            is_opening = not question.number and (
                question.exercise in divided or (not question.exercise and last.keys() != {question})
            )
            is_repeated = at < last[question] and not wording.statement and _asks(events)
            is_statement = document is not correction or is_opening or is_repeated
            end = len(events) if is_statement else _end_of_statement(events, bool(wording.requests))
            wording.statement += events[:end]
            wording.solution += events[end:]
            if not is_opening and not wording.title:
                wording.title = _title(
                    list(takewhile(lambda each: not _opens_a_solution(each), events[:end])), document
                )
    return found


def _visits(events: Sequence[Event]) -> list[tuple[Question, list[Event]]]:
    """A sheet may go through its questions twice: to ask them, then to answer them."""
    visits: list[tuple[Question, list[Event]]] = [(Question(), [])]
    for event in events:
        question = visits[-1][0]
        if isinstance(event, Boundary) and event.part != Part.TEXT:
            question = event.question
        elif isinstance(event, Remark) and not question.number:
            # The outline misses a number that comes straight after a displayed formula.
            label = caption(event.words)
            if label and label.kind == Part.QUESTION and _asks([event]):
                question = Question(question.exercise, label.number)
        if question != visits[-1][0]:
            visits.append((question, []))
        visits[-1][1].append(event)
    return [visit for visit in visits if visit[1]]


def _asks(events: Sequence[Event]) -> bool:
    return any(isinstance(each, Remark) and any(_requests(each)) for each in events)


def _opens_a_solution(event: Event) -> bool:
    return isinstance(event, Boundary) and event.part in (Part.SOLUTION, Part.PROOF)


def _end_of_statement(events: Sequence[Event], is_known: bool) -> int:
    for at, event in enumerate(events):
        if _opens_a_solution(event):
            return at
    if is_known:
        return 0
    starts = [at for at, each in enumerate(events) if isinstance(each, Remark)]
    asking = [_asks([events[at]]) for at in starts]
    if not any(asking[:LONGEST_OPENING]):
        return 0
    return next(
        (at for at, asks in list(zip(starts, asking, strict=True))[asking.index(True) :] if not asks), len(events)
    )


def _unnumbered(said: str) -> str:
    label = caption(said[:1].upper() + said[1:]) or caption(said)
    return said[label.rest_offset :].strip() if label and label.kind == Part.QUESTION else said


def _requests(sentence: Remark) -> Iterator[Request]:
    said = _unnumbered(sentence.words)
    orders = list(_ORDER.finditer(said))
    if not orders and said.endswith("?"):
        yield from _things(said, sentence)
    for order, end in zip(orders, [*(each.start() for each in orders[1:]), len(said)], strict=False):
        clause = said[order.start(order.lastgroup or 0) : end]
        if order["show"]:
            chains = [sentence.formulas[int(at)].chain for at in FORMULA.findall(clause)]
            names = tuple(each.text.text.strip() for each in chains if not each.relations)
            yield Request(clause, names, to_show=True, claims=tuple(each for each in chains if each.relations))
        elif order["later"]:  # "pour un α que l'on exprimera"
            before = FORMULA.findall(said[: order.start()])[-1:]
            yield Request(clause, tuple(sentence.formulas[int(at)].chain.sides[0].text.strip() for at in before))
        else:
            yield from _things(clause, sentence)


def _things(clause: str, sentence: Remark) -> Iterator[Request]:
    in_means = False
    for part in _NEXT_THING.split(clause):
        if in_means and not _WORD.search(part):
            continue  # "in terms of a, b and c"
        thing, *means = _MEANS.split(part, 1)
        in_means = bool(means)
        names: list[str] = []
        objects: list[str] = []
        for found in FORMULA.finditer(thing):
            before = thing[: found.start()]
            is_object = _OF.search(before) and not _VALUE_OF.search(before)
            (objects if is_object else names).append(sentence.formulas[int(found[1])].chain.sides[0].text.strip())
        if thing.strip():
            yield Request(thing.strip(), tuple(names), tuple(objects))


def _title(events: Sequence[Event], document: Document) -> str:
    prose = (
        each.title if isinstance(each, Heading) else each.text.text
        for each in document.blocks
        if isinstance(each, Heading | Prose)
    )
    written = f" {' '.join(_WORD.findall(' '.join(prose)))} "
    return " ".join(filter(None, (_as_written(each, written) for each in events if isinstance(each, Remark))))


def _as_written(sentence: Remark, written: str) -> str:
    """A narrated sentence has lost its capitals, which the document's words still have."""
    said = _unnumbered(sentence.words)
    if found := re.search(re.escape(f" {' '.join(_WORD.findall(said))} "), written, re.IGNORECASE):
        originals = iter(found[0].split())
        said = _WORD.sub(lambda word: next(originals, word[0]), said)
    said = re.sub(r"⟧ (?=[.)])", "⟧", said[:1].upper() + said[1:])
    return FORMULA.sub(lambda at: f"${' '.join(sentence.formulas[int(at[1])].chain.text.text.split())}$", said)
