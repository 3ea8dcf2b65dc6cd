"""`corrige derive`: print a checked correction, or work out an objective of the user's."""

import sys
from argparse import ArgumentParser, Namespace

from proofs.language import InputError, Text

_EXAMPLES = r"""examples:
  corrige derive --list
  corrige derive soft-threshold l1-projection
  corrige derive --lang fr -o corrige.pdf
  corrige derive --objective '\|y - X\beta\|_2^2 + \lambda\|\beta\|_2^2' --wrt '\beta' \
      --given 'X \in \mathbb{R}^{n \times p}' --given '\lambda > 0'
"""


def configure(parser: ArgumentParser) -> None:
    parser.epilog = _EXAMPLES
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help="the topics to derive (default: all)")
    parser.add_argument("--list", action="store_true", help="list the topics")
    parser.add_argument("-o", "--output", metavar="FILE", help="write a .tex, .md, .html or .pdf file")
    own = parser.add_argument_group("your own objective")
    own.add_argument("--objective", metavar="LATEX", help="the function to minimise")
    own.add_argument("--wrt", metavar="SYMBOL", help="its variable")
    own.add_argument("--given", metavar="LATEX", action="append", default=[], help="a shape or a hypothesis; repeat it")
    own.add_argument("--format", choices=["latex", "json"], default="latex")


def run(args: Namespace) -> int:
    _refuse_mixed_options(args)
    if args.objective is not None:
        from proofs.reports.objective import report

        print(report(args.objective, args.wrt, args.given, args.format, args.lang))
        return 0

    from proofs.derivations.handout import merged
    from proofs.derivations.topics import TOPICS, chosen, derivations
    from proofs.reports.handout import format_of, save
    from proofs.reports.handout.latex import LatexWriter

    names = chosen(args.topics)
    if args.list:
        width = max(map(len, names))
        print("\n".join(f"{name:{width}}  {TOPICS[name].say(args.lang)}" for name in names))
        return 0
    if args.output is not None:
        format_of(args.output)
    exercises = merged(derivations(names, few=4))  # fewer topics gain little from workers, at twice the memory
    if args.output is None:
        print(LatexWriter(exercises, args.lang).document(), end="")
    else:
        save(exercises, args.lang, args.output)
        print(Text(f"wrote {args.output}", f"fichier écrit : {args.output}").say(args.lang), file=sys.stderr)
    return 0


def _refuse_mixed_options(args: Namespace) -> None:
    if args.objective is None:
        if args.wrt is not None or args.given or args.format != "latex":
            raise InputError(
                Text(
                    "--wrt, --given and --format go with --objective; for a topic, -o FILE chooses the format",
                    "--wrt, --given et --format vont avec --objective ; pour un sujet, -o FICHIER choisit le format",
                )
            )
    elif args.wrt is None:
        raise InputError(
            Text(
                r"--objective needs its variable, as in --wrt '\beta'",
                r"--objective demande sa variable, par exemple --wrt '\beta'",
            )
        )
    elif args.topics or args.list or args.output is not None:
        raise InputError(
            Text(
                "--objective prints to standard output, and takes no topic, --list or -o",
                "--objective écrit sur la sortie standard, et ne prend ni sujet, ni --list, ni -o",
            )
        )
