"""Share the processor between what a person waits for and what can wait."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import psutil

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
        self._holders = 0
        self._changed = threading.Condition()

    @contextmanager
    def _counting(self, step: int) -> Iterator[None]:
        self._add(step)
        try:
            yield
        finally:
            self._add(-step)

    def _add(self, step: int) -> None:
        with self._changed:
            self._holders += step
            self._changed.notify_all()

    def hold(self) -> AbstractContextManager[None]:
        return self._counting(1)

    def released(self) -> AbstractContextManager[None]:
        """For a pause within `hold`."""
        return self._counting(-1)

    def wait_until_free(self, timeout: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._holders, timeout)
