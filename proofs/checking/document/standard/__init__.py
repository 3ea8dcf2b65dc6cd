"""A restated standard formula is confirmed if it is one of the forms, and a finding if one edit makes it so."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from proofs.checking.document.attempts import Attempt, Ground, Sides
from proofs.checking.document.slips import MOST_EDITS, edited
from proofs.checking.document.standard.forms import Filler
from proofs.checking.document.standard.sketch import factors, is_symbol, key, sketch, symbols
from proofs.checking.document.trials import Trial, trial_of
from proofs.checking.edits import Edit, edits
from proofs.checking.repairs import Repair
from proofs.checking.verdict import Mistake, Status, Verdict
from proofs.documents.heads import names, syntax
from proofs.documents.meanings.texts import without_support
from proofs.documents.memory import is_in_force
from proofs.documents.premises import Premise, Use
from proofs.documents.tasks import Stance, Task
from proofs.formula import Span
from proofs.language import Text
from proofs.library.formulas import Standard
from proofs.notation.syntax import Kind, Node, core, nodes


class _Form(NamedTuple):
    standard: Standard
    text: str
    value: float
    confirms: bool
    exact: bool  # it has no free slot, so that even its symbols are known


def judged(task: Task) -> tuple[Verdict, Repair | None] | None:
    """None if the step is no standard formula, or is a variant of one."""
    right = without_support(task.right)
    root = syntax(right)
    if root is None:
        return None
    value = sketch(root) or math.nan
    forms = list(_forms(task, right, root))
    if same := [form for form in forms if math.isclose(form.value, value)]:
        same = [form for form in same if form.confirms and (form.exact or form.standard.scaled or not _is_drawn(task))]
        verdict = next(filter(None, (_confirmed(task, right, form) for form in same[:2])), None)
        return (verdict, None) if verdict else None
    values = (value, sketch(syntax(_widened(right, root))) or value) if forms else ()
    if not forms or task.warned or task.loose or any(_is_rescaled(form, each) for form in forms for each in values):
        return None
    return next(
        filter(None, (_refuted(task, right, *found) for found in islice(_repairs(right, root, forms), 2))), None
    )


def _forms(task: Task, right: str, root: Node) -> Iterator[_Form]:
    for standard in task.standards:
        filler = Filler(standard, task.left, right, root)
        for form in (*standard.forms, *standard.variants):
            exact = set(re.findall(r"#(\w)", form)) <= filler.fixed.keys()
            for text in filler.filled(form):
                if value := sketch(syntax(text)):
                    yield _Form(standard, " ".join(text.split()), value, form in standard.forms, exact)


def _is_rescaled(form: _Form, value: float) -> bool:
    ratios = (0.5, 1, 2, -0.5, -1, -2) if form.standard.scaled else (1,)
    return any(math.isclose(value / form.value, ratio) for ratio in ratios)


def _repairs(right: str, root: Node, forms: Sequence[_Form]) -> Iterator[tuple[_Form, Edit]]:
    """A formula with one symbol more or less is often another formula, so an edit keeps them all."""
    own = Counter(map(key, symbols(root)))
    small = (edit for edit in islice(edits(right), MOST_EDITS) if _is_single(edit))
    for edit in chain(_exchanges(right, root, forms), small, _roots(root)):
        node = syntax(edit.apply(right))
        if node is None or (value := sketch(node)) is None:
            continue
        for form in forms:
            kept = form.exact or Counter(map(key, symbols(node))) == own
            if kept and math.isclose(form.value, value) and not (form.standard.scaled and _is_numeric(edit, right)):
                yield form, edit
                break


def _is_single(edit: Edit) -> bool:
    """Not the same edit in several places, which gives another member of the family."""
    alone = len(edit.changes) == 1 or edit.kind == Mistake.ORDER or edit.changes[0][1].endswith("(")
    return alone and edit.kind not in (Mistake.EXTRA_TERM, Mistake.MISSING_TERM)


def _is_numeric(edit: Edit, right: str) -> bool:
    """Whether it changes a count or a weight: n − 3 for n − 2, or 2λ for λ."""
    return edit.kind == Mistake.FACTOR and edit.before_and_after(right)[0] not in ("0", "1")


def _exchanges(right: str, root: Node, forms: Sequence[_Form]) -> Iterator[Edit]:
    """Where the form's symbols are known, one of the author's for one of those, or each of them at once."""
    written = list(symbols(root))
    for form in (each for each in forms if each.exact and each.confirms):
        wanted = {key(each): form.text[slice(*each.span)] for each in symbols(syntax(form.text) or root)}
        changes = [(old.span, new) for old in written for name, new in wanted.items() if _are_alike(key(old), name)]
        yield from (Edit(Mistake.WRONG_SYMBOL, (change,), change[0]) for change in changes)
        if len(changes) == len(written) == len(dict(changes)) > 1:
            yield Edit(Mistake.WRONG_SYMBOL, tuple(changes), root.span)


def _are_alike(old: str, new: str) -> bool:
    """They differ in one character, as FP and FN do."""
    return len(old) == len(new) and sum(a != b for a, b in zip(old, new, strict=True)) == 1


def _around(node: Node, before: str, after: str) -> Edit:
    start, end = node.span
    return Edit(Mistake.OTHER, ((Span(start, start), before), (Span(end, end), after)), node.span)


def _roots(root: Node) -> Iterator[Edit]:
    """A square root that was lost, or that is one too many."""
    yield _around(root, r"\sqrt{", "}")
    for node in nodes(root):
        if node.kind == Kind.CALL and node.args[0].text == "sqrt":
            start, end = node.args[1].span
            changes = ((Span(node.span.start, start), "("), (Span(end, node.span.end), ")"))
            yield Edit(Mistake.OTHER, changes, node.span)
        for part in node.args if node.kind == Kind.FRACTION else ():
            for each in dict.fromkeys([part, *factors(part)]):
                if core(each).kind not in (Kind.NUMBER, Kind.SYMBOL, Kind.BIG):
                    yield _around(each, r"\sqrt{", "}")


def _widened(right: str, root: Node) -> str:
    """With its first sum running over all the terms, as −∑ a_i + b_i often does."""
    first = root.args[0] if root.kind == Kind.SUM else root
    signs = [each for node in nodes(first) for each in factors(node) if core(each).text == "sum"]
    return f"{right[: signs[0].span.end]} ({right[signs[0].span.end :]})" if signs else right


def _is_drawn(task: Task) -> bool:
    """Whether the document may settle its parameters: it is concluded, or its left side has a definition."""
    defined = {each.name for each in task.premises if each.use == Use.DEFINITION and each.form[1]}
    return task.stance != Stance.DEFINITION and (task.concluded or not defined.isdisjoint(names(task.left)))


def _trials(task: Task, meant: str, right: str) -> Iterator[Trial]:
    """Of `meant = right`, with the shapes and signs that were declared. No definition matters to it."""
    declared = tuple(each for each in task.premises if each.use == Use.DECLARATION and is_in_force(each))
    root = syntax(right)
    plain = [each for each in symbols(root) if is_symbol(each)] if root else []
    positive = (rf"{right[slice(*each.span)]} > 0" for each in plain if core(each).text == r"\sigma")
    counts = re.findall(r"binom\s*\{([^{}]+)\}\{([^{}]+)\}", right)
    within = (
        text for top, bottom in counts for text in (rf"{top} \in \mathbb{{N}}", rf"{bottom} \in \{{0, \dots, {top}\}}")
    )
    signs = tuple(Premise(text, Use.HYPOTHESIS) for text in dict.fromkeys([*positive, *within]))
    for supposed in dict.fromkeys([(*declared, *signs), signs, ()]):
        yield trial_of(task, Attempt(Ground.MEANING, (), supposed), Sides(meant, "=", right))


def _confirmed(task: Task, right: str, form: _Form) -> Verdict | None:
    trial = next((each for each in _trials(task, form.text, right) if each.readings), None)
    if trial is None or trial.fails or not trial.verdict.status.passed:
        return None
    name = form.standard.name
    return _explained(trial.verdict, Text(f"It is {name.en}.", f"C'est {name.fr}."))


def _refuted(task: Task, right: str, form: _Form, edit: Edit) -> tuple[Verdict, Repair] | None:
    meant = edit.apply(right)
    trial = next((each for each in _trials(task, meant, right) if each.readings), None)
    if trial is None or trial.verdict.status != Status.REFUTED:
        return None
    mended = next(each for each in _trials(task, meant, meant) if each.attempt == trial.attempt or each.readings)
    sides, start = Sides(task.left, task.sign, task.right), len(task.left) + len(task.sign) + 2
    changes = tuple((Span(a + start, b + start), new) for (a, b), new in edit.changes)
    moved = Edit(edit.kind, changes, Span(edit.part.start + start, edit.part.end + start))
    repair = Repair(" ".join(edited(sides, moved)), moved, None, mended.verdict)
    name = form.standard.name
    why = Text(f"It is not {name.en}, which is ${meant}$.", f"Ce n'est pas {name.fr}, qui vaut ${meant}$.")
    return replace(_explained(trial.verdict, why), repair=repair.claim, mistake=edit.kind), repair


def _explained(verdict: Verdict, text: Text) -> Verdict:
    return replace(verdict, why=Text(f"{text.en} {verdict.why.en}", f"{text.fr} {verdict.why.fr}"))
