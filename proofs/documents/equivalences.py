"""What a statement is said to be equivalent to."""

import re
from collections.abc import Collection, Sequence

from proofs.documents import cues
from proofs.documents.chains import Chain
from proofs.documents.cues import Mood
from proofs.documents.heads import head, is_marked, names, title
from proofs.documents.narrative import Statement
from proofs.documents.premises import Premise, Use
from proofs.documents.purposes import Purpose
from proofs.documents.sources.places import Traced

_SIGNS = {"zero": ("=", "="), "positive": (r"\geq", ">"), "negative": (r"\leq", "<")}


def is_bounds(chain: Chain) -> bool:
    """Whether it is one statement although it has several links, as 0 < η < 1 is."""
    return all(each.symbol in "<≤>≥" for each in chain.relations)


def equivalent_to(
    statement: Statement, purpose: Purpose, before: Statement | None, last: Sequence[Premise], used: Collection[str]
) -> Traced | None:
    """`last` is what the statement `before` has left, and `used` are the names written so far."""
    if before is None or not before.chain.relations or purpose == Purpose.DEFINITION:
        return None
    worded = bool(re.search(r"\w\w", statement.lead)) and not cues.LINKING.fullmatch(statement.lead)
    if statement.arrow == "⇔" and not worded:  # otherwise the words are its left side
        return None if _names_a_solution(statement, used) else _condition(before.chain).text
    arrow = statement.arrow == "⇔"
    said = cues.SIGN_OF_LAST.fullmatch(statement.lead + "ssi" * arrow)
    derivative = next((each for each in last if each.use == Use.EQUATION and each.right == "0"), None)
    if (statement.mood != Mood.IFF and not arrow) or purpose == Purpose.SOLUTION:
        return None
    if not (said and said.lastgroup and derivative):
        return None
    # Words seldom say whether the bound counts, so it does where the formula has it.
    sign = _SIGNS[said.lastgroup][statement.chain.relations[0].symbol in "<>"]
    return Traced.standing_for(f"{derivative.left} {sign} 0", statement.chain.sides[0].region())


def _condition(chain: Chain) -> Chain:
    """What a chain requires: `0 ∈ ∂g(0) = [a, b]` requires 0 ∈ [a, b]."""
    if is_bounds(chain):
        return chain
    if chain.relations[0].symbol != "=" and {each.symbol for each in chain.relations[1:]} == {"="}:
        return Chain((chain.sides[0], chain.sides[-1]), chain.relations[:1])
    return chain.link(len(chain.relations) - 1)


def _names_a_solution(statement: Statement, used: Collection[str]) -> bool:
    """An equation in p is not equivalent to one in a new letter p̂: it is solved by it."""
    left, right = (side.text for side in statement.chain.sides[:2])
    found = head(left, right) if statement.chain.relations[0].symbol == "=" else None
    return found is not None and is_marked(left) and title(found) not in {*used, *names(right)}
