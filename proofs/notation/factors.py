"""Letters that were read as factors, where nothing shows that they are not one name, or an operator."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from proofs.budget import spend
from proofs.formula import SCALAR
from proofs.notation.glued import Run, runs_in, spelling
from proofs.notation.meaning import conventions
from proofs.notation.names import FAMILY
from proofs.notation.scope import Scope, Standing
from proofs.notation.syntax import Kind, Node, bare, core, is_group, is_transposing, letters, nodes, parts_of, scripts


class Factors(NamedTuple):
    """`cancels`: the product lets letters cancel or commute that the other meaning would not.

    `is_run`: it can also be read as one name. `hinted`: it has small letters, one of which is shown to be a factor.
    """

    name: str
    cancels: bool
    is_run: bool = False
    hinted: bool = False


def doubtful_factors(scope: Scope, trees: Sequence[Node]) -> Iterator[Factors]:
    written = [each for tree in trees for each in nodes(tree)]
    yield from _names(scope, written)
    yield from (Factors(*each) for each in _operators(scope, written))
    yield from (Factors(name, cancels=True) for term in written for name in _summed_together(scope, term))


def _is_stated(scope: Scope, name: str, standing: Standing = Standing.BOUNDED) -> bool:
    """Whether a given or its use says what the letter is. An equation that merely holds it does not."""
    letter = scope.letters.get(name)
    if letter is None:
        return name in scope.definitions
    return letter.standing >= standing or letter.var.shape != SCALAR or letter.var.random


def _names(scope: Scope, written: Sequence[Node]) -> Iterator[Factors]:
    runs = list(_runs(written))
    doubtful = {run: None for run in runs if run[1:] and not _is_product(scope, run)}
    if not doubtful:
        return
    spellings = {spelling(run): run for run in runs}
    # `tp > 0` says nothing of t. A letter that is bounded alone is among those that stand apart.
    stated = {name for name in scope.letters if _is_stated(scope, name, Standing.DECLARED)}

    def shown(run: Run) -> list[bool]:
        return [spelling([each]) in apart or core(each).text in stated for each in run]

    # What is shown to be a product shows its own letters to be factors.
    for _ in range(2):
        products = (run for run in runs if run not in doubtful and not _may_be_a_segment(run))
        apart = {spelling([each]) for run in products for each in run}
        spend(len(doubtful) * len(spellings))
        doubtful = {
            run: None for run in doubtful if _is_numbered(run) or not (all(shown(run)) or _is_permuted(run, spellings))
        }
    places = Counter(letter for run in spellings.values() for letter in {core(each).text for each in run})
    for run in doubtful:
        name, known = spelling(run), shown(run)
        if _is_numbered(run):
            yield Factors(name, cancels=True, is_run=True)
        elif not (len(run) == 2 and name[0].islower() and known[1]):  # a coefficient before a known letter
            hinted = name[0].islower() and any(known[:-1] if run[-1].kind == Kind.SUB else known)
            yield Factors(name, any(places[core(each).text] > 1 for each in run), True, hinted)


def _may_be_a_segment(run: Run) -> bool:
    """AB is let pass as a product, but is no evidence that AC is one."""
    return len(run) == 2 and all(each.text.isupper() for each in run) and abs(ord(run[0].text) - ord(run[1].text)) == 1


def _is_numbered(run: Run) -> bool:
    """Nobody writes `n1` to multiply n by 1."""
    return core(run[-1]).kind == Kind.NUMBER


def _is_permuted(run: Run, spellings: Collection[str]) -> bool:
    """Whether it also comes with another first letter, as xy in yx. Sxy and Syx are two names."""
    own = spelling(run)
    return any(other[0] != own[0] and sorted(other) == sorted(own) for other in spellings)


def _runs(written: Sequence[Node]) -> Iterator[Run]:
    """Each letter, with those that are written against it. Side by side in a script, they are indices or factors."""
    skipped: set[int] = set()
    raised: set[int] = set()
    for node in written:
        if node.kind == Kind.SUB:
            skipped.update(map(id, nodes(node.args[1])))
        elif node.kind == Kind.SUP:
            raised.update(map(id, nodes(node.args[1])))
        if id(node) in skipped:
            continue
        if core(node).kind == Kind.NAME:
            runs: list[Run] = [(node,)]
        else:
            runs = [run for run in runs_in(node) if run[1:] and (id(node) not in raised or _is_numbered(run))]
        for run in runs:
            skipped.update(id(each) for part in run for each in nodes(part) if core(each) is core(part))
            yield run


def _is_product(scope: Scope, run: Run) -> bool:
    """Neighbours in the alphabet, and what is transposed, inverted or raised to a letter, make no name."""
    own = [core(each).text for each in run]
    upper = scripts(run[-1])[2]
    if run[-1].text == "'" or (upper is not None and (is_transposing(upper) or upper.kind != Kind.NUMBER)):
        return True
    if _is_numbered(run):
        return own[0] not in scope.letters
    if not all(_is_unknown(scope, each) for each in run):
        return True
    codes = sorted(map(ord, own))
    return codes == [*range(codes[0], codes[0] + len(codes))]


def _is_unknown(scope: Scope, factor: Node) -> bool:
    """The E of EX, the d of dx, a function, and a letter that is bound or defined are not. Any word may hold an e."""
    name = core(factor).text
    letter = scope.letters.get(spelling([factor])) or scope.letters.get(name) or scope.letters.get(name + FAMILY)
    return letter.arguments is None if letter else name == "e"


def _operators(scope: Scope, written: Sequence[Node]) -> Iterator[tuple[str, bool]]:
    """A letter that is always before an operand, as in Df and N(t), or is before a shifted term, as in (1 − B)X_t."""
    pairs = [pair for each in written if each.kind == Kind.TERM for pair in pairwise(each.args)]
    yield from ((core(left).text, True) for left, right in pairs if _may_be_a_sum(scope, left, right))
    heads = {name for left, _ in pairs for name in (letters(left) if left.args else (left.text,))}
    for name in sorted(each for each in heads & scope.letters.keys() if not _is_stated(scope, each)):
        spend(len(written))
        if scope.letters[name].arguments is not None:
            continue
        operands = [right for left, right in pairs if core(left).text == name and left.kind != Kind.SUB]
        is_prefix = len(operands) == sum(each.text == name for each in written)
        if name in conventions.SIGNS:
            if any(left.text == name and right.kind != Kind.SYMBOL for left, right in pairs) and is_prefix:
                yield name, True
        elif name in conventions.OPERATORS:
            following = [right for left, right in pairs if name in letters(left)]
            if any(_is_shifted(each, written) for each in following) or any(_may_lag(name, each) for each in written):
                yield name, True
            elif is_prefix and all(core(each).kind == Kind.NAME or is_group(each, "()") for each in operands):
                yield name, any(_varies(part) for each in operands for part in nodes(each))
        elif is_prefix and all(is_group(each, "()") for each in operands):
            is_unusual = name.isupper() and name.lower() not in conventions.ALGEBRA
            differ = len(set(operands)) > 1
            if is_unusual or any(map(_holds_an_atom, operands)) or (differ and name not in conventions.COEFFICIENTS):
                yield name, differ


def _summed_together(scope: Scope, term: Node) -> Iterator[str]:
    """In `∑ xy`, with no index, both letters may vary, where the reading has made an array of one."""
    for at, sign in enumerate(term.args if term.kind == Kind.TERM else ()):
        if sign.kind == Kind.BIG and sign.text == "sum":
            factors = takewhile(lambda each: core(each).kind not in (Kind.BIG, Kind.SYMBOL), term.args[at + 1 :])
            parts = [part for factor in factors for part in nodes(factor)]
            names = {each.text for each in parts if each.text in scope.letters and not scope.knows(each.text)}
            if len(names - conventions.COEFFICIENTS) > 1 and all(each.kind != Kind.SUB for each in parts):
                yield " ".join(sorted(names))


def _may_be_a_sum(scope: Scope, sign: Node, term: Node) -> bool:
    """Whether it is the Σ_i of `Σ_i x_i`, which was read as an entry of an array that no given declares."""
    base, lower, _ = scripts(sign)
    if base.text not in conventions.SIGNS or lower is None or lower.text not in letters(term):
        return False
    return lower.text in conventions.INDICES and not any(map(scope.knows, (base.text, base.text + FAMILY)))


def _holds_an_atom(brackets: Node) -> bool:
    """Nobody brackets a lone letter or number to multiply it."""
    return brackets.args[0].kind in (Kind.NAME, Kind.NUMBER)


def _varies(node: Node) -> bool:
    """Whether it is a function, a random variable, or a term of a series in time."""
    is_term = node.kind == Kind.SUB and "t" in letters(node.args[1])
    return is_term or node.text in conventions.FUNCTIONS or node.text in conventions.VARIATES


def _is_shifted(term: Node, written: Sequence[Node]) -> bool:
    if term.kind != Kind.SUB or letters(term.args[1]).isdisjoint(conventions.ITERATIONS):
        return False
    places = {each.args[1] for each in written if each.kind == Kind.SUB and each.args[0] == term.args[0]}
    return len(places) > 1 and any(each.kind == Kind.SUM for each in places)


def _may_lag(name: str, term: Node) -> bool:
    """Whether the letter is in a product with a series and with something else in t, which a lag would move too."""
    if term.kind != Kind.TERM or name not in ("B", "L"):
        return False
    others = [each for each in term.args if name not in letters(each)]
    parts = [part for each in others for part in parts_of(bare(each), Kind.TERM) if "t" in letters(part)]
    series = (part.kind == Kind.SUB and part.args[0].text in conventions.VARIATES for part in parts)
    return len(others) < len(term.args) and len(parts) > 1 and any(series)
