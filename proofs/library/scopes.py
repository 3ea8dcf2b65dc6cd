"""Scopes that hold the library's definitions and a list of givens."""

from collections.abc import Sequence
from functools import cache, lru_cache

from proofs.formula import Problem
from proofs.library.definitions import lookup
from proofs.notation import Node, NotationError, Scope, assume, read, readings
from proofs.notation.assumptions import defined_name, is_declaration, parse_given
from proofs.notation.names import name_of
from proofs.notation.syntax import nodes


@cache
def standard_scope() -> Scope:
    return Scope(library=lookup)


def scope_of(given: Sequence[str]) -> Scope:
    """Declarations are read first, then each definition after those that it uses, then the hypotheses."""
    return _scope_of(tuple(text for text in given if text.strip()))


@lru_cache(maxsize=256)
def _scope_of(given: tuple[str, ...]) -> Scope:
    scope = standard_scope()
    parsed: dict[str, Node | None] = {}
    for text in given:
        try:
            parsed[text] = parse_given(text, scope)
        except NotationError:
            parsed[text] = None
    declarations = [text for text, node in parsed.items() if node and is_declaration(node)]
    defines = {
        text: name
        for text, node in parsed.items()
        if node and text not in declarations and (name := defined_name(node, scope))
    }
    ordered = declarations
    while defines:
        written = {
            text: {name_of(each) for each in nodes(node)} - {defines[text]}
            for text in defines
            if (node := parsed[text])
        }
        ready = next((text for text in defines if written[text].isdisjoint(defines.values())), next(iter(defines)))
        ordered.append(ready)
        del defines[ready]
    for text in dict.fromkeys([*ordered, *given]):
        scope = assume(text, scope)
    return scope


def read_problem(claim: str, given: Sequence[str] = ()) -> Problem:
    return read(claim, scope_of(given)).problem()


def read_problems(claim: str, given: Sequence[str] = ()) -> list[Problem]:
    """The problem under each fair reading of the claim, likeliest first."""
    return [reading.problem() for reading in readings(claim, scope_of(given))]
