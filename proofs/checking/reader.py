"""Going through a document in order: each statement is checked, or comes into force."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from proofs.checking.announcements import Announcement
from proofs.checking.chains import mended, rule_on_links
from proofs.checking.claims import guarded
from proofs.checking.gaps import Case, missed_case, undefined_points
from proofs.checking.judge import Judge
from proofs.checking.links import Link, Ruling, assumed
from proofs.checking.steps import Gap, Step
from proofs.checking.trials import Court, unknowns
from proofs.checking.verdict import Status, Verdict
from proofs.documents import cues
from proofs.documents.census import Census
from proofs.documents.chains import Chain, Relation
from proofs.documents.context import Context, Given, Use
from proofs.documents.cues import Mood
from proofs.documents.descriptions import OPTIMUM
from proofs.documents.heads import head, is_derivative, is_space, is_zero, names, stem_of, stems
from proofs.documents.narrative import Event, Remark, Statement
from proofs.documents.outline import BLOCK, DOCUMENT, ITEM, PARAGRAPH, SENTENCE, Boundary, Part
from proofs.documents.purposes import INTRODUCING, Purpose, named, purpose_of
from proofs.documents.roles import Question, Role
from proofs.documents.sheets import Sheet
from proofs.documents.sources.places import Traced
from proofs.formula import Call, walk
from proofs.language import Text
from proofs.notation import read
from proofs.notation.syntax import core

MOST_WAITING = 4

_MARKED = {
    "false": Verdict(Status.ASSUMED, Text("marked as false on purpose", "signalée comme volontairement fausse")),
    "skip": Verdict(
        Status.UNCHECKED, Text("skipped, as its comment asks", "ignorée, comme le demande son commentaire")
    ),
}


class Reader:
    def __init__(self, census: Census, sheets: Sequence[Sheet], given: Sequence[str]) -> None:
        self.context = Context(given)
        self.court = Court(self.context)
        self.judge = Judge(self.court, census)
        self.sheets = sheets
        self.steps: list[Step] = []
        self.gaps: list[Gap] = []
        self.part = Boundary(Part.SECTION, DOCUMENT, DOCUMENT, Question())
        self.used: set[str] = set()
        self.previous: Chain | None = None  # the last link of the statement before, for an arrow to start from
        self.result: Given | None = None  # what that statement left for the next to follow from
        self.open: list[Given] = []  # the conditions of the case in hand
        self.drawn = False  # whether a step has been drawn from them
        self.cases: list[Case] = []
        self.complete = False  # whether the prose of this question covers the other cases
        self.absurd = False  # whether the last sentence reached a contradiction
        self.waiting: list[tuple[int, Given]] = []  # definitions that could not be read yet, with their steps
        self.announced: list[Announcement] = []
        self._recall(Question())

    def take(self, event: Event, following: Event | None) -> None:
        match event:
            case Boundary():
                self._cross(event)
            case Remark():
                self._hear(event)
            case Statement():
                self._read(event, leads=following.arrow if isinstance(following, Statement) else "")

    def finish(self) -> None:
        self._close_proof()
        self._close_question()

    # Parts

    def _cross(self, boundary: Boundary) -> None:
        if boundary.ends <= PARAGRAPH:
            # "Case 1: x > 0." in a paragraph of its own holds for what follows.
            for given in self.open if not self.drawn and boundary.ends == PARAGRAPH else ():
                self.context.prolong(given, self.part.level)
            self.open = []
        if boundary.ends < PARAGRAPH and not self._is_next_case(boundary):
            self._close_question()
        if boundary.ends <= BLOCK and (self.part.part == Part.PROOF or boundary.part == Part.THEOREM):
            self._close_proof()
        guarded(lambda: self.context.cross(boundary))
        if boundary.part == Part.TEXT:
            return
        if boundary.ends < ITEM or boundary.part == Part.PROOF:
            self.used = set()
        self.waiting = []
        asked, self.part = self.part.question, boundary
        if boundary.question != asked:
            self._recall(boundary.question)

    def _is_next_case(self, boundary: Boundary) -> bool:
        """Cases are often numbered items within their question."""
        return boundary.part == Part.QUESTION and "." in boundary.question.number

    def _close_proof(self) -> None:
        for each in self.announced:
            if each.ruling:
                self.steps[each.step] = replace(
                    self.steps[each.step],
                    claim=each.ruling.claim,
                    role=Role.CLAIM,
                    verdict=each.ruling.verdict,
                    missing=(),
                )
        self.announced = []

    def _close_question(self) -> None:
        if len(self.cases) > 1 and not self.complete and self.steps:
            cases, end = self.cases, self.steps[-1].region
            self._seek_gaps(lambda: [missed_case(self.court, cases, end)])
        self.cases, self.complete = [], False

    def _seek_gaps(self, search: Callable[[], Iterable[Gap | None]]) -> None:
        found, known = guarded(lambda: list(search())), {gap.why for gap in self.gaps[-8:]}
        self.gaps += [] if isinstance(found, Verdict) else [gap for gap in found if gap and gap.why not in known]

    def _hear(self, remark: Remark, stated: bool = False) -> None:
        if self.absurd:
            self.context.withdraw([given for given in self.context.givens if given.supposed and not given.stated][-1:])
        self.absurd = bool(cues.CONTRADICTION.search(remark.words)) and not cues.SUPPOSING.search(remark.words)
        self.context.obscure.update(remark.obscure)
        self.context.unread |= remark.unread
        if cues.OTHER_CASES.search(remark.words) and not stated:
            self.complete = True
            self._end_case()

    def _recall(self, question: Question) -> None:
        """Bring into force what the question sheets say of this part."""
        for sheet in self.sheets:
            for event in sheet.part(question):
                if isinstance(event, Remark):
                    self._hear(event, stated=True)
                else:
                    self._grant(event, question)

    def _grant(self, statement: Statement, question: Question) -> None:
        chain = self._declared(statement, stated=True)
        statement = replace(statement, chain=chain)
        purpose = purpose_of(statement, self.context.scope, (), leads=False)
        asserted = statement.mood in (Mood.THEN, Mood.GOAL) or (statement.mood == Mood.IF and not question.number)
        if purpose == Purpose.DECLARATION:
            self._add(self._given(chain.text, Use.DECLARATION, stated=True))
        elif purpose in (Purpose.DEFINITION, Purpose.NEW_NAME, Purpose.KNOWN_NAME) and statement.mood != Mood.GOAL:
            self._define(chain.sides[0], chain.sides[1:], statement, stated=True)
        elif purpose in (Purpose.HYPOTHESIS, Purpose.MODEL, Purpose.VALUE, Purpose.CLAIM) and not asserted:
            self._suppose(statement, stated=True)
        elif purpose == Purpose.CLAIM and statement.mood != Mood.GOAL and not question.number:
            self.context.add(self._given(chain.text, Use.RESULT, stated=True))

    # Statements

    def _read(self, statement: Statement, leads: str) -> None:
        chain = statement.chain
        if statement.directive:
            for index in range(len(chain.relations)):
                self._note(chain, index, Ruling(_MARKED[statement.directive], chain.link(index).text))
            return
        statement = replace(statement, chain=(chain := self._declared(statement)))
        purpose = purpose_of(statement, self.context.scope, self.used | self.context.stated(), bool(leads))
        noted = len(self.steps)
        link = Link(chain, statement, first=statement.origin is None, leads=leads, after=self.result)
        match purpose:
            case Purpose.DECLARATION:
                self._add(self._given(chain.text, Use.DECLARATION))
                self._note_whole(statement, assumed(Role.HYPOTHESIS, chain.text))
            case Purpose.RANGE:
                self._note_whole(statement, assumed(Role.HYPOTHESIS, chain.text))
            case Purpose.MODEL | Purpose.VALUE:
                self._remember(chain.link(0).text, Use.RESULT)
                self._note(chain, 0, assumed(Role.HYPOTHESIS, chain.link(0).text))
                self._conclude(link, rule_on_links(self.judge, link, start=1))
            case Purpose.UPDATE:
                self._note_whole(statement, assumed(Role.UPDATE, chain.text))
            case Purpose.HYPOTHESIS:
                self._note_whole(statement, self._suppose(statement))
            case Purpose.DEFINITION:
                self._definition(link)
            case Purpose.NEW_NAME | Purpose.KNOWN_NAME:
                self._naming(link, purpose)
            case Purpose.CLAIM:
                self._claim(link)
        if (
            self.part.part == Part.THEOREM
            and statement.mood not in (*INTRODUCING, Mood.IF)
            and len(self.steps) == noted + 1
        ):
            undecided = self.steps[-1].status in (Status.ASSUMED, Status.UNCHECKED) and not statement.warned
            if undecided and [each.symbol for each in chain.relations] == ["="]:
                self.announced.append(Announcement(noted, chain))
        if chain.relations and purpose != Purpose.DECLARATION:
            self.used.update(*(names(side.text) for side in chain.sides))
            self.previous = chain.link(len(chain.relations) - 1)

    def _declared(self, statement: Statement, stated: bool = False) -> Chain:
        """The chain without a closing `∈ ℝⁿ`, which declares its first side."""
        chain = statement.chain
        if len(chain.relations) < 2 or chain.relations[-1].symbol != "∈" or not is_space(chain.sides[-1].text):
            return chain
        member = Chain((chain.sides[0], chain.sides[-1]), chain.relations[-1:])
        self._add(self._given(member.text, Use.DECLARATION, stated=stated))
        return Chain(chain.sides[:-1], chain.relations[:-1])

    def _definition(self, link: Link) -> None:
        """The later links of a defining chain are claims, and the name takes the first side that can be used."""
        chain = link.chain
        equal = next(
            (at for at, each in enumerate(chain.relations) if each.symbol not in ("=", ":=")), len(chain.relations)
        )
        bodies = list(chain.sides[1 : equal + 1])
        found = head(chain.sides[0].text, bodies[0].text)
        if found and found.parameters:
            self.context.forget(found.name, found.form)
        rulings = rule_on_links(self.judge, link, start=1)
        for index, ruling in rulings:
            if ruling.status.flagged and index < equal:
                repaired = mended(chain.link(index), ruling)
                bodies[index - 1 : index + 1] = [bodies[index - 1], repaired] if repaired else [bodies[index]] * 2
        self._note(chain, 0, self._define(chain.sides[0], bodies, link.statement))
        self._conclude(link, rulings)

    def _define(self, name: Traced, bodies: Sequence[Traced], statement: Statement, stated: bool = False) -> Ruling:
        found = head(name.text, bodies[0].text)
        assert found is not None
        self.waiting = [each for each in self.waiting if each[1].name != found.name]
        variables = {stem_of(core(each).text) for each in found.parameters}
        ranked = sorted(
            bodies,
            key=lambda body: (not variables <= stems(body.text), len(bodies) > 1 and self.court.is_opaque(body.text)),
        )
        equals = (Relation.plain("=", name.region()),)
        claims = [Chain((name, body), equals) for body in ranked]
        announced = self.part.part == Part.THEOREM and statement.mood not in (*INTRODUCING, Mood.IF)
        failures = []
        for claim in claims:
            given = replace(self._given(claim.text, Use.DEFINITION, stated), name=found.name, announced=announced)
            given = replace(given, level=PARAGRAPH) if self._in_case() and statement.mood == Mood.THEN else given
            if (failure := self._add(given)) is None:
                self._look_for_undefined(claim.sides[1], stated)
                self._retry_definitions()
                return assumed(Role.DEFINITION, claim.text)
            failures.append(failure)
        self.context.forget(found.name, found.form)
        ruling = self.judge.prosecutor.meaningless_definition(Link(claims[0], statement), failures[0])
        if ruling.repair:
            self._add(replace(given, text=ruling.repair.claim))
        elif not stated:
            self.waiting = [*self.waiting, (len(self.steps), given)][-MOST_WAITING:]
        return ruling

    def _retry_definitions(self) -> None:
        """A definition may use a function that is defined after it."""
        for at, given in reversed(self.waiting.copy()):
            if self._add(given) is None:
                self.waiting.remove((at, given))
                step = self.steps[at]
                self.steps[at] = replace(step, verdict=assumed(Role.DEFINITION, step.claim).verdict)

    def _naming(self, link: Link, purpose: Purpose) -> None:
        """`name = …` is a claim if it can be confirmed or faulted as one, and otherwise gives the name its meaning."""
        chain, statement = link.chain, link.statement
        first = replace(link, chain=chain.link(0), last=len(chain.relations) == 1)
        found = named(chain.sides[0].text, chain.sides[1].text, self.context.scope)
        assert found is not None
        if purpose == Purpose.NEW_NAME:
            earlier = (*self.context.results[-3:], *(each for each in self.context.lapsed[-3:] if each.name))
            solves = any(stem_of(found.name) in stems(each.text) for each in earlier)
            ruling = self.judge.rule(first) if solves else None
        else:
            ruling = self.judge.rule(first, accuse=self.context.is_current(found.name))
        if ruling and (ruling.status.passed or ruling.status.flagged):
            self._claim(link)
        elif ruling and purpose == Purpose.KNOWN_NAME and not (ruling.trial and ruling.trial.refuted):
            self._claim(link)
        else:
            self._definition(link)

    def _claim(self, link: Link) -> None:
        statement, chain = link.statement, link.chain
        if statement.mood == Mood.IF and self.drawn:
            self._end_case()
        if link.leads == "⇔" and len(chain.relations) == 1 and not statement.arrow:
            # It is neither claimed nor supposed: the step is the equivalence.
            self.result = None
            return
        equivalence = self._equivalence(link)
        rulings = rule_on_links(self.judge, link, start=int(equivalence is not None))
        rulings = [(0, equivalence), *rulings] if equivalence else rulings
        if rulings and rulings[0][1].role == Role.HYPOTHESIS:
            self._hypothesis(link, rulings)
        elif len(rulings) == 1 and self._starts_case(link, rulings[0][1]):
            self._hypothesis(replace(link, statement=replace(statement, mood=Mood.IF)), rulings)
        else:
            self.drawn = self.drawn or bool(self.open)
            self._conclude(link, rulings)
        if statement.mood in INTRODUCING and chain.relations and rulings and rulings[0][1].status.passed:
            self.result = link.after

    def _equivalence(self, link: Link) -> Ruling | None:
        """The verdict on `A ⇔ B`, which may not rest on A."""
        if link.statement.arrow != "⇔" or self.previous is None:
            return None
        right = link.chain.link(0).text
        both = Chain((self.previous.text, right), (Relation.plain("⇔", right.region()),))
        self.context.withdraw(given for given in self.context.results if given.text == self.previous.text.text)
        ruling = self.judge.rule(replace(link, chain=both, first=False, last=False), accuse=False)
        if ruling.status.passed:
            return replace(ruling, role=Role.EQUATION)
        self.context.add(premise := self._given(self.previous.text, Use.RESULT))
        forward = self.judge.rule(replace(link, chain=link.chain.link(0), after=premise))
        self.context.withdraw([premise])
        if not forward.status.passed:
            return forward
        why = Text(
            "it follows, but the converse was not confirmed", "cela en découle, mais la réciproque n'est pas confirmée"
        )
        return Ruling(Verdict(Status.UNCHECKED, why), both.text, Role.EQUATION)

    def _starts_case(self, link: Link, ruling: Ruling) -> bool:
        """A short statement that nothing leads to, and that does not hold by itself, is a condition whatever the words."""
        if not (link.is_aside and ruling.trial and ruling.trial.refuted):
            return False
        if link.statement.mood == Mood.PLAIN and self.drawn:
            self._end_case()
        return not ruling.status.flagged

    def _hypothesis(self, link: Link, rulings: list[tuple[int, Ruling]]) -> None:
        """Links that hold by themselves are steps; the others are supposed."""
        chain = link.chain
        for index, ruling in rulings:
            if not ruling.status.passed and not ruling.status.flagged:
                ruling = self._suppose(replace(link.statement, chain=chain.link(index)))
            if not link.statement.spoken:
                self._note(chain, index, ruling)

    def _suppose(self, statement: Statement, stated: bool = False) -> Ruling:
        text = self._with_optimum(statement.chain).text
        case = statement.mood == Mood.IF and not stated
        for index in () if case else statement.every:
            text = Traced.standing_for(rf"\forall {index}, ", text.region(0, 0)) + text
        if case and self.drawn:
            self._end_case()
        given = self._given(text, Use.HYPOTHESIS, stated)
        given = replace(given, level=(SENTENCE if statement.after else PARAGRAPH) if case else given.level)
        if not case and cues.FROM_NOW_ON.search(statement.words):
            given = replace(given, level=min(given.level, BLOCK - 1))
        given = replace(given, supposed=statement.mood in (Mood.SUPPOSE, Mood.IF) and not statement.spoken)
        scope = self.context.scope
        if case and statement.chain.relations:
            self.cases.append(Case(text.text, text.region(), scope))
            if statement.chain.relations[0].symbol == "=":
                self._look_for_undefined(statement.chain.sides[1], stated)
        if (failure := self._add(given)) is not None:
            self.context.unread = True
            return Ruling(replace(failure, status=Status.UNCHECKED), text, Role.HYPOTHESIS)
        if case:
            self.open.append(self.context.givens[-1])
        if statement.mood in (Mood.THEN, Mood.GOAL) and [each.symbol for each in statement.chain.relations] != ["="]:
            why = Text("it is taken as stated, and was not checked", "cela est admis tel quel, sans être vérifié")
            return Ruling(Verdict(Status.UNCHECKED, why), text)
        return assumed(Role.HYPOTHESIS, text)

    def _with_optimum(self, chain: Chain) -> Chain:
        """ "A solution" is one of the problem in hand, if there is only one."""
        if chain.sides[-1].text != OPTIMUM:
            return chain
        problems = {given.text.partition(r"\in")[2].strip() for given in self.context.givens if _is_minimiser(given)}
        if len(problems) != 1:
            return chain
        return Chain((chain.sides[0], Traced.standing_for(problems.pop(), chain.region)), chain.relations)

    def _in_case(self) -> bool:
        """Whether a condition is open, other than one that only names a domain."""
        return any(r"\in" not in each.text for each in self.open)

    def _end_case(self) -> None:
        self.context.lapse(given for given in (*self.context.givens, *self.context.results) if given.level >= PARAGRAPH)
        self.context.withdraw(given for given in self.context.givens if given.level >= PARAGRAPH)
        self.open, self.drawn = [], False

    def _conclude(self, link: Link, rulings: list[tuple[int, Ruling]]) -> None:
        """Note the steps, and keep for later ones what the chain says beyond identities."""
        chain, self.result = link.chain, None
        for index, ruling in rulings:
            self._note(chain, index, ruling)
            if (
                ruling.trial
                and ruling.trial.reading
                and not ruling.status.flagged
                and ruling.trial.setting.base is self.context.scope
            ):
                self.context.learn(ruling.trial.reading)
            if ruling.status.passed:
                self._look_for_undefined(chain.sides[index + 1], stated=False, entries_only=True)
        if not rulings or link.statement.mood == Mood.GOAL or link.statement.warned:
            return
        for index, ruling in rulings:
            piece = replace(
                link, chain=chain.link(index), first=link.first and not index, last=index == len(chain.relations) - 1
            )
            self._keep(piece, ruling)
        last_index, last = rulings[-1]
        value = mended(chain.link(last_index), last) or chain.sides[-1]
        start = (link.statement.origin or chain).sides[0]
        if all(each.symbol in ("=", ":=") for each in chain.relations) and not is_zero(value.text):
            for announcement in self.announced if self.part.part == Part.PROOF and not self.open else ():
                guarded(partial(announcement.compare, self.judge, Chain((start, value), chain.relations[:1]), last))
            if is_derivative(start.text):
                self._remember(value + " = 0", Use.ZERO)
            elif len(rulings) > 1 and rulings[0][0] == 0 and self._is_kept(link, rulings[0][1]):
                self._remember(Chain((start, value), chain.relations[:1]).text, Use.RESULT)

    def _keep(self, link: Link, ruling: Ruling) -> None:
        if ruling.status.flagged:
            self._remember(ruling.claim, Use.SLIP)
            self.result = None
            if ruling.repair and ruling.trial and ruling.trial.setting.premises:
                self._remember(Traced.standing_for(ruling.repair.claim, ruling.claim.region()), Use.RESULT)
        elif (link.first or link.vanishing or link.relation != "=") and self._is_kept(link, ruling):
            self._remember(link.chain.text, Use.RESULT, doubtful=ruling.status == Status.UNCHECKED)

    @staticmethod
    def _is_kept(link: Link, ruling: Ruling) -> bool:
        trial = ruling.trial
        if trial is None or trial.reading is None or ruling.status.flagged:
            return False
        if link.statement.arrow == "⇔" and link.first:
            return link.relation == "="
        if ruling.status.passed:
            return bool(trial.setting.premises)
        # No instance can be built for an equation on an arbitrary function.
        abstract = any(isinstance(node, Call) for node in walk(trial.reading.formula))
        return not abstract and not (link.computing and trial.refuted and not ruling.missing)

    def _remember(self, text: Traced, use: Use, doubtful: bool = False) -> None:
        given = self._given(text, use)
        found = head(*text.text.partition("=")[::2]) if use == Use.RESULT else None
        self.result = replace(
            given,
            name=found.name if found and not found.parameters else "",
            level=PARAGRAPH if self._in_case() else given.level,
            announced=self.part.part == Part.THEOREM,
            doubtful=doubtful and found is None,
        )
        self.context.add(self.result)

    def _look_for_undefined(self, side: Traced, stated: bool, entries_only: bool = False) -> None:
        """Only where a question sheet gives every hypothesis: elsewhere a denominator is tacitly not zero."""
        if stated or not self.context.stated():
            return
        scope = self.context.scope
        reading = guarded(lambda: read(side.text, scope))
        if isinstance(reading, Verdict):
            return
        if self.context.settles(unknowns(reading.formula)):
            self._seek_gaps(lambda: undefined_points(self.court, reading, scope, side.region(), entries_only))

    # Bookkeeping

    def _given(self, text: Traced, use: Use, stated: bool = False) -> Given:
        return Given(text.text, use, self.part.level, text.region(), stated=stated)

    def _add(self, given: Given) -> Verdict | None:
        """None, or why it could not be read."""

        return guarded(lambda: self.context.add(given))

    def _note_whole(self, statement: Statement, ruling: Ruling) -> None:
        if statement.chain.relations and not statement.spoken:
            self._note(statement.chain, len(statement.chain.relations) - 1, ruling)

    def _note(self, chain: Chain, index: int, ruling: Ruling) -> None:
        written = [chain.sides[0].text]
        for relation, side in zip(chain.relations[: index + 1], chain.sides[1:], strict=False):
            written += [relation.text.text, side.text]
        self.steps.append(
            Step(
                chain.sides[index + 1].region(), ruling.claim, ruling.role, ruling.verdict, self.part.question,
                ruling.repair, ruling.missing, tuple(written), self.context.scope, self.context.texts,
            )
        )  # fmt: skip


def _is_minimiser(given: Given) -> bool:
    subject, _, problem = given.text.partition(r"\in")
    return "arg" in problem and "arg" not in subject and "=" not in subject
