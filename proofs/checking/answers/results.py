"""The result of each question of a correction, as a key that stands on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from proofs.checking.answers.expected import Expected, verify_key
from proofs.checking.answers.sides import sides_of
from proofs.checking.steps import CheckedDocument, Step
from proofs.documents.roles import Question
from proofs.formula import SCALAR, Op, Sort, apply, space
from proofs.formula.printer import latex
from proofs.notation import NotationError, Scope, parse
from proofs.notation.names import FAMILY
from proofs.notation.syntax import letters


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
            conclusion, slips = correction.conclusion(question), tuple(step for step in steps if step.status.flagged)
            yield Result(question, *_expected(conclusion), conclusion, slips)


def _expected(step: Step | None) -> tuple[Expected, bool]:
    if step is None or step.scope is None:
        return Expected(""), False
    chain = [" ".join(part.split()) for part in step.chain]
    whole = " ".join(step.claim.text.split())
    try:
        is_value = bool(chain) and {*chain[1::2]} == {"="} and bool(sides_of(f"{chain[0]} = 1", step.scope).label)
    except NotationError:
        is_value = False
    if not is_value or chain[-1] == "0":
        return Expected(whole, _givens(step.scope, [whole])), False
    expected = Expected(chain[-1], _givens(step.scope, [chain[0], chain[-1]]), chain[0])
    # The correction may know more than its givens say, so only its own steps can convict its result.
    convicted = verify_key(expected).status.flagged
    return (replace(expected, of="") if convicted and step.status.passed and len(chain) == 3 else expected), True


def _givens(scope: Scope, formulas: Sequence[str]) -> tuple[str, ...]:
    """The declarations, definitions and hypotheses that bear on the letters of these formulas."""
    needed = {name for text in formulas for name in _letters(text, scope)}
    said = [each.source for definitions in scope.definitions.values() for each in definitions]
    said += [fact.source or latex(fact.formula) for fact in scope.facts]
    mentions = {" ".join(text.split()): _letters(text, scope) for text in said if text}
    defines = {" ".join(each.source.split()): name for name, found in scope.definitions.items() for each in found}
    kept: set[str] = set()
    while more := {
        text
        for text, names in mentions.items()
        if text not in kept
        and (_stem(defines[text], scope) in needed if text in defines else not needed.isdisjoint(names))
    }:
        kept |= more
        needed = needed.union(*(mentions[text] for text in more))
    declared = [
        latex(apply(Op.IN, letter.var, space(letter.var.shape)))
        for name, letter in scope.letters.items()
        if letter.var.shape != SCALAR and letter.var.sort == Sort.VALUE and letter.arguments is None
        if not name.endswith(FAMILY) and _stem(name, scope) in needed
    ]
    return (*declared, *(text for text in mentions if text in kept))


def _stem(name: str, scope: Scope) -> str:
    return min(_letters(name, scope), key=name.find, default=name)


def _letters(text: str, scope: Scope) -> frozenset[str]:
    try:
        return letters(parse(text, scope))
    except NotationError:
        return frozenset()
