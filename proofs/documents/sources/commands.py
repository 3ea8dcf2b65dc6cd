"""What LaTeX's usual commands are to a reader of prose. Any other is dropped, and its arguments are read as text."""


def _each(names: str, value: str) -> dict[str, str]:
    return {"\\" + name: value for name in names.split()}


HEADINGS = {
    r"\part": 1,
    r"\chapter": 1,
    r"\section": 2,
    r"\subsection": 3,
    r"\subsubsection": 4,
    r"\paragraph": 5,
    r"\subparagraph": 6,
    r"\frametitle": 5,
}

# The arguments that are not text, in the letters of `Stream.skip`.
SETTINGS = {
    **_each("label index vspace hspace pagestyle thispagestyle bibliography bibliographystyle stepcounter", "sm"),
    **_each("refstepcounter phantom hphantom vphantom hypersetup tikzset lstset geometry graphicspath", "m"),
    **_each("usetikzlibrary selectlanguage fontfamily fontseries cline Sexpr scalebox", "m"),
    **_each("includegraphics includepdf lstinputlisting verbatiminput color textcolor colorbox", "<som"),
    **_each("title author date institute subtitle usetheme rotatebox parbox hyperlink setlist", "om"),
    **_each("cite citep citet parencite textcite autocite", "soom"),
    **_each("setlength addtolength addtocounter fontsize rule multicolumn multirow", "omm"),
    **_each("resizebox setbeamercolor inputminted mintinline", "somm"),
    **_each("definecolor addcontentsline", "mmm"),
    **_each("only onslide uncover visible invisible alert alt structure action textbf emph textit", "<"),
    **_each("pause caption footnote makebox hyperref tableofcontents linebreak pagebreak", "o"),
    r"\column": "om",
    r"\raisebox": "moo",
}

WORDS = {
    "’": "'",
    **{"\\" + char: char for char in "%&#_{}$"},
    **_each(", ; : quad qquad space enspace hfill xspace", " "),
    **_each("dots ldots textellipsis", "…"),
    **_each("newline linebreak", "\n"),
    **dict.fromkeys(["~", "&", "\\ ", "\\\n", "\\\r\n"], " "),
    r"\oe": "œ",
    r"\OE": "Œ",
    r"\ae": "æ",
    r"\ss": "ß",
    r"\i": "i",
    r"\og": "«",
    r"\fg": "»",
    r"\S": "§",
    r"\ieme": "e",
    r"\eme": "e",
    r"\ier": "er",
    r"\iere": "re",
    r"\LaTeX": "LaTeX",
    r"\textemdash": "—",
}
ACCENTS = {r"\'": "\u0301", r"\`": "\u0300", r"\^": "\u0302", r"\"": "\u0308", r"\~": "\u0303", r"\c": "\u0327"}
REFERENCES = frozenset({r"\ref", r"\eqref", r"\cref", r"\Cref", r"\autoref"})
# What frames its last argument, and the arguments before that one.
BOXES = {
    **_each("boxed Aboxed fbox ovalbox Ovalbox shadowbox doublebox", ""),
    **_each("framebox tcbox tcboxmath tcbhighmath bbox", "oo"),
    r"\fcolorbox": "omm",
}
FRAMES = frozenset({"framed", "mdframed", "tcolorbox", "boxedminipage", "shaded", "result", "resultat", "encadre"})
BREAKS = frozenset({r"\newpage", r"\clearpage", r"\framebreak", r"\bigskip", r"\medskip", r"\smallskip"})

INPUTS = frozenset({r"\input", r"\include", r"\subfile", r"\import", r"\subimport", r"\InputIfFileExists"})
PACKAGES = {
    **_each("usepackage RequirePackage RequirePackageWithOptions", ".sty"),
    **_each("documentclass LoadClass LoadClassWithOptions", ".cls"),
}
FIGURE_SUFFIXES = (".tikz", ".pgf", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex", ".bbl")

# For each list, the command that starts an item.
LISTS = {
    **dict.fromkeys(["enumerate", "itemize", "description", "compactenum", "compactitem", "inparaenum"], r"\item"),
    "questions": r"\question",
    "parts": r"\part",
    "subparts": r"\subpart",
    "tasks": r"\task",
}
BULLETED = frozenset({"itemize", "description", "compactitem"})
PICTURES = frozenset({"tikzpicture", "pspicture", "picture", "axis", "tikzcd", "forest", "circuitikz"})
TABLES = frozenset({"tabular", "tabularx", "longtable", "tabulary"})
# Environments that only place their content, and their arguments.
LAYOUTS = {
    **dict.fromkeys(["center", "flushleft", "flushright", "small", "footnotesize", "scriptsize"], ""),
    **dict.fromkeys(["tiny", "large", "Large", "normalsize", "knitrout", "kframe", "samepage"], ""),
    **dict.fromkeys(["figure", "table", "columns", "overprint", "onlyenv"], "o"),
    **dict.fromkeys(["tabular", "longtable", "column", "multicols", "subfigure", "spacing"], "om"),
    **dict.fromkeys(["tabularx", "tabulary", "wrapfigure", "overlayarea", "adjustwidth"], "omm"),
    "minipage": "ooom",
}
