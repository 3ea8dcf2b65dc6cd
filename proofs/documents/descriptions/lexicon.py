r"""The words with which French and English describe a letter, and the formulas that they stand for.

In a pattern `F` is any formula, `V` a formula or a number, `Z` a size such as n × p, and `E` a set. In a template `#`
is the subject, `#1` and `#2` are the formulas of the phrase, and `@` is the subject's letter without its index.
"""

import re
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

OPTIMUM = r"\operatorname{argmin}"  # stands for the solutions of the problem in hand, or of the function that follows
DENSITY = r"\mathrm{pdf}"  # with a random letter as its subscript, the density that words give it
NUMBERS = {"zero": "0", "un": "1", "one": "1", "deux": "2", "two": "2", "trois": "3", "three": "3"}
UNACCENTED = str.maketrans("éèêîôâç−", "eeeioac-")  # "à" and "où" keep theirs, which tell them from "a" and "ou"

_ANY = r"[⟦⟪⟨]\d+[⟧⟫⟩]"
_NUMBER = rf"[-+]?\d+(?:[.,]\d+)?(?![/\d])|(?:{'|'.join(NUMBERS)})(?= ?(?:[,.;:()]|$|(?:et|and|or|ou|pour|for) ))"
_HOLES = {"F": f"({_ANY})", "V": f"({_ANY}|{_NUMBER})", "Z": r"(⟪\d+⟫)", "E": r"(⟨\d+⟩)"}


@cache
def phrase(pattern: str) -> re.Pattern[str]:
    """It matches whole words, with the space that follows them."""
    filled = re.sub(r"(?<![\\\w])[FVZE](?!\w)", lambda hole: _HOLES[hole[0]], pattern.translate(UNACCENTED))
    return re.compile(rf"(?:{filled})(?:(?<!\w)|(?![\w-])) ?")


class Sort(Enum):
    NOUN = auto()
    SHAPE = auto()
    BOUND = auto()  # on the value of a number
    PROPERTY = auto()
    CHANCE = auto()  # it is about a law, and so is changed by "given Y"
    JOINT = auto()  # the same, of several subjects together
    NAME = auto()  # it says what the subject stands for
    NEUTRAL = auto()


class Quality(NamedTuple):
    sort: Sort
    pattern: str
    template: str = ""


def _said(words: str) -> str:
    return rf"# \text{{ {words}}}"


_PAIRWISE = r"(?:pairwise|mutually|mutuellement|(?:deux|2) [àa] (?:deux|2))"
_TOGETHER = r"(?: (?:deux à deux|2 à 2|entre (?:eux|elles)|(?:to|of|with) (?:each other|one another)))?"
_INDEPENDENT = r"(?:independent|indépendante?s?)"
_OF_RANK = r"(?:(?:de|of|with|has|have|having) )?"
_LAW = (
    r"(?:(?:sui(?:t|vent|vant)|follows?|following|has|have|with|de|of|from|selon|according to) )?"
    r"(?:(?:maintenant|toutes|tous|chacune) )?(?:(?:la|une|the|an?) )?(?:(?:même|same|common) )?"
)
_TAKING = (
    r"(?:va(?:ut|lent|lant)|égale?s? à|égaux à|equals?(?: to)?|either|prenant les valeurs|tak\w+ (?:the )?values?)"
)
_MAP = r"(?:fonction|application|function|map)"
_MINIMISER = r"(?:(?:unique|global) )*(?:minimi[sz]ers?|minimiseurs?|points? de minimum)(?: globa(?:l|ux))?"
_PROBLEM = r"(?:(?:du|de ce|(?:of|to) (?:the|this)) (?:problème|problem|lasso|programme)|(?:de|of|to) \(ref:[^()]*\))"
_LIPSCHITZ = r"lipschitz(?:ien(?:ne)?s?|[- ]continuous)?"
_CONSTANT = r"(?:de (?:constante|rapport|module|paramètre)|with (?:constant|modulus|parameter))"
_SIZE = r"(?:(?:of|has|have|with) (?:length|size|dimensions?|shape)|de (?:taille|dimensions?|longueur|format))"
_WITH = r"(?:à|a|ayant|possède|comporte|de|with|has|having)"
_PLAIN_NOUN = (
    r"(?:(?:hyper-?)?param(?:ètre|eter)s?|coefficients?|(?:step[- ]?size|learning rate|step|pas)s?|seuils?|thresholds?"
    r"|régularisation|regulari[sz]ation|tuning|pénali(?:té|sation)|penalty|apprentissage|descente|points?|données"
    r"|data|inputs?|entrées?|sorties?|outputs?|features?|covariates?|predictors?|régresseurs?|regressors?|design"
    r"|responses?|réponses?|targets?|cibles?|observations?|exemples?|examples?|individus?|ind(?:ex|ices?)|dimensions?"
    r"|variables?(?: explicatives?)?|quantités?|quantit(?:y|ies)|valeurs?(?! propre| sing)|values?|objecti(?:f|ve)"
    r"|critère|criterion|loss|perte|cost|coût|modèle|model|intercept|slope|pente|tailles?|sizes?"
    r"|itérations?|training|multipli(?:cateur|er)s?|lagrange|draws?|tirages?)"
)


def _named_law(name: str) -> str:
    return rf"{_LAW}(?:(?:loi|distribution) )?(?:de |du )?(?:{name})(?: distribution| law|(?:ly)? distributed)?"


# The first row that matches is taken, so a phrase comes before those that it starts with.
QUALITIES = {
    "rows and columns": Quality(
        Sort.SHAPE,
        rf"{_WITH} V (?:lignes|rows) (?:et|and) (?:à )?V (?:colonnes|columns)",
        r"# \in \mathbb{R}^{#1 \times #2}",
    ),
    "columns and rows": Quality(
        Sort.SHAPE,
        rf"{_WITH} V (?:colonnes|columns) (?:et|and) (?:à )?V (?:lignes|rows)",
        r"# \in \mathbb{R}^{#2 \times #1}",
    ),
    "format": Quality(Sort.SHAPE, rf"(?:{_SIZE} )?Z", r"# \in \mathbb{R}^{#1}"),
    "size": Quality(Sort.SHAPE, rf"{_SIZE} V|F -dimensional|à V (?:composantes|coordonnées)"),
    "order": Quality(Sort.SHAPE, r"(?:of order|d'ordre) V"),
    "within": Quality(Sort.BOUND, r"(?:à valeurs dans|(?:tak\w+|with) (?:its |their )?values in) E", r"# \in #1"),
    "member": Quality(
        Sort.BOUND,
        r"(?:(?:éléments?|elements?) (?:de|of)|de|dans|in|of|appart\w+ à|belong\w* to|l(?:ies?|ying) in) E",
        r"# \in #1",
    ),
    "two values": Quality(Sort.BOUND, rf"(?:{_TAKING} )?(?:V ou|V or|soit V,? soit) V", r"# \in \{#1, #2\}"),
    "strictly between": Quality(
        Sort.BOUND,
        r"(?:strictement (?:comprise?s? )?|comprise?s? strictement )entre V et V"
        r"|(?:l(?:ies?|ying) )?strictly between V and V",
        "#1 < # < #2",
    ),
    "between": Quality(
        Sort.BOUND, r"(?:comprise?s? )?entre V et V|(?:l(?:ies?|ying) )?between V and V", r"#1 \leq # \leq #2"
    ),
    "at least": Quality(
        Sort.BOUND,
        r"(?:(?:vaut |valant )?au moins(?: éga(?:le?s?|ux) à)?|supérieure?s? ou éga(?:le?s?|ux) à"
        r"|at least|no (?:less|smaller) than|(?:greater|larger) than or equal to) V",
        r"# \geq #1",
    ),
    "at most": Quality(
        Sort.BOUND,
        r"(?:(?:vaut |valant )?au plus(?: éga(?:le?s?|ux) à)?|inférieure?s? ou éga(?:le?s?|ux) à"
        r"|at most|no (?:greater|larger|more) than|(?:less|smaller) than or equal to) V",
        r"# \leq #1",
    ),
    "above": Quality(
        Sort.BOUND,
        r"(?:strictement (?:supérieure?s? à|plus grande?s? que)"
        r"|(?:strictly )?(?:greater|larger|bigger) than) V",
        "# > #1",
    ),
    "below": Quality(
        Sort.BOUND,
        r"(?:strictement (?:inférieure?s? à|plus petite?s? que)"
        r"|(?:strictly )?(?:less|smaller) than) V",
        "# < #1",
    ),
    "not below": Quality(Sort.BOUND, r"(?:supérieure?s? à|plus grande?s? que) V", r"# \geq #1"),
    "not above": Quality(Sort.BOUND, r"(?:inférieure?s? à|plus petite?s? que) V", r"# \leq #1"),
    "other than": Quality(
        Sort.BOUND, r"(?:différente?s? de|distincte?s? de|different from|other than|not equal to) V", r"# \neq #1"
    ),
    "nonzero": Quality(
        Sort.BOUND, r"non[- ]?zero|not zero|non[- ]nul(?:le)?s?|(?:n'est|ne sont) pas nul(?:le)?s?", r"# \neq 0"
    ),
    "positive semidefinite": Quality(
        Sort.PROPERTY,
        r"positive[- ]semi[- ]?definite|non-?negative[- ]definite|p\.?s\.?d\.?"
        r"|semi[- ]?définies?[- ]positi(?:f|ve)s?",
        _said("positive semidefinite"),
    ),
    "positive definite": Quality(
        Sort.PROPERTY,
        r"(?:strictly )?positive[- ]definite|s\.?p\.?d\.?|définies?[- ]positives?",
        _said("positive definite"),
    ),
    "negative definite": Quality(Sort.PROPERTY, r"negative[- ]definite|définies?[- ]négatives?", r"# \prec 0"),
    "nonnegative": Quality(
        Sort.BOUND, r"non[- ]?negative|positi(?:f|ve)s? ou nul(?:le)?s?|positifs?|positives", r"# \geq 0"
    ),
    "nonpositive": Quality(
        Sort.BOUND, r"non-?positive|négati(?:f|ve)s? ou nul(?:le)?s?|négatifs?|négatives", r"# \leq 0"
    ),
    "strictly positive": Quality(Sort.BOUND, r"strict(?:ly|ement) positi(?:f|ve)s?", "# > 0"),
    "strictly negative": Quality(Sort.BOUND, r"strict(?:ly|ement) négati(?:f|ve)s?", "# < 0"),
    "positive": Quality(Sort.BOUND, "positive"),
    "negative": Quality(Sort.BOUND, "negative"),
    "sums to": Quality(
        Sort.BOUND, r"(?:(?:summ?|add)(?:s|ing)?(?: up)? to|(?:se )?somm(?:e|ent|ant) à) V", r"\sum_i @_i = #1"
    ),
    "distribution": Quality(
        Sort.NOUN, r"probability vectors?|vecteurs? de probabilités?", r"@_i \geq 0 ; \sum_i @_i = 1"
    ),
    "one-hot": Quality(Sort.PROPERTY, r"one-hot(?: encoded)?", r"@_i \in \{0, 1\} ; \sum_i @_i = 1"),
    "natural": Quality(Sort.NOUN, r"natural numbers?|entiers? naturels?", _said("natural number")),
    "integer": Quality(Sort.NOUN, r"integers?|entiers?", _said("integer")),
    "identity": Quality(Sort.NAME, r"(?:matrice )?identité|identity(?: matrix)?|unit matrix"),
    "diagonal of": Quality(
        Sort.NAME,
        r"matrice diagonale (?:des|de (?:coefficients|termes|éléments)(?: diagonaux)?(?: les)?) F"
        r"|diagonal matrix (?:of(?: the)?|with(?: diagonal)? (?:entries|elements)) F",
    ),
    "diagonal of weights": Quality(Sort.NAME, r"matrice diagonale des poids|diagonal matrix of (?:the )?weights"),
    "covariance matrix": Quality(
        Sort.NOUN,
        r"(?:covariance|gram) matri(?:x|ces)|matrices? de (?:(?:variances?-)?covariances?|gram)",
        f"{_said('symmetric')} ; {_said('positive semidefinite')}",
    ),
    "precision matrix": Quality(Sort.NOUN, r"precision matri(?:x|ces)|matrices? de précision", _said("symmetric")),
    "projector": Quality(
        Sort.NOUN,
        r"orthogonal project(?:ors?|ion(?: matri(?:x|ces))?(?! of))|projecteurs? orthogona(?:l|ux)"
        r"|matrices? de (?:la )?projection orthogonale",
        _said("an orthogonal projection"),
    ),
    "idempotent": Quality(
        Sort.PROPERTY,
        r"idempotente?s?|projecteurs?|projectors?|projection matri(?:x|ces)"
        r"|matrices? de projection",
        _said("idempotent"),
    ),
    "skew": Quality(Sort.PROPERTY, r"(?:skew[- ]|anti-?)symm?étri(?:c|ques?)", _said("skew-symmetric")),
    "symmetric": Quality(Sort.PROPERTY, r"symmetric|symétriques?", _said("symmetric")),
    "invertible": Quality(
        Sort.PROPERTY,
        r"invertible|inversibles?|non[- ]?singul(?:ar|ières?)|(?<=matrice )régulière",
        _said("invertible"),
    ),
    "diagonal": Quality(Sort.PROPERTY, r"diagonale?s?", _said("diagonal")),
    "upper": Quality(Sort.PROPERTY, r"upper[- ]triangular|triangulaires? supérieures?", _said("upper triangular")),
    "lower": Quality(Sort.PROPERTY, r"lower[- ]triangular|triangulaires? inférieures?", _said("lower triangular")),
    "column rank": Quality(
        Sort.PROPERTY,
        rf"{_OF_RANK}(?:full[- ]column[- ]rank|(?:plein rang|rang plein) (?:en )?colonnes?"
        r"|rang colonnes? (?:plein|maximal))|injective(?= ?[,.])",
        _said("full column rank"),
    ),
    "row rank": Quality(
        Sort.PROPERTY,
        rf"{_OF_RANK}(?:full[- ]row[- ]rank|(?:plein rang|rang plein) (?:en )?lignes?"
        r"|rang lignes? (?:plein|maximal))",
        _said("full row rank"),
    ),
    "full rank": Quality(
        Sort.PROPERTY, rf"{_OF_RANK}(?:full[- ]rank|plein rang|rang (?:plein|maximal))", _said("full rank")
    ),
    "free": Quality(Sort.PROPERTY, r"linearly independent|linéairement indépendante?s|libres"),
    "orthogonal to": Quality(
        Sort.PROPERTY, r"(?:orthogonal to|orthogona(?:le?s?|ux) à) F", r"# \text{ orthogonal to } #1"
    ),
    "orthonormal": Quality(Sort.PROPERTY, r"(?:(?:base|famille) )?orthonorm(?:a(?:le?s?|ux)|ée?s?)(?: basis| family)?"),
    "orthogonal": Quality(Sort.PROPERTY, rf"(?:{_PAIRWISE} )?orthogona(?:le?s?|ux){_TOGETHER}"),
    # "Normalised" with more to come, as in "so that ‖x‖² = n", may be to another length.
    "unit": Quality(
        Sort.PROPERTY,
        r"(?:(?:has|have|having|with|of) )?unit[- ](?:norm|length)(?! columns| rows)"
        r"|unit(?:[- ](?:norm|length))?|unitaires?|normée?s?|normali[sz](?:ed|ée?s?)(?= ?\.)",
        r"\|#\| = 1",
    ),
    "zero": Quality(Sort.BOUND, r"zero|nul(?:le)?s?"),
    "square": Quality(Sort.SHAPE, r"square(?![- ]integ| root)|carrées?", _said("square matrix")),
    "strongly convex by": Quality(
        Sort.PROPERTY,
        rf"F -(?:strongly[- ]|fortement )convexe?|(?:strongly|fortement) convexe? {_CONSTANT} F",
        r"# \text{ is } #1\text{-strongly convex}",
    ),
    "smooth by": Quality(Sort.PROPERTY, r"F -(?:smooth|lisse|régulière)", r"# \text{ is } #1\text{-smooth}"),
    "lipschitz by": Quality(
        Sort.PROPERTY, rf"F -{_LIPSCHITZ}|{_LIPSCHITZ},? {_CONSTANT} F", r"# \text{ is } #1\text{-Lipschitz}"
    ),
    "strictly convex": Quality(
        Sort.PROPERTY,
        r"(?:strictly|strictement|strongly|fortement) convexes?|(?:strictly|strongly)[- ]convex",
        _said("strictly convex"),
    ),
    "strictly concave": Quality(Sort.PROPERTY, r"strict(?:ly|ement) concaves?", _said("strictly concave")),
    "convex": Quality(Sort.PROPERTY, r"convexe?s?", _said("convex")),
    "concave": Quality(Sort.PROPERTY, r"concaves?", _said("concave")),
    "strictly increasing": Quality(
        Sort.PROPERTY, r"strictly increasing|strictement croissantes?", _said("strictly increasing")
    ),
    "strictly decreasing": Quality(
        Sort.PROPERTY, r"strictly decreasing|strictement décroissantes?", _said("strictly decreasing")
    ),
    "increasing": Quality(Sort.PROPERTY, r"non-?decreasing|increasing|croissantes?", _said("non-decreasing")),
    "decreasing": Quality(Sort.PROPERTY, r"non-?increasing|decreasing|décroissantes?", _said("non-increasing")),
    "minimiser of": Quality(
        Sort.NAME,
        rf"{_MINIMISER} (?:de|of)(?: la fonction| the function)? F|(?:qui )?minimi[sz](?:es?|ant|ing) F",
        rf"# \in {OPTIMUM} #1",
    ),
    "minimiser": Quality(
        Sort.NAME,
        rf"(?:{_MINIMISER}|(?:unique |optimal )?solutions?(?: optimales?)?)(?: {_PROBLEM})?",
        rf"# \in {OPTIMUM}",
    ),
    "maps": Quality(
        Sort.NAME, rf"{_MAP} (?:qui,? à F,? associe|(?:that|which) (?:maps|sends|takes) F to) F", "#(#1) = #2"
    ),
    "mapping": Quality(Sort.NAME, rf"{_MAP} F(?= ?[,.]|$)"),
    "that value": Quality(Sort.NAME, r"(?:cette|this|that) (?:valeur|value|quantité|quantity|solution)|ce point"),
    "limit": Quality(Sort.PROPERTY, r"(?:tend|converge)s? (?:donc |bien )?(?:vers|to) V,? (?:quand|lorsque|as|when) F"),
    "fixed": Quality(
        Sort.SHAPE,
        r"déterministes?|deterministic|non[- ]?(?:random|stochastic|aléatoires?)|not random"
        r"|(?:n'est|ne sont) pas aléatoires?",
        _said("deterministic"),
    ),
    "held": Quality(Sort.SHAPE, r"fixed|fixée?s?|fixes?"),
    "iid": Quality(
        Sort.JOINT,
        r"i\.? ?i\.? ?d\.?|independent(?:ly)?,? (?:and )?identically distributed"
        r"|indépendante?s,? (?:et )?(?:identiquement distribuée?s|équidistribuée?s"
        r"|de même loi(?! F| que| de| \w+ [d⟦])|de cette loi)|independent draws from this (?:law|distribution)",
    ),
    "sample": Quality(Sort.NOUN, r"(?:F -)?échantillon(?: aléatoire)?|random sample"),
    "independent of": Quality(Sort.CHANCE, rf"{_INDEPENDENT} (?:of|from|de) F", r"# \text{ independent of } #1"),
    "pairwise independent": Quality(Sort.JOINT, rf"(?:pairwise|deux à deux) {_INDEPENDENT}|{_INDEPENDENT} deux à deux"),
    "independent": Quality(Sort.JOINT, rf"(?:mutually |mutuellement |jointly )?{_INDEPENDENT}{_TOGETHER}"),
    "uncorrelated": Quality(Sort.JOINT, rf"(?:{_PAIRWISE} )?(?:uncorrelated|(?:non[- ]|dé)corrélée?s){_TOGETHER}"),
    "same law": Quality(
        Sort.CHANCE,
        r"(?:(?:de |a )?(?:la )?même loi que|(?:with |has |have )?the same (?:law|distribution) as|copies (?:of|de)) F",
        r"\mathbb{E}[#] = \mathbb{E}[#1] ; \operatorname{Var}(#) = \operatorname{Var}(#1)",
    ),
    "unbiased for": Quality(
        Sort.CHANCE,
        r"(?:estimateur sans biais de|unbiased (?:estimator (?:of|for)|for)|sans biais pour) F",
        r"\mathbb{E}[#] = #1",
    ),
    "standard normal": Quality(
        Sort.CHANCE,
        _named_law(
            r"standard (?:normal|gaussian)s?|(?:gaussien(?:ne)?|normale)s? "
            r"(?:centrée?s?,? (?:et )?réduite?s?|standards?)"
        ),
    ),
    "law": Quality(
        Sort.CHANCE,
        rf"{_LAW}(?:loi|law|distribution)(?: (?:de )?(?!sur|on|over)[a-z]+)? F"
        r"|(?:sui(?:t|vent)(?: une)?|follows?(?: an?| the)?|distributed (?:as|according to)|drawn from) F|"
        r"(?:(?<=i\.d\. )|(?<=iid )|(?<=independent ))F",
    ),
    "density": Quality(
        Sort.CHANCE,
        r"(?:(?:de |with |a |has |have )?(?:même |the same |a common )?(?:loi|law|distribution)(?: \w+)?,? )?"
        r"(?:de|(?:a|ont|admet) pour|with|has|have)(?: (?:the )?(?:même|common))? (?:densité|density|pdf) F"
        r",?(?: (?:sur|on|pour|for|si|if) F)?",
    ),
    "uniform": Quality(
        Sort.CHANCE,
        _named_law(r"uniforme?s?|uniformément distribuée?s?") + " (?:on|over|sur|in|dans) F",
        r"# \sim \mathcal{U}(#1)",
    ),
    "normal": Quality(Sort.CHANCE, _named_law(r"gaussi(?:an|en|enne)s?|normal(?:es?)?|normalement distribuée?s?")),
    "Poisson": Quality(Sort.CHANCE, _named_law(r"poisson(?:nien(?:ne)?s?)?")),
    "Bernoulli": Quality(Sort.CHANCE, _named_law("bernoulli")),
    "binomial": Quality(Sort.CHANCE, _named_law("binomiale?s?")),
    "exponential": Quality(Sort.CHANCE, _named_law("exponenti(?:al|elle)s?")),
    "gamma": Quality(Sort.CHANCE, _named_law("gamma")),
    "beta": Quality(Sort.CHANCE, _named_law("beta")),
    "Rademacher": Quality(Sort.CHANCE, _named_law("rademacher"), r"# \sim \mathrm{Rademacher}"),
    "centred": Quality(Sort.CHANCE, r"cent(?:e?red|rée?s?)|(?:zero-mean|mean-zero)"),
    "reduced": Quality(Sort.CHANCE, r"réduite?s?"),
    "random": Quality(Sort.SHAPE, r"random|aléatoires?|v\.a\.?(?:r\.?)?|r\.v\.?", _said("random")),
    "vector": Quality(
        Sort.NOUN,
        r"(?:column )?vectors?|vecteurs?(?:[- ]colonnes?)?|matrices?[- ]colonnes?|directions?",
        _said("vector"),
    ),
    "matrix": Quality(Sort.NOUN, r"matri(?:x|ces?)", _said("matrix")),
    "function": Quality(Sort.NOUN, rf"{_MAP}s?"),
    "real": Quality(Sort.NOUN, r"reals?(?:-valued)?|réel(?:le)?s?|scalars?|scalaires?", _said("real")),
    "noise": Quality(
        Sort.NOUN,
        r"(?:error|noise) terms?|termes? d'erreur|errors?|erreurs?|noises?|bruits?|perturbations?|aléas?|disturbances?",
    ),
    "weights": Quality(Sort.NOUN, r"weights?|poids|pondérations?"),
    "labels": Quality(Sort.NOUN, r"labels?|étiquettes?"),
    "estimator": Quality(Sort.NOUN, r"estimat(?:eur|or)s?"),
    "number": Quality(Sort.NOUN, r"(?:numbers?|nombres?)(?! of| de| d')|constante?s?"),
    "noun": Quality(
        Sort.NOUN,
        rf"(?:numbers?|nombres?) (?:of |de |d')\w+|samples?"
        rf"|(?:suite|famille) de|(?:sequence|family) of|(?:(?:de|des|du|of)(?: the| la)? |d')?{_PLAIN_NOUN}",
    ),
    "neutral": Quality(
        Sort.NEUTRAL,
        r"given(?= ?[,.;]| [a-z]{4})|donnée?s?(?! par)|(?:un)?known|(?:in)?connue?s?"
        r"|arbitra(?:ry|ires?)|quelconques?|finie?s?|finite|observ(?:ed|ée?s?)|(?:un)?biased|biaisée?|sans biais"
        r"|(?:de carré |square[- ])?intégrables?|(?:(?:twice|continuously|continûment|deux fois) )*"
        r"(?:différenti|dériv)ables?"
        r"|smooth|lisses?|continu(?:ous|es?)|de classe F|coercive|propre|proper|closed|s\.c\.i\.?|unique|exists?|existe"
        r"|(?:bien |well[- ])défin(?:ie?s?|ed)|à (?:coefficients|valeurs) réel(?:le)?s|initiale?|current"
        r"|courante?|new|other|autre|same|même|commune?|common",
    ),
}

# What a subject has, each with the formula for it. Those with none are parameters of a law, or have rules of their own.
PARTS = {
    "columns": (r"(?:vecteurs[- ])?colonnes?|columns?(?! vector)", ""),
    "rows": (r"(?:vecteurs[- ])?lignes?|rows?(?! vector)", ""),
    "entries": (r"entries|coordinates|components|coordonnées|composantes|coefficients", ""),
    "least and greatest": (
        r"(?:smallest|least) and (?:the )?(?:largest|greatest) eigenvalues?"
        r"|plus petite et (?:la )?plus grande (?:des )?valeurs? propres?",
        "",
    ),
    "greatest and least": (
        r"(?:largest|greatest) and (?:the )?(?:smallest|least) eigenvalues?"
        r"|plus grande et (?:la )?plus petite (?:des )?valeurs? propres?",
        "",
    ),
    "least": (
        r"(?:smallest|least|minimum|minimal|lowest) eigenvalue|smallest(?= is)|plus petite(?: valeur propre|(?= est))",
        r"\lambda_{\min}(#)",
    ),
    "greatest": (
        r"(?:largest|greatest|maximum|maximal|top) eigenvalue|largest(?= is)|plus grande(?: valeur propre|(?= est))",
        r"\lambda_{\max}(#)",
    ),
    "eigenvalues": (r"eigenvalues|valeurs propres", r"\operatorname{eigvals}(#)_i"),
    "gradient": ("gradient", ""),
    "rank": ("rank|rang", r"\operatorname{rank}(#)"),
    "determinant": ("déterminant", r"\det(#)"),
    "trace": ("trace", r"\operatorname{tr}(#)"),
    "norm": (r"(?:euclidean )?norm|norme(?: euclidienne)?", r"\|#\|"),
    "sum": ("somme|sum|total", r"\sum_i @_i"),
    "average": (
        r"moyenne (?:empirique|arithmétique)|(?:sample|empirical|arithmetic) (?:mean|average)|average",
        r"\bar{@}",
    ),
    "mean": (r"mean(?: vector)?|expectation|expected value|moyenne|espérance", r"\mathbb{E}[#]"),
    "covariance": ("covariance(?! matri)", r"\operatorname{Var}(#)"),
    "variance": (
        r"variance|(?:variance-)?covariance(?: matrix)?|matrice de (?:variances?-)?(?:co)?variances?",
        r"\operatorname{Var}(#)",
    ),
    "deviation": (r"standard deviation|écart[- ]type", r"\sqrt{\operatorname{Var}(#)}"),
    "bias": ("bias|biais", ""),
    "parameter": (r"param(?:ètre|eter)s?|(?:success )?probability(?: of success)?|probabilité de succès", ""),
    "rate": (r"rate(?: parameter)?|taux|intensité|intensity", ""),
    "shape": (r"shape(?: parameter)?|(?:paramètre de )?forme", ""),
}
# What a quality says of the columns of `#`. Of its rows, it says the same of the transpose.
OF_COLUMNS = {
    "orthonormal": r"#^\top # = I",
    "orthogonal": r"#^\top # \text{ diagonal}",
    "unit": r"\forall j, \|#_{:,j}\| = 1",
    "centred": r"#^\top \mathbf{1} = 0",
    "nonzero": r"\forall j, #_{:,j} \neq 0",
    "free": _said("full column rank"),
}
OF_ROWS = {
    "orthonormal": r"# #^\top = I",
    "orthogonal": r"# #^\top \text{ diagonal}",
    "unit": r"\forall i, \|#_{i,:}\| = 1",
    "nonzero": r"\forall i, #_{i,:} \neq 0",
    "free": _said("full row rank"),
}
# For each law, the parts that fix it.
LAWS: dict[str, dict[tuple[str, ...], str]] = {
    "normal": {
        **{("mean", part): r"\mathcal{N}(#1, #2)" for part in ("variance", "covariance")},
        ("mean", "deviation"): r"\mathcal{N}(#1, (#2)^2)",
    },
    "Poisson": {(part,): r"\mathrm{Poisson}(#1)" for part in ("parameter", "mean", "rate")},
    "Bernoulli": {(part,): r"\mathrm{Bernoulli}(#1)" for part in ("parameter", "mean")},
    "binomial": {("parameter", "parameter"): r"\mathrm{Binomial}(#1, #2)"},
    "exponential": {
        ("parameter",): r"\mathrm{Exp}(#1)",
        ("rate",): r"\mathrm{Exp}(#1)",
        ("mean",): r"\mathrm{Exp}(1/(#1))",
    },
    "gamma": {("shape", "rate"): r"\mathrm{Gamma}(#1, #2)"},
    "beta": {("parameter", "parameter"): r"\mathrm{Beta}(#1, #2)"},
}


class Found(NamedTuple):
    name: str
    values: tuple[str, ...]
    end: int


class Table:
    """Many phrases that are looked for at once."""

    def __init__(self, patterns: dict[str, str]) -> None:
        self._patterns = patterns
        self._names = list(patterns)
        self._any = "|".join(f"(?P<r{rank}>{pattern})" for rank, pattern in enumerate(patterns.values()))

    def match(self, words: str, at: int) -> Found | None:
        found = phrase(self._any).match(words, at)
        if found is None or found.lastgroup is None:
            return None
        values = tuple(value for value in found.groups() if value is not None)[1:]
        return Found(self._names[int(found.lastgroup[1:])], values, found.end())


QUALITY = Table({name: each.pattern for name, each in QUALITIES.items()})
PART = Table({name: pattern for name, (pattern, _) in PARTS.items()})
