"""What an answer's letters mean, where the question shows it: `F(t)` for `F(x)`, `Ip` for I_p, `q` for 1 − p."""

from dataclasses import replace

from proofs.checking.answers.expected import Target
from proofs.checking.answers.sides import Sides, arguments_of
from proofs.formula import SCALAR, Var, minus, num, walk
from proofs.notation import Kind, Node, parse
from proofs.notation.syntax import joined, letters, nodes, over, rewritten

_ARGUMENTS = frozenset("xtuyzs")


def with_key_arguments(sides: Sides, target: Target) -> Sides:
    """`F(t) = 1 − e^{−t}` in the letters of the key. One that uses those for something else is left as it is."""
    ours, theirs = arguments_of(sides), arguments_of(target.sides)
    if not ours or target.value is None:
        return sides
    used = frozenset().union(*map(letters, (*sides.values, *sides.conditions)))
    if not theirs:
        free = {var.name for var in target.value.formula.free}
        missing = sorted((free - used) & _ARGUMENTS)
        is_new = len(ours) == 1 and ours[0].text in _ARGUMENTS - target.letters
        theirs = (Node(Kind.NAME, missing[0]),) if is_new and len(missing) == 1 else ()
    changes = {old: replace(new, span=old.span) for old, new in zip(ours, theirs, strict=False) if old != new}
    if len(ours) != len(theirs) or not changes or any(new.text in used and new not in ours for new in changes.values()):
        return sides
    if any(old.text.isupper() or old.text in target.main.scope.definitions for old in changes):
        return sides  # the X of E(X) is no argument

    def renamed(parts: tuple[Node, ...]) -> tuple[Node, ...]:
        return tuple(rewritten(each, changes) for each in parts)

    whole, label = renamed((sides.whole, sides.label or sides.whole))
    parts = {name: renamed(getattr(sides, name)) for name in ("values", "roundings", "conditions")}
    return replace(sides, whole=whole, label=label, **parts)  # type: ignore[arg-type]


def respelled(node: Node, target: Target) -> Node | None:
    """The answer as it was more likely meant, if that is not how it reads alone."""
    written, changed = letters(node), node
    if "I" in written:
        changed = _with_sized_identities(changed, target)
    if "t" in written and "t" not in target.letters:
        changed = _with_transposes(changed, target)
    if "q" in written and "q" not in target.letters and minus(num(1), Var("p")) in walk(target.main.formula):
        complement = parse("(1 - p)")
        changed = rewritten(changed, {each: _at(complement, each) for each in nodes(changed) if each.text == "q"})
    return None if changed == node else changed


def _at(node: Node, place: Node) -> Node:
    return replace(node, span=place.span, args=tuple(_at(arg, place) for arg in node.args))


def _with_sized_identities(node: Node, target: Target) -> Node:
    """A size that is glued to the right of I is a subscript that lost its underscore."""
    args: list[Node] = []
    for arg in (_with_sized_identities(each, target) for each in node.args):
        size = target.main.scope.letters.get(arg.text) if arg.kind == Kind.NAME else None
        is_glued = node.kind == Kind.TERM and args and args[-1].text == "I" and args[-1].span.end == arg.span.start
        if is_glued and size and size.var.integer:
            args[-1] = over(Kind.SUB, [args[-1], arg])
        else:
            args.append(arg)
    return joined(Kind.TERM, args) if len(args) < len(node.args) else replace(node, args=tuple(args))


def _with_transposes(node: Node, target: Target) -> Node:
    """The t of `XtX` is a transpose, where the question has no t."""
    args: list[Node] = []
    for arg in (_with_transposes(each, target) for each in node.args):
        is_glued = node.kind == Kind.TERM and args and arg.text == "t" and args[-1].span.end == arg.span.start
        array = target.main.scope.letters.get(args[-1].text) if is_glued else None
        if array and array.var.shape != SCALAR:
            args[-1] = over(Kind.SUP, [args[-1], Node(Kind.SYMBOL, "⊤", (), arg.span)])
        else:
            args.append(arg)
    return joined(Kind.TERM, args) if len(args) < len(node.args) else replace(node, args=tuple(args))
