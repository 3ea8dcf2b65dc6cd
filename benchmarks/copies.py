"""Time and memory of `corrige grade` on made-up written solutions to eight questions, all different.

python benchmarks/copies.py            # 100 students
python benchmarks/copies.py 20 100
"""

import argparse
import json
import tempfile
from pathlib import Path

from processes import measure

GIVEN = [
    r"u \in \mathbb{R}^n",
    r"v \in \mathbb{R}^n",
    r"\mu > 0",
    r"t \in \mathbb{R}",
    r"m \in \mathbb{R}",
    r"u \neq 0",
]
LOSS, HAT = r"\|v - t u\|_2^2 + \mu t^2", r"\frac{u^\top v}{\|u\|_2^2 + \mu}"
MODEL = [r"\varepsilon \sim \mathcal{N}(0, I_n)", r"v = m u + \varepsilon"]
# The title, the givens, the key, and a solution. In it Z is the student's own letter, K their own number, and a slip
# puts a 2 at the @.
QUESTIONS = [
    ("Calculer la dérivée de $J$.", [f"J(t) = {LOSS}"], r"2(\|u\|_2^2 + \mu) t - 2 u^\top v",
     r"Posons $Z = \|u\|^2$. On a $\|v - tu\|^2 = \|v\|^2 - 2t\,u^\top v + \frac{K t^2 Z}{K}$, donc"
     r" $$J'(t) = 2Zt - 2u^\top v + 2\mu t = 2(Z + @\mu)t - \frac{2 \cdot K}{K} u^\top v.$$"),
    ("Calculer la dérivée seconde de $J$.", [f"J(t) = {LOSS}"], r"2(\|u\|_2^2 + \mu)",
     r"On dérive encore : $J''(t) = 2Z + 2\mu = \frac{2 \cdot K (Z + @\mu)}{K}$. Donc $J$ est convexe."),
    (r"En déduire le minimiseur $\hat t$.", [f"J(t) = {LOSS}"], HAT,
     r"$J'(t) = 0 \iff K (Z + \mu) t = K u^\top v$, d'où $$\boxed{\hat t = \frac{K u^\top v}{K(Z + @\mu)}}$$"
     r" Pour $\mu = 0$ on retrouve les moindres carrés."),
    (r"Calculer le biais de $\hat t$.", MODEL, r"-\frac{\mu m}{\|u\|_2^2 + \mu}",
     r"Le bruit est centré, donc $$E[\hat t] - m = \frac{K m Z}{K(Z + \mu)} - m = -\frac{@\mu m}{Z + \mu}.$$"),
    (r"Calculer la variance de $\hat t$.", MODEL, r"\frac{\|u\|_2^2}{(\|u\|_2^2 + \mu)^2}",
     r"Comme $Var(K u^\top \varepsilon) = K^2 Z$, on trouve $Var(\hat t) = \frac{@K Z}{K(Z + \mu)^2}$."),
    (r"En déduire le risque $R(\mu)$.", MODEL, r"\frac{\mu^2 m^2 + \|u\|_2^2}{(\|u\|_2^2 + \mu)^2}",
     r"$$R(\mu) = \frac{\mu^2 m^2}{(Z + \mu)^2} + \frac{K Z}{K(Z + \mu)^2} = \frac{\mu^2 m^2 + @Z}{(Z + \mu)^2}$$"),
    (r"Donner la valeur $\mu^*$ qui minimise le risque.", [r"m \neq 0"], r"\frac{1}{m^2}",
     r"$R'(\mu) = \frac{2 \cdot K Z(\mu m^2 - 1)}{K(Z + \mu)^3}$, qui s'annule en $\mu^* = \frac{K}{@K m^2}$."),
    (r"Donner le minimiseur $\tilde t$ avec la pénalité $2\mu |t|$.", [],
     r"\frac{\operatorname{sign}(u^\top v) (|u^\top v| - \mu)_+}{\|u\|_2^2}",
     r"C'est un seuillage doux : $\tilde t = \frac{\mathrm{sign}(u^\top v) \max(K|u^\top v| - @K\mu, 0)}{K Z}$."),
]  # fmt: skip


def make_class(folder: Path, students: int) -> list[bool]:
    """Writes key.toml and the copies, and returns which answers are right: three in four."""
    fields = ("title", "given", "key")
    entries = [
        f"[[question]]\nid = 'q{rank}'\n"
        + "".join(f"{name} = {json.dumps(value)}\n" for name, value in zip(fields, row, strict=False))
        for rank, row in enumerate(QUESTIONS, 1)
    ]
    (folder / "key.toml").write_text(f"given = {json.dumps(GIVEN)}\n" + "".join(entries), encoding="utf-8")
    (folder / "copies").mkdir()
    labels = []
    for student in range(students):
        text = ""
        for rank, (*_, solution) in enumerate(QUESTIONS, 1):
            labels.append((student + rank) % 4 > 0)
            own = solution.replace("K", str(student + 3)).replace("Z", "ANQSs"[student % 5])
            text += f"## Question {rank}\n\n" + own.replace("@", "" if labels[-1] else r"2 \cdot ") + "\n\n"
        (folder / "copies" / f"s{student:04}.md").write_text(text, encoding="utf-8")
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("students", type=int, nargs="*", default=[100])
    print("students  answers  seconds  CPU seconds  peak MB  misjudged  to review")
    for students in parser.parse_args().students:
        with tempfile.TemporaryDirectory() as name:
            labels = make_class(Path(name), students)
            seconds, peak, cpu = measure(["grade", "key.toml", "copies", "--jobs", "2"], Path(name))
            graded = json.loads(Path(name, "grades", "grades.json").read_text(encoding="utf-8"))
        answers = [answer for student in graded["students"] for answer in student["answers"]]
        marked = [
            (each["points"] == 1, label) for each, label in zip(answers, labels, strict=True) if not each["review"]
        ]
        misjudged, waiting = sum(mark != label for mark, label in marked), len(answers) - len(marked)
        print(f"{students:8}{len(answers):9}{seconds:9.1f}{cpu:13.1f}{peak:9.0f}{misjudged:11}{waiting:11}")


if __name__ == "__main__":
    main()
