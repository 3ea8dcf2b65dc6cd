"""Scopes that hold the library's definitions and a list of givens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import combinations

from proofs.formula import Problem
from proofs.library.definitions import lookup
from proofs.notation import Kind, Node, NotationError, Scope, assume, read
from proofs.notation.assumptions import (
    bounded_letters,
    counter_conditions,
    defined_names,
    is_declaration,
    names_events,
    parse_given,
)
from proofs.notation.fonts import refuse_two_fonts
from proofs.notation.meaning import conventions
from proofs.notation.names import are_variants, name_of
from proofs.notation.recurrences import sequences_in
from proofs.notation.syntax import letters, nodes

_OF_EVENT = re.compile(r"(?:P\}?|Pr)(?:\\left)?[(\[]\s*(?:\\[a-z]+[ {])?[A-F](?![a-z])")
_AS_SETS = re.compile(r"(?=.*(?:\\su[bp]set|\\c[au]p|[⊂⊆∩∪]))(?:[A-F=\s{}^c()⊂⊆∩∪∅Ω]|\\[a-zA-Z]+)+")
_VARIANT = re.compile(r"var|cal|scr|frak|eps|[^\x00-\x7f]")
_STEP = re.compile(r"_[{(] ?[ktn] ?[-+]")


@cache
def standard_scope() -> Scope:
    return Scope(library=lookup)


def scope_of(given: Sequence[str], claim: str = "", french: bool = False, variants_apart: bool = False) -> Scope:
    """Declarations are read first, then each definition after those that it uses, then the hypotheses.

    The claim only tells whether a recurrence is one step between letters, or defines a sequence, and whether
    A ⊂ B is about events.
    """
    texts = tuple(text for text in given if text.strip())
    about = _parsed(claim) if claim and any(map(_STEP.search, texts)) else None
    sequences = sequences_in([node for text in texts if (node := _parsed(text))], about) if about else {}
    return _scope_of((*_events(texts, claim), *texts), tuple(sequences.items()), french, variants_apart)


def _events(given: Sequence[str], claim: str) -> list[str]:
    """Letters that givens relate as sets are events, where the claim takes their probability."""
    relating = [text for text in given if _AS_SETS.fullmatch(text)]
    if not relating or not _OF_EVENT.search(claim) or any(each in text for text in given for each in (r"\in ", "∈")):
        return []
    names = sorted({name for text in relating for name in re.findall(r"(?<![\\a-zA-Z])[A-F](?![a-z])", text)})
    return [rf"{', '.join(names)} \text{{ events}}"] if names else []


@lru_cache(maxsize=256)
def _scope_of(given: tuple[str, ...], sequences: tuple[tuple[str, int], ...], french: bool, apart: bool) -> Scope:
    parsed = {text: node for text in given if (node := _parsed(text))}
    refuse_two_fonts(parsed)
    bounded = frozenset().union(*map(bounded_letters, parsed.values()))
    scope = replace(standard_scope(), sequences=dict(sequences), french=french, variants_apart=apart, bounded=bounded)
    scope = replace(scope, counters=counter_conditions(list(parsed.values()))) if sequences else scope
    for text in dict.fromkeys([*_in_order(parsed), *given]):
        scope = assume(text, scope)
    return scope


def _in_order(parsed: Mapping[str, Node]) -> list[str]:
    """The declarations, then the definitions, each after the definitions that it needs."""
    events = [text for text, node in parsed.items() if names_events(node)]
    declarations = events + [text for text, node in parsed.items() if is_declaration(node) and text not in events]
    defines = {text: defined_names(node, standard_scope()) for text, node in parsed.items() if text not in declarations}
    # What bounds a point c tells that `f(c) = …` is about that point.
    points = conventions.POINTS.difference(*defines.values())
    bounds = [text for text, names in defines.items() if not names and letters(parsed[text]) <= points]
    waiting = declarations + bounds * any(defines.values()) + [text for text, names in defines.items() if names]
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


def has_twins(formulas: Sequence[str], given: Sequence[str]) -> bool:
    """Whether two variants of a letter, such as ϵ and ε, are written as if they were two letters.

    That is side by side in one text, or both in the givens and both in the formulas.
    """
    if not any(map(_VARIANT.search, (*formulas, *given))):
        return False
    own, said = ([letters(node) for text in texts if (node := _parsed(text))] for texts in (formulas, given))
    shared = frozenset().union(*own) & frozenset().union(*said)
    return any(are_variants(*pair) for names in (*own, *said, shared) for pair in combinations(names, 2))


def read_problem(claim: str, given: Sequence[str] = ()) -> Problem:
    return read(claim, scope_of(given, claim)).problem()
