"""Relations and their chains."""

import re
from itertools import pairwise

from proofs.formula import (
    SCALAR,
    TRUE,
    Bind,
    Binder,
    Expr,
    Op,
    Shape,
    Sort,
    apply,
    conjunction,
    identity,
    is_binder,
    is_op,
    is_square,
    is_vector,
    meaning,
    num,
    substitute,
    template_in,
)
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import analysis, binders, groups, rounding, sets, variates
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.ellipses import ends_of, run_of
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.meaning.signs import double_signs, values_of, with_signs
from proofs.notation.names import name_of
from proofs.notation.scope import Standing
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    bare,
    cartesian_factors,
    is_group,
    is_statement,
    items,
    letters,
    links,
    over,
    parts_of,
    rewritten,
    statements,
    without_properties,
)

ORDERS = {"<": Op.LT, "≤": Op.LE, ">": Op.GT, "≥": Op.GE}

_SEMIDEFINITE = {"≻": Op.SUCC, "⪰": Op.SUCCEQ, "≺": Op.SUCC, "⪯": Op.SUCCEQ}

_DOUBLE_SIGN = re.compile(r"[±∓]|\\(?:pm|mp|plusmn)|[-+]/[-+]")

_AS_MATRICES = {"<": "≺", "≤": "⪯", ">": "≻", "≥": "⪰"}


def chain(ctx: Context, node: Node) -> Expr:
    sides = node.args[::2]
    if DOTS in sides:
        return _dotted_chain(ctx, node)
    if sides[0].kind == Kind.LIST:
        return _about_several(ctx, node)
    if all(symbol.text == "⊥" for symbol in node.args[1::2]):
        return variates.perpendicular(ctx, *sides)
    read: dict[int, Expr] = {}
    found: list[Expr] = []
    premises: list[Expr] = []  # a condition written on a relation holds for the rest of the chain
    for link in links(node):
        left, symbol, right = link.args
        premises += [binders.universally(ctx, each) for each in symbol.args if symbol.text not in ("→", "≪")]
        value = rounding.rounded_equation(ctx, left, right) if symbol.text == "=" and _is_asserted(ctx, node) else None
        value = value or (_link(ctx, left, symbol, right, read) if len(sides) == 2 else _spanned(ctx, link, read))
        found.append(apply(Op.IMPLIES, conjunction(premises), value) if premises else value)
    return conjunction(found)


def _is_asserted(ctx: Context, node: Node) -> bool:
    """Whether a chain is the claim or one of its parts, and not an event or a condition."""
    claim = ctx.root.args[0] if ctx.root.text == "if" else ctx.root
    return any(node is each for each in statements(claim))


def is_supposed(ctx: Context, part: Node) -> bool:
    """Whether `part` is the set of a membership, or the subject of a property, that all the rest may rely on."""
    match ctx.root:
        case root if ctx.supposing:
            premise = root
        case Node(Kind.INFIX, "if", (claim, premise)) | Node(Kind.LOGIC, _, (premise, Node(_, "⇒"), claim)):
            if not is_statement(claim):
                return False
        case _:
            return False
    for statement in statements(bare(premise)):
        last = items(matter := without_properties(statement))[-1]
        if last.kind == Kind.CHAIN and last.args[-2].text == "∈" and last.args[-1] is part:
            return True
        if matter is not statement and any(each is part for each in items(matter)):
            return True
    return False


def _with_both_signs(ctx: Context, left: Node, symbol: Node, right: Node) -> Expr:
    """`x = ±3` leaves a choice. `(a ± b)² = a² ± 2ab + b²`, `(±1)² = 1` and `x ≠ ±1` hold for both signs."""
    signed, other = (right, left) if double_signs(right) else (left, right)
    if symbol.text == "∈" and signed is right:
        raise unknown_notation(right.span)
    if symbol.text not in ("=", "≈") or double_signs(other) or not double_signs(signed):
        return conjunction([ctx.truth(each) for each in with_signs(over(Kind.CHAIN, [left, symbol, right]))])
    # A sign under a power, a function or a limit is there to be lost.
    outermost = any(each.kind == Kind.SIGNED and each.text != "-" for each in parts_of(signed, Kind.SUM))
    either = outermost or (signed is right and bool(letters(other))) or (name_of(other) or "e") not in ("e", r"\pi")
    if not letters(other) and outermost and ctx.choose("either sign", signed):
        either = False
    pairs = ((each, right) if signed is left else (left, each) for each in values_of(ctx, signed))
    found = [ctx.truth(over(Kind.CHAIN, [first, symbol, second])) for first, second in pairs]
    return apply(Op.OR, *found) if either else conjunction(found)


def _spanned(ctx: Context, link: Node, read: dict[int, Expr]) -> Expr:
    return ctx.placed(link, lambda ctx, node: _link(ctx, node.args[0], node.args[1], node.args[2], read))


def _link(ctx: Context, left: Node, symbol: Node, right: Node, read: dict[int, Expr]) -> Expr:
    def side(node: Node) -> Expr:
        if id(node) not in read:
            read[id(node)] = ctx.read(node)
        return read[id(node)]

    if _DOUBLE_SIGN.search(ctx.source) and (double_signs(left) or double_signs(right) or double_signs(symbol)):
        return _with_both_signs(ctx, left, symbol, right)
    if symbol.text == "=" and (primitive := analysis.as_derivative(ctx, left, right)) is not None:
        return primitive
    match symbol.text:
        case "∈" | "∉":
            member = _member(ctx, left, right)
            return member if symbol.text == "∈" else apply(Op.NOT, member)
        case "∋":
            return _member(ctx, right, left)
        case "⊂" | "⊃":
            pair = [sets.of(ctx, left), sets.of(ctx, right)]
            pair = [algebra.fitted(each, other.shape) for each, other in (pair, pair[::-1])]
            return apply(Op.SUBSET, *(pair if symbol.text == "⊂" else pair[::-1]))
        case "∼":
            return variates.follows(ctx, left, right)
        case "∼iid" | "∼ind":
            return _about_several(ctx, over(Kind.CHAIN, [left, symbol, right]))
        case "→" if symbol.args:
            limit = over(Kind.CALL, [over(Kind.SUB, [Node(Kind.BIG, "lim", (), symbol.span), symbol.args[0]]), left])
            return _equation(ctx, Op.EQ, ctx.value(limit), side(right), right)
        case "⊥":
            return variates.perpendicular(ctx, left, right)
        case "≈" if (rounded := rounding.approximation(ctx, left, right)) is not None:
            return rounded
        case "=" | ":=" | "=!" | "≠":
            if groups.are_intervals(ctx, left, right):
                return apply(Op.NE if symbol.text == "≠" else Op.EQ, sets.of(ctx, left), sets.of(ctx, right))
            return _equation(ctx, Op.NE if symbol.text == "≠" else Op.EQ, side(left), side(right), right)
        case text if text in ORDERS or text in _SEMIDEFINITE:
            return _order(ctx, text, algebra.point(side(left)), algebra.point(side(right)))
    raise unreadable(
        "this relation is not one that can be checked", "cette relation ne peut pas être vérifiée", symbol.span
    )


def _equation(ctx: Context, op: Op, left: Expr, right: Expr, node: Node) -> Expr:
    if not {left.sort, right.sort} <= {Sort.VALUE, Sort.SET}:
        raise unknown_notation()
    if left.sort == Sort.SET and is_group(node, "()") and len(items(node.args[0])) == 2 and left.shape == SCALAR:
        right = sets.of(ctx, node)
    if left.sort == Sort.VALUE and is_vector(left) and is_op(right, Op.INTERVAL):
        right = groups.sequence(ctx, node)
    left, right = algebra.fitted(left, right.shape), algebra.fitted(right, left.shape)
    if is_square(left) and right == num(1):
        right = identity(left.shape.rows)
    if ctx.supposing and op == Op.EQ and left == right:
        return TRUE
    if left.sort == right.sort:
        return apply(op, left, right)
    members, value = (left, right) if left.sort == Sort.SET else (right, left)
    if ctx.supposing and op == Op.EQ and algebra.is_minimiser(members):
        return apply(Op.IN, value, members)
    if not is_binder(meaning(members), Binder.ARGMIN, Binder.ARGMAX, Binder.SUBDIFFERENTIAL):
        if is_op(members, Op.FINITE) and len(members.children) == 1:
            return apply(op, *(members.children[0] if each is members else each for each in (left, right)))
        if not (isinstance(members, Bind) or is_op(members, Op.CASES)):
            raise unknown_notation()
    return apply(op, *(apply(Op.FINITE, each) if each is value else each for each in (left, right)))


def _order(ctx: Context, symbol: str, left: Expr, right: Expr) -> Expr:
    if {left.sort, right.sort} != {Sort.VALUE}:
        raise unknown_notation()
    if symbol in ORDERS:
        square = all(is_square(each) or each == num(0) for each in (left, right)) and any(map(is_square, (left, right)))
        if not square or algebra.is_entrywise(left) or ctx.choose("matrix order", None, remote=True):
            return apply(ORDERS[symbol], left, right)
        symbol = _AS_MATRICES[symbol]
    for each in (left, right):
        expect_array(ctx, each, matrix=True, standing=Standing.MENTIONED)
    if is_vector(left) or is_vector(right) or left.shape == right.shape == SCALAR:
        return apply(ORDERS[next(key for key, value in _AS_MATRICES.items() if value == symbol)], left, right)
    pair = [_as_matrix(left, right.shape), _as_matrix(right, left.shape)]
    return apply(_SEMIDEFINITE[symbol], *(pair[::-1] if symbol in "≺⪯" else pair))


def _as_matrix(side: Expr, shape: Shape) -> Expr:
    """`A ⪰ μ` is `A ⪰ μI`."""
    if side.shape != SCALAR or shape == SCALAR or side == num(0):
        return algebra.fitted(side, shape)
    return apply(Op.MUL, side, identity(shape.rows))


def _member(ctx: Context, left: Node, right: Node) -> Expr:
    factors = cartesian_factors(right)
    if factors[1:] and is_group(left, "()") and len(factors) == len(parts := items(left.args[0])):
        return conjunction([_member(ctx, part, factor) for part, factor in zip(parts, factors, strict=True)])
    members = sets.of(ctx, right)
    value = algebra.fitted(ctx.value(left), members.shape)
    if algebra.holds_integers(members) and not is_op(members, Op.FINITE) and value.shape == SCALAR:
        value = ctx.integer(left, by_custom=False) if is_supposed(ctx, right) else ctx.questioned(left)
    if ctx.supposing and is_op(members, Op.REALS) and value.shape == members.shape:
        return TRUE
    found = meaning(members)
    if (
        found is not members
        and isinstance(found, Bind)
        and template_in(members).startswith((r"\mathbb{S}", r"\Delta", r"\mathrm{O}", r"\mathrm{GL}"))
    ):
        apply(Op.IN, value, members)
        return substitute(found.where, {found.var: value})
    return apply(Op.IN, value, members)


def _about_several(ctx: Context, node: Node) -> Expr:
    """`x_1, …, x_n ∈ S` and `X_1, …, X_n ∼ law`, which may also say that they are independent."""
    subject, symbol, *rest = node.args
    joint = {"∼iid": Op.IID, "∼ind": Op.INDEPENDENT}.get(symbol.text)
    tail = [Node(Kind.SYMBOL, "∼", (), symbol.span) if joint else symbol, *rest]
    parts = items(subject)
    if DOTS in parts:
        _, membership, term = binders.ranged(ctx, subject)
        each = [ctx.truth(over(Kind.QUANTIFIED, [membership, over(Kind.CHAIN, [term, *tail])], "∀"))]
    else:
        each = [ctx.truth(over(Kind.CHAIN, [part, *tail])) for part in parts]
    if joint == Op.IID and len(parts) > 1 and DOTS not in parts:
        joint = Op.INDEPENDENT
    return conjunction([*([variates.independence(ctx, joint, parts)] if joint else []), *each])


def _dotted_chain(ctx: Context, node: Node) -> Expr:
    """`x_1 ≤ … ≤ x_n`: each term against the next."""
    sides, symbols = node.args[::2], {each.text for each in node.args[1::2]}
    if len(symbols) > 1:
        raise unknown_notation()
    run, symbol = run_of(sides), symbols.pop()
    ends_of(ctx, run)
    index, span = run.index, node.span
    one = Node(Kind.NUMBER, "1", (), span)
    following = rewritten(run.term, {index: over(Kind.SUM, [index, one])})
    bounds = over(
        Kind.CHAIN, [run.first, Node(Kind.SYMBOL, "≤", (), span), index, Node(Kind.SYMBOL, "<", (), span), run.last]
    )
    steps = over(Kind.QUANTIFIED, [bounds, binders.relation(run.term, symbol, following)], "∀")
    first, last = (rewritten(run.term, {index: end}) for end in (run.first, run.last))
    others = [
        binders.relation(a, symbol, b) for ends in ([*run.before, first], [last, *run.after]) for a, b in pairwise(ends)
    ]
    return conjunction([ctx.truth(each) for each in (steps, *others)])
