"""The logistic likelihood, its derivatives, and why it has one maximiser."""

from proofs.derivations import engine
from proofs.derivations.draft import Draft, Step
from proofs.derivations.handout import Citation, Derivation, Layout
from proofs.derivations.topics import LOGISTIC, theorems
from proofs.derivations.topics.link import SIGMOID, define_link
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    apply,
    is_op,
    num,
    substitute,
    transform,
    unfold,
    zeros,
)

_LOSS = r"\mathcal{L}(\beta)"
_LEAST = r"\left(\min_{1 \leq i \leq n} w_i\right)"


def derive(link: str = SIGMOID) -> Derivation:
    """`link` is the probability of class 1 at the score t."""
    d = Draft()
    with d.exercise(LOGISTIC, 4, "Maximum likelihood", "Maximum de vraisemblance"):
        d.say(
            r"For #1, define #2. Let #3, #4 and #5. Define #6, the matrix whose rows are the $x_i^\top$.",
            r"Pour #1, on pose #2. Soient #3, #4 et #5. On pose #6, la matrice dont les lignes sont les $x_i^\top$.",
            *define_link(d, link),
            d.let(r"\beta \in \mathbb{R}^d"),
            d.let(r"x_1, \dots, x_n \in [-1, 1]^d"),
            d.let(r"y_1, \dots, y_n \in \{0, 1\}"),
            d.let(r"X = (x_1, \dots, x_n)^\top"),
        )
        with d.question(1, "The likelihood", "La vraisemblance"):
            _likelihood(d)
        with d.question(2, "Gradient and Hessian", "Gradient et hessienne"):
            loss = _derivatives(d)
        with d.question(3, "A lower bound on the curvature", "Une minoration de la courbure"):
            bound = _curvature(d)
        with d.question(4, "Existence and uniqueness", "Existence et unicité"):
            _minimiser(d, loss, bound)
    return d.finished()


def _likelihood(d: Draft) -> None:
    probability = r"\sigma(x_i^\top \beta)"
    factor = rf"{probability}^{{y_i}} (1 - {probability})^{{1 - y_i}}"
    with d.locally():
        d.say(
            f"Let #1. Given its input, label $i$ is 1 with probability ${probability}$, and 0 otherwise. One "
            "expression covers both cases.",
            f"Soit #1. Sachant son entrée, l'étiquette $i$ vaut 1 avec probabilité ${probability}$, et 0 sinon. Une "
            "même expression couvre les deux cas.",
            d.let(r"i \in \{1, \dots, n\}"),
        )
        for label in "10":
            with d.locally():
                value = engine.tidy(d.read(factor.replace("y_i", label)), d.facts())
                d.case(
                    "If #1, then #2.", "Si #1, alors #2.", d.suppose(f"y_i = {label}"), d.claim(f"{factor} = #1", value)
                )
    definition = d.let(rf"P(\beta) = \prod_{{i=1}}^{{n}} {factor}", layout=Layout.DISPLAY)
    with d.locally():
        d.let(r"i \in \{1, \dots, n\}")
        # Through the logarithm, the two powers of the denominator combine.
        simple = engine.tidy(apply(Op.EXP, engine.expand(unfold(d.read(rf"\log({factor})")))))
    likelihood = d.read(r"\prod_{i=1}^{n} #1", simple)
    d.say(
        "The pairs are independent, so the probability of all the labels, given the inputs, is the product of these "
        "terms. We denote it by #1. Writing out the sigmoid, we get #2.",
        "Les couples étant indépendants, la probabilité de l'ensemble des étiquettes, sachant les entrées, est le "
        "produit de ces termes. On la note #1. En explicitant la sigmoïde, on obtient #2.",
        definition,
        d.conclude(r"P(\beta) = #likelihood", likelihood=likelihood),
    )


def _derivatives(d: Draft) -> Expr:
    beta, definition = d.letter(r"\beta"), d.let(rf"{_LOSS} = -\log P(\beta)")
    loss = engine.expand(unfold(d.read(_LOSS)), d.facts())
    gradient, hessian = engine.gradient(loss, beta, d.facts(r"\sigma(t)")), engine.hessian(loss, beta, d.facts())
    slope = engine.gradient(unfold(d.read(r"\sigma(t)")), d.letter("t"))
    d.say(
        "Define #1. The logarithm turns the product into a sum: #2. Differentiating term by term gives #3.",
        "On pose #1. Le logarithme change le produit en somme : #2. En dérivant terme à terme, on obtient #3.",
        definition,
        d.show(f"{_LOSS} = #loss", loss=loss),
        d.show(rf"\nabla {_LOSS} = #gradient", gradient=gradient),
    )
    d.say(
        "Define #1. We have #2, so a second differentiation gives #3.",
        "On pose #1. On a #2, et une seconde dérivation donne donc #3.",
        d.let(rf"M(\beta) = \nabla^2 {_LOSS}"),
        d.claim(r"\sigma'(t) = #1", slope),
        d.conclude(r"M(\beta) = #hessian", hessian=hessian),
    )
    with d.locally():
        d.let(r"w \in \mathbb{R}^n")
        product = engine.matrix_form(d.read(r"\sum_{i=1}^{n} w_i x_i x_i^\top"), d.facts("X"))
    weights = d.let("w_i = #1", engine.tidy(_weight(hessian)), layout=Layout.DISPLAY)
    diagonal = d.let(r"W = \operatorname{diag}(w_1, \dots, w_n)")
    product = transform(product, lambda node: d.read("W") if is_op(node, Op.DIAG) else node)
    d.say(
        "Define #1, and let #2. In matrix form, we then have #3.",
        "On pose #1, et on note #2. Sous forme matricielle, on a alors #3.",
        weights,
        diagonal,
        d.conclude(r"M(\beta) = #hessian_matrix", hessian_matrix=product),
    )
    return loss


def _weight(term: Expr) -> Expr:
    """The scalar w_i in Σ w_i x_i x_iᵀ."""
    match term:
        case _ if term.shape == SCALAR:
            return term
        case Bind(Binder.SUM):
            return _weight(term.body)
        case Apply(Op.MUL, factors):
            return apply(Op.MUL, *map(_weight, factors))
    return num(1)


def _curvature(d: Draft) -> Step:
    definition = d.let(rf"c(\beta) = {_LEAST} \lambda_{{\min}}(X^\top X)")
    vector = d.let(r"v \in \mathbb{R}^d")
    form = d.show(r"v^\top M(\beta) v = \sum_{i=1}^{n} w_i (x_i^\top v)^2")
    lower = d.show(rf"\sum_{{i=1}}^{{n}} w_i (x_i^\top v)^2 \geq {_LEAST} \sum_{{i=1}}^{{n}} (x_i^\top v)^2")
    rayleigh = d.show(r"\sum_{i=1}^{n} (x_i^\top v)^2 = v^\top X^\top X v \geq \lambda_{\min}(X^\top X) \|v\|_2^2")
    positive = d.claim(r"\min_{1 \leq i \leq n} w_i > 0")
    bound = d.conclude(
        r"v^\top M(\beta) v \geq #curvature \|v\|_2^2",
        curvature=d.read(r"c(\beta)"),
        using=[form, lower, rayleigh, positive],
    )
    d.say(
        "Define #1, and let #2. By question 2, we have #3. Bounding each weight by the least one gives #4. The matrix "
        r"$X^\top X$ is symmetric, so #5. Since #6, we conclude that #7.",
        "On pose #1. Soit #2. D'après la question 2, on a #3. En minorant chaque poids par le plus petit, on "
        r"obtient #4. La matrice $X^\top X$ étant symétrique, on a #5. Comme #6, on conclut que #7.",
        definition,
        vector,
        form,
        lower,
        rayleigh,
        positive,
        bound,
    )
    return bound


def _minimiser(d: Draft, loss: Expr, bound: Step) -> None:
    d.say(
        r"The function $\mathcal{L}$ is continuous, and by hypothesis it tends to infinity with $\|\beta\|_2$. So it "
        "has a minimiser#1.",
        r"La fonction $\mathcal{L}$ est continue et, par hypothèse, tend vers l'infini avec $\|\beta\|_2$. Elle admet "
        "donc un minimiseur#1.",
        Citation(theorems.EXISTENCE),
    )
    beta = d.letter(r"\beta")
    each = engine.tidy(apply(Op.DIV, engine.expand(substitute(loss, {beta: zeros(beta.shape)})), d.letter("n")))
    with d.locally():
        d.say(
            "For uniqueness, we first show that $X$ has full column rank. If #1, then #2, whatever the value of $t$. "
            r"So $\mathcal{L}$ is constant on the line through $v$, and the hypothesis forces $v$ to be zero.",
            "Pour l'unicité, montrons d'abord que $X$ est de rang plein. Si #1, alors #2, quelle que soit la valeur "
            r"de $t$. Ainsi $\mathcal{L}$ est constante sur la droite dirigée par $v$, et l'hypothèse force $v$ à "
            "être nul.",
            d.let("Xv = 0"),
            d.claim(r"\mathcal{L}(tv) = #at_zero", at_zero=d.read("n #1", each)),
        )
    rank = d.let(r"\operatorname{rank}(X) = d")
    eigenvalue = d.claim(r"\lambda_{\min}(X^\top X) > 0")
    constant = d.claim(r"c(\beta) > 0", using=[eigenvalue])
    d.say(
        "The matrix $X$ is therefore such that #1. Then #2, hence #3. If #4, then question 3 gives #5. So the Hessian "
        r"is positive definite at every point, $\mathcal{L}$ is strictly convex, and its minimiser is unique#6.",
        "La matrice $X$ est donc telle que #1. Alors #2, d'où #3. Si #4, alors la question 3 donne #5. La hessienne "
        r"est ainsi partout définie positive, $\mathcal{L}$ est strictement convexe, et son minimiseur est unique#6.",
        rank,
        eigenvalue,
        constant,
        d.let(r"v \neq 0"),
        d.claim(r"v^\top M(\beta) v > 0", using=[bound, constant]),
        Citation(theorems.UNIQUENESS),
    )
