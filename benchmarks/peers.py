"""corrige, Math-Verify and SymPy on the same answers in the same run: accuracy beside time.

python benchmarks/peers.py ANSWERS.jsonl     # rows with `answer`, `key`, `given` and `correct`

Each judge has a new process, and one answer of its own to warm up on. Then a whole class is graded on two cores,
beside a Math-Verify loop over the same answers.
"""

import argparse
import csv
import json
import logging
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from grading import QUESTIONS, make_class
from processes import measure

Judge = Callable[[dict], bool | None]
WARM_UP = {"answer": r"\frac{|u| + u}{2}", "key": r"\max(u, 0)", "given": []}


def corrige(row: dict) -> bool | None:
    import proofs

    status = proofs.compare(row["answer"], row["key"], given=row["given"]).status
    return None if status == "unchecked" else status.passed


def math_verify(row: dict) -> bool | None:
    from math_verify import parse, verify

    logging.disable()
    key, answer = (parse(f"${row[side].strip('$')}$") for side in ("key", "answer"))
    return verify(key, answer)


def sympy_simplify(row: dict) -> bool | None:
    from sympy import simplify
    from sympy.parsing.latex import LaTeXParsingError, parse_latex

    try:
        key, answer = (parse_latex(row[side].strip("$")) for side in ("key", "answer"))
        return key == answer or simplify(key - answer) == 0
    except (LaTeXParsingError, TypeError, ValueError, AttributeError):
        return None


def trial(judge: Judge, rows: list[dict]) -> list[tuple[bool | None, float]]:
    judge(WARM_UP)
    results = []
    for row in rows:
        start = time.perf_counter()
        results.append((judge(row), time.perf_counter() - start))
    return results


def report(judge: Judge, rows: list[dict]) -> float:
    with ProcessPoolExecutor(1) as pool:
        verdicts, seconds = zip(*pool.submit(trial, judge, rows).result(), strict=True)
    pairs = list(zip(verdicts, (row["correct"] for row in rows), strict=True))
    counts = [pairs.count(pair) for pair in ((True, False), (False, True))]
    agree = 100 * sum(verdict == label for verdict, label in pairs) / len(rows)
    times = [1000 * average(seconds) for average in (statistics.fmean, statistics.median)]
    print(f"{judge.__name__:16}{agree:6.1f}%{counts[0]:16}{counts[1]:16}{times[0]:9.1f}{times[1]:11.1f}", flush=True)
    return sum(seconds)


def whole_class(students: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        labels = make_class(Path(name), students)
        with Path(name, "class.csv").open(encoding="utf-8", newline="") as file:
            table = list(csv.reader(file))[1:]
        ours = measure(["grade", "key.toml", "class.csv", "--jobs", "2"], Path(name)).seconds
    rows = [
        {"answer": answer, "key": question[0], "correct": label}
        for line, marks in zip(table, labels, strict=True)
        for answer, question, label in zip(line[1:], QUESTIONS, marks, strict=True)
    ]
    theirs = report(math_verify, rows)
    print(f"a class of {students}: corrige grade {ours:.1f} s, Math-Verify {theirs:.1f} s, {theirs / ours:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--students", type=int, default=500, help="0 leaves the class out")
    args = parser.parse_args()
    rows = [json.loads(line) for line in args.answers.read_text(encoding="utf-8").split("\n") if line]
    print("judge            agrees  wrong accepted  right rejected  mean ms  median ms")
    ours, theirs, _ = (report(judge, rows) for judge in (corrige, math_verify, sympy_simplify))
    print(f"one answer: {theirs / ours:.1f}x as fast as Math-Verify")
    if args.students:
        whole_class(args.students)


if __name__ == "__main__":
    main()
