"""Claims that say, among other things, that a formula has a value. That cannot be assumed in order to check them."""

from proofs.formula.operators import CONNECTIVES, Binder, Op
from proofs.formula.queries import is_op, meaning, unsigned
from proofs.formula.rewrite import walk
from proofs.formula.tree import Apply, Bind, Expr


def asserts_a_value(statement: Expr, positive: bool = True) -> bool:
    """As ∃y, y = 1/x and ∫f ∈ ℝ and ∫f < ∞ do. If not `positive`, it is asked of the negation."""
    match meaning(statement):
        case Apply(Op.NOT, (inner,)):
            return asserts_a_value(inner, not positive)
        case Apply(Op.IMPLIES, (premise, conclusion)):
            return asserts_a_value(premise, not positive) or asserts_a_value(conclusion, positive)
        case Apply(Op.IFF, sides):
            return any(asserts_a_value(side, way) for side in sides for way in (True, False))
        case Apply(op, parts) if op in CONNECTIVES:
            return any(asserts_a_value(part, positive) for part in parts)
        case Bind(Binder.EXISTS | Binder.FORALL as binder, body=body):
            return (binder == Binder.EXISTS) == positive or asserts_a_value(body, positive)
        case Apply(Op.IN, (_, members)):
            return positive and is_unbounded(members)
        case Apply(Op.EQ | Op.NE | Op.LT | Op.LE | Op.GT | Op.GE as op, sides):
            is_infinite = any(is_op(meaning(unsigned(meaning(side))), Op.INFINITY) for side in sides)
            return is_infinite and (op != Op.EQ) == positive
    return False


def is_unbounded(members: Expr) -> bool:
    """Whether a set is written with ℝ, ℤ or an infinite end."""
    match meaning(members):
        case Apply(Op.INTERVAL | Op.RANGE, (low, high, *_)):
            return any(is_op(node, Op.INFINITY) for end in (low, high) for node in walk(end))
        case Apply(Op.CUBE | Op.DIFFERENCE, (whole, *_)):
            return is_unbounded(whole)
        case Apply(Op.UNION, parts):
            return any(map(is_unbounded, parts))
    return is_op(meaning(members), Op.REALS, Op.INTEGERS)
