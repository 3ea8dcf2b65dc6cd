"""The constant of integration in `x²/2 + C`, which stands for a whole family of functions."""

import re
from dataclasses import dataclass, replace

from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.solutions import domain_of
from proofs.formula import (
    SCALAR,
    Binder,
    Expr,
    Op,
    Problem,
    Var,
    apply,
    bind,
    conjunction,
    is_op,
    is_scalar,
    operands,
    unsigned,
    walk,
)

_NAME = re.compile(r"[CKck](?:_\{?\d\}?|'+)?")
_JUMPS = (Op.SIGN, Op.FLOOR, Op.INDICATOR, Op.CASES)
_VARIABLES = frozenset(["x", "y", "z", "t", "u", r"\theta"])


@dataclass(frozen=True)
class Antiderivatives:
    """`rest` is the answer and the key without their constants, which are `ours` and `theirs`."""

    rest: Pair
    ours: Var | None
    theirs: Var | None
    is_alike: bool  # both end in the very same term

    @property
    def is_family(self) -> bool:
        """Whether both stand for a family. A `c` that both have may be a letter of the question.

        So may a declared letter, unless it is the key's own and is added as it is there.
        """
        ours, theirs, rest = self.ours, self.theirs, self.rest
        if ours is None or theirs is None or theirs not in operands(Op.ADD, rest.key_written):
            return False
        if _is_known(ours, rest) and (ours != theirs or ours not in operands(Op.ADD, rest.written)):
            return False
        return ours != theirs or theirs.name.startswith("C")

    @property
    def is_added(self) -> bool:
        """Whether the answer alone has one, written as no other letter would be."""
        is_usual = (
            self.ours is not None and self.ours.name[0] != "k" and self.ours in operands(Op.ADD, self.rest.written)
        )
        return is_usual and self.theirs is None

    @property
    def may_jump(self) -> bool:
        return any(is_op(node, *_JUMPS) for each in (self.rest.answer, self.rest.key) for node in walk(each))

    def has_no_new_gap(self) -> Problem | None:
        """The claim that the answer is defined wherever the key is, unless that is plain.

        Across a gap it may jump and keep its slope, as arctan(tan x) does.
        """
        known = domain_of(self.rest.key)
        needed = [each for each in domain_of(self.rest.answer) if each not in known]
        if not needed:
            return None
        problem = replace(self.rest.context, formula=conjunction(needed)).problem()
        return replace(problem, hypotheses=(*problem.hypotheses, *known))

    @property
    def other_letters(self) -> set[Var]:
        """Those that are not known to be variables of integration, and may be."""
        return set(self.rest.answer.free | self.rest.key.free) - _variables(self.rest.key_written)

    def same_slopes(self, letters: set[Var] | None = None) -> Problem:
        """The claim that, on each interval, their difference is free of the letters: by default, the variables."""
        variables = sorted(letters or _variables(self.rest.key_written), key=lambda var: var.name)
        slopes = [
            [bind(Binder.DERIVATIVE, var, apply(Op.AT, var), each) for each in (self.rest.answer, self.rest.key)]
            for var in variables
        ]
        return replace(self.rest.problem(), claim=conjunction([apply(Op.EQ, *both) for both in slopes]))


def antiderivatives(pair: Pair) -> Antiderivatives | None:
    """None unless the key is a function of a usual variable, and one of the two ends in a constant."""
    if not (is_scalar(pair.answer) and is_scalar(pair.key) and _variables(pair.key)):
        return None
    key, theirs = _split(pair.key, pair)
    if theirs and theirs.name.islower() and any(not _is_known(var, pair) for var in key.free - _variables(pair.key)):
        key, theirs = pair.key, None  # the c of ax² + bx + c
    answer, ours = _split(pair.answer, pair)
    if ours in key.free:
        answer, ours = pair.answer, None
    if not (ours or theirs):
        return None
    signed = [{term for term in operands(Op.ADD, each) if unsigned(term) == ours} for each in (pair.answer, pair.key)]
    is_alike = ours == theirs and signed[0] == signed[1]
    foreign = tuple(name for name in pair.foreign if not ours or name != ours.name)
    foreign += (theirs.name,) if theirs and theirs in answer.free else ()
    return Antiderivatives(replace(pair, answer=answer, key=key, foreign=foreign), ours, theirs, is_alike)


def _variables(formula: Expr) -> set[Var]:
    """Those with a usual name, or else the only letter beside a constant."""
    reals = {var for var in formula.free if var.shape == SCALAR and not var.integer}
    others = {var for var in reals if not _NAME.fullmatch(var.name)}
    return {var for var in reals if var.name in _VARIABLES} or (others if len(others) == 1 < len(reals) else set())


def _is_known(var: Var, pair: Pair) -> bool:
    return pair.context.scope.knows(var.name)


def _split(formula: Expr, pair: Pair) -> tuple[Expr, Var | None]:
    terms = operands(Op.ADD, formula) if is_op(formula, Op.ADD) else []
    for place, term in reversed(list(enumerate(terms))):
        rest, letter = terms[:place] + terms[place + 1 :], unsigned(term)
        if isinstance(letter, Var) and _is_arbitrary(letter, pair) and not any(letter in each.free for each in rest):
            return rest[0] if len(rest) == 1 else apply(Op.ADD, *rest), letter
    return formula, None


def _is_arbitrary(letter: Var, pair: Pair) -> bool:
    """The givens may declare a C or a K, but say nothing else about it."""
    if not _NAME.fullmatch(letter.name) or letter.integer or letter.random:
        return False
    scope = pair.context.scope
    is_used = any(letter in each.free for each in scope.hypotheses) or any(
        letter.name in each.uses for found in scope.definitions.values() for each in found
    )
    return not is_used and (letter.name in ("C", "K") or not _is_known(letter, pair))
