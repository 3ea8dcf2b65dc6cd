"""Letters: declared, defined, constant, or new."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from proofs.formula import (
    INFINITY,
    SCALAR,
    Expr,
    Op,
    Shape,
    apply,
    identity,
    is_matrix,
    is_op,
    is_square,
    is_vector,
    length,
    minus,
    named,
    num,
    ones,
    walk,
)
from proofs.notation.errors import no_variable, unknown_notation, unreadable
from proofs.notation.fonts import is_upright
from proofs.notation.meaning import conventions, definitions, sets, statistics, tables
from proofs.notation.meaning.context import Context, Revision
from proofs.notation.meaning.imaginary import UNITS, refuse_conjugate, refuse_imaginary
from proofs.notation.meaning.shapes import apart, expect_array
from proofs.notation.meaning.substitutions import refuse_capture
from proofs.notation.names import FAMILY, SQUARED, name_of, stem
from proofs.notation.scope import PLAIN, Letter, Standing
from proofs.notation.spellings import ACRONYMS
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    bare,
    call_of,
    core,
    is_group,
    is_transposing,
    letters,
    nodes,
    over,
    parts_of,
)

ONE = r"\mathbf{1}"

_TRIALS = (Op.BERNOULLI, Op.BINOMIAL, Op.GEOMETRIC)
IDENTITY = ("I", r"\mathbf{I}", r"\mathbb{I}")
_BASIS = (r"\mathbf{i}", r"\mathbf{j}")
_EULERS = named("e", (), apply(Op.EXP, num(1)))
_CONSTANTS = {"e": _EULERS, r"\pi": apply(Op.PI)}
_PI = Node(Kind.NAME, r"\pi")
_REST = Node(Kind.SUM, "", (Node(Kind.NUMBER, "1"), Node(Kind.SIGNED, "-", (_PI,))))
_OF_CIRCLES = ("sin", "cos", "tan", "arcsin", "arccos", "arctan")
_NUMBERED = re.compile(r"(.+)_\{[1-9]\}")


def number(ctx: Context, node: Node) -> Expr:
    return num(Fraction(node.text))


def symbol(ctx: Context, node: Node) -> Expr:
    if node.text not in ("∞", "inf", "∅"):
        raise unknown_notation()
    return apply(Op.FINITE) if node.text == "∅" else INFINITY


def name(ctx: Context, node: Node) -> Expr:
    return letter(ctx, node.text, node)


def letter(ctx: Context, text: str, node: Node) -> Expr:
    # The e of the sigmoid is the constant, whatever the author calls e.
    if ctx.in_library and text in _CONSTANTS:
        return _CONSTANTS[text]
    if ctx.in_library and text == "I":
        return identity(ctx.size_from_context(node))
    other = ctx.letters.get(ctx.spelled(text))
    # A plain x is not the family of the bold x_i.
    text = text if other and other.family and stem(text).islower() and is_matrix(other.var) else ctx.spelled(text)
    if text in UNITS and not ctx.in_library:
        refuse_imaginary(ctx, text)
    if text == "e" and _may_be_eulers(ctx, node) and ctx.choose("upright e", None):
        return _EULERS
    if text in ctx.bound:
        refuse_capture(ctx, text)
        return ctx.bound[text]
    ctx.used.add(text)
    known = ctx.letters.get(text)
    if text in _BASIS and not ctx.scope.knows(text):
        ctx.presumed.append(text)
    if text == "I" and known and is_square(known.var):
        ctx.presumed.append(text)  # the declaration may only give the identity its size
    if text == r"\pi" and _is_in_two_pi(ctx, known, node):
        return apply(Op.PI)
    if text[5:-1] in ctx.bound and tables.is_mean(ctx, text) and not ctx.definitions(text):
        raise tables.unknown_mean()  # it moves with the data
    point = _new_point(ctx, text)
    if point is not None and known is None:
        return ctx.introduce(text, point)
    for definition in sorted(
        () if point else ctx.definitions(text), key=lambda each: (bool(each.parameters), each.form[0])
    ):
        # p stays a dimension beside p_i = …, and σ a number beside σ(t) = …
        if definition.form == PLAIN or known is None or (known.var.shape != SCALAR and not definition.parameters):
            return definitions.whole(ctx, definition)
    if _is_function_of_x(ctx, text, known):
        return ctx.read(at_x(node))
    if known is None and text + SQUARED in ctx.scope.definitions:
        return _root(ctx, text, node)
    if known is None:
        return _constant(ctx, text, node) or _new_letter(ctx, text)
    # A given may have spoken of ȳ before anything showed that y has members.
    is_a_number = known.standing != Standing.DECLARED and known.var.shape == SCALAR and not known.var.random
    if text.startswith("\\bar{") and is_a_number and (mean := _constant(ctx, text, node)):
        return mean
    if known.arguments is not None:
        raise unreadable("this function needs an argument", "cette fonction attend un argument")
    if (
        known.family
        and is_matrix(known.var)
        and stem(text).islower()
        and not ctx.choose(("whole", text), None, fair=False)
    ):
        raise Revision(
            apart(ctx, known.var, Shape(known.var.shape.rows, 1)),
            ctx.guess.with_choice((("whole", text), None), 1),
        )
    return known.var


def _may_be_eulers(ctx: Context, node: Node) -> bool:
    """An upright e is often kept for the constant, where e is also a letter."""
    source = ctx.unfolding[-1].source if ctx.unfolding else ctx.source
    return ctx.knows("e") and is_upright(source, node)


def _root(ctx: Context, text: str, node: Node) -> Expr:
    """A letter whose square is defined. Only a standard deviation is sure to be the positive root."""
    value = apply(Op.SQRT, letter(ctx, text + SQUARED, node))
    if stem(text) not in conventions.SPREADS and ctx.choose(("root", text), None):
        return apply(Op.NEG, value)
    return named(text, (), value)


def _new_point(ctx: Context, text: str) -> Shape | None:
    """Beside defined vectors x_i, a small x is one more point of their shape, unless it is declared as a matrix."""
    known = ctx.letters.get(text)
    if not stem(text).islower() or (known and is_matrix(known.var) and not known.family):
        return None
    found = definitions.member(ctx, text)
    return found[1].shape if found and not ctx.choose(("whole", text), None, fair=False) else None


def _is_in_two_pi(ctx: Context, known: Letter | None, node: Node) -> bool:
    """The 2π of a density is the constant, beside proportions π_k too. Beside a chance π it may be either."""
    if known is None or known.standing == Standing.DECLARED:
        return False
    terms = (each.args for each in nodes(ctx.written) if each.kind == Kind.TERM)
    doubled = any(args[0].text == "2" and args[1] is node for args in terms)
    if doubled and known.var.shape == SCALAR:
        ctx.presumed.append(node.text)
    return doubled and known.family


def _is_a_chance(ctx: Context) -> bool:
    """Whether π is a letter: a given makes it a probability, or 1 − π is a factor or an argument."""
    written = list(nodes(ctx.written))
    if any(each.text in _OF_CIRCLES for each in written):
        return False
    if ctx.supposing and ctx.root.kind == Kind.CHAIN and _PI in ctx.root.args:
        others = [parts_of(side, Kind.TERM)[0].text for side in ctx.root.args[::2] if side != _PI]
        if set(others) <= {"P", r"\mathbb{P}", "0", "1"} and others != ["0"]:
            return True
    inside = (each for each in written if each.kind in (Kind.FRACTION, Kind.TERM, Kind.SUP))
    if not any(bare(part) == _REST for each in inside for part in each.args):
        return False
    logarithm = any(each.text == "log" for each in written)
    if logarithm and any(each.kind == Kind.FRACTION and set(each.args) == {_PI, _REST} for each in written):
        return True  # the odds of the constant are negative
    usual = logarithm or len(letters(ctx.written)) > 1
    return ctx.choose("chance", None, remote=True) != usual


def _is_a_last_value(ctx: Context, text: str) -> bool:
    """Whether a sum or a list runs up to this letter, which is then a number."""
    for each in nodes(ctx.written):
        ends = (each.kind == Kind.SUP and core(each).text in ("sum", "prod")) or (
            each.kind == Kind.LIST and each.args[-2:-1] == (DOTS,)
        )
        if ends and parts_of(each.args[-1], Kind.SUM)[0].text == text:
            return each.kind == Kind.SUP or each.args[0].kind in (Kind.NUMBER, Kind.CHAIN)
    return False


def at_x(function: Node) -> Node:
    return call_of(function, Node(Kind.NAME, "x", (), function.span))


def _is_function_of_x(ctx: Context, text: str, known: Letter | None) -> bool:
    """In `(fg)' = f'g + fg'` the argument goes unwritten."""
    if (known.arguments != (SCALAR,)) if known else text not in ("f", "g", "h"):
        return False
    return any(each.text == "'" and text in letters(each) for each in nodes(ctx.root))


def _constant(ctx: Context, text: str, node: Node) -> Expr | None:
    if text == r"\pi":
        return None if _is_a_chance(ctx) else apply(Op.PI)
    if text == "I" and _is_a_last_value(ctx, text):
        return ctx.introduce(text, integer=True)
    if text == "e" and not _is_residual(ctx):
        return _EULERS
    if text == "q" and _is_failure(ctx):
        return named("q", (), minus(num(1), letter(ctx, "p", node)))
    if text.startswith(("\\dot{", "\\ddot{")) and stem(text) in ctx.scope.definitions:
        raise no_variable()  # a derivative, in a time that goes unwritten
    if text == r"\bar{z}" and not _has_members(ctx, "z"):
        refuse_conjugate(ctx)
    if text in IDENTITY:
        return identity(ctx.size_from_context(node))
    if text == ONE:
        rows = ctx.size_from_context(node)
        return ones(Shape(rows, 1))
    if text.startswith("\\mathbb"):
        return sets.numbers(ctx, text, None, None)
    if text.startswith("\\bar{") and text.endswith("}") and _has_members(ctx, inner := ctx.spelled(text[5:-1])):
        if tables.is_mean(ctx, text) or ctx.choose(("mean", text), None, fair=False):
            return None
        return _mean(ctx, text, Node(Kind.NAME, inner, (), node.span))
    return None


def _is_failure(ctx: Context) -> bool:
    """Beside a law whose chance of success is p, a q that no given mentions is 1 − p."""
    if ctx.supposing or "p" not in ctx.letters:
        return False
    laws = (node for fact in ctx.scope.facts for node in walk(fact.statement) if is_op(node, *_TRIALS))
    if not any(law.children[-1] == ctx.letters["p"].var for law in laws):
        return False
    # What holds of any q holds of 1 − p, unless p moves.
    moves = any(each.text in ("∂", "∇", "d") for each in nodes(ctx.root))
    return not ctx.choose("q", None, fair=moves, remote=True)


def is_transposed_somewhere(ctx: Context, text: str) -> bool:
    return any(
        core(each).text == text and (each.text == "'" or (each.args[1:] and is_transposing(each.args[1])))
        for each in nodes(ctx.root)
    )


def _is_residual(ctx: Context) -> bool:
    """Whether a bare e is a letter: it is transposed, or measured, or it ends a model."""
    e = Node(Kind.NAME, "e")
    if is_transposed_somewhere(ctx, "e") or any(is_group(each, "‖‖") and each.args[0] == e for each in nodes(ctx.root)):
        return True
    ends = any(each.kind == Kind.SUM and each.args[-1] == e and len(letters(each)) > 2 for each in nodes(ctx.root))
    return ctx.choose("e", None, fair=False) != ends


def _has_members(ctx: Context, text: str) -> bool:
    written = any(each.kind == Kind.SUB and each.args[0].text == text for each in nodes(ctx.root))
    known = ctx.letters.get(text + FAMILY) or ctx.letters.get(text)
    data = (each for each in ctx.definitions(text) if each.form == PLAIN and not each.uses)
    if any(is_vector(definitions.whole(ctx, each)) for each in data):
        return True
    return written or bool(known and (known.family or is_vector(known.var)))


def _mean(ctx: Context, text: str, base: Node) -> Expr:
    if statistics.may_be_weighted(ctx, base.text):
        ctx.presumed.append(text)
    index = Node(Kind.NAME, "i", (), base.span)
    members = definitions.gathered(ctx, [index], over(Kind.SUB, [base, index]))
    return named(text, (), definitions.library(ctx, "mean", members).children[-1])


def _new_letter(ctx: Context, text: str) -> Expr:
    """β̂ and β* are shaped as β is, and bold letters are arrays."""
    if text.startswith("\\mathcal") and text[-2] in "NOU":
        raise unknown_notation()
    if len(text) == 1 and text.isupper() and not ctx.in_library and _is_half_of_a_name(ctx, text):
        raise unreadable(
            "a given has this letter in a name of two letters: if that is a product, write it with a dot",
            "une donnée contient cette lettre dans un nom de deux lettres : si c'est un produit, écrivez un point",
        )
    if tables.is_mean(ctx, text):
        ctx.presumed.append(text)
        return ctx.introduce(text)
    relative = ctx.letters.get(ctx.spelled(stem(text))) if stem(text) != text else None
    if members := ctx.letters.get(text + FAMILY):
        return ctx.introduce(text, Shape(members.var.shape.rows, 1) if is_matrix(members.var) else SCALAR)
    intercept = text.endswith("_{0}") and not (relative and relative.family)
    if relative and relative.arguments is None and not intercept and text not in ctx.guess.scalars:
        shape = relative.var.shape
        return ctx.introduce(
            text, (Shape(shape.rows, 1) if is_matrix(relative.var) else SCALAR) if relative.family else shape
        )
    var = ctx.introduce(text)
    if ("\\mathbf" in text or "\\boldsymbol" in text) and "_" not in text:
        if stem(text).islower() and _multiplies_bold_letters(ctx):
            vector = replace(ctx.letters[text], var=replace(var, shape=Shape(ctx.unknown(text), 1)))
            raise Revision(ctx.guess.with_letters({text: vector}))
        expect_array(ctx, var)
    return var


def _multiplies_bold_letters(ctx: Context) -> bool:
    """Whether a term has two bold factors. To take them for numbers would make any product commute."""

    def is_bold(factor: Node) -> bool:
        return any("\\mathbf" in name or "\\boldsymbol" in name for name in letters(factor))

    return any(sum(map(is_bold, each.args)) > 1 for each in nodes(ctx.written) if each.kind == Kind.TERM)


def _is_half_of_a_name(ctx: Context, text: str) -> bool:
    pairs = (each for each in ctx.scope.long_names if len(each) == 2 and each not in ACRONYMS and text in each)
    names = (rf"\mathrm{{{each}}}" for each in pairs)
    return any(
        name in ctx.scope.letters or any(not each.parameters for each in ctx.definitions(name)) for name in names
    )


def known_value(ctx: Context, node: Node) -> Expr | None:
    """The value of a letter with scripts, if all of it is a known name or a use of a definition."""
    text = name_of(node)
    known = text is not None and ctx.knows(ctx.spelled(text)) and not _is_rebound(ctx, node, text)
    if text is not None and known and (text in ctx.bound or whole_of(ctx.letters, text) is None):
        return letter(ctx, text, node)
    found = definitions.find(ctx, node, 0) or definitions.find(ctx, node, None)
    if found is None or found[0].name in ctx.bound:
        return None
    definition, subscripts = found
    declared = ctx.letters.get(definition.name)
    if definition.parameters and declared and declared.var.shape != SCALAR:
        return None
    values = definitions.subscript_values(ctx, definition, subscripts)
    if declared and len(values) == 1 and is_vector(declared.var) and not definitions.member(ctx, definition.name):
        ctx.runs_along(values[0], length(declared.var))
    return definitions.use(ctx, definition, values, [*map(ctx.value, definition.parameters)])


def whole_of(known: Mapping[str, Letter], name: str) -> str | None:
    """The vector X of which X_1, met before it and taken for a letter, turns out to be an entry."""
    found, own = _NUMBERED.fullmatch(name), known.get(name)
    if not found or not own or own.var.shape != SCALAR or own.arguments or own.standing == Standing.DECLARED:
        return None
    wholes = (each for each in (found[1], found[1] + FAMILY) if each in known and known[each].arguments is None)
    return next((each for each in wholes if is_vector(known[each].var)), None)


def _is_rebound(ctx: Context, node: Node, text: str) -> bool:
    """Whether an index in the name is now bound, so that the name is no longer one object."""
    return text not in ctx.bound and any(
        each.args[1:] and not letters(each.args[1]).isdisjoint(ctx.bound) for each in nodes(node)
    )
