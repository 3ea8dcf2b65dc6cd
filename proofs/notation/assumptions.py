"""Adding a given to a scope: a declaration, a definition or a hypothesis."""

import re
from collections.abc import Iterator
from dataclasses import replace

from proofs.formula import Op, Sort, Var
from proofs.notation import algebra
from proofs.notation.declarations import with_declaration, with_signature
from proofs.notation.defining import Role, definition_in, with_definition
from proofs.notation.errors import NotationError, unknown_notation
from proofs.notation.hypotheses import known_spelling, with_fact
from proofs.notation.meaning import binders, conventions, groups, sets
from proofs.notation.meaning.search import solutions
from proofs.notation.names import name_of
from proofs.notation.parser import parse_text
from proofs.notation.reading import parse
from proofs.notation.scope import Letter, Scope
from proofs.notation.syntax import DOTS, Kind, Node, is_group, items, joined, letters, nodes, over, parts_of

_LONG_NAME = re.compile(r"[\s$]*([A-Z]{2,}(?=\s*(?:\(.*?\))?\s*:?=)|[a-zA-Z]{3,}(?=\s*(?:\(.*?\))?\s*:?=))")


def assume(text: str, scope: Scope, node: Node | None = None, role: Role = "auto") -> Scope:
    """The scope in which `text` holds. As a "definition", it replaces an earlier one of the same name."""
    try:
        for statement in _statements(node or parse_given(text, scope)):
            scope = _assume(text, scope, statement, role)
    except NotationError as error:
        error.source = error.source or text
        raise
    return scope


def parse_given(text: str, scope: Scope) -> Node:
    """Where a word is defined, as in `loss(w) = …`, it is one name."""
    found = _LONG_NAME.match(text)
    if (
        found
        and (len(found[1]) > 3 or "(" in text.partition("=")[0] or (found[1].isupper() and len(found[1]) > 2))
        and not all(map(scope.knows, found[1]))
        and len(parse_names(found[1])) != 1
    ):
        return parse(text, replace(scope, letters={**scope.letters, rf"\mathrm{{{found[1]}}}": Letter(Var(found[1]))}))
    return parse(text, scope)


def parse_names(word: str) -> tuple[Node, ...]:
    try:
        return parts_of(parse_text(word), Kind.TERM)
    except NotationError:
        return ()


def _statements(node: Node) -> Iterator[Node]:
    node = groups.inline_cases(node) or node if node.kind == Kind.LIST else node
    parts = binders.conditions([part for item in items(node) for part in items(item)])
    indexed = any(binders.is_membership(each) and each.args[0].text in conventions.INDICES for each in parts[1:])
    if DOTS in parts or (
        (indexed and not binders.is_membership(parts[0])) or (indexed and parts[0].args[0].kind == Kind.SUB)
    ):
        ranges = [each for each in parts if binders.is_membership(each) and each.args[0].text in conventions.INDICES]
        rest = [each for each in parts if each not in ranges]
        yield (
            over(Kind.QUANTIFIED, [joined(Kind.LIST, ranges, ","), joined(Kind.LIST, rest, ",")], "∀")
            if ranges
            else node
        )
    else:
        yield from parts


def is_declaration(node: Node) -> bool:
    """Whether a given fixes shapes, so that it is best read before the others."""
    for each in _statements(node):
        each = each.args[1] if each.kind == Kind.QUANTIFIED else each
        while each.kind == Kind.PROPERTY:
            each = each.args[0]
        if each.kind == Kind.CHAIN and each.args[-2].text in "∈⊂":
            if not any(part.kind == Kind.BIG for part in nodes(each.args[-1])):
                return True
        elif _is_signature(each) or _sorting(each):
            return True
    return False


def defined_names(node: Node, scope: Scope) -> frozenset[str]:
    """The names that a given would define."""
    found = (
        definition_in(each.args[1] if each.kind == Kind.QUANTIFIED else each, scope, "") for each in _statements(node)
    )
    return frozenset(each.name for each in found if each)


def _assume(text: str, scope: Scope, node: Node, role: Role) -> Scope:
    if _is_signature(node):
        return _with_function(text, scope, node)
    if (
        binders.is_membership(node)
        and (smooth := parts_of(node.args[2], Kind.TERM)[0]).kind == Kind.SUP
        and smooth.args[0].text in ("C", r"\mathcal{C}")
        and smooth.args[1].text in ("0", "1", "2", "3", "∞")
        and not scope.knows(smooth.args[0].text)
    ):
        node = over(Kind.PROPERTY, node.args[:1], "smooth")
    if found := _sorting(node):
        return replace(scope, orders={**scope.orders, known_spelling(scope, found[0]): found[1]})
    if node.kind == Kind.PROPERTY and node.text == "constant":
        scope = replace(scope, constants=scope.constants | letters(node))
    inner = node.args[1] if node.kind == Kind.QUANTIFIED and node.text == "∀" else node
    while inner.kind == Kind.PROPERTY:
        inner = inner.args[0]
    if (
        inner.kind == Kind.CHAIN
        and inner.args[-2].text == "∈"
        and (len(inner.args) == 3 or inner.args[1].text in ("=", ":="))
    ):
        member = binders.relation(inner.args[0], "∈", inner.args[-1])
        scope, settled = with_declaration(text, scope, member, node)
        if len(inner.args) > 3:
            scope = scope if settled else with_fact(text, scope, member)
            return _assume(text, scope, over(Kind.CHAIN, inner.args[:-2]), role)
        if settled and node.kind != Kind.PROPERTY:
            return scope
    elif (
        inner.kind == Kind.CHAIN
        and inner.args[1].text == "⊂"
        and inner is node
        and inner.args[0].kind == Kind.NAME
        and not scope.knows(inner.args[0].text)
    ):
        members = next(solutions(scope, node, text, lambda ctx: sets.of(ctx, node.args[2])))[1]
        scope = scope.declare(
            Var(node.args[0].text, shape=members.shape, sort=Sort.SET, integer=algebra.holds_integers(members))
        )
    elif (
        role != "hypothesis"
        and node.kind != Kind.PROPERTY
        and (defined := with_definition(text, scope, node, inner, role))
    ):
        return defined
    return with_fact(text, scope, node)


def _is_signature(node: Node) -> bool:
    while node.kind == Kind.PROPERTY:
        node = node.args[0]
    if node.kind != Kind.INFIX or node.text != ":":
        return False
    first = items(node.args[1])[0]
    while first.kind == Kind.PROPERTY:
        first = first.args[0]
    return first.kind == Kind.CHAIN and first.args[1].text in ("→", "↦")


def _with_function(text: str, scope: Scope, node: Node) -> Scope:
    """`f : ℝⁿ → ℝ` and `f : x ↦ x²`."""
    heads, rest = items(node.args[0]), items(node.args[1])
    for part in rest:
        said: list[Node] = []
        while part.kind == Kind.PROPERTY:
            said, part = [part, *said], part.args[0]
        if part.kind != Kind.CHAIN or len(part.args) < 3 or not all(map(name_of, heads)):
            raise unknown_notation(part.span)
        if part.args[-2].text == "↦":
            formal = part.args[0] if is_group(part.args[0], "()") else over(Kind.GROUP, part.args[:1], "()")
            scope = _assume(text, scope, over(Kind.CHAIN, part.args[:3]), "auto") if len(part.args) == 5 else scope
            scope = _assume(
                text, scope, binders.relation(over(Kind.TERM, [heads[0], formal]), ":=", part.args[-1]), "definition"
            )
        elif part.args[1].text == "→":
            scope = with_signature(text, scope, heads, part)
        else:
            scope = _assume(text, scope, part, "auto")
        for each in said:
            scope = with_fact(
                text, scope, over(Kind.PROPERTY, [joined(Kind.LIST, heads, ","), *each.args[1:]], each.text)
            )
    return scope


def _sorting(node: Node) -> tuple[str, Op] | None:
    """`x_(1) ≤ … ≤ x_(n)` says how the coordinates are sorted."""
    if node.kind != Kind.CHAIN or DOTS not in node.args:
        return None
    first, symbols = node.args[0], {each.text for each in node.args[1::2]}
    measured = is_group(first, "||")
    first = first.args[0] if measured else first
    if first.kind != Kind.SUB or not is_group(first.args[1], "()") or (name := name_of(first.args[0])) is None:
        return None
    order = {(False, "≤"): Op.SORTED, (False, "≥"): Op.SORTED_DOWN, (True, "≥"): Op.SORTED_ABS}.get(
        (measured, min(symbols))
    )
    sorted_only = all(side == DOTS or name in letters(side) for side in node.args[::2])
    return (name, order) if order and len(symbols) == 1 and sorted_only else None
