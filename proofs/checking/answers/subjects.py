"""What each question of a sheet asks for, and whether a student's formula is about that."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from proofs.checking.answers.expected import Expected, Target, target_of
from proofs.checking.answers.headings import plain_words
from proofs.checking.answers.namesakes import derivative_in, same_name
from proofs.checking.answers.pairs import pairs_of
from proofs.checking.answers.probes import Probes
from proofs.checking.answers.quantities import asked_for, words_for
from proofs.checking.answers.sides import head_of
from proofs.checking.claims import guarded
from proofs.documents import heads
from proofs.documents.cues import Mood
from proofs.documents.narrative import narrate
from proofs.documents.replies import Naming, Offer, Reply, reply_in
from proofs.documents.sources import load_text
from proofs.formula import Binder, is_binder, meaning, random_letters, unfold
from proofs.library import scope_of
from proofs.notation import Kind, NotationError, Scope, assume, name_of, parse
from proofs.notation.names import without_font
from proofs.notation.syntax import core

# Each row is one quantity. Where two start at the same word, the earlier row wins.
_QUANTITIES = [
    re.compile(rf"\b(?:{row})s?\b")
    for row in (
        "biais|bias", "variance|covariance|var|cov", "risque|risk|mse|eqm|erreur quadratique|mean squared? error",
        r"hess\w*|derivee seconde|second derivative", "gradient|grad|derivee|derivative|score",
        "log ?(?:vraisemblance|likelihood)", r"(?:mini|maxi)mi[sz]eu?r|estimat(?:eur|or)|emv|mle|solution|optimum",
        "vraisemblance|likelihood", "esperance|expectation|expected value|mean|moyenne", "info|information|fisher",
        "borne|bound|bcr|crlb", "ecart type|standard (?:deviation|error)", "probabilit[ey]", "densit[ey]", "mediane?",
        "trace", "determinant", "limite?", "integrale?|primitive|antiderivative", "quantile", "interval(?:le)?",
        "degres de liberte|degrees of freedom|ddl|df", "residu(?:al)?", "statisti(?:que|c)",
    )
]  # fmt: skip
HESSIAN, GRADIENT, LOG_LIKELIHOOD = 3, 4, 5  # rows of the table above
_ASKING = re.compile(
    r"\b(?:calcule[rz]|donne[rz]|deduire|determine[rz]?|exprime[rz]|trouve[rz]|ecri(?:re|vez)|quel(?:le)?s?|que vaut"
    r"|compute|calculate|give|deduce|derive|find|express|write|what|which)\b"
)
_LINKING = (
    "l le la les d de du des son sa cet ce notre the of its this our est is sont are vaut equals donc alors ici "
    "ainsi then "
    "therefore thus egal egale equal a to donne donnee given by par s ecrit on obtient trouve we get find cherche "
    "cherchee "
    "demande demandee estimateur estimator matrice matrix vecteur vector finalement finally simplement bien"
)
_NEUTRAL_SCRIPTS = frozenset(["n", "lambda", "opt", "star", "mv", "emv", "ml", "mle"])
_UPRIGHT = re.compile(r"\\(?:mathrm|text|operatorname|left|right)\b|[{}\s]")
_LOG_LIKELIHOOD = re.compile(r"\\?(?:log|ln)\s*(?:L|\\mathcal\s*\{?L\}?|lik)(?:_n)?(?:\([^()]*\))?")
_DRESS = re.compile(
    r"\\(?:math[a-z]+|operatorname|text|left|right|[bB]ig[lr]?|[,;!])|_\{?(?:n|\\theta)\b|wide|[{}()\[\]\s]"
)
_COMPLEMENT = re.compile(r"\b(?:de|of|du|en|in|et|and|a|to|pour|for|sur|ou|where|avec|with|terms)$")
_EXPRESSION_OF = re.compile(r"(?:expression|valeur|value|formule|formula) \w+$")
_BOLD = re.compile(r"\\math(?:bf|rm|sf)\s*(?:\{|(?<= ))([EV])(?![a-zA-Z])\}?")
_WORD = re.compile(
    r"(?:\\(?:text\w*|math\w+|operatorname)\s*\{([^{}]{2,})\}|([^\W\d_]{3,}))\s*(?:_\S+)?(?:\\left)?(?:[(\[].*)?"
)


class Rank(IntEnum):
    OTHER = 0  # it is about something else
    UNKNOWN = 1
    IMPLIED = 2  # the words, or the kind of name, say that it is what is asked for
    NAMED = 3


@dataclass(frozen=True)
class Asked:
    expected: Expected
    title: str = ""


Sheet = tuple[Asked, ...]


def quantity_in(text: str) -> tuple[int, str] | None:
    """The row of the first quantity that the words name, and the words after it."""
    said = " ".join(plain_words(text))
    found = [(match.start(), row, match.end()) for row, each in enumerate(_QUANTITIES) if (match := each.search(said))]
    return (min(found)[1], said[min(found)[2] :]) if found else None


@dataclass(frozen=True)
class Subject:
    """`name` is what the title or the key calls it. In `scope`, the earlier names have their right values."""

    asked: Asked
    target: Target
    name: str
    formula: str  # the title's, where it asks for one that is no name
    others: tuple[str, ...]
    quantity: int | None
    scope: Scope
    namings: tuple[Naming, ...]  # the letters that the titles define
    results: tuple[Naming, ...]  # the names of the earlier questions, each with its key

    @property
    def given(self) -> Scope:
        return scope_of(self.asked.expected.given)

    def rank(self, label: str, offer: Offer, own: Scope) -> Rank:
        """`own` is `scope` with the student's letters."""
        found = self._by_label(label, own) if label else Rank.UNKNOWN
        if found == Rank.UNKNOWN:
            word = _WORD.fullmatch(label)
            is_word = word and not re.search(r"[(\[]", label)
            found = self._by_words(
                f"{offer.lead} {word[1] or word[2]}" if word and is_word else offer.lead, bool(label)
            )
        return Rank.IMPLIED if found == Rank.UNKNOWN and (offer.boxed or offer.announced) else found

    def is_name(self, label: str) -> bool:
        return any(is_spelling(label, each, "") for each in (self.name, *self.others) if each)

    def _by_label(self, label: str, own: Scope) -> Rank:
        if (self.name and is_spelling(label, self.name, self.asked.title)) or _outline(label) == _outline(self.formula):
            return Rank.NAMED
        if _LOG_LIKELIHOOD.fullmatch(label) and self.quantity == LOG_LIKELIHOOD:
            return Rank.NAMED
        word = _WORD.fullmatch(label)
        quantity = word and quantity_in(word[1] or word[2])
        is_key = guarded(lambda: self._has_the_keys_value(_BOLD.sub(r"\\mathbb{\1}", label), own))
        if isinstance(is_key, bool):
            return Rank.NAMED if is_key else self._as_the_unknown(label) or Rank.OTHER
        if quantity and self.quantity is not None:
            is_of_the_result = not re.search(r"[(\[]", label) or heads.is_marked(label)
            return Rank.OTHER if quantity[0] != self.quantity else Rank.NAMED if is_of_the_result else Rank.UNKNOWN
        if any(is_spelling(label, each, "") for each in self.others):
            return Rank.OTHER
        return self._as_the_unknown(label) or self._by_form(label)

    def _has_the_keys_value(self, label: str, own: Scope) -> bool | None:
        for written in sorted(heads.names(label)):
            for result in self.results:
                if not own.knows(written) and heads.is_marked(written) and is_spelling(written, result.left, ""):
                    own = assume(f"{written} = {result.right}", own, role="definition")
        target = target_of(self.asked.expected, own)
        if target.value is None:
            return None
        pair = pairs_of(label, parse(label, own), target)[0]
        if pair.foreign or (pair.answer.free - pair.key.free and name_of(parse(label, own))):
            return None
        if heads.is_chance(label) and not random_letters(unfold(pair.answer)):
            return None  # the givens hold the data, and not their law
        if not pair.comparable:
            return False
        if target.asked is not None and unfold(pair.answer) == unfold(target.asked):
            return True
        probes = Probes(pair, 3)
        agreements = [each for at in probes.places if (each := probes.agree(pair.answer, pair.key, at)) is not None]
        # Many things are 0 or 1.
        return None if not agreements or (all(agreements) and not pair.key.free) else all(agreements)

    def _as_the_unknown(self, label: str) -> Rank | None:
        """A minimiser goes by the letter that is minimised over, or by any with a hat or a star."""
        asked = self.target.asked and meaning(self.target.asked)
        if asked is None or not is_binder(asked, Binder.ARGMIN, Binder.ARGMAX) or self.is_name(label):
            return None
        name = name_of(node) if (node := heads.syntax(label)) else None
        return Rank.IMPLIED if name and (name == asked.var.name or heads.is_marked(name)) else None

    def _by_form(self, label: str) -> Rank:
        node, asked = heads.syntax(label), asked_for(self.target)
        if node is None:
            return Rank.UNKNOWN
        if self.name and name_of(node) and heads.is_marked(label) and heads.stems(label) == heads.stems(self.name):
            return Rank.IMPLIED
        if self.quantity == HESSIAN and re.fullmatch(r"H(?:_.*)?", _head(label)):
            return Rank.IMPLIED
        if derivative := derivative_in(node):
            at_a_point = any(not name_of(each) or heads.is_marked(name_of(each) or "") for each in derivative.point)
            if at_a_point or self.quantity not in (None, GRADIENT if derivative.order == 1 else HESSIAN):
                return Rank.OTHER
            return Rank.UNKNOWN if self.quantity is None else Rank.IMPLIED
        is_call = node.kind in (Kind.TERM, Kind.CALL) and len(node.args) == 2 and node.args[1].kind == Kind.GROUP
        if is_call and self.name and _head(label) == _head(self.name):
            return Rank.OTHER  # R(0), for R(λ)
        if is_call and self.quantity is not None and (heads.is_marked(label) or asked):
            # B(β̂) is the bias, where the bias is asked for.
            initial = re.sub(r"\\math\w+|[{}]", "", core(head_of(node)).text).lower()
            if len(initial) == 1 and re.search(rf"[:|]{initial}", _QUANTITIES[self.quantity].pattern):
                return Rank.IMPLIED if heads.size(label) == 2 and heads.is_marked(label) else Rank.UNKNOWN
        return Rank.UNKNOWN if heads.size(label) == 1 or is_call or heads.is_chance(label) else Rank.OTHER

    def _by_words(self, lead: str, is_labelled: bool) -> Rank:
        clause = re.split(r"[,(]|\b(?:et|and|donc(?= l)|so|d'où|hence|thus)\b", lead)[-1]
        found = quantity_in(clause)
        if found is None or self.quantity is None or "⟦" in clause:
            return Rank.UNKNOWN
        if found[0] != self.quantity:
            return Rank.UNKNOWN if is_labelled else Rank.OTHER
        known = {*_LINKING.split(), *plain_words(re.sub(r"\$[^$]*\$", " ", self.asked.title))}
        return Rank.IMPLIED if known.issuperset(found[1].split()) else Rank.UNKNOWN


def is_used_in(name: str, text: str, exactly: bool = False) -> bool:
    """Whether the formulas between dollars hold a name: with its primes and scripts, or with any."""
    written = {without_font(each) for found in re.findall(r"\$([^$]+)\$", text) for each in heads.names(found)}
    own, *others = (each.replace(r"\ell", "l") for each in (_head(name), *written))
    if exactly:
        return own in others
    return bool(own) and re.sub(r"[_^'].*", "", own) in (re.sub(r"[_^'].*", "", each) for each in others)


def _outline(formula: str) -> str:
    """Without its fonts and brackets, so that E(θ̂) − θ is 𝔼[θ̂] − θ."""
    return _DRESS.sub("", formula.replace("𝔼", "E").replace("−", "-"))


def _head(label: str) -> str:
    node = heads.syntax(label)
    return without_font(name_of(head_of(node)) or "").replace(r"\ell", "l") if node else ""


def is_spelling(label: str, name: str, title: str) -> bool:
    r"""`\hat\beta_\lambda` and `\hat\beta(\lambda)` are `\hat\beta`; `\hat\beta_{OLS}` and `R(0)` are other things."""
    plain = [_UPRIGHT.sub("", each) for each in (label, name)]
    if len(word := plain[1].partition("(")[0]) > 1 and word.isalpha():  # df(λ), upright or not
        return plain[0] in (word, plain[1])
    ours, theirs = heads.syntax(label), heads.syntax(name)
    first, second = _head(label), _head(name)
    if ours is None or theirs is None or not first or not second:
        return False
    if ours.kind in (Kind.TERM, Kind.CALL):
        inside = label[ours.args[0].span.end :]
        is_call = len(ours.args) == 2 and ours.args[1].kind == Kind.GROUP
        arguments = {each for each in heads.names(inside) if not heads.is_marked(each)}
        is_plain = is_call and arguments and not heads.is_marked(inside) and not re.search(r"\d|[-+/]", inside)
        if not is_plain and heads.syntax(inside) != heads.syntax(name[head_of(theirs).span.end :]):
            return False
    bare = [re.sub(r"[_^].*", "", each) for each in (first, second)]
    scripts = [set(plain_words(re.sub(r"^[^_^]*|\\mathrm", " ", each))) for each in (first, second)]
    if bare[0] != bare[1] or re.findall(r"[\d']", first) != re.findall(r"[\d']", second):
        return False
    if not heads.is_marked(bare[0]):
        is_of_the_sample = ours.kind == Kind.TERM and {*scripts[0], *scripts[1]} == {"n"}  # I(θ) for I_n(θ)
        return (
            first == second or is_of_the_sample or (same_name(first, second) and bool(scripts[0]) and bool(scripts[1]))
        )
    return scripts[0] - scripts[1] <= _NEUTRAL_SCRIPTS | {word for word in plain_words(title) if len(word) > 3}


@lru_cache(maxsize=8)
def subjects_of(sheet: Sheet) -> tuple[Subject | None, ...]:
    """None where the key cannot be read."""
    targets = [read if isinstance(read := guarded(_Reader(each).target), Target) else None for each in sheet]
    names: list[str] = []
    namings: list[Naming] = []
    for asked, target in zip(sheet, targets, strict=True):
        name, defined = _Reader(asked).names(target, [*names, *(each.left for each in namings)]) if target else ("", [])
        names.append(name)
        namings += defined
    found: list[Subject | None] = []
    for place, (asked, target) in enumerate(zip(sheet, targets, strict=True)):
        scope = scope_of(asked.expected.given) if target else Scope()
        results = []
        for name, earlier in zip(names[:place], targets[:place], strict=True):
            if name and earlier and earlier.sides.values and not scope.knows(_head(name)):
                value = earlier.sides.text[slice(*earlier.sides.values[-1].span)]
                results.append(Naming(name, value, 0, Mood.PLAIN))
                with suppress(NotationError):
                    scope = assume(f"{name} = {value}", scope, role="definition")
        others = tuple(each for each in names if each and each != names[place])
        reader, letters = _Reader(asked), (tuple(namings), tuple(results))
        found.append(
            Subject(asked, target, names[place], reader.formula(), others, reader.quantity(target), scope, *letters)
            if target
            else None
        )
    return tuple(found)


@dataclass(frozen=True)
class _Reader:
    """Of one question's title and key."""

    asked: Asked

    def target(self) -> Target:
        return target_of(self.asked.expected, scope_of(self.asked.expected.given))

    def quantity(self, target: Target) -> int | None:
        said = " ".join(plain_words(re.sub(r"\$[^$]*\$", " ", self.asked.title)))
        of = asked_for(target) or target.sides.label
        by_symbol = (of and of.kind != Kind.SUM and words_for(of)) or ""
        if "minimiser" in by_symbol or "maximiser" in by_symbol:
            said = ""  # its title speaks of what is minimised
        found = quantity_in(_ASKING.split(said)[-1]) or quantity_in("hessian" if "hessian" in by_symbol else by_symbol)
        return found and found[0]

    def names(self, target: Target, earlier: list[str]) -> tuple[str, list[Naming]]:
        """The first new name that the request holds, and what the rest of the title defines."""
        reply, requested = self._request()
        found = list(self._new(requested, target))
        new = [each for each in found if _head(each) not in map(_head, earlier)] or found[-1:] * (len(requested) == 1)
        label = target.sides.text[slice(*target.sides.label.span)] if target.sides.label else ""
        written = next((each for each in (label, self.asked.expected.of) if _head(each) and heads.head(each, "1")), "")
        name = written or next(iter(new), "")
        return name, [each for each in reply.namings if each.left != name]

    def formula(self) -> str:
        asked = (each for each in self._request()[1] if not each.sign and not _COMPLEMENT.search(each.lead))
        return next((each.text for each in asked if heads.is_chance(each.text) or heads.is_marked(each.text)), "")

    def _request(self) -> tuple[Reply, list[Offer]]:
        """The whole title, and the formulas of the sentence that asks."""
        reply = reply_in(narrate(load_text(self.asked.title).blocks))
        asking = [at for at, each in enumerate(reply.sentences) if _ASKING.search(" ".join(plain_words(each.words)))]
        return reply, [each for each in reply.offers if each.sentence in (asking[-1:] or [0])]

    def _new(self, requested: list[Offer], target: Target) -> Iterator[str]:
        for offer in requested:
            left, said = offer.sides[0], " ".join(plain_words(offer.lead))
            is_complement = _COMPLEMENT.search(said) and not _EXPRESSION_OF.search(said)
            is_name = heads.head(left, "1") or heads.is_derivative(left)
            is_new = _head(left) and _head(left) not in target.letters and is_name
            is_object = (found := quantity_in(said)) and re.search(r"\b(?:de|du|of)\b", found[1]) and offer.sign == "="
            if is_new and offer.sign in ("", "=") and not (is_complement or is_object or offer.introduced):
                yield left
