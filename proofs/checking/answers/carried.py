"""Wrong results that only carry an earlier error forward.

How one result follows from another is found on the keys. It is then tried on the student's, at a few points.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, product

from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.probes import Probes, Value, close
from proofs.checking.answers.subjects import Sheet, subjects_of
from proofs.checking.claims import decide, guarded
from proofs.checking.steps import Step
from proofs.formula import (
    SCALAR,
    Binder,
    Expr,
    Op,
    ShapeError,
    Sort,
    Var,
    apply,
    bind,
    is_square,
    minus,
    num,
    replaced,
    substitute,
    transform,
    unfold,
    walk,
)
from proofs.formula.printer import latex
from proofs.notation import NotationError, read

_POINTS = 8
_POWERS = (1, -1, 2, -2, 0.5, -0.5)
_SMALLEST_SHARED = 6  # nodes of a formula; two wrong results share smaller parts by chance

Link = Callable[[Expr, Expr], bool | None]  # whether the second result follows from the first


class Carry(Enum):
    NO = auto()  # how it depends on the earlier results is known, and that does not explain it
    UNRELATED = auto()  # no dependence was found
    MAYBE = auto()
    YES = auto()


def carries(sheet: Sheet, place: int, answer: str, earlier: Mapping[int, str]) -> dict[int, Carry]:
    """For each earlier question whose result is not known to be right. Formulas are as they were read, or empty."""
    found = guarded(lambda: _question(sheet, place).carries(answer, earlier))
    return found if isinstance(found, dict) else dict.fromkeys(earlier, Carry.MAYBE)


@lru_cache(maxsize=64)
def _question(sheet: Sheet, place: int) -> "_Question":
    return _Question(sheet, place)


class _Question:
    def __init__(self, sheet: Sheet, place: int) -> None:
        *before, subject = subjects_of(sheet)[: place + 1]
        assert subject is not None
        targets = {at: each.target for at, each in enumerate(before) if each and each.target.value}
        main, scope = subject.target.main, subject.target.main.scope
        for each in targets.values():
            letters = each.main.scope.letters
            scope = scope.with_letters(
                {name: letters[name] for name in letters.keys() - {*scope.letters, *scope.definitions}}
            )
        self.reading, self.key = replace(main, scope=scope), unfold(main.formula)
        self.probes = Probes(Pair(self.key, self.key, self.key, self.key, self.reading), _POINTS)
        self.written = [self.key, *([unfold(subject.target.asked)] if subject.target.asked else [])]
        read_here = {at: self._formula(latex(unfold(each.main.formula))) for at, each in targets.items()}
        self.keys = {at: key for at, key in read_here.items() if key and self.key.sort == Sort.VALUE}
        self._links: dict[int, list[Link]] = {}

    def carries(self, answer: str, earlier: Mapping[int, str]) -> dict[int, Carry]:
        ours = self._formula(answer)
        theirs = {at: self._formula(text) for at, text in earlier.items() if at in self.keys}
        theirs = {at: each for at, each in theirs.items() if each is None or not self._same(each, self.keys[at])}
        found = {at: self._carry(at, each, ours) for at, each in theirs.items()}
        found |= dict.fromkeys(earlier.keys() - self.keys.keys(), Carry.UNRELATED)
        known = {at: each for at, each in theirs.items() if each}
        if ours and ours.shape == self.key.shape and Carry.YES not in found.values():
            groups = [*combinations(known, 1), *combinations(known, 2)]
            causes = next((each for each in groups if self._adds_up({at: known[at] for at in each}, ours)), ())
            found |= dict.fromkeys(causes, Carry.YES)
        return found

    def _carry(self, at: int, theirs: Expr | None, ours: Expr | None) -> Carry:
        if at not in self._links:
            self._links[at] = list(self._links_from(self.keys[at]))
        links, letters = self._links[at], self._shared_letters(self.keys[at])
        common = [var for var in self.keys[at].free & self.key.free if var.shape != SCALAR]
        untried = Carry.MAYBE if letters or len(common) > 1 else Carry.UNRELATED
        if ours is None or theirs is None or theirs.shape != self.keys[at].shape:
            return Carry.MAYBE if links else untried
        rescaled: Link = partial(self._is_rescaled, self.keys[at], letters)
        outcomes = [_attempt(link, theirs, ours) for link in (*links, rescaled)]
        factors = self._common_factor(self.keys[at], theirs, ours)
        if True in outcomes or len({f"{each:.6g}" for each in factors}) > 1:
            return Carry.YES
        is_near = bool(self.keys[at].free & self.key.free)
        if None in outcomes or (is_near and (factors or self._share_a_part(self.keys[at], theirs, ours))):
            return Carry.MAYBE
        return Carry.NO if links else untried

    def _links_from(self, key: Expr) -> Iterator[Link]:
        """The earlier result stands in the question, or this one is its root, stationary point or derivative."""
        if key.free:
            for whole in self.written:
                parts = (each for each in walk(whole) if each.sort == Sort.VALUE and each.shape == key.shape)
                part = next(
                    (each for each in parts if each == key or (each.free == key.free and self._same(each, key))), None
                )
                if part is not None and not isinstance(part, Var):
                    yield partial(self._stands_in, whole, part)
        for var in sorted(
            (each for each in key.free if not each.integer and not each.random), key=lambda each: each.name
        ):
            tried: list[Link] = [partial(self._is_derivative, var, order) for order in (1, 2)]
            if var.shape == self.key.shape and var not in self.key.free:
                tried += [partial(self._is_root, var, order) for order in (0, 1)]
            yield from (link for link in tried if _attempt(link, key, self.key))

    def _shared_letters(self, key: Expr) -> list[Var]:
        """Those of the parts in several letters that an earlier key has in common with this question."""
        shared = {*walk(key)} & {each for whole in self.written for each in walk(whole)}
        letters = {var for each in shared if len(each.free) > 1 for var in each.free}
        return sorted(letters, key=lambda var: var.name)

    def _is_rescaled(self, key: Expr, letters: list[Var], theirs: Expr, ours: Expr) -> bool | None:
        """Whether both are their keys with one letter rescaled alike, as λ for nλ in a matrix that they share."""
        counts = [var for var in letters if var.integer]
        scales = [num(1), *counts, *(apply(Op.DIV, num(1), each) for each in counts)]
        reals = [var for var in letters if var.shape == SCALAR and not var.integer]
        for var, factor, scale in product(reals, map(Fraction, ("1", "-1", "2", "1/2", "0")), scales):
            change = {var: apply(Op.MUL, apply(Op.MUL, num(factor), scale), var)}
            if self._same(substitute(key, change), theirs):
                return self._same(substitute(self.key, change), ours)
        return False

    def _stands_in(self, whole: Expr, part: Expr, theirs: Expr, ours: Expr) -> bool | None:
        due = replaced(whole, part, theirs)
        if (same := self._same(due, ours)) is not None:
            return same
        status = decide(replace(self.reading, formula=apply(Op.EQ, ours, due)).problem()).status
        return status.passed if status.passed or status.flagged else None

    def _is_derivative(self, var: Var, order: int, theirs: Expr, ours: Expr) -> bool | None:
        return self._same(_derivative(theirs, var, order), ours)

    def _is_root(self, var: Var, order: int, theirs: Expr, ours: Expr) -> bool | None:
        """It must not vanish just below too, so that a threshold is the least value that will do."""
        function = _derivative(theirs, var, order)
        nearby = apply(Op.MUL, apply(Op.DIV, num(99), num(100)), ours)
        both = self._values(*(substitute(function, {var: each}) for each in (ours, nearby)))
        sizes = [[max(map(abs, each)) for each in values] for values in both]
        return (
            all(at <= 1e-7 * near + 1e-12 for at, near in sizes) and any(near > 1e-9 for _, near in sizes)
            if sizes
            else None
        )

    def _adds_up(self, theirs: Mapping[int, Expr], ours: Expr) -> bool:
        """Whether its error is the sum of theirs, as a risk's is that of a squared bias and of a variance."""
        choices = [
            [
                minus(a, b)
                for a, b in zip(_measures(each), _measures(self.keys[at]), strict=True)
                if a.shape == ours.shape
            ]
            for at, each in theirs.items()
            if each.shape == self.keys[at].shape and self.keys[at].free & self.key.free
        ]
        sums = (apply(Op.ADD, self.key, *errors) for errors in product(*choices)) if len(choices) == len(theirs) else ()
        return any(self._same(each, ours) for each in sums)

    def _common_factor(self, key: Expr, theirs: Expr, ours: Expr) -> list[float]:
        """Its ratio to the key at each point, if that is a power of the earlier result's ratio to its own."""
        ratios = [(_ratio(a, b), _ratio(c, d)) for a, b, c, d in self._values(ours, self.key, theirs, key)]
        known = [(a, b) for a, b in ratios if a and b]
        for power in _POWERS if len(known) == len(ratios) else ():
            if all((b > 0 or power == int(power)) and close((a,), (b**power,)) for a, b in known):
                return [a for a, _ in known]
        return []

    def _share_a_part(self, key: Expr, theirs: Expr, ours: Expr) -> bool:
        shared = {*walk(theirs)} & {*walk(ours)}
        right = [each for whole in (key, self.key) for each in walk(whole) if each.sort == Sort.VALUE]
        large = (each for each in shared if each.sort == Sort.VALUE and len([*walk(each)]) >= _SMALLEST_SHARED)
        return any(
            self._same(part, part) and not any(self._same(part, each) for each in right if each.free == part.free)
            for part in large
        )

    def _formula(self, text: str) -> Expr | None:
        with suppress(NotationError):
            found = read(text, self.reading.scope).formula if text else None
            known = {each.var for each in self.reading.scope.letters.values()}
            return unfold(found) if found and found.sort == Sort.VALUE and found.free <= known else None
        return None

    def _values(self, *formulas: Expr) -> list[list[Value]]:
        """At the points where all have one."""
        rows = ([self.probes.value(each, at) for each in formulas] for at in self.probes.places)
        return [[each for each in row if each is not None] for row in rows if None not in row]

    def _same(self, first: Expr, second: Expr) -> bool | None:
        if first.shape != second.shape:
            return False
        agreements = (self.probes.agree(first, second, at) for at in self.probes.places)
        known = (each for each in agreements if each is not None)
        return (found := next(known, None)) and found and all(known)


def _attempt(link: Link, theirs: Expr, ours: Expr) -> bool | None:
    try:
        return link(theirs, ours)
    except ShapeError:
        return False


def _derivative(formula: Expr, var: Var, order: int) -> Expr:
    for _ in range(order):
        formula = bind(Binder.DERIVATIVE, var, apply(Op.AT, var), formula)
    return formula


def _measures(formula: Expr) -> list[Expr]:
    found = [formula, apply(Op.NEG, formula)]
    if formula.shape == SCALAR:
        return [*found, apply(Op.MUL, formula, formula)]
    square = apply(Op.MUL, apply(Op.TRANSPOSE, formula), formula)
    return [*found, apply(Op.TRACE, formula) if is_square(formula) else square]


def _ratio(first: Value, second: Value) -> float | None:
    """None unless one is a multiple of the other."""
    if len(first) != len(second) or not any(second):
        return None
    top, bottom = max(zip(first, second, strict=True), key=lambda each: abs(each[1]))
    return top / bottom if close(first, tuple(top / bottom * each for each in second)) else None


def follows(step: Step, slip: Step) -> bool:
    """Whether a step would be true if an earlier slip were: an equality's sides all stand for its wrong last one."""
    scope, sides = step.scope, slip.chain[::2]
    if scope is None:
        return False

    def carried() -> bool:
        problem = read(step.claim.text, scope).problem()
        if {*slip.chain[1::2]} != {"="}:
            hypotheses = (*problem.hypotheses, read(slip.claim.text, scope).formula)
            return step.status.flagged and decide(replace(problem, hypotheses=hypotheses)).status.passed
        *earlier, wrong = (read(side, scope).formula for side in sides)
        if any(side.shape != wrong.shape for side in earlier):
            return False
        claim = transform(problem.claim, lambda node: wrong if node in earlier else node)
        return claim != problem.claim and decide(replace(problem, claim=claim)).status.passed

    return guarded(carried) is True
