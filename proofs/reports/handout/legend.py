"""How the steps of one sheet were checked: a mark on each that is not proved, and the small print at the end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from proofs.derivations.handout import Evidence, Exercise, Standing, steps
from proofs.language import Lang, Text

TITLE = Text("How these solutions were checked", "Vérification de ce corrigé")

_SIGNS = {Standing.TESTED: "t", Standing.UNCHECKED: "?"}
_COUNTS = {
    Standing.PROVED: Text(
        "Steps proved in every dimension by the program corrige, which bear no mark: {}.",
        "Étapes démontrées en toute dimension par le logiciel corrige, qui ne portent pas de marque : {}.",
    ),
    Standing.CITED: Text(
        "Steps that rest on a cited theorem, marked with its number: {}.",
        "Étapes qui reposent sur un théorème cité, marquées de son numéro : {}.",
    ),
    Standing.TESTED: Text(
        "Steps only tested on examples, marked [t]: {}.",
        "Étapes seulement testées sur des exemples, marquées [t] : {}.",
    ),
    Standing.UNCHECKED: Text("Steps not checked, marked [?]: {}.", "Étapes non vérifiées, marquées [?] : {}."),
}
_PROSE = Text(
    "The sentences between formulas are not checked.", "Les phrases entre les formules ne sont pas vérifiées."
)
_USES = Text("The program's proofs use, by question: {}.", "Les preuves du logiciel utilisent, par question : {}.")


class Legend:
    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self.counts: Counter[Standing] = Counter()
        self.cited: dict[Text, int] = {}
        self.used: dict[Text, dict[str, None]] = {}  # the kernel's theorems, with the questions that use each
        for exercise in exercises:
            for question in exercise.questions:
                for _, evidence in steps([replace(exercise, opening=(), questions=(question,))]):
                    self.counts[evidence.standing] += 1
                    for name in evidence.cited:
                        self.cited.setdefault(name, len(self.cited) + 1)
                    for name in evidence.theorems:
                        self.used.setdefault(name, {})[f"{exercise.number}.{question.number}"] = None

    def mark(self, evidence: Evidence | None) -> str:
        if evidence is None or evidence.standing == Standing.PROVED:
            return ""
        return (
            f"[{','.join([*(str(self.cited[name]) for name in evidence.cited), *_SIGNS.get(evidence.standing, '')])}]"
        )

    def lines(self, lang: Lang) -> list[str]:
        sentences = [_COUNTS[kind].say(lang).format(self.counts[kind]) for kind in Standing if self.counts[kind]]
        sentences.append(_PROSE.say(lang))
        if self.used:
            uses = (f"{name.say(lang)} ({', '.join(questions)})" for name, questions in self.used.items())
            sentences.append(_USES.say(lang).format(Text("; ", " ; ").say(lang).join(uses)))
        names = {number: name.say(lang) for name, number in self.cited.items()}
        return [" ".join(sentences), *(f"[{number}] {name[0].upper()}{name[1:]}." for number, name in names.items())]
