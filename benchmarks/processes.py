"""Time and memory of one `corrige` command, its workers included."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float  # as last sampled, so a little low


def measure(arguments: list[str], folder: Path) -> Cost:
    command = [Path(sys.executable).with_name("corrige"), *arguments]
    start, peak, cpu = time.perf_counter(), 0, {}
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
        with suppress(psutil.TimeoutExpired):
            status = process.wait(0.02 + (time.perf_counter() - start) / 20)
            break
    if status not in (0, 1):
        raise SystemExit(f"corrige {' '.join(arguments)}: status {status}")
    return Cost(time.perf_counter() - start, peak / 1e6, sum(cpu.values()))
