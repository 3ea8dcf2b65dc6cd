"""From findings to points: what a verdict earns, and the grader's last word."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from proofs.checking.verdict import Cause, Mistake, Status, Verdict, unchecked
from proofs.grading.finding import Finding
from proofs.grading.grades import Answer, Copy
from proofs.grading.key import Question
from proofs.grading.marks import Mark
from proofs.grading.submission import Note, Student, folded
from proofs.language import Text

CARRIED_SHARE = 0.5  # unless the key says otherwise

_WRONG_KEY = Text(
    "The key to this question failed its own check, so nobody is marked by it.",
    "Le corrigé de cette question a échoué à sa propre vérification : personne n'est noté d'après lui.",
)


def under_key(finding: Finding, check: Verdict) -> Finding:
    """The finding, or no verdict at all where the key is wrong."""
    if finding.verdict and check.status.flagged and finding.verdict.status != Status.UNCHECKED:
        return replace(finding, verdict=unchecked(Cause.CONTEXT, _WRONG_KEY))
    return finding


def shared_mistakes(findings: Sequence[Finding], groups: Sequence[Hashable]) -> dict[Hashable, Mistake]:
    """One name for each group, so that equivalent answers lose the same points however they are written."""
    order = list(Mistake)
    names: dict[Hashable, Mistake] = {}
    for finding, group in zip(findings, groups, strict=True):
        if finding.verdict and (mistake := finding.verdict.mistake) and mistake != Mistake.CARRIED:
            names[group] = min(mistake, names.get(group, mistake), key=order.index)
    return names


def score(student: Student, question: Question, finding: Finding, group: Hashable, mistake: Mistake | None) -> Answer:
    verdict = finding.verdict
    if verdict is None:
        return Answer(student, question, finding, 0.0, review=False, group=group)
    if verdict.status.passed:
        # A right result after a false step may have been copied.
        return Answer(student, question, finding, question.points, review=bool(finding.slips), group=group)
    if verdict.status.flagged:
        name = mistake or Mistake.OTHER
        share = question.partial.get(name, 0)
        if verdict.mistake == Mistake.CARRIED:
            name, share = Mistake.CARRIED, max(share, question.partial.get(Mistake.CARRIED, CARRIED_SHARE))
        points = round(question.points * share, 4)
        return Answer(student, question, finding, points, False, name, question.comments.get(name, ""), group=group)
    return Answer(student, question, finding, None, review=True, group=group)


def overrule(
    copies: Sequence[Copy], marks: Sequence[Mark], groups: dict[Mark, Hashable]
) -> tuple[list[Copy], list[Note]]:
    """The copies with the grader's marks, and a note for each mark that may no longer say what was meant.

    `groups` gives the group of each mark that names no student.
    """
    if not marks:
        return list(copies), []
    answers = {(copy.student, answer.question.id): answer for copy in copies for answer in copy.answers}
    index: dict[Hashable, list[tuple[Student, str]]] = {}
    for (student, id), answer in answers.items():
        names = {folded(name) for name in (student.id, student.name, student.email, student.alias) if name}
        texts = {("text", id, text) for text in (answer.finding.answer, answer.finding.group_name)}
        for handle in [answer.group, *texts, *(("student", id, name) for name in names)]:
            index.setdefault(handle, []).append((student, id))
    notes: list[Note] = []
    for mark in sorted(marks, key=lambda mark: bool(mark.student)):
        if mark.student:
            places = index.get(("student", mark.question, folded(mark.student)), [])
            if len(places) > 1:
                places = [place for place in places if mark.student in (place[0].id, place[0].name)]
        else:
            alike, identical = index.get(groups.get(mark), []), index.get(("text", mark.question, mark.answer), [])
            # One text may mean several things, by the letters that each copy defines.
            places = alike or (identical if len({answers[each].group for each in identical}) == 1 else [])
            unclear = [each for each in identical if each not in places]
            notes += [_ambiguous(mark, student) for student, _ in unclear]
            places = [each for each in places if mark.carried in (None, answers[each].mistake == Mistake.CARRIED)]
            if unclear and not places:
                continue
        if not places or (mark.student and len(places) > 1):
            notes.append(_unused(mark))
            continue
        notes += _doubts(mark, answers[places[0]])
        for place in places:
            answers[place] = _marked(answers[place], mark)
    marked = [
        replace(copy, answers=tuple(answers[copy.student, a.question.id] for a in copy.answers)) for copy in copies
    ]
    return marked, notes


def _marked(answer: Answer, mark: Mark) -> Answer:
    answer = replace(answer, comment=mark.comment or answer.comment)
    if mark.points is None:
        return answer
    points = min(mark.points, answer.question.points + answer.question.bonus)
    return replace(answer, points=points, review=False, by_grader=True)


def _ambiguous(mark: Mark, student: Student) -> Note:
    shown = mark.answer[:80].replace("$", "")
    text = Text(
        f"{mark.question}: your mark for {shown} is not applied, as that text may mean something else in this copy",
        f"{mark.question} : votre note pour {shown} n'est pas appliquée, car ce texte peut avoir un autre sens "
        f"dans cette copie",
    )
    return Note(text, student)


def _unused(mark: Mark) -> Note:
    if mark.student:
        en, fr = "no single student and question match", "aucun couple étudiant et question unique ne correspond à"
        text = Text(f"{en} your mark for {mark.question}", f"{fr} votre note pour {mark.question}")
        return Note(text, Student(mark.student, mark.student))
    shown = mark.answer[:80].replace("$", "")
    return Note(
        Text(
            f"your mark for {mark.question} applies to nobody: no answer is equivalent to {shown}",
            f"votre note pour {mark.question} ne s'applique à personne : aucune réponse n'équivaut à {shown}",
        )
    )


def _doubts(mark: Mark, answer: Answer) -> Iterator[Note]:
    id, most, verdict = mark.question, answer.question.points, answer.finding.verdict
    student = answer.student if mark.student else None
    if mark.points is not None and mark.points > (highest := most + answer.question.bonus):
        en = f"you gave {mark.points:g} out of {most:g}, and {highest:g} is counted; the key's `bonus` allows more"
        fr = f"vous avez donné {mark.points:g} sur {most:g}, compté {highest:g} ; le `bonus` du barème permet plus"
        yield Note(Text(f"{id}: {en}", f"{id} : {fr}"), student)
    if mark.student and mark.answer and mark.answer.split() != answer.finding.answer.split():
        en, fr = "the answer has changed since you marked it", "la réponse a changé depuis que vous l'avez notée"
    elif mark.points is not None and mark.points < most and not student and verdict and verdict.status.passed:
        en = f"you gave {mark.points:g} out of {most:g} to a group that agrees with the key"
        fr = f"vous avez donné {mark.points:g} sur {most:g} à un groupe conforme au corrigé"
    else:
        return
    yield Note(Text(f"{id}: {en}; your mark stands", f"{id} : {fr} ; votre note est conservée"), student)
