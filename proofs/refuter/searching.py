"""The search for a counterexample."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import product, takewhile

from flint import arb, fmpq

from proofs.budget import OutOfBudgetError, at_most, limit, spend
from proofs.formula import (
    Binder,
    Call,
    Expr,
    Op,
    Problem,
    Var,
    apply,
    is_op,
    is_square,
    walk,
    zeros,
)
from proofs.lazy import lazy
from proofs.refuter import aims, climbing, optimality, rechecking
from proofs.refuter.arithmetic.dice import Dice, shifts
from proofs.refuter.arithmetic.matrices import Matrix, Value, entries, scale, shaped, size_of
from proofs.refuter.arithmetic.scalars import ONE, ZERO, centre, precision
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    NoValueError,
)
from proofs.refuter.building.builder import OPTIMISERS, Builder, Recipe
from proofs.refuter.building.setting import Setting
from proofs.refuter.confirming.constraints import analyse
from proofs.refuter.confirming.witness import Instance
from proofs.refuter.counterexample import Counterexample, certify
from proofs.refuter.evidence import ENOUGH, Evidence
from proofs.refuter.meaning.frames import BUILT, OUTCOME
from proofs.refuter.meaning.functions import FLAT, StandIn
from proofs.refuter.recipes import AIMED, DEGENERATE, LARGE, QUICK, ROUGH, SMALL, SQUARE, THOROUGH
from proofs.refuter.scanning import Scanner
from proofs.refuter.shrinking import Shrinker

QUICK_STEPS = 6_000  # once an instance has passed
FIRST_STEPS = 150_000  # until one has
SHARE = 16_000  # the thorough search spends about 14 of these
EXTRA_STEPS = 700_000  # where instances cost so much that too few have been seen
INSTANCE_STEPS = 130_000
SHRINKING_STEPS = 30_000
SCANNING_STEPS = 400_000
SWEPT = 5  # entries, each of which takes three values
WHOLES = 8  # values of one exponent
ALWAYS = 2  # quick recipes that are tried whatever they cost


@dataclass(frozen=True)
class Search:
    counterexample: Counterexample | None = None
    met: int = 0  # distinct instances that are confirmed to meet the hypotheses and what is presumed
    passed: int = 0  # those on which the claim was defined and seen to hold
    undefined: int = 0  # those on which it was undefined
    convincing: bool = False


class _Searcher(Evidence):
    """The rounds of the search. Each chooses instances in its own way, within its own share of the steps."""

    def attempt(self, builder: Builder, recipe: Recipe) -> Instance | None:
        """One instance, with an allowance of its own so that a hard one does not end the search."""
        try:
            with limit(INSTANCE_STEPS):
                instance = builder.build(recipe, self.dice)
                self.tally["unbuilt"] += instance is None and builder is self.main
                if instance is not None:
                    self.examine(builder, instance)
                return instance
        except OutOfBudgetError:
            spend(0)
            return None

    @lazy
    def _hypotheses(self) -> list[Expr]:
        return [constraint.formula for constraint in self.setting.constraints]

    def run(self, attempts: Iterator[tuple[Builder, Recipe]], steps: int) -> None:
        with suppress(OutOfBudgetError), limit(steps):
            for builder, recipe in attempts:
                if self.failing:
                    return
                self.attempt(builder, recipe)

    def _until_one_passes(self) -> Iterator[tuple[Builder, Recipe]]:
        for k, recipe in enumerate((*QUICK, *THOROUGH)):
            if k >= ALWAYS and (self.tally["passed"] or (self.seen and k >= len(QUICK))):
                return
            yield self.main, recipe
            if self.goal.premises and not self.seen:
                yield self.setting.builder(), recipe

    def quick(self) -> None:
        self.run(self._until_one_passes(), FIRST_STEPS)
        self.run(((self.main, recipe) for recipe in QUICK[ALWAYS:]), QUICK_STEPS)

    def _aimed(self) -> Iterator[tuple[Builder, Recipe]]:
        targets = [*self.antecedents, apply(Op.NOT, self.goal.conclusion)]
        targets += aims.borders(self.goal, self._hypotheses)
        targets += [apply(Op.NOT, side) for side in self.unrefuted]
        targets += aims.alternatives([*self._hypotheses, *self.goal.premises])
        misses = dict.fromkeys((self.setting.builder([*self.goal.premises, target]) for target in targets), 0)
        for recipe in AIMED:
            for builder in [builder for builder, count in misses.items() if count < 2]:
                before = len(self.seen) + self.tally["repeated"]
                yield builder, recipe
                misses[builder] = 0 if len(self.seen) + self.tally["repeated"] > before else misses[builder] + 1

    def _beside_borders(self) -> Iterator[tuple[Builder, Recipe]]:
        """A strict hypothesis, or a claim that changes just past a border, shows only very near it."""
        targets = aims.near_borders(self.goal, self._hypotheses)
        builders = [self.setting.builder([*self.goal.premises, target]) for target in targets]
        return ((builder, recipe) for recipe in AIMED[:3] for builder in builders)

    def _at_negative_bases(self) -> Iterator[tuple[Builder, Recipe]]:
        """A proof takes the base of a real power to be positive, and says nothing of these points."""
        wholes = {sides: self._whole_values(sides[1]) for sides in aims.real_powers(self.goal)}
        for k, (sides, values) in product(range(WHOLES), wholes.items()):
            for target in (target for whole in values[k : k + 1] for target in aims.negative_bases(*sides, whole)):
                builder, before = self.setting.builder([*self.goal.premises, target]), len(self.seen)
                yield from ((builder, recipe) for recipe in AIMED[:2])
                if len(self.seen) == before:
                    break

    def _whole_values(self, exponent: Expr) -> list[int]:
        """Odd and even integers beside the values that the hypotheses were seen to allow, and then the usual ones."""
        seen = []
        for instance in self.tested:
            with suppress(NoValueError):
                if type(x := self.evaluator.run(exponent, instance.frame)) in (fmpq, arb):
                    seen.append(int(centre(x).floor()))
        usual = [1, 2, -1, 3]
        near = [whole + step for whole in sorted(set(seen), key=abs)[:1] for step in (1, 2, 0, -1)]
        return list(dict.fromkeys(usual + near if {0, 1, 2} & set(seen) else near + usual))

    def _with_shifts(self) -> Iterator[Instance]:
        """Square matrices whose powers lose rank one by one, and whose products vanish in one order alone."""
        letters = [v for v in self.main.letters.values() if isinstance(v, Var) and is_square(v) and not v.random]
        nodes = (node for formula in (self.claim, *self._hypotheses) for node in walk(formula))
        if not letters or not any(is_op(node, Op.RANK, Op.MATRIX_POWER) for node in nodes):
            return
        for start in filter(None, (self.main.build(recipe, Dice(0)) for recipe in SQUARE)):
            squares = {v.name: x for v in letters[:2] if type(x := start.frame[v.name]) is Matrix}
            for choice in product(*(shifts(x.rows) for x in squares.values())) if squares else ():
                if instance := self.main.rebuild(start, dict(zip(squares, choice, strict=True)), Dice(0)):
                    yield instance

    @lazy
    def _is_identity(self) -> bool:
        """An identity that fails does so almost everywhere; anything else may fail in a corner."""
        return analyse(self.goal.conclusion).is_equation and not self.goal.premises

    @property
    def _share(self) -> int:
        return SHARE if self._is_identity else 2 * SHARE

    def longer(self) -> None:
        self.run(((self.main, recipe) for recipe in THOROUGH), 4 * self._share)
        if self.seen:
            self.run(self._aimed(), 3 * self._share)

    def thorough(self) -> None:
        if not self.seen:
            return
        is_identity, share = self._is_identity, self._share
        self.run(self._beside_borders(), share)
        self.run(self._at_negative_bases(), 4 * share)
        self._sweep(0 if is_identity else 3 * share)
        self.run(self._away_from_zero(), share)
        self.run(self._with_many_optimisers(), 4 * SHARE)
        self.run(((self.main, recipe) for recipe in LARGE * (1 if is_identity else 3)), share)
        self.run(((self.main, recipe) for recipe in SMALL * (3 if is_identity else 8)), 2 * share)

        wanting = takewhile(lambda _: len(self.tested) < ENOUGH + 4, SMALL * 3 if self.tested else ())
        self.run(((self.main, recipe) for recipe in wanting), EXTRA_STEPS)
        climber = climbing.Climber(self.main, self.goal.conclusion)
        self._try_each(climber.climb(self.tested), 2 * share)
        self._try_each(climber.polish(), 3 * share)
        self.tally["doubtful"] += climber.grazed
        self._try_each(self._with_shifts(), 2 * share)
        self._scan()
        self._try_rough_functions()
        self._try_flat_functions()
        self._doubt_convexity()
        self._recheck()
        if kink := self.forced_kink():
            self.settled = certify(self.problem, self.claim, kink, self.setting, kink=True)

    def _try_each(self, instances: Iterator[Instance], steps: int) -> None:
        with suppress(OutOfBudgetError), limit(steps):
            for instance in () if self.failing else instances:
                if self.fails(instance):
                    self.failing = (self.main, instance)
                    return

    def _scan(self) -> None:
        starts = [test for test in self.tested if test.frame.keys() == self.main.letters.keys() | {BUILT, OUTCOME}]
        pairs = aims.compared(self.goal, self._hypotheses)
        if self.failing or not starts or not (pairs or self.evaluator.traits(self.claim).open):
            return
        scanner = Scanner(self.main, self.goal.conclusion, pairs, self.visit)
        starts = sorted(starts[:ENOUGH], key=lambda test: any(x == 0 for v in test.values.values() for x in entries(v)))
        moves = [*scanner.integer_moves(starts[0])]
        with at_most(SCANNING_STEPS):
            while moves and scanner.going:
                scanner.scan(moves[0])
                del moves[0]
        with at_most(4 * SHARE):
            for move in [move for start in starts[:2] for move in scanner.real_moves(start)]:
                scanner.scan(move)
        self.tally["doubtful"] += scanner.unreached or (bool(moves) and scanner.has_large_constant)

    def _try_rough_functions(self) -> None:
        """A function that has subgradients may have kinks. It may also be meant smooth, so they never refute."""
        operators = {op for c in (*self.main.constraints, *self.setting.subjects) for op in c.operators}
        is_named = any(isinstance(letter, Call) for letter in self.main.letters.values())
        if is_named and Binder.SUBDIFFERENTIAL in operators and Binder.DERIVATIVE not in operators and not self.failing:
            builder = self.setting.builder(self.goal.premises)
            builder.kinks = True
            with at_most(3 * SHARE):
                instances = (builder.build(recipe, self.dice) for recipe in ROUGH)
                self.tally["doubtful"] += any(instance and self.fails(instance) for instance in instances)

    def _try_flat_functions(self) -> None:
        """±x³ and ±x⁴ at 0. That they meet the hypotheses is seldom more than likely, so they never refute."""
        named = [key for key, letter in self.main.letters.items() if isinstance(letter, Call)]
        frame = next((test.frame for test in self.tested if test.frame.keys() >= self.main.letters.keys()), None)
        if self.failing or not named or frame is None:
            return
        holds, hypotheses = self.evaluator.holds, [constraint.formula for constraint in self.main.constraints]
        real = [v.name for v in self.main.letters.values() if isinstance(v, Var) and not v.integer and not v.random]
        origin = {key: scale(ZERO, frame[key]) for key in real if type(frame[key]) in (fmpq, Matrix)}
        points = [origin, *({key: x} for key, x in origin.items() if len(origin) > 1)]
        with at_most(6 * SHARE):
            for key, family, point in product(named, FLAT, points):
                moved = {**frame, **point, key: StandIn(family, 0, plain=True)}
                with suppress(NoValueError):
                    if holds(self.claim, moved) == FALSE and all(holds(h, moved) >= LIKELY for h in hypotheses):
                        self.tally["doubtful"] += 1
                        return

    def _doubt_convexity(self) -> None:
        statements = [] if self.failing else optimality.presumed_convexity(self.claim)
        with at_most(6 * SHARE):
            pairs = product(self.tested, statements)
            self.tally["doubtful"] += any(self.truth(statement, test) == FALSE for test, statement in pairs)

    def _recheck(self) -> None:
        truths = []
        for instance in [] if self.failing else self.worth_rechecking():
            truths.append(rechecking.recheck(self.claim, instance.frame))
            if truths[-1] == FALSE:
                with precision(rechecking.BITS):
                    self.settled = certify(self.problem, self.claim, instance, self.setting.afresh())
                break
        self.tally["doubtful"] += bool(truths) and (FALSE in truths or max(truths) < LIKELY)

    def _sweep(self, steps: int) -> None:
        """Every way to put −1, 0 and 1 in the entries, on the instance that has most of them while they are few."""

        def arrays(instance: Instance) -> dict[str, Value]:
            real = (v for v in self.main.letters.values() if isinstance(v, Var) and not v.integer and not v.random)
            return {v.name: x for v in real if type(x := instance.frame[v.name]) in (fmpq, Matrix)}

        def width(instance: Instance) -> int:
            return sum(len(entries(x)) for x in arrays(instance).values())

        few = [
            test for test in self.tested if test.frame.keys() >= self.main.letters.keys() and 1 < width(test) <= SWEPT
        ]
        if self.failing or not few or not steps:
            return
        start = max(few, key=width)
        points = list(product((ZERO, ONE, -ONE), repeat=width(start)))
        Dice(0).shuffle(points)
        with suppress(OutOfBudgetError), limit(steps):
            for pool in map(iter, points):
                values = {key: shaped(size_of(x), [next(pool) for _ in entries(x)]) for key, x in arrays(start).items()}
                if (instance := self.main.rebuild(start, values, Dice(0))) and self.fails(instance):
                    self.failing = (self.main, instance)
                    return

    def _with_many_optimisers(self) -> Iterator[tuple[Builder, Recipe]]:
        """Equal columns make a minimiser one of many, and a claim about it may hold only where it is unique."""
        if any(constraint.operators & OPTIMISERS for constraint in self.main.constraints):
            builder = self.setting.builder([*self.goal.premises, apply(Op.NOT, self.goal.conclusion)])
            yield from ((builder, recipe) for recipe in DEGENERATE)

    def _away_from_zero(self) -> Iterator[tuple[Builder, Recipe]]:
        for var in self.idle():
            builder = self.setting.builder([*self.goal.premises, apply(Op.NE, var, zeros(var.shape))])
            yield from ((builder, recipe) for recipe in THOROUGH[:5])

    def counterexample(self) -> Counterexample | None:
        if self.failing is None:
            return self.settled
        builder, instance = self.failing
        self.evaluator.hurried = True
        self.evaluator.hurried = self.fails(instance)  # unless the failure shows only with the optimiser's help
        smallest = Shrinker(builder, instance, self.fails).shrink(SHRINKING_STEPS)
        certified = partial(certify, self.problem, self.claim, setting=self.setting)
        if found := certified(smallest):
            return found
        self.evaluator.hurried = False
        return certified(smallest) or certified(instance)


class Searches:
    """Three searches of one problem, each made when it is first asked for and going on from the one before."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._searcher: _Searcher | None = None
        self._rounds = [_Searcher.quick, _Searcher.longer, _Searcher.thorough]

    @lazy
    def quick(self) -> Search:
        return self._run(leaving=2)

    @lazy
    def longer(self) -> Search:
        return self.quick if self.quick.counterexample else self._run(leaving=1)

    @lazy
    def thorough(self) -> Search:
        return self.longer if self.longer.counterexample else self._run(leaving=0)

    @precision()
    def _run(self, leaving: int) -> Search:
        found, convincing = None, False
        with suppress(OutOfBudgetError, RecursionError):
            searcher = self._searcher = self._searcher or _Searcher(self._problem)
            while len(self._rounds) > leaving and not searcher.failing:
                self._rounds[0](searcher)
                spend(0)  # a round that was cut short is still due
                del self._rounds[0]
            found = searcher.counterexample()
            spend(0)
            convincing = not self._rounds and not searcher.failing and not found and searcher.is_convincing()
        if self._searcher is None:
            return Search()
        tally = self._searcher.tally
        return Search(found, len(self._searcher.seen), tally["passed"], tally["undefined"], convincing)


def search(problem: Problem, thorough: bool) -> Search:
    searches = Searches(problem)
    return searches.thorough if thorough else searches.quick


@precision()
def satisfiable(formulas: Sequence[Expr]) -> bool:
    """Whether an instance is confirmed to meet them all."""
    with suppress(OutOfBudgetError, RecursionError):
        # With no claim, each group of formulas that share letters is set aside, and tried on recipes of its own.
        setting = Setting(formulas, ())
        instance = setting.builder().build(QUICK[1], Dice(0))
        return instance is not None and setting.confirmed(instance) is not None
    return False
