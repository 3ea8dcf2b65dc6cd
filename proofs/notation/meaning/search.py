"""The search for guesses under which a formula has a meaning."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from proofs.budget import OutOfBudgetError, limit, spend
from proofs.formula import SCALAR, Dim, ShapeError, Sort, Var
from proofs.notation.errors import (
    MAX_STEPS,
    ClashError,
    IllFormedError,
    LimitError,
    NotationError,
    UnreadableError,
    past_limit,
    too_deep,
    unknown_notation,
)
from proofs.notation.meaning import (
    calls,
    groups,
    letters,
    properties,
    relations,
    shapes,
    statements,
    subscripts,
    sums,
    superscripts,
    terms,
)
from proofs.notation.meaning.context import Context, Guess, Revision, Rule
from proofs.notation.meaning.events import or_event
from proofs.notation.meaning.opaque import or_opaque
from proofs.notation.meaning.randomness import settle_responses
from proofs.notation.scope import Letter, Scope
from proofs.notation.syntax import Kind, Node

MAX_ATTEMPTS = 200
STEPS_PER_ATTEMPT = 1_000
MAX_READINGS = 8

_Found = TypeVar("_Found")


RULES: Mapping[Kind, Rule] = {
    Kind.NUMBER: letters.number,
    Kind.NAME: letters.name,
    Kind.WORD: letters.symbol,
    Kind.BIG: letters.symbol,
    Kind.SYMBOL: letters.symbol,
    Kind.SUB: subscripts.subscript,
    Kind.SUP: or_event(superscripts.superscript),
    Kind.POSTFIX: calls.postfix,
    Kind.GROUP: groups.group,
    Kind.FRACTION: or_opaque(terms.fraction),
    Kind.CALL: or_opaque(calls.call),
    Kind.TERM: terms.term,
    Kind.SIGNED: sums.signed,
    Kind.SUM: terms.summed,
    Kind.INFIX: or_event(statements.infix),
    Kind.CHAIN: or_event(relations.chain),
    Kind.LOGIC: statements.logic,
    Kind.NOT: statements.negation,
    Kind.LIST: statements.listing,
    Kind.QUANTIFIED: statements.quantified,
    Kind.PROPERTY: properties.described,
    Kind.TABLE: groups.table,
}


def solutions(
    scope: Scope,
    root: Node,
    source: str,
    work: Callable[[Context], _Found],
    chosen: Mapping[Hashable, int] | None = None,
) -> Iterator[tuple[Context, _Found]]:
    """Each fair reading, likeliest first. If there is none, the error of the likeliest is raised.

    `chosen` are choices that are already made.
    """
    queue: list[Mapping[Hashable, int]] = [chosen or {}]
    errors: list[NotationError] = []
    attempts = iter(range(MAX_ATTEMPTS))
    found = 0
    for choices in queue:
        met: list[Context] = []
        try:
            with _bounded():
                result = _solve(Guess(choices=choices), scope, root, source, work, attempts, met)
        except NotationError as error:
            error.source, error.span = source, error.span or root.span
            if isinstance(error, LimitError):
                raise
            errors.append(error)
            solved = False
        else:
            yield met[-1], result
            found, solved = found + 1, True
        if found == MAX_READINGS or not met:
            break
        ambiguities = (
            met[-1].ambiguities if solved else {key: each for ctx in met for key, each in ctx.ambiguities.items()}
        )
        latest = reversed(ambiguities.items())
        for key, ambiguity in sorted(latest, key=lambda each: solved and each[1].remote):
            if key not in choices and (ambiguity.fair or not found) and len(queue) < MAX_ATTEMPTS:
                queue += [
                    other for option in range(1, ambiguity.options) if (other := {**choices, key: option}) not in queue
                ]
    if not found:
        raise errors[0]


@contextmanager
def _bounded() -> Iterator[None]:
    try:
        with limit(MAX_STEPS):
            yield
    except OutOfBudgetError:
        spend(0)  # the caller's own budget may be the one that ran out
        raise past_limit("the work to read this", "le travail de lecture", MAX_STEPS) from None


def _solve(
    start: Guess,
    scope: Scope,
    root: Node,
    source: str,
    work: Callable[[Context], _Found],
    attempts: Iterator[int],
    met: list[Context],
) -> _Found:
    """Depth first: a clash of shapes suggests the guesses to try next."""
    stack, tried = [start], []
    failure: NotationError | None = None
    while stack:
        if (guess := stack.pop()) in tried:  # two clashes may each suggest undoing the other's remedy
            continue
        if next(attempts, None) is None:
            break
        tried.append(guess)
        spend(STEPS_PER_ATTEMPT)
        met.append(ctx := Context(scope, guess, root, source, RULES))
        try:
            result = work(ctx)
            _settle_entries(ctx)
            _settle_sizes(ctx)
            settle_responses(ctx, (fact.statement for fact in scope.facts))
        except Revision as revision:
            stack.extend(reversed(revision.guesses))
        except ShapeError as error:
            others = list(shapes.repairs(ctx, error))
            stack.extend(reversed(others))
            if shapes.is_certain(ctx, error):
                raise IllFormedError(error.text, error.span) from None
            if not others:
                failure = failure or ClashError(error.text, error.span)
        except LimitError:
            raise
        except UnreadableError as error:
            failure = failure or error
        except RecursionError:
            raise too_deep() from None
        else:
            return result
    raise failure or unknown_notation()


def _settle_entries(ctx: Context) -> None:
    """If X_1 was read as a letter before X turned out to be a vector, start again with X known."""
    for name in sorted(ctx.used):
        whole = letters.whole_of(ctx.letters, name)
        if whole and whole not in ctx.guess.letters and whole not in ctx.scope.letters:
            raise Revision(ctx.guess.with_letters({whole: ctx.letters[whole]}))


def _settle_sizes(ctx: Context) -> None:
    """A size that nothing fixes is n, if n is written and is not already a size; for I and 1, it is the only size."""
    used = [letter for name, letter in ctx.letters.items() if name in ctx.used]
    loose = [dim for dim in (*map(_length, used), *ctx.elastic) if isinstance(dim, Var) and ctx.is_unknown(dim)]
    if not loose:
        return
    sizes = list(dict.fromkeys(dim for letter in ctx.letters.values() for dim in letter.var.shape if dim != 1))
    counts = (letter.var for letter in used if letter.var.name in ("n", "N") and letter.var.sort == Sort.VALUE)
    for count in (var for var in counts if var not in sizes):
        if count.shape == SCALAR and (count.integer or ctx.is_open(count)):
            ctx.retype([count], integer=True)
            raise Revision(ctx.guess.with_size(loose[0], count))
    for dim in ctx.elastic:
        if len(sizes) == 1 and sizes[0] != dim:
            raise Revision(ctx.guess.with_size(dim, sizes[0]))


def _length(letter: Letter) -> Dim:
    """How many members a family has, or how many rows a vector or a square matrix has. Otherwise 1."""
    rows, cols = letter.var.shape
    return rows if cols in (1, rows) else cols if letter.family else 1
