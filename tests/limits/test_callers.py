"""The API from wherever a caller runs it, and the command when it is interrupted."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import proofs

# A class this large is judged by worker processes.
CALLS = r"""
import proofs
def calls():
    totals = [copy.total for copy in proofs.grade("key.toml", "class.csv", jobs=-1).students]
    [step] = proofs.check_document("notes.md").steps
    verdicts = [proofs.check_claim("x^2 >= 0"), proofs.compare("x", "-x"), step]
    return " ".join([str(sum(totals)), *(each.status for each in verdicts)])
"""
IN_A_WORKER = """
if __name__ == "__main__":
    import concurrent.futures, multiprocessing
    spawn = multiprocessing.get_context("spawn")
    with {} as pool: print({})
"""
CALLERS = {
    "no main guard": "print(calls())",
    "a notebook's event loop": "import asyncio\ndel __file__\nasync def cell(): print(calls())\nasyncio.run(cell())",
    "a daemonic worker": IN_A_WORKER.format("spawn.Pool(1)", "pool.apply(calls)"),
    "a worker": IN_A_WORKER.format("concurrent.futures.ProcessPoolExecutor(1, spawn)", "pool.submit(calls).result()"),
}


def run(tmp_path, script):
    (tmp_path / "script.py").write_text(script)
    return subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("caller", CALLERS.values(), ids=list(CALLERS))
def test_the_api_from(tmp_path, key, caller):
    (tmp_path / "class.csv").write_text("student,q1\n" + "".join(f"s{k},2x + {k} - {k + 2}\n" for k in range(110)))
    (tmp_path / "notes.md").write_text("We have $1 + 1 = 2$.")
    done = run(tmp_path, CALLS + caller)
    assert (done.stdout, done.stderr) == ("110.0 proved refuted proved\n", "")


def test_threads_at_once_give_the_verdicts_of_one():
    claims = [
        claim.replace("K", str(k))
        for k in range(1, 5)
        for claim in (r"a^2 + b^2 \geq K a b", r"|a + K b| \leq |a| + 2|b|", r"\int_0^1 K t \, dt = 1", r"e^a \geq K a")
    ]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(proofs.check_claim, claims))
    assert [each.reason for each in together] == [proofs.check_claim(claim).reason for claim in claims]
    assert {"proved", "refuted"} <= {each.status for each in together}


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_is_not_lost_inside_z3(tmp_path):
    script = """
import os, signal, threading
from proofs.kernel.solver import _run
_run("(declare-const x Int) (declare-const y Int) (declare-const z Int)")
threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
_run("(assert (= (+ (* x x x) (* y y y) (* z z z)) 33)) (check-sat-using (try-for smt 1000))")
"""
    assert "KeyboardInterrupt" in run(tmp_path, script).stderr
