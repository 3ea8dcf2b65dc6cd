"""From hypotheses to laws, independence, values of moments and elementary facts."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from proofs.formula import (
    TRUE,
    Apply,
    Bind,
    Binder,
    Expr,
    Op,
    Var,
    apply,
    bind,
    indices,
    is_op,
    is_scalar,
    minus,
    random_letters,
    substitute,
    walk,
)
from proofs.kernel.analysis import laws
from proofs.kernel.analysis.by_laws import is_tame
from proofs.kernel.analysis.closed import polynomial, total
from proofs.kernel.analysis.elementary import read
from proofs.kernel.analysis.entries import Entries, position, within
from proofs.kernel.analysis.expectation import Model
from proofs.kernel.analysis.facts import SIGNS, Facts, NoRuleError, is_infinite, is_random
from proofs.kernel.analysis.independence import whole
from proofs.kernel.analysis.moments import replaced_free
from proofs.kernel.analysis.reach import is_analytic
from proofs.kernel.analysis.statements import Statement, statements

if TYPE_CHECKING:
    from proofs.kernel.analysis.rewriting import Rewriting


def take_in(rules: Rewriting, parts: list[Expr], facts: Facts) -> Facts:
    """The facts with the hypotheses among them. What these say of random letters goes into the model of the rules."""
    model = rules.model
    facts, later = facts.assuming(*parts), []
    for said in (said for part in parts if is_analytic(part) for said in statements(part, facts)):
        match said.formula:
            case Apply(Op.FOLLOWS, (_, Apply(Op.CAUCHY | Op.STUDENT))):
                raise NoRuleError  # the rules take a named law to have every moment
            case Apply(Op.FOLLOWS, (_, law)) if is_random(law):
                raise NoRuleError  # such a law, and the independence stated with it, hold given its parameter
            case Apply(Op.FOLLOWS, (subject, law)):
                model.laws.append(said)
                facts = facts.assuming(*map(said.saying, laws.consequences(subject, law)))
                if not said.over and (marginal := laws.of_entries(law)) and isinstance(subject, Var):
                    over, i = position(subject.shape.rows, facts)
                    model.laws.append(Statement(over, apply(Op.FOLLOWS, apply(Op.ENTRY, subject, i), marginal)))
                    model.independence.learn(Op.IID, (subject,))
            case Apply(Op.INDEPENDENT | Op.IID as op, args) if not said.over:
                model.independence.learn(op, args)
            case Apply(Op.LT, (_, Apply(Op.INFINITY))):
                pass
            case formula if any(map(_compares_to_infinity, walk(formula))):
                # The rules take every moment to be finite.
                raise NoRuleError
            case _:
                later.append(said)
    model.heavy.update(_heavy(model, parts))
    # A mean is stated in fewer symbols than the variance that rests on it.
    for said in sorted(later, key=lambda said: sum(1 for _ in walk(said.formula))):
        try:
            facts = facts.assuming(*_learnt(rules, said, facts))
        except NoRuleError:
            continue
    return facts


def _heavy(model: Model, parts: list[Expr]) -> set[Var]:
    """The letters with no law that a law bounds or fixes other than as a polynomial: Y, given log Y ∼ E(1)."""
    subjects = [said.formula.children[0] for said in model.laws]
    own = {source.var for subject in subjects if (source := whole(subject))}
    relations = [part for part in parts if is_op(part, *SIGNS) and is_scalar(part.args[0]) and not is_analytic(part)]
    found = [subject for subject in subjects if is_scalar(subject) and not is_tame(polynomial(subject))]
    for relation in filter(model.has_law, relations):
        if not (whole(relation.children[0]) and is_tame(polynomial(relation.children[1]))):
            found.append(relation)
    return random_letters(*found) - own


def _compares_to_infinity(node: Expr) -> bool:
    return is_op(node, *SIGNS) and is_random(node) and any(map(is_infinite, node.args))


def _learnt(rules: Rewriting, said: Statement, facts: Facts) -> list[Expr]:
    """The hypothesis in elementary terms, or what is left of it once it has become the value of a moment."""
    moments, inside = rules.model.moments, within(said.over, facts)
    formula = rules.rewritten(said.formula, inside)
    if not (is_op(formula, Op.EQ) and moments.occur_in(formula)):
        return [said.saying(formula)]
    gap = minus(*formula.args)
    (rows, i), (cols, j) = (position(dim, facts) for dim in gap.shape)
    terms = Entries(moments.occur_in, facts).of(gap, i, j)
    zero = total(read(term.formula, within(rows + cols, inside)) for term in terms)
    earlier = [*facts.hypotheses, *(rule.formula for rule in moments.rules)]
    solved = moments.learn(said.over + rows + cols, zero)
    if not solved or any(moments.kind(node) == moments.kind(solved) for each in earlier for node in walk(each)):
        return [said.saying(formula)]
    if rows and cols and gap.shape.rows == gap.shape.cols and isinstance(matrix := formula.args[1], Var):
        # Such as a covariance matrix: the equation may tell that it is symmetric.
        mine = Entries(moments.occur_in, facts).of(formula.args[0], i, j)
        one = moments.symmetric(total(read(term.formula, inside) for term in mine).formula)
        if within(rows + cols, inside).has(
            read(minus(one, substitute(one, {rows[0].var: j, cols[0].var: i})), inside), Op.EQ
        ):
            return [said.saying(apply(Op.EQ, apply(Op.TRANSPOSE, matrix), matrix))]
    return []


def _definition(hypothesis: Expr) -> dict[Var, Expr]:
    """The letter that the hypothesis sets equal to a random formula, whole or entry by entry."""
    match hypothesis:
        case Apply(Op.EQ, (Var() as var, value)):
            pass
        case Bind(Binder.FORALL, i, domain, where, Apply(Op.EQ, (Apply(Op.ENTRY, (Var() as var, j)), member))) if (
            i == j and where == TRUE and var.shape.cols == 1 and domain == indices(var.shape.rows)
        ):
            value = bind(Binder.STACK, i, domain, member)
        case _:
            return {}
    return {var: value} if is_random(value) and var not in value.free and not is_analytic(value) else {}


def eliminated(claim: Expr, hypotheses: list[Expr]) -> tuple[Expr, list[Expr]]:
    """Without the letters that a model such as Y = Xβ + ε defines, unless a law is stated of them."""
    nodes = [node for each in hypotheses for node in walk(each) if isinstance(node, Apply)]
    kept = random_letters(*(node for node in nodes if node.op in (Op.FOLLOWS, Op.INDEPENDENT, Op.IID)))
    # Under a tie, a letter is taken anew, and what defines it here says nothing of it there.
    tied = {var for each in (claim, *hypotheses) for node in walk(each) if is_op(node, Op.UNDER) for var in node.free}
    for hypothesis in hypotheses:
        match hypothesis:
            case Apply(Op.FOLLOWS, (Apply(Op.ADD, (Var(random=True) as var, rest)) as noise, _)) if (
                var not in rest.free | tied
            ):
                # The noise Y − m has a law, so it gets a letter, and Y is m more than that.
                letter = replace(var, name=f"#noise {var.name}", integer=False)
                renamed = [
                    substitute(replaced_free(e, noise, letter), {var: minus(letter, rest)})
                    for e in (claim, *hypotheses)
                ]
                return eliminated(renamed[0], renamed[1:])
        if (values := _definition(hypothesis)) and (kept | tied).isdisjoint(values):
            others = [substitute(each, values) for each in hypotheses if each is not hypothesis]
            return eliminated(substitute(claim, values), others)
    return claim, hypotheses
