"""The one rule for a text with several fair readings, for claims, answers and documents.

What the context rules out (by the key's sort, the declarations or the language) is no reading, and never comes here.
Of those that are left, the likeliest gives the verdict if the others agree with it. If one does not, the verdict is
`unchecked` and shows both. A remote reading, one that a firm convention makes unlikely, must agree before anything is
flagged, but is not asked about a pass.

A name whose meaning is guessed has one more reading, which nobody can decide: the meaning that its author had in mind.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from proofs.checking.verdict import Cause, Status, Verdict, unchecked
from proofs.language import Text
from proofs.notation import NotationError, Reading, free_names, needs_finite_letters, split_names
from proofs.notation.factors import Factors
from proofs.notation.reading import read_as_names


class Interpretation(NamedTuple):
    """`shown` gives it in LaTeX, and `decide` its own verdict. Neither is called unless it is needed."""

    shown: Callable[[], str]
    decide: Callable[[], Verdict]
    remote: bool = False


def settle(interpretations: Iterable[Interpretation]) -> Verdict:
    """The verdict on a text, from its readings, likeliest first."""
    first, *others = interpretations
    verdict = first.decide()
    if verdict.status == Status.UNCHECKED:
        return verdict
    for other in others:
        if other.remote and verdict.status.passed:
            continue
        rival = other.decide()
        if rival.cause == Cause.INTERNAL:
            return rival
        if (rival.status.passed, rival.status.flagged) != (verdict.status.passed, verdict.status.flagged):
            return _both(first.shown(), verdict, other.shown(), rival)
        if rival.status == Status.TESTED:
            verdict = rival if verdict.status == Status.PROVED else verdict
    return verdict


def unless_guessed(verdict: Verdict, found: Sequence[Reading], decide: Callable[[Reading], Verdict]) -> Verdict:
    """The verdict on these readings, if it does not rest on a guess about a name."""
    if verdict.status.flagged and (name := next((name for each in found for name in free_names(each)), None)):
        why = Text(
            f"This fails unless ${name}$ has a meaning that no given states: define or declare it.",
            f"Ceci est faux, sauf si ${name}$ a un sens qu'aucune donnée ne précise : définissez-le ou déclarez-le.",
        )
    elif verdict.status.passed and needs_finite_letters(found[0]):
        why = Text(
            "A given interval holds ∞, where this may fail: open its end if you mean real numbers.",
            "Un intervalle donné contient ∞, où ceci peut être faux : ouvrez sa borne s'il s'agit de réels.",
        )
    elif verdict.status.passed and found[0].written:
        split = split_names(found[0].scope, [found[0].written])
        return unless_split(verdict, split, lambda names: decide(read_as_names(found[0], names)))
    else:
        return verdict
    return unchecked(Cause.CONTEXT, why)


def unless_split(verdict: Verdict, split: Sequence[Factors], as_names: Callable[[frozenset[str]], Verdict]) -> Verdict:
    """A pass stands if it is also one where each doubtful run of letters is a name. An operator has no such reading."""
    if not split:
        return verdict
    if all(each.is_run for each in split):
        with suppress(NotationError):
            rival = as_names(frozenset(each.name for each in split))
            if rival.status.passed or rival.cause == Cause.INTERNAL:
                return verdict if rival.status == Status.PROVED else rival
    name = split[-1].name
    why = Text(
        f"${name}$ was read as part of a product, and may be a name or an operator: define or declare it.",
        f"${name}$ a été lu dans un produit, et peut être un nom ou un opérateur : définissez-le ou déclarez-le.",
    )
    return unchecked(Cause.CONTEXT, why)


def in_each_spelling(verdict_with: Callable[[bool], Verdict]) -> Verdict:
    """The verdict where ϵ and ε may be one letter or two. `verdict_with` is told whether to keep them apart."""
    verdict = verdict_with(False)
    if verdict.status == Status.UNCHECKED:
        return verdict
    try:
        rival = verdict_with(True)
    except NotationError:
        return verdict
    if rival.cause == Cause.INTERNAL:
        return rival
    if (rival.status.passed, rival.status.flagged) == (verdict.status.passed, verdict.status.flagged):
        return rival if rival.status == Status.TESTED else verdict
    why = Text(
        "Two forms of a letter, such as ϵ and ε, may be one letter or two: keep to one form, or take another letter.",
        "Deux formes d'une lettre, comme ϵ et ε, peuvent en être une ou deux : gardez une forme, ou changez de lettre.",
    )
    return unchecked(Cause.CONTEXT, why, problem=verdict.problem)


def _outcome(verdict: Verdict) -> Text:
    if verdict.status == Status.UNCHECKED:
        return Text("which was not decided", "ce qui n'a pas été tranché")
    if verdict.status.passed:
        return Text("which is right", "ce qui est juste")
    return Text("which is wrong", "ce qui est faux")


def _both(first: str, verdict: Verdict, second: str, rival: Verdict) -> Verdict:
    if first == second:
        why = Text(
            "This depends on what its letters stand for, such as integers, reals or constants: declare them.",
            "Ceci dépend de la nature de ses lettres, par exemple entiers, réels ou constantes : déclarez-les.",
        )
        return unchecked(Cause.CONTEXT, why, readings=(first, second))
    one, other = _outcome(verdict), _outcome(rival)
    why = Text(
        f"This may mean ${first}$, {one.en}, or ${second}$, {other.en}: add brackets or a declaration.",
        f"On peut lire ${first}$, {one.fr}, ou ${second}$, {other.fr} : ajoutez des parenthèses ou une déclaration.",
    )
    return unchecked(Cause.CONTEXT, why, readings=(first, second))
