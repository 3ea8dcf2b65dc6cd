"""The verdicts on the links of one chain, so that one slip gives one finding."""

from dataclasses import replace
from functools import partial

from proofs.checking.claims import guarded
from proofs.checking.judge import Judge
from proofs.checking.links import Link, Ruling
from proofs.checking.trials import is_random, unknowns
from proofs.documents.chains import Chain
from proofs.documents.heads import is_condition, syntax
from proofs.documents.roles import Role
from proofs.documents.sources.places import Traced
from proofs.notation.syntax import DOTS


def rule_on_links(judge: Judge, whole: Link, start: int = 0) -> list[tuple[int, Ruling]]:
    """Each link from `start` on, by its index. `whole` holds the chain, and what stands around it."""
    chain = whole.chain
    rulings: dict[int, Ruling] = {}
    for index in range(start, len(chain.relations)):
        piece, before = chain.link(index), rulings.get(index - 1)
        if any(not side.text or syntax(side.text) == DOTS for side in piece.sides):
            continue
        # A bound that holds does not vouch for its side: a mistyped side may well obey it too.
        anchored = bool(before and before.status.passed) and chain.relations[index - 1].symbol == "="
        link = replace(whole.at(index), anchored=anchored)
        if before and before.role == Role.HYPOTHESIS and (link.relation != "=" or is_condition(piece)):
            link = replace(link, first=True)  # both bounds of "if 0 < t < 1" are supposed
        if before and before.status.flagged:
            rulings[index] = _after_slip(judge, link, chain.link(index - 1), before)
            continue
        rulings[index] = ruling = judge.rule(link)
        if before and before.suspect and not ruling.status.passed:
            found = guarded(partial(_broken_row, judge, link, chain, index, before))
            if isinstance(found, tuple):
                rulings[index - 1], rulings[index] = found
    return list(rulings.items())


def mended(link: Chain, ruling: Ruling) -> Traced | None:
    """The right-hand side of a flagged link as its repair has it, if the repair is on that side."""
    if ruling.repair is None or ruling.repair.edit is None:
        return None
    start = len(link.text) - len(link.sides[1])
    if any(span.start < start for span, _ in ruling.repair.edit.changes):
        return None
    return Traced.standing_for(ruling.repair.claim[start:], link.sides[1].region())


def _after_slip(judge: Judge, link: Link, previous: Chain, before: Ruling) -> Ruling:
    """Go on from the side as it was written if the slip is copied down, else from the repaired side, or without it."""
    lefts = [
        link.chain.sides[0],
        mended(previous, before),
        previous.sides[0] if previous.relations[0].symbol == "=" else None,
    ]
    links = [replace(link, chain=Chain((left, link.chain.sides[1]), link.chain.relations)) for left in lefts if left]
    for each in links:
        if (ruling := judge.rule(each, accuse=False)).status.passed:
            return ruling
    return judge.rule(replace(links[1], anchored=True)) if lefts[1] else ruling


def _broken_row(judge: Judge, link: Link, chain: Chain, index: int, before: Ruling) -> tuple[Ruling, Ruling] | None:
    """A side that differs from both its neighbours while they agree is wrong, if it brings in no letter of its own."""
    trial = before.suspect
    if trial is None or chain.relations[index - 1].symbol != "=" or link.relation != "=":
        return None
    ends = Chain((chain.sides[index - 1], chain.sides[index + 1]), link.chain.relations)
    skipping = judge.rule(replace(link, chain=ends), accuse=False)
    if not skipping.status.passed or skipping.trial is None or skipping.trial.reading is None:
        return None
    if trial.reading is None or not unknowns(trial.reading.formula) <= unknowns(skipping.trial.reading.formula):
        return None
    trial = judge.court.attempt(before.claim.text, replace(skipping.trial.setting, light=False))
    if not trial.refuted or trial.reading is None or is_random(trial.reading.formula):
        return None
    if judge.prosecutor.excuse(before.claim.text, trial):
        return None
    return judge.prosecutor.convict(replace(link, chain=chain.link(index - 1), anchored=True), trial), skipping
