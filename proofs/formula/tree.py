"""The immutable formula tree. Make compound nodes with `build`, which checks their shapes."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from enum import StrEnum, auto
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from proofs.formula.operators import Binder, Op
from proofs.lazy import lazy


class Span(NamedTuple):
    """Offsets into the text that was read; the end is excluded."""

    start: int
    end: int


class Sort(StrEnum):
    VALUE = auto()
    TRUTH = auto()
    SET = auto()
    LAW = auto()
    PLACE = auto()


Dim: TypeAlias = "int | Expr"


class Shape(NamedTuple):
    """Every value is a matrix: a scalar is 1×1 and a vector n×1. A set has the shape of its members."""

    rows: Dim
    cols: Dim


SCALAR = Shape(1, 1)


@dataclass(frozen=True, eq=False)
class Expr:
    """Equality is structural and ignores spans."""

    shape: Shape = field(default=SCALAR, kw_only=True)
    sort: Sort = field(default=Sort.VALUE, kw_only=True, repr=False)
    span: Span | None = field(default=None, kw_only=True, repr=False)

    @property
    def children(self) -> tuple[Expr, ...]:
        return ()

    @property
    def _key(self) -> tuple[Any, ...]:
        raise NotImplementedError

    @lazy
    def _hash(self) -> int:
        return hash(self._key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, type(self)) and self._hash == other._hash and self._key == other._key
        )

    def __getstate__(self) -> dict[str, Any]:
        # A cached hash is wrong in another process.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @lazy
    def free(self) -> frozenset[Var]:
        """The free variables. A dimension counts only where it is written as a value."""
        return frozenset().union(*(child.free for child in self.children))


@dataclass(frozen=True, eq=False)
class Num(Expr):
    value: Fraction

    @property
    def _key(self) -> tuple[Any, ...]:
        return (self.value.numerator, self.value.denominator)


@dataclass(frozen=True, eq=False)
class Var(Expr):
    r"""A letter, named by its canonical LaTeX (`\hat{\beta}`). One that is a dimension is an integer ≥ 1."""

    name: str
    integer: bool = field(default=False, kw_only=True)
    random: bool = field(default=False, kw_only=True)

    @property
    def _key(self) -> tuple[Any, ...]:
        return (self.name, self.shape, self.sort, self.integer, self.random)

    @property
    def free(self) -> frozenset[Var]:
        return frozenset({self})


@dataclass(frozen=True, eq=False)
class Apply(Expr):
    op: Op
    args: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.args

    @property
    def _key(self) -> tuple[Any, ...]:
        return (self.op, self.args)


@dataclass(frozen=True, eq=False)
class Call(Expr):
    """A function that is only named. It is arbitrary, but as smooth as the formula needs."""

    name: str
    args: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.args

    @property
    def _key(self) -> tuple[Any, ...]:
        return (self.name, self.args, self.shape)


@dataclass(frozen=True, eq=False)
class Named(Expr):
    r"""A use of a definition. It means `body`, and prints as `template` (`S_{#1}(#2)`) filled with `args`."""

    template: str
    args: tuple[Expr, ...]
    body: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (*self.args, self.body)

    @property
    def _key(self) -> tuple[Any, ...]:
        return (self.template, self.args, self.body)


@dataclass(frozen=True, eq=False)
class Bind(Expr):
    """`var` is bound in `where` and `body`, and not in `domain`."""

    binder: Binder
    var: Var
    domain: Expr
    where: Expr
    body: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.domain, self.where, self.body)

    @property
    def _key(self) -> tuple[Any, ...]:
        return (self.binder, self.var, self.domain, self.where, self.body)

    @lazy
    def free(self) -> frozenset[Var]:
        return self.domain.free | ((self.where.free | self.body.free) - {self.var})


TRUE = Apply(Op.AND, (), sort=Sort.TRUTH)
FALSE = Apply(Op.OR, (), sort=Sort.TRUTH)
INFINITY = Apply(Op.INFINITY, ())


@dataclass(frozen=True)
class Problem:
    """A claim about all values of the free variables that meet the hypotheses.

    `presumed` is what the author may also have meant: a counterexample must meet it, and a proof may not use it.
    `granted` are values, such as a key, that are taken to be defined, so that their conditions go without saying.
    """

    claim: Expr
    hypotheses: tuple[Expr, ...] = ()
    presumed: tuple[Expr, ...] = ()
    granted: tuple[Expr, ...] = ()
