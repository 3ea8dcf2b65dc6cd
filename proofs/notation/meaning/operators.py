"""Big operators: sums, products, extrema and their minimisers."""

from collections.abc import Sequence

from proofs.formula import (
    SCALAR,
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
    indices,
    is_binder,
    is_op,
    is_vector,
    length,
    num,
    random_letters,
    space,
    substitute,
    walk,
)
from proofs.language import Text
from proofs.notation import algebra
from proofs.notation.errors import UnreadableError, unknown_notation
from proofs.notation.meaning import binders, conventions, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.ellipses import folded
from proofs.notation.meaning.groups import operand
from proofs.notation.meaning.powers import entrywise
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.meaning.substitutions import check_defined_variable
from proofs.notation.names import name_of
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    all_items,
    core,
    is_group,
    is_statement,
    items,
    joined,
    letters,
    nodes,
    over,
    scripts,
)

BINDERS = {
    "sum": Binder.SUM, "prod": Binder.PRODUCT, "max": Binder.MAXIMUM, "min": Binder.MINIMUM,
    "sup": Binder.SUPREMUM, "inf": Binder.INFIMUM, "argmax": Binder.ARGMAX, "argmin": Binder.ARGMIN,
}  # fmt: skip
_PAIRWISE = {"max": Op.MAX, "sup": Op.MAX, "min": Op.MIN, "inf": Op.MIN}


def _conditions(lower: Node | None) -> list[Node]:
    if lower is None:
        return []
    if lower.kind == Kind.INFIX and lower.text in (":", "|"):
        left, right = lower.args
        if left.kind != Kind.CHAIN or is_statement(right) or right.kind == Kind.LIST:
            return _conditions(left) + _conditions(right)
        members = over(Kind.INFIX, [left.args[-1], right], ":")  # i = 1:n
        return binders.conditions([binders.relation(left.args[0], "=", members)])
    if lower.kind == Kind.TERM and all(part.text in conventions.INDICES for part in lower.args):
        return list(lower.args)
    return binders.conditions(all_items(lower))


def _variables(ctx: Context, operator: Node, body: Sequence[Node]) -> tuple[list[Node], list[Node]]:
    """The letters that an operator binds, and the conditions on them."""
    base, lower, upper = scripts(operator)
    discrete = base.text in ("sum", "prod")
    found = _conditions(lower)
    if base.text == "lim":
        return [each.args[0] for each in found if each.args], found
    if lower is None or lower.kind == Kind.NUMBER:
        bound = _implicit(ctx, body, discrete)
        found = [binders.relation(bound[0], "=", lower)] if lower is not None and bound else []
    else:
        bound = binders.subjects(ctx, found, body, pairs=True)
    if any(each.kind == Kind.CHAIN and [sign.text for sign in each.args[1::2]][:2] == ["=", "="] for each in found):
        raise unknown_notation(operator.span)  # i = j = 1 is a diagonal or a square
    return bound, found if upper is None else [*found, *_upper_bounds(ctx, bound, found, upper)]


def _upper_bounds(ctx: Context, bound: Sequence[Node], found: Sequence[Node], upper: Node) -> list[Node]:
    """What is written above an operator: a last value, `i = n`, `i ≤ n` or `i < n`."""
    if upper.kind == Kind.CHAIN:
        if len(upper.args) > 3 or [upper.args[0]] != bound or upper.args[1].text not in ("=", "≤", "<"):
            raise unknown_notation(upper.span)
        return [binders.relation(bound[0], "<" if upper.args[1].text == "<" else "≤", upper.args[2])]
    if upper.kind == Kind.LIST or (upper.kind == Kind.NUMBER and not upper.text.isdigit()):
        raise unknown_notation(upper.span)
    for each in (each for each in found if each.kind == Kind.CHAIN and each.args[0] in bound):
        sign, other = each.args[1].text, each.args[2]
        # From n to 1, it counts down. In i < j up to n, j may be summed too.
        down = sign == "=" and upper.text in ("0", "1") and letters(other) and letters(other).isdisjoint(ctx.bound)
        loose = sign in ("<", "≤") and other.kind == Kind.NAME and other not in bound and other.text not in ctx.bound
        if down or loose:
            raise unknown_notation(each.span)
    return [binders.relation(each, "≤", upper) for each in bound]


def _implicit(ctx: Context, body: Sequence[Node], discrete: bool) -> list[Node]:
    """With no subscript, a sum runs over the free index, and argmin over the usual variable."""
    written = [node for part in body for node in nodes(part) if node.kind == Kind.NAME]
    free = [node for node in written if node.text in conventions.INDICES and node.text not in ctx.bound]
    free = [node for node in free if binders.occurs_free(node, over(Kind.LIST, [over(Kind.TERM, body)]), [])]
    if free or discrete:
        inner = sum(core(part).text == "sum" and part.kind == Kind.BIG for part in body)
        distinct = list(dict.fromkeys(free))
        return distinct[:1] if inner or len(distinct) < 2 or not ctx.choose("indices", body[0]) else distinct
    usual = [node for name in conventions.VARIABLES for node in written if node.text == name]
    return usual[:1] if len({node.text for node in usual}) == 1 else []


def bound_letters(ctx: Context, operator: Node, body: Sequence[Node]) -> list[str]:
    try:
        return [name_of(each) or "" for each in _variables(ctx, operator, body)[0]] if body else []
    except UnreadableError:
        return []


def operated(ctx: Context, operator: Node, body: Node) -> Expr:
    base, lower, upper = scripts(operator)
    if base.text not in BINDERS:
        raise unknown_notation(operator.span)
    content = body.args[0] if is_group(body, "()") and lower is None and upper is None else body
    if content.kind == Kind.QUANTIFIED and content is not body:
        return operated(ctx, over(Kind.SUB, [operator, content.args[0]]), content.args[1])
    if content.kind == Kind.LIST and content.args[1].kind == Kind.CHAIN and content.args[0].kind != Kind.CHAIN:
        return operated(ctx, over(Kind.SUB, [operator, joined(Kind.LIST, content.args[1:], ",")]), content.args[0])
    if lower is None and upper is None and (found := _aggregate(ctx, base.text, body)) is not None:
        return found
    bound, conditions = _variables(ctx, operator, [body])
    if is_group(body, "{}") and body.args[0].kind == Kind.INFIX and body.args[0].text in (":", "|"):
        body, conditions = body.args[0].args[0], [*conditions, *_conditions(body.args[0].args[1])]
    if not bound:
        raise unknown_notation(operator.span)
    binder = BINDERS[base.text]
    with binders.variables(ctx, bound, conditions, [body], discrete=base.text in ("sum", "prod")) as variables:
        value = operand(ctx, body)
    if value.sort != Sort.VALUE:
        raise unknown_notation(body.span)
    for name in variables.names:
        check_defined_variable(ctx, name, value, at_a_point=True)
    if len(bound) > 1 and binder in (Binder.ARGMIN, Binder.ARGMAX):
        return _jointly(ctx, binder, variables, value)
    return variables.bind(binder, value)


def _jointly(ctx: Context, binder: Binder, variables: binders.Variables, value: Expr) -> Expr:
    """A minimiser in several numbers is one vector."""
    if any(var.shape != SCALAR or var.integer for var in variables.bound):
        raise unknown_notation()
    variables.bind(Binder.MINIMUM, value)  # for the refusals that every binder has
    if any(_matters_to(variables, value, each) for each in ctx.scope.hypotheses):
        en = "a given speaks of a letter of this minimiser: write it under the operator, or rename the letter"
        fr = "une hypothèse porte sur une lettre de ce minimiseur : écrivez-la sous l'opérateur, ou renommez la lettre"
        raise UnreadableError(Text(en, fr))
    joint = fresh(Var("u", shape=Shape(len(variables.bound), 1)), value, *variables.conditions)
    entries: dict[Var, Expr] = {var: apply(Op.ENTRY, joint, num(k + 1)) for k, var in enumerate(variables.bound)}
    kept = [each for each in variables.conditions if not is_op(each.children[-1], Op.REALS)]
    return bind(binder, joint, space(joint.shape), substitute(value, entries), substitute(conjunction(kept), entries))


def _matters_to(variables: binders.Variables, value: Expr, given: Expr) -> bool:
    """Whether a given may bound or tie a letter of a joint minimiser, which loses its name in the vector."""
    letters = [var for var in variables.bound if var.name in {each.name for each in given.free}]
    if not letters:
        return False
    if random_letters(given):  # a sample outside every expectation is data
        return any(is_op(node, Op.EXPECT) for node in walk(value))
    ranged = (each for each in variables.conditions if not is_op(each.children[-1], Op.REALS))
    return len(given.free) > 1 or not any(letters[0] in each.free for each in ranged)


def _aggregate(ctx: Context, name: str, body: Node) -> Expr | None:
    """With no subscript: the largest of a list or of a set, or the sum of the entries of a vector."""
    content = body.args[0] if is_group(body, "()", "{}", "[]") else body
    parts = items(content)
    if name in _PAIRWISE and is_group(body, "{}") and (content.kind == Kind.INFIX or any(map(is_statement, parts))):
        return _over_set(name, sets.braces(ctx, content))
    if name in _PAIRWISE and len(parts) > 1:
        if DOTS not in parts:
            return entrywise(ctx, _PAIRWISE[name], *parts)
        values = folded(ctx, Binder.MAXIMUM if _PAIRWISE[name] == Op.MAX else Binder.MINIMUM, parts, ctx.value)
        return values[0] if len(values) == 1 else apply(_PAIRWISE[name], *values)
    if (
        name.startswith("arg")
        or len(parts) > 1
        or any(each not in ctx.bound for each in letters(body) & conventions.INDICES)
    ):
        return None
    value = ctx.read(content)
    if value.sort == Sort.SET and name in _PAIRWISE:
        return _over_set(name, value)
    if name not in _PAIRWISE:
        expect_array(ctx, value)
    if value.shape == SCALAR:
        return None
    i = algebra.new_index(value)
    at = [i] if is_vector(value) else [i, algebra.new_index(value, i, name="j")]
    sizes = [length(value)] if is_vector(value) else value.shape
    ranges = [apply(Op.IN, index, indices(dim)) for index, dim in zip(at, sizes, strict=True)]
    return algebra.closed(BINDERS[name], at, ranges, algebra.entry(value, *at))


def _over_set(name: str, members: Expr) -> Expr:
    if is_binder(members, Binder.SET):
        return bind(BINDERS[name], members.var, members.domain, members.body, members.where)
    member = fresh(Var("t", integer=algebra.holds_integers(members)), members)
    return bind(BINDERS[name], member, members, member)
