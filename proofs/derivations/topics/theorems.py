"""Textbook theorems that the prose applies itself, each stated with the hypotheses that the prose checks."""

from proofs.language import Text

INTERMEDIATE_VALUE = Text(
    "intermediate value theorem: a continuous function on an interval takes every value between two of its values",
    "théorème des valeurs intermédiaires : une fonction continue sur un intervalle prend toute valeur comprise entre "
    "deux de ses valeurs",
)
EXISTENCE = Text(
    "existence of a minimiser: a continuous, coercive function attains its minimum",
    "existence d'un minimiseur : une fonction continue et coercive atteint son minimum",
)
UNIQUENESS = Text(
    "a function whose Hessian is positive definite everywhere is strictly convex, and has at most one minimiser",
    "une fonction dont la hessienne est partout définie positive est strictement convexe, et a au plus un minimiseur",
)
COORDINATE_DESCENT = Text(
    "convergence of cyclic coordinate descent, for a smooth, strongly convex function plus a separable convex one",
    "convergence de la descente cyclique par coordonnées, pour la somme d'une fonction régulière fortement convexe et "
    "d'une fonction convexe séparable",
)
FUBINI = Text(
    "Fubini–Tonelli theorem and affine change of variable, for a non-negative integrand",
    "théorème de Fubini–Tonelli et changement de variable affine, pour une fonction positive",
)
DOMINATED_CONVERGENCE = Text("dominated convergence theorem", "théorème de convergence dominée")
