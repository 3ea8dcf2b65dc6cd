"""The name of a wrong answer's mistake: that of the first small change that makes it agree with the key."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from proofs.budget import at_most, spend
from proofs.checking.answers.expected import Target
from proofs.checking.answers.pairs import Pair, pairs_of
from proofs.checking.answers.probes import Probes, Value, close, is_piecewise, residual
from proofs.checking.answers.variations import Site, Variation, Variations, reorderings, spelled_out
from proofs.checking.verdict import Mistake
from proofs.formula import SCALAR, Expr, Op, ShapeError, Sort, apply, num
from proofs.notation import Kind, Node, NotationError
from proofs.notation.syntax import nodes

STEPS = 120_000
MAX_REREADINGS = 40


def name(pair: Pair) -> Mistake:
    """For an answer that has the key's shape."""
    with at_most(STEPS):
        return _Diagnosis(pair).mistake()
    return Mistake.OTHER


class _Diagnosis:
    def __init__(self, pair: Pair) -> None:
        self.probes = Probes(pair)
        answer, key = spelled_out(pair.answer), spelled_out(pair.key)
        self.is_equation = residual(answer) is not None and residual(key) is not None
        self.answer, self.key = answer, key
        self.ours, self.theirs = Variations(answer, key), Variations(key, answer)
        # A candidate is tried first where the answer fails, since most fail there too.
        self.agreement = {place: self.probes.agree(answer, key, place) for place in self.probes.places}
        self.places = sorted(
            (place for place, same in self.agreement.items() if same is not None), key=self.agreement.get
        )  # type: ignore[arg-type]

    def mistake(self) -> Mistake:
        if not self.places:
            return Mistake.OTHER
        if all(map(self.agreement.get, self.places)) and not self.is_equation:  # they differ on a boundary alone
            return Mistake.MISSING_CASE if is_piecewise(self.key) else Mistake.OTHER
        ours, theirs = self.ours, self.theirs
        if self._scaled(ours, ours.terms[:1], [num(-1)]):
            return Mistake.SIGN
        if self._scaled(ours, ours.terms[:1], None):
            return Mistake.FACTOR
        changes: list[tuple[Mistake, Callable[[Variations], Iterable[Variation]], list[Variations]]] = [
            (Mistake.SIGN, Variations.signs, [ours, theirs]),
            (Mistake.TRANSPOSE, Variations.transposes, [ours, theirs]),
            (Mistake.ORDER, Variations.orders, [ours, theirs]),
            (Mistake.MISSING_TERM, Variations.omissions, [theirs]),
            (Mistake.EXTRA_TERM, Variations.omissions, [ours]),
            (Mistake.MISSING_TERM, Variations.completions, [ours]),
            (Mistake.EXTRA_TERM, Variations.completions, [theirs]),
            (Mistake.WRONG_SYMBOL, Variations.symbols, [ours, theirs]),
        ]
        for mistake, change, sides in changes:
            if any(self._mends(variation, side) for side in sides for variation in change(side)):
                return mistake
        if any(self._scaled(side, side.terms[1:], None) for side in (ours, theirs)):
            return Mistake.FACTOR
        return Mistake.MISSING_CASE if self._right_on_a_region() else Mistake.OTHER

    def _mends(self, variation: Variation, side: Variations) -> bool:
        spend(30)
        try:
            varied = variation()
        except ShapeError:
            return False
        if varied.shape != side.other.shape:
            return False
        if self.is_equation:
            return self._proportional(residual(varied), residual(side.other))
        return all(self.probes.agree(varied, side.other, place) for place in self.places)

    def _proportional(self, first: Expr | None, second: Expr | None) -> bool:
        if first is None or second is None:
            return False
        a, b = (
            tuple(x for place in self.places for x in self.probes.value(each, place) or ()) for each in (first, second)
        )
        return _ratio(a, b) is not None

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
        whole, place = side.formula, self.places[0]
        if whole.sort == Sort.VALUE:
            doubled, tripled = (self.probes.value(site.put(apply(Op.MUL, num(k), site.node)), place) for k in (2, 3))
            before, wanted = self.probes.value(whole, place), self.probes.value(side.other, place)
            if before and wanted and doubled and tripled:
                slope = _difference(doubled, before)
                if (excess := _ratio(_difference(wanted, before), slope)) is not None:
                    yield from self._spelt(1 + excess, letters, place)
                if any(slope) and close(_difference(tripled, doubled), slope) and not is_piecewise(whole):
                    return
        for factor in (num(2), *letters):
            yield from (factor, apply(Op.DIV, num(1), factor))

    def _spelt(self, factor: float, letters: list[Expr], place: int) -> Iterator[Expr]:
        """The ways to write a number as a simple fraction times a power of one letter."""
        powers = [(letter, power) for letter in letters for power in (1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))]
        for letter, power in [(num(1), 1), *powers]:
            [base] = self.probes.value(letter, place) or (0,)
            if base > 0 or (base < 0 and power.denominator == 1):
                rest = factor / base ** float(power)
                simple = Fraction(rest).limit_denominator(24) if abs(rest) < 1e3 else Fraction(0)
                if simple and close((float(simple),), (rest,)):
                    yield apply(Op.MUL, num(simple), apply(Op.POW, letter, num(power)))

    def _right_on_a_region(self) -> bool:
        """Both being 0 is no sign of having solved a case. For a statement, the region is one sign of a letter."""
        agreed = [place for place in self.places if self.agreement[place]]
        if self.key.sort != Sort.TRUTH:
            return any(any(self.probes.value(self.key, place) or ()) for place in agreed)
        for letter in (var for var in self.key.free if var.shape == SCALAR and not self.is_equation):
            for sign in (1, -1):
                half = [place for place in self.places if sign * (self.probes.value(letter, place) or (0,))[0] > 0]
                if {*half} <= {*agreed} and len({self.probes.value(self.key, place) for place in half}) == 2:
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


def behind_shape(text: str, node: Node, pair: Pair, target: Target) -> Mistake:
    """For an answer that has a meaning, but not the key's shape."""
    if pair.answer.sort == Sort.VALUE and _agrees(replace(pair, answer=apply(Op.TRANSPOSE, pair.answer))):
        return Mistake.TRANSPOSE
    return behind_clash(text, node, target)


def behind_clash(text: str, node: Node, target: Target) -> Mistake:
    """Where shapes clash there is no formula to vary, so the syntax is changed and read again."""
    with at_most(STEPS):
        for (mistake, changed), _ in zip(_rewritings(node), range(MAX_REREADINGS), strict=False):
            with suppress(NotationError):
                if _agrees(pairs_of(text, changed, target)[0]):
                    return mistake
    return Mistake.SHAPE


def _agrees(pair: Pair) -> bool:
    if not pair.comparable:
        return False
    probes = Probes(pair)
    return {probes.agree(pair.answer, pair.key, place) for place in probes.places} - {None} == {True}


_T = Node(Kind.SYMBOL, "⊤")


def _rewritings(root: Node) -> Iterator[tuple[Mistake, Node]]:
    products = [node for node in nodes(root) if node.kind == Kind.TERM]
    for node in [
        *(factor for product in products for factor in product.args),
        *(term for node in nodes(root) if node.kind == Kind.SUM for term in node.args),
    ]:
        if node.kind in (Kind.NAME, Kind.SUB, Kind.SUP, Kind.POSTFIX, Kind.GROUP):
            yield Mistake.TRANSPOSE, _put(root, node, _untransposed(node) or Node(Kind.SUP, "", (node, _T), node.span))
    for product in products:
        factors = _factors(product)
        arrays = [
            place
            for place, factor in enumerate(factors)
            if factor[0].kind not in (Kind.NUMBER, Kind.BIG, Kind.SYMBOL, Kind.FRACTION)
        ]
        for order in reorderings(len(arrays)):
            moved = dict(zip(arrays, (factors[arrays[place]] for place in order), strict=True))
            args = tuple(part for place, factor in enumerate(factors) for part in moved.get(place, factor))
            yield Mistake.ORDER, _put(root, product, replace(product, args=args))


def _untransposed(node: Node) -> Node | None:
    is_transpose = (
        node.text == "'"
        if node.kind == Kind.POSTFIX
        else node.kind == Kind.SUP and node.args[1].text in ("⊤", "T", "t")
    )
    return node.args[0] if is_transpose else None


def _factors(product: Node) -> list[tuple[Node, ...]]:
    """A function and its bracket are one factor. Signs of multiplication stay where they are."""
    factors: list[tuple[Node, ...]] = []
    for node in product.args:
        if (
            node.kind == Kind.GROUP
            and factors
            and len(factors[-1]) == 1
            and (factors[-1][0].kind == Kind.WORD or factors[-1][0].text == "t")
        ):
            factors[-1] += (node,)
        else:
            factors.append((node,))
    return factors


def _put(root: Node, old: Node, new: Node) -> Node:
    return new if root is old else replace(root, args=tuple(_put(arg, old, new) for arg in root.args))
