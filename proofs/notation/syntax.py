"""Untyped syntax: what was written, before any letter has a meaning."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from itertools import count
from typing import NamedTuple

from proofs.budget import spend
from proofs.formula import Span


class Kind(StrEnum):
    NUMBER = auto()
    NAME = auto()  # a letter, in canonical LaTeX with its font and accents: `\hat{\beta}`, `\mathrm{RSS}`
    WORD = auto()  # a known function or law, by its canonical spelling: `log`, `tr`, `Var`
    BIG = auto()  # `sum`, `argmin`, `∇`, `∂`…: bounds are scripts on it, and its operand follows it in the TERM
    SYMBOL = auto()  # a relation in a CHAIN, an operator in a TERM, or one of `… ∞ ∅ * ⊤ + - · :` on its own
    SUB = auto()  # (base, subscript); always inside a SUP on the same base
    SUP = auto()  # (base, superscript)
    POSTFIX = auto()  # (base): `'` or `!`
    GROUP = auto()  # (content), or nothing; the text is its two brackets: `()`, `[)`, `{}`, `||`, `‖‖`, `⟨⟩`, `⟦⟧`
    FRACTION = auto()  # (numerator, denominator)
    CALL = auto()  # (function, argument or LIST)
    TERM = auto()  # factors side by side, with a SYMBOL wherever an operator was written
    SIGNED = auto()  # (term): `-`, `±` or `∓`
    SUM = auto()  # terms
    INFIX = auto()  # (left, right): `∪ ∩ ∖ and or if | :`
    CHAIN = auto()  # side, SYMBOL, side…: `= := ≠ < ≤ > ≥ ≺ ⪯ ≻ ⪰ ∈ ∉ ⊂ ⊃ ∼ ∼iid ⊥ ≈ ≪ ∝ → ← ↦ =!`
    LOGIC = auto()  # statement, SYMBOL, statement…: `⇒ ⇐ ⇔`
    NOT = auto()
    LIST = auto()  # items; the text is the separator, `,` or `;`
    QUANTIFIED = auto()  # (variables, body, conditions that may apply too…): `∀` or `∃`
    PROPERTY = auto()  # (subject) or (subject, domain): `convex`, `symmetric`, `independent`…
    TABLE = auto()  # rows, each a LIST of cells: `matrix` or `cases`


class Doubt(NamedTuple):
    """A way in which the text may be parsed otherwise. A `remote` one goes against a firm convention."""

    topic: str
    remote: bool = False
    unless_known: str = ""  # a letter whose declaration removes the doubt


@dataclass(frozen=True, slots=True)
class Node:
    """Equality looks at the kind, the text and the arguments alone."""

    kind: Kind
    text: str = ""
    args: tuple[Node, ...] = ()
    span: Span = field(default=Span(0, 0), compare=False, repr=False)
    aside: bool = field(default=False, compare=False, repr=False)  # set apart by brackets, "where" or "for"
    others: tuple[tuple[Doubt, Node], ...] = field(default=(), compare=False, repr=False)


class Variant(NamedTuple):
    """One tree that a formula may stand for."""

    root: Node
    remote: bool = False


SCRIPTS = (Kind.SUB, Kind.SUP, Kind.POSTFIX)
DOTS = Node(Kind.SYMBOL, "…")
HOLE = Node(Kind.SYMBOL, ":")  # the `·` of ‖·‖, and the `:` of X[:, j]


def over(kind: Kind, parts: Sequence[Node], text: str = "") -> Node:
    """A node that spans its parts."""
    start, end = min(part.span.start for part in parts), max(part.span.end for part in parts)
    return Node(kind, text, tuple(parts), Span(start, end))


def joined(kind: Kind, parts: Sequence[Node], text: str = "") -> Node:
    return parts[0] if len(parts) == 1 else over(kind, parts, text)


def parts_of(node: Node, kind: Kind) -> tuple[Node, ...]:
    return node.args if node.kind == kind else (node,)


def items(node: Node) -> tuple[Node, ...]:
    return parts_of(node, Kind.LIST)


def nodes(node: Node) -> Iterator[Node]:
    """Each node, in the order of the text."""
    stack = [node]
    for seen in count(1):
        if not stack:
            return
        if seen % 64 == 0:
            spend(64)
        yield (top := stack.pop())
        stack.extend(reversed(top.args))


def letters(node: Node) -> frozenset[str]:
    """The letters that are written, bound or free, without their scripts."""
    return frozenset(each.text for each in nodes(node) if each.kind == Kind.NAME)


def core(node: Node) -> Node:
    """What is left without scripts and primes."""
    while node.kind in SCRIPTS:
        node = node.args[0]
    return node


def with_core(node: Node, new: Node) -> Node:
    """The same scripts and primes on another base."""
    if node.kind not in SCRIPTS:
        return new
    span = Span(min(new.span.start, node.span.start), max(new.span.end, node.span.end))
    return Node(node.kind, node.text, (with_core(node.args[0], new), *node.args[1:]), span)


def scripts(node: Node) -> tuple[Node, Node | None, Node | None]:
    """The base, subscript and superscript."""
    lower = upper = None
    if node.kind == Kind.SUP:
        node, upper = node.args
    if node.kind == Kind.SUB:
        node, lower = node.args
    return node, lower, upper


def is_group(node: Node, *brackets: str) -> bool:
    return node.kind == Kind.GROUP and node.text in brackets and bool(node.args)


def bare(node: Node) -> Node:
    """What is left without round brackets around the whole."""
    while is_group(node, "()"):
        node = node.args[0]
    return node


def rewritten(node: Node, changes: Mapping[Node, Node]) -> Node:
    if node in changes:
        return changes[node]
    return replace(node, args=tuple(rewritten(arg, changes) for arg in node.args)) if node.args else node


def links(chain: Node) -> list[Node]:
    """Each link of a CHAIN or a LOGIC, as a node of its own."""
    return [over(chain.kind, chain.args[k : k + 3]) for k in range(0, len(chain.args) - 2, 2)]


def statements(node: Node) -> list[Node]:
    """The statements that commas and "and" join. `a, b > 0` stays whole."""
    if node.kind == Kind.INFIX and node.text == "and" and is_statement(node.args[0]):
        return [each for side in node.args for each in statements(side)]
    if node.kind != Kind.LIST:
        return [node]
    found: list[Node] = []
    subjects: list[Node] = []
    for item in node.args:
        if not is_statement(item):
            subjects.append(item)
        elif subjects:
            found.append(over(Kind.LIST, [*subjects, item], ","))
            subjects = []
        else:
            found.extend(statements(item))
    return [node] if subjects else found


def is_statement(node: Node) -> bool:
    if node.kind == Kind.INFIX:
        return node.text in ("and", "or", "if") or (node.text == ":" and is_statement(node.args[1]))
    if is_group(node, "()"):
        return is_statement(node.args[0])
    return node.kind in (Kind.CHAIN, Kind.LOGIC, Kind.NOT, Kind.QUANTIFIED, Kind.PROPERTY)


def all_items(node: Node) -> list[Node]:
    """The items between commas and semicolons alike."""
    return [part for item in items(node) for part in items(item)]


def cartesian_factors(node: Node) -> list[Node]:
    crossed = node.kind == Kind.TERM and all(each.text == "×" for each in node.args[1::2])
    return list(node.args[::2]) if crossed else [node]


def coordinate_sets(node: Node, count: int) -> list[Node]:
    """The factors of a product of `count` sets, which may be written as a power."""
    is_power = node.kind == Kind.SUP and node.args[1].text == str(count)
    return [node.args[0]] * count if is_power else cartesian_factors(node)


def without_properties(node: Node) -> Node:
    """What "symmetric" or "convex" is said of."""
    while node.kind == Kind.PROPERTY:
        node = node.args[0]
    return node


def call_of(function: Node, *arguments: Node) -> Node:
    return over(Kind.CALL, [function, over(Kind.GROUP, [joined(Kind.LIST, arguments, ",")], "()")])


def is_transposing(exponent: Node | None) -> bool:
    return exponent is not None and exponent.text in ("⊤", "T")


def arguments_in(content: Node) -> list[Node]:
    """What commas, semicolons or a bar separate. `x_1, …, x_n` is one argument, a tuple."""
    if content.text == ";" or (content.kind == Kind.INFIX and content.text == "|"):
        return [each for part in content.args for each in arguments_in(part)]
    if content.kind == Kind.LIST and DOTS in content.args:
        return [over(Kind.GROUP, [content], "()")]
    return list(items(content))


def ordered_letters(statement: Node) -> frozenset[str]:
    """Those of an inequality, or of a membership in an interval."""
    if statement.kind != Kind.CHAIN:
        return frozenset()
    symbols, last = {each.text for each in statement.args[1::2]}, statement.args[-1]
    if symbols == {"∈"} and last.kind == Kind.GROUP and last.text[0] in "([":
        return letters(statement.args[0])
    return letters(statement) if symbols <= {"<", "≤", ">", "≥"} else frozenset()
