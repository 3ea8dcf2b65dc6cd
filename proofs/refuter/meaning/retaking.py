"""A body whose random letters are taken anew at each value of a bound letter, such as E[X²] under a limit in σ.

It has a value only where the statements fix the joint law of those letters.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from proofs.formula import (
    Apply,
    Binder,
    Expr,
    Num,
    Op,
    Sort,
    Var,
    conjuncts,
    is_binder,
    is_op,
    meaning,
    random_letters,
    walk,
)
from proofs.refuter.arithmetic.matrices import Value, size_of
from proofs.refuter.arithmetic.scalars import sign
from proofs.refuter.arithmetic.truth import FALSE, TRUE, UndefinedError, UnknownError
from proofs.refuter.meaning import drawing
from proofs.refuter.meaning.frames import OUTCOME, Code, Frame

if TYPE_CHECKING:
    from proofs.refuter.meaning.evaluator import Evaluator


def _definition(statement: Expr) -> tuple[Var, Expr] | None:
    if is_op(statement, Op.EQ) and isinstance(var := meaning(statement.args[0]), Var) and var.random:
        return None if var in statement.args[1].free else (var, statement.args[1])
    return None


def _deviations(statements: Sequence[Expr]) -> list[Var]:
    """σ, in each N(μ, σ²). It is positive by convention."""
    laws = [node for statement in statements for node in walk(statement) if is_op(node, Op.NORMAL)]
    squares = [meaning(law.args[1]) for law in laws]
    pairs = [square.args for square in squares if is_op(square, Op.POW)]
    return [base for base, power in pairs if isinstance(base, Var) and isinstance(power, Num) and power.value == 2]


class _Retaking:
    def __init__(self, node: Apply, evaluator: Evaluator) -> None:
        self.evaluator, self.body = evaluator, node.args[0]
        statements = list(map(meaning, conjuncts(*node.args[1:])))
        letters = sorted(node.free, key=lambda var: var.name)
        random = [var for var in letters if var.random]
        self.arrays = [var for var in letters if not var.random and var.sort is Sort.VALUE]
        self.laws = {var: own for var in random if (own := [s for s in statements if drawing.only_names_laws(s, var)])}
        self.definitions: dict[Var, Expr] = {}
        self.independences = [s for s in statements if is_op(s, Op.INDEPENDENT, Op.IID) and self._is_built_in(s)]
        met = [*self.independences, *(s for own in self.laws.values() for s in own)]
        for statement in statements:
            known = {*self.laws, *self.definitions}
            found = _definition(statement)
            if found and found[0] not in known and all(var in known for var in random_letters(found[1])):
                self.definitions[found[0]] = found[1]
                met.append(statement)
        self.on_numbers = [s for s in statements if not random_letters(s)]
        self.on_chance = [s for s in statements if s not in met and s not in self.on_numbers]
        self.deviations = [var for var in _deviations(statements) if var in node.free]
        joined = len(self.laws) < 2 or any(self._parts(s) == set(self.laws) for s in self.independences)
        is_average = OUTCOME not in evaluator.traits(self.body).letters
        self.is_fixed = joined and is_average and {*self.laws, *self.definitions} == set(random)

    @staticmethod
    def _parts(statement: Expr) -> set[Expr]:
        return set(map(meaning, statement.children))

    def _is_built_in(self, statement: Apply) -> bool:
        """Whether it holds of letters that are drawn independently, entry by entry."""
        parts = self._parts(statement)
        if len(parts) < len(statement.args) or not parts <= self.laws.keys():
            return False
        if len(parts) > 1:
            return statement.op is Op.INDEPENDENT
        (law, *more), *_ = (own for var, own in self.laws.items() if var in parts)
        if more or not is_binder(law, Binder.FORALL) or not is_op(each := meaning(law.body), Op.FOLLOWS):
            return False
        return is_op(meaning(each.args[0]), Op.ENTRY, Op.COLUMN) and law.var not in each.args[1].free

    def _check_numbers(self, frame: Frame) -> None:
        if any(sign(frame[var.name]) <= 0 for var in self.deviations):
            raise UndefinedError
        if any(size_of(frame[var.name]) != self.evaluator.size(var.shape)(frame) for var in self.arrays):
            raise UnknownError
        for statement in self.on_numbers:
            if (truth := self.evaluator.holds(statement, frame)) != TRUE:
                # With several letters, it might be met by moving another one.
                raise UndefinedError if truth == FALSE and len(statement.free) == 1 else UnknownError

    def value(self, outer: Frame) -> Value:
        if not self.is_fixed:
            raise UnknownError
        evaluator, frame = self.evaluator, {**outer, OUTCOME: {}}
        self._check_numbers(frame)
        for var, statements in self.laws.items():
            size = evaluator.size(var.shape)(frame)
            requests = [each for each in drawing.stated_laws(var, size, statements, evaluator, frame) if each]
            if len(requests) > 1 and not any(self._parts(s) == {var} for s in self.independences):
                raise UnknownError
            frame[var.name] = drawing.independent(requests, size)
        for var, source in self.definitions.items():
            frame[var.name] = drawing.defined(source, evaluator, frame)
        if any(evaluator.holds(statement, frame) != TRUE for statement in self.on_chance):
            raise UnknownError
        return evaluator.code(self.body)(frame)


def under(node: Apply, evaluator: Evaluator) -> Code:
    return _Retaking(node, evaluator).value
