"""Where a long call keeps the steps that it has done."""

import threading
from collections.abc import Callable


class Notebook:
    """This one is for a call that somebody waits for, and forgets when that ends."""

    def __init__(self) -> None:
        self._steps: dict[str, str] = {}

    def recall(self, step: str) -> str | None:
        return self._steps.get(step)

    def keep(self, step: str, result: str) -> None:
        self._steps[step] = result

    def patiently(self, work: Callable[[threading.Event], str], stop: threading.Event) -> str:
        """Run a step that uses the model."""
        return work(stop)
