"""The trees that a whole formula may stand for, before any letter has a meaning."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from proofs.notation import provisos
from proofs.notation.doubts import doubts_in, turned
from proofs.notation.errors import LimitError, NotationError
from proofs.notation.lists import bare_values, with_roots
from proofs.notation.meaning.signs import double_signs, with_signs
from proofs.notation.scope import Scope
from proofs.notation.syntax import Kind, Node, Variant, core, is_group, is_statement, over, with_core

_NUMBER_SETS = ("R", "N", "Z")

_Found = TypeVar("_Found")


def in_each_variant(
    root: Node, scope: Scope, claimed: bool, read: Callable[[Node], Iterator[_Found]]
) -> Iterator[tuple[_Found, bool]]:
    r"""What each tree is read as, likeliest first, and whether it is remote. If none has a meaning, the first's error.

    Only what is `claimed` ends in conditions: the answer `Ax = b, x \geq 0` says both things.
    """
    errors: list[NotationError] = []
    forced: bool | None = None  # whether the first tree that has a meaning is itself remote
    for tree, remote in _variants(root, scope, claimed):
        try:
            for found in read(tree):
                forced = remote if forced is None else forced
                yield found, remote and not forced
        except LimitError:
            raise
        except NotationError as error:
            errors.append(error)
    if forced is None:
        raise errors[0]


def _variants(root: Node, scope: Scope, claimed: bool) -> Iterator[Variant]:
    doubts = [each for each in doubts_in(root) if each.unless_known not in scope.letters]
    doubts.sort(key=lambda each: each.remote)
    for tree, remote in [(root, False), *((turned(root, each), each.remote) for each in doubts)]:
        for form in _forms(tree, scope, claimed):
            yield Variant(form.root, remote or form.remote)


def _forms(root: Node, scope: Scope, claimed: bool) -> list[Variant]:
    if found := bare_values(root) or with_roots(root, scope, claimed):
        return found
    if (letter := core(root)).text in _NUMBER_SETS and letter.text not in scope.spellings:
        return [Variant(root), Variant(with_core(root, replace(letter, text=rf"\mathbb{{{letter.text}}}")), True)]
    inner = root.args[0] if is_group(root, "()", "[]") else root
    if root.kind != Kind.LIST and not is_statement(root) and (signs := double_signs(root)):
        both = Variant(over(Kind.GROUP, [root], "{}"))
        if len(signs) > 1 or inner.kind != Kind.SUM or signs[0] is not inner.args[-1]:
            return [both]
        # A confidence interval is written m ± r, or [m ± r].
        ends = with_signs(inner)[:: -1 if signs[0].text == "±" else 1]
        interval = over(Kind.GROUP, [over(Kind.GROUP, [over(Kind.LIST, ends, ",")], "[]")], "∈")
        return [Variant(interval)] if is_group(root, "[]") else [both, Variant(interval, True)]
    return provisos.attached(root, scope, claimed)
