"""`corrige check`: check documents, or one claim."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from proofs.language import InputError, Text

if TYPE_CHECKING:
    from proofs.checking.steps import CheckedDocument, Step
    from proofs.reports.check.terminal import Terminal

EXAMPLES = r"""examples:
  corrige check notes.tex
  corrige check correction.md --with questions.md --lang fr
  corrige check notes.tex --format html > notes.html
  corrige check notes.tex --diff
  corrige check --claim '\|x\|_1 \leq \|x\|_2' --given 'x \in \mathbb{R}^n'
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="LaTeX, Markdown (also .txt), Quarto, R Markdown or a notebook")
    add(
        "--with", dest="context", action="append", default=[], metavar="FILE", help="macros, definitions and hypotheses"
    )
    add("--claim", metavar="LATEX", help="check this claim instead of files")
    add("--given", action="append", default=[], metavar="LATEX", help="a declaration, a definition or a hypothesis")
    add("--format", choices=["text", "json", "github", "html"], default="text")
    add("--template", metavar="FILE", help="write the missing definitions here, to fill in and pass to --with")
    add("--strict", action="store_true", help="fail on any step that is not confirmed, and say how to settle it")
    add("--jobs", type=int, metavar="N", help="the number of processes (default: one for each core)")
    add("--no-cache", action="store_true", help="neither use nor keep the verdicts of earlier runs")
    repairs = parser.add_mutually_exclusive_group().add_argument
    repairs("--diff", action="store_true", help="show the checked repairs as a diff")
    repairs("--fix", action="store_true", help="apply the repairs that are unambiguous")


def run(args: argparse.Namespace) -> int:
    from proofs.checking.verdict import Status

    _validate(args)
    if args.claim is not None:
        return _claim(args)
    documents: list[CheckedDocument] = []
    unreadable = False
    for path in args.files:
        try:
            documents.append(_fixed(path, args) if args.fix else _checked(path, args))
        except InputError as error:  # the other files are still checked
            _tell(error.text, args)
            unreadable = True
        else:
            _print(_report(documents[-1], args))
    if args.format == "html" and documents:
        from proofs.reports.check.page import page

        print(page(documents, args.lang))
    if args.template and documents:
        from proofs.files import write_atomically
        from proofs.reports.check.records import template

        write_atomically(args.template, template(documents, args.lang))
        _tell(Text(f"wrote {args.template}", f"{args.template} est écrit"), args)
    unconfirmed = any(checked.summary[Status.UNCHECKED] or checked.notices for checked in documents)
    return 2 if unreadable else int(any(checked.findings for checked in documents) or (args.strict and unconfirmed))


def _validate(args: argparse.Namespace) -> None:
    for_files = args.context or args.diff or args.fix or args.template or args.format in ("github", "html")
    if bool(args.files) == (args.claim is not None):
        raise InputError(Text("give either files or --claim", "donnez soit des fichiers, soit --claim"))
    if args.claim is not None and for_files:
        raise InputError(
            Text("--claim goes only with --given and --format json", "--claim ne va qu'avec --given et --format json")
        )
    if args.diff and args.format != "text":
        raise InputError(Text("--diff has no other format", "--diff n'a pas d'autre format"))
    if args.template and os.path.lexists(args.template):
        raise InputError(
            Text(f"{args.template} exists: choose another name", f"{args.template} existe : changez de nom")
        )


def _claim(args: argparse.Namespace) -> int:
    from proofs.checking.claims import check_claim
    from proofs.reports.check.records import claim_json

    verdict = check_claim(args.claim, args.given, args.lang)
    as_json = args.format == "json"
    _print([claim_json(args.claim, verdict, args.lang)] if as_json else _terminal(args).claim(args.claim, verdict))
    return int(verdict.status.flagged or (args.strict and not verdict.status.passed))


def _checked(path: str, args: argparse.Namespace, live: bool = True) -> CheckedDocument:
    """If `live`, the terminal's findings are printed as they come."""
    from tqdm import tqdm

    from proofs.checking.document import check_loaded
    from proofs.documents.sources import load_with

    document, context = load_with(path, args.context)

    def notify(step: Step) -> None:
        if live and step.status.flagged and args.format == "text" and not args.diff:
            with tqdm.external_write_mode():
                _print(_terminal(args).finding(step))

    return check_loaded(
        document, context, given=args.given, lang=args.lang, progress=True, jobs=args.jobs, cached=not args.no_cache,
        rivals=args.fix or args.diff, notify=notify,
    )  # fmt: skip


def _fixed(path: str, args: argparse.Namespace) -> CheckedDocument:
    """What is left to report once the repairs are written."""
    from proofs.reports.check import patches, wording

    checked = _checked(path, args, live=False)
    found = patches.patches(checked, only_unique=True)
    patches.write(found)
    for patch in found:
        place = f"{patch.extent.source.name}:{patch.extent.line}"
        advice = wording.advice_for(patch.step, args.lang)
        _tell(Text(f"fixed {place}: {advice}", f"{place} corrigé : {advice}"), args, formulas=True)
    return _checked(path, args)


def _report(checked: CheckedDocument, args: argparse.Namespace) -> Iterable[str]:
    from proofs.reports.check import records

    match args.format:
        case "json":
            return [records.document_json(checked, args.lang)]
        case "github":
            return records.workflow_commands(checked, args.lang)
        case "html":
            return []
    return _diff(checked, args) if args.diff else _terminal(args).rest(checked, args.strict)


def _diff(checked: CheckedDocument, args: argparse.Namespace) -> Iterable[str]:
    from proofs.reports.check import patches
    from proofs.reports.typeset import printable

    found = patches.patches(checked, only_unique=False)
    total, sure = len(checked.findings), len(patches.patches(checked, only_unique=True))
    name = checked.document.source.name
    en = f"{name}: findings: {total}, with a repair: {len(found)}, that --fix would apply: {sure}"
    _tell(Text(en, f"{name} : erreurs : {total}, réparables : {len(found)}, que --fix corrigerait : {sure}"), args)
    lines = patches.diff(found)
    # In a pipe the diff must stay exact, to be applied.
    return map(printable, lines) if sys.stdout.isatty() else lines


def _terminal(args: argparse.Namespace) -> Terminal:
    from proofs.reports.check.terminal import Terminal

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and (os.name != "nt" or "WT_SESSION" in os.environ)
    return Terminal(args.lang, colour, max(60, shutil.get_terminal_size((120, 24)).columns))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)
    sys.stdout.flush()


def _tell(message: Text, args: argparse.Namespace, formulas: bool = False) -> None:
    from proofs.reports.typeset import printable, readable_prose

    print("corrige:", (readable_prose if formulas else printable)(message.say(args.lang)), file=sys.stderr)
