"""The topics, in the order of the sheets. Each is a module whose `derive` takes the problem as LaTeX."""

from collections.abc import Sequence
from difflib import get_close_matches
from importlib import import_module

from proofs.derivations.handout import Derivation
from proofs.language import InputError, Text

PENALTIES = Text("Lasso and elastic net", "Lasso et elastic net")
LOGISTIC = Text("Logistic regression", "Régression logistique")

TOPICS = {
    "lasso": Text(
        "equal fitted values, the optimality condition, the support, uniqueness",
        "égalité des valeurs ajustées, condition d'optimalité, support, unicité",
    ),
    "soft-threshold": Text("the prox of the ℓ¹ norm, case by case", "l'opérateur proximal de la norme ℓ¹, cas par cas"),
    "l1-projection": Text(
        "the projection on the ℓ¹ ball, and its threshold", "la projection sur la boule ℓ¹, et son seuil"
    ),
    "elastic-net": Text(
        "partial derivatives, the coordinate update, coordinate descent",
        "dérivées partielles, mise à jour d'une coordonnée, descente par coordonnées",
    ),
    "logistic-classifier": Text(
        "the sigmoid, the decision regions, the limits in β", "la sigmoïde, les régions de décision, les limites en β"
    ),
    "logistic-risk": Text(
        "the risk as an integral, its limit, the best classifier",
        "le risque comme intégrale, sa limite, le meilleur classifieur",
    ),
    "logistic-likelihood": Text(
        "likelihood, gradient, Hessian, the unique minimiser",
        "vraisemblance, gradient, hessienne, unicité du minimiseur",
    ),
}

_derived: dict[str, Derivation] = {}


def chosen(names: Sequence[str]) -> list[str]:
    """The named topics, once each and in the order of the sheets. No name means all."""
    for name in names:
        if name not in TOPICS:
            near = get_close_matches(str(name).lower(), TOPICS, n=1)
            en, fr = (f" Did you mean {near[0]}?", f" Vouliez-vous dire {near[0]} ?") if near else ("", "")
            known = ", ".join(TOPICS)
            raise InputError(
                Text(
                    f"unknown topic {name!r}.{en} The topics are: {known}",
                    f"sujet inconnu : {name!r}.{fr} Les sujets sont : {known}",
                )
            )
    return [name for name in TOPICS if name in names or not names]


def derivation(name: str) -> Derivation:
    (found,) = derivations([name])
    return found


def derivations(names: Sequence[str], few: int = len(TOPICS)) -> list[Derivation]:
    """Each topic is derived once in a process. More than `few` new ones are spread over the cores."""
    from proofs.checking.workers import parallel_map

    topics = chosen(names)
    new = [topic for topic in topics if topic not in _derived]
    _derived.update(zip(new, parallel_map(_derive, new, lost=_derive, few=few), strict=True))
    return [_derived[topic] for topic in topics]


def _derive(topic: str) -> Derivation:
    from proofs.derivations.engine import UncertifiedError

    try:
        return import_module(f"{__name__}.{topic.replace('-', '_')}").derive()
    except UncertifiedError as error:  # On a very busy machine, a check can run out of time.
        en, fr = error.verdict.why
        raise InputError(
            Text(
                f"a result of {topic} could not be certified. {en}",
                f"un résultat de {topic} n'a pu être certifié. {fr}",
            )
        ) from error
