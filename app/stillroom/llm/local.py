"""A GGUF model in a child process, where a native crash costs one answer and nothing more."""

import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.llm.model import Choice, Decision, Loaded, Message, Piece, Randomness, Sampling
from stillroom.llm.options import ModelOptions
from stillroom.storage.cache import Cache
from stillroom.workers.worker import Worker, WorkerDied

SERVICE = "stillroom.llm.engine:Engine"
_SECONDS_PER_MINUTE = 60.0


class LocalModel:
    host = None

    def __init__(
        self,
        id: str,
        path: Path,
        options: ModelOptions | None = None,
        *,
        uses_tools: bool = False,
        projector: Path | None = None,
        cache: Cache | None = None,
        thinking: Randomness | None = None,
    ) -> None:
        self.id = id
        self.path = path
        self.options = options = options or ModelOptions()
        self.uses_tools = uses_tools
        self.sees = projector is not None
        devices = (True, False) if options.gpu else (False,)
        self._workers = [
            Worker("The model", SERVICE, path, projector, options.context, cache, gpu, thinking) for gpu in devices
        ]
        """The first is in use. The one for the CPU takes over if that cannot load the model."""
        self._idle: threading.Timer | None = None
        self._timing = threading.Lock()
        self._forgetting = threading.Lock()
        self._closed = False

    @property
    def pid(self) -> int | None:
        return self._workers[0].pid

    @property
    def loaded(self) -> bool:
        return self.pid is not None

    def load(self, stop: threading.Event) -> Loaded:
        loaded: Loaded = self._call("load", stop)
        return loaded

    def prepare(self, messages: Sequence[Message], stop: threading.Event, *, think: bool = False) -> None:
        self._call("prepare", stop, messages, think)

    def count(self, messages: Sequence[Message], stop: threading.Event) -> int:
        return int(self._call("count", stop, messages))

    def reply(
        self, messages: Sequence[Message], sampling: Sampling, stop: threading.Event
    ) -> Generator[Piece, None, None]:
        with self._using(stop) as worker:
            yield from worker.stream("reply", messages, sampling, stop=stop)

    def choose(self, messages: Sequence[Message], choice: Choice, stop: threading.Event) -> list[str]:
        return list(self._call("choose", stop, messages, choice))

    def fill(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> str:
        return str(self._call("fill", stop, messages, schema))

    def decide(self, messages: Sequence[Message], schema: dict[str, Any], stop: threading.Event) -> Decision:
        decision: Decision = self._call("decide", stop, messages, schema)
        return decision

    def likelihoods(self, messages: Sequence[Message], texts: Sequence[str], stop: threading.Event) -> list[float]:
        return list(self._call("likelihoods", stop, messages, texts))

    def set_aside(self, aside: bool, stop: threading.Event) -> None:
        """Make room for another model by leaving the saved prompt states on disk, or take them in again."""
        if self.loaded:
            with suppress(StillroomError):
                self._workers[0].call("set_aside", aside, stop=stop)

    def forget(self) -> None:
        """Without waiting: it happens once the model has finished what it is doing."""

        def forget() -> None:
            with suppress(StillroomError):
                if self.loaded:
                    self._workers[0].call("forget")
            self._forgetting.release()

        if self.loaded and self._forgetting.acquire(blocking=False):
            threading.Thread(target=forget, name="stillroom-forget", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._restart_idle_time()
        for worker in self._workers:
            worker.close()

    def _call(self, method: str, stop: threading.Event, *arguments: Any) -> Any:
        with self._using(stop) as worker:
            return worker.call(method, *arguments, stop=stop)

    @contextmanager
    def _using(self, stop: threading.Event) -> Iterator[Worker]:
        try:
            yield self._started(stop)
        except WorkerDied as error:
            advice = "It restarts with your next question. If this happens again, choose a smaller model."
            raise WorkerDied(f"{error} {advice}") from error
        finally:
            self._restart_idle_time()

    def _started(self, stop: threading.Event) -> Worker:
        first, *others = self._workers
        if others and first.pid is None:
            try:
                first.call("load", stop=stop)
            except Cancelled:
                raise
            except StillroomError:
                first.close()
                self._workers = others
        return self._workers[0]

    def _restart_idle_time(self) -> None:
        with self._timing:
            if self._idle:
                self._idle.cancel()
            if self.options.idle_minutes and not self._closed:
                self._idle = threading.Timer(self.options.idle_minutes * _SECONDS_PER_MINUTE, self._workers[0].rest)
                self._idle.daemon = True
                self._idle.start()
