"""Limits on work that need no signal, thread or process.

Steps decide where a search stops, so a verdict is the same on every run. The clock is only a safety net. It counts the
processor time of this thread, so a loaded machine does not bring the deadline nearer.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass


class OutOfBudgetError(Exception):
    """The work allowed for this search is used up."""


@dataclass
class _Allowance:
    steps: float
    deadline: float  # in processor time
    unreached: float = -math.inf  # the wall clock is quicker to read, and the deadline is no sooner than this on it


_current: ContextVar[_Allowance | None] = ContextVar("budget", default=None)


@contextmanager
def limit(steps: float = math.inf, seconds: float = math.inf) -> Iterator[None]:
    """Allow at most this much work inside the block, charged also to the enclosing limit."""
    outer = _current.get() or _Allowance(math.inf, math.inf)
    granted = min(steps, outer.steps)
    inner = _Allowance(granted, outer.deadline, outer.unreached)
    if seconds < math.inf:
        inner.deadline, inner.unreached = min(time.thread_time() + seconds, outer.deadline), -math.inf
    token = _current.set(inner)
    try:
        yield
    finally:
        _current.reset(token)
        if granted < math.inf:
            outer.steps -= granted - inner.steps


@contextmanager
def at_most(steps: float) -> Iterator[None]:
    """Give the block up when it has used these steps, and go on after it if the enclosing limit allows."""
    with suppress(OutOfBudgetError), limit(steps):
        yield
    spend(0)


@contextmanager
def apart(steps: float = math.inf) -> Iterator[None]:
    """A limit that is not charged to the enclosing one, for work that is cached and so is not always done."""
    outer = _current.get() or _Allowance(math.inf, math.inf)
    token = _current.set(_Allowance(math.inf, outer.deadline, outer.unreached))
    try:
        with at_most(steps):
            yield
    finally:
        _current.reset(token)


def spend(steps: float = 1) -> None:
    """Charge work before doing it. A step is about a microsecond."""
    allowance = _current.get()
    if allowance is not None:
        allowance.steps -= steps
        if allowance.steps < 0:
            raise OutOfBudgetError
        if (now := time.monotonic()) > allowance.unreached:
            if (left := seconds_left()) < 0:
                raise OutOfBudgetError
            allowance.unreached = now + left


def meter() -> Callable[[], float]:
    """The steps charged from now on to the current limit, which must be finite. An inner limit counts once it ends."""
    allowance = _current.get()
    assert allowance is not None
    start = allowance.steps
    return lambda: start - allowance.steps


def seconds_left() -> float:
    allowance = _current.get()
    return math.inf if allowance is None else allowance.deadline - time.thread_time()
