"""A TOML key drafted from the teacher's correction, for the teacher to edit."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from proofs.checking.answers.results import Doubt, Result, results_of
from proofs.checking.document import check_loaded
from proofs.documents.sources import load_with
from proofs.files import StrPath
from proofs.language import InputError, Lang, Text

_PREFACE = Text(
    "Drafted from {}. Each key is the result that its question asks for: check it, and set the points.\n"
    'Write kind = "proof" wherever the sheet prints the result.',
    "Rédigé d'après {}. Chaque key est le résultat que demande sa question : vérifiez-le, et fixez les points.\n"
    'Écrivez kind = "proof" partout où l\'énoncé donne le résultat.',
)
_DOUBTS = {
    Doubt.GUESSED: Text(
        "nothing says which result is asked for, so this one is a guess.",
        "rien n'indique quel résultat est demandé ; celui-ci est une supposition.",
    ),
    Doubt.MISSING: Text(
        "no result was found, so this is marked by hand. Write its key and remove its kind.",
        "aucun résultat n'a été trouvé, la question se corrige donc à la main. Écrivez sa key et retirez son kind.",
    ),
    Doubt.RELATION: Text(
        "the result is a relation, and not a value. Another form of it may deserve the points.",
        "le résultat est une relation, et non une valeur. Une autre forme peut mériter les points.",
    ),
    Doubt.UNNAMED: Text(
        "the correction gives this value no name, so there is no “of” to check it against.",
        "le corrigé ne nomme pas cette valeur, il n'y a donc pas de champ « of » auquel la confronter.",
    ),
    Doubt.ROUNDED: Text("this value is rounded.", "cette valeur est arrondie."),
    Doubt.ONE_CASE: Text(
        "the correction gives this result for one case only.", "le corrigé ne donne ce résultat que dans un cas."
    ),
    Doubt.CONTRADICTED: Text(
        "this does not follow from the givens that were found, as one may be missing. What clashed is left out.",
        "ceci ne découle pas des hypothèses trouvées, où il en manque peut-être. Ce qui s'y opposait est omis.",
    ),
    Doubt.SUSPECT: Text("this line seems false as it is read.", "cette ligne semble fausse telle qu'elle est lue."),
    Doubt.PRUNED: Text(
        "part of what the correction says could not be read with this key, and is left out.",
        "une partie du corrigé n'a pas pu être lue avec cette key, et a été omise.",
    ),
    Doubt.UNREAD: Text(
        "this key cannot be read as it is written.", "cette key est illisible telle qu'elle est écrite."
    ),
    Doubt.AFTER_A_SLIP: Text(
        "nothing confirms this result after the wrong line, so it is marked by hand. Correct it and remove its kind.",
        "rien ne confirme ce résultat après l'erreur : il se note à la main. Rectifiez-le et retirez son kind.",
    ),
}


def draft_key(path: StrPath, context: Sequence[StrPath] = (), lang: Lang = "en") -> str:
    correction, sheets = load_with(path, context)
    results = list(results_of(check_loaded(correction, sheets), sheets))
    if not results:
        raise InputError(
            Text(
                f"{path} has no formula to draft a key from. A key file's name must end in .toml",
                f"{path} n'a aucune formule d'où tirer un barème. Le nom d'un barème doit finir par .toml",
            )
        )
    draft, questions = tomlkit.document(), tomlkit.aot()
    for line in _PREFACE.say(lang).format(" ".join(Path(path).name.split())).splitlines():
        draft.add(tomlkit.comment(line))
    draft.add(tomlkit.nl())
    for result in results:
        questions.append(_question(result, lang))
    draft.add("question", questions)
    return tomlkit.dumps(draft)


def _question(result: Result, lang: Lang) -> Any:
    table, expected = tomlkit.table(), result.expected
    table.add("id", str(result.question) or "1")
    if result.title:
        table.add("title", _literal(result.title))
    for remark in _remarks(result):
        table.add(tomlkit.comment(" ".join(remark.say(lang).split())))
    if expected.to_prove:
        table.add("kind", "proof")
    if expected.given:
        table.add("given", tomlkit.array().multiline(True))
        table["given"].extend(map(_literal, expected.given))
    for name, formula in (("of", expected.of), ("key", expected.key)):
        if formula:
            table.add(name, _literal(formula))
    return table.add("points", 1)


def _remarks(result: Result) -> Iterator[Text]:
    for step in result.slips:
        repair = step.verdict.suggestion
        en, fr = (f"; try {repair}", f" ; essayez {repair}") if repair else ("", "")
        yield Text(
            f"Line {step.line} of the correction is wrong{en}", f"La ligne {step.line} de la correction est fausse{fr}"
        )
    if result.line:
        yield Text(f"From line {result.line}.", f"D'après la ligne {result.line}.")
    for why in map(_DOUBTS.__getitem__, result.doubts):
        yield Text(f"To check: {why.en}", f"À vérifier : {why.fr}")
    for other in result.others:
        yield Text(f"Perhaps asked for too: {other}", f"Peut-être aussi demandé : {other}")


def _literal(formula: str) -> Any:
    """Between single quotes, backslashes stay as the teacher writes them."""
    if "'''" in formula or formula.endswith("'") or not formula.isprintable():
        return formula
    return tomlkit.string(formula, literal=True, multiline="'" in formula)
