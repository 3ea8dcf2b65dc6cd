"""Letters and their scripts: names, entries, members of a family, powers and transposes."""

from fractions import Fraction

from proofs.formula import SCALAR, TRUE, Dim, Expr, Num, Op, Shape, Sort, Var, apply, indices, named, num, size
from proofs.notation import algebra, binders, conventions, definitions, sets
from proofs.notation.algebra import is_matrix, is_op, is_square, is_vector
from proofs.notation.context import Context, Revision
from proofs.notation.errors import MAX_EXPONENT, past_limit, unknown_notation, unreadable
from proofs.notation.names import FAMILY, is_upper_label, name_of, stem, without_font
from proofs.notation.norms import norm
from proofs.notation.scope import Letter, Standing
from proofs.notation.shapes import apart, expect_array
from proofs.notation.syntax import (
    Kind,
    Node,
    bare,
    core,
    is_group,
    is_statement,
    items,
    letters,
    nodes,
    over,
    parts_of,
    scripts,
)

ONE = r"\mathbf{1}"
_IDENTITY = ("I", r"\mathbf{I}", r"\mathbb{I}")
_INDICATORS = (ONE, *_IDENTITY, r"\chi")
_SORTINGS = (Op.SORTED, Op.SORTED_DOWN, Op.SORTED_ABS)


def number(ctx: Context, node: Node) -> Expr:
    return num(Fraction(node.text))


def symbol(ctx: Context, node: Node) -> Expr:
    if node.text not in ("∞", "∅"):
        raise unknown_notation()
    return algebra.INFINITY if node.text == "∞" else apply(Op.FINITE)


def name(ctx: Context, node: Node) -> Expr:
    return letter(ctx, node.text, node)


def letter(ctx: Context, text: str, node: Node) -> Expr:
    text = ctx.spelled(text)
    if text in ctx.bound:
        return ctx.bound[text]
    ctx.used.add(text)
    known = ctx.letters.get(text)
    for definition in sorted(ctx.definitions(text), key=lambda each: each.form):
        # p stays a dimension beside p_i = …, and σ a number beside σ(t) = …
        if definition.form == (0, 0) or known is None or (known.var.shape != SCALAR and not definition.parameters):
            return definitions.whole(ctx, definition)
    if known is None and text + "^{2}" in ctx.scope.definitions:
        return named(text, (), apply(Op.SQRT, letter(ctx, text + "^{2}", node)))
    if known is None:
        return _constant(ctx, text, node) or _new_letter(ctx, text, node)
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
            ctx.guess.with_choice((("whole", text), None, None), 1),
        )
    return known.var


def _constant(ctx: Context, text: str, node: Node) -> Expr | None:
    if text == r"\pi":
        return apply(Op.PI)
    if text == "e" and not _is_residual(ctx):
        return named("e", (), apply(Op.EXP, num(1)))
    if text in _IDENTITY:
        return apply(Op.IDENTITY, size(ctx.size_from_context(node)))
    if text == ONE:
        rows = ctx.size_from_context(node)
        return num(1) if rows == 1 else apply(Op.ONES, size(rows), num(1))
    if text.startswith("\\mathbb"):
        return sets.numbers(ctx, text, None, None)
    if text.startswith("\\bar{") and text.endswith("}") and _has_members(ctx, inner := ctx.spelled(text[5:-1])):
        return (
            None
            if ctx.choose(("mean", text), None, fair=False)
            else _mean(ctx, text, Node(Kind.NAME, inner, (), node.span))
        )
    return None


def _is_transposed_somewhere(ctx: Context, text: str) -> bool:
    return any(
        core(each).text == text and (each.text == "'" or each.args[1:] and each.args[1].text in ("⊤", "T"))
        for each in nodes(ctx.root)
    )


def _is_residual(ctx: Context) -> bool:
    """Whether a bare e is a letter: it is transposed, or measured, or it ends a model."""
    e = Node(Kind.NAME, "e")
    if _is_transposed_somewhere(ctx, "e") or any(
        is_group(each, "‖‖") and each.args[0] == e for each in nodes(ctx.root)
    ):
        return True
    ends = any(each.kind == Kind.SUM and each.args[-1] == e and len(letters(each)) > 2 for each in nodes(ctx.root))
    return ctx.choose("e", None, fair=False) != ends


def _has_members(ctx: Context, text: str) -> bool:
    written = any(each.kind == Kind.SUB and each.args[0].text == text for each in nodes(ctx.root))
    known = ctx.letters.get(text + FAMILY) or ctx.letters.get(text)
    return written or bool(known and (known.family or is_vector(known.var)))


def _mean(ctx: Context, text: str, base: Node) -> Expr:
    index = Node(Kind.NAME, "i", (), base.span)
    return named(
        text,
        (),
        definitions.library(ctx, "mean", definitions.gathered(ctx, [index], over(Kind.SUB, [base, index]))).children[
            -1
        ],
    )


def _new_letter(ctx: Context, text: str, node: Node) -> Expr:
    """β̂ and β* are shaped as β is, and bold letters are arrays."""
    if text.startswith("\\mathcal") and text[-2] in "NOU":
        raise unknown_notation()
    relative = ctx.letters.get(ctx.spelled(stem(text))) if stem(text) != text else None
    if members := ctx.letters.get(text + FAMILY):
        return ctx.introduce(text, Shape(members.var.shape.rows, 1) if is_matrix(members.var) else SCALAR)
    if relative and relative.arguments is None and not text.endswith("_{0}") and text not in ctx.guess.scalars:
        shape = relative.var.shape
        return ctx.introduce(
            text, (Shape(shape.rows, 1) if is_matrix(relative.var) else SCALAR) if relative.family else shape
        )
    var = ctx.introduce(text)
    if ("\\mathbf" in text or "\\boldsymbol" in text) and "_" not in text:
        expect_array(ctx, var)
    return var


def _known(ctx: Context, node: Node) -> Expr | None:
    """The value of a letter with scripts, if all of it is a known name or a use of a definition."""
    text = name_of(node)
    if text is not None and ctx.knows(ctx.spelled(text)) and not _is_rebound(ctx, node, text):
        return letter(ctx, text, node)
    found = definitions.find(ctx, node, 0) or definitions.find(ctx, node, None)
    if found is None or found[0].name in ctx.bound:
        return None
    definition, subscripts = found
    declared = ctx.letters.get(definition.name)
    if definition.parameters and declared and declared.var.shape != SCALAR:
        return None
    values = definitions.subscript_values(ctx, definition, subscripts)
    if declared and len(values) == 1 and is_vector(declared.var):
        ctx.runs_along(values[0], algebra.length(declared.var))
    return definitions.use(ctx, definition, values, [*map(ctx.value, definition.parameters)])


def _is_rebound(ctx: Context, node: Node, text: str) -> bool:
    """Whether an index in the name is now bound, so that the name is no longer one object."""
    return text not in ctx.bound and any(
        each.args[1:] and not letters(each.args[1]).isdisjoint(ctx.bound) for each in nodes(node)
    )


def subscript(ctx: Context, node: Node) -> Expr:
    base, index = node.args
    if is_group(base, "‖‖") or (is_group(base, "||") and index.text in ("1", "2", "∞", "F")):
        return norm(ctx, base.args[0], index)
    if is_group(base, "⟨⟩") and index.text in ("F", "2"):
        return ctx.read(base)
    if index.kind == Kind.SYMBOL and index.text in ("+", "-") and not base.text.startswith("\\mathbb"):
        return _part(ctx, base, index.text)
    if is_group(base, ".|"):
        return evaluated(ctx, base.args[0], index)
    if is_group(base, "()", "[]") and is_statement(items(index)[0]):
        return _listed(ctx, base.args[0], index, None)
    if (found := _known(ctx, node)) is not None:
        return found
    text = name_of(base)
    if text == r"\iota" and is_statement(content := index.args[0] if is_group(index, "{}") else index):
        return named(r"\iota_{\{#1\}}", [condition := ctx.truth(content)], barrier(condition))
    if base.text == "0":
        return algebra.fitted(num(0), _indicator_or_unit(ctx, base, index).shape)
    if base.text == "1" or (text in _INDICATORS and not ctx.knows(text or "")):
        return _indicator_or_unit(ctx, base, index)
    if text is None:
        return part_of(ctx, ctx.value(base), index)
    if text.startswith("\\mathbb"):
        return sets.numbers(ctx, text, index, None)
    return _indexed_letter(ctx, ctx.spelled(text), node)


def barrier(condition: Expr) -> Expr:
    return apply(Op.CASES, condition, num(0), TRUE, algebra.INFINITY)


def _listed(ctx: Context, term: Node, bounds: Node, last: Node | None) -> Expr:
    """`(a_i)_{1 ≤ i ≤ n}` and `(a_ij)_{1 ≤ i, j ≤ n}`."""
    found = binders.conditions(items(bounds))
    formals = binders.subjects(ctx, found, [term])
    found += [binders.relation(each, "≤", last) for each in formals if last is not None]
    with binders.variables(ctx, formals, found, [term], discrete=True) as variables:
        value = ctx.value(term)
    ranges = [
        each.children[1] for each in variables.conditions if is_op(each, Op.IN) and is_op(each.children[1], Op.RANGE)
    ]
    if not len(variables.conditions) == len(ranges) == len(formals) or any(
        each.children[0] != num(1) for each in ranges
    ):
        raise unknown_notation()
    for var in variables.bound:
        last_value = next(each.children[1].children[1] for each in variables.conditions if each.children[0] == var)
        value = algebra.stack(var, algebra.dimension_of(last_value), value)
    return value


def _part(ctx: Context, base: Node, sign: str) -> Expr:
    outer, ctx.entrywise = ctx.entrywise, True
    value = ctx.value(base.args[0] if is_group(base, "()", "[]", "{}") else base)
    ctx.entrywise = outer
    return definitions.library(ctx, "pos" if sign == "+" else "neg", value)


def evaluated(ctx: Context, body: Node, place: Node) -> Expr:
    """`f|_{x = a}`."""
    settings = [
        each.args
        for each in items(place)
        if each.kind == Kind.CHAIN and len(each.args) == 3 and each.args[1].text == "="
    ]
    if len(settings) != len(items(place)):
        raise unknown_notation()
    values = [algebra.fitted(ctx.value(value), ctx.value(variable).shape) for variable, _, value in settings]
    with definitions.bound_to(ctx, [each[0] for each in settings], values):
        return ctx.value(body)


def _indicator_or_unit(ctx: Context, base: Node, index: Node) -> Expr:
    content = index.args[0] if is_group(index, "{}", "[]", "()") else index
    if any(map(is_statement, items(content))):
        return apply(Op.INDICATOR, ctx.truth(content))
    if index.kind == Kind.NAME and index.text[0].isupper() and (event := ctx.read(index)).sort == Sort.TRUTH:
        return apply(Op.INDICATOR, event)
    if index.kind == Kind.NAME and index.text in "ABCE" and ctx.is_open(event := ctx.letters[index.text].var):
        ctx.retype([event], sort=Sort.TRUTH, random=True)
    parts = [part for part in parts_of(index, Kind.TERM) if part.text != "×"]
    parts = list(items(index)) if len(parts) == 1 else parts
    if base.text in _IDENTITY and len(parts) == 2 and {part.text for part in parts} <= conventions.INDICES:
        return apply(Op.INDICATOR, apply(Op.EQ, *map(ctx.integer, parts)))
    sizes = [size(ctx.dimension(part)) for part in parts]
    if len(sizes) > 2 or base.text == r"\chi" or (base.text in _IDENTITY and sizes[0] != sizes[-1]):
        raise unknown_notation()
    return apply(Op.IDENTITY, sizes[0]) if base.text in _IDENTITY else apply(Op.ONES, *[*sizes, num(1)][:2])


def _indexed_letter(ctx: Context, text: str, node: Node) -> Expr:
    base, index = node.args
    parts = definitions.subscript_parts(index)
    if (
        not ctx.knows(text)
        and text + FAMILY not in ctx.letters
        and (found := _usual(ctx, text, index, parts)) is not None
    ):
        return found
    members = ctx.letters.get(text + FAMILY)
    whole: Expr | None = None
    if text in ctx.bound and not (members and ctx.bound[text].shape != members.var.shape):
        whole = ctx.bound[text]
    elif members or (text in ctx.letters and text not in ctx.scope.definitions):
        whole = (members or ctx.letters[text]).var
        ctx.used.add(whole.name)
    elif any(each.form == (0, 0) for each in ctx.definitions(text)):
        whole = letter(ctx, text, base)
    if _is_label(ctx, index, whole):
        own = name_of(node)
        if own is None:
            raise unknown_notation()
        return letter(ctx, text + own[len(name_of(base) or "") :], node)
    if whole is None or whole.shape == SCALAR:
        whole = _new_family(ctx, text, whole, len(parts))
    if is_group(index, "()") and is_vector(whole) and len(items(index.args[0])) == 1:
        order = ctx.scope.orders.get(text) or _SORTINGS[ctx.choose(("order", text), None, len(_SORTINGS))]
        rank = ctx.integer(index.args[0])
        return named(text + "_{(#1)}", [rank], _entry(ctx, apply(order, whole), rank))
    return part_of(ctx, whole, index)


def _usual(ctx: Context, text: str, index: Node, parts: tuple[Node, ...]) -> Expr | None:
    """Kronecker's δ_ij, the basis vector e_j, and a_ij for the entries of A."""
    indexed = all(part.text in conventions.INDICES or part.text in ctx.bound for part in parts)
    if text == r"\delta" and len(parts) == 2 and indexed:
        return definitions.library(ctx, "kronecker", subscripts=[*map(ctx.integer, parts)])
    if without_font(text) == "e" and len(parts) == 1 and (indexed or index.kind == Kind.NUMBER):
        arrays = any(letter.var.shape != SCALAR and not letter.family for letter in ctx.letters.values())
        if arrays and ctx.choose("basis", None, fair=not (sure := _is_transposed_somewhere(ctx, text))) != (
            index.text != "i" or sure
        ):
            return apply(
                Op.COLUMN,
                apply(Op.IDENTITY, size(dim := ctx.size_from_context(index))),
                _along(ctx, ctx.integer(index), dim),
            )
    capital = ctx.spelled(text.upper()) if len(text) == 1 else ""
    if len(parts) == 2 and ctx.knows(capital) and is_matrix(matrix := letter(ctx, capital, index)):
        return part_of(ctx, matrix, index)
    return None


def _is_label(ctx: Context, index: Node, whole: Expr | None) -> bool:
    """Whether a subscript is part of a name, as in μ_1, λ_⋆ and w_{t+1}, and not an index."""
    array = whole is not None and whole.shape != SCALAR
    written = letters(index)
    if index.kind == Kind.NUMBER:
        return not array or index.text == "0" or "." in index.text
    if is_group(index, "{}") or (index.kind == Kind.INFIX and index.text == ":"):
        return not array
    if not written or any(each.kind in (Kind.WORD, Kind.BIG) for each in nodes(index)):
        return not (array and all(part.kind == Kind.NUMBER or part.text == ":" for part in items(bare(index))))
    if any(algebra.is_integer(ctx.bound[each]) for each in written if each in ctx.bound):
        return False
    if _is_iteration(ctx, written, whole):
        return True
    for each in written:
        value = ctx.bound.get(each) or (ctx.letters[each].var if each in ctx.letters else None)
        if each in conventions.INDICES or (
            array
            and (
                each in ctx.scope.definitions
                or (value is not None and (algebra.is_integer(value) or value.sort == Sort.SET))
            )
        ):
            return False
    if array and len(definitions.subscript_parts(index)) == 2 and whole is not None and is_matrix(whole):
        return False
    return not (array and (is_group(index, "()") or all(len(each) == 1 and each in "mnpqrsJKNS" for each in written)))


def _is_iteration(ctx: Context, written: frozenset[str], whole: Expr | None) -> bool:
    """x_k and x_{k+1} are iterates when k is free and x is not a family."""
    if len(written) != 1 or not written <= conventions.ITERATIONS or any(map(ctx.scope.knows, written)):
        return False
    if isinstance(whole, Var) and whole.name in ctx.letters and ctx.letters[whole.name].family:
        return False
    step = f"_{{{min(written)}+1}}"
    return any((name_of(each) or "").endswith(step) for each in nodes(ctx.root) if each.kind == Kind.SUB) or any(
        each.endswith(step) for each in (*ctx.letters, *ctx.scope.definitions)
    )


def _new_family(ctx: Context, text: str, scalar: Expr | None, axes: int) -> Expr:
    shape = Shape(ctx.unknown(text), ctx.unknown(text, "m") if axes > 1 else 1)
    if scalar is None and not ctx.knows(text):
        var = ctx.introduce(text, shape, family=axes == 1)
        if axes == 1 and ("\\mathbf" in text or "\\boldsymbol" in text) and stem(text) in ("x", "a", "z", "v", "u"):
            expect_array(ctx, apply(Op.ENTRY, var, num(1)))
        return var
    if isinstance(scalar, Var) and scalar.name == text and ctx.is_open(scalar, Standing.BOUNDED) and not scalar.integer:
        vector = Letter(Var(text, shape=shape, random=scalar.random), ctx.letters[text].standing, family=axes == 1)
        members = Letter(Var(text + FAMILY, shape=shape), Standing.GUESSED, family=True)
        raise Revision(ctx.guess.with_letters({text: vector}), ctx.guess.with_letters({text + FAMILY: members}))
    if isinstance(scalar, Var) and scalar.name != text and scalar.name.endswith(FAMILY):
        raise unknown_notation()
    return ctx.introduce(text + FAMILY, shape, family=True)


def _along(ctx: Context, index: Expr, dim: Dim) -> Expr:
    if isinstance(index, Num) and (index.value < 1 or (isinstance(dim, int) and index.value > dim)):
        raise unreadable("this index is out of range", "cet indice est hors des bornes", index.span)
    if isinstance(index, Num) and index.value > 1 and not isinstance(dim, int):
        ctx.ranges.append(apply(Op.LE, index, dim))
    ctx.runs_along(index, dim)
    return index


def _entry(ctx: Context, array: Expr, *at: Expr) -> Expr:
    for index, dim in zip(at, array.shape if len(at) == 2 else [algebra.length(array)], strict=True):
        _along(ctx, index, dim)
    return algebra.entry(array, *at)


def part_of(ctx: Context, array: Expr, index: Node) -> Expr:
    """An entry, row, column or block of an array."""
    parts = definitions.subscript_parts(bare(index) if len(items(bare(index))) == 2 else index)
    if is_matrix(array) and index.kind == Kind.NUMBER and len(index.text) == 2:
        parts = tuple(Node(Kind.NUMBER, digit, (), index.span) for digit in index.text)
    expect_array(ctx, array, matrix=len(parts) == 2)
    if len(parts) == 2 and is_vector(array) and isinstance(array, Var):
        expect_array(ctx, apply(Op.ENTRY, array, num(1)))
    if array.shape == SCALAR or len(parts) > 2 or (len(parts) == 2 and not is_matrix(array)):
        raise unreadable("this subscript picks nothing here", "cet indice ne désigne rien ici")
    if len(parts) == 2:
        first, second = parts[::-1] if _is_member_first(ctx, array, parts) else parts
        row, column = _selection(ctx, first, array.shape.rows), _selection(ctx, second, array.shape.cols)
        if row is not None and column is not None and row.sort == column.sort == Sort.VALUE:
            return _entry(ctx, array, row, column)
        return _select(ctx, _select(ctx, array, row, rows=True), column, rows=False)
    chosen = _selection(ctx, parts[0], array.shape.cols if is_matrix(array) else algebra.length(array))
    if chosen is None:
        raise unknown_notation()
    if is_vector(array):
        return (
            _entry(ctx, array, chosen)
            if chosen.sort == Sort.VALUE
            else _select(ctx, array, chosen, array.shape.cols == 1)
        )
    return _row_or_column(ctx, array, chosen, index)


def _is_member_first(ctx: Context, array: Expr, parts: tuple[Node, ...]) -> bool:
    """x_ij is entry j of the vector x_i. But where the X_j are the columns of X, X_ij is entry i of X_j."""
    if not isinstance(array, Var) or array.name not in ctx.letters or not ctx.letters[array.name].family:
        return False
    if any(part.kind == Kind.SYMBOL for part in parts):
        return False
    return stem(array.name).islower() or array.shape.rows != Var("n", integer=True)


def _selection(ctx: Context, node: Node, dim: Dim) -> Expr | None:
    """An index, a set of indices, or None for all of them."""
    if node.kind == Kind.SYMBOL and node.text in (":", "·", "*"):
        return None
    if node.kind == Kind.INFIX and node.text == ":":
        return apply(Op.RANGE, *map(ctx.integer, node.args))
    if node.kind == Kind.SIGNED and node.args[0].kind == Kind.NAME:
        left_out = ctx.read(node.args[0])
        left_out = (
            left_out if left_out.sort == Sort.SET else apply(Op.FINITE, _along(ctx, ctx.integer(node.args[0]), dim))
        )
        return apply(Op.DIFFERENCE, indices(dim), left_out)
    if node.kind == Kind.SUP and node.args[1].text in ("c", "C") and ctx.read(node.args[0]).sort == Sort.VALUE:
        raise unreadable("this set of indices is not defined", "cet ensemble d'indices n'est pas défini", node.span)
    found = ctx.read(node)
    if found.sort == Sort.SET:
        return found
    if (
        isinstance(found, Var)
        and found.name[0].isupper()
        and ctx.is_open(found)
        and found.name in "JSIA"
        and not found.integer
    ):
        raise unreadable(
            "this may be an index or a set of indices", "ceci peut être un indice ou un ensemble", node.span
        )
    if not algebra.is_integer(found := ctx.integer(node)):
        raise unreadable("an index must be an integer", "un indice doit être entier", node.span)
    return found


def _select(ctx: Context, array: Expr, chosen: Expr | None, rows: bool) -> Expr:
    if chosen is None:
        return array
    if chosen.sort == Sort.SET:
        return apply(Op.ROWS if rows else Op.COLUMNS, array, chosen)
    return apply(Op.ROW if rows else Op.COLUMN, array, _along(ctx, chosen, array.shape[0 if rows else 1]))


def _row_or_column(ctx: Context, matrix: Expr, chosen: Expr, node: Node) -> Expr:
    """X_j is a column. X_i is a row where i counts the rows, and may then be written as a column."""
    letter = ctx.letters.get(matrix.name) if isinstance(matrix, Var) else None
    if (letter and letter.family) or chosen.sort == Sort.SET:
        return _select(ctx, matrix, chosen, rows=False)
    last = ctx.limits.get(chosen) if isinstance(chosen, Var) else None
    runs = algebra.dimension_of(last) if last is not None and not is_op(last, Op.INFINITY) else None
    counted = runs in matrix.shape and not is_square(matrix)
    rows = runs == matrix.shape.rows if counted else node.text == "i" and not is_square(matrix)
    layouts = ["upright", "row", "column"] if rows else ["column", "upright", "row"]
    layout = layouts[
        ctx.choose(
            ("layout", getattr(matrix, "name", ""), rows),
            None,
            2 if counted and rows else 1 if counted else 3,
            fair=False,
        )
    ]
    found = _select(ctx, matrix, chosen, rows=layout != "column")
    return algebra.transposed(found) if layout == "upright" else found


def superscript(ctx: Context, node: Node) -> Expr:
    base, exponent = node.args
    inner, lower, _ = scripts(node)
    if inner.text.startswith("\\mathbb") or (
        without_font(inner.text) == "S" and lower is not None and lower.text in ("+", "++")
    ):
        return sets.numbers(ctx, inner.text, lower, exponent)
    if (
        lower is not None
        and is_group(inner, "()", "[]")
        and lower.kind == Kind.CHAIN
        and lower.args[0].text in conventions.INDICES
    ):
        if len(lower.args) == 3 and lower.args[1].text == "=":
            return _listed(ctx, inner.args[0], lower, exponent)
    if (
        lower is not None
        and is_group(inner, "[]", ".|")
        and exponent.text not in ("⊤", "T")
        and lower.text not in ("+", "-")
    ):
        if is_group(inner, ".|") or not letters(lower) & conventions.INDICES:
            return _between(ctx, inner.args[0], lower, exponent)
    if (
        exponent.text == "2"
        and (root := name_of(base))
        and ctx.knows(root + "^{2}")
        and (root not in ctx.bound or root + "^{2}" in ctx.bound)
    ):
        return letter(ctx, root + "^{2}", node)
    if is_upper_label(exponent) and (text := name_of(node)):
        return _known(ctx, node) or _labelled(ctx, node, text)
    if exponent.text == "i" and name_of(inner) and _is_sample_without_brackets(ctx, inner):
        member = ctx.read(Node(Kind.SUP, "", (inner, over(Kind.GROUP, [exponent], "()")), node.span))
        return member if lower is None else part_of(ctx, member, lower)
    if base.text == "e" and not ctx.scope.knows("e") and "e" not in ctx.bound and exponent.text not in ("⊤", "T"):
        return entrywise(ctx, Op.EXP, exponent)
    if exponent.kind == Kind.SYMBOL and exponent.text in ("+", "-"):
        if (text := name_of(base)) and ctx.knows(f"{text}^{{{exponent.text}}}"):
            return letter(ctx, f"{text}^{{{exponent.text}}}", node)
        if is_matrix(ctx.value(base)):
            raise unknown_notation()
        return _part(ctx, base, exponent.text)
    value = ctx.read(base)
    if value.sort != Sort.VALUE and not algebra.is_minimiser(value):
        return sets.raised(ctx, value, exponent)
    return raised(ctx, algebra.point(value), exponent)


def _between(ctx: Context, body: Node, low: Node, high: Node) -> Expr:
    """`[F(x)]_a^b`."""
    if low.kind == Kind.CHAIN:
        variable, low = low.args[0], low.args[-1]
    else:
        free = letters(body) - letters(low) - letters(high)
        variable = Node(Kind.NAME, next((each for each in conventions.VARIABLES if each in free), ""))
    ends = [ctx.value(end.args[-1] if end.kind == Kind.CHAIN else end) for end in (high, low)]
    if not variable.text or any(is_op(each, Op.INFINITY) for end in ends for each in (end, *end.children)):
        raise unknown_notation()
    values = []
    for end in ends:
        with definitions.bound_to(ctx, [variable], [end]):
            values.append(ctx.value(body))
    return algebra.add([values[0], algebra.negated(values[1])])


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
        ctx.introduce(base + FAMILY, Shape(known.var.shape.rows, ctx.unknown(base, "m")), family=True)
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


def is_transposition(ctx: Context, base: Expr, exponent: Node) -> bool:
    """T is a transposition unless it is a known number and the base is one too."""
    if exponent.text == "⊤":
        return True
    if exponent.kind != Kind.NAME or without_font(exponent.text) not in ("T", "t"):
        return False
    if base.shape != SCALAR:
        return exponent.text != "t" or not (is_square(base) and ctx.knows("t"))
    if exponent.text == "t" or not base.free:
        return False
    return not ctx.knows("T") or any(var.shape != SCALAR for var in base.free)


def raised(ctx: Context, base: Expr, exponent: Node) -> Expr:
    if is_transposition(ctx, base, exponent):
        expect_array(ctx, base)
        return algebra.transposed(base)
    if exponent.text == "-⊤":
        expect_array(ctx, base, matrix=True)
        return algebra.transposed(apply(Op.INVERSE, base))
    if exponent.kind == Kind.SUP and exponent.args[0].text in ("⊤", "T"):
        return raised(ctx, raised(ctx, base, exponent.args[0]), exponent.args[1])
    if is_matrix(base) or base == apply(Op.NEG, num(1)):
        power = ctx.integer(exponent)
    else:
        power = ctx.value(exponent)
    literal = power.children[0] if is_op(power, Op.NEG) else power
    if isinstance(literal, Num) and literal.value > MAX_EXPONENT:
        raise past_limit("this exponent", "cet exposant", MAX_EXPONENT, exponent.span)
    if is_op(literal, Op.POW) and not literal.free and any(is_op(part, Op.POW) for part in literal.children):
        raise past_limit("this exponent", "cet exposant", MAX_EXPONENT, exponent.span)
    if base.shape != SCALAR and power == apply(Op.NEG, num(1)) and not algebra.is_entrywise(base):
        return apply(Op.INVERSE, base)
    if is_matrix(base) and not algebra.is_entrywise(base) and not (ctx.typed and not is_square(base)):
        return apply(Op.MATRIX_POWER, base, power)
    if is_vector(base) and power == num(2) and ctx.choose("square", exponent, fair=False):
        return algebra.inner(base, base)
    return apply(Op.POW, base, power)


def entrywise(ctx: Context, op: Op, *arguments: Node) -> Expr:
    """A function of numbers. Of a square matrix, exp and log might be meant as matrix functions."""
    outer, ctx.entrywise = ctx.entrywise, ctx.entrywise or op in (Op.MAX, Op.MIN)
    args = [ctx.value(each) for each in arguments]
    ctx.entrywise = outer
    if op == Op.SQRT and is_square(args[0]):
        return apply(Op.MATRIX_POWER, args[0], num(Fraction(1, 2)))
    if op in (Op.EXP, Op.LOG) and is_square(args[0]):
        raise unreadable("a function of a square matrix is ambiguous", "une fonction d'une matrice carrée est ambiguë")
    return apply(op, *args)


def factorial(ctx: Context, node: Node) -> Expr:
    value = ctx.integer(node) if letters(node) <= conventions.COUNTS | conventions.INDICES else ctx.value(node)
    if isinstance(value, Num) and value.value > MAX_EXPONENT:
        raise past_limit("this factorial", "cette factorielle", MAX_EXPONENT)
    return apply(Op.FACTORIAL, value)
