"""What is not understood is a letter: one unknown piece that stands on both sides is the same number on both."""

import re
from dataclasses import replace

from proofs.documents.heads import stems, syntax
from proofs.documents.tasks import Task
from proofs.formula import Span
from proofs.notation import Kind, NotationError, parse

_SPARE = (r"\zeta", r"\omega", r"\chi", r"\upsilon", r"\iota", r"\nu", r"\kappa")
_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|\S")
_OPENING, _CLOSING = ("(", "[", "{", r"\{"), (")", "]", "}", r"\}")
_HEAD = re.compile(
    r"(?:\\[a-zA-Z]+\s*\{[^{}]*\}|\\[a-zA-Z]+|[a-zA-Z])(?:[_^](?:\{[^{}]*\}|\\[a-zA-Z]+|\w))*\s*(?:\\left|\\[bB]igl?)?\s*$"
)
_BINDING = re.compile(
    r"\\(?:sum|prod|int|lim|max|min|sup|inf|partial|nabla|arg)|\\frac\{(?:\\mathrm\{)?d\b|\\mathbb\s*\{?[EV]|Var"
)


def masked(task: Task, span: Span | None) -> tuple[Task, str, str] | None:
    """The task with a new letter for the smallest piece around `span` that both sides have; the letter; the piece.

    Nothing is masked under a sum or a derivative, where the piece may depend on a bound letter.
    """
    text = task.text
    span = _unparsed(task) or span
    spare = [letter for letter in _SPARE if letter not in stems(text) and letter not in text]
    if span is None or span.end > len(text) or not spare:
        return None
    for piece in _around(text, span):
        pattern = re.compile(
            r"\s*".join(map(re.escape, _TOKEN.findall(piece))) + r"(?![a-zA-Z_])" * piece[-1].isalpha()
        )
        left, right = (pattern.sub(lambda _: f" {spare[0]} ", side).strip() for side in (task.left, task.right))
        if left != task.left and right != task.right and not _BINDING.search(f"{left} {right}"):
            return replace(task, left=left, right=right, above=(), below=""), spare[0], piece
    return None


def _unparsed(task: Task) -> Span | None:
    for side, start in ((task.left, 0), (task.right, len(task.text) - len(task.right))):
        try:
            syntax(side) or parse(side)
        except NotationError as error:
            return error.span and Span(start + error.span.start, start + error.span.end)
    return None


def _around(text: str, span: Span) -> list[str]:
    """The piece itself if it is a name, then each call that holds it, the innermost first."""
    own = text[slice(*span)].strip()
    applied = re.match(r"\s*(?:\\left|\\[bB]igl?)?\s*(?:[(\[]|\\\{)", text[span.end :])
    span = Span(span.end + applied.end(), span.end + applied.end()) if applied else span
    is_value = (_HEAD.fullmatch(own) and not _is_sign(own)) or (_is_balanced(own) and syntax(own))
    pieces = [own] if is_value and not applied else []
    opened: list[int] = []
    for token in _TOKEN.finditer(text):
        if token[0] in _OPENING:
            opened.append(token.start())
        elif token[0] in _CLOSING and opened and (start := opened.pop()) <= span.start < token.end():
            head = text[start] in "([" and _HEAD.search(text, max(0, start - 60), start)
            pieces += [text[head.start() : token.end()]] if head else []
    return [piece for piece in pieces if piece]


def _is_sign(text: str) -> bool:
    between = syntax(f"a {text} b")
    return between is not None and between.kind != Kind.TERM


def _is_balanced(text: str) -> bool:
    return all(text.count(opening) == text.count(closing) for opening, closing in zip(_OPENING, _CLOSING, strict=True))
