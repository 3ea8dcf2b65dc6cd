"""What an earlier definition makes of a left side that the reader of formulas does not tie to it."""

import re
from collections.abc import Iterator

from proofs.documents.heads import names, stem_of, syntax
from proofs.documents.meanings.texts import part
from proofs.documents.memory import Memory, is_in_force
from proofs.documents.narrative import Statement
from proofs.documents.premises import COUNTERS, Premise, Use
from proofs.notation.names import name_of
from proofs.notation.syntax import Kind, nodes

_NEXT = re.compile(r"(?P<name>.+?)(?:_\{\s*(?P<lower>[ktn])\s*\+\s*1\s*\}|\^\{\(\s*(?P<upper>[ktn])\s*\+\s*1\s*\)\})")
_PARTIAL = re.compile(r"\\[dt]?frac\s*\{\s*(?P<top>\\partial\b.+)\}\s*\{\s*\\partial\b(?P<variable>.+)\}")


def _definitions(memory: Memory) -> list[Premise]:
    said = (each.premise for each in reversed(memory.said))
    return [each for each in said if each.use == Use.DEFINITION and is_in_force(each) and not each.form[1]]


def next_terms(statement: Statement, memory: Memory) -> Iterator[str]:
    """After e_k = x_k − a, the term e_{k+1} is x_{k+1} − a."""
    found = _NEXT.fullmatch(statement.chain.sides[0].text.strip())
    if found is None:
        return
    index = found["lower"] or found["upper"]
    term = syntax(f"{found['name']}_{index}" if found["lower"] else f"{found['name']}^{{({index})}}")
    for each in [each for each in _definitions(memory) if syntax(each.left) == term][:1]:
        shifted = re.sub(rf"_(?:{index}|\{{{index}\}})", f"_{{{index}+1}}", each.right)
        shifted = shifted.replace(f"^{{({index})}}", f"^{{({index}+1)}}")
        if shifted != each.right:
            yield shifted


def changes_of_variable(statement: Statement, memory: Memory) -> Iterator[str]:
    """After v = σ², the derivative in v is that in σ over ∂v/∂σ."""
    found = _PARTIAL.fullmatch(statement.chain.sides[0].text.strip())
    for each in [each for each in _definitions(memory) if found and syntax(each.left) == syntax(found["variable"])][:1]:
        root = syntax(each.right)
        letters = {stem_of(name) for name in names(each.right)} - COUNTERS
        if root is None or found is None or len(letters) != 1:
            return
        old = next(node for node in nodes(root) if node.kind != Kind.SUP and stem_of(name_of(node) or "") in letters)
        below = rf"\partial {part(each.right, old)}"
        yield rf"\frac{{\frac{{{found['top']}}}{{{below}}}}}{{\frac{{\partial}}{{{below}}} \left({each.right}\right)}}"
