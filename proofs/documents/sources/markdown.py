"""Markdown, Quarto, R Markdown and MyST as a stream of blocks.

The Markdown parser knows lines and not offsets, and would take a formula's row for a list item or a heading. So
formulas are found first and masked, the parser gives the structure, and prose is whatever lies between.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from proofs.documents.sources import omissions, typed
from proofs.documents.sources.blocks import Begin, Break, End, Heading, Item, Macro, Math, Notice, Parameter, Prose
from proofs.documents.sources.delimiters import ENVIRONMENT, FORMULAS, special, unescaped
from proofs.documents.sources.includes import MARKDOWN_SUFFIXES, TEX_SUFFIXES, not_found
from proofs.documents.sources.places import LINE_END, Traced
from proofs.documents.sources.references import reference
from proofs.documents.sources.tex import MAX_NESTING, TexReader, with_formula
from proofs.documents.sources.tokens import DIRECTIVE, tokenize
from proofs.language import InputError

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=#|[\w-]+[ \t]*:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_MARKUP = re.compile(
    r"""
      !\[[^\[\]]*\]\([^()]*\) | \]\([^()\s]*\) | \[(?=[^\[\]]*\]\([^()\s]*\))
    | </?(?:a|b|i|u|p|br|hr|em|div|img|span|font|center|strong|details|summary)\b[^<>]*>
    | \{[#.][^{}]*\} | ^[ \t]*(?:>[ \t]*)+ | ^:[\w-]+:.*$
    | \\(?:index|label|[vh]space\*?)\{[^{}]*\} | \\(?:newpage|(?:no)?indent|(?:big|med|small)skip)\b | \\(?=[$.%&#])
    | (?<![_^*\s(])\*++ | (?<![_^*])\*++(?![\s)]) | (?<![\w}])_++(?=\w) | (?<=[\w.:])_++(?![\w{\\*(])
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPTIONS = re.compile(r"\s*---[ \t]*\n.*?\n[ \t]*---|(?:\s*:[\w-]+:[^\n]*)+", re.DOTALL)
_LINE_START, _LINE_STOP = re.compile(r"(?:^|\n)[ >]*$"), re.compile(r"[ .]*(?:\n|$)")
_ITEM_MARK = re.compile(r"[ \t>]*(?:[-+*]|\d+[.)])[ \t]*")
_HEADING_MARK = re.compile(r"^[ \t>]*#+|[ \t]#+[ \t]*$|^[ \t]*[=-]+[ \t]*$", re.MULTILINE)
_TABLE = re.compile(r"^[^\n|]*\|.*\n(?P<rule>[ \t>]*\|?[ \t]*:?-+:?[ \t]*\|[-:| \t]*$)(?:\n.*\|.*)*", re.MULTILINE)
_DIRECTIVE = re.compile(r"\{(?:prf:)?(?P<name>[\w=-]+)(?P<options>[^\n]*?)\}(?P<title>[^\n]*)")
# The fenced blocks of knitr, bookdown and MyST that hold text, and those that hold a program.
_TEXT_BLOCK = re.compile(
    r"asis|block2?|theorem|lemma|corollary|proposition|conjecture|definition|example|hypothesis|proof|remark|axiom"
    r"|(?:exercise|solution)(?:-start)?|algorithm|assumption|criterion|observation|property|admonition|note|tip|hint"
    r"|warning|important|attention|caution|danger|error|seealso|dropdown|toggle|margin|sidebar|aside|topic|epigraph"
    r"|div|container|card|panels|tabbed|(?:tab|grid)(?:-[\w-]+)?|figure|(?:list-)?table"
)
_PROGRAM = re.compile(r"r|i?python3?|julia|bash|sh|sql|stan|rcpp|o?js|css|=html|raw|code.*|jupyter.*|verbatim", re.I)
_CONFIGURED_MACRO = re.compile(
    r"""^[ \t]+(['"]?)\\{1,2}(?P<name>[a-zA-Z]+)\1[ \t]*:"""
    r"""\s*(?:macro:[ \t]*)?(?P<quote>['"]?)(?P<body>.*)(?P=quote)[ \t]*$""",
    re.MULTILINE,
)


class _Event(NamedTuple):
    """A stretch that is not prose, and what reading it does."""

    start: int
    end: int
    act: Callable[[], None] = lambda: None


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    return MarkdownIt("commonmark").disable(["inline", "html_block", "reference", *([] if indented_code else ["code"])])


def _reference(written: str) -> str:
    return reference(re.findall(r"[^\s`<>(){}\[\]@#]+", f"? {written}")[-1])


def _title(opening: str) -> str:
    """That of a block: an attribute, or what follows the braces."""
    found = re.search(r"""\b(?:name|title)\s*=\s*(["'])(.*?)\1""", opening)
    return found[2] if found else opening.partition("}")[2].strip(" :")


def _masked(text: str, events: list[_Event], filler: Callable[[_Event], str]) -> str:
    parts, done = [], 0
    for event in events:
        parts += [text[done : event.start], re.sub(r"[^\n]", filler(event), text[event.start : event.end])]
        done = event.end
    return "".join(parts) + text[done:]


class MarkdownReader:
    def __init__(self, reader: TexReader, text: Traced, depth: int = 0) -> None:
        self.reader, self.depth = reader, depth
        self.text = text.sub(re.compile(r"\r\n?"), "\n").sub(re.compile(r"[\xa0\u202f]"), " ")
        self.lines = [0, *(found.end() for found in LINE_END.finditer(self.text.text)), len(self.text)]
        self.divs: list[str] = []
        self.is_dashed = reader.is_copy and typed.counts_with_dashes(self.text.text)

    def read(self) -> None:
        fenced = list(self._fenced())
        masked = _masked(self.text.text, fenced, lambda _: " ")
        others = [self._special(found) for found in special(masked)]
        masked = _masked(masked, others, lambda event: " " if masked[event.start] in "<:% \t" else "x")
        breaks = [
            _Event(*found.span(), partial(self._break, found.start()))
            for found in re.finditer(r"\n(?:[ \t>]*\n)+", self.text.text)
        ]
        done = 0
        events = [*self._structure(masked), *fenced, *others, *breaks, *self._borders(masked)]
        for event in sorted(events, key=lambda event: event.start):
            if event.start >= done or event.start == event.end:
                self._prose(done, event.start)
                event.act()
                done = max(done, event.end)
        self._prose(done, len(self.text))

    def _prose(self, start: int, end: int) -> None:
        text, done = self.text[start:end].sub(re.compile("’"), "'"), 0
        for first, last in typed.formulas_in(text.text, self.is_dashed) if self.reader.is_copy else ():
            self._words(text[done:first])
            around = (
                self.text.text[max(start + first - 3, 0) : start + first],
                self.text.text[start + last : start + last + 3],
            )
            is_alone = bool(_LINE_START.search(around[0]) and _LINE_STOP.match(around[1]))
            self._formula(typed.respelt(text[first:last]), is_alone)
            done = last
        self._words(text[done:])

    def _words(self, text: Traced) -> None:
        text = text.sub(_MARKUP)
        if text.text.strip():
            self.reader.add(Prose(text))
        if found := omissions.ONLY_IN_FORMULAS.search(text.text):
            self.reader.skip(omissions.UNDELIMITED, text.region(*found.span()))

    def _borders(self, masked: str) -> Iterator[_Event]:
        """Each cell of a table is a paragraph."""
        for table in _TABLE.finditer(masked) if "|" in masked else []:
            yield _Event(*table.span("rule"))
            for border in re.compile(r"(?<!\\)\||$", re.MULTILINE).finditer(masked, *table.span()):
                if not table.start("rule") <= border.start() <= table.end("rule"):
                    yield _Event(*border.span(), partial(self._break, border.start()))

    def _break(self, offset: int) -> None:
        self.reader.add(Break(self.text.region(offset, offset)))

    def _span(self, token: Token) -> tuple[int, int]:
        """Its lines, without the last line end."""
        first, after = token.map or (0, 0)
        start, end = self.lines[first], self.lines[after]
        return start, start + len(self.text.text[start:end].rstrip())

    def _fenced(self) -> Iterator[_Event]:
        done = 0
        if front := _FRONT_MATTER.match(self.text.text):
            done = len(front[0].rstrip())
            yield _Event(0, done, partial(self._front_matter, self.text[:done]))
        for token in _parser(False).parse(self.text.text) if re.search("```|~~~", self.text.text) else []:
            start, end = self._span(token)
            if token.type == "fence" and token.map and start >= done:
                inside = self.lines[token.map[0] + 1]
                content = self.text[inside : self.lines[token.map[0] + 1 + token.content.count("\n")]]
                yield _Event(start, end, partial(self._fence, token.info.strip(), content, self.text[start:inside]))

    def _front_matter(self, text: Traced) -> None:
        for name in re.findall(r"[\w./-]{1,200}\.(?:tex|sty)\b", text.text):
            if path := self.reader.includes.find(name, text.source, TEX_SUFFIXES):
                self.reader.define_from(path)
        quoted = re.compile(r"(?<=\\)\\(?=[a-zA-Z])")  # in double quotes, YAML doubles each backslash
        self.reader.aside(tokenize(text.sub(quoted)))
        for found in _CONFIGURED_MACRO.finditer(text.text):
            body = found["body"].replace(*{'"': ("\\\\", "\\"), "'": ("''", "'")}.get(found["quote"], ("", "")))
            count = max(map(int, re.findall(r"#(\d)", body)), default=0)
            self.reader.tex.macros["\\" + found["name"]] = Macro(body, (Parameter("mandatory"),) * count)

    def _fence(self, info: str, content: Traced, opening: Traced) -> None:
        directive = _DIRECTIVE.match(info)
        name = directive["name"] if directive else ""
        if info == "math" or name == "math":
            after = opening.text.find("}") + 1
            self._math_block(opening[after:] + content if after else content)
        elif name in ("=latex", "=tex"):
            self.reader.read(tokenize(content))
        elif _TEXT_BLOCK.fullmatch(name) and self.depth < MAX_NESTING:
            options, name = _OPTIONS.match(content.text), name.removesuffix("-start")
            self.reader.add(Begin(name, _title(info), opening.region()))
            MarkdownReader(self.reader, content[options.end() if options else 0 :], self.depth + 1).read()
            self.reader.add(End(name, content.region(len(content))))
        elif self.reader.is_copy and info in ("", "text", "txt", "latex") and self.depth < MAX_NESTING:
            MarkdownReader(self.reader, content, self.depth + 1).read()
        elif name == "include":
            self._include(_title(info), opening)
        elif child := re.search(r"""\bchild\s*[=:]\s*(?:c\()?["']([^"']+)""", f"{info} {content.text[:200]}"):
            self._include(child[1], opening)
        elif name and not _PROGRAM.fullmatch(name) and omissions.MATHEMATICS.search(content.text):
            self.reader.skip(omissions.DRAWING if name == "tikz" else omissions.UNKNOWN_BLOCK, content.region())

    def _math_block(self, content: Traced) -> None:
        """Options come first, and a blank line separates two equations."""
        options = _OPTIONS.match(content.text)
        label = options and re.search(r"(?:label|name):[ \t]*(\S+)", options[0])
        text = content[options.end() if options else 0 :].strip()
        self._formula(text.sub(re.compile(r"\n[ \t]*\n"), r" \\ "), True, label[1] if label else "")

    def _include(self, name: str, call: Traced) -> None:
        includes = self.reader.includes
        try:
            if not (path := includes.find(name, call.source, MARKDOWN_SUFFIXES + TEX_SUFFIXES)):
                raise InputError(not_found(name))
            source = includes.open(path)
        except InputError as error:
            self.reader.add(Notice(error.text, call.strip().region()))
        else:
            MarkdownReader(self.reader, source.traced(), self.depth + 1).read()
            includes.close()

    def _special(self, found: re.Match[str]) -> _Event:
        kind, reader = found.lastgroup or "", self.reader
        text = self.text[found.start(kind) : found.end(kind)]
        actions: dict[str, Callable[[], None]] = {
            "comment": lambda: reader.directive(text),
            "tex": lambda: reader.read(tokenize(self._unquoted(text, found.start()))),
            "remark": lambda: self._remark(text),
            "unclosed": lambda: self._unclosed(text),
            "stray": lambda: reader.skip(omissions.UNCLOSED, text.region()),
            "mathml": lambda: reader.skip(omissions.MATHML, text.region()),
            "include": lambda: self._include(text.text, text),
            "struck": lambda: self._struck(text),
            "ticks": lambda: self._code(found.end(kind), found.end() - len(text)),
            "div": lambda: self._div(text),
            "reference": lambda: reader.add(Prose(Traced.standing_for(_reference(text.text), text.region()))),
            **dict.fromkeys(FORMULAS, lambda: self._delimited(found, kind)),
            "colons": lambda: self._math_block(text),
        }
        return _Event(*found.span(), actions.get(kind, lambda: None))

    def _remark(self, text: Traced) -> None:
        """MyST hides a line that starts with `%`. Other formats print it, so its formulas are listed."""
        if DIRECTIVE.match(text.text):
            self.reader.directive(text)
        elif omissions.MATHEMATICS.search(text.text):
            self.reader.skip(omissions.NOT_PRINTED, text.region())

    def _struck(self, text: Traced) -> None:
        if self.reader.is_copy or omissions.MATHEMATICS.search(text.text):
            self.reader.skip(omissions.STRUCK, text.region())

    def _code(self, start: int, end: int) -> None:
        """Students set typed formulas as code."""
        if self.reader.is_copy:
            self._prose(start, end)

    def _unclosed(self, opening: Traced) -> None:
        self.reader.skip(omissions.UNCLOSED, opening.region())
        self.reader.add(Notice(omissions.UNCLOSED, opening.region()))

    def _unquoted(self, text: Traced, offset: int) -> Traced:
        """Inside a quotation, `>` at the start of a line is not a relation."""
        line = self.text.text.rfind("\n", 0, offset) + 1 if "\n" in text.text else offset
        is_quoted = self.text.text[line:offset].lstrip().startswith(">")
        return text.sub(re.compile(r"(?<=\n)[ \t]*>")) if is_quoted else text

    def _delimited(self, found: re.Match[str], kind: str) -> None:
        text = self._unquoted(self.text[found.start(kind) : found.end(kind)], found.start())
        label = re.search(r"[({]#?([\w:.-]+)", found.string[found.end(kind) : found.end()])
        display = FORMULAS[kind] or (kind == "leanpub" and text.text.startswith("\n"))
        self._formula(unescaped(text, kind.startswith("doubly")), display, label[1] if label else "")

    def _formula(self, text: Traced, display: bool, label: str = "") -> None:
        if re.fullmatch(rf"\s*\\begin\{{((?:{ENVIRONMENT})\*?)\}}.*\\end\{{\1\}}\s*", text.text, re.DOTALL):
            self.reader.read(tokenize(text))
        else:
            self.reader.formula(text, display)
        blocks = self.reader.blocks
        if label and blocks and isinstance(last := blocks[-1], Math):
            blocks[-1] = last.called(label)

    def _div(self, attributes: Traced) -> None:
        if name := re.search(r"(?:prf:)?([^\W\d]+)", attributes.text):
            self.divs.append(name[1])
            self.reader.add(Begin(name[1], _title(attributes.text), attributes.region()))
        elif self.divs:
            self.reader.add(End(self.divs.pop(), attributes.region()))

    def _heading(self, level: int, title: str, start: int, end: int) -> None:
        text, content = self.text[start:end].sub(_HEADING_MARK), []
        if omissions.MATHEMATICS.search(text.text) and self.depth < MAX_NESTING:
            with self.reader.apart() as content:
                MarkdownReader(self.reader, text.strip(), self.depth + 1).read()
        self.reader.add(Heading(level, title, self.text.region(start, start + 1), with_formula(content)))

    def _structure(self, masked: str) -> Iterator[_Event]:
        lists: list[_Event] = []
        marks: dict[int, int] = {}  # where the last item's mark on each line ends
        for token in _parser(not self.reader.is_copy).parse(masked):
            start, end = self._span(token)
            start = marks.get(line := start, start)
            region, add = self.text.region(start, start + 1), self.reader.add
            name = "enumerate" if token.tag == "ol" else "itemize"
            match token.type:
                # A rule right under a formula does not make it a title.
                case "heading_open" if "#" in token.markup or "$" not in self.text.text[start:end]:
                    title = self.text[start:end].sub(_HEADING_MARK).sub(_MARKUP).text.strip()
                    yield _Event(start, end, partial(self._heading, int(token.tag[1]), title, start, end))
                case "bullet_list_open" | "ordered_list_open":
                    yield _Event(start, start, partial(add, Begin(name, "", region)))
                    lists.append(_Event(end, end, partial(add, End(name, self.text.region(end, end)))))
                case "bullet_list_close" | "ordered_list_close":
                    yield lists.pop()
                case "list_item_open" if mark := _ITEM_MARK.match(masked, start):
                    marks[line] = mark.end()
                    item = Item(int(token.info) if token.info else None, "", len(lists), region)
                    yield _Event(start, mark.end(), partial(add, item))
                # People indent formulas too.
                case "code_block" if not re.search(r"\\[a-zA-Z(\[]|(?<!\w)\$[^$]+\$", self.text.text[start:end]):
                    yield _Event(start, end)
                case "hr":
                    yield _Event(start, end)
