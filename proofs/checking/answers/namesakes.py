"""Whether two left-hand sides are spellings of one quantity. Only the differences listed here are overlooked."""

import re
from collections import Counter
from typing import NamedTuple

from proofs.checking.answers.sides import is_differential
from proofs.notation import Kind, Node, name_of
from proofs.notation.syntax import all_items, bare, core, is_group, parts_of, scripts

_WORD = re.compile(r"[_^]\{\\mathrm\{(\w+)\}\}")
_DRESS = re.compile(r"[_^]\{\\star\}|(?<=\})_\{n\}|\\(?:hat|tilde|math[a-z]+|boldsymbol)\b|[{}]")
# Scripts that say no more than a hat or a star does. Those of one row are synonyms.
_METHODS = ({"mle", "ml", "mv", "emv"}, {"ols", "ls", "mco", "mc"}, {"opt"})
_NICKNAMES = {1: ("∇", "g", "grad", "gradient", "slope", "pente"), 2: ("H", "hess", "Hess", "hessian")}
_SYNONYMS = ({"y", "f"}, {"l", r"\ell"})
_SIGNS = ("d", "∂", "∇")


def same_name(ours: str, theirs: str) -> bool:
    """A hat, a star or a font may differ, and the key's word in a script may be left out: λ for λ_max."""
    added, kept = ({word.lower() for word in _WORD.findall(name)} for name in (ours, theirs))
    if not (added <= kept or any(added | kept <= row for row in _METHODS)):
        return False
    if all(accent in ours + theirs for accent in (r"\hat", r"\tilde")):
        return ours == theirs
    return _plain(ours) == _plain(theirs)


def _plain(name: str) -> str:
    return _DRESS.sub("", _WORD.sub("", name))


class Derivative(NamedTuple):
    """`variables` and `point` are empty where they are not written."""

    function: str
    order: int
    variables: frozenset[Node] = frozenset()
    point: tuple[Node, ...] = ()
    repeated: frozenset[tuple[Node, int]] = frozenset()  # how often each variable is taken, if there are several


def same_derivative(ours: Node, theirs: Node) -> bool:
    """As f'(x), df/dx, ∇f and `grad` are."""
    first, second = derivative_in(ours), derivative_in(theirs)
    if second is None:
        return False
    if first is None and ours.kind == Kind.SUB and ours.args[0].text == second.function:  # f_x
        first = Derivative(second.function, 1, frozenset(ours.args[1:]))
    if first is None:
        name = _plain(name_of(ours) or ours.text)
        return name != second.function and name in _NICKNAMES.get(second.order, ())
    functions = {_plain(first.function), _plain(second.function)}
    if first.order != second.order or not (len(functions) == 1 or functions in _SYNONYMS):
        return False
    if first.point and second.point:
        if first.point != second.point:
            return False
    elif not all(map(name_of, first.point + second.point)):
        return False
    if first.variables and second.variables:
        return (first.variables, first.repeated) == (second.variables, second.repeated)
    variables, point = first.variables or second.variables, first.point or second.point
    return not variables or not point or variables == {*point}


def derivative_in(label: Node) -> Derivative | None:
    """None unless it is a derivative of a named function."""
    parts = list(parts_of(label, Kind.TERM))
    point: tuple[Node, ...] = ()
    if len(parts) > 1 and is_group(parts[-1], "()") and (len(parts) > 2 or core(parts[0]).text not in _SIGNS):
        point = tuple(all_items(parts.pop().args[0]))
    found = _with_signs(parts) if is_differential(label) or is_differential(parts[0]) else _with_primes(parts)
    return found and found._replace(point=point)


def _with_primes(parts: list[Node]) -> Derivative | None:
    name = (name_of(parts[0]) or "") if len(parts) == 1 else ""
    function = name.rstrip("'")
    return Derivative(function, len(name) - len(function)) if function != name else None


def _with_signs(parts: list[Node]) -> Derivative | None:
    """∇²_x f, ∂f/∂x, and d/dx f."""
    texts = [part.text for part in parts]
    if parts[0].kind == Kind.FRACTION:
        top, bottom = (list(parts_of(bare(each), Kind.TERM)) for each in parts[0].args)
        top += parts[1:]
    elif "/" in texts:
        top, bottom = parts[: texts.index("/")], parts[texts.index("/") + 1 :]
    else:
        top, bottom = parts, []
    if len(top) == 3 and is_group(top[2], "()") and all(map(name_of, all_items(top[2].args[0]))):
        top = top[:2]
    sign, lower, upper = scripts(top[0])
    function = name_of(bare(top[1])) if len(top) == 2 else None
    if not function or sign.text not in _SIGNS or (upper and upper.text not in ("2", "3", "4")):
        return None
    below = [each for each in bottom if each.text not in _SIGNS] + ([lower] if lower else [])
    order = int(upper.text) if upper else 1
    taken = _taken(below, order)
    return Derivative(function, order, frozenset(taken), repeated=frozenset(taken.items() if len(taken) > 1 else ()))


def _taken(below: list[Node], order: int) -> Counter[Node]:
    """Exponents count derivatives where they add up to the order. Otherwise σ² or W^{(1)} is itself the variable."""
    counted: Counter[Node] = Counter()
    for each in below:
        is_power = each.kind == Kind.SUP and each.args[1].text in ("2", "3", "4")
        counted[bare(each.args[0] if is_power else each)] += int(each.args[1].text) if is_power else 1
    return counted if counted.total() == order else Counter(map(bare, below))
