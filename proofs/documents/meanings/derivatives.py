"""The logarithm, gradient, Hessian or information of an earlier function, where a name or the words announce it."""

import re
from collections.abc import Iterator

from proofs.documents import cues
from proofs.documents.heads import head, is_chance, is_marked, names, stem_of, title
from proofs.documents.memory import Memory
from proofs.documents.narrative import Statement
from proofs.documents.premises import Reach, Use

_GRADIENTS = ("g", "U")
_HESSIANS = ("H",)
_INFORMATIONS = ("I", "J")
_INFORMATION = re.compile(r"information")
_LOG_LIKELIHOOD = re.compile(r"\\ell|l\W")


def derived(statement: Statement, memory: Memory) -> Iterator[str]:
    left, right = (side.text for side in statement.chain.sides[:2])
    found = head(left, right)
    if found is None or is_marked(left):
        return
    earlier = [
        said.premise
        for said in memory.said
        if said.premise.use == Use.DEFINITION and said.premise.form[1] and said.premise.reach <= Reach.NEARBY
        if title(found) not in names(said.premise.left)
    ]
    # A usual name is a cue too, once the word has been said in the exercise.
    letter = "" if found.subscripts and stem_of(found.name) not in _INFORMATIONS else stem_of(found.name)

    def is_announced(word: re.Pattern[str], letters: tuple[str, ...]) -> bool:
        return bool(word.search(statement.words) or (letter in letters and word.search(memory.told)))

    functions = [each.left for each in earlier[:-3:-1]]
    if cues.LOGARITHM.search(statement.words):
        yield from (rf"\ln \left( {function} \right)" for function in functions[:1])
    if is_announced(cues.HESSIAN, _HESSIANS):
        yield from (rf"\nabla^2 {function}" for function in functions)
    if is_announced(cues.GRADIENT, _GRADIENTS) and letter not in _HESSIANS:
        yield from (rf"\nabla {function}" for function in functions)
    if len(found.parameters) == 1 and cues.GRADIENT.search(statement.words):
        # A density, from the probability that has just been worked out.
        variable = found.parameters[0].text
        results = [said.premise for said in memory.said[-2:] if said.premise.use == Use.RESULT]
        for each in (each for each in results if is_chance(each.left) and variable in names(each.left)):
            yield rf"\frac{{\partial}}{{\partial {variable}}} \left( {each.right} \right)"
    if letter in _INFORMATIONS and _INFORMATION.search(memory.told):
        logarithms = [each for each in functions if _LOG_LIKELIHOOD.match(each)][:1]
        # It is that of the sample, or of one observation.
        yield from (rf"-{share}\nabla^2 {each}" for each in logarithms for share in ("", r"\frac{1}{n} "))
