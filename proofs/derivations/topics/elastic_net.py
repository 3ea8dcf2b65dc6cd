"""The elastic net, minimised one coordinate at a time."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from numerics import penalised
from numerics.arrays import Array
from proofs.derivations import engine
from proofs.derivations.draft import Draft, mention
from proofs.derivations.figure import Axis, Dots, Line, Plot, numbered, points
from proofs.derivations.handout import Citation, Derivation, Layout
from proofs.derivations.topics import PENALTIES, theorems
from proofs.derivations.topics.kink import factored, three_cases
from proofs.formula import Expr, Op, apply, minus, num, replaced
from proofs.language import Text

_BEST = r"\operatorname*{argmin}_{\beta_j \in \mathbb{R}} \mathcal{L}_j(\beta_j)"


def derive(smooth: str = r"\|Y - X\beta\|_2^2 + \lambda\|\beta\|_2^2", weight: str = r"\mu") -> Derivation:
    """The objective is `smooth` plus `weight` times the ℓ¹ norm of β."""
    d = Draft()
    with d.exercise(PENALTIES, 3, "Elastic net", "Elastic net"):
        d.say(
            "Let #1, #2, #3, #4 and #5. We write $X_j$ for column $j$ of $X$, and suppose that #6. Define #7.",
            "Soient #1, #2, #3, #4 et #5. On note $X_j$ la colonne $j$ de $X$, et on suppose que #6. On pose #7.",
            d.let(r"X \in \mathbb{R}^{n \times p}"),
            d.let(r"Y \in \mathbb{R}^n"),
            d.let(r"\beta \in \mathbb{R}^p"),
            d.let(r"\lambda > 0"),
            d.let(r"\mu > 0"),
            d.let(r"X_j^\top X_j = 1 \text{ for all } j"),
            d.let(r"\mathcal{L}(\beta) = #1 + #2\|\beta\|_1", smooth, weight, layout=Layout.DISPLAY),
        )
        d.say(
            r"For #1, define #2, which does not depend on $\beta_j$.",
            r"Pour #1, on pose #2, qui ne dépend pas de $\beta_j$.",
            d.let(r"j \in \{1, \dots, p\}"),
            d.let(r"R_j = X_j^\top \Bigl(Y - \sum_{k \neq j} X_k \beta_k\Bigr)", layout=Layout.DISPLAY),
        )
        with d.question(1, "Partial derivatives", "Dérivées partielles"), d.locally():
            slope = _partial(d, smooth, weight)
        with d.question(2, "Minimising in one coordinate", "Minimisation en une coordonnée"):
            update = _update(d, slope, weight)
        with d.question(3, "Coordinate descent", "Descente par coordonnées"):
            _algorithm(d, update)
    return d.finished()


def _partial(d: Draft, smooth: str, weight: str) -> Expr:
    """Returns the smooth part of the derivative, in terms of R_j."""
    beta, index, facts = d.letter(r"\beta"), d.letter("j"), d.facts()
    slope, pull = (engine.partial(d.read(part), beta, index, facts) for part in (smooth, rf"{weight}\|\beta\|_1"))
    correlation = d.read(r"X_j^\top (Y - X\beta)")
    apart = d.read("R_j - #1", engine.matrix_form(engine.expand(minus(d.read("R_j"), correlation), facts), facts))
    # The slope is affine in β_j: write it as a multiple of β_j, plus its value at zero.
    own = d.read(r"\beta_j")
    at_zero, at_one = (replaced(replaced(slope, correlation, apart), own, num(value)) for value in (0, 1))
    rate = factored(engine.tidy(minus(at_one, at_zero), facts))
    reduced = apply(Op.ADD, apply(Op.MUL, rate, own), engine.tidy(at_zero, facts))
    derivative = r"\frac{\partial \mathcal{L}(\beta)}{\partial \beta_j}"
    d.say(
        r"The absolute value is differentiable away from zero. Suppose that #1. Then #2. Setting column $j$ apart in "
        r"$X\beta$, and using that it has unit norm, we get #3. Hence #4.",
        r"La valeur absolue est dérivable hors de zéro. Supposons que #1. Alors #2. En isolant la colonne $j$ dans "
        r"$X\beta$, et comme elle est de norme un, on obtient #3. D'où #4.",
        d.let(r"\beta_j \neq 0"),
        d.show(f"{derivative} = #partial", partial=d.read("#1 + #2", slope, pull)),
        d.claim("#1 = #2", correlation, apart),
        d.conclude(f"{derivative} = #reduced", reduced=d.read("#1 + #2", reduced, pull)),
    )
    return reduced


def _update(d: Draft, slope: Expr, weight: str) -> Expr:
    beta, index, facts = d.letter(r"\beta"), d.letter("j"), d.facts("R_j")
    d.say(
        r"Fix the other coordinates, and define #1. This function of one variable is strictly convex, and #2. By "
        r"Fermat's rule, its minimiser is the point where this set contains zero. There are three cases.",
        r"On fixe les autres coordonnées et on pose #1. Cette fonction d'une variable est strictement convexe, et #2. "
        r"Par la règle de Fermat, son minimiseur est le point où cet ensemble contient zéro. Il y a trois cas.",
        d.let(r"\mathcal{L}_j(\beta_j) = \mathcal{L}(\beta)"),
        d.show(r"\partial \mathcal{L}_j(\beta_j) = \{#slope + #1 z : z \in \partial |\beta_j|\}", weight, slope=slope),
    )
    cases = three_cases(d, slope, weight, r"\beta_j", "R_j")
    update = engine.coordinate_update(d.read(r"\mathcal{L}(\beta)"), beta, index, facts).formula
    d.say(
        "Exactly one case arises, and one formula covers all three: #1. We conclude that #2.",
        "Un cas et un seul se présente, et une même formule les résume : #1. On conclut que #2.",
        d.show("#1 = #cases", update, cases=cases),
        d.conclude(rf"{_BEST} = \left\{{#update\right\}}", update=update),
    )
    with d.locally():
        at_zero = engine.tidy(replaced(update, d.read("R_j"), d.read("0")), facts)
        d.say(
            "This form does not divide by $|R_j|$, so it always has a value. In particular, if #1, then #2.",
            "Cette écriture ne divise pas par $|R_j|$ : elle a toujours un sens. En particulier, si #1, alors #2.",
            d.suppose("R_j = 0"),
            d.claim(rf"{_BEST} = \{{#at_zero\}}", at_zero=at_zero),
        )
    return update


def _algorithm(d: Draft, update: Expr) -> None:
    d.say(
        r"Start from any vector $\beta$, and repeat the following sweep until it no longer moves. For $j$ from $1$ to "
        "$p$, compute $R_j$ from the current coordinates, and apply the update #1. No update increases the criterion, "
        "by question 2.",
        r"On part d'un vecteur $\beta$ quelconque et on répète le balayage suivant jusqu'à stabilisation. Pour $j$ "
        "allant de $1$ à $p$, on calcule $R_j$ avec les coordonnées courantes, puis on fait la mise à jour #1. "
        "D'après la question 2, aucune mise à jour n'augmente le critère.",
        mention(r"\beta_j \leftarrow #1", update, layout=Layout.DISPLAY),
    )
    d.say(
        r"The quadratic part is strongly convex, since $\lambda$ is positive, and the $\ell^1$ penalty is convex and "
        "separable. So the iterates converge to the unique minimiser#1.",
        r"La partie quadratique est fortement convexe, car $\lambda$ est strictement positif, et la pénalité "
        r"$\ell^1$ est convexe et séparable. Les itérés convergent donc vers l'unique minimiseur#1.",
        Citation(theorems.COORDINATE_DESCENT),
    )
    d.draw(
        _plot(engine.to_sympy(update)),
        "Distance from the iterates to the minimiser that a quadratic-programming solver finds, with six observations "
        "and four correlated columns.",
        "Distance des itérés au minimiseur donné par un solveur de programmation quadratique, pour six observations et "
        "quatre colonnes corrélées.",
    )


def coordinate_descent(update: Any, design: Array, response: Array, l1: float, l2: float) -> Iterator[Array]:
    """Zero, then the iterate after each sweep of the derived `update`. The columns must have unit norm."""
    beta = np.zeros(design.shape[1])
    values = {"X": design, "Y": response, r"\mu": l1, r"\lambda": l2}
    while True:
        yield beta.copy()
        for j in range(beta.size):
            beta[j] = engine.evaluate(update, values | {r"\beta": beta, "j": j + 1})


def _plot(update: Any, sweeps: int = 12) -> Plot:
    generator = np.random.default_rng(1)
    design = generator.normal(size=(6, 4)) + generator.normal(size=(6, 1))
    design /= np.linalg.norm(design, axis=0)
    response = design @ [3, -2, 0, 2]
    minimiser = penalised.elastic_net(design, response, l1=0.5, l2=0.25)
    iterates = np.array(list(islice(coordinate_descent(update, design, response, l1=0.5, l2=0.25), sweeps + 1)))
    decades = np.log10(np.maximum(np.linalg.norm(iterates - minimiser, axis=1), np.finfo(float).eps))
    low, curve = int(np.floor(decades.min())), points(range(sweeps + 1), decades)
    ticks = {float(k): f"10^{{{k}}}" if k else "1" for k in range(0, low - 1, -1 - (-low) // 5)}
    x_axis = Axis(-0.5, sweeps + 0.5, numbered(*range(0, sweeps + 1, 2)), Text("sweeps", "balayages"))
    return Plot(x_axis, Axis(low, 1, ticks, "distance"), (Line(curve, style="thin"), Dots(curve)))
