"""Tokens to untyped syntax, by recursive descent: the grammar of statements."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate

from proofs.budget import OutOfBudgetError, apart
from proofs.formula import Span
from proofs.notation import numerals, office, phrases, typed
from proofs.notation import spellings as sp
from proofs.notation.asides import with_asides
from proofs.notation.braces import with_fonts_spread
from proofs.notation.brackets import paired
from proofs.notation.commas import with_decimal_commas
from proofs.notation.doubts import Doubts, with_others
from proofs.notation.errors import MAX_NESTING, too_deep, unknown_notation
from proofs.notation.expressions import ExpressionParser
from proofs.notation.lexer import tokenize
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    core,
    is_statement,
    items,
    joined,
    letters,
    nodes,
    over,
    rewritten,
    scripts,
    with_core,
)
from proofs.notation.tokens import Mark, T, Token, is_typed, outer_places, starts_operand, unexpected
from proofs.notation.typed_sets import with_sets

_BREAKS = ("\\\\", r"\cr", r"\newline", "&", "$")  # these stand for a comma between two statements
_LATTICE_SIGNS = ("∧", "∨", r"\land", r"\lor")
_LONGEST_KEPT = 600  # characters
_NOTE_LAYOUT = re.compile(r"\\(?:(?:text|math|script)[a-z]*|[mh]box|rm|it|tiny|small|operatorname|!)|[\W_](?<![!?])")
# What a relation becomes under each note. Equality in law is not one that can be checked.
_ANNOTATED = {
    **{("=", note): "=!" for note in "!?"},
    **{("=", note): ":=" for note in ("def", "déf", "Delta")},
    **{("=", note): "≪" for note in ("d", "D", "L", "loi", "Loi", "law", "dist", "distr", "const", "cst", "cste")},
    **{("∼", note): "∼ind" for note in ("ind", "indep", "indép", "perp", "perpperp")},
    ("∼", "iid"): "∼iid",
}


def parse_text(text: str, names: Collection[str] = (), french: bool = False) -> Node:
    if len(text) > _LONGEST_KEPT:
        return with_others(partial(_parse, text, names), french)
    return _parsed(text, frozenset(names), french)


@lru_cache(maxsize=512)
def _parsed(text: str, names: frozenset[str], french: bool) -> Node:
    """A step is read again under each set of premises, and its syntax stays the same."""
    with apart():
        return with_others(partial(_parse, text, names), french)
    raise OutOfBudgetError


def _tokens(text: str, names: Collection[str], doubts: Doubts) -> list[Token]:
    """Each pass makes plain LaTeX of one family of habits."""
    tokens = tokenize(text, names, doubts)
    # The passes look for closing brackets, so they must not meet too many open ones. `[0, 1[` counts for two.
    depths = accumulate((token.kind == T.OPEN) - (token.kind == T.CLOSE) for token in tokens)
    if len(tokens) > MAX_NESTING and max(depths) > 4 * MAX_NESTING:
        raise too_deep(tokens[0].span)
    if not text.isascii():
        tokens = office.with_structures(office.with_invisible_brackets(tokens))
    tokens = with_sets(with_fonts_spread(tokens, text), names)
    if is_typed(text):
        tokens = typed.with_matrices(tokens, doubts)
    tokens = numerals.with_mixed_numbers(numerals.with_digit_groups(tokens, text, doubts), text, doubts)
    tokens = paired(typed.with_counts(typed.with_crosses(tokens, text, doubts), names, doubts))
    tokens = numerals.with_periods(with_decimal_commas(tokens, text, doubts), text, doubts)
    return with_asides(tokens, text, doubts)


def _parse(text: str, names: Collection[str], doubts: Doubts) -> Node:
    parser = _Parser(text, _tokens(text, names, doubts), doubts)
    node = parser.statement()
    if parser.next.kind != T.END:
        raise unexpected(parser.next, text)
    return (
        _with_sums(node, sigma_is_free=parser.typed and "\\Sigma" not in names)
        if "Σ" in text or "Sigma" in text
        else node
    )


def _with_sums(node: Node, sigma_is_free: bool) -> Node:
    """The letter Σ is a sum if it has bounds, or is typed before an indexed term and has no other meaning."""
    args = [_with_sums(arg, sigma_is_free) for arg in node.args]
    for at, factor in enumerate(args[:-1] if node.kind == Kind.TERM else ()):
        base, lower, upper = scripts(factor)
        indexed = not letters(over(Kind.TERM, args[at + 1 :])).isdisjoint("ijk")
        plain = sigma_is_free and indexed and upper is None and (lower is None or lower.text in ("i", "j", "k"))
        if base.text == r"\Sigma" and (plain or (lower is not None and lower.kind == Kind.CHAIN)):
            args[at] = with_core(factor, replace(base, kind=Kind.BIG, text="sum"))
    return replace(node, args=tuple(args))


class _Parser(ExpressionParser):
    def statement(self) -> Node:
        node = self.implication()
        while token := self.accept(":", "|"):
            right = self.implication()
            said = token.text == ":" and self.source[token.start : token.end] not in (":", r"\colon")
            node = (said and _constrained(node, right)) or over(Kind.INFIX, [node, right], token.text)
        return node

    def implication(self) -> Node:
        if self.accept("if"):
            condition = self.listing()
            if self.sees("then"):
                return over(Kind.LOGIC, [condition, replace(self.symbol(), text="⇒"), self.implication()])
            if condition.kind != Kind.LIST or len(condition.args) > 2 or not all(map(is_statement, condition.args)):
                raise unexpected(self.next, self.source)
            return over(Kind.INFIX, condition.args[::-1], "if")
        parts = [self.listing()]
        while self.sees(*sp.ARROWS):
            parts += [self.symbol(), self.listing()]
        return joined(Kind.LOGIC, parts)

    def listing(self) -> Node:
        rows, row = [], [self.clause()]
        said_where = False
        while True:
            separator = self.accept(",", ";")
            mark = separator and (self.next.mark if self.sees(",") else separator.mark)
            said_where = said_where or mark == Mark.WHERE
            if self.sees("∀", "for") and not self.quantifier_has_body(row[-1]):
                is_condition = self.advance().text == "for"
                row = [replace(self.quantified_after(joined(Kind.LIST, row, ",")), aside=is_condition)]
            elif separator and self.sees("if") and not self.has_ahead("then"):
                row[-1] = self.conditional(row[-1])
            elif separator and (self.sees("&", "\\\\", "then", *sp.ARROWS) or self.next.kind == T.CLOSE):
                break
            elif separator and separator.text == ";" and not (mark or said_where):
                rows.append(joined(Kind.LIST, row, ","))
                row = [self.clause()]
            elif separator or (self.next.gap == 2 and (starts_operand(self.next) or self.sees("∀"))):
                self.accept("and", ",")
                first = self.next
                row.append(replace(self.clause(), aside=True) if mark or said_where else self.clause())
                is_layout = not separator or self.source[separator.start : separator.end] in _BREAKS
                if is_layout and not any(is_statement(each) or each == DOTS for each in row[-2:]):
                    raise unexpected(first, self.source)  # a space or a new line alone makes no list of values
            elif row[-1] == DOTS and starts_operand(self.next):
                row.append(self.clause())
            else:
                break
        return joined(Kind.LIST, [*rows, joined(Kind.LIST, row, ",")], ";")

    def quantifier_has_body(self, earlier: Node) -> bool:
        """In `P(a), ∀a, a > 0`, what follows the variable is its condition, and the body is the earlier statement."""
        if self.sees("for"):
            return False
        mark = self.at
        self.advance()
        bound = {(each.args[0] if each.kind == Kind.CHAIN else each).text for each in items(self.variables())}
        self.accept(",", ":")
        found = starts_operand(self.next) or self.sees("-", "∃")
        if found and self.next.text in bound & letters(earlier) and self.tokens[self.at + 1].text in sp.RELATIONS:
            found = False
        self.go_to(mark)
        return found and not _is_statement_before(self.tokens, mark)

    def quantified_after(self, body: Node) -> Node:
        variables = [self.negation()]
        while self.accept(",", "and") or self.sees("∀"):
            self.accept("∀")
            variables.append(self.negation())
        return over(Kind.QUANTIFIED, [joined(Kind.LIST, variables, ","), body], "∀")

    def variables(self) -> Node:
        """What a leading quantifier binds: `x`, `x, y ∈ S`, `x > 0`, `i = 1, …, n`."""
        outer, self.separating_gap = self.separating_gap, 1
        found = [self.relation()]
        while self.sees(",") and self.tokens[self.at + 1].text not in ("∀", "∃"):
            mark = self.at
            self.advance()
            item = self.relation()
            more = self.sees(",", ":") or (self.next.gap > 0 and starts_operand(self.next))
            subject = item.args[0] if item.kind == Kind.CHAIN else item
            is_name = core(subject).kind == Kind.NAME and subject not in found
            bound = is_name if item.kind == Kind.CHAIN else item.kind == Kind.PROPERTY or not is_statement(item)
            if not (bound and (more or (self.next.kind == T.END and item.kind != Kind.CHAIN))):
                self.go_to(mark)
                break
            found.append(item)
        self.separating_gap = outer
        return joined(Kind.LIST, found, ",")

    def clause(self) -> Node:
        if token := self.accept("∀", "∃", "for"):
            variables = self.variables()
            self.accept(",", ":", ".")
            parts = (variables, self.statement())
            return Node(Kind.QUANTIFIED, "∃" if token.text == "∃" else "∀", parts, self.since(token.start))
        node = self.connected(self.negation)
        return self.conditional(node) if self.sees("if") else node

    def connected(self, operand: Callable[[], Node]) -> Node:
        return self.joined_by("or", lambda: self.joined_by("and", operand))

    def joined_by(self, word: str, operand: Callable[[], Node]) -> Node:
        """Unlike the words, the signs do not list values: in `a ∧ b = 1` the sign is a minimum or a gcd."""
        node = operand()
        while token := self.accept(word):
            right = operand()
            if self.written(token) in _LATTICE_SIGNS and is_statement(node) != is_statement(right):
                is_root = word == "or" and is_statement(node) and not letters(right)
                if not is_root:
                    raise unexpected(token, self.source)
            node = over(Kind.INFIX, [node, right], word)
        return node

    def conditional(self, node: Node) -> Node:
        self.advance()
        condition = self.connected(self.negation)
        node = over(Kind.INFIX, [node, condition], "if")
        if self.sees(",") and self.tokens[self.at + 1].text == "otherwise":
            self.advance()
        if self.accept("otherwise"):
            return over(Kind.INFIX, [node, self.clause()], "else")
        return node

    def negation(self) -> Node:
        if token := self.accept("not"):
            return Node(Kind.NOT, "", (self.negation(),), self.since(token.start))
        if self.sees("∀", "∃"):
            return self.clause()
        node = self.relation()
        if self.sees("otherwise") and self.tokens[self.at + 1].kind in (T.END, T.CLOSE):
            return over(Kind.INFIX, [node, self.symbol()], "if")
        while self.next.kind == T.PROPERTY:
            node = self.described(node)
        return node

    def described(self, subject: Node) -> Node:
        name = self.advance().text
        parts = [subject]
        if name == "iid" and (self.accept("∼") or starts_operand(self.next)):
            return over(Kind.CHAIN, [subject, Node(Kind.SYMBOL, "∼iid", (), subject.span), self.side()])
        if name.startswith("-"):
            parts.append(self.term())
        if name in phrases.RELATIVE and starts_operand(self.next):
            parts.append(self.side())
        elif self.accept("on", "∈"):
            parts.append(self.relation())
        if self.sees("and", ",") and self.tokens[self.at + 1].kind == T.PROPERTY:
            self.advance()
        return Node(Kind.PROPERTY, name, tuple(parts), self.since(subject.span.start))

    def relation(self) -> Node:
        parts = [self.side()]
        while relation := self.relation_symbol():
            parts += [relation, self.side()]
        # `a < b ≡ c < d` may be an equivalence, and ≢ says that two sides differ somewhere.
        for sign in (*parts[3:-3:2], *(each for each in parts[1::2] if each.text == "≠")):
            if sp.IDENTICAL.search(self.source, *sign.span):
                raise unknown_notation(sign.span)
        return joined(Kind.CHAIN, parts)

    def relation_symbol(self) -> Node | None:
        token = self.next
        if token.kind == T.SYMBOL and token.text in sp.RELATIONS:
            self.advance()
            text = token.text
            if text == "∼" and self.next.text == "iid":
                text += self.advance().text
            elif text == "→" and self.source[token.start : token.end].endswith(
                ("downarrow", "searrow", "uparrow", "nearrow")
            ):
                text = "↓" if self.source[token.start + 1] in "ds" else "↑"
            elif text == "≈" and self.source[token.start : token.end] not in sp.APPROXIMATELY:
                text = "≪"
            notes = []
            while self.accept("^", "_"):
                notes.append(self.note())
            return self.annotated(text, notes, token.start)
        if self.sees_stacked_relation():
            self.advance()
            note = self.note()
            braced = self.next.kind == T.OPEN and self.advance()
            inner = self.symbol()
            if braced and self.advance().kind != T.CLOSE:
                raise unknown_notation(inner.span)
            return self.annotated(inner.text, [note], token.start)
        if token.kind == T.COMMAND and token.text == "xrightarrow":
            self.advance()
            return self.annotated("→", [self.note() for _ in range(1 + (self.next.text == "["))], token.start)
        return None

    def annotated(self, relation: str, notes: list[range], start: int) -> Node:
        """A note on a relation is a comment, unless it is a known word, a condition or where a limit is taken."""
        places, span = [], self.since(start)
        for note in notes:
            tokens = self.tokens[note.start : note.stop]
            written = _NOTE_LAYOUT.sub("", self.source[tokens[0].start : tokens[-1].end])
            if relation == "→" and any(token.text == "→" for token in tokens):
                place = self.reread(note)
                places.append(place.args[0] if place.kind == Kind.GROUP else place)
            elif relation == "→" and written:
                relation = "≪"
            elif any(token.text == "→" for token in tokens):
                relation = "≪"  # it holds in the limit alone
            elif relation in ("∼", "⊥"):
                relation = _ANNOTATED.get((relation, written.lower()), "≪")  # in the limit, or given something
            elif condition := self.condition_in(note):
                places.append(condition)
            relation = _ANNOTATED.get((relation, written), relation)
            if relation in ("=", "≠") and sp.IDENTICAL.search(self.source, *span):
                relation = "≪"  # the note may be a modulus
        return Node(Kind.SYMBOL, relation, tuple(places), span)

    def condition_in(self, note: range) -> Node | None:
        r"""The statement of `\overset{x = 2}{=}`, with or without "if" and brackets."""
        tokens = self.tokens[note.start + 1 : note.stop - 1]
        if tokens and tokens[0].text == "(" and len(outer_places(tokens)) == 1:
            tokens = tokens[1:-1]
        tokens = tokens[1:] if tokens and tokens[0].text in ("if", "for") else tokens
        states = any(each.text in sp.RELATIONS or each.kind == T.PROPERTY for each in tokens[1:])
        if not states or not any(each.kind == T.NAME for each in tokens):
            return None
        inner = _Parser(self.source, tokens, self.doubts)
        node = inner.statement()
        if inner.next.kind != T.END:
            raise unexpected(inner.next, self.source)
        return node

    def table(self, opener: Token) -> Node:
        rows: list[Node] = []
        cells: list[Node] = []
        while self.next.kind != T.CLOSE:
            if opener.text != "cases" and self._is_blank_cell(opener):
                cells.append(Node(Kind.NUMBER, "0", (), self.next.span, aside=True))
            if self.accept("\\\\"):
                rows, cells = [*rows, over(Kind.LIST, cells, ",")] if cells else rows, []
            elif self.sees("otherwise"):
                cells.append(self.symbol())
            elif not self.accept("&", ",", ".", ";", "if", "for"):
                cells.append(self.cell())
        if opener.text != "cases" and self._is_blank_cell(opener):
            cells.append(Node(Kind.NUMBER, "0", (), self.next.span, aside=True))
        self.advance()
        rows = _without_blank_lines(rows + ([over(Kind.LIST, cells, ",")] if cells else []))
        if not rows:
            raise unknown_notation(opener.span)
        span = self.since(opener.start)
        table = Node(Kind.TABLE, "cases" if opener.text == "cases" else "matrix", tuple(rows), span)
        return (
            Node(Kind.CALL, "", (Node(Kind.WORD, "det", (), span), table), span)
            if opener.text == "determinant"
            else table
        )

    def _is_blank_cell(self, opener: Token) -> bool:
        """In a diagonal or a triangular matrix, a blank stands for 0."""
        before, after = self.tokens[self.at - 1], self.next
        starts, ends = (
            before is opener or before.text in ("&", "\\\\"),
            after.kind == T.CLOSE or after.text in ("&", "\\\\"),
        )
        return starts and ends and any(self.source[slice(*each.span)] == "&" for each in (before, after))

    def cell(self) -> Node:
        end = self.at
        while self.tokens[end].kind not in (T.CLOSE, T.END) and self.tokens[end].text not in ("&", "\\\\"):
            end = self.end_of_argument(end)
        if self.tokens[end - 1].text == "." and self.tokens[end - 1].kind == T.SYMBOL:
            self.tokens[end - 1].text = "&"
        return self.connected(self.relation)


def _without_blank_lines(rows: list[Node]) -> list[Node]:
    """A row or a column that is blank throughout only sets the others apart."""

    def is_blank(cell: Node) -> bool:
        return cell.kind == Kind.NUMBER and cell.aside

    rows = [row for row in rows if not all(map(is_blank, row.args))]
    used = {at for row in rows for at, cell in enumerate(row.args) if not is_blank(cell)}
    kept = (
        [replace(cell, aside=False) if is_blank(cell) else cell for at, cell in enumerate(row.args) if at in used]
        for row in rows
    )
    return [replace(row, args=tuple(cells)) for row, cells in zip(rows, kept, strict=True)]


def _is_statement_before(tokens: list[Token], at: int) -> bool:
    """Whether a quantifier directly follows a statement, with no comma, so that it can only bind that one."""
    return tokens[at - 1].text not in (",", ";") and tokens[at].gap < 2


def _constrained(problem: Node, constraints: Node) -> Node | None:
    """`min_x f(x) s.t. c`, with the constraints under the operator."""
    for node in nodes(problem):
        if (
            node.kind == Kind.SUB
            and node.args[0].kind == Kind.BIG
            and node.args[0].text.endswith(("min", "max", "sup", "inf"))
        ):
            bounds = over(Kind.LIST, [*items(node.args[1]), *items(constraints)], ",")
            return replace(
                rewritten(problem, {node: replace(node, args=(node.args[0], bounds))}),
                span=Span(problem.span.start, constraints.span.end),
            )
    return None
