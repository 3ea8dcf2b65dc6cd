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

from proofs.documents.sources.blocks import Begin, Break, End, Heading, Item, Math, Notice, Prose
from proofs.documents.sources.definitions import DEFINERS
from proofs.documents.sources.includes import MARKDOWN_SUFFIXES, TEX_SUFFIXES, not_found
from proofs.documents.sources.mathmode import ENVIRONMENTS, UNCLOSED
from proofs.documents.sources.places import LINE_END, Traced
from proofs.documents.sources.references import reference
from proofs.documents.sources.tex import MAX_NESTING, TexReader
from proofs.documents.sources.tokens import tokenize
from proofs.language import InputError

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=#|[\w-]+[ \t]*:).*?\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_IN_PARAGRAPH = r"(?!\n[ \t>]*\n)"
_TEX_LINE = "|".join(re.escape(name) for name in [*DEFINERS, r"\input", r"\usepackage"])
_ENVIRONMENT = "|".join(sorted(ENVIRONMENTS))
_SPECIAL = re.compile(
    rf"""
      <!-- (?P<comment>.*?) (?:-->|\Z)
    | <(?P<tag>script|style|pre|code)\b .*? (?:</(?P=tag)>|\Z)
    | \$` (?P<quoted>[^`\n]+) `\$ | \{{math\}}` (?P<role>[^`\n]+) `
    | (?P<reference> \{{(?:eq|numref|ref|prf:ref)\}}`[^`\n]+` | \\@ref\([^()\s]+\) | \\(?:eq|c|auto)?ref\{{[^{{}}]+\}}
                   | \[-?@eq[-:][\w:-]+\] | (?<!\w)@(?:eq|thm|lem|prp|cor|def|exr)[-:][\w:-]*\w | \[\]\(\#[^()\s]+\) )
    | (?<!`)(?P<ticks>`++) (?:{_IN_PARAGRAPH}.){{1,1000}}? (?<!`)(?P=ticks)(?!`)
    | \$\$ (?P<display> (?:\\.|(?!\$\$|\n[ \t]*\n\s*(?:\#|(?:[^\W\d]{{2,}}[ ,']+){{2}}))[^\\])*+ ) \$\$
      (?:\s*\{{\#eq[-:][^{{}}\n]*\}} | [ \t]*\([\w:.-]+\)(?=[ \t]*$))?
    | \\\[ (?P<bracketed> (?:\\[^\[\]]|[^\\])*+ ) \\\]
    | \\\( (?P<parenthesised> (?:\\[^()]|[^\\])*+ ) \\\)
    | (?P<tex> \\begin\{{(?P<name>(?:{_ENVIRONMENT})\*?)\}}
               (?:(?!\\(?:begin|end)\{{(?P=name)\}}).)*+ \\end\{{(?P=name)\}}
             | (?:{_TEX_LINE})(?![a-zA-Z]) (?:\n[ \t]*[{{}}]|[{{%]\n|[^\n])*+ )
    | (?P<unclosed>\$\$)
    | \$ (?P<inline> (?:\\(?:text|mbox)\{{[^{{}}\n]{{0,200}}\}}|\\.|{_IN_PARAGRAPH}[^$\\])++ ) \$(?!\d)
    | \{{\{{<\s*include\s+(?P<include>[^\s>]+)\s*>\}}\}}
    | ^[ \t]*:::+ (?P<div>[^\n]*)
    | \\.
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_FORMULAS = {
    "display": True,
    "bracketed": True,
    "parenthesised": False,
    "inline": False,
    "quoted": False,
    "role": False,
}
_MARKUP = re.compile(
    r"""
      !\[[^\[\]]*\]\([^()]*\) | \]\([^()\s]*\) | \[(?=[^\[\]]*\]\([^()\s]*\))
    | </?(?:a|b|i|u|p|br|hr|em|div|img|span|font|center|strong|details|summary)\b[^<>]*>
    | \{[#.][^{}]*\} | ^[ \t]*(?:>[ \t]*)+ | ^:\w+:.*$
    | (?<![_^*\s(])\*++ | (?<![_^*])\*++(?![\s)]) | (?<![\w}])_++(?=\w) | (?<=[\w.:])_++(?![\w{\\*(])
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPTIONS = re.compile(r"\s*---[ \t]*\n.*?\n[ \t]*---|(?:\s*:[\w-]+:[^\n]*)+", re.DOTALL)
_ITEM_MARK = re.compile(r"[ \t>]*(?:[-+*]|\d+[.)])[ \t]*")
_HEADING_MARK = re.compile(r"^[ \t>]*#+|[ \t]#+[ \t]*$|^[ \t]*[=-]+[ \t]*$", re.MULTILINE)
_PROSE_DIRECTIVE = re.compile(
    r"\{(?:prf:\w+|admonition|note|tip|hint|warning|important|dropdown|exercise|solution|proof)\}"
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

    def read(self) -> None:
        fenced = list(self._fenced())
        masked = _masked(self.text.text, fenced, lambda _: " ")
        special = [self._special(found) for found in _SPECIAL.finditer(masked) if found.lastgroup]
        masked = _masked(masked, special, lambda event: " " if masked[event.start] in "<: \t" else "x")
        breaks = [
            _Event(*found.span(), partial(self._break, found.start()))
            for found in re.finditer(r"\n(?:[ \t>]*\n)+", self.text.text)
        ]
        done = 0
        for event in sorted([*self._structure(masked), *fenced, *special, *breaks], key=lambda event: event.start):
            if event.start >= done or event.start == event.end:
                self._prose(done, event.start)
                event.act()
                done = max(done, event.end)
        self._prose(done, len(self.text))

    def _prose(self, start: int, end: int) -> None:
        text = self.text[start:end].sub(_MARKUP).sub(re.compile("’"), "'")
        if text.text.strip():
            self.reader.add(Prose(text))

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

    def _fence(self, info: str, content: Traced, opening: Traced) -> None:
        if info.split()[:1] in (["math"], ["{math}"]):
            options = _OPTIONS.match(content.text)
            label = options and re.search(r"(?:label|name):[ \t]*(\S+)", options[0])
            self._formula(content[options.end() if options else 0 :], True, label[1] if label else "")
        elif info in ("{=latex}", "{=tex}"):
            self.reader.read(tokenize(content))
        elif (kind := _PROSE_DIRECTIVE.match(info)) and self.depth < MAX_NESTING:
            name = kind[0].strip("{}").removeprefix("prf:")
            self.reader.add(Begin(name, info[kind.end() :].strip(), opening.region()))
            MarkdownReader(self.reader, content, self.depth + 1).read()
            self.reader.add(End(name, content.region(len(content))))
        elif child := re.search(r"""\bchild\s*[=:]\s*(?:c\()?["']([^"']+)""", f"{info} {content.text[:200]}"):
            self._include(child[1], opening)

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
            "unclosed": lambda: reader.add(Notice(UNCLOSED, text.region())),
            "include": lambda: self._include(text.text, text),
            "div": lambda: self._div(text),
            "reference": lambda: reader.add(Prose(Traced.standing_for(_reference(text.text), text.region()))),
            **dict.fromkeys(_FORMULAS, lambda: self._delimited(found, kind)),
        }
        return _Event(*found.span(), actions.get(kind, lambda: None))

    def _unquoted(self, text: Traced, offset: int) -> Traced:
        """Inside a quotation, `>` at the start of a line is not a relation."""
        line = self.text.text.rfind("\n", 0, offset) + 1 if "\n" in text.text else offset
        is_quoted = self.text.text[line:offset].lstrip().startswith(">")
        return text.sub(re.compile(r"(?<=\n)[ \t]*>")) if is_quoted else text

    def _delimited(self, found: re.Match[str], kind: str) -> None:
        text = self._unquoted(self.text[found.start(kind) : found.end(kind)], found.start())
        label = re.search(r"[({]#?([\w:.-]+)", found.string[found.end(kind) : found.end()])
        self._formula(text, _FORMULAS[kind], label[1] if label else "")

    def _formula(self, text: Traced, display: bool, label: str = "") -> None:
        if re.fullmatch(rf"\s*\\begin\{{((?:{_ENVIRONMENT})\*?)\}}.*\\end\{{\1\}}\s*", text.text, re.DOTALL):
            self.reader.read(tokenize(text))
        else:
            self.reader.formula(text, display)
        blocks = self.reader.blocks
        if label and blocks and isinstance(last := blocks[-1], Math):
            blocks[-1] = last.called(label)

    def _div(self, attributes: Traced) -> None:
        if name := re.search(r"[^\W\d]+", attributes.text):
            self.divs.append(name[0])
            self.reader.add(Begin(name[0], "", attributes.region()))
        elif self.divs:
            self.reader.add(End(self.divs.pop(), attributes.region()))

    def _structure(self, masked: str) -> Iterator[_Event]:
        lists: list[_Event] = []
        marks: dict[int, int] = {}  # where the last item's mark on each line ends
        for token in _parser(True).parse(masked):
            start, end = self._span(token)
            start = marks.get(line := start, start)
            region, add = self.text.region(start, start + 1), self.reader.add
            name = "enumerate" if token.tag == "ol" else "itemize"
            match token.type:
                # A rule right under a formula does not make it a title.
                case "heading_open" if "#" in token.markup or "$" not in self.text.text[start:end]:
                    title = self.text[start:end].sub(_HEADING_MARK).sub(_MARKUP).text.strip()
                    yield _Event(start, end, partial(add, Heading(int(token.tag[1]), title, region)))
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
