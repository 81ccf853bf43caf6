"""How fast this computer runs a model, and so how long an answer takes with each."""

import json
import platform
import tempfile
import threading
import time
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from stillroom.core.errors import StillroomError
from stillroom.storage.files import write_private
from stillroom.workers.cpu import usable_cores
from stillroom.workers.worker import Worker

_TOKENS_READ, _TOKENS_WRITTEN, _TOKENS_THOUGHT = 190, 35, 300
"""Of a usual question. `tests/benchmarks/waits.py` compares what follows from them with real answers."""
_KEPT_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class Speed:
    """In tokens a second, for a model that works through a gigabyte of weights for each token."""

    reading: float
    writing: float

    def seconds_for(self, gigabytes: float, *, thinking: bool = False) -> float:
        written = _TOKENS_WRITTEN + (_TOKENS_THOUGHT if thinking else 0)
        return gigabytes * (_TOKENS_READ / self.reading + written / self.writing)


class Speedometer:
    """What it finds is kept beside the models, since it belongs to the computer."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "speed.json"
        self._measuring = threading.Lock()
        self._has_failed = False

    def known(self, *, gpu: bool) -> Speed | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            found = json.loads(self._file.read_bytes())[_computer(gpu)]
            if time.time() - found.pop("measured") < _KEPT_SECONDS:
                return Speed(**found)
        return None

    def measure(self, *, gpu: bool) -> None:
        """Unless it is known. This takes a few seconds. If it fails, memory alone decides what is recommended."""
        with self._measuring:
            if self._has_failed or self.known(gpu=gpu):
                return
            try:
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with (
                    tempfile.TemporaryDirectory(dir=self._file.parent) as scratch,
                    closing(Worker("The speed test", "stillroom.llm.speed_test:SpeedTest")) as test,
                ):
                    speed = test.call("run", Path(scratch, "empty"), gpu)
                write_private(self._file, json.dumps({_computer(gpu): asdict(speed) | {"measured": time.time()}}))
            except (StillroomError, OSError):
                self._has_failed = True


def wait_in_words(seconds: float) -> str:
    """No more exactly than it is known."""
    if seconds >= 90:
        return f"{seconds / 60:.0f} min"
    return f"{max(1, round(seconds)) if seconds < 15 else 5 * round(seconds / 5)} s"


def _computer(gpu: bool) -> str:
    return f"{platform.machine()}, {usable_cores()} cores, {'with' if gpu else 'without'} a GPU if there is one"
