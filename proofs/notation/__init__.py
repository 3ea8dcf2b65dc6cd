"""LaTeX, typed or Unicode text → syntax → typed formula."""

from proofs.notation.assumptions import assume
from proofs.notation.defining import Role, definition_of
from proofs.notation.errors import ClashError, IllFormedError, NotationError, UnreadableError
from proofs.notation.guesses import free_names, needs_finite_letters, split_names
from proofs.notation.names import name_of
from proofs.notation.reading import Reading, parse, read, readings
from proofs.notation.scope import Definition, Fact, Letter, Scope
from proofs.notation.syntax import Kind, Node

__all__ = [
    "ClashError", "Definition", "Fact", "IllFormedError", "Kind", "Letter", "Node", "NotationError", "Reading", "Role",
    "Scope", "UnreadableError", "assume", "definition_of", "free_names", "name_of", "needs_finite_letters", "parse",
    "read", "readings", "split_names",
]  # fmt: skip
