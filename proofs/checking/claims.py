"""The one table from evidence to verdict."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import TypeVar

from proofs import refuter, tactics
from proofs.budget import OutOfBudgetError, limit, spend
from proofs.checking import failures
from proofs.checking.ambiguity import Interpretation, in_each_spelling, settle, unless_guessed
from proofs.checking.repairs import Repair, suggest
from proofs.checking.verdict import Cause, Example, Status, Verdict, unchecked
from proofs.formula import INFINITY, Expr, Op, Problem, Sort, Var, apply, is_op, meaning, num, random_letters, sizes_in
from proofs.formula.bounds import loose_bounds, narrowed, one_sided
from proofs.formula.existence import asserts_a_value
from proofs.formula.links import open_links, still_random
from proofs.formula.printer import latex
from proofs.formula.ties import tied, untied
from proofs.kernel import Theorem
from proofs.language import Lang, Text
from proofs.library import has_twins, scope_of
from proofs.notation import IllFormedError, NotationError, Reading, read, readings

T = TypeVar("T")
SECONDS = 10

_NOT_A_CLAIM = Text(
    "This is an expression and states nothing: a claim needs a relation such as = or ≤.",
    "C'est une expression, qui n'affirme rien : il faut une relation comme = ou ≤.",
)
_VACUOUS = Text(
    "No values were found that meet all the hypotheses and keep the claim defined: check that they are compatible.",
    "Aucune valeur trouvée ne vérifie toutes les hypothèses en laissant l'énoncé défini : sont-elles compatibles ?",
)
_UNDECIDED = Text(
    "No proof was found and too few instances could be tested: an intermediate step or a definition may help.",
    "Pas de preuve trouvée, et trop peu de cas testés : une étape intermédiaire ou une définition peut aider.",
)
_UNDEFINED = Text(
    "The claim had no value wherever it was tried: look for an index out of range, or a zero denominator.",
    "L'énoncé n'est défini pour aucune valeur essayée : cherchez un indice hors bornes ou un dénominateur nul.",
)
_KINKED = Text(
    "A derivative in it does not exist at some points, such as ties: add a hypothesis that leaves them out.",
    "Une dérivée n'y existe pas en certains points, comme les ex æquo : ajoutez une hypothèse qui les écarte.",
)
_MAY_NOT_EXIST = Text(
    "The claim says that a value exists, which may depend on the letters: add the hypothesis that it needs.",
    "L'énoncé affirme qu'une valeur existe, ce qui peut dépendre des lettres : ajoutez l'hypothèse qui l'assure.",
)
_WIDER = Text(
    "The ∀ covers values that the givens rule out, where the claim may fail: write the same range in both.",
    "Le ∀ couvre des valeurs exclues par les données, où l'énoncé peut être faux : donnez-leur le même domaine.",
)
_PINNED = Text(
    "The givens tie a random variable to a letter that was read as a constant: say whether that one is random.",
    "Les données lient une variable aléatoire à une lettre lue comme une constante : dites si celle-ci est aléatoire.",
)
_WHERE_DEFINED = Text(", leaving out those where it has no value", ", hormis ceux où l'énoncé n'est pas défini")
TOO_LONG = Text(
    "The check ran out of time: cut the step into smaller ones.",
    "La vérification a manqué de temps : découpez l'étape.",
)


def guarded(work: Callable[[], T]) -> T | Verdict:
    """The verdict of some work, within the time limit, whatever goes wrong."""
    try:
        with limit(seconds=SECONDS):
            outcome = work()
            spend(0)  # what was found while the time ran out may differ from one machine to the next
            return outcome
    except NotationError as error:
        return unreadable(error)
    except (OutOfBudgetError, RecursionError, MemoryError):
        return unchecked(Cause.UNDECIDED, TOO_LONG)
    except Exception as error:
        if os.environ.get("CORRIGE_STRICT"):
            raise
        return unchecked(Cause.INTERNAL, failures.reported(error))


def unreadable(error: NotationError) -> Verdict:
    part = error.source[error.span.start : error.span.end].strip() if error.span else ""
    part = part if len(part) <= 60 else part[:60] + "…"
    en, fr = (text[:1].upper() + text[1:].rstrip(".") for text in error.text)
    why = Text(f"{en}, at `{part}`.", f"{fr}, en `{part}`.") if part else Text(f"{en}.", f"{fr}.")
    if isinstance(error, IllFormedError):
        return Verdict(Status.ILL_FORMED, why, span=error.span)
    return unchecked(Cause.UNREAD, why, span=error.span)


def decide(problem: Problem, steps: float = tactics.STEPS) -> Verdict:
    """`steps` is the work that the search for a proof may take."""
    if problem.claim.sort != Sort.TRUTH:
        return unchecked(Cause.UNREAD, _NOT_A_CLAIM)
    sided = one_sided(problem)
    apart, usual = untied(sided) or (None, False)
    likely = [(sided, False)] if apart is None else [(apart, False), (sided, usual)]
    remote = [*([] if sided is problem else [problem]), *narrowed(sided)]
    found = [_interpretation(each, far, steps) for each, far in (*likely, *((each, True) for each in remote))]
    if links := open_links(problem):
        found.insert(1, _moving_together(problem, links, remote=False))
    if remote and (bounds := loose_bounds(problem)):
        found.append(_moving_together(problem, bounds, remote=True))
    return settle(found)


def _moving_together(problem: Problem, links: Sequence[Expr], remote: bool) -> Interpretation:
    """No engine moves several letters at once, so this reading stays undecided."""
    shown = rf"{latex(problem.claim)} \quad ({', '.join(map(latex, links))})"
    return Interpretation(lambda: shown, partial(unchecked, Cause.UNDECIDED, _UNDECIDED), remote)


def _interpretation(problem: Problem, remote: bool, steps: float) -> Interpretation:
    return Interpretation(partial(latex, problem.claim), partial(_weighed, problem, steps), remote)


def decide_readings(
    found: Sequence[Reading],
    pose: Callable[[Reading], Problem] = Reading.problem,
    decide: Callable[[Problem], Verdict] = decide,
) -> Verdict:
    """The verdict on a claim that has these fair readings, likeliest first."""
    verdict = settle(
        Interpretation(partial(latex, each.shown), lambda each=each: decide(pose(each)), each.remote)  # type: ignore[misc]
        for each in found
    )
    return unless_guessed(verdict, found, lambda each: decide(pose(each)))


def _weighed(problem: Problem, steps: float) -> Verdict:
    opened = tied(problem)
    verdict = _weigh(opened, steps)
    # X ≤ a ≤ X leaves no room for a random X, unless a is random too: then it was misread as a constant.
    if verdict.status.passed and not all(_can_meet(opened, [each]) for each in still_random(opened)):
        verdict = unchecked(Cause.CONTEXT, _PINNED)
    is_open = verdict.status == Status.TESTED or (verdict.status.passed and verdict.conditions)
    if is_open and opened.presumed != problem.presumed:
        # The search kept to what the givens say of a letter, and the claim's ∀ goes further.
        presumed = tuple(each for each in opened.presumed if each in problem.presumed)
        verdict = _weigh(replace(opened, presumed=presumed), steps)
        verdict = verdict if verdict.status.passed else unchecked(Cause.CONTEXT, _WIDER)
    return replace(verdict, problem=problem)


def _weigh(problem: Problem, steps: float) -> Verdict:
    searches = refuter.Searches(problem)
    search = searches.quick
    if not search.counterexample and not search.met and problem.hypotheses:
        # A proof counts only once the hypotheses are met, so the thorough search is due in any case.
        search = searches.thorough
        if not search.met and not refuter.satisfiable(problem.hypotheses):
            return unchecked(Cause.UNDECIDED, _VACUOUS)
    outside = copy_context()  # so that the longer search takes nothing from the proof's own budget
    is_false = partial(outside.run, lambda: searches.longer.counterexample is not None)
    theorem = None if search.counterexample else tactics.prove(problem, is_false, steps)
    if theorem and not theorem.settles(problem):
        raise ValueError("the search for a proof came back with a theorem on something else")
    # Conditions that are not tight leave out points, such as kinks, where the claim may be defined and false.
    if theorem and (theorem.tight or not theorem.conditions) and _has_witness(theorem, problem, search):
        return _proved(theorem)
    search = searches.thorough
    if search.counterexample:
        return _refuted(search.counterexample)
    if theorem and _has_witness(theorem, problem, search):
        return _proved(theorem)
    if search.undefined and not search.passed:
        return unchecked(Cause.UNDECIDED, _UNDEFINED)
    if search.convincing:
        return _unproved(problem, search)
    return unchecked(Cause.UNDECIDED, _VACUOUS if theorem or not search.met else _UNDECIDED)


def _unproved(problem: Problem, search: refuter.Search) -> Verdict:
    """No instance failed. That counts only if the points that the search had to leave out can be named."""
    needed = tactics.conditions(problem)
    if needed.of_hypotheses:
        listed = ", ".join(f"${latex(each)}$" for each in needed.of_hypotheses)
        en = f"A hypothesis can be evaluated only where {listed}: add this if it is meant."
        fr = f"Une hypothèse ne peut être évaluée que là où {listed} : ajoutez-le si c'est voulu."
        return unchecked(Cause.CONTEXT, Text(en, fr))
    # Instances can show that an integral is finite, but may well miss the one point where a divisor is 0.
    holes = [each for each in needed.of_claim if each.free and INFINITY not in each.children]
    if (search.undefined or holes) and asserts_a_value(problem.claim):
        return unchecked(Cause.CONTEXT, _MAY_NOT_EXIST)
    if search.undefined and needed.kinked:
        return unchecked(Cause.CONTEXT, _KINKED)
    return _tested(search, needed.of_claim if search.undefined and _can_meet(problem, needed.of_claim) else ())


def _has_witness(theorem: Theorem, problem: Problem, search: refuter.Search) -> bool:
    """Whether some values are confirmed to meet the hypotheses and the conditions."""
    if problem.granted and not search.passed:
        return False
    if not theorem.conditions and (search.met or not problem.hypotheses):
        return True
    # Conditions that rule out the premise of an implication leave it nothing to say.
    claim = meaning(problem.claim)
    premises = claim.args[:1] if theorem.conditions and is_op(claim, Op.IMPLIES) else ()
    return _can_meet(problem, (*theorem.conditions, *premises))


def _can_meet(problem: Problem, conditions: Sequence[Expr]) -> bool:
    # A size is at least 1, even where its array is in none of these formulas.
    sizes = [
        apply(Op.GE, each, num(1)) for each in sizes_in(problem.claim, *problem.hypotheses) if isinstance(each, Var)
    ]
    return refuter.satisfiable([*problem.hypotheses, *conditions, *sizes])


def _where(conditions: Sequence[str]) -> Text:
    listed = [f"${condition}$" for condition in conditions]
    return Text(f", where {' and '.join(listed)}", f", là où {' et '.join(listed)}") if listed else Text("", "")


def _proved(theorem: Theorem) -> Verdict:
    conditions = tuple(map(latex, theorem.conditions))
    where, names = _where(conditions), [", ".join(name[k] for name in theorem.axioms) for k in (0, 1)]
    en, fr = (f" (uses: {names[0]})", f" (utilise : {names[1]})") if theorem.axioms else ("", "")
    why = Text(
        f"Proved for all values and dimensions that meet the hypotheses{where.en}{en}.",
        f"Démontré pour toutes les valeurs et dimensions qui vérifient les hypothèses{where.fr}{fr}.",
    )
    return Verdict(Status.PROVED, why, conditions=conditions, theorems=theorem.axioms, evidence=theorem)


def _tested(search: refuter.Search, needed: Sequence[Expr]) -> Verdict:
    conditions, instances = tuple(map(latex, needed)), search.passed
    where = _WHERE_DEFINED if search.undefined and not conditions else _where(conditions)
    why = Text(
        f"No proof was found, and no counterexample among {instances} instances{where.en}.",
        f"Pas de preuve trouvée, et aucun contre-exemple sur {instances} cas{where.fr}.",
    )
    return Verdict(Status.TESTED, why, conditions=conditions)


def _refuted(found: "refuter.Counterexample") -> Verdict:
    values = ", ".join(f"${name} = {value}$" for name, value in found.values.items())
    en, fr = (f"At {values}, the", f"Pour {values}, l") if values else ("The", "L")
    if found.kink:
        why = Text(
            f"{en} derivative does not exist: its slopes on the two sides differ.",
            f"{fr}a dérivée n'existe pas : ses pentes à gauche et à droite diffèrent.",
        )
    elif len(found.sides) == 2:
        left, right = found.sides
        why = Text(
            f"{en} left side is ${left}$ and the right side is ${right}$.",
            f"{fr}e membre de gauche vaut ${left}$ et celui de droite ${right}$.",
        )
    else:
        why = Text(f"{en} claim is false.", f"{fr}'énoncé est faux.")
    example = Example(dict(found.values), tuple(found.sides))
    return Verdict(Status.REFUTED, why, counterexample=example, span=found.link.span, evidence=found)


def _defined(reading: Reading) -> list[Expr]:
    """That the givens which define a name from the claim's letters have a value: y = √(x − 1) says that x ≥ 1."""
    values = []
    for name, forms in reading.scope.definitions.items():
        if forms[0].form == (0, 0) and forms[0].uses:
            with suppress(NotationError):
                values.append(read(name, reading.scope).formula)
    within = (each for each in values if each.sort == Sort.VALUE and each.free and each.free <= reading.formula.free)
    return [apply(Op.EQ, each, each) for each in within if not random_letters(each)]


def _where_defined(reading: Reading) -> Problem:
    problem = reading.problem()
    return replace(problem, presumed=(*problem.presumed, *_defined(reading)))


def judge(claim: str, given: Sequence[str], french: bool = False) -> Verdict:
    def verdict_with(apart: bool) -> Verdict:
        found = readings(claim, scope_of(given, claim, french, apart))
        verdict = decide_readings(found)
        unmet = verdict.refutation and any(
            refuter.holds_at(each, verdict.refutation) is None for each in _defined(found[0])
        )
        return decide_readings(found, _where_defined) if unmet else verdict

    return in_each_spelling(verdict_with) if has_twins([claim], given) else verdict_with(False)


def formula_texts(name: str, value: str | Iterable[str] | None) -> tuple[str, ...]:
    """An argument that holds any number of formulas."""
    many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return () if value is None else tuple(formula_text(name, each) for each in (value if many else [value]))


def formula_text(name: str, value: object) -> str:
    """A wrong type is a fault of the calling program, so it gets an exception where bad text gets a verdict."""
    if not isinstance(value, str):
        raise TypeError(f"{name}: expected a formula as str, not {type(value).__name__}")
    return value


def check_claim(claim: str, given: str | Sequence[str] = (), lang: Lang = "en") -> Verdict:
    """Prove or refute a claim in LaTeX. Each of `given` is a declaration, a definition or a hypothesis."""
    claim, givens = formula_text("claim", claim), formula_texts("given", given)
    verdict = guarded(lambda: judge(claim, givens, lang == "fr"))

    def repair() -> str | None:
        found = guarded(lambda: suggest(claim, scope_of(givens, claim, lang == "fr"), verdict, decide))
        return found.claim if isinstance(found, Repair) else None

    return replace(verdict, lang=lang, repair=repair if verdict.status.flagged else None)
