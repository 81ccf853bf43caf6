"""The one way to run work off the UI thread. Every callback runs on the UI thread."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from stillroom.core.errors import Cancelled

T = TypeVar("T")
OnError = Callable[[Exception], object]
_SECONDS_AT_A_TIME = 0.005


class Tasks(QObject):
    failed = Signal(Exception)
    """An error that the task had no handler for."""
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._quick = ThreadPoolExecutor(1, "stillroom-quick")
        self._long = ThreadPoolExecutor(8, "stillroom-long")
        self._stops: set[threading.Event] = set()
        self._slow: set[Future[None]] = set()
        self._closed = False
        self._due: deque[Callable[[], object]] = deque()
        self._next_pass = QTimer(self, singleShot=True, interval=0)
        self._next_pass.timeout.connect(self._deliver)
        self._posted.connect(self._queue, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """With slow work."""
        return bool(self._slow)

    def run(
        self,
        work: Callable[[], T],
        then: Callable[[T], object] | None = None,
        on_error: OnError | None = None,
        *,
        slow: bool = False,
    ) -> None:
        """Quick tasks run in order, so a read sees every earlier write. A `slow` one holds none of them up."""

        def task() -> None:
            try:
                result = work()
            except Exception as error:
                self.post(partial(on_error or self._report, error))
            else:
                if then:
                    self.post(partial(then, result))

        if not self._closed:
            future = (self._long if slow else self._quick).submit(task)
            if slow:
                self._slow.add(future)
                future.add_done_callback(self._slow.discard)

    def stream(
        self,
        work: Callable[[threading.Event], Iterable[T]],
        each: Callable[[T], object],
        then: Callable[[], object],
        on_error: OnError | None = None,
    ) -> threading.Event:
        """Return the event that stops the work. `then` is called however it ends, before any `on_error`."""
        stop = threading.Event()
        self._stops.add(stop)

        def consume() -> None:
            try:
                for item in work(stop):
                    self.post(partial(each, item))
            finally:
                self._stops.discard(stop)
                self.post(then)

        self.run(consume, on_error=lambda e: isinstance(e, Cancelled) or (on_error or self._report)(e), slow=True)
        return stop

    def post(self, callback: Callable[[], object]) -> None:
        """From any thread."""
        if not self._closed:
            self._posted.emit(callback)

    def close(self) -> None:
        """Stop the streams, and let writes finish. No callback runs afterwards."""
        self._closed = True
        for stop in list(self._stops):
            stop.set()
        self._quick.shutdown()
        self._long.shutdown()

    def _queue(self, callback: Callable[[], object]) -> None:
        self._due.append(callback)
        if not self._next_pass.isActive():
            self._next_pass.start()

    def _deliver(self) -> None:
        """A few at a time. Qt would run a whole burst, and all that arrives meanwhile, before it looked for input."""
        until = time.monotonic() + _SECONDS_AT_A_TIME
        while self._due and not self._closed and time.monotonic() < until:
            callback = self._due.popleft()
            if self._due:  # Beforehand, since a callback may raise, or open a dialog with an event loop of its own.
                self._next_pass.start()
            callback()

    def _report(self, error: Exception) -> None:
        self.failed.emit(error)
