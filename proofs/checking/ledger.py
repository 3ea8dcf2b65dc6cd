"""Bringing into force what a document, or its question sheet, declares, defines and supposes."""

from collections.abc import Sequence
from dataclasses import replace

from proofs.checking.claims import guarded
from proofs.checking.verdict import Verdict
from proofs.documents import cues
from proofs.documents.chains import Chain
from proofs.documents.context import Context, Given, Use
from proofs.documents.cues import Mood
from proofs.documents.descriptions import FORMULA, OPTIMUM
from proofs.documents.heads import head, is_space, stems
from proofs.documents.narrative import Remark, Statement
from proofs.documents.outline import BLOCK, DOCUMENT, ITEM, PARAGRAPH, SENTENCE, Boundary, Part
from proofs.documents.purposes import INTRODUCING, Purpose, named, purpose_of
from proofs.documents.roles import Question
from proofs.documents.sheets import Sheet
from proofs.documents.sources.places import Traced
from proofs.notation.names import without_font


class Ledger:
    """Its methods that add something return None, or the verdict that says why it could not be read."""

    def __init__(self, context: Context, sheets: Sequence[Sheet]) -> None:
        self.context = context
        self.part = Boundary(Part.SECTION, DOCUMENT, DOCUMENT, Question())
        self.used: set[str] = set()  # the names written in this section
        self._sheets = sheets
        self._open: list[Given] = []  # the conditions of the case in hand
        self._drawn = False  # whether anything has been drawn from them
        self._worded = False  # whether their sentence goes on in words
        self._headings: list[str] = []  # the conditions that had a paragraph to themselves
        self._absurd = False  # whether the last sentence reached a contradiction
        self._recall(Question())

    def cross(self, boundary: Boundary) -> None:
        if boundary.ends <= PARAGRAPH:
            # "Case 1: x > 0." in a paragraph of its own holds for what follows.
            for given in self._open if not (self._drawn or self._worded) and boundary.ends == PARAGRAPH else ():
                self.context.prolong(given, self.part.level)
                self._headings.append(given.text)
            self._open, self._drawn = [], False
        guarded(lambda: self.context.cross(boundary))
        if boundary.part == Part.TEXT:
            return
        if boundary.ends < ITEM or boundary.part == Part.PROOF:
            self.used, self._headings = set(), []
        asked, self.part = self.part.question, boundary
        if boundary.question != asked:
            self._recall(boundary.question)

    def hear(self, remark: Remark) -> None:
        if self._absurd:
            supposed = [given for given in self.context.givens if given.supposed and not given.stated]
            self.context.withdraw(supposed[-1:])
        opening = cues.SUPPOSING.search(remark.words) or cues.BY_CONTRADICTION.search(remark.words)
        self._absurd = bool(cues.CONTRADICTION.search(remark.words)) and not opening
        self.context.obscure.update(remark.obscure)
        self.context.unread |= remark.unread
        if cues.OTHER_CASES.search(remark.words):
            self._end_case()

    def _recall(self, question: Question) -> None:
        """What the question sheets say of this part."""
        for event in (event for sheet in self._sheets for event in sheet.part(question)):
            if isinstance(event, Remark):
                self.context.obscure.update(event.obscure)
                self.context.unread |= event.unread
            else:
                self._grant(replace(event, chain=self.undeclared(event.chain, stated=True)), question)

    def _grant(self, statement: Statement, question: Question) -> None:
        chain, mood = statement.chain, statement.mood
        asserted = mood in (Mood.THEN, Mood.GOAL) or (mood == Mood.IF and not question.number)
        match purpose_of(statement, self.context.scope, (), leads=False):
            case Purpose.DECLARATION:
                self.declare(chain, stated=True)
            case Purpose.DEFINITION | Purpose.NEW_NAME | Purpose.KNOWN_NAME if mood != Mood.GOAL:
                self.add(replace(self.definition(chain.link(0), statement), stated=True, borrowed=False))
            case Purpose.HYPOTHESIS | Purpose.MODEL | Purpose.VALUE | Purpose.CLAIM if not asserted:
                self.suppose(statement, stated=True)
            case Purpose.CLAIM if mood != Mood.GOAL and not question.number:
                self.add(self.given(chain.text, Use.RESULT, stated=True))

    def given(self, text: Traced, use: Use, stated: bool = False) -> Given:
        return Given(text.text, use, self.part.level, text.region(), stated=stated)

    def add(self, given: Given) -> Verdict | None:
        return guarded(lambda: self.context.add(given))

    def declare(self, chain: Chain, stated: bool = False) -> None:
        self.add(self.given(chain.text, Use.DECLARATION, stated))

    def undeclared(self, chain: Chain, stated: bool = False) -> Chain:
        """The chain without a closing `∈ ℝⁿ`, which declares its first side."""
        if len(chain.relations) < 2 or chain.relations[-1].symbol != "∈" or not is_space(chain.sides[-1].text):
            return chain
        self.declare(Chain((chain.sides[0], chain.sides[-1]), chain.relations[-1:]), stated)
        return Chain(chain.sides[:-1], chain.relations[:-1])

    def definition(self, link: Chain, statement: Statement) -> Given:
        """A value that is concluded within a case holds for that case alone."""
        found = named(link.sides[0].text, link.sides[1].text, self.context.scope)
        name = found.name if found else ""
        return replace(
            self.given(link.text, Use.DEFINITION),
            name=name,
            level=PARAGRAPH if self.in_case and statement.mood == Mood.THEN else self.part.level,
            announced=self.announces(statement),
            borrowed=found is not None and found.form == (0, 0) and without_font(name) in self.used,
        )

    def announces(self, statement: Statement) -> bool:
        return self.part.part == Part.THEOREM and statement.mood not in (*INTRODUCING, Mood.IF)

    def result(self, text: Traced, use: Use, doubtful: bool = False) -> Given:
        """Keep a statement for later steps to follow from."""
        found = head(*text.text.partition("=")[::2]) if use == Use.RESULT else None
        given = replace(
            self.given(text, use),
            name=found.name if found and not found.parameters else "",
            level=PARAGRAPH if self.in_case else self.part.level,
            announced=self.part.part == Part.THEOREM,
            doubtful=doubtful and found is None,
        )
        self.context.add(given)
        return given

    def suppose(self, statement: Statement, stated: bool = False) -> Verdict | None:
        text, level = self._with_optimum(statement.chain).text, self.part.level
        case = statement.mood == Mood.IF and not stated
        if case:
            level = SENTENCE if statement.after else PARAGRAPH
            rivals = [each for each in self._headings if stems(each) == stems(text.text)]
            self.context.lapse(given for given in self.context.givens if given.text in rivals)
        else:
            level = min(level, BLOCK - 1) if cues.FROM_NOW_ON.search(statement.words) else level
            for index in statement.every:
                text = Traced.standing_for(rf"\forall {index}, ", text.region(0, 0)) + text
        supposed = statement.mood in (Mood.SUPPOSE, Mood.IF) and not statement.spoken
        failure = self.add(replace(self.given(text, Use.HYPOTHESIS, stated), level=level, supposed=supposed))
        if failure:
            self.context.unread = True
        elif case:
            self._open.append(self.context.givens[-1])
            # "If …, then nothing is left to prove" draws its conclusion in words.
            self._worded = len(FORMULA.split(statement.words)[-1].split()) > 3
        return failure

    def _with_optimum(self, chain: Chain) -> Chain:
        """What is called a solution is one of the problem in hand, if there is only one."""
        opening, _, function = chain.sides[-1].text.partition(" ")
        if opening != OPTIMUM:
            return chain
        members = (given.text.partition(r"\in") for given in self.context.givens)
        problems = {problem.strip() for name, _, problem in members if "arg" in problem and "=" not in name}
        if function:
            heads = (given.text.partition("=")[0].strip() for given in self.context.givens if given.name)
            calls = [each for each in heads if each.startswith(function + "(")][-1:]
            problems = {f"{OPTIMUM}_{{{call[len(function) + 1 : -1]}}} {call}" for call in calls}
        if len(problems) != 1:
            return chain
        return Chain((chain.sides[0], Traced.standing_for(problems.pop(), chain.region)), chain.relations)

    @property
    def in_case(self) -> bool:
        """Whether a condition is open, other than one that names a domain or closes its own sentence."""
        return any(r"\in" not in each.text and each.level < SENTENCE for each in self._open)

    def draw(self) -> None:
        """Something is concluded under the open conditions, so that the next condition starts another case."""
        self._drawn = bool(self._open)

    def next_case(self) -> None:
        if self._drawn:
            self._end_case()

    def _end_case(self) -> None:
        self.context.lapse(given for given in (*self.context.givens, *self.context.results) if given.level >= PARAGRAPH)
        self.context.withdraw(given for given in self.context.givens if given.level >= PARAGRAPH)
        self._open, self._drawn = [], False
