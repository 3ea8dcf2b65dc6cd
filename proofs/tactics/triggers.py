"""Which theorems of matrix analysis a claim calls for, and at which of its parts."""

from collections.abc import Iterator
from itertools import islice

from proofs.formula import Apply, Expr, Sort, Var, meaning, size, walk
from proofs.kernel.proof import Instance
from proofs.library.axioms_matrices import TRIGGERED

MAX_INSTANCES = 6


def _matches(pattern: Expr, part: Expr, values: dict[Var, Expr]) -> bool:
    if isinstance(pattern, Var):
        dims = zip(pattern.shape, part.shape, strict=True)
        fits = part.sort == Sort.VALUE and all(
            values.setdefault(a, size(b)) == size(b) for a, b in dims if isinstance(a, Var)
        )
        return fits and values.setdefault(pattern, part) == part
    if isinstance(pattern, Apply) and isinstance(part, Apply):
        pairs = zip(pattern.args, part.args, strict=False)
        alike = pattern.op == part.op and len(pattern.args) == len(part.args)
        return alike and all(_matches(meaning(a), meaning(b), values) for a, b in pairs)
    return pattern == part


def _instances(claim: Expr) -> Iterator[Instance]:
    parts = [part for part in dict.fromkeys(map(meaning, walk(claim))) if part.free <= claim.free]
    if any(1 not in part.shape for part in parts):
        for axiom in TRIGGERED:
            for part in parts:
                values: dict[Var, Expr] = {}
                if _matches(axiom.pattern, part, values):
                    yield Instance(axiom, values)


def instances(claim: Expr) -> list[Instance]:
    return list(islice(_instances(claim), MAX_INSTANCES))
