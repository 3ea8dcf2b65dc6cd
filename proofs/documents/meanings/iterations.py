"""The step of Newton's method for the function in hand, where the words announce one."""

import re
from collections.abc import Iterator

from proofs.documents.heads import names, stem_of, syntax
from proofs.documents.meanings.texts import arguments, part
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Reach, Use
from proofs.notation.syntax import Kind, core

_NEWTON = re.compile(r"(?<!quasi-)(?<!gauss-)newton(?! amorti)")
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
