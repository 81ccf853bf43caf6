"""The one thread on which the asynchronous SDKs run. It starts when it is first needed."""

import asyncio
import logging
import threading
from collections.abc import Coroutine
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.text import shorten
from stillroom.network.gate import Network, NetworkError

T = TypeVar("T")
_CLOSING_SECONDS = 2.5


class Loop:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._lock = threading.Lock()
        self._running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None
        self._closed = False

    @property
    def started(self) -> bool:
        return self._running is not None

    def wait_for(self, work: Coroutine[Any, Any, T], stop: threading.Event, seconds: float) -> T:
        """It is cancelled at Stop, at Vault Mode and at the time limit."""
        try:
            self._network.require_open()
            loop = self._started()
        except BaseException:
            work.close()
            raise
        future = asyncio.run_coroutine_threadsafe(work, loop)
        try:
            return self._network.outcome_of(future, stop, seconds)
        except CancelledError:
            raise Cancelled from None
        finally:
            future.cancel()

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        asyncio.run_coroutine_threadsafe(work, self._started())

    def close(self) -> None:
        """What is still running gets a moment to end by itself."""
        with self._lock:
            self._closed = True
        if self._running:
            loop, thread = self._running
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            self._running = None

    def _started(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if self._closed:
                raise Cancelled
            if self._running is None:
                for name in ("mcp", "a2a", "client"):  # They would print what a server has sent.
                    logging.getLogger(name).addHandler(logging.NullHandler())
                    logging.getLogger(name).propagate = False
                loop = asyncio.new_event_loop()
                self._running = loop, threading.Thread(target=_run, args=(loop,), name="stillroom-peers", daemon=True)
                self._running[1].start()
            return self._running[0]


def _run(loop: asyncio.AbstractEventLoop) -> None:
    async def wind_up() -> None:
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(others, timeout=_CLOSING_SECONDS)

    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        runner.get_loop().run_forever()
        runner.run(wind_up())


def explained(error: BaseException, status: int = 0) -> StillroomError:
    """An SDK's error may be a group, and may hide one of the gate's. `status` is that of an HTTP reply behind it."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, StillroomError):
            return cause
        cause = cause.__cause__
    if status:
        return NetworkError(f"The server answered HTTP {status}.{' Check its credentials.' * (status in (401, 403))}")
    return NetworkError(f"{shorten(str(error), 300).rstrip('.') or type(error).__name__}.")
