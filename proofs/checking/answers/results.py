"""The result of each question of a correction, as a key that stands on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from proofs.checking.answers.choosing import Candidate, Choice, choose
from proofs.checking.answers.expected import Expected, verify_key
from proofs.checking.answers.sides import letters_in
from proofs.checking.answers.wording import Wording, wordings_of
from proofs.checking.steps import CheckedDocument, Step
from proofs.checking.verdict import Cause, Verdict
from proofs.documents import heads
from proofs.documents.chains import Chain
from proofs.documents.cues import Mood
from proofs.documents.narrative import Event, Statement
from proofs.documents.premises import Premise, Use
from proofs.documents.roles import Question
from proofs.documents.sources import Document

MOST_TRIALS = 6  # givens that are left out one by one, each at the cost of a check


class Doubt(Enum):
    """Why the teacher should look at a key."""

    GUESSED = auto()
    MISSING = auto()
    RELATION = auto()
    UNNAMED = auto()
    ROUNDED = auto()
    ONE_CASE = auto()
    CONTRADICTED = auto()
    SUSPECT = auto()
    PRUNED = auto()
    UNREAD = auto()
    AFTER_A_SLIP = auto()


@dataclass(frozen=True)
class Result:
    """`others` are the further results that the question seems to ask for."""

    question: Question
    title: str
    expected: Expected
    line: int = 0
    slips: tuple[Step, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    others: tuple[str, ...] = ()


def results_of(correction: CheckedDocument, sheets: Sequence[Document] = ()) -> Iterator[Result]:
    wordings = wordings_of(correction.document, sheets)
    posed = {text for wording in wordings.values() for text in _said(wording.statement)}
    for question, wording in wordings.items():
        steps = correction.questions.get(question, [])
        if (steps and wording.solution) or wording.title:
            yield _result(question, wording, steps, posed)


def _result(question: Question, wording: Wording, steps: Sequence[Step], posed: set[str]) -> Result:
    requests, slips = wording.requests, tuple(step for step in steps if step.status.flagged)
    is_proof = bool(requests) and all(each.to_show for each in requests)
    claims = [claim for each in requests for claim in each.claims] if is_proof else []
    choice = choose(wording.solution, requests)
    if claims:
        chain, (of, key), doubts, others = claims[-1], ("", _spaced(claims[-1].text.text)), [], []
    elif choice:
        chain, (of, key), doubts = choice.main.formula.chain, _written(choice), list(_doubts(choice))
        others = [" = ".join(filter(None, _sides(each))) for each in choice.others]
        # Where nothing is known to be asked, only a value can be taken for an answer.
        is_proof = is_proof or not (requests or choice.main.is_value)
    else:
        return Result(question, wording.title, Expected("", to_prove=True), 0, slips, (Doubt.MISSING,) * (not is_proof))
    step = _step_at(chain, steps)
    case = choice.main.offer.conditions if choice and Doubt.ONE_CASE in doubts else ()
    given = _givens(step, (of, key), wording, posed) if step else ()
    expected = Expected(key, tuple(dict.fromkeys([*given, *map(_spaced, case)])), of, is_proof)
    if is_proof:
        doubts, others = [each for each in doubts if each == Doubt.GUESSED], []
    # A link that holds says nothing for a chain whose earlier link is wrong.
    is_slipping = any(chain.region.start <= each.region.start < chain.region.end for each in slips)
    is_confirmed = step is not None and step.status.passed and not is_slipping
    is_in_doubt = step is not None and step.verdict.cause == Cause.DOUBT
    expected, verdict, doubt = _settled(expected, bool(slips) or is_in_doubt)
    doubts += filter(None, [doubt, Doubt.SUSPECT if is_in_doubt else None])
    is_decided = verdict.status.flagged or verdict.status.passed or is_confirmed
    if slips and not is_proof and not is_decided:
        expected = replace(expected, to_prove=True)  # or a key that may be wrong would mark the class
        doubts.append(Doubt.AFTER_A_SLIP)
    return Result(question, wording.title, expected, chain.region.end_line, slips, tuple(doubts), tuple(others))


def _settled(expected: Expected, is_suspect: bool) -> tuple[Expected, Verdict, Doubt | None]:
    """The correction may know more than its givens say, so the key is not convicted where no step was."""

    def fault(verdict: Verdict) -> Doubt | None:
        if verdict.cause == Cause.UNREAD:
            return Doubt.UNREAD
        return Doubt.CONTRADICTED if verdict.status.flagged and not is_suspect else None

    verdict = verify_key(expected)
    if doubt := fault(verdict):
        for lesser in _lessened(expected):
            if not fault(found := verify_key(lesser)):
                return lesser, found, Doubt.PRUNED if doubt == Doubt.UNREAD else doubt
    return expected, verdict, doubt


def _lessened(expected: Expected) -> Iterator[Expected]:
    """The same key with less to check it against, the least loss first."""
    letters = letters_in(expected.of or expected.key)
    tied = [text for text in reversed(expected.given) if not letters.isdisjoint(letters_in(text))]
    for left_out in dict.fromkeys([*((text,) for text in tied[:MOST_TRIALS]), tuple(tied), expected.given]):
        yield replace(expected, given=tuple(text for text in expected.given if text not in left_out))
    yield Expected("", to_prove=True) if expected.to_prove else replace(expected, of="")


def _sides(candidate: Candidate) -> tuple[str, str]:
    """What is asked for and its value. A relation is all value."""
    chain, origin = candidate.formula.chain, candidate.formula.origin
    if not candidate.is_value:
        return "", _relation([origin, chain] if origin else [chain])
    sides = [_spaced(each) for each in candidate.offer.sides]
    is_exact_too = _is_rounded(candidate) and len(sides) > 1 and heads.is_number(sides[-2])
    return _spaced(candidate.label), sides[-2] if is_exact_too else sides[-1]


def _is_rounded(candidate: Candidate) -> bool:
    return len(candidate.offer.sides) > 1 and any(each.symbol == "≈" for each in candidate.formula.chain.relations)


def _relation(chains: Sequence[Chain]) -> str:
    """The two ends of a chain of bounds. `0 < x < 1` has a subject in its middle, and stays whole."""
    relations = [each for chain in chains for each in chain.relations]
    signs = [each for each in relations if each.symbol not in ("=", "≈")]
    is_one_way = signs and any(all(each.symbol in way for each in signs) for way in ("<≤", ">≥"))
    if not is_one_way or (len(chains) == 1 and len(signs) == len(relations) <= 2):
        return _spaced(chains[-1].text.text)
    sign = next((each for each in signs if each.symbol in "<>"), signs[0])
    return _spaced(f"{chains[0].sides[0].text} {sign.text.text} {chains[-1].sides[-1].text}")


def _written(choice: Choice) -> tuple[str, str]:
    if len(choice.cases) < 2:
        return _sides(choice.main)
    rows = (
        rf"{_sides(each)[1]} & \text{{if }} " + r" \text{ and } ".join(map(_spaced, each.offer.conditions))
        if each.offer.conditions
        else rf"{_sides(each)[1]} & \text{{otherwise}}"
        for each in choice.cases
    )
    return _sides(choice.main)[0], r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _doubts(choice: Choice) -> Iterator[Doubt]:
    main = choice.main
    if not choice.is_sure:
        yield Doubt.GUESSED
    if not main.label:
        yield Doubt.UNNAMED if main.is_value else Doubt.RELATION
    if _is_rounded(main) and _sides(main)[1] == _spaced(main.offer.sides[-1]):
        yield Doubt.ROUNDED
    if len(choice.cases) < 2 and (main.offer.conditions or main.offer.otherwise):
        yield Doubt.ONE_CASE


def _step_at(chain: Chain, steps: Sequence[Step]) -> Step | None:
    """The chain's last step, or else the nearest before it."""
    place = chain.region
    before = [step for step in steps if step.region.source.name == place.source.name and step.region.start < place.end]
    return before[-1] if before else next(iter(steps), None)


def _said(events: Sequence[Event]) -> dict[str, Mood]:
    """Each chain and each of its links, without spaces."""
    return {
        _compact(chain.text.text): each.mood
        for each in events
        if isinstance(each, Statement)
        for chain in (each.chain, *map(each.chain.link, range(len(each.chain.relations))))
    }


def _givens(step: Step, formulas: tuple[str, str], wording: Wording, posed: set[str]) -> tuple[str, ...]:
    """The declarations, definitions and hypotheses that bear on the letters of these formulas, however indirectly."""
    scope = step.scope
    moods = _said(wording.solution)
    own = {_spaced(each.text): each for each in step.environment if _is_supposed_on_the_way(each, moods, posed)}
    written = heads.names(formulas[0]) | heads.names(formulas[1])
    premises = (each for each in step.environment if each.name in written or not _is_for_a_case(each, wording, posed))
    # "A minimiser" of nothing that is named is a given that no key could read.
    premises = (each for each in premises if not each.text.endswith(("{argmin}", "{argmax}")))
    mentions = {_spaced(each.text): letters for each in premises if (letters := letters_in(each.text, scope))}
    # The key is not to be checked against itself.
    for text in (step.claim.text, " = ".join(formulas), formulas[1]):
        mentions.pop(_spaced(text), None)
    defined = {_spaced(each.source): name for name, found in scope.definitions.items() for each in found}
    lefts = {_compact(text).partition("=")[0] for text in defined}
    for text in [text for text in mentions if text not in defined and _compact(text).partition("=")[0] in lefts]:
        del mentions[text]  # a later definition has replaced it
    needed = set().union(*(letters_in(text, scope) for text in formulas))

    def bears(text: str) -> bool:
        if text in defined:
            return needed >= letters_in(defined[text], scope)
        if text in own:
            is_lasting = moods[_compact(text)] in (Mood.LET, Mood.SUPPOSE, Mood.WHERE) and r"\to" not in text.split()
            return is_lasting and needed >= (mentions[text] - sizes or mentions[text])
        return not needed.isdisjoint(mentions[text] - sizes)

    sizes = {name for name, letter in scope.letters.items() if letter.var.integer}
    kept: set[str] = set()
    while more := set(filter(bears, mentions.keys() - kept)):
        kept |= more
        needed.update(*(mentions[text] for text in more))
    return tuple(text for text in mentions if text in kept)


def _is_supposed_on_the_way(premise: Premise, moods: dict[str, Mood], posed: set[str]) -> bool:
    """What only the solution supposes may be for one case or one argument, and bind no student."""
    text = _compact(premise.text)
    return premise.use != Use.DEFINITION and text in moods and text not in posed


def _is_for_a_case(premise: Premise, wording: Wording, posed: set[str]) -> bool:
    """Whether a solution gives another value to a name that the sheet defines, as in "at the origin, x = 0"."""
    if premise.use != Use.DEFINITION or not wording.title or _compact(premise.text) in posed:
        return False
    return any(text.startswith(f"{_compact(premise.left)}=") for text in posed)


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _compact(text: str) -> str:
    return "".join(text.split())
