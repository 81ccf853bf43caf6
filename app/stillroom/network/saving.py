"""Let one process at a time fetch a file into the models folder, which all libraries of a machine share."""

import threading
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.progress import Progress

_POLL_SECONDS = 0.2


def save_once(target: Path, steps: Iterator[Progress], label: str, stop: threading.Event) -> Iterator[Progress]:
    """Run the steps that make `target`, unless it exists by the time that others who are making it have ended."""
    lock = FileLock(f"{target}.lock", thread_local=False)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if not _acquired(lock):
            yield Progress(f"Waiting for another download of {label}")
            while not _acquired(lock):
                if stop.is_set():
                    raise Cancelled
        try:
            if not target.exists():
                yield from steps
        finally:
            lock.release()
    except OSError as error:
        raise StillroomError(f"{label} cannot be saved in {target.parent}: {error.strerror}.") from error


def _acquired(lock: FileLock) -> bool:
    try:
        lock.acquire(timeout=_POLL_SECONDS)
    except Timeout:
        return False
    return True
