"""The result of each question of a correction, as a key that stands on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from proofs.checking.answers.expected import Expected, verify_key
from proofs.checking.answers.sides import letters_in, sides_of
from proofs.checking.steps import CheckedDocument, Step
from proofs.documents.roles import Question, Role
from proofs.notation import NotationError, Scope


@dataclass(frozen=True)
class Result:
    """`is_value` says that the question ends on "name = value", and so can be marked by its final answer."""

    question: Question
    expected: Expected
    is_value: bool
    conclusion: Step | None
    slips: tuple[Step, ...]


def results_of(correction: CheckedDocument) -> Iterator[Result]:
    questions = correction.questions
    divided = {question.exercise for question in questions if question.number}
    for question, steps in questions.items():
        is_opening = not question.number and (
            question.exercise in divided or (not question.exercise and len(questions) > 1)
        )
        if not is_opening:
            conclusion, slips = _conclusion(steps), tuple(step for step in steps if step.status.flagged)
            yield Result(question, *_expected(conclusion, bool(slips)), conclusion, slips)


def _conclusion(steps: Sequence[Step]) -> Step | None:
    """The last step that is neither a hypothesis nor a gloss, as "where r = y − Xβ" is."""
    for place, step in reversed(list(enumerate(steps))):
        glosses = step.role == Role.DEFINITION and any(
            _compact(step.chain[0]) in _compact(earlier.claim.text) for earlier in steps[:place] if step.chain
        )
        if step.role != Role.HYPOTHESIS and not glosses:
            return step
    return None


def _expected(step: Step | None, has_slips: bool) -> tuple[Expected, bool]:
    if step is None or step.scope is None or step.role == Role.UPDATE:
        return Expected(""), False
    chain = [" ".join(part.split()) for part in step.chain]
    whole = " ".join(step.claim.text.split())
    try:
        is_value = {*chain[1::2]} == {"="} and chain[-1] != "0" and sides_of(f"{chain[0]} = 1", step.scope).label
    except NotationError:
        is_value = False
    if not is_value:
        return Expected(whole, _givens(step, step.scope, [whole])), False
    if step.role == Role.DEFINITION:  # it would only be checked against itself
        return Expected(chain[-1], _givens(step, step.scope, chain[-1:])), True
    expected = Expected(chain[-1], _givens(step, step.scope, [chain[0], chain[-1]]), chain[0])
    # The correction may know more than its givens say, so the key is not convicted where no step was.
    if not has_slips and verify_key(expected).status.flagged:
        return replace(expected, of=""), True
    return expected, True


def _givens(step: Step, scope: Scope, formulas: Sequence[str]) -> tuple[str, ...]:
    """The declarations, definitions and hypotheses that bear on the letters of these formulas, however indirectly."""
    mentions = {" ".join(text.split()): letters_in(text, scope) for text in step.given}
    mentions.pop(" ".join(step.claim.text.split()), None)
    defined = {" ".join(each.source.split()): name for name, found in scope.definitions.items() for each in found}
    heads = {_compact(text).partition("=")[0] for text in defined}
    for text in [text for text in mentions if text not in defined and _compact(text).partition("=")[0] in heads]:
        del mentions[text]  # a later definition has replaced it
    needed = set().union(*(letters_in(text, scope) for text in formulas))

    def bears(text: str) -> bool:
        if text in defined:
            return needed >= letters_in(defined[text], scope)
        return not needed.isdisjoint(mentions[text] - sizes)

    sizes = {name for name, letter in scope.letters.items() if letter.var.integer}
    kept: set[str] = set()
    while more := set(filter(bears, mentions.keys() - kept)):
        kept |= more
        needed.update(*(mentions[text] for text in more))
    return tuple(text for text in mentions if text in kept)


def _compact(text: str) -> str:
    return "".join(text.split())
