"""An honest count of what a search has seen, and whether that is enough to call a claim tested."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations, permutations

from flint import arb, fmpq

from proofs.formula import (
    Binder,
    Expr,
    Op,
    Problem,
    Sort,
    Var,
    conjunction,
    is_binder,
    is_op,
    walk,
)
from proofs.formula.ties import tied
from proofs.lazy import lazy
from proofs.refuter import aims, blind_spots, kinks, optimality
from proofs.refuter.arithmetic.dice import Dice
from proofs.refuter.arithmetic.matrices import Matrix, entries, is_moderate
from proofs.refuter.arithmetic.truth import (
    FALSE,
    LIKELY,
    UNKNOWN,
    UNLIKELY,
    DivergentError,
    KinkError,
    NoValueError,
    Truth,
    UndefinedError,
)
from proofs.refuter.building.builder import Builder
from proofs.refuter.building.setting import Setting
from proofs.refuter.confirming.witness import Instance
from proofs.refuter.counterexample import Counterexample
from proofs.refuter.meaning.functions import StandIn
from proofs.refuter.meaning.probability import Variate

ENOUGH = 8
RECHECKED = 3


def _fingerprint(instance: Instance) -> str:
    def mark(value: object) -> object:
        if type(value) is Matrix or type(value) in (fmpq, arb):
            return [x if type(x) is not fmpq or x.height_bits() < 4000 else arb(x) for x in entries(value)]
        return value if type(value) is int else id(instance)

    return str([mark(instance.frame[key]) for key in sorted(instance.order)])


def _is_extreme(instance: Instance) -> bool:
    return not all(map(is_moderate, instance.values.values()))


def _is_astronomic(instance: Instance) -> bool:
    """With such numbers a witness may be too long to write, as in log t = 10⁹."""
    numbers = [x for value in instance.values.values() for x in entries(value) if type(x) is fmpq and x]
    return any(not fmpq(1, 5000) < abs(x) < 5000 or x.height_bits() > 128 for x in numbers)


class Evidence:
    def __init__(self, problem: Problem) -> None:
        problem = self.problem = tied(problem)
        hypotheses = (*problem.hypotheses, *problem.presumed)
        self.goal = aims.opened(problem.claim, hypotheses)
        self.claim = self.goal.formula
        self.setting = Setting(hypotheses, [self.claim], problem.granted)
        self.evaluator = self.setting.evaluator
        self.antecedents = aims.antecedents(self.goal.conclusion)
        self.main = self.setting.builder(self.goal.premises)
        self.dice = Dice(0, constants=self.evaluator.constants)
        self.seen: dict[str, Instance] = {}
        self.tally: Counter[str] = Counter()
        self.tested: list[Instance] = []  # passed with the premises met
        self.triggered = [0] * len(self.antecedents)
        self.unrefuted = aims.equivalences(self.goal.conclusion)  # sides that were not yet seen false
        self.failing: tuple[Builder, Instance] | None = None
        self.seeming: list[Instance] = []  # passed, but only as far as balls or samples can tell
        self.kinked: list[Instance] = []
        self.settled: Counterexample | None = None  # by a last round, whose instance cannot be shrunk

    def truth(self, statement: Expr, instance: Instance) -> Truth:
        try:
            return self.evaluator.holds(statement, instance.frame)
        except NoValueError:
            return UNKNOWN

    def fails(self, instance: Instance) -> bool:
        return self.truth(self.claim, instance) == FALSE and self.setting.completes(instance.frame)

    def examine(self, builder: Builder, instance: Instance) -> None:
        if (key := _fingerprint(instance)) in self.seen:
            self.tally["repeated"] += 1
            return
        # One confirmed instance shows that the hypotheses can be met. A failing one is confirmed in its turn.
        if not (self.setting.completes(instance.frame) if self.seen else self.setting.confirmed(instance)):
            self.tally["excluded"] += not _is_extreme(instance) and self.truth(self.claim, instance) == FALSE
            return
        self.seen[key] = instance
        try:
            truth = self.evaluator.holds(self.claim, instance.frame)
        except UndefinedError as error:
            self.tally["undefined"] += 1
            self.tally["doubtful"] += isinstance(error, DivergentError) and not _is_extreme(instance)
            self.kinked += [instance] if isinstance(error, KinkError) else []
            return
        except NoValueError:
            truth = UNKNOWN
        if truth == FALSE:
            self.failing = (builder, instance)
        elif truth >= LIKELY:
            self.tally["passed"] += 1
            if builder is self.main or self.truth(conjunction(self.goal.premises), instance) >= LIKELY:
                self.tested.append(instance)
                self.seeming += [instance] if truth == LIKELY else []
                self._note_conditions(instance)
        elif self._asserts_existence and not _is_astronomic(instance):
            self.tally["doubtful"] += 1  # the witness may be missing at this very point alone
        elif not _is_extreme(instance):
            self.tally["doubtful" if truth == UNLIKELY else "unknown"] += 1

    def _note_conditions(self, instance: Instance) -> None:
        for k, antecedent in enumerate(self.antecedents):
            self.triggered[k] += self.truth(antecedent, instance) >= LIKELY
        self.unrefuted = [side for side in self.unrefuted if self.truth(side, instance) > UNLIKELY]

    @lazy
    def _asserts_existence(self) -> bool:
        return any(is_binder(node, Binder.EXISTS) for node in walk(self.goal.conclusion))

    def visit(self, instance: Instance) -> bool:
        """A light look at an instance far out. Says whether the search should go on."""
        truth = self.truth(self.claim, instance)
        if truth == FALSE and self.setting.completes(instance.frame):
            self.failing = (self.main, instance)
        elif truth == FALSE and not self.tally["excluded"]:
            self.tally["doubtful"] += 1  # the other hypotheses may only be too large to build
            return False
        elif truth >= LIKELY:
            self.seeming += [instance] if truth == LIKELY else []
            self._note_conditions(instance)
        elif truth == UNLIKELY and not _is_extreme(instance):
            self.tally["doubtful"] += 1
        return not self.failing

    def worth_rechecking(self) -> list[Instance]:
        """A few that only seemed to pass: ordinary ones, and some with numbers large enough to hide a term."""
        usual = [each for each in self.seeming if not _is_astronomic(each)]
        chosen = sorted(self.seeming if all(map(_is_astronomic, self.tested)) else usual, key=_is_extreme)[:RECHECKED]
        far = [each for each in usual if _is_extreme(each)]
        return chosen + [each for each in far[:: 1 + len(far) // (2 * RECHECKED)] if all(each is not x for x in chosen)]

    def forced_kink(self) -> Instance | None:
        """The simplest instance, if the hypotheses seem to leave none at which the claim's derivative exists."""
        if self.goal.premises or self.tally["unbuilt"] > len(self.seen) or len(self.kinked) < len(self.seen):
            return None
        return min(self.kinked, key=lambda instance: len(_fingerprint(instance)), default=None)

    def idle(self) -> list[Var]:
        """The letters that were 0 in every test."""
        numeric = [
            v for v in self.main.letters.values() if isinstance(v, Var) and v.sort is Sort.VALUE and not v.random
        ]
        return [v for v in numeric if all(x == 0 for test in self.tested for x in entries(test.frame[v.name]))]

    def _is_varied(self) -> bool:
        """Whether no free dimension was kept at 1, no function affine, and no letter at 0 for want of skill."""
        counts, constraints = self.main.counts, self.main.constraints
        free = counts - {key for c in constraints if c.letters.keys() <= counts for key in c.letters}
        if any(all(instance.frame[key] == 1 for instance in self.tested) for key in free):
            return False
        stand_ins = [key for key in self.main.letters if type(self.tested[0].frame[key]) is StandIn]
        if any(all(test.frame[key].family.is_affine for test in self.tested) for key in stand_ins):
            return False
        if (
            free
            and self.tally["unbuilt"] > len(self.tested)
            and not any(self._is_full(test, free) for test in self.tested)
        ):
            return False
        return not self.idle() or self.tally["unbuilt"] <= len(self.tested) + self.tally["repeated"]

    @staticmethod
    def _is_full(instance: Instance, counts: Collection[str]) -> bool:
        """Whether some dimension is above 1, and no array is 0."""
        arrays = [value for value in instance.values.values() if type(value) is Matrix]
        return any(instance.frame[key] > 1 for key in counts) and all(any(x != 0 for x in a.data) for a in arrays)

    def _saw_dependence(self) -> bool:
        """Whether the random letters were ever tied, unless each two of them are said to be independent."""
        random = [var for var in self.main.letters.values() if isinstance(var, Var) and var.random]
        stated = [
            node for c in self.main.constraints for node in walk(c.formula) if is_op(node, Op.INDEPENDENT, Op.IID)
        ]
        groups = [[arg.free for arg in node.children] for node in stated]

        def are_apart(a: Var, b: Var) -> bool:
            return any(a in one and b in other for group in groups for one, other in permutations(group, 2))

        def were_tied(a: Var, b: Var) -> bool:
            values = [(test.frame[a.name], test.frame[b.name]) for test in self.tested]
            return any(type(x) is type(y) is Variate and set(x.sources) & set(y.sources) for x, y in values)

        claimed = [var for var in random if var in self.claim.free]
        free = [pair for pair in combinations(claimed, 2) if not are_apart(*pair)]
        return not free or any(were_tied(*pair) for pair in free) or self._are_all_defined(claimed)

    def _are_all_defined(self, letters: Sequence[Var]) -> bool:
        """Whether all but one at most are formulas in other letters, and so leave no dependence to choose."""
        return (
            sum(not any(var.name in c.sources for c in self.main.constraints if c.is_equation) for var in letters) < 2
        )

    def is_convincing(self) -> bool:
        count, tally = len(self.tested), self.tally
        exhausted = tally["repeated"] > 4 * count + 8 or not self.main.letters
        needed = 1 if exhausted else ENOUGH
        return (
            count >= needed
            and not tally["doubtful"]
            and tally["unknown"] <= count // 2
            and all(times >= min(needed, 2) for times in self.triggered)
            and not self.unrefuted
            and not (self.kinked and kinks.has_unlisted_kinks(self.claim))
            and not kinks.may_hide_a_kink(self.claim)
            and not blind_spots.has_blind_spot(self.goal.conclusion, [c.formula for c in self.main.constraints])
            and not optimality.has_distant_jump(
                [self.claim, *(c.formula for c in self.main.constraints)], self.evaluator
            )
            and self._is_varied()
            and self._saw_dependence()
        )
