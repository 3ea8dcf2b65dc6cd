"""A handout as one LaTeX file that needs no other, and one run of pdflatex."""

from proofs.derivations.figure import Figure
from proofs.language import Text
from proofs.reports.handout.drawing import tikz, tikz_colours
from proofs.reports.handout.writer import Writer, tied

_BABEL = Text("english", "french")
_HIDE_MARKS = Text(
    r"% To hide the marks that say how each step was checked, make this \newcommand{\checked}[1]{}.",
    r"% Pour masquer les marques de vérification, écrire ici \newcommand{\checked}[1]{}.",
)


class LatexWriter(Writer):
    def document(self) -> str:
        body = self.body()
        preamble = [
            r"\documentclass[11pt,a4paper]{article}",
            r"\usepackage[T1]{fontenc}",
            r"\usepackage{lmodern,microtype,parskip,amsmath,amssymb,xcolor}",
            r"\usepackage[hmargin=2.4cm,vmargin=2cm]{geometry}",
            rf"\usepackage[{_BABEL.say(self.lang)}]{{babel}}",
            *([r"\frenchsetup{StandardLists=true}"] if self.lang == "fr" else []),
            *([r"\usepackage{tikz}", *tikz_colours()] if self.figures else []),
            _HIDE_MARKS.say(self.lang),
            r"\newcommand{\checked}[1]{\textcolor{gray}{\scriptsize\,#1}}",
            r"\setlength{\emergencystretch}{3em}",
            r"\linespread{1.05}",
            r"\AtBeginDocument{\setlength{\abovedisplayshortskip}{5pt plus 3pt}}",
            # An inline formula is not cut at the end of a line, nor a paragraph's first or last line left alone.
            r"\binoppenalty=10000 \relpenalty=10000 \clubpenalty=10000 \widowpenalty=10000 \raggedbottom",
        ]
        return "\n".join([*preamble, "", r"\begin{document}", "", body, r"\end{document}", ""])

    def words(self, text: str) -> str:
        return tied(text, "~")  # babel spaces French punctuation

    def heading(self, level: int, title: str) -> str:
        if level == 2:
            return rf"\subsection*{{\boldmath {title}}}" if "$" in title else rf"\subsection*{{{title}}}"
        first = title.startswith(self.exercises[0].sheet.say(self.lang))
        return ("" if first else "\\clearpage\n") + rf"\section*{{{title}}}"

    def questions(self, items: list[str]) -> str:
        return _environment("enumerate", "\n\n".join(items))

    def question(self, number: int, title: str, blocks: list[str]) -> str:
        return rf"\item[\textbf{{{number}.}}] \emph{{{title}.}}" + "\n" + "\n\n".join(blocks)

    def bullets(self, items: list[str]) -> str:
        return _environment("itemize", "\n".join(rf"\item {item}" for item in items))

    def inline(self, latex: str) -> str:
        return f"${latex}$"

    def aside(self, mark: str) -> str:
        return rf"\checked{{{mark}}}"

    def display(self, latex: str, mark: str) -> str:
        tag = mark and rf" \tag*{{{self.aside(mark)}}}"
        return f"\n\\[\n{latex}{tag}\n\\]\n"

    def figure(self, figure: Figure, caption: str) -> str:
        content = f"\\centering\n{tikz(figure.plot, self.lang)}\n\n\\smallskip\\small {caption}\\medskip"
        return _environment("center", _environment("minipage", content, r"{0.9\linewidth}"))

    def small_print(self, title: str, lines: list[str]) -> str:
        text = "\\footnotesize\n" + rf"\hrule\medskip\textbf{{{title}.}} " + "\\par\n".join(lines)
        return "\\medskip\n" + _environment("minipage", text, r"{\linewidth}")


def _environment(name: str, content: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{content}\n\\end{{{name}}}"
