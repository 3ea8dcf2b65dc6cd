"""An answer and its key as two formulas of one sort, over the same letters."""

from dataclasses import dataclass, replace

from proofs.checking.answers import laws, solutions
from proofs.checking.answers.expected import Target, target_of
from proofs.checking.answers.respellings import respelled
from proofs.checking.answers.sides import readings_of
from proofs.formula import (
    FALSE,
    SCALAR,
    Apply,
    Expr,
    Op,
    Problem,
    Sort,
    Var,
    apply,
    conjuncts,
    head,
    is_op,
    is_vector,
    length,
    meaning,
    num,
    size,
    substitute,
)
from proofs.notation import Node, NotationError, Reading, name_of
from proofs.notation.meaning.conventions import INDICES

MAX_PAIRS = 8


@dataclass(frozen=True)
class Pair:
    """`written` and `key_written` are the two as they were read. `foreign` are the letters that the question lacks.

    `context` holds the letters, hypotheses and index ranges of both. A `remote` pair rests on an unlikely reading.
    """

    answer: Expr
    key: Expr
    written: Expr
    key_written: Expr
    context: Reading
    foreign: tuple[str, ...] = ()
    remote: bool = False

    @property
    def comparable(self) -> bool:
        is_empty = any(is_op(each, Op.FINITE) and not each.args for each in (self.answer, self.key))
        return self.answer.sort == self.key.sort and (self.answer.shape == self.key.shape or is_empty)

    def total(self) -> "Pair":
        """With relations that are false, and not undefined, outside their domains."""
        if self.key.sort not in (Sort.TRUTH, Sort.SET) or not self.comparable:
            return self
        letters = solutions.unknowns(self.key, self.answer)
        return replace(self, answer=solutions.total(self.answer, letters), key=solutions.total(self.key, letters))

    def problem(self) -> Problem:
        if self.key.sort == Sort.LAW:
            known = [letter.var for letter in self.context.scope.letters.values()]
            claim, follow = laws.same_distribution(self.answer, self.key, *known)
            problem = replace(self.context, formula=claim).problem()
            return replace(problem, hypotheses=(*problem.hypotheses, *follow))
        total = self.total()
        claim = apply(Op.IFF if self.key.sort == Sort.TRUTH else Op.EQ, total.answer, total.key)
        return replace(replace(self.context, formula=claim).problem(), granted=(total.key,))


def pairs_of(text: str, node: Node, target: Target) -> list[Pair]:
    """Each fair reading of the answer with each of the key, likeliest first.

    The two settle each other: readings that cannot be compared are not fair, if some can.
    """
    answers = _readings(text, node, target)
    found = [pair for place, reading in enumerate(answers) for pair in _paired(reading, place, answers, target)]
    found = [pair for pair in found if pair.comparable] or found[:1]
    if any(is_vector(pair.key_written) and pair.key_written.sort == Sort.VALUE for pair in found):
        found = [pair for pair in found if not (_is_open(pair.answer) and _is_open(pair.key))]  # equal if the pairs are
    if any(is_op(pair.written, Op.INTERVAL) and is_op(pair.key_written, Op.INTERVAL) for pair in found):
        found = [pair for pair in found if not _is_mixed(pair)]  # m ± r is an interval where the other is one
    best = min(map(_strain, found))
    found = [pair if _strain(pair) == best else replace(pair, remote=True) for pair in found]
    found.sort(key=lambda pair: (_strain(pair), pair.remote))
    return [pair for pair in found if not _is_ruled_out(pair, found[0])][:MAX_PAIRS]


def _readings(text: str, node: Node, target: Target) -> list[Reading]:
    scope, is_law = target.main.scope, any(each.formula.sort == Sort.LAW for each in target.values)
    likelier = respelled(node, target)
    if likelier is None:
        return readings_of(text, scope, node, is_law)
    found = readings_of(text, scope, likelier, is_law)
    try:
        return found + [replace(each, remote=True) for each in readings_of(text, scope, node, is_law)]
    except NotationError:
        return found


def _is_open(formula: Expr) -> bool:
    return is_op(formula, Op.INTERVAL) and formula.args[2:] == (FALSE, FALSE)


def _strain(pair: Pair) -> tuple[bool, ...]:
    """How badly two readings go together. One that fits worse than another is remote."""
    answer, key = meaning(pair.written), meaning(pair.key_written)
    other_letters = answer.sort == key.sort == Sort.TRUTH and answer.free != key.free
    return bool(pair.foreign), answer.sort != key.sort, other_letters


def _is_mixed(pair: Pair) -> bool:
    return {head(pair.written), head(pair.key_written)} == {Op.FINITE, Op.INTERVAL}


def _is_ruled_out(pair: Pair, likeliest: Pair) -> bool:
    """A reading that needs a letter from nowhere is not fair beside one that needs none, as `n x p` shows."""
    return bool(pair.foreign) and not likeliest.foreign and "q" not in pair.foreign


def _paired(reading: Reading, place: int, answers: list[Reading], target: Target) -> list[Pair]:
    foreign = _foreign(reading, target)
    if any(reading.scope.letters.get(name) != letter for name, letter in target.main.scope.letters.items()):
        target = target_of(target.expected, reading.scope)  # the answer shows that an undeclared letter is no scalar
    keys = (target.relations if _is_about_solutions(reading, target) else target.values) or target.readings
    # Where the two have the same doubt, as `1/2a` and `b/2ab` have, it most likely goes the same way in both.
    is_shared = [each.formula.sort for each in answers] == [each.formula.sort for each in keys]
    found: list[Pair] = []
    for k, key in enumerate(keys):
        unlike = _unlike_letters(key, reading) if k else {}  # the answer was read with the first key's letters
        if not all(var.integer for var in unlike.values()):
            continue
        unlike |= _other_randomness(key, reading) if k else {}
        answer = substitute(reading.formula, unlike) if unlike else reading.formula
        # Either of the two may bring in a given that has another reading.
        scope = replace(reading.scope, facts=key.scope.facts) if key.varied and not reading.varied else reading.scope
        if unlike:
            scope = replace(scope.with_letters(key.scope.letters), facts=key.scope.facts)
        context = Reading(key.formula, scope, (*key.ranges, *reading.ranges), varied=reading.varied or key.varied)
        remote = reading.remote or key.remote or (is_shared and k != place)
        ours, theirs = _as(answer, key.formula), _as(key.formula, answer)
        # Against a set or a point, a statement names its unknowns as it likes.
        named = {var.name for var in (answer.free - ours.free) | (theirs.free - key.formula.free)}
        found.append(Pair(ours, theirs, answer, key.formula, context, tuple(sorted(foreign - named)), remote))
    return found


def _unlike_letters(key: Reading, answer: Reading) -> dict[Var, Var]:
    """The answer's letters that are integers in just one of the two, each with the key's."""
    ours = {name: letter.var for name, letter in answer.scope.letters.items()}
    return {ours[var.name]: var for var in key.formula.free if ours.get(var.name, var).integer != var.integer}


def _other_randomness(key: Reading, answer: Reading) -> dict[Var, Var]:
    """The letters that are random for the answer and constant for this reading of the key."""
    ours = {letter.var for letter in answer.scope.letters.values() if letter.var.random}
    theirs = (letter.var for letter in key.scope.letters.values() if not letter.var.random)
    return {random: var for var in theirs if (random := replace(var, random=True)) in ours}


def _is_about_solutions(reading: Reading, target: Target) -> bool:
    """{2} may stand for x = 2, but says of f(x) = 2 which x solve it."""
    label, sort = target.sides.label, reading.formula.sort
    is_equation = label is not None and not name_of(label) and target.main.formula.sort == Sort.VALUE
    return sort == Sort.TRUTH or (sort == Sort.SET and is_equation)


def _foreign(reading: Reading, target: Target) -> frozenset[str]:
    """An index that runs along an array is no letter of its own."""
    ranged = {var.name for each in reading.ranges for var in each.children[0].free} & INDICES
    counts = {var.name for var in reading.formula.free if var.integer and "_{" not in var.name} - ranged
    return (reading.undeclared | counts) - target.letters


def _as(formula: Expr, other: Expr) -> Expr:
    """The formula in the sort and shape of the other, where it can only have meant that."""
    match formula.sort, other.sort:
        case Sort.VALUE, Sort.VALUE if meaning(formula) == num(0) and other.shape != formula.shape:
            return apply(Op.ZEROS, *map(size, other.shape))
        case Sort.LAW, Sort.LAW:
            return laws.parameters(formula, other) or formula
        case Sort.VALUE, Sort.SET:
            return apply(Op.FINITE, formula)
        case Sort.SET, Sort.TRUTH if unknown := _unknown(other, formula):
            return apply(Op.IN, unknown, formula)
        case Sort.TRUTH, Sort.VALUE if is_vector(other) and len(values := _coordinates(formula)) == length(other):
            return apply(Op.ABOVE if other.shape.cols == 1 else Op.BESIDE, *values)
    return formula


def _unknown(relation: Expr, members: Expr) -> Var | None:
    """The one letter that a relation is about, if the set is to be that letter's values."""
    found = relation.free - members.free
    if len(found) > 1 and is_op(relation, Op.IN) and isinstance(relation.args[0], Var):
        found = found & {relation.args[0]}
    match list(found):
        case [only] if only.shape == members.shape:
            return only
    return None


def _coordinates(statement: Expr) -> list[Expr]:
    """The point `x = 1, y = 2`. With its letters out of order, nothing says which coordinate is first."""
    names, values = [], []
    for part in conjuncts(statement):
        match part:
            case Apply(Op.EQ, (Var(name) as letter, value)) if letter.shape == SCALAR and value.sort == Sort.VALUE:
                names.append(name)
                values.append(value)
            case _:
                return []
    return values if names == sorted(set(names)) else []
