"""One formula, read up to its closing delimiter and cleared of what only affects its look."""

import re
from collections.abc import Iterator

from proofs.documents.sources.blocks import Math, Notice, Skipped
from proofs.documents.sources.commands import BOXES
from proofs.documents.sources.expansion import ENDLESS, Expander
from proofs.documents.sources.numbering import LABEL, NOTE, TAG, UNNUMBERED, Counter, named, plain_name
from proofs.documents.sources.omissions import EARLIER_SLIDE, NOTE_IN_FORMULA, UNCLOSED
from proofs.documents.sources.places import Traced
from proofs.documents.sources.styling import as_mathematics, grouped, unstyled, with_angles
from proofs.documents.sources.tokens import Token, traced
from proofs.language import Text

ENVIRONMENTS = frozenset(
    {"equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "math", "dmath"}
    | {"IEEEeqnarray", "empheq", "xalignat", "subeqnarray"}
)
# These belong inside a formula, but MathJax also takes them alone.
INNER_ENVIRONMENTS = frozenset({"aligned", "split", "gathered", "array", "cases", "pmatrix", "bmatrix"})
STOP = r"\stop "  # ends text that was pushed to be read by itself; no file can hold this token

# TeX hands these a macro whole, so its expansion needs braces: \frac\a\b is not \frac x+y z.
_ARITIES = {
    **dict.fromkeys([r"\frac", r"\dfrac", r"\tfrac", r"\binom"], 2),
    **dict.fromkeys([r"\sqrt", r"\hat", r"\widehat", r"\bar", r"\overline", r"\tilde", r"\widetilde", r"\vec"], 1),
    **dict.fromkeys([r"\mathbf", r"\bm", r"\boldsymbol", r"\mathcal", r"\mathrm"], 1),
}
_TIE = re.compile(r"(?<![\\~\s])~(?!~)|(?<![\\~])~(?![~\s])")  # alone between spaces, it is typed for \sim
_TEXT = re.compile(r"\\(?:text(?:rm|bf|it|sf|tt|up|normal)?|[mhf]box|emph)")
_NEVER_INSIDE = re.compile(r"\\(?:(?:sub)*section|chapter|item|(?:begin|end)\{(?:document|frame|proof|solution)\})")


def endless(token: Token) -> Notice:
    name = token.text.removeprefix(ENDLESS)
    why = Text(
        f"the macro {name} calls itself or expands without end", f"la macro {name} s'appelle ou se développe sans fin"
    )
    return Notice(why, token.region)


class Formula:
    """`read` yields the formula, after the directives inside it; an intertext is yielded as its tokens."""

    def __init__(
        self,
        tex: Expander,
        opening: Token,
        closing: str,
        display: bool,
        environment: str = "",
        counter: Counter | None = None,
    ) -> None:
        self.tex, self.opening, self.closing = tex, opening, closing
        self.display, self.environment, self.counter = display, environment, counter
        self.tokens: list[Token] = []
        self.groups: list[bool] = []  # for each open brace, whether it holds text, where dollars nest
        self.passing: list[tuple[int, list[Token]]] = []  # what beamer shows only up to some slide

    def read(self) -> Iterator[Math | Notice | list[Token]]:
        self.tex.in_formula = True
        while (token := self._next()) and not self._closes(token):
            if token.text == STOP or _NEVER_INSIDE.fullmatch(token.text) or self._runs_on(token):
                self.tex.push(self._as_written(token))
                token = None
                break
            if token.text[0] == "%":
                yield [token]
            elif token.text in (r"\intertext", r"\shortintertext"):
                words = self.tex.argument()
                yield from self._finish()
                yield words
            else:
                self._add(token)
            self.tex.in_formula = True
        self.tex.in_formula = False
        if token:
            yield from self._finish()
        else:
            self.tex.skipped.append(Skipped(UNCLOSED, self.opening.region))
            yield Notice(UNCLOSED, self.opening.region)

    def _next(self) -> Token | None:
        r"""As the expander's, but `\begin{name}` is one token."""
        while (token := self.tex.next()) and token.text in (r"\begin", r"\end"):
            name = self.tex.name()
            whole = Token(f"{token.text}{{{name}}}", token.region | (self.tex.last or token).region)
            if whole.text not in self.tex.macros:
                return whole
            self.tex.call(whole.text, whole)
        return token

    @staticmethod
    def _as_written(token: Token) -> list[Token]:
        return [token.becomes(part) for part in re.split("([{}])", token.text) if part]

    def _closes(self, token: Token) -> bool:
        if token.text == "$" and self.closing in ("$", "$$"):
            return not any(self.groups) and (self.closing == "$" or self.tex.take("$"))
        return token.text == self.closing

    def _runs_on(self, token: Token) -> bool:
        return self.closing in ("$", "$$", r"\)") and token.ends_paragraph

    def _add(self, token: Token) -> None:
        tex, text = self.tex, token.text
        if text.isalnum():
            self.tokens.append(token)
        elif text in (r"\label", r"\tag"):
            tex.take("*")
            name = tex.name().replace(NOTE, "")
            self._note(token, LABEL + name if text == r"\label" else TAG + plain_name(name))
        elif text in (r"\nonumber", r"\notag") or (text in (r"\non", r"\nn") and tex.peek() in ("\\\\", r"\end")):
            self._note(token, UNNUMBERED)
        elif text in BOXES and text != r"\boxed":
            tex.skip(BOXES[text])
            content = (
                as_mathematics(token, tex.argument()) if text.endswith("box") and text != r"\bbox" else tex.argument()
            )
            tex.push([token.becomes(r"\boxed"), *grouped(token, content)])
        elif text == r"\footnote":
            tex.omit(tex.argument(), NOTE_IN_FORMULA)
        elif text == r"\require":
            tex.use(tex.name())
        elif text == r"\alt":
            tex.overlay()
            kept = tex.argument()
            tex.report(tex.argument(), EARLIER_SLIDE)
            tex.push(kept)
        elif text == r"\only":
            self._only(tex.overlay(), tex.argument())
        elif text != NOTE and not (token.is_command and unstyled(token, tex, self.tokens)):
            if text == "{":
                self.groups.append(any(_TEXT.fullmatch(before.text) for before in self.tokens[-2:]))
            elif text == "}":
                del self.groups[-1:]
            elif text in _ARITIES:
                self._brace_macros(_ARITIES[text])
            self.tokens.append(token)

    def _note(self, token: Token, note: str) -> None:
        self.tokens.append(token.becomes(NOTE + note + NOTE))

    def _brace_macros(self, count: int) -> None:
        tex = self.tex
        read: list[Token] = []
        for remaining in reversed(range(count)):
            following = tex.peek()
            if following in tex.macros and not tex.macros[following].parameters:
                (macro,) = tex.argument()
                read += [macro.becomes("{"), macro, macro.becomes("}")]
            elif remaining and following == "{" and tex.take("{"):
                opening, group = tex.last, tex.until("}")
                assert opening is not None and tex.last is not None
                read += [opening] if group is None else [opening, *group, tex.last]
            elif remaining:
                read += tex.argument()
        tex.push(read)

    def _only(self, slides: str, content: list[Token]) -> None:
        """Keep the formula of the last slide, and not all its versions side by side."""
        numbers = [int(number) for number in re.findall(r"\d{1,4}", slides)]
        if numbers:
            gone = {token.region for last, tokens in self.passing if last < numbers[0] for token in tokens}
            self.tex.report([token for token in self.tokens if token.region in gone], EARLIER_SLIDE)
            self.tokens = [token for token in self.tokens if token.region not in gone]
            if not slides.endswith("-"):
                self.passing.append((max(numbers), content))
        self.tex.push(content)

    def _finish(self) -> Iterator[Math | Notice]:
        tokens, self.tokens = self.tokens, []
        if fault := next((token for token in tokens if token.text.startswith(ENDLESS)), None):
            yield endless(fault)
            return
        text, marks = named(with_angles(traced(tokens, self.opening.region)), self.environment, self.counter)
        if "~" in text.text:
            text = Traced(_TIE.sub(" ", text.text), text.source, text.starts, text.ends)
        labels = tuple(token.text[2:-1] for token in tokens if token.text[0] == NOTE and token.text[2:-1])
        if text:
            yield Math(text, self.display, self.environment, labels, marks, _boxes(text.text))


def _boxes(text: str) -> tuple[tuple[int, int], ...]:
    r"""What each `\boxed` holds."""
    boxes: list[tuple[int, int]] = []
    opened: list[int | None] = []
    for found in re.finditer(r"\\boxed\s*\{|\\.|[{}]", text) if r"\boxed" in text else []:
        if found[0] == "}":
            if opened and (start := opened.pop()) is not None:
                boxes.append((start, found.start()))
        elif found[0] != r"\{" and found[0].endswith("{"):
            opened.append(None if found[0] == "{" else found.end())
    return tuple(sorted(boxes))
