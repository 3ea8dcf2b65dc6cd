"""Candidate antiderivatives and antidifferences: from a few patterns first, and from SymPy when they fail."""

import math
from collections.abc import Iterator
from fractions import Fraction

from proofs.budget import spend
from proofs.formula import Expr, Op, Var
from proofs.kernel.analysis.closed import HALF, ONE, PI, ZERO, Atom, Form, Monomial, opaque, polynomial, total
from proofs.kernel.analysis.elementary import MAX_DEGREE, absolute, combine, derivative, exp, log, power
from proofs.kernel.analysis.facts import Facts, NoRuleError, UnknownSignError
from proofs.kernel.analysis.series import geometric

MAX_PARTS = 8


def antiderivatives(body: Form, var: Var, facts: Facts) -> Iterator[Expr]:
    derivative(body, var, facts)  # Nothing is worth trying on a body with a kink or an unknown function.
    try:
        found = _primitive(body, var, facts, MAX_PARTS)
    except UnknownSignError:
        raise
    except NoRuleError:
        from proofs.tactics.analysis.oracle import integrate

        yield from integrate(body.formula, var)
    else:
        yield found.formula


def _primitive(body: Form, var: Var, facts: Facts, parts: int) -> Form:
    spend(100)
    if parts < 0:
        raise NoRuleError
    return total(rest * _of_product(monomial, var, facts, parts) for monomial, rest in body.by(var).items())


def _of_product(monomial: Monomial, var: Var, facts: Facts, parts: int) -> Form:
    x, whole = opaque(var), Form.of(monomial)
    degree = next((k for atom, k in monomial if atom.formula == var), Fraction(0))
    rest = tuple(factor for factor in monomial if factor[0].formula != var)
    exponent = total(atom.inner * k for atom, k in rest if atom.op == Op.EXP)
    others = [factor for factor in rest if factor[0].op != Op.EXP]
    natural = 0 <= degree <= MAX_DEGREE and degree % 1 == 0
    powers = exponent.coefficients(var)
    if not monomial:
        return x
    if natural and exponent and not others and powers and set(powers) <= {1, 2}:
        return _exponential(int(degree), powers.get(Fraction(2), ZERO), powers.get(Fraction(1), ZERO), x, facts)

    def by_parts(factor: Form, cofactor: Form) -> Form:
        primitive = _primitive(cofactor, var, facts, parts - 1)
        return factor * primitive - _primitive(derivative(factor, var, facts) * primitive, var, facts, parts - 1)

    def attempts() -> Iterator[Form]:
        for base in _bases(monomial, var):
            yield from _by_substitution(whole, base, var, facts)
        for atom, k in others:
            if atom.op in (Op.LOG, Op.ARCTAN, Op.ERF) and k > 0 and k % 1 == 0:
                yield by_parts(Form.of([(atom, k)]), whole.times(((atom, -k),)))
            level = atom.inner.by(var).get((), ZERO)
            exponential = all(each.op == Op.EXP or var not in each.formula.free for each in atom.inner.atoms)
            if len(monomial) == 1 and atom.op == Op.ADD and k < 0 and exponential and level:
                # 1/(c + u) = (1 − u/(c + u))/c, and the second term has u′ above the line.
                reduced = whole.times(((atom, Fraction(1)),)) - whole * (atom.inner - level)
                yield _primitive(reduced * power(level, -1, facts), var, facts, parts - 1)
            line = atom.inner.affine(var)
            if line and atom.op == Op.ADD and k < 0 and natural and degree:
                # Write one x in terms of the denominator.
                lower = whole.times(((x.atoms[0], Fraction(-1)),))
                shifted = (lower.times(((atom, Fraction(1)),)) - lower * line[1]) * power(line[0], -1, facts)
                yield _primitive(shifted, var, facts, parts - 1)
            if (
                line
                and atom.op in (Op.SIN, Op.COS)
                and k == 1 == len(others)
                and not degree
                and (rate := exponent.affine(var))
            ):
                # It solves f″ − 2a f′ + (a² + b²) f = 0.
                yield (whole * rate[0] * 2 - derivative(whole, var, facts)) * power(
                    rate[0] ** 2 + line[0] ** 2, -1, facts
                )
        if (
            natural
            and degree
            and len(others) == 1
            and (others[0][0].op in (Op.SIN, Op.COS) or others[0][0].inner.affine(var))
        ):
            yield by_parts(x ** int(degree), Form.of(rest))

    for found in attempts():
        return found
    raise NoRuleError


def _exponential(degree: int, a: Form, b: Form, x: Form, facts: Facts) -> Form:
    """∫ x^degree exp(ax² + bx), by lowering the degree."""
    spend(100)
    value = exp(a * x * x + b * x, facts)
    if facts.vanishes(a):
        if facts.vanishes(b):
            return x ** (degree + 1) * Fraction(1, degree + 1)
        lower = _exponential(degree - 1, a, b, x, facts) * degree if degree else ZERO
        return (x**degree * value - lower) * power(b, -1, facts)
    inverse = power(a * 2, -1, facts)
    if degree:
        lower = _exponential(degree - 2, a, b, x, facts) * (degree - 1) if degree > 1 else ZERO
        return (x ** (degree - 1) * value - lower - (b and b * _exponential(degree - 1, a, b, x, facts))) * inverse
    root = power(-a, HALF, facts)
    scale = exp(-b * b * inverse * HALF, facts) * power(PI, HALF, facts) * power(root * 2, -1, facts)
    return scale * combine(Op.ERF, [root * (x + b * inverse)], facts)


def _bases(monomial: Monomial, var: Var) -> Iterator[Atom]:
    for atom, _ in monomial:
        yield atom
        yield from (inner for part in atom.inner.by(var) for inner in _bases(part, var))


def _by_substitution(body: Form, atom: Atom, var: Var, facts: Facts) -> Iterator[Form]:
    """A primitive of the form c·G(u), where u is the atom or what it is applied to."""
    if atom.op in (Op.SIN, Op.COS):
        candidates = [combine(Op.COS if atom.op == Op.SIN else Op.SIN, [atom.inner], facts)]
    elif atom.op == Op.EXP:
        exponentials = [factor for factor in body.ordered[0][0] if factor[0].op == Op.EXP]
        candidates = [Form.of(exponentials), *(Form.of([factor]) for factor in exponentials)]
    else:
        candidates = []
    own = dict(body.ordered[0][0]).get(atom, Fraction(0))
    if own == -1:
        candidates += _inverse_tangent(atom.inner, var, facts)
        candidates += (
            [log(absolute(atom.value, facts), facts)]
            if facts.has(atom.value, Op.GT) or facts.has(atom.value, Op.LT)
            else []
        )
    elif own:
        candidates.append(Form.of([(atom, own + 1)]))
    if atom.op in (None, Op.ADD):
        candidates.append(body.times(((atom, Fraction(1)),)))
    for candidate in candidates:
        slope = derivative(candidate, var, facts)
        if (factor := _proportion(slope, body, var)) is not None and not facts.vanishes(factor):
            yield candidate * power(factor, -1, facts)


def _inverse_tangent(form: Form, var: Var, facts: Facts) -> list[Form]:
    powers = form.coefficients(var) or {}
    c, b, a = (powers.get(Fraction(k), ZERO) for k in range(3))
    if not a or not set(powers) <= {0, 1, 2} or not facts.has(gap := a * c * 4 - b * b, Op.GT):
        return []
    return [combine(Op.ARCTAN, [(a * opaque(var) * 2 + b) * power(gap, -HALF, facts)], facts)]


def _proportion(form: Form, product: Form, var: Var) -> Form | None:
    """The constant c with form = c · product."""
    groups = form.times(tuple((atom, -k) for atom, k in product.ordered[0][0])).by(var)
    return groups[()] if list(groups) == [()] else None


def antidifferences(body: Form, var: Var, facts: Facts) -> Iterator[Expr]:
    groups: dict[tuple[Monomial, Form], dict[int, Form]] = {}
    for monomial, rest in body.by(var).items():
        growing = tuple(factor for factor in monomial if factor[0].formula != var)
        degree = dict(monomial).get(opaque(var).atoms[0], Fraction(0))
        ratio = _ratio(growing, var, facts)
        if ratio is None or degree < 0 or degree % 1:
            yield from _telescopes(body, var, facts)
            return
        groups.setdefault((growing, ratio), {})[int(degree)] = rest
    yield total(Form.of(g) * _undetermined(powers, r, var, facts) for (g, r), powers in groups.items()).formula


def _ratio(monomial: Monomial, var: Var, facts: Facts) -> Form | None:
    """The constant ratio of one term to the one before it."""
    _, ratio, rest = geometric(monomial, var, facts)
    for atom, k in rest:
        line = polynomial(atom.formula.children[1]).affine(var) if atom.op == Op.POW else None
        if line is None or var in atom.inner.free:
            return None
        if (step := line[0] * k).lead < 0 and facts.vanishes(atom.inner):
            return None
        ratio *= power(atom.inner, step, facts)
    return ratio


def _undetermined(powers: dict[int, Form], ratio: Form, var: Var, facts: Facts) -> Form:
    """The polynomial Q with ratio · Q(k + 1) − Q(k) = Σ powers[j] k^j."""
    k, left, found = opaque(var), dict(powers), ZERO
    flat = facts.vanishes(ratio - 1)
    for degree in range(max(powers), -1, -1):
        spend(20 * degree)
        top = degree + flat
        coefficient = left.get(degree, ZERO) * (Fraction(1, top) if flat else power(ratio - 1, -1, facts))
        found += coefficient * k**top
        for j in range(degree):
            left[j] = left.get(j, ZERO) - coefficient * (ONE if flat else ratio) * math.comb(top, j)
    return found


def _telescopes(body: Form, var: Var, facts: Facts) -> Iterator[Expr]:
    """A term that is already a difference has one of its parts for an antidifference."""
    parts = [Form.of(monomial) * rest for monomial, rest in body.by(var).items()]
    yield from ((-part).formula for part in parts if len(parts) == 2)
    if all(atom.op is not None or atom.formula == var for atom in body.atoms if var in atom.formula.free):
        from proofs.tactics.analysis.oracle import antidifference

        yield from antidifference(body.formula, var)
