"""The text of an HTML page, such as an answer typed online, as Markdown."""

import html
import re
from html.parser import HTMLParser

from proofs.documents.sources.places import Region, Source, Traced

_HIDDEN = frozenset({"script", "style", "head", "pre", "code", "template", "math", "s", "del", "strike"})
_BLOCKS = dict.fromkeys(["p", "div", "ul", "ol", "tr", "table", "blockquote", "section", "hr"], "\n\n")
_HEADINGS = {f"h{level}": "\n\n" + "#" * level + " " for level in range(1, 7)}
_OPENINGS = {**_BLOCKS, **_HEADINGS, "br": "\n", "td": " ", "sup": "^{", "sub": "_{"}
_CLOSINGS = {**_BLOCKS, **dict.fromkeys(_HEADINGS, "\n\n"), "sup": "}", "sub": "}"}


class _Page(HTMLParser):
    def __init__(self, source: Source) -> None:
        super().__init__(convert_charrefs=False)
        self.source, self.whole = source, source.traced()
        self.lines = [0, *(found.end() for found in re.finditer("\n", source.text))]
        self.parts = [self.whole[:0]]
        self.hidden = 0
        self.closing = ""  # of the formula that an open script holds
        self.counters: list[int | None] = []

    def _here(self) -> int:
        line, column = self.getpos()
        return self.lines[line - 1] + column

    def _write(self, text: str, length: int = 1) -> None:
        if not self.hidden:
            self.parts.append(Traced.standing_for(text, Region(self.source, self._here(), self._here() + length)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "script" and (kind := attributes.get("type") or "").startswith("math/tex"):
            self.closing = "$$" if "display" in kind else r"\)"
            self._write("$$" if "display" in kind else r"\(")
            return
        if tag == "math":
            self._write(rf"\({attributes['alttext']}\)" if attributes.get("alttext") else "<math></math>")
        self.hidden += tag in _HIDDEN
        if tag in ("ol", "ul"):
            self.counters.append(0 if tag == "ol" else None)
        if tag == "li" and self.counters and self.counters[-1] is not None:
            self.counters[-1] += 1
            self._write(f"\n\n{self.counters[-1]}. ")
        else:
            self._write("\n\n- " if tag == "li" else _OPENINGS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag == "script" and self.closing:
            self._write(self.closing)
            self.closing = ""
            return
        self.hidden = max(0, self.hidden - (tag in _HIDDEN))
        if tag in ("ol", "ul"):
            del self.counters[-1:]
        self._write(_CLOSINGS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if not self.hidden:
            # Indentation means nothing in HTML, and would mean code in Markdown.
            self.parts.append(self.whole[self._here() : self._here() + len(data)].sub(re.compile(r"[ \t]{2,}|\t"), " "))

    def handle_entityref(self, name: str) -> None:
        written = f"&{name}" + ";" * self.source.text.startswith(";", self._here() + len(name) + 1)
        self._write(html.unescape(written), len(written))

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name[:20]}")


def page_text(source: Source) -> Traced:
    page = _Page(source)
    page.feed(source.text.replace("<![", "<!-"))  # the parser fails on the marked sections that Word writes
    page.close()
    return Traced.join(page.parts)
