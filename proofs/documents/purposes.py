"""What a statement is for, as far as its form and the words before it tell."""

import re
from collections.abc import Collection
from enum import Enum, auto

from proofs.documents import cues
from proofs.documents.chains import Chain
from proofs.documents.cues import Mood
from proofs.documents.descriptions import OPTIMUM
from proofs.documents.heads import (
    head,
    is_chance,
    is_condition,
    is_derivative,
    is_literal,
    is_marked,
    is_moment,
    is_number,
    is_space,
    is_zero,
    names,
    size,
    stem_of,
    stems,
    syntax,
    title,
)
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Reach
from proofs.notation import Definition, Kind, name_of
from proofs.notation.meaning import conventions
from proofs.notation.syntax import DOTS, core, is_group, items, nodes, parts_of

INTRODUCING = (Mood.LET, Mood.SUPPOSE, Mood.WHERE)
_OWN_FUNCTION = re.compile(r"P\(([a-z]|\\[a-z]+)\)")
_NOISE = (r"\epsilon", r"\varepsilon")
_LAWS = ("∼", "∼iid", "∼ind", "⊥")


class Purpose(Enum):
    CLAIM = auto()
    DECLARATION = auto()
    HYPOTHESIS = auto()
    RANGE = auto()  # of an index, or the list of a vector's entries: the uses of the letters already say it
    MODEL = auto()
    VALUE = auto()  # a number that is given, and not worked out
    UPDATE = auto()
    DEFINITION = auto()
    NAMING = auto()  # a definition, unless it follows from what comes before
    SOLUTION = auto()
    EQUATION = auto()
    CONDITION = auto()


def purpose_of(statement: Statement, memory: Memory, used: Collection[str], leads: str) -> Purpose:
    """`used` holds the names written earlier in this part, and `leads` is the arrow that follows the statement."""
    chain, mood = statement.chain, statement.mood
    if not chain.relations:
        return Purpose.HYPOTHESIS
    left, right, relation = chain.sides[0].text, chain.sides[1].text, chain.relations[0].symbol
    if relation == "←":
        return Purpose.UPDATE
    if _is_range(chain) or cues.CONCEDING.fullmatch(statement.lead):
        return Purpose.RANGE
    if (relation == "∈" and is_space(right)) or (relation == "→" and re.search(r":|\\colon", left)):
        return Purpose.DECLARATION
    if (
        relation in _LAWS
        or (statement.spoken and (right.startswith(OPTIMUM) or left.startswith((r"\mathbb{E}", r"\operatorname{Var}"))))
        or (syntax(right) == DOTS and mood not in (Mood.THEN, Mood.GOAL))
    ):
        return Purpose.HYPOTHESIS
    if relation in ("=", "≈") and is_number(left) and is_number(right) and size(left) > 1:
        return Purpose.CLAIM  # whatever the words, arithmetic is not supposed
    if _shares_a_value(chain):
        return Purpose.HYPOTHESIS if mood == Mood.IF else Purpose.VALUE
    found = named(left, right, memory) if relation in ("=", ":=") and not statement.origin else None
    return (found and _of_name(found, statement, memory, used, leads)) or _of_relation(statement, used, leads)


def _of_relation(statement: Statement, used: Collection[str], leads: str) -> Purpose:
    chain, mood = statement.chain, statement.mood
    left, right, relation = chain.sides[0].text, chain.sides[1].text, chain.relations[0].symbol
    if statement.origin or (is_derivative(left) and not is_zero(right) and relation == "="):
        return Purpose.CLAIM
    if mood == Mood.IFF or (leads == "⇔" and not statement.arrow and len(chain.relations) == 1):
        return Purpose.CONDITION
    if relation in ("=", ":=") and is_number(right) and _gives_data(statement):
        return Purpose.VALUE
    short = is_condition(chain.link(0)) and not statement.arrow and not statement.boxed
    aside = short and mood in (Mood.PLAIN, Mood.SINCE) and len(chain.relations) == 1 and not is_number(left)
    moment = is_moment(left) and len(chain.relations) == 1 and not is_marked(left)
    noise = moment and mood == Mood.PLAIN and not stems(left).isdisjoint(_NOISE)  # no step works out its moments
    if mood in (Mood.LET, Mood.SUPPOSE, Mood.IF) or (mood == Mood.WHERE and (short or moment)) or noise:
        return Purpose.HYPOTHESIS
    # Nothing can be concluded of a letter that has not been written yet.
    if (
        short
        and relation in "<≤>≥"
        and is_zero(right)
        and not leads
        and stem_of(left.strip()) not in used
        and size(left) == 1
    ):
        return Purpose.HYPOTHESIS
    describes = len(chain.relations) == 1 and (mood == Mood.WHERE or (relation == "∈" and _is_tuple(left)))
    if describes and not leads and stems(left) - stems(right) - {stem_of(name) for name in used}:
        return Purpose.HYPOTHESIS
    if mood == Mood.PLAIN and statement.follows and not leads and not statement.arrow and _is_between(chain):
        return Purpose.HYPOTHESIS
    if aside and not leads and (relation != "=" or is_zero(right)):
        return Purpose.HYPOTHESIS
    solved = relation == "=!" or (relation == "=" and is_derivative(left) and is_zero(right))
    solved = solved or (is_zero(right) and len(chain.relations) == 1 and bool(cues.OPTIMAL.search(statement.lead)))
    return Purpose.EQUATION if solved or leads or mood == Mood.SOLVE else Purpose.CLAIM


def _is_tuple(text: str) -> bool:
    """As (x_i, y_i) is."""
    node = syntax(text)
    return node is not None and is_group(node, "()") and all(map(name_of, items(node.args[0])))


def _is_between(chain: Chain) -> bool:
    """As 0 < p < 1 is."""
    bounds = len(chain.relations) == 2 and all(each.symbol in "<≤" for each in chain.relations)
    return bounds and all(size(side.text) <= 1 for side in chain.sides)


def _gives_data(statement: Statement) -> bool:
    """Xᵀy = (14, 5) is data, where xᵀx = 1 is a hypothesis."""
    right = statement.chain.sides[1].text.strip()
    return (
        statement.mood not in (Mood.THEN, Mood.SOLVE)
        and right not in ("0", "1")
        and size(right) > 0 < len(stems(statement.chain.sides[0].text))
        and is_literal(right)
        and not re.search(r"(?<![_^{\d])\d|\\int|\\lim", statement.chain.sides[0].text)
        and not statement.arrow
        and statement.mood != Mood.GOAL
    )


def _of_name(
    found: Definition, statement: Statement, memory: Memory, used: Collection[str], leads: str
) -> Purpose | None:
    chain, mood = statement.chain, statement.mood
    left, right = chain.sides[0].text, chain.sides[1].text
    name, reach = title(found), memory.reach_of(title(found), found.form)
    if not found.parameters and not found.subscripts and _is_step_from(left, right) and mood != Mood.THEN:
        return Purpose.UPDATE
    if found.form == (0, 0) and name in names(right) and DOTS in nodes(syntax(right) or DOTS):
        return Purpose.RANGE
    if not found.parameters and _is_model(statement, right):
        return Purpose.MODEL
    if chain.relations[0].symbol == ":=":
        return Purpose.DEFINITION
    known = reach is not None and reach <= (Reach.NEARBY if statement.concluded else Reach.ENDED)
    known = known and not (found.parameters and memory.is_piece(name, found.form))
    solved = name not in names(right) and (not found.parameters or stems(left) <= stems(right) | {stem_of(name)})
    if cues.locates(statement.lead) and not known and solved:
        return Purpose.SOLUTION
    if found.parameters:
        return _of_function(found, right, mood, known, leads)
    if mood == Mood.IFF or (leads == "⇔" and not statement.arrow):
        return None
    if is_number(right) and mood in (*INTRODUCING, Mood.IF):
        return Purpose.HYPOTHESIS if mood == Mood.IF or name in conventions.INDICES else Purpose.VALUE
    fresh = name not in used and reach is None
    if mood == Mood.IF and fresh and size(right) > 2 - bool(found.subscripts) and not statement.after:
        return Purpose.DEFINITION
    if mood == Mood.IF or (name in names(right) and not found.subscripts):
        return None
    if mood in INTRODUCING and (mood != Mood.SUPPOSE or fresh):
        return Purpose.DEFINITION
    if is_number(right) and is_literal(right) and not known and not statement.concluded:
        return Purpose.VALUE
    stated = statement.concluded or mood in (Mood.SUPPOSE, Mood.SINCE) or name in memory.variables
    if known or (name in used and stated) or (found.subscripts and memory.is_optimum(name)):
        return None if mood == Mood.SUPPOSE else Purpose.CLAIM
    return Purpose.NAMING


def _of_function(found: Definition, body: str, mood: Mood, known: bool, leads: str) -> Purpose | None:
    if syntax(body) is None:
        return Purpose.CLAIM if known and mood == Mood.THEN else Purpose.DEFINITION
    # In g(w) = 0 and f(x) = y the function is not being defined.
    varies = not stems(body).isdisjoint(stem_of(core(each).text) for each in found.parameters)
    if not varies and (size(body) <= 1 or not stems(body)):
        return None
    if mood == Mood.IF and known and head(body, body):
        return None  # "if g(x) = f(x)" is a case
    if varies and (mood in (*INTRODUCING, Mood.IF) or leads):
        return Purpose.DEFINITION
    return Purpose.CLAIM if known else Purpose.DEFINITION if mood in INTRODUCING else Purpose.NAMING


def named(left: str, right: str, memory: Memory) -> Definition | None:
    """What `left = right` would define. `S_λ(β)` is the function defined earlier even where λ is not on the right."""
    if is_chance(left) and not _is_own_function(left, right):
        return None
    general = head(left, left)
    return general if general and memory.reach_of(title(general), general.form) else head(left, right)


def _is_own_function(left: str, right: str) -> bool:
    """As P(w) = ‖w‖² is, where P(A) = ½ and E(x) = E(y) are not."""
    found = _OWN_FUNCTION.fullmatch(left.strip())
    return found is not None and found[1] in names(right) and not is_chance(right) and r"\mid" not in right


def _shares_a_value(chain: Chain) -> bool:
    """As α₁ = α₂ = 1 does."""
    *letters, value = (side.text for side in chain.sides)
    plain = len(letters) > 1 and all(size(each) == 1 and not is_number(each) for each in letters)
    return plain and is_number(value) and {each.symbol for each in chain.relations} == {"="}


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
    if node is None or node.kind != Kind.SUM or statement.mood == Mood.SOLVE or "hat" in statement.chain.sides[0].text:
        return False
    last = node.args[-1]
    factors = parts_of(last, Kind.TERM)
    letter = stem_of(core(factors[-1]).text) if len(factors) <= 2 else ""
    noise = letter in conventions.NOISE and factors[-1].kind != Kind.SUP
    return noise or (bool(cues.MODEL.search(statement.words[-200:])) and letter in ("u", "w", r"\eta", "Z"))
