"""Builds an instance letter by letter. Each constraint is met by the last of its letters to be chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from proofs.budget import spend
from proofs.formula import Apply, Binder, Call, Op, Sort, Var
from proofs.refuter.arithmetic.dice import Dice, Style
from proofs.refuter.arithmetic.matrices import Value
from proofs.refuter.arithmetic.truth import TRUE, NoValueError
from proofs.refuter.building.choices import MAX_DIMENSION, Choice, Offer
from proofs.refuter.confirming import conditional, recurrences
from proofs.refuter.confirming.constraints import Constraint, Letter, dimensions
from proofs.refuter.confirming.constructions import Construction
from proofs.refuter.confirming.witness import Instance, record
from proofs.refuter.meaning.evaluator import Evaluator
from proofs.refuter.meaning.frames import BUILT, OUTCOME, Frame

REORDERINGS = 3
OPTIMISERS = frozenset({Binder.ARGMIN, Binder.ARGMAX})
MIXED_STYLES = (Style.GENERIC, Style.GRID, Style.WHOLE, Style.NEAR)


class Recipe(NamedTuple):
    sizes: Sequence[int]  # wanted for the dimensions, in turn
    style: Style
    mixed: bool = False  # some letters take another style
    shuffled: bool = True  # else the dimensions take their sizes in alphabetical order


class Builder:
    def __init__(
        self,
        evaluator: Evaluator,
        constraints: Sequence[Constraint],
        others: Sequence[Constraint] = (),
        positive: frozenset[str] = frozenset(),
        counts: frozenset[str] = frozenset(),
    ) -> None:
        """`others` only bring their letters. `positive` names the integers, besides dimensions, that start at 1."""
        self.evaluator, self.constraints = evaluator, constraints
        self.letters: dict[str, Letter] = dict(
            sorted({k: v for c in (*others, *constraints) for k, v in c.letters.items()}.items())
        )
        self.counts = counts.union(*(c.counts for c in (*others, *constraints)))
        self.positive = self.counts | positive
        self.kinks = False  # whether named functions are given kinks
        self._dimensions = {key: [var.name for var in dimensions(letter)] for key, letter in self.letters.items()}
        self._owners: dict[tuple[str, ...], dict[str, list[Constraint]]] = {}
        self._ranks: dict[str, float] | None = None
        self._methods: dict[tuple[str, tuple[Constraint, ...]], int] = {}

    def _rank(self, key: str, dice: Dice) -> float:
        """Functions and integers come first, since no equation can be solved for them."""
        letter = self.letters[key]
        if key in self.counts:
            return dice.random() - 9
        if isinstance(letter, Call) or letter.integer or letter.sort is Sort.SET:
            return dice.random() - 2
        return dice.random() + (0.7 if letter.random else 0)

    def _order(self, ranks: Mapping[str, float], freed: Sequence[str]) -> tuple[str, ...]:
        """By rank, but a letter comes after its dimensions, and after what defines it unless it is freed."""
        order: list[str] = []
        entered: set[str] = set()

        def place(key: str) -> None:
            if key not in entered:
                entered.add(key)
                before = [name for name in self._dimensions[key] if name in self.letters]
                for constraint in self.constraints if key not in freed else ():
                    if self._defines(constraint, key):
                        before += sorted(constraint.letters, key=ranks.__getitem__)
                for other in before:
                    place(other)
                order.append(key)

        for key in sorted(self.letters, key=ranks.__getitem__):
            place(key)
        return tuple(order)

    def _defines(self, constraint: Constraint, key: str) -> bool:
        if Op.FOLLOWS in constraint.operators:
            letter = self.letters[key]
            match constraint.formula:
                case Apply(Op.FOLLOWS, (Apply(Op.ADD, (Var(name, random=True), _)), _)):
                    return key == name
            return key in constraint.letters and isinstance(letter, Var) and letter.random
        if Binder.FORALL in constraint.operators and (term := recurrences.defined_term(constraint.formula)):
            return Evaluator.function_key(term.name) == key
        if Op.EXPECT in constraint.operators and (found := conditional.stated(constraint.formula)):
            return found.letter.name == key
        if mean := conditional.stated_mean(constraint.formula):
            return mean[0].name == key
        return key in constraint.sources and key not in self.counts

    def build(self, recipe: Recipe, dice: Dice, fixed: Mapping[str, Value] | None = None) -> Instance | None:
        """`fixed` gives some of the dimensions."""
        if self._ranks is None or dice.random() < 0.4:
            ranks = {key: self._rank(key, dice) for key in self.letters}
        else:
            ranks = dict(self._ranks)
        counts = [key for key in self.letters if key in self.counts]
        if recipe.shuffled:
            dice.shuffle(counts)
        wanted = {key: fmpq(recipe.sizes[k % len(recipe.sizes)]) for k, key in enumerate(counts)}
        freed: list[str] = []
        for _ in range(REORDERINGS):
            result = self._fill(self._order(ranks, freed), recipe, dice, wanted, fixed or {})
            if isinstance(result, Instance):
                self._ranks = ranks
                return result
            if result not in self.letters or not self.constraints:
                break
            if any(result in c.sources and c.operators & OPTIMISERS for c in self.constraints):
                continue  # no other letter could be solved for
            # Let the other letters adapt to the one that could not.
            freed.append(result)
            ranks[result] = min(ranks.values()) - 1 if result in self.counts else -2.5 * dice.random()
        return None

    def rebuild(self, instance: Instance, changes: Mapping[str, Value], dice: Dice) -> Instance | None:
        """The same with some values changed, and with those that depend on them chosen again."""
        result = self._fill(instance.order, Recipe((1,), Style.WHOLE), dice, instance.frame, changes, instance)
        return result if isinstance(result, Instance) else None

    def _owned(self, order: tuple[str, ...]) -> dict[str, list[Constraint]]:
        """The constraints that each letter completes; under "" those that have no letter."""
        if order not in self._owners:
            owners = self._owners[order] = {}
            for constraint in self.constraints:
                owners.setdefault(max(constraint.letters, key=order.index, default=""), []).append(constraint)
        return self._owners[order]

    def _fill(
        self,
        order: tuple[str, ...],
        recipe: Recipe,
        dice: Dice,
        wanted: Mapping[str, Value],
        fixed: Mapping[str, Value],
        before: Instance | None = None,
    ) -> Instance | str:
        """An instance, or the letter for which nothing was found."""
        frame: Frame = {BUILT: {}, OUTCOME: {}}
        owned, key = self._owned(order), ""
        built: dict[str, Construction] = {}
        try:
            if any(self.evaluator.holds(constraint.formula, frame) != TRUE for constraint in owned.get(key, ())):
                return key
            for key in order:
                constraints = owned.get(key, ())
                if before and key not in fixed and self._is_untouched(key, constraints, frame, before):
                    offer: Offer | None = Offer(before.frame[key], before.built.get(key))
                elif all(name in frame for name in self._dimensions[key]):
                    spend(15)
                    dice.style = dice.pick(MIXED_STYLES) if recipe.mixed and dice.random() < 0.4 else recipe.style
                    choice = Choice(key, self.letters[key], constraints, self.evaluator, frame, dice, self.kinks)
                    offer = self._choose(choice, fixed.get(key, wanted.get(key)), key in fixed)
                else:
                    offer = None
                if offer is None:
                    return key
                frame[key] = offer.value
                if offer.built:
                    built[key] = offer.built
                    record(offer.built, frame)
        except NoValueError:
            return key
        return Instance(frame, order, self.letters, built)

    def _is_untouched(self, key: str, constraints: Sequence[Constraint], frame: Frame, before: Instance) -> bool:
        spend(2)
        names = [*self._dimensions[key], *(name for c in constraints for name in c.letters if name != key)]
        return all(frame[name] is before.frame[name] for name in names)

    def _choose(self, choice: Choice, wanted: Value | None, forced: bool) -> Offer | None:
        def fits(offer: Offer) -> bool:
            positive = choice.key not in self.positive or (type(offer.value) is fmpq and offer.value >= 1)
            return positive and choice.accepts(offer)

        if wanted is not None and fits(Offer(wanted)):
            return Offer(wanted)
        if forced:
            return None
        if choice.key in self.counts:
            # Sizes that were meant to differ should still do so.
            taken = [choice.frame[key] for key in self.counts if key in choice.frame and key != choice.key]
            taken = [] if wanted in taken else taken
            sizes = sorted(range(1, MAX_DIMENSION + 1), key=lambda k: abs(k - (wanted or 1)) + 3 * (k in taken))
            if found := next((offer for k in sizes if fits(offer := Offer(fmpq(k)))), None):
                return found
        if not choice.constraints and choice.key not in self.positive and (free := choice.any_value()):
            return free
        methods, memory = choice.methods(), (choice.key, tuple(choice.constraints))
        turns = list(range(len(methods)))
        if (last := self._methods.get(memory, 0)) > 1 and last < len(methods) and choice.dice.random() < 0.8:
            turns = [0, last, *turns[1:last], *turns[last + 1 :]]
        for turn in turns:
            for offer in self._vouched(methods[turn]):
                if fits(offer):
                    self._methods[memory] = max(turn, last)
                    return offer
        return None

    def _vouched(self, method: Callable[[], Iterator[Offer]]) -> Iterator[Offer]:
        """Its offers, but what was built from an estimate has to be checked like any guess."""
        before = self.evaluator.estimates
        with suppress(NoValueError):
            for offer in method():
                yield offer if self.evaluator.estimates == before else Offer(offer.value)
