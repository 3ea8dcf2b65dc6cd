"""A handout as one HTML file that loads nothing and runs no script."""

import re
from html import escape

from proofs.derivations.figure import Figure
from proofs.reports.handout.drawing import svg
from proofs.reports.handout.writer import Writer
from proofs.reports.typeset import mathml

_FORMULA_AND_STOP = re.compile(r"<math(?:(?!</math>).)*</math>(?:[,.]|\N{NO-BREAK SPACE}[:;])")

# Every rule is under .handout, since in a notebook the page belongs to someone else.
_STYLE = """
.handout { max-width: 46rem; margin: 0 auto; padding: 1rem; font: 1.08rem/1.55 "Latin Modern Roman", Georgia, serif; }
.handout h1 { font-size: 1.6rem; line-height: 1.25; margin: 2.5rem 0 0; }
.handout h2 { font-size: 1.25rem; margin: 2rem 0 0.5rem; break-after: avoid; }
.handout ol { padding-left: 1.6rem; }
.handout ol > li { margin: 1.1rem 0; }
.handout ol > li::marker { font-weight: bold; }
.handout p, .handout ul, .handout ul > li { margin: 0.5rem 0; }
.handout math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; }
.handout .display { display: flex; align-items: center; padding: 0.5rem 0; overflow: auto hidden; }
.handout .display > math { flex: 1 0 auto; }
.handout menclose { border: 1px solid; padding: 0.35em 0.5em; }
.handout .whole { white-space: nowrap; }
.handout .mark { color: #767676; font-size: 0.72em; white-space: nowrap; }
.handout figure { margin: 1rem 0; text-align: center; break-inside: avoid; }
.handout figure svg { max-width: 100%; height: auto; }
.handout figcaption { font-size: 0.92em; }
.handout footer { margin-top: 2.5rem; padding-top: 0.5rem; border-top: 1px solid #999; font-size: 0.82em; }
.handout footer p { margin: 0.1rem 0; }
"""


class PageWriter(Writer):
    def fragment(self) -> str:
        return f'<style>{_STYLE}</style>\n<article class="handout" lang="{self.lang}">\n{self.body()}</article>\n'

    def document(self) -> str:
        return (
            f'<!DOCTYPE html>\n<html lang="{self.lang}">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{escape(self.title)}</title>\n</head>\n<body>\n{self.fragment()}</body>\n</html>\n"
        )

    def words(self, text: str) -> str:
        return escape(super().words(text))

    def heading(self, level: int, title: str) -> str:
        return f"<h{level}>{title}</h{level}>"

    def paragraph(self, text: str) -> str:
        return f"<p>{text}</p>"

    def body(self) -> str:
        # A browser may break the line between a formula and the comma after it.
        return _FORMULA_AND_STOP.sub(r'<span class="whole">\g<0></span>', super().body())

    def questions(self, items: list[str]) -> str:
        return "\n".join(["<ol>", *items, "</ol>"])

    def question(self, number: int, title: str, blocks: list[str]) -> str:
        return f'<li value="{number}">' + "\n".join(blocks).replace("<p>", f"<p><em>{title}.</em> ", 1) + "</li>"

    def bullets(self, items: list[str]) -> str:
        return "\n".join(["<ul>", *(f"<li>{item}</li>" for item in items), "</ul>"])

    def inline(self, latex: str) -> str:
        return str(mathml(latex))

    def aside(self, mark: str) -> str:
        return f'<span class="mark">&nbsp;{mark}</span>'

    def display(self, latex: str, mark: str) -> str:
        return f'<span class="display">{mathml(latex, display=True)}{mark and self.aside(mark)}</span>'

    def figure(self, figure: Figure, caption: str) -> str:
        picture = svg(figure.plot, self.lang, figure.caption.say(self.lang))
        return f"<figure>\n{picture}\n<figcaption>{caption}</figcaption>\n</figure>"

    def small_print(self, title: str, lines: list[str]) -> str:
        paragraphs = [f"<strong>{title}.</strong> {lines[0]}", *lines[1:]]
        return "\n".join(["<footer>", *map(self.paragraph, paragraphs), "</footer>"])
