"""What a link stands for, where that is not the relation as it is written."""

from collections.abc import Iterator

from proofs.documents.meanings.definitions import changes_of_variable, next_terms
from proofs.documents.meanings.densities import integrals
from proofs.documents.meanings.derivatives import derived
from proofs.documents.meanings.estimators import errors
from proofs.documents.meanings.iterations import closed_forms, newton_steps
from proofs.documents.meanings.models import likelihoods, moments
from proofs.documents.meanings.penalties import largest_penalties, smooth_parts
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement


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
        yield from newton_steps(statement, memory)
        yield from closed_forms(statement, memory)
        yield from largest_penalties(statement, memory)
        yield from smooth_parts(statement, memory)
        yield from derived(statement, memory)
