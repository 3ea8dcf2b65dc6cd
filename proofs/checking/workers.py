"""An ordered map over all cores, in which a worker that dies or hangs costs only the item that it held.

Workers are loky's: they start afresh and never import the caller's script. Each has an executor to itself,
because an executor that loses one worker abandons the work of all the others.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from proofs.language import Text

Item = TypeVar("Item")
Result = TypeVar("Result")

LOST = Text("The check stopped before it reached a verdict.", "La vérification s'est arrêtée avant de conclure.")

_LARGEST_BATCH = 20
_SHARED_BATCH = 3
_PATIENCE, _START_UP = 0.3, 1.5  # seconds of work done, and of work left, from which workers are worth starting
_MOST_WORKERS = 8  # each holds SymPy and z3, about 120 MB
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def parallel_map(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    *,
    lost: Callable[[Item], Result],
    progress: str | None = None,
    few: int = 60,
    seconds: float = 300,
    jobs: int | None = None,
) -> list[Result]:
    """`[work(item) for item in items]`, with `lost(item)` where the worker died or took more than `seconds`.

    That is wall time, set far enough out to stop a worker that hangs and not one on a busy machine.
    `progress` labels a bar on the terminal. Up to `few` items stay in this process, where they start sooner.
    """
    # A daemonic process, such as a worker of multiprocessing.Pool, may not have children.
    here = len(items) <= few or multiprocessing.current_process().daemon
    if here and progress is None:  # even a hidden bar takes a semaphore, which a terminated pool would leak
        return [work(item) for item in items]

    from tqdm import tqdm

    if here:
        finished = ((place, work(item)) for place, item in enumerate(items))
    else:
        finished = _in_workers(work, items, lost, seconds, jobs)  # type: ignore[assignment]
    with closing(finished):
        quiet = None if progress else True  # None shows the bar on a terminal only
        results = dict(tqdm(finished, desc=progress, total=len(items), disable=quiet, leave=False, delay=0.5, unit=""))
    return [results[place] for place in range(len(items))]


def shared_map(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int | None = None
) -> Generator[Result, None, None]:
    """`map(work, items)`, with each result as soon as it is known.

    This process works from the first item. If that takes long, others join in from the last. It never waits for them,
    so one that is slow to start, or that dies, costs nothing.
    """
    start, executor = time.monotonic(), None
    futures: dict[int, Future[list[Result]]] = {}
    try:
        for place, item in enumerate(items):
            future, spent = futures.get(place // _SHARED_BATCH), time.monotonic() - start
            if future and future.done() and not future.exception():
                yield future.result()[place % _SHARED_BATCH]
                continue
            is_long = place > 0 and spent > _PATIENCE and spent / place * (len(items) - place) > _START_UP
            if is_long and executor is None and (count := _count(jobs) - 1) > 0:
                from loky import ProcessPoolExecutor

                executor = ProcessPoolExecutor(count, initializer=_serve, env=_ONE_THREAD)
                with _ctrl_c_deferred(), suppress(BrokenExecutor):
                    for batch in range((len(items) - 1) // _SHARED_BATCH, place // _SHARED_BATCH, -1):
                        first = batch * _SHARED_BATCH
                        futures[batch] = executor.submit(_each, work, items[first : first + _SHARED_BATCH])
            yield work(item)
    finally:
        if executor:
            executor.shutdown(kill_workers=True)


def _count(jobs: int | None) -> int:
    from loky import cpu_count

    if multiprocessing.current_process().daemon:
        return 1
    return jobs if jobs and jobs > 0 else min(cpu_count(), _MOST_WORKERS)


@dataclass(frozen=True)
class _Batch:
    places: range
    last_try: bool = False


class _Worker:
    """One process, started when it is first given work and again after it is stopped."""

    def __init__(self) -> None:
        self._executor: Any = None
        self.batch = _Batch(range(0))
        self.deadline = 0.0

    def start(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Future[list[Result]]:
        from loky import ProcessPoolExecutor

        self._executor = self._executor or ProcessPoolExecutor(1, initializer=_serve, env=_ONE_THREAD)
        try:
            with _ctrl_c_deferred():
                return self._executor.submit(_each, work, items)
        except BrokenExecutor:  # it died while idle
            self.stop()
            return self.start(work, items)

    def stop(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._executor = None


def _in_workers(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    lost: Callable[[Item], Result],
    seconds: float,
    jobs: int | None,
) -> Iterator[tuple[int, Result]]:
    workers = [_Worker() for _ in range(_count(jobs))]
    size = max(1, min(_LARGEST_BATCH, len(items) // (8 * len(workers))))
    waiting = deque(_Batch(range(len(items))[first : first + size]) for first in range(0, len(items), size))
    running: dict[Future[list[Result]], _Worker] = {}
    try:
        while waiting or running:
            for worker in workers:
                if waiting and worker not in running.values():
                    worker.batch, worker.deadline = waiting.popleft(), time.monotonic() + seconds
                    running[worker.start(work, [items[place] for place in worker.batch.places])] = worker
            # A short wait, because Windows does not deliver Ctrl-C during one.
            wait(running, timeout=0.25, return_when=FIRST_COMPLETED)
            for future, worker in list(running.items()):
                ended = future.done()
                if not ended and time.monotonic() < worker.deadline:
                    continue
                del running[future]
                places = worker.batch.places
                if ended and not isinstance(future.exception(), BrokenExecutor):
                    yield from zip(places, future.result(), strict=True)
                    continue
                worker.stop()
                # A death may have come from outside, so each item of the batch gets one more try, alone.
                if worker.batch.last_try or (len(places) == 1 and not ended):
                    yield places[0], lost(items[places[0]])
                else:
                    waiting.extend(_Batch(range(place, place + 1), last_try=True) for place in places)
    finally:
        for worker in workers:
            worker.stop()


def _each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return [work(item) for item in items]


@contextmanager
def _ctrl_c_deferred() -> Iterator[None]:
    """A process started here inherits the mask, so Ctrl-C during its imports prints no traceback."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve() -> None:
    """Leave Ctrl-C to the parent, which stops its workers, and do not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow, args=(os.getppid(),), daemon=True).start()


def _follow(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
