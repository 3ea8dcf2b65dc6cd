"""What a statement is for, as far as its form and the words before it tell. The mathematics settles the rest."""

import re
from collections.abc import Collection
from enum import Enum, auto

from proofs.documents import cues
from proofs.documents.chains import Chain
from proofs.documents.cues import Mood
from proofs.documents.descriptions import OPTIMUM
from proofs.documents.heads import head, is_derivative, is_number, is_space, names, size, stem_of, stems, syntax
from proofs.documents.narrative import Statement
from proofs.notation import Definition, Kind, Scope
from proofs.notation.meaning import conventions
from proofs.notation.names import without_font
from proofs.notation.syntax import DOTS, core, items, nodes, parts_of

INTRODUCING = (Mood.LET, Mood.SUPPOSE, Mood.WHERE)
_LAWS = ("∼", "∼iid", "∼ind", "⊥")


class Purpose(Enum):
    CLAIM = auto()
    DECLARATION = auto()
    HYPOTHESIS = auto()
    RANGE = auto()  # of an index, or the list of a vector's entries: the uses of the letters already say it
    MODEL = auto()
    VALUE = auto()  # a number for a new letter: a step that holds for any other value is still proved for all
    UPDATE = auto()
    DEFINITION = auto()
    NEW_NAME = auto()  # a definition, unless it follows from the equations before it
    KNOWN_NAME = auto()  # a claim, unless it gives the name a new meaning


def purpose_of(statement: Statement, scope: Scope, used: Collection[str], leads: bool) -> Purpose:
    """`used` holds the names written earlier in this part. A statement `leads` if an arrow follows it."""
    chain, mood = statement.chain, statement.mood
    if not chain.relations:
        return Purpose.HYPOTHESIS
    left, right, relation = chain.sides[0].text, chain.sides[1].text, chain.relations[0].symbol
    if relation == "←":
        return Purpose.UPDATE
    if _is_range(chain):
        return Purpose.RANGE
    if (relation == "∈" and is_space(right)) or (relation == "→" and re.search(r":|\\colon", left)):
        return Purpose.DECLARATION
    if (
        relation in _LAWS
        or (statement.spoken and (right.startswith(OPTIMUM) or left.startswith((r"\mathbb{E}", r"\operatorname{Var}"))))
        or (syntax(right) == DOTS and mood not in (Mood.THEN, Mood.GOAL))
    ):
        return Purpose.HYPOTHESIS
    found = named(left, right, scope) if relation in ("=", ":=") and not statement.origin else None
    if found is None:
        return Purpose.CLAIM
    name = without_font(found.name)
    if not found.parameters and not found.subscripts and _is_step_from(left, right) and mood != Mood.THEN:
        return Purpose.UPDATE
    if found.form == (0, 0) and name in names(right) and DOTS in nodes(syntax(right) or DOTS):
        return Purpose.RANGE
    if not found.parameters and _is_model(statement, right):
        return Purpose.MODEL
    if relation == ":=":
        return Purpose.DEFINITION
    if found.parameters:
        return _of_function(found, right, mood, scope, leads)
    fresh = name not in used and not any(without_font(each) == name for each in scope.definitions)
    if fresh and is_number(right) and mood != Mood.IF and not _is_entry(found, left, scope):
        return Purpose.VALUE
    if mood == Mood.IF or _is_entry(found, left, scope) or (is_number(right) and not is_defined(found, scope)):
        return Purpose.CLAIM
    if mood in INTRODUCING and (mood != Mood.SUPPOSE or fresh):
        return Purpose.DEFINITION
    if is_defined(found, scope):
        return Purpose.KNOWN_NAME
    return Purpose.NEW_NAME if fresh else Purpose.CLAIM


def _of_function(found: Definition, body: str, mood: Mood, scope: Scope, leads: bool) -> Purpose:
    if syntax(body) is None:
        return Purpose.DEFINITION if mood != Mood.THEN else Purpose.CLAIM
    # In g(w) = 0 and f(x) = y the function is not being defined.
    varies = not stems(body).isdisjoint(stem_of(core(each).text) for each in found.parameters)
    if not varies and (size(body) <= 1 or not stems(body)):
        return Purpose.CLAIM
    if mood == Mood.IF and is_defined(found, scope) and (other := head(body, body)) and is_defined(other, scope):
        return Purpose.CLAIM  # "if g(x) = f(x)" is a case
    if varies and (mood in (*INTRODUCING, Mood.IF) or leads):
        return Purpose.DEFINITION
    if not is_defined(found, scope):
        return Purpose.DEFINITION
    return Purpose.KNOWN_NAME if varies else Purpose.CLAIM


def named(left: str, right: str, scope: Scope) -> Definition | None:
    """What `left = right` would define. `S_λ(β)` is the function defined earlier even where λ is not on the right."""
    general = head(left, left)
    return general if general and is_defined(general, scope) else head(left, right)


def is_defined(found: Definition, scope: Scope) -> bool:
    name = without_font(found.name)
    same = (
        each for known, definitions in scope.definitions.items() if without_font(known) == name for each in definitions
    )
    return any(each.form == found.form for each in same)


def _is_range(chain: Chain) -> bool:
    subjects, members = syntax(chain.sides[0].text), syntax(chain.sides[1].text)
    if subjects is None or members is None or chain.relations[0].symbol not in ("=", "∈"):
        return False
    listed = DOTS in nodes(members) or members.text == "⟦⟧"
    return listed and all(
        each.kind == Kind.NAME and each.text in conventions.INDICES | {"n", "t"} for each in items(subjects)
    )


def _is_step_from(left: str, right: str) -> bool:
    """Whether it reads `w = w − …`, as in a program."""
    node = syntax(right)
    return node is not None and node.kind == Kind.SUM and node.args[0] == syntax(left)


def _is_model(statement: Statement, right: str) -> bool:
    """In y = Xβ + ε the letter y is the data: it stays fixed while β varies."""
    node = syntax(right)
    if node is None or node.kind != Kind.SUM:
        return False
    last = core(parts_of(node.args[-1], Kind.TERM)[-1]).text
    noise = (stem_of(last) in conventions.NOISE and node.args[-1].kind != Kind.SUP) or stem_of(last) == r"\varepsilon"
    return noise or (
        bool(cues.MODEL.search(statement.words[-200:])) and stem_of(last) in ("u", "w", r"\eta", "Z", r"\epsilon")
    )


def _is_entry(found: Definition, left: str, scope: Scope) -> bool:
    """Whether the left side is one coordinate of a vector that is already there."""
    node = syntax(left)
    if node is None or node.kind != Kind.SUB or is_derivative(left):
        return False
    letter = next((each for name, each in scope.letters.items() if without_font(name) in names(left)), None)
    indexed = node.args[1].text in conventions.INDICES and without_font(core(node).text) == (
        letter and without_font(letter.var.name)
    )
    return indexed and not found.subscripts
