"""Which column of an export holds what. Columns are found by their headings, in English or French."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from proofs.grading.key import Key, Question
from proofs.grading.submission import folded
from proofs.language import InputError, Text

# For each role, its headings as `folded` leaves them. An earlier one wins where a table has several.
_ROLES = {
    "student": ["students?|etudiante?s?|etudiant e|eleves?"],
    "participant": ["identifier|identifiant"],
    "email": [
        "(your |votre )?(e ?mail|courriel|mail)( address)?|(votre )?adresse (de )?(courriel|e ?mail|mail|messagerie)",
        "username|nom d utilisateur|login",
    ],
    "number": ["id number|student (id|number)|n(umero|o)? (d )?(identification|etudiant)|matricule"],
    "name": ["(your )?(full |student )?name|nom complet|nom (et )?prenom|prenom (et )?nom|nom de l etudiant"],
    "last": ["surname|last name|family name|(votre )?nom( de famille)?"],
    "first": ["first name|given name|(votre )?prenom"],
    "state": ["state|status|etat|statut"],
    "started": ["started( on)?|commence( le)?|start time|heure de debut|timestamp|horodateur"],
    "online text": ["online text|texte en ligne"],
    "grade": ["grade|note"],
    "graded": ["last modified grade|derniere modification note"],
    "group": ["group|groupe"],
    "maximum": ["maximum grade|note maximale"],
    "unlocked": ["grade can be changed|la note peut etre modifiee"],
    "feedback": ["feedback comments|feedback par commentaires?|commentaires? de feedback"],
}
_BOOKKEEPING = re.compile(
    r"id|institution|department|departement|groups|groupes|completed|termine|time taken|temps utilise|duration|duree"
    r"|(grade|note) \d.*|(right answer|reponse correcte) \d.*|completion time|heure de fin|last modified.*"
    r"|(heure de la )?derniere modification.*|(total )?(score|points)|score total|total des points|quiz feedback"
    r"|(points|feedback|commentaires?)( .*)?"
)
RESPONSE = re.compile(r"(?:response|reponse) (\d+(?:[a-z]| \d+)?)")
_MARKING = re.compile(r"\[(score|feedback|commentaires?|note)\]\s*$", re.IGNORECASE)


def find_roles(header: Sequence[str]) -> dict[str, int]:
    """Microsoft Forms adds a 2 to a question that is called as one of its own columns is. So is that role named."""
    names = [folded(heading[:100]) for heading in header]
    return {
        role + suffix: column
        for role, patterns in _ROLES.items()
        for suffix in ("", "2")
        for pattern in reversed(patterns)
        for column, name in reversed(list(enumerate(names)))
        if re.fullmatch(f"(?:{pattern}){suffix}", name)
    }


@dataclass(frozen=True)
class Columns:
    """`guessed` is set where no heading names a question, and the answers were taken in the key's order."""

    roles: dict[str, int]
    answers: dict[str, int]
    unused: tuple[str, ...]
    guessed: bool = False


def count_known(header: Sequence[str], key: Key) -> int:
    return len(find_roles(header)) + sum(bool(_matches(header, key, question)) for question in key.questions)


def find_columns(header: Sequence[str], key: Key) -> Columns:
    roles, answers = find_roles(header), {}
    for question in key.questions:
        match _matches(header, key, question):
            case [column]:
                answers[question.id] = column
            case [first, second, *_]:
                a, b = f"{header[first]!r} ({first + 1})", f"{header[second]!r} ({second + 1})"
                raise InputError(
                    Text(
                        f"the columns {a} and {b} both fit question {question.id}: name one with `column` in the key",
                        f"les colonnes {a} et {b} conviennent toutes deux à la question {question.id} : "
                        "désignez-en une par `column` dans le barème",
                    )
                )
    taken = {*roles.values(), *answers.values()}
    free = [column for column, heading in enumerate(header) if column not in taken and _may_hold_answers(heading)]
    if not answers and roles and len(free) == len(key.questions):
        return Columns(roles, {each.id: column for each, column in zip(key.questions, free, strict=True)}, (), True)
    unused = (
        header[column] for column in free if not re.fullmatch(r"question \d+(?:[a-z]| \d+)?", folded(header[column]))
    )
    return Columns(roles, answers, tuple(unused))


def _may_hold_answers(heading: str) -> bool:
    name = folded(heading[:200])
    return bool(name) and not (_BOOKKEEPING.fullmatch(name) or _MARKING.search(heading) or find_roles([heading]))


def _matches(header: Sequence[str], key: Key, question: Question) -> list[int]:
    """The columns that fit the question by the first rule that any column meets."""
    names = [folded(heading[:1000]) if not _MARKING.search(heading) else "" for heading in header]
    if question.column:
        return [column for column, name in enumerate(names) if name == folded(question.column)]
    rank, own = key.questions.index(question) + 1, folded(question.id)
    ids = [folded(other.id) for other in key.questions]
    labels = [label[1] for name in names if (label := RESPONSE.fullmatch(name))]
    rules = [rf"(response|reponse) {rank}"]
    if not all(map(str.isdigit, labels)):  # Moodle shows the teacher's own numbers, such as 1a
        numbers = [re.sub(r"^\D+|(?<=\d) (?=\D)", "", each) for each in ids]
        by_rank = len(labels) == len(ids) and not {*labels} <= {*numbers}
        rules = [rf"(response|reponse) {(labels if by_rank else numbers)[rank - 1]}"]
    # Beside Moodle's "Response N", its "Question N" holds the statement.
    if not labels:
        longer = "".join(rf"(?!{other}\b)" for other in ids if other.startswith(f"{own} "))
        rules += [own, rf"(question |q ?)?{longer}{own}\b.*", folded(question.title)]
        if not any(name in ids for name in names):
            rules.append(rf"(question|answer|q) ?{rank}\b(?! \d).*")
    for rule in filter(None, rules):
        if found := [column for column, name in enumerate(names) if re.fullmatch(rule, name)]:
            return found
    return []
