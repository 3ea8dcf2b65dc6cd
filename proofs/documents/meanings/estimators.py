"""The bias and the quadratic risk of an estimator, where a name or the words announce them."""

import re
from collections.abc import Iterator

from proofs.documents.heads import head, names, stems, syntax
from proofs.documents.meanings.texts import arguments, part, undressed
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Premise, Reach, Use
from proofs.notation.syntax import Kind, parts_of

_BIAS, _BIAS_NAME = re.compile(r"(?<!sans )\bbiai?s\b"), re.compile(r"(?i:biai?s)")
_RISK = re.compile(r"\bris(?:k|que)\b|mean.squared? error|erreur quadratique|\bmse\b|\beqm\b")
_RISK_NAME = re.compile(r"MSE|EQM")
_RISK_LETTER = re.compile(r"R(?:_[^(]+)?\(.*\)")
_MEAN = re.compile(r"E(?:_[^(\[]+)?[(\[].*[)\]]")
_ESTIMATOR = re.compile(r"\\(?:wide)?(?:hat|tilde|bar)|[A-Z]")
_PARAMETERS = frozenset([r"\theta", r"\mu", r"\beta", r"\lambda", "p", "m"])


def errors(statement: Statement, memory: Memory) -> Iterator[str]:
    left, right = (side.text for side in statement.chain.sides[:2])
    name, lead = undressed(left), statement.lead[-60:] if head(left, right) else ""
    bias, risk = _BIAS_NAME.match(name) or _BIAS.search(lead), _RISK_NAME.match(name) or _RISK.search(lead)
    if not (bias or risk) and _RISK_LETTER.fullmatch(name):
        risk = _RISK.search(memory.told)
    if bool(bias) == bool(risk):
        return
    # It is the estimator that the left side names, or else the last whose mean was worked out.
    own = [undressed(each) for each in arguments(left)[:1] if _ESTIMATOR.match(undressed(each))]
    results = (each.premise for each in reversed(memory.said) if each.premise.use == Use.RESULT)
    for estimator, gap in filter(None, (_bias(each) for each in results if each.reach <= Reach.ENDED)):
        if own in ([], [undressed(estimator)]):
            yield gap if bias else rf"\operatorname{{Var}}({estimator}) + \left({gap}\right)^2"
            return


def _bias(result: Premise) -> tuple[str, str] | None:
    """The estimator and its bias, from `E[T] = …` or `E[T] − θ = …`."""
    node = syntax(result.left)
    terms = parts_of(node, Kind.SUM) if node else ()
    mean = part(result.left, terms[0]) if terms else ""
    subjects = arguments(mean)
    if not _MEAN.fullmatch(undressed(mean)) or len(subjects) != 1 or "^" in subjects[0]:
        return None
    if len(terms) > 1:
        return (subjects[0], result.right) if len(terms) == 2 and terms[1].kind == Kind.SIGNED else None
    targets = stems(subjects[0]) & _PARAMETERS or names(result.right) & _PARAMETERS
    if len(targets) != 1 or re.search(r"\*|\\star|_\{?0", result.right):
        return None
    return subjects[0], rf"\left({result.right}\right) - {min(targets)}"
