"""The qualities that stand before and after a subject, read for as long as every word is known."""

from dataclasses import dataclass, field
from typing import NamedTuple

from proofs.documents.descriptions.lexicon import LAWS, PART, QUALITIES, QUALITY, Sort, phrase

EQUALS = "equals"  # a part is given a value or a name
NAMES = "names"  # the subject is the name of a part of something else

_VERB = (
    r"is|are|be|being|est|sont|soit|soient|étant|sera|seront|denot(?:es?|ing)|désign(?:e|ent|ant)|stands? for"
    r"|(?:a|ont) été|ha(?:s|ve) been"
    r"|(?:assumed|taken|supposed)(?: to be)?|supposée?s?|reste(?:nt)?|remains?|form(?:s|e|ent)?"
)
_SINGULAR = r"is|est|has|a (?:pour|des|une?)"
_FILLER = (
    r"an?|une?|des|two|deux|three|trois|some|any|also|all|both|each|now|still|again|here|aussi|tou(?:te)?s|chacune?"
    r"|maintenant|désormais|à présent|ici|encore|toujours|en outre|de plus|bien|clearly|évidemment|donc|therefore|alors"
)
DEFINITE = r"the|les?|la|l'"
POSSESSIVE = r"its|their|son|sa|ses|leurs?"
_HAVING = (
    r"(?:(?:a|ont|ayant|admet(?:tent)?) pour|has|have|having|with|whose|dont|avec|ayant|ont|a|admet"
    r"|possède|de|of|à) |d'"
)
ORDINAL = r"F -?(?:th|i?ème|e)"
_BEFORE_PART = rf"{DEFINITE}|an?|une?|des|all(?: its)?|tou(?:te)?s(?: ses)?|même|same|common|{ORDINAL}"
_EQUAL = (
    r"(?:(?:commune?|is|are|est|sont|vaut|valent|valant|equals?|égale?s?|égaux|to|à|donc|alors|therefore|then|notée?s?"
    r"|denoted|given|donnée?s?|by|par|les|the|vecteurs|vectors|tou(?:te)?s|all) )*V(?! -)"
)
OWNER = r"(?:de|des|of)(?: (?:la|the))?(?: matri(?:ce|x))? F"
_OF_THE_SAMPLE = r"(?:des|de ces|de l'|of the|of these) ?(observations|variables|mesures|échantillon|sample|data)"
_JOINER = r", (?:and|et|but|mais)|,|and|et|but|mais"
_RELATIVE = r"which|that|qui"
# After these the last quality stands as it was said, and nothing more is said of the subject.
_CLOSED = (
    r"$|[.;:?!)]|\((?!.{0,12}(?:if|si|given|sachant) )|--|[—–]|such that|so(?: that)?|tel(?:le)?s? qu(?:e|')"
    r"|de (?:telle )?sorte qu(?:e|')|where|où|satisfying|vérifiant|then|alors|donc|hence|thus|d'où|car|since|because"
    r"|puisqu(?:e|')|(?:as|comme)(?! (?:a |une )?(?:fun|fon|soon|long))|on (?:a|note|pose|obtient|peut|trouve|en)|we|il"
    r"|(?:for (?:all|every|each)|pour (?:tout|chaque)) ⟦\d+⟧(?= ?[.,;]|$)|(?:defined|given) (?:by|as)"
    r"|(?:définie?|donnée?)s? par|(?:with|avec) F|(?:by|par) (?:hypoth\w+|assumption|construction|définition|\(ref)"
    r"|d'après|too|as well"
)
_CONDITION = (
    r"(?:(?:only|seulement|exactly|precisely|sauf|except) )?(?:if|iff|si|ssi|s'il|when(?:ever)?|lorsqu"
    r"(?:e|')|quand|provided"
    r"|unless|dès qu(?:e|')|à condition|pourvu|as (?:soon|long) as|tant qu(?:e|')|or|ou|sauf|except|puis)"
)
# After a noun, these add to what has been said, and take nothing back.
_ADDING = r"de|du|des|d'|of|that|which|qui|whose|dont|with|avec|ayant|associée?s?|associated|onto|empirique|obtenue?s?"
_NEW_CLAUSE = (
    rf"{DEFINITE}|ce(?:s|t|tte)?|c'|this|these|it|they|we|on|nous|ils?|elles?|let|soit|soient|que|qu'|that"
    r"|pour|for|en|in"
    r"|F|with|avec|cela|ceci|there|one|(?:de |d')(?:une? )?\w+ F|\w+ons|\w+ing|put|set|write|define"
    r"|suppose|assume|consider|take|recall|note|i\.e\.|c'est-à-dire|ainsi"
)
_IMPERATIVE = rf"\w+ (?:{DEFINITE}|{POSSESSIVE}|an?|une?|that|que|F)"
_OF_EACH_SLICE = ("norm", "mean", "average", "variance", "deviation", "sum", "entries")


class Fact(NamedTuple):
    name: str
    values: tuple[str, ...] = ()
    part: str = ""  # the part of the subject that it is about
    asserted: bool = False  # whether a verb says it


@dataclass
class Predicate:
    end: int
    facts: list[Fact] = field(default_factory=list)
    unknown: bool = False  # whether it goes on in words that were not understood
    verb: bool = False


def attributes(words: str, start: int, end: int) -> list[Fact] | None:
    """The qualities between an article and its subject, if all the words are known."""
    facts = []
    while start < end:
        if found := QUALITY.match(words[:end], start):
            facts.append(Fact(found.name, found.values))
            start = found.end
        elif facts and (joiner := phrase(_JOINER).match(words, start)) and not is_noun(facts[-1]):
            if joiner.end() >= end:
                return None
            start = joiner.end()
        else:
            return None
    return facts if not facts or any(is_noun(each) or sort_of(each) == Sort.NAME for each in facts) else None


def sort_of(fact: Fact) -> Sort | None:
    return QUALITIES[fact.name].sort if fact.name in QUALITIES else None


def is_noun(fact: Fact) -> bool:
    return sort_of(fact) == Sort.NOUN


def predicate(words: str, at: int, part: str = "", verbs: bool = True) -> Predicate:
    """That of the subject which ends here, or of its `part`. Without `verbs`, a verb belongs to another subject."""
    return _Reader(words, at, part, verbs).read()


class _Reader:
    """A predicate is a list of segments. One counts only once it is seen to end where a phrase can end."""

    def __init__(self, words: str, at: int, part: str, verbs: bool) -> None:
        self.words, self.at, self.verbs = words, at, verbs
        self.part = self.own_part = part
        self.done = Predicate(at)
        self.segment: list[Fact] = []
        self.joined = False  # whether the segment follows a comma or "and"
        self.begun = False  # whether it has a verb or an article
        self.asserted = False

    def take(self, pattern: str) -> tuple[str, ...] | None:
        found = phrase(pattern).match(self.words, self.at)
        if found is None:
            return None
        self.at = found.end()
        return (found[0], *(each for each in found.groups() if each is not None))

    def sees(self, pattern: str) -> bool:
        return bool(phrase(pattern).match(self.words, self.at))

    def add(self, name: str, values: tuple[str, ...] = ()) -> None:
        self.segment.append(Fact(name, values, self.part, self.asserted))

    def close(self) -> None:
        if self.segment:
            self.done.facts += self.segment
            self.done.end, self.done.verb = self.at, self.done.verb or self.asserted
        self.segment, self.begun = [], False

    def read(self) -> Predicate:
        while self.value() or self.quality() or self.possession() or self.naming() or self.link():
            pass
        if self.sees(_CONDITION) and (self.segment or not self.sees("or|puis")):
            stated = [each for each in self.done.facts if not each.asserted and self.joined]
            return Predicate(self.done.end, stated, unknown=self.begun and not self.asserted)
        if self.sees(_CLOSED):
            self.close()
        elif self.words[: self.at].endswith(", ") and self.sees(_IMPERATIVE):
            pass
        elif self.joined and (self.sees("F") or (self.sees(_NEW_CLAUSE) and not self.begun)):
            self.done.unknown = self.begun and not self.segment
        else:
            if not self.joined and any(map(is_noun, self.segment)) and not self.part and self.sees(_ADDING):
                self.close()
            self.done.unknown = bool(self.done.facts or self.segment or self.begun or not self.joined)
        return self.done

    def value(self) -> bool:
        """That of the part in hand."""
        valued = any(each.part == self.part and each.name == EQUALS for each in (*self.done.facts, *self.segment))
        start = self.at
        if not self.part or valued or (self.joined and not self.begun) or QUALITY.match(self.words, start):
            return False
        if not (found := self.take(_EQUAL)):
            return False
        if phrase(_VERB).match(self.words, start) and (not self.verbs and self.part == self.own_part):
            self.at = start
            return False
        verb = bool(phrase(f"{_VERB}|vaut|equals").match(self.words, start))
        self.asserted = self.asserted or verb
        more = self.take("(?:et|and) V") if self.part == "parameter" and self.words[:start].endswith("s ") else None
        self.segment.append(Fact(EQUALS, (*found[1:], *(more or ())[1:]), self.part, verb))
        return True

    def quality(self) -> bool:
        found = QUALITY.match(self.words, self.at)
        if found is None or (found.name in ("noun", "size") and self.possession()):
            return found is not None
        if self.joined and not self.begun and not self.done.facts and QUALITIES[found.name].sort == Sort.NOUN:
            return False
        self.at = found.end
        self.add(found.name, found.values)
        if found.name in LAWS and (parameter := self.take(r"\( F \)")):
            self.segment.append(Fact(EQUALS, parameter[1:], "parameter"))
        return True

    def possession(self) -> bool:
        """As in "with orthonormal columns", "de même variance" and "whose gradient"."""
        start, listing = self.at, self.joined and any(each.part for each in self.done.facts)
        opened = self.take(_HAVING) or (self.joined and self.take(POSSESSIVE))
        if opened or (listing and not self.sees(DEFINITE)):
            before = []
            while not (part := PART.match(self.words, self.at)):
                if self.take(_BEFORE_PART):
                    continue
                if not (found := QUALITY.match(self.words, self.at)) or QUALITIES[found.name].sort == Sort.NOUN:
                    break
                before.append(found)
                self.at = found.end
                self.take("and|,")
            if part and not phrase(OWNER).match(self.words, part.end):
                end, self.at = self.at, start
                self.close()
                outer = self.part.split()[0] if self.part else ""
                inner = self.own_part or (outer in ("columns", "rows") and part.name in _OF_EACH_SLICE)
                self.at, self.begun = max(end, part.end), True
                self.part = f"{outer} {part.name}" if inner else part.name
                self.segment = [Fact(each.name, each.values, self.part, self.asserted) for each in before]
                return True
        self.at = start
        return False

    def naming(self) -> bool:
        """As in "the eigenvalues of K" and "leur somme", of which the subject is the name."""
        start = self.at
        if self.part or self.segment or self.done.facts or self.joined:
            return False
        owned = self.take(POSSESSIVE)
        self.take(DEFINITE)
        ranked = self.take(ORDINAL)
        if part := PART.match(self.words, self.at):
            self.at = part.end
            if part.name in ("columns", "rows") and not ranked:
                self.take("F(?= (?:de|of) )")
            if (owner := self.take(OWNER) or self.take(_OF_THE_SAMPLE)) or owned:
                self.segment.append(Fact(NAMES, (owner or ())[1:], part.name))
                self.begun = True
                return True
        self.at = start
        return False

    def link(self) -> bool:
        """A verb, an article or a comma."""
        start = self.at
        if self.sees(_JOINER):
            self.close()
            self.take(_JOINER)
            self.joined = True
            if self.part not in ("columns", "rows", "entries", "eigenvalues") or self.sees(_SINGULAR):
                self.part = self.own_part
            return True
        if self.take(
            rf"(?:ce )?(?:{_RELATIVE})(?= (?:{_VERB}|has|have|a|ont|tends?|converges?|sui\w+|follows?|va\w+|sums?) )"
        ):
            self.verbs, self.begun = self.verbs or not self.done.facts, True
            return self.verbs
        if self.verbs and self.take(r"que? (?:l')?on suppose(?:ra)?|which we assume(?: to be)?"):
            self.begun = True
            return True
        has_noun = any(map(is_noun, self.segment))
        if self.verbs and not (self.joined and (has_noun or self.sees("soi(?:en)?t"))) and self.take(_VERB):
            end, self.at = self.at, start
            self.close()
            self.at, self.begun, self.asserted = end, True, True
            return True
        if not has_noun and (self.take(_FILLER) or ((self.begun or not self.joined) and self.take(DEFINITE))):
            if self.joined and not self.begun and self.sees(_NEW_CLAUSE):
                return False
            self.begun = True
            return True
        return False
