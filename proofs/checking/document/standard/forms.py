"""The forms of a standard formula, written with an author's own symbols."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise, product

from proofs.budget import spend
from proofs.checking.document.standard.sketch import factors, key, symbols
from proofs.documents.heads import stem_of, syntax
from proofs.documents.meanings.texts import undressed
from proofs.library.formulas import Standard
from proofs.notation.syntax import Kind, Node, arguments_in, core, is_group, is_transposing, letters, nodes, scripts

MOST_FILLINGS = 24  # of one form
MOST_SYMBOLS = 6

_SLOT = re.compile(r"#(\w)")
_CENTRE = r"\\(?:bar|overline|hat|widehat|mu).*|m(?:_.*)?"
_COUNT = r"[nNmMdDpkKT](?:_.*)?"
_KINDS = {
    "m": _CENTRE, "M": _CENTRE, "n": _COUNT, "N": _COUNT, "y": r"[yYtxXkzZ](?:[_^].*)?", "I": r"I.*",
    "A": r"\\?[A-Z].*", "s": r"(?!v|V|\\Sigma).*",
}  # fmt: skip


class Filler:
    """What may stand in each slot, for one formula `left = right`."""

    def __init__(self, standard: Standard, left: str, right: str, root: Node) -> None:
        self.right, self.root = right, root
        self.used = {key(each): each for each in symbols(root)}
        self.sums = [each for node in nodes(root) for each in factors(node) if core(each).text == "sum"][:1]
        self.variable = _variable(left)
        # Those that the formula itself need not have.
        self.fixed = {"T": self._of(self.sums[0]) if self.sums else ""}
        if self.sums:
            self.fixed["S"] = self.fixed["T"]
            named = re.fullmatch(standard.left, undressed(left))
            self._name_terms(named.groupdict() if named else {})
            self._normalise()

    def _of(self, node: Node) -> str:
        return self.right[slice(*node.span)]

    def _name_terms(self, named: Mapping[str, str]) -> None:
        """For S_xy, the x_i and the ȳ as the author writes them."""
        _, lower, upper = scripts(self.sums[0])
        for slot, letter in named.items():
            own = [
                each for each in self.used.values() if stem_of(core(each).text).lower() in ("x", "y", letter.lower())
            ]
            terms = [self._of(each) for each in own if each.kind == Kind.SUB and len(core(each).text) == 1]
            means = [self._of(each) for each in own if re.match(r"\\(?:bar|overline)", core(each).text)]
            for name, found in ((slot, terms), (slot.upper(), means)):
                if same := [each for each in found if re.search(rf"(?<![a-zA-Z]){letter}", each, re.IGNORECASE)]:
                    self.fixed[name] = same[0]
                elif found:
                    self.fixed[name] = _with_letter(found[0], letter)
        if named and upper and lower and lower.args[-1:] and lower.args[-1].text == "1":
            self.fixed["n"] = self._of(upper)

    def _normalise(self) -> None:
        """`#B` is the numerator over its own sum, as in Bayes' rule and the softmax."""
        if self.root.kind != Kind.FRACTION or factors(self.root.args[1])[0] != self.sums[0]:
            return
        top, lower = self.root.args[0], scripts(self.sums[0])[1]
        index = lower.args[0] if lower and lower.kind == Kind.CHAIN else lower
        if index is None or index.kind != Kind.NAME or index.text in letters(top):
            return
        # The letter that the index replaces is the one whose place it takes in some symbol.
        above = [each for symbol in symbols(top) for each in nodes(symbol) if each.kind == Kind.NAME]
        below = {key(each) for each in symbols(self.root.args[1])}
        idle = sum(each == index for each in nodes(self.root.args[1])) == 1
        lowered = {name for each in nodes(top) if each.kind == Kind.SUB for name in letters(each.args[1])}
        observations = {"i", "n"} if len(lowered) > 1 else set()
        for name in dict.fromkeys(each.text for each in above if each.text in lowered - observations):
            text = self._of(top)
            for start, end in sorted((each.span for each in above if each.text == name), reverse=True):
                text = f"{text[: start - top.span.start]}{index.text} {text[end - top.span.start :]}"
            term = syntax(text)
            if term and (idle or any(index.text in letters(each) and key(each) in below for each in symbols(term))):
                self.fixed["B"] = rf"\frac{{{self._of(top)}}}{{{self.fixed['S']} {text}}}"
                return

    def _pieces(self, slot: str) -> Iterator[tuple[str, frozenset[str]]]:
        """Each text that may fill the slot, with the symbols that it uses up."""
        for name, symbol in self.used.items():
            text = self._of(symbol)
            is_variable = name == self.variable
            if slot in "xr" and self.variable in self.used and not is_variable:
                continue
            if re.fullmatch(_KINDS.get(slot, ".*"), undressed(text)):
                yield text if symbol.kind in (Kind.NAME, Kind.SUB) else f"({text})", frozenset([name])
        for node in nodes(self.root) if slot in "rz" else ():
            holds = is_group(node, "()", "||", "‖‖") or node.kind == Kind.FRACTION
            if slot == "r" and holds and node.args[0].kind == Kind.SUM:
                inside = frozenset(map(key, symbols(node.args[0])))
                if self.variable in inside or self.variable not in self.used:
                    yield f"({self._of(node.args[0])})", inside
            for row, column in pairwise(node.args) if slot == "z" and node.kind == Kind.TERM else ():
                if row.text == "'" or is_transposing(scripts(row)[2]):
                    yield f"{self._of(row)} {self._of(column)}", frozenset(map(key, (*symbols(row), *symbols(column))))

    def filled(self, form: str) -> Iterator[str]:
        """Each way of filling the free slots that uses up the author's symbols, and none of them twice."""
        slots = list(dict.fromkeys(_SLOT.findall(form)))
        free = [slot for slot in slots if slot not in self.fixed]
        if len(self.used) > MOST_SYMBOLS or not set(free).isdisjoint("SBuvUV"):
            return
        given = syntax(_SLOT.sub(lambda slot: f" {self.fixed.get(slot[1], '{1}')} ", form))
        wanted = set(self.used) - {key(each) for each in symbols(given)} if given and free else set()
        choices = product(*(dict.fromkeys(self._pieces(slot)) for slot in free))
        for choice in islice(filter(lambda each: _is_partition(each, wanted), choices), MOST_FILLINGS):
            texts = self.fixed | {slot: text for slot, (text, _) in zip(free, choice, strict=True)}
            yield _SLOT.sub(lambda slot, texts=texts: f" {texts[slot[1]]} ", form)  # type: ignore[misc]


def _is_partition(choice: Sequence[tuple[str, frozenset[str]]], wanted: set[str]) -> bool:
    spend(1)
    return sorted(name for _, names in choice for name in names) == sorted(wanted)


def _with_letter(symbol: str, letter: str) -> str:
    return re.sub(r"(?<![a-zA-Z])[xyXY]", lambda old: letter.upper() if old[0].isupper() else letter.lower(), symbol)


def _variable(left: str) -> str:
    """The x of f(x | θ), or the k of P(X = k)."""
    node = syntax(left)
    if node is None or node.kind != Kind.TERM or not is_group(node.args[-1], "()", "[]"):
        return ""
    first = arguments_in(node.args[-1].args[0])[0]
    return key(first.args[-1] if first.kind == Kind.CHAIN else first)
