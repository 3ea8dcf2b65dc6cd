"""The verdict on one link of a chain, in its place in a document."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from proofs.budget import limit
from proofs.checking import evidence
from proofs.checking.edits import edits
from proofs.checking.repairs import Repair, suggest
from proofs.checking.tacit import Habits
from proofs.checking.trials import Court, Setting, Trial, unknowns
from proofs.checking.verdict import Status, Verdict
from proofs.documents import cues
from proofs.documents.census import Census
from proofs.documents.chains import Chain
from proofs.documents.context import Given, Use
from proofs.documents.cues import Mood
from proofs.documents.heads import is_condition, is_derivative, is_zero, size, stem_of, stems
from proofs.documents.narrative import Statement
from proofs.documents.roles import Role
from proofs.documents.sources.places import Traced
from proofs.formula import Call, Expr, Op, Span, apply, walk
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.notation import Reading

EARLIER_STEPS = 700_000  # to try a step with earlier results, and again with lapsed hypotheses
SMALLEST_SLIP = 7  # letters and numbers; a shorter equation is one token from an identity by chance

_CHECKED = frozenset("= := =! ≠ < ≤ > ≥ ≺ ⪯ ≻ ⪰ ∈ ∉ ⊂ ⊃ ⇔".split())
_ORDERS = frozenset("< ≤ > ≥".split())
_DECIMAL = re.compile(r"-?\s*\d*(?:\.|,|\{,\})(\d+)")

_NOT_AN_IDENTITY = Text(
    "it does not hold for all values; it may be an equation, or rest on a hypothesis that was not read",
    "cela n'est pas vrai pour toutes les valeurs ; c'est peut-être une équation, ou une hypothèse n'a pas été lue",
)
_WARNED = Text(
    "it does not hold, and the text around it suggests that this is meant",
    "cela est faux, et le texte qui l'entoure laisse penser que c'est voulu",
)
_NOT_EXACT = Text(
    "approximations, limits and laws that are stated this way are not checked",
    "les approximations, limites et lois ainsi énoncées ne sont pas vérifiées",
)
_LOOSE_SHAPES = Text(
    "the shapes do not fit as they were declared, but the declarations may be loose",
    "les tailles déclarées ne concordent pas, mais les déclarations sont peut-être approximatives",
)


@dataclass(frozen=True)
class Link:
    chain: Chain
    statement: Statement
    first: bool = True
    last: bool = True
    leads: bool = False  # an arrow follows it
    anchored: bool = False  # the link before it holds, so that a slip can only be on its right
    after: Given | None = None  # the result or derivative that comes right before it

    @property
    def relation(self) -> str:
        return self.chain.relations[0].symbol

    @property
    def computing(self) -> bool:
        """Whether it works out a derivative, and does not set one to zero."""
        left, right = (side.text for side in self.chain.sides[:2])
        return is_derivative(left) and not is_zero(right) and self.relation == "="

    @property
    def vanishing(self) -> bool:
        left, right = (side.text for side in self.chain.sides[:2])
        return self.relation in ("=", "=!", "∈") and ((self.last and is_zero(right)) or (self.first and is_zero(left)))

    @property
    def supposed(self) -> bool:
        """Whether the words before it make it a hypothesis."""
        mood = self.statement.mood
        short = mood == Mood.WHERE and is_condition(self.chain)
        return self.first and not self.computing and (mood in (Mood.LET, Mood.SUPPOSE, Mood.IF) or short)


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    claim: Traced
    role: Role = Role.CLAIM
    trial: Trial | None = None
    repair: Repair | None = None
    missing: tuple[str, ...] = ()
    suspect: Trial | None = None  # it fails, and only the want of evidence keeps it from being a finding

    @property
    def status(self) -> Status:
        return self.verdict.status


def assumed(role: Role, claim: Traced) -> Ruling:
    why = {
        Role.DEFINITION: Text("a definition", "une définition"),
        Role.EQUATION: Text("an equation to solve", "une équation à résoudre"),
        Role.UPDATE: Text("an update", "une mise à jour"),
    }.get(role, Text("a hypothesis", "une hypothèse"))
    return Ruling(Verdict(Status.ASSUMED, why), claim, role)


class Judge:
    def __init__(self, court: Court, census: Census) -> None:
        self.court, self.census = court, census
        self.habits = Habits(census.prose)

    def rule(self, link: Link, accuse: bool = True) -> Ruling:
        """Without `accuse`, a step that fails is only unchecked."""
        claim = link.chain.text
        if (rounded := self._rounded(link)) is not None:
            return rounded
        if link.relation not in _CHECKED:
            return Ruling(
                Verdict(Status.UNCHECKED, _NOT_EXACT),
                claim,
                Role.APPROXIMATION if link.relation in "≈∝" else Role.CLAIM,
            )
        plain = self.court.plainly(claim.text)
        if link.supposed and (is_condition(link.chain) or not plain.passed):
            return assumed(Role.HYPOTHESIS, claim)
        if plain.passed:
            return Ruling(plain.verdict, claim, trial=plain)
        if plain.reading is None:
            return self._meaningless(link, plain, accuse)
        full = self.court.fully(claim.text, plain)
        if full.passed:
            return Ruling(full.verdict, claim, trial=full)
        if link.first and link.vanishing and self._is_to_solve(link):
            return replace(assumed(Role.EQUATION, claim), trial=full)
        solving = not link.computing and (link.first or link.vanishing)
        with limit(EARLIER_STEPS):
            derived = self.court.from_results(claim.text, full, solving, link.computing)
        if derived and derived.passed:
            return Ruling(_resting_on(derived), claim, Role.EQUATION if solving else Role.CLAIM, derived)
        if link.relation == "=!" or (link.vanishing and self._is_to_solve(link)):
            return replace(assumed(Role.EQUATION, claim), trial=full)
        with limit(EARLIER_STEPS):
            if understood := self._understood(claim.text, derived if derived and derived.refuted else full):
                return Ruling(understood.verdict, claim, trial=understood)
            if lapsed := self.court.from_lapsed(claim.text, full):
                return Ruling(_under_lapsed(lapsed), claim, trial=lapsed)
        # In a proof by contradiction nothing meets all the hypotheses, so a step answers to those that it needs.
        absurd = any(given.supposed for given in self.court.context.givens) and not full.refuted
        trial = plain if absurd and plain.refuted and cues.CONTRADICTION.search(self.census.prose) else full
        if not trial.refuted:
            return Ruling(trial.verdict, claim, trial=trial, missing=self._missing(trial))
        return self._failing(link, trial, derived, accuse)

    @staticmethod
    def _is_to_solve(link: Link) -> bool:
        """Whether `… = 0` sets a derivative to zero."""
        chain = link.statement.origin or link.statement.chain
        differentiated = any(is_derivative(side.text) for side in (chain.sides[0], *link.chain.sides))
        return differentiated and (link.first or not link.anchored or link.statement.mood != Mood.THEN or link.leads)

    def _understood(self, text: str, trial: Trial) -> Trial | None:
        granted = self.habits.understood(trial.reading) if trial.reading else ()
        if not granted or not (found := self.court.attempt(text, replace(trial.setting, granted=granted))).passed:
            return None
        verdict = _resting_on(found) if found.setting.premises else found.verdict
        return replace(found, verdict=replace(verdict, conditions=(*verdict.conditions, *map(latex, granted))))

    def _rounded(self, link: Link) -> Ruling | None:
        """A number with decimals may be off by one in its last place."""
        left, right = link.chain.sides
        digits = _DECIMAL.fullmatch(right.text)
        if digits is None or link.relation not in ("=", "≈") or link.supposed or len(digits[1]) > 15:
            return None
        value = re.sub(r"\{,\}|,", ".", right.text)

        def within(error: str) -> Trial:
            return self.court.plainly(
                rf"\left| \left( {left.text} \right) - \left( {value} \right) \right| \leq {error}"
            )

        unit = f"{Decimal(1).scaleb(-len(digits[1])):f}"
        close = within(unit)
        if close.reading is None or close.reading.formula.free or unknowns(close.reading.formula):
            return None
        if close.passed:
            why = Text("the value is right to the digits shown", "la valeur est juste à la précision affichée")
            return Ruling(replace(close.verdict, why=why, reading=None), link.chain.text, Role.APPROXIMATION, close)
        # Rounding the intermediate values moves the last digits, but not the first.
        far = within(rf"2 \cdot {unit} + \frac{{|{value}|}}{{20}}")
        exact = self.court.plainly(f"{left.text} = {value}")
        if far.refuted and exact.refuted and size(left.text) > 1 and self._may_flag(link) and self._is_current(exact):
            return Ruling(exact.verdict, link.chain.text, Role.APPROXIMATION, exact)
        return Ruling(Verdict(Status.UNCHECKED, _NOT_EXACT), link.chain.text, Role.APPROXIMATION)

    @staticmethod
    def _may_flag(link: Link) -> bool:
        return not link.statement.warned and not cues.LOOSE.search(link.statement.words) and link.relation != "≠"

    def _is_current(self, trial: Trial) -> bool:
        """Whether every definition that the step uses was made in a part that is still open."""
        assert trial.reading is not None
        return all(map(self.court.context.is_current, evidence.defined_names(trial.reading.formula)))

    def _meaningless(self, link: Link, trial: Trial, accuse: bool) -> Ruling:
        claim = link.chain.text
        if trial.verdict.status != Status.ILL_FORMED:
            return Ruling(trial.verdict, claim, trial=trial)
        doubt = Ruling(Verdict(Status.UNCHECKED, _LOOSE_SHAPES, span=trial.verdict.span), claim)
        if not accuse or not self._may_flag(link):
            return doubt
        full = replace(trial, setting=replace(trial.setting, light=False))
        found = self._repair(link, trial) or self._repair(link, full)
        if found and not evidence.is_hollow(found[1].formula, None):
            return _finding(claim, trial, found[0])
        return _finding(claim, trial, None) if self._is_stated(claim.text) else doubt

    def _is_stated(self, text: str) -> bool:
        """Whether a question sheet gives the shapes, so that a clash cannot come from a loose declaration."""
        return not stems(text).isdisjoint(map(stem_of, self.court.context.stated()))

    def meaningless_definition(self, link: Link, failure: Verdict) -> Ruling:
        """A definition claims nothing that could prove a repair, so it takes one that the document writes elsewhere."""
        claim = link.chain.text
        if failure.status != Status.ILL_FORMED or not self._is_stated(claim.text) or not self._may_flag(link):
            return Ruling(replace(failure, status=Status.UNCHECKED), claim, Role.DEFINITION)
        for edit in edits(claim.text, self.court.context.scope):
            text = edit.apply(claim.text)
            if self.census.has_spelling(claim.text, text) and not self.court.is_opaque(text.partition("=")[2]):
                repair = Repair(text, edit, None, assumed(Role.DEFINITION, claim).verdict, False)
                return replace(
                    _finding(claim, Trial(failure, Setting(self.court.context.scope)), repair), role=Role.DEFINITION
                )
        return Ruling(failure, claim, Role.DEFINITION)

    def convict(self, link: Link, trial: Trial) -> Ruling:
        """The finding for a step that is known to be wrong, with its repair if there is one."""
        found = self._repair(link, trial)
        return _finding(link.chain.text, trial, found[0] if found else None)

    def _failing(self, link: Link, trial: Trial, derived: Trial | None, accuse: bool) -> Ruling:
        """Every fair reading has a counterexample. That is a finding only if something shows it to be a slip."""
        claim = link.chain.text
        assert trial.reading is not None
        formula = trial.reading.formula
        doubt = Ruling(Verdict(Status.UNCHECKED, _NOT_AN_IDENTITY), claim, trial=trial, missing=self._missing(trial))
        equation = link.first and not link.computing and (link.leads or link.statement.mood == Mood.SOLVE)
        if link.statement.warned:
            return replace(doubt, verdict=Verdict(Status.UNCHECKED, _WARNED), missing=())
        if not accuse or not self._may_flag(link) or evidence.has_density(formula):
            return doubt
        ruling = None if equation else self._as_identity(link, trial, derived)
        if ruling is None and derived and derived.refuted:
            ruling = self._as_consequence(link, trial)
        if ruling is None:
            return replace(assumed(Role.EQUATION, claim), trial=trial) if equation else replace(doubt, suspect=trial)
        assert ruling.trial is not None
        if (excuse := self.excuse(claim.text, ruling.trial)) is not None:
            return replace(doubt, verdict=Verdict(Status.UNCHECKED, excuse), missing=())
        return ruling

    def _as_identity(self, link: Link, trial: Trial, derived: Trial | None) -> Ruling | None:
        claim = link.chain.text
        assert trial.reading is not None
        formula, context = trial.reading.formula, self.court.context
        closed = not formula.free and not unknowns(formula)
        short = sum(size(side.text) for side in link.chain.sides) < SMALLEST_SLIP
        unfolded = bool(evidence.defined_names(formula))
        concluded = link.statement.mood == Mood.THEN and not link.statement.arrow
        settled = context.settles(unknowns(formula)) and not (derived and not derived.refuted)
        if is_condition(link.chain) and not closed:
            impossible = concluded and link.relation in _ORDERS and self._is_impossible(trial)
            return _finding(claim, trial, None) if impossible and settled else None
        found = self._repair(link, trial)
        if found and self._is_telling(link, formula, *found):
            sure = link.computing or not link.first or not short or (concluded and (settled or unfolded))
            if sure and (
                link.relation not in _ORDERS or settled or evidence.is_sharp(found[0], formula, found[1].formula)
            ):
                return _finding(claim, trial, found[0])
        if closed and size(link.chain.sides[0].text) > 1 and not link.statement.arrow and self._is_current(trial):
            return _finding(claim, trial, None)
        if evidence.is_computed(formula) and self._is_current(trial) and not (derived and not derived.refuted):
            return _finding(claim, trial, None)
        if settled and (concluded or not link.first) and not link.vanishing and not derived and not short:
            return _finding(claim, trial, None)
        return None

    def _as_consequence(self, link: Link, trial: Trial) -> Ruling | None:
        """An equation that is one token away from following from the one before it."""
        statement, before = link.statement, link.after
        if before is None or link.computing or not link.first or link.relation not in ("=", "⇔"):
            return None
        long = sum(size(side.text) for side in link.chain.sides) >= SMALLEST_SLIP - 1
        solving = bool(cues.SOLVING.search(statement.words))
        drawn = statement.arrow or (
            long and (statement.mood in (Mood.THEN, Mood.SOLVE) or statement.follows or solving)
        )
        if not drawn or (before.use == Use.ZERO and not solving and not statement.arrow):
            return None
        claim = link.chain.text
        earlier = self.court.related(claim.text, trial, self.court.context.results, Use.RESULT)
        premises = dict.fromkeys((*(each for each in earlier if each.name), before))
        derived = self.court.attempt(claim.text, Setting(trial.setting.base, tuple(premises)))
        found = self._repair(link, derived) if derived.refuted else None
        if found is None or derived.reading is None or not self._is_telling(link, derived.reading.formula, *found):
            return None
        # Two equations of one system may well differ by one token.
        repeated = found[1].formula in (fact.statement for fact in found[1].scope.facts)
        return None if repeated and before.use != Use.ZERO else _finding(claim, derived, found[0])

    def _repair(self, link: Link, trial: Trial) -> tuple[Repair, Reading] | None:
        text, setting = link.chain.text.text, trial.setting
        start = len(text) - len(link.chain.sides[1].text) - len(link.chain.relations[0].text) - 1
        within = Span(start if link.anchored else 0, len(text))
        repair = suggest(
            text, setting.scope, trial.verdict, self.court.decide, pose=setting.pose, within=within, hypotheses=False
        )
        if (
            repair is None
            or (repaired := self.court.attempt(repair.claim, setting)).reading is None
            or not repaired.passed
        ):
            return None
        return repair, repaired.reading

    def _is_telling(self, link: Link, written: Expr, repair: Repair, repaired: Reading) -> bool:
        stated = self.court.context.stated()
        if evidence.is_hollow(repaired.formula, written):
            return False
        return evidence.accounts_for_letters(repair, written, repaired.formula, self.census, stated)

    def _is_impossible(self, trial: Trial) -> bool:
        assert trial.reading is not None
        problem = trial.setting.pose(trial.reading)
        return self.court.decide(replace(problem, claim=apply(Op.NOT, problem.claim))).status.passed

    def excuse(self, text: str, trial: Trial) -> Text | None:
        """Why a step that fails may be right after all, or only repeat a slip that was already flagged."""
        if trial.reading is None:
            return None
        for slip in self.court.related(text, trial, self.court.context.results, Use.SLIP):
            if self.court.attempt(text, replace(trial.setting, premises=(*trial.setting.premises, slip))).passed:
                line = slip.region.line if slip.region else 0
                return Text(f"it carries on the slip of line {line}", f"elle reprend l'erreur de la ligne {line}")
        for granted in self.habits.candidates(trial.reading):
            if self.court.attempt(text, replace(trial.setting, granted=granted)).passed:
                shown = ", ".join(f"${latex(each)}$" for each in granted)
                return Text(
                    f"it holds if {shown}, which was not found among the hypotheses",
                    f"cela est vrai si {shown}, ce qui n'a pas été trouvé parmi les hypothèses",
                )
        scope = self.court.context.unguessed()
        if scope is not trial.setting.base and self.court.attempt(text, replace(trial.setting, base=scope)).passed:
            return Text(
                "it holds only if its letters are numbers", "cela n'est vrai que si les lettres sont des nombres"
            )
        return None

    @staticmethod
    def _missing(trial: Trial) -> tuple[str, ...]:
        """The functions that are only named, and the undeclared letters that stand on one side alone."""
        if trial.reading is None or (pair := evidence.sides(trial.reading.formula)) is None:
            return ()
        functions = {node.name for node in walk(trial.reading.formula) if isinstance(node, Call)}
        alone = unknowns(pair[0]) ^ unknowns(pair[1])
        fewer = min(
            (unknowns(side) & alone & trial.reading.undeclared for side in pair),
            key=lambda names: (not names, len(names)),
        )
        return tuple(sorted(name.replace("#1", "i") for name in (functions & alone or fewer)))


def _finding(claim: Traced, trial: Trial, repair: Repair | None) -> Ruling:
    verdict = trial.verdict
    if repair:
        verdict = replace(verdict, suggestion=repair.claim, mistake=repair.edit.kind if repair.edit else None)
    return Ruling(verdict, claim, trial=trial, repair=repair)


def _resting_on(trial: Trial) -> Verdict:
    """The verdict, saying that it is relative to what the document states earlier."""
    lines = sorted({given.region.line for given in trial.setting.premises if given.region})
    shown, why = ", ".join(map(str, lines)), trial.verdict.why
    if not lines:
        return trial.verdict
    plural = "s" * (len(lines) > 1)
    en, fr = f"given line{plural} {shown}", f"étant donné {'les lignes' if plural else 'la ligne'} {shown}"
    return replace(trial.verdict, why=Text(f"{en}: {why.en}", f"{fr} : {why.fr}"))


def _under_lapsed(trial: Trial) -> Verdict:
    """A hypothesis that may no longer be in force is shown as a condition."""
    conditions = (*trial.verdict.conditions, *(given.text for given in trial.setting.premises))
    return replace(trial.verdict, conditions=conditions)
