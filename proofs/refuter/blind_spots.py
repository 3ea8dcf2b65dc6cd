"""Claims that could be false only for laws, functions or numbers unlike any that the search tries."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, permutations

from proofs.formula import (
    FALSE,
    SCALAR,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Num,
    Op,
    Sort,
    Var,
    is_binder,
    is_op,
    meaning,
    num,
    random_letters,
    walk,
)
from proofs.formula.existence import asserts_a_value, is_unbounded
from proofs.formula.operators import ORDERS
from proofs.refuter.confirming.recurrences import defined_term

_REARRANGING = (Op.ADD, Op.NEG, Op.TRANSPOSE, Op.ENTRY, Op.ROW, Op.COLUMN, Op.ABOVE, Op.BESIDE, Op.TRACE)
_DISCRETE = (Op.BERNOULLI, Op.BINOMIAL, Op.POISSON, Op.GEOMETRIC, Op.CATEGORICAL)
_LONG_PERIOD = 5
_REGULAR = (Binder.LIMIT, Binder.DERIVATIVE, Binder.CONVEX, Binder.STRICTLY_CONVEX)


def has_blind_spot(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    tests = (
        _needs_other_tails, _needs_other_functions, _needs_other_couplings, _needs_unlike_entries, _needs_an_atom,
        _needs_a_null_event, _needs_a_constant_normal, _needs_an_infinite_factor, _needs_a_jump_at_an_end,
        _needs_a_far_atom, _needs_an_irrational, _needs_a_long_period, _needs_parts_that_cancel,
    )  # fmt: skip
    is_hidden = any(_needs_a_long_sample(node) or _needs_an_exact_angle(node) for node in walk(conclusion))
    return is_hidden or any(test(conclusion, hypotheses) for test in tests)


def _nodes(*formulas: Expr) -> Iterator[Expr]:
    return (node for formula in formulas for node in walk(formula))


def _needs_a_long_sample(node: Expr) -> bool:
    """The mean of a sample's maximum may pass a fixed bound only at a size that is out of reach."""
    if not is_op(node, *ORDERS):
        return False
    low, high = map(meaning, node.args[:: 1 if node.op in (Op.LT, Op.LE) else -1])
    return any(
        is_op(mean, Op.EXPECT)
        and not random_letters(bound)
        and any(is_binder(each, binder) and each.domain.free - bound.free for each in walk(mean))
        for mean, binder, bound in ((low, Binder.MAXIMUM, high), (high, Binder.MINIMUM, low))
    )


def _needs_an_exact_angle(node: Expr) -> bool:
    """Letters are never multiples of π here, and a rank or the limit of a power may jump just there."""
    parts: Sequence[Expr] = node.args if is_op(node, Op.RANK) else ()
    if is_binder(node, Binder.LIMIT):
        powers = (each.args for each in walk(node.body) if is_op(each, Op.POW))
        parts = [base for base, exponent in powers if node.var in exponent.free - base.free]
    return any(is_op(each, Op.SIN, Op.COS) and each.free for each in _nodes(*parts))


def _lawful(hypotheses: Sequence[Expr]) -> set[Var]:
    """The letters that have a named law, or that an equation joins to one."""
    named = {var for node in _nodes(*hypotheses) if is_op(node, Op.FOLLOWS) for var in random_letters(node)}
    return named.union(*(each.free for each in hypotheses if _defines_a_letter(each) and named & each.free))


def _needs_other_tails(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Laws that are not named are finite here: they have every moment, no tail and no density."""
    lawful = _lawful(hypotheses)
    return any(
        (
            (is_op(node, Op.LT, Op.IN) and is_op(meaning(node.args[1]), Op.INFINITY, Op.REALS))
            or is_binder(node, Binder.EXISTS, Binder.LIMIT)
        )
        and any(is_op(each, Op.EXPECT) and not random_letters(each) <= lawful for each in walk(node))
        for node in walk(conclusion)
    )


def _needs_other_functions(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Functions that are only named are smooth here, and monotone far out."""
    recurrent = {term.name for each in hypotheses if (term := defined_term(each))}

    def runs_over_one(node: Bind) -> bool:
        calls = (each for each in walk(node.body) if isinstance(each, Call) and each.name not in recurrent)
        return any(node.var in call.free for call in calls)

    # Those that are confirmed to be strictly convex, or to tend to 0, all have a minimum, or a finite integral.
    wide = (node.body for node in walk(conclusion) if isinstance(node, Bind) and is_unbounded(node.domain))
    if asserts_a_value(conclusion) and any(isinstance(n, Call) and n.name not in recurrent for n in _nodes(*wide)):
        return True
    limits = [node for node in walk(conclusion) if is_binder(node, Binder.LIMIT) and runs_over_one(node)]
    if any(is_op(node, Op.INFINITY) for node in _nodes(*(limit.domain for limit in limits))):
        return True
    strict = (node for node in walk(conclusion) if is_op(node, Op.LT, Op.GT, Op.NE))
    areas = [node for node in _nodes(*strict) if is_binder(node, Binder.INTEGRAL) and runs_over_one(node)]
    is_smooth = any(is_binder(node, Binder.DERIVATIVE) for node in walk(conclusion))
    return bool(limits or areas) and not (is_smooth or any(is_binder(node, *_REGULAR) for node in _nodes(*hypotheses)))


def _degree(formula: Expr, letters: Collection[Var]) -> int:
    """As a polynomial in these letters; 3 or more if it is none."""
    node = meaning(formula)
    if node.free.isdisjoint(letters) or (is_op(node, Op.EXPECT) and len(node.args) == 1):
        return 0
    match node:
        case Var():
            return 1
        case Apply(Op.MUL | Op.HADAMARD, args):
            return sum(_degree(arg, letters) for arg in args)
        case Apply(Op.POW, (base, Num(power))) if power in (1, 2):
            norm = meaning(base)
            is_length = is_op(norm, Op.NORM) and isinstance(order := norm.args[1], Num) and order.value == power == 2
            return int(power) * _degree(norm.children[0] if is_length else base, letters)
        case Apply(Op.DIV, (top, bottom)) if not _degree(bottom, letters):
            return _degree(top, letters)
        case Apply(op, args) if op in _REARRANGING:
            return max(_degree(arg, letters) for arg in args)
        case Bind(Binder.SUM | Binder.STACK) if node.where.free.isdisjoint(letters):
            return _degree(node.body, letters)
    return 3


def _needs_other_couplings(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Normal letters are jointly normal here, which stands for every coupling only up to the second moments.

    Other laws are coupled in few ways, and two samples only index by index: that does so only up to the first.
    Letters that are independent in pairs are drawn mutually independent, which again does so up to the second.
    """
    nodes = list(_nodes(*hypotheses))
    laws = [node for node in nodes if is_op(node, Op.FOLLOWS)]
    normal = {var for law in laws if is_op(meaning(law.args[1]), Op.NORMAL) for var in random_letters(law.args[0])}
    apart = [[arg.free for arg in node.args] for node in nodes if is_op(node, Op.INDEPENDENT, Op.IID)]
    joined = [law.free for law in laws] + [each.free for each in hypotheses if _defines_a_letter(each)]

    def is_loose(a: Var, b: Var) -> bool:
        is_apart = any(a in one and b in other for group in apart for one, other in permutations(group, 2))
        return not is_apart and not any({a, b} <= letters for letters in joined)

    def is_only_pairwise(trio: set[Var]) -> bool:
        if any(set(pair) <= letters for pair in combinations(trio, 2) for letters in joined):
            return False
        return not any(trio <= set().union(*group) and not any(trio <= part for part in group) for group in apart)

    def goes_beyond(node: Expr, letters: set[Var], degree: int) -> bool:
        if not letters <= node.free or not is_op(node, Op.EXPECT, Op.FOLLOWS, Op.INDEPENDENT, Op.IID):
            return False
        return node.op is not Op.EXPECT or len(node.args) > 1 or _degree(node.args[0], letters) > degree

    samples = {var for node in nodes if is_op(node, Op.IID) for var in random_letters(node) if var.shape != SCALAR}
    named = {var for law in laws for var in random_letters(law.args[0])}
    pairs = ({a, b} for a, b in combinations(named | samples, 2) if is_loose(a, b))
    loose = [(pair, 2 if pair <= normal and not pair <= samples else 1) for pair in pairs]
    paired = {var for group in apart for part in group for var in part if var.random}
    trios = map(set, combinations((named | paired) & conclusion.free, 3))
    loose += [(trio, 2) for trio in trios if is_only_pairwise(trio)]
    return any(goes_beyond(node, *each) for each in loose for node in walk(conclusion))


def _defines_a_letter(statement: Expr) -> bool:
    return is_op(statement, Op.EQ) and any(isinstance(var := meaning(x), Var) and var.random for x in statement.args)


def _needs_unlike_entries(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """An array is drawn independent as a whole, even where that is said only of some entries, of rows, or of pairs."""
    for node in _nodes(*hypotheses):
        if not is_op(node, Op.IID, Op.INDEPENDENT):
            continue
        parts = list(map(meaning, node.args))
        for var in (var for var in random_letters(node) & conclusion.free if var.shape != SCALAR):
            if len(parts) > 1:
                means = (each.args[0] for each in walk(conclusion) if is_op(each, Op.EXPECT))
                if all(var in part.free for part in parts) and any(_degree(mean, {var}) > 2 for mean in means):
                    return True
            elif var.shape.cols == 1:
                if is_binder(parts[0], Binder.STACK) and parts[0].body.shape == SCALAR and parts[0].shape != var.shape:
                    return True
            elif parts[0] != var and any(is_op(each, Op.ENTRY) and var in each.free for each in walk(conclusion)):
                return True
    return False


def _needs_an_atom(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Weight falls on the border of an event only if that is a plain number, and a normal law seldom has an atom."""
    lawful = _lawful(hypotheses)
    conditions = (given for node in walk(conclusion) if is_op(node, Op.EXPECT) for given in node.args[1:])
    borders = (
        node for node in _nodes(*conditions) if is_op(node, Op.NE, *ORDERS) and not random_letters(node) <= lawful
    )
    if not all(isinstance(meaning(side), Var | Num) for border in borders for side in border.args):
        return True
    nodes = list(_nodes(*hypotheses))
    regular = {node.args[0] for node in nodes if is_op(node, Op.SUCC, Op.GT)}

    def may_be_singular(covariance: Expr) -> bool:
        if covariance in regular or is_op(node := meaning(covariance), Op.INVERSE):
            return False
        return node.shape != SCALAR if isinstance(node, Var) else any(map(may_be_singular, node.children))

    return any(is_op(node, Op.NORMAL) and may_be_singular(node.args[1]) for node in nodes) and any(
        is_op(node, Op.INDICATOR) and random_letters(node) for node in walk(conclusion)
    )


def _bare_events(formula: Expr) -> set[Var]:
    """The events that are spoken of as sets, and not through their probabilities."""
    formula = meaning(formula)
    if isinstance(formula, Var):
        return {formula} if formula.sort is Sort.TRUTH else set()
    if is_op(formula, Op.EXPECT, Op.INDEPENDENT, Op.IID, Op.FOLLOWS):
        return set()
    return set().union(*map(_bare_events, formula.children))


def _needs_a_null_event(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Here an event of probability 0 is empty, and what holds given X = c, where X has a density, holds for all c."""
    means = [node for node in _nodes(conclusion, *hypotheses) if is_op(node, Op.EQ, Op.LE, Op.GE)]
    said = [node for node in means if not (is_op(node, Op.GE) and node.args[1] == num(0))]
    weighed = {var for node in _nodes(*said) if is_op(node, Op.EXPECT) for var in node.free}
    if not weighed.isdisjoint(_bare_events(conclusion)):
        return True
    laws = [node for node in _nodes(*hypotheses) if is_op(node, Op.FOLLOWS) and not is_op(node.args[1], *_DISCRETE)]
    given = (each for node in _nodes(*hypotheses) if is_op(node, Op.EXPECT) for each in node.args[1:])
    return any(is_op(each, Op.EQ) and each.free <= law.free for each in given for law in laws)


def _needs_a_constant_normal(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """The variance of a normal number is never 0 here, though a hypothesis may say in so many words that it can be."""
    closed = {var for each in hypotheses if _allows_zero(each) for var in each.free}
    closed -= {each.args[0] for each in hypotheses if is_op(each, Op.GT, Op.NE, Op.SUCC)}
    variances = (node.args[1] for node in _nodes(*hypotheses) if is_op(node, Op.NORMAL) and node.shape == SCALAR)
    is_sensitive = any(is_op(node, Op.LT, Op.GT, Op.NE, Op.INDICATOR) for node in walk(conclusion))
    return is_sensitive and any(not closed.isdisjoint(each.free) for each in variances)


def _allows_zero(statement: Expr) -> bool:
    match meaning(statement):
        case Apply(Op.GE, (Var(), low)) | Apply(Op.LE, (low, Var())):
            return low == num(0)
        case Apply(Op.IN, (Var(), members)) if is_op(interval := meaning(members), Op.INTERVAL):
            return interval.args[0] == num(0) and interval.args[2] != FALSE
        case other:
            return is_op(other, Op.SUCCEQ)


def _needs_an_infinite_factor(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """A centred factor makes the mean of a product 0 here, though an independent factor may have no mean."""
    laws = [node for node in _nodes(*hypotheses) if is_op(node, Op.FOLLOWS)]
    heavy = {var for law in laws if is_op(meaning(law.args[1]), Op.CAUCHY, Op.STUDENT) for var in random_letters(law)}
    lawful = _lawful(hypotheses)

    def may_have_no_mean(factor: Expr) -> bool:
        steep = (node.args[-1] for node in walk(factor) if is_op(node, Op.EXP, Op.DIV, Op.POW))
        return not heavy.isdisjoint(factor.free) or any(not lawful.isdisjoint(each.free) for each in steep)

    means = (meaning(node.args[0]) for node in walk(conclusion) if is_op(node, Op.EXPECT))
    pairs = (pair for each in means if is_op(each, Op.MUL) for pair in permutations(each.args, 2))
    return any(
        _degree(one, random_letters(one)) == 1
        and random_letters(one).isdisjoint(other.free)
        and may_have_no_mean(other)
        for one, other in pairs
    )


def _needs_a_jump_at_an_end(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Functions that are only named are continuous here, so what holds on an open interval reaches its ends."""
    for node in (each for each in _nodes(*hypotheses) if isinstance(each, Bind)):
        if is_op(interval := meaning(node.domain), Op.INTERVAL):
            ends = {end for end, closed in zip(interval.args[:2], interval.args[2:], strict=True) if closed == FALSE}
            names = {each.name for each in walk(node.body) if isinstance(each, Call)}
            calls = (each for each in walk(conclusion) if isinstance(each, Call) and each.name in names)
            if any(not ends.isdisjoint(each.args) for each in calls):
                return True
    return False


def _needs_a_far_atom(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """A law that is fitted to given moments may put no weight between two thresholds, or beyond one."""
    means = (node for node in _nodes(*hypotheses) if is_op(node, Op.EXPECT) and not is_op(node.args[0], Op.INDICATOR))
    fitted = {var for node in means for var in random_letters(node) if var.sort is Sort.VALUE} - _lawful(hypotheses)

    def has_event(side: Expr) -> bool:
        return any(is_op(node, Op.INDICATOR) and not fitted.isdisjoint(node.free) for node in walk(side))

    relations = (node for node in walk(conclusion) if is_op(node, Op.EQ, *ORDERS))
    return any((any if node.op is Op.EQ else all)(map(has_event, node.args)) for node in relations)


def _needs_an_irrational(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """Letters are rational here. So x² is an integer only if x is, and x² − 2 is never 0."""

    def is_curved(value: Expr) -> bool:
        reals = [var for var in value.free if var.sort is Sort.VALUE and not (var.integer or var.random)]
        return bool(reals) and all(var.shape == SCALAR and _degree(value, {var}) > 1 for var in reals)

    said = [node for node in _nodes(*hypotheses) if is_op(node, Op.IN, Op.EQ)]
    whole = [node.args[0] for node in said if node.op is Op.IN and is_op(meaning(node.args[1]), Op.RANGE, Op.INTEGERS)]
    whole += [node.args[0] for node in _nodes(*said) if is_op(node, Op.FLOOR)]
    signs = (node.args[0] for node in walk(conclusion) if is_op(node, Op.SIGN))
    signed = [each for each in signs if is_op(each, Op.ADD, Op.SIN, Op.COS)]
    return any(map(is_curved, (*whole, *signed)))


def _needs_a_long_period(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """No small rational matrix turns by a fifth of a circle, or first vanishes at a high power."""
    powers = (node.args[1] for node in _nodes(*hypotheses) if is_op(node, Op.MATRIX_POWER))
    return any(isinstance(power, Num) and power.value >= _LONG_PERIOD for power in powers)


def _needs_parts_that_cancel(conclusion: Expr, hypotheses: Sequence[Expr]) -> bool:
    """X + Z is independent of Y here only because X and Z both are."""
    for node in (each for each in _nodes(*hypotheses) if is_op(each, Op.INDEPENDENT)):
        for part, other in permutations(map(meaning, node.args), 2):
            own, rest = random_letters(part), random_letters(other)
            is_mixed = is_op(part, Op.ADD, Op.MUL, Op.DIV) and len(own) > 1 and own.isdisjoint(rest)
            if is_mixed and own & _letters_outside(conclusion, part) and rest & conclusion.free:
                return True
    return False


def _letters_outside(formula: Expr, part: Expr) -> set[Var]:
    if isinstance(node := meaning(formula), Var):
        return {node}
    return set() if node == part else set().union(*(_letters_outside(each, part) for each in node.children))
