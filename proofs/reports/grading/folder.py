"""The output folder. Results are written aside and moved in at the end, so an interrupted run changes nothing."""

import json
import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from proofs.checking.workers import parallel_map
from proofs.files import write_atomically
from proofs.grading import marks
from proofs.grading.grades import Copy, Grades
from proofs.grading.key import Key
from proofs.grading.submission import Note, Student, folded
from proofs.language import InputError, Lang, Text
from proofs.reports.grading import pages, spreadsheets
from proofs.reports.grading.worksheet import Worksheet, fill

MARKS, DRAFT, SCHEME, UPLOAD = "marks.toml", "key.toml", "scheme.html", "upload.csv"
FEEDBACK = "feedback.zip"
RESULTS = ("grades.csv", "grades.xlsx", "grades.json", "report.html", UPLOAD, FEEDBACK)
_SIGNATURE = b'<meta name="generator" content="corrige">'
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d|")  # Windows keeps these names for devices
_STALE = Note(
    Text(
        f"{UPLOAD} and {FEEDBACK} date from an earlier run: give --worksheet again before you upload them",
        f"{UPLOAD} et {FEEDBACK} datent d'une correction précédente : redonnez --worksheet avant de les déposer",
    )
)


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A place for the new results. It is made first, so that a folder that cannot be written fails before the work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder, ignore_cleanup_errors=True) as stage:
            yield Path(stage)
            _move_in(Path(stage), folder)
    except OSError as error:
        raise InputError(
            Text(
                f"cannot write in {folder} ({error.strerror}): close its files, or choose another folder with -o",
                f"impossible d'écrire dans {folder} ({error.strerror}) : fermez ses fichiers, ou changez -o",
            )
        ) from error


def write_results(
    grades: Grades, stage: Path, lang: Lang, worksheet: Worksheet | None, hide_names: bool, jobs: int | None
) -> Grades:
    """The grades come back with what filling the worksheet had to say."""
    if worksheet:
        filled = fill(worksheet, grades, lang)
        grades = replace(grades, notes=(*grades.notes, *filled.notes))
        _write(stage / UPLOAD, [filled.text])
    elif (stage.parent / UPLOAD).exists():
        grades = replace(grades, notes=(_STALE, *grades.notes))
    _write(stage / "grades.csv", [spreadsheets.grades_csv(grades, lang)])
    (stage / "grades.xlsx").write_bytes(spreadsheets.grades_xlsx(grades, lang))
    _write(stage / "grades.json", json.JSONEncoder(ensure_ascii=False, indent=1).iterencode(grades.as_json(lang)))
    _write(stage / "report.html", pages.report(grades, lang, hide_names))
    _write(stage / SCHEME, [pages.scheme(grades.key, grades.checks, lang)])

    (stage / "feedback").mkdir()
    names = _page_names([copy.student for copy in grades.students])
    tasks = [(copy, stage / "feedback" / name) for copy, name in zip(grades.students, names, strict=True)]
    write = partial(_write_feedback, grades.key, lang)
    parallel_map(write, tasks, lost=write, progress=Text("writing", "écriture").say(lang), few=200, jobs=jobs)
    if worksheet:
        _zip_feedback(stage / FEEDBACK, filled.graded, {copy.student: page for copy, page in tasks})
    return grades


def _zip_feedback(path: Path, graded: list[tuple[Student, Copy]], pages: dict[Student, Path]) -> None:
    """Moodle cuts a folder's name at its underscores, and takes the second part for the participant's number."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for person, copy in graded:
            name = " ".join(re.findall(r"[^\W_]+(?:['-][^\W_]+)*", person.name))[:100]
            if person.participant:
                archive.write(pages[copy.student], f"{name}_{person.participant}_assignfeedback_file/corrige.html")


def marks_file(folder: Path, lang: Lang) -> Path:
    """The grader's own file, which starts as a commented example."""
    if not (folder / MARKS).exists():
        write_atomically(folder / MARKS, marks.TEMPLATE.say(lang))
    return folder / MARKS


def _write(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(pieces)


def _write_feedback(key: Key, lang: Lang, task: tuple[Copy, Path]) -> None:
    _write(task[1], [pages.feedback(task[0], key, lang)])


def _page_names(students: list[Student]) -> list[str]:
    stems = [folded(student.name)[:50].strip().replace(" ", "-") for student in students]
    uses = Counter(stems)
    return [
        f"{stem}.html" if uses[stem] == 1 and not _RESERVED.fullmatch(stem) else f"{stem}_{student.alias}.html"
        for stem, student in zip(stems, students, strict=True)
    ]


def _move_in(stage: Path, folder: Path) -> None:
    for name in RESULTS:
        if (folder / name).exists():  # on Windows, a file that Excel has open fails here, before anything has moved
            (folder / name).open("ab").close()
    (folder / "feedback").mkdir(exist_ok=True)
    fresh = sorted(path.relative_to(stage) for path in stage.rglob("*") if path.is_file())
    for page in {*folder.glob("feedback/*.html")} - {folder / name for name in fresh}:
        if page.is_file() and _SIGNATURE in page.read_bytes():  # ours, for a student who is no longer in the class
            page.unlink()
    try:
        _move(fresh, stage, folder)
    except KeyboardInterrupt:  # half of one run beside half of another would be worse than either
        _move([path for path in fresh if (stage / path).exists()], stage, folder)
        raise


def _move(paths: list[Path], stage: Path, folder: Path) -> None:
    for path in paths:
        (stage / path).replace(folder / path)
