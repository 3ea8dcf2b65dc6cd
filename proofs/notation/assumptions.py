"""Adding a given to a scope: a declaration, a definition or a hypothesis."""

import re
from collections.abc import Sequence
from dataclasses import replace

from proofs.formula import Op, Var
from proofs.notation import declarations, recurrences, restrictions
from proofs.notation.defining import Role, definition_in, with_definition
from proofs.notation.doubts import doubts_in
from proofs.notation.errors import NotationError, law_at_a_point, unknown_notation, unreadable
from proofs.notation.hypotheses import known_spelling, with_fact
from proofs.notation.lexer import tokenize
from proofs.notation.meaning import binders, conventions, groups
from proofs.notation.meaning.curvature import CURVATURES
from proofs.notation.meaning.superscripts import refuse_upper_indices
from proofs.notation.names import name_of
from proofs.notation.pointwise import with_arguments
from proofs.notation.reading import parse
from proofs.notation.scope import Letter, Scope
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    all_items,
    bare,
    is_group,
    is_statement,
    items,
    joined,
    letters,
    nodes,
    ordered_letters,
    over,
    parts_of,
    without_properties,
)
from proofs.notation.tokens import T

# A word that is being defined: `loss(w) =`, `cost =` or `GCV =`, but not `AB =` or `abc =`.
_LONG_NAME = re.compile(r"[\s$]*([a-zA-Z]{3,}|[A-Z]{2})\(.*?\)\s*:?=|[\s$]*([A-Z]{3,}|[a-zA-Z]{4,})\s*:?=")
_PAIR = re.compile(r"[\s$]*([A-Z]{2}|S[ep])(?:_\w|_\{\w+\})?\s*:?=")
_OF_NUMBER = re.compile(r"[/√]|frac|sqrt|exp|e\^|[0-9][.,][0-9]")
_SORTINGS = {(False, "≤"): Op.SORTED, (False, "≥"): Op.SORTED_DOWN, (True, "≥"): Op.SORTED_ABS}


def assume(text: str, scope: Scope, node: Node | None = None, role: Role = "auto") -> Scope:
    """The scope in which `text` holds. As a "definition", it replaces an earlier one of the same name."""
    node = node or parse_given(text, scope)
    try:
        if not all(doubt.remote for doubt in doubts_in(node)):
            raise unreadable(
                "this can be read in two ways: write a decimal point, or brackets",
                "ceci peut se lire de deux façons : écrivez un point décimal, ou des parenthèses",
            )
        refuse_upper_indices(node)
        statements, before = _statements(node), scope.definitions
        # In "f(x) is increasing, x > 0", the bound says where.
        for statement in sorted(statements, key=lambda each: each.kind == Kind.PROPERTY and each.text in CURVATURES):
            rule = recurrences.as_hypothesis(statement, statements, scope) if scope.sequences else None
            scope = with_fact(text, scope, rule) if rule else _assume(text, scope, statement, role)
        if any(scope.restricts(name) for fact in scope.facts for name in fact.general):
            raise law_at_a_point()
        if scope.definitions is not before:
            new = [first for name, (first, *_) in scope.definitions.items() if first not in before.get(name, ())]
            said = [part for each in statements for part in (items(each.args[1]) if _is_signature(each) else [each])]
            scope = restrictions.with_conditions(scope, new, said)
    except NotationError as error:
        error.source, error.span = error.source or text, error.span or node.span
        raise
    return scope


def parse_given(text: str, scope: Scope) -> Node:
    found = _LONG_NAME.match(text)
    word = found and (found[1] or found[2])
    if word and not all(map(scope.knows, word)) and _has_no_meaning(word):
        scope = scope.with_letters({rf"\mathrm{{{word}}}": Letter(Var(word))})
    elif pair := _defined_pair(text, scope):
        scope = scope.with_letters({rf"\mathrm{{{pair}}}": Letter(Var(pair))})
    return parse(text, scope)


def _defined_pair(text: str, scope: Scope) -> str | None:
    """Two letters that are given a number's formula are one name: `CV = σ/μ`, but not `AB = I` or `Ax = b/2`."""
    found = _PAIR.match(text)
    if not found or not _has_no_meaning(pair := found[1]) or set(pair) <= conventions.VARIATES:
        return None
    body = re.sub(r"\\[a-zA-Z]+", " ", text[found.end() :])
    if any(scope.knows(each) or (each.isupper() and each in body) for each in pair):
        return None
    return pair if _OF_NUMBER.search(text, found.end()) and not re.search(r"\bI\b", body) else None


def _has_no_meaning(word: str) -> bool:
    return all(token.kind == T.PROSE or len(token.text) == 1 for token in tokenize(word))


def _statements(node: Node) -> list[Node]:
    if node.kind == Kind.LIST and (cases := groups.inline_cases(node)):
        return [cases]
    if _is_conditional_definition(node):
        return [over(Kind.QUANTIFIED, node.args[::2], "∀")]
    parts = binders.conditions(all_items(node))
    if quantified := binders.with_trailing_ranges(parts):
        return [quantified]
    if len(parts) > 1 and _is_about_indices(guard := bare(parts[-1]), parts[:-1]):
        return [over(Kind.QUANTIFIED, [guard, joined(Kind.LIST, parts[:-1], ",")], "∀")]
    return [node] if DOTS in parts else parts


def _is_conditional_definition(node: Node) -> bool:
    """`x > 0 ⇒ f(x) = x²`."""
    match node:
        case Node(
            Kind.LOGIC, _, (Node(Kind.CHAIN) as premise, Node(_, "⇒"), Node(Kind.CHAIN, _, (head, Node(_, "="), body)))
        ):
            match head:
                case Node(
                    Kind.TERM, _, (Node(Kind.NAME, name), Node(Kind.GROUP, "()", (Node(Kind.NAME, "x" | "t" as own),)))
                ):
                    return name in conventions.FUNCTIONS and letters(premise) == {own} and own in letters(body)
    return False


def _is_about_indices(condition: Node, earlier: Sequence[Node]) -> bool:
    """The `i ≠ j` of `A_ij = 0, i ≠ j`."""
    if condition.kind != Kind.CHAIN or not all(each.text in "≠<>≤≥" for each in condition.args[1::2]):
        return False
    sides = {each.text for each in condition.args[::2]}
    subscripts = [each.args[1] for part in earlier for each in nodes(part) if each.kind == Kind.SUB]
    indexing = {"i", "j"} <= set().union(*map(letters, subscripts))
    return {"i", "j"} <= sides and indexing and DOTS not in earlier and all(map(is_statement, earlier))


def _matter(statement: Node) -> Node:
    """The statement without its "for all" and its adjectives."""
    return without_properties(
        statement.args[1] if statement.kind == Kind.QUANTIFIED and statement.text == "∀" else statement
    )


def is_declaration(given: Node) -> bool:
    """Whether a given fixes shapes, so that it is best read before the others."""
    for node in map(_matter, _statements(given)):
        node = items(node)[-1]
        member = node.kind == Kind.CHAIN and node.args[-2].text in ("∈", "⊂")
        if (
            _is_signature(node)
            or _sorting(node)
            or (member and all(each.kind != Kind.BIG for each in nodes(node.args[-1])))
        ):
            return True
    return False


def bounded_letters(given: Node) -> frozenset[str]:
    """The letters of the inequalities that a given states, and those that it describes in words."""
    return frozenset().union(
        *(
            letters(each) if each.kind == Kind.PROPERTY else ordered_letters(_matter(each))
            for each in _statements(given)
        )
    )


def counter_conditions(given: Sequence[Node]) -> tuple[Node, ...]:
    """What these givens say of counters, apart from those that give a recurrence with its own conditions."""
    parts = [_statements(node) for node in given]
    apart = (said for said in parts if not any(each.kind == Kind.SUB for part in said for each in nodes(part)))
    return recurrences.counter_conditions([each for said in apart for each in said])


def names_events(given: Node) -> bool:
    """Whether a given says that some letters are events, which then are no sets."""
    said = (each for each in nodes(given) if each.kind == Kind.PROPERTY and each.text == "event")
    return any(all(name_of(part) for part in items(without_properties(each))) for each in said)


def defined_names(given: Node, scope: Scope) -> frozenset[str]:
    found = (definition_in(_matter(each), scope, "") for each in _statements(given))
    return frozenset(each.name for each in found if each)


def _assume(text: str, scope: Scope, node: Node, role: Role) -> Scope:
    if _is_signature(node):
        return _with_function(text, scope, node)
    if found := _sorting(node):
        return replace(scope, orders={**scope.orders, known_spelling(scope, found[0]): found[1]})
    if _is_smoothness(node, scope):
        return with_fact(text, scope, over(Kind.PROPERTY, node.args[:1], "smooth"))
    if node.kind == Kind.PROPERTY and any(each.text == "constant" for each in nodes(node)):
        subjects = (each.args[0] if each.kind == Kind.CHAIN else each for each in items(without_properties(node)))
        scope = replace(scope, constants=scope.constants.union(*map(letters, subjects)))
    node = with_arguments(node, scope)
    matter = _matter(node)
    if node.kind == Kind.PROPERTY and matter.kind == Kind.LIST and binders.is_membership(matter.args[-1]):
        for each in binders.conditions(matter.args):
            scope = _assume(text, scope, each, role)
    match [symbol.text for symbol in matter.args[1::2]] if matter.kind == Kind.CHAIN else []:
        case ["∈"]:
            scope, settled = declarations.with_member(text, scope, matter.args[0], matter.args[2], node)
            if settled and node.kind != Kind.PROPERTY:
                return replace(scope, unsigned=scope.unsigned | letters(matter.args[0]))
        case ["=" | ":=", *_, "∈"]:
            scope = _assume(text, scope, binders.relation(matter.args[0], "∈", matter.args[-1]), role)
            return _assume(text, scope, over(Kind.CHAIN, matter.args[:-2]), role)
        case ["⊂"] if matter.args[0].kind == Kind.NAME and not scope.knows(matter.args[0].text):
            scope = declarations.with_subset(text, scope, matter.args[0].text, matter.args[2])
        case [_, *_] if role != "hypothesis" and node.kind != Kind.PROPERTY:
            return with_definition(text, scope, node, matter, role) or with_fact(text, scope, node)
    return with_fact(text, scope, node)


def _is_smoothness(node: Node, scope: Scope) -> bool:
    """`f ∈ C²` and `f ∈ C²(ℝ)`."""
    if not binders.is_membership(node):
        return False
    match parts_of(node.args[2], Kind.TERM)[0]:
        case Node(Kind.SUP, _, (Node(_, "C" | "\\mathcal{C}" as name), Node(_, "0" | "1" | "2" | "3" | "∞"))):
            return not scope.knows(name)
    return False


def _is_signature(node: Node) -> bool:
    if node.kind != Kind.INFIX or node.text != ":":
        return False
    first = without_properties(items(node.args[1])[0])
    return first.kind == Kind.CHAIN and first.args[1].text in ("→", "↦")


def _with_function(text: str, scope: Scope, node: Node) -> Scope:
    """`f : ℝⁿ → ℝ`, `f : x ↦ x²` or both, and what is said of f after them."""
    heads = items(node.args[0])
    for part in items(node.args[1]):
        arrow = without_properties(part)
        if arrow.kind != Kind.CHAIN or not all(map(name_of, heads)):
            raise unknown_notation(part.span)
        if arrow.args[-2].text == "↦":
            scope = _with_mapping(text, scope, heads[0], arrow)
        elif arrow.args[1].text == "→":
            scope = declarations.with_signature(text, scope, heads, arrow)
        else:
            scope = _assume(text, scope, arrow, "auto")
        while part.kind == Kind.PROPERTY:
            scope = with_fact(text, scope, replace(part, args=(joined(Kind.LIST, heads, ","), *part.args[1:])))
            part = part.args[0]
    return scope


def _with_mapping(text: str, scope: Scope, head: Node, arrow: Node) -> Scope:
    if len(arrow.args) == 5:
        scope = _assume(text, scope, over(Kind.CHAIN, arrow.args[:3]), "auto")
    formal = arrow.args[0] if is_group(arrow.args[0], "()") else over(Kind.GROUP, arrow.args[:1], "()")
    return _assume(text, scope, binders.relation(over(Kind.TERM, [head, formal]), ":=", arrow.args[-1]), "definition")


def _sorting(node: Node) -> tuple[str, Op] | None:
    """`x_(1) ≤ … ≤ x_(n)` says how the coordinates are sorted."""
    if node.kind != Kind.CHAIN or DOTS not in node.args:
        return None
    first, symbols = node.args[0], {each.text for each in node.args[1::2]}
    measured = is_group(first, "||")
    first = first.args[0] if measured else first
    if first.kind != Kind.SUB or not is_group(first.args[1], "()", "[]") or (name := name_of(first.args[0])) is None:
        return None
    order = _SORTINGS.get((measured, min(symbols)))
    sorted_only = all(side == DOTS or name in letters(side) for side in node.args[::2])
    return (name, order) if order and len(symbols) == 1 and sorted_only else None
