"""When a claim that holds under a condition also holds, by continuity, at the points that the condition leaves out.

The claim must pass to limits, and each of those points must be a limit of others that meet the hypotheses.
"""

from collections.abc import Sequence
from itertools import combinations

from proofs.formula import (
    INFINITY,
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Num,
    Op,
    Sort,
    Var,
    conjuncts,
    is_binder,
    is_op,
    meaning,
    minus,
    num,
    walk,
)
from proofs.kernel.kinks import kinks
from proofs.kernel.numbers import is_integer, rational

_PARTS = (Op.ENTRY, Op.ROW, Op.COLUMN, Op.TRANSPOSE)
# A formula made of these vanishes on no open set, unless it vanishes everywhere.
_ANALYTIC = frozenset(
    {Op.PI, Op.ADD, Op.NEG, Op.MUL, Op.HADAMARD, Op.DIV, Op.EXP, Op.LOG, Op.SIN, Op.COS, Op.ERF, Op.TRACE, Op.DET}
    | {Op.INVERSE, Op.DIAG, Op.DIAGONAL, Op.IDENTITY, Op.ONES, Op.ZEROS, Op.BESIDE, Op.ABOVE, *_PARTS}
)
_CONTINUOUS = _ANALYTIC | {Op.POW, Op.SQRT, Op.ABS, Op.MAX, Op.MIN, Op.NORM, Op.ARCTAN, Op.FACTORIAL, Op.AT}
_CONTINUOUS |= {Op.MATRIX_POWER, Op.MATRIX_EXP, Op.KRONECKER, Op.VEC, Op.SPECTRAL_NORM, Op.EXPECT}
_CLOSED = (Op.EQ, Op.LE, Op.GE, Op.SUCCEQ, Op.AND, Op.OR)
_FINITELY = (Binder.SUM, Binder.PRODUCT, Binder.STACK, Binder.MAXIMUM, Binder.MINIMUM)


def _is_discrete(expr: Expr) -> bool:
    return all(var.integer for var in expr.free)


def passes_to_limits(claim: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Whether it holds at each limit of points where it does, if it has a value there."""
    # A function that is only named may jump, which matters once something is known of it.
    described = {node.name for each in hypotheses for node in walk(each) if isinstance(node, Call)}

    def passes(expr: Expr) -> bool:
        match meaning(expr):
            case Var() | Num():
                return True
            case Call(name, args):
                return name not in described and all(map(passes, args))
            case Apply(op, args):
                return (op in _CONTINUOUS or op in _CLOSED or not args) and all(map(passes, args))
            case Bind(Binder.DERIVATIVE, domain=domain, body=body):
                return passes(domain) and passes(body)
            case Bind(binder, var, domain, where, body) if _is_discrete(domain) and all(
                v.integer for v in where.free - {var}
            ):
                bounded = INFINITY not in walk(domain) and not is_op(domain, Op.REALS, Op.INTEGERS)
                finite = binder in _FINITELY and var.integer and bounded
                return (finite or binder in (Binder.FORALL, Binder.CONVEX)) and passes(body)
        return False

    return passes(claim)


def _letter(expr: Expr) -> Var | None:
    """The letter that this is, or is a part of."""
    expr = meaning(expr)
    return _letter(expr.args[0]) if is_op(expr, *_PARTS) else expr if isinstance(expr, Var) else None


def _is_solid(members: Expr) -> bool:
    members = meaning(members)
    if is_op(members, Op.DIFFERENCE):
        return _is_solid(members.args[0]) and is_op(meaning(members.args[1]), Op.FINITE)
    return _is_solid(members.args[0]) if is_op(members, Op.CUBE) else is_op(members, Op.INTERVAL, Op.REALS)


def _leaves_room(hypothesis: Expr) -> bool:
    """Whether it is of a form that isolates no value of a real letter, as y ∈ {0, 1} and xy = 0 do."""
    match meaning(hypothesis):
        case Apply(Op.AND, parts):
            return all(map(_leaves_room, parts))
        case Bind(Binder.FORALL, var, body=body):
            return var.integer and _leaves_room(body)
        case Apply(Op.IN, (member, members)):
            return _letter(member) is not None and _is_solid(members)
        case Apply(Op.LT | Op.GT | Op.NE | Op.SUCC, sides):
            return all(passes_to_limits(side, [side]) for side in sides)
        case Apply(Op.LE | Op.GE | Op.SUCCEQ, sides):
            bare = (side.args[0] if is_op(side, Op.ABS, Op.NORM) else side for side in map(meaning, sides))
            return all(_letter(side) is not None or _is_discrete(side) for side in bare)
        case Apply(Op.EQ, (left, right)):
            left, right = meaning(left), meaning(right)
            if is_binder(left, Binder.SUM):
                return _letter(left.body) is not None and bool(rational(right))
            return (is_op(left, Op.TRANSPOSE) and left.args[0] == right) or (
                is_op(right, Op.TRANSPOSE) and right.args[0] == left
            )
    return False


def movable_letters(claim: Expr, hypotheses: Sequence[Expr]) -> frozenset[Var]:
    """The real letters of the claim that the hypotheses leave free to move a little."""
    held = {var for each in conjuncts(*hypotheses) if not _leaves_room(each) for var in each.free}
    letters = claim.free - held - _squeezed(hypotheses)
    # A derivative has no jump in its own variable. In a parameter it has one where two kinks merge.
    for node in walk(claim):
        if is_binder(node, Binder.DERIVATIVE) and (kinks(node.body, node.var) or _has_root(node.body, node.var)):
            letters &= {node.domain.children[0]} - (node.body.free - {node.var})
    return frozenset(var for var in letters if not var.integer and var.sort == Sort.VALUE)


def _has_root(body: Expr, var: Var) -> bool:
    """A root has a kink where its argument touches 0, as √(x⁴ + a²) has at a = 0."""
    roots = (node for node in walk(body) if is_op(node, Op.SQRT, Op.POW) and not is_integer(node.args[-1]))
    return any(var in node.args[0].free and len(node.args[0].free) > 1 for node in roots)


def _squeezed(hypotheses: Sequence[Expr]) -> set[Var]:
    """The letters between two bounds that may be equal, as in a ≤ x ≤ b."""
    below: list[tuple[Var | None, Expr]] = []
    above: list[tuple[Var | None, Expr]] = []
    for node in (node for each in hypotheses for node in walk(each)):
        if is_op(node, Op.LE, Op.GE):
            low, high = map(meaning, node.args[:: 1 if node.op == Op.LE else -1])
            if is_op(low, Op.ABS, Op.NORM):
                low = low.args[0]
                below.append((_letter(low), num(0)))
            below.append((_letter(high), low))
            above.append((_letter(low), high))
        elif is_op(node, Op.IN):
            for span in (part for part in walk(node.args[1]) if is_op(part, Op.INTERVAL)):
                for ends, end in zip((below, above), span.args, strict=False):
                    ends += [] if INFINITY in walk(end) else [(_letter(node.args[0]), end)]

    def are_apart(low: Expr, high: Expr) -> bool:
        return (
            not (low.free or high.free) and low != high and (rational(low) is None or rational(low) != rational(high))
        )

    return {var for var, low in below for other, high in above if var and var == other and not are_apart(low, high)}


def _is_analytic(expr: Expr, movable: frozenset[Var]) -> bool:
    """In the movable letters, and with no other letter but in indices and sizes."""
    match meaning(expr):
        case Var() as var:
            return var in movable
        case Num() | Apply(Op.IDENTITY | Op.ONES | Op.ZEROS):
            return True
        case Apply(op, (whole, *_)) if op in _PARTS:
            return _is_analytic(whole, movable)
        case Apply(Op.DIV, (top, bottom)) if _is_discrete(bottom):
            return _is_analytic(top, movable)
        case Apply(Op.POW, (Apply(Op.NORM, (arg, Num(2))) | Apply(Op.ABS, (arg,)), Num(2))):
            return _is_analytic(arg, movable)
        case Apply(Op.POW | Op.SQRT, (base, *exponent)):
            # √(x²) is |x|.
            smooth = _letter(base) is not None or not base.free or any(map(is_integer, exponent))
            return smooth and all(_is_analytic(each, movable) for each in (base, *exponent))
        case Apply(op, args):
            return op in _ANALYTIC and all(_is_analytic(arg, movable) for arg in args)
        case Bind(Binder.SUM | Binder.PRODUCT, _, domain, where, body):
            return where == TRUE and _is_discrete(domain) and _is_analytic(body, movable)
    return False


def varies(expr: Expr, movable: frozenset[Var]) -> bool:
    """Whether it is plain that the value stays the same on no open set of the movable letters."""
    if movable.isdisjoint(expr.free):
        return False
    match meaning(expr):
        case Apply(Op.ABS | Op.NORM | Op.SQRT | Op.NEG, (arg, *_)):
            return varies(arg, movable)
        case Apply(Op.POW, (base, exponent)) if rational(exponent) or varies(exponent, movable):
            return varies(base, movable) or _is_analytic(expr, movable)
        case Apply(Op.MUL | Op.DIV as op, (a, b)) if movable.isdisjoint(a.free & b.free):
            steady = [not a.free, not b.free or (op == Op.DIV and movable.isdisjoint(b.free))]
            return all(fixed or varies(part, movable) for part, fixed in zip((a, b), steady, strict=True))
        case Apply(Op.ADD, terms):
            for k, term in enumerate(terms):
                others = {var for other in (*terms[:k], *terms[k + 1 :]) for var in other.free}
                if varies(term, movable) and movable.isdisjoint(term.free & others):
                    return True
        case Bind(Binder.SUM, var, domain, where, body) if where == TRUE and _is_discrete(domain):
            # Each term has entries of its own.
            arrays = [node for node in walk(body) if isinstance(node, Apply) and not movable.isdisjoint(node.free)]
            picked = [node for node in arrays if any(arg in movable and arg.shape != (1, 1) for arg in node.args)]
            if picked and all(node.op in _PARTS and var in node.args for node in picked) and varies(body, movable):
                return True
    return _is_analytic(expr, movable)


def core(condition: Expr) -> Expr:
    """What a condition asks, without the indices and the guards for which it does."""
    if is_binder(condition, Binder.FORALL):
        return core(condition.body)
    return core(condition.args[1]) if is_op(condition, Op.IMPLIES) else condition


def has_thin_border(condition: Expr, movable: frozenset[Var]) -> bool:
    """For a ≠ b or a > b: whether the points where a = b fill no region."""
    asked = core(condition)
    if not is_op(asked, Op.NE, Op.GT) or asked.args[0].shape != asked.args[1].shape:
        return False  # a bound on a whole array: that the array varies says nothing of each entry
    return varies(minus(*asked.args), movable) and not _may_pick_twice(asked)


def _may_pick_twice(expr: Expr) -> bool:
    """Whether two different entries may be the same one, so that xᵢ − xⱼ is 0 everywhere."""
    picks = {node for node in walk(expr) if is_op(node, Op.ENTRY, Op.ROW, Op.COLUMN)}
    return any(
        (a.op, a.args[0]) == (b.op, b.args[0]) and any(place.free for place in (*a.args[1:], *b.args[1:]))
        for a, b in combinations(picks, 2)
    )


def runs_over_an_interval(expr: Expr, movable: frozenset[Var]) -> bool:
    """Only for a letter that is written once, among plain factors: sin²t + cos²t and p sin π are constant."""

    def is_plain(part: Expr) -> bool:
        return isinstance(meaning(part), Var) or bool(rational(part))

    def follows(var: Var, part: Expr) -> bool:
        part = meaning(part)
        inside = [child for child in part.children if var in child.free]
        if len(inside) != 1 or not is_op(part, Op.ADD, Op.NEG, Op.MUL, Op.DIV):
            return part == var
        factors = [] if part.op == Op.ADD else [child for child in part.args if var not in child.free]
        return all(map(is_plain, factors)) and follows(var, inside[0])

    return varies(expr, movable) and any(var.shape == SCALAR and follows(var, expr) for var in movable & expr.free)
