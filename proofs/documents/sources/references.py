"""References to equations, which all become `(ref:NAME)` in the prose, and the numbers typed beside a formula."""

import re
from collections.abc import Sequence
from itertools import groupby

from proofs.documents.sources.blocks import Block, Math, Prose
from proofs.documents.sources.numbering import NUMBER, SIGN, plain_name
from proofs.documents.sources.places import Traced

_BESIDE = re.compile(rf"[ \t.,]*(?P<tag>\({NUMBER}\))[ \t.]*(?:(?P<ended>[\r\n])|\Z)")
_AS_FORMULA = re.compile(rf"\(\s*{NUMBER}\s*\)|(?:{SIGN}\s*){{1,4}}")
_COMMAND = re.compile(r"\(?\\(?:eq)?ref\s*\{([^{}]*)\}\)?")
_TYPED = re.compile(
    rf"\(\s*(?P<twice>\(ref:[^()]*\))\s*\)|(?<![\w)])\(\s*(?P<bracketed>{NUMBER})\s*\)"
    r"|(?:(?<=quation )|(?<=[EeÉé]q\. ))(?P<bare>\d+(?:\.\d+)*)\b"
)


def reference(name: str) -> str:
    return f"(ref:{name.strip()})"


def with_references(blocks: Sequence[Block]) -> list[Block]:
    blocks = _with_numbers_beside(blocks)
    names = {name for block in blocks if isinstance(block, Math) for _, name in block.marks}
    found: list[Block] = []
    for is_prose, run in groupby(
        _as_words(blocks, names), lambda block: isinstance(block, Prose) and block.text.source
    ):
        if is_prose:
            text = Traced.join([block.text for block in run if isinstance(block, Prose)])
            found.append(Prose(_resolved(text, names, not found or not isinstance(found[-1], Math))))
        else:
            found += run
    return found


def _with_numbers_beside(blocks: Sequence[Block]) -> list[Block]:
    """A number that ends the line of a formula names it."""
    found: list[Block] = []
    for at, block in enumerate(blocks):
        if found and isinstance(formula := found[-1], Math) and isinstance(block, Prose):
            typed = _BESIDE.match(block.text.text)
            goes_on = any(isinstance(each, Math) and not each.display for each in blocks[at + 1 : at + 2])
            if typed and (typed["ended"] or not goes_on) and not formula.marks:
                found[-1] = formula.called(plain_name(typed["tag"]))
                rest = block.text[: typed.start("tag")] + block.text[typed.end("tag") :]
                found += [Prose(rest)] if rest.text.strip() else []
                continue
        found.append(block)
    return found


def _as_words(blocks: Sequence[Block], names: set[str]) -> list[Block]:
    r"""A formula that is only a reference, such as `$(\star)$`, is part of the sentence."""
    found = list(blocks)
    for at, block in enumerate(blocks):
        if isinstance(block, Math) and not block.display:
            text = block.text.text
            if command := _COMMAND.fullmatch(text):
                found[at] = Prose(Traced.standing_for(reference(command[1]), block.region))
            elif _AS_FORMULA.fullmatch(text) and plain_name(text) in names:
                before = blocks[at - 1] if at else None
                if text[0] == "(" or (isinstance(before, Prose) and before.text.text.endswith("(")):
                    found[at] = Prose(Traced.standing_for(reference(plain_name(text)), block.region))
    return found


def _resolved(text: Traced, names: set[str], opens_a_line: bool) -> Traced:
    def written(found: re.Match[str]) -> str:
        if found["twice"]:
            return found["twice"]
        name = plain_name(found["bracketed"] or found["bare"])
        before = text.text[max(found.start() - 40, 0) : found.start()].rstrip(" \t")
        is_first = before.endswith(("\n", "\r")) or (not before and opens_a_line)
        # “(2) Show that…” numbers a question, and “(2) gives…” refers to an equation.
        is_item = is_first and not re.match(r"\s*[a-zà-ÿ,.]", text.text[found.end() : found.end() + 9])
        is_part = re.search(r"(?:question|part(?:ie)?|exerci[cs]e|item|case?)s?\Z", before, re.IGNORECASE)
        return reference(name) if name in names and not is_item and not is_part else found[0]

    return text.sub(_TYPED, written)
