"""The small edits of a formula's own text, each named after the slip that it would mend.

They work on syntax, so they apply to a formula that has no meaning, and leave the rest as the author spelled it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise

from proofs.checking.verdict import Mistake
from proofs.formula import SCALAR, Shape, Span
from proofs.notation import Definition, NotationError, Scope, parse
from proofs.notation.names import name_of, stem
from proofs.notation.syntax import DOTS, SCRIPTS, Kind, Node, core, is_group, letters, nodes, over, parts_of

_OTHER_RELATIONS = {
    "<": (r"\leq", ">"),
    ">": (r"\geq", "<"),
    "≤": (r"\geq",),
    "≥": (r"\leq",),
    "≻": (r"\succeq", r"\prec"),
    "≺": (r"\preceq", r"\succ"),
    "⪰": (r"\preceq",),
    "⪯": (r"\succeq",),
    "⇒": (r"\Leftarrow",),
    "⇔": (r"\Rightarrow", r"\Leftarrow"),
}
_OTHER_WORDS = {
    "min": r"\max",
    "max": r"\min",
    "argmin": r"\operatorname{argmax}",
    "argmax": r"\operatorname{argmin}",
    "sin": r"\cos",
    "cos": r"\sin",
    "sum": r"\prod",
    "prod": r"\sum",
}
_INDICES = frozenset("ijkl")


@dataclass(frozen=True)
class Edit:
    """Each change replaces a span of the text; they are in order and do not overlap. `part` is what they alter."""

    kind: Mistake
    changes: tuple[tuple[Span, str], ...]
    part: Span

    def apply(self, text: str) -> str:
        for (start, end), new in reversed(self.changes):
            text = glued(glued(text[:start], new), text[end:])
        return text

    def before_and_after(self, text: str) -> tuple[str, str]:
        edited = self.apply(text)
        return text[slice(*self.part)].strip(), edited[
            self.part.start : len(edited) - len(text) + self.part.end
        ].strip()


def glued(left: str, right: str) -> str:
    r"""The two side by side, with a space where `\lambda` and `x` would become one word."""
    ends_in_command = left[-1:].isalpha() and left.rpartition("\\")[2].isalpha() and "\\" in left
    return left + " " * (ends_in_command and right[:1].isalpha()) + right


def edits(text: str, scope: Scope | None = None) -> Iterator[Edit]:
    """The likeliest first. `scope` offers other letters, and spares the edits that scalars make idle."""
    try:
        editor = _Editor(text, parse(text, scope), scope or Scope())
    except NotationError:
        return
    seen = {text}
    single = sorted(editor.all(), key=editor.changes_the_question)
    for edit in _with_repeats(text, single):
        if (edited := edit.apply(text)) not in seen:
            seen.add(edited)
            yield edit


def _with_repeats(text: str, single: list[Edit]) -> Iterator[Edit]:
    """A slip is often made wherever the same piece stands, so the last of like edits is followed by all at once."""
    alike: dict[tuple[str, ...], list[Edit]] = {}
    for edit in single:
        alike.setdefault(edit.before_and_after(text), []).append(edit)
    together = {}
    for group in alike.values():
        changes = sorted({change for edit in group for change in edit.changes})
        if len(changes) > len(group[0].changes) and all(a.end <= b.start for (a, _), (b, _) in pairwise(changes)):
            part = Span(min(edit.part.start for edit in group), max(edit.part.end for edit in group))
            together[group[-1]] = Edit(group[0].kind, tuple(changes), part)
    for edit in single:
        yield from (edit, together[edit]) if edit in together else (edit,)


class _Editor:
    def __init__(self, text: str, root: Node, scope: Scope) -> None:
        self.text, self.scope, self.root = text, scope, root
        # From the right: what is asked for stands on the left, and the slip in what follows.
        sides = reversed(root.args) if root.kind in (Kind.CHAIN, Kind.LOGIC) else [root]
        self.nodes = [root, *(node for side in sides for node in nodes(side) if node is not root)]
        self.parents = {id(child): node for node in self.nodes for child in node.args}
        self.terms = [node for node in self.nodes if self._is_term(node)]
        self.symbols = [node for node in self.nodes if self._is_symbol(node) and not self._is_in_symbol(node)]

    def all(self) -> Iterator[Edit]:
        yield from self._swaps(close=True)
        yield from self._relations()
        yield from self._signs()
        yield from self._indices()
        yield from self._calls()
        yield from self._copies()
        yield from self._transposes()
        yield from self._orders()
        yield from self._numbers()
        yield from self._powers()
        yield from self._factors()
        yield from self._swaps(close=False)
        yield from self._exchanges()
        yield from self._offsets()
        yield from self._insertions()
        yield from self._functions()
        yield from self._terms()
        yield from self._brackets()

    def changes_the_question(self, edit: Edit) -> bool:
        """Whether it alters a left side whose value the right side is to give, other than by mending a product."""
        if self.root.kind != Kind.CHAIN or edit.kind in (Mistake.ORDER, Mistake.TRANSPOSE, Mistake.SHAPE):
            return False
        return edit.part.end <= self.root.args[0].span.end and bool(letters(self.root.args[-1]))

    def _of(self, node: Node) -> str:
        return self.text[slice(*node.span)]

    def _each(self, kind: Kind) -> list[Node]:
        return [node for node in self.nodes if node.kind == kind]

    def _parent(self, node: Node) -> Node:
        return self.parents.get(id(node), Node(Kind.LIST))

    def _ancestry(self, node: Node) -> Iterator[tuple[Node, Node]]:
        while id(node) in self.parents:
            yield node, (node := self.parents[id(node)])

    def _in_script(self, node: Node, *kinds: Kind) -> bool:
        return any(parent.kind in kinds and child is parent.args[1] for child, parent in self._ancestry(node))

    def _is_in_symbol(self, node: Node) -> bool:
        return any(self._is_symbol(parent) for _, parent in self._ancestry(node))

    def _is_symbol(self, node: Node) -> bool:
        """A letter with its marks. An index is not a mark, unless the scope knows the two as one name."""
        name = name_of(node)
        is_indexed = node.kind == Kind.SUB and bool(letters(node.args[1]))
        return name is not None and (not is_indexed or name in self.scope.letters or bool(self._definitions(name)))

    def _is_term(self, node: Node) -> bool:
        """A whole product, without its sign, that is a side, a summand, a numerator or the inside of brackets."""
        holders = (Kind.CHAIN, Kind.SUM, Kind.SIGNED, Kind.FRACTION, Kind.GROUP, Kind.LIST, Kind.INFIX)
        others = (Kind.SYMBOL, Kind.SUM, Kind.SIGNED, Kind.CHAIN, Kind.LIST, Kind.INFIX, Kind.LOGIC, Kind.PROPERTY)
        parent = self._parent(node)
        is_exponent = parent.kind == Kind.SUP and node.kind == Kind.TERM and node is parent.args[1]
        return (is_exponent or (parent.kind in holders and node.kind not in others)) and not self._in_script(
            node, Kind.SUB
        )

    def _shape(self, name: str) -> Shape | None:
        letter = self.scope.letters.get(name)
        return letter.var.shape if letter else None

    def _definitions(self, name: str) -> tuple[Definition, ...]:
        return self.scope.definitions.get(name, ())

    def _may_be_array(self, node: Node) -> bool:
        if core(node).kind in (Kind.BIG, Kind.WORD, Kind.SYMBOL) or is_group(core(node), "||", "‖‖"):
            return False
        if core(node).kind == Kind.NAME and (self._is_function(node) or self._is_applied(node)):
            return False
        return any(self._shape(name) != SCALAR for name in letters(node) - _INDICES)

    def _factors_of_terms(self) -> list[Node]:
        factors = (factor for term in self.terms for factor in parts_of(term, Kind.TERM))
        return [factor for factor in factors if core(factor).kind not in (Kind.BIG, Kind.WORD, Kind.SYMBOL)]

    def _put(self, kind: Mistake, node: Node, new: str, part: Node | None = None) -> Edit:
        return Edit(kind, ((node.span, new),), (part or node).span)

    def _around(self, kind: Mistake, node: Node, before: str, after: str = "") -> Edit:
        start, end = node.span
        changes = ((Span(start, start), before), (Span(end, end), after))
        return Edit(kind, tuple(change for change in changes if change[1]), node.span)

    def _exchanged(self, kind: Mistake, left: Node, right: Node, part: Node) -> Edit:
        return Edit(kind, ((left.span, self._of(right)), (right.span, self._of(left))), part.span)

    def _cut(self, kind: Mistake, start: int, end: int, part: Node) -> Edit:
        return Edit(kind, ((Span(start, end), ""),), part.span)

    def _signs(self) -> Iterator[Edit]:
        for node in self.nodes:
            start, parent = node.span.start, self._parent(node)
            follows = parent.kind == Kind.SUM and node is not parent.args[0]
            if node.kind == Kind.SIGNED and self.text[start] in "-−–":
                if parent.kind != Kind.SUP or node.args[0].text != "1":  # an inverse is dropped whole
                    yield Edit(Mistake.SIGN, ((Span(start, start + 1), "+" if follows else ""),), node.span)
            elif follows and (before := self.text[:start].rstrip()).endswith("+"):
                plus = len(before) - 1
                yield Edit(Mistake.SIGN, ((Span(plus, plus + 1), "-"),), Span(plus, node.span.end))
            elif not follows and self._is_term(node) and self._may_be_negated(node):
                yield self._around(Mistake.SIGN, node, "-")
        for base, exponent in (node.args for node in self._each(Kind.SUP)):
            if base.text == "e" and exponent.kind in (Kind.NAME, Kind.SUB):
                negated = f"-{self._of(exponent)}"
                new = negated if self._is_braced(exponent) else f"{{{negated}}}"
                yield self._put(Mistake.SIGN, exponent, new, self._parent(exponent))
            elif base.text == "e" and exponent.kind == Kind.SUM:
                yield self._around(Mistake.SIGN, exponent, "-(", ")")
        for node in self._each(Kind.SUM):
            if self._parent(node).kind == Kind.CHAIN and self._may_be_negated(node):
                yield self._around(Mistake.SIGN, node, "-(", ")")

    def _may_be_negated(self, node: Node) -> bool:
        """One more minus in an inequality makes it true for no good reason."""
        parent = self._parent(node)
        chain = next((above for _, above in self._ancestry(node) if above.kind == Kind.CHAIN), None)
        is_bound = chain is not None and any(sign.text in _OTHER_RELATIONS for sign in chain.args[1::2])
        has_sign = node.kind == Kind.FRACTION and node.args[0].kind == Kind.SIGNED
        is_idle = parent.kind in (Kind.SIGNED, Kind.FRACTION) or is_group(parent, "||", "‖‖") or node.text == "0"
        return not (is_bound or is_idle or has_sign)

    def _relations(self) -> Iterator[Edit]:
        for node in self.nodes:
            if node.kind == Kind.SYMBOL and not self._in_script(node, Kind.SUB):
                yield from (self._put(Mistake.OTHER, node, other) for other in _OTHER_RELATIONS.get(node.text, ()))
            elif node.kind in (Kind.BIG, Kind.WORD) and node.text in _OTHER_WORDS:
                yield self._put(Mistake.OTHER, node, _OTHER_WORDS[node.text])

    def _calls(self) -> Iterator[Edit]:
        """An array that is called like a function was meant to be indexed."""
        for term in self._each(Kind.TERM):
            for left, right in pairwise(term.args):
                if left.kind == Kind.NAME and is_group(right, "()") and right.args[0].kind in (Kind.NAME, Kind.NUMBER):
                    for index in (self._of(right), self._of(right.args[0])) if self._may_be_array(left) else ():
                        yield Edit(
                            Mistake.SHAPE, ((right.span, f"_{{{index}}}"),), Span(left.span.start, right.span.end)
                        )

    def _copies(self) -> Iterator[Edit]:
        """A factor that lost or gained a script or a function when it was copied: N for N_k, x for ln x."""
        factors = self._factors_of_terms()
        spellings = {node: self._of(node) for node in factors if node.kind in (Kind.SUB, Kind.NAME)}
        for term in self._each(Kind.TERM):
            for name, argument in pairwise(term.args):
                if name.kind == Kind.WORD and argument.kind in (Kind.NAME, Kind.SUB):
                    spellings[over(Kind.CALL, [argument, name])] = f"{self._of(name)}({self._of(argument)})"
        for letter, forms in self.scope.definitions.items():
            if forms[0].subscripts and not forms[0].parameters:
                script = "".join(each.text for each in forms[0].subscripts)
                spellings[Node(Kind.SUB, "", (Node(Kind.NAME, letter), *forms[0].subscripts))] = (
                    f"{letter}_{{{script}}}"
                )
        for node in factors:
            for other, spelling in spellings.items() if node in spellings else ():
                if node in other.args[:1] or other in node.args[:1]:
                    yield self._put(Mistake.OTHER, node, spelling)

    def _transposes(self) -> Iterator[Edit]:
        marked = [node for node in self._each(Kind.SUP) if node.args[1].text in ("T", "⊤")]
        mark = next((self.text[node.args[0].span.end : node.span.end] for node in marked), "") or r"^\top"
        plain = [node for node in self._factors_of_terms() if node.kind != Kind.SUP and self._may_be_array(node)]
        removed = [self._cut(Mistake.TRANSPOSE, node.args[0].span.end, node.span.end, node) for node in marked]
        added = [self._around(Mistake.TRANSPOSE, node, "", mark) for node in plain]
        yield from removed
        for node in self._each(Kind.SUP):
            is_inverse = node.args[1].kind == Kind.SIGNED and node.args[1].args[0].text == "1"
            if (node in marked or is_inverse) and self._may_be_array(node):
                script = Span(node.args[0].span.end, node.span.end)
                yield Edit(Mistake.OTHER, ((script, mark if is_inverse else "^{-1}"),), node.span)
        yield from added
        for node, removal in zip(marked, removed, strict=True):
            for other, addition in zip(plain, added, strict=True):
                if self._parent(node) is self._parent(other):
                    changes = tuple(sorted(removal.changes + addition.changes))
                    yield Edit(Mistake.TRANSPOSE, changes, self._parent(node).span)

    def _orders(self) -> Iterator[Edit]:
        pairs = [pair for term in self._each(Kind.TERM) for pair in pairwise(filter(self._may_be_array, term.args))]
        pairs += [(node.args[0], node.args[1]) for node in self._each(Kind.FRACTION) if self._is_braced(*node.args)]
        # The two indices of an entry, and the ends of a longer product.
        pairs += [
            (a, b)
            for sub in self._each(Kind.SUB)
            for a, b in pairwise(sub.args[1].args)
            if a.kind == b.kind == Kind.NAME
        ]
        arrays = (list(filter(self._may_be_array, term.args)) for term in self._each(Kind.TERM))
        pairs += [(factors[0], factors[-1]) for factors in arrays if len(factors) > 2]
        for left, right in pairs:
            if left.span.end <= right.span.start:
                yield self._exchanged(Mistake.ORDER, left, right, self._parent(left))

    def _is_braced(self, *parts: Node) -> bool:
        return all(self.text[: part.span.start].rstrip().endswith("{") for part in parts)

    def _numbers(self) -> Iterator[Edit]:
        for node in self._each(Kind.NUMBER):
            parent = self._parent(node)
            if not node.text.isdecimal() or len(node.text) > 6 or self._is_in_symbol(node):
                continue
            if parent.kind == Kind.TERM and node is parent.args[0] and parent.args[1].kind != Kind.SYMBOL:
                yield self._cut(Mistake.FACTOR, node.span.start, parent.args[1].span.start, parent)
            value = int(node.text)
            is_script = parent.kind in (Kind.SUB, Kind.SUP)
            for other in dict.fromkeys([2 * value, value // 2, value + 1, value - 1, value**2]):
                if other > (parent.kind == Kind.SUP) and (other < 10 or not is_script) and (value or is_script):
                    yield self._put(
                        Mistake.OTHER if is_script else Mistake.FACTOR, node, str(other), parent if is_script else node
                    )

    def _powers(self) -> Iterator[Edit]:
        for node in self._factors_of_terms():
            if node.kind == Kind.SUP and not letters(node.args[1]) and node.args[1].text != "⊤":
                yield self._cut(Mistake.OTHER, node.args[0].span.end, node.span.end, node)
            elif node.kind in (Kind.NAME, Kind.SUB, Kind.GROUP) and self._is_operand(node):
                yield self._around(Mistake.OTHER, node, "", "^2")
                if node.kind != Kind.SUB and not is_group(node, "||", "‖‖"):
                    yield self._around(Mistake.OTHER, node, "", "^{-1}")
        # The power of a whole sum, written on its last term.
        for node in self._each(Kind.SUM):
            last = node.args[-1].args[0] if node.args[-1].kind == Kind.SIGNED else node.args[-1]
            if len(node.args) == 2 and last.kind == Kind.SUP and last.args[1].text == "2":
                start, end = node.span.start, last.args[0].span.end
                yield Edit(Mistake.OTHER, ((Span(start, start), "("), (Span(end, end), ")")), node.span)
        for node in self._each(Kind.FRACTION):
            if node.args[1].kind == Kind.SUM and self._is_braced(node.args[1]):
                yield self._around(Mistake.OTHER, node.args[1], "(", ")^2")
        # The power of a bracket, written on each of its terms as well.
        for node in self._each(Kind.SUP):
            inside = node.args[0].args[0] if is_group(node.args[0], "()") else node
            terms = [term.args[0] if term.kind == Kind.SIGNED else term for term in inside.args]
            if inside.kind == Kind.SUM and all(
                term.kind == Kind.SUP and term.args[1] == node.args[1] for term in terms
            ):
                changes = tuple((Span(term.args[0].span.end, term.span.end), "") for term in terms)
                yield Edit(Mistake.OTHER, changes, node.span)

    def _is_operand(self, node: Node) -> bool:
        """Not a function or its argument, nor the unbraced argument of a fraction."""
        parent = self._parent(node)
        before = [left for left, right in pairwise(parent.args) if right is node and parent.kind == Kind.TERM]
        is_argument = node.kind == Kind.GROUP and any(map(self._is_function, before))
        is_bare = parent.kind == Kind.FRACTION and not self._is_braced(node)
        return not (is_argument or is_bare or self._is_function(node) or self._is_differential(node))

    def _is_function(self, node: Node) -> bool:
        head = core(node)
        names = (head.text, name_of(node) or "") if head.kind == Kind.NAME else ()
        is_named = any((letter := self.scope.letters.get(name)) and letter.arguments for name in names)
        is_defined = any(form.parameters for name in names for form in self._definitions(name))
        return head.kind == Kind.WORD or is_named or is_defined

    def _is_applied(self, node: Node) -> bool:
        """An unknown small letter before a bracket is likelier a function than an array."""
        after = [right for left, right in pairwise(self._parent(node).args) if left is node]
        is_unknown = self._shape(core(node).text) is None and stem(core(node).text).islower()
        return is_unknown and node.kind == Kind.NAME and any(is_group(each, "()") for each in after)

    def _is_differential(self, node: Node) -> bool:
        """A part of ∂f/∂x that is notation, and no factor."""
        term = self._parent(node) if self._parent(node).kind == Kind.TERM else node
        return self._parent(term).kind == Kind.FRACTION and core(parts_of(term, Kind.TERM)[0]).text in ("∂", "d")

    def _scalar_letters(self) -> list[str]:
        """Their spellings: those in the formula first."""
        names = {name_of(node) or "": self._of(node) for node in reversed(self.symbols)}
        names |= {name: name for name, letter in self.scope.letters.items() if letter.declared and name not in names}
        return [spelling for name, spelling in names.items() if self._shape(name) == SCALAR and name not in _INDICES]

    def _factors(self) -> Iterator[Edit]:
        terms = [term for term in self.terms if self._is_operand(term) and self._of(term) != "0"]
        outer = [term for term in terms if self._parent(term).kind != Kind.GROUP]
        for term in outer:
            if parts_of(term, Kind.TERM)[0].kind != Kind.NUMBER:
                yield self._around(Mistake.FACTOR, term, "2")
                if self._parent(term).kind != Kind.FRACTION:
                    yield self._around(Mistake.FACTOR, term, r"\frac{1}{2}")
        for term in self._each(Kind.TERM):
            for factor in term.args:
                is_plain = all(other.kind != Kind.SYMBOL for other in term.args) and self._is_operand(factor)
                if is_plain and core(factor).kind in (Kind.NAME, Kind.FRACTION, Kind.GROUP) and self._is_term(term):
                    yield self._cut(Mistake.FACTOR, *factor.span, term)
        for letter in list(dict.fromkeys([*self._counts(), *self._scalar_letters()]))[:5]:
            for term in outer:
                first = parts_of(term, Kind.TERM)[0]
                if first.kind == Kind.NUMBER:
                    yield Edit(Mistake.FACTOR, ((Span(first.span.end, first.span.end), letter),), term.span)
                else:
                    yield self._around(Mistake.FACTOR, term, letter + " ")
                if self._parent(term).kind == Kind.CHAIN or letter in self._counts():
                    yield self._around(Mistake.FACTOR, term, rf"\frac{{1}}{{{letter}}}")

    def _swaps(self, close: bool) -> Iterator[Edit]:
        """One symbol for another. The close ones differ by a mark, as β and β̂ do, or replace a stranger."""
        spellings = {name: name for name, letter in self.scope.letters.items() if letter.declared and not letter.family}
        spellings |= {name: name for name, forms in self.scope.definitions.items() if forms[0].form == (0, 0)}
        spellings |= {name_of(node) or "": self._of(node) for node in reversed(self.symbols)}
        for node in self.symbols:
            name = name_of(node) or ""
            same = [other for other in self.symbols if name_of(other) == name]
            is_stranger = len(same) == 1 and not self.scope.knows(name) and name not in _INDICES
            for other, spelling in spellings.items():
                shapes = {self._shape(name), self._shape(other)} - {None}
                is_close = stem(other) == stem(name) or (is_stranger and self.scope.knows(other))
                if other == name or is_close != close or (name in _INDICES) != (other in _INDICES):
                    continue
                is_function = any(form.form != (0, 0) for each in (name, other) for form in self._definitions(each))
                if is_function or (len(shapes) > 1 and self.scope.knows(name)):
                    continue
                yield self._put(Mistake.WRONG_SYMBOL, node, spelling)

    def _indices(self) -> Iterator[Edit]:
        written = [node for node in self.symbols if node.text in _INDICES and self._in_script(node, Kind.SUB)]
        for node in written:
            if self._parent(node).kind != Kind.CHAIN:
                others = dict.fromkeys(each.text for each in written if each != node)
                yield from (self._put(Mistake.WRONG_SYMBOL, node, other) for other in others)

    def _insertions(self) -> Iterator[Edit]:
        """A matrix or an entry that is written elsewhere in the formula, and was lost from a product."""
        factors = [node for node in self._factors_of_terms() if node.kind in (Kind.NAME, Kind.SUB)]
        lost = [node for node in factors if node.kind == Kind.SUB or self._shape(node.text) not in (None, SCALAR)]
        for node in list(dict.fromkeys(lost))[:4]:
            for term in self._each(Kind.TERM):
                for factor in term.args[1:] if node not in term.args else ():
                    if self._is_operand(factor) and factor.kind != Kind.SYMBOL:
                        yield self._around(Mistake.FACTOR, factor, self._of(node) + " ")

    def _exchanges(self) -> Iterator[Edit]:
        """Two letters of one sum or fraction that changed places."""
        for node in (*self._each(Kind.SUM), *self._each(Kind.FRACTION)):
            inside = [each for each in self.symbols if node.span.start <= each.span.start < node.span.end]
            inside = sorted((each for each in inside if name_of(each) not in _INDICES), key=lambda each: each.span)
            for left, right in combinations(inside, 2) if len(inside) <= 4 else ():
                if left != right and self._parent(left) is not self._parent(right):
                    yield self._exchanged(Mistake.OTHER, left, right, node)
        for node in self._each(Kind.SUM):
            # The two weights of an average.
            shares = [each for term in node.args for each in parts_of(term, Kind.TERM) if each.kind == Kind.FRACTION]
            for first, second in combinations(shares, 2) if len(shares) <= 4 else ():
                if first.args[1] == second.args[1] and first != second:
                    yield self._exchanged(Mistake.OTHER, first, second, node)

    def _offsets(self) -> Iterator[Edit]:
        """A letter for the n − 1 or the 1 + μ that stands elsewhere, and a number for another that does."""
        sums = (node for node in self._each(Kind.SUM) if len(node.args) == 2 and len(letters(node)) == 1)
        short = {node: self._of(node) for node in sums if len([*nodes(node)]) <= 4}
        factors = [node for node in self._factors_of_terms() if self._is_operand(node)]
        for whole, spelling in short.items():
            for node in factors:
                if node.kind == Kind.NAME and node in whole.args and self._parent(node) != whole:
                    yield self._put(Mistake.OTHER, node, f"({spelling})")
        whole_numbers = [node for node in factors if node.kind == Kind.NUMBER and node.text.isdecimal()]
        others = list(dict.fromkeys(node.text for node in whole_numbers if node.text != "0"))[:4]
        for node in (each for each in whole_numbers if self._parent(each).kind == Kind.TERM):
            yield from (self._put(Mistake.FACTOR, node, other) for other in others)

    def _functions(self) -> Iterator[Edit]:
        """A function that should have gone, a lost root, and a count that should have come out of a product."""
        for node in self._factors_of_terms():
            if node.kind in (Kind.NAME, Kind.SUB) and self._is_operand(node) and not self._may_be_array(node):
                yield self._around(Mistake.OTHER, node, r"\sqrt{", "}")
        for name, argument in (node.args for node in self._each(Kind.CALL) if node.args[0].text == "sqrt"):
            inner = self._of(argument)
            yield self._put(Mistake.OTHER, self._parent(name), f"({inner})" if argument.kind == Kind.SUM else inner)
        for term in self._each(Kind.TERM):
            for name, argument in pairwise(term.args):
                if name.kind == Kind.WORD and name.text in ("log", "ln", "exp"):
                    part = Span(name.span.start, argument.span.end)
                    yield Edit(Mistake.OTHER, ((Span(name.span.start, argument.span.start), ""),), part)
        for count in self._counts():
            for node in self._factors_of_terms():
                if node.kind in (Kind.NAME, Kind.GROUP) and node.text != count and self._is_operand(node):
                    yield self._around(Mistake.OTHER, node, "", f"^{count}")

    def _brackets(self) -> Iterator[Edit]:
        """`(a - b c)` or `a - b c` for `(a - b) c`, and `- a + b` for `- (a + b)`."""
        for node in self._each(Kind.SUM):
            if DOTS in node.args or self._in_script(node, Kind.SUB):
                continue
            for before, term in pairwise(node.args):
                factors = parts_of(term.args[0] if term.kind == Kind.SIGNED else term, Kind.TERM)
                start, end = before.span.start + (before.kind == Kind.SIGNED), factors[0].span.end
                if len(factors) > 1 and core(factors[0]).kind == Kind.NAME and not self._is_function(factors[0]):
                    yield Edit(Mistake.OTHER, ((Span(start, start), "("), (Span(end, end), ")")), node.span)
            for at, term in enumerate(node.args[:-2]):
                if term.kind == Kind.SIGNED:
                    start, end = node.args[at].args[0].span.start, node.span.end
                    yield Edit(Mistake.SIGN, ((Span(start, start), "("), (Span(end, end), ")")), node.span)

    def _counts(self) -> list[str]:
        """The letters that end a sum or a product, whether it has a sign or dots."""
        ends = [node.args[1] for node in self._each(Kind.SUP) if core(node).kind == Kind.BIG]
        lasts = (node.args[-1] for node in self._each(Kind.SUM) if DOTS in node.args)
        ends += [last.args[1] for last in lasts if last.kind == Kind.SUB]
        unbounded = any(node.text == "sum" and self._parent(node).kind not in SCRIPTS for node in self.nodes)
        return list(dict.fromkeys([*(self._of(end) for end in ends if end.kind == Kind.NAME), *"n" * unbounded]))[:2]

    def _terms(self) -> Iterator[Edit]:
        for node in self._each(Kind.SUM):
            for before, term in pairwise(node.args):
                yield self._cut(Mistake.EXTRA_TERM, before.span.end, term.span.end, node)
            if node.args[1].kind != Kind.SIGNED:
                yield self._cut(Mistake.EXTRA_TERM, node.span.start, node.args[1].span.start, node)
        for chain in self._each(Kind.CHAIN)[:1]:
            side = chain.args[-1]
            # A term of a sum on the left that was lost from the sum which stands for it on the right.
            for before in (node for node in nodes(chain.args[0]) if node.kind == Kind.SUM):
                for after in (node for node in nodes(side) if node.kind == Kind.SUM):
                    lost = [term for term in before.args if term not in after.args]
                    for term in lost if len(lost) == 1 else ():
                        new = " + " * (term.kind != Kind.SIGNED) + self._of(term)
                        yield self._around(Mistake.MISSING_TERM, after, "", new)
            if side.kind != Kind.SUM and (first := chain.args[0]).kind == Kind.SUM:
                last = first.args[-1]
                yield self._around(Mistake.MISSING_TERM, side, "", " + " * (last.kind != Kind.SIGNED) + self._of(last))
            yield from (self._around(Mistake.MISSING_TERM, side, "", f" {sign} 1") for sign in "+-")
            # The cross term of a square.
            for node in self._each(Kind.SUP):
                inside = node.args[0].args[0] if is_group(node.args[0], "()") else node
                if inside.kind == Kind.SUM and len(inside.args) == 2 and node.args[1].text == "2":
                    first, second = inside.args
                    sign, second = ("-", second.args[0]) if second.kind == Kind.SIGNED else ("+", second)
                    if (
                        first.kind != Kind.SIGNED
                        and not self._of(first)[0].isdigit()
                        and not self._of(second)[0].isdigit()
                    ):
                        yield self._around(
                            Mistake.MISSING_TERM, side, "", f" {sign} 2{glued(self._of(first), self._of(second))}"
                        )
