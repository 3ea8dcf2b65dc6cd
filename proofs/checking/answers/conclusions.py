"""The answer that a written solution gives: the value that it ends by giving to what was asked.

A zero needs as much evidence as full marks. For either, the answer is identified, and nothing says otherwise.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofs.checking.answers.cautions import RESTATED
from proofs.checking.answers.judgement import Judgement, judge
from proofs.checking.answers.own_letters import OwnLetters
from proofs.checking.answers.probes import kinks
from proofs.checking.answers.subjects import GRADIENT, Rank, Subject, quantity_in
from proofs.checking.verdict import Cause, Status, unchecked
from proofs.documents import heads
from proofs.documents.replies import Offer, Reply
from proofs.formula import Sort
from proofs.language import Text

_ORDERS = ("<", "≤", ">", "≥", "≠")
MAX_OFFERS = 12  # the last ones of a question, which alone are weighed

_NO_RESULT = Text("No final answer was found.", "Aucune réponse finale n'a été trouvée.")
UNFINISHED = Text("The student says that the work is unfinished.", "L'étudiant dit que le travail est inachevé.")
_IN_CASES = Text(
    "The answer is given for some cases, which may not be all.",
    "La réponse est donnée dans certains cas, qui ne sont peut-être pas tous les cas.",
)
_UNSURE = Text(
    "The last result is not the key, but it may not be the student's answer.",
    "Le dernier résultat n'est pas celui du corrigé, mais ce n'est peut-être pas la réponse de l'étudiant.",
)
_CONTRADICTED = Text(
    "The solution gives two results that disagree.", "La copie donne deux résultats qui se contredisent."
)
_ENTANGLED = Text(
    "The words beside the final answer may change it.",
    "Les mots qui entourent la réponse finale la modifient peut-être.",
)
_TWO_MEANINGS = Text(
    "The solution gives two meanings to a letter of the answer.", "La copie donne deux sens à une lettre de la réponse."
)


@dataclass(frozen=True)
class Conclusion:
    """`answer` is as the student wrote it. `rank` says how surely it is about what was asked."""

    answer: str
    judgement: Judgement
    rank: Rank = Rank.OTHER
    is_last: bool = False  # no other result follows it


def conclude(replies: Sequence[Reply], place: int, subject: Subject) -> Conclusion:
    """`replies` are all the parts of one copy, in order, and `place` is that of the question's."""
    letters, reply = OwnLetters(replies, place, subject), replies[place]
    weighed = (_candidate(at, each, subject, letters) for at, each in enumerate(reply.offers) if not each.withdrawn)
    every = [each for each in weighed if each][-2 * MAX_OFFERS :]
    candidates = [each for each in every if each.rank > Rank.OTHER][-MAX_OFFERS:]
    final = _final([each for each in candidates if not each.is_aside] or candidates)
    if final is None:
        return Conclusion(
            "",
            Judgement(unchecked(Cause.UNREAD, UNFINISHED if reply.gives_up(0) else _NO_RESULT)),
            is_last=not reply.offers,
        )
    cases = [each for each in candidates if each.is_case and each.rank == final.rank and not each.is_aside]
    if final.is_case and not final.judgement.verdict.status.passed and len(cases) > 1:
        joined = _joined(cases)
        final = (
            joined if joined.judgement.verdict.status.passed else next((each for each in cases if each.fails), final)
        )
        candidates = [each for each in candidates if each not in cases]
    others = [each for each in candidates if each is not final]
    judgement, status = final.judgement, final.judgement.verdict.status
    if reply.gives_up(final.offer.sentence):
        why: Text | None = UNFINISHED
    elif status == Status.UNCHECKED:
        why = None
    elif final.offer.entangled:
        why = _ENTANGLED
    elif letters.renamed_in(final.value, final.offer.sentence):
        why = _TWO_MEANINGS
    else:
        why = (
            _against_accepting(final, others)
            if status.passed
            else _against_rejecting(final, others, sum(not each.offer.introduced for each in every) == 1)
        )
    if why:
        judgement = Judgement(unchecked(Cause.CONTEXT, why), judgement.latex)
    shown = f"{final.label} = {final.value}" if final.label else final.value
    is_last = not any(each.sign or each.given for each in reply.offers[final.place + 1 :])
    return Conclusion(shown, judgement, final.rank, is_last)


@dataclass(frozen=True, eq=False)
class _Candidate:
    place: int
    offer: Offer
    label: str
    value: str
    subject: Subject
    letters: OwnLetters

    @cached_property
    def rank(self) -> Rank:
        # A letter must not be read by the very definition that is being weighed.
        is_letter = heads.head(self.label, self.value) is not None and not heads.is_chance(self.label)
        own = self.letters.readings("" if is_letter else self.label, self.offer.sentence, self.subject.scope)[0]
        rank = self.subject.rank(self.label, self.offer, own)
        is_spoken_of = not (self.offer.sign or self.offer.given or self.offer.boxed or self.offer.announced)
        if rank == Rank.UNKNOWN and (self.offer.introduced or (is_spoken_of and self.offer.lead)):
            return Rank.OTHER
        is_bare_letter = not self.label and heads.size(self.value) == 1 and not heads.is_number(self.value)
        return Rank.OTHER if is_bare_letter and not self.offer.given else rank

    @property
    def is_aside(self) -> bool:
        """A special case and a numerical application are remarks too."""
        is_special = any("=" in each and not {"<", ">", "!"} & {*each} for each in self.offer.conditions)
        is_applied = (
            heads.is_number(self.value) and not heads.is_zero(self.value) and self.subject.target.main.formula.free
        )
        is_numeric = self.rank == Rank.NAMED and not self.subject.target.main.formula.free  # so is the question
        return (
            (self.offer.aside and not is_numeric)
            or (is_special and not self.has_kinks)
            or bool(is_applied and self.label)
        )

    @property
    def is_case(self) -> bool:
        return bool(self.offer.conditions) or self.offer.otherwise

    @property
    def has_kinks(self) -> bool:
        return self.subject.target.value is not None and bool(kinks(self.subject.target.main.formula))

    @cached_property
    def judgement(self) -> Judgement:
        is_unsure = self.label and (
            self.rank == Rank.UNKNOWN or (self.subject.target.sides.label and self.rank < Rank.NAMED)
        )
        return self._judged(f"{self.label} = {self.value}" if is_unsure and heads.syntax(self.label) else self.value)

    @property
    def fails(self) -> bool:
        """Whether it is wrong in its own case. A condition on the unknown, as "b > 0" is, describes no case."""
        if not self.is_case or not self.judgement.verdict.status.flagged:
            return self.judgement.verdict.status.flagged
        data = {var.name for var in self.subject.target.main.formula.free}
        conditions = ", ".join(self.offer.conditions)
        is_on_data = heads.names(conditions) - self.letters.used_in(conditions) <= data
        return bool(conditions) and is_on_data and self._judged(f"{self.value}, {conditions}").verdict.status.flagged

    def _judged(self, text: str) -> Judgement:
        expected, given = self.subject.asked.expected, self.subject.given
        used = text.removeprefix(f"{self.label} = ")
        first, *others = self.letters.readings(used, self.offer.sentence, given)
        found = judge(text, expected, None if first is given else first)
        # Spelt out, the answer must stand without any of the student's definitions.
        if first is not given and found.verdict.status.passed and judge(found.latex, expected).verdict.status.flagged:
            return Judgement(unchecked(Cause.CONTEXT, _TWO_MEANINGS))
        if found.verdict.status.flagged and not all(
            judge(text, expected, each).verdict.status.flagged for each in others
        ):
            return Judgement(unchecked(Cause.CONTEXT, _TWO_MEANINGS))
        return found


def _candidate(place: int, offer: Offer, subject: Subject, letters: OwnLetters) -> _Candidate | None:
    target, sides = subject.target, list(offer.sides)
    if target.relation is None and len(sides) > 1 and all(map(heads.is_number, sides)):  # a sum that is worked out
        offer = replace(offer, sign="", given=True)
        sides = ["", *sides]
    elif target.relation is None and offer.sign in _ORDERS and subject.rank("", offer, subject.scope) == Rank.IMPLIED:
        offer = replace(offer, sign="", given=True)  # "the bias is θ/n > 0"
    is_equality = len(sides) > 1
    if target.value is None or (offer.sign and not is_equality):
        takes_relations = target.relation or target.main.formula.sort in (Sort.LAW, Sort.SET) or offer.sign == "≈"
        is_given = _compact(offer.text) in map(_compact, target.expected.given)
        is_offered = takes_relations and (offer.sign or target.value is None) and not is_given
        return _Candidate(place, offer, "", offer.text, subject, letters) if is_offered else None
    if is_equality and subject.is_name(sides[-1]) and not subject.is_name(sides[0]):
        sides = [sides[-1], *sides[:-1]]
    if len(sides) > 2 and heads.is_number(sides[-1]) and not heads.is_number(sides[0]):
        # The last side sets it to zero, puts numbers in it, or rounds it.
        is_rounding = not target.main.formula.free and heads.is_number(sides[-2]) and {".", ","} & {*sides[-1]}
        if is_rounding:
            sides[-2:] = [f"{sides[-2]} = {sides[-1]}"]
        elif target.main.formula.free:
            sides.pop()
    if is_equality and heads.is_zero(sides[-1]) and target.main.formula.free and _is_set_to_zero(sides[0], subject):
        return None
    label = next((each for each in sides[1:-1] if subject.is_name(each)), sides[0]) if is_equality else ""
    return _Candidate(place, offer, label, sides[-1], subject, letters)


def _is_set_to_zero(left: str, subject: Subject) -> bool:
    """Whether `left = 0` is an equation, and does not say that a result is 0."""
    quantity = quantity_in(left)
    if heads.is_derivative(left) or (quantity and quantity[0] == GRADIENT):
        return True
    return heads.size(left) > 1 and not (
        subject.is_name(left) or quantity or heads.is_chance(left) or heads.is_marked(left)
    )


def _compact(text: str) -> str:
    return "".join(text.split())


def _final(candidates: list[_Candidate]) -> _Candidate | None:
    """The last of the best identified, a boxed one first. If it leaves work undone, what comes after may finish it."""
    if not candidates:
        return None
    at, best = max(enumerate(candidates), key=lambda each: (each[1].rank, each[1].offer.boxed, each[0]))
    if best.judgement.verdict.status == Status.UNCHECKED and (later := _final(candidates[at + 1 :])):
        return later if later.rank > Rank.UNKNOWN or later.judgement.verdict.status.passed else best
    return best


def _joined(cases: list[_Candidate]) -> _Candidate:
    ordered = sorted(cases, key=lambda each: each.offer.otherwise)
    rows = (
        rf"{each.value} & " + (r" \text{ and } ".join(each.offer.conditions) or r"\text{otherwise}") for each in ordered
    )
    offer = replace(
        cases[-1].offer, conditions=(), otherwise=False, entangled=any(each.offer.entangled for each in cases)
    )
    return replace(cases[-1], offer=offer, value=r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}")


def _against_accepting(final: _Candidate, others: list[_Candidate]) -> Text | None:
    if final.rank == Rank.UNKNOWN and final.is_aside:
        return _NO_RESULT
    for other in others:
        is_later = other.place > final.place
        is_same = other.rank == Rank.NAMED or (final.label and other.label == final.label)
        goes_on = is_later and not other.label and other.offer.given and heads.size(other.value) > 2
        is_stressed = other.rank == Rank.IMPLIED and is_later and (other.offer.boxed or other.offer.announced)
        is_rival = is_same or is_stressed or (goes_on and other.offer.sentence <= final.offer.sentence + 1)
        if is_rival and (final.is_aside or not other.is_aside) and other.fails:
            return _CONTRADICTED
    return None


def _against_rejecting(final: _Candidate, others: list[_Candidate], is_alone: bool) -> Text | None:
    is_described = final.subject.name or final.subject.asked.title or final.subject.asked.expected.of
    is_all = is_alone and not (final.label and is_described) and (final.offer.given or bool(final.offer.sign))
    is_all = is_all and not (final.label and final.judgement.verdict.status == Status.ILL_FORMED)
    if final.is_aside or (final.rank == Rank.UNKNOWN and not is_all):
        return _UNSURE
    is_one_of_several = final.has_kinks and any(
        each.rank == final.rank and each.value != final.value for each in others
    )
    if not final.fails or (is_one_of_several and not final.is_case and not final.offer.boxed):
        return _IN_CASES
    for other in others:
        verdict = other.judgement.verdict
        if verdict.status.passed:
            return _CONTRADICTED
        is_apart = other.rank >= final.rank and other.offer.sentence != final.offer.sentence and not final.offer.boxed
        if is_apart and verdict.status == Status.UNCHECKED and verdict.why != RESTATED and not other.is_aside:
            return _UNSURE
    return None
