import os
import pickle
import sys
from pathlib import Path

import pytest

from proofs.checking import document
from proofs.checking.document import cache

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
FIRST, SECOND = "We have $(a + b)^2 = a^2 + 2ab + b^2$.\n\n", "We have $(u - v)^2 = u^2 + 2uv + v^2$.\n\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache" / "checks"


@pytest.fixture
def run(check, monkeypatch):
    """The report on a text, and the claims that had to be decided for it."""
    decided, outcome_of = [], document.outcome_of
    monkeypatch.setattr(document, "outcome_of", lambda task: decided.append(task.left) or outcome_of(task))

    def run(text, *options):
        decided.clear()
        Path("a.tex").write_text(text, encoding="utf-8")
        result = check("a.tex", "--format", "json", "--jobs", 1, *options)
        return (result.status, result.out, result.err), list(decided)

    return run


def test_a_second_run_decides_nothing_and_says_the_same(run):
    report, decided = run(FIRST + SECOND)
    assert (report[0], len(decided)) == (1, 2)
    assert run(FIRST + SECOND) == (report, [])


def test_after_an_edit_only_the_changed_step_is_decided(run):
    run(FIRST + SECOND)
    edited = "Some words.\n\n" + FIRST + SECOND.replace("+ 2uv", "- 2uv")
    report, decided = run(edited)
    assert (report[0], decided) == (0, ["(u - v)^2"])
    assert report == run(edited, "--no-cache")[0]


def test_a_changed_definition_reaches_the_steps_that_use_it(run):
    text = "Define $f(x) = x^2$. Then $f(x + 1) = x^2 + 2x + 1$."
    assert run(text)[0][0] == 0
    edited = text.replace("x^2$", "x^2 + 1$")
    assert run(edited)[0] == run(edited, "--no-cache")[0] != run(text)[0]


def test_no_cache_neither_reads_nor_writes(run, folder):
    run(FIRST, "--no-cache")
    assert not folder.exists()
    run(FIRST)
    assert run(FIRST, "--no-cache")[1]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: pickle.dumps([1]),
        lambda data: data.replace(b"refuted", b"assumed"),
    ],
)
def test_a_damaged_cache_is_not_used(run, folder, damage):
    first = run(FIRST + SECOND)
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert run(FIRST + SECOND) == first
    assert run(FIRST + SECOND) == (first[0], [])


def test_a_cache_that_cannot_be_written_changes_nothing(run, folder):
    folder.parent.write_text("not a folder", encoding="utf-8")
    assert run(SECOND) == run(SECOND) == run(SECOND, "--no-cache")


def test_other_code_does_not_use_the_cache_even_with_the_same_dates(tmp_path, monkeypatch, folder):
    source = tmp_path / "engine.py"
    monkeypatch.setattr(cache, "_PACKAGE", tmp_path)
    monkeypatch.setattr(cache, "_code", cache._code.__wrapped__)
    for text in ("x = 1", "x = 2"):
        source.write_text(text, encoding="utf-8")
        os.utime(source, (1, 1))
        assert cache.recall("a.tex") == {}
        cache.keep("a.tex", {1: 2})
        assert cache.recall("a.tex") == {1: 2}
    assert len(list(folder.iterdir())) == 1


@posix
def test_a_folder_that_was_open_to_others_is_emptied_and_closed(folder):
    cache.keep("a.tex", {1: 2})
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    assert cache.recall("a.tex") == {}
    assert folder.stat().st_mode & 0o777 == 0o700


@posix
def test_the_folder_of_another_user_is_not_used(folder, monkeypatch):
    cache.keep("a.tex", {1: 2})
    monkeypatch.setattr(os, "getuid", lambda: folder.stat().st_uid + 1)
    cache.keep("b.tex", {1: 2})
    assert (cache.recall("a.tex"), len(list(folder.iterdir()))) == ({}, 1)


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 2), ("MOST_BYTES", 2_500)])
def test_the_oldest_files_are_forgotten(monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    for time, name in enumerate("abcd"):
        cache.keep(name, {name: "x" * 1_000})
        os.utime(cache._path(name), (time, time))
    assert [name for name in "abcd" if cache.recall(name)] == ["c", "d"]
