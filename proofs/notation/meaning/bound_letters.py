"""A binder ranges over numbers, or over arrays of one size. Letters that are meant as something else are refused."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofs.formula import SCALAR, Binder, Expr, Op, Var, is_matrix, is_op, meaning, operands, walk
from proofs.language import Text
from proofs.notation.errors import LimitError
from proofs.notation.meaning import conventions
from proofs.notation.meaning.context import Context
from proofs.notation.names import name_of, stem
from proofs.notation.syntax import Kind, Node, core, is_group, letters, nodes

_NUMBERS = (Op.REALS, Op.INTERVAL, Op.INTEGERS, Op.RANGE)
_OF_RANDOM = (Op.EXPECT, Op.FOLLOWS, Op.INDEPENDENT, Op.IID)
_THRESHOLDS = ("N", "R", "S", "T")  # numbers, once they have a range


def _refusal(en: str, fr: str) -> LimitError:
    """Any other guess would only make the letter a number again."""
    return LimitError(Text(en, fr))


def refuse_function(ctx: Context, formal: Node, var: Var, domain: Expr | None, written: Sequence[Node]) -> None:
    """In `∀ f, f(0) = 0`, f(0) is no product."""
    if ctx.in_library or var.shape != SCALAR:
        return
    if domain is not None and (var.integer or is_op(meaning(domain), *_NUMBERS)):
        return
    name = name_of(formal) or ""
    letter = ctx.letters.get(name)
    usual = (
        stem(name) in conventions.FUNCTIONS
        or (letter is not None and letter.arguments is not None)
        or any(each.parameters for each in ctx.definitions(name))
    )
    for node in (each for part in written for each in nodes(part)):
        primed = usual and node.text == "'" and node.args == (formal,) and name + "'" not in ctx.bound
        if primed or any(_is_argument(formal, content, usual) for content in _brackets_after(formal, node, usual)):
            raise _refusal(
                "a function cannot be bound here: name it in a given, or write a product with ·",
                "une fonction ne peut pas être liée ici : nommez-la à part, ou écrivez un produit avec ·",
            )


def _brackets_after(formal: Node, term: Node, scripted: bool) -> Iterator[Node]:
    for head, after in pairwise(term.args if term.kind == Kind.TERM else ()):
        decorated = (scripted or head.text == "'") and core(head) == formal
        if (head == formal or decorated) and is_group(core(after), "()"):
            yield core(after).args[0]


def _is_argument(formal: Node, content: Node, usual: bool) -> bool:
    """Nobody brackets a lone letter or number to multiply it, and h(1 − h) is a product."""
    if content.kind in (Kind.NUMBER, Kind.LIST) or name_of(content) is not None:
        return True
    return usual and formal not in nodes(content)


def refuse_random(ctx: Context, var: Var, name: str, ranged: bool, parts: Sequence[Expr]) -> None:
    """In `∃ X, Var(X) = 1`, X is no constant. The c of `min_c E[(X − c)²]` is one."""
    letter, plain = ctx.letters.get(name), stem(name)
    declared = letter is not None and letter.var.random
    if not declared and (var.integer or plain in conventions.CONSTANTS):
        return
    number = plain in conventions.TOLERANCES or (ranged and plain in _THRESHOLDS)
    usual = declared or (plain in conventions.RANDOM and not number and not is_matrix(var))
    for node in (each for part in parts for each in walk(part) if is_op(each, *_OF_RANDOM)):
        inside = node.children[0] if is_op(node, Op.FOLLOWS) else node
        if var in inside.free and (usual or not any(each.random for each in inside.free)):
            raise _refusal(
                "a random variable cannot be bound here: name it in a given",
                "une variable aléatoire ne peut pas être liée ici : nommez-la à part",
            )


def refuse_long_reach(binder: Binder, bound: Sequence[Var], body: Expr) -> None:
    """In "there is an x such that ax = 1 if and only if a > 0", the ∃ most likely ends before the ⇔."""
    if binder == Binder.EXISTS and is_op(body, Op.IFF) and body.args[1].free.isdisjoint(bound):
        raise _refusal(
            "the ∃ may end before the ⇔: add brackets", "le ∃ s'arrête peut-être avant le ⇔ : ajoutez des parenthèses"
        )


def refuse_open_size(ctx: Context, binder: Binder, bound: Sequence[Var], parts: Sequence[Expr]) -> None:
    """`∃ A, Aᵀ ≠ A` is about some size, and a size that is only guessed would stand for every size."""
    if binder != Binder.EXISTS and not (binder == Binder.FORALL and _is_negated(ctx, bound)):
        return
    fixed = {dim for part in parts for var in part.free if var not in bound for dim in var.shape}
    invented = any(ctx.is_unknown(dim) and dim not in fixed for var in bound for dim in var.shape)
    if invented or _may_be_matrices(ctx, bound, parts):
        raise _refusal(
            "nothing gives the size of this bound letter: say which set it is in",
            "rien ne donne la taille de cette lettre liée : dites à quel ensemble elle appartient",
        )


def _is_negated(ctx: Context, bound: Sequence[Var]) -> bool:
    negations = (each for each in nodes(ctx.root) if each.kind == Kind.NOT)
    quantifiers = (each for negation in negations for each in nodes(negation) if each.kind == Kind.QUANTIFIED)
    return any(var.name in letters(each.args[0]) for each in quantifiers for var in bound)


def _may_be_matrices(ctx: Context, bound: Sequence[Var], parts: Sequence[Expr]) -> bool:
    """`∃ A, B, AB ≠ BA`."""
    capitals = {var for var in bound if var.shape == SCALAR and stem(var.name) in conventions.MATRICES}
    capitals = {var for var in capitals if ctx.is_open(var) and not any(_is_ranged(var, part) for part in parts[1:])}
    products = (each for part in parts for each in walk(part) if is_op(each, Op.MUL))
    return len(capitals) > 1 and any(len(capitals.intersection(operands(Op.MUL, each))) > 1 for each in products)


def _is_ranged(var: Var, condition: Expr) -> bool:
    return var in condition.children
