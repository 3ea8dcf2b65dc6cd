"""The mistake behind shapes that do not fit. There is no formula to vary, so the syntax is changed and read again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from proofs.budget import at_most
from proofs.checking.answers.expected import Target
from proofs.checking.answers.pairs import Pair, pairs_of
from proofs.checking.answers.probes import Probes
from proofs.checking.answers.variations import reorderings
from proofs.checking.verdict import Mistake
from proofs.formula import Op, Sort, Span, apply
from proofs.notation import Kind, Node, NotationError, parse
from proofs.notation.syntax import core, joined, nodes

STEPS = 120_000
MAX_REREADINGS = 40

_OPERANDS = (Kind.NAME, Kind.SUB, Kind.SUP, Kind.POSTFIX, Kind.GROUP, Kind.CALL)


def behind_shape(text: str, node: Node, pair: Pair, target: Target) -> Mistake | None:
    """For an answer that has a meaning, but not the key's shape."""
    if pair.answer.sort == Sort.VALUE and _agrees(replace(pair, answer=apply(Op.TRANSPOSE, pair.answer))):
        return Mistake.TRANSPOSE
    return behind_clash(text, node, target)


def behind_clash(text: str, node: Node, target: Target, clash: Span | None = None) -> Mistake | None:
    """None if the answer is right once a scalar is added to each entry, as NumPy and R would do."""
    with at_most(STEPS):
        for mistake, old, new in islice(_rewritings(node, clash or node.span), MAX_REREADINGS):
            with suppress(NotationError):
                if _agrees(pairs_of(text, _put(node, old, new), target)[0]):
                    return mistake
    return Mistake.SHAPE


def _agrees(pair: Pair) -> bool:
    if not pair.comparable:
        return False
    probes = Probes(pair)
    agreements = (probes.agree(pair.answer, pair.key, place) for place in probes.places)
    known = (same for same in agreements if same is not None)
    return next(known, False) and all(known)


def _rewritings(root: Node, clash: Span) -> Iterator[tuple[Mistake | None, Node, Node]]:
    """Each mistake, with the part that would hold it and that part put right."""
    near = [node for node in nodes(root) if node.span.start < clash.end and clash.start < node.span.end]
    products, sums = ([node for node in near if node.kind == kind] for kind in (Kind.TERM, Kind.SUM))
    # A clash inside one term is not mended by adding that term differently.
    sums = [whole for whole in sums if _holds(whole, clash) and not any(_holds(term, clash) for term in whole.args)]
    ones = replace(parse(r"\mathbf{1}"), span=root.span)
    for term in (term.args[0] if term.kind == Kind.SIGNED else term for whole in sums for term in whole.args):
        yield None, term, Node(Kind.TERM, "", (Node(Kind.GROUP, "()", (term,), term.span), ones), term.span)
    for node in (part for whole in (*products, *sums) for part in whole.args if part.kind in _OPERANDS):
        yield Mistake.TRANSPOSE, node, _transposed(node)
    for product in products:
        factors = _factors(product)
        arrays = [place for place, factor in enumerate(factors) if len(factor) > 1 or factor[0].kind in _OPERANDS]
        for order in reorderings(len(arrays)):
            moved = dict(zip(arrays, (factors[arrays[place]] for place in order), strict=True))
            args = tuple(part for place, factor in enumerate(factors) for part in moved.get(place, factor))
            changed = [factor[0] for place, factor in moved.items() if factor is not factors[place]]
            # In vᵀv for vvᵀ it is the transpose that has moved.
            flipped = len(changed) == 2 and core(changed[0]) == core(changed[1]) and core(changed[0]).text.islower()
            yield Mistake.TRANSPOSE if flipped else Mistake.ORDER, product, replace(product, args=args)
    for whole in sums:
        for term in whole.args:
            yield Mistake.EXTRA_TERM, whole, joined(Kind.SUM, [other for other in whole.args if other is not term])


def _holds(node: Node, span: Span) -> bool:
    return node.span.start <= span.start and span.end <= node.span.end


def _transposed(node: Node) -> Node:
    mark = node.args[1].text if node.kind == Kind.SUP else node.text if node.kind == Kind.POSTFIX else ""
    if mark in ("⊤", "T", "t", "'"):
        return node.args[0]
    return Node(Kind.SUP, "", (node, Node(Kind.SYMBOL, "⊤", (), node.span)), node.span)


def _factors(product: Node) -> list[tuple[Node, ...]]:
    """A function and its bracket are one factor."""
    factors: list[tuple[Node, ...]] = []
    for before, node in zip((None, *product.args), product.args, strict=False):
        if before and core(node).kind == Kind.GROUP and (before.kind == Kind.WORD or before.text == "t"):
            factors[-1] += (node,)
        else:
            factors.append((node,))
    return factors


def _put(root: Node, old: Node, new: Node) -> Node:
    return new if root is old else replace(root, args=tuple(_put(arg, old, new) for arg in root.args))
