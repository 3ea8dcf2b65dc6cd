"""Letters that were read as factors, where nothing shows that they are not one name, or an operator."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from proofs.budget import spend
from proofs.formula import SCALAR
from proofs.notation.meaning import conventions
from proofs.notation.names import name_of
from proofs.notation.scope import Scope, Standing
from proofs.notation.syntax import Kind, Node, core, is_group, is_transposing, letters, nodes, scripts

_Run = tuple[Node, ...]


def doubtful_factors(scope: Scope, trees: Sequence[Node]) -> Iterator[tuple[str, bool]]:
    """Each of them, and whether the product lets letters cancel or commute that the other meaning would not."""
    written = [each for tree in trees for each in nodes(tree)]
    yield from _names(scope, written)
    yield from _operators(scope, written)


def _is_stated(scope: Scope, name: str) -> bool:
    """Whether a given or its use says what the letter is. An equation that merely holds it does not."""
    letter = scope.letters.get(name)
    if letter is None:
        return name in scope.definitions
    return letter.standing >= Standing.BOUNDED or letter.var.shape != SCALAR or letter.var.random


def _names(scope: Scope, written: Sequence[Node]) -> Iterator[tuple[str, bool]]:
    runs = list(_runs(written))
    doubtful = {run: None for run in runs if run[1:] and not _is_product(scope, run)}
    if not doubtful:
        return
    spellings = {_spelling(run): run for run in runs}
    # What is shown to be a product shows its own letters to be factors.
    for _ in range(2):
        apart = {_spelling([each]) for run in runs if run not in doubtful for each in run}
        spend(len(doubtful) * len(spellings))
        doubtful = {run: None for run in doubtful if not _is_shown(scope, run, apart, spellings)}
    places = Counter(letter for run in spellings.values() for letter in {core(each).text for each in run})
    for run in doubtful:
        yield _spelling(run), any(places[core(each).text] > 1 for each in run)


def _is_shown(scope: Scope, run: _Run, apart: Collection[str], spellings: Collection[str]) -> bool:
    """Whether its letters also come in another order, or are stated or stand apart. One small letter is enough."""
    own = _spelling(run)
    if any(other != own and sorted(other) == sorted(own) for other in spellings):
        return True
    shown = [_spelling([each]) in apart or _is_stated(scope, core(each).text) for each in run]
    return all(shown) if own[0].isupper() else any(shown[:-1] if run[-1].kind == Kind.SUB else shown)


def _spelling(run: Sequence[Node]) -> str:
    return "".join(name_of(each.args[0] if each.kind == Kind.SUP else each) or core(each).text for each in run)


def _runs(written: Sequence[Node]) -> Iterator[_Run]:
    """Each Latin letter, with those of its case that are written against it. A script ends a run."""
    inside: set[int] = set()
    for node in written:
        if node.kind == Kind.SUB:
            inside.update(map(id, nodes(node.args[1])))  # letters side by side are indices there
        elif node.kind == Kind.TERM and id(node) in inside:
            continue
        if _is_latin(core(node)) and id(node) not in inside:
            inside.update(id(each) for each in nodes(node) if core(each) is core(node))
            yield (node,)
        run: list[Node] = []
        for left, right in pairwise(node.args) if node.kind == Kind.TERM else ():
            alike = _is_latin(left) and _is_latin(core(right)) and left.text.isupper() == core(right).text.isupper()
            if alike and left.span.end == right.span.start:
                run = [*(run or [left]), right]
                inside.update(id(each) for part in run for each in nodes(part) if core(each) is core(part))
            elif run:
                yield tuple(run)
                run = []
        if run:
            yield tuple(run)


def _is_latin(node: Node) -> bool:
    return node.kind == Kind.NAME and len(node.text) == 1


def _is_product(scope: Scope, run: _Run) -> bool:
    """Letters of school algebra, neighbours in the alphabet, and what is transposed or inverted make no name."""
    own = [core(each).text for each in run]
    if own[0] not in scope.letters:  # the E of EX and the d of dx were read as operators
        return True
    upper = scripts(run[-1])[2]
    if run[-1].text == "'" or (upper is not None and (is_transposing(upper) or upper.kind == Kind.SIGNED)):
        return True
    codes = sorted(map(ord, own))
    return not conventions.ALGEBRA.isdisjoint(own) or codes == [*range(codes[0], codes[0] + len(codes))]


def _operators(scope: Scope, written: Sequence[Node]) -> Iterator[tuple[str, bool]]:
    """A letter that is always before an operand, as in Df and N(t), or is before a shifted term, as in (1 − B)X_t."""
    pairs = [pair for each in written if each.kind == Kind.TERM for pair in pairwise(each.args)]
    heads = {name for left, _ in pairs for name in (letters(left) if left.args else (left.text,))}
    for name in sorted(each for each in heads & scope.letters.keys() if not _is_stated(scope, each)):
        spend(len(written))
        if scope.letters[name].arguments is not None:
            continue
        operands = [right for left, right in pairs if core(left).text == name and left.kind != Kind.SUB]
        is_prefix = len(operands) == sum(each.text == name for each in written)
        if name in conventions.OPERATORS:
            following = [right for left, right in pairs if name in letters(left)]
            if any(_is_shifted(each, written) for each in following):
                yield name, True
            elif is_prefix and all(core(each).kind == Kind.NAME or is_group(each, "()") for each in operands):
                yield name, any(_varies(part) for each in operands for part in nodes(each))
        elif is_prefix and all(is_group(each, "()") for each in operands):
            is_unusual = name.isupper() and name.lower() not in conventions.ALGEBRA
            if is_unusual or any(map(_holds_an_atom, operands)):
                yield name, len(set(operands)) > 1


def _holds_an_atom(brackets: Node) -> bool:
    """Nobody brackets a lone letter or number to multiply it."""
    return brackets.args[0].kind in (Kind.NAME, Kind.NUMBER)


def _varies(node: Node) -> bool:
    """Whether it is a function, or a term of a series in time."""
    return node.text in conventions.FUNCTIONS or (node.kind == Kind.SUB and "t" in letters(node.args[1]))


def _is_shifted(term: Node, written: Sequence[Node]) -> bool:
    if term.kind != Kind.SUB or letters(term.args[1]).isdisjoint(conventions.ITERATIONS):
        return False
    places = {each.args[1] for each in written if each.kind == Kind.SUB and each.args[0] == term.args[0]}
    return len(places) > 1 and any(each.kind == Kind.SUM for each in places)
