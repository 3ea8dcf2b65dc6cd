"""Claims that are not written as equations: where a derivative vanishes, and the value of a quantity named in words."""

import re
from collections.abc import Iterator, Sequence

from proofs.documents.chains import Chain, Relation, cut
from proofs.documents.heads import is_derivative, is_zero, size, syntax
from proofs.documents.sources.places import Traced

_TABLE = re.compile(r"\\begin\{d?cases\}(?P<rows>\s*(?:[<>=]|\\[lg]eq?\b).*)\\end\{d?cases\}\s*$", re.DOTALL)
_ZERO_ROW = re.compile(
    r"(?:^|\\\\)\s*=\s*0(?:[\s,&~]|\\q?quad)*\\(?:text|mbox)\{\s*(?:if|for|at|when|si|pour|en)\s*\}[\s~]*(.+?)(?=\\\\|$)",
    re.DOTALL,
)
VANISHES = re.compile(
    r",? ?(?:(?:so|thus|hence|and|donc|ainsi|et),? )?"
    r"(?:(?:the|this|la|cette|le|ce) (?:derivative|gradient|d[ée]riv[ée]e)|which|qui) "
    r"(?:vanishes|is zero|s'annule|est nul(?:le)?)(?: only| donc| seulement| uniquement)? "
    r"(?:at|for|when|en|pour|lorsque|quand) "
)
_HIGHER = re.compile(r"''|\\prime\s*\\prime|(?:\\nabla|\\partial|d\}?)\s*(?:_\S+?)?\^")

# The words for a quantity, and the operators that authors write for it.
_QUANTITIES = {
    r"\operatorname{Bias}": ("biais|bias", "B|b|[Bb]iais|[Bb]ias"),
    r"\mathbb{E}": ("esp[ée]rance|expectation|expected value", "E"),
    r"\operatorname{Var}": ("variance", "V|[Vv]ar"),
}
_IS = r"(?:vaut|est(?: [ée]gale? [àa])?|is(?: equal to)?|equals) ⟦(?P<value>\d+)⟧(?= ?(?:[,.;(]|$))"
_TOPIC = re.compile(r"⟦0⟧ (?:est|is) ")
_APPLIED = re.compile(r"(?:\\[a-z]+\s*)?\{?(\w+)\}?\s*(?:\\left)?[(\[](.+?)(?:\\right)?[)\]]")


def tabled_root(chain: Chain) -> tuple[Chain, Chain] | None:
    """For a chain that ends in a table of signs: the chain without it, and the condition of the row `= 0`."""
    last = chain.sides[-1]
    table = _TABLE.search(last.text)
    if table is None or not table.start():
        return None
    rows = last[slice(*table.span("rows"))]
    row = _ZERO_ROW.search(rows.text)
    points = [piece for piece in cut(rows[slice(*row.span(1))]) if isinstance(piece, Chain)] if row else []
    return (Chain((*chain.sides[:-1], last[: table.start()]), chain.relations), points[0]) if len(points) == 1 else None


def says_it_vanishes(lead: str, derivative: Chain) -> bool:
    """Whether the words before a formula make it a point at which the derivative just worked out is zero."""
    left = derivative.sides[0].text
    first = is_derivative(left) and not _HIGHER.search(left)
    return first and bool(VANISHES.fullmatch(lead)) and not is_zero(derivative.sides[-1].text)


def topic(sentence: str, formulas: Sequence[Chain]) -> Traced | None:
    """The letter that a sentence starts by describing, which "its" stands for in the next."""
    return formulas[0].sides[0] if _TOPIC.match(sentence) and size(formulas[0].text.text) == 1 else None


def values(sentence: str, formulas: Sequence[Chain], owner: Traced | None) -> Iterator[Chain]:
    """The equations that "the variance of T is …" and "its bias is …" stand for."""
    for operator, (word, _) in _QUANTITIES.items():
        phrase = rf"(?:\b(?:its|son|sa) (?:{word})|\b(?:the |l[ae] |l')(?:{word}) (?:of|de) ⟦(?P<of>\d+)⟧) {_IS}"
        for found in re.finditer(phrase, sentence):
            value, opening = formulas[int(found["value"])], "⟦" not in sentence[: found.start()]
            subject = formulas[int(found["of"])].text if found["of"] else owner if opening else None
            if subject is not None and not value.relations:
                left = Traced.standing_for(f"{operator}({subject.text})", value.region)
                yield Chain((left, value.sides[0]), (Relation.plain("=", value.region),))


def quantity(text: str) -> object:
    """What is equal for two spellings of one quantity, such as `V(T)` and `Var[T]`."""
    if found := _APPLIED.fullmatch(text.strip()):
        for operator, (_, spellings) in _QUANTITIES.items():
            if re.fullmatch(spellings, found[1]) and (argument := syntax(found[2])):
                return operator, argument
    return syntax(text)
