"""Iterations: the step of Newton's method where the words announce one, and the general term of a recurrence."""

import re
from collections.abc import Iterator

from proofs.documents.heads import names, stem_of, stems, syntax
from proofs.documents.meanings.texts import arguments, part
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Reach, Use
from proofs.notation.syntax import Kind, core, nodes

_NEWTON = re.compile(r"(?<!quasi-)(?<!gauss-)newton(?! amorti)")
_TERM = re.compile(r"(?P<name>.+?)(?:_\{?(?P<lower>[ktn])\}?|\^\{\((?P<upper>[ktn])\)\})")
_INVERSE = re.compile(r"\^\{\s*-\s*1\s*\}|\\[dt]?frac|/")


def newton_steps(statement: Statement, memory: Memory) -> Iterator[str]:
    left, right = (side.text for side in statement.chain.sides[:2])
    new, value = syntax(left), syntax(right)
    if not _NEWTON.search(memory.told) or not _INVERSE.search(right):
        return
    if new is None or value is None or value.kind != Kind.SUM or len(value.args) != 2 or new == value.args[0]:
        return
    stem = stem_of(core(new).text)
    near = (each.premise for each in reversed(memory.said) if each.premise.reach <= Reach.NEARBY)
    functions = [each for each in near if each.use == Use.DEFINITION and each.form[1] == 1]
    for each in [each for each in functions if stem in names(each.left) - {each.name}][:1]:
        if stem_of(core(value.args[0]).text) == stem:
            old = part(right, value.args[0])
            # The gradient and the Hessian are often written without the iterate that they are taken at.
            for point in dict.fromkeys([old, *arguments(each.left)]):
                call = f"{each.left.partition('(')[0]}({point})"
                yield rf"{old} - \left( \nabla^2 {call} \right)^{{-1}} \nabla {call}"
            # The method also finds a root of the function itself.
            name = each.left.partition("(")[0]
            yield rf"{old} - \frac{{{name}({old})}}{{{name}'({old})}}"


def closed_forms(statement: Statement, memory: Memory) -> Iterator[str]:
    """After e_{k+1} = M e_k, the term e_k is Mᵏ e_0, or Mᵏ⁻¹ e_1."""
    left, right = (side.text for side in statement.chain.sides[:2])
    found = _TERM.fullmatch(left.strip())
    if found is None:
        return
    index = found["lower"] or found["upper"]

    def term(at: str) -> str:
        return f"{found['name']}_{{{at}}}" if found["lower"] else f"{found['name']}^{{({at})}}"

    near = (each.premise for each in reversed(memory.said) if each.premise.reach <= Reach.ENDED)
    rule = next((each for each in near if each.left and syntax(each.left) == syntax(term(f"{index}+1"))), None)
    product, value = syntax(rule.right if rule else ""), syntax(right)
    if rule is None or product is None or value is None or product.kind != Kind.TERM:
        return
    ratio = " ".join(part(rule.right, each) for each in product.args[:-1])
    if product.args[-1] == syntax(left) and syntax(ratio) and index not in stems(ratio):
        firsts = [first for first in "01" if syntax(term(first)) in [*nodes(value)]]
        yield from (rf"\left( {ratio} \right)^{{{index} - {first}}} {term(first)}" for first in firsts[:1])
