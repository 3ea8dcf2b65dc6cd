"""An answer and its key as two formulas of one sort, over the same letters."""

from dataclasses import dataclass, replace

from proofs.checking.answers.expected import Target, target_of
from proofs.formula import Expr, Num, Op, Problem, Sort, Var, apply, meaning, size
from proofs.notation import Node, Reading, readings


@dataclass(frozen=True)
class Pair:
    """`context` holds the letters, hypotheses and ranges of both. `foreign` are the letters of the answer alone."""

    answer: Expr
    key: Expr
    context: Reading
    foreign: tuple[str, ...] = ()

    @property
    def comparable(self) -> bool:
        return self.answer.sort == self.key.sort != Sort.LAW and self.answer.shape == self.key.shape

    def problem(self) -> Problem:
        claim = apply(Op.IFF if self.key.sort == Sort.TRUTH else Op.EQ, self.answer, self.key)
        return replace(self.context, formula=claim).problem()


def pairs_of(text: str, node: Node, target: Target) -> list[Pair]:
    """One for each fair reading of the answer. A reading of another shape than the key's is not fair, if one fits."""
    pairs = [_paired(reading, target) for reading in readings(text, target.main.scope, node)]
    return [pair for pair in pairs if pair.comparable] or pairs


def _paired(reading: Reading, target: Target) -> Pair:
    known = target.main.scope.letters
    own = {name for each in (target.value, target.relation) if each for name in each.undeclared}
    foreign = tuple(sorted(reading.undeclared - own - known.keys()))
    if any(reading.scope.letters.get(name) != letter for name, letter in known.items()):
        target = target_of(target.expected, reading.scope)  # the answer shows that an undeclared letter is no scalar
    key = (target.relation if reading.formula.sort == Sort.TRUTH else target.value) or target.main
    context = Reading(key.formula, reading.scope, (*key.ranges, *reading.ranges))
    return Pair(_as(reading.formula, key.formula), _as(key.formula, reading.formula), context, foreign)


def _as(formula: Expr, other: Expr) -> Expr:
    """The formula in the sort and shape of the other, where it can only have meant that."""
    match meaning(formula), other.sort:
        case Num(value), Sort.VALUE if value == 0 and other.shape != formula.shape:
            return apply(Op.ZEROS, *map(size, other.shape))
        case _, Sort.SET if formula.sort == Sort.VALUE:
            return apply(Op.FINITE, formula)
        case _, Sort.TRUTH if formula.sort == Sort.SET and (unknown := _unknown(other, formula)):
            return apply(Op.IN, unknown, formula)
    return formula


def _unknown(relation: Expr, members: Expr) -> Var | None:
    """The one letter that a relation is about, if the set is to be that letter's values."""
    match [var for var in relation.free - members.free if var.shape == members.shape and not var.integer]:
        case [only] if len(relation.free - members.free) == 1:
            return only
    return None
