"""The name of a wrong answer's mistake: that of the first small change that makes it agree with the key."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from proofs.budget import at_most, spend
from proofs.checking.answers.pairs import Pair
from proofs.checking.answers.probes import Probes, Value, close, kinks, residual
from proofs.checking.answers.variations import Site, Variation, Variations, spelled_out
from proofs.checking.claims import decide
from proofs.checking.verdict import Mistake
from proofs.formula import SCALAR, Expr, Op, ShapeError, Sort, Var, apply, head, minus, num, walk

STEPS = 80_000


def name(pair: Pair) -> Mistake:
    """For an answer that has the key's shape."""
    with at_most(STEPS), suppress(ShapeError):
        return _Diagnosis(pair).mistake()
    return Mistake.OTHER


class _Diagnosis:
    def __init__(self, pair: Pair) -> None:
        self.pair, self.probes = pair, Probes(pair)
        answer, key = spelled_out(pair.answer), spelled_out(pair.key)
        self.is_equation = residual(answer) is not None and residual(key) is not None
        self.answer, self.key = answer, key
        self.ours, self.theirs = Variations(answer, key), Variations(key, answer)
        self.failing = next((place for place in self.probes.places if self._agreed(place) is False), None)

    def _agreed(self, place: int) -> bool | None:
        return self.probes.agree(self.answer, self.key, place)

    @property
    def places(self) -> Iterator[int]:
        """Where both are defined, starting where the answer fails, since most changes fail there too."""
        first = [] if self.failing is None else [self.failing]
        return (place for place in dict.fromkeys([*first, *self.probes.places]) if self._agreed(place) is not None)

    def mistake(self) -> Mistake:
        if next(self.places, None) is None:
            return Mistake.OTHER
        if self.failing is None and not self.is_equation:  # they differ on a boundary alone
            return Mistake.MISSING_CASE if kinks(self.key) else Mistake.OTHER
        ours, theirs = self.ours, self.theirs
        if self.key.sort == Sort.TRUTH and any(self._mends(variation, ours) for variation in ours.boundaries()):
            return Mistake.MISSING_CASE
        if self._scaled(ours, ours.terms[:1], [num(-1)]):
            return Mistake.SIGN
        if self._scaled(ours, ours.terms[:1], None):
            return Mistake.FACTOR
        has_cases = Op.CASES in map(head, walk(self.answer))
        if not has_cases and kinks(self.answer) < kinks(self.key) and self._right_on_a_region():
            rescaled = any(self._mends(variation, theirs) for variation in theirs.rescalings())
            return Mistake.FACTOR if rescaled else Mistake.MISSING_CASE
        changes: list[tuple[Mistake, Callable[[Variations], Iterable[Variation]], list[Variations]]] = [
            (Mistake.SIGN, Variations.signs, [ours, theirs]),
            (Mistake.TRANSPOSE, Variations.transposes, [ours, theirs]),
            (Mistake.ORDER, Variations.orders, [ours, theirs]),
            (Mistake.MISSING_TERM, Variations.omissions, [theirs]),
            (Mistake.EXTRA_TERM, Variations.omissions, [ours]),
            (Mistake.MISSING_TERM, Variations.completions, [ours]),
            (Mistake.EXTRA_TERM, Variations.completions, [theirs]),
            (Mistake.WRONG_SYMBOL, Variations.symbols, [ours, theirs]),
            (Mistake.FACTOR, Variations.rescalings, [theirs]),
        ]
        for mistake, change, sides in changes:
            if any(self._mends(variation, side) for side in sides for variation in change(side)):
                return mistake
        if any(self._scaled(side, side.terms[1:], None) for side in (ours, theirs)):
            return Mistake.FACTOR
        return Mistake.MISSING_CASE if self._right_on_a_region() else Mistake.OTHER

    def _mends(self, variation: Variation, side: Variations) -> bool:
        spend(150)
        try:
            varied = variation()
        except ShapeError:
            return False
        if varied.shape != side.other.shape:
            return False
        if self.is_equation:
            return self._proportional(residual(varied), residual(side.other))
        if not all(self.probes.agree(varied, side.other, place) for place in self.places):
            return False
        # Two statements may well agree at a dozen points by chance.
        return (
            varied.sort != Sort.TRUTH
            or decide(replace(self.pair, answer=varied, key=side.other).problem()).status.passed
        )

    def _proportional(self, first: Expr | None, second: Expr | None) -> bool:
        if first is None or second is None:
            return False
        a, b = (
            tuple(x for place in self.places for x in self.probes.value(each, place) or ()) for each in (first, second)
        )
        return bool(_ratio(a, b))

    def _scaled(self, side: Variations, sites: list[Site], factors: list[Expr] | None) -> bool:
        """Whether a number, a scalar letter or both is all that one of these parts lacks."""
        return any(
            self._mends(site.becoming(Op.MUL, factor, site.node), side)
            for site in sites
            for factor in factors or self._likely_factors(side, site)
        )

    def _likely_factors(self, side: Variations, site: Site) -> Iterator[Expr]:
        """Where the whole depends linearly on the part, the factor is solved for. Elsewhere it is guessed."""
        letters = side.multipliers()
        whole, place = side.formula, next(self.places)
        if whole.sort == Sort.VALUE:
            doubled, tripled = (self.probes.value(site.put(apply(Op.MUL, num(k), site.node)), place) for k in (2, 3))
            before, wanted = self.probes.value(whole, place), self.probes.value(side.other, place)
            if before and wanted and doubled and tripled:
                slope = _difference(doubled, before)
                if (excess := _ratio(_difference(wanted, before), slope)) is not None:
                    yield from self._spelt(1 + excess, letters, place)
                if any(slope) and close(_difference(tripled, doubled), slope) and not kinks(whole):
                    return
        for factor in (num(2), *letters):
            yield from (factor, apply(Op.DIV, num(1), factor))

    def _spelt(self, factor: float, letters: list[Expr], place: int) -> Iterator[Expr]:
        """The ways to write a number as a simple fraction times a power of one letter."""
        powers = [(letter, power) for letter in letters for power in (1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))]
        sizes = [letter for letter in letters if isinstance(letter, Var) and letter.integer]
        powers += [(apply(Op.DIV, minus(n, num(1)), n), power) for n in sizes for power in (1, -1)]
        for letter, power in [(num(1), 1), *powers]:
            [base] = self.probes.value(letter, place) or (0,)
            if base > 0 or (base < 0 and power.denominator == 1):
                rest = factor / base ** float(power)
                simple = Fraction(rest).limit_denominator(24) if abs(rest) < 1e3 else Fraction(0)
                if simple and close((float(simple),), (rest,)):
                    yield apply(Op.MUL, num(simple), apply(Op.POW, letter, num(power)))

    def _right_on_a_region(self) -> bool:
        """Both being 0 is no sign of having solved a case. For a statement, the region is one sign of a letter."""
        places = list(self.places) if kinks(self.key) else []
        agreed = list(filter(self._agreed, places))
        if self.key.sort != Sort.TRUTH:
            return any(any(self.probes.value(self.key, place) or ()) for place in agreed)
        for letter in (var for var in self.key.free if var.shape == SCALAR and not self.is_equation):
            for sign in (1, -1):
                half = [place for place in places if sign * (self.probes.value(letter, place) or (0,))[0] > 0]
                if (
                    len(half) < len(places)
                    and {*half} <= {*agreed}
                    and len({self.probes.value(self.key, place) for place in half}) == 2
                ):
                    return True
        return False


def _difference(a: Value, b: Value) -> Value:
    return tuple(x - y for x, y in zip(a, b, strict=True))


def _ratio(a: Value, b: Value) -> float | None:
    """The number c with a = c·b, if there is one."""
    square = sum(y * y for y in b)
    if len(a) != len(b) or not 0 < square < 1e200:
        return None
    ratio = sum(x * y for x, y in zip(a, b, strict=True)) / square
    return ratio if close(a, tuple(ratio * y for y in b)) else None
