"""The parts of an answer or of a key: `label = value = value ≈ rounding, where conditions`."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from proofs.checking.answers.headings import split_heading, with_arrows, without_name
from proofs.formula import Apply, Op, Sort
from proofs.notation import Kind, Node, NotationError, Reading, Scope, UnreadableError, name_of, parse, readings
from proofs.notation.meaning.rounding import numeral
from proofs.notation.provisos import split
from proofs.notation.syntax import all_items, bare, core, is_group, is_statement, items, letters, nodes, over

_EQUALS = ("=", ":=", "←", "↦", "∼", "≈")
_NUMBERS = frozenset(["e", r"\pi", r"\Phi", r"\Gamma"])  # a formula in these letters alone has one value
_ABOUT = re.compile(r"[\s$]*(?:\\approx|\\simeq|[≈≃]|~=?(?=\s*-?\d))")
_DECIMAL = r"-?\d+(?:(?:[.,]|\{,\})\d+)?(?: ?\\?%)?"
_SAID_ROUNDED = re.compile(
    rf"(?:\(\s*(?:[≈≃~=]|\\approx|\\simeq)\s*({_DECIMAL})\s*\)"
    rf"|,?\s(?:soit(?: environ)?|i\.e\.|or about)\s+({_DECIMAL}))\s*$"
)
_ENDLESS = re.compile(r"([=≈]\s*-?\d+[.,]\d+)\s*(?:\.\.\.|…|\\l?dots)\s*$")
_CONSTANT = re.compile(
    r"(?<=\+)\s*(?:(\\(?:text|mathrm|operatorname)\s*\{\s*)?(?:[cC]s?te|[cC]st|[cC]onst(?:ante?|\.)?)(?(1)\s*\})"
    r"|[cC]\^\{?s?te\}?)(?=[\s$.]*(?:$|,|\\[)\]]))"
)


@dataclass(frozen=True)
class Sides:
    """`values` is empty unless the whole is a lone value or a chain of equalities. Spans are offsets into `text`.

    `whole` leaves out the `roundings` and the `conditions`. An `approximate` value comes after ≈.
    `argument` is the `2x = 4 ⇒ x = 2` that ends in the whole. `heading` has the words that name a quantity before it.
    """

    text: str
    whole: Node
    label: Node | None = None
    values: tuple[Node, ...] = ()
    roundings: tuple[Node, ...] = ()
    conditions: tuple[Node, ...] = ()
    approximate: bool = False
    is_law: bool = False
    argument: Node | None = None
    heading: frozenset[str] = frozenset()


def sides_of(text: str, scope: Scope, key: Sides | None = None) -> Sides:
    """With the `key` that it answers, a text may also have its label on the right, or start with an argument."""
    heading, text = split_heading(text)
    text = with_arrows(text)
    if about := _ABOUT.match(text):
        text = text[about.end() :].replace("$", "")
    if not scope.knows("c"):  # else `cte` may be a product
        text = _CONSTANT.sub(" K" if scope.knows("C") else " C", text)
    text = _SAID_ROUNDED.sub(r" ≈ \1\2", _ENDLESS.sub(r"\1", text))
    try:
        root = parse(text, scope)
    except UnreadableError as error:
        if not error.span or (rest := without_name(text, error.span.start)) is None:
            raise
        text, root = rest, parse(rest, scope)
    if equation := _as_an_equation(text, root):
        text, root = equation, parse(equation, scope)
    root, argument = _unwrapped(root), None
    is_argument = root.kind == Kind.LOGIC and all(sign.text != "⇐" for sign in root.args[1::2])
    if is_argument and key and key.whole.kind not in (Kind.LOGIC, Kind.QUANTIFIED):
        root, argument = _unwrapped(root.args[-1]), root
    head, conditions = _conditioned(root)
    sides = _cut(text, head, scope, letters(key.values[-1] if key.label else key.whole) if key else None)
    if conditions and all(_is_condition(each, sides) for each in conditions):
        sides = replace(sides, conditions=tuple(conditions))
    elif conditions:
        sides = Sides(text, root)
    return replace(sides, approximate=sides.approximate or bool(about), argument=argument, heading=heading)


def _as_an_equation(text: str, node: Node) -> str | None:
    """`f(x) = y` for `f: x ↦ y`, so that the name is weighed like any other."""
    if node.kind != Kind.INFIX or node.text != ":" or node.args[1].kind != Kind.CHAIN:
        return None
    name, (arguments, arrow, *_) = node.args[0], node.args[1].args
    if arrow.text != "↦" or not _names(name):
        return None
    return f"{text[slice(*name.span)]}({text[slice(*bare(arguments).span)]}) = {text[arrow.span.end : node.span.end]}"


def _unwrapped(node: Node) -> Node:
    """Without the brackets around a whole statement, which are not those of `(a, b)`."""
    return bare(node) if is_statement(node) else node


def _conditioned(root: Node) -> tuple[Node, list[Node]]:
    """The start of a text, and the statements after it that may be its conditions."""
    head, conditions = split(root)
    if not conditions and root.kind == Kind.INFIX and root.text == "if":
        head, conditions = root.args[0], list(items(root.args[1]))
    elif not conditions and root.text == "∀" and root.args[0].span.start > root.args[1].span.start:
        head, conditions = root.args[1], list(items(root.args[0]))
    elif not conditions and root.kind == Kind.LIST and all(map(is_statement, all_items(root)[1:])):
        head, *conditions = all_items(root)
    return head, [bare(each) for each in conditions]


def _is_condition(statement: Node, sides: Sides) -> bool:
    """Whether it bounds or defines a letter of the value. `x = 1, y = 2` and `x = 2, x > 0` have no condition."""
    if (len(sides.values) != 1 and sides.label is None) or "if" in (statement.text, sides.values[-1].text):
        return False
    if not is_statement(statement):
        return name_of(statement) is not None  # "for all x"
    used = letters(sides.values[-1]) | {each.text for each in arguments_of(sides)}
    own = {core(head_of(sides.label)).text} - used if sides.label else set()
    if is_equation(statement):
        return name_of(statement.args[0]) is not None and statement.args[0] in nodes(sides.values[-1])
    return own.isdisjoint(letters(statement)) and (sides.label is None or not used.isdisjoint(letters(statement)))


def is_equation(node: Node) -> bool:
    return node.kind == Kind.CHAIN and all(sign.text in ("=", ":=") for sign in node.args[1::2])


def _cut(text: str, whole: Node, scope: Scope, key_letters: frozenset[str] | None) -> Sides:
    """A label that is unusual in its place or its form has none of the `key_letters` that make up the value."""
    if whole.kind != Kind.CHAIN:
        return Sides(text, whole, values=(whole,))
    sides, signs = list(whole.args[::2]), [sign.text for sign in whole.args[1::2]]
    if any(sign not in _EQUALS for sign in signs):
        return Sides(text, whole)
    if key_letters is not None and signs == ["="] and _is_label_of(sides[1], sides[0], key_letters):
        sides.reverse()
    is_listed = (
        key_letters is not None and _lists_letters(sides[0], scope) and key_letters.isdisjoint(letters(sides[0]))
    )
    is_labelled = signs[0] == "∼" or is_listed or (_names(sides[0]) and not _is_constant(sides[0], signs[0]))
    end = len(sides)
    while end > 1 + is_labelled and _is_rounding(sides[end - 1], signs[end - 2], sides[end - 2], is_labelled):
        end -= 1
    label, values = sides[0] if is_labelled else None, sides[is_labelled:end]
    if end < len(sides) or "≈" in signs:
        equals = Node(Kind.SYMBOL, "=", (), whole.span)
        parts = [part for side in sides[:end] for part in (equals, side)][1:]
        whole = over(Kind.CHAIN, parts) if end > 1 else sides[0]
    approximate = "≈" in signs[: end - 1]
    return Sides(text, whole, label, tuple(values), tuple(sides[end:]), (), approximate, signs[0] == "∼")


def _lists_letters(side: Node, scope: Scope) -> bool:
    """Whether it is a name in several letters, as `IC` and `(x, y)` are, but not `(y, x)`."""
    if is_group(side, "()") and side.args[0].kind == Kind.LIST:
        names = [name_of(each) or "" for each in side.args[0].args]
        return all(names) and names == sorted(names)
    capitals = [core(each).text for each in side.args] if side.kind == Kind.TERM else [""]
    return all(len(each) == 1 and each.isupper() and not scope.knows(each) for each in capitals)


def _is_constant(side: Node, sign: str) -> bool:
    """Whether a side that looks like a name is a number, as √2 and Φ(1) are. Alone, e and π may name something."""
    is_alone = side.kind in (Kind.WORD, Kind.BIG) or (side.kind == Kind.NAME and sign != "≈")
    return letters(side) <= _NUMBERS and not is_alone and not is_differential(side)


def _is_rounding(side: Node, sign: str, before: Node, is_labelled: bool) -> bool:
    """In `2x = 0.5` the decimal rounds nothing."""
    has_decimals = any(found.decimal for each in nodes(side) if (found := numeral(each)))
    return sign == "≈" or (has_decimals and (is_labelled or letters(before) <= _NUMBERS | letters(side)))


def _is_label_of(right: Node, left: Node, key_letters: frozenset[str]) -> bool:
    """Whether the name stands on the right, as in `2x = y`."""
    if _names(left) or not _names(right) or operates(right) or letters(right) <= _NUMBERS:
        return False
    return is_differential(right) or core(head_of(right)).text not in letters(left) | key_letters


def _names(node: Node) -> bool:
    """Whether a side may name a quantity, as β̂, L(β), ∇L, dL/dβ, σ² and ln L do, with no arithmetic on it."""
    match node.kind, node.args:
        case ((Kind.NAME | Kind.WORD | Kind.BIG), _):
            return True
        case ((Kind.SUB | Kind.POSTFIX | Kind.CALL), (base, *_)):
            return _names(bare(base)) or is_group(base, "[]")
        case Kind.SUP, (base, power):
            return _names(bare(base)) and power.kind != Kind.SIGNED
        case Kind.FRACTION, (top, _):
            return is_differential(top)
        case Kind.TERM, (first, *others):
            applied = _names(first) and all(is_group(other, "()", "[]") for other in others)
            return (
                applied or core(first).kind in (Kind.BIG, Kind.WORD) or is_differential(first) or is_differential(node)
            )
    return False


def head_of(label: Node) -> Node:
    """The F_X of F_X(t)."""
    return label.args[0] if label.kind in (Kind.TERM, Kind.CALL) else label


def operates(label: Node) -> bool:
    """Whether a label is a function or a power of its letters, as ln y and y² are."""
    head = head_of(label)
    return (core(head).kind == Kind.WORD and core(head).text.islower()) or (head.kind == Kind.SUP and not name_of(head))


def is_mapping(sides: Sides) -> bool:
    return sides.label is not None and sides.whole.args[1].text == "↦"


def arguments_of(sides: Sides) -> tuple[Node, ...]:
    """The letters of `F(s, t) = …` or of `t ↦ …`."""
    label = sides.label
    if label is None or operates(label):
        return ()
    if is_mapping(sides):
        found = items(bare(label))
    else:
        is_call = label.kind == Kind.TERM and is_group(label.args[-1], "()")
        found = tuple(all_items(label.args[-1].args[0])) if is_call else ()
    return found if all(each.kind == Kind.NAME for each in found) and len(set(found)) == len(found) else ()


def is_differential(node: Node) -> bool:
    """Whether it starts as a derivative does: with ∂ or ∇, or with the d of dL or dL/dβ."""
    first = next(each for each in nodes(node) if not each.args).text
    if first == "d" and node.kind == Kind.TERM and len(node.args) > 2:
        return any(a.text == "/" and core(b).text == "d" for a, b in pairwise(node.args))
    return first in ("d", "∂", "∇") and node.kind not in (Kind.SUM, Kind.SIGNED, Kind.NAME)


def readings_of(text: str, scope: Scope, node: Node, is_law: bool = False) -> list[Reading]:
    """The fair readings of one side. Where a law is due, it is read as after `X ∼`."""
    if is_law:
        variable, follows = Node(Kind.NAME, r"\mathrm{variable}", (), node.span), Node(Kind.SYMBOL, "∼", (), node.span)
        with suppress(NotationError):
            found = readings(text, scope, over(Kind.CHAIN, [variable, follows, node]))
            laws = [each for each in found if isinstance(each.formula, Apply) and each.formula.op == Op.FOLLOWS]
            if laws:
                return [_law_alone(each, variable.text) for each in laws]
    return readings(text, scope, node)


def _law_alone(reading: Reading, variable: str) -> Reading:
    law = reading.formula.children[1]
    assert law.sort == Sort.LAW
    return replace(reading, formula=law, scope=reading.scope.forget(variable))


def letters_in(text: str, scope: Scope | None = None) -> frozenset[str]:
    """The letters that are written; none if the text cannot be parsed."""
    try:
        return letters(parse(text, scope))
    except NotationError:
        return frozenset()
