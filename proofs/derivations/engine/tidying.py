"""The moves that rewrite a formula without changing its value."""

from collections.abc import Iterator

import sympy

from proofs.derivations.engine.algebra import Algebra
from proofs.derivations.engine.facts import NO_FACTS, Facts
from proofs.derivations.engine.functions import Scalar
from proofs.derivations.engine.shorten import MAX_FACTORING_COST, expanded, factoring_cost, frozen, shortest
from proofs.derivations.engine.words import ink
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Expr,
    Named,
    Op,
    Sort,
    Var,
    apply,
    bind,
    is_binder,
    is_op,
    minus,
    num,
    replaced,
    transform,
    unfold,
    walk,
    with_children,
)
from proofs.formula.operators import ENTRYWISE

# Expanding must save this share of the ink: the author's own brackets usually mean something.
WORTH_EXPANDING = 0.8


def tidy(formula: Expr, facts: Facts = NO_FACTS, *sources: Expr) -> Expr:
    """As a teacher would write it: terms collected, in the order of `sources`, with the definitions folded back."""
    if formula.sort != Sort.VALUE:
        if isinstance(formula, Named) or is_op(formula, Op.REALS, Op.RANGE, Op.CUBE) or formula.sort == Sort.PLACE:
            return formula
        return with_children(formula, [tidy(child, facts, *sources) for child in formula.children])
    algebra = Algebra(facts, *sources, formula)
    light = algebra.tidy(formula)
    if any(is_op(node, Op.ADD) for node in walk(light)):
        deep = algebra.tidy(Algebra(facts, *sources, formula, deep=True).tidy(light))
        light = deep if ink(deep) < WORTH_EXPANDING * ink(light) else light
    return fold(light, facts, *sources)


def expand(formula: Expr, facts: Facts = NO_FACTS) -> Expr:
    """Turn the logarithm of a product into a sum; in a formula that has none, distribute products and split sums."""
    if (logarithms := open_logarithms(formula)) != formula:
        return tidy(transform(logarithms, _ready_to_cancel), facts)
    formula = unfold(formula)
    algebra = Algebra(facts, formula, deep=True)
    if formula.sort == Sort.VALUE and formula.shape == SCALAR:
        return fold(algebra.lift(expanded(algebra.scalar(formula))), facts)
    return fold(algebra.tidy(formula), facts)


def _ready_to_cancel(node: Expr) -> Expr:
    match node:
        case Apply(Op.NEG, (Bind(Binder.SUM, index, domain, where, body),)):
            return bind(Binder.SUM, index, domain, apply(Op.NEG, body), where)
    return unfold(node) if is_op(node, Op.LOG) else node


def matrix_form(formula: Expr, facts: Facts = NO_FACTS) -> Expr:
    """Σ w_i x_i x_iᵀ as Xᵀ diag(w) X, and the like."""
    return fold(Algebra(facts, formula, matrices=True).tidy(formula), facts)


def entry(vector: Expr, index: Expr, facts: Facts = NO_FACTS) -> Expr:
    return tidy(apply(Op.ENTRY, vector, index), facts, vector)


def opened(formula: Expr, var: Expr) -> Expr:
    """The formula with the definitions that hide `var` unfolded."""
    return transform(formula, lambda node: node.body if isinstance(node, Named) and var in walk(node.body) else node)


def has_product(formula: Expr) -> bool:
    return any(is_binder(node, Binder.PRODUCT) for node in walk(formula))


def open_logarithms(formula: Expr) -> Expr:
    return transform(formula, lambda node: _logarithm(node.children[0]) if is_op(node, Op.LOG) else node)


def _logarithm(value: Expr) -> Expr:
    match value:
        case Bind(Binder.PRODUCT, index, domain, where, body):
            return bind(Binder.SUM, index, domain, _logarithm(body), where)
        case Apply(Op.MUL, factors) if all(factor.shape == SCALAR for factor in factors):
            return apply(Op.ADD, *map(_logarithm, factors))
        case Apply(Op.DIV, (top, bottom)) if top.shape == bottom.shape:
            return minus(_logarithm(top), _logarithm(bottom))
        case Apply(Op.POW, (base, exponent)) if value.shape == SCALAR and exponent != num(2):
            return apply(Op.MUL, exponent, _logarithm(base))
        case Apply(Op.EXP, (exponent,)):
            return exponent
        case Named(_, _, body) if has_product(body):
            return _logarithm(body)
    return apply(Op.LOG, value)


def fold(formula: Expr, facts: Facts, *sources: Expr) -> Expr:
    """Write the formula with the definitions of `facts`, wherever that is shorter."""
    names = [name for name in facts.names if isinstance(name, Named) and name.sort == Sort.VALUE]
    if not names:
        return formula
    algebra = Algebra(facts, *sources, formula)
    functions = [name for name in names if any(is_op(node, Op.EXP, Op.ERF) for node in walk(name.body))]
    if functions:
        formula = _fold_functions(formula, functions, algebra)
    for name in names:
        formula = _fold_subtree(formula, name, algebra)
        if name.shape == SCALAR and name not in functions and all(isinstance(arg, Var) for arg in name.args):
            formula = _fold_linear(formula, name, facts)
    return formula


def _fold_subtree(formula: Expr, name: Named, algebra: Algebra) -> Expr:
    bodies = [name.body, algebra.tidy(unfold(name.body))]
    if name.shape != SCALAR:
        bodies.append(Algebra(algebra.facts, name.body, matrices=True).tidy(name.body))
    images: dict[Expr, Expr] = {body: name for body in bodies if body.children and body.shape == name.shape}
    for body in bodies:
        if is_op(body, Op.TRANSPOSE) and isinstance(body.children[0], Var) and body in walk(formula):
            # X stands for the rows x_iᵀ, so Xᵀ stands for the columns x_i.
            images[body.children[0]] = apply(Op.TRANSPOSE, name)

    def visit(node: Expr) -> Expr:
        if node in images:
            return images[node]
        if node == name or (is_op(node, Op.COLUMN, Op.ENTRY) and isinstance(node.children[0], Var)):
            return node
        return with_children(node, [visit(child) for child in node.children])

    return visit(formula)


def _fold_linear(formula: Expr, name: Named, facts: Facts) -> Expr:
    """Eliminate one of the products in which the definition is linear, as X_jᵀY in R_j = X_jᵀ(Y − …)."""
    if formula.shape != SCALAR or formula.sort != Sort.VALUE or any(not v.integer for v in name.free - formula.free):
        return formula
    algebra = Algebra(facts, formula, deep=True, matrices=True)
    letter = algebra.symbol(name)
    value, body = algebra.scalar(formula), algebra.scalar(unfold(name.body))
    forms = [formula]
    for part in algebra.letters(body):
        slope = body.diff(part)
        if value.has(part) and slope != 0 and (slope.is_Number or slope.is_nonzero) and not slope.has(part):
            forms.append(
                algebra.lift(shortest(expanded(value.xreplace({part: (letter - body.subs(part, 0)) / slope}))))
            )
    return min(forms, key=lambda form: ink(form) / (WORTH_EXPANDING if form is formula else 1))


def _fold_functions(node: Expr, functions: list[Named], algebra: Algebra) -> Expr:
    """Eliminate an exponential of which a definition is a homography, as eᵗ = σ/(1 − σ)."""
    if isinstance(node, Named) or not any(is_op(part, Op.EXP, Op.ERF) for part in walk(node)):
        return node
    forms = [with_children(node, [_fold_functions(child, functions, algebra) for child in node.children])]
    if node.sort == Sort.VALUE and is_op(node, Op.ADD, Op.MUL, Op.HADAMARD, *ENTRYWISE):
        value = algebra.lower(node)
        for power in sorted(value.atoms(sympy.exp, sympy.erf), key=str):
            for use in _uses(functions, algebra.lift(power.args[0]), algebra.lift(-power.args[0])):
                if (folded := _eliminated(value, use, algebra)) is not None:
                    forms.insert(0, algebra.lift(folded, node.shape))
                    if use in functions:  # The author's own use is preferred to one at another point.
                        break
    return min(forms, key=ink)


def _uses(functions: list[Named], *points: Expr) -> Iterator[Expr]:
    yield from (function for function in functions if function.free <= points[0].free)
    for function in functions:
        if len(function.args) == 1 and function.shape == function.args[0].shape == points[0].shape:
            for point in points:
                yield replaced(function, function.args[0], point)


def _eliminated(value: Scalar, use: Expr, algebra: Algebra) -> Scalar | None:
    letter = algebra.symbol(use)
    both, parts = frozen(value + letter * algebra.lower(unfold(use)))
    rational, body = both.subs(letter, 0), both.diff(letter)
    if value.has(letter) or len(body.free_symbols) != 1 or not body.free_symbols <= parts.keys():
        return None
    (power,) = body.free_symbols
    top, bottom = sympy.fraction(sympy.cancel(body))
    equation = sympy.Poly(top - letter * bottom, power)
    if equation.degree() != 1 or not rational.has(power) or factoring_cost(rational) > MAX_FACTORING_COST:
        return None
    slope, offset = equation.all_coeffs()
    return shortest(sympy.factor(rational.xreplace({power: -offset / slope})).xreplace(parts))
