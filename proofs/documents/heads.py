"""What the sides of a formula look like, before any letter has a meaning."""

import re
from functools import lru_cache

from proofs.documents.chains import Chain
from proofs.library.definitions import lookup
from proofs.notation import Definition, Kind, Node, NotationError, name_of, parse
from proofs.notation.defining import definition_of
from proofs.notation.meaning import conventions
from proofs.notation.names import SQUARED, signed_name, stem, without_font
from proofs.notation.syntax import SCRIPTS, bare, core, is_group, letters, nodes, parts_of, rewritten

_OPERATORS = ("E", "P", "V", r"\mathrm{E}", r"\mathrm{V}", r"\mathrm{P}", r"\mathbf{E}", r"\mathbf{V}", r"\mathbf{P}")
_MARK = re.compile(r"\\(?:wide)?(?:hat|tilde)|\*|\\star|\\ast|\^\{?\+|[_^]\{\\(?:mathrm|text)")
_CHANCE = re.compile(
    r"\\mathbb\s*\{?[EPV]|\\Pr\b|\{[EPV]\}|\b(?:[Vv]ar|[Cc]ov)\b|\{S[DE]\}|(?<![a-zA-Z\\])[EP](?:_\S+?)?\s*(?:\\left|\\[bB]igl?)?[(\[]"
    r"|(?<![a-zA-Z\\])V(?:\\left)?[(\[]\s*(?:[XYZ]\s*(?:\\right)?[)\]]|\\(?:var)?epsilon|\\(?:wide)?(?:hat|tilde|bar))"
)
_KINK = re.compile(r"(?<![\\|])\|(?!\|)|\\lvert|(?:Vert|\|)\s*_\{?(?:1|\\infty)|\\max|_\{?\+")
_ENTRY = re.compile(r"([a-z])_\{[ijkl],?[ijkl]\}")
_SPACES = (r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}", r"\mathbf{R}")


@lru_cache(maxsize=4096)
def syntax(text: str) -> Node | None:
    try:
        return parse(text)
    except NotationError:
        return None


@lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    r"""The letters that are written, without accents, fonts or scripts: `\beta` for `\hat{\bm\beta}_j`."""
    node = syntax(text)
    return frozenset(stem_of(name) for name in letters(node)) if node else frozenset()


def stem_of(name: str) -> str:
    return stem(without_font(name))


@lru_cache(maxsize=4096)
def names(text: str) -> frozenset[str]:
    """Each letter with and without its scripts, in no font."""
    node = syntax(text)
    if node is None:
        return frozenset()
    transposes = {id(each.args[1]) for each in nodes(node) if each.kind == Kind.SUP and each.args[1].text == "T"}
    found = (name_of(each) or signed_name(each) for each in nodes(node) if id(each) not in transposes)
    return frozenset(without_font(name) for name in found if name)


@lru_cache(maxsize=4096)
def entered(text: str) -> frozenset[str]:
    """The capitals whose entries it may write in lower case, as h_ij for H."""
    return frozenset(entry[1].upper() for name in names(text) if (entry := _ENTRY.fullmatch(name)))


def head(left: str, right: str) -> Definition | None:
    """What `left = right` would define, if its left side is a letter or a function of distinct letters."""
    node = syntax(left)
    if node is None:
        return None
    if node.kind == Kind.SUP and node.args[1].kind == Kind.NUMBER:
        is_root = stem_of(core(node).text) in conventions.ROOTS and stems(left).isdisjoint(stems(right))
        return definition_of(node, syntax(right) or node, "") if is_root else None
    # The bar in f(x | θ) only separates parameters.
    bars = {
        each: Node(Kind.LIST, ",", each.args) for each in nodes(node) if each.kind == Kind.INFIX and each.text == "|"
    }
    found = definition_of(rewritten(node, bars), syntax(right) or node, "")
    if found is None or found.name.startswith(r"\mathbb"):
        return None
    if core(parts_of(node, Kind.TERM)[0]).kind != Kind.NAME and not lookup(found.name):
        return None
    arguments = [core(each).text for each in found.parameters]
    operator = found.name in _OPERATORS and any(map(_is_variate, arguments))
    return None if found.parameters and (found.name.endswith("'") or operator) else found


def _is_variate(letter: str) -> bool:
    return letter[0].isupper() or is_marked(letter) or letter in (r"\epsilon", r"\varepsilon")


def title(definition: Definition) -> str:
    """The name under which `names` lists the uses of a definition."""
    return without_font(definition.name).removesuffix(SQUARED)


def size(text: str) -> int:
    """The number of letters, numbers and transposes, subscripts and labels aside."""
    node = syntax(text)
    return _size(node) if node else len(text)


def _size(node: Node) -> int:
    if node.kind == Kind.SUP and node.args[1].kind in (Kind.NUMBER, Kind.SIGNED, Kind.TERM, Kind.SUM):
        return sum(map(_size, node.args))
    if node.kind in SCRIPTS:
        return _size(node.args[0]) + (node.kind == Kind.SUP and node.args[1].text in ("T", "⊤"))
    return sum(map(_size, node.args)) if node.args else int(node.kind != Kind.SYMBOL)


def is_number(text: str) -> bool:
    return (
        syntax(text) is not None
        and stems(text) <= {"e", r"\pi", r"\Phi"}
        and text.strip() not in ("e", r"\pi", r"\Phi")
        and "_" not in text
    )


def is_literal(text: str) -> bool:
    """A number, a fraction or an array of them, with nothing left to work out."""
    node = syntax(text)
    worked = (Kind.SUM, Kind.WORD, Kind.BIG, Kind.CALL)
    return node is not None and all(each.kind not in worked and each.text not in ("×", "·") for each in nodes(node))


def is_marked(text: str) -> bool:
    """β̂, w* and θ_MLE are names that authors give to an estimate or an optimum."""
    return bool(_MARK.search(text))


@lru_cache(maxsize=4096)
def is_chance(text: str) -> bool:
    """Whether it has a probability or a moment."""
    return bool(_CHANCE.search(text))


def has_kink(text: str) -> bool:
    """Whether it has an absolute value, a maximum or a norm that is not smooth."""
    return bool(_KINK.search(text))


def is_moment(text: str) -> bool:
    """Whether it is the mean or the variance of one letter."""
    node = syntax(text)
    last = node.args[-1] if node and node.kind in (Kind.TERM, Kind.CALL) and len(node.args) == 2 else None
    inner = last.args[0] if last and is_group(last, "()", "[]") else None
    return is_chance(text) and inner is not None and name_of(inner) is not None


def is_zero(text: str) -> bool:
    node = syntax(text)
    return node is not None and core(bare(node)).kind == Kind.NUMBER and core(bare(node)).text == "0"


def is_condition(link: Chain) -> bool:
    """Whether a statement is as short as `x > 0` or `|x| ≤ λ`, which is seldom an identity."""
    return sum(size(side.text) for side in link.sides) <= 3 and not is_derivative(link.sides[0].text)


def is_space(text: str) -> bool:
    node = syntax(text)
    return node is not None and core(node).text in _SPACES


def is_derivative(text: str) -> bool:
    """Whether a side starts with a derivative, a gradient or a subdifferential."""
    node = syntax(text)
    if node is None:
        return False
    first = parts_of(bare(node), Kind.TERM)[0]
    if first.kind == Kind.FRACTION:
        return all(core(parts_of(part, Kind.TERM)[0]).text in ("∂", "d", r"\mathrm{d}") for part in first.args)
    primed = first.kind == Kind.POSTFIX and first.text == "'" and is_group(parts_of(node, Kind.TERM)[-1], "()")
    return primed or core(first).text in ("∂", "∇")
