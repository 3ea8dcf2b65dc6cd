"""Linear equations in a vector or a matrix."""

from collections.abc import Callable

from proofs.derivations.engine.algebra import Algebra
from proofs.derivations.engine.words import ONE, Terms, flipped, plus
from proofs.formula import SCALAR, Bind, Expr, Op, Shape, Var, apply, substitute, times, transform, walk


def matrix_root(algebra: Algebra, formula: Expr, unknown: Expr) -> Expr | None:
    """The zero of A U B − C, where U is the unknown or its inverse, perhaps transposed."""
    # A sum that does not hold the unknown stays whole, as the scatter matrix Σ (x_i − μ)(x_i − μ)ᵀ should.
    whole = [
        node for node in walk(formula) if isinstance(node, Bind) and node.shape != SCALAR and unknown not in walk(node)
    ]
    letters: dict[Expr, Var] = {
        node: Var(f"#{place}", shape=node.shape) for place, node in enumerate(whole) if node.free <= formula.free
    }
    formula = transform(formula, lambda node: letters.get(node, node))
    forms: dict[Expr, Callable[[Expr], Expr]] = {unknown: lambda value: value, flipped(unknown): flipped}
    equations = [formula]
    if unknown.shape.rows == unknown.shape.cols and formula.shape == unknown.shape:
        forms[apply(Op.INVERSE, unknown)] = lambda value: apply(Op.INVERSE, value)
        forms[flipped(apply(Op.INVERSE, unknown))] = lambda value: apply(Op.INVERSE, flipped(value))
        equations.append(times(flipped(unknown), formula, flipped(unknown)))  # clears U⁻¹ S U⁻¹
    for equation in equations:
        for form, recover in forms.items():
            if (found := _isolated(algebra, equation, form, unknown)) is not None:
                return substitute(recover(found), {letter: node for node, letter in letters.items()})
    return None


def _isolated(algebra: Algebra, equation: Expr, form: Expr, unknown: Expr) -> Expr | None:
    sides: list[tuple[Terms, Terms]] = []
    constant: Terms = {}
    for word, coefficient in algebra.terms(equation).items():
        moving = [place for place, factor in enumerate(word) if unknown in walk(factor)]
        hidden = any(unknown in walk(algebra.trees[letter]) for letter in coefficient.free_symbols)
        if hidden or [word[place] for place in moving] not in ([], [form]):
            return None
        if moving:
            sides.append(({word[: moving[0]]: coefficient}, {word[moving[0] + 1 :]: ONE}))
        else:
            constant[word] = -coefficient
    if not sides or equation.shape != form.shape:
        return None
    if all(right == sides[0][1] for _, right in sides):
        left, right = plus(*(left for left, _ in sides)), sides[0][1]
    elif all(left.keys() == sides[0][0].keys() for left, _ in sides):
        left = dict.fromkeys(sides[0][0], ONE)
        right = plus(*(dict.fromkeys(right, *left.values()) for left, right in sides))
    else:
        return None
    rows, cols = form.shape
    before, after = (apply(Op.INVERSE, algebra.build(side, Shape(n, n))) for side, n in ((left, rows), (right, cols)))
    return times(before, algebra.build(constant, form.shape), after)
