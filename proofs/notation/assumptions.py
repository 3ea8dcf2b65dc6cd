"""Adding to a scope: a declaration, a definition or a hypothesis."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from proofs.formula import SCALAR, TRUE, Expr, Op, Shape, Sort, Var, apply, size, variables
from proofs.notation import algebra, binders, conventions, definitions, groups, sets
from proofs.notation.context import Context, Guess
from proofs.notation.ellipses import run_of
from proofs.notation.errors import NotationError, unknown_notation
from proofs.notation.names import FAMILY, is_upper_label, name_of, stem
from proofs.notation.parser import parse_text
from proofs.notation.reading import learnt, parse, refreshed, supposed
from proofs.notation.scope import Definition, Letter, Scope, Standing
from proofs.notation.search import solutions
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    bare,
    core,
    is_group,
    items,
    joined,
    letters,
    links,
    nodes,
    over,
    parts_of,
    scripts,
)

Role = Literal["auto", "definition", "hypothesis"]
_LONG_NAME = re.compile(r"[\s$]*([A-Z]{2,}(?=\s*(?:\(.*?\))?\s*:?=)|[a-zA-Z]{3,}(?=\s*(?:\(.*?\))?\s*:?=))")


def assume(text: str, scope: Scope, node: Node | None = None, role: Role = "auto") -> Scope:
    """The scope in which `text` holds. As a "definition", it replaces an earlier one of the same name."""
    try:
        for statement in _statements(node or parse_given(text, scope)):
            scope = _assume(text, scope, statement, role)
    except NotationError as error:
        error.source = error.source or text
        raise
    return scope


def parse_given(text: str, scope: Scope) -> Node:
    """Where a word is defined, as in `loss(w) = …`, it is one name."""
    found = _LONG_NAME.match(text)
    if found and (len(found[1]) > 3 or "(" in text.partition("=")[0] or found[1].isupper() and len(found[1]) > 2):
        if not all(map(scope.knows, found[1])) and len(parse_names(found[1])) != 1:
            return parse(
                text, replace(scope, letters={**scope.letters, rf"\mathrm{{{found[1]}}}": Letter(Var(found[1]))})
            )
    return parse(text, scope)


def parse_names(word: str) -> tuple[Node, ...]:
    try:
        return parts_of(parse_text(word), Kind.TERM)
    except NotationError:
        return ()


def _statements(node: Node) -> Iterator[Node]:
    node = groups.inline_cases(node) or node if node.kind == Kind.LIST else node
    parts = binders.conditions([part for item in items(node) for part in items(item)])
    indexed = any(binders.is_membership(each) and each.args[0].text in conventions.INDICES for each in parts[1:])
    if DOTS in parts or (
        indexed and not binders.is_membership(parts[0]) or indexed and parts[0].args[0].kind == Kind.SUB
    ):
        ranges = [each for each in parts if binders.is_membership(each) and each.args[0].text in conventions.INDICES]
        rest = [each for each in parts if each not in ranges]
        yield (
            over(Kind.QUANTIFIED, [joined(Kind.LIST, ranges, ","), joined(Kind.LIST, rest, ",")], "∀")
            if ranges
            else node
        )
    else:
        yield from parts


def is_declaration(node: Node) -> bool:
    """Whether a given fixes shapes, so that it is best read before the others."""
    for each in _statements(node):
        each = each.args[1] if each.kind == Kind.QUANTIFIED else each
        while each.kind == Kind.PROPERTY:
            each = each.args[0]
        if each.kind == Kind.CHAIN and each.args[-2].text in "∈⊂":
            if not any(part.kind == Kind.BIG for part in nodes(each.args[-1])):
                return True
        elif _is_signature(each) or _sorting(each):
            return True
    return False


def defined_names(node: Node, scope: Scope) -> frozenset[str]:
    """The names that a given would define."""
    found = (
        _definition(each.args[1] if each.kind == Kind.QUANTIFIED else each, scope, "") for each in _statements(node)
    )
    return frozenset(each.name for each in found if each)


def _assume(text: str, scope: Scope, node: Node, role: Role) -> Scope:
    if _is_signature(node):
        return _with_function(text, scope, node)
    if (
        binders.is_membership(node)
        and (smooth := parts_of(node.args[2], Kind.TERM)[0]).kind == Kind.SUP
        and smooth.args[0].text in ("C", r"\mathcal{C}")
    ):
        if smooth.args[1].text in ("0", "1", "2", "3", "∞") and not scope.knows(smooth.args[0].text):
            node = over(Kind.PROPERTY, node.args[:1], "smooth")
    if found := _sorting(node):
        return replace(scope, orders={**scope.orders, _spelled(scope, found[0]): found[1]})
    if node.kind == Kind.PROPERTY and node.text == "constant":
        scope = replace(scope, constants=scope.constants | letters(node))
    inner = node.args[1] if node.kind == Kind.QUANTIFIED and node.text == "∀" else node
    while inner.kind == Kind.PROPERTY:
        inner = inner.args[0]
    if (
        inner.kind == Kind.CHAIN
        and inner.args[-2].text == "∈"
        and (len(inner.args) == 3 or inner.args[1].text in ("=", ":="))
    ):
        member = binders.relation(inner.args[0], "∈", inner.args[-1])
        scope, settled = _declared(text, scope, member, node)
        if len(inner.args) > 3:
            scope = scope if settled else _with_fact(text, scope, member)
            return _assume(text, scope, over(Kind.CHAIN, inner.args[:-2]), role)
        if settled and node.kind != Kind.PROPERTY:
            return scope
    elif (
        inner.kind == Kind.CHAIN
        and inner.args[1].text == "⊂"
        and inner is node
        and inner.args[0].kind == Kind.NAME
        and not scope.knows(inner.args[0].text)
    ):
        members = next(solutions(scope, node, text, lambda ctx: sets.of(ctx, node.args[2])))[1]
        scope = scope.declare(
            Var(node.args[0].text, shape=members.shape, sort=Sort.SET, integer=algebra.holds_integers(members))
        )
    elif role != "hypothesis" and node.kind != Kind.PROPERTY and (defined := _defined(text, scope, node, inner, role)):
        return defined
    return _with_fact(text, scope, node)


def _spelled(scope: Scope, name: str) -> str:
    return Context(scope, Guess(), DOTS, "", {}).spelled(name)


def _with_fact(text: str, scope: Scope, node: Node) -> Scope:
    ctx, fact = supposed(text, scope, node)
    scope = learnt(
        ctx,
        fact.statement,
        *(ctx.letters[name].var for name in ctx.used if name in ctx.letters and fact.statement == TRUE),
    )
    names = {var.name for var in variables(fact.statement) if var not in fact.indices} | (
        ctx.used if fact.statement == TRUE else set()
    )
    ordered = any(
        algebra.is_op(each, Op.LT, Op.LE, Op.GT, Op.GE) for each in (fact.statement, *fact.statement.children)
    )
    standing = Standing.BOUNDED if ordered and len(names) < 3 else Standing.MENTIONED
    bounded = {
        name: replace(letter, standing=max(standing, letter.standing))
        for name, letter in scope.letters.items()
        if name in names
    }
    kept = {name: letter for name, letter in {**scope.letters, **bounded}.items() if letter.var not in fact.indices}
    return replace(scope, letters=kept, facts=scope.facts + (fact,) * (fact.statement != TRUE))


# Declarations


def _declared(text: str, scope: Scope, member: Node, whole: Node) -> tuple[Scope, bool]:
    """The scope with the shapes that `x ∈ S` gives, and whether that is all it says."""
    subject, _, right = member.args
    if subject.kind == Kind.SUP and subject.args[1].text == "i":
        subject = over(Kind.SUB, subject.args)
    factors = (
        [each for each in right.args if each.text != "×"]
        if right.kind == Kind.TERM and right.args[1].text == "×"
        else []
    )
    if is_group(subject, "()") and DOTS not in (parts := items(subject.args[0])):
        if len(factors) != len(parts):
            return scope, False
        for part, factor in zip(parts, factors, strict=True):
            scope = _declared(text, scope, binders.relation(part, "∈", factor), whole)[0]
        return scope, False
    count = None
    if subject.kind == Kind.LIST and DOTS in subject.args:
        run = run_of(subject.args)
        subject, count = run.term, run.last
    elif whole.kind == Kind.QUANTIFIED:
        ranges = [each.args[2] for each in binders.conditions(items(whole.args[0])) if binders.is_membership(each)]
        count = (
            items(ranges[0].args[0])[-1]
            if len(ranges) == 1 and ranges[0].kind == Kind.GROUP and ranges[0].args
            else None
        )
    if subject.kind == Kind.TERM and (found := definition_of(subject, right, text)) and not scope.knows(found.name):
        return _with_values(text, scope, subject.args[0], found.parameters, right)
    if (
        name_of(subject) is None
        or any(each.kind == Kind.BIG for each in nodes(right))
        and scope.knows(_spelled(scope, core(subject).text))
    ):
        return scope, False

    def work(ctx: Context) -> tuple[Expr, Expr | None]:
        return sets.of(ctx, right), size(ctx.dimension(count)) if count else None

    ctx, (members, last) = next(solutions(scope, member, text, work))
    scope = learnt(ctx, members, *([last] if last else []))
    sizes = {
        var.name
        for var in variables(Var("", shape=members.shape), *([last] if last else []))
        if var.name in scope.letters
    }
    scope = replace(
        scope,
        letters={
            name: replace(letter, standing=Standing.DECLARED) if name in sizes else letter
            for name, letter in scope.letters.items()
        },
    )
    integer = algebra.holds_integers(members) and not algebra.is_op(members, Op.FINITE)
    return _with_letter(ctx, scope, subject, members.shape, integer, last), algebra.is_op(members, Op.REALS)


def _with_values(text: str, scope: Scope, head: Node, parameters: Sequence[Node], members: Node) -> tuple[Scope, bool]:
    """`f(x) ∈ S` names a function."""
    ctx, found = next(solutions(scope, members, text, lambda ctx: [sets.of(ctx, members), *map(ctx.value, parameters)]))
    scope, name = learnt(ctx, found[0]), name_of(head) or ""
    function = Letter(
        Var(name, shape=found[0].shape), Standing.MENTIONED, arguments=tuple(each.shape for each in found[1:])
    )
    return replace(scope, letters={**scope.letters, name: function}), algebra.is_op(found[0], Op.REALS)


def _with_letter(ctx: Context, scope: Scope, subject: Node, shape: Shape, integer: bool, last: Expr | None) -> Scope:
    index = subject.args[1] if subject.kind in (Kind.SUB, Kind.SUP) else None
    parts = definitions.subscript_parts(bare(index)) if index is not None else ()
    name = name_of(subject) or ""
    family = (
        bool(parts)
        and all(part.text in conventions.INDICES for part in parts)
        and (subject.kind == Kind.SUB or parts[0].text != "k")
    )
    if family:
        name = ctx.spelled(name_of(subject.args[0]) or "")
        old = scope.letters.get(name + FAMILY) or scope.letters.get(name)
        if old and old.declared and old.var.shape != SCALAR and _has_members(old.var, shape, len(parts)):
            return scope
        if shape.cols != 1 or (len(parts) == 2 and shape != SCALAR):
            raise unknown_notation(subject.span)
        count = algebra.dimension_of(last) if last is not None else ctx.unknown(name)
        name += FAMILY * (name in scope.letters and scope.letters[name].declared and not scope.letters[name].family)
        shape = (
            Shape(count, ctx.unknown(name, "m"))
            if len(parts) == 2
            else Shape(count, 1)
            if shape == SCALAR
            else Shape(shape.rows, count)
        )
    elif subject.kind == Kind.SUB and (whole_letter := scope.letters.get(ctx.spelled(name_of(subject.args[0]) or ""))):
        if (
            index is not None
            and index.text.isdigit()
            and index.text != "0"
            and whole_letter.var.shape != SCALAR
            and _has_members(whole_letter.var, shape, 1)
        ):
            return scope
    old = scope.letters.get(name)
    changes: dict[str, Letter] = {}
    if old and old.family and not family and old.declared and old.var.shape.cols != 1:
        if shape.rows == old.var.shape.rows and shape.cols != 1 and stem(name)[0].isupper():
            old = None
        else:
            changes[name + FAMILY], old = replace(old, var=replace(old.var, name=name + FAMILY)), None
    if old and old.standing == Standing.DECLARED and old.var.shape != shape and not (old.family and shape.cols == 1):
        scope, old = scope.forget(name), None
    integer = shape == SCALAR and (integer or bool(old and old.var.integer))
    changes[name] = Letter(
        Var(name, shape=shape, integer=integer, random=bool(old and old.var.random)), family=family and len(parts) == 1
    )
    if scope.letters.get(name) == changes[name]:
        return scope
    return refreshed(replace(scope, letters={**scope.letters, **changes}), {name})


def _has_members(array: Var, shape: Shape, axes: int) -> bool:
    if shape == SCALAR:
        return algebra.is_matrix(array) == (axes == 2)
    return algebra.is_matrix(array) and axes == 1 and shape.cols == 1 and shape.rows in array.shape


def _is_signature(node: Node) -> bool:
    while node.kind == Kind.PROPERTY:
        node = node.args[0]
    if node.kind != Kind.INFIX or node.text != ":":
        return False
    first = items(node.args[1])[0]
    while first.kind == Kind.PROPERTY:
        first = first.args[0]
    return first.kind == Kind.CHAIN and first.args[1].text in ("→", "↦")


def _with_function(text: str, scope: Scope, node: Node) -> Scope:
    """`f : ℝⁿ → ℝ` and `f : x ↦ x²`."""
    heads, rest = items(node.args[0]), items(node.args[1])
    for part in rest:
        said = []
        while part.kind == Kind.PROPERTY:
            said, part = [part, *said], part.args[0]
        if part.kind != Kind.CHAIN or len(part.args) < 3 or not all(map(name_of, heads)):
            raise unknown_notation(part.span)
        if part.args[-2].text == "↦":
            formal = part.args[0] if is_group(part.args[0], "()") else over(Kind.GROUP, part.args[:1], "()")
            scope = _assume(text, scope, over(Kind.CHAIN, part.args[:3]), "auto") if len(part.args) == 5 else scope
            scope = _assume(
                text, scope, binders.relation(over(Kind.TERM, [heads[0], formal]), ":=", part.args[-1]), "definition"
            )
        elif part.args[1].text == "→":
            scope = _with_signature(text, scope, heads, part)
        else:
            scope = _assume(text, scope, part, "auto")
        for each in said:
            scope = _with_fact(
                text, scope, over(Kind.PROPERTY, [joined(Kind.LIST, heads, ","), *each.args[1:]], each.text)
            )
    return scope


def _with_signature(text: str, scope: Scope, heads: Sequence[Node], arrow: Node) -> Scope:
    domain = arrow.args[0]
    factors = (
        [each for each in domain.args if each.text != "×"]
        if domain.kind == Kind.TERM and domain.args[1].text == "×"
        else [domain]
    )
    ctx, found = next(
        solutions(scope, arrow, text, lambda ctx: [sets.of(ctx, each) for each in (*factors, arrow.args[2])])
    )
    scope = learnt(ctx, *found)
    shapes = tuple(each.shape for each in found[:-1])
    functions = {
        name: Letter(Var(name, shape=found[-1].shape), arguments=shapes) for head in heads if (name := name_of(head))
    }
    return refreshed(replace(scope, letters={**scope.letters, **functions}), set(functions))


def _sorting(node: Node) -> tuple[str, Op] | None:
    """`x_(1) ≤ … ≤ x_(n)` says how the coordinates are sorted."""
    if node.kind != Kind.CHAIN or DOTS not in node.args:
        return None
    first, symbols = node.args[0], {each.text for each in node.args[1::2]}
    measured = is_group(first, "||")
    first = first.args[0] if measured else first
    if first.kind != Kind.SUB or not is_group(first.args[1], "()") or (name := name_of(first.args[0])) is None:
        return None
    order = {(False, "≤"): Op.SORTED, (False, "≥"): Op.SORTED_DOWN, (True, "≥"): Op.SORTED_ABS}.get(
        (measured, min(symbols))
    )
    sorted_only = all(side == DOTS or name in letters(side) for side in node.args[::2])
    return (name, order) if order and len(symbols) == 1 and sorted_only else None


# Definitions


def definition_of(head: Node, body: Node, source: str) -> Definition | None:
    """`head = body` as a definition, if the head is a letter with parameters that are distinct letters."""
    parts = parts_of(head, Kind.TERM)
    parameters: tuple[Node, ...] = ()
    entry: tuple[Node, ...] = ()
    if len(parts) == 2 and is_group(brackets := core(parts[1]), "()") and parts[1].kind in (Kind.GROUP, Kind.SUB):
        listed = brackets.args[0]
        parameters = tuple(
            part for item in (listed.args if listed.text == ";" else [listed]) for part in _formals(item)
        )
        entry = definitions.subscript_parts(scripts(parts[1])[1])
    elif len(parts) != 1:
        return None
    base, lower, upper = scripts(parts[0])
    if upper is not None and is_group(upper, "()") and upper.args[0].text in ("i", "j") and lower is None:
        lower, upper = upper.args[0], None
    subscripts = definitions.subscript_parts(lower)
    if not all(name_of(each) and each in nodes(body) and each not in parameters for each in subscripts):
        indexed = all(each.text in conventions.INDICES for each in subscripts) and any(
            each.text in letters(over(Kind.LIST, [head, *parameters][1:] or [body])) for each in subscripts
        )
        subscripts = subscripts if indexed else ()
    if upper is not None and upper.text == "2" and not parameters and (root := name_of(parts[0].args[0])):
        return Definition(root + "^{2}", (), (), (), body, root + "^{2}", source)
    if upper is not None and not is_upper_label(upper):
        return None
    titled = (base if upper is None else over(Kind.SUP, [base, upper])) if subscripts else parts[0]
    name = titled.text if titled.kind == Kind.WORD else name_of(titled)
    formals = [
        name_of(each.args[0] if each.kind == Kind.SUP and each.args[1].text == "2" else each)
        for each in (*subscripts, *parameters, *entry)
    ]
    if name is None or None in formals or len(set(formals)) < len(formals):
        return None
    slots = [f"#{k + 1}" for k in range(len(subscripts) + len(parameters))]
    template = rf"\operatorname{{{name}}}" if titled.kind == Kind.WORD else name
    if subscripts:
        template += (
            "_{"
            + ("" if all(each.text in conventions.INDICES for each in subscripts) else ",").join(
                slots[: len(subscripts)]
            )
            + "}"
        )
    if parameters:
        template += "(" + ", ".join(slots[len(subscripts) :]) + ")"
    return Definition(name, subscripts, parameters, entry, body, template, source)


def _formals(listed: Node) -> tuple[Node, ...]:
    """`x_1, …, x_n` is the one parameter x."""
    return (core(listed.args[0]),) if DOTS in listed.args and listed.args[0].kind == Kind.SUB else items(listed)


def _definition(node: Node, scope: Scope, text: str) -> Definition | None:
    if node.kind != Kind.CHAIN or node.args[1].text not in ("=", ":=", "←"):
        return None
    found = definition_of(node.args[0], node.args[2], text)
    if found is None or found.name.startswith("\\mathbb") or (found.name.endswith("'") and found.parameters):
        return None
    if core(parts_of(node.args[0], Kind.TERM)[0]).kind == Kind.WORD or found.name in ("E", "P", "V"):
        needed = all(each.text in letters(found.body) for each in found.parameters)
        if not needed or (found.name.isalpha() and len(found.name) > 1 and not scope.library(found.name)):
            return None
    return replace(found, name=_spelled(scope, found.name)) if found.form == (0, 0) or not found.parameters else found


def _defined(text: str, scope: Scope, whole: Node, node: Node, role: Role) -> Scope | None:
    """The scope with this definition, or None if the equation is better kept as a hypothesis."""
    definition = _definition(node, scope, text)
    if definition is None:
        return None
    forced = role == "definition" or node.args[1].text == ":="
    earlier = scope.definitions.get(definition.name, ())
    same = [each for each in earlier if each.form == definition.form]
    if node.args[0] == node.args[2]:
        return scope
    if not forced and (same or not _is_definable(scope, definition, whole)):
        return None
    if definition.form == (0, 0) and any(
        core(each).text in ("argmin", "argmax") for each in parts_of(bare(definition.body), Kind.TERM)[:1]
    ):
        return _with_fact(text, scope.forget(definition.name) if same else scope, whole)
    before = scope
    if same:
        scope = replace(
            scope,
            facts=tuple(replace(fact, node=None) if definition.name in fact.uses else fact for fact in scope.facts),
        )
    tried = _tried(text, scope, definition, node)
    if tried is None:
        return None if not forced or not same else _with_fact(text, before, whole)
    scope, definition, value = tried
    letter = scope.letters.get(definition.name)
    if (
        letter
        and definition.form == (0, 0)
        and letter.declared
        and (value.sort != Sort.VALUE or letter.var.shape != value.shape)
    ):
        if not forced and value.sort == Sort.VALUE and letter.standing == Standing.DECLARED:
            return None
        scope = scope.forget(definition.name)
    elif letter and (not letter.declared or letter.arguments is not None):
        scope = replace(scope, letters={name: each for name, each in scope.letters.items() if name != definition.name})
    others = tuple(each for each in earlier if each.form != definition.form)
    scope = refreshed(
        replace(scope, definitions={**scope.definitions, definition.name: (definition, *others)}), {definition.name}
    )
    for link in links(node)[1:] if role == "auto" and definition.form == (0, 0) else ():
        scope = _with_fact(text, scope, link)
    return scope


def _is_definable(scope: Scope, definition: Definition, whole: Node) -> bool:
    """Whether an equation with a lone letter on its left gives that letter's meaning, and does not just constrain it."""
    name, body = definition.name, definition.body
    letter = scope.letters.get(name)
    if definition.parameters:
        return True
    if name.endswith("^{2}") and (
        name[:-4] in scope.letters
        or name[:-4] in scope.definitions
        or name[:-4] in letters(body)
        or name[0].islower()
        and name[0] != "s"
    ):
        return False
    if not letters(body) - {"e", r"\pi"} and not (body.kind in (Kind.GROUP, Kind.TABLE) and letter is None):
        return False
    if definition.subscripts:
        fixed = any(scope.knows(each.text) and each.text in conventions.INDICES for each in definition.subscripts)
        return not fixed or letter is None
    if whole.kind == Kind.QUANTIFIED or (
        letter and any(letter.var in each.var.shape for each in scope.letters.values())
    ):
        return False
    head = whole.args[0]
    if head.kind == Kind.SUB and (
        letters(head.args[1]) & conventions.INDICES and head.args[1].kind != Kind.SUM or _is_entry(scope, head)
    ):
        return False
    # In a model y = Xβ + ε, y is the data: it stays fixed while β varies.
    noise = parts_of(body, Kind.SUM)[-1]
    return not (
        body.kind == Kind.SUM and stem(core(noise).text) in conventions.NOISE and noise.kind != Kind.SUP
    ) and not (letter and letter.var.random)


def _is_entry(scope: Scope, head: Node) -> bool:
    whole = scope.letters.get(_spelled(scope, name_of(head.args[0]) or ""))
    return whole is not None and whole.var.shape != SCALAR and head.args[1].text.isdigit() and head.args[1].text != "0"


def _tried(text: str, scope: Scope, definition: Definition, node: Node) -> tuple[Scope, Definition, Expr] | None:
    """Read the body once, to learn its letters and which parameters are numbers. None if it refers to itself."""
    formals = [*definition.subscripts, *definition.entry, *definition.parameters]

    def work(ctx: Context) -> tuple[Expr, list[Expr]]:
        for formal in (*definition.subscripts, *definition.entry):
            if definitions.is_index(formal, definition.body):
                ctx.integer(formal)
        value = ctx.read(definition.body)
        values = [
            ctx.value(each) if ctx.knows(ctx.spelled(core(each).text)) or each.kind != Kind.NAME else Var("")
            for each in definition.parameters
        ]
        if (
            definition.form == (0, 0)
            and (known := scope.letters.get(definition.name))
            and known.standing == Standing.DECLARED
            and value.sort == Sort.VALUE
            and ctx.elastic
        ):
            apply(Op.EQ, known.var, value)
        return value, values

    own = {name_of(each) or "" for each in formals if each.kind != Kind.SUB}
    hidden = [
        name
        for name in own
        if name in scope.definitions and any(each.form == (0, 0) for each in scope.definitions[name])
    ]
    local = replace(scope, definitions={name: each for name, each in scope.definitions.items() if name not in hidden})
    try:
        ctx, (value, values) = next(solutions(local, node, text, work))
    except NotationError:
        if not any(map(scope.knows, own)):
            raise
        local = replace(local.forget(*own), facts=())
        ctx, (value, values) = next(solutions(local, node, text, work))
        ctx.letters = {
            **{name: each for name, each in ctx.letters.items() if name not in own},
            **{name: scope.letters[name] for name in own if name in scope.letters},
        }
    if definition.name in ctx.used and not (
        definition.form != (0, 0)
        and definition.name in scope.letters
        and scope.letters[definition.name].var.shape == SCALAR
    ):
        if definition.form == (0, 0) or not any(
            each.form != definition.form for each in scope.definitions.get(definition.name, ())
        ):
            return None
    ctx.scope = scope
    ctx.letters = {
        name: each
        for name, each in ctx.letters.items()
        if name in scope.letters or name not in own or each.var.shape != SCALAR
    }
    scalars = frozenset(
        k for k, each in enumerate(values) if each.shape == SCALAR and value.shape == SCALAR and not definition.entry
    )
    uses = frozenset(ctx.used - own)
    return learnt(ctx, value), replace(definition, scalars=scalars, uses=uses), value
