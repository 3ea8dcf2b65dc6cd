"""A formula as an ordinary SymPy object, with matrix symbols of symbolic size, and the value of such an object."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from proofs.derivations.engine.functions import SMOOTH
from proofs.formula import SCALAR, TRUE, Apply, Bind, Binder, Call, Dim, Expr, Num, Op, Sort, Var, is_op, size, unfold
from proofs.formula.operators import ENTRYWISE

_PLAIN: dict[Op, Callable[..., Any]] = SMOOTH | {
    Op.PI: lambda: sympy.pi,
    Op.INFINITY: lambda: sympy.oo,
    Op.ADD: lambda first, *others: sum(others, first),
    Op.NEG: lambda value: -value,
    Op.HADAMARD: sympy.Mul,
    Op.DIV: lambda top, bottom: top / bottom,
    Op.POW: sympy.Pow,
    Op.SQRT: sympy.sqrt,
    Op.ABS: lambda value: sympy.Abs(value, evaluate=False),
    Op.SIGN: lambda value: sympy.sign(value, evaluate=False),
    Op.FLOOR: sympy.floor,
    Op.MAX: lambda *values: sympy.Max(*values, evaluate=False),
    Op.MIN: lambda *values: sympy.Min(*values, evaluate=False),
    Op.CASES: lambda *args: sympy.Piecewise(*zip(args[1::2], args[::2], strict=True), evaluate=False),
    Op.INDICATOR: lambda condition: sympy.Piecewise((1, condition), (0, True), evaluate=False),
    Op.AND: sympy.And,
    Op.OR: sympy.Or,
    Op.NOT: sympy.Not,
    Op.IMPLIES: sympy.Implies,
    Op.IFF: sympy.Equivalent,
    Op.FINITE: sympy.FiniteSet,
    Op.INTERVAL: lambda low, high, left, right: sympy.Interval(low, high, not left, not right),
}
_ORDERS = {Op.EQ: sympy.Eq, Op.NE: sympy.Ne, Op.LT: sympy.Lt, Op.LE: sympy.Le, Op.GT: sympy.Gt, Op.GE: sympy.Ge}
# With the value that a term left out may take.
_LOOPS = {Binder.SUM: (sympy.Sum, 0), Binder.PRODUCT: (sympy.Product, 1), Binder.INTEGRAL: (sympy.Integral, 0)}
_STATEMENTS = (Binder.FORALL, Binder.EXISTS, Binder.CONVEX, Binder.STRICTLY_CONVEX)
_MATRICES: dict[Op, Callable[..., Any]] = {
    Op.ADD: sympy.MatAdd,
    Op.NEG: lambda matrix: -matrix,
    Op.MUL: sympy.MatMul,
    Op.TRANSPOSE: sympy.Transpose,
    Op.INVERSE: sympy.Inverse,
    Op.MATRIX_POWER: sympy.MatPow,
    Op.IDENTITY: sympy.Identity,
    Op.ONES: sympy.OneMatrix,
    Op.ZEROS: sympy.ZeroMatrix,
}


class ForAll(sympy.logic.boolalg.BooleanFunction):
    """SymPy has no quantifier. The arguments are the index, its two ends, and the statement."""

    def __new__(cls, *args: Any) -> Any:
        return sympy.Basic.__new__(cls, *args)

    @property
    def free_symbols(self) -> set[Any]:
        return set().union(*(arg.free_symbols for arg in self.args[1:])) - {self.args[0]}


def to_sympy(formula: Expr) -> Any:
    """Indices count from 1 as in the formula, so β_j is `beta[j - 1, 0]`.

    What SymPy has no object for, such as a sorted entry or an argmin, is a function that is only named.
    """
    return _Exporter().value(unfold(formula))


def _loop(kind: Any, body: Any, ends: tuple[Any, ...]) -> Any:
    """SymPy's own constructor pulls the conditions of a Piecewise out of inner sums, and so frees their indices."""
    if not body.has(sympy.Piecewise):
        return kind(body, ends)
    loop = sympy.Expr.__new__(kind, body, sympy.Tuple(*ends))
    loop.is_commutative = True
    return loop


class _Exporter:
    def __init__(self) -> None:
        self.numbers = count()

    def index(self) -> Any:
        return sympy.Symbol(f"i_{{{next(self.numbers)}}}", integer=True)

    def dim(self, dim: Dim) -> Any:
        return self.value(size(dim))

    def value(self, node: Expr) -> Any:
        match node:
            case Num(value):
                return sympy.Rational(value.numerator, value.denominator)
            case Var(name) if node.sort == Sort.SET:
                return sympy.Symbol(name)
            case Var(name) if node.shape == SCALAR:
                return sympy.Symbol(name, integer=True) if node.integer else sympy.Symbol(name, real=True)
            case Var(name):
                return sympy.MatrixSymbol(name, *map(self.dim, node.shape))
            case Apply(op, args) if node.shape != SCALAR and op in _MATRICES:
                return _MATRICES[op](*map(self.value, args))
        if node.shape == SCALAR or node.sort != Sort.VALUE:
            return self.entry(node, 0, 0)
        row, column = self.index(), self.index()
        return sympy.FunctionMatrix(
            *map(self.dim, node.shape), sympy.Lambda((row, column), self.entry(node, row, column))
        )

    def total(self, dim: Dim, term: Callable[[Any], Any]) -> Any:
        index = self.index()
        return term(0) if dim == 1 else _loop(sympy.Sum, term(index), (index, sympy.S.Zero, self.dim(dim) - 1))

    def everywhere(self, dim: Dim, statement: Callable[[Any], Any]) -> Any:
        index = self.index()
        return statement(0) if dim == 1 else ForAll(index, sympy.S.Zero, self.dim(dim) - 1, statement(index))

    def at(self, node: Expr, row: Any, column: Any) -> Any:
        """An entry, counted from 0. A scalar is repeated."""
        row, column = (0 if dim == 1 else place for dim, place in zip(node.shape, (row, column), strict=True))
        if isinstance(node, Num | Var):
            return self.value(node) if node.shape == SCALAR else MatrixElement(self.value(node), row, column)
        return self.entry(node, row, column)

    def entry(self, node: Expr, i: Any, j: Any) -> Any:
        match node:
            case Apply(op, (left, right)) if op in _ORDERS and left.sort == Sort.VALUE:
                return self.comparison(op, left, right)
            case Apply(op, args) if (
                op in _PLAIN
                and (node.sort != Sort.SET or node.shape == SCALAR)
                and (op != Op.CASES or node.sort == Sort.VALUE)
            ):
                return _PLAIN[op](
                    *(
                        self.at(arg, i, j) if op in ENTRYWISE or node.sort == Sort.VALUE else self.value(arg)
                        for arg in args
                    )
                )
            case Apply(Op.MUL, (left, right)):
                if SCALAR in (left.shape, right.shape):
                    return self.at(left, i, j) * self.at(right, i, j)
                return self.total(left.shape.cols, lambda k: self.at(left, i, k) * self.at(right, k, j))
            case Apply(Op.TRANSPOSE, (matrix,)):
                return self.at(matrix, j, i)
            case Apply(Op.INVERSE | Op.MATRIX_POWER, (matrix, *power)):
                if node.shape == SCALAR:
                    return self.value(matrix) ** (self.value(power[0]) if power else -1)
                return MatrixElement(self.value(node), i, j)
            case Apply(Op.ENTRY, (whole, *places)):
                return self.at(whole, self.value(places[0]) - 1, self.value(places[-1]) - 1)
            case Apply(Op.ROW, (matrix, place)):
                return self.at(matrix, self.value(place) - 1, j)
            case Apply(Op.COLUMN, (matrix, place)):
                return self.at(matrix, i, self.value(place) - 1)
            case Apply(Op.ROWS, (matrix, members)):
                return self.at(matrix, self.named("member", Sort.VALUE, self.value(members), i) - 1, j)
            case Apply(Op.COLUMNS, (matrix, members)):
                return self.at(matrix, i, self.named("member", Sort.VALUE, self.value(members), j) - 1)
            case Apply(Op.IDENTITY):
                return sympy.KroneckerDelta(i, j)
            case Apply(Op.ONES | Op.ZEROS as op):
                return sympy.Integer(op == Op.ONES)
            case Apply(Op.DIAG, (vector,)):
                return sympy.KroneckerDelta(i, j) * self.at(vector, i, i)
            case Apply(Op.DIAGONAL, (matrix,)):
                return self.at(matrix, i, i)
            case Apply(Op.TRACE, (matrix,)):
                return self.total(matrix.shape.rows, lambda k: self.at(matrix, k, k))
            case Apply(Op.DET, (matrix,)) if matrix.shape != SCALAR:
                return sympy.Determinant(self.value(matrix))
            case Apply(Op.NORM, (whole, Num(order) as power)) if order > 0:
                exponent, (rows, cols) = self.value(power), whole.shape
                term = _PLAIN[Op.ABS] if order % 2 else sympy.Id
                return self.total(
                    rows, lambda r: self.total(cols, lambda c: term(self.at(whole, r, c)) ** exponent)
                ) ** (1 / exponent)
            case Apply(Op.ABOVE | Op.BESIDE as op, blocks):
                return self.in_blocks(op, blocks, i, j)
            case Bind(binder, var, domain, where, body):
                return self.bound(binder, self.value(var), domain, where, body, i, j)
            case Call(name, args):
                return sympy.Function(name)(*map(self.value, args), *(() if node.shape == SCALAR else (i, j)))
        assert isinstance(node, Apply)
        position = (i, j) if node.sort == Sort.VALUE and node.shape != SCALAR else ()
        return self.named(node.op, node.sort, *map(self.value, node.args), *position)

    def comparison(self, op: Op, left: Expr, right: Expr) -> Any:
        """Entry by entry. Two arrays differ if they are not equal everywhere."""
        rows, cols = right.shape if left.shape == SCALAR else left.shape
        order = _ORDERS[Op.EQ if op == Op.NE and (rows, cols) != SCALAR else op]

        def in_row(r: Any) -> Any:
            return self.everywhere(cols, lambda c: order(self.at(left, r, c), self.at(right, r, c), evaluate=False))

        whole = self.everywhere(rows, in_row)
        return whole if order == _ORDERS[op] else sympy.Not(whole)

    def in_blocks(self, op: Op, blocks: Sequence[Expr], i: Any, j: Any) -> Any:
        side, start, cases = int(op == Op.BESIDE), sympy.S.Zero, []
        for block in blocks:
            value = self.at(block, i - start * (1 - side), j - start * side)
            start += self.dim(block.shape[side])
            cases.append((value, (i, j)[side] < start))
        return sympy.Piecewise(*cases)

    def named(self, name: str, sort: Sort, *args: Any) -> Any:
        use = sympy.Function(str(name))(*args)
        return sympy.Eq(use, 1, evaluate=False) if sort == Sort.TRUTH else use

    def bound(self, binder: Binder, var: Any, domain: Expr, where: Expr, body: Expr, i: Any, j: Any) -> Any:
        if binder == Binder.STACK:
            place, value = (i, self.at(body, 0, j)) if body.shape.rows == 1 else (j, self.at(body, i, 0))
            return value.xreplace({var: place + 1})
        value = self.at(body, i, j) if body.sort == Sort.VALUE and binder != Binder.SET else self.value(body)
        condition = self.value(where)
        if is_op(domain, Op.RANGE, Op.INTERVAL):
            ends = (var, *map(self.value, domain.args[:2]))
            if binder == Binder.FORALL and domain.op == Op.RANGE:
                return ForAll(*ends, sympy.Implies(condition, value))
            if binder in _LOOPS:
                loop, neutral = _LOOPS[binder]
                if is_op(where, Op.NE) and binder == Binder.SUM:
                    return _loop(loop, (1 - sympy.KroneckerDelta(*map(self.value, where.children))) * value, ends)
                return _loop(
                    loop, value if where == TRUE else sympy.Piecewise((value, condition), (neutral, True)), ends
                )
        return self.named(
            binder, Sort.TRUTH if binder in _STATEMENTS else Sort.VALUE, var, self.value(domain), condition, value
        )


def evaluate(expression: Any, values: Mapping[str, Any]) -> Any:
    """The value in floats: a number, a truth value, or a 2-D array. Dimensions are read off the arrays."""
    from proofs.derivations.engine.floats import Floats

    return Floats(expression, values).of(expression)
