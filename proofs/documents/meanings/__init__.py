"""What a link stands for, where that is not the relation as it is written."""

import re
from collections.abc import Iterator

from proofs.documents import cues
from proofs.documents.chains import Chain
from proofs.documents.heads import head, names, syntax, title
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Reach, Use
from proofs.notation import Kind, name_of
from proofs.notation.names import without_font
from proofs.notation.syntax import arguments_in, is_group

_D = r"(?:\\mathrm\{d\}|(?<![a-zA-Z\\])d)\s*(?P<letter>[a-zA-Z]|\\[a-z]+)"
_DIFFERENTIAL = re.compile(_D)
_TIMES_DIFFERENTIAL = re.compile(_D + "$")


def meanings(statement: Statement, memory: Memory) -> Iterator[str]:
    """Each is only a guess. It counts if the step is true with it, or one symbol away from that."""
    left, right = (side.text for side in statement.chain.sides[:2])
    found = head(left, right)
    if found is None or statement.chain.relations[0].symbol != "=":
        return
    earlier = [
        said.premise
        for said in memory.said
        if said.premise.use == Use.DEFINITION and said.premise.form[1] and said.premise.reach <= Reach.NEARBY
    ]
    functions = [each.left for each in reversed(earlier) if each.name != title(found)][:2]
    if cues.LOGARITHM.search(statement.words):
        yield from (rf"\ln \left( {function} \right)" for function in functions[:1])
    if cues.HESSIAN.search(statement.words):
        yield from (rf"\nabla^2 {function}" for function in functions)
    if cues.GRADIENT.search(statement.words):
        yield from (rf"\nabla {function}" for function in functions)


def frame(statement: Statement, link: Chain, memory: Memory) -> str:
    """The claim, with `#1` and `#2` for the sides. Empty for a plain relation."""
    left, right = (side.text for side in link.sides)
    symbol = link.relations[0].symbol
    if symbol == "=" and (top := _DIFFERENTIAL.fullmatch(left)) and (bottom := _TIMES_DIFFERENTIAL.search(right)):
        # Two differentials are in the ratio of a derivative, and a differential read as a product cancels.
        own, other = top["letter"], bottom["letter"]
        return rf"\frac{{\partial {own}}}{{\partial {other}}} \cdot {bottom[0]} = #2"
    if symbol == "∝" and (variable := _variable((statement.origin or statement.chain).sides[0].text, right)):
        return rf"\nabla_{{{variable}}} \left( \frac{{#1}}{{#2}} \right) = 0"
    return ""


def _variable(subject: str, value: str) -> str:
    """The letter that a density or a function is about: the θ of π(θ | x)."""
    node = syntax(subject)
    if node is None or node.kind != Kind.TERM or not is_group(node.args[-1], "()"):
        return ""
    name = name_of(arguments_in(node.args[-1].args[0])[0]) or ""
    return name if without_font(name) in names(value) else ""
