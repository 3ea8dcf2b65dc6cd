"""Links that stand for another claim than the relation that is written: ∝, "+ const", o(h), an arrow."""

import re

from proofs.documents.chains import Chain
from proofs.documents.heads import is_chance, names, size, stems, syntax
from proofs.documents.meanings.texts import inside, part, undressed, with_value
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Reach, Use
from proofs.notation import Kind
from proofs.notation.syntax import Node, arguments_in, core, nodes, parts_of

_D = r"(?:\\mathrm\{d\}|(?<![a-zA-Z\\])d)\s*(?P<letter>[a-zA-Z]|\\[a-z]+)"
_DIFFERENTIAL = re.compile(_D)
_TIMES_DIFFERENTIAL = re.compile(_D + "$")
_CONSTANT = re.compile(
    r"\+\s*(?:\\(?:text\w*|mathrm|operatorname)\s*\{\s*)?(?:(?i:const(?:ante?)?|cste?|cte)\.?|C\^\{\S*te\}*)\s*\}?'*\s*$"
)
_LETTER_CONSTANT = re.compile(r"\+\s*([CcK](?:'+|_\d)?)\s*$")
_SAID_CONSTANT = re.compile(
    r"constant|(?:ne dépend|indépendante?) (?:pas )?de|(?:not depend on|independent of|free of)"
)
_UP_TO_A_TERM = re.compile(r"constante additive|additive constant")
_UP_TO_A_CONSTANT = re.compile(
    r"à (?:une|des) constantes? près|(?:up to|ignoring|dropping|omitting) (?:a |the )?constant"
)
_UP_TO_A_FACTOR = re.compile(r"fact(?:or|eur)|multiplicati|proportion")
_SCALED_LOGARITHM = re.compile(r"-\s*\d?\s*(?=\\ell|\\l(?:og|n))")
_LOGARITHM = re.compile(r"\\ell|\\l(?:og|n)")
_REMAINDER = re.compile(
    r"\+\s*(?:\\math[a-z]+\s*)?\{?(?P<order>[oO])\}?\s*(?:\\left|\\[bB]igl?)?\((?P<size>[^=]*)\)\s*$"
)
_POWER = re.compile(r"(?P<base>\\?[a-zA-Z]+|\((?P<letter>\\?[a-zA-Z]+)-(?P<centre>\\?\w+)\))(?:\^(?P<power>\d))?")
_INVERSE = re.compile(r"(?:1/|\\[dt]?frac1)n(?:\^(?P<power>\d))?|n\^-(?P<negative>\d)")
_NORM = re.compile(r"(?:\\\||\\[lr]?Vert)(?P<letter>\\?[a-zA-Z]+?)(?:\\\||\\[lr]?Vert)(?:_[2F])?(?:\^(?P<power>\d))?")
_SCALE = r"\upsilon"  # by which a small vector is multiplied
_TENDS = re.compile(
    r"(\\?[a-zA-Z]+)\s*\\(?:to|rightarrow|longrightarrow)\s*(\+?\s*\\infty|-\s*\\infty|0\^\{?[-+]\}?|\d+)"
)
_UNBOUNDED = re.compile(r"\\int(?![a-z]|\s*[_^\\]limits|\s*[_^])")
_SUBGRADIENT = re.compile(r"([^=<>]+?)\s*\\in\s*\\partial")
_SMALL = ("h", r"\epsilon", r"\varepsilon", r"\delta", r"\eta")
_ANALYTIC = re.compile(r"\\(?:exp|ln|log|sin|cos|tan|sigma)|e\^")
_SLOPE = r"\frac{\partial}{\partial #v} \left(#k\right)"
_ANY_BOUNDS = r"\\int_{0}^{\\upsilon}"


def frame(statement: Statement, link: Chain, memory: Memory, following: Statement | None) -> str:
    """The claim, with `#1` and `#2` for the sides. Empty for a plain relation."""
    left, right = (side.text for side in link.sides)
    symbol, chain = link.relations[0].symbol, statement.chain
    subject = (statement.origin or chain).sides[0].text
    if symbol == "→":
        closing = following.chain.text.text if following and following.words == statement.words else ""
        return _limit(link, memory, closing)
    if symbol == "∝":
        return _proportional(subject, right)
    if symbol != "=":
        return ""
    if witness := subgradient_in(link, memory):
        return rf"\exists {witness}, #1 = #2"
    if (top := _DIFFERENTIAL.fullmatch(left)) and (bottom := _TIMES_DIFFERENTIAL.search(right)):
        # Two differentials are in the ratio of a derivative, and a differential read as a product cancels.
        own, other = top["letter"], bottom["letter"]
        return rf"\frac{{\partial {own}}}{{\partial {other}}} \cdot {bottom[0]} = #2"
    if _UNBOUNDED.search(left):
        return _between_integrals(left, right)
    if remainder := _REMAINDER.search(right):
        return _expansion(left, remainder["order"], undressed(remainder["size"]), statement.words)
    earlier = [*(statement.origin.relations if statement.origin else ()), *chain.relations[: _place(chain, link)]]
    if any(each.symbol == "∝" for each in earlier):
        return _proportional(subject, right)
    return _shifted(subject, right) if _drops_a_term(statement.words, subject, left, right) else ""


def subgradient_in(link: Chain, memory: Memory) -> str:
    """`z ∈ ∂f(x)`, if z has just been introduced so and the link is the equation that it satisfies."""
    if not memory.said or link.relations[0].symbol != "=":
        return ""
    last = memory.said[-1].premise
    found = _SUBGRADIENT.match(last.text) if last.use == Use.HYPOTHESIS else None
    letters = names(found[1]) if found and size(found[1]) == 1 else frozenset()
    return last.text if letters and letters <= names(link.text.text) and size(link.text.text) > 3 else ""


def framed(frame: str, left: str, right: str) -> str:
    """The claim about two sides, less the remainder or the constant that the frame accounts for."""
    sides = [_REMAINDER.sub("", _CONSTANT.sub("", side)) for side in (left, right)]
    if _SCALE in frame and (found := _REMAINDER.search(right)) and (norm := _NORM.fullmatch(undressed(found["size"]))):
        sides = [with_value(side, norm["letter"], f"({_SCALE} {norm['letter']})") for side in sides]
    if "#3" in frame:
        integrand = _TIMES_DIFFERENTIAL.sub("", _UNBOUNDED.sub("", sides[0], count=1))
        frame = frame.replace("#3", integrand)
    left, right = (_UNBOUNDED.sub(_ANY_BOUNDS, side) for side in sides)
    return frame.replace("#1", left).replace("#2", right)


def is_conjectural(frame: str, link: Chain) -> bool:
    """Whether its frame may confirm it but not accuse it, for want of the bounds or of the point that is meant."""
    left, right = (side.text for side in link.sides)
    if link.relations[0].symbol == "→" and (tends := _TENDS.search(frame)):
        # A letter that is gone from the limit may well vary too.
        return stems(left) - stems(right) - {"e"} != {tends[1]}
    if _UNBOUNDED.search(left):
        return len(_UNBOUNDED.findall(left + right)) == 2  # by parts, or by a change of variable
    remainder = _REMAINDER.search(right)
    if remainder is None:
        return False
    small = _POWER.fullmatch(undressed(remainder["size"]))
    at_infinity = small and small["base"] not in _SMALL and not (small["power"] and _ANALYTIC.search(left))
    return bool(at_infinity)


def hides_a_constant(link: Chain) -> bool:
    return any(_CONSTANT.search(side.text) for side in link.sides)


def _place(chain: Chain, link: Chain) -> int:
    return next((at for at, side in enumerate(chain.sides) if side is link.sides[0]), 0)


def _drops_a_term(words: str, subject: str, left: str, right: str) -> bool:
    if _CONSTANT.search(left) or _CONSTANT.search(right) or _UP_TO_A_TERM.search(words):
        return True
    said = _UP_TO_A_CONSTANT.search(words) and not _UP_TO_A_FACTOR.search(words)
    own = _has_own_constant(left, right)
    return bool((_LOGARITHM.search(subject) and (said or own)) or (own and _SAID_CONSTANT.search(words)))


def _has_own_constant(left: str, right: str) -> bool:
    found = _LETTER_CONSTANT.search(right)
    return found is not None and not names(found[1]) <= names(left) | names(right[: found.start()])


def _variables(subject: str, *sides: str) -> list[list[str]]:
    """The letters that a function is about: the θ of π(θ | x). Of p(x | θ), they may be either."""
    if scaled := _SCALED_LOGARITHM.match(subject):
        subject = subject[scaled.end() :]
    content = inside(subject)
    if content is None:
        return []
    groups = content.args if content.text in ("|", ";") else (content,)
    written = frozenset().union(*map(names, sides))
    letters = [[part(subject, each) for each in arguments_in(group) if _is_variable(each)] for group in groups]
    letters = [[each for each in group if names(each) <= written] for group in letters]
    is_data = all(len(each) == 1 for each in stems(part(subject, groups[0]))) and not subject.startswith(r"\pi")
    return [group for group in letters[: 1 + is_data] if group]


def _is_variable(node: Node) -> bool:
    return core(node).kind == Kind.NAME


def _same_slopes(variables: list[list[str]], slope: str) -> str:
    """That the sides have the same `slope`, in which `#v` is a variable and `#k` a side, for one of the groups."""

    def column(group: list[str], side: str) -> str:
        rows = [slope.replace("#v", each).replace("#k", side) for each in group]
        return rows[0] if len(rows) == 1 else r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"

    claims = [f"{column(group, '#1')} = {column(group, '#2')}" for group in variables]
    return claims[0] if len(claims) == 1 else r" \lor ".join(f"({each})" for each in claims)


def _proportional(subject: str, right: str) -> str:
    return _same_slopes(_variables(subject, right), rf"\frac{{{_SLOPE}}}{{#k}}")


def _shifted(subject: str, right: str) -> str:
    return _same_slopes(_variables(subject, right), _SLOPE)


def _between_integrals(left: str, right: str) -> str:
    """A primitive is checked by its derivative. Primitives are equal if their integrals up to any point are."""
    letters = {found["letter"] for side in (left, right) for found in _DIFFERENTIAL.finditer(side)}
    roots = [syntax(side) for side in (left, right)]
    terms = [term for root in roots if root for term in parts_of(root, Kind.SUM)]
    counts = [sum(node.text == "int" for node in nodes(term)) for term in terms]
    if len(letters) != 1 or None in roots:
        return ""
    if set(counts) == {1}:
        return "#1 = #2"
    whole = _UNBOUNDED.match(left) and _TIMES_DIFFERENTIAL.search(left) and sum(counts) == 1
    ends = _CONSTANT.search(right) or _has_own_constant(left, right)
    return rf"#3 = \frac{{\partial}}{{\partial {letters.pop()}}} \left(#2\right)" if whole and ends else ""


def _expansion(left: str, order: str, remainder: str, words: str) -> str:
    """The gap is negligible beside the remainder. For O(hᵏ) and smooth sides, that is o(hᵏ⁻¹)."""
    if inverse := _INVERSE.fullmatch(remainder):
        letter, centre, base, power = "n", r"\infty", r"\frac{1}{n}", inverse["power"] or inverse["negative"]
    elif (norm := _NORM.fullmatch(remainder)) and norm["letter"] in names(left) and _SCALE not in left:
        letter, centre, base, power = _SCALE, "0", _SCALE, norm["power"]
        left += f" {_SCALE}"
    elif (small := _POWER.fullmatch(remainder)) and not re.search("infini|large|grand", words):
        letter, centre, power = small["letter"] or small["base"], small["centre"] or "0", small["power"]
        base = f"{letter} - {centre}"
    else:
        return ""
    rough = re.search(rf"(?:sqrt|log|ln|\|)\(?{re.escape(letter)}\b|\^\d/|\^\\frac", undressed(left))
    if letter not in names(left) or (letter, centre) == ("n", "0") or is_chance(left) or (order == "O" and rough):
        return ""
    exponent = int(power or 1) - (order == "O")
    if not exponent:
        return ""
    return rf"\lim_{{{letter} \to {centre}}} \frac{{\left(#1\right) - \left(#2\right)}}{{({base})^{{{exponent}}}}} = 0"


def _limit(link: Chain, memory: Memory, closing: str) -> str:
    """The variable is written on the arrow, or in the same sentence. Random variables converge in other senses."""
    left, right = (side.text for side in link.sides)
    written = link.relations[0].note or link.relations[0].text.text
    said = [each.premise for each in memory.said[-3:]]
    supposed = [each.text for each in said if each.use == Use.HYPOTHESIS and each.reach == Reach.OPEN]
    found = _TENDS.search(written) or next(filter(None, map(_TENDS.fullmatch, (closing, *supposed[::-1]))), None)
    if found is None or found[1] in names(right) or found[1] == left.strip():
        return ""
    label = re.sub(r"\\[a-z]*(?:arrow|to|set|limits)|\W", "", undressed(written.replace(found[0], "")))
    random = re.search(r"\\(?:wide)?hat|\\bar|\\overline|[A-Z]_", left) and not is_chance(left)
    return "" if label or random else rf"\lim_{{{found[1]} \to {found[2]}}} \left(#1\right) = #2"
