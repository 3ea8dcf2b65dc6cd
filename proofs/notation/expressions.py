"""The grammar of expressions. What depends on the meaning of a letter is left flat."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from proofs.formula import Span
from proofs.notation import spellings as sp
from proofs.notation.binomials import as_binomial
from proofs.notation.cursor import Cursor
from proofs.notation.errors import MAX_FACTORS, MAX_NESTING, past_limit, too_deep
from proofs.notation.names import accented, in_font
from proofs.notation.syntax import (
    DOTS,
    Kind,
    Node,
    core,
    is_group,
    is_statement,
    items,
    joined,
    letters,
    nodes,
    over,
    with_core,
)
from proofs.notation.tokens import Mark, T, Token, closing_of, outer_places, starts_operand, unexpected

_LEAVES = {T.NUMBER: Kind.NUMBER, T.NAME: Kind.NAME, T.WORD: Kind.WORD, T.BIG: Kind.BIG}
_MARKS = frozenset("*⊤+-†'·:⊥∘")  # symbols that can be a whole script
_SIGNS = ("+", "-", "±", "∓")
_OPERATORS = sp.RELATIONS | sp.PRODUCTS | {*_SIGNS, ",", ";"}
_INDEX_LETTERS = frozenset("ijkl")
_ACCENTS = {"∼": "tilde", "^": "hat", "∧": "hat", "-": "bar", "·": "dot", ".": "dot"}
_METHODS = ("T", "'", "I", "dot", "sum", "mean", "transpose", "tr", "inv", "det")
EMPTY = Node(Kind.SYMBOL, "")


class ExpressionParser(Cursor, ABC):
    @abstractmethod
    def statement(self) -> Node:
        """Whatever brackets may hold."""

    @abstractmethod
    def table(self, opener: Token) -> Node:
        """The rest of a matrix or of a list of cases."""

    def side(self) -> Node:
        return self.infix(("∪", "∩", "∖", "∧", "∨"), self.sum)

    def sum(self) -> Node:
        terms = [self.signed(self.term)]
        while self.sees(*_SIGNS):
            terms.append(self.signed(self.term))
            terms = self.under_bar(terms)
        first = terms[0]
        if first.kind == Kind.TERM and first.args[1:-1] == (DOTS,) and first.args[0].kind == Kind.NUMBER:
            return over(Kind.INFIX, [first.args[0], joined(Kind.SUM, [first.args[2], *terms[1:]])], ":")
        return joined(Kind.SUM, terms)

    def under_bar(self, terms: list[Node]) -> list[Node]:
        """A bar with no left bracket evaluates the last term, or all of those that have no bar and no integral."""
        *before, last = terms
        negative = last.kind == Kind.SIGNED
        scripted = last.args[0] if negative else last
        bar = core(scripted)
        if not is_group(bar, ".|") or bar.span.start != bar.args[0].span.start:
            return terms
        closed = (k for k, term in enumerate(before) if any(each.text in (".|", "int") for each in nodes(term)))
        start = max(closed, default=-1) + 1
        if not any(map(letters, before[start:])) or not self.doubts.otherwise("reach of a bar"):
            return terms
        whole = over(Kind.SUM, [*before[start:], replace(last, args=bar.args) if negative else bar.args[0]])
        return [*before[:start], with_core(scripted, over(Kind.GROUP, [whole], ".|"))]

    def signed(self, operand: Callable[[], Node]) -> Node:
        self.drop_braces(None)
        if token := self.accept(*_SIGNS):
            inner = self.signed(operand)
            return inner if token.text == "+" else Node(Kind.SIGNED, token.text, (inner,), self.since(token.start))
        return operand()

    def term(self) -> Node:
        factors = [self.factor()]
        while True:
            self.drop_braces(factors[-1])
            token = self.next
            if len(factors) > MAX_FACTORS:
                raise past_limit("the number of factors", "le nombre de facteurs", MAX_FACTORS, token.span)
            if token.kind == T.SYMBOL and token.text in sp.PRODUCTS:
                factors += [self.symbol(), self.signed(self.factor)]
            elif token.text == "|" and token.kind == T.SYMBOL and self.tokens[self.at + 1].text == "_":
                self.advance()
                factors = [self.scripted(over(Kind.GROUP, [joined(Kind.TERM, factors)], ".|"))]
            elif token.text == "-" and self.awaits_operand(factors[-1]):
                factors.append(self.signed(self.term))
            elif not starts_operand(token) or self.ends_term(factors[-1]):
                return joined(Kind.TERM, factors)
            elif (token.kind == T.NUMBER or token.text == "∞") and self.is_lost_script(factors[-1]):
                raise unexpected(token, self.source)
            else:
                factors.append(self.factor())

    def awaits_operand(self, last: Node) -> bool:
        r"""Whether a minus sign starts an operator's operand, as in `\sum_{i=1}^n -x_i`, and is not in its bound."""
        is_operator = core(last).kind == Kind.BIG and last.kind != Kind.BIG and core(last).text not in ("∇", "∂")
        before = self.tokens[self.at - 1]
        return is_operator and (before.kind == T.CLOSE or (before.end < self.next.start and not self.typed))

    def drop_braces(self, last: Node | None) -> None:
        """Braces before a factor do not show, so they may not be meant to group. `last` is the factor before them."""
        while (self.next.kind, self.next.text) == (T.OPEN, "tex"):
            end = closing_of(self.tokens, self.at)
            if end <= self.at + 1 or not (self.next.mark == Mark.INVISIBLE or self.is_transparent(last, end)):
                return
            self.tokens[self.at + 1].gap = max(self.next.gap, self.tokens[self.at + 1].gap)
            del self.tokens[end], self.tokens[self.at]
            self.go_to(self.at)

    def is_transparent(self, last: Node | None, end: int) -> bool:
        inside, before, after = self.tokens[self.at + 1 : end], self.tokens[self.at - 1], self.tokens[end + 1]
        outer = [inside[k] for k in outer_places(inside)]
        is_argument = before.text == "/" or (last is not None and core(last).kind in (Kind.WORD, Kind.BIG))
        if [each.text for each in inside[-2:-1]] == ["d"] and any(
            each.text == "int" for each in self.tokens[: self.at]
        ):
            return before.text != "/"
        if is_argument or any(each.text in ("over", "choose") for each in outer):
            return False
        is_sign = outer[0].text in _SIGNS and (last is None or self.typed)
        if outer[-1].text in _OPERATORS or (outer[0].text in _OPERATORS and not is_sign):
            return len(outer) < 2 or outer[-2].text not in ("^", "_")
        if after.text == "^" and len(outer) > 1 and outer[0].kind == T.NUMBER and outer[1].kind == T.NAME:
            return not self.doubts.otherwise("braces as brackets", remote=True)  # `{2x}^2` shows as 2x²
        is_sum = any(b.text in _SIGNS and a.text not in ("^", "_") for a, b in pairwise(outer))
        is_operand = last is not None or before.text in ("-", *sp.PRODUCTS) or starts_operand(after)
        is_operand = is_operand or after.text in ("^", *sp.PRODUCTS)
        return is_sum and is_operand and self.doubts.otherwise("braces as layout", remote=True)

    def is_lost_script(self, last: Node) -> bool:
        """A number after a number, or typed against a bracket as in `‖x‖2`, is no factor."""
        return last.kind == Kind.NUMBER or (
            self.typed
            and last.kind == Kind.GROUP
            and last.span.end == self.next.start
            and "/" not in self.source[last.span.start : last.span.end]
        )

    def ends_term(self, last: Node) -> bool:
        if self.next.kind == T.COMMAND and (
            self.next.text in ("over", "choose", "xrightarrow") or self.sees_stacked_relation()
        ):
            return True
        return self.next.gap >= self.separating_gap and core(last).kind != Kind.BIG

    def factor(self) -> Node:
        return self.scripted(self.atom())

    def scripted(self, node: Node) -> Node:
        start = node.span.start
        for _ in range(MAX_NESTING):
            token = self.next
            if token.kind == T.MARK:
                node = replace(accented(node, self.advance().text), span=self.since(start))
            elif token.kind != T.SYMBOL:
                return node
            elif token.text == "_":
                self.advance()
                node = _subscripted(node, self.script(lower=True), self.since(start))
            elif token.text == "∞" and is_group(node, "‖‖") and node.span.end == token.start:
                node = _subscripted(node, self.atom(), self.since(start))
            elif token.text == "^" and node.kind == Kind.NAME and self.tokens[self.at + 1].text == "=":  # β^ = …
                self.advance()
                node = replace(accented(node, "hat"), span=self.since(start))
            elif token.text in ("^", "**"):
                self.advance()
                node = self.raised(node, self.exponent(token.text == "**"), start)
            elif token.text == "+" and self.is_positive_part():
                node = over(Kind.SUB, [node, self.symbol()])
            elif token.text == "*" and node.kind == Kind.NAME and self.is_star():
                node = Node(Kind.SUP, "", (node, self.symbol()), self.since(start))
            elif token.text == "%" and not self.is_percentage(node):
                raise unexpected(token, self.source)
            elif token.text in ("'", "!", "%") and not (token.text == node.text == "!"):
                node = Node(Kind.POSTFIX, self.advance().text, (node,), self.since(start))
            elif token.text == "⊤":
                node = Node(Kind.SUP, "", (node, self.symbol()), self.since(start))
            elif token.text == "." and (method := self.method(node)):
                node = method
            else:
                return node
        raise too_deep(self.next.span)

    def is_percentage(self, node: Node) -> bool:
        """In code, `n % 2` is a remainder."""
        after = self.tokens[self.at + 1]
        if after.text == "%" or after.kind == T.NUMBER:
            return False
        return node.kind == Kind.NUMBER or not (self.typed and starts_operand(after))

    def is_star(self) -> bool:
        """`β*`, where no factor follows."""
        before, after = self.tokens[self.at - 1], self.tokens[self.at + 1]
        ends = after.kind in (T.END, T.CLOSE) or after.text in ("=", ",", "/", "^", "<", ">", "≤", "≥", "≈")
        return before.end == self.next.start and ends

    def is_positive_part(self) -> bool:
        """`(x)+`, typed, where the plus sign adds nothing."""
        before, after = self.tokens[self.at - 1], self.tokens[self.at + 1]
        ends = after.kind in (T.END, T.CLOSE) or after.text in ("+", "*", "/", "=", "·")
        return self.typed and before.text == ")" and before.end == self.next.start and ends

    def raised(self, base: Node, exponent: Node, start: int) -> Node:
        if exponent.kind == Kind.SYMBOL and set(exponent.text) == {"'"}:
            for _ in exponent.text:
                base = Node(Kind.POSTFIX, "'", (base,), self.since(start))
            return base
        if label := _transposed_label(exponent):
            base, exponent = over(Kind.SUP, [base, label]), Node(Kind.SYMBOL, "⊤", (), exponent.span)
        return Node(Kind.SUP, "", (base, exponent), self.since(start))

    def method(self, node: Node) -> Node | None:
        """NumPy's `X.T`, `x.dot(y)` and `x.sum()`, and Matlab's `X.'`."""
        dot, name = self.next, self.tokens[self.at + 1]
        if (
            dot.end != name.start
            or not self.typed
            or name.text not in _METHODS
            or (name.text == "I" and node.text not in ("()", "X", "A"))
        ):
            return None
        self.advance()
        self.advance()
        if name.text == "I":
            return over(Kind.CALL, [Node(Kind.WORD, "inv", (), name.span), over(Kind.GROUP, [node], "()")])
        if name.text in ("T", "'"):
            return over(Kind.SUP, [node, Node(Kind.SYMBOL, "⊤", (), name.span)])
        return Node(Kind.POSTFIX, "." + name.text, (node, *self.atom().args), self.since(node.span.start))

    def exponent(self, typed: bool) -> Node:
        """`x^(n)` is a power, where `x^{(n)}` is a label, so its brackets are dropped."""
        braced, of_e = self.next.kind == T.OPEN and self.next.text == "tex", self.tokens[self.at - 2].text == "e"
        node = self.script(lower=False, typed=typed or self.typed)
        if braced or node.kind == Kind.SYMBOL or (node.text in ("T", "t") and not typed):
            return node
        if self.typed and (node.kind == Kind.WORD or (typed and self.sees("_"))):
            node = over(Kind.TERM, [node, self.atom()]) if node.kind == Kind.WORD else self.scripted(node)
        is_signed = node.kind == Kind.SIGNED
        inner = node.args[0] if is_signed or is_group(node, "()") else node
        if self.accept("^", "**"):
            inner = over(Kind.SUP, [inner, self.exponent(typed)])
        elif is_signed and of_e and inner.kind == Kind.NAME and self.exponent_runs_on():
            self.accept("*")
            inner = over(Kind.TERM, [inner, self.atom()])
        return Node(Kind.SIGNED, "-", (inner,), self.since(node.span.start)) if is_signed else inner

    def exponent_runs_on(self) -> bool:
        """Whether a typed `e^-λx` or `e^-lambda*x` has its last letter in the exponent."""
        before, at = self.tokens[self.at - 1], self.at + self.sees("*")
        letter, after = self.tokens[at : at + 2]
        if not self.typed or letter.kind != T.NAME or after.text in ("^", "**", "_", "(") or before.text[0] != "\\":
            return False
        return self.doubts.otherwise("long exponent", remote=True) != (before.end == letter.start)

    def script(self, lower: bool, typed: bool = False) -> Node:
        token, after = self.next, self.tokens[self.at + 1]
        if token.kind == T.SYMBOL and token.text in _MARKS:
            operand = starts_operand(after) and after.start == token.end
            if lower or token.text != "-" or not operand:
                return self.symbol()
            self.advance()
            return Node(Kind.SIGNED, "-", (self.atom(),), self.since(token.start))
        if token.text == "inf" and not lower:
            return Node(Kind.SYMBOL, "∞", (), self.advance().span)
        glued = token.end == after.start and self.tokens[self.at + 2].text != "_"
        if lower and glued and {token.text, after.text} <= _INDEX_LETTERS and self.tokens[self.at - 2].kind != T.BIG:
            return over(Kind.TERM, [self.atom(), self.atom()])
        if not self.typed and token.kind == T.NUMBER and token.text[:2].isdigit() and len(token.text) > 1:
            # TeX takes one digit. Formula editors rely on it in `\int_0^12x`, where authors forget it in `2^10`.
            is_bound = any(each.text == "int" for each in self.tokens[max(self.at - 4, 0) : self.at])
            is_likely = is_bound and token.text[1] != "0" and after.kind == T.NAME and after.start == token.end
            is_likely = is_likely or (lower and self.tokens[self.at - 2].text == "log" and not starts_operand(after))
            if self.doubts.otherwise("one digit", remote=True) != is_likely:
                return self.argument()
        is_interval = self.tokens[self.at - 2].text in ("1", "I")
        node = self.atom()
        if lower and self.typed and is_group(node, "()"):
            # Typed brackets may only hold the subscript together. Around one symbol they mark a rank.
            is_long = token.text == "(" and node.args[0].kind in (Kind.SUM, Kind.TERM, Kind.LIST)
            if is_statement(node) or (is_long and not is_interval and not self.doubts.otherwise("rank", remote=True)):
                return node.args[0]
        return node

    def argument(self) -> Node:
        r"""A command's argument. Without braces it is one character: `\frac12`."""
        token = self.next
        if token.kind == T.NUMBER and len(token.text) > 1 and token.text[:2].isdigit():
            digit = replace(token, text=token.text[0], end=token.start + 1)
            self.tokens[self.at : self.at + 1] = [digit, replace(token, text=token.text[1:], start=digit.end, gap=0)]
            self.go_to(self.at)
        return self.atom()

    def atom(self) -> Node:
        token = self.advance()
        if kind := _LEAVES.get(token.kind):
            return Node(kind, token.text, (), token.span)
        match token.kind:
            case T.OPEN if token.text in ("matrix", "determinant", "cases"):
                return self.table(token)
            case T.OPEN:
                outer, self.separating_gap = self.separating_gap, 2
                node = self.group(token)
                self.separating_gap = outer
                return node
            case T.ACCENT:
                return replace(accented(self.argument(), token.text), span=self.since(token.start))
            case T.FONT:
                return replace(in_font(self.argument(), token.text), span=self.since(token.start))
            case T.COMMAND:
                return replace(self.command(token), span=self.since(token.start))
            case T.SYMBOL if token.text in ("∞", "…", "∅"):
                return Node(Kind.SYMBOL, token.text, (), token.span)
            case T.SYMBOL if token.text in ("√", "#"):
                return Node(Kind.WORD, "sqrt" if token.text == "√" else "card", (), token.span)
            case T.SYMBOL if token.text in (":", "·", "*") and (self.sees(",") or self.next.kind == T.CLOSE):
                return Node(Kind.SYMBOL, ":", (), token.span)
        raise unexpected(token, self.source)

    def group(self, opener: Token) -> Node:
        before = self.tokens[self.at - 2].text
        content = self.content() if opener.text == "tex" else None
        if content is None and self.next.kind != T.CLOSE:
            content = self.statement()
        if content and self.next.kind == T.COMMAND and self.next.text in ("over", "choose"):
            if self.source[slice(*self.next.span)] == r"\atop" and "(" not in (opener.text, before):
                raise unexpected(self.next, self.source)  # in braces or square brackets, it is a Stirling number
            is_fraction, parts = self.advance().text == "over", (content, self.statement())
            content = over(Kind.FRACTION, parts) if is_fraction else as_binomial(*parts, self.doubts)
        closer = self.advance()
        if closer.kind != T.CLOSE:
            raise unexpected(closer, self.source)
        span = self.since(opener.start)
        if opener.text == "tex" and content and is_statement(content) and before in ("1", "I"):
            return Node(Kind.GROUP, "{}", (content,), span)
        if opener.text == "tex" or opener.text + closer.text == "..":
            return (
                self.atom() if content is None and starts_operand(self.next) else content or replace(EMPTY, span=span)
            )
        if content and content.kind == Kind.TABLE and opener.text + closer.text == "{.":
            return replace(content, text="cases", span=span)
        return Node(Kind.GROUP, opener.text + closer.text, (content,) if content else (), span)

    def content(self) -> Node | None:
        """Braces that hold only marks, as in `^{*}` and `_{++}`, or a bound, as in `_{≥0}`."""
        end = self.at
        while self.tokens[end].kind == T.SYMBOL and self.tokens[end].text in _MARKS | {"**"}:
            end += 1
        if end > self.at and self.tokens[end].kind == T.CLOSE:
            marks = [self.symbol() for _ in range(end - self.at)]
            return replace(over(Kind.SYMBOL, marks, "".join(mark.text for mark in marks)), args=())
        pair = self.tokens[self.at : self.at + 2]
        if (
            {each.kind for each in pair} == {T.SYMBOL, T.NAME}
            and self.tokens[self.at + 2].kind == T.CLOSE
            and self.tokens[self.at - 2].text == "_"
            and any(each.text in ("·", ".", ":") for each in pair)
        ):
            hole = ":" if any(each.text == ":" for each in pair) else "·"
            cells = [self.atom() if each.kind == T.NAME else replace(self.symbol(), text=hole) for each in pair]
            return over(Kind.LIST, cells, ",")
        if self.sees("≥", ">", "≤", "<"):
            return over(Kind.CHAIN, [replace(EMPTY, span=self.next.span), self.symbol(), self.side()])
        if (
            self.sees("-", "*")
            and self.tokens[self.at + 1].text in ("⊤", "T")
            and self.tokens[self.at + 2].kind == T.CLOSE
        ):
            mark = self.symbol()
            return replace(mark, text=mark.text + "⊤", span=Span(mark.span.start, self.advance().end))
        return None

    def reread(self, note: range) -> Node:
        left = len(self.tokens) - self.at  # reading may split and drop tokens
        self.go_to(note.start)
        node = self.argument()
        self.go_to(len(self.tokens) - left)
        return node

    def accent_in(self, note: range) -> str | None:
        """A lone sign over a letter makes another letter, and is no comment."""
        signs = [each for each in self.tokens[note.start : note.stop] if each.text != "tex"]
        if len(signs) != 1 or signs[0].kind not in (T.SYMBOL, T.ACCENT, T.MARK):
            return None
        if signs[0].kind == T.SYMBOL and signs[0].text not in _ACCENTS:
            raise unexpected(signs[0], self.source)
        return _ACCENTS.get(signs[0].text, signs[0].text)

    def command(self, token: Token) -> Node:
        match token.text:
            case "frac":
                return over(Kind.FRACTION, [self.argument(), self.argument()])
            case "binom":
                return as_binomial(self.argument(), self.argument(), self.doubts)
            case "sqrt" if self.next.text == "[":
                degree = self.atom()
                return over(
                    Kind.CALL,
                    [Node(Kind.WORD, "root", (), token.span), over(Kind.LIST, [self.argument(), degree], ",")],
                )
            case "sqrt":
                # TeX puts only the 1 of `\sqrt 16` under the root.
                is_long = self.next.kind == T.NUMBER and len(self.next.text) > 1
                whole = is_long and not self.doubts.otherwise("one digit", remote=True)
                return over(
                    Kind.CALL, [Node(Kind.WORD, "sqrt", (), token.span), self.atom() if whole else self.argument()]
                )
            case "norm" | "abs":
                return Node(Kind.GROUP, "‖‖" if token.text == "norm" else "||", (self.argument(),))
            case "transposed":
                return over(Kind.SUP, [self.factor(), Node(Kind.SYMBOL, "⊤", (), token.span)])
            case "same":
                node = self.argument()
                if "cancel" in self.written(token) and self.sees("^", "_"):  # the script may replace what is struck
                    raise unexpected(token, self.source)
                return node
            case "brace":
                node = self.argument()
                while self.accept("_", "^"):
                    self.note()
                return node
            case "underset" | "overset":
                note, base = self.note(), self.argument()
                if token.text == "overset" and base.kind == Kind.NAME and (accent := self.accent_in(note)):
                    return accented(base, accent)
                if core(base).kind != Kind.BIG:
                    return base
                bounds = self.reread(note)
                if token.text == "underset":
                    return _subscripted(base, bounds, token.span)
                return over(Kind.SUP, [base, bounds])
        raise unexpected(token, self.source)


def _transposed_label(exponent: Node) -> Node | None:
    """The label in `x^{(i)T}` and `x^{*T}`."""
    if exponent.kind == Kind.SYMBOL:
        return replace(exponent, text="*") if exponent.text == "*⊤" else None
    pair = exponent.args if exponent.kind in (Kind.TERM, Kind.SUP) else ()
    return pair[0] if len(pair) == 2 and is_group(pair[0], "()") and pair[1].text in ("T", "⊤") else None


def _subscripted(base: Node, index: Node, span: Span) -> Node:
    """`x^2_i` is `x_i^2`, but `(X^T)_{ij}` has brackets and `A^{-1}_{ij}` is an entry of the inverse."""
    if base.kind == Kind.POSTFIX and base.text == "'" and core(base).kind == Kind.NAME:
        return Node(Kind.POSTFIX, "'", (_subscripted(base.args[0], index, span),), span)
    if base.kind == Kind.SUP and base.args[0].kind != Kind.SUB and not _is_inverse(base.args[1], index):
        return Node(Kind.SUP, "", (Node(Kind.SUB, "", (base.args[0], index), span), base.args[1]), span)
    return Node(Kind.SUB, "", (base, index), span)


def _is_inverse(exponent: Node, index: Node) -> bool:
    two = len(items(index)) == 2 or (index.kind == Kind.TERM and len(index.args) == 2)
    return two and (exponent.kind == Kind.SIGNED or exponent.text in ("⊤", "T"))
