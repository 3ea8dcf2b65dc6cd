"""The ways in which a step could be right: by itself, from an earlier result, as the solution of an equation…"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from proofs.checking.document.rewriting import places, rewritten
from proofs.documents.heads import head, is_number, is_zero, names, stem_of, stems, syntax
from proofs.documents.memory import is_in_force
from proofs.documents.premises import COUNTERS, Premise, Reach, Use, letters_of, needed
from proofs.documents.tasks import Stance, Task
from proofs.formula import Expr
from proofs.notation import Kind, Node, name_of
from proofs.notation.names import squared_name, without_font
from proofs.notation.syntax import core, nodes

MOST_SINGLE = 3  # earlier results that are tried one at a time
GAP = r"\mathrm{gap}"  # the difference between the two sides of an equation, as a function of its unknown


class Ground(Enum):
    PLAIN = auto()  # the definitions and hypotheses in force
    VALUES = auto()  # with the latest value of each quantity that has one
    NUMBERS = auto()  # with those of a numerical application
    CONSEQUENCE = auto()  # with earlier equations and inequalities
    SOLUTION = auto()  # its value solves an earlier equation
    MEANING = auto()  # its left side is what the words suggest
    ABOVE = auto()  # from an earlier row of its chain
    FEWER = auto()  # without what earlier parts said of its letters
    DISTANT = auto()  # with what is no longer in force


class Sides(NamedTuple):
    left: str
    sign: str
    right: str


@dataclass(frozen=True)
class Attempt:
    """`rests` are the premises, beyond those in force, that a verdict must name."""

    ground: Ground
    defining: tuple[Premise, ...]
    supposed: tuple[Premise, ...]
    rests: tuple[Premise, ...] = ()
    rewriting: tuple[Premise, ...] = ()
    left: str = ""  # in place of the step's own
    frame: str = ""  # the claim, with `#1` and `#2` for the two sides, if it is not the step as it is written
    control: str = ""  # a claim that must be false, lest the frame hold whatever the step says
    light: bool = True
    granted: tuple[Expr, ...] = ()

    def claim(self, sides: Sides) -> tuple[str, list[Premise]]:
        """The text to decide, and the results that were written into it."""
        left, sign, right = sides
        (left, first), (right, second) = (rewritten(side, self.rewriting) for side in (self.left or left, right))
        text = self.frame.replace("#1", left).replace("#2", right) if self.frame else f"{left} {sign} {right}"
        return text, [*first, *second]


def attempts(task: Task) -> Iterator[Attempt]:
    """The likeliest and the cheapest first."""
    plain = replace(_in_force(task.premises), frame=task.frame)
    yield plain
    if task.stance == Stance.SUPPOSED:
        return
    results = [each for each in task.premises if each.use == Use.RESULT and _may_use(each, task)]
    latest = _with_values(plain, results, Ground.VALUES)
    if task.stance == Stance.SOLUTION:
        yield from _solutions(task, plain, latest)
    yield from (latest, replace(plain, light=False))
    yield from (replace(latest, defining=plain.defining), replace(latest, rewriting=()))
    yield from (_with_values(plain, [each], Ground.VALUES) for each in _likeliest(results) if each.left)
    yield from _numerical(task, plain, results)
    yield from (replace(plain, ground=Ground.MEANING, left=meaning) for meaning in task.meanings)
    if task.stance != Stance.SOLUTION:
        yield from _solutions(task, plain, latest)
    yield from _consequences(task, plain, latest, results)
    yield from (replace(each, ground=Ground.ABOVE, left=side) for side in task.above for each in (plain, latest))
    yield replace(latest, light=False)
    own = _in_force([each for each in task.premises if each.reach == Reach.OPEN])
    yield replace(own, ground=Ground.FEWER, frame=task.frame)
    yield from _distant(task, plain)


def _in_force(premises: Sequence[Premise]) -> Attempt:
    known = [each for each in premises if is_in_force(each)]
    # A question may borrow a name, and gives it back when it ends.
    defining = sorted(
        (each for each in known if each.use == Use.DEFINITION), key=lambda each: each.reach > Reach.NEARBY
    )
    return Attempt(Ground.PLAIN, tuple(defining), tuple(each for each in known if each.use != Use.DEFINITION))


def _may_use(result: Premise, task: Task) -> bool:
    """An identity that is wrong holds at a few odd points, where much else does. So it serves only as a rule."""
    if not result.left or result.name or names(result.left) - COUNTERS != names(result.right) - COUNTERS:
        return result.reach <= Reach.NEARBY or result.cited
    return any(places(side, end) for side in (task.left, task.right) for end in (result.left, result.right))


def _likeliest(results: Sequence[Premise]) -> list[Premise]:
    return sorted(reversed(results), key=lambda each: not each.cited)[:MOST_SINGLE]


def _with_values(plain: Attempt, results: Sequence[Premise], ground: Ground) -> Attempt:
    """A name is defined anew by its value. Any other left side is replaced by it."""
    named = [each for each in results if each.name]
    rules = [each for each in results if each.left and not each.name and not is_number(each.left)]
    return replace(
        plain, ground=ground, defining=(*plain.defining, *named), rewriting=tuple(rules), rests=tuple(results)
    )


def _numerical(task: Task, plain: Attempt, results: Sequence[Premise]) -> Iterator[Attempt]:
    """A letter that stands on both sides is meant in general, and a value from another question is not meant here."""
    shared, numeric = names(task.left) & names(task.right), is_number(task.left) or is_number(task.right)
    values = [
        each
        for each in task.premises
        if (
            each.use == Use.VALUE or (each.use == Use.HYPOTHESIS and each.reach == Reach.OPEN and is_number(each.right))
        )
        and (each.reach == Reach.OPEN or numeric)
        and each.name not in shared
        and not (task.first and syntax(each.left) == syntax(task.left) and not task.concluded)
    ]
    if values:
        valued = {each.name for each in values}
        declared = tuple(
            each for each in plain.supposed if each.use == Use.DECLARATION and valued.isdisjoint(names(each.text))
        )
        for kept in (values, [*results, *values]):
            given = _with_values(plain, kept, Ground.NUMBERS)
            yield from (replace(given, supposed=()), replace(given, supposed=declared))


def _consequences(task: Task, plain: Attempt, latest: Attempt, results: Sequence[Premise]) -> Iterator[Attempt]:
    """An equation to solve serves the equations drawn from it, and not the identities worked out beside it."""
    equations = [
        each for each in task.premises if each.use == Use.EQUATION and (each.reach <= Reach.ENDED or each.cited)
    ]
    solving = (task.first or is_zero(task.right) or is_zero(task.left)) and not task.computing
    usable = [each for each in task.premises if each in results or (solving and each in equations)]
    singles = _likeliest(usable)
    groups = [*((each,) for each in singles), tuple(singles[:2]), tuple(usable[-2 * MOST_SINGLE :])]
    for group in filter(None, groups):
        yield replace(
            plain, ground=Ground.CONSEQUENCE, supposed=(*plain.supposed, *group, *_twins(group, task)), rests=group
        )
    for each in singles[:1] if latest.defining != plain.defining and singles and not singles[0].name else ():
        yield replace(latest, ground=Ground.CONSEQUENCE, supposed=(*plain.supposed, each), rests=(*latest.rests, each))


def _twins(group: Sequence[Premise], task: Task) -> list[Premise]:
    """An equation in β is one in β̂, if that is what the step calls its solution."""
    found = {}
    for each in group:
        for unknown in _letters(each.text) if each.use == Use.EQUATION else ():
            if (solution := _solution_of(unknown, task.text)) and _name(solution[1]) not in names(each.text):
                found[unknown[1]] = Premise(f"{unknown[1]} = {solution[1]}", Use.HYPOTHESIS)
    return list(found.values())


def _solutions(task: Task, plain: Attempt, latest: Attempt) -> Iterator[Attempt]:
    """The value is put into each equation that it could solve: one that was written, or a derivative set to zero."""
    found = head(task.left, task.left)
    if not task.first or task.relation not in ("=", "≈") or found is None or found.parameters or is_zero(task.left):
        return
    near = [each for each in task.premises if each.reach <= Reach.NEARBY or each.cited]
    written = [each for each in near if each.left and not each.name and each.use in (Use.EQUATION, Use.RESULT)]
    written.sort(key=lambda each: (each.cited, each.use == Use.EQUATION))
    candidates = [(each, rf"\left( {each.left} \right) - \left( {each.right} \right)") for each in written[::-1][:4]]
    if task.stance == Stance.SOLUTION or _is_marked(task.left):
        valued = [each for each in near if each.left and each.use in (Use.DEFINITION, Use.RESULT)]
        valued.sort(key=lambda each: (bool(each.form[1]), each.cited and task.stance == Stance.SOLUTION))
        candidates += [(each, "") for each in valued[::-1][:3] if each.form[1] or each.cited]
    for source, gap in candidates:
        text = gap or source.right
        reached = " , ".join([text, *(each.right for each in needed([text], plain.defining)[1] if not each.form[1])])
        pairs = [(unknown[1], twin[1]) for unknown in _letters(reached) if (twin := _solution_of(unknown, task.text))]
        same = [each[1] for each in _letters(reached) if each[0] == syntax(task.left)]
        own = same or [unknown for unknown, twin in pairs if syntax(twin) == syntax(task.left)]
        if own:
            own.sort(key=len, reverse=True)
            others = [pair for pair in dict(pairs).items() if _name(pair[1]) not in names(f"{reached} , {task.left}")]
            formals = ", ".join([own[0], *(unknown for unknown, _ in others)])
            body = gap or rf"\nabla_{{{own[0]}}} \left( {source.right} \right)"
            function = Premise(f"{GAP}({formals}) := {body}", Use.DEFINITION, f"{GAP}({formals})", body, GAP, (0, 1))
            defining = tuple(each for each in plain.defining if each.name != _name(own[0]) or each.form[1])
            frame = rf"{GAP}\left( {', '.join(['#2', *(twin for _, twin in others)])} \right) = 0"
            control = f"{GAP}({formals}) = 0"
            yield Attempt(
                Ground.SOLUTION, (*defining, function), plain.supposed, (source,), frame=frame, control=control
            )


def _letters(text: str) -> list[tuple[Node, str]]:
    """Each letter with its scripts, and each square of one, as a node and as a name."""
    root = syntax(text)
    found = ((node, name_of(node) or squared_name(node)) for node in (nodes(root) if root else ()))
    return list({name: (node, name) for node, name in found if name}.values())


def _name(text: str) -> str:
    return without_font(text).removesuffix("^{2}")


def _is_marked(text: str) -> bool:
    """β̂, w* and θ_MLE are names that authors give to an optimum."""
    node = syntax(text)
    return node is not None and (
        core(node).text != stem_of(core(node).text)
        or "*" in text
        or r"\star" in text
        or "mathrm" in (name_of(node) or "")
    )


def _solution_of(unknown: tuple[Node, str], text: str) -> tuple[Node, str] | None:
    """The letter of the text that names a particular value of the unknown, as β̂_j does of β_j."""
    node, name = unknown
    index = _index(node)
    if _is_marked(name) or stem_of(name) in COUNTERS:
        return None
    found = [
        each
        for each in _letters(text)
        if stem_of(each[1]) == stem_of(name)
        and _is_marked(each[1])
        and not each[1].startswith(r"\bar")
        and _index(each[0]) == index
        and each[1].endswith("^{2}") == name.endswith("^{2}")
    ]
    return found[0] if found else None


def _index(node: Node) -> str:
    subscripts = [each.args[1].text for each in nodes(node) if each.kind == Kind.SUB]
    return next((each for each in subscripts if each in ("i", "j", "k", "l") or each.isdigit()), "")


def _distant(task: Task, plain: Attempt) -> Iterator[Attempt]:
    """What has lapsed is shown as a condition."""
    known = {each.key for each in plain.defining}
    far = [each for each in task.premises if not is_in_force(each)]
    named = [each for each in far if each.use == Use.DEFINITION and (each.key not in known or each.reach == Reach.FAR)]
    named = [each for each in named if not is_number(each.right) and stems(each.right)]
    declared = [each for each in far if each.use == Use.DECLARATION]
    lapsed = [each for each in far if each.use in (Use.HYPOTHESIS, Use.MODEL) and not letters_of(each.text) <= COUNTERS]
    wider = replace(plain, ground=Ground.DISTANT, defining=(*named, *plain.defining), rests=tuple(named))
    yield from (wider, replace(wider, supposed=(*declared, *plain.supposed)))
    lasting = [each for each in lapsed if not each.supposed]
    for group in filter(None, [*((each,) for each in lapsed[: -MOST_SINGLE - 1 : -1]), tuple(lasting), tuple(lapsed)]):
        yield replace(wider, supposed=(*plain.supposed, *group), rests=(*named, *group))
