"""The verdict on an answer: right in every fair reading, wrong in every one, or left to a person."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from proofs import budget, refuter
from proofs.checking.ambiguity import Interpretation, in_each_spelling, settle, unless_split
from proofs.checking.answers import clashes, labels
from proofs.checking.answers.cautions import unknown_letter
from proofs.checking.answers.equality import decided, mistake_in, weighed
from proofs.checking.answers.expected import Expected, Target, own_templates, target_of, under
from proofs.checking.answers.pairs import Pair, pairs_of
from proofs.checking.answers.probes import fingerprint, kinks
from proofs.checking.answers.quantities import names_another
from proofs.checking.answers.respellings import with_key_arguments
from proofs.checking.answers.roundings import is_precise, is_rounding
from proofs.checking.answers.sides import Sides, arguments_of, is_equation, readings_of, sides_of
from proofs.checking.answers.solutions import domain_of
from proofs.checking.claims import decide, decide_readings, formula_text, formula_texts, guarded
from proofs.checking.verdict import Cause, Mistake, Status, Verdict, unchecked
from proofs.formula import Sort, conjunction, template_in, transform
from proofs.formula.printer import latex
from proofs.language import Lang, Text
from proofs.library import has_twins, scope_of
from proofs.notation import IllFormedError, Node, NotationError, Scope, name_of, readings, split_names
from proofs.notation.reading import with_fused
from proofs.notation.scope import Standing
from proofs.notation.syntax import is_statement, letters

MAX_ANSWER_LENGTH = 5_000
MAX_SIDES = 12
_FINGERPRINT_STEPS = 200_000
_STRUCK = re.compile(r"\\[bx]?cancel")
_NUMBERING = re.compile(r"[\s$]*(?:(?:\d{1,2}|[a-h]|i{1,3})\.|\((?:\d{1,2}|[a-h]|i{1,3})\))\s+[^\s=+*/^]")

_EMPTY = Text("The answer is empty.", "La réponse est vide.")
_TOO_LONG = Text(
    f"The answer is past the limit of {MAX_ANSWER_LENGTH} characters or {MAX_SIDES} sides.",
    f"La réponse dépasse la limite de {MAX_ANSWER_LENGTH} caractères ou de {MAX_SIDES} membres.",
)
_CROSSED_OUT = Text("A part of the answer is crossed out.", "Une partie de la réponse est barrée.")
_OTHER_QUANTITY = Text(
    "The words before the answer may name another quantity than the key's.",
    "Les mots qui précèdent la réponse désignent peut-être une autre grandeur que celle du corrigé.",
)
_UNSOUND = Text(
    "The conclusion is right, but may not follow from what comes before it.",
    "La conclusion est juste, mais ne découle peut-être pas de ce qui la précède.",
)
_NARROWED = Text(
    "The answer adds a condition that the question does not give.",
    "La réponse ajoute une condition que la question ne donne pas.",
)
_WIDENED = Text(
    "The formula is right, but the answer does not give it the key's range.",
    "La formule est juste, mais la réponse ne lui donne pas le domaine du corrigé.",
)
_NUMBERED = Text(
    "The answer starts with what may be the number of a question, or a factor.",
    "La réponse commence par ce qui peut être un numéro de question, ou un facteur.",
)
_MISROUNDED = Text(
    "The decimal value is not the rounding of the exact value before it.",
    "La valeur décimale n'est pas l'arrondi de la valeur exacte qui la précède.",
)
_BROADCAST = Text(
    "The answer is right as code, where a scalar is added to each entry, but not as mathematics.",
    "La réponse est juste en code, où un scalaire s'ajoute à chaque coefficient, mais pas en mathématiques.",
)


@dataclass(frozen=True)
class Judgement:
    """`latex` is the answer as it was read, with the student's own letters spelt out.

    Equivalent answers to one question share a `fingerprint`. One with `foreign` letters has no meaning by itself.
    """

    verdict: Verdict
    latex: str = ""
    fingerprint: Hashable = None
    foreign: bool = False


def compare(
    answer: str, key: str, given: str | Sequence[str] = (), *, of: str = "", posed: bool = False, lang: Lang = "en"
) -> Verdict:
    """Whether `answer` equals `key` wherever `given` holds, or allows the same values if the key is a relation.

    `of` is what the question asks for: an answer that only restates it is left unchecked. So is an integral or a
    determinant that is not worked out, where a question is in view: by `of`, by what `given` defines, or by `posed`.
    """
    expected = Expected(formula_text("key", key), formula_texts("given", given), formula_text("of", of), posed=posed)
    hearing = _Hearing(formula_text("answer", answer), expected, french=lang == "fr")
    return replace(guarded(hearing.verdict), lang=lang)


def judge(answer: str, expected: Expected, scope: Scope | None = None) -> Judgement:
    """A verdict light enough to keep for a whole class. `scope` adds a student's own definitions to the givens."""
    hearing = _Hearing(answer, expected, scope)
    verdict = replace(guarded(hearing.verdict), problem=None)
    if not hearing.pairs or hearing.ambiguous:
        return Judgement(verdict)
    pair, values = hearing.pairs[0], None
    own = own_templates(pair.context.scope, expected)
    shown = latex(transform(pair.written, lambda node: node.children[-1] if template_in(node) in own else node))
    if verdict.status.passed:
        return Judgement(verdict, shown, fingerprint="the key's")
    if own and (strangers := _strangers(pair, expected)):
        why = unknown_letter(strangers[0]) if verdict.status.flagged else verdict.why
        return Judgement(unchecked(verdict.cause or Cause.CONTEXT, why), shown, foreign=True)
    with budget.at_most(_FINGERPRINT_STEPS):
        values = fingerprint(pair)
    return Judgement(verdict, shown, values, bool(pair.foreign))


def _strangers(pair: Pair, expected: Expected) -> list[str]:
    """The letters that the student's definitions bring in, and the question does not know."""
    known = target_of(expected, scope_of(expected.given)).letters
    return sorted({var.name for var in pair.answer.free if not var.integer} - known)


def equivalent(first: str, second: str, expected: Expected) -> bool:
    """Whether two answers, as they were read, belong in one group.

    A few instances tell smooth formulas apart, but cases may differ on a boundary alone.
    """

    def agree() -> bool:
        scope = target_of(expected, scope_of(expected.given)).main.scope
        pair = pairs_of(first, sides_of(first, scope).whole, target_of(Expected(second, expected.given), scope))[0]
        if not pair.comparable or pair.key.sort == Sort.LAW or kinks(pair.answer) or kinks(pair.key):
            return decided(pair).status.passed
        search = refuter.search(pair.problem(), thorough=False)
        return search.passed > 0 and search.counterexample is None

    return guarded(agree) is True


class _Hearing:
    """`pairs` keeps the answer's readings, so that they outlive a search that runs out of time."""

    def __init__(self, answer: str, expected: Expected, scope: Scope | None = None, french: bool = False) -> None:
        self.answer, self.expected, self.scope, self.french = answer, expected, scope, french
        self.pairs: list[Pair] = []
        self.ambiguous = False  # the verdict is not that of `pairs[0]` alone

    def _given(self) -> Scope:
        return self.scope or scope_of(self.expected.given, french=self.french)

    def verdict(self) -> Verdict:
        if not self.answer.strip() or len(self.answer) > MAX_ANSWER_LENGTH:
            return unchecked(Cause.UNREAD, _TOO_LONG if self.answer.strip() else _EMPTY)
        if self.scope or not has_twins([self.answer, self.expected.key], self.expected.given):
            return self._in_one_spelling()
        verdict = in_each_spelling(lambda apart: (self._with_variants_apart() if apart else self)._in_one_spelling())
        self.ambiguous |= verdict.status == Status.UNCHECKED
        return verdict

    def _with_variants_apart(self) -> "_Hearing":
        scope = scope_of(self.expected.given, french=self.french, variants_apart=True)
        return _Hearing(self.answer, self.expected, scope)

    def _in_one_spelling(self) -> Verdict:
        try:
            target = target_of(self.expected, self._given())
        except NotationError as error:
            en, fr = (
                "The key or one of its givens cannot be read",
                "Le corrigé ou l'une de ses hypothèses est illisible",
            )
            return unchecked(Cause.UNREAD, Text(f"{en}: {error.text.en}.", f"{fr} : {error.text.fr}."))
        written = sides_of(self.answer, target.main.scope, target.sides)
        sides = with_key_arguments(written, target)
        verdict = self._heard(sides, target)
        if verdict.status.flagged and _are_swapped(written, sides):
            verdict = self._heard(written, target)  # L(θ, x) for L(x, θ) may only list the letters in another order
        if verdict.status != Status.UNCHECKED and _NUMBERING.match(self.answer):
            return self._left(_NUMBERED, verdict)
        return self._unless_split(verdict, sides, target) if verdict.status.passed else verdict

    def _unless_split(self, verdict: Verdict, sides: Sides, target: Target) -> Verdict:
        given = self._given()
        if given.fused or not self.pairs or self.pairs[0].answer == self.pairs[0].key:
            return verdict
        scope = self.pairs[0].context.scope
        # Reading the key has settled its letters, which the givens themselves may leave open.
        standings = {name: each.standing for name, each in given.letters.items()}
        scope = scope.with_letters(
            {
                name: replace(each, standing=standings.get(name, Standing.GUESSED))
                for name, each in scope.letters.items()
            }
        )
        written = [
            part for each in (sides, target.sides) for part in (*(each.values or [each.whole]), *each.conditions)
        ]
        found = unless_split(
            verdict,
            split_names(scope, written),
            lambda names: _Hearing(self.answer, self.expected, with_fused(given, names)).verdict(),
        )
        return found if found.status.passed or found.cause == Cause.INTERNAL else self._left(found.why, verdict)

    def _heard(self, sides: Sides, target: Target) -> Verdict:
        if len(sides.values) + len(sides.roundings) + len(sides.conditions) > MAX_SIDES:
            return unchecked(Cause.UNREAD, _TOO_LONG)
        verdict = self._conditioned(sides, target) if sides.conditions else self._rounded(sides, target)
        if verdict.status.passed and sides.argument and not _is_valid(sides.text, sides.argument, target):
            return self._left(_UNSOUND, verdict)
        if verdict.status != Status.UNCHECKED and names_another(sides, target):
            return self._left(_OTHER_QUANTITY, verdict)
        is_struck = verdict.status != Status.UNCHECKED and _STRUCK.search(sides.text.rpartition("=")[2])
        return self._left(_CROSSED_OUT, verdict) if is_struck else verdict

    def _left(self, why: Text, verdict: Verdict) -> Verdict:
        self.ambiguous = True
        return unchecked(Cause.CONTEXT, why, problem=verdict.problem)

    def _conditioned(self, sides: Sides, target: Target) -> Verdict:
        """A student may define a letter of their own. Any other condition makes no wrong answer right."""
        own = [each for each in sides.conditions if is_equation(each) and name_of(each.args[0]) not in target.letters]
        target = target_of(self.expected, under(sides, own, target.main.scope))
        scope = target.main.scope
        narrowed = under(sides, [each for each in sides.conditions if each not in own], scope)
        verdict = self._rounded(sides, target)
        if verdict.status.passed and not _keeps_the_range(sides, target, self._given()):
            return self._left(_WIDENED, verdict)
        if narrowed is scope or verdict.status == Status.UNCHECKED:
            return verdict
        if verdict.status.passed:
            return verdict if _narrows_nothing(narrowed, target) else self._left(_NARROWED, verdict)
        inside = _Hearing(self.answer, self.expected)._rounded(sides, target_of(self.expected, narrowed))
        return verdict if inside.status.flagged else self._left(_NARROWED, verdict)

    def _rounded(self, sides: Sides, target: Target) -> Verdict:
        """The exact value is the answer, and the decimals after it must round it."""
        verdict = self._chain(sides, target)
        if not sides.roundings:
            return verdict
        are_right = all(_rounds(sides, each, target) for each in sides.roundings)
        if verdict.status.passed:
            return verdict if are_right else self._left(_MISROUNDED, verdict)
        other, shown = _Hearing(self.answer, self.expected), sides.roundings[-1]
        last = other._part(sides, shown, target)
        if last.status.passed:
            # The decimals may be exact after all, or the key may be the rounded value.
            as_exact = replace(sides, values=(*sides.values, *sides.roundings), roundings=())
            if labels.doubt(as_exact, target, last) is None:
                return last
            if (
                are_right
                and is_precise(target.sides)
                and labels.doubt(replace(sides, values=(shown,)), target, last) is None
            ):
                return last
        return self._left(_MISROUNDED, verdict) if verdict.status.flagged and not last.status.flagged else verdict

    def _chain(self, sides: Sides, target: Target) -> Verdict:
        if not labels.gives_a_value(sides, target):
            return self._part(sides, sides.whole, target)
        verdict = self._part(sides, sides.values[-1], target)
        doubt = labels.doubt(sides, target, verdict)
        return self._left(doubt, verdict) if doubt else verdict

    def _part(self, sides: Sides, node: Node, target: Target) -> Verdict:
        text = sides.text
        try:
            self.pairs = pairs = pairs_of(text, node, target)
        except IllFormedError as error:
            why = Text(f"The answer has no meaning: {error.text.en}.", f"La réponse n'a pas de sens : {error.text.fr}.")
            return _named(
                Verdict(Status.ILL_FORMED, why, span=error.span), clashes.behind_clash(text, node, target, error.span)
            )
        one_key = len({pair.key_written for pair in pairs}) == 1
        verdict = settle(
            Interpretation(partial(_shown, pair, one_key), partial(weighed, pair, sides, target), pair.remote)
            for pair in pairs
        )
        self.ambiguous = bool(verdict.readings)
        if not verdict.status.flagged:
            return verdict
        if pairs[0].comparable:
            return replace(verdict, mistake=mistake_in(pairs[0]))
        return _named(verdict, clashes.behind_shape(text, node, pairs[0], target))


def _are_swapped(written: Sides, renamed: Sides) -> bool:
    before, after = arguments_of(written), arguments_of(renamed)
    return any(old != new and new in before for old, new in zip(before, after, strict=True))


def _shown(pair: Pair, one_key: bool) -> str:
    """The key and the givens are shown too, if it is their reading that is in doubt."""
    sign = r"\iff" if pair.written.sort == Sort.TRUTH else "="
    shown = latex(pair.written) if one_key else f"{latex(pair.written)} {sign} {latex(pair.key_written)}"
    return shown + "".join(rf" \quad ({latex(each)})" for each in pair.context.varied)


def _named(verdict: Verdict, mistake: Mistake | None) -> Verdict:
    return replace(verdict, mistake=mistake) if mistake else unchecked(Cause.CONTEXT, _BROADCAST)


def _is_valid(text: str, argument: Node, target: Target) -> bool:
    return guarded(lambda: decide_readings(readings(text, target.main.scope, argument))).status.passed


def _rounds(sides: Sides, shown: Node, target: Target) -> bool:
    scope = target.main.scope
    exact = replace(target, values=tuple(readings_of(sides.text, scope, sides.values[-1])), relations=())
    pair = pairs_of(sides.text, shown, exact)[0]
    return pair.comparable and is_rounding(pair, shown)


def _keeps_the_range(sides: Sides, target: Target, given: Scope) -> bool:
    """Whether the answer's conditions imply those that the key puts on the same letters."""
    own = frozenset().union(*(letters(each) for each in sides.conditions if not is_equation(each)))
    due = [
        each
        for each in target.sides.conditions
        if each not in sides.conditions and is_statement(each) and not is_equation(each) and own & letters(each)
    ]

    def follows(condition: Node) -> Verdict:
        return decide_readings(readings(target.sides.text, under(sides, sides.conditions, given), condition))

    return all(guarded(partial(follows, each)).status.passed for each in due)


def _narrows_nothing(narrowed: Scope, target: Target) -> bool:
    """Whether the conditions hold wherever the givens do and the key is defined, as the `x ≠ 0` of `1/x` does."""
    known = target.main.scope.hypotheses
    added = [each for each in narrowed.hypotheses if each not in known]
    if any(narrowed.letters[var.name].var != var for var in target.main.formula.free if var.name in narrowed.letters):
        return False  # the condition makes a letter an integer or an array
    problem = replace(target.main, formula=conjunction(added)).problem()
    hypotheses = (*problem.hypotheses, *domain_of(target.main.formula))
    return not added or decide(replace(problem, hypotheses=hypotheses)).status.passed
