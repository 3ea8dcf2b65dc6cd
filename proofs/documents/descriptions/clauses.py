"""A sentence cut into clauses, each a subject with its qualities, and whether it supposes, concludes or only asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from proofs.documents import cues
from proofs.documents.chains import Chain
from proofs.documents.cues import Mood
from proofs.documents.descriptions import markers
from proofs.documents.descriptions.formulas import Force, Formula, Setting, Writer
from proofs.documents.descriptions.lexicon import PART, QUALITIES, QUALITY, UNACCENTED, Sort, phrase
from proofs.documents.descriptions.predicates import (
    DEFINITE,
    NAMES,
    ORDINAL,
    OWNER,
    Fact,
    Predicate,
    attributes,
    is_noun,
    predicate,
    sort_of,
)
from proofs.documents.descriptions.subjects import Referents, Subject, subjects_in
from proofs.documents.heads import is_space, names
from proofs.notation.meaning import conventions
from proofs.notation.phrases import language_of

FORMULA = re.compile(r"⟦(\d+)⟧")

LONGEST = 4000  # characters; the cost of a sentence grows as the square of its length

_SIZE = re.compile(r"\(?\s*([\w+-]{1,5}\s*(?:\\times|×)\s*[\w+-]{1,5})\s*\)?")
_SET = re.compile(r"(?:\\left\s*)?(?:[\[\]]|\\\{|\(.*\]$)|\\mathcal\s*\{?[MS]\}?_")
_MORE_WORDS = re.compile(r" ?(?!and\b|et\b|(?:tel(?:le)?s? que|such that|verifiant|satisfying) ⟦)[^\W\d]")
_ROLES = ("noise", "weights", "labels")
_INTRODUCING = (Mood.LET, Mood.SUPPOSE, Mood.WHERE)


class Description(NamedTuple):
    after: int  # the last formula before the end of its clause, or -1
    formula: str
    source: Chain
    mood: Mood
    claimed: bool = False  # whether it is a step to check


@dataclass
class Reading:
    descriptions: list[Description] = field(default_factory=list)
    obscure: set[str] = field(default_factory=set)  # the letters described in words that were not understood
    unread: bool = False  # whether it supposes something in words alone, which were not understood


class Describer:
    """Reads the sentences of a document in order."""

    def __init__(self) -> None:
        self._referents = Referents()

    def read(self, words: str, chains: Sequence[Chain]) -> Reading:
        if len(words) > LONGEST:
            return Reading(unread=bool(markers.SUPPOSING.search(words)))
        if words == "⟦0⟧" and not chains[0].relations and not names(chains[0].text.text):
            return Reading()  # a mark that opens an answer does not change the topic
        return _Sentence(words, chains, self._referents).read()


class _Clause(NamedTuple):
    start: int
    subjects: Sequence[Subject]
    before: Sequence[Fact]
    said: Predicate
    governed: bool = False  # by a preposition, so that the verb which follows is not its own
    strange: bool = False  # a noun that is not known stands before it


class _Sentence:
    def __init__(self, words: str, chains: Sequence[Chain], referents: Referents) -> None:
        self.written, self.chains, self.referents = words, chains, referents
        # This is as long as the written text, so that a place in one is a place in the other.
        self.words = FORMULA.sub(self._marked, words).translate(UNACCENTED)
        self.french = language_of(words) == "fr" or bool(markers.FRENCH.search(words))
        self.reading = Reading()
        self.at = 0  # the end of the last clause
        self.mood: Mood | None = None  # that of the last clause
        self.governed = False  # whether the last clause was a governed subject and nothing more
        self.heard = 0  # the number of formulas that the referents know of
        self.understood: list[range] = []
        self.topic: Sequence[Subject] = ()

    def _marked(self, found: re.Match[str]) -> str:
        chain = self.chains[int(found[1])]
        text = "" if chain.relations else chain.sides[0].text.strip()
        if _SIZE.fullmatch(text) and not text.startswith("("):
            return f"⟪{found[1]}⟫"
        return f"⟨{found[1]}⟩" if text and (_SET.match(text) or is_space(text)) else found[0]

    def read(self) -> Reading:
        place = 0
        while found := markers.START.search(self.words, place):
            self._hear(found.end())
            clause = self._written(found.start()) if found["formula"] else self._spoken(found)
            if clause:
                self._take(clause)
                self.at = clause.said.end
            place = max(found.end(), self.at)
        self._hear(len(self.words))
        self._note_law()
        self.reading.unread = any(map(self._is_unread, markers.SUPPOSING.finditer(self.words)))
        # A sentence of equations about the topic leaves it as it was.
        topic = self.referents.topic
        kept = topic and all(each.relations for each in self.chains)
        kept = kept and any(topic[0].text in each.sides[0].text for each in self.chains)
        self.referents.topic = self.topic or (topic if kept else ())
        if not any(each.relations for each in self.chains):
            self.referents.last = None
        return self.reading

    def _note_law(self) -> None:
        """As in "the number of calls follows a Poisson law with mean λ"."""
        verb = markers.FOLLOWS.search(self.words)
        if verb is None or "⟦" in self.words[: verb.start()] or markers.CONDITIONED.search(self.words):
            return
        facts = predicate(self.words, verb.start()).facts
        if facts and self.chains:
            setting = Setting(self.chains, Referents(), self.french, supposing=True, conditioned=False)
            texts = (each.text for each in Writer([Subject("X", self.chains[0])], facts, setting).formulas())
            self.referents.law = next((each.partition(r"\sim ")[2] for each in texts if r"\sim " in each), "")

    def _hear(self, end: int) -> None:
        count = self.written.count("⟦", 0, end)
        for chain in self.chains[self.heard : count]:
            self.referents.hear(chain)
            if chain.relations:
                self.referents.last = chain if all(each.symbol == "=" for each in chain.relations) else None
        self.heard = max(count, self.heard)

    def _is_unread(self, cue: re.Match[str]) -> bool:
        rest = re.split(r"[;]|, (?:then|alors|on|we) ", self.words[cue.end() :])[0]
        worded = rest.partition(":")[0]
        rest = worded if len(worded.split()) > 5 else rest  # what follows the colon is then drawn from those words
        if any(self.chains[int(index)].relations for index in FORMULA.findall(rest)) or markers.HARMLESS.fullmatch(
            rest
        ):
            return False
        return not any(each.start <= cue.end() + len(rest) and cue.end() < each.stop for each in self.understood)

    # Subjects

    def _written(self, at: int) -> _Clause | None:
        """The clause of the formulas that start here."""
        found = markers.LIST.match(self.words, at)
        assert found is not None
        chains = [self.chains[int(index)] for index in FORMULA.findall(found[0])]
        end, rest = found.end(), self.words[found.end() :]
        singular = phrase(r"is|est|has|une?|la|le|l'|a pour|(?:be|denote) an?|suit|désigne|étant une?").match(rest)
        stated = [bool(each.relations) for each in chains]
        if len(chains) > 1 and (singular or (any(stated) and not (all(stated) and phrase("are|sont").match(rest)))):
            chains, end = chains[:1], self.words.index("⟧", at) + 1
            end += self.words[end : end + 1] == " "
        self._hear(end)
        subjects = [subject for chain in chains for subject in subjects_in(chain)]
        start, before, strange = self._noun_phrase(at)
        lead = self.words[:start]
        joined = self.governed and cues.JOINING.fullmatch(self.words[self.at : start]) and "," not in lead[self.at :]
        governed = bool(joined or (markers.GOVERNED.search(lead[-40:]) and not markers.INTRODUCED.search(lead[-40:])))
        opening = self.words[start:at]
        opened = bool(before or phrase(markers.ARTICLE).match(opening)) if opening else self._opens(at)
        governed = governed or not opened or bool(markers.PARTITIVE.match(opening))
        governed = governed or bool(re.search(r"\b(?:for|pour) $", lead[-8:]) and phrase("is|are|est|sont").match(rest))
        if chains[-1].relations and subjects and subjects[-1].equated:
            before = [each for each in before if sort_of(each) != Sort.BOUND]
        said = Predicate(end)
        if not subjects or not all(names(each.member) for each in subjects) or self._counts(subjects, end):
            return _Clause(start, (), (), said, governed)
        introduced = bool(before) and not re.match(DEFINITE, self.words[start:at])
        if not governed or introduced or chains[-1].relations:
            said = predicate(self.words, end, verbs=not governed)
        elif strange and subjects[0].listed:
            # In "the waiting times X₁, …, Xₙ, independent and uniform", only the list can be independent.
            sample = predicate(self.words, end)
            said = sample if any(each.name in ("iid", "independent") for each in sample.facts) else said
        if not said.facts:
            described = not chains[-1].relations or phrase(rf"{markers.ARTICLE}|is|are|be|est|sont|denotes?").match(
                self.words, end
            )
            used = said.unknown and (not described or phrase(markers.USED).match(self.words, end))
            said.unknown = (said.unknown and not used) or bool(phrase(markers.APPOSITION).match(self.words, end))
        # In "the minimiser w of J", the noun has its complement after the letter.
        if any(each.name == "minimiser" for each in before) and (owner := phrase(OWNER).match(self.words, end)):
            rest_said = predicate(self.words, owner.end(), verbs=False)
            closed = not rest_said.unknown
            return _Clause(start, subjects, [Fact("minimiser of", (owner[1],))] * closed, rest_said, governed)
        return _Clause(start, subjects, before, said, governed, strange)

    def _opens(self, at: int) -> bool:
        """Whether the word before a bare formula lets it be a subject."""
        last = [each for each in markers.FUNCTION_WORD.finditer(self.words, max(0, at - 30), at) if each.end() == at]
        return (
            at == 0
            or bool(markers.INTRODUCED.search(self.words[:at]))
            or any(each["opener"] or each["mark"] for each in last)
        )

    def _noun_phrase(self, at: int) -> tuple[int, list[Fact], bool]:
        """Where the phrase that ends with this formula starts, its qualities, and whether it has unknown words."""
        found = list(markers.FUNCTION_WORD.finditer(self.words, 0, at))[-5:]
        marks: Sequence[re.Match[str] | None] = [each for each in found if each.end() >= self.at] or (None,)
        for mark in marks:
            end = mark.end() if mark else self.at
            facts = attributes(self.words, end, at) if mark is None or mark.lastgroup else None
            # "Minimiser f" is a French verb.
            if facts is not None and (
                (mark and mark["article"]) or not any(sort_of(each) == Sort.NAME for each in facts)
            ):
                return (mark.start() if mark and mark["article"] else end), facts, False
        last = marks[-1]
        end = last.end() if last else self.at
        # Without an article or a preposition, the word is a verb.
        noun = last and (last["article"] or last["preposition"] or last[0] in ("with ", "avec ", "pour ", "and ", "⟧ "))
        strange = bool(noun and re.search(r"\w\w", self.words[end:at]))
        return (last.start() if last and last["article"] else end), [], strange

    def _counts(self, subjects: Sequence[Subject], end: int) -> bool:
        """As the n of "n independent variables"."""
        alone = len(subjects) == 1 and not subjects[0].family and not subjects[0].bracketed
        linked = phrase(
            rf"{markers.ARTICLE}|{markers.PREPOSITION}|{markers.OPENER}|is|are|be|est|sont|has|have|ont|étant"
            r"|whose|dont|suit"
        )
        bound = (found := QUALITY.match(self.words, end)) and found.values
        return alone and not bound and not linked.match(self.words, end) and bool(markers.PLURAL.match(self.words, end))

    def _spoken(self, found: re.Match[str]) -> _Clause | None:
        """The clause of a subject that is a noun or a pronoun."""
        start, end, referents = found.start(), found.end(), self.referents
        if markers.GOVERNED.search(self.words[max(0, start - 40) : start]) or not (
            found["article"] or self._opens(start)
        ):
            return None
        subjects: Sequence[Subject] = ()
        part, noun = "", []
        if found["that"]:
            subjects = [Subject(referents.last.sides[-1].text, referents.last)] if referents.last else []
        elif found["pronoun"]:
            subjects = self._topic(start, plural=found["pronoun"] in ("they", "ils", "elles", "celles-ci"))
        elif owned := PART.match(self.words, (phrase(ORDINAL).match(self.words, end) or found).end()):
            part, end = owned.name, owned.end
            named = phrase("F(?= (?:de|of) )").match(self.words, end)
            owner = phrase(OWNER).match(self.words, named.end() if named else end)
            if owner and not found["possessive"]:
                subjects, end = subjects_in(self.chains[int(owner[1][1:-1])]), owner.end()
                noun = [Fact("equals", (named[1],), part)] if named else []
            elif found["possessive"]:
                subjects = self._topic(start, plural=found["possessive"] in ("their", "leur", "leurs"))
            elif part in ("columns", "rows"):
                subjects = referents.matrix()
        elif found["article"]:
            subjects, noun, end = self._role(end)
        if not subjects or (not part and self.words[end : end + 1] == "⟦"):
            return None
        said = predicate(self.words, end, part)
        if found["that"] or found["pronoun"]:
            # "Il est clair que" and "it is enough" have no subject.
            said.facts = [
                each for each in said.facts if not is_noun(each) and (found["pronoun"] or each.name == "limit")
            ]
            said.unknown = False
        return (
            _Clause(start, subjects, noun, said)
            if said.facts or (said.unknown and part in ("", "columns", "rows"))
            else None
        )

    def _topic(self, at: int, plural: bool) -> Sequence[Subject]:
        """A pronoun stands for the last subject, if no other noun has come between."""
        between = self.words[self.at : at]
        topic = self.topic if self.at else self.referents.topic
        several = len(topic) > 1 or any(each.family for each in topic)
        near = between.endswith("(") or not phrase(rf".*\b(?:{markers.ARTICLE})").match(between)
        return topic if several == plural and near else ()

    def _role(self, at: int) -> tuple[Sequence[Subject], list[Fact], int]:
        if found := phrase(r"(?:random )?(?:variables|observations)(?: aléatoires)?").match(self.words, at):
            sample = self.referents.roles.get("variables")
            pointed = self.words[:at].endswith(("ces ", "these ")) or found[0].startswith("obs")
            return [sample] if sample and pointed else [], [], found.end()
        for role in _ROLES:
            if (found := phrase(QUALITIES[role].pattern).match(self.words, at)) and role in self.referents.roles:
                subject, plural = self.referents.roles[role], found[0].rstrip().endswith("s")
                if role == "noise" and not plural and found[0].startswith("err") and "term" not in found[0]:
                    break  # "the error" is as often that of an estimator
                if plural and not subject.family and role != "weights":
                    subject = replace(subject, text=f"{subject.text}_i")
                return [subject], [Fact(role)], found.end()
        return [], [], at

    # What a clause is for

    def _mood(self, clause: _Clause) -> Mood | None:
        """None if the clause is not to be believed."""
        mood, lead = self.mood, self.words[: clause.start]
        if mood == Mood.WHERE:
            return mood
        ends = [each.end() for each in markers.SCOPE_END.finditer(self.words) if each.end() <= clause.start]
        own = lead[max(ends, default=0) :]
        if (
            clause.said.verb
            and markers.THAT.search(lead)
            and not markers.TRUSTED_THAT.search(lead)
            and mood != Mood.THEN
        ):
            return None
        if markers.DOUBTING.search(own) or (mood in (Mood.IFF, Mood.GOAL) and (clause.said.facts or not clause.before)):
            return None
        if mood in (Mood.LET, Mood.SUPPOSE, Mood.IF):
            return mood
        if not clause.said.facts:
            return Mood.SUPPOSE
        asked = self.words.endswith("?") or markers.GOAL.search(self.written[: clause.start])
        if asked or self._is_conditioned(lead) or self._is_conditioned_later(clause):
            return None
        concluded = mood in (Mood.THEN, Mood.SOLVE) or (clause.subjects[-1].equated and clause.said.verb)
        therefore = re.search(r"\b(?:donc|therefore|alors|thus)\b", self.words[clause.start : clause.said.end])
        return Mood.THEN if concluded or therefore else Mood.PLAIN

    def _cue(self, clause: _Clause) -> Mood:
        """What the words since the last clause say. After "if A", a comma leads to the conclusion."""
        gap = re.sub(r"\b(?:a|ont|et|,) pour \w+ $|^, pour \w+ $", "", self.written[self.at : clause.start])
        gap = re.sub(r"\bobserve (?!qu|that)", "", gap)  # data are observed, and not concluded
        before = None if ";" in gap and self.mood == Mood.IF else self.mood
        if before == Mood.IF and gap.strip() == ",":
            return Mood.THEN
        mood = cues.mood_of(gap.lstrip(), before)
        return (
            Mood.SUPPOSE
            if mood == Mood.PLAIN and markers.SUPPOSING.search(self.words, clause.start, clause.said.end)
            else mood
        )

    def _is_conditioned(self, lead: str) -> bool:
        """The range of an index is no condition."""
        formulas = (FORMULA.search(each[0]) for each in markers.CONDITIONAL.finditer(lead.rpartition(";")[2]))
        return any(
            not each or not names(self.chains[int(each[1])].sides[0].text) <= conventions.INDICES for each in formulas
        )

    def _is_conditioned_later(self, clause: _Clause) -> bool:
        rest = re.split(r"[;:]", self.words[clause.said.end :])[0]
        return bool(re.match(r"[^,]*\b(?:if|iff|si|ssi|lorsque|when|quand|provided|unless)\b", rest))

    def _is_selective(self, clause: _Clause) -> bool:
        """Whether the qualities pick some subjects out, as in "the nonzero x_i", or are shared out between them."""
        if len(clause.subjects) > 1 and "respecti" in self.words:
            return True
        facts = (each for each in (*clause.before, *clause.said.facts) if not (each.asserted or each.part))
        bounded = any(sort_of(each) == Sort.BOUND and not each.values for each in facts)
        definite = clause.subjects[0].family and phrase(f"{DEFINITE}|ces|these|those").match(self.words, clause.start)
        return bool(bounded and definite) and (self.mood not in _INTRODUCING or clause.said.verb)

    def _take(self, clause: _Clause) -> None:
        subjects, said, referents = clause.subjects, clause.said, self.referents
        self.governed = clause.governed and not said.facts
        self.mood = self._cue(clause)
        if not subjects or (clause.strange and subjects[0].text in conventions.INDICES):
            return
        mood, facts = self._mood(clause), [*clause.before, *said.facts]
        if facts and self._is_selective(clause):
            mood, clause = None, clause._replace(strange=True)
        if subjects[-1].equated and mood not in _INTRODUCING:
            facts = [each for each in facts if each.name not in ("iid", "independent", "centred", "member")]
        for role in (each.name for each in facts if each.name in _ROLES):
            if len(subjects) == 1 and subjects[0].is_letter and (role != "noise" or not subjects[0].equated):
                referents.roles[role] = subjects[0]
        if subjects[0].family and subjects[0].stem in ("X", "Y", "Z") and (subjects[0].listed or said.facts):
            referents.roles["variables"] = subjects[0]
        unwritten = False
        if mood is not None and facts:
            if self.topic:
                referents.topic = self.topic
            conditioned = bool(markers.CONDITIONED.search(self.words))
            writer = Writer(
                subjects,
                facts,
                Setting(self.chains, referents, self.french, mood in (*_INTRODUCING, Mood.IF), conditioned),
            )
            after = self.written.count("⟦", 0, said.end) - 1
            follows = self.words[: clause.start].endswith(("⟧, et ", "⟧, and "))
            self.reading.descriptions += filter(
                None, (_described(each, mood, after, follows) for each in writer.formulas())
            )
            unwritten = writer.missed
        if (facts and not (said.unknown or unwritten)) or (all(each.is_letter for each in subjects) and said.unknown):
            self.understood.append(range(clause.start, max(said.end, clause.start + 1)))
        doubted = mood is None and self.mood == Mood.PLAIN and not self.words.endswith("?")
        doubted = doubted and any(sort_of(each) not in (Sort.NOUN, Sort.NEUTRAL) for each in said.facts)
        # A letter that is introduced, and then described in no known way, may stand for anything.
        told = self.mood == Mood.LET and not facts and _MORE_WORDS.match(self.words, max(said.end, clause.start))
        if said.unknown or clause.strange or unwritten or doubted or told:
            for each in subjects:
                defined = each.equated or (referents.is_defined(each) and self.mood != Mood.LET)
                if each.is_letter and not defined:
                    self.reading.obscure |= each.names
        named = any(each.name == NAMES for each in facts)
        if (
            not clause.governed
            and not named
            and all(each.is_letter for each in subjects)
            and (facts or said.unknown or not clause.start)
        ):
            self.topic = subjects


def _described(formula: Formula, mood: Mood, after: int, follows: bool) -> Description | None:
    """A property that `follows` an equation with "and" may come from it, and so cannot justify it."""
    text, force, source = formula
    if force == Force.CLAIM:
        return Description(after, text, source, Mood.THEN, claimed=True)
    if force == Force.DEFINITION:
        return Description(after, text, source, Mood.LET)
    if mood == Mood.THEN and force != Force.SHAPE:
        # A property that is concluded may be used. A relation would be a step, which nobody wrote as one.
        return (
            Description(after, text, source, mood)
            if force == Force.PROPERTY and re.search(r"\\text|\\sim", text)
            else None
        )
    if follows and mood == Mood.PLAIN and force == Force.PROPERTY and r"\text" in text:
        return Description(after, text, source, Mood.THEN)
    return Description(after, text, source, mood if mood == Mood.IF and force != Force.SHAPE else Mood.SUPPOSE)
