"""Events: letters that name them, statements about random values, and what is built from those."""

from collections.abc import Sequence
from dataclasses import replace

from proofs.formula import FALSE, SCALAR, TRUE, Expr, Op, Sort, Var, apply, conjunction, is_op, walk
from proofs.notation.errors import undefined_function, unknown_notation, unreadable
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context, Rule
from proofs.notation.meaning.randomness import is_variate, make_random
from proofs.notation.names import name_of, stem
from proofs.notation.scope import Standing
from proofs.notation.syntax import Kind, Node, core, is_group, is_statement, joined, nodes, over, parts_of, scripts

_USUAL = tuple("ABCDEFH")
_COMPLEMENTS = ("c", "C", r"\complement", r"\mathbf{c}")
_COUNTING = (Op.BERNOULLI, Op.BINOMIAL, Op.POISSON, Op.GEOMETRIC, Op.CATEGORICAL)
_CONNECTIVES = {"∩": Op.AND, "and": Op.AND, "∧": Op.AND, "∪": Op.OR, "or": Op.OR, "∨": Op.OR}


def _is_named(ctx: Context, node: Node) -> bool:
    """Whether it is a letter that is known to stand for an event."""
    name = name_of(node) or ""
    if name in ctx.scope.definitions:
        return any(_is_bracketed(each.body) or is_known(ctx, each.body) for each in ctx.scope.definitions[name])
    return name in ctx.letters and ctx.letters[name].var.sort == Sort.TRUTH


def _is_bracketed(node: Node) -> bool:
    """`{X > t}`, `[X = k]` or `(X = k)`, but no set-builder."""
    return is_group(node, "{}", "[]", "()") and node.args[0].kind == Kind.CHAIN


def _is_constant(ctx: Context, node: Node) -> bool:
    return node.text == "∅" or (node.text == r"\Omega" and not ctx.knows(node.text))


def _complemented(ctx: Context, node: Node) -> Node | None:
    """What the node is the complement of, if it is written as one."""
    if ctx.knows(name_of(node) or "") and _is_named(ctx, node):
        return None
    match node:
        case Node(Kind.SUP, _, (inner, mark)) if mark.text in _COMPLEMENTS:
            return inner
        case Node(Kind.POSTFIX, "'", (inner,)) | Node(Kind.CALL, _, (Node(_, "overline"), inner)):
            return inner
        case Node(Kind.NOT, _, (inner,)):
            return inner
        case Node(Kind.TERM, _, (sign, inner)) if core(sign).text == r"\complement":
            whole = scripts(sign)[1]
            return inner if whole is None or whole.text == r"\Omega" else None
        case Node(Kind.SUB, _, (base, index)) if (letter := _complemented(ctx, base)) is not None:
            return replace(node, args=(letter, index))
        case Node(Kind.NAME, text) if text.startswith("\\bar{"):
            return replace(node, text=text[5:-1])
    return None


def _operands(ctx: Context, node: Node) -> Sequence[Node]:
    """The events that the node would be built from."""
    if (inner := _complemented(ctx, node)) is not None:
        return [inner]
    if node.kind == Kind.TERM:
        return [each for each in node.args if each.text not in ("·", ".", r"\Delta")]
    if node.kind == Kind.SUM:
        return [each.args[0] if each.kind == Kind.SIGNED else each for each in node.args]
    joins = node.kind == Kind.LIST or (node.kind == Kind.INFIX and node.text in (*_CONNECTIVES, "∖"))
    return node.args if joins or (is_group(node, "()", "[]", "{}") and not _is_bracketed(node)) else ()


def _leaves(ctx: Context, node: Node) -> list[Node]:
    parts = _operands(ctx, node)
    return [leaf for part in parts for leaf in _leaves(ctx, part)] if parts else [node]


def is_event(ctx: Context, node: Node) -> bool:
    """Whether it is built from events alone. An undeclared A or B_1 is taken for one."""

    def fits(leaf: Node) -> bool:
        base = leaf.args[0] if leaf.kind == Kind.SUB and leaf.args[1].kind == Kind.NUMBER else leaf
        usual = base.kind == Kind.NAME and base.text in _USUAL and not ctx.scope.knows(base.text)
        free = usual and not ctx.scope.knows(name_of(leaf) or "") and base.text not in ctx.bound
        return free or _is_named(ctx, leaf) or _is_constant(ctx, leaf) or _is_bracketed(leaf)

    return all(map(fits, _leaves(ctx, node)))


def is_known(ctx: Context, node: Node) -> bool:
    """Whether it is an event, and one of its letters is known for one."""
    if not any(each.var.sort == Sort.TRUTH for each in ctx.letters.values()):
        return False
    return any(_is_named(ctx, leaf) for leaf in _leaves(ctx, node)) and is_event(ctx, node)


def event(ctx: Context, node: Node) -> Expr:
    """A statement about random values, or letters that name events, with ∩, ∪ and complements."""
    if is_group(node, "()", "{}", "[]"):
        return event(ctx, node.args[0])
    if _is_constant(ctx, node):
        return FALSE if node.text == "∅" else TRUE
    if (inner := _complemented(ctx, node)) is not None:
        return apply(Op.NOT, event(ctx, inner))
    if node.kind == Kind.INFIX and (node.text in "∩∪∖" or (node.text in _CONNECTIVES and is_event(ctx, node.args[0]))):
        if node.text == "∩" and node.args[0].kind == Kind.INFIX and node.args[0].text == "∪":
            raise unreadable("brackets must say how ∪ and ∩ group", "des parenthèses doivent grouper ∪ et ∩", node.span)
        left, right = (event(ctx, each) for each in node.args)
        return _without(left, right) if node.text == "∖" else apply(_CONNECTIVES[node.text], left, right)
    if node.kind in (Kind.TERM, Kind.SUM) and is_event(ctx, node):
        return _as_algebra(ctx, node)
    others = [each for each in node.args if not is_event(ctx, each)] if node.kind == Kind.LIST else node.args
    if len(others) < len(node.args) and all(map(is_statement, others)):
        return conjunction([event(ctx, each) for each in node.args])
    if node.kind == Kind.LIST and not any(map(is_statement, node.args)):
        raise undefined_function(node.span)
    return named_by(ctx, node)


def named_by(ctx: Context, node: Node) -> Expr:
    """The event that a letter or a statement stands for."""
    defined = ctx.scope.definitions.get(name_of(node) or "", ())
    if node.text in ("S", "U") and not ctx.scope.knows(node.text):
        ctx.presumed.append(node.text)  # it may be the whole sample space
    found = ctx.read(node)
    if (
        isinstance(found, Var)
        and found.sort == Sort.VALUE
        and ctx.is_open(found)
        and stem(found.name).isupper()
        and not found.random
    ):
        ctx.retype([found], sort=Sort.TRUTH, random=True)
    if found.sort != Sort.TRUTH:
        raise undefined_function(node.span)
    for part in found.children if is_op(found, Op.AND, Op.OR) and not defined else [found]:
        make_random(ctx, part)
        _make_whole(ctx, part)
    return found


def _make_whole(ctx: Context, statement: Expr) -> None:
    """The k of P(X = k) or P(X > k) is an integer, where X counts."""
    counts = [
        var
        for var in sorted(statement.free, key=lambda var: var.name)
        if var.name in conventions.COUNTS | conventions.INDICES and not var.random and var.shape == SCALAR
    ]
    if not counts or not any(var in statement.children for var in counts):
        return
    stated = (node for fact in ctx.scope.facts for node in walk(fact.statement) if is_op(node, Op.FOLLOWS))
    counting = {var for node in stated if is_op(node.args[1], *_COUNTING) for var in node.args[0].free}
    random = {var for var in statement.free if var.random}
    if random and random <= counting and not any(is_op(node, Op.DIV) for node in walk(statement)):
        ctx.retype([var for var in counts if ctx.is_open(var, Standing.BOUNDED)], integer=True)


def _without(whole: Expr, part: Expr) -> Expr:
    return apply(Op.AND, whole, apply(Op.NOT, part))


def _as_algebra(ctx: Context, node: Node) -> Expr:
    """AB is an intersection, A + B a union, A − B a difference, and A Δ B the symmetric one."""
    found, *others = (event(ctx, each) for each in _operands(ctx, node))
    if any(each.text == r"\Delta" for each in node.args):
        if [each.text for each in node.args[1::2]] != [r"\Delta"] or len(others) != 1:
            raise unknown_notation(node.span)
        return apply(Op.OR, _without(found, others[0]), _without(others[0], found))
    if node.kind == Kind.TERM:
        return conjunction([found, *others])
    if node.args[0].kind == Kind.SIGNED:
        raise unknown_notation(node.span)
    for term, other in zip(node.args[1:], others, strict=True):
        found = _without(found, other) if term.kind == Kind.SIGNED else apply(Op.OR, found, other)
    return found


def or_event(rule: Rule) -> Rule:
    """Where letters are known to be events, their unions and complements are events, and ⊂ and = relate them."""

    def read(ctx: Context, node: Node) -> Expr:
        if node.kind != Kind.CHAIN:
            built = (node.kind == Kind.SUP or node.text in "∩∪∖") and is_known(ctx, node) and _operands(ctx, node)
            return event(ctx, node) if built else rule(ctx, node)
        sides, symbols = node.args[::2], [each.text for each in node.args[1::2]]
        if not set(symbols) <= {"=", "⊂", "⊃"} or not is_known(ctx, over(Kind.LIST, sides)):
            return rule(ctx, node)
        found = [event(ctx, each) for each in sides]
        return conjunction([related(*link) for link in zip(found, symbols, found[1:], strict=False)])

    return read


def related(left: Expr, symbol: str, right: Expr) -> Expr:
    marks = (apply(Op.INDICATOR, each) for each in (left, right))
    return apply({"=": Op.EQ, "⊂": Op.LE, "⊃": Op.GE}[symbol], *marks)


def conditioned(ctx: Context, head: Node, content: Node) -> tuple[Node, Node]:
    """The French `P_B(A)` and `P(A/B)`, as `P(A | B)`."""
    base, lower, upper = scripts(head)
    if lower is not None and upper is None and content.text != "|":
        stated = is_statement(lower) or _is_bracketed(lower)
        # P_θ and P_{θ = 1} name a law, and so do P_F and P_{H_0} unless all the rest is events.
        random = stated and any(is_variate(ctx, each.text) for each in nodes(lower) if each.kind == Kind.NAME)
        if random or (not stated and (is_known(ctx, lower) or (is_event(ctx, lower) and is_event(ctx, content)))):
            return base, over(Kind.INFIX, [content, lower], "|")
    return head, around_slash(ctx, content) or content


def around_slash(ctx: Context, content: Node) -> Node | None:
    """`A/B` and `X = 1 / Y = 2`, with a bar for the slash."""
    if content.kind == Kind.INFIX and content.text in "∩∪":
        return _between_events(ctx, content)
    if content.kind != Kind.CHAIN:
        halves = _halves(content)
        return over(Kind.INFIX, halves, "|") if halves and all(is_event(ctx, each) for each in halves) else None
    first, symbol, middle, *rest = content.args
    if len(rest) > 2 or not (halves := _halves(middle)) or not is_variate(ctx, core(first).text):
        return None
    if not (is_variate(ctx, core(halves[1]).text) if rest else is_known(ctx, halves[1])):
        return None
    # In X ≤ 1/Y ≤ 2 the orders go one way, as those of a chain do.
    is_chain = bool(rest) and any({symbol.text, rest[0].text} <= set(way) for way in ("<≤", ">≥"))
    if rest and ctx.choose("slash", content, remote=not is_chain):
        return None
    sides = [over(Kind.CHAIN, [first, symbol, halves[0]]), joined(Kind.CHAIN, [halves[1], *rest])]
    return over(Kind.INFIX, sides, "|")


def _between_events(ctx: Context, content: Node) -> Node | None:
    """The slash of `A ∩ B / C` and of `A / B ∩ C` binds less than the ∩."""
    left, right = content.args
    if (found := around_slash(ctx, right)) is not None:
        return over(Kind.INFIX, [over(Kind.INFIX, [left, found.args[0]], content.text), found.args[1]], "|")
    if (found := around_slash(ctx, left)) is not None:
        return over(Kind.INFIX, [found.args[0], over(Kind.INFIX, [found.args[1], right], content.text)], "|")
    return None


def _halves(side: Node) -> list[Node]:
    """What stands before and after the last slash of its last term."""
    *terms, last = parts_of(side, Kind.SUM)
    negative = last.kind == Kind.SIGNED
    factors = parts_of(last.args[0] if negative else last, Kind.TERM)
    at = max((k for k, each in enumerate(factors[:-1]) if each.text == "/"), default=0)
    if not at:
        return []
    before = joined(Kind.TERM, factors[:at])
    before = replace(last, args=(before,)) if negative else before
    return [joined(Kind.SUM, [*terms, before]), joined(Kind.TERM, factors[at + 1 :])]
