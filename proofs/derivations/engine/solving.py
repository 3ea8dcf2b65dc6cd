"""Equations, inequalities, limits and antiderivatives in one real unknown. SymPy only proposes: certify the result."""

import sympy

from proofs.budget import spend
from proofs.derivations.engine.algebra import Algebra
from proofs.derivations.engine.facts import NO_FACTS, Facts, NoClosedFormError
from proofs.derivations.engine.functions import Absolute, Scalar, Sign, positive_part
from proofs.derivations.engine.linear import matrix_root
from proofs.derivations.engine.pieces import pieces, sign_of
from proofs.derivations.engine.shorten import (
    MAX_FACTORING_COST,
    expanded,
    expanded_terms,
    factoring_cost,
    frozen,
    scalar_ink,
    shortest,
)
from proofs.derivations.engine.tidying import fold, opened, tidy
from proofs.formula import FALSE, SCALAR, TRUE, Apply, Expr, Op, apply, minus, walk
from proofs.formula.operators import MIRRORED
from proofs.language import Text

NO_ROOT = Text("the equation has no solution in closed form", "l’équation n’a pas de solution explicite")
MAX_PROPOSED_LENGTH = 60  # SymPy's limits and integrals cannot be interrupted, so they get only short expressions


def solve(relation: Expr, unknown: Expr, facts: Facts = NO_FACTS) -> Expr:
    """The value of the unknown for an equation; for an inequality, the statement with the unknown alone on the left."""
    assert isinstance(relation, Apply)
    difference = opened(minus(*relation.args), unknown)
    if unknown.shape != SCALAR:
        found = matrix_root(Algebra(facts, difference, deep=True), difference, unknown)
        if found is None or relation.op != Op.EQ:
            raise NoClosedFormError(NO_ROOT)
        return tidy(found, facts, difference)
    algebra, value, t = _in_terms_of(difference, unknown, facts)
    candidates = roots(algebra, value, t)
    if len(candidates) != 1:
        raise NoClosedFormError(NO_ROOT)
    solution = fold(algebra.lift(shortest(candidates[0])), facts)
    if relation.op in (Op.EQ, Op.NE):
        return solution if relation.op == Op.EQ else apply(Op.NE, unknown, solution)
    direction = sign_of(algebra, shortest(value.diff(t)))
    if direction is None:
        raise NoClosedFormError(Text("the two sides are not monotone", "les deux membres ne sont pas monotones"))
    return apply(relation.op if direction > 0 else MIRRORED[relation.op], unknown, solution)


def _in_terms_of(formula: Expr, unknown: Expr, facts: Facts) -> tuple[Algebra, Scalar, Scalar]:
    """The formula as a function of one letter. Sums are split only if the unknown is inside them."""
    for deep in (False, True):
        algebra = Algebra(facts, formula, deep=deep)
        value, t = algebra.scalar(formula), algebra.scalar(unknown)
        if not t.is_Symbol:  # such as α + βx
            letter = algebra.symbol(unknown)
            value, t = value.subs(t, letter), letter
        if not any(unknown in walk(algebra.trees[other]) for other in algebra.letters(value) if other != t):
            return algebra, value, t
    raise NoClosedFormError(NO_ROOT)


def roots(algebra: Algebra, value: Scalar, t: Scalar) -> list[Scalar]:
    """The zeros of an expression that has degree 2 at most, in t or in one invertible function of t."""
    rational, parts = frozen(
        value.xreplace({log: sympy.expand_log(log) for log in value.atoms(sympy.log) if log.has(t)})
    )
    if factoring_cost(rational) > MAX_FACTORING_COST:
        raise NoClosedFormError(NO_ROOT)
    spend(2000 * expanded_terms(rational))
    found: list[Scalar] = []
    for factor, _ in sympy.factor_list(sympy.fraction(sympy.together(rational))[0])[1]:
        moving = [s for s in sorted(factor.free_symbols, key=str) if parts.get(s, s).has(t)]
        if not moving or factor.xreplace(parts).is_nonzero or (factor.is_Symbol and factor.xreplace(parts).is_Pow):
            continue
        polynomial = sympy.Poly(factor, moving[0])
        if len(moving) > 1 or (polynomial.degree() > 2 and polynomial.length() > 2):
            raise NoClosedFormError(NO_ROOT)
        for root in _polynomial_roots(polynomial):
            found += _inverted(algebra, parts.get(moving[0], t), root.xreplace(parts), t)
    return [root for root in found if not (t.is_positive and root.is_nonpositive) and root.is_real is not False]


def _polynomial_roots(polynomial: Scalar) -> list[Scalar]:
    degree, coefficients = polynomial.degree(), polynomial.all_coeffs()
    if degree == 1 or polynomial.length() == 2:
        power = -coefficients[-1] / coefficients[0]
        root = sympy.Pow(power, sympy.Rational(1, degree))
        return [root, -root] if degree % 2 == 0 else [root]
    a, b, c = coefficients
    spread = sympy.sqrt(sympy.factor_terms(sympy.expand(b**2 - 4 * a * c)))
    return [(-b + spread) / (2 * a), (-b - spread) / (2 * a)]


def _inverted(algebra: Algebra, function: Scalar, level: Scalar, t: Scalar) -> list[Scalar]:
    """The values of t at which the function takes this level."""
    if function == t:
        return [level]
    if function.func == sympy.exp:
        return [] if level.is_nonpositive else roots(algebra, function.args[0] - sympy.log(level), t)
    if function.func == sympy.log:
        return roots(algebra, function.args[0] - sympy.exp(level), t)
    if function.is_Pow and not function.exp.has(t):
        return roots(algebra, function.base - level ** (1 / function.exp), t)
    raise NoClosedFormError(NO_ROOT)


def comparison(algebra: Algebra, op: Op, value: Scalar) -> Apply:
    """`value op 0`, with the first letter of unknown sign alone on the left."""
    value = expanded(positive_part(sympy.together(value))[1])
    if value.is_Pow and value.base.is_nonnegative and value.exp.is_positive:
        value = value.base
    if value.is_Number:
        holds = {Op.LT: value < 0, Op.LE: value <= 0, Op.GT: value > 0, Op.GE: value >= 0}.get(op)
        return TRUE if (holds if holds is not None else (value == 0) == (op == Op.EQ)) else FALSE
    letters = sorted(algebra.letters(value), key=lambda letter: bool(letter.is_nonnegative))
    for letter in letters:
        slope = value.diff(letter)
        if not slope.has(letter) and (slope.is_positive or slope.is_negative):
            other = algebra.lift(shortest(-value.subs(letter, 0) / slope))
            return apply(op if slope.is_positive else MIRRORED[op], algebra.trees[letter], other)
    return apply(op, algebra.lift(shortest(value)), algebra.lift(sympy.S.Zero))


def limit(formula: Expr, var: Expr, point: Expr, facts: Facts = NO_FACTS) -> Expr:
    """At a finite point, the limit from the right."""
    algebra, value, t = _in_terms_of(opened(formula, var), var, facts)
    place = algebra.scalar(point)
    if place.is_infinite:
        value = pieces(algebra, value, t)[-1 if place > 0 else 0].value
    # SymPy reads signs off its letters only.
    signed = {}
    for letter in algebra.letters(value):
        if letter != t and not letter.is_nonzero and (sign := sign_of(algebra, letter)):
            signed[letter] = sign * sympy.Dummy(positive=True)
    try:
        found = sympy.limit(_short(value).xreplace(signed), t, place)
    except NotImplementedError as error:
        raise NoClosedFormError(
            Text("the limit depends on an unknown sign", "la limite dépend d’un signe inconnu")
        ) from error
    return _proposed(algebra, found.subs([(new, old) for old, new in signed.items()]))


def antiderivative(formula: Expr, var: Expr, facts: Facts = NO_FACTS) -> Expr:
    algebra, value, t = _in_terms_of(opened(formula, var), var, facts)
    return _proposed(algebra, sympy.integrate(_short(value), t, conds="none"))


def _short(value: Scalar) -> Scalar:
    if scalar_ink(value) > MAX_PROPOSED_LENGTH:
        raise NoClosedFormError(Text("the expression is too long", "l’expression est trop longue"))
    return value


def _proposed(algebra: Algebra, value: Scalar) -> Expr:
    return algebra.lift(shortest(value.replace(sympy.Abs, Absolute).replace(sympy.sign, Sign)))
