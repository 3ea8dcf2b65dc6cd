"""A document's blocks as a sequence of statements, each with what the words around it say that it is for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeAlias

from proofs.documents import cues
from proofs.documents.chains import Arrow, Chain, Piece, Relation, cut
from proofs.documents.cues import Mood
from proofs.documents.descriptions import FORMULA, Describer, Description
from proofs.documents.heads import is_marked, is_number, is_space, names, size, stems
from proofs.documents.outline import BLOCK, PARAGRAPH, SENTENCE, SLIDE, Boundary, Outline, Part, caption, environment
from proofs.documents.sources.blocks import Begin, Block, Break, Directive, End, Heading, Item, Math, Prose
from proofs.documents.sources.places import Region, Source, Traced

LONGEST_SENTENCE = 60  # formulas; a longer run of them is read in several parts
SMALLEST_ROOTED = 4  # letters and numbers; a shorter expression that is said to vanish is only a name

_LETTER = r"(?:\\[a-zA-Z]+(?:\{[^{}]*\})*|[α-ωΑ-Ω]|(?<![\w'])[a-zA-Z](?=[_^]))"
_BARE_SYMBOL = re.compile(rf"(?<!\w){_LETTER}(?:[_^](?:\{{[^{{}}]*\}}|\\[a-zA-Z]+|[^\s,.]))*(?!\w)")
_STOP = re.compile(r"[.?!](?:\)(?=\s+[A-ZÀ-Ý]|\s*$)|(?=\s|$))")
_CAPITALISED = re.compile(r"\s*\(?(?:[A-ZÀ-Ý][a-zà-ÿ']|À )")
_EVERY = re.compile(r"(?:for (?:all|every|each|any)|pour (?:tou[ts]|chaque)|quel que soit)(?: \w+)? ⟦(\d+)⟧")
_INDICES = ("i", "j", "k", "l")
_REFERENCE = re.compile(r"\(ref:([^()]+)\)")
_VARIABLE = re.compile(r"[^()=]+\((\\?[a-zA-Z]+)\)")
_INTERVAL = re.compile(r"\s*(?:\\left\s*)?[\[\](]|\s*\\mathbb\s*\{?R\}?\s*[_^]\{?[-+*]")
_LABEL = re.compile(r"\s*\((?P<label>[a-h]|[iv]{1,4})\)(?=\s+[A-ZÀ-Ý])")
_SIGN = re.compile(r"⟧ \s*([=<>])\s*$")  # typed between two formulas
_FUNCTION = re.compile(r"[FJfgh]")
_SUM_OF_FUNCTIONS = re.compile(r"\s*([FJfh])\s*:?=\s*(?!\1)[fg]\s*\+\s*(?:\\lambda\s*)?(?!\1)[gh]\s*")
_LISTS = ("enumerate", "itemize")
_BULLET = re.compile(r"\s*[—–•-]\s")
_INTRODUCING = (Mood.LET, Mood.SUPPOSE, Mood.WHERE)


@dataclass(frozen=True)
class Statement:
    chain: Chain
    mood: Mood = Mood.PLAIN
    arrow: str = ""  # the one that leads to it from the statement before
    follows: bool = False  # no words stand between it and the statement before
    origin: Chain | None = None  # the earlier chain that it goes on with
    after: bool = False  # a condition that was written after its claim, and ends with the sentence
    spoken: bool = False  # put together from words
    words: str = ""  # those of its sentence, and of the sentences without formulas before it
    warned: bool = False  # the text near it speaks of something false
    directive: str = ""
    every: tuple[str, ...] = ()  # its indices that the sentence says "for all" of
    lead: str = ""  # the words since its sentence began, or since the statement before
    boxed: bool = False
    aside: bool = False  # a condition in the middle of a sentence, which ends with it
    reason: bool = False  # for the statement before it, as after "because"
    granted: bool = False  # by a comment, or by the user
    labels: tuple[str, ...] = ()  # by which the text may refer to it
    cites: frozenset[str] = frozenset()  # the labels that its words refer to

    @property
    def concluded(self) -> bool:
        return self.mood in (Mood.THEN, Mood.SOLVE) or bool(self.arrow) or self.boxed

    @property
    def restricted(self) -> bool:
        """Whether the words before it keep it to some cases that no formula describes."""
        return bool(cues.RESTRICTING.search(self.lead))

    @property
    def deferred(self) -> bool:
        """Whether its sentence leaves its proof for later."""
        return bool(cues.DEFERRING.search(self.words))


@dataclass
class Formula:
    """One chain or expression of a sentence."""

    chain: Chain
    origin: Chain | None = None
    arrow: str = ""
    directive: str = ""
    display: bool = False
    boxed: bool = False
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Remark:
    """The words of one sentence, and the expressions that it speaks of without stating anything."""

    words: str
    mentions: tuple[str, ...] = ()
    obscure: frozenset[str] = frozenset()  # the letters that it describes in words that were not understood
    unread: bool = False  # whether it supposes something in words alone
    formulas: Sequence[Formula] = field(default=(), compare=False)  # what the ⟦n⟧ of its words stand for


Event: TypeAlias = Boundary | Statement | Remark


@dataclass
class _Sentence:
    text: str = ""
    formulas: list[Formula] = field(default_factory=list)

    @property
    def words(self) -> str:
        return " ".join(self.text.lower().replace("’", "'").split()).replace(" ,", ",")


def narrate(blocks: Sequence[Block]) -> list[Event]:
    narrator = _Narrator()
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        narrator.take(block, following)
    narrator.end_sentence()
    return _with_warnings(narrator.events)


def narrate_givens(given: Sequence[str]) -> list[Statement]:
    """Formulas that the user gives beside a document."""
    return [each for text in given if text.strip() for each in _assumed(Source("", text).traced())]


def _assumed(text: Traced) -> list[Statement]:
    pieces = cut(text)
    chains = [piece for piece in pieces if isinstance(piece, Chain)]
    plain = all(chain.relations for chain in chains) and all(piece == ", " for piece in pieces if piece not in chains)
    return [
        Statement(chain, Mood.SUPPOSE, spoken=True, granted=True) for chain in (chains if plain else [Chain((text,))])
    ]


class _Narrator:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.outline = Outline()
        self.sentence = _Sentence()
        self.describer = Describer()
        self.main: Formula | None = None  # the chain that a formula starting with a relation goes on with
        self.arrow = self.directive = self.preamble = ""
        self.written: set[str] = set()  # the names in earlier sentences
        self.fresh = True  # at the start of a paragraph
        self.lists = 0  # those that are open
        self.captioned = False  # whether the question in hand has a heading of its own, and is no item of a list
        self.listing = False  # in a list that spells out "where" or "assume"

    def take(self, block: Block, following: Block | None) -> None:
        if isinstance(block, Begin | End) and block.name in _LISTS:
            self.lists += 1 if isinstance(block, Begin) else -1
        match block:
            case Prose(text):
                self.prose(text)
            case Math():
                self.formula(block)
            case Directive("assume", text):
                self.end_sentence()
                self.events += _assumed(text)
            case Directive(kind):
                self.directive = kind
            case Break():
                if not self.goes_on(following):
                    self.start(self.outline.text())
            case Item(number, label, depth):
                self.item(number, label, depth)
            case Heading(level, title, _, content):
                self.start(self.outline.heading(level, title))
                self.title(title, content)
            case Begin("frame"):
                self.start(self.outline.heading(SLIDE, ""))
            case Begin(name, title) if part := environment(title) or environment(name):
                self.start(self.outline.opening(part))
            case End(name) if part := environment(name):
                self.start(self.outline.closing(part))
            case End() if self.listing:
                self.start(self.outline.text())
            case End("enumerate") if self.lists == 0 and not self.captioned:
                self.outline.close_list()

    def title(self, title: str, content: Sequence[Block]) -> None:
        """A heading may hold the whole text of a question."""
        if not content:
            self.events.append(Remark(title.lower().replace("⟦", "[")))
        for block in content:
            self.fresh = False
            self.take(block, None)
        self.end_sentence()
        self.fresh = True

    def goes_on(self, following: Block | None) -> bool:
        """Whether a sentence runs across a blank line, as it does into and out of a displayed formula."""
        if not self.sentence.text.strip():
            return isinstance(following, Math) and following.display
        if isinstance(following, Prose):
            return following.text.text.lstrip(" \n,")[:1].islower() and not caption(following.text.text)
        if isinstance(following, Math):
            return following.display
        return isinstance(following, Break | Directive | Begin | Item)

    def start(self, boundary: Boundary) -> None:
        self.end_sentence()
        self.events.append(boundary)
        self.fresh, self.listing = True, False
        if boundary.ends < PARAGRAPH and not self.lists:
            self.captioned = boundary.part == Part.QUESTION
        if boundary.ends < PARAGRAPH:
            self.preamble = ""
        if boundary.part in (Part.EXERCISE, Part.SECTION):
            self.describer = Describer()

    def item(self, number: int | None, label: str, depth: int) -> None:
        lead = FORMULA.split(self.sentence.words)[-1].rstrip(" :")
        if self.listing or (lead and cues.mood_of(lead) in _INTRODUCING and number is None):
            self.sentence.text += " , " if self.listing else " "
            self.listing = True
        elif found := caption(label):
            self.start(self.outline.opening(found.kind, found.number))
        elif number is not None:
            self.start(self.outline.item(str(number), depth))
        else:
            self.start(self.outline.text())

    def prose(self, text: Traced) -> None:
        if self.fresh and (found := caption(text.text)):
            self.start(self.outline.opening(found.kind, found.number))
            text = text[found.rest_offset :]
        elif self.fresh and (bullet := _BULLET.match(text.text)):
            text = text[bullet.end() :]
        self.fresh = self.fresh and not text.text.strip()
        at = 0
        for symbol in _BARE_SYMBOL.finditer(text.text):
            self.say(text.text[at : symbol.start()])
            self.add(Formula(Chain((text[symbol.start() : symbol.end()],))))
            at = symbol.end()
        self.say(text.text[at:])

    def say(self, words: str) -> None:
        at = 0
        words = words.replace("⟦", "[").replace("⟧", "]")
        if re.search(r"\w\w", words):
            self.arrow = ""
        # Slides often leave out the full stop after a formula.
        if self.sentence.text.rstrip().endswith("⟧") and _CAPITALISED.match(words) and not self.listing:
            self.end_sentence()
        for stop in _STOP.finditer(words):
            if not cues.ABBREVIATION.search(words[max(at, stop.start() - 12) : stop.start()]):
                self.sentence.text += words[at : stop.end()]
                at = stop.end()
                if not self.listing:
                    self.end_sentence()
                    at = self.question(words, at)
        self.sentence.text += words[at:]

    def question(self, words: str, at: int) -> int:
        """Questions may run on in one paragraph. The place after the label, if the next sentence has one."""
        found = _LABEL.match(words, at)
        if found is None or not self.outline.is_next(found["label"]):
            return at
        self.start(self.outline.opening(Part.QUESTION, found["label"]))
        self.fresh = False
        return found.end()

    def formula(self, math: Math) -> None:
        self.fresh = False
        pieces: list[Piece] = cut(math.text)
        for piece in pieces:
            match piece:
                case str():
                    self.say(piece)
                case Arrow(symbol):
                    self.arrow = symbol
                case Chain():
                    self.chain(piece, math)
        self.directive = ""

    def chain(self, chain: Chain, math: Math) -> None:
        display, place = math.display, chain.region
        boxed = any(_overlap(math.text.region(*span), place) for span in math.boxed)
        rows = ((math.text.region(at, at + 1), name.lower()) for at, name in math.marks)
        labels = tuple(name for end, name in rows if place.line <= end.line <= place.end_line)
        formula = Formula(chain, None, self.arrow, self.directive, display, boxed, labels)
        self.arrow = ""
        if (sign := _SIGN.search(self.sentence.text)) and chain.sides[0].text:
            last = self.sentence.formulas[-1]
            relations = (*last.chain.relations, Relation.plain(sign[1], place), *chain.relations)
            last.chain = Chain((*last.chain.sides, *chain.sides), relations)
            self.sentence.text, self.main = self.sentence.text[: sign.start() + 2], last
            return
        # In "when the p-value $< α$", the words are its left side.
        worded = not display and bool(re.search(r"\w\w[^⟧]*$", self.sentence.text[-80:]))
        worded = worded and any(each.symbol != "=" for each in chain.relations[:1])
        if not chain.sides[0].text and chain.relations and self.main and not worded:
            above = self.main
            formula.chain = Chain((above.chain.sides[-1], *chain.sides[1:]), chain.relations)
            formula.origin = above.origin or above.chain
        aside = self.sentence.formulas and cues.mood_of(FORMULA.split(self.sentence.words)[-1]) in (
            Mood.IF, Mood.WHERE, Mood.SINCE,
        )  # fmt: skip
        if (display or chain.relations) and not aside:
            self.main = formula
        self.add(formula)

    def add(self, formula: Formula) -> None:
        if len(self.sentence.formulas) >= LONGEST_SENTENCE:
            self.end_sentence()
        self.sentence.text += f" ⟦{len(self.sentence.formulas)}⟧ "
        self.sentence.formulas.append(formula)

    def end_sentence(self) -> None:
        sentence, self.sentence = self.sentence, _Sentence()
        words = sentence.words
        if not words:
            return
        mentions = tuple(each.chain.text.text for each in sentence.formulas if not each.chain.relations)
        chains = [each.chain for each in sentence.formulas]
        reading = self.describer.read(words, chains)
        statements = list(_statements(sentence, reading.descriptions, f"{self.preamble} {words}"[-2000:]))
        statements = _ordered(_with_closing_names(statements, self.written))
        self.written.update(*(names(each.text.text) for each in chains))
        self.preamble = "" if any(not each.spoken for each in statements) else words
        indices = [chains[int(found[1])].sides[0].text for found in _EVERY.finditer(words)]
        statements = [
            replace(
                each,
                every=tuple(name for name in indices if name in _INDICES and name in stems(each.chain.sides[0].text)),
            )
            for each in statements
        ]
        if words.startswith("(") and words.endswith(".)"):
            statements = [replace(each, aside=each.mood == Mood.IF) for each in statements]
        remark = Remark(words, mentions, frozenset(reading.obscure), reading.unread, sentence.formulas)
        self.events += [remark, *statements]
        if any(each.after or each.aside for each in statements):
            self.events.append(self.outline.text(SENTENCE))


def _overlap(first: Region, second: Region) -> bool:
    return first.source is second.source and first.start < second.end and second.start < first.end


def _statements(sentence: _Sentence, described: Sequence[Description], context: str) -> Iterator[Statement]:
    words, formulas = sentence.words, _with_maps(sentence.formulas)
    yield from (_spoken(each, context) for each in described if each.after < 0)
    mood: Mood | None = None
    since, conditional = 0, False
    inline = explaining = False  # of the statement before: whether it is in the text, and a reason for its own
    for found in FORMULA.finditer(words):
        formula, lead = formulas[int(found[1])], words[since : found.start()].lstrip()
        chain = formula.chain
        stated = bool(chain.relations) or bool(re.search(r"\\text\{\s*o[ru]\s*\}", chain.sides[0].text))
        own = cues.mood_of(lead, mood, formula.display)
        arrow = formula.arrow or ("⇔" if mood is not None and cues.EQUIVALENT.fullmatch(lead) else "")
        bare = lead.strip() in (",", ":", "")
        # In "A if x > 0, B if x < 0", B is no part of the first condition.
        rival = conditional and bool(cues.JOINING.fullmatch(lead) and cues.CASE_OF.match(words, found.end()))
        if arrow == "⇔" and mood is None and cues.CONDITION_IN_WORDS.search(lead):
            own, arrow = Mood.IF, ""
        elif arrow:
            own = Mood.THEN
        elif own == Mood.IF and cues.finds_a_zero(lead) and size(chain.sides[0].text) > 1:
            own = Mood.IFF
        elif mood in (Mood.IFF, Mood.IF) and cues.RESTATING.fullmatch(lead):
            own, arrow = Mood.THEN, "⇔"
        elif rival:
            own = Mood.PLAIN
        elif own == mood and mood in (Mood.IF, Mood.SINCE) and bare and not conditional and not explaining:
            own = own if _more_conditions(words[found.end() :]) and not formula.display else Mood.THEN
        elif own == mood and mood in (Mood.LET, Mood.WHERE) and bare and formula.display and inline:
            own = Mood.THEN  # as after "writing a = b,"
        if stated:
            follows = mood is not None and not lead.strip(", ") and not rival
            joined = bool(cues.JOINING.fullmatch(lead))
            closing = conditional if joined else mood is not None and not cues.COORDINATING.search(lead)
            closing = closing and not ("," in lead and not joined and cues.NEW_CLAUSE.match(words, found.end()))
            conditional = own == Mood.IF and closing and not cues.locates(lead)
            explaining = (explaining and joined) or (mood is not None and bool(cues.BECAUSE.fullmatch(lead)))
            yield from _on_interval(chain, lead, formulas, context)
            yield Statement(
                chain,
                own,
                arrow,
                follows,
                formula.origin,
                conditional,
                False,
                context,
                False,
                formula.directive,
                lead=lead,
                aside=own == Mood.IF and mood not in (None, Mood.IF) and bool(cues.COORDINATING.search(lead)),
                boxed=formula.boxed,
                reason=explaining and not re.search("[,:][^.;]*⟦", words[found.end() :]),
                labels=formula.labels,
                cites=frozenset(_REFERENCE.findall(context)).union(*(each.cites for each in chain.relations)),
            )
            mood, since, inline = own, found.end(), not formula.display
        elif size(chain.text.text) >= SMALLEST_ROOTED and cues.vanishes(lead, words[found.end() :]):
            yield _spoken(Description(0, f"{chain.text.text} = 0", chain, Mood.SOLVE), context)
        yield from (_spoken(each, context) for each in described if each.after == int(found[1]))


def _on_interval(chain: Chain, lead: str, formulas: Sequence[Formula], context: str) -> Iterator[Statement]:
    """ "On ]0, 1[, f′(t) = …" is about the t of that interval."""
    found, variable = cues.ON_INTERVAL.search(lead), _VARIABLE.fullmatch(chain.sides[0].text.strip())
    interval = formulas[int(found[1])].chain if found else None
    if interval and variable and _INTERVAL.match(interval.text.text):
        member = Description(0, rf"{variable[1]} \in {interval.text.text}", interval, Mood.IF)
        yield _spoken(member, context)


def _spoken(description: Description, context: str) -> Statement:
    text = Traced.standing_for(description.formula, description.source.region)
    parts = [each for each in cut(text) if isinstance(each, Chain)]
    chain = parts[0] if len(parts) == 1 and parts[0].relations and "\\forall" not in text.text else Chain((text,))
    chain = _with_maps([Formula(chain)])[0].chain
    return Statement(chain, description.mood, spoken=not description.claimed, words=context)


def _more_conditions(rest: str) -> bool:
    """Whether "if A, B" goes on to a conclusion, so that B is one more condition."""
    between = FORMULA.split(rest)[0]
    return bool(FORMULA.search(rest)) and (
        between.strip() == ":" or cues.mood_of(between, Mood.IF) in (Mood.IF, Mood.THEN)
    )


def _with_maps(formulas: list[Formula]) -> list[Formula]:
    r"""`f : x \mapsto e` and `f : A \to B, x \mapsto e`, each written as `f(x) := e`, and `F = f + g` at x."""
    found, name = [], None
    for formula in formulas:
        chain = formula.chain
        first = chain.relations[0].symbol if chain.relations else ""
        named = re.fullmatch(r"(.+?)\s*(?::|\\colon)\s*(.+)", chain.sides[0].text, re.DOTALL)
        if first == "↦" and (named or name):
            label, variable = named.groups() if named else (name, chain.sides[0].text)
            variable = variable if variable.startswith(("(", r"\left(")) else f"({variable})"
            head = Traced.standing_for(f"{label}{variable}", chain.sides[0].region())
            equals = Relation.plain(":=", chain.relations[0].text.region())
            formula = replace(formula, chain=Chain((head, *chain.sides[1:]), (equals, *chain.relations[1:])))
        elif first == "↦":
            formula = replace(formula, chain=Chain(chain.sides[1:], chain.relations[1:]))
        elif _SUM_OF_FUNCTIONS.fullmatch(chain.text.text):
            called = (Traced.standing_for(_FUNCTION.sub(r"\g<0>(x)", side.text), side.region()) for side in chain.sides)
            formula = replace(formula, chain=Chain(tuple(called), chain.relations))
        name = named[1] if named and first == "→" else None
        found.append(formula)
    return found


def _with_closing_names(statements: list[Statement], written: set[str]) -> list[Statement]:
    """In "m = w a + (1 − w) b, w = 1/n", the new letter is explained without a "where"."""
    found = statements[:1]
    for before, statement in pairwise(statements):
        sides = [side.text.strip() for side in statement.chain.sides]
        used = frozenset().union(*(names(side.text) for side in before.chain.sides[1:]))
        new = len(sides) == 2 and size(sides[0]) == 1 and sides[0] in used - written - names(sides[1])
        named = new and statement.follows and not statement.arrow and statement.chain.relations[0].symbol == "="
        explains = named and before.mood in (Mood.PLAIN, Mood.THEN) and not is_number(sides[1])
        found.append(replace(statement, mood=Mood.WHERE) if explains else statement)
    return found


def _ordered(statements: list[Statement]) -> list[Statement]:
    """What follows "where" or a closing "if" is moved in front of the claims that it is about."""
    ordered: list[Statement] = []
    claim: int | None = None
    for at, statement in enumerate(statements):
        concluded = any(each.mood == Mood.THEN and not each.spoken for each in statements[at + 1 : at + 2])
        declares = bool(statement.chain.relations) and is_space(statement.chain.sides[1].text)
        explains = statement.mood == Mood.WHERE or (statement.spoken and statement.mood not in (Mood.IF, Mood.THEN))
        explains = (explains or statement.reason) and not (claim is not None and _is_about(statement, ordered[claim]))
        if claim is not None and (explains or (statement.after and not concluded)):
            ordered.insert(claim, statement)
            claim += 1
        else:
            if statement.mood not in (Mood.IF, Mood.WHERE) and not (statement.spoken or statement.follows or declares):
                claim = len(ordered)
            ordered.append(replace(statement, after=False))
    return ordered


def _is_about(statement: Statement, claim: Statement) -> bool:
    """As in "the minimiser is x* = A⁻¹b, with f(x*) = …", where the second part needs the first."""
    subject, left = claim.chain.sides[0].text, statement.chain.sides[0].text
    valued = all(each.chain.relations and each.chain.relations[0].symbol == "=" for each in (statement, claim))
    return valued and size(subject) == 1 and is_marked(subject) and names(subject) < names(left)


def _with_warnings(events: list[Event]) -> list[Event]:
    """Mark the statements of a sentence that asks, that warns or that is next to a warning, or under such a heading."""
    remarks = [at for at, event in enumerate(events) if isinstance(event, Remark)]
    warns = [bool(cues.WARNING.search(events[at].words)) for at in remarks]  # type: ignore[union-attr]
    marked: list[Event] = []
    count, warned, throughout, opening, apart = 0, False, False, False, False
    for event in events:
        match event:
            case Boundary(part, ends, _, question) if part != Part.TEXT:
                throughout, opening = (False, True) if ends <= BLOCK else (throughout, opening)
                # What ends one answer is not about the next, but what opens a list is about its first item.
                apart = part == Part.QUESTION and question.number.rpartition(".")[2] not in ("1", "a", "i")
            case Remark(words):
                throughout = throughout or (opening and warns[count]) or bool(cues.QUIZ.search(words))
                warned = throughout or words.endswith("?") or any(warns[max(count - (not apart), 0) : count + 2])
                count, opening, apart = count + 1, False, False
            case Statement() if warned:
                event = replace(event, warned=True)
        marked.append(event)
    return marked
