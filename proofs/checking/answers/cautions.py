"""Reasons to leave an answer to a person, although it was found equal to the key, or different from it."""

import re
from contextlib import suppress
from dataclasses import replace

from proofs import refuter
from proofs.checking.answers.expected import Target, always_holds
from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.probes import Probes
from proofs.checking.verdict import Status, Verdict
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Named,
    Op,
    ShapeError,
    Sort,
    apply,
    head,
    unfold,
    walk,
    with_children,
)
from proofs.language import Text
from proofs.notation import NotationError, read

_RESTATED = Text(
    "The answer restates the question instead of working it out.", "La réponse reprend la question sans la résoudre."
)
_UNDEFINED = Text(
    "The answer agrees with the key where both are defined, but is undefined on a region where the key is defined.",
    "La réponse coïncide avec le corrigé là où les deux sont définis, mais n'est pas définie sur toute une région.",
)
_TRUISM = Text(
    "The key always holds, so every true statement is equivalent to it: make the question a proof.",
    "Le corrigé est toujours vrai, donc tout énoncé vrai lui équivaut : faites de la question une démonstration.",
)
_ENTRYWISE = Text("The answer gives one entry of what is asked for.", "La réponse donne une coordonnée du résultat.")
_TURNED = Text(
    "The answer lists the right entries, as a row for a column or the reverse.",
    "La réponse donne les bonnes coordonnées, en ligne au lieu d'une colonne ou l'inverse.",
)

# These are still to be worked out wherever they stand; the others only if the question has them.
_UNSOLVED = {Binder.DERIVATIVE, Binder.SUBDIFFERENTIAL, Binder.ARGMIN, Binder.ARGMAX, Binder.LIMIT}
_UNWORKED = {Binder.INTEGRAL, Binder.MINIMUM, Binder.MAXIMUM, Binder.INFIMUM, Binder.SUPREMUM, Op.EXPECT}
_PARTIAL = {Op.DIV, Op.POW, Op.SQRT, Op.LOG, Op.FACTORIAL, Op.INVERSE, Op.MATRIX_POWER, Op.CASES, Op.THE}
_CLOSURES = {Op.LT: Op.LE, Op.LE: Op.LE, Op.GT: Op.GE, Op.GE: Op.GE}
_DECORATION = re.compile(r"[_^]\{\\(?:star|mathrm\{\w+\})\}|\\(?:hat|tilde|bar|math[a-z]+|boldsymbol)\b|[{}]")


def against_accepting(pair: Pair, target: Target, verdict: Verdict) -> Text | None:
    if pair.answer == pair.key:
        return None
    if _restates(pair, target.asked):
        return _RESTATED
    if target.relation and pair.key.sort == Sort.TRUTH and always_holds(target.relation):
        return _TRUISM
    return _UNDEFINED if _has_a_hole(pair, verdict) else None


def against_rejecting(pair: Pair) -> Text | None:
    if name := next((name for name in pair.foreign if _is_own_notation(name, pair)), None):
        return Text(
            f"The answer uses ${name}$, which the question does not define.",
            f"La réponse utilise ${name}$, que la question ne définit pas.",
        )
    if pair.comparable or pair.answer.sort != Sort.VALUE or pair.key.sort != Sort.VALUE:
        return None
    listed = pair.answer.children[0] if head(pair.answer) == Op.TRANSPOSE else pair.answer
    if head(listed) in (Op.BESIDE, Op.ABOVE) and 1 in listed.shape:
        return _TURNED if _stands(replace(pair, answer=apply(Op.TRANSPOSE, pair.answer))) else None
    return _ENTRYWISE if _is_one_entry(pair) else None


def undecorated(name: str) -> str:
    """A letter without its accent, font or star."""
    return _DECORATION.sub("", name)


def _is_own_notation(name: str, pair: Pair) -> bool:
    """Whether a letter that the question lacks is more likely the student's name for something than a slip."""
    scope = pair.context.scope
    is_function = any(isinstance(node, Call) and node.name == name for node in walk(pair.answer))
    are_words = len(pair.foreign) > (2 if pair.answer.free & pair.key.free else 1)
    # T is what is left of a transpose when Moodle flattens a superscript.
    if is_function or are_words or name == "T" or undecorated(name) != name:
        return True
    known = (
        undecorated(other).lstrip("\\").lower() for other in (*scope.letters, *scope.definitions) if scope.knows(other)
    )
    ours = name.lstrip("\\").lower()
    return any(other == ours or (len(ours) == 1 and other.startswith(ours)) for other in known)  # Y for y, b for β


def _operations(formula: Expr) -> set[Binder | Op | None]:
    return set(map(head, walk(formula)))


def _restates(pair: Pair, asked: Expr | None) -> bool:
    added = _operations(pair.answer) - _operations(pair.key)
    if asked is not None:
        repeated = asked in walk(pair.answer) or unfold(asked) == unfold(pair.answer)
        if repeated and asked not in walk(pair.key) and not _is_spelt_out(pair, asked):
            return True
        if added & {head(unfold(asked)), *(_operations(asked) & _UNWORKED)} & {*_UNWORKED, Binder.SUM, Binder.PRODUCT}:
            return True
    unsolved = (node for node in walk(pair.answer) if isinstance(node, Bind) and node.binder in added & _UNSOLVED)
    # σ′(xᵀβ) names a known function, where ∇L(β) is still to be worked out.
    return any(
        node.binder != Binder.DERIVATIVE or not isinstance(node.domain.children[0], Apply | Named) for node in unsolved
    )


def _is_spelt_out(pair: Pair, asked: Expr) -> bool:
    """Whether the question names a quantity, and the key and the answer both write its definition out."""
    return asked not in walk(pair.answer) and unfold(asked) == unfold(pair.key)


def _has_a_hole(pair: Pair, verdict: Verdict) -> bool:
    """Generic points miss every thin set, such as a denominator's zeros. The proof's conditions tell of far regions."""
    if (verdict.status == Status.PROVED and not verdict.conditions) or not _operations(pair.answer) & _PARTIAL:
        return False
    probes = Probes(pair)
    if any(probes.value(pair.answer, at) is None and probes.value(pair.key, at) is not None for at in probes.places):
        return True
    key_defined = replace(pair, answer=pair.key).problem()
    for text in verdict.conditions:
        with suppress(NotationError):
            condition = read(text, pair.context.scope)
            if (needed := _closure(condition.formula)) is not None:
                hypotheses = (*key_defined.hypotheses, *condition.ranges, key_defined.claim)
                if refuter.search(
                    replace(key_defined, claim=needed, hypotheses=hypotheses), thorough=True
                ).counterexample:
                    return True
    return False


def _closure(condition: Expr) -> Expr | None:
    """What must hold for the condition to fail on a thin set at most; None if that is always so."""
    match condition:
        case Apply(Op.NE):
            return None
        case Apply(op, args) if op in _CLOSURES:
            return apply(_CLOSURES[op], *args)
        case Bind(Binder.FORALL, body=body) | Apply(Op.IMPLIES, (_, body)):
            inner = _closure(body)
            return inner and with_children(condition, [*condition.children[:-1], inner])
    return condition


def _is_one_entry(pair: Pair) -> bool:
    """Whether the answer has a free index or two, and is right as that entry of the key."""
    ranged = {var for each in pair.context.ranges for var in each.children[0].free}
    free = sorted(ranged & pair.answer.free - pair.key.free, key=lambda var: var.name)
    with suppress(ShapeError):
        if 0 < len(free) <= 2 and pair.answer.shape == SCALAR:
            return _stands(replace(pair, key=apply(Op.ENTRY, pair.key, *free)))
    return False


def _stands(pair: Pair) -> bool:
    return pair.comparable and refuter.search(pair.problem(), thorough=False).counterexample is None
