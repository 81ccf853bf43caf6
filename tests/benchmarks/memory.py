"""The resident memory of this process and all of its children together."""

import threading
from contextlib import suppress

import psutil


def bytes_now():
    me = psutil.Process()
    return sum(process.memory_info().rss for process in (me, *me.children(recursive=True)))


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
