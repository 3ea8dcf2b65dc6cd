"""The sentences that every format of the report shares. Formulas in them stand between dollars."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from proofs.checking.verdict import Cause, Status, Verdict
from proofs.formula import SCALAR, Op, Shape, Sort, is_op, space, variables
from proofs.formula.printer import latex
from proofs.language import Lang, Text

if TYPE_CHECKING:
    from proofs.checking.steps import Step
    from proofs.documents.sources import Region

MOST_HYPOTHESES = 6

STATUSES = {
    Status.PROVED: Text("proved", "démontré"),
    Status.TESTED: Text("tested", "testé"),
    Status.REFUTED: Text("refuted", "réfuté"),
    Status.ILL_FORMED: Text("ill-formed", "mal formé"),
    Status.UNCHECKED: Text("unchecked", "non vérifié"),
    Status.ASSUMED: Text("assumed", "admis"),
}
GAP = Text("gap", "lacune")
NOT_READ = Text("not read", "non lu")
DOUBT = Text("doubt", "doute")
SKIPPED = Text("skipped", "ignoré")
HELP = Text("help", "aide")
SETTLE = Text(
    "if you vouch for a step, put its comment before it",
    "si vous répondez d'une étape, placez son commentaire avant elle",
)
TRY_STRICT = Text(
    "--strict gives the comment that would settle each unchecked step.",
    "--strict donne le commentaire qui réglerait chaque étape non vérifiée.",
)


def labelled(label: Text, text: str, lang: Lang) -> str:
    return label.say(lang) + Text(": ", " : ").say(lang) + text


def headline(verdict: Verdict, lang: Lang) -> str:
    if verdict.cause == Cause.DOUBT:
        return Text(
            "false as it was read, but it may rest on something unsaid",
            "faux tel que lu, mais cela repose peut-être sur un non-dit",
        ).say(lang)
    if verdict.status != Status.REFUTED:
        return verdict.why.say(lang)
    if verdict.problem and is_op(verdict.problem.claim, Op.EQ):
        return Text("the two sides differ", "les deux membres diffèrent").say(lang)
    return Text("this does not always hold", "ceci n'est pas toujours vrai").say(lang)


def read_as(verdict: Verdict, lang: Lang) -> str | None:
    """A misreading fools both engines, so the reader is shown the claim with its quantifiers."""
    if verdict.problem is None:
        return None
    claim = verdict.problem.claim
    # Those on the claim's own letters come first, as the list may be cut short.
    hypotheses = sorted(verdict.problem.hypotheses, key=lambda each: not each.free <= claim.free)
    sizes = {dim for var in claim.free for dim in var.shape}
    letters = [
        f"${latex(var)}$" if var.integer or var.random else rf"${latex(var)} \in {_space(var.shape)}$"
        for var in variables(claim)
        if var in claim.free - sizes and var.sort == Sort.VALUE
    ]
    given = [f"${latex(each)}$" for each in hypotheses[:MOST_HYPOTHESES]] + ["…"] * (len(hypotheses) > MOST_HYPOTHESES)
    parts = [Text("for all ", "pour tous ").say(lang) + ", ".join(letters)] * bool(letters)
    parts += [Text("with ", "avec ").say(lang) + ", ".join(given)] * bool(given)
    return labelled(Text("read as", "lu comme"), f"${latex(claim)}$" + ", " * bool(parts) + " ".join(parts), lang)


def _space(shape: Shape) -> str:
    return r"\mathbb{R}" if shape == SCALAR else latex(space(shape))


def notes(verdict: Verdict, advice: str | None, lang: Lang) -> Iterator[str]:
    """What follows the headline."""
    if reading := read_as(verdict, lang):
        yield reading
    if verdict.status == Status.REFUTED or verdict.cause == Cause.DOUBT:
        yield verdict.why.say(lang)
    if advice:
        yield labelled(HELP, advice, lang)


def doubt_notes(step: Step, lang: Lang) -> Iterator[str]:
    yield from notes(step.verdict, advice_for(step, lang), lang)
    if step.settling:
        yield labelled(HELP, Text(f"it holds if ${step.settling}$", f"c'est vrai si ${step.settling}$").say(lang), lang)


def advice_for(step: Step, lang: Lang) -> str | None:
    return step.repair.help(step.claim.text).say(lang) if step.repair else None


def culprit(step: Step) -> Region:
    """The part of a step to point at."""
    span = step.verdict.span
    if step.status == Status.ILL_FORMED and span and span.start < span.end <= len(step.claim):
        return step.claim.region(*span)
    return step.region


def summary(counts: Mapping[Status, int], gaps: int, lang: Lang) -> str:
    claims = sum(counts.values()) - counts[Status.ASSUMED]
    if not claims:
        return Text(
            "no claim was found, so nothing was checked", "aucune affirmation trouvée : rien n'a été vérifié"
        ).say(lang)
    always = (Status.PROVED, Status.TESTED, Status.UNCHECKED)
    order = (Status.REFUTED, Status.ILL_FORMED, *always)
    parts = [_counted(counts[status], STATUSES[status], lang) for status in order if counts[status] or status in always]
    if gaps:
        parts.append(f"{gaps} {GAP.say(lang)}{'s' * (gaps > 1)}")
    warning = Text(" (unchecked steps may be wrong)", " (une étape non vérifiée peut être fausse)").say(lang)
    total = Text(f"{claims} step{'s' * (claims > 1)}", f"{claims} étape{'s' * (claims > 1)}")
    return labelled(total, ", ".join(parts), lang) + warning * bool(counts[Status.UNCHECKED])


def _counted(count: int, word: Text, lang: Lang) -> str:
    return f"{count} " + Text(word.en, word.fr + ("es" if count > 1 else "e")).say(lang)
