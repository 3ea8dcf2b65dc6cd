"""Connectives, lists of statements and quantifiers."""

from proofs.formula import SCALAR, TRUE, Bind, Binder, Expr, Op, Sort, apply, conjunction, operands
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import binders, events, groups, probability, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.ellipses import folded
from proofs.notation.syntax import Kind, Node, all_items, core, is_group, is_statement, items, letters, over

_CONNECTIVES = {"and": Op.AND, "∧": Op.AND, "∩": Op.AND, "or": Op.OR, "∨": Op.OR, "∪": Op.OR}

_OF_SETS = {"∪": Op.UNION, "∩": Op.INTERSECTION, "∖": Op.DIFFERENCE}


def logic(ctx: Context, node: Node) -> Expr:
    sides = [binders.universally(ctx, each) for each in node.args[::2]]
    if len(sides) == 2 and node.args[1].text == "⇒":
        # In `β_j ≠ 0 ⇒ λ < c`, the premise may be about one index.
        sides[0] = (
            ctx.truth(node.args[0])
            if isinstance(sides[0], Bind)
            and node.args[0].kind != Kind.QUANTIFIED
            and ctx.choose("premise", node, remote=True)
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
    parts = binders.conditions(all_items(node))
    if quantified := binders.with_trailing_ranges(parts):
        return ctx.truth(quantified)
    return conjunction(folded(ctx, Binder.FORALL, parts, ctx.truth))


def infix(ctx: Context, node: Node) -> Expr:
    left, right = node.args
    if node.text == "if" and all(each.kind == Kind.CHAIN and each.args[-2].text == "→" for each in node.args):
        return ctx.read(
            over(Kind.CHAIN, [*left.args[:-2], Node(Kind.SYMBOL, "→", (right,), right.span), left.args[-1]])
        )
    if node.text == "if":
        if defined := next((each for each in items(right) if _defines_function(ctx, each)), None):
            raise unreadable("define this function in a given", "définissez cette fonction à part", defined.span)
        condition, found = binders.universally(ctx, right), ctx.read(left)
        if found.sort != Sort.TRUTH:
            return groups.cases([condition], [found])
        if node is ctx.root and node.aside:
            # As hypotheses, conditions that nothing meets prove nothing.
            ctx.ranges += [each for each in operands(Op.AND, condition) if each.children]
        return apply(Op.IMPLIES, condition, found)
    if node.text == "|" and right.kind == Kind.CHAIN and right.args[-2].text == "∼":
        return probability.conditional_law(ctx, left, right.args[:-2], right.args[-1])
    if node.text == "else":
        return _with_alternative(ctx, left, right)
    if node.text == "and" and not is_statement(left) and not events.is_event(ctx, node):
        return listing(ctx, over(Kind.LIST, [left, right], ","))
    if node.text in _OF_SETS and not any(is_group(each, "{}") and is_statement(each.args[0]) for each in node.args):
        one, other = sets.of(ctx, left), sets.of(ctx, right)
        return apply(_OF_SETS[node.text], algebra.fitted(one, other.shape), algebra.fitted(other, one.shape))
    if node.text not in _CONNECTIVES:
        raise unknown_notation()
    pair = [ctx.read(left), ctx.read(right)]
    if node.text in "∧∨" and all(each.sort == Sort.VALUE for each in pair):
        are_whole = all(algebra.is_integer(each) and not any(var.random for var in each.free) for each in pair)
        if are_whole or (node.text == "∧" and SCALAR not in (each.shape for each in pair)):
            raise unreadable(
                "this sign has several meanings between integers or vectors: write min or max",
                "ce signe a plusieurs sens entre entiers ou vecteurs : écrivez min ou max",
                node.span,
            )
        return apply(Op.MIN if node.text == "∧" else Op.MAX, *pair)
    if any(each.sort != Sort.TRUTH for each in pair):
        raise unknown_notation()
    op = _CONNECTIVES[node.text]
    return apply(op, *(pair[0].children if left.kind == Kind.INFIX and left.text == node.text else pair[:1]), pair[1])


def _defines_function(ctx: Context, condition: Node) -> bool:
    """`where f(x) = x²` says more than the value of f at one point."""
    match condition:
        case Node(Kind.CHAIN, _, (Node(Kind.TERM, _, (head, Node(Kind.GROUP, "()", (inside,)))), sign, *_, last)):
            is_new = head.kind != Kind.WORD and not ctx.scope.knows(core(head).text)
            return condition.aside and is_new and sign.text in ("=", ":=") and bool(letters(inside) & letters(last))
    return False


def _with_alternative(ctx: Context, conditional: Node, alternative: Node) -> Expr:
    """`a if c else b`. In `y = a if c else b`, the cases are those of the last side."""
    first, condition = conditional.args[:2]
    if first.kind == Kind.CHAIN and (not is_statement(alternative) or alternative.text in ("else", "if")):
        side = over(Kind.INFIX, [over(Kind.INFIX, [first.args[-1], condition], "if"), alternative], "else")
        return ctx.read(over(Kind.CHAIN, [*first.args[:-1], side]))
    return groups.cases([ctx.truth(condition), TRUE], [ctx.read(first), ctx.read(alternative)])


def quantified(ctx: Context, node: Node) -> Expr:
    found, body = binders.conditions(items(node.args[0])), node.args[1]
    if node.args[2:] and not ctx.choose("conditions", node):  # those that other givens put on a recurrence's counter
        found += node.args[2:]
    if body.kind == Kind.INFIX and body.text == ":":
        found, body = [*found, *binders.conditions(items(body.args[0]))], body.args[1]
    formals, exists = binders.subjects(ctx, found, [body], pairs=True), node.text != "∀"
    with binders.variables(ctx, formals, found, [body], exists=exists) as variables:
        value = ctx.truth(body)
    return variables.bind(Binder.EXISTS if exists else Binder.FORALL, value)
