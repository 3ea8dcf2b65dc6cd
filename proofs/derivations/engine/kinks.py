"""Where a formula jumps. A function is taken as differentiable when neither it nor its gradient does."""

from itertools import pairwise

import sympy

from proofs.derivations.engine.algebra import Algebra
from proofs.derivations.engine.facts import Facts, NoClosedFormError
from proofs.derivations.engine.functions import Absolute, Cases, Indicator, Scalar, Sign
from proofs.derivations.engine.pieces import pieces
from proofs.derivations.engine.shorten import expanded
from proofs.formula import Expr, Op, Sort, Var, is_op, unfold, walk

_SUSPECT = (Op.SIGN, Op.CASES, Op.INDICATOR, Op.FLOOR, Op.NORM, Op.ABS, Op.RANK)


def is_continuous(formula: Expr, var: Var, facts: Facts) -> bool:
    """In `var`, wherever the formula is defined. Division by a norm, as in u/‖u‖, counts as a jump."""
    formula = unfold(formula)
    if not any(is_op(node, *_SUSPECT) and var in node.free for node in walk(formula)):
        return True
    return _Jumps(Algebra(facts, formula), var).none_in(formula)


class _Jumps:
    def __init__(self, algebra: Algebra, var: Var) -> None:
        self.algebra, self.var = algebra, var

    def none_in(self, tree: Expr) -> bool:
        if self.var not in tree.free:
            return True
        if tree.sort != Sort.VALUE or is_op(tree, Op.FLOOR, Op.RANK):
            return False
        value = self.algebra.lower(tree)
        if self.algebra.trees.get(value) == tree:
            counts = is_op(tree, Op.NORM) and self.algebra.scalar(tree.children[1]) == 0
            return not counts and all(map(self.none_in, tree.children))
        letters = self.algebra.letters(value, self.var)
        return self._smooth(value) and all(self.none_in(self.algebra.trees[letter]) for letter in letters)

    def _smooth(self, value: Scalar) -> bool:
        letters = self.algebra.letters(value, self.var)
        if not letters or value.is_Atom:
            return True
        if isinstance(value, Sign | Indicator):
            return False
        if isinstance(value, Cases):
            return any(self._joins(value, letter) for letter in letters)
        if value.is_Pow and value.exp.is_negative and not value.exp.is_even and self._is_size(value.base):
            return False
        if value.is_Mul:  # sign(u) |u|^q is continuous for q > 0
            damped = [
                Sign(b.args[0]) for b, e in value.as_powers_dict().items() if isinstance(b, Absolute) and e.is_positive
            ]
            return all(self._smooth(factor) for factor in value.args if factor not in damped)
        return all(map(self._smooth, value.args))

    def _is_size(self, value: Scalar) -> bool:
        tree = self.algebra.trees.get(value, self.var)
        return bool(self.algebra.letters(value, self.var)) and (isinstance(value, Absolute) or is_op(tree, Op.NORM))

    def _joins(self, cases: Scalar, letter: Scalar) -> bool:
        """Whether the branches agree where they meet, along the quantity that the first condition tests."""
        tested = next((side for side in cases.args[0].args if side.has(letter)), letter)
        while tested.is_Function:
            tested = next(arg for arg in tested.args if arg.has(letter))
        slope, t = tested.diff(letter), self.algebra.symbol(Var("#t"))
        if slope == 0 or slope.has(letter):
            return False
        along = cases.xreplace({letter: (t - tested.subs(letter, 0)) / slope})
        try:
            parts = pieces(self.algebra, sympy.bottom_up(along, expanded), t)
        except NoClosedFormError:
            return False
        return len(parts) > 1 and all(expanded((a.value - b.value).subs(t, a.high)) == 0 for a, b in pairwise(parts))
