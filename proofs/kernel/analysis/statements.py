"""Hypotheses as statements about pattern variables, and their instances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofs.formula import Apply, Bind, Binder, Call, Expr, Op, Var, apply, bind, conjuncts, num, substitute
from proofs.kernel.analysis.closed import ONE
from proofs.kernel.analysis.elementary import indicator
from proofs.kernel.analysis.entries import Index
from proofs.kernel.analysis.facts import Facts, is_random


@dataclass(frozen=True)
class Statement:
    """`formula` holds for all values of the indices."""

    over: tuple[Index, ...]
    formula: Expr

    def saying(self, formula: Expr) -> Expr:
        """Another formula under the same quantifiers."""
        for index in reversed(self.over):
            formula = bind(Binder.FORALL, index.var, index.domain, formula, index.where)
        return formula

    def about(self, subject: Expr, facts: Facts) -> Expr | None:
        """For `a relation b`, the instance of b that goes with a = subject."""
        found: dict[Var, Expr] = {}
        variables = [index.var for index in self.over]
        if not _match(self.formula.children[0], subject, variables, found):
            return None
        values = {var: found.get(var, num(1)) for var in variables}
        if any(var.shape != value.shape for var, value in values.items()):
            return None
        for guard in (substitute(part, values) for index in self.over for part in index.guard):
            if guard not in facts.hypotheses and indicator(guard, facts) != ONE and not facts.holds(guard):
                return None
        return substitute(self.formula.children[1], values)


def statements(hypothesis: Expr, facts: Facts, over: tuple[Index, ...] = ()) -> Iterator[Statement]:
    for part in conjuncts(hypothesis):
        match part:
            case Bind(Binder.FORALL, var, domain, where, body):
                new = facts.fresh(var.integer, var.shape)
                index = Index(new, domain, substitute(where, {var: new}))
                yield from statements(substitute(body, {var: new}), facts, (*over, index))
            case Apply(Op.IMPLIES, (premise, conclusion)) if over and not is_random(premise):
                last = Index(over[-1].var, over[-1].domain, apply(Op.AND, over[-1].where, premise))
                yield from statements(conclusion, facts, (*over[:-1], last))
            case _:
                yield Statement(over, part)


def _match(pattern: Expr, subject: Expr, variables: Sequence[Var], found: dict[Var, Expr]) -> bool:
    match pattern, subject:
        case Var(), _ if pattern in variables:
            return found.setdefault(pattern, subject) == subject
        case (Apply(head, args), Apply(other, values)) | (Call(head, args), Call(other, values)):
            alike = head == other and len(args) == len(values)
            return alike and all(_match(arg, value, variables, found) for arg, value in zip(args, values, strict=True))
    return pattern == subject and pattern.free.isdisjoint(variables)
