"""The names whose meaning a reading only guesses. A guess may not decide a verdict.

What holds of an arbitrary value or function holds whatever the name means, so most guesses only keep a claim from being
flagged. A name that was cut into factors is different: its letters can cancel, so that guess also stops a pass.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofs.formula import SCALAR, Bind, Call, Expr, Var, walk
from proofs.notation.meaning import conventions
from proofs.notation.names import FAMILY, name_of, stem, without_font
from proofs.notation.reading import Reading
from proofs.notation.scope import Scope, Standing
from proofs.notation.syntax import Kind, Node, core, is_transposing, letters, nodes, scripts

_PLAIN = re.compile(r"(\\?[a-zA-Z]+)(?:_\{(?:\d+(?:,\d\b)?|#1|\\bullet)\})?(?:\^\{2\})?")
_AT_A_PLACE = re.compile(r"(.+)_\{([a-z](?:[-+][a-z0-9]+)*)\}")


def split_names(reading: Reading) -> Iterator[str]:
    """What was read as a product whose factors may cancel, and may be one name or an operator on its operand."""
    trees = _trees(reading)
    runs = _unexplained_runs(reading.scope, trees)
    if runs:
        every = {_written(run): run for tree in trees for run in _runs(tree)}
        places = Counter(letter for run in every.values() for letter in set(map(_letter, run)))
        yield from (_written(run) for run in runs if any(places[_letter(each)] > 1 for each in run))
    for operator, operand in _operators(reading.scope, trees):
        written = (each for tree in trees for each in nodes(tree) if each.kind == Kind.SUB)
        indices = {each.args[1] for each in written if each.args[0] == core(operand)}
        if len(indices) > 1 and any(each.kind == Kind.SUM for each in indices):
            yield operator


def free_names(reading: Reading) -> Iterator[str]:
    """What was read as arbitrary, or in one usual way, and may have another meaning that makes the claim true."""
    scope, formula, trees = reading.scope, reading.formula, _trees(reading)
    yield from reading.presumed
    parts = list(walk(formula))
    yield from (each.name.partition("_{#")[0] for each in parts if isinstance(each, Call) and _is_special(scope, each))
    variables = {each.var.name for each in parts if isinstance(each, Bind)}
    for var in sorted(formula.free, key=lambda each: each.name):
        if var.name not in variables and (_is_marked(scope, var) or _is_also_an_entry(formula, var)):
            yield var.name.removesuffix(FAMILY)
    yield from map(_written, _unexplained_runs(scope, trees))
    yield from (operator for operator, _ in _operators(scope, trees))


def _trees(reading: Reading) -> list[Node]:
    """The claim as it is written, and the givens that share a letter with it."""
    if reading.written is None:
        return []
    scope, own = reading.scope, letters(reading.written)
    given = [fact.node for fact in scope.facts if fact.node is not None and not own.isdisjoint(map(stem, fact.uses))]
    given += [each.body for name, found in scope.definitions.items() if stem(name) in own for each in found]
    return [reading.written, *given]


def _is_stated(scope: Scope, name: str) -> bool:
    """Whether a given says what the letter is, and does not merely hold it."""
    letter = scope.letters.get(name)
    if letter is None:
        return name in scope.definitions
    return letter.standing >= Standing.BOUNDED or letter.var.shape != SCALAR or letter.var.random


# Functions and marked letters


def _is_special(scope: Scope, call: Call) -> bool:
    """Only f, g and the like are arbitrary when no given mentions them. Beside a law, f and F are those of the law."""
    name = call.name.removesuffix("_{#1}")
    is_sequence = name != call.name and len(call.args) == 1
    if "#" in name or is_sequence or scope.knows(name):
        return False
    plain = _PLAIN.fullmatch(without_font(name))
    if not plain or plain[1] not in conventions.ARBITRARY:
        return True
    has_law = any(each.var.random for each in scope.letters.values())
    return name in ("f", "F") and has_law and not any(var.random for var in call.free)


def _is_marked(scope: Scope, var: Var) -> bool:
    """An accent, a label or a word says that the letter is something in particular. A number only tells it apart."""
    name = var.name
    if _PLAIN.fullmatch(without_font(name)) or name not in scope.letters or scope.knows(name):
        return False
    is_used = any(name in each.uses for found in scope.definitions.values() for each in found)
    return not (is_used and _AT_A_PLACE.fullmatch(name))  # a recurrence says what x_k is to x_{k+1}


def _is_also_an_entry(formula: Expr, var: Var) -> bool:
    """Whether x_t is a letter of its own, while another x with a subscript is an entry of an array."""
    found = _AT_A_PLACE.fullmatch(var.name)
    arrays = (each for each in formula.free if each.shape != var.shape)
    return found is not None and any(each.name.removesuffix(FAMILY) == found[1] for each in arrays)


# Products


def _letter(factor: Node) -> str:
    return core(factor).text


def _written(run: Sequence[Node]) -> str:
    return "".join(name_of(each) or _letter(each) for each in run)


def _runs(tree: Node) -> Iterator[tuple[Node, ...]]:
    """Each capital, with those that are written against it. A script ends a run."""
    inside: set[int] = set()
    for node in nodes(tree):
        if node.kind == Kind.NAME and _is_capital(node) and id(node) not in inside:
            yield (node,)
        run: list[Node] = []
        for left, right in pairwise(node.args) if node.kind == Kind.TERM else ():
            if _is_capital(left) and _is_capital(core(right)) and left.span.end == right.span.start:
                run = [*(run or [left]), right]
                inside.update(id(core(each)) for each in run)
            elif run:
                yield tuple(run)
                run = []
        if run:
            yield tuple(run)


def _is_capital(node: Node) -> bool:
    return node.kind == Kind.NAME and len(node.text) == 1 and node.text.isupper()


def _unexplained_runs(scope: Scope, trees: Sequence[Node]) -> list[tuple[Node, ...]]:
    """The runs of capitals that nothing shows to be products."""
    runs = [run for tree in trees for run in _runs(tree)]
    factors = (run for run in runs if run[1:] and run[0].text in scope.letters)  # the E of EX is no factor
    longer = [run for run in factors if not _looks_like_a_product(scope, run)]
    if not longer:
        return []
    apart = {_letter(each) for run in runs if run not in longer for each in run}
    spellings = {"".join(map(_letter, run)) for run in longer}

    def is_explained(run: Sequence[Node]) -> bool:
        own = "".join(map(_letter, run))
        is_reordered = any(other != own and sorted(other) == sorted(own) for other in spellings)
        return is_reordered or all(each in apart or _is_stated(scope, each) for each in own)

    return [run for run in longer if not is_explained(run)]


def _looks_like_a_product(scope: Scope, run: Sequence[Node]) -> bool:
    """Its first letters are stated, or follow each other in the alphabet, or its last is transposed or inverted."""
    if all(_is_stated(scope, _letter(each)) for each in run[:-1]) and _is_stated(scope, name_of(run[-1]) or ""):
        return True
    upper = scripts(run[-1])[2]
    if run[-1].text == "'" or (upper is not None and (is_transposing(upper) or upper.kind == Kind.SIGNED)):
        return True
    codes = sorted({ord(_letter(each)) for each in run})
    return len(codes) > 1 and codes[-1] - codes[0] == len(codes) - 1 and len(codes) == len(run)


def _operators(scope: Scope, trees: Sequence[Node]) -> Iterator[tuple[str, Node]]:
    """Each usual name of an operator that nothing makes a number, with the factor that it stands before."""
    written = [each for tree in trees for each in nodes(tree)]
    names = {each.text for each in written if each.text in conventions.OPERATORS and not _is_stated(scope, each.text)}
    names &= scope.letters.keys()
    for term in (each for each in written if each.kind == Kind.TERM) if names else ():
        for left, right in pairwise(term.args):
            if right.kind == Kind.SUB and not letters(right.args[1]).isdisjoint(conventions.ITERATIONS):
                yield from ((name, right) for name in sorted(names & letters(left)))
