"""What the second pass says of one step."""

from dataclasses import dataclass, replace

from proofs.checking.document.attempts import Ground
from proofs.checking.document.trials import Trial
from proofs.checking.repairs import Repair
from proofs.checking.verdict import Status, Verdict
from proofs.documents.roles import Role
from proofs.documents.tasks import Task
from proofs.language import Text

_ASSUMED = {
    Role.DEFINITION: Text("a definition", "une définition"),
    Role.EQUATION: Text("an equation to solve", "une équation à résoudre"),
    Role.UPDATE: Text("an update", "une mise à jour"),
    Role.HYPOTHESIS: Text("a hypothesis", "une hypothèse"),
}


@dataclass(frozen=True)
class Outcome:
    """`used` are the places, among the task's premises, of those that the verdict rests on."""

    verdict: Verdict
    role: Role = Role.CLAIM
    ground: Ground = Ground.PLAIN
    used: tuple[int, ...] = ()
    repair: Repair | None = None
    weight: int = 0  # of a doubt
    settling: str = ""  # a hypothesis under which it would hold
    missing: tuple[str, ...] = ()  # the symbols for want of whose definition it is unchecked
    wanted: tuple[int, ...] = ()  # the places of the definitions that it could not use
    carried: bool = False  # it only repeats an earlier slip


def assumed(role: Role) -> Outcome:
    return Outcome(Verdict(Status.ASSUMED, _ASSUMED.get(role, _ASSUMED[Role.HYPOTHESIS])), role)


def places_used(task: Task, trial: Trial) -> tuple[int, ...]:
    used = trial.used
    return tuple(at for at, each in enumerate(task.premises) if each in used)


def repaired(verdict: Verdict, repair: Repair | None) -> Verdict:
    if repair is None:
        return verdict
    return replace(verdict, repair=repair.claim, mistake=repair.edit.kind if repair.edit else None)
