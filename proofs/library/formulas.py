r"""The standard formulas that authors restate, each written in LaTeX in all its usual forms.

A form has slots for the author's own symbols. `#x` is the variable: the first argument of the left side. `#r` is that
variable, or a bracket that holds it. `#m` is a centre, `#n` a count and `#y` an observed value. `#u` and `#v` are the
terms that the left side names, as S_xy does, and `#U` and `#V` their means. `#S` is the author's sign for a sum, and
`#T` that sign or nothing. Any other slot takes any symbol.
"""

from dataclasses import dataclass

from proofs.language import Text


@dataclass(frozen=True)
class Standard:
    """A formula is taken for it if its left side matches `left`, and the words before it match `words`.

    `left` is matched without spaces, braces or fonts. The `forms` confirm a formula. The `variants` are right for some
    authors and slips for others, so they neither confirm nor accuse.
    """

    name: Text
    left: str
    words: str
    forms: tuple[str, ...]
    variants: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()  # patterns that its right side has, slip or no slip
    scaled: bool = False  # whether authors change its sign and its constant factors
    unless: str = ""  # words that speak of something else


_SCRIPT = r"(?:_[^(^]+)?"
_DENSITY = rf"(?:[fpqgPLN]|Pr|\\(?:var)?phi|\\pi){_SCRIPT}[(\[].*[)\]]"
_NAME = r"(?!\\(?:nabla|partial|frac))[^'+*/]+"
_VARIANCE = rf"(?:[sS]|(?:\\(?:wide)?hat)?\\sigma)'?{_SCRIPT}\^2{_SCRIPT}|(?:Var|var|V){_SCRIPT}(?:\(\w\))?"
_DEVIATION = rf"(?:[sS]|(?:\\(?:wide)?hat)?\\sigma|SD|sd){_SCRIPT}"
_ESTIMATE = r"(?:\\(?:wide)?hat)?(?:\\beta|\\theta|[bw])(?:[_^][^(]+)?"
_EXP, _LOG, _SUM, _PI = r"\\exp|e\}?\s*\^", r"\\l(?:og|n)", r"\\sum", r"\\pi"
_GRAM = r"\(\s*(?:\\[a-z]+\s*\{?)?\\?[A-Z][a-z]*\}?\s*[\^']"  # with the observations in rows
_SQUARES = (r"#S #r^2", r"\|#r\|^2")
NEGATED = r"n[ée]gati|oppos|minus|moins|loss|perte|co[uû]t|cost|entrop|ris[kq]|nll|minimi"
LIKELIHOOD = r"log-? ?(?:likelihood|vraisemblance)"
_POOLED = r"\frac{(#n - 1) #a^2 + (#N - 1) #b^2}{#n + #N - 2}"
_SPREADS = (
    *(rf"\frac{{#S (#a - #m)^2}}{{{count}}}" for count in ("#n - 1", "#n", "#n + 1", "#n - 2", "#n - #p")),
    r"\frac{#S #a^2}{#n} - #m^2",
    r"\frac{#S #a^2 - #n #m^2}{#n - 1}",
    r"#S #w (#a - #m)^2",
)
_BERNOULLI = (r"#y \log(#p) + (1 - #y) \log(1 - #p)", r"#y #z - \log(1 + e^{#z})")
_POISSON = (r"#y \log(#p) - #p - \log(#y!)", r"#y #z - e^{#z} - \log(#y!)")


def _losses(*terms: str) -> tuple[str, ...]:
    return tuple(form for term in terms for form in (f"#T ({term})", rf"\frac{{1}}{{#n}} #S ({term})"))


def _counts(name: Text, left: str, top: str, other: str) -> Standard:
    """From a table of true and false positives and negatives."""
    return Standard(name, left, "", (rf"\frac{{\mathrm{{{top}}}}}{{\mathrm{{{top}}} + \mathrm{{{other}}}}}",))


STANDARDS = (
    Standard(
        Text("the Gaussian density", "la densité gaussienne"), _DENSITY, "",
        (
            r"\frac{1}{\sqrt{2\pi #s^2}} e^{-\frac{#r^2}{2 #s^2}}",
            r"\frac{1}{#s \sqrt{2\pi}} e^{-\frac{#r^2}{2 #s^2}}",
            r"\frac{1}{\sqrt{2\pi #w}} e^{-\frac{#r^2}{2 #w}}",
            r"\sqrt{\frac{#w}{2\pi}} e^{-\frac{#w #r^2}{2}}",
            r"\frac{1}{\sqrt{2\pi}} e^{-\frac{#r^2}{2}}",
            r"(2\pi #s^2)^{-#n/2} e^{-\frac{#S #r^2}{2 #s^2}}",
            r"(2\pi #s^2)^{-#n/2} e^{-\frac{\|#r\|^2}{2 #s^2}}",
            r"(2\pi #w)^{-#n/2} e^{-\frac{#S #r^2}{2 #w}}",
            r"\frac{1}{(2\pi)^{#n/2} \sqrt{\det(#w)}} e^{-\frac{1}{2} #r^\top #w^{-1} #r}",
            r"\frac{\sqrt{\det(#w)}}{(2\pi)^{#n/2}} e^{-\frac{1}{2} #r^\top #w #r}",
            r"\frac{1}{\sqrt{\det(2\pi #w)}} e^{-\frac{1}{2} #r^\top #w^{-1} #r}",
            r"\frac{1}{2\pi} e^{-\frac{#a^2 + #b^2}{2}}",
            r"\frac{1}{2\pi #s^2} e^{-\frac{#a^2 + #b^2}{2 #s^2}}",
            r"\frac{1}{2\pi \sqrt{\det(#w)}} e^{-\frac{1}{2} #r^\top #w^{-1} #r}",
        ),
        (
            r"\frac{#s}{\sqrt{2\pi}} e^{-\frac{#s^2 #r^2}{2}}",
            r"\frac{2}{#s \sqrt{2\pi}} e^{-\frac{#r^2}{2 #s^2}}",
            r"\frac{2}{\sqrt{2\pi}} e^{-\frac{#r^2}{2}}",
            r"\frac{1}{2 #s \sqrt{2\pi}} e^{-\frac{#r^2}{2 #s^2}}",
            r"\frac{1}{2 \sqrt{2\pi}} e^{-\frac{#r^2}{2}}",
            r"\frac{1}{2\pi #s^2} e^{-\frac{#r^2}{2 #s^2}}",  # in the plane, as the next
            r"\frac{1}{2\pi} e^{-\frac{#r^2}{2}}",
            r"\frac{1}{\sqrt{2\pi}} e^{-\frac{#r}{2}}",
            r"\frac{1}{\sqrt{2\pi}} e^{\frac{#r^2}{2}}",  # a ratio of densities
        ),
        (_EXP, _PI),
    ),
    Standard(
        Text("the Poisson probability", "la probabilité de Poisson"), _DENSITY, "poisson",
        (r"e^{-#a} \frac{#a^{#x}}{#x!}",), marks=(_EXP, "!"),
    ),
    Standard(
        Text("the binomial probability", "la probabilité binomiale"), _DENSITY, "binomial",
        (r"\binom{#n}{#x} #p^{#x} (1 - #p)^{#n - #x}",), (r"\binom{#n}{#x} (1 - #p)^{#x} #p^{#n - #x}",),
        (r"binom|\\choose",), unless="n[ée]gative",
    ),
    Standard(
        Text("the Bernoulli probability", "la probabilité de Bernoulli"), _DENSITY, "bernoulli|logisti",
        (r"#p^{#y} (1 - #p)^{1 - #y}",), (r"#p^{#y} (1 - #p)^{#y}", r"#p (1 - #p)^{#y - 1}"), (r"\^",),
    ),
    Standard(
        Text("the geometric probability", "la probabilité géométrique"), _DENSITY, "g[ée]om[ée]tri[cq]", (),
        (r"#p (1 - #p)^{#x - 1}", r"#p (1 - #p)^{#x}", r"(1 - #p) #p^{#x - 1}", r"(1 - #p) #p^{#x}"), (r"\^",),
    ),
    Standard(
        Text("the exponential density", "la densité exponentielle"), _DENSITY,
        r"exponential(?:ly)? (?:dis|den|law|with|random)|(?:loi|densit[ée]) exponentielle",
        (r"#a e^{-#a #x}", r"\frac{1}{#a} e^{-#x / #a}"), marks=(_EXP,), unless="double|laplace|sum|somme",
    ),
    Standard(
        Text("the gamma density", "la densité gamma"), _DENSITY, "",
        (
            r"\frac{#b^{#a}}{\Gamma(#a)} #x^{#a - 1} e^{-#b #x}",
            r"\frac{1}{\Gamma(#a) #b^{#a}} #x^{#a - 1} e^{-#x / #b}",
        ),
        (
            r"\frac{#b^{#a}}{\Gamma(#a)} #x^{-#a - 1} e^{-#b / #x}",
            r"\frac{1}{\Gamma(#a) #b^{#a}} #x^{-#a - 1} e^{-1 / (#b #x)}",
        ),
        (_EXP, r"\\Gamma"),
    ),
    Standard(
        Text("the beta density", "la densité bêta"), _DENSITY, "b[eê]ta",
        (r"\frac{\Gamma(#a + #b)}{\Gamma(#a) \Gamma(#b)} #x^{#a - 1} (1 - #x)^{#b - 1}",), marks=(r"\\Gamma",),
    ),
    Standard(
        Text("the Laplace density", "la densité de Laplace"), _DENSITY, "laplace",
        (r"\frac{1}{2 #b} e^{-|#r| / #b}", r"\frac{#b}{2} e^{-#b |#r|}"), marks=(_EXP, r"\||vert"),
    ),
    Standard(
        Text("the sigmoid", "la sigmoïde"), r"(?:\\sigma|\\[pP]hi|\\Lambda|[gsSfhF]|sigm\w*|expit)\(\\?[a-zA-Z]+\)",
        r"sigmo[iï]d|logistic function|fonction logistique", (r"\frac{1}{1 + e^{-#x}}",), marks=(_EXP,),
        unless=r"deriv|dériv|tanh|decreas|décroiss",
    ),
    Standard(Text("the logit", "le logit"), r"\\?logit\(.*\)", "", (r"\log\left(\frac{#x}{1 - #x}\right)",)),
    Standard(
        Text("the soft threshold", "le seuillage doux"), _NAME, r"soft.?thresh|seuillage doux",
        (r"\operatorname{sign}(#x) \max(|#x| - #a, 0)",), marks=("sign|sgn",), scaled=True,
    ),
    Standard(
        Text("Bayes' rule", "la formule de Bayes"), _NAME, r"bayes|posterior|respons[ai]bilit|[ée]tape e\b|e.step",
        ("#B",), marks=(_SUM,), scaled=True, unless=r"\bmean|moyenne|expect|espérance",
    ),
    Standard(Text("the softmax", "le softmax"), _NAME, r"soft.?max", ("#B",), marks=(_SUM, _EXP), scaled=True),
    Standard(
        Text("the sample mean", "la moyenne empirique"), r"\\(?:bar|overline)(?P<u>[a-zA-Z])(?:_[nN])?", "",
        (r"\frac{1}{#n} #S #u",), marks=(_SUM,), unless="weight|pond[ée]r|poids|total",
    ),
    Standard(Text("the sample variance", "la variance empirique"), _VARIANCE, "", (), _SPREADS, (_SUM,), scaled=True),
    Standard(
        Text("the standard deviation", "l'écart-type"), _DEVIATION, r"standard deviation|[ée]cart.type", (),
        tuple(rf"\sqrt{{{form}}}" for form in _SPREADS), (_SUM, "sqrt"), scaled=True,
    ),
    Standard(
        Text("the sample covariance", "la covariance empirique"), r"[cC]ov\(\w,\w\)|[sc]_(?:xy|XY)", "", (),
        tuple(rf"\frac{{#S (#a - #m) (#b - #M)}}{{{count}}}" for count in ("#n - 1", "#n")), (_SUM,), scaled=True,
    ),
    Standard(Text("the pooled variance", "la variance commune"), _VARIANCE, "pool|commun|pond[ée]r", (_POOLED,)),
    Standard(
        Text("the pooled standard deviation", "l'écart-type commun"), _DEVIATION, "pool", (rf"\sqrt{{{_POOLED}}}",)
    ),
    Standard(
        Text("a centred sum of squares or of products", "une somme centrée de carrés ou de produits"),
        r"SS?_(?P<u>[xyXY]),?(?P<v>[xyXY])", "",
        (r"#S (#u - #U) (#v - #V)",),
        (
            r"#S #u #v", r"#S (#u - #U) #v", r"#S #u (#v - #V)", r"#S #u #v - #n #U #V",
            r"\frac{#S (#u - #U) (#v - #V)}{#n}", r"\frac{#S (#u - #U) (#v - #V)}{#n - 1}",
        ),
        (_SUM, r"\\bar|\\overline"), scaled=True,
    ),
    Standard(
        Text("the sum or the mean of squared errors", "la somme ou la moyenne des carrés des erreurs"),
        r"(?:RSS|SSE|SCR|MSE|EQM)(?:\(.*\))?", "", (), _losses("(#y - #a)^2"), (_SUM,), scaled=True,
    ),
    Standard(
        Text("the standardised mean", "la moyenne centrée réduite"), rf"[zZtT]{_SCRIPT}", r"statisti|test|pivot", (),
        (r"\frac{#m - #M}{#s / \sqrt{#n}}", r"\frac{#m - #M}{\sqrt{#s / #n}}", r"\frac{#m - #M}{#s / \sqrt{#n - 1}}"),
        (r"\\bar|\\overline", r"\\mu"), scaled=True,
    ),
    Standard(
        Text("the cross-entropy", "l'entropie croisée"), _NAME, NEGATED,
        _losses(*(f"-({term})" for term in _BERNOULLI)), marks=(_LOG, r"1\s*[-+]"), scaled=True,
    ),
    Standard(
        Text("the logistic loss", "la perte logistique"), _NAME, r"logistic (?:loss|risk)|(?:perte|risque) logistique",
        _losses(r"\log(1 + e^{-#y #z})"), marks=(_LOG, _EXP), scaled=True,
    ),
    Standard(
        Text("the Bernoulli log-likelihood", "la log-vraisemblance de Bernoulli"), _NAME, LIKELIHOOD,
        _losses(*_BERNOULLI), marks=(_LOG, r"1\s*[-+]"), scaled=True, unless=NEGATED,
    ),
    Standard(
        Text("the Gaussian log-likelihood", "la log-vraisemblance gaussienne"), _NAME, LIKELIHOOD,
        tuple(rf"-\frac{{#n}}{{2}} \log(2\pi #s^2) - \frac{{{squares}}}{{2 #s^2}}" for squares in _SQUARES),
        tuple(
            rf"-\frac{{#n}}{{2}} \log({scale}) - \frac{{{squares}}}{{2 {variance}}}"
            for scale, variance in (("#s^2", "#s^2"), (r"\pi #s^2", "#s^2"), ("#w", "#w"), (r"2\pi #w", "#w"))
            for squares in _SQUARES
        ),
        (_LOG, r"\\sigma"), scaled=True, unless=NEGATED,
    ),
    Standard(
        Text("the Poisson log-likelihood", "la log-vraisemblance de Poisson"), _NAME, f"poisson|{LIKELIHOOD}",
        _losses(*_POISSON), marks=(_LOG, "!"), scaled=True, unless=NEGATED,
    ),
    Standard(
        Text("the entropy", "l'entropie"), rf"H{_SCRIPT}(?:[(\[][^,|]*[)\]])?", "entrop",
        (r"-#S #p \log(#p)",), (r"-#S #p \log(1 - #p)",), (_SUM, _LOG), unless="n[ée]g",
    ),
    Standard(
        Text("the Kullback-Leibler divergence", "la divergence de Kullback-Leibler"), r"(?:D_)?KL.*", "", (),
        (r"#S #p \log\left(\frac{#p}{#q}\right)",), (_SUM, _LOG),
    ),
    Standard(
        Text("the least-squares estimator", "l'estimateur des moindres carrés"), _ESTIMATE,
        r"least.squares|moindres carr|\bols\b|\bmco\b",
        (r"(#A^\top #A)^{-1} #A^\top #y",), marks=(_GRAM,),
    ),
    Standard(
        Text("the ridge estimator", "l'estimateur ridge"), _ESTIMATE, "ridge", (),
        (r"(#A^\top #A + #a #I)^{-1} #A^\top #y",), (_GRAM, "I"), scaled=True,
    ),
    Standard(
        Text("the hat matrix", "la matrice chapeau"), rf"[HP]{_SCRIPT}", r"hat matri|chapeau|project",
        (r"#A (#A^\top #A)^{-1} #A^\top",), marks=(_GRAM,),
    ),
    _counts(Text("the precision", "la précision"), "(?i:pr[ée]cision|ppv)", "TP", "FP"),
    _counts(Text("the recall", "le rappel"), "(?i:recall|rappel|sensitivity|sensibilité|tpr)", "TP", "FN"),
    _counts(Text("the specificity", "la spécificité"), "(?i:specificity|spécificité|tnr)", "TN", "FP"),
    _counts(Text("the false positive rate", "le taux de faux positifs"), "FPR", "FP", "TN"),
)  # fmt: skip


@dataclass(frozen=True)
class Law:
    """Its formulas have `#1`, `#2`… for the parameters, and then for the variable."""

    symbol: str  # a pattern, matched without fonts
    parameters: int
    density: str
    mean: str
    variance: str
    by_rate: bool = False  # whether some authors give the inverse of its last parameter


LAWS = (
    Law("N", 2, r"\frac{1}{\sqrt{2\pi #2}} e^{-\frac{(#3 - #1)^2}{2 #2}}", "#1", "#2"),
    Law("P|Poi(?:ss(?:on)?)?", 1, r"e^{-#1} \frac{#1^{#2}}{#2!}", "#1", "#1"),
    Law("B|Ber(?:n(?:oulli)?)?", 1, r"#1^{#2} (1 - #1)^{1 - #2}", "#1", r"#1 \cdot (1 - #1)"),
    Law("E|Exp", 1, r"#1 \cdot e^{-#1 \cdot #2}", r"\frac{1}{#1}", r"\frac{1}{#1^2}", by_rate=True),
    Law(r"\\?Gamma|Gam?", 2, "", r"\frac{#1}{#2}", r"\frac{#1}{#2^2}", by_rate=True),
    Law("B[eê]ta|Be", 2, "", r"\frac{#1}{#1 + #2}", r"\frac{#1 \cdot #2}{(#1 + #2)^2 (#1 + #2 + 1)}"),
)
