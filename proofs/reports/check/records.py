"""The report as JSON, as GitHub annotations, and the file of definitions to fill in."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from proofs.checking.verdict import Status, Verdict
from proofs.formula import Call, walk
from proofs.language import Lang, Text
from proofs.notation import NotationError, read
from proofs.reports.check import wording

if TYPE_CHECKING:
    from proofs.checking.steps import CheckedDocument, Step
    from proofs.documents.sources import Region


def claim_json(claim: str, verdict: Verdict, lang: Lang) -> str:
    record = {"claim": claim, **verdict.as_json(lang)}
    summary = {status.value: int(status == verdict.status) for status in Status}
    step = {"line": 1, "end_line": 1, **record}
    return json.dumps({**record, "file": None, "steps": [step], "gaps": [], "summary": summary})


def document_json(checked: CheckedDocument, lang: Lang) -> str:
    return json.dumps(
        {
            "file": checked.document.source.name,
            "steps": [_step(step, lang) for step in checked.steps],
            "gaps": [{**_place(gap.region), "reason": gap.why.say(lang)} for gap in checked.gaps],
            "notices": [{**_place(notice.region), "reason": notice.why.say(lang)} for notice in checked.notices],
            "skipped": [{**_place(each.region), "reason": each.why.say(lang)} for each in checked.skipped],
            "missing": [{"symbol": symbol, "steps": count} for symbol, count in checked.missing],
            "summary": {status.value: count for status, count in checked.summary.items()},
        }
    )


def _step(step: Step, lang: Lang) -> dict[str, Any]:
    comment = step.comment if step.status == Status.UNCHECKED else None
    own = {"claim": step.claim.text, "role": step.role.value, "comment": comment, "weight": step.weight}
    return {**_place(step.region), **own, **step.verdict.as_json(lang)}


def _place(region: Region) -> dict[str, Any]:
    line, column, cell = region.place
    return {"file": region.source.name, "line": line, "end_line": region.end_line, "column": column, "cell": cell}


def workflow_commands(checked: CheckedDocument, lang: Lang) -> Iterator[str]:
    for step in checked.findings:
        lines = [
            wording.headline(step.verdict, lang),
            *wording.notes(step.verdict, wording.advice_for(step, lang), lang),
        ]
        yield _annotation("error", wording.culprit(step), wording.STATUSES[step.status].say(lang), lines)
    for step in checked.doubts:
        lines = [wording.headline(step.verdict, lang), *wording.doubt_notes(step, lang)]
        yield _annotation("warning", step.region, wording.DOUBT.say(lang), lines)
    for gap in checked.gaps:
        yield _annotation("warning", gap.region, wording.GAP.say(lang), [gap.why.say(lang)])
    for notice in checked.notices:
        yield _annotation("warning", notice.region, wording.NOT_READ.say(lang), [notice.why.say(lang)])
    summary = wording.summary(checked.summary, len(checked.gaps), lang)
    yield _command("notice", {"file": checked.document.source.name, "title": "corrige"}, [summary])


def _annotation(level: str, region: Region, title: str, lines: Sequence[str]) -> str:
    place: dict[str, object] = {"file": region.source.name, "line": region.line, "endLine": region.end_line}
    if region.line == region.end_line:
        place |= {"col": region.place.column, "endColumn": region.place.column + region.end - region.start}
    return _command(level, {**place, "title": title}, lines)


def _command(level: str, properties: dict[str, object], lines: Sequence[str]) -> str:
    """A workflow command, escaped so that a document's text cannot start another."""
    from proofs.reports.typeset import printable, readable_prose

    escapes = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C", "\\": "/"})
    written = ",".join(f"{key}={printable(str(value)).translate(escapes)}" for key, value in properties.items())
    return f"::{level} {written}::" + "%0A".join(readable_prose(line).replace("%", "%25") for line in lines)


def _parameters(symbol: str, step: Step) -> str:
    """Those that a definition of the symbol needs, if the step calls it."""
    with suppress(NotationError):
        for node in walk(read(step.claim.text, step.scope).formula) if step.scope else ():
            if isinstance(node, Call) and node.name == symbol:
                return f"({', '.join('xyzuvw'[: len(node.args)])})"
    return ""


def template(documents: Sequence[CheckedDocument], lang: Lang) -> str:
    """Every line is a comment, so that the file says nothing until it is filled in."""
    lines: dict[str, list[int]] = {}
    for step in (step for checked in documents for step in checked.steps):
        for symbol in step.missing:
            lines.setdefault(symbol + _parameters(symbol, step), []).append(step.line)
    parts = [
        Text(
            "<!-- Complete a definition and remove the marks around it, then pass this file to --with.\n"
            r"     Shapes and hypotheses go here too: Let $X \in \mathbb{R}^{n \times p}$. Assume $\lambda > 0$. -->",
            "<!-- Complétez une définition et retirez les marques qui l'entourent, puis passez ce fichier à --with.\n"
            r"     Tailles et hypothèses aussi : Soit $X \in \mathbb{R}^{n \times p}$. Supposons $\lambda > 0$. -->",
        )
    ]
    for symbol, numbers in sorted(lines.items(), key=lambda entry: -len(entry[1])):
        listed = ", ".join(map(str, dict.fromkeys(numbers)))
        parts.append(
            Text(
                f"<!-- Needed at line {listed} -->\n<!-- Define ${symbol} = $. -->",
                f"<!-- Utile à la ligne {listed} -->\n<!-- On pose ${symbol} = $. -->",
            )
        )
    return "\n\n".join(part.say(lang) for part in parts) + "\n"
