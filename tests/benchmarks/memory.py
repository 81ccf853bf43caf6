"""The resident memory of this process and all of its children."""

import threading
from contextlib import suppress

import psutil

_NAMES = {
    "libllama": "the chat model",
    "deberta": "the checker",
    "ms-marco": "the reranker",
    "onnxruntime": "an encoder",
}
"""A child is known by what it has loaded."""


def processes():
    """A child that has not yet started its own program still shares its parent's memory, and would count it twice."""
    me = psutil.Process()
    return [me, *(child for child in me.children(recursive=True) if child.cmdline() != me.cmdline())]


def bytes_now():
    return sum(process.memory_info().rss for process in processes())


def name_of(process):
    if process == psutil.Process():
        return "the app"
    loaded = " ".join(each.path for each in process.memory_maps()) if hasattr(process, "memory_maps") else ""
    return next((name for sign, name in _NAMES.items() if sign in loaded), "another child")


class Peak:
    """Looks ten times a second, from now until it is closed."""

    def __init__(self):
        self.bytes, self._shares, self._done = 0, [], threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def __str__(self):
        shares = ", ".join(f"{name} {size / 1e6:,.0f}" for name, size in self._shares)
        return f"{self.bytes / 1e6:,.0f} MB ({shares})"

    def close(self):
        self._done.set()

    def _watch(self):
        while not self._done.wait(0.1):
            with suppress(psutil.Error):  # A child has just ended.
                sizes = {each: each.memory_info().rss for each in processes()}
                if sum(sizes.values()) > self.bytes:
                    self._shares = [(name_of(each), size) for each, size in sizes.items()]
                    self.bytes = sum(sizes.values())
