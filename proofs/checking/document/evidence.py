"""Questions about a false step and its repair, which the rule for findings asks."""

import re
from collections import Counter
from collections.abc import Collection

from proofs import refuter
from proofs.checking.document.posing import is_random, unknowns
from proofs.checking.edits import Edit
from proofs.checking.verdict import Mistake
from proofs.documents.heads import is_marked, stem_of
from proofs.formula import (
    Apply,
    Bind,
    Binder,
    Call,
    Expr,
    Named,
    Op,
    Problem,
    ShapeError,
    Sort,
    Var,
    is_op,
    meaning,
    num,
    operands,
    shown_parts,
    unfold,
    variables,
    walk,
)
from proofs.formula.operators import RELATIONS
from proofs.notation.names import FAMILY, without_font

KINKS = (Op.MAX, Op.MIN, Op.ABS, Op.SIGN, Op.CASES, Op.INDICATOR)  # at one of these, the words often pick a side

_CALCULUS = (Binder.DERIVATIVE, Binder.INTEGRAL, Binder.LIMIT, Binder.SUBDIFFERENTIAL)
_DIFFERENTIAL = re.compile(
    r"(?<![a-zA-Z\\_^])d\}? ?(?:[a-zA-Z](?![a-z])|\\(?!right|cdot|times|log|ln|[gl]eq?\b)[a-zA-Z])"
)
_MISLEADING = re.compile(
    r"(?<![A-Za-z\\])([A-Z])\1 ?(?:\\left)?\("  # LL(t) is one name
    r"|\d\. \d|\^\d\.?\d"  # 0. 48 is one number, and 2^35 is 2³·5 or 2³⁵
    r"|(?<!_)[a-zA-Z]\^(?:1(?![\d/])|\{1\})"  # beside β¹, a β² is no square
    r"|^\s*[a-z]e\s*="  # se is a standard error, and no product with e
    r"|^\s*[\[(]\s*\w+\s*\\times\s*\w+\s*[\])]\s*="  # [n × p] is a shape
    r"|\\int.*(?<![a-zA-Z\\])d\}? ?[a-zA-Z](?:_\w)?\("  # dF(x) is a measure
)
_AT_A_NUMBER = re.compile(r"(\\[a-zA-Z]+|[a-zA-Z])'*(?:\\left)?\(\s*\d+\s*(?:\\right)?\)")
_WHOLE_CALL = re.compile(r"\s*([a-z])(?:\\left)?\([^-+()]*\)\s*$")
_RECIPROCAL = re.compile(r"\\frac\{1\}\{([^{}]+)\}")
_FACTOR = re.compile(r"(\\?[a-zA-Z]+) ?")
_FOLDS = (Binder.SUM, Binder.PRODUCT)
_DENSITIES = ("p", "q", "P")


def sides(formula: Expr) -> tuple[Expr, Expr] | None:
    if isinstance(formula, Bind) and formula.binder == Binder.EXISTS:
        return sides(formula.body)
    if isinstance(formula, Apply) and (formula.op in RELATIONS or formula.op == Op.IFF):
        return formula.args[0], formula.args[1]
    return None


def has_density(formula: Expr) -> bool:
    """In p(x) and p(y) one letter names two functions."""
    heads = [node.name for node in walk(formula) if isinstance(node, Call)]
    heads += [node.template for node in walk(formula) if isinstance(node, Named) and "(#" in node.template]
    calls = {each for each in heads if each.partition("(")[0] in _DENSITIES}
    arguments = {node.args for node in walk(formula) if isinstance(node, Call) and node.name in calls}
    return len(calls) > 1 or len(arguments) > 1


def has_hidden_dependence(formula: Expr, text: str) -> bool:
    """Whether it differentiates letters of which nothing says how they depend on the variable."""
    if _DIFFERENTIAL.search(text) and not has_binder(formula, Binder.INTEGRAL, Binder.DERIVATIVE):
        return True
    derivatives = (node for node in walk(formula) if isinstance(node, Bind) and node.binder == Binder.DERIVATIVE)
    idle = any(node.var not in node.body.free and unknowns(node.body) for node in derivatives)
    return idle or any(re.search(r"\\partial|\\nabla|\\frac", name) for name in unknowns(formula))


def is_misleading(text: str) -> bool:
    """Whether it may not mean what it prints."""
    return bool(_MISLEADING.search(text))


def misses_a_call(formula: Expr, text: str, left: str) -> bool:
    """Whether J′(0), or p(σ²) as a whole side, was read as a product for want of the function."""
    free = {var.name.rstrip("'") for var in formula.free}
    whole = _WHOLE_CALL.match(left)
    return any(found[1] in free for found in _AT_A_NUMBER.finditer(text)) or bool(whole and whole[1] in {*free, "d"})


def changes_an_event(written: Problem, repaired: Expr) -> bool:
    """Of a variable with no law, P(X > 1) may be P(X ≥ 1), or P(X ≥ 2): words say whether it is continuous."""
    before, after = ({node for node in walk(each) if is_op(node, Op.INDICATOR)} for each in (written.claim, repaired))
    lawful = any(has_operator(each, Op.FOLLOWS) for each in written.hypotheses)
    return before != after and is_random(written.claim) and not lawful


def has_operator(formula: Expr, *operators: Op) -> bool:
    return any(isinstance(node, Apply) and node.op in operators for node in walk(formula))


def has_binder(formula: Expr, *binders: Binder) -> bool:
    return any(isinstance(node, Bind) and node.binder in binders for node in walk(formula))


def merges(written: Expr, repaired: Expr, defined: bool) -> bool:
    """Whether the repair only makes two unknown quantities one, as a hypothesis that they are equal would.

    If the functions are `defined` for sure, their values are no unknowns.
    """

    def quantities(formula: Expr) -> set[Expr]:
        calls = (Call,) if defined else (Call, Named)
        return {node for node in parts_written(formula) if isinstance(node, calls) or is_op(meaning(node), Op.EXPECT)}

    before, after = quantities(written), quantities(repaired)
    bound = [
        {node.var for node in parts_written(each) if isinstance(node, Bind) and node.var in node.body.free}
        for each in (written, repaired)
    ]
    moved = any(isinstance(each, Call) and len(set(each.args)) < len(each.args) for each in after - before)
    return after < before or bound[1] < bound[0] or moved


def letters(formula: Expr) -> frozenset[str]:
    """The names that are free in it, in no font."""
    found = unknowns(formula) | {var.name for var in formula.free}
    return frozenset(without_font(name.removesuffix(FAMILY)) for name in found)


def has_same_letters(left: Expr, right: Expr) -> bool:
    """An index on the right alone speaks of one term of a sum, as in the gradient for one example."""
    return unknowns(left) == unknowns(right) and right.free <= left.free | set(variables(left))


def is_calculus(side: Expr) -> bool:
    """Whether it is the derivative, the integral or the limit of an explicit expression."""
    side = meaning(side)
    side = meaning(side.args[0]) if is_op(side, Op.TRANSPOSE) else side
    explicit = not any(isinstance(node, Call) for node in walk(side))
    return isinstance(side, Bind) and side.binder in _CALCULUS and explicit


def is_plain(formula: Expr) -> bool:
    """Whether it has none of the notation that is most often misread: a mean of a part, a sum within a sum."""
    sums = [node for node in parts_written(formula) if isinstance(node, Bind) and node.binder in _FOLDS]
    nested = any(
        isinstance(inner, Bind) and inner.binder in _FOLDS for node in sums for inner in parts_written(node.body)
    )
    ragged = any(has_operator(node.domain, Op.ENTRY) for node in walk(formula) if isinstance(node, Bind))
    written = {var.name for var in formula.free}
    both = any(name + FAMILY in written for name in written)  # x often stands for x⁽ⁱ⁾
    return not (nested or ragged or both or any("_" in name and "bar" in name for name in unknowns(formula)))


def is_worked(formula: Expr) -> bool:
    """Whether there is something in it to work out: a definition, a moment, a derivative."""
    return is_random(formula) or any(isinstance(node, Named | Bind) for node in walk(formula))


def _is_same(left: Expr, right: Expr) -> bool:
    """Whether they are one formula, or one sum in two orders, once the definitions are unfolded."""
    try:
        return Counter(operands(Op.ADD, unfold(left))) == Counter(operands(Op.ADD, unfold(right)))
    except ShapeError:  # a size may be written with a defined name, as |J| is
        return meaning(left) == meaning(right)


def is_hollow(repaired: Expr, written: Expr | None) -> bool:
    """Whether the repair holds only because it says nothing: `a = a`, or `a − a` where `a − b` was written."""
    pair = sides(repaired)
    if pair and _is_same(*pair):
        return True
    return _cancellations(repaired) > (_cancellations(written) if written else 0)


def is_restated(problem: Problem) -> bool:
    """Whether the claim is one of its hypotheses, perhaps at one index."""
    statements = (node for each in problem.hypotheses for node in walk(each) if node.sort == Sort.TRUTH)
    return problem.claim in statements


def is_sharp(edit: Edit, written: Expr, repaired: Expr) -> bool:
    """Many small changes make an inequality true by weakening it. Turning it round, or mending a product, does not."""
    directions = {each.op in (Op.LT, Op.LE) for each in (written, repaired) if isinstance(each, Apply)}
    turned = is_op(written, Op.SUCC, Op.SUCCEQ) and written.children == repaired.children[::-1]
    return len(directions) == 2 or turned or mends_a_product(edit)


def is_rescaled(written: Expr, repaired: Expr) -> bool:
    """Whether the repair only changes the sign or the scale of the right side, as authors do to an objective."""
    pairs = sides(written), sides(repaired)
    if pairs[0] is None or pairs[1] is None:
        return False
    ratios = []
    for point in refuter.instances((), [written, repaired], 8):
        old, new = (refuter.approximate(pair[1], point) for pair in pairs if pair)
        if old is not None and new is not None and not isinstance(new, bool) and not isinstance(old, bool):
            ratios += [before / after if after else 0.0 for before, after in zip(old.flat, new.flat, strict=False)]
    counts = {1, 2, 3, 4}
    return bool(ratios) and all(
        any(abs(abs(ratio) ** power - count) < 1e-9 for count in counts for power in (1, -1))
        for ratio in ratios
        if ratio
    )


def mends_a_product(edit: Edit) -> bool:
    numeric = any(new.strip().isdigit() for _, new in edit.changes)
    return edit.kind in (Mistake.ORDER, Mistake.TRANSPOSE) and not numeric


def _cancellations(formula: Expr) -> int:
    count = 0
    for node in parts_written(formula):
        match node:
            case Apply(Op.ADD, (first, Apply(Op.NEG, (second,)))) | Apply(Op.ADD, (Apply(Op.NEG, (first,)), second)):
                count += _factors(first) == _factors(second)
            case Apply(Op.DIV, (top, bottom)):
                count += _factors(top) == _factors(bottom)
    return count


def _factors(term: Expr) -> list[Expr]:
    return [each for each in operands(Op.MUL, term) if each != num(1)]


def parts_written(formula: Expr) -> list[Expr]:
    """The nodes that the author wrote, without those inside definitions."""
    return [formula, *(node for part in shown_parts(formula) for node in parts_written(part))]


def _calls(formula: Expr) -> int:
    return sum(isinstance(node, Named | Call) and bool(node.args) for node in parts_written(formula))


def drops_a_function(written: Expr, repaired: Expr) -> bool:
    """Whether the repair takes out a value of an unknown function, which words may have said to be constant."""
    before, after = (sum(isinstance(node, Call) for node in parts_written(each)) for each in (written, repaired))
    return after < before


def _moves_in_time(written: Expr, repaired: Expr) -> bool:
    """Whether it puts X_t for X_{t−1} on the right, which a process may well leave with the same mean."""
    before, after = (letters(pair[1]) if (pair := sides(each)) else frozenset() for each in (written, repaired))
    return any(stem_of(old) == stem_of(new) and "_" in old for old in before - after for new in after - before)


def _divides_out(edit: Edit, written: Expr) -> bool:
    """Whether it divides the right side, or multiplies the left, by a letter that is then as good as taken out."""
    span, new = edit.changes[0]
    found = _RECIPROCAL.match(new) or (_FACTOR.fullmatch(new) if span.end == 0 else None)
    pair = sides(written)
    if found is None or pair is None or found[1] in letters(pair[0]):
        return False
    return sum(isinstance(node, Var) and node.name == found[1] for node in parts_written(pair[1])) == 1


def accounts_for_letters(
    edit: Edit, written: Expr, repaired: Expr, rare: Collection[str], known: frozenset[str]
) -> bool:
    """Whether no meaning that the document may give to a letter could do the repair's work."""
    before, after = letters(written), letters(repaired)
    removed = before - after
    if _calls(written) > _calls(repaired) and edit.kind not in (Mistake.EXTRA_TERM, Mistake.FACTOR):
        return False
    if is_random(written) and _moves_in_time(written, repaired):
        return False
    if edit.kind != Mistake.WRONG_SYMBOL:
        return not removed and not _divides_out(edit, written)
    # An author who drops the bold type still means the same letter.
    fonts = [{name.removesuffix(FAMILY) for name in unknowns(each)} for each in (written, repaired)]
    if before == after and fonts[0] != fonts[1]:
        return False
    # The a_k may well be the columns of A.
    if any(old.lower() == new.lower() for old in removed for new in after):
        return False
    # Under an expectation, one random variable stands for another of the same law.
    if is_random(written) and any(stem_of(old) == stem_of(new) for old in removed for new in after):
        return False
    if removed and all(name in rare for name in removed):
        return True
    if is_random(written) and removed:
        return False
    # With β̂ for every β, an equation merely meets its solution.
    twins = any(
        stem_of(new) == stem_of(old) and is_marked(new) > is_marked(old) for new in after - before for old in removed
    )
    return not twins and removed <= known
