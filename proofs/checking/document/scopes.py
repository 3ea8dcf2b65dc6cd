"""The scope that some premises make. One that cannot be read is left out, and costs nothing else."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from proofs.budget import apart
from proofs.documents.heads import names
from proofs.documents.premises import Premise, Use, is_about, needed
from proofs.formula import Var
from proofs.library import scope_of
from proofs.notation import Letter, NotationError, Scope, assume
from proofs.notation.meaning import conventions
from proofs.notation.scope import Standing

READING_STEPS = 40_000  # for one formula

_TERM = re.compile(r"[^_]+_\{?([tk])\}?")


class Given(NamedTuple):
    text: str
    defines: str = ""  # the name, if it is to be read as a definition
    term: bool = False  # whether it defines one term of a sequence, and not them all


class Built(NamedTuple):
    scope: Scope
    unread: frozenset[str] = frozenset()  # the texts that were left out


def chosen(texts: Sequence[str], defining: Sequence[Premise], supposed: Sequence[Premise]) -> list[Premise]:
    """Those that bear on the texts, in an order in which each can be read: a definition after those that it uses."""
    defining = _without_circles(defining)
    letters, kept = needed(texts, defining)[0], []
    own = letters | {""}
    for _ in range(2):
        letters |= {each.name for each in defining if not each.form[1] and is_about(each, letters)}
        # A model says what its left side is, and nothing of the letters on its right.
        kept = [each for each in supposed if is_about(each, letters) and (each.use != Use.MODEL or each.name in own)]
        letters, definitions = needed([*texts, *(each.text for each in kept)], defining)
    defined = {each.name for each in definitions}
    early = [each for each in kept if each.use == Use.DECLARATION or defined.isdisjoint(names(each.text))]
    early.sort(key=lambda each: each.use != Use.DECLARATION)
    return [*early, *_in_order(definitions), *(each for each in kept if each not in early)]


def _uses(definition: Premise, other: Premise) -> bool:
    return other is not definition and other.name in names(definition.right) - names(definition.left)


def _without_circles(defining: Sequence[Premise]) -> list[Premise]:
    """The last for each name, unless it would then be defined by way of itself."""
    kept: dict[object, Premise] = {}
    for each in reversed(defining):
        if each.key not in kept:
            reached = needed([each.right], list(kept.values()))[1]
            if not any(_uses(other, each) and _uses(each, other) | (len(reached) > 1) for other in reached):
                kept[each.key] = each
    return list(reversed(kept.values()))


def _in_order(definitions: Sequence[Premise]) -> list[Premise]:
    waiting, ordered = list(definitions), []
    while waiting:
        ordered.append(next((a for a in waiting if not any(_uses(a, b) for b in waiting)), waiting[0]))
        waiting.remove(ordered[-1])
    return ordered


@lru_cache(maxsize=1024)
def built(givens: tuple[Given, ...], french: bool) -> Built:
    """Steps that follow each other have most of their premises in common, and so share most of this work."""
    if not givens:
        return Built(replace(scope_of((), french=french), row_gradients=True, opaque=True))
    scope, unread = built(givens[:-1], french)
    text, name, term = givens[-1]
    for each in _loosened(scope, name, text):
        with apart(READING_STEPS), suppress(NotationError):
            return Built(assume(text, each, role="term" if term else "definition" if name else "hypothesis"), unread)
    return Built(scope, unread | {text})


def _loosened(scope: Scope, name: str, text: str) -> Iterator[Scope]:
    """The scope, then the same without the shapes that earlier definitions only suggested."""
    left, _, right = text.partition("=")
    if name and "_" in left and name in names(right) and name not in scope.letters:
        scope = scope.with_letters({name: Letter(Var(name), Standing.MENTIONED)})  # as N is beside N_k
    yield scope
    used = {name for fact in scope.facts for name in fact.uses}
    letters = {name: each for name, each in scope.letters.items() if each.declared or name in used}
    if len(letters) < len(scope.letters):
        yield replace(scope, letters=letters)


def givens_of(premises: Sequence[Premise], defining: Sequence[Premise], text: str = "") -> tuple[Given, ...]:
    """For the step with this `text`."""
    texts = [text, *(each.text for each in premises)]
    return tuple(
        Given(each.text, each.name, bool(text) and _is_one_term(each, texts)) if each in defining else Given(each.text)
        for each in premises
    )


def _is_one_term(definition: Premise, texts: Sequence[str]) -> bool:
    """Whether e_t = x_t − a is only used at t. Its x_t is then the letter that the other formulas have."""
    found = _TERM.fullmatch(definition.left.strip())
    if found is None or definition.form != (1, 0):
        return False
    counter, written = found[1], frozenset().union(*map(names, texts))
    binder = re.compile(rf"_\{{\s*{counter}\s*(?:=|\\in|\\to)|\\(?:sum_|prod_|forall )\{{?{counter}")
    if any(map(binder.search, texts)):
        return False
    if counter in conventions.INDICES and not any(name.endswith(f"_{{{counter}+1}}") for name in written):
        return False
    uses = {name for name in written if name.startswith(f"{definition.name}_")}
    return uses <= {f"{definition.name}_{{{counter}{step}}}" for step in ("", "+1")}


def scope_in(environment: Sequence[Premise], texts: Sequence[str] = ()) -> Scope:
    """That of what is in force and bears on the texts. With none, of all that is in force."""
    defining = [each for each in environment if each.use == Use.DEFINITION]
    supposed = [each for each in environment if each.use != Use.DEFINITION]
    premises = chosen(texts or [each.text for each in environment], defining, supposed)
    return built(givens_of(premises, defining), False).scope
