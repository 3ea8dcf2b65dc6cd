"""The value of an exported SymPy object in floats. No code is generated, since the letters' names are the user's."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

TOLERANCE = 1e-7  # relative, for equations only


def _product(left: Any, right: Any) -> Any:
    return left @ right if np.ndim(left) and np.ndim(right) else left * right


def _sorted(key: Callable[[Any], Any]) -> Callable[..., Any]:
    return lambda vector, row, column: sorted(np.ravel(vector), key=key)[int(row + column)]


def _equal(left: Any, right: Any) -> bool:
    return math.isclose(left, right, rel_tol=TOLERANCE, abs_tol=TOLERANCE)


# By the name of SymPy's class, or of a function that is only named.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "Add": lambda *terms: sum(terms),
    "MatAdd": lambda *terms: sum(terms),
    "Mul": lambda *factors: math.prod(factors),
    "MatMul": lambda *factors: reduce(_product, factors),
    "Pow": lambda base, exponent: np.float64(base) ** exponent,
    "MatPow": lambda matrix, power: np.linalg.matrix_power(matrix, int(power)),
    "Inverse": lambda matrix, _=None: np.linalg.inv(matrix),
    "Transpose": np.transpose,
    "Determinant": np.linalg.det,
    "Identity": lambda rows: np.eye(int(rows)),
    "OneMatrix": lambda rows, cols: np.ones((int(rows), int(cols))),
    "ZeroMatrix": lambda rows, cols: np.zeros((int(rows), int(cols))),
    "KroneckerDelta": lambda row, column: float(row == column),
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "erf": math.erf,
    "factorial": lambda value: math.gamma(value + 1),
    "floor": np.floor,
    "Abs": abs,
    "sign": np.sign,
    "Max": max,
    "Min": min,
    "Equality": _equal,
    "Unequality": lambda left, right: not _equal(left, right),
    "StrictLessThan": operator.lt,
    "StrictGreaterThan": operator.gt,
    "LessThan": lambda left, right: left <= right or _equal(left, right),
    "GreaterThan": lambda left, right: left >= right or _equal(left, right),
    "And": lambda *parts: all(parts),
    "Or": lambda *parts: any(parts),
    "Not": operator.not_,
    "ITE": lambda condition, first, second: first if condition else second,
    "Implies": lambda premise, conclusion: conclusion or not premise,
    "Equivalent": lambda *parts: len(set(map(bool, parts))) == 1,
    "sorted": _sorted(lambda entry: entry),
    "sorted_down": _sorted(lambda entry: -entry),
    "sorted_abs": _sorted(lambda entry: -abs(entry)),
    "eig_min": lambda matrix: np.linalg.eigvalsh(matrix)[0],
    "eig_max": lambda matrix: np.linalg.eigvalsh(matrix)[-1],
    "rank": np.linalg.matrix_rank,
    "range": lambda low, high: range(int(low), int(high) + 1),
    "FiniteSet": lambda *members: members,
    "card": len,
    "member": lambda members, place: sorted(members)[int(place)],
    "in": lambda member, members: any(np.allclose(member, other, TOLERANCE, TOLERANCE) for other in members),
}
_OVER_SETS: dict[str, Callable[..., Any]] = {
    "sum": sum, "product": math.prod, "maximum": max, "minimum": min, "set": list, "forall": all, "exists": any,
}  # fmt: skip
_LOOPS: dict[str, Callable[..., Any]] = {"Sum": sum, "Product": math.prod, "ForAll": all}


@lru_cache(maxsize=64)
def _matrices(expression: Any) -> frozenset[Any]:
    return frozenset(expression.atoms(sympy.MatrixSymbol))


class Floats:
    def __init__(self, expression: Any, values: Mapping[str, Any]) -> None:
        self.values: dict[str, Any] = {name: np.asarray(value, dtype=float)[()] for name, value in values.items()}
        for matrix in _matrices(expression):
            array = self.values[matrix.name]
            if array.ndim < 2:
                array = self.values[matrix.name] = np.reshape(array, (1, -1) if matrix.rows == 1 else (-1, 1))
            for dim, length in zip(matrix.shape, array.shape, strict=True):
                if dim.is_Symbol:
                    self.values.setdefault(dim.name, length)

    def at(self, node: Any, places: Mapping[Any, int]) -> Any:
        outer = self.values
        self.values = outer | {index.name: place for index, place in places.items()}
        try:
            return self.of(node)
        finally:
            self.values = outer

    def of(self, node: Any) -> Any:
        kind = type(node).__name__
        if isinstance(node, sympy.Symbol | sympy.MatrixSymbol):
            return self.values[node.name]
        if node.is_Atom:
            return bool(node) if node.is_Boolean else float(node)
        if isinstance(node, MatrixElement):
            return self.of(node.parent)[int(self.of(node.i)), int(self.of(node.j))]
        if isinstance(node, sympy.FunctionMatrix):
            (row, column), (rows, cols) = node.lamda.variables, (range(int(self.of(dim))) for dim in node.shape)
            return np.array([[self.at(node.lamda.expr, {row: i, column: j}) for j in cols] for i in rows], dtype=float)
        if isinstance(node, sympy.Piecewise):
            return next((self.of(value) for value, condition in node.args if self.of(condition)), math.nan)
        if kind in _LOOPS:
            if kind == "ForAll":
                index, low, high, body = node.args
            else:
                *inner, (index, low, high) = node.limits
                body = sympy.Expr.__new__(node.func, node.function, *inner) if inner else node.function
            return _LOOPS[kind](self.at(body, {index: k}) for k in range(int(self.of(low)), int(self.of(high)) + 1))
        if kind in _OVER_SETS:
            index, members, condition, body = node.args
            chosen = [{index: member} for member in self.of(members) if self.at(condition, {index: member})]
            return _OVER_SETS[kind]([self.at(body, place) for place in chosen])
        return _OPERATIONS[kind](*map(self.of, node.args))
