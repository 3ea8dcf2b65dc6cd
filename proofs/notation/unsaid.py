"""What givens imply by convention: a dimension is at least 1, and the σ of N(μ, σ²) is positive."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs.formula import (
    SCALAR,
    Binder,
    Call,
    Expr,
    Num,
    Op,
    Problem,
    Var,
    apply,
    is_op,
    meaning,
    num,
    template_in,
    walk,
)
from proofs.formula.operators import MIRRORED, RELATIONS
from proofs.notation.algebra import closed
from proofs.notation.meaning import conventions
from proofs.notation.names import stem
from proofs.notation.scope import Scope

_DUMMIES = ("x", "y", "t")


def with_conventions(problem: Problem, scope: Scope) -> Problem:
    """A sign that is only likely is presumed: it bars a counterexample, and serves no proof."""
    formulas = (problem.claim, *problem.hypotheses)
    stated, presumed = list(_dimensions(formulas, scope)), list(_identities(problem.claim, scope))
    for letter, op, sure in _scales(formulas):
        if not any(_gives_sign(each, letter) for each in problem.hypotheses):
            any_real = letter.name in scope.unsigned and letter.shape == SCALAR
            (stated if sure and not any_real else presumed).append(apply(op, letter, num(0)))
    if not stated and not presumed:
        return problem
    return replace(
        problem,
        hypotheses=tuple(dict.fromkeys([*problem.hypotheses, *stated])),
        presumed=tuple(dict.fromkeys([*problem.presumed, *presumed])),
    )


def _dimensions(formulas: Sequence[Expr], scope: Scope) -> Iterator[Expr]:
    """The engines know the sizes of the arrays that they see. These are the sizes of the others."""
    counts = {var for each in formulas for var in each.free if var.integer}
    if not counts:
        return
    shapes = (shape for each in scope.letters.values() for shape in (each.var.shape, *(each.arguments or ())))
    sizes = [dim for shape in shapes for dim in shape if isinstance(dim, Expr) and not counts.isdisjoint(dim.free)]
    if sizes:
        seen = {dim for each in formulas for node in walk(each) for dim in node.shape}
        yield from (apply(Op.GE, dim, num(1)) for dim in dict.fromkeys(sizes) if dim not in seen)


def _identities(claim: Expr, scope: Scope) -> Iterator[Expr]:
    """`f(x) > 0` is said of every x, if no other given and not the claim speaks of x. So is `f(x) = f(−x)`.

    So are the cases of a function that several givens share out, as in `f(x) = x if x ≥ 0`.
    """
    for fact in scope.facts:
        if not any(var.name in _DUMMIES for var in fact.statement.free) or not _calls(fact.statement):
            continue
        rivals = (each for each in scope.facts if each is not fact and not _is_a_case(each.statement))
        others = {name for each in rivals for name in each.uses}
        dummies = [var for var in fact.statement.free if var.name in _DUMMIES and var.name not in others]
        dummies = [var for var in dummies if not var.random and var.name not in scope.unsigned]
        equation = is_op(fact.statement, Op.EQ) and all(map(_calls, fact.statement.children))
        if dummies and (claim.free.isdisjoint(dummies) or (equation and len(dummies) == 1)):
            yield closed(Binder.FORALL, sorted(dummies, key=lambda var: var.name), [], fact.formula)


def _is_a_case(statement: Expr) -> bool:
    return is_op(statement, Op.IMPLIES) and not _calls(statement.args[0]) and _calls(statement.args[1])


def _calls(formula: Expr) -> bool:
    return any(isinstance(node, Call) for node in walk(formula))


def _scales(formulas: Sequence[Expr]) -> Iterator[tuple[Var, Op, bool]]:
    """Each letter whose square is written as a variance, how it compares with 0, and whether that is sure.

    A law that is claimed, such as that of sX, says nothing of the sign of s.
    """
    for formula in formulas:
        for node in walk(formula):
            if formula is not formulas[0] and is_op(node, Op.NORMAL, Op.LOG_NORMAL):
                (mean, variance), op = node.args, Op.GT
            elif template_in(node).startswith(r"\mathcal{N}("):
                (mean, variance), op = node.children[1:3], Op.GT
            elif formula is not formulas[0] and is_op(node, Op.EQ) and _is_variance(node.args[0]):
                (mean, variance), op = node.args, Op.GE  # a variance that no law goes with may be 0
            else:
                continue
            squared = [var for var in _squared(variance) if var in formula.free and not var.random]
            for var in squared:
                usual = stem(var.name) in conventions.DEVIATIONS
                if usual or (variance.free - _counts(variance) == {var} and var not in mean.free):
                    yield var, op, usual


def _is_variance(value: Expr) -> bool:
    return template_in(value).startswith((r"\operatorname{Var}", r"\operatorname{Cov}"))


def _counts(value: Expr) -> set[Var]:
    return {var for var in value.free if var.integer}


def _squared(variance: Expr) -> Iterator[Var]:
    """The letters that are squared among its factors or entries. For σ_i², it is the vector σ."""
    if is_op(variance, Op.POW) and variance.args[1] == num(2):
        base = variance.args[0]
        if isinstance(letter := base.args[0] if is_op(base, Op.ENTRY) else base, Var):
            yield letter
        elif is_op(base, Op.MUL, Op.DIV):
            yield from (each for each in base.args if isinstance(each, Var) and not each.integer)
    elif is_op(variance, Op.MUL, Op.DIV, Op.ABOVE, Op.BESIDE, Op.DIAG):
        for part in variance.args:
            yield from _squared(part)


def _gives_sign(hypothesis: Expr, letter: Var) -> bool:
    """Whether the author says where the letter itself lies. A bound such as σ < 1 leaves its sign unsaid."""
    said = meaning(hypothesis)
    if not is_op(said, *RELATIONS) or letter not in said.args:
        return False
    op, other = (said.op, said.args[1]) if said.args[0] == letter else (MIRRORED.get(said.op), said.args[0])
    if op in (Op.LT, Op.LE, Op.NE):
        return not other.free and not (isinstance(other, Num) and other.value > 0)
    return op in (Op.EQ, Op.IN) or not other.free
