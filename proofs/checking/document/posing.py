"""From the reading of a step to a problem, with only the hypotheses that bear on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs.formula import (
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Op,
    Problem,
    Sort,
    Var,
    apply,
    conjunction,
    is_binder,
    is_op,
    meaning,
    substitute,
    variables,
    walk,
)
from proofs.formula.operators import LAWS
from proofs.notation import Reading

_CHANCE = (Op.EXPECT, Op.FOLLOWS, Op.IID, Op.INDEPENDENT)
_OPTIMA = (Binder.ARGMIN, Binder.ARGMAX, Binder.SUBDIFFERENTIAL)


def pose(reading: Reading, light: bool = False, sources: Sequence[str] = ()) -> Problem:
    """A `light` problem keeps only the plain hypotheses on the letters of the step and of these `sources`."""
    problem = reading.problem()
    claim, hypotheses, presumed = problem.claim, [*problem.hypotheses], [] if light else [*problem.presumed]
    hypotheses, presumed = _agreeing(claim, hypotheses, presumed)
    hypotheses = [*_constraining(claim, hypotheses)]
    if not is_random(claim):
        hypotheses, presumed = _on_values(hypotheses), _on_values(presumed)
    forced = [fact.statement for fact in reading.scope.facts if fact.source in sources]
    subject = conjunction([claim, *forced]) if forced and claim.sort == Sort.TRUTH else claim
    return _pointwise(Problem(claim, _about(subject, hypotheses, light, forced), _about(claim, presumed)))


def _agreeing(claim: Expr, *lists: Sequence[Expr]) -> list[list[Expr]]:
    """A hypothesis that was read when a letter had another shape is about something else."""
    shapes = {var.name: var.shape for var in claim.free}

    def agrees(hypothesis: Expr) -> bool:
        return all(shapes.setdefault(var.name, var.shape) == var.shape for var in hypothesis.free)

    return [list(filter(agrees, each)) for each in lists]


def _constraining(claim: Expr, hypotheses: Sequence[Expr]) -> Iterator[Expr]:
    """An equation that gives a letter its value says nothing of the others, if that letter stands nowhere else."""
    for hypothesis in hypotheses:
        inner = hypothesis
        while is_binder(inner, Binder.FORALL) or is_op(inner, Op.IMPLIES):
            inner = inner.children[-1]
        left = inner.args[0] if is_op(inner, Op.EQ) else inner
        letter = left.args[0] if is_op(left, Op.ENTRY) else left
        others = (
            claim,
            inner.children[-1] if inner.children else inner,
            *(each for each in hypotheses if each is not hypothesis),
        )
        if not isinstance(letter, Var) or letter.integer or any(letter in each.free for each in others):
            yield hypothesis


def unknowns(formula: Expr) -> frozenset[str]:
    """The free letters and the functions that are only named. Indices and sizes are left out."""
    return frozenset(functions(formula) | {var.name for var in formula.free if not var.integer})


def functions(formula: Expr) -> set[str]:
    return {node.name for node in walk(formula) if isinstance(node, Call)}


def _about(
    claim: Expr, hypotheses: Sequence[Expr], light: bool = False, forced: Sequence[Expr] = ()
) -> tuple[Expr, ...]:
    """The hypotheses that share a letter with the claim, or with another that does."""
    # An equation in several arbitrary functions, none of them in the claim, constrains only them.
    called = functions(claim)
    hypotheses = [each for each in hypotheses if called or len(functions(each)) < 2]
    letters = {each: unknowns(each) for each in hypotheses}
    reached, random = set(unknowns(claim)), is_random(claim)
    counts = {var for var in variables(claim) if var.integer}
    kept: dict[Expr, None] = {}
    while True:
        more = [
            each
            for each, own in letters.items()
            if each not in kept
            and (not own.isdisjoint(reached) if own else not counts.isdisjoint(each.free))
            and not (light and each not in forced and _is_heavy(each, own <= reached, random))
        ]
        if not more:
            return tuple(each for each in letters if each in kept)
        for each in more:
            kept[each] = None
            reached |= letters[each]
            counts |= {var for var in variables(each) if var.integer}


def _is_heavy(hypothesis: Expr, within: bool, random: bool) -> bool:
    """One that is not `within` the letters in hand is left out, unless it may give a random letter its law."""
    implicit = is_op(hypothesis, Op.EQ) and not isinstance(hypothesis.args[0], Var) and not is_random(hypothesis)
    return _is_optimal(hypothesis) or not (within or (random and not implicit))


def is_random(formula: Expr) -> bool:
    """Whether it speaks of expectations, probabilities or laws, and not only of values."""
    return any(isinstance(node, Apply) and node.op in _CHANCE for node in walk(formula))


def _on_values(hypotheses: Sequence[Expr]) -> list[Expr]:
    """Independence, moments and normal laws leave every value possible. They only make a covariance symmetric."""
    kept = []
    for hypothesis in hypotheses:
        laws = [node for node in walk(hypothesis) if isinstance(node, Apply) and node.op in LAWS]
        if not is_random(hypothesis) or any(law.op != Op.NORMAL for law in laws):
            kept.append(hypothesis)
        for spread in (meaning(law.args[1]) for law in laws if law.op == Op.NORMAL):
            matrix = spread.args[1] if isinstance(spread, Apply) and spread.op == Op.MUL else spread
            if isinstance(matrix, Var) and matrix.shape.rows == matrix.shape.cols != 1:
                kept.append(apply(Op.EQ, apply(Op.TRANSPOSE, matrix), matrix))
    return kept


def _pointwise(problem: Problem) -> Problem:
    """Where no law is in play, a random letter is just a letter."""
    formulas = (problem.claim, *problem.hypotheses, *problem.presumed)
    if any(map(is_random, formulas)):
        return problem
    fixed = {var: replace(var, random=False) for each in formulas for var in each.free if var.random}
    hypotheses, presumed = (
        tuple(substitute(each, fixed) for each in part) for part in (problem.hypotheses, problem.presumed)
    )
    return Problem(substitute(problem.claim, fixed), hypotheses, presumed)


def _is_optimal(hypothesis: Expr) -> bool:
    return any(isinstance(node, Bind) and node.binder in _OPTIMA for node in walk(hypothesis))
