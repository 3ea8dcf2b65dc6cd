"""Putting a value in place of a letter changes a formula only where the letter is written."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from proofs.budget import spend
from proofs.formula import SCALAR, Bind, Binder, Expr, Op, Var, is_op, meaning, name_in, sizes_in, walk
from proofs.formula.links import is_parameter
from proofs.language import Text
from proofs.notation.errors import LimitError, unreadable
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.names import name_of, stem
from proofs.notation.scope import PLAIN
from proofs.notation.syntax import Kind, Node, letters

_ZERO = Node(Kind.NUMBER, "0")
_MOMENTS = (r"\mu", r"\sigma", r"\Sigma")
_LETTER = re.compile(r"\\mathrm\{\w+\}|\\?[a-zA-Z]+")


def check_substitution(ctx: Context, formals: Sequence[Node], args: Sequence[Expr], body: Node, value: Expr) -> None:
    """Refuse it where the formula also depends on the letter through a law or a size, as P(X > 1) does on θ."""
    if ctx.in_library:
        return
    own = value.free.difference(*(arg.free for arg in args))
    subscripts = [var.name.partition("_")[2] for var in own if var.random or not var.integer]
    for formal, arg in zip(formals, args, strict=True):
        name = name_of(formal)
        if name is None or name == name_in(arg):
            continue
        is_size = name not in letters(body) and name in map(name_in, sizes_in(value))
        is_label = name in letters(body) and any(name in _LETTER.findall(each) for each in subscripts)
        if is_size or is_label or is_parameter(name, value, ctx.scope.hypotheses):
            raise unreadable(
                "a law, a size or a name depends on this letter, so no other value can be put for it",
                "une loi, une taille ou un nom dépend de cette lettre : on ne peut pas lui substituer une autre valeur",
            )
        if not _tied_to(ctx, name).isdisjoint(var.name for var in own):
            raise unreadable(
                "an equation ties this letter to another, which may move with it: define the other one with :=",
                "une équation lie cette lettre à une autre, qui peut varier avec elle : définissez l'autre avec :=",
            )


@contextmanager
def passing(ctx: Context, args: Sequence[Expr]) -> Iterator[None]:
    """Inside a definition that is passed these values. After g(x) = kx, Σ_k g(k) may add up k², or multiples of one k.

    An index that no given speaks of and that only picks entries is shared: Σ_i ℓ(z_i), after ℓ(t) = (y_i − t)².
    """
    # The n of lim F(x + log n) is F's own, so a limit's letter is in doubt only as a whole argument.
    found = {name for name, var in ctx.bound.items() if var in ctx.limits and var in args}
    for name in ctx.dummies & ctx.bound.keys():
        if isinstance(var := ctx.bound[name], Var):
            found |= {name for arg in args if var in arg.free and (ctx.scope.knows(name) or _is_a_value(var, arg))}
            if var.name != name and name in map(name_in, sizes_in(*(each.var for each in ctx.letters.values()))):
                found.add(name)  # the arrays keep their size, which the definition may mean by this letter
    # After f(x) = xt, the t of g(t) = f(t) is passed to f, so it need not be f's own.
    formals = (name_of(each) or "" for outer in ctx.unfolding[:-1] if outer.source for each in outer.parameters)
    moved = {name: value for name in formals if (value := ctx.bound.get(name)) and name_in(value) != name}
    found |= {name for name, value in moved.items() if any(value in walk(arg) for arg in args)}
    found |= ctx.dummies & {"e"} - ctx.scope.letters.keys()  # the e of a definition's eˣ is the constant
    with ctx.binding({}):
        ctx.contested |= found
        yield


def _is_a_value(var: Var, formula: Expr) -> bool:
    spend(1)
    formula = meaning(formula)
    parts = formula.children[:1] if is_op(formula, Op.ENTRY, Op.ROW, Op.COLUMN) else formula.children
    return formula == var or any(var in each.free and _is_a_value(var, each) for each in parts)


def refuse_capture(ctx: Context, name: str) -> None:
    if name in ctx.contested:
        en = "this definition has a letter that is also bound here: bind another, or make it a parameter"
        fr = "cette définition a une lettre qui est aussi liée ici : liez-en une autre, ou faites-en un paramètre"
        raise LimitError(Text(en, fr))  # any other guess would only hide the doubt


def check_defined_variable(ctx: Context, name: str, body: Expr, at_a_point: bool = False) -> None:
    """After u = 2x, x moves with u. After u = (x − μ)/σ, it is enough that x does, so μ and σ may stay.

    A derivative or an optimum is `at_a_point`, which a definition such as p = k/n may give. In a document, the
    definition may be an earlier result.
    """
    is_defined = name not in ctx.bound and any(each.form == PLAIN for each in ctx.definitions(name))
    if ctx.in_library or ctx.scope.opaque or not is_defined:
        return
    values = (each.free for each in ctx.scope.hypotheses if is_op(each, Op.EQ) and len(each.free) == 1)
    sources = _sources(ctx, name) - {var.name for each in values for var in each}
    if at_a_point and (len(sources) > 1 or sources <= conventions.POINTS or _ZERO in ctx.root.args):
        return
    present = sources & {var.name for var in body.free if var.shape == SCALAR}
    if present and (present == sources or not present.isdisjoint(conventions.UNKNOWNS)):
        raise unreadable(
            "the variable is defined from a letter that may move with it: write the formula in one of the two",
            "la variable est définie à partir d'une lettre qui peut varier avec elle : gardez une seule des deux",
        )


def _sources(ctx: Context, name: str) -> set[str]:
    """The letters that a definition rests on, be it through others."""
    reached = {name}
    while more := {each for known in reached for found in ctx.definitions(known) for each in found.uses} - reached:
        spend(len(reached))
        reached |= more
    values = {each for each in reached if each in ctx.letters and ctx.letters[each].arguments is None}
    return values - ctx.scope.definitions.keys() - ctx.bound.keys()


def check_labels(ctx: Context, formula: Expr) -> Expr:
    """The formula, unless a name that stays fixed has a moving letter in its subscript, as r_t has under ∫dt."""
    if any("_" in var.name for var in formula.free):
        for each in (each for each in walk(formula) if isinstance(each, Bind) and not each.var.integer):
            if each.binder == Binder.FORALL and not ctx.supposing:
                continue  # what holds of any value holds of each r_t
            if any(_is_labelled(var.name, each.var.name) for var in each.body.free - {each.var} if not var.integer):
                raise unreadable(
                    "a subscript holds a letter that varies here: write a function, as r(t) for r_t",
                    "un indice contient une lettre qui varie ici : écrivez une fonction, comme r(t) pour r_t",
                )
    return formula


def _is_labelled(name: str, letter: str) -> bool:
    """μ_x and σ_x are the moments of x, and do not move with it."""
    base, _, subscript = name.partition("_")
    return letter in _LETTER.findall(subscript) and not (stem(base) in _MOMENTS and letter not in ("s", "t", "u"))


def _tied_to(ctx: Context, name: str) -> set[str]:
    """The numbers that the given equations lead to from this one, unless they speak of what is being defined."""
    defined = {each.name for each in ctx.unfolding}
    equations = [
        {var.name for var in part.free}
        for fact in ctx.scope.facts
        if defined.isdisjoint(fact.uses)
        for part in fact.parts
        if is_op(part, Op.EQ) and all(var.shape == SCALAR and not var.random for var in part.free)
    ]
    reached = {name}
    while more := {each for names in equations if names & reached for each in names} - reached:
        spend(len(equations))
        reached |= more
    return reached - {name}
