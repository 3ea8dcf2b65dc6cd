"""Points at which a formula may have a kink or a jump."""

from collections.abc import Iterator
from itertools import combinations

from proofs.formula import Apply, Expr, Op, Sort, Var, is_op, is_scalar, minus, walk
from proofs.kernel.analysis.closed import HALF, ONE, ZERO, Form
from proofs.kernel.analysis.elementary import absolute, exp, indicator, log, power, read
from proofs.kernel.analysis.facts import SIGNS, Facts, NoRuleError, UnknownSignError, links


def cuts(body: Expr, var: Var, facts: Facts) -> Iterator[Expr]:
    for node, switch in dict.fromkeys(_switches(body)):
        if var in switch.free:
            try:
                form = read(switch, facts)
                settled = (
                    indicator(node, facts).number is not None
                    if node.sort == Sort.TRUTH
                    else len(facts.evident(form)) == 1
                )
                roots = [] if settled else _roots(form.numerator, var, facts)
            except UnknownSignError:
                raise
            except NoRuleError:
                continue
            yield from (root.formula for root in roots)


def _switches(body: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The nodes that turn on the sign of a value, with that value, the innermost first."""
    for node in reversed(list(walk(body))):
        for part in links(node) if is_op(node, Op.IN) else [node]:
            match part:
                case Apply(Op.ABS | Op.SIGN, (inner,)) if is_scalar(inner):
                    yield part, inner
                case Apply(op, args) if (op in SIGNS or op in (Op.MAX, Op.MIN)) and all(map(is_scalar, args)):
                    yield from ((part, minus(*pair)) for pair in combinations(args, 2))
                case Apply(Op.IN, (member, Apply(Op.FINITE, points))) if is_scalar(member):
                    yield from ((part, minus(member, point)) for point in points)


def _roots(form: Form, var: Var, facts: Facts) -> list[Form]:
    powers = form.coefficients(var)
    if powers is not None and set(powers) <= {0, 1, 2}:
        c, b, a = (powers.get(k * ONE.offset, ZERO) for k in range(3))
        if a and not facts.vanishes(a):
            discriminant = b * b - a * c * 4
            if facts.sign(discriminant) < 0:
                return []
            return [(power(discriminant, HALF, facts) * s - b) * power(a * 2, -1, facts) for s in (-1, 1)]
        return [] if facts.vanishes(b) else [-c * power(b, -1, facts)]
    groups = list(form.by(var).items())
    if len(groups) == 1:
        return [root for atom, _ in groups[0][0] for root in _solved(atom.value, ZERO, var, facts)]
    if len(groups) != 2:
        return []
    (first, a), (second, b) = groups
    ratio = Form.of([*first, *((atom, -k) for atom, k in second)])
    if ratio.ordered[0][0][0][1] < 0:
        ratio, a, b = power(ratio, -1, facts), b, a
    return _solved(ratio, -b * power(a, -1, facts), var, facts)


def _solved(product: Form, value: Form, var: Var, facts: Facts) -> list[Form]:
    """Where a product of exponentials, a power or a logarithm takes a value."""
    ((monomial, _), *others) = product.ordered
    if others or not monomial:
        return []
    if all(atom.op == Op.EXP for atom, _ in monomial):
        if facts.sign(value) <= 0:
            return []
        exponent = log(product, facts) - log(value, facts)
        if any(atom.op == Op.LOG and var in atom.formula.free for atom in exponent.atoms):
            return _roots(exponent, var, facts)
        return _roots(exponent.numerator, var, facts)
    match monomial:
        case ((atom, 1),) if atom.op == Op.LOG:
            return _roots(atom.inner - exp(value, facts), var, facts)
        case ((atom, k),) if atom.formula == var:
            size = power(absolute(value, facts), 1 / k, facts)
            return [size, -size]
    return []
