"""An objective as the user wrote it: the function, its variable, and the hypotheses and constraints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from proofs.budget import at_most
from proofs.derivations.engine.facts import Facts, NoClosedFormError
from proofs.derivations.engine.solving import solve
from proofs.derivations.engine.tidying import opened, tidy
from proofs.formula import (
    SCALAR,
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Num,
    Op,
    Sort,
    Span,
    Var,
    apply,
    bind,
    conjuncts,
    is_op,
    meaning,
    named,
    num,
    replaced,
    substitute,
    transform,
    unfold,
    walk,
    zeros,
)
from proofs.formula.build import describe
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.library import scope_of
from proofs.notation import IllFormedError, Kind, Node, Scope, UnreadableError, parse, read
from proofs.notation.syntax import core

DOMAIN_STEPS = 2_000_000
_LOWEST = (Binder.MINIMUM, Binder.INFIMUM, Binder.ARGMIN)
_HIGHEST = (Binder.MAXIMUM, Binder.SUPREMUM, Binder.ARGMAX)


@dataclass(frozen=True)
class Objective:
    """The hypotheses about `var` are its constraints. With an `index`, only that entry of `var` moves."""

    function: Expr
    var: Var
    facts: Facts
    scope: Scope
    index: Expr | None = None
    spelling: Expr | None = None  # σ², where that is the variable

    def latex(self, formula: Expr) -> str:
        """With the members of a family written as the user did: X_i, which the printer would make a column of X."""

        def spelt(node: Expr) -> Expr:
            match node:
                case Apply(Op.COLUMN, (Var(name) as whole, index)) if whole in self.families and "_" not in name:
                    return named(name + "_{#1}", [index], node)
            return self.spelling if node == self.var and self.spelling else node

        return latex(transform(formula, spelt))

    @cached_property
    def families(self) -> dict[Expr, Expr]:
        """A member x_i of each family of vectors. The matrix of which they are the columns is not the user's symbol."""
        written = [node for formula in (self.function, *self.facts.hypotheses) for node in walk(formula)]
        members = {node.children[0]: node for node in reversed(written) if is_op(node, Op.COLUMN)}
        letters = {whole: self.scope.letters.get(whole.name) for whole in members if isinstance(whole, Var)}
        return {
            whole: members[whole]
            for whole, letter in letters.items()
            if letter and (letter.family or not letter.declared)
        }


def read_objective(text: str, wrt: str, given: Sequence[str] = ()) -> Objective:
    """Accepts `f`, `L(β) = f` and `min_β f`. Raises InputError, with the place where there is one."""
    scope = scope_of(tuple(given))
    reading = read(text, scope, _without_name(parse(text, scope)))
    function, hypotheses = reading.formula, reading.problem().hypotheses
    target = read(wrt, reading.scope)
    variable, spelling = target.formula, None
    match variable:
        case Apply(Op.POW, (Var(name) as root, Num(2))) if root.shape == SCALAR and root in function.free:
            variable, spelling = Var(f"{{{name}^2}}"), variable
            hypotheses = (*Facts(hypotheses).without(root).hypotheses, apply(Op.GT, variable, num(0)))
            function = replaced(opened(function, root), spelling, variable)
            if root in function.free:
                function = tidy(substitute(function, {root: apply(Op.SQRT, variable)}), Facts(hypotheses))
    var, index = _variable(variable, wrt)
    match meaning(function):
        case Bind(binder, own, domain, where, body) if binder in _LOWEST + _HIGHEST and own.name == var.name:
            function, var = body, own
            hypotheses += (*(() if is_op(domain, Op.REALS) else (apply(Op.IN, var, domain),)), *conjuncts(where))
    _check(function, var, text)
    function, constraints = _without_indicators(function)
    facts = Facts((*hypotheses, *constraints, *(() if index is None else target.problem().hypotheses))).assuming()
    with at_most(DOMAIN_STEPS):
        for condition in _domain(unfold(function), var, facts):
            facts = facts if facts.imply(condition) else facts.assuming(condition)
    return Objective(function, var, facts.naming(function), target.scope, index, spelling)


def _without_name(node: Node) -> Node:
    """The right side of `L(β) = …`."""
    if node.kind == Kind.CHAIN and len(node.args) == 3 and node.args[1].text in ("=", ":="):
        name, *arguments = node.args[0].args if node.args[0].kind in (Kind.TERM, Kind.CALL) else node.args[:1]
        if core(name).kind == Kind.NAME and all(part.kind == Kind.GROUP for part in arguments):
            return node.args[2]
    return node


def _variable(target: Expr, wrt: str) -> tuple[Var, Expr | None]:
    match target:
        case Var() if target.sort == Sort.VALUE and not target.integer:
            return target, None
        case Apply(Op.ENTRY, (Var() as var, index)):
            return var, index
    why = Text(
        "the variable must be one real letter, vector or matrix, or one entry of a vector",
        "la variable doit être une lettre réelle, un vecteur, une matrice, ou une coordonnée d’un vecteur",
    )
    raise IllFormedError(why, Span(0, len(wrt)), wrt)


def _check(function: Expr, var: Var, text: str) -> None:
    whole = Span(0, len(text))
    if function.sort != Sort.VALUE:
        why = Text(
            "the objective must be a number, not a statement or a set",
            "l’objectif doit être un nombre, pas une proposition ni un ensemble",
        )
        raise IllFormedError(why, whole, text)
    if function.shape != SCALAR:
        shape = describe(function.shape)
        why = Text(
            f"the objective must be a number, but its shape is {shape}",
            f"l’objectif doit être un nombre, mais sa taille est {shape}",
        )
        raise IllFormedError(why, whole, text)
    if var not in function.free:
        letters = ", ".join(sorted(f"${other.name}$" for other in function.free if not other.integer)) or "—"
        why = Text(
            f"the objective does not depend on ${var.name}$; its letters are {letters}",
            f"l’objectif ne dépend pas de ${var.name}$ ; ses lettres sont {letters}",
        )
        raise IllFormedError(why, whole, text)
    for node in walk(function):
        if isinstance(node, Call) and var in node.free:
            why = Text(
                f"the function ${node.name}$ is not defined; define it with --given",
                f"la fonction ${node.name}$ n’est pas définie ; la définir avec --given",
            )
            raise UnreadableError(why, node.span or whole, text)


def _without_indicators(function: Expr) -> tuple[Expr, list[Expr]]:
    """A term that is 0 on a set and +∞ outside it is a constraint."""
    if not any(is_op(node, Op.INFINITY) for node in walk(function)):
        return function, []
    match meaning(function):
        case Apply(Op.ADD, terms):
            parts = [_without_indicators(term) for term in terms]
            kept = [term for term, _ in parts if term != num(0)] or [num(0)]
            return kept[0] if len(kept) == 1 else apply(Op.ADD, *kept), [c for _, found in parts for c in found]
        case Apply(Op.CASES, (inside, value, _, Apply(Op.INFINITY))):
            return value, [inside]
    return function, []


def _domain(node: Expr, var: Var, facts: Facts) -> Iterator[Expr]:
    """The logarithms' own constraints, which an author often leaves unsaid."""
    if var not in node.free:
        return
    if isinstance(node, Bind):
        for condition in _domain(node.body, var, facts):
            yield (
                bind(Binder.FORALL, node.var, node.domain, condition, node.where)
                if node.var in condition.free
                else condition
            )
        return
    match node:
        case Apply(Op.LOG, (Apply(Op.DET, (matrix,)),)):
            yield apply(Op.SUCC, matrix, zeros(matrix.shape))
        case Apply(Op.LOG, (value,)) if not any(is_op(part, Op.EXP) for part in walk(value)):
            yield _positive(value, var, facts)
    if not is_op(node, Op.CASES):
        for child in node.children:
            yield from _domain(child, var, facts)


def _positive(value: Expr, var: Var, facts: Facts) -> Expr:
    statement = apply(Op.GT, value, num(0))
    if var.shape != SCALAR:
        return statement
    try:
        return solve(statement, var, facts.without(var))
    except NoClosedFormError:
        return statement
