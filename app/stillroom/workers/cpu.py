"""Share the processor between what a person waits for and what can wait."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import psutil

from stillroom.core.errors import Cancelled

T = TypeVar("T")
_POLL_SECONDS = 0.1
_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Physical cores that this process may run on. Two threads on one core slow matrix work down."""
    cores: int = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else cores
    return min(cores, allowed, _quota() or cores)


def _quota() -> int | None:
    """A container may see every core of its host, and be given the time of only a few."""
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            share, period = map(int, " ".join((_CGROUPS / name).read_text() for name in files).split())
            return max(1, share // period) if share > 0 else None
    return None


class Foreground:
    """Held while a person waits for a result. Background work pauses between its steps until it is free."""

    def __init__(self) -> None:
        self._holders = Counter[int]()
        """By the thread that has taken hold."""
        self._changed = threading.Condition()

    @contextmanager
    def _counting(self, step: int) -> Iterator[None]:
        self._add(thread := threading.get_ident(), step)
        try:
            yield
        finally:
            self._add(thread, -step)

    def _add(self, thread: int, step: int) -> None:
        with self._changed:
            self._holders[thread] += step
            if not self._holders[thread]:
                del self._holders[thread]
            self._changed.notify_all()

    def hold(self) -> AbstractContextManager[None]:
        return self._counting(1)

    def released(self) -> AbstractContextManager[None]:
        """For a pause within `hold`."""
        return self._counting(-1)

    def wait_until_free(self, timeout: float, *, apart_from: int = 0) -> bool:
        """`apart_from` is a thread whose own hold does not count."""
        with self._changed:
            return self._changed.wait_for(lambda: self._holders.total() == self._holders[apart_from], timeout)

    def patiently(self, work: Callable[[threading.Event], T], stop: threading.Event) -> T:
        """Run a step of background work. A question cancels it at once, and it is then done again."""
        while not stop.is_set():
            if self.wait_until_free(_POLL_SECONDS, apart_from=threading.get_ident()):
                giving_way = _GivingWay(stop, self)
                try:
                    return work(giving_way)
                except Cancelled:
                    if not threading.Event.is_set(giving_way):
                        raise
        raise Cancelled


class _GivingWay(threading.Event):
    """It is set by `stop`, and as soon as another thread takes hold of the foreground."""

    def __init__(self, stop: threading.Event, foreground: Foreground) -> None:
        super().__init__()
        self._stop = stop
        self._foreground = foreground
        self._thread = threading.get_ident()

    def is_set(self) -> bool:
        if self._stop.is_set() or not self._foreground.wait_until_free(0, apart_from=self._thread):
            self.set()
        return super().is_set()

    def wait(self, timeout: float | None = None) -> bool:
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not self.is_set() and time.monotonic() < deadline:
            super().wait(_POLL_SECONDS)
        return self.is_set()
