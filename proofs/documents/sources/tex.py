"""LaTeX as a stream of blocks."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

from proofs.documents.sources import commands, mathmode, omissions
from proofs.documents.sources.blocks import (
    Begin,
    Block,
    Break,
    Directive,
    End,
    Heading,
    Item,
    Macro,
    Math,
    Notice,
    Prose,
    Skipped,
)
from proofs.documents.sources.expansion import ENDLESS, Expander
from proofs.documents.sources.includes import TEX_SUFFIXES, Includes, not_found
from proofs.documents.sources.mathmode import STOP, Formula
from proofs.documents.sources.numbering import Counter
from proofs.documents.sources.places import Region, Traced
from proofs.documents.sources.references import reference
from proofs.documents.sources.styling import grouped
from proofs.documents.sources.tokens import DIRECTIVE, Token, spelled, split, tokenize, traced
from proofs.language import InputError, Text

MAX_NESTING = 20  # of titles, notes and directives inside one another
_MOST_IN_A_BOX = 3

_END_OF_FILE = r"\eof "
_END_OF_BOX = r"\eob "
_MAIN_FILE = re.compile(r"%\s*!\s*TeX root\s*=\s*(\S+)|\\documentclass\[([^\[\]]+)\]\{subfiles\}", re.IGNORECASE)
_KINDS: dict[str, Literal["assume", "false", "skip"]] = {
    **dict.fromkeys(["assume", "suppose", "supposons"], "assume"),
    **dict.fromkeys(["false", "faux"], "false"),
    **dict.fromkeys(["skip", "ignore", "ignorer"], "skip"),
}


@dataclass
class _Open:
    name: str
    shown_as: str
    items: int = 0


class TexReader:
    """Gathers `blocks`. The readers of other formats hand it their formulas, so that macros are shared."""

    def __init__(self, includes: Includes, macros: Mapping[str, Macro], is_copy: bool = False) -> None:
        self.includes, self.is_copy = includes, is_copy
        self.tex = Expander(macros)
        self.blocks: list[Block] = []
        self._words: list[Token] = []
        self._open: list[_Open] = []
        self._packages: set[str] = set()
        self._nesting = 0
        self._begun = False
        self._tables = 0
        self._counter = Counter()
        self._is_tex = False  # other formats number their equations, or do not, as their settings say
        self._frames: list[int] = []  # for each open frame, how many blocks came before it

    def read_file(self, text: Traced) -> None:
        if (main := _MAIN_FILE.search(text.text[:2000])) and (
            path := self.includes.find(main[1] or main[2], text.source, TEX_SUFFIXES)
        ):
            self.define_from(path)
        self.tex.in_preamble, self._is_tex = r"\begin{document}" in text.text, True
        self.read(tokenize(text))

    def read(self, tokens: Sequence[Token]) -> None:
        """Read these tokens by themselves, and leave the pending ones for later."""
        if self._nesting >= MAX_NESTING:
            return
        self._nesting += 1
        pending, self.tex.pending = self.tex.pending, []
        self.tex.push(tokens)
        self.tex.in_formula = False
        while token := self.tex.next():
            self._dispatch(token)
        self._flush()
        self.tex.pending = pending
        self._nesting -= 1

    @contextmanager
    def apart(self) -> Iterator[list[Block]]:
        """What is read meanwhile goes to this list, and not to the document."""
        self._flush()
        kept = self.blocks, self._open, self._frames, self.tex.skipped
        self.blocks, self._open, self._frames, self.tex.skipped = [], [], [], []
        yield self.blocks
        self.blocks, self._open, self._frames, self.tex.skipped = kept

    def aside(self, tokens: Sequence[Token]) -> list[Block]:
        with self.apart() as found:
            self.read(tokens)
        return found

    def formula(self, text: Traced, display: bool) -> None:
        """Read a formula whose delimiters another format has found."""
        self.read(
            [
                Token(r"\formula display" if display else r"\formula inline", text.region()),
                *tokenize(text),
                Token(STOP, text.region()),
            ]
        )

    def define_from(self, path: str) -> None:
        """Take the macros of a package, or of a main file's preamble."""
        if path in self._packages:
            return
        self._packages.add(path)
        try:
            text = self.includes.open(path).traced()
        except InputError:
            return  # its macros stay unknown, and the formulas that use them say so
        was, self.tex.in_preamble = self.tex.in_preamble, True
        self.aside(tokenize(text[: len(text.text.partition(r"\begin{document}")[0])]))
        self.tex.in_preamble = was
        self.includes.close()

    def directive(self, comment: Traced) -> None:
        """Read a comment, if it is addressed to us. One that follows a formula on its line is about that formula."""
        found = DIRECTIVE.match(comment.text)
        if not found:
            return
        region, kind = comment.region(), _KINDS.get(found["kind"].lower())
        if kind is None:
            en = f"unknown directive “{found['kind']}”: write assume, false or skip"
            self.add(
                Notice(Text(en, f"directive « {found['kind']} » inconnue : écrivez assume, false ou skip"), region)
            )
            return
        text = comment[found.start("text") : found.end("text")]
        said = [text] if kind != "assume" else self._hypotheses(text)
        self._flush()
        at = len(self.blocks)
        for index in range(at - 1, max(at - 3, -1), -1):
            block = self.blocks[index]
            if isinstance(block, Math) and (block.region.source, block.region.end_line) == (region.source, region.line):
                at = index
                break
        self.blocks[at:at] = [Directive(kind, each, region) for each in said]

    def _hypotheses(self, text: Traced) -> list[Traced]:
        """Its formulas if it has dollars, else all of it."""
        tokens, dollar = tokenize(text), Token("$", text.region())
        blocks = self.aside(tokens if "$" in text.text else [dollar, *tokens, dollar])
        self.blocks += [block for block in blocks if isinstance(block, Notice)]
        return [block.text for block in blocks if isinstance(block, Math)]

    def finished(self) -> list[Block]:
        return [*self.blocks, *self.tex.skipped]

    def skip(self, why: Text, region: Region) -> None:
        """What is skipped is listed at the end of its paragraph, so that it cuts no sentence."""
        skipped = self.tex.skipped
        if why == omissions.UNDELIMITED and skipped and skipped[-1].why == why:
            region = skipped.pop().region | region
        skipped.append(Skipped(why, region))

    def add(self, block: Block) -> None:
        self._flush()
        if self.tex.skipped and isinstance(block, Break | Heading | Item | End):
            self.blocks += self.tex.skipped
            self.tex.skipped = []
        if not isinstance(block, Break) or (self.blocks and not isinstance(self.blocks[-1], Break)):
            self.blocks.append(block)

    def _flush(self) -> None:
        words, self._words = self._words, []
        if any(not word.text.isspace() for word in words):
            self.blocks.append(Prose(traced(words, words[0].region)))

    def _dispatch(self, token: Token) -> None:
        text, tex = token.text, self.tex
        if text.isalnum():
            self._words.append(token)
        elif token.ends_paragraph or text in commands.BREAKS or (self._tables and text in ("&", "\\\\")):
            tex.skip("so" if text == "\\\\" else "")
            self.add(Break(token.region))
        elif text == "$":
            double = bool(tex.pending) and tex.pending[-1].text == "$" and tex.take("$")
            self._formula(token, "$$" if double else "$", double)
        elif text[0] == "%":
            self.directive(traced([token], token.region).strip("%"))
        elif text in commands.WORDS:
            self._words.append(token.becomes(commands.WORDS[text]))
        elif token.is_command:
            self._command(token)
        elif text not in "{}":
            self._words.append(token)

    def _command(self, token: Token) -> None:
        text, tex = token.text, self.tex
        match text:
            case r"\[" | r"\(":
                self._formula(token, r"\]" if text == r"\[" else r"\)", text == r"\[")
            case r"\formula display" | r"\formula inline":
                self._formula(token, STOP, text.endswith("display"))
            case r"\ensuremath":
                tex.push([*tex.argument(), token.becomes(STOP)])
                self._formula(token, STOP, False)
            case r"\boxed":
                tex.push([token, token.becomes("{"), *tex.argument(), token.becomes("}"), token.becomes(STOP)])
                self._formula(token, STOP, False)
            case _ if text in commands.BOXES:
                tex.skip(commands.BOXES[text])
                tex.push([*tex.argument(), token.becomes(_END_OF_BOX)])
                self._frames.append(len(self.blocks))
            case _ if text == _END_OF_BOX:
                self._close_frame()
            case r"\numberwithin" | r"\counterwithin" | r"\setcounter":
                self._set_counter(tex.name(), tex.name())
            case r"\begin":
                self._begin(token, tex.name())
            case r"\end":
                self._end(token, tex.name())
            case "\\\\":
                tex.skip("so")
                self._words.append(token.becomes("\n"))
            case r"\sout" | r"\xout":
                tex.omit(tex.argument(), omissions.STRUCK)
            case r"\endinput":
                self._skip_file()
            case _ if text == _END_OF_FILE:
                self._flush()
                self.includes.close()
            case _ if text == r"\item" or any(commands.LISTS.get(each.name) == text for each in self._open[-9:]):
                self._item(token)
            case _ if text in commands.HEADINGS:
                if not tex.take("*") and text != r"\part":
                    self._counter.heading(commands.HEADINGS[text])
                    self._counter.within = self._counter.within or int(text == r"\chapter")
                tex.skip("<o")
                self._heading(commands.HEADINGS[text], token)
            case _ if text in commands.ACCENTS:
                letter = tex.name().removeprefix("\\")[:1]
                self._words.append(token.becomes(unicodedata.normalize("NFC", letter + commands.ACCENTS[text])))
            case _ if text in commands.REFERENCES:
                self._words.append(token.becomes(", ".join(map(reference, tex.name().split(",")))))
            case _ if text in commands.INPUTS:
                self._input(token)
            case _ if text in commands.PACKAGES:
                tex.optional()
                for name in self._file_name().split(","):
                    tex.use(name.strip())
                    if path := self.includes.find(name.strip(), token.region.source, [commands.PACKAGES[text]]):
                        self.define_from(path)
            case _ if text.startswith(ENDLESS):
                self.add(mathmode.endless(token))
            case _ if omissions.ONLY_IN_FORMULAS.match(text) and not tex.in_preamble:
                self.skip(omissions.UNDELIMITED, token.region)
            case _:
                tex.skip(commands.SETTINGS.get(text, ""))

    def _formula(
        self, opening: Token, closing: str, display: bool, environment: str = "", starred: bool = False
    ) -> None:
        is_numbered = self._is_tex and environment not in ("", "math", "displaymath") and not starred
        counter = self._counter if is_numbered else None
        for part in Formula(self.tex, opening, closing, display, environment, counter).read():
            if isinstance(part, list):
                self.read(part)
            else:
                self.add(part)

    def _set_counter(self, name: str, value: str) -> None:
        if name == "equation" and value.isdecimal():
            self._counter.value = int(value[:9])
        elif name == "equation":
            self._counter.within = commands.HEADINGS.get("\\" + value, 0)

    def _close_frame(self) -> None:
        """A frame around a result boxes it. One around a whole argument does not."""
        start = self._frames.pop() if self._frames else len(self.blocks)
        inside = [(at, block) for at, block in enumerate(self.blocks[start:], start) if isinstance(block, Math)]
        for at, block in inside if len(inside) <= _MOST_IN_A_BOX else []:
            self.blocks[at] = replace(block, boxed=block.boxed or ((0, len(block.text)),))

    def _title(self, tokens: Sequence[Token] | None) -> tuple[str, tuple[Prose | Math, ...]]:
        """Its text, and its blocks if a formula is among them."""
        blocks = [block for block in (self.aside(tokens) if tokens else []) if isinstance(block, Math | Prose)]
        parts = [f"${block.text.text}$" if isinstance(block, Math) else block.text.text for block in blocks]
        return " ".join("".join(parts).split()), with_formula(blocks)

    def _heading(self, level: int, token: Token) -> None:
        title, content = self._title(self.tex.argument())
        self.add(Heading(level, title, token.region, content))

    def _item(self, token: Token) -> None:
        self.tex.overlay()
        label = self.tex.optional()
        self.tex.overlay()
        lists = [each for each in self._open if each.name in commands.LISTS] or [_Open("itemize", "")]
        lists[-1].items += 1
        number = None if lists[-1].name in commands.BULLETED else lists[-1].items
        if label and any(part.text == "$" for part in label):  # a case, such as “If $x > 0$”, is part of the text
            self.tex.push([*label, token.becomes(" ")])
            label = None
        self.add(Item(number, self._title(label)[0] if token.text == r"\item" else "", len(lists), token.region))

    def _begin(self, token: Token, written: str) -> None:
        tex, name = self.tex, written.rstrip("*")
        if name == "document":
            self._begin_document()
        elif name == "empheq":
            is_boxed, inner = "box" in spelled(tex.optional() or []), tex.name()
            self._frames += [len(self.blocks)] * is_boxed
            self._formula(token, r"\end{empheq}", True, inner.rstrip("*"), inner.endswith("*"))
            if is_boxed:
                self._close_frame()
        elif name == "subequations":
            self._counter.step()
            self._counter.letter = 0
        elif name in mathmode.ENVIRONMENTS:
            tex.skip({"alignat": "m", "IEEEeqnarray": "om"}.get(name, ""))
            self._formula(token, rf"\end{{{written}}}", name != "math", name, name != written)
        elif name in mathmode.INNER_ENVIRONMENTS:
            opening = [token, *grouped(token, [token.becomes(written)])]
            closing = [token.becomes(r"\end"), *opening[1:], token.becomes(STOP)]
            tex.push([*opening, *self._body(written), *closing])
            self._formula(token, STOP, True)
        elif name in commands.PICTURES:
            tex.omit(self._body(written), omissions.DRAWING)
        elif name == "thebibliography":
            self._body(written)
        elif name == "comment":
            self._comment(token)
        elif name in commands.LAYOUTS:
            self._tables += name in commands.TABLES
            tex.skip("<" + commands.LAYOUTS[name])
        elif (code := tex.macros.get(rf"\begin{{{written}}}")) and _opens_formula(code):
            tex.call(rf"\begin{{{written}}}", token)
        else:
            self._open_environment(token, written)

    def _body(self, environment: str) -> list[Token]:
        """Read up to the end of an environment, without expanding anything."""
        tex, tokens = self.tex, []
        while tex.pending and tex.pending[-1].text != _END_OF_FILE:
            token = tex.pop()
            if token.text == r"\end" and spelled(tex.group_ahead() or []).strip() == environment:
                tex.argument()
                break
            tokens.append(token)
        return tokens

    def _comment(self, token: Token) -> None:
        """A comment that hides a solution is read. So is an environment that a macro turns into a comment."""
        if token.made:
            return
        body = self._body("comment")
        words = [each.text for each in body[:40] if each.text.isalpha()]
        if any(map(omissions.SOLUTION.match, words[:2])):
            self.tex.push(body)
        else:
            self.tex.omit(body)

    def _open_environment(self, token: Token, written: str) -> None:
        tex, name, option = self.tex, _plain(written), None
        printed = tex.macros.get(rf"\newtheorem{{{written}}}")
        shown_as = self._title([token.becomes(part) for part in split(printed.body)])[0].lower() if printed else name
        is_slide = name.endswith("frame")
        is_own = rf"\begin{{{written}}}" in tex.macros and not is_slide and name not in commands.LISTS
        if not is_own:
            tex.overlay()
            option = tex.optional()
            if name.endswith("block"):
                option = tex.argument()
        title, content = self._title(None if is_slide or name in commands.LISTS else option)
        self._open.append(_Open(name, "frame" if is_slide else shown_as))
        self.add(Begin(self._open[-1].shown_as, title, token.region, content))
        self._frames += [len(self.blocks)] * (name in commands.FRAMES)
        tex.enter()
        if is_own:
            tex.call(rf"\begin{{{written}}}", token)
        elif is_slide and tex.peek() == "{":
            self._heading(commands.HEADINGS[r"\frametitle"], token)

    def _begin_document(self) -> None:
        """The preamble prints nothing. An included document's own preamble is short, and is left as text."""
        self.tex.in_preamble = False
        if not self._begun:
            self._begun, self._words, self._open = True, [], []
            self.blocks[:] = [block for block in self.blocks if isinstance(block, Notice | Directive)]

    def _end(self, token: Token, written: str) -> None:
        name = _plain(written)
        if name == "document":
            self._skip_file()
        elif name == "subequations":
            self._counter.letter = None
        elif name in commands.TABLES:
            self._tables = max(self._tables - 1, 0)
            self.add(Break(token.region))
        elif name in commands.LAYOUTS:
            self._words.append(token.becomes(" "))
        elif any(each.name == name for each in self._open[-MAX_NESTING:]):
            # Its closing code is not run: all that matters in it is to close what the opening code left open.
            while True:
                closed = self._open.pop()
                self.add(End(closed.shown_as, token.region))
                self.tex.leave()
                if closed.name in commands.FRAMES:
                    self._close_frame()
                if closed.name == name:
                    break

    def _skip_file(self) -> None:
        rest = []
        while self.tex.pending and self.tex.pending[-1].text != _END_OF_FILE:
            rest.append(self.tex.pop())
        self.tex.omit(rest)

    def _input(self, token: Token) -> None:
        name = self._file_name()
        if token.text.endswith("import"):
            name = f"{name.rstrip('/')}/{self._file_name()}"
        path = self.includes.find(name, token.region.source, TEX_SUFFIXES)
        region = token.region | (self.tex.last or token).region
        if path is None:
            if not name.endswith(commands.FIGURE_SUFFIXES) and token.text != r"\InputIfFileExists":
                self.add(Notice(not_found(name), region))
            return
        try:
            source = self.includes.open(path)
        except InputError as error:
            self.add(Notice(error.text, region))
        else:
            self._flush()
            self.tex.push([*tokenize(source.traced()), Token(_END_OF_FILE, region)])

    def _file_name(self) -> str:
        """A name in braces, or up to the next space; it may hold macros."""
        braced, name = self.tex.take("{"), ""
        while (token := self.tex.next()) and not token.ends_paragraph:
            if token.text == "}" or (name.strip() and token.text.isspace() and not braced):
                break
            name += token.text
        return name.strip().strip('"')


def with_formula(blocks: Sequence[Block]) -> tuple[Prose | Math, ...]:
    shown = tuple(block for block in blocks if isinstance(block, Prose | Math))
    return shown if any(isinstance(block, Math) for block in shown) else ()


def _plain(environment: str) -> str:
    """Without a star, and without what a style adds to the name of a list."""
    return next((name for name in ("itemize", "enumerate") if environment.startswith(name)), environment.rstrip("*"))


def _opens_formula(code: Macro) -> bool:
    opened = re.findall(r"\\begin\s*\{(\w+)", code.body)
    return not mathmode.ENVIRONMENTS.isdisjoint(opened) or bool(re.search(r"(?<!\\)\\\[|\$\$", code.body))
