"""The risk of the logistic classifier under its own model, and why no other classifier does better."""

import numpy as np

from numerics import logistic
from proofs.derivations import engine
from proofs.derivations.draft import Draft
from proofs.derivations.figure import Axis, Colour, Label, Line, Plot, numbered, points
from proofs.derivations.handout import Citation, Derivation, Layout
from proofs.derivations.topics import LOGISTIC, theorems
from proofs.derivations.topics.link import SIGMOID, define_link
from proofs.formula import Expr, meaning, replaced, substitute, unfold
from proofs.language import Text

_HALF = "1/2"
_MEAN = r"\frac{1}{2^d} \int_{[-1, 1]^d} #1 \, dx"
_RISK = r"\mathbb{P}(f(X) \neq Y)"
_OTHER_RISK = r"\mathbb{P}(g(X) \neq Y)"


def derive(link: str = SIGMOID) -> Derivation:
    """`link` is the probability of class 1 at the score t."""
    d = Draft()
    with d.exercise(LOGISTIC, 3, "The risk of misclassification", "Le risque de classification"):
        d.say(
            "For #1, define #2. Let #3, with #4. For #5, define #6. Let #7 and #8 be random, and suppose that #9.",
            "Pour #1, on pose #2. Soit #3, avec #4. Pour #5, on pose #6. Soient #7 et #8 aléatoires. On suppose que "
            "#9.",
            *define_link(d, link),
            d.let(r"\beta \in \mathbb{R}^d"),
            d.let(r"d \geq 2"),
            d.let(r"x \in [-1, 1]^d"),
            d.let(r"C_\beta(x) = \sigma(\beta^\top x)"),
            d.let(r"X \sim \mathcal{U}([-1, 1]^d)"),
            d.let(r"Y \in \{0, 1\}"),
            d.let(r"\mathbb{P}(Y = 1 \mid X) = C_\beta(X)"),
        )
        with d.question(1, "The risk as an integral", "Le risque comme intégrale"):
            least = _integral(d)
        with d.question(2, "The limit of the risk", "La limite du risque"), d.locally():
            _limit(d, least)
        with d.question(3, "The risk of another classifier", "Le risque d'un autre classifieur"):
            most = _other(d, least)
        with d.question(4, "Optimality", "Optimalité"):
            _optimality(d, least, most)
    return d.finished()


def _error(d: Draft, answer: str) -> Expr:
    """The probability of being wrong at x with this answer."""
    return engine.tidy(meaning(d.read(f"r({answer}, x)")), d.facts())


def _integral(d: Draft) -> Expr:
    d.say(
        "The classifier is defined by #1. Given the input, the answer $a$, which is 0 or 1, is wrong with the "
        "probability defined by #2. There are two cases.",
        "Le classifieur est défini par #1. Sachant l'entrée, la réponse $a$, égale à 0 ou 1, est fausse avec la "
        "probabilité définie par #2. Il y a deux cas.",
        d.let(rf"f(x) = \mathbf{{1}}_{{\{{C_\beta(x) \geq {_HALF}\}}}}"),
        d.let(r"r(a, x) = a (1 - C_\beta(x)) + (1 - a) C_\beta(x)", layout=Layout.DISPLAY),
    )
    for order, answer in ((r"\geq", "1"), ("<", "0")):
        with d.locally():
            d.case(
                "If #1, then #2 and #3.",
                "Si #1, alors #2 et #3.",
                d.let(rf"C_\beta(x) {order} {_HALF}"),
                d.claim(f"f(x) = {answer}"),
                d.claim(rf"r(f(x), x) = #1 \leq {_HALF}", _error(d, answer)),
            )
    least = d.read(r"\min(#1, #2)", _error(d, "0"), _error(d, "1"))
    d.say(
        "In both cases, we have #1. The input has density $2^{-d}$ on the cube, so the law of total expectation "
        "gives #2.",
        "Dans les deux cas, on a #1. L'entrée ayant pour densité $2^{-d}$ sur le cube, la formule de l'espérance "
        "totale donne #2.",
        d.claim("r(f(x), x) = #conditional_risk", conditional_risk=least),
        d.conclude(f"{_RISK} = {_MEAN}", least),
    )
    return least


def _limit(d: Draft, least: Expr) -> None:
    t, infinity = d.letter("t"), d.read(r"+\infty")
    tail = engine.tidy(unfold(d.read(r"\sigma(-t)")))
    primitive = engine.antiderivative(tail, t)
    area = engine.tidy(
        d.read("#1 - (#2)", engine.limit(primitive, t, infinity), substitute(primitive, {t: d.read("0")}))
    )
    d.say(
        "By the symmetry of the sigmoid, we have #1. This function of the score is integrable, since #2 gives #3.",
        "Par symétrie de la sigmoïde, on a #1. Cette fonction du score est intégrable, car #2 donne #3.",
        d.show(r"#1 = \sigma(-|\beta^\top x|)", least),
        d.claim(r"\frac{d}{dt} \left(#primitive\right) = \sigma(-t)", primitive=primitive),
        d.show(r"\int_0^{+\infty} \sigma(-t) \, dt = #area", area=area),
    )
    nonzero = d.let(r"\beta \neq 0")
    bound = d.read(r"\frac{\sqrt{d} \, #1}{\|\beta\|_2}", area)
    decay = replaced(bound, d.read(r"\|\beta\|_2"), t)
    d.say(
        r"Suppose that #1. Take a coordinate $\beta_j$ of largest absolute value, and average first over $x_j$, with "
        r"the score $\beta^\top x$ as the new variable. This brings out a factor $1/(2|\beta_j|)$. The integral that "
        "remains is at most the one over the whole line, which is twice the one above, whatever the other "
        "coordinates. This gives #2. Moreover #3. Since #4, the risk tends to zero as the norm of "
        r"$\beta$ grows, whatever its direction.",
        r"Supposons que #1. On choisit une coordonnée $\beta_j$ de valeur absolue maximale et on moyenne d'abord en "
        r"$x_j$, en prenant le score $\beta^\top x$ pour variable. Il sort un facteur $1/(2|\beta_j|)$. L'intégrale "
        "restante est majorée par celle sur toute la droite, qui vaut le double de la précédente, quelles que soient "
        "les autres coordonnées. On obtient #2. De plus #3. Comme #4, le risque tend vers zéro quand la norme de "
        r"$\beta$ tend vers l'infini, quelle que soit sa direction.",
        nonzero,
        d.conclude(rf"{_RISK} \leq \frac{{#1}}{{\|\beta\|_\infty}}", area, by=theorems.FUBINI),
        d.show(r"\frac{#1}{\|\beta\|_\infty} \leq #bound", area, bound=bound),
        d.claim(r"\lim_{t \to +\infty} #1 = #limit", decay, limit=engine.limit(decay, t, infinity)),
    )
    with d.locally():
        off = d.let(r"\beta^\top x \neq 0")
        integrand = d.read(r"\sigma(-t |\beta^\top x|)")
        d.say(
            "Along a fixed direction, dominated convergence#1 gives the same limit. Indeed, if #2, then #3 and #4, "
            "and the remaining inputs lie in a hyperplane, which has measure zero.",
            "Le long d'une direction fixée, la convergence dominée#1 donne la même limite. En effet, si #2, alors "
            "#3 et #4, et les autres entrées forment un hyperplan, de mesure nulle.",
            Citation(theorems.DOMINATED_CONVERGENCE),
            off,
            d.claim(r"0 \leq #1 \leq 1", integrand),
            d.claim(r"\lim_{t \to +\infty} #1 = #2", integrand, engine.limit(tail, t, infinity)),
        )
    d.draw(
        _plot(bound),
        r"The risk in dimension 2, by quadrature along the diagonal, and its bound.",
        r"Le risque en dimension 2, par quadrature sur la diagonale, et son majorant.",
    )


def _other(d: Draft, least: Expr) -> Expr:
    most = d.read(r"\max(#1, #2)", _error(d, "0"), _error(d, "1"))
    d.say(
        "Let #1, and define #2. At each input, the two classifiers agree or give opposite answers.",
        "Soit #1. On pose #2. En chaque entrée, les deux classifieurs sont d'accord ou donnent des réponses opposées.",
        d.let(r"\gamma \in [-1, 1]^d"),
        d.let(rf"g(x) = \mathbf{{1}}_{{\{{C_\gamma(x) \geq {_HALF}\}}}}"),
    )
    for relation, error in (("=", least), (r"\neq", most)):
        with d.locally():
            d.case(
                "If #1, then #2.",
                "Si #1, alors #2.",
                d.suppose(f"g(x) {relation} f(x)"),
                d.claim("r(g(x), x) = #1", error),
            )
    both = d.read(r"\mathbf{1}_{g(x) = f(x)} #1 + \mathbf{1}_{g(x) \neq f(x)} #2", least, most)
    d.say(
        "In one formula, we have #1. As in question 1, the law of total expectation gives #2.",
        "En une seule formule, on a #1. Comme à la question 1, la formule de l'espérance totale donne #2.",
        d.show("r(g(x), x) = #other_conditional_risk", other_conditional_risk=both),
        d.conclude(f"{_OTHER_RISK} = {_MEAN}", "r(g(x), x)"),
    )
    return most


def _optimality(d: Draft, least: Expr, most: Expr) -> None:
    gap = engine.tidy(d.read("|#1 - (#2)|", *least.children), d.facts())
    excess = d.read(r"\mathbf{1}_{g(x) \neq f(x)} #1", gap)
    d.say(
        "We have #1, hence #2. Integrating over the cube, we conclude that #3.",
        "On a #1, d'où #2. En intégrant sur le cube, on conclut que #3.",
        d.claim("#1 - #2 = #3", most, least, gap),
        d.show(r"r(g(x), x) - r(f(x), x) = #excess \geq 0", excess=excess),
        d.conclude(rf"{_RISK} \leq {_OTHER_RISK}"),
    )
    d.say(
        "The classifier $f$ answers the likelier label at each input: it is the Bayes classifier. The argument did "
        r"not use the form of $g$, so no classifier has a smaller risk. This is the reason to estimate $\beta$ from "
        "data.",
        r"Le classifieur $f$ répond en chaque entrée l'étiquette la plus probable : c'est le classifieur de Bayes. La "
        r"preuve n'utilise pas la forme de $g$, donc aucun classifieur n'a un risque plus petit. D'où l'intérêt "
        r"d'estimer $\beta$ à partir de données.",
    )


def _plot(bound: Expr) -> Plot:
    formula, norms, direction = engine.to_sympy(bound), np.linspace(0, 20, 41), np.ones(2) / np.sqrt(2)
    risks = points(norms, (logistic.risk(norm * direction, direction) for norm in norms))
    bounds = points(norms[1:], (engine.evaluate(formula, {r"\beta": norm * direction}) for norm in norms[1:]))
    marks = (
        Line(tuple(point for point in bounds if point[1] <= 0.55), Colour.ORANGE, "dashed"),
        Line(risks),
        Label((4, 0.3), Text("bound", "majorant"), "right", Colour.ORANGE),
        Label((2.2, 0.16), Text("risk", "risque"), "centre", Colour.BLUE),
    )
    y_axis = Axis(0, 0.55, {0: "0", 0.25: "1/4", 0.5: "1/2"}, "")
    return Plot(Axis(0, 20, numbered(0, 5, 10, 15, 20), r"$\|\beta\|_2$"), y_axis, marks, (8, 3.5))
