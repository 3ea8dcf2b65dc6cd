"""Text to tokens. LaTeX, typed text and Unicode may be mixed in one formula."""

import re
import unicodedata
from collections.abc import Collection

from proofs.formula import Span
from proofs.notation import spellings as sp
from proofs.notation.characters import font_of, without_italics
from proofs.notation.doubts import Doubts
from proofs.notation.errors import MAX_LENGTH, past_limit, unreadable
from proofs.notation.runs import TYPED
from proofs.notation.tokens import Mark, T, Token, ends_operand
from proofs.notation.words import SCRIPT, WordScanner

_FIXED = {
    spelling: (kind, text)
    for kind, table in [
        (T.WORD, {"\\" + word: name for word, name in sp.WORDS.items()}),
        (T.COMMAND, {"\\" + word: name for word, name in sp.COMMANDS.items()}),
        (T.ACCENT, {"\\" + word: name for word, name in sp.ACCENTS.items()}),
        (T.FONT, {"\\" + word: name for word, name in sp.FONTS.items()}),
        (T.NAME, sp.LETTERS), (T.BIG, sp.BIG), (T.SYMBOL, sp.SYMBOLS),
        (T.OPEN, sp.OPENING), (T.CLOSE, sp.CLOSING), (T.BAR, sp.BARS),
    ]
    for spelling, text in table.items()
}  # fmt: skip
_OPERATORS = sorted((s for s in sp.SYMBOLS if len(s) > 1 and s[0] != "\\"), key=len, reverse=True)
_PIECE = re.compile(
    r"(?P<space>[\s\xad\u200b-\u200f\u2060-\u2062\ufeff`▒□]+)|\\(?P<command>[a-zA-Z]+|.)"
    r"|(?P<number>[0-9]+(?:\.[0-9]+)?|(?<![0-9).])\.[0-9]+)"
    r"|(?P<word>[a-zA-Z]+)|(?P<other>" + "|".join(map(re.escape, _OPERATORS)) + "|.)",
    re.DOTALL,
)
_ROUNDING = ("sim", "doteq")  # before a decimal, these stand for ≈
_BEFORE_DECIMAL = re.compile(r"\s*[-−]?[0-9]*(?:\.|\{,\}|,)[0-9]")
_REMOVED = re.compile(r"\{(?:[^{}\\]|\\[a-zA-Z]+)*\}| +(?:\\?\{|[\[\]])|[\[\]](?=.*[,;])")
_NUMBER_SET = re.compile(
    r"(?:(?<![a-zA-Z\\^_])(?P<letter>[RNZ])|IR|[ℝℕℤ]|\\mathbb ?\{?[RNZ]\}?)(?:[-+]?\*|\*[-+]|\+)? *$"
)
_NUMERALS = re.compile(r"[\\ ]*[{\[\]](?:[-+0-9,;./ ]|\\?pi|[abcx](?=\\?\}))+\\?[}\[\]]")
_WIDE = re.compile(r"\s*(?:[0-9.]*[1-9][0-9.]*\s*(?:cm|in)|[1-9][0-9.]*\s*em|[1-9][0-9][0-9.]*\s*(?:pt|mm))")
_PLACEHOLDER = re.compile(r"(?:\[[^\]]*\])*(?=\{\s*[^\s}])")
_INDEPENDENT = re.compile(r"(?:\s|\\!)*\\perp(?![a-z])")
_ENVIRONMENT = re.compile(r"\s*\{ ?([a-zA-Z]+) ?\*? ?\}")
_BRACED_BRACKET = re.compile(r"\{([()\[\]|]|\\[{}|])\}")
_BLACKBOARD_WORD = re.compile(r"\s*(?=\{?([VC]))(?:\{(?:Var|Cov)\}|\{?[VC]\}?(?:\\[a-z]+\{(?:ar|ov)\}|ar|ov))")
_SCRIPT = re.compile(r"\\math(cal|scr)[ {]*([A-Z])\}?")
_FANCY_WORD = re.compile(
    r"\s*\{?([A-Z])\}?(?:\\[a-z]+\{)?([a-z]{2,})\}?(?=\s*(?:\\[,!]|\\left|\\bigl?)*(?:[(\[]|\\\{))"
)
_IN_ANGLES = r"(?:\\,|[^<>=,;{}|\\]|\\(?![,{}|\\])|(?<!\\)\{(?:[^{}<>]|\{[^{}<>]{0,40}\}){0,40}\}){1,60}"
_ANGLES = re.compile(rf"<(?!\s){_IN_ANGLES},{_IN_ANGLES}(?<!\s)>(?!=|\s*[0-9])")
_SPACED_ANGLES = re.compile(rf"<{_IN_ANGLES},{_IN_ANGLES}>")
_AWAITS_OPERAND = re.compile(r"(?:^|(?<![_^])[-+=(])\s*$")
_EVENT_IN_WORDS = re.compile(r"(?!no[tn] )[^\W\d_][\w'-]*(?: [\w'-]+)+")
_IN_PROBABILITY = re.compile(r"(?:P\}?|Pr)(?:\\left)?[(\[](?:[^()\[\]]*(?:[|,]|\\mid|\\c[au]p))?\s*$")
_ENDS_EVENT = re.compile(r"\s*(?:[)\]|,]|\\(?:mid|right|c[au]p)\b)")
_CONJUNCTION = re.compile(r"\s*[-\w(|][^&]*[<>=]")
_LAW = re.compile(
    r"\s*(?:iid\b|t_|\\chi|[NBPEUG]\s*(?:\\left)?[(\[_](?!.*(?:[=<>]|\\[lg]eq?\b))|"
    r"(?:\\math(?:cal|scr) ?\{?[NBPEUG]\}?|\\Gamma|(?:\\[a-z]+\{)?(?P<word>[A-Za-z]{2,})\}?)\s*(?:\\left)?[(\[_])"
)
_GROUPING_TILDE = re.compile(r"[0-9]~[0-9]{3}(?![0-9])")
_OUTER_ANGLES = re.compile(r"<[^<>=;{}|]+,[^<>=;{}|]+>")
_LINES = ("vec", "overrightarrow", "underline")
_NO_VECTOR = re.compile(
    r"\\(?:vec|overrightarrow)\s*\{[^{}]*[A-Z][^{}a-z]*[A-Z]|\\underline\s*\{?\s*(?:\\[a-z]+\{|\\)?lim"
)
_ROW_SPACE = re.compile(r"\[-?[0-9.]+ ?[a-z]{2}\]")
_LABEL = re.compile(r"(?!d[xyztuv]$)[^\W\d_](?:[^\W_]|-)*[^\W_]\.?")
_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))
_ESCAPED = re.compile(f"([{''.join(_ESCAPES)}])([a-z]{{2,}})")


def angles(text: str, start: int) -> re.Match[str] | None:
    """The inner product `<u, v>` that starts here. It may hold spaces where its first sign can be no relation."""
    if _AWAITS_OPERAND.search(text, max(start - 9, 0), start):
        return _SPACED_ANGLES.match(text, start)
    return None if text[start - 1 : start].isalnum() else _ANGLES.match(text, start)


def tokenize(text: str, names: Collection[str] = (), doubts: Doubts | None = None) -> list[Token]:
    """`names` are runs of letters that stand for one object, and the known letters, which are names of their own."""
    if len(text) > MAX_LENGTH:
        raise past_limit("the formula's length", "la longueur de la formule", MAX_LENGTH, Span(0, 1))
    _refuse_escapes(text)
    _refuse_two_scripts(text)
    text = without_italics(text)
    # Backticks around a formula mark it as code, and one after a letter stands for a prime.
    lexer = _Lexer(text.replace("`", "'") if re.match(r"[^`]*[\w)]`", text) else text, names, doubts or Doubts())
    lexer.scan(0, len(text))
    return lexer.tokens


def _refuse_escapes(text: str) -> None:
    r"""Between plain quotes, Python and TOML turn `\top` into a tab and `op`, which would be read as a product."""
    for found in _ESCAPED.finditer(text):
        name = _ESCAPES[found[1]] + found[2]
        if "\\" + name in _FIXED or name in sp.UPRIGHT or name in ("begin", "right"):
            raise unreadable(
                f"the backslash of \\{name} was taken for an escape: write r'…' in Python, and '…' in TOML",
                f"la barre de \\{name} a été prise pour un échappement : écrivez r'…' en Python, et '…' en TOML",
                Span(*found.span()),
            )


def _refuse_two_scripts(text: str) -> None:
    """The two script fonts are read as one, which is wrong where they tell two letters apart."""
    fonts: dict[str, str] = {}
    for found in _SCRIPT.finditer(text):
        if fonts.setdefault(found[2], found[1]) != found[1]:
            raise unreadable(
                "this letter is written in two script fonts: keep to one, or take another letter",
                "cette lettre est écrite dans deux polices cursives : gardez-en une, ou changez de lettre",
                Span(*found.span()),
            )


def _closed_up(content: str, is_operator: bool) -> str:
    """The name in an upright font, without the spaces of `arg min` and of OCR's `e x p`."""
    word = content.replace(" ", "")
    is_known = word in TYPED or word in sp.KEYWORDS or word in sp.ACRONYMS
    is_spelt = re.fullmatch(r"\w(?: +\w)+", content) and (is_operator or is_known or len(word) > 3)
    return word if is_spelt or content.startswith("arg") else content


class _Lexer(WordScanner):
    def scan(self, at: int, stop: int, prose: bool = False) -> None:
        while at < stop and (piece := _PIECE.match(self.text, at, stop)):
            match piece.lastgroup:
                case "space":
                    at = piece.end()
                case "command":
                    at = self.command(piece["command"], at, piece.end())
                case "number":
                    at = self.number(piece[0], at, piece.end())
                case "word":
                    at = self.word(piece[0], at, stop, prose)
                case _:
                    inline = piece[0] == "$" and stop < len(self.text)
                    prose ^= inline
                    at = piece.end() if inline else self.character(piece[0], at, piece.end())

    def argument(self, at: int) -> tuple[int, int, int]:
        """Where the content of a command's argument starts and stops, and where the argument ends."""
        while self.text[at : at + 1] in (" ", "*", "\n"):
            at += 1
        if self.text[at : at + 1] != "{":
            piece = _PIECE.match(self.text, at)
            end = piece.end() if piece and piece["command"] else min(at + 1, len(self.text))
            return at, end, end
        close = self.closing_brace(at + 1)
        return at + 1, close, close + 1

    def closing_brace(self, start: int) -> int:
        depth = 1
        for brace in re.compile(r"\\.|[{}]").finditer(self.text, start):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                return brace.start()
        raise unreadable("this brace is never closed", "cette accolade n'est jamais fermée", Span(start - 1, start))

    def command(self, name: str, start: int, end: int) -> int:
        if name in "{ []" and self.removes(start):
            self.emit(T.SYMBOL, "∖", start, start + 1)
            if name != "{" or _REMOVED.match(self.text, start + 1):
                return start + 1
        if (
            name in ("color", "bf", "cal")
            and self.tokens
            and (self.tokens[-1].kind, self.tokens[-1].text) == (T.OPEN, "tex")
        ):
            self.tokens[-1].mark = Mark.INVISIBLE
        divides = self.typed and self.tokens and self.tokens[-1].text in (")", "X", "A") and "\\)" not in self.text
        if divides and name[0] in " (X":
            return self.emit(T.SYMBOL, "⧵", start, start + 1)
        if name == "mathbb" and (found := _BLACKBOARD_WORD.match(self.text, end)):
            return self.emit(T.WORD, "Var" if found[1] == "V" else "Cov", start, found.end())
        fancy = _FANCY_WORD.match(self.text, end) if name in ("mathcal", "mathscr") else None
        if fancy and (word := fancy[1] + fancy[2]) in TYPED and fancy[0].count("{") == fancy[0].count("}"):
            return self.emit(*TYPED[word], start, fancy.end())
        if name in _LINES and _NO_VECTOR.match(self.text, start):
            return self.emit(T.PROSE, name, start, end)
        if name == "underline" and self.text[max(start - 2, 0) : start].endswith(("^", "^{")):
            return self.emit(T.PROSE, name, start, end)  # a falling factorial
        if name == "perp":
            while more := _INDEPENDENT.match(self.text, end):
                end = more.end()
        if name == "\\" and (more := _ROW_SPACE.match(self.text, end)):
            end = more.end()
        if (fixed := _FIXED.get("\\" + name)) and not (name in _ROUNDING and _BEFORE_DECIMAL.match(self.text, end)):
            return self.emit(*fixed, start, end)
        if name in ("left", "right", "mleft", "mright"):
            return self.delimiter(T.OPEN if name.endswith("left") else T.CLOSE, start, end)
        if name in ("eqno", "leqno"):
            return (self.text + "\n").index("\n", start)
        if name == "placeholder" and (filled := _PLACEHOLDER.match(self.text, end)):
            return filled.end()
        if name == "therefore":
            return self.therefore(start, end)
        if name == "doubleprime":
            return self.emit(T.SYMBOL, "'", start, self.emit(T.SYMBOL, "'", start, end))
        if name in _ROUNDING:
            return self.emit(T.SYMBOL, "≈", start, end)
        if name in sp.UPRIGHT:
            return self.upright(name, start, end)
        if name in ("begin", "end") and (found := _ENVIRONMENT.match(self.text, end)) and found[1] in sp.ENVIRONMENTS:
            columns = name == "begin" and found[1] in ("array", "alignat", "alignedat")
            end = self.argument(found.end())[2] if columns else found.end()
            return self.emit(T.OPEN if name == "begin" else T.CLOSE, sp.ENVIRONMENTS[found[1]], start, end)
        if name in sp.IGNORED_WITH_ARGUMENT:
            first, _, end = self.argument(end)
            self.coloured = name in ("color", "textcolor", "colorbox")
            self.space(2 if name == "hspace" and _WIDE.match(self.text, first) else 0)
        elif name in sp.SPACES:
            self.space(sp.SPACES[name])
        elif sp.SIZES.fullmatch(name) and (braced := _BRACED_BRACKET.match(self.text, end)):
            self.scan(*braced.span(1))
            return braced.end()
        elif name not in sp.IGNORED and not sp.SIZES.fullmatch(name):
            self.emit(T.PROSE, name, start, end)
        return end

    def therefore(self, start: int, end: int) -> int:
        """At the start of a line the sign says nothing."""
        return self.emit(T.SYMBOL, "⇒", start, end) if self.tokens and ends_operand(self.tokens[-1]) else end

    def removes(self, at: int) -> bool:
        r"""Whether the backslash at `at` is the minus sign of sets, as in `R\{0}` and `[0, 1] \ {0}`."""
        is_typed_set = _REMOVED.match(self.text, at + 1)
        if whole := _NUMBER_SET.search(self.text, max(at - 16, 0), at):
            is_set = whole["letter"] is None or (whole["letter"] not in self.names and _NUMERALS.match(self.text, at))
            return bool(is_set and (is_typed_set or self.text[at + 1] == "{"))
        is_plain_brace = is_typed_set and is_typed_set[0].lstrip()[0] == "{" and "\\}" not in self.text
        return bool(is_plain_brace and self.tokens and self.tokens[-1].text in ("]", "[", ")"))

    def delimiter(self, side: T, start: int, at: int) -> int:
        while self.text[at : at + 1].isspace():
            at += 1
        piece = _PIECE.match(self.text, at)
        spelling = "" if piece is None else piece[0] if piece["command"] else piece[0][0]
        kind, text = _FIXED.get({"<": "⟨", ">": "⟩"}.get(spelling, spelling), (T.PROSE, ""))
        end = at + len(spelling)
        if text == "|" and (twin := re.compile(r"\s*\\(?:left|right)\||\|").match(self.text, end)):
            doubled = twin[0] == "|" and self.text.count("\\left||") > 0
            if doubled or (twin[0] != "|" and re.search(r"\\left\|\s*\\left\|", self.text) and self.norm_pairs()):
                text, end = "‖", twin.end()
        return self.emit(side if kind in (T.OPEN, T.CLOSE, T.BAR) or text == "." else T.PROSE, text, start, end)

    def norm_pairs(self) -> bool:
        r"""Whether every `\left|` and `\right|` is doubled, as when two of them draw a norm."""
        return not re.search(r"\\(left|right)\|", re.sub(r"\\(left|right)\|\s*\\\1\|", "", self.text))

    def upright(self, command: str, start: int, at: int) -> int:
        if command in ("rm", "sf", "it"):
            first, last = at, self.closing_brace(at)
            end = last
        else:
            first, last, end = self.argument(at)
        content = re.sub(r"\\[,;! ]|~", " ", self.text[first:last]).strip()
        word = _closed_up(content, is_operator=command.startswith("operatorname"))
        count, spaced = len(self.tokens), command.startswith(("text", "mbox")) and self.text[first:last] != content
        if word in TYPED and not self.is_property(word):
            self.emit(*TYPED[word], start, end)
        elif word in sp.SET_UPRIGHT and not SCRIPT.search(self.text, max(start - 3, 0), start):
            self.emit(T.WORD, sp.SET_UPRIGHT[word], start, end)
        elif word in ("mod", "mod.", "modulo"):
            self.emit(T.PROSE, word, start, end)
        elif word != content and word in sp.KEYWORDS:
            self.keyword(word, start, end)
        elif _LABEL.fullmatch(word) and not (spaced and word == content) and not self.is_phrase(word):
            self.emit(T.NAME, rf"\mathrm{{{word}}}", start, end)
        elif self.names_event(content, start, end):
            self.emit(T.NAME, rf"\mathrm{{{'-'.join(content.split())}}}", start, end)
        else:
            # In `e^\mathrm{2x}` the command's braces are those of the exponent.
            is_script = (
                len(word) > 1 and command not in ("rm", "sf", "it") and self.text[start - 1 : start] in ("^", "_")
            )
            if is_script:
                self.emit(T.OPEN, "tex", start, first)
            self.scan(first, last, prose=command.startswith(("text", "mbox", "hbox")) and len(word) > 1)
            if is_script:
                return self.emit(T.CLOSE, "tex", last, end)
            if len(self.tokens) == count + 1:
                self.tokens[-1].start, self.tokens[-1].end = start, end
        return end

    def names_event(self, words: str, start: int, end: int) -> bool:
        """Whether several words, with no letter among them, are the whole of an event, as in P(has a cold)."""
        if not _EVENT_IN_WORDS.fullmatch(words) or re.search(r"\b[A-Z]\b", words):
            return False
        return bool(_IN_PROBABILITY.search(self.text, max(start - 200, 0), start) and _ENDS_EVENT.match(self.text, end))

    def character(self, char: str, start: int, end: int) -> int:
        if char == "$":
            return self.emit(T.SYMBOL, "$", start, end)
        if char == "<" and (pair := (not start and _OUTER_ANGLES.match(self.text)) or angles(self.text, start)):
            self.emit(T.OPEN, "⟨", start, end)
            self.scan(end, pair.end() - 1)
            return self.emit(T.CLOSE, "⟩", pair.end() - 1, pair.end())
        if char == "&&" and not self.typed:
            return self.emit(T.SYMBOL, "&", start, end)
        if char == "~" and (
            _GROUPING_TILDE.match(self.text, max(start - 1, 0)) or not (self.typed or self.precedes_law(end))
        ):
            self.space(1)
            return end
        if char in ("~=", "~", "∼") and _BEFORE_DECIMAL.match(self.text, end):
            is_matlab = char == "~=" and self.tokens and self.tokens[-1].kind == T.NAME
            return self.emit(T.SYMBOL, "≠" if is_matlab and self.doubts.otherwise("tilde") else "≈", start, end)
        if char == "+" and self.text[end : end + 1] == "-" and self.is_double_sign():
            return self.emit(T.SYMBOL, "±", start, end + 1)
        if char in ("├", "┤"):
            side = T.OPEN if char == "├" else T.CLOSE
            is_drawn = self.text[end : end + 1] in set("[]|‖" + ("(" if side == T.OPEN else ""))
            return self.delimiter(side, start, end) if is_drawn else self.emit(side, ".", start, end)
        if char in ("é", "à") and (after := self.phrase(char, start, len(self.text))):
            return after
        if char == "∴":
            return self.therefore(start, end)
        if char == "¯":
            return self.emit(T.ACCENT, "bar", start, end)
        if char == "%" and not self.typed and not (self.tokens and self.tokens[-1].kind == T.NUMBER):
            return (self.text + "\n").index("\n", start)
        if char == "&" and self.typed and self.text.isascii() and _CONJUNCTION.match(self.text, end) and self.states():
            return self.emit(T.SYMBOL, "and", start, end)
        if char == "!=" and start and not self.text[start - 1].isspace() and self.is_factorial(end):
            return self.emit(T.SYMBOL, "!", start, start + 1)
        if fixed := _FIXED.get(char):
            return self.emit(*fixed, start, end)
        if char in sp.ACCENTS:
            return self.emit(T.MARK, sp.ACCENTS[char], start, end)
        return self.unicode(char, start, end)

    def precedes_law(self, end: int) -> bool:
        """Whether a tilde among LaTeX is the sign ∼, and not a space."""
        after_variable = bool(self.tokens) and ends_operand(self.tokens[-1]) and self.tokens[-1].kind != T.PROPERTY
        found = _LAW.match(self.text, end)
        is_law = found and (not found["word"] or found["word"] in ("Exp", "Gamma") or found["word"] in sp.LAWS)
        return bool(is_law and after_variable and not self.states())

    def states(self) -> bool:
        return any(token.kind == T.SYMBOL and token.text in sp.RELATIONS for token in self.tokens)

    def is_factorial(self, end: int) -> bool:
        """Whether a `!=` that touches its left side ends a factorial, as in `5!=120`, and is not the ≠ of code."""
        last = [token.text for token in self.tokens[-2:]]
        is_count = bool(last) and last[-1].isdigit() and last[0] not in ("_", "^", "**")
        if is_count or self.text[end : end + 1] == " " or self.text.count("!") > self.text.count("!="):
            return True
        is_zero = re.match(r"0(?![0-9.])", self.text[end:])
        return not is_zero and self.doubts.otherwise("factorial", remote=True) == self.typed

    def is_double_sign(self) -> bool:
        """`x = +-3` has both signs. `a +- b` may have them, or add a negative term."""
        if self.tokens and self.tokens[-1].text in ("^", "_"):
            return False
        return not (self.tokens and ends_operand(self.tokens[-1]) and self.doubts.otherwise("double sign"))

    def unicode(self, char: str, start: int, end: int) -> int:
        style = unicodedata.decomposition(char).partition(" ")[0]
        plain = unicodedata.normalize("NFKD", char)
        if style in ("<sub>", "<super>"):
            self.emit(T.SYMBOL, "_" if style == "<sub>" else "^", start, start)
            self.emit(T.OPEN, "tex", start, start)
            while end < len(self.text) and unicodedata.decomposition(self.text[end]).startswith(style):
                end += 1
            self.respelled(unicodedata.normalize("NFKD", self.text[start:end]), start, end)
            return self.emit(T.CLOSE, "tex", end, end)
        if style == "<fraction>":
            self.respelled("\\frac{" + plain.replace("⁄", "}{") + "}", start, end)
        elif (
            plain != char
            and (style or len(plain) == 1)
            and (style[:1] == "<" or plain[-1] in sp.ACCENTS or len(plain) == 1)
        ):
            self.respelled(font_of(char) + plain, start, end)
        else:
            self.emit(T.PROSE, char, start, end)
        return end

    def respelled(self, spelling: str, start: int, end: int) -> None:
        for token in tokenize(spelling + "\\,"):
            self.emit(token.kind, token.text, start, end)
