"""When is the Lasso's solution unique?"""

from proofs.derivations import engine
from proofs.derivations.draft import Draft
from proofs.derivations.handout import Derivation, Layout
from proofs.derivations.topics import PENALTIES
from proofs.derivations.topics.kink import sum_rule
from proofs.formula import substitute

_SOLVES = r"#1 \in \operatorname*{argmin}_{\beta \in \mathbb{R}^p} \mathcal{L}(\beta)"


def derive(fit: str = r"\|Y - X\beta\|_2^2", weight: str = r"\lambda") -> Derivation:
    """The objective is `fit` plus `weight` times the ℓ¹ norm of β."""
    d = Draft()
    with d.exercise(PENALTIES, 1, "Uniqueness of the Lasso solution", "Unicité de la solution du Lasso"):
        d.say(
            "Let #1, #2 and #3. We write $X_j$ for column $j$ of $X$. For #4, the Lasso criterion is defined by #5.",
            "Soient #1, #2 et #3. On note $X_j$ la colonne $j$ de $X$. Pour #4, le critère du Lasso est défini par #5.",
            d.let(r"X \in \mathbb{R}^{n \times p}"),
            d.let(r"Y \in \mathbb{R}^n"),
            d.let(r"\lambda > 0"),
            d.let(r"\beta \in \mathbb{R}^p"),
            d.let(r"\mathcal{L}(\beta) = #1 + #2\|\beta\|_1", fit, weight, layout=Layout.DISPLAY),
        )
        with d.question(1, "Fitted values", "Valeurs ajustées"), d.locally():
            _fitted_values(d, fit)
        with d.question(2, "Optimality condition and support", "Condition d'optimalité et support"):
            _support(d, fit, weight)
        with d.question(3, "A criterion for uniqueness", "Un critère d'unicité"):
            _uniqueness(d)
    return d.finished()


def _fitted_values(d: Draft, fit: str) -> None:
    beta, error = d.letter(r"\beta"), d.read(fit)
    with d.locally():
        d.let(r"m, \delta \in \mathbb{R}^p")
        ends = [substitute(error, {beta: d.read(point)}) for point in (r"m + \delta", r"m - \delta", "m")]
        gap = engine.expand(d.read(r"\frac{1}{2}(#1) + \frac{1}{2}(#2) - (#3)", *ends))
    first, second = r"\hat\beta^{(1)}", r"\hat\beta^{(2)}"
    d.say(
        "Let #1 and #2 be two solutions. Define #3 and #4.",
        "Soient #1 et #2 deux solutions. On pose #3 et #4.",
        d.let(_SOLVES, first),
        d.let(_SOLVES, second),
        d.let(r"m = \frac{1}{2}(#1 + #2)", first, second),
        d.let(r"\delta = \frac{1}{2}(#1 - #2)", first, second),
    )
    errors = [substitute(error, {beta: d.read(point)}) for point in ("m", first, second)]
    squares = d.show(r"#1 + #gap = \frac{1}{2}#2 + \frac{1}{2}#3", *errors, gap=gap)
    triangle = d.claim(r"\|m\|_1 \leq \frac{1}{2}\|#1\|_1 + \frac{1}{2}\|#2\|_1", first, second)
    mean = r"\frac{1}{2}\mathcal{L}(#1) + \frac{1}{2}\mathcal{L}(#2)"
    below = d.show(rf"\mathcal{{L}}(m) + #3 \leq {mean}", first, second, gap, using=[squares, triangle])
    above = [d.claim(r"\mathcal{L}(#1) \leq \mathcal{L}(m)", solution) for solution in (first, second)]
    vanishes = d.claim(r"#1 \leq 0", gap, using=[below, *above])
    d.say(
        "Expanding the squares gives #1. By the triangle inequality, #2. Adding the penalty on each side, we get #3. "
        "But both solutions minimise the criterion, so #4 and #5. Hence #6, and the fitted values agree: #7.",
        "En développant les carrés, on obtient #1. Par l'inégalité triangulaire, #2. En ajoutant la pénalité, il "
        "vient #3. Or les deux solutions minimisent le critère, donc #4 et #5. Ainsi #6, et les valeurs ajustées "
        "coïncident : #7.",
        squares,
        triangle,
        below,
        *above,
        vanishes,
        d.conclude("X#1 = X#2", first, second, using=[vanishes]),
    )


def _support(d: Draft, fit: str, weight: str) -> None:
    beta, facts = d.letter(r"\beta"), d.facts()
    slope = engine.gradient(d.read(fit), beta, facts)
    d.say(
        "The criterion is convex, and its quadratic part is differentiable, so #1, where #2.",
        "Le critère est convexe et sa partie quadratique est différentiable, donc #1, où #2.",
        d.show(r"\partial \mathcal{L}(\beta) = #subdifferential", subdifferential=sum_rule(d, slope, weight, beta)),
        d.show(
            r"\partial \|\beta\|_1 = \{z \in \mathbb{R}^p : \|z\|_\infty \leq 1,\ "
            r"z_j = \operatorname{sign}(\beta_j) \text{ if } \beta_j \neq 0\}"
        ),
    )
    solution = d.let(_SOLVES, r"\hat\beta")
    slope = substitute(slope, {beta: d.read(r"\hat\beta")})
    with d.locally():
        d.let(r"z \in \mathbb{R}^p")
        dual = engine.solve(d.read("#1 + #2 z = 0", slope, weight), d.letter("z"), facts)
    d.say(
        "Now let #1. By Fermat's rule, #2. Dividing by the positive weight of the penalty, we get #3.",
        "Soit maintenant #1. Par la règle de Fermat, #2. En divisant par le poids de la pénalité, on obtient #3.",
        solution,
        d.claim(r"0 \in \partial \mathcal{L}(\hat\beta)"),
        d.conclude(r"#dual \in \partial \|\hat\beta\|_1", dual=dual),
    )
    with d.locally():
        index = d.let(r"j \in \{1, \dots, p\}")
        pull = engine.entry(d.read("-(#1)", slope), d.letter("j"), facts)
        size = engine.tidy(d.read("|#1|", pull), facts)
        bounded = d.claim(r"#correlation \leq #1", weight, correlation=size)
        with d.locally():
            active = d.let(r"\hat\beta_j \neq 0")
            signed = d.claim(r"#1 = #2 \operatorname{sign}(\hat\beta_j)", pull, weight)
            reached = d.claim("#1 = #2", size, weight, using=[signed])
    d.say(
        "Let #1. In this coordinate, the condition gives #2. Moreover, if #3, then #4, and so #5.",
        "Soit #1. Sur cette coordonnée, la condition donne #2. De plus, si #3, alors #4, et donc #5.",
        index,
        bounded,
        active,
        signed,
        reached,
    )
    d.say(
        "Define #1. This set depends on the solution only through its fitted values, so it is the same for all "
        "solutions, by question 1. It contains the support of each: #2.",
        "On pose #1. Cet ensemble ne dépend de la solution que par ses valeurs ajustées : d'après la question 1, il "
        "est commun à toutes les solutions. Il contient le support de chacune : #2.",
        d.let(r"J = \{j \in \{1, \dots, p\} : #1 = #2\}", size, weight, layout=Layout.DISPLAY),
        d.conclude(r"\hat\beta_{J^c} = 0"),
    )


def _uniqueness(d: Draft) -> None:
    fitted = d.let(r"\hat Y = X\hat\beta")
    restricted = d.claim(r"\hat Y = X_J \hat\beta_J")
    normal = d.claim(r"X_J^\top \hat Y = X_J^\top X_J \hat\beta_J", using=[restricted])
    d.say(
        "Define #1, which is common to all solutions. If $J$ is empty, the only solution is zero. Otherwise, write "
        "$X_J$ for the matrix of the columns indexed by $J$. Question 2 gives #2, hence #3.",
        "On pose #1, qui est commun à toutes les solutions. Si $J$ est vide, la seule solution est le vecteur nul. "
        "Sinon, on note $X_J$ la matrice des colonnes d'indice dans $J$. La question 2 donne #2, d'où #3.",
        fitted,
        restricted,
        normal,
    )
    invertible = d.let(r"\det(X_J^\top X_J) \neq 0")
    coefficients = engine.solve(normal.claim, d.read(r"\hat\beta_J"), d.facts(r"\hat Y"))
    d.say(
        "Suppose that #1, so that this matrix is invertible. Then #2. The right-hand side does not depend on the "
        "solution, whose other coordinates are zero. So the solution is unique whenever the columns of $X_J$ are "
        "linearly independent.",
        "Supposons que #1 : cette matrice est inversible. Alors #2. Le membre de droite ne dépend pas de la "
        "solution, dont les autres coordonnées sont nulles. La solution est donc unique dès que les colonnes de "
        "$X_J$ sont linéairement indépendantes.",
        invertible,
        d.conclude(r"\hat\beta_J = #coefficients", coefficients=coefficients, using=[normal]),
    )
