"""A letter Y that is described given X: by P(Y = 1 | X), by P(Y = 1 | X = x) for every x, or by E[Y | X]."""

from __future__ import annotations

from typing import NamedTuple

from proofs.formula import SCALAR, Apply, Bind, Binder, Expr, Num, Op, Var, is_op, meaning, num, random_letters
from proofs.refuter.arithmetic.scalars import ONE, ZERO, Scalar
from proofs.refuter.arithmetic.truth import TRUE
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import OUTCOME, Frame
from proofs.refuter.meaning.laws import Atoms, Coin
from proofs.refuter.meaning.probability import Outcome, Variate, finite_outcomes
from proofs.refuter.meaning.sets import Interval


class Statement(NamedTuple):
    letter: Var
    given: Var
    place: Var  # the letter that stands for the given value in `chance`
    chance: Expr


def stated(formula: Expr) -> Statement | None:
    match meaning(formula):
        case Bind(Binder.FORALL, var, body=body):
            found = stated(body)
            return found if found and found.place == var else None
        case Apply(Op.EQ, (left, chance)) if isinstance(mean := meaning(left), Apply) and mean.op is Op.EXPECT:
            match [meaning(arg) for arg in mean.args]:
                case [value, Var() as given]:
                    place = given
                case [value, Apply(Op.EQ, (Var() as given, Var(random=False) as place))]:
                    pass
                case _:
                    return None
            match value:
                case Apply(Op.INDICATOR, (Apply(Op.EQ, (Var(random=True) as letter, one)),)) if one == num(1):
                    if given.random and not any(var.random for var in chance.free - {place}):
                        return Statement(letter, given, place, chance)
    return None


def stated_mean(formula: Expr) -> tuple[Var, Expr] | None:
    """The number Y and the random m of E[Y | X] = m."""
    match meaning(formula):
        case Apply(Op.EQ, (Apply(Op.EXPECT, (Var(random=True) as letter, _, *_)), mean)):
            if letter.shape == SCALAR and letter not in mean.free and random_letters(mean):
                return letter, mean
    return None


def _is_share(expr: Expr) -> bool:
    """Whether it is one of some positive terms over their sum, and so lies between 0 and 1."""
    match meaning(expr):
        case Apply(Op.DIV, (part, whole)):
            pass
        case Apply(Op.POW, (whole, Num(value))) if value == -1:
            part = num(1)
        case _:
            return False
    total = meaning(whole)
    terms = [meaning(term) for term in total.args] if is_op(total, Op.ADD) else []
    positive = all(t.value > 0 if isinstance(t, Num) else is_op(t, Op.EXP) for t in terms)
    return positive and meaning(part) in terms


def toss(letter: Var, formula: Expr, evaluator: Evaluator, frame: Frame) -> Variate | None:
    """A label that meets the hypothesis by construction, if it is of that form."""
    statement = stated(formula)
    if statement is None or statement.letter != letter or type(given := frame.get(statement.given.name)) is not Variate:
        return None
    values, code = dict(frame), evaluator.code(statement.chance)

    def chance(outcome: Outcome) -> Scalar:
        return code({**values, OUTCOME: outcome, statement.place.name: given.at(outcome)})

    if all(type(source) is Atoms for source in given.sources):
        # P(Y = 1 | X = x) has no meaning at an x that X never takes, so only the form without x will do.
        chances = [chance(outcome) for _, outcome in finite_outcomes(given.sources)]
        valid = statement.place == statement.given and all(Interval(ZERO, ONE).contains(p) == TRUE for p in chances)
    else:
        valid = _is_share(statement.chance) and given.locate is not None
    coin = Coin(chance)
    return Variate((*given.sources, coin), lambda outcome: ONE * outcome[coin]) if valid else None
