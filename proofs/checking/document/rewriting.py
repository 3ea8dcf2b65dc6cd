"""Using an earlier result as its author does: by writing its right side where its left side stands."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from proofs.documents.heads import syntax
from proofs.documents.premises import Premise
from proofs.formula import Span
from proofs.notation import Kind, Node, NotationError, parse
from proofs.notation.syntax import SCRIPTS, core, parts_of

MOST_ROUNDS = 3  # a value may hold the left side of another result
_LOCAL = ("∇", "∂")  # these apply to the next factor alone


def rewritten(text: str, results: Sequence[Premise]) -> tuple[str, list[Premise]]:
    """The text, and the results that were used. Where two could be, the later one is."""
    used: list[Premise] = []
    for _ in range(MOST_ROUNDS):
        before = len(used)
        for result in reversed(results):
            if result not in used and all(result.left != each.left for each in used):
                spans = places(text, result.left)
                for start, end in reversed(spans):
                    whole = not text[:start].strip() and not text[end:].strip()
                    text = (
                        result.right if whole else rf"{text[:start]} \cdot \left( {result.right} \right) {text[end:]}"
                    )
                    text = text if whole or _follows_factor(text[:start]) else text[:start] + text[start + 6 :]
                used += [result] * bool(spans)
        if len(used) == before:
            break
    return text, used


def _follows_factor(before: str) -> bool:
    """Whether a bracket here could be taken for the argument of a letter."""
    word = before.rstrip().rpartition("\\")[2]
    return before.rstrip()[-1:].isalnum() and not (word.isalpha() and "\\" in before and syntax("\\" + word) is None)


@lru_cache(maxsize=8192)
def places(text: str, part: str) -> tuple[Span, ...]:
    """Where `part` stands in `text` as a whole value."""
    root, wanted = syntax(text), syntax(part)
    if root is None or wanted is None:
        return ()
    found = (_balanced(text, span, wanted) for span in _occurrences(root, _plain(wanted)))
    return tuple(sorted(span for span in found if span))


@lru_cache(maxsize=8192)
def _plain(node: Node) -> Node:
    """The same with square or round brackets."""
    text = "()" if node.kind == Kind.GROUP and node.text == "[]" else node.text
    return Node(node.kind, text, tuple(map(_plain, node.args)))


def _occurrences(node: Node, wanted: Node) -> Iterator[Span]:
    if _plain(node) == wanted:
        yield node.span
        return
    factors, parts, at = parts_of(wanted, Kind.TERM), node.args, 0
    if node.kind in SCRIPTS:
        # A script on a letter makes another name, unless it is a power or a transpose.
        parts = node.args[:1] if node.kind == Kind.SUP or node.args[0].kind == Kind.GROUP else ()
    while at < len(parts):
        run = parts[at : at + len(factors)] if node.kind == Kind.TERM else ()
        if node.kind == Kind.TERM and core(parts[at]).text in _LOCAL and tuple(map(_plain, run)) != factors:
            return  # an equation that holds at one point cannot be differentiated
        # Σ a_i is no part of Σ a_i b_i, whose sign reaches to the end of the product.
        reaches = any(each.kind == Kind.BIG and each.text not in _LOCAL for each in map(core, run))
        cut = reaches and at + len(run) < len(parts)
        divides = at and parts[at - 1].text == "/"
        if len(factors) > 1 and tuple(map(_plain, run)) == factors and not (cut or divides):
            yield Span(run[0].span.start, run[-1].span.end)
            at += len(factors)
        else:
            yield from _occurrences(parts[at], wanted)
            at += 1


def _balanced(text: str, span: Span, wanted: Node) -> Span | None:
    """A node's span may leave out the braces that close it."""
    start, end = span
    for extra in range(4):
        with suppress(NotationError):
            piece = text[start : end + extra]
            if piece.count("{") == piece.count("}") and _plain(parse(piece)) == _plain(wanted):
                return Span(start, end + extra)
    return None
