"""Time and memory of `corrige grade` on made-up classes in which no two answers are the same.

python benchmarks/grading.py            # 500 students, then 5000
python benchmarks/grading.py 50 500
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path

from processes import measure

GIVEN = [
    r"X \in \mathbb{R}^{n \times p}",
    r"A \in \mathbb{R}^{p \times p}",
    r"y \in \mathbb{R}^n",
    r"\beta \in \mathbb{R}^p",
    r"t \in \mathbb{R}",
    r"\lambda > 0",
]
# The key, a right answer and a wrong one. K is each student's own number, and M is K + 1.
QUESTIONS = [
    (r"-2X^\top(y - X\beta)", "(2/K)*X'*(K*X*beta - K*y)", "(2/K)*X'*(K*y - K*X*beta)"),
    (r"(X^\top X + \lambda I)^{-1}X^\top y", "K*inv(X'X + lambda*I) X'y/K", "inv(X'X + M*lambda*I) X'y"),
    (r"\operatorname{sign}(t)(|t| - \lambda)_+", "sign(t)*max(K*abs(t) - K*lambda, 0)/K", "max(K*t - K*lambda, 0)/K"),
    (r"(A + A^\top)\beta", r"M A\beta + A^T\beta - K A\beta", r"M A\beta - K A\beta"),
    (r"\frac{e^t}{(1 + e^t)^2}", "K/(2*K + K*exp(t) + K*exp(-t))", "K*exp(t)/(K + K*exp(t))^2"),
    (r"2X^\top X + 2\lambda I_p", "M·XᵀX + (2 − M)·XᵀX + 2λI", "M·XᵀX + (2 − M)·XᵀX − 2λI"),
    (r"\|y - X\beta\|_2^2", r"y^Ty - \frac{2 \cdot K}{K}\beta^TX^Ty + \|X\beta\|^2", r"y^Ty - M\beta^TX^Ty"),
    (r"\frac1n\sum_{i=1}^n y_i", "sum_i (K*y_i)/(K*n)", "sum_i (K*y_i)/K"),
    (r"t \geq -\lambda", "K*t + K*lambda >= 0", "t + K >= lambda + K"),
    (r"\log(1 + e^t)", "t + log(K + K*exp(-t)) - log(K)", "log(M + exp(t))"),
]


def make_class(folder: Path, students: int) -> list[list[bool]]:
    """Writes key.toml and class.csv, and returns which answers are right: two in three."""
    entries = [f"[[question]]\nid = 'q{rank}'\nkey = '{key}'\n" for rank, (key, _, _) in enumerate(QUESTIONS, 1)]
    (folder / "key.toml").write_text(f"given = {json.dumps(GIVEN)}\n" + "".join(entries), encoding="utf-8")
    labels = [[(student + rank) % 3 > 0 for rank in range(len(QUESTIONS))] for student in range(students)]
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["student", *(f"q{rank + 1}" for rank in range(len(QUESTIONS)))])
        for own, row in enumerate(labels, 2):
            forms = [right if label else wrong for label, (_, right, wrong) in zip(row, QUESTIONS, strict=True)]
            table.writerow([f"s{own}", *(form.replace("K", str(own)).replace("M", str(own + 1)) for form in forms)])
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("students", type=int, nargs="*", default=[500, 5000])
    print("students  answers  seconds  CPU seconds  peak MB  misjudged  to review")
    for students in parser.parse_args().students:
        with tempfile.TemporaryDirectory() as name:
            labels = [label for row in make_class(Path(name), students) for label in row]
            seconds, peak, cpu = measure(["grade", "key.toml", "class.csv", "--jobs", "2"], Path(name))
            graded = json.loads(Path(name, "grades", "grades.json").read_text(encoding="utf-8"))
        points = [answer["points"] for student in graded["students"] for answer in student["answers"]]
        misjudged = sum(mark is not None and bool(mark) != label for mark, label in zip(points, labels, strict=True))
        print(f"{students:8}{len(points):9}{seconds:9.1f}{cpu:13.1f}{peak:9.0f}{misjudged:11}{points.count(None):11}")


if __name__ == "__main__":
    main()
