"""Reasons to leave an answer to a person, although it was found equal to the key, or different."""

import re
from contextlib import suppress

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
    Problem,
    ShapeError,
    Sort,
    apply,
    meaning,
    unfold,
    walk,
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
    "The key holds for all values, so every true statement is equivalent to it: make the question a proof.",
    "Le corrigé est toujours vrai, donc tout énoncé vrai lui équivaut : faites de la question une démonstration.",
)
_ENTRYWISE = Text(
    "The answer gives one entry of what is asked for.", "La réponse donne une coordonnée de ce qui est demandé."
)
# What a question asks to have worked out. The first of them are a question wherever they stand.
_SOLVING = {Binder.DERIVATIVE, Binder.SUBDIFFERENTIAL, Binder.ARGMIN, Binder.ARGMAX, Binder.LIMIT}
_WORKING = _SOLVING | {
    Binder.INTEGRAL,
    Binder.MINIMUM,
    Binder.MAXIMUM,
    Binder.INFIMUM,
    Binder.SUPREMUM,
    Binder.SUM,
    Op.EXPECT,
}


def against_accepting(pair: Pair, target: Target, verdict: Verdict) -> Text | None:
    if pair.answer == pair.key:
        return None
    if _restates(pair, target.asked):
        return _RESTATED
    if target.relation and pair.key.sort == Sort.TRUTH and always_holds(target.relation):
        return _TRUISM
    return _UNDEFINED if _has_a_hole(pair, verdict) else None


def against_rejecting(pair: Pair) -> Text | None:
    known = {*pair.context.scope.letters, *pair.context.scope.definitions} - {*pair.foreign}
    functions = {node.name for node in walk(pair.answer) if isinstance(node, Call)}
    declared = [name for name in known if pair.context.scope.knows(name)]
    for name in pair.foreign:
        # T is what is left of a transpose when Moodle flattens a superscript, and several strange letters are words.
        if (
            name in functions
            or name == "T"
            or len(name) > 1
            and name[0] == "\\"
            and "{" in name
            or len(pair.foreign) > 2
            or any(_resemble(name, other) for other in declared)
        ):
            return Text(
                f"The answer uses ${name}$, which the question does not define.",
                f"La réponse utilise ${name}$, que la question ne définit pas.",
            )
    return _ENTRYWISE if _is_one_entry(pair) else None


def undecorated(name: str) -> str:
    """A letter without its accent, font or star."""
    return re.sub(
        r"\\(hat|tilde|bar|math[a-z]+|boldsymbol)\b|\^\{\\(star|mathrm\{\w+\})\}|_\{\\(star|mathrm\{\w+\})\}|[{}]",
        "",
        name,
    )


def _resemble(name: str, other: str) -> bool:
    """Whether a student may have written one for the other: Y for y, b for β, β̂ for β."""
    ours, theirs = (undecorated(each).lstrip("\\").lower() for each in (name, other))
    return ours == theirs or (len(ours) == 1 and theirs.startswith(ours))


def _operations(formula: Expr) -> set[Binder | Op]:
    return {
        node.binder if isinstance(node, Bind) else node.op for node in walk(formula) if isinstance(node, Bind | Apply)
    }


def _restates(pair: Pair, asked: Expr | None) -> bool:
    unworked = (_operations(pair.answer) - _operations(pair.key)) & _WORKING
    if asked is not None:
        if asked in walk(pair.answer) and asked not in walk(pair.key):
            return True
        root = meaning(asked)
        heads = _operations(asked) - (set() if isinstance(root, Bind) and root.binder == Binder.SUM else {Binder.SUM})
        if unworked & heads or unfold(asked) == unfold(pair.answer) != unfold(pair.key):
            return True
    # σ′(xᵀβ) names a known function, where ∇L(β) is still to be worked out.
    return any(
        isinstance(node, Bind) and node.binder in unworked & _SOLVING and not _at_a_compound_point(node)
        for node in walk(pair.answer)
    )


def _at_a_compound_point(node: Bind) -> bool:
    return node.binder == Binder.DERIVATIVE and isinstance(node.domain.children[0], Apply | Named)


def _has_a_hole(pair: Pair, verdict: Verdict) -> bool:
    """Generic points miss every thin set, such as a denominator's zeros. The proof's conditions tell of far regions."""
    if (verdict.status == Status.PROVED and not verdict.conditions) or not _operations(pair.answer) & _PARTIAL:
        return False
    probes = Probes(pair, 12)
    if any(probes.value(pair.answer, at) is None and probes.value(pair.key, at) is not None for at in probes.places):
        return True
    problem = pair.problem()
    defined = apply(Op.IFF if pair.key.sort == Sort.TRUTH else Op.EQ, pair.key, pair.key)
    for text in verdict.conditions:
        with suppress(NotationError):
            condition = read(text, pair.context.scope).formula
            if isinstance(condition, Apply) and condition.op in _CLOSURES:
                closure = apply(_CLOSURES[condition.op], *condition.args)
                if refuter.search(
                    Problem(closure, (*problem.hypotheses, defined), problem.presumed), False
                ).counterexample:
                    return True
    return False


_PARTIAL = {Op.DIV, Op.POW, Op.SQRT, Op.LOG, Op.FACTORIAL, Op.INVERSE, Op.MATRIX_POWER, Op.CASES, Op.THE}
_CLOSURES = {Op.LT: Op.LE, Op.LE: Op.LE, Op.GT: Op.GE, Op.GE: Op.GE}


def _is_one_entry(pair: Pair) -> bool:
    """Whether the answer has a free index, and is right as that entry of the key."""
    free = sorted(
        (
            var
            for var in pair.answer.free - pair.key.free
            if var.integer and any(var in each.children[0].free for each in pair.context.ranges)
        ),
        key=lambda var: var.name,
    )
    if (
        not free
        or len(free) > 2
        or pair.answer.shape != SCALAR
        or pair.key.shape == SCALAR
        or pair.key.sort != Sort.VALUE
    ):
        return False
    try:
        entry = Pair(pair.answer, apply(Op.ENTRY, pair.key, *free), pair.context)
    except ShapeError:
        return False
    return refuter.search(entry.problem(), thorough=False).counterexample is None
