"""Seeded draws of simple rationals, and of the structured vectors and matrices that chance would never give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from random import Random

from flint import fmpq

from proofs.refuter.arithmetic import matrices
from proofs.refuter.arithmetic.matrices import Matrix, Size, Value, count_of, identity, shaped, tabulate
from proofs.refuter.arithmetic.scalars import ONE, ZERO, total


class Style(Enum):
    GENERIC = auto()  # no zero, and few ties
    WHOLE = auto()
    GRID = auto()  # zeros and ties
    BITS = auto()
    TIES = auto()  # the entries of a letter differ only by their signs
    POSITIVE = auto()
    UNIT = auto()  # between 0 and 1
    NEAR = auto()  # between −1 and 1
    WIDE = auto()
    EXTREME = auto()
    LANDMARKS = auto()  # at and around the formula's own constants


def _pool(text: str, signed: bool = False) -> list[fmpq]:
    numbers = [fmpq(word) for word in text.split()]
    return numbers + [-x for x in numbers] if signed else numbers


_FRACTIONS = "1/2 1/3 2/3 1/4 3/4 1/5 2/5 3/5 4/5 1/10 9/10"
_POOLS = {
    Style.GENERIC: _pool("1 2 3 4 5 1/2 3/2 5/2 1/3 2/3 4/3 7/3 3/4 5/4 7/4 2/5 6/5", signed=True),
    Style.WHOLE: _pool("1 1 2 2 3 -1 -2 -3"),
    Style.GRID: _pool("0 0 0 1 1 1 2 -1 -1 -2"),
    Style.BITS: _pool("0 1"),
    Style.TIES: _pool("1 2 3 1/2 1/4", signed=True),
    Style.POSITIVE: _pool("1 2 3 4 5 1/2 3/2 5/2 1/3 4/3 3/4"),
    Style.UNIT: _pool(_FRACTIONS),
    Style.NEAR: _pool(_FRACTIONS, signed=True),
    Style.WIDE: _pool("1/100 1/20 1/7 1 3 6 7 10 15 20 50 100", signed=True),
}
_EXPONENTS = (-300, -40, -9, -6, -3, -2, 0, 2, 3, 6, 9, 40, 300)


def shifts(n: int) -> list[Matrix]:
    """The matrix with ones just above its diagonal, and the projector on its kernel."""
    return [tabulate(n, n, lambda i, j: fmpq(int(j == i + 1))), tabulate(n, n, lambda i, j: fmpq(int(i == j == 0)))]


class Dice(Random):
    def __init__(self, seed: int, style: Style = Style.GENERIC, constants: Sequence[fmpq] = ()) -> None:
        super().__init__(seed)
        self.style, self.constants = style, constants

    def pick(self, options: Sequence[Value]) -> Value:
        return options[int(self.random() * len(options))]

    def number(self, style: Style | None = None) -> fmpq:
        style = style or self.style
        if style is Style.EXTREME:
            return self.number(Style.WHOLE) * fmpq(10) ** self.pick(_EXPONENTS)
        if style is Style.LANDMARKS:
            mark = self.pick(self.constants or (ONE,))
            mark = self.pick((mark, mark, mark, -mark, 1 / mark, mark * mark, mark + self.pick((1, -1))))
            return mark + self.pick((0, 0, 1, -1)) * fmpq(1, self.pick((10, 1000, 10**7))) * min(ONE, abs(mark) or ONE)
        return self.pick(_POOLS[style])

    def value(self, size: Size, style: Style | None = None) -> Value:
        if (style or self.style) is Style.EXTREME and size and self.random() < 0.6:
            return self.value(size, Style.GENERIC).scaled(abs(self.number(Style.EXTREME)))
        if (style or self.style) is Style.TIES:
            common = self.number(Style.TIES)
            return shaped(size, [common * self.pick((1, 1, -1)) for _ in range(count_of(size))])
        return shaped(size, [self.number(style) for _ in range(count_of(size))])

    def direction(self, count: int) -> list[fmpq]:
        """A unit vector, by stereographic projection."""
        others = [self.number(Style.WHOLE) for _ in range(count - 1)]
        square = matrices.dot(others, others)
        unit = [2 * x / (1 + square) for x in others] + [self.pick((1, -1)) * (1 - square) / (1 + square)]
        self.shuffle(unit)
        return unit

    def orthonormal(self, rows: int, cols: int) -> Matrix:
        """Orthonormal columns, or rows if they are fewer."""
        n = max(rows, cols)
        rotation = identity(n)
        for _ in range(self.pick((1, 2))):
            normal = self.value((n, 1), Style.WHOLE)
            mirror = (normal * normal.transposed()).scaled(2 / matrices.dot(normal.data, normal.data))
            rotation = rotation * (identity(n) - mirror)
        return tabulate(rows, cols, lambda i, j: rotation.data[i * n + j])

    def low_rank(self, rows: int, cols: int) -> Matrix:
        inner = self.randint(1, max(1, min(rows, cols) - 1))
        return self.value((rows, inner), Style.WHOLE) * self.value((inner, cols), Style.GRID)

    def unit_columns(self, rows: int, cols: int) -> Matrix:
        return Matrix(cols, rows, [x for _ in range(cols) for x in self.direction(rows)]).transposed()

    def unit_rows(self, rows: int, cols: int) -> Matrix:
        return self.unit_columns(cols, rows).transposed()

    def stochastic(self, rows: int, cols: int) -> Matrix:
        """Each column lies in the simplex; for a matrix, half the time each row does."""
        if rows == 1 < cols or (rows > 1 < cols and self.random() < 0.5):
            return self._simplex_columns(cols, rows).transposed()
        return self._simplex_columns(rows, cols)

    def _simplex_columns(self, rows: int, cols: int) -> Matrix:
        columns = [[abs(self.number()) for _ in range(rows)] for _ in range(cols)]
        data = [x / total(column) if any(column) else fmpq(1, rows) for column in columns for x in column]
        return Matrix(cols, rows, data).transposed()

    def constant(self, rows: int, cols: int) -> Matrix:
        return Matrix(rows, cols, [self.number()] * count_of((rows, cols)))

    def sparse(self, rows: int, cols: int) -> Matrix:
        place = self.randrange(rows * cols)
        return tabulate(rows, cols, lambda i, j: self.number() if i * cols + j == place else ZERO)

    def null(self, rows: int, cols: int) -> Matrix:
        return tabulate(rows, cols, lambda i, j: ZERO)

    def symmetric(self, n: int, _: int) -> Matrix:
        a = self.value((n, n))
        return tabulate(n, n, lambda i, j: a.data[min(i, j) * n + max(i, j)])

    def gram(self, n: int, _: int) -> Matrix:
        """Positive semidefinite, and singular now and then."""
        root = self.value((n, self.pick((n, n + 1, n + 1, max(1, n - 1)))), self.pick((Style.WHOLE, Style.GRID)))
        return (root * root.transposed()).scaled(abs(self.number()) or ONE)

    def spectral(self, n: int, _: int) -> Matrix:
        """Positive semidefinite, with rational eigenvalues and a rational square root."""
        basis = self.orthonormal(n, n)
        return basis * matrices.diagonal_matrix([self.number() ** 2 for _ in range(n)]) * basis.transposed()

    def projector(self, n: int, _: int) -> Matrix:
        basis = self.orthonormal(n, self.randint(1, max(1, n - 1)))
        return basis * basis.transposed()

    def idempotent(self, n: int, _: int) -> Matrix:
        """An oblique projector: P + PM(I − P) for an orthogonal one P."""
        straight = self.projector(n, n)
        return straight + straight * self.value((n, n), Style.WHOLE) * (identity(n) - straight)

    def involution(self, n: int, _: int) -> Matrix:
        return self.idempotent(n, n).scaled(fmpq(2)) - identity(n)

    def nilpotent(self, n: int, _: int) -> Matrix:
        straight = self.projector(n, n)
        return straight * self.value((n, n), Style.WHOLE) * (identity(n) - straight)

    def diagonal(self, n: int, _: int) -> Matrix:
        return matrices.diagonal_matrix([self.number() for _ in range(n)])

    def degenerate(self, size: tuple[int, int]) -> Matrix:
        """One of the special cases that a claim is apt to forget."""
        forms = [self.low_rank, self.low_rank, self.constant, self.sparse, self.null]
        return self.pick(forms + [self.symmetric, self.diagonal] * (size[0] == size[1]))(*size)

    def forms(self, rows: int, cols: int) -> Sequence[Callable[[int, int], Matrix]]:
        """The structures that a hypothesis may ask of this shape, the least special first."""
        if min(rows, cols) == 1:
            return [self.stochastic, self.unit_columns if cols == 1 else self.unit_rows]
        forms = [self.unit_columns, self.unit_rows, self.stochastic, self.low_rank, self.orthonormal]
        if rows != cols:
            return forms
        special = [self.idempotent, self.involution, self.nilpotent, self.projector]
        return [self.symmetric, self.gram, self.spectral, *forms, *special]
