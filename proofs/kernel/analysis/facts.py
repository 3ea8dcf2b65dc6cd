"""What a rule may take for granted, and the one way in which it has a side condition proved."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from typing import Protocol, TypeAlias, TypeVar

from proofs import budget
from proofs.formula import (
    SCALAR,
    TRUE,
    Apply,
    Bind,
    Call,
    Expr,
    Num,
    Op,
    Problem,
    Shape,
    Sort,
    Var,
    apply,
    conjuncts,
    is_scalar,
    num,
    random_letters,
    substitute,
)
from proofs.kernel.analysis.closed import INFINITIES, INFINITY, Atom, Form, Monomial, opaque, polynomial, product, total
from proofs.kernel.analysis.reach import is_analytic
from proofs.kernel.theorem import Theorem
from proofs.language import Text

Prove: TypeAlias = Callable[[Problem], Theorem | None]
Signs: TypeAlias = frozenset[int]
T = TypeVar("T")

SIGNS: dict[Op, Signs] = {
    Op.GT: frozenset({1}),
    Op.LT: frozenset({-1}),
    Op.EQ: frozenset({0}),
    Op.GE: frozenset({0, 1}),
    Op.LE: frozenset({-1, 0}),
    Op.NE: frozenset({-1, 1}),
}
ANY_SIGN: Signs = frozenset({-1, 0, 1})
SIDE_CONDITION_STEPS = 100_000
SIGN_STEPS = 25_000  # most questions of sign have no answer, so they must fail soon
MAX_NESTED_CASES = 5
MOMENT = "@"  # begins the name of an unknown moment, which no text can write
_TOTAL = frozenset(
    {Op.ADD, Op.NEG, Op.MUL, Op.HADAMARD, Op.EXP, Op.ABS, Op.MAX, Op.MIN, Op.SIN, Op.COS, Op.ARCTAN, Op.ERF, Op.SIGN}
    | {Op.TRANSPOSE, Op.TRACE, Op.DET, Op.DIAG, Op.PI, Op.INDICATOR, Op.AND, Op.OR, Op.NOT, *SIGNS}
)


class NoRuleError(Exception):
    """No rule applies, or a side condition was not proved."""


class UnknownSignError(NoRuleError):
    """A rule would apply if the sign of `form` were known."""

    def __init__(self, form: Form) -> None:
        self.form = form


class Hints(Protocol):
    """Untrusted proposals. The rules ask for them through `hints.proposed` alone, and check each one that they use."""

    def cuts(self, body: Expr, var: Var, facts: Facts) -> Iterator[Expr]: ...
    def antiderivatives(self, body: Form, var: Var, facts: Facts) -> Iterator[Expr]: ...
    def antidifferences(self, body: Form, var: Var, facts: Facts) -> Iterator[Expr]: ...
    def pointwise(self, claim: Expr, facts: Facts) -> Iterator[list[Expr]]: ...


@dataclass
class Record:
    """What one proof has used so far."""

    prove: Prove
    hints: Hints
    axioms: dict[Text, None] = field(default_factory=dict)
    conditions: dict[Expr, None] = field(default_factory=dict)
    answers: dict[Problem, Theorem | None] = field(default_factory=dict)
    serial: Iterator[int] = field(default_factory=count)
    scratch: Record | None = None  # the one that the hints work with
    prefix: str = "#"  # of fresh letters


def is_random(expr: Expr) -> bool:
    return bool(random_letters(expr))


def is_infinite(expr: Expr) -> bool:
    return expr.sort == Sort.VALUE and expr.shape == SCALAR and polynomial(expr) in INFINITIES


def has_moments(expr: Expr) -> bool:
    return (isinstance(expr, Call) and expr.name.startswith(MOMENT)) or any(map(has_moments, expr.children))


def is_total(expr: Expr) -> bool:
    """Whether the formula is plainly defined for all values of its letters."""
    match expr:
        case Apply(Op.POW, (base, Num(k))) if k >= 0 and k.denominator == 1:
            return is_total(base)
        case Apply(Op.DIV, (top, Num(k))) if k:
            return is_total(top)
    return (
        not isinstance(expr, Bind)
        and (not isinstance(expr, Apply) or expr.op in _TOTAL)
        and all(map(is_total, expr.children))
    )


def links(formula: Expr) -> Iterator[Expr]:
    """The conjuncts, with membership of an interval or a range written as inequalities."""
    match formula:
        case Apply(Op.AND, parts):
            for part in parts:
                yield from links(part)
        case Apply(Op.IN, (member, Apply(Op.INTERVAL, (low, high, *closed)))):
            if polynomial(low) != -INFINITY:
                yield apply(Op.GE if closed[0] == TRUE else Op.GT, member, low)
            if polynomial(high) != INFINITY:
                yield apply(Op.LE if closed[1] == TRUE else Op.LT, member, high)
        case Apply(Op.IN, (Var(integer=True) as member, Apply(Op.RANGE, (low, high)))):
            yield from links(apply(Op.IN, member, apply(Op.INTERVAL, low, high, TRUE, TRUE)))
        case _:
            yield formula


@dataclass(frozen=True)
class Facts:
    record: Record
    letters: frozenset[Var]  # those in scope, on which a case may turn
    hypotheses: tuple[Expr, ...] = ()
    bounds: tuple[tuple[Form, Fraction, Signs], ...] = ()  # (f, c, the signs that f + c may have)
    values: tuple[tuple[Var, Form], ...] = ()
    depth: int = 0

    def cite(self, *names: Text) -> None:
        self.record.axioms.update(dict.fromkeys(names))

    def fresh(self, integer: bool = False, shape: Shape = SCALAR) -> Var:
        """A letter that no text can name."""
        return Var(f"{self.record.prefix}{next(self.record.serial):04}", integer=integer, shape=shape)

    def binding(self, *variables: Var) -> Facts:
        return replace(self, letters=self.letters | set(variables))

    def assuming(self, *formulas: Expr) -> Facts:
        usable = [link for formula in formulas for link in conjuncts(formula) if not is_analytic(link)]
        facts = replace(self, hypotheses=(*self.hypotheses, *usable))
        for link in (link for formula in usable for link in links(formula)):
            match link:
                case Apply(op, (left, right)) if op in SIGNS and is_scalar(left) and is_scalar(right):
                    if not is_infinite(left) and not is_infinite(right):
                        facts = facts._bounding(polynomial(left) - polynomial(right), SIGNS[op])
        return facts

    def between(self, var: Var, low: Form, high: Form, op: Op) -> Facts:
        """With `var − low` and `high − var` both `op 0`, where the ends are finite."""
        facts = self
        for end, gap in ((low, opaque(var) - low), (high, high - opaque(var))):
            facts = facts if end in INFINITIES else facts.given(gap, op)
        return facts

    def given(self, form: Form, op: Op) -> Facts:
        """With `form op 0` as one more hypothesis."""
        hypotheses = (*self.hypotheses, apply(op, form.formula, num(0)))
        return replace(self, hypotheses=hypotheses)._bounding(form, SIGNS[op])

    def _bounding(self, form: Form, signs: Signs) -> Facts:
        monic, values = form * (1 / form.lead), self.values
        if signs == {0} and not is_random(form.formula):
            for var in [atom.formula for atom in form.atoms if isinstance(atom.formula, Var)]:
                if (line := form.affine(var)) and (slope := line[0].number) and var not in dict(values):
                    values += ((var, line[1] * (-1 / slope)),)
                    break
        bound = (monic - monic.offset, monic.offset, _scaled(signs, form.lead))
        return replace(self, bounds=(*self.bounds, bound), values=values)

    def theorem(self, goal: Expr) -> Theorem | None:
        """The elementary prover's theorem, once it is seen to be the one asked for."""
        if is_analytic(goal):
            return None
        goal, *hypotheses = map(_without_events, (goal, *self.hypotheses))
        found = self.record.prove(Problem(goal, tuple(hypotheses)))
        if (
            type(found) is not Theorem
            or found.granted
            or found.claim != goal
            or not set(found.hypotheses) <= set(hypotheses)
        ):
            return None
        return found

    def holds(self, goal: Expr, steps: int = SIDE_CONDITION_STEPS) -> bool:
        """Whether the goal is proved, and is defined with no further condition."""
        question, answers = Problem(goal, self.hypotheses), self.record.answers
        if question not in answers:
            answers[question] = None
            with budget.at_most(steps):
                answers[question] = self.theorem(goal)
        found = answers[question]
        if found is None or found.conditions:
            return False
        self.cite(*found.axioms)
        return True

    def are_consistent(self) -> bool:
        """Whether falsehood is not seen to follow. The prover proves nothing, not even 0 = 0, where it sees that."""
        if any(not self.evident(known + offset) & signs for known, offset, signs in self.bounds):
            return False
        return not self.hypotheses or self.holds(apply(Op.EQ, num(0), num(0)))

    def defines(self, value: Expr) -> bool:
        return is_total(value) or self.holds(apply(Op.EQ, value, value))

    def evident(self, form: Form) -> Signs:
        """The signs that the rule of signs and the stated bounds leave possible."""
        if form.number is not None:
            return frozenset({_sign(form.number)})
        signs = frozenset({0})
        for monomial, coefficient in form.terms.items():
            other = _scaled(self._evident_product(monomial), coefficient)
            signs = frozenset(s for a in signs for b in other for s in _sum_signs(a, b))
        return signs & self._stated(form)

    def _stated(self, form: Form) -> Signs:
        monic, signs = form * (1 / form.lead), ANY_SIGN
        part = monic - monic.offset
        for known, offset, allowed in self.bounds:
            if known == part:
                signs &= {s for a in allowed for s in _sum_signs(a, _sign(monic.offset - offset))}
        return _scaled(signs, form.lead)

    def _evident_product(self, monomial: Monomial) -> Signs:
        signs = frozenset({1})
        for atom, power in monomial:
            own = self._evident_atom(atom) - ({0} if power < 0 else set())
            signs = frozenset(a * (b if power % 2 == 1 else abs(b)) for a in signs for b in own)
        return signs

    def _evident_atom(self, atom: Atom) -> Signs:
        match atom.op:
            case Op.EXP | Op.PI | Op.FACTORIAL:
                return SIGNS[Op.GT]
            case Op.INDICATOR:
                return SIGNS[Op.GE]
            case Op.ABS:
                return frozenset(map(abs, self.evident(atom.inner)))
            case Op.ADD | Op.SIGN | Op.ERF | Op.ARCTAN:
                return self.evident(atom.inner)
            case Op.LOG:
                return self.evident(atom.inner - 1)
        return self._stated(opaque(atom.formula))

    def has(self, form: Form, op: Op) -> bool:
        """Whether `form op 0` is proved."""
        signs = self.evident(form)
        if len(signs) > 1 and not signs <= SIGNS[op]:
            form = self._same_sign(form)
            signs &= self._by_one_bound(form)
        if signs <= SIGNS[op] or not signs & SIGNS[op]:
            return signs <= SIGNS[op]
        if not form.numerator:
            return 0 in SIGNS[op]
        return not self._is_unbounded(form) and self.holds(apply(op, form.formula, num(0)), SIGN_STEPS)

    def _same_sign(self, form: Form) -> Form:
        """Without its positive factors and denominators; and exp and log are increasing."""
        form = form.times(tuple((atom, -k) for atom, k in self.positive_content(form)))
        terms = form.ordered
        if len(terms) == 2 and terms[0][1] == -terms[1][1] and all(atom.op == Op.EXP for atom in form.atoms):
            return self._same_sign(total(atom.inner * (k * c) for monomial, c in terms for atom, k in monomial))
        if terms and all(
            len(m) == 1 and m[0][0].op == Op.LOG and m[0][1] == 1 and abs(c) == abs(form.lead) for m, c in terms
        ):
            above, below = (product(m[0][0].inner for m, c in terms if c * side > 0) for side in (1, -1))
            return self._same_sign(above - below)
        return form

    def positive_content(self, form: Form) -> Monomial:
        """The lowest power of each evidently positive atom over the terms."""
        lowest = [(atom, min(dict(m).get(atom, Fraction(0)) for m in form.terms)) for atom in form.atoms]
        return tuple((atom, k) for atom, k in lowest if k and self._evident_atom(atom) == {1})

    def _by_one_bound(self, form: Form) -> Signs:
        """The signs that remain once the form is written as a multiple of a stated bound, plus a rest."""
        signs = self.evident(form)
        for known, offset, allowed in self.bounds:
            for monomial in known.terms:
                if len(signs) > 1 and (weight := form.terms.get(monomial, 0) / known.terms[monomial]):
                    rest = self.evident(form - (known + offset) * weight)
                    signs &= {s for a in _scaled(allowed, weight) for b in rest for s in _sum_signs(a, b)}
        return signs

    def _is_unbounded(self, form: Form) -> bool:
        """Whether it plainly takes every sign, so that the prover need not be asked."""
        held = {var for hypothesis in self.hypotheses for var in hypothesis.free}
        lines = (
            form.affine(atom.formula)
            for atom in form.atoms
            if isinstance(atom.formula, Var) and atom.formula not in held
        )
        return any(line and line[0].number for line in lines)

    def need(self, form: Form, op: Op) -> None:
        if not self.has(form, op):
            raise NoRuleError

    def sign(self, form: Form) -> int:
        for op in (Op.GT, Op.LT, Op.EQ):
            if self.has(form, op):
                return min(SIGNS[op])
        raise UnknownSignError(form)

    def vanishes(self, form: Form) -> bool:
        return not self.has(form, Op.NE) and self.sign(form) == 0

    def cases(self, work: Callable[[Facts], T]) -> list[tuple[Expr, T]]:
        """The result of `work` in each of some cases that cover every possibility."""
        try:
            return [(TRUE, work(self))]
        except UnknownSignError as unknown:
            form = unknown.form
            if self.depth >= MAX_NESTED_CASES or not form.free <= self.letters or is_random(form.formula):
                raise
            # The form may have been read under more facts, and its signs cover only the points where it is defined.
            if not self.defines(form.formula):
                raise
        results: list[tuple[Expr, T]] = []
        for op, opposite in ((Op.GT, Op.LE), (Op.LT, Op.GE), (Op.EQ, Op.NE)):
            if not self.has(form, opposite):
                case = replace(self.given(form, op), depth=self.depth + 1)
                if op != Op.EQ and form.is_integer and case.has(nearest := form - min(SIGNS[op]), Op.EQ):
                    case = case.given(nearest, Op.EQ)
                for inner, result in case.cases(work):
                    results.append((apply(Op.AND, apply(op, form.formula, num(0)), *conjuncts(inner)), result))
        if not results:
            raise NoRuleError
        return results

    def piecewise(self, work: Callable[[Facts], Form]) -> Expr:
        results = self.cases(work)
        if len({value for _, value in results}) == 1:
            return results[0][1].formula
        return apply(Op.CASES, *(part for case, value in results for part in (case, value.formula)))


def first(attempts: Iterable[Callable[[], T]]) -> T:
    """The result of the first attempt that applies. Failing that, a sign that one of them asked for."""
    failure = NoRuleError()
    for attempt in attempts:
        try:
            return attempt()
        except NoRuleError as error:
            failure = failure if isinstance(failure, UnknownSignError) else error
    raise failure


def _without_events(formula: Expr) -> Expr:
    """The prover knows only numbers, so a letter for an event becomes "some random number is positive"."""
    events = [var for var in formula.free if var.sort == Sort.TRUTH]
    return substitute(formula, {var: apply(Op.GT, Var(f"#{var.name}", random=True), num(0)) for var in events})


def _sign(value: Fraction) -> int:
    return (value > 0) - (value < 0)


def _scaled(signs: Signs, factor: Fraction) -> Signs:
    return signs if factor > 0 else frozenset(-sign for sign in signs)


def _sum_signs(first: int, second: int) -> Signs:
    return ANY_SIGN if first * second < 0 else frozenset({first or second})
