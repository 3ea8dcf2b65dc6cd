"""Answers that agree with the key where both are defined, but are undefined on a whole region where it is not."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from proofs import refuter
from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.probes import Probes
from proofs.checking.answers.solutions import domain_of
from proofs.checking.verdict import Status, Verdict
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    Sort,
    apply,
    head,
    num,
    shown_parts,
    substitute,
    template_in,
    walk,
    with_children,
)
from proofs.notation import NotationError, read

_PARTIAL = {Op.DIV, Op.POW, Op.SQRT, Op.LOG, Op.FACTORIAL, Op.INVERSE, Op.MATRIX_POWER, Op.CASES, Op.THE}
_PIECEWISE = {Op.ABS, Op.SIGN, Op.MAX, Op.MIN, Op.FLOOR, Op.INDICATOR, Op.CASES, Op.SQRT, Op.ARCTAN}
_CLOSURES = {Op.LT: Op.LE, Op.LE: Op.LE, Op.GT: Op.GE, Op.GE: Op.GE}


def has_a_hole(pair: Pair, verdict: Verdict) -> bool:
    """Generic points miss every thin set, such as a denominator's zeros. The proof's conditions tell of far regions."""
    if verdict.status == Status.PROVED and not verdict.conditions:
        return False
    if _PARTIAL.isdisjoint(map(head, walk(pair.answer))):
        return False
    pair = _on_the_usual_range(pair)
    probes = Probes(pair)
    if any(probes.value(pair.answer, at) is None and probes.value(pair.key, at) is not None for at in probes.places):
        return True
    key_defined = replace(pair, answer=pair.key).problem()
    for text in verdict.conditions:
        with suppress(NotationError):
            condition = read(text, pair.context.scope)
            if (needed := _closure(condition.formula)) is not None:
                hypotheses = (
                    *key_defined.hypotheses,
                    *condition.ranges,
                    key_defined.claim,
                    *domain_of(pair.key, ample=True),
                )
                if refuter.search(
                    replace(key_defined, claim=needed, hypotheses=hypotheses), thorough=True
                ).counterexample:
                    return True
    return False


def _on_the_usual_range(pair: Pair) -> Pair:
    """A binomial coefficient is 0 outside 0 ≤ k ≤ n by convention, and an answer need not say so."""
    choices = [shown_parts(node) for node in walk(pair.key) if template_in(node).startswith(r"\binom")]
    usual = [apply(Op.LE, *ends) for n, k in choices for ends in ((num(0), k), (k, n))]
    usual = [each for each in usual if each.free <= pair.key.free]
    return replace(pair, context=replace(pair.context, ranges=(*pair.context.ranges, *usual)))


def _closure(condition: Expr) -> Expr | None:
    """What must hold for the condition to fail on a thin set at most; None if that is always so."""
    match condition:
        case Apply(Op.NE):
            return _here_or_nearby(condition) if any(head(node) in _PIECEWISE for node in walk(condition)) else None
        case Apply(op, args) if op in _CLOSURES:
            return apply(_CLOSURES[op], *args)
        case Bind(Binder.FORALL, body=body) | Apply(Op.IMPLIES, (_, body)):
            inner = _closure(body)
            return inner and with_children(condition, [*condition.children[:-1], inner])
    return condition


def _here_or_nearby(condition: Expr) -> Expr | None:
    """A formula in pieces may be 0 on a whole piece. It then stays 0 when each letter moves by a step of its own."""
    letters = sorted(condition.free, key=lambda var: var.name)
    if not letters or any(var.shape != SCALAR or var.sort != Sort.VALUE for var in letters):
        return None
    steps = [num(2 + k if var.integer else Fraction(1, 97 + 4 * k)) for k, var in enumerate(letters)]
    moved = {var: apply(Op.ADD, var, step) for var, step in zip(letters, steps, strict=True)}
    return apply(Op.OR, condition, substitute(condition, moved))
