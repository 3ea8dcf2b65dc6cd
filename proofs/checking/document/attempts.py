"""The ways in which a step could be right: by itself, from an earlier result, as the solution of an equation…"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from proofs.checking.document.rewriting import places, rewritten
from proofs.checking.document.solving import equations_for, twins
from proofs.documents.heads import (
    is_chance,
    is_derivative,
    is_marked,
    is_moment,
    is_number,
    is_zero,
    names,
    size,
    stem_of,
    syntax,
)
from proofs.documents.meanings.frames import framed
from proofs.documents.memory import is_in_force
from proofs.documents.premises import COUNTERS, Premise, Reach, Use, letters_of, needed
from proofs.documents.tasks import Stance, Task
from proofs.notation import Kind
from proofs.notation.meaning.conventions import VARIATES

MOST_SINGLE = 3  # earlier results that are tried one at a time

_IDENTITY = re.compile(r"(?<![a-zA-Z\\])I_(?:[npd]|\{[npd]\})(?!\s*\()")  # among numbers, it takes their size
_MOVING = re.compile(r"\\(?:partial|nabla|arg|min|max)|\{d\}")
_ITERATE = re.compile(r"(?P<letter>\\[a-z]+|[a-z])(?:\^\{\([kmnt]\)\}|_t\b|_\{t\})")
_OPTIMAL = re.compile(r"(.+?)\\in\s*\\(?:operatorname\*?\{\s*)?(?:arg|partial)")
_CURVATURE = re.compile(r"(.+?) \\text\{ (?:strictly )?con(?:vex|cave)\}")


class Ground(Enum):
    PLAIN = auto()  # the definitions and hypotheses in force
    VALUES = auto()  # with the latest value of each quantity that has one
    NUMBERS = auto()  # with those of a numerical application
    CONSEQUENCE = auto()  # with earlier equations and inequalities
    SOLUTION = auto()  # its value solves an earlier equation
    MEANING = auto()  # its left side is what the words suggest
    ABOVE = auto()  # from an earlier row of its chain
    LITERAL = auto()  # as the equation that is written, without its frame
    CUSTOM = auto()  # with the x_i as the rows of X, which the text does not say
    FEWER = auto()  # without what earlier parts said of its letters
    BARE = auto()  # with nothing but the shapes of its letters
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
    tacit: bool = True  # with what goes without saying, such as λ > 0

    def claim(self, sides: Sides) -> tuple[str, list[Premise]]:
        """The text to decide, and the results that were written into it."""
        left, sign, right = sides
        (left, first), (right, second) = (rewritten(side, self.rewriting) for side in (self.left or left, right))
        text = framed(self.frame, left, right) if self.frame else f"{left} {sign} {right}"
        return _IDENTITY.sub("I", text) if self.ground == Ground.NUMBERS else text, [*first, *second]

    def with_numbers(self, premise: Premise) -> tuple[str, list[Premise]]:
        """A definition with the data written into it, as Xᵀy is in b = Xᵀy / n, and those data."""
        if premise not in self.defining:
            return premise.text, []
        right, used = rewritten(premise.right, [each for each in self.rewriting if is_number(each.right)])
        return _IDENTITY.sub("I", f"{premise.left} = {right}" if used else premise.text), used


def attempts(task: Task) -> Iterator[Attempt]:
    """The likeliest and the cheapest first."""
    premises = [each for each in task.premises if _is_of_use(each, task)]
    plain = replace(_in_force(premises), frame=task.frame)
    if is_chance(task.text) and not _MOVING.search(task.text):
        # A moment is worked out by writing the model in. Data stay fixed only while a parameter moves.
        models = tuple(each for each in plain.supposed if each.use == Use.MODEL and each.name and each.form[0])
        others = tuple(each for each in plain.supposed if each not in models)
        plain = replace(plain, defining=(*models, *plain.defining), supposed=others)
    # No instance gives a law to a letter that is defined, so the one is tried without the other.
    laws = {each: name for each in plain.supposed for name in _subjects_of_law(each, plain.defining)}
    plain, lawful = replace(plain, supposed=tuple(each for each in plain.supposed if each not in laws)), plain
    yield plain
    if task.stance == Stance.SUPPOSED:
        return
    if laws:
        yield replace(lawful, defining=tuple(each for each in plain.defining if each.name not in laws.values()))
    if "#1" in task.frame and task.relation == "=":
        yield replace(plain, ground=Ground.LITERAL, frame="")
    results = [each for each in premises if each.use == Use.RESULT and _may_use(each, task)]
    if task.stance == Stance.SOLUTION and any(each.cited and each.use == Use.EQUATION for each in premises):
        results = [each for each in results if syntax(each.left) != syntax(task.left)]  # it solved another equation
    latest = _with_values(plain, results, Ground.VALUES)
    if task.stance == Stance.SOLUTION:
        yield from _solutions(task, plain, latest)
    yield from (latest, replace(latest, defining=plain.defining), replace(latest, rewriting=()))
    # A name that stands on both sides is most often just carried along, and its definition only gets in the way.
    shared = names(task.left) & names(task.right)
    for each in (plain, latest):
        kept = tuple(other for other in each.defining if other.name not in shared)
        yield replace(each, ground=Ground.FEWER, defining=kept)
    written = needed([task.text], plain.defining)[0]
    yield from _at_optimum(plain, written)
    singles = [each for each in results if each.name in written or (each.left and places(task.text, each.left))]
    yield from (_with_values(plain, [each], Ground.VALUES) for each in _likeliest(singles))
    yield from _numerical(task, plain, results)
    yield from (replace(each, ground=Ground.MEANING, left=left) for left in task.meanings for each in (plain, latest))
    if task.stance != Stance.SOLUTION:
        yield from _solutions(task, plain, latest)
    yield from (replace(each, ground=Ground.ABOVE, left=side) for side in task.above for each in (plain, latest))
    yield from _consequences(task, plain, latest, results)
    yield from _with_moments(task, plain, latest, results)
    yield from _with_rows(task, plain, latest)
    yield from _at_the_iterate(task, plain, latest)
    yield replace(plain, light=False)
    declared = tuple(each for each in plain.supposed if each.use == Use.DECLARATION)
    yield replace(plain, ground=Ground.FEWER, supposed=declared)
    yield replace(latest, ground=Ground.FEWER, supposed=declared, rewriting=())
    yield Attempt(Ground.BARE, (), declared, frame=task.frame)
    own = _in_force([each for each in premises if each.reach == Reach.OPEN])
    yield replace(own, ground=Ground.FEWER, frame=task.frame)
    yield from _distant(premises, plain, written)


def _subjects_of_law(premise: Premise, defining: Sequence[Premise]) -> list[str]:
    subject, drawn, _ = premise.text.partition(r"\sim")
    return [each.name for each in defining if drawn and not each.form[1] and syntax(each.left) == syntax(subject)]


def _is_of_use(premise: Premise, task: Task) -> bool:
    """A letter that stands for a probability is just a number in a step that speaks of none."""
    if (curved := _CURVATURE.fullmatch(premise.text)) and any(
        each.use == Use.DEFINITION and each.name in names(curved[1]) and each.form[1] for each in task.premises
    ):
        return False  # of a function that is defined, this is a remark, and a costly one to meet
    described = premise.name and is_chance(premise.right) and not is_chance(task.text)
    return not described or (premise.name in names(task.left) - names(task.right) and size(task.left) <= 3)


def _in_force(premises: Sequence[Premise]) -> Attempt:
    known = [each for each in premises if is_in_force(each)]
    defining = tuple(each for each in known if each.use == Use.DEFINITION)
    return Attempt(Ground.PLAIN, defining, tuple(each for each in known if each.use != Use.DEFINITION))


def _may_use(result: Premise, task: Task) -> bool:
    """An identity that is wrong holds at a few odd points, where much else does. So it serves only as a rule."""
    if not result.left or result.name or names(result.left) - COUNTERS != names(result.right) - COUNTERS:
        return result.reach <= Reach.NEARBY or result.cited
    return any(places(side, end) for side in (task.left, task.right) for end in (result.left, result.right))


def _likeliest(results: Sequence[Premise]) -> list[Premise]:
    return sorted(results, key=lambda each: each.cited)[::-1][:MOST_SINGLE]


def _with_values(plain: Attempt, results: Sequence[Premise], ground: Ground) -> Attempt:
    """A name is defined anew by its value. Any other left side is replaced by it."""
    named = [each for each in results if each.name]
    rules = [each for each in results if each.left and not each.name and not is_number(each.left)]
    defining = (*plain.defining, *named)
    return replace(plain, ground=ground, defining=defining, rewriting=tuple(rules), rests=tuple(results))


def _at_optimum(plain: Attempt, written: frozenset[str]) -> Iterator[Attempt]:
    """An optimum is seldom found among the points that meet other equations too, and seldom needs them."""
    subjects = ((each, _OPTIMAL.match(each.text)) for each in plain.supposed)
    optimal = [each for each, found in subjects if found and names(found[1]) <= written]
    plainer = [each for each in plain.supposed if each.use == Use.DECLARATION or size(each.text) <= 2]
    if optimal:
        yield replace(plain, supposed=tuple(each for each in plain.supposed if each in optimal + plainer), light=False)


def _numerical(task: Task, plain: Attempt, results: Sequence[Premise]) -> Iterator[Attempt]:
    """A letter that stands on both sides is meant in general, and a value from another question is not meant here."""
    shared, numeric = names(task.left) & names(task.right), is_number(task.left) or is_number(task.right)
    values = [
        each
        for each in task.premises
        if each.use == Use.VALUE or (each.use == Use.HYPOTHESIS and each.reach == Reach.OPEN and is_number(each.right))
        if (each.reach == Reach.OPEN or numeric) and each.name not in shared
        if not (is_chance(task.text) and stem_of(each.name) in VARIATES)  # it takes that value, and is not given it
        if not (task.first and syntax(each.left) == syntax(task.left) and not task.concluded)
    ]
    if any(each.name or each.use == Use.VALUE for each in values) and (numeric or any(map(str.isdigit, task.text))):
        values = [*_sample_size(values), *values]
        valued = {each.name for each in values}
        declared = [each for each in plain.supposed if each.use == Use.DECLARATION]
        shapes = tuple(each for each in declared if valued.isdisjoint(names(each.text)))
        for kept in (values, [*results, *values]):
            given = _with_values(plain, kept, Ground.NUMBERS)
            yield from (replace(given, supposed=()), replace(given, supposed=shapes))


def _sample_size(values: Sequence[Premise]) -> list[Premise]:
    """Data that are written out say how many observations there are."""
    tables = (syntax(each.right) for each in values if each.name in ("X", "y", "Y") and each.reach == Reach.OPEN)
    counts = {len(each.args) for each in tables if each and each.kind == Kind.TABLE}
    if len(counts) != 1 or counts == {1} or any(each.name == "n" for each in values):
        return []
    [count] = counts
    return [Premise(f"n = {count}", Use.VALUE, "n", str(count), "n")]


def _consequences(task: Task, plain: Attempt, latest: Attempt, results: Sequence[Premise]) -> Iterator[Attempt]:
    """An equation to solve serves the equations drawn from it, and not the identities worked out beside it."""
    solving = (task.first or is_zero(task.right) or is_zero(task.left)) and not task.computing
    solving = solving and not any(each.form[1] and each.left == task.left for each in plain.defining)
    relations = [
        each
        for each in task.premises
        if (each in results and not each.name and not is_derivative(each.left) and not is_chance(each.left))
        or (solving and each.use == Use.EQUATION and _may_follow(task, each, plain))
        or (each.use == Use.HYPOTHESIS and each.cited and each.reach > Reach.OPEN)
    ]
    letters = needed([task.text], latest.defining)[0] | COUNTERS

    def is_within(premise: Premise) -> bool:
        """An equation with a letter of its own says nothing of the others."""
        defined = {stem_of(each.name) for each in latest.defining}
        return len({stem_of(name) for name in names(premise.text)} - defined - letters) <= (not premise.left)

    within = [each for each in relations if is_within(each)]
    recent = [each for each in relations if each.reach == Reach.OPEN or each.cited][-MOST_SINGLE:]
    groups = [*((each,) for each in _likeliest(within)), tuple(within[-MOST_SINGLE:])]
    for group in filter(None, [*groups, tuple(recent) * task.concluded]):
        supposed = (*plain.supposed, *group, *twins(group, task.text))
        # Most often it follows from the equations as they are written, which is also the quickest to see.
        written = tuple(each for each in supposed if each not in plain.supposed or each.use == Use.DECLARATION)
        yield Attempt(Ground.CONSEQUENCE, (), written, group, frame=task.frame)
        for each in (plain, replace(latest, rewriting=())):
            yield replace(each, ground=Ground.CONSEQUENCE, supposed=supposed, rests=(*group, *each.rests))


def _may_follow(task: Task, equation: Premise, plain: Attempt) -> bool:
    """A derivative is zero at a few points only. Nothing is drawn from that but an equation for those points."""
    if not equation.implied:
        return equation.reach <= (Reach.ENDED if equation.left else Reach.OPEN) or equation.cited
    sought = task.stance in (Stance.EQUATION, Stance.SOLUTION, Stance.CONDITION)
    defined = any(syntax(each.left) == syntax(task.left) for each in plain.defining)
    if task.relation not in "=∈" or (defined and not sought and not is_marked(task.left)):
        return False
    return equation.cited or equation.reach <= (Reach.ENDED if sought or is_marked(task.text) else Reach.OPEN)


def _with_moments(task: Task, plain: Attempt, latest: Attempt, results: Sequence[Premise]) -> Iterator[Attempt]:
    """The mean or the variance that was stated of a letter serves for all that is built from that letter."""
    defined = {each.name for each in latest.defining}
    moments = [each for each in results if is_moment(each.left) and defined.isdisjoint(names(each.left))]
    for each in (plain, latest) if moments and is_chance(task.text) else ():
        yield replace(each, ground=Ground.VALUES, supposed=(*each.supposed, *moments), rests=(*moments, *each.rests))


def _with_rows(task: Task, plain: Attempt, latest: Attempt) -> Iterator[Attempt]:
    """The x_i beside a matrix X are its rows, and the x_j its columns, where the text does not say what they are."""
    letters, definitions = needed([task.text], latest.defining)
    defined = {each.name for each in definitions}
    shaped = (each.text for each in plain.supposed if each.use == Use.DECLARATION and r"\times" in each.text)
    matrices = task.matrices.union(*(names(text.partition(r"\in")[0]) for text in shaped))
    ties = []
    for matrix in sorted(each for each in matrices & letters - defined if len(each) == 1):
        small = matrix.lower()
        for index, value in (("i", rf"{matrix}_{{i,:}}^\top"), ("j", f"{matrix}_{{:,j}}")):
            if f"{small}_{{{index}}}" in letters and small not in defined and _is_indexed(small, task, definitions):
                text = f"{small}_{index} = {value}"
                ties.append(Premise(text, Use.DEFINITION, f"{small}_{index}", value, small, (1, 0), under=(text,)))
    together = [ties] * (len({tie.name for tie in ties}) == len(ties) > 1)  # as the u_j and v_j of an SVD are
    for group in (*together, *([tie] for tie in ties)):
        for each in (plain, latest):
            yield replace(each, ground=Ground.CUSTOM, defining=(*group, *each.defining))


def _at_the_iterate(task: Task, plain: Attempt, latest: Attempt) -> Iterator[Attempt]:
    """Beside β⁽ᵗ⁾, a weight or a Hessian that was defined from β is taken at β⁽ᵗ⁾."""
    definitions = needed([task.text], plain.defining)[1]
    hidden = frozenset().union(*(names(each.right) for each in definitions if not each.form[1]))
    ties = {f"{found['letter']} = {found[0]}" for found in _ITERATE.finditer(task.text) if found["letter"] in hidden}
    if len(ties) == 1:
        [text] = ties
        tie = Premise(text, Use.HYPOTHESIS, under=(text,))
        for each in (plain, latest):
            yield replace(each, ground=Ground.CUSTOM, supposed=(*each.supposed, tie), rests=(*each.rests, tie))


def _is_indexed(letter: str, task: Task, definitions: Sequence[Premise]) -> bool:
    """Whether it always has an index."""
    texts = " ".join([task.text, *(each.right for each in definitions)])
    return not re.search(rf"(?<![a-zA-Z\\]){letter}(?![a-z]|\}}?_)", texts)


def _solutions(task: Task, plain: Attempt, latest: Attempt) -> Iterator[Attempt]:
    for source, unknown, function, frame, control in equations_for(task, plain.defining):
        for each in (plain, latest):
            defining = [other for other in each.defining if other.name != unknown or other.form[1]]
            rests = (source, *each.rests)
            supposed = tuple(other for other in plain.supposed if other != source)
            yield Attempt(Ground.SOLUTION, (*defining, function), supposed, rests, frame=frame, control=control)


def _distant(premises: Sequence[Premise], plain: Attempt, written: frozenset[str]) -> Iterator[Attempt]:
    """What has lapsed is shown as a condition."""
    known = {each.key for each in premises if each in plain.defining or (each.name and each.reach == Reach.OPEN)}
    far = [each for each in premises if not is_in_force(each)]
    named = [each for each in far if each.use == Use.DEFINITION and each.key not in known]
    declared = [each for each in far if each.use == Use.DECLARATION]
    lapsed = [each for each in far if each.use in (Use.HYPOTHESIS, Use.MODEL)]
    lapsed = [each for each in lapsed if not written.isdisjoint(letters_of(each.text) - COUNTERS)]
    wider = replace(plain, ground=Ground.DISTANT, defining=(*named, *plain.defining), rests=tuple(named))
    yield from (wider, replace(wider, supposed=(*declared, *plain.supposed)))
    lasting = [each for each in lapsed if not each.supposed]
    for group in filter(None, [tuple(lasting), *((each,) for each in lapsed[:-3:-1]), tuple(lapsed)]):
        yield replace(wider, supposed=(*plain.supposed, *group), rests=(*named, *group))
