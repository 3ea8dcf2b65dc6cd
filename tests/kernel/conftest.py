"""A plain evaluator of the kernel's terms and statements, to compare them with the refuter's values."""

import itertools
import math

import numpy as np
import pytest

from proofs.kernel.terms import Kind

CLOSE = 1e-9


def _array(atom, values):
    sizes = [round(value_of(i.limit, values)) for i in atom.bound]
    tables = []
    for body in atom.scoped:
        table = np.zeros(sizes)
        for place in itertools.product(*map(range, sizes)):
            table[place] = value_of(body, values | {i.name: k + 1 for i, k in zip(atom.bound, place, strict=True)})
        tables.append(table)
    return tables


def _atom(atom, values):
    args = [value_of(arg, values) for arg in atom.args]
    at = tuple(round(arg) - 1 for arg in args) if atom.kind in (Kind.ENTRY, Kind.INVERSE, Kind.RANKED) else ()
    if atom.kind is Kind.ENTRY:
        whole = np.asarray(math.pi if atom.symbol.name == "π" else values[atom.symbol.name])
        # An entry past the end is some fixed number, which must cancel.
        return float(whole[at]) if all(0 <= k < n for k, n in zip(at, whole.shape, strict=False)) else 7.0 + sum(at)
    tables = _array(atom, values) if atom.scoped else []
    u = args[0] if args else 0
    return {
        Kind.BASE: lambda: u,
        Kind.ROOT: lambda: u,
        Kind.NORM: lambda: u,
        Kind.ABS: lambda: abs(u),
        Kind.POS: lambda: float(u > CLOSE),
        Kind.ZERO: lambda: float(abs(u) <= CLOSE),
        Kind.EXP: lambda: math.exp(u),
        Kind.LOG: lambda: math.log(abs(u)) if abs(u) > CLOSE else 0.0,
        Kind.SIN: lambda: math.sin(u),
        Kind.COS: lambda: math.cos(u),
        Kind.ARCTAN: lambda: math.atan(u),
        Kind.FACTORIAL: lambda: math.gamma(u + 1),
        Kind.POWER: lambda: u ** round(args[1]),
        Kind.SUM: lambda: tables[0].sum(),
        Kind.PRODUCT: lambda: tables[0].prod(),
        Kind.MAXIMUM: lambda: tables[1][tables[0] > 0.5].max(),
        Kind.RANKED: lambda: np.argsort(-tables[0], kind="stable")[at] + 1,
        Kind.INVERSE: lambda: np.linalg.inv(tables[0])[at],
        Kind.DET: lambda: np.linalg.det(tables[0]),
        Kind.EIG_MAX: lambda: np.linalg.eigvalsh(tables[0])[-1],
        Kind.OPAQUE: lambda: 11.0,
    }[atom.kind]()


def value_of(term, values):
    """With 1/0 = 0, as in the kernel's question to z3."""
    atoms = {atom: float(_atom(atom, values)) for atom in term.atoms}
    return sum(
        float(coefficient)
        * math.prod(
            0.0 if abs(atoms[atom]) <= 1e-12 else (abs(atoms[atom]) if e % 1 else atoms[atom]) ** float(e)
            for atom, e in monomial
        )
        for monomial, coefficient in term.parts.items()
    )


@pytest.fixture(scope="session")
def term_value():
    return value_of
