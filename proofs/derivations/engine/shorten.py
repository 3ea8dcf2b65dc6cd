"""The shortest of the ways in which SymPy can write a scalar expression."""

import math
from collections.abc import Iterator
from functools import lru_cache

import sympy

from proofs.budget import spend
from proofs.derivations.engine.functions import (
    OPERATORS,
    STATEMENTS,
    Absolute,
    Cases,
    Indicator,
    Larger,
    Scalar,
    Sign,
    Smaller,
)
from proofs.formula import Op

# Beyond these, factoring takes longer than anyone would wait and shortens nothing.
MAX_FACTORED_TERMS = 300
MAX_FACTORING_COST = 20_000
MAX_FACTORED_LETTERS = 12


def scalar_ink(value: Scalar) -> float:
    """Roughly, the ink that the expression takes."""
    if value.is_Atom:
        return 0.1 if value == -1 else 1
    if value.is_Add and (content := value.primitive()[0]) != 1:
        return min(sum(map(scalar_ink, value.args)) + len(value.args) / 2, scalar_ink(value / content) + 2)
    return sum(map(scalar_ink, value.args)) + (0 if value.is_Mul else len(value.args) / 2 if value.is_Add else 1)


def expanded_terms(value: Scalar) -> float:
    """A bound on the number of terms that expanding gives."""
    if value.is_Pow and value.exp.is_Rational:
        return float(expanded_terms(value.base)) ** min(int(abs(value.exp)) or 1, 30)
    counts = [expanded_terms(arg) for arg in value.args]
    return min(
        sum(counts) if value.is_Add else float(sympy.prod(counts)) if value.is_Mul else max(counts, default=1), 1e9
    )


def factoring_cost(rational: Scalar) -> float:
    """A bound on the terms over a common denominator, times the degree."""
    powers = rational.atoms(sympy.Pow)
    denominators = math.prod(expanded_terms(power) for power in powers if power.exp.is_negative)
    degree = max((float(abs(power.exp)) for power in powers if power.exp.is_Number), default=1)
    return expanded_terms(rational) * denominators * degree


def expanded(value: Scalar) -> Scalar:
    spend(300 * expanded_terms(value))
    return sympy.expand(value, power_exp=False, log=False)


def frozen(value: Scalar) -> tuple[Scalar, dict[Scalar, Scalar]]:
    """A rational function of letters, and what the new letters stand for. eᵗ and e⁻ᵗ share a letter."""
    letters: dict[Scalar, Scalar] = {}

    def letter(part: Scalar) -> Scalar:
        return letters.setdefault(part, sympy.Symbol(f"frozen{len(letters):03}", positive=part.is_positive))

    def visit(part: Scalar) -> Scalar:
        if part.func == sympy.exp:
            for other in letters:
                if other.func == sympy.exp and (ratio := sympy.cancel(part.args[0] / other.args[0])).is_Integer:
                    return letters[other] ** ratio
            multiple, rest = part.args[0].as_coeff_Mul()
            return (
                letter(sympy.exp(rest * sympy.sign(multiple))) ** abs(multiple) if multiple.is_Integer else letter(part)
            )
        if part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer):
            return part.func(*map(visit, part.args))
        return part if part.is_Atom else letter(part)

    return visit(value), {symbol: part for part, symbol in letters.items()}


def shortest(value: Scalar) -> Scalar:
    spend(20 * scalar_ink(value))
    return _shortest(value)


@lru_cache(maxsize=4096)
def _shortest(value: Scalar) -> Scalar:
    if value.is_Atom:
        return value
    value = _inside_functions(value)
    if value.func == sympy.log or (value.is_Mul and value.has(sympy.log)):
        value = min(value, sympy.expand_log(value), key=scalar_ink)
    if not value.has(sympy.Add) or value.is_Function:
        return value
    if len(value.atoms(sympy.log)) > 1:
        value = min(value, _open_logarithms(value), key=scalar_ink)
    rational, parts = frozen(value)
    if factoring_cost(rational) > MAX_FACTORING_COST or len(rational.free_symbols) > MAX_FACTORED_LETTERS:
        return value
    if any(power.exp.is_Rational and not power.exp.is_Integer for power in value.atoms(sympy.Pow)):
        value = min(value, sympy.factor_terms(sympy.together(value)), key=scalar_ink)  # The letters hide (√u)² = u.
    return min([value, *(_inside_functions(form.xreplace(parts)) for form in _forms(rational))], key=scalar_ink)


def _open_logarithms(value: Scalar) -> Scalar:
    """So that y log σ + (1 − y) log(1 − σ) can cancel. Only positive factors are split off."""

    def split(logarithm: Scalar) -> Scalar:
        rational, parts = frozen(logarithm.args[0])
        small = factoring_cost(rational) <= MAX_FACTORING_COST
        return sympy.expand_log(sympy.log(sympy.factor(rational).xreplace(parts))) if small else logarithm

    value = value.xreplace({logarithm: split(logarithm) for logarithm in value.atoms(sympy.log)})
    rational, parts = frozen(value)
    return sympy.expand(rational).xreplace(parts) if expanded_terms(rational) <= MAX_FACTORED_TERMS else value


def _forms(rational: Scalar) -> Iterator[Scalar]:
    yield sympy.factor_terms(rational)
    yield (factored := sympy.factor(rational))
    if rational.is_Add:
        yield sympy.Add(*map(sympy.factor, rational.args))
    top, bottom = sympy.fraction(factored)
    if (
        top.has(sympy.Add)
        and len(bottom.free_symbols) == 1
        and len(bottom.as_coeff_Mul()[1].args) > 1
        and bottom.is_Mul
    ):
        yield sympy.apart(factored, *bottom.free_symbols)
    if top.has(sympy.Add):
        top = sympy.expand(top)
        for letter in sorted(top.free_symbols - bottom.free_symbols, key=str):
            powers = sympy.collect(top, letter, evaluate=False)
            if len(powers) > 1:
                yield sympy.Add(*(sympy.factor(part / bottom) * power for power, part in powers.items()))


def _inside_functions(value: Scalar) -> Scalar:
    if value.is_Atom:
        return value
    if value.is_Function:
        value = value.func(*map(_shortest, value.args))
        return _clipped(value) if isinstance(value, Cases) else value
    value = value.func(*map(_inside_functions, value.args))
    return _absorbed(value) if value.is_Mul else value


def _absorbed(product: Scalar) -> Scalar:
    """|u| sign(u) = u, and (u)₊ 1[u > 0] = (u)₊."""
    powers = product.as_powers_dict()
    for factor in product.args:
        if isinstance(factor, Sign) and powers.get(size := Absolute(factor.args[0]), sympy.S.Zero).is_positive:
            return product / factor / size * factor.args[0]
        if (
            factor.func == Larger
            and factor.args[1] == 0
            and isinstance(factor.args[0], Sign)
            and Larger(*factor.args[0].args, 0) in powers
        ):
            return product / factor
        if isinstance(factor, Indicator) and factor.args[0].func == STATEMENTS[Op.GT]:
            value, floor = factor.args[0].args
            if floor == 0 and Larger(value, 0) in powers:
                return product / factor
    return sympy.powsimp(product, combine="exp") if product.has(sympy.Pow) else product


def _clipped(cases: Scalar) -> Scalar:
    """k u where |u| ≤ d, and k d sign(u) elsewhere, is k times u clipped to [−d, d]."""
    if len(cases.args) == 4 and (op := OPERATORS.get(cases.args[0].func)) in (Op.LT, Op.LE, Op.GT, Op.GE):
        (size, reach), inner, outer = cases.args[0].args, cases.args[1], cases.args[3]
        if op in (Op.GT, Op.GE):
            inner, outer = outer, inner
        if isinstance(size, Absolute):
            value = size.args[0]
            slope = sympy.cancel(inner / value)
            if sympy.expand(outer - slope * reach * Sign(value)) == 0:
                return slope * Larger(-reach, Smaller(reach, value))
    return cases
