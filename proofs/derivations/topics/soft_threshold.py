"""Soft-thresholding is the prox of the ℓ¹ norm."""

from collections.abc import Iterator
from contextlib import contextmanager

from proofs.derivations import engine
from proofs.derivations.draft import Draft, mention
from proofs.derivations.figure import Axis, Colour, Line, Plot, points
from proofs.derivations.handout import Derivation, Layout
from proofs.derivations.topics import PENALTIES
from proofs.derivations.topics.kink import sum_rule, three_cases
from proofs.formula import Expr

DISTANCE = r"\|\beta - \alpha\|_2^2"
WEIGHT = r"2\lambda"


@contextmanager
def exercise(d: Draft, distance: str, weight: str) -> Iterator[engine.Solution]:
    """The opening that this topic shares with the projection. Yields coordinate j of the penalised minimiser."""
    with d.exercise(PENALTIES, 2, r"Projection on the $\ell^1$ ball", r"Projection sur la boule $\ell^1$"):
        letters = [d.let(r"\beta \in \mathbb{R}^p"), d.let(r"\lambda > 0"), d.let(r"\alpha \in \mathbb{R}^p")]
        criterion = d.let(r"F_\lambda(\alpha) = #1 + #2\|\alpha\|_1", distance, weight, layout=Layout.DISPLAY)
        index = d.let(r"j \in \{1, \dots, p\}")
        solution = engine.coordinate_update(d.read(r"F_\lambda(\alpha)"), d.letter(r"\alpha"), d.letter("j"), d.facts())
        d.say(
            "Let #1 and #2. For #3, define #4. We write $(t)_+$ for the positive part $\\max(t, 0)$. "
            "For #5, soft-thresholding is defined by #6.",
            "Soient #1 et #2. Pour #3, on pose #4. On note $(t)_+$ la partie positive $\\max(t, 0)$. "
            "Pour #5, le seuillage doux est défini par #6.",
            *letters,
            criterion,
            index,
            d.let(r"S_\lambda(\beta)_j = #1", solution.formula, layout=Layout.DISPLAY),
        )
        yield solution


def derive(distance: str = DISTANCE, weight: str = WEIGHT) -> Derivation:
    """The objective is `distance` plus `weight` times the ℓ¹ norm of α."""
    d = Draft()
    with exercise(d, distance, weight) as shrunk, d.question(1, "The penalised problem", "Le problème pénalisé"):
        alpha, facts = d.letter(r"\alpha"), d.facts()
        slope = engine.partial(d.read(distance), alpha, d.letter("j"), facts)
        d.say(
            r"The function $F_\lambda$ is strictly convex, and #1. By Fermat's rule, its minimiser is the point where "
            r"this set contains zero. The condition splits by coordinate: we seek $\alpha_j$, and a subgradient $z$ of "
            r"the absolute value at $\alpha_j$, at which #2 vanishes. There are three cases.",
            r"La fonction $F_\lambda$ est strictement convexe, et #1. Par la règle de Fermat, son minimiseur est le "
            r"point où cet ensemble contient zéro. La condition se sépare par coordonnée : on cherche $\alpha_j$, et "
            r"un sous-gradient $z$ de la valeur absolue en $\alpha_j$, qui annulent #2. Il y a trois cas.",
            d.show(
                r"\partial F_\lambda(\alpha) = #subdifferential",
                subdifferential=sum_rule(d, engine.gradient(d.read(distance), alpha, facts), weight, alpha),
            ),
            mention("#1 + #2 z", slope, weight),
        )
        cases = three_cases(d, slope, weight, r"\alpha_j", r"\beta_j")
        d.say(
            "Exactly one case arises, and together they give soft-thresholding: #1. We conclude that #2.",
            "Un cas et un seul se présente, et l'on retrouve le seuillage doux : #1. On conclut que #2.",
            d.show(r"S_\lambda(\beta)_j = #solution = #cases", solution=shrunk.formula, cases=cases),
            d.conclude(r"\operatorname*{argmin}_{\alpha \in \mathbb{R}^p} F_\lambda(\alpha) = \{S_\lambda(\beta)\}"),
        )
        d.draw(
            _plot(shrunk.formula),
            "Soft-thresholding sets small coordinates to zero, and moves the others towards zero. The identity is "
            "dashed.",
            "Le seuillage doux annule les petites coordonnées et rapproche les autres de zéro. En tirets, l'identité.",
        )
    return d.finished()


def _plot(shrunk: Expr) -> Plot:
    formula, inputs = engine.to_sympy(shrunk), [k / 2 for k in range(-6, 7)]
    outputs = [engine.evaluate(formula, {r"\beta": [value], r"\lambda": 1, "j": 1}) for value in inputs]
    ticks = {-2.0: r"-2\lambda", -1: r"-\lambda", 0: "0", 1: r"\lambda", 2: r"2\lambda"}
    marks = (Line(((-3, -3), (3, 3)), Colour.GREY, "dashed"), Line(points(inputs, outputs)))
    return Plot(Axis(-3, 3, ticks, r"$\beta_j$"), Axis(-3, 3, ticks, r"$S_\lambda(\beta)_j$"), marks, (6, 4))
