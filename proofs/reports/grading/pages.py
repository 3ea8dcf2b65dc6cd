"""The report, the feedback pages and the marking scheme: single files that load nothing from anywhere."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from statistics import fmean, median
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from proofs.checking.answers import typeset_form
from proofs.checking.verdict import Verdict
from proofs.grading.grades import Copy, Grades
from proofs.grading.key import Key
from proofs.language import Lang
from proofs.reports.grading import wording
from proofs.reports.templates import environment_of
from proofs.reports.typeset import mathml

_BARS = 10


def report(grades: Grades, lang: Lang, hide_names: bool = False) -> Iterator[str]:
    """In pieces, since a large class's is too long to hold. With `hide_names`, no name is in the file at all."""
    script = files(__package__).joinpath("templates/report.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _render("report.html", lang, grades=grades, hidden=hide_names, script=Markup(script), digest=digest)


def feedback(copy: Copy, key: Key, lang: Lang) -> str:
    """It is given one copy and the key, and so can show nothing of anyone else."""
    return "".join(_render("feedback.html", lang, copy=copy, key=key))


def scheme(key: Key, checks: dict[str, Verdict], lang: Lang) -> str:
    return "".join(_render("scheme.html", lang, key=key, checks=checks))


def _render(template: str, lang: Lang, **values: Any) -> Iterator[str]:
    return _environment(lang).get_template(template).generate(values)


@cache
def _environment(lang: Lang) -> Environment:
    environment = environment_of(__package__, lang)
    environment.globals["wording"] = wording
    environment.filters |= {
        "math": lambda latex: mathml(rf"\displaystyle {latex}"),
        "read": typeset_form,
        "number": lambda value: wording.number(value and round(value, 2), lang),
        "mean": lambda values: fmean(values) if values else None,
        "median": lambda values: median(values) if values else None,
        "spread": lambda values, most: _spread(values, most, lang),
    }
    return environment


def _spread(values: Sequence[float], most: float, lang: Lang) -> list[tuple[str, int]]:
    """A bar for each mark, or for each tenth of the scale where there are many."""
    if len(set(values)) <= _BARS or not most:
        out_of = wording.number(most, lang)
        return [
            (f"{wording.number(value, lang)} / {out_of}", count)
            for value, count in sorted(Counter(values).items(), reverse=True)
        ]
    counts = Counter(min(int(round(_BARS * value / most, 6)), _BARS - 1) for value in values)
    edges = [wording.number(round(most * rank / _BARS, 2), lang) for rank in range(_BARS + 1)]
    return [(f"{edges[rank]} – {edges[rank + 1]}", counts[rank]) for rank in reversed(range(_BARS))]
