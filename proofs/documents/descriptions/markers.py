"""The small words that tell where a subject starts, and whether its clause is to be believed."""

import re

from proofs.documents import cues
from proofs.documents.cues import Mood
from proofs.documents.descriptions.lexicon import UNACCENTED
from proofs.documents.descriptions.predicates import DEFINITE, POSSESSIVE

ARTICLE = (
    rf"{DEFINITE}|an?|une?|des|du|two|deux|some|any|every|each|all|chaque|tou(?:te?)?s?|ce(?:s|t|tte)?"
    rf"|this|these|{POSSESSIVE}"
)
PREPOSITION = (
    r"of|in|on|to|by|at|from|over|under|between|than|onto|into|along|about|through|times|plus|minus|de|d'"
    r"|du|à|au|aux|en"
    r"|sur|dans|par|entre|sous|selon|vers|fois|moins|contre|parmi|sans|without"
)
OPENER = (
    r"and|et|but|mais|or|ou|where|où|with|avec|if|si|when|lorsque|quand|for|pour|since|because|as|comme|car|puisque|so"
    r"|then|thus|hence|therefore|donc|alors|ainsi|now|here|ici|que|qu'|that|let|soit|soient|suppos\w+|assum\w+|given"
    r"|consid\w+|fix\w*|take|pick|choose|pren\w+|not(?:e|era|ons|ant)|denote|call|write|appel\w+|donne|observe|provided"
    r"|désormais|maintenant|enfin|finally|moreover|throughout|définit|define|introdui\w+|introduce|pos(?:e|ons)"
)
_OTHER_WORD = (
    r"is|are|be|est|sont|has|have|ont|we|nous|it|il|not|pas|vaut|equals?|gives?|gets?|using|find|compute|express|derive"
    r"|solve|estimate|minimi[sz]es?|maximi[sz]es?"
    r"|(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\bits )(?<!with )(?<!\bl[ae] )(?<!\bun )(?<!l')"
    r"(?:\w+(?:ing|ant|ons|ez)|\w{3,}(?:[^tlid]er|ifier|uler|ire))"
)
FUNCTION_WORD = re.compile(
    rf"(?<![\w-])(?:(?P<article>{ARTICLE})|(?P<preposition>{PREPOSITION})|(?P<opener>{OPENER})|{_OTHER_WORD})"
    r"(?:(?<=')| )|(?P<mark>^|[,;:.()⟧⟩] )".translate(UNACCENTED)
)
GOVERNED = re.compile(rf"(?:(?<![\w-])(?:{PREPOSITION})|(?<!, )\bdes)(?:(?<=')| )(?:(?:{ARTICLE}) ?)*$")
INTRODUCED = re.compile(
    r"(?:dispose (?:de |d')|denoted? by |désigne par |part (?:de |d'))(?:une? )?$".translate(UNACCENTED)
)
# These speak of some members of a family only, or of another noun.
PARTITIVE = re.compile(r"(?:des|du|some) |.*\b(?:\w+est|first|last|other|plus|premier\w*|dernier\w*|autres?) ")
# Any other "that" may follow a wish or a doubt.
THAT = re.compile(r"(?<!\w)(?:que |qu'|that )(?:\w+ |l')?$")
TRUSTED_THAT = re.compile(
    r"(?:suppos|assum|admet|rappel|recall|sait|savons|know|not[eo]|remarqu|observ|tel|such|sorte|dedui|voit|see|parce"
    r"|sachant|follows|resulte|hypoth|so |et |and |puis|lors|tandis|given|fact|impos|requir|donne)[^,;:⟦]{0,30}"
    r"(?:que |qu'|that )(?:\w+ |l')?$"
)
# What follows one of these is asked, denied or only imagined.
DOUBTING = cues.words(
    r"ne", r"n'\w+", r"not", r"\w+n't", r"no longer", r"never", r"cannot", r"sans supposer", r"without", r"rien",
    r"whether", r"faux", r"false", r"even (?:if|when|though)", r"meme (?:si|lorsque|quand)", r"unless", r"sauf",
    r"either", r"dit", r"say", r"said", r"called",
    r"(?:determiner|dire|savoir|tester|verifier|decider|demande|check|test|decide|see|ask) (?:si|if)", r"pourquoi",
    r"why", r"justifi\w+", r"justify", r"expliqu\w+", r"explain", r"exemple d\w*", r"example of",
    r"conditions? (?:pour|for|sur|on)", r"si,? et seulement si", r"ssi", r"iff", r"only if", r"would", r"pourrait",
    r"serait", r"etait", r"were", r"absurde", r"contradiction",
)  # fmt: skip
SCOPE_END = re.compile(r"[;:]|, (?=(?:the|les?|la|but|mais) |l')(?!.*\b(?:nor|ni|or|ou)\b)|pas aleatoires?|not random")
GOAL = next(pattern for mood, _, pattern in cues.CUES if mood == Mood.GOAL)
CONDITIONAL = cues.words(
    r"if", r"when(?:ever)?", r"si", r"s'il", r"lorsqu[e']", r"quand", r"(?:for|pour|at|en) ⟦\d+⟧", r"cas", r"case",
    r"sinon", r"otherwise", r"under", r"sous",
)  # fmt: skip
CONDITIONED = cues.words(
    r"sachant(?! qu)", r"condition(?:al|nel)\w*", r"given ⟦\d+⟧", r"a posteriori", r"posterior", r"asymptoti\w+",
    r"approxim\w+",
)  # fmt: skip
FOLLOWS = cues.words("suit", "suivent", "follows?")
FRENCH = cues.words("soit", "soient", "avec", "où", "on suppose", "si", "les?", "la", "de", "un")
SUPPOSING = cues.words(
    r"suppos(?:e|ons|ant|ing|era|ee?s?)", r"assum(?:e|ing|ed)", r"on admet(?:tra)?|admettons", r"on impose|imposons",
    r"we require", r"(?:sous|fait|faisons) l'hypothese", r"under the (?:assumption|hypothesis)",
)  # fmt: skip
HARMLESS = re.compile(
    r"[^,⟦]*(?:connue?s?|known|exist\w*|(?:differenti|deriv|integr)ables?|defini?e[ds]?|finie?s?|finite"
    r"|regulier\w*|smooth)\W*$"
)
# A letter that is followed by these is used, and not described.
USED = (
    rf"{PREPOSITION}|for|pour|with|avec|gives?|yields?|donne(?:nt)?|shows?|becomes?|devient|s'écrit|reads"
    r"|we|it|instead|itself"
    r"|(?:est|sont|a)-.*|(?:vérifie|satisfies|vaut|equals) F|(?:n'|ne |does not|do not|need not|"
    r"(?:is|are) not).*|F|[^\w⟦].*"
)
APPOSITION = rf", (?:{DEFINITE}|an?|une?) ?(?:(?!est |is |sont |are )[\w'-]+ ?){{1,6}}(?:[,.;]|$)"
START = re.compile(
    r"(?P<formula>⟦\d+⟧(?! -| th ))"
    rf"|(?<![\w'-])(?:(?P<possessive>{POSSESSIVE}) |(?P<article>(?:the|les?|la|ces|these|all|each|chaque) |l'"
    r"|(?:un|des) (?=bruits? |erreurs ))"
    r"|(?P<pronoun>it|they|ils?|elles?|celles?-ci) |(?P<that>cette (?:quantite|expression)|this "
    r"(?:quantity|expression)) )"
)
LIST = re.compile(r"⟦\d+⟧(?:(?:,|,? and|,? et) ⟦\d+⟧(?! -)){0,8} ?")
PLURAL = re.compile(
    r"(?:(?!is |has |follows |lies |takes |sans |dans |plus |moins |tends )[\w.'-]+ ){0,3}?"
    r"(?!is|has|follows|lies|takes|sans|dans|plus|moins|tends|vers|minimi|denotes|exists|sums|its|ses|as)\w+s\b"
)
