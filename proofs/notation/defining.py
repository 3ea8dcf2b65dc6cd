"""Givens that define a letter or a function."""

from dataclasses import replace
from typing import Literal

from proofs.formula import SCALAR, Expr, Op, Sort, Var, apply
from proofs.notation.errors import NotationError
from proofs.notation.hypotheses import known_spelling, with_fact
from proofs.notation.meaning import conventions, definitions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.search import solutions
from proofs.notation.names import is_upper_label, name_of, stem
from proofs.notation.reading import learnt, refreshed
from proofs.notation.scope import Definition, Scope, Standing
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    bare,
    core,
    is_group,
    items,
    letters,
    links,
    nodes,
    over,
    parts_of,
    scripts,
)

Role = Literal["auto", "definition", "hypothesis"]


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


def definition_in(node: Node, scope: Scope, text: str) -> Definition | None:
    if node.kind != Kind.CHAIN or node.args[1].text not in ("=", ":=", "←"):
        return None
    found = definition_of(node.args[0], node.args[2], text)
    if found is None or found.name.startswith("\\mathbb") or (found.name.endswith("'") and found.parameters):
        return None
    if core(parts_of(node.args[0], Kind.TERM)[0]).kind == Kind.WORD or found.name in ("E", "P", "V"):
        needed = all(each.text in letters(found.body) for each in found.parameters)
        if not needed or (found.name.isalpha() and len(found.name) > 1 and not scope.library(found.name)):
            return None
    return (
        replace(found, name=known_spelling(scope, found.name))
        if found.form == (0, 0) or not found.parameters
        else found
    )


def with_definition(text: str, scope: Scope, whole: Node, node: Node, role: Role) -> Scope | None:
    """The scope with this definition, or None if the equation is better kept as a hypothesis."""
    definition = definition_in(node, scope, text)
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
        return with_fact(text, scope.forget(definition.name) if same else scope, whole)
    before = scope
    if same:
        scope = replace(
            scope,
            facts=tuple(replace(fact, node=None) if definition.name in fact.uses else fact for fact in scope.facts),
        )
    tried = _tried(text, scope, definition, node)
    if tried is None:
        return None if not forced or not same else with_fact(text, before, whole)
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
        scope = with_fact(text, scope, link)
    return scope


def _is_definable(scope: Scope, definition: Definition, whole: Node) -> bool:
    """Whether an equation with a lone letter on its left gives its meaning, and does not just constrain it."""
    name, body = definition.name, definition.body
    letter = scope.letters.get(name)
    if definition.parameters:
        return True
    if name.endswith("^{2}") and (
        name[:-4] in scope.letters
        or name[:-4] in scope.definitions
        or name[:-4] in letters(body)
        or (name[0].islower() and name[0] != "s")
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
        (letters(head.args[1]) & conventions.INDICES and head.args[1].kind != Kind.SUM) or _is_entry(scope, head)
    ):
        return False
    # In a model y = Xβ + ε, y is the data: it stays fixed while β varies.
    noise = parts_of(body, Kind.SUM)[-1]
    return not (
        body.kind == Kind.SUM and stem(core(noise).text) in conventions.NOISE and noise.kind != Kind.SUP
    ) and not (letter and letter.var.random)


def _is_entry(scope: Scope, head: Node) -> bool:
    whole = scope.letters.get(known_spelling(scope, name_of(head.args[0]) or ""))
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
    if (
        definition.name in ctx.used
        and not (
            definition.form != (0, 0)
            and definition.name in scope.letters
            and scope.letters[definition.name].var.shape == SCALAR
        )
        and (
            definition.form == (0, 0)
            or not any(each.form != definition.form for each in scope.definitions.get(definition.name, ()))
        )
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
