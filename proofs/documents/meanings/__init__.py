"""What a link stands for, where that is not the relation as it is written."""

from collections.abc import Iterator

from proofs.documents import cues
from proofs.documents.heads import head, title
from proofs.documents.meanings.definitions import changes_of_variable, next_terms
from proofs.documents.meanings.densities import integrals
from proofs.documents.meanings.estimators import errors
from proofs.documents.meanings.models import likelihoods, moments
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Reach, Use


def meanings(statement: Statement, memory: Memory) -> Iterator[str]:
    """Guesses at what the left side is. One counts if the step is true with it, or one symbol away from that."""
    if statement.chain.relations[0].symbol in ("=", "∝"):
        yield from likelihoods(statement, memory)
    if statement.chain.relations[0].symbol == "=":
        yield from moments(statement, memory)
        yield from errors(statement, memory)
        yield from integrals(statement, memory)
        yield from next_terms(statement, memory)
        yield from changes_of_variable(statement, memory)
        yield from _derived(statement, memory)


def _derived(statement: Statement, memory: Memory) -> Iterator[str]:
    """The logarithm, the gradient or the Hessian of an earlier function."""
    found = head(*(side.text for side in statement.chain.sides[:2]))
    if found is None:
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
