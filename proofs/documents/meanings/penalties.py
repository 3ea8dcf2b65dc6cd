"""What is named after a part of a penalised objective: its smooth part, and the penalty from which 0 is a minimiser."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proofs.documents.heads import has_kink, names, stem_of, stems, syntax
from proofs.documents.meanings.texts import arguments, part, undressed
from proofs.documents.memory import Memory, is_in_force
from proofs.documents.narrative import Statement
from proofs.documents.premises import Use
from proofs.notation.syntax import Kind, parts_of

_L1 = re.compile(r"(?P<weight>.*?)(?:\\\||\\lVert)(?P<variable>\\?[a-zA-Z]+?)(?:\\\||\\rVert)_1")
_LARGEST = re.compile(r"(?P<letter>\\lambda|\\alpha)_\\?max")
_SMOOTH = re.compile(r"(?<!non )(?<!non-)(?:partie|terme) (?:lisse|régulière|d[ée]rivable|différentiable)"
                     r"|(?<!non-)(?:smooth|differentiable) (?:part|term)")  # fmt: skip
_FIT = re.compile(r"(?:partie|terme) (?:quadratique|d'attache)|(?:quadratic|least.squares|data.fit\w*) (?:part|term)")
_SUBJECT = re.compile(r"(?P<operator>\\nabla(?:\^\{?2\}?)?)\s*(?P<name>[a-zA-Z])\s*\((?P<variable>[^(),]+)\)")


class _Objective(NamedTuple):
    variable: str
    smooth: list[str]  # its other terms, each with its sign
    weight: str  # of its ℓ¹ norm


def _objective(memory: Memory) -> _Objective | None:
    """The last function of one variable that is a smooth sum plus a multiple of that variable's ℓ¹ norm."""
    for each in (said.premise for said in reversed(memory.said)):
        root, variables = syntax(each.right), arguments(each.left)
        if each.use != Use.DEFINITION or not is_in_force(each) or root is None or len(variables) != 1:
            continue
        terms = [part(each.right, term) for term in parts_of(root, Kind.SUM)]
        kinked = [term for term in terms if has_kink(term)]
        norm = _L1.fullmatch(undressed(kinked[0])) if len(kinked) == 1 < len(terms) else None
        if norm and norm["weight"] and norm["variable"] == undressed(variables[0]):
            weight = re.split(r"\\left\s*\\[|l]|\\\||\\lVert", kinked[0])[0]
            return _Objective(variables[0], [term for term in terms if term not in kinked], weight)
    return None


def _summed(terms: list[str]) -> str:
    return r"\left( " + " + ".join(rf"\left( {term} \right)" for term in terms) + r" \right)"


def largest_penalties(statement: Statement, memory: Memory) -> Iterator[str]:
    """0 is a minimiser once the weight of the ℓ¹ norm reaches each partial derivative of the rest there."""
    found = _LARGEST.fullmatch(undressed(statement.chain.sides[0].text))
    objective = _objective(memory) if found else None
    if found is None or objective is None or found["letter"] not in names(objective.weight):
        return
    letter, variable = found["letter"], objective.variable
    # A ridge term has no slope at 0, whatever its weight.
    terms = [term for term in objective.smooth if letter not in stems(term)]
    slope = rf"\left. \nabla_{{{variable}}} {_summed(terms)} \right|_{{{variable} = 0}}"
    if objective.weight.strip() == letter:
        yield rf"\left\| {slope} \right\|_\infty"
    elif (weight := syntax(objective.weight)) and weight.kind == Kind.TERM:
        rest = " ".join(part(objective.weight, each) for each in weight.args if each.text != letter)
        yield rf"\frac{{\left\| {slope} \right\|_\infty}}{{{rest}}}"


def smooth_parts(statement: Statement, memory: Memory) -> Iterator[str]:
    """A function that only words define, as in "let g be the smooth part"."""
    found = _SUBJECT.fullmatch(statement.chain.sides[0].text.strip())
    if found is None or memory.reach_of(found["name"], (0, 1)) is not None:
        return
    smooth, fit = _SMOOTH.search(memory.told), _FIT.search(memory.told)
    objective = _objective(memory) if smooth or fit else None
    if objective is None or stem_of(undressed(found["variable"])) not in stems(objective.variable):
        return
    # Beside a ridge penalty, "the quadratic term" may be either.
    if smooth or len(objective.smooth) == 1:
        yield rf"{found['operator']}_{{{objective.variable}}} {_summed(objective.smooth)}"
