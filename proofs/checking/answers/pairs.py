"""An answer and its key as two formulas of one sort, over the same letters."""

from dataclasses import dataclass, replace

from proofs.checking.answers.expected import Target, target_of
from proofs.checking.answers.sides import readings_of
from proofs.formula import Apply, Expr, Num, Op, Problem, Sort, Var, apply, meaning, size
from proofs.notation import Node, Reading


@dataclass(frozen=True)
class Pair:
    """`written` is the answer as it was read, and `foreign` its letters that the question does not have.

    `context` holds the letters, hypotheses and index ranges of both.
    """

    answer: Expr
    key: Expr
    written: Expr
    context: Reading
    foreign: tuple[str, ...] = ()

    @property
    def comparable(self) -> bool:
        return self.answer.sort == self.key.sort != Sort.LAW and self.answer.shape == self.key.shape

    def problem(self) -> Problem:
        claim = apply(Op.IFF if self.key.sort == Sort.TRUTH else Op.EQ, self.answer, self.key)
        return replace(replace(self.context, formula=claim).problem(), granted=(self.key,))


def pairs_of(text: str, node: Node, target: Target) -> list[Pair]:
    """One for each fair reading of the answer. A reading of another shape than the key's is not fair, if one fits."""
    pairs = [_paired(reading, target) for reading in readings_of(text, target.main.scope, node)]
    return [pair for pair in pairs if pair.comparable] or pairs


def _paired(reading: Reading, target: Target) -> Pair:
    known = target.main.scope.letters
    own = {name for each in (target.value, target.relation) if each for name in each.undeclared}
    foreign = tuple(sorted(reading.undeclared - own - known.keys()))
    if any(reading.scope.letters.get(name) != letter for name, letter in known.items()):
        target = target_of(target.expected, reading.scope)  # the answer shows that an undeclared letter is no scalar
    key = (target.relation if reading.formula.sort == Sort.TRUTH else target.value) or target.main
    context = Reading(key.formula, reading.scope, (*key.ranges, *reading.ranges))
    answer = reading.formula
    return Pair(_as(answer, key.formula), _as(key.formula, answer), answer, context, foreign)


def _as(formula: Expr, other: Expr) -> Expr:
    """The formula in the sort and shape of the other, where it can only have meant that."""
    match meaning(formula), meaning(other):
        case Num(value), _ if value == 0 and other.sort == Sort.VALUE and other.shape != formula.shape:
            return apply(Op.ZEROS, *map(size, other.shape))
        case Apply(law, parameters), Apply(same) if formula.sort == Sort.LAW and law == same:
            return parameters[0] if len(parameters) == 1 else apply(Op.BESIDE, *parameters)
    if (formula.sort, other.sort) == (Sort.VALUE, Sort.SET):
        return apply(Op.FINITE, formula)
    if (formula.sort, other.sort) == (Sort.SET, Sort.TRUTH) and (unknown := _unknown(other, formula)):
        return apply(Op.IN, unknown, formula)
    return formula


def _unknown(relation: Expr, members: Expr) -> Var | None:
    """The one letter that a relation is about, if the set is to be that letter's values."""
    match list(relation.free - members.free):
        case [only] if only.shape == members.shape:
            return only
    return None
