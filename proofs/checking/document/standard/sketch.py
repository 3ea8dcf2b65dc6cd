"""A rough value for a formula's syntax, by which two ways of writing one thing are told from two things.

Each symbol is a fixed number, be it a matrix or a function's value, and a sum has one term. So equal values only
propose that two formulas are the same. The engines decide.
"""

import math
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from proofs.notation.names import without_font
from proofs.notation.syntax import Kind, Node, bare, core, is_group, is_transposing, nodes, parts_of

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "exp": math.exp, "log": math.log, "ln": math.log, "sqrt": math.sqrt, r"\Gamma": math.gamma,
    # Any functions serve here, so long as they are told from all others.
    "det": lambda x: math.hypot(x, 0.3), "sign": math.atan,
}  # fmt: skip
_CONSTANTS = {"e": math.e, r"\pi": math.pi}
_FUNCTION_NAME = re.compile(r"[fghpqP]|\\(?:sigma|pi|varphi|phi|math(?:bb|cal|rm)\{.*\})")


class UnsketchableError(ValueError):
    """It has something that no standard formula has."""


def is_symbol(node: Node) -> bool:
    """A letter with its subscript, or with a label such as the (i) of x^(i)."""
    if node.kind == Kind.SUP:
        return (is_group(node.args[1], "()") or node.args[1].text == "*") and is_symbol(node.args[0])
    if node.kind == Kind.SUB:
        return is_symbol(node.args[0]) or node.args[0].text in _CONSTANTS
    return node.kind == Kind.NAME and node.text not in _CONSTANTS and node.text not in _FUNCTIONS


def factors(term: Node) -> list[Node]:
    """Those of a term. A function and its argument are one: a CALL if it is known, and else a symbol's TERM."""
    found: list[Node] = []
    for each in reversed(parts_of(term, Kind.TERM)):
        after = found[-1] if found else None
        if after and each.text in (*_FUNCTIONS, "max") and not each.args:
            found[-1] = Node(Kind.CALL, "", (each, after), each.span._replace(end=after.span.end))
        elif after and _is_applied(each, after):
            found[-1] = Node(Kind.TERM, "", (each, after), each.span._replace(end=after.span.end))
        else:
            found.append(each)
    return found[::-1]


def _is_applied(name: Node, argument: Node) -> bool:
    named = (is_symbol(name) or name.text == r"\pi") and _FUNCTION_NAME.fullmatch(core(name).text)
    return bool(named) and is_group(argument, "()") and argument.args[0].kind != Kind.SUM


def symbols(node: Node) -> Iterator[Node]:
    """Each use of a letter or of an unknown function, but for those in the bounds of a sum."""
    for each in factors(node):
        if is_symbol(each) or each.kind == Kind.TERM:
            yield each
        elif core(each).kind != Kind.BIG:
            yield from (symbol for part in each.args if part.text != "T" for symbol in symbols(part))


@lru_cache(maxsize=4096)
def key(symbol: Node) -> str:
    return " ".join(without_font(each.text) for each in nodes(symbol) if each.kind not in (Kind.LIST, Kind.TERM))


def sketch(node: Node | None) -> float | None:
    try:
        value = _value(node, "") if node else None
    except (ValueError, ArithmeticError, TypeError):
        return None
    return value if isinstance(value, float) and value and math.isfinite(value) else None


def _value(node: Node, turned: str) -> float:
    if is_symbol(node):
        return _number(node, turned)
    values = (_value(each, turned) for each in node.args)
    match node.kind, node.text:
        case Kind.NUMBER, _:
            return float(node.text)
        case Kind.NAME, name if name in _CONSTANTS:
            return _CONSTANTS[name]
        case Kind.TERM, _:
            return _product(factors(node), turned)
        case Kind.SUM, _:
            return math.fsum(values)
        case Kind.SIGNED, "-":
            return -next(values)
        case Kind.FRACTION, _:
            return next(values) / next(values)
        case Kind.GROUP, "()" | "[]" | "{}" if node.args:
            return next(values)
        case Kind.GROUP, "||" if node.args:
            return _FUNCTIONS["det"](next(values))
        case Kind.GROUP, "‖‖" if node.args:
            return math.hypot(next(values), 0.7)
        case Kind.SUB, _ if is_group(node.args[0], "‖‖") and node.args[1].text == "2":
            return next(values)
        case Kind.POSTFIX, "!":
            return math.gamma(next(values) + 1)
        case Kind.POSTFIX | Kind.SUP, _ if node.text == "'" or is_transposing(node.args[-1]):
            return _value(node.args[0], "" if turned else "'")
        case Kind.SUP, _:
            return math.pow(next(values), next(values))
        case Kind.SUB, _ if node.args[1].text == "+":
            return _greater(0.0, next(values))
        case Kind.CALL, _:
            return _call(node.args[0].text, bare(node.args[1]), turned)
    raise UnsketchableError


def _number(symbol: Node, turned: str) -> float:
    """Between 0 and 1, so that it can be a probability."""
    return 0.15 + 0.7 * (zlib.crc32((key(symbol) + turned).encode()) ** 2 % 1_000_003) / 1_000_003


def _greater(first: float, second: float) -> float:
    """Smoothed, lest one of the two be lost."""
    return math.log(math.exp(first) + math.exp(second))


def _call(name: str, argument: Node, turned: str) -> float:
    values = [_value(each, turned) for each in parts_of(argument, Kind.LIST)]
    if name == "binom":
        top, bottom = values
        return math.gamma(top + 1) / math.gamma(bottom + 1) / math.gamma(top - bottom + 1)
    if name == "max":
        return _greater(*values)
    if name not in _FUNCTIONS:
        raise UnsketchableError
    return _FUNCTIONS[name](*values)


def _product(parts: Sequence[Node], turned: str) -> float:
    value, power = 1.0, 1
    for each in parts:
        if each.kind == Kind.SYMBOL and each.text in ("/", "·", "×"):
            power = -1 if each.text == "/" else 1
        elif core(each).text not in ("sum", "prod"):
            value *= (_number(each, turned) if each.kind == Kind.TERM else _value(each, turned)) ** power
    return value
