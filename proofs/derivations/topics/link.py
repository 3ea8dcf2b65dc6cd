"""The link function that the three logistic topics share."""

from proofs.derivations.draft import Draft
from proofs.derivations.handout import Formula

SIGMOID = r"\frac{e^{t}}{1 + e^{t}}"


def define_link(d: Draft, link: str) -> tuple[Formula, Formula]:
    return d.let(r"t \in \mathbb{R}"), d.let(r"\sigma(t) = #1", link)
