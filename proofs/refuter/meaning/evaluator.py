"""Compiles a formula to a closure, which gives its value on a frame."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from operator import add, is_
from typing import Any, NamedTuple

from flint import arb, fmpq

from proofs import formula
from proofs.budget import spend
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Named,
    Num,
    Op,
    Shape,
    Sort,
    Var,
    is_binder,
    is_op,
    meaning,
    num,
    size,
    walk,
    zeros,
)
from proofs.refuter.arithmetic import matrices, scalars
from proofs.refuter.arithmetic.matrices import Matrix, Size, Value, as_matrix, entries, entrywise
from proofs.refuter.arithmetic.scalars import ALLOWED, bounded
from proofs.refuter.arithmetic.truth import (
    FALSE,
    TRUE,
    UNKNOWN,
    UNLIKELY,
    DivergentError,
    NoValueError,
    Truth,
    UndefinedError,
    UnknownError,
    known,
    unconfirmed,
)
from proofs.refuter.meaning import (
    binders,
    branches,
    distributions,
    operators,
    probability,
    retaking,
    sets,
    surely,
)
from proofs.refuter.meaning.frames import ENCLOSE, OUTCOME, Bound, Code, Frame, was_built
from proofs.refuter.meaning.optima import Optimisers
from proofs.refuter.meaning.ties import are_tied

_JUMPING = {Op.SIGN, Op.FLOOR, Op.CASES, Op.INDICATOR, Op.RANK, Op.CARD, Op.SORTED_ABS, Op.THE, Op.PSEUDO_INVERSE}
_NOT_CLOSED = {Op.LT, Op.GT, Op.NE, Op.NOT, Op.IMPLIES, Op.IFF, Op.IN, Op.SUCC}
_OPTIMA = {Binder.MINIMUM, Binder.MAXIMUM, Binder.INFIMUM, Binder.SUPREMUM}
_UNBOUNDED = {Binder.LIMIT, Binder.SUM, Binder.INTEGRAL, Binder.INFIMUM, Binder.SUPREMUM}
_TAKING_INFINITY = {Op.RANGE, Op.INTERVAL, Op.TOWARDS, Op.NORM}
_COSTLY = {Op.MUL, Op.INVERSE, Op.DET, Op.EIG_MIN, Op.EIG_MAX, Op.SPECTRAL_NORM, Op.MATRIX_POWER}
_COSTLY |= {Op.EIGENVALUES, Op.SINGULAR_VALUES, Op.MATRIX_EXP, Op.KRONECKER, Op.PSEUDO_INVERSE}


class Traits(NamedTuple):
    letters: frozenset[str]  # every key of the frame that the value depends on
    cost: int
    jumps: bool  # the value may be discontinuous
    open: bool  # the condition may describe a set that is not closed
    is_analytic: bool = False  # it holds a limit, an integral or a mean


class Evaluator:
    """Holds the closures and their latest values, so one evaluator serves one thread."""

    def __init__(self, rough: bool = False, branch: int | None = None) -> None:
        self.branch = branch  # 0 or 1: take each limit from one side, or along the even or the odd integers
        self.rough = rough  # enclose limits, integrals and means in wide balls, and never estimate them
        self._codes: dict[Expr, Code] = {}
        self._traits: dict[Expr, Traits] = {}
        self._parts: dict[Expr, tuple[Code, Code | None, Code, int]] = {}
        self.constants: list[fmpq] = []
        self.estimates = 0  # how many values were only estimated
        self.hurried = False  # leave out the numeric optimiser, which is slow

    @cached_property
    def coarser(self) -> Evaluator:
        return Evaluator(rough=True)

    @staticmethod
    def function_key(name: str) -> str:
        return name + "()"

    def traits(self, node: Expr) -> Traits:
        found = self._traits.get(node)
        if found is None:
            found = self._traits[node] = self._work_out_traits(node)
        return found

    def _work_out_traits(self, node: Expr) -> Traits:
        if isinstance(node, Named):
            return self.traits(node.body)
        if isinstance(node, Var):
            return Traits(frozenset({node.name, OUTCOME} if node.random else {node.name}), 0, False, False)
        spend(3)
        parts = [self.traits(child) for child in node.children]
        letters: frozenset[str] = frozenset().union(*[part.letters for part in parts])
        jumps, is_open = any(part.jumps for part in parts), any(part.open for part in parts)
        if isinstance(node, Apply):
            jumps = jumps or node.op in _JUMPING or (node.op is Op.NORM and node.args[1] == num(0))
            is_open = is_open or jumps or node.op in _NOT_CLOSED
            if probability.averages(node) or (node.op is Op.UNDER and OUTCOME not in parts[0].letters):
                letters -= {OUTCOME}
        elif isinstance(node, Bind):
            letters = parts[0].letters | ((parts[1].letters | parts[2].letters) - {node.var.name})
            plain = node.binder in (
                Binder.SUM,
                Binder.STACK,
                Binder.PRODUCT,
                Binder.MAXIMUM,
                Binder.MINIMUM,
                Binder.FORALL,
            )
            jumps = jumps or not plain or any(not var.integer for var in node.where.free | node.domain.free)
            is_open = is_open or jumps
        if isinstance(node, Call):
            letters |= {self.function_key(node.name)}
        if isinstance(node, Call | Bind):
            letters = letters.union(*[self.traits(dim).letters for dim in node.shape if not isinstance(dim, int)])
        is_analytic = is_op(node, Op.EXPECT) or is_binder(node, Binder.LIMIT, Binder.INTEGRAL)
        is_analytic = is_analytic or any(part.is_analytic for part in parts)
        return Traits(letters, min(1000, 1 + sum(part.cost for part in parts)), jumps, is_open, is_analytic)

    def run(self, node: Expr, frame: Frame) -> Any:
        spend(self.traits(node).cost)
        return self.extended(node)(frame)

    def holds(self, statement: Expr, frame: Frame) -> Truth:
        """Almost surely, where it speaks of random letters."""
        if OUTCOME in self.traits(statement).letters:
            return surely.holds(statement, self, frame)
        return self.run(statement, frame)

    def size(self, shape: Shape) -> Callable[[Frame], Size]:
        if shape == SCALAR:
            return lambda frame: None
        rows, cols = (self.code(size(dim)) for dim in shape)
        return lambda frame: (operators.length(rows(frame)), operators.length(cols(frame)))

    def extended(self, node: Expr) -> Code:
        """The closure of a formula whose value may be ±∞."""
        code = self._codes.get(node)
        if code is None:
            spend(6)
            code = self._codes[node] = self._compile(node)
        return code

    def code(self, node: Expr) -> Code:
        code = self.extended(node)
        if not _may_be_infinite(node):
            return code

        def finite(frame: Frame) -> Value:
            if type(value := code(frame)) is float:
                raise UndefinedError
            return value

        return finite

    def bound(self, node: Bind, frame: Frame) -> Bound:
        parts = self._parts.get(node)
        if parts is None:
            where = self.code(node.where) if node.where != formula.TRUE else None
            parts = self._parts[node] = (
                self.code(node.domain),
                where,
                self.code(node.body),
                self.traits(node.body).cost + 1,
            )
        return Bound(node, self, frame, parts)

    def _compile(self, node: Expr) -> Code:
        match node:
            case Var(name):
                return probability.letter(name) if node.random else lambda frame: frame[name]
            case Num(value):
                number = scalars.TWO if value == 2 else fmpq(value.numerator, value.denominator)
                if number and number not in self.constants[:50]:
                    self.constants.append(number)
                return lambda frame: number
            case Named(body=body):
                return self._remembered(body, self.extended(body)) if isinstance(body, Apply) else self.extended(body)
            case Call(name, args):
                key, codes, result = self.function_key(name), list(map(self.code, args)), self.size(node.shape)

                def called(frame: Frame) -> Value:
                    if key not in frame:  # a size may hold a function, which is chosen after the sizes
                        raise UnknownError
                    return frame[key].at([x for code in codes for x in entries(code(frame))], result(frame))

                return called
            case Bind():
                rule = binders.BINDERS[node.binder]
                code = _fitted(node, lambda frame: rule(self.bound(node, frame)))
                return self._remembered(node, self.decided(code) if node.sort is Sort.TRUTH else code)
            case Apply(op):
                code = self._operator(node)
                return (
                    self._remembered(node, code)
                    if op is Op.EXPECT or (op in _COSTLY and node.args[0].shape != SCALAR)
                    else code
                )
        raise TypeError(node)

    def _remembered(self, node: Expr, code: Code) -> Code:
        """Keeps the latest value, for as long as each letter holds the very same object."""
        if node.sort is Sort.TRUTH:
            return code
        names, inputs, result = sorted(self.traits(node).letters), None, None

        def remembered(frame: Frame) -> Any:
            nonlocal inputs, result
            current = [frame[name] for name in names]
            if inputs is None or not all(map(is_, current, inputs)):
                before, value = self.estimates, bounded(code(frame))
                if self.estimates != before:
                    return value
                inputs, result = current, value
            return result

        return remembered

    def decided(self, code: Code) -> Code:
        """A statement is UNKNOWN where a value is, and never confirmed by an estimate."""

        def decided(frame: Frame) -> Truth:
            before = self.estimates
            try:
                truth = code(frame)
            except UnknownError:
                return UNKNOWN
            return truth if self.estimates == before else unconfirmed(truth)

        return decided

    def _operator(self, node: Apply) -> Code:
        op, args = node.op, node.args
        if op is Op.EXPECT:
            return probability.expectation(node, self)
        if op is Op.UNDER:
            return retaking.under(node, self)
        if op in distributions.STATEMENTS:
            return self.decided(distributions.STATEMENTS[op](node, self))
        if op in operators.RELATIONS:
            return self._relation(node)
        if op is Op.INFINITY:
            return lambda frame: math.inf
        if op is Op.POW and (squared := self._squared_norm(*args)):
            return squared
        codes = list(map(self.extended if op in _TAKING_INFINITY or op is Op.NEG else self.code, args))
        if op in (Op.POW, Op.ABS) and is_op(meaning(args[0]), Op.ADD) and args[0].shape == SCALAR:
            codes[0] = _zero_if_built(args[0], codes[0])
        if op in branches.LAZY:
            return branches.LAZY[op](*codes)
        if op is Op.MUL:
            return _product(node, *codes)
        if op in (Op.REALS, Op.CUBE):
            side, member = codes[0] if op is Op.CUBE else lambda frame: sets.LINE, self.size(node.shape)
            return side if node.shape == SCALAR else lambda frame: sets.Cube(side(frame), member(frame) or (1, 1))
        if op in operators.ON_ENTRIES:
            rule = operators.ON_ENTRIES[op]
            if op in (Op.SIGN, Op.FLOOR):
                return branches.stepped(op, rule, codes[0])
            if node.shape == SCALAR:
                return _applied(rule, codes)
            return lambda frame: entrywise(rule, *[code(frame) for code in codes])
        if op in operators.ON_MATRICES:
            first = codes[0]
            if args[0].shape == SCALAR:
                codes[0] = lambda frame: as_matrix(first(frame))
            return _fitted(node, _applied(operators.ON_MATRICES[op], codes))
        code = _applied(add if op is Op.ADD and len(args) == 2 else operators.ON_VALUES[op], codes)
        return code if op in (Op.ADD, Op.NEG, Op.ENTRY) else _fitted(node, code)

    def _squared_norm(self, base: Expr, exponent: Expr) -> Code | None:
        """‖x‖² is a polynomial, and stays rational and smooth only if no root is taken."""
        match meaning(base), exponent:
            case Apply(Op.NORM, (inner, Num(order))), Num(value) if order == 2 and value > 0 and value % 2 == 0:
                code, half = self.code(inner), fmpq(int(value) // 2)
                return lambda frame: scalars.power(matrices.sum_of_squares(entries(code(frame))), half)
        return None

    def _relation(self, node: Apply) -> Code:
        op, (left, right) = node.op, node.args
        rule = (operators.SET_RELATIONS if left.sort is Sort.SET and op is not Op.SUBSET else operators.RELATIONS)[op]
        codes = [self.extended(left), self.extended(right)]
        plain = self.decided(_applied(rule, codes))
        if_built = known(op is Op.IN or 0 in ALLOWED[op]) if op is Op.IN or op in ALLOWED else None

        def relation(frame: Frame) -> Truth:
            before = self.estimates
            try:
                truth = plain(frame)
            except DivergentError:
                if not self._strays(node, frame):
                    raise
                self.estimates = before
                return FALSE
            if abs(truth) != TRUE and if_built is not None:
                if was_built(left, right, frame):
                    return if_built
                if (
                    truth == UNLIKELY
                    and if_built == FALSE
                    and self.estimates == before
                    and are_tied(left, right, self, frame)
                ):
                    return FALSE
                is_doubtful = truth <= UNKNOWN or scalars.is_fine()
                if is_doubtful and op in ALLOWED and (self._is_beaten(node, frame) or self._is_far(node, frame)):
                    self.estimates = before  # the estimate has played no part
                    return FALSE
            return truth

        return relation

    def _strays(self, node: Apply, frame: Frame) -> bool:
        """`lim u = c` is false if u has another limit from one side, or along a subsequence."""
        limits = [side for side in node.args if is_binder(meaning(side), Binder.LIMIT)]
        if self.rough or node.op is not Op.EQ or len(limits) != 1:
            return False
        if sum(is_binder(each, Binder.LIMIT) for each in walk(node)) > 1:
            return False
        for branch in (0, 1):
            with suppress(NoValueError):
                if Evaluator(rough=True, branch=branch).run(node, frame) == FALSE:
                    return True
        return False

    def _is_far(self, node: Apply, frame: Frame) -> bool:
        """Whether the sides are so far apart that wide enclosures refute the relation."""
        if self.rough or ENCLOSE in frame or OUTCOME in self.traits(node).letters or not self.traits(node).is_analytic:
            return False
        before = self.estimates
        with suppress(NoValueError):
            return self.coarser.run(node, frame) == FALSE and self.estimates == before
        return False

    def _is_beaten(self, node: Apply, frame: Frame) -> bool:
        """A better point refutes `min f ≥ c`, and a bound refutes `min f ≤ c`, even where the minimum is unknown."""
        for direction, (side, other) in ((1, node.args), (-1, node.args[::-1])):
            best, before = meaning(side), self.estimates
            if isinstance(best, Bind) and best.binder in _OPTIMA:
                with suppress(NoValueError):
                    found, value = Optimisers(self.bound(best, frame)), self.code(other)(frame)
                    tests = ((-1, found.beats), (1, found.falls_short))
                    if any(
                        way * found.sense * direction not in ALLOWED[node.op] and test(value) for way, test in tests
                    ):
                        return self.estimates == before
        return False


def _zero_if_built(node: Expr, code: Code) -> Code:
    """At an irrational root, a ball around 0 could not show that a square vanishes."""
    zero = zeros(SCALAR)
    return lambda frame: scalars.ZERO if type(x := code(frame)) is arb and was_built(node, zero, frame) else x


def _may_be_infinite(node: Expr) -> bool:
    match meaning(node):
        case Apply(Op.NEG, (inner,)):
            return _may_be_infinite(inner)
        case Apply(op):
            return op in (Op.INFINITY, Op.EXPECT)
        case Bind(binder):
            return binder in _UNBOUNDED
    return False


def _applied(rule: operators.Rule, codes: Sequence[Code]) -> Code:
    match codes:
        case (only,):
            return lambda frame: rule(only(frame))
        case (first, second):
            return lambda frame: rule(first(frame), second(frame))
    return lambda frame: rule(*[code(frame) for code in codes])


def _fitted(node: Expr, code: Code) -> Code:
    """A value is a bare scalar exactly where the formula's shape is 1×1."""
    if node.sort is not Sort.VALUE:
        return code
    if node.shape == SCALAR:
        return lambda frame: value.data[0] if type(value := code(frame)) is Matrix else value
    return lambda frame: as_matrix(code(frame))


def _product(node: Apply, left: Code, right: Code) -> Code:
    first, second = (arg.shape == SCALAR for arg in node.args)
    if first != second:
        factor, matrix = (left, right) if first else (right, left)
        return lambda frame: matrix(frame).scaled(factor(frame))
    if node.shape == SCALAR and not first:
        return lambda frame: (left(frame) * right(frame)).data[0]
    return lambda frame: left(frame) * right(frame)
