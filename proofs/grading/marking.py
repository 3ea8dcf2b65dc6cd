"""Grading from end to end: read, check the key, judge, group, score, and apply the grader's marks."""

from collections.abc import Collection, Sequence
from pathlib import Path

from proofs.checking.answers import verify_key
from proofs.checking.verdict import Cause, Verdict, unchecked
from proofs.files import StrPath, read_text
from proofs.grading.attempts import Rule, contenders
from proofs.grading.grades import BLANK, Copy, Grades
from proofs.grading.groups import classify
from proofs.grading.hazards import notes_on
from proofs.grading.intake import read_submissions
from proofs.grading.judging import examine
from proofs.grading.key import Key, Question, parse_key
from proofs.grading.marks import Mark, read_marks
from proofs.grading.policy import overrule, score, shared_mistakes, under_key
from proofs.grading.submission import Cell, Student, Submission
from proofs.language import InputError, Lang, Text

_JUDGING, _GROUPING = Text("judging", "correction"), Text("grouping", "regroupement")
_NOBODY = Student("", "")


def is_correction(path: StrPath) -> bool:
    return Path(path).suffix.lower() != ".toml"


def load_key(path: StrPath, context: Sequence[StrPath] = ()) -> Key:
    """A TOML key, or the one drafted from a correction and its question sheets."""
    if not is_correction(path):
        return parse_key(read_text(path), str(path))

    from proofs.grading.draft import draft_key

    return parse_key(draft_key(path, context), str(path))


def check_key(key: Key) -> dict[str, Verdict]:
    return {question.id: verify_key(question.expected) for question in key.questions}


def find_question(key_path: StrPath, id: str) -> Question:
    questions = {question.id: question for question in load_key(key_path).questions}
    if id not in questions:
        ids = ", ".join(questions)
        raise InputError(
            Text(f"{key_path} has no question {id}: {ids}", f"{key_path} n'a pas de question {id} : {ids}")
        )
    return questions[id]


def mark_one(answer: str, question: Question) -> tuple[Verdict, float | None]:
    """The verdict and the points for one answer, as in a class of one."""
    submission = Submission(_NOBODY, {question.id: Cell(answer.strip() or "?")})
    [found] = examine(Key((question,)), [submission], None, None)
    finding = under_key(found[question.id], verify_key(question.expected))
    if finding.verdict is None:
        return unchecked(Cause.UNREAD, BLANK), None
    return finding.verdict, score(_NOBODY, question, finding, None, finding.verdict.mistake).points


def grade(
    key_path: StrPath,
    submissions_path: StrPath,
    *,
    context: Sequence[StrPath] = (),
    marks: StrPath | None = None,
    attempt: Rule = "last",
    ignore: Collection[StrPath] = (),
    progress: Lang | None = None,
    jobs: int | None = None,
) -> Grades:
    """Mark a class. Nothing is written.

    `marks` is the grader's own file, `ignore` holds paths in a folder of submissions that are no student's, and
    `progress` shows a bar in that language.
    """
    key = load_key(key_path, context)
    own = read_marks(marks) if marks else ()
    intake = read_submissions(Path(submissions_path), key, [Path(path) for path in (key_path, *context, *ignore)])
    attempts, notes = contenders(intake.submissions, attempt)
    checks = check_key(key)

    # The answer that names a group is judged and grouped as a student's would be, whoever now gives it.
    anchors = [mark for mark in own if not mark.student and mark.question in checks]
    everyone = attempts + [_as_submission(mark) for mark in anchors]
    found = examine(key, everyone, progress and _JUDGING.say(progress), jobs)
    places = [(rank, question) for rank in range(len(everyone)) for question in key.questions]
    findings = [under_key(found[rank][question.id], checks[question.id]) for rank, question in places]
    pairs = [(question, finding) for (_, question), finding in zip(places, findings, strict=True)]
    groups = classify(pairs, progress and _GROUPING.say(progress), jobs)
    mistakes = shared_mistakes(findings, groups)
    answers = {
        (rank, question.id): score(everyone[rank].student, question, finding, group, mistakes.get(group))
        for (rank, question), finding, group in zip(places, findings, groups, strict=True)
    }

    best: dict[Student, Copy] = {}
    for rank, each in enumerate(attempts):
        copy = Copy(each.student, tuple(answers[rank, question.id] for question in key.questions), each.unread)
        best[each.student] = max(copy, best.get(each.student, copy), key=_prospect)
    anchored = {mark: answers[rank, mark.question].group for rank, mark in enumerate(anchors, len(attempts))}
    copies, doubts = overrule(list(best.values()), own, anchored)
    notes += notes_on((question.id, finding.verdict.why) for question, finding in pairs if finding.verdict)
    return Grades(key, checks, tuple(copies), (*intake.notes, *notes, *doubts))


def _as_submission(mark: Mark) -> Submission:
    return Submission(_NOBODY, {mark.question: Cell(mark.answer)})


def _prospect(copy: Copy) -> tuple[float, float]:
    """An attempt is not passed over for answers that nobody has marked yet."""
    pending = sum(answer.question.points for answer in copy.answers if answer.points is None)
    return copy.total + pending, copy.total
