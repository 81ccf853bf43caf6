"""Cut a client's connections from outside, since a thread that waits on one cannot be interrupted."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

POLL_SECONDS = 0.05


class Tripwire:
    """`check` is called over and over, until it raises."""

    def __init__(self, check: Callable[[], None]) -> None:
        self.cause: Exception | None = None
        self._check = check
        self._sockets: list[socket.socket] = []
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="stillroom-tripwire", daemon=True)
        self._thread.start()

    def check(self) -> None:
        if self.cause:
            raise self.cause
        self._check()

    def watch(self, connection: socket.socket) -> None:
        self._sockets.append(connection.dup())  # TLS takes the first away.

    def trace(self, event: str, facts: dict[str, Any]) -> None:
        """For the `trace` extension of a request."""
        if event.endswith(".connect_tcp.complete"):
            self.watch(facts["return_value"].get_extra_info("socket"))
        if event.endswith((".start_tls.started", ".send_request_headers.started")):
            self.check()  # Connecting can take a while.

    def close(self) -> None:
        self._done.set()
        self._thread.join()
        for each in self._sockets:
            each.close()

    def _watch(self) -> None:
        try:
            while not self._done.wait(POLL_SECONDS):
                self._check()
        except Exception as error:
            self.cause = error
            for each in self._sockets:
                with suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)
