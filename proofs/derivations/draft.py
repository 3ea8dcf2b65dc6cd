"""Writing a correction. Each formula is read back from the text that will be printed, and each claim is decided."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from proofs.budget import limit
from proofs.checking.claims import decide, guarded
from proofs.checking.verdict import Status, Verdict
from proofs.derivations.engine import Facts, Result, UncertifiedError
from proofs.derivations.figure import Figure, Plot
from proofs.derivations.handout import (
    Block,
    Derivation,
    Evidence,
    Exercise,
    Formula,
    Layout,
    Paragraph,
    Part,
    Question,
    Standing,
)
from proofs.formula import TRUE, Expr, Problem, Var, variables
from proofs.formula.printer import latex
from proofs.language import Text
from proofs.library import standard_scope
from proofs.notation import assume, read

# A step that cites its theorem is beyond the kernel, so it gets only a short search for a proof or a counterexample.
CITED_STEPS = 100_000

_STANDINGS = {Status.PROVED: Standing.PROVED, Status.TESTED: Standing.TESTED}


@dataclass(frozen=True)
class Step(Formula):
    """A claim that has been decided, which later claims may use."""

    claim: Expr = TRUE
    hypotheses: tuple[Expr, ...] = ()


class Draft:
    """In a formula, #1 and #name stand for computed values, and & marks where a long display breaks.

    A value given by name is a result of the derivation, certified by the claim that prints it.
    """

    def __init__(self) -> None:
        self.scope = standard_scope()
        self._exercises: list[Exercise] = []
        self._blocks: list[Block] = []
        self._questions: list[Question] = []
        self._results: dict[str, Result] = {}

    def finished(self) -> Derivation:
        return Derivation(tuple(self._exercises), self._results)

    @contextmanager
    def exercise(self, sheet: Text, number: int, en: str, fr: str) -> Iterator[None]:
        self._blocks, self._questions = [], []
        with self.locally():
            yield
        self._exercises.append(Exercise(sheet, number, Text(en, fr), tuple(self._blocks), tuple(self._questions)))

    @contextmanager
    def question(self, number: int, en: str, fr: str) -> Iterator[None]:
        opening, self._blocks = self._blocks, []
        yield
        self._questions.append(Question(number, Text(en, fr), tuple(self._blocks)))
        self._blocks = opening

    @contextmanager
    def locally(self) -> Iterator[None]:
        """What is assumed or defined inside is forgotten afterwards."""
        scope = self.scope
        yield
        self.scope = scope

    def say(self, en: str, fr: str, *parts: Part) -> None:
        self._blocks.append(Paragraph(Text(en, fr), parts))

    def case(self, en: str, fr: str, *parts: Part) -> None:
        self._blocks.append(Paragraph(Text(en, fr), parts, bullet=True))

    def draw(self, plot: Plot, en: str, fr: str) -> None:
        self._blocks.append(Figure(plot, Text(en, fr)))

    def read(self, text: str, *values: Expr | str) -> Expr:
        return read(_filled(text, values, {}), self.scope).formula

    def letter(self, name: str) -> Var:
        found = self.read(name)
        if not isinstance(found, Var):
            raise TypeError(f"{name} is not a free letter")
        return found

    def facts(self, *names: str) -> Facts:
        """The hypotheses in force, and the definitions by which a move should name its result's parts."""
        return Facts(tuple(self.scope.hypotheses), tuple(map(self.read, names)))

    def let(self, text: str, *values: Expr | str, layout: Layout = Layout.INLINE) -> Formula:
        """Declare, define or suppose."""
        formula = mention(text, *values, layout=layout)
        self.scope = assume(formula.latex, self.scope)
        return formula

    def suppose(self, text: str, *values: Expr | str, layout: Layout = Layout.INLINE) -> Formula:
        """An equation that defines nothing: its left side stays a letter in the results."""
        formula = mention(text, *values, layout=layout)
        self.scope = assume(formula.latex, self.scope, role="hypothesis")
        return formula

    def claim(
        self,
        text: str,
        *values: Expr | str,
        layout: Layout = Layout.INLINE,
        using: Sequence[Step] = (),
        by: Text | None = None,
        **results: Expr,
    ) -> Step:
        """Decide a claim, given the steps that it uses. If the kernel finds no proof, it rests on the theorem `by`."""
        pieces = tuple(_filled(piece, values, results).strip() for piece in text.split("&"))
        problem = read(" ".join(pieces), self.scope).problem()
        if any(not set(step.hypotheses) <= set(problem.hypotheses) for step in using):
            raise ValueError(f"{text} uses a step whose hypotheses are no longer in force")
        helped = _focused(problem, [step.claim for step in using])
        with limit(steps=CITED_STEPS if by else math.inf):
            verdict = guarded(lambda: decide(helped))
        if verdict.status.flagged:
            raise UncertifiedError(verdict)
        for name, value in results.items():
            self._results[name] = Result(value, problem.claim, helped.hypotheses, verdict)
        return Step(pieces, layout, _evidence(verdict, using, by), problem.claim, problem.hypotheses)

    def result(self, name: str, value: Expr, text: str, layout: Layout = Layout.INLINE) -> Step:
        """A claim about a result whose name is itself computed. The result is #1."""
        return self.claim(text.replace("#1", f"#{name}"), layout=layout, using=(), by=None, **{name: value})

    def show(
        self, text: str, *values: Expr | str, using: Sequence[Step] = (), by: Text | None = None, **results: Expr
    ) -> Step:
        return self.claim(text, *values, layout=Layout.DISPLAY, using=using, by=by, **results)

    def conclude(
        self, text: str, *values: Expr | str, using: Sequence[Step] = (), by: Text | None = None, **results: Expr
    ) -> Step:
        return self.claim(text, *values, layout=Layout.BOXED, using=using, by=by, **results)


def mention(text: str, *values: Expr | str, layout: Layout = Layout.INLINE) -> Formula:
    """A formula that is named or to be solved, and is not claimed."""
    return Formula((_filled(text, values, {}),), layout)


def _filled(text: str, values: Sequence[Expr | str], results: dict[str, Expr]) -> str:
    def value(place: re.Match[str]) -> str:
        found = values[int(place[1]) - 1] if place[1].isdigit() else results[place[1]]
        return found if isinstance(found, str) else latex(found)

    return re.sub(r"#(\d|[a-z][a-z_]*)", value, text)


def _focused(problem: Problem, lemmas: Sequence[Expr]) -> Problem:
    """The claim from its lemmas, and from the hypotheses that speak only of their letters: a much shorter search."""
    letters = set(variables(problem.claim, *lemmas))
    about = [hypothesis for hypothesis in problem.hypotheses if hypothesis.free <= letters]
    return replace(problem, hypotheses=(*about, *lemmas))


def _evidence(verdict: Verdict, using: Sequence[Step], by: Text | None) -> Evidence:
    # A verdict with conditions is about less than the printed claim.
    standing = Standing.UNCHECKED if verdict.conditions else _STANDINGS.get(verdict.status, Standing.UNCHECKED)
    own = Evidence(standing, verdict.theorems)
    if by and own.standing != Standing.PROVED:
        own = Evidence(Standing.CITED, cited=(by,))
    every = [own, *(step.evidence for step in using if step.evidence)]
    cited = dict.fromkeys(name for each in every for name in each.cited)
    return Evidence(max(each.standing for each in every), own.theorems, tuple(cited))
