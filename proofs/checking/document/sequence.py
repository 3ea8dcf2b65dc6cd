"""The outcomes of a document in order. Nothing is shown as right, or as wrong, because of an earlier slip."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs.checking.document.attempts import Ground
from proofs.checking.document.origins import Suspect
from proofs.checking.document.outcomes import Outcome, assumed
from proofs.checking.verdict import Cause, Status, Verdict, unchecked
from proofs.documents.heads import is_chance, is_derivative, is_number, names, syntax
from proofs.documents.premises import Premise, Use
from proofs.documents.tasks import Entry, Origin, Stance, Task
from proofs.language import Text

FEWEST_OPEN = 6  # unchecked steps, before they say anything of how well the document is read

_MARKED = {
    "false": Verdict(Status.ASSUMED, Text("Marked as false on purpose.", "Signalé comme volontairement faux.")),
    "skip": unchecked(Cause.UNREAD, Text("Skipped, as its comment asks.", "Ignoré, comme son commentaire le demande.")),
}
_UNPROVED = Text(
    "It is what its proof arrives at, but that proof was not confirmed.",
    "C'est ce à quoi sa preuve aboutit, mais cette preuve n'est pas confirmée.",
)
_FROM_ABOVE = Text(
    "It equals an earlier row of its chain, but not the one just before it.",
    "C'est égal à une ligne antérieure du calcul, mais pas à celle qui précède.",
)


def in_sequence(
    entries: Sequence[Entry], first: Iterable[Outcome], decide: Callable[[Task | Suspect], Any]
) -> Iterator[Outcome]:
    """`first` are the outcomes of the entries' tasks, each found without knowledge of the others."""
    sequence, outcomes = _Sequence(entries, decide), iter(first)
    for entry in entries:
        if entry.task:
            outcome = sequence.merged(entry, sequence.revised(entry, entry.task, next(outcomes)))
            outcome = sequence.tempered(entry.task, outcome)
        else:
            outcome = Outcome(_MARKED[entry.directive]) if entry.directive else assumed(entry.role)
        sequence.done.append(outcome)
        sequence.statuses[outcome.verdict.status] += 1
        yield outcome


class _Sequence:
    def __init__(self, entries: Sequence[Entry], decide: Callable[[Task | Suspect], Any]) -> None:
        self.entries, self.decide = entries, decide
        self.done: list[Outcome] = []
        self.statuses: Counter[Status] = Counter()
        self._first: dict[str, Entry] = {}  # by its text, the first finding that uses each definition

    def _slip(self, origin: Origin, doubted: bool = False) -> int | None:
        """The wrong step that the end of a chain depends on. The chain may have gone on from the row before it."""
        found = None
        for at in origin.entries:
            outcome, task = self.done[at], self.entries[at].task
            # An equation to solve that does not follow from the one before is still the one that is being solved.
            doubtful = outcome.verdict.cause == Cause.DOUBT and not (task and task.stance == Stance.EQUATION)
            if outcome.verdict.status.flagged or outcome.carried or (doubted and doubtful):
                found = at
            elif outcome.ground == Ground.ABOVE and outcome.verdict.status.passed:
                found = None
        return found

    def _is_confirmed(self, origin: Origin) -> bool:
        return all(self.done[at].verdict.status != Status.UNCHECKED for at in origin.entries)

    def _is_said_anew(self, task: Task, premise: Premise, origin: Origin) -> bool:
        """Whether the step gives another value to a quantity whose first was only stated, as a new example does."""
        if not task.first or not premise.left or syntax(premise.left) != syntax(task.left):
            return False
        if premise.use not in (Use.RESULT, Use.VALUE) and not is_number(premise.right):
            return False
        stated = not all(self.done[at].verdict.status.passed for at in origin.entries) or not origin.entries
        return stated and (not premise.cited or (is_number(premise.right) and is_number(task.right)))

    def _may_redefine(self, task: Task, premise: Premise, origin: Origin) -> bool:
        """Whether the line before gives, unconfirmed, another formula for the function that the step differentiates."""
        functions = {each.name for each in task.premises if each.use == Use.DEFINITION and each.form[1]}
        same = functions & names(premise.left) & names(task.left)
        restates = premise.cited and premise.use == Use.RESULT and not is_derivative(premise.left)
        return bool(same) and task.computing and restates and not self._is_confirmed(origin)

    def _mended(self, premise: Premise, origin: Origin, doubted: bool) -> Premise | None:
        """As the repair of its last step has it."""
        at = self._slip(origin, doubted)
        if at is None:
            return premise
        task, repair = self.entries[at].task, self.done[at].repair
        if task is None or repair is None or task.right not in premise.text:
            return None
        opening = f"{task.left} {task.sign} "
        if not repair.claim.startswith(opening):
            return None
        new = repair.claim.removeprefix(opening)
        if premise.use == Use.EQUATION and premise.left == task.right:
            return replace(premise, text=f"{new} = 0", left=new)
        before, _, _ = premise.text.rpartition(task.right)
        return replace(premise, text=before + new, right=new if premise.left else "")

    def revised(self, entry: Entry, task: Task, outcome: Outcome) -> Outcome:
        # A doubtful line may be carried on, with a condition. It may not accuse the next, nor serve as its hypothesis:
        # a false identity holds at a few odd points, where much else does.
        doubted = not outcome.verdict.status.passed or outcome.ground == Ground.CONSEQUENCE
        slips = [
            at
            for place in (*outcome.used, *outcome.wanted)
            if (at := self._slip(entry.origins[place], doubted)) is not None
        ]
        if (
            outcome.ground == Ground.MEANING
            and is_chance(task.left)
            and (at := self._slip(entry.basis, True)) is not None
        ):
            return _carried(outcome, self.entries[at].region.line)
        if not slips:
            return self._explained(entry, task, outcome, entry.origins)
        line = self.entries[slips[0]].region.line
        mended = [(self._mended(*pair, doubted), pair[1]) for pair in zip(task.premises, entry.origins, strict=True)]
        origins = [origin._replace(entries=()) if self._slip(origin) else origin for each, origin in mended if each]
        again = replace(task, premises=tuple(each for each, _ in mended if each))
        second = self.decide(again)
        if second.verdict.status.passed:
            changed = any(again.premises[at] not in task.premises for at in second.used)
            en, fr = f"This is so once line {line} is repaired.", f"Il en est ainsi une fois la ligne {line} corrigée."
            second = self._explained(entry, again, second, origins)
            return _prefixed(second, Text(en, fr), after=True) if changed else second
        if outcome.verdict.status.passed:
            return _carried(outcome, line)
        return self._explained(entry, again, second, origins)

    def tempered(self, task: Task, outcome: Outcome) -> Outcome:
        """Where most steps so far were left open, a formula in the prose is likelier misread than wrong."""
        unread = self.statuses[Status.UNCHECKED]
        decided = self.statuses.total() - unread - self.statuses[Status.ASSUMED]
        unsure = task.first and task.obscure and not (is_number(task.left) and is_number(task.right))
        if outcome.verdict.status == Status.REFUTED and unsure and FEWEST_OPEN <= unread > decided:
            return _doubted(outcome)
        return outcome

    def merged(self, entry: Entry, outcome: Outcome) -> Outcome:
        """The first finding stays: the slip may be in the definition, or be copied down from that step."""
        if outcome.verdict.status != Status.REFUTED or entry.task is None:
            return outcome
        written = names(entry.task.text)
        for premise, origin in zip(entry.task.premises, entry.origins, strict=True):
            if premise.use == Use.DEFINITION and premise.name in written:
                first = self._first.setdefault(premise.text, entry)
                if (
                    first is not entry
                    and first.task
                    and (text := self.decide(Suspect(premise, (first.task, entry.task))))
                ):
                    one, two = first.region.line, origin.line
                    en = f"It fails as line {one} does. The slip may be in the definition of line {two}"
                    fr = f"C'est faux comme la ligne {one}. L'erreur est peut-être dans la définition de la ligne {two}"
                    en, fr = f"{en}: with ${text}$, both hold.", f"{fr} : avec ${text}$, les deux sont justes."
                    doubt = replace(
                        outcome.verdict, status=Status.UNCHECKED, cause=Cause.DOUBT, repair=None, why=Text(en, fr)
                    )
                    return replace(outcome, verdict=doubt, repair=None)
        return outcome

    def _explained(self, entry: Entry, task: Task, outcome: Outcome, origins: Sequence[Origin]) -> Outcome:
        """With the earlier lines that it rests on. Those that are not confirmed are its conditions."""
        verdict = outcome.verdict
        used = [(task.premises[at], origins[at]) for at in outcome.used]
        unsure = [premise.text for premise, origin in used if not self._is_confirmed(origin)]
        shaky = (unsure and entry.announced) or any(self._is_said_anew(task, *pair) for pair in used)
        unused = (pair for pair in zip(task.premises, origins, strict=True) if pair not in used)
        shaky = shaky or any(self._may_redefine(task, *pair) for pair in unused)
        if verdict.status.flagged and shaky and verdict.refutation:
            return _doubted(outcome)
        if verdict.status.passed and unsure and entry.announced:
            return Outcome(unchecked(Cause.UNDECIDED, _UNPROVED))
        lines = sorted({origin.line for premise, origin in used if premise.use != Use.DEFINITION and origin.line})
        lines = lines or sorted(origin.line for _, origin in used[-1:] if outcome.ground == Ground.SOLUTION)
        if verdict.status.passed:
            outcome = replace(outcome, verdict=replace(verdict, conditions=(*verdict.conditions, *unsure)))
        if outcome.ground == Ground.ABOVE and verdict.status.passed:
            outcome = _prefixed(outcome, _FROM_ABOVE)
        return _prefixed(outcome, _resting(outcome, lines)) if lines else outcome


def _doubted(outcome: Outcome) -> Outcome:
    return replace(outcome, verdict=replace(outcome.verdict, status=Status.UNCHECKED, cause=Cause.DOUBT))


def _carried(outcome: Outcome, line: int) -> Outcome:
    why = Text(f"It carries on the slip of line {line}.", f"Cela reprend l'erreur de la ligne {line}.")
    if not outcome.verdict.status.passed:
        why = Text(
            f"It depends on line {line}, which may be wrong.", f"Cela dépend de la ligne {line}, peut-être fausse."
        )
    return Outcome(unchecked(Cause.CONTEXT, why), outcome.role, carried=True)


def _resting(outcome: Outcome, lines: Sequence[int]) -> Text:
    shown, many = ", ".join(map(str, lines)), len(lines) > 1
    en, fr = f"line{'s' * many} {shown}", f"{'des lignes' if many else 'de la ligne'} {shown}"
    passed = outcome.verdict.status.passed
    if outcome.ground == Ground.SOLUTION:
        if passed:
            return Text(f"It solves the equation that comes from {en}.", f"Cela résout l'équation issue {fr}.")
        return Text(
            f"It does not solve the equation that comes from {en}.", f"Cela ne résout pas l'équation issue {fr}."
        )
    if passed:
        return Text(f"It follows from {en}.", f"Cela découle {fr}.")
    return Text(f"It does not follow from {en}.", f"Cela ne découle pas {fr}.")


def _prefixed(outcome: Outcome, text: Text, after: bool = False) -> Outcome:
    first, second = (outcome.verdict.why, text) if after else (text, outcome.verdict.why)
    return replace(
        outcome, verdict=replace(outcome.verdict, why=Text(f"{first.en} {second.en}", f"{first.fr} {second.fr}"))
    )
