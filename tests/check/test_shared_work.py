import multiprocessing
import os
import time
from pathlib import Path

import pytest

from proofs.checking import workers
from proofs.checking.workers import shared_map


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(workers, "_PATIENCE", -1)
    monkeypatch.setattr(workers, "_START_UP", -1)


def with_a_worker(mark, in_worker):
    """The results of work on 0 to 29, where this process stops at 2 until a worker has gone well into its share."""
    parent = os.getpid()

    def work(item):
        if os.getpid() != parent:
            if item < 15 or in_worker:
                mark.touch()
            if in_worker:
                in_worker()
        deadline = time.monotonic() + 60
        while item == 2 and not mark.exists():
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return item, os.getpid() == parent

    return list(shared_map(work, range(30), jobs=2))


def test_results_keep_their_order_when_a_worker_takes_the_last(tmp_path):
    results = with_a_worker(tmp_path / "mark", None)
    assert [item for item, _ in results] == list(range(30))
    assert (results[0], results[-1]) == ((0, True), (29, False))


@pytest.mark.parametrize("fault", [lambda: os._exit(1), lambda: 1 / 0, lambda: time.sleep(600)])
def test_a_worker_that_dies_fails_or_hangs_costs_nothing(tmp_path, fault):
    before = set(multiprocessing.active_children())
    assert with_a_worker(tmp_path / "mark", fault) == [(item, True) for item in range(30)]
    assert set(multiprocessing.active_children()) <= before


def test_one_job_starts_no_worker():
    assert set(shared_map(lambda _: os.getpid(), range(30), jobs=1)) == {os.getpid()}


def test_the_report_does_not_depend_on_the_number_of_jobs(check, notes):
    Path("a.tex").write_text(notes + "".join(f"\n$(a + {k})^2 \\geq {4 * k}a$.\n" for k in range(9)), encoding="utf-8")
    alone, shared = (check("a.tex", "--no-cache", "--format", "json", "--jobs", jobs) for jobs in (1, 2))
    assert alone == shared and alone.status == 1
