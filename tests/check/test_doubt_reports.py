"""Doubts, skipped formulas and offered comments in each format. The verdicts are set here."""

import json
import re
from dataclasses import replace

import pytest

from proofs.checking.document import check_loaded
from proofs.checking.verdict import Cause, Status
from proofs.documents.sources import load_text
from proofs.reports.check import records
from proofs.reports.check.page import page
from proofs.reports.check.terminal import Terminal

TEXT = r"""We have $(a + b)^2 = a^2 - 2ab + b^2$.

We have $(u - v)^2 = u^2 + 2uv + v^2$.

\begin{tikzpicture} \node {$x <img src=y> = 2$}; \end{tikzpicture}
"""


@pytest.fixture(scope="module")
def checked():
    found = check_loaded(load_text(TEXT, "a.tex"), jobs=1)
    steps = [
        replace(step, verdict=replace(step.verdict, status=Status.UNCHECKED, cause=Cause.DOUBT), **changes)
        for step, changes in zip(found.steps, [{"weight": 1}, {"weight": 2, "settling": "u<v"}], strict=True)
    ]
    return replace(found, steps=tuple(steps))


def test_the_page_lists_the_likeliest_doubt_first(checked):
    shown = page([checked], "en")
    assert re.findall(r"data-jump>! line (\d)", shown) == ["3", "1"]
    assert shown.count('class="doubt" hidden') == 2
    assert "it holds if" in shown


def test_the_page_offers_comments_and_lists_what_was_skipped_as_plain_text(checked):
    shown = page([checked], "en")
    assert "% corrige: assume $u&lt;v$" in shown
    assert re.search(r"<li>line 5 .*&lt;img src=y&gt;.*the formulas of a drawing are not read", shown)
    assert "<img" not in shown


def test_the_french_page(checked):
    shown = page([checked], "fr")
    assert "! doute · ligne 3" in shown and "Formules ignorées (1)" in shown


def test_the_terminal_and_github_give_the_same_order(checked):
    shown = "\n".join(Terminal().rest(checked))
    assert re.findall(r"--> a.tex:(\d)", shown) == ["3", "1"]
    assert "skipped:\n  line 5: the formulas of a drawing" in shown
    commands = "\n".join(records.workflow_commands(checked, "en"))
    assert re.findall(r"::warning file=a.tex,line=(\d)", commands) == ["3", "1"]


def test_json_has_weights_comments_and_what_was_skipped(checked):
    record = json.loads(records.document_json(checked, "en"))
    assert [(step["cause"], step["weight"]) for step in record["steps"]] == [("doubt", 1), ("doubt", 2)]
    assert record["steps"][1]["comment"] == "% corrige: assume $u<v$"
    assert [each["line"] for each in record["skipped"]] == [5]
