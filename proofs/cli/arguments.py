"""The command line's grammar. Each command adds its own options."""

import argparse
import re
from collections.abc import Sequence
from importlib import import_module
from typing import Any

COMMANDS = {
    "derive": "print checked derivations, for a course topic or your own objective",
    "check": "check a document, or one claim",
    "compare": "judge one answer against a key",
    "grade": "grade a class",
}

EXAMPLES = r"""examples:
  corrige derive --lang fr -o correction.tex
  corrige derive --objective '\|y - X\beta\|^2' --wrt '\beta' --given 'X \in \mathbb{R}^{n \times p}'
  corrige check notes.tex --with questions.tex
  corrige check --claim '(a + b)^2 = a^2 + b^2'
  corrige compare '2*(x - 1)' '2x - 2'
  corrige grade key.toml answers.csv -o results

exit status: 0 if nothing is refuted or ill-formed, 1 if something is, 2 for a wrong call or an unreadable file
"""


class _Parser(argparse.ArgumentParser):
    def _parse_optional(self, word: str) -> Any:
        # argparse takes `-2x` or `-h(x)` for an option, and has no public way to say that it is a formula.
        is_option = word in self._option_string_actions or re.match(r"--[a-z][a-z-]+(=|$)", word)
        return super()._parse_optional(word) if is_option else None


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    layout: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter}
    description = "Derive, check and grade the mathematics of statistics and machine-learning courses."
    parser = _Parser(prog="corrige", description=description, epilog=EXAMPLES, **layout)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, **layout)
        if name in arguments[:1]:
            module = import_module(f"proofs.cli.{name}")
            module.configure(command)
            command.add_argument("--lang", choices=["en", "fr"], default="en", help="language of the output (en)")
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)
