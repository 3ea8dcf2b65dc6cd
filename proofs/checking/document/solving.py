"""A value is checked by putting it into what it solves: an equation that was written, or a derivative set to zero."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from proofs.documents.heads import (
    has_kink,
    head,
    is_chance,
    is_derivative,
    is_marked,
    is_number,
    is_zero,
    names,
    stem_of,
    syntax,
)
from proofs.documents.premises import COUNTERS, Premise, Reach, Use, needed
from proofs.documents.tasks import Stance, Task
from proofs.notation import Kind, Node, name_of
from proofs.notation.names import SQUARED, squared_name, without_font
from proofs.notation.syntax import nodes

GAP = r"\mathrm{gap}"  # the difference between the two sides of an equation, as a function of its unknowns
MOST_EQUATIONS = 3


class Solved(NamedTuple):
    """`frame` says that the step's right side is a zero of `function`, and `control` that every value is."""

    source: Premise
    unknown: str
    function: Premise
    frame: str
    control: str


def equations_for(task: Task, defining: Sequence[Premise]) -> list[Solved]:
    found = head(task.left, task.left)
    if not task.first or task.relation not in ("=", "≈") or found is None:
        return []
    if found.parameters and task.stance != Stance.SOLUTION:
        return []
    near = [each for each in task.premises if each.left and (each.reach <= Reach.NEARBY or each.cited)][::-1]
    written = [each for each in near if not each.name and not is_derivative(each.left) and not is_chance(each.left)]
    written = [
        each
        for each in written
        if each.use == Use.EQUATION or each.cited or (each.reach == Reach.OPEN and _is_to_solve(each, task))
    ]
    written += [each for each in near if each.use == Use.EQUATION and is_derivative(each.left)]
    written.sort(key=lambda each: not each.cited)
    solved = [one for each in written for one in _solved(task, each, defining, differentiated=False)]
    if task.stance == Stance.SOLUTION or is_marked(task.left):
        last = [each for each in near if each.cited and each.use != Use.EQUATION and not is_derivative(each.left)]
        functions = [each for each in near if each.use == Use.DEFINITION and each.form[1]]
        worked = [each for each in near if each.use == Use.RESULT and each.reach == Reach.OPEN and each not in last]
        worked = [each for each in worked if not each.name and not is_derivative(each.left)]
        objectives = [
            *(last if task.stance == Stance.SOLUTION else ()),
            *functions[: 2 * (not solved or task.stance == Stance.SOLUTION)],
            *(worked if task.stance == Stance.SOLUTION else ()),
        ]
        solved += [one for each in objectives for one in _solved(task, each, defining, differentiated=True)]
    if task.vanishing:  # "it" may be the function, and not its derivative
        roots = [
            replace(each, left=each.right, right="0") for each in near if each.use == Use.DEFINITION and each.form[1]
        ]
        solved[1:1] = [one for each in roots[:1] for one in _solved(task, each, defining, differentiated=False)]
    return solved[:MOST_EQUATIONS]


def _is_asked(equation: Premise) -> bool:
    return equation.use == Use.EQUATION and not equation.implied


def _is_to_solve(equation: Premise, task: Task) -> bool:
    """An identity has the same letters on both sides, and the unknown of an equation may stand on one alone."""
    sides = [syntax(task.left) in _letters(side).values() for side in (equation.left, equation.right)]
    return is_zero(equation.right) or (task.concluded and equation.use == Use.RESULT and sides == [True, False])


def _eliminated(task: Task, letters: dict[str, Node], defining: Sequence[Premise]) -> list[str]:
    """The one letter of an equation that is gone from a value with a name of its own, as b is from θ̂ = A⁻¹y."""
    kept = needed([task.right], defining)[0] | COUNTERS | {each.name for each in defining} | {"I", "T"}
    gone = [name for name, node in letters.items() if node.kind == Kind.NAME and _name(name) not in kept]
    return gone if len(gone) == 1 and not is_number(task.right) else []


def _namesake(task: Task, letters: dict[str, Node]) -> list[str]:
    """The bare letter of an equation that the step writes with a label, as λ is in λ₂ = … and t in t₊ = …"""
    subject = syntax(task.left)
    if subject is None or not name_of(subject) or _index(subject) in COUNTERS:
        return []
    stem = stem_of(name_of(subject) or "")
    alike = [name for name in letters if stem_of(name) == stem and not name.endswith(SQUARED)]
    return alike if [*map(_name, alike)] == [stem] and stem not in names(task.right) else []


def _solved(task: Task, source: Premise, defining: Sequence[Premise], differentiated: bool) -> Iterator[Solved]:
    text = source.right if differentiated else rf"\left( {source.left} \right) - \left( {source.right} \right)"
    plain = [each for each in defining if not each.form[1]]
    letters = {
        name: node
        for part in (text, *(each.right for each in needed([text], plain)[1]))
        for name, node in _letters(part).items()
    }
    pairs = {name: twin for name, node in letters.items() if (twin := _solution_of(name, node, task.text))}
    subject = syntax(task.left)
    own = [name for name, node in letters.items() if node == subject]
    own = own or [name for name, twin in pairs.items() if syntax(twin) == subject]
    if not own and source.cited and (task.concluded or task.stance == Stance.SOLUTION or _is_asked(source)):
        own = _namesake(task, letters)
    if (
        not own
        and task.stance == Stance.SOLUTION
        and differentiated
        and source.form[1] == 1
        and source.use == Use.DEFINITION
    ):
        function = head(source.left, source.left)
        own = [name for each in (function.parameters if function else ()) if (name := name_of(each))]
    if not own and source.cited and not differentiated and is_marked(task.left) and "(" not in task.left:
        own = _eliminated(task, letters, plain)
    for unknown in own[:1]:
        # The other unknowns are at their own solutions, as a is in b̂ = ȳ − â x̄.
        others = {
            name: twin for name, twin in pairs.items() if stem_of(name) != stem_of(unknown) and twin not in letters
        }
        others = {
            name: twin for name, twin in others.items() if not any(other.startswith(name + "_") for other in others)
        }
        formals = ", ".join([unknown, *others])
        # At a kink no derivative need vanish, so a minimiser is compared with every other point.
        kinked = differentiated and has_kink(" ".join(each.right for each in (source, *needed([text], defining)[1])))
        body = rf"\nabla_{{{unknown}}} \left( {text} \right)" if differentiated and not kinked else text
        gap = Premise(f"{GAP}({formals}) := {body}", Use.DEFINITION, f"{GAP}({formals})", body, GAP, (0, 1))
        frame = rf"{GAP}\left( {', '.join(['#2', *others.values()])} \right) = 0"
        control = f"{GAP}({formals}) = 0"
        frame = frame.removesuffix("= 0") + rf"\leq {GAP}({formals})" if kinked else frame
        yield Solved(source, _name(unknown), gap, frame, control)


def twins(equations: Sequence[Premise], text: str) -> list[Premise]:
    """An equation in β is one in β̂, if that is what the step calls its solution and it has no β."""
    found = {}
    for each in equations:
        for name, node in _letters(each.text).items() if each.use == Use.EQUATION else ():
            twin = _solution_of(name, node, text)
            if twin and _name(twin) not in names(each.text) and _name(name) not in names(text):
                found[name] = Premise(f"{name} = {twin}", Use.HYPOTHESIS)
    return list(found.values())


@lru_cache(maxsize=1024)
def _letters(text: str) -> dict[str, Node]:
    """Each letter with its scripts, and each square of one."""
    root = syntax(text)
    return {name: node for node in (nodes(root) if root else ()) if (name := name_of(node) or squared_name(node))}


def _name(text: str) -> str:
    return without_font(text).removesuffix(SQUARED)


def _solution_of(name: str, node: Node, text: str) -> str | None:
    """The letter of the text that names a particular value of the unknown, as β̂_j does of β_j."""
    if is_marked(name) or stem_of(name) in COUNTERS:
        return None
    alike = (
        other
        for other, each in _letters(text).items()
        if stem_of(other) == stem_of(name) and _index(each) == _index(node)
        if is_marked(other) and other.endswith(SQUARED) == name.endswith(SQUARED)
    )
    return next(alike, None)


def _index(node: Node) -> str:
    subscripts = [each.args[1].text for each in nodes(node) if each.kind == Kind.SUB]
    return next((each for each in subscripts if each in ("i", "j", "k", "l") or each.isdigit()), "")
