"""What a student's reply to one question offers as its result, and the letters that it defines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from proofs.documents import cues
from proofs.documents.chains import Chain
from proofs.documents.cues import Mood, words
from proofs.documents.descriptions import FORMULA
from proofs.documents.heads import is_number, size
from proofs.documents.narrative import Event, Formula, Remark, Statement

_GLOSSES = (Mood.IF, Mood.WHERE, Mood.SINCE, Mood.GOAL, Mood.IFF)
_GIVING_UP = words(
    r"je n(?:e |')(?:\w+ ){1,2}(?:pas|plus)(?! besoin)", r"j'(?:abandonne|arr[êe]te)",
    r"je (?:bloque|s[èe]che|m'arr[êe]te)",
    r"(?:pas|plus|manque de|faute de) (?:eu )?(?:le )?temps", r"pas (?:fini|termin[ée]|r[ée]ussi|s[ûu]re?)",
    r"bloqu[ée]e?",
    r"[àa] (?:finir|terminer|compl[ée]ter|faire|v[ée]rifier)", r"il (?:me )?(?:reste(?:rait)? [àa]|manque|faudrait)",
    r"reste [àa] \w+r", r"inachev[ée]e?", r"todo", r"tbd", r"stuck", r"g[ai]ve up", r"out of time", r"no time",
    r"unfinished",
    r"i (?:\w+ )?(?:can ?not|can't|could ?not|couldn't|do not|don't|did not|didn't|haven't|have not)", r"not sure",
    r"(?:remains|still (?:need|have)|left) to", r"to be (?:continued|done|completed|checked)",
)  # fmt: skip
_WITHDRAWING = re.compile(
    r"[\s.,;:!…(*—–-]*(?:ah |euh |mais |but |hmm+,? )*(?:non\b(?![ -]n[ué])|no[,.!]|oups|oops|wait\b|attends|faux\b"
    r"|erreur\b"
    r"|en fait,? (?:non|j)|pardon|sorry|edit\b|erratum|rectifi|je me suis tromp|j'ai (?:fait une erreur|oubli)"
    r"|je (?:reprends|recommence|corrige)"
    r"|(?:c'est|ceci est|ce qui est) faux|(?:ça|cela|ce) n(?:e |')\w+ pas|(?:that|this|which)(?: is|'s) (?:wrong|not)"
    r"|(?:that|this) can(?:not|'t)|scratch that|i (?:made a mistake|forgot)|let me (?:redo|start))"
)
_ATTEMPT = words(
    r"premi[eè]re? (?:essai|tentative|id[ée]e|jet)",
    r"first (?:try|attempt|idea|guess)",
    "brouillon",
    r"avais d'abord",
    r"(?:at first|initially),? i",
)
_ASIDE = words(
    r"remar(?:que|k)s?(?= ?[:.])", r"v[ée]rif(?:ication)?", r"sanity", r"check", r"retrouv\w+", r"recover\w*",
    r"nb", r"rq",
    r"par exemple", r"for (?:example|instance)", r"num[ée]ri\w+", r"a\.n", r"cas particulier", r"special case",
    r"compar\w+", r"au lieu de", r"instead of", r"alors que", r"whereas", r"\w+rait", r"would",
    r"(?:sans|without) (?:p[ée]nal|r[ée]gul)\w+",
    r"g[ée]n[ée]ralis\w+", r"more generally", r"plus g[ée]n[ée]ralement", r"bonus",
)  # fmt: skip
_ANSWERING = re.compile(
    r"(?:r[ée]ponse|answer|r[ée]sultat|result|conclusion)(?: final\w*)?(?: (?:is|est))?(?: donc| therefore)?[\s:.]*$"
)
_GIVING = re.compile(
    r"(?:^|\b(?:est|is|are|sont|vaut|valent|equals|donne|gives|obtient|obtenons|trouve|get|obtain|find|donc|then|so|soit"
    r"|hence|thus|d'où|ainsi|finalement|finally|dire|i\.e\.|encore|devient|becomes|(?:[ée]gale? à|equal to"
    r"|simplifies to)"
    r"|donnée? par|given by|écrit|fait|(?:get|obtient|obtain) (?:the|l[ea]) \w+)|:)(?: (?:donc|alors|then|therefore"
    r"|ici|finalement|simplement|simply))*[\s:,]*$"
)
_COMPLETE = re.compile(
    r"\s*(?:[^\w\s]|$|(?:où|where|with|avec|pour|for|si|if|car|since|because|and|et|which|qui|ce qui|quand|when|lorsque"
    r"|sinon|otherwise|d'après|by|par|donc|so|soit)\b)"
)
# "where r is the residual y − Xβ", "on note A la matrice XᵀX"
_DESCRIBING = re.compile(
    r"(?:\b(?:où|where|avec|with|et|and) ⟦(\d+)⟧ (?:est|vaut|is|for)|⟦(\d+)⟧ (?:désigne|représente|denotes|stands for)"
    r"|\b(?:not(?:e|ons|ant)|soit|appel(?:le|ons|ant)|let|call|denote by|write) ⟦(\d+)⟧)"
    r"(?: (?!(?:de|du|des|of|à|to|than|que|dans|in|sur|on|et|and|un|une|a|an)\b)[\w'-]+){0,4}?"
    r"(?P<inverse> (?:l'|the )inverse (?:de|of))?,? ⟦(?P<right>\d+)⟧"
)
_JOINED_BEFORE = re.compile(r"(?:⟧[\s,]*(?:or|ou|ou bien)|\b(?:not|pas|minus|moins|times|fois)|⟧\s*[-+*/−])\s*$")
_JOINED_AFTER = re.compile(
    r"\s*(?:[+*/^?]|[-−]\s*⟦|,? ?(?:or|ou)(?: bien| alors| maybe| peut-être)? ⟦|sur (?:⟦|\w\b|\d)"
    r"|(?:plus|minus|moins|times|fois|over|divided|divisée?|multipli\w+|au carré|squared|puissance|transpos\w+)\b)"
)
_IF = (
    r"(?:si|if|when|lorsque|quand|pour|for|dès que"
    r"|(?:dans le |premier |deuxième |troisième |\de )?cas(?: où| \d)?|case(?: \d)?)"
)
_OPENING = re.compile(rf"(?:^|[;:,(] ?|\b(?:et|and|mais|but|donc|so|enfin) ){_IF}[ :]+((?:⟦\d+⟧(?: et | and )?)+)")
_CLOSING = re.compile(rf"[\s,(]*(?:{_IF}|{cues.EQUIVALENCE.pattern}) ((?:⟦\d+⟧(?: et | and )?)+)")
_OTHERWISE = words("sinon", "otherwise", "else", "ailleurs", "elsewhere")
_VAGUE_CASE = re.compile(
    r"(?:^|[;:] )(?:si|s'il|if|when|lorsque?|quand|dans (?:ce|le \w+) cas|in (?:this|that) case)\b"
)
_EQUALS = ("=", ":=", "←")


@dataclass(frozen=True)
class Offer:
    """A formula that may be the result. `sides` are those that it makes equal, and `text` is all of it."""

    text: str
    sides: tuple[str, ...]
    sign: str  # its first relation, if it has one
    sentence: int
    lead: str = ""  # the words of its clause before it. Formulas are ⟦⟧, and mere names are left out
    boxed: bool = False
    announced: bool = False  # the words call it the answer
    given: bool = False  # they lead up to it as to a result, and do not merely speak of it
    introduced: bool = False  # as after "let"
    aside: bool = False  # a condition, a reason, a check or a remark
    withdrawn: bool = False
    entangled: bool = False  # the words beside it offer an alternative to it, or go on with its arithmetic
    conditions: tuple[str, ...] = ()
    otherwise: bool = False  # it is for the cases that remain, or for some that only words describe


@dataclass(frozen=True)
class Naming:
    """`left = right`, which may define a letter."""

    left: str
    right: str
    sentence: int
    mood: Mood


@dataclass(frozen=True)
class Reply:
    offers: tuple[Offer, ...] = ()
    namings: tuple[Naming, ...] = ()
    sentences: tuple[Remark, ...] = ()

    def gives_up(self, since: int) -> bool:
        """After the first formula of that sentence."""
        first, *later = [each.words for each in self.sentences[since:]] or [""]
        return any(map(_GIVING_UP.search, [first.partition("⟧")[2] or first, *later]))


def reply_in(events: Sequence[Event]) -> Reply:
    sentences: list[tuple[Remark, list[Statement]]] = []
    for event in events:
        if isinstance(event, Remark):
            sentences.append((event, []))
        elif isinstance(event, Statement) and sentences and not event.granted:
            sentences[-1][1].append(event)
    said = ["", *(remark.words for remark, _ in sentences), ""]
    offers: dict[Chain, Offer] = {}
    case: tuple[str, ...] = ()
    for at, (remark, statements) in enumerate(sentences):
        sentence = _Sentence(at, remark, statements, said[at], said[at + 2])
        for chain, offer in sentence.offers(case):
            offers.pop(chain, None)  # a chain that goes on ends where its last row does
            offers[chain] = offer
        case = sentence.heading()
    namings = (each for at, sentence in enumerate(sentences) for each in _namings(at, *sentence))
    return Reply(tuple(offers.values()), tuple(namings), tuple(remark for remark, _ in sentences))


def _namings(at: int, remark: Remark, statements: Sequence[Statement]) -> Iterator[Naming]:
    for found in _DESCRIBING.finditer(remark.words):
        left, right = (remark.formulas[int(each)].chain for each in (found[1] or found[2] or found[3], found["right"]))
        value = f"({right.text.text})^{{-1}}" if found["inverse"] else right.text.text.strip()
        if not left.relations and not right.relations:
            yield Naming(left.text.text.strip(), value, at, Mood.WHERE if found[1] or found[2] else Mood.LET)
    for statement in statements:
        sides, mood = _equal_sides(statement.chain), statement.mood
        if len(statement.chain.sides) == len(sides) + 1 > 2 and statement.chain.relations[-1].symbol == ":=":
            yield Naming(statement.chain.sides[-1].text.strip(), sides[-1], at, Mood.LET)
        is_chosen = mood in (Mood.LET, Mood.WHERE)
        if len(sides) > 1 and not statement.origin and (is_chosen or not is_number(sides[1])):
            yield Naming(sides[0], sides[1], at, mood)


def _equal_sides(chain: Chain) -> tuple[str, ...]:
    """A closing `=: M` only names the side before it."""
    ends = (at for at, each in enumerate(chain.relations) if each.symbol not in _EQUALS or (at and each.symbol == ":="))
    count = next(ends, len(chain.relations))
    return tuple(side.text.strip() for side in chain.sides[: count + 1])


@dataclass(frozen=True)
class _Sentence:
    at: int
    remark: Remark
    statements: Sequence[Statement]
    before: str
    after: str

    def heading(self) -> tuple[str, ...]:
        """The condition of a sentence that only opens a case, as "Case 1: x > 0." does."""
        found = _OPENING.match(self.remark.words)
        return self._texts(found[1]) if found and not re.search(r"\w", self.remark.words[found.end() :]) else ()

    def offers(self, case: tuple[str, ...]) -> Iterator[tuple[Chain, Offer]]:
        said, taken = self.remark.words, 0
        for found in FORMULA.finditer(said):
            formula, before, after = self.remark.formulas[int(found[1])], said[: found.start()], said[found.end() :]
            if not formula.chain.sides[-1].text.strip():
                continue
            offer = self._offer(formula, before, after)
            clause = before[max(taken, before.rfind(";")) :]
            opened = [*_OPENING.finditer(clause)]
            if opened and not formula.boxed:
                offer = replace(offer, conditions=self._texts(opened[-1][1]))
            if not offer.conditions and (closed := _CLOSING.match(after)):
                offer, taken = replace(offer, conditions=self._texts(closed[1])), found.end() + closed.end()
            remaining = [*_OTHERWISE.finditer(clause)]
            is_last = remaining and not (opened and opened[-1].start() > remaining[-1].start())
            if r"\begin" in offer.text and not offer.conditions:
                pass  # it has its own cases
            elif is_last or _OTHERWISE.match(after.lstrip(" ,")):
                offer = replace(offer, conditions=(), otherwise=not formula.boxed)
            elif not offer.conditions and not formula.boxed:
                offer = replace(offer, conditions=case, otherwise=not case and bool(_VAGUE_CASE.search(clause)))
            yield formula.origin or formula.chain, offer

    def _offer(self, formula: Formula, before: str, after: str) -> Offer:
        chain, sides = formula.chain, _equal_sides(formula.chain)
        if formula.origin and len(sides) > 1:
            first = _equal_sides(formula.origin)
            sides = (*first, *sides[1:]) if len(first) == len(formula.origin.sides) else sides
        if chain.relations[len(_equal_sides(chain)) - 1 :][:1] and len(sides) > 1:
            rest = chain.relations[len(_equal_sides(chain)) - 1].symbol, chain.sides[len(_equal_sides(chain))].text
            sides += (rest[1].strip(),) * (rest[0] == "≈" and is_number(rest[1]))
        mood = next((each.mood for each in self.statements if each.chain is chain), Mood.PLAIN)
        lead = self._lead(before)
        is_gloss = mood in _GLOSSES and not cues.locates(lead) and not formula.display
        is_titled = "⟦" not in self.before and len(self.before.split()) <= 3 and not lead
        heard = f"{self.before} {before}" if is_titled or len(self.before.split()) <= 2 else before
        is_last = not re.search(r"\w", after)
        return Offer(
            chain.text.text.strip(),
            sides if sides[0] else sides[1:] or sides,
            chain.relations[0].symbol if chain.relations and chain.sides[0].text.strip() else "",
            self.at,
            lead,
            formula.boxed,
            announced=bool(_ANSWERING.search(self.before if is_titled else lead)),
            given=bool((_GIVING.search(lead) or formula.arrow) and _COMPLETE.match(after)),
            introduced=mood == Mood.LET,
            aside=not formula.boxed and (is_gloss or bool(_ASIDE.search(heard))),
            withdrawn=bool(_WITHDRAWING.match(self.after if is_last else after) or _ATTEMPT.search(heard)),
            entangled=bool(_JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after)),
        )

    def _lead(self, before: str) -> str:
        def shown(found: re.Match[str]) -> str:
            chain = self.remark.formulas[int(found[1])].chain
            return ";" if chain.relations else "" if size(chain.text.text) <= 2 else "⟦⟧"

        return " ".join(FORMULA.sub(shown, before[-400:]).rpartition(";")[2].split())

    def _texts(self, placeholders: str) -> tuple[str, ...]:
        chains = (self.remark.formulas[int(at)].chain for at in FORMULA.findall(placeholders))
        return tuple(chain.text.text.strip() for chain in chains if chain.relations)
