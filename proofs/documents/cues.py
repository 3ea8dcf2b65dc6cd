"""The words of French and English prose that say what a formula is for. Each pattern is matched in lower case."""

import re
from enum import Enum, auto


class Mood(Enum):
    PLAIN = auto()
    LET = auto()  # introduces a name
    SUPPOSE = auto()  # holds to the end of the question
    IF = auto()  # holds for one case
    WHERE = auto()  # explains the formula before it
    SOLVE = auto()
    THEN = auto()
    SINCE = auto()
    IFF = auto()  # is equivalent to something that is said in words
    GOAL = auto()  # is to be shown, and may not be used


def words(*patterns: str) -> re.Pattern[str]:
    return re.compile(r"(?<![\w-])(?:" + "|".join(patterns) + r")(?![\w-])")


EQUIVALENCE = words(
    r"si,? et seulement si,?", r"ssi", r"iff", r"if,? and only if,?", r"(?:exactly|precisely|just) (?:when|if)",
    r"[ée]quivaut [àa]", r"(?:est |is )?[ée]quivalente? (?:[àa]|to)", r"exactement (?:quand|lorsque)",
)  # fmt: skip

# The last cue before a formula gives its mood, if it is at most this many words away.
CUES: list[tuple[Mood, int, re.Pattern[str]]] = [
    (Mood.LET, 12, words(
        r"let(?!'s| us)(?:ting)?", r"defin(?:e|es|ed|ing)", r"denot(?:e|es|ed|ing)", r"consider(?:ing)?",
        r"introduc(?:e|ing)", r"(?:^|(?<=et ))soit", r"soient", r"pos(?:e|ons|ant|era)",
        r"(?:on note(?:ra)?|notons|notant)(?! que| qu')", r"d[ée]fini(?:e?s?|t|ssons)(?! positi| n[ée]gati)",
        r"en d[ée]finissant",
        r"consid[èé]r(?:e|ons|ant)", r"introdui(?:t|sons|sant)", r"appel(?:le|ons)", r"se donne", r"d[ée]signe",
    )),
    (Mood.LET, 1, words(
        r"set(?:ting)?", r"put(?:ting)?", r"tak(?:e|ing)", r"choos(?:e|ing)", r"pick(?:ing)?",
        r"fix(?:e|ons|ant|ing)?", r"writ(?:e|ing)(?=\s*$)", r"try", r"pren(?:d|ons|ant)", r"choisi(?:t|ssons|ssant)",
    )),
    (Mood.SUPPOSE, 14, words(
        r"suppos(?:e|ons|ant|ing|era)", r"assum(?:e|ing|ptions?)", r"hypoth[èe]ses?", r"admet(?:tra|tons)?",
        r"impos(?:e|ons)", r"require", r"[ée]tant donn[ée]e?s?",
    )),
    (Mood.SUPPOSE, 2, words(
        r"given(?! by| as| with)", r"such that", r"tel(?:le)?s? qu(?:e|')", r"satisf(?:ying|ies|y)", r"v[ée]rifiant",
        r"satisfaisant", r"s\.t\.", r"subject to", r"sous (?:la|les) (?:contrainte|condition)s?", r"constraints?",
        r"there (?:exists?|is|are)", r"il existe", r"pour l(?:e|a|es)quel(?:le)?s?", r"for which",
        r"v[ée]rifi(?:e|ent)(?=\s*$)", r"(?:with|having|ayant) (?:the|la) (?:property|propri[ée]t[ée])",
        r"need", r"il faut(?: que)?",
        r"pla[çc]ons-nous (?:en|dans le cas o[ùu])", r"(?<=\w )de (?:telle )?sorte que",
    )),
    (Mood.SUPPOSE, 0, words(
        r"(?:dans|pour) cette (?:question|partie)(?: seulement| uniquement)?,?",
        r"(?:in|for) this (?:question|part)(?: only)?,?",
    )),
    (Mood.IF, 3, words(
        r"if", r"when(?:ever)?", r"for(?: all| any| every| each)?(?! (?:example|instance))", r"cases?", r"provided",
        r"as long as", r"unless", r"at(?: the point)?", r"si", r"s'il", r"lorsqu(?:e|')", r"quand", r"cas(?: o[ùu])?",
        r"pour(?: tou[ts]| toutes?| chaque)?", r"d[èe]s que", r"tant que", r"quel(?:le)?s? que soi(?:en)?t",
        r"pourvu que", r"[àa] condition que", r"au point", r"ce qui (?:suppose|exige)", r"which (?:assumes|requires)",
    )),
    (Mood.IFF, 2, EQUIVALENCE),
    (Mood.WHERE, 4, words(r"where", r"(?<!d')(?<!cas )où")),
    (Mood.WHERE, 0, words(r"with", r"avec")),
    (Mood.SOLVE, 12, words(
        r"solv(?:e|es|ing)", r"(?:to|equals?|equal to|[àa]) (?:z[ée]ro|0)", r"vanish(?:es)?",
        r"annul(?:e|ons|ant|er|ation)", r"r[ée]sou(?:dre|t|d)", r"r[ée]solv(?:ons|ant)",
        r"(?:stationary|critical) points?", r"points? critiques?", r"first.order conditions?",
        r"conditions? (?:du premier ordre|d'optimalit[ée])", r"normal equations?", r"[ée]quations? normales?",
    )),
    (Mood.THEN, 8, words(
        r"then", r"thus", r"hence", r"therefore", r"so(?: that)?", r"consequently",
        r"(?:we|one) (?:\w+ )?(?:have|has|see)", r"gets?", r"obtains?", r"finds?", r"yields?", r"gives?", r"giving",
        r"becomes?", r"follows", r"implies", r"holds", r"means", r"meaning", r"leads to", r"i\.e\.", r"that is",
        r"equivalently", r"(?:re)?written", r"simplifies", r"finally", r"note that", r"observe", r"alors", r"donc",
        r"ainsi(?! qu)",
        r"d'où", r"on a", r"nous avons", r"il vient", r"obt(?:ient|enons)", r"trouv(?:e|ons)", r"donne",
        r"devient", r"d[ée]dui(?:t|sons)", r"implique", r"entra[îi]ne", r"signifie", r"s'[ée]crit",
        r"se r[ée][ée]crit", r"vaut", r"c'est-[àa]-dire", r"(?<=, )soit", r"autrement dit", r"par cons[ée]quent",
        r"par suite", r"en particulier", r"in particular", r"de plus", r"moreover", r"finalement", r"remarqu(?:e|ons)",
        r"condui(?:t|sent) [àa]", r"fournit", r"se traduit", r"n[ée]cessairement", r"necessarily",
        r"(?<!\w )de (?:telle )?sorte que", r"si bien que", r"whence", r"il reste", r"leaving", r"conclusion",
        r"puis", r"il (?:s'ensuit|en r[ée]sulte)",
    )),
    (Mood.SINCE, 4, words(
        r"since", r"because", r"using", r"recall(?:ing)?", r"substituting", r"comme", r"car", r"puisqu(?:e|')",
        r"utilis(?:e|ant)", r"rappel(?:le|ons)", r"sachant",
    )),
    (Mood.SINCE, 0, words(r"(?:^|(?<=, )|(?<=then ))(?:by|from)", r"d'apr[èe]s", r"gr[âa]ce [àa]")),
    (Mood.GOAL, 14, words(
        r"show(?! us)", r"prove", r"claim",
        r"verify", r"check", r"deduce", r"montr(?:er|ons|ez)", r"d[ée]montr(?:er|ons|ez)",
        r"prouv(?:er|ons|ez)", r"v[ée]rifi(?:er|ons|ez)", r"d[ée]duire", r"[ée]tabli(?:r|ssons)",
    )),
]  # fmt: skip

SUPPOSING = next(pattern for mood, _, pattern in CUES if mood == Mood.SUPPOSE)
INTRODUCING = next(pattern for mood, _, pattern in CUES if mood == Mood.LET)
SOLVING = next(pattern for mood, _, pattern in CUES if mood == Mood.SOLVE)

# Between two formulas, these alone let the second keep the mood of the first.
JOINING = re.compile(r"[\s,;]*(?:(?:and|et)(?: that| que| qu')?)?[\s,]*")
RESTRICTING = re.compile(
    r"(?:^|[.:;] )(?!pour \w+(?:[^i]er|ir|[dlu]re)\b)"  # "pour comparer" is a purpose
    r"(?:for|if|when|under|with|pour|si|quand|lorsqu|sous|avec|dans le cas|in the case)[^⟦,.]{6,80},"
)
CASE_IN_WORDS = re.compile(r"(?:^|[.:;] )(?:if |when |si |s'ils? |lorsqu|quand )[^⟦,.]{6,80},")
CONDITION_IN_WORDS = re.compile(r"(?:^|[.:;] )(?:if|when|si|s'ils?|lorsque?|quand)\b[^,.]*$")  # and not yet over
_SATISFIES = re.compile(r"satisf(?:ies|y)|v[ée]rifi(?:e|ent)")  # before a display, this asserts
# Between two formulas, these say that the second is equivalent to the first.
EQUIVALENT = re.compile(
    r"[\s,;:]*(?:(?:ce qui|cela|ceci|which|this|that)(?: (?:est vrai|a lieu|se produit|holds|is true|happens))? )?"
    rf"(?:(?:donc|encore|alors) )?{EQUIVALENCE.pattern}[\s,:]*"
)
_IS_ZERO = r"s'annule|nul(?:le)?|vanishes|is zero|equals zero"
# "… if and only if" after these is about the sign of the last thing that was worked out.
SIGN_OF_LAST = re.compile(
    r"[^⟦]*?(?<!ne )(?<!not )\b"
    rf"(?:(?P<zero>{_IS_ZERO})|(?P<positive>positi(?:f|ve))|(?P<negative>n[ée]gati(?:f|ve)))"
    rf"(?: donc)? (?:{EQUIVALENCE.pattern}|quand|lorsque|when)[\s,:]*"
)
CONCEDING = re.compile(r".*\b(?:même (?:si|lorsque|quand|pour)|even (?:if|when|for))\s*")  # it restricts nothing
BECAUSE = re.compile(r"[\s,(]*(?:car|because|since|puisque|as|vu que)[\s,]*")
CASE_OF = re.compile(r"[\s,]*(?:(?:si|if|when|lorsque|quand) ⟦|sinon\b|otherwise\b)")
# After ", for n = 15", these words start what the condition is about.
NEW_CLAUSE = re.compile(r"[\s,]*(?:cela|ceci|on|il|nous|c'est|we|this|it|one|there)\b")
ON_INTERVAL = re.compile(r"(?:^|[,;:] )(?:sur|on|over)(?: l'intervalle| the interval)? ⟦(\d+)⟧")
RESTATING = re.compile(
    r"[\s,;:]*(?:c'est-[àa]-dire|soit(?: encore)?|ou encore|i\.e\.|that is|autrement dit|equivalently)[\s,:]*"
    rf"(?:(?:{EQUIVALENCE.pattern}|si|if|when|lorsque|quand|pour|for|d[èe]s que|as soon as)[\s,:]*)?"
)
LINKING = re.compile(f"{EQUIVALENT.pattern}|{RESTATING.pattern}")
COORDINATING = words("and", "et", "but", "mais", "or", "ou", "while", "tandis que", "puis", "whereas")

# A formula near these words may be false on purpose.
WARNING = words(
    r"(?<!gets )(?<!get )(?:wrong(?:ly)?|incorrect(?:e|ly)?)(?! (?:classif|label|predict|side))",
    r"false(?! (?:pos|neg))", r"(?<!number of )(?<!\d )(?<!two )(?<!no )mistakes?(?! on\b)",
    r"not (?:true|correct|right|valid|hold)", r"(?:doesn't|don't|cannot|can't) (?:hold|work|write|be)",
    r"(?:we|might|first|natural|let's|us) guess", r"na[iï]ve(?:ly|ment)(?! bayes)", r"tempt(?:ed|ing)", r"is it true",
    r"fau(?:x|sses?)(?! (?:pos|n[ée]g))", r"erron[ée]e?s?", r"[àa] tort", r"tent[ée]e?s? d[e']",
    r"pas (?:vraie?|correcte?|toujours|en g[ée]n[ée]ral)", r"a-t-on", r"est-il vrai", r"pi[èe]ges?", r"disprove",
    r"counter-?examples?", r"contre-exemples?", r"pitfalls?", r"(?:spot|find) the error", r"trouve[rz] l'erreur",
    r"erreurs? (?:classique|fr[ée]quente|courante)s?", r"common errors?", r"n'a pas", r"do not have",
)  # fmt: skip
# After these, so may any formula to the end of the section.
QUIZ = words(
    r"true or false",
    r"vrai ou faux",
    r"which of the(?:se| following)",
    r"l(?:a|es?)quel(?:le)?s?(?= (?:de|des|est|sont) )",
    "qcm",
)
# Near these, an equals sign may hide a constant or a remainder.
LOOSE = words(
    r"up to(?! ?⟦|\s*$)", r"approximat\w+", r"approch[ée]\w*", r"taylor", r"d[ée]veloppement limit[ée]",
    r"pr[èe]s(?! d)",
    r"proportion\w+", r"(?:ignor|dropp?|omitt?|neglect|n[ée]glig|absorb|discard)\w*", r"abus\w*",
    r"(?:first|second)[- ]order (?!cond)\w+", r"rescal\w+", r"conventions?",
    r"si (?:l')?on (?:divis|multipli|normalis)\w+", r"if (?:we|one|you) (?:divid|multipl|normali|scal)\w+",
    r"roughly", r"about(?= ⟦)", r"environ", r"mod(?:ulo)?", r"(?<!\ba )bits?", r"in base", r"en base",
    r"degrees(?! of)", r"degrés(?! de)",
)  # fmt: skip
ASYMPTOTIC = words(r"asymptoti\w+")  # as these, of a formula that has a size in it
BY_CONTRADICTION = words(r"par l'absurde", r"(?:by|for(?: a)?|towards? a|par) contradiction")  # it opens the argument
CONTRADICTION = words(r"contradi\w+", r"contredi\w+", r"absurde?", r"impossible")
OTHER_CASES = words(
    r"otherwise", r"else", r"similar(?:ly)?", r"likewise", r"symmetr(?:y|ic(?:ally)?)", r"analog\w+", r"sinon",
    r"de m[êe]me", r"sym[ée]tri(?:e|ques?|quement)", r"similaires?", r"(?:other|remaining|last) cases?",
    r"(?:autres?|derniers?) cas", r"cas contraire",
    r"(?:same|m[êe]me) (?:way|argument|fa[çc]on|mani[èe]re|raisonnement)", r"w\.?l\.?o\.?g\.?",
    r"(?:loss of|perte de) g[ée]n[ée]ralit[yé]",
)  # fmt: skip
SYSTEM = words(r"syst[eè]me?s?", r"constraints", r"contraintes", r"simultaneous\w*")
OPTIMAL = words(r"(?:opti|mini|maxi)m\w+", r"solutions?", r"estimat\w+", r"mle", r"emv")
CANDIDATE = re.compile(  # the sentence's one formula is a value to try
    r"[^⟦]*⟦\d+⟧ ?(?:convient|marche|works|will do|(?:est|is) (?:\w+ ){0,2}(?:solution|(?:mini|maxi)mi\w+))[^⟦]*"
)
REQUIRING = words(r"needs?", r"il faut", r"requires?", r"impose")
FROM_NOW_ON = words(
    r"from now on",
    r"henceforth",
    r"in what follows",
    r"throughout",
    r"d[ée]sormais",
    r"dor[ée]navant",
    r"(?:dans|pour) (?:toute )?la suite",
)
# What a formula is said to be, of a function before it.
LOGARITHM = words(r"log(?:s|arithm\w*)?", r"log-?(?:likelihood|vraisemblance)")
GRADIENT = words(r"gradient", r"score", r"d[ée]riv\w+", r"differentiat\w+")
HESSIAN = words(r"hessi\w+")
# The value that follows is where something vanishes, or is least or greatest.
_EXTREME = words(
    r"vanish\w*", r"(?:s')?annul\w+", r"z[ée]ros?", r"nul(?:le)?", r"roots?", r"racines?", r"(?:mini|maxi|opti)m\w+",
    r"(?:small|larg|great|low|high)est", r"least(?! squares)", r"critical", r"critiques?", r"stationa\w+",
    r"stationnaires?", r"atteinte?(?= (?:en|pour|au|lorsque|quand) )", r"attained", r"peaks?",
)  # fmt: skip
_AT = re.compile(rf"(?:(?<!\w)(?:at|for|when|en|pour|lorsque|quand|au point)|{EQUIVALENCE.pattern})[ :]*$")
_OPTIMUM_IS = re.compile(
    r"(?:(?:mini|maxi)mi[sz]eu?r|optimum|critical point|point critique)\w*(?: de \S+| of \S+)? "
    r"(?:est|is|vaut)\b[^⟦.]{0,40}$"
)
_ANNULLED = re.compile(r"(?<!s')\b(?:annul(?:e|ons|ant|er)|(?:z[ée]ro|racine|root) (?:de|of))\s*$")
_VANISHING = re.compile(r",? (?:qui |which )?(?:s'annule (?:en|pour)|vanishes (?:at|for)|(?:equal )?to zero)\b")
_DENIED = words("ne", r"n'\w+", "not", "never")
_POSITIVE = r"positi\w+|non-?negative|variances?|eigenvalues|valeurs propres"
_DEFINITE = r"definite|d[ée]finies? positives?|covariances?|p\.?s\.?d"
_CENTRED = r"cent(?:e?red|r[ée]e?s?)|zero[- ]mean|mean zero|(?:moyenne|esp[ée]rance) nulle"
# A hypothesis that authors often leave in their prose is thought of where the document has one of its words.
TOPICS = {
    "positive": words(_POSITIVE),
    "definite": words(_DEFINITE),
    "symmetric": words(r"symm?[ée]tri\w+", r"precision", r"hessi\w+", r"gram", r"kernels?", _DEFINITE),
    "orthogonal": words(r"ortho\w+", r"unitary", r"svd", r"singular value", r"eigen\w+", r"propres?", r"rotations?"),
    "projection": words(r"idempot\w+", r"project\w+", r"hat matrix", r"cent(?:e?ring|rage)"),
    "diagonal": words(r"diagonal\w*"),
    "unit": words(
        r"unit(?:aires?)?", r"(?:normali|standardi)[sz]\w+", r"normée?s?", r"réduite?s?", r"orthonorm\w+", r"sph[eè]re"
    ),
    "centred": words(_CENTRED),
    "residuals": words(r"residuals?", r"r[ée]sidus?"),
    "weights": words(r"probabilit\w+", r"simplexe?", r"one-hot", r"sums? (?:up )?to", r"weights", r"poids", r"softmax"),
    "labels": words(
        r"bina(?:ry|ires?)", r"bernoulli", r"rademacher", r"labels?", r"[ée]tiquettes?", r"class(?:es?|ifi\w+|ement)?"
    ),
    "noise": words("noise", "bruit", _CENTRED),
    "independent": words(r"ind[ée]pend\w+", r"i\.?i\.?d\.?", r"\w*corr[ée]l\w+", r"samples?", r"[ée]chantillons?"),
}
# The sentence leaves the proof of what it states for later.
DEFERRING = words(
    r"(?:see|voir|cf\.?)(?: the| l[ea])? (?:calcul\w*|computation|derivation|proof|preuve|d[ée]monstration)",
    r"(?:proved|shown|derived|computed) (?:below|later)", r"(?:d[ée]montr|calcul)[ée]e? plus (?:bas|loin)",
    r"we (?:will|shall) (?:show|prove)", r"nous (?:d[ée])?montrerons",
)  # fmt: skip
MODEL = words(r"models?", r"mod[èe]les?")
ABBREVIATION = re.compile(r"(?:\b(?:cf|eq|eqs|fig|resp|etc|vs|p|ex|sec|th|prop)|\b\w\.\w(?:\.\w)*)$", re.IGNORECASE)


def mood_of(lead: str, before: Mood | None = None, display: bool = False) -> Mood:
    """The mood of a formula, from the words since the sentence began or since its last statement, of mood `before`."""
    if before is not None and JOINING.fullmatch(lead):
        return before
    found = []
    for each, reach, pattern in CUES:
        for cue in pattern.finditer(lead):
            after = lead[cue.end() :]
            near = len(after.split()) <= reach and not (reach <= 4 and re.search("[,⟦]", after))
            near = near and not (display and each == Mood.IF and (after.strip() or _introduces_result(cue)))
            near = near and not (display and _SATISFIES.fullmatch(cue[0]))
            if near:
                found.append((cue.end(), len(cue[0]), each))
    mood = Mood.WHERE if before == Mood.WHERE and "," not in lead and not display else Mood.PLAIN
    for _, _, each in sorted(found, key=lambda cue: cue[:2]):
        mood = mood if _yields(each, mood) else each
    return mood


def is_loose(words: str, letters: frozenset[str]) -> bool:
    return bool(LOOSE.search(words) or (ASYMPTOTIC.search(words) and not letters.isdisjoint("nNtTk")))


def locates(lead: str) -> bool:
    """Whether the words before `t = …` make it the point at which something vanishes, or is least or greatest."""
    return bool((_AT.search(lead) and _EXTREME.search(lead[-80:])) or _OPTIMUM_IS.search(lead))


def finds_a_zero(lead: str) -> bool:
    """As "the derivative vanishes when" does."""
    found = SIGN_OF_LAST.fullmatch(lead)
    return found is not None and found.lastgroup == "zero" and bool(GRADIENT.search(lead))


def vanishes(lead: str, rest: str) -> bool:
    """Whether the words around an expression set it to zero."""
    return bool(_ANNULLED.search(lead) or _VANISHING.match(rest)) and not _DENIED.search(lead[-40:])


def is_bare_root(lead: str) -> bool:
    """Whether the words say that something vanishes, without saying that it is a derivative."""
    return bool(re.search(r"vanish|annul|z[ée]ro|nul|root|racine", lead)) and not GRADIENT.search(lead)


def _introduces_result(cue: re.Match[str]) -> bool:
    """As in "the minimum is reached at", before a displayed formula."""
    return cue.start() > 0 and cue[0] in ("at", "for", "pour", "au point", "at the point", "when", "lorsque", "quand")


def _yields(later: Mood, earlier: Mood) -> bool:
    """The words "with" and "using" do not undo "define", and "we get" does not undo "solve"."""
    if earlier in (Mood.LET, Mood.SUPPOSE):
        return later in (Mood.WHERE, Mood.SINCE)
    return earlier == Mood.SOLVE and later in (Mood.THEN, Mood.SINCE)
