"""Scopes that hold the library's definitions and a list of givens."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from proofs.formula import Problem
from proofs.library.definitions import lookup
from proofs.notation import Kind, Node, NotationError, Scope, assume, read, readings
from proofs.notation.assumptions import defined_names, is_declaration, parse_given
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
    for text in dict.fromkeys([*_in_order({text: node for text in given if (node := _parsed(text))}), *given]):
        scope = assume(text, scope)
    return scope


def _in_order(parsed: Mapping[str, Node]) -> list[str]:
    """The declarations, then the definitions, each after the definitions that it needs."""
    declarations = [text for text, node in parsed.items() if is_declaration(node)]
    defines = {text: defined_names(node, standard_scope()) for text, node in parsed.items() if text not in declarations}
    waiting = declarations + [text for text, names in defines.items() if names]
    needs = {text: _needs(parsed[text], text in declarations) - defines.get(text, frozenset()) for text in waiting}
    ordered: list[str] = []
    while waiting:
        missing = {name for text in waiting for name in defines.get(text, ())}
        ordered.append(next((text for text in waiting if needs[text].isdisjoint(missing)), waiting[0]))
        waiting.remove(ordered[-1])
    return ordered


def _needs(given: Node, declaration: bool) -> set[str | None]:
    """The names in a given. A declaration needs only those that stand for a whole set."""
    if declaration:
        return {name_of(each.args[-1]) for each in nodes(given) if each.kind == Kind.CHAIN}
    return {name_of(each) for each in nodes(given)}


def _parsed(text: str) -> Node | None:
    """None if the given can only be parsed once the others have said which words are names."""
    try:
        return parse_given(text, standard_scope())
    except NotationError:
        return None


def read_problem(claim: str, given: Sequence[str] = ()) -> Problem:
    return read(claim, scope_of(given)).problem()


def read_problems(claim: str, given: Sequence[str] = ()) -> list[Problem]:
    """The problem under each fair reading of the claim, likeliest first."""
    return [reading.problem() for reading in readings(claim, scope_of(given))]
