"""Properties that are said in words: symmetric, convex, independent."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from proofs.formula import (
    FALSE,
    SCALAR,
    TRUE,
    Expr,
    Op,
    Shape,
    Var,
    apply,
    conjunction,
    is_matrix,
    is_square,
    is_vector,
    num,
    ones,
)
from proofs.notation import algebra
from proofs.notation.errors import unknown_notation, unreadable
from proofs.notation.meaning import binders, conventions, definitions, events, statistics
from proofs.notation.meaning.callees import is_function
from proofs.notation.meaning.context import Context
from proofs.notation.meaning.curvature import CURVATURES, curvature, function_of, has_sign
from proofs.notation.meaning.powers import is_oblong
from proofs.notation.meaning.randomness import make_random
from proofs.notation.meaning.relations import is_supposed
from proofs.notation.meaning.shapes import expect_array
from proofs.notation.meaning.variates import independence, orthogonal
from proofs.notation.names import name_of, stem
from proofs.notation.phrases import language_of
from proofs.notation.scope import Standing
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    bare,
    call_of,
    core,
    is_group,
    items,
    joined,
    letters,
    nodes,
    over,
    parts_of,
)


def _has_moment(head: Node, value: Node, subject: Node) -> Node:
    return binders.relation(call_of(replace(head, span=subject.span), subject), "=", value)


def _is_uniform(support: Node, subject: Node) -> Node:
    return _has_law(over(Kind.TERM, [Node(Kind.WORD, "Uniform", (), support.span), support]), subject)


def _has_law(law: Node, subject: Node) -> Node:
    if law.kind == Kind.GROUP:
        raise unknown_notation(law.span)  # brackets alone would give only two moments
    return binders.relation(subject, "∼", law)


def _has_named_law(name: str, parameter: Node, subject: Node) -> Node:
    head = Node(Kind.WORD, name, (), parameter.span)
    return _has_law(over(Kind.TERM, [head, over(Kind.GROUP, [parameter], "()")]), subject)


_PARAMETERS: dict[str, Callable[[Node, Node], Node]] = {
    "-mean": partial(_has_moment, Node(Kind.NAME, r"\mathbb{E}")),
    "-variance": partial(_has_moment, Node(Kind.WORD, "Var")),
    "-uniform": _is_uniform,
    "-law": _has_law,
    **{f"-{name}": partial(_has_named_law, name) for name in ("Bernoulli", "Poisson", "Geometric", "Exponential")},
}
NOUNS = ("matrix", "square", "vector", "function", "event")
_LAST_WORD = re.compile(r"\s[a-z]{2,}$")
_PLURAL = re.compile(r"\b(?:are|sont|two|deux|both|\w{2,}(?<![sui])s|\w+aux)\b(?<!\bhas)")
_OF_THE_LEFT = frozenset(("∈", "∉", "∼", "∼iid", "∼ind", "=", ":="))
_REMARKS = ("smooth", "real", "random", "constant")
_SIGNS = {
    "strictly positive": Op.GT, "positive": Op.GT, "positif": Op.GE, "nonnegative": Op.GE,
    "strictly negative": Op.LT, "negative": Op.LT, "négatif": Op.LE, "nonpositive": Op.LE,
}  # fmt: skip
_JOINT = ("independent", "iid", "pairwise independent", "uncorrelated", "disjoint", "orthogonal", "orthonormal")


def described(ctx: Context, node: Node) -> Expr:
    """`A is a symmetric matrix`, `f is convex and increasing on S`, `X, Y ∼ N(0, 1) independent`."""
    said: list[Node] = []
    end = node.span.end
    while node.kind == Kind.PROPERTY:
        said, node = [node, *said], node.args[0]
    subjects, found = list(items(node)), []
    if (
        subjects[-1].kind == Kind.TERM
        and _LAST_WORD.search(ctx.source[slice(*subjects[-1].span)])
        and not ctx.unfolding
    ):
        raise unknown_notation(subjects[-1].span)  # the "non" of `X non negative` is no product
    if (last := subjects[-1]).kind == Kind.CHAIN and last.args[1].text != "↦":
        if last.args[1].text not in ("∈", "∼", "∼iid", "=", ":=") and last.args[0].kind == Kind.NUMBER:
            raise unknown_notation(last.span)
        if subjects == [last] and (meant := _named_subject(ctx, last, said)) is not None:
            subjects = [meant]
        else:
            subjects = [*subjects[:-1], *_sides(ctx, last, ctx.source[last.span.end : end])]
            found.append(ctx.truth(joined(Kind.LIST, items(node), ",")))
            # In a claim, the relation may only introduce its subject.
            heads = (name_of(parts_of(each, Kind.TERM)[0]) for each in subjects)
            ctx.presumed += [name for name in heads if name and name not in ctx.scope.definitions]
    names = {each.text for each in said}
    # The noun says what the adjectives are about.
    for each in sorted(_with_domain(said), key=lambda each: each.text not in NOUNS):
        found += _stated(ctx, each.text, subjects, each.args[1:], names)
    return conjunction([each for each in found if each != TRUE])


def _named_subject(ctx: Context, relation: Node, said: Sequence[Node]) -> Node | None:
    """The claim "f(x) = x² is convex" is about x², if f is only a name for it."""
    if ctx.supposing or [each.text for each in relation.args[1::2]] not in (["="], [":="]):
        return None
    head, _, body = relation.args
    title, *rest = parts_of(head, Kind.TERM)
    name = ctx.spelled(name_of(title) or "")
    if not name or name in ctx.bound or name in ctx.scope.definitions or ctx.scope.library(name):
        return None
    if list(nodes(ctx.root)).count(core(title)) > 1 or any(name in fact.uses for fact in ctx.scope.facts):
        return None
    if not rest:
        return body
    if rest[1:] or not is_group(rest[0], "()") or not name_of(formal := rest[0].args[0]) or name in ("E", "P", "V"):
        return None
    is_pointwise = all(each.text not in (*CURVATURES, "function") and not each.args[1:] for each in said)
    return body if is_pointwise else binders.relation(formal, "↦", body)


def _sides(ctx: Context, relation: Node, words: str) -> list[Node]:
    """What the words after a relation are about: both letters in "a > b positive reals"."""
    symbols = {each.text for each in relation.args[1::2]}
    left = list(items(relation.args[0]))
    others = [each for side in relation.args[2::2] for each in items(side) if letters(each) - {r"\pi"}]
    if symbols <= _OF_THE_LEFT or not others:
        return left
    every = symbols <= {"≠", "⊥"} or _PLURAL.search(words)
    if not all(map(name_of, others)) or symbols & _OF_THE_LEFT:
        if _PLURAL.search(words):
            raise unknown_notation(relation.span)
        return left
    return [*left, *others] if every or ctx.choose("described sides", relation) else left


def _with_domain(said: Sequence[Node]) -> list[Node]:
    """A set that comes last is that of each property before it: "a convex and increasing function on S"."""
    last = said[-1]
    domain = last.args[1 + last.text.startswith("-") :]
    if not domain or not (last.text in CURVATURES or last.text in _SIGNS or last.text in ("function", "smooth")):
        return list(said)
    bare_ = [*said[:-1], replace(last, args=last.args[:-1])]
    if not any(each.text in CURVATURES or each.text in _SIGNS for each in said):
        return list(said)
    return [
        replace(each, args=(*each.args, *domain))
        if (each.text in CURVATURES or each.text in _SIGNS) and len(each.args) == 1 + each.text.startswith("-")
        else each
        for each in bare_
    ]


def _stated(ctx: Context, name: str, subjects: Sequence[Node], extra: Sequence[Node], names: set[str]) -> list[Expr]:
    """What one property says. `extra` follows it in the text, and `names` are all those of the phrase."""
    if name in _PARAMETERS and len(extra) == 1:
        return [_of_each(ctx, subjects, partial(_PARAMETERS[name], extra[0]))]
    if name in _JOINT and not extra:
        return _jointly(ctx, name, subjects)
    if DOTS in subjects:
        if name in (*NOUNS, *_REMARKS) and ctx.supposing and not extra:
            return _stated(ctx, name, [binders.ranged(ctx, joined(Kind.LIST, subjects, ","))[2]], extra, names)
        if name == "independent of" or name in (*NOUNS, *_REMARKS):
            raise unknown_notation()
        return [_of_each(ctx, subjects, lambda each: over(Kind.PROPERTY, [each, *extra], name))]
    if name == "independent of" and len(extra) == 1:
        # Neither reading makes the subjects independent of each other.
        if subjects[1:] and not events.is_event(ctx, extra[0]) and ctx.choose("together", None, remote=True):
            subjects = [over(Kind.GROUP, [over(Kind.LIST, subjects, ",")], "()")]
        return [independence(ctx, Op.INDEPENDENT, [each, extra[0]]) for each in subjects]
    if name == "orthogonal to" and len(extra) == 1:
        return [orthogonal(_vectors(ctx, [each, extra[0]])) for each in subjects]
    return [_of_one(ctx, name, each, extra, names) for each in subjects]


def _of_each(ctx: Context, subjects: Sequence[Node], said: Callable[[Node], Node]) -> Expr:
    if DOTS not in subjects:
        return conjunction([ctx.truth(said(each)) for each in subjects])
    _, membership, term = binders.ranged(ctx, over(Kind.LIST, subjects, ","))
    return ctx.truth(over(Kind.QUANTIFIED, [membership, said(term)], "∀"))


def _jointly(ctx: Context, name: str, subjects: Sequence[Node]) -> list[Expr]:
    if name in ("independent", "iid"):
        return [independence(ctx, Op.IID if name == "iid" else Op.INDEPENDENT, subjects)]
    if DOTS in subjects:
        raise unknown_notation()
    if name in ("orthogonal", "orthonormal"):
        return _orthogonal(ctx, subjects, unit=name == "orthonormal")
    if not (pairs := list(combinations(subjects, 2))):
        raise unknown_notation()
    if name == "uncorrelated":
        statistics.refuse_data(ctx, [*map(ctx.value, subjects)])
        return [_has(ctx, name, *pair) for pair in pairs]
    if name == "disjoint":
        both = (apply(Op.AND, *(events.event(ctx, each) for each in pair)) for pair in pairs)
        return [events.related(each, "=", FALSE) for each in both]
    return [independence(ctx, Op.INDEPENDENT, pair) for pair in pairs]


def _orthogonal(ctx: Context, subjects: Sequence[Node], unit: bool) -> list[Expr]:
    """Vectors are so to each other, and a square matrix is so alone."""
    values = [ctx.value(each) for each in subjects]
    small = all(stem(name_of(each) or "A").lstrip("\\")[0].islower() for each in subjects)
    if values[1:] and (any(map(is_vector, values)) or (small and not any(map(is_matrix, values)))):
        vectors = _vectors(ctx, subjects)
        return [orthogonal(vectors), *(_has(ctx, "unit vector", each) for each in subjects if unit)]
    oblong = (is_oblong(ctx, each) for each in values)
    if (
        any(oblong)
        or (small and not any(map(is_matrix, values)))
        or any(is_vector(each) or any(var.random for var in each.free) for each in values)
    ):
        raise unreadable(
            "only a square matrix is orthogonal by itself: write the equation",
            "seule une matrice carrée est orthogonale par elle-même : écrivez l'équation",
        )
    return [_has(ctx, "orthogonal", each) for each in subjects]


def _vectors(ctx: Context, subjects: Sequence[Node]) -> list[Expr]:
    values = [ctx.value(each) for each in subjects]
    for value in values:
        expect_array(ctx, value)
    if any(value.shape == SCALAR or any(var.random for var in value.free) for value in values):
        raise unknown_notation()
    return values


def _of_one(ctx: Context, name: str, subject: Node, extra: Sequence[Node], names: set[str]) -> Expr:
    if is_group(subject, "()") and subject.args[0].kind == Kind.SUB and name != "real":
        raise unknown_notation(subject.span)  # (u_n) is a whole sequence, and not its n-th term
    if name in CURVATURES:
        return curvature(ctx, name, subject, extra)
    functional = "function" in names or is_function(ctx, subject) or (subject.text == "f" and not ctx.knows("f"))
    if name in _SIGNS and (functional or extra):
        return has_sign(ctx, _sign(ctx, name, is_number=False), subject, extra)
    if extra or (functional and name not in ("function", "smooth", "real")):
        raise unknown_notation()
    if name == "function" or (ctx.supposing and (name == "smooth" or functional)):
        function_of(ctx, subject)
        return TRUE
    if name == "event" and ctx.supposing:
        # It states nothing, and so is said as a statement that always holds.
        happens = events.named_by(ctx, subject) if name_of(subject) else events.event(ctx, subject)
        return apply(Op.GE, apply(Op.EXPECT, apply(Op.INDICATOR, happens)), num(0))
    if name in ("matrix", "square", "vector"):
        return _is_array(ctx, name, ctx.value(subject), names)
    if name in _SIGNS:
        return _signed(ctx, name, ctx.value(subject), names)
    if name in ("even", "odd"):
        if subject.text in conventions.FUNCTIONS:
            raise unknown_notation()
        return _has_parity(ctx, name, subject)
    if name in ("integer", "natural"):
        return _is_whole(ctx, name, subject)
    if name == "nonzero":
        return apply(Op.NE, value := ctx.value(subject), algebra.fitted(num(0), value.shape))
    if name in _REMARKS and ctx.supposing:
        value = ctx.value(subject)
        if name == "random":
            make_random(ctx, value, surely=True)
        elif name_of(bare(subject)) is None or (name == "constant" and any(var.random for var in value.free)):
            raise unknown_notation()  # that X + Y is constant, or √x real, is a hypothesis and no remark
        return TRUE
    if name == "centred" and _is_data(value := ctx.value(subject)):
        totals = apply(Op.MUL, apply(Op.TRANSPOSE, value), ones(Shape(value.shape.rows, 1)))
        return apply(Op.EQ, totals, algebra.fitted(num(0), totals.shape))
    if name in ("symmetric", "invertible", "idempotent") and _is_no_matrix(ctx, subject, names):
        raise unknown_notation()
    return _has(ctx, name, subject)


def _is_data(value: Expr) -> bool:
    """A vector x or y, or a design, that nothing makes random."""
    if not isinstance(value, Var) or value.random or value.shape.rows == 1:
        return False
    return stem(value.name) in ("x", "y") or (stem(value.name) == "X" and is_matrix(value))


def _is_no_matrix(ctx: Context, subject: Node, names: set[str]) -> bool:
    """A law or a kernel is symmetric in another sense."""
    value = ctx.value(subject)
    if "matrix" in names or not isinstance(value, Var) or not ctx.is_open(value):
        return False
    return (
        "random" in names or value.random or (value.shape == SCALAR and stem(value.name) in ("k", "d", "g", "h", "p"))
    )


def _is_array(ctx: Context, name: str, value: Expr, names: set[str]) -> Expr:
    """It states nothing but a shape, which the letter must then have."""
    if value.shape == SCALAR and isinstance(value, Var) and ctx.is_open(value, Standing.BOUNDED):
        columns = 1 if name == "vector" else ctx.unknown(value.name, "m")
        ctx.retype([value], shape=Shape(ctx.unknown(value.name), columns))
    expect_array(ctx, value, matrix=name != "vector")
    if not (is_vector(value) if name == "vector" else is_matrix(value)) or not (ctx.supposing or names - {*NOUNS}):
        raise unknown_notation()
    if name == "square":
        apply(Op.TRACE, value)  # makes its two sizes one
    return TRUE


def _has_parity(ctx: Context, name: str, subject: Node) -> Expr:
    """Whoever speaks of parity has integers in mind, unless a given has brought in the letter otherwise."""
    is_free = all(each in conventions.WHOLE or not ctx.scope.knows(each) for each in letters(subject))
    value = ctx.integer(subject) if is_free or is_supposed(ctx, subject) else ctx.value(subject)
    ctx.presumed += sorted(var.name for var in value.free if not var.integer and ctx.is_open(var))
    return definitions.library(ctx, name, value).children[-1]


def _is_whole(ctx: Context, name: str, subject: Node) -> Expr:
    value = ctx.integer(subject, by_custom=False) if is_supposed(ctx, subject) else ctx.questioned(subject)
    whole = [] if algebra.is_integer(value) and ctx.supposing else [apply(Op.EQ, apply(Op.FLOOR, value), value)]
    return conjunction([*whole, *([apply(Op.GE, value, num(0))] if name == "natural" else [])])


def _language(ctx: Context) -> str | None:
    return language_of(ctx.source) or ("fr" if ctx.scope.french else None)


def _sign(ctx: Context, name: str, is_number: bool) -> Op:
    """The word "positive" is > 0 in English and ≥ 0 in French, where a lone number would be "positif"."""
    if name not in ("positive", "negative"):
        return _SIGNS[name]
    language = _language(ctx)
    weak = language == "fr" or (language is None and not is_number and ctx.choose("language", None))
    return (Op.GE if name == "positive" else Op.LE) if weak else _SIGNS[name]


def _signed(ctx: Context, name: str, value: Expr, names: set[str]) -> Expr:
    """A "matrice positive" is semidefinite. A positive matrix is definite, or has positive entries."""
    if not is_square(value) and not (is_matrix(value) and any(map(ctx.is_unknown, value.shape))):
        random = any(var.random or stem(var.name) in conventions.VARIATES for var in value.free)
        return apply(_sign(ctx, name, is_number=not random and value.shape == SCALAR), value, num(0))
    symmetry = apply(Op.EQ, value, apply(Op.TRANSPOSE, value)) if is_square(value) else None
    symmetric = "symmetric" in names or symmetry in ctx.scope.hypotheses
    op = _sign(ctx, name, is_number=False)
    french = name in ("positif", "négatif") or _language(ctx) == "fr"
    by_entries = ctx.choose("positive matrix", None, fair=not (symmetric and french)) == (symmetric or french)
    if by_entries:
        return apply(op, value, num(0))
    sides = [value, algebra.fitted(num(0), value.shape)]
    return apply(Op.SUCC if op in (Op.GT, Op.LT) else Op.SUCCEQ, *(sides if op in (Op.GT, Op.GE) else sides[::-1]))


def _has(ctx: Context, name: str, *subjects: Node) -> Expr:
    values = [ctx.value(each) for each in subjects]
    for definition in ctx.scope.library(name):
        for formal, value in zip(definition.parameters, values, strict=False):
            if formal.text in ("A", "u"):
                expect_array(ctx, value, matrix=formal.text == "A")
            elif formal.text in "XY":
                make_random(ctx, value, surely=True)
    return definitions.library(ctx, name, *values).children[-1]
