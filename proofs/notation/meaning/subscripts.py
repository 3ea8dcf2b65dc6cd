"""What a subscript means: an index, a label, a size, an order or a condition."""

from dataclasses import replace
from itertools import pairwise

from proofs.formula import (
    INFINITY,
    SCALAR,
    TRUE,
    Call,
    Dim,
    Expr,
    Op,
    Shape,
    Sort,
    Var,
    apply,
    identity,
    is_matrix,
    is_op,
    is_vector,
    meaning,
    named,
    num,
    size,
)
from proofs.notation import algebra
from proofs.notation.errors import undefined_function, unknown_notation, unreadable
from proofs.notation.meaning import binders, conventions, definitions, events, index_sets, sets, tables
from proofs.notation.meaning.context import Context, Revision
from proofs.notation.meaning.entries import entry_at, in_range, part_of
from proofs.notation.meaning.letters import IDENTITY, ONE, is_transposed_somewhere, known_value, letter
from proofs.notation.meaning.norms import norm
from proofs.notation.meaning.randomness import is_variate
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.names import FAMILY, name_of, stem, without_font
from proofs.notation.scope import PLAIN, Letter, Standing
from proofs.notation.syntax import (
    Kind,
    Node,
    call_of,
    core,
    is_group,
    is_statement,
    is_transposing,
    items,
    joined,
    letters,
    nodes,
    over,
    parts_of,
    scripts,
)

_INDICATORS = (ONE, *IDENTITY, r"\chi")

_MOMENTS = {(r"\mu", 1): r"\mathbb{E}", (r"\sigma", 1): "sd", (r"\sigma", 2): "Cov", (r"\rho", 2): "Corr"}
_CHANCE = ("E", r"\mathbb{E}", "V", r"\mathbb{V}", "Var", "Cov", "Corr", "sd")

_SORTINGS = (Op.SORTED, Op.SORTED_DOWN, Op.SORTED_ABS)


def subscript(ctx: Context, node: Node) -> Expr:
    base, index = node.args
    if is_group(base, "‖‖") or (is_group(base, "||") and index.text in ("1", "2", "∞", "F")):
        return norm(ctx, base.args[0], index)
    if is_group(base, "⟨⟩") and index.text in ("F", "2"):
        return ctx.read(base)
    if is_group(base, "⟨⟩") and len(pair := items(base.args[0])) == 2 and is_matrix(weight := ctx.value(index)):
        return definitions.library(ctx, "weighted product", *map(ctx.value, pair), subscripts=[weight])
    if index.kind == Kind.SYMBOL and index.text in ("+", "-") and not base.text.startswith("\\mathbb"):
        return signed_part(ctx, base, index.text)
    if is_group(base, ".|"):
        return evaluated(ctx, base.args[0], index)
    if is_group(base, "()", "[]") and is_statement(items(index)[0]):
        return listed(ctx, base.args[0], index, None)
    if base.kind == Kind.NAME and base.text in ctx.scope.sequences and not ctx.in_library and index.kind != Kind.SYMBOL:
        return _term(ctx, base.text, index)
    if index.kind == Kind.NAME and ctx.bound.get(index.text) == num(0) and name_of(base) and not ctx.in_library:
        return ctx.read(replace(node, args=(base, replace(index, kind=Kind.NUMBER, text="0"))))  # μ_k at k = 0 is μ_0
    text = name_of(base)
    own = name_of(node) or ""
    if text and index.text == "0" and ctx.scope.opaque and _gives_a_term(ctx.root, base):
        ctx.presumed.append(own)
    if text and not ctx.scope.knows(own) and own not in ctx.bound:
        if _is_sample_mean(ctx, text, index):
            return letter(ctx, text, base)
        for rule in (_entry_of_member, tables.margin, tables.group_mean, index_sets.cardinal):
            if (found := rule(ctx, base, index)) is not None:
                return found
    if (found := known_value(ctx, node)) is not None:
        return found
    if (
        text
        and index.kind == Kind.LIST
        and index.args[0].text.startswith("\\mathrm")
        and index.args[-1].text in conventions.INDICES
    ):
        labelled = over(Kind.SUB, [base, joined(Kind.LIST, index.args[:-1], ",")])
        return ctx.read(over(Kind.SUB, [labelled, index.args[-1]]))
    if text == r"\iota" and is_statement(content := index.args[0] if is_group(index, "{}") else index):
        return named(r"\iota_{\{#1\}}", [condition := ctx.truth(content)], barrier(condition))
    if base.text == "0":
        return algebra.fitted(num(0), _indicator_or_unit(ctx, base, index).shape)
    if base.text == "1" or (text in _INDICATORS and not ctx.knows(text or "")):
        return _indicator_or_unit(ctx, base, index)
    if text and _is_sample_mean(ctx, text, index):
        return letter(ctx, text, base)
    _refuse_far_iterate(ctx, base, index)
    if text is None:
        return part_of(ctx, ctx.value(base), index)
    if text.startswith("\\mathbb"):
        return sets.numbers(ctx, text, index, None)
    # In one formula too, θ_j is an entry of the bold θ.
    vectors = (
        name for name, known in ctx.letters.items() if is_vector(known.var) and without_font(name) == without_font(text)
    )
    return _indexed_letter(
        ctx, ctx.spelled(text) if ctx.knows(ctx.spelled(text)) else next(vectors, ctx.spelled(text)), node
    )


def _term(ctx: Context, text: str, index: Node) -> Expr:
    """Of a sequence. It has the shape that any term was declared with."""
    place = ctx.integer(index)
    ctx.used.add(text)
    for var in place.free:
        begun = apply(Op.GE, var, num(ctx.scope.sequences[text]))
        if var.name not in ctx.bound and var.name in ctx.letters and begun not in ctx.ranges:
            ctx.ranges.append(begun)
    declared = [each for name, each in ctx.scope.letters.items() if name.partition("_")[0] == text and each.declared]
    shapes = [Shape(each.var.shape.rows, 1) if is_matrix(each.var) else SCALAR for each in declared if each.family]
    shapes += [each.var.shape for each in declared if not each.family and each.var.name != text]
    return Call(text + "_{#1}", (place,), shape=shapes[0] if shapes else SCALAR)


def _gives_a_term(root: Node, sequence: Node) -> bool:
    """Whether x_t or its norm is the whole left side. A recurrence then ties it to x_0, which is no free letter."""
    left = root.args[0] if root.kind == Kind.CHAIN else root
    left = left.args[0] if is_group(left, "||", "‖‖") else left
    return left.kind == Kind.SUB and left.args[0] == sequence and left.args[1].text in conventions.ITERATIONS


def _is_sample_mean(ctx: Context, text: str, index: Node) -> bool:
    """X̄_n, where n is the size of the sample X. It gives that size, if nothing else does or goes past it."""
    sample = ctx.letters.get(text.removeprefix("\\bar{")[:-1]) if text.startswith("\\bar{") else None
    if sample is None or index.text not in conventions.COUNTS or ctx.definitions(text):
        return False
    count = sample.var.shape.rows
    if index.text == "n" and "n" not in ctx.bound and sample.family and is_vector(sample.var):
        places = (each.args[1] for each in nodes(ctx.root) if each.kind == Kind.SUB and name_of(each.args[0]))
        if isinstance(count, Var) and ctx.is_unknown(count) and all(each.kind != Kind.SUM for each in places):
            raise Revision(ctx.guess.with_size(count, ctx.dimension(index)))
    return ctx.value_of(index.text) in sample.var.shape


def _entry_of_member(ctx: Context, base: Node, index: Node) -> Expr | None:
    """x_ij is entry j of the defined vector x_i, or entry i of x_j where those are the columns of a matrix."""
    parts = definitions.subscript_parts(index)
    if len(parts) != 2 or any(each.kind == Kind.SYMBOL for each in parts):
        return None
    if (found := definitions.member(ctx, ctx.spelled(name_of(base) or ""))) is None:
        return None
    definition, value = found
    last = is_op(meaning(value), Op.COLUMN) or (
        parts[1] == definition.subscripts[0] != parts[0] and not ctx.choose("member last", index)
    )
    which, place = map(ctx.integer, parts[::-1] if last else parts)
    return entry_at(ctx, definitions.use(ctx, definition, [which], []), place)


def _refuse_far_iterate(ctx: Context, base: Node, index: Node) -> None:
    """A recurrence that ties x_{k+1} to x_k also ties x_k to x_0 and x_{k-1}, which as letters would be free."""
    for counter in sorted(conventions.ITERATIONS) if not ctx.unfolding and not ctx.supposing else ():
        stepped = any(ctx.scope.knows(f"{base.text}_{{{counter}{step}}}") for step in ("+1", "-1"))
        if stepped and (index.kind == Kind.SUM or index.text.isdigit() or index.text in ctx.bound):
            raise unreadable(
                "a recurrence is read for one step: to go further, write its terms as u(k), for all k",
                "une récurrence est lue pour un pas : pour aller plus loin, écrivez ses termes u(k), pour tout k",
            )


def barrier(condition: Expr) -> Expr:
    return apply(Op.CASES, condition, num(0), TRUE, INFINITY)


def listed(ctx: Context, term: Node, bounds: Node, last: Node | None) -> Expr:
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


def signed_part(ctx: Context, base: Node, sign: str) -> Expr:
    if base.kind == Kind.NUMBER or any(_is_one_sided(ctx, each, base) for each in nodes(ctx.written)):
        raise unreadable(
            "this may be a limit from one side: write the limit, or max(x, 0) for a positive part",
            "ceci peut être une limite d'un côté : écrivez la limite, ou max(x, 0) pour une partie positive",
        )
    (value,) = ctx.values([base.args[0] if is_group(base, "()", "[]", "{}") else base], entrywise=True)
    return definitions.library(ctx, "pos" if sign == "+" else "neg", value)


def _is_one_sided(ctx: Context, node: Node, point: Node) -> bool:
    """Whether the point, with its sign, is where this node takes a value: `F(x⁻)`, `…|_{t = a⁺}`."""
    places: list[Node] = []
    if node.kind == Kind.SUB and is_group(node.args[0], ".|"):
        places = [each.args[-1] for each in items(node.args[1]) if each.kind == Kind.CHAIN]
    for head, following in pairwise(parts_of(node, Kind.TERM)):
        name = core(head).text
        called = core(head).kind == Kind.NAME and name not in _CHANCE and ctx.value_of(name) is None
        if ((called and not name.startswith("\\mathrm")) or name == "sign") and is_group(core(following), "()"):
            places += items(core(following).args[0])
    return any(each.kind in (Kind.SUB, Kind.SUP) and each.args[0] is point for each in places)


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
    return definitions.value_at(ctx, body, [each[0] for each in settings], values)


def _indicator_or_unit(ctx: Context, base: Node, index: Node) -> Expr:
    content = index.args[0] if is_group(index, "{}", "[]", "()") else index
    if any(map(is_statement, items(content))):
        return apply(Op.INDICATOR, ctx.truth(content))
    if events.is_event(ctx, index) and (index.text not in ("D", "F", "H") or events.is_known(ctx, index)):
        return apply(Op.INDICATOR, events.event(ctx, index))
    if index.kind == Kind.NAME and index.text[0].isupper() and (event := ctx.read(index)).sort == Sort.TRUTH:
        return apply(Op.INDICATOR, event)
    parts = [part for part in parts_of(index, Kind.TERM) if part.text != "×"]
    parts = list(items(index)) if len(parts) == 1 else parts
    if base.text in IDENTITY and len(parts) == 2 and {part.text for part in parts} <= conventions.INDICES:
        return apply(Op.INDICATOR, apply(Op.EQ, *map(ctx.integer, parts)))
    sizes = [size(ctx.dimension(part)) for part in parts]
    if len(sizes) > 2 or base.text == r"\chi" or (base.text in IDENTITY and sizes[0] != sizes[-1]):
        raise unknown_notation()
    return (
        apply(Op.IDENTITY, sizes[0])
        if base.text in IDENTITY
        else apply(Op.ONES, sizes[0], sizes[1] if sizes[1:] else num(1))
    )


def _indexed_letter(ctx: Context, text: str, node: Node) -> Expr:
    base, index = node.args
    parts = definitions.subscript_parts(index)
    if (moment := _moment(ctx, text, index, parts)) is not None:
        return moment
    if (
        not ctx.knows(text)
        and text + FAMILY not in ctx.letters
        and (found := _usual(ctx, text, index, parts)) is not None
    ):
        return found
    if (known := ctx.letters.get(text)) and known.arguments and not letters(index).isdisjoint(conventions.ITERATIONS):
        raise undefined_function(node.span)  # a sequence that was described as a function
    members = ctx.letters.get(text + FAMILY)
    whole: Expr | None = None
    if text in ctx.bound and not (members and ctx.bound[text].shape != members.var.shape):
        whole = ctx.bound[text]
    elif members or (text in ctx.letters and text not in ctx.scope.definitions):
        whole = (members or ctx.letters[text]).var
        ctx.used.add(whole.name)
    elif any(each.form == PLAIN for each in ctx.definitions(text)):
        whole = letter(ctx, text, base)
    if index.text in ("max", "min") and whole is not None and is_vector(whole) and not ctx.supposing:
        return ctx.read(call_of(index, base))
    if text == "n" and not ctx.scope.knows(text) and _is_also_a_total(ctx, base):
        ctx.presumed.append(text)
    if _is_label(ctx, index, whole):
        own = name_of(node)
        if own is None:
            raise unknown_notation()
        return letter(ctx, text + own[len(name_of(base) or "") :], node)
    if whole is None or whole.shape == SCALAR:
        whole = _new_family(ctx, text, whole, len(parts))
    if is_group(index, "()", "[]") and is_vector(whole) and len(items(index.args[0])) == 1:
        usual = Op.SORTED_DOWN if index.text == "[]" else None
        order = (
            ctx.scope.orders.get(text)
            or usual
            or _SORTINGS[ctx.choose(("order", text), None, len(_SORTINGS), remote=True)]
        )
        rank = ctx.integer(index.args[0])
        return named(f"{text}_{{{index.text[0]}#1{index.text[1]}}}", [rank], entry_at(ctx, apply(order, whole), rank))
    return part_of(ctx, whole, index)


def _is_also_a_total(ctx: Context, count: Node) -> bool:
    """Whether n stands alone beside the n_i, whose sum it may be."""
    written = list(nodes(ctx.written))
    return written.count(count) > sum(each.kind == Kind.SUB and each.args[0] == count for each in written)


def _usual(ctx: Context, text: str, index: Node, parts: tuple[Node, ...]) -> Expr | None:
    """Kronecker's δ_ij, the basis vector e_j, a sequence, a_ij for the entries of A and x_i for the rows of X."""
    counters = {name for name, known in ctx.letters.items() if known.var.integer}.union(conventions.INDICES, ctx.bound)
    indexed = all(part.text in counters for part in parts)
    if text == r"\delta" and len(parts) == 2 and indexed:
        return definitions.library(ctx, "kronecker", subscripts=[*map(ctx.integer, parts)])
    if without_font(text) == "e" and len(parts) == 1 and (indexed or index.kind == Kind.NUMBER):
        arrays = any(letter.var.shape != SCALAR and not letter.family for letter in ctx.letters.values())
        if arrays and ctx.choose("basis", None, fair=not (sure := is_transposed_somewhere(ctx, text)), remote=True) != (
            index.text != "i" or sure
        ):
            return _basis_vector(ctx, index, ctx.size_from_context(index))
    if text == "E" and (unit := _unit_matrix(ctx, index, parts, indexed)) is not None:
        return unit
    if len(parts) == 1 and _is_sequence(ctx, text):
        return Call(text + "_{#1}", (ctx.integer(index),))
    capital = ctx.spelled(without_font(text).upper()) if len(without_font(text)) == 1 else ""
    if capital == text or not ctx.knows(capital) or not is_matrix(matrix := letter(ctx, capital, index)):
        return None
    vectorial = any(is_transposing(each) or each.text in ("'", "⟨⟩") for each in nodes(ctx.root))
    numbered = len(index.text) == 2 and index.text.isdigit() and "0" not in index.text
    if (
        len(parts) == 2
        or numbered
        or (without_font(text) == "x" and indexed and vectorial and not ctx.choose("rows of X", None, remote=True))
    ):
        return part_of(ctx, matrix, index)
    return None


def _unit_matrix(ctx: Context, index: Node, parts: tuple[Node, ...], indexed: bool) -> Expr | None:
    """E_ij is the matrix whose only 1 is at (i, j), or else an entry of E, such as an expected count."""
    if index.kind == Kind.NUMBER and len(index.text) == 2 and index.text.isdigit():
        parts, indexed = tuple(Node(Kind.NUMBER, digit, (), index.span) for digit in index.text), True
    if len(parts) != 2 or not indexed:
        return None
    written = list(nodes(ctx.root))
    matrices = {name for name, each in ctx.scope.letters.items() if is_matrix(each.var)}
    indexed_names = [each.args[0].text for each in written if each.kind == Kind.SUB]
    whole = any(sum(each.text == name for each in written) > indexed_names.count(name) for name in matrices)
    usual = whole or any(each.text in ("tr", "det", "rank", "⊤") for each in written)
    if ctx.choose("unit matrix", None, remote=True) == usual:
        return None
    row, column = (
        _basis_vector(ctx, part, ctx.size_from_context(replace(index, text=axis)))
        for part, axis in zip(parts, "rc", strict=True)
    )
    return named("E_{#1,#2}", [*map(ctx.integer, parts)], apply(Op.MUL, row, apply(Op.TRANSPOSE, column)))


def _basis_vector(ctx: Context, index: Node, dim: Dim) -> Expr:
    return apply(Op.COLUMN, identity(dim), in_range(ctx, ctx.integer(index), dim))


def _moment(ctx: Context, text: str, index: Node, parts: tuple[Node, ...]) -> Expr | None:
    """μ_X, σ_X, σ_XY and ρ_XY, where no given mentions them."""
    name = _MOMENTS.get((text, len(parts)))
    names = letters(index)
    if name is None or ctx.supposing or not names or not all(stem(each) in conventions.VARIATES for each in names):
        return None
    texts = {each.text for each in nodes(ctx.root)}
    if texts.isdisjoint(_CHANCE) and not any(each.var.random for each in ctx.scope.letters.values()):
        return None
    if not all(map(letters, parts)) or not all(is_variate(ctx, each) for each in names):
        return None
    return ctx.read(call_of(Node(Kind.NAME if name[0] == "\\" else Kind.WORD, name, (), index.span), *parts))


def _is_label(ctx: Context, index: Node, whole: Expr | None) -> bool:
    """Whether a subscript is part of a name, as in μ_1, λ_⋆ and w_{t+1}, and not an index."""
    written = letters(index)
    if any(each.kind in (Kind.WORD, Kind.BIG) for each in nodes(index)):
        return True
    if any(algebra.is_integer(ctx.bound[each]) for each in written & ctx.bound.keys()):
        return False
    if _is_iteration(ctx, written, whole):
        return True
    if not written.isdisjoint(conventions.INDICES):
        return False
    return whole is None or whole.shape == SCALAR or not _picks(ctx, index, whole)


def _picks(ctx: Context, index: Node, array: Expr) -> bool:
    """Whether a subscript with no usual index in it still picks among the entries of an array."""
    if index.kind == Kind.NUMBER:
        return index.text.lstrip("0").isdigit()
    if not letters(index).isdisjoint(conventions.VARIATES):
        return False
    if index.kind in (Kind.GROUP, Kind.INFIX) or (is_matrix(array) and len(definitions.subscript_parts(index)) == 2):
        return True

    def counts(name: str) -> bool:
        value = ctx.value_of(name)
        known = value is not None and (algebra.is_integer(value) or value.sort == Sort.SET)
        return known or name in ctx.scope.definitions or name in conventions.POSITIONS

    return index.kind != Kind.SYMBOL and all(map(counts, letters(index) - {"c"} or letters(index)))


def _is_sequence(ctx: Context, text: str) -> bool:
    """Whether the numbers a_k are used at shifted places, from 0 or without end, which no vector allows."""
    found = [*nodes(ctx.root)]
    if any(is_group(each, "‖‖", "⟨⟩") or is_transposing(each) for each in found) or not text.islower():
        return False
    places = [each.args[1] for each in found if each.kind == Kind.SUB and each.args[0].text == text]
    sums = [scripts(each) for each in found if each.kind == Kind.SUP and core(each).text in ("sum", "prod")]
    running = [
        (lower, upper)
        for _, lower, upper in sums
        if lower and lower.args and any(lower.args[0] in nodes(each) for each in places)
    ]
    unbounded = any(lower.args[-1].text == "0" or (upper and upper.text == "∞") for lower, upper in running)
    return unbounded or (bool(running) and any(each.kind == Kind.SUM for each in places))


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
    # The total n is not the array of the n_i, nor the overall mean Ȳ that of the means of groups.
    averaged = tables.is_mean(ctx, text)
    if averaged:
        ctx.presumed.append(text)
    if (text == "n" or (averaged and stem(text).isupper())) and text not in ctx.bound:
        return ctx.introduce(text + FAMILY, shape, family=axes == 1)
    if scalar is None and not ctx.knows(text):
        var = ctx.introduce(text, shape, family=axes == 1)
        if axes == 1 and ("\\mathbf" in text or "\\boldsymbol" in text) and stem(text) in ("x", "a", "z", "v", "u"):
            expect_array(ctx, apply(Op.ENTRY, var, num(1)))
        return var
    if isinstance(scalar, Var) and scalar.name == text and ctx.is_open(scalar, Standing.BOUNDED) and not scalar.integer:
        vector = Letter(Var(text, shape=shape, random=scalar.random), ctx.letters[text].standing, family=axes == 1)
        members = Letter(Var(text + FAMILY, shape=shape), Standing.GUESSED, family=True)
        raise Revision(ctx.guess.with_letters({text: vector}), ctx.guess.with_letters({text + FAMILY: members}))
    # A standard function of a vector was given a number, whose entries would be a new letter.
    if scalar is not None and ctx.in_library and text in ctx.bound:
        expect_array(ctx, scalar)
        raise unknown_notation()
    if isinstance(scalar, Var) and scalar.name != text and scalar.name.endswith(FAMILY):
        raise unknown_notation()
    return ctx.introduce(text + FAMILY, shape, family=True)
