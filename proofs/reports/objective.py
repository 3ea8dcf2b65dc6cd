"""What `corrige derive --objective` prints: LaTeX to paste into a handout, or one JSON object."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs.checking.verdict import Status
from proofs.derivations.engine import Solution
from proofs.derivations.engine.objective import read_objective
from proofs.derivations.engine.study import Part, Study, study
from proofs.derivations.engine.subgradients import new_letter
from proofs.formula import SCALAR, TRUE, Apply, Bind, Binder, Expr, Op, apply, conjunction, is_op, space, variables
from proofs.language import InputError, Lang, Text
from proofs.notation.errors import NotationError
from proofs.reports.typeset import printable, readable_prose

_SHOWN = 116  # characters of a formula that cannot be read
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
_CONCAVE = Text("The objective is concave.", "L’objectif est concave.")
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
    first = max(start - _SHOWN // 2, 0)
    line = printable(error.source[first : first + _SHOWN])
    return f"{message}\n  {line}\n  {' ' * (start - first)}{'^' * min(max(end - start, 1), _SHOWN)}"


def _conditions(found: Study, part: Part) -> list[str]:
    needed = found.solutions[part].conditions if part in found.solutions else ()
    return list(dict.fromkeys([*map(found.objective.latex, needed), *found.results[part].verdict.conditions]))


def as_json(found: Study, lang: Lang) -> dict[str, Any]:
    results = found.results
    fields: dict[str, Any] = {
        part.value: found.objective.latex(results[part].formula) if part in results else None for part in Part
    }
    if found.objective.index is not None:
        fields[Part.MINIMISER.value] = fields[Part.COORDINATE_UPDATE.value]
    status = {part.value: found.status(part).value for part in results}
    if found.convexity is not None and found.convex is not None:
        status["convex"] = found.convexity.status.value
    return fields | {
        "convex": found.convex,
        "constraints": [found.objective.latex(part) for part in found.objective.facts.about(found.objective.var)],
        "conditions": {part.value: needed for part in results if (needed := _conditions(found, part))},
        "status": status,
        "cited": {part.value: name.say(lang) for part in results if (name := found.cited(part))},
        "theorems": [name.say(lang) for name in found.theorems],
        "notes": {part.value: why.say(lang) for part, why in found.missing.items()},
    }


def _display(formula: str) -> str:
    return f"\n\\[\n{formula}\n\\]\n"


def _braced(rows: Iterable[str], end: str) -> str:
    return "\\begin{cases}\n" + " \\\\\n".join(rows) + f"{end}\n\\end{{cases}}"


class _Handout:
    def __init__(self, found: Study, lang: Lang) -> None:
        self.found, self.lang, self.objective = found, lang, found.objective
        self.latex = found.objective.latex
        self.written = (self.objective.function, *self.objective.facts.hypotheses)
        self.name = new_letter(SCALAR, *self.written, letters=("f", "F", "g", r"\Phi")).name
        var, index = self.objective.var, self.objective.index
        self.point, self.moving = self.latex(var), var if index is None else apply(Op.ENTRY, var, index)

    def say(self, en: str, fr: str) -> str:
        return Text(en, fr).say(self.lang)

    def listed(self, formulas: Sequence[str]) -> str:
        *first, last = (f"${formula}$" for formula in formulas)
        return f"{', '.join(first)} {self.say('and', 'et')} {last}" if first else last

    def heading(self, title: Text, mark: str = "") -> str:
        return rf"\paragraph{{{title.say(self.lang)}.}}" + (rf" \emph{{({mark})}}" if mark else "")

    def mark(self, part: Part) -> str:
        mark, cited = _MARKS[self.found.status(part)].say(self.lang), self.found.cited(part)
        if cited is None:
            return mark
        return self.say(
            f"one direction {mark}; the other by {cited.en}", f"un sens {mark} ; l’autre par théorème : {cited.fr}"
        )

    def paragraphs(self) -> Iterator[str]:
        found = self.found
        yield self.statement()
        for part in Part:
            if part == Part.OPTIMALITY and found.curvature is not None:
                mark, sentence = (
                    _MARKS.get(found.curvature.status),
                    _CONCAVE if found.concave else _CONVEXITY[found.convex],
                )
                heading = self.heading(Text("Convexity", "Convexité"), mark.say(self.lang) if mark else "")
                yield f"{heading} {sentence.say(self.lang)}"
            title = _SCALAR_TITLES.get(part, _TITLES[part]) if self.moving.shape == SCALAR else _TITLES[part]
            expected = {Part.MAXIMISER: found.concave, Part.COORDINATE_UPDATE: self.objective.index is not None}
            if part in found.results:
                yield self.heading(title, self.mark(part)) + self.result(part).rstrip()
            elif part in found.missing and expected.get(part, True):
                why = found.missing[part].say(self.lang)
                yield f"{self.heading(title)} {why[0].upper()}{why[1:]}."
        if found.theorems:
            names = self.say("; ", " ; ").join(name.say(self.lang) for name in found.theorems)
            yield f"{self.heading(Text('Theorems used', 'Théorèmes utilisés'))} {names[0].upper()}{names[1:]}."

    def statement(self) -> str:
        facts, var = self.objective.facts, self.objective.var
        shapes = [self.objective.families.get(v, v) for v in variables(*self.written) if v.shape != SCALAR]
        hypotheses = [apply(Op.IN, v, space(v.shape)) for v in shapes if v != var] + list(facts.without(var).hypotheses)
        text = self.heading(Text("Objective", "Objectif"))
        if hypotheses:
            text += f" {self.say('Suppose that', 'On suppose que')} {self.listed(list(map(self.latex, hypotheses)))}."
        domain = [] if var.shape == SCALAR and facts.about(var) else [apply(Op.IN, var, space(var.shape))]
        allowed = self.listed([self.latex(part) for part in (*domain, *facts.about(var))])
        definition = f"{self.name}({self.point}) = {self.latex(self.objective.function)}."
        return (
            f"{text} {self.say('For', 'Pour')} {allowed}, {self.say('let', 'on pose')}{_display(definition)}".rstrip()
        )

    def left_side(self, part: Part) -> str:
        name, point, moving = self.name, self.point, self.latex(self.moving)
        if self.objective.index is not None:
            first = rf"\frac{{\partial {name}}}{{\partial {moving}}}"
            second = rf"\frac{{\partial^2 {name}}}{{\partial {moving}^2}}"
        elif self.moving.shape == SCALAR:
            first, second = f"{name}'", f"{name}''"
        else:
            first, second = rf"\nabla {name}", rf"\nabla^2 {name}"
        return {
            Part.GRADIENT: f"{first}({point}) =",
            Part.HESSIAN: f"{second}({point}) =",
            Part.SUBDIFFERENTIAL: rf"\partial {name}({point}) =",
            Part.COORDINATE_UPDATE: rf"{self.latex(self.found.coordinate or self.moving)} \leftarrow",
        }.get(part, rf"\hat{{{point}}} =")

    def result(self, part: Part) -> str:
        found, formula = self.found, self.found.results[part].formula
        needed = _conditions(found, part)
        text = f" {self.say('If', 'Si')} {self.listed(needed)}," if needed else ""
        if part == Part.OPTIMALITY:
            goal = self.say("maximises", "maximise") if found.concave else self.say("minimises", "minimise")
            optimal = f"${self.point}$ {goal} ${self.name}$"
            if found.convex or found.concave:
                text += f" {optimal} {self.say('if and only if', 'si et seulement si')}"
            else:
                text += self.say(f" If {optimal}, then", f" Si {optimal}, alors")
            return text + self.spelt_out(formula, ".")
        match formula:
            case Bind(Binder.SET, var, domain, where, body) if where != TRUE:
                members = new_letter(SCALAR, formula, *self.written, letters=("S", "M")).name
                text += _display(
                    rf"{self.left_side(part)} \left\{{ {self.latex(body)} : {var.name} \in {members} \right\}},"
                )
                among = self.latex(apply(Op.IN, var, domain))
                text += self.say(
                    f"where ${members}$ is the set of the ${among}$ such that",
                    f"où ${members}$ est l’ensemble des ${among}$ tels que",
                )
                return text + self.spelt_out(where, ".")
        text += _display(f"{self.left_side(part)} {self.latex(formula)}.")
        return text + (self.cases(found.solutions[part]) if part in found.solutions else "")

    def cases(self, solution: Solution) -> str:
        if len(solution.cases) < 2 or solution.index is None:
            return ""
        entry = apply(Op.ENTRY, replace(self.objective.var, name=rf"\hat{{{self.point}}}"), solution.index)
        rows = [
            self.row(apply(Op.IMPLIES, condition, apply(Op.EQ, entry, value))) for condition, value in solution.cases
        ]
        return self.say("Entry by entry,", "Coordonnée par coordonnée,") + _display(_braced(rows, "."))

    def spelt_out(self, statement: Expr, end: str) -> str:
        """Quantifiers in words and implications as cases, since the statement is too long for one line."""
        match statement:
            case Bind(Binder.FORALL | Binder.EXISTS as binder, var, domain, where, body):
                among = self.listed([self.latex(part) for part in (apply(Op.IN, var, domain), where) if part != TRUE])
                if binder == Binder.FORALL:
                    return self.say(f" for all {among},", f" pour tout {among},") + self.spelt_out(body, end)
                return self.say(f" there is {among} such that", f" il existe {among} tel que") + self.spelt_out(
                    body, end
                )
            case Apply(Op.AND, (first, *others)) if others and any(
                isinstance(part, Bind) or is_op(part, Op.AND) for part in statement.children
            ):
                return self.spelt_out(first, "") + self.say("and", "et") + self.spelt_out(conjunction(others), end)
            case Apply(Op.AND, parts) if parts:
                return _display(_braced(map(self.row, parts), end))
            case Apply(Op.IMPLIES):
                return _display(self.row(statement).replace(" & ", r" \quad ", 1) + end)
        return _display(self.latex(statement) + end)

    def row(self, statement: Expr) -> str:
        match statement:
            case Apply(Op.IMPLIES, (premise, conclusion)):
                return rf"{self.latex(conclusion)} & \text{{{self.say('if', 'si')} }} {self.latex(premise)}"
        return self.latex(statement)
