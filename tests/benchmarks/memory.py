"""The resident memory of this process and all of its children together."""

import threading
from contextlib import suppress

import psutil


def bytes_now():
    """A child that has not yet started its own program still shares its parent's memory, and would count it twice."""
    me = psutil.Process()
    children = [child for child in me.children(recursive=True) if child.cmdline() != me.cmdline()]
    return sum(process.memory_info().rss for process in (me, *children))


class Peak:
    """Looks ten times a second, from now until it is closed."""

    def __init__(self):
        self.bytes, self._done = 0, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self):
        self._done.set()

    def _watch(self):
        while not self._done.wait(0.1):
            with suppress(psutil.Error):  # A child has just ended.
                self.bytes = max(self.bytes, bytes_now())
