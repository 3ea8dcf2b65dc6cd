"""Statements by which other letters may move with a bound one, as q does with p given p + q = 1.

Every hypothesis or premise on the bound letter counts, but for a few kinds that are known to leave the others fixed.
A law moves its random letter alone, until a moment of that letter is pinned down: then its other parameters move too.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from proofs.budget import spend
from proofs.formula.build import apply, times
from proofs.formula.operators import ORDERS, Binder, Op
from proofs.formula.queries import (
    conjuncts,
    is_binder,
    is_op,
    meaning,
    name_in,
    premises_and_conclusion,
    random_letters,
)
from proofs.formula.rewrite import variables, walk
from proofs.formula.ties import CHANCE, LOCAL, OPTIMA, holds_near_the_limit, led_to, tying
from proofs.formula.tree import INFINITY, SCALAR, Bind, Call, Expr, Problem, Var

_OF_A_FUNCTION = (*LOCAL, *OPTIMA, Binder.CONVEX, Binder.STRICTLY_CONVEX)
_OF_ANALYSIS = (*LOCAL, Binder.LIMIT, Binder.INTEGRAL)


def open_links(problem: Problem) -> list[Expr]:
    """Those that the engines would ignore, and that so give the claim a second reading."""
    hypotheses = list(conjuncts(*problem.hypotheses))
    premises, conclusion = premises_and_conclusion(problem.claim)
    joining = _joining([*hypotheses, *premises])
    if not any(len(_mentioned(each)) > 1 for each in joining):
        return []
    # Where the letter is also free in the claim, the hypotheses are about that one.
    free = {var.name for var in conclusion.free}
    for formula in (conclusion, *hypotheses, *premises):
        for node in walk(formula):
            if isinstance(node, Bind) and (
                node.binder in _OF_ANALYSIS or (formula is conclusion and node.var.name not in free)
            ):
                others = [each for each in joining if each is not formula]
                if links := _ignored(node, others, hypotheses):
                    return links
    return _through_a_function(conclusion, joining)


def still_random(problem: Problem) -> list[Expr]:
    """That each random number varies, if the hypotheses could pin it to a letter of the claim that is read as fixed."""
    bounds: dict[tuple[Var, Var], int] = {}
    for hypothesis in conjuncts(*problem.hypotheses):
        if is_op(hypothesis, Op.EQ, Op.LE, Op.GE) and len(random_letters(hypothesis)) == 1:
            for pair in product(set(_bare_chances(hypothesis)), hypothesis.free & problem.claim.free):
                bounds[pair] = bounds.get(pair, 0) + (2 if hypothesis.op == Op.EQ else 1)
    pinned = {var for (var, other), count in bounds.items() if count > 1 and not other.random and var.shape == SCALAR}
    return [
        apply(Op.GT, apply(Op.EXPECT, times(var, var)), times(*[apply(Op.EXPECT, var)] * 2))
        for var in sorted(pinned, key=lambda var: var.name)
    ]


def is_parameter(name: str, value: Expr, statements: Sequence[Expr]) -> bool:
    """Whether the value averages a random letter whose law depends on the letter of that name."""
    averaged = _random_names(value) & _exposed(value) if random_letters(value) else None
    if not averaged:
        return False
    curves = [each for each in _joining(list(conjuncts(*statements))) if _is_a_curve(Var(name), each)]
    return not averaged.isdisjoint(_chain(name, curves, lambda _: False)[1])


def _through_a_function(claim: Expr, joining: Sequence[Expr]) -> list[Expr]:
    """Given X ∼ B(p), the hypothesis g(p) = Var X also says what g is elsewhere."""
    for equation in joining:
        call = equation.args[0] if is_op(equation, Op.EQ) else None
        if isinstance(call, Call) and any(
            isinstance(node, Call) and node.name == call.name and node != call for node in walk(claim)
        ):
            others = [each for each in joining if each is not equation]
            if any(isinstance(arg, Var) and is_parameter(arg.name, equation.children[1], others) for arg in call.args):
                return [equation]
    return []


def _ignored(node: Bind, joining: Sequence[Expr], hypotheses: Sequence[Expr]) -> list[Expr]:
    if node.binder in _OF_A_FUNCTION:
        joining = [each for each in joining if _is_a_curve(node.var, each)]
    found, moved = _chain(node.var.name, joining, lambda each: _is_harmless(node, each))
    if not moved.isdisjoint(_exposed(node.where)):
        return found
    reached = _mentioned(node.body) if node.binder == Binder.LIMIT else _exposed(node.body)
    if moved.isdisjoint(reached):
        return []
    respected = [each for each in tying(node, hypotheses) if node.binder == Binder.LIMIT or random_letters(each)]
    return [] if all(each in respected for each in found) else found


def _chain(name: str, joining: Sequence[Expr], is_harmless: Callable[[Expr], bool]) -> tuple[list[Expr], set[str]]:
    """The statements that lead on from a letter, and the names of what they move."""

    def joined(found: Sequence[Expr]) -> list[Expr]:
        moved = _moved(found, name)
        return [each for each in joining if _is_joined(each, moved)]

    first = [each for each in joining if name in _mentioned(each) and _moves(each, name) and not is_harmless(each)]
    found = led_to(first, joined)
    return found, _moved(found, name)


def _moved(statements: Sequence[Expr], name: str) -> set[str]:
    moved = {other for each in statements for other in _moves(each, name)}
    if any(not _is_law(each) and not moved.isdisjoint(_random_names(each)) for each in statements):
        moved |= {other for each in statements if _is_law(each) for other in _mentioned(each)} - {name}
    return moved


def _is_joined(statement: Expr, moved: set[str]) -> bool:
    names = _mentioned(statement)
    return not moved.isdisjoint(names) and (len(names) > 1 or bool(random_letters(statement)))


def _moves(statement: Expr, name: str) -> set[str]:
    """A function or a law that is looked at in the letter, as by f(t) or P(X > t), stays fixed."""
    inner = _stripped(statement)
    if _is_law(inner):
        return _random_names(inner.children[0]) - {name}
    looks = (node for node in walk(inner) if isinstance(node, Call) or is_op(node, Op.EXPECT))
    fixed = (_functions(node) | _random_names(node) for node in looks if name in {var.name for var in node.free})
    return _mentioned(statement).difference({name}, *fixed)


def _joining(statements: Sequence[Expr]) -> list[Expr]:
    """A statement on random values themselves, such as a model, describes data, which stay fixed."""
    return [each for each in statements if _is_law(each) or not any(_bare_chances(each))]


def _stripped(statement: Expr) -> Expr:
    inner = meaning(statement)
    while is_binder(inner, Binder.FORALL):
        inner = meaning(inner.body)
    return inner


def _is_law(statement: Expr) -> bool:
    return is_op(_stripped(statement), Op.FOLLOWS)


def _random_names(formula: Expr) -> set[str]:
    return {var.name for var in random_letters(formula)}


def _bare_chances(formula: Expr) -> Iterator[Var]:
    """The random letters outside every expectation."""
    spend(1)
    formula = meaning(formula)
    if isinstance(formula, Var) and formula.random:
        yield formula
    elif random_letters(formula) and not is_op(formula, Op.EXPECT):
        for child in formula.children:
            yield from _bare_chances(child)


def _functions(formula: Expr) -> set[str]:
    return {node.name for node in walk(formula) if isinstance(node, Call)}


def _names(formula: Expr) -> set[str]:
    """Of its free letters, and of their sizes."""
    return {each.name for var in formula.free for each in variables(var)}


def _mentioned(formula: Expr) -> set[str]:
    """Its letters and functions. What is said of each term of a sample does not mention the sample's size."""
    if random_letters(formula):
        return {var.name for var in _stripped(formula).free & formula.free} | _functions(formula)
    return _names(formula) | _functions(formula)


def _exposed(formula: Expr) -> set[str]:
    """The names on which its value depends. A sample outside every expectation is data, as in a likelihood."""
    averaged = {name for node in walk(formula) if is_op(node, *CHANCE) for name in _random_names(node)}
    return (_names(formula) | _functions(formula)) - (_random_names(formula) - averaged)


def _is_a_curve(letter: Var, statement: Expr) -> bool:
    """An inequality leaves room, an equation between arrays is a model, and one on an optimum or a slope is a point."""
    inner = _stripped(statement)
    if _is_law(inner):
        return True
    if inner != meaning(statement) and _functions(inner):
        return any(is_op(node, Op.EQ) for node in walk(inner))  # a recurrence or a differential equation
    binders = [node for node in walk(statement) if is_binder(node, *_OF_A_FUNCTION)]
    if binders:
        optimisers = (node for node in binders if node.binder in (Binder.ARGMIN, Binder.ARGMAX))
        return letter.shape == SCALAR and any(letter.name in _names(node) for node in optimisers)
    return is_op(statement, Op.EQ) and letter.shape == SCALAR


def _is_harmless(node: Bind, hypothesis: Expr) -> bool:
    name = node.var.name
    is_member = is_op(hypothesis, Op.IN) and name_in(hypothesis.args[0]) == name
    if node.binder != Binder.LIMIT:
        is_range = is_member or is_op(hypothesis, Op.NE, *ORDERS)
        return is_range and (
            node.var.integer or _names(hypothesis) - {name} <= _names(node.domain) | _names(node.where)
        )
    point = node.domain.children[0]
    if is_op(hypothesis, Op.IN) and is_op(span := meaning(hypothesis.args[1]), Op.RANGE, Op.INTERVAL):
        if is_member:
            return point in span.args[:2]
        grows = point == INFINITY and name_in(span.args[1]) == name
        return grows and name not in _names(hypothesis.args[0]) | _names(span.args[0])
    if is_op(hypothesis, Op.NE):
        return {name_in(side) for side in hypothesis.args if side != point} == {name}
    return holds_near_the_limit(node, hypothesis)
