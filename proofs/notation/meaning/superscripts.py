"""What a superscript means, where it is not a power: a label, a sample, a size or a bound."""

from collections.abc import Set
from itertools import pairwise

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
    is_matrix,
    is_op,
    is_square,
    is_vector,
    num,
)
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import conventions, counts, definitions, sets
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.entries import part_of
from proofs.notation.meaning.letters import known_value, letter
from proofs.notation.meaning.powers import entrywise, raised
from proofs.notation.meaning.subscripts import listed, signed_part
from proofs.notation.names import FAMILY, is_upper_label, name_of, squared_name, stem, without_font
from proofs.notation.syntax import DOTS, Kind, Node, core, is_group, is_transposing, letters, nodes, over, scripts

_SPACES_AND_E = ("C", "L", "R", "S", r"\ell", r"\Delta", "e")


def superscript(ctx: Context, node: Node) -> Expr:
    base, exponent = node.args
    inner, lower, _ = scripts(node)
    if inner.text.startswith("\\mathbb") or (
        without_font(inner.text) == "S" and lower is not None and lower.text in ("+", "++")
    ):
        return sets.numbers(ctx, inner.text, lower, exponent)
    if lower is not None and (found := counts.counted(ctx, inner, lower, exponent)) is not None:
        return found
    if (
        lower is not None
        and is_group(inner, "()", "[]")
        and lower.kind == Kind.CHAIN
        and lower.args[0].text in conventions.INDICES
        and len(lower.args) == 3
        and lower.args[1].text == "="
    ):
        return listed(ctx, inner.args[0], lower, exponent)
    if (
        lower is not None
        and is_group(inner, "[]", ".|")
        and not is_transposing(exponent)
        and lower.kind != Kind.SYMBOL
        and (is_group(inner, ".|") or not letters(lower) & conventions.INDICES)
    ):
        return _between(ctx, inner.args[0], lower, exponent)
    if (square := squared_name(node)) and ctx.knows(square) and (name_of(base) not in ctx.bound or square in ctx.bound):
        return letter(ctx, square, node)
    if exponent.text == "*" and _is_adjoint(ctx, node):
        return algebra.transposed(ctx.value(base))
    if is_upper_label(exponent) and (text := name_of(node)):
        return known_value(ctx, node) or _labelled(ctx, node, text)
    if (text := name_of(base)) and exponent.kind == Kind.NAME and _names_a_copy(ctx, text, exponent):
        return letter(ctx, f"{text}^{{{exponent.text}}}", node)
    if exponent.text == "i" and name_of(inner) and _is_sample_without_brackets(ctx, inner):
        member = ctx.read(Node(Kind.SUP, "", (inner, over(Kind.GROUP, [exponent], "()")), node.span))
        return member if lower is None else part_of(ctx, member, lower)
    is_eulers = base.text == "e" and (ctx.in_library or not (ctx.scope.knows("e") or "e" in ctx.bound))
    if is_eulers and not is_transposing(exponent):
        return entrywise(ctx, Op.EXP, exponent)
    if exponent.kind == Kind.SYMBOL and exponent.text in ("+", "-"):
        if (text := name_of(base)) and ctx.knows(f"{text}^{{{exponent.text}}}"):
            return letter(ctx, f"{text}^{{{exponent.text}}}", node)
        if is_matrix(matrix := ctx.value(base)):
            return raised(ctx, matrix, exponent)
        return signed_part(ctx, base, exponent.text)
    if lower is not None and _is_entry_of_power(ctx, inner, lower, exponent):
        return part_of(ctx, raised(ctx, ctx.value(inner), exponent), lower)
    if _may_be_an_order(ctx, base, exponent):
        raise unreadable(
            "this may be a power or a derivative", "ceci peut être une puissance ou une dérivée", exponent.span
        )
    value = ctx.read(base)
    if value.sort != Sort.VALUE and not algebra.is_minimiser(value):
        return sets.raised(ctx, value, exponent)
    return raised(ctx, algebra.point(value), exponent)


def refuse_upper_indices(given: Node) -> None:
    """Nobody supposes something of a power β⁰, or gives the value of a power θᵗ⁺¹: these are labels and iterates."""
    written = list(nodes(given))
    heads = [each.args[0] for each in written if each.kind == Kind.CHAIN and each.args[1].text in ("=", ":=", "←", "∈")]
    for node in (each for each in written if each.kind == Kind.SUP and name_of(each.args[0])):
        name, exponent = stem(core(node).text), node.args[1]
        if name in _SPACES_AND_E or name.startswith("\\math"):
            continue
        first = exponent.text in ("0", "1") and DOTS not in written
        step = exponent.kind == Kind.SUM and exponent.args[0].text in conventions.ITERATIONS
        later = (step or exponent.text in conventions.ITERATIONS) and node in heads
        others = (each for each in written if each.kind == Kind.SUP and each.args[0] == node.args[0] and each != node)
        again = later and any(letters(each.args[1]) & letters(exponent) for each in others)
        if first or again or (later and ((step and name.islower()) or name in conventions.WEIGHTS)):
            raise unreadable(
                "this may be a power or an index: write an index as a subscript",
                "ceci peut être une puissance ou un indice : écrivez l'indice en bas",
                node.span,
            )


def _is_entry_of_power(ctx: Context, base: Node, lower: Node, exponent: Node) -> bool:
    """`A^{-1}_{ij}` is an entry of the inverse, and `A_{ij}^2` the square of an entry. The other orders are either."""
    first, inverse = exponent.span.start < lower.span.start, exponent.kind == Kind.SIGNED
    if not (first or inverse) or is_transposing(exponent):
        return False
    pair = len(definitions.subscript_parts(lower)) == 2 or (lower.kind == Kind.NUMBER and len(lower.text) == 2)
    known = base.kind == Kind.GROUP or ctx.scope.knows(ctx.spelled(name_of(base) or ""))
    if not pair or not known or is_group(base, "||", "‖‖") or not is_square(ctx.value(base)):
        return False
    usual, firm = inverse and (first or base.kind == Kind.GROUP), first or base.kind != Kind.GROUP
    return ctx.choose("entry of a power", over(Kind.LIST, [base, lower, exponent], str(first)), remote=firm) != usual


def _is_adjoint(ctx: Context, node: Node) -> bool:
    """A star on a matrix marks the best one, or its adjoint."""
    base, name = node.args[0], name_of(node)
    known = ctx.scope.letters.get(base.text)
    if not known or not is_matrix(known.var) or ctx.scope.knows(name or "") or ctx.supposing:
        return False
    return ctx.choose("adjoint", None, remote=True) == 1


def _may_be_an_order(ctx: Context, base: Node, exponent: Node) -> bool:
    """`(e^{2x})^{(n)}`: in LaTeX, a lone letter needs no brackets to be a power."""
    if "^{(" not in ctx.source or not is_group(exponent, "()") or not is_group(base, "()", "[]"):
        return False
    lone = exponent.args[0].kind in (Kind.NAME, Kind.NUMBER)
    varies = not letters(base).isdisjoint(("x", "t", "u", *conventions.FUNCTIONS))
    return varies and (lone or letters(exponent) <= conventions.COUNTS - letters(base))


def _names_a_copy(ctx: Context, base: str, exponent: Node) -> bool:
    """θ^a is another vector, and no power, where θ is a vector and a is not known."""
    known = ctx.scope.letters.get(ctx.spelled(base))
    is_label = exponent.text in ("a", "b", "c", "A", "B") and not ctx.knows(exponent.text)
    return is_label and known is not None and known.declared and is_vector(known.var)


def _between(ctx: Context, body: Node, low: Node, high: Node) -> Expr:
    """`[F(x)]_a^b`."""
    if low.kind == Kind.CHAIN:
        variable, low = low.args[0], low.args[-1]
    else:
        variable = Node(Kind.NAME, _moving_letter(ctx, body, letters(body) - letters(low) - letters(high)))
    ends = [ctx.value(end.args[-1] if end.kind == Kind.CHAIN else end) for end in (high, low)]
    if not variable.text:
        raise unknown_notation()
    values = []
    for end in ends:
        far = any(is_op(each, Op.INFINITY) for each in (end, *end.children))
        moving = ctx.new_variable(variable.text, Var(variable.text))
        value = definitions.value_at(ctx, body, [variable], [moving if far else end])
        values.append(bind(Binder.LIMIT, moving, apply(Op.TOWARDS, end, num(0)), value) if far else value)
    return algebra.add([values[0], algebra.negated(values[1])])


def _moving_letter(ctx: Context, body: Node, free: Set[str]) -> str:
    """That of an integral beside the bracket. Without one, each usual variable is a fair reading."""
    terms = (each.args for each in nodes(ctx.written) if each.kind == Kind.TERM)
    integrated = {core(name).text for factors in terms for d, name in pairwise(factors) if d.text == "d"}
    options = sorted(free & integrated) or [each for each in conventions.VARIABLES if each in free]
    return options[ctx.choose("moving letter", body, len(options))] if options else ""


def _labelled(ctx: Context, node: Node, text: str) -> Expr:
    """x^{(i)} is a sample, and β^{(1)}_j an entry of β^{(1)}."""
    inner, lower, upper = scripts(node)
    if lower is not None and upper is not None:
        stands = Node(Kind.SUB, "", (over(Kind.SUP, [inner, upper]), lower), node.span)
        return part_of(ctx, ctx.value(stands.args[0]), lower) if _is_sample(ctx, upper) else ctx.read(stands)
    if upper is None or not _is_sample(ctx, upper):
        return letter(ctx, text, node)
    base = ctx.spelled(name_of(inner) or "")
    known = ctx.letters.get(base)
    if known and not known.family and is_vector(known.var) and base + FAMILY not in ctx.letters and stem(base) != "y":
        ctx.introduce(base + FAMILY, Shape(known.var.shape.rows, ctx.unknown(base + "^{(i)}")), family=True)
    return ctx.read(Node(Kind.SUB, "", (inner, upper.args[0]), node.span))


def _is_sample_without_brackets(ctx: Context, base: Node) -> bool:
    """`x^i` is a sample where x is a family or a vector, and `y^i` may be one."""
    name = ctx.spelled(name_of(base) or "")
    known = ctx.letters.get(name + FAMILY) or ctx.letters.get(name)
    if name in ctx.bound and ctx.bound[name].shape == SCALAR:
        return False
    if (known and (known.family or is_vector(known.var))) or without_font(name) != name:
        return True
    beside = any(
        each.kind == Kind.SUP and each.args[1].text == "i" and "bf{x" in each.args[0].text for each in nodes(ctx.root)
    )
    return name == "y" and not ctx.scope.knows(name) and (beside or any(each.family for each in ctx.letters.values()))


def _is_sample(ctx: Context, label: Node) -> bool:
    written = letters(label)
    return is_group(label, "()") and any(
        each in ("i", "j") or (each in ctx.bound and algebra.is_integer(ctx.bound[each])) for each in written
    )
