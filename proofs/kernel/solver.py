"""The one call to z3: whether statements about real numbers contradict each other.

Each atom is a real unknown, with the few facts that its kind implies. Integers are reals with no value in (0, 1).
"""

import math
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, count
from typing import Any

from flint import fmpq

from proofs.budget import seconds_left, spend
from proofs.kernel.functions import PI
from proofs.kernel.logic import Every, Exists, Forall, Is, Literal, Some, Statement, terms_of
from proofs.kernel.memory import remembered
from proofs.kernel.models import has_plain_model
from proofs.kernel.terms import Atom, Exponent, Kind, Term

MAX_DEGREE = 16
SECONDS = 1.0  # only a net: `effort` nearly always ends a search first
MAX_LENGTH = 60_000
QUANTIFIED_EFFORT = 40_000  # with quantifiers z3 answers at once or stalls, and its steps then grow slow
_WRITTEN_OUT = (Kind.BASE, Kind.ROOT, Kind.NORM, Kind.ABS, Kind.POS, Kind.ZERO)


class _TooLargeError(Exception):
    pass


def _number(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return size if value >= 0 else f"(- {size})"


def _nary(operator: str, parts: Sequence[str], empty: str) -> str:
    return f"({operator} {' '.join(parts)})" if parts[1:] else parts[0] if parts else empty


def unknowns(terms: Iterable[Term]) -> set[Atom]:
    """The atoms that z3 sees as unknowns."""
    found = set()
    for atom in {atom for term in terms for atom in term.atoms}:
        found |= unknowns(atom.args) if atom.kind in (*_WRITTEN_OUT, Kind.FLOOR) else {atom}
    return found


def is_polynomial_in(term: Term, name: str) -> bool:
    """z3 decides a quantifier over a real that occurs only in piecewise polynomials."""
    return all(
        e > 0 and e % 1 == 0 and (a.kind is Kind.ENTRY or a.kind in _WRITTEN_OUT[3:]) and (a.kind or not a.args)
        and all(is_polynomial_in(arg, name) for arg in a.args)
        for monomial in term.parts
        for a, e in monomial
        if name in a.free
    )  # fmt: skip


def is_decided(statement: Forall | Exists) -> bool:
    symbol = statement.symbol
    plain = not (symbol.dims or symbol.integer or symbol.sign)
    return plain and all(is_polynomial_in(t, symbol.name) for t in terms_of(statement))


class _Script:
    def __init__(self, quantifiers: bool, units: dict[Atom, int]) -> None:
        self.quantifiers, self.units = quantifiers, units
        self.names: dict[Any, str] = {}
        self.reals: list[str] = []
        self.declared: list[str] = []
        self.asserted: list[str] = []
        self.alike: dict[Any, list[Atom]] = {}
        self.quantified, self.counter = False, count()

    def unknown(self, key: Any) -> str:
        self.names[key] = name = f"x{len(self.declared)}"
        self.reals.append(name)
        self.declared.append(f"(declare-const {name} Real)")
        return name

    def term(self, term: Term) -> str:
        spend(3 * len(term.parts))
        monomials = [
            _nary("*", [_number(c)] * (c != 1) + [self.power(*factor) for factor in monomial], "1.0")
            for monomial, c in term.parts.items()
        ]
        return _nary("+", monomials, "0.0")

    def power(self, atom: Atom, e: Exponent) -> str:
        e = e // self.units[atom] if atom in self.units else e
        if max(abs(e.numerator), e.denominator) > MAX_DEGREE:
            raise _TooLargeError
        base = self.root(atom, e.denominator) if e.denominator > 1 else self.atom(atom)
        if e < 0:
            if (base, -1) not in self.names:
                inverse = self.unknown((base, -1))
                self.asserted.append(f"(ite (= {base} 0.0) (= {inverse} 0.0) (= (* {inverse} {base}) 1.0))")
            base = self.names[base, -1]
        return _nary("*", [base] * abs(e.numerator), "")

    def root(self, atom: Atom, order: int) -> str:
        if (atom, order) not in self.names:
            base, root = self.atom(atom), self.unknown((atom, order))
            equation = f"(= (* {' '.join([root] * order)}) {base})"
            self.asserted += [
                f"(>= {root} 0.0)",
                equation if atom.kind is Kind.NORM else f"(=> (>= {base} 0.0) {equation})",
            ]
        return self.names[atom, order]

    def atom(self, atom: Atom) -> str:
        if atom in self.names:
            return self.names[atom]
        if atom.kind is Kind.ABS:
            u = self.term(atom.arg)
            self.names[atom] = f"(let ((u {u})) (ite (>= u 0.0) u (- u)))"
        elif atom.kind in (Kind.POS, Kind.ZERO):
            test = Literal(atom.arg, Is.POSITIVE if atom.kind is Kind.POS else Is.ZERO)
            self.names[atom] = f"(ite {self.statement(test)} 1.0 0.0)"
        elif atom.kind in _WRITTEN_OUT:
            self.names[atom] = self.term(atom.arg)
        else:
            self.describe(atom, self.unknown(atom))
        return self.names[atom]

    def describe(self, atom: Atom, name: str) -> None:
        symbol = atom.symbol
        if symbol.sign:
            self.asserted.append(
                f"(>= {name} 1.0)"
                if symbol.sign > 1 and symbol.integer
                else f"({'>' if symbol.sign > 1 else '>='} {name} 0.0)"
            )
        if symbol.limit is not None:
            limit = self.term(symbol.limit)
            self.asserted.append(f"(=> (>= {limit} 1.0) (<= {name} {limit}))")
        if atom.kind is Kind.FLOOR:
            u = self.term(atom.arg)
            self.declared.append(f"(declare-const {name}n Int)")
            self.asserted.append(f"(and (= {name} (to_real {name}n)) (<= {name} {u}) (< {u} (+ {name} 1.0)))")
        if atom == PI.atom:
            self.asserted.append(f"(< 3.14159265 {name} 3.14159266)")
        if atom.args and (atom.kind is not Kind.EXP or atom.arg.atom) and atom not in self.units:
            self.alike.setdefault((atom.kind, symbol, atom.bound, atom.scoped, len(atom.args)), []).append(atom)

    def congruences(self) -> None:
        """Equal arguments give equal values."""
        for atoms in [list(atoms) for atoms in self.alike.values()]:
            for a, b in combinations(atoms, 2) if len(atoms) <= 12 else ():
                gaps = [u - v for u, v in zip(a.args, b.args, strict=True)]
                if not any(gap.value for gap in gaps):
                    same = _nary("and", [f"(= {self.term(gap)} 0.0)" for gap in gaps if gap], "true")
                    self.asserted.append(f"(=> {same} (= {self.names[a]} {self.names[b]}))")

    def statement(self, statement: Statement) -> str:
        match statement:
            case Literal(term, relation):
                u = self.term(term)
                if term.integer and relation is not Is.ZERO:
                    # The same gap on both sides, since a literal inside an indicator is used both ways.
                    self.asserted.append(f"(or (>= {u} 1.0) (= {u} 0.0) (<= {u} (- 1.0)))")
                return f"({relation} {u} 0.0)"
            case Every(parts):
                return _nary("and", [self.statement(part) for part in parts], "true")
            case Some(parts):
                return _nary("or", [self.statement(part) for part in parts], "false")
        if not is_decided(statement):
            return "true"
        self.quantified, before = True, len(self.asserted)
        if not self.quantifiers:
            return "true"
        # Whatever is spelled with the variable holds inside this quantifier alone.
        name, bound = statement.symbol.name, f"q{next(self.counter)}"
        outside = self._forget(name)
        self.names[statement.symbol().atom] = bound
        body = self.statement(statement.body)
        self._forget(name)
        self.names |= outside
        self.asserted[before:] = [fact for fact in self.asserted[before:] if "q" not in fact]
        return f"({'forall' if isinstance(statement, Forall) else 'exists'} (({bound} Real)) {body})"

    def _forget(self, name: str) -> dict[Any, str]:
        return {key: self.names.pop(key) for key in list(self.names) if isinstance(key, Atom) and name in key.free}


def _units(statements: Sequence[Statement]) -> dict[Atom, int]:
    """Where eᵘ occurs only as powers of eᵏᵘ, that is the unknown, which keeps the degree low."""
    terms = [term for statement in statements for term in terms_of(statement)]
    terms += [arg for term in terms for atom in term.inside() for arg in atom.args]
    found: dict[Atom, int] = {}
    for atom, e in (factor for term in terms for monomial in term.parts for factor in monomial):
        if atom.kind is Kind.EXP:
            found[atom] = math.gcd(found.get(atom, 0), e.numerator if e.denominator == 1 else 1)
    return {atom: unit for atom, unit in found.items() if unit > 1}


def contradictory(statements: Sequence[Statement], effort: int, quantifiers: bool = False) -> bool:
    """`effort` counts z3's own steps, which unlike its time are the same on every run."""
    script = _Script(quantifiers, _units(statements))
    for statement in statements:
        try:
            script.asserted.append(script.statement(statement))
        except _TooLargeError:
            continue
    with suppress(_TooLargeError):
        script.congruences()
    text = "".join([*script.declared, *(f"(assert {fact})" for fact in script.asserted)])
    if len(text) > MAX_LENGTH:
        return False
    # The linear core settles most questions at once. nlsat is complete, but where it stalls the core may succeed.
    plain = [("smt", 8000), ("qfnra-nlsat", effort), ("smt", effort // 3)]
    is_met = partial(has_plain_model, script.reals, script.asserted)
    for method, steps in [("nra", min(effort, QUANTIFIED_EFFORT))] if quantifiers else plain:
        if steps < 8000:
            break
        spend(1200 + len(text) // 4)
        if remembered(text, is_met):
            break
        answer = remembered((text, method, steps), partial(_ask, text, method, steps))
        if answer == "unsat":
            return True
        if answer == "sat":
            break
        spend(steps // 2)
    return script.quantified and not quantifiers and contradictory(statements, effort, quantifiers=True)


def _ask(text: str, method: str, steps: int) -> str:
    """z3 stops by the wall clock, so on a loaded machine it is asked again until it has had its processor time."""
    allowed = wait = max(min(SECONDS, seconds_left()), 0)
    while True:
        started, before = time.monotonic(), time.thread_time()
        search = f"(check-sat-using (try-for {method} {int(wait * 1000) + 1}))"
        answer = _run(f"(reset)(set-option :rlimit {steps}){text}{search}")
        interrupted = answer not in ("sat", "unsat") and time.monotonic() - started >= wait
        if not interrupted or time.thread_time() - before >= 0.8 * allowed:
            return answer
        wait *= 3


@cache
def _z3() -> Any:
    import z3

    z3.set_param("ctrl_c", False)  # else z3 takes Ctrl-C for itself, and the run goes on without this proof
    return z3


def _run(script: str) -> str:
    z3 = _z3()
    # Even after a reset, what a context has seen changes z3's search, so each proof has its own.
    context = remembered("z3", z3.Context)
    try:
        return str(z3.Z3_eval_smtlib2_string(context.ref(), script)).strip()
    except z3.Z3Exception:
        return "unknown"
