"""Statements: relations and their chains, connectives, quantifiers, and properties said in words."""

from collections.abc import Sequence

from proofs.formula import (
    SCALAR,
    TRUE,
    Bind,
    Binder,
    Expr,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    bind,
    conjunction,
    fresh,
    meaning,
    num,
    size,
    space,
    substitute,
)
from proofs.notation import algebra, binders, conventions, definitions, groups, probability, sets
from proofs.notation.context import Context
from proofs.notation.ellipses import folded, run_of
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.names import name_of, stem
from proofs.notation.scope import Letter, Standing
from proofs.notation.shapes import expect_array
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    core,
    is_group,
    is_statement,
    items,
    joined,
    letters,
    links,
    over,
    rewritten,
)

_ORDERS = {"<": Op.LT, "≤": Op.LE, ">": Op.GT, "≥": Op.GE}
_SEMIDEFINITE = {"≻": Op.SUCC, "⪰": Op.SUCCEQ, "≺": Op.SUCC, "⪯": Op.SUCCEQ}
_AS_MATRICES = {"<": "≺", "≤": "⪯", ">": "≻", "≥": "⪰"}
_CONNECTIVES = {"and": Op.AND, "∧": Op.AND, "∩": Op.AND, "or": Op.OR, "∨": Op.OR, "∪": Op.OR}
_OF_SETS = {"∪": Op.UNION, "∩": Op.INTERSECTION, "∖": Op.DIFFERENCE}


def chain(ctx: Context, node: Node) -> Expr:
    sides = node.args[::2]
    if DOTS in sides:
        return _dotted_chain(ctx, node)
    if sides[0].kind == Kind.LIST:
        return _about_several(ctx, node)
    read: dict[int, Expr] = {}
    found = []
    for link in links(node):
        left, symbol, right = link.args
        found.append(_link(ctx, left, symbol, right, read) if len(sides) == 2 else _spanned(ctx, link, read))
    return conjunction(found)


def _spanned(ctx: Context, link: Node, read: dict[int, Expr]) -> Expr:
    return ctx.placed(link, lambda ctx, node: _link(ctx, node.args[0], node.args[1], node.args[2], read))


def _link(ctx: Context, left: Node, symbol: Node, right: Node, read: dict[int, Expr]) -> Expr:
    def side(node: Node) -> Expr:
        if id(node) not in read:
            read[id(node)] = ctx.read(node)
        return read[id(node)]

    match symbol.text:
        case "∈" | "∉":
            member = _member(ctx, left, right)
            return member if symbol.text == "∈" else apply(Op.NOT, member)
        case "∋":
            return _member(ctx, right, left)
        case "⊂" | "⊃":
            pair = [sets.of(ctx, left), sets.of(ctx, right)]
            return apply(Op.SUBSET, *(pair if symbol.text == "⊂" else pair[::-1]))
        case "∼":
            return _follows(ctx, left, right)
        case "∼iid" | "∼ind":
            return _about_several(ctx, over(Kind.CHAIN, [left, symbol, right]))
        case "→" if symbol.args:
            limit = over(Kind.CALL, [over(Kind.SUB, [Node(Kind.BIG, "lim", (), symbol.span), symbol.args[0]]), left])
            return _equation(ctx, Op.EQ, ctx.value(limit), side(right), right)
        case "⊥":
            return _perpendicular(ctx, left, right)
        case "=" | ":=" | "=!" | "≠":
            return _equation(ctx, Op.NE if symbol.text == "≠" else Op.EQ, side(left), side(right), right)
        case text if text in _ORDERS or text in _SEMIDEFINITE:
            return _order(ctx, text, algebra.point(side(left)), algebra.point(side(right)))
    raise unreadable(
        "this relation is not one that can be checked", "cette relation ne peut pas être vérifiée", symbol.span
    )


def _equation(ctx: Context, op: Op, left: Expr, right: Expr, node: Node) -> Expr:
    sorts = {left.sort, right.sort}
    if sorts == {Sort.TRUTH} and op == Op.EQ:
        raise unknown_notation()
    if not sorts <= {Sort.VALUE, Sort.SET}:
        raise unknown_notation()
    if left.sort == Sort.SET and is_group(node, "()") and len(items(node.args[0])) == 2 and left.shape == SCALAR:
        right = sets.of(ctx, node)
    if left.sort == Sort.VALUE and algebra.is_vector(left) and algebra.is_op(right, Op.INTERVAL):
        right = groups.sequence(ctx, node)
    left, right = algebra.fitted(left, right.shape), algebra.fitted(right, left.shape)
    if algebra.is_square(left) and right == num(1):
        right = apply(Op.IDENTITY, size(left.shape.rows))
    if left.sort == right.sort:
        return apply(op, left, right)
    members, value = (left, right) if left.sort == Sort.SET else (right, left)
    if ctx.supposing and op == Op.EQ and algebra.is_minimiser(members):
        return apply(Op.IN, value, members)
    if not algebra.is_minimiser(members) and getattr(meaning(members), "binder", None) != Binder.SUBDIFFERENTIAL:
        if algebra.is_op(members, Op.FINITE) and len(members.children) == 1:
            return apply(op, *(members.children[0] if each is members else each for each in (left, right)))
        if not (isinstance(members, Bind) or algebra.is_op(members, Op.CASES)):
            raise unknown_notation()
    return apply(op, *(apply(Op.FINITE, each) if each is value else each for each in (left, right)))


def _order(ctx: Context, symbol: str, left: Expr, right: Expr) -> Expr:
    if {left.sort, right.sort} != {Sort.VALUE}:
        raise unknown_notation()
    if symbol in _ORDERS:
        square = (
            all(algebra.is_square(each) or each == num(0) for each in (left, right))
            and left.shape != right.shape
            or (algebra.is_square(left) and algebra.is_square(right))
        )
        if not square or algebra.is_entrywise(left) or ctx.choose("matrix order", None):
            return apply(_ORDERS[symbol], left, right)
        symbol = _AS_MATRICES[symbol]
    for each in (left, right):
        expect_array(ctx, each, matrix=True, standing=Standing.MENTIONED)
    if algebra.is_vector(left) or algebra.is_vector(right):
        return apply(_ORDERS[next(key for key, value in _AS_MATRICES.items() if value == symbol)], left, right)
    pair = [algebra.fitted(left, right.shape), algebra.fitted(right, left.shape)]
    return apply(_SEMIDEFINITE[symbol], *(pair[::-1] if symbol in "≺⪯" else pair))


def _member(ctx: Context, left: Node, right: Node) -> Expr:
    factors = (
        [each for each in right.args if each.text != "×"]
        if right.kind == Kind.TERM and right.args[1].text == "×"
        else []
    )
    if factors and is_group(left, "()") and len(factors) == len(parts := items(left.args[0])):
        return conjunction([_member(ctx, part, factor) for part, factor in zip(parts, factors, strict=True)])
    members = sets.of(ctx, right)
    value = algebra.fitted(ctx.value(left), members.shape)
    if algebra.holds_integers(members) and not algebra.is_op(members, Op.FINITE) and value.shape == SCALAR:
        value = ctx.integer(left)
    if ctx.supposing and algebra.is_op(members, Op.REALS) and value.shape == members.shape:
        return TRUE
    found = meaning(members)
    if (
        found is not members
        and isinstance(found, Bind)
        and getattr(members, "template", "").startswith((r"\mathbb{S}", r"\Delta"))
    ):
        apply(Op.IN, value, members)
        return substitute(found.where, {found.var: value})
    return apply(Op.IN, value, members)


def _follows(ctx: Context, left: Node, right: Node) -> Expr:
    value = ctx.value(left)
    probability.make_random(ctx, value, surely=True)
    return apply(Op.FOLLOWS, value, probability.law(ctx, right, value.shape))


def _perpendicular(ctx: Context, left: Node, right: Node) -> Expr:
    """Independence, or orthogonality between vectors that are not random."""
    values = [ctx.value(left), ctx.value(right)]
    fixed = not any(
        var.random or (stem(var.name) in conventions.RANDOM and var.shape.cols == 1)
        for value in values
        for var in value.free
    )
    if fixed and all(value.shape != SCALAR for value in values):
        product = algebra.multiply([algebra.transposed(values[0]), values[1]])
        return apply(Op.EQ, product, algebra.fitted(num(0), product.shape))
    return _independence(ctx, Op.INDEPENDENT, [left, right])


def _independence(ctx: Context, op: Op, subjects: Sequence[Node]) -> Expr:
    if all(probability.is_event(ctx, each) for each in subjects):
        return apply(op, *(apply(Op.INDICATOR, probability.event(ctx, each)) for each in subjects))
    index = [
        Node(Kind.NAME, name) for name in sorted(letters(subjects[0]) & conventions.INDICES) if name not in ctx.bound
    ]
    if DOTS in subjects or (len(subjects) == 1 and index):
        first = subjects[0]
        columns = (
            [
                [each if each == DOTS else items(each.args[0])[k] for each in subjects]
                for k in range(len(items(first.args[0])))
            ]
            if is_group(first, "()")
            and all(
                each == DOTS or is_group(each, "()") and len(items(each.args[0])) == len(items(first.args[0]))
                for each in subjects
            )
            else [list(subjects)]
        )
        values = [
            value
            for column in columns
            for value in (
                folded(ctx, Binder.STACK, column, ctx.value)
                if DOTS in column
                else [definitions.gathered(ctx, index[:1], column[0])]
            )
        ]
        if len(values) != len(columns) or (len(values) > 1 and op != Op.IID):
            raise unknown_notation()
    else:
        values = [ctx.value(each) for each in subjects]
    for value in values:
        probability.make_random(ctx, value, surely=True)
    if op == Op.IID and len(values) > 1 and DOTS not in subjects:
        values = [apply(Op.ABOVE if values[0].shape == SCALAR else Op.BESIDE, *values)]
    if len(values) == 1 and values[0].shape == SCALAR:
        raise unknown_notation()
    return apply(op, *values)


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
    return conjunction([*([_independence(ctx, joint, parts)] if joint else []), *each])


def _dotted_chain(ctx: Context, node: Node) -> Expr:
    """`x_1 ≤ … ≤ x_n`: each term against the next."""
    sides, symbols = node.args[::2], {each.text for each in node.args[1::2]}
    if len(symbols) > 1:
        raise unknown_notation()
    from_dots = run_of(sides)
    index, span = from_dots.index, node.span
    one = Node(Kind.NUMBER, "1", (), span)
    following = rewritten(from_dots.term, {index: over(Kind.SUM, [index, one])})
    bounds = over(
        Kind.CHAIN,
        [from_dots.first, Node(Kind.SYMBOL, "≤", (), span), index, Node(Kind.SYMBOL, "<", (), span), from_dots.last],
    )
    steps = over(Kind.QUANTIFIED, [bounds, binders.relation(from_dots.term, *symbols, following)], "∀")
    first, last = (rewritten(from_dots.term, {index: end}) for end in (from_dots.first, from_dots.last))
    ends = [
        binders.relation(a, *symbols, b)
        for run in ([*from_dots.before, first], [last, *from_dots.after])
        for a, b in zip(run, run[1:], strict=False)
    ]
    return conjunction([ctx.truth(each) for each in (steps, *ends)])


def logic(ctx: Context, node: Node) -> Expr:
    sides = [binders.universally(ctx, each) for each in node.args[::2]]
    if len(sides) == 2 and node.args[1].text == "⇒":
        # In `β_j ≠ 0 ⇒ λ < c`, the premise may be about one index.
        sides[0] = (
            ctx.truth(node.args[0])
            if isinstance(sides[0], Bind) and node.args[0].kind != Kind.QUANTIFIED and ctx.choose("premise", node)
            else sides[0]
        )
    found = []
    for left, symbol, right in zip(sides, node.args[1::2], sides[1:], strict=False):
        pair = (right, left) if symbol.text == "⇐" else (left, right)
        found.append(apply(Op.IFF if symbol.text == "⇔" else Op.IMPLIES, *pair))
    return conjunction(found)


def negation(ctx: Context, node: Node) -> Expr:
    return apply(Op.NOT, ctx.truth(node.args[0]))


def listing(ctx: Context, node: Node) -> Expr:
    if (table := groups.inline_cases(node)) is not None:
        return ctx.read(table)
    parts = binders.conditions([part for item in node.args for part in items(item)])
    ranges = [
        each
        for each in parts[1:]
        if binders.is_membership(each)
        and each.args[0].text in conventions.INDICES
        and each.args[0].text not in ctx.bound
    ]
    rest = [each for each in parts if each not in ranges]
    if (
        ranges
        and parts[: len(rest)] == rest
        and all(each.args[0].text in letters(over(Kind.LIST, rest)) for each in ranges)
    ):
        return ctx.truth(over(Kind.QUANTIFIED, [joined(Kind.LIST, ranges, ","), joined(Kind.LIST, rest, ",")], "∀"))
    return conjunction(folded(ctx, Binder.FORALL, parts, ctx.truth))


def infix(ctx: Context, node: Node) -> Expr:
    left, right = node.args
    if node.text == "if" and all(each.kind == Kind.CHAIN and each.args[-2].text == "→" for each in node.args):
        return ctx.read(
            over(Kind.CHAIN, [*left.args[:-2], Node(Kind.SYMBOL, "→", (right,), right.span), left.args[-1]])
        )
    if node.text == "if":
        return apply(Op.IMPLIES, ctx.truth(right), ctx.truth(left))
    if node.text == "|" and right.kind == Kind.CHAIN and right.args[-2].text == "∼":
        return probability.conditional_law(ctx, left, right.args[:-2], right.args[-1])
    if node.text == "else":
        first = left.args[0]
        value = (
            first.args[-1]
            if first.kind == Kind.CHAIN
            and not is_statement(right)
            or right.text in ("else", "if")
            and first.kind == Kind.CHAIN
            else first
        )
        if value is not first:
            return ctx.read(
                over(
                    Kind.CHAIN,
                    [
                        *first.args[:-1],
                        over(Kind.INFIX, [over(Kind.INFIX, [value, left.args[1]], "if"), right], "else"),
                    ],
                )
            )
        return groups.cases([ctx.truth(left.args[1]), TRUE], [ctx.read(first), ctx.read(right)])
    if node.text == "and" and not is_statement(left) and not probability.is_event(ctx, left):
        return listing(ctx, over(Kind.LIST, [left, right], ","))
    if node.text in _OF_SETS and not any(is_group(each, "{}") and is_statement(each.args[0]) for each in node.args):
        return apply(_OF_SETS[node.text], sets.of(ctx, left), sets.of(ctx, right))
    if node.text not in _CONNECTIVES:
        raise unknown_notation()
    pair = [ctx.read(left), ctx.read(right)]
    if node.text in "∧∨" and all(each.sort == Sort.VALUE for each in pair):
        return apply(Op.MIN if node.text == "∧" else Op.MAX, *pair)
    if any(each.sort != Sort.TRUTH for each in pair):
        raise unknown_notation()
    op = _CONNECTIVES[node.text]
    return apply(op, *(pair[0].children if left.kind == Kind.INFIX and left.text == node.text else pair[:1]), pair[1])


def quantified(ctx: Context, node: Node) -> Expr:
    found, body = binders.conditions(items(node.args[0])), node.args[1]
    if body.kind == Kind.INFIX and body.text == ":":
        found, body = [*found, *binders.conditions(items(body.args[0]))], body.args[1]
    with binders.variables(ctx, binders.subjects(ctx, found, [body], pairs=True), found, [body]) as variables:
        value = ctx.truth(body)
    return variables.bind(Binder.FORALL if node.text == "∀" else Binder.EXISTS, value)


def described(ctx: Context, node: Node) -> Expr:
    """`A is symmetric`, `f is convex on S`, `X, Y independent`."""
    subject, earlier = node.args[0], []
    while subject.kind in (Kind.PROPERTY, Kind.CHAIN) and node.text not in _CURVATURES:
        earlier = earlier or [ctx.truth(subject)]
        subject = subject.args[0]
    if subject.kind == Kind.PROPERTY:
        earlier, subject = [ctx.truth(subject)], subject.args[0]
    subjects = items(subject)
    if node.text in ("independent", "iid"):
        found = [_independence(ctx, Op.IID if node.text == "iid" else Op.INDEPENDENT, [*subjects, *node.args[1:]])]
    elif node.text in _CURVATURES:
        found = [_curvature(ctx, node.text, each, node.args[1:]) for each in subjects]
    elif node.args[1:] or DOTS in subjects:
        raise unknown_notation()
    elif node.text == "uncorrelated":
        found = [_has(ctx, node.text, *subjects)]
    elif node.text in ("smooth", "real", "random", "constant", "integer") and ctx.supposing:
        found = [_remark(ctx, node.text, each) for each in subjects]
    else:
        found = [_has(ctx, node.text, each) for each in subjects]
    return conjunction([each for each in (*earlier, *found) if each != TRUE])


def _has(ctx: Context, name: str, *subjects: Node) -> Expr:
    values = [ctx.value(each) for each in subjects]
    for definition in ctx.scope.library(name):
        for formal, value in zip(definition.parameters, values, strict=False):
            if formal.text == "A":
                expect_array(ctx, value, matrix=True)
            elif formal.text in "XY":
                probability.make_random(ctx, value, surely=True)
    return definitions.library(ctx, name, *values).children[-1]


def _remark(ctx: Context, name: str, subject: Node) -> Expr:
    if name == "smooth":
        _function(ctx, subject)
    elif name == "random":
        probability.make_random(ctx, ctx.value(subject), surely=True)
    elif name == "integer":
        ctx.integer(subject)
    else:
        ctx.value(subject)
    return TRUE


_CURVATURES = {
    "convex": (Binder.CONVEX, False), "concave": (Binder.CONVEX, True), "increasing": (Binder.FORALL, False),
    "strictly convex": (Binder.STRICTLY_CONVEX, False), "strictly concave": (Binder.STRICTLY_CONVEX, True),
    "decreasing": (Binder.FORALL, True),
}  # fmt: skip


def _function(ctx: Context, subject: Node) -> tuple[Node, Node, Shape | None]:
    """A function as its variable and its formula, with the variable's shape if the function fixes it."""
    if subject.kind == Kind.CHAIN and subject.args[1].text == "↦":
        return subject.args[0], subject.args[2], None
    if is_group(subject, "()"):
        return _function(ctx, subject.args[0])
    if (
        subject.kind == Kind.TERM
        and len(subject.args) == 2
        and is_group(subject.args[1], "()")
        and name_of(subject.args[1].args[0])
    ):
        return subject.args[1].args[0], subject, None
    if found := definitions.find(ctx, subject, 1):
        formal = found[0].parameters[0]
        return (
            formal,
            over(Kind.CALL, [subject, Node(Kind.GROUP, "()", (formal,), subject.span)]),
            SCALAR if found[0].scalars else None,
        )
    name = name_of(subject)
    if core(subject).kind == Kind.WORD or (
        name and (not ctx.knows(name) or getattr(ctx.letters.get(name), "arguments", None))
    ):
        if name and not ctx.knows(name) and not ctx.scope.library(name):
            ctx.letters[name] = Letter(Var(name), Standing.BOUNDED, arguments=(SCALAR,))
        shapes = ctx.letters[name].arguments if name in ctx.letters else (SCALAR,)
        formal = Node(Kind.NAME, "x", (), subject.span)
        return formal, over(Kind.CALL, [subject, over(Kind.GROUP, [formal], "()")]), (shapes or (SCALAR,))[0]
    usual = [each for each in conventions.VARIABLES if each in letters(subject)]
    if len(usual) != 1 or name:
        raise unreadable("nothing says which letter varies here", "rien n'indique quelle lettre varie ici")
    return Node(Kind.NAME, usual[0], (), subject.span), subject, None


def _curvature(ctx: Context, name: str, subject: Node, domain: Sequence[Node]) -> Expr:
    binder, flipped = _CURVATURES[name]
    formal, body, shape = _function(ctx, subject)
    if binders.is_membership(formal):
        formal, domain = formal.args[0], formal.args[2:]
    if domain and name_of(domain[0]) and not domain[0].text.startswith("\\mathbb") and domain[0].text in letters(body):
        formal, domain, shape = domain[0], (), None
    members = sets.of(ctx, domain[0]) if domain else space(shape or ctx.value(formal).shape)
    text = ctx.spelled(name_of(formal) or "")
    var = ctx.new_variable(text, Var(text, shape=members.shape))
    with definitions.bound_to(ctx, [formal], [var]):
        value = ctx.value(body)
    if not domain and shape is None and isinstance(outer := ctx.value(formal), Var):
        # A parameter that is only said to be positive is the function's domain too.
        where = [
            fact.statement
            for fact in ctx.scope.facts
            if fact.statement.free == {outer} and algebra.is_op(fact.statement, Op.IN, *_ORDERS.values())
        ]
    else:
        where = []
    value = algebra.negated(value) if flipped else value
    if binder != Binder.FORALL:
        return bind(binder, var, members, value, conjunction([substitute(each, {outer: var}) for each in where]))
    other = fresh(Var("u", shape=var.shape), value, var, members)
    rises = apply(Op.LE, value, substitute(value, {var: other}))
    return algebra.closed(
        binder,
        [var, other],
        [apply(Op.IN, var, members), apply(Op.IN, other, members), apply(Op.LE, var, other)],
        rises,
    )
