"""What one link of a chain says, as a premise."""

from proofs.documents.chains import Chain
from proofs.documents.descriptions import OPTIMUM
from proofs.documents.heads import is_derivative, is_marked, is_number, is_zero, names, size, title
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Premise, Use
from proofs.documents.purposes import named
from proofs.documents.sources.places import Traced

EQUAL = ("=", ":=", "=!", "≈")


def premise_of(link: Chain, use: Use, memory: Memory) -> Premise:
    if not link.relations or link.relations[0].symbol not in EQUAL:
        return Premise(link.text.text, use)
    left, right = (side.text for side in link.sides)
    text, found = f"{left} = {right}", named(left, right, memory)
    # R(k*) = 8 gives one value of a function, and not the function.
    point = found and found.parameters and (is_number(right) or is_marked(left.partition("(")[2]))
    if (
        found is None
        or (point and use != Use.DEFINITION)
        or (use != Use.DEFINITION and title(found) in names(right) and not found.subscripts)
    ):
        return Premise(text, use, left, right)
    return Premise(text, use, left, right, title(found), found.form)


def with_optimum(chain: Chain, memory: Memory) -> Chain:
    """What is called a solution is one of the problem in hand, if there is only one."""
    opening, _, function = chain.sides[-1].text.partition(" ")
    if opening != OPTIMUM:
        return chain
    premises = memory.in_force()
    members = (each.text.partition(r"\in") for each in premises)
    problems = {problem.strip() for name, _, problem in members if "arg" in problem and "=" not in name}
    if function:
        name = function.partition("(")[0] + "("
        calls = [each.left for each in premises if each.form[1] and each.left.startswith(name)][-1:]
        calls = [function] if "(" in function else calls
        problems = {f"{OPTIMUM}_{{{call[len(name) : -1]}}} {call}" for call in calls}
    if len(problems) != 1:
        return chain
    return Chain((chain.sides[0], Traced.standing_for(problems.pop(), chain.region)), chain.relations)


def inner_name(statement: Statement, index: int, memory: Memory, used: set[str]) -> Chain | None:
    """The definition that a later link makes of a new name: λ ≥ λ₀ = …, or … = H(η) at the end of a chain."""
    chain = statement.chain
    link = chain.link(index)
    if link.relations[0].symbol not in ("=", ":=") or not all(side.text for side in link.sides):
        return None
    bound = chain.relations[index - 1].symbol in "<≤>≥"
    closing = index == len(chain.relations) - 1 and link.relations[0].symbol == ":="
    turned = Chain(link.sides[::-1], link.relations)
    for each in [link] * bound + [turned] * closing:
        found = named(each.sides[0].text, each.sides[1].text, memory)
        if found and memory.reach_of(title(found), found.form) is None and size(each.sides[1].text) > 1:
            return None if title(found) in used | names(each.sides[1].text) else each
    return None


def is_set_to_zero(statement: Statement) -> bool:
    chain = statement.chain
    derived = is_derivative((statement.origin or chain).sides[0].text)
    return chain.relations[-1].symbol == "=!" or (derived and is_zero(chain.sides[-1].text))
