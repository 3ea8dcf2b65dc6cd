"""A few plain points, tried on a short question before z3 is started for it.

Most questions are satisfiable at a glance, and starting z3 costs more than the rest of a typical proof. A point only
ever shows that there is no contradiction, so it proves nothing.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from flint import fmpq

MAX_LENGTH = 1200
_PATTERNS = ((1,), (1, 2, 5), (3, 1), (-1, 1), (1, -2), (0, 1), (-1,))  # each is repeated along the unknowns
_TOKEN = re.compile(r"[()]|[^\s()]+")
_RELATIONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: sum(terms),
    "*": lambda *factors: math.prod(factors),
    "-": operator.neg,
    "/": operator.truediv,
    "distinct": operator.ne,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
    "=>": lambda premise, conclusion: conclusion or not premise,
    "ite": lambda test, then, otherwise: then if test else otherwise,
}


def has_plain_model(unknowns: Sequence[str], facts: Sequence[str]) -> bool:
    """Whether the facts, in SMT-LIB on these real unknowns, all hold at one of the points."""
    if sum(map(len, facts)) > MAX_LENGTH:
        return False
    parsed = _parsed(iter(_TOKEN.findall(" ".join(facts))))
    for pattern in _PATTERNS:
        point = {name: fmpq(pattern[k % len(pattern)]) for k, name in enumerate(unknowns)}
        try:
            if all(_value(fact, {**point, "true": True, "false": False}) for fact in parsed):
                return True
        except KeyError:  # an integer, a quantifier or another operator: only z3 knows them
            return False
    return False


def _parsed(tokens: Iterator[str]) -> list[Any]:
    found: list[Any] = []
    while (token := next(tokens, ")")) != ")":
        found.append(_parsed(tokens) if token == "(" else fmpq(int(token[:-2])) if token.endswith(".0") else token)
    return found


def _value(node: Any, point: dict[str, Any]) -> Any:
    if not isinstance(node, list):
        return point[node] if isinstance(node, str) else node
    head, *args = node
    if head == "let":
        return _value(args[1], {**point, **{name: _value(value, point) for name, value in args[0]}})
    if head in _RELATIONS:
        return all(_RELATIONS[head](a, b) for a, b in pairwise(_value(arg, point) for arg in args))
    return _OPERATORS[head](*(_value(arg, point) for arg in args))
