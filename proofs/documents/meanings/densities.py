"""The mean, the variance or a tail of a variable whose law is given by its density, as an integral."""

import re
from collections.abc import Iterator

from proofs.documents.descriptions import DENSITY
from proofs.documents.heads import names, stem_of, syntax
from proofs.documents.meanings.texts import arguments, undressed, with_value, without_support
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Premise, Reach, Use

_MOMENT = re.compile(r"(?:(?P<mean>E)|V|[vV]ar)(?:_[^(\[]+)?[(\[][^|]*[)\]]")
_NAME = re.compile(r"[fpg](?:_[^(]+)?\(.*\)")
_END = r"[-+]?(?:\\infty|\\?[a-zA-Z]+(?:_\w)?|\d+)"
_BETWEEN = re.compile(rf"[\[\](]({_END})[,;]({_END})[\[\])]|({_END})(?:<|\\leq?)[a-z](?:<|\\leq?)({_END})")
_ABOVE = re.compile(rf"[a-z](?:>|\\ge(?:qslant|q)?)({_END})")


def integrals(statement: Statement, memory: Memory) -> Iterator[str]:
    left = statement.chain.sides[0].text
    moment, inside = _MOMENT.fullmatch(undressed(left).replace(r"\mid", "|")), arguments(left)
    if moment is None or len(inside) != 1:
        return
    capitals = sorted((name for name in names(inside[0]) if stem_of(name).isupper()), key=len)
    if not capitals or len({stem_of(name) for name in capitals}) > 1 or re.search(r"\\(?:sum|bar|hat)", inside[0]):
        return
    stem = stem_of(capitals[0])
    near = [each.premise for each in reversed(memory.said) if each.premise.reach <= Reach.ENDED]
    density = next((each for each in near if each.use == Use.DEFINITION and _is_density(each, stem)), None)
    bounds = density and _bounds(density.right)
    if density is None or not bounds or len(capitals) > 2:
        return
    if not density.left.startswith(DENSITY) and any(each.name in capitals for each in near):
        return  # a statistic, such as the mean of the sample, has another law
    variable, body = stem.lower(), without_support(density.right)
    value = with_value(inside[0], capitals[-1], variable)
    if variable in names(inside[0]) or syntax(value) is None:
        return
    first, second = (rf"\int{bounds} \left({value}\right){power} {body} \, d{variable}" for power in ("", "^2"))
    yield first if moment["mean"] else rf"\left({second}\right) - \left({first}\right)^2"


def _is_density(premise: Premise, stem: str) -> bool:
    named = premise.left.startswith(f"{DENSITY}_{{{stem}}}") or _NAME.fullmatch(undressed(premise.left))
    return bool(named) and [each.strip() for each in arguments(premise.left)[:1]] == [stem.lower()]


def _bounds(density: str) -> str:
    """The scripts of an integral over where its indicator holds."""
    indicator = undressed(density[len(without_support(density)) :])
    if found := _BETWEEN.search(indicator):
        return "_{{{}}}^{{{}}}".format(*filter(None, found.groups()))
    return rf"_{{{found[1]}}}^{{\infty}}" if (found := _ABOVE.search(indicator)) else ""
