"""Binomial coefficients, and the French C_n^k and A_n^k."""

from proofs.formula import Binder, Expr, Op, apply, bind, minus, named, num
from proofs.notation import algebra
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.definitions import library
from proofs.notation.names import without_font
from proofs.notation.syntax import Kind, Node, letters, nodes

_WHOLE = conventions.COUNTS | conventions.INDICES | {"p", "q", "r"}


def binomial(ctx: Context, top: Node, bottom: Node) -> Expr:
    """Where the top is negative or no integer, it is n(n − 1)…(n − k + 1)/k!, as in Newton's series."""
    real = any(each.kind == Kind.FRACTION or each.text == "/" for each in nodes(top)) or r"\alpha" in letters(top)
    n, k = ctx.value(top) if real else ctx.likely_integer(top), ctx.integer(bottom)
    if not algebra.is_integer(k) or (algebra.is_integer(n) and top.kind != Kind.SIGNED):
        return library(ctx, "binom", n, k)
    j = algebra.new_index(n, k, name="j")
    falling = bind(Binder.PRODUCT, j, apply(Op.RANGE, num(1), k), apply(Op.ADD, minus(n, j), num(1)))
    value = apply(Op.DIV, falling, apply(Op.FACTORIAL, k))
    return named(r"\binom{#1}{#2}", [n, k], value)


def counted(ctx: Context, letter: Node, lower: Node, upper: Node) -> Expr | None:
    """C_n^k, which some countries write C^n_k, and the number A_n^k of arrangements."""
    name = without_font(letter.text)
    if name not in ("C", "A", r"\complement") or ctx.knows(letter.text) or ctx.knows(f"{letter.text}_{{{lower.text}}}"):
        return None
    if not all(_is_count(ctx, each) for each in (lower, upper)):
        return None
    numbers = lower.kind == upper.kind == Kind.NUMBER
    if name == "A":
        usual = int(lower.text) > max(int(upper.text), 2) if numbers else lower.text == "n" and upper.text in ("k", "p")
        if not usual or _is_a_letter_elsewhere(ctx, letter) or ctx.choose("count", None, remote=True):
            return None
        count = apply(Op.MUL, binomial(ctx, lower, upper), apply(Op.FACTORIAL, k := ctx.integer(upper)))
        return named("A_{#1}^{#2}", [ctx.integer(lower), k], count)
    tops = {"n", "N", "m"}
    if numbers:
        flipped = int(lower.text) < int(upper.text)
    else:
        flipped = tops.isdisjoint(letters(lower)) and not tops.isdisjoint(letters(upper))
    if upper.text == "2" and (lower.text in ("0", "1") or _is_a_letter_elsewhere(ctx, letter)):
        return None  # the square of a constant
    # With the greater number above, it is either the other convention or 0.
    if flipped and not ctx.choose("count upside down", None):
        return binomial(ctx, upper, lower)
    return binomial(ctx, lower, upper)


def _is_count(ctx: Context, node: Node) -> bool:
    if any(each.kind == Kind.NUMBER and not each.text.isdigit() for each in nodes(node)):
        return False
    plain = all(each.kind in (Kind.NAME, Kind.NUMBER, Kind.SUM, Kind.TERM, Kind.SIGNED) for each in nodes(node))
    others = (ctx.value_of(name) for name in letters(node) - _WHOLE)
    return plain and node.kind != Kind.SIGNED and all(each is not None and algebra.is_integer(each) for each in others)


def _is_a_letter_elsewhere(ctx: Context, letter: Node) -> bool:
    """Whether it is also written without both scripts, or with a pair that counts nothing."""
    written = list(nodes(ctx.written))
    both = [each for each in written if each.kind == Kind.SUP and each.args[0].args[:1] == (letter,)]
    first = any((each.args[0].args[-1].text, each.args[1].text) == ("1", "2") for each in both)  # as in C₁² + C₂²
    return written.count(letter) > len(both) or first
