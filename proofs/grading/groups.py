"""Answers sorted into classes of equivalent ones, in a time that grows only as their number does.

Values at a few shared points propose each class, and a search for a counterexample confirms each member.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from proofs.checking.answers import equivalent
from proofs.checking.workers import parallel_map
from proofs.grading.finding import Finding
from proofs.grading.key import Question

_ROUNDS = 3  # answers that differ only on a boundary share a fingerprint, and each round parts one class from them


def classify(
    answers: Sequence[tuple[Question, Finding]], progress: str | None, jobs: int | None
) -> list[tuple[str, Hashable]]:
    """A label for each answer. Those with equal labels are equivalent, and have the same kind of verdict."""
    proposed: dict[tuple[Question, str, Hashable], dict[str, None]] = defaultdict(dict)
    for question, finding in answers:
        if finding.fingerprint is not None and not _right(finding):
            proposed[question, finding.status, finding.fingerprint][finding.latex] = None
    leaders = _confirm([(question, list(forms)) for (question, *_), forms in proposed.items()], progress, jobs)

    def label(place: int, question: Question, finding: Finding) -> Hashable:
        if finding.verdict is None or _right(finding):
            return _right(finding)
        form = leaders.get((question.id, finding.latex), finding.latex) or " ".join(finding.answer.split())
        return (finding.status, finding.fingerprint, form) if form and not finding.stands_alone else (place,)

    return [(question.id, label(place, question, finding)) for place, (question, finding) in enumerate(answers)]


def _right(finding: Finding) -> bool:
    return finding.verdict is not None and finding.verdict.status.passed


def _confirm(
    classes: list[tuple[Question, list[str]]], progress: str | None, jobs: int | None
) -> dict[tuple[str, str], str]:
    """For each form that is not the first of its class, that first one."""
    leaders: dict[tuple[str, str], str] = {}
    for _ in range(_ROUNDS):
        pairs = [(question, forms[0], form) for question, forms in classes for form in forms[1:]]
        agreed = parallel_map(_agree, pairs, lost=lambda _: False, progress=progress, few=300, jobs=jobs)
        leaders |= {(each.id, form): first for (each, first, form), same in zip(pairs, agreed, strict=True) if same}
        classes = [(each, [form for form in forms[1:] if (each.id, form) not in leaders]) for each, forms in classes]
    return leaders


def _agree(pair: tuple[Question, str, str]) -> bool:
    question, first, form = pair
    return equivalent(form, first, question.expected)
