"""The first pass: from a document's statements to its steps, each with what it may rest on. It calls no solver."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from proofs.documents import cues
from proofs.documents.chains import Chain, Relation
from proofs.documents.cues import Mood
from proofs.documents.descriptions import FORMULA
from proofs.documents.equations import EQUAL, inner_name, is_set_to_zero, premise_of, with_optimum
from proofs.documents.equivalences import equivalent_to, is_bounds
from proofs.documents.extents import Extents
from proofs.documents.heads import (
    is_chance,
    is_condition,
    is_derivative,
    is_marked,
    is_moment,
    is_number,
    is_space,
    is_zero,
    names,
    size,
    stems,
    syntax,
)
from proofs.documents.hints import Hints
from proofs.documents.meanings import meanings
from proofs.documents.meanings.frames import frame, hides_a_constant, is_conjectural, subgradient_in
from proofs.documents.meanings.standards import standards
from proofs.documents.memory import Memory, Said
from proofs.documents.narrative import Event, Remark, Statement
from proofs.documents.outline import BLOCK, DOCUMENT, EXERCISE, PARAGRAPH, SENTENCE, Boundary, Part
from proofs.documents.premises import Premise, Reach, Use, letters_of
from proofs.documents.purposes import INTRODUCING, Purpose, purpose_of
from proofs.documents.roles import Question, Role
from proofs.documents.sources.blocks import Skipped
from proofs.documents.sources.places import Region, Traced
from proofs.documents.survey import Survey
from proofs.documents.tasks import Entry, Origin, Stance, Task
from proofs.language import Lang, Text
from proofs.notation.syntax import DOTS

_HIGHER = re.compile(r"''|\\prime\s*\\prime|(?:\\nabla|\\partial|d\}?)\s*(?:_\S+?)?\^")
_SHAPE = re.compile(r"\\text\{ (?:vector|matrix)\}$")
_NO_SIDE = Text("one side of it is missing, or is only dots", "un de ses membres manque, ou n'est fait que de points")
_ROLES = {
    Purpose.RANGE: Role.HYPOTHESIS, Purpose.MODEL: Role.HYPOTHESIS, Purpose.VALUE: Role.HYPOTHESIS,
    Purpose.UPDATE: Role.UPDATE, Purpose.DEFINITION: Role.DEFINITION,
}  # fmt: skip
_STANCES = {
    Purpose.NAMING: Stance.NAMING, Purpose.SOLUTION: Stance.SOLUTION, Purpose.EQUATION: Stance.EQUATION,
    Purpose.CONDITION: Stance.CONDITION, Purpose.VALUE: Stance.VALUE,
}  # fmt: skip


@dataclass(frozen=True)
class Case:
    """A condition that steps were drawn from, and what was in force where it was opened."""

    chain: Chain
    environment: tuple[Premise, ...]


@dataclass
class Plan:
    """`entries` are in an order in which each comes after those that it rests on."""

    entries: list[Entry] = field(default_factory=list)
    splits: list[tuple[list[Case], Region]] = field(default_factory=list)  # the cases of a question, and its end
    skipped: list[Skipped] = field(default_factory=list)
    stated: set[str] = field(default_factory=set)  # the letters that a question sheet or the user gives


def plan(
    events: Sequence[Event], sheets: Sequence[Sequence[Event]] = (), given: Sequence[Statement] = (), lang: Lang = "en"
) -> Plan:
    everything = [*given, *(event for sheet in sheets for event in sheet), *events]
    planner = _Planner(Survey(everything, lang))
    for sheet in [*sheets, *[given] * bool(given)]:
        planner.read(sheet, stated=True)
    if sheets or given:
        planner.extents.open_correction(any(isinstance(each, Boundary) and each.question.exercise for each in events))
    planner.read(events, stated=False)
    return planner.plan


@dataclass
class _Announcement:
    """A statement that is checked once its proof has been read."""

    statement: Statement
    purpose: Purpose
    question: Question
    before: list[Said]
    proved: bool = False  # whether its proof has begun


class _Planner:
    def __init__(self, survey: Survey) -> None:
        self.plan, self.survey, self.memory = Plan(), survey, Memory()
        self.extents = Extents(self.memory)
        self._stated = False  # whether a question sheet is being read
        self._used: set[str] = set()  # the names written in this section
        self._granted: set[str] = set()  # the steps that a comment says to assume, without their spaces
        self._hints = Hints()
        self._silent = False  # whether the last sentence had no formula
        self._absurd = False  # whether the last sentence reached a contradiction
        self._following: Statement | None = None
        self._before: Statement | None = None
        self._last: list[Said] = []  # what that statement left for the next to follow from
        self._chain: list[tuple[Traced, int]] = []  # the sides of the chain in hand that are equal, and their entries
        self._ends: list[Said] = []  # what it has left so far, should it go on
        self._announced: list[_Announcement] = []
        self._cases: list[Case] | None = []  # None once the prose covers the cases that it does not spell out

    def read(self, events: Sequence[Event], stated: bool) -> None:
        self._stated = stated
        chains = [each.chain for each in events if isinstance(each, Statement) and not each.spoken]
        written = {"".join(each.link(at).text.text.split()) for each in chains for at in range(len(each.relations))}
        for event, following in zip(events, [*events[1:], None], strict=False):
            match event:
                case Boundary():
                    self._cross(event)
                case Remark():
                    self._hear(event)
                case Statement() if event.directive:
                    for index in range(len(event.chain.relations)):
                        self._enter(event.chain, index, Role.CLAIM, directive=event.directive)
                case Statement() if event.granted and (text := "".join(event.chain.text.text.split())) in written:
                    self._granted.add(text)
                case Statement():
                    self._following = following if isinstance(following, Statement) else None
                    self._read(event, self._following.arrow if self._following else "")
                    self._before = self._before if event.spoken else event
        self._settle(self._announced)
        self._close_cases()
        if stated:
            self.extents.cross(Boundary(Part.TEXT, PARAGRAPH, DOCUMENT, Question()))
            self.extents.part = Boundary(Part.SECTION, DOCUMENT, DOCUMENT, Question())

    def _cross(self, boundary: Boundary) -> None:
        part = self.extents.part
        # Cases are often numbered items within their question.
        if boundary.ends < PARAGRAPH and not (boundary.part == Part.QUESTION and "." in boundary.question.number):
            self._close_cases()
        if boundary.part == Part.PROOF:
            self._announced = [replace(each, proved=True) for each in self._announced]
            self.memory.said = [each for each in self.memory.said if not each.goal]
        elif boundary.ends <= BLOCK or (boundary.part == Part.QUESTION and part.part != Part.THEOREM):
            self._settle([each for each in self._announced if boundary.ends <= BLOCK or not each.proved])
        if boundary.part != Part.TEXT:
            self._before, self._last = None, []
        if boundary.ends <= EXERCISE and boundary.part != Part.SOLUTION:
            self._used = set()
        self._hints.cross(boundary, self.extents.answering)
        self.extents.cross(boundary)

    def _hear(self, remark: Remark) -> None:
        # A sentence with no formula at all stands between the last statement and the next.
        self._last = [] if self._silent else self._last
        self._silent = "⟦" not in remark.words and not cues.SOLVING.search(remark.words)
        if self._absurd:
            supposed = [each for each in self.memory.said if each.premise.supposed and not each.stated][-1:]
            if supposed and supposed[0].premise.reach == Reach.OPEN:
                since = self.memory.said[self.memory.said.index(supposed[0]) :]
                dropped = [each for each in since if each.premise.use not in (Use.DEFINITION, Use.DECLARATION)]
                self.memory.said = [each for each in self.memory.said if each not in dropped]
        opening = cues.SUPPOSING.search(remark.words) or cues.BY_CONTRADICTION.search(remark.words)
        self._absurd = bool(cues.CONTRADICTION.search(remark.words)) and not opening
        self.memory.note(remark)
        self._hints.hear(remark, self.extents.part.question.exercise if self._stated else None)
        if cues.OTHER_CASES.search(remark.words):
            self.extents.next_case(always=True)
            self._cases = None

    def _close_cases(self) -> None:
        if self._cases and len(self._cases) > 1 and self.plan.entries:
            self.plan.splits.append((self._cases, self.plan.entries[-1].region))
        self._cases = []

    # Statements

    def _read(self, statement: Statement, leads: str) -> None:
        chain = statement.chain
        if len(chain.relations) > 1 and chain.relations[-1].symbol == "∈" and is_space(chain.sides[-1].text):
            self._say(
                Premise(Chain((chain.sides[0], chain.sides[-1]), chain.relations[-1:]).text.text, Use.DECLARATION)
            )
            statement = replace(statement, chain=(chain := Chain(chain.sides[:-1], chain.relations[:-1])))
        if statement.mood == Mood.GOAL and cues.CANDIDATE.fullmatch(statement.words):
            statement = replace(statement, mood=Mood.LET)
        texts = [side.text for side in chain.sides]
        self._hints.see(texts)
        purpose, first = purpose_of(statement, self.memory, self._used, leads), len(self.plan.entries)
        if purpose == Purpose.HYPOTHESIS and statement.mood in (Mood.IF, Mood.PLAIN):
            self.extents.next_case(about=stems(texts[0]) if statement.after else None)
        if purpose == Purpose.DECLARATION:
            self._say(Premise(chain.text.text, Use.DECLARATION), chain.region)
            return
        if purpose == Purpose.HYPOTHESIS:
            self._suppose(statement)
        elif self._is_announced(statement, purpose):
            self._announce(statement, purpose)
        else:
            self._state(statement, purpose)
        self.memory.hear(texts)
        whole = (*(statement.origin.relations if statement.origin else ()), *chain.relations)
        if any(each.symbol == "∝" for each in whole):
            density, steps = (statement.origin or chain).sides[0].text, range(first, len(self.plan.entries))
            self.memory.recognise(density, texts[1:], statement.origin is not None, steps)
        if chain.relations and statement.mood != Mood.GOAL:
            self._used.update(*map(names, texts))

    def _say(self, premise: Premise, region: Region | None = None, level: int | None = None, **more: object) -> Said:
        level = self.extents.part.level if level is None else level
        said = Said(premise, level, Origin(region.line if region else 0), stated=self._stated)
        if self._stated:
            self.plan.stated |= names(premise.text)
        return self.extents.add(replace(said, **more))  # type: ignore[arg-type]

    def _suppose(self, statement: Statement) -> None:
        """Each link is supposed, but for one that works out a side."""
        chain, mood = with_optimum(statement.chain, self.memory), statement.mood
        links = [chain.link(index) for index in range(len(chain.relations))] or [chain]
        if len(links) > 1 and any(syntax(side.text) == DOTS for side in chain.sides):  # x₁ ≤ … ≤ xₙ is one statement
            self._enter(chain, len(links) - 1, Role.HYPOTHESIS, hidden=statement.spoken)
            self._say(Premise(chain.text.text, Use.HYPOTHESIS), chain.region)
            return
        compares = bool(chain.relations) and chain.relations[0].symbol[0] not in "∼⊥" and not statement.spoken
        case = mood == Mood.IF or (compares and mood == Mood.PLAIN and not cues.JOINING.fullmatch(statement.lead))
        case = case and not (mood == Mood.PLAIN and is_moment(chain.sides[0].text))  # that describes a model
        # In "for λ > 0, let …" the condition lasts as long as the name does.
        case = case and not (cues.INTRODUCING.search(statement.words.rpartition(". ")[2]) and is_condition(links[0]))
        if case and chain.relations and self._cases is not None and not self._stated:
            self._cases.append(Case(chain, self.memory.in_force()))
        for index, link in enumerate(links):
            worked = index > 0 and link.relations[0].symbol in EQUAL and not is_condition(link)
            worked = worked and (size(link.sides[0].text) > 1 or is_number(link.sides[0].text))  # not in a = b = √n
            if link.relations and not statement.spoken and subgradient_in(link, self.memory):
                self._link(statement, index, Role.CLAIM, Stance.ASSERTED)
            elif link.relations and not statement.spoken and not self._check_name(statement, index):
                sure = is_condition(link) and mood not in (Mood.PLAIN, Mood.SINCE)
                is_open = worked or (not sure and not link.relations[0].symbol.startswith("∼"))
                stance = Stance.ASSERTED if worked else Stance.SUPPOSED
                self._link(statement, index, Role.CLAIM if worked else Role.HYPOTHESIS, stance if is_open else None)
            if not worked:
                self._hypothesis(statement, link, case)

    def _hypothesis(self, statement: Statement, link: Chain, case: bool) -> None:
        symbol = link.relations[0].symbol if link.relations else ""
        text = "".join(rf"\forall {index}, " for index in statement.every if not case) + link.text.text
        supposed = statement.mood in (Mood.SUPPOSE, Mood.IF, Mood.PLAIN) and not statement.spoken and symbol != "∈"
        premise = replace(premise_of(link, Use.HYPOTHESIS, self.memory), text=text, supposed=supposed)
        if statement.spoken and _SHAPE.search(text):
            self._say(Premise(text, Use.DECLARATION), link.region)
            return
        level = self.extents.part.level
        if case and not self._stated:
            worded = len(FORMULA.split(statement.words)[-1].split()) > 3  # "if …, then nothing is left to prove"
            said = Said(
                premise, SENTENCE if statement.after or statement.aside else PARAGRAPH, Origin(link.region.line)
            )
            self.extents.open_case(said, worded)
            # A closing condition is read before its claim, which still comes straight after the statement before.
            self._last = [*self._last * statement.after, said]
            return
        if cues.FROM_NOW_ON.search(statement.words):
            level = min(level, BLOCK - 1)
        elif self.extents.in_case and cues.REQUIRING.search(statement.lead):
            level = PARAGRAPH  # what a case turns out to need ends with that case
        self._last = [self._say(premise, link.region, level, labels=statement.labels)]

    def _state(self, statement: Statement, purpose: Purpose) -> None:
        """The steps of a chain, and then what later steps may take from it."""
        chain, first = statement.chain, len(self.plan.entries)
        if statement.mood not in (*INTRODUCING, Mood.IF):
            self.extents.draw(worked=purpose == Purpose.CLAIM and statement.mood != Mood.GOAL)
        if statement.origin is None:
            self._chain, self._ends = [], []
        if purpose in (Purpose.RANGE, Purpose.UPDATE):
            self._enter(chain, len(chain.relations) - 1, _ROLES[purpose], hidden=statement.spoken)
            return
        equivalent = equivalent_to(statement, purpose, self._before, [each.premise for each in self._last], self._used)
        if equivalent:
            self._equivalence(equivalent, statement)
        elif purpose in _ROLES and (purpose != Purpose.VALUE or statement.mood in (*INTRODUCING, Mood.IF)):
            self._link(statement, 0, _ROLES[purpose], Stance.DEFINITION if purpose == Purpose.DEFINITION else None)
        elif statement.mood == Mood.IFF and cues.JOINING.fullmatch(statement.lead):
            self._link(
                statement, 0, Role.EQUATION, None
            )  # the second half of a condition does not follow from the first
        elif purpose != Purpose.CONDITION or statement.mood == Mood.IFF:
            self._link(statement, 0, Role.CLAIM, _STANCES.get(purpose, Stance.ASSERTED))
        opening = tuple(range(first, len(self.plan.entries)))
        self._last = []
        fresh = purpose == Purpose.SOLUTION and not names(chain.sides[0].text) <= self._used | self.memory.variables
        if fresh or purpose in (Purpose.DEFINITION, Purpose.MODEL, Purpose.VALUE, Purpose.NAMING):
            self._introduce(statement, purpose, opening)
        for index in range(1, 0 if equivalent and is_bounds(chain) else len(chain.relations)):
            if name := inner_name(statement, index, self.memory, self._used):
                if not self._check_name(statement, index):
                    self._enter(chain, index, Role.DEFINITION)
                self._say(premise_of(name, Use.DEFINITION, self.memory), name.region)
                continue
            solved = index == len(chain.relations) - 1 and is_set_to_zero(statement)
            bound = purpose == Purpose.CONDITION or (statement.mood in INTRODUCING and is_condition(chain.link(index)))
            stance = Stance.EQUATION if solved else Stance.CONDITION if bound else Stance.ASSERTED
            if statement.mood in INTRODUCING and is_chance(chain.sides[index].text) > is_chance(chain.sides[-1].text):
                stance = Stance.SUPPOSED
            if (
                purpose == Purpose.VALUE
                and size(chain.sides[index].text) == 1
                and not is_number(chain.sides[index].text)
            ):
                stance = Stance.VALUE
            self._link(statement, index, Role.CLAIM, stance)
        if not statement.warned:
            # One side of an equivalence is no fact: it holds only where the other does.
            purpose = Purpose.CONDITION if equivalent and purpose == Purpose.CLAIM else purpose
            self._conclude(statement, purpose, tuple(range(first, len(self.plan.entries))))

    def _check_name(self, statement: Statement, index: int) -> bool:
        """In λ ≥ λ_max = …, the name says what the value should be. Whether the link is such a step."""
        name = inner_name(statement, index, self.memory, self._used) if index else None
        if name is None or name.sides[0] is not statement.chain.sides[index]:
            return False
        naming = replace(statement, chain=name, origin=None, lead="")
        if not any(meanings(naming, self.memory)):
            return False
        self._link(naming, 0, Role.CLAIM, Stance.NAMING)
        return True

    def _introduce(self, statement: Statement, purpose: Purpose, entries: tuple[int, ...]) -> None:
        # Of "let p = P(Y = 1) = σ(η)", the side that can be computed with.
        chain = statement.chain
        later = len(chain.sides) > 2 and chain.relations[1].symbol == "=" and is_chance(chain.sides[1].text)
        link = Chain((chain.sides[0], chain.sides[1 + (later and statement.mood in INTRODUCING)]), chain.relations[:1])
        numeric = purpose == Purpose.VALUE or (purpose == Purpose.NAMING and is_number(link.sides[1].text))
        use = Use.VALUE if numeric else Use.MODEL if purpose == Purpose.MODEL else Use.DEFINITION
        premise = premise_of(link, use, self.memory)
        if purpose == Purpose.NAMING and premise.form[1] and self.extents.in_case:
            premise = replace(premise, under=self.memory.supposed_of(premise.left))
        # A letter that was free before is free again after its part, and one concluded in a case holds for it alone.
        alias = size(premise.right) == 1 and not is_marked(premise.left)
        local = use == Use.DEFINITION and premise.form == (0, 0) and premise.name in self._used
        local = local and (alias or premise.name in self.memory.variables)
        level = PARAGRAPH if self.extents.in_case and statement.mood == Mood.THEN else None
        origin = Origin(link.region.line, entries)
        self._hints.define(premise.name)
        more = {"local": local, "labels": statement.labels, "given": not statement.concluded}
        self._last = [self._say(premise, None, level, origin=origin, **more)]

    def _conclude(self, statement: Statement, purpose: Purpose, entries: tuple[int, ...]) -> None:
        """A chain leaves the relation between its two ends."""
        chain, start = statement.chain, (statement.origin or statement.chain).sides[0]
        symbols = [each for each in chain.relations if each.symbol not in EQUAL]
        if statement.origin:
            entries = (*(at for _, at in self._chain if at < min(entries, default=0)), *entries)
        elif self._last and len(chain.relations) == 1:
            return
        if len({each.symbol in "<≤" for each in symbols}) > 1 or any(each.symbol in ("→", "∝") for each in symbols):
            return
        strict = [each for each in symbols if each.symbol in "<>"]
        relation = [*strict, *symbols, Relation.plain("=", chain.region)][0]
        value = chain.sides[-1]
        # After "it is least at q = p", the variable goes back to taking any value.
        located = purpose == Purpose.SOLUTION and start.text.strip() in self.memory.variables
        level = PARAGRAPH if self.extents.in_case or located else None
        origin = Origin(value.region().line, entries)

        def keep(premise: Premise) -> None:
            premise = replace(premise, under=self.memory.supposed_of(premise.text))
            self._last.append(self._say(premise, None, level, origin=origin, labels=statement.labels))
            self._ends = [each for each in self._last if each.premise.use != Use.DEFINITION]

        if statement.origin:
            self.memory.said = [each for each in self.memory.said if each not in self._ends]
        if is_derivative(start.text) and not symbols and not _HIGHER.search(start.text):
            solved = is_zero(value.text)
            value = chain.sides[-2] if solved else value
            # The same derivative in another case is another equation.
            older = {each.premise.right for each in self.memory.said if each.premise.left == start.text}
            self.memory.end(lambda each: each.premise.use == Use.EQUATION and each.premise.left in older, Reach.FAR)
            keep(Premise(f"{value.text} = 0", Use.EQUATION, value.text, "0", implied=not solved))
            if value is start:
                return
        solving = (
            purpose in (Purpose.EQUATION, Purpose.CONDITION)
            and not premise_of(chain.link(0), Use.RESULT, self.memory).name
        )
        use = Use.EQUATION if solving else Use.VALUE if is_number(value.text) and not symbols else Use.RESULT
        use = Use.RESULT if use == Use.VALUE and value.text.strip() in ("0", "1") else use
        for side in chain.sides[1:-1] if not symbols else ():
            if is_moment(side.text) or (use == Use.VALUE and size(side.text) == 1 and not is_number(side.text)):
                keep(premise_of(Chain((side, value), (relation,)), use, self.memory))
        keep(premise_of(Chain((start, value), (relation,)), use, self.memory))

    def _equivalence(self, left: Traced, statement: Statement) -> None:
        """The step is `A ⇔ B`, which may not rest on A."""
        right = (statement.chain if is_bounds(statement.chain) else statement.chain.link(0)).text
        both = Chain((left, right), (Relation.plain("⇔", right.region()),))
        among = [each for each in self.memory.said if each not in self._last]
        self._link(replace(statement, chain=both), 0, Role.EQUATION, Stance.ASSERTED, among)

    # What is announced before its proof

    def _is_announced(self, statement: Statement, purpose: Purpose) -> bool:
        theorem = self.extents.part.part == Part.THEOREM and statement.mood not in (*INTRODUCING, Mood.IF)
        claims = purpose in (Purpose.CLAIM, Purpose.NAMING, Purpose.SOLUTION) and len(statement.chain.relations) == 1
        return claims and not statement.origin and (theorem or statement.mood == Mood.GOAL or statement.deferred)

    def _announce(self, statement: Statement, purpose: Purpose) -> None:
        self.extents.draw()
        question = self.extents.part.question
        self._announced.append(_Announcement(statement, purpose, question, [*map(replace, self.memory.said)]))
        if purpose == Purpose.NAMING and statement.mood != Mood.GOAL:
            self._introduce(statement, purpose, ())
            self._last[0].goal = True

    def _settle(self, announced: Sequence[_Announcement]) -> None:
        """Each is checked under what was in force where it stands, and the names and values that its proof gives."""
        for each in announced:
            known = {(said.premise.text, said.origin) for said in each.before}
            later = [
                said
                for said in self.memory.said
                if (said.premise.text, said.origin) not in known
                and said.premise.use in (Use.DEFINITION, Use.RESULT, Use.DECLARATION)
                and said.level < PARAGRAPH
                and not said.goal
            ]
            start, self._chain = len(self.plan.entries), []
            stance = _STANCES.get(each.purpose, Stance.ASSERTED)
            self._link(each.statement, 0, Role.CLAIM, stance, [*each.before, *later])
            self.plan.entries[start:] = [
                replace(entry, question=each.question, announced=True) for entry in self.plan.entries[start:]
            ]
            origin = Origin(each.statement.chain.region.line, tuple(range(start, len(self.plan.entries))))
            premise = premise_of(each.statement.chain, Use.RESULT, self.memory)
            self._say(premise, None, min(self.extents.part.level, BLOCK), origin=origin, labels=each.statement.labels)
        self._announced = [each for each in self._announced if each not in announced]

    # Steps

    def _link(
        self, statement: Statement, index: int, role: Role, stance: Stance | None, among: Sequence[Said] | None = None
    ) -> None:
        chain = statement.chain
        link, relation = chain.link(index), chain.relations[index]
        left, right = link.sides
        if self._stated:
            return
        if any(not side.text or syntax(side.text) == DOTS for side in link.sides):
            self.plan.skipped.append(Skipped(_NO_SIDE, link.region))
            return
        if stance is not None and "".join(link.text.text.split()) in self._granted:
            role, stance = Role.HYPOTHESIS, None
        first = index == 0 and statement.origin is None
        above = [] if first else self._chain
        equal = relation.symbol == "=" and stance != Stance.EQUATION
        self._chain = [*above, (left, len(self.plan.entries))] if equal else []
        restated = standards(statement) if first else ()
        if stance is None or (statement.spoken and stance in (Stance.DEFINITION, Stance.EQUATION)):
            self._enter(chain, index, role, hidden=statement.spoken)
            return
        among = self.memory.said if among is None else among
        following = chain.relations[index + 1 : index + 2]
        below = chain.sides[index + 2].text if equal and following and following[0].symbol == "=" else ""
        earlier = tuple(dict.fromkeys(side.text for side, _ in (*above[-1:], *above[-2:-1], *above[:1])))
        suggested = tuple(meanings(statement, self.memory)) if first else ()
        cited = [each for each in among if each in self._last or not statement.cites.isdisjoint(each.labels)]
        texts = [left.text, right.text, below, *earlier, *suggested]
        bearing = self.memory.bearing(texts, cited, among)
        letters = frozenset().union(*map(letters_of, (*texts, *(each.premise.text for each in bearing))))
        framing = frame(statement, link, self.memory, self._following)
        loose = is_conjectural(framing, link) if framing else cues.is_loose(statement.words, names(link.text.text))
        loose = loose or (not framing and hides_a_constant(link))
        loose = loose or (first and bool(cues.CASE_IN_WORDS.search(statement.lead)))
        task = Task(
            left.text, relation.text.text, right.text, relation.symbol, stance,
            premises=tuple(replace(each.premise, cited=True) if each in cited else each.premise for each in bearing),
            first=first,
            named=len(above) == 1 and any(each.names for each in self.plan.entries[above[0][1] :][:1]),
            concluded=statement.concluded,
            boxed=statement.boxed and statement.mood not in INTRODUCING,
            vanishing=stance == Stance.SOLUTION and cues.is_bare_root(statement.lead),
            loose=loose or self._hints.supposing,
            warned=statement.warned,
            above=earlier,
            below=below,
            meanings=suggested,
            standards=restated,
            frame=framing,
            obscure=self._hints.obscure(letters, statement, self.extents.part.question.exercise),
            matrices=letters & self._hints.matrices,
            rare=letters & self.survey.rare,
            topics=self.survey.topics(letters),
            defines=premise_of(link, Use.DEFINITION, self.memory).name if stance == Stance.DEFINITION else "",
            stated=not letters.isdisjoint(self.plan.stated),
            french=self.survey.french,
        )  # fmt: skip
        self._enter(chain, index, role, task=task, origins=tuple(each.origin for each in bearing))

    def _enter(
        self,
        chain: Chain,
        index: int,
        role: Role,
        *,
        task: Task | None = None,
        origins: Iterable[Origin] = (),
        directive: str = "",
        hidden: bool = False,
    ) -> None:
        if self._stated or hidden:
            return
        written = [chain.sides[0].text]
        for relation, side in zip(chain.relations[: index + 1], chain.sides[1:], strict=False):
            written += [relation.text.text, side.text]
        place, question = chain.sides[index + 1].region(), self.extents.part.question
        claim, known = chain.link(index).text, self.memory.in_force()
        basis = Origin(entries=self.memory.kernel_steps if self.memory.kernel else ())
        self.plan.entries.append(
            Entry(place, claim, role, question, tuple(written), task, tuple(origins), known, directive, basis)
        )
