"""Givens that define a letter or a function."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from proofs.formula import SCALAR, Expr, Sort
from proofs.notation.errors import NotationError, unreadable
from proofs.notation.hypotheses import known_spelling, with_fact
from proofs.notation.meaning import conventions, definitions
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.search import solutions
from proofs.notation.names import SQUARED, is_upper_label, name_of, signed_name, squared_name, stem, without_font
from proofs.notation.reading import learnt, refreshed
from proofs.notation.scope import PLAIN, Definition, Scope, Standing
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    arguments_in,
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

Role = Literal["auto", "definition", "term", "hypothesis"]  # a term is e_t for one t, with t a part of its name


def definition_of(head: Node, body: Node, source: str) -> Definition | None:
    """`head = body` as a definition, if the head is a letter with parameters that are distinct letters."""
    title, *rest = parts_of(head, Kind.TERM)
    if not rest and (whole := squared_name(title) or signed_name(title)):
        return Definition(whole, (), (), (), body, whole, source)
    if rest and (rest[1:] or rest[0].kind not in (Kind.GROUP, Kind.SUB) or not is_group(core(rest[0]), "()")):
        return None
    parameters = _parameters(core(rest[0]).args[0]) if rest else ()
    entry = definitions.subscript_parts(scripts(rest[0])[1]) if rest else ()
    title, subscripts = _titled(title, parameters, body)
    name = title.text if title.kind == Kind.WORD else name_of(title)
    formals = [name_of(each) or squared_name(each) for each in (*subscripts, *parameters, *entry)]
    if name is None or None in formals or len(set(formals)) < len(formals):
        return None
    template = _template(rf"\operatorname{{{name}}}" if title.kind == Kind.WORD else name, subscripts, len(parameters))
    return Definition(name, subscripts, parameters, entry, body, template, source)


def _parameters(listed: Node) -> tuple[Node, ...]:
    """`x_1, …, x_n` is the one parameter x."""
    found = map(bare, arguments_in(listed))
    return tuple(core(each.args[0]) if DOTS in each.args and each.args[0].kind == Kind.SUB else each for each in found)


def _titled(title: Node, parameters: Sequence[Node], body: Node) -> tuple[Node, tuple[Node, ...]]:
    """The name and its subscripts. A subscript that nothing depends on is part of the name."""
    base, lower, upper = scripts(title)
    if lower is None and upper is not None and is_group(upper, "()") and upper.args[0].text in ("i", "j"):
        lower, upper = upper.args[0], None
    subscripts = definitions.subscript_parts(lower)
    used = all(name_of(each) and each in nodes(body) and each not in parameters for each in subscripts)
    written = letters(over(Kind.LIST, parameters or [body]))
    indexes = all(each.text in conventions.INDICES for each in subscripts) and any(
        each.text in written for each in subscripts
    )
    repeated = len(set(subscripts)) < len(subscripts)  # as in S_xx
    if not subscripts or repeated or not (used or indexes) or (upper is not None and not is_upper_label(upper)):
        return title, ()
    return base if upper is None else over(Kind.SUP, [base, upper]), subscripts


def _template(name: str, subscripts: Sequence[Node], parameters: int) -> str:
    slots = [f"#{k + 1}" for k in range(len(subscripts) + parameters)]
    separator = "" if all(each.text in conventions.INDICES for each in subscripts) else ","
    below, inside = separator.join(slots[: len(subscripts)]), ", ".join(slots[len(subscripts) :])
    return name + (f"_{{{below}}}" if below else "") + (f"({inside})" if inside else "")


def definition_in(node: Node, scope: Scope, text: str) -> Definition | None:
    """The definition that an equation could be. `E(X) = m`, `det(A) = 1` and `f'(x) = 0` are none."""
    if node.kind != Kind.CHAIN or node.args[1].text not in ("=", ":=", "←"):
        return None
    found = definition_of(node.args[0], node.args[2], text)
    if found is None or found.name.startswith("\\mathbb") or (found.name.endswith("'") and found.parameters):
        return None
    word = found.template.startswith("\\operatorname")
    complete = all(each.text in letters(found.body) for each in found.parameters)
    if (word and not scope.library(found.name)) or ((word or found.name in ("E", "P", "V")) and not complete):
        return None
    known = known_spelling(scope, found.name)
    # A letter that is defined from its namesake in another font is not that namesake.
    return found if found.parameters or known in letters(found.body) else replace(found, name=known)


def with_definition(text: str, scope: Scope, whole: Node, equation: Node, role: Role) -> Scope | None:
    """The scope with this definition, or None if the equation is better kept as a hypothesis."""
    definition = definition_in(equation, scope, text)
    if definition is None:
        return None
    if role == "term" and (whole_name := name_of(equation.args[0])):
        definition = replace(definition, name=whole_name, subscripts=(), template=whole_name)
    name, forced = definition.name, role in ("definition", "term") or equation.args[1].text == ":="
    if not forced and signed_name(equation.args[0]):
        return None  # x⁺ = x is as well a hypothesis on a positive part
    again = any(each.form == definition.form for each in scope.definitions.get(name, ()))
    if again and not forced and _is_relabelled(scope, definition):
        raise unreadable(
            "an earlier given defines this letter for any subscript: give the two different names",
            "une donnée précédente définit cette lettre pour tout indice : donnez-leur deux noms différents",
        )
    if not forced and (again or not _is_definable(scope, definition, whole)):
        return None
    if not forced and whole.kind != Kind.QUANTIFIED and _may_be_one_point(scope, definition):
        if _is_coincidence(definition.parameters, definition.body):
            return None
        raise unreadable(
            "this may hold at one point or at all: write := to define a function, or name the point x_0",
            "ceci peut valoir en un point ou en tous : écrivez := pour définir une fonction, ou nommez le point x_0",
        )
    if definition.form == PLAIN and core(parts_of(bare(definition.body), Kind.TERM)[0]).text in ("argmin", "argmax"):
        return with_fact(text, scope.forget(name) if again else scope, whole)
    tried = _tried(text, scope, definition, equation)
    if tried is None:
        return None
    scope, definition, value = tried
    letter = scope.letters.get(name)
    if (
        letter
        and letter.declared
        and definition.form == PLAIN
        and (value.sort, value.shape) != (Sort.VALUE, letter.var.shape)
    ):
        if not forced and value.sort == Sort.VALUE and letter.standing == Standing.DECLARED:
            return None
        scope = scope.forget(name)
    scope = _added(scope, definition, again)
    for link in links(equation)[1:] if role == "auto" and definition.form == PLAIN else ():
        scope = with_fact(text, scope, link)
    return scope


def _is_relabelled(scope: Scope, definition: Definition) -> bool:
    """After g_w = 2wx, the given g_b = 2b shows that w was a label, and no parameter."""
    labels = [each for each in definition.subscripts if each.text not in conventions.INDICES | conventions.COUNTS]
    earlier = (each for each in scope.definitions[definition.name] if each.form == definition.form)
    return bool(labels) and any(each.subscripts != definition.subscripts for each in earlier)


def _added(scope: Scope, definition: Definition, again: bool) -> Scope:
    """Hypotheses about a letter become hypotheses about its first definition, and stay so when it is defined again."""
    name = definition.name
    others = tuple(each for each in scope.definitions.get(name, ()) if each.form != definition.form)
    scope = replace(
        scope,
        letters={
            key: each
            for key, each in scope.letters.items()
            if key != name or (each.declared and each.arguments is None)
        },
        definitions={**scope.definitions, name: (definition, *others)},
        domains={key: each for key, each in scope.domains.items() if key != name or not again},
        facts=tuple(replace(fact, node=None) if again and name in fact.uses else fact for fact in scope.facts),
    )
    return refreshed(scope, {name})


def _is_definable(scope: Scope, definition: Definition, whole: Node) -> bool:
    """Whether an equation with a lone letter on its left gives its meaning, and does not just constrain it."""
    name, body = definition.name, definition.body
    letter, written = scope.letters.get(name), letters(body) - {"e", r"\pi"}
    if _is_one_point(definition.parameters):
        return False
    if definition.parameters:
        # `f(x*) = c` and `g(x) = 0` give one value.
        pointwise = (
            not written
            or (body.kind == Kind.NAME and body.text in (*conventions.VARIABLES, "v"))
            or letter is not None
            or any(each.text not in conventions.VARIABLES for each in definition.parameters)
        )
        reached = written.union(*(each.uses for other in written for each in scope.definitions.get(other, ())))
        return not pointwise or any(core(each).text in reached for each in definition.parameters)
    if not written and not (body.kind in (Kind.GROUP, Kind.TABLE) and letter is None):
        return False
    if name.endswith(SQUARED):
        root = name.removesuffix(SQUARED)
        if root in scope.bounded and stem(root) not in conventions.SPREADS:
            return False
        return root not in {*scope.letters, *scope.definitions, *written} and stem(root) in conventions.ROOTS
    if definition.subscripts:
        return letter is None or not any(
            scope.knows(each.text) and each.text in conventions.INDICES for each in definition.subscripts
        )
    if whole.kind == Kind.QUANTIFIED or _is_entry(scope, whole.args[0]) or _is_model(body):
        return False
    return letter is None or not (
        letter.var.random or any(letter.var in each.var.shape for each in scope.letters.values())
    )


def _is_one_point(arguments: Sequence[Node]) -> bool:
    """`f(x*) = …` and `f(x_0, y_0) = …` say something of one point."""
    names = [name_of(each) or "" for each in arguments]
    return bool(names) and all(name.endswith(r"^{\star}") or name in ("x_{0}", "y_{0}", "t_{0}") for name in names)


def _is_marked(argument: Node) -> bool:
    """x̄, x′ and x_1 are usually particular points. β_j is a coordinate, and σ² a variable."""
    if argument.kind == Kind.NAME:
        return without_font(argument.text) != stem(argument.text)
    return not squared_name(argument) and not (argument.kind == Kind.SUB and argument.args[1].text in ("i", "j"))


def _is_coincidence(arguments: Sequence[Node], body: Node) -> bool:
    """Whether the body is the argument itself, or the value there of another function."""
    call = body.kind == Kind.TERM and len(body.args) == 2 and core(body.args[0]).text in conventions.FUNCTIONS
    return list(items(bare(body.args[1] if call else body))) == list(arguments)


def _may_be_one_point(scope: Scope, definition: Definition) -> bool:
    """Only a usual variable, or a body that plainly gives a formula, makes `f(p) = …` hold for every p."""
    body, parameters = definition.body, definition.parameters
    others = [each for each in parameters if without_font(name_of(each) or "") not in conventions.DUMMIES]
    if not others or any(each.kind == Kind.BIG or is_group(each, "‖‖") for each in nodes(body)):
        return False
    names = [name_of(each) or "" for each in others]
    if len(others) < len(parameters):
        return _is_coincidence(parameters, body)
    if _is_coincidence(parameters, body) or (len(others) == 1 and _is_marked(others[0])):
        return True
    is_short = sum(each.kind in (Kind.NAME, Kind.WORD, Kind.SUP, Kind.FRACTION) for each in nodes(body)) == 1
    counts = any(scope.letters[name].var.integer for name in names if name in scope.letters)
    # A vector b is a vector of coefficients, where a real b is the end of an interval.
    is_array = any(scope.letters[name].var.shape != SCALAR for name in names if name in scope.letters)
    is_a_point = len(names) == 1 and names[0] in conventions.POINTS and not is_array
    return all(map(scope.knows, names)) and not counts and (is_short or is_a_point)


def _is_entry(scope: Scope, head: Node) -> bool:
    if head.kind != Kind.SUB:
        return False
    base, index = head.args
    whole = scope.letters.get(known_spelling(scope, name_of(base) or ""))
    numbered = whole is not None and whole.var.shape != SCALAR and index.text.lstrip("0").isdigit()
    return numbered or (index.kind != Kind.SUM and not letters(index).isdisjoint(conventions.INDICES))


def _is_model(body: Node) -> bool:
    """In y = Xβ + ε, y is the data: it stays fixed while β varies."""
    return (
        body.kind == Kind.SUM and body.args[-1].kind != Kind.SUP and stem(core(body.args[-1]).text) in conventions.NOISE
    )


def _tried(text: str, scope: Scope, definition: Definition, equation: Node) -> tuple[Scope, Definition, Expr] | None:
    """Read the body once, to learn its letters and which parameters are numbers. None if it refers to itself."""
    indices = (*definition.subscripts, *definition.entry)
    own = {name_of(each) or "" for each in (*indices, *definition.parameters) if each.kind != Kind.SUB}
    numbered = [name for each in definition.parameters if (name := definitions.numbered(each, definition.body))]
    own.update(numbered)

    def work(ctx: Context) -> tuple[Expr, list[bool]]:
        for name in numbered:
            if not ctx.knows(name):
                ctx.introduce(name)
        for formal in indices:
            if definitions.is_index(formal, definition.body):
                ctx.integer(formal)
        value = ctx.read(definition.body)
        unused = [each.kind == Kind.NAME and not ctx.knows(ctx.spelled(each.text)) for each in definition.parameters]
        return value, [
            idle or ctx.value(each).shape == SCALAR for idle, each in zip(unused, definition.parameters, strict=True)
        ]

    hidden = {name for name in own if any(each.form == PLAIN for each in scope.definitions.get(name, ()))}
    local = replace(scope, definitions={name: each for name, each in scope.definitions.items() if name not in hidden})
    try:
        ctx, (value, numbers) = next(solutions(local, equation, text, work))
    except NotationError:
        # A parameter need not be shaped as the letter of the same name is outside.
        if not any(map(scope.knows, own)):
            raise
        ctx, (value, numbers) = next(solutions(replace(local.forget(*own), facts=()), equation, text, work))
        ctx.letters |= {name: scope.letters[name] for name in own & scope.letters.keys()}
    if definition.name in ctx.used and not _is_namesake(scope, definition):
        return None
    ctx.scope = scope
    ctx.letters = {
        name: each
        for name, each in ctx.letters.items()
        if name in scope.letters or name not in own or each.var.shape != SCALAR
    }
    entrywise = value.shape == SCALAR and not definition.entry
    scalars = frozenset(k for k, number in enumerate(numbers) if number and entrywise)
    return learnt(ctx, value), replace(definition, scalars=scalars, uses=frozenset(ctx.used - own)), value


def _is_namesake(scope: Scope, definition: Definition) -> bool:
    """Whether the name also stands for another object: a dimension p beside p_i, or L(β) beside L_j(β_j)."""
    letter = scope.letters.get(definition.name)
    number = letter is not None and letter.var.shape == SCALAR and letter.arguments is None
    other = any(each.form != definition.form for each in scope.definitions.get(definition.name, ()))
    return definition.form != PLAIN and (number or other)
