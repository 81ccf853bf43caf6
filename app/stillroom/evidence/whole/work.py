"""What a long reading is given, and how it paces itself."""

import hashlib
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from stillroom.core.errors import Cancelled
from stillroom.core.progress import Progress
from stillroom.core.text import time_in_words
from stillroom.llm.model import ChatModel
from stillroom.tools.tool import Caller

T = TypeVar("T")
CHARACTERS_PER_TOKEN = 4
_SLOWEST_READING = 30
"""Tokens a second, for a model that has not been timed."""
_AT_DEPTH = 0.75
"""Of the speed that is timed on short prompts."""
_WRITING_COST = 4
"""A token takes about this many times longer to write than to read."""


def seconds_for(model: ChatModel, characters_read: int, tokens_written: int, stop: threading.Event) -> float:
    speed = _AT_DEPTH * model.load(stop).reading_speed or _SLOWEST_READING
    return (characters_read / CHARACTERS_PER_TOKEN + _WRITING_COST * tokens_written) / speed


@dataclass(frozen=True)
class Work:
    caller: Caller
    model: ChatModel

    def through(self, items: Sequence[T], activity: str, seconds: float) -> Iterator[T]:
        """Say how far it is, and how long is left: by the estimate at first, and then by the pace."""
        taken: list[float] = []
        for done, item in enumerate(items):
            if self.caller.stop.is_set():
                raise Cancelled
            each = sum(taken) / len(taken) if len(taken) > 1 else seconds / len(items)
            left = time_in_words(each * (len(items) - done))
            self.caller.progress(Progress(f"{activity} {done + 1:,} of {len(items):,}, {left} to go", done, len(items)))
            started = time.monotonic()
            yield item
            if (spent := time.monotonic() - started) > each / 10:  # One that was done before a restart says nothing.
                taken.append(spent)

    def once(self, task: str, generate: Callable[[threading.Event], str]) -> str:
        """What the model makes of a task is kept, so that a job that is taken up again does not repeat it."""
        name, notebook = hashlib.sha256(repr((self.model.id, task)).encode()).hexdigest(), self.caller.notebook
        if (text := notebook.recall(name)) is None:
            notebook.keep(name, text := notebook.patiently(generate, self.caller.stop))
        return text
