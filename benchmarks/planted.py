"""Plant one-token slips in the right steps of labelled documents, and count how many are flagged.

    python benchmarks/planted.py CORPUS.jsonl [--rounds N] [--only TEXT] [-v]

Each row of the corpus has `file`, `with` and `correct` (ranges of lines). The slips are made by patterns on the
author's own text, and owe nothing to the edits that the checker tries as repairs.
"""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from proofs import check_document

SLIPS = {
    "sign": [(r"(?<![{^(_])-(?!1\})", "+"), (r"(?<![_^])\+", "-")],
    "square": [(r"\^2(?!\d)|\^\{2\}", "")],
    "transpose": [(r"\^(?:T|\\top|\\mathrm\{T\}|\{\\top\})(?![a-zA-Z])", " ")],
    "inverse": [(r"\^\{-1\}", "")],
    "factor": [(r"(?<![\d^_.{a-z])2(?![\d.])(?= ?[\\(a-zA-Z])", ""), (r"(?<![\d^_.])(?<![_^]\{)2(?![\d.])", "3")],
    "letter": [(r"\\(?:lambda|mu)(?= |\\|\()(?! ?[-+=<>])", " ")],
}
APART = 2  # steps between two slips of one round, so that each is met alone


def candidates(text):
    return [
        (kind, found.span(), new)
        for kind, patterns in SLIPS.items()
        for pattern, new in patterns
        for found in re.finditer(pattern, text)
    ]


def plant(result, places, dice):
    """The text with slips in it, and for each slip its kind, its step and the side as it now reads."""
    source = result.document.source
    text, planted, last = source.text, [], None
    for at, step in reversed(list(enumerate(result.steps))):
        labelled = any(step.line <= place["end"] and place["line"] <= step.end_line for place in places)
        usable = labelled and step.status.passed and step.region.source is source
        choices = candidates(step.region.text) if usable else []
        if choices and (last is None or last - at > APART) and dice.random() < 0.7:
            kind, (start, end), new = dice.choice(choices)
            text = text[: step.region.start + start] + new + text[step.region.start + end :]
            planted.append((kind, step, step.region.text[:start] + new + step.region.text[end:]))
            last = at
    return text, planted


def overlap(step, other):
    return step.line <= other.end_line and other.line <= step.end_line


def measure(row, folder, args, count):
    path, context = folder / row["file"], [folder / sheet for sheet in row.get("with", [])]
    clean = check_document(path, context)
    for seed in range(args.rounds):
        text, planted = plant(clean, row["correct"], random.Random(f"{row['file']} {seed}"))
        path.write_text(text, "utf-8", newline="")
        result = check_document(path, context)
        for kind, step, written in planted:
            statuses = [each.status for each in result.steps if overlap(each, step)]
            found = any(status.flagged for status in statuses)
            outcome = "found" if found else "passed" if all(status.passed for status in statuses) else "missed"
            count[outcome] += 1
            if args.verbose and not found:
                print(f"{outcome:7}{row['file']}:{step.line}: {kind}: {' '.join(written.split())}")
        for finding in result.findings:
            if not any(overlap(finding, step) for step in (*clean.findings, *(step for _, step, _ in planted))):
                count["elsewhere"] += 1
                print(f"alarm  {row['file']}:{finding.line}: {' '.join(finding.claim.text.split())}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--only", default="", help="only the files whose name has this text")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    count = Counter()
    for row in map(json.loads, filter(None, args.corpus.read_text("utf-8").split("\n"))):
        if args.only in row["file"]:
            with tempfile.TemporaryDirectory() as scratch:
                folder = shutil.copytree(args.corpus.parent, Path(scratch, "corpus"), copy_function=shutil.copyfile)
                measure(row, folder, args, count)
    total = count["found"] + count["missed"] + count["passed"]
    # A slip that passes may be harmless, as a sign is in "… = 0": read each one with -v.
    figures = " ".join(f"{name}={count[name]}" for name in ("found", "missed", "passed", "elsewhere"))
    print(f"planted={total} {figures} found_percent={100 * count['found'] / max(total, 1):.1f}")


if __name__ == "__main__":
    main()
