"""Powers, transposes and functions of numbers."""

from fractions import Fraction

from proofs.formula import SCALAR, Expr, Num, Op, Var, apply, is_matrix, is_op, is_square, is_vector, num, unsigned
from proofs.notation import algebra
from proofs.notation.errors import MAX_EXPONENT, past_limit, unreadable
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.names import stem, without_font
from proofs.notation.spellings import MODULES
from proofs.notation.syntax import SCRIPTS, Kind, Node, core, is_transposing, letters, nodes


def is_transposition(ctx: Context, base: Expr, exponent: Node) -> bool:
    """T is a transposition, but on a number that cannot be an array it is a power."""
    if exponent.text == "⊤":
        return True
    if exponent.kind != Kind.NAME or without_font(exponent.text) not in ("T", "t", "H"):
        return False
    if exponent.text == "H":
        return base.shape != SCALAR and not ctx.knows("H")
    if exponent.text == "T" and (base.shape == SCALAR or is_square(base)) and _is_a_horizon(ctx):
        return bool(base.free) and ctx.choose("power T", None) != is_square(base)
    if base.shape != SCALAR:
        return exponent.text != "t" or not (is_square(base) and (ctx.knows("t") or _counts_steps(ctx, exponent)))
    if exponent.text == "t" or not base.free:
        return False
    if any(var.shape != SCALAR for var in base.free):
        return True
    if ctx.scope.knows("T") or "T" in ctx.bound or _is_a_number_elsewhere(ctx, exponent):
        return False
    if not all(stem(var.name) in conventions.SCALARS and ctx.scope.knows(var.name) for var in base.free):
        expect_array(ctx, base)
    return bool(ctx.choose("number transposed", None, remote=True))


def _is_a_horizon(ctx: Context) -> bool:
    """Whether a given makes T an integer, and no array has it for a size."""
    letter = ctx.scope.letters.get("T")
    if letter is None or not letter.declared or not letter.var.integer or ctx.in_library:
        return False
    return not any(letter.var in each.var.shape for each in ctx.scope.letters.values())


def _counts_steps(ctx: Context, letter: Node) -> bool:
    """Whether the letter is also a subscript, as in x_t = Aᵗ x_0."""
    terms = [each for each in nodes(ctx.written) if each.kind == Kind.SUB and letter in nodes(each.args[1])]
    return bool(terms) and not ctx.choose("steps", None, remote=True)


def _is_a_number_elsewhere(ctx: Context, letter: Node) -> bool:
    written = list(nodes(ctx.written))
    alone = sum(each.kind == Kind.SUP and each.args[1] == letter and core(each).kind != Kind.BIG for each in written)
    return written.count(letter) > alone and not any(
        each.args[:1] == (letter,) and each.kind in SCRIPTS for each in written
    )


def raised(ctx: Context, base: Expr, exponent: Node) -> Expr:
    if is_transposition(ctx, base, exponent):
        expect_array(ctx, base)
        return algebra.transposed(base)
    if exponent.text in ("†", "+"):
        expect_array(ctx, base, matrix=True)
        return apply(Op.PSEUDO_INVERSE, base)
    if exponent.text == "-⊤":
        expect_array(ctx, base, matrix=True)
        return algebra.transposed(apply(Op.INVERSE, base))
    if exponent.kind == Kind.SUP and is_transposing(exponent.args[0]):
        return raised(ctx, raised(ctx, base, exponent.args[0]), exponent.args[1])
    if base == apply(Op.NEG, num(1)):
        power = ctx.count_or_power(exponent)
    else:
        power = ctx.likely_integer(exponent) if is_matrix(base) else ctx.value(exponent)
    literal = unsigned(power)
    if isinstance(literal, Num) and literal.value > MAX_EXPONENT:
        raise past_limit("this exponent", "cet exposant", MAX_EXPONENT, exponent.span)
    if is_op(literal, Op.POW) and not literal.free and any(is_op(part, Op.POW) for part in literal.children):
        raise past_limit("this exponent", "cet exposant", MAX_EXPONENT, exponent.span)
    if is_matrix(base) and _is_dotted(ctx, base, exponent, power):
        return apply(Op.POW, base, power)
    if (
        base.shape != SCALAR
        and power == apply(Op.NEG, num(1))
        and not algebra.is_entrywise(base)
        and not (is_vector(base) and isinstance(base, Var))
    ):
        return apply(Op.INVERSE, base)
    if is_matrix(base) and not algebra.is_entrywise(base) and not (ctx.typed and is_oblong(ctx, base)):
        return apply(Op.MATRIX_POWER, base, power)
    if is_vector(base) and power == num(2) and ctx.choose("square", exponent, fair=False) != _is_geometry(ctx, base):
        return algebra.inner(base, base)
    return apply(Op.POW, base, power)


def _is_dotted(ctx: Context, base: Expr, exponent: Node, power: Expr) -> bool:
    """MATLAB's `A.^2` is taken entry by entry. So are NumPy's and R's powers, though not all who type them know it."""
    source = ctx.unfolding[-1].source if ctx.unfolding else ctx.source
    sign = source[: exponent.span.start].rstrip("( ")[-2:]
    is_code = "%*%" in source or (sign == "**" and ("@" in source or MODULES.search(source)))
    is_open = is_code and isinstance(power, Num) and is_square(base)
    return sign == ".^" or bool(is_open and ctx.choose("power of entries", None))


def _is_geometry(ctx: Context, vector: Expr) -> bool:
    """Beside u · v, the square of an undeclared bold vector is its inner product with itself."""
    names = [var.name for var in vector.free if var.shape != SCALAR]
    bold = all(without_font(name) != name and not ctx.scope.knows(name) for name in names)
    return bold and any(each.text == "·" for each in nodes(ctx.written))


def is_oblong(ctx: Context, matrix: Expr) -> bool:
    return is_matrix(matrix) and not is_square(matrix) and not any(map(ctx.is_unknown, matrix.shape))


def entrywise(ctx: Context, op: Op, *arguments: Node) -> Expr:
    """A function of numbers. Of a square matrix, exp and log might be meant as matrix functions."""
    args = ctx.values(arguments, entrywise=op in (Op.MAX, Op.MIN))
    if op == Op.SQRT and is_square(args[0]) and not (ctx.typed and "sqrt(" in ctx.source):
        return apply(Op.MATRIX_POWER, args[0], num(Fraction(1, 2)))
    if op == Op.EXP and is_square(args[0]) and (not ctx.typed or "^{" in ctx.source):
        return apply(Op.EXP if ctx.choose("exponential", None, remote=True) else Op.MATRIX_EXP, args[0])
    if op in (Op.SQRT, Op.EXP, Op.LOG, Op.SIN, Op.COS) and is_square(args[0]):
        raise unreadable("a function of a square matrix is ambiguous", "une fonction d'une matrice carrée est ambiguë")
    return apply(op, *args)


def factorial(ctx: Context, node: Node) -> Expr:
    value = ctx.integer(node) if letters(node) <= conventions.COUNTS | conventions.INDICES else ctx.value(node)
    if isinstance(value, Num) and value.value > MAX_EXPONENT:
        raise past_limit("this factorial", "cette factorielle", MAX_EXPONENT)
    return apply(Op.FACTORIAL, value)
