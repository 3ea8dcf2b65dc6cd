"""`corrige grade`: mark a class, or check a key and print it as a marking scheme."""

import argparse
import sys
from pathlib import Path

from proofs.language import InputError, Text

EXAMPLES = """examples:
  corrige grade key.toml responses.csv -o results --lang fr
  corrige grade key.toml submissions.zip --worksheet worksheet.csv -o results
  corrige grade correction.tex --with questions.tex -o drafted
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("key", metavar="KEY", type=Path, help="a TOML key, or a correction to draft one from")
    add(
        "submissions",
        metavar="SUBMISSIONS",
        type=Path,
        nargs="?",
        help="a CSV, XLSX or HTML table, a folder or a zip; leave out to check the key and print its marking scheme",
    )
    add("-o", "--output", metavar="DIR", type=Path, default=Path("grades"), help="where the results go (grades)")
    add(
        "--with",
        dest="context",
        metavar="SHEET",
        type=Path,
        action="append",
        default=[],
        help="the question sheet of a correction",
    )
    add(
        "--worksheet",
        metavar="CSV",
        type=Path,
        help="a Moodle grading worksheet, for DIR/upload.csv and DIR/feedback.zip",
    )
    add("--marks", metavar="TOML", type=Path, help="your own marks and comments (DIR/marks.toml)")
    add("--attempt", choices=["last", "first", "best"], default="last", help="which attempt counts (last)")
    add("--hide-names", action="store_true", help="leave every name out of report.html")
    add("--jobs", metavar="N", type=_positive, help="how many processes judge (one for each core, up to 8)")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number ≥ 1")
    return int(text)


def run(args: argparse.Namespace) -> int:
    from proofs.grading.marking import is_correction

    key = _drafted(args) if is_correction(args.key) else args.key
    return _print_scheme(key, args) if args.submissions is None else _grade(key, args)


def _drafted(args: argparse.Namespace) -> Path:
    """The draft is the teacher's to edit, so one that exists is used as it is."""
    from proofs.files import write_atomically
    from proofs.grading.draft import draft_key
    from proofs.reports.grading.folder import DRAFT

    path: Path = args.output / DRAFT
    if path.exists():
        said = Text(
            f"using {path}, drafted earlier; delete it to draft again from {args.key}",
            f"utilise {path}, déjà rédigé ; supprimez-le pour repartir de {args.key}",
        )
    else:
        write_atomically(path, draft_key(args.key, args.context, args.lang))
        said = Text(
            f"drafted {path}: read it and set the points", f"{path} est rédigé : relisez-le et fixez les points"
        )
    print(f"corrige: {said.say(args.lang)}", file=sys.stderr)
    return path


def _print_scheme(path: Path, args: argparse.Namespace) -> int:
    from proofs.files import write_atomically
    from proofs.grading.marking import check_key, load_key
    from proofs.reports.grading import folder, pages, terminal

    key = load_key(path)
    checks = check_key(key)
    write_atomically(args.output / folder.SCHEME, pages.scheme(key, checks, args.lang))
    print(*terminal.scheme(key, checks, args.output / folder.SCHEME, args.lang), sep="\n")
    return int(any(check.status.flagged for check in checks.values()))


def _grade(key: Path, args: argparse.Namespace) -> int:
    from proofs.grading.marking import grade
    from proofs.reports.grading import folder, terminal
    from proofs.reports.grading.worksheet import read_worksheet

    output: Path = args.output
    for given in filter(None, (args.submissions, args.worksheet)):
        if given.resolve() in [output.resolve(), *((output / name).resolve() for name in folder.RESULTS)]:
            raise InputError(
                Text(
                    f"the results would be written over {given}: choose another folder with -o",
                    f"les résultats écraseraient {given} : choisissez un autre dossier avec -o",
                )
            )
    worksheet = args.worksheet and read_worksheet(args.worksheet)
    with folder.staging(output) as stage:
        marks = args.marks or folder.marks_file(output, args.lang)
        ignore = [path for path in (args.key, *args.context, args.worksheet, marks, output) if path]
        grades = grade(
            key, args.submissions, marks=marks, attempt=args.attempt, ignore=ignore, progress=args.lang, jobs=args.jobs
        )
        grades = folder.write_results(grades, stage, args.lang, worksheet, args.hide_names, args.jobs)
    print(*terminal.outcome(grades, output, args.lang, args.hide_names), sep="\n")
    return 0
