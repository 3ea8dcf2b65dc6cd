"""The letters that a student defines anywhere in a copy. Nothing else that they assume can make an answer right."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from proofs.checking.answers.subjects import Subject, is_spelling, quantity_in
from proofs.checking.claims import decide_readings, guarded
from proofs.checking.verdict import Verdict
from proofs.documents import heads
from proofs.documents.cues import Mood
from proofs.documents.replies import Naming, Reply
from proofs.formula import SCALAR, Op, is_op, is_vector, meaning, walk
from proofs.formula.printer import latex
from proofs.notation import NotationError, Scope, assume, readings

MAX_LETTERS = 20  # that one answer rests on
_DATA = r"(?:des|of(?: all)? the) (?:observations|données|data|sample|⟦\d+⟧|[a-z]_?i)(?![^.,;)]*(?:carr|squar|log))"
_DESCRIBED = re.compile(
    rf"⟦(?P<letter>\d+)⟧ (?:[\w':]+ ){{1,3}}(?:r[ée]sidus?\b|residuals?\b|(?P<sum>somme|sum) {_DATA}"
    rf"|(?P<mean>moyenne|mean|average) {_DATA})(?! ⟦)|(?:r[ée]sidus?|residuals?) ⟦(?P<after>\d+)⟧"
)
_CALL = re.compile(r"([^()]+)\((\\?[a-zA-Z]+)\)")
_IN_TERMS = re.compile(r"en fonction d|in terms of|explicit", re.IGNORECASE)
_CONSTANTS = frozenset([*"ITteijk", r"\pi"])
_RUN = re.compile(r"[A-Za-z]{2,4}")


class OwnLetters:
    """As they stand for one question of the copy."""

    def __init__(self, replies: Sequence[Reply], place: int, subject: Subject) -> None:
        self.place, self.subject = place, subject
        self._new: dict[str, list[tuple[int, Naming]]] = {}
        self._known: dict[str, list[tuple[int, Naming]]] = {}
        said = [(at, each) for at, reply in enumerate(replies) for each in reply.namings]
        results = [
            (at, Naming(each.sides[0], each.sides[-1], each.sentence, Mood.PLAIN))
            for at, reply in enumerate(replies[:place])
            for each in reply.offers
            if len(each.sides) > 1 and not (each.aside or each.withdrawn or each.conditions or each.otherwise)
        ]
        for at, naming in [*((-1, each) for each in subject.results), *results]:
            if name := self._result(naming.left):
                self._new[name] = [*self._new.get(name, [])[:1], (at, naming)]  # the key's, and the student's last
        for at, naming in [*((-1, each) for each in subject.namings), *said]:
            if name := self._name(naming):
                is_known = name in subject.target.letters or _is_in(name, subject.target.main.scope)
                (self._known if is_known else self._new).setdefault(name, []).append((at, naming))
        for at, naming in [*self._described(replies), *self._parameters(replies)]:
            if all(each.sentence < 0 for _, each in self._new.get(naming.left, [])):
                self._new.setdefault(naming.left, []).append((at, naming))

    def _result(self, left: str) -> str:
        """The letter, if it names the result of an earlier question and the answer may be given in terms of it."""
        is_earlier = any(is_spelling(left, each.left, "") for each in self.subject.results)
        found = heads.head(left, "1") if is_earlier and not _IN_TERMS.search(self.subject.asked.title) else None
        is_new = found and not found.parameters and heads.title(found) not in self.subject.target.letters
        return heads.title(found) if found and is_new else ""

    def _name(self, naming: Naming) -> str:
        """Any other result that goes by a question's name, or by a quantity's, leaves work undone if it is quoted."""
        if self.subject.is_name(naming.left) or quantity_in(naming.left):
            return ""
        found = heads.head(naming.left, naming.right)
        if found is None:
            return naming.left if _RUN.fullmatch(naming.left) else ""
        is_of_a_result = found.parameters and heads.is_marked(naming.left.partition("(")[2])
        return "" if is_of_a_result or heads.title(found) in heads.names(naming.right) else heads.title(found)

    def _described(self, replies: Sequence[Reply]) -> Iterator[tuple[int, Naming]]:
        for at, reply in enumerate(replies):
            for remark in reply.sentences:
                for found in _DESCRIBED.finditer(remark.words):
                    letter = remark.formulas[int(found["letter"] or found["after"])].chain.text.text.strip()
                    if heads.size(letter) == 1 and letter not in self.subject.target.letters:
                        yield from ((at, Naming(letter, each, -1, Mood.LET)) for each in self._meanings(found))

    def _meanings(self, found: re.Match[str]) -> list[str]:
        """The sum and the mean are of the key's one vector. The residual is what its norm is of, with either sign."""
        target = self.subject.target
        if found["sum"] or found["mean"]:
            data = [var.name for var in target.main.formula.free if is_vector(var)]
            return [rf"\sum_i {data[0]}_i" if found["sum"] else rf"\bar {data[0]}"] if len(data) == 1 else []
        inside = (
            meaning(node.args[0]) for node in (walk(target.asked) if target.asked else ()) if is_op(node, Op.NORM)
        )
        differences = {latex(each) for each in inside if is_op(each, Op.ADD) and is_vector(each)}
        return [form.format(*differences) for form in ("-({})", "{}")] if len(differences) == 1 else []

    def _parameters(self, replies: Sequence[Reply]) -> Iterator[tuple[int, Naming]]:
        """To write ℓ(t) where the question asks for ℓ(θ) is to call the parameter t."""
        theirs = {
            heads.stem_of(found[1]): found[2]
            for each in (self.subject.name, *self.subject.others)
            if (found := _CALL.fullmatch(each))
        }
        for at, reply in enumerate(replies):
            for offer in reply.offers:
                found = _CALL.fullmatch(offer.sides[0]) if len(offer.sides) > 1 else None
                usual = found and found[2] not in self.subject.target.letters and theirs.get(heads.stem_of(found[1]))
                if found and usual and usual not in heads.names(offer.sides[-1]):
                    yield at, Naming(found[2], usual, -1, Mood.LET)

    def readings(self, text: str, sentence: int, scope: Scope) -> list[Scope]:
        """With the nearest definition of each letter; then with the next nearest, where a letter has two."""
        first = self._chosen(text, sentence, {})
        found = [first]
        for name in first:
            ranked = self._ranked(name, sentence)
            is_settled = ranked[0][0] == self.place and ranked[0][1].sentence >= 0
            rivals = [
                each for at, each in ranked if each.right != first[name].right and (at == self.place or not is_settled)
            ]
            found += [self._chosen(text, sentence, {name: each}) for each in rivals[:1]]
        return [_assuming(each, scope) for each in found[:3]]

    def used_in(self, text: str) -> frozenset[str]:
        return frozenset(name for name in self._new if _uses(text, name))

    def renamed_in(self, text: str, sentence: int) -> str | None:
        """A letter of the question to which the student gives a meaning of their own."""
        scope = self.subject.target.main.scope
        texts = [text, *(each.right for each in self._chosen(text, sentence, {}).values())]
        for name, namings in self._known.items():
            chosen = [each for at, each in namings if 0 <= at <= self.place and each.mood in (Mood.LET, Mood.WHERE)]
            if chosen and any(_uses(each, name) for each in texts) and not heads.is_number(chosen[-1].right):
                claim = f"{chosen[-1].left} = {chosen[-1].right}"
                is_model = not heads.stems(claim).isdisjoint((r"\varepsilon", r"\epsilon"))
                if not is_model and not guarded(partial(_decided, claim, scope)).status.passed:
                    return name
        return None

    def _chosen(self, text: str, sentence: int, chosen: dict[str, Naming]) -> dict[str, Naming]:
        texts, found = [text], dict[str, Naming]()
        for each in texts:
            for name in sorted(self.used_in(each) - found.keys())[: MAX_LETTERS - len(found)]:
                found[name] = chosen.get(name) or self._ranked(name, sentence)[0][1]
                texts.append(found[name].right)
        return found

    def _ranked(self, name: str, sentence: int) -> list[tuple[int, Naming]]:
        def distance(found: tuple[int, tuple[int, Naming]]) -> tuple[int, int]:
            order, (at, naming) = found
            explains = at == self.place and naming.mood == Mood.WHERE and 0 <= naming.sentence - sentence <= 1
            is_before = (at, naming.sentence) <= (self.place, sentence)
            is_chosen = at == self.place or naming.mood in (Mood.LET, Mood.WHERE)
            return (0, order) if explains else (2 - is_chosen, -order) if is_before else (3, order)

        # In A = VDVᵀ, a later question's letters only describe A again.
        known = {heads.stem_of(each) for each in (*self.subject.target.letters, *self._new)} | _CONSTANTS
        usable = [each for each in self._new[name] if heads.stems(each[1].right) <= known | heads.stems(each[1].left)]
        return [each for _, each in sorted(enumerate(usable or self._new[name]), key=distance)]


def _decided(claim: str, scope: Scope) -> Verdict:
    return decide_readings(readings(claim, scope))


def _is_in(name: str, scope: Scope) -> bool:
    """The x_i of a given vector x is the question's too."""
    array = scope.letters.get(heads.stem_of(name)) if re.fullmatch(r"[^{]+_\{?(?:[ijkn]|\d+)\}?", name) else None
    return scope.knows(name) or bool(array and array.var.shape != SCALAR and not heads.is_marked(name))


def _uses(text: str, name: str) -> bool:
    if _RUN.fullmatch(name) or heads.syntax(text) is None:
        return bool(re.search(rf"(?<![\\a-zA-Z]){re.escape(name)}(?![a-zA-Z])", text))
    return name in heads.names(text)


def _assuming(namings: dict[str, Naming], scope: Scope) -> Scope:
    for name, naming in reversed(namings.items()):
        with suppress(NotationError):
            if name not in scope.definitions:
                wider = assume(f"{naming.left} = {naming.right}", scope, role="definition")
                scope = wider if wider.facts == scope.facts else scope
    return scope
