"""The names whose meaning a reading only guesses. A guess may not decide a verdict.

What holds of an arbitrary value or function holds whatever its name means, so most guesses only keep a claim from being
flagged. A name that was cut into factors is different: its letters can cancel, so that guess also stops a pass.
"""

import re
from collections.abc import Iterator, Sequence

from proofs.formula import SCALAR, Bind, Call, Expr, Op, Var, is_binder, is_op, operands, walk
from proofs.formula.operators import ORDERS
from proofs.formula.ties import OPTIMA
from proofs.notation.factors import Factors, doubtful_factors
from proofs.notation.glued import runs_in, spelling
from proofs.notation.meaning import conventions
from proofs.notation.meaning.binders import is_membership
from proofs.notation.meaning.sets import with_open_infinities
from proofs.notation.names import FAMILY, mean_of, squared_name, stem, without_font
from proofs.notation.reading import Reading
from proofs.notation.scope import PLAIN, Scope
from proofs.notation.syntax import Kind, Node, letters, nodes

_PLAIN = re.compile(r"(\\?[a-zA-Z]+)(?:_\{(?:[1-9]\d*(?:,\d)?|0(?:,\d)?|\\bullet)\})?(?:\^\{2\})?")
_QUARTILES = frozenset(f"Q_{{{k}}}" for k in range(5))
_AT_A_PLACE = re.compile(r"(.+)_\{([a-z](?:[-+][a-z0-9]+)*)\}")


def split_names(scope: Scope, written: Sequence[Node]) -> list[Factors]:
    """What was read as factors that cancel or commute, and may be one name or an operator."""
    return [each for each in doubtful_factors(scope, _trees(scope, written)) if each.cancels]


def free_names(reading: Reading) -> Iterator[str]:
    """What was read as arbitrary, or in one usual way, and may have another meaning that makes the claim true."""
    scope, formula = reading.scope, reading.formula
    yield from reading.presumed
    if scope.opaque:
        return  # a document's checker looks for the meaning in the text, and solves for what is left
    root = reading.written
    sides = root.args[::2] if root and is_op(formula, Op.EQ) else ()
    whole = {spelling(runs[0]) for side in sides if len(runs := runs_in(side)) == 1}  # as in se = s/√n
    factors = doubtful_factors(scope, _trees(scope, [root] if root else []))
    yield from (each.name for each in factors if not each.hinted or each.name in whole)
    parts = list(walk(formula))
    # Given x = cos t, a maximum over x may be over the values that x then takes.
    optimised = (each.var.name for each in parts if is_binder(each, *OPTIMA))
    yield from (name for name in optimised if any(each.form == PLAIN for each in scope.definitions.get(name, ())))
    means = {mean_of(var.name) for var in formula.free if var.shape != SCALAR}
    yield from sorted(
        var.name for each in scope.hypotheses for var in each.free if var.name in means and var.shape == SCALAR
    )
    yield from (each.name.partition("_{#")[0] for each in parts if isinstance(each, Call) and _is_special(scope, each))
    variables = {each.var.name for each in parts if isinstance(each, Bind)}
    rearranged = _on_both_sides(formula)
    unknown = (reading.undeclared & scope.letters.keys()) - variables
    for var in sorted((each for each in formula.free if each.name in unknown), key=lambda each: each.name):
        if _is_a_term(scope, formula, var) or (var not in rearranged and _is_marked(scope, var.name)):
            yield var.name.removesuffix(FAMILY)
    yield from _being_defined(reading)
    yield from _usual_statistics(reading)


def needs_finite_letters(reading: Reading) -> bool:
    """After `x ∈ [0, +∞]`, x is taken to be real. Only = and ≤ carry over from there to the end of the interval."""
    given = (fact.node for fact in reading.scope.facts if fact.node is not None and is_membership(fact.node))
    if all(with_open_infinities(node.args[2]) == node.args[2] for node in given):
        return False
    root = reading.written
    return root is None or root.kind != Kind.CHAIN or any(each.text not in "=≤≥" for each in root.args[1::2])


def _trees(scope: Scope, written: Sequence[Node]) -> list[Node]:
    """What is written, and the givens that share a letter with it."""
    own = frozenset().union(*map(letters, written))
    given = [fact.node for fact in scope.facts if fact.node is not None and not own.isdisjoint(map(stem, fact.uses))]
    given += [each.body for name, found in scope.definitions.items() if stem(name) in own for each in found]
    return [*written, *given]


def _is_special(scope: Scope, call: Call) -> bool:
    """Only f, g and the like are arbitrary when no given mentions them. Beside a law, they may describe it."""
    name = call.name.removesuffix("_{#1}")
    is_sequence = name != call.name and len(call.args) == 1
    if "#" in name or is_sequence or scope.knows(name):
        return False
    plain = _PLAIN.fullmatch(without_font(name))
    if not plain or plain[1] not in conventions.ARBITRARY:
        return True
    return any(each.var.random for each in scope.letters.values()) and not any(var.random for var in call.free)


def _is_marked(scope: Scope, name: str) -> bool:
    """An accent, a label or a word says that the letter is something in particular. A number only tells it apart."""
    # A recurrence says what x_k is to x_{k+1}.
    return not _PLAIN.fullmatch(without_font(name)) and not (
        _AT_A_PLACE.fullmatch(name) and name in _defined_from(scope)
    )


def _defined_from(scope: Scope) -> set[str]:
    return {name for found in scope.definitions.values() for each in found for name in each.uses}


def _is_a_term(scope: Scope, formula: Expr, var: Var) -> bool:
    """Whether x_t is a letter of its own, though a given speaks of t, or another x is an entry of an array."""
    if not (found := _AT_A_PLACE.fullmatch(var.name)):
        return False
    arrays = (each.name.removesuffix(FAMILY) for each in formula.free if each.shape != var.shape)
    return found[1] in arrays or any(map(scope.knows, re.split("[-+]", found[2])))


def _on_both_sides(formula: Expr) -> frozenset[Var]:
    """Of an equation between plain numbers. It rearranges these letters, whatever they stand for."""
    if not is_op(formula, Op.EQ) or any(var.random or var.shape != SCALAR for var in formula.free):
        return frozenset()
    return formula.children[0].free & formula.children[1].free


def _usual_statistics(reading: Reading) -> Iterator[str]:
    """Quartiles, R² and correlations have an order and a range. An arc beside a large number may be in degrees."""
    if reading.written is None:
        return
    written, names = list(nodes(reading.written)), {var.name for var in reading.formula.free}
    numerals = {each.text for each in written if each.kind == Kind.NUMBER}
    if (
        not any(isinstance(each, Var) for each in walk(reading.formula))
        and any(len(each.partition(".")[0]) > 1 for each in numerals)
        and r"\pi" not in letters(reading.written)
    ):
        yield from (f"\\{each.text}" for each in written if each.text in ("arcsin", "arccos", "arctan"))
    if not names <= reading.undeclared or not all(is_op(each, *ORDERS) for each in operands(Op.AND, reading.formula)):
        return
    squares = [each for each in written if squared_name(each)]
    is_correlation = names in ({"r"}, {r"\rho"}) or (names == {"R"} and squares)
    if (len(names) > 1 and names <= _QUARTILES) or (is_correlation and numerals <= {"0", "1", "2"}):
        yield min(names)


def _being_defined(reading: Reading) -> Iterator[str]:
    """`μ_2 = …`, `s² = …` and `… = h(t)` say what a name means, if it stands nowhere else."""
    root, formula, scope = reading.written, reading.formula, reading.scope
    if root is None or root.kind != Kind.CHAIN or len(root.args) != 3 or not is_op(formula, Op.EQ):
        return
    for written, side, rest in zip(root.args[::2], formula.children, formula.children[::-1], strict=True):
        others = {each.name for each in walk(rest) if isinstance(each, Var | Call)}
        if isinstance(side, Call):
            name, own = side.name, {side.name}
            is_name = "#" not in name and all(isinstance(each, Var) for each in side.args)
        else:
            name = side.name if isinstance(side, Var) else squared_name(written) or ""
            own, others = {name, stem(name)}, others | set(map(stem, others))
            is_name = written.kind == Kind.SUB if isinstance(side, Var) else stem(name) in conventions.ROOTS
        others |= _defined_from(scope).union(*(fact.uses for fact in scope.facts))
        if is_name and own.isdisjoint(others) and not any(map(scope.knows, own)):
            yield name
