"""What is left unread, and why."""

import re

from proofs.language import Text

UNCLOSED = Text("this formula is never closed", "cette formule n'est jamais refermée")
NOT_PRINTED = Text("this part is not printed", "cette partie n'est pas imprimée")
DRAWING = Text("the formulas of a drawing are not read", "les formules d'un dessin ne sont pas lues")
EARLIER_SLIDE = Text("a later slide replaces this version", "une diapositive suivante remplace cette version")
NOTE_IN_FORMULA = Text("a footnote inside a formula is not read", "une note placée dans une formule n'est pas lue")
UNDELIMITED = Text(
    "this looks like mathematics, but no delimiter opens it",
    "ceci ressemble à des mathématiques, mais aucun délimiteur ne les ouvre",
)
UNKNOWN_BLOCK = Text("this kind of block is not read", "ce type de bloc n'est pas lu")
STRUCK = Text("this part is crossed out", "cette partie est barrée")
MATHML = Text("MathML is not read", "le MathML n'est pas lu")

MATHEMATICS = re.compile(r"(?<!\\)\$[^$]+\$|(?<!\\)\\[\[(]|\\begin\s*\{(?:equation|align|gather|multline|eqnarray)")
ONLY_IN_FORMULAS = re.compile(
    r"\\(?:[dt]?frac|sum|prod|int|sqrt|partial|nabla|[lg]eq|mathb[bf]|mathcal|boldsymbol|hat|cdot|left)(?![a-zA-Z])"
)
# The name of a switch, a macro or a block that holds what students are not shown, and that is read all the same.
SOLUTION = re.compile(
    r"(?:show|print|with|avec|is|my|la|the)?"
    r"(?:sol(?:n|s|ution\w*)?|cor|corr|corrig\w*|correction\w*|ans|answer\w*|r[eé]p|r[eé]ponse\w*|prof|teacher\w*)\b",
    re.IGNORECASE,
)
# What leaves no block: a picture, a listing, or a notebook's cell with some code in it.
UNSEEN = re.compile(
    r"!\[|<(?:img|pre|code|object)\b|\\(?:include|lstinput|begin\{(?:verbatim|lstlisting|minted|tikz))|```|~~~"
    r"""|"cell_type":\s*"code"(?:(?!"cell_type").)*?"source":\s*\[?\s*"[^"]""",
    re.DOTALL,
)
