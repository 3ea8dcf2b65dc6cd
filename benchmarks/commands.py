"""Time and memory of each command as a whole process: the best of three runs.

python benchmarks/commands.py [CORRECTION QUESTIONS]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from processes import measure

EXAMPLES = Path(__file__).parent.parent / "examples"
DESIGN = ["--given", r"X \in \mathbb{R}^{n \times p}", "--given", r"y \in \mathbb{R}^n"]
HEADLINE = ["lasso", "soft-threshold", "l1-projection", "logistic-likelihood"]

# About a page. @ is the page's number, so that no two pages state the same thing.
PAGE = r"""
\section{Model @}
Let $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$, $w \in \mathbb{R}^p$ and $\lambda > 0$.
Define $L(w) = \|y - Xw\|^2 + @\lambda\|w\|^2$. Then
\begin{align*}
L(w) &= (y - Xw)^\top (y - Xw) + @\lambda w^\top w \\
     &= y^\top y - 2 y^\top X w + w^\top (X^\top X + @\lambda I) w,
\end{align*}
so that
\[ \nabla L(w) = -2X^\top(y - Xw) + 2 \cdot @\lambda w = 2(X^\top X + @\lambda I)w - 2X^\top y. \]
Define $s(t) = \frac{1}{1 + e^{-@t}}$. We have
\[ s'(t) = \frac{@ e^{-@t}}{(1 + e^{-@t})^2} = @ s(t)(1 - s(t)) \leq \frac{@}{4}. \]
Finally $\|w + @w\|_1 \leq \|w\|_1 + @\|w\|_1$.
"""

# Three steps, each with one slip.
WRONG = r"""
\section{Model @}
Let $X \in \mathbb{R}^{n \times p}$, $y \in \mathbb{R}^n$ and $w \in \mathbb{R}^p$.
Define $L(w) = \|y - Xw\|^2 + @\|w\|^2$. Then
\[ L(w) = y^\top y - y^\top X w + w^\top (X^\top X + @ I) w \]
and
\[ \nabla L(w) = 2X^\top(y - Xw) + 2 \cdot @ w. \]
Define $s(t) = \frac{1}{1 + e^{-@t}}$. We have $s'(t) = \frac{@ e^{-@t}}{1 + e^{-@t}}$.
"""


def commands(folder: Path, correction: Path, questions: Path) -> dict[str, list[str]]:
    for name, page, count in [*((pages, PAGE, pages) for pages in (3, 30, 300)), ("wrong", WRONG, 100)]:
        text = "".join(page.replace("@", str(k + 2)) for k in range(count))
        (folder / f"{name}.tex").write_text(text, encoding="utf-8")
    gradient = r"\nabla_\beta \|y - X\beta\|^2 = -2X^\top(y - X\beta)"
    ridge = [r"\|y - X\beta\|^2 + \lambda\|\beta\|^2", "--wrt", r"\beta", "--given", r"\lambda > 0", *DESIGN]
    return {
        "--help": ["--help"],
        "check --claim, proved": ["check", "--claim", gradient, *DESIGN],
        "check --claim, refuted": ["check", "--claim", gradient.replace("-2", "2"), *DESIGN],
        "compare": ["compare", "2*X'*(X*beta - y)", r"-2X^\top(y - X\beta)", *DESIGN],
        "check, the correction": ["check", str(correction), "--with", str(questions), "--no-cache"],
        "check, the same from the cache": ["check", str(correction), "--with", str(questions)],
        **{f"check, {pages} pages": ["check", f"{pages}.tex", "--no-cache"] for pages in (3, 30, 300)},
        "check, 300 wrong steps": ["check", "wrong.tex", "--no-cache"],
        "derive --objective (ridge)": ["derive", "--objective", *ridge],
        "derive, four headline topics": ["derive", *HEADLINE, "-o", "headline.tex"],
        "derive, all topics": ["derive", "-o", "all.tex"],
        "grade, the example class": ["grade", "class/key.toml", "class/reponses.csv"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("correction", type=Path, nargs="?", default=EXAMPLES / "lasso-correction.txt")
    parser.add_argument("questions", type=Path, nargs="?", default=EXAMPLES / "lasso-questions.txt")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        shutil.copytree(EXAMPLES / "class", Path(name, "class"))
        for label, arguments in commands(Path(name), args.correction.resolve(), args.questions.resolve()).items():
            first = measure(arguments, Path(name))
            again = [measure(arguments, Path(name)) for _ in range(2 if first.seconds < 10 else 0)]
            seconds, megabytes, _ = min([first, *again])
            print(f"{label:32}{seconds:7.2f} s{megabytes:7.0f} MB", flush=True)


if __name__ == "__main__":
    main()
