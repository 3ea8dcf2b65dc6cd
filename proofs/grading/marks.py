"""The grader's own marks and comments: a TOML file that is only ever read."""

import os
from dataclasses import dataclass

from proofs.files import StrPath, read_text
from proofs.grading.fields import Fields
from proofs.language import Text

FORMAT = 1

TEMPLATE = Text(
    f"""\
# Your own marks and comments. They have the last word, and corrige never changes this file.
# Where two entries meet, a student's wins over a group's, and then the later one wins.
format = {FORMAT}

# For one student's answer:
#   [[mark]]
#   question = "q1"
#   student = "name, email or alias"
#   points = 1.5
#   comment = "Right method, but a slip in the last line."
#
# For every answer that is equivalent to this one:
#   [[mark]]
#   question = "q1"
#   answer = '''2X'(y - X beta)'''
#   points = 1
""",
    f"""\
# Vos propres notes et commentaires. Ils ont le dernier mot, et corrige ne modifie jamais ce fichier.
# Entre deux entrées, celle d'un étudiant l'emporte sur celle d'un groupe, puis la dernière l'emporte.
format = {FORMAT}

# Pour la réponse d'un étudiant :
#   [[mark]]
#   question = "q1"
#   student = "nom, courriel ou alias"
#   points = 1.5
#   comment = "Bonne méthode, mais une étourderie à la dernière ligne."
#
# Pour toutes les réponses équivalentes à celle-ci :
#   [[mark]]
#   question = "q1"
#   answer = '''2X'(y - X beta)'''
#   points = 1
""",
)


@dataclass(frozen=True)
class Mark:
    """Without a `student`, it is for the group of `answer`. With one, `answer` records what the grader saw.

    A group is named by one of its answers, because its rank and its members change from run to run.
    `carried` keeps it to the answers that carry an earlier error, or to those that do not.
    """

    question: str
    student: str
    answer: str
    points: float | None
    comment: str
    carried: bool | None = None


def read_marks(path: StrPath) -> tuple[Mark, ...]:
    top = Fields.parse(read_text(path), os.fspath(path))
    if top.text("format") not in ("", str(FORMAT)):
        raise top.fault(
            f"this version of corrige reads format {FORMAT} only: upgrade it",
            f"cette version de corrige ne lit que le format {FORMAT} : mettez-la à jour",
        )
    top.allow(("format", "mark"))
    return tuple(map(_mark, top.tables("mark")))


def _mark(fields: Fields) -> Mark:
    fields.allow(("question", "student", "answer", "points", "comment", "carried"))
    question = fields.text("question", required=True)
    mark = Mark(
        question,
        fields.text("student"),
        fields.text("answer"),
        fields.number("points"),
        fields.text("comment"),
        fields.flag("carried"),
    )
    if not mark.student and not mark.answer:
        raise fields.fault("give a student, or the answer of a group", "indiquez student, ou answer pour un groupe")
    if mark.points is None and not mark.comment:
        raise fields.fault("give points or a comment", "indiquez points ou comment")
    return mark
