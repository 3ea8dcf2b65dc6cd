"""The words that every grading report shares."""

import re
from collections import Counter
from collections.abc import Iterable

from proofs.checking.verdict import Mistake, Status, Verdict
from proofs.grading.finding import Remark
from proofs.grading.grades import BLANK, Answer
from proofs.language import Lang, Text
from proofs.reports.typeset import readable_prose

MISTAKES = {
    Mistake.SIGN: Text("wrong sign", "erreur de signe"),
    Mistake.FACTOR: Text("wrong or missing factor", "facteur faux ou manquant"),
    Mistake.MISSING_TERM: Text("missing term", "terme manquant"),
    Mistake.EXTRA_TERM: Text("extra term", "terme en trop"),
    Mistake.TRANSPOSE: Text("missing or extra transpose", "transposée manquante ou en trop"),
    Mistake.ORDER: Text("factors in the wrong order", "facteurs dans le mauvais ordre"),
    Mistake.SHAPE: Text("the shapes do not fit", "tailles incompatibles"),
    Mistake.WRONG_SYMBOL: Text("one symbol for another", "un symbole pour un autre"),
    Mistake.MISSING_CASE: Text("missing case", "cas oublié"),
    Mistake.OTHER: Text("wrong result", "résultat faux"),
    Mistake.CARRIED: Text("earlier error carried on", "erreur antérieure reportée"),
}
_RIGHT, _PENDING = Text("right", "juste"), Text("to review", "à revoir")
_BY_GRADER = Text("marked by the grader", "noté par le correcteur")


def number(value: float | None, lang: Lang) -> str:
    written = "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")
    return written.replace(".", ",") if lang == "fr" else written


def assignment(name: str, value: str) -> str:
    """A counterexample's irrational values come with their own ≈."""
    return f"{name} {value}" if value.startswith(r"\approx") else f"{name} = {value}"


def outcome(answer: Answer) -> Text:
    """Two or three words. The machine's opinion is not shown against the grader's."""
    verdict = answer.finding.verdict
    if overruled(answer):
        return _BY_GRADER
    if verdict is None:
        return BLANK
    if answer.review:
        return _PENDING
    return MISTAKES[answer.mistake] if answer.mistake else _RIGHT


def overruled(answer: Answer) -> bool:
    """Whether the points say something else than the verdict does."""
    verdict, full = answer.finding.verdict, (answer.points or 0) >= answer.question.points
    if not answer.by_grader:
        return False
    return verdict is None or verdict.status == Status.UNCHECKED or verdict.status.passed != full


def tone(answer: Answer) -> str:
    if answer.review:
        return "review"
    if answer.finding.verdict is None and not answer.by_grader:
        return "blank"
    right = (answer.points or 0) >= answer.question.points if answer.by_grader else answer.mistake is None
    return "right" if right else "wrong"


def tones(answers: Iterable[Answer]) -> dict[str, int]:
    counts = Counter(map(tone, answers))
    return {each: counts[each] for each in ("right", "wrong", "blank", "review")}


def why_review(answer: Answer) -> Text:
    verdict = answer.finding.verdict
    if verdict and not verdict.status.passed:
        return verdict.why
    return Text(
        "The result is right, but a step before it is wrong.", "Le résultat est juste, mais une étape est fausse."
    )


def key_state(check: Verdict) -> Text:
    if check.status.passed:
        return Text("verified", "vérifié")
    return Text("WRONG", "FAUX") if check.status.flagged else Text("not verified", "non vérifié")


def step_place(step: Remark) -> Text:
    if step.cell:
        return Text(f"cell {step.cell}", f"cellule {step.cell}")
    return Text(f"line {step.line}", f"ligne {step.line}")


def brief(answer: Answer, lang: Lang) -> str:
    """One line of plain text: the points, and why any were lost."""
    colon, semicolon = (" : ", " ; ") if lang == "fr" else (": ", "; ")
    points = f"{number(answer.points, lang) or '?'}/{number(answer.question.points, lang)}"
    parts = [outcome(answer).say(lang)]
    if answer.finding.slips and not overruled(answer):
        place = step_place(answer.finding.slips[0])
        parts.append(Text(f"first wrong step at {place.en}", f"première étape fausse à la {place.fr}").say(lang))
    parts += filter(None, [readable_prose(answer.comment)])
    return f"{answer.question.id} ({points}){colon}{semicolon.join(parts)}"


def brief_pattern(answer: Answer) -> re.Pattern[str]:
    """Any line that `brief` may have written for this question, with a comment of the key or the present one."""
    outcomes = [said for each in (*MISTAKES.values(), _RIGHT, _PENDING, _BY_GRADER, BLANK) for said in each]
    comments = [readable_prose(each) for each in (answer.comment, *answer.question.comments.values()) if each]
    outcome, comment = ("|".join(map(re.escape, sorted(each, key=len, reverse=True))) for each in (outcomes, comments))
    step = r"(?:first wrong step at|première étape fausse à la) \w+ \d+"
    points = rf"{re.escape(answer.question.id)} \([\d.,?]+/[\d.,]+\)"
    return re.compile(rf"{points} ?: (?:{outcome})(?: ?; {step})?(?: ?; (?:{comment or '$^'}))?")
