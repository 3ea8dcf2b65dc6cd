"""The chain rule for matrices, in reverse mode. SymPy differentiates the entrywise functions."""

import sympy

from proofs.budget import spend
from proofs.derivations.engine.bridge import Bridge
from proofs.derivations.engine.facts import NO_FACTS, Facts, NoClosedFormError
from proofs.derivations.engine.shorten import shortest
from proofs.derivations.engine.sums import as_sum
from proofs.derivations.engine.tidying import has_product, open_logarithms, opened, tidy
from proofs.derivations.engine.words import flipped, unit
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Dim,
    Expr,
    Num,
    Op,
    Shape,
    Var,
    apply,
    bind,
    fresh,
    identity,
    is_op,
    num,
    substitute,
    times,
    zeros,
)
from proofs.formula.printer import latex
from proofs.language import Text


def gradient(function: Expr, var: Var, facts: Facts = NO_FACTS) -> Expr:
    """Shaped as the variable. Where the function has kinks, it holds away from them."""
    return tidy(raw_gradient(function, var, facts), facts.naming(function), prepared(function, var))


def partial(function: Expr, var: Var, index: Expr, facts: Facts = NO_FACTS) -> Expr:
    slope = apply(Op.ENTRY, raw_gradient(function, var, facts), index)
    return tidy(slope, facts.naming(function), prepared(function, var))


def hessian(function: Expr, var: Var, facts: Facts = NO_FACTS) -> Expr:
    source = prepared(function, var)
    slope = raw_gradient(function, var, facts)
    if var.shape != SCALAR:  # Tidied, its scalars are apart from its matrices.
        slope = tidy(slope, Facts(facts.hypotheses), source)
    return tidy(jacobian(slope, var, facts), facts.naming(function), source)


def prepared(function: Expr, var: Var) -> Expr:
    function = opened(function, var)
    return open_logarithms(function) if has_product(function) else function


def raw_gradient(function: Expr, var: Var, facts: Facts) -> Expr:
    return _Chain(var, facts, 1).pull(prepared(function, var), num(1))


def jacobian(field: Expr, var: Var, facts: Facts) -> Expr:
    """The transposed Jacobian of a column in a column; for a gradient, that is the Hessian."""
    if var.shape.cols != 1:
        raise NoClosedFormError(
            Text(
                "the Hessian in a matrix variable is not a matrix",
                "la hessienne en une variable matricielle n’est pas une matrice",
            )
        )
    rows = field.shape.rows
    return _Chain(var, facts, rows).pull(prepared(field, var), num(1) if rows == 1 else identity(rows))


class _Chain:
    """`pull(f, G)` is the gradient of ⟨G, f⟩ with G held fixed.

    Where f is a column, G may have `width` columns, which are pulled side by side.
    """

    def __init__(self, var: Var, facts: Facts, width: Dim) -> None:
        self.var, self.width = var, width
        self.bridge = Bridge(facts)
        self.nothing = zeros(var.shape if width == 1 else Shape(var.shape.rows, width))

    def pull(self, node: Expr, weight: Expr) -> Expr:
        spend(50)
        if self.var not in node.free:
            return self.nothing
        if node == self.var:
            return weight
        if self.width != 1 and node.shape.cols != 1:
            raise self._unknown(node)
        match node:
            case Apply(Op.ADD, terms) if node.shape != SCALAR:
                return apply(Op.ADD, *(self.pull(term, weight) for term in terms))
            case Apply(Op.MUL, (left, right)) if node.shape != SCALAR or left.shape != SCALAR:
                return self._product(left, right, weight)
            case Apply(Op.DIV, (top, bottom)) if node.shape != SCALAR and bottom.shape == SCALAR:
                return self._product(apply(Op.DIV, num(1), bottom), top, weight)
            case Apply(Op.NEG, (arg,)) if node.shape != SCALAR:
                return self.pull(arg, apply(Op.NEG, weight))
            case Apply(Op.TRANSPOSE, (arg,)):
                return self.pull(arg, weight if arg.shape == SCALAR else flipped(weight))
            case Apply(Op.ENTRY, (vector, index)):
                column = vector if vector.shape.cols == 1 else flipped(vector)
                return self.pull(column, times(unit(index, column.shape.rows), weight))
            case Apply(Op.ENTRY, (matrix, row, column)):
                return self.pull(apply(Op.COLUMN, matrix, column), times(unit(row, matrix.shape.rows), weight))
            case Apply(Op.COLUMN, (matrix, index)):
                return self.pull(matrix, times(weight, flipped(unit(index, matrix.shape.cols))))
            case Apply(Op.ROW, (matrix, index)):
                return self.pull(matrix, times(unit(index, matrix.shape.rows), weight))
            case Apply(Op.NORM, (arg, Num(order))) if order >= 1 and arg.shape != SCALAR:
                return self.pull(arg, times(_norm_gradient(node, arg, num(order)), weight))
            case Apply(Op.TRACE, (matrix,)):
                return self.pull(matrix, times(identity(matrix.shape.rows), weight))
            case Apply(Op.DET, (matrix,)):
                return self.pull(matrix, times(node, flipped(apply(Op.INVERSE, matrix)), weight))
            case Apply(Op.INVERSE, (matrix,)):
                return self.pull(matrix, apply(Op.NEG, times(flipped(node), weight, flipped(node))))
            case Apply(Op.MATRIX_POWER, (matrix, Num(power))) if power in range(1, 9):
                return self.pull(times(*[matrix] * int(power)), weight)
            case Apply(Op.DIAG, (vector,)):
                return self.pull(vector, apply(Op.DIAGONAL, weight))
            case Apply(Op.DIAGONAL, (matrix,)):
                return self.pull(matrix, apply(Op.DIAG, weight))
            case Apply(Op.ABOVE, rows) if len(rows) == node.shape.rows:
                picks = (flipped(unit(num(place + 1), len(rows))) for place in range(len(rows)))
                return apply(
                    Op.ADD, *(self.pull(row, times(pick, weight)) for row, pick in zip(rows, picks, strict=True))
                )
            case Apply(Op.EXPECT, (value,)) if not any(letter.random for letter in weight.free):
                return apply(Op.EXPECT, self.pull(value, weight))
            case Bind(Binder.STACK):
                return self.pull(as_sum(node), weight)
            case Bind(Binder.SUM, index, domain, where, body) if self.var not in domain.free | where.free:
                new = fresh(index, weight, node)
                body, where = (substitute(part, {index: new}) for part in (body, where))
                return bind(Binder.SUM, new, domain, self.pull(body, weight), where)
            case Bind(Binder.PRODUCT):
                return self.pull(open_logarithms(apply(Op.LOG, node)), times(node, weight))
        return self._entrywise(node, weight)

    def _product(self, left: Expr, right: Expr, weight: Expr) -> Expr:
        if SCALAR in (left.shape, right.shape):
            scale, matrix = (left, right) if left.shape == SCALAR else (right, left)
            paired = times(flipped(matrix), weight)
            paired = paired if matrix.shape.cols == 1 else apply(Op.TRACE, paired)
            return apply(Op.ADD, self.pull(scale, paired), self.pull(matrix, times(scale, weight)))
        if is_op(left, Op.MUL) and self.var in left.free and right.shape.cols == 1:
            first, second = left.children  # Grouped from the right, every partial product is a column.
            return self._product(first, times(second, right), weight)
        if is_op(left, Op.DIAG) and right.shape.cols == 1 and self.var in left.free:
            return self.pull(apply(Op.HADAMARD, left.children[0], right), weight)
        if self.var not in left.free:
            first = self.nothing
        elif left.shape.rows == 1 and right.shape.cols == 1:
            first = self.pull(flipped(left), times(right, weight))
        elif self.width == 1:
            first = self.pull(left, times(weight, flipped(right)))
        else:
            raise self._unknown(left)
        return apply(Op.ADD, first, self.pull(right, times(flipped(left), weight)))

    def _entrywise(self, node: Expr, weight: Expr) -> Expr:
        value = self.bridge.lower(node)
        if self.bridge.trees.get(value) == node:
            raise self._unknown(node)
        parts = [self.nothing]
        for letter in self.bridge.letters(value, self.var):
            inner, slope = self.bridge.trees[letter], shortest(value.diff(letter))
            if slope.has(sympy.Derivative):
                raise self._unknown(node)
            if slope == 0:
                continue
            if self.bridge.is_scalar(slope) and inner.shape == node.shape:
                passed = times(self.bridge.lift(slope), weight)
            elif inner.shape != node.shape:
                passed = times(flipped(self.bridge.lift(slope, node.shape)), weight)
                passed = passed if node.shape.cols == 1 else apply(Op.TRACE, passed)
            elif self.width == 1:
                passed = apply(Op.HADAMARD, self.bridge.lift(slope), weight)
            else:
                passed = times(apply(Op.DIAG, self.bridge.lift(slope)), weight)
            parts.append(self.pull(inner, passed))
        return apply(Op.ADD, *parts)

    def _unknown(self, node: Expr) -> NoClosedFormError:
        part = latex(node)
        return NoClosedFormError(Text(f"no rule differentiates ${part}$", f"aucune règle ne dérive ${part}$"))


def _norm_gradient(norm: Expr, arg: Expr, order: Num) -> Expr:
    if order.value == 1:
        return apply(Op.SIGN, arg)
    if order.value == 2:
        return apply(Op.DIV, arg, norm)
    less = num(order.value - 1)
    power = apply(Op.HADAMARD, apply(Op.SIGN, arg), apply(Op.POW, apply(Op.ABS, arg), less))
    return apply(Op.DIV, apply(Op.POW, arg, less) if order.value % 2 == 0 else power, apply(Op.POW, norm, less))
