"""What the model in force makes of a likelihood, and what a law that was just named makes of a mean or a variance."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proofs.documents.heads import names, stem_of, syntax
from proofs.documents.meanings.texts import arguments, filled, part, undressed, with_value, without_support
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Premise, Reach, Use, needed
from proofs.library.formulas import LAWS, LIKELIHOOD, NEGATED, Law
from proofs.notation.syntax import Kind, Node, core, is_group, nodes, parts_of, scripts

_LIKELIHOOD = re.compile("likelihood|vraisemblance|joint (?:density|probability)|densité (?:con)?jointe")
_LOGARITHM = re.compile(r"\\ell|l(?![a-z])|\\l(?:og|n)")
_OWN_NAME = re.compile(r"(?:\\l(?:og|n))?(?:L|\\ell|l)(?:_\w)?\(.*\)")
_DENSITY = re.compile(r"(?:[fpgP]|\\(?:var)?phi)(?:_[^(]+)?\(.*\)")
_MOMENT = re.compile(r"(?:(?P<mean>E)|V|[vV]ar)(?:_[^(\[]+)?[(\[].*[)\]]")
_OTHER_OBJECTIVE = re.compile(
    r"p[ée]nali|prior|posterior|r[ée]gulari|\bmap\b|profil|cens[ou]r|tr[ou]n[cq]|ratio\b|rapport de"
)
_SCALE = re.compile("scale|échelle")


class _Sample(NamedTuple):
    bounds: str  # the scripts of a sum over it
    terms: list[str]  # the symbols that bear its index


def likelihoods(statement: Statement, memory: Memory) -> Iterator[str]:
    """The product of the model's densities over the sample that the right side runs through, or its logarithm."""
    left, right = undressed(statement.chain.sides[0].text), statement.chain.sides[1].text
    words = statement.words[-300:]
    if not re.fullmatch(r"-?[^'+/]+", left) or re.search(r"\\(?:nabla|partial|frac|hat)", left):
        return
    if _OTHER_OBJECTIVE.search(words) or left.startswith(r"\pi"):
        return
    if not (_OWN_NAME.fullmatch(left) or (_LIKELIHOOD.search(words) and "(" in left)):
        return
    near = [each.premise for each in memory.said if each.premise.reach <= Reach.ENDED][::-1]
    defined = [each.right for each in near if each.use == Use.DEFINITION and each.name in names(right)]
    sample = next(filter(None, map(_sample, (right, *defined))), None) or _usual_sample(right)
    density = sample and next((found for each in near if (found := _density(each, sample, right))), None)
    letters = needed([density or ""], [each for each in near if each.use == Use.DEFINITION])[0]
    if sample is None or density is None or letters.isdisjoint(names(statement.chain.sides[0].text) - {"n"}):
        return
    if _LOGARITHM.match(left.lstrip("-")) or re.search(LIKELIHOOD, words):
        negated = left.startswith("-") or re.search(NEGATED, statement.lead)
        yield rf"{'-' if negated else ''}\sum{sample.bounds} \ln\left({density}\right)"
    else:
        yield rf"\prod{sample.bounds} \left({density}\right)"


def _sample(text: str) -> _Sample | None:
    root = syntax(text)
    for node in nodes(root) if root else ():
        base, lower, upper = scripts(node)
        if root and base.kind == Kind.BIG and base.text in ("sum", "prod") and lower and upper:
            index = parts_of(lower, Kind.CHAIN)[0]
            indexed = (each for each in nodes(root) if each.kind == Kind.SUB and each.args[1] == index)
            terms = [part(text, each) for each in indexed if each.args[0].kind == Kind.NAME]
            return _Sample(f"_{{{part(text, lower)}}}^{{{part(text, upper)}}}", terms)
    return None


def _usual_sample(text: str) -> _Sample | None:
    terms = re.findall(r"(?<![a-zA-Z\\])[a-zA-Z]_i\b", text)
    return _Sample("_{i=1}^{n}", terms) if terms and "n" in names(text) else None


def _density(premise: Premise, sample: _Sample, right: str) -> str | None:
    """That which the premise gives, at one term of the sample."""

    def term(letter: str) -> str | None:
        same = [each for each in sample.terms if _letter(each) == _letter(letter)]
        return (same or sample.terms)[0] if same or len(set(sample.terms)) == 1 else None

    if premise.use == Use.DEFINITION and _DENSITY.fullmatch(undressed(premise.left)):
        variable = [*arguments(premise.left), ""][0]
        value = term(variable) if variable in names(premise.right) else None
        body = premise.left if premise.name in names(right) else without_support(premise.right)
        return value and with_value(body, variable, value)
    subject, found, spelled = premise.text.partition(r"\sim")
    law, parameters = _law(spelled) if found and premise.use in (Use.HYPOTHESIS, Use.MODEL) else (None, [])
    same = [each for each in sample.terms if _letter(each) == _letter(subject.split(",")[0])]
    if law is None or not law.density or not same or names(spelled).isdisjoint(names(right)):
        return None
    return filled(law.density, [*parameters, same[0]])


def _letter(symbol: str) -> str:
    node = syntax(symbol)
    return stem_of(core(node).text).lower() if node else ""


def _law(text: str) -> tuple[Law | None, list[str]]:
    """A law as it is written, with its parameters."""
    name, parameters = undressed(text).partition("(")[0], arguments(text)
    fits = (law for law in LAWS if re.fullmatch(law.symbol, name) and law.parameters == len(parameters))
    if name == "N" and parameters and re.fullmatch(r"(?:\\sigma|s)(?:_\w)?", undressed(parameters[-1])):
        parameters[-1] += "^2"  # some give a normal law by its standard deviation
    return next(fits, None), parameters


def moments(statement: Statement, memory: Memory) -> Iterator[str]:
    """After a density is found up to a constant, the mean or the variance of the law that is recognised in it."""
    left, right = (side.text for side in statement.chain.sides[:2])
    moment = _MOMENT.fullmatch(undressed(left))
    if moment is None or not memory.kernel:
        return
    density, *kernels = memory.kernel
    if [*map(undressed, arguments(left))] != [*map(undressed, arguments(density))]:
        return
    words = " ".join(each.words for each in memory.remarks)
    written = [found for each in memory.remarks for text in each.mentions if (found := _law(text))[0]][-1:]
    for law, parameters in [*written, _recognised(density, kernels[-1], words)]:
        # A gamma law is given by its rate or by its scale.
        if law and not (law.by_rate and (_SCALE.search(words) or not re.search(r"frac|/|\^\{-", right))):
            yield filled(law.mean if moment["mean"] else law.variance, parameters)


def _recognised(density: str, kernel: str, words: str) -> tuple[Law | None, list[str]]:
    """The law that the words name, if the kernel has its factors: xᵃ⁻¹ e⁻ᵇˣ, or xᵃ⁻¹ (1 − x)ᵇ⁻¹."""
    root, letter = syntax(kernel), arguments(density)[0]
    variable, rest = syntax(letter), syntax(f"(1 - {letter})")
    powers: dict[Node | None, list[str]] = {}
    for factor in _varying(parts_of(root, Kind.TERM), variable) if root else ():
        if factor.kind != Kind.SUP:
            return None, []
        powers.setdefault(factor.args[0], []).append(part(kernel, factor.args[1]))
    total = {base: " + ".join(f"({each})" for each in exponents) for base, exponents in powers.items()}
    if powers.keys() == {variable, rest} and re.search("b[eê]ta", words):
        return _law(rf"\mathrm{{Beta}}({total[variable]} + 1, {total[rest]} + 1)")
    base = syntax("e")
    if (
        powers.keys() == {variable, base}
        and "gamma" in words
        and all(_is_linear(each, variable) for each in powers[base])
    ):
        return _law(rf"\Gamma({total[variable]} + 1, -({with_value(total[base], letter, '(1)')}))")
    return None, []


def _varying(factors: Sequence[Node], variable: Node | None) -> list[Node]:
    return [each for each in factors if variable and variable in nodes(each)]


def _is_linear(exponent: str, variable: Node | None) -> bool:
    node = syntax(exponent)
    term = node.args[0] if node and node.kind == Kind.SIGNED else None
    factors = parts_of(term, Kind.TERM) if term else ()
    plain = all(each.text != "/" and (each.kind != Kind.GROUP or is_group(each, "()")) for each in factors)
    return plain and _varying(factors, variable) == [variable]
