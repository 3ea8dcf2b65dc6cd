"""What `corrige derive --objective` prints: LaTeX to paste into a handout, or one JSON object."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from proofs.checking.verdict import Status, Verdict
from proofs.derivations.engine.objective import read_objective
from proofs.derivations.engine.study import Part, Study, study
from proofs.derivations.engine.subgradients import new_letter
from proofs.formula import SCALAR, Expr, Op, apply
from proofs.formula.printer import latex
from proofs.language import InputError, Lang, Text
from proofs.notation.errors import NotationError
from proofs.reports.typeset import readable_prose

_TITLES = {
    Part.GRADIENT: Text("Gradient", "Gradient"),
    Part.SUBDIFFERENTIAL: Text("Subdifferential", "Sous-différentiel"),
    Part.HESSIAN: Text("Hessian", "Hessienne"),
    Part.OPTIMALITY: Text("Optimality condition", "Condition d’optimalité"),
    Part.MINIMISER: Text("Minimiser", "Minimiseur"),
    Part.MAXIMISER: Text("Maximiser", "Maximiseur"),
    Part.COORDINATE_UPDATE: Text("Coordinate update", "Mise à jour d’une coordonnée"),
}
_SCALAR_TITLES = {
    Part.GRADIENT: Text("Derivative", "Dérivée"),
    Part.HESSIAN: Text("Second derivative", "Dérivée seconde"),
}
_MARKS = {
    Status.PROVED: Text("proved", "démontré"),
    Status.TESTED: Text("tested, not proved", "testé, non démontré"),
    Status.REFUTED: Text("by a counterexample", "par un contre-exemple"),
}
_CONVEXITY = {
    True: Text("The objective is convex.", "L’objectif est convexe."),
    False: Text(
        "Under these hypotheses, the objective is not always convex.",
        "Sous ces hypothèses, l’objectif n’est pas toujours convexe.",
    ),
    None: Text("Convexity could not be decided.", "La convexité n’a pas pu être décidée."),
}


def report(objective: str, wrt: str, given: Sequence[str] = (), format: str = "latex", lang: Lang = "en") -> str:
    try:
        found = study(read_objective(objective, wrt, given))
    except NotationError as error:
        raise InputError(Text(_pointing(error, "en"), _pointing(error, "fr"))) from error
    if format == "json":
        return json.dumps(as_json(found, lang), ensure_ascii=False)
    return "\n\n".join(_Handout(found, lang).paragraphs())


def _pointing(error: NotationError, lang: Lang) -> str:
    message = readable_prose(error.text.say(lang))
    if error.span is None or not error.source:
        return message
    start, end = error.span
    line = "".join(char if char.isprintable() else " " for char in error.source)
    return f"{message}\n  {line}\n  {' ' * start}{'^' * max(end - start, 1)}"


def _conditions(found: Study, part: Part) -> list[str]:
    needed = found.solutions[part].conditions if part in found.solutions else ()
    return list(dict.fromkeys([*map(latex, needed), *found.results[part].verdict.conditions]))


def as_json(found: Study, lang: Lang) -> dict[str, Any]:
    results = found.results
    fields: dict[str, Any] = {part.value: results[part].latex if part in results else None for part in Part}
    if found.objective.index is not None:
        fields[Part.MINIMISER.value] = fields[Part.COORDINATE_UPDATE.value]
    verdicts = {part.value: result.verdict for part, result in results.items()}
    if found.convexity is not None and found.convex is not None:
        verdicts["convex"] = found.convexity
    return fields | {
        "convex": found.convex,
        "constraints": [latex(part) for part in found.objective.facts.about(found.objective.var)],
        "conditions": {part.value: needed for part in results if (needed := _conditions(found, part))},
        "status": {name: verdict.status.value for name, verdict in verdicts.items()},
        "theorems": list(dict.fromkeys(name.say(lang) for verdict in verdicts.values() for name in verdict.theorems)),
        "notes": {part.value: why.say(lang) for part, why in found.missing.items()},
    }


def _display(formula: str) -> str:
    return f"\n\\[\n{formula}\n\\]"


class _Handout:
    def __init__(self, found: Study, lang: Lang) -> None:
        self.found, self.lang, self.objective = found, lang, found.objective
        written = (self.objective.function, *self.objective.facts.hypotheses)
        self.name = new_letter(SCALAR, *written, letters=("f", "F", "g", r"\Phi")).name
        self.point = self.objective.var.name

    def say(self, en: str, fr: str) -> str:
        return Text(en, fr).say(self.lang)

    def listed(self, formulas: Sequence[str]) -> str:
        return self.say(" and ", " et ").join(f"${formula}$" for formula in formulas)

    def heading(self, title: Text, verdict: Verdict | None = None) -> str:
        mark = _MARKS.get(verdict.status) if verdict else None
        return rf"\paragraph{{{title.say(self.lang)}.}}" + (rf" \emph{{({mark.say(self.lang)})}}" if mark else "")

    def paragraphs(self) -> Iterator[str]:
        yield self.statement()
        for part in Part:
            if part == Part.OPTIMALITY:
                verdict = (
                    Text("The objective is concave.", "L’objectif est concave.")
                    if self.found.concave
                    else _CONVEXITY[self.found.convex]
                )
                yield f"{self.heading(Text('Convexity', 'Convexité'), self.found.convexity)} {verdict.say(self.lang)}"
            title = _SCALAR_TITLES.get(part, _TITLES[part]) if self.moving.shape == SCALAR else _TITLES[part]
            if part in self.found.results:
                yield self.heading(title, self.found.results[part].verdict) + self.result(part)
            elif part in self.found.missing and (
                part not in (Part.MAXIMISER, Part.COORDINATE_UPDATE) or self.found.concave or self.objective.index
            ):
                yield f"{self.heading(title)} {self.say('None:', 'Aucune formule :')} {self.found.missing[part].say(self.lang)}."
        if theorems := as_json(self.found, self.lang)["theorems"]:
            yield f"{self.heading(Text('Theorems used', 'Théorèmes utilisés'))} {self.say('; ', ' ; ').join(theorems)}."

    @property
    def moving(self) -> Expr:
        var, index = self.objective.var, self.objective.index
        return var if index is None else apply(Op.ENTRY, var, index)

    def statement(self) -> str:
        facts, var = self.objective.facts, self.objective.var
        text = self.heading(Text("Objective", "Objectif"))
        if hypotheses := facts.without(var).hypotheses:
            text += f" {self.say('Suppose that', 'On suppose que')} {self.listed([latex(h) for h in hypotheses])}."
        constraints = [latex(part) for part in facts.about(var)]
        text += (
            f" {self.say('For', 'Pour')} {self.listed(constraints)}, {self.say('let', 'on pose')}"
            if constraints
            else f" {self.say('Let', 'On pose')}"
        )
        return text + _display(f"{self.name}({self.point}) = {latex(self.objective.function)}.")

    def result(self, part: Part) -> str:
        result, name, point, moving = self.found.results[part], self.name, self.point, latex(self.moving)
        needed = _conditions(self.found, part)
        lead = f" {self.say('If', 'Si')} {self.listed(needed)}," if needed else ""
        if part == Part.OPTIMALITY:
            goal = self.say("maximises", "maximise") if self.found.concave else self.say("minimises", "minimise")
            if self.found.convex or self.found.concave:
                lead += f" ${point}$ {goal} ${name}$ {self.say('if and only if', 'si et seulement si')}"
            else:
                lead += f" {self.say('If', 'Si')} ${point}$ {goal} ${name}$, {self.say('then', 'alors')}"
            return lead + _display(result.latex + ".")
        if self.objective.index is not None:
            first, second = (
                rf"\frac{{\partial {name}}}{{\partial {moving}}}",
                rf"\frac{{\partial^2 {name}}}{{\partial {moving}^2}}",
            )
        else:
            first, second = (
                (f"{name}'", f"{name}''") if self.moving.shape == SCALAR else (rf"\nabla {name}", rf"\nabla^2 {name}")
            )
        left = {
            Part.GRADIENT: f"{first}({point}) =",
            Part.HESSIAN: f"{second}({point}) =",
            Part.SUBDIFFERENTIAL: rf"\partial {name}({point}) =",
            Part.COORDINATE_UPDATE: rf"{latex(self.found.coordinate or self.moving)} \leftarrow",
        }.get(part, rf"\hat{{{point}}} =")
        return lead + _display(f"{left} {result.latex}.")
