"""Which formula of a teacher's solution is the result that the statement asks for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from proofs.checking.answers.headings import plain_words
from proofs.checking.answers.quantities import words_for
from proofs.checking.answers.subjects import is_spelling
from proofs.checking.answers.wording import Request
from proofs.documents import heads
from proofs.documents.cues import words
from proofs.documents.narrative import Event, Formula
from proofs.documents.replies import Offer, reply_in

SHORTEST_STEM = 4  # letters that two words must start with alike, as "dual" and "duale" do

_IN_PASSING = words(
    "en particulier", "in particular", "au passage", "in passing", "incidentally", "by the way", "pour mémoire",
    r"rappel\w*", "recall", r"remarqu\w+", "note that", "notice",
)  # fmt: skip
# The usual symbols of what a statement asks for in words, beyond those that `words_for` knows.
_SYMBOLS = [
    (re.compile(rf"\b(?:{asked})s?\b"), re.compile(label))
    for asked, label in (
        ("biais|bias|unbiased|biaise|biased", r"E[(\[].*|[bB](?:iai?s)?\(.*"),
        ("efficace|efficient", r"V(?:ar)?[(\[].*"),
        ("score", r"[US](?:_\w)?\(.*"),
        ("hessienne|hessian", r"H(?:\(.*)?"),
        ("information", r"I(?:_\w)?\(.*"),
        ("log ?(?:vraisemblance|likelihood)", r"(?:\\ell|l|\\l(?:n|og)L)(?:_\w)?(?:\(.*)?"),
        ("(?<!log )(?:vraisemblance|likelihood)|lagrangien|lagrangian", r"L(?:_\w)?(?:\(.*)?"),
        ("risque|risk", r"(?:R|MSE|EQM)(?:\(.*)?"),
        ("trace", r"\\?[tT]r[(\[].*"),
    )
]
_DRESS = re.compile(r"\\(?:math[a-z]+|operatorname|text|left|right|[bB]ig[lr]?)\b|\\[,;!]|[{}\s]")
_OPTIMUM = re.compile(r"\b(?:(?:mini|maxi)mi[sz]\w+|estimat(?:eur|or)s?|emv|mle|optim\w+|best|meilleure?)\b")
_RECURSION = re.compile(r"\b(?:recursion|recurrence)\b")
_RELATION = re.compile(
    r"\b(?:conditions?|major\w+|minor\w+|encadr\w+|bound|inegalite|inequality|regle|rule|region|classifi(?:er|eur)"
    r"|for which|(?:quels|quelles) valeurs)\b"
)
_EMPTY = words(
    r"cette|dans|sont|vaut|quel(?:le)?s?|leur|elle|valeur|donc|calcule[rz]|donne[rz]|determine[rz]?",
    "this|that|what|which|many|does|with|value|then|find|give|write|down|compute",
)


class Fit(IntEnum):
    """What says that a formula is the one asked for."""

    NONE = 0
    LETTER = 2
    WORDS = 4
    SYMBOL = 6
    SPELLING = 9
    NAME = 11


BOX = 8  # a box outweighs all but the name that the statement gives


@dataclass(frozen=True)
class Candidate:
    offer: Offer
    formula: Formula
    words: str  # those that lead up to it, and the one after it
    is_condition: bool = False  # an equation that is asked for whole

    @property
    def is_value(self) -> bool:
        if self.is_condition:
            return False
        return all(each.symbol in ("=", ":=", "←", "≈") for each in self.formula.chain.relations) and (
            self.formula.origin is None
            or all(each.symbol in ("=", ":=", "≈") for each in self.formula.origin.relations)
        )

    @property
    def label(self) -> str:
        first = self.offer.sides[0]
        return first if self.is_value and len(self.offer.sides) > 1 and not heads.is_number(first) else ""

    @property
    def is_aside(self) -> bool:
        offer = self.offer
        return offer.withdrawn or (not offer.boxed and (offer.aside or bool(_IN_PASSING.search(offer.lead))))


@dataclass(frozen=True)
class Choice:
    """`cases` are the results that share the main one's label, each under its condition. `others` are asked for too."""

    main: Candidate
    is_sure: bool
    cases: tuple[Candidate, ...]
    others: tuple[Candidate, ...]


def choose(solution: Sequence[Event], requests: Sequence[Request]) -> Choice | None:
    wants_relation = any(_RELATION.search(_plain(each.words)) for each in requests)
    is_proof = bool(requests) and all(each.to_show for each in requests)
    asked = [each for each in requests if each.to_show == is_proof]
    fits = [(each, max((_fit(each, request) for request in asked), default=0)) for each in _candidates(solution)]
    fits = [(each, fit) for each, fit in fits if each.formula.chain.relations or _is_stated(each, fit)]
    if not fits:
        return None

    def weight(each: Candidate, fit: int) -> tuple[int, ...]:
        is_case = bool(each.offer.conditions or each.offer.otherwise)
        evidence = max(fit + BOX * each.offer.boxed - Fit.SYMBOL * each.is_aside - is_case, 0)
        if is_proof:  # what it works out, and not what it goes on to name
            return (
                evidence,
                not each.is_aside,
                not each.offer.introduced,
                not is_case,
                len(each.formula.chain.relations) > 1,
            )
        if wants_relation:
            return evidence, not each.is_aside, not is_case, each.formula.display or each.offer.given
        is_result = bool(each.label) and not each.offer.introduced and (_is_named(each) or not is_case)
        return evidence, not each.is_aside, is_result, _is_named(each)

    main, fit = max(reversed(fits), key=lambda pair: weight(*pair))
    if wants_relation and not fit and not _is_named(main) and main.formula.chain.relations:
        return Choice(replace(main, is_condition=True), main.offer.boxed, (), ())
    cases = [each for each, _ in fits if main.label and each.label == main.label and not each.is_aside]
    cases = [each for each in cases if each.offer.conditions or each.offer.otherwise]
    is_sure = bool(fit) or main.offer.boxed
    # Where nothing tells, any named result may be the one.
    rivals = (
        each
        for each, fit in fits
        if (fit or each.offer.boxed or (not is_sure and _is_named(each))) and not each.is_aside
    )
    others = {
        each.label or each.words: each
        for each in rivals
        if each is not main and not (each.label and each.label == main.label)
    }
    return Choice(main, is_sure, tuple(cases) if main in cases else (), tuple(others.values()))


def _is_named(candidate: Candidate) -> bool:
    label = candidate.label
    return bool(label) and (heads.head(label, "1") is not None or heads.is_chance(label) or heads.is_derivative(label))


def _is_stated(candidate: Candidate, fit: int) -> bool:
    """Whether a lone expression is a result, and not a thing that the sentence speaks of."""
    offer = candidate.offer
    is_letter = heads.size(offer.text) <= 1 and not heads.is_number(offer.text)
    return offer.boxed or offer.announced or (not is_letter and (bool(fit) or offer.given or candidate.formula.display))


def _candidates(solution: Sequence[Event]) -> Iterator[Candidate]:
    reply = reply_in(solution)
    conditions = {(each.sentence, text) for each in reply.offers for text in each.conditions}
    for offer in reply.offers:
        if (offer.sentence, offer.text) in conditions and not offer.boxed:
            continue
        sentence = reply.sentences[offer.sentence]
        at = max(at for at, each in enumerate(sentence.formulas) if each.chain.text.text.strip() == offer.text)
        unit = re.search(rf"⟦{at}⟧ (\w+)", sentence.words) if heads.is_number(offer.text) else None
        yield Candidate(offer, sentence.formulas[at], f"{offer.lead} {unit[1] if unit else ''}")


def _fit(candidate: Candidate, request: Request) -> int:
    label, said = candidate.label, _plain(request.words)
    if not candidate.is_value and (_RELATION.search(said) or request.to_show):
        sides = [_bare(side.text) for side in candidate.formula.chain.sides]
        if any(_bare(name) in sides for name in request.names):
            return Fit.NAME
    if _RECURSION.search(said) and re.search(r"[_^]\(?[a-z]\+1", _bare(label)):
        return Fit.NAME + 1  # x_{k+1}, though the statement writes x_k
    if label and any(_bare(label) == _bare(name) for name in request.names):
        return Fit.NAME
    if label and any(is_spelling(label, name, "") for name in request.names):
        return Fit.SPELLING
    if label and _is_its_symbol(label, _thing(said)):
        return Fit.SYMBOL + any(_bare(each) in _bare(label) for each in (*request.objects, *request.names))
    if (
        (candidate.is_value or _RELATION.search(said))
        and not request.to_show
        and (shared := _shared(candidate.words, _thing(said)))
    ):
        return Fit.WORDS + (shared > 1)
    is_akin = label and any(_letter(label) == _letter(name) != "" for name in request.names)
    return Fit.LETTER if is_akin else Fit.NONE


def _thing(said: str) -> str:
    """Without what it belongs to: "la variance de l'estimateur" is no estimator."""
    start = re.split(r"\b(?:de l|du|des|de (?:cet?|cette|la|son|sa)|of (?:the|this|its))\b", said)[0]
    return said if re.search(r"\b(?:valeur|value|expression|formule|formula|forme?) $", start) else start


def _is_its_symbol(label: str, thing: str) -> bool:
    if any(
        asked.search(thing) and symbol.fullmatch(re.sub(r"^E_\\?[a-z]+", "E", _bare(label)))
        for asked, symbol in _SYMBOLS
    ):
        return True
    node = heads.syntax(label)
    if node is None:
        return False
    if meaning := words_for(node):
        is_second = {"hessian", "hessienne", "second", "seconde"}.intersection(thing.split())
        return bool(is_second) == ("hessian" in meaning) and any(
            word.rstrip("s") in meaning.split() for word in thing.split()
        )
    return bool(_OPTIMUM.search(thing)) and heads.is_marked(label) and heads.size(label) == 1


def _shared(lead: str, said: str) -> int:
    """How many words of the request lead up to the formula."""
    clause = re.split(r"\b(?:et|and|donc l|so|d ou)\b", _plain(lead))[-1]
    ours, theirs = (
        [word for word in each.split() if len(word) >= SHORTEST_STEM and not _EMPTY.match(word)]
        for each in (clause, said)
    )
    return sum((a.startswith(b) or b.startswith(a)) and abs(len(a) - len(b)) <= 2 for a in ours for b in theirs)


def _letter(text: str) -> str:
    """The letter of a name, with its accent and without its subscripts."""
    return re.sub(r"_.*", "", _bare(text)) if heads.size(text) == 1 else ""


def _plain(said: str) -> str:
    return " ".join(plain_words(said))


def _bare(text: str) -> str:
    return _DRESS.sub("", text).replace(r"\wide", "\\")
