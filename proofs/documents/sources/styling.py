"""What changes only the look of a formula, and is taken out of it."""

import re

from proofs.documents.sources.places import Traced
from proofs.documents.sources.tokens import Stream, Token
from proofs.notation import spellings


def _each(names: str, arguments: str) -> dict[str, str]:
    return {"\\" + name: arguments for name in names.split()}


# The arguments that go with each command, in the letters of `Stream.skip`.
_DROPPED = {
    **_each("xspace qedhere allowbreak protect relax m@th checkmark boldmath unboldmath centering hfil", ""),
    **_each("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge scriptscriptstyle", ""),
    **_each("negmedspace negthickspace nobreak noindent IEEEnonumber IEEEyesnumber", ""),
    **_each("pause displaybreak MoveEqLeft footnotemark", "o"),
    **_each("vspace phantom vphantom hphantom noalign index tikzmark", "sm"),
    r"\color": "<om",
}
# One more argument follows these, and it stays, without its braces.
_UNWRAPPED = {
    **_each("alert uncover visible onslide structure action", "<"),
    **_each("ensuremath lefteqn shoveleft shoveright vcenter mathrel mathbin mathopen mathclose mathpunct", ""),
    **_each("mathrlap mathllap", "o"),
    **_each("textcolor", "<om"),
    **_each("mathcolor", "om"),
    **_each("class cssId style htmlClass", "m"),
}
# The same, but that argument is text, in which dollars open the formula again.
_TEXT_BOXES = {
    **_each("rlap llap clap", ""),
    **_each("raisebox", "moo"),
    **_each("scalebox", "mo"),
    **_each("resizebox", "smm"),
    **_each("makebox", "oo"),
    **_each("colorbox", "om"),
}
_KERNS = frozenset({r"\kern", r"\mkern", r"\mskip", r"\hskip"})
_LENGTH = re.compile(r"\s*-?\s*[\d.]+\s*(?:mu|pt|em|ex|cm|mm|in)")
_BOLD = frozenset({r"\mathbf", r"\boldsymbol", r"\bm", r"\pmb"})
_RELATIONS = frozenset(
    spelling for spelling, sign in spellings.SYMBOLS.items() if sign in spellings.RELATIONS and spelling != "~"
)

_ANGLES = re.compile(r"(?<!\\left)(?<!\\big)<(?P<inside>[^<>=&]{1,120})>(?!=)")
_NO_OPERAND_BEFORE = re.compile(r"(?:^|[-+=({\[]|\\(?:[lg]eq?|cdot|times))[\s&]*\Z")
_NO_OPERAND_AFTER = re.compile(r"\s*(?:\Z|[+=)\]}^_&,]|\.(?!\d)|\\\\|\\(?:[lg]eq?|right)(?![a-z]))")
_NOT_IN_A_PRODUCT = re.compile(r"\\(?:[lg]eq?|q?quad|text|forall|in|\\|[lc]?dots)(?![a-z])")


def unstyled(token: Token, tex: Stream, before: list[Token]) -> bool:
    """If the token only styles what follows, put that back in the stream without it."""
    text = token.text
    if text in _DROPPED:
        tex.skip(_DROPPED[text])
    elif text in _UNWRAPPED:
        tex.skip(_UNWRAPPED[text])
        if tex.peek() == "{" and not (before and before[-1].text in ("^", "_")):
            tex.push(tex.argument())
    elif text in _TEXT_BOXES:
        tex.skip(_TEXT_BOXES[text])
        content = as_mathematics(token, tex.argument())
        tex.push(grouped(token, content) if before and before[-1].text in ("^", "_") else content)
    elif text in _KERNS and (length := _LENGTH.match("".join(each.text for each in tex.pending[:-9:-1]))):
        tex.skip_characters(length.end())
        tex.push([token.becomes(r"\quad" if text == r"\hskip" else " ")])
    elif text == r"\mathop":
        inside = [each for each in tex.group_ahead() or [] if not each.text.isspace()]
        if tex.peek() == "{" and (len(inside) > 1 or (inside and inside[0].text not in _RELATIONS)):
            return False
        tex.push(tex.argument() if tex.peek() == "{" and tex.group_ahead() is not None else [])
    elif text in (r"\mbox", r"\hbox") and _is_formula(tex.group_ahead() or []):
        tex.push(grouped(token, as_mathematics(token, tex.argument())))
    elif text in _BOLD and len(parts := _at_relations(tex.group_ahead() or [])) > 1:
        tex.argument()
        # A bold that starts at the relation, in a formula that had none, stresses the result and marks no vector.
        stresses = not parts[0] and not any(each.text in _BOLD for each in before)
        sides = [
            part if at % 2 or stresses or not part else [token, *grouped(token, part)] for at, part in enumerate(parts)
        ]
        tex.push([each for side in sides for each in side])
    else:
        return False
    return True


def grouped(token: Token, content: list[Token]) -> list[Token]:
    return [token.becomes("{"), *content, (content[-1] if content else token).becomes("}")]


def _is_formula(content: list[Token]) -> bool:
    shown = [each.text for each in content if not each.text.isspace() and each.text not in _DROPPED]
    is_bold = any(each.text == r"\boldmath" for each in content)
    return shown.count("$") == 2 and shown[0] == shown[-1] == "$" and not is_bold


def as_mathematics(token: Token, content: list[Token]) -> list[Token]:
    """What a box of text holds, as part of a formula."""
    if _is_formula(content):
        return [each for each in content if each.text != "$"]
    if any(each.text == r"\ensuremath" for each in content[:1]):
        return content
    return [token.becomes(r"\text"), *grouped(token, content)]


def _at_relations(content: list[Token]) -> list[list[Token]]:
    """Sides and relations in turn."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in content:
        depth += (token.text in ("{", "(", "[", r"\{")) - (token.text in ("}", ")", "]", r"\}"))
        if depth == 0 and token.text in _RELATIONS:
            parts += [[token], []]
        elif parts[-1] or not token.text.isspace():
            parts[-1].append(token)
    return parts


def with_angles(text: Traced) -> Traced:
    """`<u, v>` is an inner product where it cannot be two inequalities."""
    parts, done = [], 0
    for found in _ANGLES.finditer(text.text):
        inside, start, end = found["inside"], found.start(), found.end()
        is_balanced = all(inside.count(left) == inside.count(right) for left, right in ("()", "{}", "[]"))
        opens = _NO_OPERAND_BEFORE.search(text.text[max(start - 30, 0) : start])
        is_closed = _NO_OPERAND_AFTER.match(text.text, end) or (opens and not re.match(r"\s*\d", text.text[end:][:9]))
        if "," in inside and is_balanced and is_closed and not _NOT_IN_A_PRODUCT.search(inside):
            parts += [text[done:start], Traced.standing_for(r"\langle ", text.region(start, start + 1))]
            parts += [text[start + 1 : end - 1], Traced.standing_for(r"\rangle ", text.region(end - 1, end))]
            done = end
    return Traced.join([*parts, text[done:]]) if parts else text
