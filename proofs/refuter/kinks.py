"""Claims that give a value to a derivative where it has none."""

from __future__ import annotations

from contextlib import suppress

from proofs.formula import Binder, Expr, Op, conjuncts, is_binder, is_op, meaning, num, walk
from proofs.refuter.arithmetic.truth import KinkError, NoValueError
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import OUTCOME, Frame

_SELECTING = (Op.SORTED, Op.SORTED_DOWN, Op.SORTED_ABS, Op.EIG_MIN, Op.EIG_MAX, Op.SPECTRAL_NORM)
_KINKED = (Op.ABS, Op.MAX, Op.MIN, Op.SIGN, Op.NORM, Op.CASES, Op.INDICATOR)


def has_unlisted_kinks(claim: Expr) -> bool:
    """Whether it differentiates a choice among entries. No condition beside a verdict names its ties."""
    return any(
        is_op(inner, *_SELECTING)
        or is_binder(inner, Binder.MAXIMUM, Binder.MINIMUM, Binder.SUPREMUM, Binder.INFIMUM)
        or (is_op(inner, Op.NORM) and is_op(inner.args[1], Op.INFINITY))
        for node in walk(claim)
        if is_binder(node, Binder.DERIVATIVE)
        for inner in walk(node.body)
    )


def may_hide_a_kink(claim: Expr) -> bool:
    """Whether it differentiates at a fixed point, onto which a parameter may bring a kink, or two that cancel.

    That happens at single values of the parameter, which samples miss.
    """
    for node in (each for each in walk(claim) if is_binder(each, Binder.DERIVATIVE)):
        if node.domain.free <= node.body.free - {node.var}:
            parameters = {var for var in node.free & claim.free if not var.integer}
            kinked = (each for each in walk(node.body) if is_op(each, *_KINKED) and not _is_euclidean(each))
            if any(each.free & parameters and each.free - node.free for each in kinked):
                return True
    return False


def _is_euclidean(node: Expr) -> bool:
    return is_op(node, Op.NORM) and node.args[1] == num(2)


def _is_kink(side: Expr, evaluator: Evaluator, frame: Frame) -> bool:
    node = meaning(side)
    if not is_binder(node, Binder.DERIVATIVE) or sum(is_binder(each, Binder.DERIVATIVE) for each in walk(node)) > 1:
        return False
    before = evaluator.estimates
    with suppress(NoValueError):
        try:
            evaluator.run(node, frame)
        except KinkError:
            return evaluator.estimates == before
    return False


def kinked_link(claim: Expr, evaluator: Evaluator, frame: Frame) -> Expr | None:
    """An equation between a value and a derivative whose slopes on the two sides are confirmed to differ here.

    A formula for the derivative of |·| or max(·, ·), such as sign(x), may stand for a subgradient, and is let be.
    """
    for link in map(meaning, conjuncts(claim)):
        if is_op(link, Op.EQ) and OUTCOME not in evaluator.traits(link).letters:
            for side, other in (link.args, link.args[::-1]):
                with suppress(NoValueError):
                    is_plain = has_unlisted_kinks(side) or all(var.integer for var in other.free)
                    if is_plain and _is_kink(side, evaluator, frame):
                        evaluator.run(other, frame)
                        return link
    return None
