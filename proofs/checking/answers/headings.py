"""The words before an answer, such as "Answer:" or "the gradient is".

They are dropped only if each of them is known to leave the answer as it is. No list could hold all the words that
negate, hedge or change it ("not", "about", "twice"), so a word that is not listed sends the answer to a person.
"""

import re
import unicodedata
from itertools import dropwhile, takewhile

from proofs.notation.spellings import GREEK, UPRIGHT


def _words(row: str) -> frozenset[str]:
    return frozenset(row.split())


_CONCLUDING = _words("so thus hence therefore then finally donc ainsi alors finalement enfin")
_VERBS = _words("is are equals gives get find obtain have est sont vaut valent donne obtient trouve")
_LINKS = _words("of for to by in at with de du des d par pour en au a")
_GENERAL = _words(
    "the my our an its this it we le la les l un une ma mon sa son notre ce cette c on ou "
    "equal egal egale given donnee final finale exact exacte respect rapport "
    "answer ans result solution solutions conclusion value values expression formula reponse rep resultat valeur "
    "valeurs formule question q set ensemble function fonction matrix matrice vector vecteur optimal optimale"
)  # fmt: skip
_QUANTITIES = _words(
    "interval intervalle confidence confiance domain domaine root roots racine "
    "racines derivative derivee partial partielle second seconde gradient grad hessian hessienne jacobian jacobienne "
    "subdifferential antiderivative primitive integral integrale limit limite sum somme slope pente intercept "
    "minimum maximum minimiser minimizer maximiser maximizer minimiseur optimum point critical "
    "critique mean moyenne expectation expected esperance variance covariance correlation standard deviation error "
    "ecart type erreur median mediane mode quantile probability probabilite proba density densite pdf cdf pmf "
    "distribution law loi repartition likelihood vraisemblance estimator estimateur estimate "
    "estimation mle emv ols mco mse eqm ridge lasso bias biais risk risque loss perte posterior prior information "
    "fisher statistic statistique determinant trace rank rang eigenvalue eigenvalues "
    "propre propres norm norme projection update condition"
)  # fmt: skip
_NEUTRAL = _CONCLUDING | _VERBS | _LINKS | _GENERAL | _QUANTITIES
_QUALIFYING = _words("not no non pas never jamais maybe perhaps probably about approx environ wrong false faux")

_MARKUP = re.compile(rf"\\(?:{'|'.join(UPRIGHT)}|quad|qquad)\b|\\[ ,;:()\[\]]")
_SIGN = re.compile(r"(?P<words>[^=:+<>≠≤≥!~]{0,120}?)(?::?=(?![=>])|:(?:\s*\})?)")
_VERB = re.compile(
    rf"(?P<words>[^=:+<>≠≤≥!~]{{0,120}}?\b(?:on a|(?:{'|'.join(sorted(_VERBS))})"
    r"(?: equal to| [ée]gale? [àa]|(?<=est) de(?= \d))?))"
    r"(?:\s*\}|\s)(?!\s*[=:*/^+])",
    re.IGNORECASE,
)
_CONCLUSION = re.compile(
    rf"(?P<words>[\s$]*(?:\\text\w*\{{\s*)?(?:{'|'.join(sorted(_CONCLUDING))}|d['’]où))\b,?(?:\s*\}}|\s)", re.IGNORECASE
)
_CONSEQUENCE = re.compile(r"(?<=[\w)\]}]),?\s+(?:so|hence|thus|therefore|donc|d['’]où)\s+(?=[^=]{1,80}=)")
_OPENING = re.compile(r"[\s$]*(?:==?>|[⇒⟹∴]|\\(?:Rightarrow|implies|therefore)\b|[a-h]\)\s)")
_NAME = re.compile(r"[\s$]*(?:\\[\[(]\s*)?(?:[^\W\d][\w.]*(?:\([\w\s,]*\))?|\\[^=+\-<>]{1,80})?\s*")
_RELATION = re.compile(r"\\(?:n?[lg]eq?(?:slant)?|neq?|not|neg|lnot|notin|[lg]t|ll|gg)(?![a-z])")


def with_arrows(text: str) -> str:
    """With ⇒ for a "so" between two statements."""
    return _CONSEQUENCE.sub(" ⇒ ", text)


def split_heading(text: str) -> tuple[frozenset[str], str]:
    """The words by which a heading names a quantity, and the text after it. Text with no heading is left as it is."""
    if found := _OPENING.match(text):
        text = _after(text, found.end())
    for pattern in (_SIGN, _VERB, _CONCLUSION):
        if (found := pattern.match(text)) and _is_neutral(found["words"]):
            return _naming(found["words"]), _after(text, found.end())
    return frozenset(), text


def _naming(heading: str) -> frozenset[str]:
    """In "the variance of the mean", the quantity is the variance."""
    words = (word for word in plain_words(heading) if word in _LINKS or word in _QUANTITIES)
    return frozenset(takewhile(_QUANTITIES.__contains__, dropwhile(_LINKS.__contains__, words)))


def without_name(text: str, unread: int) -> str | None:
    """What follows `name =`, where the place `unread` that cannot be parsed is in the name."""
    found = _SIGN.match(text)
    if not found or unread >= found.end() or not found[0].endswith("="):
        return None
    name = found["words"]
    if not _NAME.fullmatch(name) or _RELATION.search(name) or qualifies(name):
        return None
    prose = " ".join(re.findall(r"(?<![_^])(?<![_^]\{)\\(?:text\w*|mbox)\{([^{}]*\s[^{}]*)\}", name))
    return _after(text, found.end()) if not prose or _is_neutral(prose) else None


def qualifies(name: str) -> bool:
    """Whether what stands for a name before = is a word that negates or hedges."""
    return not _QUALIFYING.isdisjoint(plain_words(name))


def _after(text: str, end: int) -> str:
    rest = text[end:].strip()
    for opener, closer in ((r"\(", r"\)"), (r"\[", r"\]")):
        rest = rest.removesuffix(closer) if opener not in rest else rest
    return rest.replace("$", "")


def plain_words(heading: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", _MARKUP.sub(" ", heading))
    return re.findall(r"[^\W\d_]+", "".join(char for char in plain if not unicodedata.combining(char)).lower())


def _is_neutral(heading: str) -> bool:
    """Letters may stand among the words. After "the derivative of" comes the question, and not its answer."""
    words = plain_words(re.sub(r"(?i)log[- ]?(?=likelihood|vraisemblance)", "", heading))
    prose = [word for word in words if len(word) > 1 and word not in GREEK]
    if not prose or not _NEUTRAL.issuperset(prose) or re.search(r"[*/^|]|(?<![a-zA-Z])(?:-|\d)", heading):
        return False
    is_call = re.search(r"\\(?:" + "|".join(prose) + r")\b|[a-z]{2}[(_]", heading)  # `trace(A) =` is a formula
    if is_call or (words[-1] in ("of", "de", "du", "des") and words[-2:] != ["est", "de"]):
        return False
    # One short word may be a product of letters, or the `det` of `det A =`.
    return len(prose) > 1 or len(prose[0]) > 3 or " ".join(words) in ("ans", "rep", "so", "on a", "d ou")
