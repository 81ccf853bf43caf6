"""A GGUF model in a child process, where a native crash costs one answer and nothing more."""

import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from stillroom.llm.model import Choice, CutOff, Message, Sampling
from stillroom.workers.worker import Worker, WorkerDied

CONTEXT_TOKENS = 4096


class LocalModel:
    def __init__(self, id: str, path: Path, *, uses_tools: bool = False) -> None:
        self.id = id
        self.uses_tools = uses_tools
        self.path = path
        self._worker = Worker("The model", "stillroom.llm.engine:Engine", path, CONTEXT_TOKENS)

    @property
    def pid(self) -> int | None:
        return self._worker.pid

    @property
    def loaded(self) -> bool:
        return self.pid is not None

    def load(self, stop: threading.Event) -> int:
        with _advising():
            return int(self._worker.call("context_size", stop=stop))

    def count(self, messages: Sequence[Message], stop: threading.Event) -> int:
        with _advising():
            return int(self._worker.call("count", messages, stop=stop))

    def reply(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event
    ) -> Generator[str | CutOff, None, None]:
        with _advising():
            yield from self._worker.stream("reply", messages, sampling, stop=stop)

    def choose(self, messages: Sequence[Message], choice: Choice, stop: threading.Event) -> list[str]:
        with _advising():
            return list(self._worker.call("choose", messages, choice, stop=stop))

    def odds(self, messages: Sequence[Message], words: Sequence[str], stop: threading.Event) -> list[float]:
        with _advising():
            return list(self._worker.call("odds", messages, words, stop=stop))

    def fill(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> str:
        with _advising():
            return str(self._worker.call("fill", messages, schema, stop=stop))

    def close(self) -> None:
        self._worker.close()


@contextmanager
def _advising() -> Iterator[None]:
    try:
        yield
    except WorkerDied as error:
        advice = "It restarts with your next question. If this happens again, choose a smaller model."
        raise WorkerDied(f"{error} {advice}") from error
