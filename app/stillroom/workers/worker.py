"""A service in a child process, started on first use and again after a crash."""

import math
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.faults import Fault, record
from stillroom.workers.process import ChildProcess
from stillroom.workers.protocol import Kind

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.6


class WorkerDied(StillroomError):
    """The child crashed, or was killed for saying nothing. The next call starts a new one."""


class Stalled(WorkerDied):
    pass


class Worker:
    """Calls from several threads take turns.

    `service` names a class, as `module:Class`, which only the child imports. It is built with an event that is set
    when the caller gives up, followed by `arguments`. `label` starts the sentence that reports a crash.
    """

    def __init__(self, label: str, service: str, *arguments: Any) -> None:
        self._label = label
        self._start = (service, arguments)
        self._child: ChildProcess | None = None
        self._turn = threading.Lock()
        self._closed = False

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child and child.alive else None

    def call(
        self,
        method: str,
        *arguments: Any,
        stop: threading.Event | None = None,
        patience: float = math.inf,
        hold: Callable[[], bool] = bool,
    ) -> Any:
        """Return what the method returns. Raises `Cancelled` within a second of `stop` being set."""
        replies = self.stream(method, *arguments, stop=stop, patience=patience, hold=hold)
        try:
            while True:
                next(replies)
        except StopIteration as end:
            return end.value

    def stream(
        self,
        method: str,
        *arguments: Any,
        stop: threading.Event | None = None,
        patience: float = math.inf,
        hold: Callable[[], bool] = bool,
    ) -> Generator[Any, None, Any]:
        """Yield what the method yields.

        `patience` is the longest silence, in seconds, before the child is killed. While `hold` says so, the child is
        suspended, and that time does not count.
        """
        stop = stop or threading.Event()
        with self._taking_turn(stop):
            if self._child is None or not self._child.alive:
                self._child = ChildProcess()
                try:
                    # Never held: until it has asked to end with its parent, a suspended child would outlive a crash.
                    yield from self._exchange(self._child, Kind.START, self._start, stop, math.inf, hold=bool)
                except BaseException:
                    self._child.kill()
                    raise
            return (yield from self._exchange(self._child, Kind.CALL, (method, arguments), stop, patience, hold))

    def rest(self) -> None:
        """End the child, unless it is busy. The next call starts a new one."""
        if self._turn.acquire(blocking=False):
            try:
                if self._child:
                    self._child.kill()
            finally:
                self._turn.release()

    def close(self) -> None:
        """End the child at once. Calls under way, and later ones, raise `Cancelled`."""
        self._closed = True
        if child := self._child:
            child.kill()

    @contextmanager
    def _taking_turn(self, stop: threading.Event) -> Iterator[None]:
        while not self._turn.acquire(timeout=_POLL_SECONDS):
            self._check(stop)
        try:
            self._check(stop)
            yield
        finally:
            self._turn.release()

    def _check(self, stop: threading.Event) -> None:
        if stop.is_set() or self._closed:
            raise Cancelled

    def _exchange(
        self,
        child: ChildProcess,
        kind: Kind,
        request: Any,
        stop: threading.Event,
        patience: float,
        hold: Callable[[], bool],
    ) -> Generator[Any, None, Any]:
        child.send(kind, request)
        reply = Kind.ITEM
        try:
            while True:
                reply, value = self._next_reply(child, stop, patience, hold)
                if reply is Kind.ITEM:
                    yield value
                elif reply is Kind.DONE:
                    return value
                elif reply is Kind.ERROR:
                    if isinstance(value, Fault):
                        record(value.trace)
                    raise value
                else:
                    self._check(stop)
                    record(told := f"{self._label} stopped unexpectedly ({value}).")
                    raise WorkerDied(told)
        finally:
            if reply is Kind.ITEM:
                _abandon_call(child)

    def _next_reply(
        self, child: ChildProcess, stop: threading.Event, patience: float, hold: Callable[[], bool]
    ) -> tuple[Kind, Any]:
        # Counting polls, not the clock, lets a laptop sleep in the middle of a call.
        waited = 0.0
        while waited < patience:
            self._check(stop)
            if hold():
                with child.suspended():
                    while hold():
                        stop.wait(_POLL_SECONDS)
                        self._check(stop)
            try:
                return child.replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                waited += _POLL_SECONDS
        raise Stalled(f"{self._label} made no progress for {patience:g} seconds, and was stopped.")


def _abandon_call(child: ChildProcess) -> None:
    """Ask the child to stop, so that it keeps what it has loaded; kill it if it does not."""
    child.send(Kind.CANCEL)
    deadline = time.monotonic() + _GRACE_SECONDS
    try:
        while child.replies.get(timeout=max(0, deadline - time.monotonic()))[0] is Kind.ITEM:
            pass
    except queue.Empty:
        child.kill()
