"""Which standard formulas a statement may be restating, as far as its words and its look tell."""

import re

from proofs.documents.meanings.texts import undressed
from proofs.documents.narrative import Statement
from proofs.library.formulas import STANDARDS, Standard

NEAR = 300  # characters of the words before a formula
LONGEST = 260  # characters of its right side


def standards(statement: Statement) -> tuple[Standard, ...]:
    chain = statement.chain
    if statement.origin or statement.spoken or not chain.relations or chain.relations[0].symbol not in ("=", ":="):
        return ()
    left, right = undressed(chain.sides[0].text), chain.sides[1].text
    if max(len(left), len(right)) > LONGEST:
        return ()
    before = statement.words.rfind(statement.lead) if statement.lead.strip() else len(statement.words)
    words = statement.words[max(before - NEAR, 0) :]
    return tuple(
        each
        for each in STANDARDS
        if all(re.search(mark, right) for mark in each.marks)
        and re.fullmatch(each.left, left)
        and re.search(each.words, words)
        and not (each.unless and re.search(each.unless, words))
    )
