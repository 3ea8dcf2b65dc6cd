"""Whether a step that fails is the author's slip, or turns on something that we have not seen.

A counterexample is not enough in a document: most equations in it are not identities, and hypotheses hide in prose.
"""

import re

from proofs.checking.repairs import Repair
from proofs.checking.trials import is_random, unknowns
from proofs.checking.verdict import Mistake
from proofs.documents.census import Census
from proofs.documents.heads import stem_of
from proofs.formula import Apply, Bind, Binder, Call, Expr, Named, Op, ShapeError, meaning, unfold, variables, walk
from proofs.formula.operators import RELATIONS
from proofs.notation import Reading
from proofs.notation.names import FAMILY, without_font

_CALCULUS = (Binder.DERIVATIVE, Binder.INTEGRAL, Binder.LIMIT, Binder.SUBDIFFERENTIAL)
_DENSITIES = ("p", "q", "P")


def sides(formula: Expr) -> tuple[Expr, Expr] | None:
    if isinstance(formula, Apply) and (formula.op in RELATIONS or formula.op == Op.IFF):
        return formula.args[0], formula.args[1]
    return None


def has_density(formula: Expr) -> bool:
    """In p(x) and p(y) one letter names two functions."""
    heads = (node.name if isinstance(node, Call) else node.template for node in walk(formula) if _is_call(node))  # type: ignore[attr-defined]
    return any(head.partition("(")[0] in _DENSITIES for head in heads)


def has_hidden_dependence(formula: Expr) -> bool:
    """Whether it differentiates letters of which nothing says how they depend on the variable."""
    derivatives = (node for node in walk(formula) if isinstance(node, Bind) and node.binder == Binder.DERIVATIVE)
    idle = any(node.var not in node.body.free and unknowns(node.body) for node in derivatives)
    return idle or any(re.search(r"\\partial|\\nabla|\\frac", name) for name in unknowns(formula))


def _is_call(node: Expr) -> bool:
    return isinstance(node, Call) or (isinstance(node, Named) and "(#" in node.template)


def has_operator(formula: Expr, *operators: Op) -> bool:
    return any(isinstance(node, Apply) and node.op in operators for node in walk(formula))


def _same_letters(left: Expr, right: Expr) -> bool:
    """An index on the right alone speaks of one term of a sum, as in the gradient for one example."""
    return unknowns(left) == unknowns(right) and right.free <= left.free | set(variables(left))


def is_computed(formula: Expr) -> bool:
    """Whether it works out the derivative, integral or limit of an explicit expression, in the same letters."""
    pair = sides(formula)
    if pair is None or is_random(formula) or any(isinstance(node, Call) for node in walk(formula)):
        return False
    left, right = pair
    operation = meaning(left)
    operation = (
        meaning(operation.args[0]) if isinstance(operation, Apply) and operation.op == Op.TRANSPOSE else operation
    )
    if not (isinstance(operation, Bind) and operation.binder in _CALCULUS):
        return False
    unsolved = _is_same(right, operation.body) or (
        operation.binder == Binder.DERIVATIVE and operation.var not in right.free
    )
    # At a kink the words often pick one side.
    kinked = has_operator(left, Op.MAX, Op.MIN, Op.ABS, Op.SIGN, Op.CASES, Op.INDICATOR)
    # Sums within sums are where notation is most often misread, and no repair is there to vouch for the reading.
    nested = any(
        isinstance(inner, Bind) for node in _written(right) if isinstance(node, Bind) for inner in walk(node.body)
    )
    return not nested and not kinked and bool(unknowns(right)) and _same_letters(left, right) and not unsolved


def _is_same(left: Expr, right: Expr) -> bool:
    """Whether they are one formula once the definitions are unfolded."""
    try:
        return unfold(left) == unfold(right)
    except ShapeError:  # a size may be written with a defined name, as |J| is
        return meaning(left) == meaning(right)


def is_hollow(repaired: Expr, written: Expr | None) -> bool:
    """Whether the repair holds only because it says nothing: `a = a`, or `a − a` where `a − b` was written."""
    pair = sides(repaired)
    if pair and _is_same(*pair):
        return True
    return _cancellations(repaired) > (_cancellations(written) if written else 0)


def is_sharp(repair: Repair, written: Expr, repaired: Expr) -> bool:
    """Many small changes make an inequality true by weakening it. Turning it round, or mending a product, does not."""
    directions = {each.op in (Op.LT, Op.LE) for each in (written, repaired) if isinstance(each, Apply)}
    return len(directions) == 2 or mends_a_product(repair)


def mends_a_product(repair: Repair) -> bool:
    edit = repair.edit
    numeric = edit is not None and any(new.strip().isdigit() for _, new in edit.changes)
    return edit is not None and edit.kind in (Mistake.ORDER, Mistake.TRANSPOSE) and not numeric


def _cancellations(formula: Expr) -> int:
    count = 0
    for node in _written(formula):
        match node:
            case Apply(Op.ADD, (first, Apply(Op.NEG, (second,)))) | Apply(Op.ADD, (Apply(Op.NEG, (first,)), second)):
                count += first == second
            case Apply(Op.DIV, (top, bottom)):
                count += top == bottom
    return count


def _written(formula: Expr) -> list[Expr]:
    """The nodes that the author wrote, without those inside definitions."""
    parts = formula.args if isinstance(formula, Named) else formula.children
    return [formula, *(node for part in parts for node in _written(part))]


def _functions(formula: Expr) -> int:
    return sum(isinstance(node, Named | Call) and bool(node.args) for node in _written(formula))


def _letters(formula: Expr) -> set[str]:
    return {name.removesuffix(FAMILY) for name in unknowns(formula) | {var.name for var in formula.free}}


def accounts_for_letters(repair: Repair, written: Expr, repaired: Expr, census: Census, stated: frozenset[str]) -> bool:
    """Whether no meaning that the document may give to a letter could do the repair's work."""
    before, after = _letters(written), _letters(repaired)
    removed = before - after
    if repair.edit is None or repair.edit.kind != Mistake.WRONG_SYMBOL:
        return removed <= stated
    if _functions(written) != _functions(repaired):
        return False
    # The a_k may well be the columns of A, and Y a font for y, unless a question sheet gives one and not the other.
    twins = {old for old in removed for new in after if without_font(old).lower() == without_font(new).lower()}
    if twins:
        arrays = {var.name.removesuffix(FAMILY): var.shape for var in written.free}
        vectors = all(old in arrays and arrays[old].cols == 1 and census.count(old) <= 1 for old in twins)
        return vectors and after <= stated and twins.isdisjoint(stated)
    if all(census.count(name) <= 1 for name in removed) and removed:
        return True
    # Under an expectation, one random variable stands for another of the same law.
    if is_random(written):
        return False
    for old in removed:
        # With β̂ for every β, an equation merely meets its solution.
        if any(stem_of(new) == stem_of(old) for new in after - before):
            return False
        rivals = (after - before) or after
        if old not in stated and not any(census.tells_apart(old, new) for new in rivals):
            return False
    return True


def defined_names(formula: Expr) -> set[str]:
    """The names of the definitions that a formula uses, directly or not."""
    return {re.sub(r"_\{#.*|\(#.*", "", node.template) for node in walk(formula) if isinstance(node, Named)}


def _one_sided(reading: Reading) -> list[frozenset[str]]:
    """For each side, the undeclared letters and functions that the other lacks."""
    left, right = map(unknowns, sides(reading.formula) or (reading.formula, reading.formula))
    return [(left - right) & reading.undeclared, (right - left) & reading.undeclared]


def is_within_reach(reading: Reading, census: Census) -> bool:
    """Whether one token could make an identity of it. The search for that token is what costs most."""
    left, right = _one_sided(reading)
    functions = {node.name for node in walk(reading.formula) if isinstance(node, Call)}
    swappable = any(census.count(name) <= 1 for name in right) or any(
        census.tells_apart(a, b) for a in left for b in right
    )
    if left and right and not (len(right) == 1 and swappable and not is_random(reading.formula)):
        return False
    return len(right) < 3 and len(functions & (left | right)) != 1


def missing(reading: Reading | None) -> tuple[str, ...]:
    """The symbols that a step may be waiting for: a function that is only named, or the letters of its poorer side."""
    if reading is None:
        return ()
    left, right = _one_sided(reading)
    functions = {node.name for node in walk(reading.formula) if isinstance(node, Call)}
    fewer = min(left, right, key=lambda names: (not names, len(names)))
    return tuple(sorted(name.replace("#1", "i") for name in functions & (left | right) or fewer))
