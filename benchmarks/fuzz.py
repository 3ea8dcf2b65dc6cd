"""Fuzz the readers of formulas, typed text and documents, and report each kind of crash or overlong case.

    python benchmarks/fuzz.py [--minutes 30] [--first 0] [--keep FOLDER] [CORPUS.jsonl ...]

Case N is the same on every run over the same samples. Most cases are only read; one in twenty is also checked.
The samples are the project's own claims and examples, and the `claim` and `answer` rows of each corpus given.
"""

import argparse
import faulthandler
import json
import os
import random
import re
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from proofs import check_claim, check_document, compare
from proofs.documents.narrative import narrate
from proofs.documents.sources import load
from proofs.formula.printer import latex
from proofs.language import InputError
from proofs.library import scope_of
from proofs.notation import NotationError, assume, readings
from proofs.reports.check import page, patches, records, terminal
from proofs.reports.typeset import mathml, readable

ROOT = Path(__file__).parents[1]
CHECKED_SHARE = 1 / 20
OVERLONG = {False: 2, True: 11}  # seconds of CPU, for a case that is read and for one that is checked
HUNG = 120  # seconds, after which the stack is printed and the run ends


def listed(text, separator=r"\s+"):
    return re.split(separator, text.strip())


def patterns(text):
    return listed(text, r"\s+~\s+")


GIVEN = (r"X \in \mathbb{R}^{n \times p}", r"A \in \mathbb{R}^{p \times p}", r"y \in \mathbb{R}^n", r"\lambda > 0")
GIVEN += (r"\beta \in \mathbb{R}^p", r"Z \sim \mathcal{N}(0, 1)", "f(t) = t^2")
LEAVES = listed(r"""
    x x x t a n j i 0 1 2 -1 0.5 1000 9999 X A y \beta \lambda Z I e \pi \infty y_i \beta_j X_{ij}
""")
LATEX = patterns(r"""
    #+# ~ #-# ~ # # ~ (#) ~ -# ~ \frac{#}{#} ~ {#}^{#} ~ (#)^\top ~ (#)^{-1} ~ (#)_{#} ~ |#| ~ \|#\|_{#} ~ \sqrt{#} ~
    \sqrt[#]{#} ~ (#)! ~ \binom{#}{#} ~ \log(#) ~ \exp(#) ~ \sin(#) ~ \det(#) ~ \operatorname{tr}(#) ~ f(#) ~ (#)_+ ~
    \operatorname{sign}(#) ~ \operatorname{diag}(#) ~ \max(#, #) ~ \sum_{i=#}^{#} # ~ \prod_{j=1}^{#} # ~ \Gamma(#) ~
    \int_{#}^{#} # dt ~ \lim_{x \to #} # ~ \nabla_\beta (#) ~ \frac{d}{dx}(#) ~ \partial_x (#) ~ \min_{x \in #} # ~
    \arg\min_{\beta} # ~ \mathbb{E}[#] ~ \operatorname{Var}(#) ~ \mathbb{P}(@) ~ \mathbb{1}_{@} ~ \{x : @\} ~ [#, #] ~
    \{#, #\} ~ \langle #, # \rangle ~ # \odot # ~ # \cup # ~ \lfloor # \rfloor ~ # + \dots + # ~ \mathbb{R}^{#} ~
    \begin{pmatrix} # & # \\ # & # \end{pmatrix} ~ \begin{cases} # & @ \\ # & \text{sinon} \end{cases}
""")
TYPED = patterns(r"""
    #+# ~ #−# ~ #*# ~ #/# ~ (#) ~ (#)^(#) ~ (#)**# ~ (#)' ~ (#).T ~ # @ # ~ # %*% # ~ inv(#) ~ sqrt(#) ~ abs(#) ~
    (#)² ~ np.sum(#) ~ norm(#, #) ~ ‖#‖₁ ~ √# ~ (#)⁻¹ ~ (#)ᵀ ~ (#)[#] ~ [[#, #], [#, #]] ~ max(#; #) ~ # if @ else # ~
    t(#) ~ sum_i # ~ solve(#, #) ~ exp # ~ # si @, # sinon ~ <#, #> ~ eye(#) ~ (#).dot(#) ~ 1e999 # ~ ∑ # ~ ∇(#)
""")
STATEMENTS = patterns(r"""
    # = # ~ # = # ~ # = # ~ # \leq # ~ # > # ~ # \neq # ~ # \in # ~ # \succeq # ~ # \subseteq # ~ # = # < # ~
    @ \iff @ ~ @ \implies @ ~ \forall x, @ ~ \exists t, @ ~ Z \sim \mathcal{N}(#, #) ~ # \text{ convex}
""")
MARKUP = listed(r"""
    $ $$ \[ \] \( \) \\ \begin{align} \end{align} \begin{proof} \end{proof} \begin{cases} \item \section{
    \input{case} \def\a{\a} \def\b#1{#1#1} \a \b \newcommand{\c}[2][x]{#2} \c \let\a\b \iffalse \fi \verb \text{
    \label{e} \tag{ \eqref{e} \newenvironment{e}{$}{$} \begin{e} \end{e} \csname \intertext{ \footnote{ \boxed{
    \underbrace{ \left( \DeclareMathOperator \end{document} ``` <!-- --> --- ::: > - 1. # | &lt; <div> Soit Si Donc
    Let Suppose Sinon
""")
ODD = [*"{}()[]|$\\&#^_%~'\"`<>,;\n\r\t\0\x1b\u00a0\u202f\u2212\u2019\u202e\ufeff\u0302²½ℝ𝛽٣😀", "9" * 30, "\ud800"]
JUNK = [None, 1, [], {}, "", [1], [None], ["\ud800"], {"source": 1}]


class Case(NamedTuple):
    kind: str  # "latex", "typed", or a document's suffix
    text: str
    given: tuple[str, ...] = ()
    key: str = ""


class Samples:
    def __init__(self, corpora):
        rows = [json.loads(line) for path in corpora for line in path.read_text("utf-8").splitlines()]
        self.claims = [Case("latex", row["claim"], tuple(row["given"])) for row in rows if "claim" in row]
        self.answers = [Case("typed", row["answer"], tuple(row["given"]), row["key"]) for row in rows if "key" in row]
        for path in (ROOT / "tests/refuter/claims.txt", ROOT / "tests/soundness/truths.txt"):
            for line in path.read_text("utf-8").replace("RR", r"\mathbb{R}").splitlines():
                claim, _, given = re.sub("^[TF] ", "", line).partition(" ## ")
                if claim and not claim.startswith("#"):
                    self.claims.append(Case("latex", claim, tuple(given.split(" ;; ")) if given else ()))
        files = sorted(path for path in (ROOT / "examples").rglob("*") if path.suffix in (".tex", ".md", ".txt"))
        self.texts = [path.read_text("utf-8") for path in files]


def pieces(text):
    return re.findall(r"\\[a-zA-Z]+ ?|[a-zA-Z]{2,}|\\.|.", text, re.DOTALL)


def mutated(text, donor, dice):
    parts, spare = pieces(text), pieces(donor) or [""]
    for _ in range(dice.choice((1, 1, 1, 2, 5))):
        at, start = dice.randint(0, len(parts)), dice.randrange(len(spare))
        cut = slice(at, at + dice.choice((0, 1, 1, 2, 6)))
        repeated = parts[cut] * dice.choice((2, 2, 3, 30, 300))
        borrowed = spare[start : start + dice.choice((1, 1, 4))]
        parts[cut] = dice.choice(([], [dice.choice(ODD)], [f" {dice.choice(LEAVES)} "], repeated, borrowed, borrowed))
    return "".join(parts)


def grown(form, forms, depth, dice):
    """`form` with a term for each # and a statement for each @ that is not a product."""

    def fill(hole):
        if hole[0] == "@":
            return grown(dice.choice(STATEMENTS if depth > 0 else STATEMENTS[:6]), forms, depth - 1, dice)
        if depth <= 0 or dice.random() < 0.35:
            return dice.choice(LEAVES) + " "
        return grown(dice.choice(forms), forms, depth - 1, dice)

    return re.sub("#|(?<!# )@", fill, form)


def formula(samples, dice):
    if dice.random() < 0.4:
        return Case("latex", grown("@", LATEX, dice.randint(2, 4), dice), GIVEN)
    case, donor = dice.choice(samples.claims), dice.choice(samples.claims).text
    if case.given and dice.random() < 0.3:
        given, at = list(case.given), dice.randrange(len(case.given))
        given[at] = mutated(given[at], donor, dice)
        return case._replace(given=tuple(given))
    return case._replace(text=mutated(case.text, donor, dice))


def typed(samples, dice):
    made = Case("typed", grown("#", TYPED, dice.randint(1, 4), dice), GIVEN, grown("#", LATEX, 1, dice))
    if dice.random() < 0.3:
        return made
    case = dice.choice(samples.answers or [made])
    return case._replace(text=mutated(case.text, dice.choice([made, *samples.answers]).text, dice))


def document(samples, dice):
    lines = dice.choice(samples.texts).splitlines()
    start = dice.randrange(len(lines))
    lines = lines[start : start + dice.randint(2, 10)]
    for _ in range(dice.randint(0, 3)):
        case = formula(samples, dice)
        said = "".join(f"Soit ${each}$. " for each in case.given) + f"On a $${case.text}$$"
        lines.insert(dice.randint(0, len(lines)), dice.choice((said, " ".join(dice.choices(MARKUP, k=4)))))
    text, suffix = mutated("\n".join(lines), " ".join(MARKUP), dice), dice.choice((".tex", ".md", ".ipynb"))
    if suffix == ".ipynb":
        cell = {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}
        book = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        if dice.random() < 0.2:
            part = dice.choice((book, cell))
            part[dice.choice(list(part))] = dice.choice(JUNK)
        text = json.dumps(book, indent=dice.choice((None, 1)), ensure_ascii=dice.random() < 0.5)
        text = mutated(text, text, dice) if dice.random() < 0.2 else text
    return Case(suffix, text)


def read_formula(case):
    mathml(case.text), readable(case.text)
    with suppress(NotationError):
        scope = scope_of(case.given)
        with suppress(NotationError):
            assume(case.text, scope)
        for reading in readings(case.text, scope):
            reading.problem(), latex(reading.formula)


def run_document(path, checked):
    with suppress(InputError):
        if not checked:
            narrate(load(path).blocks)
            return
        result = check_document(path)
        records.document_json(result, "fr"), page.page([result], "en")
        screen = terminal.Terminal("en", True, 80)
        [list(screen.finding(step)) for step in result.findings], list(screen.rest(result, strict=True))
        list(records.workflow_commands(result, "en"))
        list(patches.diff(patches.patches(result, only_unique=False)))


def run(case, checked, folder):
    if case.kind.startswith("."):
        path = folder / f"case{case.kind}"
        path.write_text(case.text, "utf-8", "replace")
        run_document(path, checked)
    elif not checked:
        read_formula(case)
    else:
        verdict = compare(case.text, case.key, case.given) if case.key else check_claim(case.text, case.given)
        verdict.as_json("fr"), list(terminal.Terminal("en", True, 80).claim(case.text, verdict))


def fault_of(case, checked, folder):
    """The kind of fault, and its details."""
    start = time.process_time()
    faulthandler.dump_traceback_later(HUNG, exit=True)
    try:
        run(case, checked, folder)
    except Exception as error:  # noqa: BLE001
        last = [frame for frame in traceback.extract_tb(error.__traceback__) if str(ROOT) in frame.filename][-1]
        place = "" if isinstance(error, RecursionError) else f" in {Path(last.filename).name}:{last.name}"
        return type(error).__name__ + place, traceback.format_exc(limit=-8)
    finally:
        faulthandler.cancel_dump_traceback_later()
    seconds = time.process_time() - start
    return (f"overlong {case.kind}", f"{seconds:.1f} s") if seconds > OVERLONG[checked] else None


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="*", type=Path, metavar="CORPUS.jsonl")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="for the faults, and the case under way")
    args = parser.parse_args()
    os.environ["CORRIGE_STRICT"] = "1"
    args.keep.mkdir(parents=True, exist_ok=True)
    samples, counts, faults = Samples(args.corpora), Counter(), Counter()
    number, end = args.first, time.monotonic() + 60 * args.minutes
    while time.monotonic() < end:
        dice = random.Random(number)
        case = dice.choice((formula, formula, formula, typed, typed, document))(samples, dice)
        checked = dice.random() < CHECKED_SHARE
        record = {"number": number, "checked": checked, **case._asdict()}
        (args.keep / "current.json").write_text(json.dumps(record))  # what is left after a hang or a native crash
        if fault := fault_of(case, checked, args.keep):
            faults[fault[0]] += 1
            with (args.keep / "faults.jsonl").open("a") as file:
                print(json.dumps(record | {"fault": fault[0], "details": fault[1]}), file=file)
        counts.update([case.kind, *["checked"] * checked])
        number += 1
    print(f"{number - args.first} cases in {args.minutes:g} minutes: {dict(counts)}")
    for kind, count in faults.most_common():
        print(f"{count:6}  {kind}")
    return int(bool(faults))


if __name__ == "__main__":
    raise SystemExit(main())
