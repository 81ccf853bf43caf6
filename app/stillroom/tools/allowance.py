"""What a chain's run may still take. The chains that it calls draw on the same."""

import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from stillroom.core.errors import InvalidInput

MAX_DEPTH, MAX_STEPS, MAX_SECONDS = 5, 500, 900.0


class Allowance:
    def __init__(self) -> None:
        self._steps = itertools.count(1)
        self._deadline = time.monotonic() + MAX_SECONDS
        self._asking = threading.RLock()
        self._is_paused = False

    @property
    def is_out_of_time(self) -> bool:
        return not self._is_paused and time.monotonic() > self._deadline

    def take_step(self) -> None:
        if next(self._steps) > MAX_STEPS:
            raise InvalidInput(f"A run can have at most {MAX_STEPS} steps.")

    @contextmanager
    def asking(self) -> Iterator[None]:
        """The user is asked one thing at a time, and the time that they take is not counted."""
        with self._asking:
            left, self._is_paused = self._deadline - time.monotonic(), True
            try:
                yield
            finally:
                self._deadline, self._is_paused = time.monotonic() + left, False
