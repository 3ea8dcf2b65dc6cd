"""Letters and digits that are written with no space between them, as in `Sxy` and `n1`: factors, or one name."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from proofs.notation.names import name_of
from proofs.notation.syntax import Kind, Node, core, joined, over, with_core

Run = tuple[Node, ...]


def runs_in(term: Node) -> list[Run]:
    """The factors of a term, with those that touch kept together. A script or a digit ends a run."""
    runs: list[Run] = []
    for factor in term.args if term.kind == Kind.TERM else ():
        if runs and _continues(runs[-1][-1], factor):
            runs[-1] += (factor,)
        else:
            runs.append((factor,))
    return runs


def _continues(left: Node, right: Node) -> bool:
    if left.kind != Kind.NAME or left.span.end != right.span.start:
        return False
    return core(right).text.isdigit() or all(
        each.kind == Kind.NAME and len(each.text) == 1 for each in (left, core(right))
    )


def spelling(run: Sequence[Node]) -> str:
    return "".join(name_of(each.args[0] if each.kind == Kind.SUP else each) or core(each).text for each in run)


def fused(node: Node, names: Collection[str]) -> Node:
    """The tree with each run of one of these spellings as one name."""
    if not names or not node.args:
        return node
    if node.kind != Kind.TERM:
        return replace(node, args=tuple(fused(each, names) for each in node.args))
    factors: list[Node] = []
    for run in runs_in(node):
        factors += [_as_one(run)] if run[1:] and spelling(run) in names else [fused(each, names) for each in run]
    return joined(Kind.TERM, factors) if len(factors) < len(node.args) else replace(node, args=tuple(factors))


def _as_one(run: Run) -> Node:
    parts = [core(each) for each in run]
    if len(parts) == 2 and parts[1].kind == Kind.NUMBER:
        return with_core(run[-1], over(Kind.SUB, parts))
    name = "".join(each.text for each in parts)
    return with_core(run[-1], Node(Kind.NAME, rf"\mathrm{{{name}}}", (), over(Kind.TERM, parts).span))
