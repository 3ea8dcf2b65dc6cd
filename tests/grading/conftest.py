import csv
import json
from pathlib import Path

import pytest

from proofs.cli import main
from proofs.grading.key import parse_key

KEY = r"""
given = ['x \in \mathbb{R}']

[[question]]
id = "q1"
of = '\frac{d}{dx} (x - 1)^2'
key = '2(x - 1)'
points = 2
partial = { sign = 0.5 }

[[question]]
id = "q2"
key = 'x^2 + 1'
"""


class Desk:
    """A folder with a key, in which a grader runs the command."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.key = self.write("key.toml", KEY)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def table(self, *rows, header=("student", "q1", "q2"), name="class.csv"):
        with open(self.folder / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        return self.folder / name

    def run(self, submissions, *options):
        return main(["grade", str(self.key), str(submissions), "-o", str(self.out), *map(str, options)])

    def grade(self, submissions, *options):
        """Each student's answers, by question."""
        assert self.run(submissions, *options) == 0
        return {each["student"]: {a["question"]: a for a in each["answers"]} for each in self.json["students"]}

    def points(self, submissions, *options):
        graded = self.grade(submissions, *options)
        return {student: [answer["points"] for answer in answers.values()] for student, answers in graded.items()}

    def mark(self, entry):
        self.out.mkdir(exist_ok=True)
        with open(self.out / "marks.toml", "a", encoding="utf-8") as file:
            file.write(f"\n[[mark]]\n{entry}\n")

    def read(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    @property
    def json(self):
        return json.loads(self.read("grades.json"))

    @property
    def notes(self):
        return " ".join(note["text"] for note in self.json["notes"])


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def key():
    return parse_key(KEY, "key.toml")


@pytest.fixture
def examples():
    return Path(__file__).parents[2] / "examples"
