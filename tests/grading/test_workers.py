import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from proofs.checking.workers import parallel_map


def gone(pid):
    for _ in range(100):
        try:
            os.kill(pid, 0)
        except ProcessLookupError:
            return True
        time.sleep(0.1)
    return False


def script(tmp_path, body):
    path = tmp_path / "script.py"
    path.write_text("import os, time\nfrom proofs.checking.workers import parallel_map\n" + body)
    return [sys.executable, str(path)]


def test_a_small_job_stays_in_this_process():
    assert parallel_map(lambda _: os.getpid(), range(3), lost=str) == [os.getpid()] * 3


def test_results_keep_their_order_from_any_thread():
    def job():
        return parallel_map(lambda k: (k * k, os.environ["OPENBLAS_NUM_THREADS"]), range(200), lost=str, jobs=2)

    assert ThreadPoolExecutor().submit(job).result() == [(k * k, "1") for k in range(200)]


def test_a_worker_that_dies_costs_only_its_item():
    results = parallel_map(lambda k: os._exit(1) if k == 70 else k, range(100), lost=lambda _: "lost", jobs=2)
    assert results == ["lost" if k == 70 else k for k in range(100)]


def test_a_worker_that_hangs_costs_only_its_item():
    results = parallel_map(lambda k: time.sleep(k) or k, [0, 600, 0], lost=lambda _: "lost", few=0, seconds=5, jobs=2)
    assert results == [0, "lost", 0]


def test_a_worker_killed_once_from_outside_costs_nothing(tmp_path):
    def work(k):
        if k == 1 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os._exit(1)
        return k

    assert parallel_map(work, range(3), lost=str, few=0, jobs=1) == [0, 1, 2]


def test_a_script_needs_no_main_guard(tmp_path):
    command = script(tmp_path, "print(sum(parallel_map(abs, range(100), lost=str, jobs=1)))")
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "4950\n"


def test_it_runs_inside_a_daemonic_worker(tmp_path):
    body = """
import multiprocessing
def job(): return sum(parallel_map(abs, range(100), lost=str))
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool: print(pool.apply(job))
"""
    assert subprocess.run(script(tmp_path, body), capture_output=True, text=True, check=True).stdout == "4950\n"


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_ctrl_c_leaves_no_worker_behind(tmp_path):
    body = "parallel_map(lambda _: print(os.getpid(), flush=True) or time.sleep(600), [0], lost=str, few=0)"
    with subprocess.Popen(script(tmp_path, body), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = int(parent.stdout.readline())
        parent.send_signal(signal.SIGINT)
    assert gone(worker)
