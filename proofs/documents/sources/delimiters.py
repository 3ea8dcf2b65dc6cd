"""Where the formulas, comments and directives of a Markdown text begin and end."""

import re
from collections.abc import Iterator

from proofs.documents.sources.definitions import DEFINERS
from proofs.documents.sources.mathmode import ENVIRONMENTS, INNER_ENVIRONMENTS
from proofs.documents.sources.places import Traced

ENVIRONMENT = "|".join(sorted(ENVIRONMENTS))
# The kinds of match that are formulas, and whether each is displayed.
FORMULAS = {
    **dict.fromkeys(["display", "bracketed", "doubly_bracketed", "liquid", "colons"], True),
    **dict.fromkeys(["inline", "parenthesised", "doubly_parenthesised", "quoted", "role", "leanpub"], False),
}

_IN_PARAGRAPH = r"(?!\n[ \t>]*\n)"
_TEX_LINE = "|".join(re.escape(name) for name in [*DEFINERS, r"\input", r"\usepackage"])
_ANY_ENVIRONMENT = "|".join(sorted(ENVIRONMENTS | INNER_ENVIRONMENTS))
_SPECIAL = re.compile(
    rf"""
      <!-- (?P<comment>.*?) (?:-->|\Z) | ^%+ (?P<remark>[^\n]*)
    | <(?P<tag>script|style|pre|code)\b .*? (?:</(?P=tag)>|\Z) | (?P<mathml><math\b .*? (?:</math>|\Z))
    | (?P<struck> ~~(?=[^\s~]) (?:(?!~~){_IN_PARAGRAPH}.){{1,2000}}+ ~~
                | <(?P<line>s|del|strike)> (?:(?!</?(?P=line)>).){{0,2000}}+ </(?P=line)> )
    | \$` (?P<quoted>[^`\n]+) `\$ | \{{math\}}` (?P<role>[^`\n]+) `
    | (?P<reference> \{{(?:eq|numref|ref|prf:ref)\}}`[^`\n]+` | \\@ref\([^()\s]+\) | \\(?:eq|c|auto)?ref\{{[^{{}}]+\}}
                   | \[-?@eq[-:][\w:-]+\] | (?<!\w)@(?:eq|thm|lem|prp|cor|def|exr)[-:][\w:-]*\w | \[\]\(\#[^()\s]+\) )
    | (?<!`)(?P<ticks>`++) (?:{_IN_PARAGRAPH}.){{1,1000}}? (?<!`)(?P=ticks)(?!`)
    | \{{\$\$\}} (?P<leanpub> (?:(?!\{{/?\$\$\}}).)*+ ) \{{/\$\$\}}
    | \{{%\s*(?:math|katex[ \w]*|latex)\s*%\}} (?P<liquid> (?:(?!\{{%).)*+ ) \{{%\s*end\w+\s*%\}}
    | ^[ \t]*:::+[ ]?\{{math\}} (?P<colons> (?:(?!\n[ \t]*:::).)*+ ) \n[ \t]*:::+
    | \$\$ (?P<display> (?:\\.|(?!\$\$|\n[ \t]*\n\s*(?:\#|(?:[^\W\d]{{2,}}[ ,']+){{2}}))[^\\])*+ ) \$\$
      (?:\s*\{{\#eq[-:][^{{}}\n]*\}} | [ \t]*\([\w:.-]+\)(?=[ \t]*$))?
    | \\\\\[ (?P<doubly_bracketed> (?:(?!\\\\[\[\]]){_IN_PARAGRAPH}.)*+ ) \\\\\]
    | \\\\\( (?P<doubly_parenthesised> (?:(?!\\\\[()]){_IN_PARAGRAPH}.)*+ ) \\\\\)
    | \\\[ (?P<bracketed> (?:\\[^\[\]]|[^\\])*+ ) \\\]
    | \\\( (?P<parenthesised> (?:\\[^()]|[^\\])*+ ) \\\)
    | (?P<tex> \\begin\{{(?P<name>(?:{_ANY_ENVIRONMENT}|tikzpicture)\*?)\}}
               (?:(?!\\(?:begin|end)\{{(?P=name)\}}).)*+ \\end\{{(?P=name)\}}
             | (?:{_TEX_LINE})(?![a-zA-Z]) (?:\n[ \t]*[{{}}]|[{{%]\n|[^\n])*+ )
    | (?P<unclosed>\$\$)
    | \$ (?P<inline> (?:\\(?:text|mbox)\{{[^{{}}\n]{{0,200}}\}}|\\.|{_IN_PARAGRAPH}[^$\\])++ ) \$(?!\d)
    | (?P<stray> \$(?=[^\s\d$][^\n$]{{0,200}}?(?:=|\\[a-z])) | \\begin\{{(?:{ENVIRONMENT})\*?\}} )
    | \{{\{{<\s*include\s+(?P<include>[^\s>]+)\s*>\}}\}}
    | ^[ \t]*:::+ (?P<div>[^\n]*)
    | \\.
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_WORDS = re.compile(r"(?<![\\\w])(?:[^\W\d_]{2,}[\s,.']+){3}")
_ESCAPED = re.compile(
    r"(?<!\\)\\(?:(?P<sign>[_*])|(?P<prime>')(?![a-zA-Z{]))|&(?P<entity>lt|gt|amp);|`(?:r|\{\w+\}) [^`]*`"
)


def special(text: str) -> Iterator[re.Match[str]]:
    """All that is not prose. The name of a match's last group is its kind."""
    at = 0
    while found := _SPECIAL.search(text, at):
        is_prose = found.lastgroup == "inline" and _opens_nothing(found)
        at = found.start() + 1 if is_prose else found.end()
        if found.lastgroup and not is_prose:
            yield found


def _opens_nothing(found: re.Match[str]) -> bool:
    """Whether the first dollar is a currency or a stray one, which would take the sentence for a formula."""
    inside, before = found["inline"], found.string[max(found.start() - 2, 0) : found.start()]
    has_signs = bool(re.search(r"[\\=^_<>+]", inside))
    is_price = inside[0].isdigit() or (before.strip()[-1:].isdigit() and not inside[0].isalnum())
    next_opens = inside[-1] in " \n(" and bool(re.match(r"[^\s.,;:!?)*|]", found.string[found.end() : found.end() + 1]))
    if not has_signs:
        are_prices = is_price and not inside[0].isdigit() and inside.rstrip()[-1:].isdigit()
        return (
            are_prices or bool(_WORDS.search(inside)) or (next_opens and (is_price or bool(re.search(r"\w\w", inside))))
        )
    words = re.sub(r"\\[a-zA-Z]+(?:\{[^{}]*\})?", "#", inside)
    return next_opens and bool(_WORDS.search(words) or (is_price and re.search(r"\s[^\W\d]{2,}[\s,:]+\Z", words)))


def unescaped(formula: Traced, is_doubled: bool) -> Traced:
    """Without the escapes that keep Markdown off it. What a program fills in becomes a command that has no meaning."""
    if is_doubled or "\\\\}" in formula.text:
        formula = formula.sub(re.compile(r"\\\\(?:\\\\|(?=[a-zA-Z]{2}|[{}|,;!]))"), lambda found: found[0][::2])
    entities = {"lt": "<", "gt": ">", "amp": "&"}
    return formula.sub(
        _ESCAPED, lambda found: found["sign"] or found["prime"] or entities.get(found["entity"], r"\Sexpr ")
    )
