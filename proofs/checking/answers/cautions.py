"""Reasons to leave an answer to a person, although it was found equal to the key, or different from it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from proofs import refuter
from proofs.checking.answers.expected import Target, always_holds
from proofs.checking.answers.holes import has_a_hole
from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.sides import Sides
from proofs.checking.answers.unfinished import restates
from proofs.checking.claims import decide
from proofs.checking.verdict import Verdict
from proofs.formula import (
    FALSE,
    INFINITY,
    SCALAR,
    Apply,
    Binder,
    Expr,
    Op,
    ShapeError,
    Sort,
    Var,
    apply,
    conjuncts,
    head,
    is_binder,
    is_op,
    is_scalar,
    minus,
    name_in,
    num,
    substitute,
    transform,
    walk,
)
from proofs.formula.operators import ORDERS
from proofs.language import Text
from proofs.notation.algebra import INTEGERS, interval
from proofs.notation.meaning.conventions import REALS
from proofs.notation.meaning.rounding import numeral
from proofs.notation.meaning.signs import double_signs
from proofs.notation.syntax import Kind, Node, core, is_group, letters, nodes

RESTATED = Text(
    "The answer restates the question instead of working it out.", "La réponse reprend la question sans la résoudre."
)
_UNDEFINED = Text(
    "The answer agrees with the key where both are defined, but is undefined on a region where the key is defined.",
    "La réponse coïncide avec le corrigé là où les deux sont définis, mais n'est pas définie sur toute une région.",
)
_TRUISM = Text(
    "The key always holds, so every true statement is equivalent to it: make the question a proof.",
    "Le corrigé est toujours vrai, donc tout énoncé vrai lui équivaut : faites de la question une démonstration.",
)
_EMPTY_INTERVAL = Text(
    "The two agree only if the brackets are an empty interval, and not a pair.",
    "Les deux ne coïncident que si les parenthèses sont un intervalle vide, et non un couple.",
)
_TWO_ROOTS = Text(
    "The sign ± may give two values, or the interval between them.",
    "Le signe ± peut donner deux valeurs, ou l'intervalle qui les sépare.",
)
_RANGE = Text(
    "The dash may subtract, or join the ends of an interval.",
    "Le tiret peut être une soustraction, ou relier les bornes d'un intervalle.",
)
_PERIODIC = Text(
    "The answer and the key may number the same solutions in two ways.",
    "La réponse et le corrigé numérotent peut-être les mêmes solutions de deux façons.",
)

_NO_ARGUMENT = Text(
    "A function is written without its argument, so the brackets may be a product or a call.",
    "Une fonction est écrite sans son argument : les parenthèses peuvent être un produit ou un appel.",
)
_USUAL_RANGES = {
    r"\sigma": interval(num(0), INFINITY, closed_low=False),
    r"\lambda": interval(num(0), INFINITY, closed_low=False),
    "p": interval(num(0), num(1), closed_low=False, closed_high=False),
    "n": apply(Op.RANGE, num(1), INFINITY),
}
_POINTS = frozenset("xyztu")
_WIDER = {Op.LT: Op.LE, Op.GT: Op.GE}
_ARBITRARY = re.compile(r"[CK](?:_\{?\d\}?)?")


def against_accepting(pair: Pair, sides: Sides, target: Target, verdict: Verdict) -> Text | None:
    if is_op(pair.key, Op.INTERVAL) and (_gives_two_roots(sides, False) or _gives_two_roots(target.sides, True)):
        return _TWO_ROOTS
    if pair.answer == pair.key:
        return None
    both = (pair.answer, pair.key)
    if {*map(head, both)} == {Op.INTERVAL, Op.FINITE} and not all(each.children for each in both):
        return _EMPTY_INTERVAL
    if restates(pair, sides, target):
        return RESTATED
    if target.relation and pair.key.sort == Sort.TRUTH and always_holds(target.relation):
        return _TRUISM
    return _UNDEFINED if has_a_hole(pair.total(), verdict) else None


def _gives_two_roots(sides: Sides, is_key: bool) -> bool:
    """Whether an `m ± r` that was read as an interval is as likely two values, as `x = 1 ± √2` is."""
    if not sides.values or not double_signs(value := sides.values[-1]) or is_group(value, "[]"):
        return False
    is_exact = not letters(value) and not any(found.decimal for each in nodes(value) if (found := numeral(each)))
    return (sides.label is not None and core(sides.label).text in _POINTS) or (is_key and is_exact)


def _may_be_a_range(sides: Sides) -> bool:
    """Whether it is written `8-12`, with brackets or without."""
    value = sides.values[-1] if sides.values else sides.whole
    value = value.args[0] if is_group(value, "()", "[]") else value
    return value.kind == Kind.SUM and len(value.args) == 2 and value.args[1].text == "-"


def unknown_letter(name: str) -> Text:
    return Text(
        f"The answer uses ${name}$, which the question does not define.",
        f"La réponse utilise ${name}$, que la question ne définit pas.",
    )


def against_rejecting(pair: Pair, sides: Sides, target: Target) -> Text | None:
    if is_op(pair.key, Op.INTERVAL) and _may_be_a_range(sides):
        return _RANGE
    if pair.foreign:
        return unknown_letter(pair.foreign[0])
    if _drops_an_argument(sides, pair):
        return _NO_ARGUMENT
    if any(r"\mathbb{Z}" in letters(each) for each in target.sides.conditions):
        return _PERIODIC
    return next((why for applies, why in _MAY_BE_RIGHT if applies(pair)), None)


def _drops_an_argument(sides: Sides, pair: Pair) -> bool:
    """Whether a given function stands alone in the bracket after its own name, as in σ(1 − σ)."""
    functions = {
        name for name, found in pair.context.scope.definitions.items() if all(each.parameters for each in found)
    }
    products = (each for value in sides.values[-1:] for each in nodes(value) if each.kind in (Kind.TERM, Kind.CALL))
    calls = [(name, inside) for each in products for name, inside in pairwise(each.args) if name.text in functions]
    return any(
        inside.kind == Kind.GROUP and name in nodes(inside) and not _calls(inside, name) for name, inside in calls
    )


def _calls(formula: Node, name: Node) -> bool:
    return any(each.kind in (Kind.TERM, Kind.CALL) and name in each.args[:-1] for each in nodes(formula))


def _stands(pair: Pair) -> bool:
    """Whether a quick search finds no difference."""
    return pair.comparable and refuter.search(pair.problem(), thorough=False).counterexample is None


def _holds_up(pair: Pair) -> bool:
    """The same with a full search, for formulas that may differ in few places."""
    return _stands(pair) and not decide(pair.problem()).status.flagged


def _needs_complement(pair: Pair) -> bool:
    """Whether the key is written `npq`, and the answer has 1 − p for q."""
    p, q = Var("p"), Var("q")
    if q not in pair.key.free - pair.answer.free or pair.context.scope.knows("q") or p not in pair.answer.free:
        return False
    return _stands(replace(pair, key=substitute(pair.key, {q: minus(num(1), p)})))


def _have_the_same_values(pair: Pair) -> bool:
    """Whether one of the two takes no account of order, as with eigenvalues, and both list the same values."""
    ours, theirs = (_listed(each) for each in (pair.written, pair.key_written))
    if not ours or not theirs or len({each.shape for each in (*ours, *theirs)}) > 1:
        return False
    has_no_order = any(is_op(each, Op.FINITE, Op.AND) for each in (pair.written, pair.key_written))
    return has_no_order and _stands(replace(pair, answer=apply(Op.FINITE, *ours), key=apply(Op.FINITE, *theirs)))


def _listed(formula: Expr) -> Sequence[Expr]:
    """The values of `{1, 2}`, `(1, 2)` or `x_1 = 1, x_2 = 2`."""
    match formula:
        case Apply(Op.FINITE | Op.ABOVE | Op.BESIDE, values) | Apply(Op.TRANSPOSE, (Apply(Op.ABOVE, values),)):
            return values
        case Apply(Op.INTERVAL, (low, high, Apply(Op.OR), Apply(Op.OR))):  # an open one is written as a pair
            return low, high
        case Apply(Op.AND, parts) if all(is_op(each, Op.EQ) and _is_numbered(each.args[0]) for each in parts):
            return [each.children[1] for each in parts]
    return ()


def _is_numbered(letter: Expr) -> bool:
    return is_op(letter, Op.ENTRY) or "_" in name_in(letter)


def _is_one_entry(pair: Pair) -> bool:
    """Whether the answer has a free index or two, and is right as that entry of the key."""
    ranged = {var for each in pair.context.ranges for var in each.children[0].free}
    free = sorted(ranged & pair.answer.free - pair.key.free, key=lambda var: var.name)
    with suppress(ShapeError):
        if 0 < len(free) <= 2 and is_scalar(pair.answer) and pair.key.shape != SCALAR:
            return _stands(replace(pair, key=apply(Op.ENTRY, pair.key, *free)))
    return False


def _is_turned(pair: Pair) -> bool:
    listed = pair.answer.args[0] if is_op(pair.answer, Op.TRANSPOSE) else pair.answer
    if pair.comparable or not is_op(listed, Op.BESIDE, Op.ABOVE) or 1 not in listed.shape:
        return False
    return _stands(replace(pair, answer=apply(Op.TRANSPOSE, pair.answer)))


def _has_an_open_size(pair: Pair) -> bool:
    """Whether the shapes differ only where nothing gave the answer a size, as for a lone I."""
    known = {dim for letter in pair.context.scope.letters.values() for dim in letter.var.shape}
    sizes = {var for dim in pair.answer.shape if isinstance(dim, Expr) for var in dim.free}
    is_open = any("_{" in var.name and var not in known for var in sizes)
    return is_open and not pair.comparable and pair.key.shape != SCALAR


def _needs_usual_ranges(pair: Pair) -> bool:
    """Whether it is wrong only for a negative σ, a p above 1 or a fractional n, which no given rules out."""
    open_ = [var for var in pair.key.free | pair.answer.free if var.name in _USUAL_RANGES and is_scalar(var)]
    open_ = sorted((var for var in open_ if not var.integer and not pair.context.scope.knows(var.name)), key=name_in)
    if not open_:
        return False
    ranges = (*pair.context.ranges, *(apply(Op.IN, var, _USUAL_RANGES[var.name]) for var in open_))
    usual = replace(pair, context=replace(pair.context, ranges=ranges))
    return _holds_up(usual)


def _needs_whole_bounds(pair: Pair) -> bool:
    """Whether it is wrong only where a sum runs up to a fraction, as one up to 2p does if p is any real."""
    folds = (node for node in walk(pair.answer) if is_binder(node, Binder.SUM, Binder.PRODUCT))
    ends = [each.args[1] for node in folds for each in conjuncts(node.where) if is_op(each, Op.LE)]
    counts = {var for end in ends for var in end.free & pair.answer.free if is_scalar(var) and not var.integer}
    counts = {var for var in counts if var.name not in REALS | pair.context.scope.unsigned}
    if not counts:
        return False
    ranges = (*pair.context.ranges, *(apply(Op.IN, var, INTEGERS) for var in sorted(counts, key=name_in)))
    return _holds_up(replace(pair, context=replace(pair.context, ranges=ranges)))


def _lists_alternatives(pair: Pair) -> bool:
    """`x < −1, x > 1` has no solution, unless its comma means "or"."""
    if not is_op(pair.answer, Op.AND) or len(pair.answer.args) < 2 or not pair.comparable:
        return False
    never = replace(pair, key=FALSE)
    return _stands(never) and _holds_up(replace(pair, answer=apply(Op.OR, *pair.answer.args)))


def _is_the_least_size(pair: Pair) -> bool:
    """Whether one says `n = 385` and the other `n ≥ 385`."""
    match pair.answer, pair.key:
        case Apply(ours, (Var("n" | "N") as count, _) as sides), Apply(theirs, (same, _) as others) if count == same:
            return {ours, theirs} == {Op.EQ, Op.GE} and _stands(replace(pair, answer=sides[1], key=others[1]))
    return False


def _differs_at_the_ends(pair: Pair) -> bool:
    """Whether the key looks like a density, and the answer only leaves out or takes in the ends of its support."""
    if not is_scalar(pair.key) or not is_scalar(pair.answer):
        return False
    bounds = [node for node in walk(pair.key) if is_op(node, *ORDERS, Op.INTERVAL)]
    is_support = all(each.op == Op.INTERVAL or any(name_in(side) in _POINTS for side in each.args) for each in bounds)
    is_step = is_op(pair.key, Op.INDICATOR) and is_op(pair.key.args[0], *ORDERS)
    if not bounds or not is_support or is_step or any(var.integer for each in bounds for var in each.free):
        return False
    return _holds_up(replace(pair, answer=transform(pair.answer, _closed), key=transform(pair.key, _closed)))


def _closed(node: Expr) -> Expr:
    if is_op(node, *_WIDER):
        return apply(_WIDER[node.op], *node.args)
    return interval(node.args[0], node.args[1]) if is_op(node, Op.INTERVAL) else node


def _has_arbitrary_constants(pair: Pair) -> bool:
    """`C e^{x + 1}` and `C e^x` are one family of functions."""
    constants: set[Expr] = {var for var in pair.key.free if _ARBITRARY.fullmatch(var.name) and is_scalar(var)}
    constants |= {each.args[0] for each in walk(pair.key) if is_op(each, Op.ENTRY) and name_in(each.args[0]) == "C"}
    undeclared = {var for var in constants if not pair.context.scope.knows(name_in(var))}
    return bool(undeclared & pair.answer.free) and any(var.name in _POINTS for var in pair.key.free)


# Ways in which an answer that differs from the key may be what its author would accept.
_MAY_BE_RIGHT: list[tuple[Callable[[Pair], bool], Text]] = [
    (
        _is_turned,
        Text(
            "The answer lists the right entries, as a row for a column or the reverse.",
            "La réponse donne les bonnes coordonnées, en ligne au lieu d'une colonne ou l'inverse.",
        ),
    ),
    (
        _is_one_entry,
        Text("The answer gives one entry of what is asked for.", "La réponse donne une coordonnée du résultat."),
    ),
    (_has_an_open_size, Text("Nothing gives the size of the answer.", "Rien ne donne la taille de la réponse.")),
    (
        _have_the_same_values,
        Text(
            "The answer and the key have the same values, but not in the same order or form.",
            "La réponse et le corrigé ont les mêmes valeurs, mais pas dans le même ordre ou sous la même forme.",
        ),
    ),
    (
        _needs_complement,
        Text(
            "The answer is right if $q = 1 - p$, which the givens do not say.",
            "La réponse est juste si $q = 1 - p$, ce que les hypothèses ne disent pas.",
        ),
    ),
    (
        _needs_usual_ranges,
        Text(
            "The answer may be right if its letters have their usual ranges, which the givens do not say.",
            "La réponse est peut-être juste si ses lettres ont leur domaine usuel, que les hypothèses ne donnent pas.",
        ),
    ),
    (
        _needs_whole_bounds,
        Text(
            "The answer may be right if the letters that bound its sum are integers, which the givens do not say.",
            "La réponse est peut-être juste si les bornes de sa somme sont entières, ce que rien ne précise.",
        ),
    ),
    (
        _lists_alternatives,
        Text(
            "The answer is right if its conditions are joined by “or”.",
            "La réponse est juste si ses conditions sont reliées par « ou ».",
        ),
    ),
    (
        _is_the_least_size,
        Text(
            "One of the answer and the key gives the least size, and the other every size from there on.",
            "De la réponse et du corrigé, l'un donne la plus petite taille, et l'autre toutes celles qui suivent.",
        ),
    ),
    (
        _differs_at_the_ends,
        Text(
            "The answer differs from the key only at the ends of an interval, which does not matter for a density.",
            "La réponse ne diffère du corrigé qu'aux bornes d'un intervalle, ce qui est sans effet pour une densité.",
        ),
    ),
    (
        _has_arbitrary_constants,
        Text(
            "The answer may be the key with other values for its arbitrary constants.",
            "La réponse est peut-être le corrigé, avec d'autres valeurs de ses constantes arbitraires.",
        ),
    ),
]
