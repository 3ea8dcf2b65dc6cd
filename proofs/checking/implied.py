"""Claims that the words make of two formulas: one is a zero of the other, or its logarithm."""

import re
from dataclasses import replace

from proofs.budget import spend
from proofs.checking import evidence
from proofs.checking.judge import Judge
from proofs.checking.links import Link, Ruling, finding
from proofs.checking.tacit import Habits
from proofs.checking.trials import Court, Trial, is_random, unknowns
from proofs.checking.verdict import Mistake
from proofs.documents import cues
from proofs.documents.chains import Chain, Relation
from proofs.documents.heads import head, names, stems
from proofs.documents.narrative import Statement
from proofs.documents.sources.places import Traced
from proofs.formula import Apply, Call, Expr, Op, walk
from proofs.language import Text

_ROUNDED = re.compile(r"\d(?:\.|,|\{,\})\d")
_PARAMETER = re.compile(r"\\(?!ell)[a-z]+|p")


def rule_on_root(judge: Judge, statement: Statement, derivative: Chain, point: Chain) -> Ruling | None:
    """The derivative is said to vanish at the point. None if that is neither confirmed nor surely wrong."""
    if [each.symbol for each in point.relations] != ["="] or _ROUNDED.search(point.text.text):
        return None
    court = judge.court
    for side in derivative.sides:
        link, trial = _at_point(court, statement, point.text, side)
        if trial.passed:
            return Ruling(trial.verdict, link.chain.text, trial=trial)
    if trial.reading is None or not trial.refuted or not names(point.sides[0].text) <= names(side.text):
        return None
    formula = trial.reading.formula
    if evidence.has_operator(formula, Op.LOG) and not any(stems(each.text) - {"e"} for each in point.sides[1:]):
        return None  # its base may be 2 or 10
    if not (isinstance(formula, Apply) and formula.op == Op.IMPLIES and _is_explicit(formula)):
        return None
    # A letter on one side alone may have a meaning, or obey a condition, that was not read.
    where, value = map(unknowns, formula.args)
    strays, counts = where ^ value, [var.name for var in formula.args[0].free if var.integer]
    if len(strays) == len(counts) == 1 and min(strays).swapcase() == counts[0]:
        # One sample size is often written both n and N.
        link, trial = _at_point(court, statement, point.text + rf" \land {min(strays)} = {counts[0]}", side)
    elif strays:
        return None
    if not trial.refuted:
        return None
    claim = link.chain.text
    derived = court.from_results(claim.text, trial, solving=False, computing=False)
    if (derived and not derived.refuted) or not _is_inexcusable(judge, link, trial):
        return None
    return _explained(
        finding(claim, trial), Text("The derivative does not vanish there.", "La dérivée ne s'annule pas en ce point.")
    )


def _at_point(court: Court, statement: Statement, point: Traced, side: Traced) -> tuple[Link, Trial]:
    zero = Traced.standing_for(f"{side.text} = 0", point.region())
    link = Link(Chain((point, zero), (Relation.plain("⇒", point.region()),)), statement)
    return link, court.fully(link.chain.text.text, court.plainly(link.chain.text.text))


def rule_on_logarithm(judge: Judge, plain: Statement, logarithm: Statement) -> Ruling | None:
    """The finding if a log-likelihood is not the logarithm of the likelihood before it."""
    if not cues.LIKELIHOOD.search(plain.lead) or not cues.LOG_LIKELIHOOD.search(logarithm.lead):
        return None
    if cues.ONE_OBSERVATION.search(f"{plain.words} {logarithm.words}"):
        return None
    chains = plain.chain, logarithm.chain
    if not all(each.relations and {sign.symbol for sign in each.relations} <= {"=", ":="} for each in chains):
        return None
    court, body, value = judge.court, plain.chain.sides[-1], logarithm.chain.sides[1]
    heads = [stems(each.sides[0].text) for each in chains]
    parameters = sorted(filter(_PARAMETER.fullmatch, heads[0] & heads[1] & stems(body.text) & stems(value.text)))
    if not parameters or head(value.text, value.text):
        return None
    opening, closing = Traced.standing_for(r"\ln \left( ", body.region(0, 0)), r" \right)"
    sides = opening + body + closing, value
    link = Link(Chain(sides, logarithm.chain.relations[:1]), logarithm)
    claim = link.chain.text
    trial = court.fully(claim.text, court.plainly(claim.text))
    if not trial.refuted or trial.reading is None or not _is_explicit(trial.reading.formula):
        return None
    # Authors drop the terms without the parameter, and change the scale or the sign: the derivatives stay proportional.
    for parameter in parameters:
        (f1, g1), (f2, g2) = ([_derivative(side.text, parameter, order) for side in sides] for order in (1, 2))
        if not court.attempt(rf"{f1} \cdot {g2} = {f2} \cdot {g1}", trial.setting).refuted:
            return None
    # The model is seldom spelled out next to its likelihood, and its data may be binary.
    usual = Habits("binary").candidates(trial.reading, ())
    if any(court.attempt(claim.text, replace(trial.setting, granted=each)).passed for each in usual):
        return None
    if plain.warned or not _is_inexcusable(judge, link, trial):
        return None
    pair = evidence.sides(trial.reading.formula)
    if pair is None or pair[0].free != pair[1].free:
        repair = judge.prosecutor.convict(link, trial).repair
        if repair is None or repair.edit is None or repair.edit.kind == Mistake.WRONG_SYMBOL:
            return None
    # No repair is offered, since the slip may be in either formula.
    line = body.region().line
    en, fr = (
        f"It is not the logarithm of the likelihood of line {line}: one of the two is wrong.",
        f"Ce n'est pas le logarithme de la vraisemblance de la ligne {line} : l'une des deux est fausse.",
    )
    return _explained(finding(claim, trial), Text(en, fr))


def _derivative(text: str, variable: str, order: int) -> str:
    for _ in range(order):
        text = rf"\left( \frac{{\partial}}{{\partial {variable}}} \left( {text} \right) \right)"
    return text


def _is_explicit(formula: Expr) -> bool:
    return not is_random(formula) and not any(isinstance(node, Call) for node in walk(formula))


def _is_inexcusable(judge: Judge, link: Link, trial: Trial) -> bool:
    prosecutor = judge.prosecutor
    sure = prosecutor.may_accuse(link, trial) and prosecutor.is_current(trial)
    sure = sure and not prosecutor.excuse(link.chain.text.text, trial)
    spend(0)  # a finding whose excuses were cut short is none
    return sure


def _explained(ruling: Ruling, lead: Text) -> Ruling:
    why = ruling.verdict.why
    return replace(ruling, verdict=replace(ruling.verdict, why=Text(f"{lead.en} {why.en}", f"{lead.fr} {why.fr}")))
